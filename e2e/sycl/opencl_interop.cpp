// Checks native handles both ways: OpenCL calls on SYCL's objects, from a host task and a native
// command too, and SYCL work on objects that OpenCL made and still owns.
#define CL_TARGET_OPENCL_VERSION 300
#include "check.hpp"
#include <sycl/backend/opencl.hpp>
#include <sycl/sycl.hpp>
#include <vector>

constexpr auto opencl = sycl::backend::opencl;
constexpr size_t n = 256, bytes = n * sizeof(int);

static void add(sycl::queue &q, sycl::buffer<int> &buffer, int amount, sycl::event after = {}) {
  q.submit([&](sycl::handler &h) {
    h.depends_on(after);
    sycl::accessor x{buffer, h};
    h.parallel_for(n, [=](sycl::id<1> i) { x[i] += amount; });
  });
}

static void opencl_uses_sycl_objects(sycl::queue &q) {
  std::vector<int> data(n, 1);
  {
    sycl::buffer<int> buffer{data};
    add(q, buffer, 2);
    q.submit([&](sycl::handler &h) {
      sycl::accessor x{buffer, h};
      h.host_task([=](sycl::interop_handle native) {
        cl_command_queue queue = native.get_native_queue<opencl>();
        cl_mem memory = native.get_native_mem<opencl>(x).at(0);
        int host[n];
        CHECK(!clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, bytes, host, 0, nullptr, nullptr));
        for (int &value : host) value *= 10;
        CHECK(!clEnqueueWriteBuffer(queue, memory, CL_TRUE, 0, bytes, host, 0, nullptr, nullptr));
      });
    });
    q.submit([&](sycl::handler &h) {
      sycl::accessor x{buffer, h};
      h.ext_codeplay_enqueue_native_command([=](sycl::interop_handle native) {
        const int first = 50;
        cl_command_queue queue = native.get_native_queue<opencl>();
        cl_mem memory = native.get_native_mem<opencl>(x).at(0);
        CHECK(!clEnqueueFillBuffer(queue, memory, &first, sizeof first, 0, sizeof first, 0, nullptr, nullptr));
      });
    });
    add(q, buffer, 4);
  }
  std::vector<int> expected(n, 34);
  expected[0] = 54;
  CHECK(data == expected);

  CHECK(sycl::make_device<opencl>(sycl::get_native<opencl>(q.get_device())) == q.get_device());
  const auto platform = q.get_device().get_platform();
  CHECK(sycl::make_platform<opencl>(sycl::get_native<opencl>(platform)) == platform);
}

static void sycl_uses_opencl_objects(cl_device_id device) {
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);
  cl_mem memory = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr);
  const char *source = "kernel void scale(global int *x, int by) { x[get_global_id(0)] *= by; }";
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  CHECK(!clBuildProgram(program, 1, &device, "", nullptr, nullptr));
  cl_kernel kernel = clCreateKernel(program, "scale", nullptr);
  const int five = 5;
  cl_event filled;
  CHECK(!clEnqueueFillBuffer(queue, memory, &five, sizeof five, 0, bytes, 0, nullptr, &filled));
  {
    const auto sycl_context = sycl::make_context<opencl>(context);
    auto q = sycl::make_queue<opencl>(queue, sycl_context);
    auto buffer = sycl::make_buffer<opencl, int>(memory, sycl_context);
    CHECK(buffer.size() == n);
    add(q, buffer, 1, sycl::make_event<opencl>({filled}, sycl_context));
    const auto scale = sycl::make_kernel<opencl>(kernel, sycl_context);
    q.submit([&](sycl::handler &h) {
      h.set_args(sycl::accessor{buffer, h}, 7);
      h.parallel_for(sycl::range{n}, scale);
    });
    q.wait();
  }
  // The SYCL objects are gone, and must have left OpenCL's own references alone.
  std::vector<int> data(n);
  CHECK(!clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, bytes, data.data(), 1, &filled, nullptr));
  CHECK(data == std::vector<int>(n, 42));
  CHECK(!clReleaseEvent(filled) && !clReleaseKernel(kernel) && !clReleaseProgram(program));
  CHECK(!clReleaseMemObject(memory) && !clReleaseCommandQueue(queue) && !clReleaseContext(context));
}

// An adapter may report OpenCL only to be given SPIR-V. It must then refuse to give out handles.
static bool has_handles(const sycl::device &device) try {
  return sycl::get_native<opencl>(device) != nullptr;
} catch (const sycl::exception &) {
  return false;
}

int main() {
  sycl::queue q;
  NEEDS(q.get_backend() == opencl && has_handles(q.get_device()));
  opencl_uses_sycl_objects(q);
  sycl_uses_opencl_objects(sycl::get_native<opencl>(q.get_device()));
  std::puts("ok opencl_interop");
}
