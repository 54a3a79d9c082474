// The Tensor API's copies of images.
#include "tensor_matrices.h"

namespace aicore::sdk::layouts {
namespace {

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

} // namespace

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
  requirePlainType(site, window.type);
  expectC0(site, "C0 of dst", dstMatrix, usualC0(dstMatrix));
  requireRange(site, "fMatrixCtrl", window.load.fMatrixCtrl, 0, 0);
  const Image image(srcMatrix);
  image.requireOneDense(site);
  expectValue(site, "C0 of src", image.planeChannels, usualC0(srcMatrix), Outcome::Stop);
  if (image.channels > image.planeChannels && image.channelStride != image.height * image.rowStride)
    pointers::refuse(site, "with a gap between the rows of an image");
  window.map.l1H = image.height, window.map.l1W = image.width, window.load.channelSize = image.channels;
  const abi::LoadRepeat once{.dstStride = bytesIn(dstMatrix, dstMatrix.columnStride) / kFractalBytes};
  const abi::Tensor dst = tensorOf(site, dstMatrix, Position::A2), src = tensorOf(site, srcMatrix, Position::A1);
  abi::aicore_configure_load(site, &window.map, &window.padding, &once);
  abi::aicore_load_3d_v2(site, &dst, &src, &window.load);
}

Matrix resultAsMatrix(const abi::Site *site, Matrix dst, const Matrix &src, const CopyOptions &options) {
  const Image image(dst);
  image.requireOneDense(site);
  const bool hasPlanes = dst.pattern == Pattern::NC1HWC0;
  requirePatterns(site, hasPlanes || (!options.scale && !options.scales));
  dst.innerColumns = image.planeChannels;
  if (hasPlanes) expectValue(site, "C0 of dst", image.planeChannels, resultC0(dst, options), Outcome::Stop);
  dst.rows = image.height * image.width, dst.columns = image.channels;
  requireRange(site, "H * W of dst", dst.rows, src.rows - kFractalRows + 1, src.rows);
  requireRange(site, "C of dst", dst.columns, src.columns - kFractalRows + 1, src.columns);
  dst.pattern = hasPlanes ? Pattern::NZ : dst.pattern == Pattern::NHWC ? Pattern::ND : Pattern::DN;
  dst.rowStride = image.pixelStride, dst.columnStride = image.channelStride;
  return dst;
}

} // namespace aicore::sdk::layouts
