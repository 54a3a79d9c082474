// Binary floating-point formats from their definition, with no code in common with the model.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace aicore::test {

struct PlainFormat {
  int exponentBits, mantissaBits;

  int bias() const { return (1 << (exponentBits - 1)) - 1; }
  uint32_t infinity() const { return ((1U << exponentBits) - 1) << mantissaBits; }
  uint32_t sign() const { return 1U << (exponentBits + mantissaBits); }

  double decode(uint32_t bits) const {
    const uint32_t magnitude = bits & (sign() - 1), mantissa = bits & ((1U << mantissaBits) - 1);
    const int exponent = static_cast<int>(magnitude >> mantissaBits);
    if (magnitude > infinity()) return NAN;
    const double value = magnitude == infinity() ? INFINITY
                                                 : std::ldexp(mantissa + (exponent > 0 ? 1U << mantissaBits : 0),
                                                              std::max(exponent, 1) - bias() - mantissaBits);
    return (bits & sign()) != 0 ? -value : value;
  }

  /// To nearest even. NaN becomes the positive quiet one.
  uint32_t encode(double value) const {
    if (std::isnan(value)) return infinity() | 1U << (mantissaBits - 1);
    const uint32_t signBit = std::signbit(value) ? sign() : 0;
    if (value == 0) return signBit;
    if (std::abs(value) >= std::ldexp(2, bias())) return signBit | infinity();
    const int exponent = std::max(std::ilogb(value), 1 - bias());
    const auto units = static_cast<uint32_t>(std::nearbyint(std::ldexp(std::abs(value), mantissaBits - exponent)));
    return signBit | ((static_cast<uint32_t>(exponent + bias() - 1) << mantissaBits) + units);
  }
};

inline constexpr PlainFormat kPlainHalf{5, 10}, kPlainBFloat16{8, 7}, kPlainFloat{8, 23};

} // namespace aicore::test
