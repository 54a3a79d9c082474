#pragma once

#include "model/machine/call.h"

namespace aicore {

/// The chip does not promise an order for the runs of one write.
void warnOfOverlap(const Call &call, const Footprint &write);

} // namespace aicore
