// Math on float. The dialect rewriter sends a thread's calls to `math`, past the C library's functions of those names.
// The functions whose results are exact, such as floorf and fmaf, are left to that library.
#pragma once

#include <math.h>

#include "aicore/simt/conversions.h"

namespace aicore::simt::math {

#define AICORE_UNARY(name)                                                                                             \
  inline float name##f(float x) { return abi::aicore_math(abi::MathFunction::name, x, 0); }
#define AICORE_BINARY(name)                                                                                            \
  inline float name##f(float x, float y) { return abi::aicore_math(abi::MathFunction::name, x, y); }
// The pages of these give a result for an infinity, and that of acoshf for anything below 1.
#define AICORE_BOUNDED(name, lowest, highest)                                                                          \
  inline float name##f(float x, sdk::Caller at = {}) {                                                                 \
    if ((x > (highest) || ((lowest) < 0 && x < (lowest))) && !__builtin_isinf(x))                                      \
      abi::aicore_warn_beyond_domain(at(#name "f"), x, lowest, highest);                                               \
    return abi::aicore_math(abi::MathFunction::name, x, 0);                                                            \
  }
#define AICORE_OF_ORDER(name)                                                                                          \
  inline float name##f(int n, float x, sdk::Caller at = {}) {                                                          \
    if (n > abi::kHighestBesselOrder) abi::aicore_fail_above(at(#name "f"), "n", n, abi::kHighestBesselOrder);         \
    return abi::aicore_math(abi::MathFunction::name, static_cast<float>(n), x);                                        \
  }
AICORE_UNBOUNDED_UNARY_MATH(AICORE_UNARY)
AICORE_TWO_FLOAT_MATH(AICORE_BINARY)
AICORE_BOUNDED(acosh, 1.0F, 65504.0F)
AICORE_BOUNDED(asinh, -65504.0F, 65504.0F)
AICORE_BOUNDED(cosh, -89.4F, 89.4F)
AICORE_BOUNDED(sinh, -89.4F, 89.4F)
AICORE_OF_ORDER(jn)
AICORE_OF_ORDER(yn)
#undef AICORE_UNARY
#undef AICORE_BINARY
#undef AICORE_BOUNDED
#undef AICORE_OF_ORDER

inline int64_t lrintf(float x) { return __float2ll_rn(x); }
inline int64_t lroundf(float x) { return __float2ll_rna(x); }
inline long long llrintf(float x) { return __float2ll_rn(x); }
inline long long llroundf(float x) { return __float2ll_rna(x); }
inline int ilogbf(float x) { return x != x || x == 0 ? INT32_MIN : ::ilogbf(x); }
inline float scalblnf(float x, int64_t n) {
  return abi::aicore_math(abi::MathFunction::scalbn, x, static_cast<float>(n));
}
inline float scalbnf(float x, int32_t n) { return scalblnf(x, n); }

// These reach the caller's memory, which may be GM or UB.
AICORE_TRANSPARENT inline void sincosf(float x, sdk::AnyPointer<float> sine, sdk::AnyPointer<float> cosine) {
  *sine = sinf(x);
  *cosine = cosf(x);
}
AICORE_TRANSPARENT inline void sincospif(float x, sdk::AnyPointer<float> sine, sdk::AnyPointer<float> cosine) {
  *sine = sinpif(x);
  *cosine = cospif(x);
}
AICORE_TRANSPARENT inline float frexpf(float x, sdk::AnyPointer<int> exponent) {
  int own = 0;
  const float fraction = ::frexpf(x, &own);
  *exponent = own;
  return fraction;
}
AICORE_TRANSPARENT inline float modff(float x, sdk::AnyPointer<float> whole) {
  float own = 0;
  const float fraction = ::modff(x, &own);
  *whole = own;
  return __builtin_isinf(x) ? 0 : fraction;
}
AICORE_TRANSPARENT inline float remquof(float x, float y, sdk::AnyPointer<int> quotient) {
  int lowBits = 0;
  const float remainder = ::remquof(x, y, &lowBits);
  const double whole = __builtin_rint((double{x} - remainder) / y);
  *quotient = __builtin_fabs(whole) <= INT32_MAX ? static_cast<int>(whole) : lowBits % 8;
  return remainder;
}

} // namespace aicore::simt::math

namespace aicore::sdk {

/// An infinite element decides it, even beside a NaN. Subnormals alone give NaN.
AICORE_TRANSPARENT inline double norm(int count, const float *values) {
  if (count < 1) return __builtin_fabsf(values[0]);
  double sum = 0;
  bool areAllSubnormal = true;
  for (int i = 0; i < count; ++i) {
    const double value = values[i];
    if (__builtin_isinf(value)) return __builtin_inf();
    sum += value * value;
    areAllSubnormal &= value != 0 && __builtin_fabs(value) < 0x1p-126;
  }
  return areAllSubnormal ? __builtin_nan("") : __builtin_sqrt(sum);
}

} // namespace aicore::sdk

namespace aicore::simt {

AICORE_TRANSPARENT inline float normf(int count, sdk::AnyPointer<const float> values) {
  return static_cast<float>(sdk::norm(count, values));
}
AICORE_TRANSPARENT inline float rnormf(int count, sdk::AnyPointer<const float> values) {
  const double norm = sdk::norm(count, values);
  return __builtin_isinf(static_cast<float>(norm)) ? 0 : static_cast<float>(1 / norm);
}
// The checks of pointers do not see where a local array ends.
#define AICORE_OF_ARRAY(name)                                                                                          \
  template <int Length>                                                                                                \
  AICORE_TRANSPARENT inline float name(int count, float (&values)[Length], sdk::Caller at = {}) {                      \
    if (count > Length) abi::aicore_fail_above(at(#name), "n", count, Length);                                         \
    return name(count, &values[0]);                                                                                    \
  }
AICORE_OF_ARRAY(normf)
AICORE_OF_ARRAY(rnormf)
#undef AICORE_OF_ARRAY
inline float norm4df(float a, float b, float c, float d) {
  const float values[]{a, b, c, d};
  return normf(4, values);
}
inline float rnorm4df(float a, float b, float c, float d) {
  const float values[]{a, b, c, d};
  return rnormf(4, values);
}
inline float norm3df(float a, float b, float c) {
  const float values[]{a, b, c};
  return normf(3, values);
}
inline float rnorm3df(float a, float b, float c) {
  const float values[]{a, b, c};
  return rnormf(3, values);
}
#if defined(AICORE_PROGRAM)
/// It wins over the C++ library's templates, which give a bool.
inline int signbit(float x) { return __float_as_int(x) < 0; }
#endif
inline float __fdividef(float x, float y) { return math::fdividef(x, y); }
inline float __saturatef(float x) { return x >= 1 ? 1 : x > 0 ? x : 0; }

} // namespace aicore::simt
