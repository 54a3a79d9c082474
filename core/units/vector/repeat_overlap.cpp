#include "units/vector/repeat_overlap.h"

#include <algorithm>

#include <fmt/format.h>

namespace aicore {
namespace {

/// Sorts both sides.
bool overlapsInPart(RepeatPieces &pieces) {
  for (std::vector<int64_t> *side : {&pieces.read, &pieces.written}) {
    std::ranges::sort(*side);
    side->erase(std::unique(side->begin(), side->end()), side->end());
  }
  return pieces.read != pieces.written &&
         std::ranges::any_of(pieces.read, [&](int64_t at) { return std::ranges::binary_search(pieces.written, at); });
}

} // namespace

bool reportRepeatOverlap(const Call &call, std::span<const Footprint> reads, std::span<const Write> writes,
                         int64_t repeats, bool isWholeOrApart,
                         const std::function<void(int64_t, RepeatPieces &)> &piecesOf) {
  if (call.isStepOfLibrary() || (repeats < 2 && !isWholeOrApart)) return false;
  const int64_t ubBytes = call.chip().memory(Space::UB).bytes;
  ByteRange written{ubBytes, 0};
  for (const Write &write : writes) {
    const ByteRange extent = write.footprint.extent();
    written = {std::min(written.begin, extent.begin), std::max(written.end, extent.end)};
  }
  if (std::ranges::none_of(reads, [&](const Footprint &read) { return read.extent().overlaps(written); })) return false;

  std::vector<bool> isWritten(ubBytes);
  RepeatPieces pieces;
  bool isPartial = false;
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    pieces.read.clear(), pieces.written.clear();
    piecesOf(repeat, pieces);
    if (std::ranges::any_of(pieces.read, [&](int64_t at) -> bool { return isWritten[at]; })) {
      reportCarriedOverlap(call);
      return true;
    }
    for (const int64_t at : pieces.written) isWritten[at] = true;
    isPartial = isPartial || (isWholeOrApart && overlapsInPart(pieces));
  }
  if (isPartial) reportOverlap(call, Severity::Warning);
  return isPartial;
}

void reportCarriedOverlap(const Call &call) {
  call.report(
      Severity::Error, Code::OperandOverlap,
      say("a repeat of {} reads part of {} that an earlier repeat has written through {}", call.api(), "src", "dst"),
      "Use another destination.");
}

void reportOverlap(const Call &call, Severity severity) {
  call.report(severity, Code::OperandOverlap, say("the destination of {} overlaps a source", call.api()),
              "Use another destination.");
}

} // namespace aicore
