// What only an operator project or a CPU debug build has.
#include "support/device.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;

namespace {

struct Tiling {
  uint32_t lengths[2];
};

std::function<void(uint8_t *)> body;

void kernel(uint8_t *gm) {
  abi::aicore_kernel_enter(sdk::Caller()("kernel"), abi::KernelType::Vector);
  AICORE_PARAMETER(gm)
  body(gm);
}

enum class Start : uint8_t { Direct, Manifest, Debug };

Report runAs(Start start, const std::string &chip = "910b") {
  return runHost(
      [&] {
        auto *gm = static_cast<uint8_t *>(GmAlloc(32));
        if (start == Start::Direct) AICORE_LAUNCH(kernel)(2)(gm);
        else if (start == Start::Manifest) launch([&] { kernel(gm); }, 2);
        else ICPU_RUN_KF(kernel, 2, gm);
        GmFree(gm);
      },
      chip);
}

} // namespace

TEST_CASE("the tiling macros get a warning only in a kernel that the host launches directly") {
  const Tiling own{};
  const std::vector<std::pair<const char *, std::function<void(uint8_t *)>>> cases{
      {"GET_TILING_DATA", [](uint8_t *gm) { GET_TILING_DATA_WITH_STRUCT(Tiling, data, gm) }},
      {"GET_TILING_DATA", [](uint8_t *gm) { GET_TILING_DATA_MEMBER(Tiling, lengths, data, gm) }},
      {"GET_TILING_DATA_PTR", [](uint8_t *gm) { GET_TILING_DATA_PTR_WITH_STRUCT(Tiling, data, gm)(void) data; }},
      {"COPY_TILING_WITH_STRUCT", [&](uint8_t *) { COPY_TILING_WITH_STRUCT(Tiling, &own, data)(void) data; }},
      {"COPY_TILING_WITH_ARRAY", [&](uint8_t *) { COPY_TILING_WITH_ARRAY(uint32_t, 2, &own, data)(void) data; }},
      {"TILING_KEY_IS", [](uint8_t *) { CHECK(TILING_KEY_IS(0)); }},
  };
  for (const auto &[name, use] : cases) {
    body = use;
    checkRaises(runAs(Start::Direct), Code::WrongContext, name);
    checkClean(runAs(Start::Manifest));
    checkClean(runAs(Start::Debug));
  }
}

TEST_CASE("the calls of a CPU debug build get a warning in any other") {
  body = [](uint8_t *) { local<float>(0, 8).Print(0); };
  checkRaises(runAs(Start::Direct), Code::WrongContext, "only a CPU debug build has Print");
  checkRaises(runAs(Start::Manifest), Code::WrongContext, "only a CPU debug build has Print");
  checkClean(runAs(Start::Debug));
  body = [](uint8_t *) {
    AICORE_CPU_DEBUG_KERNEL
    TPipe().GetBaseAddr(static_cast<int8_t>(TPosition::VECIN));
  };
  checkClean(runAs(Start::Direct));
}

TEST_CASE("ICPU_RUN_KF and GmFree take the memory of GmAlloc, which must be freed") {
  body = [](uint8_t *) {};
  const auto other = [] {
    void *memory = nullptr;
    aclrtMalloc(&memory, 32, ACL_MEM_MALLOC_HUGE_FIRST);
    return static_cast<uint8_t *>(memory);
  };
  checkRaises(runHost([&] { ICPU_RUN_KF(kernel, 2, other()); }), Code::WrongContext, "'gm' is other memory");
  checkRaises(runHost([&] { GmFree(other()); }), Code::WrongContext, "GmFree needs memory from GmAlloc");
  checkRaises(runHost([] { ICPU_RUN_KF(kernel, 1, GmAlloc(32)); }), Code::WrongContext, "never freed");
  checkClean(runHost([] { ICPU_RUN_KF(kernel, 1, nullptr); }));
}

TEST_CASE("SetKernelMode chooses the cores of ICPU_RUN_KF, on a chip that has two kinds") {
  using enum KernelMode;
  for (const auto &[chip, mode, wanted] : {std::tuple{"910b", AIV_MODE, "v"},
                                           {"910b", AIC_MODE, "c"},
                                           {"950", MIX_MODE, "cvv"},
                                           {"310p", MIX_MODE, "c"}}) {
    std::string cores;
    body = [&](uint8_t *) { cores += ASCEND_IS_NOT_AIV ? 'c' : 'v'; };
    const KernelMode chosen = mode;
    checkClean(runHost(
        [&] {
          SetKernelMode(chosen);
          ICPU_RUN_KF(kernel, 1, nullptr);
        },
        chip));
    CHECK(cores == wanted);
  }
}

TEST_CASE("NDEBUG turns off assert, but not ascendc_assert") {
#ifndef NDEBUG
  checkRaises(runKernel([] { assert(GetBlockIdx() == 1, "%d", 1); }), Code::Assertion, "GetBlockIdx() == 1");
#define NDEBUG
#endif
  checkClean(runKernel([] { assert(GetBlockIdx() == 1); }));
  checkRaises(runKernel([] { ascendc_assert(GetBlockIdx() == 1); }), Code::Assertion, "GetBlockIdx() == 1");
}

TEST_CASE("the class TSCM gets a warning on the 910b, where a TQue at that position does not") {
  const auto run = []<typename Queue>(const char *chip) {
    return runKernel(
        [] {
          TPipe pipe;
          Queue queue;
          pipe.InitBuffer(queue, 1, 512);
        },
        chip, 1, abi::KernelType::Cube);
  };
  checkRaises(run.operator()<TSCM<TPosition::GM, 1>>("910b"), Code::WrongChip, "TSCM");
  checkClean(run.operator()<TSCM<TPosition::GM, 1>>("950"));
  checkClean(run.operator()<TQue<TPosition::TSCM, 1>>("910b"));
}
