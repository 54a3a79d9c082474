// Vector operations whose operands differ in kind or width: casts, comparisons, selection and multiply-add.
#pragma once

#include "machine/call.h"
#include "numeric/convert.h"
#include "numeric/single_lane.h"

namespace aicore {

/// `rounding` is absent for the mode that states none. `scale` is for int32 to half, which needs one.
void cast(const Call &call, const abi::Elementwise &request, std::optional<Rounding> rounding, bool saturates,
          std::optional<double> scale);

/// dst += src0 * the scalar src1.
void axpy(const Call &call, const abi::Elementwise &request);

/// Writes one bit for each lane, packed, whatever the strides of dst.
void compare(const Call &call, const abi::Elementwise &request, Relation relation);

/// A set bit picks src0. Unless `advances`, every repeat uses the same bits.
void select(const Call &call, const abi::Elementwise &request, const abi::Tensor &bits, bool advances);

} // namespace aicore
