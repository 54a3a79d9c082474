// Moving results out of L0C, with a change of layout and of type on the way.
#pragma once

#include "units/move/path.h"

namespace aicore {

struct Drain {
  int64_t rows, columns;
  /// Rows from one group of 16 columns to the next in L0C.
  int64_t srcGroupRows;
  abi::OutputLayout layout = abi::OutputLayout::NZ;
  /// Bytes between column groups (NZ), rows (row-major) or columns (column-major).
  int64_t dstStride = 0;
  abi::QuantMode quantisation = abi::NoQuant;
  bool relu = false;
  /// The packed scale, shift and offset, or one such for each column.
  uint64_t scale = 0;
  /// Fixpipe keeps only ten bits of its mantissa.
  bool keepsWholeScale = false;
  const Operand *scales = nullptr;
  /// One for each column, added first.
  const Operand *bias = nullptr;
  bool splitsChannels = false;
  bool hasUnitFlag = false;
  int64_t srcRowStep = 1;
  /// Matrices, and the bytes between them.
  int64_t count = 1, srcMatrixStride = 0, dstMatrixStride = 0;
};

void drain(const Call &call, const Path::Ends &ends, const Drain &request);

} // namespace aicore
