// Times the same kernels on every device, in turns, and checks their results.
// Prints each device's median time, and native-cpu's as a ratio to the fastest of the others.

#include <sycl/sycl.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

namespace {

constexpr int ROUNDS = 15;
constexpr size_t LARGE = 1 << 24, SMALL = 1 << 18, SIDE = 512, TILE = 16, GROUP = 256;
constexpr size_t PRIME = 1000003, IMAGE = 2000, BODIES = 4096, BINS = 7;

template <typename T, sycl::memory_scope SCOPE>
using Atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, SCOPE>;

// A device's queue and arrays. `a` and `b` hold small whole numbers, so sums are exact.
struct Device {
  sycl::queue queue;
  float *a, *b, *out;

  explicit Device(const sycl::device &device)
      : queue(sycl::context(device), device, sycl::property::queue::in_order()) {
    for (float **array : {&a, &b, &out}) *array = sycl::malloc_shared<float>(LARGE, queue);
    for (size_t i = 0; i < LARGE; i++) a[i] = i % 7, b[i] = i % 3, out[i] = 0;
  }
};

struct Kernel {
  const char *name;
  std::function<void(sycl::queue &, const float *a, const float *b, float *out)> run;
  // The result at an index below `results`.
  size_t results;
  std::function<float(const float *a, const float *b, size_t i)> expected;
};

float iterate(float x, int steps) {
  float y = 1;
  for (int step = 0; step < steps; step++) {
    x = sycl::fma(x, 0.99f, 0.01f * y);
    y = sycl::fma(y, 0.98f, 0.02f * x);
  }
  return x + y;
}

float escape_time(size_t i) {
  float re = (i % 512) / 192.f - 2, im = (i / 512) / 256.f - 1, x = 0, y = 0;
  int step = 0;
  for (; step < 128 && sycl::fma(x, x, y * y) < 4; step++) {
    float next = sycl::fma(x, x, sycl::fma(-y, y, re));
    y = sycl::fma(2 * x, y, im), x = next;
  }
  return step;
}

float group_sum(const float *a, const float *, size_t group) {
  float sum = 0;
  for (size_t i = 0; i < GROUP; i++) sum += a[group * GROUP + i];
  return sum;
}

float product(const float *a, const float *b, size_t i) {
  float sum = 0;
  for (size_t k = 0; k < SIDE; k++) sum += a[i / SIDE * SIDE + k] * b[k * SIDE + i % SIDE];
  return sum;
}

// Of an image with this side. Its border stays as it is.
float blurred(const float *a, int side, int y, int x) {
  int i = y * side + x;
  if (y == 0 || x == 0 || y == side - 1 || x == side - 1) return a[i];
  return (a[i - side] + a[i - 1] + a[i] + a[i + 1] + a[i + side]) / 5;
}

// The potential at one of some bodies, each of which has three coordinates and a mass.
float potential(const float *bodies, size_t count, size_t i) {
  float sum = 0;
  for (size_t j = 0; j < count; j++) {
    const float *own = bodies + 4 * i, *other = bodies + 4 * j;
    float x = other[0] - own[0], y = other[1] - own[1], z = other[2] - own[2];
    sum += other[3] * sycl::rsqrt(x * x + y * y + z * z + 0.01f);
  }
  return sum;
}

float activation(float x, float y) { return sycl::pow(x + 1, 1.5f) * sycl::tanh(y) + sycl::log(x + 2); }

// Black and Scholes' price of an option.
double price(double spot, double years) {
  double spread = 0.3 * sycl::sqrt(years), d = (sycl::log(spot / 4) + 0.065 * years) / spread;
  auto normal = [](double x) { return 0.5 + 0.5 * sycl::erf(x * M_SQRT1_2); };
  return spot * normal(d) - 4 * sycl::exp(-0.02 * years) * normal(d - spread);
}

std::vector<Kernel> kernels(int steps) {
  auto iterated = [=](auto a, auto, size_t i) { return iterate(a[i], steps); };
  auto triad = [](auto a, auto b, size_t i) { return a[i] + 3 * b[i]; };
  return {
      {"triad",
       [](auto &queue, auto a, auto b, auto out) {
         queue.parallel_for(LARGE, [=](sycl::id<1> i) { out[i] = a[i] + 3 * b[i]; });
       },
       LARGE, triad},
      {"triad, prime range",
       [](auto &queue, auto a, auto b, auto out) {
         queue.parallel_for(PRIME, [=](sycl::id<1> i) { out[i] = a[i] + 3 * b[i]; });
       },
       PRIME, triad},
      {"triad, grid-stride",
       [](auto &queue, auto a, auto b, auto out) {
         size_t count = PRIME;
         queue.parallel_for(sycl::nd_range<1>(64 * GROUP, GROUP), [=](sycl::nd_item<1> item) {
           for (size_t i = item.get_global_id(0); i < count; i += item.get_global_range(0))
             out[i] = a[i] + 3 * b[i];
         });
       },
       PRIME, triad},
      {"stencil",
       [](auto &queue, auto a, auto, auto out) {
         int side = IMAGE;
         queue.parallel_for(sycl::range<2>(side, side), [=](sycl::id<2> at) {
           out[at[0] * side + at[1]] = blurred(a, side, at[0], at[1]);
         });
       },
       IMAGE * IMAGE, [](auto a, auto, size_t i) { return blurred(a, IMAGE, i / IMAGE, i % IMAGE); }},
      {"compute",
       [=](auto &queue, auto a, auto, auto out) {
         queue.parallel_for(SMALL, [=](sycl::id<1> i) { out[i] = iterate(a[i], steps); });
       },
       SMALL, iterated},
      {"compute, guarded",
       [=](auto &queue, auto a, auto, auto out) {
         int count = SMALL - 5;
         queue.parallel_for(sycl::nd_range<1>(SMALL, GROUP), [=](sycl::nd_item<1> item) {
           int i = item.get_global_id(0);
           if (i < count) out[i] = iterate(a[i], steps);
         });
       },
       SMALL - 5, iterated},
      {"tiled GEMM",
       [](auto &queue, auto a, auto b, auto out) {
         queue.submit([&](sycl::handler &handler) {
           sycl::local_accessor<float, 2> left({TILE, TILE}, handler), right({TILE, TILE}, handler);
           size_t n = SIDE;
           handler.parallel_for(sycl::nd_range<2>({n, n}, {TILE, TILE}), [=](sycl::nd_item<2> item) {
             size_t row = item.get_global_id(0), column = item.get_global_id(1);
             size_t y = item.get_local_id(0), x = item.get_local_id(1);
             float sum = 0;
             for (size_t start = 0; start < n; start += TILE) {
               left[y][x] = a[row * n + start + x];
               right[y][x] = b[(start + y) * n + column];
               sycl::group_barrier(item.get_group());
               for (size_t k = 0; k < TILE; k++) sum += left[y][k] * right[k][x];
               sycl::group_barrier(item.get_group());
             }
             out[row * n + column] = sum;
           });
         });
       },
       SIDE * SIDE, product},
      {"naive GEMM",
       [](auto &queue, auto a, auto b, auto out) {
         int n = SIDE;
         queue.parallel_for(sycl::range<2>(n / 4, n), [=](sycl::id<2> at) {
           int row = at[0], column = at[1];
           float sum = 0;
           for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
           out[row * n + column] = sum;
         });
       },
       SIDE / 4 * SIDE, product},
      {"n-body",
       [](auto &queue, auto a, auto, auto out) {
         size_t count = BODIES;
         queue.parallel_for(count, [=](sycl::id<1> i) { out[i] = potential(a, count, i); });
       },
       BODIES, [](auto a, auto, size_t i) { return potential(a, BODIES, i); }},
      {"reduction, tree",
       [](auto &queue, auto a, auto, auto out) {
         queue.submit([&](sycl::handler &handler) {
           sycl::local_accessor<float> sums(GROUP, handler);
           handler.parallel_for(sycl::nd_range<1>(LARGE, GROUP), [=](sycl::nd_item<1> item) {
             size_t id = item.get_local_id(0);
             sums[id] = a[item.get_global_id(0)];
             for (size_t half = item.get_local_range(0) / 2; half > 0; half /= 2) {
               sycl::group_barrier(item.get_group());
               if (id < half) sums[id] += sums[id + half];
             }
             if (id == 0) out[item.get_group(0)] = sums[0];
           });
         });
       },
       LARGE / GROUP, group_sum},
      {"reduction, collective",
       [](auto &queue, auto a, auto, auto out) {
         queue.parallel_for(sycl::nd_range<1>(LARGE, GROUP), [=](sycl::nd_item<1> item) {
           float value = a[item.get_global_id(0)];
           float sum = sycl::reduce_over_group(item.get_group(), value, sycl::plus<>());
           if (item.get_local_id(0) == 0) out[item.get_group(0)] = sum;
         });
       },
       LARGE / GROUP, group_sum},
      {"sycl::reduction",
       [](auto &queue, auto a, auto b, auto out) {
         auto sum = sycl::reduction(out, sycl::plus<>(), sycl::property::reduction::initialize_to_identity());
         queue.parallel_for(sycl::range<1>(LARGE / 4), sum, [=](sycl::id<1> i, auto &sum) { sum += a[i] * b[i]; });
       },
       1, [](auto a, auto b, size_t) { return std::inner_product(a, a + LARGE / 4, b, 0.0); }},
      {"histogram",
       [](auto &queue, auto a, auto, auto out) {
         queue.fill(out, 0.f, BINS);
         queue.submit([&](sycl::handler &handler) {
           sycl::local_accessor<int> counts(BINS, handler);
           handler.parallel_for(sycl::nd_range<1>(LARGE / 8, GROUP), [=](sycl::nd_item<1> item) {
             size_t id = item.get_local_id(0);
             if (id < BINS) counts[id] = 0;
             sycl::group_barrier(item.get_group());
             Atomic<int, sycl::memory_scope::work_group>(counts[int(a[item.get_global_id(0)])])++;
             sycl::group_barrier(item.get_group());
             if (id < BINS) Atomic<float, sycl::memory_scope::device>(out[id]) += counts[id];
           });
         });
       },
       BINS, [](auto a, auto, size_t bin) { return std::count(a, a + LARGE / 8, bin); }},
      {"exp and sin",
       [](auto &queue, auto a, auto b, auto out) {
         queue.parallel_for(LARGE / 4, [=](sycl::id<1> i) { out[i] = sycl::exp(a[i]) + sycl::sin(b[i]); });
       },
       LARGE / 4, [](auto a, auto b, size_t i) { return std::exp(a[i]) + std::sin(b[i]); }},
      {"pow, tanh and log",
       [](auto &queue, auto a, auto b, auto out) {
         queue.parallel_for(4 * SMALL, [=](sycl::id<1> i) { out[i] = activation(a[i], b[i]); });
       },
       4 * SMALL, [](auto a, auto b, size_t i) { return activation(a[i], b[i]); }},
      {"Black-Scholes, double",
       [](auto &queue, auto a, auto b, auto out) {
         queue.parallel_for(SMALL, [=](sycl::id<1> i) { out[i] = price(a[i] + 2, b[i] + 1); });
       },
       SMALL, [](auto a, auto b, size_t i) { return price(a[i] + 2, b[i] + 1); }},
      {"Mandelbrot",
       [](auto &queue, auto, auto, auto out) {
         queue.parallel_for(SMALL / 2, [=](sycl::id<1> i) { out[i] = escape_time(i); });
       },
       // Near the set's edge, rounding decides. The first rows are far from it.
       4096, [](auto, auto, size_t i) { return escape_time(i); }},
  };
}

double milliseconds(const Kernel &kernel, Device &device) {
  auto start = std::chrono::steady_clock::now();
  kernel.run(device.queue, device.a, device.b, device.out);
  device.queue.wait_and_throw();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

bool is_right(const Kernel &kernel, const Device &device) {
  for (size_t i = 0; i < kernel.results; i += 1 + kernel.results / 997) {
    float expected = kernel.expected(device.a, device.b, i);
    if (!(std::abs(device.out[i] - expected) <= 1e-3f * std::abs(expected))) return false;
  }
  return true;
}

} // namespace

// With an argument, runs only the kernels whose names contain it.
int main(int argc, char **argv) {
  std::vector<Device> devices;
  std::vector<std::string> names;
  for (const auto &platform : sycl::platform::get_platforms()) {
    if (platform.get_devices().empty()) continue;
    devices.emplace_back(platform.get_devices()[0]);
    names.push_back(platform.get_info<sycl::info::platform::name>());
  }
  auto is_ours = [](const std::string &name) { return name.find("unirt") != std::string::npos; };
  size_t ours = std::find_if(names.begin(), names.end(), is_ours) - names.begin();
  if (ours == names.size() || names.size() < 2) {
    std::fputs("this needs native-cpu, and another platform to compare it with\n", stderr);
    return 1;
  }

  std::printf("| Median ms |");
  for (const auto &name : names) std::printf(" %s |", name.c_str());
  std::printf(" Ratio |\n");
  for (const Kernel &kernel : kernels(256)) {
    if (argc > 1 && std::string(kernel.name).find(argv[1]) == std::string::npos) continue;
    for (size_t d = 0; d < devices.size(); d++) {
      std::fill_n(devices[d].out, kernel.results, -1.f);
      milliseconds(kernel, devices[d]);
      if (!is_right(kernel, devices[d])) {
        std::fprintf(stderr, "%s is wrong on %s\n", kernel.name, names[d].c_str());
        return 1;
      }
    }
    std::vector<std::vector<double>> times(devices.size());
    for (int round = 0; round < ROUNDS; round++) {
      for (size_t d = 0; d < devices.size(); d++) {
        // The threads of the device before may still be spinning, and this one's are asleep.
        milliseconds(kernel, devices[d]);
        times[d].push_back(milliseconds(kernel, devices[d]));
      }
    }
    double best_other = INFINITY;
    std::printf("| %s |", kernel.name);
    for (size_t d = 0; d < devices.size(); d++) {
      std::sort(times[d].begin(), times[d].end());
      std::printf(" %.2f |", times[d][ROUNDS / 2]);
      if (d != ours) best_other = std::min(best_other, times[d][ROUNDS / 2]);
    }
    std::printf(" %.2f |\n", times[ours][ROUNDS / 2] / best_other);
  }
}
