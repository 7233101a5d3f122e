// Kernels that read, sample, measure and write images. Each work-item has one pixel.

#define X ((int)get_global_id(0))
#define XY (int2)(X, (int)get_global_id(1))
#define XYZ (int4)(XY, (int)get_global_id(2), 0)
#define AT (X + get_global_size(0) * (get_global_id(1) + get_global_size(1) * get_global_id(2)))

#define LOAD_AND_STORE(name, type, place)                                  \
    kernel void load_##name(read_only type image, global uint4 *to) {      \
        to[AT] = read_imageui(image, place);                               \
    }                                                                      \
    kernel void store_##name(write_only type image, global uint4 *from) {  \
        write_imageui(image, place, from[AT]);                             \
    }

LOAD_AND_STORE(1d, image1d_t, X)
LOAD_AND_STORE(1d_array, image1d_array_t, XY)
LOAD_AND_STORE(2d, image2d_t, XY)
LOAD_AND_STORE(2d_array, image2d_array_t, XYZ)
LOAD_AND_STORE(3d, image3d_t, XYZ)

kernel void load_signed(read_only image2d_t image, global int4 *to) {
    to[AT] = read_imagei(image, XY);
}

kernel void load_float(read_only image2d_t image, global float4 *to) {
    to[AT] = read_imagef(image, XY);
}

kernel void convert(read_only image2d_t from, write_only image2d_t to) {
    write_imagef(to, XY, read_imagef(from, XY));
}

kernel void measure(read_only image3d_t image, global int *to) {
    to[0] = get_image_width(image);
    to[1] = get_image_height(image);
    to[2] = get_image_depth(image);
}

// Each entry of `places` starts as a coordinate, and ends as the colour there.
kernel void sample(read_only image2d_t image, sampler_t sampler, global float4 *places) {
    places[X] = read_imagef(image, sampler, places[X].xy);
}
