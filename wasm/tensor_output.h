#pragma once

#include "runtime/harness.h"

namespace aicore {

/// Gives the page every tensor of a finished run.
void outputTensors(const Harness &harness);

} // namespace aicore
