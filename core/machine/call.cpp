#include "machine/call.h"

#include <fmt/format.h>

namespace aicore {

std::string describeCore(const Machine &machine, const Core &core) {
  const bool mixed = machine.cores.front().hasVector != machine.cores.back().hasVector;
  if (!mixed) return fmt::format("block {}", core.block.index);
  return core.hasCube ? fmt::format("block {}, cube core", core.block.index)
                      : fmt::format("block {}, vector core {}", core.block.index, core.subBlock);
}

Diagnostic Call::describe(Severity severity, Code code, std::string message, std::string help,
                          std::vector<Location> related) const {
  related.insert(related.begin(), machine.sites.at(site, fmt::format("{}, in {}", api(), describeCore(machine, core))));
  return {code, severity, std::move(message), std::move(help), std::move(related)};
}

void Call::fail(Code code, std::string message, std::string help, std::vector<Location> related) const {
  throw Fatal(describe(Severity::Error, code, std::move(message), std::move(help), std::move(related)));
}

void Call::refuse(std::string_view feature) const {
  throw Fatal(unsupported(feature, {machine.sites.at(site, api())}));
}

void Call::report(Severity severity, Code code, std::string message, std::string help,
                  std::vector<Location> related) const {
  machine.diagnostics.add(describe(severity, code, std::move(message), std::move(help), std::move(related)));
}

void Call::failRange(std::string_view name, int64_t value, int64_t lowest, int64_t highest,
                     std::string_view help) const {
  const std::string allowed = lowest == highest ? fmt::format("{}", lowest) : fmt::format("{} to {}", lowest, highest);
  fail(Code::ParameterRange, fmt::format("{} of {} is {}, but must be {}", name, api(), value, allowed),
       std::string(help));
}

void Call::requireType(Type type, TypeSet supported) const {
  if (supported.contains(type)) return;
  if (supported.empty())
    fail(Code::WrongChip, fmt::format("the {} has no {}", chip().name, api()), "Choose a chip that has it.");
  fail(Code::WrongType, fmt::format("{} does not take {} on the {}", api(), nameOf(type), chip().name),
       fmt::format("It takes {}.", supported.describe()));
}

} // namespace aicore
