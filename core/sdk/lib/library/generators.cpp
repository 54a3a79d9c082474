// Philox, and the change of an image's format.
#include <array>
#include <cstring>

#include "expression.h"

namespace aicore::sdk::library {
namespace {

using Words = std::array<uint32_t, 4>;

/// Philox 4x32, as Salmon and others published it in 2011.
Words philox(Words words, std::array<uint32_t, 2> key, int64_t rounds) {
  for (int64_t round = 0; round < rounds; ++round, key[0] += 0x9e3779b9, key[1] += 0xbb67ae85) {
    const uint64_t first = uint64_t{0xd2511f53} * words[0], second = uint64_t{0xcd9e8d57} * words[2];
    words = {static_cast<uint32_t>(second >> 32) ^ words[1] ^ key[0], static_cast<uint32_t>(second),
             static_cast<uint32_t>(first >> 32) ^ words[3] ^ key[1], static_cast<uint32_t>(first)};
  }
  return words;
}

Words advanced(const uint32_t *counter, uint64_t steps) {
  Words words;
  for (size_t i = 0; i < words.size(); ++i, steps >>= 32) words[i] = static_cast<uint32_t>(steps += counter[i]);
  return words;
}

constexpr int64_t kC0 = 16;

struct Image {
  int64_t n, c, d, pixels;
};

enum Axis : uint8_t { kN, kC, kD, kPixel, kAxes };

/// One digit of an element's place. It counts `unit`s along its axis.
struct Digit {
  Axis axis;
  int64_t extent, unit = 1;
};

/// The innermost first.
std::vector<Digit> digitsOf(ImageFormat format, const Image &image) {
  const Digit c0{kC, kC0}, c1{kC, ceilDiv(image.c, kC0), kC0}, pixel{kPixel, image.pixels}, d{kD, image.d},
      n{kN, image.n};
  if (format == ImageFormat::Planar) return {{kPixel, alignUp(image.pixels, kC0)}, d, {kC, image.c}, n};
  if (format == ImageFormat::Blocked) return {c0, pixel, c1, d, n};
  return {c0, {kN, alignUp(image.n, kC0)}, pixel, c1, d};
}

int64_t rankOf(ImageFormat format) {
  return format == ImageFormat::Planar ? 5 : format == ImageFormat::Blocked ? 6 : 7;
}

int64_t elementsOf(const std::vector<Digit> &digits) {
  int64_t count = 1;
  for (const Digit &digit : digits) count = std::min(count * digit.extent, kMostElements);
  return count;
}

} // namespace

void fillWithPhilox(const Site *site, const Tensor &dst, const uint32_t *key, const uint32_t *counter, int64_t rounds,
                    Extent extent, int64_t stride) {
  const Steps steps(site, dst.type, onChips(0, kWords | kFloat), {{"dst", &dst}});
  if (rounds != 7) steps.requireRange("Rounds, unless it is 7,", rounds, 10, 10);
  steps.requireRange("row", extent.rows, 1);
  steps.requireRange(stride < 0 ? "count" : "column", extent.columns, stride < 0 ? 0 : 1,
                     stride < 0 ? UINT16_MAX : kMostElements);
  if (stride >= 0) {
    steps.requireMultiple("column", extent.columns, 4);
    steps.requireRange("stride", stride, extent.columns, UINT32_MAX);
    steps.requireMultiple("stride", stride, 4);
    steps.adviseRange("the size of dst", Count().of(dst), extent.rows * extent.columns);
  }
  // The checks and the timing see a fill. The basic API has no wide product to compose the rounds from.
  steps.apply("Duplicate", {1, extent.rows * extent.columns}, dst, View::ofBits(0));
  if (!steps.hasVectorUnit()) return;
  uint8_t *out = abi::aicore_address(site, &dst);
  for (int64_t row = 0; row < extent.rows; ++row) {
    for (int64_t column = 0; column < extent.columns; ++column, out += sizeof(uint32_t)) {
      uint32_t word = philox(advanced(counter, (row * stride + column) / 4), {key[0], key[1]}, rounds)[column % 4];
      if (dst.type == Type::Float)
        word = std::bit_cast<uint32_t>(std::bit_cast<float>((word & 0x7fffff) | 0x3f800000) - 1);
      std::memcpy(out, &word, sizeof word);
    }
  }
}

bool checkImages(const Site *site, const ImageShape &from, const ImageShape &to) {
  if (std::ssize(from.extents) != rankOf(from.format) || std::ssize(to.extents) != rankOf(to.format)) return false;
  const bool isFromPlanes = from.format == ImageFormat::Planar;
  const auto planes = (isFromPlanes ? from : to).extents;
  const ImageShape &other = isFromPlanes ? to : from;
  const int64_t n = planes[0], c1 = ceilDiv(planes[1], kC0), d = planes[2], h = planes[3], w = planes[4];
  const auto wanted = other.format == ImageFormat::Blocked ? std::vector{n, d, c1, h, w, kC0}
                                                           : std::vector{d, c1, h, w, ceilDiv(n, kC0), kC0, kC0};
  if (const auto [got, right] = std::ranges::mismatch(other.extents, wanted); right != wanted.end())
    reportRange(site, isFromPlanes ? "an extent of dstShape" : "an extent of srcShape", *got, *right, *right,
                abi::Outcome::Warning);
  return true;
}

void changeFormat(const Site *site, const Tensor &dst, const ImageShape &to, const Tensor &src, const ImageShape &from,
                  const Tensor *buffer) {
  const Steps steps(site, dst.type, onBoth(kShorts | setOf(Type::Half, Type::BFloat16)),
                    {{"dst", &dst}, {"src", &src}, temporary(buffer)});
  steps.forbidInPlace(dst, src);
  for (const auto &[format, given] : {from, to})
    steps.requireRange("the rank", std::ssize(given), rankOf(format), rankOf(format));
  const auto planes = (from.format == ImageFormat::Planar ? from : to).extents;
  for (const int64_t extent : planes) steps.requireRange("each extent", extent, 1);
  checkImages(site, from, to);
  const Image image{planes[0], planes[1], planes[2], planes[3] * planes[4]};
  const std::array<int64_t, kAxes> extents{image.n, image.c, image.d, image.pixels};
  steps.requireRange("each extent", image.pixels, 1);
  const std::vector<Digit> dstDigits = digitsOf(to.format, image), srcDigits = digitsOf(from.format, image);
  Expression expression;
  std::array<Value, kAxes> place;
  Value rest = expression.column();
  for (const Digit &digit : dstDigits) {
    const Value above = quotient(rest, digit.extent), part = (rest - above * double(digit.extent)) * double(digit.unit);
    place[digit.axis] = place[digit.axis].isConstant() ? part : place[digit.axis] + part;
    rest = above;
  }
  Value isInside = 1.0, index = 0.0;
  for (size_t axis = 0; axis < kAxes; ++axis)
    isInside = clamp(double(extents[axis]) - place[axis], 0.0, 1.0) * isInside;
  int64_t stride = 1;
  for (const Digit &digit : srcDigits) {
    const Value units = quotient(place[digit.axis], digit.unit);
    index = (units - quotient(units, digit.extent) * double(digit.extent)) * double(stride) + index;
    stride *= digit.extent;
  }
  const Value found = expression.lookUp(as(src, Type::Int16), elementsOf(srcDigits), index * isInside);
  Scratch scratch(site, buffer, kLeastBufferBytes, kLeastBufferBytes);
  expression.run(steps, found * isInside.to(Type::Int16), as(dst, Type::Int16), {1, elementsOf(dstDigits)}, scratch);
}

} // namespace aicore::sdk::library
