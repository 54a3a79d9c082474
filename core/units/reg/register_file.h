// Counts how many registers of one kind a function needs at once, for the kinds that cannot spill.
#pragma once

#include <fmt/format.h>

#include "model/machine/call.h"

namespace aicore::reg {

/// A register is needed from when it gets its value to its last use, however long its variable lives.
class RegisterFile {
public:
  RegisterFile(std::string_view kind, int size) : kind_(kind), size_(size) {}

  void beginFunction() {
    retired_ += static_cast<uint32_t>(values_.size());
    values_.clear();
  }

  /// Returns the new value's id, which is never 0.
  uint32_t create() {
    values_.push_back({static_cast<uint32_t>(values_.size())});
    return retired_ + static_cast<uint32_t>(values_.size());
  }

  void use(const Call &call, uint32_t id, Severity ofExcess = Severity::Error) {
    if (id <= retired_ || id - retired_ > values_.size()) return;
    for (uint32_t &last = values_[id - retired_ - 1].lastOverlapped; last + 1 < values_.size();) {
      if (++values_[++last].neededAtCreation != size_ + 1) continue;
      call.report(ofExcess, Code::Limit,
                  say("the function needs {} {} registers at once, but the chip has {}", size_ + 1, kind_, size_),
                  "Let accesses share one, or split the loop.");
    }
  }

private:
  struct Value {
    uint32_t lastOverlapped;
    int neededAtCreation = 1;
  };

  std::string_view kind_;
  int size_;
  uint32_t retired_ = 0;
  std::vector<Value> values_;
};

} // namespace aicore::reg
