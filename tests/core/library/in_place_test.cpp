// Calls whose pages forbid a destination to be a source.
#include "library/bench.h"

using namespace AscendC;
using namespace aicore::test;
using aicore::Code;

namespace {

/// `x`, `y` and `z` hold 256 ones, and `offsets` zeros.
#define FORBIDDEN(name, ...)                                                                                           \
  checkRaises(runOn("950",                                                                                             \
                    [](Bench &bench) {                                                                                 \
                      [[maybe_unused]] const auto x = bench.holding<float>(Numbers(256, 1)),                           \
                                                  y = bench.holding<float>(Numbers(256, 1)),                           \
                                                  z = bench.holding<float>(Numbers(256, 1));                           \
                      [[maybe_unused]] const auto offsets = bench.holding<uint32_t>(Numbers(256));                     \
                      __VA_ARGS__;                                                                                     \
                    }),                                                                                                \
              Code::OperandOverlap, "the destination of " name)

template <typename Tiling> Tiling oneRow() {
  Tiling tiling{};
  tiling.bLength = tiling.sLength = 1, tiling.hLength = tiling.originalHLength = 64;
  return tiling;
}

} // namespace

TEST_CASE("vector calls that may not work in place") {
  FORBIDDEN("Brcb", Brcb(x, x, 2, {1, 8}));
  FORBIDDEN("Gather", Gather(x, x, offsets, 0, 128));
  FORBIDDEN("Interleave", Interleave(x, y, z, x, 64));
  FORBIDDEN("Adds", Adds(x, y, x[8], 64));
  FORBIDDEN("Transpose",
            Transpose(x, x, bench.buffer(16384), TransposeParamsExt(1, 8, 4, 4, TransposeType::TRANSPOSE_NCHW2NHWC)));
  const uint16_t lengths[]{4, 4, 0, 0};
  static const MrgSort4Info kTwoLists(lengths, false, 3, 1);
  FORBIDDEN("MrgSort", MrgSort(x, MrgSortSrcList<float>(x, x[8], x, x), kTwoLists));
}

TEST_CASE("high-level functions that may not work in place") {
  FORBIDDEN("Sum", Sum(x, x, SumParams{1, 8, 8}));
  FORBIDDEN("RmsNorm", RmsNorm(y, x, y, 0.1F, oneRow<RmsNormTiling>()));
  FORBIDDEN("DeepNorm", DeepNorm(x, z, z[8], x, y, y, y, 1.0F, 0.1F, oneRow<DeepNormTiling>()));
  FORBIDDEN("Normalize", Normalize<float, float>(x, z, y, y, x, y, y, 0.1F, {1, 64, 64}));
  FORBIDDEN("Dequantize", Dequantize<DequantizeConfig{DequantizePolicy::PER_TOKEN}>(x, x, y, y, {4, 64}));
}

TEST_CASE("one repeat of Brcb in place reads before it writes, and gets a warning") {
  const aicore::Report report = runOn("910b", [](Bench &bench) {
    const auto x = bench.holding<float>(tabulated(64, [](int64_t i) { return i; }));
    Brcb(x, x, 1, {1, 8}), checkHolds(x, tabulated(64, [](int64_t i) { return i / 8; }));
  });
  checkRaises(report, Code::OperandOverlap, "Brcb");
  CHECK(report.status() == aicore::Status::Ok);
}
