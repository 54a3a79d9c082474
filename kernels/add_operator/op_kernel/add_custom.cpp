// z = x + y for any length. It is compiled once for each type of x, which DTYPE_X names.
#include "add_custom_tiling.h"
#include "kernel_operator.h"

using namespace AscendC;

template <typename T> class KernelAdd {
public:
  __aicore__ inline void Init(GM_ADDR x, GM_ADDR y, GM_ADDR z, const AddCustomTilingData &tiling) {
    this->tiling = tiling;
    xGm.SetGlobalBuffer((__gm__ T *)x, tiling.totalLength);
    yGm.SetGlobalBuffer((__gm__ T *)y, tiling.totalLength);
    zGm.SetGlobalBuffer((__gm__ T *)z, tiling.totalLength);
    pipe.InitBuffer(xQueue, 2, tiling.tileLength * sizeof(T));
    pipe.InitBuffer(yQueue, 2, tiling.tileLength * sizeof(T));
    pipe.InitBuffer(zQueue, 2, tiling.tileLength * sizeof(T));
  }

  // The cores take tiles in turn, so any block count and any tile length cover the whole tensor.
  __aicore__ inline void Process() {
    const uint32_t step = GetBlockNum() * tiling.tileLength;
    for (uint32_t start = GetBlockIdx() * tiling.tileLength; start < tiling.totalLength; start += step) {
      const uint32_t rest = tiling.totalLength - start;
      const uint32_t length = rest < tiling.tileLength ? rest : tiling.tileLength;
      CopyIn(start, length);
      Compute(length);
      CopyOut(start, length);
    }
  }

private:
  // DataCopyPad counts bytes, so the last tile need not be whole blocks.
  __aicore__ inline DataCopyExtParams Extent(uint32_t length) { return {1, uint32_t(length * sizeof(T)), 0, 0, 0}; }

  __aicore__ inline void CopyIn(uint32_t start, uint32_t length) {
    const DataCopyPadExtParams<T> noPadding{false, 0, 0, 0};
    LocalTensor<T> x = xQueue.AllocTensor<T>(), y = yQueue.AllocTensor<T>();
    DataCopyPad(x, xGm[start], Extent(length), noPadding);
    DataCopyPad(y, yGm[start], Extent(length), noPadding);
    xQueue.EnQue(x);
    yQueue.EnQue(y);
  }

  __aicore__ inline void Compute(uint32_t length) {
    LocalTensor<T> x = xQueue.DeQue<T>(), y = yQueue.DeQue<T>(), z = zQueue.AllocTensor<T>();
    Add(z, x, y, length);
    zQueue.EnQue(z);
    xQueue.FreeTensor(x);
    yQueue.FreeTensor(y);
  }

  __aicore__ inline void CopyOut(uint32_t start, uint32_t length) {
    LocalTensor<T> z = zQueue.DeQue<T>();
    DataCopyPad(zGm[start], z, Extent(length));
    zQueue.FreeTensor(z);
  }

  AddCustomTilingData tiling;
  TPipe pipe;
  TQue<TPosition::VECIN, 2> xQueue, yQueue;
  TQue<TPosition::VECOUT, 2> zQueue;
  GlobalTensor<T> xGm, yGm, zGm;
};

extern "C" __global__ __aicore__ void add_custom(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR /*workspace*/,
                                                 GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(AddCustomTilingData);
  GET_TILING_DATA(tilingData, tiling);
  KernelAdd<DTYPE_X> op;
  op.Init(x, y, z, tilingData);
  op.Process();
}
