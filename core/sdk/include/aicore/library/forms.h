// What the templates of the high-level functions have in common.
#pragma once

#include "aicore/ascendc/elementwise.h"
#include "aicore/library/calls.h"
#include "aicore/library/tiling_structs.h"

#define AICORE_BUFFER_PARAMETER() const LocalTensor<uint8_t> &sharedTmpBuffer,
#define AICORE_NO_PARAMETER()
/// Expands `Form(BUFFER, buffer, ...)` with and without a sharedTmpBuffer. `BUFFER()` is its parameter and a comma.
#define AICORE_BOTH_FORMS(Form, ...)                                                                                   \
  Form(AICORE_BUFFER_PARAMETER, &sharedTmpBuffer.view __VA_OPT__(, ) __VA_ARGS__)                                      \
      Form(AICORE_NO_PARAMETER, nullptr __VA_OPT__(, ) __VA_ARGS__)

/// For a template parameter whose default is false.
#define AICORE_RESERVED(Name, option) ((option) ? sdk::library::reportReserved(at(#Name), #option) : void())

namespace aicore::sdk::library {

template <typename T> using Plain = std::type_identity_t<T>;

template <typename T> Argument argument(const AscendC::LocalTensor<T> &tensor, bool isFirstElement = false) {
  return {.tensor = &tensor.view, .type = typeOf<T>(), .isFirstElement = isFirstElement};
}

template <typename T, typename Value>
  requires(!kIsTensor<Value>)
Argument argument(Value value, bool /*isFirstElement*/ = false) {
  const auto number = static_cast<T>(value);
  Argument scalar{.type = typeOf<T>(), .real = static_cast<double>(number)};
  if constexpr (std::is_integral_v<T>) scalar.integer = static_cast<int64_t>(number);
  return scalar;
}

/// For a tensor or a number whose type is deduced, and should be T.
template <typename T, typename Value> Argument deducedArgument(const Value &value) {
  if constexpr (kIsTensor<Value>) return argument(value);
  else {
    Argument number = argument<T>(value);
    number.isConverted = typeOf<Value>() != typeOf<T>();
    return number;
  }
}

/// From a tiling struct, or a SoftMaxShapeInfo.
template <typename Shaped> constexpr Rows rowsOf(const Shaped &shape) {
  if constexpr (requires { shape.hLength; })
    return {int64_t{shape.bLength} * shape.sLength, shape.hLength, shape.originalHLength};
  else if constexpr (requires { shape.originalBLength; })
    return {shape.originalBLength, shape.meanVarSize, shape.meanVarSize};
  else if constexpr (requires { shape.oriSrcK; }) return {shape.srcM, shape.srcK, shape.oriSrcK};
  else return {shape.srcM, shape.srcK, shape.srcK};
}

} // namespace aicore::sdk::library
