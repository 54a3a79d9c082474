// Which of the C and C++ libraries' functions device code has.
#pragma once

#include "frontend/ir/device_code.h"

namespace aicore::ir {

struct Refusal {
  Text message, help;
};

/// For a call, in `from`, of a function that the project's device code does not define. Only threads have mathematics
/// beyond sqrt and abs, so `isScalar` refuses more.
std::optional<Refusal> refusalOfLibraryCall(const DeviceCode &code, const Module &from, std::string_view symbol,
                                            std::string_view sdkRoot, bool isScalar);

/// The name of the function that `symbol` stands for, if only a chip with SIMT has it. Else it is empty.
std::string_view simtFunctionIn(std::string_view symbol);

} // namespace aicore::ir
