#include "units/simt/float_math.h"

#include <cmath>
#include <limits>
#include <numbers>

#include "units/simt/elementary.h"
#include "units/simt/special_functions.h"

namespace aicore {
namespace {

using Function = abi::MathFunction;
using std::numbers::ln10;
using std::numbers::ln2;
using std::numbers::sqrt2;

bool flushesOperands(Function function) {
  return function == Function::exp || function == Function::exp2 || function == Function::exp10 ||
         function == Function::pow || function == Function::sqrt || function == Function::fdivide;
}

bool flushesResult(Function function) {
  return flushesOperands(function) || function == Function::erfc || function == Function::erfcx ||
         function == Function::jn || function == Function::scalbn;
}

bool isSubnormal(float x) { return std::fpclassify(x) == FP_SUBNORMAL; }
float flushed(float x) { return isSubnormal(x) ? std::copysign(0.0F, x) : x; }

/// Where a step of the chip's algorithm divides zero by zero, or overflows.
bool breaksDown(Function function, float x, float y) {
  if (function == Function::sinpi || function == Function::cospi || function == Function::tanpi)
    return std::isinf(x * std::numbers::pi_v<float>);
  return (function == Function::atan2 || function == Function::hypot || function == Function::rhypot) &&
         isSubnormal(x) && isSubnormal(y);
}

/// The chip divides by x for each order but 0.
double besselY(double order, double x) {
  return real::besselY(order, order > 0 && x > 0 ? flushed(static_cast<float>(x)) : x);
}

double cubeRoot(double x) {
  return x == 0 || std::isinf(x) ? x : std::copysign(real::exp(real::log(std::abs(x)) / 3), x);
}

double hypotenuse(double x, double y) { return std::isinf(x) || std::isinf(y) ? INFINITY : std::sqrt(x * x + y * y); }
/// A length that overflows a float gives 0, not a subnormal.
double reciprocalLength(double length) { return std::isinf(static_cast<float>(length)) ? 0 : 1 / length; }
double tangent(real::SineAndCosine angle) { return angle.sine / angle.cosine; }

double hyperbolic(Function function, double x) {
  const double size = std::abs(x), grown = real::expm1(size);
  switch (function) {
  case Function::sinh: return std::copysign((grown + grown / (grown + 1)) / 2, x);
  case Function::cosh: return (grown + 1 + 1 / (grown + 1)) / 2;
  case Function::tanh: return std::copysign(grown * (grown + 2) / (grown * (grown + 2) + 2), x);
  case Function::asinh:
    return std::isinf(x) ? x : std::copysign(real::log1p(size + x * x / (1 + std::sqrt(1 + x * x))), x);
  case Function::acosh: return x < 1 ? NAN : real::log(x + std::sqrt(x * x - 1));
  default: return std::copysign(real::log1p(2 * size / (1 - size)) / 2, x);
  }
}

double inDouble(Function function, double x, double y) {
  switch (function) {
  case Function::sin: return real::sinCos(x).sine;
  case Function::cos: return real::sinCos(x).cosine;
  case Function::tan: return tangent(real::sinCos(x));
  case Function::sinpi: return real::sinCosPi(x).sine;
  case Function::cospi: return real::sinCosPi(x).cosine;
  case Function::tanpi: return tangent(real::sinCosPi(x));
  case Function::asin: return real::atan2(x, std::sqrt(1 - x * x));
  case Function::acos: return real::atan2(std::sqrt(1 - x * x), x);
  case Function::atan: return real::atan2(x, 1);
  case Function::atan2:
    if (isSubnormal(static_cast<float>(x)) && y > 0) return 0;
    return real::atan2(y != 0 ? flushed(static_cast<float>(x)) : x, y);
  case Function::copysign: return y >= 0 ? std::abs(x) : -std::abs(x);
  case Function::nextafter:
    if (x == y && std::isfinite(x)) return x;
    return std::nextafter(static_cast<float>(x), x == y ? 0.0F : static_cast<float>(y));
  case Function::scalbn: return std::ldexp(x, static_cast<int>(std::fmin(std::fmax(y, -300), 300)));
  case Function::exp: return real::exp(x);
  case Function::exp2: return real::exp(x * ln2);
  case Function::exp10: return real::exp(x * ln10);
  case Function::expm1: return isSubnormal(static_cast<float>(x)) ? 0 : real::expm1(x);
  case Function::log: return real::log(x);
  case Function::log2: return real::log(x) / ln2;
  case Function::log10: return real::log(x) / ln10;
  case Function::log1p: return real::log1p(x);
  case Function::pow: return real::pow(x, y);
  case Function::sqrt: return std::sqrt(x);
  case Function::rsqrt: return isSubnormal(static_cast<float>(x)) ? INFINITY : 1 / std::sqrt(x);
  case Function::cbrt: return cubeRoot(x);
  case Function::rcbrt: return std::isinf(x) ? 0 : 1 / cubeRoot(x);
  case Function::hypot: return hypotenuse(x, y);
  case Function::rhypot: return reciprocalLength(hypotenuse(x, y));
  case Function::fdivide: return x / y;
  case Function::fmax: return std::isnan(x) || x < y || (x == y && std::signbit(x)) ? y : x;
  case Function::fmin: return std::isnan(x) || x > y || (x == y && std::signbit(y)) ? y : x;
  case Function::erf: return real::erf(x);
  case Function::erfc: return real::erfc(x);
  case Function::erfcx: return real::erfcx(x);
  case Function::erfinv: return real::erfInverse(x);
  case Function::erfcinv: return real::erfcInverse(x);
  case Function::normcdf: return real::erfc(-x / sqrt2) / 2;
  case Function::normcdfinv: return 0 - sqrt2 * real::erfcInverse(2 * x);
  case Function::lgamma: return real::lgamma(x);
  case Function::tgamma: return real::tgamma(x);
  case Function::j0: return real::besselJ(0, x);
  case Function::j1: return real::besselJ(1, x);
  case Function::jn: return real::besselJ(x, y);
  case Function::y0: return real::besselY(0, x);
  case Function::y1: return besselY(1, x);
  case Function::yn: return besselY(x, y);
  case Function::cyl_bessel_i0: return real::besselI(0, x);
  case Function::cyl_bessel_i1: return real::besselI(1, x);
  default: return hyperbolic(function, x);
  }
}

} // namespace

float evaluate(Function function, float x, float y) {
  const auto rounded = static_cast<float>(flushesOperands(function) ? inDouble(function, flushed(x), flushed(y))
                                                                    : inDouble(function, x, y));
  const float result = flushesResult(function) ? flushed(rounded) : rounded;
  return std::isnan(result) || breaksDown(function, x, y) ? std::numeric_limits<float>::quiet_NaN() : result;
}

} // namespace aicore
