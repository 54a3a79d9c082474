#include "kernel_operator.h"

// The codes are worked out in float, as the kernel's are, since a tie may otherwise fall the other way.
void reference(const half *x, const float *gamma, int8_t *y, float *scales, uint32_t rows, uint32_t columns,
               float epsilon) {
  for (uint32_t row = 0; row < rows; ++row, x += columns, y += columns) {
    double squares = 0;
    float largest = 1e-30F;
    for (uint32_t i = 0; i < columns; ++i) {
      squares += static_cast<double>(x[i]) * x[i];
      largest = std::max(largest, std::abs(static_cast<float>(x[i]) * gamma[i]));
    }
    for (uint32_t i = 0; i < columns; ++i) y[i] = std::nearbyint(static_cast<float>(x[i]) * gamma[i] * (127 / largest));
    scales[row] = largest / 127 / std::sqrt(squares / columns + epsilon);
  }
}
