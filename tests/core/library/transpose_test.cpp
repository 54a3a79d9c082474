// The Transpose that takes a tiling.
#include "library/bench.h"

using namespace AscendC;
using namespace aicore::test;

namespace {

using Extents = std::array<int64_t, 4>;
using Place = std::function<int64_t(int64_t b, int64_t n, int64_t s, int64_t d)>;

int64_t padded(int64_t columns) { return (columns + 15) / 16 * 16; }
int64_t inNz(int64_t matrix, int64_t rows, int64_t columns, int64_t row, int64_t column) {
  return (matrix * padded(columns) + column / 16 * 16) * padded(rows) + row * 16 + column % 16;
}

template <typename T>
void check(const char *chip, uint32_t kind, Extents extents, size_t rank, const Place &from, const Place &to,
           bool isInPlace = false) {
  INFO("kind ", kind);
  checkClean(runOn(chip, [&](Bench &bench) {
    Numbers x, expected;
    for (int64_t i = 0; i < extents[0] * extents[1] * extents[2] * extents[3]; ++i) {
      const int64_t row = i / extents[3], head = row / extents[2];
      for (const auto &[values, place] : {std::pair{&x, &from}, {&expected, &to}}) {
        const int64_t at = (*place)(head / extents[1], head % extents[1], row % extents[2], i % extents[3]);
        values->resize(std::max<size_t>(values->size(), padded(at + 1)), kUnset);
        (*values)[at] = static_cast<double>(i % 251);
      }
    }
    const ge::Shape shape = shapeOf({extents.end() - rank, extents.end()});
    uint32_t most = 0, least = 0;
    ConfusionTransposeTiling tiling;
    GetTransposeMaxMinTmpSize(shape, sizeof(T), kind, most, least);
    GetTransposeTilingInfo(shape, least, sizeof(T), kind, tiling);
    // The last fractal's rows of padding.
    const size_t padding = extents[2] % 16 != 0 && kind < 7 ? 256 : 0;
    x.resize(std::max(x.size(), isInPlace ? expected.size() : 0) + padding, kUnset);
    const auto src = bench.holding<T>(x), dst = isInPlace ? src : bench.empty<T>(std::ssize(expected) + padding);
    Transpose(dst, src, bench.buffer(least), static_cast<TransposeType>(kind), tiling);
    checkHolds(dst, expected);
  }));
}

} // namespace

#define AT(...)                                                                                                        \
  [&]([[maybe_unused]] int64_t b, [[maybe_unused]] int64_t n, int64_t s, int64_t d) { return __VA_ARGS__; }

TEST_CASE("Transpose swaps, splits and joins heads") {
  int64_t heads = 16, rows = 16, columns = 32;
  const auto ofHeads = AT(inNz(b * heads + n, rows, columns, s, d));
  const auto joined = AT(inNz(b, rows, heads * columns, s, n * columns + d));
  check<half>("910b", 2, {1, heads, rows, columns}, 4, ofHeads, AT(inNz(b * rows + s, heads, columns, n, d)));
  heads = 3, rows = 32;
  const auto swapped = AT(((b * rows + s) * padded(columns) + d / 16 * 16) * heads + n * 16 + d % 16);
  check<half>("950", 2, {2, heads, rows, columns}, 4, ofHeads, swapped);
  check<half>("310p", 1, {2, heads, rows, columns}, 4, ofHeads, AT(((b * rows + s) * heads + n) * columns + d));
  columns = 20;
  for (const auto &[count, isInPlace] : {std::pair{32, false}, {32, true}, {21, false}, {21, true}}) {
    rows = count;
    const Extents shape{2, heads, rows, columns};
    check<half>("910b", 1, shape, 4, ofHeads, AT(((b * rows + s) * heads + n) * columns + d), isInPlace);
    check<float>("950", 2, shape, 4, ofHeads, swapped, isInPlace);
    check<float>("910b", 3, shape, 4, joined, ofHeads, isInPlace);
    check<int16_t>("950", 4, shape, 4, joined, AT(((b * heads + n) * rows + s) * padded(columns) + d), isInPlace);
    check<half>("910b", 5, shape, 4, ofHeads, AT((b * rows + s) * padded(heads * columns) + n * columns + d),
                isInPlace);
    check<uint32_t>("950", 6, shape, 4, ofHeads, joined, isInPlace);
  }
}

TEST_CASE("Transpose swaps the axes of two or three") {
  check<float>("910b", 7, {1, 1, 16, 48}, 2, AT(s * 48 + d), AT(d * 16 + s));
  check<half>("310p", 7, {1, 1, 16, 48}, 2, AT(s * 48 + d), AT(d * 16 + s), true);
  const auto plain = AT((n * 5 + s) * 7 + d);
  check<uint8_t>("950", 13, {1, 3, 5, 7}, 3, plain, AT((n * 7 + d) * 5 + s));
  check<bfloat16_t>("950", 14, {1, 3, 5, 7}, 3, plain, AT((s * 3 + n) * 7 + d));
  check<float>("950", 15, {1, 3, 5, 7}, 3, plain, AT((d * 5 + s) * 3 + n));
  check<uint8_t>("950", 16, {1, 1, 32, 6}, 2, AT(s * 6 + d), AT(d / 2 * 64 + s * 2 + d % 2));
}
