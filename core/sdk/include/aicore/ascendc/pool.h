// Memory beside the TPipe's own: LocalMemAllocator, pools, and what is left over.
#pragma once

#include "aicore/ascendc/queue.h"

namespace AscendC {

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

} // namespace AscendC

namespace aicore::sdk {

constexpr abi::Position positionIn(AscendC::Hardware memory) {
  using enum abi::Position;
  constexpr abi::Position kPositions[]{GM, VECCALC, A1, A2, B2, CO1, C2, C2PIPE2GM, MAX};
  return kPositions[static_cast<int>(memory)];
}

} // namespace aicore::sdk

namespace AscendC {

template <Hardware hard = Hardware::UB> class LocalMemAllocator {
public:
  LocalMemAllocator(sdk::Caller at = {}) : next_(abi::aicore_allocator_create(at("LocalMemAllocator"), kOwn)) {}

  uint32_t GetCurAddr() const { return static_cast<uint32_t>(next_); }

  template <TPosition pos, typename T> LocalTensor<T> Alloc(int64_t tileSize, sdk::Caller at = {}) {
    static_assert(std::is_same_v<T, PrimT<T>>, "Alloc with a size takes no TensorTrait");
    return take<pos, T>(tileSize, at);
  }
  template <TPosition pos, typename T, uint32_t tileSize> LocalTensor<T> Alloc(sdk::Caller at = {}) {
    return Alloc<pos, T>(tileSize, at);
  }
  template <typename T> LocalTensor<T> Alloc(int64_t tileSize, sdk::Caller at = {}) {
    return Alloc<kOwn, T>(tileSize, at);
  }
  template <typename T, uint32_t tileSize> LocalTensor<T> Alloc(sdk::Caller at = {}) {
    return Alloc<kOwn, T>(tileSize, at);
  }
  template <typename T>
    requires requires { T::tPos; }
  LocalTensor<T> Alloc(sdk::Caller at = {}) {
    return take<T::tPos, T>(T().GetLayout().Size(), at);
  }

private:
  static constexpr TPosition kOwn = sdk::positionIn(hard);
  int64_t next_;

  template <TPosition pos, typename T> LocalTensor<T> take(int64_t tileSize, sdk::Caller at) {
    LocalTensor<T> tensor;
    tensor.view = LocalTensor<PrimT<T>>(pos, 0, tileSize).view;
    next_ = abi::aicore_allocator_take(at("Alloc"), kOwn, next_, &tensor.view);
    return tensor;
  }
};

inline constexpr uint32_t defaultBufIDSize = 4;

template <TPosition pos, uint32_t bufIDSize = defaultBufIDSize> class TBufPool {
public:
  abi::Pool aicorePool{pos, bufIDSize};

  template <sdk::IsQueue T> bool InitBuffer(T &que, int64_t num, int64_t len, sdk::Caller at = {}) {
    que.checkConfig(at("InitBuffer"), num, len);
    que.create(at("InitBuffer"), num, 0);
    abi::aicore_pool_take(at("InitBuffer"), &aicorePool, que.id_, nullptr, len);
    return true;
  }

  template <TPosition bufPos> bool InitBuffer(TBuf<bufPos> &buf, int64_t len, sdk::Caller at = {}) {
    abi::aicore_buffer_create(at("InitBuffer"), bufPos, 0, &buf.memory_);
    abi::aicore_pool_take(at("InitBuffer"), &aicorePool, 0, &buf.memory_, len);
    return true;
  }

  template <typename Pool> bool InitBufPool(Pool &bufPool, int64_t len, sdk::Caller at = {}) {
    abi::aicore_pool_create(at("InitBufPool"), &bufPool.aicorePool, len, &aicorePool, nullptr);
    return true;
  }
  template <typename Pool, typename Shared>
  bool InitBufPool(Pool &bufPool, int64_t len, Shared &shareBuf, sdk::Caller at = {}) {
    abi::aicore_pool_create(at("InitBufPool"), &bufPool.aicorePool, len, &aicorePool, &shareBuf.aicorePool);
    return true;
  }

  void Reset(sdk::Caller at = {}) { abi::aicore_pool_reset(at("Reset"), &aicorePool); }
};

template <typename T, TPosition pos> bool PopStackBuffer(LocalTensor<T> &popLocal, sdk::Caller at = {}) {
  abi::aicore_require_among(
      at("PopStackBuffer"), sdk::typeOf<T>(),
      sdk::kTypeBits<uint8_t, int8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, float, half>);
  popLocal.view = LocalTensor<PrimT<T>>(pos, 0, 0).view;
  abi::aicore_spare_memory(at("PopStackBuffer"), &popLocal.view, false);
  return popLocal.view.bytes > 0;
}

} // namespace AscendC

/// The members of a pool whose InitBuffer the user writes. A handle is only a token, as the model keeps the buffers.
/// GetBufHandle enforces BUFID_SIZE, which may pass the limit of a TBufPool.
#define EXTERN_IMPL_BUFPOOL(EXT_BUFPOOL, POSITION, BUFID_SIZE)                                                         \
public:                                                                                                                \
  __aicore__ void Init() { aicorePool.next = aicorePool.begin, aicorePool.buffers = 0; }                               \
  __aicore__ void Reset(::aicore::sdk::Caller at = {}) { ::aicore::abi::aicore_pool_reset(at("Reset"), &aicorePool); } \
  __aicore__ ::AscendC::TBufHandle GetBufHandle(uint8_t offset, ::aicore::sdk::Caller at = {}) {                       \
    ::aicore::abi::aicore_require_range(at("GetBufHandle"), "offset", offset, 0, (BUFID_SIZE) - 1, "");                \
    return aicoreHandles + offset;                                                                                     \
  }                                                                                                                    \
  __aicore__ uint32_t GetCurAddr() const { return static_cast<uint32_t>(aicorePool.next); }                            \
  __aicore__ void SetCurAddr(uint32_t curAddr) { aicorePool.next = curAddr; }                                          \
  __aicore__ uint8_t GetCurBufSize() const { return static_cast<uint8_t>(aicorePool.buffers); }                        \
  __aicore__ void SetCurBufSize(uint8_t curBufSize) { aicorePool.buffers = curBufSize; }                               \
  uint8_t aicoreHandles[BUFID_SIZE]{};                                                                                 \
  ::aicore::abi::Pool aicorePool{POSITION, 1};
