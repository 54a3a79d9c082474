// What the general pages and the table of special values add to the pages of single vector calls.
#include <cmath>

#include "support/device.h"

namespace aicore::test {
namespace {

using namespace AscendC;

template <typename T> LocalTensor<T> filledWith(int64_t address, int64_t count, float value) {
  const auto tensor = local<T>(address, count);
  std::ranges::fill(contents(tensor), static_cast<T>(value));
  return tensor;
}

TEST_CASE("each call has its own algorithms, numbered as on its page") {
  static_assert(!std::is_same_v<ExpAlgo, LnAlgo> && !std::is_same_v<SqrtConfig, RsqrtConfig>);
  CHECK(static_cast<int>(ExpAlgo::PRECISION_1ULP_FTZ_FALSE) == 2);
  CHECK(static_cast<int>(SqrtAlgo::PRECISION_0ULP_FTZ_FALSE) == 3);
  CHECK(static_cast<int>(DivAlgo::PRECISION_0ULP_FTZ_FALSE) == 4);
}

TEST_CASE("a template argument does not excuse a scalar form from its chip or its type") {
  const auto x = local<half>(0, 16);
  const auto statesConfig = [&] { Adds<BinaryDefaultType, true, DEFAULT_BINARY_CONFIG>(x, x, half(1), 16); };
  checkClean(runKernel(statesConfig, "950"));
  checkRaises(runKernel(statesConfig), Code::WrongChip, "BinaryConfig");
  checkRaises(runKernel([&] { Adds<float>(x, x, 1.0F, 16); }), Code::WrongType, "must be half");
}

TEST_CASE("Select takes the mask of its arguments whatever isSetMask says") {
  checkRaises(runKernel([] {
                const auto dst = filledWith<float>(0, 64, 0), src = filledWith<float>(256, 64, 1);
                SetVectorMask<float>(1);
                Select<float, uint8_t, false>(dst, filledWith<uint8_t>(512, 8, 255), src, src,
                                              SELMODE::VSEL_CMPMASK_SPR, 64, 1, {});
                CHECK(contents(dst)[63] == 1);
              }),
              Code::ParameterRange, "is reserved");
}

TEST_CASE("Cast treats signs as the rules of conversion and the special values say") {
  const auto toByte = [](float value) {
    return [=] { Cast(local<uint8_t>(0, 16), filledWith<half>(256, 16, value), RoundMode::CAST_RINT, 16); };
  };
  checkRaises(runKernel(toByte(-1), "950"), Code::ParameterRange, "is -1");
  checkClean(runKernel(toByte(-0.0F), "950"));
  checkClean(runKernel(toByte(-1)));
  checkRaises(
      runKernel([] { Cast(local<uint16_t>(0, 8), filledWith<int32_t>(256, 8, -2), RoundMode::CAST_NONE, 8); }, "950"),
      Code::ParameterRange, "is -2");
  checkClean(runKernel([] {
    const auto x = filledWith<float>(0, 8, -0.0F);
    Cast(x, x, RoundMode::CAST_FLOOR, 8);
    CHECK(!std::signbit(contents(x)[0]));
  }));
}

TEST_CASE("ReduceMax and CreateVecIndex saturate as the special values say") {
  checkClean(runKernel([] {
    SetCtrlSpr<48, 48>(0);
    const auto src = filledWith<half>(0, 256, 1), dst = local<half>(512, 128);
    contents(src)[255] = half(NAN);
    ReduceMax(dst, src, local<half>(1024, 16), 256);
    CHECK(static_cast<float>(contents(dst)[0]) == 1);
    CreateVecIndex(dst, half(65504), 128);
    CHECK(static_cast<float>(contents(dst)[127]) == 65504);
    const auto whole = local<int16_t>(2048, 16);
    CreateVecIndex<int16_t>(whole, 32760, 16);
    CHECK(contents(whole)[6] == 32766);
    CHECK(contents(whole)[15] == 32767);
    SetCtrlSpr<48, 48>(1);
  }));
}

TEST_CASE("a tensor that is too short for its page gets a warning even where its buffer is long enough") {
  const auto broadcasts = [](int64_t elements) {
    return [=] {
      TPipe pipe;
      TBuf<> src, dst;
      pipe.InitBuffer(src, 256), pipe.InitBuffer(dst, 512);
      Brcb(dst.Get<float>(), src.Get<float>(elements), 2, {1, 8});
    };
  };
  checkClean(runKernel(broadcasts(16)));
  checkRaises(runKernel(broadcasts(8)), Code::OutOfBounds, "needs 64");
}

TEST_CASE("the two sides of a copy may group their slices differently") {
  const auto copies = [](uint32_t rows) {
    return runChecked([=] {
      const auto src = global(sequence<float>(96));
      launch([&] {
        const SliceInfo from[]{{0, 23, 8, 1, 32}, {0, 2, 1, 1, 3}}, to[]{{0, 7, 0, 1, 8}, {0, rows - 1, 0, 1, rows}};
        const auto dst = local<float>(0, 32);
        DataCopy(dst, src, to, from, 2);
        for (int i = 0; i < 32; ++i)
          CHECK(contents(dst)[i] == static_cast<float>(i / 16 * 64 + i / 8 % 2 * 16 + i % 8));
      });
    });
  };
  checkClean(copies(4));
  checkRaises(copies(3), Code::ParameterRange, "4 slices in src and 3 in dst");
}

} // namespace
} // namespace aicore::test
