//! Instructions, as expressions. An assignment cuts an integer to its type.

use super::{function::Writer, *};

impl Writer<'_> {
    /// What an instruction computes from its written operands.
    pub fn expression(&mut self, inst: &Inst, args: &[String]) -> String {
        let types: Vec<_> = inst.args.iter().map(|&arg| self.function.type_of(arg)).collect();
        let result = inst.results.first().map(|value| self.function.types[value.0]);
        // The type that the instruction is about: what it gives, or else what it stores.
        let ty = result.or(types.last().copied()).unwrap_or(Type::I32);
        match &inst.op {
            &Op::Binary(op) => self.binary(op, ty, &args[0], &args[1]),
            &Op::Compare(op) => {
                let [a, b] = [0, 1].map(|index| self.widen(types[0], &args[index]));
                compare(op, types[0], &a, &b)
            }
            Op::Select => format!("{} ? {} : {}", args[0], args[1], args[2]),
            &Op::Convert(how) => self.convert(how, types[0], ty, &args[0]),
            Op::Offset => format!("{} + (i64){}", args[0], args[1]),
            Op::Math(name) => self.math(name, &types, ty, args),
            &Op::Load(access) if ty == Type::Bool => self.place(access, ty, &args[0]) + " != 0",
            &Op::Load(access) => self.place(access, ty, &args[0]),
            &Op::Store(access) => format!("{} = {}", self.place(access, ty, &args[0]), args[1]),
            Op::Copy(_) => self.prelude.call("copy_bytes", &list(args)),
            Op::Fill => self.prelude.call("fill_bytes", &list(args)),
            &Op::Atomic(op, order, scope) => {
                let (name, order) = atomic(op, order);
                let ty = if ty == Type::Bool { Type::I8 } else { ty };
                self.call(&name, ty, &format!("{}, Order{order:?}, Scope{scope:?}", list(args)))
            }
            Op::Fence(order, scope) => {
                self.prelude.call("fence", &format!("Order{order:?}, Scope{scope:?}"))
            }
            Op::Call(FunctionId(id)) => format!("fn{id}({})", list(args)),
            Op::CallHost => self.prelude.call("call_host", &list(args)),
            Op::Print(format) => {
                let format = literal(format);
                self.prelude.call("PRINT", &list([&format].into_iter().chain(args)))
            }
            Op::PrintFrom(table) => {
                let format = format!("&{}[{}]", literal(table), args[0]);
                self.prelude.call("PRINT", &list([&format].into_iter().chain(&args[1..])))
            }
            Op::MeetGroups => self.prelude.call("meet_groups", &list(args)),
            Op::Fail(reason) => {
                self.prelude.call("fail_kernel", &literal(format!("unirt: {reason}\n").as_bytes()))
            }
            Op::EndIfFailed => self.prelude.call("end_if_failed", ""),
            Op::Abort => self.prelude.call("abort_kernel", ""),

            // A target that leaves these in defines them.
            Op::IsIn(memory) => self.prelude.call(&word("is_in", memory), &args[0]),
            Op::Query(query) => self.prelude.call(&word("query", query), ""),
            Op::Barrier(scope) => self.prelude.call(&word("barrier", scope), &list(args)),
            Op::Reconverge => self.prelude.call("reconverge", &list(args)),
            Op::Collective(op, scope) => {
                self.call(&word("collective", (op, scope)), types[0], &list(args))
            }
            // No target leaves these in, so the prelude lacks them.
            op @ (Op::Together | Op::ForEach(_) | Op::Once(_) | Op::Agreed | Op::Array(_)) => {
                self.prelude.call(&word("stray", op), &list(args))
            }
        }
    }

    fn binary(&mut self, op: Binary, ty: Type, a: &str, b: &str) -> String {
        let (bits, last) = (8 * ty.size(), 8 * ty.size() - 1);
        // C would multiply or shift a narrow number as an `int`, which can overflow.
        let unsigned = if bits < 32 { "(u32)" } else { "" };
        let symbol = match op {
            _ if ty == Type::F16 => None,
            Binary::Add | Binary::FAdd => Some('+'),
            Binary::Sub | Binary::FSub => Some('-'),
            Binary::Mul | Binary::FMul => Some('*'),
            Binary::FDiv => Some('/'),
            Binary::And => Some('&'),
            Binary::Or => Some('|'),
            Binary::Xor => Some('^'),
            Binary::Shl => return format!("{unsigned}{a} << ({b} & {last})"),
            Binary::LShr => return format!("{a} >> ({b} & {last})"),
            Binary::AShr => return format!("(i{bits}){a} >> ({b} & {last})"),
            _ => None,
        };
        match symbol {
            Some('*') => format!("{unsigned}{a} * {b}"),
            Some(symbol) => format!("{a} {symbol} {b}"),
            None => self.call(&word("op", op), ty, &format!("{a}, {b}")),
        }
    }

    /// A half as a float, and anything else as it is.
    fn widen(&mut self, ty: Type, value: &str) -> String {
        if ty == Type::F16 { self.call("convert_f32", ty, value) } else { value.into() }
    }

    /// Where the prelude has no function for halves, the one for floats does the work.
    fn math(&mut self, name: &str, types: &[Type], result: Type, args: &[String]) -> String {
        if types[0] != Type::F16 || self.prelude.has(&format!("{name}_f16")) {
            return self.call(name, types[0], &list(args));
        }
        let args = list(types.iter().zip(args).map(|(&ty, arg)| self.widen(ty, arg)));
        let value = self.call(name, Type::F32, &args);
        if result == Type::F16 { self.call("convert_f16", Type::F32, &value) } else { value }
    }

    fn convert(&mut self, how: Convert, from: Type, to: Type, value: &str) -> String {
        let (target, signed) = (type_name(to), format!("(i{}){value}", 8 * from.size()));
        let has_own = from == Type::I64 && self.prelude.has("nearest_signed_f32");
        match how {
            Convert::Bits if from.is_float() && !to.is_float() => {
                format!("({target}){}", self.call("bits", from, value))
            }
            Convert::Bits if to.is_float() && !from.is_float() => {
                self.call("from_bits", to, &format!("(u{}){value}", 8 * to.size()))
            }
            Convert::Bits | Convert::Unsigned if to == Type::Bool => format!("{value} & 1"),
            Convert::Bits | Convert::Unsigned => format!("({target}){value}"),
            Convert::Signed if from == Type::Bool => format!("-({target}){value}"),
            Convert::Signed if from == Type::I16 && self.prelude.has("sign_extend_u16") => {
                self.call("sign_extend", from, value)
            }
            Convert::Signed => signed,
            Convert::Float(way) if way != Rounding::Nearest && to.size() < from.size() => {
                self.call(&format!("narrow_{target}"), from, &format!("{value}, Round{way:?}"))
            }
            Convert::Float(_) => self.call(&format!("convert_{target}"), from, value),
            // Each integer in the range of a half is exactly a float, so nothing is rounded twice.
            Convert::FromUnsigned(way) | Convert::FromSigned(way) if to == Type::F16 => {
                let single = self.convert(how, from, Type::F32, value);
                self.convert(Convert::Float(way), Type::F32, to, &single)
            }
            Convert::FromUnsigned(Rounding::Nearest) if has_own => {
                self.call("nearest_unsigned", to, value)
            }
            Convert::FromSigned(Rounding::Nearest) if has_own => {
                self.call("nearest_signed", to, value)
            }
            Convert::FromUnsigned(Rounding::Nearest) => format!("({target}){value}"),
            Convert::FromSigned(Rounding::Nearest) => format!("({target}){signed}"),
            Convert::FromUnsigned(way) => {
                self.call("from_unsigned", to, &format!("{value}, Round{way:?}"))
            }
            Convert::FromSigned(way) => {
                self.call("from_signed", to, &format!("{signed}, Round{way:?}"))
            }
            Convert::ToUnsigned { saturate } | Convert::ToSigned { saturate } => {
                let sign = if how == (Convert::ToSigned { saturate }) { "" } else { "un" };
                let manner = if saturate { "saturate" } else { "to" };
                let source = type_name(if from == Type::F16 { Type::F32 } else { from });
                let value = self.widen(from, value);
                self.call(&format!("{manner}_{sign}signed_{source}"), to, &value)
            }
        }
    }

    /// Memory that may hold anything, as a value of this type.
    fn place(&mut self, access: Access, ty: Type, address: &str) -> String {
        let kind = if access.align < ty.size() { "packed" } else { "aligned" };
        let name = format!("{kind}_{}", type_name(if ty == Type::Bool { Type::I8 } else { ty }));
        self.prelude.define(&name);
        // A GPU's compiler joins neighbouring accesses only where the first is aligned for all.
        let address = match access.align > ty.size() && self.prelude.has("assume_aligned") {
            true => self.prelude.call("assume_aligned", &format!("{address}, {}", access.align)),
            false => address.into(),
        };
        format!("*({}{name} *){address}", if access.volatile { "volatile " } else { "" })
    }
}

fn compare(op: Compare, ty: Type, a: &str, b: &str) -> String {
    let symbol = match op {
        Compare::Eq | Compare::FEq => "==",
        Compare::Ne => "!=",
        Compare::ULess | Compare::SLess | Compare::FLess => "<",
        Compare::ULessEq | Compare::SLessEq | Compare::FLessEq => "<=",
        Compare::FUnordered => return format!("({a} != {a}) | ({b} != {b})"),
    };
    let cast = match op {
        Compare::SLess | Compare::SLessEq => format!("(i{})", 8 * ty.size()),
        _ if ty == Type::Ptr => "(u64)".into(),
        _ => String::new(),
    };
    format!("{cast}{a} {symbol} {cast}{b}")
}

/// The prelude's name for an atomic operation, and an order that C allows it.
fn atomic(op: Atomic, order: Order) -> (String, Order) {
    let order = match (op, order) {
        (Atomic::Load, Order::Release | Order::AcquireRelease) => Order::Acquire,
        (Atomic::Store, Order::Acquire | Order::AcquireRelease) => Order::Release,
        _ => order,
    };
    (if let Atomic::Update(op) = op { word("atomic", op) } else { word("atomic", op) }, order)
}

/// An identifier for a case of one of the IR's enums: `query_localid_0` for `LocalId(0)`.
fn word(prefix: &str, case: impl std::fmt::Debug) -> String {
    let text = format!("{prefix} {case:?}").to_ascii_lowercase();
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_")
}
