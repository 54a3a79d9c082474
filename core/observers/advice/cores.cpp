// idle-cores: the same tiles, dealt evenly to another number of blocks.
#include "observers/advice/tiles.h"

namespace aicore::advice {
namespace {

constexpr Code kIdleCores{"idle-cores"};
constexpr size_t kMostCounts = 4;
constexpr double kWorthEqualShares = 1.03;

Version dealt(const WhatIf &launch, std::span<const TiledBlock> blocks, size_t tiles, size_t count) {
  return [=, &launch](const Sink &sink) {
    auto source = blocks.begin();
    size_t next = 0;
    for (uint32_t block = 0; block < count; ++block) {
      const Sink moved = [&](Item &item) {
        item.head.core = item.head.block = block;
        // Each core has mutexes of its own.
        item.head.meeting.id ^= block << 24;
        return sink(item);
      };
      for (size_t i = 0; i < tiles / count + (block < tiles % count ? 1 : 0); ++i, ++next) {
        for (; next == source->tiles(); next = 0) ++source;
        if (i == 0) launch.play(source->begin, source->cuts.front(), moved);
        launch.play(source->cuts[next], source->cuts[next + 1], moved);
      }
      launch.play(source->cuts.back(), source->end, moved);
    }
  };
}

} // namespace

void adviseOnCores(WhatIf &launch, std::span<const TiledBlock> blocks) {
  size_t tiles = 0, longest = 0;
  std::vector<size_t> byCore(launch.listing.cores.size());
  for (size_t i = 0; i < blocks.size(); ++i) {
    tiles += blocks[i].tiles();
    longest = std::max(longest, byCore[i % byCore.size()] += blocks[i].tiles());
  }
  const timing::CoreKind kind = launch.listing.cores[0];
  const Chip &chip = launch.machine.chip;
  const auto cores = static_cast<size_t>(kind == timing::CoreKind::Cube ? chip.cubeCores : chip.vectorCores);

  const auto mostOf = [&](size_t count) { return (tiles + count - 1) / count; };

  // Blocks start one after another, so the most are not always the best. Equal shares are the easiest to write.
  size_t best = 0, tried = 0;
  double bestCycles = launch.actual.cycles, previous = 0;
  for (size_t count = std::min(cores, tiles); count > 0 && mostOf(count) < longest && tried < kMostCounts; --count) {
    const bool isEven = tiles % count == 0, isLeastOfItsShare = count == 1 || mostOf(count - 1) > mostOf(count);
    if (!isEven && (tried != 0 || !isLeastOfItsShare)) continue;
    ++tried;
    const double cycles = launch.cyclesOf(dealt(launch, blocks, tiles, count), std::vector(count, kind));
    if (tried > 1 && cycles > kWorthEqualShares * previous) break;
    previous = cycles;
    if (launch.gains(cycles) && cycles < bestCycles * (best != 0 && tiles % best != 0 ? kWorthEqualShares : 1))
      best = count, bestCycles = cycles;
  }
  if (best == 0) return;

  Item first;
  launch.listing.load(std::ranges::max(blocks, {}, &TiledBlock::tiles).cuts[0], first);
  const Text share =
      tiles % best == 0 ? say("{} each", tiles / best) : say("{} or {} each", tiles / best, tiles / best + 1);
  launch.offer(kIdleCores, bestCycles,
               best > blocks.size()
                   ? say("The launch uses {} of the {} cores. Deal its {} tiles to {} blocks, {}, and keep their size.",
                         blocks.size(), cores, tiles, best, share)
                   : say("The busiest core has {} of the {} tiles. Deal them to {} blocks, {}, and keep their size.",
                         longest, tiles, best, share),
               {launch.at(first.head.site, "a tile starts here")});
}

} // namespace aicore::advice
