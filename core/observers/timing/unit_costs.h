// What an instruction costs the unit that executes it, apart from its use of GM.
#pragma once

#include "model/chip/chip.h"
#include "observers/timing/schedule.h"

namespace aicore::timing {

struct Cost {
  double cycles = 0, latency = 0;
};

/// Each adds its arithmetic to the launch's.
class UnitCosts {
public:
  explicit UnitCosts(const Chip &chip) : chip_(chip), parameters_(chip.times) {}

  Cost vector(const Instruction &instruction, Schedule &schedule) const;
  Cost matrix(const Instruction &instruction, Schedule &schedule) const;
  /// The on-chip side of a copy.
  Cost move(const Instruction &instruction) const;
  /// The cycles for which a register operation holds the arithmetic units, and a load or store UB.
  static Cost registerOperation(const Instruction &instruction, Arithmetic &done);
  static Cost registerAccess(const Instruction &instruction);

private:
  const Chip &chip_;
  const Parameters &parameters_;
};

} // namespace aicore::timing
