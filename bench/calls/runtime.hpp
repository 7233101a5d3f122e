// The workload's calls, made through UR's C ABI: 2026.2's, or with ONEAPI_2025 that of 2025.3.
#pragma once
#include <future>

#include "../common/ur.hpp"

inline ur_device_handle_t first_device() {
  return find_devices("device on Intel's CPU driver", [](auto device) {
    char name[1024] = "";
    const auto platform = property<ur_platform_handle_t>(device, UR_DEVICE_INFO_PLATFORM);
    CHECK(urPlatformGetInfo(platform, UR_PLATFORM_INFO_NAME, sizeof name, name, nullptr));
    return std::string(name) == "Intel(R) OpenCL";
  })[0];
}

class Stack : Session {
  ur_kernel_handle_t kernel = nullptr;
  std::promise<void> gate;

  template <class Type> void ask(ur_device_info_t name) const {
    Type value;
    CHECK(urDeviceGetInfo(device, name, sizeof value, &value, nullptr));
  }

public:
  using Event = ur_event_handle_t;
  using Session::allocate;

  Stack() : Session(first_device()) {}

  void build(const std::vector<char> &spirv) { kernel = Session::build(spirv, "saxpy"); }
  void free(void *address) { CHECK(urUSMFree(context, address)); }

  void copy(void *to, const void *from, size_t bytes) {
    CHECK(urEnqueueUSMMemcpy(queue, false, to, from, bytes, 0, nullptr, nullptr));
  }

  // As libsycl does, it gives every argument at every launch.
  void launch(size_t items, float a, void *x, void *y, bool, Event *event) {
#ifdef ONEAPI_2025
    const size_t offset = 0;
    CHECK(urKernelSetArgValue(kernel, 0, sizeof a, nullptr, &a));
    CHECK(urKernelSetArgPointer(kernel, 1, nullptr, x));
    CHECK(urKernelSetArgPointer(kernel, 2, nullptr, y));
    CHECK(urEnqueueKernelLaunch(queue, kernel, 1, &offset, &items, &items, 0, nullptr, 0, nullptr, event));
#else
    const auto arguments = saxpy_arguments(a, x, y);
    CHECK(urEnqueueKernelLaunchWithArgsExp(queue, kernel, 1, nullptr, &items, &items, arguments.size(),
                                           arguments.data(), nullptr, 0, nullptr, event));
#endif
  }

  void release(Event event) { CHECK(urEventRelease(event)); }
  void finish() { CHECK(urQueueFinish(queue)); }

  // Later commands stay queued until `resume`.
  void pause() {
#ifdef ONEAPI_2025
    fail("oneAPI 2025.3 has no host task to hold a queue up with");
#else
    gate = {};
    auto wait = [](void *gate) { static_cast<std::promise<void> *>(gate)->get_future().wait(); };
    CHECK(urEnqueueHostTaskExp(queue, wait, &gate, nullptr, 0, nullptr, nullptr));
#endif
  }

  void resume() { gate.set_value(); }

  void create_and_release_queue() {
    ur_queue_handle_t another;
    CHECK(urQueueCreate(context, device, nullptr, &another));
    CHECK(urQueueRelease(another));
  }

  void ask_properties() const {
    ask<std::array<char, 1024>>(UR_DEVICE_INFO_NAME), ask<uint32_t>(UR_DEVICE_INFO_MAX_COMPUTE_UNITS);
    ask<size_t>(UR_DEVICE_INFO_MAX_WORK_GROUP_SIZE), ask<uint64_t>(UR_DEVICE_INFO_GLOBAL_MEM_SIZE);
  }

  void ask_usm() const { ask<ur_device_usm_access_capability_flags_t>(UR_DEVICE_INFO_USM_DEVICE_SUPPORT); }
};
