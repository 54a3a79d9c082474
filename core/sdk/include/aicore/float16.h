// The two 16-bit floating-point types, shared by programs and the model. Every conversion rounds to nearest even.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

// Code that reads the user's memory takes the caller's line, so that its accesses are checked as the user's.
#if defined(__clang__)
#define AICORE_TRANSPARENT __attribute__((always_inline, nodebug))
#else
#define AICORE_TRANSPARENT __attribute__((always_inline, artificial))
#endif

namespace aicore {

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

  template <int OtherBits>
  AICORE_TRANSPARENT explicit constexpr Float16(Float16<OtherBits> other) : Float16(static_cast<float>(other)) {}

  static constexpr Float16 fromBits(uint16_t bits) { return std::bit_cast<Float16>(bits); }

  AICORE_TRANSPARENT constexpr operator float() const { return decode(bits); }
  AICORE_TRANSPARENT constexpr Float16 operator-() const { return fromBits(bits ^ kSign); }

  // float has over twice the precision, so rounding its result again is still correct rounding.
#define AICORE_FLOAT16_OPERATOR(op)                                                                                    \
  template <typename T>                                                                                                \
    requires std::is_same_v<T, Float16>                                                                                \
  AICORE_TRANSPARENT friend constexpr Float16 operator op(T a, T b) {                                                  \
    return static_cast<float>(a) op static_cast<float>(b);                                                             \
  }                                                                                                                    \
  AICORE_TRANSPARENT constexpr Float16 &operator op## = (float other) {                                                \
    return *this = static_cast<float>(*this) op other;                                                                 \
  }
  AICORE_FLOAT16_OPERATOR(+)
  AICORE_FLOAT16_OPERATOR(-)
  AICORE_FLOAT16_OPERATOR(*)
  AICORE_FLOAT16_OPERATOR(/)
#undef AICORE_FLOAT16_OPERATOR

  AICORE_TRANSPARENT constexpr Float16 &operator++() { return *this += 1; }
  AICORE_TRANSPARENT constexpr Float16 &operator--() { return *this -= 1; }
  AICORE_TRANSPARENT constexpr Float16 operator++(int) {
    const Float16 before = *this;
    return *this += 1, before;
  }
  AICORE_TRANSPARENT constexpr Float16 operator--(int) {
    const Float16 before = *this;
    return *this -= 1, before;
  }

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

using Half = Float16<5>;
using BFloat16 = Float16<8>;

template <typename T> inline constexpr bool kIsFloat16 = std::is_same_v<T, Half> || std::is_same_v<T, BFloat16>;

} // namespace aicore
