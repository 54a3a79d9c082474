#include "numeric/plain_convert.h"
#include "simt/threads.h"
#include "simt_api/asc_bf16.h"
#include "simt_api/asc_fp16.h"

using namespace aicore;
using namespace aicore::test;

namespace {

constexpr std::array kSamples{-3.5F, -1.0F, -0.375F, 0.0F, 0.5F, 1.0F, 1.25F, 2.5F, 4.0F, NAN};

/// Each of `results` is `exact`, rounded to T.
template <typename T> bool areRounded(std::initializer_list<T> results, double exact) {
  const PlainType type = plainType(sdk::typeOf<T>());
  return std::ranges::all_of(
      results, [&](float got) { return std::isnan(exact) ? std::isnan(got) : got == type.decode(type.encode(exact)); });
}

void forEachPair(const std::function<void(double, double)> &check) {
  checkClean(runKernel(
      [&] {
        for (const double x : kSamples) {
          for (const double y : kSamples) {
            INFO(x, " and ", y);
            check(x, y);
          }
        }
      },
      "950"));
}

} // namespace

#define UNARY(single, paired, exact) CHECK(areRounded({single(T(x)), paired(xs).x, paired(ys).y}, exact))
#define BINARY(single, paired, exact) CHECK(areRounded({single(T(x), T(y)), paired(xs, ys).x}, exact))

TEST_CASE_TEMPLATE("16-bit math gives the exact result, rounded", T, half, bfloat16_t) {
  forEachPair([](double x, double y) {
    const sdk::Pair<T> xs{T(x), T(y)}, ys{T(y), T(x)}, ones{T(1), T(1)};
    UNARY(hceil, h2ceil, std::ceil(x));
    UNARY(hfloor, h2floor, std::floor(x));
    UNARY(hrint, h2rint, std::nearbyint(x));
    UNARY(htrunc, h2trunc, std::trunc(x));
    UNARY(hcos, h2cos, std::cos(x));
    UNARY(hsin, h2sin, std::sin(x));
    UNARY(htanh, h2tanh, std::tanh(x));
    UNARY(hexp, h2exp, std::exp(x));
    UNARY(hexp2, h2exp2, std::exp2(x));
    UNARY(hexp10, h2exp10, std::pow(10, x));
    UNARY(hlog, h2log, std::log(x));
    UNARY(hlog2, h2log2, std::log2(x));
    UNARY(hlog10, h2log10, std::log10(x));
    UNARY(hrcp, h2rcp, 1 / x);
    UNARY(hrsqrt, h2rsqrt, 1 / std::sqrt(x));
    UNARY(hsqrt, h2sqrt, std::sqrt(x));
    UNARY(__hneg, __hnegx2, -x);
    UNARY(__habs, __habsx2, std::abs(x));
    BINARY(__hadd, __haddx2, x + y);
    BINARY(__hsub, __hsubx2, x - y);
    BINARY(__hmul, __hmulx2, x * y);
    BINARY(__hdiv, __hdivx2, x / y);
    CHECK((areRounded({__hmax(T(x), T(y))}, std::fmax(x, y)) && areRounded({__hmin(T(x), T(y))}, std::fmin(x, y))));
    BINARY(__hmax_nan, __hmaxx2, std::isnan(x + y) ? NAN : std::max(x, y));
    BINARY(__hmin_nan, __hminx2, std::isnan(x + y) ? NAN : std::min(x, y));
    BINARY(__hmax_nan, __hmaxx2_nan, std::isnan(x + y) ? NAN : std::max(x, y));
    BINARY(__hmin_nan, __hminx2_nan, std::isnan(x + y) ? NAN : std::min(x, y));
    CHECK(areRounded({__hfma(T(x), T(y), T(1)), __hfmax2(xs, ys, ones).y}, x * y + 1));
    CHECK(areRounded({__hfma_relu(T(x), T(y), T(1)), __hfmax2_relu(xs, ys, ones).y}, x * y < -1 ? 0 : x * y + 1));
    CHECK(areRounded({T(__hisnan(T(x))), __isnanx2(xs).x}, std::isnan(x)));
  });
}

#define PAIRED(lanes, mask, both, holds)                                                                               \
  CHECK(float(lanes(xs, ys).x) == float(holds(x, y)));                                                                 \
  CHECK(mask(xs, ys) == ((holds(x, y) ? 0xffffU : 0) | (holds(y, x) ? 0xffff0000U : 0)));                              \
  CHECK(both(xs, ys) == (holds(x, y) && holds(y, x)))

TEST_CASE_TEMPLATE("16-bit comparisons hold for NaN only if their names end in u", T, half, bfloat16_t) {
  forEachPair([](double x, double y) {
    const sdk::Pair<T> xs{T(x), T(y)}, ys{T(y), T(x)};
    const auto ordered = [](auto relation) {
      return [=](double a, double b) { return !std::isunordered(a, b) && relation(a, b); };
    };
    const auto unordered = [](auto relation) {
      return [=](double a, double b) { return std::isunordered(a, b) || relation(a, b); };
    };
    PAIRED(__heqx2, __heqx2_mask, __hbeqx2, ordered(std::equal_to()));
    PAIRED(__hequx2, __hequx2_mask, __hbequx2, unordered(std::equal_to()));
    CHECK(std::pair(__heq(T(x), T(y)), __hequ(T(x), T(y))) == std::pair(x == y, unordered(std::equal_to())(x, y)));
    PAIRED(__hnex2, __hnex2_mask, __hbnex2, ordered(std::not_equal_to()));
    PAIRED(__hneux2, __hneux2_mask, __hbneux2, unordered(std::not_equal_to()));
    CHECK(std::pair(__hne(T(x), T(y)), __hneu(T(x), T(y))) ==
          std::pair(x != y && (kIsHalf<T> || !std::isunordered(x, y)), unordered(std::not_equal_to())(x, y)));
    PAIRED(__hltx2, __hltx2_mask, __hbltx2, ordered(std::less()));
    PAIRED(__hltux2, __hltux2_mask, __hbltux2, unordered(std::less()));
    CHECK(std::pair(__hlt(T(x), T(y)), __hltu(T(x), T(y))) == std::pair(x < y, unordered(std::less())(x, y)));
    PAIRED(__hlex2, __hlex2_mask, __hblex2, ordered(std::less_equal()));
    PAIRED(__hleux2, __hleux2_mask, __hbleux2, unordered(std::less_equal()));
    CHECK(std::pair(__hle(T(x), T(y)), __hleu(T(x), T(y))) == std::pair(x <= y, unordered(std::less_equal())(x, y)));
    PAIRED(__hgtx2, __hgtx2_mask, __hbgtx2, ordered(std::greater()));
    PAIRED(__hgtux2, __hgtux2_mask, __hbgtux2, unordered(std::greater()));
    CHECK(std::pair(__hgt(T(x), T(y)), __hgtu(T(x), T(y))) == std::pair(x > y, unordered(std::greater())(x, y)));
    PAIRED(__hgex2, __hgex2_mask, __hbgex2, ordered(std::greater_equal()));
    PAIRED(__hgeux2, __hgeux2_mask, __hbgeux2, unordered(std::greater_equal()));
    CHECK(std::pair(__hge(T(x), T(y)), __hgeu(T(x), T(y))) == std::pair(x >= y, unordered(std::greater_equal())(x, y)));
  });
}

TEST_CASE_TEMPLATE("an operand that is a float or an integer converts to the 16-bit type", T, half, bfloat16_t) {
  static_assert(std::is_same_v<decltype(__hadd(1.0F, T(2))), T> && std::is_same_v<decltype(__hadd(1U, 2U)), int>);
  CHECK(std::array<float, 3>{__hadd(4097.0F, T(-4096)), __hmax(0, T(-2)), __hfma(2, 3.0F, T(1))} ==
        std::array<float, 3>{0, 0, 7});
  CHECK(__heq(3, __hadd(T(1), 2)));
}
