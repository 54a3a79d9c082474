// The Tensor API's copies and products, on matrices whose layouts have become numbers.
#pragma once

#include "aicore/tensor_api/layouts.h"

namespace aicore::sdk::layouts {

struct Matrix {
  pointers::Pointer start;
  bool bypassesL2;
  Pattern pattern;
  int64_t rows, columns;
  /// In elements: from one row or column to the next, or for fractals from one to the next down and across.
  int64_t rowStride, columnStride;
  int64_t batch = 1, batchStride = 0;
};

/// The choices for a way out of L0C.
struct Drain {
  bool isHybrid = false, relu = false, splitsChannels = false;
  int64_t bothCores = 0, unitFlag = 0, subBlock = 0;
  const uint64_t *scale = nullptr;
  const Matrix *scales = nullptr;
};

void copy(const abi::Site *site, abi::Position to, Matrix dst, abi::Position from, Matrix src, const Drain &drain);
void multiply(const abi::Site *site, const Matrix &c, const Matrix &a, const Matrix &b, const Matrix *bias,
              const abi::Mmad &params, abi::Product kind);

} // namespace aicore::sdk::layouts
