//! Development chores: the command line of `cargo xtask`.

mod bench;
mod cross;
mod cts;
mod demo;
mod dist;
mod entry_points;
mod features;
mod gpu;
mod hello;
#[cfg(test)]
mod manual;
mod steps;
mod workspace;

use std::ffi::OsString;
use std::io::ErrorKind;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::Result;
use clap::Parser;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use unirt_kits::{Kit, Rig};

use crate::steps::{Level, Report};

/// Development chores for unirt
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Install the pinned test drivers if they are missing, then run every check and test
    Test {
        /// Also run the slow tests
        #[arg(long)]
        nightly: bool,
        /// Run only these steps
        #[arg(value_name = "STEP", value_parser = PossibleValuesParser::new(steps::names()))]
        steps: Vec<String>,
    },
    /// Build unirt and run kernels on the CPU, with nothing but Rust and a C compiler
    Hello,
    /// Compile a SYCL program with icpx and run it on unirt
    Demo {
        /// The driver to run it on
        #[arg(long, default_value_t = Rig::OpenClIntel, value_parser = one_of(Rig::ALL, Rig::name))]
        rig: Rig,
        /// The program's source, instead of a sample matrix product
        source: Option<PathBuf>,
    },
    /// Time calls beside the bare driver and Intel's runtime, and native-cpu's kernels beside OpenCL
    Bench {
        /// Also draw the ratios to Intel's runtime in this SVG file
        #[arg(long, value_name = "FILE")]
        chart: Option<PathBuf>,
        /// Run only the rows whose names contain this
        filter: Option<String>,
    },
    /// Run the suite, the SYCL programs and the benchmarks on this machine's GPU
    Gpu {
        /// Only fill this folder, whose script `check` does the same on another machine
        #[arg(long, value_name = "DIR")]
        pack: Option<PathBuf>,
        /// Run, or pack, only these parts: suite, programs, speed, vulkan, or a SYCL program by name
        #[arg(value_name = "PART")]
        parts: Vec<String>,
    },
    /// Write the table of features in docs/adapters.md from the suite's last results
    Features {
        /// Reports of `unirt-cts --json` from real hardware, to keep and to add
        #[arg(value_name = "REPORT")]
        hardware: Vec<PathBuf>,
    },
    /// Run a command with just one rig's driver visible, and keep its exit code
    With {
        /// The rig
        #[arg(value_parser = one_of(Rig::ALL, Rig::name))]
        rig: Rig,
        /// The program and its arguments
        #[arg(last = true, required = true)]
        command: Vec<OsString>,
    },
    /// Build a release into a folder that works wherever it is moved, with a tarball and a wheel
    Dist {
        /// The folder; files in it that are not unirt's are kept
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
    /// Install a pinned toolkit if it is missing, and print its prefix
    Kit {
        /// The toolkit
        #[arg(value_parser = one_of(Kit::ALL, Kit::name))]
        kit: Kit,
    },
}

fn main() -> Result<ExitCode> {
    match Chore::parse() {
        Chore::Test { nightly, steps } => {
            if steps.is_empty() {
                // SAFETY: there is no other thread yet.
                unsafe { std::env::set_var(unirt_kits::WHOLE_WORKSPACE, "1") };
            }
            let level = if nightly { Level::Nightly } else { Level::Standard };
            let report = Report::of(steps::select(&steps, level), level);
            print!("\n{report}");
            return Ok(if report.passed() { ExitCode::SUCCESS } else { ExitCode::FAILURE });
        }
        Chore::Bench { chart, filter } => bench::show(filter.as_deref(), chart.as_deref())?,
        Chore::Gpu { pack: Some(folder), parts } => gpu::pack(&folder, &parts)?,
        Chore::Gpu { parts, .. } => gpu::check(&parts)?,
        Chore::Features { hardware } => features::write(&hardware)?,
        Chore::Hello => hello::show()?,
        Chore::Demo { rig, source } => demo::show(rig, source.as_deref())?,
        Chore::With { rig, command } => return with(rig, &command[0], &command[1..]),
        Chore::Dist { out } => dist::build_and_pack(&out)?,
        Chore::Kit { kit } => println!("{}", kit.install()?.display()),
    }
    Ok(ExitCode::SUCCESS)
}

/// Becomes `program`, so that its exit code and signals are the caller's to see.
fn with(rig: Rig, program: &OsString, arguments: &[OsString]) -> Result<ExitCode> {
    let mut command = Command::new(program);
    rig.apply(command.args(arguments))?;
    let error = command.exec();
    eprintln!("Error: cannot run {}: {error}", program.display());
    // The codes that a shell gives for the same failures.
    Ok(ExitCode::from(if error.kind() == ErrorKind::NotFound { 127 } else { 126 }))
}

/// Parses one of `choices` by its name, and lists the names in help and in errors.
fn one_of<T: Copy + Send + Sync>(
    choices: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().copied().map(name)).try_map(move |chosen| {
        choices.iter().copied().find(|&choice| name(choice) == chosen).ok_or("unknown name")
    })
}
