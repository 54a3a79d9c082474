#include "base/numeric/convert.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "aicore/small_types.h"
#include "base/numeric/small_floats.h"

namespace aicore {
namespace {

/// magnitude * 2^exponent, or a special value.
struct Exact {
  bool negative = false, infinite = false, nan = false;
  uint64_t magnitude = 0;
  int exponent = 0;
};

struct RealFormat {
  int exponentBits, mantissaBits;

  int bias() const { return (1 << (exponentBits - 1)) - 1; }
  uint64_t infinity() const { return ((uint64_t{1} << exponentBits) - 1) << mantissaBits; }
  uint64_t sign() const { return uint64_t{1} << (exponentBits + mantissaBits); }
};

RealFormat formatOf(Type type) {
  return type == Type::Half       ? RealFormat{5, 10}
         : type == Type::BFloat16 ? RealFormat{8, 7}
         : type == Type::Float    ? RealFormat{8, 23}
                                  : RealFormat{11, 52};
}

Exact fromReal(double real) {
  Exact exact{.negative = std::signbit(real), .infinite = std::isinf(real), .nan = std::isnan(real)};
  if (exact.infinite || exact.nan) return exact;
  exact.magnitude = static_cast<uint64_t>(std::frexp(std::abs(real), &exact.exponent) * 0x1p53);
  exact.exponent -= 53;
  return exact;
}

Exact decode(Type type, const void *source) {
  if (type == Type::Int4 || isSmallFloat(type)) return fromReal(readDouble(type, source));
  return withType(type, [&]<typename T>(std::type_identity<T>) {
    T value;
    std::memcpy(&value, source, sizeof value);
    if constexpr (std::is_integral_v<T>) {
      const bool negative = std::is_signed_v<T> && static_cast<int64_t>(value) < 0;
      return Exact{.negative = negative,
                   .magnitude = negative ? 0 - static_cast<uint64_t>(value) : static_cast<uint64_t>(value)};
    } else {
      return fromReal(static_cast<double>(value));
    }
  });
}

/// The magnitude in units of 2^`unit`. The caller sees to it that the result fits.
uint64_t inUnits(const Exact &value, int unit, Rounding rounding) {
  const int shift = unit - value.exponent;
  if (shift <= 0) return value.magnitude << -shift;
  const uint64_t kept = shift < 64 ? value.magnitude >> shift : 0,
                 dropped = shift < 64 ? value.magnitude - (kept << shift) : value.magnitude;
  if (dropped == 0) return kept;
  const auto againstHalf = shift <= 64 ? dropped <=> uint64_t{1} << (shift - 1) : std::strong_ordering::less;
  switch (rounding) {
  case Rounding::NearestEven: return kept + (againstHalf > 0 || (againstHalf == 0 && (kept & 1) != 0) ? 1 : 0);
  case Rounding::Hybrid:
  case Rounding::NearestAway: return kept + (againstHalf >= 0 ? 1 : 0);
  case Rounding::Floor: return kept + (value.negative ? 1 : 0);
  case Rounding::Ceil: return kept + (value.negative ? 0 : 1);
  case Rounding::Odd: return kept | 1;
  case Rounding::TowardZero: break;
  }
  return kept;
}

uint64_t encodeReal(const Exact &value, const Conversion &conversion) {
  const RealFormat format = formatOf(conversion.to);
  const uint64_t sign = value.negative ? format.sign() : 0, largest = format.infinity() - 1;
  if (value.nan) return conversion.saturatesReals ? 0 : format.infinity() | uint64_t{1} << (format.mantissaBits - 1);
  if (value.infinite) return sign | (conversion.saturatesReals ? largest : format.infinity());
  if (value.magnitude == 0) return sign;
  const int exponent = std::clamp(static_cast<int>(std::bit_width(value.magnitude)) - 1 + value.exponent,
                                  1 - format.bias(), format.bias() + 1);
  const uint64_t bits = exponent > format.bias()
                            ? format.infinity()
                            : (static_cast<uint64_t>(exponent + format.bias() - 1) << format.mantissaBits) +
                                  inUnits(value, exponent - format.mantissaBits, conversion.rounding);
  const Rounding rounding = conversion.rounding;
  const bool overflowsToInfinity = rounding == Rounding::NearestEven || rounding == Rounding::NearestAway ||
                                   rounding == (value.negative ? Rounding::Floor : Rounding::Ceil);
  return sign | (overflowsToInfinity && !conversion.saturatesReals ? bits : std::min(bits, largest));
}

uint64_t encodeInteger(const Exact &value, const Conversion &conversion) {
  if (value.nan) return 0;
  const bool isHuge = value.infinite || static_cast<int>(std::bit_width(value.magnitude)) + value.exponent > 64;
  const bool saturates = conversion.saturatesIntegers || value.infinite;
  uint64_t magnitude = !isHuge               ? inUnits(value, 0, conversion.rounding)
                       : saturates           ? ~uint64_t{0}
                       : value.exponent < 64 ? value.magnitude << value.exponent
                                             : 0;
  if (saturates) {
    const bool isSigned = isSignedInteger(conversion.to);
    const int64_t bits = conversion.to == Type::Int4 ? 4 : 8 * sizeOf(conversion.to);
    const uint64_t highest = ~uint64_t{0} >> (64 - bits + (isSigned ? 1 : 0));
    magnitude = std::min(magnitude, !value.negative ? highest : isSigned ? highest + 1 : 0);
  }
  const uint64_t result = value.negative ? 0 - magnitude : magnitude;
  return conversion.to == Type::Int4 ? result & 0xf : result;
}

void encode(const Exact &value, const Conversion &conversion, void *destination) {
  const uint64_t bits =
      isFloatingPoint(conversion.to) ? encodeReal(value, conversion) : encodeInteger(value, conversion);
  withType(conversion.to, [&]<typename T>(std::type_identity<T>) { std::memcpy(destination, &bits, sizeof(T)); });
}

} // namespace

void convert(const Conversion &conversion, const void *source, void *destination) {
  if (isSmallFloat(conversion.to))
    *static_cast<uint8_t *>(destination) = encodeSmallFloat(readDouble(conversion.from, source), conversion);
  else encode(decode(conversion.from, source), conversion, destination);
}

void roundToWhole(Type type, Rounding rounding, const void *source, void *destination) {
  Exact value = decode(type, source);
  if (value.exponent < 0) {
    value.magnitude = inUnits(value, 0, rounding);
    value.exponent = 0;
  }
  encode(value, {type, type}, destination);
}

double readDouble(Type type, const void *source) {
  if (type == Type::Int4 || isSmallFloat(type)) return decodeSmall(type, *static_cast<const uint8_t *>(source));
  return withType(type, [&]<typename T>(std::type_identity<T>) {
    T value;
    std::memcpy(&value, source, sizeof value);
    return static_cast<double>(value);
  });
}

} // namespace aicore
