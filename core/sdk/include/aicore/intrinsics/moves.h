// The intrinsics that move data, and the cube unit's. None uses its stream id.
#pragma once

#include "aicore/intrinsics/move_request.h"
#include "aicore/intrinsics/vector_request.h"

#define AICORE_ENDS AICORE_POINTER dst, AICORE_POINTER src
#define AICORE_BETWEEN(name, to, from, ...)                                                                            \
  aicore::pointers::MoveRequest(at(#name), dst, aicore::pointers::Memory::to, src,                                     \
                                aicore::pointers::Memory::from __VA_OPT__(, ) __VA_ARGS__)
#define AICORE_BURSTS int64_t count, int64_t length, int64_t srcGap, int64_t dstGap
#define AICORE_ND2NZ                                                                                                   \
  int64_t matrices, int64_t rows, int64_t columns, int64_t srcMatrixStride, int64_t srcRowStride,                      \
      int64_t dstColumnStride, int64_t dstRowStride, int64_t dstMatrixStride
#define AICORE_TO_FRACTALS                                                                                             \
  toFractals({matrices, rows, columns, srcMatrixStride, srcRowStride, dstColumnStride, dstRowStride, dstMatrixStride})
#define AICORE_DRAIN_SHAPE int64_t columns, int64_t rows, int64_t dstStride, int64_t srcStride
#define AICORE_DRAIN_MODES int64_t unitFlag, uint64_t quantisation, int64_t relu, bool splitsChannels, bool toRowMajor
#define AICORE_DRAIN(...)                                                                                              \
  drain({columns, rows, dstStride, srcStride, unitFlag, quantisation, relu, splitsChannels,                            \
         toRowMajor __VA_OPT__(, ) __VA_ARGS__})

namespace aicore::intrinsics {

enum addr_cal_mode_t : uint8_t { inc, dec };
enum pad_t : uint8_t { PAD_NONE };

#define AICORE_COPY(name, to, from)                                                                                    \
  inline void name(AICORE_ENDS, int64_t /*sid*/, AICORE_BURSTS, AICORE_AT) {                                           \
    AICORE_BETWEEN(name, to, from).bursts({count, length, srcGap, dstGap});                                            \
  }
AICORE_COPY(copy_gm_to_ubuf, UB, GM)
AICORE_COPY(copy_ubuf_to_gm, GM, UB)
AICORE_COPY(copy_ubuf_to_ubuf, UB, UB)
AICORE_COPY(copy_cbuf_to_gm, GM, L1)
#undef AICORE_COPY

inline void copy_gm_to_cbuf(AICORE_ENDS, int64_t /*sid*/, AICORE_BURSTS, pad_t padding, AICORE_AT) {
  if (padding != PAD_NONE) abi::aicore_unsupported(at("copy_gm_to_cbuf"), "copy_gm_to_cbuf with a padding mode");
  AICORE_BETWEEN(copy_gm_to_cbuf, L1, GM).bursts({count, length, srcGap, dstGap});
}

#define AICORE_PADDED(name, to, from, elementBytes)                                                                    \
  inline void name(AICORE_ENDS, int64_t /*sid*/, int64_t count, int64_t bytes, int64_t left, int64_t right,            \
                   int64_t srcGap, int64_t dstGap, AICORE_AT) {                                                        \
    AICORE_BETWEEN(name, to, from).padded({count, bytes, srcGap, dstGap}, left, right, elementBytes);                  \
  }
AICORE_PADDED(copy_gm_to_ubuf_align_b8, UB, GM, 1)
AICORE_PADDED(copy_gm_to_ubuf_align_b16, UB, GM, 2)
AICORE_PADDED(copy_gm_to_ubuf_align_b32, UB, GM, 4)
AICORE_PADDED(copy_ubuf_to_gm_align_b8, GM, UB, 1)
AICORE_PADDED(copy_ubuf_to_gm_align_b16, GM, UB, 2)
AICORE_PADDED(copy_ubuf_to_gm_align_b32, GM, UB, 4)
#undef AICORE_PADDED

inline void set_mov_pad_val(uint64_t bits, AICORE_AT) {
  abi::aicore_pad_value(at("set_mov_pad_val"), abi::Type::UInt32, bits);
}

#define AICORE_MULTI(name)                                                                                             \
  inline void name(AICORE_ENDS, int64_t /*sid*/, AICORE_ND2NZ, AICORE_AT) {                                            \
    AICORE_BETWEEN(name, L1, GM).AICORE_TO_FRACTALS;                                                                   \
  }
AICORE_MULTI(copy_gm_to_cbuf_multi_nd2nz_b8)
AICORE_MULTI(copy_gm_to_cbuf_multi_nd2nz_b16)
AICORE_MULTI(copy_gm_to_cbuf_multi_nd2nz_b32s)
#undef AICORE_MULTI

#define AICORE_LOADS(name, to)                                                                                         \
  inline void name(AICORE_ENDS, int64_t start, int64_t repeat, int64_t srcStride, int64_t dstGap, int64_t /*sid*/,     \
                   bool transposes, int64_t direction, AICORE_AT) {                                                    \
    AICORE_BETWEEN(name, to, L1).load(abi::Load2D{start, repeat, srcStride, 0, dstGap, transposes, direction});        \
  }                                                                                                                    \
  inline void name##_transpose(AICORE_ENDS, int64_t start, int64_t repeat, int64_t srcStride, int64_t dstGap,          \
                               int64_t direction, int64_t dstFractalGap, AICORE_AT) {                                  \
    AICORE_BETWEEN(name##_transpose, to, L1)                                                                           \
        .load(abi::LoadTransposed{start, repeat, srcStride, dstGap, dstFractalGap, direction});                        \
  }
AICORE_LOADS(load_cbuf_to_ca, L0A)
AICORE_LOADS(load_cbuf_to_cb, L0B)
#undef AICORE_LOADS

inline void copy_cbuf_to_bt(uint64_t address, AICORE_POINTER src, bool widens, AICORE_BURSTS, AICORE_AT) {
  void *dst = pointers::inBiasTable(at("copy_cbuf_to_bt"), address);
  AICORE_BETWEEN(copy_cbuf_to_bt, Bias, L1).toBias(widens, {count, length, srcGap, dstGap});
}

inline void set_padding(uint64_t bits, AICORE_AT) {
  abi::aicore_configure_load(at("set_padding"), nullptr, &bits, nullptr);
}

inline void mad(AICORE_POINTER c, AICORE_POINTER a, AICORE_POINTER b, int64_t m, int64_t k, int64_t n, int64_t unitFlag,
                bool alignsK, bool fromBias, bool fromZero, AICORE_AT) {
  pointers::multiply(at("mad"), c, a, b, {m, n, k, unitFlag, fromBias, fromZero, 0, alignsK});
}

/// 16 bits each, from the lowest: the number of matrices, and their strides in the source and the destination.
inline void set_nd_para(uint64_t config, AICORE_AT) {
  const auto field = [&](int index) { return static_cast<int64_t>(config >> 16 * index & 0xffff); };
  const abi::Nz2NdBatch batch{field(0), field(1), field(2)};
  abi::aicore_configure_fixpipe(at("set_nd_para"), &batch, nullptr);
}

inline void set_quant_pre(uint64_t config, AICORE_AT) {
  abi::aicore_configure_fixpipe(at("set_quant_pre"), nullptr, &config);
}

#define AICORE_FROM_L0C(name, to)                                                                                      \
  inline void name(AICORE_ENDS, int64_t /*sid*/, AICORE_DRAIN_SHAPE, AICORE_DRAIN_MODES, AICORE_AT) {                  \
    AICORE_BETWEEN(name, to, L0C).AICORE_DRAIN();                                                                      \
  }
AICORE_FROM_L0C(copy_matrix_cc_to_gm, GM)
AICORE_FROM_L0C(copy_matrix_cc_to_cbuf, L1)
#undef AICORE_FROM_L0C

} // namespace aicore::intrinsics
