#include "base/numeric/sorting.h"

#include <algorithm>

namespace aicore {

void sortKeys(std::vector<std::pair<double, uint32_t>> &keys) { std::ranges::sort(keys); }

} // namespace aicore
