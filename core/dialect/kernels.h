// Finds kernel definitions and their types, which a launch must know before the body runs.
#pragma once

#include <set>

#include "aicore/abi.h"
#include "dialect/usage.h"

namespace aicore {

class KernelMarker {
public:
  explicit KernelMarker(const Sources &sources);

  /// Puts `AICORE_KERNEL(type)` first in each kernel's body.
  void mark(const Source &source, std::vector<Edit> &edits);
  /// Of all the kernels marked so far.
  const std::set<abi::KernelType> &types() const { return types_; }

private:
  UsageIndex usage_;
  /// `__global__`, and macros that stand for it, with their bodies.
  std::map<std::string_view, Tokens> globalSpellings_;
  std::set<abi::KernelType> types_;
};

} // namespace aicore
