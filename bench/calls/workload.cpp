// One side of `cargo xtask bench`: the workload, on the bare driver or on whichever UR is loaded.
//
// Usage: workload saxpy.spv. Each line of input is a request, answered with a line that has a number:
//   time WORK    the seconds of one call, from a batch
//   count WORK   the instructions that this thread runs for one call
//   hold KIND N  keeps N allocations, events or commands alive from now on
//   build        the seconds to build the kernel
// With no argument it only finds the device, to be timed from outside.

#include <functional>
#include <iostream>
#include <map>
#include <sstream>
#include <utility>

#include "instructions.hpp"
#ifdef BARE_DRIVER
#include "opencl.hpp"
#else
#include "runtime.hpp"
#endif

namespace {

constexpr size_t ITEMS = 16, BYTES = ITEMS * sizeof(float);
// More sets of arguments than a layer would remember.
constexpr size_t SETS = 16;
constexpr int TIMED = 500, COUNTED = 8;

// The arrays of a launch, and the sum that each element of `y` must have reached.
struct Arrays {
  void *x, *y;
  float sum = 0;
};

class Workload {
  Stack stack;
  std::vector<Arrays> arrays;
  void *spare = filled(0);
  std::vector<void *> allocations;
  size_t calls = 0, last_set = SETS;
  bool is_paused = false;

  void *filled(float value) {
    const std::vector<float> values(ITEMS, value);
    void *array = stack.allocate(BYTES);
    stack.copy(array, values.data(), BYTES);
    stack.finish();
    return array;
  }

  // Goes through so many sets of arguments in turn. No two sets share a value.
  void launch(size_t sets, Stack::Event *event = nullptr) {
    const size_t set = ++calls % sets;
    Arrays &chosen = arrays[set];
    const float a = 1 + set;
    stack.launch(ITEMS, a, chosen.x, chosen.y, std::exchange(last_set, set) != set, event);
    chosen.sum += a;
  }

  void launch_with_event() {
    Stack::Event event;
    launch(SETS, &event);
    stack.release(event);
  }

  // A held allocation, far from the one before.
  void *&scattered() { return allocations[++calls * 7919 % allocations.size()]; }

  void replace(void *&allocation) {
    stack.free(allocation);
    allocation = stack.allocate(BYTES);
  }

  // The sums are whole numbers that a float holds exactly.
  void verify() {
    for (const Arrays &each : arrays) {
      float sums[ITEMS];
      stack.copy(sums, each.y, BYTES);
      stack.finish();
      for (float sum : sums)
        if (sum != each.sum) fail("the kernels summed " + std::to_string(sum) + ", not " + std::to_string(each.sum));
    }
  }

  const std::map<std::string, std::function<void()>> works = {
      {"launch", [&] { launch(SETS); }},
      {"launch-event", [&] { launch_with_event(); }},
      {"launch-swap", [&] { launch(2); }},
      {"launch-same", [&] { launch(1); }},
      {"copy", [&] { stack.copy(spare, arrays[0].x, BYTES); }},
      {"usm-small", [&] { stack.free(stack.allocate(4 << 10)); }},
      {"usm-large", [&] { stack.free(stack.allocate(1 << 20)); }},
      {"queue", [&] { stack.create_and_release_queue(); }},
      {"query", [&] { stack.ask_properties(); }},
      {"query-usm", [&] { stack.ask_usm(); }},
      {"replace-held", [&] { replace(scattered()); }},
      {"copy-held", [&] { stack.copy(spare, scattered(), BYTES); }},
  };

public:
  Workload() {
    while (arrays.size() < SETS) arrays.push_back({filled(1), filled(0)});
  }

  double build(const std::vector<char> &spirv) {
    const double time = seconds(1, [&] { stack.build(spirv); });
    launch(SETS);
    verify();
    return time;
  }

  // A time includes the wait for the batch, so that no side gains by putting work off.
  double measure(const std::string &name, bool counts) {
    if (!works.count(name)) fail("there is no work called " + name);
    const auto &work = works.at(name);
    const auto repeat = [&](int count) {
      for (int i = 0; i < count; i++) work();
    };
    const auto finish = [&] {
      if (!is_paused) stack.finish();
    };
    // What a paused queue is given stays in it.
    const int timed = is_paused ? TIMED / 10 : TIMED;
    repeat(COUNTED), finish();
    const double cost = counts ? instructions(COUNTED, [&] { repeat(COUNTED); })
                               : seconds(timed, [&] { repeat(timed), finish(); });
    if (!is_paused) verify();
    return cost;
  }

  void hold(const std::string &kind, size_t count) {
    Stack::Event never_released;
    if (kind == "commands") stack.pause(), is_paused = true;
    for (size_t i = 0; i < count; i++) {
      if (kind == "allocations") allocations.push_back(stack.allocate(BYTES));
      else launch(SETS, kind == "events" ? &never_released : nullptr);
    }
  }

  ~Workload() {
    if (is_paused) stack.resume();
    verify();
  }
};

} // namespace

int main(int argc, char **argv) {
  if (argc < 2) return first_device() == nullptr;
  Workload workload;
  const double build_time = workload.build(read_file(argv[1]));
  for (std::string line; std::getline(std::cin, line);) {
    std::string request, name;
    size_t count = 0;
    std::istringstream(line) >> request >> name >> count;
    double answer = 0;
    if (request == "hold") workload.hold(name, count);
    else if (request == "build") answer = build_time;
    else answer = workload.measure(name, request == "count");
    std::cout << answer << std::endl;
  }
}
