// The state of one block of a running TIK kernel.
#pragma once

#include "units/tik/program.h"

namespace aicore::tik {

class Frame {
public:
  Frame(const Program &program, Core &core);

  const Program &program;
  std::vector<Number> variables;
  /// The statement whose wait for other cores has begun.
  std::optional<SiteId> waitsAt;

  /// Of an immediate or an expression.
  Number number(const Call &call, const Value &value) const;
  /// A view, as the units take it.
  abi::Tensor tensor(const Call &call, const Value &value) const;

  /// The half of one of the model's own double buffers to use next.
  int64_t nextHalf(Space space) { return halves_[static_cast<size_t>(space)] ^= 1; }

private:
  std::array<int64_t, kSpaceCount> halves_{};
};

} // namespace aicore::tik
