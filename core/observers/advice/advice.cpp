#include "observers/advice/advice.h"

#include "base/numeric/sorting.h"
#include "observers/advice/tiles.h"

namespace aicore::advice {

std::vector<Advice> adviseOn(WhatIf launch) {
  adviseOnSync(launch);
  adviseOnQueues(launch);
  adviseOnBanks(launch);
  const std::vector<TiledBlock> blocks = tiledBlocksOf(launch);
  adviseOnCopies(launch, blocks);
  if (!blocks.empty()) adviseOnCores(launch, blocks);
  sortBy(launch.advice, &Advice::timeUs);
  return std::move(launch.advice);
}

} // namespace aicore::advice
