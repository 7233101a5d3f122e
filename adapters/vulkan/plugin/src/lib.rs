//! The Vulkan adapter as a shared library.

unirt_runtime::export_adapter!(unirt_vulkan::ADAPTER);
