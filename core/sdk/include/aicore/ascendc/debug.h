// Printing and assertions in device code.
#pragma once

#include <initializer_list>

#include "aicore/ascendc/system.h"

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
      pointer = value;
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

template <typename... Arguments> void printIfGiven(Arguments... arguments) {
  if constexpr (sizeof...(Arguments) > 0)
    [](const char *format, auto... rest) { print(format, {rest...}); }(arguments...);
}

} // namespace aicore::sdk

namespace AscendC {

template <typename... Arguments> int printf(const char *format, Arguments... arguments) {
  return sdk::print(format, {arguments...});
}
template <typename... Arguments> int PRINTF(const char *format, Arguments... arguments) {
  return sdk::print(format, {arguments...});
}

[[noreturn]] inline void Trap(sdk::Caller at = {}) { abi::aicore_abort(at("Trap"), "the kernel called Trap"); }

} // namespace AscendC

#define AICORE_ASSERT(condition, explain)                                                                              \
  do {                                                                                                                 \
    if (!(condition)) {                                                                                                \
      explain;                                                                                                         \
      ::aicore::abi::aicore_abort(::aicore::sdk::Caller()("assert"), "assertion failed: " #condition);                 \
    }                                                                                                                  \
  } while (false)

#define ascendc_assert(condition, ...) AICORE_ASSERT(condition, ::aicore::sdk::printIfGiven(__VA_ARGS__))
#define ASCENDC_ASSERT(condition, ...) AICORE_ASSERT(condition, __VA_ARGS__)
#define KERNEL_LOG(level, format, ...) ::aicore::sdk::print(format "\n", {__VA_ARGS__})
#ifndef ASSERT
#define ASSERT(condition) AICORE_ASSERT(condition, )
#endif
