#include "observers/checks/access_history.h"

namespace aicore {

void AccessHistory::add(ByteRange range, const Access &access) {
  add(range, access, [](const Access & /*earlier*/, ByteRange /*overlap*/) { return false; });
}

bool AccessHistory::extendBefore(Place next, ByteRange piece) {
  if (next == segments_.begin()) return false;
  const Segment &before = *std::prev(next);
  if (before.end != piece.begin || before.accesses != kept_) return false;
  before.end = piece.end;
  return true;
}

AccessHistory::Place AccessHistory::fill(Place next, ByteRange piece) {
  if (!extendBefore(next, piece)) segments_.emplace_hint(next, Segment{piece.begin, piece.end, kept_});
  return next;
}

AccessHistory::Place AccessHistory::replace(Place segment, ByteRange piece) {
  const bool isSame = segment->accesses == kept_;
  if (isSame && piece.end < segment->end) return segment;
  if (!isSame && segment->begin < piece.begin) {
    segments_.emplace_hint(segment, Segment{segment->begin, piece.begin, segment->accesses});
    segment->begin = piece.begin;
  }
  if (piece.end < segment->end) {
    segment->begin = piece.end;
    return fill(segment, piece);
  }
  if (extendBefore(segment, {segment->begin, segment->end})) return segments_.erase(segment);
  if (!isSame) segment->accesses = kept_;
  return std::next(segment);
}

// Whatever races with an access also races with a later one of its kind on its pipe. So each pipe keeps one of a kind,
// and one from a former block, which the rest of this block may race with.
void AccessHistory::keep(const Access &access) {
  Access *former = nullptr;
  for (Access &each : kept_) {
    if (each.moment.core != access.moment.core || each.moment.pipe != access.moment.pipe ||
        each.traits != access.traits)
      continue;
    if (each.block == access.block || former != nullptr) {
      if (each.moment.epoch <= access.moment.epoch) each = access;
      return;
    }
    former = &each;
  }
  kept_.push_back(access);
}

} // namespace aicore
