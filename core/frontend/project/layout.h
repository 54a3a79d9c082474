// Converts between a tensor's row-major order and its order in GM.
#pragma once

#include "frontend/project/tensor_data.h"

namespace aicore {

/// Every fractal format is [batches, column groups, rows, c0] of some matrix, padded with zeros.
class Layout {
public:
  Layout(const Project &project, const TensorSpec &spec, const TensorInfo &info);

  const std::vector<int64_t> &storedShape() const { return storedShape_; }
  int64_t storedElements() const { return batches_ * groups_ * paddedRows_ * c0_; }

  /// As `store` and `toLogical`, but GM holds four-bit elements in pairs. Elsewhere each has a byte.
  void toDevice(const uint8_t *logical, uint8_t *device, Type type) const;
  std::vector<uint8_t> fromDevice(const uint8_t *device, Type type) const;
  void store(const uint8_t *logical, uint8_t *stored, int64_t elementBytes) const;
  std::vector<uint8_t> toLogical(const uint8_t *stored, int64_t elementBytes) const;

private:
  std::vector<int64_t> storedShape_;
  int64_t batches_ = 1, rows_ = 1, paddedRows_ = 1, columns_, groups_ = 1, c0_;
  /// The stored matrix is the transpose of the logical one.
  bool transposed_ = false;

  /// Calls `visit(logicalIndex, storedIndex, count)` for each run that is contiguous in both.
  template <typename Visitor> void forEachRun(Visitor visit) const;
};

/// Gives each of `count` half bytes, the low one first, a byte of its own.
std::vector<uint8_t> unpackHalfBytes(const uint8_t *packed, int64_t count);

} // namespace aicore
