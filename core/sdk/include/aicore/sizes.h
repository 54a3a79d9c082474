// The sizes that all chips share, and rounding to them, for values that are not negative.
#pragma once

#include <cstdint>

namespace aicore {

inline constexpr int64_t kBlockBytes = 32;
inline constexpr int64_t kBlocksPerRepeat = 8;
inline constexpr int64_t kRepeatBytes = kBlockBytes * kBlocksPerRepeat;

/// A fractal is 16 rows of one block each.
inline constexpr int64_t kFractalRows = 16;
inline constexpr int64_t kFractalBytes = kFractalRows * kBlockBytes;

constexpr int64_t ceilDiv(int64_t value, int64_t unit) { return (value + unit - 1) / unit; }
constexpr int64_t alignUp(int64_t value, int64_t unit) { return ceilDiv(value, unit) * unit; }
constexpr int64_t alignDown(int64_t value, int64_t unit) { return value / unit * unit; }

} // namespace aicore
