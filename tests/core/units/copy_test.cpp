#include "support/device.h"
#include "support/random.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;

namespace {

using Numbers = std::vector<double>;

/// Runs `copy(ub, gm)` with -1 in UB and 1, 2, 3... in GM, and keeps what both hold afterwards.
template <typename T = int32_t> struct Copied {
  Numbers ub, gm;
  Report report;

  Copied(int64_t count, const std::function<void(LocalTensor<T>, GlobalTensor<T>)> &copy,
         const std::string &chip = "910b") {
    report = runHost(
        [&] {
          const auto memory = global(sequence<T>(count, 1));
          launch([&] {
            const auto x = local<T>(0, count);
            std::ranges::fill(contents(x), T(-1));
            copy(x, memory);
            ub = numbers(contents(x));
          });
          gm = numbers(std::span(memory.GetPhyAddr(), count));
        },
        chip);
  }
};

} // namespace

TEST_CASE("bursts and gaps count blocks, from end to start, on every path") {
  Random random(6);
  for (int trial = 0; trial < 100; ++trial) {
    const DataCopyParams p{random.between(0, 5), random.between(0, 4), random.between(0, 3), random.between(0, 3)};
    Numbers loaded(640, -1), stored = numbers(sequence<int>(640, 1));
    for (int64_t i = 0; i < p.blockCount * p.blockLen * 8; ++i) {
      const int64_t burst = i / (p.blockLen * 8), from = i + burst * p.srcGap * 8, to = i + burst * p.dstGap * 8;
      loaded[to] = static_cast<double>(from + 1);
      stored[to] = -1;
    }
    REQUIRE(Copied<>(640, [&](auto x, auto gm) { DataCopy(x, gm, p); }).ub == loaded);
    REQUIRE(Copied<>(640, [&](auto x, auto gm) { DataCopy(gm, x, p); }).gm == stored);
    REQUIRE(Copied<>(640, [&](auto x, auto gm) {
              DataCopy(local<int32_t>(8192, 640), gm, 640);
              DataCopy(x, local<int32_t>(8192, 640), p);
            }).ub == loaded);
  }
}

TEST_CASE("a copy by count rounds down to whole blocks, and says so") {
  const Copied<> copied(12, [](auto x, auto gm) { DataCopy(x, gm, 12); });
  CHECK(copied.ub == Numbers{1, 2, 3, 4, 5, 6, 7, 8, -1, -1, -1, -1});
  checkRaises(copied.report, Code::TruncatedCopy, "moves only 8 of 12 elements");
  CHECK(copied.report.status() == Status::Ok);
}

TEST_CASE("DataCopyPad pads each burst to whole blocks") {
  CHECK(Copied<>(24, [](auto x, auto gm) { DataCopyPad(x, gm[1], {2, 12, 4, 1, 0}, {true, 1, 2, 9}); }).ub ==
        Numbers{9, 2, 3, 4, 9, 9, 9, 9, -1, -1, -1, -1, -1, -1, -1, -1, 9, 6, 7, 8, 9, 9, 9, 9});
  CHECK(Copied<>(16, [](auto x, auto gm) { DataCopyPad(x, gm, {2, 12, 0, 0, 0}, {false, 0, 0, 9}); }).ub ==
        Numbers{1, 2, 3, 1, 1, 1, 1, 1, 4, 5, 6, 4, 4, 4, 4, 4});
  CHECK(Copied<half>(16, [](auto x, auto gm) {
          DataCopyPad(x, gm, DataCopyParams{1, 28, 0, 0}, DataCopyPadParams{true, 0, 2, 0x3800});
        }).ub[15] == 0.5);
}

TEST_CASE("DataCopyPad stores only the bytes of each burst") {
  CHECK(Copied<>(16, [](auto x, auto gm) {
          DataCopy(x, gm, 16);
          DataCopyPad(gm[1], x, {2, 8, 0, 4, 0});
        }).gm == Numbers{1, 1, 2, 4, 9, 10, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16});
}

TEST_CASE("the 950 has compact padding and a negative stride") {
  const auto compact = [](auto x, auto gm) {
    DataCopyPad<int32_t, PaddingMode::Compact>(x, gm, {2, 12, 4, 0, 0}, {true, 0, 2, 9});
  };
  CHECK(Copied<>(9, compact, "950").ub == Numbers{1, 2, 3, 5, 6, 7, 9, 9, -1});
  checkRaises(Copied<>(9, compact).report, Code::WrongChip, "no compact mode");
  const auto repeated = [](auto x, auto gm) { DataCopyPad(x, gm, {2, 32, -32, 0, 0}, {}); };
  CHECK(Copied<>(16, repeated, "950").ub == Numbers{1, 2, 3, 4, 5, 6, 7, 8, 1, 2, 3, 4, 5, 6, 7, 8});
  checkRaises(Copied<>(16, repeated).report, Code::ParameterRange, "srcStride of DataCopyPad is -32");
}

TEST_CASE("a copy's fields are held to their documented ranges") {
  const auto raises = [](const auto &copy, std::string_view words) {
    checkRaises(Copied<>(64, copy).report, Code::ParameterRange, words);
  };
  raises([](auto x, auto gm) { DataCopy(x, gm, {4096, 1, 0, 0}); },
         "blockCount of DataCopy is 4096, but must be 0 to 4095");
  raises([](auto x, auto gm) { DataCopy(x, gm, {1, 1, 65536, 0}); }, "srcGap of DataCopy is 65536");
  raises([](auto x, auto gm) { DataCopyPad(gm, x, DataCopyParams{1, 65536, 0, 0}); },
         "blockLen of DataCopyPad is 65536");
  raises([](auto x, auto gm) { DataCopyPad(x, gm, {1, 6, 0, 0, 0}, {}); }, "not a whole number of int32_t elements");
  raises([](auto x, auto gm) { DataCopyPad(x, gm, {1, 4, 0, 0, 0}, {true, 9, 0, 0}); },
         "leftPadding of DataCopyPad is 9, but must be 0 to 8");
  checkRaises(Copied<>(
                  8, [](auto x, auto gm) { DataCopyPad(gm, x, {1, 4, 0, 0, 0}); }, "310")
                  .report,
              Code::WrongChip, "the 310 has no DataCopyPad");
}

TEST_CASE("GM bounds come from the allocation, not from SetGlobalBuffer") {
  checkClean(Copied<>(16, [](auto x, auto gm) {
               gm.SetGlobalBuffer(gm.GetPhyAddr(), 1);
               DataCopy(x, gm, 16);
             }).report);
  checkRaises(Copied<>(16, [](auto x, auto gm) { DataCopy(x, gm[9], 8); }).report, Code::OutOfBounds,
              "reads elements 9..16 of");
  checkRaises(Copied<>(16, [](auto x, auto gm) { DataCopy(gm[-1], x, 8); }).report, Code::OutOfBounds,
              "writes elements -1..6 of");
  checkRaises(Copied<>(16, [](auto x, auto gm) { DataCopy(gm[int64_t{1} << 58], x, 8); }).report, Code::OutOfBounds,
              "which no memory has");
  checkRaises(Copied<>(16, [](auto, auto gm) { gm.GetValue(16); }).report, Code::OutOfBounds, "reads element 16 of");
  checkRaises(Copied<>(16, [](auto x, auto gm) { DataCopy(x[1], gm, 8); }).report, Code::Misaligned,
              "dst of DataCopy starts at byte 4");
  checkRaises(Copied<>(16,
                       [](auto x, auto gm) {
                         gm.SetGlobalBuffer(nullptr);
                         DataCopy(x, gm, 8);
                       })
                  .report,
              Code::OutOfBounds, "does not point into device memory");
}

TEST_CASE("the scalar unit reads and writes single elements") {
  const Copied<> copied(3, [](auto x, auto gm) {
    x.SetValue(1, gm.GetValue(2));
    gm(0) = x(1) + 10;
  });
  CHECK(copied.ub == Numbers{-1, 3, -1});
  CHECK(copied.gm == Numbers{13, 2, 3});
}
