#include <complex>

#include "reg/registers.h"
#include "support/plain_float.h"

using namespace aicore;
using namespace aicore::test;
using AscendC::CMPMODE;
using AscendC::RoundMode;
using Reg::MaskMergeMode;
using Reg::RegLayout;

// The formula sees one lane of each source, and of the old destination, as x, y and z of the type Plain.
#define LANES(Name, arguments, formula, ...)                                                                           \
  Reg::Name arguments;                                                                                                 \
  o.check(#Name, [&](int lane) {                                                                                       \
    [[maybe_unused]] const auto x = Plain(o.x[lane]), y = Plain(o.y[lane]), z = Plain(o.old[lane]), s = Plain(o.y[0]); \
    return formula;                                                                                                    \
  } __VA_OPT__(, ) __VA_ARGS__)
#define UNARY(Name, formula) LANES(Name, (o.dst, o.a, o.mask), formula)
#define BINARY(Name, formula) LANES(Name, (o.dst, o.a, o.b, o.mask), formula)
#define SCALAR(Name, formula) LANES(Name, (o.dst, o.a, o.y[0], o.mask), formula)

TEST_CASE_TEMPLATE("register arithmetic on reals is the exact result, rounded once", T, half, float) {
  using Plain = double;
  forSeeds([](Random &random, uint8_t *) {
    Operands<T> o(random);
    for (int lane = 0; lane < kLanes<T>; ++lane) o.y[lane] = o.y[lane] == 0 ? T(1) : o.y[lane];
    for (int lane = 0; lane < kLanes<T>; ++lane) o.x[lane] = o.x[lane] == 0 ? T(2) : o.x[lane];
    o.a = holding<T>(o.x);
    o.b = holding<T>(o.y);
    BINARY(Add, x + y);
    BINARY(Sub, x - y);
    BINARY(Mul, x * y);
    BINARY(Div, x / y);
    BINARY(Max, std::max(x, y));
    BINARY(Min, std::min(x, y));
    BINARY(AbsSub, std::abs(x - y));
    BINARY(Prelu, x > 0 ? x : x * y);
    BINARY(MulAddDst, x * y + z);
    BINARY(MulDstAdd, z * x + y);
    SCALAR(Adds, x + s);
    SCALAR(Muls, x * s);
    SCALAR(Maxs, std::max(x, s));
    SCALAR(Mins, std::min(x, s));
    SCALAR(LeakyRelu, x > 0 ? x : x * s);
    SCALAR(Axpy, x * s + z);
    UNARY(Abs, std::abs(x));
    UNARY(Neg, -x);
    UNARY(Relu, std::max(x, 0.0));
    UNARY(Exp, std::exp(x));
    UNARY(Sqrt, x < 0 ? NAN : std::sqrt(x));
    UNARY(Ln, x < 0 ? NAN : std::log(x));
    UNARY(Log, x < 0 ? NAN : std::log(x));
    UNARY(Log2, x < 0 ? NAN : std::log2(x));
    UNARY(Log10, x < 0 ? NAN : std::log10(x));
    Reg::Truncate<T, RoundMode::CAST_FLOOR>(o.dst, o.a, o.mask);
    o.check("Truncate down", [&](int lane) { return std::floor(double{o.x[lane]}); });
    Reg::Truncate<T, RoundMode::CAST_ROUND>(o.dst, o.a, o.mask);
    o.check("Truncate to nearest", [&](int lane) { return std::round(double{o.x[lane]}); });
    Reg::Add<T, MaskMergeMode::MERGING>(o.dst, o.a, o.b, o.mask);
    o.check("merging Add", [&](int lane) { return o.x[lane] + o.y[lane]; }, true);
    Reg::Arange<T, Reg::IndexOrder::DECREASE_ORDER>(o.dst, 0.5F);
    checkLanes("Arange", o.dst, [](int lane) { return kLanes<T> - 0.5 - lane; });
  });
}

TEST_CASE_TEMPLATE("register arithmetic on integers wraps", T, int8_t, uint16_t, int32_t, int64_t) {
  forSeeds([](Random &random, uint8_t *) {
    Operands<T> o(random);
    {
      using Plain = uint64_t;
      BINARY(Add, x + y);
      BINARY(Sub, x - y);
      BINARY(And, x & y);
      BINARY(Or, x | y);
      BINARY(Xor, x ^ y);
      UNARY(Not, ~x);
      SCALAR(Adds, x + s);
      if constexpr (sizeof(T) > 1) {
        BINARY(Mul, x * y);
        BINARY(MulAddDst, x * y + z);
      }
      if constexpr (std::is_signed_v<T>) {
        UNARY(Neg, 0 - x);
        Reg::Arange(o.dst, o.x[0]);
        checkLanes("Arange", o.dst, [&](int lane) { return static_cast<uint64_t>(o.x[0]) + lane; });
        o.dst = holding<T>(o.old);
      }
    }
    using Plain = T;
    BINARY(Max, std::max(x, y));
    SCALAR(Mins, std::min(x, s));
    if constexpr (sizeof(T) > 1) {
      BINARY(Div, x / y);
    }

    constexpr int kBits = 8 * sizeof(T);
    constexpr uint64_t kSign = std::is_signed_v<T> ? uint64_t{1} << (kBits - 1) : 0;
    const auto left = [](uint64_t x, int by) { return (x << by & ~kSign) | (x & kSign); };
    Values<std::make_signed_t<T>> by;
    for (auto &amount : by) amount = random.between(0, kBits - 1);
    auto amounts = holding<std::make_signed_t<T>>(by);
    LANES(ShiftLeft, (o.dst, o.a, amounts, o.mask), left(x, by[lane]));
    LANES(ShiftRight, (o.dst, o.a, amounts, o.mask), x >> by[lane]);
    LANES(ShiftLefts, (o.dst, o.a, static_cast<int16_t>(by[0]), o.mask), left(x, by[0]));
    LANES(ShiftRights, (o.dst, o.a, static_cast<int16_t>(by[0]), o.mask), x >> by[0]);
    LANES(ShiftLefts, (o.dst, o.a, int16_t{256}, o.mask), 0);
    LANES(ShiftRights, (o.dst, o.a, int16_t{256}, o.mask), (x & kSign) != 0 ? -1 : 0);
  });
}

TEST_CASE_TEMPLATE("comparisons set the bit of each lane's first byte, and Select follows it", T, uint8_t, bfloat16_t,
                   int64_t) {
  forSeeds([](Random &random, uint8_t *) {
    Operands<T> o(random);
    for (int lane = 0; lane < kLanes<T>; lane += 3) o.y[lane] = o.x[lane];
    o.b = holding<T>(o.y);
    Reg::MaskReg result;
    const auto check = [&](std::string_view what, const std::function<bool(T, T)> &holds) {
      checkBits(what, result, [&](int bit) {
        return bit % sizeof(T) == 0 && o.bits[bit] && holds(o.x[bit / sizeof(T)], o.y[bit / sizeof(T)]);
      });
    };
#define COMPARE(MODE, op)                                                                                              \
  Reg::Compare<T, CMPMODE::MODE>(result, o.a, o.b, o.mask);                                                            \
  check(#MODE, [](T x, T y) { return x op y; })
    COMPARE(LT, <);
    COMPARE(GT, >);
    COMPARE(EQ, ==);
    COMPARE(LE, <=);
    COMPARE(GE, >=);
    COMPARE(NE, !=);
    Reg::Compares<T, CMPMODE::GE>(result, o.a, o.y[0], o.mask);
    check("Compares", [&](T x, T) { return x >= o.y[0]; });
    Reg::Select(o.dst, o.a, o.b, o.mask);
    checkLanes("Select", o.dst, [&](int lane) { return o.on(lane) ? o.x[lane] : o.y[lane]; });
  });
}

TEST_CASE("carries chain 32-bit lanes into 64-bit sums, differences and products") {
  forSeeds([](Random &random, uint8_t *) {
    Operands<uint32_t> low(random), high(random);
    const auto wide = [](uint64_t top, uint32_t bottom) { return top << 32 | bottom; };
    Reg::MaskReg carry, carryOut;
    Reg::Add(carry, low.dst, low.a, low.b, high.mask);
    Reg::AddC(carryOut, high.dst, high.a, high.b, carry, high.mask);
    high.check("AddC", [&](int i) { return (wide(high.x[i], low.x[i]) + wide(high.y[i], low.y[i])) >> 32; });
    checkBits("the carry of AddC", carryOut, [&](int bit) {
      const int i = bit / 4;
      return bit % 4 == 0 && high.on(i) && wide(high.x[i], low.x[i]) > ~wide(high.y[i], low.y[i]);
    });
    Reg::Sub(carry, low.dst, low.a, low.b, high.mask);
    checkBits("no borrow", carry,
              [&](int bit) { return bit % 4 == 0 && high.bits[bit] && low.x[bit / 4] >= low.y[bit / 4]; });
    Reg::SubC(carry, high.dst, high.a, high.b, carry, high.mask);
    high.check("SubC", [&](int i) { return (wide(high.x[i], low.x[i]) - wide(high.y[i], low.y[i])) >> 32; });

    Operands<int32_t> o(random);
    Reg::RegTensor<int32_t> top;
    Reg::Mull(o.dst, top, o.a, o.b, o.mask);
    o.check("Mull", [&](int i) { return int64_t{o.x[i]} * o.y[i]; });
    checkLanes("the top of Mull", top, [&](int i) { return o.on(i) ? int64_t{o.x[i]} * o.y[i] >> 32 : 0; });
  });
}

namespace {
template <RegLayout layout, RoundMode rounding = RoundMode::UNKNOWN, Reg::SatMode saturation = Reg::SatMode::UNKNOWN>
constexpr Reg::CastTrait kTrait{layout, saturation, MaskMergeMode::ZEROING, rounding};
}

TEST_CASE("a cast's layout places the narrow lanes, and its mask goes by the source") {
  forSeeds([](Random &random, uint8_t *) {
    Operands<half> h(random);
    Operands<float> f(random);
    Operands<int32_t> w(random);
    Operands<uint8_t> b(random);
    Reg::Cast<int32_t, half, kTrait<RegLayout::ONE, RoundMode::CAST_CEIL>>(w.dst, h.a, h.mask);
    checkLanes("half to int32", w.dst, [&](int i) { return h.on(2 * i + 1) ? std::ceil(float{h.x[2 * i + 1]}) : 0; });
    Reg::Cast<half, float, kTrait<RegLayout::ONE, RoundMode::CAST_RINT, Reg::SatMode::NO_SAT>>(h.dst, f.a, f.mask);
    checkLanes("float to half", h.dst, [&](int i) { return i % 2 == 1 && f.on(i / 2) ? f.x[i / 2] : 0; });
    Reg::Cast<int32_t, float, kTrait<RegLayout::UNKNOWN, RoundMode::CAST_RINT, Reg::SatMode::SAT>>(w.dst, f.a, f.mask);
    checkLanes("float to int32", w.dst, [&](int i) { return f.on(i) ? std::nearbyint(f.x[i]) : 0; });
    Reg::RegTensor<uint32_t> words;
    Reg::Cast<uint32_t, uint8_t, kTrait<RegLayout::THREE>>(words, b.a, b.mask);
    checkLanes("uint8 to uint32", words, [&](int i) { return b.on(4 * i + 3) ? b.x[4 * i + 3] : 0; });
    Reg::Cast<uint8_t, int32_t, kTrait<RegLayout::TWO, RoundMode::UNKNOWN, Reg::SatMode::SAT>>(b.dst, w.a, w.mask);
    checkLanes("int32 to uint8", b.dst,
               [&](int i) { return i % 4 == 2 && w.on(i / 4) ? std::clamp(w.x[i / 4], 0, 255) : 0; });

    Reg::ExpSub(f.dst, f.a, f.b, f.mask);
    f.check("ExpSub", [&](int i) { return std::exp(double{f.x[i]} - f.y[i]); });
    Reg::ExpSub<float, half, RegLayout::ONE>(f.dst, h.a, h.b, h.mask);
    checkLanes("ExpSub of half", f.dst,
               [&](int i) { return h.on(2 * i + 1) ? std::exp(double{h.x[2 * i + 1]} - double{h.y[2 * i + 1]}) : 0; });
    // A nudge away from zero breaks ties as CAST_ROUND does, and moves nothing else across a boundary.
    Reg::MulsCast(h.dst, f.a, 37.0F, f.mask);
    checkLanes("MulsCast", h.dst,
               [&](int i) { return i % 2 == 0 && f.on(i / 2) ? f.x[i / 2] * 37.0 * (1 + 1e-9) : 0; });
  });
}

TEST_CASE("four-bit values convert two at a time, and 8-bit floats one at a time") {
  forSeeds([](Random &random, uint8_t *) {
    Operands<uint8_t> b(random);
    Operands<int16_t> s(random);
    auto &nibbles = reinterpret_cast<Reg::RegTensor<int4x2_t> &>(b.a);
    Reg::Cast<int16_t, int4x2_t, kTrait<RegLayout::TWO>>(s.dst, nibbles, b.mask);
    checkLanes("int4 to int16", s.dst, [&](int i) {
      const int byte = i / 2 * 4 + 2, nibble = b.x[byte] >> i % 2 * 4 & 15;
      return b.on(byte) ? nibble - (nibble > 7 ? 16 : 0) : 0;
    });
    Reg::Cast<int4x2_t, int16_t, kTrait<RegLayout::ONE, RoundMode::UNKNOWN, Reg::SatMode::SAT>>(nibbles, s.a, s.mask);
    checkLanes("int16 to int4", b.a, [&](int i) {
      const auto nibble = [&](int which) { return std::clamp<int>(s.x[i / 4 * 2 + which], -8, 7) & 15; };
      return i % 4 == 1 && s.on(i / 4 * 2) ? nibble(0) | nibble(1) << 4 : 0;
    });
    Reg::RegTensor<float> real;
    Reg::Cast<float, fp8_e5m2_t, kTrait<RegLayout::ZERO>>(real, reinterpret_cast<Reg::RegTensor<fp8_e5m2_t> &>(b.b),
                                                          b.mask);
    checkLanes("e5m2 to float", real, [&](int i) { return b.on(4 * i) ? PlainFormat{5, 2}.decode(b.y[4 * i]) : 0; });
  });
}

TEST_CASE("a trait's NO_SAT counts only after CTRL[60] is cleared") {
  checkClean(runKernel(
      [] {
        const auto narrowed = [] {
          Reg::RegTensor<int32_t> wide;
          Reg::RegTensor<uint8_t> narrow;
          __VEC_SCOPE__ {
            Reg::MaskReg all = Reg::CreateMask<int32_t>();
            Reg::Duplicate(wide, 257);
            Reg::Cast<uint8_t, int32_t, kTrait<RegLayout::ZERO, RoundMode::UNKNOWN, Reg::SatMode::NO_SAT>>(narrow, wide,
                                                                                                           all);
          }
          return int{valuesOf(narrow)[0]};
        };
        CHECK(narrowed() == 255);
        AscendC::SetCtrlSpr<60, 60>(0);
        CHECK(narrowed() == 1);
        AscendC::SetCtrlSpr<60, 60>(1);
      },
      "950"));
}

TEST_CASE("complex lanes follow std::complex") {
  forSeeds([](Random &random, uint8_t *) {
    Operands<float> o(random);
    o.bits.fill(true);
    o.mask = maskOf(o.bits);
    const auto view = [](auto &tensor) -> auto & { return reinterpret_cast<Reg::RegTensor<complex64> &>(tensor); };
    using Plain = std::complex<double>;
    const auto check = [&](std::string_view what, Plain (*formula)(Plain, Plain)) {
      INFO(what);
      for (int i = 0; i < 64; i += 2) {
        const Plain expected = formula({o.x[i], o.x[i + 1]}, {o.y[i], o.y[i + 1]});
        CHECK(std::abs(Plain(valuesOf(o.dst)[i], valuesOf(o.dst)[i + 1]) - expected) <= 1e-7 * std::abs(expected));
      }
    };
    Reg::Sub(view(o.dst), view(o.a), view(o.b), o.mask);
    check("Sub", [](Plain x, Plain y) { return x - y; });
    Reg::Adds(view(o.dst), view(o.a), complex64(1, 2), o.mask);
    check("Adds", [](Plain x, Plain) { return x + Plain(1, 2); });
    Reg::Mul(view(o.dst), view(o.a), view(o.b), o.mask);
    check("Mul", [](Plain x, Plain y) { return x * y; });
    Reg::Div(view(o.dst), view(o.a), view(o.b), o.mask);
    check("Div", [](Plain x, Plain y) { return x / y; });
    Reg::Abs(o.dst, view(o.a), o.mask);
    o.check("Abs", [&](int i) { return i < 32 ? std::hypot(double{o.x[2 * i]}, double{o.x[2 * i + 1]}) : 0; });
  });
}

TEST_CASE("a pair of registers holds the low and the high halves of 64 lanes") {
  forSeeds([](Random &random, uint8_t *ub) {
    auto *data = reinterpret_cast<int64_t *>(ub);
    std::array<int64_t, 64> x;
    for (int i = 0; i < 64; ++i) data[i] = x[i] = static_cast<int64_t>(random.bits()) >> 1;
    Reg::RegTensor<int64_t, Reg::RegTraitNumTwo> pair;
    Reg::LoadAlign(pair, data);
    checkLanes("the high halves", reinterpret_cast<Reg::RegTensor<int32_t> &>(pair.reg[1]),
               [&](int i) { return x[i] >> 32; });
    uint32_t count = 100;
    Reg::MaskReg mask = Reg::UpdateMask<int64_t, Reg::RegTraitNumTwo>(count);
    CHECK(count == 36);
    Reg::RegTensor<uint32_t> low;
    Reg::Pack(low, pair);
    checkLanes("Pack", low, [&](int i) { return x[i]; });
    Reg::RegTensor<float> real;
    Reg::Cast<float, int64_t, kTrait<RegLayout::ZERO, RoundMode::CAST_RINT>>(real, pair, mask);
    checkLanes("Cast", real, [&](int i) { return x[i]; });
    Reg::Adds(pair, pair, int64_t{1} << 40, mask);
    mask = Reg::UpdateMask<int64_t, Reg::RegTraitNumTwo>(count);
    Reg::StoreAlign(data, pair, mask);
    for (int i = 0; i < 36; ++i) x[i] += int64_t{1} << 40;
    checkBytes("StoreAlign", data, x.data(), sizeof x, 8);
  });
}

TEST_CASE("subnormals are flushed unless the algorithm keeps them, as in the manual's example") {
  static constexpr Reg::DivSpecificMode kKeeps{MaskMergeMode::ZEROING, false, Reg::DivAlgo::PRECISION_0ULP_FTZ_FALSE};
  checkClean(runRegisters([](uint8_t *) {
    Reg::RegTensor<float> one, tiny, quotient;
    Reg::MaskReg all = Reg::CreateMask<float>();
    Reg::Duplicate(one, 1);
    Reg::Duplicate(tiny, std::bit_cast<float>(0x8036A794));
    Reg::Div(quotient, one, tiny, all);
    CHECK(valuesOf(quotient)[0] == -INFINITY);
    Reg::Div<float, &kKeeps>(quotient, one, tiny, all);
    CHECK(std::bit_cast<uint32_t>(valuesOf(quotient)[0]) == 0xFF15E301);
  }));
}

TEST_CASE("a computation that the chip lacks is an error at its line") {
  Random random(1);
  Operands<int8_t> bytes(random);
  Operands<half> h(random);
  Operands<float> f(random);
  const uint32_t line = __LINE__ + 1;
  const Report report = runRegisters([&](uint8_t *) { Reg::Mul(bytes.dst, bytes.a, bytes.b, bytes.mask); });
  checkRaises(report, Code::WrongType, "Reg::Mul does not take int8_t");
  CHECK(report.diagnostics.at(0).locations.at(0).line == line);
  checkFails(Code::ParameterRange, "no MERGING",
             [&](uint8_t *) { Reg::Sub<half, MaskMergeMode::MERGING>(h.dst, h.a, h.b, h.mask); });
  checkFails(Code::ParameterRange, "is -1",
             [&](uint8_t *) { Reg::ShiftLefts(bytes.dst, bytes.a, int16_t{-1}, bytes.mask); });
  checkFails(Code::WrongType, "cannot convert int8_t to float", [&](uint8_t *) { Reg::Cast(f.dst, bytes.a, f.mask); });
  checkFails(Code::ParameterRange, "ZERO to ONE",
             [&](uint8_t *) { Reg::Cast<float, half, kTrait<RegLayout::TWO>>(f.dst, h.a, f.mask); });
  checkFails(Code::ParameterRange, "rounding mode",
             [&](uint8_t *) { Reg::Cast<half, float, kTrait<RegLayout::ZERO>>(h.dst, f.a, f.mask); });
  checkFails(Code::OperandOverlap, "needs two", [&](uint8_t *) { Reg::Interleave(f.dst, f.dst, f.a, f.b); });
  checkFails(Code::Uninitialized, "mask of Reg::Add has no value", [&](uint8_t *) {
    Reg::MaskReg unset;
    Reg::Add(f.dst, f.a, f.b, unset);
  });
  checkRaises(runKernel([&] { Reg::Add(f.dst, f.a, f.b, f.mask); }, "950"), Code::WrongContext, "works on registers");
  checkRaises(runKernel([&] { Reg::CreateMask<float>(); }), Code::WrongChip, "910b");
}
