// Converts an array's elements to a tensor's type and order.
#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "base/numeric/convert.h"
#include "frontend/project/tensor_file.h"

namespace aicore {
namespace {

bool isReal(Type type) { return isFloatingPoint(type) || isCoded(type); }

/// Returns the value as text if the tensor's type cannot hold it.
std::optional<std::string> storeAs(const TensorFile &file, int64_t index, Type type, uint64_t bits) {
  if (isReal(type)) {
    const double value = readDouble(type, &bits);
    return file.store(index, value) ? std::nullopt : std::optional(fmt::format("{}", value));
  }
  const int64_t unused = 64 - 8 * sizeOf(type);
  const bool isNegative = isSignedInteger(type) && (bits << unused) >> 63 != 0;
  const uint64_t magnitude = isNegative ? (0 - (bits << unused)) >> unused : bits;
  if (file.store(index, isNegative, magnitude)) return std::nullopt;
  return fmt::format("{}{}", isNegative ? "-" : "", magnitude);
}

int64_t rowMajorIndex(int64_t columnMajor, std::span<const int64_t> shape) {
  int64_t index = 0;
  for (const int64_t extent : shape) {
    index = index * extent + columnMajor % extent;
    columnMajor /= extent;
  }
  return index;
}

} // namespace

void readArray(const TensorFile &file, const StoredArray &array) {
  const Type type = file.info.type;
  const int64_t width = sizeOf(array.type);
  file.requireShape(array.shape);
  if (const int64_t wanted = file.info.elements * width; std::ssize(array.elements) != wanted) {
    file.reject(say("whose header promises {} bytes of data, but {} follow it", wanted, array.elements.size()),
                "It may have been cut short, or hold several arrays.");
  }
  if ((type == Type::BFloat16 || isSmallFloat(type)) && width == sizeOf(type) && !isReal(array.type)) {
    file.reject(say("whose {}-bit integers could be values or the bits of {}", 8 * width, numpyNameOf(type)),
                "Save values as float32, or bits with tofile as a .bin.");
  }
  if (array.type == type && !array.isFortran && !array.isBigEndian) {
    std::ranges::copy(array.elements, reinterpret_cast<char *>(file.data.data()));
    return;
  }
  for (int64_t at = 0; at < file.info.elements; ++at) {
    const int64_t index = array.isFortran ? rowMajorIndex(at, array.shape) : at;
    uint64_t bits = 0;
    std::memcpy(&bits, &array.elements[at * width], width);
    if (array.isBigEndian) bits = __builtin_bswap64(bits) >> (64 - 8 * width);
    if (array.type == type) std::memcpy(&file.data[index * width], &bits, width);
    else if (const std::optional<std::string> misfit = storeAs(file, index, array.type, bits))
      file.reject(say("whose element {} is {}, which does not fit {}", index, *misfit, nameOf(type)));
  }
}

} // namespace aicore
