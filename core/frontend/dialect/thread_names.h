// threadIdx and its kin, and the threads' library. They cannot simply be global, because many programs have a blockDim
// or a float4 of their own.
#pragma once

#include "frontend/dialect/edits.h"
#include "frontend/dialect/outline.h"

namespace aicore {

/// Whether it has SIMT functions, or uses the threads' built-in variables.
bool hasThreads(const Outline &outline);

bool includesThreadLibrary(const Outline &outline);

/// Sends device code's math on float to the SDK rather than to the C library, which lacks some of it.
void redirectFloatMath(const Outline &outline, Edits &edits);

/// For a unit with threads. Has each use of a built-in's member checked against the calling level, and redirects the
/// math on float. Returns the declarations that go before the unit.
std::string openThreadNames(const Outline &outline, Edits &edits);

} // namespace aicore
