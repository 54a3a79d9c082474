#include "observers/timing/timing.h"

#include <algorithm>

#include "observers/advice/advice.h"
#include "observers/timing/recorder.h"
#include "observers/timing/skipped_data.h"
#include "observers/timing/summary.h"

namespace aicore {
namespace {

bool hasError(const std::vector<Diagnostic> &diagnostics) {
  return std::ranges::count(diagnostics, Severity::Error, &Diagnostic::severity) != 0;
}

} // namespace

namespace timing {

class Estimator : public Recorder, public SystemClock {
public:
  Estimator(Machine &machine, bool hasAutoSync) : Recorder(machine, hasAutoSync) { machine.clock = this; }

  std::vector<std::optional<LaunchTiming>> launches;
  std::optional<Trace> trace;
  double elapsedUs = 0;

  void onLaunch(const LaunchInfo &launch) override {
    Recorder::onLaunch(launch);
    kernel_ = launch.kernel;
    place_ = places_.next(kernel_);
    if (place_ == launches.size()) launches.emplace_back();
    keepsListing_ = isDetailed() && steadyTimes_.size() < kAdvisedLaunches;
    if (isDetailed()) l2AtStart_.emplace(l2_);
  }

  void onLaunchEnd() override {
    if (!launch_) return;
    const Schedule &schedule = launch_->builder.schedule;
    const Replayed replayed = replay(schedule, parameters_, l2_, trace ? &*trace : nullptr);
    LaunchTiming timing = summarise(machine_, schedule, replayed, isDetailed() ? kMostLines : 0);
    elapsedUs += timing.timeUs;
    if (trace) trace->endLaunch(kernel_, timing.timeUs);
    const Shape shape{kernel_, schedule.cores.size(), schedule.cores[0].steps.size(), schedule.gmBytes};
    if (const auto earlier = steadyTimes_.find(shape); earlier != steadyTimes_.end() && l2AtStart_) {
      timing.steadyUs = earlier->second;
      timing.noAdvice = "It repeats an earlier launch, which has any advice.";
    } else if (l2AtStart_) {
      L2Cache again = l2_;
      const Sharing sharing = l2_.holdsAllSince(*l2AtStart_) ? Sharing::RepeatedWithinL2 : Sharing::RepeatedBeyondL2;
      timing.steadyUs = roundedUs(replay(schedule, parameters_, again, nullptr, sharing).cycles, parameters_);
      steadyTimes_[shape] = *timing.steadyUs;
      advise(*launch_, replayed, *l2AtStart_, timing);
    }
    if (std::optional<LaunchTiming> &sum = launches[place_]) addUp(*sum, timing);
    else sum = std::move(timing);
    // Gives the memory back to the program.
    launch_.reset();
    l2AtStart_.reset();
  }

  int64_t ticksAt(uint32_t core) override {
    return static_cast<int64_t>((elapsedUs + cyclesAt(core) / parameters_.cyclesPerUs) * parameters_.scalar.ticksPerUs);
  }

private:
  static constexpr size_t kDetailedLaunches = 32, kAdvisedLaunches = 8, kMostLines = 100;

  /// Launches that agree in their kernel, cores, steps and bytes are taken to be the same.
  using Shape = std::tuple<std::string, size_t, size_t, double>;

  std::map<Shape, double> steadyTimes_;
  std::string kernel_;
  LaunchPlaces places_;
  size_t place_ = 0;
  std::optional<L2Cache> l2AtStart_;

  bool isDetailed() const { return launches.size() <= kDetailedLaunches; }

  void advise(const Launch &launch, const Replayed &replayed, const L2Cache &l2, LaunchTiming &timing) {
    if (!keepsListing_ || hasError(machine_.diagnostics.all())) return;
    if (launch.handOvers.hasPolled) timing.noAdvice = "There is no advice for a launch whose cores poll.";
    else if (!launch.listing.isWhole() || replayed.stretch > 1)
      timing.noAdvice = "The launch is too long to try changes on. A smaller size gets advice.";
    else
      timing.advice = advice::adviseOn({machine_, hasAutoSync_, launch.listing, launch.builder.schedule, replayed, l2});
    if (timing.advice.empty() && timing.noAdvice.empty())
      timing.noAdvice = "No change to its waits, buffers, banks, copies or cores was found to gain 2%.";
  }
};

} // namespace timing

Timing::Timing(Machine &machine, bool hasAutoSync, bool isEnabled, std::set<SourceLine> idleReads)
    : machine_(machine), hasAutoSync_(hasAutoSync) {
  if (machine.timingOnly)
    machine.stream.subscribe(*(skipped_ = std::make_unique<timing::SkippedData>(machine, std::move(idleReads))));
  if (isEnabled || machine.timingOnly) enable();
}

Timing::~Timing() = default;

void Timing::enable() {
  if (!estimator_)
    machine_.stream.subscribe(*(estimator_ = std::make_unique<timing::Estimator>(machine_, hasAutoSync_)));
}

void Timing::keepTrace() {
  enable();
  estimator_->trace.emplace();
}

const timing::Trace *Timing::trace() const { return estimator_ && estimator_->trace ? &*estimator_->trace : nullptr; }

void Timing::limitSteps(int64_t mostSteps) {
  enable();
  estimator_->mostSteps = mostSteps;
}

double Timing::elapsedUs() const { return estimator_ ? estimator_->elapsedUs : 0; }

void Timing::complete(Report &report) {
  const bool hasFault = hasError(report.diagnostics);
  for (size_t i = 0; estimator_ && i < std::min(report.launches.size(), estimator_->launches.size()); ++i) {
    std::optional<LaunchTiming> &timing = report.launches[i].timing = estimator_->launches[i];
    if (!timing || !hasFault) continue;
    timing->advice.clear();
    timing->noAdvice = "There is no advice on speed until the faults are mended.";
  }
  if (!machine_.timingOnly) return;
  try {
    // Reads through pointers are seen late, so a value that was never computed may have caused a fault first.
    machine_.stream.flush();
  } catch (const Fatal &refusal) {
    report.diagnostics = {refusal.diagnostic};
  }
  if (report.exitCode.value_or(0) == 0) return;
  report.diagnostics.push_back(
      {Code::Mismatch, Severity::Note,
       say("main returns {}, which is ignored because --timing-only computes no results", *report.exitCode)});
  report.exitCode.reset();
}

} // namespace aicore
