#include "units/vector/complex_lanes.h"

#include "base/numeric/complex.h"
#include "units/vector/vector_operands.h"

namespace aicore {

void runOnComplex(const Call &call, const ElementwiseOperation &operation, const abi::Elementwise &request) {
  using enum abi::OperandKind;
  const char symbol = operation.rules.onComplex;
  const bool isModulus = symbol == '|';
  if (request.form != abi::MaskForm::Count)
    call.fail(Code::WrongType, say("{} takes complex numbers only in its form with a count", call.api()));
  call.requireRange("count", request.count, 0, call.chip().memory(Space::UB).bytes);
  checkScalarForm(call, request);
  warnIfEmpty(call, request.count == 0);
  call.core.block.mask.reset(call.site);
  const Type type = isModulus ? request.src0.tensor->type : request.dst.tensor->type;
  if (isModulus) call.requireType(request.dst.tensor->type, partTypeOf(type));
  std::array<Footprint, 2> reads;
  size_t readCount = 0;
  // Where an operand's elements start, and the bytes from one to the next.
  const auto place = [&](const abi::VectorOperand &given,
                         std::string_view role) -> std::pair<const uint8_t *, int64_t> {
    if (given.tensor == nullptr) return {reinterpret_cast<const uint8_t *>(&given.scalar), 0};
    const Operand operand = vectorOperand(call, *given.tensor, role, given.kind == Vector ? kBlockBytes : 1);
    reads[readCount++] = operand.read(operand.runs((given.kind == Vector ? request.count : 1) * operand.elementBytes));
    return {operand.data(), given.kind == Vector ? operand.elementBytes : 0};
  };
  const auto [left, leftStep] = place(request.src0, "src0");
  const auto [right, rightStep] = place(request.src1, "src1");
  const Operand dst = vectorOperand(call, *request.dst.tensor, "dst");
  const LaneMapOf lanes([&](int64_t offset, std::vector<SourceBytes> &sources) {
    for (size_t read = 0; read < readCount; ++read) {
      const int64_t start =
          reads[read].base + (offset - dst.offset) / dst.elementBytes * sizeOf(type) % reads[read].runBytes;
      sources.push_back({read, {start, start + sizeOf(type)}});
    }
  });
  const Write write = dst.write(dst.runs(request.count * dst.elementBytes), LaneOrigin::Combined, &lanes);
  requireScalarApart(call, write.footprint, request);
  for (size_t read = 0; read < readCount; ++read) {
    if (reads[read].runBytes > sizeOf(type)) warnOfPartialOverlap(call, {&write, 1}, {&reads[read], 1});
  }
  call.issue(operation, {.pipe = Pipe::V, .type = type, .reads = {reads.data(), readCount}, .writes = {&write, 1}});
  for (int64_t i = 0; i < request.count && !call.machine.skipsExecution; ++i) {
    uint8_t *result = dst.data() + i * dst.elementBytes;
    if (isModulus) takeModulus(type, left + i * leftStep, result);
    else combineComplex(symbol, type, left + i * leftStep, right + i * rightStep, result);
  }
}

} // namespace aicore
