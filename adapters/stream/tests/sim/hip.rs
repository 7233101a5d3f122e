//! What only HIP needs.

use std::ffi::c_int;

use unirt_hip::Hip;
use unirt_runtime::{
    driver::{Command, Event as _, Memory, Pitched, Place, UsmRequest},
    ur_api::UsmType,
};
use unirt_stream::{Dialect, Vendor};

use crate::IN_ORDER;

#[test]
fn no_last_error_is_left_for_the_application() {
    crate::rig::run_on_hip(&[], |bench| {
        let library = unirt_rtc::open_library(Dialect::Hip, unirt_rtc::NAMES.hip).unwrap();
        // SAFETY: that is its type, and it has no conditions.
        let last_error =
            || unsafe { library.get::<extern "C" fn() -> c_int>(b"hipGetLastError").unwrap()() };
        bench.allocate(UsmType::DEVICE, usize::MAX / 2).unwrap_err();
        assert_eq!(last_error(), 0);
        // The driver fails this one at random, and the adapter expects it to.
        for _ in 0..20 {
            assert!(Hip::api().unwrap().find(64)?.is_none());
            assert_eq!(last_error(), 0);
        }
        Ok(())
    });
}

/// The runtime cannot step in, since it knows of no second device.
#[test]
fn rows_are_copied_to_another_contexts_device_that_is_no_peer() {
    crate::rig::run_on_hip(&[("UNIRT_SIM_PEER", "off")], |bench| {
        let (device, (host_hints, device_hints)) = (Some(&bench.devices[1]), Default::default());
        let kind = UsmType::DEVICE;
        let request =
            UsmRequest::<Hip> { kind, device, size: 6, align: 0, host_hints, device_hints };
        let (near, far) = (bench.allocate(kind, 6)?, bench.context.allocate(&request)?);
        let (queue, mut bytes) = (bench.queue(0, IN_ORDER)?, *b"abcdef");
        let [host, here, there] = [bytes.as_mut_ptr(), near.as_ptr(), far.as_ptr()];
        let rows = |start, row| Pitched { start: Place::Address(start), row, slice: 2 * row };
        for (to, from) in [(rows(here, 3), rows(host, 3)), (rows(there, 2), rows(here, 3))] {
            bench.submit(&queue, Command::CopyBox { to, from, extent: [2, 2, 1] }, &[])?;
        }
        let (to, from) = (Place::Address(host), Place::Address(there));
        bench.submit(&queue, Command::Copy { to, from, size: 4 }, &[])?.wait()?;
        assert_eq!(&bytes, b"abdeef");
        bench.free(near).and(bench.free(far))
    });
}
