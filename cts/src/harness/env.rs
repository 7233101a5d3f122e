//! The device under test, and a context and queue to work with on it.

use std::ptr::null;

use ur_api::*;

use super::{Outcome, Stop, owned::Owned};

/// The device under test.
#[derive(Clone)]
pub struct Env {
    pub adapter: AdapterHandle,
    pub platform: PlatformHandle,
    pub device: DeviceHandle,
    /// The platform's other devices.
    pub peers: Vec<DeviceHandle>,
}

/// A queue with its context and device.
pub struct Bench {
    pub queue: Owned<QueueHandle>,
    pub context: Owned<ContextHandle>,
    pub device: DeviceHandle,
    /// The device's answer, kept because a test may release the device.
    pub il_version: String,
}

impl Env {
    /// A device query that is a `ur_bool_t`.
    pub fn claims(&self, feature: DeviceInfo) -> Outcome<bool> {
        Ok(query!(bool, urDeviceGetInfo(self.device, feature)))
    }

    /// A new context of the device.
    pub fn context(&self) -> Outcome<Owned<ContextHandle>> {
        Ok(create!(urContextCreate(1, &self.device, null())))
    }

    /// A new context and an in-order queue.
    pub fn bench(&self) -> Outcome<Bench> {
        self.bench_with(QueueFlags::EMPTY)
    }

    /// A new context and a queue with these flags.
    pub fn bench_with(&self, flags: QueueFlags) -> Outcome<Bench> {
        Bench::new(*self.context()?, self.device, flags)
    }

    /// One new context of all the platform's devices, and a queue on each, the device under test
    /// first. Skips the test where there is only one.
    pub fn benches(&self, flags: QueueFlags) -> Outcome<Vec<Bench>> {
        if self.peers.is_empty() {
            return Err(Stop::Skipped("the platform has only one device".into()));
        }
        let devices = [&[self.device], &self.peers[..]].concat();
        let context = create!(urContextCreate(devices.len() as u32, devices.as_ptr(), null()));
        devices.into_iter().map(|device| Bench::new(*context, device, flags)).collect()
    }
}

impl Bench {
    /// A new queue in a context, of which it takes a reference.
    pub fn new(context: ContextHandle, device: DeviceHandle, flags: QueueFlags) -> Outcome<Self> {
        ok!(urContextRetain(context));
        let context = Owned::new(context)?;
        let properties = QueueProperties { flags, ..Default::default() };
        let queue = create!(urQueueCreate(*context, device, &properties));
        let il_version = query!(String, urDeviceGetInfo(device, DeviceInfo::IL_VERSION));
        Ok(Self { queue, context, device, il_version })
    }

    /// Another queue on the same context and device.
    pub fn sibling(&self, flags: QueueFlags) -> Outcome<Self> {
        Self::new(*self.context, self.device, flags)
    }

    /// Ends the test as unsupported unless a device query that is a `ur_bool_t` says yes.
    pub fn needs(&self, feature: DeviceInfo) -> Outcome {
        needs!(query!(bool, urDeviceGetInfo(self.device, feature)), format!("{feature:?}"));
        Ok(())
    }

    pub fn finish(&self) -> Outcome {
        ok!(urQueueFinish(*self.queue));
        Ok(())
    }
}
