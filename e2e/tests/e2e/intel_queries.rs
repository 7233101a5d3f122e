//! Every query of a platform and a device, as our Level Zero adapter and Intel's answer it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use libtest_mimic::Trial;
use unirt_kits::{IntelGpus, Kit, Rig};
use ur_api::{DeviceInfo, PlatformInfo};

use crate::dist::{self, c_program, isolated};
use crate::intel_gpu::HIERARCHY;
use crate::outcome::Outcome;

/// Reasons, each with its queries. A name with a subject before it differs only there.
type Differences = [(&'static str, &'static [&'static str])];

/// What we answer otherwise on purpose.
#[rustfmt::skip]
const DIFFERENCES: &Differences = &[
    ("Before Battlemage, Intel's fails because Sysman has not started", &[
        "CURRENT_CLOCK_THROTTLE_REASONS", "FAN_SPEED", "MIN_POWER_LIMIT", "MAX_POWER_LIMIT",
    ]),
    ("It names unirt", &["platform NAME"]),
    ("Intel's adapter has a feature that ours lacks", &[
        "BINDLESS_IMAGES_SUPPORT_EXP", "BINDLESS_IMAGES_1D_USM_SUPPORT_EXP",
        "BINDLESS_IMAGES_2D_USM_SUPPORT_EXP", "BINDLESS_SAMPLED_IMAGE_FETCH_1D_SUPPORT_EXP",
        "BINDLESS_SAMPLED_IMAGE_FETCH_1D_USM_SUPPORT_EXP",
        "BINDLESS_SAMPLED_IMAGE_FETCH_2D_SUPPORT_EXP",
        "BINDLESS_SAMPLED_IMAGE_FETCH_2D_USM_SUPPORT_EXP",
        "BINDLESS_SAMPLED_IMAGE_FETCH_3D_SUPPORT_EXP", "IMAGE_ARRAY_SUPPORT_EXP",
        "IMAGE_PITCH_ALIGN_EXP", "MAX_IMAGE_LINEAR_WIDTH_EXP", "MAX_IMAGE_LINEAR_HEIGHT_EXP",
        "MAX_IMAGE_LINEAR_PITCH_EXP", "EXTERNAL_MEMORY_IMPORT_SUPPORT_EXP",
        "EXTERNAL_SEMAPHORE_IMPORT_SUPPORT_EXP", "IPC_PHYSICAL_MEMORY_SUPPORT_EXP",
        "LOW_POWER_EVENTS_SUPPORT_EXP",
    ]),
    ("Ours has a feature that Intel's lacks", &[
        "COMMAND_BUFFER_EVENT_SUPPORT_EXP", "COMMAND_BUFFER_SUBGRAPH_SUPPORT_EXP",
        "COMMAND_BUFFER_UPDATE_CAPABILITIES_EXP", "ENQUEUE_NATIVE_COMMAND_SUPPORT_EXP",
        "KERNEL_LAUNCH_CAPABILITIES", "MAX_READ_WRITE_IMAGE_ARGS",
        "GRAPH_RECORD_AND_REPLAY_SUPPORT_EXP", "IPC_EVENT_SUPPORT_EXP",
        "composite SUPPORTED_PARTITIONS", "composite PARTITION_MAX_SUB_DEVICES",
    ]),
    ("Intel's gives the limit of an image, and a constant. Ours follow from the driver's limits",
        &["MAX_CONSTANT_BUFFER_SIZE", "MAX_CONSTANT_ARGS"]),
    ("Intel's claims native kernels instead of kernels", &["EXECUTION_CAPABILITIES"]),
    ("Intel's claims none of the properties that its queues have", &["QUEUE_ON_HOST_PROPERTIES"]),
    ("Intel's lists only the newest version", &["IL_VERSION"]),
    ("Intel's lists domains for a device that cannot be split", &["PARTITION_AFFINITY_DOMAIN"]),
    ("Intel's claims it for a device that has no peer", &["USM_P2P_SUPPORT_EXP"]),
    ("Without the feature, ours gives 0 and Intel's an error", &["MIPMAP_MAX_ANISOTROPY_EXP"]),
    ("They exist only on Windows, and Intel's refuses with another code", &["LUID", "NODE_MASK"]),
    ("Intel's counts a reference of its own", &["tile REFERENCE_COUNT"]),
    ("SYCL says that a sub-device is no component device", &["tile COMPOSITE_DEVICE"]),
];

/// Those that differ besides on the simulated driver, which has less than the real one.
#[rustfmt::skip]
const SIMULATED_DIFFERENCES: &Differences = &[
    ("Its Sysman has only the calls that ours makes", &["GLOBAL_MEM_FREE"]),
    ("It does not tell these, and Intel's then gives 0 or 1", &[
        "XE_STACK_COUNT", "XE_REGIONS_PER_STACK", "XE_CLUSTERS_PER_REGION", "XE_CORES_PER_CLUSTER",
        "EUS_PER_XE_CORE", "MAX_LANES_PER_HW_THREAD", "GLOBAL_MEM_CACHELINE_SIZE",
    ]),
    ("It has two compute engines, and ours cannot choose one", &["MAX_COMPUTE_QUEUE_INDICES"]),
];

/// The two adapters have made different allocations by the time that they are asked.
const FREE_MEMORY_TOLERANCE: u64 = 64 << 20;

pub fn tests() -> Vec<Trial> {
    Vec::from(tests! { "intel-queries", ():
        on_the_real_driver_exactly_the_listed_answers_differ,
        on_the_simulated_driver_only_listed_answers_differ,
    })
}

#[derive(Debug, PartialEq)]
enum Answer {
    Number(u64),
    Other(String),
}

impl Answer {
    /// Reads what `queries.c` prints. Any boolean but 0 is true, and text may end with a space.
    fn read(printed: &str) -> Result<Self> {
        let Some(digits) = printed.strip_prefix("bytes ") else {
            return Ok(Self::Other(printed.into()));
        };
        let byte = |at| u8::from_str_radix(&digits[at..at + 2], 16);
        let bytes = (0..digits.len()).step_by(2).map(byte).collect::<Result<Vec<_>, _>>()?;
        Ok(match bytes[..] {
            [truth] => Self::Number((truth != 0).into()),
            [_, _, _, _] | [_, _, _, _, _, _, _, _] => {
                Self::Number(bytes.iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte)))
            }
            _ => Self::Other(bytes.escape_ascii().to_string().replace(" \\x00", "\\x00")),
        })
    }
}

/// By what was asked about and the query's name, such as `tile NAME`.
type Answers = BTreeMap<String, Answer>;

/// A command for the program that [`c_program`] has built, with our adapter or Intel's.
fn queries(rig: Rig, is_ours: bool, scratch: &Path) -> Result<Command> {
    let adapter = match is_ours {
        true => dist::folder()?.join("lib/libur_adapter_level_zero.so.0"),
        false => Kit::Python2026_2.install()?.join("lib/libur_adapter_level_zero_v2.so.0"),
    };
    let mut command = isolated(scratch.join("a.out"), scratch);
    rig.apply(&mut command)?;
    command.env("UR_ADAPTERS_FORCE_LOAD", adapter).env("UR_LOADER_USE_LEVEL_ZERO_V2", "1");
    // Under the layer, ours has no virtual memory.
    command.env_remove("ZE_ENABLE_VALIDATION_LAYER").env_remove("ZE_ENABLE_HANDLE_LIFETIME");
    Ok(command)
}

fn answers(command: &mut Command) -> Result<Answers> {
    let read = |line: &str| {
        let (subject, rest) = line.split_once(' ').context("a line has no query")?;
        let (number, printed) = rest.split_once(' ').context("a line has no answer")?;
        let name = match subject {
            "platform" => format!("{:?}", PlatformInfo(number.parse()?)),
            _ => format!("{:?}", DeviceInfo(number.parse()?)),
        };
        let name = name.split_once("_INFO_").map_or(&*name, |(_, short)| short);
        Ok((format!("{subject} {name}"), Answer::read(printed)?))
    };
    Outcome::of_success(command)?.stdout.lines().map(read).collect()
}

fn agree(query: &str, ours: Option<&Answer>, intels: Option<&Answer>) -> bool {
    match (ours, intels) {
        (Some(Answer::Number(a)), Some(Answer::Number(b))) if query.ends_with("MEM_FREE") => {
            a.abs_diff(*b) <= FREE_MEMORY_TOLERANCE
        }
        _ => ours == intels,
    }
}

fn listed(rig: Rig) -> impl Iterator<Item = &'static str> {
    let more = if rig.is_simulated() { SIMULATED_DIFFERENCES } else { &[] };
    DIFFERENCES.iter().chain(more).flat_map(|(_, names)| names.iter().copied())
}

/// Fails on a difference that is not listed, and gives the entries of those that are.
fn compare(rig: Rig, set_up: impl Fn(&mut Command), scratch: &Path) -> Result<Vec<&'static str>> {
    let ask = |is_ours| {
        let mut command = queries(rig, is_ours, scratch)?;
        set_up(&mut command);
        answers(&mut command)
    };
    let (ours, intels) = (ask(true)?, ask(false)?);
    let name = format!("{:?}", ours.get("platform NAME"));
    ensure!(name.contains("Intel") && name.contains("Level-Zero"), "oneDNN skips {name}");

    let (mut entries, mut unlisted) = (Vec::new(), String::new());
    for query in BTreeSet::from_iter(ours.keys().chain(intels.keys())) {
        let (ours, intels) = (ours.get(query), intels.get(query));
        if agree(query, ours, intels) {
            continue;
        }
        match listed(rig).find(|entry| query == entry || query.ends_with(&format!(" {entry}"))) {
            Some(entry) => entries.push(entry),
            None => unlisted += &format!("\n{query}: ours {ours:?}, Intel's {intels:?}"),
        }
    }
    ensure!(unlisted.is_empty(), "answers differ for no listed reason:{unlisted}");
    Ok(entries)
}

fn on_the_real_driver_exactly_the_listed_answers_differ(scratch: &Path) -> Result<()> {
    c_program("e2e/intel-gpu/queries.c", scratch)?;
    let mut seen = BTreeSet::new();
    for (gpus, hierarchy) in [
        (IntelGpus::B580, "FLAT"),
        (IntelGpus::A770, "FLAT"),
        (IntelGpus::Max1550, "FLAT"),
        (IntelGpus::Max1550, "COMPOSITE"),
        (IntelGpus::Max1550, "COMBINED"),
    ] {
        let set_up = |command: &mut Command| _ = gpus.choose(command).env(HIERARCHY, hierarchy);
        let entries = compare(Rig::LevelZeroIntel, set_up, scratch);
        seen.extend(entries.with_context(|| format!("on {gpus:?}, {hierarchy}"))?);
    }
    let stale = Vec::from_iter(listed(Rig::LevelZeroIntel).filter(|entry| !seen.contains(entry)));
    ensure!(stale.is_empty(), "these are listed, but never differ: {stale:?}");
    Ok(())
}

fn on_the_simulated_driver_only_listed_answers_differ(scratch: &Path) -> Result<()> {
    c_program("e2e/intel-gpu/queries.c", scratch)?;
    ["FLAT", "COMPOSITE", "COMBINED"].into_iter().try_for_each(|hierarchy| {
        let set_up = |command: &mut Command| _ = command.env(HIERARCHY, hierarchy);
        compare(Rig::LevelZeroSim, set_up, scratch).map(drop).context(hierarchy)
    })
}
