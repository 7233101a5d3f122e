//! The one platform, which has all of the vendor's devices.

use unirt_rtc::{Arch, Compiler};
use unirt_runtime::{
    Personality,
    support::{
        properties::{PROFILE, translated_extensions},
        unusable_gpu,
    },
    sycl,
};

use crate::{Description, prelude::*, properties};

/// A vendor's driver.
pub struct Platform {
    pub(crate) api: &'static dyn Api,
    pub(crate) personality: Personality,
    pub(crate) target: &'static CStr,
    pub(crate) devices: Vec<Device>,
}

/// Lists the devices, and starts none of them.
pub fn discover<D: Vendor>() -> Discovery<D> {
    let mut problems = Vec::new();
    let found = platform::<D>(&mut problems).map_err(|problem| problems.push(problem));
    Discovery { platforms: found.into_iter().filter(|it| !it.1.is_empty()).collect(), problems }
}

fn platform<D: Vendor>(problems: &mut Vec<String>) -> Result<(Platform, Vec<Device>), String> {
    let api = D::api()?;
    let count = api.device_count().map_err(|error| unusable_gpu(error.to_string()))?;
    if count == 0 {
        return Err(format!("{} finds no {} GPU", api.facts().name, api.facts().maker));
    }
    let mut platform = Platform {
        api,
        personality: sycl::personality_of::<D>(),
        target: D::NATIVE_TARGET.unwrap_or_default(),
        devices: Vec::new(),
    };
    let mut devices = Vec::new();
    for index in 0..count {
        match api.describe(index) {
            Ok(about) => {
                let takes_spirv = has_compiler(&platform, &about, problems);
                devices.push(&*Box::leak(Box::new(Gpu::new(&platform, about, takes_spirv))));
            }
            Err(error) => {
                problems.push(unusable_gpu(format!("device {index} is left out: {error}")))
            }
        }
    }
    platform.devices.clone_from(&devices);
    Ok((platform, devices))
}

/// Whether there is a runtime compiler for a device. If not, that is among the `problems`.
fn has_compiler(platform: &Platform, about: &Description, problems: &mut Vec<String>) -> bool {
    let arch = Arch::of(platform.api.facts().dialect, &about.arch);
    let Err(why) = arch.and_then(Compiler::get) else { return true };
    let problem = format!("only native images can run: {why}");
    if !problems.contains(&problem) {
        let has_images = platform.personality == Personality::Native && sycl::folder().is_some();
        problems.push(if has_images { problem } else { unusable_gpu(problem) });
    }
    false
}

impl Native for Platform {
    /// Neither vendor has such an object.
    fn native(&self) -> NativeHandle {
        std::ptr::from_ref(self.api).addr()
    }
}

// SAFETY: see `stream_adapter!`.
unsafe impl driver::Platform for Platform {
    fn text(&self, name: PlatformInfo) -> Result<String> {
        let facts = self.api.facts();
        Ok(match name {
            PlatformInfo::NAME => format!("unirt {}", facts.name),
            PlatformInfo::VENDOR_NAME => facts.maker.into(),
            PlatformInfo::VERSION => {
                let version = format!("{} {}", facts.name, properties::driver_version(facts));
                properties::version(self.personality, &version)
            }
            PlatformInfo::PROFILE => PROFILE.into(),
            _ => translated_extensions(self.devices.iter().all(|gpu| gpu.limits.takes_spirv)),
        })
    }
}
