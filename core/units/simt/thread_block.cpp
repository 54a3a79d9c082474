#include "units/simt/thread_block.h"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "model/machine/vector_function.h"
#include "units/simt/ub_budget.h"
#include "units/simt/warp.h"

namespace aicore {
namespace {

using abi::kWarpSize;

bool sameExtents(abi::Dim3 a, abi::Dim3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

bool samePath(const abi::Branch *a, const abi::Branch *b) {
  for (; a != nullptr && b != nullptr; a = a->parent, b = b->parent) {
    if (a->ordinal != b->ordinal || a->children != b->children) return false;
  }
  return a == b;
}

/// Sorts in program order: inside a scope's child n comes before the code that follows that child.
std::vector<uint64_t> pathOf(const abi::Branch *branch, uint32_t line) {
  std::vector<uint64_t> path{line};
  if (branch != nullptr) path.push_back(uint64_t{branch->children} * 2 + 1);
  for (; branch != nullptr && branch->parent != nullptr; branch = branch->parent)
    path.push_back(uint64_t{branch->ordinal} * 2);
  std::ranges::reverse(path);
  return path;
}

} // namespace

bool ThreadBlock::Thread::isWith(const Thread &other) const {
  return site == other.site && samePath(branch, other.branch);
}

int64_t registersPerThread(int64_t launchBound) {
  return launchBound > 1024 ? 16 : launchBound > 512 ? 32 : launchBound > 256 ? 64 : 127;
}

int64_t checkedVolume(abi::Dim3 extents, int64_t most, std::string_view unit, const SiteInfo &site) {
  const double volume = static_cast<double>(extents.x) * extents.y * extents.z;
  if (volume >= 1 && volume <= static_cast<double>(most)) return static_cast<int64_t>(volume);
  throw Fatal({.code = Code::ParameterRange,
               .message = say("{} is given {} x {} x {} {}, but their number must be 1 to {}", site.api, extents.x,
                              extents.y, extents.z, unit, most),
               .locations = {site.location}});
}

void ThreadBlock::begin(const Call &call, const abi::Threads &threads) {
  requireVectorFunctionStart(call);
  const abi::Dim3 extents = threads.blockDim;
  count_ = static_cast<uint32_t>(checkedVolume(extents, kMostThreads, "threads", call.machine.sites[call.site]));
  checkUbBudget(call, true);
  if (threads_.size() != count_ || !sameExtents(extents, shared_.blockDim)) {
    threads_.clear();
    for (uint32_t i = 0; i < count_; ++i)
      threads_.push_back({{i % extents.x, i / extents.x % extents.y, i / extents.x / extents.y}});
  }
  warps_.assign((count_ + kWarpSize - 1) / kWarpSize, {kWarpSize, 0});
  warps_.back().busy = (count_ - 1) % kWarpSize + 1;

  core_ = call.core.index;
  block_ = static_cast<uint32_t>(call.core.blockIndex());
  const abi::Dim3 grid = threads.kind == abi::ThreadKind::Kernel
                             ? threads.gridDim
                             : abi::Dim3(static_cast<uint32_t>(call.machine.blockCount * call.core.ratio));
  shared_ = {.threadIdx = {},
             .blockIdx = {{block_ % grid.x, block_ / grid.x % grid.y, block_ / grid.x / grid.y}},
             .blockDim = {extents},
             .gridDim = {grid},
             .kind = threads.kind,
             .body = threads.body};
  woken_.reset(count_);
  state_ = threads.state;
  worker_ = threads.worker;
  site_ = call.site;
  calls_ = call.machine.sites.top();
  started_ = finished_ = fruitlessPolls_ = 0;
  patience_ = kPatience;
  call.machine.stream.notify(&Observer::onFunctionBegin, core_, site_, count_);
  call.machine.tellThreadObservers(
      [&](ThreadObserver &observer) { observer.onThreads({core_, block_, extents, grid}); });
}

void ThreadBlock::checkLaunchBound(const Call &call, int64_t launchBound) const {
  if (launchBound < 1 || launchBound > kMostThreads) {
    call.fail(Code::ParameterRange, say("the launch bound of {} is out of range", call.api()),
              say("__launch_bounds__ takes 1 to {} threads, and __maxnreg__ 1 to 128 registers.", kMostThreads));
  }
  if (count_ <= launchBound) return;
  throw Fatal({Code::ParameterRange,
               Severity::Error,
               say("{} is started with {} threads, but its launch bound is {}", call.api(), count_, launchBound),
               say("Start fewer, or declare it __launch_bounds__({}), which leaves each thread {} registers.", count_,
                   registersPerThread(count_)),
               {call.machine.sites.at(site_, "started here"), call.machine.sites.at(call.site, "defined here")}});
}

void ThreadBlock::end(Machine &machine) {
  machine.stream.notify(&Observer::onFunctionEnd, core_);
  state_ = nullptr;
  machine.sites.top() = calls_;
  machine.level.leaveThread();
}

void ThreadBlock::failUndeclared(const Machine &machine) const {
  throw Fatal({Code::WrongContext,
               Severity::Error,
               "asc_vf_call is given a dim3, but its function is not declared __simt_vf__",
               "Declare it __simt_vf__.",
               {machine.sites[site_].location}});
}

void ThreadBlock::catchUp(Machine &machine) {
  const uint32_t first = std::exchange(running_, state_->linear);
  assign(running_, threads_[first].task);
  finished_ += running_ - first;
  patience_ = kPatience;
  fruitlessPolls_ = 0;
  for (uint32_t linear = first; linear < running_;) {
    const uint32_t ended = std::min(running_ - linear, kWarpSize - linear % kWarpSize);
    warps_[linear / kWarpSize].busy -= ended - 1;
    idle(machine, linear);
    linear += ended;
  }
}

void ThreadBlock::wake(uint32_t linear) {
  ++warps_[linear / kWarpSize].busy;
  woken_.push(linear);
}

void ThreadBlock::passBarrier(Machine &machine) {
  std::vector<BarrierGroup> groups;
  machine.tellThreadObservers([&](ThreadObserver &observer) {
    if (groups.empty()) groups = barrierGroups();
    observer.onBarrier(core_, groups);
  });
  machine.stream.notify(&Observer::onThreadBarrier, core_);
  atBarrier_.clear();
  for (uint32_t linear = 0; linear < count_; ++linear) wake(linear);
}

std::vector<BarrierGroup> ThreadBlock::barrierGroups() const {
  constexpr size_t kMostGroups = 4;
  const uint32_t first = block_ * RawAccess::kThreadsPerBlock;
  const auto together = static_cast<uint32_t>(
      std::ranges::find_if_not(threads_, [&](const Thread &each) { return each.isWith(threads_[0]); }) -
      threads_.begin());
  std::vector<BarrierGroup> groups{{threads_[0].site, first, together}};
  for (uint32_t linear = together; linear < count_; ++linear) {
    const auto group = std::ranges::find_if(
        groups, [&](const BarrierGroup &each) { return threads_[linear].isWith(threads_[each.firstThread - first]); });
    if (group != groups.end()) ++group->threads;
    else if (groups.size() < kMostGroups) groups.push_back({threads_[linear].site, first + linear, 1});
  }
  return groups;
}

void ThreadBlock::waitForWarp(const Call &call, abi::WarpCall &request) {
  checkWarpCall(call, request);
  const uint32_t linear = stop(call);
  threads_[linear].warpCall = &request;
  warps_[linear / kWarpSize].calling |= 1U << linear % kWarpSize;
  idle(call.machine, linear);
}

void ThreadBlock::waitForMemory(const Call &call, bool isFruitless) {
  polling_.push_back(stop(call));
  fruitlessPolls_ = isFruitless ? fruitlessPolls_ + 1 : 0;
}

// The lanes that are furthest behind go first, so that they catch up with the rest where the paths join.
void ThreadBlock::runWarpCall(Machine &machine, uint32_t warpIndex) {
  Warp &warp = warps_[warpIndex];
  const Thread *lanes = &threads_[size_t{warpIndex} * kWarpSize];
  const auto path = [&](const Thread &lane) { return pathOf(lane.branch, machine.sites[lane.site].location.line); };
  const Thread *last = lanes + std::countr_zero(warp.calling);
  for (uint32_t rest = warp.calling; rest != 0; rest &= rest - 1) {
    const Thread &lane = lanes[std::countr_zero(rest)];
    if (!lane.isWith(*last) && path(lane) < path(*last)) last = &lane;
  }
  WarpCalls calls{};
  const uint32_t waiting = warp.calling;
  for (uint32_t rest = warp.calling; rest != 0; rest &= rest - 1) {
    const int lane = std::countr_zero(rest);
    if (!lanes[lane].isWith(*last)) continue;
    calls[lane] = lanes[lane].warpCall;
    warp.calling &= ~(1U << lane);
    wake(warpIndex * kWarpSize + lane);
  }
  if (executeWarpCall(calls)) {
    machine.diagnostics.add(unchecked("a shuffle reads a lane that is not active, so its result must not be used",
                                      {machine.sites.at(last->site, {})}));
  }
  machine.tellThreadObservers(
      [&](ThreadObserver &observer) { observer.onWarpCall(core_, warpIndex, waiting ^ warp.calling); });
}

void ThreadBlock::wakePollers(const Machine &machine) {
  for (const uint32_t linear : polling_) woken_.push(linear);
  polling_.clear();
  patience_ = kPatience;
  if (woken_.empty()) failBarrier(machine);
}

void ThreadBlock::describeWaits(const Machine &machine, std::vector<Location> &locations) const {
  std::map<SiteId, std::vector<uint32_t>> waiters;
  for (const uint32_t linear : polling_) waiters[threads_[linear].site].push_back(linear);
  for (const uint32_t linear : atBarrier_) waiters[threads_[linear].site].push_back(linear);
  for (const auto &[site, threads] : waiters) {
    const Text others = threads.size() > 1 ? say(" and {} more", threads.size() - 1) : "";
    locations.push_back(machine.sites.at(site, say("{} holds thread {}{} of block {}", machine.sites[site].api,
                                                   std::ranges::min(threads), others, block_)));
  }
}

void ThreadBlock::failBarrier(const Machine &machine) const {
  uint32_t ended = 0;
  while (std::ranges::find(atBarrier_, ended) != atBarrier_.end()) ++ended;
  Diagnostic diagnostic{
      .code = Code::DivergentBarrier,
      .message = say("{} of the {} threads of block {} wait at a barrier that the rest never reach: thread {} "
                     "has already ended",
                     atBarrier_.size(), count_, block_, ended),
      .help =
          "Every thread of a block must reach each barrier. Guard the work with an `if` instead of returning early."};
  describeWaits(machine, diagnostic.locations);
  throw Fatal(std::move(diagnostic));
}

} // namespace aicore
