// The vector unit's intrinsics. Each takes repeats and strides, and obeys the mask register.
#pragma once

#include "aicore/intrinsics/vector_request.h"

namespace aicore::intrinsics {

inline void set_mask_norm(AICORE_AT) { abi::aicore_mask(at("set_mask_norm"), abi::MaskChange::NormalMode, 0, 0, 0); }
inline void set_mask_count(AICORE_AT) { abi::aicore_mask(at("set_mask_count"), abi::MaskChange::CounterMode, 0, 0, 0); }
inline void set_vector_mask(uint64_t high, uint64_t low, AICORE_AT) {
  abi::aicore_mask(at("set_vector_mask"), abi::MaskChange::Bits, 0, high, low);
}

AICORE_STRIDED_BINARY(vadd, elementwise("Add"))
AICORE_STRIDED_BINARY(vsub, elementwise("Sub"))
AICORE_STRIDED_BINARY(vmul, elementwise("Mul"))
AICORE_STRIDED_BINARY(vdiv, elementwise("Div"))
AICORE_STRIDED_BINARY(vmax, elementwise("Max"))
AICORE_STRIDED_BINARY(vmin, elementwise("Min"))
AICORE_STRIDED_BINARY(vand, elementwise("And"))
AICORE_STRIDED_BINARY(vor, elementwise("Or"))
AICORE_STRIDED_BINARY(vmla, AICORE_FUSE(MulAddDst))
AICORE_STRIDED_BINARY(vmadd, AICORE_FUSE(FusedMulAdd))
AICORE_STRIDED_BINARY(vmaddrelu, AICORE_FUSE(MulAddRelu))
AICORE_STRIDED_BINARY(vaddrelu, AICORE_FUSE(AddRelu))
AICORE_STRIDED_BINARY(vsubrelu, AICORE_FUSE(SubRelu))

AICORE_STRIDED_SCALAR(vadds, elementwise("Adds"))
AICORE_STRIDED_SCALAR(vmuls, elementwise("Muls"))
AICORE_STRIDED_SCALAR(vmaxs, elementwise("Maxs"))
AICORE_STRIDED_SCALAR(vmins, elementwise("Mins"))
AICORE_STRIDED_SCALAR(vlrelu, elementwise("LeakyRelu"))
AICORE_STRIDED_SCALAR(vaxpy, AICORE_FUSE(Axpy))

AICORE_STRIDED_UNARY(vabs, elementwise("Abs"))
AICORE_STRIDED_UNARY(vexp, elementwise("Exp"))
AICORE_STRIDED_UNARY(vln, elementwise("Ln"))
AICORE_STRIDED_UNARY(vrec, elementwise("Reciprocal"))
AICORE_STRIDED_UNARY(vrelu, elementwise("Relu"))
AICORE_STRIDED_UNARY(vsqrt, elementwise("Sqrt"))
AICORE_STRIDED_UNARY(vrsqrt, elementwise("Rsqrt"))
AICORE_STRIDED_UNARY(vnot, elementwise("Not"))
AICORE_STRIDED_UNARY(vcopy, copy())
AICORE_STRIDED_BROADCAST(vbrcb, broadcastBlocks())

inline void vector_dup(AICORE_POINTER dst, AICORE_SCALAR value, int64_t repeat, int64_t dstBlock, int64_t /*srcBlock*/,
                       int64_t dstRepeat, int64_t /*srcRepeat*/, AICORE_AT) {
  AICORE_STRIDED(vector_dup, {&dst, {}, dstBlock, dstRepeat}, {{}, &value}).elementwise("Duplicate");
}

inline void vtranspose(AICORE_POINTER dst, AICORE_POINTER src, AICORE_AT) {
  pointers::VectorRequest(at("vtranspose"), AICORE_FORM, 1, {&dst}, {&src}).transpose();
}

/// In the order of abi::ReduceOrder.
enum Order_t : uint8_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };

#define AICORE_REDUCE_REPEATS(name, Last, last, ...)                                                                   \
  inline void name(AICORE_POINTER dst, AICORE_POINTER src, int64_t repeat, int64_t dstRepeat, int64_t srcBlock,        \
                   int64_t srcRepeat, Last last, AICORE_AT) {                                                          \
    AICORE_STRIDED(name, {&dst, {}, 1, dstRepeat}, {&src, {}, srcBlock, srcRepeat}).AICORE_FOLD(Repeat, __VA_ARGS__);  \
  }
AICORE_REDUCE_REPEATS(vcmax, Order_t, order, MAX, static_cast<abi::ReduceOrder>(order & 3))
AICORE_REDUCE_REPEATS(vcmin, Order_t, order, MIN, static_cast<abi::ReduceOrder>(order & 3))
#undef AICORE_REDUCE_REPEATS

inline void vcadd(AICORE_POINTER dst, AICORE_POINTER src, int64_t repeat, int64_t dstRepeat, int64_t srcBlock,
                  int64_t srcRepeat, bool toRegister, AICORE_AT) {
  if (toRegister) abi::aicore_unsupported(at("vcadd"), "vcadd into the accumulator register");
  AICORE_STRIDED(vcadd, {&dst, {}, 1, dstRepeat}, {&src, {}, srcBlock, srcRepeat}).AICORE_FOLD(Repeat, SUM);
}

AICORE_STRIDED_REDUCE(vcgadd, AICORE_FOLD(Block, SUM))
AICORE_STRIDED_REDUCE(vcgmax, AICORE_FOLD(Block, MAX))
AICORE_STRIDED_REDUCE(vcgmin, AICORE_FOLD(Block, MIN))
AICORE_STRIDED_REDUCE(vcpadd, AICORE_FOLD(Pair, SUM))

#define AICORE_COMPARISON(relation, MODE)                                                                              \
  AICORE_STRIDED_BINARY(vcmpv_##relation, AICORE_RELATE(MODE))                                                         \
  AICORE_STRIDED_SCALAR(vcmpvs_##relation, AICORE_RELATE(MODE))
AICORE_COMPARISON(eq, EQ)
AICORE_COMPARISON(ne, NE)
AICORE_COMPARISON(lt, LT)
AICORE_COMPARISON(le, LE)
AICORE_COMPARISON(gt, GT)
AICORE_COMPARISON(ge, GE)
#undef AICORE_COMPARISON

#define AICORE_PLAIN(name, to, from) AICORE_STRIDED_UNARY(vconv_##name, AICORE_CAST(to, from, NONE))
#define AICORE_ROUNDED(name, to, from)                                                                                 \
  AICORE_STRIDED_UNARY(vconv_##name##r, AICORE_CAST(to, from, RINT))                                                   \
  AICORE_STRIDED_UNARY(vconv_##name##a, AICORE_CAST(to, from, ROUND))                                                  \
  AICORE_STRIDED_UNARY(vconv_##name##f, AICORE_CAST(to, from, FLOOR))                                                  \
  AICORE_STRIDED_UNARY(vconv_##name##c, AICORE_CAST(to, from, CEIL))                                                   \
  AICORE_STRIDED_UNARY(vconv_##name##z, AICORE_CAST(to, from, TRUNC))
AICORE_PLAIN(f162f32, Float, Half)
AICORE_PLAIN(bf162f32, Float, BFloat16)
AICORE_PLAIN(s82f16, Half, Int8)
AICORE_PLAIN(u82f16, Half, UInt8)
AICORE_PLAIN(s162f32, Float, Int16)
AICORE_PLAIN(s322s16, Int16, Int32)
AICORE_PLAIN(s322s64, Int64, Int32)
AICORE_PLAIN(s642s32, Int32, Int64)
AICORE_PLAIN(f322f16, Half, Float)
AICORE_PLAIN(f162s8, Int8, Half)
AICORE_PLAIN(f162u8, UInt8, Half)
AICORE_PLAIN(s162f16, Half, Int16)
AICORE_PLAIN(s322f32, Float, Int32)
AICORE_PLAIN(deq, Half, Int32)
AICORE_ROUNDED(f322f16, Half, Float)
AICORE_ROUNDED(f322bf16, BFloat16, Float)
AICORE_ROUNDED(f322f32, Float, Float)
AICORE_ROUNDED(f322s16, Int16, Float)
AICORE_ROUNDED(f322s32, Int32, Float)
AICORE_ROUNDED(f322s64, Int64, Float)
AICORE_ROUNDED(f162s8, Int8, Half)
AICORE_ROUNDED(f162u8, UInt8, Half)
AICORE_ROUNDED(f162s16, Int16, Half)
AICORE_ROUNDED(f162s32, Int32, Half)
AICORE_ROUNDED(bf162s32, Int32, BFloat16)
AICORE_ROUNDED(s162f16, Half, Int16)
AICORE_ROUNDED(s322f32, Float, Int32)
AICORE_ROUNDED(s642f32, Float, Int64)
AICORE_STRIDED_UNARY(vconv_f322f16o, AICORE_CAST(Half, Float, ODD))
#undef AICORE_PLAIN
#undef AICORE_ROUNDED

inline void set_deqscale(half scale, AICORE_AT) {
  const uint64_t word = aicore::bitsOf16(scale);
  abi::aicore_set_dequant(at("set_deqscale"), abi::DequantForm::Half, &word, nullptr);
}

} // namespace aicore::intrinsics
