// What the Tensor API's copies of matrices and of images share.
#pragma once

#include "aicore/tensor_api/matrices.h"
#include "checks.h"

namespace aicore::sdk::layouts {

using abi::Outcome;
using abi::Position;
using abi::Type;
using pointers::requireMultiple;
using pointers::requirePlainType;
using pointers::requireRange;
using pointers::requireType;

inline int64_t bytesIn(const Matrix &matrix, int64_t elements) {
  return isFourBit(matrix.start.type) ? elements / 2 : elements * matrix.start.elementBytes;
}

inline abi::Tensor tensorOf(const abi::Site *site, const Matrix &matrix, Position position) {
  abi::Tensor tensor = pointers::tensorAt(site, matrix.start, static_cast<pointers::Memory>(position));
  tensor.bypassesL2 = matrix.bypassesL2;
  return tensor;
}

inline void requirePatterns(const abi::Site *site, bool areAllowed, Outcome outcome = Outcome::Stop) {
  if (areAllowed) return;
  abi::failWith(site, abi::Fault::ParameterRange, "{} does not take tensors with these layouts", {site->api}, "",
                outcome);
}

inline void expectValue(const abi::Site *site, const char *name, int64_t value, int64_t wanted, Outcome outcome,
                        const char *help = "") {
  if (value == wanted) return;
  abi::failWith(site, abi::Fault::ParameterRange, "{} of {} is {}, but must be {}", {name, site->api, value, wanted},
                help, outcome);
}

/// `matrix` is NZ or ZZ, or has been turned so that it is.
inline void expectC0(const abi::Site *site, const char *name, const Matrix &matrix, int64_t wanted,
                     Outcome outcome = Outcome::Stop) {
  expectValue(site, name, matrix.innerColumns, wanted, outcome, "Give C0 to MakeFrameLayout, after the pattern.");
}

/// The elements in a row of a fractal in L1, L0A or L0B.
inline int64_t usualC0(const Matrix &matrix) {
  return matrix.start.type == Type::Fp8E8M0 ? 2 : 2 * kBlockBytes / bytesIn(matrix, 2);
}

inline int64_t resultC0(const Matrix &dst, const CopyOptions &options) {
  return options.splitsChannels ? 8 : dst.start.elementBytes == 1 ? 32 : 16;
}

void copyImageToL1(const abi::Site *site, const Matrix &dstMatrix, const Matrix &srcMatrix);
void unfoldToL0A(const abi::Site *site, const Matrix &dstMatrix, const Matrix &srcMatrix, Window window);
/// An image in GM, as a matrix with a row for each pixel.
Matrix resultAsMatrix(const abi::Site *site, Matrix dst, const Matrix &src, const CopyOptions &options);

} // namespace aicore::sdk::layouts
