// What the kernel of an operator project has besides Ascend C. The plan adds the DTYPE_ macros.
#pragma once

#include "aicore/operator/steps.h"
#include "aicore/operator/tiling_data.h"
#include "aicore/operator/tiling_fields.h"
#include "aicore/operator/tiling_key.h"

// Here the framework, not the kernel, divides the workspace, and the kernel's argument is already the user's part.
namespace AscendC {
inline GM_ADDR OperatorUserWorkspace(GM_ADDR /*workspace*/, aicore::sdk::Caller at = {}) {
  return (GM_ADDR)aicore::abi::aicore_op_workspace(at("GetUserWorkspace"), false);
}
inline GM_ADDR OperatorSystemWorkspace() { return (GM_ADDR)aicore::abi::aicore_op_workspace(nullptr, true); }
} // namespace AscendC
using AscendC::OperatorSystemWorkspace;
#define GetUserWorkspace OperatorUserWorkspace
#define GetSysWorkSpacePtr OperatorSystemWorkspace
