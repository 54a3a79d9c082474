// Where a page of the C API takes more or less than its twin does.
#include "c_api/pointers.h"

using namespace aicore;
using namespace aicore::test;

namespace {

Report runWithGm(const std::function<void(uint8_t *)> &kernel, const std::string &chip) {
  return runHost(
      [&] {
        auto *gm = inGm<uint8_t>(256, kIndex);
        launch([&] { asc_init(), kernel(gm); });
      },
      chip);
}

template <typename T> T *as(uint8_t *bytes) { return reinterpret_cast<T *>(bytes); }

} // namespace

#define CHECK_RAISES(chip, code, words, ...)                                                                           \
  checkRaises(runWithGm([]([[maybe_unused]] uint8_t *gm) { __VA_ARGS__; }, chip), Code::code, words)
#define CHECK_LACKS(chip, T, ...) CHECK_RAISES(chip, WrongType, "does not take " #T, auto *x = inUb<T>(0); __VA_ARGS__)

TEST_CASE("the C API's functions on UB take only the types of their own pages") {
  CHECK_LACKS("910b", float, asc_copy(x, x + 64, 8));
  CHECK_LACKS("910b", int32_t, asc_and(x, x, x, 8));
  CHECK_LACKS("910b", half, asc_brcb(x, x + 128, 1, 8, 1));
  CHECK_LACKS("910b", float, asc_reduce(x, x + 64, inUb<uint32_t>(512), 8));
  CHECK_LACKS("910b", uint16_t, asc_shiftright_round(x, x, 1, 16));
  CHECK_LACKS("910b", uint8_t, asc_mul_cast_half2int8(x, inUb<half>(512), inUb<half>(512), 32));
  CHECK_LACKS("910b", uint16_t, asc_lt_scalar(x, inUb<half>(512), 0, 1, 1, 1, 8, 8));
  CHECK_LACKS("950", half, asc_transpose(x, x + 256));
  CHECK_LACKS("950", int64_t, asc_set_va_reg(VA0, &x));
  CHECK_LACKS("950", float, asc_store_dev(as<float>(gm), *x));
}

TEST_CASE("the C API's copies take only the types of their own pages") {
  CHECK_LACKS("910b", int64_t, asc_copy_gm2ub_align(x, as<int64_t>(gm), 8));
  CHECK_LACKS("910b", hifloat8_t, asc_copy_gm2ub_align(x, as<hifloat8_t>(gm), 8));
  CHECK_LACKS("950", double, asc_copy_ub2gm_align(as<double>(gm), x, 8));
  CHECK_LACKS("950", int64_t, asc_set_copy_pad_val(*x));
  CHECK_LACKS("950", int64_t, asc_ndim_copy_gm2ub(x, as<int64_t>(gm), 1, 1, 1, 1, 1, 0, 0, true, 0));
  CHECK_RAISES("950", WrongType, "differ in type", asc_copy_gm2ub_align(inUb<half>(0), gm, 8));
  checkClean(runWithGm([](uint8_t *gm) { asc_copy_ub2gm_align(as<double>(gm), inUb<double>(0), 8); }, "910b"));
}

TEST_CASE("asc_ndim_copy_gm2ub moves small floats, and pads them with an int8_t") {
  const auto run = [](auto padding) {
    return runWithGm(
        [&](uint8_t *gm) {
          asc_set_ndim_loop0_stride(1, 2), asc_set_ndim_pad_value(padding);
          asc_ndim_copy_gm2ub(inUb<fp8_e5m2_t>(0), as<fp8_e5m2_t>(gm), 3, 1, 1, 1, 1, 1, 0, true, 0);
          CHECK(first(inUb<uint8_t>(0), 4) == std::vector<double>{9, 0, 2, 4});
        },
        "950");
  };
  checkClean(run(int8_t{9}));
  checkRaises(run(9), Code::WrongType, "set in another type");
}

TEST_CASE("the C API's parameters are held to their pages when they are set") {
  CHECK_RAISES("950", ParameterRange, "0 to 2097151", asc_set_ub2gm_loop_size(1 << 21, 1));
  CHECK_RAISES("950", ParameterRange, "0 to 2097151", asc_set_ub2gm_loop1_stride(1 << 21, 0));
  CHECK_RAISES("950", Misaligned, "is 33 bytes", asc_set_gm2ub_loop2_stride(0, 33));
  CHECK_RAISES("950", ParameterRange, "0 to 1048575", asc_set_ndim_loop3_stride(1 << 20, 0));
  CHECK_RAISES("910b", ParameterRange, "config", asc_set_ffts_base_addr(uint64_t{1} << 48));
  CHECK_RAISES("950", ParameterRange, "0 to 65535", asc_copy_gm2ub(inUb<uint8_t>(0), gm, 1, 65536, 0, 0));
  CHECK_RAISES("950", Misaligned, "is 8 bytes", asc_copy_gm2ub(inUb<uint8_t>(0), gm, 8));
  CHECK_RAISES("910b", Misaligned, "of 32 bytes", asc_datablock_reduce_max(inUb<half>(16), inUb<half>(256), 128));
  CHECK_RAISES("910b", Misaligned, "of 8 bytes",
               asc_repeat_reduce_min_only_value(inUb<float>(4), inUb<float>(256), 64));
}

TEST_CASE("asc_squeeze on UB keeps the elements whose bits are set") {
  checkClean(runKernel([] {
    auto *bits = filled(inUb<uint32_t>(1024), 16, [](int i) { return i == 0 ? 0b1010 : i == 9 ? 1 : 0; });
    asc_squeeze(inUb<uint32_t>(2048), filled(inUb<uint32_t>(0), 128, kIndex), bits, 2, 1, 1, 3, 8, 8, 1);
    CHECK(first(inUb<uint32_t>(2048), 3) == std::vector<double>{1, 3, 96});
  }));
  CHECK_RAISES("910b", Unsupported, "with gaps", auto *x = inUb<uint32_t>(0);
               asc_squeeze(x, x, x, 1, 2, 1, 1, 8, 8, 8));
}

TEST_CASE("the C API's calls with one source have repeat strides of 16 bits") {
  checkClean(runKernel([] {
    float *x = inUb<float>(0), *far = x + 300 * 8, *y = inUb<float>(32768), *yFar = y + 400 * 8;
    asc_init(), asc_duplicate(x, -2.0F, 2, 1, 300);
    asc_abs(y, x, 2, 1, 1, 400, 300), asc_add_scalar(x, y, 1.0F, 2, 1, 1, 300, 400);
    CHECK(std::array{yFar[63], far[63]} == std::array{2.0F, 3.0F});
    asc_float2int32_rz(inUb<int32_t>(32768), x, 2, 1, 1, 400, 300);
    CHECK(inUb<int32_t>(32768)[400 * 8] == 3);
    asc_copy(inUb<int32_t>(0), inUb<int32_t>(32768), 2, 1, 1, 5000, 400);
    CHECK(inUb<int32_t>(0)[5000 * 8] == 3);
    asc_gather_datablock(inUb<uint32_t>(0), inUb<uint32_t>(32768), filled(inUb<uint32_t>(65536), 16, kZero), 300, 1, 2);
    CHECK(inUb<uint32_t>(0)[300 * 8] == 3);
    asc_gt_scalar(inUb<uint8_t>(65536), y + 8, 0.0F, 1, 1, 1, 300, 300);
  }));
  CHECK_RAISES("910b", ParameterRange, "0 to 65535", asc_abs(inUb<half>(0), inUb<half>(0), 1, 1, 1, 65536, 8));
  CHECK_RAISES("910b", ParameterRange, "0 to 255", auto *x = inUb<half>(0); asc_add(x, x, x, 1, 1, 1, 1, 256, 8, 8));
  CHECK_RAISES("910b", ParameterRange, "0 to 255",
               asc_deq_int322half(inUb<half>(0), inUb<int32_t>(256), 1, 1, 1, 4, 256));
  CHECK_RAISES("910b", ParameterRange, "0 to 255",
               asc_deq_int162b8_l(inUb<int8_t>(0), inUb<int16_t>(256), 1, 1, 1, 256, 8));
}

TEST_CASE("the C API warns of what works although its pages forbid it") {
  CHECK_RAISES("910b", ParameterRange, "both halves", asc_set_vector_mask(0, 0));
  CHECK_RAISES("950", Misaligned, "is 8 bytes", asc_copy_ub2gm_align(gm, inUb<uint8_t>(0), 8));
  checkClean(runWithGm([](uint8_t *gm) { asc_copy_gm2ub_align(inUb<uint8_t>(0), gm, 8); }, "910b"));
  const auto meet = [](bool hasBase) {
    const auto kernel = [&] {
      if (ASC_IS_AIV || hasBase) asc_set_ffts_base_addr(0);
      ASC_IS_AIC ? asc_sync_block_wait(PIPE_S, 1) : asc_sync_block_arrive(PIPE_MTE3, 1);
    };
    return runKernel(kernel, "910b", 1, abi::KernelType::Mix1To2);
  };
  checkRaises(meet(false), Code::ParameterRange, "asks for asc_set_ffts_base_addr");
  checkClean(meet(true));
}

TEST_CASE("the C API has all 32 mutexes, and checks settings that nothing reads") {
  checkClean(runKernel([] { asc_lock(PIPE_V, 31), asc_unlock(PIPE_V, 31); }, "950"));
  checkClean(runKernel([] { asc_set_l0c2gm_relu_alpha(0x3f000000'3f800000), asc_set_l0c2gm_quant_post(0xff'3f800000); },
                       "950"));
  CHECK_RAISES("950", ParameterRange, "infinite or NaN", asc_set_l0c2gm_relu_alpha(0x7f800000'00000000));
  CHECK_RAISES("950", ParameterRange, "infinite or NaN", asc_set_l0c2gm_quant_post(0xffc00000));
  CHECK_RAISES("910b", WrongChip, "asc_set_l0c2gm_quant_post", asc_set_l0c2gm_quant_post(0));
  CHECK_RAISES("950", ParameterRange, "0 to 4095", (asc_mark_stamp<PIPE_V, 4096>()));
  CHECK(messagesOf(runKernel([] { __trap(); })).starts_with("wrong-chip"));
}

TEST_CASE("a result in a register needs its own call before it, and a wait for that call") {
  using Step = std::function<void()>;
  const auto x = [] { return onChip<float>(0); };
  const Step maximum = [&] { asc_repeat_reduce_max_only_value(x() + 512, x(), 64); },
             minimum = [&] { asc_repeat_reduce_min_only_value(x() + 512, x(), 64); },
             gather = [] { asc_reduce(onChip<uint32_t>(2048), onChip<uint32_t>(0), nullptr, 1, 1, 1, 8, 0); },
             merge = [&] {
               float *lists[]{x(), x() + 8, nullptr, nullptr};
               asc_mrgsort4(x() + 512, lists, 1, 4, 4, 0, 0, true, 3);
             };
  float value = 0;
  uint32_t index = 0;
  uint16_t taken[4];
  const std::tuple<Step, Step, Step> cases[]{{maximum, [&] { asc_get_reduce_max_cnt(value, index); }, minimum},
                                             {minimum, [&] { asc_get_reduce_min_cnt(value, index); }, maximum},
                                             {gather, [] { asc_get_rsvd_count(); }, merge},
                                             {merge, [&] { asc_get_vms4_sr(taken); }, gather}};
  const auto run = [&](const Step &leave, const Step &wait, const Step &read) {
    return runChecked([&] { launch([&] { asc_duplicate_sync(x(), 1, 64), leave(), wait(), read(); }); });
  };
  const Step all = [] { asc_sync(); };
  for (const auto &[leave, read, other] : cases) {
    checkClean(run(leave, all, read));
    checkClean(run(leave, [] { asc_sync_notify(PIPE_V, PIPE_S, 0), asc_sync_wait(PIPE_V, PIPE_S, 0); }, read));
    checkRaises(run(leave, [] { asc_sync_pipe(PIPE_V); }, read), Code::PipeRace, "before that call has finished");
    checkRaises(run(other, all, read), Code::Uninitialized, "has no result to read");
  }
  auto *words = onChip<uint32_t>(0);
  checkClean(run([&] { asc_reduce(words + 512, words, words, 0); }, all, [] { CHECK(asc_get_rsvd_count() == 0); }));
}

TEST_CASE("the C API's mask must fit its mode and the lanes of the call that uses it") {
  const auto add = [](auto zero) {
    auto *x = inUb<decltype(zero)>(0);
    asc_add(x, x, x, 1, 1, 1, 1, 8, 8, 8);
  };
  const auto warns = [](const char *words, const std::function<void()> &kernel) {
    checkRaises(runKernel(kernel), Code::ParameterRange, words);
  };
  warns("mode to be set before it", [] { asc_set_vector_mask(0, 1); });
  warns("must be 0 in counter mode", [] { asc_set_mask_count(), asc_set_vector_mask(1, 1); });
  warns("other mode", [&] { asc_set_mask_count(), asc_set_vector_mask(0, 8), asc_set_mask_norm(), add(0); });
  warns("beyond the lanes", [&] { asc_init(), asc_set_vector_mask(1, 1), add(0); });
  warns("beyond the lanes", [] {
    asc_init(), asc_set_vector_mask(0, uint64_t{1} << 32);
    asc_int322int64(inUb<int64_t>(256), inUb<int32_t>(0), 1, 1, 1, 8, 4);
  });
  checkClean(runKernel([&] {
    asc_init(), asc_set_vector_mask(1, 1), add(int16_t{}), asc_set_vector_mask(0, UINT64_MAX), add(0);
    asc_set_mask_count(), asc_set_vector_mask(UINT64_MAX, UINT64_MAX), asc_set_mask_norm(), add(0);
  }));
}

TEST_CASE("a mask of the C API may outlast its kernel, but one of the intrinsics may not") {
  checkClean(runChecked([] { launch([] { asc_set_mask_count(), asc_set_vector_mask(0, 64), asc_set_mask_norm(); }); }));
  checkRaises(runChecked([] { launch([] { intrinsics::set_vector_mask(0, 64); }); }), Code::StateLeak, "partial");
}

TEST_CASE("a gathering call resets the mask only if it has a count") {
  using Call = void (*)(uint32_t *);
  const std::pair<Call, int> lanesAfter[]{{[](uint32_t *x) { asc_reduce(x + 64, x, nullptr, 1, 1, 1, 8, 0); }, 3},
                                          {[](uint32_t *x) { asc_squeeze(x + 64, x, x, 1, 1, 1, 1, 8, 8, 8); }, 3},
                                          {[](uint32_t *x) { asc_gather(x + 64, x, x, 8, 1); }, 3},
                                          {[](uint32_t *x) { asc_reduce(x + 64, x, x, 8); }, 64},
                                          {[](uint32_t *x) { asc_gather(x + 64, x, x, 8); }, 64}};
  for (const auto &each : lanesAfter) {
    checkClean(runKernel([&] {
      auto *x = filled(inUb<uint32_t>(0), 192, kZero);
      asc_set_mask_count(), asc_set_vector_mask(0, 3), each.first(x), asc_duplicate(x + 128, 1U, 1, 1, 8);
      CHECK(std::count(x + 128, x + 192, 1U) == each.second);
    }));
  }
}

TEST_CASE("asc_bitsort takes no repeats at all") {
  checkClean(runKernel([] { asc_bitsort(inUb<float>(256), inUb<float>(0), inUb<uint32_t>(128), 0); }, "950"));
}

TEST_CASE("asc_duplicate keeps the bits of a NaN") {
  checkClean(runKernel([] {
    asc_duplicate(inUb<half>(0), std::bit_cast<half>(uint16_t{0xffff}), 1);
    asc_duplicate(inUb<bfloat16_t>(32), std::bit_cast<bfloat16_t>(uint16_t{0xffff}), 1);
    asc_duplicate(inUb<float>(64), std::bit_cast<float>(0x7f800001U), 1);
    CHECK(std::array<uint32_t, 3>{*inUb<uint16_t>(0), *inUb<uint16_t>(32), *inUb<uint32_t>(64)} ==
          std::array<uint32_t, 3>{0xffff, 0xffff, 0x7f800001});
  }));
}

TEST_CASE("asc_gather with strides obeys the mask register") {
  checkClean(runKernel([] {
    auto *x = filled(inUb<int32_t>(0), 128, kIndex), *z = filled(inUb<int32_t>(1024), 192, kZero);
    auto *offsets = filled(inUb<uint32_t>(512), 128, [](int i) { return 4 * (127 - i); });
    asc_set_mask_norm(), asc_set_vector_mask(0, 0b101), asc_gather(z, x, offsets, 8, 1);
    CHECK(first(z, 4) == std::vector<double>{127, 0, 125, 0});
    asc_set_mask_count(), asc_set_vector_mask(0, 66), asc_gather(z, x, offsets, 16, 1);
    CHECK(first(z + 127, 4) == std::vector<double>{0, 63, 62, 0});
  }));
}

TEST_CASE("the C API's lists of addresses are aligned and set") {
  CHECK_RAISES("910b", Misaligned, "src at a multiple of 32", auto *x = filled(inUb<float>(0), 16, kZero);
               asc_mrgsort4(x + 64, std::array{x, x + 2, x, x}.data(), 1, 1, 1, 0, 0, false, 3));
  CHECK_RAISES("950", Misaligned, "src_array at a multiple of 32",
               asc_set_va_reg(VA0, std::vector(8, inUb<half>(16)).data()));
  CHECK_RAISES("950", ParameterRange, "reads VA1", asc_set_va_reg(VA0, std::vector(8, inUb<half>(0)).data()),
               asc_transto5hd_b16(VA0, VA2, 1, 0, 0));
}

TEST_CASE("a call on UB takes no address in the cube's memories, and does not run in a register function") {
  pointers::Pointer inL1 = onChip<float>(0);
  inL1.position = Position::A1;
  checkRaises(runKernel([&] { asc_abs(inUb<float>(256), inL1, 8); }), Code::WrongPosition, "another qualifier");
  CHECK_RAISES(
      "950", WrongContext, "from a register function", auto *x = inUb<float>(0); __VEC_SCOPE__ { asc_abs(x, x, 8); });
}

TEST_CASE("the table of asc_set_deq_scale is ready for the vector pipe") {
  checkClean(runChecked([] {
    launch([] {
      const float scales[16]{};
      const int16_t offsets[16]{};
      const bool areSigned[16]{};
      asc_duplicate_sync(onChip<int16_t>(0), 1, 16);
      asc_set_deq_scale(onChip<uint64_t>(256), scales, offsets, areSigned);
      asc_vdeq_int162b8_l(onChip<uint8_t>(512), onChip<int16_t>(0), 16);
    });
  }));
}

TEST_CASE("the 950's copies can pad with the first element, and read the same bytes of UB twice") {
  for (const int stride : {20, 32}) {
    checkClean(runChecked(
        [&] {
          uint8_t *in = inGm<uint8_t>(64, [](int i) { return i + 1; }), *out = inGm<uint8_t>(128, kZero);
          launch([&] {
            asc_init(), asc_set_copy_pad_val(uint8_t{99});
            asc_copy_gm2ub_align(onChip<uint8_t>(0), in, 2, 20, 0, 0, false, 0, 20, stride), asc_sync();
            asc_copy_ub2gm(out, onChip<uint8_t>(0), 2, 64, 64, 0), asc_sync();
            const auto packed = [](int i) { return i < 40 ? i + 1 : 1; };
            const auto apart = [](int i) { return i / 32 * 20 + (i % 32 < 20 ? i % 32 : 0) + 1; };
            CHECK(first(out, 128) == table(128, [&](int i) { return stride == 20 ? packed(i % 64) : apart(i % 64); }));
          });
        },
        "950"));
  }
}

TEST_CASE("the C API's copies are held to the rest of their pages") {
  static_assert(!std::is_convertible_v<asc_store_l2_cache_mode, pointers::LoadCacheMode>);
  static_assert(ASC_DEFAULT_NDIM_PAD_COUNT_CONFIG_VALUE == 0);
  const auto x = [] { return inUb<uint8_t>(0); };
  const auto raises = [](const char *chip, const Code &code, const char *words, const auto &kernel) {
    checkRaises(runWithGm(kernel, chip), code, words);
  };
#define CHECK_COPY(chip, code, words, ...) raises(chip, Code::code, words, [&](uint8_t *gm) { __VA_ARGS__; })
  CHECK_COPY("950", ParameterRange, "none of its modes", asc_copy_ub2gm_align(gm, x(), 1, 32, 5, 0, 0));
  CHECK_COPY("950", ParameterRange, "none of its modes", asc_copy_gm2ub_align(x(), gm, 1, 32, 0, 0, false, 3, 0, 0));
  CHECK_COPY("950", Misaligned, "len_burst or a multiple of 32", asc_copy_gm2ub(x(), gm, 1, 32, 0, 40));
  CHECK_COPY("950", OperandOverlap, "loop mode makes", asc_set_gm2ub_loop_size(2, 1),
             asc_copy_gm2ub_align(x(), gm, 1, 20, 0, 0, false, 0, 0, 0));
  CHECK_COPY("910b", ParameterRange, "0 to 32", asc_copy_ub2gm_align(gm, x(), 1, 32, 33, 0, 0, 0));
  CHECK_COPY("950", ParameterRange, "must not interleave", asc_set_ndim_loop0_stride(1, 1),
             asc_set_ndim_loop1_stride(3, 4), asc_ndim_copy_gm2ub(x(), gm, 4, 2, 1, 1, 1, 0, 0, false, 0));
  CHECK_COPY("950", ParameterRange, "more than 1 TiB", asc_set_ndim_loop0_stride(1, int64_t{1} << 39),
             asc_ndim_copy_gm2ub(x(), gm, 1, 1, 1, 1, 1, 2, 1, false, 0));
  CHECK_COPY("950", ParameterRange, "has not set one", asc_set_ndim_loop0_stride(1, 1),
             asc_ndim_copy_gm2ub(x(), gm, 4, 1, 1, 1, 1, 1, 0, true, 0));
  CHECK_COPY("950", WrongType, "set in another type", asc_set_ndim_pad_value(0),
             asc_ndim_copy_gm2ub(x(), gm, 1, 1, 1, 1, 1, 0, 0, true, 0));
}

TEST_CASE("a copy through untyped pointers takes the type of the atomic mode") {
  for (const char *chip : {"910b", "950"}) {
    checkClean(runWithGm(
        [](uint8_t *gm) {
          filled(as<float>(gm), 8, kIndex), filled(inUb<float>(0), 8, kIndex);
          asc_set_atomic_add_float();
          asc_copy_ub2gm(as<void>(gm), inUb<void>(0), 32), asc_copy_ub2gm(gm, inUb<float>(0), 32);
          asc_set_atomic_none();
          CHECK(first(as<float>(gm), 8) == table(8, [](int i) { return 3 * i; }));
        },
        chip));
  }
}

TEST_CASE("the 910b pads bursts on their way to GM") {
  checkClean(runChecked([] {
    auto *in = inGm<int16_t>(48, kIndex), *out = inGm<int16_t>(12, kZero);
    launch([&] {
      asc_copy_gm2ub_sync(onChip<int16_t>(0), in, 96), asc_set_copy_pad_val(int16_t{-7});
      asc_copy_ub2gm_align(out, onChip<int16_t>(0), 2, 6, 2, 1, 1, 0), asc_sync();
      CHECK(first(out, 12) == std::vector<double>{-7, -7, 0, 1, 2, -7, -7, -7, 32, 33, 34, -7});
    });
  }));
  CHECK_RAISES("910b", ParameterRange, "asks for asc_set_copy_pad_val",
               asc_copy_ub2gm_align(gm, inUb<uint8_t>(0), 1, 8, 1, 0, 0, 0));
  CHECK_RAISES("910b", OutOfBounds, "asc_copy_ub2gm_align", asc_set_copy_pad_val(0),
               asc_copy_ub2gm_align(gm, inUb<uint8_t>(0), 1, 256, 0, 1, 0, 0));
  CHECK_RAISES("910b", Unsupported, "atomic mode", asc_set_atomic_add_int8(),
               asc_copy_ub2gm_align(as<int8_t>(gm), inUb<int8_t>(0), 1, 8, 1, 0, 0, 0));
}

TEST_CASE("the 950 packs bursts together with their padding") {
  for (const bool isConstant : {true, false}) {
    checkClean(runWithGm(
        [&](uint8_t *gm) {
          asc_set_gm2ub_pad(200), asc_set_gm2ub_loop_size(2, 1), asc_set_gm2ub_loop1_stride(96, 128);
          asc_copy_gm2ub_align(inUb<uint8_t>(0), gm, 2, 46, 1, 1, isConstant, 0, 48, 48);
          asc_set_gm2ub_loop_size(1, 1);
          CHECK(first(inUb<uint8_t>(128), 96) == table(96, [&](int i) {
                  const bool isPadding = i % 48 == 0 || i % 48 == 47;
                  return !isPadding ? 96 + i - 1 : isConstant ? 200 : 96 + i / 48 * 48;
                }));
        },
        "950"));
  }
}

TEST_CASE("asc_div warns of a divisor of 0") {
  const auto divide = [](int first) {
    return runKernel([&] {
      asc_div(inUb<half>(512), filled(inUb<half>(0), 16, kZero),
              filled(inUb<half>(256), 17, [&](int i) { return first + i; }), 16);
    });
  };
  checkClean(divide(-16));
  checkRaises(divide(-3), Code::ParameterRange, "element 3 of src1 of asc_div is 0");
}

TEST_CASE("what only a twin's page forbids runs with a note") {
  const auto maximum = [](void (*reduce)(float *), float wanted) {
    return runKernel([&] {
      asc_init(), reduce(filled(inUb<float>(0), 256, kIndex)), asc_init();
      float value = 0;
      uint32_t index = 0;
      asc_get_reduce_max_cnt(value, index);
      CHECK(std::array{value, static_cast<float>(index)} == std::array{wanted, wanted});
    });
  };
  checkNotes(maximum([](float *x) { asc_repeat_reduce_max_only_value(x + 256, x, 2, 1, 1, 16); }, 191),
             Code::ParameterRange, "src_*_stride");
  checkNotes(maximum(
                 [](float *x) {
                   asc_set_mask_count(), asc_set_vector_mask(0, 100);
                   asc_repeat_reduce_max_only_value(x + 256, x, 1, 1, 1, 8);
                 },
                 99),
             Code::ParameterRange, "CTRL[56]");
  checkNotes(runKernel([] {
               auto *x = filled(inUb<float>(0), 10008, [](int i) { return i < 10000 ? 10000 - i : 0; });
               asc_mrgsort4(x + 10008, std::array{x + 10000, x, x, x}.data(), 1, 4, 5000, 0, 0, false, 3);
               CHECK(std::array{x[10008], x[20006], x[20008]} == std::array{10000.0F, 2.0F, 0.0F});
             }),
             Code::ParameterRange, "element_length");
  checkNotes(runKernel([] {
               auto *x = filled(inUb<uint32_t>(0), 16, kIndex), *offsets = filled(x + 64, 8, [](int) { return 4; });
               asc_gather_datablock(x + 128, x, offsets, 8, 1, 1);
               CHECK(first(x + 128, 8) == table(8, [](int i) { return i + 1; }));
             }),
             Code::Misaligned, "offset 0");
}
