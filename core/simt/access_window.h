#pragma once

#include <algorithm>

#include "units/scalar.h"

namespace aicore {

/// Where one line of a thread's code last reached. The other threads mostly stay inside, which needs no further check.
struct AccessWindow {
  uint32_t row = ~uint32_t{0};
  SiteId site = 0;
  RawRegion region{};
};

/// Loads and stores on one line may go to different tensors, so each row has a few.
class AccessWindows {
public:
  const AccessWindow *find(uint32_t row, const void *address, size_t bytes) const {
    for (const AccessWindow &window : sets_[row % kSets]) {
      if (window.row == row && window.region.holds(address, bytes)) return &window;
    }
    return nullptr;
  }

  void add(const AccessWindow &window) {
    auto &set = sets_[window.row % kSets];
    std::shift_right(set.begin(), set.end(), 1);
    set.front() = window;
  }

private:
  static constexpr size_t kSets = 8, kWays = 4;

  std::array<std::array<AccessWindow, kWays>, kSets> sets_{};
};

} // namespace aicore
