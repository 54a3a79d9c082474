#include "kernel_operator.h"

void reference(const half *x, half *y, uint32_t rows, uint32_t columns) {
  for (uint32_t row = 0; row < rows; ++row, x += columns, y += columns) {
    double sum = 0;
    for (uint32_t i = 0; i < columns; ++i) sum += std::exp(static_cast<double>(x[i]));
    for (uint32_t i = 0; i < columns; ++i) y[i] = std::exp(static_cast<double>(x[i])) / sum;
  }
}
