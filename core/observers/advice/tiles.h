// Finds the main loop of a kernel whose cores work apart: each turn reads a tile from GM, and writes one back.
#pragma once

#include "observers/advice/what_if.h"

namespace aicore::advice {

/// Places in the listing. The set-up comes before the first cut, a tile between each two, and the ending after the
/// last.
struct TiledBlock {
  size_t begin = 0, end = 0;
  std::vector<size_t> cuts{};

  size_t tiles() const { return cuts.size() - 1; }
};

/// Empty unless every block is such a loop, and no tile uses what another has left in UB.
std::vector<TiledBlock> tiledBlocksOf(const WhatIf &launch);

void adviseOnCopies(WhatIf &launch, std::span<const TiledBlock> blocks);
void adviseOnCores(WhatIf &launch, std::span<const TiledBlock> blocks);

} // namespace aicore::advice
