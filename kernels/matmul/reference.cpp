#include <algorithm>
#include <vector>

void reference(const Factor *a, const Factor *b, Total *c, size_t m, size_t k, size_t n) {
  // B arrives transposed. With its rows put back, the innermost loop has independent sums, and can be vectorised.
  std::vector<Total> right(k * n);
  for (size_t j = 0; j < n; ++j) {
    for (size_t p = 0; p < k; ++p) right[p * n + j] = b[j * k + p];
  }
  for (size_t i = 0; i < m; ++i) {
    Total *sums = c + i * n;
    std::fill_n(sums, n, Total(0));
    for (size_t p = 0; p < k; ++p) {
      const Total left = a[i * k + p];
      for (size_t j = 0; j < n; ++j) sums[j] += left * right[p * n + j];
    }
  }
}
