// Checks updates of an executable graph: parameters, ranges, local memory, the choice of kernel,
// and all nodes at once. An update changes later replays, and none that was submitted before it.
#include "check.hpp"
#include <sycl/sycl.hpp>
#include <vector>

// The only constructors of dynamic parameters in oneAPI 2025.3 are deprecated.
#pragma clang diagnostic ignored "-Wdeprecated-declarations"

namespace ext = sycl::ext::oneapi::experimental;

constexpr size_t n = 512;
const sycl::property_list updatable{ext::property::graph::updatable{}};

struct Add {
  int *data;
  int amount;
  void operator()(sycl::nd_item<1> item) const { data[item.get_global_id(0)] += amount; }
};

static void parameters_and_ranges(sycl::queue q, int *a, int *b) {
  ext::command_graph graph{q};
  ext::dynamic_parameter data{graph, a};
  ext::dynamic_parameter amount{graph, 1};
  auto node = graph.add([&](sycl::handler &h) {
    h.set_arg(0, data), h.set_arg(1, amount);
    h.parallel_for(sycl::nd_range<1>{n, 16}, Add{a, 1});
  });
  auto executable = graph.finalize(updatable), untouched = graph.finalize(updatable);
  auto last = q.ext_oneapi_graph(executable);
  const auto update_and_replay = [&] { executable.update(node), last = q.ext_oneapi_graph(executable); };
  amount.update(20), update_and_replay();
  data.update(b), update_and_replay();
  amount.update(300), node.update_nd_range(sycl::nd_range<1>{n / 2, 8}), update_and_replay();
  node.update_range(sycl::range{7}), update_and_replay();
  q.ext_oneapi_graph(untouched, last).wait_and_throw();
  for (size_t i = 0; i < n; ++i) CHECK(a[i] == 22 && b[i] == (i < 7 ? 620 : i < n / 2 ? 320 : 20));
}

static void accessors(sycl::queue q) {
  sycl::buffer<int> a{n}, b{n};
  for (auto buffer : {a, b})
    for (auto &value : sycl::host_accessor{buffer}) value = 1;
  {
    ext::command_graph graph{q, {ext::property::graph::assume_buffer_outlives_graph{}}};
    auto data = a.get_access();
    ext::dynamic_parameter parameter{graph, data};
    auto node = graph.add([&](sycl::handler &h) {
      h.require(parameter), h.set_arg(0, parameter);
      h.parallel_for(sycl::range{n}, [=](sycl::id<1> i) { data[i] *= 3; });
    });
    auto executable = graph.finalize(updatable);
    q.ext_oneapi_graph(executable);
    parameter.update(b.get_access());
    executable.update(node);
    q.ext_oneapi_graph(executable), q.ext_oneapi_graph(executable);
    q.wait_and_throw();
  }
  for (int value : sycl::host_accessor{a}) CHECK(value == 3);
  for (int value : sycl::host_accessor{b}) CHECK(value == 9);
}

// Reverses the ids in each work-group, through local memory.
static auto reversal(int *out, size_t group) {
  return [=](sycl::handler &h) {
    sycl::local_accessor<int> tile{group, h};
    h.parallel_for(sycl::nd_range<1>{n, group}, [=](sycl::nd_item<1> item) {
      tile[item.get_local_id(0)] = int(item.get_global_id(0));
      sycl::group_barrier(item.get_group());
      out[item.get_global_id(0)] = tile[tile.size() - 1 - item.get_local_id(0)];
    });
  };
}

static void command_groups(sycl::queue q, int *a, int *b) {
  ext::command_graph graph{q};
  const auto add = [=](sycl::handler &h) { h.parallel_for(sycl::nd_range<1>{n, 4}, Add{a, 1000}); };
  const auto once = [=](sycl::handler &h) { h.single_task([=] { b[0] = -1; }); };
  ext::dynamic_command_group groups{graph, {reversal(a, 8), add, reversal(b, 64), once}};
  auto node = graph.add(groups);
  auto executable = graph.finalize(updatable);
  for (size_t index : {0, 1, 2, 3, 1}) {
    groups.set_active_index(index);
    executable.update(node);
    q.ext_oneapi_graph(executable);
  }
  q.wait_and_throw();
  for (int i = 0; i < int(n); ++i) CHECK(a[i] == (i ^ 7) + 2000 && b[i] == (i ? i ^ 63 : -1));
}

static void whole_graph(sycl::queue q, int *a, int *b) {
  const auto record = [&](int *data, size_t group, int amount) {
    ext::command_graph graph{q};
    graph.begin_recording(q);
    q.parallel_for(sycl::nd_range<1>{n, group}, q.submit(reversal(data, group)), Add{data, amount});
    graph.end_recording();
    return graph;
  };
  auto executable = record(a, 4, 1000).finalize(updatable);
  q.ext_oneapi_graph(executable);
  executable.update(record(b, 32, 5000));
  q.ext_oneapi_graph(executable);
  q.wait_and_throw();
  for (int i = 0; i < int(n); ++i) CHECK(a[i] == (i ^ 3) + 1000 && b[i] == (i ^ 31) + 5000);
}

int main() {
  sycl::device device;
  NEEDS(device.has(sycl::aspect::ext_oneapi_graph));
  for (auto q : {sycl::queue{device, sycl::property::queue::in_order{}}, sycl::queue{device}}) {
    int *a = sycl::malloc_shared<int>(n, q), *b = sycl::malloc_shared<int>(n, q);
    for (auto check : {parameters_and_ranges, command_groups, whole_graph}) {
      q.fill(a, 0, n), q.fill(b, 0, n), q.wait();
      check(q, a, b);
    }
    accessors(q);
    sycl::free(a, q), sycl::free(b, q);
  }
  std::puts("ok graph_update");
}
