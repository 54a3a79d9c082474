// The number by which a tiling function chooses a branch of its kernel.
#pragma once

#include "aicore/build_abi.h"
#include "aicore/library/abi.h"
#include "aicore/resource_abi.h"
#include "aicore/support.h"

namespace aicore::abi {
extern "C" void AICORE_ABI(aicore_set_tiling_key)(uint64_t key);
/// Returns the key. `candidate` is what the caller compares it with, if that is known.
extern "C" uint64_t AICORE_ABI(aicore_tiling_key)(const Site *site, const uint64_t *candidate);
} // namespace aicore::abi

namespace aicore::sdk {
inline void setTilingKey(uint64_t key) { abi::aicore_set_tiling_key(key); }
inline uint64_t tilingKey(Caller at = {}) { return abi::aicore_tiling_key(at("TILING_KEY_VAR"), nullptr); }
inline bool isTilingKey(uint64_t key, Caller at = {}) {
  abi::aicore_operator_macro(at("TILING_KEY_IS"));
  return abi::aicore_tiling_key(at("TILING_KEY_IS"), &key) == key;
}
inline bool isInKeyList(uint64_t first, uint64_t second, Caller at = {}) {
  abi::aicore_use_name(at("TILING_KEY_LIST"));
  return isTilingKey(first, at) || isTilingKey(second, at);
}
/// Whether two conditions of REGISTER_TILING_FOR_TILINGKEY claim one key. In the manual's example a mask of bits, which
/// is a number, overlaps the comparisons beside it.
template <typename First, typename Second> constexpr bool bothChoose(First first, Second second) {
  return std::is_same_v<First, bool> && std::is_same_v<Second, bool> && first && second;
}
template <typename Key> void setDebugTilingKey(Key key, Caller at = {}) {
  if (key <= Key{})
    abi::failWith(at("ICPU_SET_TILING_KEY"), abi::Fault::ParameterRange, "the key of {} should be positive",
                  {"ICPU_SET_TILING_KEY"}, "", abi::Outcome::Warning);
  abi::aicore_cpu_debug(abi::DebugUse::Other);
  setTilingKey(static_cast<uint64_t>(key));
}
} // namespace aicore::sdk

enum KernelMetaType : uint8_t {
  KERNEL_TYPE_AIV_ONLY,
  KERNEL_TYPE_AIC_ONLY,
  KERNEL_TYPE_MIX_AIV_1_0,
  KERNEL_TYPE_MIX_AIC_1_0,
  KERNEL_TYPE_MIX_AIC_1_1,
  KERNEL_TYPE_MIX_AIC_1_2,
  KERNEL_TYPE_AICORE,
  KERNEL_TYPE_VECTORCORE,
  KERNEL_TYPE_MIX_AICORE,
  KERNEL_TYPE_MIX_VECTOR_CORE,
  KERNEL_TYPE_MAX
};

#define TILING_KEY_VAR (::aicore::sdk::tilingKey())
// frontend/dialect reads the keys from these two.
#define TILING_KEY_IS(key) (::aicore::sdk::isTilingKey(static_cast<uint64_t>(key)))
#define TILING_KEY_LIST(first, second)                                                                                 \
  (::aicore::sdk::isInKeyList(static_cast<uint64_t>(first), static_cast<uint64_t>(second)))
#define ICPU_SET_TILING_KEY(key) ::aicore::sdk::setDebugTilingKey(key)
