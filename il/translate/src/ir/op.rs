//! The operations. Each states its operands and its result.

use super::{FunctionId, Type};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// `(a, b)`, both of the result's type.
    Binary(Binary),
    /// `(a, b)` of one type, to a `Bool`.
    Compare(Compare),
    /// `(condition, then, otherwise)`.
    Select,
    /// `(a)`, to the result's type.
    Convert(Convert),
    /// `(address, I64 bytes)`, to a `Ptr`. It wraps.
    Offset,
    /// A function of the prelude that has no effects, over scalars. The name is that of
    /// `OpenCL.std` where there is one; `prelude/README.md` lists them all.
    Math(&'static str),

    /// `(address)`.
    Load(Access),
    /// `(address, value)`.
    Store(Access),
    /// `(to, from, I64 size)`. The two may overlap, and both are multiples of this number.
    Copy(u64),
    /// `(to, I8 byte, I64 size)`.
    Fill,
    /// `(address, operands…)`, to the value that was there, but for a store.
    Atomic(Atomic, Order, Scope),
    Fence(Order, Scope),
    /// `(address)`, to a `Bool`: whether it lies in this kind of memory.
    IsIn(Memory),

    /// To an `I64`.
    Query(Query),
    /// Waits for the work-items of a sub-group or a work-group, and orders their memory.
    Barrier(Scope),
    /// `(Bool, I64 address, I64 count)`. If true, waits until `count` work-groups have done the
    /// same with the [`Query::Arrivals`] at that address. It is true for one work-item of each.
    MeetGroups,
    /// Done together by the work-items of a sub-group or a work-group. It orders no memory.
    Collective(Collective, Scope),
    /// States that all work-items of the sub-group run this block together.
    Together,
    /// Waits for those work-items of the sub-group that are on their way here, and orders their
    /// memory. The GPU target adds operands of its own.
    Reconverge,

    /// The callee's arguments, to its results.
    Call(FunctionId),
    /// The values for a format of C's `printf`, which has been checked against them: `I32`, `I64`
    /// (with `ll`), `F64` or `Ptr`, and no `n` or `$`. To an `I32`: 0, or -1 for a failure.
    Print(Box<[u8]>),
    /// GPU only. `(I32 offset, values…)`: a [`Op::Print`] of the format that starts at this offset
    /// in a table of them, each of which ends with a NUL.
    PrintFrom(Box<[u8]>),
    /// Ends the kernel abnormally, as after a failed assertion.
    Abort,
    /// Prints why the kernel cannot go on, and makes its launch fail.
    Fail(Box<str>),
    /// HIP only. Ends the work-item's wavefront if a kernel of the module has failed.
    EndIfFailed,

    /// Host only. `(function, Ptr, Ptr)`: calls the C function at an address, which gives nothing.
    CallHost,
    /// Host only. `(nx, ny, nz, pitch, rest…)`: calls the function with `(x, y, z, linear, rest…)`
    /// for every point of the box, x fastest. `linear` grows by `pitch` from row to row, and all
    /// eight are `I64`. The calls share memory only through atomic and volatile accesses.
    ForEach(FunctionId),
    /// Host only, and gone before writing. A barrier at which the work-group calls a function
    /// once, with arguments that all its work-items share.
    Once(FunctionId),
    /// Host only, and gone before writing. `(Bool)`, to a `Bool` that the work-group shares: true
    /// only if all its work-items pass true, and nearly always then.
    Agreed,
    /// Host only, and gone before writing. To a `Ptr`: an array that the work-group shares, with
    /// so many bytes for each work-item. Each instruction has its own.
    Array(u64),
}

impl Op {
    /// Whether its result depends on its operands alone, and it does nothing else.
    pub fn is_pure(&self) -> bool {
        use Op::*;
        matches!(self, Binary(_) | Compare(_) | Select | Convert(_) | Offset | Math(_))
    }

    /// Whether it may be dropped when nothing uses its result.
    pub fn is_removable(&self) -> bool {
        let reads = matches!(self, Op::Load(Access { volatile: false, .. }));
        self.is_pure() || reads || matches!(self, Op::Query(_) | Op::IsIn(_) | Op::Array(_))
    }

    /// Whether work-items meet at it.
    pub fn is_meeting(&self) -> bool {
        matches!(
            self,
            Op::Barrier(_) | Op::Reconverge | Op::Collective(..) | Op::Once(_) | Op::Agreed
        )
    }

    /// Whether it is a fence such as libsycl writes for the barrier of a part of a sub-group.
    pub fn may_be_barrier(&self) -> bool {
        matches!(self, Op::Fence(Order::Sequential, _) | Op::Fence(_, Scope::SubGroup))
    }
}

/// Integers wrap. A shift counts modulo the width, and its count has the value's type. Division
/// by zero, and of the least number by -1, gives some value and does not trap. `And`, `Or` and
/// `Xor` also take `Bool`s. Floating point follows IEEE 754, rounding to nearest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    /// With the sign of the dividend.
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
    UMin,
    UMax,
    SMin,
    SMax,
    FAdd,
    FSub,
    FMul,
    FDiv,
    /// The other operand, where one is NaN.
    FMin,
    FMax,
}

/// `Eq` and `Ne` take integers, `Bool`s and `Ptr`s. The `F` ones are false where an operand is NaN,
/// but for `FUnordered`. The other comparisons swap the operands, or negate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Compare {
    Eq,
    Ne,
    ULess,
    ULessEq,
    SLess,
    SLessEq,
    FEq,
    FLess,
    FLessEq,
    FUnordered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Convert {
    /// The same bits, in a type of the same size. This is how a `Ptr` becomes an `I64`, and back.
    Bits,
    /// Between integers and from a `Bool`: cuts, or extends with zeros.
    Unsigned,
    /// Between integers: cuts, or extends with the sign.
    Signed,
    /// Between floating-point types.
    Float(Rounding),
    FromUnsigned(Rounding),
    FromSigned(Rounding),
    /// Towards zero. Out of range it gives some value, unless it saturates; NaN then gives 0.
    ToUnsigned {
        saturate: bool,
    },
    ToSigned {
        saturate: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    Nearest,
    Zero,
    Up,
    Down,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// What the address is known to be a multiple of. It may be below the size, or above.
    pub align: u64,
    pub volatile: bool,
}

impl Access {
    /// A plain access at the type's own alignment.
    pub fn natural(ty: Type) -> Self {
        Access { align: ty.size(), volatile: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atomic {
    Load,
    /// `(value)`.
    Store,
    /// `(value)`.
    Exchange,
    /// `(expected, desired)`, of integers. It does not fail spuriously.
    CompareExchange,
    /// `(value)`: `Add`, `Sub`, `And`, `Or`, `Xor`, `FAdd`, or a minimum or maximum.
    Update(Binary),
    /// `(value, is_own)`: an update that is faster if the address is in a GPU's own memory.
    Guarded(Binary),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Order {
    Relaxed,
    Acquire,
    Release,
    AcquireRelease,
    Sequential,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scope {
    SubGroup,
    Group,
    Device,
    System,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    Local,
    Private,
}

/// Where a work-item is. An axis is 0, 1 or 2, and one that the launch does not use has size 1.
/// Global ids and sizes follow from these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Query {
    LocalId(usize),
    /// With x fastest.
    LocalLinearId,
    GroupSize(usize),
    GroupId(usize),
    GroupCount(usize),
    GlobalOffset(usize),
    Dimensions,
    /// The size of a full sub-group: a power of two up to 64. Sub-groups are runs of linear ids,
    /// and a work-group's last may be shorter.
    SubGroupWidth,
    /// The address of a word that the work-groups of a cooperative launch share, whose low 31 bits
    /// are 0 between their meetings. It may be null in any other launch.
    Arrivals,
    /// GPU only, and to a `Ptr`: the start of the work-group's local memory.
    LocalMemory,
}

/// The work-items that take part are those of the scope that reach the instruction together. The
/// GPU target adds operands of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Collective {
    /// `(value)`, by `Add`, `Mul`, `And`, `Or`, `Xor`, `FAdd`, `FMul`, or a minimum or maximum.
    Reduce(Binary),
    /// Likewise, over the work-items up to and with this one.
    InclusiveScan(Binary),
    /// Likewise, over those before it.
    ExclusiveScan(Binary),
    /// `(value, I64 linear id within the scope)`: that work-item's value, or some value if there
    /// is none. In a sub-group each work-item may name another; in a work-group all name the same.
    Shuffle,
    /// `(Bool)`, to an `I64` with a bit for each work-item that passed true. Sub-groups only.
    Ballot,
}

impl Binary {
    /// Whether it is a minimum or maximum of integers.
    pub fn is_bound(self) -> bool {
        matches!(self, Binary::UMin | Binary::UMax | Binary::SMin | Binary::SMax)
    }

    /// The bits of the value that leaves the other operand as it is, for those that reduce.
    pub fn identity(self, ty: Type) -> u64 {
        let float = |half: u64, single: f32, double: f64| match ty {
            Type::F16 => half,
            Type::F32 => single.to_bits().into(),
            _ => double.to_bits(),
        };
        match self {
            Binary::Mul => 1,
            Binary::And | Binary::UMin => ty.mask(),
            Binary::SMin => ty.mask() >> 1,
            Binary::SMax => ty.mask() ^ (ty.mask() >> 1),
            Binary::FMul => float(0x3c00, 1.0, 1.0),
            Binary::FMin => float(0x7c00, f32::INFINITY, f64::INFINITY),
            Binary::FMax => float(0xfc00, f32::NEG_INFINITY, f64::NEG_INFINITY),
            _ => 0,
        }
    }
}
