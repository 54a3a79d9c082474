// Barriers, fences, and what the lanes of a warp do together.
#pragma once

#include <concepts>

#include "aicore/simt/threads.h"

namespace aicore::sdk {

/// Two 16-bit floats in one word. aicore/simt/short_vectors.h defines it.
template <typename T> struct Pair;

template <typename T> struct LanesOf {
  using Lane = T;
  static constexpr uint8_t kCount = 1;
};
template <typename T> struct LanesOf<Pair<T>> {
  using Lane = T;
  static constexpr uint8_t kCount = 2;
};

template <typename T> uint64_t toWord(T value) {
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  return bits;
}

template <typename T> T fromWord(uint64_t bits) {
  T value;
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

template <typename T>
concept WordInteger = std::is_integral_v<T> && sizeof(T) >= sizeof(int32_t);
template <typename T>
concept Exchangeable = WordInteger<T> || std::is_same_v<T, float> || LanesOf<T>::kCount == 2;
template <typename T>
concept Shuffleable = Exchangeable<T> || kIsFloat16<T>;

template <typename T>
T warpCall(const abi::Site *site, abi::WarpOperation operation, T value, int64_t selector = 0,
           int32_t width = abi::kWarpSize) {
  abi::WarpCall request{operation, typeOf<T>(), width, selector, toWord(value)};
  abi::aicore_warp_call(site, &request);
  abi::aicore_yield();
  return fromWord<T>(request.bits);
}

inline uint32_t laneOf(const char *api, Caller at) {
  requireThread(api, at);
  return threadState.linear % abi::kWarpSize;
}

} // namespace aicore::sdk

namespace aicore::simt {

inline void asc_syncthreads(sdk::Caller at = {}) {
  abi::aicore_thread_barrier(at("asc_syncthreads"));
  abi::aicore_yield();
}
inline void asc_threadfence(sdk::Caller at = {}) { abi::aicore_thread_fence(at("asc_threadfence"), true); }
inline void asc_threadfence_block(sdk::Caller at = {}) { abi::aicore_thread_fence(at("asc_threadfence_block"), false); }

#define AICORE_VOTE(Result, name, operation)                                                                           \
  inline Result name(int32_t predicate, sdk::Caller at = {}) {                                                         \
    return static_cast<Result>(sdk::warpCall(at(#name), abi::WarpOperation::operation, predicate));                    \
  }
AICORE_VOTE(int32_t, asc_all, All)
AICORE_VOTE(int32_t, asc_any, Any)
AICORE_VOTE(uint32_t, asc_ballot, Ballot)
#undef AICORE_VOTE

inline uint32_t asc_activemask(sdk::Caller at = {}) {
  return sdk::warpCall(at("asc_activemask"), abi::WarpOperation::Ballot, 1U);
}

// Narrower integers are promoted, as they are by the device's overloads.
#define AICORE_SHUFFLE(name, operation, Selector)                                                                      \
  template <sdk::Shuffleable T>                                                                                        \
  T name(T value, Selector selector, int32_t width = abi::kWarpSize, sdk::Caller at = {}) {                            \
    return sdk::warpCall(at(#name), abi::WarpOperation::operation, value, selector, width);                            \
  }                                                                                                                    \
  inline int32_t name(int32_t value, Selector selector, int32_t width = abi::kWarpSize, sdk::Caller at = {}) {         \
    return name<int32_t>(value, selector, width, at);                                                                  \
  }                                                                                                                    \
  template <std::same_as<double> T>                                                                                    \
  void name(T value, Selector selector, int32_t width = abi::kWarpSize, sdk::Caller at = {}) = delete;
AICORE_SHUFFLE(asc_shfl, Shuffle, int32_t)
AICORE_SHUFFLE(asc_shfl_up, ShuffleUp, uint32_t)
AICORE_SHUFFLE(asc_shfl_down, ShuffleDown, uint32_t)
AICORE_SHUFFLE(asc_shfl_xor, ShuffleXor, int32_t)
#undef AICORE_SHUFFLE

#define AICORE_REDUCE_OF(T, name, operation)                                                                           \
  inline T name(T value, sdk::Caller at = {}) { return sdk::warpCall(at(#name), abi::WarpOperation::operation, value); }
#define AICORE_REDUCE(name, operation)                                                                                 \
  AICORE_REDUCE_OF(int32_t, name, operation)                                                                           \
  AICORE_REDUCE_OF(uint32_t, name, operation)                                                                          \
  AICORE_REDUCE_OF(float, name, operation)                                                                             \
  AICORE_REDUCE_OF(DeviceHalf, name, operation)
AICORE_REDUCE(asc_reduce_add, Add)
AICORE_REDUCE(asc_reduce_max, Max)
AICORE_REDUCE(asc_reduce_min, Min)
#undef AICORE_REDUCE
#undef AICORE_REDUCE_OF

inline int32_t laneid(sdk::Caller at = {}) { return static_cast<int32_t>(sdk::laneOf("laneid", at)); }

#define AICORE_LANE_MASK(name, mask)                                                                                   \
  inline int32_t name(sdk::Caller at = {}) {                                                                           \
    const uint32_t own = 1U << sdk::laneOf(#name, at);                                                                 \
    return static_cast<int32_t>(mask);                                                                                 \
  }
AICORE_LANE_MASK(lanemask_eq, own)
AICORE_LANE_MASK(lanemask_lt, own - 1)
AICORE_LANE_MASK(lanemask_le, own | (own - 1))
AICORE_LANE_MASK(lanemask_ge, ~(own - 1))
AICORE_LANE_MASK(lanemask_gt, ~(own | (own - 1)))
#undef AICORE_LANE_MASK

} // namespace aicore::simt
