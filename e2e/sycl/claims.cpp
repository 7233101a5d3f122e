// Lists each aspect and extension that the device claims, with the program that uses it, and fails
// if there is none. It uses those that no other program does. With an argument, it fails an assertion.
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
#pragma clang diagnostic ignored "-Wuser-defined-warnings"
#include <sycl/ext/oneapi/experimental/alloca.hpp>
#include <sycl/sycl.hpp>

#include <cassert>
#include <map>
#include <regex>
#include <set>
#include <string>

#include "check.hpp"

using namespace sycl;
namespace next = ext::oneapi::experimental;
namespace intel = ext::intel::info::device;
constexpr size_t GROUP = 64, ITEMS = 3 * GROUP;

// For each claim, a program and a word of its source that needs the claim to be true.
static std::map<std::string, std::string> users = {
    {"fp64", "spec_constants math<double>"},
    {"cl_khr_fp64", "spec_constants math<double>"},
    {"online_compiler", "spec_constants sycl::compile"},
    {"online_linker", "spec_constants sycl::link"},
    {"cl_khr_il_program", "spec_constants sycl::build"},
    {"queue_profiling", "profiling get_profiling_info"},
    {"usm_device_allocations", "usm_pipeline malloc_device"},
    {"usm_host_allocations", "usm_pipeline malloc_host"},
    {"usm_shared_allocations", "usm_pipeline aligned_alloc_shared"},
    {"cl_intel_unified_shared_memory", "usm_pipeline get_pointer_type"},
    {"cl_khr_subgroups", "collectives get_sub_group"},
    {"ext_intel_legacy_image", "images sampler"},
    {"ext_oneapi_limited_graph", "graph_record begin_recording"},
    {"ext_oneapi_graph", "graph_update dynamic_parameter"},
    {"ext_oneapi_queue_profiling_tag", "queue_extensions submit_profiling_tag"},
    {"ext_oneapi_virtual_mem", "virtual_memory reserve_virtual_mem"},
    {"ext_oneapi_async_memory_alloc", "memory_pools async_malloc"},
    {"ext_oneapi_ballot_group", "sub_groups get_ballot_group"},
    {"ext_oneapi_fixed_size_group", "sub_groups get_fixed_size_group"},
    {"ext_oneapi_opportunistic_group", "sub_groups get_opportunistic_group"},
    {"ext_oneapi_tangle_group", "sub_groups get_tangle_group"},
    {"ext_oneapi_virtual_functions", "indirect_calls indirectly_callable"},
    {"cl_khr_3d_image_writes", "images image<3>"},
    {"ext_intel_esimd", "../intel-gpu/intel_only SYCL_ESIMD_KERNEL"},
    {"ext_intel_matrix", "../intel-gpu/intel_only joint_matrix_mad"},
};

static std::set<std::string> claims_of(const device &d) {
  const auto extensions = d.get_info<info::device::extensions>();
  std::set<std::string> claims(extensions.begin(), extensions.end());
#define __SYCL_ASPECT(NAME, NUMBER) if (d.has(aspect(NUMBER))) claims.insert(#NAME);
#define __SYCL_ASPECT_DEPRECATED(NAME, NUMBER, WHY) __SYCL_ASPECT(NAME, NUMBER)
#include <sycl/info/aspects.def>
#include <sycl/info/aspects_deprecated.def>
  claims.erase("");
  return claims;
}

// Shared memory that starts as zeros.
template <class T> struct Shared {
  queue q;
  T *at;

  Shared(queue &q, size_t count) : q(q), at(malloc_shared<T>(count, q)) { std::fill_n(at, count, T()); }
  ~Shared() { free(at, q); }
};

template <class T, access::address_space SPACE = access::address_space::global_space,
          memory_scope SCOPE = memory_scope::device>
using Atomic = atomic_ref<T, memory_order::relaxed, SCOPE, SPACE>;

// Each work-item brings its own number, which for a 64-bit integer lies in both halves.
template <class T> T term(size_t id) { return T(id % GROUP * (sizeof(T) == 8 ? 0x100000001 : 1)) - T(20); }
constexpr size_t CELLS = 8;

template <class T, class Cell> void update(size_t id, Cell cell) {
  const T x = term<T>(id);
  cell(0).fetch_add(x), cell(1).fetch_sub(x), cell(2).fetch_min(x), cell(3).fetch_max(x);
  cell(4).exchange(T(7));
  // libsycl cannot compare and exchange a half.
  if constexpr (std::is_same_v<T, half>) cell(5) += T(1);
  else for (T seen = cell(5).load(); !cell(5).compare_exchange_strong(seen, seen + T(1));) {}
  if constexpr (std::is_integral_v<T>) cell(6).fetch_or(x & 0x55), cell(7).fetch_xor(x * x), cell(6).fetch_and(-2);
}

template <class T> void check_updates(const T *cells) {
  T sum = 0, squares = 0;
  for (size_t id = 0; id < GROUP; id++) sum += term<T>(id);
  CHECK(cells[0] == sum && cells[1] == -sum && cells[2] == term<T>(0) && cells[3] == term<T>(GROUP - 1));
  CHECK(cells[4] == T(7) && cells[5] == T(GROUP));
  if constexpr (std::is_integral_v<T>) {
    for (size_t id = 0; id < GROUP; id++) squares ^= term<T>(id) * term<T>(id);
    CHECK(cells[6] == 0x54 && cells[7] == squares);
  }
}

template <class T> void atomics(queue &q) {
  const Shared<T> cells(q, 2 * CELLS);
  q.submit([&, out = cells.at](handler &h) {
    const local_accessor<T> local(CELLS, h);
    h.parallel_for(nd_range<1>(GROUP, GROUP), [=](nd_item<1> item) {
      const size_t id = item.get_local_id(0);
      if (id < CELLS) local[id] = 0;
      group_barrier(item.get_group());
      update<T>(id, [&](size_t i) { return Atomic<T>(out[i]); });
      update<T>(id, [&](size_t i) { return Atomic<T, access::address_space::local_space>(local[i]); });
      group_barrier(item.get_group());
      if (id < CELLS) out[CELLS + id] = local[id];
    });
  }).wait();
  check_updates(cells.at);
  check_updates(cells.at + CELLS);
}

// The host counts too, until the kernel has added its part.
static void atomics_beside_the_host(queue &q, usm::alloc kind) {
  unsigned *count = malloc<unsigned>(1, q, kind), by_host = *count = 0;
  using Count = Atomic<unsigned, access::address_space::global_space, memory_scope::system>;
  event done = q.parallel_for(ITEMS, [=](id<1>) { Count(*count) += 1; });
  do Count(*count) += 1;
  while (++by_host < 1 << 16 && done.get_info<info::event::command_execution_status>() != info::event_command_status::complete);
  done.wait();
  CHECK(*count == by_host + ITEMS);
  free(count, q);
}

static void system_memory(queue &q) {
  std::vector<size_t> values(ITEMS, 5);
  q.parallel_for(ITEMS, [at = values.data()](id<1> i) { at[i] *= i; }).wait();
  for (size_t i = 0; i < ITEMS; i++) CHECK(values[i] == 5 * i);
}

static void neighbouring_bytes(queue &q) {
  const Shared<uint8_t> bytes(q, ITEMS);
  q.parallel_for(ITEMS, [at = bytes.at](id<1> i) { if (i % 3) at[i] = i; }).wait();
  for (size_t i = 0; i < ITEMS; i++) CHECK(bytes.at[i] == (i % 3 ? i : 0));
}

// Past 2,048 a half has only even numbers, and a tie goes to the multiple of four.
static void halves(queue &q) {
  const Shared<half> values(q, 4);
  q.parallel_for(4, [at = values.at](id<1> i) { at[i] = sycl::sqrt(half(i * i)) + half(2048); }).wait();
  CHECK(values.at[0] == 2048 && values.at[1] == 2048 && values.at[2] == 2050 && values.at[3] == 2052);
}

// Past 256, the same is true of a bfloat16.
static void bfloat16_conversions(queue &q) {
  const Shared<float> values(q, 4);
  q.parallel_for(4, [at = values.at](id<1> i) { at[i] = ext::oneapi::bfloat16(256.0f + i[0]); }).wait();
  CHECK(values.at[0] == 256 && values.at[1] == 256 && values.at[2] == 258 && values.at[3] == 260);
}

// A sub-group reads and writes consecutive elements as one block.
template <class T> void block_accesses(queue &q) {
  const Shared<T> values(q, 2 * ITEMS);
  for (size_t i = 0; i < ITEMS; i++) values.at[i] = i;
  q.parallel_for(nd_range<1>(ITEMS, GROUP), [at = values.at](nd_item<1> item) {
    const sub_group lanes = item.get_sub_group();
    const auto from = address_space_cast<access::address_space::global_space, access::decorated::yes>(
        at + item.get_global_id(0) - lanes.get_local_id());
    lanes.store(from + ITEMS, T(lanes.load(from) + item.get_global_id(0)));
  }).wait();
  for (size_t i = 0; i < ITEMS; i++) CHECK(values.at[ITEMS + i] == 2 * i);
}

template <size_t WIDTH> bool requires_width(queue &q, size_t width) {
  if (width != WIDTH) return false;
  const Shared<unsigned> widths(q, ITEMS);
  q.parallel_for(nd_range<1>(ITEMS, GROUP), [at = widths.at](nd_item<1> item) [[sycl::reqd_sub_group_size(WIDTH)]] {
    at[item.get_global_id(0)] = reduce_over_group(item.get_sub_group(), 1u, plus<>());
  }).wait();
  return std::count(widths.at, widths.at + ITEMS, WIDTH) == ITEMS;
}

template <size_t... WIDTH> void required_widths(queue &q) {
  for (size_t width : q.get_device().get_info<info::device::sub_group_sizes>()) CHECK((requires_width<WIDTH>(q, width) || ...));
}

constexpr specialization_id<int> LENGTH(1);

static void private_array(queue &q) {
  const Shared<int> sums(q, GROUP);
  q.submit([at = sums.at](handler &h) {
    h.set_specialization_constant<LENGTH>(50);
    h.parallel_for(range(GROUP), [=](item<1> i, kernel_handler constants) {
      raw_private_ptr<int> array;
      array = next::private_alloca<int, LENGTH, access::decorated::no>(constants);
      const int length = constants.get_specialization_constant<LENGTH>();
      for (int j = 0; j < length; j++) array[j] = i[0] * j;
      at[i] = array[length - 1] + array[i[0] % length];
    });
  }).wait();
  for (int i = 0; i < int(GROUP); i++) CHECK(sums.at[i] == i * 49 + i * (i % 50));
}

// The first work-item fails before it lets the others go on.
static void assertion_that_others_wait_for(queue &q) {
  int *flag = malloc_device<int>(1, q);
  q.fill(flag, 0, 1).wait();
  q.parallel_for(nd_range<1>{2, 1}, [=](nd_item<1> it) {
    atomic_ref<int, memory_order::relaxed, memory_scope::device> go{*flag};
    if (it.get_global_id(0) == 0) {
      assert(go.load() != 0 && "within the bound");
      go.store(1);
    }
    while (go.load() == 0) {}
  }).wait_and_throw();
}

static void assertion(queue &q, size_t bound) {
  q.parallel_for(ITEMS, [=](id<1> i) { assert(i[0] < bound && "within the bound"); }).wait_and_throw();
}

// Other processes may use the device too, so this counts on nothing but the memory that it holds.
static void free_memory(queue &q) {
  const device d = q.get_device();
  constexpr size_t HELD = 8 << 20;
  void *held = malloc_device(HELD, q);
  const uint64_t left = d.get_info<intel::free_memory>();
  CHECK(left > 0 && left <= d.get_info<info::device::global_mem_size>() - HELD);
  free(held, q);
}

class Empty;

static void spills(queue &q) {
  q.single_task<Empty>([] {}).wait();
  const auto bundle = get_kernel_bundle<Empty, bundle_state::executable>(q.get_context(), {q.get_device()});
  using Spilt = ext::intel::info::kernel_device_specific::spill_memory_size;
  CHECK(bundle.get_kernel<Empty>().get_info<Spilt>(q.get_device()) == 0);
}

template <class Query> void is_positive(queue &q) { CHECK(q.get_device().get_info<Query>() > 0); }

template <class Query> void tells_devices_apart(queue &q) {
  const device own = q.get_device();
  for (const device &other : own.get_platform().get_devices())
    CHECK((other.get_info<Query>() == own.get_info<Query>()) == (other == own));
}

int main(int count, char **) {
  queue q;
  const device d = q.get_device();
  if (count > 2) return assertion_that_others_wait_for(q), 0;
  if (count > 1) return assertion(q, ITEMS - 1), 0;

  // An OpenCL driver's claims are passed on as they are, and many are for programs in OpenCL C.
  const bool is_opencl = d.get_platform().has_extension("cl_khr_icd");
  const std::set<std::string> claims = claims_of(d);
  const auto use = [&](std::initializer_list<const char *> names, auto test) {
    if (std::any_of(names.begin(), names.end(), [&](auto name) { return claims.count(name); })) test(q);
    for (const char *name : names) users[name] = std::string("claims ") + name;
  };
  use({"cpu"}, [](queue &) { CHECK(device(cpu_selector_v).is_cpu()); });
  use({"gpu"}, [](queue &) { CHECK(device(gpu_selector_v).is_gpu()); });
  use({"fp16", "cl_khr_fp16"}, halves);
  use({"cl_intel_bfloat16_conversions"}, bfloat16_conversions);
  use({"cl_khr_byte_addressable_store"}, neighbouring_bytes);
  use({"cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics",
       "cl_khr_local_int32_base_atomics", "cl_khr_local_int32_extended_atomics"}, atomics<int>);
  use({"atomic64", "int64_base_atomics", "int64_extended_atomics", "cl_khr_int64_base_atomics",
       "cl_khr_int64_extended_atomics"}, atomics<long long>);
  use({"cl_ext_float_atomics"}, [](queue &q) { atomics<float>(q), atomics<double>(q); });
  use({"usm_atomic_host_allocations"}, [](queue &q) { atomics_beside_the_host(q, usm::alloc::host); });
  use({"usm_atomic_shared_allocations"}, [](queue &q) { atomics_beside_the_host(q, usm::alloc::shared); });
  use({"usm_system_allocations"}, system_memory);
  use({"cl_intel_subgroups"}, block_accesses<unsigned>);
  use({"cl_intel_subgroups_short"}, block_accesses<unsigned short>);
  use({"ext_oneapi_private_alloca"}, private_array);
  use({"ext_oneapi_native_assert"}, [](queue &q) { assertion(q, ITEMS); });
  use({"ext_intel_free_memory"}, free_memory);
  use({"ext_intel_device_info_uuid"}, tells_devices_apart<intel::uuid>);
  use({"ext_intel_pci_address"}, [&](queue &q) {
    CHECK(std::regex_match(d.get_info<intel::pci_address>(), std::regex("[[:xdigit:]]{4,8}(:[[:xdigit:]]{2}){2}\\.[0-7]")));
    tells_devices_apart<intel::pci_address>(q);
  });
  use({"ext_intel_device_id"}, [&](queue &) { CHECK(d.get_info<intel::device_id>() == device().get_info<intel::device_id>()); });
  use({"ext_intel_memory_clock_rate"}, is_positive<intel::memory_clock_rate>);
  use({"ext_intel_memory_bus_width"}, is_positive<intel::memory_bus_width>);
  use({"ext_intel_gpu_eu_count"}, is_positive<intel::gpu_eu_count>);
  use({"ext_intel_gpu_eu_simd_width"}, is_positive<intel::gpu_eu_simd_width>);
  use({"ext_intel_gpu_slices"}, is_positive<intel::gpu_slices>);
  use({"ext_intel_gpu_subslices_per_slice"}, is_positive<intel::gpu_subslices_per_slice>);
  use({"ext_intel_gpu_eu_count_per_subslice"}, is_positive<intel::gpu_eu_count_per_subslice>);
  use({"ext_intel_gpu_hw_threads_per_eu"}, is_positive<intel::gpu_hw_threads_per_eu>);
  use({"ext_intel_fan_speed"}, [&](queue &) { CHECK(d.get_info<intel::fan_speed>() <= 100); });
  use({"ext_intel_power_limits"}, [&](queue &) { CHECK(d.get_info<intel::min_power_limit>() <= d.get_info<intel::max_power_limit>()); });
  use({"ext_intel_current_clock_throttle_reasons"}, [&](queue &) {
    for (auto reason : d.get_info<intel::current_clock_throttle_reasons>()) CHECK(reason <= ext::intel::throttle_reason::other);
  });
  use({"ext_intel_spill_memory_size"}, spills);
  // libsycl concludes the first from atomics of wider types, and PoCL lists thousands of widths.
  if (!is_opencl) {
    use({"ext_oneapi_atomic16"}, atomics<half>);
    use({"cl_intel_required_subgroup_size"}, required_widths<1, 4, 8, 16, 32, 64>);
  }

  size_t untested = 0;
  for (const std::string &claim : claims) {
    const auto user = users.find(claim);
    untested += user == users.end();
    std::printf("claim %s %s\n", claim.c_str(), user == users.end() ? "untested" : user->second.c_str());
  }
  CHECK(untested == 0 || is_opencl);
  std::puts("ok claims");
}
