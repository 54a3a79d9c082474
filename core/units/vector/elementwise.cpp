#include "units/vector/elementwise.h"

#include <limits>

#include <fmt/format.h>

#include "aicore/sizes.h"
#include "units/move/path.h"
#include "units/move/transfer.h"
#include "units/vector/complex_lanes.h"
#include "units/vector/domain.h"
#include "units/vector/lane_function.h"
#include "units/vector/vector_operands.h"

namespace aicore {
namespace {

using abi::OperandKind;

constexpr int64_t kWidestCopyStride = 4095;
constexpr Operation kCopyRows{.name = "Copy", .traits = kCopying};

/// The pages of TIK and of the older intrinsics are not held to it.
Signs signsOf(const Call &call, const PageRules &rules, const abi::Elementwise &request) {
  if (rules.source == Signs::Any || call.isStepOfLibrary()) return Signs::Any;
  return request.isOfCApi ? rules.sourceInCApi : request.dst.tensor->isPointer ? Signs::Any : rules.source;
}

void run(const Call &call, const ElementwiseOperation &operation, const abi::Elementwise &request,
         int64_t widestRepeatStride) {
  const Type type = request.dst.tensor->type;
  const PageRules &rules = operation.rules;
  LaneFunction function(call, operation, type);
  const bool isFastInverse =
      operation.byFastInverse != nullptr && request.keepsSubnormals && type == Type::Float && !call.isStepOfLibrary();
  if (isFastInverse) function.kernel = (*operation.byFastInverse)[static_cast<size_t>(type)];
  if (request.isOfCApi && rules.kernelsInCApi != nullptr)
    function.kernel = (*rules.kernelsInCApi)[static_cast<size_t>(type)];
  const bool flushes =
      operation.mayFlushSubnormals && call.chip().has(Feature::FlushedSubnormals) && !request.keepsSubnormals;
  VectorOperands operands(call, request, widestRepeatStride);
  const Operand &dst = operands.dst.tensor();
  warnIfEmpty(call, operands.coverage.allRepeats() == 0 && rules.mayWriteIfEmpty &&
                        !(rules.isShift && operands.b.isVector()));
  const Signs signs = isFastInverse ? Signs::NonNegative : signsOf(call, rules, request);
  operands.forEachPart([&](const VectorPart &part) {
    std::array<Footprint, 2> reads;
    Footprint *readsEnd = reads.data();
    const LoopOperand first = operands.a.read(part, readsEnd), second = operands.b.read(part, readsEnd);
    const Write write = operands.dstWrite(part, readsEnd != reads.data() ? LaneOrigin::SameLane : LaneOrigin::Constant);
    // A scalar that is the only source may lie in the destination.
    if (request.src1.kind != OperandKind::None) requireScalarApart(call, write.footprint, request);
    call.issue(operation, {.pipe = Pipe::V,
                           .type = type,
                           .reads = {reads.data(), readsEnd},
                           .writes = {&write, 1},
                           .scalar = operands.scalar()});
    if (call.machine.skipsExecution) return;
    if (signs != Signs::Any) warnOfOtherSigns(call, operands.a.tensor(), reads[0], signs);
    if (request.isOfCApi && rules.secondSourceInCApi != Signs::Any)
      warnOfOtherSigns(call, operands.b.tensor(), reads[1], rules.secondSourceInCApi, "src1");
    VectorLoop{function.kernel, type, flushes, {dst.memory, &write.footprint}, first, second, function.saturates}.run();
  });
  if (operation.traits.bits == BitFlow::Mixes && !rules.isShift) operands.requireSpareUbForMask();
}

/// Copies the first `lanes` of each repeat, which may be more than eight blocks.
void copyRows(const Call &call, const abi::Elementwise &request, int64_t lanes, int64_t mostLanes) {
  const Operand dst = vectorOperand(call, *request.dst.tensor, "dst"),
                src = vectorOperand(call, *request.src0.tensor, "src");
  call.requireRange("mask", lanes, 0, mostLanes);
  requireRepeats(call, request.repeats);
  checkStrides(call, request, kWidestCopyStride);
  const int64_t bytes = lanes * dst.elementBytes, blocks = bytes / kBlockBytes;
  if (bytes == 0 || request.repeats == 0) return;
  const auto part = [&](const Operand &operand, const abi::VectorOperand &strides, int64_t firstBlock, int64_t count,
                        int64_t runBytes) {
    return operand
        .runs(runBytes, {count, strides.blockStride * kBlockBytes},
              {request.repeats, strides.repeatStride * kBlockBytes})
        .shifted(firstBlock * strides.blockStride * kBlockBytes);
  };
  const auto copy = [&](auto... shape) {
    transfer(call, kCopyRows, Pipe::V, dst, part(dst, request.dst, shape...), src, part(src, request.src0, shape...));
  };
  copy(0, blocks, kBlockBytes);
  copy(blocks, 1, bytes % kBlockBytes);
  const int64_t touched = ceilDiv(bytes, kBlockBytes);
  const Footprint from = part(src, request.src0, 0, touched, 1), to = part(dst, request.dst, 0, touched, 1);
  const auto piecesOf = [&](int64_t repeat, RepeatPieces &pieces) {
    for (int64_t block = 0; block < touched; ++block) {
      pieces.read.push_back(from.base + repeat * from.axes[1].stride + block * from.axes[0].stride);
      pieces.written.push_back(to.base + repeat * to.axes[1].stride + block * to.axes[0].stride);
    }
  };
  reportRepeatOverlap(call, {&from, 1}, std::array{Write{to}}, request.repeats, true, piecesOf);
}

/// The 910b's And and Or have 16-bit lanes alone, but their form with a count takes any integers, and counts such
/// lanes.
bool countsHalfWords(const Call &call, const ElementwiseOperation &operation, const abi::Elementwise &request) {
  const Type type = request.dst.tensor->type;
  return call.has(Feature::HalfWordLogic) &&
         (operation.traits.bits == BitFlow::And || operation.traits.bits == BitFlow::Or) &&
         request.src1.tensor != nullptr && request.form == abi::MaskForm::Count && types::integers.contains(type) &&
         sizeOf(type) != 2;
}

void runOnHalfWords(const Call &call, const ElementwiseOperation &operation, abi::Elementwise request) {
  call.report(Severity::Warning, Code::WrongType,
              say("{} counts 16-bit lanes on the {}, although its tensors are {}", call.api(), call.chip().name,
                  nameOf(request.dst.tensor->type)),
              "Pass them through ReinterpretCast<int16_t>, with a count of such lanes.");
  std::array tensors{*request.dst.tensor, *request.src0.tensor, *request.src1.tensor};
  for (abi::Tensor &tensor : tensors) tensor.type = Type::UInt16, tensor.elementBytes = 2;
  request.dst.tensor = tensors.data(), request.src0.tensor = &tensors[1], request.src1.tensor = &tensors[2];
  run(call, operation, request, kWidestRepeatStride);
}

} // namespace

void elementwise(const Call &call, const ElementwiseOperation &operation, const abi::Elementwise &request) {
  if (!runsHere(call, Unit::Vector)) return;
  const Type type = request.dst.tensor->type;
  if (countsHalfWords(call, operation, request)) return runOnHalfWords(call, operation, request);
  const TypeSet types = call.typesOf(operation);
  const bool hasComplex = isComplex(type) || (request.src0.tensor != nullptr && isComplex(request.src0.tensor->type));
  if (hasComplex && operation.rules.onComplex != 0 && call.has(Feature::VectorFunctions))
    return runOnComplex(call, operation, request);
  call.requireType(type, types, operation.seenInUse);
  requireMaskableType(call, request, isComplex(type) ? 0 : sizeOf(type));
  run(call, operation, request, kWidestRepeatStride);
}

void warnOfForeignScalar(const Call &call, Type type) {
  call.report(Severity::Warning, Code::WrongType,
              say("the scalar of {} must be {}, as its tensor is", call.api(), nameOf(type)),
              "The chip's compiler may refuse the call. Convert the scalar with static_cast.");
}

void shift(const Call &call, const abi::Elementwise &request, bool toLeft, bool rounds) {
  if (!runsHere(call, Unit::Vector)) return;
  static const ElementwiseOperation &left = *findElementwise("ShiftLeft"), &right = *findElementwise("ShiftRight");
  const int64_t bits = 8 * request.dst.tensor->elementBytes;
  const bool isComposed = call.has(Feature::VectorFunctions), hasAmounts = request.src1.kind == OperandKind::Vector;
  requireChip(call, isComposed || !hasAmounts, "with a tensor of amounts");
  call.requireType(request.dst.tensor->type, call.typesOf(left));
  if (hasAmounts) {
    call.requireType(request.src1.tensor->type, bits == 8    ? types::s8
                                                : bits == 16 ? types::s16
                                                : bits == 32 ? types::s32
                                                             : types::s64);
    requireValuesIn(call, *request.src1.tensor, request.count, {0, std::numeric_limits<double>::infinity()});
  } else {
    call.requireRange("the shift", request.src1.scalar, 0, isComposed ? std::numeric_limits<int64_t>::max() : bits);
  }
  if (rounds) requireChip(call, call.has(Feature::RoundedShift), "that rounds");
  abi::Elementwise masked = request;
  masked.setsMask |= request.form == abi::MaskForm::Count && call.has(Feature::CountedShifts);
  elementwise(call, toLeft ? left : rounds ? kRoundedShiftRight : right, masked);
}

void copyLanes(const Call &call, const abi::Elementwise &request) {
  if (!runsHere(call, Unit::Vector)) return;
  static const ElementwiseOperation &copy = *findElementwise("Copy");
  const bool byCount = request.form == abi::MaskForm::Count;
  requireChip(call, !byCount || call.has(Feature::VectorFunctions), "with a count");
  call.requireType(request.dst.tensor->type, call.typesOf(copy));
  if (byCount) return run(call, copy, request, kWidestCopyStride);
  warnIfEmpty(call, request.repeats == 0);
  MaskState &mask = call.core.block.mask;
  if (mask.counterMode) {
    // Here the mask counts the elements of each repeat, and not of the whole call.
    if (request.setsMask)
      mask.set({request.bits != nullptr ? request.bits[0] : static_cast<uint64_t>(request.count), 0}, call.site);
    return copyRows(call, request, static_cast<int64_t>(mask.value.low), call.chip().memory(Space::UB).bytes);
  }
  if (request.dst.tensor->elementBytes == 1) {
    if (request.setsMask && request.bits == nullptr) return copyRows(call, request, request.count, kRepeatBytes);
    // The register has a bit for only the first 128 bytes, and a byte of two four-bit values is one lane.
    std::array tensors{*request.dst.tensor, *request.src0.tensor};
    for (abi::Tensor &tensor : tensors) tensor.type = isFourBit(tensor.type) ? Type::UInt8 : tensor.type;
    abi::Elementwise bytes = request;
    bytes.dst.tensor = tensors.data(), bytes.src0.tensor = &tensors[1];
    return run(call, copy, bytes, kWidestCopyStride);
  }
  run(call, copy, request, kWidestCopyStride);
}

} // namespace aicore
