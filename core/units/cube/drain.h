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
  /// That unit has other pairs of types than Fixpipe, and keeps more than ten bits of a scale's mantissa.
  bool isOfVectorUnit = false;
  /// Halves are 16, and serve each group of columns.
  const Operand *scales = nullptr;
  /// One for each column, added first.
  const Operand *bias = nullptr;
  bool takesEitherSign = false;
  bool splitsChannels = false;
  bool hasUnitFlag = false;
  int64_t srcRowStep = 1;
  /// Matrices, and the bytes between them.
  int64_t count = 1, srcMatrixStride = 0, dstMatrixStride = 0;
  /// For the vector unit, whose groups never merge: the bytes of a row in NZ, and where its results start.
  int64_t dstRowBytes = 0, dstRowStart = 0;
  /// After quantisation: a limit, and then halves in NZ to add or subtract.
  std::optional<double> limit{};
  const Operand *addend = nullptr;
  int64_t addendGroupBytes = 0;
  bool subtracts = false;
};

void drain(const Call &call, const Path::Ends &ends, const Drain &request);

} // namespace aicore
