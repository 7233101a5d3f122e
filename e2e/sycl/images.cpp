// sycl::image in one, two and three dimensions: accessors, samplers, pitches and host access.
#define SYCL2020_DISABLE_DEPRECATION_WARNINGS
#include <sycl/sycl.hpp>

#include <cmath>
#include <vector>

#include "check.hpp"

using namespace sycl;
constexpr auto READ = access::mode::read;
constexpr auto WRITE = access::mode::write;
constexpr auto RGBA = image_channel_order::rgba;
constexpr int WIDTH = 12, HEIGHT = 5, DEPTH = 3;

// Mirrors an image whose rows have gaps into one of bytes, and reads that on the host.
void mirror(queue &q) {
  // libsycl forgets the pitch when it uploads to a device that has memory of its own.
  const int pitch = WIDTH + (q.get_device().is_cpu() ? 3 : 0);
  std::vector<float4> colours(pitch * HEIGHT);
  for (int at = 0; at < pitch * HEIGHT; ++at) colours[at] = float4(at / 255.f, 0, 1, 51 / 255.f);
  std::vector<uchar4> bytes(WIDTH * HEIGHT);
  {
    const range<2> size(WIDTH, HEIGHT);
    image<2> from(colours.data(), RGBA, image_channel_type::fp32, size,
                  range<1>(pitch * sizeof(float4)));
    image<2> to(bytes.data(), RGBA, image_channel_type::unorm_int8, size);
    q.submit([&](handler &h) {
      auto in = from.get_access<float4, READ>(h);
      auto out = to.get_access<float4, WRITE>(h);
      h.parallel_for(size, [=](item<2> at) {
        const int x = at[0], y = at[1];
        out.write(int2(x, y), in.read(int2(int(in.get_range()[0]) - 1 - x, y)));
      });
    });
    auto seen = to.get_access<float4, READ>();
    CHECK(std::abs(seen.read(int2(0, 1)).x() * 255 - (pitch + WIDTH - 1)) < 0.01f);
  }
  for (int y = 0; y < HEIGHT; ++y)
    for (int x = 0; x < WIDTH; ++x) {
      const uchar4 pixel = bytes[y * WIDTH + x];
      CHECK(pixel.x() == y * pitch + WIDTH - 1 - x && pixel.z() == 255 && pixel.w() == 51);
    }
}

// The first channel at `place`, in a line of pixels that hold 10, 20, 30 and 40.
float sample(queue &q, coordinate_normalization_mode normalization, addressing_mode addressing,
             filtering_mode filtering, float place) {
  const float4 line[] = {float4(10), float4(20), float4(30), float4(40)};
  image<1> from(static_cast<const void *>(line), RGBA, image_channel_type::fp32, range<1>(4));
  sampler how(normalization, addressing, filtering);
  buffer<float> colour(1);
  q.submit([&](handler &h) {
    auto in = from.get_access<float4, READ>(h);
    accessor out(colour, h, write_only, no_init);
    h.single_task([=] { out[0] = in.read(place, how).x(); });
  });
  return host_accessor(colour)[0];
}

// One kernel fills an image that has no host memory, and the next reads its last row.
void volume(queue &q) {
  const range<3> size(WIDTH, HEIGHT, DEPTH);
  image<3> cells(RGBA, image_channel_type::signed_int32, size);
  q.submit([&](handler &h) {
    auto out = cells.get_access<int4, WRITE>(h);
    h.parallel_for(size, [=](item<3> at) {
      const int4 place(int(at[0]), int(at[1]), int(at[2]), 0);
      out.write(place, -place);
    });
  });
  buffer<int> sums(WIDTH);
  q.submit([&](handler &h) {
    auto in = cells.get_access<int4, READ>(h);
    accessor out(sums, h, write_only, no_init);
    h.parallel_for(range<1>(WIDTH), [=](id<1> x) {
      const int4 cell = in.read(int4(int(x), HEIGHT - 1, DEPTH - 1, 0));
      out[x] = cell.x() + 100 * cell.y() + 10000 * cell.z();
    });
  });
  host_accessor seen(sums);
  for (int x = 0; x < WIDTH; ++x) CHECK(-seen[x] == x + 100 * (HEIGHT - 1) + 10000 * (DEPTH - 1));
}

int main() {
  queue q;
  NEEDS(q.get_device().has(aspect::ext_intel_legacy_image));
  mirror(q);
  volume(q);

  constexpr auto PIXELS = coordinate_normalization_mode::unnormalized;
  constexpr auto UNIT = coordinate_normalization_mode::normalized;
  constexpr auto NEAREST = filtering_mode::nearest;
  CHECK(sample(q, PIXELS, addressing_mode::none, NEAREST, 2.5f) == 30);
  CHECK(sample(q, PIXELS, addressing_mode::clamp_to_edge, NEAREST, 7.5f) == 40);
  CHECK(sample(q, PIXELS, addressing_mode::clamp, NEAREST, -2.5f) == 0);
  CHECK(sample(q, UNIT, addressing_mode::repeat, NEAREST, 1.375f) == 20);
  CHECK(sample(q, UNIT, addressing_mode::mirrored_repeat, NEAREST, 1.375f) == 30);
  const float between = sample(q, PIXELS, addressing_mode::clamp_to_edge, filtering_mode::linear, 2);
  CHECK(std::abs(between - 25) < 0.1f);
  std::puts("ok images");
}
