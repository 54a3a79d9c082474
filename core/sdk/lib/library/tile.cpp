#include "tile.h"

namespace aicore::sdk::library {
namespace {

Needs needsOf(RowFunction function, int64_t columns, int64_t elementBytes, int64_t parts) {
  // A float destination holds the rows meanwhile.
  const int64_t copies = elementBytes == 4 ? 0 : 1;
  switch (function) {
  case RowFunction::Flash:
  case RowFunction::FlashV2: return {columns, copies, 3};
  case RowFunction::FlashV3: return {columns, copies, 6, 8};
  case RowFunction::Gradient:
  case RowFunction::Norm: return {columns, copies + 1, 1, parts};
  case RowFunction::NormGradient: return {columns, 3, 3};
  default: return {columns, copies, 2};
  }
}

} // namespace

Tile tileOf(const Steps &steps, RowFunction function, Rows rows, Scratch scratch, const Tensor &src, const Tensor *dst,
            int64_t parts, bool isNz) {
  steps.requireRows(rows, src.type);
  if (isNz) steps.requireMultiple("srcK, in the NZ format,", rows.columns, kNzWidth);
  const int64_t bytes = rows.count * rows.columns * src.elementBytes;
  scratch.avoid(src, bytes);
  if (dst != nullptr) scratch.avoid(*dst, bytes);
  if (dst != nullptr && dst->offset != src.offset) steps.requireApart(*dst, bytes, src, bytes);
  return {steps, needsOf(function, rows.columns, isNz ? 2 : src.elementBytes, parts), rows, scratch, isNz};
}

int64_t leastRowBytes(RowFunction function, int64_t columns, int64_t elementBytes, int64_t parts) {
  // A softmax helper may be given the size of the sums, and is not told of the NZ format, so it allows for a copy.
  const int64_t width = function < RowFunction::Norm ? 2 : std::clamp<int64_t>(elementBytes, 2, 4);
  return needsOf(function, alignUp(columns, kBlockBytes / width), width, parts).bytes(1);
}

} // namespace aicore::sdk::library
