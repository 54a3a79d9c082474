// Each name must reach the right operation with its arguments in the right places. The units have their own tests.
#include "c_api/pointers.h"

using namespace aicore;
using namespace aicore::test;
using namespace aicore::intrinsics;

namespace {

float left(int i) { return static_cast<float>(i * 7 % 23) - 11; }
float right(int i) { return static_cast<float>(1 << i % 4); }
constexpr float kOld = 3;

uint32_t *wordsAt(float *values) { return reinterpret_cast<uint32_t *>(values); }

/// Runs `call(z, x, y)`, and compares `count` results with `formula(x, y)`.
void checkLanes(int count, const std::function<void(float *, float *, float *)> &call,
                const std::function<float(float, float)> &formula) {
  checkClean(runKernel([&] {
    float *z = filled(inUb<float>(4096), 256, [](int) { return kOld; });
    call(z, filled(inUb<float>(0), 256, left), filled(inUb<float>(2048), 256, right));
    const auto wanted = table(256, [&](int i) { return i < count ? formula(left(i), right(i)) : kOld; });
    for (int i = 0; i < 256; ++i) REQUIRE(z[i] == doctest::Approx(wanted[i]).epsilon(1e-6));
  }));
}

} // namespace

#define FORMULA(...) []([[maybe_unused]] float x, [[maybe_unused]] float y) -> float { return __VA_ARGS__; }
#define CALL(...) [](float *z, [[maybe_unused]] float *x, [[maybe_unused]] float *y) { __VA_ARGS__; }
#define ALL_FORMS(name, intrinsic, operands, strides, ...)                                                             \
  SUBCASE(#name) {                                                                                                     \
    const std::function<float(float, float)> formula = FORMULA(__VA_ARGS__);                                           \
    checkLanes(70, CALL(name(z, AICORE_LIST operands, 70)), formula);                                                  \
    checkLanes(3, CALL(name##_sync(z, AICORE_LIST operands, 3)), formula);                                             \
    checkLanes(128, CALL(name(z, AICORE_LIST operands, 2, AICORE_LIST strides)), formula);                             \
    checkLanes(192, CALL(intrinsic(z, AICORE_LIST operands, 3, AICORE_LIST strides)), formula);                        \
  }
#define BINARY(name, intrinsic, ...) ALL_FORMS(name, intrinsic, (x, y), (1, 1, 1, 8, 8, 8), __VA_ARGS__)
#define WITH_SCALAR(name, intrinsic, ...) ALL_FORMS(name, intrinsic, (x, 2), (1, 1, 8, 8), __VA_ARGS__)
#define UNARY(name, intrinsic, source, ...) ALL_FORMS(name, intrinsic, (source), (1, 1, 8, 8), __VA_ARGS__)

TEST_CASE("element-wise calls on pointers compute their formulas") {
  BINARY(asc_add, vadd, x + y)
  BINARY(asc_sub, vsub, x - y)
  BINARY(asc_mul, vmul, x * y)
  BINARY(asc_div, vdiv, x / y)
  BINARY(asc_max, vmax, std::max(x, y))
  BINARY(asc_min, vmin, std::min(x, y))
  BINARY(asc_fma, vmla, x * y + kOld)
  BINARY(asc_mul_add, vmadd, x * kOld + y)
  BINARY(asc_mul_add_relu, vmaddrelu, std::max(x * kOld + y, 0.0F))
  BINARY(asc_add_relu, vaddrelu, std::max(x + y, 0.0F))
  BINARY(asc_sub_relu, vsubrelu, std::max(x - y, 0.0F))
  WITH_SCALAR(asc_add_scalar, vadds, x + 2)
  WITH_SCALAR(asc_sub_scalar, asc_sub_scalar, x - 2)
  WITH_SCALAR(asc_mul_scalar, vmuls, x * 2)
  WITH_SCALAR(asc_max_scalar, vmaxs, std::max(x, 2.0F))
  WITH_SCALAR(asc_min_scalar, vmins, std::min(x, 2.0F))
  WITH_SCALAR(asc_leakyrelu, vlrelu, x < 0 ? 2 * x : x)
  WITH_SCALAR(asc_axpy, vaxpy, x * 2 + kOld)
  UNARY(asc_abs, vabs, x, std::abs(x))
  UNARY(asc_relu, vrelu, x, std::max(x, 0.0F))
  SUBCASE("asc_copy") {
    checkLanes(70, CALL(asc_copy(wordsAt(z), wordsAt(x), 70)), FORMULA(x));
    checkLanes(3, CALL(asc_copy_sync(wordsAt(z), wordsAt(x), 3)), FORMULA(x));
    checkLanes(128, CALL(asc_copy(wordsAt(z), wordsAt(x), 2, 1, 1, 8, 8)), FORMULA(x));
    checkLanes(192, CALL(vcopy(z, x, 3, 1, 1, 8, 8)), FORMULA(x));
  }
  UNARY(asc_exp, vexp, y, std::exp(y))
  UNARY(asc_log, vln, y, std::log(y))
  UNARY(asc_rcp, vrec, y, 1 / y)
  UNARY(asc_sqrt, vsqrt, y, std::sqrt(y))
  UNARY(asc_rsqrt, vrsqrt, y, 1 / std::sqrt(y))
  checkLanes(9, CALL(asc_duplicate(z, 0.5, 9)), FORMULA(0.5));
  checkLanes(64, CALL(vector_dup(z, 7, 1, 1, 0, 8, 0)), FORMULA(7));
}

TEST_CASE("calls with strides obey the mask register, and each stride goes to its operand") {
  checkLanes(5, CALL(set_vector_mask(0, 31); vadd(z, x, y, 1, 1, 1, 1, 8, 8, 8)), FORMULA(x + y));
  checkLanes(100, CALL(asc_set_mask_count(); asc_set_vector_mask(0, 100); asc_add(z, x, y, 1, 1, 1, 1, 8, 8, 8)),
             FORMULA(x + y));
  checkClean(runKernel([] {
    int32_t *x = filled(inUb<int32_t>(0), 1024, kIndex), *z = inUb<int32_t>(8192);
    // The chip's own addresses and real pointers mix freely.
    asc_sub(z, onChip<int32_t>(0), x, 2, 2, 3, 4, 17, 25, 33);
    for (int i = 0; i < 128; ++i) {
      const auto place = [&](int block, int repeat) { return (i / 64 * repeat + i % 64 / 8 * block) * 8 + i % 8; };
      REQUIRE(z[place(2, 17)] == place(3, 25) - place(4, 33));
    }
  }));
}

TEST_CASE("integer calls on pointers") {
  checkClean(runKernel([] {
    const auto value = [](int i) { return 37 * i - 500; };
    int16_t *x = filled(inUb<int16_t>(0), 32, value), *y = filled(inUb<int16_t>(256), 32, kIndex),
            *z = inUb<int16_t>(512);
    const auto check = [&](auto formula) { CHECK(first(z, 32) == table(32, formula)); };
    asc_and(z, x, y, 32), check([&](int i) { return value(i) & i; });
    asc_or(z, x, y, 32), check([&](int i) { return value(i) | i; });
    asc_not(z, x, 32), check([&](int i) { return ~value(i); });
    asc_shiftleft(z, y, 3, 32), check([](int i) { return i * 8; });
    asc_shiftright(z, x, 2, 32), check([&](int i) { return std::floor(value(i) / 4.0); });
    asc_shiftright_round(z, x, 2, 32), check([&](int i) { return std::floor(value(i) / 4.0 + 0.5); });
    asc_sub_scalar(z, x, -5, 32), check([&](int i) { return value(i) + 5; });
  }));
}

TEST_CASE("the end of a conversion's name chooses its rounding") {
  checkClean(runKernel([] {
    const auto value = [](int i) { return (i - 32) / 4.0; };
    float *x = filled(inUb<float>(0), 64, value);
    auto *z = inUb<int32_t>(256);
#define CHECK_ROUNDING(suffix, letter, function)                                                                       \
  asc_float2int32_##suffix(z, x, 64);                                                                                  \
  vconv_f322s32##letter(z + 64, x, 1, 1, 1, 8, 8);                                                                     \
  CHECK(first(z, 128) == table(128, [&](int i) { return function(value(i % 64)); }));
    CHECK_ROUNDING(rn, r, std::nearbyint)
    CHECK_ROUNDING(rna, a, std::round)
    CHECK_ROUNDING(rd, f, std::floor)
    CHECK_ROUNDING(ru, c, std::ceil)
    CHECK_ROUNDING(rz, z, std::trunc)
    auto *narrow = inUb<half>(1024);
    vconv_f322f16(narrow, x, 1, 1, 1, 4, 8);
    asc_half2float(x + 512, narrow, 64);
    CHECK(first(x + 512, 64) == table(64, value));
    asc_set_deq_scale(half(0.25));
    asc_deq_int322half(narrow, filled(z, 64, kIndex), 64);
    CHECK(first(narrow, 64) == table(64, [](int i) { return i / 4.0; }));
    asc_set_deq_scale(2.0F, 1, true);
    asc_deq_int162b8_h(inUb<int8_t>(4096), filled(inUb<int16_t>(0), 16, kIndex), 16);
    CHECK(first(inUb<int8_t>(4096 + 16), 16) == table(16, [](int i) { return 2 * i + 1; }));
  }));
}

TEST_CASE("a mask counts elements until the normal mode is set again") {
  checkLanes(70,
             CALL(asc_set_mask_count(), asc_set_vector_mask(0, 70), asc_abs(z, x, 1, 1, 1, 8, 8), asc_set_mask_norm(),
                  AscendC::ResetMask()),
             FORMULA(std::abs(x)));
  checkLanes(3,
             CALL(AscendC::SetMaskCount(), AscendC::SetMaskNorm(), asc_set_vector_mask(0, 7),
                  asc_abs(z, x, 1, 1, 1, 8, 8), AscendC::ResetMask()),
             FORMULA(std::abs(x)));
}

TEST_CASE("products and scales that end in bytes") {
  checkClean(runKernel([] {
    half *x = filled(inUb<half>(0), 32, left), *y = filled(inUb<half>(256), 32, right);
    asc_mul_cast_half2int8(inUb<int8_t>(512), x, y, 32), asc_mul_cast_half2uint8(inUb<uint8_t>(768), x, y, 32);
    CHECK(first(inUb<int8_t>(512), 32) == table(32, [](int i) { return left(i) * right(i); }));
    CHECK(first(inUb<uint8_t>(768), 32) == table(32, [](int i) { return std::max(left(i) * right(i), 0.0F); }));
    float scales[16];
    int16_t offsets[16];
    bool areSigned[16];
    asc_set_deq_scale(inUb<uint64_t>(1024), filled(scales, 16, right), filled(offsets, 16, left),
                      filled(areSigned, 16, [](int) { return true; }));
    asc_vdeq_int162b8_h(inUb<int8_t>(512), filled(inUb<int16_t>(0), 16, kIndex), 16);
    CHECK(first(inUb<int8_t>(512 + 16), 16) ==
          table(16, [](int i) { return std::min(static_cast<float>(i) * right(i) + left(i), 127.0F); }));
  }));
}

TEST_CASE("comparisons on pointers make bits, which choose") {
  checkClean(runKernel([] {
    float *x = filled(inUb<float>(0), 64, left), *y = filled(inUb<float>(256), 64, right), *z = inUb<float>(512);
    auto *bits = inUb<uint8_t>(1024);
    const auto check = [&](auto formula) {
      CHECK(table(64, [&](int i) { return bits[i / 8] >> i % 8 & 1; }) == table(64, formula));
    };
#define CHECK_RELATION(name, relation)                                                                                 \
  asc_##name(bits, x, y, 1, 1, 1, 1, 8, 8, 8), check([](int i) { return left(i) relation right(i); });                 \
  asc_##name##_scalar(bits, x, -4, 1, 1, 1, 8, 8), check([](int i) { return left(i) relation - 4; });                  \
  vcmpvs_##name(bits, x, 4, 1, 1, 1, 8, 8), check([](int i) { return left(i) relation 4; });
    CHECK_RELATION(eq, ==)
    CHECK_RELATION(ne, !=)
    CHECK_RELATION(lt, <)
    CHECK_RELATION(le, <=)
    CHECK_RELATION(gt, >)
    CHECK_RELATION(ge, >=)
    asc_lt(x, y, 1, 1, 1, 1, 8, 8, 8);
    asc_select(z, x, y, 64);
    CHECK(first(z, 64) == table(64, [](int i) { return std::min(left(i), right(i)); }));
    asc_get_cmp_mask(bits), check([](int i) { return left(i) < right(i); });
    asc_set_cmp_mask(filled(bits, 32, [](int) { return 0x55; }));
    asc_select(z, x, y, 64);
    CHECK(first(z, 64) == table(64, [](int i) { return i % 2 == 0 ? left(i) : right(i); }));
  }));
}

TEST_CASE("reductions on pointers") {
  checkClean(runKernel([] {
    float *x = filled(inUb<float>(0), 128, kIndex), *z = inUb<float>(1024);
    const auto check = [&](int count, auto formula) { CHECK(first(z, count) == table(count, formula)); };
    asc_pair_reduce_sum(z, x, 128), check(64, [](int i) { return 4 * i + 1; });
    asc_datablock_reduce_sum(z, x, 128), check(16, [](int i) { return 64 * i + 28; });
    vcgmax(z, x, 2, 1, 1, 8), check(16, [](int i) { return 8 * i + 7; });
    asc_datablock_reduce_min(z, x, 2, 1, 1, 8), check(16, [](int i) { return 8 * i; });
    asc_repeat_reduce_sum(z, x, 66), check(2, [](int i) { return i == 0 ? 2016 : 129; });
    vcadd(z, x, 2, 1, 1, 8, false), check(2, [](int i) { return 2016 + 4096 * i; });
    vcmin(z, x, 2, 1, 1, 8, ONLY_VALUE), check(2, [](int i) { return 64 * i; });
    x[70] = 500;
    asc_repeat_reduce_max_index_value(z, x, 128);
    CHECK(std::bit_cast<uint32_t>(z[2]) == 6);
    CHECK(z[3] == 500);
    float largest = 0;
    uint32_t index = 0;
    asc_get_reduce_max_cnt(largest, index);
    CHECK(largest == 500);
    CHECK(index == 70);
    x[3] = -5;
    asc_repeat_reduce_min_index_value(z, x, 64), asc_get_reduce_min_cnt(largest, index);
    CHECK(std::tuple(std::bit_cast<uint32_t>(z[0]), z[1], largest, index) == std::tuple(3U, -5.0F, -5.0F, 3U));
    asc_datablock_reduce_max(z, x, 64), check(8, [](int i) { return 8 * i + 7; });
  }));
}

TEST_CASE("rearrangements on pointers") {
  checkClean(runKernel([] {
    auto *x = filled(inUb<uint16_t>(0), 256, kIndex), *z = inUb<uint16_t>(1024), *pattern = inUb<uint16_t>(4096);
    auto *offsets = inUb<uint32_t>(2048);
    const auto check = [&](int count, auto formula) { CHECK(first(z, count) == table(count, formula)); };
    const auto transposed = [](int i) { return i % 16 * 16 + i / 16; };
    asc_brcb(z, x, 1, 8, 2), check(256, [](int i) { return i / 16; });
    asc_transpose(z, x), check(256, transposed);
    asc_gather(z, x, filled(offsets, 256, [](int i) { return 510 - 2 * i; }), 50);
    check(50, [](int i) { return 255 - i; });
    asc_gather(z, x, offsets, 8, 2), check(256, [](int i) { return 255 - i; });
    asc_gather_datablock(z, x, filled(offsets, 8, [](int i) { return 64 * i; }), 8, 1, 1);
    check(128, [](int i) { return i / 16 * 32 + i % 16; });
    asc_reduce(z, x, pattern, 2, 1, 2, 8, 0), check(128, [](int i) { return 2 * i + 1; });
    asc_reduce(z, x, filled(pattern, 2, [](int) { return 0x0101; }), 32), check(4, [](int i) { return 8 * i; });
    CHECK(asc_get_rsvd_count() == 4);
    uint16_t *to[16], *from[16];
    for (int i = 0; i < 16; ++i) to[i] = z + 16 * i, from[i] = x + 16 * i;
    asc_set_va_reg(VA0, to), asc_set_va_reg(VA1, to + 8), asc_set_va_reg(VA2, from), asc_set_va_reg(VA3, from + 8);
    asc_transto5hd_b16(VA0, VA2, 1, 0, 0), check(256, transposed);
  }));
}

TEST_CASE("sorting on pointers") {
  checkClean(runKernel([] {
    float *runs = inUb<float>(1024), *all = inUb<float>(2048);
    asc_bitsort(runs, filled(inUb<float>(0), 64, [](int i) { return i * 5 % 64; }),
                filled(inUb<uint32_t>(256), 64, kIndex), 2);
    float *lists[]{runs, runs + 64, nullptr, nullptr};
    uint16_t taken[4];
    asc_mrgsort4(all, lists, 1, 32, 32, 0, 0, true, 3), asc_get_vms4_sr(taken);
    CHECK(std::max(taken[0], taken[1]) == 32);
    asc_mrgsort4(all, lists, 1, 32, 32, 0, 0, false, 3);
    for (int i = 0; i < 64; ++i) {
      CHECK(all[2 * i] == 63 - i);
      CHECK(std::bit_cast<int>(all[2 * i + 1]) * 5 % 64 == 63 - i);
    }
  }));
}

TEST_CASE("a wrong pointer is named") {
  checkRaises(runKernel([] { asc_add(inUb<float>(0), inUb<half>(256), inUb<float>(512), 8); }), Code::WrongType,
              "the pointers of asc_add differ in type");
  checkRaises(runKernel([] { asc_float2half(inUb<float>(0), inUb<half>(256), 8); }), Code::WrongType,
              "not of the types in its name");
  checkRaises(runKernel([] { vabs(inUb<float>(4), inUb<float>(256), 1, 1, 1, 8, 8); }), Code::Misaligned,
              "dst of vabs starts at byte 4 of UB");
  checkRaises(runKernel([] {
                float onStack[8]{};
                asc_abs(inUb<float>(0), onStack, 8);
              }),
              Code::OutOfBounds, "asc_abs is given a pointer that is not into UB");
  checkRaises(runHost([] {
                float *gm = inGm<float>(8, kZero);
                launch([&] { asc_copy_gm2ub(gm, inUb<float>(0), 32); });
              }),
              Code::WrongPosition, "a pointer into GM where it takes one into UB");
}

TEST_CASE("the compiler's auto-sync does not cover the C API") {
  const auto twice = [](bool waits) {
    return runChecked([&] {
      launch([&] {
        float *x = onChip<float>(0);
        if (waits) asc_duplicate_sync(x, 1, 8);
        else asc_duplicate(x, 1, 8);
        asc_abs(x + 8, x, 8);
      });
    });
  };
  checkRaises(twice(false), Code::PipeRace, "asc_abs can read");
  checkClean(twice(true));
}

TEST_CASE("asc_sub_scalar saturates when it subtracts the least integer") {
  checkClean(runKernel([] {
    int16_t *x = filled(inUb<int16_t>(0), 16, [](int i) { return i - 8; }), *z = inUb<int16_t>(256);
    const int64_t before = asc_get_ctrl();
    asc_set_ctrl(before | int64_t{1} << 53);
    asc_sub_scalar(z, x, int16_t{INT16_MIN}, 16);
    asc_set_ctrl(before);
    CHECK(first(z, 16) == table(16, [](int i) { return std::min(i - 8 + 32768, 32767); }));
  }));
}
