//! Atomics, in memory and in LDS.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::Op;
use super::address::{Address, CachePolicy, scratch};
use crate::memory::{Access, Space};
use crate::syntax::Instruction;
use crate::value::{Float, Half, Value};
use crate::wave::{Row, join};
use crate::{Arch, Cause};

/// The new value, from the old one and the instruction's one or two data.
type Update = fn(u64, u64, u64) -> u64;

pub fn decode(it: &mut Instruction, space: Space, name: &str) -> Option<Op> {
    let is_lds = space == Space::Lds;
    let name = if is_lds { name } else { name.strip_prefix("atomic_")? };
    let plain_name = name.replace("_rtn", "");
    let (verb, type_name) = verb_and_type(&plain_name);
    let is_wide = type_name.ends_with("64");
    let update = update(verb, type_name)?;
    let policy = CachePolicy::take(it);
    let returned = if policy.bit0 || name.contains("_rtn") { Some(it.vgpr()?) } else { None };
    let mut address = Address::begin(it, space)?;
    let first = it.vgpr()?;
    let second = match verb {
        "cmpswap" => first + 1 + usize::from(is_wide),
        "cmpst" | "cmpstore" | "mskor" => it.vgpr()?,
        _ => first,
    };
    address.finish(it)?;
    // PCIe has three atomics. gfx942 does the others in its cache, unless the scope is the system.
    let is_of_pcie = matches!(verb, "add" | "swap" | "cmpswap") && !type_name.starts_with('f');
    let works_over_pcie = is_of_pcie || (it.arch == Arch::Gfx942 && !policy.bit1);
    let access = Access { space, size: if is_wide { 8 } else { 4 }, is_write: true };
    Some(Box::new(move |wave, unit| {
        let addresses = address.resolve(wave);
        let scratch = scratch(wave);
        let mut has_written = unit.memory.has_written;
        addresses.visit(&mut unit.memory, scratch, &access, 0, |lane, at, window| {
            if !(at as u64).is_multiple_of(access.size) {
                return Err(undefined("the atomic's address is not aligned"));
            }
            if window.is_over_pcie && !works_over_pcie {
                return Err(undefined(
                    "this atomic does not work on fine-grained memory over PCIe",
                ));
            }
            let data = |rows: &[Row]| join(rows[0][lane], rows[1][lane]);
            let [first, second] = [first, second].map(|vgpr| data(&wave.vgprs[vgpr..]));
            // SAFETY: `visit` gives a pointer at which the access is allowed, and it is aligned.
            let (old, new) = unsafe { apply(at, is_wide, |old| update(old, first, second)) };
            has_written |= old != new;
            if let Some(vgpr) = returned {
                wave.vgprs[vgpr][lane] = old as u32;
                if is_wide {
                    wave.vgprs[vgpr + 1][lane] = (old >> 32) as u32;
                }
            }
            Ok(())
        })?;
        // An atomic that changes nothing is a way to poll.
        unit.memory.has_polled = true;
        unit.memory.has_written = has_written;
        Ok(())
    }))
}

fn undefined(message: &str) -> Box<Cause> {
    Box::new(Cause::Undefined(message.into()))
}

/// gfx942 writes `smax_x2` where gfx1100 writes `max_i64`.
fn verb_and_type(name: &str) -> (&str, &str) {
    let (verb, is_wide) = match name.rsplit_once('_') {
        Some((verb, "x2")) => (verb, true),
        Some(both) => return both,
        None => (name, false),
    };
    match verb {
        "smin" | "smax" => (&verb[1..], if is_wide { "i64" } else { "i32" }),
        _ => (verb.trim_start_matches('u'), if is_wide { "u64" } else { "u32" }),
    }
}

fn update(verb: &str, type_name: &str) -> Option<Update> {
    match type_name {
        "f16" if verb == "pk_add" => {
            Some(|old, data, _| add::<Half>(old, data) | add::<Half>(old >> 16, data >> 16) << 16)
        }
        "f32" => float::<f32>(verb),
        "f64" => float::<f64>(verb),
        "b32" | "u32" => integer::<u32>(verb),
        "b64" | "u64" => integer::<u64>(verb),
        "i32" => integer::<i32>(verb),
        "i64" => integer::<i64>(verb),
        _ => None,
    }
}

fn integer<T: Value + Ord>(verb: &str) -> Option<Update> {
    Some(match verb {
        "add" => |old, data, _| old.wrapping_add(data),
        "sub" => |old, data, _| old.wrapping_sub(data),
        "rsub" => |old, data, _| data.wrapping_sub(old),
        "and" => |old, data, _| old & data,
        "or" => |old, data, _| old | data,
        "xor" => |old, data, _| old ^ data,
        "mskor" => |old, mask, data| old & !mask | data,
        "min" => |old, data, _| T::of(old).min(T::of(data)).bits(),
        "max" => |old, data, _| T::of(old).max(T::of(data)).bits(),
        "inc" => |old, top, _| if T::of(old) >= T::of(top) { 0 } else { old + 1 },
        "dec" => |old, top, _| if old == 0 || T::of(old) > T::of(top) { top } else { old - 1 },
        "swap" | "wrxchg" | "storexchg" => |_, data, _| data,
        "cmpswap" | "cmpstore" => {
            |old, new, expected| if T::of(old) == T::of(expected) { new } else { old }
        }
        "cmpst" => |old, expected, new| if T::of(old) == T::of(expected) { new } else { old },
        _ => return None,
    })
}

fn float<T: Float>(verb: &str) -> Option<Update> {
    Some(match verb {
        "add" => |old, data, _| add::<T>(old, data),
        "min" => |old, data, _| T::narrow(T::of(old).wide().min(T::of(data).wide())).bits(),
        "max" => |old, data, _| T::narrow(T::of(old).wide().max(T::of(data).wide())).bits(),
        _ => return None,
    })
}

fn add<T: Float>(a: u64, b: u64) -> u64 {
    T::narrow(T::of(a).wide() + T::of(b).wide()).bits()
}

/// Gives the old value and the new one.
///
/// # Safety
///
/// `at` must be aligned and writable, for eight bytes or for four.
unsafe fn apply(at: *mut u8, is_wide: bool, update: impl Fn(u64) -> u64) -> (u64, u64) {
    if is_wide {
        // SAFETY: the caller vouches for eight bytes.
        let word = unsafe { AtomicU64::from_ptr(at.cast()) };
        let (Ok(old) | Err(old)) = word.fetch_update(SeqCst, SeqCst, |old| Some(update(old)));
        (old, update(old))
    } else {
        // SAFETY: the caller vouches for four bytes.
        let word = unsafe { AtomicU32::from_ptr(at.cast()) };
        let update = |old: u32| update(old.into()) as u32;
        let (Ok(old) | Err(old)) = word.fetch_update(SeqCst, SeqCst, |old| Some(update(old)));
        (old.into(), update(old).into())
    }
}
