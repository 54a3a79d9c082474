// What the body of a kernel says about tiling keys, and the rules that the device's compiler holds it to.
#pragma once

#include "frontend/dialect/outline.h"

namespace aicore {

/// A key that TILING_KEY_IS or TILING_KEY_LIST tests, and that is written as a number.
struct TestedKey {
  uint64_t value;
  size_t token;
  bool isInList;
};

/// Nothing unless the tokens are one number.
std::optional<uint64_t> literalKeyOf(Tokens tokens);
/// Rejects a key that is negative, or twice in one list.
std::vector<TestedKey> testedKeysOf(const Outline &outline, const Declaration &kernel);
/// Assertions that no tested key has two tiling structs. Rejects structs for keys without a default one.
std::string tilingStructChecks(const Outline &outline, const Declaration &kernel);
[[noreturn]] void rejectAt(const Outline &outline, size_t token, Text message, Text help = {});

} // namespace aicore
