// The 4-bit, 8-bit floating-point and complex types, shared by programs and the model.
#pragma once

#include <concepts>
#include <limits>

#include "aicore/abi.h"
#include "aicore/float16.h"

namespace aicore {

constexpr float powerOfTwo(int exponent) {
  return static_cast<float>(std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52));
}

/// The value of a code without its sign bit, reading those of infinity and NaN as if they were numbers.
constexpr float smallMagnitude(abi::Type type, int code) {
  using enum abi::Type;
  if (type == HiFloat8) {
    // A prefix gives the exponent's width. The exponent is a sign, then a magnitude with a hidden leading 1.
    if (code < 8) return code == 0 ? 0 : powerOfTwo(code - 23);
    const int width = code >= 32 ? (code >> 5) + 1 : code >= 16 ? 1 : 0, mantissaBits = width > 2 ? 5 - width : 3;
    const int field = code >> mantissaBits & ((1 << width) - 1), top = (1 << width) >> 1;
    const int exponent = (field & top) != 0 ? -field : field + top;
    return powerOfTwo(exponent - mantissaBits) *
           static_cast<float>((code & ((1 << mantissaBits) - 1)) | 1 << mantissaBits);
  }
  const int mantissaBits = type == Fp4E2M1   ? 1
                           : type == Fp8E4M3 ? 3
                                             : 2,
            bias = type == Fp8E4M3   ? 7
                   : type == Fp8E5M2 ? 15
                                     : 1;
  const int exponent = code >> mantissaBits, mantissa = code & ((1 << mantissaBits) - 1);
  return exponent == 0 ? powerOfTwo(1 - bias - mantissaBits) * static_cast<float>(mantissa)
                       : powerOfTwo(exponent - bias - mantissaBits) * static_cast<float>(mantissa | 1 << mantissaBits);
}

/// Of a four-bit type, the low half of the byte.
constexpr float decodeSmall(abi::Type type, uint8_t bits) {
  using enum abi::Type;
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  if (type == Int4) return static_cast<float>((bits & 7) - (bits & 8));
  if (type == Fp8E8M0) return bits == 0xff ? kNan : powerOfTwo(bits - 127);
  const int sign = type == Fp4E2M1 || type == Fp4E1M2 ? 8 : 128, code = bits & (sign - 1);
  if (type == HiFloat8 ? bits == 0x80 : code > (type == Fp8E5M2 ? 0x7c : 0x7e)) return kNan;
  const bool isInfinite = (type == HiFloat8 && code == 0x6f) || (type == Fp8E5M2 && code == 0x7c);
  const float magnitude = isInfinite ? std::numeric_limits<float>::infinity() : smallMagnitude(type, code);
  return (bits & sign) != 0 ? -magnitude : magnitude;
}

/// Storage only: as on the device, values come from Cast and not from literals.
template <abi::Type Kind> struct Small {
  static constexpr abi::Type kType = Kind;
  uint8_t bits;

  Small() = default;
  /// The manual fills a tuple's items of these two types from plain numbers, which are taken as the bits.
  constexpr explicit(Kind != abi::Type::Int4 && Kind != abi::Type::Fp8E8M0) Small(uint8_t bits) : bits(bits) {}
  /// It would be cut to a whole number, and taken as the bits.
  template <std::floating_point Real>
    requires(Kind != abi::Type::Int4 && Kind != abi::Type::Fp8E8M0)
  explicit Small(Real) = delete;
  AICORE_IN_ANY_SPACE(Small)
  constexpr uint64_t raw() const { return bits; }
};

struct Int4 : Small<abi::Type::Int4> {
  using Small::Small;
};

template <typename T> struct Complex {
  static constexpr abi::Type kType = sizeof(T) == 2 ? abi::Type::Complex32 : abi::Type::Complex64;
  T real, imag;

  Complex() = default;
  template <typename Real, typename Imaginary = int>
    requires std::is_convertible_v<Real, T>
  constexpr Complex(Real real, Imaginary imag = 0) : real(static_cast<T>(real)), imag(static_cast<T>(imag)) {}
  AICORE_IN_ANY_SPACE(Complex)
  constexpr uint64_t raw() const {
    return std::bit_cast<std::conditional_t<sizeof(T) == 2, uint32_t, uint64_t>>(*this);
  }
};

} // namespace aicore
