// Times calls through UR's C ABI beside the same calls on the vendor's driver.
// Usage: calls cuda|hip saxpy.spv, with UNIRT_ADAPTERS naming that adapter.

#include "../common/ur.hpp"
#include "vendor.hpp"

namespace {

// A batch fits in the driver's queue, so a launch never waits for the device.
constexpr int ROUNDS = 201, BATCH = 200;
constexpr size_t ITEMS = 32;
// The kernels in a graph.
constexpr int NODES = 100;

const char *HAND_WRITTEN = R"(
extern "C" __global__ void saxpy(float a, const float *x, float *y) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] += a * x[i];
})";

// The seconds of one call in a batch. `finish` is not timed.
template <class Call, class Finish> auto batch_of(int count, Call call, Finish finish) {
  return [=] {
    double time = seconds(count, [&] {
      for (int i = 0; i < count; i++) call();
    });
    return finish(), time;
  };
}

// The seconds of a call and the wait for it.
template <class Call, class Finish> auto round_trip(Call call, Finish finish) {
  return [=] { return seconds(1, [&] { call(), finish(); }); };
}

// The arguments of one side, and how many kernels it has been asked to run.
struct Saxpy {
  const Session &gpu;
  float a = 2;
  void *x = filled(1), *y = filled(0);
  long runs = 0;

  void *filled(float value) const {
    void *array = gpu.allocate(ITEMS * sizeof value);
    CHECK(urEnqueueUSMFill(gpu.queue, array, sizeof value, &value, ITEMS * sizeof value, 0, nullptr, nullptr));
    CHECK(urQueueFinish(gpu.queue));
    return array;
  }

  // The sums are whole numbers that a float holds exactly.
  void verify(const std::string &side) const {
    float sums[ITEMS];
    CHECK(urEnqueueUSMMemcpy(gpu.queue, true, sums, y, sizeof sums, 0, nullptr, nullptr));
    for (float sum : sums)
      if (sum != a * runs) fail(side + " summed " + std::to_string(sum) + " in " + std::to_string(runs) + " runs");
  }
};

using Arguments = std::array<ur_exp_kernel_arg_properties_t, 3>;

Arguments arguments_of(Saxpy &saxpy) {
  const auto stype = UR_STRUCTURE_TYPE_EXP_KERNEL_ARG_PROPERTIES;
  Arguments all = {{{stype, nullptr, UR_EXP_KERNEL_ARG_TYPE_VALUE, 0, sizeof saxpy.a, {}},
                    {stype, nullptr, UR_EXP_KERNEL_ARG_TYPE_POINTER, 1, sizeof saxpy.x, {}},
                    {stype, nullptr, UR_EXP_KERNEL_ARG_TYPE_POINTER, 2, sizeof saxpy.y, {}}}};
  all[0].value.value = &saxpy.a, all[1].value.pointer = saxpy.x, all[2].value.pointer = saxpy.y;
  return all;
}

// A command buffer that runs the kernel NODES times, in order.
ur_exp_command_buffer_handle_t record(const Session &gpu, ur_kernel_handle_t kernel, const Arguments &arguments) {
  ur_exp_command_buffer_desc_t description = {};
  description.stype = UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_DESC, description.isInOrder = true;
  ur_exp_command_buffer_handle_t buffer;
  CHECK(urCommandBufferCreateExp(gpu.context, gpu.device, &description, &buffer));
  for (int i = 0; i < NODES; i++)
    CHECK(urCommandBufferAppendKernelLaunchWithArgsExp(buffer, kernel, 1, nullptr, &ITEMS, &ITEMS, arguments.size(),
                                                       arguments.data(), 0, nullptr, 0, nullptr, 0, nullptr,
                                                       nullptr, nullptr, nullptr));
  CHECK(urCommandBufferFinalizeExp(buffer));
  return buffer;
}

} // namespace

int main(int argc, char **argv) {
  if (argc != 3) fail("usage: calls cuda|hip saxpy.spv");
  const Session gpu(find_devices("GPU", [](auto device) {
    return property<ur_device_type_t>(device, UR_DEVICE_INFO_TYPE) == UR_DEVICE_TYPE_GPU;
  })[0]);
  ur_queue_handle_t queue = gpu.queue;
  ur_kernel_handle_t kernel = gpu.build(read_file(argv[2]), "saxpy");
  Saxpy ours{gpu}, theirs{gpu};

  const Arguments arguments = arguments_of(ours);
  auto launch = [&] {
    CHECK(urEnqueueKernelLaunchWithArgsExp(queue, kernel, 1, nullptr, &ITEMS, &ITEMS, arguments.size(),
                                           arguments.data(), nullptr, 0, nullptr, nullptr));
    ours.runs++;
  };
  auto finish = [&] { CHECK(urQueueFinish(queue)); };

  Vendor vendor(argv[1]);
  void *function = vendor.kernel(vendor.build(HAND_WRITTEN), "saxpy"), *stream = vendor.stream();
  void *addresses[] = {&theirs.a, &theirs.x, &theirs.y};
  auto bare_launch = [&] {
    vendor.launch(function, 1, 1, 1, ITEMS, 1, 1, 0, stream, addresses, nullptr);
    theirs.runs++;
  };
  auto bare_finish = [&] { vendor.synchronize(stream); };

  print_heading(vendor);
  const auto launches = batch_of(BATCH, launch, finish);
  const auto bare_launches = batch_of(BATCH, bare_launch, bare_finish);
  bool met = compare("launch", 1.10, ROUNDS, launches, bare_launches);
  // A SYCL program's thread has no current context, so unirt must set one and take it back.
  auto unbound = [&] {
    vendor.call("cuCtxSetCurrent", "hipSetDevice", nullptr);
    double time = launches();
    return vendor.bind(), time;
  };
  met &= compare("launch, no current context", 1.10, ROUNDS, unbound, bare_launches);

  ur_exp_command_buffer_handle_t buffer = record(gpu, kernel, arguments);
  void *graph = vendor.chain(function, ITEMS, addresses, NODES);
  auto replay = [&] {
    CHECK(urEnqueueCommandBufferExp(queue, buffer, 0, nullptr, nullptr));
    ours.runs += NODES;
  };
  auto bare_replay = [&] {
    vendor.launch_graph(graph, stream);
    theirs.runs += NODES;
  };
  met &= compare("graph of 100 kernels, with its wait", 1.10, ROUNDS, round_trip(replay, finish),
                 round_trip(bare_replay, bare_finish));
  compare("graph of 100 kernels, submission alone", NO_LIMIT, ROUNDS, batch_of(1, replay, finish),
          batch_of(1, bare_replay, bare_finish));

  ours.verify("unirt"), theirs.verify(vendor.name());
  return !met;
}
