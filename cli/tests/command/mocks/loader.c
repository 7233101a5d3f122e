// Stands in for a loader. WHO says which; MOCK_<adapter> in the environment says how the one
// adapter in UR_ADAPTERS_FORCE_LOAD behaves.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <ur_api.h>

const char *loader_name(void) { return WHO; }

static bool behaves(const char *how) {
  bool hip = strstr(getenv("UR_ADAPTERS_FORCE_LOAD"), "adapter_hip");
  const char *mode = getenv(hip ? "MOCK_HIP" : "MOCK_OPENCL");
  return mode && !strcmp(mode, how);
}

// Handles are small numbers, from `first` on.
static ur_result_t handles(uintptr_t first, uint32_t total, uint32_t room, void *out, uint32_t *count) {
  for (uint32_t i = 0; i < room && i < total; i++) ((uintptr_t *)out)[i] = first + i;
  if (count) *count = total;
  return UR_RESULT_SUCCESS;
}

static ur_result_t answer(const void *value, size_t size, void *out, size_t *size_out) {
  if (out) memcpy(out, value, size);
  if (size_out) *size_out = size;
  return UR_RESULT_SUCCESS;
}

ur_result_t urLoaderInit(ur_device_init_flags_t flags, ur_loader_config_handle_t config) {
  return UR_RESULT_SUCCESS;
}

ur_result_t urAdapterGet(uint32_t room, ur_adapter_handle_t *out, uint32_t *count) {
  return handles(1, 1, room, out, count);
}

ur_result_t urAdapterGetLastError(ur_adapter_handle_t adapter, const char **text, int32_t *code) {
  *text = behaves("absent") ? "no driver; install one" : "";
  return UR_RESULT_SUCCESS;
}

ur_result_t urPlatformGet(ur_adapter_handle_t adapter, uint32_t room, ur_platform_handle_t *out, uint32_t *count) {
  puts("driver chatter");
  fflush(stdout);
  if (behaves("crash")) abort();
  if (behaves("exit")) exit(0);
  if (behaves("hang")) pause();
  return handles(1, behaves("absent") ? 0 : 2, room, out, count);
}

ur_result_t urPlatformGetInfo(ur_platform_handle_t platform, ur_platform_info_t query, size_t room, void *out, size_t *size) {
  char name[32];
  return answer(name, sprintf(name, "Platform %d", (int)(uintptr_t)platform) + 1, out, size);
}

// Platform N has N devices.
ur_result_t urDeviceGet(ur_platform_handle_t platform, ur_device_type_t type, uint32_t room, ur_device_handle_t *out, uint32_t *count) {
  return handles((uintptr_t)platform * 10, (uintptr_t)platform, room, out, count);
}

ur_result_t urDeviceGetInfo(ur_device_handle_t device, ur_device_info_t query, size_t room, void *out, size_t *size) {
  char name[32];
  if (behaves("first-broken") && (uintptr_t)device == 10) return UR_RESULT_ERROR_DEVICE_LOST;
  switch (query) {
  case UR_DEVICE_INFO_TYPE: return answer(&(uint32_t){UR_DEVICE_TYPE_GPU}, 4, out, size);
  case UR_DEVICE_INFO_MAX_COMPUTE_UNITS: return answer(&(uint32_t){8}, 4, out, size);
  case UR_DEVICE_INFO_GLOBAL_MEM_SIZE: return answer(&(uint64_t){6ull << 30}, 8, out, size);
  case UR_DEVICE_INFO_VENDOR: return answer("Acme", 5, out, size);
  case UR_DEVICE_INFO_DRIVER_VERSION: return answer("1.2", 4, out, size);
  case UR_DEVICE_INFO_IL_VERSION:
    return answer(name, sprintf(name, "%sSPIR-V_1.5", behaves("shaders") ? "Vulkan-" : "") + 1, out, size);
  case UR_DEVICE_INFO_NAME:
    return answer(name, sprintf(name, "Card\033%d", (int)(uintptr_t)device) + 1, out, size);
  default: return UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION;
  }
}
