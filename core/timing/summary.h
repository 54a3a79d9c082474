#pragma once

#include "machine/machine.h"
#include "report/launch_timing.h"
#include "timing/replay.h"

namespace aicore::timing {

std::string_view nameOf(CoreKind kind);

LaunchTiming summarise(const Machine &machine, const Schedule &schedule, const Replayed &replayed, size_t mostLines);

} // namespace aicore::timing
