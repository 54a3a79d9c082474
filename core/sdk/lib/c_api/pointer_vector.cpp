#include <algorithm>

#include "aicore/c_api/vector.h"
#include "checks.h"

namespace aicore::pointers {
namespace {

using abi::OperandKind;

/// Of the reduction that has left an extreme. GetReduceRepeatMaxMinSpr reads one only after the first.
enum ReductionForm : uint8_t { Plain, WithGaps, InCounterMode };

/// For a page that asks for more than its twin's does.
void wantAligned(Site site, const char *name, const abi::Tensor &tensor, int64_t bytes = kBlockBytes) {
  if (tensor.offset % bytes == 0) return;
  abi::failWith(site, abi::Fault::Misaligned, "the page of {} asks for {} at a multiple of {} bytes",
                {site->api, name, bytes}, "", abi::Outcome::Warning);
}

/// Kernels reset the register with all ones, whatever the mode and the type.
bool isFull(uint64_t high, uint64_t low) { return (high & low) == UINT64_MAX; }

} // namespace

void setMask(Site site, uint64_t high, uint64_t low) {
  abi::VectorMask before{};
  abi::aicore_read_mask(site, &before);
  if (!before.hasMode)
    warn(site, abi::Fault::ParameterRange, "the page of {} asks for the mask's mode to be set before it",
         "Call asc_set_mask_norm or asc_set_mask_count first.");
  if (before.counts && high != 0 && !isFull(high, low))
    warn(site, abi::Fault::ParameterRange, "mask1 of {} must be 0 in counter mode",
         "The count is the second argument.");
  registersOf(site).isMaskACount = before.counts;
  abi::aicore_write_mask(site, high, low);
}

VectorRequest::VectorRequest(Site site, VectorForm form, int64_t amount, const VectorArgument &dst,
                             const VectorArgument &src0, const VectorArgument &src1)
    : site_(site), isCounted_(form == VectorForm::Counted),
      request_{.dst = {},
               .src0 = {},
               .src1 = {},
               .form = isCounted_ ? abi::MaskForm::Count : abi::MaskForm::Continuous,
               .setsMask = isCounted_,
               .count = isCounted_ ? amount : 0,
               .repeats = isCounted_ ? 1 : amount,
               .isOfCApi = form != VectorForm::Intrinsic} {
  abi::aicore_read_mask(site, &mask_);
  const VectorArgument *arguments[]{&dst, &src0, &src1};
  abi::VectorOperand *operands[]{&request_.dst, &request_.src0, &request_.src1};
  for (int i = 0; i < 3; ++i) {
    const auto &[pointer, scalar, blockStride, repeatStride] = *arguments[i];
    if (pointer != nullptr) {
      tensors_[i] = tensorAt(site, *pointer, Memory::UB);
      *operands[i] = {OperandKind::Vector, &tensors_[i], 0, blockStride, repeatStride};
    } else if (scalar != nullptr) {
      *operands[i] = {OperandKind::Scalar, nullptr, scalar->as(tensors_[i - 1].type)};
    }
  }
}

// Only the call that uses a mask tells how wide its lanes are.
void VectorRequest::checkMask() const {
  const auto [low, high] = mask_.bits;
  if (isCounted_ || !mask_.isFromCApi || isFull(high, low)) return;
  const int64_t bytes = std::max(tensors_[0].elementBytes, tensors_[1].elementBytes);
  if (mask_.counts != registersOf(site_).isMaskACount)
    warn(site_, abi::Fault::ParameterRange, "{} uses a mask that was set in the other mode",
         "Call asc_set_vector_mask after each change of the mode.");
  else if (!mask_.counts && bytes > 2 && (high != 0 || (bytes == 8 && low > UINT32_MAX)))
    warn(site_, abi::Fault::ParameterRange, "the mask of {} has bits beyond the lanes of a repeat",
         "A repeat has 64 lanes of 32 bits, or 32 of 64 bits. Their bits are in the second argument of "
         "asc_set_vector_mask.");
}

void VectorRequest::leaveMask(bool counts, uint64_t high, uint64_t low) const {
  abi::aicore_mask(site_, counts ? abi::MaskChange::CounterMode : abi::MaskChange::NormalMode, 0, 0, 0);
  abi::aicore_write_mask(site_, high, low);
}

void VectorRequest::requireOneType(int first, int last) const {
  for (int i = first + 1; i <= last; ++i) {
    if (tensors_[i].position != abi::Position::MAX && tensors_[i].type != tensors_[first].type) failMixedTypes(site_);
  }
}

void VectorRequest::requireShortRepeatStrides() const {
  requireRange(site_, "dst_repeat_stride", request_.dst.repeatStride, 0, UINT8_MAX);
  requireRange(site_, "src_repeat_stride", request_.src0.repeatStride, 0, UINT8_MAX);
}

VectorRequest &VectorRequest::into(Types types) {
  requireType(site_, tensors_[0].type, types);
  return *this;
}

VectorRequest &VectorRequest::onlyOlder() {
  requireOlderForm(site_);
  return *this;
}

void VectorRequest::elementwise(const char *operation) {
  requireOneType(0, 2);
  checkMask();
  abi::aicore_elementwise_as(site_, operation, &request_);
}

// The 910b can only add a scalar.
void VectorRequest::subtractScalar() {
  int64_t &scalar = request_.src1.scalar;
  // The least integer has no negation.
  if (scalar == (tensors_[0].type == abi::Type::Int16 ? INT16_MIN : INT32_MIN)) return elementwise("Sub");
  if (tensors_[0].type == abi::Type::Half) scalar ^= 0x8000;
  else if (tensors_[0].type == abi::Type::Float) scalar ^= 0x80000000;
  else if (scalar != INT64_MIN) scalar = -scalar;
  elementwise("Adds");
}

void VectorRequest::shift(bool toLeft, bool rounds) {
  requireOneType(0, 1);
  checkMask();
  abi::aicore_shift(site_, &request_, toLeft, rounds);
}

void VectorRequest::compound(abi::Compound operation) {
  using enum abi::Compound;
  requireOneType(1, 2);
  if (tensors_[0].type != tensors_[1].type)
    operation = operation == AddRelu ? AddReluCast : operation == SubRelu ? SubReluCast : operation;
  checkMask();
  abi::aicore_compound(site_, &request_, operation);
}

void VectorRequest::copy() {
  if (isCounted_) return elementwise("Copy");
  requireOneType(0, 1);
  checkMask();
  abi::aicore_copy_lanes(site_, &request_);
}

void VectorRequest::cast(abi::Type to, abi::Type from, abi::RoundMode mode) {
  if (tensors_[0].type != to || tensors_[1].type != from)
    fail(site_, abi::Fault::WrongType, "the pointers of {} are not of the types in its name",
         "The destination comes first.");
  if (from == abi::Type::Int4 || (from == abi::Type::Int32 && to == abi::Type::Half)) requireShortRepeatStrides();
  checkMask();
  abi::aicore_cast(site_, &request_, mode);
}

void VectorRequest::dequantise(bool perLane, bool toHighHalf) {
  requireShortRepeatStrides();
  checkMask();
  abi::aicore_dequantise(site_, &request_, perLane, toHighHalf);
}

void VectorRequest::compare(abi::CMPMODE mode) {
  requireOneType(1, 2);
  if (request_.dst.tensor == nullptr) request_.repeats = 1, checkMask();
  abi::aicore_compare(site_, &request_, mode);
}

void VectorRequest::select() {
  requireOneType(0, 2);
  checkMask();
  abi::aicore_select(site_, &request_, nullptr, abi::SelectMode::VSEL_CMPMASK_SPR);
}

VectorRequest &VectorRequest::reduce(abi::ReduceGroup group, abi::ReduceType type, abi::ReduceOrder order) {
  if (isCounted_) request_.dst.repeatStride = 1;
  checkMask();
  abi::aicore_reduce_groups(site_, &request_, group, type, order);
  if (group != abi::ReduceGroup::Repeat || type == abi::ReduceType::SUM) return *this;
  const bool hasGaps = request_.src0.blockStride != 1 || (request_.src0.repeatStride != 8 && request_.repeats > 1);
  abi::aicore_leave_result(site_, type == abi::ReduceType::MAX ? abi::HeldResult::Maximum : abi::HeldResult::Minimum,
                           isCounted_     ? Plain
                           : mask_.counts ? InCounterMode
                           : hasGaps      ? WithGaps
                                          : Plain);
  return *this;
}

void takeExtreme(Site site, abi::HeldResult which, const char *source) {
  const int64_t form = abi::aicore_take_result(site, which, source);
  if (form != Plain) noteStricterTwin(site, form == WithGaps ? "src_*_stride" : "CTRL[56]");
}

void VectorRequest::wantAlignment(int64_t forHalf, int64_t forFloat) const {
  wantAligned(site_, "dst", tensors_[0], tensors_[0].elementBytes == 2 ? forHalf : forFloat);
}

void VectorRequest::broadcastBlocks() {
  requireOneType(0, 1);
  abi::aicore_broadcast_blocks(site_, &request_);
}

void VectorRequest::gather(bool ofBlocks) {
  requireOneType(0, 1);
  if (tensors_[2].type != abi::Type::UInt32) fail(site_, abi::Fault::WrongType, "the offsets of {} must be uint32_t");
  if (ofBlocks) return abi::aicore_gather_blocks(site_, &request_);
  checkMask();
  // The twin always takes its mask as an argument.
  if (!isCounted_) {
    request_.form = mask_.counts ? abi::MaskForm::Count : abi::MaskForm::Bits;
    request_.count = static_cast<int64_t>(mask_.bits[0]), request_.bits = mask_.bits, request_.setsMask = true;
  }
  abi::aicore_gather(site_, &request_, 0);
  if (isCounted_) leaveMask(false, UINT64_MAX, UINT64_MAX);
}

void VectorRequest::gatherByMask(int64_t pattern) {
  requireOneType(0, 1);
  // The twin takes no count of 0.
  if (isCounted_ && request_.count == 0) request_.form = abi::MaskForm::Bits, request_.repeats = 0;
  const abi::GatherMaskCall call{&tensors_[0],
                                 &tensors_[1],
                                 pattern == 0 ? &tensors_[2] : nullptr,
                                 pattern,
                                 request_.form == abi::MaskForm::Count,
                                 request_.count,
                                 request_.src0.blockStride,
                                 request_.repeats,
                                 request_.src0.repeatStride,
                                 request_.src1.repeatStride};
  abi::aicore_leave_result(site_, abi::HeldResult::Gathered,
                           static_cast<int64_t>(abi::aicore_gather_mask(site_, &call)));
  // The twin resets the mask, which only a call with a count may do.
  if (!isCounted_) leaveMask(mask_.counts, mask_.bits[1], mask_.bits[0]);
}

// Its page does not say what these strides do to results that are packed. A repeat's mask is less than one block.
void VectorRequest::squeeze() {
  requireRange(site_, "repeat", request_.repeats, 0, UINT8_MAX);
  requireShortRepeatStrides();
  requireRange(site_, "src1_block_stride", request_.src1.blockStride, 0, UINT8_MAX);
  if (request_.dst.blockStride != 1 || (request_.repeats > 1 && request_.dst.repeatStride != 8))
    refuse(site_, "with gaps in its destination");
  gatherByMask(0);
}

void VectorRequest::transpose() {
  requireOneType(0, 1);
  const abi::TransposeCall call{&tensors_[0], &tensors_[1], nullptr, abi::TransposeKind::Plain, 1, 1, 16, 16};
  abi::aicore_transpose(site_, &call);
}

void VectorRequest::sort() {
  requireOneType(0, 1);
  if (tensors_[2].type != abi::Type::UInt32) fail(site_, abi::Fault::WrongType, "the indices of {} must be uint32_t");
  // On the 950 the twin may write its destination even so.
  if (request_.repeats == 0) return requireType(site_, tensors_[0].type, kReals);
  abi::aicore_sort32(site_, &tensors_[0], &tensors_[1], &tensors_[2], request_.repeats);
}

void moveComparison(Site site, Pointer pointer, bool loads) {
  const abi::Tensor tensor = tensorAt(site, pointer, Memory::UB);
  abi::aicore_compare_register(site, &tensor, loads);
}

void merge(Site site, Pointer dst, const Pointer (&lists)[4], abi::MergeCall call) {
  const abi::Tensor result = tensorAt(site, dst, Memory::UB);
  abi::Tensor sources[4];
  call.dst = &result;
  for (int i = 0; i < 4; ++i) {
    // A list that takes no part may have any pointer.
    sources[i] = (call.validBits >> i & 1) != 0 ? tensorAt(site, lists[i], Memory::UB) : result;
    call.lists[i] = &sources[i];
  }
  abi::aicore_merge(site, &call);
  for (int i = 0; i < 4; ++i) {
    wantAligned(site, "src", sources[i]);
    if ((call.validBits >> i & 1) != 0 && call.lengths[i] > 4095) noteStricterTwin(site, "element_length");
  }
  abi::aicore_leave_result(site, abi::HeldResult::Merged, 0);
}

void setBlockAddress(Site site, int64_t which, int index, Pointer block) {
  requireType(site, block.type, kIntegers | kReals);
  requireRange(site, "addr", which, VA0, VA7);
  wantAligned(site, "src_array", tensorAt(site, block, Memory::UB));
  registersOf(site).blockAddresses[8 * which + index] = block.address;
}

void setScales(Site site, Pointer table, const uint64_t *words) {
  const abi::Tensor tensor = tensorAt(site, table, Memory::UB);
  abi::aicore_set_dequant(site, abi::DequantForm::Vector, words, &tensor);
  // The scalar unit fills the table, but the page puts the call on the vector pipe.
  abi::aicore_follow_scalar(site);
}

void transposeBlocks(Site site, int64_t dst, int64_t src, abi::BlockTransposeCall call) {
  constexpr const char *kHelp = "It takes the sixteen addresses of that register and the next.";
  requireRange(site, "dst", dst, 0, 6, kHelp);
  requireRange(site, "src", src, 0, 6, kHelp);
  const auto &addresses = registersOf(site).blockAddresses;
  abi::Tensor blocks[2][16];
  for (int i = 0; i < 32; ++i) {
    const int64_t place = 8 * (i < 16 ? dst : src) + i % 16;
    const std::optional<uintptr_t> &address = addresses[place];
    if (!address) {
      return abi::failWith(site, abi::Fault::ParameterRange, "{} reads VA{}, which asc_set_va_reg has not set",
                           {site->api, place / 8}, kHelp);
    }
    Pointer block = reinterpret_cast<void *>(*address);
    block.type = call.type, block.elementBytes = call.type == abi::Type::UInt8    ? 1
                                                 : call.type == abi::Type::UInt16 ? 2
                                                                                  : 4;
    blocks[i / 16][i % 16] = tensorAt(site, block, Memory::UB);
  }
  call.dst.tensors = blocks[0], call.src.tensors = blocks[1];
  abi::aicore_transpose_blocks(site, &call);
}

} // namespace aicore::pointers
