// The kinds of register, and what turns them into operands.
#pragma once

#include "aicore/ascendc/basic_api.h"
#include "aicore/reg/abi.h"

namespace AscendC {

inline constexpr uint32_t VECTOR_REG_WIDTH = abi::kRegisterBytes;
constexpr uint32_t GetVecLen(sdk::Caller at = {}) {
  sdk::useName("GetVecLen", at);
  return VECTOR_REG_WIDTH;
}

enum class SpecialPurposeReg : uint8_t { AR };

template <SpecialPurposeReg> int64_t GetSpr(sdk::Caller at = {}) {
  return abi::aicore_register_squeezed_bytes(at("GetSpr"), abi::SqueezedBytesAction::Read);
}

template <SpecialPurposeReg> void ClearSpr(sdk::Caller at = {}) {
  abi::aicore_register_squeezed_bytes(at("ClearSpr"), abi::SqueezedBytesAction::ClearOutside);
}

namespace Reg {

using abi::HighLowPart, abi::LoadDist, abi::MaskDist, abi::MaskMergeMode, abi::MaskPattern, abi::MemType,
    abi::PostLiteral, abi::ReduceType, abi::RegLayout, abi::SatMode, abi::StoreDist;

struct DefaultType {};

struct RegTrait {
  int REG_NUM = 1;
};
inline constexpr RegTrait RegTraitNumOne{1}, RegTraitNumTwo{2};

template <typename T, const RegTrait &regTrait = RegTraitNumOne> struct RegTensor {
  static_assert(std::has_single_bit(sizeof(T)) && sizeof(T) <= 8, "a register has no lanes of this type");
  static_assert(regTrait.REG_NUM == 1 || sizeof(T) == 8 || sdk::typeOf<T>() == abi::Type::Complex32,
                "RegTraitNumTwo is for 64-bit and complex elements");
  using ActualT = T;
  static constexpr RegTrait trait = regTrait;
  static constexpr int REG_NUM = regTrait.REG_NUM;

  /// Of two, the first has the low half of each element.
  abi::VectorRegister reg[REG_NUM];
};

struct MaskReg : abi::MaskRegister {};
struct AddrReg : abi::AddressRegister {};
struct UnalignRegForLoad : abi::UnalignedRegister {};

struct UnalignRegForStore : abi::UnalignedRegister {
  UnalignRegForStore() = default;
  UnalignRegForStore(const UnalignRegForStore &) = delete;
  UnalignRegForStore &operator=(const UnalignRegForStore &) = delete;
  ~UnalignRegForStore() {
    if (id != 0) abi::aicore_register_abandon(this);
  }
};

template <SpecialPurposeReg> void ClearSpr(sdk::Caller at = {}) {
  abi::aicore_register_squeezed_bytes(at("Reg::ClearSpr"), abi::SqueezedBytesAction::ClearInside);
}

} // namespace Reg

namespace MicroAPI = Reg;

} // namespace AscendC

namespace aicore::sdk {

/// A RegTensor whose elements are T, if the caller named a T.
template <typename Register, typename T = AscendC::Reg::DefaultType>
concept RegisterOf = requires { typename Register::ActualT; } &&
                     (std::is_same_v<T, typename Register::ActualT> || std::is_same_v<T, AscendC::Reg::DefaultType>);

template <typename T, const AscendC::Reg::RegTrait &trait>
abi::RegisterOperand inRegister(const AscendC::Reg::RegTensor<T, trait> &tensor) {
  return {const_cast<abi::VectorRegister *>(tensor.reg), typeOf<T>(), sizeof(T), trait.REG_NUM};
}

/// `laneBytes` is the width of the lanes that the mask is meant for.
inline abi::RegisterOperand inRegister(const abi::MaskRegister &mask, uint8_t laneBytes = 1) {
  return {const_cast<abi::MaskRegister *>(&mask), abi::Type::Other, laneBytes};
}

inline void compute(const abi::Site *site, const abi::RegisterCall &request) {
  abi::aicore_register_compute(site, &request);
}

} // namespace aicore::sdk
