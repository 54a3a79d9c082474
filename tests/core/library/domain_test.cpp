#include "support/device.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;

namespace {

template <typename Function> Report ofValue(float value, Function function, const char *chip = "910b") {
  return runKernel(
      [&] {
        const auto x = local<float>(0, 8), y = local<float>(32, 8);
        std::ranges::fill(contents(x), 0.5F), contents(x)[3] = value;
        function(y, x, local<uint8_t>(1024, 1024));
      },
      chip);
}

} // namespace

TEST_CASE("a value for which a function's page promises nothing gets a warning") {
  const auto sine = [](auto y, auto x, auto room) { Sin(y, x, room); };
  checkClean(ofValue(-65504, sine));
  checkClean(ofValue(NAN, sine));
  checkRaises(ofValue(1e6, sine), Code::ParameterRange, "element 3 of the source of Sin is 1e+06");
  checkRaises(ofValue(1.5, [](auto y, auto x, auto room) { Acos(y, x, room); }), Code::ParameterRange, "-1 to 1");
  checkRaises(ofValue(1e-4, [](auto y, auto x, auto room) { Atanh(y, x, room); }), Code::ParameterRange, "below 0.001");
}

TEST_CASE("the 310P rounds only what fits 32 bits, and ReduceAny takes only 0 and 1") {
  const auto floor = [](auto y, auto x, auto room) { Floor(y, x, room, 8); };
  checkClean(ofValue(1e10, floor));
  checkRaises(ofValue(1e10, floor, "310p"), Code::ParameterRange, "element 3 of the source of Floor");
  const auto any = [](auto y, auto x, auto room) {
    const uint32_t shape[]{1, 8};
    ReduceAny<float, Pattern::Reduce::AR>(y, x, room, shape, true);
  };
  checkRaises(ofValue(1, any), Code::ParameterRange, "element 0 of the source of ReduceAny is 0.5");
}
