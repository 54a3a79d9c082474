// Conversion of one element between any two types, in any rounding mode.
#pragma once

#include "base/numeric/types.h"

namespace aicore {

/// Hybrid is for half and float to hifloat8_t. Any other conversion takes it as NearestAway.
enum class Rounding : uint8_t { NearestEven, Floor, Ceil, NearestAway, TowardZero, Odd, Hybrid };

struct Conversion {
  Type from, to;
  Rounding rounding = Rounding::NearestEven;
  /// Integers clamp rather than wrap. NaN becomes 0 either way.
  bool saturatesIntegers = true;
  /// Floating-point results clamp to the finite range, and NaN becomes 0.
  bool saturatesReals = false;
  /// An 8-bit NaN survives that clamp.
  bool keepsSmallNan = false;
};

/// A four-bit element is the low half of its byte.
void convert(const Conversion &conversion, const void *source, void *destination);

/// Rounds a floating-point element to a whole number of its own type.
void roundToWhole(Type type, Rounding rounding, const void *source, void *destination);

/// Exact for every type but 64-bit integers above 2^53.
double readDouble(Type type, const void *source);

} // namespace aicore
