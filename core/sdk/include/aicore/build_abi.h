// The C ABI for what only one of the vendor's kinds of build has: an operator project, or a CPU debug build.
#pragma once

#include "aicore/abi.h"

namespace aicore::abi {

/// Each shows that the program is a CPU debug build. The modes are in the order of KernelMode.
enum class DebugUse : uint8_t { MixedMode, CubeMode, VectorMode, Launch, Other };

extern "C" {

void AICORE_ABI(aicore_cpu_debug)(DebugUse use);
/// For a macro that only an operator project has. It may come before the kernel has its cores.
void AICORE_ABI(aicore_operator_macro)(const Site *site);
}

} // namespace aicore::abi

#define AICORE_OPERATOR_MACRO(name) ::aicore::abi::aicore_operator_macro(::aicore::sdk::Caller()(name));
