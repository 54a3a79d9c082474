// Conversions between types, and the dequantisation that rides on them.
#pragma once

#include "base/numeric/convert.h"
#include "model/machine/call.h"

namespace aicore {

/// For TIK. `rounding` is absent for the mode that states none. `scale` is for int32 to half, which needs one.
void cast(const Call &call, const abi::Elementwise &request, std::optional<Rounding> rounding, bool saturates,
          std::optional<double> scale);
/// Ascend C's Cast, which takes saturation and the scale from the core's registers.
void cast(const Call &call, const abi::Elementwise &request, abi::RoundMode mode);
void truncate(const Call &call, const abi::Elementwise &request, abi::RoundMode mode);
uint32_t castScalar(const Call &call, float value, Type to, abi::RoundMode mode);

void setDequantisation(const Call &call, abi::DequantForm form, const uint64_t *words, const abi::Tensor *table);
void dequantise(const Call &call, const abi::Elementwise &request, bool perLane, bool toHighHalf);

/// int32 to half, times the scale from SetDeqScale.
class Rescale {
public:
  explicit Rescale(const Call &call, bool alwaysSaturates = false);
  Rescale(double scale, bool saturates) : scale_(scale), saturates_(saturates) {}
  void operator()(const uint8_t *source, uint8_t *destination, int64_t count) const;

private:
  double scale_;
  bool saturates_;
};

} // namespace aicore
