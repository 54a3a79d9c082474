// The host side of the Matmul library. The choices are this model's own; what a program fixes is honoured.
#pragma once

#include <optional>

#include "aicore/matmul/cube_tiling.h"
#include "tiling/platform/platform_ascendc.h"

namespace matmul_tiling {

using TPosition = aicore::abi::Position;
using ::CubeFormat, ::ScheduleType;

enum class DataType : uint8_t {
  DT_FLOAT,
  DT_FLOAT16,
  DT_INT8,
  DT_INT32,
  DT_BF16,
  DT_BFLOAT16 = DT_BF16,
  DT_INT4,
  DT_UINT8,
  DT_INT16,
  DT_UINT16,
  DT_UINT32,
  DT_INT64,
  DT_UINT64,
  DT_FLOAT8_E4M3FN,
  DT_FLOAT8_E5M2,
  DT_HIFLOAT8,
  DT_FLOAT4_E2M1,
  DT_FLOAT4_E1M2,
  DT_FLOAT8_E8M0
};
enum class MatrixTraverse : uint8_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : int32_t { NORMAL, HF32, MXMODE };
enum class DequantType { SCALAR, TENSOR };

struct PlatformInfo {
  platform_ascendc::SocVersion socVersion{};
  uint64_t l1Size = 0, l0CSize = 0, ubSize = 0, l0ASize = 0, l0BSize = 0;
};

struct SysTilingTempBufSize {
  int32_t ubSize = 0, l1Size = 0, l0cSize = 0;
};

struct MatmulConfigParams {
  int32_t mmConfigType;
  bool enableL1CacheUB;
  ScheduleType scheduleType;
  MatrixTraverse traverse;
  bool enVecND2NZ;

  MatmulConfigParams(int32_t type = 1, bool cachesUb = false, ScheduleType schedule = {}, MatrixTraverse order = {},
                     bool usesVector = false)
      : mmConfigType(type), enableL1CacheUB(cachesUb), scheduleType(schedule), traverse(order), enVecND2NZ(usesVector) {
  }
};

} // namespace matmul_tiling

namespace aicore::sdk::matmul {

/// What a program has told a tiler. A size that is not positive is the tiler's to choose.
struct Wishes {
  struct Matrix {
    abi::Position position = abi::Position::GM;
    CubeFormat format = CubeFormat::ND;
    matmul_tiling::DataType type = matmul_tiling::DataType::DT_FLOAT16;
    bool isTransposed = false, isStated = false;
  } a, b, c, bias, scaleA, scaleB;
  struct Axis {
    int32_t length = -1, single = -1, most = -1, least = -1, unit = -1, base = -1;

    bool isEmpty() const { return most > 0 && least > most; }
  } m, n, k;
  int32_t cores = 1, l1Bytes = -1, l0cBytes = -1, ubBytes = -1, biasTableBytes = -1;
  bool splitsK = false, hasScales = false, isSparse = false, hasConfig = false;
  /// Only one of the two pages that split K forbids a bias, and the other's example has one.
  bool splitForbidsBias = false;
  std::optional<matmul_tiling::DequantType> dequantType{};
  matmul_tiling::MatmulConfigParams config{};
  /// What these leave out is that of the run's chip.
  std::optional<platform_ascendc::PlatformAscendC> platform{};
  std::optional<matmul_tiling::PlatformInfo> sizes{};
  /// Holds the fields that pass through unchanged.
  TCubeTiling tiling{};
};

/// Whether the manual allows the place, the format and the type of that matrix.
bool isAllowed(const Wishes &wishes, Wishes::Matrix Wishes::*matrix);
/// Rounds the sizes of SetFixSplit up to whole fractals, and warns of what its page forbids.
void fixBase(const abi::Site &site, Wishes &wishes);
/// Warns of a call or a setting that has no effect yet.
void warnOfReserved(const abi::Site &site, const char *name);
void reportTooEarly(const abi::Site &site);
/// Whether the kernel may set enableL1BankConflictOptimise.
bool fitsHalvesOfL1(const Wishes &wishes, const TCubeTiling &tiling);

/// A setting that comes after GetTiling. That is no slip if another GetTiling follows, so the warning waits to the end.
struct LateSetting {
  std::optional<abi::Site> site{};

  ~LateSetting();
};

/// Returns 0, or prints the reason and returns -1.
int64_t chooseTiling(const abi::Site &site, const Wishes &wishes, TCubeTiling &tiling);

} // namespace aicore::sdk::matmul

namespace matmul_tiling {

class MatmulApiTilingBase {
protected:
  using Caller = aicore::sdk::Caller;

public:
  MatmulApiTilingBase() = default;
  explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC &platform) { wishes_.platform = platform; }
  explicit MatmulApiTilingBase(const PlatformInfo &platform) { wishes_.sizes = platform; }

  int32_t SetAType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans = false) {
    return setMatrix(&Wishes::a, {pos, type, dataType, isTrans});
  }
  int32_t SetBType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans = false) {
    return setMatrix(&Wishes::b, {pos, type, dataType, isTrans});
  }
  int32_t SetCType(TPosition pos, CubeFormat type, DataType dataType) {
    return setMatrix(&Wishes::c, {pos, type, dataType});
  }
  int32_t SetBiasType(TPosition pos, CubeFormat type, DataType dataType) {
    return setMatrix(&Wishes::bias, {pos, type, dataType});
  }

#define AICORE_SET_LAYOUT(Name, X, S, D)                                                                               \
  int32_t Name(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {                                                \
    TCubeTiling &t = wishes_.tiling;                                                                                   \
    return t.X##B = b, t.X##S = s, t.X##N = n, t.X##G = g, t.X##D = d, allPositive({b, s, n, g, d});                   \
  }
  AICORE_SET_LAYOUT(SetALayout, ALayoutInfo, S, D)
  AICORE_SET_LAYOUT(SetBLayout, BLayoutInfo, S, D)
  AICORE_SET_LAYOUT(SetCLayout, CLayoutInfo, S1, S2)
#undef AICORE_SET_LAYOUT

  int32_t SetShape(int32_t m, int32_t n, int32_t k) { return setEach(&Axis::length, m, n, k); }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb) {
    TCubeTiling &t = wishes_.tiling;
    return t.M = m, t.N = n, t.Ka = ka, t.Kb = kb, allPositive({m, n, ka, kb});
  }
  int32_t SetBatchNum(int32_t batch) { return wishes_.tiling.BatchNum = batch, allPositive({batch}); }
  int32_t SetBatchInfoForNormal(int32_t batchA, int32_t batchB, int32_t m, int32_t n, int32_t k) {
    const int32_t batch = batchA > batchB ? batchA : batchB;
    SetALayout(batchA, m, 1, 1, k), SetBLayout(batchB, n, 1, 1, k), SetCLayout(batch, m, 1, 1, n), SetBatchNum(batch);
    if (wishes_.tiling.M <= 0) SetOrgShape(m, n, k);
    return allPositive({batchA, batchB, m, n, k});
  }
  int32_t EnableBias(bool isBias = false) { return wishes_.tiling.isBias = isBias ? 1 : 0, 0; }
  int32_t SetBias(bool isBias = false) { return EnableBias(isBias); }
  int32_t SetFixSplit(int32_t baseM = -1, int32_t baseN = -1, int32_t baseK = -1, Caller at = {}) {
    const int32_t status = setEach(&Axis::base, baseM, baseN, baseK);
    return fixBase(at("SetFixSplit").site, wishes_), status;
  }
  int32_t SetBufferSpace(int32_t l1Size = -1, int32_t l0CSize = -1, int32_t ubSize = -1, int32_t btSize = -1) {
    wishes_.l1Bytes = l1Size, wishes_.l0cBytes = l0CSize, wishes_.ubBytes = ubSize, wishes_.biasTableBytes = btSize;
    return allAtLeast(-1, {l1Size, l0CSize, ubSize, btSize});
  }
  int32_t SetTraverse(MatrixTraverse traverse) {
    wishes_.config.traverse = traverse;
    return traverse == MatrixTraverse::FIRSTM || traverse == MatrixTraverse::FIRSTN ? 0 : -1;
  }
  void SetMatmulConfigParams(const MatmulConfigParams &params, Caller at = {}) {
    noteIfLate(at("SetMatmulConfigParams").site);
    const MatrixTraverse earlier = wishes_.config.traverse;
    wishes_.config = params, wishes_.hasConfig = true;
    if (params.traverse == MatrixTraverse::NOSET) SetTraverse(earlier);
  }
  void SetMatmulConfigParams(int32_t type = 1, bool cachesUb = false, ScheduleType schedule = {},
                             MatrixTraverse traverse = {}, bool usesVector = false, Caller at = {}) {
    SetMatmulConfigParams({type, cachesUb, schedule, traverse, usesVector}, at);
  }
  int32_t SetMadType(MatrixMadType madType, Caller at = {}) {
    if (madType == MatrixMadType::HF32)
      aicore::sdk::matmul::warnOfReserved(at("SetMadType").site, "MatrixMadType::HF32");
    wishes_.hasScales = madType == MatrixMadType::MXMODE;
    return madType >= MatrixMadType::NORMAL && madType <= MatrixMadType::MXMODE ? 0 : -1;
  }
  int32_t SetSparse(bool isSparse = false, Caller at = {}) {
    return noteIfLate(at("SetSparse").site), wishes_.isSparse = isSparse, 0;
  }
  int32_t SetScaleAType(TPosition scalePos, CubeFormat scaleType, bool isScaleTrans = false) {
    return setMatrix(&Wishes::scaleA, {scalePos, scaleType, DataType::DT_FLOAT8_E8M0, isScaleTrans});
  }
  int32_t SetScaleBType(TPosition scalePos, CubeFormat scaleType, bool isScaleTrans = true) {
    return setMatrix(&Wishes::scaleB, {scalePos, scaleType, DataType::DT_FLOAT8_E8M0, isScaleTrans});
  }
  int32_t SetDequantType(DequantType type) {
    return wishes_.dequantType = type, type == DequantType::SCALAR || type == DequantType::TENSOR ? 0 : -1;
  }
  int32_t SetDoubleBuffer(bool /*a*/, bool /*b*/, bool /*c*/, bool /*bias*/, bool /*transND2NZ*/ = true,
                          bool /*transNZ2ND*/ = true, Caller at = {}) {
    return aicore::sdk::matmul::warnOfReserved(at("SetDoubleBuffer").site, "SetDoubleBuffer"), 0;
  }
  int32_t SetSplitRange(int32_t maxBaseM = -1, int32_t maxBaseN = -1, int32_t maxBaseK = -1, int32_t minBaseM = -1,
                        int32_t minBaseN = -1, int32_t minBaseK = -1, Caller at = {}) {
    aicore::sdk::matmul::warnOfReserved(at("SetSplitRange").site, "SetSplitRange");
    return allAtLeast(-1, {maxBaseM, maxBaseN, maxBaseK, minBaseM, minBaseN, minBaseK});
  }

  int64_t GetTiling(TCubeTiling &tiling, Caller at = {}) {
    const int64_t status = aicore::sdk::matmul::chooseTiling(at("GetTiling").site, wishes_, chosen_);
    return tiling = chosen_, hasChosen_ = true, late_.site.reset(), status;
  }
  int32_t GetBaseM(Caller at = {}) const { return requireChosen(at("GetBaseM").site), chosen_.baseM; }
  int32_t GetBaseN(Caller at = {}) const { return requireChosen(at("GetBaseN").site), chosen_.baseN; }
  int32_t GetBaseK(Caller at = {}) const { return requireChosen(at("GetBaseK").site), chosen_.baseK; }
  bool EnableL1BankConflictOptimise(Caller at = {}) {
    return requireChosen(at("EnableL1BankConflictOptimise").site), fitsHalvesOfL1(wishes_, chosen_);
  }

protected:
  using Wishes = aicore::sdk::matmul::Wishes;
  using Axis = Wishes::Axis;
  Wishes wishes_;
  TCubeTiling chosen_{};
  bool hasChosen_ = false;
  aicore::sdk::matmul::LateSetting late_{};

  /// As a setter's status.
  static int32_t allAtLeast(int32_t lowest, std::initializer_list<int32_t> values) {
    for (const int32_t value : values) {
      if (value < lowest) return -1;
    }
    return 0;
  }
  static int32_t allPositive(std::initializer_list<int32_t> values) { return allAtLeast(1, values); }

  void requireChosen(const aicore::abi::Site &site) const {
    if (!hasChosen_) aicore::sdk::matmul::reportTooEarly(site);
  }
  void noteIfLate(const aicore::abi::Site &site) {
    if (hasChosen_) late_.site = site;
  }
  int32_t setMatrix(Wishes::Matrix Wishes::*matrix, Wishes::Matrix wish) {
    return wish.isStated = true, wishes_.*matrix = wish, isAllowed(wishes_, matrix) ? 0 : -1;
  }
  /// Each is a size, or -1 to leave it open.
  int32_t setEach(int32_t Axis::*field, int32_t m, int32_t n, int32_t k, bool takesZero = false) {
    wishes_.m.*field = m, wishes_.n.*field = n, wishes_.k.*field = k;
    return takesZero || (m != 0 && n != 0 && k != 0) ? allAtLeast(-1, {m, n, k}) : -1;
  }
};

class MatmulApiTiling : public MatmulApiTilingBase {
public:
  using MatmulApiTilingBase::MatmulApiTilingBase;
};

class MultiCoreMatmulTiling : public MatmulApiTilingBase {
public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  int32_t SetDim(int32_t dim) { return wishes_.cores = dim, allPositive({dim}); }
  int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1) { return setEach(&Axis::single, m, n, k); }
  int32_t SetSingleRange(int32_t maxM = -1, int32_t maxN = -1, int32_t maxK = -1, int32_t minM = -1, int32_t minN = -1,
                         int32_t minK = -1) {
    const int32_t status = setEach(&Axis::most, maxM, maxN, maxK) | setEach(&Axis::least, minM, minN, minK, true);
    return wishes_.m.isEmpty() || wishes_.n.isEmpty() || wishes_.k.isEmpty() ? -1 : status;
  }
  int32_t SetAlignSplit(int32_t m, int32_t n, int32_t k) { return setEach(&Axis::unit, m, n, k, true); }
  void EnableMultiCoreSplitK(bool flag, Caller at = {}) {
    noteIfLate(at("EnableMultiCoreSplitK").site), wishes_.splitsK = wishes_.splitForbidsBias = flag;
  }
  void SetSplitK(bool flag, Caller at = {}) { noteIfLate(at("SetSplitK").site), wishes_.splitsK = flag; }

  int32_t GetSingleShape(int32_t &m, int32_t &n, int32_t &k, Caller at = {}) const {
    requireChosen(at("GetSingleShape").site);
    return m = chosen_.singleCoreM, n = chosen_.singleCoreN, k = chosen_.singleCoreK, chosen_.usedCoreNum != 0 ? 0 : -1;
  }
  int32_t GetCoreNum(int32_t &dim, int32_t &mDim, int32_t &nDim, Caller at = {}) const {
    requireChosen(at("GetCoreNum").site);
    if (chosen_.usedCoreNum == 0) return -1;
    const auto parts = [](const Axis &axis, int32_t whole, int32_t single) {
      return ((axis.length > 0 ? axis.length : whole) - 1) / single + 1;
    };
    mDim = parts(wishes_.m, chosen_.M, chosen_.singleCoreM), nDim = parts(wishes_.n, chosen_.N, chosen_.singleCoreN);
    return dim = mDim * nDim, 0;
  }
};

class BatchMatmulTiling : public MultiCoreMatmulTiling {
public:
  using MultiCoreMatmulTiling::MultiCoreMatmulTiling;

  int32_t GetCoreNum(int32_t &dim, int32_t &mDim, int32_t &nDim, int32_t &batchCoreM, int32_t &batchCoreN,
                     Caller at = {}) const {
    return batchCoreM = batchCoreN = 1, MultiCoreMatmulTiling::GetCoreNum(dim, mDim, nDim, at);
  }
};

} // namespace matmul_tiling

#define AICORE_MATMUL_SPACE(Name)                                                                                      \
  inline int32_t Name(const TCubeTiling &tiling, matmul_tiling::SysTilingTempBufSize &bufSize) {                       \
    bufSize = {tiling.shareUbSize, tiling.shareL1Size, tiling.shareL0CSize};                                           \
    return tiling.usedCoreNum > 0 ? 0 : -1;                                                                            \
  }
AICORE_MATMUL_SPACE(MatmulGetTmpBufSize)
AICORE_MATMUL_SPACE(MatmulGetTmpBufSizeV2)
AICORE_MATMUL_SPACE(MultiCoreMatmulGetTmpBufSize)
AICORE_MATMUL_SPACE(MultiCoreMatmulGetTmpBufSizeV2)
AICORE_MATMUL_SPACE(BatchMatmulGetTmpBufSize)
AICORE_MATMUL_SPACE(BatchMatmulGetTmpBufSizeV2)
#undef AICORE_MATMUL_SPACE
