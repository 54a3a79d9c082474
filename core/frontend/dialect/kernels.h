// What the source says of a kernel's type and of a function's level, and how the model is told.
#pragma once

#include "aicore/abi.h"
#include "frontend/dialect/outline.h"

namespace aicore {

struct StatedType {
  /// Absent where it takes the compiler to work out a `__mix__`, or where the tiling key decides.
  std::optional<abi::KernelType> type;
  std::string expression;
  /// An expression: it has no core of the other kind to synchronise with.
  std::string isUnmixed = "false";
  /// Statements that report a type which the chip's pages do not list.
  std::string chipChecks{};
};

/// From the qualifiers of any of its declarations, or KERNEL_TASK_TYPE and KERNEL_TASK_TYPE_DEFAULT in its body.
std::optional<StatedType> statedTypeOf(const Outline &outline, const Declaration &kernel);
std::string expressionOf(abi::KernelType type);

/// What goes first in the body of a kernel, whose type is given by the expression.
std::string kernelEntry(const Outline &outline, const Declaration &kernel, const std::string &type);
/// The same for a vector function. Other functions need nothing.
std::string functionEntry(const Outline &outline, const Declaration &function);

} // namespace aicore
