// Element types at run time.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "aicore/abi.h"
#include "aicore/float16.h"

namespace aicore {

using abi::Type;

inline constexpr size_t kTypeCount = static_cast<size_t>(Type::Other) + 1;

/// The name in C++ source, such as "int16_t".
std::string_view nameOf(Type type);
/// Such as "float16", or the name in source where NumPy has none.
std::string_view numpyNameOf(Type type);
/// Accepts the C++ name and the NumPy name, of the types that both have.
std::optional<Type> typeNamed(std::string_view name);
int64_t sizeOf(Type type);

constexpr bool isFloatingPoint(Type type) { return type >= Type::Half && type <= Type::Double; }

/// Rounded up to whole bytes.
int64_t bytesOfElements(Type type, int64_t count);
/// Of 4 or 8 bits.
constexpr bool isSmallFloat(Type type) { return type >= Type::Fp4E2M1 && type <= Type::HiFloat8; }
/// Those whose bits are a code, and not a C++ number.
constexpr bool isCoded(Type type) { return type == Type::Int4 || isSmallFloat(type); }
constexpr bool isComplex(Type type) { return type == Type::Complex32 || type == Type::Complex64; }
constexpr bool isSignedInteger(Type type) {
  return type == Type::Int4 || type == Type::Int8 || type == Type::Int16 || type == Type::Int32 || type == Type::Int64;
}

class TypeSet {
public:
  constexpr TypeSet() = default;
  constexpr TypeSet(Type type) : bits_(1U << static_cast<unsigned>(type)) {}

  constexpr TypeSet operator|(TypeSet other) const {
    other.bits_ |= bits_;
    return other;
  }
  constexpr bool contains(Type type) const { return (bits_ & TypeSet(type).bits_) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  /// Such as "half, float".
  std::string describe() const;

private:
  uint32_t bits_ = 0;
};

/// Calls `visit(std::type_identity<T>{})` for the type's C++ type. Those after Double count as bytes.
template <typename Visitor> decltype(auto) withType(Type type, Visitor visit) {
  switch (type) {
  case Type::Int8: return visit(std::type_identity<int8_t>{});
  case Type::Int16: return visit(std::type_identity<int16_t>{});
  case Type::UInt16: return visit(std::type_identity<uint16_t>{});
  case Type::Int32: return visit(std::type_identity<int32_t>{});
  case Type::UInt32: return visit(std::type_identity<uint32_t>{});
  case Type::Int64: return visit(std::type_identity<int64_t>{});
  case Type::UInt64: return visit(std::type_identity<uint64_t>{});
  case Type::Half: return visit(std::type_identity<Half>{});
  case Type::BFloat16: return visit(std::type_identity<BFloat16>{});
  case Type::Float: return visit(std::type_identity<float>{});
  case Type::Double: return visit(std::type_identity<double>{});
  default: return visit(std::type_identity<uint8_t>{});
  }
}

namespace types {
inline constexpr TypeSet s8 = Type::Int8, u8 = Type::UInt8, s16 = Type::Int16, u16 = Type::UInt16;
inline constexpr TypeSet s32 = Type::Int32, u32 = Type::UInt32, s64 = Type::Int64, u64 = Type::UInt64;
inline constexpr TypeSet f16 = Type::Half, bf16 = Type::BFloat16, f32 = Type::Float, f64 = Type::Double;
inline constexpr TypeSet none, integers = s8 | u8 | s16 | u16 | s32 | u32 | s64 | u64;
inline constexpr TypeSet s4 = Type::Int4, fp4 = TypeSet(Type::Fp4E2M1) | Type::Fp4E1M2;
inline constexpr TypeSet fp8 = TypeSet(Type::Fp8E4M3) | Type::Fp8E5M2 | Type::Fp8E8M0 | Type::HiFloat8;
inline constexpr TypeSet c32 = Type::Complex32, c64 = Type::Complex64;
} // namespace types

} // namespace aicore
