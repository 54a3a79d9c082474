#include "reg/registers.h"

using namespace aicore;
using namespace aicore::test;
using Reg::HighLowPart;
using Reg::MaskPattern;
using Reg::ReduceType;

namespace {

template <typename Sum, typename T> Sum treeSum(const Operands<T> &o, int first, int count) {
  if (count == 1) return o.on(first) ? Sum(o.x[first]) : Sum(0);
  return treeSum<Sum>(o, first, count / 2) + treeSum<Sum>(o, first + count / 2, count / 2);
}

/// The first lane that is on and that no other beats.
template <typename T, typename Better> int bestLane(const Operands<T> &o, int first, int count, Better better) {
  int best = -1;
  for (int lane = first; lane < first + count; ++lane) {
    if (o.on(lane) && (best < 0 || better(o.x[lane], o.x[best]))) best = lane;
  }
  return best;
}

} // namespace

TEST_CASE_TEMPLATE("lanes move between registers as the manual's formulas say", T, uint8_t, half, int32_t) {
  forSeeds([](Random &random, uint8_t *) {
    constexpr int kCount = kLanes<T>;
    Operands<T> o(random);
    Reg::Move(o.dst, o.a, o.mask);
    o.check("Move", [&](int i) { return o.x[i]; }, true);
    Reg::Duplicate(o.dst, o.a, o.mask);
    o.check("Duplicate a lane", [&](int) { return o.x[0]; });
    Reg::Duplicate<T, Reg::MaskMergeMode::MERGING>(o.dst, 7, o.mask);
    o.check("Duplicate a scalar", [](int) { return 7; }, true);

    std::vector<T> kept;
    for (int i = 0; i < kCount; ++i) {
      if (o.on(i)) kept.push_back(o.x[i]);
    }
    kept.resize(kCount, T(0));
    Reg::Squeeze(o.dst, o.a, o.mask);
    checkLanes("Squeeze", o.dst, [&](int i) { return kept[i]; });

    using Index = std::conditional_t<sizeof(T) == 1, uint8_t, std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>>;
    Operands<Index> index(random);
    Reg::Gather(o.dst, o.a, index.a);
    checkLanes("Gather", o.dst, [&](int i) { return o.x[index.x[i] % kCount]; });
    Reg::Unsqueeze(index.dst, o.mask);
    int seen = 0;
    checkLanes("Unsqueeze", index.dst, [&](int i) { return std::exchange(seen, seen + o.on(i)); });

    Reg::Interleave(o.a, o.b, o.a, o.b);
    checkLanes("Interleave", o.a, [&](int i) { return (i % 2 == 0 ? o.x : o.y)[i / 2]; });
    checkLanes("Interleave, second", o.b, [&](int i) { return (i % 2 == 0 ? o.x : o.y)[(kCount + i) / 2]; });
    Reg::DeInterleave(o.a, o.b, o.a, o.b);
    checkLanes("DeInterleave", o.a, [&](int i) { return o.x[i]; });
    checkLanes("DeInterleave, second", o.b, [&](int i) { return o.y[i]; });
  });
}

TEST_CASE("Pack keeps low halves, UnPack extends by the type's sign, and Histograms counts") {
  forSeeds([](Random &random, uint8_t *) {
    Operands<int16_t> shorts(random);
    Operands<uint8_t> bytes(random);
    Operands<uint16_t> counts(random);
    Reg::RegTensor<int32_t> words;
    Reg::Pack<uint8_t, int16_t, HighLowPart::HIGHEST>(bytes.dst, shorts.a);
    checkLanes("Pack", bytes.dst, [&](int i) { return i < 128 ? 0 : shorts.x[i - 128]; });
    Reg::UnPack<int32_t, int16_t, HighLowPart::HIGHEST>(words, shorts.a);
    checkLanes("signed UnPack", words, [&](int i) { return shorts.x[64 + i]; });
    Reg::UnPack(counts.b, bytes.a);
    checkLanes("unsigned UnPack", counts.b, [&](int i) { return bytes.x[i]; });

    const auto between = [&](int lowest, int highest) {
      int count = 0;
      for (int i = 0; i < 256; ++i) count += bytes.on(i) && bytes.x[i] >= lowest && bytes.x[i] <= highest;
      return count;
    };
    for (int i = 0; i < 128; ++i) counts.old[i] /= 2, counts.x[i] /= 2;
    counts.dst = holding<uint16_t>(counts.old), counts.a = holding<uint16_t>(counts.x);
    using Reg::HistogramsBinType, Reg::HistogramsType;
    Reg::Histograms<uint8_t, uint16_t, HistogramsBinType::BIN0, HistogramsType::FREQUENCY>(counts.dst, bytes.a,
                                                                                           bytes.mask);
    checkLanes("frequencies", counts.dst, [&](int i) { return counts.old[i] + between(i, i); });
    Reg::Histograms<uint8_t, uint16_t, HistogramsBinType::BIN1, HistogramsType::ACCUMULATE>(counts.a, bytes.a,
                                                                                            bytes.mask);
    checkLanes("running totals", counts.a, [&](int i) { return counts.x[i] + between(0, 128 + i); });
  });
}

TEST_CASE("sums go by a binary tree, and an extreme comes with its first index") {
  forSeeds([](Random &random, uint8_t *) {
    Operands<half> h(random);
    Reg::Reduce<ReduceType::SUM>(h.dst, h.a, h.mask);
    checkLanes("Reduce", h.dst, [&](int i) { return i == 0 ? treeSum<half>(h, 0, 128) : half(0); });
    Reg::ReduceDataBlock<ReduceType::SUM>(h.dst, h.a, h.mask);
    checkLanes("ReduceDataBlock", h.dst, [&](int i) { return i < 8 ? treeSum<half>(h, 16 * i, 16) : half(0); });
    Reg::PairReduceElem(h.dst, h.a, h.mask);
    checkLanes("PairReduceElem", h.dst, [&](int i) { return i < 64 ? treeSum<half>(h, 2 * i, 2) : half(0); });
    Reg::Reduce<ReduceType::MAX>(h.dst, h.a, h.mask);
    const int largest = bestLane(h, 0, 128, std::greater<float>());
    checkLanes("Reduce MAX", h.dst,
               [&](int i) { return i == 0 ? h.x[largest] : half::fromBits(i == 1 ? largest : 0); });

    Operands<int16_t> s(random);
    Reg::RegTensor<int32_t> wide;
    Reg::Reduce<ReduceType::SUM>(wide, s.a, s.mask);
    checkLanes("a widening sum", wide, [&](int i) { return i == 0 ? treeSum<int32_t>(s, 0, 128) : 0; });
    Reg::ReduceDataBlock<ReduceType::MIN>(s.dst, s.a, s.mask);
    checkLanes("ReduceDataBlock MIN", s.dst,
               [&](int i) { return i < 8 ? s.x[bestLane(s, 16 * i, 16, std::less())] : 0; });
    Reg::MaskReg none = Reg::CreateMask<int16_t, MaskPattern::ALLF>();
    Reg::ReduceMax(s.dst, s.a, none);
    CHECK(valuesOf(s.dst)[0] == -32768);
  });
}

TEST_CASE("a maximum prefers +0 to -0, and the first NaN to everything") {
  checkClean(runRegisters([](uint8_t *) {
    const auto largest = [](const Values<float> &values) {
      Reg::RegTensor<float> result;
      Reg::Reduce<ReduceType::MAX>(result, holding<float>(values), Reg::CreateMask<float>());
      const auto bits = std::bit_cast<Values<uint32_t>>(valuesOf(result));
      return std::pair(bits[0], bits[1]);
    };
    CHECK(largest({-0.0F, -1.0F}) == std::pair(0U, 2U));
    CHECK(largest({INFINITY, 1.0F, -NAN, NAN}) == std::pair(0x7fc00000U, 2U));
  }));
}

TEST_CASE("masks are made from patterns, counts, registers and the vector mask") {
  forSeeds([](Random &random, uint8_t *) {
    checkBits("ALL", Reg::CreateMask<float>(), [](int bit) { return bit % 4 == 0; });
    checkBits("VL3", Reg::CreateMask<half, MaskPattern::VL3>(), [](int bit) { return bit % 2 == 0 && bit < 6; });
    checkBits("VL128", Reg::CreateMask<int8_t, MaskPattern::VL128>(), [](int bit) { return bit < 128; });
    checkBits("M3", Reg::CreateMask<half, MaskPattern::M3>(), [](int bit) { return bit % 6 == 0; });
    checkBits("M4", Reg::CreateMask<int8_t, MaskPattern::M4>(), [](int bit) { return bit % 4 == 0; });
    checkBits("H", Reg::CreateMask<int64_t, MaskPattern::H>(), [](int bit) { return bit % 8 == 0 && bit < 128; });
    checkBits("Q", Reg::CreateMask<float, MaskPattern::Q>(), [](int bit) { return bit % 4 == 0 && bit < 64; });
    const auto total = static_cast<int>(random.between(0, 300));
    uint32_t remaining = total;
    for (int turn = 0; turn < 4; ++turn)
      checkBits("UpdateMask", Reg::UpdateMask<half>(remaining),
                [&](int bit) { return bit % 2 == 0 && 128 * turn + bit / 2 < total; });
    Operands<uint32_t> o(random);
    Reg::MaskGenWithRegTensor<uint32_t, 31>(o.mask, o.a);
    checkBits("MaskGenWithRegTensor", o.mask, [&](int bit) { return (o.x[62 + bit / 128] >> bit / 4 % 32 & 1) != 0; });
  });
  checkClean(runKernel(
      [] {
        AscendC::SetMaskNorm();
        AscendC::SetVectorMask<half>(1, 5);
        __VEC_SCOPE__ {
          checkBits("MoveMask", Reg::MoveMask<half>(),
                    [](int bit) { return bit / 2 == 0 || bit / 2 == 2 || bit / 2 == 64; });
        }
        AscendC::ResetMask();
      },
      "950"));
}

TEST_CASE("masks compute bit by bit") {
  forSeeds([](Random &random, uint8_t *) {
    const Bits x = randomBits(random), y = randomBits(random), on = randomBits(random);
    Reg::MaskReg a = maskOf(x), b = maskOf(y), mask = maskOf(on), dst;
    Reg::And(dst, a, b, mask);
    checkBits("And", dst, [&](int i) { return on[i] && x[i] && y[i]; });
    Reg::Or(dst, a, b, mask);
    checkBits("Or", dst, [&](int i) { return on[i] && (x[i] || y[i]); });
    Reg::Xor(dst, a, b, mask);
    checkBits("Xor", dst, [&](int i) { return on[i] && x[i] != y[i]; });
    Reg::Not(dst, a, mask);
    checkBits("Not", dst, [&](int i) { return on[i] && !x[i]; });
    Reg::Move(dst, a, mask);
    checkBits("Move", dst, [&](int i) { return on[i] && x[i]; });
    Reg::Select(dst, a, b, mask);
    checkBits("Select", dst, [&](int i) { return on[i] ? x[i] : y[i]; });
    Reg::Pack<HighLowPart::HIGHEST>(dst, a);
    checkBits("Pack", dst, [&](int i) { return i >= 128 && x[2 * (i - 128)]; });
    Reg::UnPack<HighLowPart::HIGHEST>(dst, a);
    checkBits("UnPack", dst, [&](int i) { return i % 2 == 0 && x[128 + i / 2]; });
    Reg::Interleave<float>(a, b, a, b);
    checkBits("Interleave", b, [&](int i) { return (i / 4 % 2 == 0 ? x : y)[128 + i / 8 * 4 + i % 4]; });
    Reg::DeInterleave<float>(a, b, a, b);
    checkBits("DeInterleave", a, [&](int i) { return x[i]; });
    checkBits("DeInterleave, second", b, [&](int i) { return y[i]; });
  });
}
