// The chips that differ from the three of the tables, and the lists of calls that a chip lacks.
#include "c_api/asc_simd.h"
#include "expected_ub.h"
#include "tiling/platform/platform_ascendc.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;

TEST_CASE("a chip is found by the vendor's spellings, and no spelling names two") {
  for (const auto &[spelling, name] : {std::pair{"910B", "910b"},
                                       {"Ascend910B3", "910b3"},
                                       {"ascend910b4-1", "910b4"},
                                       {"Ascend910_9391", "910_93"},
                                       {"A3", "910_93"},
                                       {"Ascend310P3", "310p"},
                                       {"Ascend310B4", "310b"},
                                       {"Ascend950PR_9599", "950"},
                                       {"ascend910_95", "950"}})
    CHECK(chipNamed(spelling)->name == name);
  for (const char *unknown : {"910", "Ascend910A", "910b9", "3100", "ascend", ""}) CHECK(chipNamed(unknown) == nullptr);
  for (const Chip &chip : chips()) {
    CHECK(chipNamed(chip.name) == &chip);
    CHECK(chipNamed(chip.socName)->family == chip.family);
  }
  CHECK(areOfOneFamily("910b4", "Ascend910B"));
  CHECK(!areOfOneFamily("910_93", "910b"));
}

TEST_CASE("a chip's own types are of operations that exist") {
  const std::vector<const Operation *> all = allOperations();
  for (const Chip &chip : chips()) {
    for (const auto &own : chip.ownTypes)
      CHECK_MESSAGE(std::ranges::count(all, own.first, &Operation::name) == 1, own.first);
  }
}

TEST_CASE("each part has its cores, and only the measured ones are calibrated") {
  for (const auto &[name, cubes, vectors] :
       {std::tuple{"910b2", 24, 48}, {"910b3", 20, 40}, {"910b4", 20, 40}, {"310p", 0, 8}, {"310b", 0, 1}}) {
    const Chip &chip = *chipNamed(name);
    CHECK(std::pair(chip.cubeCores, chip.vectorCores) == std::pair(cubes, vectors));
    CHECK(!chip.times.isCalibrated);
  }
  CHECK(chipNamed("910b1")->times.isCalibrated);
}

TEST_CASE("the 310P selects with a scalar in all of its UB, and has its own casts and calls") {
  checkClean(runKernel(
      [] {
        const auto x = holding<float>(240 * 1024, {1, 2, 3, 4});
        Select(x, holding<uint8_t>(0, {0b0101}), x, 9.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 4);
        CHECK(numbers(contents(x)) == Numbers{1, 9, 3, 9});
        uint32_t version = 0;
        GetArchVersion(version);
        CHECK(version == 0x2002);
      },
      "310p"));
  const auto h = local<half>(0, 16);
  const auto words = local<int16_t>(256, 16);
  const auto on310P = [](const std::function<void()> &kernel) { return runKernel(kernel, "310p"); };
  checkClean(on310P([&] { Cast(words, h, RoundMode::CAST_RINT, 16); }));
  checkRaises(on310P([&] { Cast(words, h, RoundMode::CAST_FLOOR, 16); }), Code::ParameterRange, "It takes CAST_RINT.");
  checkRaises(on310P([&] { Cast(local<float>(0, 16), words, RoundMode::CAST_NONE, 16); }), Code::WrongType, "to half.");
  checkRaises(on310P([&] { ShiftLeft(words, words, int16_t{1}, 16); }), Code::WrongChip, "the 310p has no ShiftLeft");
  checkRaises(on310P([] { GetSystemCycle(); }), Code::WrongChip, "the 310p has no GetSystemCycle");
}

TEST_CASE("the 310B has types and masks that the 910b lacks, and lacks some of its calls") {
  const auto on310B = [](const std::function<void()> &kernel) { return runKernel(kernel, "310b"); };
  checkClean(on310B([] {
    const auto x = holding<int16_t>(0, {-3, 4});
    Abs(x, x, 2);
    CHECK(numbers(contents(x)) == Numbers{3, 4});
  }));
  const auto a = local<int32_t>(0, 64), b = local<int32_t>(256, 64);
  checkRaises(on310B([&] { Brcb(a, b, 1, {1, 8}); }), Code::WrongChip, "the 310b has no Brcb");
  checkRaises(on310B([&] { DataCopy(a, b, 64); }), Code::WrongChip, "no DataCopy from UB to UB");
}

TEST_CASE("the order of a product's fractals may be set, and GetCmpMask needs 128 bytes") {
  checkClean(runKernel([] { SetMMRowMajor(), SetMMColumnMajor(); }, "910b", 1, abi::KernelType::Cube));
  checkRaises(runKernel([] { SetMMRowMajor(); }, "310p"), Code::WrongChip, "has no SetMMRowMajor");
  checkRaises(runKernel([] {
                Compare(local<float>(0, 64), local<float>(0, 64), CMPMODE::GT, 4, {});
                GetCmpMask(local<uint8_t>(256, 32));
              }),
              Code::ParameterRange, "has 32 bytes, but needs 128");
}

// The figures are those of the chips' published specifications.
TEST_CASE("a tiling function learns about the chip from its platform") {
  checkClean(runHost([] {
    using namespace platform_ascendc;
    PlatformAscendC platform(nullptr);
    CHECK(std::array{platform.GetCoreNum(), platform.GetCoreNumAic(), platform.GetCoreNumVector(),
                     platform.GetVecRegLen(),
                     platform.CalcTschNumBlocks(7, 24, 48)} == std::array<uint32_t, 5>{48, 24, 0, 0, 4});
    CHECK((platform.GetCurNpuArch() == NpuArch::DAV_2201 && platform.GetSocVersion() == SocVersion::ASCEND910B));
    uint64_t before = 0, after = 0, l2 = 0, hbm = 0;
    platform.GetCoreMemSize(CoreMemType::UB, before), platform.ReserveLocalMemory(ReservedSize::RESERVED_SIZE_16K),
        platform.GetCoreMemSize(CoreMemType::UB, after);
    platform.GetCoreMemBw(CoreMemType::L2, l2), platform.GetCoreMemBw(CoreMemType::HBM, hbm);
    CHECK((before - after == 16384 && l2 > hbm && hbm > 0));
  }));
}

TEST_CASE("the 310P sorts proposals of floats, and takes the top of a row") {
  checkClean(runKernel(
      [] {
        const auto scores = local<float>(0, 32), proposals = local<float>(1024, 128), best = local<float>(2048, 16);
        for (int i = 0; i < 32; ++i) contents(scores)[i] = static_cast<float>(i * 7 % 32);
        Numbers expected = numbers(contents(scores).first(16));
        std::ranges::sort(expected, std::greater());
        ProposalConcat(proposals, scores, 1, 4), RpSort16(proposals, proposals, 1),
            ProposalExtract(best, proposals, 1, 4);
        CHECK(numbers(contents(best)) == expected);
        const auto places = local<int32_t>(3072, 8);
        TopK(best, places, scores, places, LocalTensor<bool>(), local<uint8_t>(4096, 1024), 2, {}, {1, 32, 32});
        CHECK(numbers(contents(best).first(2)) == Numbers{31, 30});
        CHECK(numbers(contents(places).first(2)) == Numbers{9, 18});
      },
      "310p"));
}

TEST_CASE("the 950's codes for the atomic mode of stores") {
  checkClean(runHost(
      [] {
        const auto sums = global(std::vector<float>(8, 1));
        launch([&] {
          asc_set_store_atomic_config_v2(5, 2);
          DataCopy(sums, holding<float>(0, {1, 2, 3, 4, 5, 6, 7, 8}), 8);
          asc_set_atomic_none();
        });
        CHECK(numbers(std::span(sums.GetPhyAddr(), 8)) == Numbers{2, 3, 4, 5, 6, 7, 8, 9});
      },
      "950"));
}
