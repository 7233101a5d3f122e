// The workload's calls, made straight on the OpenCL driver.
#pragma once
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>

#include "../common/basics.hpp"

inline void check(cl_int code, const char *call) {
  if (code != CL_SUCCESS) fail(call + (" gave error " + std::to_string(code)));
}
#define CHECK(call) check(call, #call)
#define CREATE(function, ...)                      \
  [&] {                                            \
    cl_int code;                                   \
    auto object = function(__VA_ARGS__, &code);    \
    return check(code, #function), object;         \
  }()
#define EXTENSION(name) name##_fn name = name##_fn(clGetExtensionFunctionAddressForPlatform(platform, #name))

inline cl_device_id first_device() {
  cl_platform_id platform;
  cl_device_id device;
  CHECK(clGetPlatformIDs(1, &platform, nullptr));
  CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr));
  return device;
}

class Stack {
  template <class Type> Type ask(cl_device_info name) const {
    Type value;
    CHECK(clGetDeviceInfo(device, name, sizeof value, &value, nullptr));
    return value;
  }

  cl_device_id device = first_device();
  cl_platform_id platform = ask<cl_platform_id>(CL_DEVICE_PLATFORM);
  cl_context context = CREATE(clCreateContext, nullptr, 1, &device, nullptr, nullptr);
  cl_command_queue queue = CREATE(clCreateCommandQueueWithProperties, context, device, nullptr);
  cl_kernel kernel = nullptr;
  cl_event gate = nullptr;
  EXTENSION(clDeviceMemAllocINTEL);
  EXTENSION(clMemBlockingFreeINTEL);
  EXTENSION(clEnqueueMemcpyINTEL);
  EXTENSION(clSetKernelArgMemPointerINTEL);

public:
  using Event = cl_event;

  void build(const std::vector<char> &spirv) {
    cl_program program = CREATE(clCreateProgramWithIL, context, spirv.data(), spirv.size());
    CHECK(clBuildProgram(program, 1, &device, "", nullptr, nullptr));
    kernel = CREATE(clCreateKernel, program, "saxpy");
  }

  void *allocate(size_t bytes) { return CREATE(clDeviceMemAllocINTEL, context, device, nullptr, bytes, 0); }
  void free(void *address) { CHECK(clMemBlockingFreeINTEL(context, address)); }

  void copy(void *to, const void *from, size_t bytes) {
    CHECK(clEnqueueMemcpyINTEL(queue, CL_FALSE, to, from, bytes, 0, nullptr, nullptr));
  }

  // OpenCL's kernels keep their arguments, so a program sets only new ones.
  void launch(size_t items, float a, void *x, void *y, bool are_new, Event *event) {
    if (are_new) {
      CHECK(clSetKernelArg(kernel, 0, sizeof a, &a));
      CHECK(clSetKernelArgMemPointerINTEL(kernel, 1, x));
      CHECK(clSetKernelArgMemPointerINTEL(kernel, 2, y));
    }
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, &items, 0, nullptr, event));
  }

  void release(Event event) { CHECK(clReleaseEvent(event)); }
  void finish() { CHECK(clFinish(queue)); }

  // Later commands stay queued until `resume`.
  void pause() {
    gate = CREATE(clCreateUserEvent, context);
    CHECK(clEnqueueBarrierWithWaitList(queue, 1, &gate, nullptr));
  }

  void resume() {
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    release(gate);
  }

  void create_and_release_queue() {
    CHECK(clReleaseCommandQueue(CREATE(clCreateCommandQueueWithProperties, context, device, nullptr)));
  }

  void ask_properties() const {
    struct Text {
      char bytes[1024];
    };
    ask<Text>(CL_DEVICE_NAME), ask<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS);
    ask<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE), ask<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
  }

  void ask_usm() const { ask<cl_bitfield>(CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL); }
};
