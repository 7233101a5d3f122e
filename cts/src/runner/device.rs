//! Finds and names the devices to test. Workers ask the loader, and the runner filters.

use std::{ffi::CStr, time::Instant};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use ur_api::{
    AdapterEntry, AdapterHandle, AdapterInfo, Backend, DeviceInfo, Handle, PlatformInfo, Tables,
};

use super::{
    Options,
    child::Child,
    record::{Record, Verdict},
    worker::Request,
};
use crate::harness::{
    Level, Outcome,
    start::{self, Place},
};

/// A device, as filters, expectations and reports know it.
#[derive(Serialize, Deserialize)]
pub struct Device {
    /// `ADAPTER:N`.
    pub id: String,
    pub adapter: String,
    pub name: String,
    pub platform: String,
    pub driver: String,
}

/// The devices that the options select, and a failure for each thing that went wrong.
///
/// Each adapter is asked in a process of its own, so that one broken driver hides no other.
pub fn discover(options: &Options) -> (Vec<(Place, Device)>, Vec<Record>) {
    let adapters: Vec<String> = match ask(options, "loader", &Request::Adapters) {
        Ok(adapters) => adapters,
        Err(failure) => return (Vec::new(), vec![failure]),
    };
    let (mut devices, mut failures) = (Vec::<(Place, Device)>::new(), Vec::new());
    for (index, adapter) in adapters.iter().enumerate() {
        if !options.adapter.is_empty() && !options.adapter.contains(adapter) {
            continue;
        }
        let found = ask(options, adapter, &Request::Devices(index));
        for (place, mut device) in found.unwrap_or_else(|failure| {
            failures.push(failure);
            Vec::<(Place, Device)>::new()
        }) {
            // Two adapters can have one name, as Intel's two for Level Zero do.
            let number = devices.iter().filter(|(_, other)| other.adapter == *adapter).count();
            device.id = format!("{adapter}:{number}");
            devices.push((place, device));
        }
    }

    let all = Vec::from_iter(devices.iter().map(|(_, it)| format!("{} ({})", it.id, it.name)));
    devices.retain(|(_, it)| options.device.is_empty() || options.device.iter().any(|x| it.is(x)));
    let lacks = |test: &dyn Fn(&Device) -> bool| !devices.iter().any(|(_, device)| test(device));
    let lacking_adapter = options.adapter.iter().find(|name| lacks(&|it| it.adapter == **name));
    let lacking = lacking_adapter.or(options.device.iter().find(|text| lacks(&|it| it.is(text))));
    if failures.is_empty() && (devices.is_empty() || lacking.is_some()) {
        let what = lacking.map_or("was found".into(), |filter| format!("matches {filter:?}"));
        let reason = format!("no device {what}; adapters: {adapters:?}, devices: {all:?}");
        failures.push(failure("loader", reason));
    }
    (devices, failures)
}

fn ask<T: DeserializeOwned>(options: &Options, who: &str, request: &Request) -> Result<T, Record> {
    let (start, mut output) = (Instant::now(), String::new());
    let answer = Child::spawn(options).and_then(|mut child| {
        let answer = child.ask(request, options.time_limit(Level::Standard));
        output = child.take_output();
        answer
    });
    answer.map_err(|stop| {
        let reason = stop.reason();
        Record { output, seconds: start.elapsed().as_secs_f64(), ..failure(who, reason) }
    })
}

fn failure(who: &str, reason: String) -> Record {
    let (device, test, output) = (who.into(), "discovery".into(), String::new());
    Record { device, test, verdict: Verdict::Failed, reason, output, seconds: 0.0 }
}

impl Device {
    fn is(&self, filter: &str) -> bool {
        self.id == filter || self.name.to_lowercase().contains(&filter.to_lowercase())
    }
}

/// In a worker: the name of each adapter.
pub fn adapter_names() -> Outcome<Vec<String>> {
    start::adapters()?.into_iter().map(adapter_name).collect()
}

/// In a worker: the devices of one adapter, still without their ids.
pub fn describe_all(adapter: usize) -> Outcome<Vec<(Place, Device)>> {
    let mut devices = Vec::new();
    for (place, env) in start::devices(adapter)? {
        let device = Device {
            id: String::new(),
            adapter: adapter_name(env.adapter)?,
            name: query!(String, urDeviceGetInfo(env.device, DeviceInfo::NAME)).trim().into(),
            platform: query!(String, urPlatformGetInfo(env.platform, PlatformInfo::NAME)),
            driver: query!(String, urDeviceGetInfo(env.device, DeviceInfo::DRIVER_VERSION)),
        };
        devices.push((place, device));
    }
    Ok(devices)
}

fn adapter_name(adapter: AdapterHandle) -> Outcome<String> {
    let backend = query!(Backend, urAdapterGetInfo(adapter, AdapterInfo::BACKEND));
    let backend = Backend::MEMBERS.iter().find(|(_, value)| *value == backend.0);
    let backend = backend.map_or("unknown", |(name, _)| name);
    // SAFETY: the handle is live.
    let own = unsafe { own_name(adapter) };
    Ok(own.unwrap_or_else(|| backend.to_lowercase().replace('_', "-")))
}

/// What one of unirt's adapters calls itself. Its backend does not say: several report OpenCL, so
/// that libsycl gives them SPIR-V.
///
/// # Safety
/// The handle is live. In every UR 2026.x, its first word then points at its dispatch tables.
unsafe fn own_name(adapter: AdapterHandle) -> Option<String> {
    type Entry = extern "C" fn() -> Option<&'static AdapterEntry>;
    type Linked = extern "C" fn(usize) -> Option<&'static AdapterEntry>;
    // SAFETY: the caller's promise. The library is loaded already, and each symbol has its type.
    unsafe {
        let tables = *adapter.as_ptr().cast::<*const Tables>().as_ref()?;
        let library = unirt_system::open_loaded(&unirt_system::library_at(tables.cast())?)?;
        let own = library.get::<Entry>(b"unirtAdapterV1").ok().and_then(|own| own());
        let linked = library.get::<Linked>(b"unirtLinkedAdapterV1").ok().map(|linked| *linked);
        let mut entries = own.into_iter().chain((0..).map_while(|index| linked?(index)));
        let entry = entries.find(|entry| std::ptr::eq(entry.tables, tables))?;
        Some(CStr::from_ptr(entry.name).to_string_lossy().into())
    }
}
