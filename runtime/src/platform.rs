//! Platforms: one per installed driver, found once and kept for good.

use std::{ffi::CStr, sync::OnceLock};

use ur_api::*;

use crate::{
    Api, Property, Result,
    adapter::Adapter,
    boundary::{Info, Listing, Out, Unused},
    device::Device,
    driver::{Discovery, Driver, FrontendOption, Native, Platform as _},
    fork,
    handle::{Object, Shared, resource},
    personality,
};

/// One installed driver.
pub struct Platform<D: Driver> {
    pub raw: D::Platform,
    /// Set right after the platform is made, since each device points back at it.
    devices: OnceLock<Vec<Shared<Device<D>>>>,
}
resource!(Platform, PlatformHandle);

impl<D: Driver> Platform<D> {
    pub fn devices(&self) -> &[Shared<Device<D>>] {
        self.devices.get().map_or(&[], Vec::as_slice)
    }
}

/// What the adapter found.
pub struct Platforms<D: Driver> {
    pub all: Vec<Shared<Platform<D>>>,
    /// What is missing or broken, a sentence to a line.
    problems: String,
}

impl<D: Driver> Platforms<D> {
    /// Starts the driver on first use.
    pub fn get() -> &'static Self {
        D::state().platforms.get_or_init(|| {
            let found = match check_listed::<D>().and_then(|()| personality::requested()) {
                Err(problem) => Discovery { platforms: Vec::new(), problems: vec![problem] },
                Ok(_) => {
                    fork::watch();
                    let mut found = D::discover();
                    keep_chosen_device(&mut found);
                    found
                }
            };
            for problem in &found.problems {
                D::state().logger().log(LoggerLevel::INFO, format_args!("{problem}"));
            }
            let all = found.platforms.into_iter().map(|(raw, devices)| {
                let platform = Shared::new(Platform { raw, devices: OnceLock::new() });
                let whole = |raw| Shared::new(Device::whole(raw, platform.clone()));
                platform.devices.get_or_init(|| devices.into_iter().map(whole).collect());
                platform
            });
            Self { all: all.collect(), problems: found.problems.join("\n") }
        })
    }
}

/// Applies `UNIRT_ADAPTERS=NAME,…`: an adapter that is not listed leaves its driver alone.
fn check_listed<D: Driver>() -> std::result::Result<(), String> {
    let list = std::env::var_os("UNIRT_ADAPTERS").unwrap_or_default();
    let mut names = list.as_encoded_bytes().split(|&byte| byte == b',');
    if list.is_empty() || names.any(|name| name.trim_ascii() == D::NAME.to_bytes()) {
        return Ok(());
    }
    Err(format!("UNIRT_ADAPTERS is {list:?}, which leaves this adapter out"))
}

/// Applies `UNIRT_DEVICE=N`: only the adapter's Nth device stays, counted across its platforms.
fn keep_chosen_device<D: Driver>(found: &mut Discovery<D>) {
    let Some(text) = std::env::var_os("UNIRT_DEVICE").filter(|text| !text.is_empty()) else {
        return;
    };
    let chosen = text.to_str().and_then(|text| text.parse::<usize>().ok());
    let mut count = 0;
    found.platforms.retain_mut(|(_, devices)| {
        devices.retain(|_| {
            count += 1;
            chosen == Some(count - 1)
        });
        !devices.is_empty()
    });
    if found.platforms.is_empty() {
        let problem = format!("UNIRT_DEVICE is {text:?}, which is not a number below {count}");
        found.problems.push(problem);
    }
}

impl<D: Driver> Api<D> {
    /// Succeeds even with no platform. The last error then says what is missing.
    pub fn urPlatformGet(_: &Object<Adapter<D>>, out: Listing<PlatformHandle>) -> Result {
        out.require_room()?;
        require!(
            !out.wants_nothing(),
            ERROR_INVALID_VALUE,
            "phPlatforms and pNumPlatforms are null"
        );
        let platforms = Platforms::<D>::get();
        crate::error::remember(&platforms.problems, 0);
        out.give(platforms.all.iter().map(|platform| platform.handle()))
    }

    pub fn urPlatformGetInfo(
        platform: &Object<Platform<D>>,
        name: PlatformInfo,
        out: Info,
    ) -> Result {
        out.give(match name {
            PlatformInfo::BACKEND => Property::of(personality::backend::<D>()),
            PlatformInfo::ADAPTER => Property::of(D::state().adapter().handle()),
            _ => Property::text(platform.raw.text(name)?),
        })
    }

    pub fn urPlatformGetApiVersion(_: &Object<Platform<D>>, out: Out<ApiVersion>) -> Result {
        out.give(ApiVersion::CURRENT)
    }

    pub fn urPlatformGetBackendOption(
        platform: &Object<Platform<D>>,
        option: &CStr,
        out: Out<*const c_char>,
    ) -> Result {
        let option = match option.to_bytes() {
            b"" => return out.give(c"".as_ptr()),
            [b'-', b'O', level @ b'0'..=b'3'] => FrontendOption::Optimize(level - b'0'),
            b"-ftarget-compile-fast" => FrontendOption::CompileFast,
            b"-foffload-fp32-prec-div" | b"-foffload-fp32-prec-sqrt" => {
                FrontendOption::PreciseDivideAndSqrt
            }
            _ => fail!(ERROR_INVALID_VALUE, "{option:?} is not a front-end option"),
        };
        out.give(platform.raw.option(option).as_ptr())
    }

    pub fn urPlatformGetNativeHandle(
        platform: &Object<Platform<D>>,
        out: Out<NativeHandle>,
    ) -> Result {
        personality::require_native::<D>()?;
        out.give(platform.raw.expose())
    }

    pub fn urPlatformCreateWithNativeHandle(
        native: NativeHandle,
        _: &Object<Adapter<D>>,
        _: Unused<*const PlatformNativeProperties>,
        out: Out<PlatformHandle>,
    ) -> Result {
        personality::require_native::<D>()?;
        match Platforms::<D>::get().all.iter().find(|platform| platform.raw.native() == native) {
            Some(platform) => out.give(platform.handle()),
            None => fail!(ERROR_INVALID_PLATFORM, "{native:#x} is none of the adapter's platforms"),
        }
    }
}
