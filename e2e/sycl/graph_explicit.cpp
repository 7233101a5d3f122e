// Checks graphs that are built node by node: a diamond with local memory, a wide fan, an empty
// graph, the order of a replay among plain commands, and its timestamps.
#include "check.hpp"
#include <sycl/sycl.hpp>
#include <vector>

namespace ext = sycl::ext::oneapi::experimental;
using ext::property::node::depends_on;

constexpr size_t group = 32, n = 20 * group;

// Doubles `data`, reverses each group of it in one branch and squares it in the other, and puts the
// difference back.
static auto diamond(sycl::queue q, int *data, int *left, int *right) {
  ext::command_graph graph{q};
  // The nodes are added from the last to the first, so only the edges can order them.
  auto bottom = graph.add([&](sycl::handler &h) {
    h.parallel_for(sycl::range{n}, [=](auto i) { data[i] = (right[i] - left[i]) % 1000; });
  });
  auto reverse = graph.add([&](sycl::handler &h) {
    sycl::local_accessor<int> tile{group, h};
    h.parallel_for(sycl::nd_range<1>{n, group}, [=](sycl::nd_item<1> item) {
      tile[item.get_local_id(0)] = data[item.get_global_id(0)];
      sycl::group_barrier(item.get_group());
      left[item.get_global_id(0)] = tile[group - 1 - item.get_local_id(0)];
    });
  });
  auto square = graph.add([&](sycl::handler &h) {
    h.parallel_for(sycl::range{n}, [=](auto i) { right[i] = data[i] * data[i]; });
  });
  auto top = graph.add([&](sycl::handler &h) {
    h.parallel_for(sycl::range{n}, [=](auto i) { data[i] *= 2; });
  });
  for (auto branch : {reverse, square}) graph.make_edge(top, branch), graph.make_edge(branch, bottom);
  return graph;
}

static std::vector<int> diamond_on_host(const std::vector<int> &data) {
  std::vector<int> result(n);
  for (size_t i = 0; i < n; ++i) result[i] = (4 * data[i] * data[i] - 2 * data[i ^ (group - 1)]) % 1000;
  return result;
}

static void diamonds(sycl::queue q) {
  int *memory = sycl::malloc_device<int>(3 * n, q);
  std::vector<int> in(n), out(n);
  for (size_t i = 0; i < n; ++i) in[i] = int(i);
  const auto graph = diamond(q, memory, memory + n, memory + 2 * n);
  auto first = graph.finalize(), second = graph.finalize();
  auto last = q.copy(in.data(), memory, n);
  for (auto executable : {first, second, first}) last = q.ext_oneapi_graph(executable, last);
  q.copy(memory, out.data(), n, last).wait_and_throw();
  CHECK(out == diamond_on_host(diamond_on_host(diamond_on_host(in))));

  if (q.get_device().has(sycl::aspect::queue_profiling)) {
    namespace when = sycl::info::event_profiling;
    sycl::queue timed{q.get_context(), q.get_device(), sycl::property::queue::enable_profiling{}};
    auto executable = graph.finalize({ext::property::graph::enable_profiling{}});
    uint64_t previous_end = 0;
    for (const auto &replay : {timed.ext_oneapi_graph(executable), timed.ext_oneapi_graph(executable)}) {
      const uint64_t start = replay.get_profiling_info<when::command_start>();
      const uint64_t end = replay.get_profiling_info<when::command_end>();
      CHECK(replay.get_profiling_info<when::command_submit>() <= start);
      CHECK(previous_end <= start && start < end);
      previous_end = end;
    }
    timed.wait_and_throw();
  }
  sycl::free(memory, q);
}

// Many roots, joined by an empty node. The graph is destroyed while it may still be running.
static void fan(sycl::queue q) {
  constexpr int width = 40;
  int *cells = sycl::malloc_shared<int>(width + 1, q);
  q.fill(cells, 0, width + 1).wait();
  {
    ext::command_graph graph{q};
    for (int i = 0; i < width; ++i) graph.add([&](sycl::handler &h) { h.fill(cells + i, i, 1); });
    auto join = graph.add({ext::property::node::depends_on_all_leaves{}});
    const auto sum = [=] { for (int i = 0; i < width; ++i) cells[width] += cells[i]; };
    graph.add([&](sycl::handler &h) { h.single_task(sum); }, {depends_on{join}});
    auto executable = graph.finalize();
    q.ext_oneapi_graph(executable), q.ext_oneapi_graph(executable);
  }
  q.wait_and_throw();
  CHECK(cells[width] == width * (width - 1));
  sycl::free(cells, q);
}

static void empty(sycl::queue q) {
  int *cell = sycl::malloc_host<int>(1, q);
  *cell = 0;
  auto executable = ext::command_graph{q}.finalize();
  q.ext_oneapi_graph(executable, q.single_task([=] { *cell = 5; })).wait_and_throw();
  CHECK(*cell == 5);
  sycl::free(cell, q);
}

int main() {
  sycl::device device;
  NEEDS(device.has(sycl::aspect::ext_oneapi_limited_graph));
  for (const auto &q : {sycl::queue{device, sycl::property::queue::in_order{}}, sycl::queue{device}})
    diamonds(q), fan(q), empty(q);
  std::puts("ok graph_explicit");
}
