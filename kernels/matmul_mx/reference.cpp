#include "kernel_operator.h"

// E4M3 has a sign, four bits of exponent and three of mantissa. A scale is an exponent alone.
static std::vector<float> decoded(const fp8_e4m3fn_t *elements, const fp8_e8m0_t *scales, int64_t count) {
  std::vector<float> values(count);
  for (int64_t i = 0; i < count; ++i) {
    const int bits = std::bit_cast<uint8_t>(elements[i]), exponent = bits >> 3 & 15;
    const int power = std::max(exponent, 1) - 10 + std::bit_cast<uint8_t>(scales[i / 32]) - 127;
    values[i] = std::ldexp((bits & 7) + (exponent > 0 ? 8 : 0), power) * (bits < 128 ? 1 : -1);
  }
  return values;
}

void reference(const fp8_e4m3fn_t *a, const fp8_e4m3fn_t *b, const fp8_e8m0_t *aScales, const fp8_e8m0_t *bScales,
               float *c, int64_t m, int64_t k, int64_t n) {
  const std::vector<float> left = decoded(a, aScales, m * k), right = decoded(b, bScales, n * k);
  for (int64_t i = 0; i < m * n; ++i)
    c[i] = std::inner_product(&left[i / n * k], &left[i / n * k] + k, &right[i % n * k], 0.0F);
}
