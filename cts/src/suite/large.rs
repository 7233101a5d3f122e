//! Memory of more than 2³² bytes: every offset and size is right, or the allocation is refused.
//!
//! Shared USM is left out, since asking for more than is free can hang a GPU.

use super::{
    buffer::{origin_step, part},
    usm::Request,
};
use crate::harness::{commands::*, prelude::*};

pub const TESTS: &[Test] = tests![
    a_buffer_is_right_past_4_gib_or_refused: Nightly,
    device_usm_is_right_past_4_gib_or_refused: Nightly,
];

const EDGE: usize = 1 << 32;
/// The bytes that are looked at in each place.
const WINDOW: usize = 4096;
/// A multiple of each pattern's size.
const SIZE: usize = EDGE + (2 << 20);
/// Across the edge, and beyond it. An offset cut to 32 bits would land in the first megabyte.
const PLACES: [usize; 2] = [EDGE - WINDOW / 2, EDGE + (1 << 19)];

/// Whether an allocation of `SIZE` bytes was refused in a way that the specification allows.
fn was_refused(env: &Env, status: Status, too_large: Status) -> Outcome<bool> {
    let most = query!(u64, urDeviceGetInfo(env.device, DeviceInfo::MAX_MEM_ALLOC_SIZE));
    let allowed: &[_] = if most < SIZE as u64 {
        &[too_large]
    } else {
        &[
            Status::SUCCESS,
            Status::ERROR_OUT_OF_HOST_MEMORY,
            Status::ERROR_OUT_OF_DEVICE_MEMORY,
            Status::ERROR_OUT_OF_RESOURCES,
        ]
    };
    check!(allowed.contains(&status), "{SIZE} bytes of at most {most} gave {status:?}");
    Ok(status != Status::SUCCESS)
}

/// A large buffer, or large USM.
#[derive(Clone, Copy)]
enum Large {
    Buffer(MemHandle),
    Usm(*mut c_void),
}

impl Large {
    fn fill(self, on: On, pattern: &[u8]) -> Outcome<Status> {
        match self {
            Self::Buffer(buffer) => on.fill(buffer, source(pattern), pattern.len(), 0, SIZE),
            Self::Usm(start) => on.usm_fill(start, pattern.len(), source(pattern), SIZE),
        }
    }

    fn write(self, on: On, at: usize, data: &[u8]) -> Outcome<Status> {
        match self {
            Self::Buffer(buffer) => on.write(buffer, true, at, WINDOW, source(data)),
            Self::Usm(start) => on.memcpy(true, start.wrapping_byte_add(at), source(data), WINDOW),
        }
    }

    fn copy(self, on: On, from: usize, to: usize) -> Outcome<Status> {
        match self {
            Self::Buffer(buffer) => on.copy(buffer, buffer, from, to, WINDOW),
            Self::Usm(start) => {
                on.memcpy(false, start.wrapping_byte_add(to), start.wrapping_byte_add(from), WINDOW)
            }
        }
    }

    fn read(self, on: On, at: usize) -> Outcome<Vec<u8>> {
        let mut bytes = vec![0; WINDOW];
        let to = target(&mut bytes);
        let status = match self {
            Self::Buffer(buffer) => on.read(buffer, true, at, WINDOW, to),
            Self::Usm(start) => on.memcpy(true, to, start.wrapping_byte_add(at), WINDOW),
        };
        statuses! { SUCCESS: status; }
        Ok(bytes)
    }

    /// Leaves `data` in the last window.
    fn check(self, bench: &Bench, data: &[u8]) -> Outcome {
        let (on, invert) = (On::new(bench), bench.kernel(MEMORY_KERNELS, c"invert_from")?);
        // The second is too long for most drivers' own fills.
        for pattern in [&data[..4], &data[..512]] {
            statuses! { SUCCESS: self.fill(on, pattern); }
            for at in [0, PLACES[0], SIZE - WINDOW] {
                check_computed!(self.read(on, at)?, pattern.repeat(WINDOW / pattern.len()));
            }
        }
        let inverted: Vec<_> = data.iter().map(|byte| !byte).collect();
        let memory = match self {
            Self::Buffer(buffer) => Arg::Buffer(buffer),
            Self::Usm(start) => Arg::Pointer(start),
        };
        for at in PLACES {
            statuses! { SUCCESS: self.write(on, at, &inverted); }
            bench.launch(*invert, Grid::of(&[WINDOW]), &[memory.clone(), Arg::value(at as u64)])?;
            statuses! { SUCCESS: self.copy(on, at, SIZE - WINDOW); }
            check_computed!(self.read(on, at)?, data);
            check_computed!(self.read(on, SIZE - WINDOW)?, data);
        }
        for wrapped in [0, PLACES[1] - EDGE, SIZE - WINDOW - EDGE] {
            check_computed!(self.read(on, wrapped)?, data[..512].repeat(WINDOW / 512));
        }
        Ok(())
    }
}

fn a_buffer_is_right_past_4_gib_or_refused(env: &Env) -> Outcome {
    let (bench, data, mut buffer) = (env.bench()?, Random(1).bytes(WINDOW), MemHandle::NULL);
    let status =
        call!(urMemBufferCreate(*bench.context, MemFlags::EMPTY, SIZE, null(), &mut buffer));
    if was_refused(env, status, Status::ERROR_INVALID_BUFFER_SIZE)? {
        return bench.still_works();
    }
    let (on, buffer, mut mapping) = (On::new(&bench), Owned::new(buffer)?, null_mut());
    check_eq!(query!(usize, urMemGetInfo(*buffer, MemInfo::SIZE)), SIZE);
    Large::Buffer(*buffer).check(&bench, &data)?;

    statuses! {
        SUCCESS: on.map(*buffer, true, MapFlags::READ, SIZE - WINDOW, WINDOW, &mut mapping);
    }
    check_computed!(visible(mapping, WINDOW), data);
    statuses! { SUCCESS: on.unmap(*buffer, mapping); }
    let origin = PLACES[1] - PLACES[1] % origin_step(env.device)?;
    let part = part(*buffer, origin, SIZE - origin)?;
    check!(computed(bench.read::<u8>(*part)?.ends_with(&data)));
    Ok(())
}

fn device_usm_is_right_past_4_gib_or_refused(env: &Env) -> Outcome {
    let (bench, mut start) = (env.bench()?, null_mut());
    bench.needs_usm(UsmType::DEVICE)?;
    let status = Request::new(&bench, UsmType::DEVICE, SIZE).submit(&mut start)?;
    if was_refused(env, status, Status::ERROR_INVALID_USM_SIZE)? {
        return bench.still_works();
    }
    let outcome = Large::Usm(start).check(&bench, &Random(1).bytes(WINDOW));
    bench.finish()?;
    ok!(urUSMFree(*bench.context, start));
    outcome
}
