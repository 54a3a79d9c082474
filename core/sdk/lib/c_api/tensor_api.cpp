// Chooses the instruction for each pair of layouts of the Tensor API.
#include <utility>

#include "tensor_matrices.h"

namespace aicore::sdk::layouts {
namespace {

Matrix transposed(Matrix matrix) {
  using enum Pattern;
  constexpr Pattern kTurned[]{None, DN,   ND,     ZN, NZ, NN, ZZ, ScalesByPairsOfRows, ScalesByPairsOfColumns,
                              NCHW, NHWC, NC1HWC0};
  matrix.pattern = kTurned[static_cast<size_t>(matrix.pattern)];
  std::swap(matrix.rows, matrix.columns);
  std::swap(matrix.innerRows, matrix.innerColumns);
  std::swap(matrix.rowStride, matrix.columnStride);
  return matrix;
}

void requireTensorApi(const abi::Site *site) {
  constexpr abi::TypesByChip kOnlyNewest{{0, 0, ~0U}};
  abi::aicore_require_type(site, Type::Float, &kOnlyNewest);
}

void expectDenseBatch(const abi::Site *site, const Matrix &matrix, Outcome outcome) {
  if (matrix.batch > 1)
    expectValue(site, "the stride of the batch", matrix.batchStride, matrix.rows * matrix.columns, outcome);
}

/// The instruction finds its strides from the size, and not from the layout.
void checkProductSize(const abi::Site *site, const char *name, int64_t size, int64_t extent, int64_t padding) {
  if (size == 0 || (size <= extent && size > extent - padding)) return;
  abi::failWith(site, abi::Fault::ParameterRange, "{} of {} is {}, but a tensor's layout has {}",
                {name, site->api, size, extent}, "Make the tensors with the sizes of this product.",
                size > extent ? Outcome::Error : Outcome::Warning);
}

/// The source's length on the axis that two cores share. `dst` may describe one core's half, or all of it.
int64_t sharedLength(int64_t dst, int64_t src) {
  return std::min(src, dst > src - kFractalRows && 2 * dst > src ? dst : 2 * dst);
}

/// One matrix of a batch. The destination is NZ, ZZ or ND, or has been turned so that it is.
class Move {
public:
  Move(const abi::Site *site, const Matrix &dst, const Matrix &src) : site_(site), dst_(dst), src_(src) {}

  void intoL1() const {
    using enum Pattern;
    const abi::Tensor dst = tensorOf(site_, dst_, Position::A1), src = tensorOf(site_, src_, Position::GM);
    const Type type = dst.type;
    const bool isLong = type == Type::Int64 || type == Type::UInt64, keepsLayout = dst_.pattern == src_.pattern;
    const bool isOfPairs = type == Type::Fp4E2M1 || type == Type::Fp4E1M2;
    if (dst_.pattern == ZZ) requireType(site_, type, {Type::Fp8E8M0});
    else if (!(isLong && keepsLayout) && !(isOfPairs && src_.pattern != DN)) requirePlainType(site_, type);
    // Two of the patterns of scales lie as ND and DN do, so the other's tensor is still copied.
    if (src_.pattern == ND || src_.pattern == DN)
      layouts::requirePatterns(site_, src_.isOfScales == (dst_.pattern == ZZ), Outcome::Warning);
    if (dst_.pattern == NZ || dst_.pattern == ZZ) expectC0(site_, "C0 of dst", dst_, usualC0(dst_));
    if (src_.pattern == ND && (isOfPairs || dst_.pattern == ZZ)) {
      requireMultiple(site_, "the length of a line", src_.columns, 2);
      if (src_.rows > 1) requireMultiple(site_, "the stride of src", src_.rowStride, 2);
    }
    if (keepsLayout && dst_.pattern != ND) return copyFractals(viewAs<uint8_t>(dst), viewAs<uint8_t>(src));
    if (dst_.pattern == ZZ) return copyScales(viewAs<uint16_t>(dst), viewAs<uint16_t>(src));
    if (dst_.pattern == ND && src_.pattern == ND) return copyRows(viewAs<uint8_t>(dst), viewAs<uint8_t>(src));
    const int64_t perUnit = isOfPairs ? 2 : 1, blockStride = bytesIn(dst_, dst_.columnStride) / kBlockBytes;
    if (dst_.pattern == NZ && src_.pattern == ND) {
      const abi::Nd2Nz params{1, src_.rows, src_.columns / perUnit, 0, src_.rowStride / perUnit, blockStride, 1, 0};
      return abi::aicore_copy_nd2nz(site_, &dst, &src, &params);
    }
    requirePatterns(dst_.pattern == NZ && src_.pattern == DN);
    const abi::Dn2Nz params{1, src_.rows, src_.columns, 0, src_.columnStride, blockStride, 1, 0};
    const bool isByte = dst.elementBytes == 1;
    const abi::Tensor to = isByte ? viewAs<uint8_t>(dst) : dst, from = isByte ? viewAs<uint8_t>(src) : src;
    abi::aicore_copy_dn2nz(site_, &to, &from, &params);
  }

  void intoL0(Position position) const {
    const bool transposes = src_.pattern == Pattern::ZN;
    requirePatterns(dst_.pattern == Pattern::NZ && (transposes || src_.pattern == Pattern::NZ));
    if (src_.start.type != Type::Fp4E2M1 && src_.start.type != Type::Fp4E1M2) requirePlainType(site_, src_.start.type);
    const Matrix stored = transposes ? transposed(src_) : src_;
    expectC0(site_, "C0 of dst", dst_, usualC0(dst_));
    expectC0(site_, "C0 of src", stored, usualC0(stored));
    int64_t rows = std::min(stored.rows, transposes ? dst_.columns : dst_.rows),
            columns = std::min(stored.columns, transposes ? dst_.rows : dst_.columns);
    if (transposes) {
      // L0B's page asks this of an axis M, which may mean the rows of its source.
      if (position == Position::B2 && usualC0(src_) > kFractalRows)
        requireMultiple(site_, "a side of the transposed matrix", rows, usualC0(src_), Outcome::Warning);
      rows = inWholeSquares(rows, dst_.columns), columns = inWholeSquares(columns, dst_.rows);
    }
    const abi::Tensor dst = tensorOf(site_, dst_, position), src = tensorOf(site_, src_, Position::A1);
    const abi::Load2DV2 params{0,
                               0,
                               ceilDiv(rows, kFractalRows),
                               ceilDiv(bytesIn(stored, columns), kBlockBytes),
                               bytesIn(stored, stored.columnStride) / kFractalBytes,
                               bytesIn(dst_, dst_.columnStride) / kFractalBytes,
                               transposes};
    abi::aicore_load_2d_v2(site_, &dst, &src, &params);
  }

  void besideL0(pointers::Memory memory) const {
    requirePatterns(dst_.pattern == Pattern::ZZ && src_.pattern == Pattern::ZZ);
    requireType(site_, dst_.start.type, {Type::Fp8E8M0});
    expectC0(site_, "C0 of dst", dst_, 2), expectC0(site_, "C0 of src", src_, 2);
    pointers::loadScales(site_, dst_.start.address, memory, src_.start,
                         {0, 0, std::min(dst_.rows, src_.rows) / kFractalRows, std::min(dst_.columns, src_.columns) / 2,
                          src_.rowStride / kBlockBytes, dst_.rowStride / kBlockBytes});
  }

  void intoTable(Position position) const {
    requirePatterns(dst_.pattern == Pattern::ND && src_.pattern == Pattern::ND);
    abi::Tensor dst = tensorOf(site_, dst_, position), src = tensorOf(site_, src_, Position::A1);
    const bool isBias = position == Position::C2;
    if (isBias) requireType(site_, src.type, {Type::Half, Type::BFloat16, Type::Int32, Type::Float});
    requireType(site_, dst.type, {!isBias ? Type::UInt64 : src.type == Type::Int32 ? Type::Int32 : Type::Float});
    const int64_t unit = isBias ? 64 : 128;
    if (dst.offset % unit != 0) {
      abi::failWith(site_, abi::Fault::Misaligned, "{} of {} starts at byte {} of {}, which is not a multiple of {}",
                    {"dst", site_->api, dst.offset, isBias ? "the bias table" : "the fixpipe buffer", unit});
    }
    requireMultiple(site_, "the size of src in bytes", bytesIn(src_, src_.rows * src_.columns), kBlockBytes,
                    Outcome::Warning);
    requireMultiple(site_, "the size of dst in bytes", bytesIn(dst_, dst_.rows * dst_.columns), unit, Outcome::Warning);
    const int64_t rows = std::min(dst_.rows, src_.rows),
                  bytes = bytesIn(src_, std::min(dst_.columns, src_.columns) * (isOneRun() ? rows : 1));
    for (int64_t row = 0; row < (isOneRun() ? 1 : rows); ++row) {
      // The copy counts the source's bytes in elements of the destination.
      abi::aicore_copy_count(site_, &dst, &src, ceilDiv(bytes, kBlockBytes) * kBlockBytes / dst.elementBytes);
      dst.offset += bytesIn(dst_, dst_.rowStride), src.offset += bytesIn(src_, src_.rowStride);
    }
  }

  void outOfL0C(Position position, const CopyOptions &options) const {
    using enum abi::OutputLayout;
    requirePatterns(src_.pattern == Pattern::NZ &&
                    (dst_.pattern == Pattern::ND || dst_.pattern == Pattern::DN || dst_.pattern == Pattern::NZ));
    expectC0(site_, "C0 of src", src_, kFractalRows);
    if (options.isHybrid) requireType(site_, dst_.start.type, {Type::HiFloat8});
    const int64_t rows = options.bothCores == 1 ? sharedLength(dst_.rows, src_.rows) : std::min(dst_.rows, src_.rows),
                  columns = options.bothCores == 2 ? sharedLength(dst_.columns, src_.columns)
                                                   : std::min(dst_.columns, src_.columns);
    int64_t dstStride = dst_.pattern == Pattern::ND ? dst_.rowStride : dst_.columnStride;
    // On each of these points, one page allows what another forbids.
    if (dst_.pattern == Pattern::NZ) {
      const int64_t width = resultC0(dst_, options);
      expectC0(site_, "C0 of dst", dst_, width, Outcome::Warning);
      dstStride = dstStride / dst_.innerColumns * width;
      if (dst_.start.elementBytes == 1) requireMultiple(site_, "N", columns, width, Outcome::Warning);
      if (options.bothCores == 2) {
        abi::failWith(site_, abi::Fault::ParameterRange, "{} splits an NZ result along N, which its page forbids",
                      {site_->api}, "", Outcome::Warning);
      }
    }
    if (options.scales) requireType(site_, options.scales->start.type, {Type::UInt64});
    const abi::OutputLayout layout = dst_.pattern == Pattern::ND   ? ROW_MAJOR
                                     : dst_.pattern == Pattern::DN ? COLUMN_MAJOR
                                                                   : NZ;
    const abi::Tensor dst = tensorOf(site_, dst_, position), src = tensorOf(site_, src_, Position::CO1),
                      scales =
                          options.scales ? tensorOf(site_, *options.scales, options.scalesPosition) : abi::Tensor{};
    const abi::Fixpipe params{columns,
                              rows,
                              src_.columnStride / kFractalRows,
                              dstStride,
                              options.relu,
                              modeOf(options),
                              options.scale.value_or(0),
                              options.unitFlag,
                              options.splitsChannels,
                              options.bothCores,
                              options.subBlock};
    const abi::Nz2NdBatch one;
    const abi::FixpipeCall call{&params, abi::FixpipeForm::Arch3510,        layout, &one,
                                1,       options.scales ? &scales : nullptr};
    awaitTurn(site_, dst);
    abi::aicore_fixpipe(site_, &dst, &src, &call);
  }

private:
  const abi::Site *site_;
  Matrix dst_, src_;

  void requirePatterns(bool areAllowed) const { layouts::requirePatterns(site_, areAllowed); }

  bool isOneRun() const {
    return dst_.columns == src_.columns &&
           (src_.rows == 1 || (src_.rowStride == src_.columns && dst_.rowStride == src_.columns));
  }

  /// A transposing load moves whole squares. What it reads past the source lands in the padding of dst, if it has room.
  int64_t inWholeSquares(int64_t length, int64_t room) const {
    const int64_t side = std::max(usualC0(src_), kFractalRows), whole = ceilDiv(length, side) * side;
    if (whole > room) requireMultiple(site_, "a side of the transposed matrix", length, side);
    return whole;
  }

  void copyFractals(const abi::Tensor &dst, const abi::Tensor &src) const {
    const bool isNz = dst_.pattern == Pattern::NZ;
    requirePatterns(isNz || dst_.pattern == Pattern::ZZ);
    expectC0(site_, "C0 of src", src_, usualC0(src_));
    const int64_t length = isNz ? src_.rows : src_.columns / 2;
    const auto gapOf = [&](const Matrix &each) {
      return bytesIn(each, isNz ? each.columnStride : each.rowStride) / kBlockBytes - length;
    };
    const abi::Bursts bursts{isNz ? bytesIn(src_, src_.columns) / kBlockBytes : src_.rows / kFractalRows, length,
                             gapOf(src_), gapOf(dst_)};
    abi::aicore_copy_bursts(site_, &dst, &src, &bursts);
  }

  void copyScales(const abi::Tensor &dst, const abi::Tensor &src) const {
    const int64_t pairs = src_.columns / 2, stride = dst_.rowStride / kBlockBytes;
    requirePatterns(src_.pattern == Pattern::ND || src_.pattern == Pattern::ScalesByPairsOfColumns);
    const abi::Dn2Nz byRows{1, pairs, src_.rows, 0, src_.rowStride / 2, stride, 1, 0};
    const abi::Nd2Nz byPairs{1, pairs, src_.rows, 0, src_.columnStride / 2, stride, 1, 0};
    if (src_.pattern == Pattern::ND) abi::aicore_copy_dn2nz(site_, &dst, &src, &byRows);
    else abi::aicore_copy_nd2nz(site_, &dst, &src, &byPairs);
  }

  void copyRows(abi::Tensor dst, abi::Tensor src) const {
    if (isOneRun()) return abi::aicore_copy_count(site_, &dst, &src, bytesIn(src_, src_.rows * src_.columns));
    const int64_t bytes = bytesIn(src_, src_.columns);
    requireMultiple(site_, "the length in bytes", bytes, kBlockBytes, Outcome::Warning);
    if (src_.rows > 1)
      requireMultiple(site_, "the stride of src in bytes", bytesIn(src_, src_.rowStride), kBlockBytes,
                      Outcome::Warning);
    const abi::Nd2Nz params{1, 1, bytes, 0, bytes, 1, 1, 0};
    for (int64_t row = 0; row < src_.rows; ++row) {
      abi::aicore_copy_nd2nz(site_, &dst, &src, &params);
      dst.offset += bytesIn(dst_, dst_.rowStride), src.offset += bytesIn(src_, src_.rowStride);
    }
  }

  abi::QuantMode modeOf(const CopyOptions &options) const {
    using namespace abi;
    const Type to = dst_.start.type;
    const bool fromFloat = src_.start.type == Type::Float;
    if (!options.scale && !options.scales)
      return !fromFloat || to == Type::Float ? NoQuant : to == Type::Half ? F322F16 : F322BF16;
    const QuantMode scalar = to == Type::Half       ? (fromFloat ? QF322F16_PRE : DEQF16)
                             : to == Type::BFloat16 ? (fromFloat ? QF322BF16_PRE : QS322BF16_PRE)
                             : to == Type::Float    ? QF322F32_PRE
                             : to == Type::Fp8E4M3  ? QF322FP8_PRE
                             : to == Type::HiFloat8 ? (options.isHybrid ? QF322HIF8_PRE_HYBRID : QF322HIF8_PRE)
                             : fromFloat            ? QF322B8_PRE
                                                    : REQ8;
    return static_cast<QuantMode>(scalar + (options.scales ? 1 : 0));
  }
};

/// A batch of single rows, as the rows of one matrix.
Matrix stacked(Matrix rows) {
  rows.rows = std::exchange(rows.batch, 1), rows.rowStride = rows.batchStride;
  return rows;
}

void checkBatch(const abi::Site *site, Position to, const Matrix &dst, Position from, const Matrix &src,
                const CopyOptions &options) {
  // Out of L0C, the source decides how many matrices move.
  requireRange(site, "the batch of src", src.batch, from == Position::CO1 ? 0 : dst.batch, dst.batch);
  if (options.scales && options.scales->batch != 1)
    expectValue(site, "the batch of the scales", options.scales->batch, src.batch, Outcome::Stop);
  if (to == Position::A2 || to == Position::B2)
    expectDenseBatch(site, dst, Outcome::Error), expectDenseBatch(site, src, Outcome::Error);
  if (to == Position::C2 && src.batch > 1) {
    for (const Matrix *each : {&dst, &src})
      requireMultiple(site, "the length in bytes", bytesIn(*each, each->columns), kBlockBytes, Outcome::Warning);
  }
  if (to != Position::A1) return;
  requireRange(site, "the batch", dst.batch, 0, 4095);
  expectDenseBatch(site, dst, Outcome::Warning);
  requirePatterns(site, src.batch <= 1 || (src.pattern != Pattern::NZ && src.pattern != Pattern::ZN));
}

} // namespace

void reportItem(const abi::Site *site, int64_t value, int64_t least) {
  abi::failWith(site, abi::Fault::ParameterRange, "{} is given {}, but takes nothing below {}",
                {site->api, value, least}, "", value < 0 ? Outcome::Error : Outcome::Warning);
}

void reportSqueezed(const abi::Site *site, int64_t extent) {
  expectValue(site, "a dropped axis", extent, 1, Outcome::Error);
}

void reportNesting(const abi::Site *site) {
  abi::failWith(site, abi::Fault::ParameterRange, "the pattern of {} is not nested as the shape is", {site->api}, "",
                Outcome::Warning);
}

Pattern patternOfNumbers(const Matrix &matrix) {
  if (matrix.innerRows == 1 && matrix.innerColumns == 1)
    return matrix.columnStride == 1 ? Pattern::ND : matrix.rowStride == 1 ? Pattern::DN : Pattern::None;
  const bool isNz = matrix.innerRows == kFractalRows && matrix.rowStride == kFractalRows * matrix.innerColumns;
  return isNz && matrix.hasRowsInFractals ? Pattern::NZ : Pattern::None;
}

void copy(const abi::Site *site, Position to, Matrix dst, Position from, Matrix src, CopyOptions options) {
  requireTensorApi(site);
  checkBatch(site, to, dst, from, src, options);
  if (to != Position::C2 && from != Position::CO1 && dst.start.type != src.start.type)
    abi::failWith(site, abi::Fault::WrongType, "the tensors of {} must have one type", {site->api});
  if (options.window) return unfoldToL0A(site, dst, src, *options.window);
  if (to == Position::A1 && isImage(dst.pattern)) return copyImageToL1(site, dst, src);
  if (to == Position::GM && isImage(dst.pattern)) dst = resultAsMatrix(site, dst, src, options);
  // The bias table's rules on sizes are for the whole batch.
  if (to == Position::C2 && src.batch > 1 && src.rows == 1 && dst.rows == 1) dst = stacked(dst), src = stacked(src);
  const bool isTurned = to == Position::B2 || to == Position::BesideB2 ||
                        (to == Position::A1 && (dst.pattern == Pattern::ZN || dst.pattern == Pattern::NN));
  if (isTurned) dst = transposed(dst), src = transposed(src);
  for (int64_t i = 0; i < src.batch; ++i) {
    const Move move(site, dst, src);
    if (from == Position::CO1) move.outOfL0C(to, options);
    else if (to == Position::A1) move.intoL1();
    else if (to == Position::A2 || to == Position::B2) move.intoL0(to);
    else if (to > Position::MAX)
      move.besideL0(to == Position::BesideA2 ? pointers::Memory::L0A : pointers::Memory::L0B);
    else move.intoTable(to);
    for (Matrix *each : {&dst, &src}) each->start.address += bytesIn(*each, each->batchStride);
    if (to == Position::A1) dst.start.address += -bytesIn(dst, dst.batchStride) & (kBlockBytes - 1);
    if (options.scales && options.scales->batch > 1)
      options.scales->start.address += bytesIn(*options.scales, options.scales->batchStride);
  }
}

void multiply(const abi::Site *site, const Matrix &c, const Matrix &a, const Matrix &b, const Matrix *bias,
              Position biasPosition, const abi::Mmad &params, abi::Product kind) {
  requireTensorApi(site);
  const bool isVector = params.m == 1 && params.disableGemv == 0;
  requirePatterns(site, c.pattern == Pattern::NZ && b.pattern == Pattern::ZN &&
                            (a.pattern == Pattern::NZ || isVector) &&
                            (bias == nullptr || bias->pattern == Pattern::ND));
  expectC0(site, "C0 of dst", c, kFractalRows, Outcome::Warning);
  for (const int64_t rows : {c.rows, isVector ? 1 : a.rows}) checkProductSize(site, "m", params.m, rows, kFractalRows);
  for (const int64_t columns : {c.columns, b.columns}) checkProductSize(site, "n", params.n, columns, kFractalRows);
  for (const int64_t depth : {b.rows, isVector ? params.k : a.columns})
    checkProductSize(site, "k", params.k, depth, std::max(usualC0(b), kFractalRows));
  const abi::Tensor sum = tensorOf(site, c, Position::CO1), left = tensorOf(site, a, Position::A2),
                    right = tensorOf(site, b, Position::B2),
                    row = bias != nullptr ? tensorOf(site, *bias, biasPosition) : abi::Tensor{};
  abi::aicore_mmad(site, &sum, &left, &right, bias != nullptr ? &row : nullptr, &params, kind);
}

} // namespace aicore::sdk::layouts
