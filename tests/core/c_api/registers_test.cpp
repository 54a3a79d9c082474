#include "c_api/pointers.h"
#include "reg/registers.h"

using namespace aicore;
using namespace aicore::test;

namespace {

template <typename T> Reg::RegTensor<T> lanes(const auto &formula) {
  Values<T> values;
  filled(values.data(), kLanes<T>, formula);
  return holding<T>(values);
}

template <typename T> void checkLanes(const Reg::RegTensor<T> &held, const auto &formula) {
  CHECK(numbers(valuesOf(held)) == table(kLanes<T>, formula));
}

float left(int i) { return static_cast<float>(i * 7 % 23) / 4 - 3; }
float right(int i) { return static_cast<float>(1 << 2 * (i % 3)); }

} // namespace

#define FORMULA(...)                                                                                                   \
  [&](int i) -> double {                                                                                               \
    [[maybe_unused]] const double x = left(i), y = right(i);                                                           \
    return __VA_ARGS__;                                                                                                \
  }
/// `mask` has the first 50 lanes.
#define CHECK_MASKED(call, ...) z = y, call, checkLanes(z, FORMULA(i < 50 ? __VA_ARGS__ : 0))

TEST_CASE("the C API's register computations") {
  checkClean(runRegisters([](uint8_t *) {
    uint32_t count = 114;
    const vector_bool all = asc_update_mask_b32(count), mask = asc_update_mask_b32(count);
    CHECK(count == 0);
    const vector_float x = lanes<float>(left), y = lanes<float>(right);
    vector_float z, other;
    CHECK_MASKED(asc_add(z, x, y, mask), x + y);
    CHECK_MASKED(asc_sub(z, x, y, mask), x - y);
    CHECK_MASKED(asc_mul(z, x, y, mask), x * y);
    CHECK_MASKED(asc_div(z, x, y, mask), x / y);
    CHECK_MASKED(asc_max(z, x, y, mask), std::max(x, y));
    CHECK_MASKED(asc_min(z, x, y, mask), std::min(x, y));
    CHECK_MASKED(asc_abs_sub(z, x, y, mask), std::abs(x - y));
    CHECK_MASKED(asc_prelu(z, x, y, mask), (x < 0 ? x * y : x));
    CHECK_MASKED(asc_madd(z, x, x, mask), y * x + x);
    CHECK_MASKED(asc_axpy(z, x, 3, mask), 3 * x + y);
    CHECK_MASKED(asc_add_scalar(z, x, 3, mask), x + 3);
    CHECK_MASKED(asc_mul_scalar(z, x, 3, mask), x * 3);
    CHECK_MASKED(asc_max_scalar(z, x, 1, mask), std::max(x, 1.0));
    CHECK_MASKED(asc_min_scalar(z, x, 1, mask), std::min(x, 1.0));
    CHECK_MASKED(asc_abs(z, x, mask), std::abs(x));
    CHECK_MASKED(asc_neg(z, x, mask), -x);
    CHECK_MASKED(asc_relu(z, x, mask), std::max(x, 0.0));
    CHECK_MASKED(asc_sqrt(z, y, mask), std::sqrt(y));
    CHECK_MASKED(asc_floor(z, x, mask), std::floor(x));
    CHECK_MASKED(asc_ceil(z, x, mask), std::ceil(x));
    CHECK_MASKED(asc_round(z, x, mask), std::round(x));
    CHECK_MASKED(asc_rint(z, x, mask), std::nearbyint(x));
    CHECK_MASKED(asc_trunc(z, x, mask), std::trunc(x));
    CHECK_MASKED(asc_duplicate(z, x, mask), left(0));
    CHECK_MASKED(asc_duplicate_scalar(z, 7, mask), 7);
    z = y, asc_copy(z, x, mask), checkLanes(z, FORMULA(i < 50 ? x : y));
    asc_arange_descend(z, 2), checkLanes(z, FORMULA(65 - i));
    asc_arange(other, 0);
    asc_reduce_sum(z, other, mask), checkLanes(z, FORMULA(i == 0 ? 49 * 25 : 0));
    asc_reduce_max_datablock(z, other, all), checkLanes(z, FORMULA(i < 8 ? 8 * i + 7 : 0));
    asc_pair_reduce_sum(z, other, all), checkLanes(z, FORMULA(i < 32 ? 4 * i + 1 : 0));
    asc_squeeze(z, other, asc_create_mask_b32(PAT_M3)), checkLanes(z, FORMULA(i < 22 ? 3 * i : 0));
    asc_intlv(z, other, x, y), checkLanes(other, FORMULA(i % 2 == 0 ? left(32 + i / 2) : right(32 + i / 2)));

    vector_bool less, positive, both;
    asc_lt(less, x, y, all), asc_gt_scalar(positive, x, 0, all), asc_and(both, less, positive, all);
    asc_select(z, x, y, both), checkLanes(z, FORMULA(x < y && x > 0 ? x : y));
#define CHECK_RELATION(name, scalarName, relation)                                                                     \
  name(both, x, y, all), asc_select(z, x, y, both), checkLanes(z, FORMULA(x relation y ? x : y));                      \
  scalarName(both, x, 1, all), asc_select(z, x, y, both), checkLanes(z, FORMULA(x relation 1 ? x : y))
    CHECK_RELATION(asc_eq, asc_eq_scalar, ==);
    CHECK_RELATION(asc_ne, asc_ne_scalar, !=);
    CHECK_RELATION(asc_lt, asc_lt_scalar, <);
    CHECK_RELATION(asc_le, asc_le_scalar, <=);
    CHECK_RELATION(asc_gt, asc_gt_scalar, >);
    CHECK_RELATION(asc_ge, asc_ge_scalar, >=);

    asc_arange(other, 0);
    asc_reduce_min_datablock(z, other, all), checkLanes(z, FORMULA(i < 8 ? 8 * i : 0));
    asc_reduce_sum_datablock(z, other, all), checkLanes(z, FORMULA(i < 8 ? 64 * i + 28 : 0));
    asc_reduce_max(z, other, mask), asc_reduce_min(other, x, mask);
    CHECK(std::pair(valuesOf(z)[0], valuesOf(other)[0]) == std::pair(49.0F, -3.0F));
    asc_deintlv(z, other, x, y), checkLanes(other, FORMULA(i < 32 ? left(2 * i + 1) : right(2 * i - 63)));
    CHECK_MASKED(asc_leakyrelu(z, x, 0.5F, mask), (x < 0 ? x / 2 : x));
    CHECK_MASKED(asc_ln(z, y, mask), static_cast<float>(std::log(y)));
    CHECK_MASKED(asc_exp(z, x, mask), static_cast<float>(std::exp(x)));
    CHECK_MASKED(asc_exp_sub(z, x, y, mask), static_cast<float>(std::exp(x - y)));
    vector_half narrow;
    asc_muls(narrow, x, 3, all), checkLanes(narrow, [](int i) { return i % 2 == 0 ? 3 * left(i / 2) : 0; });
  }));
}

TEST_CASE("the C API's integer register computations") {
  checkClean(runRegisters([](uint8_t *) {
    const vector_bool all = asc_create_mask_b8(PAT_ALL);
    const vector_uint32_t index = lanes<uint32_t>(kIndex), large = lanes<uint32_t>([](int) { return 0xfffffff0; });
    vector_uint32_t low, high;
    vector_bool carry, second;
    asc_add(carry, low, index, large, all), asc_addc(second, high, index, index, carry, all);
    checkLanes(high, [](int i) { return 2 * i + (i >= 16 ? 1 : 0); });
    asc_mull(low, high, index, large, all), checkLanes(high, [](int i) { return std::max(i - 1, 0); });
    asc_shiftleft_scalar(low, index, 2, all), checkLanes(low, [](int i) { return 4 * i; });
    asc_gather(high, index, low), checkLanes(high, [](int i) { return 4 * i % 64; });
    vector_uint16_t packed = lanes<uint16_t>(kZero);
    asc_frequency_histogram_bin1(packed, lanes<uint8_t>([](int i) { return i | 1; }), all);
    checkLanes(packed, [](int i) { return i % 2 * 2; });
    asc_pack_to_high(packed, index), checkLanes(packed, [](int i) { return std::max(i - 64, 0); });
    asc_unpack_upper(low, packed), checkLanes(low, kIndex);
    asc_pack_to_low(packed, index), checkLanes(packed, [](int i) { return i < 64 ? i : 0; });
    asc_pack(packed, index), asc_unpack_lower(low, packed), checkLanes(low, kIndex);
    packed = lanes<uint16_t>(kZero);
    asc_cumulative_histogram_bin0(packed, lanes<uint8_t>(kIndex), all), checkLanes(packed, [](int i) { return i + 1; });
    asc_shiftright_scalar(low, index, 2, all), checkLanes(low, [](int i) { return i / 4; });
    asc_xor(high, index, low, all), checkLanes(high, [](int i) { return i ^ i / 4; });
    asc_or(high, index, low, all), checkLanes(high, [](int i) { return i | i / 4; });
    asc_not(high, large, all), checkLanes(high, [](int) { return 15; });
    const vector_int32_t places = lanes<int32_t>([](int i) { return i % 3; });
    asc_shiftleft(high, index, places, all), checkLanes(high, [](int i) { return i << i % 3; });
    asc_shiftright(high, index, places, all), checkLanes(high, [](int i) { return i >> i % 3; });
    // A carry of 1 means that nothing was borrowed.
    asc_sub(carry, low, index, large, all), asc_subc(second, high, large, index, carry, all);
    checkLanes(high, [](int i) { return 0xfffffff0 - i - 1; });
    asc_unsqueeze(low, asc_create_mask_b32(PAT_M3)), checkLanes(low, [](int i) { return (i + 2) / 3; });
    asc_clear_ar_spr();
    asc_squeeze_v2(low, index, asc_create_mask_b32(PAT_M4)), checkLanes(low, [](int i) { return i < 16 ? 4 * i : 0; });
  }));
}

TEST_CASE("a register conversion's name chooses its rounding, its lanes and whether it saturates") {
  checkClean(runRegisters([](uint8_t *) {
    const vector_bool all = asc_create_mask_b8(PAT_ALL);
    vector_int32_t whole;
    vector_int16_t narrow;
    asc_half2int32_rd_v2(whole, lanes<half>(left), all);
    checkLanes(whole, [](int i) { return std::floor(left(2 * i + 1)); });
    asc_float2int16_rna(narrow, lanes<float>(left), all);
    checkLanes(narrow, [](int i) { return i % 2 == 0 ? std::round(left(i / 2)) : 0; });
    asc_int82int32_v4(whole, lanes<int8_t>([](int i) { return i / 2; }), all);
    checkLanes(whole, [](int i) { return 2 * i + 1; });
  }));
}

TEST_CASE("_sat in a conversion's name counts while bit 60 of the control register is 0") {
  checkClean(runKernel(
      [] {
        const int64_t control = asc_get_ctrl();
        asc_set_ctrl(asc_clear_nthbit(control, 60));
        __VEC_SCOPE__ {
          const vector_bool all = asc_create_mask_b8(PAT_ALL);
          const vector_int32_t whole = holding<int32_t>({65537});
          vector_int16_t narrow;
          asc_int322int16(narrow, whole, all);
          CHECK(valuesOf(narrow)[0] == 1);
          asc_int322int16_sat(narrow, whole, all);
          CHECK(valuesOf(narrow)[0] == 32767);
        }
        asc_set_ctrl(control);
      },
      "950"));
}

TEST_CASE("the C API's register loads") {
  checkClean(runRegisters([](uint8_t *ub) {
    auto *x = filled(reinterpret_cast<uint16_t *>(ub), 1024, kIndex);
    vector_uint16_t z, odd;
    asc_loadalign(z, x, 16), checkLanes(z, [](int i) { return 16 + i; });
    asc_loadalign(z, onChip<uint16_t>(64)), checkLanes(z, [](int i) { return 32 + i; });
    asc_loadalign_brc_elem(z, x, 3), checkLanes(z, [](int) { return 3; });
    asc_loadalign_brc_datablock(z, x), checkLanes(z, [](int i) { return i % 16; });
    asc_loadalign_brc_elem2datablock(z, x), checkLanes(z, [](int i) { return i / 16; });
    asc_loadalign_upsample(z, x), checkLanes(z, [](int i) { return i / 2; });
    asc_loadalign_downsample(z, x), checkLanes(z, [](int i) { return 2 * i; });
    asc_loadalign_unpack(z, x), checkLanes(z, [](int i) { return i % 2 == 0 ? i / 2 : 0; });
    asc_loadalign_deintlv(z, odd, x), checkLanes(odd, [](int i) { return 2 * i + 1; });
    const vector_bool all = asc_create_mask_b16(PAT_ALL);
    asc_gather(z, x + 16, odd, all), checkLanes(z, [](int i) { return 2 * i + 17; });
    asc_loadalign(z, x, 2, 1, all), checkLanes(z, [](int i) { return 16 + i / 16 * 32 + i % 16; });
    asc_gather_datablock(z, x, lanes<uint32_t>([](int i) { return 64 * i; }));
    checkLanes(z, [](int i) { return i / 16 * 32 + i % 16; });
    asc_load(z, x + 3), checkLanes(z, [](int i) { return i + 3; });
    asc_loadalign(z, x, AICORE_LOOP_ADDRESS(address, 16, 2, 3)(16, 128)), checkLanes(z, [](int i) { return 304 + i; });
    asc_loadalign(z, x, AICORE_LOOP_ADDRESS(address, 16, -1, 3)(16)), checkLanes(z, [](int i) { return 48 + i; });
    asc_loadalign(z, x, AICORE_LOOP_ADDRESS(address, 16, 3)(16, 0, 0)), checkLanes(z, [](int i) { return 48 + i; });
    asc_loadalign_postupdate(z, x, 32), checkLanes(z, kIndex);
    vector_load_unalign held;
    asc_loadunalign_pre(held, ++x);
    asc_loadunalign_postupdate(z, held, x, 128), asc_loadunalign(z, held, x);
    checkLanes(z, [](int i) { return 161 + i; });
  }));
  checkRaises(runRegisters([](uint8_t *) { AICORE_LOOP_ADDRESS(address, 16, 2)(16, 128); }), Code::Unsupported,
              "more strides than its function has loops");
  checkRaises(runRegisters([](uint8_t *ub) {
                vector_float z;
                asc_loadalign_upsample(z, reinterpret_cast<float *>(ub));
              }),
              Code::WrongType, "asc_loadalign_upsample does not take elements of this width");
}

TEST_CASE("a load or store that updates its pointer uses it first") {
  checkClean(runRegisters([](uint8_t *ub) {
    auto *const start = filled(reinterpret_cast<uint16_t *>(ub), 2048, kIndex);
    uint16_t *x = start;
    vector_uint16_t z, odd;
    asc_loadalign_brc_elem_postupdate(z, x, 16), checkLanes(z, kZero);
    asc_loadalign_brc_datablock_postupdate(z, x, 16), checkLanes(z, [](int i) { return 16 + i % 16; });
    asc_loadalign_brc_elem2datablock_postupdate(z, x, 16), checkLanes(z, [](int i) { return 32 + i / 16; });
    asc_loadalign_upsample_postupdate(z, x, 16), checkLanes(z, [](int i) { return 48 + i / 2; });
    asc_loadalign_downsample_postupdate(z, x, 16), checkLanes(z, [](int i) { return 64 + 2 * i; });
    asc_loadalign_unpack_postupdate(z, x, 16), checkLanes(z, [](int i) { return i % 2 == 0 ? 80 + i / 2 : 0; });
    asc_loadalign_deintlv_postupdate(z, odd, x, 16), checkLanes(odd, [](int i) { return 97 + 2 * i; });
    CHECK(x - start == 112);

    uint8_t *bytes = filled(ub, 256, kIndex);
    vector_uint8_t spread;
    asc_loadalign_unpack4_postupdate(spread, bytes, 64),
        checkLanes(spread, [](int i) { return i % 4 == 0 ? i / 4 : 0; });
    asc_loadalign_unpack4(spread, bytes), checkLanes(spread, [](int i) { return i % 4 == 0 ? 64 + i / 4 : 0; });

    auto *words = reinterpret_cast<uint32_t *>(ub);
    const vector_uint32_t index = lanes<uint32_t>(kIndex);
    const vector_bool all = asc_create_mask_b32(PAT_ALL);
    asc_storealign_postupdate(words, index, 64, all);
    asc_storealign_pack_postupdate(words, index, 32, all);
    asc_storealign_pack_quarter_postupdate(words, index, 16, all);
    CHECK(first(reinterpret_cast<uint32_t *>(ub), 64) == table(64, kIndex));
    CHECK(first(start + 128, 64) == table(64, kIndex));
    CHECK(first(ub + 384, 64) == table(64, kIndex));
    vector_store_unalign held;
    asc_storeunalign_postupdate(words, held, index, 3), asc_storeunalign_post_postupdate(words, held, 0);
    CHECK(first(words - 3, 3) == table(3, kIndex));
  }));
}

TEST_CASE("a mask register takes the vector unit's mask") {
  checkClean(runKernel(
      [] {
        AscendC::SetVectorMask<uint16_t>(0, 0b101);
        __VEC_SCOPE__ {
          vector_uint16_t z;
          asc_duplicate_scalar(z, 7, asc_get_mask_spr_b16()),
              checkLanes(z, [](int i) { return i == 0 || i == 2 ? 7 : 0; });
        }
        AscendC::ResetMask();
      },
      "950"));
}

TEST_CASE("the C API's register stores") {
  checkClean(runRegisters([](uint8_t *ub) {
    auto *z = filled(reinterpret_cast<uint32_t *>(ub), 512, kZero);
    const vector_uint32_t index = lanes<uint32_t>(kIndex), next = lanes<uint32_t>([](int i) { return i + 1; });
    const vector_bool all = asc_create_mask_b32(PAT_ALL), four = asc_create_mask_b32(PAT_VL4);
    asc_storealign(z, next, 8, four);
    CHECK(first(z + 7, 6) == std::vector<double>{0, 1, 2, 3, 4, 0});
    asc_storealign_1st(z, next, 1);
    CHECK(first(z, 3) == std::vector<double>{0, 1, 0});
    asc_storealign_intlv(z, index, next);
    CHECK(first(z, 128) == table(128, [](int i) { return (i + 1) / 2; }));
    asc_storealign_pack(z, index, all);
    CHECK(first(reinterpret_cast<uint16_t *>(z), 64) == table(64, kIndex));
    asc_storealign_pack_quarter(z, index, all);
    CHECK(first(ub, 64) == table(64, kIndex));
    asc_scatter(z, index, next, all);
    CHECK(first(z + 1, 64) == table(64, kIndex));
    asc_storealign(z, four, 32);
    CHECK(first(z + 8, 2) == std::vector<double>{0x1111, 0});
    vector_store_unalign held;
    asc_storeunalign(z + 201, held, next, 3), asc_storeunalign(z + 204, held, next, 2);
    asc_storeunalign_post(z + 201, held, 5);
    CHECK(first(z + 200, 7) == std::vector<double>{0, 1, 2, 3, 1, 2, 0});
    asc_store(z + 301, next, 2);
    CHECK(first(z + 300, 4) == std::vector<double>{0, 1, 2, 0});
    vector_uint32_t kept;
    asc_clear_ar_spr();
    asc_squeeze_with_status(kept, next, four), asc_storeunalign_postupdate(z + 401, held, kept);
    asc_storeunalign_post(z + 401, held);
    CHECK(first(z + 401, 5) == std::vector<double>{1, 2, 3, 4, 0});
  }));
}

TEST_CASE("asc_mem_bar orders the kinds of access in its argument") {
  const auto run = [](MEM_TYPE kind) {
    return runRegisters(
        [&](uint8_t *ub) {
          vector_uint8_t stored, loaded;
          asc_duplicate_scalar(stored, 1);
          asc_storealign(ub, stored, asc_create_mask_b8(PAT_ALL));
          asc_mem_bar(kind);
          asc_loadalign(loaded, ub);
          asc_storealign(ub + 1024, loaded, asc_create_mask_b8(PAT_ALL));
        },
        true);
  };
  for (const MEM_TYPE kind : {VV_ALL, VST_VLD}) checkClean(run(kind));
  for (const MEM_TYPE kind : {VLD_VST, VST_VST, VS_ALL, VST_LD, SV_ALL, ST_VLD})
    checkRaises(run(kind), Code::PipeRace, "asc_loadalign");
}

#define CHECK_LACKS(T, ...)                                                                                            \
  checkFails(Code::WrongType, "does not take " #T, [](uint8_t *ub) {                                                   \
    vector_##T x;                                                                                                      \
    [[maybe_unused]] vector_bool all = asc_create_mask_b8(PAT_ALL), carry;                                             \
    [[maybe_unused]] T *pointer = reinterpret_cast<T *>(ub);                                                           \
    __VA_ARGS__;                                                                                                       \
  })

TEST_CASE("the C API's registers take only the types of their own pages") {
  CHECK_LACKS(int64_t, asc_add(x, x, x, all));
  CHECK_LACKS(int64_t, asc_abs(x, x, all));
  CHECK_LACKS(uint64_t, asc_lt_scalar(all, x, 1, all));
  CHECK_LACKS(uint64_t, asc_reduce_sum(x, x, all));
  CHECK_LACKS(bfloat16_t, asc_madd(x, x, x, all));
  CHECK_LACKS(int32_t, asc_add(carry, x, x, x, all));
  CHECK_LACKS(half, asc_copy(all, x, 0));
  CHECK_LACKS(half, asc_loadalign(all, pointer));
  CHECK_LACKS(int64_t, asc_scatter(pointer, x, vector_uint32_t{}, all));
  checkFails(Code::WrongType, "not of the type of its results", [](uint8_t *) {
    vector_int16_t x;
    asc_reduce_sum_datablock(x, x, asc_create_mask_b8(PAT_ALL));
  });
  checkFails(Code::ParameterRange, "must be 1 to 256", [](uint8_t *ub) { asc_store(ub, lanes<uint8_t>(kZero), 0); });
}

TEST_CASE("the C API's registers move and combine the bits of more types than their twins do") {
  checkClean(runRegisters([](uint8_t *ub) {
    const vector_bool all = asc_create_mask_b8(PAT_ALL);
    vector_float z;
    asc_or(z, lanes<float>(right), lanes<float>([](int) { return -0.0F; }), all), checkLanes(z, FORMULA(-y));
    asc_and(z, z, lanes<float>(right), all), checkLanes(z, right);
    vector_bfloat16_t kept;
    asc_squeeze(kept, lanes<bfloat16_t>(kIndex), asc_create_mask_b16(PAT_M4));
    checkLanes(kept, [](int i) { return i < 32 ? 4 * i : 0; });

    const auto bytesOf = [](const auto &held) { return first(held.reg[0].bytes, 6); };
    auto *small = reinterpret_cast<fp8_e5m2_t *>(filled(ub, 512, kIndex));
    vector_fp8_e5m2_t codes, other;
    asc_loadalign(codes, small), asc_intlv(codes, other, codes, codes);
    CHECK(bytesOf(codes) == std::vector<double>{0, 0, 1, 1, 2, 2});
    asc_gather(codes, small, lanes<uint16_t>([](int i) { return i + 7; }), all);
    CHECK(bytesOf(codes) == std::vector<double>{7, 0, 8, 0, 9, 0});
    vector_uint16_t shorts;
    asc_gather(shorts, reinterpret_cast<uint16_t *>(ub), lanes<uint32_t>([](int i) { return i + 1; }), all);
    CHECK(bytesOf(shorts) == std::vector<double>{2, 3, 0, 0, 4, 5});
    vector_int64_t longs;
    asc_loadalign(longs, filled(reinterpret_cast<int64_t *>(ub), 64, kIndex), 2, 0, all);
    checkLanes(longs, [](int i) { return i / 4 * 8 + i % 4; });
    vector_store_unalign held;
    uint8_t *next = ub + 1;
    asc_storeunalign_postupdate(next, held, asc_create_mask_b8(PAT_M4)), asc_storeunalign_post(next, held, 0);
    CHECK(std::pair(ub[32], next - ub) == std::pair<uint8_t, ptrdiff_t>(0x11, 33));
    asc_mem_bar(ST_LD);
  }));
}

TEST_CASE("the inc of an unaligned load moves its address register in the later turns") {
  checkClean(runRegisters([](uint8_t *ub) {
    auto *x = filled(reinterpret_cast<uint16_t *>(ub), 1024, kIndex) + 1;
    for (const int turn : {0, 1, 2, 0}) {
      addr_reg offset = AICORE_LOOP_ADDRESS(asc_create_iter_reg_b16, 16, turn)(128);
      vector_load_unalign held;
      vector_uint16_t z;
      asc_loadunalign_pre(held, x, offset), asc_loadunalign_postupdate(z, held, x, offset, 3);
      checkLanes(z, [&](int i) { return 1 + turn * 131 + i; });
    }
  }));
}

TEST_CASE("the hybrid rounding to hifloat8_t takes its threshold from the source's lowest bits") {
  checkClean(runRegisters([](uint8_t *) {
    const vector_bool all = asc_create_mask_b8(PAT_ALL);
    const auto ofFloat = [&](float value, uint32_t threshold) {
      vector_hifloat8_t codes;
      vector_float z =
          lanes<float>([&](int) { return std::bit_cast<float>(std::bit_cast<uint32_t>(value) | threshold); });
      asc_float2hif8_rh(codes, z, all), asc_hif82float(z, codes, all);
      return valuesOf(z)[0];
    };
    // From 16 the values are 4 apart, so 17 has a quarter of a step: 0x1000 in 14 bits.
    CHECK(std::array{ofFloat(17, 0x1000), ofFloat(17, 0x1100), ofFloat(-19, 0x3fff)} ==
          std::array<float, 3>{20, 16, -16});
    CHECK(std::array{ofFloat(8.25F, 1), ofFloat(8.5F, 0x3fff), ofFloat(300, 1)} == std::array<float, 3>{8, 9, 384});
    CHECK(std::array{ofFloat(0x1p-23F, 1), ofFloat(0x1p-23F, 0x3fff), ofFloat(0x1p-24F, 1)} ==
          std::array<float, 3>{0x1p-22F, 0, 0});
    vector_hifloat8_t codes;
    vector_half z = lanes<half>([](int i) { return std::array{17.0, 17 + 0x1p-6, 19 + 0x1p-6, 16.0}[i % 4]; });
    asc_half2hif8_rh(codes, z, all), asc_hif82half(z, codes, all);
    checkLanes(z, [](int i) { return i % 2 == 0 ? 20 : 16; });
  }));
}

TEST_CASE("asc_prelu and asc_leakyrelu scale a zero") {
  checkClean(runRegisters([](uint8_t *) {
    vector_float z;
    asc_prelu(z, lanes<float>([](int) { return -0.0; }), lanes<float>([](int) { return -1; }),
              asc_create_mask_b8(PAT_ALL));
    CHECK_FALSE(std::signbit(valuesOf(z)[0]));
    asc_leakyrelu(z, z, -1, asc_create_mask_b8(PAT_ALL));
    CHECK(std::signbit(valuesOf(z)[0]));
  }));
}

TEST_CASE("a dump of a register lists its first lanes") {
  checkClean(runRegisters([](uint8_t *) {
    vector_int16_t held = lanes<int16_t>([](int i) { return 2 - 2 * i; });
    const abi::Tensor bytes = sdk::viewAs<int16_t>({.origin = held.reg[0].bytes, .bytes = abi::kRegisterBytes});
    const abi::Dump dump{abi::DumpStyle::Register, 7, 3};
    CHECK(std::string(abi::aicore_dump(sdk::Caller()("asc_dump"), &bytes, &dump)).ends_with("\n[2, 0, -2]\n"));
    asc_dump<int16_t>(held, 7, 1);
  }));
  checkRaises(runRegisters([](uint8_t *) { asc_dump_reg<float>(lanes<float>(kIndex), 0, 65); }), Code::ParameterRange,
              "0 to 64");
}
