#include <numbers>

#include "simt/threads.h"
#include "support/random.h"

using namespace aicore;
using namespace aicore::test;
namespace math = aicore::simt::math;

namespace {

/// Any float half the time, and else a moderate one.
float anyFloat(Random &random) {
  return random.between(0, 1) == 0 ? std::bit_cast<float>(static_cast<uint32_t>(random.between(0, UINT32_MAX)))
                                   : std::ldexp(static_cast<float>(random.between(-(1 << 23), 1 << 23)),
                                                static_cast<int>(random.between(-25, -16)));
}

bool isWithinOneStep(float got, double exact) {
  const auto wanted = static_cast<float>(exact);
  if (std::isnan(wanted) || got == wanted)
    return std::isnan(got) == std::isnan(wanted) && (wanted != 0 || std::signbit(got) == std::signbit(wanted));
  return got == std::nextafter(wanted, got);
}

double flushed(double x) { return std::abs(static_cast<float>(x)) < 0x1p-126F ? std::copysign(0.0, x) : x; }

constexpr std::array kEdges{0.0F,  -0.0F,    1.0F,      -1.0F, 2.0F,      -2.0F,          0.5F,
                            -3.0F, INFINITY, -INFINITY, NAN,   0x1p-149F, 0x1.fffffep127F};

struct Unary {
  const char *name;
  float (*model)(float);
  double (*host)(double);
};

#define UNARY(name, exact)                                                                                             \
  Unary {                                                                                                              \
    #name, [](float x) { return abi::aicore_math(abi::MathFunction::name, x, 0); },                                    \
        [](double x) -> double { return exact; }                                                                       \
  }
#define AS_HOST(name) UNARY(name, ::name(x))

} // namespace

TEST_CASE("math on float is within one step of the host's double precision") {
  Random random(5);
  for (const Unary &function : {AS_HOST(acos),
                                AS_HOST(acosh),
                                AS_HOST(asin),
                                AS_HOST(asinh),
                                AS_HOST(atan),
                                AS_HOST(atanh),
                                AS_HOST(cbrt),
                                AS_HOST(cos),
                                AS_HOST(cosh),
                                AS_HOST(erf),
                                UNARY(erfc, flushed(std::erfc(x))),
                                UNARY(expm1, x != 0 && flushed(x) == 0 ? 0 : std::expm1(x)),
                                AS_HOST(j0),
                                UNARY(j1, std::isinf(x) ? 0 : ::j1(x)),
                                AS_HOST(lgamma),
                                AS_HOST(log),
                                AS_HOST(log10),
                                AS_HOST(log1p),
                                AS_HOST(log2),
                                AS_HOST(sin),
                                AS_HOST(sinh),
                                AS_HOST(tan),
                                AS_HOST(tanh),
                                AS_HOST(tgamma),
                                AS_HOST(y0),
                                UNARY(y1, ::y1(x > 0 ? flushed(x) : x)),
                                UNARY(exp, flushed(std::exp(x))),
                                UNARY(exp2, flushed(std::exp2(x))),
                                UNARY(exp10, flushed(std::pow(10, x))),
                                UNARY(sqrt, std::sqrt(flushed(x))),
                                UNARY(rsqrt, x != 0 && flushed(x) == 0 ? INFINITY : 1 / std::sqrt(x)),
                                UNARY(rcbrt, std::isinf(x) ? 0 : 1 / std::cbrt(x)),
                                UNARY(normcdf, std::erfc(-x / std::numbers::sqrt2) / 2)}) {
    for (size_t trial = 0; trial < 3000; ++trial) {
      const float x = trial < kEdges.size() ? kEdges[trial] : anyFloat(random);
      if (isWithinOneStep(function.model(x), function.host(x))) continue;
      FAIL_CHECK(std::string(function.name), "f(", x, ") is ", function.model(x), ", not ", function.host(x));
      break;
    }
  }
}

TEST_CASE("math of two floats is too") {
  Random random(6);
  for (size_t trial = 0; trial < 3000; ++trial) {
    const size_t edges = kEdges.size();
    const float x = trial < edges * edges ? kEdges[trial / edges] : anyFloat(random),
                y = trial < edges * edges ? kEdges[trial % edges] : anyFloat(random);
    const int order = static_cast<int>(random.between(0, 128));
    const float argument = static_cast<float>(random.between(1, 20000)) / 64;
    const bool areSubnormal = std::fpclassify(x) == FP_SUBNORMAL && std::fpclassify(y) == FP_SUBNORMAL;
    INFO(x, " ", y, " ", order, " ", argument);
    REQUIRE(isWithinOneStep(math::powf(x, y), flushed(std::pow(flushed(x), flushed(y)))));
    REQUIRE(isWithinOneStep(math::atan2f(x, y), areSubnormal ? NAN
                                                : x != 0 && flushed(x) == 0 && y > 0
                                                    ? 0
                                                    : std::atan2(y != 0 ? flushed(x) : x, double{y})));
    REQUIRE(isWithinOneStep(math::hypotf(x, y), areSubnormal ? NAN : std::hypot(double{x}, double{y})));
    REQUIRE(isWithinOneStep(math::jnf(order, argument), flushed(::jn(order, argument))));
    REQUIRE(isWithinOneStep(math::ynf(order, argument), ::yn(order, argument)));
  }
}

TEST_CASE("the manual's special values differ from the host's") {
  constexpr float kTiny = 1e-40F, kLargest = std::numeric_limits<float>::max();
  CHECK((std::isnan(norm3df(kTiny, kTiny, kTiny)) && std::isnan(math::cospif(2e38F))));
  CHECK(std::array{math::copysignf(-2, -0.0F), math::copysignf(2, NAN), math::nextafterf(INFINITY, INFINITY),
                   math::nextafterf(-INFINITY, 0),
                   math::nextafterf(1, 2)} == std::array<float, 5>{2, -2, kLargest, -kLargest, 1 + 0x1p-23F});
}

TEST_CASE("functions that the host lacks satisfy their definitions") {
  const auto brackets = [](float x, double y, double (*forward)(double)) {
    return (forward(std::nextafter(x, -INFINITY)) - y) * (forward(std::nextafter(x, INFINITY)) - y) <= 0;
  };
  for (int step = -999; step <= 999; ++step) {
    const float x = static_cast<float>(step) / 1000, tiny = std::ldexp(1 + x, -(step + 1000) / 20);
    INFO(x);
    REQUIRE(brackets(math::erfinvf(x), x, ::erf));
    REQUIRE(brackets(math::erfcinvf(tiny), tiny, ::erfc));
    REQUIRE(math::sinpif(7 * x) == doctest::Approx(std::sin(std::numbers::pi * (7 * x))).epsilon(1e-7));
    REQUIRE(math::cospif(7 * x) == doctest::Approx(std::cos(std::numbers::pi * (7 * x))).epsilon(1e-7));
    const double wide = 9 * x;
    REQUIRE(isWithinOneStep(math::erfcxf(9 * x), std::exp(wide * wide) * std::erfc(wide)));
    // The integral forms, for which the midpoint rule converges geometrically.
    double zeroth = 0, first = 0;
    for (int i = 0; i < 64; ++i) {
      const double cosine = std::cos((i + 0.5) * std::numbers::pi / 64);
      zeroth += std::exp(wide * cosine) / 64;
      first += std::exp(wide * cosine) * cosine / 64;
    }
    REQUIRE(isWithinOneStep(math::cyl_bessel_i0f(9 * x), zeroth));
    REQUIRE(math::cyl_bessel_i1f(9 * x) == doctest::Approx(first).epsilon(1e-7));
  }
  CHECK(math::normcdfinvf(0.975F) == doctest::Approx(1.959964));
  CHECK(math::erfinvf(1) == INFINITY);
  CHECK(std::isnan(math::erfcinvf(2.5F)));
  CHECK(norm4df(1, 2, 2, 4) == 5);
  CHECK(norm3df(NAN, -INFINITY, 0) == INFINITY);
}

TEST_CASE("math with exact results, and with more than one") {
  checkClean(runKernel(
      [] {
        const std::vector<double> rounded{ceilf(-2.5F), floorf(-2.5F),    truncf(-2.5F),
                                          rintf(-2.5F), nearbyintf(3.5F), roundf(-2.5F)};
        CHECK(rounded == std::vector<double>{-2, -3, -2, -2, 4, -3});
        CHECK(std::array<int64_t, 4>{math::lrintf(2.5F), math::llrintf(3.5F), math::lroundf(2.5F),
                                     math::llroundf(-2.5F)} == std::array<int64_t, 4>{2, 4, 3, -3});
        CHECK(std::array{fabsf(-2.0F), copysignf(2, -0.0F), fdimf(5, 3), fdimf(3, 5), fmaf(2, 3, 4), fmodf(7, 4),
                         remainderf(7, 4), math::fmaxf(NAN, 1),
                         math::fminf(2, NAN)} == std::array<float, 9>{2, -2, 2, 0, 10, 3, -1, 1, 2});
        CHECK(std::array{ldexpf(3, 2), scalbnf(3, -1), math::scalblnf(3, INT64_MAX), logbf(10), float(math::ilogbf(10)),
                         nextafterf(1, 2)} == std::array<float, 6>{12, 1.5, INFINITY, 3, 3, 1 + 0x1p-23F});
        CHECK(std::array{math::fdividef(3, 4), __fdividef(-3, 4), __saturatef(7), __saturatef(NAN),
                         __saturatef(0.25F)} == std::array<float, 5>{0.75, -0.75, 1, 0, 0.25});
        const float sides[]{1, 2, 2, 4};
        CHECK(std::array{normf(4, sides), rnormf(4, sides), rnorm4df(1, 2, 2, 4), rnorm3df(0, 3, 4),
                         math::rhypotf(3, 4)} == std::array{5.0F, 0.2F, 0.2F, 0.2F, 0.2F});
        CHECK(std::array{math::rhypotf(3e38F, 3e38F), rnorm3df(3e38F, 1, 3e38F), math::rhypotf(0x1p127F, 0),
                         rnorm4df(0, 0, 0, 0x1p127F)} == std::array<float, 4>{0, 0, 0x1p-127F, 0x1p-127F});
        CHECK((isinf(-INFINITY) && !isinf(NAN) && isfinite(1e38F) && !isfinite(NAN)));
        int whole = 0;
        float first = 0, second = 0;
        CHECK((math::frexpf(12, &whole) == 0.75F && whole == 4));
        for (const auto [x, y, remainder, quotient] :
             {std::array<float, 4>{23, 4, -1, 6}, {100, -3, 1, -33}, {-7, 2, 1, -4}, {0x1p30F, 1, 0, 0x1p30F}})
          CHECK((math::remquof(x, y, &whole) == remainder && whole == static_cast<int>(quotient)));
        CHECK((math::remquof(0x1p40F, 3, &whole) == 1 && whole == (int64_t{1} << 40) / 3 % 8));
        CHECK((math::modff(-2.25F, &first) == -0.25F && first == -2));
        math::sincosf(1, &first, &second);
        CHECK((isWithinOneStep(first, std::sin(1.0)) && isWithinOneStep(second, std::cos(1.0))));
        math::sincospif(1.5F, &first, &second);
        CHECK((first == -1 && second == 0 && math::tanpif(0.25F) == 1));
      },
      "950"));
}

TEST_CASE("conversions give the manual's examples") {
  checkClean(runKernel(
      [] {
        const float justOver = 0.5F + 0x1p-12F, next = 0.5F + 0x1p-11F;
        CHECK(numbers(std::array{__float2half_rn(justOver), __float2half_rd(justOver), __float2half_ru(justOver),
                                 __float2half_rna(justOver), __float2half_rz(justOver), __float2half_ro(justOver)}) ==
              std::vector<double>{0.5, 0.5, next, next, 0.5, next});
        CHECK(numbers(std::array{__float2float_rn(0.5F), __float2float_ru(0.5F), __float2float_rna(0.5F)}) ==
              std::vector<double>{0, 1, 1});
        CHECK(__int2float_rn((1 << 25) + 3) == (1 << 25) + 4);
        CHECK(__bfloat162float(__uint2bfloat16_rd(512 + 3)) == 512);
        CHECK(__float2int_rna(0x1p22F + 0.5F) == (1 << 22) + 1);
        CHECK(__float2uint_rz(-1) == 0);
        CHECK(__float2ll_rn(INFINITY) == INT64_MAX);
        CHECK(__half2int_rn(ASCRT_NAN_FP16) == 0);
      },
      "950"));
}

TEST_CASE("the control register decides whether a conversion saturates") {
  checkClean(runKernel(
      [] {
        AscendC::SetCtrlSpr<60, 60>(0);
        CHECK(__half2float(__float2half_rn_sat(INFINITY)) == 65504);
        CHECK(__hisinf(__float2half_rn(INFINITY)));
        AscendC::SetCtrlSpr<60, 60>(1);
        AscendC::SetCtrlSpr<48, 48>(0);
        CHECK(__half2float(__float2half_rn(INFINITY)) == 65504);
        AscendC::SetCtrlSpr<48, 48>(1);
      },
      "950"));
}

TEST_CASE("16-bit math rounds once, and treats NaN as the manual says") {
  const half nan = ASCRT_NAN_FP16, one = 1, justOver = 1 + 0x1p-10;
  CHECK(__half2float(__hfma(justOver, justOver, -(1 + 0x1p-9))) == 0x1p-20F);
  CHECK(__hfma_relu(one, -2, 1).bits == 0);
  CHECK(__hmax(nan, one).bits == one.bits);
  CHECK(__hmax(ASCRT_NEG_ZERO_FP16, 0).bits == 0);
  CHECK(__hisnan(__hmin_nan(one, nan)));
  CHECK((__hne(nan, one) && __hltu(nan, one) && !__hlt(nan, one) && !__hbnex2(half2{nan, 0}, half2{1, 1})));
  CHECK(__hgeux2_mask(half2{0, nan}, half2{1, 1}) == 0xffff0000);
  const bfloat16x2_t product = __hcmadd(bfloat16x2_t{1, 2}, bfloat16x2_t{3, 4}, bfloat16x2_t{5, 6});
  CHECK(numbers(std::array{product.x, product.y}) == std::vector<double>{0, 16});
  CHECK(__high2float(h2exp2(half2{0, 3}) * half2{1, 2}) == 16);
}

TEST_CASE("integer intrinsics") {
  CHECK(__brev(1U) == 2147483648U);
  CHECK(__brev(6ULL) == 3ULL << 61);
  CHECK(__byte_perm(1, 1, 1) == 16843008);
  CHECK((__clz(1) == 31 && __clz(0LL) == 64 && __ffs(0) == 0 && __ffs(40) == 4 && __popc(-1) == 32));
  CHECK((__hadd(INT32_MAX, INT32_MAX - 1) == INT32_MAX - 1 && __urhadd(UINT32_MAX, 0) == 1U << 31));
  CHECK((__sad(-3, 4, 1) == 8 && __mul24(0x1ffffff, 3) == -3 && __mulhi(-1, 5) == -1));
  CHECK(__umul64hi(UINT64_MAX, UINT64_MAX) == UINT64_MAX - 1);
  CHECK(
      (__mul64hi(INT64_MIN, 4) == -2 && __umulhi(UINT32_MAX, 8) == 7 && __mul_i32toi64(INT32_MIN, 4) == -(1LL << 33)));
  CHECK((__rhadd(1, 2) == 2 && __uhadd(UINT32_MAX, 3) == (1U << 31) + 1 && __usad(3, 10, 1) == 8 &&
         __umul24(0x1000002, 3) == 6));
  CHECK((labs(-3) == 3 && llabs(-4) == 4 && llmax(-1, 1) == 1 && llmin(-1, 1) == -1));
  CHECK((umax(1U << 31, 1) == 1U << 31 && umin(1U << 31, 1) == 1 && ullmax(UINT64_MAX, 1) == UINT64_MAX &&
         ullmin(UINT64_MAX, 1) == 1));
  static_assert(sizeof(char3) == 4 && alignof(long4) == 32 && alignof(half2) == 4);
}
