#include "base/numeric/complex.h"

#include <array>
#include <cmath>

#include "base/numeric/convert.h"

namespace aicore {
namespace {

using Parts = std::array<double, 2>;

Parts partsAt(Type type, const uint8_t *element) {
  return {readDouble(partTypeOf(type), element), readDouble(partTypeOf(type), element + sizeOf(type) / 2)};
}

} // namespace

void combineComplex(char operation, Type type, const uint8_t *left, const uint8_t *right, uint8_t *result) {
  const auto [a, b] = partsAt(type, left);
  const auto [x, y] = partsAt(type, right);
  const Parts parts = operation == '+'   ? Parts{a + x, b + y}
                      : operation == '-' ? Parts{a - x, b - y}
                      : operation == '*' ? Parts{a * x - b * y, a * y + b * x}
                                         : Parts{(a * x + b * y) / (x * x + y * y), (b * x - a * y) / (x * x + y * y)};
  for (size_t i = 0; i < parts.size(); ++i)
    convert({Type::Double, partTypeOf(type)}, &parts[i], result + i * sizeOf(type) / 2);
}

void takeModulus(Type type, const uint8_t *source, uint8_t *result) {
  const auto [a, b] = partsAt(type, source);
  const double modulus = std::sqrt(a * a + b * b);
  convert({Type::Double, partTypeOf(type)}, &modulus, result);
}

} // namespace aicore
