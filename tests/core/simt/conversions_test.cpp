#include "numeric/plain_convert.h"
#include "simt/threads.h"
#include "simt_api/asc_fp8.h"
#include "support/random.h"

using namespace aicore;
using namespace aicore::test;

namespace {

/// Any bits half the time, and else a moderate number of eighths, among which are ties.
uint64_t anyValue(const PlainType &type, Random &random) {
  return random.chance() ? random.bits() & type.all()
                         : type.encode(static_cast<double>(random.between(-40000, 40000)) / 8);
}

void checkBits(const char *name, Type fromType, Type toType, Rounding rounding, bool saturates,
               const std::function<uint64_t(uint64_t)> &convert) {
  const PlainType from = plainType(fromType), to = plainType(toType);
  Random random(9);
  if (saturates) AscendC::SetCtrlSpr<60, 60>(0);
  for (int trial = 0; trial < 200; ++trial) {
    const uint64_t bits = anyValue(from, random);
    const Exact value = from.decode(bits);
    // The manual's tables give an infinity for these in every mode, but for the few that clamp.
    const std::string_view api = name;
    const bool clamps = api == "__int2half_rd" || api == "__uint2half_ru" ||
                        (api == "__float22half2_ru" && value < 0 && !std::isinf(value));
    const Rounding mode = toType == Type::Half && std::abs(value) >= 65536 ? Rounding::NearestEven : rounding;
    const Exact got = to.decode(convert(bits)),
                wanted = to.decode(to.encode(fromType == toType ? PlainType::rounded(value, rounding) : value, mode,
                                             saturates || clamps));
    if (got == wanted || (std::isnan(got) && std::isnan(wanted))) continue;
    FAIL_CHECK(std::string(name), "(", double(value), ") is ", double(got), ", not ", double(wanted));
    break;
  }
  if (saturates) AscendC::SetCtrlSpr<60, 60>(1);
}

template <typename To, typename From, typename... Caller>
void check(const char *name, To (*convert)(From, Caller...), Rounding rounding, bool saturates) {
  checkBits(name, sdk::typeOf<From>(), sdk::typeOf<To>(), rounding, saturates,
            [&](uint64_t bits) { return sdk::toWord(convert(sdk::fromWord<From>(bits), Caller{}...)); });
}

template <typename Lane, typename... Caller>
void check(const char *name, sdk::Pair<Lane> (*convert)(float2, Caller...), Rounding rounding, bool saturates) {
  checkBits(name, Type::Float, sdk::typeOf<Lane>(), rounding, saturates,
            [&](uint64_t bits) { return sdk::toWord(convert({sdk::fromWord<float>(bits), 1}, Caller{}...).x); });
  checkBits(name, Type::Float, sdk::typeOf<Lane>(), rounding, saturates,
            [&](uint64_t bits) { return sdk::toWord(convert({1, sdk::fromWord<float>(bits)}, Caller{}...).y); });
}

template <typename Pair> std::pair<float, float> lanesOf(Pair pair) { return {pair.x, pair.y}; }

} // namespace

#define PLAIN(name, rounding) check(#name, name, Rounding::rounding, false)
#define SATURATING(name, rounding) PLAIN(name, rounding), check(#name "_sat", name##_sat, Rounding::rounding, true)
#define ROUNDINGS(FORM, name)                                                                                          \
  FORM(name##_rn, NearestEven), FORM(name##_rna, NearestAway), FORM(name##_rd, Floor), FORM(name##_ru, Ceil),          \
      FORM(name##_rz, TowardZero)

TEST_CASE("each of a thread's conversions rounds as its name says") {
  checkClean(runKernel(
      [] {
        ROUNDINGS(PLAIN, __float2float);
        ROUNDINGS(PLAIN, __float2int);
        ROUNDINGS(PLAIN, __float2uint);
        ROUNDINGS(PLAIN, __float2ll);
        ROUNDINGS(PLAIN, __float2ull);
        ROUNDINGS(PLAIN, __int2float);
        ROUNDINGS(PLAIN, __uint2float);
        ROUNDINGS(PLAIN, __ll2float);
        ROUNDINGS(PLAIN, __ull2float);
        ROUNDINGS(PLAIN, __half2half);
        ROUNDINGS(PLAIN, __half2int);
        ROUNDINGS(PLAIN, __half2uint);
        ROUNDINGS(PLAIN, __half2ll);
        ROUNDINGS(PLAIN, __half2ull);
        ROUNDINGS(SATURATING, __int2half);
        ROUNDINGS(SATURATING, __uint2half);
        ROUNDINGS(PLAIN, __ll2half);
        ROUNDINGS(PLAIN, __ull2half);
        ROUNDINGS(PLAIN, __bfloat162bfloat16);
        ROUNDINGS(PLAIN, __bfloat162int);
        ROUNDINGS(PLAIN, __bfloat162uint);
        ROUNDINGS(PLAIN, __bfloat162ll);
        ROUNDINGS(PLAIN, __bfloat162ull);
        ROUNDINGS(PLAIN, __int2bfloat16);
        ROUNDINGS(PLAIN, __uint2bfloat16);
        ROUNDINGS(PLAIN, __ll2bfloat16);
        ROUNDINGS(PLAIN, __ull2bfloat16);
        ROUNDINGS(SATURATING, __float2half);
        ROUNDINGS(SATURATING, __float2bfloat16);
        ROUNDINGS(SATURATING, __float22half2);
        ROUNDINGS(SATURATING, __float22bfloat162);
        ROUNDINGS(SATURATING, __bfloat162half);
        ROUNDINGS(PLAIN, __half2bfloat16);
        SATURATING(__float2half_ro, Odd);
        SATURATING(__float22half2_ro, Odd);
        PLAIN(__float2half, NearestEven);
        PLAIN(__float2bfloat16, NearestEven);
        PLAIN(__half2float, NearestEven);
        PLAIN(__bfloat162float, NearestEven);
      },
      "950"));
}

TEST_CASE("pairs are taken apart and put together") {
  using Lanes = std::pair<float, float>;
  const half2 a = __floats2half2_rn(1, 2), b = __halves2half2(3, 4);
  CHECK(lanesOf(__half22float2(a)) == Lanes(1, 2));
  CHECK(Lanes(__low2half(b), __high2half(b)) == Lanes(3, 4));
  CHECK(Lanes(__low2float(b), __high2float(b)) == Lanes(3, 4));
  CHECK(std::array{lanesOf(__low2half2(a)), lanesOf(__high2half2(a)), lanesOf(__lows2half2(a, b)),
                   lanesOf(__highs2half2(a, b)),
                   lanesOf(__lowhigh2highlow(a))} == std::array<Lanes, 5>{{{1, 1}, {2, 2}, {1, 3}, {2, 4}, {2, 1}}});
  const bfloat16x2_t c = __floats2bfloat162_rn(1, 2), d = __halves2bfloat162(3, 4);
  CHECK(lanesOf(__bfloat1622float2(c)) == Lanes(1, 2));
  CHECK(Lanes(__low2bfloat16(d), __high2bfloat16(d)) == Lanes(3, 4));
  CHECK(Lanes(__low2float(d), __high2float(d)) == Lanes(3, 4));
  CHECK(std::array{lanesOf(__low2bfloat162(c)), lanesOf(__high2bfloat162(c)), lanesOf(__lows2bfloat162(c, d)),
                   lanesOf(__highs2bfloat162(c, d)), lanesOf(__lowhigh2highlow(c)), lanesOf(__float2bfloat162_rn(257)),
                   lanesOf(__bfloat162bfloat162(5))} ==
        std::array<Lanes, 7>{{{1, 1}, {2, 2}, {1, 3}, {2, 4}, {2, 1}, {256, 256}, {5, 5}}});
}

TEST_CASE("bits are read as another type") {
  CHECK(__float_as_int(-2) == -0x40000000);
  CHECK(__float_as_uint(1) == 0x3f800000);
  CHECK(std::array<float, 4>{__int_as_float(0x40400000), __uint_as_float(0xbf000000), __ushort_as_half(0x3e00),
                             __ushort_as_bfloat16(0x3fc0)} == std::array<float, 4>{3, -0.5, 1.5, 1.5});
}

TEST_CASE("a thread converts to and from 8-bit floats") {
  checkClean(runKernel(
      [] {
        for (const auto &[type, kind] : {std::pair(Type::Fp8E4M3, __ASC_E4M3), {Type::Fp8E5M2, __ASC_E5M2}}) {
          for (const auto mode : {__ASC_NOSAT, __ASC_SATFINITE})
            checkBits("__asc_cvt_float2_to_fp8x2", Type::Float, type, Rounding::NearestEven, mode == __ASC_SATFINITE,
                      [&, kind = kind](uint64_t bits) {
                        return __asc_cvt_float2_to_fp8x2({1, sdk::fromWord<float>(bits)}, mode, kind) >> 8;
                      });
        }
        checkBits("__e4m3x22float2", Type::Fp8E4M3, Type::Float, Rounding::NearestEven, false,
                  [](uint64_t bits) { return sdk::toWord(__e4m3x22float2(sdk::fromWord<float8_e4m3x2_t>(bits)).x); });
        checkBits("__e5m2x22float2", Type::Fp8E5M2, Type::Float, Rounding::NearestEven, false, [](uint64_t bits) {
          return sdk::toWord(__e5m2x22float2(sdk::fromWord<float8_e5m2x2_t>(bits << 8)).y);
        });
        // Between 1 and 2, hifloat8_t has eighths. Its largest number is 32768.
        using Lanes = std::pair<float, float>;
        CHECK(lanesOf(__hif822float2(__float22hif82_rna({1.0625F, 1e6F}))) == Lanes(1.125, INFINITY));
        CHECK(lanesOf(__hif822half2(__half22hif82_rna({-1.05F, 60000}))) == Lanes(-1, INFINITY));
        // 17 is a quarter of the way from 16 to 20. Its low bits, the threshold, are 0 as a float and 1 of 4 as a half.
        CHECK(lanesOf(__hif822float2(__float22hif82_rh({17, 1.05F}))) == Lanes(20, 1));
        CHECK(lanesOf(__hif822float2(__half22hif82_rh({17, 16.5F}))) == Lanes(20, 16));
        AscendC::SetCtrlSpr<60, 60>(0);
        CHECK(lanesOf(__hif822float2(__float22hif82_rh_sat({-1e6F, 0x1p-24F}))) == Lanes(-32768, 0));
        CHECK(lanesOf(__hif822float2(__half22hif82_rh_sat({60000, 1}))) == Lanes(32768, 1));
        CHECK(lanesOf(__hif822float2(__float22hif82_rna_sat({1.0625F, 1e6F}))) == Lanes(1.125, 32768));
        CHECK(lanesOf(__hif822half2(__half22hif82_rna_sat({-1.05F, 60000}))) == Lanes(-1, 32768));
        AscendC::SetCtrlSpr<60, 60>(1);
      },
      "950"));
}

TEST_CASE("a kernel of threads alone has no 8-bit floats") {
  checkRaises(runThreads(dim3(1), dim3(1), [](int32_t *) { __float22hif82_rna({1, 2}); }), Code::WrongContext,
              "__float22hif82_rna is used in a kernel of threads alone");
}

TEST_CASE("a conversion that has no _sat form obeys bit 48 alone") {
  checkClean(runKernel(
      [] {
        AscendC::SetCtrlSpr<48, 48>(0);
        CHECK(std::array<float, 2>{__float2half(1e6F), __floats2half2_rn(1, NAN).y} == std::array<float, 2>{65504, 0});
        AscendC::SetCtrlSpr<60, 60>(0);
        CHECK(std::array<float, 3>{__half2half_rn(INFINITY), __half2bfloat16_rn(NAN), __float2half_rz(1e6F)} ==
              std::array<float, 3>{65504, 0, INFINITY});
        AscendC::SetCtrlSpr<60, 60>(1), AscendC::SetCtrlSpr<48, 48>(1);
      },
      "950"));
}

TEST_CASE("a conversion that asks to saturate warns when the control register overrules it") {
  const std::pair<const char *, std::function<void()>> overflows[]{
      {"__float2half_rn_sat", [] { CHECK(__hisinf(__float2half_rn_sat(INFINITY))); }},
      {"__float22bfloat162_rz_sat", [] { __float22bfloat162_rz_sat({1, NAN}); }},
      {"__half22hif82_rh_sat", [] { __half22hif82_rh_sat({60000, 1}); }},
      {"__asc_cvt_float2_to_fp8x2", [] { __asc_cvt_float2_to_fp8x2({1, 1000}, __ASC_SATFINITE, __ASC_E4M3); }}};
  for (const auto &[name, overflow] : overflows) {
    const Report report = runKernel(overflow, "950");
    REQUIRE(report.diagnostics.size() == 1);
    CHECK(report.diagnostics[0].severity == Severity::Warning);
    CHECK(report.diagnostics[0].message.english().starts_with(std::string(name) + " does not saturate"));
  }
  CHECK(runThreads(1, 1, [](int32_t *) { __int2half_rn_sat(70000); }).diagnostics.size() == 1);
  checkClean(runThreads(1, 1, [](int32_t *) { __int2half_rn_sat(65504); }));
}

TEST_CASE("bit 50 lets an 8-bit NaN through saturation") {
  checkClean(runKernel(
      [] {
        AscendC::SetCtrlSpr<48, 48>(0);
        CHECK(__asc_cvt_float2_to_fp8x2({NAN, 0}, __ASC_SATFINITE, __ASC_E4M3) == 0);
        AscendC::SetCtrlSpr<50, 50>(1);
        CHECK(__asc_cvt_float2_to_fp8x2({NAN, 0}, __ASC_SATFINITE, __ASC_E4M3) == 0x7f);
        AscendC::SetCtrlSpr<50, 50>(0), AscendC::SetCtrlSpr<48, 48>(1);
      },
      "950"));
}

TEST_CASE("a conversion to 8-bit floats takes only the listed modes and formats") {
  checkRaises(runKernel([] { __asc_cvt_float2_to_fp8x2({1, 2}, __asc_saturation_t{2}, __ASC_E4M3); }, "950"),
              Code::ParameterRange, "saturate");
  checkRaises(runKernel([] { __asc_cvt_float2_to_fp8x2({1, 2}, __ASC_NOSAT, __asc_fp8_interpretation_t{2}); }, "950"),
              Code::ParameterRange, "fp8_interpretation");
}
