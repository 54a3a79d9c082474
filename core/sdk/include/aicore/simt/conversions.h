// Conversions with a stated rounding, named `__<from>2<to>_<rounding>`.
#pragma once

#include "aicore/simt/math_abi.h"
#include "aicore/simt/short_vectors.h"

namespace aicore::sdk {

template <typename To, typename From> To converted(From value, abi::ThreadRounding rounding, bool saturates) {
  return fromWord<To>(abi::aicore_thread_convert(typeOf<From>(), typeOf<To>(), rounding, saturates, toWord(value)));
}

template <typename To> To converted(simt::float2 value, abi::ThreadRounding rounding, bool saturates) {
  using Lane = typename LanesOf<To>::Lane;
  return {converted<Lane>(value.x, rounding, saturates), converted<Lane>(value.y, rounding, saturates)};
}

/// For a function that obeys the saturation mode. There, an infinity is the largest number, and a NaN is mostly 0.
template <typename T> T saturated(T x, bool obeys = true, bool nanIsLargest = false) {
  constexpr uint16_t kSign = FormatOf<T>::kSign, kInfinity = FormatOf<T>::kInfinity;
  const uint16_t magnitude = bitsOf16(x) & ~kSign;
  if (!obeys || magnitude < kInfinity || !abi::aicore_thread_saturates()) return x;
  return fromBits16<T>(magnitude == kInfinity ? bitsOf16(x) - 1 : nanIsLargest ? kInfinity - 1 : 0);
}

/// The 8-bit floats are only for threads that an Ascend C kernel starts.
inline void requireSmallFloats(const char *api, Caller at) {
  if (isInThread(abi::ThreadKind::Kernel)) abi::aicore_fail_in_thread_kernel(at(api));
}

} // namespace aicore::sdk

namespace aicore::simt {

#define AICORE_PLAIN(name, From, To, rounding)                                                                         \
  inline To name##_##rounding(From x) { return sdk::converted<To>(x, abi::ThreadRounding::rounding, false); }
#define AICORE_SATURATING(name, From, To, rounding)                                                                    \
  AICORE_PLAIN(name, From, To, rounding)                                                                               \
  inline To name##_##rounding##_sat(From x) { return sdk::converted<To>(x, abi::ThreadRounding::rounding, true); }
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
  inline T __float2##name(float x) { return sdk::saturated<T>(x); }                                                    \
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

#define AICORE_FP8_PAIR(Name, name, kind)                                                                              \
  struct alignas(2) Name {                                                                                             \
    Small<abi::Type::kind> x, y;                                                                                       \
    Name() = default;                                                                                                  \
    constexpr Name(Small<abi::Type::kind> x, Small<abi::Type::kind> y) : x(x), y(y) {}                                 \
    AICORE_IN_ANY_SPACE(Name)                                                                                          \
  };                                                                                                                   \
  inline float2 __##name##2float2(Name v, sdk::Caller at = {}) {                                                       \
    sdk::requireSmallFloats("__" #name "2float2", at);                                                                 \
    return {decodeSmall(abi::Type::kind, v.x.bits), decodeSmall(abi::Type::kind, v.y.bits)};                           \
  }
AICORE_FP8_PAIR(float8_e4m3x2_t, e4m3x2, Fp8E4M3)
AICORE_FP8_PAIR(float8_e5m2x2_t, e5m2x2, Fp8E5M2)
AICORE_FP8_PAIR(hifloat8x2_t, hif82, HiFloat8)
#undef AICORE_FP8_PAIR

#define AICORE_HIF8(name, From, To, rounding, saturates)                                                               \
  inline To name(From v, sdk::Caller at = {}) {                                                                        \
    sdk::requireSmallFloats(#name, at);                                                                                \
    return {sdk::converted<decltype(To::x)>(v.x, abi::ThreadRounding::rounding, saturates),                            \
            sdk::converted<decltype(To::x)>(v.y, abi::ThreadRounding::rounding, saturates)};                           \
  }
#define AICORE_TO_HIF8(From, rounding)                                                                                 \
  AICORE_HIF8(__##From##2hif82_##rounding, From, hifloat8x2_t, rounding, false)                                        \
  AICORE_HIF8(__##From##2hif82_##rounding##_sat, From, hifloat8x2_t, rounding, true)
AICORE_TO_HIF8(float2, rna)
AICORE_TO_HIF8(float2, rh)
AICORE_TO_HIF8(half2, rna)
AICORE_TO_HIF8(half2, rh)
AICORE_HIF8(__hif822half2, hifloat8x2_t, half2, rn, false)
#undef AICORE_TO_HIF8
#undef AICORE_HIF8

using __asc_fp8x2_storage_t = unsigned short;
enum __asc_saturation_t : uint8_t { __ASC_NOSAT, __ASC_SATFINITE };
enum __asc_fp8_interpretation_t : uint8_t { __ASC_E4M3, __ASC_E5M2 };

inline __asc_fp8x2_storage_t __asc_cvt_float2_to_fp8x2(float2 v, __asc_saturation_t saturate,
                                                       __asc_fp8_interpretation_t interpretation, sdk::Caller at = {}) {
  sdk::requireSmallFloats("__asc_cvt_float2_to_fp8x2", at);
  const auto bitsOf = [&](float value) {
    return abi::aicore_thread_convert(abi::Type::Float,
                                      interpretation == __ASC_E4M3 ? abi::Type::Fp8E4M3 : abi::Type::Fp8E5M2,
                                      abi::ThreadRounding::rn, saturate == __ASC_SATFINITE, sdk::toWord(value));
  };
  return static_cast<__asc_fp8x2_storage_t>(bitsOf(v.x) | bitsOf(v.y) << 8);
}

inline int __float_as_int(float x) { return std::bit_cast<int>(x); }
inline unsigned __float_as_uint(float x) { return std::bit_cast<unsigned>(x); }
inline float __int_as_float(int x) { return std::bit_cast<float>(x); }
inline float __uint_as_float(unsigned x) { return std::bit_cast<float>(x); }

} // namespace aicore::simt
