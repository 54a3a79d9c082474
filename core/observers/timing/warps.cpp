#include "observers/timing/warps.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "aicore/sizes.h"
#include "model/stream/raw_batch.h"
#include "observers/timing/ub_banks.h"

namespace aicore::timing {
namespace {

/// [manual] A lane loads or stores at most this much at once.
constexpr uint32_t kWidestLaneBytes = 8;
/// A load that misses this many sectors straight after another load is taken to use that one's result as its index.
constexpr int kScatteredSectors = 9;
/// [manual] Each issues for one warp a cycle.
constexpr uint32_t kSchedulers = 4;

uint64_t *copyDistinctSectors(std::span<const uint64_t> addresses, uint64_t *sectors) {
  uint64_t *end = sectors, seen = 0, previous = ~uint64_t{0};
  for (const uint64_t address : addresses) {
    const uint64_t sector = address / kSectorBytes;
    if (sector == std::exchange(previous, sector)) continue;
    const uint64_t bit = uint64_t{1} << sector % 61;
    if ((seen & bit) == 0 || std::find(sectors, end, sector) == end) *end++ = sector;
    seen |= bit;
  }
  return end;
}

} // namespace

void Warps::begin(uint32_t core, uint32_t threads) {
  finishWarp();
  instructions_.reserve(kMostInstructions);
  if (core >= blocks_.size()) blocks_.resize(core + 1);
  Block &block = blocks_[core];
  block.threads = threads;
  block.hasStored = false;
  block.demand = {};
  block.cache.resize(kCachedSectors, ~uint64_t{0});
}

Warps::Line &Warps::lineOf(const RawAccess &access) {
  return lines_[uint64_t{access.site} << 3 | (access.space == Space::GM ? 4 : 0) | (access.isWrite ? 2 : 0) |
                (access.isAtomic ? 1 : 0)];
}

bool Warps::addInstruction(Line &line, const RawAccess &source) {
  if (instructions_.size() == kMostInstructions) return false;
  if (line.instructions.empty()) usedLines_.push_back(&line);
  line.instructions.push_back(&instructions_.emplace_back(source));
  return true;
}

void Warps::enterLanes(uint32_t first, uint32_t last) {
  if (first < thread_ || (first ^ thread_) >= kLanes) finishWarp();
  thread_ = last;
}

[[gnu::always_inline]] inline void Warps::addAccess(Line &line, const RawAccess &source, uint32_t offset,
                                                    uint32_t lanes) {
  if (std::exchange(line.thread, thread_) != thread_) line.made = 0;
  const uint32_t bytes = source.bytes;
  for (uint32_t done = 0; done < bytes; done += kWidestLaneBytes) {
    if (line.made == line.instructions.size() && !addInstruction(line, source)) {
      dropped_ += static_cast<double>(lanes * ceilDiv(bytes - done, kWidestLaneBytes));
      return;
    }
    WarpInstruction &instruction = *line.instructions[line.made++];
    uint64_t address = uint64_t{source.allocation} << 32 | (offset + done);
    for (uint64_t &each : std::span(instruction.addresses).subspan(instruction.lanes, lanes))
      each = std::exchange(address, address + bytes);
    instruction.isDense = instruction.lanes == 0 && bytes <= kWidestLaneBytes;
    instruction.lanes += lanes;
  }
}

void Warps::add(const RawBatch &batch) {
  const std::span<const RawBatch::Source> sources = batch.sources();
  std::array<Line *, RawBatch::kMostSources> lines;
  std::ranges::transform(sources, lines.begin(), [&](const RawAccess &source) { return &lineOf(source); });
  if (sources.front().core != core_) finishWarp();
  core_ = sources.front().core;
  for (const RawBatch::Stripe &stripe : batch.stripes()) {
    if (stripe.lanes == 1) {
      for (const abi::LoggedAccess &entry : stripe.first) {
        enterLanes(entry.thread, entry.thread);
        Line &line = *lines[entry.source];
        // A thread that finds the same value in the same place is polling, for as long as the model kept it waiting.
        const uint64_t address = uint64_t{sources[entry.source].allocation} << 32 | entry.offset;
        const bool isSamePlace = std::exchange(line.lastAddress, address) == address;
        if (isSamePlace && line.thread == thread_ && line.made != 0 &&
            (entry.keepsValue || !sources[entry.source].isWrite))
          continue;
        addAccess(line, sources[entry.source], entry.offset, 1);
      }
      continue;
    }
    for (uint32_t lane = 0, lanes = 0; lane < stripe.lanes; lane += lanes) {
      // A thread that has begun already is further on than the rest.
      const uint32_t thread = stripe.at(lane, 0).thread;
      lanes = thread == thread_ ? 1 : std::min(stripe.lanes - lane, kLanes - thread % kLanes);
      enterLanes(thread, thread + lanes - 1);
      for (const abi::LoggedAccess &entry : std::span(&stripe.at(lane, 0), stripe.first.size()))
        addAccess(*lines[entry.source], sources[entry.source], entry.offset, lanes);
    }
  }
}

void Warps::accessUb(const WarpInstruction &instruction, Demand &demand, double times) const {
  SubBanks banks;
  for (const uint64_t address : std::span(instruction.addresses).first(instruction.lanes))
    banks.add(static_cast<uint32_t>(address), !instruction.isAtomic);
  // Atomics on one word follow each other.
  const AtomicCosts &atomic = instruction.dropsOldValue ? costs_.quickAtomic : costs_.atomic;
  const double cycles = instruction.isAtomic ? costs_.ubTurnCycles + banks.turns() * atomic.ubCycles
                                             : costs_.ubTurnCycles * banks.turns();
  demand.issueCycles += times * cycles;
  demand.bankConflictCycles += times * (cycles - costs_.ubTurnCycles);
  const auto &addresses = instruction.addresses;
  if (instruction.isAtomic || banks.turns() == 1 || instruction.lanes < 3) return;
  const uint64_t pitch = addresses[1] - addresses[0];
  if (addresses[2] - addresses[1] != pitch || pitch > UINT16_MAX || pitch % (2 * SubBanks::kWordBytes) != 0) return;
  Column &column = demand.columns[static_cast<uint32_t>(pitch)];
  column = {instruction.site, static_cast<uint32_t>(pitch),
            column.conflictCycles + times * (cycles - costs_.ubTurnCycles)};
}

// The quick form sends lanes that name different words of a sector as one request.
void Warps::addAtomics(const WarpInstruction &instruction, Demand &demand, double times) const {
  const bool isQuick = instruction.dropsOldValue && instruction.bytes <= sizeof(uint32_t);
  const AtomicCosts &costs = isQuick ? costs_.quickAtomic : costs_.atomic;
  std::array<uint64_t, kLanes> sorted = instruction.addresses;
  const auto end = sorted.begin() + instruction.lanes;
  std::sort(sorted.begin(), end);
  for (auto lane = sorted.begin(); lane != end;) {
    const uint64_t sector = *lane / kSectorBytes;
    int requests = 0;
    for (int atWord = 0; lane != end && *lane / kSectorBytes == sector; ++lane) {
      atWord = isQuick && requests != 0 && *lane != lane[-1] ? 1 : atWord + 1;
      requests = std::max(requests, atWord);
    }
    Atomics &atomics = demand.atomics[sector];
    atomics.atSector += times * requests * costs.sectorUs;
    atomics.atCore += times * requests * costs.coreUs;
  }
}

int Warps::accessGm(const WarpInstruction &instruction, Block &block, double times) {
  Demand &demand = block.demand;
  std::array<uint64_t, kLanes> sectors;
  uint64_t *end = sectors.data();
  const auto addresses = std::span(instruction.addresses).first(instruction.lanes);
  if (instruction.isAtomic) addAtomics(instruction, demand, times);
  if (instruction.isDense) {
    for (uint64_t sector = addresses.front() / kSectorBytes; sector <= addresses.back() / kSectorBytes; ++sector)
      *end++ = sector;
  } else {
    end = copyDistinctSectors(addresses, end);
  }
  Traffic traffic;
  int outside = 0;
  for (const uint64_t sector : std::span(sectors.data(), end)) {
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
  const double sectorCycles = !instruction.isWrite                    ? costs_.sectorReadCycles
                              : instruction.bytes >= kWidestLaneBytes ? costs_.wideSectorWriteCycles
                                                                      : costs_.sectorWriteCycles;
  demand.traffic.add(traffic, times);
  demand.issueCycles += times * costs_.gmAccessCycles;
  demand.portCycles += times * outside * sectorCycles;
  block.hasStored = block.hasStored || (instruction.isWrite && !instruction.dropsOldValue);
  return outside;
}

void Warps::finishWarp() {
  if (instructions_.empty()) return;
  Block &block = blocks_[core_];
  double kept = 0;
  for (const WarpInstruction &instruction : instructions_) kept += instruction.lanes;
  const double times = (kept + dropped_) / kept;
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
      block.demand.waits[thread_ / kLanes] += times;
      isLoading = true;
    }
  }
  instructions_.clear();
  for (Line *line : usedLines_) {
    line->instructions.clear();
    line->made = 0;
  }
  usedLines_.clear();
  dropped_ = 0;
}

Warps::Phase Warps::close(uint32_t core, bool endsFunction, double operations) {
  finishWarp();
  Block &block = blocks_[core];
  const Demand demand = std::exchange(block.demand, {});
  const double waits = std::ranges::max(demand.waits), firstWaits = std::min(waits, demand.hasDependentLoads ? 2. : 1.);
  // Nothing hides the first misses. After them, waiting warps and busy ports overlap, though not perfectly.
  const double waiting = (waits - firstWaits) * costs_.missLatency,
               arithmetic = operations / std::min(block.threads, kLanes * kSchedulers);
  ThreadPhase shared{demand.traffic};
  if (endsFunction && block.hasStored) shared.latency = costs_.storeLatency;
  double sendingUs = 0;
  const auto keepLongest = [](AtomicQueue &longest, uint64_t place, double us) {
    if (std::pair(us, place) > std::pair(longest.us, longest.place)) longest = {place, us};
  };
  constexpr uint64_t kSectors = kLineBytes / kSectorBytes;
  for (const auto &[sector, atomics] : demand.atomics) {
    double inLine = 0;
    for (uint64_t i = 0; i < kSectors; ++i) {
      const auto found = demand.atomics.find(sector / kSectors * kSectors + i);
      inLine += found != demand.atomics.end() ? found->second.atSector : 0;
    }
    keepLongest(shared.sector, sector, atomics.atSector);
    keepLongest(shared.line, sector / kSectors, inLine * costs_.atomicLineShare);
    sendingUs = std::max(sendingUs, atomics.atCore);
  }
  const auto cyclesWithout = [&](double conflictCycles) {
    const double busy =
        std::max({demand.issueCycles - conflictCycles, arithmetic, demand.portCycles, sendingUs * cyclesPerUs_});
    return firstWaits * costs_.missLatency + std::sqrt(waiting * waiting + busy * busy) +
           (endsFunction ? costs_.startCycles : costs_.barrierCycles);
  };
  Phase phase{{cyclesWithout(0), demand.bankConflictCycles, shared}, {}, 0};
  for (const auto &[pitch, column] : demand.columns) {
    if (column.conflictCycles > phase.column.conflictCycles) phase.column = column;
  }
  phase.paddedCycles = cyclesWithout(phase.column.conflictCycles);
  return phase;
}

} // namespace aicore::timing
