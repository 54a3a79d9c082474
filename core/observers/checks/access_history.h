// For each byte of one memory, the accesses that a later one could still race with.
#pragma once

#include <algorithm>
#include <set>

#include "observers/checks/ordering.h"

namespace aicore {

struct Access {
  /// Accesses stand in for each other only where all of these are equal.
  struct Traits {
    bool isWrite : 1 = false;
    bool isAtomic : 1 = false;
    /// Through a raw pointer, which the compiler's automatic synchronisation does not follow.
    bool usesPointer : 1 = false;
    bool byThread : 1 = false;
    bool hasUnitFlag : 1 = false;
    /// Small enough to be the reading of a flag.
    bool mayPoll : 1 = false;
    /// An earlier run has seen it wait for another core.
    bool isPoll : 1 = false;
    /// The lanes of a register that it fills may never be used.
    bool isDoubtful : 1 = false;
    /// An Mmad so small that the next can start before it ends.
    bool isBrief : 1 = false;
    bool isCopy : 1 = false;

    bool operator==(const Traits &) const = default;
  };

  Moment moment;
  uint32_t block;
  SiteId site;
  /// Those of its instruction. Scalar accesses have 0, so that they merge.
  uint32_t serial, turn;
  Traits traits;

  bool operator==(const Access &) const = default;
};

class AccessHistory {
public:
  template <typename Visitor> void forEachIn(ByteRange range, Visitor visit) const {
    for (auto each = segments_.upper_bound(range.begin); each != segments_.end() && each->begin < range.end; ++each) {
      for (const Access &access : each->accesses)
        visit(access, ByteRange{std::max(range.begin, each->begin), std::min(range.end, each->end)});
    }
  }

  /// `meet(earlier, overlap)` is called for each earlier access, and returns whether `access` now stands in for it.
  template <typename Meet> void add(ByteRange range, const Access &access, Meet meet) {
    for (auto next = segments_.upper_bound(range.begin); !range.empty();) {
      const bool isTouched = next != segments_.end() && next->begin <= range.begin;
      const ByteRange piece{
          range.begin, next == segments_.end() ? range.end : std::min(range.end, isTouched ? next->end : next->begin)};
      kept_.clear();
      for (const Access &earlier : isTouched ? std::span(next->accesses) : std::span<Access>()) {
        if (!meet(earlier, piece)) kept_.push_back(earlier);
      }
      keep(access);
      next = isTouched ? replace(next, piece) : fill(next, piece);
      range.begin = piece.end;
    }
  }
  /// For one that stands in for none.
  void add(ByteRange range, const Access &access);

private:
  /// Their bounds move in place, and never past a neighbour's.
  struct Segment {
    mutable int64_t begin, end;
    mutable std::vector<Access> accesses;
  };
  struct ByEnd {
    using is_transparent = void;
    bool operator()(const Segment &a, const Segment &b) const { return a.end < b.end; }
    bool operator()(int64_t byte, const Segment &segment) const { return byte < segment.end; }
  };
  using Place = std::set<Segment, ByEnd>::iterator;

  /// They do not overlap.
  std::set<Segment, ByEnd> segments_;
  /// What the piece that is being added will have.
  std::vector<Access> kept_;

  void keep(const Access &access);
  /// These give `kept_` to a piece before `next`, or within `segment`. They return the first segment that ends later.
  Place fill(Place next, ByteRange piece);
  Place replace(Place segment, ByteRange piece);
  /// Lets the segment before `next` take in the piece, if it ends there and has the same accesses.
  bool extendBefore(Place next, ByteRange piece);
};

} // namespace aicore
