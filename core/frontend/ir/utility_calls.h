// Warnings about utilities whose calls take no line with them: printf, clock and the helpers of AscendC::Std.
#pragma once

#include "frontend/ir/device_rules.h"

namespace aicore::ir {

/// `line` is a call from the user's device code to a function that is not the user's.
void checkUtilityCall(const Module &module, std::string_view line, Findings &findings);

} // namespace aicore::ir
