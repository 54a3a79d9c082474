#include <doctest/doctest.h>

#include <algorithm>

#include "base/numeric/sorting.h"
#include "support/random.h"

TEST_CASE("sortBy agrees with a stable sort") {
  aicore::test::Random random(1);
  for (int count = 0; count < 60; ++count) {
    std::vector<std::pair<int64_t, int>> items(count);
    for (int i = 0; i < count; ++i) items[i] = {random.between(-5, 5), i};
    auto expected = items;
    std::ranges::stable_sort(expected, {}, &std::pair<int64_t, int>::first);
    aicore::sortBy(items, &std::pair<int64_t, int>::first);
    REQUIRE(items == expected);
  }
}
