#include "frontend/project/layout.h"

#include <cstring>

#include <fmt/format.h>

#include "aicore/sizes.h"

namespace aicore {

Layout::Layout(const Project &project, const TensorSpec &spec, const TensorInfo &info)
    : storedShape_(info.shape), columns_(info.elements), c0_(info.elements) {
  if (spec.format == Format::ND) return;
  c0_ = spec.c0                        ? project.integer(*spec.c0)
        : spec.format == Format::N1MN0 ? kFractalRows
                                       : 2 * kBlockBytes / bytesOfElements(info.type, 2);
  if (spec.c0 && (c0_ < 1 || c0_ > 64)) spec.c0->reject(say("is {}, but must be 1 to 64", c0_));
  const std::span<const int64_t> leading = std::span(info.shape).first(info.shape.size() - 2);
  rows_ = info.shape[leading.size()];
  columns_ = info.shape.back();
  transposed_ = spec.format == Format::K1NK0;
  if (transposed_) std::swap(rows_, columns_);
  const bool hasBatches = spec.format == Format::NZ || transposed_;
  for (const int64_t extent : leading) (hasBatches ? batches_ : rows_) *= extent;
  paddedRows_ = spec.format == Format::NZ ? alignUp(rows_, kFractalRows) : rows_;
  groups_ = ceilDiv(columns_, c0_);
  storedShape_.resize(hasBatches ? leading.size() : 0);
  storedShape_.insert(storedShape_.end(), {groups_, paddedRows_, c0_});
}

template <typename Visitor> void Layout::forEachRun(Visitor visit) const {
  if (rows_ == 0 || columns_ == 0) return;
  for (int64_t batch = 0; batch < batches_; ++batch) {
    for (int64_t row = 0; row < rows_; ++row) {
      for (int64_t column = 0; column < columns_; column += transposed_ ? 1 : c0_) {
        const int64_t logical =
            batch * rows_ * columns_ + (transposed_ ? column * rows_ + row : row * columns_ + column);
        visit(logical, ((batch * groups_ + column / c0_) * paddedRows_ + row) * c0_ + column % c0_,
              transposed_ ? 1 : std::min(c0_, columns_ - column));
      }
    }
  }
}

void Layout::store(const uint8_t *logical, uint8_t *stored, int64_t elementBytes) const {
  if (storedElements() != batches_ * rows_ * columns_) std::memset(stored, 0, storedElements() * elementBytes);
  forEachRun([&](int64_t from, int64_t to, int64_t count) {
    std::memcpy(stored + to * elementBytes, logical + from * elementBytes, count * elementBytes);
  });
}

void Layout::toDevice(const uint8_t *logical, uint8_t *device, Type type) const {
  if (!isFourBit(type)) return store(logical, device, sizeOf(type));
  std::vector<uint8_t> stored(alignUp(storedElements(), 2));
  store(logical, stored.data(), 1);
  for (size_t i = 0; i < stored.size(); i += 2)
    device[i / 2] = static_cast<uint8_t>((stored[i] & 15) | stored[i + 1] << 4);
}

std::vector<uint8_t> Layout::fromDevice(const uint8_t *device, Type type) const {
  return toLogical(isFourBit(type) ? unpackHalfBytes(device, storedElements()).data() : device, sizeOf(type));
}

std::vector<uint8_t> unpackHalfBytes(const uint8_t *packed, int64_t count) {
  std::vector<uint8_t> elements(count);
  for (int64_t i = 0; i < count; ++i) elements[i] = packed[i / 2] >> i % 2 * 4 & 15;
  return elements;
}

std::vector<uint8_t> Layout::toLogical(const uint8_t *stored, int64_t elementBytes) const {
  std::vector<uint8_t> logical(batches_ * rows_ * columns_ * elementBytes);
  forEachRun([&](int64_t to, int64_t from, int64_t count) {
    std::memcpy(logical.data() + to * elementBytes, stored + from * elementBytes, count * elementBytes);
  });
  return logical;
}

} // namespace aicore
