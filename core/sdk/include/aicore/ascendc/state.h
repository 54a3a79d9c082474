// The modes that persist on a core: atomic copies, padding, loop mode, saturation and the control register.
#pragma once

#include "aicore/ascendc/tensor.h"

namespace AscendC {

inline void InitSocState(sdk::Caller at = {}) { abi::aicore_reset_state(at("InitSocState")); }

#define AICORE_ATOMIC_MODE(Name, change)                                                                               \
  template <typename T> void Name(sdk::Caller at = {}) {                                                               \
    abi::aicore_atomic_mode(at(#Name), abi::AtomicChange::change, sdk::typeOf<T>());                                   \
  }
AICORE_ATOMIC_MODE(SetAtomicAdd, Add)
AICORE_ATOMIC_MODE(SetAtomicMax, Max)
AICORE_ATOMIC_MODE(SetAtomicMin, Min)
AICORE_ATOMIC_MODE(SetAtomicType, TypeOnly)
#undef AICORE_ATOMIC_MODE

inline void DisableDmaAtomic(sdk::Caller at = {}) {
  abi::aicore_atomic_mode(at("DisableDmaAtomic"), abi::AtomicChange::Off, abi::Type::Other);
}

enum class AtomicDtype : uint8_t {
  ATOMIC_NONE,
  ATOMIC_F32,
  ATOMIC_F16,
  ATOMIC_S16,
  ATOMIC_S32,
  ATOMIC_S8,
  ATOMIC_BF16
};
enum class AtomicOp : uint8_t { ATOMIC_SUM };

template <AtomicDtype type, AtomicOp op> void SetStoreAtomicConfig(sdk::Caller at = {}) {
  constexpr abi::Type kTypes[]{abi::Type::Other, abi::Type::Float, abi::Type::Half,    abi::Type::Int16,
                               abi::Type::Int32, abi::Type::Int8,  abi::Type::BFloat16};
  abi::aicore_atomic_mode(at("SetStoreAtomicConfig"),
                          type == AtomicDtype::ATOMIC_NONE ? abi::AtomicChange::Off : abi::AtomicChange::AddOfAnyType,
                          kTypes[static_cast<int>(type)]);
}

inline void GetStoreAtomicConfig(uint16_t &atomicType, uint16_t &atomicOp, sdk::Caller at = {}) {
  const int64_t bits = abi::aicore_control(at("GetStoreAtomicConfig"), abi::ControlAccess::ReadAtomicMode, 6, 10, 0);
  atomicType = static_cast<uint16_t>(bits & 7);
  atomicOp = static_cast<uint16_t>(bits >> 3);
}

template <typename T, TPosition pos = TPosition::MAX> void SetPadValue(T paddingValue, sdk::Caller at = {}) {
  static_assert(pos == TPosition::MAX || pos == TPosition::VECIN || pos == TPosition::VECOUT,
                "pos of SetPadValue must be VECIN, VECOUT or MAX");
  abi::aicore_pad_value(at("SetPadValue"), sdk::typeOf<T>(), sdk::scalarOperand<T>(paddingValue));
}

using DataCopyMVType = abi::LoopDirection;

struct LoopModeParams {
  uint32_t loop1Size = 0, loop2Size = 0;
  uint64_t loop1SrcStride = 0, loop1DstStride = 0, loop2SrcStride = 0, loop2DstStride = 0;
};

inline void SetLoopModePara(const LoopModeParams &loopParams, DataCopyMVType type, sdk::Caller at = {}) {
  const auto &[size1, size2, src1, dst1, src2, dst2] = loopParams;
  const abi::LoopLevel levels[]{{size1, sdk::Wide(src1), sdk::Wide(dst1)}, {size2, sdk::Wide(src2), sdk::Wide(dst2)}};
  abi::aicore_loop_mode(at("SetLoopModePara"), type, levels);
}
inline void ResetLoopModePara(DataCopyMVType type, sdk::Caller at = {}) {
  abi::aicore_loop_mode(at("ResetLoopModePara"), type, nullptr);
}

using SaturationMode = abi::Saturation;

template <SaturationMode mode> void SetSaturationFlag(bool enableSat, sdk::Caller at = {}) {
  abi::aicore_saturation(at("SetSaturationFlag"), mode, &enableSat);
}
template <SaturationMode mode> bool GetSaturationFlag(sdk::Caller at = {}) {
  return abi::aicore_saturation(at("GetSaturationFlag"), mode, nullptr);
}

template <int8_t startBit, int8_t endBit> void SetCtrlSpr(int64_t value, sdk::Caller at = {}) {
  abi::aicore_control(at("SetCtrlSpr"), abi::ControlAccess::Write, startBit, endBit, value);
}
template <int8_t startBit, int8_t endBit> int64_t GetCtrlSpr(sdk::Caller at = {}) {
  return abi::aicore_control(at("GetCtrlSpr"), abi::ControlAccess::Read, startBit, endBit, 0);
}
template <int8_t startBit, int8_t endBit> void ResetCtrlSpr(sdk::Caller at = {}) {
  abi::aicore_control(at("ResetCtrlSpr"), abi::ControlAccess::Reset, startBit, endBit, 0);
}

} // namespace AscendC
