#include <cstdint>

void reference(const float *x, float *y, uint32_t rows, uint32_t columns) {
  for (uint32_t column = 0; column < columns; ++column) {
    double sum = 0;
    for (uint32_t row = 0; row < rows; ++row) sum += x[row * columns + column];
    y[column] = static_cast<float>(sum);
  }
}
