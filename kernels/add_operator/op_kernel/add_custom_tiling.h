#pragma once

#include <cstdint>

// In elements. The last tile may be short.
struct AddCustomTilingData {
  uint32_t totalLength;
  uint32_t tileLength;
};
