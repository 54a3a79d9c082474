// What the Matmul library's host side and kernel side share.
#pragma once

#include "aicore/matmul/tiling_fields.h"
#include "register/tilingdata_base.h"

namespace AscendC::tiling {

struct TCubeTiling : aicore::sdk::op::TilingDef<TCubeTiling> {
#define AICORE_FIELD(name) TILING_DATA_FIELD_DEF(int32_t, name)
  AICORE_CUBE_TILING_FIELDS(AICORE_FIELD)
#undef AICORE_FIELD
};

} // namespace AscendC::tiling

using AscendC::tiling::TCubeTiling;

enum class CubeFormat : uint8_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, COLUMN_MAJOR };
enum class ScheduleType : uint8_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

namespace AscendC {
using ::CubeFormat, ::ScheduleType, ::TCubeTiling;
} // namespace AscendC

namespace optiling {
using ::TCubeTiling;
} // namespace optiling
