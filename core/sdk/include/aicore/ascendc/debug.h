// Printing, assertions and profiling marks in device code.
#pragma once

#include <cassert>
#include <cstdio>
#include <initializer_list>

#include "aicore/ascendc/sync.h"
#include "aicore/ascendc/tensor.h"

namespace aicore::sdk {

/// Carries its own type, so that `half` and a 64-bit value under `%ld` print as they do on the device.
struct PrintArgument {
  enum class Kind : uint8_t { Signed, Unsigned, Real, Pointer };
  Kind kind;
  uint8_t bytes;
  uint64_t integer = 0;
  double real = 0;
  const void *pointer = nullptr;

  template <typename T> PrintArgument(T value) : bytes(sizeof(T)) {
    if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
      kind = Kind::Pointer;
      pointer = (const void *)value;
    } else if constexpr (std::is_floating_point_v<T> || kIsFloat16<T>) {
      kind = Kind::Real;
      real = value;
    } else {
      kind = std::is_unsigned_v<T> ? Kind::Unsigned : Kind::Signed;
      integer = static_cast<uint64_t>(static_cast<int64_t>(value));
      bytes = std::is_class_v<T> ? sizeof(int64_t) : sizeof(T);
    }
  }
};

int print(const char *format, std::initializer_list<PrintArgument> arguments);

/// Checks that a profile's start and stop pair up.
void markProfile(const abi::Site *site, bool starts);

/// On the device, an assertion's `%x` shows 64 bits of any integer.
inline PrintArgument widened(PrintArgument argument) { return argument.bytes = sizeof(uint64_t), argument; }

template <typename... Arguments>
[[noreturn]] void failAssertion(Caller at, const char *message, Arguments... arguments) {
  if constexpr (sizeof...(Arguments) > 0)
    [](const char *format, auto... rest) { print(format, {widened(rest)...}); }(arguments...);
  abi::aicore_abort(at("assert"), message);
}

template <typename... Arguments> void ignoreAssertion(Caller /*at*/, const Arguments &.../*arguments*/) {}

} // namespace aicore::sdk

/// With ASCENDC_DUMP=0, the dialect rewriter puts this in place of each call that prints on the device.
template <typename... Explicit, typename... Arguments> int aicorePrintNothing(const Arguments &.../*arguments*/) {
  return 0;
}
template <typename Explicit = void, typename Tensor>
void aicorePrintNothing(const Tensor & /*tensor*/, uint32_t /*desc*/, int64_t /*dumpSize*/,
                        const AscendC::ShapeInfo & /*shapeInfo*/) {}

/// Preferred to the C library's, in host code too.
template <typename First, typename... Rest> int printf(const char *format, First first, Rest... rest) {
  return aicore::sdk::print(format, {first, rest...});
}

namespace AscendC {

using ::aicorePrintNothing;
using ::printf;

template <typename... Arguments> int PRINTF(const char *format, Arguments... arguments) {
  return sdk::print(format, {arguments...});
}

[[noreturn]] inline void Trap(sdk::Caller at = {}) {
  sdk::useName("Trap", at);
  abi::aicore_abort(at("Trap"), "the kernel called Trap");
}

struct CheckLocalMemoryIAParam {
  uint8_t enableBit = 0;
  uint32_t startAddr = 0, endAddr = 0;
  bool isScalarRead = false, isScalarWrite = false, isVectorRead = false, isVectorWrite = false, isMteRead = false,
       isMteWrite = false, isEnable = false;
  uint32_t reserved = 0;
};

inline void CheckLocalMemoryIA(const CheckLocalMemoryIAParam &checkParams, sdk::Caller at = {}) {
  const CheckLocalMemoryIAParam &p = checkParams;
  abi::UbWatch watch{p.enableBit, p.startAddr, p.endAddr, 0};
  for (const bool isChecked :
       {p.isMteWrite, p.isMteRead, p.isVectorWrite, p.isVectorRead, p.isScalarWrite, p.isScalarRead})
    watch.accesses = static_cast<uint8_t>(2 * watch.accesses + (isChecked && p.isEnable ? 1 : 0));
  abi::aicore_watch_ub(at("CheckLocalMemoryIA"), &watch);
}

#define AICORE_DUMP(Tensor)                                                                                            \
  template <typename T>                                                                                                \
  void DumpTensor(const Tensor<T> &tensor, uint32_t desc, int64_t dumpSize, sdk::Caller at = {}) {                     \
    sdk::printDump(at("DumpTensor"), tensor.view, {abi::DumpStyle::List, desc, dumpSize});                             \
  }                                                                                                                    \
  template <typename T>                                                                                                \
  void DumpTensor(const Tensor<T> &tensor, uint32_t desc, int64_t dumpSize, const ShapeInfo &shapeInfo,                \
                  sdk::Caller at = {}) {                                                                               \
    sdk::printDump(at("DumpTensor"), tensor.view, {abi::DumpStyle::Shaped, desc, dumpSize, &shapeInfo});               \
  }                                                                                                                    \
  template <typename T>                                                                                                \
  void DumpAccChkPoint(const Tensor<T> &tensor, uint32_t index, int64_t countOff, int64_t dumpSize,                    \
                       sdk::Caller at = {}) {                                                                          \
    sdk::printDump(at("DumpAccChkPoint"), tensor[countOff].view,                                                       \
                   {abi::DumpStyle::List, index, dumpSize, nullptr, abi::DumpFamily::CheckPoint});                     \
  }
AICORE_DUMP(LocalTensor)
AICORE_DUMP(GlobalTensor)
#undef AICORE_DUMP

/// The front end finds a program that reads the clock by this function's name.
inline int64_t aicoreGetSystemCycleFor(const abi::Site *site) {
  return abi::aicore_system_query(site, abi::SystemQuery::Cycle);
}

inline void aicorePrintTimeStamp(const char *api, uint32_t descId, bool isOn, sdk::Caller at = {}) {
  sdk::useName(api, at);
  if (isOn)
    PRINTF("descId is %u, rsv is 0, timeStamp is %d, pcPtr is %d, entry is 0.\n", descId,
           aicoreGetSystemCycleFor(at(api)), abi::aicore_system_query(at(api), abi::SystemQuery::ProgramCounter));
}

// These only mark a profile on the device.
template <pipe_t pipe, uint16_t fixedIndex = 0> void MarkStamp(int64_t index = fixedIndex, sdk::Caller at = {}) {
  abi::aicore_require_range(at("MarkStamp"), "index", index, 0, 255, "");
}
inline void MetricsProfStart(sdk::Caller at = {}) { sdk::markProfile(at("MetricsProfStart"), true); }
inline void MetricsProfStop(sdk::Caller at = {}) { sdk::markProfile(at("MetricsProfStop"), false); }

} // namespace AscendC

// This header is compiled ahead, so the user's macro is looked at where the call is: unless it is defined, it spells
// itself.
#define AICORE_SPELLING(...) #__VA_ARGS__
#define AICORE_IS_DEFINED(name) (sizeof AICORE_SPELLING(name) != sizeof #name)
#define PrintTimeStamp(descId) aicorePrintTimeStamp("PrintTimeStamp", descId, AICORE_IS_DEFINED(ASCENDC_TIME_STAMP_ON))

#define AICORE_ASSERT(condition, explain)                                                                              \
  do {                                                                                                                 \
    if (!(condition)) {                                                                                                \
      explain;                                                                                                         \
      ::aicore::sdk::failAssertion({}, "assertion failed: " #condition);                                               \
    }                                                                                                                  \
  } while (false)

#define ascendc_assert(condition, ...)                                                                                 \
  ((condition) ? void() : ::aicore::sdk::failAssertion({}, "assertion failed: " #condition __VA_OPT__(, ) __VA_ARGS__))
#undef assert
#define assert(condition, ...)                                                                                         \
  (AICORE_IS_DEFINED(NDEBUG) ? void()                                                                                  \
   : (condition)             ? void()                                                                                  \
                 : ::aicore::sdk::failAssertion({}, "assertion failed: " #condition __VA_OPT__(, ) __VA_ARGS__))
#if defined(AICORE_PREPROCESSING)
#define ASCENDC_ASSERT ASCENDC_ASSERT
#else
#define ASCENDC_ASSERT(condition, ...) AICORE_ASSERT(condition, __VA_ARGS__)
#endif
#define KERNEL_LOG(level, format, ...) ::aicore::sdk::print(format "\n", {__VA_ARGS__})
#ifndef ASSERT
#define ASSERT(condition) AICORE_ASSERT(condition, )
#endif
