//! Loads and stores.

use super::address::{Address, CachePolicy, scratch};
use super::simd::vectorized;
use super::{Op, atomic};
use crate::Cause;
use crate::memory::{Access, Memory, Space};
use crate::syntax::Instruction;
use crate::value::{Kind, ones};
use crate::wave::{Row, Scalar, Wave, join};

/// `name` is what follows the address space in the mnemonic.
pub fn decode(it: &mut Instruction, space: &str, name: &str) -> Option<Op> {
    let space = match space {
        "global" => Space::Global,
        "ds" => Space::Lds,
        "scratch" => Space::Scratch,
        "flat" => Space::Flat,
        _ => return None,
    };
    let Some(shape) = Shape::parse(name) else { return atomic::decode(it, space, name) };
    let loaded = if shape.is_store { None } else { Some(it.vgpr()?) };
    let mut address = Address::begin(it, space)?;
    let first = loaded.or_else(|| it.vgpr())?;
    let mut parts = vec![Part { vgpr: first, offset: 0 }];
    if let Some(stride) = shape.pair_stride {
        let second = if shape.is_store { it.vgpr()? } else { first + shape.size / 4 };
        let mut offset = |name| it.number(name).unwrap_or(0) as u64 * stride * shape.size as u64;
        parts[0].offset = offset("offset0");
        parts.push(Part { vgpr: second, offset: offset("offset1") });
    }
    address.finish(it)?;
    let policy = CachePolicy::take(it);
    let is_poll = (policy.bit0 || policy.bit1) && space != Space::Scratch;
    let transfer = Transfer { address, parts, shape, is_poll };
    Some(match shape.size {
        1 => transfer.into_op::<1>(),
        2 => transfer.into_op::<2>(),
        4 => transfer.into_op::<4>(),
        8 => transfer.into_op::<8>(),
        12 => transfer.into_op::<12>(),
        16 => transfer.into_op::<16>(),
        _ => return None,
    })
}

pub fn scalar_load(it: &mut Instruction, name: &str) -> Option<Op> {
    let size = Shape::parse(name)?.size;
    let to = usize::from(it.sgpr()?);
    let base = it.scalar(Kind::B64)?;
    let index = it.scalar(Kind::B64)?;
    let offset = it.number("offset").unwrap_or(0) as u64;
    CachePolicy::take(it);
    let access = Access { space: Space::Global, size: size as u64, is_write: false };
    Some(Box::new(move |wave, unit| {
        let index = match index {
            Scalar::Sgpr(_) => wave.read(index) & ones(32),
            Scalar::Constant(index) => index,
        };
        let address = wave.read(base).wrapping_add(index).wrapping_add(offset) & !3;
        let from = unit.memory.window(&access, address, scratch(wave))?.pointer(address, 0);
        for (number, sgpr) in wave.sgprs[to..][..size / 4].iter_mut().enumerate() {
            // SAFETY: the window holds `size` bytes from there, which are aligned.
            *sgpr = unsafe { from.cast::<u32>().add(number).read_volatile() };
        }
        Ok(())
    }))
}

/// What the mnemonic of a load or a store says.
#[derive(Clone, Copy, Default)]
struct Shape {
    is_store: bool,
    size: usize,
    is_signed: bool,
    /// Whether the value is in half of a VGPR, and a load keeps the other half.
    is_d16: bool,
    /// The bit that the value starts at in the VGPR.
    shift: u32,
    /// For two accesses at once, the elements in a unit of their offsets.
    pair_stride: Option<u64>,
}

impl Shape {
    fn parse(name: &str) -> Option<Self> {
        let mut shape = Self::default();
        let (verb, words) = name.split_once('_')?;
        let (verb, count) = verb.split_at(verb.find('2').unwrap_or(verb.len()));
        shape.is_store = match verb {
            "load" | "read" => false,
            "store" | "write" => true,
            _ => return None,
        };
        for word in words.split('_').chain([count]) {
            shape.is_signed |= matches!(word, "sbyte" | "sshort" | "i8" | "i16");
            match word {
                "" => {}
                "2" | "2addr" => shape.pair_stride = Some(1),
                "2st64" | "stride64" => shape.pair_stride = Some(64),
                "d16" => shape.is_d16 = true,
                "hi" => shape.shift = 16,
                "byte" | "ubyte" | "sbyte" => shape.size = 1,
                "short" | "ushort" | "sshort" => shape.size = 2,
                "dword" => shape.size = 4,
                _ => {
                    shape.size = match word.strip_prefix("dwordx") {
                        Some(words) => words.parse::<usize>().ok()? * 4,
                        None => word.strip_prefix(['b', 'u', 'i'])?.parse::<usize>().ok()? / 8,
                    }
                }
            }
        }
        Some(shape)
    }
}

/// One of the two accesses that an LDS instruction can make.
struct Part {
    vgpr: usize,
    offset: u64,
}

struct Transfer {
    address: Address,
    parts: Vec<Part>,
    shape: Shape,
    is_poll: bool,
}

impl Transfer {
    fn into_op<const SIZE: usize>(self) -> Op {
        Box::new(move |wave, unit| {
            vectorized(
                wave,
                #[inline(always)]
                |wave| self.run::<SIZE>(wave, &mut unit.memory),
            )
        })
    }

    #[inline(always)]
    fn run<const SIZE: usize>(
        &self,
        wave: &mut Wave,
        memory: &mut Memory,
    ) -> Result<(), Box<Cause>> {
        let shape = self.shape;
        let access =
            Access { space: self.address.space, size: SIZE as u64, is_write: shape.is_store };
        let addresses = self.address.resolve(wave);
        let scratch = scratch(wave);
        memory.has_polled |= self.is_poll;
        for &Part { vgpr, offset } in &self.parts {
            let rows = &mut wave.vgprs[vgpr..][..SIZE.div_ceil(4)];
            addresses.visit(
                memory,
                scratch,
                &access,
                offset,
                #[inline(always)]
                |lane, at, _| {
                    // SAFETY: `visit` gives pointers at which `SIZE` bytes may be accessed in this way.
                    unsafe {
                        match shape.is_store {
                            true => store::<SIZE>(shape, rows, lane, at),
                            false => load::<SIZE>(shape, rows, lane, at),
                        }
                    }
                    Ok(())
                },
            )?;
        }
        Ok(())
    }
}

/// A volatile access to one of these is one instruction of the CPU, so other threads see it whole.
#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Unaligned<T>(T);

/// # Safety
///
/// `SIZE` bytes must be readable at `from`.
#[inline(always)]
unsafe fn load<const SIZE: usize>(shape: Shape, rows: &mut [Row], lane: usize, from: *mut u8) {
    let small = |value: u32, old: u32| {
        let unused = 32 - 8 * SIZE.min(4);
        let value =
            if shape.is_signed { ((value as i32) << unused >> unused) as u32 } else { value };
        let written = if shape.is_d16 { 0xffff << shape.shift } else { u32::MAX };
        old & !written | value << shape.shift & written
    };
    // SAFETY: each arm reads the `SIZE` bytes that the caller vouches for.
    unsafe {
        match SIZE {
            1 => rows[0][lane] = small(from.read_volatile().into(), rows[0][lane]),
            2 => {
                let value = from.cast::<Unaligned<u16>>().read_volatile().0;
                rows[0][lane] = small(value.into(), rows[0][lane]);
            }
            8 => {
                let value = from.cast::<Unaligned<u64>>().read_volatile().0;
                rows[0][lane] = value as u32;
                rows[1][lane] = (value >> 32) as u32;
            }
            _ => (0..SIZE / 4).for_each(|word| {
                rows[word][lane] = from.cast::<Unaligned<u32>>().add(word).read_volatile().0;
            }),
        }
    }
}

/// # Safety
///
/// `SIZE` bytes must be writable at `to`.
#[inline(always)]
unsafe fn store<const SIZE: usize>(shape: Shape, rows: &[Row], lane: usize, to: *mut u8) {
    let small = rows[0][lane] >> shape.shift;
    // SAFETY: each arm writes the `SIZE` bytes that the caller vouches for.
    unsafe {
        match SIZE {
            1 => to.write_volatile(small as u8),
            2 => to.cast::<Unaligned<u16>>().write_volatile(Unaligned(small as u16)),
            8 => {
                let value = join(rows[0][lane], rows[1][lane]);
                to.cast::<Unaligned<u64>>().write_volatile(Unaligned(value));
            }
            _ => (0..SIZE / 4).for_each(|word| {
                to.cast::<Unaligned<u32>>().add(word).write_volatile(Unaligned(rows[word][lane]));
            }),
        }
    }
}
