// Complex lanes.
#include "base/numeric/complex.h"
#include "units/reg/computation.h"

namespace aicore::reg {
namespace {

/// Real and imaginary parts in turn.
Lanes partsOf(Lanes lanes) {
  lanes.type = partTypeOf(lanes.type);
  lanes.width /= 2;
  lanes.count *= 2;
  return lanes;
}

} // namespace

Lanes complexArithmetic(const Computation &c, std::string_view name) {
  const Lanes left = partsOf(c.a), right = partsOf(c.b);
  if (name != "Div" && name != "Mul") return c.elementwise(name, left, right);
  Lanes result = left;
  for (int64_t lane = 0; lane < left.count; lane += 2)
    combineComplex(name == "Div" ? '/' : '*', c.a.type, left[lane], right[lane], result[lane]);
  return result;
}

void modulus(Computation &c) {
  c.requireDstType(partTypeOf(c.a.type));
  c.requireApart(c.request.dst, c.request.a);
  for (int64_t lane = 0; lane < c.a.count; ++lane) {
    if (c.mask[lane]) takeModulus(c.a.type, c.a[lane], c.dst[lane]);
  }
}

} // namespace aicore::reg
