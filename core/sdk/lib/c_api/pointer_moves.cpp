#include "aicore/intrinsics/move_request.h"

#include <algorithm>

#include "aicore/ascendc/cube.h"
#include "aicore/simt/abi.h"
#include "checks.h"

namespace aicore::pointers {
namespace {

constexpr int64_t kBlockBytes = 32, kMostBursts = 4095;

void retype(abi::Tensor &tensor, int64_t elementBytes) {
  using enum abi::Type;
  tensor.type = elementBytes == 1 ? UInt8 : elementBytes == 2 ? UInt16 : UInt32;
  tensor.elementBytes = static_cast<uint16_t>(elementBytes);
}

void requireBursts(Site site, const abi::Bursts &bursts) {
  requireRange(site, "n_burst", bursts.count, 0, kMostBursts);
  requireRange(site, "len_burst", bursts.length, 0, UINT16_MAX);
  requireRange(site, "src_gap", bursts.srcGap, 0, UINT16_MAX);
  requireRange(site, "dst_gap", bursts.dstGap, 0, UINT16_MAX);
}

constexpr int64_t kFirstTrimmingMode = 6;
/// The bytes of data in a padded block, by pad_func_mode.
constexpr int64_t kDataBytes[]{kBlockBytes, 1, 2, 4, 8, 16, 4, 8, 16};

} // namespace

void warnOfZero(Site site, std::initializer_list<int64_t> sizes) {
  if (std::ranges::count(sizes, 0) == 0) return;
  abi::failWith(site, abi::Fault::ParameterRange, "a size of {} is 0, but its page allows nothing below 1", {site->api},
                "Skip the call when there is nothing to move.", abi::Outcome::Warning);
}

void warnOfZeroStride(Site site, int64_t stride) {
  if (stride != 0) return;
  abi::failWith(site, abi::Fault::ParameterRange, "a stride of {} is 0, but its page allows nothing below 1",
                {site->api}, "A single matrix does not use its strides, so 1 will do.", abi::Outcome::Warning);
}

abi::Tensor tensorAt(Site site, Pointer pointer, Memory memory) {
  abi::Tensor tensor{.elementBytes = pointer.elementBytes,
                     .type = pointer.type,
                     .position = static_cast<abi::Position>(memory),
                     .isPointer = true};
  if (pointer.type == abi::Type::Other) retype(tensor, 1);
  // An address in one of the cube's memories is a small number, which would pass for one in any other.
  if ((memory == Memory::UB || memory == Memory::L1) && pointer.address < abi::kOnChipAddresses &&
      pointer.position != abi::Position::MAX && pointer.position != tensor.position)
    abi::failWith(site, abi::Fault::WrongPosition,
                  "{} takes a pointer into {}, but is given one with another qualifier",
                  {site->api, memory == Memory::UB ? "UB" : "L1"}, "Check the order of the arguments.");
  if (memory == Memory::GM) tensor.origin = reinterpret_cast<uint8_t *>(pointer.address);
  else abi::aicore_locate(site, pointer.address, &tensor);
  return tensor;
}

Memory memoryAt(Site site, const void *pointer) {
  return abi::aicore_address_space(site, pointer) == abi::AddressSpace::Global ? Memory::GM : Memory::UB;
}

MoveRequest::MoveRequest(Site site, Pointer dst, Memory to, Pointer src, Memory from, bool bypassesL2)
    : site_(site), dst_(tensorAt(site, dst, to)), src_(tensorAt(site, src, from)),
      isDstVoid_(dst.type == abi::Type::Other) {
  sdk::awaitTurn(site, dst_);
  dst_.bypassesL2 = src_.bypassesL2 = bypassesL2;
  // Beside a typed pointer, one to void has its type, so that findings count elements.
  if (dst.type == abi::Type::Other && from != Memory::L0C) dst_.type = src_.type, dst_.elementBytes = src_.elementBytes;
  if (src.type == abi::Type::Other) src_.type = dst_.type, src_.elementBytes = dst_.elementBytes;
}

/// For a function that takes any pointers. They keep their type only where it fits.
void MoveRequest::takeAsBytes(int64_t bytes) {
  const bool isPlain = dst_.type <= abi::Type::Double;
  const auto isAligned = [](const abi::Tensor &each) {
    return reinterpret_cast<uintptr_t>(each.origin) % each.elementBytes == 0;
  };
  if (isPlain && dst_.type == src_.type && bytes % dst_.elementBytes == 0 && isAligned(dst_) && isAligned(src_)) return;
  retype(dst_, 1);
  retype(src_, 1);
}

void MoveRequest::requireOneType() const {
  if (dst_.type != src_.type) failMixedTypes(site_);
}

void MoveRequest::blocks(int64_t bytes) {
  takeAsBytes(bytes);
  abi::aicore_copy_count(site_, &dst_, &src_, bytes / dst_.elementBytes);
}

void MoveRequest::exactly(int64_t bytes) {
  if (bytes != 0) padded({1, bytes, 0, 0}, 0, 0);
}

void MoveRequest::bursts(const abi::Bursts &bursts) {
  warnOfZero(site_, {bursts.count, bursts.length});
  takeAsBytes(kBlockBytes);
  abi::aicore_copy_bursts(site_, &dst_, &src_, &bursts);
}

void MoveRequest::padded(const abi::Bursts &bursts, int64_t left, int64_t right, int64_t elementBytes) {
  warnOfZero(site_, {bursts.count, bursts.length});
  if (elementBytes == 0) takeAsBytes(left != 0 || right != 0 ? 0 : bursts.length);
  else if (dst_.type != src_.type || dst_.elementBytes != elementBytes)
    retype(dst_, elementBytes), retype(src_, elementBytes);
  if (dst_.position == abi::Position::GM && (left != 0 || right != 0)) {
    requireRange(site_, "left_padding_num", left, 0, kBlockBytes / dst_.elementBytes);
    requireRange(site_, "right_padding_num", right, 0, kBlockBytes / dst_.elementBytes);
    refuse(site_, "with padding");
  }
  const abi::Padding padding{.left = left, .right = right};
  abi::aicore_copy_padded(site_, &dst_, &src_, &bursts, &padding);
}

void MoveRequest::strided(int64_t count, int64_t bytes, int64_t dstStride, int64_t srcStride, int64_t left,
                          int64_t right, std::optional<bool> padsWithConstant) {
  warnOfZero(site_, {count, bytes});
  const bool loads = src_.position == abi::Position::GM, pads = left != 0 || right != 0;
  takeAsBytes(pads ? 0 : bytes);
  abi::aicore_require_range(site_, "len_burst", bytes, 0, (1 << 21) - 1, "It counts bytes.");
  const int64_t inUb = loads ? dstStride : srcStride, inGm = loads ? srcStride : dstStride,
                paddedBytes = (bytes + ((left + right) & 0xff) * dst_.elementBytes + kBlockBytes - 1) & -kBlockBytes;
  abi::Padding padding{
      .compact = count > 1 && inUb == bytes && bytes % kBlockBytes != 0 && !pads, .left = left, .right = right};
  // The constant completes the last block too, which DataCopyPad does only where padding is asked for.
  if (padsWithConstant == true && !pads && !padding.compact) padding.right = (paddedBytes - bytes) / dst_.elementBytes;
  constexpr const char *kHelp = "It counts bytes, from the start of one burst to the start of the next.";
  if (inUb != bytes && inUb % kBlockBytes != 0) {
    // A single burst does not use its strides.
    abi::failWith(site_, abi::Fault::Misaligned, "the stride of {} in UB must be len_burst or a multiple of 32",
                  {site_->api}, kHelp, count > 1 ? abi::Outcome::Stop : abi::Outcome::Warning);
  }
  int64_t ubGap = 0, gmGap = 0;
  if (count > 1) {
    abi::aicore_require_range(site_, loads ? "src_stride" : "dst_stride", inGm, loads ? 0 : bytes,
                              (int64_t{1} << 40) - 1, kHelp);
    gmGap = inGm - bytes;
    if (!padding.compact) {
      abi::aicore_require_range(site_, loads ? "dst_stride" : "src_stride", inUb, loads ? paddedBytes : 0,
                                (1 << 21) - 1, kHelp);
      if (inUb < paddedBytes) return storeOneByOne(count, bytes, inGm, inUb);
      ubGap = (inUb - paddedBytes) / kBlockBytes;
    }
  }
  const bool isToL1 = dst_.position == static_cast<abi::Position>(Memory::L1);
  abi::LoopLevel loops[]{{1, 0, 0}, {1, 0, 0}};
  const bool isLooped =
      abi::aicore_read_loops(site_, isToL1 ? abi::LoopDirection::OUT_TO_L1 : abi::LoopDirection::OUT_TO_UB, loops);
  // The twin promises nothing of the rest of a block, but only it knows the rules of loop mode.
  if (padsWithConstant == false && (pads || (bytes % kBlockBytes != 0 && !isLooped))) {
    // With no bursts, the padded copy only checks its arguments.
    const abi::Bursts none{0, bytes, gmGap, ubGap};
    abi::aicore_copy_padded(site_, &dst_, &src_, &none, &padding);
    requireRange(site_, "n_burst", count, 0, kMostBursts);
    return padWithFirst({count, count > 1 ? inUb : 0, count > 1 ? inGm : 0}, bytes, padding, paddedBytes, loops);
  }
  const abi::Bursts bursts{count, bytes, loads ? gmGap : ubGap, loads ? ubGap : gmGap};
  abi::aicore_copy_padded(site_, &dst_, &src_, &bursts, &padding);
}

/// For bursts that overlap in UB, which the twin's gaps cannot express.
void MoveRequest::storeOneByOne(int64_t count, int64_t bytes, int64_t dstStride, int64_t srcStride) {
  requireRange(site_, "n_burst", count, 0, kMostBursts);
  const abi::Bursts one{1, bytes, 0, 0};
  const abi::Padding none;
  for (int64_t i = 0; i < count; ++i, dst_.offset += dstStride, src_.offset += srcStride)
    abi::aicore_copy_padded(site_, &dst_, &src_, &one, &none);
}

void MoveRequest::padWithFirst(const abi::Repeat &bursts, int64_t bytes, const abi::Padding &padding,
                               int64_t paddedBytes, const abi::LoopLevel (&loops)[2]) {
  if (bursts.count == 0 || bytes == 0) return;
  // Bursts that are packed together are padded as one.
  const abi::Repeat padded = padding.compact ? abi::Repeat{} : bursts;
  const int64_t unit = dst_.elementBytes, start = padding.left * unit,
                end = padding.compact ? bursts.count * bytes : start + bytes,
                rest = padding.compact ? -end & (kBlockBytes - 1) : paddedBytes - end;
  const auto piece = [&](int64_t offset, int64_t length, int64_t copies, const abi::Repeat &repeat) {
    return abi::Piece{abi::Piece::Kind::Copied,
                      &src_,
                      offset,
                      length,
                      {{copies, unit, 0},
                       repeat,
                       {loops[0].count, loops[0].dstStride, loops[0].srcStride},
                       {loops[1].count, loops[1].dstStride, loops[1].srcStride}}};
  };
  const abi::Piece pieces[]{piece(start, bytes, 1, bursts), piece(0, unit, padding.left, padded),
                            piece(end, unit, rest / unit, padded)};
  abi::aicore_move_pieces(site_, &dst_, dst_.position, pieces, std::size(pieces));
}

void MoveRequest::repadded(int64_t mode, int64_t count, int64_t length, int64_t srcStride, int64_t dstStride) {
  using enum abi::Piece::Kind;
  constexpr int64_t kWidest = (1 << 21) - 1;
  requireRange(site_, "pad_func_mode", mode, 0, std::ssize(kDataBytes) - 1);
  const bool trims = mode >= kFirstTrimmingMode, pads = mode != 0 && !trims, isNewer = takesNewerForms();
  warnOfZero(site_, {count, length});
  requireRange(site_, "n_burst", count, 0, isNewer ? kWidest : kMostBursts);
  requireRange(site_, "len_burst", length, 0, pads ? 1 : isNewer ? kWidest : 65535);
  if (count == 0 || length == 0) return;
  if (count == 1) srcStride = dstStride = length;
  if (!pads) requireRange(site_, "src_stride", srcStride, 0, int64_t{1} << 35);
  if (!trims) {
    abi::aicore_require_range(site_, "dst_stride", dstStride, length, kWidest,
                              "It counts blocks, from the start of one burst to the start of the next.");
  }
  const int64_t data = kDataBytes[mode];
  if (mode == 0) takeAsBytes(kBlockBytes);
  else retype(dst_, mode == 1 || trims ? 1 : 2), retype(src_, dst_.elementBytes);
  const abi::Repeat bursts{count, trims ? length * data : dstStride * kBlockBytes,
                           pads ? data : srcStride * kBlockBytes};
  const abi::Piece pieces[]{trims ? abi::Piece{Copied, &src_, 0, data, {{length, data, kBlockBytes}, bursts}}
                                  : abi::Piece{Copied, &src_, 0, length * data, {bursts}},
                            {Padding, nullptr, data, kBlockBytes - data, {bursts}}};
  abi::aicore_move_pieces(site_, &dst_, dst_.position, pieces, pads ? 2 : 1);
}

void MoveRequest::repadded(int64_t mode, int64_t bytes) {
  const bool trims = mode >= kFirstTrimmingMode;
  const int64_t unit = trims ? kBlockBytes : kDataBytes[mode];
  requireMultiple(site_, "size", bytes, unit);
  repadded(mode, trims ? 1 : bytes / unit, trims ? bytes / unit : 1, 1, 1);
}

void MoveRequest::loadColumns(const abi::Load2DV2 &params, int64_t compression) {
  requireRange(site_, "m_step", params.mStep, 1, 1);
  if (compression != 0) refuse(site_, "with decomp_mode");
  // Its page gives the source no stride.
  if (params.kStartPosition != 0 || params.kStep > 1) refuse(site_, "beyond the first column of fractals");
  // Any other pointers take the prototype for void.
  if (dst_.type != src_.type || (kMovable >> static_cast<int>(dst_.type) & 1) == 0 || dst_.type == abi::Type::Fp8E8M0)
    retype(dst_, 1), retype(src_, 1);
  load(params);
}

MoveRequest &MoveRequest::toCore(bool isSecond) {
  dst_.subBlock = isSecond ? 1 : 0;
  return *this;
}

void MoveRequest::dimensions(std::span<const abi::Dimension> dimensions, const uint64_t *padding) {
  abi::aicore_copy_dimensions(site_, &dst_, &src_, dimensions.data(), std::ssize(dimensions), padding);
}

void MoveRequest::toBias(bool widens, const abi::Bursts &bursts) {
  warnOfZero(site_, {bursts.count, bursts.length});
  if (widens) {
    if (src_.type != abi::Type::BFloat16) src_.type = abi::Type::Half, src_.elementBytes = 2;
    dst_ = sdk::viewAs<float>(dst_);
  } else {
    takeAsBytes(kBlockBytes);
  }
  if (!takesNewerForms() || bursts.length % 2 == 0) return abi::aicore_copy_bursts(site_, &dst_, &src_, &bursts);
  // The twin takes only an even length, but this page's example has an odd one.
  requireBursts(site_, bursts);
  requireMultiple(site_, "len_burst", bursts.length, 2, abi::Outcome::Warning);
  for (int64_t i = 0; i < bursts.count; ++i) {
    abi::aicore_copy_count(site_, &dst_, &src_, bursts.length * kBlockBytes / dst_.elementBytes);
    dst_.offset += (bursts.length * (widens ? 2 : 1) + bursts.dstGap) * kBlockBytes;
    src_.offset += (bursts.length + bursts.srcGap) * kBlockBytes;
  }
}

void MoveRequest::toL0C(const abi::Bursts &bursts) {
  warnOfZero(site_, {bursts.count, bursts.length});
  requireBursts(site_, bursts);
  requireType(site_, src_.type, kReals | kBFloat | kWords);
  if (src_.type == abi::Type::Float) requireType(site_, dst_.type, kReals | kBFloat);
  else requireOneType();
  if (bursts.count != 0 && bursts.length != 0) abi::aicore_copy_to_l0c(site_, &dst_, &src_, &bursts);
}

void MoveRequest::toFractals(const abi::Nd2Nz &params) {
  requireOneType();
  abi::aicore_copy_nd2nz(site_, &dst_, &src_, &params);
}

void MoveRequest::toFractals(int64_t rowStride, int64_t rows, int64_t columns, int64_t matrixStride, bool smallC0,
                             bool isColumnMajor) {
  const uint64_t layout = registersOf(site_).nzLayout;
  const int64_t bytes = dst_.elementBytes;
  if (layout == 0)
    fail(site_, abi::Fault::ParameterRange, "{} has no layout for its destination",
         "Call asc_set_gm2l1_nz_para first.");
  if (rowStride % bytes != 0 || matrixStride % bytes != 0)
    fail(site_, abi::Fault::Misaligned, "a stride of {} is not a whole number of elements", "They count bytes.");
  const abi::Nd2Nz p{field(layout, 0),  rows,
                     columns,           matrixStride / bytes,
                     rowStride / bytes, field(layout, 2),
                     field(layout, 1),  field(layout, 3) * kBlockBytes / bytes};
  requireOneType();
  requirePlainType(site_, dst_.type);
  // It moves 8-bit floats as any other bytes.
  if (isColumnMajor && dst_.type >= abi::Type::Fp8E4M3 && bytes == 1) retype(dst_, 1), retype(src_, 1);
  const auto byColumns = std::bit_cast<abi::Dn2Nz>(p);
  if (smallC0) sdk::cube::copyToSmallC0(site_, dst_, src_, p, isColumnMajor);
  else if (isColumnMajor) abi::aicore_copy_dn2nz(site_, &dst_, &src_, &byColumns);
  else abi::aicore_copy_nd2nz(site_, &dst_, &src_, &p);
}

void MoveRequest::loadSparse(Pointer indices, const abi::Load2D &params) {
  const abi::Tensor index = tensorAt(site_, indices, Memory::L1);
  abi::aicore_load_indices(site_, &dst_, &index, &params);
  requireOneType();
  abi::aicore_load_2d(site_, &dst_, &src_, &params);
}

void MoveRequest::load(const abi::Load2D &params) {
  using enum abi::Type;
  warnOfZero(site_, {params.repeatTimes});
  requireOneType();
  requireType(site_, dst_.type, {Int4, Int8, UInt8, Half, BFloat16, Int32, UInt32, Float});
  abi::aicore_load_2d(site_, &dst_, &src_, &params);
}

#define AICORE_LOAD(Params, entry, ...)                                                                                \
  void MoveRequest::load(const abi::Params &params) {                                                                  \
    warnOfZero(site_, {__VA_ARGS__});                                                                                  \
    requireOneType();                                                                                                  \
    abi::entry(site_, &dst_, &src_, &params);                                                                          \
  }
AICORE_LOAD(LoadTransposed, aicore_load_transposed)
AICORE_LOAD(LoadTransposedV2, aicore_load_transposed_v2, params.repeatTimes)
#undef AICORE_LOAD

/// A pointer to void has its mode's type. Some prototypes have types for which their page names no mode.
void MoveRequest::chooseResultType(abi::QuantMode mode) {
  using enum abi::Type;
  // For the modes that have a scale, two by two.
  constexpr abi::Type kScaled[]{Half, Int8, Int8, Fp8E4M3, HiFloat8, HiFloat8, BFloat16, Half, BFloat16, Float};
  if (isDstVoid_) {
    dst_.type = mode >= abi::DEQF16    ? kScaled[(mode - abi::DEQF16) / 2]
                : mode == abi::NoQuant ? src_.type
                : mode == abi::F322F16 ? Half
                                       : BFloat16;
    dst_.elementBytes = dst_.type == Float || dst_.type == Int32     ? 4
                        : dst_.type == Half || dst_.type == BFloat16 ? 2
                                                                     : 1;
  }
  const bool isFromInteger = src_.type == Int32;
  if (takesNewerForms() ? dst_.type == Fp8E5M2 || (isFromInteger && (dst_.type == Fp8E4M3 || dst_.type == HiFloat8))
                        : isFromInteger && dst_.type == Int16)
    refuse(site_, "between these types");
}

void MoveRequest::drain(const Drain &drain) {
  using enum abi::OutputLayout;
  warnOfZero(site_, {drain.columns, drain.rows});
  if (drain.quantisation > abi::VQF322F32_PRE) refuse(site_, "in this mode of quantisation");
  if (drain.relu > 1) refuse(site_, "with a ReLU other than the plain one");
  const auto mode = static_cast<abi::QuantMode>(drain.quantisation);
  chooseResultType(mode);
  if (drain.toRowMajor) requireRange(site_, "m_size", drain.rows, 0, 8192);
  const abi::Fixpipe params{drain.columns,  drain.rows,           drain.srcStride, drain.dstStride, drain.relu, mode, 0,
                            drain.unitFlag, drain.splitsChannels, drain.bothCores, drain.subBlock};
  abi::FixpipeCall call{&params, drain.isNewer ? abi::FixpipeForm::Arch3510 : abi::FixpipeForm::V220,
                        drain.toColumnMajor ? COLUMN_MAJOR
                        : drain.toRowMajor  ? ROW_MAJOR
                                            : NZ,
                        nullptr};
  if (drain.toColumnMajor) call.srcRowStep = field(registersOf(site_).channelLayout, 3);
  abi::Tensor scales = sdk::viewAs<uint64_t>({.position = static_cast<abi::Position>(Memory::Scales)});
  if (mode >= abi::VDEQF16 && mode % 2 == 0) {
    scales.offset = static_cast<int64_t>(registersOf(site_).scaleTable);
    if (scales.offset % 128 != 0) refuse(site_, "with scales at an address that is not a multiple of 128");
    call.scales = &scales;
  }
  abi::aicore_fixpipe(site_, &dst_, &src_, &call);
}

void requireFactor(Site site, Pointer a, bool isOfInt4) {
  if (isOfInt4) requireType(site, a.type, {abi::Type::Int4});
  else if (a.type == abi::Type::Int4) fail(site, abi::Fault::WrongType, "{} does not take int4b_t", "Use asc_mmad_s4.");
}

void requireFiniteFactors(Site site, uint64_t bits) {
  constexpr uint64_t kExponentBits = 0x7f800000;
  abi::aicore_hint(site, 0);
  if ((~bits & kExponentBits) == 0 || (~bits >> 32 & kExponentBits) == 0)
    fail(site, abi::Fault::ParameterRange, "a factor of {} is infinite or NaN");
}

void multiply(Site site, Pointer c, Pointer a, Pointer b, const abi::Mmad &params, abi::Product kind) {
  const abi::Tensor sum = tensorAt(site, c, Memory::L0C), left = tensorAt(site, a, Memory::L0A),
                    right = tensorAt(site, b, Memory::L0B);
  // The page's own example does this.
  if (kind == abi::Product::Scaled && params.disableGemv == 0 && params.m > 1)
    warnOfValue(site, "left_height, unless disable_gemv is set,", params.m, "1");
  abi::aicore_mmad(site, &sum, &left, &right, nullptr, &params, kind);
}

void *inBiasTable(Site site, uint64_t address) {
  if (address % 64 != 0) refuse(site, "to an address that is not a multiple of 64");
  return reinterpret_cast<void *>(address);
}

void loadScales(Site site, uint64_t address, Memory memory, Pointer src, const abi::LoadScales &params) {
  const abi::Tensor matrix = tensorAt(site, reinterpret_cast<Small<abi::Type::Fp8E4M3> *>(address * 16), memory),
                    scales = tensorAt(site, src, Memory::L1);
  abi::aicore_load_scales(site, &matrix, &scales, &params);
}

} // namespace aicore::pointers
