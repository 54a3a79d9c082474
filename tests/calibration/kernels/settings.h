// Each row's settings come from a file, so that one compiled program serves a whole family.
#pragma once

#include <fstream>
#include <string>

#include "kernel_operator.h"

using namespace AscendC;

inline uint32_t setting(const std::string &wanted, uint32_t otherwise = 0) {
  std::ifstream file("settings.txt");
  uint32_t value = 0;
  for (std::string name; file >> name >> value;) {
    if (name == wanted) return value;
  }
  return otherwise;
}

template <typename T> T *allocate(uint64_t count) { return static_cast<T *>(GmAlloc(count * sizeof(T))); }

template <typename T> __aicore__ inline GlobalTensor<T> global(__gm__ T *data, bool bypassesL2 = false) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(data);
  if (bypassesL2) tensor.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
  return tensor;
}

template <typename T> __aicore__ inline LocalTensor<T> ub(uint32_t address, uint32_t count) {
  return LocalTensor<T>(TPosition::VECCALC, address, count);
}

template <typename T> __aicore__ inline __ubuf__ T *pointerTo(const LocalTensor<T> &tensor) {
  return (__ubuf__ T *)tensor.GetPhyAddr();
}

__aicore__ inline uint32_t least(uint32_t a, uint32_t b) { return a < b ? a : b; }
__aicore__ inline uint32_t pieces(uint32_t length, uint32_t piece) { return (length + piece - 1) / piece; }

/// Takes this core's share of the tiles through UB. Each stage gets the tile's index and its buffer's.
template <typename Load, typename Compute, typename Store>
__aicore__ inline void streamTiles(uint32_t tiles, uint32_t buffers, Load load, Compute compute, Store store) {
  const uint32_t first = tiles * GetBlockIdx() / GetBlockNum(), end = tiles * (GetBlockIdx() + 1) / GetBlockNum();
  for (uint32_t tile = first; tile < end; ++tile) {
    const uint32_t buffer = (tile - first) % buffers;
    const bool isReused = tile - first >= buffers, willBeReused = tile + buffers < end;
    if (isReused) WaitFlag<HardEvent::V_MTE2>(buffer);
    load(tile, buffer);
    SetFlag<HardEvent::MTE2_V>(buffer);
    WaitFlag<HardEvent::MTE2_V>(buffer);
    if (isReused) WaitFlag<HardEvent::MTE3_V>(buffer);
    compute(tile, buffer);
    if (willBeReused) SetFlag<HardEvent::V_MTE2>(buffer);
    SetFlag<HardEvent::V_MTE3>(buffer);
    WaitFlag<HardEvent::V_MTE3>(buffer);
    store(tile, buffer);
    if (willBeReused) SetFlag<HardEvent::MTE3_V>(buffer);
  }
}
