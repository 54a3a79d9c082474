// Moving bytes between two footprints of the same shape.
#pragma once

#include "machine/operand.h"

namespace aicore {

/// Copies each run of `from` to the same run of `to`.
void copyRuns(uint8_t *dstMemory, const Footprint &to, const uint8_t *srcMemory, const Footprint &from);

/// Repeats the low `elementBytes` of `bits` over every run.
void fillRuns(uint8_t *memory, const Footprint &footprint, uint64_t bits, int64_t elementBytes);

/// Checks the bounds, issues one copy instruction and executes it.
void transfer(const Call &call, Pipe pipe, const Operand &dst, const Footprint &to, const Operand &src,
              const Footprint &from);

} // namespace aicore
