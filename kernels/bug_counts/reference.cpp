void reference(const int32_t *x, int32_t *counts) {
  for (int64_t i = 0; i < CORES * SHARE; ++i) counts[i / SHARE * SPACING] += x[i] > 0 ? 1 : 0;
}
