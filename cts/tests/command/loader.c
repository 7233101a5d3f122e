// A loader with just enough to be discovered. The first adapter is Level Zero's, with two devices.
// The second reports OpenCL but calls itself native-cpu, and has one. MOCK chooses a fault.

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <ur_api.h>

static const char tables[2];
static struct object {
    const void *tables;
    const char *name;
} adapters[] = {{&tables[0], 0}, {&tables[1], 0}},
  devices[] = {{0, "First <GPU> & \"co\"\x1b[2J"}, {0, "Second GPU"}, {0, "A CPU"}};

const void *unirtAdapterV1(void) {
    static const void *const entry[4] = {"native-cpu", &tables[1]};
    return entry;
}

static int mocks(const char *fault) {
    const char *chosen = getenv("MOCK");
    return chosen && !strcmp(chosen, fault);
}

static ur_result_t list(struct object *first, uint32_t count, void *out, uint32_t *count_out) {
    for (uint32_t i = 0; out && i < count; i++) ((struct object **)out)[i] = first + i;
    if (count_out) *count_out = count;
    return UR_RESULT_SUCCESS;
}

static ur_result_t give(const void *value, size_t size, void *out, size_t *size_out) {
    if (out) memcpy(out, value, size);
    if (size_out) *size_out = size;
    return UR_RESULT_SUCCESS;
}

static ur_result_t give_text(const char *text, void *out, size_t *size_out) {
    return give(text, strlen(text) + 1, out, size_out);
}

ur_result_t urLoaderConfigCreate(ur_loader_config_handle_t *config) {
    return list(adapters, 1, config, 0);
}

ur_result_t urLoaderConfigEnableLayer(ur_loader_config_handle_t config, const char *name) {
    return strcmp(name, "KNOWN") ? UR_RESULT_ERROR_LAYER_NOT_PRESENT : UR_RESULT_SUCCESS;
}

ur_result_t urLoaderInit(ur_device_init_flags_t flags, ur_loader_config_handle_t config) {
    if (mocks("loader-crashes")) raise(SIGKILL);
    if (mocks("talks")) puts(config ? "init with layers" : "init");
    return UR_RESULT_SUCCESS;
}

ur_result_t urAdapterGet(uint32_t room, ur_adapter_handle_t *out, uint32_t *count) {
    return list(adapters, mocks("empty") ? 0 : 2, out, count);
}

ur_result_t urAdapterGetInfo(ur_adapter_handle_t adapter, ur_adapter_info_t name, size_t room,
                             void *out, size_t *size) {
    ur_backend_t backend = (void *)adapter == adapters ? UR_BACKEND_LEVEL_ZERO : UR_BACKEND_OPENCL;
    return give(&backend, sizeof backend, out, size);
}

ur_result_t urPlatformGet(ur_adapter_handle_t adapter, uint32_t room, ur_platform_handle_t *out,
                          uint32_t *count) {
    if ((void *)adapter == adapters) {
        if (mocks("driver-crashes")) raise(SIGKILL);
        while (mocks("driver-hangs")) pause();
        if (mocks("driver-works-once") && !access("described", F_OK)) raise(SIGKILL);
    }
    return list((struct object *)adapter, 1, out, count);
}

ur_result_t urPlatformGetInfo(ur_platform_handle_t platform, ur_platform_info_t name, size_t room,
                              void *out, size_t *size) {
    fclose(fopen("described", "w"));
    return give_text("Mock Platform", out, size);
}

ur_result_t urDeviceGet(ur_platform_handle_t platform, ur_device_type_t type, uint32_t room,
                        ur_device_handle_t *out, uint32_t *count) {
    if ((void *)platform == adapters) return list(devices, 2, out, count);
    return list(devices + 2, 1, out, count);
}

ur_result_t urDeviceGetInfo(ur_device_handle_t device, ur_device_info_t name, size_t room, void *out,
                            size_t *size) {
    const char *text = name == UR_DEVICE_INFO_NAME ? ((struct object *)device)->name : "1.2.3";
    return give_text(text, out, size);
}

// When it is preloaded, it is also a stand-in that skips a kernel at each flush.
static uint64_t skipped;

ur_result_t urQueueFlush(ur_queue_handle_t queue) {
    skipped++;
    return UR_RESULT_SUCCESS;
}

uint64_t unirt_xe_count(const char *name) { return skipped; }

void unirt_xe_gate(const uint32_t *flag) {}
