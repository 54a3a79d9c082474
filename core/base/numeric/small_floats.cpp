#include "base/numeric/small_floats.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "aicore/small_types.h"
#include "base/numeric/sorting.h"

namespace aicore {
namespace {

struct Step {
  double magnitude;
  uint8_t code;
};

struct Format {
  uint8_t sign;
  /// The code just above the largest number, which overflow gives, or 0 where there is none.
  uint8_t overflow;
  uint8_t nan;
  /// In rising order, with the overflow code last.
  std::vector<Step> steps{};

  Format(Type type, uint8_t sign, uint8_t overflow, uint8_t nan) : sign(sign), overflow(overflow), nan(nan) {
    for (uint8_t code = 0; code < sign; ++code) {
      if (std::isfinite(decodeSmall(type, code)) || code == overflow)
        steps.push_back({smallMagnitude(type, code), code});
    }
    sortBy(steps, &Step::magnitude);
  }
};

const Format &formatOf(Type type) {
  static const Format e2m1(Type::Fp4E2M1, 8, 0, 0), e1m2(Type::Fp4E1M2, 8, 0, 0), e4m3(Type::Fp8E4M3, 128, 0x7f, 0x7f),
      e5m2(Type::Fp8E5M2, 128, 0x7c, 0x7e), hif8(Type::HiFloat8, 128, 0x6f, 0x80);
  return type == Type::Fp4E2M1   ? e2m1
         : type == Type::Fp4E1M2 ? e1m2
         : type == Type::Fp8E4M3 ? e4m3
         : type == Type::Fp8E5M2 ? e5m2
                                 : hif8;
}

/// The source's own lowest bits stand in for a random threshold, which the first bits that are dropped must reach.
bool reachesThreshold(double magnitude, double dropped, Type from) {
  if (from == Type::Half) return dropped * 4 >= (Half(magnitude).bits & 1) * 2 + 1;
  return dropped * 0x4000 >= (std::bit_cast<uint32_t>(static_cast<float>(magnitude)) & 0x3fff);
}

bool roundsUp(double value, const Step &below, const Step &above, const Conversion &conversion) {
  const double magnitude = std::abs(value), middle = (below.magnitude + above.magnitude) / 2;
  const Rounding rounding = conversion.rounding;
  if (rounding == Rounding::Hybrid && (magnitude >= 16 || (magnitude < 0x1p-3 && magnitude >= 0x1p-23)))
    return reachesThreshold(magnitude, (magnitude - below.magnitude) / (above.magnitude - below.magnitude),
                            conversion.from);
  if (magnitude == below.magnitude) return false;
  if (rounding == Rounding::NearestEven) return magnitude > middle || (magnitude == middle && (below.code & 1) != 0);
  if (rounding == Rounding::NearestAway || rounding == Rounding::Hybrid) return magnitude >= middle;
  return rounding == (value < 0 ? Rounding::Floor : Rounding::Ceil);
}

} // namespace

uint8_t encodeSmallFloat(double value, const Conversion &conversion) {
  const Format &format = formatOf(conversion.to);
  if (std::isnan(value)) return conversion.saturatesReals && !conversion.keepsSmallNan ? 0 : format.nan;
  auto step = std::ranges::upper_bound(format.steps, std::abs(value), {}, &Step::magnitude) - 1;
  if (step + 1 != format.steps.end() && roundsUp(value, step[0], step[1], conversion)) ++step;
  if (conversion.saturatesReals && format.overflow != 0 && step->code == format.overflow) --step;
  // In hifloat8_t, the code of -0 means NaN.
  const bool hasSign = std::signbit(value) && (step->code != 0 || conversion.to != Type::HiFloat8);
  return step->code | (hasSign ? format.sign : 0);
}

bool isWithinFourBitFloat(double value, Type type) {
  constexpr uint8_t kLargestCode = 7;
  return std::abs(value) <= readDouble(type, &kLargestCode);
}

uint8_t nearestSmallFloat(double value, Type type) {
  if (type != Type::Fp8E8M0) return encodeSmallFloat(value, {Type::Double, type});
  return value >= 0 && std::isfinite(value) ? std::clamp(std::ilogb(value), -127, 127) + 127 : 0xff;
}

} // namespace aicore
