// Checks virtual memory: an array that grows without moving its contents, memory that changes its
// address, and access modes.
#include "check.hpp"
#include <sycl/sycl.hpp>
#include <vector>

namespace ext = sycl::ext::oneapi::experimental;
using Mode = ext::address_access_mode;

constexpr size_t parts = 3, window = 256;

int main() {
  sycl::queue q{sycl::property::queue::in_order{}};
  const auto device = q.get_device();
  const auto context = q.get_context();
  NEEDS(device.has(sycl::aspect::ext_oneapi_virtual_mem));

  const size_t unit = ext::get_mem_granularity(device, context);
  CHECK(unit % ext::get_mem_granularity(context, ext::granularity_mode::minimum) == 0);
  const size_t per_part = unit / sizeof(int);
  const uintptr_t start = ext::reserve_virtual_mem(parts * unit, context);
  int *const data = reinterpret_cast<int *>(start);

  std::vector<ext::physical_mem> memory;
  for (size_t part = 0; part < parts; ++part) {
    memory.emplace_back(q, unit);
    CHECK(memory[part].size() == unit && memory[part].get_device() == device);
    CHECK(memory[part].map(start + part * unit, unit, Mode::read_write) == data + part * per_part);
    q.fill(data + part * per_part, int(100 * part), per_part).wait_and_throw();
  }

  // A kernel and a copy across the first seam.
  int *const seam = data + per_part - window / 2;
  std::vector<int> host(window);
  q.parallel_for(sycl::range{window}, [=](size_t i) { seam[i] += i; });
  q.copy(seam, host.data(), window).wait_and_throw();
  for (size_t i = 0; i < window; ++i) CHECK(host[i] == int(i + (i < window / 2 ? 0 : 100)));
  CHECK(sycl::get_pointer_type(seam, context) == sycl::usm::alloc::device);

  for (const Mode mode : {Mode::none, Mode::read}) {
    ext::set_access_mode(data + per_part, unit, mode, context);
    CHECK(ext::get_access_mode(data + per_part, unit, context) == mode);
    CHECK(ext::get_access_mode(data, unit, context) == Mode::read_write);
  }
  q.single_task([=] { data[0] = data[per_part + 1]; }).wait_and_throw();

  // The same memory, in the opposite order.
  ext::unmap(data, parts * unit, context);
  for (size_t part = 0; part < parts; ++part) memory[parts - 1 - part].map(start + part * unit, unit, Mode::read);
  for (size_t part = 0; part < parts; ++part) q.copy(data + part * per_part, &host[part], 1);
  q.wait_and_throw();
  CHECK(host[0] == 200 && host[1] == 100 + window / 2 && host[2] == 101 + window / 2);

  ext::unmap(data, parts * unit, context);
  ext::free_virtual_mem(start, parts * unit, context);
  std::puts("ok virtual_memory");
}
