void reference(const half *x, const half *w, const float *bias, float *y, int64_t m, int64_t k, int64_t n) {
  const std::vector<float> weights(w, w + k * n);
  for (int64_t row = 0; row < m; ++row) {
    float *sums = y + row * n;
    std::copy_n(bias, n, sums);
    for (int64_t i = 0; i < k; ++i) {
      const float factor = x[row * k + i];
      for (int64_t column = 0; column < n; ++column) sums[column] += factor * weights[i * n + column];
    }
  }
}
