// What the pages of the norms, reductions, sorts, softmax and quantisation reserve, fix or keep apart.
#include "library/ones.h"

using namespace AscendC;
using namespace aicore::test;
using aicore::Code;

namespace {

template <typename Tiling> Tiling twoRows(uint32_t used = 16) {
  Tiling tiling{};
  tiling.bLength = 1, tiling.sLength = 2, tiling.hLength = 16, tiling.originalHLength = used;
  return tiling;
}

constexpr SoftMaxShapeInfo kSquare{16, 16, 16, 16};
constexpr SoftmaxConfig kFixed{true, 16, 16};
constexpr TopKConfig kOrdered{TopKAlgo::MERGE_SORT, TopKOrder::LARGEST};
constexpr auto kByToken = AscendQuantPolicy::PER_TOKEN;

} // namespace

TEST_CASE("an option that is reserved gets a warning, on the chips that reserve it") {
  RAISES("910b", ParameterRange, "isReuseSource of Sigmoid is reserved", Sigmoid<float, true>(o.y, o.x, 8));
  PASSES("910b", Sin<float, true>(o.y, o.x, 8));
  RAISES("910b", ParameterRange, "reduceDim of Sum is reserved", Sum<float, 0>(o.y, o.x, {2, 8, 8}));
  RAISES("910b", ParameterRange, "isReuseSource of SoftMax", SoftMax<float, true>(o.y, o.x, {}, kSquare));
  RAISES("310b", ParameterRange, "isBasicBlock of SoftMax is reserved",
         SoftMax<float, false, true>(o.y, o.x, {}, kSquare));
  for (const char *chip : {"310b", "310p", "950"})
    RAISES(chip, ParameterRange, "config of SoftMax", SoftMax<float, false, false, kFixed>(o.y, o.x, {}, kSquare));
  PASSES("910b", SoftMax<float, false, true, kFixed>(o.y, o.x, {}, kSquare));
  PASSES("310p", SimpleSoftMax<float, false, false, false, kFixed>(o.y, o.z, o.w, o.x, {}, kSquare));
  RAISES("910b", ParameterRange, "isReuseSrc of TopK",
         TopK<float, false, false, true>(o.y, o.words, o.x, {}, {}, 1, {}, {1, 32, 32}));
  RAISES("950", ParameterRange, "finishLocal of TopK",
         TopK<float, false, true>(o.y, o.words, o.x, {}, seenAs<bool>(o.codes), 1, {}, {1, 32, 32}));
  RAISES("310p", ParameterRange, "isReuseSource of WelfordUpdate",
         WelfordUpdate<float, float, true>(o.y, o.z, o.w, o.w, o.x, {1, 8, 8, 1}));
  RAISES("950", ParameterRange, "hasOffset of AscendDequant is reserved",
         AscendDequant<float, int32_t, float, AscendDeQuantConfig{true}, kByToken>(o.y, o.words, o.x, o.x, {1, 8, 8}));
}

TEST_CASE("results and temporary space keep clear of every operand") {
  const char *result = "the destination of", *space = "the temporary space of";
  RAISES("910b", OperandOverlap, result,
         LayerNorm(o.y, o.z, o.z[8], o.x, o.w, o.y[16], 0.1F, twoRows<LayerNormTiling>()));
  RAISES("910b", OperandOverlap, result, LayerNorm(o.y, o.w, o.z, o.x, o.w, o.w, 0.1F, twoRows<LayerNormTiling>()));
  RAISES("910b", OperandOverlap, result, WelfordUpdate<float, float>(o.y, o.z, o.z, o.w, o.x, {1, 8, 8, 1}));
  RAISES("910b", OperandOverlap, result,
         WelfordFinalize(o.y, o.z, o.x, o.x, seenAs<int32_t>(o.z), {1, 8, 1, 8, 0, 0, 1, 1}));
  RAISES("910b", OperandOverlap, result, LogSoftMax(o.y, o.x[8], o.z, o.x, bytesOf(o.w), {}, kSquare));
  RAISES("910b", OperandOverlap, result,
         TopK<float, true>(seenAs<float>(o.words), seenAs<int32_t>(o.y), o.x, o.words, {}, 1, {}, {1, 32, 32}));
  RAISES("950", OperandOverlap, result, Sort<float>(o.y, seenAs<uint32_t>(o.x), o.x, 32));
  RAISES("910b", OperandOverlap, result, AscendDequant(o.y, o.words, o.y, {1, 8, 8}));
  RAISES("910b", OperandOverlap, space, Floor(o.y[56], o.x, bytesOf(o.y), 64));
  RAISES("910b", OperandOverlap, space, Sin(o.y[256], o.x, bytesOf(o.y), 512));
  PASSES("910b", Sin(o.y[512], o.x, bytesOf(o.y), 512));
  RAISES("910b", OperandOverlap, space, RmsNorm(o.y, o.x, o.w, bytesOf(o.w), 0.1F, twoRows<RmsNormTiling>()));
  RAISES("910b", OperandOverlap, space,
         WelfordUpdate<float, float>(o.y, o.z, o.w, o.w, o.x, bytesOf(o.y), {1, 8, 8, 1}));
  RAISES("910b", OperandOverlap, space, WelfordFinalize(o.y, o.z, o.x, o.x, bytesOf(o.z), {1, 8, 1, 8, 0, 0, 1, 1}));
  RAISES("910b", OperandOverlap, space,
         ReduceXorSum(seenAs<int16_t>(o.y), seenAs<int16_t>(o.x), seenAs<int16_t>(o.z), bytesOf(o.y), 16));
  RAISES("910b", OperandOverlap, space, TopK(o.y, o.words, o.x, {}, {}, bytesOf(o.y), 1, {}, {1, 32, 32}));
  RAISES("910b", OperandOverlap, space,
         SoftmaxFlashV2(o.y, o.z, o.z[512], o.x, o.w, o.z, o.z, bytesOf(o.w), {}, kSquare));
}

TEST_CASE("shapes, sizes and types are those of the page") {
  RAISES("910b", ParameterRange, "the padding of LayerNorm",
         LayerNorm(o.y, o.z, o.z[8], o.x, o.w, o.w, 0.1F, twoRows<LayerNormTiling>(13)));
  PASSES("910b", RmsNorm(o.y, o.x, o.w, 0.1F, twoRows<RmsNormTiling>(13)));
  RAISES("910b", ParameterRange, "aLength of LayerNorm is 3", LayerNormSeparateTiling tiling; tiling.aLength = 2;
         LayerNorm<float, float>(o.y, o.z, o.z[8], o.x, o.w, o.w, 0.1F, {3, 8, 8}, tiling));
  RAISES("910b", ParameterRange, "only the ND format", const uint32_t extents[]{16, 16};
         o.x.SetShapeInfo({2, extents, DataFormat::NZ}), Gelu(o.y, o.x, 256));
  RAISES("910b", ParameterRange, "nRec", WelfordUpdate<float, float>(o.y, o.z, o.w, o.w, o.x, {1, 8, 8, 2}));
  RAISES("910b", ParameterRange, "oriSrcM of SoftMax is 17", SoftMax(o.y, o.x, {}, SoftMaxShapeInfo{16, 16, 17, 16}));
  RAISES("910b", ParameterRange, "config.mode",
         SoftmaxFlashV2(o.y, o.z, o.z[512], o.x, o.w, o.z, o.z,
                        SoftMaxFlashV2TilingFunc(kSquare, 4, 4, 4096, false, false, false, true), kSquare));
  RAISES(
      "950", ParameterRange, "RADIX_SELECT",
      TopK<float, false, false, false, TopKMode::TOPK_NORMAL, kOrdered>(o.y, o.words, o.x, {}, {}, 1, {}, {1, 32, 32}));
  RAISES("950", ParameterRange, "the size of dstIndexTensor", Sort<float>(o.y, seenAs<uint32_t>(o.z[8]), o.x, 32));
  RAISES("950", ParameterRange, "calCount of Sort is 40", o.x.SetSize(32), Sort<float>(o.y, o.x, 40));
  RAISES("910b", ParameterRange, "offsetWidth",
         AscendAntiQuant<int8_t, half, false>(o.a, o.codes, o.b, o.b, 16, {1, 32, 1, 64}));
  RAISES("910b", ParameterRange, "config.scaleCount",
         AscendQuant<float, false, AscendQuantConfig{0, 0, 16, 0}>(o.codes, o.x, o.y, 0, 32, 64));
  RAISES("910b", WrongType, "Mean does not take half", Mean<float, half>(o.y, o.x, {2, 8, 8}));
  RAISES("910b", WrongType, "WelfordUpdate does not take half",
         WelfordUpdate<half, half>(o.a, o.a[16], o.b, o.b, o.b, {1, 16, 16, 1}));
  RAISES("910b", WrongType, "GetSortLen", o.words.SetValue(GetSortLen<int32_t>(1), 0));
  RAISES("310p", WrongType, "int4",
         AscendAntiQuant<int4b_t, half, false>(o.a, seenAs<int4b_t>(o.codes[512]), half(0), half(1), 64));
  RAISES("950", WrongType, "Quantize does not take float",
         Quantize<QuantizeConfig{kByToken, true}>(o.codes, o.a, o.b, 0.5F, {1, 32}));
  RAISES("310b", WrongChip, "has no MrgSort", const uint16_t lengths[4]{4, 4};
         MrgSort(o.y, {o.x, o.z, {}, {}}, lengths, nullptr, 3, 1));
}

TEST_CASE("padding matters to TopK on the 310P, and weights are not padded beyond a block") {
  RAISES("310p", ParameterRange, "the padding of TopK", o.a.SetValue(31, half(2)), settle(),
         TopK(o.b, o.words, o.a, {}, {}, 3, {}, {1, 32, 30}));
  PASSES("310p", o.a.SetValue(31, half(2)), settle(), TopK(o.b, o.words, o.a, {}, {}, 3, {}, {1, 32, 30}, false));
  PASSES("910b", o.x.SetValue(31, 2), settle(), TopK(o.y, o.words, o.x, {}, {}, 3, {}, {1, 32, 30}));
  PASSES("910b", LayerNorm<half, half>(o.b, o.y, o.z, o.a, o.a[1008], o.a[1008], 0.1F, {2, 10, 64}, {}),
         checkHolds(o.b[64], Numbers(10, 1)));
}

TEST_CASE("a fixed shape comes before the one that a softmax is passed") {
  RAISES("910b", ParameterRange, "oriSrcK of SoftMax is 8, but must be 16",
         SoftMax<float, false, false, kFixed>(o.y, o.x, {}, SoftMaxShapeInfo{16, 8, 16, 8}),
         checkHolds(o.y, Numbers(256, 1.0 / 16)));
}

TEST_CASE("AscendQuant by token does not need its buffer") {
  PASSES(
      "950", for (const auto &buffer : {LocalTensor<uint8_t>(), bytesOf(o.x), bytesOf(o.w[1016])}) {
        AscendQuant<int8_t, float, float, false, AscendQuantConfig{true, 1}, kByToken>(o.codes, o.x, buffer, o.y, 2,
                                                                                       {2, 32, 64});
        checkHolds(o.codes, Numbers(64, 3));
      });
}

TEST_CASE("quantisation to 4-bit floats rounds once") {
  // The values near 1 are 0.5, 1 and 1.5, with the codes 1, 2 and 3.
  PASSES("950", const auto codes = seenAs<fp4x2_e2m1_t>(o.codes);
         Duplicate(o.x, 1.2501F, 32), Duplicate(o.x[32], 1.0001F, 32), settle();
         Quantize<QuantizeConfig{QuantizePolicy::PER_GROUP, false}>(codes, o.x, o.y, 0.0F, {1, 64, 32});
         checkHolds(o.codes, tabulated(32, [](int64_t i) { return i < 16 ? 0x33 : 0x22; }));
         Quantize<QuantizeConfig{QuantizePolicy::PER_GROUP, false, RoundMode::CAST_CEIL}>(codes, o.x, o.y, 0.0F,
                                                                                          {1, 64, 32});
         checkHolds(o.codes, Numbers(32, 0x33)));
}

TEST_CASE("a reduction has one size of buffer, and uses no more") {
  checkClean(runOn("950", [](Bench &bench) {
    constexpr uint32_t kShape[]{70, 200};
    uint32_t most = 0, least = 0;
    GetSumMaxMinTmpSize(200, 4, false, most, least);
    CHECK(most == least);
    GetReduceSumMaxMinTmpSize(shapeOf({70, 200}), ge::DT_FLOAT, ReducePattern::AR, true, false, most, least);
    CHECK(most == least);
    const auto dst = bench.empty<float>(70), spare = bench.holding<float>(Numbers(most / 4 + 64, 5));
    ReduceSum<float, Pattern::Reduce::AR>(dst, bench.holding<float>(Numbers(70 * 200, 1)), bytesOf(spare), kShape,
                                          true);
    checkHolds(dst, Numbers(70, 200)), checkHolds(spare[most / 4], Numbers(64, 5));
  }));
}

TEST_CASE("the helpers of the norms, reductions, sorts and quantisation hold to their pages") {
  uint32_t most = 0, least = 0;
  const ge::Shape row = shapeOf({1, 32}), plane = shapeOf({16, 32}), cube = shapeOf({2, 8, 32});
  LayerNormTiling layers;
  HELPER("910b", ParameterRange, "is 3, but must be 4", GetLayerNormMaxMinTmpSize(cube, 4, false, most, least));
  HELPER("910b", ParameterRange, "originHLength",
         GetLayerNormGradMaxMinTmpSize(shapeOf({1, 2, 16, 13}), 4, false, most, least));
  HELPER("910b", ParameterRange, "stackBufferSize",
         GetLayerNormNDTilingInfo(shapeOf({1, 2, 16, 16}), 32, 4, false, layers));
  HELPER("910b", ParameterRange, "isReuseSource",
         GetGroupNormMaxMinTmpSize(shapeOf({1, 2, 4, 4}), 2, true, 2, most, least));
  HELPER("910b", ParameterRange, "is 2, but must be 1", GetWelfordFinalizeMaxMinTmpSize(row, 4, false, most, least));
  HELPER("910b", ParameterRange, "a type of 2 bytes",
         GetWelfordUpdateMaxMinTmpSize(row, 4, 2, false, false, most, least));
  HELPER("910b", ParameterRange, "a type of 2 bytes",
         GetNormalizeMaxMinTmpSize(plane, 2, 4, false, true, false, most, least));
  HELPER("910b", ParameterRange, "isBasicBlock", GetSoftMaxFlashV2MinTmpSize(plane, 4, 4, false, true));
  HELPER("910b", ParameterRange, "isSrcInnerPad",
         GetReduceMaxMaxMinTmpSize(plane, ge::DT_FLOAT, ReducePattern::AR, false, false, most, least));
  HELPER("910b", WrongType, "GetReduceMax",
         GetReduceMaxMaxMinTmpSize(plane, ge::DT_INT32, ReducePattern::AR, true, false, most, least));
  HELPER("950", WrongType, "GetSort",
         GetSortMaxMinTmpSize(row, ge::DT_INT8, ge::DT_UINT32, false, {SortType::MERGE_SORT}, most, least));
  HELPER("910b", ParameterRange, "a type of 2 bytes", GetAscendDequantMaxMinTmpSize(plane, 2, most, least));
  HELPER("950", ParameterRange, "the rank", GetDequantizeTmpBufferFactorSize(cube, most, least));
  HELPER("310p", WrongType, "GetAscendAntiQuant",
         GetAscendAntiQuantMinTmpSize(plane, row, false, ge::DT_INT8, ge::DT_BF16));
  checkClean(runHost([&] {
    RmsNormTiling rms;
    CHECK(!GetRmsNormTilingInfo(cube, shapeOf({8, 2, 32}), 65536, 4, rms));
    CHECK(!GetRmsNormTilingInfo(cube, shapeOf({2, 8, 0}), 65536, 4, rms));
    CHECK(!GetRmsNormTilingInfo(shapeOf({2, 8, 30}), shapeOf({2, 8, 30}), 65536, 4, rms));
    CHECK(!GetBatchNormMaxMinTmpSize(cube, shapeOf({3, 8, 32}), 4, false, most, least));
    TopkTiling top;
    CHECK(!TopKTilingFunc(platform_ascendc::PlatformAscendC(nullptr), 32, 1, 1, 8, false, TopKMode::TOPK_NORMAL, true,
                          top));
    uint32_t copies = 0, extra = 0;
    GetGeGLUMaxMinTmpSize(shapeOf({10}), 2, false, most, least), GetGeGLUTmpBufferFactorSize(2, copies, extra);
    CHECK(most == copies * 10 * 2 + extra);
  }));
}

TEST_CASE("what the pages' examples do is taken, although their text says otherwise") {
  checkRaises(runOn("910b",
                    [](Bench &bench) {
                      const auto index = [](int64_t i) { return static_cast<double>(i % 64); };
                      const auto codes = bench.holding<int8_t>(Numbers(128, -1));
                      AscendQuant(codes, bench.holding<half>(Numbers(128, 2)),
                                  bench.holding<half>(tabulated(64, index)), half(1), 64, 126);
                      checkHolds(codes, tabulated(128, [&](int64_t i) { return i < 126 ? 2 * index(i) + 1 : -1; }));
                    }),
              Code::ParameterRange, "is 126, which is not a multiple of 64");
  static_assert(LayerNormPara{2, 64}.rLengthWithPadding == 64);
  uint32_t copies = 0, extra = 0;
  GetAscendDequantTmpBufferFactorSize(copies, extra);
  CHECK(copies == 1);
}

TEST_CASE("Extract takes no repeats on the 310P too") {
  PASSES("310p", Extract(o.a, seenAs<uint32_t>(o.words), o.b, 0));
}
