// Checks objects with static and thread storage: made before main, and released during exit, the
// context before the things that were made in it.
#include "check.hpp"
#include <memory>
#include <optional>
#include <sycl/sycl.hpp>
#include <thread>
#include <vector>

// These are older than the driver, so they are destroyed after its exit handlers. They are used if
// there is an argument.
static std::unique_ptr<sycl::queue> lazy_queue;
static std::vector<sycl::event> lazy_events;

struct workspace {
  sycl::queue queue;
  int *cell = sycl::malloc_shared<int>(1, queue);
  sycl::event last;
  std::optional<sycl::context> own_context{queue.get_device()};
  sycl::queue own_queue{*own_context, queue.get_device()};
  int *own_cell = sycl::malloc_device<int>(1, own_queue);

  ~workspace() {
    own_context.reset();
    sycl::free(own_cell, own_queue);
    last.wait();
    CHECK(*cell == 42);
    sycl::free(cell, queue);
    std::puts("ok static_objects");
  }
};

static workspace global;
static sycl::buffer<int> buffer{sycl::range{64}};

int main(int count, char **) {
  if (count > 1) {
    lazy_queue = std::make_unique<sycl::queue>();
    lazy_events.push_back(lazy_queue->fill(global.cell, 0, 1));
    lazy_queue->wait();
  }
  std::thread{[] {
    thread_local sycl::queue mine;
    mine.fill(global.cell, 41, 1).wait();
  }}.join();
  global.last = global.queue.submit([cell = global.cell](sycl::handler &h) {
    sycl::accessor x{buffer, h, sycl::write_only};
    h.single_task([=] { x[0] = ++*cell; });
  });
  CHECK(sycl::host_accessor{buffer}[0] == 42);
}
