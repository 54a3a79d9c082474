// A launch, reduced to what its time depends on. The stream gives each core's instructions in long runs, so they are
// kept in this form until the launch ends, and only then replayed in order of time.
#pragma once

#include <deque>
#include <map>

#include "model/stream/instruction.h"

namespace aicore::timing {

/// For the steps that belong to no line: starting a block, and waiting for its end.
inline constexpr SiteId kNoSite = ~SiteId{0};

enum class StepKind : uint8_t {
  Work,
  /// Work that moves data to or from GM. The argument is its place in `transfers`.
  Transfer,
  /// SIMT threads, from one barrier to the next. The argument is its place in `phases`.
  Threads,
  /// Until `from` has finished as many of the block's steps as the argument says, less `cycles` by which the two may
  /// overlap.
  Wait,
  /// For these two the argument is a meeting.
  Signal,
  Await,
  /// The argument is the block's index.
  BlockStart,
};

struct Step {
  StepKind kind;
  Pipe pipe;
  /// For work: Pipe::All if another core reads what it writes.
  Pipe from = Pipe::S;
  /// What the scalar unit spends before it can issue this.
  uint8_t issueCycles = 0;
  SiteId site = 0;
  /// For which it holds the pipe.
  float cycles = 0;
  /// For Work: the latency, from freeing the pipe to the result.
  uint32_t argument = 0;

  bool isWork() const { return kind <= StepKind::Threads; }
};

/// The rows of GM that a copy reads or writes.
struct Transfer {
  struct Rows {
    uint32_t count = 1;
    int32_t stride = 0;
    bool operator==(const Rows &) const = default;
  };

  uint32_t allocation = 0, base = 0, rowBytes = 0;
  std::array<Rows, 3> axes{};
  bool isWrite = false, bypassesL2 = false, usesCubePort = false;
};

/// What some requests ask of the memories that all cores share.
struct Traffic {
  double l2Bytes = 0, hbmReadBytes = 0, hbmWriteBytes = 0, hbmRequests = 0;
  /// Written to L2, and owed to HBM.
  double dirtiedBytes = 0;

  void add(const Traffic &other, double times) {
    l2Bytes += other.l2Bytes * times;
    hbmReadBytes += other.hbmReadBytes * times;
    hbmWriteBytes += other.hbmWriteBytes * times;
    hbmRequests += other.hbmRequests * times;
    dirtiedBytes += other.dirtiedBytes * times;
  }
};

/// The piece of GM at which a core's atomics queue longest, and for how long.
struct AtomicQueue {
  uint64_t place = 0;
  double us = 0;
};

struct ThreadPhase {
  Traffic traffic;
  AtomicQueue sector{}, line{};
  double latency = 0;
};

/// A register function, or SIMT threads from one barrier to the next.
struct FunctionCost {
  double cycles = 0, bankConflictCycles = 0;
  std::optional<ThreadPhase> threads{};
};

enum class CoreKind : uint8_t { Cube, Vector, Unified };

struct CoreSchedule {
  CoreKind kind;
  std::deque<Step> steps{};
  /// Where in `steps` each block starts.
  std::vector<size_t> blocks{};
  /// The clock has gone through this many steps, so they must stay as they are.
  size_t sealed = 0;
  std::deque<Transfer> transfers{};
  std::vector<ThreadPhase> phases{};
  /// Rough cycles of the steps that were kept, and of those that came after the core had used its share of memory.
  double keptWork = 0, droppedWork = 0;

  /// What the time of the kept steps is multiplied by.
  double stretch() const { return droppedWork > 0 ? (keptWork + droppedWork) / keptWork : 1; }
};

/// Arithmetic that one kind of unit has done, and the cycles that it would take at the unit's peak.
struct Arithmetic {
  double operations = 0, idealCycles = 0;
};

struct Schedule {
  std::vector<CoreSchedule> cores;
  /// The number of signals of each meeting.
  std::vector<uint32_t> meetings;
  /// Writes whose end signals a meeting, because another core reads them.
  std::multimap<const Step *, uint32_t> awaited;

  Arithmetic cube, vector;
  double gmBytes = 0, bankConflictCycles = 0;
  /// The end of the highest address in use, on any core.
  std::array<int64_t, kSpaceCount> highestBytes{};
};

} // namespace aicore::timing
