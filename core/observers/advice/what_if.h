// Plays a launch again with something changed, to time it or to check it.
#pragma once

#include <functional>

#include "base/report/launch_timing.h"
#include "observers/checks/races.h"
#include "observers/timing/listing.h"
#include "observers/timing/replay.h"

namespace aicore::advice {

using timing::Item;

/// Takes the next item, and returns whether it wants more.
using Sink = std::function<bool(Item &)>;
/// A form of the launch. It can be played any number of times.
using Version = std::function<void(const Sink &)>;
using Edit = std::function<void(Item &)>;

class WhatIf {
public:
  /// A change that saves less of the time than this is not worth making.
  static constexpr double kLeastGain = 0.02;

  Machine &machine;
  const bool hasAutoSync;
  const timing::Listing &listing;
  const timing::Schedule &schedule;
  const timing::Replayed &actual;
  /// As the launch found it.
  const timing::L2Cache &l2;
  std::vector<Advice> advice{};

  /// Returns false if the sink has had enough.
  bool play(size_t begin, size_t end, const Sink &sink) const;
  void play(const Sink &sink) const { play(0, listing.size(), sink); }
  /// Each playing has its own copy of `edit`, which may keep state.
  Version edited(Edit edit) const;

  double cyclesOf(const Version &version) const { return cyclesOf(version, listing.cores); }
  double cyclesOf(const Version &version, std::span<const timing::CoreKind> cores) const;
  /// The first thing that the race check would report, even as a warning.
  std::optional<Hazard> hazardOf(const Version &version) const;

  timing::SiteTime timeAt(SiteId site) const {
    return site < actual.sites.size() ? actual.sites[site] : timing::SiteTime{};
  }
  bool gains(double cycles) const { return cycles <= (1 - kLeastGain) * actual.cycles; }
  /// Keeps it if it gains enough.
  void offer(Code code, double cycles, Text message, std::vector<Location> locations);

  /// Without its callers, since an edit holds for them all.
  Location at(SiteId site, Text label = {}) const;
  /// The sites that one edit of the source changes have one key.
  using Key = std::tuple<std::string_view, uint32_t, std::string_view>;
  Key keyOf(SiteId site) const;
  /// What a kernel may take of a memory, and how far up it has gone.
  int64_t roomIn(Space space) const;
  int64_t usedOf(Space space) const;
};

void adviseOnSync(WhatIf &launch);
void adviseOnQueues(WhatIf &launch);
void adviseOnBanks(WhatIf &launch);

} // namespace aicore::advice
