//! The copy engines.
//!
//! Each takes its copies in order, so one that waits for a signal holds up those behind it,
//! whichever stream they are of. An engine reaches only what its GPU has mapped.

use std::collections::BTreeMap;
use std::ptr;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};

use crate::abi::{Array, Error, Out, Status};
use crate::agent::Agent;
use crate::signal::{self, Signal};
use crate::system::now;
use crate::{fatal, lock, memory, spawn};

pub const SDMA_ENGINES: u32 = 2;
/// The engines that ROCr picks by a copy's direction, as bits of `hsa_amd_sdma_engine_id_t`.
const INBOUND_ENGINE: u32 = 1;
const OUTBOUND_ENGINE: u32 = 2;
/// Stands for the compute queue on which ROCr copies within one agent.
const LOCAL_ENGINE: u32 = 0;

const HOST_TO_HOST: u32 = 0;
const HOST_TO_DEVICE: u32 = 1;

/// One side of a copy, as `hsa_pitched_ptr_t`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Pitched {
    base: u64,
    row_pitch: u64,
    slice_pitch: u64,
}

impl Pitched {
    fn linear(base: u64) -> Self {
        Self { base, row_pitch: 0, slice_pitch: 0 }
    }

    fn address(self, [x, y, z]: [u64; 3]) -> u64 {
        self.base + x + y * self.row_pitch + z * self.slice_pitch
    }

    /// The side that starts at `offset`, if an engine can copy `extent` from there.
    fn narrow(self, offset: [u32; 3], [width, height, depth]: [u64; 3]) -> Result<Self, Error> {
        let Self { base, row_pitch, slice_pitch } = self;
        let offset @ [x, y, _] = offset.map(u64::from);
        let is_aligned = [base, row_pitch, slice_pitch].iter().all(|it| it.is_multiple_of(4));
        let rows_fit = match slice_pitch {
            0 => depth <= 1,
            _ => (y + height) * row_pitch <= slice_pitch,
        };
        Error::INVALID_ARGUMENT.unless(is_aligned && x + width <= row_pitch && rows_fit)?;
        Ok(Self { base: self.address(offset), ..self })
    }
}

struct Transfer {
    to: Pitched,
    from: Pitched,
    /// Bytes, rows and slices.
    extent: [u64; 3],
    dependencies: Vec<Signal>,
    completion: Signal,
}

impl Transfer {
    fn run(&self, agent: Agent) {
        let [width, height, depth] = self.extent;
        for row in (0..depth).flat_map(|z| (0..height).map(move |y| [0, y, z])) {
            let to = self.to.address(row);
            let from = self.from.address(row);
            check_access(agent, from, width, false);
            check_access(agent, to, width, true);
            // SAFETY: a GPU has both rows mapped. For the CPU, the caller has promised so.
            unsafe { ptr::copy(from as *const u8, to as *mut u8, width as usize) };
        }
    }

    fn submit(self, agent: Agent, engine: u32) -> Status {
        let mut engines = lock(&ENGINES);
        let engine = engines.entry((agent, engine)).or_insert_with(|| Engine::start(agent));
        engine.pending.fetch_add(1, SeqCst);
        engine.transfers.send(self).map_err(|_| Error::OUT_OF_RESOURCES)
    }
}

fn check_access(agent: Agent, start: u64, size: u64, is_write: bool) {
    let mut address = start;
    while agent != Agent::CPU && address < start + size {
        let region = memory::page_table().region(agent, address);
        let Some(region) = region.filter(|region| region.is_writable || !is_write) else {
            let verb = if is_write { "write" } else { "read" };
            fatal(format_args!(
                "memory access fault by {agent}: a copy may not {verb} {address:#x}"
            ));
        };
        address = region.addresses.end;
    }
}

struct Engine {
    transfers: Sender<Transfer>,
    pending: Arc<AtomicUsize>,
}

static ENGINES: Mutex<BTreeMap<(Agent, u32), Engine>> = Mutex::new(BTreeMap::new());

impl Engine {
    fn start(agent: Agent) -> Self {
        let (transfers, submitted) = mpsc::channel::<Transfer>();
        let engine = Self { transfers, pending: Arc::default() };
        let pending = engine.pending.clone();
        spawn("hsa-copy", move || {
            for transfer in submitted {
                for &signal in &transfer.dependencies {
                    signal::wait(&[signal], || signal.load() == 0);
                }
                let start_time = now();
                transfer.run(agent);
                pending.fetch_sub(1, SeqCst);
                transfer.completion.complete(start_time);
            }
        });
        engine
    }
}

/// The agent whose engine makes a copy.
fn copier(to: Agent, from: Agent) -> Agent {
    if from == Agent::CPU { to } else { from }
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_memory_async_copy(
    to: u64,
    to_agent: Agent,
    from: u64,
    from_agent: Agent,
    size: u64,
    dependency_count: u32,
    dependencies: Array<Signal>,
    completion: Signal,
) -> Status {
    let engine = match from_agent {
        _ if from_agent == to_agent => LOCAL_ENGINE,
        Agent::CPU => INBOUND_ENGINE,
        _ => OUTBOUND_ENGINE,
    };
    hsa_amd_memory_async_copy_on_engine(
        to,
        to_agent,
        from,
        from_agent,
        size,
        dependency_count,
        dependencies,
        completion,
        engine,
    )
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_memory_async_copy_on_engine(
    to: u64,
    to_agent: Agent,
    from: u64,
    from_agent: Agent,
    size: u64,
    dependency_count: u32,
    dependencies: Array<Signal>,
    completion: Signal,
    engine: u32,
) -> Status {
    Error::INVALID_ARGUMENT.unless(to != 0 && from != 0 && engine <= OUTBOUND_ENGINE)?;
    let transfer = Transfer {
        to: Pitched::linear(to),
        from: Pitched::linear(from),
        extent: [size, 1, 1],
        dependencies: dependencies.first(dependency_count as usize).into(),
        completion,
    };
    transfer.submit(copier(to_agent, from_agent), engine)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_memory_async_copy_rect(
    to: &Pitched,
    to_offset: &[u32; 3],
    from: &Pitched,
    from_offset: &[u32; 3],
    extent: &[u32; 3],
    gpu: Agent,
    direction: u32,
    dependency_count: u32,
    dependencies: Array<Signal>,
    completion: Signal,
) -> Status {
    gpu.model()?;
    Error::INVALID_ARGUMENT.unless(direction != HOST_TO_HOST)?;
    let extent = extent.map(u64::from);
    let transfer = Transfer {
        to: to.narrow(*to_offset, extent)?,
        from: from.narrow(*from_offset, extent)?,
        extent,
        dependencies: dependencies.first(dependency_count as usize).into(),
        completion,
    };
    transfer.submit(gpu, if direction == HOST_TO_DEVICE { INBOUND_ENGINE } else { OUTBOUND_ENGINE })
}

/// Gives the engines that are idle, and fails if none is.
#[unsafe(no_mangle)]
extern "C" fn hsa_amd_memory_copy_engine_status(to: Agent, from: Agent, mask: Out<u32>) -> Status {
    let engines = lock(&ENGINES);
    let is_idle = |&engine: &u32| {
        engines.get(&(copier(to, from), engine)).is_none_or(|it| it.pending.load(SeqCst) == 0)
    };
    let idle = [INBOUND_ENGINE, OUTBOUND_ENGINE].into_iter().filter(is_idle).sum();
    mask.put(idle)?;
    Error::OUT_OF_RESOURCES.unless(idle != 0)
}

/// ROCr maps or stages whatever this copy needs.
#[unsafe(no_mangle)]
extern "C" fn hsa_memory_copy(to: *mut u8, from: *const u8, size: usize) -> Status {
    Error::INVALID_ARGUMENT.unless(!to.is_null() && !from.is_null())?;
    // SAFETY: the caller gave two ranges of `size` bytes, and a GPU's memory is in this process.
    unsafe { ptr::copy(from, to, size) };
    Ok(())
}

/// Every copy is timed, asked or not.
#[unsafe(no_mangle)]
extern "C" fn hsa_amd_profiling_async_copy_enable(_enable: bool) -> Status {
    Ok(())
}
