// Times calls through UR's C ABI beside the same calls on the vendor's driver.
// Usage: calls cuda|hip saxpy.spv, with UNIRT_ADAPTERS naming that adapter.

#include <atomic>
#include <deque>
#include <thread>
#include <tuple>

#include "../common/ur.hpp"
#include "vendor.hpp"

namespace {

// A batch fits in the driver's queue, so a launch never waits for the device.
constexpr int ROUNDS = 201, BATCH = 200;
constexpr size_t ITEMS = 32;
// The kernels in a graph.
constexpr int NODES = 100;
constexpr int THREADS = 8;
constexpr size_t ALLOCATED = 1 << 20, COPIED = 256 << 20;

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

// A command buffer that runs the kernel NODES times, in order.
ur_exp_command_buffer_handle_t record(const Session &gpu, ur_kernel_handle_t kernel, const SaxpyArguments &arguments) {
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

// An in-order queue and a stream, each with arrays of its own, and the same work for both.
struct Lane {
  Session gpu;
  Vendor &vendor;
  ur_kernel_handle_t kernel;
  void *function, *stream = vendor.stream();
  Saxpy ours{gpu}, theirs{gpu};
  const SaxpyArguments arguments = saxpy_arguments(ours.a, ours.x, ours.y);
  void *addresses[3] = {&theirs.a, &theirs.x, &theirs.y};

  Lane(const Session &gpu, Vendor &vendor, ur_kernel_handle_t kernel, void *function)
      : gpu(gpu.with_new_queue()), vendor(vendor), kernel(kernel), function(function) {}
  ~Lane() { ours.verify("unirt"), theirs.verify(vendor.name()); }

  void launch() {
    CHECK(urEnqueueKernelLaunchWithArgsExp(gpu.queue, kernel, 1, nullptr, &ITEMS, &ITEMS, arguments.size(),
                                           arguments.data(), nullptr, 0, nullptr, nullptr));
    ours.runs++;
  }

  void bare_launch() {
    vendor.launch(function, 1, 1, 1, ITEMS, 1, 1, 0, stream, addresses, nullptr);
    theirs.runs++;
  }

  void finish() { CHECK(urQueueFinish(gpu.queue)); }
  void bare_finish() { vendor.synchronize(stream); }
};

bool compare_launches(Lane &lane) {
  auto launch = [&] { lane.launch(); };
  auto finish = [&] { lane.finish(); };
  auto bare_launch = [&] { lane.bare_launch(); };
  auto bare_finish = [&] { lane.bare_finish(); };
  const auto launches = batch_of(BATCH, launch, finish);
  const auto bare_launches = batch_of(BATCH, bare_launch, bare_finish);
  bool met = compare("launch", 1.10, ROUNDS, launches, bare_launches);
  // A SYCL program's thread has no current context, so unirt must set one and take it back.
  auto unbound = [&] {
    lane.vendor.call("cuCtxSetCurrent", "hipSetDevice", nullptr);
    double time = launches();
    return lane.vendor.bind(), time;
  };
  met &= compare("launch, no current context", 1.10, ROUNDS, unbound, bare_launches);
  return met & compare("launch and wait", 1.05, ROUNDS, batch_of(BATCH, [=] { launch(), finish(); }, finish),
                       batch_of(BATCH, [=] { bare_launch(), bare_finish(); }, bare_finish));
}

// The seconds of one launch while each of `count` lanes has a thread that launches and then waits.
double launch_on_threads(std::deque<Lane> &lanes, int count, void (Lane::*launch)(), void (Lane::*finish)()) {
  constexpr int EACH = 10 * BATCH;
  std::atomic<int> ready = 0;
  std::vector<double> times(count);
  std::vector<std::thread> threads;
  for (int i = 0; i < count; i++)
    threads.emplace_back([&, i] {
      lanes[i].vendor.bind();
      for (ready++; ready < count;) std::this_thread::yield();
      times[i] = seconds(count * EACH, [&] {
        for (int done = 0; done < EACH; done++) (lanes[i].*launch)();
        (lanes[i].*finish)();
      });
    });
  for (auto &thread : threads) thread.join();
  return *std::max_element(times.begin(), times.end());
}

// unirt scales as well as the driver if its ratio is no higher on many threads than on one.
bool compare_threads(std::deque<Lane> &lanes) {
  auto ours = [&](int count) { return [&, count] { return launch_on_threads(lanes, count, &Lane::launch, &Lane::finish); }; };
  auto theirs = [&](int count) {
    return [&, count] { return launch_on_threads(lanes, count, &Lane::bare_launch, &Lane::bare_finish); };
  };
  constexpr int FEW_ROUNDS = 41;
  const double alone = take_turns(FEW_ROUNDS, ours(1), theirs(1)).ratios[FEW_ROUNDS / 2];
  return compare("launch, 8 threads on 8 queues", std::max(1.0, alone), FEW_ROUNDS, ours(THREADS), theirs(THREADS));
}

bool compare_graphs(Lane &lane) {
  ur_exp_command_buffer_handle_t buffer = record(lane.gpu, lane.kernel, lane.arguments);
  void *graph = lane.vendor.chain(lane.function, ITEMS, lane.addresses, NODES);
  auto replay = [&] {
    CHECK(urEnqueueCommandBufferExp(lane.gpu.queue, buffer, 0, nullptr, nullptr));
    lane.ours.runs += NODES;
  };
  auto bare_replay = [&] {
    lane.vendor.launch_graph(graph, lane.stream);
    lane.theirs.runs += NODES;
  };
  auto finish = [&] { lane.finish(); };
  auto bare_finish = [&] { lane.bare_finish(); };
  bool met = compare("graph of 100 kernels, with its wait", 1.10, ROUNDS, round_trip(replay, finish),
                     round_trip(bare_replay, bare_finish));
  return met & compare("graph of 100 kernels, submission alone", NO_LIMIT, ROUNDS, batch_of(1, replay, finish),
                       batch_of(1, bare_replay, bare_finish));
}

bool compare_allocations(Lane &lane) {
  Vendor::Function<void **, size_t> allocate;
  Vendor::Function<void *> free;
  lane.vendor.find(allocate, "cuMemAlloc_v2", "hipMalloc");
  lane.vendor.find(free, "cuMemFree_v2", "hipFree");
  auto ours = [&] { CHECK(urUSMFree(lane.gpu.context, lane.gpu.allocate(ALLOCATED))); };
  auto theirs = [&] {
    void *address;
    allocate(&address, ALLOCATED), free(address);
  };
  return compare("allocate and free 1 MiB", 0.02, ROUNDS, batch_of(20, ours, [] {}), batch_of(20, theirs, [] {}));
}

// Both sides copy between the same blocks. A limit of 1 / 0.97 is 97% of the bandwidth.
bool compare_copies(Lane &lane) {
  void *device = lane.gpu.allocate(COPIED), *other = lane.gpu.allocate(COPIED), *pinned;
  CHECK(urUSMHostAlloc(lane.gpu.context, nullptr, nullptr, COPIED, &pinned));
  std::vector<char> pageable(COPIED, 1);
  const std::tuple<const char *, void *, void *> copies[] = {
      {"copy 256 MiB, pageable to device", device, pageable.data()},
      {"copy 256 MiB, device to device", other, device},
      {"copy 256 MiB, device to pinned", pinned, other},
      {"copy 256 MiB, pinned to device", device, pinned},
      {"copy 256 MiB, device to pageable", pageable.data(), device},
  };
  bool met = true;
  for (const auto &[name, to, from] : copies) {
    auto ours = [&, to = to, from = from] {
      CHECK(urEnqueueUSMMemcpy(lane.gpu.queue, false, to, from, COPIED, 0, nullptr, nullptr));
    };
    auto theirs = [&, to = to, from = from] { lane.vendor.copy(to, from, COPIED, lane.stream); };
    // The bytes go round through all five, and come back.
    if (to == pageable.data()) std::fill(pageable.begin(), pageable.end(), 0);
    met &= compare(name, 1 / 0.97, 21, round_trip(ours, [&] { lane.finish(); }),
                   round_trip(theirs, [&] { lane.bare_finish(); }));
  }
  if (size_t(std::count(pageable.begin(), pageable.end(), 1)) != COPIED) fail("the copies lost bytes");
  return met;
}

} // namespace

int main(int argc, char **argv) {
  if (argc != 3) fail("usage: calls cuda|hip saxpy.spv");
  const Session gpu(find_devices("GPU", [](auto device) {
    return property<ur_device_type_t>(device, UR_DEVICE_INFO_TYPE) == UR_DEVICE_TYPE_GPU;
  })[0]);
  ur_kernel_handle_t kernel = gpu.build(read_file(argv[2]), "saxpy");
  Vendor vendor(argv[1]);
  void *function = vendor.kernel(vendor.build(HAND_WRITTEN), "saxpy");
  std::deque<Lane> lanes;
  for (int i = 0; i < THREADS; i++) lanes.emplace_back(gpu, vendor, kernel, function);

  print_heading(vendor);
  bool met = true;
  for (auto comparison : {compare_launches, compare_graphs, compare_allocations, compare_copies})
    met &= comparison(lanes[0]);
  return !(compare_threads(lanes) && met);
}
