// The timing model, as a session sees it. It observes the stream, and estimates each launch when it ends.
#pragma once

#include <memory>

#include "base/report/report.h"
#include "model/machine/machine.h"

namespace aicore {

namespace timing {
class Estimator;
class SkippedData;
class Trace;
} // namespace timing

class Timing {
public:
  /// Unless it `isEnabled` or the machine is only timing, nothing is estimated until `enable` is called before the
  /// first launch. What is read on the lines of `idleReads` steers nothing.
  Timing(Machine &machine, bool hasAutoSync, bool isEnabled, std::set<SourceLine> idleReads);
  ~Timing();

  void enable();
  void keepTrace();
  /// Null unless it was asked for.
  const timing::Trace *trace() const;
  /// Replaces ScheduleBuilder::kMostSteps.
  void limitSteps(int64_t mostSteps);

  /// Of the launches that have ended.
  double elapsedUs() const;
  /// Gives a time to each of the report's launches that ended.
  void complete(Report &report);

private:
  Machine &machine_;
  bool hasAutoSync_;
  std::unique_ptr<timing::Estimator> estimator_;
  std::unique_ptr<timing::SkippedData> skipped_;
};

} // namespace aicore
