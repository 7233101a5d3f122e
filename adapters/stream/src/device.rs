//! Devices, and making one current for the length of a call.

use std::sync::Weak;

use unirt_runtime::{
    Personality,
    support::{
        OnFirstUse,
        ending::{twice, unless_gone},
    },
    ur_api::DeviceUsmAccessCapabilityFlags as Usm,
};
use unirt_translate::gpu;

use crate::{
    Description, Ordinal, clock::Timeline, failure::FailureFlag, large_arguments::BufferPool,
    memory::Managed, own_memory::OwnMemory, prelude::*, properties, stream_pool::StreamPool,
};

/// A device. It lasts as long as the process.
pub type Device = &'static Gpu;

/// What a device is, and what all contexts share of it.
pub struct Gpu {
    pub(crate) api: &'static dyn Api,
    pub(crate) about: Description,
    pub(crate) limits: Limits,
    pub(crate) personality: Personality,
    /// The hardware's comes first, since programs take the first for the usual one.
    pub(crate) sub_group_widths: Vec<u32>,
    pub(crate) managed: Mutex<Managed>,
    pub(crate) own_memory: OwnMemory,
    pub(crate) timeline: Timeline,
    pub(crate) argument_buffers: Mutex<Weak<BufferPool>>,
    pub(crate) spare_streams: Mutex<Weak<StreamPool>>,
    pub(crate) failure: FailureFlag,
    targets: Vec<&'static CStr>,
    /// Starting takes a good part of a second and of the memory, so it waits for the first use.
    started: OnFirstUse<Handle>,
}

/// Keeps a device current on this thread, then puts back what was.
#[must_use]
pub(crate) struct Current {
    api: &'static dyn Api,
    before: Option<Handle>,
}

impl Drop for Current {
    #[inline]
    fn drop(&mut self) {
        if let Some(before) = self.before {
            // SAFETY: it was current a moment ago. The call's own result is what matters by now.
            let _ = unsafe { self.api.make_current(before) };
        }
    }
}

impl Gpu {
    pub(crate) fn new(platform: &Platform, about: Description, takes_spirv: bool) -> Self {
        let given = |has: bool, flags: Usm| if has { flags } else { Usm(0) };
        let alone = Usm::ACCESS | Usm::ATOMIC_ACCESS;
        let with_host = given(about.host_atomics, Usm::ALL) | Usm::ACCESS | Usm::CONCURRENT_ACCESS;
        let limits = Limits {
            kind: DeviceType::GPU,
            max_allocation: about.memory as u64,
            local_memory: about.local_memory as u64,
            max_group: about.max_group,
            max_group_sides: about.max_group_sides,
            host_usm: with_host,
            device_usm: Usm::ALL,
            shared_usm: given(about.has_managed_memory, alone)
                | given(about.concurrent_managed, with_host),
            system_usm: given(about.reaches_pageable, with_host),
            shader_version: None,
            takes_spirv,
        };
        // libsycl builds what it is given by the backend's rules, so OpenCL must not choose PTX.
        let native = (platform.personality == Personality::Native).then_some(platform.target);
        let spirv = takes_spirv.then_some(binary_target::SPIRV64);
        let kind = gpu::Gpu { dialect: platform.api.facts().dialect, width: about.width };
        Self {
            api: platform.api,
            about,
            limits,
            personality: platform.personality,
            sub_group_widths: kind.description().sub_group_widths.iter().copied().rev().collect(),
            managed: Mutex::default(),
            own_memory: OwnMemory::default(),
            timeline: Timeline::default(),
            argument_buffers: Mutex::default(),
            spare_streams: Mutex::default(),
            failure: FailureFlag::default(),
            targets: native.into_iter().chain(spirv).collect(),
            started: OnFirstUse::default(),
        }
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }

    /// Whether the driver copies between its memory and another device's as it does within one.
    pub(crate) fn copies_with(&self, other: Ordinal) -> bool {
        let (api, own) = (self.api, self.about.ordinal);
        let reaches = |device, peer| api.peer_access(device, peer).is_ok_and(|it| it.access);
        let are_peers = || reaches(own, other) && reaches(other, own);
        own == other || api.facts().copies_without_peers || are_peers()
    }

    #[inline]
    fn start(&self) -> Result<Handle> {
        self.started.get(|| self.api.start_device(self.about.ordinal)).copied()
    }

    pub(crate) fn primary_context(&self) -> Result<Handle> {
        self.api.primary_context(self.start()?)
    }

    /// Makes the device current.
    #[inline]
    pub(crate) fn enter(&self) -> Result<Current> {
        let own = self.start()?;
        let before = Some(self.api.current()?).filter(|&before| before != own);
        if before.is_some() {
            // SAFETY: a started device is never stopped.
            unsafe { self.api.make_current(own) }?;
        }
        Ok(Current { api: self.api, before })
    }

    /// Makes calls with the device current.
    #[inline]
    pub(crate) fn with<T>(&self, calls: impl FnOnce(&dyn Api) -> Result<T>) -> Result<T> {
        let _current = self.enter()?;
        calls(self.api)
    }

    /// As [`Self::with`], for a call that gives something back to the driver.
    pub(crate) fn release(&self, destroy: impl FnOnce(&dyn Api) -> Result) -> Result {
        let _current = twice(|| self.enter())?;
        destroy(self.api)
    }

    /// Likewise, where it is no failure if the device or the driver has gone first.
    pub(crate) fn give_back(&self, destroy: impl FnOnce(&dyn Api) -> Result) -> Result {
        unless_gone(self.release(destroy))
    }

    /// Destroys something that work in flight does not need. There is nobody to tell of a failure.
    pub(crate) fn discard(&self, destroy: impl FnOnce(&dyn Api) -> Result) {
        let _ = self.release(destroy);
    }
}

impl Native for Device {
    fn native(&self) -> NativeHandle {
        self.about.ordinal as NativeHandle
    }
}

// SAFETY: see `stream_adapter!`.
unsafe impl driver::Device for Device {
    fn limits(&self) -> &Limits {
        &self.limits
    }

    fn info(&self, name: DeviceInfo) -> Result<Option<Property>> {
        properties::get(self, name)
    }

    fn binary_targets(&self) -> &[&CStr] {
        &self.targets
    }

    fn runs(&self, image: &[u8]) -> bool {
        unirt_rtc::Executable::read(image, self.api.facts().dialect, &self.about.arch).is_ok()
    }

    fn timestamps(&self) -> Result<(u64, u64)> {
        Clock::of(self).timestamps()
    }

    fn peer_access(&self, peer: &Self) -> Result<PeerAccess> {
        self.api.peer_access(self.about.ordinal, peer.about.ordinal)
    }

    fn set_peer_access(&self, peer: &Self, on: bool) -> Result {
        let peer = peer.start()?;
        // SAFETY: the peer has started.
        self.with(|api| unsafe { api.set_peer_access(peer, on) })
    }
}
