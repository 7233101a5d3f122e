//! A correct program that uses every part of an adapter, for a driver whose calls may fail.
//!
//! It runs the stages that its arguments name, or lists them all for `--list`. It prints each clean
//! error, and goes on to the next stage. It panics at a wrong result and at an error with no
//! sentence.

#[macro_use]
mod call;
mod address_space;
mod bench;
#[macro_use]
mod foreign;
mod graphs;
mod images;
mod level_zero;
mod pool;
mod sharing;
mod stages;

use std::env;
use std::ptr::null_mut;

use ur_api::*;

use call::{ADAPTER, Outcome};

/// A run that takes this long has hung.
const SECONDS: u32 = 60;

fn main() {
    if env::args().any(|argument| argument == "--list") {
        return stages::ALL.iter().for_each(|(name, _)| println!("{name}"));
    }
    // SAFETY: it only sets a timer.
    unsafe { libc::alarm(SECONDS) };
    let Ok(devices) = devices() else { return };
    if devices.is_empty() {
        return println!("there is no device");
    }
    if env::args().any(|argument| argument == sharing::PARTNER) {
        return assert!(sharing::partner(&devices).is_ok(), "the partner has failed");
    }
    for wanted in env::args().skip(1) {
        let stage = stages::ALL.iter().chain(pool::CHECKS).find(|(name, _)| *name == wanted);
        let (_, stage) = stage.unwrap_or_else(|| panic!("there is no stage {wanted:?}"));
        let _ = stage(&devices);
    }
}

fn devices() -> Outcome<Vec<DeviceHandle>> {
    ur!(urLoaderInit(DeviceInitFlags::EMPTY, LoaderConfigHandle::NULL))?;
    let Some(&adapter) = list!(urAdapterGet()).first() else { return Ok(vec![]) };
    ADAPTER.get_or_init(|| adapter);
    let Some(&platform) = list!(urPlatformGet(adapter)).first() else { return Ok(vec![]) };
    Ok(list!(urDeviceGet(platform, DeviceType::ALL)))
}
