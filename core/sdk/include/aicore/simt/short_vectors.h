// float4 and its kin, and pairs of 16-bit floats.
#pragma once

#include "aicore/simt/collective.h"

namespace aicore::sdk {

template <typename T> struct alignas(2 * sizeof(T)) Pair {
  T x, y;

  friend Pair operator-(Pair a) { return {-a.x, -a.y}; }

#define AICORE_PAIR_OPERATOR(op)                                                                                       \
  friend Pair operator op(Pair a, Pair b) { return {a.x op b.x, a.y op b.y}; }                                         \
  AICORE_TRANSPARENT Pair &operator op## = (Pair other) { return *this = *this op other; }
  AICORE_PAIR_OPERATOR(+)
  AICORE_PAIR_OPERATOR(-)
  AICORE_PAIR_OPERATOR(*)
  AICORE_PAIR_OPERATOR(/)
#undef AICORE_PAIR_OPERATOR

  AICORE_TRANSPARENT Pair &operator++() { return *this += {1, 1}; }
  AICORE_TRANSPARENT Pair &operator--() { return *this -= {1, 1}; }
  AICORE_TRANSPARENT Pair operator++(int) {
    const Pair old = *this;
    ++*this;
    return old;
  }
  AICORE_TRANSPARENT Pair operator--(int) {
    const Pair old = *this;
    --*this;
    return old;
  }
};

} // namespace aicore::sdk

namespace aicore::simt {

using half2 = sdk::Pair<Half>;
using bfloat16x2_t = sdk::Pair<BFloat16>;

inline half2 make_half2(Half x, Half y) { return {x, y}; }
inline bfloat16x2_t make_bfloat162(BFloat16 x, BFloat16 y) { return {x, y}; }

#define AICORE_SHORT_VECTORS(name, T)                                                                                  \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                                                                   \
  struct alignas(4 * sizeof(T)) name##3 { T x, y, z; };                                                                \
  struct alignas(4 * sizeof(T)) name##4 { T x, y, z, w; };                                                             \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; }                                                           \
  inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                                                   \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
AICORE_SHORT_VECTORS(char, int8_t)
AICORE_SHORT_VECTORS(uchar, uint8_t)
AICORE_SHORT_VECTORS(short, int16_t)
AICORE_SHORT_VECTORS(ushort, uint16_t)
AICORE_SHORT_VECTORS(int, int32_t)
AICORE_SHORT_VECTORS(uint, uint32_t)
AICORE_SHORT_VECTORS(long, int64_t)
AICORE_SHORT_VECTORS(ulong, uint64_t)
AICORE_SHORT_VECTORS(longlong, long long)
AICORE_SHORT_VECTORS(ulonglong, unsigned long long)
AICORE_SHORT_VECTORS(float, float)
#undef AICORE_SHORT_VECTORS

} // namespace aicore::simt
