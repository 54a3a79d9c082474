#include <string>
#include <vector>

#include "kernel_operator.h"

template <typename Factor, typename Sum>
void multiply(const void *left, const void *right, void *product, size_t m, size_t k, size_t n) {
  const auto *a = static_cast<const Factor *>(left), *narrowB = static_cast<const Factor *>(right);
  const std::vector<Sum> b(narrowB, narrowB + k * n);
  for (size_t i = 0; i < m; ++i) {
    Sum *row = static_cast<Sum *>(product) + i * n;
    std::fill_n(row, n, Sum(0));
    for (size_t p = 0; p < k; ++p) {
      const auto factor = static_cast<Sum>(a[i * k + p]);
      for (size_t j = 0; j < n; ++j) row[j] += factor * b[p * n + j];
    }
  }
}

void reference(const void *a, const void *b, void *c, size_t m, size_t k, size_t n, const char *type) {
  if (std::string(type) == "float16") multiply<half, float>(a, b, c, m, k, n);
  else multiply<int8_t, int32_t>(a, b, c, m, k, n);
}
