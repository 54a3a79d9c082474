// Math on half and bfloat16_t, singly and in pairs.
#pragma once

#include "aicore/simt/float_math.h"

namespace aicore::sdk {

template <typename T>
concept Float16Type = kIsFloat16<T>;

/// Later operands convert to the type of the first.
template <typename T> using Like = std::type_identity_t<T>;

/// The forms of a function whose pages give no sign to a zero.
enum ZeroForms : uint8_t { kNoForm = 0, kOfHalf = 1, kOfHalfPair = 2, kOfBFloat16Pair = 4 };

template <typename T> float withoutSignedZero(float x, int forms, bool isPaired) {
  const int form = kIsHalf<T> ? (isPaired ? kOfHalfPair : kOfHalf) : isPaired ? kOfBFloat16Pair : kNoForm;
  return (forms & form) != 0 && x == 0 ? 0 : x;
}

template <typename T> T negated(T x, bool isPaired) {
  if (kIsHalf<T> && isPaired && float{x} == 0 && abi::aicore_thread_saturates()) return 0;
  return saturated<T>(-x, kIsHalf<T>);
}

template <typename T> T reciprocalRoot(T x, bool isPaired) {
  if (!kIsHalf<T>) return saturated<T>(simt::math::rsqrtf(__builtin_fabsf(x) < 0x1p-126F ? 0 : float{x}));
  // The root saturates before it divides, so a NaN gives the largest number. Only the pair treats an infinity so.
  if (!(float{x} >= 0) || (isPaired && !isFinite(x)))
    return saturated<T>(simt::math::fdividef(1, saturated<T>(simt::math::sqrtf(x))));
  return saturated<T>(simt::math::rsqrtf(x));
}

/// Some tables have a sum beyond the largest number overflow, even if it would round to that number.
template <typename T> T multiplyAdd(T x, T y, T z, bool overflowsUnrounded) {
  const uint16_t bits = abi::aicore_thread_multiply_add(typeOf<T>(), bitsOf16(x), bitsOf16(y), bitsOf16(z));
  const bool overflows = overflowsUnrounded && (bits & ~FormatOf<T>::kSign) == FormatOf<T>::kInfinity - 1 &&
                         __builtin_fabs(double{float{x}} * float{y} + float{z}) > largestOf<T>();
  return saturated(fromBits16<T>(overflows ? bits + 1 : bits), kIsHalf<T>);
}

} // namespace aicore::sdk

namespace aicore::simt {

// In `result`, plain(value) takes the sign off a zero in the given forms.
#define AICORE_UNARY(single, paired, forms, result)                                                                    \
  template <sdk::Float16Type T, bool isPaired = false> T single(T x) {                                                 \
    [[maybe_unused]] const auto plain = [](float value) { return sdk::withoutSignedZero<T>(value, forms, isPaired); }; \
    return result;                                                                                                     \
  }                                                                                                                    \
  template <typename T> sdk::Pair<T> paired(sdk::Pair<T> v) { return {single<T, true>(v.x), single<T, true>(v.y)}; }
#define AICORE_ZEROED(name, forms, result) AICORE_UNARY(h##name, h2##name, forms, sdk::saturated<T>(result))
#define AICORE_MATH(name, result) AICORE_ZEROED(name, sdk::kNoForm, result)
AICORE_UNARY(__hneg, __hnegx2, sdk::kNoForm, sdk::negated(x, isPaired))
AICORE_ZEROED(ceil, sdk::kOfHalf | sdk::kOfHalfPair, plain(::ceilf(x)))
AICORE_ZEROED(floor, sdk::kOfHalf | sdk::kOfHalfPair, plain(::floorf(x)))
AICORE_ZEROED(rint, sdk::kOfHalf | sdk::kOfHalfPair | sdk::kOfBFloat16Pair, plain(::rintf(x)))
AICORE_ZEROED(trunc, sdk::kOfHalfPair | sdk::kOfBFloat16Pair, plain(::truncf(x)))
AICORE_ZEROED(tanh, sdk::kOfHalf | sdk::kOfHalfPair, math::tanhf(plain(x)))
AICORE_ZEROED(sqrt, sdk::kOfHalf | sdk::kOfBFloat16Pair, math::sqrtf(plain(x)))
AICORE_ZEROED(rcp, sdk::kOfHalf, math::fdividef(1, plain(x)))
AICORE_UNARY(hrsqrt, h2rsqrt, sdk::kNoForm, sdk::reciprocalRoot(x, isPaired))
AICORE_MATH(cos, math::cosf(x))
AICORE_MATH(sin, math::sinf(x))
AICORE_MATH(exp, math::expf(x))
AICORE_MATH(exp2, math::exp2f(x))
AICORE_MATH(exp10, math::exp10f(x))
AICORE_MATH(log, math::logf(x))
AICORE_MATH(log2, math::log2f(x))
AICORE_MATH(log10, math::log10f(x))
#undef AICORE_ZEROED
#undef AICORE_MATH
#undef AICORE_UNARY

template <sdk::Float16Type T> T __habs(T x) { return fromBits16<T>(bitsOf16(x) & ~FormatOf<T>::kSign); }
template <typename T> sdk::Pair<T> __habsx2(sdk::Pair<T> v) {
  return {sdk::saturated(__habs(v.x), kIsHalf<T>), sdk::saturated(__habs(v.y), kIsHalf<T>)};
}

template <sdk::Float16Type T> bool __hisnan(T x) {
  return (bitsOf16(x) & ~FormatOf<T>::kSign) > FormatOf<T>::kInfinity;
}
template <sdk::Float16Type T> bool __hisinf(T x) {
  return (bitsOf16(x) & ~FormatOf<T>::kSign) == FormatOf<T>::kInfinity;
}
template <typename T> sdk::Pair<T> __isnanx2(sdk::Pair<T> v) { return {__hisnan(v.x), __hisnan(v.y)}; }

#define AICORE_ARITHMETIC(name, result)                                                                                \
  template <sdk::Float16Type T> T name(T x, sdk::Like<T> y) { return result; }                                         \
  template <typename T> sdk::Pair<T> name##x2(sdk::Pair<T> a, sdk::Pair<T> b) {                                        \
    return {name(a.x, b.x), name(a.y, b.y)};                                                                           \
  }
AICORE_ARITHMETIC(__hadd, sdk::saturated<T>(x + y, kIsHalf<T>))
AICORE_ARITHMETIC(__hsub, sdk::saturated<T>(x - y, kIsHalf<T>))
AICORE_ARITHMETIC(__hmul, sdk::saturated<T>(x *y, kIsHalf<T>))
AICORE_ARITHMETIC(__hdiv, sdk::saturated<T>(math::fdividef(x, y)))
#undef AICORE_ARITHMETIC
/// A closer match than the integers' own __hadd.
template <sdk::Float16Type T, typename Number>
  requires std::is_arithmetic_v<Number>
T __hadd(T x, Number y) {
  return __hadd(x, static_cast<T>(y));
}

template <sdk::Float16Type T> T __hmax(T x, sdk::Like<T> y) { return math::fmaxf(x, y); }
template <sdk::Float16Type T> T __hmin(T x, sdk::Like<T> y) {
  return sdk::saturated<T>(sdk::withoutSignedZero<T>(math::fminf(x, y), sdk::kOfHalf, false), kIsHalf<T>);
}
// Both paired forms let a NaN win. `forms` are those of the one with _nan.
#define AICORE_EXTREMES(name, function, forms)                                                                         \
  template <sdk::Float16Type T> T name##_nan(T x, sdk::Like<T> y) {                                                    \
    return __hisnan(x) || __hisnan(y) ? fromBits16<T>(FormatOf<T>::kNan) : T(math::function(x, y));                    \
  }                                                                                                                    \
  template <typename T> sdk::Pair<T> name##x2(sdk::Pair<T> a, sdk::Pair<T> b) {                                        \
    return {sdk::saturated(name##_nan(a.x, b.x), kIsHalf<T>), sdk::saturated(name##_nan(a.y, b.y), kIsHalf<T>)};       \
  }                                                                                                                    \
  template <typename T> sdk::Pair<T> name##x2_nan(sdk::Pair<T> a, sdk::Pair<T> b) {                                    \
    const auto lane = [](T x, T y) { return T(sdk::withoutSignedZero<T>(name##_nan(x, y), forms, true)); };            \
    return {lane(a.x, b.x), lane(a.y, b.y)};                                                                           \
  }
AICORE_EXTREMES(__hmax, fmaxf, sdk::kOfHalfPair)
AICORE_EXTREMES(__hmin, fminf, sdk::kNoForm)
#undef AICORE_EXTREMES

template <sdk::Float16Type T> T __hfma(T x, sdk::Like<T> y, sdk::Like<T> z) { return sdk::multiplyAdd(x, y, z, true); }
template <sdk::Float16Type T> T __hfma_relu(T x, sdk::Like<T> y, sdk::Like<T> z) {
  return __hmax_nan(__hfma(x, y, z), 0);
}
template <typename T> sdk::Pair<T> __hfmax2(sdk::Pair<T> a, sdk::Pair<T> b, sdk::Pair<T> c) {
  return {sdk::multiplyAdd(a.x, b.x, c.x, kIsHalf<T>), sdk::multiplyAdd(a.y, b.y, c.y, kIsHalf<T>)};
}
template <typename T> sdk::Pair<T> __hfmax2_relu(sdk::Pair<T> a, sdk::Pair<T> b, sdk::Pair<T> c) {
  return {__hmax_nan(sdk::multiplyAdd(a.x, b.x, c.x, false), 0), __hmax_nan(sdk::multiplyAdd(a.y, b.y, c.y, false), 0)};
}
template <typename T> sdk::Pair<T> __hcmadd(sdk::Pair<T> a, sdk::Pair<T> b, sdk::Pair<T> c) {
  return {__hfma(-a.y, b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

#define AICORE_PAIRED_COMPARISONS(name, holds)                                                                         \
  template <typename T> sdk::Pair<T> __h##name##x2(sdk::Pair<T> a, sdk::Pair<T> b) {                                   \
    const auto lane = [](float x, float y) { return holds; };                                                          \
    return {lane(a.x, b.x), lane(a.y, b.y)};                                                                           \
  }                                                                                                                    \
  template <typename T> unsigned __h##name##x2_mask(sdk::Pair<T> a, sdk::Pair<T> b) {                                  \
    const sdk::Pair<T> lanes = __h##name##x2(a, b);                                                                    \
    return (bitsOf16(lanes.x) != 0 ? 0xffffU : 0) | (bitsOf16(lanes.y) != 0 ? 0xffff0000U : 0);                        \
  }                                                                                                                    \
  template <typename T> bool __hb##name##x2(sdk::Pair<T> a, sdk::Pair<T> b) { return __h##name##x2_mask(a, b) == ~0U; }
// The forms that end in u hold for NaN. So does __hne on half, unlike its paired forms.
#define AICORE_COMPARISONS(name, op)                                                                                   \
  template <sdk::Float16Type T> bool __h##name(T x, sdk::Like<T> y) {                                                  \
    return float{x} op float{y} && (kIsHalf<T> || !(__hisnan(x) || __hisnan(y)));                                      \
  }                                                                                                                    \
  template <sdk::Float16Type T> bool __h##name##u(T x, sdk::Like<T> y) {                                               \
    return __h##name(x, y) || __hisnan(x) || __hisnan(y);                                                              \
  }                                                                                                                    \
  AICORE_PAIRED_COMPARISONS(name, x op y && !__builtin_isunordered(x, y))                                              \
  AICORE_PAIRED_COMPARISONS(name##u, x op y || __builtin_isunordered(x, y))
AICORE_COMPARISONS(eq, ==)
AICORE_COMPARISONS(ne, !=)
AICORE_COMPARISONS(lt, <)
AICORE_COMPARISONS(le, <=)
AICORE_COMPARISONS(gt, >)
AICORE_COMPARISONS(ge, >=)
#undef AICORE_COMPARISONS
#undef AICORE_PAIRED_COMPARISONS

} // namespace aicore::simt
