#include "observers/checks/loaded_lanes.h"

#include "aicore/sizes.h"

namespace aicore {

void LoadedLanes::onFunctionBegin(uint32_t /*core*/, SiteId /*site*/, uint32_t /*threads*/) {
  loads_.clear();
  shares_.clear();
  if (!sharesOf_.empty()) sharesOf_ = {};
}

LoadedLanes::Use LoadedLanes::useOf(size_t load) const {
  const auto &[spread, certain, possible] = loads_[load];
  const auto leading = [&, spread = spread](int64_t bytes) {
    return ByteRange{spread.begin, spread.begin + ceilDiv(bytes * (spread.end - spread.begin), abi::kRegisterBytes)};
  };
  return {leading(certain), leading(possible)};
}

void LoadedLanes::markUsed(Share share, bool isCertain) {
  Load &load = loads_[share.load];
  load.certain = std::max(load.certain, isCertain ? share.extent : std::min<int64_t>(share.extent, 1));
  load.possible = std::max(load.possible, share.extent);
}

void LoadedLanes::onInstruction(const Instruction &instruction) {
  // An accumulator has a share of every load, so its older ones count as used, to keep the work linear.
  constexpr size_t kMostShares = 8;
  if (instruction.registers == nullptr) return;
  const RegisterUse &use = *instruction.registers;
  std::vector<Share> &shares = gathered_;
  shares.clear();
  for (const RegisterUse::Source &source : use.sources) {
    const auto found = sharesOf_.find(source.tag.value);
    if (found == sharesOf_.end()) continue;
    for (Share share : std::span(shares_).subspan(found->second.first, found->second.second)) {
      share.extent = std::min(share.extent, source.extent);
      if (!use.keepsLanes) markUsed(share, !use.shuffles);
      else if (const auto same = std::ranges::find(shares, share.load, &Share::load); same != shares.end())
        same->extent = std::max(same->extent, share.extent);
      else shares.push_back(share);
    }
  }
  while (shares.size() > kMostShares) {
    const auto oldest = std::ranges::min_element(shares, {}, &Share::load);
    markUsed(*oldest, true);
    shares.erase(oldest);
  }
  if (use.spreadBytes != 0) {
    loads_.push_back({{instruction.reads.front().base, instruction.reads.front().base + use.spreadBytes}});
    shares.push_back({lastLoad(), abi::kRegisterBytes});
  }
  if (shares.empty()) return;
  for (const abi::RegisterTag result : use.results) sharesOf_[result.value] = {shares_.size(), shares.size()};
  shares_.insert(shares_.end(), shares.begin(), shares.end());
}

} // namespace aicore
