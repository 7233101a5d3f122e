// Has oneDNN find the first GPU, and build and launch a primitive of each of its three kinds of
// kernel: generated machine code for a product and a convolution, and OpenCL C for a softmax.
#include <dnnl.hpp>

#include <iostream>

#include "stand_in.hpp"

using namespace dnnl;
using Type = memory::data_type;
using Layout = memory::format_tag;

template <class Primitive>
void launch(stream &queue, const typename Primitive::primitive_desc &plan) {
  const engine gpu = queue.get_engine();
  std::unordered_map<int, memory> arguments;
  for (int role : {DNNL_ARG_SRC, DNNL_ARG_WEIGHTS, DNNL_ARG_DST}) {
    const memory::desc shape = plan.query_md(query::exec_arg_md, role);
    if (!shape.is_zero()) arguments[role] = memory(shape, gpu);
  }
  expect_launch([&] {
    Primitive(plan).execute(queue, arguments);
    queue.wait();
  });
  std::cout << "launched " << plan.impl_info_str() << std::endl;
}

int main() {
  const engine gpu(engine::kind::gpu, 0);
  stream queue(gpu);
  for (Type type : {Type::f32, Type::bf16}) {
    const memory::desc square({256, 256}, type, Layout::ab);
    launch<matmul>(queue, {gpu, square, square, square});
  }

  const memory::desc image({1, 32, 16, 16}, Type::f16, Layout::any);
  const memory::desc weights({32, 32, 3, 3}, Type::f16, Layout::any);
  const memory::dims ones{1, 1};
  launch<convolution_forward>(queue, {gpu, prop_kind::forward_inference,
                                      algorithm::convolution_direct, image, weights, image, ones,
                                      ones, ones});

  const memory::desc rows({8, 500}, Type::f32, Layout::ab);
  launch<softmax_forward>(
      queue, {gpu, prop_kind::forward_inference, algorithm::softmax_accurate, rows, rows, 1});
  std::cout << "ok onednn\n";
}
