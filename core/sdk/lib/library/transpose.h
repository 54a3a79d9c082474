// The rules for the kinds of Transpose, which its tiling functions share with it.
#pragma once

#include "steps.h"

namespace aicore::sdk::library {

/// The types that a TransposeType takes.
uint32_t transposedTypes(int64_t number);
/// Reports a kind that the chip lacks, or a shape that the kind does not take. Host code may call it.
void checkTransposed(const Site *site, const char *name, int64_t number, int64_t rank, Extent plane,
                     abi::Outcome outcome);

} // namespace aicore::sdk::library
