// The C API's conversions of registers. A name ends in its rounding, then _sat if it saturates, and then _v2 to _v4 to
// choose which of each group of narrower lanes takes part.
#pragma once

#include "aicore/c_api/registers.h"

namespace aicore::pointers {

void castRegister(Site site, const AnyRegister &dst, const AnyRegister &src, const vector_bool &mask,
                  abi::RoundMode rounding, bool saturates, int slot);

} // namespace aicore::pointers

#define AICORE_SLOT(name, To, From, mode, saturates, slot)                                                             \
  AICORE_LINKAGE void name(vector_##To &dst, const vector_##From &src, AICORE_MASK mask, AICORE_AT)                    \
      AICORE_BODY(aicore::pointers::castRegister(at(#name), dst, src, mask, aicore::abi::RoundMode::CAST_##mode,       \
                                                 saturates, slot);)
// By the ratio of the widths.
#define AICORE_SLOTS_1(name, ...) AICORE_SLOT(name, __VA_ARGS__, 0)
#define AICORE_SLOTS_2(name, ...) AICORE_SLOTS_1(name, __VA_ARGS__) AICORE_SLOT(name##_v2, __VA_ARGS__, 1)
#define AICORE_SLOTS_4(name, ...)                                                                                      \
  AICORE_SLOTS_2(name, __VA_ARGS__) AICORE_SLOT(name##_v3, __VA_ARGS__, 2) AICORE_SLOT(name##_v4, __VA_ARGS__, 3)

#define AICORE_FITTING(name, ratio, ...) AICORE_SLOTS_##ratio(name, __VA_ARGS__, false)
#define AICORE_OVERFLOWING(name, ratio, ...)                                                                           \
  AICORE_FITTING(name, ratio, __VA_ARGS__) AICORE_SLOTS_##ratio(name##_sat, __VA_ARGS__, true)
#define AICORE_ROUNDED(FORMS, name, ...)                                                                               \
  FORMS(name##_rn, __VA_ARGS__, RINT)                                                                                  \
  FORMS(name##_rna, __VA_ARGS__, ROUND)                                                                                \
  FORMS(name##_rd, __VA_ARGS__, FLOOR)                                                                                 \
  FORMS(name##_ru, __VA_ARGS__, CEIL)                                                                                  \
  FORMS(name##_rz, __VA_ARGS__, TRUNC)

AICORE_FITTING(asc_int82half, 2, half, int8_t, NONE)
AICORE_FITTING(asc_int82int16, 2, int16_t, int8_t, NONE)
AICORE_FITTING(asc_int82int32, 4, int32_t, int8_t, NONE)
AICORE_FITTING(asc_uint82half, 2, half, uint8_t, NONE)
AICORE_FITTING(asc_uint82uint16, 2, uint16_t, uint8_t, NONE)
AICORE_FITTING(asc_uint82uint32, 4, uint32_t, uint8_t, NONE)
AICORE_FITTING(asc_int162float, 2, float, int16_t, NONE)
AICORE_FITTING(asc_int162int32, 2, int32_t, int16_t, NONE)
AICORE_FITTING(asc_int162uint32, 2, uint32_t, int16_t, NONE)
AICORE_FITTING(asc_uint162uint32, 2, uint32_t, uint16_t, NONE)
AICORE_FITTING(asc_int322int64, 2, int64_t, int32_t, NONE)
AICORE_FITTING(asc_half2float, 2, float, half, NONE)
AICORE_FITTING(asc_bfloat162float, 2, float, bfloat16_t, NONE)
AICORE_FITTING(asc_hif82half, 2, half, hifloat8_t, NONE)
AICORE_FITTING(asc_hif82float, 4, float, hifloat8_t, NONE)
AICORE_FITTING(asc_e4m32float, 4, float, fp8_e4m3fn_t, NONE)
AICORE_FITTING(asc_e5m22float, 4, float, fp8_e5m2_t, NONE)
AICORE_FITTING(asc_e1m2x22bfloat16, 4, bfloat16_t, fp4x2_e1m2_t, NONE)
AICORE_FITTING(asc_e2m1x22bfloat16, 4, bfloat16_t, fp4x2_e2m1_t, NONE)
AICORE_FITTING(asc_int4x22half, 4, half, int4x2_t, NONE)
AICORE_FITTING(asc_int4x22bfloat16, 4, bfloat16_t, int4x2_t, NONE)
AICORE_FITTING(asc_int4x22int16, 4, int16_t, int4x2_t, NONE)

AICORE_OVERFLOWING(asc_int162uint8, 2, uint8_t, int16_t, NONE)
AICORE_OVERFLOWING(asc_uint162uint8, 2, uint8_t, uint16_t, NONE)
AICORE_OVERFLOWING(asc_int322int16, 2, int16_t, int32_t, NONE)
AICORE_OVERFLOWING(asc_int322uint16, 2, uint16_t, int32_t, NONE)
AICORE_OVERFLOWING(asc_int322uint8, 4, uint8_t, int32_t, NONE)
AICORE_OVERFLOWING(asc_uint322int16, 2, int16_t, uint32_t, NONE)
AICORE_OVERFLOWING(asc_uint322uint16, 2, uint16_t, uint32_t, NONE)
AICORE_OVERFLOWING(asc_uint322uint8, 4, uint8_t, uint32_t, NONE)
AICORE_OVERFLOWING(asc_int642int32, 2, int32_t, int64_t, NONE)
AICORE_OVERFLOWING(asc_float2half_ro, 2, half, float, ODD)
AICORE_OVERFLOWING(asc_float2e4m3_rn, 4, fp8_e4m3fn_t, float, RINT)
AICORE_OVERFLOWING(asc_float2e5m2_rn, 4, fp8_e5m2_t, float, RINT)
AICORE_OVERFLOWING(asc_float2hif8_rna, 4, hifloat8_t, float, ROUND)
AICORE_OVERFLOWING(asc_float2hif8_rh, 4, hifloat8_t, float, HYBRID)
AICORE_OVERFLOWING(asc_half2hif8_rna, 2, hifloat8_t, half, ROUND)
AICORE_OVERFLOWING(asc_half2hif8_rh, 2, hifloat8_t, half, HYBRID)

AICORE_ROUNDED(AICORE_FITTING, asc_int162half, 1, half, int16_t)
AICORE_ROUNDED(AICORE_FITTING, asc_int322float, 1, float, int32_t)
AICORE_ROUNDED(AICORE_FITTING, asc_int642float, 2, float, int64_t)
AICORE_ROUNDED(AICORE_FITTING, asc_half2bfloat16, 1, bfloat16_t, half)
AICORE_ROUNDED(AICORE_FITTING, asc_half2int32, 2, int32_t, half)
AICORE_ROUNDED(AICORE_FITTING, asc_bfloat162e1m2x2, 4, fp4x2_e1m2_t, bfloat16_t)
AICORE_ROUNDED(AICORE_FITTING, asc_bfloat162e2m1x2, 4, fp4x2_e2m1_t, bfloat16_t)
AICORE_ROUNDED(AICORE_OVERFLOWING, asc_half2int4x2, 4, int4x2_t, half)
AICORE_ROUNDED(AICORE_OVERFLOWING, asc_half2int8, 2, int8_t, half)
AICORE_ROUNDED(AICORE_OVERFLOWING, asc_half2uint8, 2, uint8_t, half)
AICORE_ROUNDED(AICORE_OVERFLOWING, asc_half2int16, 1, int16_t, half)
AICORE_ROUNDED(AICORE_OVERFLOWING, asc_bfloat162half, 1, half, bfloat16_t)
AICORE_ROUNDED(AICORE_OVERFLOWING, asc_bfloat162int32, 2, int32_t, bfloat16_t)
AICORE_ROUNDED(AICORE_OVERFLOWING, asc_float2half, 2, half, float)
AICORE_ROUNDED(AICORE_OVERFLOWING, asc_float2bfloat16, 2, bfloat16_t, float)
AICORE_ROUNDED(AICORE_OVERFLOWING, asc_float2int16, 2, int16_t, float)
AICORE_ROUNDED(AICORE_OVERFLOWING, asc_float2int32, 1, int32_t, float)
AICORE_ROUNDED(AICORE_OVERFLOWING, asc_float2int64, 2, int64_t, float)

#undef AICORE_SLOT
#undef AICORE_SLOTS_1
#undef AICORE_SLOTS_2
#undef AICORE_SLOTS_4
#undef AICORE_FITTING
#undef AICORE_OVERFLOWING
#undef AICORE_ROUNDED
