// The ACL runtime calls that a kernel's host program uses. The model does a stream's work at once, and
// checks that the program would be right however late it ran.
#pragma once

#include <cstddef>
#include <cstdint>

#include "aicore/support.h"

using aclError = int;
using aclrtStream = void *;
using aclrtEvent = void *;
using aclrtContext = void *;
using aclFloat16 = uint16_t;

inline constexpr aclError ACL_SUCCESS = 0;
inline constexpr aclError ACL_ERROR_NONE = 0;
inline constexpr aclError ACL_ERROR_INVALID_PARAM = 100000;

enum aclrtMemMallocPolicy : uint8_t { ACL_MEM_MALLOC_HUGE_FIRST, ACL_MEM_MALLOC_HUGE_ONLY, ACL_MEM_MALLOC_NORMAL_ONLY };
enum aclrtMemcpyKind : uint8_t {
  ACL_MEMCPY_HOST_TO_HOST,
  ACL_MEMCPY_HOST_TO_DEVICE,
  ACL_MEMCPY_DEVICE_TO_HOST,
  ACL_MEMCPY_DEVICE_TO_DEVICE,
  ACL_MEMCPY_DEFAULT
};
enum aclrtStreamStatus : uint8_t { ACL_STREAM_STATUS_COMPLETE, ACL_STREAM_STATUS_NOT_READY };
enum aclrtEventRecordedStatus : uint8_t { ACL_EVENT_RECORDED_STATUS_NOT_READY, ACL_EVENT_RECORDED_STATUS_COMPLETE };
enum aclrtEventStatus : uint8_t { ACL_EVENT_STATUS_COMPLETE, ACL_EVENT_STATUS_NOT_READY };
inline constexpr uint32_t ACL_EVENT_SYNC = 1, ACL_EVENT_CAPTURE_STREAM_PROGRESS = 2, ACL_EVENT_TIME_LINE = 8;
inline constexpr uint32_t ACL_STREAM_FAST_LAUNCH = 1, ACL_STREAM_FAST_SYNC = 2;
// clang-format off
enum aclDataType : int8_t {
  ACL_DT_UNDEFINED = -1, ACL_FLOAT, ACL_FLOAT16, ACL_INT8, ACL_INT32, ACL_UINT8, ACL_INT16 = 6, ACL_UINT16, ACL_UINT32,
  ACL_INT64, ACL_UINT64, ACL_DOUBLE, ACL_BOOL, ACL_STRING, ACL_COMPLEX64 = 16, ACL_COMPLEX128, ACL_BF16 = 27, ACL_INT4 = 29
};
enum aclFormat : int8_t {
  ACL_FORMAT_UNDEFINED = -1, ACL_FORMAT_NCHW, ACL_FORMAT_NHWC, ACL_FORMAT_ND, ACL_FORMAT_NC1HWC0, ACL_FORMAT_FRACTAL_Z,
  ACL_FORMAT_HWCN = 16, ACL_FORMAT_NDHWC = 27, ACL_FORMAT_FRACTAL_NZ = 29, ACL_FORMAT_NCDHW, ACL_FORMAT_NCL = 47
};
// clang-format on
enum aclLogLevel : uint8_t { ACL_DEBUG, ACL_INFO, ACL_WARNING, ACL_ERROR };
enum aclrtRunMode : uint8_t { ACL_DEVICE, ACL_HOST };
enum aclrtLastErrLevel : uint8_t { ACL_RT_THREAD_LEVEL };

aclError aclInit(const char *configPath);
aclError aclFinalize();
aclError aclrtSetDevice(int32_t deviceId);
aclError aclrtResetDevice(int32_t deviceId, aicore::sdk::Caller at = {});
aclError aclrtGetDevice(int32_t *deviceId);
aclError aclrtGetDeviceCount(uint32_t *count);
aclError aclrtGetRunMode(aclrtRunMode *runMode);
const char *aclrtGetSocName();

aclError aclrtCreateContext(aclrtContext *context, int32_t deviceId);
aclError aclrtDestroyContext(aclrtContext context);
aclError aclrtSetCurrentContext(aclrtContext context);
aclError aclrtCreateStream(aclrtStream *stream);
aclError aclrtCreateStreamWithConfig(aclrtStream *stream, uint32_t priority, uint32_t flag);
aclError aclrtDestroyStream(aclrtStream stream, aicore::sdk::Caller at = {});
/// Does not wait for the stream's work.
aclError aclrtDestroyStreamForce(aclrtStream stream);
aclError aclrtSynchronizeStream(aclrtStream stream, aicore::sdk::Caller at = {});
aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout, aicore::sdk::Caller at = {});
aclError aclrtSynchronizeDevice(aicore::sdk::Caller at = {});
aclError aclrtSynchronizeDeviceWithTimeout(int32_t timeout, aicore::sdk::Caller at = {});
/// The queries answer that the work is over, so they count as waits.
aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus *status, aicore::sdk::Caller at = {});

aclError aclrtCreateEvent(aclrtEvent *event);
aclError aclrtCreateEventWithFlag(aclrtEvent *event, uint32_t flag);
aclError aclrtCreateEventExWithFlag(aclrtEvent *event, uint32_t flag);
aclError aclrtDestroyEvent(aclrtEvent event);
aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream, aicore::sdk::Caller at = {});
aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream);
aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event, aicore::sdk::Caller at = {});
aclError aclrtSynchronizeEvent(aclrtEvent event, aicore::sdk::Caller at = {});
aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t timeout, aicore::sdk::Caller at = {});
aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus *status, aicore::sdk::Caller at = {});
aclError aclrtQueryEvent(aclrtEvent event, aclrtEventStatus *status, aicore::sdk::Caller at = {});
/// The estimated time of the launches between the two.
aclError aclrtEventElapsedTime(float *ms, aclrtEvent startEvent, aclrtEvent endEvent);

/// The model's cores synchronise without it, but kernels read from it, so it is a block of zeros in GM.
aclError aclrtGetHardwareSyncAddr(void **address, aicore::sdk::Caller at = {});

aclError aclrtMalloc(void **devPtr, uint64_t size, aclrtMemMallocPolicy policy, aicore::sdk::Caller at = {});
aclError aclrtFree(void *devPtr, aicore::sdk::Caller at = {});
aclError aclrtMallocHost(void **hostPtr, size_t size);
aclError aclrtFreeHost(void *hostPtr, aicore::sdk::Caller at = {});
aclError aclrtMemcpy(void *dst, uint64_t destMax, const void *src, uint64_t count, aclrtMemcpyKind kind,
                     aicore::sdk::Caller at = {});
aclError aclrtMemcpyAsync(void *dst, uint64_t destMax, const void *src, uint64_t count, aclrtMemcpyKind kind,
                          aclrtStream stream, aicore::sdk::Caller at = {});
aclError aclrtMemcpy2d(void *dst, uint64_t dpitch, const void *src, uint64_t spitch, uint64_t width, uint64_t height,
                       aclrtMemcpyKind kind, aicore::sdk::Caller at = {});
aclError aclrtMemcpy2dAsync(void *dst, uint64_t dpitch, const void *src, uint64_t spitch, uint64_t width,
                            uint64_t height, aclrtMemcpyKind kind, aclrtStream stream, aicore::sdk::Caller at = {});
aclError aclrtMemset(void *devPtr, uint64_t maxCount, int32_t value, uint64_t count, aicore::sdk::Caller at = {});
aclError aclrtMemsetAsync(void *devPtr, uint64_t maxCount, int32_t value, uint64_t count, aclrtStream stream,
                          aicore::sdk::Caller at = {});

/// Null, and success: a fault in the model ends the run with a diagnostic instead.
const char *aclGetRecentErrMsg();
aclError aclrtGetLastError(aclrtLastErrLevel level);

/// Prints warnings and errors.
void aclAppLog(aclLogLevel logLevel, const char *func, const char *file, uint32_t line, const char *fmt, ...);

size_t aclDataTypeSize(aclDataType type);
float aclFloat16ToFloat(aclFloat16 value);
aclFloat16 aclFloatToFloat16(float value);
