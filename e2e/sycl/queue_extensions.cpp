// Extensions of a queue and a launch: scratch memory and profiling tags.
#include <sycl/ext/oneapi/work_group_scratch_memory.hpp>
#include <sycl/sycl.hpp>

#include <vector>

#include "check.hpp"

namespace ext = sycl::ext::oneapi::experimental;
constexpr size_t items = 64, group = 16;

static std::vector<int> read(sycl::queue &queue, const int *values) {
  std::vector<int> found(items);
  queue.copy(values, found.data(), items).wait();
  return found;
}

int main() {
  sycl::queue queue{sycl::property::queue::in_order{}};
  const sycl::device device = queue.get_device();
  CHECK(device.has(sycl::aspect::ext_oneapi_queue_profiling_tag));

  sycl::event before = ext::submit_profiling_tag(queue);
  int *values = sycl::malloc_device<int>(items, queue);
  ext::properties scratch{ext::work_group_scratch_size(group * sizeof(int))};
  ext::nd_launch(queue, ext::launch_config{sycl::nd_range<1>{items, group}, scratch}, [=](sycl::nd_item<1> item) {
    int *kept = static_cast<int *>(ext::get_work_group_scratch_memory());
    kept[item.get_local_id(0)] = item.get_global_id(0);
    sycl::group_barrier(item.get_group());
    values[item.get_global_id(0)] = kept[group - 1 - item.get_local_id(0)];
  });
  sycl::event after = ext::submit_profiling_tag(queue);
  std::vector<int> found = read(queue, values);
  for (size_t at = 0; at < items; at++) CHECK(found[at] == int(at ^ (group - 1)));

  using Moment = sycl::info::event_profiling::command_end;
  CHECK(before.get_profiling_info<Moment>() < after.get_profiling_info<Moment>());

  sycl::free(values, queue);
  std::puts("ok queue_extensions");
}
