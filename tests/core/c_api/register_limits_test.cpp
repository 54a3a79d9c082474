// The constraints that the pages of the C API's register functions add to those of their twins.
#include "c_api/pointers.h"
#include "reg/registers.h"

using namespace aicore;
using namespace aicore::test;

namespace {

template <typename T> struct Scene {
  T *pointer;
  Reg::RegTensor<T> data = holding<T>({});
  vector_bool all = asc_create_mask_b8(PAT_ALL);
  addr_reg address = AICORE_LOOP_ADDRESS(asc_update_addr_reg_b8, 8, 0)(32);
  vector_load_unalign reader{};
  vector_store_unalign writer{};
};

void checkFinds(Status status, Code code, std::string_view words, const std::function<void(uint8_t *)> &body) {
  const Report report = runRegisters(body);
  checkRaises(report, code, words);
  CHECK(report.status() == status);
}

} // namespace

#define IN_SCENE(T, ...)                                                                                               \
  [](uint8_t *ub) {                                                                                                    \
    Scene<T> s{reinterpret_cast<T *>(ub)};                                                                             \
    __VA_ARGS__;                                                                                                       \
  }
#define CHECK_WARNS(code, words, ...) checkFinds(Status::Ok, Code::code, words, IN_SCENE(__VA_ARGS__))
#define CHECK_FAULTS(code, words, ...) checkFinds(Status::Fault, Code::code, words, IN_SCENE(__VA_ARGS__))

TEST_CASE("a store warns of a type that its form's prototypes leave out") {
  CHECK_WARNS(WrongType, "no prototype", float, asc_storealign_intlv(s.pointer, s.data, s.data));
  CHECK_WARNS(WrongType, "no prototype", fp8_e5m2_t, asc_storealign_postupdate(s.pointer, s.data, 32, s.all));
  CHECK_WARNS(WrongType, "no prototype", hifloat8_t, asc_storealign_1st_postupdate(s.pointer, s.data, 32));
  CHECK_WARNS(WrongType, "no prototype", half, asc_store(s.pointer, s.data), asc_store(s.pointer, s.data, 1));
  checkClean(runRegisters(IN_SCENE(hifloat8_t, asc_storeunalign_postupdate(s.pointer, s.writer, s.data, s.address),
                                   asc_storeunalign_post(s.pointer, s.writer, s.address))));
  CHECK_FAULTS(WrongType, "does not take half", int16_t, asc_storealign_intlv(s.pointer, s.data, vector_half{}));
}

TEST_CASE("each form of an unaligned move pairs with its own first or last call") {
  CHECK_WARNS(ParameterRange, "does not pair", float, asc_loadunalign_pre(s.reader, s.pointer, s.address),
              asc_loadunalign(s.data, s.reader, s.pointer));
  CHECK_WARNS(ParameterRange, "does not pair", float, asc_loadunalign_pre(s.reader, s.pointer),
              asc_loadunalign_postupdate(s.data, s.reader, s.pointer, s.address, 0));
  CHECK_WARNS(ParameterRange, "does not pair", float, asc_storeunalign_postupdate(s.pointer, s.writer, s.data, 3),
              asc_storeunalign_post(s.pointer, s.writer, 0));
  CHECK_WARNS(ParameterRange, "no store before it", float, asc_storeunalign_post_postupdate(s.pointer, s.writer, 0));
  CHECK_WARNS(StateLeak, "no asc_storeunalign_post", float, asc_storeunalign(s.pointer, s.writer, s.data, 8));
  CHECK_FAULTS(StateLeak, "never reach UB", float, asc_storeunalign(s.pointer, s.writer, s.data, 7));
  CHECK_WARNS(ParameterRange, "where the stores ended", float, asc_storeunalign(s.pointer, s.writer, s.data, 8),
              asc_storeunalign_post(s.pointer, s.writer, 0));
  CHECK_FAULTS(Misaligned, "asc_storeunalign_post", uint8_t,
               asc_storeunalign_post(reinterpret_cast<float *>(s.pointer + 1), s.writer));
}

TEST_CASE("the unaligned moves run in the ways that the manual's examples use them") {
  CHECK_WARNS(Uninitialized, "does not hold", float, asc_loadunalign_postupdate(s.data, s.reader, s.pointer, 16));
  CHECK_FAULTS(Uninitialized, "does not hold", float, asc_loadunalign(s.data, s.reader, s.pointer + 1));
  const Report unsqueezed = runRegisters(IN_SCENE(float, asc_duplicate_scalar(s.data, 5.0F),
                                                  asc_storeunalign_postupdate(s.pointer + 2, s.writer, s.data),
                                                  asc_storeunalign_post(s.pointer + 2, s.writer);
                                                  CHECK(std::count(s.pointer + 2, s.pointer + 67, 5.0F) == 64)));
  checkRaises(unsqueezed, Code::StateLeak, "no Squeeze");
  CHECK(unsqueezed.diagnostics[0].severity == Severity::Note);
  checkClean(runRegisters(IN_SCENE(half, asc_clear_ar_spr(), asc_squeeze_with_status(s.data, s.data, s.all),
                                   asc_storeunalign_postupdate(s.pointer, s.writer, s.data))));
  CHECK_FAULTS(StateLeak, "never reach UB", half, asc_clear_ar_spr(), asc_squeeze_with_status(s.data, s.data, s.all),
               asc_storeunalign_postupdate(s.pointer + 1, s.writer, s.data));
}

TEST_CASE("asc_squeeze_with_status counts bytes without a store after each call") {
  checkClean(runKernel(
      [] {
        __VEC_SCOPE__ {
          vector_float data = holding<float>({});
          asc_clear_ar_spr();
          for (const Pat pattern : {PAT_VL3, PAT_VL8})
            asc_squeeze_with_status(data, data, asc_create_mask_b32(pattern));
        }
        CHECK(asc_get_squeeze_status() == (3 + 8) * sizeof(float));
      },
      "950"));
}

TEST_CASE("the C API stores a mask at any element") {
  checkClean(runRegisters([](uint8_t *ub) {
    for (const int start : {2, 8}) {
      std::fill_n(ub, 64, 0);
      auto *next = reinterpret_cast<uint16_t *>(ub + start);
      vector_store_unalign held;
      for (const Pat pattern : {PAT_M4, PAT_ALL}) asc_storeunalign_postupdate(next, held, asc_create_mask_b16(pattern));
      asc_storeunalign_post(next, held, 0);
      CHECK(first(ub, 64) == table(64, [&](int i) {
              return i < start || i >= start + 32 ? 0 : i < start + 16 ? 0x11 : 0xff;
            }));
    }
  }));
}

TEST_CASE("the C API's register functions hold their parameters to their pages") {
  CHECK_FAULTS(ParameterRange, "block_stride", float, asc_loadalign(s.data, s.pointer, -1, 0, s.all));
  CHECK_FAULTS(ParameterRange, "repeat_stride", float, asc_storealign_postupdate(s.pointer, s.data, 1, 65536, s.all));
  CHECK_FAULTS(ParameterRange, "the pattern", float, asc_create_mask_b8(static_cast<Pat>(14)));
  CHECK_FAULTS(ParameterRange, "mem_type", float, asc_mem_bar(static_cast<MEM_TYPE>(16)));
  CHECK_FAULTS(ParameterRange, "number of loops", float, AICORE_LOOP_ADDRESS(address, 8, 0, 0, 0, 0, 0)(32));
  CHECK_WARNS(ParameterRange, "in no loop", float, AICORE_LOOP_ADDRESS(zero, 8)(0),
              AICORE_LOOP_ADDRESS(address, 8)(32));
  CHECK_WARNS(Misaligned, "asc_loadalign_brc is", float, asc_loadalign_brc_elem(s.data, s.pointer + 1, s.address),
              asc_loadalign_brc(s.data, s.pointer + 1, s.address));
  checkClean(runRegisters(
      IN_SCENE(float, asc_loadalign_brc(s.data, s.pointer + 8, s.address), asc_loadalign_brc(s.data, s.pointer + 1))));
  CHECK_WARNS(Uninitialized, "never cleared", float, asc_squeeze_with_status(s.data, s.data, s.all));
  CHECK_WARNS(OperandOverlap, "lanes 0 and 1", uint32_t, asc_scatter(s.pointer, s.data, s.data, s.all));
  checkRaises(runKernel([] { asc_mem_bar(SS_ALL); }, "950"), Code::WrongContext, "asc_mem_bar");
}

TEST_CASE("a ninth address register of the C API is only a warning") {
  checkFinds(Status::Ok, Code::Limit, "needs 9", [](uint8_t *ub) {
    vector_uint8_t data;
    std::array<addr_reg, 9> addresses;
    for (addr_reg &each : addresses) each = AICORE_LOOP_ADDRESS(asc_update_addr_reg_b8, 8, 0)(32);
    for (const addr_reg &each : addresses) asc_loadalign(data, ub, each);
  });
}

TEST_CASE("rounding to a whole number saturates 16-bit types in the core's saturation mode") {
  checkClean(runKernel(
      [] {
        const int64_t control = asc_get_ctrl();
        asc_set_ctrl(asc_clear_nthbit(control, 48));
        __VEC_SCOPE__ {
          vector_half narrow = holding<half>({half(-INFINITY), half(NAN)});
          vector_float wide = holding<float>({INFINITY});
          asc_floor(narrow, narrow, asc_create_mask_b8(PAT_ALL)), asc_ceil(wide, wide, asc_create_mask_b8(PAT_ALL));
          CHECK(first(valuesOf(narrow).data(), 2) == std::vector<double>{-65504, 0});
          CHECK(std::isinf(valuesOf(wide)[0]));
        }
        asc_set_ctrl(control);
      },
      "950"));
}

TEST_CASE("a conversion warns if its name's saturation mode would give another result, until CTRL is set") {
  const auto large = holding<float>({70000});
  const auto convertWith = [&](const std::function<void(const vector_bool &)> &body, bool setsControl = false) {
    return runKernel(
        [&] {
          asc_init();
          const int64_t control = asc_get_ctrl();
          if (setsControl) asc_set_ctrl(asc_clear_nthbit(control, 48));
          __VEC_SCOPE__ { body(asc_create_mask_b32(PAT_ALL)); }
          asc_set_ctrl(control);
        },
        "950");
  };
  vector_half real;
  vector_int16_t whole;
  vector_fp8_e5m2_t tiny;
  const auto checkWarns = [](const Report &report) {
    checkRaises(report, Code::ParameterRange, "ignores the saturation mode");
    CHECK(report.status() == Status::Ok);
  };
  checkWarns(convertWith([&](const vector_bool &all) { asc_float2half_rn_sat(real, large, all); }));
  CHECK(std::isinf(static_cast<float>(valuesOf(real)[0])));
  checkWarns(convertWith([&](const vector_bool &all) { asc_float2e5m2_rn_sat(tiny, large, all); }));
  checkWarns(convertWith([&](const vector_bool &all) { asc_float2int16_rn(whole, large, all); }));
  CHECK(valuesOf(whole)[0] == 32767);
  checkClean(convertWith([&](const vector_bool &all) {
    asc_float2half_rn(real, large, all), asc_float2e5m2_rn(tiny, large, all), asc_float2int16_rn_sat(whole, large, all);
    asc_float2half_rn_sat(real, holding<float>({65504}), all), asc_float2int16_rn(whole, holding<float>({-5}), all);
    asc_float2int16_rn(whole, large, asc_create_mask_b32(PAT_ALLF));
  }));
  checkClean(convertWith([&](const vector_bool &all) { asc_float2half_rn(real, large, all); }, true));
  CHECK(static_cast<float>(valuesOf(real)[0]) == 65504);
}

TEST_CASE("asc_div warns of an integer divisor of zero in a lane that is on") {
  CHECK_WARNS(ParameterRange, "by zero", int16_t, asc_div(s.data, s.data, s.data, s.all));
  checkClean(runRegisters(IN_SCENE(float, asc_div(s.data, s.data, s.data, s.all))));
  checkClean(
      runRegisters(IN_SCENE(int32_t, asc_div(s.data, s.data, holding<int32_t>({7}), asc_create_mask_b32(PAT_VL1)))));
}

TEST_CASE("a histogram warns when a count passes 65535") {
  CHECK_WARNS(ParameterRange, "passes 65535", uint8_t, auto counts = holding<uint16_t>({65280});
              asc_frequency_histogram_bin0(counts, s.data, s.all); CHECK(valuesOf(counts)[0] == 0));
  checkClean(
      runRegisters(IN_SCENE(uint8_t, auto counts = holding<uint16_t>({65279});
                            asc_frequency_histogram_bin0(counts, s.data, s.all); CHECK(valuesOf(counts)[0] == 65535))));
}

TEST_CASE("asc_mul follows the core's saturation modes") {
  checkClean(runKernel(
      [] {
        const int64_t control = asc_get_ctrl();
        asc_set_ctrl(asc_clear_nthbit(control, 48) | int64_t{1} << 53);
        __VEC_SCOPE__ {
          vector_half real = holding<half>({half(300)});
          vector_int16_t whole = holding<int16_t>({300});
          const vector_bool all = asc_create_mask_b16(PAT_ALL);
          asc_mul(real, real, real, all), asc_mul(whole, whole, whole, all);
          CHECK(static_cast<float>(valuesOf(real)[0]) == 65504);
          CHECK(valuesOf(whole)[0] == 32767);
        }
        asc_set_ctrl(control);
      },
      "950"));
}
