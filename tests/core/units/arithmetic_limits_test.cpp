// What the pages of arithmetic, compound operations, reductions and sorts ask of their operands.
#include <cmath>

#include "support/device.h"

namespace aicore::test {
namespace {

using namespace AscendC;

template <typename T> LocalTensor<T> holding(int64_t address, int64_t count, double value) {
  const auto tensor = local<T>(address, count);
  std::ranges::fill(contents(tensor), static_cast<T>(value));
  return tensor;
}

TEST_CASE("a scalar form takes its template arguments in the order of its page") {
  checkClean(runKernel(
      [] {
        const auto x = holding<half>(0, 128, 1);
        Adds<half, half>(x, x, half(1), 128, 1, {1, 1, 8, 8});
        Muls<half, half, true, true>(x, x, half(3), 128);
        using Halves = LocalTensor<half>;
        Subs<BinaryDefaultType, true, DEFAULT_BINARY_CONFIG, Halves, half, Halves>(x, half(10), x, 128);
        CHECK(static_cast<float>(x.GetValue(127)) == 4);
      },
      "950"));
  const auto statesConfig = [] { Exp<float, DEFAULT_EXP_CONFIG>(local<float>(0, 8), local<float>(0, 8), 8); };
  checkClean(runKernel(statesConfig, "950"));
  checkRaises(runKernel(statesConfig), Code::WrongChip, "Exp(config)");

  const auto run = [](uint64_t mask) {
    return runKernel(
        [&] { Subs<BinaryDefaultType, false>(local<half>(0, 128), local<half>(0, 128), half(1), mask, 1, {}); }, "950");
  };
  checkClean(run(MASK_PLACEHOLDER));
  checkRaises(run(128), Code::ParameterRange, "MASK_PLACEHOLDER");
}

TEST_CASE("a scalar has its tensor's type, unless a template argument or a flexible form converts it") {
  const auto x = local<half>(0, 128);
  checkRaises(runKernel([&] { Muls(x, x, 2.0F, 128); }), Code::WrongType, "must be half");
  checkRaises(runKernel([&] { Axpy(x, x, 2, 128, 1, {}); }, "950"), Code::WrongType, "must be half");
  checkClean(runKernel([&] { Muls(x, x, 2.0F, 128); }, "950"));
  checkClean(runKernel([&] { Muls<half>(x, x, 2.0F, 128), Axpy<half, half>(x, x, 2, 128); }));
}

TEST_CASE("a cast that wraps keeps the low bits of any finite number") {
  const auto kernel = [] {
    const auto x = holding<float>(0, 8, 0x1p70);
    const auto y = local<int32_t>(32, 8);
    x.SetValue(1, INFINITY);
    SetSaturationFlag<SaturationMode::CAST>(false);
    Cast(y, x, RoundMode::CAST_RINT, 2);
    CHECK(numbers(contents(y).first(2)) == std::vector<double>{0, 2147483647});
  };
  checkClean(runKernel(kernel));
}

TEST_CASE("a root or a reciprocal warns of a source that its page leaves open") {
  using Halves = const LocalTensor<half> &;
  const struct {
    void (*call)(Halves);
    double valid, open;
  } rows[]{{[](Halves x) { Sqrt(x, x, 40); }, 0, -1},
           {[](Halves x) { Rsqrt(x, x, 40, 1, {}); }, NAN, 0},
           {[](Halves x) { Rsqrt(x, x, 40); }, 2, -INFINITY},
           {[](Halves x) { Reciprocal(x, x, 40); }, -1, -0.0}};
  for (const auto &row : rows) {
    const auto run = [&](int64_t at, double value) {
      return runKernel([&] {
        const auto x = holding<half>(0, 128, 1);
        x.SetValue(at, value);
        row.call(x);
      });
    };
    checkClean(run(39, row.valid));
    checkClean(run(40, row.open));
    checkRaises(run(39, row.open), Code::ParameterRange, "element 39 of src");
  }
}

TEST_CASE("only the 950 may write the destination of a call that has no lanes") {
  using Floats = const LocalTensor<float> &;
  void (*const calls[])(Floats){
      [](Floats x) { Add(x, x, x, 0); },
      [](Floats x) { Muls(x, x, 2.0F, 64, 0, {}); },
      [](Floats x) { AddRelu(x, x, x, 0); },
      [](Floats x) { ReduceMax(x, x, x, 0); },
      [](Floats x) { ReducePairElem<ReduceType::SUM>(x, x, 0, 1, 1, 1, 8); },
      [](Floats x) { Sort32(x[64], x, x.ReinterpretCast<uint32_t>(), 0); },
  };
  for (const auto call : calls) {
    checkClean(runKernel([&] { call(local<float>(0, 128)); }));
    checkRaises(runKernel([&] { call(local<float>(0, 128)); }, "950"), Code::ParameterRange, "no lane to compute");
  }
}

TEST_CASE("on the 950, reductions and CastDequant with a mask work in the last 8 KB of UB") {
  using Halves = const LocalTensor<half> &;
  void (*const calls[])(Halves){
      [](Halves x) { ReduceRepeat<ReduceType::SUM>(x, local<half>(0, 128), 128, 1, 1, 1, 8); },
      [](Halves x) { ReduceDataBlock<ReduceType::MAX>(local<half>(0, 128), x, 128, 1, 1, 1, 8); },
      [](Halves x) { SetDeqScale(half(1)), CastDequant(x, local<int32_t>(0, 64), 64, 1, {}); },
      [](Halves x) {
        SetDeqScale(1, 0, true);
        CastDequant<int8_t, int16_t, true, false>(x.ReinterpretCast<int8_t>(), local<int16_t>(0, 128), 128, 1, {});
      },
  };
  constexpr int64_t kLimit = int64_t{248} * 1024;
  for (const auto call : calls) {
    checkClean(runKernel([&] { call(local<half>(kLimit - 256, 128)); }, "950"));
    checkRaises(runKernel([&] { call(local<half>(kLimit, 128)); }, "950"), Code::BufferCapacity, "8192 spare");
  }
}

TEST_CASE("a compound operation saturates where it narrows to half") {
  const auto kernel = [] {
    const auto y = local<half>(0, 16);
    const auto x = holding<float>(256, 8, 1e6), zeros = holding<float>(512, 8, 0);
    x.SetValue(1, INFINITY), x.SetValue(2, NAN);
    AddReluCast(y, x, zeros, 3);
    CHECK(numbers(contents(y).first(3)) == std::vector<double>{65504, INFINITY, 0});
    SubReluCast(y, x, zeros, 3);
    CHECK(numbers(contents(y).first(3)) == std::vector<double>{65504, INFINITY, 0});
    MulsCast(y, x, -1.0F, 1);
    CHECK(static_cast<float>(y.GetValue(0)) == -65504);
    SetDeqScale(half(1));
    CastDequant(y, holding<int32_t>(256, 8, 1e6), 1);
    CHECK(static_cast<float>(y.GetValue(0)) == 65504);
  };
  checkClean(runKernel(kernel, "950"));
}

TEST_CASE("compound operations keep to the rules for strides and overlap") {
  const auto x = local<half>(0, 512), y = local<half>(1024, 512);
  checkRaises(runKernel([&] { MulAddDst(y, x, x, 128, 1, {0, 1, 1, 8, 8, 8}); }), Code::ParameterRange, "dstBlkStride");
  checkClean(runKernel([&] { MulCast(y.ReinterpretCast<int8_t>(), x, x, 128, 2, {1, 1, 1, 4, 8, 8}); }));
  checkRaises(runKernel([&] { MulCast(y.ReinterpretCast<int8_t>(), x, x, 128, 2, {}); }), Code::ParameterRange,
              "repeat stride of 4");
  checkClean(runChecked([&] {
    launch([&] {
      Duplicate<half>(x, 1, 1024);
      PipeBarrier<PIPE_V>();
      SubRelu(y, x, y, 128, 4, {1, 1, 1, 0, 8, 0});
    });
  }));

  const auto words = local<int32_t>(0, 1024);
  const auto multiply = [&](int64_t low, int64_t high) {
    return runKernel([&] { Mull(words[low], words[high], words, words[128], 128); }, "950");
  };
  checkClean(multiply(0, 128));
  checkRaises(multiply(512, 136), Code::OperandOverlap, "overlaps a source");
  checkRaises(multiply(512, 632), Code::OperandOverlap, "two parts of the result");
  const auto pairs = local<complex64>(0, 256);
  checkRaises(runKernel([&] { Add(pairs[4], pairs, pairs[128], 32); }, "950"), Code::OperandOverlap, "overlaps");
}

TEST_CASE("the rows of an interpolation may interleave, and its other tensors have their sizes") {
  struct Case {
    const char *chip = "910b";
    int64_t blockStride = 1, rowOffset = 128, weights = 16, offsets = 16, workAt = 16384, workBytes = 16384;
  };
  const auto run = [](const Case &c) {
    const auto kernel = [&] {
      BilinearInterpolation(local<half>(4096, 1024), holding<half>(0, 272, 1)[16],
                            holding<uint32_t>(1024, c.offsets, 0), holding<half>(2048, c.weights, 1), 128, 1, true,
                            c.blockStride, c.rowOffset, 2, local<uint8_t>(c.workAt, c.workBytes));
    };
    return runKernel(kernel, c.chip);
  };
  checkClean(run({.blockStride = 2, .rowOffset = 144}));
  checkRaises(run({.blockStride = 2, .rowOffset = 224}), Code::OperandOverlap, "rows of dst");
  checkRaises(run({.weights = 15}), Code::ParameterRange, "an element for each block");
  checkRaises(run({.workAt = 4096}), Code::OperandOverlap, "overlaps an operand");
  checkClean(run({.chip = "310p", .offsets = 32, .workBytes = 128}));
  checkRaises(run({.chip = "310p", .offsets = 32, .workBytes = 96}), Code::ParameterRange, "asks for 128");
}

TEST_CASE("a reduction's work tensor has the size of the manual's formula") {
  const auto run = [](int64_t count, bool wantsIndex, int64_t work) {
    return runKernel(
        [&] { ReduceMax(local<float>(0, 8), local<float>(4096, count), local<float>(32, work), count, wantsIndex); });
  };
  // Elements: two for each whole repeat of a round, in whole blocks.
  const struct {
    int64_t count;
    bool wantsIndex;
    int64_t work;
  } rows[]{{64, false, 8}, {257, false, 8}, {320, false, 16}, {64, true, 8 + 8}, {4096, true, 128 + 8 + 8}};
  for (const auto &[count, wantsIndex, work] : rows) {
    checkClean(run(count, wantsIndex, work));
    checkRaises(run(count, wantsIndex, work - 1), count == 257 ? Code::OutOfBounds : Code::ParameterRange,
                "sharedTmpBuffer");
  }
  checkRaises(run(4096, false, 8), Code::OutOfBounds, "needs 512");

  const auto x = local<float>(0, 512), y = local<float>(4096, 64);
  checkRaises(runKernel([&] { ReduceMin(y, x, x[8], 256); }), Code::OperandOverlap, "overlaps a source");
  checkRaises(runKernel([&] { ReduceSum(y, x, y[9], 256); }), Code::Misaligned, "sharedTmpBuffer");
}

TEST_CASE("a register gives only what the last reduction left in it") {
  const auto x = local<float>(0, 64), y = local<float>(256, 8), work = local<float>(512, 16);
  checkRaises(runKernel([&] {
                ReduceSum(y, x, work, 64);
                ReduceSum(y, x, work, 64, 1, 8);
                GetReduceRepeatSumSpr<float>();
              }),
              Code::Uninitialized, "ReduceSum with a count");
  checkClean(runKernel([&] {
    ReduceMax(y, holding<float>(0, 64, 3), work, 64, true);
    float value = 0, index = 0;
    GetReduceRepeatMaxMinSpr(value, index);
    CHECK(value == 3);
    CHECK(std::bit_cast<uint32_t>(index) >= 64);
  }));
}

TEST_CASE("the lists of a merge are sorted, and static tensors hold what a call needs") {
  const auto merge = [](float last) {
    return runKernel([&] {
      const auto lists = holding<float>(0, 16, 1);
      lists.SetValue(14, last);
      const uint16_t lengths[]{4, 4, 0, 0};
      MrgSort(local<float>(256, 16), MrgSortSrcList<float>(lists, lists[8], lists, lists), {lengths, false, 3, 1});
    });
  };
  checkClean(merge(1));
  checkRaises(merge(2), Code::ParameterRange, "src2 of MrgSort is not sorted");

  const auto concat = [](int64_t proposals, int64_t elements) {
    return runKernel([&] { ProposalConcat(local<half>(0, 8 * proposals), local<half>(1024, elements), 2, 4); }, "310p");
  };
  checkClean(concat(32, 32));
  checkRaises(concat(31, 32), Code::OutOfBounds, "dst of ProposalConcat");
  checkRaises(concat(32, 31), Code::OutOfBounds, "src of ProposalConcat");
  checkRaises(runKernel([] { SetDeqScale(local<uint64_t>(0, 15), {}); }), Code::OutOfBounds, "needs 128");
}

TEST_CASE("the flexible forms of logic, comparison and selection hold a scalar on either side to its type") {
  const auto shorts = local<int16_t>(0, 128);
  const auto floats = local<float>(256, 64);
  const auto bits = local<uint8_t>(512, 32);
  const auto run = [&]<typename Whole, typename Real>(Whole whole, Real real, int which) {
    const auto kernel = [&] {
      if (which == 0) Ands(shorts, shorts, whole, 128);
      if (which == 1) Ors(shorts, whole, shorts, 128);
      if (which == 2) Compares(bits, real, floats, CMPMODE::LT, 64);
      if (which == 3) Select(floats, bits, floats, real, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
      if (which == 4) MulsCast(local<half>(1024, 64), floats, real, 64);
    };
    return runKernel(kernel, "950");
  };
  for (int which = 0; which < 5; ++which) {
    checkClean(run(int16_t{1}, 1.0F, which));
    checkRaises(run(1, 1.0, which), Code::WrongType, "as its tensor is");
  }
}

TEST_CASE("the edges that the 950's pages give a value") {
  static constexpr RsqrtConfig kFast{RsqrtAlgo::FAST_INVERSE};
  const auto kernel = [] {
    const auto x = holding<float>(0, 64, 0);
    Rsqrt<float, kFast>(x, x, 64);
    CHECK(std::isinf(x.GetValue(0)));
    x.SetValue(0, 1), x.SetValue(1, 7);
    ReduceMax(x[8], x, x, 2, INT32_MAX, 0, true);
    CHECK(x.GetValue(8) == 7);
    CHECK(x.ReinterpretCast<uint32_t>().GetValue(9) == 1);
  };
  checkClean(runKernel(kernel, "950"));

  const auto shift = [] {
    const auto x = holding<int16_t>(0, 16, -5), amounts = holding<int16_t>(32, 16, -17);
    x.SetValue(1, 5), amounts.SetValue(2, 17);
    ShiftLeft(x, x, amounts, 3);
    CHECK(numbers(contents(x).first(3)) == std::vector<double>{-1, 0, 0});
  };
  checkRaises(runKernel(shift, "950"), Code::ParameterRange, "is -17");
}

TEST_CASE("a wider result is never in place, and a later repeat that reads an overlap makes it an error") {
  const auto x = local<float>(0, 512);
  const auto severityOf = [&](const std::function<void()> &call) {
    const Report report = runChecked([&] { launch([&] { Duplicate(x, 0.0F, 512), PipeBarrier<PIPE_V>(), call(); }); });
    checkRaises(report, Code::OperandOverlap, "");
    return report.diagnostics[0].severity;
  };
  const auto halves = x.ReinterpretCast<half>();
  CHECK(severityOf([&] { Cast(x, halves, RoundMode::CAST_NONE, 64); }) == Severity::Warning);
  CHECK(severityOf([&] { Cast(x[8], halves, RoundMode::CAST_NONE, 64); }) == Severity::Warning);
  CHECK(severityOf([&] { Cast(x, halves, RoundMode::CAST_NONE, 128); }) == Severity::Error);
  CHECK(severityOf([&] { Abs(x, x[8], 128); }) == Severity::Warning);
  CHECK(severityOf([&] { Abs(x[8], x, 128); }) == Severity::Error);
  checkRaises(runKernel([&] { ProposalConcat(x, x, 1, 4); }, "310p"), Code::OperandOverlap, "one of its sources");
  checkRaises(runKernel([&] { ProposalExtract(x[8], x, 1, 4); }, "310p"), Code::OperandOverlap, "overlaps a source");
}

} // namespace
} // namespace aicore::test
