#include <cstdint>

void reference(const float *table, const uint32_t *indices, float *y, uint32_t length, float scale) {
  for (uint32_t i = 0; i < length; ++i) y[i] = table[indices[i]] * scale;
}
