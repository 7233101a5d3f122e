// Prints the answer to every query about each platform, device and sub-device, a line each:
// what was asked about, the query's number, and `bytes`, `devices` or `error` with the answer.
#include <stdio.h>
#include <stdlib.h>
#include <ur_api.h>

#define MOST 16
#define LAST_QUERY 0x5000

static void check(ur_result_t result) {
  if (result == UR_RESULT_SUCCESS) return;
  fprintf(stderr, "a call failed with %d\n", result);
  exit(1);
}

static void print_bytes(const unsigned char *bytes, size_t size) {
  printf(" ");
  for (size_t i = 0; i < size; i++) printf("%02x", bytes[i]);
}

// Handles differ between runs, and UUIDs do not.
static void print_devices(const ur_device_handle_t *devices, size_t count) {
  unsigned char uuid[16];
  for (size_t i = 0; i < count && devices[i]; i++) {
    check(urDeviceGetInfo(devices[i], UR_DEVICE_INFO_UUID, sizeof uuid, uuid, NULL));
    print_bytes(uuid, sizeof uuid);
  }
}

static void describe_device(const char *name, ur_device_handle_t device) {
  for (ur_device_info_t query = 0; query < LAST_QUERY; query++) {
    _Alignas(16) unsigned char answer[4096] = {0};
    size_t size = 0;
    ur_result_t result = urDeviceGetInfo(device, query, 0, NULL, &size);
    if (result == UR_RESULT_SUCCESS && size > sizeof answer) result = UR_RESULT_ERROR_INVALID_SIZE;
    if (result == UR_RESULT_SUCCESS && size) result = urDeviceGetInfo(device, query, size, answer, NULL);
    if (result == UR_RESULT_ERROR_INVALID_ENUMERATION || query == UR_DEVICE_INFO_PLATFORM) continue;
    if (result == UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION) continue;
    printf("%s %d ", name, query);
    if (result != UR_RESULT_SUCCESS) {
      printf("error %d", result);
    } else if (query == UR_DEVICE_INFO_PARENT_DEVICE || query == UR_DEVICE_INFO_COMPOSITE_DEVICE ||
               query == UR_DEVICE_INFO_COMPONENT_DEVICES) {
      printf("devices");
      print_devices((ur_device_handle_t *)answer, size / sizeof device);
    } else {
      printf("bytes");
      print_bytes(answer, size);
    }
    printf("\n");
  }
}

static void describe_relatives(ur_device_handle_t device) {
  ur_device_handle_t composite = NULL, tiles[MOST];
  check(urDeviceGetInfo(device, UR_DEVICE_INFO_COMPOSITE_DEVICE, sizeof composite, &composite, NULL));
  if (composite) describe_device("composite", composite);

  ur_device_partition_property_t by_tile = {.type = UR_DEVICE_PARTITION_BY_AFFINITY_DOMAIN};
  by_tile.value.affinity_domain = UR_DEVICE_AFFINITY_DOMAIN_FLAG_NEXT_PARTITIONABLE;
  ur_device_partition_properties_t how = {UR_STRUCTURE_TYPE_DEVICE_PARTITION_PROPERTIES, NULL, &by_tile, 1};
  uint32_t count = 0;
  if (urDevicePartition(device, &how, 0, NULL, &count) != UR_RESULT_SUCCESS || count == 0) return;
  check(urDevicePartition(device, &how, count < MOST ? count : MOST, tiles, NULL));
  describe_device("tile", tiles[1]);
}

int main(void) {
  ur_adapter_handle_t adapter;
  ur_platform_handle_t platform;
  ur_device_handle_t device;
  check(urLoaderInit(0, NULL));
  check(urAdapterGet(1, &adapter, NULL));
  check(urPlatformGet(adapter, 1, &platform, NULL));
  for (ur_platform_info_t query = UR_PLATFORM_INFO_NAME; query < UR_PLATFORM_INFO_ADAPTER; query++) {
    unsigned char answer[4096];
    size_t size = 0;
    check(urPlatformGetInfo(platform, query, sizeof answer, answer, &size));
    printf("platform %d bytes", query);
    print_bytes(answer, size);
    printf("\n");
  }
  check(urDeviceGet(platform, UR_DEVICE_TYPE_GPU, 1, &device, NULL));
  describe_device("device", device);
  describe_relatives(device);
}
