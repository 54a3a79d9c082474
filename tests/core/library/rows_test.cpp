#include "library/bench.h"

using namespace AscendC;
using namespace aicore::test;
using aicore::Code;

namespace {

struct Grid {
  uint32_t rows, columns, used;

  int64_t size() const { return int64_t{rows} * columns; }
  SoftMaxShapeInfo info() const { return {rows, columns, rows, used}; }
  ge::Shape shape() const { return shapeOf({rows, columns}); }
  Numbers random(Bench &bench, double lowest, double highest) const {
    return bench.rows(rows, columns, used, lowest, highest);
  }

  /// Takes the row and the place of each real element.
  Numbers each(const std::function<double(int64_t, int64_t)> &function) const {
    return tabulated(size(), [&](int64_t i) { return i % columns < used ? function(i / columns, i) : kUnset; });
  }
  Numbers sums(const Numbers &values) const {
    return tabulated(
        rows, [&](int64_t row) { return std::accumulate(&values[row * columns], &values[row * columns] + used, 0.0); });
  }
  Numbers means(const Numbers &values) const {
    return mapped(sums(values), [&](double sum) { return sum / used; });
  }
  Numbers maxima(const Numbers &values) const {
    return tabulated(
        rows, [&](int64_t row) { return *std::max_element(&values[row * columns], &values[row * columns] + used); });
  }
  Numbers exponentials(const Numbers &values, const Numbers &max) const {
    return each([&](int64_t row, int64_t i) { return std::exp(values[i] - max[row]); });
  }
};

constexpr Grid kLayouts[]{{1, 16, 16}, {5, 48, 37}, {37, 144, 130}, {300, 16, 9}, {2, 4208, 4200}};

Numbers repeated(const Numbers &values, int64_t times) {
  return tabulated(static_cast<int64_t>(values.size()) * times, [&](int64_t i) { return values[i / times]; });
}

/// Runs with the least and the most that a size helper gives.
void forEachLayout(const std::function<void(Bench &, const Grid &, bool)> &kernel) {
  for (const Grid &layout : kLayouts) {
    for (const bool isLeast : {false, true}) {
      // The least buffer takes one row at a time, so rows beyond two groups of eight only repeat the same steps.
      const Grid grid{isLeast ? std::min(layout.rows, 17U) : layout.rows, layout.columns, layout.used};
      INFO(grid.rows, " rows of ", grid.used, ", least: ", isLeast);
      checkClean(runOn(isLeast == (layout.rows % 2 == 0) ? "950" : "910b",
                       [&](Bench &bench) { kernel(bench, grid, isLeast); }));
    }
  }
}

template <typename T> constexpr double kSteps = sizeof(T) == 2 ? 0.55 : 8;

template <typename T, typename S> void checkSoftmax(Bench &bench, const Grid &layout, bool isLeast) {
  constexpr int kWidth = 32 / sizeof(S);
  Numbers x = layout.random(bench, -3, 3);
  const auto src = bench.holding<T>(x), dst = bench.empty<T>(layout.size());
  const auto sum = bench.empty<S>(layout.rows * kWidth), max = bench.empty<S>(layout.rows * kWidth);
  const auto buffer = bench.buffer(isLeast ? GetSoftMaxMinTmpSize(layout.shape(), sizeof(S), false)
                                           : GetSoftMaxMaxTmpSize(layout.shape(), sizeof(S), false));
  const Numbers maxima = layout.maxima(x), powers = layout.exponentials(x, maxima), sums = layout.sums(powers);
  const Numbers expected = layout.each([&](int64_t row, int64_t i) { return powers[i] / sums[row]; });
  SoftMax<T>(dst, sum, max, src, buffer, {}, layout.info());
  checkHolds(dst, expected, kSteps<T>);
  checkHolds(max, repeated(maxima, kWidth));
  checkHolds(sum, repeated(sums, kWidth), kSteps<S>);
  SimpleSoftMax<T>(src, sum, max, src, buffer, {}, layout.info());
  checkHolds(src, expected, 3 * kSteps<T>);
}

constexpr SoftmaxConfig kCompact{false, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};

template <typename T, typename S, const SoftmaxConfig &config>
void checkFlash(Bench &bench, const Grid &layout, bool isLeast) {
  const int width = &config == &kCompact ? 1 : 32 / sizeof(S), decayWidth = &config == &kCompact ? 1 : 32 / sizeof(T);
  Numbers first = layout.random(bench, -3, 3), second = layout.random(bench, -3, 3);
  const auto a = bench.holding<T>(first), b = bench.holding<T>(second),
             decay = bench.empty<T>(layout.rows * decayWidth);
  const auto sum = bench.empty<S>(layout.rows * width), max = bench.empty<S>(layout.rows * width);
  const auto buffer =
      bench.buffer(isLeast ? GetSoftMaxFlashV2MinTmpSize(layout.shape(), sizeof(T), sizeof(S), true, false, false)
                           : GetSoftMaxFlashV2MaxTmpSize(layout.shape(), sizeof(T), sizeof(S), true, false, false));
  const SoftMaxTiling tiling = SoftMaxFlashV2TilingFunc(layout.info(), sizeof(T), sizeof(S), buffer.GetSize());
  SoftmaxFlashV2<T, false, false, false, false, config>(a, sum, max, a, decay, sum, max, buffer, tiling, layout.info());
  SoftmaxFlashV2<T, true, false, false, false, config>(b, sum, max, b, decay, sum, max, buffer, tiling, layout.info());

  const Numbers earlier = layout.maxima(first), later = layout.maxima(second);
  const Numbers maxima = tabulated(layout.rows, [&](int64_t row) { return std::max(earlier[row], later[row]); });
  const Numbers one = layout.sums(layout.exponentials(first, maxima)),
                two = layout.sums(layout.exponentials(second, maxima));
  checkHolds(a, layout.exponentials(first, earlier), kSteps<T>);
  checkHolds(b, layout.exponentials(second, maxima), kSteps<T>);
  checkHolds(max, repeated(maxima, width));
  checkHolds(sum, repeated(tabulated(layout.rows, [&](int64_t row) { return one[row] + two[row]; }), width),
             3 * kSteps<S>);
  checkHolds(
      decay,
      repeated(tabulated(layout.rows, [&](int64_t row) { return std::exp(earlier[row] - maxima[row]); }), decayWidth),
      kSteps<T>);
}

template <typename T> void checkGradient(Bench &bench, const Grid &layout, bool isLeast) {
  Numbers y = layout.random(bench, 0, 2.0 / layout.used), g = layout.random(bench, 0, 1);
  const auto src = bench.holding<T>(y), grad = bench.holding<T>(g),
             front = bench.empty<T>(layout.rows * 32 / sizeof(T));
  const auto buffer = bench.buffer(isLeast ? GetSoftMaxGradMinTmpSize(layout.shape(), sizeof(T), false, false)
                                           : GetSoftMaxGradMaxTmpSize(layout.shape(), sizeof(T), false, false));
  const Numbers sums = layout.sums(layout.each([&](int64_t, int64_t i) { return y[i] * g[i]; }));
  SoftmaxGradFront(front, grad, src, buffer, {}, layout.info());
  checkHolds(front, repeated(sums, 32 / sizeof(T)), kSteps<T>);
  SoftmaxGrad(grad, grad, src, buffer, {}, false, layout.info());
  checkHolds(grad, layout.each([&](int64_t row, int64_t i) { return (g[i] - sums[row]) * y[i]; }), kSteps<T>,
             1.0 / layout.used);
}

struct Moments {
  Numbers mean, variance;

  Moments(const Grid &layout, const Numbers &x)
      : mean(layout.means(x)),
        variance(layout.means(layout.each([&](int64_t row, int64_t i) { return std::pow(x[i] - mean[row], 2); }))) {}
};

template <typename T> void checkNorms(Bench &bench, const Grid &layout, bool isLeast) {
  constexpr double kEpsilon = 0x1p-10;
  Numbers x = layout.random(bench, -2, 5), g = bench.uniform(layout.columns, 0.5, 1.5),
          b = bench.uniform(layout.columns, -1, 1);
  const auto src = bench.holding<T>(x), gamma = bench.holding<T>(g), beta = bench.holding<T>(b),
             dst = bench.empty<T>(layout.size());
  const auto mean = bench.empty<T>(layout.rows), variance = bench.empty<T>(layout.rows);
  const auto floatMean = bench.empty<float>(layout.rows), rstd = bench.empty<float>(layout.rows);
  uint32_t most = 0, least = 0;
  const ge::Shape stored = shapeOf({1, layout.rows, layout.columns}), original = shapeOf({1, layout.rows, layout.used});
  GetLayerNormMaxMinTmpSize(shapeOf({1, layout.rows, layout.columns, layout.columns}), sizeof(T), false, most, least);
  const auto buffer = bench.buffer(isLeast ? least : most);
  const auto normalised = [&](const Numbers &values, const Moments &moments) {
    return layout.each([&](int64_t row, int64_t i) {
      return (values[i] - moments.mean[row]) / std::sqrt(moments.variance[row] + kEpsilon) * g[i % layout.columns] +
             b[i % layout.columns];
    });
  };
  const Moments moments(layout, x);
  const Numbers inverses = mapped(moments.variance, [](double value) { return 1 / std::sqrt(value + kEpsilon); });

  LayerNormSeparateTiling separate;
  const LayerNormPara para{layout.rows, layout.used, layout.columns};
  LayerNorm<T, T>(dst, floatMean, rstd, src, gamma, beta, kEpsilon, buffer, para, separate);
  checkHolds(dst, normalised(x, moments), kSteps<T>, 1);
  checkHolds(rstd, inverses, 4);
  Numbers variances = moments.variance;
  Normalize<T, T>(dst, rstd, floatMean, bench.holding<float>(variances), src, gamma, beta, buffer, kEpsilon, para);
  checkHolds(dst, normalised(x, moments), kSteps<T>, 1);

  RmsNormTiling rms;
  CHECK(GetRmsNormTilingInfo(stored, original, least, sizeof(T), rms));
  RmsNorm(dst, src, gamma, buffer, kEpsilon, rms);
  const Numbers squares = layout.means(mapped(x, [](double value) { return value * value; }));
  checkHolds(dst, layout.each([&](int64_t row, int64_t i) {
    return x[i] / std::sqrt(squares[row] + kEpsilon) * g[i % layout.columns];
  }),
             kSteps<T>);

  if (layout.used <= 2040) {
    DeepNormTiling deep;
    CHECK(GetDeepNormTilingInfo(stored, original, least, sizeof(T), false, false, deep));
    DeepNorm(dst, mean, variance, src, src, beta, gamma, buffer, 2, kEpsilon, deep);
    const Numbers tripled = mapped(x, [](double value) { return 3 * value; });
    checkHolds(dst, normalised(tripled, {layout, tripled}), kSteps<T>, 1);
  }

  if (layout.columns - layout.used >= 32 / sizeof(T)) return;
  optiling::LayerNormTiling tiling;
  GetLayerNormNDTilingInfo(shapeOf({1, layout.rows, layout.columns, layout.used}), least, sizeof(T), false, tiling);
  LayerNorm(src, mean, variance, src, gamma, beta, buffer, kEpsilon, tiling);
  checkHolds(src, normalised(x, moments), kSteps<T>, 1);
  checkHolds(mean, moments.mean, kSteps<T>, 1);
  checkHolds(variance, moments.variance, kSteps<T>);
}

template <typename T> void checkNormGradients(Bench &bench) {
  constexpr Grid kLayout{19, 80, 80};
  constexpr double kEpsilon = 0x1p-10, kWidth = 80;
  Numbers x = kLayout.random(bench, -2, 5), dy = kLayout.random(bench, -1, 1), g = bench.uniform(80, 0.5, 1.5);
  const auto src = bench.holding<T>(x), slopes = bench.holding<T>(dy), gamma = bench.holding<T>(g);
  Moments moments(kLayout, x);
  const auto mean = bench.holding<T>(moments.mean), variance = bench.holding<T>(moments.variance);
  const auto byX = bench.empty<T>(kLayout.size()), normalised = bench.empty<T>(kLayout.size()),
             byGamma = bench.empty<T>(80), byBeta = bench.empty<T>(80);
  uint32_t most = 0, least = 0;
  LayerNormGradTiling tiling;
  const ge::Shape shape = shapeOf({1, 19, 80, 80});
  GetLayerNormGradMaxMinTmpSize(shape, sizeof(T), false, most, least);
  GetLayerNormGradNDTilingInfo(shape, most, sizeof(T), false, tiling);
  LayerNormGrad(byX, normalised, slopes, src, variance, mean, gamma, bench.buffer(most), kEpsilon, tiling);

  // The manual's formula, term by term.
  const auto power = [&](int64_t row, double exponent) { return std::pow(moments.variance[row] + kEpsilon, exponent); };
  const Numbers centred = kLayout.each([&](int64_t row, int64_t i) { return x[i] - moments.mean[row]; });
  const Numbers weighted = kLayout.each([&](int64_t, int64_t i) { return dy[i] * g[i % 80]; });
  const Numbers byVariance = kLayout.sums(
      kLayout.each([&](int64_t row, int64_t i) { return -0.5 * weighted[i] * centred[i] * power(row, -1.5); }));
  const Numbers byMean = kLayout.sums(kLayout.each([&](int64_t row, int64_t i) {
    return -weighted[i] * power(row, -0.5) - 2 * byVariance[row] * centred[i] / kWidth;
  }));
  checkHolds(byX, kLayout.each([&](int64_t row, int64_t i) {
    return weighted[i] * power(row, -0.5) + (2 * byVariance[row] * centred[i] + byMean[row]) / kWidth;
  }),
             kSteps<T>, 1);
  checkHolds(normalised, kLayout.each([&](int64_t row, int64_t i) { return centred[i] * power(row, -0.5); }), kSteps<T>,
             1);

  LayerNormGradBetaTiling columns;
  GetLayerNormGradBetaNDTilingInfo(shape, 400, sizeof(T), false, columns);
  LayerNormGradBeta(byGamma, byBeta, src, slopes, bench.buffer(400), columns);
  Numbers products(80), sums(80);
  for (size_t i = 0; i < x.size(); ++i) products[i % 80] += x[i] * dy[i], sums[i % 80] += dy[i];
  checkHolds(byGamma, products, kSteps<T>, 8);
  checkHolds(byBeta, sums, kSteps<T>, 8);
  LayerNormGradBeta(slopes, src, src, slopes, columns);
  checkHolds(slopes, products, kSteps<T>, 8);
  checkHolds(src, sums, kSteps<T>, 8);
}

/// `setOf` says which statistics an element shares, and `weightOf` which gamma and beta.
template <typename T, int64_t kPlane = 16> void checkGrouped(Bench &bench, bool isBatch) {
  constexpr int64_t kFirst = 18, kChannels = 6, kGroups = 2, kSize = kFirst * kChannels * kPlane;
  const int64_t sets = isBatch ? kChannels * kPlane : kFirst * kGroups;
  const auto setOf = [&](int64_t i) { return isBatch ? i % sets : i / (kSize / sets); };
  const auto weightOf = [&](int64_t i) { return isBatch ? i / sets : i / kPlane % kChannels; };
  Numbers x = bench.uniform(kSize, -2, 5), g = bench.uniform(kFirst, 0.5, 1.5), b = bench.uniform(kFirst, -1, 1),
          means(sets), variances(sets);
  const auto src = bench.holding<T>(x), gamma = bench.holding<T>(g), beta = bench.holding<T>(b),
             mean = bench.empty<T>(sets), variance = bench.empty<T>(sets);
  const double share = static_cast<double>(sets) / kSize;
  for (int64_t i = 0; i < kSize; ++i) means[setOf(i)] += x[i] * share;
  for (int64_t i = 0; i < kSize; ++i) variances[setOf(i)] += std::pow(x[i] - means[setOf(i)], 2) * share;
  uint32_t most = 0, least = 0;
  if (isBatch) {
    const ge::Shape shape = shapeOf({kFirst, kChannels, kPlane});
    BatchNormTiling tiling;
    GetBatchNormMaxMinTmpSize(shape, shape, sizeof(T), false, most, least);
    CHECK(GetBatchNormNDTilingInfo(shape, shape, least, sizeof(T), false, tiling));
    BatchNorm(src, mean, variance, src, gamma, beta, bench.buffer(bench.is950 ? most : least), 0.125, tiling);
  } else {
    const ge::Shape shape = shapeOf({kFirst, kChannels, 2, kPlane / 2});
    GroupNormTiling tiling;
    GetGroupNormMaxMinTmpSize(shape, sizeof(T), false, kGroups, most, least);
    GetGroupNormNDTilingInfo(shape, least, sizeof(T), false, kGroups, tiling);
    GroupNorm(src, mean, variance, src, gamma, beta, bench.buffer(bench.is950 ? most : least), 0.125, tiling);
  }
  checkHolds(mean, means, kSteps<T>, 1);
  checkHolds(variance, variances, kSteps<T>);
  checkHolds(src,
             tabulated(kSize,
                       [&](int64_t i) {
                         return (x[i] - means[setOf(i)]) / std::sqrt(variances[setOf(i)] + 0.125) * g[weightOf(i)] +
                                b[weightOf(i)];
                       }),
             kSteps<T>, 1);
}

} // namespace

TEST_CASE("SoftMax and SimpleSoftMax match a plain softmax") {
  forEachLayout(checkSoftmax<float, float>);
  forEachLayout(checkSoftmax<half, half>);
  forEachLayout(checkSoftmax<half, float>);
}

TEST_CASE("two steps of SoftmaxFlashV2 give the sum and maximum of the joined rows") {
  forEachLayout(checkFlash<float, float, SOFTMAX_DEFAULT_CFG>);
  forEachLayout(checkFlash<half, float, SOFTMAX_DEFAULT_CFG>);
  forEachLayout(checkFlash<float, float, kCompact>);
  forEachLayout(checkFlash<half, half, kCompact>);
}

TEST_CASE("the gradients of softmax match their formula") {
  forEachLayout(checkGradient<float>);
  forEachLayout(checkGradient<half>);
}

TEST_CASE("the norms match their formulas") {
  forEachLayout(checkNorms<float>);
  forEachLayout(checkNorms<half>);
}

TEST_CASE("the gradients of LayerNorm match their formulas") {
  onBothChips(checkNormGradients<float>);
  onBothChips(checkNormGradients<half>);
}

TEST_CASE("GroupNorm and BatchNorm gather over their own axes") {
  for (const bool isBatch : {false, true}) {
    onBothChips([&](Bench &bench) { checkGrouped<float>(bench, isBatch), checkGrouped<half>(bench, isBatch); });
  }
}

TEST_CASE("GroupNorm takes channels that are not whole blocks to lie without padding") {
  for (const char *chip : {"910b", "950"}) {
    checkRaises(runOn(chip, [](Bench &bench) { checkGrouped<float, 6>(bench, false); }), Code::Misaligned,
                "without padding");
    checkRaises(runOn(chip, [](Bench &bench) { checkGrouped<half, 26>(bench, false); }), Code::Misaligned,
                "without padding");
  }
}

TEST_CASE("GroupNorm takes a source of exactly the padded size to be padded") {
  const auto report = runOn("910b", [](Bench &bench) {
    constexpr double u = kUnset;
    const auto src = bench.holding<float>(
                   {1, 3, u, u, u, u, u, u, 3, 1, u, u, u, u, u, u, 0, 8, u, u, u, u, u, u, 8, 0, u, u, u, u, u, u}),
               dst = bench.empty<float>(32), mean = bench.empty<float>(2), variance = bench.empty<float>(2);
    GroupNorm(dst, mean, variance, src, bench.holding<float>({1, 2}), bench.holding<float>({0, 10}), 0, {2, 2, 2, 1});
    checkHolds(mean, {2, 4}), checkHolds(variance, {1, 16});
    checkHolds(
        dst,
        tabulated(32, [](int64_t i) { return i % 8 > 1 ? u : std::array{-1., 1., 12., 8.}[i / 8 % 2 * 2 + i % 8]; }),
        2);
  });
  checkRaises(report, Code::Misaligned, "taken to be padded");
}

TEST_CASE("Welford's steps give the moments of all that they have seen") {
  for (const uint32_t last : {80U, 27U}) {
    onBothChips([&](Bench &bench) {
      const uint32_t total = 160 + last;
      Numbers x = bench.uniform(total, -2, 5);
      const auto src = bench.holding<half>(x);
      const auto means = bench.holding<float>(Numbers(80)), squares = bench.holding<float>(Numbers(80));
      for (uint32_t i = 0; i < 3; ++i)
        WelfordUpdate<half, float, false, WelfordUpdateConfig{true}>(means, squares, means, squares, src[80 * i],
                                                                     {1, 80, i < 2 ? 80 : last, 1.0F / (i + 1)});
      const Moments moments({1, total, total}, x);
      const auto mean = bench.empty<float>(1), variance = bench.empty<float>(1);
      const WelfordFinalizePara para{3, 80, 3, last, last < 80 ? 2U : 0U, 80 - last, 1.0F / 80, 1.0F / total};
      WelfordFinalize(mean, variance, means, squares, para);
      checkHolds(mean, moments.mean, 8);
      checkHolds(variance, moments.variance, 8);
      const auto counts = bench.holding<int32_t>(tabulated(80, [&](int64_t i) { return i < last ? 3 : 2; }));
      WelfordFinalize(variance, mean, means, squares, counts, bench.buffer(80 * 4 + 1024), para);
      checkHolds(variance, moments.mean, 8);
      checkHolds(mean, moments.variance, 8);
    });
  }
}

TEST_CASE("the other forms of softmax") {
  onBothChips([](Bench &bench) {
    const auto dst = bench.empty<float>(16), sum = bench.empty<float>(16), max = bench.empty<float>(16),
               decay = bench.empty<float>(16);
    auto src = bench.holding<float>({-9, -8, -7, -6, -5, -4, -3, -2, 1.5, 2, 3, 4, 5, 6, 7, 8});
    // From the manual: the logarithm is to base 10.
    LogSoftMaxTiling tiling;
    LogSoftMaxTilingFunc(shapeOf({2, 8}), 4, 1024, tiling);
    LogSoftMax(dst, sum, max, src, bench.buffer(GetLogSoftMaxMinTmpSize(shapeOf({2, 8}), 4, false)), tiling);
    checkHolds(dst, {-3.2391157, -2.8048213, -2.3705268, -1.9362322, -1.5019379, -1.0676433, -0.6333489, -0.19905435},
               8);

    // The same rows again halve every share.
    const uint32_t extents[]{2, 8};
    src.SetShapeInfo({2, extents});
    SoftmaxFlash<float>(dst, sum, max, src, decay, sum, max, {}, true);
    checkHolds(decay, Numbers(16, 0.5));
    checkHolds(dst[8], {std::exp(-6.5) / 1.5820376 / 2}, 4);

    CHECK(!AdjustSoftMaxRes(dst, max, 0, 0, {2, 8, 2, 8}));
    Muls(max, max, 1.0F, 16), PipeBarrier<PIPE_V>();
    CHECK(AdjustSoftMaxRes(dst, max, std::bit_cast<uint32_t>(-2.0F), 7, {2, 8, 2, 8}));
    checkHolds(dst, {7, 7, 7, 7, 7, 7, 7, 7, std::exp(-6.5) / 1.5820376 / 2}, 4);

    const auto fractals = bench.holding<float>(Numbers(16 * 32, 1));
    CHECK(AdjustSoftMaxRes<float, float, true>(
        fractals, bench.holding<float>(tabulated(128, [](int64_t i) { return i / 8 - 3; })), 0, 7, {16, 32, 16, 32}));
    checkHolds(fractals, tabulated(16 * 32, [](int64_t i) { return i / 16 % 16 == 3 ? 7 : 1; }));

    const auto own = bench.empty<float>(2), earlier = bench.holding<float>({0, 0});
    SoftmaxFlashV2<float, true, false, false, false, kCompact>(dst, own, sum, max, src, decay, earlier, earlier, {});
    checkHolds(own, {-2, 8});
    checkHolds(max, {0, 8});
  });
}

TEST_CASE("SoftmaxFlashV3 recovers the softmax of rows from which a share of each part's mean was taken") {
  onBothChips([](Bench &bench) {
    constexpr Grid kLayout{8, 512, 512}, kParts{64, 64, 64};
    constexpr float kAlpha = 0.5;
    const auto mean = bench.empty<float>(64), sum = bench.empty<float>(64), max = bench.empty<float>(64);
    const auto decay = bench.empty<half>(128);
    uint32_t most = 0, least = 0;
    GetSoftMaxFlashV3MaxMinTmpSize(kLayout.shape(), 2, 4, most, least, true);
    LocalTensor<half> steps[2];
    Numbers original[2];
    for (int i = 0; i < 2; ++i) {
      Numbers x = kLayout.random(bench, i - 2, i + 2);
      steps[i] = bench.holding<half>(x);
      const Numbers means = kParts.means(x);
      original[i] = kParts.each([&](int64_t part, int64_t j) { return x[j] + means[part] * kAlpha / (1 - kAlpha); });
    }
    SoftmaxFlashV3<half, float, false>(steps[0], mean, sum, max, steps[0], decay, mean, sum, max, {},
                                       {8, 512, 8, 512, 1, 8, kAlpha});
    SoftmaxFlashV3<half, float, true>(steps[1], mean, sum, max, steps[1], decay, mean, sum, max, bench.buffer(least),
                                      {}, {8, 512, 8, 512, 2, 8, kAlpha});
    const Numbers top = kLayout.maxima(original[1]), powers = kLayout.exponentials(original[1], top);
    const Numbers one = kLayout.sums(kLayout.exponentials(original[0], top)), two = kLayout.sums(powers);
    checkHolds(steps[1], powers, 0.55);
    checkHolds(sum, repeated(tabulated(8, [&](int64_t row) { return one[row] + two[row]; }), 8), 16);
  });
}

TEST_CASE("SoftmaxFlashV3 shares the elements beyond the first 512 among its means, eight to each") {
  onBothChips([](Bench &bench) {
    constexpr Grid kGrid{8, 2048, 2048};
    Numbers x = tabulated(kGrid.size(), [](int64_t i) { return 20.0 * i / 16383; }), means(64);
    const auto rows = bench.holding<half>(x);
    for (int64_t i = 0; i < kGrid.size(); ++i)
      means[i / 2048 * 8 + (i % 2048 < 512 ? i % 512 / 64 : i % 64 / 8)] += x[i] / 256;
    const Numbers shifted = kGrid.each([&](int64_t, int64_t i) { return x[i] + 15 * means[i / 256]; });
    const auto mean = bench.empty<float>(64), sum = bench.empty<float>(64), max = bench.empty<float>(64);
    SoftmaxFlashV3<half, float>(rows, mean, sum, max, rows, bench.empty<half>(128), mean, sum, max, {},
                                {8, 2048, 8, 2048, 1, 8, 0.9375F});
    checkHolds(rows, kGrid.exponentials(shifted, kGrid.maxima(shifted)), 0.75);
    checkHolds(rows, {0.0049}, 1);
  });
}

TEST_CASE_TEMPLATE("DeepNorm may replace its residual", T, half, float) {
  onBothChips([](Bench &bench) {
    constexpr Grid kGrid{3, 32, 32};
    Numbers x = kGrid.random(bench, -2, 2), residual = kGrid.random(bench, -2, 2);
    const auto src = bench.holding<T>(x), dst = bench.holding<T>(residual);
    const Numbers sums = kGrid.each([&](int64_t, int64_t i) { return 2 * x[i] + residual[i]; }),
                  means = kGrid.means(sums);
    const Numbers gaps = kGrid.each([&](int64_t row, int64_t i) { return sums[i] - means[row]; });
    const Numbers variances = kGrid.means(mapped(gaps, [](double gap) { return gap * gap; }));
    DeepNorm(dst, bench.empty<T>(3), bench.empty<T>(3), src, dst, bench.holding<T>(Numbers(32, 0)),
             bench.holding<T>(Numbers(32, 1)), T(2), T(0), DeepNormTiling{1, 3, 32, 32});
    checkHolds(dst, kGrid.each([&](int64_t row, int64_t i) { return gaps[i] / std::sqrt(variances[row]); }), kSteps<T>,
               1);
  });
}

TEST_CASE("a shape that is a basic block stays one in any space that the helper allows") {
  for (const uint32_t size : {2, 4}) {
    const ge::Shape shape = shapeOf({16, 256 / size});
    for (const uint32_t bytes : {GetSoftMaxMinTmpSize(shape, size, false), GetSoftMaxMaxTmpSize(shape, size, false)}) {
      SoftMaxTiling tiling;
      SoftMaxTilingFunc(shape, size, bytes, tiling);
      CHECK(IsBasicBlockInSoftMax(tiling, size));
    }
  }
}

TEST_CASE("the softmax tiling covers every row, in splits that fit its space") {
  SoftMaxTiling tiling;
  SoftMaxFlashV2TilingFunc(shapeOf({4, 25, 128}), 2, 4, 12000, tiling, true);
  CHECK(tiling.get_srcSize() == 100 * 128);
  CHECK(tiling.outMaxSize == 100 * 8);
  CHECK(tiling.splitK == 128);
  CHECK(tiling.splitSize * 4 <= 12000);
  CHECK(tiling.rangeM * tiling.splitM + tiling.tailM == 100);
  CHECK(!IsBasicBlockInSoftMax(tiling));
  SoftMaxFlashV2TilingFunc(shapeOf({4, 26, 128}), 2, 4, 12000, tiling, true);
  CHECK(IsBasicBlockInSoftMax(tiling));
}

TEST_CASE("softmax refuses a shape that it cannot take") {
  const auto run = [](SoftMaxShapeInfo info) {
    return runOn("910b", [&](Bench &bench) { SoftMax(bench.empty<float>(64), bench.empty<float>(64), {}, info); });
  };
  checkRaises(run({}), Code::ParameterRange, "the number of rows of SoftMax is 0");
  checkRaises(run({2, 12, 2, 12}), Code::ParameterRange, "is 12, which is not a multiple of 8");
  checkRaises(run({2, 16, 2, 17}), Code::ParameterRange, "the row length of SoftMax is 17");
}
