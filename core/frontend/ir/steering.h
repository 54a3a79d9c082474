// Which values can steer a branch, an address or a count. --timing-only computes no data, so the kernel may read only
// what steers nothing. In doubt a value steers.
#pragma once

#include <set>

#include "frontend/ir/device_code.h"

namespace aicore::ir {

/// The lines of the project that read GM or UB, and whether any read on each steers.
void findSteeringReads(const DeviceCode &code, std::string_view projectRoot, std::map<SourceLine, bool> &steers);

} // namespace aicore::ir
