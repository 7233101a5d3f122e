//! The Vulkan adapter in a release, on lavapipe: it runs shaders, and SYCL programs never see it.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use libtest_mimic::Trial;
use unirt_kits::{Kit, Rig, run};

use crate::cache::{self, STORED, SUPPLIED};
use crate::dist::{isolated, unirt};
use crate::outcome::Outcome;
use crate::{c_example, checkout};

const RIG: Rig = Rig::VulkanLavapipe;

pub fn tests() -> Vec<Trial> {
    Vec::from(tests! { "vulkan", ():
        unirt_ls_lists_the_devices_and_sycl_ls_does_not,
        a_second_process_builds_a_shader_from_the_cache,
        the_c_example_is_told_why_its_kernel_is_refused,
        the_suites_shaders_are_built_from_their_sources,
    })
}

fn unirt_ls_lists_the_devices_and_sycl_ls_does_not(scratch: &Path) -> Result<()> {
    let beside_native_cpu = |mut command: Command| {
        RIG.apply(&mut command)?;
        Outcome::of_success(command.env("UNIRT_ADAPTERS", "vulkan,native-cpu"))
    };
    let ours = beside_native_cpu(unirt(&["ls"], scratch)?)?;
    ["vulkan:0", "vulkan:1", "llvmpipe", "native-cpu:0"].iter().try_for_each(|it| ours.says(it))?;

    let mut sycl_ls = unirt(&["run", "--"], scratch)?;
    sycl_ls.arg(Kit::Icpx.install()?.join("bin/sycl-ls"));
    let sycls = beside_native_cpu(sycl_ls)?;
    let listed = Vec::from_iter(sycls.stdout.lines().filter(|line| line.starts_with('[')));
    sycls.expect(listed.len() == 1 && !listed[0].contains("llvmpipe"), "native CPU alone")
}

fn a_second_process_builds_a_shader_from_the_cache(scratch: &Path) -> Result<()> {
    let mut glslang = isolated(Kit::Vulkan.install()?.join("bin/glslang"), scratch);
    glslang.args(["--target-env", "vulkan1.2", "-e", "saxpy", "--source-entrypoint", "main"]);
    Outcome::of_success(glslang.args(["-o", "saxpy.spv"]).arg(checkout("e2e/vulkan/saxpy.comp")))?;
    let example = isolated(c_example::built(scratch)?.get_program(), scratch);
    let mut example = cache::logging(RIG, example)?;
    cache::passes_saying(example.arg("saxpy.spv"), STORED)?;
    let warm = Outcome::of(&mut example)?;
    warm.passes("saxpy")?;
    warm.says(SUPPLIED)?;
    warm.expect(!warm.stderr.contains(STORED), "nothing new in the cache")
}

fn the_c_example_is_told_why_its_kernel_is_refused(scratch: &Path) -> Result<()> {
    let mut example = c_example::built(scratch)?;
    RIG.apply(&mut example)?;
    let outcome = Outcome::of(&mut example)?;
    outcome.exits_with(1)?;
    outcome.says("urProgramBuild")?;
    outcome.says("shader")
}

fn the_suites_shaders_are_built_from_their_sources(scratch: &Path) -> Result<()> {
    let folder = checkout("cts/kernels/shaders");
    let mut modules = Vec::new();
    for entry in fs::read_dir(&folder)? {
        let name = entry?.file_name();
        if name.to_string_lossy().ends_with(".spv") {
            modules.push(name);
        } else {
            fs::copy(folder.join(&name), scratch.join(&name))?;
        }
    }
    run(isolated("sh", scratch).arg("./regenerate").env("VULKAN_KIT", Kit::Vulkan.install()?))?;
    ensure!(!modules.is_empty(), "there are no shaders in {}", folder.display());
    for name in modules {
        let same = fs::read(scratch.join(&name))? == fs::read(folder.join(&name))?;
        ensure!(same, "{} is out of date: run cts/kernels/shaders/regenerate", name.display());
    }
    Ok(())
}
