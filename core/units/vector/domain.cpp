#include "units/vector/domain.h"

#include <cmath>

#include "base/numeric/convert.h"
#include "base/numeric/packed_lanes.h"

namespace aicore {
namespace {

/// Out of line, so that a footprint's loops do not each get a copy for every width.
[[gnu::noinline]] std::optional<int64_t> findOtherSign(const Operand &src, int64_t offset, int64_t bytes, Signs signs) {
  const bool takesZero = signs == Signs::NonNegative, takesNegative = signs == Signs::NonZero,
             isReal = isFloatingPoint(src.type);
  std::optional<int64_t> found;
  withWidth(src.elementBytes, [&]<typename Bits>(Bits) {
    constexpr auto kSign = static_cast<Bits>(Bits{1} << (8 * sizeof(Bits) - 1));
    // A NaN passes, since memory that nothing has written reads as one.
    constexpr auto kInfinity = static_cast<Bits>(sizeof(Bits) == 2 ? Half::kInfinity : 0x7f800000);
    const auto isOutside = [&](Bits lane) {
      const auto magnitude = static_cast<Bits>(isReal ? lane & ~kSign : lane);
      return magnitude == 0 ? !takesZero : !takesNegative && lane >= kSign && (!isReal || magnitude <= kInfinity);
    };
    // A loop with no early end vectorises, and most runs hold only positive numbers.
    Bits all = 0;
    for (size_t i = 0; i < bytes / sizeof(Bits); ++i) {
      const auto lane = laneAt<Bits>(src.memory + offset, i);
      all |= static_cast<Bits>(lane | (lane - (takesZero ? 0 : 1)));
    }
    for (int64_t at = offset; all >= kSign && at < offset + bytes && !found; at += src.elementBytes) {
      if (isOutside(laneAt<Bits>(src.memory + at))) found = at;
    }
  });
  return found;
}

} // namespace

bool requireValuesIn(const Call &call, const abi::Tensor &tensor, int64_t count, const abi::Domain &domain) {
  if (!call.core.hasVector || call.machine.timingOnly) return true;
  const Operand src(call, tensor, "src");
  // The call's own steps report a read that is out of bounds.
  count = std::min(count, (call.chip().memory(src.space).bytes - src.offset) / src.elementBytes);
  for (int64_t i = 0; i < count && src.offset >= 0; ++i) {
    // A NaN passes, since memory that nothing has written reads as one.
    const double value = readDouble(src.type, src.data() + i * src.elementBytes);
    const bool isTooSmall = (value != 0 || domain.excludesBounds) && std::abs(value) < domain.leastMagnitude;
    const bool isOnBound = domain.excludesBounds && (value == domain.lowest || value == domain.highest);
    if (!(value < domain.lowest || value > domain.highest || isTooSmall || isOnBound)) continue;
    if (domain.columns > 0 && i % domain.columns >= domain.used) continue;
    if (domain.operand == nullptr) return false;
    // The lane may be padding whose result nothing uses, so this is no error.
    call.report(Severity::Warning, Code::ParameterRange,
                say("element {} of {} of {} is {:g}, for which the chip's result is not valid", i, Text(domain.operand),
                    call.api(), value),
                isTooSmall ? say("The manual allows no magnitude below {}.", domain.leastMagnitude)
                : domain.excludesBounds
                    ? say("The manual allows only values between {} and {}.", domain.lowest, domain.highest)
                    : say("The manual allows {} to {}.", domain.lowest, domain.highest));
    return false;
  }
  return true;
}

void warnOfOtherSigns(const Call &call, const Operand &src, const Footprint &read, Signs signs, const char *role) {
  std::optional<int64_t> found;
  read.forEachRun([&](int64_t offset, int64_t bytes) {
    if (!found) found = findOtherSign(src, offset, bytes, signs);
  });
  // The lane may be padding whose result nothing uses, so this is no error.
  if (found)
    call.report(Severity::Warning, Code::ParameterRange,
                say("element {} of {} of {} is {:g}, for which the chip's result is not valid",
                    (*found - src.offset) / src.elementBytes, role, call.api(),
                    readDouble(src.type, src.memory + *found)));
}

} // namespace aicore
