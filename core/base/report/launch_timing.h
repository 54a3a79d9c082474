// The estimated time of one launch, and where it goes. Times of pipes and lines are means over the cores of one kind.
#pragma once

#include "base/report/diagnostic.h"
#include "model/chip/chip.h"

namespace aicore {

struct PipeTime {
  /// "cube", "vector", or "core" where one core is both.
  std::string_view core;
  Pipe pipe;
  double busyUs;
};

struct LineTime {
  Location location;
  std::string api;
  Pipe pipe;
  double busyUs, stalledUs;
};

struct BufferUse {
  Space memory;
  /// Up to the highest address in use on any core.
  int64_t bytes, capacity;
};

struct Roofline {
  std::string_view unit;
  double operations = 0, gmBytes = 0;
  /// Of the whole chip.
  double peakOperationsPerUs = 0, hbmBytesPerUs = 0, l2BytesPerUs = 0;
};

struct Bottleneck {
  /// launch, hbm, l2, same-address, atomics, imbalance, banks, pipe or waiting.
  std::string_view kind;
  /// The busiest pipe.
  Pipe pipe = Pipe::S;
  /// Of the launch's time.
  double share = 0;
  std::string text{};
};

struct Advice {
  /// Its code, the change, and the lines to make it on.
  Diagnostic change;
  /// The launch's, after the change.
  double timeUs;
};

/// The least that the launch's bytes and arithmetic allow, on the whole chip.
struct Bound {
  /// hbm, l2, cube or vector.
  std::string_view kind;
  double timeUs = 0;
};

struct LaunchTiming {
  double timeUs = 0;
  /// When it is launched again and again.
  std::optional<double> steadyUs{};
  bool isCalibrated = false;
  /// Below 1, the launch was too long to keep, and its time is scaled up from this part of it.
  double replayedShare = 1;
  int64_t cores = 0;
  /// The mean time that a core spends in its blocks.
  double coreUs = 0;
  double hbmBytes = 0;
  /// Among the lines that copies read.
  std::optional<double> l2HitRate{};
  std::vector<PipeTime> pipes{};
  /// The longest first.
  std::vector<LineTime> lines{};
  std::vector<BufferUse> buffers{};
  Roofline roofline{};
  Bottleneck bottleneck{};
  Bound bound{};
  std::vector<Advice> advice{};
  /// Why there is no advice.
  Text noAdvice{};
};

} // namespace aicore
