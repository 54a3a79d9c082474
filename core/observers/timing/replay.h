// Plays a schedule in order of time. The scalar unit issues steps in order into the queue of each pipe, and each pipe
// works through its own. A core runs ahead on its own until it needs GM or another core.
#pragma once

#include <memory>

#include "observers/timing/shared_memory.h"
#include "observers/timing/trace.h"

namespace aicore::timing {

/// In cycles, as a mean over the cores of one kind.
struct SiteTime {
  Pipe pipe = Pipe::S;
  double busy = 0, stalled = 0;
};

struct CoreTime {
  CoreKind kind;
  std::array<double, kPipeCount> busy{};
  /// The time in its blocks, and the end of the last.
  double active = 0, end = 0;
};

struct Replayed {
  double cycles = 0;
  std::vector<CoreTime> cores;
  std::vector<SiteTime> sites;
  MemoryUse memory;
  /// The most by which the time of a core's kept steps was multiplied.
  double stretch = 1;
  /// A core was left waiting, so the time is too short.
  bool isStuck = false;
};

Replayed replay(const Schedule &schedule, const Parameters &parameters, L2Cache &l2, Trace *trace = nullptr,
                Sharing sharing = Sharing::InOrderOfTime);

/// Follows a schedule that is still being recorded, for a kernel that asks what time it is.
class Clock {
public:
  virtual ~Clock() = default;
  /// When the core's scalar unit has issued all its steps so far.
  virtual double cyclesAt(uint32_t core) = 0;
};
std::unique_ptr<Clock> clockOf(Schedule &schedule, const Parameters &parameters, const L2Cache &l2);

} // namespace aicore::timing
