// What lets a graph fuse a kernel into a SuperKernel. Kernels are launched directly here, so no entry is ever called.
#pragma once

#include <type_traits>

#include "aicore/support.h"

namespace aicore::sdk {

/// A source that names it gets it in the namespace `sk`.
struct SkSystemArgs {
  uint32_t skNumBlocks;

  uint32_t SkGetNumBlocks() const { return skNumBlocks; }
};

template <auto kernel, uint64_t bits, auto... entries> consteval uint64_t boundCapabilities() {
  static_assert(std::is_function_v<std::remove_pointer_t<decltype(kernel)>> &&
                    (std::is_function_v<std::remove_pointer_t<decltype(entries)>> && ...) && sizeof...(entries) >= 1 &&
                    sizeof...(entries) <= 4,
                "SK_BIND binds a kernel to one to four functions");
  return bits;
}

void checkBinding(uint64_t capabilities, Caller at = {});

/// It initialises a static variable, which natively happens before there is a model to tell.
inline bool noteBinding([[maybe_unused]] uint64_t capabilities, [[maybe_unused]] Caller at = {}) {
#ifdef __wasm__
  checkBinding(capabilities, at);
#endif
  return true;
}

} // namespace aicore::sdk

#define __sk__ __aicore__
#define AICORE_BINDING_NAMED(number) aicoreBinding##number
#define AICORE_BINDING(number) [[maybe_unused]] static const bool AICORE_BINDING_NAMED(number)
#define SK_BIND(...)                                                                                                   \
  AICORE_BINDING(__COUNTER__) = ::aicore::sdk::noteBinding(::aicore::sdk::boundCapabilities<__VA_ARGS__>())
