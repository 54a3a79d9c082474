// Chooses the instruction for each pair of layouts of the Tensor API.
#include "aicore/tensor_api/matrices.h"
#include "checks.h"

namespace aicore::sdk::layouts {
namespace {

using abi::Position;
using abi::Type;
using pointers::requireMultiple;
using pointers::requirePlainType;
using pointers::requireRange;
using pointers::requireType;

constexpr int64_t kBlockBytes = 32, kFractalRows = 16, kFractalBytes = 512;

constexpr int64_t ceilDiv(int64_t value, int64_t unit) { return (value + unit - 1) / unit; }
bool isFourBit(const Matrix &matrix) { return matrix.start.type >= Type::Int4 && matrix.start.type <= Type::Fp4E1M2; }
int64_t bytesIn(const Matrix &matrix, int64_t elements) {
  return isFourBit(matrix) ? elements / 2 : elements * matrix.start.elementBytes;
}

Matrix transposed(Matrix matrix) {
  using enum Pattern;
  constexpr Pattern kTurned[]{None, DN,   ND,     ZN, NZ, NN, ZZ, ScalesByPairsOfRows, ScalesByPairsOfColumns,
                              NCHW, NHWC, NC1HWC0};
  matrix.pattern = kTurned[static_cast<size_t>(matrix.pattern)];
  std::swap(matrix.rows, matrix.columns);
  std::swap(matrix.rowStride, matrix.columnStride);
  return matrix;
}

abi::Tensor tensorOf(const abi::Site *site, const Matrix &matrix, Position position) {
  abi::Tensor tensor = pointers::tensorAt(site, matrix.start, static_cast<pointers::Memory>(position));
  tensor.bypassesL2 = matrix.bypassesL2;
  return tensor;
}

void requireTensorApi(const abi::Site *site) {
  constexpr abi::TypesByChip kOnlyNewest{{0, 0, ~0U}};
  abi::aicore_require_type(site, Type::Float, &kOnlyNewest);
}

void requirePatterns(const abi::Site *site, bool areAllowed) {
  if (!areAllowed) pointers::fail(site, abi::Fault::ParameterRange, "{} does not take tensors with these layouts");
}

/// The axes of an image, whatever their order. Channels are those of all its planes.
struct Image {
  int64_t count, channels, height, width;
  /// In elements. For NC1HWC0, `channelStride` leads to the next plane.
  int64_t countStride, channelStride, rowStride, pixelStride;
  int64_t planeChannels = 1;

  explicit Image(const Matrix &image) {
    const bool hasChannelsLast = image.pattern == Pattern::NHWC;
    const size_t c = hasChannelsLast ? 3 : 1, h = hasChannelsLast ? 1 : 2;
    if (image.pattern == Pattern::NC1HWC0) planeChannels = image.extents[4];
    count = image.extents[0], channels = image.extents[c] * planeChannels;
    height = image.extents[h], width = image.extents[h + 1];
    countStride = image.strides[0], channelStride = image.strides[c];
    rowStride = image.strides[h], pixelStride = image.strides[h + 1];
  }

  /// For an instruction that takes the pixels as the rows of one matrix.
  void requireOneDense(const abi::Site *site) const {
    requireRange(site, "N of the image", count, 1, 1);
    if (height > 1 && rowStride != width * pixelStride)
      pointers::refuse(site, "with a gap between the rows of an image");
  }
};

void copyImageToL1(const abi::Site *site, const Matrix &dstMatrix, const Matrix &srcMatrix) {
  requirePatterns(site, dstMatrix.pattern == Pattern::NC1HWC0 && isImage(srcMatrix.pattern));
  requirePlainType(site, dstMatrix.start.type);
  const Image to(dstMatrix), from(srcMatrix);
  const bool keepsLayout = srcMatrix.pattern == Pattern::NC1HWC0;
  requireRange(site, "N of the image", to.count, keepsLayout ? from.count : 1, keepsLayout ? from.count : 1);
  requireRange(site, "N of src", from.count, to.count, to.count);
  requireRange(site, "C of src", from.channels, to.channels, to.channels);
  requireRange(site, "H of src", from.height, to.height, to.height);
  requireRange(site, "W of src", from.width, to.width, to.width);
  abi::Tensor dst = tensorOf(site, dstMatrix, Position::A1), src = tensorOf(site, srcMatrix, Position::GM);
  const int64_t bytes = dst.elementBytes, group = keepsLayout ? from.planeChannels : kBlockBytes / bytes;
  requireRange(site, "C0 of dst", to.planeChannels, group, group);
  if (keepsLayout) {
    requireRange(site, "the stride of W", from.pixelStride, group, group);
    const abi::Piece rows{abi::Piece::Kind::Copied,
                          &src,
                          0,
                          to.width * group * bytes,
                          {{to.height, to.rowStride * bytes, from.rowStride * bytes},
                           {dstMatrix.extents[1], to.channelStride * bytes, from.channelStride * bytes},
                           {to.count, to.countStride * bytes, from.countStride * bytes}}};
    abi::aicore_move_pieces(site, &dst, Position::A1, &rows, 1);
    return;
  }
  if (bytes == 1) dst = viewAs<uint8_t>(dst), src = viewAs<uint8_t>(src);
  const bool hasChannelsLast = srcMatrix.pattern == Pattern::NHWC;
  const abi::Nd2Nz byPixels{to.height,
                            to.width,
                            to.channels,
                            from.rowStride,
                            hasChannelsLast ? from.pixelStride : from.channelStride,
                            to.channelStride / group,
                            1,
                            to.rowStride};
  const auto byChannels = std::bit_cast<abi::Dn2Nz>(byPixels);
  if (hasChannelsLast) abi::aicore_copy_nd2nz(site, &dst, &src, &byPixels);
  else abi::aicore_copy_dn2nz(site, &dst, &src, &byChannels);
}

void unfoldToL0A(const abi::Site *site, const Matrix &dstMatrix, const Matrix &srcMatrix, Window window) {
  requirePatterns(site, dstMatrix.pattern == Pattern::NZ && srcMatrix.pattern == Pattern::NC1HWC0);
  requireType(site, window.type, {dstMatrix.start.type});
  requireRange(site, "fMatrixCtrl", window.load.fMatrixCtrl, 0, 0);
  const Image image(srcMatrix);
  image.requireOneDense(site);
  if (image.channels > image.planeChannels && image.channelStride != image.height * image.rowStride)
    pointers::refuse(site, "with a gap between the rows of an image");
  window.map.l1H = image.height, window.map.l1W = image.width, window.load.channelSize = image.channels;
  const abi::LoadRepeat once{.dstStride = bytesIn(dstMatrix, dstMatrix.columnStride) / kFractalBytes};
  const abi::Tensor dst = tensorOf(site, dstMatrix, Position::A2), src = tensorOf(site, srcMatrix, Position::A1);
  abi::aicore_configure_load(site, &window.map, &window.padding, &once);
  abi::aicore_load_3d_v2(site, &dst, &src, &window.load);
}

/// An image in GM, as a matrix with a row for each pixel.
Matrix resultAsMatrix(const abi::Site *site, Matrix dst, const Matrix &src, const CopyOptions &options) {
  const Image image(dst);
  image.requireOneDense(site);
  const bool hasPlanes = dst.pattern == Pattern::NC1HWC0;
  requirePatterns(site, hasPlanes || (options.scale == nullptr && options.scales == nullptr));
  if (hasPlanes) {
    const int64_t group = options.splitsChannels ? 8 : dst.start.elementBytes == 1 ? 32 : 16;
    requireRange(site, "C0 of dst", image.planeChannels, group, group);
  }
  dst.rows = image.height * image.width, dst.columns = image.channels;
  requireRange(site, "H * W of dst", dst.rows, src.rows - kFractalRows + 1, src.rows);
  requireRange(site, "C of dst", dst.columns, src.columns - kFractalRows + 1, src.columns);
  dst.pattern = hasPlanes ? Pattern::NZ : dst.pattern == Pattern::NHWC ? Pattern::ND : Pattern::DN;
  dst.rowStride = image.pixelStride, dst.columnStride = image.channelStride;
  return dst;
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
    if (keepsLayout && dst_.pattern != ND) return copyFractals(dst, src);
    if (dst_.pattern == ZZ) return copyScales(viewAs<uint16_t>(dst), viewAs<uint16_t>(src));
    if (dst_.pattern == ND && src_.pattern == ND) return copyRows(viewAs<uint8_t>(dst), viewAs<uint8_t>(src));
    const int64_t perUnit = isFourBit(src_) ? 2 : 1, blockStride = bytesIn(dst_, dst_.columnStride) / kBlockBytes;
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
    const int64_t rows = std::min(stored.rows, transposes ? dst_.columns : dst_.rows),
                  columns = std::min(stored.columns, transposes ? dst_.rows : dst_.columns);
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
    pointers::loadScales(site_, dst_.start.address, memory, src_.start,
                         {0, 0, std::min(dst_.rows, src_.rows) / kFractalRows, std::min(dst_.columns, src_.columns) / 2,
                          src_.rowStride / kBlockBytes, dst_.rowStride / kBlockBytes});
  }

  void intoTable(Position position) const {
    requirePatterns(dst_.pattern == Pattern::ND && src_.pattern == Pattern::ND);
    const abi::Tensor dst = tensorOf(site_, dst_, position), src = tensorOf(site_, src_, Position::A1);
    const bool isBias = position == Position::C2;
    if (isBias) requireType(site_, src.type, {Type::Half, Type::BFloat16, Type::Int32, Type::Float});
    requireType(site_, dst.type, {!isBias ? Type::UInt64 : src.type == Type::Int32 ? Type::Int32 : Type::Float});
    const int64_t count = src_.rows * std::min(dst_.columns, src_.columns), unit = isBias ? 64 : 128;
    requireMultiple(site_, "the size of dst in bytes", bytesIn(dst_, count), unit, abi::Outcome::Warning);
    // The copy counts the source's bytes in elements of the destination.
    const int64_t bytes = bytesIn(src_, ceilDiv(bytesIn(dst_, count), unit) * unit / dst.elementBytes);
    abi::aicore_copy_count(site_, &dst, &src, bytes / dst.elementBytes);
  }

  void outOfL0C(Position position, const CopyOptions &options) const {
    using enum abi::OutputLayout;
    requirePatterns(src_.pattern == Pattern::NZ &&
                    (dst_.pattern == Pattern::ND || dst_.pattern == Pattern::DN || dst_.pattern == Pattern::NZ));
    if (options.isHybrid) requireType(site_, dst_.start.type, {Type::HiFloat8});
    if (dst_.pattern == Pattern::NZ) {
      requirePatterns(options.bothCores != 2);
      if (dst_.start.elementBytes == 1 && position == Position::GM)
        requireMultiple(site_, "N", std::min(dst_.columns, src_.columns), 32, abi::Outcome::Error);
    }
    if (options.scales != nullptr) requireType(site_, options.scales->start.type, {Type::UInt64});
    const abi::OutputLayout layout = dst_.pattern == Pattern::ND   ? ROW_MAJOR
                                     : dst_.pattern == Pattern::DN ? COLUMN_MAJOR
                                                                   : NZ;
    const abi::Tensor dst = tensorOf(site_, dst_, position), src = tensorOf(site_, src_, Position::CO1),
                      scales = options.scales != nullptr ? tensorOf(site_, *options.scales, options.scalesPosition)
                                                         : abi::Tensor{};
    const abi::Fixpipe params{options.bothCores == 2 ? src_.columns : std::min(dst_.columns, src_.columns),
                              options.bothCores == 1 ? src_.rows : std::min(dst_.rows, src_.rows),
                              src_.columnStride / kFractalRows,
                              layout == ROW_MAJOR ? dst_.rowStride : dst_.columnStride,
                              options.relu,
                              modeOf(options),
                              options.scale != nullptr ? *options.scale : 0,
                              options.unitFlag,
                              options.splitsChannels,
                              options.bothCores,
                              options.subBlock};
    const abi::Nz2NdBatch one;
    const abi::FixpipeCall call{
        &params, abi::FixpipeForm::Arch3510, layout, &one, 1, options.scales != nullptr ? &scales : nullptr};
    awaitTurn(site_, dst);
    abi::aicore_fixpipe(site_, &dst, &src, &call);
  }

private:
  const abi::Site *site_;
  Matrix dst_, src_;

  void requirePatterns(bool areAllowed) const { layouts::requirePatterns(site_, areAllowed); }

  void copyFractals(const abi::Tensor &dst, const abi::Tensor &src) const {
    const bool isNz = dst_.pattern == Pattern::NZ;
    requirePatterns(isNz || dst_.pattern == Pattern::ZZ);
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
    const bool isDense = src_.rowStride == src_.columns && dst_.rowStride == src_.columns;
    const int64_t bytes = bytesIn(src_, src_.columns * (isDense ? src_.rows : 1));
    requireMultiple(site_, "the length in bytes", bytes, kBlockBytes, abi::Outcome::Warning);
    const abi::Nd2Nz params{1, 1, bytes, 0, bytes, 1, 1, 0};
    for (int64_t row = 0; row < (isDense ? 1 : src_.rows); ++row) {
      abi::aicore_copy_nd2nz(site_, &dst, &src, &params);
      dst.offset += bytesIn(dst_, dst_.rowStride), src.offset += bytesIn(src_, src_.rowStride);
    }
  }

  abi::QuantMode modeOf(const CopyOptions &options) const {
    using namespace abi;
    const Type to = dst_.start.type;
    const bool fromFloat = src_.start.type == Type::Float;
    if (options.scale == nullptr && options.scales == nullptr)
      return !fromFloat || to == Type::Float ? NoQuant : to == Type::Half ? F322F16 : F322BF16;
    const QuantMode scalar = to == Type::Half       ? (fromFloat ? QF322F16_PRE : DEQF16)
                             : to == Type::BFloat16 ? (fromFloat ? QF322BF16_PRE : QS322BF16_PRE)
                             : to == Type::Float    ? QF322F32_PRE
                             : to == Type::Fp8E4M3  ? QF322FP8_PRE
                             : to == Type::HiFloat8 ? (options.isHybrid ? QF322HIF8_PRE_HYBRID : QF322HIF8_PRE)
                             : fromFloat            ? QF322B8_PRE
                                                    : REQ8;
    return static_cast<QuantMode>(scalar + (options.scales != nullptr ? 1 : 0));
  }
};

} // namespace

void copy(const abi::Site *site, Position to, Matrix dst, Position from, Matrix src, const CopyOptions &options) {
  requireTensorApi(site);
  abi::aicore_require_range(site, "the batch of src", src.batch, dst.batch, dst.batch, "");
  if (to != Position::C2 && from != Position::CO1 && dst.start.type != src.start.type)
    abi::failWith(site, abi::Fault::WrongType, "the tensors of {} must have one type", {site->api});
  if (to == Position::A1) requireRange(site, "the batch", dst.batch, 0, 4095);
  if (options.window) return unfoldToL0A(site, dst, src, *options.window);
  if (to == Position::A1 && isImage(dst.pattern)) return copyImageToL1(site, dst, src);
  if (to == Position::GM && isImage(dst.pattern)) dst = resultAsMatrix(site, dst, src, options);
  const bool isTurned = to == Position::B2 || to == Position::BesideB2 ||
                        (to == Position::A1 && (dst.pattern == Pattern::ZN || dst.pattern == Pattern::NN));
  if (isTurned) dst = transposed(dst), src = transposed(src);
  for (int64_t i = 0; i < dst.batch; ++i) {
    const Move move(site, dst, src);
    if (from == Position::CO1) move.outOfL0C(to, options);
    else if (to == Position::A1) move.intoL1();
    else if (to == Position::A2 || to == Position::B2) move.intoL0(to);
    else if (to > Position::MAX)
      move.besideL0(to == Position::BesideA2 ? pointers::Memory::L0A : pointers::Memory::L0B);
    else move.intoTable(to);
    for (Matrix *each : {&dst, &src}) each->start.address += bytesIn(*each, each->batchStride);
  }
}

void multiply(const abi::Site *site, const Matrix &c, const Matrix &a, const Matrix &b, const Matrix *bias,
              Position biasPosition, const abi::Mmad &params, abi::Product kind) {
  requireTensorApi(site);
  requirePatterns(site, c.pattern == Pattern::NZ && b.pattern == Pattern::ZN &&
                            (a.pattern == Pattern::NZ || params.m == 1) &&
                            (bias == nullptr || bias->pattern == Pattern::ND));
  const abi::Tensor sum = tensorOf(site, c, Position::CO1), left = tensorOf(site, a, Position::A2),
                    right = tensorOf(site, b, Position::B2),
                    row = bias != nullptr ? tensorOf(site, *bias, biasPosition) : abi::Tensor{};
  abi::aicore_mmad(site, &sum, &left, &right, bias != nullptr ? &row : nullptr, &params, kind);
}

} // namespace aicore::sdk::layouts
