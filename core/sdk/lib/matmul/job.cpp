// The order of a job's tiles, and their places in the result.
#include "job.h"

namespace aicore::sdk::matmul {
namespace {

/// The tiles of a row or a column of C that reach the policy's triangle.
std::pair<int64_t, int64_t> spanOf(const Job &job, int64_t line) {
  const Factor &outer = job.goesAlongN ? job.a : job.b, &inner = job.goesAlongN ? job.b : job.a;
  if ((job.policy == Policy::Upper) == job.goesAlongN)
    return {std::min(line * outer.base / inner.base, inner.blocks()), inner.blocks()};
  return {0, std::min(ceilDiv((line + 1) * outer.base, inner.base), inner.blocks())};
}

} // namespace

int64_t Job::tiles() const {
  int64_t count = isTriangular() ? 0 : a.blocks() * b.blocks();
  for (int64_t line = 0; isTriangular() && line < (goesAlongN ? a : b).blocks(); ++line) {
    const auto [first, end] = spanOf(*this, line);
    count += end - first;
  }
  return isPartial ? count * kBlocks() : count;
}

Tile Job::tile(int64_t index) const {
  if (isPartial) index /= kBlocks();
  if (!isTriangular())
    return goesAlongN ? Tile{index / b.blocks(), index % b.blocks()} : Tile{index % a.blocks(), index / a.blocks()};
  for (int64_t line = 0;; ++line) {
    const auto [first, end] = spanOf(*this, line);
    if (index < end - first || line + 1 == (goesAlongN ? a : b).blocks())
      return goesAlongN ? Tile{line, first + index} : Tile{first + index, line};
    index -= end - first;
  }
}

Stored Output::place(const Job &job, int64_t index) const {
  const auto [row, column] = job.tile(index);
  const int64_t top = row * job.a.base, left = column * job.b.base;
  if (!isSequential) return {isColumnMajor ? atElement(data, left * pitch + top) : at(top, left), isNz, pitch, width};
  const auto alone = [&](Tile tile, int64_t offset) {
    return Stored{atElement(data, offset), isNz, pitchOf(job.a.sideOf(tile.row), job.b.sideOf(tile.column)), width};
  };
  int64_t offset = tileStride == kPacked ? 0 : index * tileStride;
  for (int64_t earlier = 0; tileStride == kPacked && earlier < index; ++earlier) {
    const Tile tile = job.tile(earlier);
    offset += alone(tile, 0).elements(job.a.sideOf(tile.row), job.b.sideOf(tile.column));
  }
  return alone({row, column}, offset);
}

} // namespace aicore::sdk::matmul
