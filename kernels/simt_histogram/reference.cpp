#include <cstdint>

void reference(const uint8_t *values, uint32_t *counts, uint32_t length) {
  for (uint32_t i = 0; i < length; ++i) ++counts[values[i]];
}
