#include "units/reg/step.h"

#include <algorithm>

namespace aicore::reg {

Lanes Step::read(const abi::RegisterOperand &operand, int64_t extent, bool isStored) {
  for (int plane = 0; plane < std::max<int>(operand.planes, 1); ++plane) reads(tagOf(operand, plane), extent, isStored);
  return Lanes::of(operand);
}

Predicate Step::govern(const abi::MaskRegister *mask, int64_t lanes) {
  const Predicate predicate(mask, lanes);
  if (mask == nullptr) return predicate;
  if (mask->tag.name == 0) {
    call.report(Severity::Warning, Code::Uninitialized, say("the mask of {} has no value", call.api()),
                "Assign it from CreateMask or UpdateMask. The model goes on with every lane on.");
  }
  reads(mask->tag, predicate.extent());
  return predicate;
}

// An address alone would not do as a name, since variables take turns in one place on the stack.
void Step::writes(abi::RegisterTag &tag) {
  if (tag.name == 0) tag.name = unit.nameOf(call.site, &tag);
  tag.value = unit.nextValue();
  results_.at(resultCount_++) = tag;
}

void Step::writes(const abi::RegisterOperand &operand) {
  for (int plane = 0; plane < std::max<int>(operand.planes, 1); ++plane) writes(tagOf(operand, plane));
}

void Step::issue(const Operation &operation, RegisterUse use, Type type, std::span<const Footprint> reads,
                 std::span<const Write> writes, int64_t scalar) const {
  use.sources = {sources_.data(), sourceCount_};
  use.results = {results_.data(), resultCount_};
  call.issue(operation,
             {.pipe = Pipe::V, .type = type, .reads = reads, .writes = writes, .scalar = scalar, .registers = &use});
}

void Step::failType(const Text &problem, const Text &help) const {
  call.fail(Code::WrongType, say("{} {}", call.api(), problem), help);
}

void Step::failMode(const Text &problem, const Text &help) const {
  call.fail(Code::ParameterRange, say("{} {}", call.api(), problem), help);
}

} // namespace aicore::reg
