#include "observers/advice/tiles.h"

#include "aicore/sizes.h"

namespace aicore::advice {
namespace {

/// Gathers the copies of one block.
class Cutter {
public:
  void see(size_t index, Item &item) {
    const Footprint *gm = item.inGm();
    if (gm == nullptr) return;
    if (gm != item.reads.data()) {
      lastWrite_ = index + 1;
      return;
    }
    if (lastWrite_ != 0) {
      cuts_.push_back(std::exchange(lastWrite_, 0));
      readSites_.clear();
    }
    readSites_.insert(item.head.site);
    if (cuts_.empty()) firstReads_.emplace_back(index, item.head.site);
    if (cuts_.size() == 1) secondReadSites_ = readSites_;
  }

  TiledBlock finish(size_t begin, size_t end) {
    if (lastWrite_ != 0) cuts_.push_back(lastWrite_);
    // What only the first tile reads is set-up, such as weights.
    const auto first = std::ranges::find_if(
        firstReads_, [&](const auto &read) { return cuts_.size() == 1 || secondReadSites_.contains(read.second); });
    if (cuts_.empty() || first == firstReads_.end()) return {begin, end, {}};
    cuts_.insert(cuts_.begin(), first->first);
    return {begin, end, std::move(cuts_)};
  }

  bool hasCopied() const { return !firstReads_.empty() || lastWrite_ != 0 || !cuts_.empty(); }

private:
  std::vector<size_t> cuts_;
  size_t lastWrite_ = 0;
  std::vector<std::pair<size_t, SiteId>> firstReads_;
  std::set<SiteId> readSites_, secondReadSites_;
};

bool secondTileUsesFirst(const WhatIf &launch, const TiledBlock &block) {
  std::vector<bool> isOfFirst(static_cast<size_t>(launch.machine.chip.memory(Space::UB).bytes / kBlockBytes));
  const auto forEachBlock = [&](const Footprint &footprint, auto visit) {
    const ByteRange bytes = footprint.space == Space::UB ? footprint.extent() : ByteRange{};
    for (int64_t i = bytes.begin / kBlockBytes;
         i < std::min<int64_t>(ceilDiv(bytes.end, kBlockBytes), std::ssize(isOfFirst)); ++i)
      visit(isOfFirst[i]);
  };
  bool uses = false;
  for (const size_t tile : {0, 1}) {
    launch.play(block.cuts[tile], block.cuts[tile + 1], [&](Item &item) {
      for (const Footprint &each : item.reads)
        forEachBlock(each, [&](bool wasWritten) { uses = uses || (wasWritten && tile == 1); });
      for (const Write &write : item.writes)
        forEachBlock(write.footprint, [&](auto mark) { mark = tile == 0 && item.kind != Item::Kind::Claim; });
      return true;
    });
  }
  return uses;
}

} // namespace

std::vector<TiledBlock> tiledBlocksOf(const WhatIf &launch) {
  const std::vector<timing::CoreKind> &cores = launch.listing.cores;
  if (std::ranges::count(cores, cores[0]) != std::ssize(cores)) return {};
  std::vector<TiledBlock> blocks;
  Cutter cutter;
  size_t begin = 0, index = 0;
  uint32_t core = 0;
  const bool isTiled = launch.play(0, launch.listing.size(), [&](Item &item) {
    // Cores that meet are listed in turns.
    if (std::exchange(core, item.head.core) != item.head.core && index != begin) return false;
    cutter.see(index++, item);
    if (item.kind != Item::Kind::BlockEnd) return true;
    const bool hasCopied = cutter.hasCopied();
    TiledBlock &block = blocks.emplace_back(std::exchange(cutter, {}).finish(std::exchange(begin, index), index));
    if (!hasCopied) block.cuts = {index - 1};
    return !block.cuts.empty();
  });
  if (!isTiled) return {};

  // Tiles of very different lengths are passes, or nested loops, and cannot be dealt out.
  constexpr size_t kSlack = 16;
  size_t shortest = SIZE_MAX, longest = 0;
  for (const TiledBlock &block : blocks) {
    for (size_t tile = 0; tile < block.tiles(); ++tile) {
      shortest = std::min(shortest, block.cuts[tile + 1] - block.cuts[tile]);
      longest = std::max(longest, block.cuts[tile + 1] - block.cuts[tile]);
    }
  }
  const auto several = std::ranges::find_if(blocks, [](const TiledBlock &block) { return block.tiles() > 1; });
  if (longest == 0 || longest > 2 * shortest + kSlack ||
      (several != blocks.end() && secondTileUsesFirst(launch, *several)))
    return {};
  return blocks;
}

} // namespace aicore::advice
