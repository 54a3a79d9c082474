#include <numbers>

#include "library/bench.h"

using namespace AscendC;
using namespace aicore::test;
using aicore::Code;

namespace {

using Buffer = LocalTensor<uint8_t>;
constexpr double kInfinity = HUGE_VAL, kNan = NAN;

double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }
double gelu(double x) { return x * sigmoid(2 * std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x)); }
double digamma(double x) {
  if (x < 0) return digamma(1 - x) - std::numbers::pi / std::tan(std::numbers::pi * x);
  return x < 1000 ? digamma(x + 1) - 1 / x : std::log(x) - 0.5 / x - 1 / (12 * x * x);
}

struct Unary {
  std::string name;
  void (*ofFloats)(const LocalTensor<float> &, const LocalTensor<float> &, const Buffer &, int);
  void (*ofHalves)(const LocalTensor<half> &, const LocalTensor<half> &, const Buffer &, int);
  double (*reference)(double);
  double lowest, highest, steps;
  /// Results below it are held to an absolute error.
  double floor = 0;
  /// The manual allows no smaller source.
  double leastMagnitude = 0;
};

#define CALL(Name)                                                                                                     \
  [](const auto &dst, const auto &src, const Buffer &buffer, int count) { Name(dst, src, buffer, count); }
#define UNARY(Name, reference, ...)                                                                                    \
  Unary {                                                                                                              \
    #Name, CALL(Name), CALL(Name), [](double x) { return reference; }, __VA_ARGS__                                     \
  }

/// Half are spread evenly, and half over the magnitudes.
Numbers samples(Bench &bench, int count, double lowest, double highest) {
  Numbers values = bench.uniform(count, lowest, highest);
  const double centre = std::clamp(0.0, lowest, highest);
  for (int i = 0; i < count; i += 2)
    values[i] = centre + std::ldexp(values[i] - centre, -static_cast<int>(bench.random.between(1, 20)));
  return values;
}

} // namespace

TEST_CASE("functions of one tensor are as accurate as docs/library.md says, in their helper's least buffer") {
  const Unary functions[]{
      UNARY(Sin, std::sin(x), -65504, 65504, 3),
      UNARY(Cos, std::cos(x), -65504, 65504, 3),
      UNARY(Tan, std::tan(x), -65472, 65472, 5),
      UNARY(Asin, std::asin(x), -1, 1, 5),
      UNARY(Acos, std::acos(x), -1, 1, 5),
      UNARY(Atan, std::atan(x), -1000, 1000, 5),
      UNARY(Sinh, std::sinh(x), -89, 89, 4),
      UNARY(Cosh, std::cosh(x), -89, 89, 4),
      UNARY(Tanh, std::tanh(x), -12, 12, 4),
      UNARY(Asinh, std::asinh(x), -65504, 65504, 4),
      UNARY(Acosh, std::acosh(x), 1, 65504, 4),
      UNARY(Atanh, std::atanh(x), -0.99, 0.99, 4, 0, 0.00101),
      UNARY(Erf, std::erf(x), -5, 5, 4),
      UNARY(Erfc, std::erfc(x), -9, 9, 8),
      UNARY(Lgamma, std::lgamma(x), -30, 1000, 16, 1),
      UNARY(Digamma, digamma(x), 0.001, 1000, 8, 1),
      UNARY(Log2, std::log2(x), 0.001, 60000, 2),
      UNARY(Sigmoid, sigmoid(x), -80, 80, 3),
      UNARY(Gelu, gelu(x), -10, 10, 4, 0.25),
      UNARY(FasterGelu, x * sigmoid(1.702 * x), -10, 10, 4, 0.25),
      UNARY(Floor, std::floor(x), -1e4, 1e4, 0),
      UNARY(Ceil, std::ceil(x), -1e4, 1e4, 0),
      UNARY(Round, std::nearbyint(x), -1e4, 1e4, 0),
      UNARY(Trunc, std::trunc(x), -1e4, 1e4, 0),
      UNARY(Frac, x - std::trunc(x), -1e4, 1e4, 0),
      UNARY(Sign,
            x > 0   ? 1.0
            : x < 0 ? -1.0
                    : 0.0,
            -5, 5, 0),
  };
  constexpr int kCount = 1501;
  for (const Unary &function : functions) {
    INFO(function.name);
    onBothChips([&](Bench &bench) {
      if (bench.is950) bench.random = Random(8);
      uint32_t most = 0, least = 0;
      GetSinMaxMinTmpSize(shapeOf({kCount}), 4, false, most, least);
      Numbers x = samples(bench, kCount, function.lowest, function.highest);
      std::ranges::replace_if(
          x, [&](double value) { return std::abs(value) < function.leastMagnitude; }, function.leastMagnitude);
      const auto floats = bench.empty<float>(kCount);
      function.ofFloats(floats, bench.holding<float>(x), bench.buffer(most), kCount);
      checkHolds(floats, mapped(x, function.reference), function.steps, function.floor);

      const auto halves = bench.empty<half>(kCount);
      const auto src = bench.holding<half>(x);
      // The least buffer makes many short steps, so it takes only the end.
      constexpr int kInMost = 1344;
      function.ofHalves(halves, src, bench.buffer(most), kInMost);
      function.ofHalves(halves[kInMost], src[kInMost], bench.buffer(least), kCount - kInMost);
      checkHolds(halves,
                 mapped(x,
                        [&](double value) {
                          const double result = function.reference(value);
                          return std::abs(result) < 65000 ? result : kUnset;
                        }),
                 function.steps == 0 ? 0 : 0.51, function.floor);
    });
  }
}

TEST_CASE("functions give the limits at special values, and the manual's examples") {
  onBothChips([](Bench &bench) {
    const auto y = bench.empty<float>(8),
               x = bench.holding<float>({-kInfinity, -2, -0.0, 0, kNan, -kNan, 2, kInfinity});
    Sign(y, x);
    checkHolds(y, {-1, -1, 0, 0, 0, 0, 1, 1});
    Tanh(y, x);
    checkHolds(y, {-1, std::tanh(-2), 0, 0, kNan, kNan, std::tanh(2), 1}, 4);
    Erf(y, x);
    checkHolds(y, {-1, std::erf(-2), 0, 0, kNan, kNan, std::erf(2), 1}, 2);
    Erfc(y, x);
    checkHolds(y, {2, std::erfc(-2), 1, 1, kNan, kNan, std::erfc(2), 0}, 4, 1e-30);
    Atan(y, x);
    checkHolds(y, {-std::numbers::pi / 2, std::atan(-2), 0, 0, kNan, kNan, std::atan(2), std::numbers::pi / 2}, 2);
    Sinh(y, x);
    checkHolds(y, {-kInfinity, std::sinh(-2), 0, 0, kNan, kNan, std::sinh(2), kInfinity}, 2);
    Lgamma(y, x);
    checkHolds(y, {kUnset, kInfinity, kInfinity, kInfinity, kNan, kNan, 0, kInfinity}, 16, 1);
    Digamma(y, bench.holding<float>({5.3675685, 0.26528683, -2.872628, 2.9387941, 9.001339}), 5);
    checkHolds(y, {1.5843406, -3.978809, -6.2081366, 0.8983184, 2.1407988}, 16, 1);

    const auto halves = bench.holding<half>({0.0841, 5.633, -3.059});
    FasterGeluV2(halves, halves, 3);
    checkHolds(halves, {0.0486, 5.633, 0}, 2);
    Gelu(halves, bench.holding<half>({-1.241, 0.0774, 2.55}), 3);
    checkHolds(halves, {-0.13342285, 0.04107666, 2.5390625}, 3);
    FasterGelu(halves, bench.holding<half>({-1.83887, 3.12891, 1.3291}), 3);
    checkHolds(halves, {-0.0769653, 3.11328, 1.20312}, 3);
    GeGLU(halves, bench.holding<half>({-2.56, 2.55}), bench.holding<half>({2, 2}), 2);
    checkHolds(halves, {-5.004, 4.984}, 2);
    SwiGLU(y, bench.holding<float>({4}), bench.holding<float>({0.5}), 1, 1);
    checkHolds(y, {1.2449187}, 2);
  });
}

TEST_CASE("undefined padding stays in its own lanes") {
  onBothChips([](Bench &bench) {
    Numbers x = bench.rows(4, 8, 5, -3, 3);
    const auto tensor = bench.empty<float>(32);
    Erf(tensor, bench.holding<float>(x));
    checkHolds(tensor, mapped(x, [](double value) { return std::erf(value); }), 4);
  });
}

TEST_CASE("the functions that take no buffer work in their destination") {
  onBothChips([](Bench &bench) {
    Numbers x = bench.uniform(500, 0.01, 8), wide = bench.uniform(500, -20, 20);
    const auto src = bench.holding<half>(x), dst = bench.empty<half>(500);
    const auto floats = bench.holding<float>(wide), results = bench.empty<float>(500);
    Buffer spare;
    PopStackBuffer<uint8_t, TPosition::LCM>(spare);
    bench.buffer(spare.GetSize());
    Silu(dst, src, 500);
    checkHolds(dst, mapped(x, [](double value) { return value * sigmoid(value); }), 2);
    Log(dst, src, 500);
    checkHolds(dst, mapped(x, [](double value) { return std::log(value); }), 0.51);
    Log10(dst, src, 500);
    checkHolds(dst, mapped(x, [](double value) { return std::log10(value); }), 2);
    ClampMax(dst, src, 3, 500);
    checkHolds(dst, mapped(x, [](double value) { return std::min(value, 3.0); }));
    Swish(results, floats, 500, 0.5F);
    checkHolds(results, mapped(wide, [](double value) { return value * sigmoid(value / 2); }), 3);
    ClampMin(results, floats, -1, 500);
    checkHolds(results, mapped(wide, [](double value) { return std::max(value, -1.0); }));
  });
}

TEST_CASE("functions of several operands match their formulas") {
  onBothChips([](Bench &bench) {
    constexpr int kCount = 333;
    Numbers a = bench.uniform(kCount, 0.1, 9), b = bench.uniform(kCount, -4, 4);
    const auto x = bench.holding<float>(a), y = bench.holding<float>(b), z = bench.empty<float>(kCount);
    const Buffer buffer = bench.buffer(1024);
    const auto each = [&](double (*function)(double, double)) {
      return tabulated(kCount, [&](int64_t i) { return function(a[i], b[i]); });
    };
    Power(z, x, y, buffer, kCount);
    checkHolds(z, each([](double p, double q) { return std::pow(p, q); }), 16);
    Power(z, x, 2.5F, kCount);
    checkHolds(z, each([](double p, double) { return std::pow(p, 2.5); }), 16);
    Power(z, 10.0F, y, kCount);
    checkHolds(z, each([](double, double q) { return std::pow(10, q); }), 16);
    Fmod(z, x, y, buffer, kCount);
    checkHolds(z, each([](double p, double q) { return std::fmod(p, q); }), 1, 8);
    SwiGLU(z, x, y, 1.5F, buffer, kCount);
    checkHolds(z, each([](double p, double q) { return p * q * sigmoid(1.5 * q); }), 8);
    GeGLU(z, x, y, buffer, kCount);
    checkHolds(z, each([](double p, double q) { return p * gelu(q); }), 8, 1);
    ReGlu(z, x, y, kCount);
    checkHolds(z, each([](double p, double q) { return p * std::max(q, 0.0); }), 0.5);
    Exp<float, 12>(z, y, buffer, kCount);
    checkHolds(z, each([](double, double q) { return std::exp(q); }), 3);
    Exp<float, 1>(z, y, kCount);
    checkHolds(z, each([](double, double q) { return std::exp(std::floor(q)) * (1 + q - std::floor(q)); }), 3);
    Axpy(y, bench.holding<half>(a), 3, buffer, kCount);
    checkHolds(y, each([](double p, double q) { return 3 * p + q; }), 0.5);
  });
}

TEST_CASE("Power takes negative bases, zeros and integers") {
  onBothChips([](Bench &bench) {
    const auto z = bench.empty<float>(8);
    Power(z, bench.holding<float>({-2, -2, -2, 0, 0, 0, 1, kNan}),
          bench.holding<float>({3, 2, 0.5, 0, 2, -1, kNan, 0}));
    checkHolds(z, {-8, 4, kNan, 1, 0, kInfinity, 1, 1}, 2);
    const auto whole = bench.empty<int32_t>(8), bases = bench.holding<int32_t>({3, -3, 2, 0, 7, -1, 1, 5});
    Power(whole, bases, bench.holding<int32_t>({19, 3, 30, 0, 1, -3, -2, -1}), bench.buffer(1024));
    checkHolds(whole, {1162261467, -27, 1 << 30, 1, 7, -1, 1, 0});
    Power(whole, bases, 5);
    checkHolds(whole, {243, -243, 32, 0, 16807, -1, 1, 3125});
    Power(whole, 2, bench.holding<int32_t>({0, 1, 2, 3, 4, 5, 6, 20}));
    checkHolds(whole, {1, 2, 4, 8, 16, 32, 64, 1 << 20});
  });
}

TEST_CASE("Xor and ReduceXorSum work on the bits") {
  onBothChips([](Bench &bench) {
    Numbers a = bench.uniform(200, -150, 150), b = bench.uniform(200, -150, 150);
    const auto x = bench.holding<int16_t>(a), y = bench.holding<int16_t>(b), z = bench.empty<int16_t>(200);
    const Numbers expected = tabulated(200, [&](int64_t i) { return static_cast<int>(a[i]) ^ static_cast<int>(b[i]); });
    Xor(z, x, y, bench.buffer(1024), 200);
    checkHolds(z, expected);
    ReduceXorSum(z, x, y, 200);
    checkHolds(z, {std::accumulate(expected.begin(), expected.end(), 0.0)});
    ReduceXorSum(z, bench.holding<int16_t>({30000, 30000}), bench.holding<int16_t>({0, 0}), 2);
    checkHolds(z, {32767});
  });
}

TEST_CASE("the 950 has logic, tests of values and a few more functions") {
  checkClean(runOn("950", [](Bench &bench) {
    const auto x = bench.holding<float>({0, -0.0, 3, kNan, kInfinity, 1e-40, -2.5}), z = bench.empty<float>(7),
               w = bench.empty<float>(7);
    const auto y = bench.holding<float>({0, 1, 4, kInfinity, 0, 0, 6});
    const auto flags = bench.empty<bool>(7);
    IsNan(flags, x, 7);
    checkHolds(flags, {0, 0, 0, 1, 0, 0, 0});
    IsInf(z, x, 7);
    checkHolds(z, {0, 0, 0, 0, 1, 0, 0});
    IsFinite(flags, x, 7);
    checkHolds(flags, {1, 1, 1, 0, 0, 1, 1});
    LogicalAnd(flags, x, y, 7);
    checkHolds(flags, {0, 0, 1, 1, 0, 0, 1});
    LogicalXor(flags, x, y, 7);
    checkHolds(flags, {0, 1, 0, 0, 1, 1, 0});
    const auto opposites = bench.empty<bool>(7);
    LogicalNot(opposites, flags, 7);
    checkHolds(opposites, {1, 0, 1, 1, 0, 0, 1});
    Where(z, 9.0F, y, opposites, 7);
    checkHolds(z, {9, 1, 9, 9, 0, 0, 9});
    LogicalOrs(flags, y, 0.0F, 7);
    checkHolds(flags, {0, 1, 1, 1, 0, 0, 1});
    LogicalAnds(flags, x, y[1], 7);
    checkHolds(flags, {0, 0, 1, 1, 1, 1, 1});
    Hypot(z, x, y, 7);
    checkHolds(z, {0, 1, 5, kInfinity, kInfinity, 1e-40, 6.5}, 1);
    Clamp(z, x, -1.0F, y, 7);
    checkHolds(z, {0, 0, 3, kNan, 0, 0, -1});
    Rint(z, x, 7);
    checkHolds(z, {0, 0, 3, kNan, kInfinity, 0, -2});
    Fma(z, x, y, y, 3);
    checkHolds(z, {0, 1, 16});
    SinCos(z, w, y, 3);
    checkHolds(z, {0, std::sin(1), std::sin(4)}, 2);
    checkHolds(w, {1, std::cos(1), std::cos(4)}, 2);

    const auto bytes = bench.holding<uint8_t>({12, 255, 0}), others = bench.holding<uint8_t>({10, 1, 0}),
               out = bench.empty<uint8_t>(3);
    BitwiseXor(out, bytes, others, 3);
    checkHolds(out, {6, 254, 0});
    BitwiseOr(out, bytes, others, 3);
    checkHolds(out, {14, 255, 0});
    BitwiseAnd(out, bytes, others, 3);
    checkHolds(out, {8, 1, 0});
    BitwiseNot(out, bytes, 3);
    checkHolds(out, {243, 0, 255});
    const auto longs = bench.holding<int64_t>({-5e12, 0, 0x1p40});
    LogicalOr(flags, longs, longs, 3);
    checkHolds(flags, {1, 0, 1});
    const auto signs = bench.empty<int64_t>(3);
    Sign(signs, longs, 3);
    checkHolds(signs, {-1, 0, 1});
  }));
}

TEST_CASE("quantisation scales by tensor and by channel") {
  onBothChips([](Bench &bench) {
    const auto toHalf = [](double value) { return static_cast<double>(half(value)); };
    const auto toByte = [&](double value) { return std::clamp(std::nearbyint(toHalf(value)), -128.0, 127.0); };
    Numbers x = bench.uniform(192, -90, 90), scales = bench.uniform(64, 0.5, 2), offsets = bench.uniform(64, -4, 4);
    const auto bytes = bench.empty<int8_t>(192);
    const Buffer buffer = bench.buffer(1024);
    AscendQuant(bytes, bench.holding<float>(x), buffer, 2, 0.5F, 192);
    checkHolds(bytes, mapped(x, [&](double value) { return toByte(toHalf(value) * 2 + 0.5); }));
    const auto halves = bench.holding<half>(x), scale = bench.holding<half>(scales),
               offset = bench.holding<half>(offsets);
    AscendQuant<half>(bytes, halves, buffer, scale, offset);
    Numbers codes = tabulated(192, [&](int64_t i) { return toByte(toHalf(x[i] * scales[i % 64]) + offsets[i % 64]); });
    checkHolds(bytes, codes);

    const auto restored = [&](const std::function<int64_t(int64_t)> &place) {
      return tabulated(192, [&](int64_t i) { return toHalf(codes[i] + offsets[place(i)]) * scales[place(i)]; });
    };
    AscendAntiQuant<int8_t, half, false>(halves, bytes, offset, scale, buffer, 6, {2, 32, 2, 32});
    checkHolds(halves, restored([](int64_t i) { return i / 96 * 32 + i % 32; }), 0.5);
    AscendAntiQuant<int8_t, half, true>(halves, bytes, offset, scale, buffer, 64, {3, 2, 3, 2});
    checkHolds(halves, restored([](int64_t i) { return i / 32; }), 0.5);
    const auto brains = bench.empty<bfloat16_t>(192);
    AscendAntiQuant<int8_t, bfloat16_t, false>(brains, bytes, 3, 0.25, 6);
    checkHolds(brains, mapped(codes, [](double code) { return (code + 3) / 4; }), 0.5);

    const auto sums = bench.holding<int32_t>(codes);
    AscendDequant(brains, sums, bench.holding<float>(scales), buffer, {4, 8, 5});
    checkHolds(
        brains,
        tabulated(64, [&](int64_t i) { return i % 16 < 5 ? codes[i / 16 * 8 + i % 16] * scales[i % 16] : kUnset; }),
        0.51);
    const auto words = bench.holding<uint64_t>(
        mapped(scales, [](double value) { return 0x1p46 + std::bit_cast<uint32_t>(static_cast<float>(value)); }));
    AscendDequant(halves, sums, words, buffer, {1, 192, 16});
    checkHolds(halves, tabulated(192, [&](int64_t i) { return codes[i] * scales[i % 16]; }), 0.51);
    const auto floats = bench.empty<float>(192);
    AscendDequant(floats, sums, 0.5F, {3, 64, 64});
    checkHolds(floats, mapped(codes, [](double code) { return code / 2; }));
  });
}

TEST_CASE("a faulty call of a high-level function is reported under its own name and line") {
  const auto run = [](const std::function<void(Bench &, const LocalTensor<float> &)> &kernel,
                      const char *chip = "910b") {
    return runOn(chip, [&](Bench &bench) { kernel(bench, bench.holding<float>(Numbers(64, 1))); });
  };
  const uint32_t line = __LINE__ + 1;
  const auto small = run([](Bench &bench, auto x) { Erf(x, x, bench.buffer(32), 64); });
  checkRaises(small, Code::BufferCapacity, "bytes of temporary space, but its buffer has 32");
  CHECK(small.diagnostics[0].message.english().starts_with("Erf needs"));
  CHECK(small.diagnostics[0].locations[0].line == line);
  checkRaises(run([](Bench &, const LocalTensor<float> &x) { Tanh(x, x, x.ReinterpretCast<uint8_t>(), 32); }),
              Code::OperandOverlap, "the temporary space of Tanh overlaps an operand");
  checkRaises(run([](Bench &, auto x) { Tanh(x[8], x, 32); }), Code::OperandOverlap,
              "the destination of Tanh overlaps");
  checkRaises(run([](Bench &bench, auto x) { Floor(bench.empty<float>(8), x, 64); }), Code::OutOfBounds,
              "Floor writes");
  checkRaises(run([](Bench &, auto x) { Erf(x, x); }), Code::OperandOverlap,
              "the destination of Erf is one of its sources");
  CHECK(run([](Bench &, auto x) { Log(x, x); }).diagnostics.at(0).severity == aicore::Severity::Warning);
  checkClean(run([](Bench &, auto x) { Gelu(x, x, 64); }));
  static constexpr uint32_t kShape[]{2, 8};
  checkRaises(run([](Bench &, auto x) { ReduceProd<float, Pattern::Reduce::AR>(x, x, kShape, true); }),
              Code::OperandOverlap, "one of its sources");
  checkRaises(run([](Bench &, auto x) { ReduceProd<float, Pattern::Reduce::AR>(x[32], x, kShape, false); }, "950"),
              Code::ParameterRange, "srcInnerPad of ReduceProd is false");
  checkRaises(run([](Bench &, auto x) { Sin(x[32], x, 8); }, "310b"), Code::WrongChip, "the 310b has no Sin");
  checkRaises(run([](Bench &, auto x) { Sin(x, x, -1); }), Code::ParameterRange, "count of Sin is -1");
  checkRaises(run([](Bench &, auto x) { Hypot(x, x, x); }), Code::WrongChip, "the 910b has no Hypot");
  checkRaises(run([](Bench &, auto x) { Sin(x, x); }, "310"), Code::WrongChip, "the 310 has no Sin");
  checkRaises(run([](Bench &bench, auto) { Sin(bench.empty<int32_t>(8), bench.empty<int32_t>(8)); }), Code::WrongType,
              "Sin does not take int32_t");
  checkRaises(run([](Bench &bench, auto x) {
                const auto y = bench.empty<float>(64);
                Floor(y, x);
                y.GetValue(0);
              }),
              Code::PipeRace, "Floor");
}

TEST_CASE("a call keeps to the start of a buffer that is cut from a larger tensor, and leaves a plain mask") {
  checkClean(runOn(
      "910b",
      [](Bench &bench) {
        const auto x = bench.holding<float>(Numbers(512, 0.5)), shared = bench.holding<float>(Numbers(2048, 7));
        SetMaskCount();
        Erf(bench.empty<float>(512), x, shared.ReinterpretCast<uint8_t>(), 512);
        checkHolds(shared[512], Numbers(1536, 7));
      },
      true));
}

TEST_CASE("the 310P and the 310B run the functions that they have, whatever instructions they lack") {
  for (const char *chip : {"310p", "310b"}) {
    checkClean(runOn(chip, [](Bench &bench) {
      Numbers x = bench.uniform(100, -9, 9);
      const auto y = bench.empty<float>(100);
      Floor(y, bench.holding<float>(x), 100);
      checkHolds(y, mapped(x, [](double value) { return std::floor(value); }));
    }));
  }
}
