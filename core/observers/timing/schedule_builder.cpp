#include "observers/timing/schedule_builder.h"

#include <algorithm>
#include <utility>

#include "observers/timing/shared_memory.h"

namespace aicore::timing {
namespace {

bool usesCubeMemory(const Instruction &instruction) {
  bool uses = false;
  forEachFootprint(instruction, [&](const Footprint &footprint, bool) { uses = uses || footprint.space > Space::UB; });
  return uses;
}

} // namespace

ScheduleBuilder::ScheduleBuilder(const Chip &chip, bool hasAutoSync, std::span<const CoreKind> cores, int64_t mostSteps)
    : parameters_(chip.times), hasAutoSync_(hasAutoSync), costs_(chip) {
  for (const CoreKind kind : cores) schedule.cores.push_back({kind});
  for (CoreSchedule &each : schedule.cores) cores_.push_back({{each, parameters_, mostSteps / std::ssize(cores)}});
}

CoreRecorder &ScheduleBuilder::enter(uint32_t core, uint32_t block) {
  CoreState &state = cores_[core];
  if (!std::exchange(state.isInBlock, true)) state.steps.startBlock(block, kNoSite);
  return state.steps;
}

void ScheduleBuilder::endBlock(uint32_t core, uint32_t block) {
  enter(core, block).barrier(Pipe::All, kNoSite);
  cores_[core].isInBlock = false;
}

void ScheduleBuilder::add(CoreRecorder &core, const Instruction &instruction) {
  switch (instruction.kind()) {
  case InstructionKind::Vector:
  case InstructionKind::Matrix:
  case InstructionKind::Copy: return execute(core, instruction);
  case InstructionKind::Scalar: return accessByScalar(core, instruction);
  case InstructionKind::Set: return core.set(instruction.event);
  case InstructionKind::Wait: return core.wait(instruction.event, instruction.site);
  case InstructionKind::AutoWait: return core.waitForSerial(instruction.event, instruction.site);
  case InstructionKind::Barrier: return core.barrier(instruction.pipe, instruction.site);
  case InstructionKind::Signal: return meet(core, StepKind::Signal, instruction);
  case InstructionKind::Await: return meet(core, StepKind::Await, instruction);
  case InstructionKind::CacheFlush:
    return core.work(Pipe::S, instruction.site, {parameters_.memory.vectorWrite.hitLatency});
  default: return core.work(Pipe::S, instruction.site, {parameters_.scalar.accessCycles});
  }
}

void ScheduleBuilder::add(CoreRecorder &core, SiteId site, const FunctionCost &function) {
  schedule.bankConflictCycles += function.bankConflictCycles;
  if (function.threads) core.threads(site, function.cycles, *function.threads);
  else core.work(Pipe::V, site, {function.cycles});
}

void ScheduleBuilder::execute(CoreRecorder &core, const Instruction &instruction) {
  const bool drainsL0C = !instruction.reads.empty() && instruction.reads.front().space == Space::L0C;
  const Cost cost = instruction.kind() == InstructionKind::Matrix ? costs_.matrix(instruction, schedule)
                    : instruction.pipe == Pipe::V && !drainsL0C   ? costs_.vector(instruction, schedule)
                                                                  : costs_.move(instruction);
  if (instruction.hasUnitFlag) core.followUnitFlag(instruction, cost.cycles);
  if (instruction.kind() != InstructionKind::Copy || !transferRows(core, instruction, cost.cycles))
    core.work(instruction.pipe, instruction.site,
              instruction.pipe == Pipe::V ? Cost{cost.cycles + cost.latency} : cost);
  remember(core, instruction);
}

bool ScheduleBuilder::transferRows(CoreRecorder &core, const Instruction &instruction, double cycles) {
  std::optional<Transfer> pending;
  double bytes = 0;
  const auto flush = [&] {
    pending->bypassesL2 = instruction.bypassesL2;
    pending->usesCubePort = usesCubeMemory(instruction);
    core.transfer(instruction.pipe, instruction.site, std::exchange(cycles, 0), *pending, bytes);
    schedule.gmBytes += std::exchange(bytes, 0);
  };
  forEachFootprint(instruction, [&](const Footprint &footprint, bool isWrite) {
    // An atomic write's read happens in L2.
    if (footprint.space != Space::GM || footprint.bytes() == 0 || (instruction.isAtomic && !isWrite)) return;
    Transfer rows = rowsOf(footprint);
    rows.isWrite = isWrite;
    // Format conversions describe the end of each row apart from the rest.
    if (pending && rows.axes == pending->axes && rows.base == pending->base + pending->rowBytes) {
      pending->rowBytes += rows.rowBytes;
    } else {
      if (pending) flush();
      pending = rows;
    }
    bytes += static_cast<double>(footprint.bytes());
  });
  if (pending) flush();
  return pending.has_value();
}

void ScheduleBuilder::occupy(Space space, int64_t end) {
  int64_t &highest = schedule.highestBytes[static_cast<size_t>(space)];
  highest = std::max(highest, end);
}

void ScheduleBuilder::remember(CoreRecorder &core, const Instruction &instruction) {
  core.rememberSerial(instruction.pipe, instruction.serial);
  forEachFootprint(instruction, [&](const Footprint &footprint, bool isWrite) {
    if (footprint.space == Space::GM || (footprint.space != Space::UB && !isWrite)) return;
    const ByteRange extent = footprint.extent();
    occupy(footprint.space, extent.end);
    if (footprint.space == Space::UB && hasAutoSync_) core.rememberUb(instruction.pipe, extent, isWrite);
  });
}

void ScheduleBuilder::accessByScalar(CoreRecorder &core, const Instruction &instruction) {
  forEachFootprint(instruction, [&](const Footprint &footprint, bool isWrite) {
    if (footprint.space == Space::GM) {
      schedule.gmBytes += static_cast<double>(footprint.runBytes);
    } else {
      if (!footprint.isPointer)
        core.waitForUb({footprint.base, footprint.base + footprint.runBytes}, isWrite, instruction.site);
      occupy(footprint.space, footprint.base + footprint.runBytes);
    }
    core.accessByScalar(instruction.site, footprint.space, footprint.allocation, footprint.base,
                        instruction.bypassesCache || instruction.isAtomic);
  });
}

void ScheduleBuilder::meet(CoreRecorder &core, StepKind kind, const Instruction &instruction) {
  if (instruction.pipe == Pipe::All && kind == StepKind::Signal) core.barrier(Pipe::All, instruction.site);
  uint32_t place = 0;
  if (core.hasRoom()) {
    const auto [entry, isNew] =
        meetings_.try_emplace(instruction.meeting.id, static_cast<uint32_t>(schedule.meetings.size()));
    if (isNew) schedule.meetings.push_back(0);
    place = entry->second;
    if (kind == StepKind::Signal) ++schedule.meetings[place];
  }
  if (kind == StepKind::Await && instruction.meeting.isOver) meetings_.erase(instruction.meeting.id);
  core.meet(kind, instruction.pipe == Pipe::All ? Pipe::S : instruction.pipe, instruction.site, place);
}

} // namespace aicore::timing
