#include <algorithm>
#include <vector>

void reference(const Factor *a, const Factor *b, Total *c, size_t m, size_t k, size_t n) {
  // B arrives transposed. With its rows put back, the innermost loop has independent sums, and can be vectorised.
  // A few rows at a time stay in the processor's cache while all of A passes.
  constexpr size_t kRows = 16;
  std::vector<Total> right(kRows * n);
  std::fill_n(c, m * n, Total(0));
  for (size_t first = 0; first < k; first += kRows) {
    const size_t rows = std::min(kRows, k - first);
    for (size_t j = 0; j < n; ++j) {
      for (size_t p = 0; p < rows; ++p) right[p * n + j] = b[j * k + first + p];
    }
    for (size_t i = 0; i < m; ++i) {
      Total *sums = c + i * n;
      for (size_t p = 0; p < rows; ++p) {
        const Total left = a[i * k + first + p];
        for (size_t j = 0; j < n; ++j) sums[j] += left * right[p * n + j];
      }
    }
  }
}
