// The C API's cube calls and scalar state, where their pages differ from their twins'.
#include "c_api/pointers.h"

using namespace aicore;
using namespace aicore::test;

namespace {

Report onCubeCore(const std::string &chip, const std::function<void(int16_t *)> &kernel) {
  return runHost(
      [&] {
        auto *gm = inGm<int16_t>(1024, kIndex);
        launch([&] { asc_init(), kernel(gm); }, 1, abi::KernelType::Cube);
      },
      chip);
}

template <typename T> T *bytesAt(abi::Position position, int count) {
  return contents(local<T>(0, count, position)).data();
}

/// An image of 4 by 4 pixels.
asc_l13d_fmatrix_config square(uint8_t leftPadding = 0) {
  asc_l13d_fmatrix_config map;
  map.l1_height = map.l1_width = 4, map.padding_left_size = leftPadding;
  return map;
}

template <typename T> void unfold(int channels, bool transposes, bool ofRightMatrix) {
  asc_copy_l12l0a(onChip<T>(0), onChip<T>(0), 16, 16, 0, 0, 1, 1, 1, 1, 1, 1, false, false, transposes, ofRightMatrix,
                  channels);
}

} // namespace

#define CHECK_ON_CUBE(chip, code, words, ...)                                                                          \
  checkRaises(onCubeCore(chip, []([[maybe_unused]] int16_t *gm) { __VA_ARGS__; }), Code::code, words)

TEST_CASE("the C API copies blocks from L1 into L0C, and narrows floats") {
  using enum abi::Position;
  checkClean(onCubeCore("910b", [](int16_t *) {
    filled(bytesAt<float>(A1, 32), 32, kIndex);
    asc_copy_l12l0c(onChip<float>(0), onChip<float>(0), 2, 1, 1, 0);
    CHECK(first(bytesAt<float>(CO1, 16), 16) == table(16, [](int i) { return i / 8 * 16 + i % 8; }));
    asc_copy_l12l0c_sync(onChip<half>(0), onChip<float>(0), 1, 4, 0, 0);
    CHECK(first(bytesAt<half>(CO1, 32), 32) == table(32, kIndex));
  }));
  CHECK_ON_CUBE("910b", WrongType, "differ", asc_copy_l12l0c(onChip<float>(0), onChip<half>(0), 1, 1, 0, 0));
  CHECK_ON_CUBE("910b", ParameterRange, "4095", asc_copy_l12l0c(onChip<half>(0), onChip<half>(0), 4096, 1, 0, 0));
}

TEST_CASE("pointers of a type that a cube copy does not list take its prototype for void") {
  using enum abi::Position;
  checkClean(onCubeCore("910b", [](int16_t *gm) {
    asc_copy_gm2l1(onChip<int16_t>(0), gm, 2, 1, 1, 0);
    CHECK(first(bytesAt<int16_t>(A1, 32), 32) == table(32, [](int i) { return i / 16 * 32 + i % 16; }));
  }));
  checkClean(onCubeCore("950", [](int16_t *gm) {
    asc_copy_gm2l1(onChip<int64_t>(0), reinterpret_cast<int64_t *>(gm), 0, 0, 1, 1, 1, 0, 4);
    asc_copy_l12bt(0, onChip<void>(0), 0, 1, 2, 0, 0);
    CHECK(first(bytesAt<int16_t>(C2, 32), 32) == table(32, kIndex));
  }));
}

TEST_CASE("copies into the cube's tables count blocks on the 950, and warn of their unit on the 910b") {
  using enum abi::Position;
  const auto everyOther = table(32, [](int i) { return i / 16 * 32 + i % 16; });
  checkClean(onCubeCore("950", [&](int16_t *) {
    filled(bytesAt<half>(A1, 48), 48, kIndex);
    asc_copy_l12bt(0, onChip<half>(0), 1, 2, 1, 1, 0);
    CHECK(first(bytesAt<float>(C2, 32), 32) == everyOther);
    asc_copy_l12bt(0, onChip<half>(0), 0, 2, 1, 1, 0);
    CHECK(first(bytesAt<half>(C2, 32), 32) == everyOther);
  }));
  CHECK_ON_CUBE("910b", ParameterRange, "counts it in 128", filled(bytesAt<half>(A1, 64), 64, kIndex);
                asc_copy_l12fb(onChip<void>(0), onChip<void>(0), 1, 1, 0, 0);
                CHECK(first(bytesAt<half>(C2PIPE2GM, 64), 64) == table(64, kIndex)));
}

TEST_CASE("the C API's cube calls report what their pages forbid") {
  const auto padded = [](int bytes, bool constant, int cache) {
    return onCubeCore("950", [&](int16_t *gm) {
      asc_set_gm2l1_pad(0), asc_copy_gm2l1_align(onChip<int16_t>(0), gm, 1, bytes, 0, 0, constant, cache, 32, 32);
    });
  };
  checkClean(padded(32, false, 4));
  checkRaises(padded(31, false, 0), Code::ParameterRange, "multiple of 2");
  checkNotes(padded(32, true, 0), Code::ParameterRange, "forbids data_select_bit");
  CHECK_ON_CUBE("950", ParameterRange, "data_select_bit of asc_copy_gm2l1_align is 1",
                asc_copy_gm2l1_align(onChip<int16_t>(0), gm, 1, 32, 0, 0, true, 0, 32, 32));
  for (const int cache : {1, 2, 3, 5}) checkRaises(padded(32, false, cache), Code::ParameterRange, "l2_cache_ctl");
  CHECK_ON_CUBE("910b", ParameterRange, "a stride",
                asc_copy_gm2l1_nd2nz(onChip<int16_t>(0), gm, 1, 1, 16, 0, 16, 1, 1, 0));
  CHECK_ON_CUBE("910b", WrongType, "uint16_t",
                asc_copy_gm2l1_nd2nz(onChip<uint16_t>(0), reinterpret_cast<uint16_t *>(gm), 1, 1, 16, 0, 16, 1, 1, 1));
  CHECK_ON_CUBE("910b", WrongType, "half", asc_fill_l1(onChip<half>(0), bfloat16_t(1), {}));
  CHECK_ON_CUBE(
      "910b", ParameterRange, "feat_offset",
      asc_mmad(onChip<int32_t>(0), onChip<int8_t>(0), onChip<int8_t>(0), 0, 0, 0, 1, 0, 0, false, false, false, true));
  CHECK_ON_CUBE("950", ParameterRange, "clips only",
                asc_copy_l0c2l1(onChip<half>(0), onChip<float>(0), 16, 16, 256, 16, 1, 0, F322F16, 0, false, false,
                                NoConv, 0, false, 0, 0, false));
  CHECK_ON_CUBE("910b", ParameterRange, "asc_set_l13d_fmatrix before", unfold<half>(16, false, false));
  CHECK_ON_CUBE("910b", ParameterRange, "channel_size", asc_set_l13d_fmatrix(square()), unfold<half>(64, false, false));
  CHECK_ON_CUBE("910b", WrongType, "only half", asc_set_l13d_fmatrix(square()), unfold<float>(16, true, false));
  CHECK_ON_CUBE("950", ParameterRange, "33:32", asc_set_l12l0_padding_val(2ULL << 32));
  checkClean(onCubeCore("950", [](int16_t *) {
    asc_set_gm2l1_loop1_stride(1LL << 40, 1 << 21), asc_set_gm2l1_loop_size(1 << 21, 1), asc_set_gm2l1_loop_size(1, 1);
  }));
  CHECK_ON_CUBE("950", ParameterRange, "0 to 2097152", asc_set_gm2l1_loop_size((1 << 21) + 1, 1));
  CHECK_ON_CUBE("910b", WrongType, "float", asc_set_l13d_padding(1.0F));
  CHECK_ON_CUBE("910b", WrongType, "int4b_t",
                asc_copy_l12l0b_trans(onChip<int4b_t>(0), onChip<int4b_t>(0), 0, 1, 1, 0, false, 0));
}

TEST_CASE("a copy into fractals takes the cache mode of its example") {
  const auto run = [](int cache) {
    return onCubeCore("950", [&](int16_t *gm) {
      asc_set_gm2l1_nz_para(16ULL << 32 | 1 << 16 | 1);
      asc_copy_gm2l1_nd2nz_sync(onChip<int16_t>(0), gm, 32, cache, 16, 16, 0, false);
      asc_copy_gm2l1_dn2nz(onChip<int16_t>(0), gm, 32, 1, 16, 16, 0, false);
    });
  };
  checkClean(run(1));
  checkRaises(run(2), Code::ParameterRange, "0, 1 or 4");
}

TEST_CASE("the scales of a copy out of L0C start at any multiple of 64 bytes") {
  using enum abi::Position;
  checkClean(onCubeCore("910b", [](int16_t *gm) {
    filled(bytesAt<int32_t>(CO1, 16), 16, [](int) { return 2; });
    filled(bytesAt<uint64_t>(C2PIPE2GM, 24), 24, [](int i) { return std::bit_cast<uint32_t>(static_cast<float>(i)); });
    auto *out = reinterpret_cast<half *>(gm);
    asc_set_l0c2gm_config(0, 64, false);
    asc_copy_l0c2gm(out, onChip<int32_t>(0), 16, 1, 1, 1, 0, VDEQF16, 0, false, false);
    CHECK(first(out, 16) == table(16, [](int i) { return 2 * (i + 8); }));
  }));
}

TEST_CASE("a 3D load of the right matrix has its own padding and repeats") {
  using enum abi::Position;
  CHECK_ON_CUBE("950", ParameterRange, "f_matrix_ctrl", filled(bytesAt<int16_t>(A1, 256), 256, kIndex);
                asc_set_l13d_fmatrix(square(1)), asc_set_l13d_fmatrix_b(square(1)), asc_set_l13d_padding(int16_t{-1});
                asc_set_l12l0_padding_val(77), asc_set_l3d_rpt_b(1ULL << 48 | 1 << 16);
                unfold<int16_t>(16, false, true), unfold<int16_t>(16, false, false);
                CHECK(first(bytesAt<int16_t>(A2, 512), 512) == table(512, [](int i) {
                        const int row = i / 16 % 16;
                        return row % 5 != 0 ? (row / 5 * 4 + row % 5 - 1) * 16 + i % 16 : i < 256 ? -1 : 77;
                      })));
}

TEST_CASE("the C API's configuration unions have their pages' constants and reserved fields") {
  asc_fill_value_config fill;
  asc_load3d_v2_config repeat;
  CHECK(std::array{fill.config, repeat.config} ==
        std::array{ASC_FILL_VALUE_DEFAULT_VALUE, ASC_DEFAULT_LOAD3D_V2_CONFIG_VALUE});
  fill.reserved1 = fill.reserved2 = fill.reserved3 = 1, repeat.reserved2 = 1;
  CHECK(std::array{fill.config, repeat.config} == std::array<uint64_t, 2>{0x8000'8000'8000, 0x201'0000});
}

TEST_CASE("the 910b pads and trims bursts of several blocks, with their gaps") {
  using enum abi::Position;
  checkClean(onCubeCore("910b", [](int16_t *gm) {
    const auto *l1 = filled(bytesAt<int16_t>(A1, 80), 80, kZero);
    asc_set_l13d_padding(int16_t{-1}), asc_copy_gm2l1_pad5(onChip<void>(0), gm, 2, 2, 1, 1);
    CHECK(first(l1, 80) == table(80, [](int i) {
            const int burst = i / 48, block = i % 48 / 16;
            return block == 2 ? 0 : i % 16 < 8 ? burst * 32 + block * 8 + i % 16 : -1;
          }));
    asc_copy_gm2l1_pad8(onChip<void>(0), gm, 2, 2, 1, 1);
    CHECK(first(l1 + 32, 16) == table(16, [](int i) { return 48 + i / 8 * 16 + i % 8; }));
  }));
  CHECK_ON_CUBE("910b", ParameterRange, "src_gap", asc_copy_gm2l1_pad1(onChip<void>(0), gm, 1, 1, 65536, 0));
}

TEST_CASE("an unset feature map is only a warning, and sparse indices are int8_t") {
  const Report unset = onCubeCore("910b", [](int16_t *) { asc_set_l13d_fmatrix({}); });
  checkRaises(unset, Code::ParameterRange, "l1_height");
  CHECK(unset.status() == Status::Ok);
  CHECK_ON_CUBE("950", ParameterRange, "l1_height", asc_set_l13d_fmatrix_b({}));
  CHECK_ON_CUBE("910b", WrongType, "uint8_t",
                asc_copy_l12l0b_sparse(onChip<int8_t>(0), onChip<int8_t>(0), onChip<uint8_t>(512), 0, 1));
}

TEST_CASE("the cube's copies take the zeros that their pages allow") {
  using enum abi::Position;
  checkClean(onCubeCore("910b", [](int16_t *gm) {
    auto *halves = reinterpret_cast<half *>(gm);
    asc_copy_gm2l0b(onChip<half>(0), halves, 0, 0, 1, 0), asc_copy_gm2l1(onChip<half>(0), halves, 0, 0, 1, 0);
    asc_copy_gm2l1_pad2(onChip<void>(0), gm, 0);
  }));
  CHECK_ON_CUBE("910b", ParameterRange, "nothing below 1",
                asc_copy_gm2l0a(onChip<half>(0), reinterpret_cast<half *>(gm), 0, 0, 1, 0));
  checkClean(onCubeCore("950", [](int16_t *gm) {
    asc_copy_l12l0b_trans(onChip<half>(0), onChip<half>(0), 0, 0, 1, 0, 0, 0);
    asc_set_gm2l1_nz_para(1), asc_copy_gm2l1_nd2nz(onChip<int16_t>(0), gm, 0, 0, 1, 16, 0, false);
    CHECK(first(bytesAt<int16_t>(A1, 16), 16) == table(16, kIndex));
    asc_set_gm2l1_nz_para(1 << 16 | 1), asc_copy_gm2l1_dn2nz(onChip<int16_t>(0), gm, 0, 0, 3, 1, 0, false);
    CHECK(first(bytesAt<int16_t>(A1, 48), 48) == table(48, [](int i) { return i % 16 == 0 ? i / 16 : 0; }));
  }));
}

TEST_CASE("asc_copy_gm2l1_align takes more bursts than its twin") {
  checkClean(onCubeCore("950", [](int16_t *gm) {
    asc_copy_gm2l1_align(onChip<int16_t>(0), gm, 5000, 32, 0, 0, false, 0, 0, 32);
    CHECK(first(bytesAt<int16_t>(abi::Position::A1, 80000) + 79984, 16) == table(16, kIndex));
  }));
}

TEST_CASE("a 3D load of int4b_t takes the multiples of 64 channels that its page lists") {
  checkClean(onCubeCore("910b", [](int16_t *) {
    asc_set_l13d_fmatrix(square());
    asc_copy_l12l0a(onChip<int4b_t>(0), onChip<int4b_t>(0), 64, 16, 0, 0, 1, 1, 1, 1, 1, 1, false, false, false, false,
                    64);
  }));
}

TEST_CASE("on the 950 an NZ result has whole groups of columns, and C0 padding adds nothing to those") {
  const auto drain = [](int columns, bool padsC0) {
    return onCubeCore("950", [&](int16_t *gm) {
      filled(bytesAt<float>(abi::Position::CO1, 64), 64, kIndex);
      auto *out = reinterpret_cast<float *>(gm);
      asc_copy_l0c2gm(out, onChip<float>(0), columns, 2, 32, 2, 0, 0, 0, NoQuant, 0, false, false, NoConv, 0, false, 0,
                      false, padsC0, false, false);
      CHECK(first(out, 64) == table(64, kIndex));
    });
  };
  checkClean(drain(32, true));
  checkNotes(drain(24, false), Code::ParameterRange, "allows this value of n_size");
  checkRaises(drain(24, true), Code::Unsupported, "C0 padding");
}

TEST_CASE("a result through a pointer to void can be unsigned, or split into channels in L1") {
  using enum abi::Position;
  checkClean(onCubeCore("910b", [](int16_t *) {
    filled(bytesAt<float>(CO1, 32), 32, kIndex);
    asc_set_l0c_copy_prequant(std::bit_cast<uint32_t>(8.0F));
    asc_copy_l0c2l1(onChip<void>(0), onChip<float>(0), 32, 1, 1, 1, 0, QF322B8_PRE, 0, false, false);
    CHECK(first(bytesAt<uint8_t>(A1, 32), 32) == table(32, [](int i) { return 8 * i; }));
    asc_copy_l0c2l1(onChip<void>(0), onChip<float>(0), 16, 2, 2, 2, 0, NoQuant, 0, true, false);
    CHECK(first(bytesAt<float>(A1, 32), 32) == table(32, [](int i) { return i % 16 / 8 * 16 + i / 16 * 8 + i % 8; }));
  }));
}

TEST_CASE("the 950's 2D copy into L1 reads neighbouring fractals along K") {
  const Report report = onCubeCore("950", [](int16_t *gm) {
    asc_copy_gm2l1(onChip<int16_t>(0), gm, 0, 1, 2, 1, 2, 0, 0);
    const int16_t *l1 = bytesAt<int16_t>(abi::Position::A1, 768);
    CHECK(first(l1, 256) == table(256, [](int i) { return 256 + i; }));
    CHECK(first(l1 + 512, 256) == table(256, [](int i) { return 512 + i; }));
  });
  checkNotes(report, Code::ParameterRange, "neighbouring fractals");
}

TEST_CASE("padded bursts that go to one place in L1 run with a warning") {
  const Report report = onCubeCore("950", [](int16_t *gm) {
    asc_copy_gm2l1_align(onChip<int16_t>(0), gm + 5, 2, 4, 0, 0, false, 0, 0, 0);
    CHECK(first(bytesAt<int16_t>(abi::Position::A1, 16), 3) == std::vector<double>{5, 6, 5});
  });
  checkRaises(report, Code::OperandOverlap, "more than once");
  CHECK(report.diagnostics[0].severity == Severity::Warning);
}
