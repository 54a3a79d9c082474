// Kernel types and tiling structs that depend on the tiling key.
#include <doctest/doctest.h>

#include "support/rewriting.h"

using namespace aicore;
using namespace aicore::test;

namespace {

// The two macros, as the preprocessor leaves them.
std::string testOf(const std::string &key) { return "if (isTilingKey(static_cast<uint64_t>(" + key + "))) {}"; }
std::string listOf(const std::string &first, const std::string &second) {
  return "if (isInKeyList(static_cast<uint64_t>(" + first + "), static_cast<uint64_t>(" + second + "))) {}";
}

/// The rewritten kernel, or the error.
std::string outcomeOf(const std::string &body) {
  try {
    return squeezed("__global__ void k() {" + body + "}");
  } catch (const Fatal &fatal) {
    return fatal.diagnostic.message.english();
  }
}

} // namespace

TEST_CASE("a tiling key may have its own kernel type and its own struct") {
  const std::string vector = "KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);",
                    mixed = "KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_1);",
                    cubeForOne = "KERNEL_TASK_TYPE(1, KERNEL_TYPE_MIX_AIC_1_0);",
                    structs = R"(REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR > 1", A);
                                 REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR < 3", B);)";
  const std::vector<std::pair<std::string, std::string>> cases{
      {vector + cubeForOne, "(TILING_KEY_IS(1)?::aicore::abi::KernelType::Cube:::aicore::abi::KernelType::Vector))"},
      {vector + cubeForOne, "if(TILING_KEY_IS(1)?false:true){AICORE_UNMIXED_KERNEL}AICORE_OPERATOR_MACRO"},
      {cubeForOne + testOf("0x1UL"), R"(("k",::aicore::abi::KernelType::Cube))"},
      {cubeForOne + testOf("1") + testOf("2"), "tiling key 2 has no kernel type"},
      {"KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_VECTOR_CORE);", R"(useName("KERNEL_TYPE_MIX_VECTOR_CORE")"},
      {"KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_VECTORCORE);", "is reserved"},
      {"KERNEL_TASK_TYPE(-1, KERNEL_TYPE_AIV_ONLY);", "not negative"},
      {testOf("-1"), "cannot be negative"},
      {mixed + listOf("1", "2"), "Mix1To1"},
      {mixed + listOf("2", "2"), "must differ"},
      {listOf("1", "2"), "needs a default kernel type"},
      {vector + listOf("1", "2"), "both cube and vector cores"},
      {mixed + cubeForOne + listOf("1", "2"), "both cube and vector cores"},
      {structs, "needs REGISTER_TILING_DEFAULT"},
      {"REGISTER_TILING_DEFAULT(A);" + structs + testOf("2"),
       "static_assert(!::aicore::sdk::bothChoose(2ULL>1,2ULL<3)"},
  };
  for (const auto &[body, words] : cases) {
    const std::string outcome = outcomeOf(body);
    CHECK_MESSAGE(outcome.find(words) != std::string::npos, outcome);
  }
}
