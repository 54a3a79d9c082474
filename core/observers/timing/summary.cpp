#include "observers/timing/summary.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/numeric/sorting.h"

namespace aicore::timing {
namespace {

/// The shares of a launch's time from which each counts as its limit.
constexpr double kSaturated = 0.75, kMostlyOverhead = 0.5, kUneven = 0.25, kManyConflicts = 0.25;

std::vector<PipeTime> pipeTimes(const Replayed &replayed, const Parameters &parameters) {
  std::vector<PipeTime> times;
  for (const CoreKind kind : {CoreKind::Cube, CoreKind::Vector, CoreKind::Unified}) {
    const auto cores = static_cast<double>(std::ranges::count(replayed.cores, kind, &CoreTime::kind));
    for (size_t pipe = 0; pipe < kPipeCount; ++pipe) {
      double busy = 0;
      for (const CoreTime &core : replayed.cores) busy += core.kind == kind ? core.busy[pipe] : 0;
      if (busy > 0) times.push_back({nameOf(kind), static_cast<Pipe>(pipe), roundedUs(busy / cores, parameters)});
    }
  }
  return times;
}

std::vector<LineTime> lineTimes(const Sites &sites, const Replayed &replayed, const Parameters &parameters,
                                size_t most) {
  std::vector<LineTime> lines;
  for (SiteId id = 0; id < replayed.sites.size() && most > 0; ++id) {
    const SiteTime &time = replayed.sites[id];
    if (time.busy + time.stalled == 0) continue;
    lines.push_back({sites.at(id, {}), sites[id].api, time.pipe, roundedUs(time.busy, parameters),
                     roundedUs(time.stalled, parameters)});
  }
  for (const auto time : {&LineTime::stalledUs, &LineTime::busyUs})
    sortBy(lines, [&](const LineTime &line) { return -(line.*time); });
  if (lines.size() > most) lines.erase(lines.begin() + static_cast<ptrdiff_t>(most), lines.end());
  return lines;
}

Roofline rooflineOf(const Chip &chip, const Schedule &schedule, const Parameters &parameters) {
  const bool isCube = schedule.cube.operations > 0;
  const Arithmetic &done = isCube ? schedule.cube : schedule.vector;
  const int cores = isCube && chip.cubeCores != 0 ? chip.cubeCores : chip.vectorCores;
  const MemoryCosts &memory = parameters.memory;
  return {isCube ? "cube" : "vector",
          done.operations,
          schedule.gmBytes,
          done.idealCycles > 0 ? done.operations / done.idealCycles * cores * parameters.cyclesPerUs : 0,
          memory.hbmReadBytesPerUs * kLineBytes / (kLineBytes + memory.hbmRequestBytes),
          memory.l2BytesPerUs};
}

Bound boundOf(const Chip &chip, const Schedule &schedule, const LaunchTiming &timing) {
  const Parameters &parameters = chip.times;
  const int cubeCores = chip.cubeCores != 0 ? chip.cubeCores : chip.vectorCores;
  const std::array bounds{Bound{"hbm", timing.hbmBytes / timing.roofline.hbmBytesPerUs},
                          Bound{"l2", schedule.gmBytes / timing.roofline.l2BytesPerUs},
                          Bound{"cube", schedule.cube.idealCycles / cubeCores / parameters.cyclesPerUs},
                          Bound{"vector", schedule.vector.idealCycles / chip.vectorCores / parameters.cyclesPerUs}};
  const Bound highest = std::ranges::max(bounds, {}, &Bound::timeUs);
  return {highest.kind, std::min(timing.timeUs, roundedUs(highest.timeUs * parameters.cyclesPerUs, parameters))};
}

Bottleneck bottleneckOf(const Schedule &schedule, const Replayed &replayed, const Parameters &parameters) {
  const auto longest = std::ranges::max_element(replayed.cores, {}, &CoreTime::active);
  const double entryCycles = parameters.launch.coldEntryUs * parameters.cyclesPerUs;
  // The busiest pipe of any core, the scalar unit's entry code aside.
  Pipe pipe = Pipe::S;
  double busy = 0, vectorBusy = 0, activeOfKind = 0, coresOfKind = 0;
  for (const CoreTime &core : replayed.cores) {
    for (size_t each = 0; each < kPipeCount; ++each) {
      const double cycles = core.busy[each] - (static_cast<Pipe>(each) == Pipe::S ? entryCycles : 0);
      if (cycles > busy) busy = cycles, pipe = static_cast<Pipe>(each);
    }
    vectorBusy += core.busy[static_cast<size_t>(Pipe::V)];
    if (core.kind == longest->kind) activeOfKind += core.active, ++coresOfKind;
  }
  const auto named = [&](std::string_view kind, double cycles, std::string_view text) {
    const double share = std::min(cycles / replayed.cycles, 1.0);
    return Bottleneck{kind, pipe, share,
                      fmt::format(fmt::runtime(text), fmt::arg("percent", std::lround(share * 100)),
                                  fmt::arg("pipe", aicore::nameOf(pipe)))};
  };

  const MemoryUse &memory = replayed.memory;
  const double shared = std::max({memory.hbm, memory.l2, memory.sameLine, memory.atomics});
  if (const double cycles = shared * replayed.stretch; cycles >= kSaturated * replayed.cycles) {
    if (shared == memory.hbm)
      return named("hbm", cycles, "HBM bandwidth is the limit: it is in use {percent}% of the time.");
    if (shared == memory.l2)
      return named("l2", cycles, "L2 bandwidth is the limit: it is in use {percent}% of the time.");
    if (shared == memory.atomics)
      return named("atomics", cycles, "Atomics on one address follow each other for {percent}% of the time.");
    return named("same-address", cycles,
                 "Cores that ask for the same addresses at once take turns for {percent}% of the time.");
  }
  const double working = longest->active - entryCycles;
  if (const double overhead = replayed.cycles - working; overhead >= kMostlyOverhead * replayed.cycles)
    return named("launch", overhead, "Starting the kernel and its blocks takes {percent}% of the time.");
  if (const double idle = longest->active - activeOfKind / coresOfKind; idle >= kUneven * replayed.cycles)
    return named("imbalance", idle, "The work is uneven: the average core is idle for {percent}% of the time.");
  if (pipe == Pipe::V && schedule.bankConflictCycles >= kManyConflicts * vectorBusy)
    return named("banks", busy * schedule.bankConflictCycles / vectorBusy,
                 "V is the busiest pipe, and bank conflicts in UB cost it {percent}% of the time.");
  if (busy >= kSaturated * working)
    return named("pipe", busy, "{pipe} is the limit: on the busiest core it works {percent}% of the time.");
  return named("waiting", busy,
               "The pipes wait for each other: even the busiest, {pipe}, works only {percent}% of the time.");
}

} // namespace

double roundedUs(double cycles, const Parameters &parameters) {
  return std::round(cycles / parameters.cyclesPerUs * 1000) / 1000;
}

std::string_view nameOf(CoreKind kind) { return std::array{"cube", "vector", "core"}[static_cast<size_t>(kind)]; }

LaunchTiming summarise(const Machine &machine, const Schedule &schedule, const Replayed &replayed, size_t mostLines) {
  const Parameters &parameters = machine.chip.times;
  const MemoryUse &memory = replayed.memory;
  double active = 0;
  for (const CoreTime &core : replayed.cores) active += core.active;
  LaunchTiming timing{.timeUs = roundedUs(replayed.cycles, parameters),
                      .isCalibrated = parameters.isCalibrated,
                      .replayedShare = 1 / replayed.stretch,
                      .cores = static_cast<int64_t>(replayed.cores.size()),
                      .coreUs = roundedUs(active / static_cast<double>(replayed.cores.size()), parameters),
                      .hbmBytes = (memory.traffic.hbmReadBytes + memory.traffic.hbmWriteBytes) * replayed.stretch,
                      .pipes = pipeTimes(replayed, parameters),
                      .lines = lineTimes(machine.sites, replayed, parameters, mostLines),
                      .roofline = rooflineOf(machine.chip, schedule, parameters),
                      .bottleneck = bottleneckOf(schedule, replayed, parameters)};
  timing.bound = boundOf(machine.chip, schedule, timing);
  if (memory.requests > 0) timing.l2HitRate = 1 - memory.misses / memory.requests;
  for (size_t index = 0; index < kSpaceCount; ++index) {
    const auto space = static_cast<Space>(index);
    if (const int64_t bytes = schedule.highestBytes[index]; bytes > 0)
      timing.buffers.push_back({space, bytes, machine.chip.memory(space).bytes});
  }
  return timing;
}

void addUp(LaunchTiming &sum, const LaunchTiming &more) {
  sum.timeUs += more.timeUs;
  sum.coreUs += more.coreUs;
  sum.hbmBytes += more.hbmBytes;
  sum.bound.timeUs += more.bound.timeUs;
  sum.roofline.operations += more.roofline.operations;
  sum.roofline.gmBytes += more.roofline.gmBytes;
  for (const PipeTime &each : more.pipes) {
    const auto same = std::ranges::find_if(
        sum.pipes, [&](const PipeTime &known) { return known.pipe == each.pipe && known.core == each.core; });
    if (same != sum.pipes.end()) same->busyUs += each.busyUs;
    else sum.pipes.push_back(each);
  }
}

} // namespace aicore::timing
