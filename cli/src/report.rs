//! What is known about an adapter. Serialised, this is the stable format of `unirt ls --json`:
//! fields may be added, never renamed or removed.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Adapter {
    pub name: String,
    pub devices: Vec<Device>,
    /// Why there are no devices, or which driver is broken.
    pub problem: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Device {
    /// What `--device` takes, such as `opencl:0`.
    pub id: String,
    pub name: String,
    /// `cpu`, `gpu` and so on.
    #[serde(rename = "type")]
    pub kind: String,
    pub vendor: String,
    pub platform: String,
    pub driver_version: String,
    pub compute_units: u32,
    pub memory_bytes: u64,
    /// Whether it takes compute shaders and no kernel SPIR-V, and so cannot run SYCL.
    pub shaders_only: bool,
}
