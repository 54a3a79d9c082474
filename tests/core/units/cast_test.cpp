// Cast, dequantisation and the compound operations.
#include "expected_ub.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;

namespace {

using enum RoundMode;
constexpr Type f16 = Type::Half, f32 = Type::Float, s8 = Type::Int8, u8 = Type::UInt8, s16 = Type::Int16,
               s32 = Type::Int32;

int64_t lanesOf(Type a, Type b) { return 256 / std::max(sizeOf(a), sizeOf(b)); }

struct CompoundCase {
  Type from, to;
  const char *chip;
  std::function<void(const Strided &dst, const Strided &a, const Strided &b, const Extent &extent)> run;
  std::function<double(double a, double b, double dst, Type type)> formula;
  bool readsDst = false;
  Extent::Form lastForm = Extent::Counter;
};

#define BINARY(Name)                                                                                                   \
  [](const Strided &d, const Strided &a, const Strided &b, const Extent &e) {                                          \
    if (e.form == Extent::Count) Name(d.tensor(), a.tensor(), b.tensor(), e.number);                                   \
    else                                                                                                               \
      Name(d.tensor(), a.tensor(), b.tensor(), e.mask(), e.repeats,                                                    \
           {d.block, a.block, b.block, d.repeat, a.repeat, b.repeat});                                                 \
  }
#define BY_COUNT(Name)                                                                                                 \
  [](const Strided &d, const Strided &a, const Strided &b, const Extent &e) {                                          \
    Name(d.tensor(), a.tensor(), b.tensor(), e.number);                                                                \
  }
#define FORMULA(...)                                                                                                   \
  []([[maybe_unused]] double a, [[maybe_unused]] double b, [[maybe_unused]] double dst, [[maybe_unused]] Type t) {     \
    return __VA_ARGS__;                                                                                                \
  }

double relu(double x) { return x > 0 ? x : 0; }

} // namespace

TEST_CASE("Cast follows the wider type's mask, with seeded repeats and strides") {
  struct Case {
    Type from, to;
    RoundMode mode;
    Rounding rounding = Rounding::NearestEven;
  };
  forTrials("910b", 240, [](ExpectedUb &ub, Random &random) {
    const Case each = random.oneOf<Case>({{f16, f32, CAST_NONE},
                                          {f32, f16, CAST_NONE},
                                          {f32, Type::BFloat16, CAST_CEIL, Rounding::Ceil},
                                          {f16, s8, CAST_ROUND, Rounding::NearestAway},
                                          {u8, f16, CAST_NONE},
                                          {f16, s32, CAST_FLOOR, Rounding::Floor},
                                          {f32, Type::Int64, CAST_TRUNC, Rounding::TowardZero},
                                          {Type::Int64, s32, CAST_NONE},
                                          {f32, f32, CAST_RINT},
                                          {f16, Type::Int4, CAST_RINT},
                                          {Type::Int4, f16, CAST_NONE}});
    const bool fromFour = each.from == Type::Int4, toFour = each.to == Type::Int4;
    ub.fill(random, each.from);
    const Extent extent(random, lanesOf(each.from, each.to), Extent::Count, Extent::Counter,
                        fromFour || toFour ? 2 : 1);
    const Strided dst(random, extent, each.to, kDst, true), src(random, extent, each.from, kA);
    if (extent.form == Extent::Count) Cast(dst.tensor(), src.tensor(), each.mode, extent.number);
    else
      Cast(dst.tensor(), src.tensor(), each.mode, extent.mask(), extent.repeats,
           {dst.block, src.block, dst.repeat, src.repeat});
    uint64_t previous = 0;
    extent.forEach([&](int64_t repeat, int64_t lane) {
      const uint64_t code = ub.bits(src.at(repeat, lane), sizeOf(each.from));
      const Exact value = plainType(each.from).decode(fromFour ? code >> lane % 2 * 4 & 15 : code);
      const uint64_t result = plainType(each.to).encode(
          each.from == each.to ? PlainType::rounded(value, each.rounding) : value, each.rounding);
      ub.setBits(dst.at(repeat, lane), toFour ? std::exchange(previous, result) | result << 4 : result,
                 sizeOf(each.to));
    });
  });
}

TEST_CASE("Cast names the types and modes that the chip has") {
  const auto x = local<float>(0, 64);
  const auto h = local<half>(1024, 64);
  const auto b = local<int8_t>(2048, 64);
  checkRaises(runKernel([&] { Cast(b, x, CAST_RINT, 8); }), Code::WrongType,
              "It converts float to int16_t, int32_t, int64_t, half, bfloat16_t, float.");
  checkRaises(runKernel([&] { Cast(x, h, CAST_RINT, 8); }), Code::ParameterRange, "It takes CAST_NONE.");
  checkRaises(runKernel([&] { Cast(h.ReinterpretCast<bfloat16_t>(), x, CAST_NONE, 8); }), Code::ParameterRange,
              "with CAST_NONE on the 910b");
  checkClean(runKernel([&] { Cast(b, h, CAST_NONE, 8); }));
  checkRaises(runKernel([&] { Cast(b, h, CAST_NONE, 8); }, "950"), Code::ParameterRange,
              "It takes CAST_RINT, CAST_FLOOR");
  checkRaises(runKernel([&] { Cast(b, h, CAST_RINT, 8); }, "310"), Code::ParameterRange,
              "It takes CAST_NONE, CAST_FLOOR");
  checkRaises(runKernel([&] { Cast(b.ReinterpretCast<int4b_t>(), h, CAST_RINT, 7); }), Code::ParameterRange,
              "a count must be even");
  checkRaises(runKernel([&] { Cast(h, x.ReinterpretCast<int32_t>(), CAST_NONE, 8); }), Code::Uninitialized,
              "needs SetDeqScale(half)");
  CHECK(b.ReinterpretCast<int4b_t>().GetSize() == 128);
  CHECK(b.ReinterpretCast<int4b_t>()[64].view.offset == 2048 + 32);
}

TEST_CASE("the 950 converts complex and 8-bit numbers, truncates, and narrows in place") {
  checkClean(runKernel(
      [] {
        const auto z = holding<complex64>(0, {{1.5F, -2.25F}, {3, 70000}});
        Cast(z.ReinterpretCast<complex32>(), z, CAST_TRUNC, 2);
        CHECK(numbers(contents(local<half>(0, 4))) == Numbers{1.5, -2.25, 3, 65504});
        const auto x = holding<float>(0, {2.5F, -0.3F, 500});
        const auto small = local<fp8_e4m3fn_t>(256, 3);
        Cast(small, x, CAST_RINT, 3);
        CHECK(Cast(small.GetValue(1)) == -0.3125);
        CHECK(std::isnan(Cast(small.GetValue(2))));
        Truncate<float, CAST_ROUND>(x, x, 2);
        CHECK(numbers(contents(x)) == Numbers{3, 0, 500});
        Duplicate(z, complex64(4, 5), 2);
        CHECK(numbers(contents(z.ReinterpretCast<float>())) == Numbers{4, 5, 4, 5});
      },
      "950"));
}

TEST_CASE("scalar casts round as asked") {
  checkClean(runKernel([] {
    CHECK(Cast<float, int32_t, CAST_ROUND>(-2.5F) == -3);
    CHECK(ScalarCast<float, int32_t, CAST_RINT>(2.5F) == 2);
    CHECK(Cast<float, half, CAST_ODD>(0.5F + 0x1p-12F) == 0.5F + 0x1p-11F);
    CHECK(Cast(Cast(0.5F + 0x1p-9F + 0x1p-11F)) == 0.5F + 0x1p-8F);
    CHECK(ToFloat(ToBfloat16(257)) == 256);
  }));
  checkRaises(runKernel([] { Cast<float, half, CAST_RINT>(1); }), Code::ParameterRange, "It takes CAST_ODD.");
}

TEST_CASE("CastDequant scales, offsets and fills one half of each block") {
  forTrials("910b", 60, [](ExpectedUb &ub, Random &random) {
    ub.fill(random, s16, 0, ExpectedUb::kBytes, 400);
    VdeqInfo info;
    const bool perLane = random.chance(), isSigned = random.chance();
    for (int i = 0; i < 16; ++i) {
      info.vdeqScale[i] = i == 0 || perLane ? static_cast<float>(random.between(-40, 40)) / 32 : info.vdeqScale[0];
      info.vdeqOffset[i] = static_cast<int16_t>(i == 0 || perLane ? random.between(-256, 255) : info.vdeqOffset[0]);
      info.vdeqSignMode[i] = isSigned;
    }
    if (perLane) SetDeqScale(local<uint64_t>(kB, 16), info);
    // The chip drops the low 13 bits of the scale.
    else SetDeqScale(info.vdeqScale[0] * (1 + 0x1p-12F), info.vdeqOffset[0], isSigned);
    ub.restart();
    const Extent extent(random, 128, Extent::Length);
    const Strided blocks(random, extent, s16, kDst, true), src(random, extent, s16, kA), dst(isSigned ? s8 : u8, kDst);
    const UnaryRepeatParams strides{blocks.block, src.block, blocks.repeat, src.repeat};
    if (perLane) CastDequant(dst.tensor(), src.tensor(), extent.mask(), extent.repeats, strides);
    else
      CastDeq<uint16_t, uint16_t, true, false, false>(dst.tensor(), src.tensor(), extent.mask(), extent.repeats,
                                                      strides);
    extent.forEach([&](int64_t repeat, int64_t lane) {
      for (int i = 0; perLane && i < 16; ++i) ub.bits(kB + 8 * i, 8);
      ub.set(dst.type, blocks.at(repeat, lane / 16 * 16) + (perLane ? 16 : 0) + lane % 16,
             ub.get(s16, src.at(repeat, lane)) * info.vdeqScale[lane % 16] + info.vdeqOffset[lane % 16]);
    });
  });
  checkClean(runKernel([] {
    const auto sums = holding<int32_t>(0, {1 << 20, -3, 1 << 30});
    const auto out = local<half>(256, 3);
    SetDeqScale(half(0x1p-10));
    CastDequant(out, sums, 2);
    Cast(out[2].ReinterpretCast<half>()[14], sums, CAST_NONE, 3);
    CHECK(numbers(contents(local<half>(256, 2))) == Numbers{1024, -3 * 0x1p-10});
    CHECK(local<half>(288, 3).GetValue(2) == INFINITY);
  }));
}

TEST_CASE("each compound operation rounds after every step") {
  const std::vector<CompoundCase> cases{
      {f16, f16, "910b", BINARY(MulAddDst), FORMULA(inType(t, a * b) + dst), true},
      {f16, f32, "910b", BINARY(MulAddDst), FORMULA(a * b + dst), true},
      {f16, f16, "910b", BINARY(FusedMulAdd), FORMULA(inType(t, a * dst) + b), true},
      {f32, f32, "910b", BINARY(MulAddRelu), FORMULA(relu(a * dst + b)), true},
      {f16, f16, "910b", BINARY(FusedMulAddRelu), FORMULA(relu(inType(t, a * dst) + b)), true},
      {s16, s16, "910b", BINARY(AddRelu), FORMULA(relu(a + b))},
      {f32, f32, "910b", BINARY(SubRelu), FORMULA(relu(a - b))},
      {f16, s8, "910b", BINARY(AddReluCast), FORMULA(relu(inType(t, a + b)))},
      {s16, s8, "910b", BINARY(SubReluCast), FORMULA(relu(a - b))},
      {f32, f16, "910b", BINARY(SubReluCast), FORMULA(relu(a - b))},
      {f16, u8, "910b", BINARY(MulCast), FORMULA(inType(t, a * b))},
      {s32, f16, "910b", BINARY(AddDeqRelu), FORMULA(relu((a + b) * -0.375))},
      {f16, f16, "950", BY_COUNT(AbsSub), FORMULA(std::abs(a - b)), false, Extent::Count},
      {f16, f32, "950", BY_COUNT(ExpSub), FORMULA(std::exp(a - b)), false, Extent::Count},
      {f32, f32, "950", BY_COUNT(Prelu), FORMULA(a > 0 ? a : a * b), false, Extent::Count},
  };
  for (const CompoundCase &each : cases) {
    INFO("case ", &each - cases.data());
    forTrials(each.chip, 16, [&](ExpectedUb &ub, Random &random) {
      SetDeqScale(half(-0.375));
      ub.fill(random, each.from, 0, ExpectedUb::kBytes, 300);
      ub.fill(random, each.to, kDst, kA);
      const Extent extent(random, lanesOf(each.from, each.to), Extent::Count, each.lastForm);
      const Strided dst(random, extent, each.to, kDst, true), a(random, extent, each.from, kA),
          b(random, extent, each.from, kB);
      each.run(dst, a, b, extent);
      extent.forEach([&](int64_t repeat, int64_t lane) {
        const double held = each.readsDst ? ub.get(each.to, dst.at(repeat, lane)) : 0;
        ub.set(each.to, dst.at(repeat, lane),
               each.formula(ub.get(each.from, a.at(repeat, lane)), ub.get(each.from, b.at(repeat, lane)), held,
                            each.from));
      });
    });
  }
}

TEST_CASE("Axpy, the shifts and Copy take masks, repeats and strides") {
  forTrials("910b", 100, [](ExpectedUb &ub, Random &random) {
    const int64_t which = random.between(0, 4), places = random.between(0, 6);
    const Type from = which < 2 ? f16 : s16, to = which == 1 ? f32 : from;
    ub.fill(random, from, 0, ExpectedUb::kBytes, 900);
    ub.fill(random, to, kDst, kA);
    const Extent extent(random, lanesOf(from, to), Extent::Length, which == 4 ? Extent::Bits : Extent::Counter);
    Strided dst(random, extent, to, kDst, true);
    const Strided src(random, extent, from, kA);
    const UnaryRepeatParams strides{dst.block, src.block, dst.repeat, src.repeat};
    if (which < 2) Axpy(dst.tensor<half>(), src.tensor<half>(), half(1.375), extent.mask(), extent.repeats, strides);
    if (which == 2)
      ShiftRight<uint16_t>(dst.tensor(), src.tensor(), places, extent.mask(), extent.repeats, strides, true);
    if (which == 3) ShiftLeft<uint16_t>(dst.tensor(), src.tensor(), places % 5, extent.mask(), extent.repeats, strides);
    if (which == 4)
      Copy(dst.tensor(), src.tensor(), extent.mask(), extent.repeats, {dst.block, src.block, dst.repeat, src.repeat});
    extent.forEach([&](int64_t repeat, int64_t lane) {
      const double x = ub.get(from, src.at(repeat, lane));
      ub.set(to, dst.at(repeat, lane),
             which < 2    ? inType(to, x * 1.375) + ub.get(to, dst.at(repeat, lane))
             : which == 2 ? std::floor(x / (1 << places) + 0.5)
             : which == 3 ? x * (1 << places % 5)
                          : x);
    });
  });
  checkClean(runKernel([] {
    const auto x = holding<int16_t>(0, {static_cast<int16_t>(0b1010101010101010)});
    ShiftLeft<int16_t>(x, x, 1, 1);
    CHECK(static_cast<uint16_t>(x.GetValue(0)) == 0b1101010101010100);
  }));
  const auto x = local<int16_t>(0, 16);
  checkRaises(runKernel([&] { ShiftRight<int16_t>(x, x, 17, 16); }), Code::ParameterRange,
              "the shift of ShiftRight is 17, but must be 0 to 16");
  checkRaises(runKernel([&] { ShiftRight(x, x, x, 16); }), Code::WrongChip,
              "has no ShiftRight with a tensor of amounts");
  checkRaises(runKernel([&] { Copy(x, x, 16); }), Code::WrongChip, "has no Copy with a count");
}

TEST_CASE("in counter mode, Copy's mask counts the elements of each repeat") {
  forTrials("910b", 20, [](ExpectedUb &ub, Random &random) {
    ub.fill(random, f32);
    const int64_t count = random.between(0, 150), repeats = random.between(0, 3);
    Strided dst(f32, kDst), src(f32, kA);
    dst.block = random.between(1, 2), dst.repeat = 40, src.block = random.between(0, 3),
    src.repeat = random.between(0, 40);
    SetMaskCount();
    Copy(dst.tensor(), src.tensor(), count, repeats, {dst.block, src.block, dst.repeat, src.repeat});
    for (int64_t i = 0; i < repeats * count; ++i)
      ub.move(dst.at(i / count, i % count), src.at(i / count, i % count), 4);
  });
}

TEST_CASE("the 950 multiplies wide, scales to half with ties away, and shifts by a tensor") {
  checkClean(runKernel(
      [] {
        const auto a = holding<int32_t>(0, {1 << 30, -3}), b = holding<int32_t>(32, {12, 5}),
                   low = local<int32_t>(64, 2), high = local<int32_t>(96, 2);
        Mull(low, high, a, b, 2);
        CHECK(numbers(contents(low)) == Numbers{0, -15});
        CHECK(numbers(contents(high)) == Numbers{3, -1});
        ShiftRight(low, a, b, 2);
        CHECK(numbers(contents(low)) == Numbers{1 << 18, -1});
        const auto out = local<half>(128, 1);
        MulsCast(out, 0.5F, holding<float>(0, {4098}), 1);
        CHECK(out.GetValue(0) == 2050);
      },
      "950"));
}

TEST_CASE("BilinearInterpolation sums weighted blocks along each row") {
  forTrials("910b", 12, [](ExpectedUb &ub, Random &random) {
    ub.fill(random, f16);
    const int64_t across = random.between(1, 3), down = random.between(1, 3), work = kC + 1024;
    const bool perBlock = random.chance();
    for (int64_t i = 0; i < 8 * across * down; ++i) ub.poke(kC + 4 * i, 32 * random.between(0, 99), 4);
    BilinearInterpolation(local<half>(kDst, 0), local<half>(kA, 0), local<uint32_t>(kC, 0), local<half>(kB, 0), 128,
                          across, perBlock, 1, 144, down, local<uint8_t>(work, 0));
    ub.spoil(work, 256 * across * down);
    for (int64_t i = 0; i < 128 * down; ++i) {
      double sum = -0.0;
      for (int64_t term = i / 128 * across; term < (i / 128 + 1) * across; ++term) {
        const int64_t block = 8 * term + i % 128 / 16;
        sum = inType(f16,
                     sum + inType(f16, ub.get(f16, kA + static_cast<int64_t>(ub.bits(kC + 4 * block, 4)) + i % 16 * 2) *
                                           ub.get(f16, kB + 2 * (perBlock ? block : term))));
      }
      ub.set(f16, kDst + 2 * (i / 128 * 144 + i % 128), sum);
    }
  });
}
