// Conversions with a stated rounding, named `__<from>2<to>_<rounding>`.
#pragma once

#include "aicore/simt/math_abi.h"
#include "aicore/simt/short_vectors.h"

namespace aicore::sdk {

template <typename T> constexpr float largestOf() { return kIsHalf<T> ? 65504 : 0x1.fep127F; }

/// Whether a conversion's table has a float beyond the largest number overflow, even if it would round to that number.
template <typename To> bool overflowsUnrounded(abi::ThreadRounding rounding, bool saturates, bool isPaired) {
  using enum abi::ThreadRounding;
  if (!isPaired) return (rounding == rna && !saturates) || (rounding == rz && kIsHalf<To>);
  return kIsHalf<To> ? rounding != rd || !saturates : rounding == rn || rounding == rna;
}

/// An operand that gives the result of the conversion's own table.
template <typename To> float asInOwnTable(float x, abi::ThreadRounding rounding, bool saturates, bool isPaired) {
  using enum abi::ThreadRounding;
  if (rounding == ro && !isPaired && x == 0) return 0;
  if (!(__builtin_fabsf(x) > largestOf<To>()) || __builtin_isinf(x)) return x;
  if (rounding == ru && saturates != isPaired && x < 0) return -largestOf<To>();
  return overflowsUnrounded<To>(rounding, saturates, isPaired) ? x * __builtin_inff() : x;
}

/// An integer is rounded to a half before it overflows. For the exceptions, this is an operand that gives their result.
template <typename Integer> Integer asInOwnTable(Integer x, abi::ThreadRounding rounding, bool saturates) {
  using enum abi::ThreadRounding;
  constexpr Integer kLargest = 65504, kOverflowing = 65536;
  const bool isNearest = rounding == rn || rounding == rna;
  if constexpr (std::is_same_v<Integer, int>) {
    const int limit = isNearest ? kOverflowing : kLargest;
    if (isNearest || (rounding == rd && !saturates)) return x > kLargest ? limit : x < -kLargest ? -limit : x;
  } else if constexpr (std::is_unsigned_v<Integer>) {
    constexpr bool kIsWide = sizeof(Integer) == sizeof(uint64_t);
    if (x > kLargest && rounding == ru && !saturates && !kIsWide) return kLargest;
    if ((x > kLargest && isNearest && kIsWide) || (x == UINT16_MAX && rounding == rd)) return kOverflowing;
  }
  return x;
}

/// Whether the table of a conversion from 64 bits rounds the largest operand up, though its name says down.
template <typename To, typename From> bool roundsLargestUp(abi::ThreadRounding rounding) {
  if (std::is_same_v<To, BFloat16>) return std::is_unsigned_v<From>;
  return std::is_same_v<To, float> &&
         rounding == (std::is_unsigned_v<From> ? abi::ThreadRounding::rz : abi::ThreadRounding::rd);
}

template <typename To, typename From>
To convertedLane(From x, abi::ThreadRounding rounding, bool saturates, bool isPaired) {
  if constexpr (std::is_integral_v<From>) {
    if constexpr (kIsHalf<To>) x = asInOwnTable(x, rounding, saturates);
  } else if constexpr (kIsFloat16<To> && std::is_same_v<From, float>) {
    x = asInOwnTable<To>(x, rounding, saturates, isPaired);
  }
  if constexpr (sizeof(From) == sizeof(uint64_t)) {
    if (x == std::numeric_limits<From>::max() && roundsLargestUp<To, From>(rounding))
      rounding = abi::ThreadRounding::ru;
  }
  return fromWord<To>(abi::aicore_thread_convert(typeOf<From>(), typeOf<To>(), rounding, saturates, toWord(x)));
}

template <typename To, typename From> To converted(From value, abi::ThreadRounding rounding, bool saturates) {
  if constexpr (requires { value.y; }) {
    using Lane = decltype(To::x);
    return {convertedLane<Lane>(value.x, rounding, saturates, true),
            convertedLane<Lane>(value.y, rounding, saturates, true)};
  } else {
    return convertedLane<To>(value, rounding, saturates, false);
  }
}

template <typename T> bool isFinite(T x) {
  if constexpr (kIsFloat16<T>) return (bitsOf16(x) & FormatOf<T>::kInfinity) != FormatOf<T>::kInfinity;
  else if constexpr (requires { T::kType; }) return __builtin_isfinite(decodeSmall(T::kType, x.bits));
  else return isFinite(x.x) && isFinite(x.y);
}

/// For a conversion that asks to saturate, which the control register may overrule.
template <typename To, typename From>
To convertedInRange(From x, abi::ThreadRounding rounding, const char *api, Caller at) {
  const To result = converted<To>(x, rounding, true);
  if (!isFinite(result)) abi::aicore_warn_unsaturated(at(api));
  return result;
}

/// For a function that obeys the saturation mode. There, an infinity is the largest number, and a NaN is 0.
template <typename T> T saturated(T x, bool obeys = true) {
  if (!obeys || isFinite(x) || !abi::aicore_thread_saturates()) return x;
  return fromBits16<T>((bitsOf16(x) & ~FormatOf<T>::kSign) == FormatOf<T>::kInfinity ? bitsOf16(x) - 1 : 0);
}

} // namespace aicore::sdk

namespace aicore::simt {

#define AICORE_PLAIN(name, From, To, rounding)                                                                         \
  inline To name##_##rounding(From x) { return sdk::converted<To>(x, abi::ThreadRounding::rounding, false); }
#define AICORE_SATURATING(name, From, To, rounding)                                                                    \
  AICORE_PLAIN(name, From, To, rounding)                                                                               \
  inline To name##_##rounding##_sat(From x, sdk::Caller at = {}) {                                                     \
    return sdk::convertedInRange<To>(x, abi::ThreadRounding::rounding, #name "_" #rounding "_sat", at);                \
  }
#define AICORE_ROUNDINGS(KIND, ...)                                                                                    \
  KIND(__VA_ARGS__, rn) KIND(__VA_ARGS__, rd) KIND(__VA_ARGS__, ru) KIND(__VA_ARGS__, rna) KIND(__VA_ARGS__, rz)
#define AICORE_INTEGER_CONVERSIONS(name, T, FROM_WORD)                                                                 \
  AICORE_ROUNDINGS(AICORE_PLAIN, __##name##2##name, T, T)                                                              \
  AICORE_ROUNDINGS(AICORE_PLAIN, __##name##2int, T, int)                                                               \
  AICORE_ROUNDINGS(AICORE_PLAIN, __##name##2uint, T, unsigned)                                                         \
  AICORE_ROUNDINGS(AICORE_PLAIN, __##name##2ll, T, long long)                                                          \
  AICORE_ROUNDINGS(AICORE_PLAIN, __##name##2ull, T, unsigned long long)                                                \
  AICORE_ROUNDINGS(FROM_WORD, __int2##name, int, T)                                                                    \
  AICORE_ROUNDINGS(FROM_WORD, __uint2##name, unsigned, T)                                                              \
  AICORE_ROUNDINGS(AICORE_PLAIN, __ll2##name, long long, T)                                                            \
  AICORE_ROUNDINGS(AICORE_PLAIN, __ull2##name, unsigned long long, T)
#define AICORE_FLOAT16_CONVERSIONS(name, T)                                                                            \
  AICORE_ROUNDINGS(AICORE_SATURATING, __float2##name, float, T)                                                        \
  AICORE_ROUNDINGS(AICORE_SATURATING, __float22##name##2, float2, sdk::Pair<T>)                                        \
  inline T __float2##name(float x) {                                                                                   \
    return __builtin_fabsf(x) <= sdk::largestOf<T>() ? T(x) : __float22##name##2_rn({x, x}).x;                         \
  }                                                                                                                    \
  inline float __##name##2float(T x) { return x; }                                                                     \
  inline float2 __##name##22float2(sdk::Pair<T> v) { return {v.x, v.y}; }                                              \
  inline T __ushort_as_##name(unsigned short bits) { return fromBits16<T>(bits); }                                     \
  inline T __low2##name(sdk::Pair<T> v) { return v.x; }                                                                \
  inline T __high2##name(sdk::Pair<T> v) { return v.y; }                                                               \
  inline float __low2float(sdk::Pair<T> v) { return v.x; }                                                             \
  inline float __high2float(sdk::Pair<T> v) { return v.y; }                                                            \
  inline sdk::Pair<T> __floats2##name##2_rn(float x, float y) { return {__float2##name(x), __float2##name(y)}; }       \
  inline sdk::Pair<T> __halves2##name##2(T x, T y) { return {x, y}; }                                                  \
  inline sdk::Pair<T> __low2##name##2(sdk::Pair<T> v) { return {v.x, v.x}; }                                           \
  inline sdk::Pair<T> __high2##name##2(sdk::Pair<T> v) { return {v.y, v.y}; }                                          \
  inline sdk::Pair<T> __lows2##name##2(sdk::Pair<T> a, sdk::Pair<T> b) { return {a.x, b.x}; }                          \
  inline sdk::Pair<T> __highs2##name##2(sdk::Pair<T> a, sdk::Pair<T> b) { return {a.y, b.y}; }                         \
  inline sdk::Pair<T> __lowhigh2highlow(sdk::Pair<T> v) { return {v.y, v.x}; }

AICORE_INTEGER_CONVERSIONS(float, float, AICORE_PLAIN)
AICORE_INTEGER_CONVERSIONS(half, DeviceHalf, AICORE_SATURATING)
AICORE_INTEGER_CONVERSIONS(bfloat16, BFloat16, AICORE_PLAIN)
AICORE_FLOAT16_CONVERSIONS(half, DeviceHalf)
AICORE_FLOAT16_CONVERSIONS(bfloat16, BFloat16)
AICORE_SATURATING(__float2half, float, DeviceHalf, ro)
AICORE_SATURATING(__float22half2, float2, half2, ro)
AICORE_ROUNDINGS(AICORE_SATURATING, __bfloat162half, BFloat16, DeviceHalf)
AICORE_ROUNDINGS(AICORE_PLAIN, __half2bfloat16, DeviceHalf, BFloat16)

#undef AICORE_FLOAT16_CONVERSIONS
#undef AICORE_INTEGER_CONVERSIONS
#undef AICORE_ROUNDINGS
#undef AICORE_SATURATING
#undef AICORE_PLAIN

inline bfloat16x2_t __float2bfloat162_rn(float x) { return __floats2bfloat162_rn(x, x); }
inline bfloat16x2_t __bfloat162bfloat162(BFloat16 x) { return {x, x}; }

inline int __float_as_int(float x) { return std::bit_cast<int>(x); }
inline unsigned __float_as_uint(float x) { return std::bit_cast<unsigned>(x); }
inline float __int_as_float(int x) { return std::bit_cast<float>(x); }
inline float __uint_as_float(unsigned x) { return std::bit_cast<float>(x); }

} // namespace aicore::simt
