// Devices, queues and kernels through UR's C ABI. Any failure ends the program, with its cause.
#pragma once
#include <ur_api.h>

#include <array>
#include <fstream>
#include <iterator>

#include "vendor.hpp"

inline const std::vector<ur_adapter_handle_t> &adapters() {
  static const auto all = [] {
    uint32_t count = 0;
    if (urLoaderInit(0, nullptr) || urAdapterGet(0, nullptr, &count) || !count) fail("there is no adapter");
    std::vector<ur_adapter_handle_t> all(count);
    urAdapterGet(count, all.data(), nullptr);
    return all;
  }();
  return all;
}

[[noreturn]] inline void call_failed(const char *call, ur_result_t result) {
  std::string why = call + (" gave error " + std::to_string(result));
  for (ur_adapter_handle_t adapter : adapters()) {
    const char *sentence = nullptr;
    int32_t code;
    urAdapterGetLastError(adapter, &sentence, &code);
    if (sentence && *sentence) why += std::string("\n") + sentence;
  }
  fail(why);
}

#define CHECK(call) \
  if (ur_result_t result = (call)) call_failed(#call, result)

// A device's property, or zeros if it has none.
template <class Type> Type property(ur_device_handle_t device, ur_device_info_t name) {
  Type value{};
  urDeviceGetInfo(device, name, sizeof value, &value, nullptr);
  return value;
}

inline std::string text(ur_device_handle_t device, ur_device_info_t name) {
  return property<std::array<char, 1024>>(device, name).data();
}

// The devices that `suits`, of which there is at least one.
template <class Test> std::vector<ur_device_handle_t> find_devices(const std::string &sort, Test suits) {
  constexpr uint32_t MOST = 64;
  std::vector<ur_device_handle_t> found;
  for (ur_adapter_handle_t adapter : adapters()) {
    ur_platform_handle_t platforms[MOST] = {};
    urPlatformGet(adapter, MOST, platforms, nullptr);
    for (ur_platform_handle_t platform : platforms) {
      ur_device_handle_t devices[MOST] = {};
      if (platform) urDeviceGet(platform, UR_DEVICE_TYPE_ALL, MOST, devices, nullptr);
      for (ur_device_handle_t device : devices)
        if (device && suits(device)) found.push_back(device);
    }
  }
  if (found.empty()) fail("there is no " + sort + "; `unirt ls` says why");
  return found;
}

// One device, with a context and an in-order queue. Nothing is released before the program ends.
struct Session {
  ur_device_handle_t device;
  ur_context_handle_t context;
  ur_queue_handle_t queue;

  explicit Session(ur_device_handle_t device) : device(device) {
    CHECK(urContextCreate(1, &device, nullptr, &context));
    CHECK(urQueueCreate(context, device, nullptr, &queue));
  }

  void *allocate(size_t bytes) const {
    void *address;
    CHECK(urUSMDeviceAlloc(context, device, nullptr, nullptr, bytes, &address));
    return address;
  }

  ur_kernel_handle_t build(const char *path, const char *name) const {
    std::ifstream file(path, std::ios::binary);
    if (!file) fail(std::string("cannot read ") + path);
    std::vector<char> spirv(std::istreambuf_iterator<char>(file), {});
    ur_program_handle_t program;
    ur_kernel_handle_t kernel;
    CHECK(urProgramCreateWithIL(context, spirv.data(), spirv.size(), nullptr, &program));
    CHECK(urProgramBuild(context, program, nullptr));
    CHECK(urKernelCreate(program, name, &kernel));
    return kernel;
  }
};
