// Devices, queues and kernels through UR's C ABI. Any failure ends the program, with its cause.
#pragma once
#include <ur_api.h>

#include <array>

#include "basics.hpp"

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

// Asks how many handles there are, and then for the handles.
template <class Handle, class Get> std::vector<Handle> list(Get get) {
  uint32_t count = 0;
  get(0, nullptr, &count);
  std::vector<Handle> all(count);
  if (count) CHECK(get(count, all.data(), nullptr));
  return all;
}

// The devices that `suits`, of which there is at least one.
template <class Test> std::vector<ur_device_handle_t> find_devices(const std::string &sort, Test suits) {
  std::vector<ur_device_handle_t> found;
  for (auto adapter : adapters())
    for (auto platform : list<ur_platform_handle_t>([&](auto... out) { return urPlatformGet(adapter, out...); }))
      for (auto device :
           list<ur_device_handle_t>([&](auto... out) { return urDeviceGet(platform, UR_DEVICE_TYPE_ALL, out...); }))
        if (suits(device)) found.push_back(device);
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

  Session with_new_queue() const {
    Session other = *this;
    CHECK(urQueueCreate(context, device, nullptr, &other.queue));
    return other;
  }

  void *allocate(size_t bytes) const {
    void *address;
    CHECK(urUSMDeviceAlloc(context, device, nullptr, nullptr, bytes, &address));
    return address;
  }

  ur_kernel_handle_t build(const std::vector<char> &spirv, const char *name) const {
    ur_program_handle_t program;
    ur_kernel_handle_t kernel;
    CHECK(urProgramCreateWithIL(context, spirv.data(), spirv.size(), nullptr, &program));
    CHECK(urProgramBuild(context, program, nullptr));
    CHECK(urKernelCreate(program, name, &kernel));
    return kernel;
  }
};

#ifndef ONEAPI_2025
using SaxpyArguments = std::array<ur_exp_kernel_arg_properties_t, 3>;

// The arguments of examples/c/saxpy.cl. They point at `a`.
inline SaxpyArguments saxpy_arguments(const float &a, void *x, void *y) {
  const auto stype = UR_STRUCTURE_TYPE_EXP_KERNEL_ARG_PROPERTIES;
  SaxpyArguments all = {{{stype, nullptr, UR_EXP_KERNEL_ARG_TYPE_VALUE, 0, sizeof a, {}},
                         {stype, nullptr, UR_EXP_KERNEL_ARG_TYPE_POINTER, 1, sizeof x, {}},
                         {stype, nullptr, UR_EXP_KERNEL_ARG_TYPE_POINTER, 2, sizeof y, {}}}};
  all[0].value.value = &a, all[1].value.pointer = x, all[2].value.pointer = y;
  return all;
}
#endif
