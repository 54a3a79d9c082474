// Ascend C under its first name, which kernels from 2023 use.
#pragma once

#include "aicore/ascendc/system.h"

namespace tik2 {

using namespace AscendC;

/// The start of this block's share. The manual does not have it, so this is what its callers need it to do.
template <typename T> GM_ADDR ParamOffset(GM_ADDR address, int64_t blockLength) {
  return address + GetBlockIdx() * blockLength * static_cast<int64_t>(sizeof(T));
}

} // namespace tik2
