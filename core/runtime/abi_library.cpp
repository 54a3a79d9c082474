// The C ABI for functions that are composed of basic operations.
#include "aicore/library/abi.h"
#include "model/machine/operand.h"
#include "model/operation/operation.h"
#include "runtime/entry.h"
#include "units/vector/domain.h"
#include "units/vector/elementwise.h"

namespace aicore::abi {
namespace {

bool isInLibrary(const Call &call) {
  return isAmong(call.chip().libraryHas, call.api()) && !isAmong(call.chip().libraryLacks, call.api());
}

int64_t bufferedBytes(const Call &call) { return call.core.block.pipe.used[static_cast<size_t>(Space::UB)]; }

} // namespace

void aicore_elementwise_as(const Site *site, const char *operation, const Elementwise *request) {
  onDevice(site, [&](const Call &call) {
    const ElementwiseOperation *found = findElementwise(operation);
    if (found == nullptr) call.refuse(operation);
    elementwise(call, *found, *request);
  });
}

bool aicore_library_offers(const Site *site) {
  return onDevice(site, [](const Call &call) { return isInLibrary(call); });
}

void aicore_require_type(const Site *site, Type type, const TypesByChip *types) {
  onDevice(site, [&](const Call &call) {
    const Chip &chip = call.chip();
    const uint32_t absent = chip.has(Feature::BFloat16Library) ? 0 : std::bit_cast<uint32_t>(aicore::types::bf16);
    const uint32_t listed = isInLibrary(call) ? types->on[static_cast<size_t>(chip.column)] & ~absent : 0;
    call.requireType(type, std::bit_cast<TypeSet>(listed), std::bit_cast<TypeSet>(listed != 0 ? types->seenInUse : 0));
  });
}

void aicore_require_range(const Site *site, const char *name, int64_t value, int64_t lowest, int64_t highest,
                          const char *help) {
  onDevice(site, [&](const Call &call) { call.requireRange(name, value, lowest, highest, help); });
}

void aicore_require_in_ub(const Site *site, const char *name, const Tensor *tensor) {
  onDevice(site, [&](const Call &call) {
    if (call.core.hasVector) Operand(call, *tensor, name).requireSpace(Space::UB);
  });
}

void aicore_begin_steps(const Site *site) {
  onDevice(site, [](const Call &call) {
    call.core.block.steps = call.site;
    ++call.core.block.turnsAt(call.site);
  });
}

bool aicore_require_values(const Site *site, const Tensor *tensor, int64_t count, const Domain *domain) {
  return onDevice(site, [&](const Call &call) { return requireValuesIn(call, *tensor, count, *domain); });
}

int64_t aicore_buffered_bytes(const Site *site) {
  return onDevice(site, [](const Call &call) { return bufferedBytes(call); });
}

int64_t aicore_unbuffered_bytes(const Site *site) {
  return onDevice(site, [](const Call &call) {
    // Static variables start in the reserved part, so a call that would work there needs room below them.
    constexpr int64_t kRoomBytes = 1024;
    const UbVariables &variables = call.machine.ubVariables;
    const int64_t end = variables.staticBytes() > 0 ? variables.floor() - kRoomBytes : INT64_MAX;
    return std::min(call.chip().ubBudget(false), end) - bufferedBytes(call);
  });
}

void aicore_fail(const Site *site, Fault fault, const char *message, const MessageArgument *arguments, uint32_t count,
                 const char *help, Outcome outcome) {
  constexpr std::array kCodes{Code::ParameterRange, Code::BufferCapacity, Code::OperandOverlap, Code::Misaligned,
                              Code::WrongType,      Code::WrongChip,      Code::WrongPosition};
  const Code code = kCodes.at(static_cast<size_t>(fault));
  std::vector<Text> texts;
  for (const auto &[text, number] : std::span(arguments, count))
    texts.emplace_back(text != nullptr ? text : std::to_string(number));
  const Severity severity = outcome == Outcome::Warning ? Severity::Warning
                            : outcome == Outcome::Note  ? Severity::Note
                                                        : Severity::Error;
  if (Session &session = Session::current(); outcome != Outcome::Stop && !session.scheduler.inLaunch()) {
    return session.guard([&] {
      session.machine.diagnostics.add({code, severity, Text(message, texts), help, {{site->file, site->line}}});
    });
  }
  onDevice(site, [&](const Call &call) {
    if (outcome == Outcome::Stop) call.fail(code, Text(message, texts), help);
    call.report(severity, code, Text(message, texts), help);
  });
}

} // namespace aicore::abi
