//! The variables of loaded modules. HIP takes each for the first device's, and fails when it is
//! asked about one whose own device is no peer of that. So they are looked up here.

use std::{
    collections::BTreeMap,
    sync::{PoisonError, RwLock},
};

use unirt_runtime::driver::Allocation;
use unirt_stream::Handle;

/// Each with its module, by its address.
#[derive(Default)]
pub struct Variables(RwLock<BTreeMap<usize, (Handle, Allocation)>>);

impl Variables {
    pub fn insert(&self, module: Handle, variable: Allocation) {
        let mut all = self.0.write().unwrap_or_else(PoisonError::into_inner);
        all.insert(variable.base, (module, variable));
    }

    pub fn remove_all_of(&self, module: Handle) {
        let mut all = self.0.write().unwrap_or_else(PoisonError::into_inner);
        all.retain(|_, (owner, _)| *owner != module);
    }

    /// The variable that holds an address.
    pub fn find(&self, address: usize) -> Option<Allocation> {
        let all = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let (base, &(_, variable)) = all.range(..=address).next_back()?;
        (address - base < variable.size).then_some(variable)
    }
}
