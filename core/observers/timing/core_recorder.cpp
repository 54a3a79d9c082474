#include "observers/timing/core_recorder.h"

#include <algorithm>
#include <utility>

namespace aicore::timing {
namespace {

constexpr size_t kMostMarks = 512, kMostUbAccesses = 8;
/// [manual] The scalar unit's data cache.
constexpr size_t kCacheLines = 512;
constexpr int64_t kCacheLineBytes = 64;
/// A float holds this many cycles to a fraction of one.
constexpr float kLongestScalarStep = 1 << 16;
constexpr int kMostIssueCycles = 200;

} // namespace

bool CoreRecorder::add(Step step, double work) {
  (hasRoom() ? schedule_->keptWork : schedule_->droppedWork) += work;
  if (!hasRoom()) return false;
  const int issueCycles = step.isWork() && step.pipe != Pipe::S ? parameters_->scalar.issueCycles : 0;
  step.issueCycles = static_cast<uint8_t>(std::min(std::exchange(issueCycles_, 0) + issueCycles, 255));
  schedule_->steps.push_back(step);
  ++recordOf(step.pipe).steps;
  --room_;
  return true;
}

void CoreRecorder::startBlock(uint32_t block, SiteId site) {
  events_.clear();
  pipes_ = {};
  drains_ = {};
  if (hasRoom()) schedule_->blocks.push_back(schedule_->steps.size());
  add({.kind = StepKind::BlockStart, .pipe = Pipe::S, .site = site, .argument = block},
      parameters_->launch.switchUs * parameters_->cyclesPerUs);
}

void CoreRecorder::compute(SiteId site, double cycles) {
  if (issueCycles_ + cycles <= kMostIssueCycles) issueCycles_ += static_cast<int>(cycles);
  else work(Pipe::S, site, {cycles});
}

void CoreRecorder::work(Pipe pipe, SiteId site, Cost cost) {
  if (pipe == Pipe::S) cost.cycles += std::exchange(issueCycles_, 0);
  if (pipe == Pipe::S && hasRoom() && schedule_->steps.size() > schedule_->sealed) {
    Step &last = schedule_->steps.back();
    if (last.kind == StepKind::Work && last.pipe == Pipe::S && last.site == site && last.cycles < kLongestScalarStep) {
      last.cycles += static_cast<float>(cost.cycles);
      schedule_->keptWork += cost.cycles;
      return;
    }
  }
  add({StepKind::Work, pipe, Pipe::S, 0, site, static_cast<float>(cost.cycles), static_cast<uint32_t>(cost.latency)},
      cost.cycles);
}

void CoreRecorder::transfer(Pipe pipe, SiteId site, double cycles, const Transfer &rows, double bytes) {
  const auto index = static_cast<uint32_t>(schedule_->transfers.size());
  if (!add({StepKind::Transfer, pipe, Pipe::S, 0, site, static_cast<float>(cycles), index},
           parameters_->memory.copyCycles + bytes / parameters_->memory.vectorRead.bytesPerCycle))
    return;
  schedule_->transfers.push_back(rows);
  room_ -= 3;
}

void CoreRecorder::threads(SiteId site, double cycles, const ThreadPhase &phase) {
  const auto index = static_cast<uint32_t>(schedule_->phases.size());
  if (!add({StepKind::Threads, Pipe::V, Pipe::S, 0, site, static_cast<float>(cycles), index}, cycles)) return;
  schedule_->phases.push_back(phase);
  room_ -= 8;
}

void CoreRecorder::meet(StepKind kind, Pipe pipe, SiteId site, uint32_t meeting) {
  issueCycles_ += parameters_->scalar.flagCycles;
  if (add({.kind = kind, .pipe = pipe, .site = site, .argument = meeting})) room_ -= 2;
}

void CoreRecorder::accessByScalar(SiteId site, Space space, uint32_t allocation, int64_t offset, bool bypassesCache) {
  double cycles = parameters_->scalar.accessCycles;
  if (space == Space::GM) {
    cached_.resize(kCacheLines, ~uint64_t{0});
    const uint64_t line = uint64_t{allocation} << 32 | offset / kCacheLineBytes;
    if (bypassesCache || std::exchange(cached_[(line + allocation * 131) % kCacheLines], line) != line)
      cycles += parameters_->memory.vectorRead.hitLatency;
  }
  work(Pipe::S, site, {cycles});
}

void CoreRecorder::waitFor(Pipe pipe, Pipe from, uint32_t steps, SiteId site, double overlap) {
  // The scalar unit issues in order, so every pipe already follows it.
  if (from == Pipe::S) return;
  uint32_t &waited = recordOf(pipe).waited[static_cast<size_t>(from)];
  if (steps <= waited) return;
  if (overlap == 0) waited = steps;
  if (pipe == Pipe::S && steps == recordOf(from).steps) recordOf(from).ub.clear();
  add({StepKind::Wait, pipe, from, 0, site, static_cast<float>(overlap), steps});
}

void CoreRecorder::set(const EventToken &event) {
  issueCycles_ += parameters_->scalar.flagCycles;
  const auto known = std::ranges::find(events_, event, &decltype(events_)::value_type::first);
  (known != events_.end() ? *known : events_.emplace_back()) = {event, recordOf(event.from).steps};
}

void CoreRecorder::wait(const EventToken &event, SiteId site) {
  issueCycles_ += parameters_->scalar.flagCycles;
  const auto known = std::ranges::find(events_, event, &decltype(events_)::value_type::first);
  if (known == events_.end()) return;
  waitFor(event.to, event.from, known->second, site);
  *known = events_.back();
  events_.pop_back();
}

void CoreRecorder::waitForSerial(const EventToken &event, SiteId site) {
  issueCycles_ += 2 * parameters_->scalar.flagCycles;
  const std::vector<Mark> &marks = recordOf(event.from).marks;
  // One that has been forgotten is so far back that the pipe's queue has emptied since.
  const auto after = std::ranges::upper_bound(marks, event.id, {}, &Mark::serial);
  if (after != marks.begin()) waitFor(event.to, event.from, after[-1].steps, site);
}

void CoreRecorder::barrier(Pipe pipe, SiteId site) {
  issueCycles_ += parameters_->scalar.flagCycles;
  // A vector instruction has ended by the time that the next begins.
  if (pipe == Pipe::V) return;
  if (pipe != Pipe::All) return waitFor(pipe, pipe, recordOf(pipe).steps, site);
  for (size_t from = 0; from < kPipeCount; ++from) waitFor(Pipe::S, static_cast<Pipe>(from), pipes_[from].steps, site);
}

void CoreRecorder::followUnitFlag(const Instruction &instruction, double cycles) {
  if (instruction.kind() != InstructionKind::Matrix) {
    waitFor(instruction.pipe, Pipe::M, recordOf(Pipe::M).steps, instruction.site, lastMatrixCycles_);
    drains_ = {drains_[1], {instruction.reads.front().extent(), recordOf(instruction.pipe).steps + 1}};
    return;
  }
  lastMatrixCycles_ = cycles;
  for (Drain &drain : drains_) {
    if (!drain.bytes.overlaps(instruction.writes.front().footprint.extent())) continue;
    waitFor(Pipe::M, Pipe::FIX, std::min(drain.steps, recordOf(Pipe::FIX).steps), instruction.site, cycles);
    drain = {};
  }
}

void CoreRecorder::waitForUb(ByteRange bytes, bool isWrite, SiteId site) {
  for (const Pipe from : {Pipe::V, Pipe::MTE2, Pipe::MTE3}) {
    PipeRecord &record = recordOf(from);
    const auto conflicts = [&](const UbAccess &each) {
      return (isWrite || each.isWrite) && each.bytes.overlaps(bytes);
    };
    if (std::ranges::none_of(record.ub, conflicts)) continue;
    waitFor(Pipe::S, from, record.steps, site);
    record.ub.clear();
  }
}

void CoreRecorder::rememberSerial(Pipe pipe, uint32_t serial) {
  PipeRecord &record = recordOf(pipe);
  if (record.marks.size() == kMostMarks) record.marks.erase(record.marks.begin(), record.marks.end() - kMostMarks / 2);
  record.marks.push_back({serial, record.steps});
}

void CoreRecorder::rememberUb(Pipe pipe, ByteRange bytes, bool isWrite) {
  std::vector<UbAccess> &known = recordOf(pipe).ub;
  const bool isFull = known.size() >= kMostUbAccesses;
  // Joining two ranges can only add waits.
  const auto joined = std::ranges::find_if(known, [&](const UbAccess &each) {
    return each.isWrite == isWrite && (isFull || (each.bytes.begin <= bytes.end && bytes.begin <= each.bytes.end));
  });
  if (joined == known.end()) known.push_back({bytes, isWrite});
  else joined->bytes = {std::min(joined->bytes.begin, bytes.begin), std::max(joined->bytes.end, bytes.end)};
}

CoreRecorder::Checkpoint CoreRecorder::checkpoint() const {
  return {schedule_->steps.size(), schedule_->transfers.size(), room_, schedule_->keptWork, schedule_->droppedWork};
}

void CoreRecorder::rewind(const Checkpoint &to) {
  std::deque<Step> &steps = schedule_->steps;
  for (; steps.size() > std::max(to.steps, schedule_->sealed); steps.pop_back()) --recordOf(steps.back().pipe).steps;
  if (steps.size() == to.steps) schedule_->transfers.resize(to.transfers);
  room_ = to.room;
  schedule_->keptWork = to.keptWork;
  schedule_->droppedWork = to.droppedWork;
  const auto limit = [&](uint32_t &count, Pipe pipe) { count = std::min(count, recordOf(pipe).steps); };
  for (auto &[event, count] : events_) limit(count, event.from);
  for (size_t pipe = 0; pipe < kPipeCount; ++pipe) {
    pipes_[pipe].waited = {};
    for (Mark &mark : pipes_[pipe].marks) limit(mark.steps, static_cast<Pipe>(pipe));
  }
}

} // namespace aicore::timing
