// The floats of 8 bits or fewer, and their conversions.
#pragma once

#include "aicore/simt/conversions.h"

namespace aicore::sdk {

/// The 8-bit floats are only for threads that an Ascend C kernel starts.
inline void requireSmallFloats(const char *api, Caller at) {
  if (isInThread(abi::ThreadKind::Kernel)) abi::aicore_fail_in_thread_kernel(at(api));
}

} // namespace aicore::sdk

namespace aicore::simt {

using float8_e4m3_t = Small<abi::Type::Fp8E4M3>;
using float8_e5m2_t = Small<abi::Type::Fp8E5M2>;
using float4_e2m1x2_t = Small<abi::Type::Fp4E2M1>;
using float4_e1m2x2_t = Small<abi::Type::Fp4E1M2>;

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

inline half2 __hif822half2(hifloat8x2_t v, sdk::Caller at = {}) {
  sdk::requireSmallFloats("__hif822half2", at);
  return sdk::converted<half2>(v, abi::ThreadRounding::rn, false);
}

#define AICORE_TO_HIF8(name, From, rounding)                                                                           \
  inline hifloat8x2_t name(From v, sdk::Caller at = {}) {                                                              \
    sdk::requireSmallFloats(#name, at);                                                                                \
    return sdk::converted<hifloat8x2_t>(v, abi::ThreadRounding::rounding, false);                                      \
  }                                                                                                                    \
  inline hifloat8x2_t name##_sat(From v, sdk::Caller at = {}) {                                                        \
    sdk::requireSmallFloats(#name "_sat", at);                                                                         \
    return sdk::convertedInRange<hifloat8x2_t>(v, abi::ThreadRounding::rounding, #name "_sat", at);                    \
  }
AICORE_TO_HIF8(__float22hif82_rna, float2, rna)
AICORE_TO_HIF8(__float22hif82_rh, float2, rh)
AICORE_TO_HIF8(__half22hif82_rna, half2, rna)
AICORE_TO_HIF8(__half22hif82_rh, half2, rh)
#undef AICORE_TO_HIF8

using __asc_fp8x2_storage_t = unsigned short;
enum __asc_saturation_t : uint8_t { __ASC_NOSAT, __ASC_SATFINITE };
enum __asc_fp8_interpretation_t : uint8_t { __ASC_E4M3, __ASC_E5M2 };

inline __asc_fp8x2_storage_t __asc_cvt_float2_to_fp8x2(float2 v, __asc_saturation_t saturate,
                                                       __asc_fp8_interpretation_t interpretation, sdk::Caller at = {}) {
  using enum abi::ThreadRounding;
  constexpr const char *kApi = "__asc_cvt_float2_to_fp8x2";
  sdk::requireSmallFloats(kApi, at);
  if (saturate > __ASC_SATFINITE) abi::aicore_fail_above(at(kApi), "saturate", saturate, __ASC_SATFINITE);
  if (interpretation > __ASC_E5M2) abi::aicore_fail_above(at(kApi), "fp8_interpretation", interpretation, __ASC_E5M2);
  const auto as = [&]<typename To>(To /*type*/) {
    return std::bit_cast<__asc_fp8x2_storage_t>(saturate == __ASC_SATFINITE ? sdk::convertedInRange<To>(v, rn, kApi, at)
                                                                            : sdk::converted<To>(v, rn, false));
  };
  return interpretation == __ASC_E4M3 ? as(float8_e4m3x2_t{}) : as(float8_e5m2x2_t{});
}

} // namespace aicore::simt
