// Uses the two tiles of a card in the context of that card: as its sub-devices or, with
// ZE_FLAT_DEVICE_HIERARCHY=COMBINED, as its components.
#include <sycl/ext/oneapi/experimental/async_alloc/async_alloc.hpp>
#include <sycl/sycl.hpp>

#include "../sycl/check.hpp"
#include "stand_in.hpp"

namespace info = sycl::info;
namespace oneapi = sycl::ext::oneapi::experimental;
using Devices = std::vector<sycl::device>;

constexpr size_t COUNT = 64;

static Devices split(const sycl::device &card) {
  using info::partition_property, info::partition_affinity_domain;
  return card.create_sub_devices<partition_property::partition_by_affinity_domain>(
      partition_affinity_domain::next_partitionable);
}

static sycl::event add_one(sycl::queue &queue, int *values) {
  return queue.parallel_for(COUNT, [=](sycl::id<1> i) { values[i] += 1; });
}

static void check_all(sycl::queue &queue, const int *values, int wanted) {
  if (!kernels_run()) return;
  std::vector<int> read(COUNT);
  queue.copy(values, read.data(), COUNT).wait();
  CHECK(read == std::vector<int>(COUNT, wanted));
}

// Each tile's USM is its own, and the other tile reaches it.
static void usm(sycl::queue &own, sycl::queue &other) {
  for (auto kind : {sycl::usm::alloc::device, sycl::usm::alloc::shared}) {
    int *values = sycl::malloc<int>(COUNT, own, kind);
    CHECK(sycl::get_pointer_device(values, own.get_context()) == own.get_device());
    own.fill(values, 5, COUNT).wait();
    expect_launch([&] { add_one(own, values).wait(); });
    expect_launch([&] { add_one(other, values).wait(); });
    check_all(own, values, 7);
    sycl::free(values, own);
  }
}

static void buffer(sycl::queue &first, sycl::queue &second) {
  std::vector<int> values(COUNT, 1);
  {
    sycl::buffer buffer{values};
    for (sycl::queue *queue : {&first, &second}) {
      queue->submit([&](sycl::handler &handler) {
        sycl::accessor all{buffer, handler};
        handler.parallel_for(COUNT, [=](sycl::id<1> i) { all[i] *= 3; });
      });
    }
  }
  CHECK(!kernels_run() || values == std::vector<int>(COUNT, 9));
}

static void pooled_memory_and_graph(sycl::queue &queue) {
  int *values = nullptr;
  queue.submit([&](sycl::handler &handler) {
    const size_t size = COUNT * sizeof(int);
    values = static_cast<int *>(oneapi::async_malloc(handler, sycl::usm::alloc::device, size));
  });
  queue.fill(values, 0, COUNT).wait();
  CHECK(sycl::get_pointer_device(values, queue.get_context()) == queue.get_device());
  oneapi::command_graph graph{queue};
  graph.begin_recording(queue);
  add_one(queue, values);
  graph.end_recording();
  auto executable = graph.finalize();
  expect_launch([&] { queue.ext_oneapi_graph(executable).wait(); });
  check_all(queue, values, 1);
  oneapi::async_free(queue, values);
  queue.wait();
}

static void bundle(const sycl::context &context, const Devices &tiles) {
  const auto built = sycl::get_kernel_bundle<sycl::bundle_state::executable>(context, tiles);
  CHECK(built.get_devices().size() == tiles.size() && !built.empty());
}

static void use(const sycl::context &context, const Devices &tiles) {
  CHECK(tiles.size() == 2 && tiles[0] != tiles[1]);
  sycl::queue first{context, tiles[0], sycl::property::queue::in_order{}};
  sycl::queue second{context, tiles[1], sycl::property::queue::in_order{}};
  CHECK(second.get_device() == tiles[1]);
  usm(first, second);
  usm(second, first);
  buffer(first, second);
  pooled_memory_and_graph(second);
  bundle(context, tiles);
}

int main() {
  const sycl::device listed{sycl::gpu_selector_v};
  if (listed.has(sycl::aspect::ext_oneapi_is_component)) {
    const auto card = listed.get_info<oneapi::info::device::composite_device>();
    CHECK(card.has(sycl::aspect::ext_oneapi_is_composite));
    const Devices cards = oneapi::get_composite_devices();
    CHECK(std::count(cards.begin(), cards.end(), card) == 1);
    const auto tiles = card.get_info<oneapi::info::device::component_devices>();
    CHECK(tiles.at(0) == listed);
    use(sycl::context{card}, tiles);
    std::puts("components");
  } else {
    const auto tiles = split(listed);
    CHECK(split(listed) == tiles && tiles.at(0).get_info<info::device::parent_device>() == listed);
    use(sycl::queue{tiles[0]}.get_context(), tiles);
    use(sycl::context{listed}, tiles);
    std::puts("sub-devices");
  }
  std::puts("ok tiles");
}
