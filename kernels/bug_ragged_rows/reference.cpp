void reference(const float *x, float *y) {
  for (int64_t row = 0; row < ROWS; ++row) {
    for (int64_t i = row * LENGTH; i < (row + 1) * LENGTH; ++i) y[i] = x[i] * static_cast<float>(row + 1);
  }
}
