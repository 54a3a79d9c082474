// The order of a job's tiles, and their places in the result.
#include "job.h"

namespace aicore::sdk::matmul {
namespace {

/// The tiles of a row or a column of C that are made: all, or those that reach the policy's triangle.
std::pair<int64_t, int64_t> spanOf(const Job &job, int64_t line) {
  const Factor &outer = job.goesAlongN ? job.a : job.b, &inner = job.goesAlongN ? job.b : job.a;
  if (!job.isTriangular()) return {0, inner.blocks()};
  if ((job.policy == Policy::Upper) == job.goesAlongN)
    return {std::min(line * outer.base / inner.base, inner.blocks()), inner.blocks()};
  return {0, std::min(ceilDiv((line + 1) * outer.base, inner.base), inner.blocks())};
}

} // namespace

int64_t Job::tiles() const {
  int64_t count = 0;
  for (int64_t line = 0; line < (goesAlongN ? a : b).blocks(); ++line) {
    const auto [first, end] = spanOf(*this, line);
    count += end - first;
  }
  return isPartial ? count * kBlocks() : count;
}

Tile Job::tile(int64_t index) const {
  if (isPartial) index /= kBlocks();
  for (int64_t line = 0;; ++line) {
    const auto [first, end] = spanOf(*this, line);
    if (index < end - first || line + 1 == (goesAlongN ? a : b).blocks())
      return goesAlongN ? Tile{line, first + index} : Tile{first + index, line};
    index -= end - first;
  }
}

Stored Output::place(const Job &job, int64_t index) const {
  const auto [row, column] = job.tile(index);
  const int64_t top = row * job.a.base, left = column * job.b.base, rows = job.a.sideOf(row);
  if (!isSequential) return {isColumnMajor ? atElement(data, left * pitch + top) : at(top, left), isNz, pitch, width};
  return {atElement(data, index * tileStride), isNz,
          isColumnMajor ? rows
          : isNz        ? alignUp(rows, kFractalRows)
                        : alignUp(job.b.sideOf(column), rowUnit),
          width};
}

} // namespace aicore::sdk::matmul
