//! The reports that programs read: JUnit XML and JSON.

use std::{
    fmt,
    fs::{self, File},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::{
    Options,
    device::Device,
    record::{Record, Tally, Verdict},
};
use crate::harness::start::Place;

/// The reports that were asked for.
pub struct Reports<'a> {
    junit: Option<&'a Path>,
    json: Option<&'a Path>,
}

impl<'a> Reports<'a> {
    /// Empties the files now: a bad path then costs no run, and a killed run leaves no old report
    /// to be taken for its own.
    pub fn create(options: &'a Options) -> Result<Self> {
        let (junit, json) = (options.junit.as_deref(), options.json.as_deref());
        let loader = options.loader()?;
        let mut used = Vec::from_iter(options.expectations.as_deref());
        used.push(&loader);
        for path in junit.into_iter().chain(json) {
            let taken = used.iter().any(|other| is_same_file(path, other));
            ensure!(!taken, "cannot write {}: another option names that file", path.display());
            File::create(path).with_context(|| format!("cannot write {}", path.display()))?;
            used.push(path);
        }
        Ok(Self { junit, json })
    }

    /// Writes each report, even if the other cannot be written.
    pub fn write(
        &self,
        loader: &Path,
        devices: &[(Place, Device)],
        records: &[Record],
    ) -> Result<()> {
        let json = json!({
            "format": 1,
            "loader": loader.to_string_lossy(),
            "devices": Vec::from_iter(devices.iter().map(|(_, device)| device)),
            "results": records,
            "totals": Tally::of(records),
        });
        let write = |path: Option<&Path>, text: &dyn fmt::Display| {
            let Some(path) = path else { return Ok(()) };
            fs::write(path, format!("{text:#}\n"))
                .with_context(|| format!("cannot write {}", path.display()))
        };
        write(self.junit, &JUnit { devices, records }).and(write(self.json, &json))
    }
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one.is_file() && unirt_system::is_same_file(one, other)
}

/// A test suite for each device.
struct JUnit<'a> {
    devices: &'a [(Place, Device)],
    records: &'a [Record],
}

impl fmt::Display for JUnit<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(f, r#"<testsuites name="unirt-cts" {}>"#, counts(self.records))?;
        for records in self.records.chunk_by(|one, next| one.device == next.device) {
            let id = &records[0].device;
            writeln!(f, r#"  <testsuite name="{}" {}>"#, Xml(id), counts(records))?;
            if let Some((_, it)) = self.devices.iter().find(|(_, device)| device.id == *id) {
                writeln!(f, "    <properties>")?;
                for (name, value) in
                    [("device", &it.name), ("platform", &it.platform), ("driver", &it.driver)]
                {
                    writeln!(f, r#"      <property name="{name}" value="{}"/>"#, Xml(value))?;
                }
                writeln!(f, "    </properties>")?;
            }
            records.iter().try_for_each(|record| test_case(f, record))?;
            writeln!(f, "  </testsuite>")?;
        }
        write!(f, "</testsuites>")
    }
}

fn counts(records: &[Record]) -> String {
    let tests = records.len();
    let Tally { failed, skipped, unchecked, .. } = Tally::of(records);
    // JUnit has one word for all that neither passed nor failed.
    let skipped = skipped + unchecked;
    let time = records.iter().fold(0.0, |sum, record| sum + record.seconds);
    format!(r#"tests="{tests}" failures="{failed}" skipped="{skipped}" time="{time:.3}""#)
}

fn test_case(f: &mut fmt::Formatter, record: &Record) -> fmt::Result {
    let (class, name, time) = (Xml(&record.device), Xml(&record.test), record.seconds);
    writeln!(f, r#"    <testcase classname="{class}" name="{name}" time="{time:.3}">"#)?;
    let reason = Xml(&record.reason);
    match record.verdict {
        Verdict::Passed => {}
        Verdict::Failed => writeln!(f, r#"      <failure message="{reason}"/>"#)?,
        other => writeln!(f, r#"      <skipped message="{}: {reason}"/>"#, other.label())?,
    }
    if !record.output.is_empty() {
        writeln!(f, "      <system-out>{}</system-out>", Xml(&record.output))?;
    }
    writeln!(f, "    </testcase>")
}

/// Text that is safe in an element and in an attribute.
struct Xml<'a>(&'a str);

impl fmt::Display for Xml<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '<' | '>' | '&' | '"' | '\t' | '\n' | '\r' => write!(f, "&#{};", u32::from(character)),
            // XML 1.0 cannot hold these, even escaped.
            '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => f.write_str("\u{fffd}"),
            _ => write!(f, "{character}"),
        })
    }
}
