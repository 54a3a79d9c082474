// What a register function costs. It issues out of order, so it takes as long as the busiest of its units, or as its
// chains of dependent instructions where too few of those fit its window to fill the units.
#pragma once

#include "observers/timing/unit_costs.h"

namespace aicore::timing {

class RegisterFunction {
public:
  explicit RegisterFunction(const VectorCosts &costs) : costs_(costs), retired_(static_cast<size_t>(costs.window)) {}

  void begin();
  void add(const Instruction &instruction, Arithmetic &done);
  double cycles() const;

private:
  struct Value {
    uint32_t tag = 0;
    double ready = 0;
  };

  const VectorCosts &costs_;
  double arithmeticCycles_ = 0, ubCycles_ = 0, stores_ = 0;
  /// Times run on from one function to the next, so that nothing needs clearing.
  double start_ = 0, end_ = 0;
  /// When all loads and all stores so far have ended, and when a barrier lets the next of each begin.
  std::array<double, 2> accessesEnd_{}, accessesStart_{};
  /// When each of the latest instructions had ended, along with all before it.
  std::vector<double> retired_;
  size_t oldest_ = 0;
  /// One that has been overwritten here was ready long ago.
  std::array<Value, 512> values_{};
};

} // namespace aicore::timing
