// Names from before the manual's table of renamings, whose arguments stayed the same. Those of tensor operations stand
// beside the new ones.
#pragma once

#include "aicore/ascendc/scalar.h"

namespace AscendC {

inline void SetAtomicNone(sdk::Caller at = {}) {
  abi::aicore_atomic_mode(at("SetAtomicNone"), abi::AtomicChange::Off, abi::Type::Other);
}

template <int countValue> constexpr int64_t ScalarGetCountOfValue(uint64_t valueIn, sdk::Caller at = {}) {
  return GetBitCount<countValue>(valueIn, at);
}
template <int countValue> constexpr int64_t ScalarGetSFFValue(uint64_t valueIn, sdk::Caller at = {}) {
  return GetSFFValue<countValue>(valueIn, at);
}
constexpr int64_t ScalarCountLeadingZero(uint64_t valueIn, sdk::Caller at = {}) {
  return CountLeadingZero(valueIn, at);
}

template <typename T, typename U, RoundMode roundMode> U ScalarCast(T valueIn, sdk::Caller at = {}) {
  return Cast<T, U, roundMode>(valueIn, at);
}
constexpr bfloat16_t ToBfloat16(float fVal, sdk::Caller at = {}) { return Cast(fVal, at); }
template <typename T> constexpr float ToFloat(T bVal, sdk::Caller at = {}) { return Cast<T>(bVal, at); }

} // namespace AscendC
