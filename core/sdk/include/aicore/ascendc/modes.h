// The modes that memory and register operations share.
#pragma once

#include <cstdint>

namespace AscendC {

enum class RoundMode : int8_t {
  UNKNOWN = -1,
  CAST_NONE,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD,
  CAST_HYBRID,
};

enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };

} // namespace AscendC
