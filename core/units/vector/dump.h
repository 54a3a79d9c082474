// Tensors as text. A dump only looks: it is no instruction, so it neither races nor hides a race.
#pragma once

#include "model/machine/call.h"

namespace aicore {

/// The start of the tensor's `bytes`, or null on a core of a mixed launch that lacks its memory.
const uint8_t *peekTensor(const Call &call, const abi::Tensor &tensor);
std::string dumpTensor(const Call &call, abi::Tensor tensor, const abi::Dump &dump);
/// For a printf, whose own line is not known.
void countPrint(Machine &machine, Core &core, int64_t bytes);

/// Sets or clears one of the registers of CheckLocalMemoryIA.
void watchUb(const Call &call, abi::UbWatch watch);

} // namespace aicore
