// Launching a recorded kernel.
#pragma once

#include "units/tik/script_call.h"

namespace aicore::tik {

/// Gives the kernel its GM: `addresses` for the inputs and outputs, and new memory for workspaces.
abi::TikLaunch bind(const ScriptCall &call, Program &program, uint32_t kernel, std::span<void *const> addresses);

/// Runs the block that the call's core has, with the synchronisation that TIK's compiler would insert. Returns
/// false if it must wait for other cores, and be called again.
bool runBlock(const Call &call, Program &program, uint32_t kernel);

} // namespace aicore::tik
