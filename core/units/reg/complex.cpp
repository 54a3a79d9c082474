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

void flushSubnormals(Lanes &parts) {
  const uint64_t sign = uint64_t{1} << (8 * parts.width - 1), exponent = parts.width == 2 ? 0x7c00 : 0x7f800000;
  for (int64_t lane = 0; lane < parts.count; ++lane) {
    if ((parts.bits(lane) & exponent) == 0) parts.set(lane, parts.bits(lane) & sign);
  }
}

} // namespace

Lanes complexArithmetic(const Computation &c, std::string_view name) {
  Lanes left = partsOf(c.a), right = partsOf(c.b);
  const abi::RegisterOp op = c.request.op;
  const bool divides = op == abi::RegisterOp::Div;
  if (!divides && op != abi::RegisterOp::Mul && op != abi::RegisterOp::Muls) return c.elementwise(name, left, right);
  if (divides) flushSubnormals(left), flushSubnormals(right);
  Lanes result = left;
  for (int64_t lane = 0; lane < left.count; lane += 2)
    combineComplex(divides ? '/' : '*', c.a.type, left[lane], right[lane], result[lane]);
  if (divides) flushSubnormals(result);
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
