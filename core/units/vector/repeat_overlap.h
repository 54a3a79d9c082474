// The general rule on overlap, for the calls whose pieces may lie anywhere in UB.
#pragma once

#include <functional>

#include "model/machine/call.h"

namespace aicore {

/// Where the equally long pieces that one repeat reads and writes start in UB.
struct RepeatPieces {
  std::vector<int64_t> read, written;
};

/// No repeat may read what an earlier one wrote. With `isWholeOrApart`, a repeat's two sides must also be the same
/// pieces or share none. The bounds must have been checked. Returns whether it reported anything.
bool reportRepeatOverlap(const Call &call, std::span<const Footprint> reads, std::span<const Write> writes,
                         int64_t repeats, bool isWholeOrApart,
                         const std::function<void(int64_t, RepeatPieces &)> &piecesOf);

void reportCarriedOverlap(const Call &call);
void reportOverlap(const Call &call, Severity severity);

} // namespace aicore
