//! The compute pipeline. A launch signals its end as on a GPU, but its kernel does not run.

use std::env;
use std::ffi::CString;
use std::sync::LazyLock;

use super::{Command, NO_WRITE, Result, Streamer, WRITE_TIMESTAMP};
use crate::vm::Width::{Dword, Qword};
use crate::{clock, control};

const STATE_BASE_ADDRESS: u32 = 0x6101;
pub const PIPELINE_SELECT: u32 = 0x6904;
const COMPUTE_WALKER: u32 = 0x7208;
const PIPE_CONTROL: u32 = 0x7a00;

/// A walker ends with its post-sync write, and then the first of the kernel's arguments.
const POST_SYNC_DWORDS: usize = 5;
const INLINE_DWORDS: usize = 8;

/// A printf buffer starts with the offset of its free part. A record with no values is the host's
/// address of its format.
const PRINTF_BUFFER_SIZE: u64 = 4 << 20;

/// What each kernel that calls `printf` prints.
static PRINTED: LazyLock<Option<CString>> =
    LazyLock::new(|| CString::new(env::var("UNIRT_XE_PRINTF").ok()? + "\n").ok());

impl Streamer {
    pub(super) fn execute_in_pipeline(&mut self, opcode: u32, command: &Command) -> Result {
        match opcode {
            STATE_BASE_ADDRESS => self.set_base(command),
            PIPE_CONTROL => {
                const IS_PARTITIONED: u32 = 14;
                let address = self.for_partition(command.qword(2), command.has(IS_PARTITIONED));
                self.post_sync(command.field(1, 14..=15), address, command.qword(4))?;
            }
            // The low bits are a variant.
            _ if opcode & !3 == COMPUTE_WALKER => self.launch(command)?,
            // The others set up state that only a kernel would use.
            _ => {}
        }
        Ok(())
    }

    fn set_base(&mut self, command: &Command) {
        let is_modified = command.field(1, 0..=0) == 1;
        if is_modified {
            self.general_state_base = command.qword(1) & !0xfff;
        }
    }

    fn launch(&self, walker: &Command) -> Result {
        const IS_PARTITIONED: u32 = 9;
        let post_sync = walker.dwords.len().checked_sub(POST_SYNC_DWORDS + INLINE_DWORDS);
        let post_sync = post_sync.ok_or_else(|| walker.unknown())?;
        let start = clock::ticks();
        control::LAUNCHES.add_one();
        self.stand_in_for_kernel(&self.arguments(walker)?)?;
        let address = self.for_partition(walker.qword(post_sync + 1), walker.has(IS_PARTITIONED));
        match walker.field(post_sync, 0..=1) {
            NO_WRITE => Ok(()),
            WRITE_TIMESTAMP => self.write_times(address, start),
            _ => Ok(self.vm.store(address, Qword, walker.qword(post_sync + 3))?),
        }
    }

    /// A kernel's arguments, cut into numbers of the size of a pointer.
    fn arguments(&self, walker: &Command) -> Result<Vec<u64>> {
        let mut indirect = vec![0; walker.field(2, 0..=16) as usize];
        let offset = u64::from(walker.field(3, 6..=31)) << 6;
        self.vm.read(self.general_state_base + offset, &mut indirect)?;
        let end = walker.dwords.len();
        let inline = (end - INLINE_DWORDS..end).step_by(2).map(|index| walker.qword(index));
        Ok(inline.chain(indirect.as_chunks().0.iter().copied().map(u64::from_le_bytes)).collect())
    }

    fn stand_in_for_kernel(&self, arguments: &[u64]) -> Result {
        if let Some(flag) = control::take_gate(arguments) {
            return self.wait_until(|| Ok(self.vm.load(flag, Dword)? != 0));
        }
        control::SKIPPED.add_one();
        if let Some(line) = &*PRINTED
            && let Some(&buffer) = arguments.iter().find(|&&it| self.is_printf_buffer(it))
        {
            let format = (line.as_ptr() as u64).to_le_bytes();
            let offset = self.vm.update(buffer, Dword, |end| Some(end + format.len() as u64))?;
            self.vm.write(buffer + offset, &format)?;
        }
        Ok(())
    }

    fn is_printf_buffer(&self, address: u64) -> bool {
        let is_offset = |offset| (4..PRINTF_BUFFER_SIZE - 8).contains(&offset);
        self.vm.pages_at(address).is_ok_and(|pages| pages.size == PRINTF_BUFFER_SIZE)
            && self.vm.load(address, Dword).is_ok_and(is_offset)
    }

    /// The start and the end, each on the context's clock and on the global one.
    fn write_times(&self, address: u64, start: u64) -> Result {
        let end = clock::ticks().max(start + 1);
        let width = if self.model.is_xe2() { Qword } else { Dword };
        // The driver takes the context's end to mean that all are written.
        for (slot, time) in [(0, start), (1, start), (3, end), (2, end)] {
            self.vm.store(address + slot * width as u64, width, time)?;
        }
        Ok(())
    }
}
