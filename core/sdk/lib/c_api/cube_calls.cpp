// The checks and the arithmetic of those of Ascend C's cube calls that are more than one entry of the ABI.
#include <deque>
#include <optional>
#include <vector>

#include "aicore/ascendc/cube_packed.h"
#include "aicore/intrinsics/move_request.h"
#include "aicore/service_abi.h"
#include "checks.h"

namespace aicore::sdk::cube {

using abi::Fault;
using abi::Feature;
using pointers::requireRange;
using pointers::requireType;
using pointers::Site;
using enum abi::Type;

namespace {

constexpr int64_t kLargestL1 = 1 << 20;

int64_t placeInRow(const abi::Nd2Nz &params, int64_t byte) {
  return byte / kBlockBytes * params.dstNzC0Stride * kBlockBytes + byte % kBlockBytes;
}

/// For bursts that are not the matrix's rows. Bytes that would come from between them in GM are left as they are.
std::vector<abi::Piece> gatherRows(const abi::Tensor &src, const abi::Bursts &bursts, const abi::Nd2Nz &params,
                                   std::deque<abi::Tensor> &sources) {
  const int64_t rowBytes = params.dValue * src.elementBytes, gmPitch = bursts.length + bursts.dstGap,
                ubPitch = alignUp(bursts.length, kBlockBytes) + bursts.srcGap * kBlockBytes;
  std::vector<abi::Piece> pieces;
  for (int64_t row = 0; row < params.nValue; ++row) {
    for (int64_t byte = 0, length = 0; byte < rowBytes; byte += length) {
      const int64_t inGm = row * params.srcDValue * src.elementBytes + byte, burst = inGm / gmPitch,
                    inBurst = inGm % gmPitch;
      if (burst >= bursts.count) break;
      length = gmPitch - inBurst;
      if (inBurst >= bursts.length) continue;
      length = std::min({bursts.length - inBurst, rowBytes - byte, kBlockBytes - byte % kBlockBytes});
      sources.emplace_back(src).offset += burst * ubPitch + inBurst;
      pieces.push_back({abi::Piece::Kind::Copied, &sources.back(),
                        row * params.dstNzNStride * kBlockBytes + placeInRow(params, byte), length});
    }
  }
  return pieces;
}

/// The bytes from one row of the matrix to the next in UB, if its rows lie whole and evenly there.
std::optional<int64_t> pitchOfRows(const abi::Bursts &bursts, const abi::Nd2Nz &params, int64_t elementBytes) {
  const int64_t rowBytes = params.dValue * elementBytes, pitch = params.srcDValue * elementBytes;
  const bool isDense =
      bursts.count == 1 || (bursts.length % kBlockBytes == 0 && bursts.srcGap == 0 && bursts.dstGap == 0);
  if (isDense && bursts.count * bursts.length >= (params.nValue - 1) * pitch + rowBytes) return pitch;
  if (bursts.count < params.nValue || bursts.length < rowBytes || bursts.length + bursts.dstGap != pitch) return {};
  return alignUp(bursts.length, kBlockBytes) + bursts.srcGap * kBlockBytes;
}

} // namespace

void requireSmallC0(Site site) {
  if (!abi::aicore_chip_has(Feature::NzL0A))
    pointers::fail(site, Fault::WrongChip, "{} has no enableSmallC0 on this chip");
}

void copyToSmallC0(Site site, const abi::Tensor &dst, const abi::Tensor &src, const abi::Nd2Nz &params,
                   bool isColumnMajor) {
  constexpr int64_t kChannels = 4;
  requireSmallC0(site);
  // With no matrices, the ordinary form only checks types, positions and sizes.
  abi::Nd2Nz ordinary = params;
  if (params.dValue <= kChannels) ordinary.ndNum = 0;
  const auto byColumns = std::bit_cast<abi::Dn2Nz>(ordinary);
  if (isColumnMajor) abi::aicore_copy_dn2nz(site, &dst, &src, &byColumns);
  else abi::aicore_copy_nd2nz(site, &dst, &src, &ordinary);
  requireRange(site, "ndNum", params.ndNum, 0, 4095);
  if (params.dValue > kChannels || params.ndNum * params.nValue * params.dValue == 0) return;
  const int64_t farthest = isColumnMajor || dst.isPointer ? (int64_t{1} << 40) - 1 : 65535;
  requireRange(site, "srcDValue", params.srcDValue, 1, farthest);
  requireRange(site, "srcNdMatrixStride", params.srcNdMatrixStride, 0, farthest);
  requireRange(site, "dstNzMatrixStride", params.dstNzMatrixStride, 0,
               dst.isPointer || isInUb(dst.position) ? farthest : 16384);

  // A stride that is never taken may be longer than any memory.
  const int64_t bytes = dst.elementBytes, all = params.nValue * kChannels * bytes,
                line = (isColumnMajor ? params.dValue : params.nValue) > 1 ? params.srcDValue * bytes : 0;
  const abi::Repeat rows{params.nValue, kChannels * bytes, isColumnMajor ? bytes : line},
      matrices{params.ndNum, params.dstNzMatrixStride * bytes, params.ndNum > 1 ? params.srcNdMatrixStride * bytes : 0};
  using enum abi::Piece::Kind;
  const abi::Piece pieces[]{
      isColumnMajor ? abi::Piece{Copied, &src, 0, bytes, {{params.dValue, bytes, line}, rows, matrices}}
                    : abi::Piece{Copied, &src, 0, params.dValue * bytes, {rows, matrices}},
      {Zeros, nullptr, params.dValue * bytes, (kChannels - params.dValue) * bytes, {rows, matrices}},
      {Zeros, nullptr, all, -all & (kBlockBytes - 1), {matrices}}};
  abi::aicore_move_pieces(site, &dst, isInUb(dst.position) ? dst.position : abi::Position::A1, pieces,
                          std::size(pieces));
}

void copyPaddedToL1(Site site, const abi::Tensor &dst, const abi::Tensor &src, const abi::Bursts &bursts,
                    const abi::Nd2Nz &params) {
  const bool isNewer = abi::aicore_chip_has(Feature::WidePaddedCopies);
  if (!abi::aicore_chip_has(Feature::LocalBursts) || abi::aicore_chip_has(Feature::SpillToL1))
    pointers::fail(site, Fault::WrongChip, "{} cannot move from UB to L1 on this chip");
  if (!isNewer || (dst.type != Bool && dst.type != Complex32 && dst.type != Complex64))
    requireType(site, dst.type,
                {Int8, UInt8, Int16, UInt16, Half, BFloat16, Int32, UInt32, Float, Int64, UInt64, Double});
  requireRange(site, "blockCount", bursts.count, 1, 4095);
  requireRange(site, "blockLen", bursts.length, 1, (1 << 21) - 1);
  pointers::requireMultiple(site, "blockLen", bursts.length, dst.elementBytes);
  requireRange(site, "srcStride", bursts.srcGap, 0, isNewer ? 65535 : UINT32_MAX);
  requireRange(site, "dstStride", bursts.dstGap, 0, isNewer ? 65535 : UINT32_MAX);
  requireRange(site, "ndNum", params.ndNum, 1, 1);
  requireRange(site, "nValue", params.nValue, 1, 16384);
  requireRange(site, "dValue", params.dValue, 1, 65535);
  requireRange(site, "srcDValue", params.srcDValue, 1, 65535);
  requireRange(site, "srcNdMatrixStride", params.srcNdMatrixStride, 0, 65535);
  requireRange(site, "dstNzC0Stride", params.dstNzC0Stride, 1, 16384);
  requireRange(site, "dstNzNStride", params.dstNzNStride, 1, 16384);
  requireRange(site, "dstNzMatrixStride", params.dstNzMatrixStride, 0, 16384);
  abi::aicore_require_in_ub(site, "src", &src);
  if (src.offset % kBlockBytes != 0)
    pointers::fail(site, Fault::Misaligned, "src of {} must start at a multiple of 32 bytes");
  const int64_t rowBytes = params.dValue * dst.elementBytes, whole = alignDown(rowBytes, kBlockBytes);
  if (params.nValue * rowBytes > kLargestL1)
    pointers::fail(site, Fault::BufferCapacity, "the matrix of {} is larger than L1");

  using enum abi::Piece::Kind;
  const std::optional<int64_t> pitch = pitchOfRows(bursts, params, dst.elementBytes);
  const abi::Repeat rows{params.nValue, params.dstNzNStride * kBlockBytes, pitch.value_or(0)},
      blocks{whole / kBlockBytes, params.dstNzC0Stride * kBlockBytes, kBlockBytes};
  std::deque<abi::Tensor> sources;
  std::vector<abi::Piece> pieces;
  if (pitch) {
    sources.emplace_back(src).offset += whole;
    pieces = {{Copied, &src, 0, kBlockBytes, {blocks, rows}},
              {Copied, &sources.back(), placeInRow(params, whole), rowBytes - whole, {rows}}};
  } else {
    pieces = gatherRows(src, bursts, params, sources);
  }
  pieces.push_back({Zeros, nullptr, placeInRow(params, rowBytes), -rowBytes & (kBlockBytes - 1), {rows}});
  abi::aicore_move_pieces(site, &dst, abi::Position::A1, pieces.data(), static_cast<uint32_t>(pieces.size()));
}

void prepareCopyToUb(Site site, abi::Tensor &dst, abi::Tensor &src) {
  abi::aicore_require_in_ub(site, "dst", &dst);
  if (!isInL1(src.position) && src.position != abi::Position::MAX)
    pointers::fail(site, Fault::WrongPosition, "src of {} must be in L1");
  if (dst.type == Int4 || dst.type == Fp4E2M1 || dst.type == Fp4E1M2) dst.type = src.type = UInt8;
  if (abi::aicore_service_clients(site) != 1) return;
  abi::failWith(site, Fault::ParameterRange, "{} needs two vector cores for each cube core", {site->api},
                "Declare the kernel __mix__(1, 2).", abi::Outcome::Error);
}

void loadSparse(Site site, const abi::Tensor &dst, const abi::Tensor &src, const abi::Tensor &indices,
                const abi::Load2D &params) {
  const abi::Load2D whole{params.startIndex, params.repeatTimes, 1};
  abi::aicore_load_indices(site, &dst, &indices, &whole);
  abi::aicore_load_2d(site, &dst, &src, &whole);
  if (params.srcStride <= 1 && params.dstGap == 0 && params.ifTranspose == 0 && params.addrMode == 0) return;
  abi::failWith(site, Fault::ParameterRange, "{} uses only startIndex and repeatTimes", {site->api}, "",
                abi::Outcome::Warning);
}

void reportUnpacked(Site site, int64_t value) {
  abi::failWith(site, Fault::ParameterRange, "{} is given {}, which does not fit its bits", {site->api, value}, "",
                abi::Outcome::Error);
}

void noteRulesOfScales(Site site, const abi::Tensor &a, const abi::Tensor &b, int64_t k) {
  const auto note = [&](const char *name, int64_t value, int64_t unit) {
    if (value % unit == 0) return;
    abi::failWith(site, Fault::ParameterRange,
                  "{} of {} is {}, but the page of MmadBitModeParams asks for a multiple of {}",
                  {name, site->api, value, unit}, "Only the page of MmadMx repeats that rule.", abi::Outcome::Note);
  };
  note("k", k, 64);
  if (a.type != Fp8E4M3 && a.type != Fp8E5M2) return;
  note("the address of fm", a.offset, 2 * kFractalBytes);
  note("the address of filter", b.offset, 2 * kFractalBytes);
}

void requirePositions(Site site, const abi::Tensor &dst, abi::Position to, const abi::Tensor &src, abi::Position from) {
  if (dst.position != to || isInL1(src.position) != isInL1(from))
    pointers::fail(site, Fault::WrongPosition, "the tensors of {} are not at the positions that its template names");
}

void loadPackedWindows(Site site, const abi::Tensor &dst, const abi::Tensor &src, const abi::Load3DV2 &params) {
  // The page also lists greater sizes, and the field has room for them.
  if (params.channelSize > 63) pointers::warnOfValue(site, "sizeChannel", params.channelSize, "1..63");
  loadWholeWindows(site, dst, src, params);
}

void setFeatureMap(Site site, const abi::FeatureMap &map, bool isOfRightMatrix) {
  requireRange(site, "l1H", map.l1H, 1, 32767);
  requireRange(site, "l1W", map.l1W, 1, 32767);
  if (isOfRightMatrix) abi::aicore_configure_image(site, &map, nullptr);
  else abi::aicore_configure_load(site, &map, nullptr, nullptr);
}

void setFmatrix(Site site, const abi::FeatureMap &map, bool isOfRightMatrix) {
  setFeatureMap(site, map, isOfRightMatrix);
  if (!isOfRightMatrix) return;
  abi::failWith(site, Fault::ParameterRange, "the page of {} allows only FMATRIX_LEFT", {site->api}, "",
                abi::Outcome::Warning);
}

void setBoundary(Site site, int64_t boundary) {
  constexpr int64_t kLeast = 1024;
  // LoadData3DParamsV1 counts it in blocks, so on its chips a small one may still have a meaning.
  if (abi::aicore_chip_has(Feature::Load3DV1) && boundary > 0 && boundary < kLeast)
    pointers::warnOfValue(site, "the boundary", boundary, "0, 1024..4294967295");
  else if (boundary != 0) requireRange(site, "the boundary", boundary, kLeast, UINT32_MAX);
  abi::aicore_configure_image(site, nullptr, &boundary);
}

void setImagePadding(Site site, abi::Type type, uint64_t bits) {
  if (abi::aicore_chip_has(Feature::Load3DV1)) requireType(site, type, {Int8, UInt8, Int16, UInt16, Half});
  else requireType(site, type, {Int8, UInt8, Int16, UInt16, Half, BFloat16, Int32, UInt32, Float});
  abi::aicore_configure_load(site, nullptr, &bits, nullptr);
}

void loadWholeWindows(Site site, const abi::Tensor &dst, const abi::Tensor &src, const abi::Load3DV2 &params) {
  requireRange(site, "strideW", params.strideW, 1, 63);
  requireRange(site, "strideH", params.strideH, 1, 63);
  requireRange(site, "filterW", params.filterW, 1, 255);
  requireRange(site, "filterH", params.filterH, 1, 255);
  requireRange(site, "dilationFilterW", params.dilationFilterW, 1, 255);
  requireRange(site, "dilationFilterH", params.dilationFilterH, 1, 255);
  pointers::warnOfZero(site, {params.kExtension, params.mExtension, params.channelSize});
  abi::aicore_load_3d_v2(site, &dst, &src, &params);
}

void setRepeatWithStride(Site site, const abi::LoadRepeat &repeat) {
  abi::aicore_configure_load(site, nullptr, nullptr, &repeat);
  pointers::registersOf(site).loads.hasRepeatWithStride = true;
}

void loadWithStride(Site site, const abi::Tensor &dst, const abi::Tensor &src, const abi::Load3DV2 &params) {
  if (!pointers::registersOf(site).loads.hasRepeatWithStride) {
    abi::failWith(site, Fault::ParameterRange, "{} has no dstStride of its own", {site->api},
                  "Call SetLoadDataRepeatWithStride first.", abi::Outcome::Warning);
  }
  if (dst.position == abi::Position::B2) requireType(site, dst.type, {Half, BFloat16, Int32, UInt32, Float});
  abi::aicore_load_3d_v2(site, &dst, &src, &params);
}

void setBatch(Site site, const abi::Nz2NdBatch &batch) {
  const bool isNewer = abi::aicore_chip_has(Feature::NzL0A), isUsed = batch.ndNum > 1;
  requireRange(site, "ndNum", batch.ndNum, 1, 65535);
  requireRange(site, "srcNdStride", batch.srcNdStride, isUsed && !isNewer ? 1 : 0, isNewer ? 65535 : 512);
  requireRange(site, "dstNdStride", batch.dstNdStride, isUsed ? 1 : 0, isNewer ? UINT32_MAX : 65535);
  abi::aicore_configure_fixpipe(site, &batch, nullptr);
}

void setScales(Site site, const abi::Tensor *relu, const abi::Tensor &scales, bool clearsUnitFlags) {
  using enum abi::Position;
  if (relu != nullptr && relu->position != MAX && relu->position != C2PIPE2GM)
    pointers::fail(site, Fault::WrongPosition, "reluPre of {} must be empty, or in the fixpipe buffer");
  const bool onlyClears = clearsUnitFlags && relu == nullptr && (scales.position == CO1 || scales.position == MAX);
  if (onlyClears && scales.type != UInt64) {
    abi::failWith(site, Fault::WrongType, "{} takes only tensors of uint64_t", {site->api},
                  "Use ReinterpretCast<uint64_t>().", abi::Outcome::Warning);
  }
  abi::aicore_configure_fixpipe(site, nullptr, nullptr, onlyClears ? nullptr : &scales, clearsUnitFlags);
}

void requireOutsideL1(Site site, const abi::Tensor &dst) {
  if (isInL1(dst.position))
    pointers::fail(site, Fault::WrongPosition, "dst of {} is in L1, but its FixpipeConfig has isToUB");
}

void warnOfPlainResultInL1(Site site, const abi::Tensor &dst) {
  // On the other chips it is an error, which the instruction reports.
  if (!isInL1(dst.position) || !abi::aicore_chip_has(Feature::NzL0A)) return;
  pointers::warn(site, Fault::ParameterRange, "{} with FixpipeParamsV220 does not take NoQuant on the way to L1",
                 "Use FixpipeParamsArch3510.");
}

void copyEnhanced(Site site, const abi::Tensor &dst, const abi::Tensor &src, const abi::Bursts &bursts,
                  const AscendC::DataCopyEnhancedParams &enhanced) {
  using enum AscendC::BlockMode;
  using enum AscendC::DeqScale;
  if (dst.position == abi::Position::CO1) pointers::refuse(site, "with DataCopyEnhancedParams into L0C");
  if (src.position != abi::Position::CO1) {
    if (enhanced.isRelu || enhanced.deqScale != DEQ_NONE) {
      abi::failWith(site, Fault::ParameterRange, "{} of {} has no effect here",
                    {enhanced.isRelu ? "isRelu" : "deqScale", site->api}, "", abi::Outcome::Warning);
    }
    return abi::aicore_copy_bursts(site, &dst, &src, &bursts);
  }
  const bool isOfVectors = enhanced.blockMode == BLOCK_MODE_VECTOR;
  if (!isOfVectors && enhanced.blockMode != BLOCK_MODE_MATRIX)
    pointers::fail(site, Fault::ParameterRange, "blockMode of {} must be BLOCK_MODE_MATRIX or BLOCK_MODE_VECTOR");
  requireRange(site, "padMode", enhanced.padMode, 0, 0);
  const AscendC::DeqScale mode = enhanced.deqScale;
  const bool isOfHalf = mode == DEQ || mode == VDEQ;
  if (mode != DEQ_NONE && mode != DEQ) requireType(site, src.type, {Int32});
  if (isOfHalf) requireType(site, dst.type, {Half});
  if (mode == DEQ8 || mode == VDEQ8) requireType(site, dst.type, {Int8, UInt8});
  if (mode == DEQ16 || mode == VDEQ16) requireType(site, dst.type, {Half, Int16});
  if (enhanced.isRelu && mode == DEQ_NONE) requireType(site, src.type, {Half, Float, Int32});

  abi::Dequantisation how{.isOfVectors = isOfVectors, .storeMode = enhanced.sidStoreMode};
  // A half has no bit for ReLU, so its packed form takes that from isRelu.
  const auto factor = std::bit_cast<uint32_t>(float(std::bit_cast<half>(static_cast<uint16_t>(enhanced.deqValue))));
  const uint64_t scale = isOfHalf ? factor | uint64_t{enhanced.isRelu} << 47 : enhanced.deqValue;
  abi::Tensor scales;
  if (mode == DEQ || mode == DEQ8 || mode == DEQ16) {
    how.scale = &scale;
  } else if (mode != DEQ_NONE) {
    scales = pointers::tensorAt(site, reinterpret_cast<uint64_t *>(enhanced.deqTensorAddr), pointers::Memory::UB);
    if (isOfHalf) scales = viewAs<half>(scales);
    how.scales = &scales;
  }
  abi::aicore_copy_fractals(site, &dst, &src, &bursts, enhanced.isRelu, &how);
}

} // namespace aicore::sdk::cube
