// The rules that the pages state for options, types and parameters.
#include "library/bench.h"

using namespace AscendC;
using namespace aicore::test;
using aicore::Code;

namespace {

/// Tensors of 1,024 ones.
struct Operands {
  LocalTensor<float> x, y, z, w;
  LocalTensor<half> a, b;
  LocalTensor<int32_t> words;
  LocalTensor<uint8_t> bytes;
  LocalTensor<int8_t> codes;
};

void checkBreaks(const char *chip, Code code, const char *words, const std::function<void(Operands &)> &call) {
  checkRaises(runOn(chip,
                    [&](Bench &bench) {
                      const auto ones = [&]<typename T>(T) { return bench.holding<T>(Numbers(1024, 1)); };
                      Operands operands{ones(0.0F),   ones(0.0F), ones(0.0F),      ones(0.0F),    ones(half()),
                                        ones(half()), ones(0),    ones(uint8_t()), ones(int8_t())};
                      call(operands);
                    }),
              code, words);
}

#define BREAKS(chip, code, words, ...) checkBreaks(chip, Code::code, words, [](Operands &o) { __VA_ARGS__; })

constexpr TopKConfig kRadix{TopKAlgo::RADIX_SELECT};
constexpr SoftmaxConfig kCompact{true, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};
constexpr SoftMaxShapeInfo kRows{16, 16, 16, 16};
constexpr uint32_t kWhole[]{4, 8}, kColumn[]{4, 1};

} // namespace

TEST_CASE("an option that a chip lacks is refused by its name") {
  BREAKS("910b", WrongChip, "has no SUBSECTION_COMPENSATION",
         Tanh<float, false, TanhConfig{TanhAlgo::SUBSECTION_COMPENSATION}>(o.y, o.x));
  BREAKS("910b", WrongChip, "has no DOUBLE_FLOAT_TECH",
         Power<half, false, PowerConfig{PowerAlgo::DOUBLE_FLOAT_TECH}>(o.b, o.a, o.a));
  BREAKS(
      "910b", WrongChip, "has no TopKConfig",
      TopK<float, false, false, false, TopKMode::TOPK_NORMAL, kRadix>(o.y, o.words, o.x, {}, {}, 1, {}, {1, 32, 32}));
  BREAKS("910b", WrongChip, "has no isCorrection",
         WelfordFinalize<false, WelfordFinalizeConfig{true}>(o.y, o.z, o.x, o.x, o.words, {1, 8, 1, 8, 0, 0, 1, 1}));
  BREAKS("910b", WrongChip, "has no transposeType",
         Transpose(o.y, o.x, static_cast<TransposeType>(13), {2, 1, 1, 16, 16}));
  BREAKS("310b", WrongChip, "has no isDataFormatNZ", SoftMax<float, false, false, true>(o.y, o.z, o.w, o.x, {}, kRows));
  BREAKS("310p", WrongChip, "WITHOUT_BRC",
         SoftmaxFlashV2<float, false, false, false, false, kCompact>(o.y, o.z, o.w, o.x, o.w, o.z, o.w, {}, kRows));
}

TEST_CASE("a type that a page excludes is refused") {
  BREAKS("950", WrongType, "POLYNOMIAL_APPROXIMATION does not take half",
         Atan<half, false, AtanConfig{AtanAlgo::POLYNOMIAL_APPROXIMATION}>(o.b, o.a));
  BREAKS("950", WrongType, "IsFinite does not take half", IsFinite(o.a, o.x, 8));
  BREAKS("950", WrongType, "LogicalAnds does not take float", LogicalAnds(o.y, o.x, 1.0F, 8));
  BREAKS("910b", WrongType, "Axpy does not take half", Axpy(o.a, o.x, 2.0F, o.bytes, 8));
  BREAKS("910b", WrongType, "isReuseSource does not take half",
         LayerNormGradBeta<half, true>(o.b, o.b[16], o.a, o.a, {}));
  BREAKS("910b", WrongType, "Normalize does not take half",
         Normalize<half, float>(o.y, o.z, o.w, o.w, o.x, o.a, o.a, 0.1F, {1, 16, 16}));
  BREAKS("910b", WrongType, "AscendDequant does not take half", AscendDequant(o.a, o.words, 1.0F, {1, 16, 16}));
  BREAKS("910b", WrongType, "Fill does not take int8_t", Fill(GlobalTensor<int8_t>(), o.x.GetSize(), 0));
}

TEST_CASE("a parameter that a page excludes is reported") {
  BREAKS("910b", ParameterRange, "isBasicBlock of SoftMax", SoftMax<float, false, true>(o.y, o.x, {}, kRows));
  BREAKS("910b", ParameterRange, "config.mode of SoftmaxFlashV2",
         SoftmaxFlashV2(o.y, o.y[512], o.z, o.w, o.x, o.w, o.z, o.w, {}, kRows));
  BREAKS("910b", ParameterRange, "the size of src1 of Fmod", Fmod(o.z, o.x[8], o.y));
  BREAKS("910b", ParameterRange, "dstShape[1] of Broadcast", Broadcast<float, 2, 0>(o.y, o.x, kWhole, kColumn));
  BREAKS("310p", ParameterRange, "srcShape[0] of Broadcast", Broadcast<float, 2, 1>(o.y, o.x, kWhole, kColumn));
  BREAKS("950", ParameterRange, "srcInnerPad", BroadcastTiling tiling;
         GetBroadcastTilingInfo<float>(o.x.GetSize() / 512, kWhole, kColumn, true, tiling));
  BREAKS("910b", ParameterRange, "diffValue of Arange", Arange(o.y, 0.0F, -1.0F, 8));
  BREAKS("910b", ParameterRange, "diffValue of Arange", Arange(o.words, 0, -1, 8));
  BREAKS("910b", ParameterRange, "keepProb of DropOut", DropOut(o.y, o.x, o.bytes, 1.5F, {1, 32, 32}));
  BREAKS("910b", ParameterRange, "rightPad of UnPad", UnPad(o.y, o.x, {0, 0}, {{8, 8, 8}}));
  BREAKS("910b", ParameterRange, "the row length of Pad", Pad(o.y, o.x, {0, 1, 0}, {8, 8, 8}));
  BREAKS("910b", ParameterRange, "inner of Sum is 16, but must be 8", Sum(o.y, o.x, SumParams{2, 16, 3}));
  BREAKS("910b", ParameterRange, "offsetCount of AscendQuant", AscendQuant(o.codes, o.x, o.y, o.z, 32, 64, 64));
  BREAKS("950", ParameterRange, "calCount of Sort", Sort<float, false, SortConfig{SortType::MERGE_SORT}>(o.y, o.x, 40));
  BREAKS("310p", ParameterRange, "must be 32 to 2048", TopK(o.b, o.words, o.a, {}, {}, 1, {}, {1, 4096, 4096}));
  BREAKS("950", ParameterRange, "calCount of AscendQuant",
         AscendQuant<int8_t, float, float, false, AscendQuantConfig{false, -1}, AscendQuantPolicy::PER_TOKEN>(
             o.codes, o.x, o.y, 0.0F, {2, 32, 40}));
  BREAKS("910b", Misaligned, "inputMean of Normalize",
         Normalize<float, float>(o.y, o.z, o.w[1], o.w, o.x, o.x, o.x, 0.1F, {2, 16, 16}));
  BREAKS("910b", OperandOverlap, "temporary space of Floor", Floor(o.y, o.x, o.x.ReinterpretCast<uint8_t>(), 8));
  BREAKS("910b", Misaligned, "dst of Sum", Sum(o.y[1], o.x, SumParams{2, 8, 3}));
  BREAKS("910b", OperandOverlap, "destination of Sum", Sum(o.x[8], o.x, SumParams{2, 8, 3}));
  BREAKS("950", OperandOverlap, "destination of Where", Where(o.x, o.x, 0.0F, o.bytes.ReinterpretCast<bool>(), 64));
}

TEST_CASE("Fill belongs before InitBuffer") {
  checkRaises(runChecked([] {
                const auto memory = global(std::vector<float>(8));
                launch([&] {
                  Bench bench(false);
                  bench.buffer(32), Fill(memory, 8, 1.0F);
                });
              }),
              Code::OperandOverlap, "Fill comes after InitBuffer");
}

TEST_CASE("the host's helpers answer as their pages say") {
  uint32_t most = 0, least = 0, copies = 0, extra = 0;
  const ge::Shape shape = shapeOf({2, 8, 64}), odd = shapeOf({2, 8, 48});
  static_assert(std::is_void_v<decltype(GetAcoshMaxMinTmpSize(shape, 4, false, most, least))>);
  GetAcoshMaxMinTmpSize(shape, 4, false, most, least), GetAcoshTmpBufferFactorSize(4, copies, extra);
  CHECK(most == copies * 1024 * 4 + extra);
  GetLog2TmpBufferFactorSize(4, copies, extra);
  CHECK(copies + extra == 0);
  CHECK(GetRmsNormMaxMinTmpSize(shape, 4, most, least, true));
  CHECK(!GetRmsNormMaxMinTmpSize(odd, 4, most, least, true));
  DeepNormTiling deep;
  CHECK(!GetDeepNormTilingInfo(odd, shape, 65536, 4, false, false, deep));
  CHECK(!GetTopKMaxMinTmpSize(64, 1, 1, false, false, TopKMode::TOPK_NSMALL, true, ge::DT_FLOAT, kRadix, most, least));
}

TEST_CASE("a buffer below its helper's minimum is reported, even if the call could do with it") {
  for (const int64_t lacking : {0, 32}) {
    uint32_t most = 0, least = 0;
    checkClean(runHost([&] { GetCoshMaxMinTmpSize(ge::Shape({64}), 4, false, most, least); }));
    const auto report = runOn("910b", [&](Bench &bench) {
      Cosh(bench.empty<float>(64), bench.holding<float>(Numbers(64, 1)), bench.buffer(least - lacking), 64);
    });
    if (lacking == 0) checkClean(report);
    else checkRaises(report, Code::BufferCapacity, "its size helper asks for");
  }
}

TEST_CASE("Broadcast repeats pairs of four-bit integers as bytes") {
  checkClean(runOn("950", [](Bench &bench) {
    const uint32_t from[]{1, 32}, to[]{2, 32};
    const auto src = bench.holding<uint8_t>(Numbers(32, 0x7a)), dst = bench.empty<uint8_t>(64);
    Broadcast<int4x2_t, 2, 0>(dst.ReinterpretCast<int4x2_t>(), src.ReinterpretCast<int4x2_t>(), to, from);
    checkHolds(dst, Numbers(64, 0x7a));
  }));
}
