// One call from device code into a unit: who made it, and how to complain about it.
#pragma once

#include "machine/machine.h"

namespace aicore {

class Call {
public:
  Call(Machine &machine, Core &core, SiteId site) : machine(machine), core(core), site(site) {}

  Machine &machine;
  Core &core;
  const SiteId site;

  const Chip &chip() const { return machine.chip; }
  const std::string &api() const { return machine.sites[site].api; }

  void issue(Instruction instruction) const {
    instruction.site = site;
    instruction.core = core.index;
    instruction.block = static_cast<uint32_t>(core.block.index);
    machine.stream.issue(instruction);
  }

  /// Ends the run.
  [[noreturn]] void fail(Code code, std::string message, std::string help = {},
                         std::vector<Location> related = {}) const;
  [[noreturn]] void refuse(std::string_view feature) const;
  /// Lets the run go on, as the chip would.
  void report(Severity severity, Code code, std::string message, std::string help = {},
              std::vector<Location> related = {}) const;

  void requireRange(std::string_view name, int64_t value, int64_t lowest, int64_t highest,
                    std::string_view help = {}) const {
    if (value < lowest || value > highest) failRange(name, value, lowest, highest, help);
  }
  void requireType(Type type, TypeSet supported) const;

private:
  [[noreturn]] void failRange(std::string_view name, int64_t value, int64_t lowest, int64_t highest,
                              std::string_view help) const;
  Diagnostic describe(Severity severity, Code code, std::string message, std::string help,
                      std::vector<Location> related) const;
};

/// "block 3", or "block 3, cube core" where a block has cores of both kinds.
std::string describeCore(const Machine &machine, const Core &core);

} // namespace aicore
