#include <vector>

#include "kernel_operator.h"

void reference(const half *a, const half *b, float *y, uint32_t m, uint32_t k, uint32_t n, float slope) {
  const std::vector<float> left(a, a + m * k), right(b, b + n * k);
  for (uint32_t row = 0; row < m; ++row) {
    for (uint32_t column = 0; column < n; ++column) {
      double sum = 0;
      for (uint32_t i = 0; i < k; ++i) sum += left[row * k + i] * right[column * k + i];
      y[row * n + column] = static_cast<float>(sum < 0 ? sum * slope : sum);
    }
  }
}
