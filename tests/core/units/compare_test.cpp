// Comparisons, selection and reductions.
#include <numeric>

#include "expected_ub.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;

namespace {

constexpr Type f16 = Type::Half, f32 = Type::Float;

bool related(CMPMODE mode, double a, double b) {
  return std::array{(a < b), (a > b), a == b, a <= b, a >= b, a != b}[static_cast<size_t>(mode)];
}

double pairwise(Type type, Numbers values) {
  while (values.size() > 1) {
    Numbers sums;
    for (size_t i = 0; i < values.size(); i += 2)
      sums.push_back(i + 1 < values.size() ? inType(type, values[i] + values[i + 1]) : values[i]);
    values = sums;
  }
  return values[0];
}

/// The lanes from `first` on, with inactive ones as 0 for a sum.
struct Group {
  Numbers values;
  std::optional<int64_t> best;

  Group(ExpectedUb &ub, const Extent &extent, const Strided &src, ReduceType reduction, int64_t repeat, int64_t first,
        int64_t count)
      : values(count) {
    for (int64_t i = 0; i < count; ++i) {
      if (!extent.has(repeat, first + i)) continue;
      values[i] = ub.get(src.type, src.at(repeat, first + i));
      if (!best || (reduction == ReduceType::MAX ? values[i] > values[*best] : values[i] < values[*best])) best = i;
    }
  }
};

} // namespace

TEST_CASE("Compare packs one bit for each lane, and only the 950 obeys its mask") {
  for (const std::string chip : {"910b", "950"}) {
    forTrials(chip, 80, [&](ExpectedUb &ub, Random &random) {
      const Type type =
          chip == "950" ? random.oneOf({f16, Type::BFloat16, Type::UInt16, Type::Int32}) : random.oneOf({f16, f32});
      ub.fill(random, type, 0, ExpectedUb::kBytes, 3);
      const int64_t lanes = 256 / sizeOf(type);
      Extent extent(random, lanes, Extent::Count, Extent::Bits);
      if (extent.form == Extent::Count) extent.number -= extent.number % lanes;
      const Strided a(random, extent, type, kA), b(random, extent, type, kB);
      const auto mode = static_cast<CMPMODE>(random.between(0, 5));
      const auto dst = local<uint8_t>(kDst, 0);
      const bool withZero = random.chance();
      if (withZero && extent.form == Extent::Count) CompareScalar(dst, a.tensor(), 0, mode, extent.number);
      else if (withZero)
        Compares(dst, a.tensor(), uint16_t{0}, mode, extent.mask(), extent.repeats, {1, a.block, 8, a.repeat});
      else if (extent.form == Extent::Count) Compare(dst, a.tensor(), b.tensor(), mode, extent.number);
      else
        Compare(dst, a.tensor(), b.tensor(), mode, extent.mask(), extent.repeats,
                {1, a.block, b.block, 8, a.repeat, b.repeat});
      for (int64_t byte = 0; byte < extent.allRepeats() * lanes / 8; ++byte) {
        uint64_t bits = 0;
        for (int64_t bit = 0; bit < 8; ++bit) {
          const int64_t repeat = 8 * byte / lanes, lane = 8 * byte % lanes + bit;
          if (chip == "950" && !extent.has(repeat, lane)) continue;
          bits |= static_cast<uint64_t>(
                      related(mode, ub.get(type, a.at(repeat, lane)), withZero ? 0 : ub.get(type, b.at(repeat, lane))))
                  << bit;
        }
        ub.setBits(kDst + byte, bits, 1);
      }
    });
  }
}

TEST_CASE("Compare drops a partial repeat, has only EQ for int32, and finds no NaN unequal on the 910b") {
  const auto x = local<float>(256, 64);
  const auto bits = local<uint8_t>(0, 32);
  checkRaises(runKernel([&] { Compare(bits, x, x, CMPMODE::LT, 100); }), Code::ParameterRange,
              "takes only 64 of 100 elements");
  checkRaises(runKernel([&] { Compares(bits, x.ReinterpretCast<int32_t>(), 0, CMPMODE::LT, 64); }), Code::WrongType,
              "only with CMPMODE::EQ");
  checkRaises(runKernel([&] { Compares(bits, x, 0.0F, CMPMODE::LT, 64); }, "310"), Code::WrongChip,
              "the 310 has no Compares");
  for (const std::string chip : {"910b", "950"}) {
    checkClean(runKernel(
        [&] {
          // NOLINTNEXTLINE(misc-redundant-expression): x holds NaN.
          bits = x != x;
          CHECK(bits.GetValue(0) == (chip == "950" ? 0xff : 0));
        },
        chip));
  }
}

TEST_CASE("Select reuses its bits in mode 0, and consumes them in modes 1 and 2") {
  forTrials("910b", 120, [](ExpectedUb &ub, Random &random) {
    const Type type = random.oneOf({f16, f32});
    ub.fill(random, type);
    for (int64_t i = 0; i < 16; ++i) ub.poke(kC + 8 * i, random.bits(), 8);
    const Extent extent(random, 256 / sizeOf(type));
    const Strided dst(random, extent, type, kDst, true), a(random, extent, type, kA), b(random, extent, type, kB);
    const BinaryRepeatParams strides{dst.block, a.block, b.block, dst.repeat, a.repeat, b.repeat};
    const auto mode = static_cast<SELMODE>(random.between(0, 2));
    const bool withScalar = mode == SELMODE::VSEL_TENSOR_SCALAR_MODE;
    const auto bits = local<uint8_t>(kC, 0);
    if (withScalar && extent.form == Extent::Count)
      Select(dst.tensor(), bits, a.tensor(), uint16_t{1234}, mode, extent.number);
    else if (withScalar)
      Select(dst.tensor(), bits, a.tensor(), uint16_t{1234}, mode, extent.mask(), extent.repeats, strides);
    else if (extent.form == Extent::Count) Select(dst.tensor(), bits, a.tensor(), b.tensor(), mode, extent.number);
    else Select(dst.tensor(), bits, a.tensor(), b.tensor(), mode, extent.mask(), extent.repeats, strides);
    const int64_t bytes = sizeOf(type);
    int64_t bitsRead = 0;
    extent.forEach([&](int64_t repeat, int64_t lane) {
      const int64_t bit = (mode == SELMODE::VSEL_CMPMASK_SPR ? 0 : repeat * extent.lanes) + lane;
      while (bitsRead <= bit / 8) ub.bits(kC + bitsRead++, 1);
      ub.bits(a.at(repeat, lane), bytes);
      if (!withScalar) ub.bits(b.at(repeat, lane), bytes);
      const bool first = (ub.bits(kC + bit / 8, 1) >> bit % 8 & 1) != 0;
      if (first || !withScalar) ub.move(dst.at(repeat, lane), (first ? a : b).at(repeat, lane), bytes);
      else ub.setBits(dst.at(repeat, lane), 1234, bytes);
    });
  });
}

TEST_CASE("the comparison register holds bits, a scalar or an address for Select") {
  checkClean(runKernel([] {
    const auto a = holding<float>(0, {1, 5, 2, 7}), b = holding<float>(256, {4, 4, 4, 4}), out = local<float>(512, 4);
    const auto bits = local<uint8_t>(768, 128);
    Compare(a, b, CMPMODE::GT, 4, {});
    Select<float, SELMODE::VSEL_CMPMASK_SPR>(out, a, b, 1, {});
    CHECK(numbers(contents(out)) == Numbers{4, 5, 4, 7});
    GetCmpMask(bits);
    CHECK(bits.GetValue(0) == 0b1010);
    SetCmpMask(holding<float>(1024, {-9, 0, 0, 0}));
    Select(out, bits, a, 1, {});
    CHECK(numbers(contents(out)) == Numbers{-9, 5, -9, 7});
    SetCmpMask(holding<uint32_t>(1024, {static_cast<uint32_t>(bits.GetPhyAddr()), 0, 0, 0}));
    Select<float, SELMODE::VSEL_TENSOR_TENSOR_MODE>(out, b, a, 1, {});
    CHECK(numbers(contents(out)) == Numbers{1, 4, 2, 4});
  }));
  const auto x = local<float>(0, 64);
  checkRaises(runKernel([&] { GetCmpMask(x); }), Code::Uninitialized, "which nothing has set");
  checkRaises(runKernel([&] { Select(x, local<uint8_t>(512, 8), x, 1.0F, SELMODE::VSEL_TENSOR_TENSOR_MODE, 8); }),
              Code::ParameterRange, "does not fit its operands");
}

TEST_CASE("pairs, blocks and repeats reduce pairwise, and an empty group is skipped except on the 950") {
  for (const std::string chip : {"910b", "950"}) {
    forTrials(chip, 200, [&](ExpectedUb &ub, Random &random) {
      const Type type = random.oneOf({f16, f32});
      ub.fill(random, type, 0, ExpectedUb::kBytes, 2000);
      const int64_t bytes = sizeOf(type), lanes = 256 / bytes, size = random.oneOf<int64_t>({2, lanes / 8, lanes});
      const Extent extent(random, lanes, Extent::Length);
      const Strided src(random, extent, type, kA);
      const ReduceType reduction = size == 2 ? ReduceType::SUM : static_cast<ReduceType>(random.between(0, 2));
      const auto order = size == lanes && reduction != ReduceType::SUM ? static_cast<ReduceOrder>(random.between(0, 3))
                                                                       : ReduceOrder::ORDER_ONLY_VALUE;
      const int64_t stride = random.between(1, 3), n = extent.repeats;
      const auto d = Strided(type, kDst).tensor(), s = src.tensor();
      const sdk::Mask m = extent.mask();
      const bool isOld = random.chance();
#define STRIDES stride, src.block, src.repeat
#define EITHER(old, ...) (isOld ? old : __VA_ARGS__)
      if (size == 2) EITHER(PairReduceSum(d, s, n, m, STRIDES), ReducePairElem<ReduceType::SUM>(d, s, m, n, STRIDES));
      else if (size < lanes && reduction == ReduceType::SUM)
        EITHER(BlockReduceSum(d, s, n, m, STRIDES), ReduceDataBlock<ReduceType::SUM>(d, s, m, n, STRIDES));
      else if (size < lanes && reduction == ReduceType::MAX)
        EITHER(BlockReduceMax(d, s, n, m, STRIDES), ReduceDataBlock<ReduceType::MAX>(d, s, m, n, STRIDES));
      else if (size < lanes)
        EITHER(BlockReduceMin(d, s, n, m, STRIDES), ReduceDataBlock<ReduceType::MIN>(d, s, m, n, STRIDES));
      else if (reduction == ReduceType::MAX)
        EITHER(WholeReduceMax(d, s, m, n, STRIDES, order), ReduceRepeat<ReduceType::MAX>(d, s, m, n, STRIDES, order));
      else if (reduction == ReduceType::MIN)
        EITHER(WholeReduceMin(d, s, m, n, STRIDES, order), ReduceRepeat<ReduceType::MIN>(d, s, m, n, STRIDES, order));
      else if (extent.form == Extent::Length) RepeatReduceSum(d, s, n, extent.number, 0, src.block, stride, src.repeat);
      else EITHER(WholeReduceSum(d, s, m, n, STRIDES), ReduceRepeat<ReduceType::SUM>(d, s, m, n, STRIDES));

      bool hasLanes = false;
      extent.forEach([&](int64_t /*repeat*/, int64_t /*lane*/) { hasLanes = true; });
      const int64_t slot = order == ReduceOrder::ORDER_ONLY_VALUE   ? bytes
                           : order == ReduceOrder::ORDER_ONLY_INDEX ? 4
                                                                    : 2 * bytes,
                    groups = lanes / size;
      for (int64_t i = 0; hasLanes && i < extent.allRepeats() * groups; ++i) {
        const Group group(ub, extent, src, reduction, i / groups, i % groups * size, size);
        if (!group.best && (chip != "950" || extent.form == Extent::Counter)) continue;
        const int64_t at = kDst + (i / groups * stride * groups + i % groups) * slot;
        const double value = reduction == ReduceType::SUM   ? pairwise(type, group.values)
                             : group.best                   ? group.values[*group.best]
                             : reduction == ReduceType::MAX ? -INFINITY
                                                            : INFINITY;
        if (order != ReduceOrder::ORDER_ONLY_INDEX)
          ub.set(type, at + (order == ReduceOrder::ORDER_INDEX_VALUE ? bytes : 0), value);
        if (order != ReduceOrder::ORDER_ONLY_VALUE)
          ub.setBits(at + (order == ReduceOrder::ORDER_VALUE_INDEX ? bytes : 0), *group.best,
                     order == ReduceOrder::ORDER_ONLY_INDEX ? 4 : bytes);
      }
    });
  }
}

TEST_CASE("ReduceSum joins its repeats in the order that each chip and form documents") {
  for (const std::string chip : {"310", "910b", "950"}) {
    forTrials(chip, 60, [&](ExpectedUb &ub, Random &random) {
      ub.fill(random, f16, 0, ExpectedUb::kBytes, 2000);
      Extent extent(random, 128, Extent::Count, Extent::Bits);
      if (extent.form == Extent::Count) extent.number = random.between(1, random.chance() ? 512 : 4000);
      else extent.repeats = random.between(1, 11), extent.number = std::max<int64_t>(extent.number, 1);
      Strided src(f16, kA);
      const auto dst = local<half>(kDst + 6, 1), work = local<half>(kC, 0);
      if (extent.form == Extent::Count) ReduceSum(dst, src.tensor<half>(), work, extent.number);
      else ReduceSum(dst, src.tensor<half>(), work, extent.mask(), extent.repeats, src.repeat = random.between(0, 12));
      const bool inOrder = chip == "910b" && extent.form == Extent::Count,
                 byLanes = chip == "950" && extent.form == Extent::Count && extent.number <= 512;
      Numbers sums, lanes(128);
      for (int64_t repeat = 0; repeat < extent.allRepeats(); ++repeat) {
        const Group group(ub, extent, src, ReduceType::SUM, repeat, 0, 128);
        sums.push_back(pairwise(f16, group.values));
        for (size_t i = 0; i < lanes.size(); ++i) lanes[i] = inType(f16, lanes[i] + group.values[i]);
      }
      const double running =
          std::accumulate(sums.begin(), sums.end(), 0.0, [](double a, double b) { return inType(f16, a + b); });
      ub.set(f16, kDst + 6, inOrder ? running : pairwise(f16, byLanes ? lanes : sums));
      if (!inOrder && !byLanes) ub.spoil(kC, 2 * extent.allRepeats());
      if (inOrder) CHECK(GetAccVal<half>() == running);
    });
  }
}

TEST_CASE("ReduceMax and ReduceMin give the first best lane, with its index as raw bits") {
  forTrials("950", 80, [](ExpectedUb &ub, Random &random) {
    const Type type = random.oneOf({f16, f32, Type::Int16, Type::UInt32});
    ub.fill(random, type);
    const int64_t bytes = sizeOf(type);
    const Extent extent(random, 256 / bytes, Extent::Count, Extent::Bits);
    Strided src(type, kA);
    const auto d = Strided(type, kDst).tensor(), s = src.tensor();
    const bool isMax = random.chance(), wantsIndex = random.chance();
    if (extent.form != Extent::Count) src.repeat = random.between(8, 12);
    if (extent.form == Extent::Count)
      isMax ? ReduceMax(d, s, s, extent.number, wantsIndex) : ReduceMin(d, s, s, extent.number, wantsIndex);
    else
      isMax ? ReduceMax(d, s, s, extent.mask(), extent.repeats, src.repeat, wantsIndex)
            : ReduceMin(d, s, s, extent.mask(), extent.repeats, src.repeat, wantsIndex);
    std::optional<int64_t> best;
    extent.forEach([&](int64_t repeat, int64_t lane) {
      const double value = ub.get(type, src.at(repeat, lane));
      if (!best || (isMax ? value > ub.get(type, *best) : value < ub.get(type, *best))) best = src.at(repeat, lane);
    });
    if (best) ub.move(kDst, *best, bytes);
    if (best && wantsIndex) ub.setBits(kDst + bytes, (*best - kA) / bytes, bytes);
  });
}

TEST_CASE("reductions keep a NaN, saturate step by step, widen short sums, and leave their result in a register") {
  checkClean(runKernel([] {
    const auto out = local<half>(1024, 8), work = local<half>(2048, 32);
    ReduceMax(out, holding<half>(0, {1, INFINITY, NAN, 2}), work, 4, true);
    CHECK((std::isnan(out.GetValue(0)) && out.GetValue(1).bits == 2));
    CHECK(std::isnan(work.GetValue(0)));
    std::vector<half> rows(256, 0);
    rows[130] = rows[200] = 9;
    WholeReduceMax(out, holding(0, rows), 128, 2, 1, 1, 8);
    half value, index;
    GetReduceRepeatMaxMinSpr(value, index);
    CHECK((value == 9 && index.bits == 130));
    // The manual's example: 65504 - 29904, since -29900 is not a half.
    SetSaturationFlag<SaturationMode::FLOAT>(true);
    BlockReduceSum(out, holding<half>(0, {60000, 60000, -30000, 100}), 1, 4, 1, 1, 8);
    CHECK(out.GetValue(0) == half(35600));
  }));
  checkClean(runKernel(
      [] {
        const auto total = local<int32_t>(1024, 1);
        ReduceRepeat<ReduceType::SUM>(total, holding(0, std::vector<int16_t>(128, 30000)), 128, 1, 1, 1, 8);
        CHECK(total.GetValue(0) == 3840000);
        const auto longs = holding(0, sequence<int64_t>(100));
        ReduceSum(longs, longs, longs, 100);
        CHECK(longs.GetValue(0) == 4950);
      },
      "950"));
  const auto x = local<float>(0, 64);
  checkRaises(runKernel([] { GetAccVal<float>(); }), Code::Uninitialized, "Call ReduceSum with a count first.");
  checkRaises(runKernel([&] { BlockReduceSum(x[4], x, 1, 64, 1, 1, 8); }), Code::Misaligned, "not a multiple of 32");
  checkRaises(runKernel([&] { ReduceSum(x, x, x, 64); }, "310"), Code::WrongType, "It takes half.");
  checkRaises(runKernel([&] { ReduceSum(x, x, x, 64, 2000000000, 0); }, "950"), Code::Limit, "has 2000000000 repeats");
}
