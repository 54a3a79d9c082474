// What each pipe of each core did when, with the launches of a run laid end to end.
#pragma once

#include <map>

#include "observers/timing/schedule.h"

namespace aicore::timing {

/// engine/trace.ts reads this layout.
struct Slice {
  /// Values of `waitedFor` beside the pipes.
  static constexpr uint32_t kNothing = 255, kOtherCores = static_cast<uint32_t>(Pipe::All);

  double startUs;
  float durationUs;
  /// Less than the duration where several slices have been merged, and 0 for a stall.
  float busyUs;
  SiteId site;
  /// The instructions that it stands for.
  uint32_t count = 1;
  /// For a stall: the pipe, and the instruction on it.
  uint32_t waitedFor = kNothing;
  SiteId cause = 0;
};
static_assert(sizeof(Slice) == 32);

struct TrackId {
  CoreKind kind;
  uint32_t core;
  Pipe pipe;
  auto operator<=>(const TrackId &) const = default;
};

class Trace {
public:
  using Track = std::vector<Slice>;
  struct Launch {
    std::string kernel;
    double startUs, durationUs;
  };

  /// Past `mostSlices`, neighbours are merged.
  explicit Trace(size_t mostSlices = 2'000'000) : mostSlices_(mostSlices) {}

  /// The slice's start counts from the start of the launch.
  void add(Track &track, Slice slice);
  void endLaunch(std::string kernel, double durationUs);

  std::map<TrackId, Track> tracks;
  std::vector<Launch> launches;
  /// Slices that together last no longer than this have been merged.
  double resolutionUs = 0;

private:
  size_t mostSlices_, slices_ = 0;
  double launchStartUs_ = 0;

  bool merge(Slice &last, const Slice &next) const;
  void coarsen(double nowUs);
};

} // namespace aicore::timing
