// The Matmul library's object, as kernels use it.
#pragma once

#include "aicore/matmul/client.h"
#include "kernel_operator.h"

#define MATMUL_POLICY_DEFAULT_OF(DEFAULT)                                                                              \
  template <auto, typename...> class MATMUL_POLICY = ::AscendC::Impl::Detail::DEFAULT

namespace AscendC {

template <typename A_TYPE, typename B_TYPE, typename C_TYPE, typename BIAS_TYPE = C_TYPE, auto MM_CFG = CFG_NORM,
          typename MM_CB = MatmulCallBackFunc<>, MATMUL_POLICY_DEFAULT_OF(MatmulPolicy)>
class Matmul {
  using Client = sdk::matmul::Client;
  using SrcAT = A_TYPE::T;
  using SrcBT = B_TYPE::T;
  using DstT = C_TYPE::T;
  using BiasT = BIAS_TYPE::T;

  static constexpr sdk::matmul::Definition kDefinition{sdk::matmul::kindOf<A_TYPE>(),
                                                       sdk::matmul::kindOf<B_TYPE>(),
                                                       sdk::matmul::kindOf<C_TYPE>(),
                                                       sdk::matmul::kindOf<BIAS_TYPE>(),
                                                       sdk::matmul::fixedTiling(MM_CFG),
                                                       MM_CB::DataCopyOut,
                                                       MM_CB::CopyA1,
                                                       MM_CB::CopyB1,
                                                       sdk::matmul::kPolicyOf<MATMUL_POLICY>,
                                                       !std::is_convertible_v<decltype(MM_CFG), MatmulConfig>};

public:
  Client aicoreClient{kDefinition};

  void Init(sdk::matmul::TilingPointer tiling, TPipe * /*tpipe*/ = nullptr, sdk::Caller at = {}) {
    sdk::usesCube();
    aicoreClient.init(at("Init").site, tiling, tiling.isInGm);
  }

  template <template <typename> class Tensor>
  void SetTensorA(const Tensor<SrcAT> &a, bool isTransposeA = false, sdk::Caller at = {}) {
    aicoreClient.setFactor(at("SetTensorA").site, false, a.view, isTransposeA);
  }
  template <template <typename> class Tensor>
  void SetTensorB(const Tensor<SrcBT> &b, bool isTransposeB = false, sdk::Caller at = {}) {
    aicoreClient.setFactor(at("SetTensorB").site, true, b.view, isTransposeB);
  }
  template <template <typename> class Tensor>
  void SetTensorScaleA(const Tensor<fp8_e8m0_t> &scales, bool isTransposeScaleA = false, sdk::Caller at = {}) {
    aicoreClient.setScales(at("SetTensorScaleA").site, false, scales.view, isTransposeScaleA);
  }
  template <template <typename> class Tensor>
  void SetTensorScaleB(const Tensor<fp8_e8m0_t> &scales, bool isTransposeScaleB = true, sdk::Caller at = {}) {
    aicoreClient.setScales(at("SetTensorScaleB").site, true, scales.view, isTransposeScaleB);
  }
  void SetTensorA(SrcAT aScalar, sdk::Caller at = {}) {
    aicoreClient.setConstant(at("SetTensorA").site, false, sdk::scalarOperand<SrcAT>(aScalar));
  }
  void SetTensorB(SrcBT bScalar, sdk::Caller at = {}) {
    aicoreClient.setConstant(at("SetTensorB").site, true, sdk::scalarOperand<SrcBT>(bScalar));
  }
  // The pages' examples transpose a scalar, which changes nothing.
  void SetTensorA(SrcAT aScalar, bool /*isTransposeA*/, sdk::Caller at = {}) { SetTensorA(aScalar, at); }
  void SetTensorB(SrcBT bScalar, bool /*isTransposeB*/, sdk::Caller at = {}) { SetTensorB(bScalar, at); }
  void SetSparseIndex(const GlobalTensor<uint8_t> &indexGlobal, sdk::Caller at = {}) {
    aicoreClient.setIndices(at("SetSparseIndex").site, indexGlobal.view);
  }
  template <template <typename> class Tensor> void SetBias(const Tensor<BiasT> &bias, sdk::Caller at = {}) {
    aicoreClient.setBias(at("SetBias").site, bias.view);
  }
  void DisableBias(sdk::Caller at = {}) { aicoreClient.disableBias(at("DisableBias").site); }
  void ClearBias(sdk::Caller at = {}) { aicoreClient.disableBias(at("ClearBias").site); }

  void SetTail(int64_t tailM = -1, int64_t tailN = -1, int64_t tailK = -1, sdk::Caller at = {}) {
    aicoreClient.setTail(at("SetTail").site, tailM, tailN, tailK);
  }
  void SetSingleShape(int64_t singleM, int64_t singleN, int64_t singleK, sdk::Caller at = {}) {
    aicoreClient.setSingleShape(at("SetSingleShape").site, singleM, singleN, singleK);
  }
  void SetOrgShape(int orgM, int orgN, int orgK, sdk::Caller at = {}) { SetOrgShape(orgM, orgN, orgK, orgK, 0, at); }
  void SetOrgShape(int orgM, int orgN, int orgKa, int orgKb, int orgKc = 0, sdk::Caller at = {}) {
    aicoreClient.setOrgShape(at("SetOrgShape").site, orgM, orgN, orgKa, orgKb, orgKc);
  }
  void SetBatchNum(int32_t batchA, int32_t batchB, sdk::Caller at = {}) {
    aicoreClient.setBatches(at("SetBatchNum").site, batchA, batchB);
  }

  void SetQuantScalar(uint64_t quantScalar, sdk::Caller at = {}) {
    aicoreClient.setScale(at("SetQuantScalar").site, quantScalar);
  }
  template <template <typename> class Tensor>
  void SetQuantVector(const Tensor<uint64_t> &quantTensor, sdk::Caller at = {}) {
    aicoreClient.setColumnScales(at("SetQuantVector").site, quantTensor.view);
  }
  void SetAntiQuantScalar(SrcAT offsetScalar, SrcAT scaleScalar, sdk::Caller at = {}) {
    aicoreClient.setAntiQuant(at("SetAntiQuantScalar").site,
                              {sdk::scalarOperand<SrcAT>(offsetScalar), sdk::scalarOperand<SrcAT>(scaleScalar)});
  }
  void SetAntiQuantVector(const LocalTensor<SrcAT> &offsetTensor, const LocalTensor<SrcAT> &scaleTensor,
                          sdk::Caller at = {}) {
    aicoreClient.setAntiQuant(at("SetAntiQuantVector").site, {0, 0, offsetTensor.view, scaleTensor.view});
  }
  void SetUserDefInfo(uint64_t tilingPtr, sdk::Caller at = {}) {
    aicoreClient.setUserInfo(at("SetUserDefInfo").site, tilingPtr);
  }
  void SetSelfDefineData(uint64_t dataPtr, sdk::Caller at = {}) {
    aicoreClient.setUserData(at("SetSelfDefineData").site, dataPtr);
  }
  template <typename T>
    requires(!std::is_convertible_v<T, uint64_t>)
  void SetSelfDefineData(T dataPtr, sdk::Caller at = {}) {
    static_assert(std::is_class_v<T>, "SetSelfDefineData takes a uint64_t or a plain struct");
    aicoreClient.setUserStruct(at("SetSelfDefineData").site, &dataPtr, sizeof dataPtr);
  }

  template <typename T> void SetWorkspace(const GlobalTensor<T> &addr, sdk::Caller at = {}) {
    aicoreClient.setWorkspace(at("SetWorkspace").site, sdk::viewAs<DstT>(addr.view));
  }
  template <typename T> void SetWorkspace(const __gm__ T *addr, int size, sdk::Caller at = {}) {
    GlobalTensor<const T> tensor;
    tensor.SetGlobalBuffer(addr, size);
    SetWorkspace(tensor, at);
  }
  void SetLocalWorkspace(const LocalTensor<uint8_t> &tmpBuffer, sdk::Caller at = {}) {
    aicoreClient.setLocalWorkspace(at("SetLocalWorkspace").site, tmpBuffer.view);
  }
  void SetSubBlockIdx(uint8_t subBlockIdx, sdk::Caller at = {}) {
    aicoreClient.setSubBlock(at("SetSubBlockIdx").site, subBlockIdx);
  }
  uint8_t GetSubBlockIdx(sdk::Caller at = {}) { return aicoreClient.subBlock(at("GetSubBlockIdx").site); }
  void SetHF32(bool enableHF32 = false, int32_t transMode = 0, sdk::Caller at = {}) {
    aicoreClient.setHf32(at("SetHF32").site, enableHF32, transMode);
  }

  template <bool sync = true> bool Iterate(bool enPartialSum = false, sdk::Caller at = {}) {
    return aicoreClient.iterate(at("Iterate").site, sync, enPartialSum, nullptr);
  }
  template <bool sync = true, typename T>
  bool Iterate(bool enPartialSum, const LocalTensor<T> &localCmatrix, sdk::Caller at = {}) {
    return aicoreClient.iterate(at("Iterate").site, true, enPartialSum, &localCmatrix.view);
  }

  template <bool sync = true, bool doPad = false, template <typename> class Tensor>
  void GetTensorC(const Tensor<DstT> &c, uint8_t enAtomic = 0, bool enSequentialWrite = false, sdk::Caller at = {}) {
    if constexpr (doPad) Client::checkPadding(at("GetTensorC").site, true, false);
    const Client::Destination destination{c.view, enAtomic, enSequentialWrite};
    aicoreClient.getTile(at("GetTensorC").site, sync, &destination, nullptr);
  }
  template <bool sync = true, bool doPad = false>
  void GetTensorC(const LocalTensor<DstT> &c, uint8_t enAtomic, bool enSequentialWrite, uint32_t height,
                  uint32_t width = 0, uint32_t srcGap = 0, uint32_t dstGap = 0, sdk::Caller at = {}) {
    Client::checkPadding(at("GetTensorC").site, doPad, (height | width | srcGap | dstGap) != 0);
    GetTensorC<sync>(c, enAtomic, enSequentialWrite, at);
  }
  template <bool sync = true>
  void GetTensorC(const GlobalTensor<DstT> &gm, const LocalTensor<DstT> &co2Local, uint8_t enAtomic = 0,
                  bool enSequentialWrite = false, sdk::Caller at = {}) {
    const Client::Destination global{gm.view, enAtomic, enSequentialWrite}, local{co2Local.view, 0, enSequentialWrite};
    aicoreClient.getTile(at("GetTensorC").site, sync, &global, &local);
  }
  template <bool sync = true>
  GlobalTensor<DstT> GetTensorC(uint8_t enAtomic = 0, bool /*enSequentialWrite*/ = false, sdk::Caller at = {}) {
    return global(aicoreClient.getCachedTile(at("GetTensorC").site, sync, enAtomic));
  }
  void AsyncGetTensorC(const LocalTensor<DstT> &c, sdk::Caller at = {}) {
    const Client::Destination destination{c.view, 0, true};
    aicoreClient.getTile(at("AsyncGetTensorC").site, false, &destination, nullptr);
  }
  MatrixOffset GetOffsetC(sdk::Caller at = {}) { return aicoreClient.placeOfTile(at("GetOffsetC").site); }
  void WaitGetTensorC(sdk::Caller at = {}) { aicoreClient.waitForTile(at("WaitGetTensorC").site); }

  template <bool sync = true, template <typename> class Tensor>
  void IterateAll(const Tensor<DstT> &c, uint8_t enAtomic = 0, bool enSequentialWrite = false,
                  bool waitIterateAll = false, bool fakeMsg = false, sdk::Caller at = {}) {
    aicoreClient.iterateAll(at("IterateAll").site, {c.view, enAtomic, enSequentialWrite}, sync, waitIterateAll,
                            fakeMsg);
  }
  void WaitIterateAll(sdk::Caller at = {}) {
    aicoreClient.waitForOldest(at("WaitIterateAll").site, Client::Awaited::Product);
  }

  template <bool sync = true, bool waitIterateBatch = false, template <typename> class Tensor, typename Count>
    requires(!std::is_same_v<Count, bool>)
  void IterateBatch(const Tensor<DstT> &c, Count batchA, int64_t batchB, bool enSequentialWrite,
                    uint32_t matrixStrideA = 0, uint32_t matrixStrideB = 0, uint32_t matrixStrideC = 0,
                    bool enPartialSum = false, uint8_t enAtomic = 0, sdk::Caller at = {}) {
    aicoreClient.iterateBatch(at("IterateBatch").site, {c.view, enAtomic, enSequentialWrite},
                              {1, sdk::Wide(batchA), batchB, matrixStrideA, matrixStrideB, enPartialSum, matrixStrideC},
                              sync, waitIterateBatch);
  }
  template <template <typename> class Tensor, std::same_as<bool> Flag>
  void IterateBatch(const Tensor<DstT> &c, Flag enPartialSum, uint8_t enAtomic, bool enSequentialWrite,
                    uint32_t matrixStrideA = 0, uint32_t matrixStrideB = 0, uint32_t matrixStrideC = 0,
                    sdk::Caller at = {}) {
    aicoreClient.iterateSetBatch(at("IterateBatch").site, {c.view, enAtomic, enSequentialWrite},
                                 {1, 0, 0, matrixStrideA, matrixStrideB, enPartialSum, matrixStrideC});
  }
  template <bool sync = true, bool waitIterateBatch = false>
  void IterateNBatch(int64_t batchLoop, int64_t batchA, int64_t batchB, bool enSequentialWrite,
                     uint32_t matrixStrideA = 0, uint32_t matrixStrideB = 0, uint32_t matrixStrideC = 0,
                     sdk::Caller at = {}) {
    aicoreClient.iterateBatchesAhead(at("IterateNBatch").site,
                                     {batchLoop, batchA, batchB, matrixStrideA, matrixStrideB, false, matrixStrideC},
                                     enSequentialWrite, sync, waitIterateBatch);
  }
  template <bool sync = true>
  GlobalTensor<DstT> GetBatchTensorC(int64_t batchA, int64_t batchB, bool enSequentialWrite = false,
                                     sdk::Caller at = {}) {
    return global(
        aicoreClient.getBatch(at("GetBatchTensorC").site, std::max(batchA, batchB), nullptr, sync, enSequentialWrite));
  }
  template <bool sync = true>
  void GetBatchTensorC(const LocalTensor<DstT> &c, int64_t batchA, int64_t batchB, bool enSequentialWrite = false,
                       sdk::Caller at = {}) {
    aicoreClient.getBatch(at("GetBatchTensorC").site, std::max(batchA, batchB), &c.view, sync, enSequentialWrite);
  }
  // The page's example leaves the counts out.
  template <bool sync = true> void GetBatchTensorC(const LocalTensor<DstT> &c, sdk::Caller at = {}) {
    aicoreClient.getBatch(at("GetBatchTensorC").site, std::nullopt, &c.view, sync);
  }
  template <bool sync = true>
  GlobalTensor<DstT> GetBatchC(int64_t batchA, int64_t batchB, bool /*enSequentialWrite*/ = false,
                               sdk::Caller at = {}) {
    return global(aicoreClient.getBatch(at("GetBatchC").site, std::max(batchA, batchB), nullptr));
  }
  template <bool sync = true>
  void GetBatchC(const LocalTensor<DstT> &c, int64_t batchA, int64_t batchB, bool /*enSequentialWrite*/ = false,
                 sdk::Caller at = {}) {
    aicoreClient.getBatch(at("GetBatchC").site, std::max(batchA, batchB), &c.view);
  }
  void WaitIterateBatch(sdk::Caller at = {}) {
    aicoreClient.waitForOldest(at("WaitIterateBatch").site, Client::Awaited::Batch);
  }

  void End(sdk::Caller at = {}) { aicoreClient.end(at("End").site); }

private:
  static GlobalTensor<DstT> global(const abi::Tensor &view) {
    GlobalTensor<DstT> tensor;
    tensor.view = view;
    return tensor;
  }
};

/// The object that a cube core drives by itself, with Init and no REGIST_MATMUL_OBJ.
template <typename A_TYPE, typename B_TYPE, typename C_TYPE, typename BIAS_TYPE = C_TYPE, auto MM_CFG = CFG_NORM,
          typename MM_CB = MatmulCallBackFunc<>, MATMUL_POLICY_DEFAULT_OF(MatmulPolicy)>
using MatmulImpl = Matmul<A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE, MM_CFG, MM_CB, MATMUL_POLICY>;

/// The examples of the policies use this name.
inline int64_t GetSubBlockIdxImpl(sdk::Caller at = {}) { return GetSubBlockIdx(at); }

} // namespace AscendC

/// The example of IterateNBatch stores its TPipe here. A TPipe is its core's own from its construction.
inline constexpr struct AicoreOwnPipe {
  const AicoreOwnPipe &operator=(AscendC::TPipe * /*pipe*/) const { return *this; }
  operator AscendC::TPipe *() const { return GetTPipePtr(); }
  AscendC::TPipe *operator->() const { return GetTPipePtr(); }
} g_cubeTPipePtr{};

/// The library's first namespace.
namespace matmul {
using AscendC::GetMatmulApiTiling, AscendC::Matmul, AscendC::MatmulCallBackFunc, AscendC::MatmulImpl,
    AscendC::MatmulType;
using namespace AscendC;

/// As with AscendC::Align, a user's function of this name is preferred.
template <typename T> constexpr T Align(std::type_identity_t<T> value, sdk::Wide unit) {
  return static_cast<T>(AlignUp(value, unit));
}
} // namespace matmul
