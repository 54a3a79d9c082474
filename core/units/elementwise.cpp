#include "units/elementwise.h"

#include <fmt/format.h>

#include "units/path.h"
#include "units/vector_operands.h"

namespace aicore {
namespace {

using abi::OperandKind;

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

void elementwise(const Call &call, const ElementwiseOperation &operation, const abi::Elementwise &request) {
  if (!runsHere(call, Unit::Vector)) return;
  const Type type = request.dst.tensor->type;
  call.requireType(type, operation.types.on(call.chip()));
  checkScalarForm(call, request);
  const bool flushes = operation.mayFlushSubnormals && call.chip().flushesSubnormals && !request.keepsSubnormals;
  VectorOperands operands(call, request);
  const Operand &dst = operands.dst.tensor();
  operands.forEachPart([&](const VectorPart &part) {
    std::array<Footprint, 2> reads;
    Footprint *readsEnd = reads.data();
    const LoopOperand first = operands.a.read(part, readsEnd), second = operands.b.read(part, readsEnd);
    const Write write =
        dst.write(operands.dst.footprint(part), readsEnd != reads.data() ? LaneOrigin::SameLane : LaneOrigin::Constant);
    warnOfZeroBlockStride(call, write);
    call.issue({.kind = InstructionKind::Vector,
                .pipe = Pipe::V,
                .type = type,
                .reads = {reads.data(), readsEnd},
                .writes = {&write, 1}});
    VectorLoop{
        operation.kernels[static_cast<size_t>(type)], type, flushes, {dst.memory, &write.footprint}, first, second}
        .run();
  });
}

} // namespace aicore
