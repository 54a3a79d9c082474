// What every front end needs to fill a descriptor.
#pragma once

#include <type_traits>

#include "aicore/abi.h"
#include "aicore/float16.h"
#include "aicore/keywords.h"
#include "aicore/small_types.h"

namespace aicore::sdk {

/// As a defaulted last parameter, the line that made the call.
struct Caller {
  struct Here {};
  const char *file;
  uint32_t line;

  constexpr Caller(Here /*keepsOtherArgumentsOut*/ = {}, const char *file = __builtin_FILE(),
                   uint32_t line = __builtin_LINE())
      : file(file), line(line) {}

  /// Lives to the end of the full expression, which is as long as an ABI call needs it.
  struct Named {
    abi::Site site;
    operator const abi::Site *() const { return &site; }
  };
  Named operator()(const char *api) const { return {{api, file, line}}; }
};

/// Goes before a write to GM. In some runs it lets the other cores go first.
inline void awaitTurn(const abi::Site *site) {
  while (abi::aicore_holds_write(site)) abi::aicore_pause();
}
inline void awaitTurn(const abi::Site *site, const abi::Tensor &dst) {
  if (dst.position == abi::Position::GM) awaitTurn(site);
}

/// Any integer, without the narrowing errors of a braced list.
struct Wide {
  int64_t value;
  template <typename T>
    requires std::is_arithmetic_v<T> || std::is_enum_v<T>
  constexpr Wide(T value) : value(static_cast<int64_t>(value)) {}
  constexpr operator int64_t() const { return value; }
};

template <typename T> struct PrimitiveOf {
  using Type = T;
};
template <typename T>
  requires requires { typename T::LiteType; }
struct PrimitiveOf<T> {
  using Type = T::LiteType;
};
/// The element type that a TensorTrait stands for, or any other type itself.
template <typename T> using Primitive = PrimitiveOf<T>::Type;

template <typename T> consteval abi::Type typeOf() {
  using enum abi::Type;
  using Plain = Primitive<ValueOf<T>>;
  if constexpr (std::is_same_v<Plain, bool>) return Bool;
  else if constexpr (kIsHalf<Plain>) return Half;
  else if constexpr (std::is_same_v<Plain, aicore::BFloat16>) return BFloat16;
  else if constexpr (std::is_same_v<Plain, float>) return Float;
  else if constexpr (std::is_same_v<Plain, double>) return Double;
  else if constexpr (std::is_integral_v<Plain>)
    return static_cast<abi::Type>(2 * std::countr_zero(sizeof(Plain)) + (std::is_unsigned_v<Plain> ? 1 : 0));
  else if constexpr (requires { Plain::kType; }) return Plain::kType;
  else return Other;
}

/// One bit for each abi::Type.
template <typename... T> inline constexpr uint32_t kTypeBits = ((1U << static_cast<int>(typeOf<T>())) | ...);

template <typename T> constexpr abi::Tensor viewAs(abi::Tensor tensor) {
  tensor.type = typeOf<T>();
  tensor.elementBytes = sizeof(Primitive<T>);
  return tensor;
}

/// Wraps rather than overflows: the model refuses the address that results.
constexpr int64_t toBytes(int64_t elements, size_t elementBytes) {
  return static_cast<int64_t>(static_cast<uint64_t>(elements) * elementBytes);
}

/// int4b_t is the one type whose tensors are indexed in half bytes.
template <typename T> inline constexpr bool kIsHalfByte = std::is_same_v<std::remove_cv_t<Primitive<T>>, Int4>;
template <typename T> constexpr int64_t bytesOf(int64_t elements) {
  return kIsHalfByte<T> ? elements / 2 : toBytes(elements, sizeof(Primitive<T>));
}
template <typename T> constexpr int64_t elementsIn(int64_t bytes) {
  return kIsHalfByte<T> ? 2 * bytes : bytes / static_cast<int64_t>(sizeof(Primitive<T>));
}

/// A scalar operand for elements of type T. An integer keeps its value, so that the model can check its range.
template <typename T, typename Value> int64_t scalarOperand(Value value) {
  if constexpr (!std::is_same_v<T, Primitive<T>>) return scalarOperand<Primitive<T>>(value);
  else if constexpr (kIsFloat16<T>) return bitsOf16(static_cast<T>(value));
  else if constexpr (std::is_same_v<T, float>) return std::bit_cast<uint32_t>(static_cast<float>(value));
  else if constexpr (std::is_same_v<T, double>) return std::bit_cast<int64_t>(static_cast<double>(value));
  else if constexpr (requires { T::kType; }) return static_cast<int64_t>(T(value).raw());
  else return static_cast<int64_t>(value);
}

} // namespace aicore::sdk
