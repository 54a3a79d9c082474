#include "kernel_operator.h"

void reference(const half *x, const half *y, half *z, uint32_t length) {
  for (uint32_t i = 0; i < length; ++i) z[i] = static_cast<float>(x[i]) + static_cast<float>(y[i]);
}
