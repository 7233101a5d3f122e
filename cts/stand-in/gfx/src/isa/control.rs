//! Branches, barriers, messages, clocks and caches.

use std::sync::LazyLock;
use std::sync::atomic::{Ordering, fence};
use std::time::Instant;

use super::{Decoded, op};
use crate::Cause;
use crate::syntax::{Instruction, integer};
use crate::value::Kind;
use crate::wave::{Indexing, M0, NULL, Scalar, VCC, Wave};

/// Both clocks run at 100 MHz.
const NANOSECONDS_PER_TICK: u128 = 10;

/// How a basic block ends.
pub enum Exit {
    Branch {
        condition: fn(&Wave) -> bool,
        target: u64,
    },
    /// A jump through a register, which leaves the return address in `link`.
    Call {
        target: Scalar,
        link: u8,
    },
    Barrier,
    Sleep,
    End,
    Fault(Cause),
}

/// Takes nothing from an instruction of another kind.
pub fn decode(it: &mut Instruction, next: u64) -> Option<Decoded> {
    if let Some(decoded) = with_no_operands(it) {
        it.ignore_rest();
        return Some(decoded);
    }
    let exit = match it.mnemonic {
        "s_branch" => branch(it, next, |_| true)?,
        "s_cbranch_scc0" => branch(it, next, |wave| !wave.scc)?,
        "s_cbranch_scc1" => branch(it, next, |wave| wave.scc)?,
        "s_cbranch_vccz" => branch(it, next, |wave| wave.mask(VCC) == 0)?,
        "s_cbranch_vccnz" => branch(it, next, |wave| wave.mask(VCC) != 0)?,
        "s_cbranch_execz" => branch(it, next, |wave| wave.exec() == 0)?,
        "s_cbranch_execnz" => branch(it, next, |wave| wave.exec() != 0)?,
        "s_setpc_b64" => Exit::Call { link: NULL, target: it.scalar(Kind::B64)? },
        "s_swappc_b64" => Exit::Call { link: it.sgpr()?, target: it.scalar(Kind::B64)? },
        _ => return special_register(it, next).map(Decoded::Op),
    };
    Some(Decoded::Exit(exit))
}

/// The instructions whose operands make no difference here.
fn with_no_operands(it: &Instruction) -> Option<Decoded> {
    let message = it.operands.front().copied().unwrap_or_default();
    Some(match it.mnemonic {
        "s_endpgm" => Decoded::Exit(Exit::End),
        "s_barrier" => Decoded::Exit(Exit::Barrier),
        "s_sleep" => Decoded::Exit(Exit::Sleep),
        "s_trap" => Decoded::Exit(Exit::Fault(Cause::Trap)),
        "s_nop" | "v_nop" | "s_clause" | "s_delay_alu" | "s_setprio" => Decoded::Nothing,
        "s_set_inst_prefetch_distance" | "s_dcache_inv" => Decoded::Nothing,
        name if name.starts_with("s_waitcnt") => Decoded::Nothing,
        "s_sendmsg" if message == "sendmsg(MSG_DEALLOC_VGPRS)" => Decoded::Nothing,
        "s_sendmsg" if message == "sendmsg(MSG_INTERRUPT)" => Decoded::Op(Box::new(|_, unit| {
            unit.memory.system.interrupt();
            Ok(())
        })),
        "buffer_inv" | "buffer_wbl2" | "buffer_gl1_inv" => {
            Decoded::Op(op(|_| fence(Ordering::SeqCst)))
        }
        // This cache is one compute unit's, and a dispatch runs on one thread.
        "buffer_gl0_inv" => Decoded::Nothing,
        "s_set_gpr_idx_off" => Decoded::Op(op(|wave| wave.indexing = Indexing::default())),
        _ => return None,
    })
}

fn branch(it: &mut Instruction, next: u64, condition: fn(&Wave) -> bool) -> Option<Exit> {
    let words = integer(it.operand()?)? as i16;
    Some(Exit::Branch { condition, target: next.wrapping_add_signed(4 * i64::from(words)) })
}

fn special_register(it: &mut Instruction, next: u64) -> Option<super::Op> {
    Some(match it.mnemonic {
        "s_getpc_b64" => {
            let to = it.sgpr()?;
            op(move |wave| wave.write(to, next, true))
        }
        "s_memtime" | "s_memrealtime" | "s_sendmsg_rtn_b64" => {
            let to = it.sgpr()?;
            it.operands.pop_front_if(|message| *message == "sendmsg(MSG_RTN_GET_REALTIME)");
            op(move |wave| wave.write(to, ticks(), true))
        }
        "s_set_gpr_idx_on" => {
            let index = it.scalar(Kind::B32)?;
            let (source, destination) = match it.operand()? {
                "gpr_idx(SRC0)" => (1, 0),
                "gpr_idx(DST)" => (0, 1),
                _ => return None,
            };
            op(move |wave| {
                let index = usize::from(wave.read(index) as u8);
                wave.write(M0, index as u64, false);
                wave.indexing =
                    Indexing { source: source * index, destination: destination * index };
            })
        }
        _ => return None,
    })
}

fn ticks() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    (START.elapsed().as_nanos() / NANOSECONDS_PER_TICK) as u64
}
