#include "aicore/c_api/vector.h"
#include "checks.h"

namespace aicore::pointers {

using abi::OperandKind;

VectorRequest::VectorRequest(Site site, bool isCount, int64_t amount, const VectorArgument &dst,
                             const VectorArgument &src0, const VectorArgument &src1)
    : site_(site), request_{.dst = {},
                            .src0 = {},
                            .src1 = {},
                            .form = isCount ? abi::MaskForm::Count : abi::MaskForm::Continuous,
                            .setsMask = isCount,
                            .count = isCount ? amount : 0,
                            .repeats = isCount ? 1 : amount} {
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
  abi::aicore_elementwise_as(site_, operation, &request_);
}

// The 910b can only add a scalar.
void VectorRequest::subtractScalar() {
  int64_t &scalar = request_.src1.scalar;
  if (tensors_[0].type == abi::Type::Half) scalar ^= 0x8000;
  else if (tensors_[0].type == abi::Type::Float) scalar ^= 0x80000000;
  else if (scalar != INT64_MIN) scalar = -scalar;
  elementwise("Adds");
}

void VectorRequest::shift(bool toLeft, bool rounds) {
  requireOneType(0, 1);
  abi::aicore_shift(site_, &request_, toLeft, rounds);
}

void VectorRequest::compound(abi::Compound operation) {
  using enum abi::Compound;
  requireOneType(1, 2);
  if (tensors_[0].type != tensors_[1].type)
    operation = operation == AddRelu ? AddReluCast : operation == SubRelu ? SubReluCast : operation;
  abi::aicore_compound(site_, &request_, operation);
}

void VectorRequest::copy() {
  if (request_.form == abi::MaskForm::Count) return elementwise("Copy");
  requireOneType(0, 1);
  abi::aicore_copy_lanes(site_, &request_);
}

void VectorRequest::cast(abi::Type to, abi::Type from, abi::RoundMode mode) {
  if (tensors_[0].type != to || tensors_[1].type != from)
    fail(site_, abi::Fault::WrongType, "the pointers of {} are not of the types in its name",
         "The destination comes first.");
  if (from == abi::Type::Int4 || (from == abi::Type::Int32 && to == abi::Type::Half)) requireShortRepeatStrides();
  abi::aicore_cast(site_, &request_, mode);
}

void VectorRequest::dequantise(bool perLane, bool toHighHalf) {
  requireShortRepeatStrides();
  abi::aicore_dequantise(site_, &request_, perLane, toHighHalf);
}

void VectorRequest::compare(abi::CMPMODE mode) {
  requireOneType(1, 2);
  if (request_.dst.tensor == nullptr) request_.repeats = 1;
  abi::aicore_compare(site_, &request_, mode);
}

void VectorRequest::select() {
  requireOneType(0, 2);
  abi::aicore_select(site_, &request_, nullptr, abi::SelectMode::VSEL_CMPMASK_SPR);
}

VectorRequest &VectorRequest::reduce(abi::ReduceGroup group, abi::ReduceType type, abi::ReduceOrder order) {
  if (request_.form == abi::MaskForm::Count) request_.dst.repeatStride = 1;
  abi::aicore_reduce_groups(site_, &request_, group, type, order);
  return *this;
}

void VectorRequest::wantAlignment(int64_t forHalf, int64_t forFloat) const {
  const int64_t bytes = tensors_[0].elementBytes == 2 ? forHalf : forFloat;
  if (tensors_[0].offset % bytes == 0) return;
  abi::failWith(site_, abi::Fault::Misaligned, "the page of {} asks for a destination at a multiple of {} bytes",
                {site_->api, bytes}, "", abi::Outcome::Warning);
}

void VectorRequest::broadcastBlocks() {
  requireOneType(0, 1);
  abi::aicore_broadcast_blocks(site_, &request_);
}

void VectorRequest::gather(bool ofBlocks) {
  requireOneType(0, 1);
  if (tensors_[2].type != abi::Type::UInt32) fail(site_, abi::Fault::WrongType, "the offsets of {} must be uint32_t");
  if (ofBlocks) abi::aicore_gather_blocks(site_, &request_);
  else abi::aicore_gather(site_, &request_, 0);
}

void VectorRequest::gatherByMask(int64_t pattern) {
  requireOneType(0, 1);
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
  registersOf(site_).gathered = static_cast<int64_t>(abi::aicore_gather_mask(site_, &call));
}

// Its page does not say what these strides do to results that are packed, or to a mask of bits.
void VectorRequest::squeeze() {
  if (request_.dst.blockStride != 1 || request_.src1.blockStride != 1 ||
      (request_.repeats > 1 && request_.dst.repeatStride != 8))
    refuse(site_, "with gaps in its destination or its mask");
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
}

void transposeBlocks(Site site, int64_t dst, int64_t src, abi::BlockTransposeCall call) {
  constexpr const char *kHelp = "It takes the sixteen addresses of that register and the next.";
  abi::aicore_require_range(site, "dst", dst, 0, 6, kHelp);
  abi::aicore_require_range(site, "src", src, 0, 6, kHelp);
  const uint64_t *addresses = registersOf(site).blockAddresses;
  call.dst.addresses = addresses + 8 * dst;
  call.src.addresses = addresses + 8 * src;
  abi::aicore_transpose_blocks(site, &call);
}

} // namespace aicore::pointers
