// The rules on overlap, for the calls that do not compute lane for lane.
#pragma once

#include <functional>

#include "model/machine/operand.h"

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

/// For a call whose page forbids it to work in place. A repeat reads before it writes, so one alone gets a warning.
void forbidInPlace(const Call &call, const Operand &dst, const Operand &src, int64_t bytesWritten);
/// For a call whose page lets its destination share no byte with a source.
void requireApart(const Call &call, const Footprint &dst, std::span<const Footprint> sources);
/// For a call with two destinations.
void requireResultsApart(const Call &call, const Footprint &first, const Footprint &second);
/// For a call that rearranges or combines lanes, and that may work in place only from the same start.
void warnOfPartialOverlap(const Call &call, std::span<const Write> writes, std::span<const Footprint> reads);
/// As requireApart, for a scalar operand that is a tensor's first element.
void requireScalarApart(const Call &call, const Footprint &dst, const abi::Elementwise &request);

} // namespace aicore
