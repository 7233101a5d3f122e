// Times calls through UR's C ABI beside the same calls on the vendor's driver.
// Usage: calls cuda|hip saxpy.spv, with UNIRT_ADAPTERS naming that adapter.

#include "ur.hpp"

namespace {

// A batch fits in the driver's queue, so a launch never waits for the device.
constexpr int ROUNDS = 201, BATCH = 200;
constexpr size_t ITEMS = 32;

const char *HAND_WRITTEN = R"(
extern "C" __global__ void saxpy(float a, const float *x, float *y) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] += a * x[i];
})";

// The seconds of one call in a batch. `finish` is not timed.
template <class Call, class Finish> auto batch_of(Call call, Finish finish) {
  return [=] {
    double time = seconds(BATCH, [&] {
      for (int i = 0; i < BATCH; i++) call();
    });
    return finish(), time;
  };
}

} // namespace

int main(int argc, char **argv) {
  if (argc != 3) fail("usage: calls cuda|hip saxpy.spv");
  const Session gpu(find_devices("GPU", [](auto device) {
    return property<ur_device_type_t>(device, UR_DEVICE_INFO_TYPE) == UR_DEVICE_TYPE_GPU;
  })[0]);
  ur_queue_handle_t queue = gpu.queue;
  ur_kernel_handle_t kernel = gpu.build(argv[2], "saxpy");
  float a = 2;
  void *x = gpu.allocate(ITEMS * sizeof(float)), *y = gpu.allocate(ITEMS * sizeof(float));

  const auto stype = UR_STRUCTURE_TYPE_EXP_KERNEL_ARG_PROPERTIES;
  ur_exp_kernel_arg_properties_t ours[] = {{stype, nullptr, UR_EXP_KERNEL_ARG_TYPE_VALUE, 0, sizeof a, {}},
                                           {stype, nullptr, UR_EXP_KERNEL_ARG_TYPE_POINTER, 1, sizeof x, {}},
                                           {stype, nullptr, UR_EXP_KERNEL_ARG_TYPE_POINTER, 2, sizeof y, {}}};
  ours[0].value.value = &a, ours[1].value.pointer = x, ours[2].value.pointer = y;
  auto launch = [&] {
    CHECK(urEnqueueKernelLaunchWithArgsExp(queue, kernel, 1, nullptr, &ITEMS, &ITEMS, std::size(ours), ours,
                                           nullptr, 0, nullptr, nullptr));
  };
  auto finish = [&] { CHECK(urQueueFinish(queue)); };

  Vendor vendor(argv[1]);
  void *function = vendor.kernel(vendor.build(HAND_WRITTEN), "saxpy"), *stream = vendor.stream();
  void *theirs[] = {&a, &x, &y};
  auto bare_launch = [&] { vendor.launch(function, 1, 1, 1, ITEMS, 1, 1, 0, stream, theirs, nullptr); };
  auto bare_finish = [&] { vendor.synchronize(stream); };

  print_heading(vendor);
  bool met = compare("launch", 1.10, ROUNDS, batch_of(launch, finish), batch_of(bare_launch, bare_finish));
  // A SYCL program's thread has no current context, so unirt must set one and take it back.
  auto unbound = [&] {
    vendor.call("cuCtxSetCurrent", "hipSetDevice", nullptr);
    double time = batch_of(launch, finish)();
    return vendor.bind(), time;
  };
  met &= compare("launch, no current context", 1.10, ROUNDS, unbound, batch_of(bare_launch, bare_finish));
  return !met;
}
