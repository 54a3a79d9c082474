#include "observers/checks/thread_map.h"

#include <fmt/format.h>

#include "model/stream/raw_batch.h"

namespace aicore {
namespace {

constexpr size_t kMostLaunches = 4, kMostMemories = 8;
constexpr int64_t kMostElements = 4096, kWidestElement = 32;

} // namespace

void ThreadMap::onLaunch(const LaunchInfo & /*launch*/) {
  if (launches.size() < LaunchPlaces::kMostListed) launches.emplace_back();
  else launchesWithThreads_ = kMostLaunches;
  keys_.clear();
  first_.reset();
}

void ThreadMap::onThreads(const ThreadLaunch &launch) {
  if (!first_ && launchesWithThreads_++ < kMostLaunches) first_ = launch;
}

void ThreadMap::onRawAccesses(const RawBatch &batch) {
  if (!first_) return;
  const auto isShown = [&](const RawAccess &access) {
    return access.byThread() &&
           (access.space == Space::GM ? access.offset < kMostElements * kWidestElement
                                      : access.thread / RawAccess::kThreadsPerBlock == first_->block);
  };
  const auto hasShown = [&](const RawBatch::Source &source) {
    RawAccess lowest = source;
    lowest.offset = source.hull.begin;
    return isShown(lowest);
  };
  if (std::ranges::none_of(batch.sources(), hasShown)) return;
  for (const RawAccess &access : batch) {
    if (isShown(access)) note(access);
  }
}

void ThreadMap::note(const RawAccess &access) {
  const bool inGm = access.space == Space::GM;
  const UbVariables::Placed *variable = inGm ? nullptr : machine_.ubVariables.near(access.offset);
  const int64_t origin = variable != nullptr ? variable->offset : 0, key = inGm ? access.allocation : -1 - origin;
  std::vector<TouchedMemory> &memories = launches.back();
  const auto index = static_cast<size_t>(std::ranges::find(keys_, key) - keys_.begin());
  if (index == kMostMemories) return;
  if (index == keys_.size()) {
    keys_.push_back(key);
    const Text name = variable != nullptr ? say("'{}' in UB", variable->variable->name) : "UB";
    const int64_t bytes = inGm                  ? machine_.gm[access.allocation].bytes
                          : variable != nullptr ? variable->variable->bytes
                                                : 0;
    const int64_t elementBytes = std::min<int64_t>(access.bytes, kWidestElement);
    memories.push_back(
        {inGm ? machine_.gm[access.allocation].name.english() : name.english(), elementBytes, bytes / elementBytes});
  }
  TouchedMemory &memory = memories[index];
  const int64_t first = (access.offset - origin) / memory.elementBytes,
                end = std::min((access.offset - origin + access.bytes - 1) / memory.elementBytes + 1, kMostElements);
  std::vector<TouchedMemory::Touch> &touches = access.isWrite ? memory.writes : memory.reads;
  for (auto element = static_cast<size_t>(first); static_cast<int64_t>(element) < end; ++element) {
    if (touches.size() <= element) touches.resize(element + 1);
    if (touches[element].count++ > 0) continue;
    touches[element].block = access.thread / RawAccess::kThreadsPerBlock;
    touches[element].thread = access.thread % RawAccess::kThreadsPerBlock;
    touches[element].line = machine_.sites[access.site].location.line;
  }
}

} // namespace aicore
