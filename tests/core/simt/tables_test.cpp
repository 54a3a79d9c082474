// What the tables of special values say, and which memories the pointers of a call may be in.
#include <cmath>

#include "simt/threads.h"

namespace aicore::test {
namespace {

namespace math = simt::math;

TEST_CASE("a zero has the sign that the function's own table gives") {
  checkClean(runThreads(1, 1, [](int32_t *) {
    const half h(-0.0F);
    const bfloat16_t b(-0.0F);
    const half2 h2{h, h};
    const bfloat16x2_t b2{b, b};
    for (const float positive : std::initializer_list<float>{hceil(h),
                                                             hfloor(h),
                                                             hrint(h),
                                                             hsqrt(h),
                                                             htanh(h),
                                                             hrcp(h),
                                                             __hmin(h, h),
                                                             h2ceil(h2).x,
                                                             h2floor(h2).x,
                                                             h2rint(half2{half(-0.5F), h}).x,
                                                             h2tanh(h2).y,
                                                             h2trunc(h2).x,
                                                             __hmaxx2_nan(h2, h2).x,
                                                             hrsqrt(-ASCRT_MIN_DENORM_BF16),
                                                             h2rint(b2).x,
                                                             h2trunc(b2).x,
                                                             h2sqrt(b2).x,
                                                             h2rsqrt(b2).x,
                                                             __float2float_rn(-0.5F),
                                                             __float2float_rz(-0.5F),
                                                             __half2half_rd(h),
                                                             __bfloat162bfloat16_ru(b),
                                                             __float2half_ro(-0.0F)})
      CHECK_FALSE(std::signbit(positive));
    for (const float negative :
         std::initializer_list<float>{htrunc(h), hrsqrt(h), hsin(h), __hmin_nan(h, h), h2sqrt(h2).x, h2rcp(h2).x,
                                      h2rsqrt(h2).x, h2ceil(b2).x, h2floor(b2).x, h2tanh(b2).x, hrcp(half(-INFINITY)),
                                      __float2half_rn(-0.0F), __float22half2_ro({-0.0F, 1}).x, __hmaxx2(h2, h2).x})
      CHECK(std::signbit(negative));
    CHECK(float{h2rsqrt(b2).y} == INFINITY);
  }));
}

TEST_CASE("a conversion overflows as its own table says") {
  checkClean(runKernel(
      [] {
        const std::pair<float, float> rows[]{{__int2half_rd(INT32_MAX), 65504},
                                             {__int2half_rd(INT32_MIN), -65504},
                                             {__int2half_rz(INT32_MIN), -INFINITY},
                                             {__uint2half_ru(70000), 65504},
                                             {__ull2half_ru(70000), INFINITY},
                                             {__uint2half_rd(65534), 65504},
                                             {__uint2half_rd(65535), INFINITY},
                                             {__ull2half_rd(65535), INFINITY},
                                             {__uint2half_rz(65535), 65504},
                                             {__float22half2_ru({-1e6F, 1}).x, -65504},
                                             {__float22half2_ru({1, -INFINITY}).y, -INFINITY},
                                             {__float2half_ru_sat(-1e6F), -65504},
                                             {__ull2bfloat16_rd(UINT64_MAX), 0x1p64F},
                                             {__ull2bfloat16_rz(UINT64_MAX), 0x1p64F},
                                             {__ll2bfloat16_rz(INT64_MAX), 0x1.fep62F}};
        for (const auto &[got, wanted] : rows) CHECK(got == wanted);
      },
      "950"));
}

TEST_CASE("just beyond the largest number, a result overflows if its table says so") {
  checkClean(runKernel(
      [] {
        const float beyond = std::nextafter(65504.0F, INFINITY), beyondBrain = std::nextafter(0x1.fep127F, INFINITY);
        const half largest(65504), one(1);
        for (const float sign : {1.0F, -1.0F}) {
          const float2 pair{sign * beyond, sign * beyond};
          const int whole = static_cast<int>(sign) * 65505;
          for (const float infinity : std::initializer_list<float>{
                   __float2half(pair.x), __float2half_rz(pair.x), __float2half_rna(pair.x), __float22half2_rd(pair).y,
                   __float22half2_ro(pair).x, __floats2half2_rn(0, pair.y).y, __float2bfloat16(sign * beyondBrain),
                   __float2bfloat16_rna(sign * beyondBrain), __int2half_rn(whole), __int2half_rna(whole),
                   __hfma(largest, half(sign), half(sign))})
            CHECK(infinity == sign * INFINITY);
          for (const float clamped :
               std::initializer_list<float>{__float2half(sign * 65504), __float2half_ro(pair.x), __ll2half_rz(whole),
                                            __ll2half_rna(whole), __hfma(largest, half(sign), half(-sign))})
            CHECK(clamped == sign * 65504);
          CHECK(float{__float2bfloat16_rz(sign * beyondBrain)} == sign * 0x1.fep127F);
        }
        CHECK(std::array<float, 5>{__ull2half_rn(65505), __ull2half_rz(65505), __uint2half_rn(65505),
                                   __float22half2_ru({-beyond, 0}).x, __hfma_relu(largest, one, one)} ==
              std::array<float, 5>{INFINITY, 65504, 65504, -65504, INFINITY});
        // The 8-bit floats round first. Their next steps would be 480 and 65,536.
        CHECK(__asc_cvt_float2_to_fp8x2({463, 465}, __ASC_NOSAT, __ASC_E4M3) == 0x7f7e);
        CHECK(__asc_cvt_float2_to_fp8x2({61439, 61440}, __ASC_NOSAT, __ASC_E5M2) == 0x7c7b);
      },
      "950"));
}

TEST_CASE("a function whose table has no row beyond the largest number rounds first") {
  checkClean(runKernel(
      [] {
        const float beyondBrain = std::nextafter(0x1.fep127F, INFINITY);
        const bfloat16x2_t largest{ASCRT_MAX_NORMAL_BF16, ASCRT_MAX_NORMAL_BF16}, ones{1, 1};
        for (const float rounded : std::initializer_list<float>{
                 __float2half_rn(65519), -__float2half_rn_sat(-65519), __float2half_rna_sat(65519),
                 __float2half_rd(65535), __float2half_rd_sat(65535), -__float2half_ru(-65535),
                 __float22half2_rd_sat({0, 65535}).y, __hfmax2_relu(half2{65504, 0}, half2{1, 1}, half2{15, 0}).x})
          CHECK(rounded == 65504);
        for (const float rounded : std::initializer_list<float>{
                 __float2bfloat16_rn(beyondBrain), __float2bfloat16_rn_sat(beyondBrain),
                 __float2bfloat16_rna_sat(beyondBrain), __hfmax2(largest, ones, bfloat16x2_t{0, 0x1p118F}).y,
                 __hfmax2_relu(largest, ones, bfloat16x2_t{0x1p118F, 0}).x})
          CHECK(rounded == 0x1.fep127F);
        for (const float infinity :
             std::initializer_list<float>{__float2half_rn(65520), __float2half_ru(65505), -__float2half_rd(-65505),
                                          __hfmax2(half2{65504, 0}, half2{1, 1}, half2{1, 0}).x})
          CHECK(infinity == INFINITY);
      },
      "950"));
}

TEST_CASE("a norm of fewer than one element is the size of the first, even of a subnormal") {
  float tiny[]{-0x1p-127F};
  CHECK(std::array{normf(0, tiny), normf(-3, tiny), rnormf(0, tiny)} == std::array{0x1p-127F, 0x1p-127F, 0x1p127F});
  CHECK(std::isnan(normf(1, tiny)));
}

TEST_CASE("math on half saturates as its own table says") {
  checkClean(runKernel(
      [] {
        const half infinity(INFINITY), one(1);
        AscendC::SetCtrlSpr<48, 48>(0);
        const std::pair<float, float> rows[]{{hrsqrt(infinity), 0},
                                             {h2rsqrt(half2{infinity, one}).x, 0x1p-16F},
                                             {hrsqrt(-one), 65504},
                                             {hrsqrt(half(NAN)), 65504},
                                             {hrsqrt(bfloat16_t(-1)), 0},
                                             {__hmin(-infinity, one), -65504},
                                             {__hmax(infinity, one), INFINITY}};
        for (const auto &[got, wanted] : rows) CHECK(got == wanted);
        CHECK(std::pair(bitsOf16(__hneg(half(0))), bitsOf16(__hnegx2(half2{0, 0}).x)) ==
              std::pair<uint16_t, uint16_t>(0x8000, 0));
        AscendC::SetCtrlSpr<48, 48>(1);
      },
      "950"));
}

TEST_CASE("a call on a pointer takes only the memory that its page names") {
  int own = 0;
  const std::function<void(int32_t *)> mistakes[]{
      [&](int32_t *) { __cvta_generic_to_ubuf(&own); }, [&](int32_t *) { __cvta_generic_to_global(&own); },
      [&](int32_t *) { asc_dcci_entire(&own); },        [&](int32_t *) { asc_dcci_single(&own); },
      [](int32_t *gm) { __cvta_generic_to_ubuf(gm); },  [](int32_t *gm) { __cvta_generic_to_local(gm); }};
  for (const auto &mistake : mistakes) checkRaises(runThreads(1, 1, mistake), Code::WrongPosition, "another memory");
  checkRaises(runThreads(1, 1, [](int32_t *) { asc_dcci_entire(nullptr); }), Code::WrongPosition, "another memory");
}

TEST_CASE("a forged pointer is in the space that the tables give") {
  checkClean(runThreads(1, 1, [](int32_t *) {
    const auto spaceOf = [](const void *p) {
      return std::string(__isGlobal(p), 'G') + std::string(__isUbuf(p), 'U') + std::string(__isLocal(p), 'L');
    };
    CHECK(spaceOf(nullptr) == "");
    for (const size_t bits : {size_t{0}, size_t{1}, SIZE_MAX}) {
      const bool isLow = bits != SIZE_MAX;
      CHECK(spaceOf(__cvta_global_to_generic(bits)) == (isLow ? "" : "G"));
      CHECK(spaceOf(__cvta_ubuf_to_generic(bits)) == (isLow ? "U" : ""));
      CHECK(spaceOf(__cvta_local_to_generic(bits)) == (isLow ? "L" : "U"));
    }
  }));
}

TEST_CASE("math on float gives the zeros and infinities of its pages") {
  constexpr float kTiny = 1e-40F;
  float whole = 0;
  for (const float zero : {math::rcbrtf(-INFINITY), math::modff(-INFINITY, &whole), math::j1f(-INFINITY),
                           math::jnf(3, -INFINITY), math::expm1f(-kTiny), math::atan2f(-kTiny, 1),
                           math::nextafterf(0, -0.0F), math::erfcf(9.5F), math::erfcxf(3e38F), math::scalbnf(1, -130)})
    CHECK(__float_as_int(zero) == 0);
  CHECK(std::array{math::rsqrtf(-kTiny), math::y1f(1e-38F), math::scalblnf(kTiny, INT64_MAX), math::scalbnf(3, -126)} ==
        std::array{INFINITY, -INFINITY, INFINITY, 0x3p-126F});
  checkClean(runThreads(1, 1, [](int32_t *) {
    CHECK(std::array{__ll2float_rd(INT64_MAX), __ull2float_rz(UINT64_MAX), __ll2float_rz(INT64_MAX),
                     __ull2float_rd(UINT64_MAX)} == std::array{0x1p63F, 0x1p64F, 0x1p63F - 0x1p39F, 0x1p64F - 0x1p40F});
  }));
}

TEST_CASE("math on float keeps to its domain") {
  using Function = float (*)(float, sdk::Caller);
  const std::pair<Function, float> ends[]{{math::acoshf, 65504}, {math::asinhf, 65504}, {math::asinhf, -65504},
                                          {math::coshf, 89.4F},  {math::coshf, -89.4F}, {math::sinhf, 89.4F},
                                          {math::sinhf, -89.4F}};
  for (const auto &end : ends) {
    const auto on = [&](float x) { return runThreads(1, 2, [&](int32_t *) { end.first(x, {}); }); };
    for (const float x : {end.second, end.second * INFINITY, NAN, -1.0F}) checkClean(on(x));
    checkRaises(on(std::nextafter(end.second, 2 * end.second)), Code::ParameterRange, "not valid");
  }
  checkClean(runThreads(1, 1, [](int32_t *) { math::jnf(128, 1), math::ynf(-1, 1); }));
  checkRaises(runThreads(1, 1, [](int32_t *) { math::jnf(129, 1); }), Code::ParameterRange, "n of jnf is 129");
  checkRaises(runThreads(1, 1, [](int32_t *) { math::ynf(129, 1); }), Code::ParameterRange, "n of ynf is 129");
}

TEST_CASE("a norm keeps to its local array, and a load with a hint to its type's alignment") {
  float sides[]{3, 4};
  checkClean(runThreads(1, 1, [&](int32_t *) { CHECK(normf(2, sides) == 5); }));
  checkRaises(runThreads(1, 1, [&](int32_t *) { rnormf(3, sides); }), Code::ParameterRange, "n of rnormf is 3");
  checkRaises(runThreads(1, 1, [](int32_t *gm) { __ldg(reinterpret_cast<std::array<int, 2> *>(gm + 1)); }),
              Code::Misaligned, "8 bytes");
}

template <typename T> constexpr bool kLoads = requires(T *address) { asc_ldcg(address); };
template <typename T> constexpr bool kStores = requires(T *address) { asc_stwt(address, *address); };
static_assert(kLoads<const int8_t> && kLoads<ulong4> && kStores<half2> && kStores<char2>);
static_assert(!kLoads<double> && !kLoads<float3> && !kStores<bool> && !kStores<int1>);

} // namespace
} // namespace aicore::test
