// The algorithms that a config chooses on the 950.
#include "library/bench.h"

using namespace AscendC;
using namespace aicore::test;

namespace {

void on950(const std::function<void(Bench &)> &kernel) { checkClean(runOn("950", kernel)); }

/// Of either sign, spread over the magnitudes.
Numbers magnitudes(Bench &bench, int64_t count, double lowest, double highest) {
  return mapped(bench.uniform(count, lowest, highest),
                [&](double power) { return std::exp2(power) * (bench.random.bits() % 2 == 0 ? 1 : -1); });
}

template <typename T> void checkNarrowPower(Bench &bench) {
  Numbers x = bench.uniform(100, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()),
          y = bench.uniform(100, 0, 9);
  const auto bases = bench.holding<T>(x), exponents = bench.holding<T>(y), z = bench.empty<T>(100);
  const auto power = [](double base, double exponent) {
    uint32_t result = 1;
    for (int i = 0; i < exponent; ++i) result *= static_cast<uint32_t>(static_cast<int32_t>(base));
    return static_cast<T>(result);
  };
  Power(z, bases, exponents, bench.buffer(1024), 100),
      checkHolds(z, tabulated(100, [&](int64_t i) { return power(x[i], y[i]); }));
  Power(z, bases, 3, 100), checkHolds(z, mapped(x, [&](double base) { return power(base, 3); }));
  Power(z, 3, exponents, 100), checkHolds(z, mapped(y, [&](double exponent) { return power(3, exponent); }));
}

} // namespace

TEST_CASE("RADIAN_REDUCTION and SinCos take any angle") {
  on950([](Bench &bench) {
    Numbers x = magnitudes(bench, 1000, -5, 127.9);
    x[0] = NAN;
    const auto src = bench.holding<float>(x), sines = bench.empty<float>(1000), cosines = bench.empty<float>(1000);
    const Numbers expected = mapped(x, [](double angle) { return std::sin(angle); });
    Sin<float, false, SinConfig{SinAlgo::RADIAN_REDUCTION}>(sines, src, bench.buffer(1024), 1000);
    checkHolds(sines, expected, 4);
    SinCos(sines, cosines, src, 1000);
    checkHolds(sines, expected, 4);
    checkHolds(cosines, mapped(x, [](double angle) { return std::cos(angle); }), 4);
  });
}

TEST_CASE("ITERATION_COMPENSATION gives the exact remainder") {
  on950([](Bench &bench) {
    Numbers x = magnitudes(bench, 500, -149, 127.9), y = magnitudes(bench, 500, -149, 127.9);
    x[0] = 0x1.fffffep127, y[0] = 0x3p-149, x[1] = 6, y[1] = -3, y[2] = HUGE_VAL, y[3] = 0, x[4] = 0;
    const auto dividends = bench.holding<float>(x), divisors = bench.holding<float>(y), z = bench.empty<float>(500);
    Fmod<float, false, FmodConfig{FmodAlgo::ITERATION_COMPENSATION}>(z, dividends, divisors, bench.buffer(1024), 500);
    checkHolds(z, tabulated(500, [&](int64_t i) { return std::fmod(x[i], y[i]); }));
  });
}

TEST_CASE("the error of DOUBLE_FLOAT_TECH does not grow with the exponent") {
  on950([](Bench &bench) {
    static constexpr PowerConfig kPrecise{PowerAlgo::DOUBLE_FLOAT_TECH};
    Numbers x = mapped(magnitudes(bench, 1000, -10, 6.9), [](double power) { return std::exp2(power); }),
            y = bench.uniform(1000, -120, 120);
    for (size_t i = 0; i < x.size(); ++i) y[i] /= std::log2(x[i]);
    x[0] = -3, y[0] = 31, x[1] = 0, y[1] = 2, x[2] = HUGE_VAL, y[2] = -1, x[3] = 1;
    const auto bases = bench.holding<float>(x), exponents = bench.holding<float>(y), z = bench.empty<float>(1000);
    Power<float, false, kPrecise>(z, bases, exponents, bench.buffer(1024), 1000);
    checkHolds(z, tabulated(1000, [&](int64_t i) { return std::pow(x[i], y[i]); }), 6);
    Power<float, false, kPrecise>(z, 10.0F, bench.holding<float>({30, -30}), 2), checkHolds(z, {1e30, 1e-30}, 6);
    const auto brief = bench.empty<bfloat16_t>(2);
    Power<bfloat16_t, false, kPrecise>(brief, bench.holding<bfloat16_t>({-3, 0.5}), 3, bench.buffer(1024), 2),
        checkHolds(brief, {-27, 0.125});
  });
}

TEST_CASE("Power wraps in 8 and 16 bits") {
  on950(checkNarrowPower<int8_t>), on950(checkNarrowPower<uint8_t>);
  on950(checkNarrowPower<int16_t>), on950(checkNarrowPower<uint16_t>);
}
