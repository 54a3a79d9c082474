// The device compiler's own names, which released kernels use. The manual has no pages for them, so each stands for
// the documented call that its use implies.
#pragma once

#include "aicore/simt/legacy.h"

// The threads' caches are not modelled, so the hints differ in nothing.
enum class LD_L2CacheType : uint8_t {
  L2_CACHE_HINT_NORMAL_FV,
  L2_CACHE_HINT_NORMAL_LV,
  L2_CACHE_HINT_NORMAL_PERS,
  L2_CACHE_HINT_NOTALLOC_KEEP,
  L2_CACHE_HINT_NOTALLOC_CLEAN,
  L2_CACHE_HINT_NOTALLOC_DROP
};
enum class ST_L2CacheType : uint8_t {
  L2_CACHE_HINT_NORMAL_FV,
  L2_CACHE_HINT_NORMAL_LV,
  L2_CACHE_HINT_NORMAL_PERS,
  L2_CACHE_HINT_NOTALLOC_CLEAN
};
enum class L1CacheType : uint8_t { NON_CACHEABLE, CACHEABLE };

template <LD_L2CacheType = LD_L2CacheType{}, L1CacheType = L1CacheType{}, typename T>
aicore::sdk::ValueOf<T> __ldg(const T *address, aicore::sdk::Caller at = {}) {
  return aicore::sdk::threadAccess(at("__ldg"), aicore::sdk::unplaced(address), false);
}
template <ST_L2CacheType = ST_L2CacheType{}, L1CacheType = L1CacheType{}, typename T>
void __stg(T *address, aicore::sdk::ValueOf<T> value, aicore::sdk::Caller at = {}) {
  aicore::sdk::threadAccess(at("__stg"), aicore::sdk::unplaced(address), true) = value;
}

template <typename = void> void __threadfence(aicore::sdk::Caller at = {}) { aicore::simt::asc_threadfence(at); }
template <typename = void> void __sync_workitems(aicore::sdk::Caller at = {}) { aicore::simt::asc_syncthreads(at); }
template <typename = void> uint32_t __ballot(int32_t predicate, aicore::sdk::Caller at = {}) {
  return aicore::simt::asc_ballot(predicate, at);
}

#define AICORE_REDUCE_WARP(name, successor)                                                                            \
  template <typename T> T name(T value, aicore::sdk::Caller at = {}) { return aicore::simt::successor(value, at); }
AICORE_REDUCE_WARP(__reduce_add, asc_reduce_add)
AICORE_REDUCE_WARP(__reduce_max, asc_reduce_max)
AICORE_REDUCE_WARP(__reduce_min, asc_reduce_min)
#undef AICORE_REDUCE_WARP

#define AICORE_SHUFFLE(name, successor)                                                                                \
  template <typename T>                                                                                                \
  T name(T value, int32_t selector, int32_t width = aicore::abi::kWarpSize, aicore::sdk::Caller at = {}) {             \
    if constexpr (std::is_enum_v<T>)                                                                                   \
      return static_cast<T>(name(static_cast<std::underlying_type_t<T>>(value), selector, width, at));                 \
    else return aicore::simt::successor(value, selector, width, at);                                                   \
  }
AICORE_SHUFFLE(__shfl, asc_shfl)
AICORE_SHUFFLE(__shfl_up, asc_shfl_up)
AICORE_SHUFFLE(__shfl_down, asc_shfl_down)
AICORE_SHUFFLE(__shfl_xor, asc_shfl_xor)
#undef AICORE_SHUFFLE

#define AICORE_ATOMIC(name, successor)                                                                                 \
  template <typename = void, typename T>                                                                               \
  auto name(T *address, aicore::sdk::ValueOf<T> value, aicore::sdk::Caller at = {}) {                                  \
    return aicore::simt::successor(address, value, at);                                                                \
  }
AICORE_ATOMIC(atomicAdd, asc_atomic_add)
AICORE_ATOMIC(atomicSub, asc_atomic_sub)
AICORE_ATOMIC(atomicMax, asc_atomic_max)
AICORE_ATOMIC(atomicMin, asc_atomic_min)
AICORE_ATOMIC(atomicAnd, asc_atomic_and)
AICORE_ATOMIC(atomicOr, asc_atomic_or)
AICORE_ATOMIC(atomicXor, asc_atomic_xor)
AICORE_ATOMIC(atomicExch, asc_atomic_exch)
#undef AICORE_ATOMIC

template <typename = void, typename T>
auto atomicCAS(T *address, aicore::sdk::ValueOf<T> compare, aicore::sdk::ValueOf<T> value,
               aicore::sdk::Caller at = {}) {
  return aicore::simt::asc_atomic_cas(address, compare, value, at);
}
