// Special values and constants.
#pragma once

#include "aicore/float16.h"

#define ASCRT_INF_FP16 ::aicore::fromBits16<half>(0x7c00)
#define ASCRT_MAX_NORMAL_FP16 ::aicore::fromBits16<half>(0x7bff)
#define ASCRT_MIN_DENORM_FP16 ::aicore::fromBits16<half>(0x0001)
#define ASCRT_NAN_FP16 ::aicore::fromBits16<half>(0x7e00)
#define ASCRT_NEG_ZERO_FP16 ::aicore::fromBits16<half>(0x8000)
#define ASCRT_ONE_FP16 ::aicore::fromBits16<half>(0x3c00)
#define ASCRT_ZERO_FP16 ::aicore::fromBits16<half>(0x0000)

#define ASCRT_INF_BF16 ::aicore::BFloat16::fromBits(0x7f80)
#define ASCRT_MAX_NORMAL_BF16 ::aicore::BFloat16::fromBits(0x7f7f)
#define ASCRT_MIN_DENORM_BF16 ::aicore::BFloat16::fromBits(0x0001)
#define ASCRT_NAN_BF16 ::aicore::BFloat16::fromBits(0x7fc0)
#define ASCRT_NEG_ZERO_BF16 ::aicore::BFloat16::fromBits(0x8000)
#define ASCRT_ONE_BF16 ::aicore::BFloat16::fromBits(0x3f80)
#define ASCRT_ZERO_BF16 ::aicore::BFloat16::fromBits(0x0000)

// The manual defines neither, and uses both for the lowest finite number.
#define ASCRT_MIN_NORMAL_FP16 ::aicore::fromBits16<half>(0xfbff)
#define ASCRT_MIN_NORMAL_BF16 ::aicore::BFloat16::fromBits(0xff7f)

#define ASCRT_INF_F __builtin_inff()
#define ASCRT_NAN_F __builtin_nanf("")
#define ASCRT_MIN_DENORM_F 0x1p-149F
#define ASCRT_MAX_NORMAL_F 0x1.fffffep127F
#define ASCRT_NORM_HUGE_F 0x1.fffffep127F
#define ASCRT_NEG_ZERO_F (-0.0F)
#define ASCRT_ZERO_F 0.0F
#define ASCRT_ONE_F 1.0F
#define ASCRT_SQRT_HALF_F 0.707106769F
#define ASCRT_SQRT_HALF_HI_F 0.707106769F
#define ASCRT_SQRT_HALF_LO_F 1.21016175e-08F
#define ASCRT_SQRT_TWO_F 1.41421354F
#define ASCRT_THIRD_F 0.333333343F
#define ASCRT_PIO4_F 0.785398185F
#define ASCRT_PIO2_F 1.57079637F
#define ASCRT_3PIO4_F 2.3561945F
#define ASCRT_2_OVER_PI_F 0.636619747F
#define ASCRT_SQRT_2_OVER_PI_F 0.797884583F
#define ASCRT_PI_F 3.14159274F
#define ASCRT_L2E_F 1.44269502F
#define ASCRT_L2T_F 3.32192802F
#define ASCRT_LG2_F 0.30103001F
#define ASCRT_LGE_F 0.434294492F
#define ASCRT_LN2_F 0.693147182F
#define ASCRT_LNT_F 2.30258512F
#define ASCRT_LNPI_F 1.14472985F
#define ASCRT_TWO_TO_M126_F 0x1p-126F
#define ASCRT_TWO_TO_126_F 0x1p126F
#define ASCRT_TWO_TO_23_F 0x1p23F
#define ASCRT_TWO_TO_24_F 0x1p24F
#define ASCRT_TWO_TO_31_F 0x1p31F
#define ASCRT_TWO_TO_32_F 0x1p32F
#define ASCRT_REMQUO_BITS_F 3U
#define ASCRT_REMQUO_MASK_F 7U
#define ASCRT_TRIG_PLOSS_F 105615.0F
#define ASCRT_MIN_VAL_S INT32_MIN
#define ASCRT_MAX_VAL_S INT32_MAX
#define ASCRT_INT32_INF_S 0x7f800000
#define ASCRT_INF_U 0x7f800000U
