#include "model/memory/ub_variables.h"

#include <algorithm>

#include "aicore/sizes.h"

namespace aicore {

const UbVariables::Placed &UbVariables::place(const abi::UbVariable &variable) {
  // The reserved part of UB pays for a gap after each variable, so that an overrun does not land in the next.
  constexpr int64_t kGapBytes = 512;
  const int64_t gap = std::min(kGapBytes, spareBytes_), alignment = std::max<int64_t>(variable.alignment, kBlockBytes);
  spareBytes_ -= gap;
  staticBytes_ += alignUp(int64_t{variable.bytes}, kBlockBytes);
  floor_ = (floor_ - gap - variable.bytes) & -alignment;
  return placed_.emplace_back(Placed{&variable, floor_});
}

} // namespace aicore
