#include "c_api/pointers.h"

using namespace aicore;
using namespace aicore::test;
using namespace aicore::intrinsics;

namespace {

/// Runs `kernel(in, out)`, where `in` counts up from 0 and `out` is 0.
Report runCopy(const std::string &chip, const std::function<void(int16_t *, int16_t *)> &kernel) {
  return runHost(
      [&] {
        int16_t *in = inGm<int16_t>(512, kIndex), *out = inGm<int16_t>(512, kZero);
        launch([&] { asc_init(), kernel(in, out); });
      },
      chip);
}

constexpr int kM = 32, kK = 48, kN = 16;
int factorA(int i) { return i * 5 % 7 - 3; }
int factorB(int i) { return i * 3 % 5 - 2; }
/// B is stored by columns, unless `bHasRows`.
double product(int i, bool bHasRows = false) {
  double sum = 0;
  for (int k = 0; k < kK; ++k) sum += factorA(i / kN * kK + k) * factorB(bHasRows ? k * kN + i % kN : i % kN * kK + k);
  return sum;
}

template <typename Result> std::vector<double> runProduct(const std::string &chip, const auto &kernel) {
  std::vector<double> result;
  checkClean(runHost(
      [&] {
        half *a = inGm<half>(kM * kK, factorA), *b = inGm<half>(kK * kN, factorB);
        auto *c = inGm<Result>(kM * kN, kZero);
        float *extra = inGm<float>(2 * kN, kIndex);
        launch([&] { asc_init(), kernel(c, a, b, extra); }, 1, abi::KernelType::Cube);
        result = first(c, kM * kN);
      },
      chip));
  return result;
}

half *const a1 = onChip<half>(0), *const b1 = onChip<half>(8192), *const a0 = onChip<half>(512),
            *const b0 = onChip<half>(1024);
float *const c0 = onChip<float>(2048);

} // namespace

TEST_CASE("the 910b's copies count blocks and gaps") {
  checkClean(runCopy("910b", [](int16_t *in, int16_t *out) {
    auto *ub = inUb<int16_t>(0);
    asc_copy_gm2ub(ub, in, 2, 1, 2, 1);
    CHECK(first(ub + 32, 16) == table(16, [](int i) { return 48 + i; }));
    asc_copy_ub2gm(out, ub, 2, 1, 1, 3);
    CHECK(first(out + 64, 16) == table(16, [](int i) { return 48 + i; }));
    copy_gm_to_ubuf(onChip<void>(0), in, 0, 2, 2, 1, 0);
    copy_ubuf_to_ubuf(ub + 128, ub, 0, 2, 1, 2, 0);
    copy_ubuf_to_gm(out, ub + 128, 0, 1, 2, 0, 0);
    CHECK(first(out, 32) == table(32, [](int i) { return i < 16 ? i : 48 + i; }));
  }));
  checkRaises(runCopy("910b", [](int16_t *in, int16_t *) { asc_copy_gm2ub(inUb<int16_t>(0), in, 40); }),
              Code::TruncatedCopy, "asc_copy_gm2ub moves only 16 of 20 elements");
}

TEST_CASE("the 910b's padded copies count bytes in GM, and warn where their page says blocks") {
  const Report report = runCopy("910b", [](int16_t *in, int16_t *out) {
    auto *ub = inUb<int16_t>(0);
    asc_set_copy_pad_val(int16_t{-1});
    asc_copy_gm2ub_align(ub, in, 2, 6, 1, 2, 4, 0);
    CHECK(first(ub + 16, 6) == std::vector<double>{-1, 5, 6, 7, -1, -1});
    set_mov_pad_val(9);
    copy_gm_to_ubuf_align_b16(ub, in + 1, 0, 2, 4, 1, 0, 0, 0);
    copy_ubuf_to_gm_align_b16(out, ub, 0, 2, 6, 0, 0, 0, 2);
    CHECK(first(out, 8) == std::vector<double>{9, 1, 2, 0, 9, 3, 4, 0});
  });
  checkRaises(report, Code::ParameterRange, "counts the gap in GM in 32 bytes");
}

TEST_CASE("the 950's copies count bytes from start to start") {
  checkClean(runCopy("950", [](int16_t *in, int16_t *out) {
    auto *ub = inUb<int16_t>(0);
    asc_copy_gm2ub(ub, in, 3, 6, 20, 64);
    CHECK(first(ub + 64, 3) == std::vector<double>{20, 21, 22});
    asc_copy_ub2gm(out, ub, 3, 6, 8, 64);
    CHECK(first(out, 8) == std::vector<double>{0, 1, 2, 0, 10, 11, 12, 0});
    asc_copy_gm2ub_align(ub, in, 3, 4, 0, 0, false, asc_load_l2_cache_mode::NOTALLOC_KEEP, 10, 4);
    asc_copy_ub2gm_align(out + 16, ub, 2, 6, asc_store_l2_cache_mode::NORMAL_FIRST_VICTIM, 8, 6);
    CHECK(first(out + 16, 7) == std::vector<double>{0, 1, 5, 0, 6, 10, 11});
    asc_set_copy_pad_val(int16_t{-1});
    asc_copy_gm2ub_align(ub, in, 2, 2, 1, 1, true, 0, 8, 32);
    CHECK(first(ub + 16, 3) == std::vector<double>{-1, 4, -1});
    asc_copy_gm2ub_align(ub, in, 1, 4, 0, 0, true, 0, 0, 0);
    CHECK(first(ub, 16) == table(16, [](int i) { return i < 2 ? i : -1; }));
    asc_copy_gm2ub_align(ub, in + 7, 1, 2, 0, 0, false, 0, 0, 0), asc_copy_ub2gm_align(out + 100, ub, 1, 2, 0, 0, 0);
    CHECK(first(out + 100, 2) == std::vector<double>{7, 0});
  }));
  checkRaises(runCopy("950", [](int16_t *in, int16_t *) { asc_copy_gm2ub(inUb<int16_t>(0), in, 2, 6, 6, 40); }),
              Code::Misaligned, "must be len_burst or a multiple of 32");
  checkRaises(
      runCopy("910b",
              [](int16_t *in, int16_t *) { asc_copy_gm2ub_align(inUb<int16_t>(0), in, 1, 2, 0, 0, false, 0, 0, 0); }),
      Code::WrongChip, "the 910b has no asc_copy_gm2ub_align with these arguments");
}

TEST_CASE("the 950's copies take loops and dimensions from registers") {
  checkClean(runCopy("950", [](int16_t *in, int16_t *) {
    auto *ub = inUb<int16_t>(0);
    asc_set_gm2ub_loop_size(2, 2);
    asc_set_gm2ub_loop1_stride(100, 32);
    asc_set_gm2ub_loop2_stride(400, 64);
    asc_copy_gm2ub_align(ub, in, 32);
    CHECK(first(ub, 64) == table(64, [](int i) { return i / 32 * 200 + i / 16 % 2 * 50 + i % 16; }));
    asc_set_gm2ub_loop_size(1, 1);
    asc_copy_gm2ub_align(ub, in + 1, 32);
    CHECK(first(ub + 15, 2) == std::vector<double>{16, 50});

    asc_set_ndim_loop0_stride(1, 10);
    asc_set_ndim_loop1_stride(3, 1);
    asc_ndim_pad_count_config padding;
    padding.loop1_rp_count = 1;
    asc_set_ndim_pad_count(padding);
    asc_set_ndim_pad_value(int16_t{-1});
    asc_ndim_copy_gm2ub(ub, in, 2, 2, 1, 1, 1, 1, 0, true, 0);
    CHECK(first(ub, 9) == std::vector<double>{-1, 0, 10, -1, 1, 11, -1, -1, -1});
  }));
}

TEST_CASE("the 950's loops repeat a copy out, and its padding is a word") {
  checkClean(runCopy("950", [](int16_t *in, int16_t *out) {
    auto *ub = inUb<int16_t>(0);
    asc_copy_gm2ub(ub, in, 256), asc_copy_ub2ub(ub + 128, ub, 128);
    asc_set_ub2gm_loop_size(2, 2), asc_set_ub2gm_loop1_stride(32, 4), asc_set_ub2gm_loop2_stride(64, 8);
    asc_copy_ub2gm_align(out, ub + 128, 1, 4, 0, 4, 32);
    asc_set_ub2gm_loop_size(1, 1);
    CHECK(first(out, 9) == std::vector<double>{0, 1, 16, 17, 32, 33, 48, 49, 0});
    asc_set_gm2ub_pad(0x70007);
    asc_copy_gm2ub_align(ub, in + 1, 1, 4, 0, 2, true, 0, 4, 32);
    CHECK(first(ub, 4) == std::vector<double>{1, 2, 7, 7});
    asc_set_atomic_max_int16(), asc_copy_ub2gm_align(out, ub, 1, 8, 0, 0, 0), asc_set_atomic_none();
    CHECK(first(out, 4) == std::vector<double>{1, 2, 16, 17});
    asc_set_atomic_add_int16(), asc_copy_ub2gm_align(out, ub, 1, 8, 0, 0, 0), asc_set_atomic_none();
    CHECK(first(out, 4) == std::vector<double>{2, 4, 23, 24});
  }));
}

TEST_CASE("atomic mode's operation and type may be set in either order") {
  checkClean(runCopy("910b", [](int16_t *in, int16_t *out) {
    auto *ub = filled(inUb<int16_t>(0), 16, [](int) { return 5; });
    set_atomic_max(), set_atomic_s16();
    copy_ubuf_to_gm(in, ub, 0, 1, 1, 0, 0);
    set_atomic_add();
    copy_ubuf_to_gm(in, ub, 0, 1, 1, 0, 0);
    CHECK(first(in, 16) == table(16, [](int i) { return std::max(i, 5) + 5; }));
    asc_set_atomic_min_int16();
    asc_store_atomic_config config;
    asc_get_store_atomic_config(config);
    CHECK(config.atomic_type == 3);
    asc_copy_ub2gm(out, ub, 32);
    set_atomic_none();
    asc_copy_ub2gm(out + 16, ub, 32);
    CHECK(first(out + 15, 2) == std::vector<double>{0, 5});
  }));
}

TEST_CASE("a product from intrinsics, at the chip's own addresses") {
  const auto result = runProduct<half>("910b", [](half *c, half *a, half *b, float *) {
    copy_gm_to_cbuf_multi_nd2nz_b16(a1, a, 0, 1, kM, kK, 0, kK, kM, 1, 0);
    copy_gm_to_cbuf_multi_nd2nz_b16(b1, b, 0, 1, kK, kN, 0, kN, kK, 1, 0);
    for (int row = 0; row < kM / 16; ++row)
      load_cbuf_to_ca(a0 + row * 16 * kK, a1, row, kK / 16, kM / 16, 0, 0, false, inc);
    load_cbuf_to_cb_transpose(b0, b1, 0, kK / 16, 1, 0, inc, 0);
    mad(c0, a0, b0, kM, kK, kN, 0, false, false, true);
    load_cbuf_to_cb(b0, b1, 0, kK / 16, 1, 0, 0, true, inc);
    mad(c0, a0, b0, kM, kK, kN, 0, false, false, false);
    set_nd_para(1);
    copy_matrix_cc_to_gm(c, c0, 0, kN, kM, kN, kM, 0, F322F16, 1, false, true);
  });
  CHECK(result == table(kM * kN, [](int i) { return std::max(2 * product(i, true), 0.0); }));
}

TEST_CASE("a product with a bias from the 910b's C API") {
  const auto result = runProduct<float>("910b", [](float *c, half *a, half *b, float *bias) {
    asc_copy_gm2l1_nd2nz(a1, a, 1, kM, kK, 0, kK, kM, 1, 1);
    asc_copy_gm2l1_nd2nz(b1, b, 1, kN, kK, 0, kK, kN, 1, 1);
    asc_copy_gm2l1(onChip<float>(16384), bias, kN * sizeof(float));
    asc_copy_l12bt(0, onChip<float>(16384), kN * sizeof(float));
    for (int row = 0; row < kM / 16; ++row) asc_copy_l12l0a(a0 + row * 16 * kK, a1, row, kK / 16, kM / 16, 0);
    asc_copy_l12l0b(b0, b1, 0, kK / 16, 1, 0);
    asc_mmad(c0, a0, b0, kM, kK, kN, 0, false, true, false);
    asc_copy_l0c2gm(c, c0, kN, kM, kN, kM, 0, NoQuant, 0, false, true);
  });
  CHECK(result == table(kM * kN, [](int i) { return product(i) + i % kN; }));
}

TEST_CASE("a product from the 950's C API, scaled by columns") {
  const auto result = runProduct<half>("950", [](half *c, half *a, half *b, float *scales) {
    asc_set_gm2l1_nz_para(uint64_t{kM} << 32 | 1 << 16 | 1);
    asc_copy_gm2l1_nd2nz(a1, a, kK * sizeof(half), 0, kM, kK, 0, false);
    asc_set_gm2l1_nz_para(uint64_t{kK} << 32 | 1 << 16 | 1);
    asc_copy_gm2l1_nd2nz(b1, b, kN * sizeof(half), 0, kK, kN, 0, false);
    asc_copy_l12l0a(a0, a1, 0, 0, kM / 16, kK / 16, kM / 16, kM / 16);
    asc_copy_l12l0b_transpose(b0, b1, 0, 0, kK / 16, kN / 16, kK / 16, kN / 16);
    asc_mmad(c0, a0, b0, kM, kK, kN, 0, true, false, true);
    filled(scales, 2 * kN, [](int i) { return i % 2 == 0 ? i % 8 : 0; });
    asc_copy_gm2l1(onChip<void>(16384), scales, 1, 4, 0, 0, 0);
    asc_copy_l12fb(onChip<void>(0), onChip<void>(16384), 1, 2, 0, 0);
    asc_set_l0c2gm_config(0, 0, false);
    asc_set_l0c2gm_nz2nd(1, 1, 1);
    asc_copy_l0c2gm(c, c0, kN, kM, kN, kM, 0, 0, 0, VQF322F16_PRE, 0, false, true, NoConv, 0, false, 0, false, false,
                    false, false);
  });
  CHECK(result == table(kM * kN, [](int i) { return product(i, true) * (2 * i % 8); }));
}

TEST_CASE("the C API turns B over on its way to L0B, or on its way to L1") {
  const auto expected = table(kM * kN, [](int i) { return product(i, true); });
  const auto loaded = runProduct<float>("910b", [](float *c, half *a, half *b, float *) {
    asc_copy_gm2l1_nd2nz(a1, a, 1, kM, kK, 0, kK, kM, 1, 1), asc_copy_gm2l1_nd2nz(b1, b, 1, kK, kN, 0, kN, kK, 1, 1);
    for (int row = 0; row < kM / 16; ++row) asc_copy_l12l0a(a0 + row * 16 * kK, a1, row, kK / 16, kM / 16, 0);
    asc_copy_l12l0b_trans(b0, b1, 0, kK / 16, 1, 0, false, 0);
    asc_set_mmad_direction_n(), asc_mmad(c0, a0, b0, kM, kK, kN, 0, false, false, true), asc_set_mmad_direction_m();
    asc_set_l0c_copy_params(1, 1, 1);
    asc_copy_l0c2gm(c, c0, kN, kM, kN, kM, 0, NoQuant, 0, false, true);
  });
  CHECK(loaded == expected);
  CHECK(runProduct<float>("950", [](float *c, half *a, half *b, float *) {
          asc_set_gm2l1_nz_para(uint64_t{kM} << 32 | 1 << 16 | 1),
              asc_copy_gm2l1_nd2nz(a1, a, kK * sizeof(half), 0, kM, kK, 0, false);
          asc_set_gm2l1_nz_para(uint64_t{kN} << 32 | 1 << 16 | 1),
              asc_copy_gm2l1_dn2nz(b1, b, kN * sizeof(half), 0, kN, kK, 0, false);
          asc_copy_l12l0a(a0, a1, 0, 0, kM / 16, kK / 16, kM / 16, kM / 16),
              asc_copy_l12l0b(b0, b1, 0, 0, 1, kK / 16, 1, 1);
          asc_mmad(c0, a0, b0, kM, kK, kN, 0, true, false, true);
          asc_set_l0c2gm_nz2nd(1, 1, 1);
          asc_copy_l0c2gm(c, c0, kN, kM, kN, kM, 0, 0, 0, NoQuant, 0, false, true, NoConv, 0, false, 0, false, false,
                          false, false);
        }) == expected);
}

TEST_CASE("filled factors give a scaled product in L1") {
  const auto result = runProduct<half>("910b", [](half *c, half *, half *, float *) {
    asc_fill_value_config config;
    config.repeat = 1, config.blk_num = 6;
    asc_fill_l0a(a0, half(2), config), asc_fill_l0b(b0, half(3), config);
    asc_mmad(c0, a0, b0, kM, kK, kN, 0, false, false, true);
    asc_copy_l0c2l1(a1, c0, kN, kM, kM, kM, 0, F322F16, 0, false, false);
    asc_copy_l12gm(c, a1, 1, kM, 0, 0);
    asc_set_l0c2gm_config(3, 5, true);
    CHECK(std::array{asc_get_l0c2gm_relu(), asc_get_l0c2gm_prequant(), asc_get_l0c2gm_unitflag()} ==
          std::array<uint64_t, 3>{3, 5, 1});
  });
  CHECK(result == std::vector<double>(kM * kN, 6 * kK));
}

TEST_CASE("the C API unfolds an image with the padding and the shape that were set") {
  checkClean(runKernel(
      [] {
        const auto image = local<half>(0, 256, Position::A1), rows = local<half>(0, 16 * 144, Position::A2);
        filled(contents(image).data(), 256, kIndex);
        asc_l13d_fmatrix_config shape;
        shape.l1_height = shape.l1_width = 4,
        shape.padding_left_size = shape.padding_right_size = shape.padding_top_size = shape.padding_bottom_size = 1;
        asc_set_l13d_fmatrix(shape), asc_set_l13d_padding(half(-1)), asc_set_l13d_rpt({});
        asc_copy_l12l0a(onChip<half>(0), a1, 144, 16, 0, 0, 1, 1, 3, 3, 1, 1, false, false, false, false, 16);
        CHECK(first(contents(rows).data(), 256) ==
              table(256, [](int i) { return i / 64 == 0 || i / 16 % 4 == 0 ? -1 : i - 80; }));
        asc_copy_l12l0a_trans(onChip<half>(0), a1, 0, 1, 1, 0, false, 0);
        CHECK(first(contents(rows).data(), 256) == table(256, [](int i) { return i % 16 * 16 + i / 16; }));
      },
      "910b", 1, abi::KernelType::Cube));
}

TEST_CASE("on the 950, the C API moves between UB, L1 and L0C") {
  checkClean(runKernel(
      [] {
        if (ASC_IS_AIV) {
          if (asc_get_sub_block_id() == 1) return;
          asc_copy_ub2l1(onChip<float>(0), filled(inUb<float>(0), 8, kIndex), 32);
          asc_sync_intra_arrive(PIPE_MTE3, 0), asc_sync_intra_wait(PIPE_S, 1);
          CHECK(first(inUb<float>(256), 8) == table(8, kIndex));
          CHECK(first(inUb<half>(1024), 256) == table(256, [](int i) { return i / 2.0; }));
          return;
        }
        asc_sync_intra_wait(PIPE_MTE1, 0);
        asc_copy_l12ub(onChip<float>(256), onChip<float>(0), false, 1, 1, 0, 0);
        filled(contents(local<int32_t>(0, 256, Position::CO1)).data(), 256, kIndex);
        asc_set_l0c2gm_nz2nd(1, 1, 1), asc_set_l0c_copy_prequant(std::bit_cast<uint32_t>(0.5F));
        asc_copy_l0c2ub(onChip<half>(1024), onChip<int32_t>(0), 16, 16, 16, 16, 0, false, false, 0, DEQF16, 0, false,
                        true, NoConv, 0, false, 0, false, false, false, false);
        asc_sync_intra_arrive(PIPE_FIX, 1);
      },
      "950", 1, abi::KernelType::Mix1To2));
}

TEST_CASE("L1 is filled with bits") {
  const auto result = runProduct<float>("910b", [](float *c, half *, half *, float *) {
    asc_fill_value_config config;
    config.repeat = 2, config.blk_num = 32, config.dst_gap = 1;
    asc_fill_l1(onChip<float>(0), std::bit_cast<uint32_t>(2.5F), config);
    asc_copy_l12gm(c, onChip<float>(0), 2, 32, 1, 0);
  });
  CHECK(result == std::vector<double>(kM * kN, 2.5));
}

TEST_CASE("arrays of the cube core lie side by side, and are held to their bounds") {
  const auto array = [](const char *name, int64_t bytes) {
    return abi::aicore_cube_array(sdk::Caller()(name), Position::A2, bytes);
  };
  const auto run = [](const std::function<void()> &kernel) {
    return runKernel(kernel, "910b", 1, abi::KernelType::Cube);
  };
  checkClean(run([&] {
    CHECK(array("first", 600) == 0);
    CHECK(array("second", 512) == 1024);
    CHECK(array("first", 600) == 0);
  }));
  checkRaises(run([&] { array("large", 65537); }), Code::BufferCapacity, "of L0A");
  checkRaises(run([&] { asc_copy_l12l0a(onChip<half>(array("small", 512)), a1, 0, 2, 1, 0); }), Code::OutOfBounds,
              "asc_copy_l12l0a writes elements 0..511 of the buffer behind dst, which has 256");
}
