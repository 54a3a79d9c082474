// Rounding to the floating-point types of 4 and 8 bits.
#pragma once

#include "base/numeric/convert.h"

namespace aicore {

/// To `conversion.to`, which is not fp8_e8m0_t. Rounding to odd is not defined for these types.
uint8_t encodeSmallFloat(double value, const Conversion &conversion);
/// The nearest value of any type of 8 bits, as a host converts. For fp8_e8m0_t it is the power of two at or below.
uint8_t nearestSmallFloat(double value, Type type);
/// A four-bit float has no code for what is beyond it, so its nearest value is always finite.
bool isWithinFourBitFloat(double value, Type type);

} // namespace aicore
