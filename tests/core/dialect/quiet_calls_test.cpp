// What the rewriter makes of ASCENDC_DUMP=0, ASCENDC_CPU_DEBUG and calls in constants.
#include <doctest/doctest.h>

#include "support/rewriting.h"

using namespace aicore;
using namespace aicore::test;

TEST_CASE("with dumps off, only the device's own prints and assertions go") {
  const std::string source = R"(
    __aicore__ void asc_dump(int);
    __aicore__ void f() { printf("a"); AscendC::DumpTensor<half>(x); log.printf(1); asc_dump(1); sdk::failAssertion(); }
    void host() { printf("b"); sdk::failAssertion(); })";
  const std::string loud = squeezed(source), quiet = squeezed(source + "using aicoreDumpsAreOff = void;");
  CHECK(loud.find("aicorePrintNothing") == std::string::npos);
  CHECK(quiet.find(R"({aicorePrintNothing("a");AscendC::aicorePrintNothing<half>(x);log.printf(1);asc_dump(1);)"
                   R"(sdk::ignoreAssertion();}voidhost(){printf("b");sdk::failAssertion();})") != std::string::npos);
}

TEST_CASE("a kernel tells the run what kind of build it needs") {
  const std::string kernel = "__global__ void k() { REGISTER_TILING_DEFAULT(A); }";
  CHECK(squeezed(kernel).find(R"(AICORE_OPERATOR_MACRO("REGISTER_TILING_DEFAULT"))") != std::string::npos);
  CHECK(squeezed(kernel).find("AICORE_CPU_DEBUG_KERNEL") == std::string::npos);
  CHECK(squeezed(kernel + "using aicoreIsCpuDebug = void;").find("AICORE_CPU_DEBUG_KERNEL") != std::string::npos);
}

TEST_CASE("a constant of scalar code tells the run of the call that gave it") {
  const auto announces = [](const std::string &source) {
    return squeezed(source).find(R"(();::aicore::sdk::useName("GetVecLen",{});)") != std::string::npos;
  };
  CHECK(announces("__aicore__ void f() { constexpr int n = 2 * AscendC::GetVecLen(); }"));
  CHECK(announces("__aicore__ void f() { static constexpr int n = GetVecLen(); }"));
  for (const char *source : {"__aicore__ void f() { constexpr int n = kOlder ? 256 : GetVecLen(); }",
                             "__aicore__ void f() { if constexpr (kNewer) n = GetVecLen(); }",
                             "constexpr int GetVecLen(); __aicore__ void f() { constexpr int n = GetVecLen(); }",
                             "__simd_vf__ void f() { constexpr int n = GetVecLen(); }"})
    CHECK(!announces(source));
}
