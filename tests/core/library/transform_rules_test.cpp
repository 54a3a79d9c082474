// What the pages of the mathematical functions, the transforms and the filters state, with their helpers.
#include "library/ones.h"

using namespace AscendC;
using namespace aicore::test;
using aicore::Code;

namespace {

constexpr uint32_t kWhole[]{4, 8}, kColumn[]{4, 1}, kOne[]{1, 1}, kOther[]{3, 1};
constexpr BroadcastTiling kTwoAxes{2};
constexpr FmodConfig kOneRound{FmodAlgo::ITERATION_COMPENSATION, 1};
constexpr TransDataConfig kToBlocks{DataFormat::NCDHW, DataFormat::NDC1HWC0};

template <typename... Extents> auto toImage(Extents... extents) {
  const auto planes = MakeLayout(MakeShape(1, 16, 1, 4, 4), MakeStride());
  const auto other = MakeLayout(MakeShape(extents...), MakeStride());
  return TransDataParams<decltype(planes), decltype(other)>{planes, other};
}

template <typename T> LocalTensor<T> inNz(LocalTensor<T> tensor) {
  return tensor.SetShapeInfo(ShapeInfo(2, kWhole, DataFormat::NZ)), tensor;
}

} // namespace

TEST_CASE("the options that the mathematical pages reserve or limit") {
  RAISES("950", ParameterRange, "isReuseSource of Rint", Rint<RintConfig{true}>(o.y, o.x, 8));
  RAISES("950", ParameterRange, "isReuseSource of Fma", Fma<FmaConfig{true}>(o.y, o.x, o.x, o.x, 8));
  RAISES("950", ParameterRange, "isReuseSource of Clamp", Clamp<ClampConfig{true}>(o.y, o.x, 0.0F, 1.0F, 8));
  RAISES("950", ParameterRange, "isReuseSource of SinCos", SinCos<SinCosConfig{true}>(o.y, o.z, o.x, 8));
  RAISES("950", ParameterRange, "isReuseSource of BitwiseOr",
         BitwiseOr<BitwiseOrConfig{true}>(o.words[8], o.words, o.words, 8));
  RAISES("950", ParameterRange, "scalarTensorIndex",
         LogicalOrs<LogicalOrsConfig{false, 2}>(seenAs<bool>(o.y), o.x, o.z, 8));
  RAISES("910b", ParameterRange, "isReuseSource of CumSum",
         CumSum<float, CumSumConfig{true, true}>(o.y, o.z, o.x, {1, 8}));
  RAISES("910b", ParameterRange, "config of Sin", Sin<float, false, defaultSinConfig>(o.y, o.x, 8));
  PASSES("950", Sin<float, true, defaultSinConfig>(o.y, o.x, 8));
  PASSES("910b", Exp<half, 10, true>(o.b, o.a, 16), Power(o.y, o.x, o.x, 8));
}

TEST_CASE("the values, types and formats that they exclude") {
  RAISES("910b", ParameterRange, "is 0", contents(o.x)[0] = 0, Atanh(o.y, o.x, 1), checkHolds(o.y, {0}));
  RAISES("950", ParameterRange, "differ by 25", contents(o.x)[3] = 0x1p25F,
         Fmod<float, false, kOneRound>(o.y, o.x, o.z, 8));
  PASSES("950", contents(o.x)[3] = 0x1p24F, Fmod<float, false, kOneRound>(o.y, o.x, o.z, 8));
  RAISES("950", WrongType, "Clamp does not take half", Clamp(o.y, o.x, o.a, 1.0F, 8));
  RAISES("950", WrongType, "Clamp is given", Clamp(o.y, o.x, 0, 1.0F, 8));
  RAISES("950", WrongType, "Where is given", Where(o.y, o.x, 0, seenAs<bool>(o.codes), 8));
  RAISES("950", OperandOverlap, "LogicalAnds", LogicalAnds(seenAs<bool>(o.y), o.x, o.y[8], 64));
  RAISES("950", OperandOverlap, "Where", const auto flags = seenAs<bool>(o.codes);
         Where(flags, flags[64], flags[128], flags, 32));
  RAISES("910b", ParameterRange, "ND format", const auto x = seenAs<int16_t>(o.a);
         Xor(seenAs<int16_t>(o.b), x, inNz(x), 16));
  RAISES("910b", ParameterRange, "ND format", Broadcast<float, 2, 1>(o.y, inNz(o.x), kWhole, kColumn));
  RAISES("910b", ParameterRange, "ND format", DropOut(o.y, inNz(o.x), bytesOf(o.codes), 0.5F, {1, 32, 32}));
  PASSES("950", LogicalAnds(seenAs<bool>(o.y), o.words, 0.5F, 2), checkHolds(seenAs<bool>(o.y), {1, 1}));
}

TEST_CASE("the shapes and options of the transforms") {
  RAISES("910b", ParameterRange, "isReuseSource of Broadcast", Broadcast<float, 2, 1, true>(o.y, o.x, kWhole, kColumn));
  RAISES("910b", ParameterRange, "srcShape[1]", Broadcast<float, 2, 0>(o.y, o.x, kColumn, kOne));
  RAISES("910b", WrongChip, "Broadcast(tiling)", Broadcast(o.y, o.x, kWhole, kColumn, &kTwoAxes));
  RAISES("950", WrongType, "does not take bool",
         Broadcast(seenAs<bool>(o.y), seenAs<bool>(o.x), kWhole, kColumn, &kTwoAxes));
  RAISES("950", ParameterRange, "constSrcInnerPad",
         Broadcast<float, 2, nullptr, nullptr, true>(o.y, o.x, kWhole, kColumn, &kTwoAxes));
  RAISES("950", ParameterRange, "dstShape of GetBroadcastTilingInfo", BroadcastTiling tiling;
         GetBroadcastTilingInfo<float>(o.x.GetSize() / 512, kWhole, kOther, false, tiling));
  RAISES("910b", ParameterRange, "is 5, but must be 6", TransData<kToBlocks>(o.b, o.a, toImage(1, 16, 1, 4, 4)));
  RAISES("910b", ParameterRange, "is 2, but must be 1", TransData<kToBlocks>(o.b, o.a, toImage(1, 1, 2, 4, 4, 16)));
  RAISES("910b", ParameterRange, "rightPad of Pad", Pad(o.y, o.x, {0, 2, 0}, {8, 8, 7}));
}

TEST_CASE("a count that a page holds to a tensor's size, which may be less than its buffer's") {
  RAISES("910b", ParameterRange, "the size of dst of Arange", o.y.SetSize(32), Arange(o.y, 0.0F, 1.0F, 33));
  RAISES("910b", ParameterRange, "the size of src of CumSum", o.x.SetSize(32), CumSum(o.y, o.z, o.x, {2, 32}));
  RAISES("950", ParameterRange, "the size of dst of PhiloxRandom", o.y.SetSize(8),
         PhiloxRandom(o.y, {0, 0}, {0, 0, 0, 0}, PhiloxRandomParams{4, 3, 4}));
  RAISES("910b", ParameterRange, "calCount of Xor", auto x = seenAs<int16_t>(o.a);
         x.SetSize(32), Xor(seenAs<int16_t>(o.b), x, x, 33));
  PASSES("910b", o.y.SetSize(32), Arange(o.y, 0.0F, 1.0F, 32));
}

TEST_CASE("DropOut takes bfloat16_t on the 950") {
  checkClean(runOn("950", [](Bench &bench) {
    const auto x = bench.holding<bfloat16_t>(Numbers(32, 3)), y = bench.empty<bfloat16_t>(32);
    const auto mask = bench.holding<uint8_t>(tabulated(32, [](int64_t i) { return i % 2; }));
    DropOut(y, x, mask, 0.5F, {1, 32, 32});
    checkHolds(y, tabulated(32, [](int64_t i) { return i % 2 * 6; }));
  }));
  RAISES("910b", WrongType, "DropOut",
         DropOut(seenAs<bfloat16_t>(o.y), seenAs<bfloat16_t>(o.x), bytesOf(o.codes), 0.5F, {1, 32, 32}));
}

TEST_CASE("AscendQuant has both of the manual's configs, and bfloat16_t only in the form of two types") {
  constexpr AscendQuantConfig kNamed{.hasOffset = true, .roundMode = RoundMode::CAST_CEIL},
      kListed{true, 0, RoundMode::CAST_CEIL}, kCounts{.calcCount = 64, .scaleCount = 32};
  static_assert(kNamed.kDim == 1 && kListed.hasOffset && kListed.kDim == 0 && kListed.roundMode == kNamed.roundMode);
  static_assert(kCounts.offsetCount == 0 && kCounts.scaleCount == 32);
  RAISES("950", WrongType, "bfloat16", AscendQuant<bfloat16_t>(o.codes, seenAs<bfloat16_t>(o.a), 1.0F, 0.0F, 32));
  PASSES("950", const auto x = seenAs<bfloat16_t>(o.a); AscendQuant(o.codes, x, 1.0F, 0.0F, 32);
         AscendQuant<int8_t, bfloat16_t>(o.codes, x, 1.0F, 0.0F, 32));
}

TEST_CASE("the helpers of the mathematical functions and the transforms check their arguments") {
  uint32_t most = 0, least = 0;
  const ge::Shape plane = shapeOf({16, 32}), odd = shapeOf({16, 20}), one = shapeOf({1});
  ConfusionTransposeTiling transposed;
  UnPadTiling padded;
  HELPER("910b", ParameterRange, "isReuseSource", GetAcosMaxMinTmpSize(plane, 4, true, most, least));
  HELPER("910b", ParameterRange, "isReuseSource", GetSinMaxMinTmpSize(plane, 2, true, most, least));
  HELPER("910b", ParameterRange, "isReuseSource", GetDropOutMinTmpSize(plane, 2, true));
  HELPER("910b", ParameterRange, "8 bytes", GetSignTmpBufferFactorSize(8, most, least));
  HELPER("910b", ParameterRange, "1 bytes", GetClampMaxMinTmpSize(plane, 1, false, most, least));
  HELPER("910b", ParameterRange, "2 bytes", GetPowerMaxMinTmpSize(plane, one, true, 2, false, most, least));
  HELPER("950", ParameterRange, "1 bytes", GetPowerTmpBufferFactorSize(true, true, false, 1, most, least));
  HELPER("950", ParameterRange, "number of tensors", GetPowerTmpBufferFactorSize(false, false, false, 4, most, least));
  HELPER("950", ParameterRange, "2 bytes", GetTransposeMaxMinTmpSize(plane, 2, 16, most, least));
  HELPER("950", ParameterRange, "W of", GetConfusionTransposeOnlyTilingInfo(odd, 1024, 2, transposed));
  HELPER("910b", ParameterRange, "stackBufferSize", UnPadTilingFunc(plane, 1023, 2, padded));
  HELPER("910b", ParameterRange, "oriSrcShape[1]", PadTilingFunc(odd, plane, 1024, 2, padded));
  HELPER("910b", ParameterRange, "scalar's shape", GetSelectMinTmpSize(plane, plane, 2, plane, 1, false));
  HELPER("910b", ParameterRange, "8 bytes", GetSelectMinTmpSize(one, plane, 2, plane, 8, false));
  checkClean(runHost(
      [&] {
        GetSinMaxMinTmpSize(plane, 4, true, most, least), GetSignTmpBufferFactorSize(8, most, least);
        GetPowerMaxMinTmpSize(plane, one, true, 1, false, most, least);
        GetDropOutMaxMinTmpSize(plane, 2, false, most, least);
        CHECK(most == GetDropOutMaxTmpSize(plane, 2, false));
        const platform_ascendc::PlatformAscendC platform(nullptr);
        const ge::Shape planes = shapeOf({1, 16, 2, 4, 4}), blocks = shapeOf({1, 2, 1, 4, 4, 16});
        CHECK(GetTransDataMaxMinTmpSize(platform, planes, blocks, ge::DT_INT16,
                                        {DataFormat::NCDHW, DataFormat::NDC1HWC0}, most, least));
        CHECK(!GetTransDataMaxMinTmpSize(platform, planes, planes, ge::DT_INT16, kToBlocks, most, least));
      },
      "950"));
}

TEST_CASE("a call leaves alone what lies beyond the most that its helper gives") {
  onBothChips([](Bench &bench) {
    uint32_t most = 0, least = 0;
    GetAxpyMaxMinTmpSize(shapeOf({1024}), sizeof(half), false, most, least);
    const auto buffer = bench.holding<uint8_t>(Numbers(most + 32, 7));
    Axpy(bench.holding<float>(Numbers(1024)), bench.holding<half>(Numbers(1024)), 2, buffer, 1024);
    checkHolds(buffer[most], Numbers(32, 7));
  });
}

TEST_CASE_TEMPLATE("a clamp keeps a zero that equals its bound, and otherwise gives the bound's", T, half, float,
                   bfloat16_t) {
  for (const double bound : {0.0, -0.0}) {
    checkClean(runOn("950", [&](Bench &bench) {
      Numbers held{0.0, -0.0, -1e-7, 1e-7, -3, 3, -HUGE_VAL, HUGE_VAL, NAN};
      const auto x = bench.holding<T>(held), bounds = bench.holding<T>(Numbers(9, bound)), y = bench.empty<T>(9);
      const auto check = [&](double lowest, double highest) {
        const Numbers expected = mapped(held, [&](double v) {
          return v < lowest ? lowest : v > highest ? highest : v;
        });
        checkHolds(y, expected);
        for (int i = 0; i < 8; ++i) CHECK(std::signbit(double(contents(y)[i])) == std::signbit(expected[i]));
      };
      if constexpr (!std::is_same_v<T, bfloat16_t>) {
        ClampMin(y, x, T(bound), 9), check(bound, HUGE_VAL);
        ClampMax(y, x, T(bound), 9), check(-HUGE_VAL, bound);
      }
      Clamp(y, x, T(bound), T(1), 9), check(bound, 1);
      Clamp(y, x, T(-1), T(bound), 9), check(-1, bound);
      Clamp(y, x, bounds, bounds, 9), check(bound, bound);
    }));
  }
}

TEST_CASE("Broadcast counts four-bit floats in pairs") {
  static constexpr uint32_t kFrom[]{1, 32}, kTo[]{2, 32};
  PASSES("950", Broadcast<fp4x2_e2m1_t, 2, 0>(seenAs<fp4x2_e2m1_t>(o.y), seenAs<fp4x2_e2m1_t>(o.x), kTo, kFrom));
}

TEST_CASE("a buffer may not end inside an operand, and a helper's isReuseSource is reserved as its function's is") {
  RAISES("910b", OperandOverlap, "the temporary space of SoftMax", auto buffer = bytesOf(o.x); buffer.SetSize(4000);
         SoftMax<float>(o.y, o.x[992], buffer, {}, {1, 32, 1, 32}));
  uint32_t most = 0, least = 0;
  const ge::Shape plane = shapeOf({8, 64});
  HELPER("310p", ParameterRange, "isReuseSource",
         GetWelfordUpdateMaxMinTmpSize(shapeOf({1, 8}), 4, 4, true, false, most, least));
  HELPER("910b", ParameterRange, "isReuseSource",
         GetTopKMaxMinTmpSize(platform_ascendc::PlatformAscendC(nullptr), 32, 1, true, false, TopKMode::TOPK_NORMAL,
                              true, 4, most, least));
  HELPER("910b", ParameterRange, "isReuseSource", GetSoftMaxMinTmpSize(plane, 2, true));
  HELPER("910b", ParameterRange, "isReuseSource", GetSoftMaxGradMaxTmpSize(plane, 2, false, true));
  HELPER("950", ParameterRange, "isReuseSource",
         GetNormalizeMaxMinTmpSize(plane, 4, 4, true, true, false, most, least));
}
