// The CPU-debug way to launch a kernel.
#pragma once

#include "aicore/ascendc/system.h"
#include "aicore/build_abi.h"

namespace aicore::sdk {

template <typename Launch> Launch withFewParameters(Launch launch) { return launch; }
template <typename Call, typename... Parameters>
auto withFewParameters(ConfiguredLaunch<Call, BlockLaunch, Signature<Parameters...>> launch) {
  static_assert(sizeof...(Parameters) <= 32, "ICPU_RUN_KF passes at most 32 arguments");
  return launch;
}

} // namespace aicore::sdk

enum class KernelMode : uint8_t { MIX_MODE, AIC_MODE, AIV_MODE };

namespace AscendC {

using ::KernelMode;

inline void *GmAlloc(uint64_t size, sdk::Caller at = {}) { return abi::aicore_gm_allocate(at("GmAlloc"), size, true); }
inline void GmFree(void *ptr, sdk::Caller at = {}) { abi::aicore_gm_free(at("GmFree"), ptr); }

inline void SetKernelMode(KernelMode mode) { abi::aicore_cpu_debug(static_cast<abi::DebugUse>(mode)); }

} // namespace AscendC

#define ICPU_RUN_KF(func, numBlocks, ...)                                                                              \
  (::aicore::abi::aicore_cpu_debug(::aicore::abi::DebugUse::Launch),                                                   \
   ::aicore::sdk::withFewParameters(AICORE_LAUNCH(func).waitingFor(numBlocks))(__VA_ARGS__))

/// The dialect rewriter puts this into each kernel of a source that is built with ASCENDC_CPU_DEBUG.
#define AICORE_CPU_DEBUG_KERNEL ::aicore::abi::aicore_cpu_debug(::aicore::abi::DebugUse::Other);
