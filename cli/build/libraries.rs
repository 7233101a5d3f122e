//! The libraries of an installation. The build script and `cargo xtask dist` share this list.

/// The package, its artefact, and that file's place in the `lib` folder.
pub const LIBRARIES: &[(&str, &str, &str)] = &[
    ("unirt-audit", "libunirt_audit.so", "libunirt_audit.so"),
    ("unirt-loader-2026", "libur_loader_2026.so", "libur_loader.so.0"),
    ("unirt-loader-2025", "libur_loader_2025.so", "oneapi-2025.3/libur_loader.so.0"),
    ("unirt-opencl-plugin", "libur_adapter_opencl.so", "libur_adapter_opencl.so.0"),
    ("unirt-level-zero-plugin", "libur_adapter_level_zero.so", "libur_adapter_level_zero.so.0"),
    ("unirt-hip-plugin", "libur_adapter_hip.so", "libur_adapter_hip.so.0"),
    ("unirt-cuda-plugin", "libur_adapter_cuda.so", "libur_adapter_cuda.so.0"),
    ("unirt-vulkan-plugin", "libur_adapter_vulkan.so", "libur_adapter_vulkan.so.0"),
    ("unirt-native-cpu-plugin", "libur_adapter_native_cpu.so", "libur_adapter_native_cpu.so.0"),
];
