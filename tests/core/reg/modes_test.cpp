// What the pages of registers say of scalars, traits, distributions and special values.
#include "c_api/pointers.h"
#include "reg/registers.h"

using namespace aicore;
using namespace aicore::test;
using AscendC::RoundMode;
using Reg::MaskMergeMode;
using Reg::RegLayout;
using Reg::SatMode;

namespace {

template <typename T> struct Scene {
  explicit Scene(uint8_t *ub) : pointer(reinterpret_cast<T *>(ub)) {}

  T *pointer;
  Reg::RegTensor<T> x = holding<T>({}), y = holding<T>({});
  Reg::MaskReg all = Reg::CreateMask<uint8_t>();
};

template <typename To, typename From, Reg::CastTrait trait> Report castWith() {
  return runRegisters([](uint8_t *ub) {
    Scene<From> s(ub);
    Reg::RegTensor<To> result;
    Reg::Cast<To, From, trait>(result, s.x, s.all);
  });
}

/// UB holds the words 1, 2, 3 and so on.
template <Reg::LoadDist dist> void checkPairLoad(int (*wordOfLane)(int)) {
  checkClean(runRegisters([&](uint8_t *ub) {
    Scene<complex32> s(ub);
    auto *words = reinterpret_cast<int32_t *>(ub);
    for (int i = 0; i < 128; ++i) words[i] = i + 1;
    Reg::RegTensor<complex32, Reg::RegTraitNumTwo> pair;
    Reg::LoadAlign<complex32, dist>(pair, s.pointer);
    Reg::StoreAlign(s.pointer, pair, s.all);
    for (int i = 0; i < 128; ++i) CHECK(words[i] == wordOfLane(i));
  }));
}

void fillWith(fp8_e5m2_t small, complex64 pair) {
  AICORE_SIMD_VF("fillWith")
  Reg::RegTensor<fp8_e5m2_t> bytes;
  Reg::RegTensor<complex64> pairs;
  Reg::Duplicate(bytes, small), Reg::Duplicate(pairs, pair);
  CHECK(bytes.reg[0].bytes[255] == 0x3c);
  checkBytes("Duplicate", pairs.reg[0].bytes + 248, std::array{1.0F, 2.0F}.data(), 8);
}

} // namespace

#define CHECK_FINDS(code, words, T, ...)                                                                               \
  checkFails(Code::code, words, [](uint8_t *ub) {                                                                      \
    Scene<T> s(ub);                                                                                                    \
    __VA_ARGS__;                                                                                                       \
  })

TEST_CASE("a scalar of a type that the page does not give is a warning") {
  CHECK_FINDS(WrongType, "scalar of Reg::Axpy", half, Reg::Axpy(s.x, s.y, 1.0F, s.all));
  CHECK_FINDS(WrongType, "scalar of Reg::LeakyRelu", float, Reg::LeakyRelu(s.x, s.y, 1, s.all));
  CHECK_FINDS(WrongType, "scalar of Reg::Compares", uint8_t, Reg::Compares(s.all, s.x, 256, s.all));
  CHECK_FINDS(WrongType, "scalar of Reg::ShiftLefts", uint8_t, Reg::ShiftLefts(s.x, s.x, 1, s.all));
  CHECK_FINDS(WrongType, "scalar of Reg::Muls", int32_t, Reg::Muls(s.x, s.x, 0.5F, s.all));
  CHECK_FINDS(WrongType, "scalar of Reg::Duplicate", float, Reg::Duplicate(s.x, 0.5));
  CHECK_FINDS(WrongType, "scalar of Reg::Duplicate", int16_t, Reg::Duplicate(s.x, 70000));
  CHECK_FINDS(WrongType, "scalar of Reg::Compares", half, Reg::Compares(s.all, s.x, 0.1F, s.all));
  checkClean(runRegisters([](uint8_t *ub) {
    Scene<half> s(ub);
    Reg::Adds(s.x, s.x, 1, s.all), Reg::Muls(s.x, s.x, 0.5F, s.all);
    Reg::Select<half, Reg::RegTensor<half>>(s.x, s.x, s.y, s.all);
    auto wide = holding<uint64_t>({});
    Reg::Compares(s.all, wide, 7, s.all);
    Reg::RegTensor<int16_t> narrow;
    Reg::Duplicate(narrow, 0xffff), Reg::Duplicate(narrow, -1), Reg::Duplicate(narrow, ~1U);
  }));
}

TEST_CASE("asc_vf_call passes a scalar of any built-in type") {
  checkClean(runKernel([] { asc_vf_call<fillWith>(fp8_e5m2_t{0x3c}, complex64(1, 2)); }, "950"));
}

TEST_CASE("a cast from RegTraitNumTwo has only the layouts of its pair of types") {
  const auto castIn = []<RegLayout layout> {
    return runRegisters([](uint8_t *) {
      Reg::RegTensor<int64_t, Reg::RegTraitNumTwo> wide;
      Reg::RegTensor<int32_t> narrow;
      Reg::MaskReg all = Reg::CreateMask<int32_t>();
      Reg::Arange(wide, 5);
      Reg::Cast<int32_t, int64_t, Reg::CastTrait{layout, SatMode::SAT, MaskMergeMode::ZEROING}>(narrow, wide, all);
      checkLanes("Cast", narrow, [](int lane) { return 5 + lane; });
    });
  };
  checkClean(castIn.operator()<RegLayout::ONE>());
  checkRaises(castIn.operator()<RegLayout::TWO>(), Code::ParameterRange, "this RegLayout");
}

TEST_CASE("a trait is held to the row of its pair of types") {
  using enum MaskMergeMode;
  constexpr RoundMode kRint = RoundMode::CAST_RINT;
  checkRaises(castWith<float, int32_t, Reg::CastTrait{RegLayout::ONE, SatMode::UNKNOWN, ZEROING, kRint}>(),
              Code::ParameterRange, "this RegLayout");
  checkRaises(castWith<float, int16_t, Reg::CastTrait{RegLayout::ONE, SatMode::NO_SAT, ZEROING}>(),
              Code::ParameterRange, "this SatMode");
  checkRaises(castWith<float, half, Reg::CastTrait{RegLayout::ONE, SatMode::SAT, ZEROING}>(), Code::ParameterRange,
              "this SatMode");
  checkRaises(castWith<half, float, Reg::CastTrait{RegLayout::ONE, SatMode::UNKNOWN, ZEROING, kRint}>(),
              Code::ParameterRange, "this SatMode");
  checkRaises(castWith<float, half, Reg::CastTrait{RegLayout::ONE}>(), Code::ParameterRange, "no MaskMergeMode");
  checkRaises(
      castWith<int32_t, float, Reg::CastTrait{RegLayout::UNKNOWN, SatMode::SAT, ZEROING, RoundMode::CAST_NONE}>(),
      Code::ParameterRange, "this RoundMode");
  checkClean(castWith<float, half, Reg::CastTrait{RegLayout::ONE, SatMode::NO_SAT, ZEROING, kRint}>());
  checkClean(castWith<float, fp8_e5m2_t, Reg::CastTrait{RegLayout::ONE, SatMode::NO_SAT, ZEROING}>());
  checkRaises(castWith<float, hifloat8_t, Reg::CastTrait{RegLayout::ONE, SatMode::SAT, ZEROING}>(),
              Code::ParameterRange, "this SatMode");
}

TEST_CASE("Gather between registers needs an index for each lane") {
  using Pair = Reg::RegTensor<complex32, Reg::RegTraitNumTwo>;
  CHECK_FINDS(WrongType, "between registers", uint32_t, Pair pair; Reg::Gather(pair, pair, s.x));
}

TEST_CASE("the core's saturation mode reaches sums, extremes and Arange, but not a cast with no SatMode") {
  checkClean(runKernel(
      [] {
        AscendC::SetCtrlSpr<48, 48>(0);
        __VEC_SCOPE__ {
          Scene<half> s(nullptr);
          s.x = holding<half>({half(60000), half(60000), half(-32), half(0)});
          Reg::Reduce(s.y, s.x, s.all);
          checkLanes("Reduce", s.y, [](int i) { return i == 0 ? 65472 : 0; });
          Reg::PairReduceElem(s.y, s.x, s.all);
          checkLanes("PairReduceElem", s.y, [](int i) { return i == 0 ? 65504 : i == 1 ? -32 : 0; });
          s.x = holding<half>({half(INFINITY)});
          Reg::ReduceDataBlock<Reg::ReduceType::MAX>(s.y, s.x, s.all);
          checkLanes("ReduceDataBlock", s.y, [](int i) { return i == 0 ? 65504 : 0; });
          Reg::Arange(s.y, half(65504));
          checkLanes("Arange", s.y, [](int) { return 65504; });
          for (auto *function : {Reg::Abs<half, MaskMergeMode::ZEROING, Reg::RegTensor<half>>,
                                 Reg::Relu<half, MaskMergeMode::ZEROING, Reg::RegTensor<half>>}) {
            function(s.y, s.x, s.all, {});
            CHECK(float{valuesOf(s.y)[0]} == 65504);
          }
          Reg::RegTensor<bfloat16_t> wide;
          static constexpr Reg::CastTrait kTrait{.mrgMode = MaskMergeMode::ZEROING, .roundMode = RoundMode::CAST_RINT};
          Reg::Cast<bfloat16_t, half, kTrait>(wide, s.x, s.all);
          CHECK(float{valuesOf(wide)[0]} == INFINITY);
        }
        AscendC::SetCtrlSpr<48, 48>(1);
      },
      "950"));
}

TEST_CASE("zeros, NaNs and overflows follow each function's own page") {
  checkClean(runRegisters([](uint8_t *ub) {
    Scene<float> s(ub);
    Reg::LeakyRelu(s.y, s.x, -1.0F, s.all);
    checkLanes("LeakyRelu", s.y, [](int) { return -0.0F; });
    Reg::Div(s.y, s.x, s.x, s.all);
    CHECK(std::bit_cast<uint32_t>(valuesOf(s.y)[0]) == 0x7fffffff);
    s.x = holding<float>({-0.0F, NAN, -1, 70000});
    asc_relu(s.y, s.x, s.all);
    checkLanes("asc_relu", s.y, [](int i) { return i == 0 ? -0.0F : i == 3 ? 70000 : 0; });
    vector_half narrow;
    asc_float2half_rz(narrow, holding<float>({70000, -70000, 65510}), s.all);
    checkLanes("asc_float2half_rz", narrow, [](int i) {
      return i == 0 ? INFINITY : i == 2 ? -INFINITY : i == 4 ? 65504 : 0;
    });

    static constexpr Reg::Log2SpecificMode kKeeps{.algo = static_cast<Reg::Log2Algo>(2)};
    s.x = holding<float>({0x1p-140F});
    Reg::Log2<float, &kKeeps>(s.y, s.x, s.all);
    CHECK(valuesOf(s.y)[0] == -140);

    auto tiny = holding<complex64>({complex64(1e-39F, 1)}), one = holding<complex64>({complex64(1, 0)});
    Reg::Div(tiny, tiny, one, s.all);
    checkBytes("Div", tiny.reg[0].bytes, std::array{0.0F, 1.0F}.data(), 8);
  }));
}

TEST_CASE("ReduceDataBlock takes the wider destination of its table of types") {
  checkClean(runRegisters([](uint8_t *ub) {
    Scene<int32_t> s(ub);
    Reg::ReduceDataBlock(s.x, holding<int16_t>({30000, 30000}), s.all);
    CHECK(valuesOf(s.x)[0] == 60000);
  }));
  CHECK_FINDS(WrongType, "dst holds float", float, Reg::ReduceDataBlock(s.x, holding<int16_t>({}), s.all));
}

TEST_CASE("calls that must come with others") {
  CHECK_FINDS(Uninitialized, "before its mode and its value", half, s.all = Reg::MoveMask<half>());
  CHECK_FINDS(StateLeak, "no StoreUnAlignPost after it", float, Reg::UnalignRegForStore held;
              Reg::StoreUnAlign(s.pointer, s.x, held, 8));
  CHECK_FINDS(ParameterRange, "no LocalMemBar", float,
              Reg::LocalMemBar<Reg::MemType::SCALAR_ALL, Reg::MemType::SCALAR_ALL>());
  CHECK_FINDS(Uninitialized, "has no value", float, Reg::AddrReg none; Reg::LoadAlign(s.x, s.pointer, none));
}

TEST_CASE("the end of unaligned stores may be a pointer and an offset") {
  checkClean(runRegisters([](uint8_t *ub) {
    Scene<float> s(ub);
    vector_store_unalign held;
    float *start = s.pointer;
    asc_storeunalign_postupdate(s.pointer, held, holding<float>({1, 2, 3}), 3);
    asc_storeunalign_post_postupdate(start, held, 3);
    CHECK(start[-1] == 3);
  }));
  CHECK_FINDS(ParameterRange, "where the stores ended", float, vector_store_unalign held;
              addr_reg first = Reg::CreateAddrReg<float>(0, 8);
              asc_storeunalign_postupdate(s.pointer, held, s.x, first);
              asc_storeunalign_post(s.pointer, held, Reg::CreateAddrReg<float>(2, 8)));
}

TEST_CASE("distributions and pairs of registers") {
  using Pair = Reg::RegTensor<complex32, Reg::RegTraitNumTwo>;
  CHECK_FINDS(WrongType, "for 16-bit elements", float,
              Reg::LoadAlign<float, Reg::LoadDist::DIST_BRC_B16>(s.x, s.pointer));
  CHECK_FINDS(WrongType, "for 8-bit elements", half,
              Reg::StoreAlign<half, Reg::StoreDist::DIST_INTLV_B8>(s.pointer, s.x, s.y, s.all));
  CHECK_FINDS(WrongType, "RegTraitNumTwo", complex32, Pair pair;
              Reg::LoadAlign<complex32, Reg::DataCopyMode::DATA_BLOCK_COPY>(pair, s.pointer, 1, s.all));
  CHECK_FINDS(WrongType, "RegTraitNumTwo", complex32, Pair pair;
              Reg::LoadAlign<complex32, Reg::LoadDist::DIST_DS_B16>(pair, s.pointer));
  CHECK_FINDS(WrongType, "RegTraitNumTwo", complex32, Pair pair;
              Reg::StoreAlign<complex32, Reg::StoreDist::DIST_PACK_B16>(s.pointer, pair, s.all));
  checkPairLoad<Reg::LoadDist::DIST_BRC_B32>([](int) { return 1; });
  checkPairLoad<Reg::LoadDist::DIST_BLK>([](int i) { return 1 + i % 8; });
  checkPairLoad<Reg::LoadDist::DIST_E2B_B32>([](int i) { return 1 + i / 8; });
  checkPairLoad<Reg::LoadDist::DIST_UNPACK_B32>([](int i) { return i % 2 == 0 ? 1 + i / 2 : 0; });
  checkClean(runRegisters([](uint8_t *ub) {
    Scene<int64_t> s(ub);
    Reg::RegTensor<int64_t, Reg::RegTraitNumTwo> pair;
    Reg::Arange(pair, int64_t{1} << 40);
    Reg::StoreAlign<int64_t, Reg::StoreDist::DIST_PACK_B64>(s.pointer, pair, s.all);
    for (int i = 0; i < 64; ++i) CHECK(reinterpret_cast<int32_t *>(ub)[i] == i);
    auto complex = holding<complex32>({});
    Reg::MaskGenWithRegTensor<complex32, 31>(s.all, complex);
    Reg::LoadAlign<complex32, Reg::DataCopyMode::DATA_BLOCK_COPY>(complex, static_cast<complex32 *>(nullptr), 1, s.all);
  }));
}

TEST_CASE("the masks of the C API's block loads go by lane") {
  checkClean(runRegisters([](uint8_t *ub) {
    Scene<int64_t> s(ub);
    for (int i = 0; i < 64; ++i) s.pointer[i] = -i;
    const vector_bool some = Reg::CreateMask<int64_t, Reg::MaskPattern::M3>();
    asc_loadalign(s.x, s.pointer, 2, 0, some);
    checkLanes("asc_loadalign", s.x, [](int i) { return i % 3 == 0 ? -(i / 4 * 8 + i % 4) : 0; });
    asc_gather_datablock(s.x, s.pointer, holding<uint32_t>({64, 32}), asc_create_mask_b32(PAT_VL8));
    checkLanes("asc_gather_datablock", s.x, [](int i) { return i < 4 ? -8 - i : 0; });
    asc_gather_datablock(s.x, s.pointer, holding<uint32_t>({}), some);
    checkLanes("asc_gather_datablock", s.x, [](int i) { return i % 3 == 0 ? -(i % 4) : 0; });
  }));
}
