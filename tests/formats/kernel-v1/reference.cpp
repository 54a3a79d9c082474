void expect(const float *x, const unsigned char *noise, float *total, unsigned char *copy, int n, float factor) {
  for (int i = 0; i < n; ++i) total[i] += x[i] * factor + BONUS;
  *copy = *noise;
}
