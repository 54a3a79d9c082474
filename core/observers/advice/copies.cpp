// short-copies: copies to and from GM that move too little at a time, or that straddle its lines.
#include <bit>

#include "aicore/sizes.h"
#include "observers/advice/tiles.h"

namespace aicore::advice {
namespace {

using timing::kLineBytes;
using timing::rowsOf;
using timing::Transfer;

constexpr Code kShortCopies{"short-copies"};
/// [manual] A copy of this much gets the full bandwidth.
constexpr int64_t kLongCopyBytes = 16 << 10;

bool isDense(const Footprint &footprint) {
  const ByteRange extent = footprint.extent();
  return extent.end - extent.begin == footprint.bytes();
}

void reshape(Footprint &footprint, int64_t base, int64_t rowBytes, Axis rows = {}) {
  footprint = {.space = footprint.space,
               .allocation = footprint.allocation,
               .base = base,
               .runBytes = rowBytes,
               .axes = {rows},
               .buffer = footprint.buffer};
}

class CopyAdviser {
public:
  CopyAdviser(WhatIf &launch, std::span<const TiledBlock> blocks) : launch_(launch), blocks_(blocks) {}

  void run() {
    survey();
    if (lines_.empty()) return;
    joinCalls();
    align();
    if (blocks_.empty() || !isLaneWise()) return;
    lengthenTiles();
    widenRows();
  }

private:
  /// The copies of one site.
  struct Line {
    /// The largest.
    Transfer rows{};
    int64_t bytes = 0, totalBytes = 0;
    ByteRange span{INT64_MAX, 0};
    bool isMisaligned = false;
  };

  WhatIf &launch_;
  std::span<const TiledBlock> blocks_;
  std::map<SiteId, Line> lines_;
  bool hasCopiesInARow_ = false;

  static int64_t alignmentOf(const Transfer &rows) {
    return std::clamp<int64_t>(std::bit_ceil(rows.rowBytes), kBlockBytes, kLineBytes);
  }

  /// The operand in GM of a copy that the user wrote, if it is plain rows.
  Footprint *usersCopy(Item &item) const {
    Footprint *gm = item.inGm();
    if (gm == nullptr || launch_.machine.sites[item.head.site].role != CallRole::Copies) return nullptr;
    int operands = 0;
    item.forEachFootprint([&](const Footprint &each) { operands += each.space == Space::GM ? 1 : 0; });
    return operands == 1 && gm->bytes() != 0 && rowsOf(*gm).axes[1].count == 1 ? gm : nullptr;
  }

  void survey() {
    std::set<SiteId> inARow;
    launch_.play([&](Item &item) {
      const Footprint *gm = usersCopy(item);
      if (gm == nullptr) return inARow.clear(), true;
      hasCopiesInARow_ |= !inARow.insert(item.head.site).second;
      Line &line = lines_[item.head.site];
      const Transfer rows = rowsOf(*gm);
      const ByteRange extent = gm->extent();
      if (gm->bytes() > line.bytes) line.rows = rows, line.bytes = gm->bytes();
      line.totalBytes += gm->bytes();
      line.span = {std::min(line.span.begin, extent.begin), std::max(line.span.end, extent.end)};
      line.isMisaligned |= line.rows.rowBytes >= kBlockBytes &&
                           (rows.base | static_cast<uint32_t>(rows.axes[0].stride)) % alignmentOf(line.rows) != 0;
      return true;
    });
  }

  /// One for each line of source, the slowest first.
  std::vector<Location> locationsOf(const std::function<bool(SiteId, const Line &)> &isMeant) const {
    std::multimap<double, SiteId, std::greater<>> ranked;
    std::set<WhatIf::Key> seen;
    for (const auto &[site, line] : lines_) {
      if (isMeant(site, line) && seen.insert(launch_.keyOf(site)).second)
        ranked.emplace(launch_.timeAt(site).busy, site);
    }
    std::vector<Location> locations;
    for (const auto &[busy, site] : ranked) {
      const Line &line = lines_.at(site);
      locations.push_back(
          launch_.at(site, line.rows.axes[0].count > 1
                               ? say("rows of {} bytes, {} apart", line.rows.rowBytes, line.rows.axes[0].stride)
                               : say("{} bytes at a time", line.bytes)));
    }
    return locations;
  }

  /// A loop of copies with nothing between them, whose rows are evenly spaced on both sides, is one strided copy.
  void joinCalls() {
    if (!hasCopiesInARow_) return;
    std::set<SiteId> joined;
    int64_t mostCalls = 0;
    const double cycles = launch_.cyclesOf([&](const Sink &sink) {
      struct Run {
        Item item;
        Axis inGm{}, onChip{};
      };
      std::vector<Run> runs;
      const auto sidesOf = [](Item &item) {
        Footprint *gm = item.inGm();
        return std::pair(gm, gm == item.reads.data() ? &item.writes[0].footprint : item.reads.data());
      };
      const auto extends = [&](Run &run, Item &item) {
        const auto [firstGm, firstOnChip] = sidesOf(run.item);
        const auto [gm, onChip] = sidesOf(item);
        const int64_t count = run.inGm.count, gmGap = gm->base - firstGm->base,
                      chipGap = onChip->base - firstOnChip->base;
        if (gm->allocation != firstGm->allocation || gm->bytes() != firstGm->bytes() || gmGap < gm->bytes() ||
            chipGap < gm->bytes() ||
            (count > 1 && (gmGap != count * run.inGm.stride || chipGap != count * run.onChip.stride)))
          return false;
        run.inGm = {count + 1, gmGap / count};
        run.onChip = {count + 1, chipGap / count};
        return true;
      };
      const auto flush = [&] {
        for (Run &run : std::exchange(runs, {})) {
          const auto [gm, onChip] = sidesOf(run.item);
          mostCalls = std::max(mostCalls, run.inGm.count);
          // Any two are evenly spaced, so a pair stays as it is.
          if (run.inGm.count > 2) {
            joined.insert(run.item.head.site);
            reshape(*onChip, onChip->base, gm->bytes(), run.onChip);
            reshape(*gm, gm->base, gm->bytes(), run.inGm);
          } else if (run.inGm.count == 2) {
            sink(run.item);
            gm->base += run.inGm.stride;
          }
          sink(run.item);
        }
      };
      launch_.play([&](Item &item) {
        const Footprint *gm = usersCopy(item);
        if (gm == nullptr || !isDense(*gm)) return flush(), sink(item);
        const auto run = std::ranges::find(runs, item.head.site, [](const Run &each) { return each.item.head.site; });
        if (run != runs.end() && extends(*run, item)) return true;
        if (run != runs.end()) flush();
        runs.push_back({item});
        return true;
      });
    });
    if (joined.empty()) return;
    launch_.offer(
        kShortCopies, cycles,
        say("A loop makes {} copies of evenly spaced rows. Make one copy, with a block for each row.", mostCalls),
        locationsOf([&](SiteId site, const Line &) { return joined.contains(site); }));
  }

  void align() {
    int64_t unit = 0;
    for (const auto &[site, line] : lines_) unit = std::max(unit, line.isMisaligned ? alignmentOf(line.rows) : 0);
    if (unit == 0) return;
    const double cycles = launch_.cyclesOf(launch_.edited([&](Item &item) {
      Footprint *gm = usersCopy(item);
      if (gm == nullptr || !lines_[item.head.site].isMisaligned) return;
      const Transfer rows = rowsOf(*gm), &largest = lines_[item.head.site].rows;
      const int64_t own = alignmentOf(largest),
                    pitch = largest.axes[0].stride > 0 ? largest.axes[0].stride : largest.rowBytes;
      const int64_t column = largest.axes[0].stride > 0 ? rows.base % pitch / own * own : 0;
      reshape(*gm, rows.base / pitch * alignUp(pitch, own) + column, rows.rowBytes,
              {rows.axes[0].count, alignUp(pitch, own)});
    }));
    launch_.offer(kShortCopies, cycles,
                  say("Copies straddle the lines of GM. Start each row at a multiple of {} bytes, by padding the rows "
                      "or by the choice of tile.",
                      unit),
                  locationsOf([](SiteId, const Line &line) { return line.isMisaligned; }));
  }

  const TiledBlock &longestBlock() const { return *std::ranges::max_element(blocks_, {}, &TiledBlock::tiles); }

  /// Whether a tile could be any part of the data, of any length.
  bool isLaneWise() const {
    const TiledBlock &block = longestBlock();
    return launch_.play(block.cuts[0], block.cuts[1], [&](Item &item) {
      if (item.kind == Item::Kind::Function) return !item.function.cost.threads;
      if (item.kind == Item::Kind::Claim || (item.reads.empty() && item.writes.empty())) return true;
      if (item.inGm() != nullptr) return usersCopy(item) != nullptr;
      bool isWhole = item.head.pipe == Pipe::V;
      item.forEachFootprint([&](const Footprint &footprint) { isWhole = isWhole && isDense(footprint); });
      return isWhole && std::ranges::all_of(item.writes, [](const Write &write) {
               return write.origin == LaneOrigin::SameLane || write.origin == LaneOrigin::Constant;
             });
    });
  }

  /// The addresses in GM of the copies of one tile.
  std::map<SiteId, int64_t> basesOf(const TiledBlock &block, size_t tile) const {
    std::map<SiteId, int64_t> bases;
    launch_.play(block.cuts[tile], block.cuts[tile + 1], [&](Item &item) {
      if (const Footprint *gm = item.inGm()) bases.try_emplace(item.head.site, gm->base);
      return true;
    });
    return bases;
  }

  /// The first tiles of each block stand for all, each as long as `factor` of them.
  Version lengthened(int64_t factor, bool areInterleaved) const {
    return [=, this](const Sink &sink) {
      for (const TiledBlock &block : blocks_) {
        const auto tiles = static_cast<int64_t>(block.tiles());
        std::map<SiteId, int64_t> origins = tiles != 0 ? basesOf(block, 0) : std::map<SiteId, int64_t>();
        launch_.play(block.begin, block.cuts[0], sink);
        for (int64_t tile = 0; tile * factor < tiles; ++tile) {
          const int64_t times = std::min(factor, tiles - tile * factor);
          launch_.play(block.cuts[tile], block.cuts[tile + 1], [&](Item &item) {
            const double start = launch_.machine.chip.times.vector.functionCycles;
            item.function.cost.cycles = start + (item.function.cost.cycles - start) * static_cast<double>(times);
            const auto line = lines_.find(item.head.site);
            item.forEachFootprint([&](Footprint &footprint) {
              const int64_t origin = footprint.space != Space::GM || line == lines_.end() ? 0
                                     : areInterleaved                                     ? line->second.span.begin
                                                                                          : origins[item.head.site];
              reshape(footprint, origin + (footprint.base - origin) * factor, footprint.bytes() * times);
            });
            return sink(item);
          });
        }
        launch_.play(block.cuts.back(), block.end, sink);
      }
    };
  }

  void lengthenTiles() {
    const TiledBlock &block = longestBlock();
    if (block.tiles() < 2) return;
    const std::map<SiteId, int64_t> first = basesOf(block, 0), second = basesOf(block, 1);
    int64_t bytes = 0;
    bool areInterleaved = false;
    for (const auto &[site, base] : first) {
      const Line &line = lines_.at(site);
      const int64_t step = second.contains(site) ? second.at(site) - base : 0;
      areInterleaved = step != line.bytes;
      if (line.rows.axes[0].count > 1 || (areInterleaved && step != line.bytes * std::ssize(blocks_))) return;
      bytes = std::max(bytes, line.bytes);
    }
    int64_t best = 1;
    double bestCycles = launch_.actual.cycles;
    for (int64_t factor = 2; factor * bytes < 2 * kLongCopyBytes && factor <= std::ssize(block.cuts) - 1 &&
                             factor * launch_.usedOf(Space::UB) <= launch_.roomIn(Space::UB);
         factor *= 2) {
      const double cycles = launch_.cyclesOf(lengthened(factor, areInterleaved));
      if (cycles <= (1 - WhatIf::kLeastGain) * bestCycles) best = factor, bestCycles = cycles;
    }
    launch_.offer(kShortCopies, bestCycles,
                  say("A tile of {} bytes spends its time on starting copies. Make the tiles {} times as long, {} "
                      "bytes, which fits.",
                      bytes, best, best * bytes),
                  locationsOf([&](SiteId site, const Line &) { return first.contains(site); }));
  }

  /// Tiles that lie side by side are cut the other way, into fewer and longer rows.
  void widenRows() {
    const std::map<SiteId, int64_t> copies = basesOf(longestBlock(), 0);
    int64_t factor = kLineBytes;
    for (const auto &[site, base] : copies) {
      const Line &line = lines_.at(site);
      const auto [rows, pitch] = line.rows.axes[0];
      if (rows == 1 || pitch <= 0 || line.totalBytes < line.span.end - line.span.begin) return;
      factor = std::min<int64_t>(
          {factor, std::bit_floor(std::min<uint32_t>(kLineBytes, pitch) / line.rows.rowBytes), rows & -rows});
    }
    if (factor < 2) return;
    const double cycles = launch_.cyclesOf(launch_.edited([&](Item &item) {
      Footprint *gm = usersCopy(item);
      const Transfer rows = gm != nullptr ? rowsOf(*gm) : Transfer{};
      const auto [count, pitch] = rows.axes[0];
      if (!copies.contains(item.head.site) || count % factor != 0 || pitch <= 0) return;
      const int64_t turn = rows.base % pitch / rows.rowBytes % factor;
      reshape(*gm, rows.base + turn * (count / factor * pitch - rows.rowBytes), rows.rowBytes * factor,
              {count / factor, pitch});
    }));
    const Transfer &rows = lines_.at(copies.begin()->first).rows;
    launch_.offer(kShortCopies, cycles,
                  say("Rows of {} bytes use only part of each line of GM. Cut the tiles as {} rows of {} bytes.",
                      rows.rowBytes, rows.axes[0].count / factor, rows.rowBytes * factor),
                  locationsOf([&](SiteId site, const Line &) { return copies.contains(site); }));
  }
};

} // namespace

void adviseOnCopies(WhatIf &launch, std::span<const TiledBlock> blocks) { CopyAdviser(launch, blocks).run(); }

} // namespace aicore::advice
