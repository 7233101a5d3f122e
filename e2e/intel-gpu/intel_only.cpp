// flags: -fsycl-device-code-split=per_kernel
// Builds and launches kernels that only Intel's GPU compiler takes: all, or those that are named.
#include <sycl/ext/intel/esimd.hpp>
#include <sycl/ext/intel/experimental/grf_size_properties.hpp>
#include <sycl/sycl.hpp>

#include <iostream>
#include <set>

#include "stand_in.hpp"

namespace esimd = sycl::ext::intel::esimd;
namespace intel = sycl::ext::intel::experimental;
namespace oneapi = sycl::ext::oneapi::experimental;
namespace matrix = oneapi::matrix;
using esimd::simd;
using sycl::ext::oneapi::bfloat16;

constexpr int WIDTH = 16;
const sycl::nd_range<1> GRID{4 * WIDTH, WIDTH};

ESIMD_PRIVATE ESIMD_REGISTER(256) simd<float, WIDTH> in_register;

struct Mixed {
  simd<float, 3> odd;
  simd<int, 1> single;
};

__attribute__((noinline)) SYCL_EXTERNAL Mixed out_of_line(simd<float, WIDTH> in)
    SYCL_ESIMD_FUNCTION {
  return {in.select<3, 2>(1), simd<int, 1>(in[0])};
}

constexpr sycl::specialization_id<float> FACTOR{2};

// ESIMD without its intrinsics, which the simulated driver runs too.
void scalars(sycl::queue &queue, float *data) {
  queue.parallel_for(GRID, [=](sycl::nd_item<1>) SYCL_ESIMD_KERNEL { data[0] = 7; }).wait();
  float stored = 0;
  if (kernels_run()) queue.copy(data, &stored, 1).wait();
  if (kernels_run() && stored != 7) throw std::runtime_error("the kernel stored nothing");
}

void vectors(sycl::queue &queue, float *data) {
  queue.parallel_for(GRID, [=](sycl::nd_item<1> item) SYCL_ESIMD_KERNEL {
    float *own = data + item.get_global_id(0) * 64;
    auto block = esimd::block_load<float, 64>(own);
    simd<unsigned, WIDTH> offsets(0, 8);
    auto some = esimd::gather<float, WIDTH>(own, offsets, offsets < 64);
    some.merge(esimd::sqrt(some), some > 1);
    block.select<WIDTH, 2>(1) = esimd::max(some, block.replicate_w<4, 4>(2).read());
    block[0] = esimd::reduce<float>(block, std::plus<>()) + esimd::pack_mask(some > 0);
    esimd::scatter<float, WIDTH>(own, offsets, some);
    esimd::atomic_update<esimd::atomic_op::inc, unsigned, WIDTH>((unsigned *)data, offsets);
    esimd::block_store(own, block);
  });
}

void narrow_types(sycl::queue &queue, float *data) {
  queue.parallel_for(GRID, [=](sycl::nd_item<1>) SYCL_ESIMD_KERNEL {
    simd<float, 32> wide(data);
    simd<sycl::half, 32> halves = wide;
    simd<bfloat16, 32> brains = wide;
    simd<std::int8_t, 32> bytes = esimd::saturate<std::int8_t>(wide);
    simd<std::int64_t, 16> longs = wide.bit_cast_view<std::int64_t>();
    (halves * halves).copy_to((sycl::half *)data);
    (brains + brains).copy_to((bfloat16 *)data + 64);
    bytes.copy_to((std::int8_t *)data + 256);
    (longs >> 3).copy_to((std::int64_t *)data + 64);
  });
}

void shared_local_memory(sycl::queue &queue, float *data) {
  queue.parallel_for(GRID, [=](sycl::nd_item<1> item) SYCL_ESIMD_KERNEL {
    esimd::slm_init<1024>();
    esimd::slm_block_store<float, WIDTH>(item.get_local_id(0) * 64, 1.f);
    esimd::barrier();
    esimd::slm_block_load<float, WIDTH>(64).copy_to(data);
  });
}

void accessors_and_constants(sycl::queue &queue, float *) {
  sycl::buffer<float> buffer{1024};
  queue.submit([&](sycl::handler &handler) {
    sycl::accessor global{buffer, handler};
    sycl::local_accessor<float> local{WIDTH, handler};
    handler.set_specialization_constant<FACTOR>(3);
    handler.parallel_for(GRID, [=](sycl::nd_item<1>, sycl::kernel_handler kernel) SYCL_ESIMD_KERNEL {
      auto block = esimd::block_load<float, WIDTH>(global, 0);
      esimd::block_store(local, 0, block * kernel.get_specialization_constant<FACTOR>());
      esimd::block_store(global, 64, esimd::block_load<float, WIDTH>(local, 0));
    });
  });
}

void registers_and_calls(sycl::queue &queue, float *data) {
  queue.parallel_for(GRID, [=](sycl::nd_item<1>) SYCL_ESIMD_KERNEL {
    in_register = simd<float, WIDTH>(data) + 1;
    Mixed mixed = out_of_line(in_register);
    data[0] = mixed.odd[2] + mixed.single[0];
  });
}

void systolic_array(sycl::queue &queue, float *data) {
  queue.parallel_for(GRID, [=](sycl::nd_item<1>) SYCL_ESIMD_KERNEL {
    auto a = esimd::load_2d<bfloat16, 16, 8>((bfloat16 *)data, 127, 63, 127, 0, 0);
    simd<bfloat16, 256> b((bfloat16 *)data);
    esimd::xmx::dpas<8, 8, float>(b, a).copy_to(data);
  });
}

template <class T> auto global(T *pointer) {
  using namespace sycl::access;
  return sycl::address_space_cast<address_space::global_space, decorated::no>(pointer);
}

void joint_matrix(sycl::queue &queue, float *data) {
  using matrix::layout, matrix::use, sycl::sub_group;
  queue.parallel_for(GRID, [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(WIDTH)]] {
    auto group = item.get_sub_group();
    matrix::joint_matrix<sub_group, bfloat16, use::a, 8, 16, layout::row_major> a;
    matrix::joint_matrix<sub_group, bfloat16, use::b, 16, 16, layout::ext_intel_packed> b;
    matrix::joint_matrix<sub_group, float, use::accumulator, 8, 16> sums[2];
    matrix::joint_matrix_load(group, a, global((bfloat16 *)data), 16);
    intel::matrix::joint_matrix_load_checked(group, b, global((bfloat16 *)data), 32, 8, 32, 0, 0);
    for (auto &sum : sums) {
      matrix::joint_matrix_fill(group, sum, 1);
      for (int step = 0; step < data[0]; step++) matrix::joint_matrix_mad(group, sum, a, b, sum);
      matrix::joint_matrix_apply(group, sum, [](float &element) { element *= 2; });
      intel::matrix::joint_matrix_apply(group, sum, [](float &it, size_t row, size_t) { it += row; });
      matrix::joint_matrix_store(group, sum, global(data), 16, layout::row_major);
    }
  });
}

void inline_assembly(sycl::queue &queue, float *data) {
  queue.parallel_for(GRID, [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(WIDTH)]] {
    int first = 0, second = 0;
#ifdef __SYCL_DEVICE_ONLY__
    asm volatile("mov (M1,16) %0(0,0)<1> 0x7:d\nmov (M1,16) %1(0,0)<1> %2(0,0)<1;1,0>"
                 : "=rw"(first), "=rw"(second)
                 : "rw"(int(item.get_global_id(0))));
    asm volatile("fence_sw");
#endif
    data[item.get_global_id(0)] = first + second;
  });
}

void block_reads_and_hints(sycl::queue &queue, float *data) {
  using Streaming = decltype(oneapi::properties{
      intel::read_hint<intel::cache_control<intel::cache_mode::streaming, oneapi::cache_level::L1>>});
  queue.parallel_for(GRID, [=](sycl::nd_item<1> item) {
    oneapi::annotated_ptr<float, Streaming> streamed{data};
    oneapi::prefetch(data + 64, oneapi::properties{oneapi::prefetch_hint_L2});
    float value;
    oneapi::group_load(item.get_sub_group(), global(data).get(), value);
    bfloat16 rounded = value + streamed[item.get_global_id(0)];
    oneapi::group_store(item.get_sub_group(), float(rounded), global(data).get());
  });
}

struct WithLargeRegisterFile {
  float *data;
  void operator()(sycl::nd_item<1> item) const { data[item.get_global_id(0)] *= 2; }
  auto get(oneapi::properties_tag) const { return oneapi::properties{intel::grf_size<256>}; }
};

void large_register_file(sycl::queue &queue, float *data) {
  queue.parallel_for(GRID, WithLargeRegisterFile{data});
}

void work_group_scratch(sycl::queue &queue, float *data) {
  oneapi::launch_config config{GRID, oneapi::properties{oneapi::work_group_scratch_size(256)}};
  oneapi::nd_launch(queue, config, [=](sycl::nd_item<1> item) {
    auto scratch = static_cast<float *>(oneapi::get_work_group_scratch_memory());
    scratch[item.get_local_id(0)] = data[1];
    sycl::group_barrier(item.get_group());
    data[0] = scratch[3];
  });
}

#define CASE(name) std::pair<const char *, decltype(&vectors)>(#name, name)

int main(int count, char **arguments) {
  const std::set<std::string> wanted(arguments + 1, arguments + count);
  sycl::queue queue{sycl::gpu_selector_v};
  float *data = sycl::malloc_device<float>(1 << 16, queue);
  int failures = 0;
  for (auto [name, submit] :
       {CASE(scalars), CASE(vectors), CASE(narrow_types), CASE(shared_local_memory),
        CASE(accessors_and_constants), CASE(registers_and_calls), CASE(systolic_array),
        CASE(joint_matrix), CASE(inline_assembly), CASE(block_reads_and_hints),
        CASE(large_register_file), CASE(work_group_scratch)}) {
    if (!wanted.empty() && !wanted.count(name)) continue;
    try {
      expect_launch([&, submit = submit] {
        submit(queue, data);
        queue.wait_and_throw();
      });
      std::cout << "launched " << name << std::endl;
    } catch (const std::exception &error) {
      std::cout << "failed " << name << ": " << error.what() << std::endl;
      failures++;
    }
  }
  sycl::free(data, queue);
  if (failures == 0) std::cout << "ok intel_only\n";
  return failures != 0;
}
