// The basic API and the registers both have this name. As one type, it is not ambiguous where both namespaces are used.
#pragma once

#include <cstdint>

namespace AscendC {

enum class GatherMaskMode : uint8_t { NO_STORE_REG, STORE_REG };

} // namespace AscendC
