// Quantisation by tensor, channel, token and group.
#include "library/bench.h"
#include "numeric/plain_convert.h"

using namespace AscendC;
using namespace aicore::test;
using aicore::Code;
using aicore::Type;

namespace {

constexpr int64_t kRows = 40, kColumns = 64, kSize = kRows * kColumns;

int64_t scaleOf(QuantizePolicy policy, int kDim, int64_t i) {
  const int64_t row = i / kColumns, column = i % kColumns;
  if (policy == QuantizePolicy::PER_GROUP) return kDim == 1 ? row * 2 + column / 32 : row / 32 * kColumns + column;
  return policy == QuantizePolicy::PER_TOKEN ? row : column;
}

template <QuantizePolicy policy, int kDim = 1> void checkPolicy() {
  INFO("policy ", int(policy), ", kDim ", kDim);
  checkClean(runOn("950", [](Bench &bench) {
    // Eighths and small whole numbers, so that float is exact.
    const auto eighths = [&](int64_t count, double most) {
      return mapped(bench.uniform(count, -most, most), [](double each) { return std::round(each * 8) / 8; });
    };
    Numbers x = eighths(kSize, 40), scales = eighths(128, 4), offsets = eighths(128, 9),
            whole = mapped(x, [](double each) { return std::round(3 * each); });
    const auto src = bench.holding<float>(x), scale = bench.holding<float>(scales),
               offset = bench.holding<float>(offsets), real = bench.empty<float>(kSize);
    const auto codes = bench.empty<int8_t>(kSize);
    const auto buffer = bench.buffer(4096);
    const auto each = [&](auto formula) {
      return tabulated(kSize, [&](int64_t i) {
        return formula(i, scales[scaleOf(policy, kDim, i)], offsets[scaleOf(policy, kDim, i)]);
      });
    };
    const QuantizeParams shape{kRows, kColumns, 32};
    const AscendQuantParam counted{kRows, kColumns, kSize, 32};

    const Numbers quantised =
        each([&](int64_t i, double s, double o) { return std::clamp(std::nearbyint(x[i] * s + o), -128.0, 127.0); });
    const Numbers restored = each([&](int64_t i, double s, double o) { return (quantised[i] + o) * s; }),
                  scaled = each([&](int64_t i, double s, double) { return whole[i] * s; });
    const auto sums = bench.holding<int32_t>(whole);
    Quantize<QuantizeConfig{policy, true, RoundMode::CAST_RINT, kDim}>(codes, src, buffer, scale, offset, shape),
        checkHolds(codes, quantised);
    const auto halves = bench.empty<half>(kSize);
    AntiQuantize<AntiQuantizeConfig{policy, true, kDim}>(halves, codes, bench.holding<half>(scales),
                                                         bench.holding<half>(offsets), buffer, shape),
        checkHolds(halves, restored, 0.5);
    Dequantize<DequantizeConfig{policy, false, kDim}>(real, sums, scale, offset, shape), checkHolds(real, scaled);
    if constexpr (policy == QuantizePolicy::PER_CHANNEL) return;
    AscendQuant<int8_t, float, float, false, AscendQuantConfig(false, kDim, RoundMode::CAST_FLOOR), policy>(
        codes, src, buffer, scale, offset, counted);
    const Numbers floors =
        each([&](int64_t i, double s, double) { return std::clamp(std::floor(x[i] * s), -128.0, 127.0); });
    checkHolds(codes, floors);
    AscendAntiQuant<float, int8_t, float, AscendAntiQuantConfig{false, false, kDim}, policy>(real, codes, scale, offset,
                                                                                             buffer, counted);
    checkHolds(real, each([&](int64_t i, double s, double) { return floors[i] * s; }));
    AscendDequant<float, int32_t, float, AscendDeQuantConfig{false, kDim}, policy>(real, sums, scale, offset, buffer,
                                                                                   counted),
        checkHolds(real, scaled);
  }));
}

} // namespace

TEST_CASE("each element is quantised and restored with the scale of its column, row or group") {
  checkPolicy<QuantizePolicy::PER_CHANNEL>();
  checkPolicy<QuantizePolicy::PER_TOKEN>();
  checkPolicy<QuantizePolicy::PER_GROUP, 1>();
  checkPolicy<QuantizePolicy::PER_GROUP, 0>();
}

TEST_CASE("quantisation goes to 8-bit floats, and comes back from 4-bit floats with powers of two") {
  checkClean(runOn("950", [](Bench &bench) {
    Numbers x = bench.uniform(128, -100, 100), pairs = tabulated(64, [](int64_t i) { return i * 37 % 256; }),
            powers{127, 130, 120, 128};
    const auto narrow = bench.empty<fp8_e4m3fn_t>(128);
    Quantize<QuantizeConfig{QuantizePolicy::PER_TENSOR, false}>(narrow, bench.holding<float>(x), 2.0F, 0.0F, {2, 64});
    checkHolds(narrow.ReinterpretCast<uint8_t>(),
               mapped(x, [](double each) { return plainType(Type::Fp8E4M3).encode(2 * each); }));
    const auto halves = bench.empty<half>(128);
    AscendAntiQuant<fp8_e4m3fn_t, half, false>(halves, narrow, half(0), half(0.5), 64);
    checkHolds(halves, mapped(x, [](double each) {
                 return double(plainType(Type::Fp8E4M3).decode(plainType(Type::Fp8E4M3).encode(2 * each))) / 2;
               }));
    const auto real = bench.empty<bfloat16_t>(128);
    const auto scales = bench.holding<uint8_t>(powers).ReinterpretCast<fp8_e8m0_t>();
    AntiQuantize<AntiQuantizeConfig{AntiQuantizePolicy::PER_GROUP}>(
        real, bench.holding<uint8_t>(pairs).ReinterpretCast<fp4x2_e2m1_t>(), scales, scales, {2, 64, 32});
    checkHolds(real, tabulated(128, [&](int64_t i) {
                 return std::ldexp(double(plainType(Type::Fp4E2M1).decode(int(pairs[i / 2]) >> i % 2 * 4 & 15)),
                                   int(powers[i / 32]) - 127);
               }));
  }));
}

TEST_CASE("quantisation by group names what its page forbids") {
  const auto run = [](const char *chip, uint32_t groupSize) {
    return runOn(chip, [&](Bench &bench) {
      const auto x = bench.holding<float>(Numbers(64, 1));
      Quantize<QuantizeConfig{QuantizePolicy::PER_GROUP, false}>(bench.empty<int8_t>(64), x, x, x, {1, 64, groupSize});
    });
  };
  checkRaises(run("950", 16), Code::ParameterRange, "groupSize");
  checkRaises(run("910b", 32), Code::WrongChip, "Quantize");
}

TEST_CASE("quantisation to hifloat8_t may round in the hybrid way") {
  checkClean(runOn("950", [](Bench &bench) {
    // From 16 the values are 4 apart, and the lowest bits of 17 make a threshold of 0.
    const auto src = bench.holding<float>(Numbers(32, 8.5)), scale = bench.holding<float>(Numbers(8, 2)),
               real = bench.empty<float>(32);
    const auto codes = bench.empty<hifloat8_t>(32);
    Quantize<QuantizeConfig{QuantizePolicy::PER_TOKEN, false, RoundMode::CAST_HYBRID}>(codes, src, bench.buffer(4096),
                                                                                       scale, scale, {1, 32});
    Cast(real, codes, RoundMode::CAST_NONE, 32), checkHolds(real, Numbers(32, 20));
  }));
}
