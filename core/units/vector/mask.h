// The vector mask register, which persists from one call to the next.
#pragma once

#include "model/machine/call.h"

namespace aicore {

/// Which lanes one vector call covers.
struct Coverage {
  int64_t repeats = 0;
  LaneMask mask;
  /// Lanes of one more, partial, repeat. Only a count leaves any.
  int64_t tailLanes = 0;

  int64_t allRepeats() const { return repeats + (tailLanes != 0 ? 1 : 0); }

  /// Calls `visit(repeat, lane)` for each active lane, in order, where a repeat has `lanes`.
  template <typename Visitor> void forEachLane(int64_t lanes, Visitor visit) const {
    for (int64_t repeat = 0; repeat < repeats; ++repeat) {
      for (int64_t lane = 0; lane < lanes; ++lane) {
        if (mask.has(lane % 128)) visit(repeat, lane);
      }
    }
    for (int64_t lane = 0; lane < tailLanes; ++lane) visit(repeats, lane);
  }
};

void changeMask(const Call &call, abi::MaskChange change, int64_t elementBytes, uint64_t high, uint64_t low);

/// Applies the call's own mask, if it has one, and reads the result. The widest operand decides the lanes of a repeat.
Coverage applyMask(const Call &call, const abi::Elementwise &request, int64_t elementBytes, int64_t mostRepeats = 255);

/// For an operation whose mask or count has nothing to do with the register's value. If it `counts`, its mask is the
/// number of all lanes.
Coverage ownMask(const Call &call, const abi::Elementwise &request, int64_t elementBytes, bool counts = false);

/// Most operations take a mask only for 16-bit and 32-bit types.
void requireMaskableType(const Call &call, const abi::Elementwise &request, int64_t elementBytes);
void requireRepeats(const Call &call, int64_t repeats, int64_t most = 255);

} // namespace aicore
