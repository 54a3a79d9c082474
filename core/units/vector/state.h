// Setting and reading the modes that persist on a core, and its counters.
#pragma once

#include "model/machine/call.h"

namespace aicore {

/// What a TPipe does when it is made or reset.
void resetState(const Call &call);
/// InitSocState does the same, but only turns atomics off on a chip whose units share a core.
void initialiseState(const Call &call);

void setAtomicMode(const Call &call, abi::AtomicChange change, Type type);
int64_t accessControl(const Call &call, abi::ControlAccess access, int firstBit, int lastBit, int64_t value);
bool accessSaturation(const Call &call, abi::Saturation mode, const bool *enable);
void setPadValue(const Call &call, Type type, uint64_t bits);
void setLoopMode(const Call &call, abi::LoopDirection direction, const abi::LoopLevel *levels);

int64_t querySystem(const Call &call, abi::SystemQuery query);

} // namespace aicore
