#include <cstdint>

void reference(const float *x, float *y, uint32_t outer, uint32_t middle, uint32_t inner) {
  for (uint32_t a = 0; a < outer; ++a) {
    for (uint32_t b = 0; b < middle; ++b) {
      for (uint32_t c = 0; c < inner; ++c) y[(b * outer + a) * inner + c] = x[(a * middle + b) * inner + c];
    }
  }
}
