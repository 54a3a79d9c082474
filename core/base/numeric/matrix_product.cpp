// Both operands are packed into panels of four rows, one vector for each step along K, and an 8-register tile of C is
// summed over a whole panel at a time.
#include "base/numeric/matrix_product.h"

#include <array>
#include <bit>
#include <vector>

#include "aicore/sizes.h"
#include "base/numeric/simd.h"

namespace aicore {
namespace {

using simd::Floats;
using simd::Words;
using Ints = simd::Batch<int32_t>;

constexpr int64_t kTileRows = 4, kTileColumns = 8, kLanes = 4;

struct RealSums {
  using Sum = Floats;
  static Floats splat(const uint32_t *word) { return Floats(std::bit_cast<float>(*word)); }
  static Floats product(Floats a, const uint32_t *b) { return a * simd::load<float>(b); }
  static Floats start(Words initial) { return simd::floatsOf(initial); }
  static Words finish(Floats sum, Words /*initial*/) { return simd::bitsOf(simd::canonical(sum)); }
};

/// Each word of a step holds two 16-bit values along K.
struct IntegerSums {
  using Sum = Ints;
  static Ints splat(const uint32_t *word) { return Ints(static_cast<int32_t>(*word)); }
  static Ints start(Words /*initial*/) { return Ints(0); }
  static Words finish(Ints sum, Words initial) {
    return xsimd::bitwise_cast<uint32_t>(saturatingAdd(sum, xsimd::bitwise_cast<int32_t>(initial)));
  }

  static Ints product(Ints a, const uint32_t *words) {
    const Ints b = simd::load<int32_t>(words);
#if defined(__wasm_simd128__)
    return wasm_i32x4_dot_i16x8(a, b);
#elif defined(__SSE2__)
    return _mm_madd_epi16(a, b);
#else
    return (a << 16 >> 16) * (b << 16 >> 16) + (a >> 16) * (b >> 16);
#endif
  }

private:
  static Ints saturatingAdd(Ints a, Ints b) {
    const Ints sum = a + b;
    return select(((a ^ sum) & (b ^ sum)) < Ints(0), (a >> 31) ^ Ints(0x7fffffff), sum);
  }
};

/// The steps that one word of each of four rows gives.
template <typename T> void unpack(Words words, uint32_t *out, int64_t stepWords) {
  if constexpr (std::is_same_v<T, float>) {
    simd::store(out, words);
  } else if constexpr (kIsFloat16<T>) {
    const auto [even, odd] = simd::widenPairs<T>(words);
    simd::store(out, even);
    simd::store(out + stepWords, odd);
  } else {
    const auto pairs = xsimd::bitwise_cast<std::conditional_t<std::is_signed_v<T>, int16_t, uint16_t>>(words);
    simd::store(out, pairs << 8 >> 8);
    simd::store(out + stepWords, pairs >> 8);
  }
}

template <typename T> constexpr int64_t kStepsPerWord = std::is_same_v<T, float> ? 1 : 2;

/// Packs four rows from `row` on. Bytes past `k` count as zero, which only an integer step can hold.
template <typename T> void packRows(const BlockedRows &rows, int64_t row, int64_t k, uint32_t *out, int64_t stepWords) {
  const uint8_t *first = rows.data + row / 16 * rows.fractalStride + row % 16 * rows.rowStride;
  const int64_t bytes = k * static_cast<int64_t>(sizeof(T));
  for (int64_t at = 0; at < bytes; at += simd::kBytes) {
    const uint8_t *source = first + at / 32 * rows.blockStride + at % 32;
    // As floats, because xsimd transposes integers through pointers to floats, which an optimiser may reorder.
    std::array<Floats, kLanes> square;
    for (int64_t i = 0; i < kLanes; ++i) square[i] = simd::load<float>(source + i * rows.rowStride);
    xsimd::transpose(square.data(), square.data() + kLanes);
    std::array<Words, kLanes> words;
    for (int64_t i = 0; i < kLanes; ++i) words[i] = simd::bitsOf(square[i]);
    if (const int64_t left = bytes - at; sizeof(T) == 1 && left < 16 && left % 4 != 0)
      words[left / 4] &= Words((1U << left % 4 * 8) - 1);
    for (int64_t i = 0; i < kLanes; ++i, out += kStepsPerWord<T> * stepWords) unpack<T>(words[i], out, stepWords);
  }
}

/// Panels of `panelRows` rows, each `panelSteps` steps long.
void pack(const BlockedRows &rows, int64_t count, int64_t k, int64_t panelRows, int64_t panelSteps,
          std::vector<uint32_t> &panels) {
  panels.resize(std::max<size_t>(panels.size(), count * panelSteps));
  withType(rows.type, [&]<typename T>(std::type_identity<T>) {
    if constexpr (sizeof(T) == 1 || kIsFloat16<T> || std::is_same_v<T, float>) {
      for (int64_t row = 0; row < count; row += kLanes)
        packRows<T>(rows, row, k, &panels[row / panelRows * panelRows * panelSteps + row % panelRows], panelRows);
    }
  });
}

/// `initial` has rows `initialStride` bytes apart, and `c` rows 64 bytes apart.
template <typename Sums>
[[gnu::noinline]] void sumTile(const uint32_t *a, const uint32_t *b, size_t steps, const uint8_t *initial,
                               size_t initialStride, uint8_t *c) {
  std::array<typename Sums::Sum, 2 * kTileRows> sums;
  const auto initialAt = [&](size_t i) {
    return simd::load<uint32_t>(initial + i / 2 * initialStride + i % 2 * simd::kBytes);
  };
#pragma GCC unroll 8
  for (size_t i = 0; i < sums.size(); ++i) sums[i] = Sums::start(initialAt(i));
  for (const uint32_t *end = a + steps * kTileRows; a != end; a += kTileRows, b += kTileColumns) {
#pragma GCC unroll 4
    for (size_t row = 0; row < kTileRows; ++row) {
      const auto factor = Sums::splat(a + row);
      sums[2 * row] += Sums::product(factor, b);
      sums[2 * row + 1] += Sums::product(factor, b + kLanes);
    }
  }
#pragma GCC unroll 8
  for (size_t i = 0; i < sums.size(); ++i)
    simd::store(c + i / 2 * 64 + i % 2 * simd::kBytes, Sums::finish(sums[i], initialAt(i)));
}

} // namespace

void multiply(const MatrixProduct &product) {
  static std::vector<uint32_t> panelsOfA, panelsOfB;
  static constexpr std::array<uint8_t, 4 * kTileColumns> kZeros{};
  const bool isInteger = !isFloatingPoint(product.a.type);
  const int64_t steps = isInteger ? 2 * ceilDiv(product.k, 4) : product.k, panelSteps = alignUp(steps, 8);
  pack(product.a, product.m, product.k, kTileRows, panelSteps, panelsOfA);
  pack(product.b, product.n, product.k, kTileColumns, panelSteps, panelsOfB);
  const auto tile = isInteger ? sumTile<IntegerSums> : sumTile<RealSums>;
  for (int64_t column = 0; column < product.n; column += kTileColumns) {
    for (int64_t row = 0; row < product.m; row += kTileRows) {
      uint8_t *c = product.c + ((column / 16 * product.m + row) * 16 + column % 16) * 4;
      const uint8_t *initial = product.accumulates       ? c
                               : product.bias != nullptr ? product.bias + column * 4
                                                         : kZeros.data();
      tile(&panelsOfA[row * panelSteps], &panelsOfB[column * panelSteps], steps, initial, product.accumulates ? 64 : 0,
           c);
    }
  }
}

} // namespace aicore
