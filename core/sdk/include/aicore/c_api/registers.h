// The C API's registers, and computations on them. They are the registers of AscendC::Reg under other names.
#pragma once

#include "aicore/c_api/state.h"

#define AICORE_VECTOR_OF(T) using vector_##T = AscendC::Reg::RegTensor<T>;
AICORE_VECTOR_OF(int8_t)
AICORE_VECTOR_OF(uint8_t)
AICORE_VECTOR_OF(int16_t)
AICORE_VECTOR_OF(uint16_t)
AICORE_VECTOR_OF(int32_t)
AICORE_VECTOR_OF(uint32_t)
AICORE_VECTOR_OF(int64_t)
AICORE_VECTOR_OF(uint64_t)
AICORE_VECTOR_OF(half)
AICORE_VECTOR_OF(bfloat16_t)
AICORE_VECTOR_OF(float)
AICORE_VECTOR_OF(int4x2_t)
AICORE_VECTOR_OF(fp4x2_e2m1_t)
AICORE_VECTOR_OF(fp4x2_e1m2_t)
AICORE_VECTOR_OF(hifloat8_t)
AICORE_VECTOR_OF(fp8_e4m3fn_t)
AICORE_VECTOR_OF(fp8_e5m2_t)
AICORE_VECTOR_OF(fp8_e8m0_t)
#undef AICORE_VECTOR_OF
using vector_bool = AscendC::Reg::MaskReg;

namespace aicore::pointers {

using AscendC::Reg::RegTensor;

/// A vector register of any type.
struct AnyRegister : abi::RegisterOperand {
  template <typename T> AnyRegister(const RegTensor<T> &tensor) : abi::RegisterOperand(sdk::inRegister(tensor)) {}
};

void compute(Site site, abi::RegisterCall call);
/// `types` are those of the first source, or else of the destination.
void compute(Site site, Types types, abi::RegisterCall call);

} // namespace aicore::pointers

// The arguments after the operation are the fields of abi::RegisterCall from `modes` on.
#define AICORE_COMPUTE(name, op, ...) aicore::pointers::compute(at(#name), {aicore::abi::RegisterOp::op, __VA_ARGS__})
#define AICORE_COMPUTE_ON(types, name, op, ...)                                                                        \
  using namespace aicore::pointers;                                                                                    \
  aicore::pointers::compute(at(#name), types, {aicore::abi::RegisterOp::op, __VA_ARGS__})
#define AICORE_IN aicore::sdk::inRegister
#define AICORE_VARIANT(value) {.variant = static_cast<int16_t>(value)}
#define AICORE_OUT aicore::pointers::RegTensor<T> &
#define AICORE_SOURCE const aicore::pointers::RegTensor<T> &
#define AICORE_ANY const aicore::pointers::AnyRegister &
#define AICORE_MASK const vector_bool &
#define AICORE_VALUE aicore::sdk::scalarOperand<T>(value)

enum Pat : uint8_t {
  PAT_ALL,
  PAT_VL1,
  PAT_VL2,
  PAT_VL3,
  PAT_VL4,
  PAT_VL8,
  PAT_VL16,
  PAT_VL32,
  PAT_VL64,
  PAT_VL128,
  PAT_M3,
  PAT_M4,
  PAT_H,
  PAT_Q,
  PAT_ALLF = 15
};

#define AICORE_MASKS(bits)                                                                                             \
  inline vector_bool asc_create_mask_b##bits(Pat pattern, AICORE_AT) {                                                 \
    return aicore::sdk::newMask(at("asc_create_mask_b" #bits), aicore::abi::RegisterOp::CreateMask, bits / 8,          \
                                pattern);                                                                              \
  }                                                                                                                    \
  inline vector_bool asc_update_mask_b##bits(uint32_t &left, AICORE_AT) {                                              \
    return aicore::sdk::takeLanes(at("asc_update_mask_b" #bits), bits / 8, left);                                      \
  }                                                                                                                    \
  AICORE_MASK_SHUFFLE(asc_intlv_b##bits, MaskInterleave, bits)                                                         \
  AICORE_MASK_SHUFFLE(asc_deintlv_b##bits, MaskDeInterleave, bits)
#define AICORE_MASK_SHUFFLE(name, op, bits)                                                                            \
  inline void name(vector_bool &dst0, vector_bool &dst1, AICORE_MASK src0, AICORE_MASK src1, AICORE_AT) {              \
    AICORE_COMPUTE(name, op, {}, AICORE_IN(dst0, bits / 8), AICORE_IN(src0), AICORE_IN(src1), nullptr, 0,              \
                   AICORE_IN(dst1));                                                                                   \
  }
AICORE_MASKS(8)
AICORE_MASKS(16)
AICORE_MASKS(32)
#undef AICORE_MASKS
#undef AICORE_MASK_SHUFFLE

#define AICORE_VECTOR_MASK(bits)                                                                                       \
  inline vector_bool asc_get_mask_spr_b##bits(AICORE_AT) {                                                             \
    vector_bool mask;                                                                                                  \
    AICORE_COMPUTE(asc_get_mask_spr_b##bits, MoveMask, {}, AICORE_IN(mask, bits / 8));                                 \
    return mask;                                                                                                       \
  }
AICORE_VECTOR_MASK(16)
AICORE_VECTOR_MASK(32)
#undef AICORE_VECTOR_MASK

// The arguments after the types are the modes.
#define AICORE_UNARY(name, op, types, ...)                                                                             \
  template <typename T> void name(AICORE_OUT dst, AICORE_SOURCE src, AICORE_MASK mask, AICORE_AT) {                    \
    AICORE_COMPUTE_ON(types, name, op, {__VA_ARGS__}, AICORE_IN(dst), AICORE_IN(src), {}, &mask);                      \
  }
#define AICORE_NUMBERED(name, op, types, number) AICORE_UNARY(name, op, types, .variant = static_cast<int16_t>(number))
AICORE_UNARY(asc_abs, Abs, kSigned)
AICORE_UNARY(asc_exp, Exp, kReals)
AICORE_UNARY(asc_ln, Ln, kReals)
AICORE_UNARY(asc_neg, Neg, kSigned)
AICORE_UNARY(asc_not, Not, kIntegers | kReals)
AICORE_UNARY(asc_relu, Relu, kOf<int32_t> | kReals)
AICORE_UNARY(asc_sqrt, Sqrt, kReals)
AICORE_UNARY(asc_duplicate, Duplicate, kNumbers | kFp8)
AICORE_UNARY(asc_pair_reduce_sum, PairReduceElem, kReals)
AICORE_UNARY(asc_squeeze, Squeeze, kMovable)
AICORE_UNARY(asc_copy, Move, kNumbers, aicore::abi::MaskMergeMode::MERGING)
AICORE_NUMBERED(asc_squeeze_with_status, Squeeze, kMovable, AscendC::Reg::GatherMaskMode::STORE_REG)
AICORE_NUMBERED(asc_squeeze_v2, Squeeze, kMovable, AscendC::Reg::GatherMaskMode::STORE_REG)
AICORE_NUMBERED(asc_rint, Truncate, kReals | kBFloat, aicore::abi::RoundMode::CAST_RINT)
AICORE_NUMBERED(asc_round, Truncate, kReals | kBFloat, aicore::abi::RoundMode::CAST_ROUND)
AICORE_NUMBERED(asc_floor, Truncate, kReals | kBFloat, aicore::abi::RoundMode::CAST_FLOOR)
AICORE_NUMBERED(asc_ceil, Truncate, kReals | kBFloat, aicore::abi::RoundMode::CAST_CEIL)
AICORE_NUMBERED(asc_trunc, Truncate, kReals | kBFloat, aicore::abi::RoundMode::CAST_TRUNC)
#undef AICORE_NUMBERED
#undef AICORE_UNARY

#define AICORE_BINARY(name, op, types)                                                                                 \
  template <typename T>                                                                                                \
  void name(AICORE_OUT dst, AICORE_SOURCE src0, AICORE_SOURCE src1, AICORE_MASK mask, AICORE_AT) {                     \
    AICORE_COMPUTE_ON(types, name, op, {}, AICORE_IN(dst), AICORE_IN(src0), AICORE_IN(src1), &mask);                   \
  }
#define AICORE_LOGIC(name, op, types)                                                                                  \
  AICORE_BINARY(name, op, types)                                                                                       \
  inline void name(vector_bool &dst, AICORE_MASK src0, AICORE_MASK src1, AICORE_MASK mask, AICORE_AT) {                \
    AICORE_COMPUTE(name, Mask##op, {}, AICORE_IN(dst), AICORE_IN(src0), AICORE_IN(src1), &mask);                       \
  }
AICORE_BINARY(asc_add, Add, kNumbers)
AICORE_BINARY(asc_sub, Sub, kNumbers)
AICORE_BINARY(asc_mul, Mul, kProducts | kBFloat)
AICORE_BINARY(asc_div, Div, kProducts)
AICORE_BINARY(asc_max, Max, kNumbers)
AICORE_BINARY(asc_min, Min, kNumbers)
AICORE_BINARY(asc_prelu, Prelu, kReals)
AICORE_BINARY(asc_abs_sub, AbsSub, kReals)
AICORE_BINARY(asc_madd, MulDstAdd, kReals)
AICORE_LOGIC(asc_and, And, kNumbers | kFp8)
AICORE_LOGIC(asc_or, Or, kIntegers | kReals)
AICORE_LOGIC(asc_xor, Xor, kIntegers)
AICORE_LOGIC(asc_select, Select, kNumbers | kFp8 | kHiFloat8)
#undef AICORE_LOGIC
#undef AICORE_BINARY

inline void asc_not(vector_bool &dst, AICORE_MASK src, AICORE_MASK mask, AICORE_AT) {
  AICORE_COMPUTE(asc_not, MaskNot, {}, AICORE_IN(dst), AICORE_IN(src), {}, &mask);
}
inline void asc_copy(vector_bool &dst, AICORE_MASK src, AICORE_MASK mask, AICORE_AT) {
  AICORE_COMPUTE(asc_copy, MaskMove, {}, AICORE_IN(dst), AICORE_IN(src), {}, &mask);
}
inline void asc_copy(vector_bool &dst, AICORE_MASK src, AICORE_AT) {
  AICORE_COMPUTE(asc_copy, MaskMove, {}, AICORE_IN(dst), AICORE_IN(src));
}
inline void asc_copy(vector_bool &dst, AICORE_ANY src, int16_t part, AICORE_AT) {
  AICORE_COMPUTE_ON(kUnsignedLanes, asc_copy, MaskFromRegister, {.variant = part}, AICORE_IN(dst), src);
}

#define AICORE_WITH_SCALAR(name, op, types)                                                                            \
  template <typename T, typename Value>                                                                                \
  void name(AICORE_OUT dst, AICORE_SOURCE src, Value value, AICORE_MASK mask, AICORE_AT) {                             \
    AICORE_COMPUTE_ON(types, name, op, {}, AICORE_IN(dst), AICORE_IN(src), {}, &mask, AICORE_VALUE);                   \
  }
AICORE_WITH_SCALAR(asc_add_scalar, Adds, kNumbers)
AICORE_WITH_SCALAR(asc_mul_scalar, Muls, kProducts)
AICORE_WITH_SCALAR(asc_max_scalar, Maxs, kNumbers)
AICORE_WITH_SCALAR(asc_min_scalar, Mins, kIntegers | kReals)
AICORE_WITH_SCALAR(asc_leakyrelu, LeakyRelu, kReals)
AICORE_WITH_SCALAR(asc_axpy, Axpy, kReals)
#undef AICORE_WITH_SCALAR

#define AICORE_SHIFT(name, op)                                                                                         \
  template <typename T> void name(AICORE_OUT dst, AICORE_SOURCE src, AICORE_ANY places, AICORE_MASK mask, AICORE_AT) { \
    AICORE_COMPUTE_ON(kIntegers, name, op, {}, AICORE_IN(dst), AICORE_IN(src), places, &mask);                         \
  }                                                                                                                    \
  template <typename T>                                                                                                \
  void name##_scalar(AICORE_OUT dst, AICORE_SOURCE src, int64_t places, AICORE_MASK mask, AICORE_AT) {                 \
    AICORE_COMPUTE_ON(kIntegers, name##_scalar, op##s, {}, AICORE_IN(dst), AICORE_IN(src), {}, &mask, places);         \
  }
AICORE_SHIFT(asc_shiftleft, ShiftLeft)
AICORE_SHIFT(asc_shiftright, ShiftRight)
#undef AICORE_SHIFT

#define AICORE_WITH_CARRY(name, op)                                                                                    \
  template <typename T>                                                                                                \
  void name(vector_bool &carry, AICORE_OUT dst, AICORE_SOURCE src0, AICORE_SOURCE src1, AICORE_MASK mask, AICORE_AT) { \
    AICORE_COMPUTE_ON(kOf<uint32_t>, name, op, {}, AICORE_IN(dst), AICORE_IN(src0), AICORE_IN(src1), &mask, 0,         \
                      AICORE_IN(carry));                                                                               \
  }                                                                                                                    \
  template <typename T>                                                                                                \
  void name##c(vector_bool &carry, AICORE_OUT dst, AICORE_SOURCE src0, AICORE_SOURCE src1, AICORE_MASK carried,        \
               AICORE_MASK mask, AICORE_AT) {                                                                          \
    AICORE_COMPUTE_ON(kOf<uint32_t>, name##c, op, {}, AICORE_IN(dst), AICORE_IN(src0), AICORE_IN(src1), &mask, 0,      \
                      AICORE_IN(carry), AICORE_IN(carried));                                                           \
  }
AICORE_WITH_CARRY(asc_add, AddCarry)
AICORE_WITH_CARRY(asc_sub, SubCarry)
#undef AICORE_WITH_CARRY

template <typename T>
void asc_mull(AICORE_OUT low, AICORE_OUT high, AICORE_SOURCE src0, AICORE_SOURCE src1, AICORE_MASK mask, AICORE_AT) {
  AICORE_COMPUTE(asc_mull, Mull, {}, AICORE_IN(low), AICORE_IN(src0), AICORE_IN(src1), &mask, 0, AICORE_IN(high));
}

#define AICORE_CHANGING_WIDTH(suffix, slot)                                                                            \
  template <typename T>                                                                                                \
  void asc_exp_sub##suffix(vector_float &dst, AICORE_SOURCE src0, AICORE_SOURCE src1, AICORE_MASK mask, AICORE_AT) {   \
    AICORE_COMPUTE(asc_exp_sub##suffix, ExpSub, {.layout = aicore::abi::RegLayout::slot}, AICORE_IN(dst),              \
                   AICORE_IN(src0), AICORE_IN(src1), &mask);                                                           \
  }                                                                                                                    \
  inline void asc_muls##suffix(vector_half &dst, const vector_float &src, float value, AICORE_MASK mask, AICORE_AT) {  \
    AICORE_COMPUTE(asc_muls##suffix, MulsCast, {.layout = aicore::abi::RegLayout::slot}, AICORE_IN(dst),               \
                   AICORE_IN(src), {}, &mask, aicore::sdk::scalarOperand<float>(value));                               \
  }
AICORE_CHANGING_WIDTH(, ZERO)
AICORE_CHANGING_WIDTH(_v2, ONE)
#undef AICORE_CHANGING_WIDTH

#define AICORE_COMPARISON(name, MODE, types)                                                                           \
  template <typename T>                                                                                                \
  void name(vector_bool &dst, AICORE_SOURCE src0, AICORE_SOURCE src1, AICORE_MASK mask, AICORE_AT) {                   \
    AICORE_COMPUTE_ON(types, name, Compare, AICORE_VARIANT(aicore::abi::CMPMODE::MODE), AICORE_IN(dst),                \
                      AICORE_IN(src0), AICORE_IN(src1), &mask);                                                        \
  }                                                                                                                    \
  template <typename T, typename Value>                                                                                \
  void name##_scalar(vector_bool &dst, AICORE_SOURCE src, Value value, AICORE_MASK mask, AICORE_AT) {                  \
    AICORE_COMPUTE_ON(kNumbers, name##_scalar, Compare, AICORE_VARIANT(aicore::abi::CMPMODE::MODE), AICORE_IN(dst),    \
                      AICORE_IN(src), {}, &mask, AICORE_VALUE);                                                        \
  }
AICORE_COMPARISON(asc_eq, EQ, kNumbers)
AICORE_COMPARISON(asc_ne, NE, kIntegers | kReals)
AICORE_COMPARISON(asc_lt, LT, kNumbers)
AICORE_COMPARISON(asc_le, LE, kNumbers)
AICORE_COMPARISON(asc_gt, GT, kNumbers)
AICORE_COMPARISON(asc_ge, GE, kNumbers)
#undef AICORE_COMPARISON

template <typename T, typename Value> void asc_duplicate_scalar(AICORE_OUT dst, Value value, AICORE_AT) {
  AICORE_COMPUTE_ON(kNumbers | kFp8 | kExponent, asc_duplicate_scalar, Duplicate, {}, AICORE_IN(dst), {}, {}, nullptr,
                    AICORE_VALUE);
}
template <typename T, typename Value>
void asc_duplicate_scalar(AICORE_OUT dst, Value value, AICORE_MASK mask, AICORE_AT) {
  AICORE_COMPUTE_ON(kNumbers | kFp8, asc_duplicate_scalar, Duplicate, {}, AICORE_IN(dst), {}, {}, &mask, AICORE_VALUE);
}
template <typename T, typename Value> void asc_arange(AICORE_OUT dst, Value value, AICORE_AT) {
  AICORE_COMPUTE_ON(kSigned, asc_arange, Arange, {}, AICORE_IN(dst), {}, {}, nullptr, AICORE_VALUE);
}
template <typename T, typename Value> void asc_arange_descend(AICORE_OUT dst, Value value, AICORE_AT) {
  AICORE_COMPUTE_ON(kSigned, asc_arange_descend, Arange, AICORE_VARIANT(AscendC::Reg::IndexOrder::DECREASE_ORDER),
                    AICORE_IN(dst), {}, {}, nullptr, AICORE_VALUE);
}

#define AICORE_REDUCTION(name, op, type)                                                                               \
  template <typename T> void name(AICORE_OUT dst, AICORE_ANY src, AICORE_MASK mask, AICORE_AT) {                       \
    AICORE_COMPUTE_ON(kProducts, name, op, AICORE_VARIANT(aicore::abi::ReduceType::type), AICORE_IN(dst), src, {},     \
                      &mask);                                                                                          \
  }
AICORE_REDUCTION(asc_reduce_sum, Reduce, SUM)
AICORE_REDUCTION(asc_reduce_max, Reduce, MAX)
AICORE_REDUCTION(asc_reduce_min, Reduce, MIN)
AICORE_REDUCTION(asc_reduce_sum_datablock, ReduceDataBlock, SUM)
AICORE_REDUCTION(asc_reduce_max_datablock, ReduceDataBlock, MAX)
AICORE_REDUCTION(asc_reduce_min_datablock, ReduceDataBlock, MIN)
#undef AICORE_REDUCTION

#define AICORE_HISTOGRAM(name, type, bin)                                                                              \
  inline void name(vector_uint16_t &dst, const vector_uint8_t &src, AICORE_MASK mask, AICORE_AT) {                     \
    AICORE_COMPUTE(name, Histograms, AICORE_VARIANT(AscendC::Reg::HistogramsType::type), AICORE_IN(dst),               \
                   AICORE_IN(src), {}, &mask, bin);                                                                    \
  }
AICORE_HISTOGRAM(asc_frequency_histogram_bin0, FREQUENCY, 0)
AICORE_HISTOGRAM(asc_frequency_histogram_bin1, FREQUENCY, 1)
AICORE_HISTOGRAM(asc_cumulative_histogram_bin0, ACCUMULATE, 0)
AICORE_HISTOGRAM(asc_cumulative_histogram_bin1, ACCUMULATE, 1)
#undef AICORE_HISTOGRAM

#define AICORE_SHUFFLE(name, op)                                                                                       \
  template <typename T>                                                                                                \
  void name(AICORE_OUT dst0, AICORE_OUT dst1, AICORE_SOURCE src0, AICORE_SOURCE src1, AICORE_AT) {                     \
    AICORE_COMPUTE_ON(kMovable, name, op, {}, AICORE_IN(dst0), AICORE_IN(src0), AICORE_IN(src1), nullptr, 0,           \
                      AICORE_IN(dst1));                                                                                \
  }
AICORE_SHUFFLE(asc_intlv, Interleave)
AICORE_SHUFFLE(asc_deintlv, DeInterleave)
#undef AICORE_SHUFFLE

#define AICORE_HALF(name, op, part, types)                                                                             \
  template <typename T> void name(AICORE_OUT dst, AICORE_ANY src, AICORE_AT) {                                         \
    AICORE_COMPUTE_ON(types, name, op, AICORE_VARIANT(aicore::abi::HighLowPart::part), AICORE_IN(dst), src);           \
  }                                                                                                                    \
  inline void name(vector_bool &dst, AICORE_MASK src, AICORE_AT) {                                                     \
    AICORE_COMPUTE(name, Mask##op, AICORE_VARIANT(aicore::abi::HighLowPart::part), AICORE_IN(dst), AICORE_IN(src));    \
  }
AICORE_HALF(asc_pack_to_low, Pack, LOWEST, kUnsignedLanes)
AICORE_HALF(asc_pack_to_high, Pack, HIGHEST, kUnsignedLanes)
AICORE_HALF(asc_pack, Pack, LOWEST, kShorts | kWords)
AICORE_HALF(asc_pack_v2, Pack, HIGHEST, kShorts | kWords)
AICORE_HALF(asc_unpack_lower, UnPack, LOWEST, kBytes | kShorts)
AICORE_HALF(asc_unpack_upper, UnPack, HIGHEST, kBytes | kShorts)
#undef AICORE_HALF

template <typename T> void asc_unsqueeze(AICORE_OUT dst, AICORE_MASK mask, AICORE_AT) {
  AICORE_COMPUTE(asc_unsqueeze, Unsqueeze, {}, AICORE_IN(dst), {}, {}, &mask);
}
template <typename T> void asc_gather(AICORE_OUT dst, AICORE_SOURCE src, AICORE_ANY indices, AICORE_AT) {
  AICORE_COMPUTE_ON(kMovable & ~kOf<float>, asc_gather, Gather, {}, AICORE_IN(dst), AICORE_IN(src), indices);
}

#define AICORE_SQUEEZED(name)                                                                                          \
  inline int64_t name(AICORE_AT) {                                                                                     \
    return AICORE_ABI_CALL(register_squeezed_bytes, name, aicore::abi::SqueezedBytesAction::Read);                     \
  }
AICORE_SQUEEZED(asc_get_squeeze_status)
AICORE_SQUEEZED(asc_get_ar_spr)
#undef AICORE_SQUEEZED
inline void asc_clear_ar_spr(AICORE_AT) {
  AICORE_ABI_CALL(register_squeezed_bytes, asc_clear_ar_spr, aicore::abi::SqueezedBytesAction::ClearInside);
}

#undef AICORE_COMPUTE
#undef AICORE_COMPUTE_ON
#undef AICORE_IN
#undef AICORE_VARIANT
#undef AICORE_OUT
#undef AICORE_SOURCE
#undef AICORE_VALUE
