// A long loop of GetValue and SetValue reaches the checks in batches, and must get the findings of a short one.
#include "checks/kernel.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;
using enum HardEvent;

namespace {

/// Fills `y`, and then reads it until `accesses` have been made.
void warmUp(Tensors &t, int accesses) {
  for (int i = 0; i < accesses; ++i) {
    if (i < 64) t.y.SetValue(i, 1.0F);
    else t.y.GetValue(i % 64);
  }
}

std::vector<Code> codesAfter(int accesses, const std::function<void(Tensors &)> &before,
                             const std::function<void(Tensors &)> &after) {
  const auto kernel = [&](Tensors &t) {
    before(t);
    warmUp(t, accesses);
    after(t);
  };
  std::vector<Code> codes;
  for (const Diagnostic &found : check(kernel, {.autoSync = false}).diagnostics) codes.push_back(found.code);
  return codes;
}

} // namespace

TEST_CASE("a scalar access gets the same finding after any number of others") {
  const auto nothing = [](Tensors &) {};
  const auto copyIn = [](Tensors &t) { DataCopy(t.x, t.in, 64); };
  const auto copyInAndWait = [&](Tensors &t) {
    copyIn(t);
    order<MTE2_S>();
  };
  const auto read = [](Tensors &t) { t.x.GetValue(5); };
  const auto writeAndUse = [](Tensors &t) {
    t.x.SetValue(0, 2.0F);
    Abs(t.z, t.x, 1);
  };
  const auto readAndHalt = [](Tensors &t) {
    t.x.GetValue(5);
    t.x.GetValue(1 << 24);
  };
  for (const int accesses : {1, 63, 64, 65, 200, 20000}) {
    CAPTURE(accesses);
    CHECK(codesAfter(accesses, copyInAndWait, read).empty());
    CHECK(codesAfter(accesses, copyIn, read) == std::vector{Code::PipeRace});
    CHECK(codesAfter(accesses, nothing, read) == std::vector{Code::Uninitialized});
    CHECK(codesAfter(accesses, nothing, writeAndUse) == std::vector{Code::PipeRace});
    const std::vector<Code> ofHalted = codesAfter(accesses, copyIn, readAndHalt);
    CHECK(std::ranges::count(ofHalted, Code::PipeRace) == 1);
    CHECK(std::ranges::count(ofHalted, Code::OutOfBounds) == 1);
  }
}
