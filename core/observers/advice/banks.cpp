// bank-conflict: operands that start in the same banks of UB, or whose stride keeps them to a few.
#include "observers/advice/what_if.h"
#include "observers/timing/ub_banks.h"
#include "observers/timing/unit_costs.h"

namespace aicore::advice {
namespace {

constexpr Code kBankConflict{"bank-conflict"};
constexpr size_t kMostSamples = 256, kMostCuts = 32;
constexpr std::array<int64_t, 4> kGaps{256, 128, 64, 32};

class BankAdviser {
public:
  explicit BankAdviser(WhatIf &launch) : launch_(launch), costs_(launch.machine.chip) {}

  void run() {
    survey();
    leaveGap();
    changeStride();
    padRows();
  }

private:
  struct Sample {
    Item item;
    double count = 0;
  };

  WhatIf &launch_;
  const timing::UnitCosts costs_;
  /// The vector instructions, by their site and their operands' addresses.
  std::map<std::pair<SiteId, std::vector<int64_t>>, Sample> samples_;
  /// Every range of UB in use, by its start.
  std::map<int64_t, int64_t> ranges_;
  timing::Warps::Column column_;

  static bool isOnVectorUnit(const Item &item) {
    return item.head.pipe == Pipe::V && (item.is(InstructionKind::Vector) || item.is(InstructionKind::Copy));
  }

  void survey() {
    std::map<uint32_t, double> columnCycles;
    std::pair<SiteId, std::vector<int64_t>> key;
    launch_.play([&](Item &item) {
      key.first = item.head.site;
      key.second.clear();
      item.forEachFootprint([&](const Footprint &footprint) {
        if (footprint.space != Space::UB) return;
        const ByteRange extent = footprint.extent();
        int64_t &end = ranges_[extent.begin];
        end = std::max(end, extent.end);
        key.second.push_back(footprint.base);
      });
      if (const timing::Warps::Column &column = item.function.column; item.kind == Item::Kind::Function) {
        const double cycles = columnCycles[column.pitch] += column.conflictCycles;
        if (cycles > column_.conflictCycles) column_ = {column.site, column.pitch, cycles};
      }
      if (isOnVectorUnit(item) && (samples_.size() < kMostSamples || samples_.contains(key)))
        ++samples_.try_emplace(key, item).first->second.count;
      return true;
    });
  }

  /// The vector unit's cycles that the edit saves, and the line that gains most.
  std::pair<double, SiteId> savingOf(const Edit &edit) const {
    timing::Schedule unused;
    std::map<SiteId, double> saved;
    double total = 0;
    for (const auto &[key, sample] : samples_) {
      Item changed = sample.item;
      edit(changed);
      const double cycles = sample.count * (costs_.vector(sample.item.instruction(), unused).cycles -
                                            costs_.vector(changed.instruction(), unused).cycles);
      saved[key.first] += cycles;
      total += cycles;
    }
    return {total,
            saved.empty() ? 0 : std::ranges::max_element(saved, {}, &decltype(saved)::value_type::second)->first};
  }

  /// Where a gap can be left, and the InitBuffer that starts there, if any.
  std::vector<std::pair<int64_t, std::optional<SiteId>>> cuts() const {
    std::vector<std::pair<int64_t, std::optional<SiteId>>> all;
    const std::vector<Buffer> &buffers = launch_.listing.pipes[samples_.begin()->second.item.head.core].buffers;
    int64_t reached = 0;
    for (const auto &[begin, end] : ranges_) {
      const bool isInside = begin < std::exchange(reached, std::max(reached, end));
      if (isInside || begin == ranges_.begin()->first || begin % kBlockBytes != 0) continue;
      const auto buffer = std::ranges::find_if(buffers, [&, at = begin](const Buffer &each) {
        return launch_.machine.chip.spaceOf(each.position) == Space::UB && each.range.overlaps({at, at + 1});
      });
      const bool isOfPipe = buffer != buffers.end() && !buffer->isPlaced;
      if (isOfPipe && buffer->range.begin == begin) {
        if (buffer == buffers.begin() || buffer->queue == 0 || buffer[-1].queue != buffer->queue)
          all.emplace_back(begin, buffer->created);
      } else if (!isOfPipe || buffer->queue == 0) {
        all.emplace_back(begin, std::nullopt);
      }
    }
    // Of very many, most are rows of one tensor.
    if (all.size() > kMostCuts)
      std::erase_if(all, [&](const auto &cut) { return !cut.second && !startsOperand(cut.first); });
    all.resize(std::min(all.size(), kMostCuts));
    return all;
  }

  /// Whether it is the lowest address of an operand on some line.
  bool startsOperand(int64_t address) const {
    std::optional<SiteId> previous;
    return std::ranges::any_of(samples_, [&](const auto &each) {
      const auto &[site, bases] = each.first;
      return std::exchange(previous, site) != site && std::ranges::find(bases, address) != bases.end();
    });
  }

  static Edit shifted(int64_t from, int64_t gap) {
    return [=](Item &item) {
      item.forEachFootprint([&](Footprint &footprint) {
        footprint.base += footprint.space == Space::UB && footprint.base >= from ? gap : 0;
      });
    };
  }

  void leaveGap() {
    if (samples_.empty()) return;
    struct {
      double saving = 0;
      SiteId site = 0;
      int64_t address = 0, gap = 0;
      std::optional<SiteId> buffer;
    } best;
    for (const auto &[address, buffer] : cuts()) {
      for (const int64_t gap : kGaps) {
        if (launch_.usedOf(Space::UB) + gap > launch_.roomIn(Space::UB) || (!buffer && !startsOperand(address)))
          continue;
        if (const auto [saving, site] = savingOf(shifted(address, gap)); saving > best.saving)
          best = {saving, site, address, gap, buffer};
      }
    }
    if (best.saving == 0) return;
    const double cycles = launch_.cyclesOf(launch_.edited(shifted(best.address, best.gap)));
    std::vector<Location> locations{launch_.at(best.site, "its operands meet in the same banks")};
    if (best.buffer)
      locations.push_back(launch_.at(*best.buffer, say("give a TBuf {} bytes just before this", best.gap)));
    launch_.offer(
        kBankConflict, cycles,
        best.buffer
            ? say("Operands take turns at UB's banks. Leave {} bytes unused before the buffer at {:#x}.", best.gap,
                  best.address)
            : say("Operands take turns at UB's banks. Move the tensor at {:#x}, and those above it, up by {} bytes.",
                  best.address, best.gap),
        std::move(locations));
  }

  static bool hasEvenStride(const Footprint &footprint) {
    const Axis &blocks = footprint.axes[0];
    return footprint.space == Space::UB && footprint.runBytes <= kBlockBytes && blocks.count > 1 && blocks.stride > 0 &&
           blocks.stride % (2 * kBlockBytes) == 0;
  }

  static Edit padded(int64_t stride) {
    return [=](Item &item) {
      item.forEachFootprint([&](Footprint &footprint) {
        if (isOnVectorUnit(item) && hasEvenStride(footprint) && footprint.axes[0].stride == stride)
          footprint.axes[0].stride += kBlockBytes;
      });
    };
  }

  void changeStride() {
    std::map<int64_t, int64_t> rowsByStride;
    for (auto &[key, sample] : samples_) {
      sample.item.forEachFootprint([&](const Footprint &footprint) {
        if (hasEvenStride(footprint)) rowsByStride[footprint.axes[0].stride] = footprint.axes[0].count;
      });
    }
    for (const auto &[stride, rows] : rowsByStride) {
      const auto [saving, site] = savingOf(padded(stride));
      // A stride of a few blocks picks fields, and is no row's length.
      if (saving <= 0 || stride < kRepeatBytes ||
          launch_.usedOf(Space::UB) + rows * kBlockBytes > launch_.roomIn(Space::UB))
        continue;
      launch_.offer(
          kBankConflict, launch_.cyclesOf(launch_.edited(padded(stride))),
          say("A stride of {} blocks keeps to a few of UB's banks. Pad each row by a block, for a stride of {}.",
              stride / kBlockBytes, stride / kBlockBytes + 1),
          {launch_.at(site)});
    }
  }

  void padRows() {
    if (column_.conflictCycles == 0) return;
    const double cycles = launch_.cyclesOf(launch_.edited([pitch = column_.pitch](Item &item) {
      if (item.kind == Item::Kind::Function && item.function.column.pitch == pitch)
        item.function.cost.cycles = item.function.paddedCycles;
    }));
    launch_.offer(
        kBankConflict, cycles,
        say("Neighbouring threads are {} bytes apart in UB, and so take turns at its banks. Pad each row to {} bytes.",
            column_.pitch, column_.pitch + timing::SubBanks::kWordBytes),
        {launch_.at(column_.site)});
  }
};

} // namespace

void adviseOnBanks(WhatIf &launch) {
  const auto cores =
      std::ranges::count_if(launch.listing.cores, [](auto kind) { return kind != timing::CoreKind::Cube; });
  // Twice the mean stands for the busiest core.
  if (cores != 0 &&
      launch.gains(launch.actual.cycles - 2 * launch.schedule.bankConflictCycles / static_cast<double>(cores)))
    BankAdviser(launch).run();
}

} // namespace aicore::advice
