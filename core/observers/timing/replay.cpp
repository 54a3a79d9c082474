#include "observers/timing/replay.h"

#include <algorithm>
#include <bitset>
#include <memory>
#include <queue>

namespace aicore::timing {
namespace {

/// [manual] The instructions that may wait in a pipe's queue. Waits do not count here.
constexpr uint32_t kQueueDepth = 32;
constexpr uint32_t kMostQueued = 128, kHistory = 256;
constexpr size_t kMostCores = 128;

struct Finish {
  double time = 0;
  SiteId site = kNoSite;
};

struct PipeState {
  struct Queued {
    const Step *step;
    double issued;
  };

  std::array<Queued, kMostQueued> queue;
  /// When each of the latest steps had finished, along with all before it.
  std::array<Finish, kHistory> history;
  std::array<double, kQueueDepth> workStarts{};
  uint32_t issued = 0, retired = 0, workIssued = 0, workStarted = 0;
  /// The steps of earlier blocks.
  uint32_t before = 0;
  /// When it can start another step; when all so far have ended; and where its last slice ends.
  double free = 0, done = 0, shown = 0;
  SiteId lastWork = kNoSite;
  /// Its first step waits for its turn at GM.
  bool isParked = false;
  Trace::Track *track = nullptr;

  const Queued &front() const { return queue[retired % kMostQueued]; }
};

struct CoreState {
  /// Where its block was recorded.
  const CoreSchedule *source;
  CoreTime &time;
  uint32_t index, numberInKind;
  /// What its cycles count for in a mean over the cores of its kind.
  double weight = 1;
  size_t next = 0, end = 0;
  bool wantsBlock = false;
  std::array<std::unique_ptr<PipeState>, kPipeCount> pipes{};
  std::optional<double> blockStart{};

  PipeState &pipe(Pipe which) {
    std::unique_ptr<PipeState> &state = pipes[static_cast<size_t>(which)];
    if (!state) state = std::make_unique_for_overwrite<PipeState>();
    return *state;
  }
};

struct MeetingState {
  uint32_t signals = 0;
  Finish last{};
  std::bitset<kMostCores> signallers{}, waiters{};
};

struct Request {
  double start;
  uint32_t core;
  Pipe pipe;
  bool operator>(const Request &other) const {
    return std::tie(start, core, pipe) > std::tie(other.start, other.core, other.pipe);
  }
};

/// Cores that meet were recorded side by side, and a core that has dropped steps stands for its own blocks alone.
bool dealsBlocks(const Schedule &schedule) {
  return schedule.meetings.empty() && std::ranges::all_of(schedule.cores, [&](const CoreSchedule &core) {
           return core.kind == schedule.cores[0].kind && core.droppedWork == 0;
         });
}

class Replay {
public:
  Replay(const Schedule &schedule, const Parameters &parameters, L2Cache &l2, Trace *trace, Sharing sharing)
      : schedule_(schedule), parameters_(parameters), memory_(parameters, l2, schedule.cores.size(), sharing),
        trace_(trace), nextBlock_(schedule.cores.size()) {
    std::array<uint32_t, 3> ofKind{};
    for (const CoreSchedule &core : schedule.cores) result_.cores.push_back({core.kind});
    cores_.reserve(schedule.cores.size());
    for (uint32_t i = 0; i < schedule.cores.size(); ++i) {
      CoreTime &time = result_.cores[i];
      cores_.push_back({&schedule.cores[i], time, i, ofKind[static_cast<size_t>(time.kind)]++});
    }
    for (CoreState &core : cores_) core.weight = core.source->stretch() / ofKind[static_cast<size_t>(core.time.kind)];
  }

  Replayed run() {
    dealsBlocks_ = dealsBlocks(schedule_);
    for (CoreState &core : cores_) wake(core);
    drain();
    for (CoreState &core : cores_) finish(core);
    result_.memory = memory_.use();
    return std::move(result_);
  }

  /// Returns false if the core is left waiting for another.
  bool catchUp(uint32_t index) {
    CoreState &core = cores_[index];
    wake(core);
    drain();
    return core.next == core.end;
  }

  /// The clock may have passed a write before anything was known to wait for it.
  void endWaits() {
    double latest = 0;
    for (CoreState &core : cores_) latest = std::max(latest, core.pipe(Pipe::S).free);
    for (size_t i = 0; i < meetings_.size(); ++i) {
      if (meetings_[i].waiters.any() && isOpen(i)) meetings_[i] = {schedule_.meetings[i], {latest}};
    }
  }

  double scalarTime(uint32_t core) { return cores_[core].pipe(Pipe::S).free; }

private:
  const Schedule &schedule_;
  const Parameters &parameters_;
  SharedMemory memory_;
  Trace *trace_;
  Replayed result_;
  std::vector<CoreState> cores_;
  std::vector<MeetingState> meetings_;
  std::priority_queue<Request, std::vector<Request>, std::greater<>> requests_;
  std::vector<uint32_t> woken_;
  /// Whether each block goes to the first core that is free.
  bool dealsBlocks_ = false;
  size_t nextBlock_;

  bool isOpen(size_t meeting) const { return meetings_[meeting].signals < schedule_.meetings[meeting]; }

  void wake(CoreState &core) {
    const CoreSchedule &own = *core.source;
    core.end = dealsBlocks_ && own.blocks.size() > 1 ? own.blocks[1] : own.steps.size();
    woken_.push_back(core.index);
  }

  void drain() {
    meetings_.resize(schedule_.meetings.size());
    while (!woken_.empty() || !requests_.empty()) {
      if (woken_.empty()) serveFirstRequest();
      const uint32_t core = woken_.back();
      woken_.pop_back();
      advance(cores_[core]);
    }
  }

  void dealBlock(CoreState &core) {
    const CoreSchedule &source = schedule_.cores[nextBlock_ % cores_.size()];
    const size_t turn = nextBlock_ / cores_.size();
    if (turn >= source.blocks.size()) return;
    ++nextBlock_;
    core.source = &source;
    core.next = source.blocks[turn];
    core.end = turn + 1 < source.blocks.size() ? source.blocks[turn + 1] : source.steps.size();
    core.wantsBlock = false;
  }

  double cyclesOf(double us) const { return us * parameters_.cyclesPerUs; }

  void finish(CoreState &core) {
    double end = 0;
    for (const auto &pipe : core.pipes) end = std::max({end, pipe ? pipe->free : 0, pipe ? pipe->done : 0});
    const double stretch = core.source->stretch();
    core.time.active = (core.time.active + end - core.blockStart.value_or(end)) * stretch;
    core.time.end = end * stretch;
    for (double &busy : core.time.busy) busy *= stretch;
    result_.cycles = std::max(result_.cycles, core.time.end);
    result_.stretch = std::max(result_.stretch, stretch);
    result_.isStuck = result_.isStuck || core.next != core.end;
  }

  void advance(CoreState &core) {
    for (bool moved = true; moved;) {
      moved = false;
      for (; core.next != core.end && issue(core, core.source->steps[core.next]); ++core.next) moved = true;
      for (const auto &pipe : core.pipes) {
        while (pipe && pipe->retired != pipe->issued && !pipe->isParked && start(core, *pipe)) moved = true;
      }
    }
    if (dealsBlocks_ && core.next == core.end && !std::exchange(core.wantsBlock, true))
      requests_.push({core.pipe(Pipe::S).free, core.index, Pipe::S});
  }

  /// These two return false if the step cannot go yet.
  bool issue(CoreState &core, const Step &step) {
    PipeState &scalar = core.pipe(Pipe::S);
    double now = scalar.free;
    if (step.pipe == Pipe::S) {
      if (!perform(core, scalar, step, now + step.issueCycles)) return false;
    } else {
      PipeState &pipe = core.pipe(step.pipe);
      if (pipe.issued - pipe.retired == kMostQueued) return false;
      if (step.isWork()) {
        if (pipe.workIssued - pipe.workStarted == kQueueDepth) return false;
        now = std::max(now, pipe.workStarts[pipe.workIssued++ % kQueueDepth]);
      }
      scalar.free = now + step.issueCycles;
      pipe.queue[pipe.issued++ % kMostQueued] = {&step, scalar.free};
    }
    core.time.busy[static_cast<size_t>(Pipe::S)] += step.issueCycles;
    return true;
  }

  bool start(CoreState &core, PipeState &pipe) {
    const Step &step = *pipe.front().step;
    const double now = std::max(pipe.free, pipe.front().issued);
    if (step.kind == StepKind::Transfer || step.kind == StepKind::Threads) {
      requests_.push({now, core.index, step.pipe});
      pipe.isParked = true;
      return false;
    }
    if (!perform(core, pipe, step, now)) return false;
    retire(pipe);
    return true;
  }

  static void retire(PipeState &pipe) {
    pipe.done = std::max(pipe.done, pipe.free);
    pipe.history[++pipe.retired % kHistory] = {pipe.done, pipe.lastWork};
  }

  void serveFirstRequest() {
    const Request request = requests_.top();
    requests_.pop();
    CoreState &core = cores_[request.core];
    woken_.push_back(core.index);
    if (request.pipe == Pipe::S) return dealBlock(core);
    PipeState &pipe = core.pipe(request.pipe);
    const Step &step = *pipe.front().step;
    work(core, pipe, step, request.start,
         step.kind == StepKind::Transfer
             ? memory_.serve(core.source->transfers[step.argument], core.index, request.start, step.cycles)
             : memory_.serve(core.source->phases[step.argument], request.start, step.cycles));
    pipe.isParked = false;
    retire(pipe);
  }

  bool perform(CoreState &core, PipeState &pipe, const Step &step, double now) {
    switch (step.kind) {
    case StepKind::Wait: {
      const PipeState &from = core.pipe(step.from);
      const uint32_t steps = from.before + step.argument;
      if (from.retired < steps) return false;
      const Finish awaited = from.retired - steps < kHistory ? from.history[steps % kHistory] : Finish{};
      stall(core, pipe, step, now, {awaited.time - step.cycles, awaited.site}, static_cast<uint32_t>(step.from));
      return true;
    }
    case StepKind::Signal:
      pipe.free = now;
      signal(core, step.argument, {std::max(now, pipe.done), step.site});
      return true;
    case StepKind::Await: {
      MeetingState &meeting = meetings_[step.argument];
      meeting.waiters[core.index] = isOpen(step.argument);
      if (isOpen(step.argument)) return false;
      const bool isRemote = std::bitset(meeting.signallers).reset(core.index).any();
      const double latency = isRemote ? parameters_.scalar.crossCoreLatency : 0;
      stall(core, pipe, step, now, {meeting.last.time + latency, meeting.last.site}, Slice::kOtherCores);
      return true;
    }
    case StepKind::BlockStart: startBlock(core, pipe, step, now); return true;
    default: work(core, pipe, step, now, {now + step.cycles, now + step.cycles + step.argument}); return true;
    }
  }

  void signal(const CoreState &core, uint32_t index, Finish finish) {
    MeetingState &meeting = meetings_[index];
    if (finish.time > meeting.last.time) meeting.last = finish;
    meeting.signallers.set(core.index);
    ++meeting.signals;
    if (isOpen(index) || meeting.waiters.none()) return;
    for (const CoreState &each : cores_) {
      if (meeting.waiters[each.index]) woken_.push_back(each.index);
    }
  }

  void startBlock(CoreState &core, PipeState &scalar, const Step &step, double now) {
    const LaunchCosts &costs = parameters_.launch;
    const bool isFirst = !core.blockStart;
    core.time.active += now - core.blockStart.value_or(now);
    const double begin = std::max(isFirst ? 0 : now + cyclesOf(costs.switchUs),
                                  cyclesOf(costs.fixedUs + costs.dispatchUs * step.argument));
    const double end = begin + cyclesOf(isFirst ? costs.coldEntryUs : costs.warmEntryUs);
    core.blockStart = begin;
    for (const auto &pipe : core.pipes) {
      if (pipe) pipe->before = pipe->issued;
    }
    work(core, scalar, step, begin, {end, end});
  }

  void work(CoreState &core, PipeState &pipe, const Step &step, double begin, Completion completion) {
    pipe.workStarts[pipe.workStarted++ % kQueueDepth] = begin;
    pipe.free = completion.free;
    pipe.done = std::max(pipe.done, completion.done);
    pipe.lastWork = step.site;
    if (step.from == Pipe::All) {
      for (auto [each, end] = schedule_.awaited.equal_range(&step); each != end; ++each)
        signal(core, each->second, {completion.done, step.site});
    }
    // Steps overlap by their latencies. Each counts from the end of the one before.
    begin = std::max(begin, pipe.shown);
    const double cycles = pipe.done - begin;
    if (cycles <= 0) return;
    core.time.busy[static_cast<size_t>(step.pipe)] += cycles;
    if (SiteTime *site = timeOf(step.site)) {
      site->pipe = step.pipe;
      site->busy += cycles * core.weight;
    }
    show(core, pipe, step, begin, pipe.done, {});
  }

  void stall(CoreState &core, PipeState &pipe, const Step &step, double now, Finish until, uint32_t waitedFor) {
    pipe.free = std::max(now, until.time);
    const double begin = std::max(now, pipe.shown);
    if (until.time <= begin) return;
    if (SiteTime *site = timeOf(step.site)) {
      if (site->busy == 0) site->pipe = step.pipe;
      site->stalled += (until.time - begin) * core.weight;
    }
    show(core, pipe, step, begin, until.time, std::pair(waitedFor, until.site));
  }

  SiteTime *timeOf(SiteId site) {
    if (site == kNoSite) return nullptr;
    if (site >= result_.sites.size()) result_.sites.resize(site + 1);
    return &result_.sites[site];
  }

  void show(const CoreState &core, PipeState &pipe, const Step &step, double begin, double end,
            std::optional<std::pair<uint32_t, SiteId>> cause) {
    pipe.shown = end;
    if (trace_ == nullptr) return;
    if (pipe.track == nullptr) pipe.track = &trace_->tracks[{core.time.kind, core.numberInKind, step.pipe}];
    const auto us = static_cast<float>((end - begin) / parameters_.cyclesPerUs);
    const double startUs = begin / parameters_.cyclesPerUs;
    trace_->add(*pipe.track, cause ? Slice{startUs, us, 0, step.site, 0, cause->first, cause->second}
                                   : Slice{startUs, us, us, step.site});
  }
};

class ReplayingClock : public Clock {
public:
  ReplayingClock(Schedule &schedule, const Parameters &parameters, L2Cache l2)
      : schedule_(schedule), l2_(std::move(l2)), replay_(schedule, parameters, l2_, nullptr, Sharing::Equal) {}

  double cyclesAt(uint32_t core) override {
    constexpr int kMostTries = 64;
    for (int tries = 0; !catchUp(core) && tries < kMostTries; ++tries) {
      if (tries != 0) replay_.endWaits();
      for (uint32_t other = 0; other < schedule_.cores.size(); ++other) catchUp(other);
    }
    return replay_.scalarTime(core) * schedule_.cores[core].stretch();
  }

private:
  Schedule &schedule_;
  L2Cache l2_;
  Replay replay_;

  bool catchUp(uint32_t core) {
    schedule_.cores[core].sealed = schedule_.cores[core].steps.size();
    return replay_.catchUp(core);
  }
};

} // namespace

Replayed replay(const Schedule &schedule, const Parameters &parameters, L2Cache &l2, Trace *trace, Sharing sharing) {
  return Replay(schedule, parameters, l2, trace, sharing).run();
}

std::unique_ptr<Clock> clockOf(Schedule &schedule, const Parameters &parameters, const L2Cache &l2) {
  return std::make_unique<ReplayingClock>(schedule, parameters, l2);
}

} // namespace aicore::timing
