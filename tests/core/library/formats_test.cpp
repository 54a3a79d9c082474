// Functions on fractals and images, and random numbers.
#include "library/bench.h"

using namespace AscendC;
using namespace aicore::test;

TEST_CASE_TEMPLATE("softmax in the NZ format works along the rows of the matrix", T, half, float) {
  onBothChips([](Bench &bench) {
    constexpr int64_t kRows = 32, kColumns = 48;
    Numbers x = bench.uniform(kRows * kColumns, -3, 3);
    const auto src = bench.holding<T>(x), dst = bench.empty<T>(kRows * kColumns),
               sum = bench.empty<T>(kRows * 32 / sizeof(T)), max = bench.empty<T>(kRows * 32 / sizeof(T));
    SoftMax<T, false, false, true>(dst, sum, max, src,
                                   bench.buffer(GetSoftMaxMinTmpSize(shapeOf({kRows, kColumns}), sizeof(T), false)), {},
                                   {kRows, kColumns, kRows, kColumns});
    Numbers totals(kRows);
    for (size_t i = 0; i < x.size(); ++i) totals[i / 16 % kRows] += std::exp(x[i]);
    checkHolds(dst, tabulated(kRows * kColumns, [&](int64_t i) { return std::exp(x[i]) / totals[i / 16 % kRows]; }),
               sizeof(T) == 2 ? 0.55 : 8);
  });
}

TEST_CASE("TransData takes planes to blocks of channels or to fractals, and back") {
  onBothChips([](Bench &bench) {
    constexpr int kN = 2, kC = 18, kD = 2, kPixels = 16, kPlanes = kN * kC * kD * kPixels;
    Numbers x = bench.uniform(kPlanes, -99, 99);
    const auto planes = bench.holding<half>(x), back = bench.empty<half>(kPlanes),
               other = bench.empty<half>(16 * 32 * kD * kPixels);
    const auto at = [&](int64_t n, int64_t c, int64_t d, int64_t pixel) {
      return n < kN && c < kC ? x[((n * kC + c) * kD + d) * kPixels + pixel] : 0;
    };
    const auto layout = MakeLayout(MakeShape(kN, kC, kD, 4, 4), MakeStride());
    const auto blocks = MakeLayout(MakeShape(kN, kD, 2, 4, 4, 16), MakeStride());
    const auto fractals = MakeLayout(MakeShape(kD, 2, 4, 4, 1, 16, 16), MakeStride());
    const auto params = []<typename From, typename To>(From from, To to) {
      return TransDataParams<From, To>{from, to};
    };
    static constexpr TransDataConfig kToBlocks{DataFormat::NCDHW, DataFormat::NDC1HWC0},
        kToFractals{DataFormat::NCDHW, DataFormat::FRACTAL_Z_3D};
    uint32_t most = 0, least = 0;
    GetTransDataMaxMinTmpSize(platform_ascendc::PlatformAscendC(nullptr), shapeOf({kN, kC, kD, 4, 4}),
                              shapeOf({kN, kD, 2, 4, 4, 16}), ge::DT_FLOAT16, kToBlocks, most, least);

    TransData<kToBlocks>(other, planes, bench.buffer(least), params(layout, blocks));
    checkHolds(other, tabulated(kN * kD * 32 * kPixels, [&](int64_t i) {
                 return at(i / 1024, i / 256 % 2 * 16 + i % 16, i / 512 % 2, i / 16 % 16);
               }));
    TransData<TransDataConfig{DataFormat::NDC1HWC0, DataFormat::NCDHW}>(back, other, bench.buffer(most),
                                                                        params(blocks, layout)),
        checkHolds(back, x);
    TransData<kToFractals>(other, planes, params(layout, fractals));
    checkHolds(other, tabulated(kD * 32 * kPixels * 16, [&](int64_t i) {
                 return at(i / 16 % 16, i / 4096 % 2 * 16 + i % 16, i / 8192, i / 256 % 16);
               }));
    TransData<TransDataConfig{DataFormat::FRACTAL_Z_3D, DataFormat::NCDHW}>(back, other, params(fractals, layout)),
        checkHolds(back, x);
  });
}

// The known answers that the authors of Philox publish with Random123.
TEST_CASE("PhiloxRandom gives the published words, and skips by its stride") {
  checkClean(runOn("950", [](Bench &bench) {
    const auto words = bench.empty<uint32_t>(16);
    PhiloxRandom<7>(words, {0, 0}, {0, 0, 0, 0}, 4),
        checkHolds(words, {0x5f6fb709, 0x0d893f64, 0x4f121f81, 0x4f730a48});
    PhiloxRandom<10>(words, {0xa4093822, 0x299f31d0}, {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 4);
    checkHolds(words, {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1});
    PhiloxRandom<10>(words, {0, 0}, {UINT32_MAX - 2, UINT32_MAX, UINT32_MAX, UINT32_MAX}, PhiloxRandomParams{12, 2, 4});
    checkHolds(words, {kUnset, kUnset, kUnset, kUnset, 0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
    const auto reals = bench.empty<float>(256);
    PhiloxRandom(reals, {1, 2}, {0, 0, 0, 0}, 256);
    CHECK(std::ranges::all_of(contents(reals), [](float each) { return each >= 0 && each < 1; }));
  }));
}
