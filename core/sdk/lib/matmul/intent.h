// What the host has told its tiler. It travels in four reserved fields of the tiling, so the kernel can be held to it.
#pragma once

#include <array>
#include <bit>

#include "job.h"

namespace aicore::sdk::matmul {

enum class Place : uint8_t { Gm, Ub, L1, L0C };

inline Place placeOf(abi::Position position) {
  return position == abi::Position::GM ? Place::Gm
         : isInUb(position)            ? Place::Ub
         : isInL1(position)            ? Place::L1
                                       : Place::L0C;
}

struct Intent {
  struct Matrix {
    /// A Place, a CubeFormat and an abi::Type.
    uint16_t place : 2, format : 4, type : 8, isTransposed : 1, isStated : 1;
  } a, b, c, bias, scaleA, scaleB;
  uint16_t hasScales : 1, isSparse : 1, hasDequantType : 1, scalesByColumn : 1;
  /// Of SetMatmulConfigParams.
  uint16_t hasConfig : 1, isMdl : 1, cachesUb : 1, convertsByVector : 1, schedule : 8;
  /// Tells a tiler's work from a tiling in which the program has set any of the four fields itself.
  uint16_t seal;

  void writeTo(TCubeTiling &tiling) {
    seal = checksum();
    const auto words = std::bit_cast<std::array<int32_t, 4>>(*this);
    tiling.batchM = words[0], tiling.batchN = words[1], tiling.singleBatchM = words[2], tiling.singleBatchN = words[3];
  }
  static std::optional<Intent> of(const TCubeTiling &t) {
    const auto intent = std::bit_cast<Intent>(std::array{t.batchM, t.batchN, t.singleBatchM, t.singleBatchN});
    return intent.seal == intent.checksum() ? std::optional(intent) : std::nullopt;
  }

private:
  /// Its top bits are 01, which neither a small number nor a negative one has.
  uint16_t checksum() const {
    const auto halves = std::bit_cast<std::array<uint16_t, 8>>(*this);
    uint32_t sum = 1;
    for (const uint16_t half : std::span(halves).first<7>()) sum = (sum + half) * 0x9E3779B1U;
    return static_cast<uint16_t>(0x4000 | sum >> 18);
  }
};

} // namespace aicore::sdk::matmul
