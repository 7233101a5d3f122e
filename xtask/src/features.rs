//! `cargo xtask features`: the table of features in `docs/adapters.md`, from the suite's reports.
//!
//! A rig's column comes from its last run here. A column of real hardware comes from the report that
//! is kept in `cts/hardware`, cut down to the verdicts.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use unirt_kits::Rig;

use crate::entry_points;
use crate::workspace::{self, files_in};

const PAGE: &str = "docs/adapters.md";
const HARDWARE: &str = "cts/hardware";

/// What follows this line of the page is generated.
const MARK: &str = "<!-- cargo xtask features writes the rest. -->\n";

const NAMES_IN_A_LINE: usize = 3;

/// Each rig's kind of driver, and which of its runs the column shows.
const RIGS: [(&str, Rig, &str); 9] = [
    ("Real driver, no GPU", Rig::HipRocm, "shared"),
    ("Real driver, no GPU", Rig::LevelZeroIntel, "shared"),
    ("Real CPU driver", Rig::OpenClIntel, "shared"),
    ("Real CPU driver", Rig::OpenClPocl, "shared"),
    ("Real CPU driver", Rig::NativeCpu, "shared"),
    ("Real CPU driver", Rig::VulkanLavapipe, "shared"),
    ("Simulated driver", Rig::HipSim, "shared"),
    ("Simulated driver", Rig::CudaSim, "shared"),
    // In the cold run, the check of lifetimes turns virtual memory off.
    ("Simulated driver", Rig::LevelZeroSim, "shared-warm"),
];

/// Each feature, with a test that passes only where it works. The rest of that test's module must
/// not fail.
const FEATURES: &[(&str, &str)] = &[
    ("Shared USM", "usm_transfer::advice_keeps_the_contents"),
    ("Sub-devices", "device::splits_into_equal_parts"),
    ("Peer access", "peer::kernels_reach_a_peer_while_access_is_on"),
    ("Device globals", "program_symbols::a_variable_is_shared_by_host_and_kernels"),
    ("Command buffers", "command_buffer::runs_at_each_replay_and_not_before"),
    ("Events inside them", "command_buffer::a_command_waits_for_an_event"),
    (
        "Updates of their kernels",
        "command_buffer_update::changes_the_kernel_to_an_alternative_and_back",
    ),
    ("Queue capture", "capture::commands_run_at_each_launch_and_not_before"),
    ("Host tasks", "host_task::runs_once_without_an_event"),
    ("Native commands", "native_command::takes_its_turn_among_other_commands"),
    ("Reusable events", "reusable_event::orders_two_queues_round_after_round"),
    ("Timestamps", "profiling::timestamps_enclose_the_work_between_them"),
    ("Cooperative launches", "cooperative::work_groups_can_wait_for_each_other"),
    ("Scratch memory for vendors' binaries", "cooperative::scratch_memory_counts_as_local_memory"),
    ("USM pools", "pool::freed_memory_is_used_again"),
    (
        "Stream-ordered allocation",
        "stream_alloc::with_no_pool_it_comes_from_the_devices_current_one",
    ),
    ("Host memory registration", "register::kernels_and_fills_reach_registered_memory"),
    ("Virtual memory", "virtual_memory::commands_and_kernels_span_adjacent_mappings"),
    ("Offsets into physical memory", "virtual_memory::a_mapping_starts_at_its_offset"),
    ("Two mappings of it", "virtual_memory::physical_memory_is_seen_through_two_mappings"),
    ("USM between processes", "ipc::usm_is_seen_both_ways"),
    ("Physical memory between processes", "ipc::physical_memory_is_seen_both_ways"),
    ("Events between processes", "ipc_event::an_event_orders_work_both_ways"),
    ("Images", "image::each_kind_keeps_the_formats_that_all_devices_have"),
    ("Samplers", "sampler::nearest_pixels_follow_each_addressing_mode"),
];

/// The results on one device.
struct Column {
    adapter: String,
    /// Its device and driver, or its rig.
    driver: String,
    /// Each test's verdict.
    verdicts: BTreeMap<String, String>,
}

impl Column {
    /// The first device of a report of `unirt-cts --json`, under the device's own name.
    fn of_report(path: &Path) -> Result<Self> {
        let report = read_json(path)?;
        let device = &report["devices"][0];
        let results = report["results"].as_array().context("the report has no results")?;
        let own = results.iter().filter(|result| result["device"] == device["id"]);
        Ok(Self {
            adapter: text(&device["adapter"])?,
            driver: format!("{}, driver {}", text(&device["name"])?, text(&device["driver"])?),
            verdicts: own
                .map(|it| Ok((text(&it["test"])?, text(&it["verdict"])?)))
                .collect::<Result<_>>()?,
        })
    }

    fn of_kept(path: &Path) -> Result<Self> {
        let mut kept = read_json(path)?;
        let verdicts = serde_json::from_value(kept["verdicts"].take())?;
        Ok(Self { adapter: text(&kept["adapter"])?, driver: text(&kept["driver"])?, verdicts })
    }

    fn cell(&self, witness: &str) -> &'static str {
        let module = witness.split_inclusive("::").next().unwrap_or_default();
        let mut others = self.verdicts.iter().filter(|(test, _)| test.starts_with(module));
        match self.verdicts.get(witness).map(String::as_str) {
            _ if others.any(|(_, verdict)| verdict.contains("fail")) => "Fails",
            Some("passed") => "Yes",
            Some("unsupported") => "No",
            Some("unchecked") => "Not checked",
            _ => "Not run",
        }
    }
}

fn read_json(path: &Path) -> Result<Value> {
    let read = || anyhow::Ok(serde_json::from_slice(&fs::read(path)?)?);
    read().with_context(|| format!("cannot read the report {}", path.display()))
}

fn text(value: &Value) -> Result<String> {
    value.as_str().map(String::from).context("the report lacks a field")
}

/// Each column comes with the kind of driver that it was tested on.
fn table(columns: &[(&str, Column)]) -> String {
    let row = |first: &str, cell: &dyn Fn(&str, &Column) -> String| {
        let cells = Vec::from_iter(columns.iter().map(|(kind, column)| cell(kind, column)));
        format!("| {first} | {} |\n", cells.join(" | "))
    };
    let mut table = row("Adapter", &|_, it| format!("`{}`", it.adapter));
    table += &format!("|{}\n", "---|".repeat(columns.len() + 1));
    table += &row("**Tested on**", &|kind, _| format!("**{kind}**"));
    table += &row("Device or test rig", &|_, it| it.driver.replace('|', "\\|"));
    table.extend(FEATURES.iter().map(|(name, test)| row(name, &|_, it| it.cell(test).into())));
    table
}

/// The page as it is, and as it should be.
fn pages() -> Result<[String; 2]> {
    let old = fs::read_to_string(workspace::root().join(PAGE))?;
    let mut columns = Vec::new();
    for kept in files_in(&workspace::root().join(HARDWARE))? {
        columns.push(("Real hardware", Column::of_kept(&kept)?));
    }
    for (kind, rig, run) in RIGS {
        let report = workspace::target_folder()?.join(format!("cts/{rig}-{run}.json"));
        let column = Column::of_report(&report).context("run `cargo xtask test cts` first")?;
        for (_, test) in FEATURES {
            ensure!(column.verdicts.contains_key(*test), "the suite has no test {test}");
        }
        columns.push((kind, Column { driver: format!("`{rig}`"), ..column }));
    }
    let start = old.split(MARK).next().unwrap_or_default();
    let mut page = format!("{start}{MARK}\n{}", table(&columns));
    page += "\nNo adapter supports these entry points:\n\n";
    let names = Vec::from_iter(entry_points::unsupported()?.iter().map(|it| format!("`{it}`")));
    let lines = Vec::from_iter(names.chunks(NAMES_IN_A_LINE).map(|line| line.join(", ")));
    writeln!(page, "{}.", lines.join(",\n"))?;
    Ok([old, page])
}

/// Keeps the verdicts of these reports from real hardware, and writes the page.
pub fn write(hardware: &[PathBuf]) -> Result<()> {
    for report in hardware {
        let Column { adapter, driver, verdicts } = Column::of_report(report)?;
        let is_plain = adapter.chars().all(|it| it.is_ascii_lowercase() || it == '-');
        ensure!(is_plain, "{adapter:?} is not the name of an adapter");
        let file = workspace::root().join(format!("{HARDWARE}/{adapter}.json"));
        let kept = json!({ "adapter": adapter, "driver": driver, "verdicts": verdicts });
        fs::write(file, format!("{kept:#}\n"))?;
    }
    let [_, page] = pages()?;
    Ok(fs::write(workspace::root().join(PAGE), page)?)
}

/// Fails if the page does not say what the reports do.
pub fn check() -> Result<()> {
    let [old, new] = pages()?;
    let changed = new.lines().find(|line| !old.lines().any(|other| other == *line));
    ensure!(old == new, "{PAGE} is stale; run `cargo xtask features`. It lacks {changed:?}");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_feature_needs_its_test_to_pass_and_its_module_not_to_fail() {
        let verdicts = [
            ("a::one", "passed"),
            ("a::two", "unsupported"),
            ("a::three", "skipped"),
            ("a::four", "unchecked"),
            ("ab::one", "passed"),
            ("ab::two", "known-failure"),
        ];
        let verdicts = verdicts.map(|(test, verdict)| (test.into(), verdict.into())).into();
        let column = Column { adapter: String::new(), driver: String::new(), verdicts };
        let cells = ["a::one", "a::two", "a::three", "a::four", "a::new", "ab::one"];
        let cells = cells.map(|it| column.cell(it));
        assert_eq!(cells, ["Yes", "No", "Not run", "Not checked", "Not run", "Fails"]);
    }

    #[test]
    fn a_report_of_the_first_release_still_opens() {
        let report = workspace::root().join("cts/tests/stored/report-0.1.0.json");
        let column = Column::of_report(&report).unwrap();
        assert_eq!(column.cell("host_task::runs_once_without_an_event"), "Yes");
        assert_eq!(column.cell("device::splits_into_equal_parts"), "No");
    }
}
