#pragma once

#include "aicore/simt/converted_operands.h"
#include "simt_api/asc_simt.h"

namespace aicore::simt {
AICORE_FLOAT16_FUNCTIONS(AICORE_CONVERTING, DeviceHalf)
} // namespace aicore::simt
