// Checks graphs that are recorded from queues: USM, buffers, a host task, a sub-graph, two queues
// and memory that the graph owns. Nothing runs until a replay, and every replay runs all of it.
#include "check.hpp"
#include <sycl/ext/oneapi/experimental/async_alloc/async_alloc.hpp>
#include <sycl/sycl.hpp>
#include <vector>

namespace ext = sycl::ext::oneapi::experimental;
using events = std::vector<sycl::event>;

constexpr size_t n = 1500;
constexpr int replays = 4;

struct Triple { int a, b, c; };  // a fill pattern whose size is not a power of two

// An in-order queue gets no explicit dependencies: its graph must order the work itself.
static events after(const sycl::queue &q, events list) { return q.is_in_order() ? events{} : list; }

static sycl::event multiply_add(sycl::queue &q, int *data, int by, int plus, events list) {
  return q.parallel_for(sycl::range{n}, after(q, list), [=](auto i) { data[i] = data[i] * by + plus; });
}

static void usm(sycl::queue q) {
  int *input = sycl::malloc_device<int>(n, q), *bias = sycl::malloc_device<int>(n, q);
  int *sum = sycl::malloc_shared<int>(n, q);
  Triple *triples = sycl::malloc_device<Triple>(n, q);
  std::vector<int> in(n), out(n, -1);
  q.fill(sum, 0, n).wait();

  ext::command_graph graph{q};
  graph.begin_recording(q);
  auto copied = q.copy(in.data(), input, n);
  auto filled = q.fill(triples, Triple{1, 20, 300}, n);
  auto patched = q.fill(bias + 7, -5, 11, after(q, {q.memset(bias, 1, n * sizeof(int))}));
  auto hinted = q.mem_advise(sum, n * sizeof(int), 0, after(q, {q.prefetch(sum, n * sizeof(int))}));
  auto summed = q.parallel_for(sycl::range{n}, after(q, {copied, filled, patched, hinted}), [=](auto i) {
    sum[i] += input[i] * triples[i].b + triples[i].a + triples[i].c + bias[i];
  });
  q.copy(sum, out.data(), n, after(q, {summed}));
  graph.end_recording();
  auto executable = graph.finalize();
  q.wait();
  CHECK(sum[0] == 0 && out[0] == -1);

  // The host's memory is read at each replay, and not when the copy is recorded.
  for (int round = 1; round <= replays; ++round) {
    for (size_t i = 0; i < n; ++i) in[i] = round * int(i);
    q.ext_oneapi_graph(executable).wait_and_throw();
    for (int i = 0; i < int(n); ++i)
      CHECK(out[i] == 10 * round * (round + 1) * i + round * (301 + (i >= 7 && i < 18 ? -5 : 0x01010101)));
  }
  for (void *memory : std::initializer_list<void *>{input, bias, sum, triples}) sycl::free(memory, q);
}

static void buffers(sycl::queue q) {
  constexpr size_t rows = 30, columns = 50;
  sycl::buffer<int, 2> step{{rows, columns}}, total{{rows, columns}}, corner{{4, 6}};
  std::vector<int> start(rows * columns), out(rows * columns);
  for (size_t i = 0; i < start.size(); ++i) start[i] = int(i);
  for (auto &value : sycl::host_accessor{total}) value = 0;

  ext::command_graph graph{q, {ext::property::graph::assume_buffer_outlives_graph{}}};
  graph.begin_recording(q);
  auto whole = q.submit([&](sycl::handler &h) {
    h.copy(start.data(), sycl::accessor{step, h, sycl::write_only});
  });
  q.submit([&](sycl::handler &h) { h.fill(sycl::accessor{corner, h, sycl::write_only}, -1); });
  auto part = q.submit([&](sycl::handler &h) {
    // libsycl makes no edge between accessors of a buffer that start at different offsets.
    h.depends_on(whole);
    h.copy(sycl::accessor{corner, h, sycl::read_only},
           sycl::accessor{step, h, sycl::range{4, 6}, sycl::id{2, 3}, sycl::write_only});
  });
  q.submit([&](sycl::handler &h) {
    h.depends_on(part);
    sycl::accessor from{step, h, sycl::read_only};
    sycl::accessor to{total, h, sycl::read_write};
    h.parallel_for(total.get_range(), [=](sycl::id<2> i) { to[i] += from[i]; });
  });
  q.submit([&](sycl::handler &h) { h.copy(sycl::accessor{total, h, sycl::read_only}, out.data()); });
  graph.end_recording();
  auto executable = graph.finalize();

  for (int round = 0; round < replays; ++round) q.ext_oneapi_graph(executable);
  // A replay sees what plain commands have written since the last one.
  q.submit([&](sycl::handler &h) {
    sycl::accessor values{total, h};
    h.parallel_for(total.get_range(), [=](sycl::id<2> i) { values[i] += 1000; });
  });
  q.ext_oneapi_graph(executable).wait_and_throw();
  for (size_t row = 0; row < rows; ++row)
    for (size_t column = 0; column < columns; ++column) {
      const bool in_corner = row >= 2 && row < 6 && column >= 3 && column < 9;
      const size_t i = row * columns + column;
      CHECK(out[i] == 1000 + (replays + 1) * (in_corner ? -1 : start[i]));
    }
}

static void host_task_and_sub_graph(sycl::queue q) {
  int *data = sycl::malloc_host<int>(n, q);
  std::fill_n(data, n, 1);
  ext::command_graph inner{q}, outer{q};
  inner.begin_recording(q);
  multiply_add(q, data, 1, 7, {multiply_add(q, data, 2, 0, {})});
  inner.end_recording();
  auto sub_graph = inner.finalize();

  outer.begin_recording(q);
  auto first = multiply_add(q, data, 3, 1, {});
  auto on_host = q.submit([&](sycl::handler &h) {
    h.depends_on(after(q, {first}));
    h.host_task([=] { for (size_t i = 0; i < n; ++i) data[i] += int(i); });
  });
  multiply_add(q, data, -1, 0, {q.ext_oneapi_graph(sub_graph, after(q, {on_host}))});
  outer.end_recording();
  auto executable = outer.finalize();

  sycl::event last;
  for (int round = 0; round < replays; ++round) last = q.ext_oneapi_graph(executable, after(q, {last}));
  q.ext_oneapi_graph(sub_graph, after(q, {last})).wait_and_throw();
  for (int i = 0; i < int(n); ++i) {
    int expected = 1;
    for (int round = 0; round < replays; ++round) expected = -((expected * 3 + 1 + i) * 2 + 7);
    CHECK(data[i] == expected * 2 + 7);
  }
  sycl::free(data, q);
}

// Replays of one graph never overlap, even on different queues with nothing to order them.
static void two_queues(sycl::queue q) {
  sycl::queue other{q.get_context(), q.get_device()};
  int *data = sycl::malloc_shared<int>(n, q);
  q.fill(data, 0, n).wait();
  ext::command_graph graph{q};
  graph.begin_recording({q, other});
  multiply_add(other, data, 1, 1, {multiply_add(q, data, 2, 0, {})});
  graph.end_recording();
  auto executable = graph.finalize();
  for (int round = 0; round < 10; ++round) (round % 2 ? q : other).ext_oneapi_graph(executable);
  q.wait_and_throw(), other.wait_and_throw();
  for (size_t i = 0; i < n; ++i) CHECK(data[i] == 1023);
  sycl::free(data, q);
}

static void memory_of_its_own(sycl::queue q) {
  std::vector<int> out(2 * n);
  ext::command_graph graph{q};
  graph.begin_recording(q);
  // The second allocation may take the place of the first.
  for (int part = 0; part < 2; ++part) {
    auto *scratch = static_cast<int *>(ext::async_malloc(q, sycl::usm::alloc::device, n * sizeof(int)));
    q.fill(scratch, part + 1, n);
    multiply_add(q, scratch, 10, 3, {});
    q.copy(scratch, &out[part * n], n);
    ext::async_free(q, scratch);
  }
  graph.end_recording();
  auto executable = graph.finalize();
  CHECK(executable.get_required_mem_size() >= n * sizeof(int));
  for (int round = 0; round < 2; ++round) {
    out.assign(2 * n, 0);
    q.ext_oneapi_graph(executable).wait_and_throw();
    for (size_t i = 0; i < 2 * n; ++i) CHECK(out[i] == (i < n ? 13 : 23));
  }
}

int main() {
  sycl::device device;
  NEEDS(device.has(sycl::aspect::ext_oneapi_limited_graph));
  sycl::queue in_order{device, sycl::property::queue::in_order{}}, out_of_order{device};
  for (const auto &q : {in_order, out_of_order})
    usm(q), buffers(q), host_task_and_sub_graph(q), two_queues(q);
  // libsycl makes a graph's own memory out of virtual memory.
  if (device.has(sycl::aspect::ext_oneapi_virtual_mem))
    memory_of_its_own(sycl::queue{device, sycl::property::queue::in_order{}});
  std::puts("ok graph_record");
}
