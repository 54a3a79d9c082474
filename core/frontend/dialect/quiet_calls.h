// ASCENDC_DUMP=0 turns off the device's prints, dumps and assertions. The SDK is compiled ahead and cannot test it.
#pragma once

#include "frontend/dialect/edits.h"
#include "frontend/dialect/outline.h"

namespace aicore {

/// Goes after a unit's source, to leave a name behind for each macro that the rewriter must know of.
inline constexpr std::string_view kMacroWitnesses = R"(
#if defined(ASCENDC_DUMP) && -ASCENDC_DUMP - 1 == -1
using aicoreDumpsAreOff = void;
#endif
#if defined(ASCENDC_CPU_DEBUG) || defined(__CCE_KT_TEST__)
using aicoreIsCpuDebug = void;
#endif
)";

/// Has the device function call the SDK's silent forms, if its unit has dumps off.
void quietenCalls(const Outline &outline, const Declaration &function, Edits &edits);

} // namespace aicore
