// Conversions of tensors and scalars, and dequantisation.
#pragma once

#include "aicore/ascendc/elementwise.h"

namespace aicore::sdk {

constexpr uint64_t dequantWord(float scale, int16_t offset, bool isSigned) {
  return std::bit_cast<uint32_t>(scale) | static_cast<uint64_t>(offset & 0x1ff) << 37 |
         static_cast<uint64_t>(isSigned) << 46;
}

} // namespace aicore::sdk

namespace AscendC {

template <typename T, typename U>
void Cast(const LocalTensor<T> &dst, const LocalTensor<U> &src, RoundMode roundMode, int64_t count,
          sdk::Caller at = {}) {
  abi::aicore_cast(at("Cast"), sdk::unaryCall(dst, src).over(count), roundMode);
}

template <typename T, typename U, bool isSetMask = true>
void Cast(const LocalTensor<T> &dst, const LocalTensor<U> &src, RoundMode roundMode, sdk::Mask mask, int64_t repeatTime,
          const UnaryRepeatParams &repeatParams, sdk::Caller at = {}) {
  abi::aicore_cast(at("Cast"), sdk::unaryCall(dst, src, isSetMask).over(mask, repeatTime, repeatParams), roundMode);
}

template <typename T, RoundMode roundMode>
void Truncate(const LocalTensor<T> &dst, const LocalTensor<T> &src, int64_t count, sdk::Caller at = {}) {
  abi::aicore_truncate(at("Truncate"), sdk::unaryCall(dst, src).over(count), roundMode);
}

template <typename T, typename U, RoundMode roundMode> U Cast(T valueIn, sdk::Caller at = {}) {
  static_assert(std::is_same_v<T, float>, "the scalar Cast with a rounding mode takes a float");
  sdk::useName("Cast(scalar)", at);
  const uint32_t bits = abi::aicore_cast_scalar(at("Cast"), valueIn, sdk::typeOf<U>(), roundMode);
  if constexpr (aicore::kIsFloat16<U>) return aicore::fromBits16<U>(static_cast<uint16_t>(bits));
  else return static_cast<U>(bits);
}

constexpr bfloat16_t Cast(float fVal, sdk::Caller at = {}) {
  sdk::useName("Cast(bfloat16_t)", at);
  return fVal;
}

template <typename T, typename U = float>
  requires std::is_same_v<T, bfloat16_t> || (sizeof(T::kType) == sizeof(T))
constexpr U Cast(T bVal, sdk::Caller at = {}) {
  static_assert(std::is_same_v<U, float>, "the scalar Cast of this type gives only a float");
  sdk::useName(sizeof(T) == 1 ? "Cast(fp8)" : "Cast(bfloat16_t)", at);
  if constexpr (std::is_same_v<T, fp8_e8m0_t> || std::is_same_v<T, int4x2_t>) {
    if (!std::is_constant_evaluated())
      abi::failWith(at("Cast"), abi::Fault::WrongType, "this form of {} does not take {}",
                    {"Cast", std::is_same_v<T, int4x2_t> ? "int4x2_t" : "fp8_e8m0_t"}, "", abi::Outcome::Warning);
  }
  if constexpr (sizeof(T) == 1) return aicore::decodeSmall(T::kType, bVal.bits);
  else return bVal;
}

struct VdeqInfo {
  float vdeqScale[16]{};
  int16_t vdeqOffset[16]{};
  bool vdeqSignMode[16]{};

  VdeqInfo() = default;
  VdeqInfo(const float scales[16], const int16_t offsets[16], const bool signModes[16]) {
    for (int i = 0; i < 16; ++i) vdeqScale[i] = scales[i], vdeqOffset[i] = offsets[i], vdeqSignMode[i] = signModes[i];
  }
};

inline void SetDeqScale(half scale, sdk::Caller at = {}) {
  const uint64_t word = aicore::bitsOf16(scale);
  abi::aicore_set_dequant(at("SetDeqScale"), abi::DequantForm::Half, &word, nullptr);
}

inline void SetDeqScale(float scale, int16_t offset, bool signMode, sdk::Caller at = {}) {
  const uint64_t word = sdk::dequantWord(scale, offset, signMode);
  abi::aicore_set_dequant(at("SetDeqScale"), abi::DequantForm::Scalar, &word, nullptr);
}

template <typename T> void SetDeqScale(const LocalTensor<T> &vdeq, const VdeqInfo &vdeqInfo, sdk::Caller at = {}) {
  uint64_t words[16];
  for (int i = 0; i < 16; ++i)
    words[i] = sdk::dequantWord(vdeqInfo.vdeqScale[i], vdeqInfo.vdeqOffset[i], vdeqInfo.vdeqSignMode[i]);
  abi::aicore_set_dequant(at("SetDeqScale"), abi::DequantForm::Vector, words, &vdeq.view);
}

#define AICORE_CAST_DEQUANT(Name)                                                                                      \
  template <typename T, typename U, bool isVecDeq = true, bool halfBlock = true>                                       \
  void Name(const LocalTensor<T> &dst, const LocalTensor<U> &src, int64_t count, sdk::Caller at = {}) {                \
    abi::aicore_dequantise(at(#Name), sdk::unaryCall(dst, src).over(count), isVecDeq, halfBlock);                      \
  }                                                                                                                    \
  template <typename T, typename U, bool isSetMask = true, bool isVecDeq = true, bool halfBlock = true>                \
  void Name(const LocalTensor<T> &dst, const LocalTensor<U> &src, sdk::Mask mask, int64_t repeatTime,                  \
            const UnaryRepeatParams &repeatParams, sdk::Caller at = {}) {                                              \
    abi::aicore_dequantise(at(#Name), sdk::unaryCall(dst, src, isSetMask).over(mask, repeatTime, repeatParams),        \
                           isVecDeq, halfBlock);                                                                       \
  }
AICORE_CAST_DEQUANT(CastDequant)
AICORE_CAST_DEQUANT(CastDeq) // The older name.
#undef AICORE_CAST_DEQUANT

} // namespace AscendC
