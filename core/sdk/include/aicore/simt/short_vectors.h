// float4 and its kin, and pairs of 16-bit floats.
#pragma once

#include "aicore/simt/collective.h"

namespace aicore::sdk {

template <typename T> struct alignas(2 * sizeof(T)) Pair {
  T x, y;

  Pair() = default;
  constexpr Pair(T x, T y) : x(x), y(y) {}
  AICORE_IN_ANY_SPACE(Pair)

  friend Pair operator-(Pair a) { return {-a.x, -a.y}; }
  friend Pair operator+(Pair a, Pair b) { return {a.x + b.x, a.y + b.y}; }
  friend Pair operator-(Pair a, Pair b) { return {a.x - b.x, a.y - b.y}; }
  friend Pair operator*(Pair a, Pair b) { return {a.x * b.x, a.y * b.y}; }
  friend Pair operator/(Pair a, Pair b) { return {a.x / b.x, a.y / b.y}; }
  AICORE_ASSIGNING_OPERATORS(Pair, Pair, Pair(1, 1))
};

} // namespace aicore::sdk

namespace aicore::simt {

using half2 = sdk::Pair<DeviceHalf>;
using bfloat16x2_t = sdk::Pair<BFloat16>;

inline half2 make_half2(DeviceHalf x, DeviceHalf y) { return {x, y}; }
inline bfloat16x2_t make_bfloat162(BFloat16 x, BFloat16 y) { return {x, y}; }

#define AICORE_SHORT_VECTORS(name, T)                                                                                  \
  struct name##1 {                                                                                                     \
    T x;                                                                                                               \
    name##1() = default;                                                                                               \
    constexpr name##1(T x) : x(x) {}                                                                                   \
    AICORE_IN_ANY_SPACE(name##1)                                                                                       \
  };                                                                                                                   \
  struct alignas(2 * sizeof(T)) name##2 {                                                                              \
    using aicoreLoadable = void;                                                                                       \
    T x, y;                                                                                                            \
    name##2() = default;                                                                                               \
    constexpr name##2(T x, T y = 0) : x(x), y(y) {}                                                                    \
    AICORE_IN_ANY_SPACE(name##2)                                                                                       \
  };                                                                                                                   \
  struct alignas(4 * sizeof(T)) name##3 {                                                                              \
    T x, y, z;                                                                                                         \
    name##3() = default;                                                                                               \
    constexpr name##3(T x, T y = 0, T z = 0) : x(x), y(y), z(z) {}                                                     \
    AICORE_IN_ANY_SPACE(name##3)                                                                                       \
  };                                                                                                                   \
  struct alignas(4 * sizeof(T)) name##4 {                                                                              \
    using aicoreLoadable = void;                                                                                       \
    T x, y, z, w;                                                                                                      \
    name##4() = default;                                                                                               \
    constexpr name##4(T x, T y = 0, T z = 0, T w = 0) : x(x), y(y), z(z), w(w) {}                                      \
    AICORE_IN_ANY_SPACE(name##4)                                                                                       \
  };                                                                                                                   \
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
