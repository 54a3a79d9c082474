// Values at the ends of a function's range, and calls whose statements of one shape disagree.
#include "aicore/simt/abi.h"
#include "library/ones.h"

using namespace AscendC;
using namespace aicore::test;
using aicore::Code;

namespace {

constexpr SoftMaxShapeInfo kSquare{16, 16, 16, 16};
constexpr SoftmaxConfig kUnchecked{false};
constexpr auto kByToken = AscendQuantPolicy::PER_TOKEN;
constexpr QuantizeConfig kByTensor{QuantizePolicy::PER_TENSOR, false};

template <typename T> LocalTensor<T> withThreeAxes(LocalTensor<T> tensor) {
  const uint32_t extents[]{2, 2, 32};
  tensor.SetShapeInfo(ShapeInfo(3, extents, DataFormat::ND));
  return tensor;
}

template <typename T> LocalTensor<T> shortened(LocalTensor<T> tensor, uint32_t size) {
  tensor.SetSize(size);
  return tensor;
}

SoftMaxTiling tiled(uint32_t rows, uint32_t columns) { return SoftMaxFlashV2TilingFunc({rows, columns}, 4, 4, 4096); }

LayerNormSeparateTiling tiledAlong(uint32_t length) {
  LayerNormSeparateTiling tiling;
  tiling.aLength = 2, tiling.rLength = length;
  return tiling;
}

void makeUneven(const LocalTensor<float> &blocks, uint32_t row) {
  blocks.SetValue(8 * row + 3, 2);
  settle();
}

} // namespace

TEST_CASE("Lgamma is infinite at every pole, and Digamma has no value at a negative one") {
  onBothChips([](Bench &bench) {
    const auto poles = bench.holding<float>({-1, -7, -1e7, -3e38, -HUGE_VAL}), dst = bench.empty<float>(5);
    Lgamma(dst, poles, 5);
    checkHolds(dst, Numbers(5, HUGE_VAL));
    Digamma(dst, poles, 5);
    checkHolds(dst, Numbers(5, NAN));
  });
}

TEST_CASE("Arange of half is exact where its index, or the product with the step, is no half") {
  onBothChips([](Bench &bench) {
    const auto dst = bench.empty<half>(4001);
    Arange<half>(dst, -4000, 2, 4001);
    checkHolds(dst, tabulated(4001, [](int64_t i) { return 2.0 * i - 4000; }));
    Arange<half>(dst, -61440, 64, 1900);
    checkHolds(dst, tabulated(1900, [](int64_t i) { return 64.0 * i - 61440; }));
  });
}

TEST_CASE("a function whose page asks for no space works when UB is full") {
  checkClean(runOn("950", [](Bench &bench) {
    const auto x = bench.holding<float>(Numbers(512, 3)), scales = bench.holding<float>({2, 4}),
               flags = bench.empty<float>(512);
    const auto codes = bench.empty<int8_t>(512);
    bench.buffer(aicore::abi::aicore_unbuffered_bytes(aicore::sdk::Caller()("test")));
    IsFinite(flags, x, 512);
    checkHolds(flags, Numbers(512, 1));
    AscendQuant<int8_t, float, float, false, AscendQuantConfig{}, kByToken>(codes, x, scales, 0.0F, {2, 256, 512});
    checkHolds(codes, tabulated(512, [](int64_t i) { return i < 256 ? 6 : 12; }));
  }));
}

TEST_CASE("a function of matrices warns of a source with more axes") {
  const char *rank = "the rank of the source's ShapeInfo";
  RAISES("910b", ParameterRange, rank, Sum(o.y, withThreeAxes(o.x), {4, 32, 32}));
  RAISES("910b", ParameterRange, rank, CumSum(o.y, o.z, withThreeAxes(o.x), {4, 32}));
  RAISES("910b", ParameterRange, rank, TopK<float>(o.y, o.words, withThreeAxes(o.x), {}, {}, 1, {}, {4, 32, 32}));
  RAISES("910b", ParameterRange, rank, Pad(o.y, withThreeAxes(o.x), {0, 1, 0}, PadTiling{4, 32, 31}));
  RAISES("910b", ParameterRange, rank, UnPad(o.y, withThreeAxes(o.x), {0, 1}, UnPadTiling{{4, 32, 32}}));
  RAISES("910b", ParameterRange, rank, AscendDequant(o.y, withThreeAxes(o.words), 2.0F, {4, 32, 32}));
  RAISES("950", ParameterRange, rank, Quantize<kByTensor>(o.codes, withThreeAxes(o.x), 2.0F, 0.0F, {4, 32}));
}

TEST_CASE("each block of the sums and maxima that a softmax is given holds one value, unless its row is padding") {
  RAISES("910b", ParameterRange, "row 15 of inSumTensor of SimpleSoftMax must hold one value", makeUneven(o.z, 15);
         SimpleSoftMax(o.y, o.z, o.w, o.x, tiled(16, 16), kSquare));
  RAISES("950", ParameterRange, "row 0 of inMaxTensor", makeUneven(o.w, 0);
         SoftmaxFlashV2<float, true>(o.y, o.z, o.w, o.x, o.x[512], o.z, o.w, tiled(16, 16), kSquare));
  PASSES("910b", makeUneven(o.z, 15); SimpleSoftMax(o.y, o.z, o.w, o.x, tiled(16, 16), {16, 16, 15, 16}));
}

TEST_CASE("a softmax does not look at its sums and maxima in a run without values") {
  checkClean(runHostWith({.chip = "910b", .timingOnly = true}, [] {
    launch([] {
      Bench bench(false);
      const auto rows = bench.empty<float>(256), blocks = bench.empty<float>(128);
      for (const auto &tensor : {rows, blocks}) Duplicate(tensor, 1.0F, tensor.GetSize());
      settle();
      SimpleSoftMax(rows, blocks, blocks, rows, tiled(16, 16), kSquare);
    });
  }));
}

TEST_CASE("two statements of one length that differ get a warning") {
  RAISES("910b", ParameterRange, "tiling.srcM of SoftMax is 8, but must be 16",
         SoftMax<float, false, false, kUnchecked>(o.y, o.x, tiled(8, 16), kSquare));
  PASSES("910b", SoftMax<float, false, false, kUnchecked>(o.y, o.x, tiled(16, 16), kSquare));
  PASSES("910b", SoftMax(o.y, o.x, tiled(8, 16), kSquare));
  RAISES("910b", ParameterRange, "tiling.rLength of LayerNorm is 64",
         LayerNorm(o.y, o.z, o.z[8], o.x, o.w, o.w, 0.1F, {2, 30, 32}, tiledAlong(64)));
  PASSES("910b", LayerNorm(o.y, o.z, o.z[8], o.x, o.w, o.w, 0.1F, {2, 30, 32}, tiledAlong(30)));
  RAISES("910b", ParameterRange, "headCountLength + tailCountLength of WelfordFinalize is 4",
         WelfordFinalize(o.y, o.z, o.x, o.w, o.words, {1, 8, 1, 4, 0, 0, 1, 1}));
  PASSES("910b", WelfordFinalize(o.y, o.z, o.x, o.w, o.words, {1, 8, 0, 0, 0, 0, 1, 1}));
  RAISES("910b", ParameterRange, "maskLastAxis of DropOut is 32, but must be 16",
         DropOut<float, false, 2>(o.y, o.x, bytesOf(o.codes), 0.5F, {2, 16, 32}));
  RAISES("910b", ParameterRange, "offsetCount of AscendQuant is 64",
         AscendQuant(o.codes, o.x, o.y, shortened(o.z, 32), 64, 64, 64));
  RAISES("950", ParameterRange, "calCount of AscendQuant is 96",
         AscendQuant<int8_t, float, float, false, AscendQuantConfig{}, kByToken>(o.codes, o.x, o.y, 0.0F, {2, 32, 96}));
}

TEST_CASE("SoftmaxGrad may replace its gradient, but not a part of it") {
  PASSES("910b", SoftmaxGrad(o.y, o.y, o.x, tiled(16, 16), false, kSquare));
  RAISES("910b", OperandOverlap, "overlaps a source", SoftmaxGrad(o.y[16], o.y, o.x, tiled(16, 16), false, kSquare));
}

TEST_CASE("the helpers of the norms give the same with a platform") {
  checkClean(runHost([] {
    const auto &platform = *platform_ascendc::PlatformAscendCManager::GetInstance();
    std::array<uint32_t, 8> plain{}, with{};
    const ge::Shape rows = shapeOf({1, 640}), row = shapeOf({640});
    GetLayerNormMaxMinTmpSize(rows, 2, false, true, false, plain[0], plain[1]);
    GetLayerNormMaxMinTmpSize(rows, 2, false, true, false, platform, with[0], with[1]);
    GetNormalizeMaxMinTmpSize(rows, 4, 2, false, true, false, plain[2], plain[3]);
    GetNormalizeMaxMinTmpSize(rows, 4, 2, false, true, false, platform, with[2], with[3]);
    GetWelfordUpdateMaxMinTmpSize(rows, 2, 4, false, false, plain[4], plain[5]);
    GetWelfordUpdateMaxMinTmpSize(rows, 2, 4, false, false, platform, with[4], with[5]);
    GetWelfordFinalizeMaxMinTmpSize(row, 4, false, plain[6], plain[7]);
    GetWelfordFinalizeMaxMinTmpSize(row, 4, false, platform, with[6], with[7]);
    CHECK(with == plain);
    LayerNormSeparateTiling tiling;
    GetLayerNormNDTilingInfo(rows, with[1], 2, false, true, platform, tiling);
    CHECK(tiling.rLength == 640);
  }));
}

TEST_CASE("a function whose page asks for no space works without a TPipe") {
  checkClean(runHost(
      [] {
        launch([] {
          const LocalTensor<half> x(TPosition::VECCALC, 0, 512), y(TPosition::VECCALC, 1024, 512),
              z(TPosition::VECCALC, 2048, 512);
          const LocalTensor<bool> flags(TPosition::VECCALC, 3072, 512);
          Arange<half>(x, -256, 1, 512);
          IsFinite(y, x, 512);
          checkHolds(y, Numbers(512, 1));
          LogicalAnd(flags, x, y, 512);
          Where(z, x, half(7), flags, 512);
          checkHolds(z, tabulated(512, [](int64_t i) { return i == 256 ? 7 : i - 256; }));
          Clamp(z, x, half(0), y, 512);
          checkHolds(z, tabulated(512, [](int64_t i) { return i > 256 ? 1 : 0; }));
          BitwiseXor(z.ReinterpretCast<int16_t>(), x.ReinterpretCast<int16_t>(), x.ReinterpretCast<int16_t>(), 512);
          checkHolds(z, Numbers(512, 0));
          const uint32_t from[]{3, 1, 5}, to[]{3, 7, 5};
          BroadcastTiling tiling;
          GetBroadcastTilingInfo<half>(3, to, from, false, tiling);
          Broadcast(z, x, to, from, &tiling);
          checkHolds(z, tabulated(105, [](int64_t i) { return i / 35 * 5 + i % 5 - 256; }));
        });
      },
      "950"));
}

TEST_CASE("a function that works in the reserved part of UB spares static variables") {
  checkClean(runHost(
      [] {
        launch([] {
          static constexpr aicore::abi::UbVariable kTable{"table", 16384, 32};
          const std::span table(
              static_cast<uint8_t *>(aicore::abi::aicore_ub_variable(aicore::sdk::Caller()("__ubuf__"), &kTable)),
              kTable.bytes);
          std::ranges::fill(table, 7);
          const LocalTensor<half> x(TPosition::VECCALC, 0, 512), y(TPosition::VECCALC, 1024, 512);
          Arange<half>(x, 0, 1, 512);
          IsFinite(y, x, 512);
          checkHolds(y, Numbers(512, 1));
          CHECK(std::ranges::count(table, 7) == kTable.bytes);
        });
      },
      "950"));
}

TEST_CASE("the destination of Trunc may overlap any part of its source") {
  onBothChips([](Bench &bench) {
    const auto check = [&]<typename T>(T, int64_t from, int64_t to) {
      const auto data = bench.holding<T>(tabulated(1024, [](int64_t i) { return static_cast<double>(i) + 0.5; }));
      Trunc(data[to], data[from], bench.buffer(1024), 999);
      checkHolds(data[to], tabulated(999, [&](int64_t i) { return from + i; }));
    };
    check(0.0F, 0, 8), check(0.0F, 24, 0), check(half(), 0, 16), check(half(), 16, 0);
  });
}

TEST_CASE("CumSum along the last axis needs no more than a row for its last column") {
  onBothChips([](Bench &bench) {
    const auto dst = bench.empty<float>(160), last = bench.empty<float>(8);
    CumSum(dst, last, bench.holding<float>(Numbers(160, 1)), {20, 8});
    checkHolds(last, Numbers(8, 8));
  });
}
