#include "units/simt/special_functions.h"

#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "aicore/simt/math_abi.h"
#include "units/simt/elementary.h"

namespace aicore::real {
namespace {

using std::numbers::inv_sqrtpi;
using std::numbers::pi;

/// Where erf's series gives way to erfc's continued fraction, and Miller's recurrence to Hankel's expansion.
constexpr double kErfSeriesEnd = 2, kHankelStart = 25;
constexpr int kNewtonSteps = 8;

struct Bessel {
  double j, y;
};

Bessel hankel(int order, double x) {
  double even = 1, odd = 0, term = 1;
  for (int k = 1; k <= 20; ++k) {
    term *= (4 * order * order - (2 * k - 1) * (2 * k - 1)) / (8 * k * x) * (k % 2 == 0 ? -1 : 1);
    (k % 2 == 0 ? even : odd) += term;
  }
  const auto [sine, cosine] = sinCos(x);
  const double cosPhase = order == 0 ? cosine + sine : sine - cosine,
               sinPhase = order == 0 ? sine - cosine : -sine - cosine;
  const double scale = inv_sqrtpi / std::sqrt(x);
  return {scale * (even * cosPhase - odd * sinPhase), scale * (even * sinPhase + odd * cosPhase)};
}

/// J of each order from 0 to well past `order` and `x`, by recurring downwards.
std::vector<double> miller(int order, double x) {
  std::vector<double> j(static_cast<size_t>(std::max<double>(order, x)) + 64);
  j[j.size() - 2] = 1;
  for (size_t k = j.size() - 2; k > 0; --k) {
    j[k - 1] = 2 * static_cast<double>(k) / x * j[k] - j[k + 1];
    if (std::abs(j[k - 1]) < 1e200) continue;
    for (double &each : j) each *= 1e-200;
  }
  double sum = -j[0];
  for (size_t k = 0; k < j.size(); k += 2) sum += 2 * j[k];
  for (double &each : j) each /= sum;
  return j;
}

double recurUpwards(double zeroth, double first, int order, double x) {
  for (int k = 1; k <= order && std::isfinite(zeroth); ++k) zeroth = std::exchange(first, 2 * k / x * first - zeroth);
  return zeroth;
}

} // namespace

double erf(double x) {
  if (!(std::abs(x) < kErfSeriesEnd)) return std::copysign(1 - erfc(std::abs(x)), x);
  double sum = 1;
  for (int k = 81; k > 1; k -= 2) sum = 1 + sum * 2 * x * x / k;
  return 2 * inv_sqrtpi * exp(-x * x) * x * sum;
}

double erfc(double x) { return x < kErfSeriesEnd ? 1 - erf(x) : exp(-x * x) * erfcx(x); }

double erfcx(double x) {
  if (x < kErfSeriesEnd) return exp(x * x) * erfc(x);
  double fraction = x;
  for (int k = 80; k > 0; --k) fraction = x + 0.5 * k / fraction;
  return inv_sqrtpi / fraction;
}

double erfInverse(double y) {
  if (!(std::abs(y) < 0.5)) return std::copysign(erfcInverse(1 - std::abs(y)), y);
  double x = y;
  for (int step = 0; step < kNewtonSteps && y != 0; ++step) x -= (erf(x) - y) * exp(x * x) / (2 * inv_sqrtpi);
  return x;
}

double erfcInverse(double y) {
  if (!(y >= 0 && y <= 2)) return NAN;
  if (y == 0) return INFINITY;
  if (y > 0.5) return erfInverse(1 - y);
  double x = std::sqrt(-log(y));
  for (int step = 0; step < kNewtonSteps; ++step) x += (log(erfcx(x) / y) - x * x) * erfcx(x) / (2 * inv_sqrtpi);
  return x;
}

double lgamma(double x) {
  if (std::isinf(x) || (x <= 0 && x == std::trunc(x))) return INFINITY;
  if (x == 1 || x == 2) return 0;
  if (x < 0) return log(pi / std::abs(sinCosPi(x).sine)) - lgamma(1 - x);
  double product = 1;
  while (x < 10) product *= std::exchange(x, x + 1);
  double series = 0;
  for (const double term : {1.0 / 156, -691.0 / 360360, 1.0 / 1188, -1.0 / 1680, 1.0 / 1260, -1.0 / 360, 1.0 / 12})
    series = series / (x * x) + term;
  return (x - 0.5) * log(x) - x + log(std::sqrt(2 * pi) / product) + series / x;
}

double tgamma(double x) {
  if (x == 0) return 1 / x;
  if (x < 0 && x == std::trunc(x)) return NAN;
  return std::copysign(exp(lgamma(x)), x < 0 ? sinCosPi(x).sine : 1);
}

double besselJ(double order, double x) {
  if (!(order >= 0 && order <= abi::kHighestBesselOrder) || std::isnan(x)) return NAN;
  const int n = static_cast<int>(order);
  if (std::isinf(x)) return 0;
  if (std::signbit(x)) return besselJ(order, -x) * (n % 2 == 0 ? 1 : -1);
  if (x == 0) return n == 0 ? 1 : 0;
  return x > std::max(kHankelStart, order) ? recurUpwards(hankel(0, x).j, hankel(1, x).j, n, x) : miller(n, x)[n];
}

double besselY(double order, double x) {
  if (!(order >= 0 && order <= abi::kHighestBesselOrder && x >= 0)) return NAN;
  if (x == 0 || std::isinf(x)) return x == 0 ? -INFINITY : 0;
  const int n = static_cast<int>(order);
  if (x > kHankelStart) return recurUpwards(hankel(0, x).y, hankel(1, x).y, n, x);
  // Neumann's series, and its derivative.
  const std::vector<double> j = miller(1, x);
  const double logarithm = log(x / 2) + std::numbers::egamma;
  double zeroth = logarithm * j[0], first = logarithm * j[1] - j[0] / x;
  for (size_t k = 1; 2 * k + 1 < j.size(); ++k) {
    const double weight = (k % 2 == 0 ? 1 : -1) / static_cast<double>(k);
    zeroth -= 2 * weight * j[2 * k];
    first += weight * (j[2 * k - 1] - j[2 * k + 1]);
  }
  return recurUpwards(2 / pi * zeroth, 2 / pi * first, n, x);
}

double besselI(int order, double x) {
  double sum = 1;
  for (int k = 120; k > 0; --k) sum = 1 + sum * x * x / (4 * k * (k + order));
  return order == 0 ? sum : sum * x / 2;
}

} // namespace aicore::real
