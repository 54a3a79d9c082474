#include "kernel_operator.h"

void reference(const bfloat16_t *x, const float *gamma, bfloat16_t *y, uint32_t rows, uint32_t columns, float epsilon) {
  for (uint32_t row = 0; row < rows; ++row, x += columns, y += columns) {
    double squares = 0;
    for (uint32_t i = 0; i < columns; ++i) squares += static_cast<double>(x[i]) * x[i];
    for (uint32_t i = 0; i < columns; ++i) y[i] = x[i] / std::sqrt(squares / columns + epsilon) * gamma[i];
  }
}
