// Making mask registers, and computing with them.
#pragma once

#include "aicore/reg/registers.h"

namespace aicore::sdk {

inline AscendC::Reg::MaskReg newMask(const abi::Site *site, abi::RegisterOp op, uint8_t laneBytes, int64_t scalar) {
  AscendC::Reg::MaskReg mask;
  compute(site, {.op = op, .dst = inRegister(mask, laneBytes), .scalar = scalar});
  return mask;
}

/// Takes the lanes of one register from those that are `left`.
inline AscendC::Reg::MaskReg takeLanes(const abi::Site *site, uint8_t laneBytes, uint32_t &left) {
  const uint32_t most = abi::kRegisterBytes / laneBytes, lanes = left < most ? left : most;
  left -= lanes;
  return newMask(site, abi::RegisterOp::UpdateMask, laneBytes, lanes);
}

/// The bits of a mask that each lane has.
template <typename T, const AscendC::Reg::RegTrait &trait> consteval uint8_t maskBitsOf() {
  static_assert(sizeof(T) <= 8 && sizeof(T) / trait.REG_NUM != 0, "a register has no lanes of this type");
  return sizeof(T) / trait.REG_NUM;
}

} // namespace aicore::sdk

namespace AscendC::Reg {

template <typename T, MaskPattern mode = MaskPattern::ALL, const RegTrait &regTrait = RegTraitNumOne>
MaskReg CreateMask(sdk::Caller at = {}) {
  return sdk::newMask(at("Reg::CreateMask"), abi::RegisterOp::CreateMask, sdk::maskBitsOf<T, regTrait>(),
                      static_cast<int64_t>(mode));
}

template <typename T, const RegTrait &regTrait = RegTraitNumOne>
MaskReg UpdateMask(uint32_t &scalarValue, sdk::Caller at = {}) {
  return sdk::takeLanes(at("Reg::UpdateMask"), sdk::maskBitsOf<T, regTrait>(), scalarValue);
}

template <typename T> MaskReg MoveMask(sdk::Caller at = {}) {
  return sdk::newMask(at("Reg::MoveMask"), abi::RegisterOp::MoveMask, sizeof(T), 0);
}

template <typename T = DefaultType, int16_t offset, sdk::RegisterOf<T> U>
void MaskGenWithRegTensor(MaskReg &dst, U &srcReg, sdk::Caller at = {}) {
  sdk::compute(at("Reg::MaskGenWithRegTensor"),
               {abi::RegisterOp::MaskFromRegister, {.variant = offset}, sdk::inRegister(dst), sdk::inRegister(srcReg)});
}

#define AICORE_MASK_UNARY(Name, Op)                                                                                    \
  inline void Name(MaskReg &dst, MaskReg &src, MaskReg &mask, sdk::Caller at = {}) {                                   \
    sdk::compute(at("Reg::" #Name), {abi::RegisterOp::Op, {}, sdk::inRegister(dst), sdk::inRegister(src), {}, &mask}); \
  }

#define AICORE_MASK_BINARY(Name, Op)                                                                                   \
  inline void Name(MaskReg &dst, MaskReg &src0, MaskReg &src1, MaskReg &mask, sdk::Caller at = {}) {                   \
    sdk::compute(                                                                                                      \
        at("Reg::" #Name),                                                                                             \
        {abi::RegisterOp::Op, {}, sdk::inRegister(dst), sdk::inRegister(src0), sdk::inRegister(src1), &mask});         \
  }

#define AICORE_MASK_HALF(Name)                                                                                         \
  template <HighLowPart part = HighLowPart::LOWEST> void Name(MaskReg &dst, MaskReg &src, sdk::Caller at = {}) {       \
    sdk::compute(at("Reg::" #Name), {abi::RegisterOp::Mask##Name,                                                      \
                                     {.variant = static_cast<int16_t>(part)},                                          \
                                     sdk::inRegister(dst),                                                             \
                                     sdk::inRegister(src)});                                                           \
  }

#define AICORE_MASK_SHUFFLE(Name)                                                                                      \
  template <typename T> void Name(MaskReg &dst0, MaskReg &dst1, MaskReg &src0, MaskReg &src1, sdk::Caller at = {}) {   \
    sdk::compute(at("Reg::" #Name), {abi::RegisterOp::Mask##Name,                                                      \
                                     {},                                                                               \
                                     sdk::inRegister(dst0, sizeof(T)),                                                 \
                                     sdk::inRegister(src0),                                                            \
                                     sdk::inRegister(src1),                                                            \
                                     nullptr,                                                                          \
                                     0,                                                                                \
                                     sdk::inRegister(dst1)});                                                          \
  }

AICORE_MASK_UNARY(Move, MaskMove)
AICORE_MASK_UNARY(Not, MaskNot)
AICORE_MASK_BINARY(And, MaskAnd)
AICORE_MASK_BINARY(Or, MaskOr)
AICORE_MASK_BINARY(Xor, MaskXor)
AICORE_MASK_BINARY(Select, MaskSelect)
AICORE_MASK_HALF(Pack)
AICORE_MASK_HALF(UnPack)
AICORE_MASK_SHUFFLE(Interleave)
AICORE_MASK_SHUFFLE(DeInterleave)

// Older names.
AICORE_MASK_UNARY(MaskNot, MaskNot)
AICORE_MASK_BINARY(MaskAnd, MaskAnd)
AICORE_MASK_BINARY(MaskOr, MaskOr)
AICORE_MASK_BINARY(MaskXor, MaskXor)

#undef AICORE_MASK_UNARY
#undef AICORE_MASK_BINARY
#undef AICORE_MASK_HALF
#undef AICORE_MASK_SHUFFLE

inline void Move(MaskReg &dst, MaskReg &src, sdk::Caller at = {}) {
  sdk::compute(at("Reg::Move"), {abi::RegisterOp::MaskMove, {}, sdk::inRegister(dst), sdk::inRegister(src)});
}

} // namespace AscendC::Reg
