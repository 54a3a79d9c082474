// The C ABI of the cube unit. Field names and their order are the manual's, because the SDK's structs derive from
// these.
#pragma once

#include "aicore/abi.h"

namespace aicore::abi {

struct Nd2Nz {
  int64_t ndNum = 0, nValue = 0, dValue = 0, srcNdMatrixStride = 0, srcDValue = 0, dstNzC0Stride = 0, dstNzNStride = 0,
          dstNzMatrixStride = 0;
};

struct Dn2Nz {
  int64_t dnNum = 0, nValue = 0, dValue = 0, srcDnMatrixStride = 0, srcDValue = 0, dstNzC0Stride = 0, dstNzNStride = 0,
          dstNzMatrixStride = 0;
};

struct Nz2Nd {
  int64_t ndNum = 1, nValue = 0, dValue = 0, srcNdMatrixStride = 1, srcNStride = 0, dstDStride = 0,
          dstNdMatrixStride = 1;
};

struct Load2D {
  int64_t startIndex = 0, repeatTimes = 0, srcStride = 0, sid = 0, dstGap = 0, ifTranspose = 0, addrMode = 0;
};

struct Load2DV2 {
  int64_t mStartPosition = 0, kStartPosition = 0, mStep = 0, kStep = 0, srcStride = 0, dstStride = 0, ifTranspose = 0,
          sid = 0;
};

struct LoadTransposed {
  int64_t startIndex = 0, repeatTimes = 0, srcStride = 0, dstGap = 0, dstFracGap = 0, addrMode = 0;
};

struct LoadTransposedV2 {
  int64_t startIndex = 0, repeatTimes = 0, srcStride = 0, dstGap = 0, dstFracGap = 0, srcFracGap = 0, addrMode = 0;
};

struct FeatureMap {
  int64_t padList[4] = {}; ///< Left, right, top, bottom.
  int64_t l1H = 0, l1W = 0;
};

struct Load3DV1 {
  int64_t c1Index = 0, fetchFilterW = 0, fetchFilterH = 0, leftTopW = 0, leftTopH = 0, strideW = 1, strideH = 1,
          filterW = 1, filterH = 1;
  int64_t dilationFilterW = 1, dilationFilterH = 1, jumpStride = 1, repeatMode = 0, repeatTime = 1, cSize = 0;
};

struct Load3DV2 {
  int64_t channelSize = 0, kExtension = 0, mExtension = 0, kStartPt = 0, mStartPt = 0, strideW = 1, strideH = 1,
          filterW = 1, filterH = 1;
  int64_t dilationFilterW = 1, dilationFilterH = 1, enTranspose = 0, enSmallK = 0, filterSizeW = 0, filterSizeH = 0,
          fMatrixCtrl = 0;
};

struct LoadRepeat {
  int64_t repeatStride = 0, repeatTime = 1, repeatMode = 0, dstStride = 0;
};

struct FillBlocks {
  int64_t repeatTimes = 0, blockNum = 0, dstGap = 0;
};

struct Mmad {
  int64_t m = 0, n = 0, k = 0, unitFlag = 0, cmatrixSource = 0, cmatrixInitVal = 1, isBias = 0, kDirectionAlign = 0,
          disableGemv = 0;
};

enum class Product : uint8_t { Dense, Scaled, Sparse };
/// Where a float goes that lies halfway between two HF32 values.
enum class Tie : uint8_t { ToEven, TowardZero, AwayFromZero };
enum class ProductSetting : uint8_t { Hf32, Hf32Tie, HiFloat8 };

struct LoadScales {
  int64_t xStartPosition = 0, yStartPosition = 0, xStep = 0, yStep = 0, srcStride = 0, dstStride = 0;
};

/// After the two casts, each scalar mode is followed by its form with a scale for each column.
enum QuantMode : uint8_t {
  NoQuant,
  F322F16,
  F322BF16,
  DEQF16,
  VDEQF16,
  QF322B8_PRE,
  VQF322B8_PRE,
  REQ8,
  VREQ8,
  QF322FP8_PRE,
  VQF322FP8_PRE,
  QF322HIF8_PRE,
  VQF322HIF8_PRE,
  QF322HIF8_PRE_HYBRID,
  VQF322HIF8_PRE_HYBRID,
  QS322BF16_PRE,
  VQS322BF16_PRE,
  QF322F16_PRE,
  VQF322F16_PRE,
  QF322BF16_PRE,
  VQF322BF16_PRE,
  QF322F32_PRE,
  VQF322F32_PRE,
};

enum class OutputLayout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };

struct Nz2NdBatch {
  int64_t ndNum = 1, srcNdStride = 0, dstNdStride = 0;
};

struct Fixpipe {
  int64_t nSize = 0, mSize = 0, srcStride = 0, dstStride = 0, reluEn = 0;
  QuantMode quantPre = NoQuant;
  uint64_t deqScalar = 0;
  int64_t unitFlag = 0, isChannelSplit = 0, dualDstCtrl = 0, subBlockId = 0;
};

/// Which parameter struct a Fixpipe came from, which decides the units of its strides.
enum class FixpipeForm : uint8_t { V220, Arch3510, M300 };

struct FixpipeCall {
  const Fixpipe *params;
  FixpipeForm form;
  OutputLayout layout;
  /// Null where the registers set by SetFixpipeNz2ndFlag and SetFixpipePreQuantFlag apply.
  const Nz2NdBatch *batch;
  int64_t srcRowStep = 1;
  const Tensor *scales = nullptr;
  /// Its FixpipeConfig does not have isToUB.
  bool deniesUb = false;
  /// For the library, where there is no bias table: a row in L1 that is added first.
  const Tensor *bias = nullptr;
  /// The 310B's stages after quantisation. `elementwise` is 1 to add, and 2 to subtract.
  int64_t clips = 0, elementwise = 0;
  /// The result goes through a pointer to void, so only the scale says whether its bytes are signed.
  bool takesEitherSign = false;
};

/// The registers of those stages.
struct LaterStages {
  uint64_t limit = 0;
  Tensor operand{};
  /// Blocks from one group of 16 columns of the operand to the next.
  int64_t groupStride = 0;
};

/// What the vector unit does to results on their way out of L0C.
struct Dequantisation {
  /// A burst counts the first rows of fractals, and not whole fractals.
  bool isOfVectors = false;
  /// A packed scale, or else a tensor of them or of 16 halves.
  const uint64_t *scale = nullptr;
  const Tensor *scales = nullptr;
  /// Each row of 8-bit results is in the first half of a block (0), in the second (1), or follows the last (2).
  int64_t storeMode = 2;
};

struct Repeat {
  int64_t count = 1, dstStride = 0, srcStride = 0;
};

/// Part of a move: a run of bytes, repeated along axes whose strides count bytes.
struct Piece {
  /// In the order that a move must list them. Padding is the chip's register, and the caller fills a Computed piece.
  enum class Kind : uint8_t { Copied, Zeros, Padding, Read, Computed };

  Kind kind = Kind::Copied;
  /// For Copied and Read, one of which comes first.
  const Tensor *src = nullptr;
  int64_t dstOffset = 0, bytes = 0;
  Repeat repeats[4]{};
};

extern "C" {

void AICORE_ABI(aicore_copy_nd2nz)(const Site *site, const Tensor *dst, const Tensor *src, const Nd2Nz *params);
void AICORE_ABI(aicore_copy_nz2nd)(const Site *site, const Tensor *dst, const Tensor *src, const Nz2Nd *params);
void AICORE_ABI(aicore_load_2d)(const Site *site, const Tensor *dst, const Tensor *src, const Load2D *params);
void AICORE_ABI(aicore_load_2d_v2)(const Site *site, const Tensor *dst, const Tensor *src, const Load2DV2 *params);
void AICORE_ABI(aicore_load_transposed)(const Site *site, const Tensor *dst, const Tensor *src,
                                        const LoadTransposed *params);
void AICORE_ABI(aicore_load_transposed_v2)(const Site *site, const Tensor *dst, const Tensor *src,
                                           const LoadTransposedV2 *params);
void AICORE_ABI(aicore_load_3d_v1)(const Site *site, const Tensor *dst, const Tensor *src, const Load3DV1 *params);
void AICORE_ABI(aicore_load_3d_v2)(const Site *site, const Tensor *dst, const Tensor *src, const Load3DV2 *params);
void AICORE_ABI(aicore_fill)(const Site *site, const Tensor *dst, const FillBlocks *params, uint64_t bits);
void AICORE_ABI(aicore_mmad)(const Site *site, const Tensor *dst, const Tensor *a, const Tensor *b, const Tensor *bias,
                             const Mmad *params, Product kind = Product::Dense);
void AICORE_ABI(aicore_copy_dn2nz)(const Site *site, const Tensor *dst, const Tensor *src, const Dn2Nz *params);
/// Both take the place of a matrix in L0A or L0B, and fill what lies beside it.
void AICORE_ABI(aicore_load_scales)(const Site *site, const Tensor *dst, const Tensor *src, const LoadScales *params);
void AICORE_ABI(aicore_load_indices)(const Site *site, const Tensor *dst, const Tensor *src, const Load2D *params);
void AICORE_ABI(aicore_broadcast_to_l0c)(const Site *site, const Tensor *dst, const Tensor *src, const Bursts *bursts);
void AICORE_ABI(aicore_configure_product)(const Site *site, ProductSetting setting, int64_t value);
void AICORE_ABI(aicore_fixpipe)(const Site *site, const Tensor *dst, const Tensor *src, const FixpipeCall *params);
/// The 310's way out of L0C.
void AICORE_ABI(aicore_copy_fractals)(const Site *site, const Tensor *dst, const Tensor *src, const Bursts *bursts,
                                      bool relu, const Dequantisation *how = nullptr);
/// `dst` must be in the memory of that position. Returns the destination's bytes if this core is to compute them.
uint8_t *AICORE_ABI(aicore_move_pieces)(const Site *site, const Tensor *dst, Position memory, const Piece *pieces,
                                        uint32_t count);
/// `types` has a bit for each Type.
void AICORE_ABI(aicore_require_among)(const Site *site, Type type, uint32_t types);

/// Sets each register whose argument is not null.
void AICORE_ABI(aicore_configure_load)(const Site *site, const FeatureMap *featureMap, const uint64_t *paddingBits,
                                       const LoadRepeat *repeat);
/// The same for the second feature map, and for the address at which an image wraps round in L1.
void AICORE_ABI(aicore_configure_image)(const Site *site, const FeatureMap *rightFeatureMap, const int64_t *boundary);
void AICORE_ABI(aicore_configure_fixpipe)(const Site *site, const Nz2NdBatch *batch, const uint64_t *quantisation,
                                          const Tensor *scales = nullptr, bool clearsUnitFlags = false);
void AICORE_ABI(aicore_configure_stages)(const Site *site, const uint64_t *limit, const Tensor *operand,
                                         int64_t groupStride);
}

} // namespace aicore::abi
