#include "kernel_operator.h"

// The reference sees each tensor in its logical, row-major order.
void reference(Shape s, const half *image, const half *weights, const float *bias, half *result) {
  for (int top = -s.pad; top + s.filter <= s.height + s.pad; top += s.stride) {
    for (int left = -s.pad; left + s.filter <= s.width + s.pad; left += s.stride) {
      for (int output = 0; output < s.outputs; ++output) {
        double sum = bias[output];
        for (int tap = 0; tap < s.filter * s.filter; ++tap) {
          const int y = top + tap / s.filter, x = left + tap % s.filter;
          if (y < 0 || y >= s.height || x < 0 || x >= s.width) continue;
          for (int input = 0; input < s.inputs; ++input) {
            sum += static_cast<float>(image[(y * s.width + x) * s.inputs + input]) *
                   static_cast<float>(weights[(tap * s.outputs + output) * s.inputs + input]);
          }
        }
        *result++ = static_cast<float>(std::max(sum, 0.0));
      }
    }
  }
}
