// Kernel launches. The dialect rewriter turns `kernel<<<configuration>>>` into `AICORE_LAUNCH(kernel)(configuration)`.
#pragma once

#include <cstddef>
#include <utility>

#include "aicore/support.h"

namespace aicore::sdk {

template <typename... Parameters> struct Signature {};
struct UnknownSignature {};

struct SignatureProbe {
  template <typename... Parameters> Signature<Parameters...> of(void (*kernel)(Parameters...));
};

/// The second launch operand: dynamic UB in bytes, or a null pointer in older code.
struct DynamicUb {
  int64_t bytes = 0;
  DynamicUb() = default;
  template <typename T> DynamicUb(T operand) {
    if constexpr (std::is_integral_v<T>) bytes = static_cast<int64_t>(operand);
  }
};

template <typename Body> void launch(const abi::Site &site, int64_t blocks, int64_t dynamicUbBytes, Body body) {
  const abi::Launch descriptor{
      {[](void *closure) { (*static_cast<Body *>(closure))(); }, &body}, blocks, dynamicUbBytes};
  abi::aicore_launch(&site, &descriptor);
}

/// A configured launch, waiting for its arguments. They are evaluated once, on the host, and copied to each block.
template <typename Call, typename KernelSignature> struct ConfiguredLaunch {
  Call call;
  abi::Site site;
  int64_t blocks, dynamicUbBytes;

  template <typename... Arguments> void operator()(Arguments... arguments) const {
    launch(site, blocks, dynamicUbBytes, [call = call, arguments...] { call(arguments...); });
  }
};

// With the parameter types known, `NULL` and braced lists convert as they do in a plain call.
template <typename Call, typename... Parameters>
struct ConfiguredLaunch<Call, Signature<Parameters...>> : ConfiguredLaunch<Call, UnknownSignature> {
  using Generic = ConfiguredLaunch<Call, UnknownSignature>;

  void operator()(Parameters... arguments) const { Generic::operator()(arguments...); }

  template <typename... Arguments>
    requires(sizeof...(Arguments) < sizeof...(Parameters) && std::is_invocable_v<Call, Arguments &...>)
  void operator()(Arguments... withDefaults) const {
    Generic::operator()(withDefaults...);
  }
};

template <typename Call, typename Probe> struct Kernel {
  abi::Site site;
  Call call;

  Kernel(const abi::Site &site, Call call, Probe /*signature*/) : site(site), call(call) {}

  auto operator()(int64_t blocks, DynamicUb ub = {}, const void * /*stream*/ = nullptr) const {
    const ConfiguredLaunch<Call, UnknownSignature> configured{call, site, blocks, ub.bytes};
    if constexpr (std::is_invocable_v<Probe, SignatureProbe>) {
      return ConfiguredLaunch<Call, std::invoke_result_t<Probe, SignatureProbe>>{configured};
    } else {
      return configured;
    }
  }

  template <typename Grid, typename Block>
  auto operator()(Grid /*grid*/, Block /*block*/, DynamicUb ub, const void *stream) const {
    abi::aicore_unsupported(&site, "the four-operand SIMT launch");
    return (*this)(1, ub, stream);
  }
};

} // namespace aicore::sdk

#define AICORE_LAUNCH(...)                                                                                             \
  ::aicore::sdk::Kernel(                                                                                               \
      {#__VA_ARGS__, __FILE__, __LINE__},                                                                              \
      [&](auto &...aicoreArguments) -> decltype(__VA_ARGS__(aicoreArguments...)) { __VA_ARGS__(aicoreArguments...); }, \
      [&](auto aicoreProbe) -> decltype(aicoreProbe.of(__VA_ARGS__)) { return {}; })

/// The rewriter puts this first in each kernel's body.
#define AICORE_KERNEL(type)                                                                                            \
  ::aicore::abi::aicore_kernel_enter(::aicore::sdk::Caller()(__func__), ::aicore::abi::KernelType::type);
