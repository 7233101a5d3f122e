// The bandwidth of a triad shader on the Vulkan adapter, beside hand-written CUDA on the same GPU.
// Usage: shader_triad shader_triad.spv saxpy.spv [ELEMENTS]

#include "../common/ur.hpp"
#include "vendor.hpp"

namespace {

constexpr size_t GROUP = 256;
constexpr int ROUNDS = 15, LAUNCHES = 16;
// The least bandwidth, as a part of CUDA's.
constexpr double TARGET = 0.9;

const char *HAND_WRITTEN = R"(
extern "C" __global__ void triad(const float *__restrict__ a, const float *__restrict__ b,
                                 float *__restrict__ sums) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  sums[i] = a[i] + 3 * b[i];
})";

// Whole numbers, so every sum is exact. The periods are prime, so a misplaced group shows.
float a_at(size_t i) { return 1 + i % 1021; }
float b_at(size_t i) { return i % 509; }

// The two inputs and the output, in one device's USM.
struct Arrays {
  const Session &session;
  size_t count;
  void *at[3];

  Arrays(const Session &session, size_t count) : session(session), count(count) {
    float (*const first[])(size_t) = {a_at, b_at, [](size_t) { return 0.f; }};
    std::vector<float> values(count);
    for (int array = 0; array < 3; array++) {
      for (size_t i = 0; i < count; i++) values[i] = first[array](i);
      copy(at[array] = session.allocate(count * sizeof(float)), values.data());
    }
  }

  void copy(void *to, const void *from) const {
    CHECK(urEnqueueUSMMemcpy(session.queue, true, to, from, count * sizeof(float), 0, nullptr, nullptr));
  }

  void verify(const std::string &whose) const {
    std::vector<float> sums(count);
    copy(sums.data(), at[2]);
    for (size_t i = 0; i < count; i++)
      if (sums[i] != a_at(i) + 3 * b_at(i)) fail(whose + " sum " + std::to_string(i) + " is wrong");
  }
};

ur_device_handle_t first_cuda_device() {
  return find_devices("CUDA device", [](auto device) {
    auto platform = property<ur_platform_handle_t>(device, UR_DEVICE_INFO_PLATFORM);
    ur_backend_t backend;
    CHECK(urPlatformGetInfo(platform, UR_PLATFORM_INFO_BACKEND, sizeof backend, &backend, nullptr));
    return backend == UR_BACKEND_CUDA;
  })[0];
}

// The same GPU under Vulkan. With a stand-in driver there is none, and any device will do.
ur_device_handle_t vulkan_twin(ur_device_handle_t gpu) {
  auto uuid = [](auto device) { return property<std::array<uint8_t, 16>>(device, UR_DEVICE_INFO_UUID); };
  auto devices = find_devices("Vulkan device", [](auto device) {
    return text(device, UR_DEVICE_INFO_IL_VERSION).rfind("Vulkan-SPIR-V", 0) == 0;
  });
  for (ur_device_handle_t device : devices)
    if (uuid(device) == uuid(gpu)) return device;
  std::puts("No Vulkan device has the CUDA device's UUID, so these may be different hardware.");
  return devices[0];
}

} // namespace

int main(int argc, char **argv) {
  const size_t count = argc == 4 ? std::strtoull(argv[3], nullptr, 0) : 1 << 27;
  if (argc < 3 || argc > 4 || count == 0 || count % GROUP || count > 1 << 29)
    fail("usage: shader_triad shader_triad.spv saxpy.spv [ELEMENTS], a multiple of 256 up to 2^29");
  setenv("UNIRT_ADAPTERS", "cuda,vulkan", true);
  setenv("UNIRT_CACHE_SIZE", "0", true);
  const Session cuda(first_cuda_device()), vulkan(vulkan_twin(cuda.device));
  std::printf("Vulkan: %s. CUDA: %s. %zu floats in each array.\n",
              text(vulkan.device, UR_DEVICE_INFO_NAME).c_str(), text(cuda.device, UR_DEVICE_INFO_NAME).c_str(),
              count);
  std::fflush(stdout);
  Arrays ours(vulkan, count), theirs(cuda, count);

  ur_kernel_handle_t shader = vulkan.build(read_file(argv[1]), "main");
  ur_exp_kernel_arg_properties_t arguments[3];
  for (uint32_t i = 0; i < 3; i++) {
    arguments[i] = {UR_STRUCTURE_TYPE_EXP_KERNEL_ARG_PROPERTIES, nullptr, UR_EXP_KERNEL_ARG_TYPE_POINTER, i,
                    sizeof(void *), {}};
    arguments[i].value.pointer = ours.at[i];
  }
  auto on_vulkan = [&] {
    for (int i = 0; i < LAUNCHES; i++)
      CHECK(urEnqueueKernelLaunchWithArgsExp(vulkan.queue, shader, 1, nullptr, &count, &GROUP, 3, arguments,
                                             nullptr, 0, nullptr, nullptr));
    CHECK(urQueueFinish(vulkan.queue));
  };

  // This has unirt find and load NVRTC, wherever that is installed.
  cuda.build(read_file(argv[2]), "saxpy");
  Vendor vendor("cuda");
  void *kernel = vendor.kernel(vendor.build(HAND_WRITTEN), "triad"), *stream = vendor.stream();
  void *addresses[] = {&theirs.at[0], &theirs.at[1], &theirs.at[2]};
  auto on_cuda = [&] {
    for (int i = 0; i < LAUNCHES; i++)
      vendor.launch(kernel, count / GROUP, 1, 1, GROUP, 1, 1, 0, stream, addresses, nullptr);
    vendor.synchronize(stream);
  };

  const Rounds rounds = take_turns(
      ROUNDS, [&] { return seconds(LAUNCHES, on_vulkan); }, [&] { return seconds(LAUNCHES, on_cuda); });
  ours.verify("the shader's"), theirs.verify("CUDA's");

  const double gigabytes = 3e-9 * count * sizeof(float), ratio = 1 / rounds.ratios[ROUNDS / 2];
  std::puts("| Work | Vulkan, GB/s | CUDA, GB/s | Ratio | Quartiles | At least | |\n|---|---|---|---|---|---|---|");
  std::printf("| triad shader | %.2f | %.2f | %.3f | %.3f to %.3f | %.3f | %s |\n",
              gigabytes / rounds.ours[ROUNDS / 2], gigabytes / rounds.theirs[ROUNDS / 2], ratio,
              1 / rounds.ratios[ROUNDS * 3 / 4], 1 / rounds.ratios[ROUNDS / 4], TARGET,
              ratio >= TARGET ? "met" : "MISSED");
  return ratio < TARGET;
}
