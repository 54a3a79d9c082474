// What the tables of special values say of -0, and which memories the pointers of a call may be in.
#include <cmath>

#include "simt/threads.h"

namespace aicore::test {
namespace {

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
    for (const float negative : std::initializer_list<float>{
             htrunc(h), hrsqrt(h), hsin(h), __hmin_nan(h, h), h2sqrt(h2).x, h2rcp(h2).x, h2rsqrt(h2).x, h2ceil(b2).x,
             h2floor(b2).x, h2tanh(b2).x, hrcp(half(-INFINITY)), __float2half_rn(-0.0F)})
      CHECK(std::signbit(negative));
    CHECK(float{h2rsqrt(b2).y} == INFINITY);
  }));
}

TEST_CASE("a call on a pointer takes only the memory that its page names") {
  int own = 0;
  const std::function<void(int32_t *)> mistakes[]{
      [&](int32_t *) { __cvta_generic_to_ubuf(&own); }, [&](int32_t *) { __cvta_generic_to_global(&own); },
      [&](int32_t *) { asc_dcci_entire(&own); },        [&](int32_t *) { asc_dcci_single(&own); },
      [](int32_t *gm) { __cvta_generic_to_ubuf(gm); },  [](int32_t *gm) { __cvta_generic_to_local(gm); }};
  for (const auto &mistake : mistakes) checkRaises(runThreads(1, 1, mistake), Code::WrongPosition, "another memory");
}

} // namespace
} // namespace aicore::test
