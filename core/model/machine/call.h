// One call from device code into a unit: who made it, and how to complain about it.
#pragma once

#include "model/machine/machine.h"

namespace aicore {

class Call {
public:
  Call(Machine &machine, Core &core, SiteId site) : machine(machine), core(core), site(site) {}

  Machine &machine;
  Core &core;
  const SiteId site;

  const Chip &chip() const { return machine.chip; }
  const std::string &api() const { return machine.sites[site].api; }

  bool isStepOfLibrary() const { return core.block.steps == site; }
  /// The chip whose instructions this call may use. A library's steps are the model's own, and no fault of the user's.
  const Chip &instructionSet() const { return chip().composesAs && isStepOfLibrary() ? *chip().composesAs : chip(); }
  bool has(Feature feature) const { return instructionSet().has(feature); }
  TypeSet typesOf(const Operation &operation) const { return operation.typesOn(instructionSet()); }

  void issue(const Operation &operation, Instruction instruction) const {
    if (machine.level.registerDepth > 0 && instruction.pipe != Pipe::V && instruction.pipe != Pipe::S)
      failInRegisterFunction();
    if (turn_ == 0 && !(instruction.reads.empty() && instruction.writes.empty()))
      turn_ = core.block.turnsAt(site) += isStepOfLibrary() ? 0 : 1;
    instruction.operation = &operation;
    instruction.turn = turn_;
    instruction.site = site;
    instruction.core = core.index;
    instruction.block = static_cast<uint32_t>(core.block.index);
    machine.stream.issue(instruction);
  }

  /// Ends the run. These have overloads, since every caller would make and destroy each default argument.
  [[noreturn]] void fail(Code code, const Text &message, const char *help = nullptr) const;
  [[noreturn]] void fail(Code code, const Text &message, const Text &help) const;
  [[noreturn]] void fail(Code code, const Text &message, const Text &help, std::vector<Location> related) const;
  [[noreturn]] void refuse(const Text &feature) const;
  /// Lets the run go on, as the chip would.
  [[gnu::cold]] void report(Severity severity, Code code, const Text &message, const char *help = nullptr) const;
  [[gnu::cold]] void report(Severity severity, Code code, const Text &message, const Text &help) const;
  [[gnu::cold]] void report(Severity severity, Code code, const Text &message, const Text &help,
                            std::vector<Location> related) const;

  void requireRange(std::string_view name, int64_t value, int64_t lowest, int64_t highest,
                    std::string_view help = {}) const {
    if (value < lowest || value > highest) failNamedRange(name, value, lowest, highest, help);
  }
  [[noreturn]] void failRange(const Text &name, int64_t value, int64_t lowest, int64_t highest,
                              const Text &help = {}) const;
  void requireType(Type type, TypeSet supported) const;
  /// Only warns of a type that the manual omits and released kernels use.
  void requireType(Type type, TypeSet supported, TypeSet seenInUse) const;
  /// For an operation whose results steer addresses or return to the scalar unit.
  void requireValues() const {
    if (machine.timingOnly)
      refuse(say("{} under --timing-only, which does not compute the values that it depends on,", api()));
  }
  [[noreturn]] void failInRegisterFunction() const;

private:
  mutable uint32_t turn_ = 0;

  [[noreturn]] void failNamedRange(std::string_view name, int64_t value, int64_t lowest, int64_t highest,
                                   std::string_view help) const;
  Diagnostic describe(Severity severity, Code code, Text message, Text help, std::vector<Location> related) const;
};

/// Where `address` lies in this core's UB, if it does or has only just overshot.
inline std::optional<int64_t> ubOffsetOf(const Call &call, const void *address) {
  const uint8_t *ub = call.core.memories->peek(Space::UB);
  const uintptr_t offset = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(ub);
  const auto limit = static_cast<uintptr_t>(call.chip().memory(Space::UB).bytes + LocalMemories::kGuardBytes);
  return ub != nullptr && offset < limit ? std::optional(static_cast<int64_t>(offset)) : std::nullopt;
}

/// The launch's dynamic UB, or what the TPipe has taken if that is more.
inline int64_t dynamicUbInUse(const Call &call) {
  return std::max(call.machine.ubVariables.dynamicBytes(), call.core.block.pipe.used[static_cast<size_t>(Space::UB)]);
}

/// "block 3", "block 3, thread 7", or "block 3, cube core" where a block has cores of both kinds.
Text describeCore(const Machine &machine, const Core &core);
/// Leaves out any thread that is running.
Text describeCoreItself(const Machine &machine, const Core &core);
/// For a thread as RawAccess numbers it.
Text describeThread(uint32_t thread, abi::Dim3 blockDim, abi::Dim3 gridDim);

} // namespace aicore
