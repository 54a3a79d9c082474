#include "kernel_operator.h"

void reference(const half *a, const half *b, float *y, uint32_t m, uint32_t k, uint32_t n, float slope) {
  for (uint32_t row = 0; row < m; ++row) {
    for (uint32_t column = 0; column < n; ++column) {
      double sum = 0;
      for (uint32_t i = 0; i < k; ++i)
        sum += static_cast<float>(a[row * k + i]) * static_cast<float>(b[column * k + i]);
      y[row * n + column] = static_cast<float>(sum < 0 ? sum * slope : sum);
    }
  }
}
