#include "units/elementwise.h"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "machine/operand.h"
#include "units/mask.h"
#include "units/operation.h"
#include "units/vector_loop.h"

namespace aicore {
namespace {

using abi::OperandKind;

/// The lanes of one instruction: a plain run where all operands are dense, else masked repeats.
struct Part {
  int64_t denseBytes = 0;
  int64_t firstRepeat = 0, repeats = 0;
  LaneMask mask{};
};

/// One operand of the call, checked.
class Argument {
public:
  Argument(const Call &call, const abi::VectorOperand &request, std::string_view role, const abi::Tensor &dst)
      : request_(request) {
    if (request.kind == OperandKind::Scalar) setScalar(call, dst);
    if (request.tensor == nullptr) return;
    const Operand &operand = tensor_.emplace(call, *request.tensor, role);
    operand.requireSpace(Space::UB);
    if (request.kind == OperandKind::Vector) operand.requireAlignment();
  }

  bool isDense(int64_t repeats) const {
    return request_.kind != OperandKind::Vector ||
           (request_.blockStride == 1 && (request_.repeatStride == kBlocksPerRepeat || repeats <= 1));
  }

  Write write(const Part &part, LaneOrigin origin) const { return tensor_->write(footprint(part), origin); }
  uint8_t *memory() const { return tensor_->memory; }

  /// Appends what the operand reads, if anything, and returns it as the loop sees it.
  LoopOperand read(const Part &part, Footprint *&reads) {
    if (request_.kind == OperandKind::Vector) return {memory(), &(*reads++ = tensor_->read(footprint(part)))};
    if (request_.kind == OperandKind::FirstElement) {
      *reads++ = tensor_->read(tensor_->runs(tensor_->elementBytes));
      broadcast(tensor_->data(), tensor_->elementBytes);
    }
    return {batch_.data()};
  }

private:
  const abi::VectorOperand &request_;
  std::optional<Operand> tensor_;
  std::array<uint8_t, kLaneBatchBytes> batch_{};

  void broadcast(const void *value, int64_t bytes) {
    for (int64_t i = 0; i < kLaneBatchBytes; ++i) batch_[i] = static_cast<const uint8_t *>(value)[i & (bytes - 1)];
  }

  void setScalar(const Call &call, const abi::Tensor &dst) {
    // Either reading of the bits will do: -1 and 0xffff are both common for a 16-bit integer.
    if (const int bits = 8 * dst.elementBytes; bits < 64)
      call.requireRange("the scalar", request_.scalar, -(int64_t{1} << (bits - 1)), (int64_t{1} << bits) - 1);
    broadcast(&request_.scalar, dst.elementBytes);
  }

  Footprint footprint(const Part &part) const {
    if (part.repeats == 0) return tensor_->runs(part.denseBytes);
    Footprint masked = tensor_->runs(kBlockBytes, {kBlocksPerRepeat, request_.blockStride * kBlockBytes},
                                     {part.repeats, request_.repeatStride * kBlockBytes});
    masked.base += part.firstRepeat * masked.axes[1].stride;
    masked.maskedLaneBytes = static_cast<uint8_t>(tensor_->elementBytes);
    masked.mask = part.mask;
    return masked;
  }
};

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

void checkScalarForm(const Call &call, const abi::Elementwise &request) {
  const OperandKind first = request.src0.kind, second = request.src1.kind;
  if (second != OperandKind::None && first != OperandKind::Vector && second != OperandKind::Vector) {
    call.fail(Code::WrongType, fmt::format("one operand of {} must be a tensor", call.api()));
  }
  const bool isFlexible = first == OperandKind::FirstElement || second == OperandKind::FirstElement ||
                          (first == OperandKind::Scalar && second == OperandKind::Vector);
  if (isFlexible && !call.chip().flexibleScalars) {
    call.fail(Code::WrongChip,
              fmt::format("on the {}, the scalar of {} must be a plain value, and come after the tensor",
                          call.chip().name, call.api()),
              "GetValue reads a value from a tensor.");
  }
}

void warnOfZeroBlockStride(const Call &call, const Write &write) {
  const Footprint &footprint = write.footprint;
  if (footprint.maskedLaneBytes == 0 || footprint.axes[0].stride != 0 ||
      footprint.bytes() <= kBlockBytes * footprint.axes[1].count)
    return;
  call.report(
      Severity::Warning, Code::ParameterRange,
      fmt::format("dstBlkStride of {} is 0, so all blocks of a repeat go to one place and the result is undefined",
                  call.api()),
      "Use 1 for a contiguous destination.");
}

} // namespace

void elementwise(const Call &call, const abi::Elementwise &request) {
  const ElementwiseOperation *operation = findElementwise(call.api());
  if (operation == nullptr) call.refuse(call.api());
  const abi::Tensor &out = *request.dst.tensor;
  call.requireType(out.type, operation->types.on(call.chip()));
  checkScalarForm(call, request);
  checkStrides(call, request);
  const Coverage coverage = applyMask(call, request, out.elementBytes);
  Argument dst(call, request.dst, "dst", out);
  Argument a(call, request.src0, request.src1.kind == OperandKind::Vector ? "src0" : "src", out),
      b(call, request.src1, "src1", out);

  const auto run = [&](const Part &part) {
    std::array<Footprint, 2> reads;
    Footprint *readsEnd = reads.data();
    const LoopOperand first = a.read(part, readsEnd), second = b.read(part, readsEnd);
    const Write write = dst.write(part, readsEnd != reads.data() ? LaneOrigin::SameLane : LaneOrigin::Constant);
    if (write.footprint.bytes() == 0) return;
    warnOfZeroBlockStride(call, write);
    call.issue({.kind = InstructionKind::Vector,
                .pipe = Pipe::V,
                .type = out.type,
                .reads = {reads.data(), readsEnd},
                .writes = {&write, 1}});
    const bool flushes = operation->mayFlushSubnormals && call.chip().flushesSubnormals && !request.keepsSubnormals;
    VectorLoop{operation->kernels[static_cast<size_t>(out.type)],
               out.type,
               flushes,
               {dst.memory(), &write.footprint},
               first,
               second}
        .run();
  };

  const LaneMask allLanes = LaneMask::firstLanes(kRepeatBytes / out.elementBytes);
  const int64_t repeats = coverage.repeats + (coverage.tailLanes != 0 ? 1 : 0);
  if ((coverage.mask & allLanes) == allLanes && dst.isDense(repeats) && a.isDense(repeats) && b.isDense(repeats)) {
    run({.denseBytes = coverage.repeats * kRepeatBytes + coverage.tailLanes * out.elementBytes});
    return;
  }
  if (coverage.repeats != 0) run({.repeats = coverage.repeats, .mask = coverage.mask});
  if (coverage.tailLanes != 0)
    run({.firstRepeat = coverage.repeats, .repeats = 1, .mask = LaneMask::firstLanes(coverage.tailLanes)});
}

} // namespace aicore
