#include "aicore/intrinsics/move_request.h"

#include <algorithm>

#include "aicore/simt/abi.h"
#include "checks.h"

namespace aicore::pointers {
namespace {

constexpr int64_t kMostBursts = 4095, kWidest = (1 << 21) - 1;

void retype(abi::Tensor &tensor, int64_t elementBytes) {
  using enum abi::Type;
  tensor.type = elementBytes == 1 ? UInt8 : elementBytes == 2 ? UInt16 : UInt32;
  tensor.elementBytes = static_cast<uint16_t>(elementBytes);
}

constexpr int64_t kFirstTrimmingMode = 6;
/// The bytes of data in a padded block, by pad_func_mode.
constexpr int64_t kDataBytes[]{kBlockBytes, 1, 2, 4, 8, 16, 4, 8, 16};

} // namespace

void warnOfZero(Site site, std::initializer_list<int64_t> sizes) {
  if (std::ranges::count(sizes, 0) == 0) return;
  warn(site, abi::Fault::ParameterRange, "a size of {} is 0, but its page allows nothing below 1",
       "Skip the call when there is nothing to move.");
}

void warnOfZeroStride(Site site, int64_t stride) {
  if (stride != 0) return;
  warn(site, abi::Fault::ParameterRange, "a stride of {} is 0, but its page allows nothing below 1",
       "A single matrix does not use its strides, so 1 will do.");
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
  const bool isPlain = dst_.type <= abi::Type::Double && dst_.type != abi::Type::UInt8;
  const auto isAligned = [](const abi::Tensor &each) {
    return reinterpret_cast<uintptr_t>(each.origin) % each.elementBytes == 0;
  };
  if (isPlain && dst_.type == src_.type && bytes % dst_.elementBytes == 0 && isAligned(dst_) && isAligned(src_)) return;
  takeAsUnsigned(1);
  // An atomic mode says what the bytes are.
  if (dst_.position != abi::Position::GM) return;
  const auto [type, size] = atomicTypeOf(site_);
  if (type == abi::Type::Other || bytes % size != 0) return;
  dst_.type = src_.type = type, dst_.elementBytes = src_.elementBytes = size;
}

void MoveRequest::takeAsUnsigned(int64_t elementBytes) {
  retype(dst_, elementBytes);
  retype(src_, elementBytes);
}

void MoveRequest::requireOneType() const {
  if (dst_.type != src_.type) failMixedTypes(site_);
}

void MoveRequest::requireBursts(const abi::Bursts &bursts) const {
  warnOfZero(site_, {bursts.count, bursts.length});
  requireRange(site_, "n_burst", bursts.count, 0, kMostBursts);
  requireRange(site_, "len_burst", bursts.length, 0, UINT16_MAX);
  requireRange(site_, "src_gap", bursts.srcGap, 0, UINT16_MAX);
  requireRange(site_, "dst_gap", bursts.dstGap, 0, UINT16_MAX);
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
  else if (dst_.type != src_.type || dst_.elementBytes != elementBytes) takeAsUnsigned(elementBytes);
  const abi::Padding padding{.left = left, .right = right};
  if (dst_.position == abi::Position::GM && (left != 0 || right != 0)) storePadded(bursts, padding);
  else abi::aicore_copy_padded(site_, &dst_, &src_, &bursts, &padding);
}

/// The twin pads only on the way in.
void MoveRequest::storePadded(const abi::Bursts &bursts, const abi::Padding &padding) {
  checkPadded(bursts, padding);
  if (atomicTypeOf(site_).type != abi::Type::Other) refuse(site_, "with padding in an atomic mode");
  if (!loadSettingsOf(site_).hasPadValue) reportMissingCall(site_, "asc_set_copy_pad_val", "");
  const int64_t paddedBytes = bursts.length + (padding.left + padding.right) * dst_.elementBytes;
  padInPieces(
      {bursts.count, paddedBytes + bursts.dstGap, alignUp(bursts.length, kBlockBytes) + bursts.srcGap * kBlockBytes},
      bursts.length, padding, paddedBytes, true, {{1, 0, 0}, {1, 0, 0}});
}

void MoveRequest::checkPadded(const abi::Bursts &bursts, const abi::Padding &padding) const {
  // With no bursts, the padded copy only checks its arguments.
  const abi::Bursts none{0, bursts.length, bursts.srcGap, bursts.dstGap};
  abi::aicore_copy_padded(site_, &dst_, &src_, &none, &padding);
  requireRange(site_, "n_burst", bursts.count, 0, abi::isInL1(dst_.position) ? kWidest : kMostBursts);
}

void MoveRequest::strided(int64_t count, int64_t bytes, int64_t dstStride, int64_t srcStride, int64_t left,
                          int64_t right, std::optional<bool> padsWithConstant) {
  warnOfZero(site_, {count, bytes});
  const bool loads = src_.position == abi::Position::GM, pads = left != 0 || right != 0;
  takeAsBytes(pads ? 0 : bytes);
  requireRange(site_, "len_burst", bytes, 0, kWidest, "It counts bytes.");
  const int64_t inUb = loads ? dstStride : srcStride, inGm = loads ? srcStride : dstStride,
                withSides = bytes + ((left + right) & 0xff) * dst_.elementBytes;
  // The example of asc_set_gm2ub_pad packs bursts together with their padding.
  const bool packsPadded = pads && count > 1 && inUb == withSides && inUb % kBlockBytes != 0;
  const int64_t paddedBytes = packsPadded ? withSides : alignUp(withSides, kBlockBytes);
  abi::Padding padding{
      .compact = count > 1 && inUb == bytes && bytes % kBlockBytes != 0 && !pads, .left = left, .right = right};
  // The constant completes the last block too, which DataCopyPad does only where padding is asked for.
  if (padsWithConstant == true && !pads && !padding.compact) padding.right = (paddedBytes - bytes) / dst_.elementBytes;
  constexpr const char *kHelp = "It counts bytes, from the start of one burst to the start of the next.";
  if (inUb != bytes && inUb % kBlockBytes != 0 && !packsPadded) {
    // A single burst does not use its strides.
    abi::failWith(site_, abi::Fault::Misaligned, "the stride of {} in UB must be len_burst or a multiple of 32",
                  {site_->api}, kHelp, count > 1 ? abi::Outcome::Stop : abi::Outcome::Warning);
  }
  // The examples of the copy into L1 put every burst at one place, which the pieces warn of.
  const bool isToL1 = abi::isInL1(dst_.position), isStacked = isToL1 && count > 1 && inUb == 0;
  int64_t ubGap = 0, gmGap = 0;
  if (count > 1) {
    requireRange(site_, loads ? "src_stride" : "dst_stride", inGm, loads ? 0 : bytes, (int64_t{1} << 40) - 1, kHelp);
    gmGap = inGm - bytes;
    if (!padding.compact && !isStacked) {
      requireRange(site_, loads ? "dst_stride" : "src_stride", inUb, loads ? paddedBytes : 0, kWidest, kHelp);
      if (inUb < paddedBytes) return storeOneByOne(count, bytes, inGm, inUb);
      ubGap = (inUb - paddedBytes) / kBlockBytes;
    }
  }
  abi::LoopLevel loops[]{{1, 0, 0}, {1, 0, 0}};
  const bool isLooped =
      abi::aicore_read_loops(site_, isToL1 ? abi::LoopDirection::OUT_TO_L1 : abi::LoopDirection::OUT_TO_UB, loops);
  // The twin promises nothing of the rest of a block, but only it knows the rules of loop mode.
  const bool padsWithFirst = padsWithConstant == false && (pads || (bytes % kBlockBytes != 0 && !isLooped));
  const abi::Bursts bursts{count, bytes, loads ? gmGap : ubGap, loads ? ubGap : gmGap};
  if (!padsWithFirst && !packsPadded && !isStacked && (!isToL1 || count <= kMostBursts))
    return abi::aicore_copy_padded(site_, &dst_, &src_, &bursts, &padding);
  checkPadded(bursts, padding);
  padInPieces({count, count > 1 ? inUb : 0, count > 1 ? inGm : 0}, bytes, padding, paddedBytes,
              padsWithConstant == true, loops);
}

/// For bursts that overlap in UB, which the twin's gaps cannot express.
void MoveRequest::storeOneByOne(int64_t count, int64_t bytes, int64_t dstStride, int64_t srcStride) {
  requireRange(site_, "n_burst", count, 0, kMostBursts);
  const abi::Bursts one{1, bytes, 0, 0};
  const abi::Padding none;
  for (int64_t i = 0; i < count; ++i, dst_.offset += dstStride, src_.offset += srcStride)
    abi::aicore_copy_padded(site_, &dst_, &src_, &one, &none);
}

/// For what the twin cannot do. Without the constant, each burst's first element is the padding.
void MoveRequest::padInPieces(const abi::Repeat &bursts, int64_t bytes, const abi::Padding &padding,
                              int64_t paddedBytes, bool padsWithConstant, const abi::LoopLevel (&loops)[2]) {
  if (bursts.count == 0 || bytes == 0) return;
  // Bursts that are packed together are padded as one.
  const abi::Repeat padded = padding.compact ? abi::Repeat{} : bursts;
  const int64_t unit = dst_.elementBytes, start = padding.left * unit,
                end = padding.compact ? bursts.count * bytes : start + bytes,
                rest = padding.compact ? -end & (kBlockBytes - 1) : paddedBytes - end;
  const auto piece = [&](bool isConstant, int64_t offset, int64_t length, int64_t copies, const abi::Repeat &repeat) {
    return abi::Piece{isConstant ? abi::Piece::Kind::Padding : abi::Piece::Kind::Copied,
                      isConstant ? nullptr : &src_,
                      offset,
                      length,
                      {{copies, unit, 0},
                       repeat,
                       {loops[0].count, loops[0].dstStride, loops[0].srcStride},
                       {loops[1].count, loops[1].dstStride, loops[1].srcStride}}};
  };
  const abi::Piece pieces[]{piece(false, start, bytes, 1, bursts),
                            piece(padsWithConstant, 0, unit, padding.left, padded),
                            piece(padsWithConstant, end, unit, rest / unit, padded)};
  abi::aicore_move_pieces(site_, &dst_, dst_.position, pieces, std::size(pieces));
}

void MoveRequest::repadded(int64_t mode, int64_t count, int64_t length, int64_t srcStride, int64_t dstStride) {
  requireRange(site_, "pad_func_mode", mode, 0, std::ssize(kDataBytes) - 1);
  const bool trims = mode >= kFirstTrimmingMode, pads = mode != 0 && !trims;
  warnOfZero(site_, {count, length});
  requireRange(site_, "n_burst", count, 0, kWidest);
  requireRange(site_, "len_burst", length, 0, pads ? 1 : kWidest);
  if (count <= 1) srcStride = dstStride = length;
  if (!pads) requireRange(site_, "src_stride", srcStride, 0, int64_t{1} << 35);
  if (!trims) {
    requireRange(site_, "dst_stride", dstStride, length, kWidest,
                 "It counts blocks, from the start of one burst to the start of the next.");
  }
  const int64_t data = length * kDataBytes[mode];
  repad(mode, length, {count, trims ? data : dstStride * kBlockBytes, pads ? data : srcStride * kBlockBytes});
}

void MoveRequest::repadded(int64_t mode, const abi::Bursts &bursts) {
  requireBursts(bursts);
  const int64_t whole = bursts.length * kBlockBytes, data = bursts.length * kDataBytes[mode];
  const bool trims = mode >= kFirstTrimmingMode;
  repad(mode, bursts.length,
        {bursts.count, (trims ? data : whole) + bursts.dstGap * kBlockBytes,
         (trims ? whole : data) + bursts.srcGap * kBlockBytes});
}

void MoveRequest::repadded(int64_t mode, int64_t bytes) {
  const int64_t unit = mode >= kFirstTrimmingMode ? kBlockBytes : kDataBytes[mode];
  requireMultiple(site_, "size", bytes, unit);
  if (bytes != 0) repadded(mode, {1, bytes / unit, 0, 0});
}

/// Each burst has `blocks` blocks on the side where they are whole.
void MoveRequest::repad(int64_t mode, int64_t blocks, const abi::Repeat &bursts) {
  using enum abi::Piece::Kind;
  if (bursts.count == 0 || blocks == 0) return;
  if (mode == 0) return wholeBlocks(blocks, bursts);
  const bool trims = mode >= kFirstTrimmingMode;
  takeAsUnsigned(mode == 1 || trims ? 1 : 2);
  const int64_t data = kDataBytes[mode];
  const abi::Repeat each{blocks, trims ? data : kBlockBytes, trims ? kBlockBytes : data};
  const abi::Piece pieces[]{{Copied, &src_, 0, data, {each, bursts}},
                            {Padding, nullptr, data, kBlockBytes - data, {each, bursts}}};
  abi::aicore_move_pieces(site_, &dst_, dst_.position, pieces, trims ? 1 : 2);
}

void MoveRequest::wholeBlocks(int64_t blocks, const abi::Repeat &bursts) {
  takeAsBytes(kBlockBytes);
  // With no bursts, the copy only checks the alignment of its pointers.
  const abi::Bursts none{0, 0, 0, 0};
  abi::aicore_copy_bursts(site_, &dst_, &src_, &none);
  const abi::Piece piece{abi::Piece::Kind::Copied, &src_, 0, blocks * kBlockBytes, {bursts}};
  abi::aicore_move_pieces(site_, &dst_, dst_.position, &piece, 1);
}

MoveRequest &MoveRequest::toCore(bool isSecond) {
  dst_.subBlock = isSecond ? 1 : 0;
  return *this;
}

void MoveRequest::dimensions(std::span<const abi::Dimension> dimensions, const uint64_t *padding) {
  abi::aicore_copy_dimensions(site_, &dst_, &src_, dimensions.data(), std::ssize(dimensions), padding);
}

} // namespace aicore::pointers
