// The result of one run. Its JSON form is a public interface: fields may be added, never renamed.
#pragma once

#include <array>
#include <optional>

#include "base/numeric/types.h"
#include "base/report/diagnostic.h"
#include "base/report/launch_timing.h"
#include "model/chip/chip.h"

namespace aicore {

/// The values are the command line's exit statuses.
enum class Status : uint8_t { Ok, Fault, Invalid, Unsupported };

struct OutputSummary {
  std::string name;
  Type type;
  std::vector<int64_t> shape;
  bool compared = false;
  int64_t mismatches = 0;
  double maxError = 0;
  uint64_t digest = 0;
  /// Elements that are only within the tolerance for outliers.
  int64_t outliers = 0;
};

/// A SIMT function or kernel, with one shape of block.
struct ThreadsSummary {
  std::string function;
  std::array<uint32_t, 3> blockDim;
  int64_t launchBound, registersPerThread;
  int64_t threads = 0; ///< Over all its calls and blocks.
};

/// Which thread touched each of a memory's first elements, which are as wide as the first access to it.
struct TouchedMemory {
  /// The first access, and the number of them all.
  struct Touch {
    uint32_t count = 0, block = 0, thread = 0, line = 0;
  };

  std::string name;
  int64_t elementBytes, elements;
  std::vector<Touch> reads{}, writes{};
};

struct LaunchSummary {
  std::string kernel;
  int64_t blocks = 0;
  /// The launches that its figures add up.
  int64_t count = 0;
  std::array<uint64_t, kPipeCount> instructions{};
  int64_t gmBytesRead = 0, gmBytesWritten = 0;
  /// The most that one instruction reads from GM, which is mostly a tile.
  int64_t longestReadBytes = 0;
  std::vector<ThreadsSummary> simt{};
  std::optional<LaunchTiming> timing{};
  /// Only for a page that draws it.
  std::vector<TouchedMemory> touched{};
};

/// Each of the first launches has a summary of its own, and the rest share one for each kernel.
class LaunchPlaces {
public:
  static constexpr size_t kMostListed = 1000;

  /// Of the next launch. A new place comes straight after those so far.
  size_t next(std::string_view kernel);

private:
  size_t listed_ = 0;
  std::vector<std::string> kernels_;
};

/// One step that led to a launch, such as an operator's tiling.
struct Stage {
  std::string title;
  std::vector<std::pair<std::string, Text>> rows{};
};

struct Report {
  std::string chip;
  std::string standardOutput, standardError;
  std::optional<int> exitCode;
  /// Whether the program began to run. A limit that stops it earlier is a fault of the input.
  bool started = false;
  std::vector<Diagnostic> diagnostics;
  std::vector<OutputSummary> outputs;
  std::vector<LaunchSummary> launches;
  std::vector<Stage> stages;

  Status status() const;
  std::string toJson() const;
};

std::string_view nameOf(Status status);

/// For a run that never started.
Report failedReport(std::vector<Diagnostic> diagnostics);

} // namespace aicore
