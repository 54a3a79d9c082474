// The C API's vector operations on UB. Most have three forms: by count, by count and then a wait, and with strides.
#pragma once

#include "aicore/c_api/state.h"

namespace aicore::pointers {

void setMask(Site site, uint64_t high, uint64_t low);
void setScales(Site site, Pointer table, const uint64_t *words);
void setBlockAddress(Site site, int64_t which, int index, Pointer block);
/// `source` names the functions that leave it.
void takeExtreme(Site site, abi::HeldResult which, const char *source);
/// These two fill in the call's operands.
void merge(Site site, Pointer dst, const Pointer (&lists)[4], abi::MergeCall call);
void transposeBlocks(Site site, int64_t dst, int64_t src, abi::BlockTransposeCall call);

} // namespace aicore::pointers

#undef AICORE_FORM
#define AICORE_FORM aicore::pointers::VectorForm::Strided
#define AICORE_COUNTED(...)                                                                                            \
  aicore::pointers::VectorRequest(site, aicore::pointers::VectorForm::Counted, count, __VA_ARGS__)
#define AICORE_REPEATED(...) aicore::pointers::VectorRequest(site, AICORE_FORM, repeat, __VA_ARGS__)
#define AICORE_INTO(...) into(aicore::pointers::__VA_ARGS__)
#define AICORE_THREE AICORE_POINTER dst, AICORE_POINTER src0, AICORE_POINTER src1

#define AICORE_COUNTED_UNARY(name, method)                                                                             \
  AICORE_AND_SYNC(name, (AICORE_ENDS, int64_t count), AICORE_COUNTED({&dst}, {&src}).method)
#define AICORE_UNARY(name, method) AICORE_COUNTED_UNARY(name, method) AICORE_STRIDED_UNARY(name, method)
#define AICORE_REDUCTION(name, method) AICORE_COUNTED_UNARY(name, method) AICORE_STRIDED_REDUCE(name, method)
#define AICORE_COUNTED_BINARY(name, method)                                                                            \
  AICORE_AND_SYNC(name, (AICORE_THREE, int64_t count), AICORE_COUNTED({&dst}, {&src0}, {&src1}).method)
#define AICORE_BINARY(name, method) AICORE_COUNTED_BINARY(name, method) AICORE_STRIDED_BINARY(name, method)
#define AICORE_WITH_SCALAR(name, method)                                                                               \
  AICORE_AND_SYNC(name, (AICORE_ENDS, AICORE_SCALAR value, int64_t count),                                             \
                  AICORE_COUNTED({&dst}, {&src}, {{}, &value}).method)                                                 \
  AICORE_STRIDED_SCALAR(name, method)

inline void asc_set_mask_norm(AICORE_AT) {
  AICORE_ABI_CALL(mask, asc_set_mask_norm, aicore::abi::MaskChange::NormalMode, 0, 0, 0);
}
inline void asc_set_mask_count(AICORE_AT) {
  AICORE_ABI_CALL(mask, asc_set_mask_count, aicore::abi::MaskChange::CounterMode, 0, 0, 0);
}
inline void asc_set_vector_mask(uint64_t high, uint64_t low, AICORE_AT) {
  aicore::pointers::setMask(at("asc_set_vector_mask"), high, low);
}

AICORE_UNARY(asc_abs, elementwise("Abs"))
AICORE_UNARY(asc_exp, elementwise("Exp"))
AICORE_UNARY(asc_log, elementwise("Ln"))
AICORE_UNARY(asc_not, elementwise("Not"))
AICORE_UNARY(asc_rcp, elementwise("Reciprocal"))
AICORE_UNARY(asc_relu, elementwise("Relu"))
AICORE_UNARY(asc_rsqrt, elementwise("Rsqrt"))
AICORE_UNARY(asc_sqrt, elementwise("Sqrt"))
AICORE_UNARY(asc_copy, AICORE_INTO(kShorts | aicore::pointers::kWords).copy())

AICORE_BINARY(asc_add, elementwise("Add"))
AICORE_BINARY(asc_sub, elementwise("Sub"))
AICORE_BINARY(asc_mul, elementwise("Mul"))
AICORE_BINARY(asc_div, elementwise("Div"))
AICORE_BINARY(asc_max, elementwise("Max"))
AICORE_BINARY(asc_min, elementwise("Min"))
AICORE_BINARY(asc_and, AICORE_INTO(kShorts).elementwise("And"))
AICORE_BINARY(asc_or, AICORE_INTO(kShorts).elementwise("Or"))
AICORE_BINARY(asc_select, select())
AICORE_BINARY(asc_add_relu, AICORE_FUSE(AddRelu))
AICORE_BINARY(asc_sub_relu, AICORE_FUSE(SubRelu))
AICORE_BINARY(asc_fma, AICORE_FUSE(MulAddDst))
AICORE_BINARY(asc_mul_add, AICORE_FUSE(FusedMulAdd))
AICORE_BINARY(asc_mul_add_relu, AICORE_FUSE(MulAddRelu))
AICORE_BINARY(asc_mul_cast_half2int8, AICORE_INTO(kOf<int8_t>).AICORE_FUSE(MulCast))
AICORE_BINARY(asc_mul_cast_half2uint8, AICORE_INTO(kOf<uint8_t>).AICORE_FUSE(MulCast))

AICORE_WITH_SCALAR(asc_add_scalar, elementwise("Adds"))
AICORE_WITH_SCALAR(asc_sub_scalar, subtractScalar())
AICORE_WITH_SCALAR(asc_mul_scalar, elementwise("Muls"))
AICORE_WITH_SCALAR(asc_max_scalar, elementwise("Maxs"))
AICORE_WITH_SCALAR(asc_min_scalar, elementwise("Mins"))
AICORE_WITH_SCALAR(asc_leakyrelu, elementwise("LeakyRelu"))
AICORE_WITH_SCALAR(asc_axpy, AICORE_FUSE(Axpy))
AICORE_WITH_SCALAR(asc_shiftleft, shift(true, false))
AICORE_WITH_SCALAR(asc_shiftright, shift(false, false))
AICORE_WITH_SCALAR(asc_shiftright_round, AICORE_INTO(kOf<int16_t, int32_t>).shift(false, true))

AICORE_AND_SYNC(asc_duplicate, (AICORE_POINTER dst, AICORE_SCALAR value, int64_t count),
                AICORE_COUNTED({&dst}, {{}, &value}).elementwise("Duplicate"))
inline void asc_duplicate(AICORE_POINTER dst, AICORE_SCALAR value, int64_t repeat, int64_t dstBlock, int64_t dstRepeat,
                          AICORE_AT) {
  AICORE_STRIDED(asc_duplicate, {&dst, {}, dstBlock, dstRepeat}, {{}, &value}).elementwise("Duplicate");
}

#define AICORE_COMPARISON(name, MODE)                                                                                  \
  AICORE_AND_SYNC(name, (AICORE_THREE, AICORE_BINARY_STRIDES),                                                         \
                  AICORE_REPEATED({&dst, {}, dstBlock, dstRepeat}, {&src0, {}, src0Block, src0Repeat},                 \
                                  {&src1, {}, src1Block, src1Repeat})                                                  \
                      .AICORE_INTO(kOf<uint8_t>)                                                                       \
                      .AICORE_RELATE(MODE))                                                                            \
  AICORE_AND_SYNC(name, (AICORE_POINTER src0, AICORE_POINTER src1, AICORE_BINARY_STRIDES),                             \
                  AICORE_REPEATED({{}, {}, dstBlock, dstRepeat}, {&src0, {}, src0Block, src0Repeat},                   \
                                  {&src1, {}, src1Block, src1Repeat})                                                  \
                      .AICORE_RELATE(MODE))                                                                            \
  AICORE_AND_SYNC(name##_scalar,                                                                                       \
                  (AICORE_ENDS, AICORE_SCALAR value, int64_t repeat, int64_t dstBlock, int64_t srcBlock,               \
                   int64_t dstRepeat, int64_t srcRepeat),                                                              \
                  AICORE_REPEATED({&dst, {}, dstBlock, dstRepeat}, {&src, {}, srcBlock, srcRepeat}, {{}, &value})      \
                      .AICORE_INTO(kOf<uint8_t>)                                                                       \
                      .AICORE_RELATE(MODE))
AICORE_COMPARISON(asc_eq, EQ)
AICORE_COMPARISON(asc_ne, NE)
AICORE_COMPARISON(asc_lt, LT)
AICORE_COMPARISON(asc_le, LE)
AICORE_COMPARISON(asc_gt, GT)
AICORE_COMPARISON(asc_ge, GE)
#undef AICORE_COMPARISON

inline void asc_get_cmp_mask(AICORE_POINTER dst, AICORE_AT) {
  aicore::pointers::moveComparison(at("asc_get_cmp_mask"), dst, false);
}
inline void asc_set_cmp_mask(AICORE_POINTER src, AICORE_AT) {
  aicore::pointers::moveComparison(at("asc_set_cmp_mask"), src, true);
}

#define AICORE_PLAIN(name, to, from) AICORE_UNARY(name, AICORE_CAST(to, from, NONE))
#define AICORE_ROUNDED(name, to, from)                                                                                 \
  AICORE_UNARY(name##_rn, AICORE_CAST(to, from, RINT))                                                                 \
  AICORE_UNARY(name##_rna, AICORE_CAST(to, from, ROUND))                                                               \
  AICORE_UNARY(name##_rd, AICORE_CAST(to, from, FLOOR))                                                                \
  AICORE_UNARY(name##_ru, AICORE_CAST(to, from, CEIL))                                                                 \
  AICORE_UNARY(name##_rz, AICORE_CAST(to, from, TRUNC))
#define AICORE_EITHER(name, to, from) AICORE_PLAIN(name, to, from) AICORE_ROUNDED(name, to, from)
AICORE_PLAIN(asc_bfloat162float, Float, BFloat16)
AICORE_PLAIN(asc_half2float, Float, Half)
AICORE_PLAIN(asc_int42half, Half, Int4)
AICORE_PLAIN(asc_int82half, Half, Int8)
AICORE_PLAIN(asc_uint82half, Half, UInt8)
AICORE_PLAIN(asc_int162float, Float, Int16)
AICORE_PLAIN(asc_int322int16, Int16, Int32)
AICORE_PLAIN(asc_int322int64, Int64, Int32)
AICORE_PLAIN(asc_int642int32, Int32, Int64)
AICORE_PLAIN(asc_deq_int322half, Half, Int32)
AICORE_ROUNDED(asc_bfloat162int32, Int32, BFloat16)
AICORE_ROUNDED(asc_float2bfloat16, BFloat16, Float)
AICORE_ROUNDED(asc_float2float, Float, Float)
AICORE_ROUNDED(asc_float2int16, Int16, Float)
AICORE_ROUNDED(asc_float2int64, Int64, Float)
AICORE_ROUNDED(asc_half2int16, Int16, Half)
AICORE_ROUNDED(asc_half2int32, Int32, Half)
AICORE_ROUNDED(asc_int642float, Float, Int64)
AICORE_EITHER(asc_float2half, Half, Float)
AICORE_EITHER(asc_half2int4, Int4, Half)
AICORE_EITHER(asc_half2int8, Int8, Half)
AICORE_EITHER(asc_half2uint8, UInt8, Half)
AICORE_EITHER(asc_int162half, Half, Int16)
AICORE_EITHER(asc_int322float, Float, Int32)
AICORE_UNARY(asc_float2half_ro, AICORE_CAST(Half, Float, ODD))
AICORE_UNARY(asc_float2int32_rn, onlyOlder().AICORE_CAST(Int32, Float, RINT))
AICORE_UNARY(asc_float2int32_rna, onlyOlder().AICORE_CAST(Int32, Float, ROUND))
AICORE_UNARY(asc_float2int32_rd, onlyOlder().AICORE_CAST(Int32, Float, FLOOR))
AICORE_UNARY(asc_float2int32_ru, onlyOlder().AICORE_CAST(Int32, Float, CEIL))
AICORE_UNARY(asc_float2int32_rz, AICORE_CAST(Int32, Float, TRUNC))
#undef AICORE_PLAIN
#undef AICORE_ROUNDED
#undef AICORE_EITHER

AICORE_UNARY(asc_deq_int162b8_l, AICORE_INTO(kBytes).dequantise(false, false))
AICORE_UNARY(asc_deq_int162b8_h, AICORE_INTO(kBytes).dequantise(false, true))
AICORE_UNARY(asc_vdeq_int162b8_l, AICORE_INTO(kBytes).dequantise(true, false))
AICORE_UNARY(asc_vdeq_int162b8_h, AICORE_INTO(kBytes).dequantise(true, true))

inline constexpr int ASC_VDEQ_SIZE = 16;

inline void asc_set_deq_scale(half scale, AICORE_AT) {
  const uint64_t word = aicore::bitsOf16(scale);
  AICORE_ABI_CALL(set_dequant, asc_set_deq_scale, aicore::abi::DequantForm::Half, &word, nullptr);
}
inline void asc_set_deq_scale(float scale, int16_t offset, bool isSigned, AICORE_AT) {
  const uint64_t word = aicore::sdk::dequantWord(scale, offset, isSigned);
  AICORE_ABI_CALL(set_dequant, asc_set_deq_scale, aicore::abi::DequantForm::Scalar, &word, nullptr);
}
inline void asc_set_deq_scale(__ubuf__ uint64_t *table, const float *scales, const int16_t *offsets,
                              const bool *areSigned, AICORE_AT) {
  uint64_t words[ASC_VDEQ_SIZE];
  for (int i = 0; i < ASC_VDEQ_SIZE; ++i) words[i] = aicore::sdk::dequantWord(scales[i], offsets[i], areSigned[i]);
  aicore::pointers::setScales(at("asc_set_deq_scale"), table, words);
}

AICORE_REDUCTION(asc_pair_reduce_sum, AICORE_FOLD(Pair, SUM))
AICORE_REDUCTION(asc_datablock_reduce_sum, AICORE_FOLD(Block, SUM).wantAlignment(32, 32))
AICORE_REDUCTION(asc_datablock_reduce_max, AICORE_FOLD(Block, MAX).wantAlignment(32, 32))
AICORE_REDUCTION(asc_datablock_reduce_min, AICORE_FOLD(Block, MIN).wantAlignment(32, 32))
AICORE_REDUCTION(asc_repeat_reduce_sum, AICORE_FOLD(Repeat, SUM))

#define AICORE_ORDERED(name, type, order)                                                                              \
  AICORE_REDUCTION(name, AICORE_FOLD(Repeat, type, aicore::abi::ReduceOrder::order).wantAlignment(4, 8))
#define AICORE_EXTREME(which, type, Held)                                                                              \
  AICORE_ORDERED(asc_repeat_reduce_##which##_value_index, type, ORDER_VALUE_INDEX)                                     \
  AICORE_ORDERED(asc_repeat_reduce_##which##_index_value, type, ORDER_INDEX_VALUE)                                     \
  AICORE_ORDERED(asc_repeat_reduce_##which##_only_value, type, ORDER_ONLY_VALUE)                                       \
  AICORE_ORDERED(asc_repeat_reduce_##which##_only_index, type, ORDER_ONLY_INDEX)                                       \
  template <typename T> void asc_get_reduce_##which##_cnt(T &value, uint32_t &index, AICORE_AT) {                      \
    using enum aicore::abi::VectorResult;                                                                              \
    const auto site = at("asc_get_reduce_" #which "_cnt");                                                             \
    aicore::pointers::takeExtreme(site, aicore::abi::HeldResult::Held, "asc_repeat_reduce_" #which "_*");              \
    value = aicore::sdk::fromWord<T>(aicore::abi::aicore_vector_result(site, Extreme, aicore::sdk::typeOf<T>()));      \
    index = aicore::abi::aicore_vector_result(site, ExtremeIndex, aicore::sdk::typeOf<T>());                           \
  }
AICORE_EXTREME(max, MAX, Maximum)
AICORE_EXTREME(min, MIN, Minimum)
#undef AICORE_EXTREME
#undef AICORE_ORDERED

AICORE_AND_SYNC(asc_brcb, (AICORE_ENDS, int64_t dstBlock, int64_t dstRepeat, int64_t repeat),
                AICORE_REPEATED({&dst, {}, dstBlock, dstRepeat}, {&src}).AICORE_INTO(kUnsignedLanes).broadcastBlocks())

AICORE_COUNTED_BINARY(asc_gather, gather(false))
inline void asc_gather(AICORE_THREE, int64_t dstRepeat, int64_t repeat, AICORE_AT) {
  AICORE_STRIDED(asc_gather, {&dst, {}, 1, dstRepeat}, {&src0}, {&src1}).gather(false);
}
AICORE_AND_SYNC(asc_gather_datablock, (AICORE_THREE, int64_t dstRepeat, int64_t dstBlock, int64_t repeat),
                AICORE_REPEATED({&dst, {}, dstBlock, dstRepeat}, {&src0}, {&src1}).gather(true))

AICORE_COUNTED_BINARY(asc_reduce, AICORE_INTO(kUnsignedLanes).gatherByMask(0))
inline void asc_reduce(AICORE_THREE, int64_t repeat, int64_t src0Block, int64_t pattern, int64_t src0Repeat,
                       int64_t src1Repeat, AICORE_AT) {
  AICORE_STRIDED(asc_reduce, {&dst}, {&src0, {}, src0Block, src0Repeat},
                 {pattern == 0 ? &src1 : nullptr, {}, 1, src1Repeat})
      .AICORE_INTO(kUnsignedLanes)
      .gatherByMask(pattern);
}
inline int64_t asc_get_rsvd_count(AICORE_AT) {
  return AICORE_ABI_CALL(take_result, asc_get_rsvd_count, aicore::abi::HeldResult::Gathered, "asc_reduce");
}

AICORE_STRIDED_BINARY(asc_squeeze, AICORE_INTO(kUnsignedLanes).squeeze())

AICORE_AND_SYNC(asc_transpose, (AICORE_ENDS),
                aicore::pointers::VectorRequest(site, AICORE_FORM, 1, {&dst}, {&src}).AICORE_INTO(kShorts).transpose())

enum ub_addr8_t : uint8_t { VA0, VA1, VA2, VA3, VA4, VA5, VA6, VA7 };

template <typename T> void asc_set_va_reg(ub_addr8_t which, T *const *blocks, AICORE_AT) {
  for (int i = 0; i < 8; ++i) aicore::pointers::setBlockAddress(at("asc_set_va_reg"), which, i, blocks[i]);
}

#define AICORE_BLOCK_LISTS ub_addr8_t dst, ub_addr8_t src, int64_t repeat, int64_t dstStride, int64_t srcStride
#define AICORE_TRANSPOSE_BLOCKS(type, dstHigh, srcHigh)                                                                \
  aicore::pointers::transposeBlocks(site, dst, src,                                                                    \
                                    {{}, {}, aicore::abi::Type::type, dstHigh, srcHigh, repeat, dstStride, srcStride})
AICORE_AND_SYNC(asc_transto5hd_b8, (AICORE_BLOCK_LISTS, bool dstHighHalf, bool srcHighHalf),
                AICORE_TRANSPOSE_BLOCKS(UInt8, dstHighHalf, srcHighHalf))
AICORE_AND_SYNC(asc_transto5hd_b16, (AICORE_BLOCK_LISTS), AICORE_TRANSPOSE_BLOCKS(UInt16, false, false))
AICORE_AND_SYNC(asc_transto5hd_b32, (AICORE_BLOCK_LISTS), AICORE_TRANSPOSE_BLOCKS(UInt32, false, false))
#undef AICORE_BLOCK_LISTS
#undef AICORE_TRANSPOSE_BLOCKS

AICORE_AND_SYNC(asc_bitsort, (AICORE_THREE, int64_t repeat), AICORE_REPEATED({&dst}, {&src0}, {&src1}).sort())

inline constexpr int ASC_C_API_MRGSORT_ELEMENT_LEN = 4;

#define AICORE_MERGE(T)                                                                                                \
  AICORE_AND_SYNC(                                                                                                     \
      asc_mrgsort4,                                                                                                    \
      (__ubuf__ T * dst, __ubuf__ T *const *lists, int64_t repeat, int64_t length0, int64_t length1, int64_t length2,  \
       int64_t length3, bool stops, int64_t validBits),                                                                \
      aicore::pointers::merge(site, dst, {lists[0], lists[1], lists[2], lists[3]},                                     \
                              {{}, {}, {length0, length1, length2, length3}, stops, false, validBits, repeat}))
AICORE_MERGE(half)
AICORE_MERGE(float)
#undef AICORE_MERGE

inline void asc_get_vms4_sr(uint16_t *taken, AICORE_AT) {
  AICORE_ABI_CALL(take_result, asc_get_vms4_sr, aicore::abi::HeldResult::Merged, "asc_mrgsort4");
  const uint64_t lengths = AICORE_ABI_CALL(vector_result, asc_get_vms4_sr, aicore::abi::VectorResult::MergedLengths,
                                           aicore::abi::Type::UInt16);
  for (int i = 0; i < ASC_C_API_MRGSORT_ELEMENT_LEN; ++i) taken[i] = static_cast<uint16_t>(lengths >> 16 * i);
}

#undef AICORE_COUNTED
#undef AICORE_REPEATED
#undef AICORE_INTO
#undef AICORE_THREE
#undef AICORE_COUNTED_UNARY
#undef AICORE_UNARY
#undef AICORE_REDUCTION
#undef AICORE_COUNTED_BINARY
#undef AICORE_BINARY
#undef AICORE_WITH_SCALAR
