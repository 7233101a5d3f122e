//! Platforms: one per installed driver, found once and kept for good.

use std::process;

use unirt_settings::variables;

use crate::{driver::Discovery, object::prelude::*};

/// One installed driver.
pub struct Platform<D: Driver> {
    pub raw: D::Platform,
    /// Set right after the platform is made, since each device points back at it.
    devices: OnceLock<Vec<Shared<Device<D>>>>,
    composites: OnceLock<Vec<Shared<Device<D>>>>,
    /// The process that listed the devices.
    lister: u32,
}
resource!(Platform, PlatformHandle);

impl<D: Driver> Platform<D> {
    pub fn devices(&self) -> &[Shared<Device<D>>] {
        self.devices.get().map_or(&[], Vec::as_slice)
    }

    /// The devices that some of those are components of.
    pub fn composites(&self) -> &[Shared<Device<D>>] {
        self.composites.get_or_init(|| {
            let mut found = Vec::<Shared<Device<D>>>::new();
            for device in self.devices() {
                let is_new =
                    |raw: &D::Device| found.iter().all(|it| it.raw.native() != raw.native());
                if let Some(raw) = device.raw.composite().filter(is_new) {
                    found.push(Shared::new(Device::whole(raw, device.platform.clone())));
                }
            }
            found
        })
    }

    /// To be called before the driver does more than describe its devices. It fails in a forked
    /// child that cannot use the driver, and no child that is forked afterwards can.
    pub fn start(&self) -> Result {
        if fork::in_child() || (self.lister != process::id() && !self.raw.survives_fork()) {
            // libsycl prints warnings, and shows only the code of an error.
            let warn =
                |why: &_| D::statics().logger().log(LoggerLevel::WARN, format_args!("{why}"));
            return fork::refuse().inspect_err(warn);
        }
        fork::watch();
        Ok(())
    }
}

/// What the adapter found.
pub struct Platforms<D: Driver> {
    pub all: Vec<Shared<Platform<D>>>,
    /// What is missing or broken, a message to a line.
    pub problems: String,
}

impl<D: Driver> Platforms<D> {
    /// Starts the driver on first use.
    pub fn get() -> &'static Self {
        Adapter::<D>::get().platforms.get_or_init(|| {
            variables::check_all();
            let logger = D::statics().logger();
            let nothing = |problem| Discovery { platforms: Vec::new(), problems: vec![problem] };
            let found = discover::<D>().unwrap_or_else(nothing);
            for problem in &found.problems {
                logger.log(LoggerLevel::INFO, format_args!("{problem}"));
            }
            let all = found.platforms.into_iter().map(|(raw, devices)| {
                let platform = Shared::new(Platform {
                    raw,
                    devices: OnceLock::new(),
                    composites: OnceLock::new(),
                    lister: process::id(),
                });
                let whole = |raw| Shared::new(Device::whole(raw, platform.clone()));
                platform.devices.get_or_init(|| devices.into_iter().map(whole).collect());
                platform
            });
            Self { all: all.collect(), problems: found.problems.join("\n") }
        })
    }
}

/// Asks the driver for its devices, unless a setting rules them all out or cannot be read.
fn discover<D: Driver>() -> Result<Discovery<D>, String> {
    variables::require_listed(&D::NAME.to_string_lossy())?;
    variables::personality()?;
    let chosen = variables::device()?;
    let mut found = D::discover();
    if let Some(chosen) = chosen {
        keep_only(chosen, &mut found);
    }
    Ok(found)
}

/// Leaves only the device with this number, counted across the adapter's platforms.
fn keep_only<D: Driver>(chosen: usize, found: &mut Discovery<D>) {
    let mut count = 0;
    found.platforms.retain_mut(|(_, devices)| {
        devices.retain(|_| {
            count += 1;
            chosen == count - 1
        });
        !devices.is_empty()
    });
    if found.platforms.is_empty() {
        let problem = format!("UNIRT_DEVICE is {chosen}, which is not a number below {count}");
        found.problems.push(problem);
    }
}
