// Factors that the arithmetic does not take as they lie: small types, HF32, MX and sparse matrices.
#pragma once

#include <vector>

#include "base/numeric/matrix_product.h"
#include "model/machine/call.h"

namespace aicore {

inline constexpr int64_t kElementsPerScale = 32, kBytesPerScaleByte = 16, kBytesPerIndexByte = 4;

int64_t offsetInFactor(const BlockedRows &rows, int64_t row, int64_t byte);
/// Where the scale of element `k` of a row is. Fractals of 16 rows by 2 scales lie along K, and then down the rows.
int64_t offsetOfScale(int64_t row, int64_t k, int64_t depth);

/// A copy of a factor as float or int8, which `rows` then describes.
class WidenedFactor {
public:
  WidenedFactor(BlockedRows &rows, int64_t count, int64_t depth);

  void roundToHf32(int mantissaBits, abi::Tie tie);
  void scale(const uint8_t *scales, int64_t scaledRows);
  /// Its first half along K is what a sparse matrix keeps. `indices` lie as the `stored` matrix does.
  /// Returns whether they are all below 3.
  bool spread(const BlockedRows &stored, const uint8_t *indices, int64_t spreadRows);

private:
  int64_t count_, depth_, pitch_;
  std::vector<uint8_t> bytes_;
};

} // namespace aicore
