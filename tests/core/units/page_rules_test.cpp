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

TEST_CASE("a form that a chip lacks is wrong-chip, whatever its types and its mode") {
  const auto x = local<float>(0, 64), y = local<float>(256, 64);
  const auto bits = local<uint8_t>(512, 64);
  const auto bytes = local<int8_t>(1024, 64);
  constexpr auto kMode = SELMODE::VSEL_TENSOR_TENSOR_MODE;
  const std::pair<std::function<void()>, const char *> forms[]{
      {[&] { Abs(x, local<complex64>(2048, 64), 64); }, "Abs(complex)"},
      {[&] { Adds<BinaryDefaultType>(x, y, 1.0F, 64); }, "BinaryDefaultType"},
      {[&] { Compares<BinaryDefaultType>(bits, y, 1.0F, CMPMODE::LT, 64); }, "BinaryDefaultType"},
      {[&] { Select<BinaryDefaultType, uint8_t>(x, bits, y, y, kMode, 64); }, "BinaryDefaultType"},
      {[&] { Select<float, uint8_t, DEFAULT_BINARY_CONFIG>(x, bits, y, y, kMode, 64); }, "BinaryConfig"},
      {[&] { ShiftLeft(bits, bits, filledWith<int8_t>(1024, 64, 1), 64); }, "with a tensor of amounts"},
      {[&] { Copy(bytes, local<int8_t>(2048, 64), 64); }, "with a count"},
  };
  for (const auto &[form, name] : forms) {
    checkClean(runKernel(form, "950"));
    for (const char *chip : {"910b", "310b", "310p"}) checkRaises(runKernel(form, chip), Code::WrongChip, name);
  }
}

#if __has_attribute(enable_if)
TEST_CASE("an element that stands for a scalar has a constant index") {
  const auto x = local<float>(0, 64), y = local<float>(256, 128);
  const auto bits = local<uint8_t>(1024, 32);
  static constexpr BinaryConfig kFirst{0};
  constexpr int kThird = 2;
  const auto run = [](const std::function<void(int)> &kernel) { return runKernel([&] { kernel(8); }, "950"); };
  checkClean(run([&](int i) {
    std::ranges::copy(sequence<float>(128), contents(y).begin());
    Muls(x, y[i], y[kThird + 1], 64);
    CHECK(x.GetValue(1) == 9 * 3);
    const auto scales = y[i];
    Subs<BinaryDefaultType, true, kFirst>(x, scales[kThird], y[i], 64);
    CHECK(x.GetValue(1) == 10 - 9);
    Duplicate(x, y[i], 64);
  }));
  const std::function<void(int)> variable[]{
      [&](int i) { Adds(x, y, y[i], 64); },
      [&](int i) { Divs<BinaryDefaultType, true, kFirst>(x, y[i], y, 64, 1, {}); },
      [&](int i) { MulsCast(x.ReinterpretCast<half>(), y, y[i], 64); },
      [&](int i) { Compares(bits, y, y[i], CMPMODE::LT, 64); },
      [&](int i) {
        Select<BinaryDefaultType, uint8_t, kFirst>(x, bits, y[i], y, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
      },
  };
  for (const auto &kernel : variable) checkRaises(run(kernel), Code::ParameterRange, "known at compile time");
}
#endif

TEST_CASE("a form that only a page's example or its text allows gives that result, with a warning") {
  checkRaises(runKernel([] {
                const auto whole = local<int32_t>(0, 6);
                const auto reals = local<half>(32, 6);
                std::ranges::copy(std::array{1.4F, 1.5F, 1.6F, 2.4F, 2.5F, 2.6F}, contents(reals).begin());
                Cast(whole, reals, RoundMode::CAST_NONE, 6);
                CHECK(numbers(contents(whole)) == std::vector<double>{1, 2, 2, 2, 2, 3});
              }),
              Code::ParameterRange, "does not list CAST_NONE");
  const auto reverses = [] {
    const auto dst = local<uint8_t>(0, 256), src = local<uint8_t>(256, 256);
    const auto offsets = local<uint32_t>(512, 256);
    std::ranges::copy(sequence<uint8_t>(256), contents(src).begin());
    std::ranges::reverse_copy(contents(src), contents(offsets).begin());
    Gather(dst, src, offsets, 0, 128, 2, 4);
    CHECK(numbers(contents(dst)) == numbers(contents(offsets)));
  };
  checkRaises(runKernel(reverses, "950"), Code::WrongType, "uint8_t for Gather with a mask");
}

TEST_CASE("in counter mode the mask of CreateVecIndex, Gather and Scatter counts all their elements") {
  constexpr int kCount = 150;
  const auto kernel = [] {
    const auto offsets = filledWith<int32_t>(0, 192, -1), gathered = filledWith<int32_t>(1024, 192, -1),
               scattered = filledWith<int32_t>(2048, 192, -1), src = local<int32_t>(3072, 192);
    std::ranges::copy(sequence<int32_t>(192, 1000), contents(src).begin());
    SetMaskCount();
    CreateVecIndex(offsets, 1, kCount, 1, 1, 8);
    Muls(offsets, offsets, 4, kCount, 1, {});
    Gather(gathered, src, offsets.ReinterpretCast<uint32_t>(), 0, kCount, 1, 8);
    const uint64_t bits[]{kCount, 0};
    Scatter(scattered, src, offsets.ReinterpretCast<uint32_t>(), 0, bits, 1, 8);
    SetMaskNorm();
    for (int i = 0; i < 191; ++i) {
      CHECK(contents(offsets)[i] == (i < kCount ? 4 * (i + 1) : -1));
      CHECK(contents(gathered)[i] == (i < kCount ? 1001 + i : -1));
      CHECK(contents(scattered)[i + 1] == (i < kCount ? 1000 + i : -1));
    }
  };
  for (const char *chip : {"950", "310b"}) checkClean(runKernel(kernel, chip));
}

TEST_CASE("the two results of an interleaving lie apart") {
  const auto x = local<float>(0, 64), y = local<float>(256, 64);
  checkClean(runKernel([&] { DeInterleave(x, x[32], y, 64); }, "950"));
  checkRaises(runKernel([&] { Interleave(x, x[24], y, y, 32); }, "950"), Code::OperandOverlap, "two parts");
}

TEST_CASE("a padding value fits its type, as a signed or an unsigned number") {
  const auto pads = [](const DataCopyPadExtParams<int8_t> &pad) {
    return runHost([&] {
      const auto gm = global(sequence<int8_t>(32));
      launch([&] { DataCopyPad(local<int8_t>(0, 32), gm, {1, 8, 0, 0, 0}, pad); });
    });
  };
  for (const int value : {-128, 255}) checkClean(pads({true, 0, 1, value}));
  for (const int value : {-129, 256}) checkRaises(pads({true, 0, 1, value}), Code::ParameterRange, "-128 to 255");
  DataCopyPadExtParams<int8_t> mended{true, 0, 1, 300};
  mended.paddingValue = 3;
  checkClean(pads(mended));
}

TEST_CASE("LoopModeParams is a plain struct, whose fields may be left out or named") {
  constexpr LoopModeParams kSizes{2, 3}, kNamed{.loop1Size = 2, .loop1DstStride = 64};
  CHECK(std::tuple(kSizes.loop2Size, kSizes.loop1SrcStride) == std::tuple(3U, 0U));
  CHECK(std::tuple(kNamed.loop2Size, kNamed.loop1DstStride) == std::tuple(0U, 64U));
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
        for (int i = 0; i < 32; ++i) {
          const int source = i / 16 * 64 + i / 8 % 2 * 16 + i % 8;
          CHECK(contents(dst)[i] == static_cast<float>(source));
        }
      });
    });
  };
  checkClean(copies(4));
  checkRaises(copies(3), Code::ParameterRange, "4 slices in src and 3 in dst");
}

} // namespace
} // namespace aicore::test
