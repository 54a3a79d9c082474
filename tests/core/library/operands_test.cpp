// Rules that hold for every function: where its operands lie, and what its helpers on the host are given.
#include "library/bench.h"
#include "register/tilingdata_base.h"

using namespace AscendC;
using namespace aicore::test;
using aicore::Code, aicore::Report;

namespace {

using Floats = LocalTensor<float>;
using Buffer = LocalTensor<uint8_t>;
using Call = void (*)(Floats y, Floats x, Buffer buffer);

#define CALL(...)                                                                                                      \
  std::pair<std::string, Call>(#__VA_ARGS__, [](Floats y, Floats x, [[maybe_unused]] Buffer buffer) { __VA_ARGS__; })

Report resultOf(Call call, const char *chip = "950", Buffer buffer = local<uint8_t>(8192, 8192),
                Floats x = local<float>(0, 256)) {
  return runKernel(
      [&] {
        std::ranges::fill(contents(local<float>(0, 512)), 1.0F);
        call(local<float>(2048, 256), x, buffer);
      },
      chip);
}

constexpr uint32_t kWhole[]{4, 8}, kRow[]{1, 8};

struct Inner : aicore::sdk::op::TilingDef<Inner> {
  static constexpr const char *aicoreName = "Inner";
  int32_t number = 0;
};

} // namespace

TEST_CASE("a source and a temporary buffer must be in UB and start on a block, even if no step needs them so") {
  for (const auto &[text, call] :
       {CALL(GeGLU(y, x, x, buffer, 64)), CALL(Floor(y, x, buffer, 64)), CALL(Sin(y, x, buffer, 0)),
        CALL(ClampMax(y, x, buffer, 1.0F, 64)), CALL(Sum(y, x, buffer, SumParams{2, 8, 8})),
        CALL(ReduceMax<float, Pattern::Reduce::RA, true>(y, x, buffer, kWhole, true)),
        CALL(Broadcast<float, 2, 0>(y, x, kWhole, kRow, buffer)), CALL(UnPad(y, x, {0, 1}, buffer, {{8, 8, 8}})),
        CALL(Pad(y, x, {0, 1, 0}, buffer, {8, 8, 7})), CALL(SoftMax<float>(y, x, buffer, {}, {8, 8, 8, 8})),
        CALL(Concat(y, x, buffer.ReinterpretCast<float>(), 1))}) {
    INFO(text);
    const Buffer buffer = local<uint8_t>(8192, 8192);
    checkClean(resultOf(call));
    checkRaises(resultOf(call, "950", local<uint8_t>(0, 8192, TPosition::A1)), Code::WrongPosition, "temporary buffer");
    checkRaises(resultOf(call, "950", buffer[4]), Code::Misaligned, "");
    checkRaises(resultOf(call, "950", buffer, local<float>(0, 256, TPosition::A1)), Code::WrongPosition,
                "must be in UB");
    checkRaises(resultOf(call, "950", buffer, local<float>(0, 256)[1]), Code::Misaligned, "");
  }
}

TEST_CASE("sizes and bounds hold with a count, and for numbers") {
  const auto raises = [](const char *chip, const std::pair<std::string, Call> &call, const char *words) {
    checkRaises(resultOf(call.second, chip), Code::ParameterRange, words);
  };
  raises("950", CALL(Hypot(y, x, x[8], buffer, 64)), "the size of src1 of Hypot is 248");
  raises("910b", CALL(Fmod(y, x, x[8], buffer, 64)), "the size of src1 of Fmod");
  raises("950", CALL(Sort<float>(y[8], x, buffer, 32)), "the size of dst of Sort");
  raises("910b", CALL(TopK(y, y[64].ReinterpretCast<int32_t>(), x, {}, {}, buffer, 1, {}, {1, 64, 20})),
         "inner of TopK is 64, but must be 32");
  raises("310p", CALL(Power(y, x, 0x1p31F, buffer, 8)), "exponent of Power must be below");
  raises("310p", CALL(x.SetValue(9, 0x1p31F), Power(y, x, x[8], buffer, 8)), "element 1 of the exponent");
  raises("310p", CALL(x.SetValue(1, 1e10), Fmod(y, local<float>(1024, 256), x, buffer, 8)), "element 1 of the source");
  raises("910b", CALL(x.SetValue(0, 65504), Tan(y, x, buffer, 8)), "only values between");
  checkClean(resultOf(CALL(Power(y, x, -0x1p32F, buffer, 8)).second, "310p"));
}

TEST_CASE("Normalize of one row may keep its statistics anywhere") {
  static constexpr NormalizeConfig kOneRow{.aLength = 1};
  checkClean(resultOf(
      CALL(Normalize<float, float, false, kOneRow>(y, y[65], x[1], x[2], x, x, x, buffer, 0.1F, {1, 8, 8})).second));
}

#define HELPER(chip, code, words, ...) checkRaises(runHost([&] { __VA_ARGS__; }, chip), Code::code, words)

TEST_CASE("the host's helpers check their arguments") {
  uint32_t most = 0, least = 0;
  const ge::Shape plane = shapeOf({16, 32}), cube = shapeOf({2, 16, 32}), image = shapeOf({1, 6, 4, 8});
  ConfusionTransposeTiling transposed;
  SoftMaxTiling soft;
  PadTiling padded;
  HELPER("950", ParameterRange, "transposeTypeIn", GetTransposeMaxMinTmpSize(plane, 2, 8, most, least));
  HELPER("950", ParameterRange, "must be 13 to 16", GetTransposeMaxMinTmpSize(cube, 2, 17, most, least));
  HELPER("910b", ParameterRange, "must be 1 to 7", GetTransposeTilingInfo(plane, 1024, 2, 13, transposed));
  HELPER("950", ParameterRange, "is 2, but must be 3", GetTransposeTilingInfo(plane, 1024, 2, 14, transposed));
  HELPER("910b", ParameterRange, "a type of 3 bytes", GetSinMaxMinTmpSize(plane, 3, false, most, least));
  HELPER("910b", ParameterRange, "a type of 4 bytes", GetXorTmpBufferFactorSize(4, most, least));
  HELPER("910b", ParameterRange, "each extent", GetGeluMinTmpSize(shapeOf({-1, 8}), 2));
  HELPER("910b", ParameterRange, "the rank", PadTilingFunc(cube, plane, 1024, 2, padded));
  HELPER("910b", ParameterRange, "not a multiple of 4", GetGroupNormMaxMinTmpSize(image, 2, false, 4, most, least));
  HELPER("910b", ParameterRange, "localWorkSpaceSize", SoftMaxTilingFunc(plane, 2, 32, soft));
  HELPER("910b", ParameterRange, "a type of 4 bytes", GetSoftMaxFlashV3MaxMinTmpSize(plane, 4, 4, most, least, false));
  HELPER("910b", ParameterRange, "isOnlyOutput",
         GetNormalizeMaxMinTmpSize(plane, 4, 4, false, true, true, most, least));
  HELPER("910b", ParameterRange, "pattern",
         GetReduceSumMaxMinTmpSize(plane, ge::DT_FLOAT, ReducePattern::R, true, false, most, least));
  HELPER("910b", WrongType, "GetReduceMeanMaxMinTmpSize",
         GetReduceMeanMaxMinTmpSize(plane, ge::DT_INT8, ReducePattern::AR, true, false, most, least));
}

TEST_CASE("a tiling field of a type that the page does not list gets a warning when the data is saved") {
  using aicore::sdk::op::checkField;
  struct Plain {
    int32_t number;
  };
  const auto save = [] {
    int32_t room = 0;
    Inner().SaveToBuffer(&room, sizeof room);
  };
  HELPER("910b", WrongType, "flag has the type bool", checkField<bool>("flag", "bool", false), save());
  HELPER("910b", WrongType, "part has the type Plain", checkField<Plain>("part", "Plain", true), save());
  checkClean(runHost([&] {
    checkField<float>("a", "float", false), checkField<Inner>("b", "Inner", true),
        checkField<UnPadTiling>("c", "UnPadTiling", true), save();
  }));
}

TEST_CASE("the platform may be that of a chip which is named") {
  checkClean(runHost([] {
    aicore::abi::Platform platform{};
    CHECK(aicore::abi::aicore_platform(&platform, "Ascend310P3"));
    CHECK(platform.socVersion == platform_ascendc::SocVersion::ASCEND310P);
    CHECK(!aicore::abi::aicore_platform(&platform, "Ascend1"));
    CHECK(platform.socVersion == platform_ascendc::SocVersion::ASCEND910B);
  }));
}
