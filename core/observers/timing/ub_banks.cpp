#include "observers/timing/ub_banks.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "aicore/sizes.h"

namespace aicore::timing {
namespace {

/// Both schemes spread 16 neighbouring blocks over 16 banks.
constexpr int64_t kInterleave = 16, kSharedGroups = 8;
/// On the 910b, the blocks after which the next bank of each group begins.
constexpr int64_t kBankLayerBlocks = 2048;
constexpr size_t kMostOperands = 6;

/// An operand, in blocks.
struct Blocks {
  int64_t first, count, stride, repeatStride;
  bool isWrite;

  bool operator==(const Blocks &) const = default;
  int64_t at(int64_t repeat, int64_t block) const { return first + repeat * repeatStride + block * stride; }
};

int64_t repeatsOf(const Footprint &footprint) {
  if (footprint.maskedLaneBytes != 0) return footprint.axes[1].count;
  return ceilDiv(footprint.bytes(), kRepeatBytes);
}

Blocks blocksOf(const Footprint &footprint, int64_t repeats, bool isWrite) {
  const int64_t first = footprint.base / kBlockBytes, stride = footprint.axes[0].stride / kBlockBytes;
  if (footprint.maskedLaneBytes != 0) {
    const LaneMask mask = footprint.mask;
    const int64_t lanes = mask.high != 0 ? 64 + std::bit_width(mask.high) : std::bit_width(mask.low);
    const int64_t count = std::min(footprint.axes[0].count, ceilDiv(lanes * footprint.maskedLaneBytes, kBlockBytes));
    return {first, stride == 0 ? 1 : count, stride, footprint.axes[1].stride / kBlockBytes, isWrite};
  }
  const int64_t count = std::min(kBlocksPerRepeat, ceilDiv(footprint.bytes() / kBlockBytes, repeats));
  const int64_t step = footprint.runBytes == kBlockBytes && stride > 0 ? stride : 1;
  return {first, count, step, count * step, isWrite};
}

uint64_t banksOf(std::span<const Blocks> operands, int64_t repeat, bool isWrite) {
  uint64_t banks = 0;
  for (const Blocks &operand : operands) {
    for (int64_t i = 0; i < operand.count && operand.isWrite == isWrite; ++i) {
      const auto block = static_cast<uint64_t>(operand.at(repeat, i));
      banks |= uint64_t{1} << (block / kBankLayerBlocks % 4 * kInterleave + block % kInterleave);
    }
  }
  return banks;
}

double cyclesOfRepeat(std::span<const Blocks> operands, int64_t repeat, const VectorCosts &costs) {
  std::array<int, kInterleave> reads{}, writes{};
  for (const Blocks &operand : operands) {
    for (int64_t i = 0; i < operand.count; ++i)
      ++(operand.isWrite ? writes : reads)[operand.at(repeat, i) & (kInterleave - 1)];
  }
  int turns = 1;
  if (costs.banks == BankScheme::TwoSharedPorts) {
    // A write can wait a cycle for the other bank of its group, so only reads must be in different banks.
    for (size_t low = 0, high = kSharedGroups; low < kSharedGroups; ++low, ++high) {
      const int written = writes[low] + writes[high];
      turns = std::max({turns, reads[low], reads[high], written, (reads[low] + reads[high] + written + 1) / 2});
    }
    return turns;
  }
  turns = std::max({turns, std::ranges::max(reads), std::ranges::max(writes)});
  if (turns > 1) return turns;
  // A write can slip by one repeat at no cost.
  const uint64_t written = banksOf(operands, repeat, true);
  const bool clashes =
      (written & banksOf(operands, repeat, false)) != 0 && (written & banksOf(operands, repeat + 1, false)) != 0;
  return clashes ? 1 + costs.readWriteClashCycles : 1;
}

} // namespace

RepeatCost repeatCostOf(const Instruction &instruction, const VectorCosts &costs) {
  RepeatCost cost;
  for (const Footprint &read : instruction.reads) cost.repeats = std::max(cost.repeats, repeatsOf(read));
  for (const Write &write : instruction.writes) cost.repeats = std::max(cost.repeats, repeatsOf(write.footprint));
  if (costs.banks == BankScheme::None || cost.repeats == 0 ||
      instruction.reads.size() + instruction.writes.size() > kMostOperands)
    return cost;

  std::array<Blocks, kMostOperands> all;
  Blocks *end = all.data();
  int64_t strides = kInterleave;
  const auto add = [&](const Footprint &footprint, bool isWrite) {
    const Blocks blocks = blocksOf(footprint, cost.repeats, isWrite);
    // Equal sources are read once, and an operand much smaller than the others hardly uses the banks.
    if (blocks.count == 0 || repeatsOf(footprint) * 4 < cost.repeats || std::find(all.data(), end, blocks) != end)
      return;
    *end++ = blocks;
    strides |= blocks.repeatStride;
  };
  for (const Footprint &read : instruction.reads) add(read, false);
  for (const Write &write : instruction.writes) add(write.footprint, true);

  const std::span<const Blocks> operands(all.data(), end);
  const int64_t period = std::min(cost.repeats, kInterleave / (strides & -strides));
  double total = 0;
  for (int64_t repeat = 0; repeat < period; ++repeat) total += cyclesOfRepeat(operands, repeat, costs);
  cost.cycles = total / static_cast<double>(period);
  if (costs.banks == BankScheme::TwoSharedPorts && operands.size() > 2) cost.leastCycles = std::min(cost.cycles, 2.0);
  return cost;
}

void SubBanks::add(int64_t offset, bool sharesWords) {
  const auto word = static_cast<uint32_t>(offset / kWordBytes);
  uint8_t &count = counts_[word % kCount];
  auto &words = words_[word % kCount];
  const auto known = words.begin() + std::min<ptrdiff_t>(count, kRemembered);
  if (sharesWords && std::find(words.begin(), known, word) != known) return;
  words[count % kRemembered] = word;
  turns_ = std::max<int>(turns_, ++count);
}

double registerAccessCycles(const Instruction &instruction, bool isIndexed) {
  const auto forEachRun = [&](auto visit) {
    for (const Footprint &read : instruction.reads) read.forEachRun(visit);
    for (const Write &write : instruction.writes) write.footprint.forEachRun(visit);
  };
  // [manual] Gathers, scatters and strided forms go one at a time, at half a register a cycle.
  if (isIndexed) {
    SubBanks banks;
    forEachRun([&](int64_t offset, int64_t bytes) {
      for (int64_t done = 0; done < bytes; done += SubBanks::kWordBytes) banks.add(offset + done);
    });
    return 1 + banks.turns();
  }
  int64_t lowest = std::numeric_limits<int64_t>::max(), highest = 0;
  forEachRun([&](int64_t offset, int64_t bytes) {
    lowest = std::min(lowest, offset);
    highest = std::max(highest, offset + bytes);
  });
  if (highest - lowest <= 2 * kRepeatBytes) return highest - lowest > kRepeatBytes ? 1 : 0.5;
  std::array<int, kSharedGroups> groups{};
  forEachRun([&](int64_t offset, int64_t /*bytes*/) { ++groups[offset / kBlockBytes % kSharedGroups]; });
  return std::max(2, std::ranges::max(groups));
}

} // namespace aicore::timing
