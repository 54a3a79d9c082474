#include "units/vector/domain.h"

#include <cmath>

#include "base/numeric/convert.h"
#include "model/machine/operand.h"

namespace aicore {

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

} // namespace aicore
