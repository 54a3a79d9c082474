// Names from before the manual's table of renamings, whose arguments stayed the same. Those of tensor operations stand
// beside the new ones.
#pragma once

#include "aicore/ascendc/scalar.h"

namespace AscendC {

inline void SetAtomicNone(sdk::Caller at = {}) {
  abi::aicore_atomic_mode(at("SetAtomicNone"), abi::AtomicChange::Off, abi::Type::Other);
}

template <int countValue> constexpr int64_t ScalarGetCountOfValue(uint64_t valueIn) {
  return GetBitCount<countValue>(valueIn);
}
template <int countValue> constexpr int64_t ScalarGetSFFValue(uint64_t valueIn) {
  return GetSFFValue<countValue>(valueIn);
}
constexpr int64_t ScalarCountLeadingZero(uint64_t valueIn) { return CountLeadingZero(valueIn); }

template <typename T, typename U, RoundMode roundMode> U ScalarCast(T valueIn, sdk::Caller at = {}) {
  return Cast<T, U, roundMode>(valueIn, at);
}
constexpr bfloat16_t ToBfloat16(float fVal) { return fVal; }
template <typename T> constexpr float ToFloat(T bVal) { return Cast<T>(bVal); }

} // namespace AscendC
