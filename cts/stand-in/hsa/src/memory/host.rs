//! The client's own memory, which a GPU reaches once it is pinned, or shared through HMM.

use super::page_table::{Entry, Pin, page_table};
use super::pages::{are_mapped, pages_around};
use super::pool::{COARSE_GRAINED, FINE_GRAINED, Pool};
use crate::abi::{Array, Error, Out, Status};
use crate::agent::{Agent, Agents};
use crate::handler;
use crate::signal::Signal;
use crate::system::{SETTINGS, now};

const SVM_GLOBAL_FLAG: u64 = 0;
const SVM_AGENT_ACCESSIBLE: u64 = 0x200;
const SVM_AGENT_ACCESSIBLE_IN_PLACE: u64 = 0x201;
const SVM_AGENT_NO_ACCESS: u64 = 0x202;

const SVM_COARSE_GRAINED: u64 = 1;

/// The GPUs' address of pinned memory is the host's, as it is where the kernel driver has HMM.
#[unsafe(no_mangle)]
extern "C" fn hsa_amd_memory_lock_to_pool(
    start: u64,
    size: u64,
    agents: Array<Agent>,
    agent_count: u32,
    pool: Pool,
    _flags: u32,
    start_on_gpus: Out<u64>,
) -> Status {
    let pages = pages_around(start, size)?;
    Error::OUT_OF_RESOURCES.unless(are_mapped(&pages))?;
    let users = match agents.first(agent_count as usize) {
        [] => Agents::ALL,
        agents => Agents::of(agents),
    };
    page_table()
        .pins
        .push(Pin { bytes: start..start + size, entry: Entry::new(pages, pool, users) });
    start_on_gpus.put(start)
}

/// The call does not say which of several pins at one address it means, so the smallest goes.
#[unsafe(no_mangle)]
extern "C" fn hsa_amd_memory_unlock(start: u64) -> Status {
    let pins = &mut page_table().pins;
    let candidates = (0..pins.len()).filter(|&index| pins[index].bytes.start == start);
    let smallest = candidates.min_by_key(|&index| pins[index].bytes.end);
    pins.swap_remove(smallest.ok_or(Error::INVALID_ARGUMENT)?);
    Ok(())
}

/// A hint, on which ROCr does not act either.
#[unsafe(no_mangle)]
extern "C" fn hsa_memory_register(_start: u64, _size: u64) -> Status {
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn hsa_memory_deregister(_start: u64, _size: u64) -> Status {
    Ok(())
}

/// `hsa_amd_svm_attribute_pair_t`.
#[repr(C)]
struct Attribute {
    name: u64,
    value: Value,
}

#[repr(C)]
union Value {
    number: u64,
    agent: Agent,
}

impl Attribute {
    fn apply(&self, entry: &mut Entry) {
        // SAFETY: both fields are any 64 bits.
        let (number, agent) = unsafe { (self.value.number, self.value.agent) };
        match self.name {
            SVM_GLOBAL_FLAG if number == SVM_COARSE_GRAINED => entry.pool.flags = COARSE_GRAINED,
            SVM_GLOBAL_FLAG => entry.pool.flags = FINE_GRAINED,
            SVM_AGENT_ACCESSIBLE | SVM_AGENT_ACCESSIBLE_IN_PLACE => entry.readers.set(agent, true),
            SVM_AGENT_NO_ACCESS => entry.readers.set(agent, false),
            // The rest say where pages should be, and none ever moves.
            _ => {}
        }
        entry.writers = entry.readers;
    }
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_svm_attributes_set(
    start: u64,
    size: u64,
    attributes: Array<Attribute>,
    count: usize,
) -> Status {
    let pages = pages_around(start, size)?;
    Error::INVALID_ARGUMENT.unless(SETTINGS.has_hmm && are_mapped(&pages))?;
    let apply = |entry: &mut Entry| attributes.first(count).iter().for_each(|it| it.apply(entry));
    page_table().change_shared(pages, apply);
    Ok(())
}

/// Moves nothing. As in ROCr, one that has dependencies waits its turn among the signal handlers.
#[unsafe(no_mangle)]
extern "C" fn hsa_amd_svm_prefetch_async(
    start: u64,
    size: u64,
    _destination: Agent,
    dependency_count: u32,
    dependencies: Array<Signal>,
    completion: Option<Signal>,
) -> Status {
    Error::INVALID_ARGUMENT.unless(SETTINGS.has_hmm && are_mapped(&pages_around(start, size)?))?;
    if let Some(completion) = completion {
        let dependencies = dependencies.first(dependency_count as usize).into();
        handler::after(dependencies, Box::new(move || completion.complete(now())));
    }
    Ok(())
}
