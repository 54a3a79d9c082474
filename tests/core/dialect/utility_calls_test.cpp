// The warnings that compiled calls of printf and the helpers of AscendC::Std get.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include "frontend/ir/utility_calls.h"

using namespace aicore;

namespace {

std::string warningsOn(std::string_view chip, std::string_view call, std::string_view format = "",
                       std::string_view otherFunction = "other") {
  const ir::Module module(fmt::format("@.str = private constant [9 x i8] c\"{}\\00\", align 1\ndeclare void @{}(ptr)\n",
                                      format, otherFunction));
  ir::Findings findings;
  ir::checkUtilityCall(module, fmt::format("  %1 = call i32 @{}", call), findings);
  std::string text;
  for (const ProgramInfo::Finding &finding : findings) {
    if (finding.holdsOn(*chipNamed(chip))) text += finding.diagnostic.message.english();
  }
  return text;
}

} // namespace

TEST_CASE("a printf in device code is held to its format") {
  const std::array<std::array<std::string_view, 3>, 7> cases{{
      {"%5.2f %ld %s 9%%\\0A", ", half %2, i64 %3, ptr %4", ""},
      {"%f %d", ", i16 %2, i8 %3", ""},
      {"%d %d", ", i32 %2", "the format of printf has 2 conversions, but its values number 1"},
      {"%d", ", float %2", "value 1 of printf does not have a type that %d prints"},
      {"%d %f", ", i32 %2, i32 %3", "value 2 of printf does not have a type that %f prints"},
      {"%g", ", float %2", "the device's printf has no conversion %g"},
      {"a\\09b", "", "the device's printf takes no escape character but the newline"},
  }};
  for (const auto &[format, values, warning] : cases) {
    for (const char *start :
         {"printf(", "_ZN6aicore3sdk13failAssertionIJPKciEEEv(ptr byval(%Caller) %1, ptr @.str.1, "})
      CHECK(warningsOn("910b", fmt::format("{}ptr noundef @.str{})", start, values), format) == warning);
  }
}

TEST_CASE("a utility gets a warning only on a chip that its page leaves out") {
  for (const char *call :
       {"clock()", "_ZN7AscendC3Std3maxIiiEET_S2_T0_(i32 1, i32 2)", "_ZNSt3__25tupleIJiEEC2Ev(ptr %2)",
        "_ZN7AscendC9MakeShapeIJiEEEDaDpRKT_(ptr %2)", "_ZNK7AscendC10TensorDescIfE6GetDimEv(ptr %2)",
        "_ZN7AscendC15MakeTensorTraitIfEEv(ptr %2)"}) {
    CHECK(warningsOn("310b", call).starts_with("the manual does not list"));
    CHECK(warningsOn("910b", call).empty());
  }
  CHECK(warningsOn("310p", "printf(ptr @.str)").empty());
}

TEST_CASE("a utility passes beside a call that the chip has and that needs it") {
  for (const auto &[call, needer] :
       {std::pair{"_ZNSt3__25tupleIJiiEEC2Ev(ptr %2)",
                  "_ZN7AscendC5TPipe10InitBufferI1QiiJEEEbRT_RKNSt3__25tupleIJT0_T1_EEE"},
        {"_ZN7AscendC9MakeShapeIJiEEEDaDpRKT_(ptr %2)",
         "_ZN7AscendC17LocalMemAllocatorILNS_8HardwareE1EE5AllocINS_11TensorTraitIfEEEEv"},
        {"_ZN7AscendC18GetSysWorkSpacePtrEN6aicore3sdk6CallerE(ptr %2)", "_ZN6aicore3sdk6matmul4LinkD1Ev"}}) {
    CHECK(!warningsOn("310b", call).empty());
    CHECK(warningsOn("310b", call, "", needer).empty());
  }
  CHECK(warningsOn("910b", "_Z6printfINSt3__217integral_constantImLm3EEEJEEiPKcT_DpT0_(ptr @.str)", "%d").empty());
}

TEST_CASE("the 950 has the makers of a Layout only for the calls that take one") {
  constexpr const char *kCall = "_ZN7AscendC9MakeShapeIJiEEEDaDpRKT_(ptr %2)";
  CHECK(warningsOn("950", kCall) == "the manual does not list MakeShape for this chip");
  for (const char *needer : {"_ZN7AscendC11TensorTraitIfEC2Ev", "_ZN7AscendC7Crd2IdxIiEEDav",
                             "_ZN7AscendC9TransDataIfEEvv", "_ZN7AscendC2Te10MakeTensorIiEEDav"})
    CHECK(warningsOn("950", kCall, "", needer).empty());
  CHECK(warningsOn("950", "_ZN7AscendC9MakeCoordIJiEEEDaDpRKT_(ptr %2)").empty());
}

TEST_CASE("only the listed calls take a tensor of a TensorTrait") {
  const auto warningsOf = [](std::string_view name, std::string_view type) {
    return warningsOn("910b",
                      fmt::format("_ZN7AscendC{}{}I{}EEvRKNS_11LocalTensorIT_EE(ptr %2)", name.size(), name, type));
  };
  CHECK(warningsOf("Not", "NS_11TensorTraitIsEE").starts_with("the manual does not list Not among"));
  CHECK(warningsOf("Not", "s").empty());
  CHECK(warningsOf("Abs", "NS_11TensorTraitIfEE").empty());
}
