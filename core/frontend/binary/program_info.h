// What the model needs to know about a compiled program. It travels in a custom section of the program's module.
#pragma once

#include <optional>
#include <set>

#include "base/report/diagnostic.h"
#include "model/chip/chip.h"

namespace aicore {

struct ProgramInfo {
  static constexpr std::string_view kSectionName = "aicore.program";

  struct Row {
    uint32_t offset; ///< In the module's bytes, as a stack trace gives it.
    uint32_t file;
    uint32_t line; ///< 0 outside the user's code.
  };

  /// What the compiler found. One program serves every chip, so some findings wait for the run's.
  struct Finding {
    /// OmitsName is about the name in the message.
    enum class Needs : uint8_t { Nothing, RefusesUnsignedFloats, RefusesDouble, HasThreads, LacksThreads, OmitsName };

    Diagnostic diagnostic;
    Needs needs = Needs::Nothing;

    bool holdsOn(const Chip &chip) const;
  };

  std::vector<Finding> findings{};
  /// Those of the plan's offers that its sources name.
  std::set<std::string> namesUsed{};
  /// A digest of its host code. Programs that agree in it have the same reference.
  std::string hostCode{};
  /// The lines whose reads of GM or UB steer no branch, address or count.
  std::set<SourceLine> idleReads{};
  bool readsClock = false;
  /// Where the program's static data ends.
  uint32_t memoryEnd = 0;
  std::vector<std::string> files{};
  /// By offset. Each row holds until the next.
  std::vector<Row> rows{};

  static ProgramInfo decode(std::string_view bytes);
  std::string encode() const;

  std::optional<Location> locate(uint32_t offset) const;
};

} // namespace aicore
