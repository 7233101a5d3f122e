// Runs the C example's kernel on the first GPU, with memory that it may or may not reach.
// Usage: stray saxpy.spv own|pageable|overrun|peer|enabled-peer

#include <string.h>

#define main example_main
#include "../../examples/c/saxpy.c"
#undef main

// The size of either array, which is a page.
enum { SIZE = N * sizeof(float) };

static ur_device_handle_t devices[2];
static ur_context_handle_t context;

static float *allocate_on(ur_device_handle_t device) {
  void *memory;
  CHECK(urUSMDeviceAlloc(context, device, NULL, NULL, SIZE, &memory));
  return memory;
}

static float *memory_named(const char *name) {
  if (!strcmp(name, "own")) return allocate_on(devices[0]);
  if (!strcmp(name, "pageable")) return calloc(1, SIZE);
  if (!strcmp(name, "overrun")) return allocate_on(devices[0]) + 1;
  if (!strcmp(name, "enabled-peer")) CHECK(urUsmP2PEnablePeerAccessExp(devices[0], devices[1]));
  return allocate_on(devices[1]);
}

int main(int argc, char **argv) {
  if (argc != 3) fail("give the path of saxpy.spv, and a kind of memory");
  CHECK(urLoaderInit(0, NULL));
  ur_platform_handle_t platform;
  CHECK(urDeviceGetInfo(first_device(), UR_DEVICE_INFO_PLATFORM, sizeof platform, &platform, NULL));
  CHECK(urDeviceGet(platform, UR_DEVICE_TYPE_ALL, COUNT(devices), devices, NULL));
  CHECK(urContextCreate(COUNT(devices), devices, NULL, &context));
  ur_queue_handle_t queue;
  CHECK(urQueueCreate(context, devices[0], NULL, &queue));
  ur_kernel_handle_t kernel = build_kernel(context, argv[1]);
  float *x = allocate_on(devices[0]);
  launch(queue, kernel, 2, x, memory_named(argv[2]));
  CHECK(urQueueFinish(queue));
  puts("ok stray");
}
