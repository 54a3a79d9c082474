#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

void reference(const float *x, float *values, int32_t *indices, uint32_t rows, uint32_t columns, uint32_t k) {
  std::vector<int32_t> order(columns);
  for (uint32_t row = 0; row < rows; ++row, x += columns) {
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [x](int32_t a, int32_t b) { return x[a] > x[b]; });
    for (uint32_t i = 0; i < k; ++i) *values++ = x[*indices++ = order[i]];
  }
}
