#include <cstdint>

void reference(const float *x, const float *y, float *z, uint32_t length) {
  for (uint32_t i = 0; i < length; ++i) z[i] = x[i] + y[i];
}
