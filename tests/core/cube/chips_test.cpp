// What the cube's pages allow on one chip, and not on another.
#include "basic_api/interface/kernel_struct_fixpipe.h"
#include "cube/fractals.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;

namespace {

using enum abi::Position;

template <typename T> Report withGm(const char *chip, const std::function<void(const GlobalTensor<T> &)> &kernel) {
  return runHost(
      [&] {
        const auto gm = global(std::vector<T>(1024));
        launch([&] { kernel(gm); }, 1, abi::KernelType::Cube);
      },
      chip);
}

void checkWarns(const Report &report, Code code, std::string_view words) {
  checkRaises(report, code, words);
  CHECK(report.status() == Status::Ok);
}

} // namespace

TEST_CASE("a path that only other chips have is the chip's fault, and one that none has is the position's") {
  const auto l1 = [] { return local<half>(0, 256, A1); };
  for (const char *chip : {"950", "310p", "310b"})
    checkRaises(withGm<half>(chip, [&](const auto &gm) { DataCopy(gm, l1(), 16); }), Code::WrongChip, "L1 to GM");
  checkRaises(
      withGm<half>("950", [](const auto &gm) { LoadData(local<half>(0, 256, A2), gm, {0, 1, 1, 0, 0, false, 0}); }),
      Code::WrongChip, "GM to L0A");
  checkRaises(runKernel([] { Fixpipe(local<float>(0, 256), local<float>(0, 256, CO1), {16, 16, 16, 16, false}); },
                        "910b", 1, abi::KernelType::Mix1To2),
              Code::WrongChip, "L0C to UB");
  for (const char *chip : {"310p", "310b"}) {
    checkRaises(onCube([] { DataCopy(local<float>(0, 16, C2), local<float>(0, 16, C1), 16); }, chip), Code::WrongChip,
                "no path");
  }
  checkRaises(onCube([] { DataCopy(local<uint64_t>(0, 16, C2PIPE2GM), local<uint64_t>(0, 16, A1), 16); }, "310p"),
              Code::WrongChip, "C2PIPE2GM");
  checkRaises(onCube([&] { DataCopy(l1(), local<half>(0, 256, A2), 16); }), Code::WrongPosition, "L0A to L1");
}

TEST_CASE("the 310B fills its tables from L1, with a warning") {
  checkWarns(onCube(
                 [] {
                   const auto src = local<float>(0, 16, A1), table = local<float>(0, 16, C2);
                   std::ranges::copy(sequence<float>(16), contents(src).begin());
                   DataCopy(table, src, 16);
                   CHECK(contents(table)[15] == 15);
                 },
                 "310b"),
             Code::WrongChip, "from L1");
}

TEST_CASE("dstGap into the fixpipe buffer counts 128 bytes where blockLen counts 64") {
  checkClean(onCube(
      [] {
        const auto src = local<uint64_t>(0, 64, C1), dst = local<uint64_t>(0, 64, C2PIPE2GM);
        std::ranges::copy(sequence<uint64_t>(64), contents(src).begin());
        DataCopy(dst, src, DataCopyParams(2, 1, 5, 3));
        CHECK(contents(dst)[3 * 16] == 5 * 4);
      },
      "950"));
}

TEST_CASE("a braced list chooses the form of LoadData by its length") {
  const uint8_t pads[4]{};
  const auto check = [](const char *chip, const std::function<void(LocalTensor<half>, LocalTensor<half>)> &load) {
    checkClean(onCube(
        [&] {
          const auto l1 = local<half>(0, 512, A1), l0 = local<half>(0, 256, A2);
          std::ranges::copy(sequence<half>(512), contents(l1).begin());
          load(l0, l1);
          CHECK(numbers(contents(l0)) == numbers(sequence<half>(256, 256)));
        },
        chip));
  };
  check("910b", [](auto l0, auto l1) { LoadData(l0, l1, {1, 1, 1, 0, 0, false, 0}); });
  check("950", [](auto l0, auto l1) { LoadData(l0, l1, {1, 0, 1, 1, 2, 1, false, 0}); });
  check("310p",
        [&](auto l0, auto l1) { LoadData(l0, l1, {pads, 1, 16, 1, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 0, 1, 0, 0}); });
  check("310b", [&](auto l0, auto l1) {
    LoadData(l0, l1, {pads, 1, 16, 32, 16, 16, 16, 0, 1, 1, 1, 1, 1, 1, false, false, 0});
  });
  check("910b", [&](auto l0, auto l1) {
    LoadData(l0, l1, {pads, 1, 32, 16, 16, 16, 0, 16, 1, 1, 1, 1, 1, 1, false, false, 0, false, false, false});
  });
}

TEST_CASE("DataCopyEnhancedParams has no effect but out of L0C") {
  const auto copy = [](const char *chip, bool isRelu) {
    return runKernel(
        [&] {
          const auto src = local<half>(0, 32), dst = local<half>(64, 32);
          std::ranges::copy(sequence<half>(32, -16), contents(src).begin());
          DataCopy(dst, src, {1, 2, 0, 0}, {BlockMode::BLOCK_MODE_MATRIX, isRelu});
          CHECK(numbers(contents(dst)) == numbers(contents(src)));
        },
        chip);
  };
  for (const char *chip : {"310p", "910b", "950"}) checkClean(copy(chip, false));
  checkWarns(copy("310p", true), Code::ParameterRange, "isRelu");
  checkClean(onCube(
      [] {
        const auto sums = local<int16_t>(0, 256, CO1), ub = local<int16_t>(0, 256, CO2);
        std::ranges::copy(sequence<int16_t>(256), contents(sums).begin());
        DataCopy(ub, sums, {1, 1, 0, 0}, {BlockMode::BLOCK_MODE_MATRIX});
        CHECK(numbers(contents(ub)) == numbers(contents(sums)));
      },
      "310p"));
}

TEST_CASE("the 310B clips bytes at a byte or at a half") {
  for (const uint64_t limit : {6, 0x4600}) {
    withOutput<int8_t>(
        [&](const GlobalTensor<int8_t> &out) {
          DataCopyCO12DstParams params(16, 8, 16, 32, REQ8, 1, false, true);
          params.clipReluPre = 1;
          SetFixpipeNz2ndFlag(1, 0, 1), SetFixpipePreQuantFlag(std::bit_cast<uint32_t>(1.0F) | 1ULL << 46);
          SetFixPipeClipRelu(limit), DataCopy(out, numberedResult<int32_t>(), params);
        },
        [](int i) { return std::clamp(100 * (i / 16) + i % 16 - 500, 0, 6); }, 128, "310b");
  }
}

TEST_CASE("a drain wants whole fractals in its source, and in rows on the chip") {
  const auto toGm = [](int columns, int srcStride) {
    return withGm<float>(
        "910b", [&](const auto &gm) { Fixpipe(gm, numberedResult<float>(), {columns, 24, srcStride, 32, false}); });
  };
  checkClean(toGm(20, 32));
  checkClean(toGm(16, 0));
  for (const int srcStride : {16, 24}) checkWarns(toGm(32, srcStride), Code::ParameterRange, "must be 32");
  checkWarns(onCube(
                 [] {
                   SetFixpipeNz2ndFlag(1, 0, 1);
                   DataCopy(local<half>(0, 512, A1), numberedResult<float>(),
                            DataCopyCO12DstParams(20, 16, 32, 32, F322F16, 0, false, true));
                 },
                 "950"),
             Code::ParameterRange, "nSize");
}

TEST_CASE("an ndNum of 0 moves nothing in any layout, and FixpipeParamsV220 takes one matrix to L1") {
  checkWarns(withGm<float>("910b",
                           [](const GlobalTensor<float> &gm) {
                             FixpipeParamsV220 params(16, 16, 32, 32, false);
                             params.ndNum = 0;
                             Fixpipe<float, float, CFG_NZ>(gm, numberedResult<float>(), params);
                             CHECK(*gm.GetPhyAddr() == 0);
                           }),
             Code::ParameterRange, "ndNum");
  checkClean(onCube(
      [] {
        const auto l1 = local<half>(0, 512, A1);
        std::ranges::fill(contents(l1), half(1));
        FixpipeParamsV220 older(16, 16, 32, 16, false);
        older.ndNum = 2, older.srcNdStride = 1, older.dstNdStride = 256, older.quantPre = F322F16;
        Fixpipe(l1, numberedResult<float>(), older);
        CHECK(std::array{float(contents(l1)[0]), float(contents(l1)[256])} == std::array{-500.0F, 1.0F});
        FixpipeParamsArch3510<> newer(16, 16, 32, 16);
        newer.params = {.ndNum = 2, .srcNdStride = 16, .dstNdStride = 256}, newer.quantPre = F322F16;
        Fixpipe(l1, numberedResult<float>(), newer);
        CHECK(float(contents(l1)[256]) == 1100);
      },
      "950"));
}
