// What the pages ask of the host's tilers.
#include <unistd.h>

#include "matmul/problem.h"

using namespace aicore;
using namespace aicore::test;
using matmul_tiling::DataType;

namespace {

using Tell = std::function<void(Tiler &)>;

TCubeTiling chosenAfter(const Tell &tell) {
  Tiler tiler = Problem{1000, 1000, 1000}.tiler<half>();
  TCubeTiling t;
  tell(tiler), tiler.GetTiling(t);
  return t;
}

} // namespace

TEST_CASE("a tiler reports what its pages forbid") {
  using namespace matmul_tiling;
  const std::pair<const char *, Tell> cases[]{
      {"a baseK", [](Tiler &t) { t.SetFixSplit(16, 16, 16); }},
      {"more cores than the chip", [](Tiler &t) { t.SetDim(1000); }},
      {"larger than the SetOrgShape", [](Tiler &t) { t.SetShape(65, 64, 64); }},
      {"SetSingleRange", [](Tiler &t) { t.SetSingleRange(-1, -1, 32); }},
      {"K is split", [](Tiler &t) { t.EnableBias(true), t.EnableMultiCoreSplitK(true); }},
      {"does not list", [](Tiler &t) { t.SetAType(Position::VECIN, CubeFormat::ND, DataType::DT_FLOAT16); }},
      {"no effect", [](Tiler &t) { t.SetDoubleBuffer(true, true, true, true); }},
      {"no effect", [](Tiler &t) { t.SetSplitRange(128); }},
      {"no effect", [](Tiler &t) { t.SetMadType(MatrixMadType::HF32); }},
      {"before GetTiling", [](Tiler &t) { t.GetBaseK(); }},
      {"before GetTiling",
       [](Tiler &t) {
         int32_t size = 0;
         t.GetCoreNum(size, size, size);
       }},
      {"before GetTiling", [](Tiler &t) {
         int32_t size = 0;
         t.GetSingleShape(size, size, size);
       }}};
  for (const auto &each : cases) {
    checkRaises(runHost([&] {
                  Tiler tiler = Problem{64, 64, 64}.tiler<half>();
                  TCubeTiling t;
                  each.second(tiler), tiler.GetTiling(t);
                }),
                Code::ParameterRange, each.first);
  }
  const auto withNoPlatform = [] {
    MatmulApiTiling tiler;
    TCubeTiling t;
    tiler.SetShape(16, 16, 16), tiler.GetTiling(t);
  };
  checkClean(runHost(withNoPlatform, "910b"));
  checkRaises(runHost(withNoPlatform, "950"), Code::WrongChip, "no platform");
}

TEST_CASE("a tiler's setters fail for what is no size, and it plans for the platform that it is given") {
  checkClean(runHost([] {
    using namespace matmul_tiling;
    Tiler bad;
    for (const int32_t status :
         {bad.SetShape(0, 1, 1), bad.SetOrgShape(1, -1, 1), bad.SetALayout(1, 1, 0, 1, 1), bad.SetBatchNum(0),
          bad.SetBatchInfoForNormal(1, 0, 1, 1, 1), bad.SetBufferSpace(-2), bad.SetTraverse(MatrixTraverse::NOSET),
          bad.SetSingleShape(0), bad.SetSingleRange(16, -1, -1, 32), bad.SetAlignSplit(-2, 0, 0), bad.SetFixSplit(0)})
      CHECK(status == -1);
    TCubeTiling t{};
    SysTilingTempBufSize sizes;
    CHECK(MatmulGetTmpBufSize(t, sizes) == -1);
    // A row of int8_t is rounded up to 32 elements.
    CHECK(Problem{16, 16, 64, false, true}.tiling<int8_t>(16, 32).baseN == 32);
    MatmulApiTiling roomy(PlatformInfo{{}, 524288, 262144, 0, 65536, 65536});
    roomy.SetShape(256, 256, 64), roomy.SetFixSplit(256, 256);
    CHECK(roomy.GetTiling(t) == 0);
  }));
}

TEST_CASE("a tiler's setting must be followed by a GetTiling") {
  const Tell settings[]{[](Tiler &t) { t.SetSparse(false); }, [](Tiler &t) { t.SetMatmulConfigParams(0); },
                        [](Tiler &t) { t.SetSplitK(true); }, [](Tiler &t) { t.EnableMultiCoreSplitK(true); }};
  for (const Tell &set : settings) {
    const auto run = [&](bool tilesAgain) {
      return runHost([&] {
        Tiler tiler = Problem{64, 64, 64}.tiler<half>();
        TCubeTiling t;
        tiler.GetTiling(t), set(tiler);
        if (tilesAgain) tiler.GetTiling(t);
      });
    };
    checkClean(run(true));
    checkRaises(run(false), Code::ParameterRange, "after the last GetTiling");
  }
}

TEST_CASE("a tiler's shares keep to their alignment, their range and the shorter K") {
  checkClean(runHost([] {
    CHECK(chosenAfter([](Tiler &t) { t.SetDim(2), t.SetAlignSplit(64, 0, 0); }).singleCoreM == 512);
    CHECK(chosenAfter([](Tiler &t) { t.SetDim(48), t.SetSingleRange(250, -1, -1, 250); }).singleCoreM == 250);
    CHECK(chosenAfter([](Tiler &t) { t.SetShape(-1, -1, -1), t.SetOrgShape(64, 64, 80, 64); }).singleCoreK == 64);
    Tiler tiler = Problem{64, 96, 64}.tiler<half>(2);
    TCubeTiling t;
    int32_t cores = 0, down = 0, across = 0;
    tiler.SetSingleShape(32, 32), tiler.GetTiling(t), tiler.GetCoreNum(cores, down, across);
    CHECK(std::array{cores, down, across, t.usedCoreNum} == std::array{6, 2, 3, 2});
  }));
  checkClean(
      runHost([] { CHECK(chosenAfter([](Tiler &t) { t.SetBufferSpace(-1, -1, 32); }).usedCoreNum == 0); }, "310p"));
}

TEST_CASE("the 950's tiler allows the two halves of L1 for packs that fit them") {
  checkClean(runHost(
      [] {
        Tiler tiler = Problem{128, 128, 128}.tiler<half>();
        TCubeTiling t;
        tiler.GetTiling(t);
        CHECK(tiler.EnableL1BankConflictOptimise());
      },
      "950"));
}

TEST_CASE("a tiler logs its choice at the level of information") {
  const auto logged = [] {
    std::FILE *file = std::tmpfile();
    const int terminal = dup(STDOUT_FILENO);
    std::fflush(stdout), dup2(fileno(file), STDOUT_FILENO);
    runHost([] { chosenAfter([](Tiler &) {}); });
    std::fflush(stdout), dup2(terminal, STDOUT_FILENO), close(terminal);
    std::string text(256, 0);
    REQUIRE(std::fseek(file, 0, SEEK_SET) == 0);
    text.resize(std::fread(text.data(), 1, text.size(), file));
    std::fclose(file);
    return text;
  };
  CHECK(logged().empty());
  setenv("ASCEND_GLOBAL_LOG_LEVEL", "1", 1);
  const std::string log = logged();
  unsetenv("ASCEND_GLOBAL_LOG_LEVEL");
  CHECK(log.find("MatmulTiling: Ka = 1000") != std::string::npos);
}
