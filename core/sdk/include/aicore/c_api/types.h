// The element types that the C API's pages list. They are often fewer than those of a function's twin.
#pragma once

#include "kernel_operator.h"

namespace aicore::pointers {

/// One bit for each abi::Type.
using Types = uint32_t;

template <typename... T> inline constexpr Types kOf = sdk::kTypeBits<T...>;

inline constexpr Types kBytes = kOf<int8_t, uint8_t>, kShorts = kOf<int16_t, uint16_t>, kWords = kOf<int32_t, uint32_t>,
                       kLongs = kOf<int64_t, uint64_t>, kReals = kOf<half, float>, kBFloat = kOf<bfloat16_t>;
/// None of these has a type of 64 bits.
inline constexpr Types kIntegers = kBytes | kShorts | kWords, kNumbers = kIntegers | kReals | kBFloat,
                       kSigned = kOf<int8_t, int16_t, int32_t> | kReals, kProducts = kShorts | kWords | kReals,
                       kUnsignedLanes = kOf<uint16_t, uint32_t>;
inline constexpr Types kFp4 = kOf<fp4x2_e2m1_t, fp4x2_e1m2_t>, kFp8 = kOf<fp8_e4m3fn_t, fp8_e5m2_t>,
                       kHiFloat8 = kOf<hifloat8_t>, kExponent = kOf<fp8_e8m0_t>,
                       kMovable = kNumbers | kFp8 | kHiFloat8 | kExponent;

/// A set of types, or a list of them.
struct AllowedTypes {
  Types bits = 0;

  constexpr AllowedTypes(Types types) : bits(types) {}
  constexpr AllowedTypes(std::initializer_list<abi::Type> types) {
    for (const abi::Type each : types) bits |= 1U << static_cast<int>(each);
  }
};

inline void requireType(Site site, abi::Type type, AllowedTypes listed) {
  if ((listed.bits >> static_cast<int>(type) & 1) == 0) abi::aicore_require_among(site, type, listed.bits);
}

} // namespace aicore::pointers
