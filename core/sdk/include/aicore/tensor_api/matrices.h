// The Tensor API's copies and products, on matrices whose layouts have become numbers.
#pragma once

#include <array>
#include <optional>

#include "aicore/tensor_api/layouts.h"

namespace aicore::sdk::layouts {

struct Matrix {
  pointers::Pointer start;
  bool bypassesL2;
  Pattern pattern;
  int64_t rows, columns;
  /// In elements: from one row or column to the next, or for fractals from one to the next down and across.
  int64_t rowStride, columnStride;
  /// Of one fractal.
  int64_t innerRows = 1, innerColumns = 1;
  bool hasRowsInFractals = false;
  /// Its pattern is one that only MX scales may have.
  bool isOfScales = false;
  int64_t batch = 1, batchStride = 0;
  /// An image has these instead, in the order of its pattern's name.
  std::array<int64_t, 5> extents{}, strides{};
};

/// From Img2ColParams.
struct Window {
  abi::FeatureMap map;
  abi::Load3DV2 load;
  abi::Type type;
  uint64_t padding;
};

/// What an atom adds to its copy. All but the window are for the ways out of L0C.
struct CopyOptions {
  bool isHybrid = false, relu = false, splitsChannels = false;
  int64_t bothCores = 0, unitFlag = 0, subBlock = 0;
  std::optional<uint64_t> scale{};
  std::optional<Matrix> scales{};
  abi::Position scalesPosition = abi::Position::A1;
  std::optional<Window> window{};
};

/// For a layout whose type does not show its pattern.
Pattern patternOfNumbers(const Matrix &matrix);

void copy(const abi::Site *site, abi::Position to, Matrix dst, abi::Position from, Matrix src, CopyOptions options);
void multiply(const abi::Site *site, const Matrix &c, const Matrix &a, const Matrix &b, const Matrix *bias,
              abi::Position biasPosition, const abi::Mmad &params, abi::Product kind);

} // namespace aicore::sdk::layouts
