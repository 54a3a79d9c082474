// The 16-bit functions take their type from the first operand. Where that is a float or an integer, it converts to the
// type of the header that the program includes.
#pragma once

#include "aicore/simt/float16_math.h"

namespace aicore::sdk {

/// Two integers are left to the integers' own __hadd.
template <typename T, typename First, typename... Rest>
concept ConvertTo = std::is_arithmetic_v<First> && ((std::is_arithmetic_v<Rest> || std::is_same_v<Rest, T>) && ...) &&
                    !(sizeof...(Rest) == 1 && std::is_integral_v<First> && (std::is_integral_v<Rest> && ...));

} // namespace aicore::sdk

#define AICORE_CONVERTING(T, name)                                                                                     \
  template <typename First, typename... Rest, typename To = T>                                                         \
    requires sdk::ConvertTo<T, First, Rest...>                                                                         \
  auto name(First first, Rest... rest) {                                                                               \
    return name(static_cast<To>(first), rest...);                                                                      \
  }

// clang-format off
#define AICORE_FLOAT16_FUNCTIONS(X, T) \
  X(T, hceil) X(T, hcos) X(T, hexp) X(T, hexp10) X(T, hexp2) X(T, hfloor) X(T, hlog) X(T, hlog10) X(T, hlog2) \
  X(T, hrcp) X(T, hrint) X(T, hrsqrt) X(T, hsin) X(T, hsqrt) X(T, htanh) X(T, htrunc) X(T, __habs) X(T, __hadd) \
  X(T, __hdiv) X(T, __hfma) X(T, __hfma_relu) X(T, __hmul) X(T, __hneg) X(T, __hsub) X(T, __hmax) X(T, __hmax_nan) \
  X(T, __hmin) X(T, __hmin_nan) X(T, __hisinf) X(T, __hisnan) X(T, __heq) X(T, __hequ) X(T, __hge) X(T, __hgeu) \
  X(T, __hgt) X(T, __hgtu) X(T, __hle) X(T, __hleu) X(T, __hlt) X(T, __hltu) X(T, __hne) X(T, __hneu)
// clang-format on
