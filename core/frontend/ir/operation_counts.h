// What the user's own code costs the chip, as far as its unoptimised IR can say.
#pragma once

#include <set>

#include "frontend/ir/device_code.h"

namespace aicore::ir {

/// For each line of the body. Variables are taken to be in registers, so loads and stores are free, and those of GM and
/// UB are timed as they happen. What a loop does not change is counted before it, as a compiler would move it.
std::vector<int> operationsByLine(Definition function);

/// The lines of the body that call an atomic, and never use its result.
std::set<size_t> atomicsWithoutResult(Definition function);

bool readsClock(const Module &module);

} // namespace aicore::ir
