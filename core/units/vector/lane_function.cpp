#include "units/vector/lane_function.h"

#include "aicore/sizes.h"
#include "base/numeric/packed_lanes.h"

namespace aicore {

LaneFunction::LaneFunction(const Call &call, const ElementwiseOperation &operation, Type type) : type(type) {
  const ControlState &control = call.core.block.control;
  const bool isWhole = call.has(Feature::WholeControlRegister);
  // On the older chips, the table of special values also saturates integers with the rest.
  const bool clampsIntegers = control.has(ControlState::kIntegersSaturate) || (!isWhole && control.saturatesReals());
  clamps = clampsIntegers && operation.saturating != nullptr && !isFloatingPoint(type);
  kernel = (clamps ? *operation.saturating : operation.kernels)[static_cast<size_t>(type)];
  saturates = control.saturatesReals() && operation.traits.bits == BitFlow::Mixes &&
              (type == Type::Half || (type == Type::BFloat16 && !isWhole));
}

void LaneFunction::operator()(uint8_t *dst, const uint8_t *a, const uint8_t *b, int64_t bytes) const {
  kernel(dst, {a, kLaneBatchBytes}, {b, kLaneBatchBytes}, alignUp(bytes, kLaneBatchBytes));
  if (saturates) saturateLanes(type, dst, bytes);
}

Conversion conversionOn(const Call &call, Type from, Type to, Rounding rounding) {
  const ControlState &control = call.core.block.control;
  return {.from = from,
          .to = to,
          .rounding = rounding,
          .saturatesIntegers = control.saturatesCasts(),
          .saturatesReals = control.saturatesReals() && to != Type::Float && to != Type::Double,
          .keepsSmallNan = control.has(ControlState::kSmallNanSurvives) && to != Type::HiFloat8};
}

} // namespace aicore
