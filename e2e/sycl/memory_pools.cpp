// Checks asynchronous allocation: memory that is freed and allocated again in a queue's order, with
// events between queues, and a pool's figures.
#include "check.hpp"
#include <sycl/ext/oneapi/experimental/async_alloc/async_alloc.hpp>
#include <sycl/ext/oneapi/experimental/async_alloc/memory_pool.hpp>
#include <sycl/sycl.hpp>
#include <vector>

namespace ext = sycl::ext::oneapi::experimental;

constexpr size_t n = 1024, bytes = n * sizeof(int), rounds = 12;
constexpr auto kind = sycl::usm::alloc::device;

static void in_order(sycl::queue q) {
  ext::memory_pool pool{q.get_context(), q.get_device(), kind};
  std::vector<int> host(rounds);
  for (size_t round = 0; round < rounds; ++round) {
    // In oneAPI 2025.3, the form that takes a queue never releases an event, and so the context.
    int *data = nullptr;
    q.submit([&](sycl::handler &h) { data = static_cast<int *>(ext::async_malloc_from_pool(h, bytes, pool)); });
    q.parallel_for(sycl::range{n}, [=](size_t i) { data[i] = round + i; });
    q.copy(data + n - 1, &host[round], 1);
    CHECK(pool.get_used_size_current() == bytes);
    ext::async_free(q, data);
    CHECK(pool.get_used_size_current() == 0);
  }
  q.wait_and_throw();
  for (size_t round = 0; round < rounds; ++round) CHECK(host[round] == int(round + n - 1));
  pool.increase_threshold_to(bytes);
  CHECK(pool.get_threshold() == bytes && pool.get_reserved_size_current() <= bytes);
}

static void with_events(sycl::queue first, sycl::queue second) {
  std::vector<int> host(rounds);
  for (size_t round = 0; round < rounds; ++round) {
    int *data = nullptr;
    auto made = first.submit([&](sycl::handler &h) { data = static_cast<int *>(ext::async_malloc(h, kind, bytes)); });
    auto filled = second.fill(data, int(round), n, made);
    auto copied = first.copy(data + round, &host[round], 1, filled);
    second.submit([&](sycl::handler &h) { h.depends_on(copied), ext::async_free(h, data); });
  }
  first.wait_and_throw(), second.wait_and_throw();
  for (size_t round = 0; round < rounds; ++round) CHECK(host[round] == int(round));
}

int main() {
  sycl::queue q{sycl::property::queue::in_order{}};
  NEEDS(q.get_device().has(sycl::aspect::ext_oneapi_async_memory_alloc));
  in_order(q);
  with_events({q.get_context(), q.get_device()}, {q.get_context(), q.get_device()});
  std::puts("ok memory_pools");
}
