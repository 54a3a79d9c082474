// The template arguments of a Matmul object.
#pragma once

#include "aicore/ascendc/tensor.h"
#include "aicore/matmul/cube_tiling.h"

enum class LayoutMode : uint8_t { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };
enum class BatchMode : uint8_t { NONE, BATCH_LESS_THAN_L1, BATCH_LARGE_THAN_L1, SINGLE_LARGE_THAN_L1 };
enum class BatchOutMode : uint8_t { SINGLE_BATCH };
enum class IterateOrder : uint8_t { ORDER_M, ORDER_N, UNDEF };
enum class MatmulConfigMode : uint8_t { CONFIG_NORM, CONFIG_MDL, CONFIG_SPECIALMDL, CONFIG_IBSHARE };
enum IterateMode : uint8_t {
  ITERATE_MODE_NORMAL = 1,
  ITERATE_MODE_ALL = 2,
  ITERATE_MODE_BATCH = 4,
  ITERATE_MODE_N_BATCH = 8,
  ITERATE_MODE_DEFAULT = 255
};

/// Most fields choose among the vendor's ways to the same result, and have no effect here.
struct MatmulConfig {
  bool doNorm = true, doBasicBlock = false, doMultiDataLoad = false;
  uint32_t basicM = 0, basicN = 0, basicK = 0;
  bool intrinsicsCheck = false, isNBatch = false, enVecND2NZ = false, doSpecialBasicBlock = false;
  uint32_t doMTE2Preload = 0, singleCoreM = 0, singleCoreN = 0, singleCoreK = 0, stepM = 0, stepN = 0, baseMN = 0,
           singleCoreMN = 0;
  bool enUnitFlag = true, isPerTensor = false, hasAntiQuantOffset = false, doIBShareNorm = false, doSpecialMDL = false,
       enableInit = true;
  BatchMode batchMode = BatchMode::BATCH_LESS_THAN_L1;
  bool enableEnd = true, enableGetTensorC = true, enableSetOrgShape = true, enableSetBias = true, enableSetTail = true,
       enableQuantVector = true, enableSetDefineData = true;
  uint8_t iterateMode = ITERATE_MODE_DEFAULT;
  bool enableReuse = true, enableUBReuse = true, enableL1CacheUB = false, intraBlockPartSum = false;
  IterateOrder iterateOrder = IterateOrder::UNDEF;
  ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
  bool enableDoubleCache = false, isBiasBatch = true, enableStaticPadZeros = false, isPartialOutput = false,
       enableMixDualMaster = false, isA2B2Shared = false, isEnableChannelSplit = false, enableKdimReorderLoad = false,
       isCO1Shared = false;
  uint32_t sharedCO1BufferSize = 64 * 1024;
  BatchOutMode bmmOutMode = BatchOutMode::SINGLE_BATCH;
  bool enableL1BankConflictOptimise = false, enableRelu = false;
  /// Whether GetMMConfig made it, which not every chip has.
  bool aicoreIsComposed = false;
};

constexpr MatmulConfig GetNormalConfig(bool intrinsicsLimit = false, bool batchLoop = false, bool isVecND2NZ = false,
                                       BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1, bool isMsgReuse = true,
                                       IterateOrder iterateOrder = IterateOrder::UNDEF,
                                       ScheduleType scheduleType = ScheduleType::INNER_PRODUCT, bool enUnitFlag = true,
                                       bool enableMixDualMaster = false,
                                       BatchOutMode bmmOutMode = BatchOutMode::SINGLE_BATCH) {
  return {.intrinsicsCheck = intrinsicsLimit,
          .isNBatch = batchLoop,
          .enVecND2NZ = isVecND2NZ,
          .enUnitFlag = enUnitFlag,
          .batchMode = bmmMode,
          .enableReuse = isMsgReuse,
          .iterateOrder = iterateOrder,
          .scheduleType = scheduleType,
          .enableMixDualMaster = enableMixDualMaster,
          .bmmOutMode = bmmOutMode};
}

constexpr MatmulConfig GetMDLConfig(bool intrinsicsLimit = false, bool batchLoop = false, uint32_t doMTE2Preload = 0,
                                    bool isVecND2NZ = false, bool isPerTensor = false, bool hasAntiQuantOffset = false,
                                    bool enUnitFlag = false, bool isMsgReuse = true, bool enableUBReuse = true,
                                    bool enableL1CacheUB = false, bool enableMixDualMaster = false,
                                    bool enableKdimReorderLoad = false) {
  return {.doNorm = false,
          .doMultiDataLoad = true,
          .intrinsicsCheck = intrinsicsLimit,
          .isNBatch = batchLoop,
          .enVecND2NZ = isVecND2NZ,
          .doMTE2Preload = doMTE2Preload,
          .enUnitFlag = enUnitFlag,
          .isPerTensor = isPerTensor,
          .hasAntiQuantOffset = hasAntiQuantOffset,
          .enableReuse = isMsgReuse,
          .enableUBReuse = enableUBReuse,
          .enableL1CacheUB = enableL1CacheUB,
          .enableMixDualMaster = enableMixDualMaster,
          .enableKdimReorderLoad = enableKdimReorderLoad};
}

constexpr MatmulConfig GetSpecialMDLConfig(bool intrinsicsLimit = false, bool batchLoop = false,
                                           uint32_t doMTE2Preload = 0, bool isVecND2NZ = false,
                                           bool isPerTensor = false, bool hasAntiQuantOffset = false) {
  MatmulConfig config =
      GetMDLConfig(intrinsicsLimit, batchLoop, doMTE2Preload, isVecND2NZ, isPerTensor, hasAntiQuantOffset);
  config.doMultiDataLoad = false;
  config.doSpecialMDL = true;
  return config;
}

constexpr MatmulConfig GetIBShareNormConfig(bool intrinsicsLimit = false, bool batchLoop = false,
                                            bool isVecND2NZ = false, BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1,
                                            bool isDoubleCache = false, bool enUnitFlag = true) {
  MatmulConfig config = GetNormalConfig(intrinsicsLimit, batchLoop, isVecND2NZ, bmmMode);
  config.doNorm = false;
  config.doIBShareNorm = true;
  config.enableDoubleCache = isDoubleCache;
  config.enUnitFlag = enUnitFlag;
  return config;
}

constexpr MatmulConfig GetBasicConfig(uint32_t basicM, uint32_t basicN, uint32_t basicK, bool intrinsicsLimit = false,
                                      bool batchLoop = false, BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1) {
  return {.doNorm = false,
          .doBasicBlock = true,
          .basicM = basicM,
          .basicN = basicN,
          .basicK = basicK,
          .intrinsicsCheck = intrinsicsLimit,
          .isNBatch = batchLoop,
          .enUnitFlag = false,
          .batchMode = bmmMode};
}

inline constexpr MatmulConfig CFG_NORM = GetNormalConfig(), CFG_MDL = GetMDLConfig(),
                              CFG_IBSHARE_NORM = GetIBShareNormConfig(), MM_CFG_BB = GetBasicConfig(128, 128, 128);

struct MatmulShapeParams {
  uint32_t singleCoreM, singleCoreN, singleCoreK, basicM, basicN, basicK;

  constexpr void applyTo(MatmulConfig &config) const {
    config.singleCoreM = singleCoreM, config.singleCoreN = singleCoreN, config.singleCoreK = singleCoreK;
    config.basicM = basicM, config.basicN = basicN, config.basicK = basicK;
  }
};

struct MatmulQuantParams {
  bool isPerTensor = false, hasAntiQuantOffset = false;

  constexpr void applyTo(MatmulConfig &config) const {
    config.isPerTensor = isPerTensor, config.hasAntiQuantOffset = hasAntiQuantOffset;
  }
};

struct MatmulBatchParams {
  bool isNBatch = false;
  BatchMode batchMode = BatchMode::BATCH_LESS_THAN_L1;
  bool isBiasBatch = true;
  BatchOutMode bmmOutMode = BatchOutMode::SINGLE_BATCH;

  constexpr void applyTo(MatmulConfig &config) const {
    config.isNBatch = isNBatch, config.batchMode = batchMode, config.isBiasBatch = isBiasBatch;
  }
};

struct MatmulFuncParams {
  bool intrinsicsLimit = false, enVecND2NZ = false, enableDoubleCache = false, enableL1CacheUB = false;
  uint32_t doMTE2Preload = 0;
  IterateOrder iterateOrder = IterateOrder::UNDEF;
  ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
  bool enableReuse = true, enableUBReuse = true, isPartialOutput = false, isA2B2Shared = false,
       isEnableChannelSplit = false, enableKdimReorderLoad = false, enableL1BankConflictOptimise = false;

  constexpr void applyTo(MatmulConfig &config) const {
    config.intrinsicsCheck = intrinsicsLimit, config.iterateOrder = iterateOrder, config.scheduleType = scheduleType;
    config.enVecND2NZ = enVecND2NZ, config.enableDoubleCache = enableDoubleCache;
    config.enableL1CacheUB = enableL1CacheUB, config.doMTE2Preload = doMTE2Preload;
    config.enableReuse = enableReuse, config.enableUBReuse = enableUBReuse, config.isA2B2Shared = isA2B2Shared;
    config.isPartialOutput = isPartialOutput, config.isEnableChannelSplit = isEnableChannelSplit;
    config.enableKdimReorderLoad = enableKdimReorderLoad;
    config.enableL1BankConflictOptimise = enableL1BankConflictOptimise;
  }
};

template <MatmulConfigMode mode, typename... Parts> constexpr MatmulConfig GetMMConfig(Parts &&...parts) {
  MatmulConfig config = mode == MatmulConfigMode::CONFIG_NORM         ? CFG_NORM
                        : mode == MatmulConfigMode::CONFIG_MDL        ? CFG_MDL
                        : mode == MatmulConfigMode::CONFIG_SPECIALMDL ? GetSpecialMDLConfig()
                                                                      : CFG_IBSHARE_NORM;
  (parts.applyTo(config), ...);
  config.aicoreIsComposed = true;
  return config;
}

/// A field that is not positive is taken from the tiling at run time.
struct MatmulApiStaticTiling {
#define AICORE_FIELD(name) int32_t name = -1;
  AICORE_CUBE_TILING_FIELDS(AICORE_FIELD)
#undef AICORE_FIELD
  MatmulConfig cfg{};
  /// What GetMatmulApiTiling chose for the depths and for dbL0A and dbL0B.
  struct {
    int32_t depth = 0, inL0A = 0, inL0B = 0;
  } aicoreChosen{};
};

struct MatrixOffset {
  int32_t offset, row, col, height, width;
};

namespace AscendC {

using ::BatchMode, ::BatchOutMode, ::IterateMode, ::IterateOrder, ::LayoutMode, ::MatmulApiStaticTiling, ::MatmulConfig,
    ::MatmulConfigMode, ::MatmulBatchParams, ::MatmulFuncParams, ::MatmulQuantParams, ::MatmulShapeParams;
using ::CFG_IBSHARE_NORM, ::CFG_MDL, ::CFG_NORM, ::MM_CFG_BB;
using ::GetBasicConfig, ::GetIBShareNormConfig, ::GetMDLConfig, ::GetMMConfig, ::GetNormalConfig, ::GetSpecialMDLConfig;
using ::MatrixOffset;

template <TPosition POSITION, CubeFormat FORMAT, typename TYPE, bool ISTRANS = false,
          LayoutMode LAYOUT = LayoutMode::NONE, bool IBSHARE = false, TPosition SRCPOS = TPosition::GM>
struct MatmulType {
  using T = TYPE;
  static constexpr TPosition pos = POSITION, srcPos = SRCPOS;
  static constexpr CubeFormat format = FORMAT;
  static constexpr LayoutMode layout = LAYOUT;
  static constexpr bool isTrans = ISTRANS, ibShare = IBSHARE;
};

template <TPosition POSITION, TPosition SCALE_POSITION, CubeFormat FORMAT, typename TYPE, bool ISTRANS = false,
          TPosition SRCPOS = TPosition::GM, CubeFormat SCALE_FORMAT = FORMAT, bool SCALE_ISTRANS = ISTRANS,
          TPosition SCALE_SRCPOS = SRCPOS>
struct MatmulTypeWithScale : MatmulType<POSITION, FORMAT, TYPE, ISTRANS> {
  static constexpr TPosition scalePosition = SCALE_POSITION, srcScalePos = SCALE_SRCPOS;
  static constexpr CubeFormat scaleFormat = SCALE_FORMAT;
  static constexpr bool isScaleTrans = SCALE_ISTRANS;
};

template <TPosition POSITION, TPosition INDEX_POSITION, CubeFormat FORMAT, typename TYPE, bool ISTRANS = false,
          LayoutMode LAYOUT = LayoutMode::NONE, bool IBSHARE = false>
struct SparseMatmulType : MatmulType<POSITION, FORMAT, TYPE, ISTRANS, LAYOUT, IBSHARE> {
  static constexpr TPosition indexPosition = INDEX_POSITION;
};

namespace Impl {
inline constexpr int32_t L1_SIZE = 512 * 1024;
} // namespace Impl

template <typename A, typename B, typename C, typename Bias>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig &config, int32_t l1Size = Impl::L1_SIZE) {
  const auto stated = [](uint32_t value) { return value != 0 ? static_cast<int32_t>(value) : -1; };
  MatmulApiStaticTiling t{.singleCoreM = stated(config.singleCoreM),
                          .singleCoreN = stated(config.singleCoreN),
                          .singleCoreK = stated(config.singleCoreK),
                          .baseM = stated(config.basicM),
                          .baseN = stated(config.basicN),
                          .baseK = stated(config.basicK),
                          .shareL1Size = l1Size,
                          .cfg = config};
  constexpr int64_t kL0Bytes = 65536;
  const auto blockBytes = [&]<typename T>(std::type_identity<T> /*type*/, int64_t side) {
    return side * config.basicK * int64_t{sizeof(T)} / (isFourBit(sdk::typeOf<T>()) ? 2 : 1);
  };
  const int64_t a = blockBytes(std::type_identity<typename A::T>(), config.basicM),
                b = blockBytes(std::type_identity<typename B::T>(), config.basicN);
  if (a == 0 || b == 0) return t;
  const auto buffers = [](int64_t bytes, int64_t room) { return 2 * bytes <= room ? 2 : 1; };
  t.stepM = t.stepN = t.stepKa = t.stepKb = t.dbL0C = 1, t.iterateOrder = 0;
  t.depthA1 = t.depthB1 = buffers(a + b, l1Size), t.dbL0A = buffers(a, kL0Bytes), t.dbL0B = buffers(b, kL0Bytes);
  t.aicoreChosen = {t.depthA1, t.dbL0A, t.dbL0B};
  return t;
}

/// What a DataCopyOut callback is told of its tile, in the units of FixpipeParams.
struct DataCopyOutParams {
  uint16_t cBurstNum = 0, burstLen = 0, srcStride = 0;
  uint32_t dstStride = 0;
  uint16_t oriNSize = 0;
  bool enUnitFlag = false;
  uint64_t quantScalar = 0, cbufWorkspaceAddr = 0;
};

using MatmulCopyOut = void (*)(const __gm__ void *gm, const LocalTensor<int8_t> &co1Local, const void *params,
                               uint64_t tilingPtr, uint64_t dataPtr);
using MatmulCopyIn = void (*)(const LocalTensor<int8_t> &l1, const __gm__ void *gm, int row, int col, int useRows,
                              int useCols, uint64_t tilingPtr, uint64_t dataPtr);

template <MatmulCopyOut out = nullptr, MatmulCopyIn a = nullptr, MatmulCopyIn b = nullptr> struct MatmulCallBackFunc {
  static constexpr MatmulCopyOut DataCopyOut = out;
  static constexpr MatmulCopyIn CopyA1 = a, CopyB1 = b;
};

template <typename T> struct GetMmDstType {
  using Type = std::conditional_t<std::is_integral_v<T> || std::is_same_v<T, int4b_t>, int32_t, float>;
};

namespace Impl::Detail {
template <auto config, typename... Types> struct MatmulPolicy {};
template <auto config, typename... Types> struct MatmulWithScalePolicy {};
template <auto config, typename... Types> struct TrianUpperMatmulPolicy {};
template <auto config, typename... Types> struct TrianLowerMatmulPolicy {};
template <auto config, typename... Types> struct NBuffer33MatmulPolicy {};
template <auto config, typename... Types> struct SplitMMatmulPolicy {};
template <auto config, typename... Types> struct SplitNMatmulPolicy {};
} // namespace Impl::Detail

} // namespace AscendC
