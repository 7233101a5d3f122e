// flags: -fno-sycl-device-code-split-esimd -Xclang -fsycl-allow-func-ptr
// Builds and launches an ordinary kernel that calls an ESIMD function.
#include <sycl/ext/intel/esimd.hpp>
#include <sycl/ext/oneapi/experimental/invoke_simd.hpp>
#include <sycl/sycl.hpp>

#include "stand_in.hpp"

namespace oneapi = sycl::ext::oneapi::experimental;

constexpr int WIDTH = 16;
using Lanes = oneapi::simd<float, WIDTH>;

[[intel::device_indirectly_callable]] SYCL_EXTERNAL Lanes __regcall twice(Lanes in)
    SYCL_ESIMD_FUNCTION {
  return sycl::ext::intel::esimd::simd<float, WIDTH>(in) * 2;
}

int main() {
  sycl::queue queue{sycl::gpu_selector_v};
  float *data = sycl::malloc_device<float>(WIDTH, queue);
  const auto kernel = [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(WIDTH)]] {
    float &own = data[item.get_global_id(0)];
    own = oneapi::invoke_simd(item.get_sub_group(), twice, own);
  };
  expect_launch([&] { queue.parallel_for(sycl::nd_range<1>{WIDTH, WIDTH}, kernel).wait(); });
  sycl::free(data, queue);
  std::puts("ok invoke_simd");
}
