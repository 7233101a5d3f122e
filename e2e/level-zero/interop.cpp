// Checks native handles both ways: Level Zero calls on SYCL's objects, and SYCL work on objects that
// Level Zero made, kept and handed over. The driver's ledger shows a missing or second destroy.
#include "../sycl/check.hpp"
#include <sycl/sycl.hpp>
#include <sycl/ext/oneapi/backend/level_zero.hpp>
#include <dlfcn.h>
#include <vector>

using sycl::ext::oneapi::level_zero::ownership;
constexpr auto backend = sycl::backend::ext_oneapi_level_zero;
constexpr auto executable = sycl::bundle_state::executable;
constexpr size_t n = 256, bytes = n * sizeof(int);
constexpr uint64_t forever = UINT64_MAX;

// The toolkit has no ze_api.h, so a call takes its types from its arguments.
template <class... Arguments> static void call(const char *name, Arguments... arguments) {
  static void *loader = dlopen("libze_loader.so.1", RTLD_NOW);
  const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(loader, name));
  CHECK(loader && function);
  if (const int result = function(arguments...)) leave(1, "FAIL %#x: %s\n", result, name);
}

// The descriptors that hold only 32-bit fields after their type.
enum Type : uint32_t { Context = 0xd, Queue = 0xe, Pool = 0x10, Event = 0x11, Memory = 0x15 };
struct Descriptor {
  Type type;
  const void *next = nullptr;
  uint32_t fields[5] = {};
};
struct ModuleDescriptor {
  uint32_t type = 0x1b;
  const void *next = nullptr;
  uint32_t native = 1;
  size_t size = 0;
  const void *code = nullptr, *flags = nullptr, *constants = nullptr;
};
struct KernelDescriptor {
  uint32_t type = 0x1d;
  const void *next = nullptr;
  uint32_t flags = 0;
  const char *name = nullptr;
};
struct ImageDescriptor {
  uint32_t type = 0x13;
  const void *next = nullptr;
  uint32_t written_by_kernels = 1, flat = 2, four_words = 8, as_signed = 1, order[4] = {0, 1, 2, 3};
  uint64_t width = 0;
  uint32_t height = 0, depth = 1, layers = 0, levels = 0;
};

class Scale;

static void scale(sycl::queue &q, int *x, int by) {
  q.parallel_for<Scale>(sycl::nd_range<1>{n, 16}, [=](sycl::nd_item<1> at) {
     x[at.get_global_id(0)] *= by;
   }).wait();
}

static void add(sycl::queue &q, sycl::buffer<int> &buffer, int amount, sycl::event after = {}) {
  q.submit([&](sycl::handler &h) {
    h.depends_on(after);
    sycl::accessor x{buffer, h};
    h.parallel_for(n, [=](sycl::id<1> i) { x[i] += amount; });
  });
}

static void fill(ze_command_list_handle_t list, void *memory, int value, ze_event_handle_t done) {
  static int pattern;
  pattern = value;
  call("zeCommandListAppendMemoryFill", list, memory, &pattern, sizeof pattern, bytes, done, 0, nullptr);
}

static void level_zero_uses_sycl_objects(const sycl::device &device) {
  const auto platform = device.get_platform();
  CHECK(sycl::make_platform<backend>(sycl::get_native<backend>(platform)) == platform);
  CHECK(sycl::make_device<backend>(sycl::get_native<backend>(device)) == device);

  using namespace sycl::ext::intel::property::queue;
  sycl::queue q{device, {sycl::property::queue::in_order{}, immediate_command_list{}}};
  const auto list = std::get<ze_command_list_handle_t>(sycl::get_native<backend>(q));
  std::vector<int> data(n, 1);
  {
    sycl::buffer<int> buffer{data};
    add(q, buffer, 2);
    q.submit([&](sycl::handler &h) {
      sycl::accessor x{buffer, h};
      h.host_task([=](sycl::interop_handle native) {
        fill(list, native.get_native_mem<backend>(x), 30, nullptr);
        call("zeCommandListHostSynchronize", list, forever);
      });
    });
    add(q, buffer, 4);
  }
  CHECK(data == std::vector<int>(n, 34));

  int *x = sycl::malloc_host<int>(n, q);
  const sycl::event filled = q.fill(x, 7, n);
  call("zeEventHostSynchronize", sycl::get_native<backend>(filled), forever);
  CHECK(x[0] == 7 && x[n - 1] == 7);
  sycl::free(x, q);
}

static void a_graph_runs_native_commands_in_their_places(const sycl::device &device) {
  sycl::queue q{device, sycl::property::queue::in_order{}};
  int *x = sycl::malloc_host<int>(2 * n, q), *sums = x + n;
  q.fill(x, 0, 2 * n).wait();
  {
    sycl::ext::oneapi::experimental::command_graph graph{q};
    graph.begin_recording(q);
    for (const int value : {3, 4}) {
      q.submit([&](sycl::handler &h) {
        h.ext_codeplay_enqueue_native_command([=](sycl::interop_handle native) {
          fill(native.ext_codeplay_get_native_graph<backend>(), x, value, nullptr);
        });
      });
      q.parallel_for(n, [=](sycl::id<1> i) { sums[i] = 10 * sums[i] + x[i]; });
    }
    graph.end_recording();
    const auto runnable = graph.finalize();
    for (int run = 0; run < 3; ++run) q.ext_oneapi_graph(runnable);
    q.wait();
  }
  CHECK(sums[0] == 343434 && sums[n - 1] == 343434);
  sycl::free(x, q);
}

static void sycl_writes_a_level_zero_image(const sycl::device &device, ownership owner) {
  sycl::queue q{device};
  const auto context = q.get_context();
  const ImageDescriptor description{.width = 4, .height = 3};
  ze_image_handle_t handle;
  call("zeImageCreate", sycl::get_native<backend>(context), sycl::get_native<backend>(device),
       &description, &handle);
  {
    constexpr auto order = sycl::image_channel_order::rgba;
    constexpr auto type = sycl::image_channel_type::signed_int32;
    auto image = sycl::make_image<backend, 2>({handle, order, type, {4, 3}, owner}, context, {});
    q.submit([&](sycl::handler &h) {
      const auto pixels = image.get_access<sycl::int4, sycl::access::mode::write>(h);
      h.single_task([=] { pixels.write(sycl::int2{3, 2}, sycl::int4{5, 6, 7, 8}); });
    });
    const auto pixel = image.get_access<sycl::int4, sycl::access::mode::read>().read(sycl::int2{3, 2});
    CHECK(pixel.x() == 5 && pixel.w() == 8);
  }
  if (owner == ownership::keep) call("zeImageDestroy", handle);
}

// The binary of `Scale`, from the module behind a SYCL bundle.
static std::vector<char> binary(const sycl::device &device) {
  const auto id = sycl::get_kernel_id<Scale>();
  const auto bundle = sycl::get_kernel_bundle<executable>(sycl::context{device}, {id});
  const auto module = sycl::get_native<backend>(bundle).at(0);
  size_t size = 0;
  call("zeModuleGetNativeBinary", module, &size, nullptr);
  std::vector<char> code(size);
  call("zeModuleGetNativeBinary", module, &size, code.data());
  return code;
}

static void sycl_uses_level_zero_objects(const sycl::device &sycl_device, ownership owner) {
  auto device = sycl::get_native<backend>(sycl_device);
  const auto code = binary(sycl_device);
  const Descriptor of_context{Context}, of_list{Queue}, of_event{Event}, of_memory{Memory};
  const Descriptor of_pool{Pool, nullptr, {/* host visible */ 1, /* count */ 1}};
  const ModuleDescriptor of_module{.size = code.size(), .code = code.data()};
  const KernelDescriptor of_kernel{.name = sycl::get_kernel_id<Scale>().get_name()};
  ze_context_handle_t context;
  ze_command_list_handle_t list;
  ze_event_handle_t event;
  ze_module_handle_t module;
  ze_kernel_handle_t kernel;
  void *pool, *memory;
  call("zeContextCreate", sycl::get_native<backend>(sycl_device.get_platform()), &of_context, &context);
  call("zeCommandListCreateImmediate", context, device, &of_list, &list);
  // The validation layer takes a new immediate list for a closed one.
  call("zeCommandListReset", list);
  call("zeEventPoolCreate", context, &of_pool, 1, &device, &pool);
  call("zeEventCreate", pool, &of_event, &event);
  call("zeMemAllocDevice", context, &of_memory, bytes, size_t{64}, device, &memory);
  call("zeModuleCreate", context, device, &of_module, &module, nullptr);
  call("zeKernelCreate", module, &of_kernel, &kernel);
  fill(list, memory, 5, event);
  {
    const auto sycl_context = sycl::make_context<backend>({context, {sycl_device}, owner});
    auto q = sycl::make_queue<backend>({list, sycl_device, owner}, sycl_context);
    const auto filled = sycl::make_event<backend>({event, owner}, sycl_context);
    auto buffer = sycl::make_buffer<backend, int>({memory, owner}, sycl_context);
    CHECK(buffer.size() == n);
    add(q, buffer, 1, filled);
    CHECK(sycl::host_accessor{buffer}[n - 1] == 6);

    const auto bundle = sycl::make_kernel_bundle<backend, executable>({module, owner}, sycl_context);
    const auto native_scale = sycl::make_kernel<backend>({bundle, kernel, owner}, sycl_context);
    CHECK(sycl::get_native<backend>(native_scale) == kernel);
    int *x = sycl::malloc_shared<int>(n, q);
    q.fill(x, 2, n).wait();
    scale(q, x, 3);
    q.submit([&](sycl::handler &h) {
       h.set_args(x, 7);
       h.parallel_for(sycl::nd_range<1>{n, 16}, native_scale);
     }).wait();
    CHECK(x[0] == 42 && x[n - 1] == 42);
    sycl::free(x, q);
  }
  // SYCL is never given the pool, and libsycl tells UR to keep a context whatever it was asked.
  if (owner == ownership::transfer) {
    call("zeEventPoolDestroy", pool);
    return call("zeContextDestroy", context);
  }
  // The SYCL objects are gone, and must have left these alone, with their results.
  std::vector<int> data(n);
  call("zeCommandListAppendMemoryCopy", list, data.data(), memory, bytes, nullptr, 0, nullptr);
  call("zeCommandListHostSynchronize", list, forever);
  CHECK(data == std::vector<int>(n, 6));
  call("zeKernelDestroy", kernel);
  call("zeModuleDestroy", module);
  call("zeMemFree", context, memory);
  call("zeEventDestroy", event);
  call("zeEventPoolDestroy", pool);
  call("zeCommandListDestroy", list);
  call("zeContextDestroy", context);
}

// The driver's own wait on the command queue must cover the kernel.
static void runs_on_command_queue(sycl::queue &q, ze_command_queue_handle_t handle) {
  CHECK(std::get<ze_command_queue_handle_t>(sycl::get_native<backend>(q)) == handle);
  int *x = sycl::malloc_host<int>(n, q);
  q.parallel_for(n, [=](sycl::id<1> i) { x[i] = i; });
  call("zeCommandQueueSynchronize", handle, forever);
  CHECK(x[1] == 1 && x[n - 1] == n - 1);
  sycl::free(x, q);
}

static void sycl_uses_a_command_queue(const sycl::device &device, ownership owner) {
  const sycl::context context{device};
  const Descriptor of_queue{Queue};
  ze_command_queue_handle_t handle;
  call("zeCommandQueueCreate", sycl::get_native<backend>(context), sycl::get_native<backend>(device),
       &of_queue, &handle);
  {
    auto q = sycl::make_queue<backend>({handle, device, owner}, context);
    runs_on_command_queue(q, handle);
  }
  if (owner == ownership::keep) call("zeCommandQueueDestroy", handle);
}

static void a_queue_without_immediate_lists_has_a_command_queue(const sycl::device &device) {
  sycl::queue q{device, sycl::ext::intel::property::queue::no_immediate_command_list{}};
  runs_on_command_queue(q, std::get<ze_command_queue_handle_t>(sycl::get_native<backend>(q)));
}

int main() {
  const sycl::device device;
  NEEDS(device.get_backend() == backend);
  level_zero_uses_sycl_objects(device);
  a_graph_runs_native_commands_in_their_places(device);
  a_queue_without_immediate_lists_has_a_command_queue(device);
  for (const auto owner : {ownership::keep, ownership::transfer}) {
    sycl_uses_level_zero_objects(device, owner);
    sycl_writes_a_level_zero_image(device, owner);
    sycl_uses_a_command_queue(device, owner);
  }
  std::puts("ok interop");
}
