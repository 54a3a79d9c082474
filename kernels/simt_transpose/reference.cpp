#include <cstdint>

void reference(const float *x, float *y, uint32_t rows, uint32_t columns) {
  for (uint32_t row = 0; row < rows; ++row) {
    for (uint32_t column = 0; column < columns; ++column) y[column * rows + row] = x[row * columns + column];
  }
}
