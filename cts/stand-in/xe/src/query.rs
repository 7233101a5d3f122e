//! The answers to `DRM_IOCTL_XE_DEVICE_QUERY`.

use std::sync::atomic::Ordering::SeqCst;

use crate::buffer::PAGE_SIZE;
use crate::model::{Card, Model};
use crate::{INVALID, Result, clock};

const ENGINES: u32 = 0;
const MEMORY_REGIONS: u32 = 1;
const CONFIG: u32 = 2;
const GT_LIST: u32 = 3;
const HWCONFIG: u32 = 4;
const TOPOLOGY: u32 = 5;
const ENGINE_CYCLES: u32 = 6;
const FIRMWARE_VERSION: u32 = 7;

const SYSTEM_MEMORY: u64 = 24 << 30;
const LARGE_PAGE_SIZE: u64 = 64 << 10;

/// The bytes of these numbers, one after another, as a C structure with no gaps has them.
macro_rules! fields {
    ($($field:expr),+ $(,)?) => { [$(&$field.to_ne_bytes()[..]),+].concat() };
}

pub fn answer(card: &Card, query: u32) -> Result<Vec<u8>> {
    let model = card.model;
    Ok(match query {
        ENGINES => engines(model),
        MEMORY_REGIONS => memory_regions(card),
        CONFIG => config(model),
        GT_LIST => list((0..model.tiles).map(|tile| gt(model, tile)), 96),
        HWCONFIG => hwconfig(model),
        TOPOLOGY => (0..model.tiles).flat_map(|tile| topology(model, tile)).collect(),
        ENGINE_CYCLES => engine_cycles(model),
        FIRMWARE_VERSION => firmware_version(),
        _ => return Err(INVALID),
    })
}

/// A count, and then the entries, each filled up to `entry_size` with zeros.
fn list(entries: impl IntoIterator<Item = Vec<u8>>, entry_size: usize) -> Vec<u8> {
    let mut entries = Vec::from_iter(entries);
    entries.iter_mut().for_each(|entry| entry.resize(entry_size, 0));
    [fields![entries.len() as u64], entries.concat()].concat()
}

fn engines(model: &Model) -> Vec<u8> {
    const RENDER: u16 = 0;
    const COPY: u16 = 1;
    const COMPUTE: u16 = 4;
    let classes = [
        (RENDER, model.render_engines),
        (COPY, model.copy_engines),
        (COMPUTE, model.compute_engines),
    ];
    let mut engines = Vec::new();
    for tile in 0..model.tiles {
        for (class, count) in classes {
            engines.extend((0..count).map(|instance| fields![class, instance, tile]));
        }
    }
    list(engines, 32)
}

fn memory_regions(card: &Card) -> Vec<u8> {
    const SYSTEM: u16 = 0;
    const VRAM: u16 = 1;
    let system = fields![SYSTEM, 0_u16, PAGE_SIZE as u32, SYSTEM_MEMORY];
    let tiles = (1..=card.model.tiles).zip(&card.used).map(|(instance, used)| {
        let total = card.model.vram;
        // The host can see all of it.
        fields![VRAM, instance, LARGE_PAGE_SIZE as u32, total, used.load(SeqCst), total]
    });
    list([system].into_iter().chain(tiles), 88)
}

fn config(model: &Model) -> Vec<u8> {
    const HAS_VRAM: u64 = 1;
    const HIGHEST_PRIORITY: u64 = 2;
    let identity = u64::from(model.revision) << 16 | u64::from(model.device_id);
    let alignment = if model.is_xe2() { PAGE_SIZE } else { LARGE_PAGE_SIZE };
    let values = [identity, HAS_VRAM, alignment, model.address_bits.into(), HIGHEST_PRIORITY];
    list(values.map(|value| fields![value]), 8)
}

fn gt(model: &Model, tile: u16) -> Vec<u8> {
    const MAIN: u16 = 0;
    const SYSTEM_REGION: u64 = 1;
    let own_region = 2_u64 << tile;
    let [major, minor] = model.ip_version;
    let identity = fields![MAIN, tile, tile, 0_u16, 0_u32];
    [identity, fields![clock::TICKS_PER_SECOND, own_region, SYSTEM_REGION, major, minor]].concat()
}

/// The firmware's table, with the keys that Intel's driver reads.
fn hwconfig(model: &Model) -> Vec<u8> {
    const HBM2E: u32 = 3;
    const GDDR6: u32 = 4;
    let table: [(u32, u32); _] = [
        (1, model.slices),
        (2, model.xe_cores),
        (3, model.eus_per_core),
        (10, 12), // Memory channels.
        (11, if model.has_hbm { HBM2E } else { GDDR6 }),
        (15, 8), // Threads of an EU.
        (23, model.render_engines.into()),
        (24, model.compute_engines.into()),
        (62, 32),  // The area for saving a context, in MiB.
        (64, 512), // The size of an L3 bank, in KiB.
        (65, model.local_memory_kib),
        (70, model.xe_cores),
        (71, model.eus_per_core),
        (73, model.local_memory_kib),
        (74, 4), // HBM stacks.
        (75, 8), // Channels of a stack.
    ];
    table.iter().flat_map(|(key, value)| fields![key, 1_u32, value]).collect()
}

fn topology(model: &Model, tile: u16) -> Vec<u8> {
    const GEOMETRY_CORES: u16 = 1;
    const COMPUTE_CORES: u16 = 2;
    const L3_BANKS: u16 = 3;
    const SIMD8_EUS: u16 = 4;
    const SIMD16_EUS: u16 = 5;
    let counts = [
        (GEOMETRY_CORES, if model.render_engines == 0 { 0 } else { model.xe_cores }),
        (COMPUTE_CORES, model.xe_cores),
        (L3_BANKS, 16),
        (if model.eus_per_core == 16 { SIMD8_EUS } else { SIMD16_EUS }, model.eus_per_core),
    ];
    let mask = |count: u32| ((1_u128 << count) - 1) as u64;
    counts.iter().flat_map(|&(kind, count)| fields![tile, kind, 8_u32, mask(count)]).collect()
}

fn engine_cycles(model: &Model) -> Vec<u8> {
    let bits: u32 = if model.is_xe2() { 64 } else { 36 };
    let now = clock::host_nanoseconds();
    let cycles = clock::ticks_at(now) & (u64::MAX >> (64 - bits));
    let engine = 0_u64;
    fields![engine, libc::CLOCK_MONOTONIC_RAW, bits, cycles, now, 0_u64]
}

fn firmware_version() -> Vec<u8> {
    let [major, minor] = [1_u32, 26];
    fields![0_u64, major, minor, 0_u64, 0_u64]
}
