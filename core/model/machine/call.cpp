#include "model/machine/call.h"

#include <fmt/format.h>

namespace aicore {
namespace {

std::string describeIndex(uint32_t linear, abi::Dim3 extents) {
  const uint32_t x = linear % extents.x, y = linear / extents.x % extents.y, z = linear / extents.x / extents.y;
  if (extents.z > 1) return fmt::format("({}, {}, {})", x, y, z);
  return extents.y > 1 ? fmt::format("({}, {})", x, y) : fmt::format("{}", linear);
}

Text textOf(const char *help) { return help != nullptr ? Text(help) : Text(); }

} // namespace

Text describeThread(uint32_t thread, abi::Dim3 blockDim, abi::Dim3 gridDim) {
  return say("block {}, thread {}", describeIndex(thread / RawAccess::kThreadsPerBlock, gridDim),
             describeIndex(thread % RawAccess::kThreadsPerBlock, blockDim));
}

Text describeCore(const Machine &machine, const Core &core) {
  const abi::ThreadState *thread = machine.level.thread;
  return thread != nullptr ? describeThread(machine.level.threadInGrid(), thread->blockDim, thread->gridDim)
                           : describeCoreItself(machine, core);
}

Text describeCoreItself(const Machine &machine, const Core &core) {
  const bool mixed = machine.cores.front().hasVector != machine.cores.back().hasVector;
  if (!mixed) return say("block {}", core.block.index);
  return core.hasCube ? say("block {}, cube core", core.block.index)
                      : say("block {}, vector core {}", core.block.index, core.subBlock);
}

Diagnostic Call::describe(Severity severity, Code code, Text message, Text help, std::vector<Location> related) const {
  related.insert(related.begin(), machine.sites.at(site, say("{}, in {}", api(), describeCore(machine, core))));
  return {code, severity, std::move(message), std::move(help), std::move(related)};
}

void Call::fail(Code code, const Text &message, const char *help) const { fail(code, message, textOf(help)); }

void Call::fail(Code code, const Text &message, const Text &help) const { fail(code, message, help, {}); }

void Call::fail(Code code, const Text &message, const Text &help, std::vector<Location> related) const {
  throw Fatal(describe(Severity::Error, code, message, help, std::move(related)));
}

void Call::refuse(const Text &feature) const { throw Fatal(unsupported(feature, {machine.sites.at(site, api())})); }

void Call::report(Severity severity, Code code, const Text &message, const char *help) const {
  report(severity, code, message, textOf(help));
}

void Call::report(Severity severity, Code code, const Text &message, const Text &help) const {
  report(severity, code, message, help, {});
}

void Call::report(Severity severity, Code code, const Text &message, const Text &help,
                  std::vector<Location> related) const {
  machine.diagnostics.add(describe(severity, code, message, help, std::move(related)));
}

void Call::failInRegisterFunction() const {
  fail(Code::WrongContext, say("{} is called from a register function", api()),
       "Only Reg operations run there. Call it from the kernel, before or after.");
}

void Call::failNamedRange(std::string_view name, int64_t value, int64_t lowest, int64_t highest,
                          std::string_view help) const {
  failRange(name, value, lowest, highest, help);
}

void Call::failRange(const Text &name, int64_t value, int64_t lowest, int64_t highest, const Text &help) const {
  const Text allowed = lowest == highest ? std::to_string(lowest) : say("{} to {}", lowest, highest);
  fail(Code::ParameterRange, say("{} of {} is {}, but must be {}", name, api(), value, allowed), help);
}

void Call::requireType(Type type, TypeSet supported, TypeSet seenInUse) const {
  if (!seenInUse.contains(type) || supported.contains(type)) return requireType(type, supported);
  report(Severity::Warning, Code::WrongType,
         say("the manual does not list {} for {} on the {}", nameOf(type), api(), chip().name),
         say("Released kernels use it, so the run goes on. The manual lists {}.", supported.describe()));
}

void Call::requireType(Type type, TypeSet supported) const {
  if (supported.contains(type)) return;
  if (supported.empty())
    fail(Code::WrongChip, say("the {} has no {}", chip().name, api()), "Choose a chip that has it.");
  fail(Code::WrongType, say("{} does not take {} on the {}", api(), nameOf(type), chip().name),
       say("It takes {}.", supported.describe()));
}

} // namespace aicore
