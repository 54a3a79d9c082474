// The C ABI for a thread's arithmetic. The model computes it, because hosts' math libraries differ in the last bit.
#pragma once

#include "aicore/abi.h"

// Each is named as in the manual, less its final f.
// clang-format off
#define AICORE_UNBOUNDED_UNARY_MATH(X) \
  X(acos) X(asin) X(atan) X(atanh) X(cbrt) X(cos) X(cospi) X(cyl_bessel_i0) X(cyl_bessel_i1) X(erf) X(erfc) \
  X(erfcinv) X(erfcx) X(erfinv) X(exp) X(exp10) X(exp2) X(expm1) X(j0) X(j1) X(lgamma) X(log) X(log10) X(log1p) \
  X(log2) X(normcdf) X(normcdfinv) X(rcbrt) X(rsqrt) X(sin) X(sinpi) X(sqrt) X(tan) X(tanh) X(tanpi) X(tgamma) \
  X(y0) X(y1)
#define AICORE_UNARY_MATH(X) AICORE_UNBOUNDED_UNARY_MATH(X) X(acosh) X(asinh) X(cosh) X(sinh)
#define AICORE_TWO_FLOAT_MATH(X) X(atan2) X(copysign) X(fdivide) X(fmax) X(fmin) X(hypot) X(nextafter) X(pow) X(rhypot)
#define AICORE_BINARY_MATH(X) AICORE_TWO_FLOAT_MATH(X) X(scalbn) X(jn) X(yn)
// clang-format on

namespace aicore::abi {

enum class MathFunction : uint8_t {
#define AICORE_ENUMERATOR(name) name,
  AICORE_UNARY_MATH(AICORE_ENUMERATOR) AICORE_BINARY_MATH(AICORE_ENUMERATOR)
#undef AICORE_ENUMERATOR
};

inline constexpr int32_t kHighestBesselOrder = 128;

/// Named as the suffixes of the conversion functions, and in the order of the model's Rounding.
enum class ThreadRounding : uint8_t { rn, rd, ru, rna, rz, ro, rh };

extern "C" {
float AICORE_ABI(aicore_math)(MathFunction function, float x, float y);
/// From a type to itself, it rounds to a whole number.
uint64_t AICORE_ABI(aicore_thread_convert)(Type from, Type to, ThreadRounding rounding, bool saturates, uint64_t bits);
/// Whether the control register has real results saturate.
bool AICORE_ABI(aicore_thread_saturates)();
/// Ends the run, for a function that a kernel of threads alone does not have.
void AICORE_ABI(aicore_fail_in_thread_kernel)(const Site *site);
/// Warns that a conversion which asks to saturate has given an infinity or a NaN.
void AICORE_ABI(aicore_warn_unsaturated)(const Site *site);
/// Warns of an operand for which the function's page promises no result.
void AICORE_ABI(aicore_warn_beyond_domain)(const Site *site, float x, float lowest, float highest);
/// Ends the run, for a parameter that counts from 0 and is too high.
void AICORE_ABI(aicore_fail_above)(const Site *site, const char *name, int32_t value, int32_t highest);
uint16_t AICORE_ABI(aicore_thread_multiply_add)(Type type, uint16_t a, uint16_t b, uint16_t addend);
}

} // namespace aicore::abi
