#include <span>

void reference(std::span<const DTYPE_X> x, std::span<const DTYPE_Y> y, std::span<DTYPE_Z> z) {
  for (size_t i = 0; i < z.size(); ++i) z[i] = x[i] + y[i];
}
