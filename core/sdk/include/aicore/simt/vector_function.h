// Calling SIMT and register vector functions, and what the dialect rewriter puts first in their bodies.
#pragma once

#include "aicore/simt/threads.h"

namespace aicore::sdk {

__attribute__((always_inline)) inline void enterFunction(abi::FunctionKind kind, const char *name, Caller at = {}) {
  abi::aicore_function_enter(at(name), kind);
}

/// Register operations are allowed while one of these lives.
struct RegisterFunction {
  __attribute__((always_inline)) RegisterFunction(abi::FunctionKind kind, const char *name, Caller at = {}) {
    enterFunction(kind, name, at);
  }
  RegisterFunction(const RegisterFunction &) = delete;
  RegisterFunction &operator=(const RegisterFunction &) = delete;
  ~RegisterFunction() { abi::aicore_register_function_leave(); }
};

/// The most threads that `__maxnreg__` leaves a block, or 0 for a count that it does not take.
constexpr int64_t launchBoundOfRegisters(int64_t registers) {
  if (registers < 1 || registers > 128) return 0;
  return registers <= 16 ? 2048 : registers <= 32 ? 1024 : registers <= 64 ? 512 : 256;
}

template <typename Parameter>
void checkArgument(const abi::Site &site, abi::FunctionKind kind, uint32_t position, const Parameter &argument) {
  if constexpr (std::is_pointer_v<Parameter> && !std::is_function_v<std::remove_pointer_t<Parameter>>) {
    const volatile void *pointer = (const volatile void *)argument;
    abi::aicore_pointer_argument(&site, kind, position, const_cast<const void *>(pointer));
  }
}

template <auto Function, typename Result, typename... Parameters> struct FunctionCall {
  static_assert(std::is_void_v<Result>, "a vector function must return void");
  static_assert((!std::is_reference_v<Parameters> && ...), "a vector function cannot take a reference");
  static_assert((!std::is_function_v<std::remove_pointer_t<Parameters>> && ...),
                "a vector function cannot take a function pointer");
  static_assert((std::is_trivially_copyable_v<std::remove_reference_t<Parameters>> && ...),
                "a vector function takes only built-in types, pointers and plain structs of them");

  AICORE_MARK("starts asc_vf_call") void operator()(abi::Dim3 threads, Parameters... arguments, Caller at = {}) const {
    const abi::Site site = at("asc_vf_call").site;
    [[maybe_unused]] uint32_t position = 0;
    (checkArgument(site, abi::FunctionKind::SimtEntry, ++position, arguments), ...);
    runThreads(site, abi::ThreadKind::Function, {}, threads, taskOf([=] { Function(arguments...); }));
  }

  AICORE_MARK("starts asc_vf_call") void operator()(Parameters... arguments, Caller at = {}) const {
    static_assert(((!std::is_class_v<Parameters> || typeOf<Parameters>() != abi::Type::Other) && ...),
                  "a __simd_vf__ function takes only built-in types and pointers; a __simt_vf__ one needs a dim3");
    const abi::Site site = at("asc_vf_call").site;
    const uint64_t before = abi::aicore_register_call_begin(&site);
    [[maybe_unused]] uint32_t position = 0;
    (checkArgument(site, abi::FunctionKind::SimdEntry, ++position, arguments), ...);
    Function(arguments...);
    abi::aicore_register_call_end(&site, before);
  }
};

template <auto Function, typename Result, typename... Parameters>
FunctionCall<Function, Result, Parameters...> functionCallOf(Result (*function)(Parameters...));

// Objects rather than functions, so that the arguments convert as in a plain call and the caller's line can follow.
template <auto Function> inline constexpr decltype(functionCallOf<Function>(Function)) asc_vf_call{};
template <auto Function> inline constexpr decltype(functionCallOf<Function>(Function)) VF_CALL{};

} // namespace aicore::sdk

using aicore::sdk::asc_vf_call;

namespace AscendC {
using aicore::sdk::asc_vf_call;
using aicore::sdk::VF_CALL;
} // namespace AscendC

#define __VEC_SCOPE__                                                                                                  \
  if (const ::aicore::sdk::RegisterFunction aicoreScope{::aicore::abi::FunctionKind::VectorScope, "__VEC_SCOPE__"};    \
      false) {                                                                                                         \
  } else

#define AICORE_SIMT_VF(...) ::aicore::sdk::enterThreadBody(::aicore::abi::FunctionKind::SimtEntry, __VA_ARGS__);
#define AICORE_SIMD_VF(name)                                                                                           \
  const ::aicore::sdk::RegisterFunction aicoreFunction{::aicore::abi::FunctionKind::SimdEntry, name};
