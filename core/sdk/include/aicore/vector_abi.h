// The C ABI of the vector unit, beyond plain element-wise operations.
#pragma once

#include "aicore/abi.h"
#include "aicore/ascendc/modes.h"

namespace aicore::abi {

using AscendC::CMPMODE;
using AscendC::RoundMode;

enum class Compound : uint8_t {
  Axpy,
  MulAddDst,
  FusedMulAdd,
  MulAddRelu,
  AddRelu,
  SubRelu,
  AbsSub,
  ExpSub,
  AddReluCast,
  SubReluCast,
  MulCast,
  MulsCast,
  AddDeqRelu,
};

enum class SelectMode : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

enum class ReduceType : uint8_t { SUM, MAX, MIN };
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };
/// The lanes that make one result.
enum class ReduceGroup : uint8_t { Pair, Block, Repeat };

/// What an earlier vector call left in a register.
enum class VectorResult : uint8_t { Sum, Extreme, ExtremeIndex, MergedLengths };

enum class DequantForm : uint8_t { None, Half, Scalar, Vector };

struct GatherMaskCall {
  const Tensor *dst, *src;
  const Tensor *pattern; ///< Null for a built-in pattern.
  int64_t builtIn;
  bool counts;
  int64_t mask, blockStride, repeats, repeatStride, patternStride;
};

enum class TransposeKind : uint8_t { Plain, Nothing, Square, ToChannelsLast, ToChannelsFirst, Other };

struct TransposeCall {
  const Tensor *dst, *src, *work;
  TransposeKind kind;
  int64_t n, c, h, w;
};

/// Each side is 16 tensors, 16 addresses, or one tensor that holds 16 addresses.
struct BlockList {
  const Tensor *tensors = nullptr;
  const uint64_t *addresses = nullptr;
  const Tensor *stored = nullptr;
};

struct BlockTransposeCall {
  BlockList dst, src;
  Type type;
  bool dstHighHalf, srcHighHalf;
  int64_t repeats, dstRepeatStride, srcRepeatStride;
};

struct MergeCall {
  const Tensor *dst;
  const Tensor *lists[4];
  int64_t lengths[4];
  bool stopsWhenExhausted, ofProposals;
  int64_t validBits, repeats;
};

enum class ProposalAction : uint8_t { Insert, Extract, Sort };

struct Interpolation {
  const Tensor *offsets, *work;
  bool weightPerBlock;
  int64_t verticalRepeats, verticalOffset;
};

extern "C" {

void AICORE_ABI(aicore_shift)(const Site *site, const Elementwise *request, bool toLeft, bool rounds);
/// The scalar of a call is not of its tensor's `type`, and no template argument converts it.
void AICORE_ABI(aicore_foreign_scalar)(const Site *site, Type type);
void AICORE_ABI(aicore_copy_lanes)(const Site *site, const Elementwise *request);
void AICORE_ABI(aicore_drop_nddma_cache)(const Site *site);
void AICORE_ABI(aicore_compound)(const Site *site, const Elementwise *request, Compound operation);
/// The low halves of the products go to the request's dst.
void AICORE_ABI(aicore_multiply_wide)(const Site *site, const Elementwise *request, const Tensor *high);
void AICORE_ABI(aicore_interpolate)(const Site *site, const Elementwise *request, const Interpolation *params);

void AICORE_ABI(aicore_cast)(const Site *site, const Elementwise *request, RoundMode mode);
void AICORE_ABI(aicore_truncate)(const Site *site, const Elementwise *request, RoundMode mode);
uint32_t AICORE_ABI(aicore_cast_scalar)(const Site *site, float value, Type to, RoundMode mode);
/// `table` is for the vector form, which takes 16 words.
void AICORE_ABI(aicore_set_dequant)(const Site *site, DequantForm form, const uint64_t *words, const Tensor *table);
void AICORE_ABI(aicore_dequantise)(const Site *site, const Elementwise *request, bool perLane, bool toHighHalf);

/// With no dst, the bits go to the comparison register.
void AICORE_ABI(aicore_compare)(const Site *site, const Elementwise *request, CMPMODE mode);
void AICORE_ABI(aicore_compare_register)(const Site *site, const Tensor *tensor, bool loads);
/// The comparison register stands in for a null `bits` or a missing src1.
void AICORE_ABI(aicore_select)(const Site *site, const Elementwise *request, const Tensor *bits, SelectMode mode);

void AICORE_ABI(aicore_reduce_groups)(const Site *site, const Elementwise *request, ReduceGroup group, ReduceType type,
                                      ReduceOrder order);
void AICORE_ABI(aicore_reduce_all)(const Site *site, const Elementwise *request, const Tensor *work, ReduceType type,
                                   bool wantsIndex);
uint64_t AICORE_ABI(aicore_vector_result)(const Site *site, VectorResult result, Type type);

/// src1 holds byte offsets from `base`.
void AICORE_ABI(aicore_gather)(const Site *site, const Elementwise *request, int64_t base);
void AICORE_ABI(aicore_scatter)(const Site *site, const Elementwise *request, int64_t base);
void AICORE_ABI(aicore_gather_blocks)(const Site *site, const Elementwise *request);
uint64_t AICORE_ABI(aicore_gather_mask)(const Site *site, const GatherMaskCall *request);

void AICORE_ABI(aicore_pad_blocks)(const Site *site, const Elementwise *request, int64_t mode, bool isRight);
void AICORE_ABI(aicore_broadcast_blocks)(const Site *site, const Elementwise *request);
void AICORE_ABI(aicore_create_index)(const Site *site, const Elementwise *request);
/// The request's dst is the first destination.
void AICORE_ABI(aicore_interleave)(const Site *site, const Elementwise *request, const Tensor *second, bool undoes);
void AICORE_ABI(aicore_transpose)(const Site *site, const TransposeCall *request);
void AICORE_ABI(aicore_transpose_blocks)(const Site *site, const BlockTransposeCall *request);

void AICORE_ABI(aicore_sort32)(const Site *site, const Tensor *dst, const Tensor *scores, const Tensor *indices,
                               int64_t repeats);
void AICORE_ABI(aicore_merge)(const Site *site, const MergeCall *request);
void AICORE_ABI(aicore_proposals)(const Site *site, ProposalAction action, const Tensor *dst, const Tensor *src,
                                  int64_t repeats, int64_t field);
}

} // namespace aicore::abi
