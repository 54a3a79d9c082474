// The two 16-bit floating-point types, shared by programs and the model. Every conversion rounds to nearest even.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include "aicore/spaces.h"

namespace aicore {

template <int ExponentBits> struct Float16;
using Half = Float16<5>;
using BFloat16 = Float16<8>;

/// The programs' `half`. A native build has the class, since its compiler may have no such type.
#if defined(AICORE_PROGRAM)
using DeviceHalf = __fp16;
#else
using DeviceHalf = Half;
#endif

template <int ExponentBits> struct Float16 {
  static constexpr int kMantissaBits = 15 - ExponentBits;
  static constexpr int kBias = (1 << (ExponentBits - 1)) - 1;
  static constexpr uint16_t kSign = 0x8000;
  static constexpr uint16_t kInfinity = ((1 << ExponentBits) - 1) << kMantissaBits;
  static constexpr uint16_t kNan = kInfinity | 1 << (kMantissaBits - 1);

  uint16_t bits;

  Float16() = default;

  template <typename T>
    requires std::is_arithmetic_v<T> || std::is_enum_v<T>
  AICORE_TRANSPARENT constexpr Float16(T value) : bits(encode(static_cast<double>(value))) {}

  /// Programs convert half to bfloat16_t implicitly, as they do the other way.
  template <typename Other>
    requires(std::is_same_v<Other, DeviceHalf> || std::is_same_v<Other, BFloat16>) && (!std::is_same_v<Other, Float16>)
  AICORE_TRANSPARENT explicit(std::is_class_v<Other>) constexpr Float16(Other other)
      : Float16(static_cast<float>(other)) {}

  AICORE_IN_ANY_SPACE(Float16)

  static constexpr Float16 fromBits(uint16_t bits) { return std::bit_cast<Float16>(bits); }

  AICORE_TRANSPARENT constexpr operator float() const { return decode(bits); }
#if defined(AICORE_PROGRAM)
  AICORE_TRANSPARENT operator float(this const volatile AICORE_SPACE(101) Float16 &inGm) { return decode(inGm.bits); }
  AICORE_TRANSPARENT operator float(this const volatile AICORE_SPACE(102) Float16 &inUb) { return decode(inUb.bits); }
#endif

  template <typename T>
    requires std::is_same_v<sdk::ValueOf<T>, Float16>
  AICORE_TRANSPARENT friend constexpr Float16 operator-(const T &value) {
    return fromBits(value.bits ^ kSign);
  }

  // float has over twice the precision, so rounding its result again is still correct rounding. An integer beside a
  // half becomes one, as it does where half is built in.
#define AICORE_FLOAT16_OPERATOR(op)                                                                                    \
  template <typename A, typename B>                                                                                    \
    requires kTakes<A> && kTakes<B> && (!std::is_integral_v<A> || !std::is_integral_v<B>)                              \
  AICORE_TRANSPARENT friend constexpr Float16 operator op(const A &a, const B &b) {                                    \
    return static_cast<float>(Float16(a)) op static_cast<float>(Float16(b));                                           \
  }
  template <typename T>
  static constexpr bool kTakes =
      (ExponentBits == 5 && std::is_integral_v<T>) || std::is_same_v<sdk::ValueOf<T>, Float16>;
  AICORE_FLOAT16_OPERATOR(+)
  AICORE_FLOAT16_OPERATOR(-)
  AICORE_FLOAT16_OPERATOR(*)
  AICORE_FLOAT16_OPERATOR(/)
#undef AICORE_FLOAT16_OPERATOR

  AICORE_ASSIGNING_OPERATORS(Float16, float, 1)

private:
  static constexpr uint16_t encode(double value) {
    const auto wide = std::bit_cast<uint64_t>(value);
    const auto sign = static_cast<uint16_t>(wide >> 48 & kSign);
    const int exponent = static_cast<int>(wide >> 52 & 0x7ff) - 1023 + kBias;
    if (value != value) return kNan;
    if (exponent > 2 * kBias) return sign | kInfinity;
    if (exponent < -kMantissaBits) return sign;
    const uint64_t significand = (wide & ((uint64_t{1} << 52) - 1)) | uint64_t{1} << 52;
    const int dropped = 52 - kMantissaBits + (exponent < 1 ? 1 - exponent : 0);
    const uint64_t rounded =
        (significand + (uint64_t{1} << (dropped - 1)) - 1 + (significand >> dropped & 1)) >> dropped;
    // The leading 1 of `rounded` adds one to the exponent field, and a carry out of the mantissa another.
    return sign | static_cast<uint16_t>(((exponent < 1 ? 0 : exponent - 1) << kMantissaBits) + rounded);
  }

  static constexpr float decode(uint16_t bits) {
    const uint32_t sign = static_cast<uint32_t>(bits & kSign) << 16;
    const uint32_t magnitude = bits & ~kSign;
    const uint32_t shifted = magnitude << (23 - kMantissaBits);
    if (magnitude >= kInfinity) return std::bit_cast<float>(sign | 0x7f800000 | shifted);
    constexpr auto kRebias = std::bit_cast<float>(static_cast<uint32_t>(254 - kBias) << 23);
    return std::bit_cast<float>(sign | shifted) * kRebias;
  }
};

template <typename T> inline constexpr bool kIsHalf = std::is_same_v<T, Half> || std::is_same_v<T, DeviceHalf>;
template <typename T> inline constexpr bool kIsFloat16 = kIsHalf<T> || std::is_same_v<T, BFloat16>;

/// The class that has T's constants.
template <typename T> using FormatOf = std::conditional_t<kIsHalf<T>, Half, BFloat16>;
template <typename T> constexpr uint16_t bitsOf16(T value) { return std::bit_cast<uint16_t>(value); }
template <typename T> constexpr T fromBits16(uint16_t bits) { return std::bit_cast<T>(bits); }

} // namespace aicore
