#include "aicore/intrinsics/move_request.h"

#include <algorithm>

#include "aicore/simt/abi.h"
#include "failures.h"

namespace aicore::pointers {
namespace {

constexpr int64_t kBlockBytes = 32;

void retype(abi::Tensor &tensor, int64_t elementBytes) {
  using enum abi::Type;
  tensor.type = elementBytes == 1 ? UInt8 : elementBytes == 2 ? UInt16 : UInt32;
  tensor.elementBytes = static_cast<uint16_t>(elementBytes);
}

/// The basic API's twins do nothing for 0, and so does the model, but these pages promise no such thing.
void warnOfZero(Site site, std::initializer_list<int64_t> sizes) {
  if (std::ranges::count(sizes, 0) == 0) return;
  abi::failWith(site, abi::Fault::ParameterRange, "a size of {} is 0, but its page allows nothing below 1", {site->api},
                "Skip the call when there is nothing to move.", abi::Outcome::Warning);
}

int64_t field(uint64_t bits, int index) { return static_cast<int64_t>(bits >> 16 * index & 0xffff); }

} // namespace

abi::Tensor tensorAt(Site site, Pointer pointer, Memory memory) {
  abi::Tensor tensor{.elementBytes = pointer.elementBytes,
                     .type = pointer.type,
                     .position = static_cast<abi::Position>(memory),
                     .isPointer = true};
  if (pointer.type == abi::Type::Other) retype(tensor, 1);
  if (memory == Memory::GM) tensor.origin = reinterpret_cast<uint8_t *>(pointer.address);
  else abi::aicore_locate(site, pointer.address, &tensor);
  return tensor;
}

Memory memoryAt(Site site, const void *pointer) {
  return abi::aicore_address_space(site, pointer) == abi::AddressSpace::Global ? Memory::GM : Memory::UB;
}

MoveRequest::MoveRequest(Site site, Pointer dst, Memory to, Pointer src, Memory from, bool bypassesL2)
    : site_(site), dst_(tensorAt(site, dst, to)), src_(tensorAt(site, src, from)) {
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
  if (dst_.position == abi::Position::GM && (left != 0 || right != 0)) refuse(site_, "with padding");
  const abi::Padding padding{.left = left, .right = right};
  abi::aicore_copy_padded(site_, &dst_, &src_, &bursts, &padding);
}

void MoveRequest::strided(int64_t count, int64_t bytes, int64_t dstStride, int64_t srcStride, int64_t left,
                          int64_t right, bool padsWithConstant) {
  warnOfZero(site_, {count, bytes});
  const bool loads = src_.position == abi::Position::GM, pads = left != 0 || right != 0;
  if (pads && !padsWithConstant) refuse(site_, "that pads with the first element");
  takeAsBytes(pads ? 0 : bytes);
  abi::aicore_require_range(site_, "len_burst", bytes, 0, (1 << 21) - 1, "It counts bytes.");
  const int64_t inUb = loads ? dstStride : srcStride, inGm = loads ? srcStride : dstStride,
                paddedBytes = (bytes + ((left + right) & 0xff) * dst_.elementBytes + kBlockBytes - 1) & -kBlockBytes;
  abi::Padding padding{
      .compact = count > 1 && inUb == bytes && bytes % kBlockBytes != 0 && !pads, .left = left, .right = right};
  // The constant completes the last block too, which DataCopyPad does only where padding is asked for.
  if (padsWithConstant && !pads && !padding.compact) padding.right = (paddedBytes - bytes) / dst_.elementBytes;
  int64_t ubGap = 0, gmGap = 0;
  if (count > 1) {
    constexpr const char *kHelp = "It counts bytes, from the start of one burst to the start of the next.";
    if (!padding.compact) {
      abi::aicore_require_range(site_, loads ? "dst_stride" : "src_stride", inUb, paddedBytes, (1 << 21) - 1, kHelp);
      if (inUb % kBlockBytes != 0)
        fail(site_, abi::Fault::Misaligned, "the stride of {} in UB must be len_burst or a multiple of 32", kHelp);
      ubGap = (inUb - paddedBytes) / kBlockBytes;
    }
    abi::aicore_require_range(site_, loads ? "src_stride" : "dst_stride", inGm, loads ? 0 : bytes,
                              (int64_t{1} << 40) - 1, kHelp);
    gmGap = inGm - bytes;
  }
  const abi::Bursts bursts{count, bytes, loads ? gmGap : ubGap, loads ? ubGap : gmGap};
  abi::aicore_copy_padded(site_, &dst_, &src_, &bursts, &padding);
}

void MoveRequest::dimensions(const int64_t (&sizes)[5], int64_t left, int64_t right, bool padsWithConstant) {
  requireOneType();
  warnOfZero(site_, {std::ranges::min(sizes)});
  CoreRegisters &registers = registersOf(site_);
  for (int i = 0; i < 5; ++i) registers.dimensions[i].size = sizes[i];
  registers.dimensions[0].left = left;
  registers.dimensions[0].right = right;
  abi::aicore_copy_dimensions(site_, &dst_, &src_, registers.dimensions, 5,
                              padsWithConstant ? &registers.dimensionPadding : nullptr);
}

void MoveRequest::toBias(bool widens, const abi::Bursts &bursts) {
  warnOfZero(site_, {bursts.count, bursts.length});
  if (dst_.offset != 0) refuse(site_, "to an address other than 0");
  if (widens) {
    if (src_.type != abi::Type::BFloat16) src_.type = abi::Type::Half, src_.elementBytes = 2;
    dst_ = sdk::viewAs<float>(dst_);
  }
  abi::aicore_copy_bursts(site_, &dst_, &src_, &bursts);
}

void MoveRequest::toFractals(const abi::Nd2Nz &params) {
  requireOneType();
  abi::aicore_copy_nd2nz(site_, &dst_, &src_, &params);
}

void MoveRequest::toFractals(int64_t rowStride, int64_t rows, int64_t columns, int64_t matrixStride, bool smallC0,
                             bool isColumnMajor) {
  if (smallC0 && columns <= 4) refuse(site_, "with smallc0_en");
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
  if (!isColumnMajor) return toFractals(p);
  requireOneType();
  // It moves 8-bit floats as any other bytes.
  if (dst_.type >= abi::Type::Fp8E4M3 && bytes == 1) retype(dst_, 1), retype(src_, 1);
  const auto params = std::bit_cast<abi::Dn2Nz>(p);
  abi::aicore_copy_dn2nz(site_, &dst_, &src_, &params);
}

void MoveRequest::loadSparse(Pointer indices, const abi::Load2D &params) {
  const abi::Tensor index = tensorAt(site_, indices, Memory::L1);
  abi::aicore_load_indices(site_, &dst_, &index, &params);
  load(params);
}

#define AICORE_LOAD(Params, entry, ...)                                                                                \
  void MoveRequest::load(const abi::Params &params) {                                                                  \
    warnOfZero(site_, {__VA_ARGS__});                                                                                  \
    requireOneType();                                                                                                  \
    abi::entry(site_, &dst_, &src_, &params);                                                                          \
  }
AICORE_LOAD(Load2D, aicore_load_2d, params.repeatTimes)
AICORE_LOAD(Load2DV2, aicore_load_2d_v2)
AICORE_LOAD(LoadTransposed, aicore_load_transposed)
AICORE_LOAD(LoadTransposedV2, aicore_load_transposed_v2, params.repeatTimes)
AICORE_LOAD(Load3DV2, aicore_load_3d_v2, params.kExtension, params.mExtension, params.channelSize)
#undef AICORE_LOAD

void MoveRequest::drain(const Drain &drain) {
  using enum abi::OutputLayout;
  warnOfZero(site_, {drain.columns, drain.rows});
  if (drain.quantisation > abi::VQF322F32_PRE) refuse(site_, "in this mode of quantisation");
  if (drain.relu > 1) refuse(site_, "with a ReLU other than the plain one");
  const auto mode = static_cast<abi::QuantMode>(drain.quantisation);
  const abi::Fixpipe params{drain.columns,  drain.rows,           drain.srcStride, drain.dstStride, drain.relu, mode, 0,
                            drain.unitFlag, drain.splitsChannels, drain.bothCores, drain.subBlock};
  abi::FixpipeCall call{&params, drain.isNewer ? abi::FixpipeForm::Arch3510 : abi::FixpipeForm::V220,
                        drain.toColumnMajor ? COLUMN_MAJOR
                        : drain.toRowMajor  ? ROW_MAJOR
                                            : NZ,
                        nullptr};
  if (drain.toColumnMajor) call.srcRowStep = field(registersOf(site_).channelLayout, 3);
  const abi::Tensor scales = sdk::viewAs<uint64_t>({.position = static_cast<abi::Position>(Memory::Scales)});
  if (mode >= abi::VDEQF16 && mode % 2 == 0) {
    if (registersOf(site_).scaleTable != 0) refuse(site_, "with scales at an address other than 0");
    call.scales = &scales;
  }
  abi::aicore_fixpipe(site_, &dst_, &src_, &call);
}

void multiply(Site site, Pointer c, Pointer a, Pointer b, const abi::Mmad &params, abi::Product kind) {
  const abi::Tensor sum = tensorAt(site, c, Memory::L0C), left = tensorAt(site, a, Memory::L0A),
                    right = tensorAt(site, b, Memory::L0B);
  abi::aicore_mmad(site, &sum, &left, &right, nullptr, &params, kind);
}

void loadScales(Site site, uint64_t address, Memory memory, Pointer src, const abi::LoadScales &params) {
  const abi::Tensor matrix = tensorAt(site, reinterpret_cast<Small<abi::Type::Fp8E4M3> *>(address * 16), memory),
                    scales = tensorAt(site, src, Memory::L1);
  abi::aicore_load_scales(site, &matrix, &scales, &params);
}

} // namespace aicore::pointers
