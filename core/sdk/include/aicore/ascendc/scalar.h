// Scalar helpers: bits, whole-number rounding, limits, and the device's small standard library.
#pragma once

#include <cmath>
#include <tuple>
#include <utility>

#include "aicore/ascendc/cast.h"

namespace aicore::sdk {

template <typename... Items>
concept FitInTuple = sizeof...(Items) <= 64 && !(std::is_array_v<Items> || ...);

/// The operands that Std::min and Std::max list.
template <typename T, typename U>
concept ListedPair = std::is_same_v<T, U> && (std::is_integral_v<T> || std::is_same_v<T, float>);

constexpr void warnOfOperands(const char *api, Caller at) {
  if (std::is_constant_evaluated() || !isInThread(abi::ThreadKind::None)) return;
  abi::failWith(at(api), abi::Fault::WrongType, "{} takes two operands of one type, which is an integer or float",
                {api}, "", abi::Outcome::Warning);
}

inline void reportNegative(const char *api, Caller at) {
  if (isInThread(abi::ThreadKind::None))
    abi::failWith(at(api), abi::Fault::ParameterRange, "the argument of {} is negative", {api}, "",
                  abi::Outcome::Error);
}

template <typename T> constexpr T lesserOf(T a, T b) { return b < a ? b : a; }
template <typename T> constexpr T greaterOf(T a, T b) { return a < b ? b : a; }

} // namespace aicore::sdk

namespace AscendC {

template <int countValue> constexpr int64_t GetBitCount(uint64_t valueIn, sdk::Caller at = {}) {
  static_assert(countValue == 0 || countValue == 1, "countValue must be 0 or 1");
  sdk::useName("GetBitCount", at);
  return std::popcount(countValue != 0 ? valueIn : ~valueIn);
}
constexpr int64_t CountLeadingZero(uint64_t valueIn, sdk::Caller at = {}) {
  sdk::useName("CountLeadingZero", at);
  return std::countl_zero(valueIn);
}

constexpr int64_t CountBitsCntSameAsSignBit(int64_t valueIn, sdk::Caller at = {}) {
  sdk::useName("CountBitsCntSameAsSignBit", at);
  const auto differing = static_cast<uint64_t>(valueIn < 0 ? ~valueIn : valueIn);
  return differing == 0 ? -1 : std::countl_zero(differing) - 1;
}

template <int countValue> constexpr int64_t GetSFFValue(uint64_t valueIn, sdk::Caller at = {}) {
  static_assert(countValue == 0 || countValue == 1, "countValue must be 0 or 1");
  sdk::useName("GetSFFValue", at);
  const uint64_t wanted = countValue != 0 ? valueIn : ~valueIn;
  return wanted == 0 ? -1 : std::countr_zero(wanted);
}

template <typename T>
  requires std::is_integral_v<T>
bfloat16_t Cast(T /*value*/) {
  static_assert(!std::is_integral_v<T>, "the scalar Cast takes no integer: convert it to the source type first");
  return {};
}

constexpr int32_t CeilDivision(int32_t num1, int32_t num2, sdk::Caller at = {}) {
  if (num1 < 0 || num2 < 0) sdk::reportNegative("CeilDivision", at);
  return num2 == 0 ? 0 : static_cast<int32_t>((int64_t{num1} + num2 - 1) / num2);
}

// Their arguments convert through a class, so a user's function of the same name is always preferred.
constexpr uint32_t DivCeil(sdk::Wide a, sdk::Wide b) {
  return b.value == 0 ? 0 : static_cast<uint32_t>((a.value + b.value - 1) / b.value);
}
constexpr uint32_t Ceil(sdk::Wide a, sdk::Wide b) { return DivCeil(a, b); }
constexpr uint32_t AlignUp(sdk::Wide a, sdk::Wide b) { return static_cast<uint32_t>(DivCeil(a, b) * b.value); }
constexpr uint32_t Align(sdk::Wide a, sdk::Wide b) { return AlignUp(a, b); }

template <typename T> struct NumericLimits {
  static_assert((sdk::kTypeBits<T> &
                 sdk::kTypeBits<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, half, bfloat16_t, float>) != 0,
                "NumericLimits takes half, bfloat16_t, float, or an integer of up to 32 bits");

#define AICORE_LIMIT(Name, value)                                                                                      \
  static constexpr T Name(sdk::Caller at = {}) {                                                                       \
    sdk::useName("NumericLimits", at);                                                                                 \
    return value;                                                                                                      \
  }                                                                                                                    \
  static void Name(const LocalTensor<T> &dstLocal, int64_t count, sdk::Caller at = {}) {                               \
    Duplicate(dstLocal, Name(at), count, at);                                                                          \
  }
  AICORE_LIMIT(Max, pick(Plain::max(), 0x7bff, 0x7f7f))
  AICORE_LIMIT(Lowest, pick(Plain::lowest(), 0xfbff, 0xff7f))
  AICORE_LIMIT(Min, pick(Plain::min(), 0x0400, 0x0080))
  AICORE_LIMIT(Infinity, real(0x7f800000, 0x7c00, 0x7f80))
  AICORE_LIMIT(NegativeInfinity, real(0xff800000, 0xfc00, 0xff80))
  AICORE_LIMIT(QuietNaN, real(0x7fc00000, 0x7e00, 0x7fc0))
  AICORE_LIMIT(SignalingNaN, real(0x7fa00000, 0x7d00, 0x7fa0))
  AICORE_LIMIT(DeNormMin, real(1, 1, 1))
#undef AICORE_LIMIT

private:
  using Plain = std::numeric_limits<T>;

  static constexpr T pick(T plain, uint16_t asHalf, uint16_t asBFloat16) {
    if constexpr (aicore::kIsFloat16<T>) return aicore::fromBits16<T>(std::is_same_v<T, half> ? asHalf : asBFloat16);
    else return plain;
  }
  static constexpr T real(uint32_t asFloat, uint16_t asHalf, uint16_t asBFloat16) {
    static_assert(!std::is_integral_v<T>, "only half, bfloat16_t and float have this limit");
    if constexpr (aicore::kIsFloat16<T>) return pick({}, asHalf, asBFloat16);
    else return std::bit_cast<float>(asFloat);
  }
};

template <typename A, typename B> using IsSameType = std::is_same<A, B>;
template <bool condition, typename A, typename B> using Conditional = std::conditional<condition, A, B>;

namespace Std {

// clang-format off
using std::add_const, std::add_const_t, std::add_cv, std::add_cv_t, std::add_lvalue_reference, std::add_lvalue_reference_t,
    std::add_pointer, std::add_pointer_t, std::add_rvalue_reference, std::add_rvalue_reference_t, std::add_volatile,
    std::add_volatile_t, std::bool_constant, std::conditional, std::conditional_t, std::enable_if, std::enable_if_t,
    std::false_type, std::is_array, std::is_array_v, std::is_base_of, std::is_base_of_v,
    std::is_const, std::is_const_v, std::is_convertible, std::is_convertible_v, std::is_integral, std::is_integral_v,
    std::is_pointer, std::is_pointer_v, std::is_reference, std::is_reference_v, std::is_same, std::is_same_v,
    std::is_void, std::is_void_v, std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t,
    std::remove_pointer, std::remove_pointer_t, std::remove_reference, std::remove_reference_t, std::remove_volatile,
    std::remove_volatile_t, std::true_type;
using std::declval, std::forward, std::get, std::index_sequence, std::integer_sequence,
    std::make_index_sequence, std::make_integer_sequence, std::move, std::tie,
    std::tuple_element, std::tuple_size, std::tuple_size_v;
// clang-format on

using std::ignore, std::remove_cvref, std::remove_cvref_t;
using ignore_t = std::remove_const_t<decltype(std::ignore)>;

template <typename T, T v>
  requires(!std::is_floating_point_v<T>)
using integral_constant = std::integral_constant<T, v>;

template <typename... Items>
  requires sdk::FitInTuple<Items...>
using tuple = std::tuple<Items...>;

/// It is constrained, so that a call which finds std::make_tuple too prefers it.
template <typename... Items>
  requires sdk::FitInTuple<std::remove_reference_t<Items>...>
constexpr std::tuple<std::unwrap_ref_decay_t<Items>...> make_tuple(Items &&...items) {
  return std::make_tuple(std::forward<Items>(items)...);
}

template <size_t v> using Int = std::integral_constant<size_t, v>;

template <typename T> inline constexpr bool is_tuple_v = false;
template <typename... Items> inline constexpr bool is_tuple_v<std::tuple<Items...>> = true;
template <typename T> using is_tuple = std::bool_constant<is_tuple_v<T>>;

template <typename T>
inline constexpr bool is_floating_point_v = std::is_floating_point_v<T> || std::is_same_v<std::remove_cv_t<T>, half>;
template <typename T> using is_floating_point = std::bool_constant<is_floating_point_v<T>>;

template <typename T> constexpr T abs(T src, sdk::Caller at = {}) {
  static_assert(std::is_signed_v<T> && !std::is_same_v<T, double>, "Std::abs takes a signed integer or a float");
  sdk::useName("Std::abs(scalar)", at);
  if constexpr (std::is_integral_v<T>) return src < 0 ? static_cast<T>(0 - static_cast<uint64_t>(src)) : src;
  else return __builtin_fabsf(src);
}

template <typename T> T sqrt(T src, sdk::Caller at = {}) {
  static_assert(std::is_same_v<T, float> || (std::is_integral_v<T> && std::is_signed_v<T> && sizeof(T) == 8),
                "Std::sqrt takes a float or an int64_t");
  sdk::useName("Std::sqrt(scalar)", at);
  if (src < 0) sdk::reportNegative("Std::sqrt", at);
  if constexpr (std::is_integral_v<T>) {
    T root = 0;
    for (T bit = T{1} << 31; bit != 0; bit >>= 1) root |= (root | bit) <= src / (root | bit) ? bit : 0;
    return root;
  } else {
    return __builtin_sqrtf(src);
  }
}

#define AICORE_EXTREME(name, choose)                                                                                   \
  template <typename T, typename U>                                                                                    \
    requires sdk::ListedPair<T, U>                                                                                     \
  constexpr T name(T a, U b) {                                                                                         \
    return sdk::choose(a, b);                                                                                          \
  }                                                                                                                    \
  template <typename T, typename U>                                                                                    \
    requires(!sdk::ListedPair<T, U>)                                                                                   \
  constexpr T name(T a, U b, sdk::Caller at = {}) {                                                                    \
    sdk::warnOfOperands("Std::" #name, at);                                                                            \
    return static_cast<T>(sdk::choose<std::common_type_t<T, U>>(a, b));                                                \
  }
AICORE_EXTREME(min, lesserOf)
AICORE_EXTREME(max, greaterOf)
#undef AICORE_EXTREME

} // namespace Std

} // namespace AscendC

/// The device compiler's own. Any other function of these names is preferred, because of the empty pack.
namespace aicore::sdk::extremes {

template <typename A, typename B, typename... None>
  requires(sizeof...(None) == 0)
constexpr std::common_type_t<A, B> min(A a, B b, None... /*none*/) {
  return lesserOf<std::common_type_t<A, B>>(a, b);
}

template <typename A, typename B, typename... None>
  requires(sizeof...(None) == 0)
constexpr std::common_type_t<A, B> max(A a, B b, None... /*none*/) {
  return greaterOf<std::common_type_t<A, B>>(a, b);
}

} // namespace aicore::sdk::extremes

using namespace aicore::sdk::extremes;
