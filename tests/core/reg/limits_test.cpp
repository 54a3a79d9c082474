// The rarer forms and constraints of the pages of AscendC::Reg.
#include "reg/registers.h"

using namespace aicore;
using namespace aicore::test;
using enum Reg::PostLiteral;

TEST_CASE("a scalar shift is not narrowed to the lanes' type") {
  checkClean(runRegisters([](uint8_t *) {
    Reg::RegTensor<uint8_t> x;
    Reg::MaskReg all = Reg::CreateMask<uint8_t>();
    Reg::Duplicate(x, 200), Reg::ShiftRights(x, x, int16_t{256}, all);
    checkLanes("ShiftRights", x, [](int) { return 0; });
  }));
  checkFails(Code::ParameterRange, "is -1", [](uint8_t *) {
    Reg::RegTensor<uint8_t> x;
    Reg::MaskReg all = Reg::CreateMask<uint8_t>();
    Reg::ShiftLefts(x, x, int16_t{-1}, all);
  });
  checkFails(Code::ParameterRange, "by a negative amount", [](uint8_t *) {
    Reg::RegTensor<int8_t> x;
    Reg::MaskReg all = Reg::CreateMask<uint8_t>();
    Reg::Duplicate(x, -1), Reg::ShiftLeft(x, x, x, all);
  });
}

TEST_CASE("Cast to fp8_e8m0_t keeps the exponent") {
  checkClean(runRegisters([](uint8_t *) {
    static constexpr Reg::CastTrait kEven{Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN, Reg::MaskMergeMode::ZEROING};
    auto x = holding<bfloat16_t>({bfloat16_t(1), bfloat16_t(0.375), bfloat16_t(-INFINITY), bfloat16_t(NAN)});
    Reg::RegTensor<fp8_e8m0_t> codes;
    Reg::MaskReg all = Reg::CreateMask<uint8_t>();
    Reg::Cast<fp8_e8m0_t, bfloat16_t, kEven>(codes, x, all);
    checkBytes("Cast", codes.reg[0].bytes, std::array<uint8_t, 7>{127, 0, 125, 0, 0xfe, 0, 0xff}.data(), 7);
  }));
}

TEST_CASE("unaligned moves at an AddrReg advance by its stride") {
  checkClean(runRegisters([](uint8_t *ub) {
    for (int i = 0; i < 1024; ++i) ub[i] = i < 256 ? i : 0;
    uint8_t *from = ub + 1, *to = ub + 515;
    Reg::RegTensor<uint8_t> x;
    Reg::UnalignRegForLoad loaded;
    Reg::UnalignRegForStore stored;
    Reg::AddrReg offset;
    Reg::LoadUnAlignPre(loaded, from);
    for (uint16_t i = 0; i < 3; ++i) {
      offset = Reg::CreateAddrReg<uint8_t>(i, 20);
      Reg::LoadUnAlign(x, loaded, from, offset, 0), Reg::StoreUnAlign(to, x, stored, offset);
    }
    Reg::StoreUnAlignPost(to, stored, offset);
    checkBytes("StoreUnAlign", to, from, 60);
    CHECK(to[60] == 0);
  }));
}

TEST_CASE("StoreUnAlign through AR in POST_MODE_NORMAL stores at its pointer") {
  checkClean(runRegisters([](uint8_t *ub) {
    Reg::RegTensor<int8_t> x;
    Reg::UnalignRegForStore held;
    Reg::MaskReg some = Reg::CreateMask<int8_t, Reg::MaskPattern::M4>();
    Reg::ClearSpr<AscendC::SpecialPurposeReg::AR>();
    for (const int start : {1, 300}) {
      auto *to = reinterpret_cast<int8_t *>(ub) + start;
      Reg::Arange(x, 0), Reg::Squeeze<int8_t, Reg::GatherMaskMode::STORE_REG>(x, x, some);
      Reg::StoreUnAlign<int8_t, POST_MODE_NORMAL>(to, x, held), Reg::StoreUnAlignPost(to, held);
      CHECK(std::pair<int, int>(to[1], to[63]) == std::pair(4, -4));
    }
  }));
}

TEST_CASE("forms that the pages of registers exclude") {
  checkFails(Code::WrongContext, "SetCtrlSpr", [](uint8_t *) { AscendC::SetCtrlSpr<60, 60>(0); });
  checkFails(Code::Misaligned, "advances its pointer by 12 bytes", [](uint8_t *ub) {
    Reg::RegTensor<float> x;
    auto *pointer = reinterpret_cast<float *>(ub);
    Reg::LoadAlign<float, POST_MODE_UPDATE>(x, pointer, 3);
  });
  checkFails(Code::Misaligned, "advances its pointer by 8 bytes", [](uint8_t *ub) {
    Reg::MaskReg mask = Reg::CreateMask<float>();
    auto *pointer = reinterpret_cast<uint32_t *>(ub);
    Reg::StoreAlign<uint32_t, POST_MODE_UPDATE>(pointer, mask, 8);
  });
  checkFails(Code::WrongType, "only with a postUpdateStride", [](uint8_t *ub) {
    Reg::RegTensor<int64_t, Reg::RegTraitNumTwo> x;
    Reg::UnalignRegForLoad held;
    Reg::LoadUnAlign(x, held, reinterpret_cast<int64_t *>(ub));
  });
  checkFails(Code::WrongType, "does not take complex64", [](uint8_t *) {
    static constexpr Reg::DivSpecificMode kMode{.algo = Reg::DivAlgo::PRECISION_0ULP_FTZ_FALSE};
    Reg::RegTensor<complex64> x;
    Reg::MaskReg all = Reg::CreateMask<uint8_t>();
    Reg::Div<complex64, &kMode>(x, x, x, all);
  });
}
