#include <algorithm>
#include <cmath>
#include <cstdint>

void reference(const float *x, float *y, uint32_t rows, uint32_t columns) {
  for (uint32_t row = 0; row < rows; ++row, x += columns, y += columns) {
    const double largest = *std::max_element(x, x + columns);
    double sum = 0;
    for (uint32_t i = 0; i < columns; ++i) sum += std::exp(x[i] - largest);
    for (uint32_t i = 0; i < columns; ++i) y[i] = static_cast<float>(std::exp(x[i] - largest) / sum);
  }
}
