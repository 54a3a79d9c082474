#include "acl/acl.h"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "aicore/sizes.h"

using aicore::sdk::Caller;
namespace model = aicore::abi;

namespace {

/// Contexts hold nothing, so one address serves for all of them.
char anyHandle;

struct HostBuffer {
  HostBuffer *next;
  void *address;
  size_t bytes;
};

HostBuffer *hostBuffers = nullptr;

aclError copy(const model::Site *site, model::HostCopy request, aclrtMemcpyKind kind, model::Stream stream = {}) {
  request.dstOnDevice = kind == ACL_MEMCPY_HOST_TO_DEVICE || kind == ACL_MEMCPY_DEVICE_TO_DEVICE;
  request.srcOnDevice = kind == ACL_MEMCPY_DEVICE_TO_HOST || kind == ACL_MEMCPY_DEVICE_TO_DEVICE;
  request.stream = stream;
  model::aicore_host_copy(site, &request);
  return ACL_SUCCESS;
}

aclError copyRows(const model::Site *site, model::HostCopy request, uint64_t rows, uint64_t dstPitch, uint64_t srcPitch,
                  aclrtMemcpyKind kind, model::Stream stream) {
  request.rows = rows;
  request.dstPitch = dstPitch;
  request.srcPitch = srcPitch;
  return copy(site, request, kind, stream);
}

aclError fill(const model::Site *site, model::HostCopy request, int32_t value, model::Stream stream) {
  request.isFill = true;
  request.value = value;
  return copy(site, request, ACL_MEMCPY_HOST_TO_HOST, stream);
}

aclError checkDevice(int32_t deviceId) { return deviceId == 0 ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM; }

template <typename T> aclError store(T *destination, T value) {
  if (destination == nullptr) return ACL_ERROR_INVALID_PARAM;
  *destination = value;
  return ACL_SUCCESS;
}

} // namespace

aclError aclInit(const char * /*configPath*/) { return ACL_SUCCESS; }
aclError aclFinalize() { return ACL_SUCCESS; }
aclError aclrtSetDevice(int32_t deviceId) { return checkDevice(deviceId); }
aclError aclrtResetDevice(int32_t deviceId, Caller at) {
  model::aicore_stream(at("aclrtResetDevice"), model::StreamAction::SynchroniseAll, nullptr, nullptr);
  return checkDevice(deviceId);
}
aclError aclrtGetDevice(int32_t *deviceId) { return store(deviceId, 0); }
aclError aclrtGetDeviceCount(uint32_t *count) { return store(count, 1U); }
aclError aclrtGetRunMode(aclrtRunMode *runMode) { return store(runMode, ACL_HOST); }
const char *aclrtGetSocName() { return model::aicore_chip_name(); }

aclError aclrtCreateContext(aclrtContext *context, int32_t deviceId) {
  return deviceId == 0 ? store<void *>(context, &anyHandle) : ACL_ERROR_INVALID_PARAM;
}
aclError aclrtDestroyContext(aclrtContext /*context*/) { return ACL_SUCCESS; }
aclError aclrtSetCurrentContext(aclrtContext /*context*/) { return ACL_SUCCESS; }

aclError aclrtMalloc(void **devPtr, uint64_t size, aclrtMemMallocPolicy /*policy*/, Caller at) {
  if (devPtr == nullptr || size == 0) return ACL_ERROR_INVALID_PARAM;
  return store(devPtr, model::aicore_gm_allocate(at("aclrtMalloc"), size, false));
}

aclError aclrtGetHardwareSyncAddr(void **address, Caller at) {
  return store(address, model::aicore_gm_allocate(at("aclrtGetHardwareSyncAddr"), aicore::kBlockBytes, true));
}

aclError aclrtFree(void *devPtr, Caller at) {
  if (devPtr == nullptr) return ACL_ERROR_INVALID_PARAM;
  model::aicore_gm_free(at("aclrtFree"), devPtr);
  return ACL_SUCCESS;
}

aclError aclrtMallocHost(void **hostPtr, size_t size) {
  if (hostPtr == nullptr || size == 0) return ACL_ERROR_INVALID_PARAM;
  *hostPtr = std::malloc(size);
  if (*hostPtr == nullptr) return ACL_ERROR_INVALID_PARAM;
  hostBuffers = new HostBuffer{hostBuffers, *hostPtr, size};
  return ACL_SUCCESS;
}

aclError aclrtFreeHost(void *hostPtr, Caller at) {
  HostBuffer **link = &hostBuffers;
  while (*link != nullptr && (*link)->address != hostPtr) link = &(*link)->next;
  if (const HostBuffer *buffer = *link) {
    model::aicore_host_free(at("aclrtFreeHost"), hostPtr, buffer->bytes);
    *link = buffer->next;
    delete buffer;
  }
  std::free(hostPtr);
  return ACL_SUCCESS;
}

aclError aclrtMemcpy(void *dst, uint64_t destMax, const void *src, uint64_t count, aclrtMemcpyKind kind, Caller at) {
  return copy(at("aclrtMemcpy"),
              {.dst = dst, .src = src, .dstBytes = destMax, .rowBytes = count, .goesByAddress = true}, kind);
}

aclError aclrtMemcpyAsync(void *dst, uint64_t destMax, const void *src, uint64_t count, aclrtMemcpyKind kind,
                          aclrtStream stream, Caller at) {
  return copy(at("aclrtMemcpyAsync"), {dst, src, destMax, count}, kind, {true, stream});
}

aclError aclrtMemcpy2d(void *dst, uint64_t dpitch, const void *src, uint64_t spitch, uint64_t width, uint64_t height,
                       aclrtMemcpyKind kind, Caller at) {
  return copyRows(at("aclrtMemcpy2d"), {dst, src, width, width}, height, dpitch, spitch, kind, {});
}

aclError aclrtMemcpy2dAsync(void *dst, uint64_t dpitch, const void *src, uint64_t spitch, uint64_t width,
                            uint64_t height, aclrtMemcpyKind kind, aclrtStream stream, Caller at) {
  return copyRows(at("aclrtMemcpy2dAsync"), {dst, src, width, width}, height, dpitch, spitch, kind, {true, stream});
}

aclError aclrtMemset(void *devPtr, uint64_t maxCount, int32_t value, uint64_t count, Caller at) {
  return fill(at("aclrtMemset"), {devPtr, nullptr, maxCount, count}, value, {});
}

aclError aclrtMemsetAsync(void *devPtr, uint64_t maxCount, int32_t value, uint64_t count, aclrtStream stream,
                          Caller at) {
  return fill(at("aclrtMemsetAsync"), {devPtr, nullptr, maxCount, count}, value, {true, stream});
}

// NOLINTNEXTLINE(cert-dcl50-cpp,modernize-avoid-variadic-functions): the vendor's signature.
void aclAppLog(aclLogLevel logLevel, const char * /*func*/, const char * /*file*/, uint32_t /*line*/, const char *fmt,
               ...) {
  if (logLevel < ACL_WARNING) return;
  std::fputs(logLevel == ACL_ERROR ? "[error] " : "[warning] ", stdout);
  std::va_list arguments;
  va_start(arguments, fmt);
  std::vprintf(fmt, arguments);
  va_end(arguments);
  std::putchar('\n');
}

const char *aclGetRecentErrMsg() { return nullptr; }
aclError aclrtGetLastError(aclrtLastErrLevel /*level*/) { return ACL_SUCCESS; }

float aclFloat16ToFloat(aclFloat16 value) { return aicore::Half::fromBits(value); }
aclFloat16 aclFloatToFloat16(float value) { return aicore::Half(value).bits; }
