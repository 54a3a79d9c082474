void reference(const float *x, float *sums) {
  for (int64_t column = 0; column < COLUMNS; ++column) {
    sums[column] = 0;
    for (int64_t row = 0; row < ROWS; ++row) sums[column] += x[row * COLUMNS + column];
  }
}
