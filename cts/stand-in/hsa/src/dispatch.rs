//! Runs a kernel in the interpreter, and turns its faults into what ROCr does about them.

use unirt_gfx::{Cause, Dispatch, Region, System};

use crate::abi::{Error, Status};
use crate::agent::Agent;
use crate::executable::Image;
use crate::signal::{self, Signal};
use crate::{fatal, memory};

/// The machine, as one dispatch sees it.
struct View {
    gpu: Agent,
    is_cancelled: Signal,
}

impl System for View {
    fn region(&self, address: u64) -> Option<Region> {
        memory::page_table().region(self.gpu, address)
    }

    fn interrupt(&self) {
        signal::interrupt();
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load() != 0
    }
}

/// Runs the kernel whose descriptor is at `kernel`. A trap is an error, and any other fault fatal.
pub fn run(gpu: Agent, kernel: u64, dispatch: &Dispatch, is_cancelled: Signal) -> Status {
    let Some(image) = Image::at(gpu, kernel) else {
        fatal(format_args!("memory access fault by {gpu}: no kernel is loaded at {kernel:#x}"));
    };
    // SAFETY: the page table holds only what is mapped. A client that frees memory under a kernel
    // has a fault of the process where a GPU would have one of its own.
    let result = unsafe { image.code.run(dispatch, &View { gpu, is_cancelled }) };
    let Err(fault) = result else { return Ok(()) };
    let name = image.name_at(kernel);
    match fault.cause {
        Cause::Cancelled => Ok(()),
        Cause::Trap => Err(Error::EXCEPTION),
        Cause::Memory { .. } => {
            fatal(format_args!("memory access fault by {gpu} in {name}: {fault}"))
        }
        _ => fatal(format_args!("{gpu} cannot run {name}: {fault}")),
    }
}
