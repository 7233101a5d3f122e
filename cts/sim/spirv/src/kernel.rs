//! Kernels: what they take, and running them.

use std::sync::Arc;
use std::thread;

use unirt_il::{Param, Signature};
use unirt_native_cpu::{Call, DefaultFloats, Loaded, STACK_MARGIN};
use unirt_runtime::driver::{self, Range};
use unirt_sim_engine::Random;
use unirt_translate::abi::{DEFAULT_SUB_GROUP_WIDTH, KernelEntry};

use crate::{Error, ErrorKind, output};

/// Work-groups are shuffled in at most this many runs of neighbours.
const MAX_RUNS: usize = 4096;

/// A kernel. It keeps its module's code and variables loaded.
#[derive(Clone)]
pub struct Kernel {
    /// Its name.
    pub name: String,
    /// The kind of each parameter, and its size in bytes.
    pub parameters: Vec<(Param, usize)>,
    /// The only work-group that it runs with.
    pub required_group: Option<[u32; 3]>,
    /// The size of sub-group that it asks for.
    pub required_sub_group: Option<u32>,
    /// The size of sub-group that it runs with.
    pub sub_group: u32,
    /// The bytes of local memory that it declares itself.
    pub local_size: usize,
    /// The bytes of private memory of a work-item.
    pub private_size: usize,
    library: Arc<Loaded>,
    /// Its place in the library.
    index: usize,
}

/// What a parameter is given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    /// The bytes of a value or of a pointer, or what stands for an image or a sampler.
    Bytes(Vec<u8>),
    /// The size of local memory.
    Local(usize),
}

/// The range of a launch, with x first.
#[derive(Clone, Copy, Debug)]
pub struct Launch {
    /// The sides of a work-group.
    pub group_size: [u32; 3],
    /// How many work-groups there are along each axis.
    pub group_count: [u32; 3],
    /// The first global id.
    pub offset: [u32; 3],
    /// Decides the order of the work-groups.
    pub seed: u64,
    /// Whether all work-groups run at once, so that they can wait for each other.
    pub is_cooperative: bool,
}

impl Kernel {
    pub(crate) fn find(library: &Arc<Loaded>, signature: &Signature) -> Option<Self> {
        let mut kernels = library.kernels().enumerate();
        let (index, (_, entry)) =
            kernels.find(|(_, (name, _))| name.to_bytes() == signature.name.as_bytes())?;
        // SAFETY: the list is in the library.
        let places = unsafe { unirt_native_cpu::list(entry.parameters, entry.parameter_count) };
        let sizes = places.iter().map(|&[_, size]| size as usize);
        let required_sub_group = Some(entry.required_sub_group as u32).filter(|&size| size != 0);
        Some(Self {
            name: signature.name.clone(),
            parameters: signature.params.iter().copied().zip(sizes).collect(),
            required_group: Some(entry.required_group.map(|side| side as u32))
                .filter(|sides| !sides.contains(&0)),
            required_sub_group,
            sub_group: required_sub_group.unwrap_or(DEFAULT_SUB_GROUP_WIDTH),
            local_size: entry.local_size as usize,
            private_size: entry.stack_size.saturating_add(entry.scratch_size) as usize,
            library: library.clone(),
            index,
        })
    }

    fn entry(&self) -> &KernelEntry {
        self.library.kernels().nth(self.index).expect("it was found there").1
    }

    /// Runs the work-groups one after the other, in a shuffled order, and returns when all have
    /// ended. That is on the calling thread, unless its stack is too small. Each work-group of a
    /// cooperative launch has a thread instead. What they print goes to `print`.
    ///
    /// # Safety
    /// The memory that the kernel reaches is valid.
    pub unsafe fn run(
        &self,
        launch: &Launch,
        arguments: &[Argument],
        print: impl Fn(Vec<u8>) + Sync,
    ) -> Result<(), Error> {
        let call = self.call(launch, arguments)?;
        let run = |groups: Vec<_>| {
            let _floats = DefaultFloats::set();
            // SAFETY: `call` checked the arguments, the stack is seen to below, and the caller
            // vouches for the memory.
            let ran = unsafe { call.run(groups.into_iter()) };
            print(output::take(&self.library));
            ran.map_err(|why| self.refuse(why))
        };
        let order = shuffled(call.groups(), launch.seed);
        let stack = self.entry().stack_size as usize + STACK_MARGIN;
        let shares = if launch.is_cooperative {
            order.flatten().map(|group| Vec::from_iter(Some(group..group + 1))).collect()
        } else if unirt_native_cpu::stack_room() < stack {
            vec![order.collect()]
        } else {
            return run(order.collect());
        };
        thread::scope(|scope| {
            let threads = Vec::from_iter(shares.into_iter().map(|share| {
                let thread = thread::Builder::new().stack_size(stack + STACK_MARGIN);
                thread.spawn_scoped(scope, || run(share)).map_err(|why| self.refuse(why))
            }));
            let panicked = |_| self.refuse("its thread panicked");
            threads.into_iter().try_for_each(|thread| thread?.join().map_err(panicked)?)
        })
    }

    fn call(&self, launch: &Launch, arguments: &[Argument]) -> Result<Call, Error> {
        let Launch { group_size, group_count, offset, .. } = *launch;
        if group_size.contains(&0) || self.required_group.is_some_and(|own| own != group_size) {
            return Err(self.refuse(format!("it cannot run in work-groups of {group_size:?}")));
        }
        let given = arguments.iter().map(|argument| matches!(argument, Argument::Local(_)));
        if !given.eq(self.parameters.iter().map(|&(kind, _)| kind == Param::Local)) {
            return Err(self.refuse(format!("it takes {:?}, not {arguments:?}", self.parameters)));
        }
        let arguments = Vec::from_iter(arguments.iter().map(|argument| match argument {
            Argument::Bytes(bytes) => driver::Argument::Value(bytes),
            Argument::Local(size) => driver::Argument::Local(*size),
        }));
        let group = group_size.map(|side| side as usize);
        let global = std::array::from_fn(|axis| group[axis] * group_count[axis] as usize);
        // The driver is told of no dimensions, so it counts up to the last axis that is in use.
        let last = (1..3).rfind(|&axis| global[axis] > 1 || offset[axis] > 0).unwrap_or(0);
        let offset = offset.map(|first| first as usize);
        let range = Range {
            dimensions: last as u32 + 1,
            offset,
            global,
            local: Some(group),
            group,
            cooperative: launch.is_cooperative,
            scratch: 0,
        };
        // SAFETY: the call ends within `run`, while we hold the library.
        unsafe { Call::new(self.entry(), &range, &arguments) }.map_err(|why| self.refuse(why))
    }

    fn refuse(&self, why: impl std::fmt::Display) -> Error {
        ErrorKind::Launch.because(format!("the kernel {:?} did not run: {why}", self.name))
    }
}

/// Ranges that cover `0..count` once, in a random order.
fn shuffled(count: usize, seed: u64) -> impl Iterator<Item = std::ops::Range<usize>> {
    let length = count.div_ceil(MAX_RUNS).max(1);
    let (mut starts, mut random) = (Vec::from_iter((0..count).step_by(length)), Random::new(seed));
    for last in 1..starts.len() {
        starts.swap(last, random.below(last as u64 + 1) as usize);
    }
    starts.into_iter().map(move |start| start..count.min(start + length))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_work_group_runs_once_in_an_order_that_the_seed_decides() {
        for count in [50, MAX_RUNS, 3 * MAX_RUNS + 1] {
            let order = |seed| Vec::from_iter(shuffled(count, seed).flatten());
            assert_eq!(order(1), order(1));
            assert_ne!(order(1), order(2));
            let mut sorted = order(1);
            sorted.sort();
            assert!(sorted.into_iter().eq(0..count));
        }
    }
}
