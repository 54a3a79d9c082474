// The CPU-debug way to launch a kernel.
#pragma once

#include "aicore/ascendc/system.h"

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

/// Needs to do nothing: the model takes the kernel's type from its source, as the device's compiler does.
inline void SetKernelMode(KernelMode /*mode*/) {}

} // namespace AscendC

#define ICPU_RUN_KF(func, numBlocks, ...)                                                                              \
  ::aicore::sdk::withFewParameters(AICORE_LAUNCH(func).waitingFor(numBlocks))(__VA_ARGS__)
