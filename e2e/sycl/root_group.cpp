// A cooperative launch, whose work-groups pass values on across barriers of the root group.
#include <sycl/sycl.hpp>

#include <algorithm>

#include "check.hpp"

using namespace sycl;
namespace next = ext::oneapi::experimental;
constexpr size_t GROUP = 32, ROUNDS = 5;

// In each round, every item takes the value of its like in the next work-group, and adds one.
struct Rotate {
  size_t *values;

  void operator()(nd_item<1> item) const {
    const auto root = item.ext_oneapi_get_root_group();
    const size_t id = item.get_global_id(0), count = item.get_global_range(0);
    values[id] = id;
    for (size_t round = 0; round < ROUNDS; ++round) {
      group_barrier(root);
      const size_t taken = values[(id + GROUP) % count];
      group_barrier(root);
      values[id] = taken + 1;
    }
  }

  auto get(next::properties_tag) const { return next::properties{next::use_root_sync}; }
};

int main() {
  queue q;
  const auto bundle = get_kernel_bundle<bundle_state::executable>(q.get_context(), {q.get_device()});
  const auto most = bundle.get_kernel<Rotate>()
                        .ext_oneapi_get_info<next::info::kernel_queue_specific::max_num_work_groups>(
                            q, range<1>(GROUP), 0);
  NEEDS(most > 1);
  const size_t count = GROUP * std::min<size_t>(most, 64);
  size_t *values = malloc_shared<size_t>(count, q);
  for (int launch = 0; launch < 2; ++launch) {
    std::fill_n(values, count, 0);
    q.parallel_for<Rotate>(nd_range<1>(count, GROUP), Rotate{values}).wait();
    for (size_t id = 0; id < count; ++id) CHECK(values[id] == (id + ROUNDS * GROUP) % count + ROUNDS);
  }
  free(values, q);
  std::puts("ok root_group");
}
