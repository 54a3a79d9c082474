#include "timing/warps.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "numeric/rounding.h"
#include "timing/ub_banks.h"

namespace aicore::timing {
namespace {

/// [manual] A lane loads or stores at most this much at once.
constexpr uint32_t kWidestLaneBytes = 8;
/// A load that misses this many sectors straight after another load is taken to use that one's result as its index.
constexpr int kScatteredSectors = 9;

} // namespace

void Warps::begin(uint32_t core, uint32_t threads) {
  finishWarp();
  if (core >= blocks_.size()) blocks_.resize(core + 1);
  Block &block = blocks_[core];
  block.threads = threads;
  block.hasStored = false;
  block.demand = {};
  block.cache.resize(kCachedSectors, ~uint64_t{0});
}

void Warps::changeThread(const RawAccess &access) {
  if (access.core >= blocks_.size()) begin(access.core, kLanes * kMostWarps);
  const uint32_t warp = access.thread % blocks_[access.core].threads / kLanes;
  if (warp != warp_ || access.core != core_ || access.thread < thread_) finishWarp();
  core_ = access.core;
  warp_ = warp;
  thread_ = access.thread;
  for (Source &source : std::span(sources_).first(sourceCount_)) source.made = 0;
}

Warps::Source &Warps::sourceOf(const RawAccess &access) {
  const uint64_t key = uint64_t{access.site} << 3 | (access.space == Space::GM ? 4 : 0) | (access.isWrite ? 2 : 0) |
                       (access.isAtomic ? 1 : 0);
  for (size_t tried = 0; tried < sourceCount_; ++tried) {
    if (sources_[lastSource_].key == key) return sources_[lastSource_];
    if (++lastSource_ == sourceCount_) lastSource_ = 0;
  }
  lastSource_ = sourceCount_++;
  if (sourceCount_ > sources_.size()) sources_.emplace_back();
  Source &source = sources_[lastSource_];
  source.key = key;
  source.made = 0;
  source.instructions.clear();
  return source;
}

void Warps::add(const RawAccess &access) {
  if (access.thread != thread_ || access.core != core_) changeThread(access);
  Source &source = sourceOf(access);
  for (uint32_t done = 0; done < access.bytes; done += kWidestLaneBytes) {
    if (source.made == source.instructions.size()) {
      if (instructions_.size() == kMostInstructions) {
        dropped_ += static_cast<double>(ceilDiv(access.bytes - done, kWidestLaneBytes));
        return;
      }
      source.instructions.push_back(static_cast<uint32_t>(instructions_.size()));
      instructions_.push_back(
          {access.space, access.isWrite, access.isAtomic, std::min(access.bytes, kWidestLaneBytes), 0, {}});
    }
    WarpInstruction &instruction = instructions_[source.instructions[source.made++]];
    instruction.addresses[instruction.lanes++] = uint64_t{access.allocation} << 32 | (access.offset + done);
    ++kept_;
  }
}

void Warps::accessUb(const WarpInstruction &instruction, Demand &demand, double times) const {
  SubBanks banks;
  for (const uint64_t address : std::span(instruction.addresses).first(instruction.lanes))
    banks.add(static_cast<uint32_t>(address), !instruction.isAtomic);
  // Atomics on one word follow each other cycle by cycle.
  const double cycles =
      instruction.isAtomic ? costs_.ubTurnCycles + banks.turns() : costs_.ubTurnCycles * banks.turns();
  demand.issueCycles += times * cycles;
  demand.bankConflictCycles += times * (cycles - costs_.ubTurnCycles);
}

int Warps::accessGm(const WarpInstruction &instruction, Block &block, double times) {
  Demand &demand = block.demand;
  std::array<uint64_t, kLanes> sectors;
  auto end = sectors.begin();
  uint64_t seen = 0;
  for (const uint64_t address : std::span(instruction.addresses).first(instruction.lanes)) {
    const uint64_t sector = address / kSectorBytes, bit = uint64_t{1} << sector % 61;
    if (instruction.isAtomic) demand.atomics[sector] += times;
    if ((seen & bit) == 0 || (sector != end[-1] && std::find(sectors.begin(), end, sector) == end)) *end++ = sector;
    seen |= bit;
  }
  Traffic traffic;
  int outside = 0;
  for (const uint64_t sector : std::span(sectors.begin(), end)) {
    // Stores go straight through the cache.
    if (!instruction.isWrite) {
      uint64_t &cached = block.cache[(sector * 0x9e3779b97f4a7c15 >> 40) % kCachedSectors];
      if (std::exchange(cached, sector) == sector) continue;
    }
    ++outside;
    const uint64_t address = sector * kSectorBytes;
    l2_.access(static_cast<uint32_t>(address >> 32), static_cast<uint32_t>(address) / kLineBytes,
               1U << address % kLineBytes / kSectorBytes, instruction.isWrite, false, traffic);
  }
  const double sectorCycles = !instruction.isWrite                        ? costs_.sectorReadCycles
                              : instruction.laneBytes == kWidestLaneBytes ? costs_.wideSectorWriteCycles
                                                                          : costs_.sectorWriteCycles;
  demand.traffic.add(traffic, times);
  demand.issueCycles += times * costs_.gmAccessCycles;
  demand.portCycles += times * outside * sectorCycles;
  block.hasStored = block.hasStored || instruction.isWrite;
  return outside;
}

void Warps::finishWarp() {
  if (instructions_.empty()) return;
  Block &block = blocks_[core_];
  const double times = (kept_ + dropped_) / kept_;
  // Loads up to the next store are in flight together.
  bool isLoading = false;
  for (const WarpInstruction &instruction : instructions_) {
    int misses = 0;
    if (instruction.space == Space::GM) misses = accessGm(instruction, block, times);
    else accessUb(instruction, block.demand, times);
    if (instruction.isWrite) {
      isLoading = false;
    } else if (misses > 0 && (!isLoading || misses >= kScatteredSectors)) {
      block.demand.hasDependentLoads = block.demand.hasDependentLoads || isLoading;
      block.demand.waits[warp_ % kMostWarps] += times;
      isLoading = true;
    }
  }
  instructions_.clear();
  sourceCount_ = lastSource_ = 0;
  kept_ = dropped_ = 0;
  thread_ = RawAccess::kNoThread;
}

Warps::Phase Warps::close(uint32_t core, bool endsFunction) {
  finishWarp();
  Block &block = blocks_[core];
  const Demand demand = std::exchange(block.demand, {});
  const double waits = std::ranges::max(demand.waits), firstWaits = std::min(waits, demand.hasDependentLoads ? 2. : 1.);
  // Nothing hides the first misses. After them, waiting warps and busy ports overlap, though not perfectly.
  const double waiting = (waits - firstWaits) * costs_.missLatency,
               busy = std::max(demand.issueCycles, demand.portCycles);
  Phase phase{{demand.traffic},
              firstWaits * costs_.missLatency + std::sqrt(waiting * waiting + busy * busy) +
                  (endsFunction ? costs_.startCycles : costs_.barrierCycles),
              demand.bankConflictCycles};
  if (endsFunction && block.hasStored) phase.shared.latency = costs_.storeLatency;
  for (const auto &[sector, count] : demand.atomics) {
    if (std::pair(count, sector) > std::pair(phase.shared.atomics, phase.shared.busiestSector)) {
      phase.shared.atomics = count;
      phase.shared.busiestSector = sector;
    }
  }
  return phase;
}

} // namespace aicore::timing
