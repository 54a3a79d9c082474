#include "units/cube/factors.h"

#include <bit>
#include <cmath>
#include <cstring>

#include "aicore/sizes.h"
#include "aicore/small_types.h"

namespace aicore {
namespace {

template <typename Change> void changeFloat(uint8_t *address, Change change) {
  float value = 0;
  std::memcpy(&value, address, sizeof value);
  value = change(value);
  std::memcpy(address, &value, sizeof value);
}

} // namespace

int64_t offsetInFactor(const BlockedRows &rows, int64_t row, int64_t byte) {
  return row / kFractalRows * rows.fractalStride + row % kFractalRows * rows.rowStride +
         byte / kBlockBytes * rows.blockStride + byte % kBlockBytes;
}

int64_t offsetOfScale(int64_t row, int64_t k, int64_t depth) {
  const int64_t scale = k / kElementsPerScale, fractalsAlongK = ceilDiv(depth, 2 * kElementsPerScale);
  return (row / kFractalRows * fractalsAlongK + scale / 2) * kBlockBytes + row % kFractalRows * 2 + scale % 2;
}

WidenedFactor::WidenedFactor(BlockedRows &rows, int64_t count, int64_t depth) : count_(count), depth_(depth) {
  const Type wide = isSignedInteger(rows.type) ? Type::Int8 : Type::Float;
  const int64_t wideBytes = sizeOf(wide);
  // With room for a sparse matrix to double.
  pitch_ = alignUp(depth * (wide == Type::Int8 ? 2 : wideBytes), kBlockBytes);
  bytes_.resize(count * pitch_);
  for (int64_t row = 0; row < count; ++row) {
    for (int64_t k = 0; k < depth; ++k) {
      const uint8_t *from = rows.data + offsetInFactor(rows, row, isFourBit(rows.type) ? k / 2 : k * sizeOf(rows.type));
      uint8_t *to = &bytes_[row * pitch_ + k * wideBytes];
      if (rows.type == wide) {
        std::memcpy(to, from, wideBytes);
        continue;
      }
      const float value = decodeSmall(rows.type, isFourBit(rows.type) ? *from >> k % 2 * 4 & 15 : *from);
      if (wide == Type::Int8) *to = static_cast<uint8_t>(static_cast<int8_t>(value));
      else std::memcpy(to, &value, sizeof value);
    }
  }
  rows = {bytes_.data(), wide, pitch_, kFractalRows * pitch_, kBlockBytes};
}

void WidenedFactor::roundToHf32(int mantissaBits, abi::Tie tie) {
  const uint32_t unit = 1U << (23 - mantissaBits);
  for (size_t at = 0; at < bytes_.size(); at += sizeof(float)) {
    changeFloat(&bytes_[at], [&](float value) {
      const auto bits = std::bit_cast<uint32_t>(value);
      const bool tieGoesUp = tie == abi::Tie::AwayFromZero || (tie == abi::Tie::ToEven && (bits & unit) != 0);
      return std::isnan(value) ? value : std::bit_cast<float>((bits + unit / 2 - (tieGoesUp ? 0 : 1)) & ~(unit - 1));
    });
  }
}

void WidenedFactor::scale(const uint8_t *scales, int64_t scaledRows) {
  for (int64_t row = 0; row < std::min(scaledRows, count_); ++row) {
    for (int64_t k = 0; k < depth_; ++k) {
      const float factor = decodeSmall(Type::Fp8E8M0, scales[offsetOfScale(row, k, depth_)]);
      changeFloat(&bytes_[row * pitch_ + k * sizeof(float)], [&](float value) { return value * factor; });
    }
  }
}

bool WidenedFactor::spread(const BlockedRows &stored, const uint8_t *indices, int64_t spreadRows) {
  bool areValid = true;
  for (int64_t row = 0; row < spreadRows; ++row) {
    uint8_t *dense = &bytes_[row * pitch_];
    const std::vector<uint8_t> kept(dense, dense + depth_);
    std::memset(dense, 0, pitch_);
    for (int64_t k = 0, place = 0; k < depth_; ++k) {
      // The first of two is among elements 0 to 2 of its four. The second is among 1 to 3, and not before the first.
      const int64_t index = indices[offsetInFactor(stored, row, k) / kBytesPerIndexByte] >> k % 4 * 2 & 3;
      areValid &= index != 3;
      place = std::clamp(k / 2 * 4 + k % 2 + index, place, k / 2 * 4 + 3);
      dense[place] += kept[k];
    }
  }
  return areValid;
}

} // namespace aicore
