//! Lavapipe and RADV under the Vulkan loader and Khronos' validation layer.
//!
//! The layer prints each error and warning on standard output, and then stops the process with
//! `SIGTRAP`, so that no test can pass over one.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Result, bail};
use serde_json::Value;

use crate::{Kit, cache_folder, make_once, prepend_path};

/// The driver and the layer need a newer C++ library than the machine may have.
const LIBRARIES: [&str; 3] = ["libvulkan.so.1", "libstdc++.so.6", "libgcc_s.so.1"];

const DRIVER: &str = "libvulkan_lvp.so";

const SETTINGS: [(&str, &str); 10] = [
    ("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation"),
    ("VK_LOADER_LAYERS_DISABLE", "~implicit~"),
    ("VK_LAYER_VALIDATE_SYNC", "1"),
    ("VK_LAYER_SYNCVAL_SUBMIT_TIME_VALIDATION", "1"),
    // Without it, the layer takes a dispatch to touch no memory.
    ("VK_LAYER_SYNCVAL_SHADER_ACCESSES_HEURISTIC", "1"),
    ("VK_LAYER_REPORT_FLAGS", "error,warn"),
    ("VK_LAYER_DEBUG_ACTION", "VK_DBG_LAYER_ACTION_LOG_MSG,VK_DBG_LAYER_ACTION_BREAK"),
    ("VK_LAYER_LOG_FILENAME", "stdout"),
    // Both would keep files in the user's cache folder.
    ("VK_LAYER_CHECK_SHADERS_CACHING", "0"),
    ("MESA_SHADER_CACHE_DISABLE", "true"),
];

/// Has `command` find no driver but two of lavapipe.
pub(crate) fn show_lavapipe(command: &mut Command) -> Result<()> {
    let kit = Kit::Vulkan.install()?;
    let first = kit.join("share/vulkan/icd.d/lvp_icd.x86_64.json");
    let folder = cache_folder()?.join("rigs/second-lavapipe");
    let second = folder.join("icd.json");
    make_once(&folder, Kit::Vulkan.pins(), |_| {
        let copy = folder.join("lib");
        copy_driver(&kit.join("lib"), &copy)?;
        redirect(&first, "ICD", &copy.join(DRIVER), &second)
    })?;
    show(&[first, second], command)
}

/// Has `command` find no driver but RADV. `AMDGPU_GPU_ID` names the GPU that the shim shows it.
pub(crate) fn show_radv(command: &mut Command) -> Result<()> {
    let kit = Kit::Radv.install()?;
    prepend_path(command, "LD_LIBRARY_PATH", &kit.join("lib"))?;
    prepend_path(command, "LD_PRELOAD", "libamdgpu_noop_drm_shim.so".as_ref())?;
    command.env("AMDGPU_GPU_ID", "navi21");
    show(&[kit.join("usr/share/vulkan/icd.d/radeon_icd.json")], command)
}

/// Has `command` find the loader, with the layer on and only the drivers of these manifests.
fn show(drivers: &[PathBuf], command: &mut Command) -> Result<()> {
    let kit = Kit::Vulkan.install()?;
    let folder = cache_folder()?.join("rigs/vulkan-validation");
    make_once(&folder, Kit::Vulkan.pins(), |_| {
        let original = kit.join("share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json");
        let library = kit.join("lib/libVkLayer_khronos_validation.so");
        redirect(&original, "layer", &library, &folder.join("validation.json"))
    })?;
    hide(command);
    command.env("VK_DRIVER_FILES", env::join_paths(drivers)?);
    command.env("VK_LAYER_PATH", &folder).envs(SETTINGS);
    Kit::Vulkan.show_libraries(&LIBRARIES, command)
}

/// Has `command` find no driver, whichever loader the machine has.
pub(crate) fn hide(command: &mut Command) {
    // Loaders before 1.3.207 know only the second name.
    command.env("VK_DRIVER_FILES", "/dev/null").env("VK_ICD_FILENAMES", "/dev/null");
}

/// Lavapipe has one device, and the loader opens a file only once. The copy looks for what it
/// needs in its own folder.
fn copy_driver(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir(to)?;
    for entry in fs::read_dir(from)? {
        let name = entry?.file_name();
        if name != DRIVER {
            symlink(from.join(&name), to.join(&name))?;
        }
    }
    fs::copy(from.join(DRIVER), to.join(DRIVER))?;
    Ok(())
}

/// Copies a manifest, with `library` as the library of its `section`.
fn redirect(from: &Path, section: &str, library: &Path, to: &Path) -> Result<()> {
    let mut manifest: Value = serde_json::from_slice(&fs::read(from)?)?;
    manifest[section]["library_path"] = serde_json::to_value(library)?;
    Ok(fs::write(to, manifest.to_string())?)
}

/// Fails if there is a message of the Vulkan validation layer in what processes printed. That
/// matters where a process's end goes unchecked: elsewhere the layer has failed it already.
pub fn check_vulkan_layer(printed: &str) -> Result<()> {
    let is_message = |line: &&str| {
        ["Validation Error:", "Validation Warning:"].iter().any(|start| line.contains(start))
    };
    match printed.lines().find(is_message) {
        Some(message) => bail!("the validation layer reports: {message}"),
        None => Ok(()),
    }
}
