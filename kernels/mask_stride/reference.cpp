#include "kernel_operator.h"

void reference(const half *x, half *y, int mask, int repeats, int blockStride, int repeatStride) {
  for (int i = 0; i < 2048; ++i) y[i] = 0;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    for (int lane = 0; lane < mask; ++lane) {
      const int block = repeat * repeatStride + lane / 16 * blockStride;
      y[block * 16 + lane % 16] = static_cast<float>(x[repeat * 128 + lane]) + 1;
    }
  }
}
