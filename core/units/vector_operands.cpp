#include "units/vector_operands.h"

#include <algorithm>

namespace aicore {
namespace {

using abi::OperandKind;

void checkStrides(const Call &call, const abi::Elementwise &request) {
  if (request.form == abi::MaskForm::Count) return;
  const bool isBinary = request.src0.kind == OperandKind::Vector && request.src1.kind == OperandKind::Vector;
  const int64_t widestBlockStride = isBinary ? 255 : 65535;
  constexpr std::string_view kHelp = "Strides count 32-byte blocks, from start to start.";
  call.requireRange("dstBlkStride", request.dst.blockStride, 0, widestBlockStride, kHelp);
  call.requireRange("dstRepStride", request.dst.repeatStride, 0, 255, kHelp);
  call.requireRange(isBinary ? "src0BlkStride" : "srcBlkStride", request.src0.blockStride, 0, widestBlockStride, kHelp);
  call.requireRange(isBinary ? "src0RepStride" : "srcRepStride", request.src0.repeatStride, 0, 255, kHelp);
  call.requireRange("src1BlkStride", request.src1.blockStride, 0, widestBlockStride, kHelp);
  call.requireRange("src1RepStride", request.src1.repeatStride, 0, 255, kHelp);
}

int64_t widestElement(const abi::Elementwise &request) {
  return std::max<int64_t>(request.dst.tensor->elementBytes,
                           request.src0.tensor != nullptr ? request.src0.tensor->elementBytes : 1);
}

Type sourceType(const abi::Elementwise &request) {
  return (request.src0.tensor != nullptr ? request.src0 : request.dst).tensor->type;
}

} // namespace

VectorArgument::VectorArgument(const Call &call, const abi::VectorOperand &request, std::string_view role,
                               Type scalarType, int64_t lanes)
    : request_(request), lanes_(lanes) {
  if (request.kind == OperandKind::Scalar) {
    // Either reading of the bits will do: -1 and 0xffff are both common for a 16-bit integer.
    if (const int64_t bits = 8 * sizeOf(scalarType); bits < 64)
      call.requireRange("the scalar", request.scalar, -(int64_t{1} << (bits - 1)), (int64_t{1} << bits) - 1);
    broadcast(&request.scalar, sizeOf(scalarType));
  }
  if (request.tensor == nullptr) return;
  const Operand &operand = tensor_.emplace(call, *request.tensor, role);
  operand.requireSpace(Space::UB);
  if (request.kind == OperandKind::Vector) operand.requireAlignment();
}

void VectorArgument::broadcast(const void *value, int64_t bytes) {
  for (int64_t i = 0; i < kLaneBatchBytes; ++i) batch_[i] = static_cast<const uint8_t *>(value)[i & (bytes - 1)];
}

bool VectorArgument::isDense(int64_t repeats) const {
  return request_.kind != OperandKind::Vector ||
         (request_.blockStride == 1 && (request_.repeatStride == blocksPerRepeat() || repeats <= 1));
}

Footprint VectorArgument::footprint(const VectorPart &part) const {
  if (part.repeats == 0) return tensor_->runs(part.denseLanes * tensor_->elementBytes);
  Footprint masked = tensor_->runs(kBlockBytes, {blocksPerRepeat(), request_.blockStride * kBlockBytes},
                                   {part.repeats, request_.repeatStride * kBlockBytes});
  masked.maskedLaneBytes = static_cast<uint8_t>(tensor_->elementBytes);
  masked.mask = part.mask;
  return masked.shifted(part.firstRepeat * masked.axes[1].stride);
}

LoopOperand VectorArgument::read(const VectorPart &part, Footprint *&reads) {
  if (request_.kind == OperandKind::Vector) return {tensor_->memory, &(*reads++ = tensor_->read(footprint(part)))};
  if (request_.kind == OperandKind::FirstElement) {
    *reads++ = tensor_->read(tensor_->runs(tensor_->elementBytes));
    broadcast(tensor_->data(), tensor_->elementBytes);
  }
  return {batch_.data()};
}

uint8_t *VectorArgument::at(int64_t repeat, int64_t lane) {
  if (request_.kind != OperandKind::Vector) return batch_.data();
  const int64_t byte = lane * tensor_->elementBytes;
  return tensor_->data() + (repeat * request_.repeatStride + byte / kBlockBytes * request_.blockStride) * kBlockBytes +
         byte % kBlockBytes;
}

VectorOperands::VectorOperands(const Call &call, const abi::Elementwise &request)
    : lanes(kRepeatBytes / widestElement(request)), coverage(applyMask(call, request, widestElement(request))),
      dst(call, request.dst, "dst", sourceType(request), lanes),
      a(call, request.src0, request.src1.kind == OperandKind::Vector ? "src0" : "src", sourceType(request), lanes),
      b(call, request.src1, "src1", sourceType(request), lanes), call_(call) {
  checkStrides(call, request);
}

void VectorOperands::issue(bool readsDst, const Footprint *alsoRead) {
  forEachPart([&](const VectorPart &part) {
    std::array<Footprint, 4> reads;
    Footprint *end = reads.data();
    a.read(part, end);
    b.read(part, end);
    if (readsDst) dst.read(part, end);
    if (alsoRead != nullptr) *end++ = *alsoRead;
    const Write write = dst.tensor().write(dst.footprint(part));
    call_.issue({.kind = InstructionKind::Vector,
                 .pipe = Pipe::V,
                 .type = dst.tensor().type,
                 .reads = {reads.data(), end},
                 .writes = {&write, 1}});
  });
}

} // namespace aicore
