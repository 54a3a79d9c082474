// Each use of std::sort brings kilobytes of code, which every visitor downloads. Sorts that are not hot share this one.
#pragma once

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

namespace aicore {

void sortKeys(std::vector<std::pair<double, uint32_t>> &keys);

/// Stable, and ascending by a number that a double holds.
template <typename Items, typename Key> void sortBy(Items &&items, Key key) {
  std::vector<std::pair<double, uint32_t>> keys;
  for (const auto &item : items) keys.emplace_back(std::invoke(key, item), keys.size());
  sortKeys(keys);
  for (uint32_t first = 0; first < keys.size(); ++first) {
    // Follows one cycle of the permutation.
    uint32_t place = first;
    for (; keys[place].second != first; place = std::exchange(keys[place].second, place))
      std::swap(items[place], items[keys[place].second]);
    keys[place].second = place;
  }
}

} // namespace aicore
