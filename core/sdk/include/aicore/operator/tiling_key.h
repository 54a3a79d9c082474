// The number by which a tiling function chooses a branch of its kernel.
#pragma once

#include "aicore/abi.h"

namespace aicore::abi {
/// Sets the key unless `key` is null, and returns it.
extern "C" uint64_t AICORE_ABI(aicore_tiling_key)(const uint64_t *key);
} // namespace aicore::abi

namespace aicore::sdk {
inline void setTilingKey(uint64_t key) { abi::aicore_tiling_key(&key); }
} // namespace aicore::sdk

#define TILING_KEY_VAR (::aicore::abi::aicore_tiling_key(nullptr))
#define TILING_KEY_IS(key) (TILING_KEY_VAR == static_cast<uint64_t>(key))
#define TILING_KEY_LIST(first, second) (TILING_KEY_IS(first) || TILING_KEY_IS(second))
#define ICPU_SET_TILING_KEY(key) ::aicore::sdk::setTilingKey(key)
