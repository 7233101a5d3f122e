//! Objects whose native handles the application has. When such a handle comes back it must lead to
//! the same object, which knows more than the driver does, and has its locks.

use std::{
    collections::BTreeMap,
    sync::{Arc, Weak},
};

use parking_lot::Mutex;
use ur_api::NativeHandle as Handle;

/// Such objects of one kind. It keeps none of them alive.
pub struct Exposed<T>(Mutex<Known<T>>);

struct Known<T> {
    objects: BTreeMap<Handle, Vec<Weak<T>>>,
    /// How many handles the last sweep left. The next comes at twice as many, so that the cost of
    /// a call does not grow with their number.
    swept: usize,
}

impl<T> Exposed<T> {
    /// None so far.
    #[allow(clippy::new_without_default, reason = "it is made for statics")]
    pub const fn new() -> Self {
        Self(Mutex::new(Known { objects: BTreeMap::new(), swept: 0 }))
    }

    /// Notes an object, and passes its handle on.
    pub fn add(&self, handle: Handle, object: &Arc<T>) -> Handle {
        let Known { objects, swept } = &mut *self.0.lock();
        if objects.len() > 2 * *swept {
            objects.retain(|_, alike| alike.iter().any(|it| it.strong_count() > 0));
            *swept = objects.len();
        }
        if handle != 0 {
            let (alike, object) = (objects.entry(handle).or_default(), Arc::downgrade(object));
            alike.retain(|it| it.strong_count() > 0 && !it.ptr_eq(&object));
            alike.push(object);
        }
        handle
    }

    /// The live object with this handle.
    pub fn find(&self, handle: Handle) -> Option<Arc<T>> {
        self.0.lock().objects.get(&handle)?.iter().find_map(Weak::upgrade)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn live_objects_are_found_and_dead_ones_do_not_pile_up() {
        let (exposed, live) = (Exposed::new(), Vec::from_iter((1..=100).map(Arc::new)));
        live.iter().for_each(|object| _ = exposed.add(**object, object));
        for handle in 101..10_000 {
            exposed.add(handle, &Arc::new(handle));
            assert_eq!(exposed.find(handle), None);
            assert!(exposed.0.lock().objects.len() <= 2 * live.len() + 1);
        }
        assert!(live.iter().all(|object| exposed.find(**object).as_ref() == Some(object)));
    }
}
