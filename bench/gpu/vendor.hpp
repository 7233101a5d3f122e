// The vendor's own driver and runtime compiler, CUDA's or HIP's, with nothing of unirt's between.
#pragma once
#include <dlfcn.h>

#include <algorithm>
#include <functional>

#include "../common/basics.hpp"

// The two APIs differ in their names, and here in little else.
class Vendor {
  bool is_cuda;
  void *driver, *compiler;

  // unirt has found and loaded them already.
  static void *loaded(std::initializer_list<const char *> names) {
    for (const char *name : names)
      if (void *library = dlopen(name, RTLD_NOW | RTLD_NOLOAD)) return library;
    fail(std::string(*names.begin()) + " is not loaded; run this with UNIRT_CACHE_SIZE=0");
  }

public:
  template <class... Arguments> struct Function {
    int (*address)(Arguments...);
    const char *name;

    void operator()(Arguments... arguments) const {
      if (int code = address(arguments...)) fail(name + (" gave error " + std::to_string(code)));
    }
  };
  using Launch = Function<void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                          unsigned, void *, void **, void **>;

  Launch launch;
  Function<void *> synchronize;
  Function<void *, void *> launch_graph;

  // Takes the first device. unirt must have built a program for it.
  explicit Vendor(const std::string &adapter) : is_cuda(adapter == "cuda") {
    driver = is_cuda ? loaded({"libcuda.so.1"}) : loaded({"libamdhip64.so.7", "libamdhip64.so.6"});
    compiler = is_cuda ? loaded({"libnvrtc.so.13", "libnvrtc.so.12"})
                       : loaded({"libhiprtc.so.7", "libhiprtc.so.6"});
    find(launch, "cuLaunchKernel", "hipModuleLaunchKernel");
    find(synchronize, "cuStreamSynchronize", "hipStreamSynchronize");
    bind();
  }

  const char *name() const { return is_cuda ? "CUDA" : "HIP"; }

  template <class... Arguments>
  void find(Function<Arguments...> &function, const char *cuda, const char *hip) const {
    function.name = is_cuda ? cuda : hip;
    void *address = dlsym(driver, function.name);
    if (!address) address = dlsym(compiler, function.name);
    if (!address) fail(std::string("there is no ") + function.name);
    function.address = reinterpret_cast<decltype(function.address)>(address);
  }

  // Looks a function up and calls it. Each argument must have its parameter's size.
  template <class... Arguments>
  void call(const char *cuda, const char *hip, Arguments... arguments) const {
    Function<Arguments...> function;
    find(function, cuda, hip);
    function(arguments...);
  }

  // Makes the device this thread's current one.
  void bind() const {
    void *context = nullptr;
    if (is_cuda) call("cuDevicePrimaryCtxRetain", "", &context, 0);
    call("cuCtxSetCurrent", "hipSetDevice", context);
  }

  void *stream() const {
    const unsigned non_blocking = 1;
    void *stream;
    call("cuStreamCreateWithPriority", "hipStreamCreateWithPriority", &stream, non_blocking, 0);
    return stream;
  }

  void copy(void *to, void *from, size_t bytes, void *stream) const {
    const int hip_by_address = 4;
    if (is_cuda) call("cuMemcpyAsync", "", to, from, bytes, stream);
    else call("", "hipMemcpyAsync", to, from, bytes, hip_by_address, stream);
  }

  // Compiles with the default options. hipRTC takes the current device's architecture by itself.
  void *build(const char *source) const {
    std::string architecture = "-O3";
    if (is_cuda) {
      const int major_attribute = 75, minor_attribute = 76;
      int major, minor;
      call("cuDeviceGetAttribute", "", &major, major_attribute, 0);
      call("cuDeviceGetAttribute", "", &minor, minor_attribute, 0);
      architecture = "--gpu-architecture=sm_" + std::to_string(major * 10 + minor);
    }
    const char *option = architecture.c_str();
    void *program, *module;
    size_t size;
    call("nvrtcCreateProgram", "hiprtcCreateProgram", &program, source, "hand", 0, nullptr, nullptr);
    call("nvrtcCompileProgram", "hiprtcCompileProgram", program, 1, &option);
    call("nvrtcGetCUBINSize", "hiprtcGetCodeSize", program, &size);
    std::vector<char> image(size);
    call("nvrtcGetCUBIN", "hiprtcGetCode", program, image.data());
    if (is_cuda) call("cuModuleLoadDataEx", "", &module, image.data(), 0, nullptr, nullptr);
    else call("", "hipModuleLoadData", &module, image.data());
    return module;
  }

  void *kernel(void *module, const char *name) const {
    void *kernel;
    call("cuModuleGetFunction", "hipModuleGetFunction", &kernel, module, name);
    return kernel;
  }

  // An executable graph that runs one work-group of a kernel so many times, each after the last.
  void *chain(void *kernel, unsigned items, void **arguments, int length) {
    struct {
      void *kernel;
      unsigned grid[3], group[3], local_memory;
      void **arguments, **extra, *library_kernel, *context;
    } cuda = {kernel, {1, 1, 1}, {items, 1, 1}, 0, arguments, nullptr, nullptr, nullptr};
    struct {
      unsigned group[3];
      void **extra, *kernel;
      unsigned grid[3];
      void **arguments;
      unsigned local_memory;
    } hip = {{items, 1, 1}, nullptr, kernel, {1, 1, 1}, arguments, 0};

    void *graph, *executable, *node = nullptr;
    call("cuGraphCreate", "hipGraphCreate", &graph, 0);
    for (int i = 0; i < length; i++) {
      void *last = node;
      call("cuGraphAddKernelNode_v2", "hipGraphAddKernelNode", &node, graph, last ? &last : nullptr,
           size_t(last != nullptr), is_cuda ? static_cast<void *>(&cuda) : &hip);
    }
    call("cuGraphInstantiateWithFlags", "hipGraphInstantiateWithFlags", &executable, graph, 0ULL);
    find(launch_graph, "cuGraphLaunch", "hipGraphLaunch");
    return executable;
  }
};

// The seconds that unirt and the vendor took in each round, and the ratios. Each list is sorted.
struct Rounds {
  std::vector<double> ours, theirs, ratios;
};

// Times two ways to do the same work, in turns. Each way gives its own time in seconds.
inline Rounds take_turns(int rounds, std::function<double()> unirt, std::function<double()> vendor) {
  std::vector<double> ours, theirs, ratios;
  unirt(), vendor();
  for (int round = 0; round < rounds; round++) {
    if (round % 2) theirs.push_back(vendor());
    ours.push_back(unirt());
    if (round % 2 == 0) theirs.push_back(vendor());
    ratios.push_back(ours.back() / theirs.back());
  }
  for (auto *list : {&ours, &theirs, &ratios}) std::sort(list->begin(), list->end());
  return {ours, theirs, ratios};
}

// The limit of a ratio that is only reported.
constexpr double NO_LIMIT = 0;

// Likewise, and prints a row of a table. Returns whether the median ratio is at most `limit`.
inline bool compare(const char *name, double limit, int rounds, std::function<double()> unirt,
                    std::function<double()> vendor) {
  const auto [ours, theirs, ratios] = take_turns(rounds, unirt, vendor);
  const double ratio = ratios[rounds / 2];
  std::printf("| %s | %.2f | %.2f | %.3f | %.3f to %.3f | ", name, ours[rounds / 2] * 1e6,
              theirs[rounds / 2] * 1e6, ratio, ratios[rounds / 4], ratios[rounds * 3 / 4]);
  if (limit == NO_LIMIT) return std::puts("| |"), true;
  std::printf("%.3f | %s |\n", limit, ratio <= limit ? "met" : "MISSED");
  return ratio <= limit;
}

inline void print_heading(const Vendor &vendor) {
  std::printf("| Work | unirt, µs | %s, µs | Ratio | Quartiles | At most | |\n", vendor.name());
  std::puts("|---|---|---|---|---|---|---|");
}
