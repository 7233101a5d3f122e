//! The instructions in which a lane reads another lane, or knows its own number.

use crate::isa::{Op, op};
use crate::syntax::{Instruction, Place, place};
use crate::value::{Kind, ones};
use crate::wave::{MOST_LANES, Row, Wave, has, join, lanes};

/// DPP works on rows of this many lanes, which are made of banks of four.
const ROW: usize = 16;

pub fn is_one(name: &str) -> bool {
    ["lane", "permute", "mbcnt"].iter().any(|word| name.contains(word))
}

pub fn decode(it: &mut Instruction, name: &str) -> Option<Op> {
    Some(match name {
        "readfirstlane_b32" => {
            let (to, from) = (it.sgpr()?, it.vgpr()?);
            op(move |wave| {
                let lane = lanes(wave.exec()).next().unwrap_or(0);
                wave.write(to, wave.vgprs[from][lane].into(), false);
            })
        }
        "readlane_b32" => {
            let (to, from, lane) = (it.sgpr()?, it.vgpr()?, it.scalar(Kind::B32)?);
            op(move |wave| {
                let lane = wave.read(lane) as usize & (wave.size - 1);
                wave.write(to, wave.vgprs[from][lane].into(), false);
            })
        }
        "writelane_b32" => {
            let (to, value, lane) = (it.vgpr()?, it.scalar(Kind::B32)?, it.scalar(Kind::B32)?);
            op(move |wave| {
                let lane = wave.read(lane) as usize & (wave.size - 1);
                wave.vgprs[to][lane] = wave.read(value) as u32;
            })
        }
        "mbcnt_lo_u32_b32" => count_below(it, 0)?,
        "mbcnt_hi_u32_b32" => count_below(it, 32)?,
        "permlane16_b32" => permute_rows(it, 0)?,
        "permlanex16_b32" => permute_rows(it, ROW)?,
        "bpermute_b32" | "permute_b32" => {
            let (to, address, data) = (it.vgpr()?, it.vgpr()?, it.vgpr()?);
            let offset = it.number("offset").unwrap_or(0) as usize;
            let other = move |wave: &Wave, lane: usize| {
                ((wave.vgprs[address][lane] as usize + offset) / 4) & (wave.size - 1)
            };
            if name == "bpermute_b32" { pull(to, data, other) } else { push(to, data, other) }
        }
        _ => return None,
    })
}

/// Gives each active lane a value, all of which are worked out first.
fn assign(wave: &mut Wave, to: usize, value: impl Fn(&Wave, usize) -> u32) {
    let mut row = wave.vgprs[to];
    lanes(wave.exec()).for_each(|lane| row[lane] = value(wave, lane));
    wave.vgprs[to] = row;
}

/// An inactive lane is read as 0.
fn pull(
    to: usize,
    data: usize,
    other: impl Fn(&Wave, usize) -> usize + Send + Sync + 'static,
) -> Op {
    op(move |wave| {
        let exec = wave.exec();
        assign(wave, to, |wave, lane| {
            let other = other(wave, lane);
            if has(exec, other) { wave.vgprs[data][other] } else { 0 }
        });
    })
}

/// A lane that none writes to gets 0.
fn push(
    to: usize,
    data: usize,
    other: impl Fn(&Wave, usize) -> usize + Send + Sync + 'static,
) -> Op {
    op(move |wave| {
        let mut moved = [0; MOST_LANES];
        lanes(wave.exec()).for_each(|lane| moved[other(wave, lane)] = wave.vgprs[data][lane]);
        assign(wave, to, |_, lane| moved[lane]);
    })
}

/// Counts the bits of a mask that are below the lane's own. The mask starts at lane `first`.
fn count_below(it: &mut Instruction, first: u32) -> Option<Op> {
    let to = it.vgpr()?;
    let mask = place(it.operand()?, Kind::B32)?;
    let start = place(it.operand()?, Kind::B32)?;
    Some(op(move |wave| {
        assign(wave, to, |wave, lane| {
            let read = |place| match place {
                Place::Vector(vgpr) => wave.vgprs[vgpr][lane],
                Place::Scalar(scalar) => wave.read(scalar) as u32,
            };
            let below = (ones(lane as u32) >> first) as u32;
            read(start).wrapping_add((read(mask) & below).count_ones())
        });
    }))
}

/// Each lane chooses a lane of its own row, or of the next if `flip` is a row.
fn permute_rows(it: &mut Instruction, flip: usize) -> Option<Op> {
    let (to, data) = (it.vgpr()?, it.vgpr()?);
    let choices = [it.scalar(Kind::B32)?, it.scalar(Kind::B32)?];
    let controls = it.bits("op_sel").unwrap_or(0);
    let fetches_inactive = controls & 1 != 0;
    let has_bound_control = controls & 2 != 0;
    Some(op(move |wave| {
        let [low, high] = choices.map(|it| wave.read(it) as u32);
        assign(wave, to, |wave, lane| {
            let choice = (join(low, high) >> (lane % ROW * 4)) as usize % ROW;
            let other = (lane - lane % ROW + choice) ^ flip;
            match fetches_inactive || has(wave.exec(), other) {
                true => wave.vgprs[data][other],
                false if has_bound_control => 0,
                false => wave.vgprs[to][lane],
            }
        });
    }))
}

/// Data-parallel primitives: an instruction's first source comes from another lane.
pub struct Dpp {
    /// Which lane each reads, if there is one.
    others: [Option<u8>; MOST_LANES],
    /// The lanes that may be written.
    enabled: u64,
    /// Whether a lane with nothing to read takes 0. Otherwise it is not written.
    has_bound_control: bool,
    fetches_inactive: bool,
}

impl Dpp {
    /// `None` if there is none. Then a control that is not understood is left in the instruction.
    pub fn take(it: &mut Instruction) -> Option<Self> {
        let other = Self::control(it)?;
        let rows = it.number("row_mask").unwrap_or(0xf) as u64;
        let banks = it.number("bank_mask").unwrap_or(0xf) as u64;
        let enabled = (0..MOST_LANES).filter(|it| has(rows, it / ROW) && has(banks, it % ROW / 4));
        Some(Self {
            others: std::array::from_fn(|lane| {
                other(lane).filter(|&other| other < MOST_LANES).map(|other| other as u8)
            }),
            enabled: enabled.fold(0, |mask, lane| mask | 1 << lane),
            has_bound_control: it.setting("bound_ctrl").is_some(),
            fetches_inactive: it.setting("fi").is_some(),
        })
    }

    fn control(it: &mut Instruction) -> Option<Box<dyn Fn(usize) -> Option<usize>>> {
        for (name, size) in [("quad_perm", 4), ("dpp8", 8)] {
            if let Some(choices) = it.list(name) {
                return Some(Box::new(move |lane| {
                    Some(lane / size * size + choices.get(lane % size)?)
                }));
            }
        }
        for (name, flip) in [("row_mirror", ROW - 1), ("row_half_mirror", ROW / 2 - 1)] {
            if it.flag(name) {
                return Some(Box::new(move |lane| Some(lane ^ flip)));
            }
        }
        type Control = fn(usize, usize) -> Option<usize>;
        let controls: [(&str, Control); 11] = [
            ("row_shl", |lane, by| (lane % ROW + by < ROW).then(|| lane + by)),
            ("row_shr", |lane, by| (lane % ROW >= by).then(|| lane - by)),
            ("row_ror", |lane, by| Some(lane / ROW * ROW + (lane + ROW - by) % ROW)),
            ("row_share", |lane, chosen| Some(lane / ROW * ROW + chosen)),
            ("row_newbcast", |lane, chosen| Some(lane / ROW * ROW + chosen)),
            ("row_xmask", |lane, flip| Some(lane ^ flip)),
            ("row_bcast", |lane, last| (lane / (last + 1) * (last + 1)).checked_sub(1)),
            ("wave_shl", |lane, by| Some(lane + by)),
            ("wave_shr", |lane, by| lane.checked_sub(by)),
            ("wave_rol", |lane, by| Some((lane + by) % MOST_LANES)),
            ("wave_ror", |lane, by| Some((lane + MOST_LANES - by) % MOST_LANES)),
        ];
        let (control, number) =
            controls.into_iter().find_map(|(name, control)| Some((control, it.number(name)?)))?;
        Some(Box::new(move |lane| control(lane, number as usize)))
    }

    /// Gives the lanes that are to be written.
    pub fn apply(&self, from: &Row, to: &mut Row, exec: u64) -> u64 {
        let mut written = exec & self.enabled;
        for lane in lanes(written) {
            let other = self.others[lane].map(usize::from);
            match other.filter(|&other| self.fetches_inactive || has(exec, other)) {
                Some(other) => to[lane] = from[other],
                None if self.has_bound_control => to[lane] = 0,
                None => written &= !(1 << lane),
            }
        }
        written
    }
}
