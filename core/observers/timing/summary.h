#pragma once

#include "base/report/launch_timing.h"
#include "model/machine/machine.h"
#include "observers/timing/replay.h"

namespace aicore::timing {

std::string_view nameOf(CoreKind kind);
/// To a nanosecond, which is finer than any estimate.
double roundedUs(double cycles, const Parameters &parameters);

LaunchTiming summarise(const Machine &machine, const Schedule &schedule, const Replayed &replayed, size_t mostLines);

/// For launches that share a summary. Shares and rates stay those of the first.
void addUp(LaunchTiming &sum, const LaunchTiming &more);

} // namespace aicore::timing
