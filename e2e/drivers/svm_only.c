// An OpenCL layer under which a driver has SVM and no USM. With COARSE it has only coarse-grain
// buffers, as NVIDIA's does. A CPU reaches all memory whatever it was told, so the layer stops the
// process where a GPU would fault, and says when a kernel is given a list of pointers.

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_icd_dispatch layer;
static const cl_icd_dispatch *driver;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *allocations;
static size_t allocation_count;

static int by_address(const void *a, const void *b) { return (a > b) - (a < b); }

static void require(int holds, const char *fault) {
  if (holds) return;
  fprintf(stderr, "svm_only: %s\n", fault);
  abort();
}

static void hide_usm(char *extensions) {
  static const char usm[] = "cl_intel_unified_shared_memory";
  for (char *found; (found = strstr(extensions, usm));) memset(found, ' ', strlen(usm));
}

static cl_int platform_info(cl_platform_id platform, cl_platform_info name, size_t size, void *value,
                            size_t *needed) {
  const cl_int code = driver->clGetPlatformInfo(platform, name, size, value, needed);
  if (code == CL_SUCCESS && value && name == CL_PLATFORM_EXTENSIONS) hide_usm(value);
  return code;
}

static cl_int device_info(cl_device_id device, cl_device_info name, size_t size, void *value,
                          size_t *needed) {
  const cl_int code = driver->clGetDeviceInfo(device, name, size, value, needed);
  if (code != CL_SUCCESS || !value) return code;
  if (name == CL_DEVICE_EXTENSIONS) hide_usm(value);
#ifdef COARSE
  if (name == CL_DEVICE_SVM_CAPABILITIES)
    *(cl_device_svm_capabilities *)value &= CL_DEVICE_SVM_COARSE_GRAIN_BUFFER;
#endif
  return code;
}

static void *extension(cl_platform_id platform, const char *name) {
  if (strstr(name, "Mem") && strstr(name, "INTEL")) return NULL;
  return driver->clGetExtensionFunctionAddressForPlatform(platform, name);
}

static void *allocate(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint align) {
#ifdef COARSE
  require(!(flags & CL_MEM_SVM_FINE_GRAIN_BUFFER), "fine-grain SVM was asked for");
#endif
  void *start = driver->clSVMAlloc(context, flags, size, align);
  pthread_mutex_lock(&lock);
  if (start && tsearch(start, &allocations, by_address)) ++allocation_count;
  pthread_mutex_unlock(&lock);
  return start;
}

static void release(cl_context context, void *start) {
  pthread_mutex_lock(&lock);
  require(tdelete(start, &allocations, by_address) != NULL, "what is freed is no allocation");
  --allocation_count;
  pthread_mutex_unlock(&lock);
  driver->clSVMFree(context, start);
}

static cl_int exec_info(cl_kernel kernel, cl_kernel_exec_info name, size_t size, const void *value) {
  require(name == CL_KERNEL_EXEC_INFO_SVM_PTRS, "a kernel is told something that only USM has");
  void *const *starts = value;
  const size_t count = size / sizeof *starts;
  pthread_mutex_lock(&lock);
  for (size_t at = 0; at < count; ++at)
    require(tfind(starts[at], &allocations, by_address) != NULL, "a freed pointer is listed");
  if (count && count == allocation_count) fputs("svm_only: a kernel reaches all SVM\n", stderr);
  pthread_mutex_unlock(&lock);
  return driver->clSetKernelExecInfo(kernel, name, size, value);
}

cl_int clGetLayerInfo(cl_layer_info name, size_t size, void *value, size_t *needed) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (name != CL_LAYER_API_VERSION || (value && size < sizeof version)) return CL_INVALID_VALUE;
  if (value) memcpy(value, &version, sizeof version);
  if (needed) *needed = sizeof version;
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *next, cl_uint *own_count,
                   const cl_icd_dispatch **own) {
  if (count < sizeof layer / sizeof(void *)) return CL_INVALID_VALUE;
  driver = next;
  layer.clGetPlatformInfo = platform_info;
  layer.clGetDeviceInfo = device_info;
  layer.clGetExtensionFunctionAddressForPlatform = extension;
  layer.clSVMAlloc = allocate;
  layer.clSVMFree = release;
  layer.clSetKernelExecInfo = exec_info;
  *own = &layer;
  *own_count = sizeof layer / sizeof(void *);
  return CL_SUCCESS;
}
