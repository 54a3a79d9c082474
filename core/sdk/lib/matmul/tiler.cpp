// Chooses a Matmul's tiling: first each core's share, then the base block, then what L1 holds.
#include "aicore/matmul/tiler.h"

#include <cstdio>
#include <numeric>
#include <optional>
#include <tuple>
#include <vector>

#include "intent.h"
#include "rules.h"
#include "utils/log/asc_cpu_log.h"

namespace aicore::sdk::matmul {
namespace {

using matmul_tiling::DataType;
using matmul_tiling::MatrixTraverse;
using platform_ascendc::CoreMemType;

/// In L1: a bias and a scale.
constexpr int64_t kBytesPerColumn = 12;
/// What the library asks for in UB, where the model only widens a B of int8_t.
constexpr int32_t kLocalWorkspaceBytes = 1536;
constexpr int32_t kOneOfEachScale = 0x01010101;
constexpr int kInfoLevel = 1, kWarningLevel = 2;

int64_t bytesOf(DataType type) {
  using enum DataType;
  if (type == DT_FLOAT || type == DT_INT32 || type == DT_UINT32) return 4;
  return type == DT_FLOAT16 || type == DT_BF16 || type == DT_INT16 || type == DT_UINT16 ? 2 : 1;
}

int64_t perBlock(DataType type) {
  using enum DataType;
  return type == DT_INT4 || type == DT_FLOAT4_E2M1 || type == DT_FLOAT4_E1M2 ? 2 * kBlockBytes
                                                                             : kBlockBytes / bytesOf(type);
}

abi::Type modelTypeOf(DataType type) {
  using enum DataType;
  using enum abi::Type;
  constexpr std::pair<DataType, abi::Type> kTypes[]{
      {DT_FLOAT, Float},       {DT_FLOAT16, Half},        {DT_BF16, BFloat16},         {DT_INT8, Int8},
      {DT_INT32, Int32},       {DT_INT4, Int4},           {DT_FLOAT8_E4M3FN, Fp8E4M3}, {DT_FLOAT8_E5M2, Fp8E5M2},
      {DT_HIFLOAT8, HiFloat8}, {DT_FLOAT4_E2M1, Fp4E2M1}, {DT_FLOAT4_E1M2, Fp4E1M2}};
  for (const auto &[given, own] : kTypes) {
    if (given == type) return own;
  }
  return Other;
}

/// The bytes of a memory of the platform that the tiler was given.
int64_t roomOn(const Wishes &wishes, CoreMemType memory) {
  const matmul_tiling::PlatformInfo given = wishes.sizes.value_or(matmul_tiling::PlatformInfo{});
  uint64_t bytes = memory == CoreMemType::L1     ? given.l1Size
                   : memory == CoreMemType::UB   ? given.ubSize
                   : memory == CoreMemType::L0_C ? given.l0CSize
                   : memory == CoreMemType::L0_A ? std::min(given.l0ASize, given.l0BSize)
                                                 : 0;
  if (wishes.platform) wishes.platform->GetCoreMemSize(memory, bytes);
  return bytes != 0 || wishes.platform ? static_cast<int64_t>(std::min<uint64_t>(bytes, INT32_MAX)) : room(memory);
}

bool hasFixpipe(const Wishes &wishes) { return roomOn(wishes, CoreMemType::FB) != 0; }

/// Scales that have no setter's word lie as their matrix does.
const Wishes::Matrix &scalesOf(const Wishes::Matrix &scales, const Wishes::Matrix &factor) {
  return scales.isStated ? scales : factor;
}

Intent intentOf(const Wishes &wishes) {
  const auto told = [](const Wishes::Matrix &matrix) {
    return Intent::Matrix{static_cast<uint16_t>(placeOf(matrix.position)), static_cast<uint16_t>(matrix.format),
                          static_cast<uint16_t>(modelTypeOf(matrix.type)), matrix.isTransposed, matrix.isStated};
  };
  const matmul_tiling::MatmulConfigParams &config = wishes.config;
  return {told(wishes.a),
          told(wishes.b),
          told(wishes.c),
          told(wishes.bias),
          told(scalesOf(wishes.scaleA, wishes.a)),
          told(scalesOf(wishes.scaleB, wishes.b)),
          wishes.hasScales,
          wishes.isSparse,
          wishes.dequantType.has_value(),
          wishes.dequantType == matmul_tiling::DequantType::TENSOR,
          wishes.hasConfig,
          config.mmConfigType == 1,
          config.enableL1CacheUB,
          config.enVecND2NZ,
          static_cast<uint16_t>(config.scheduleType),
          0};
}

/// What the manual forbids, and the tiler has honoured or has had to pass over.
void warnOfWishes(const abi::Site &site, const Wishes &w, const TCubeTiling &t) {
  using enum abi::Position;
  const auto isUnlisted = [](const Wishes::Matrix &matrix) { return !isOneOf(matrix.position, {GM, VECOUT, TSCM}); };
  const auto isBeyond = [](const Wishes::Axis &axis, int32_t single) {
    return (axis.most > 0 && single > axis.most) || (axis.single > 0 && single < axis.least);
  };
  requireOfChip(site,
                {{!w.platform && !w.sizes && (sharesCore() || hasNewerCube()), "a tiler that is given no platform"}},
                abi::Outcome::Warning);
  forbid(site,
         {{w.cores > int64_t{w.platform ? w.platform->GetCoreNumAiv() : platform().vectorCores},
           "a SetDim of more cores than the chip has"},
          {w.splitsK && w.splitForbidsBias && t.isBias != 0, "a bias where K is split among cores"},
          {w.n.base > alignUp(t.singleCoreN, perBlock(w.a.type)), "a fixed baseN above the share in whole blocks"},
          {w.m.length > t.M || w.n.length > t.N || w.k.length > std::min(t.Ka, t.Kb),
           "a SetShape that is larger than the SetOrgShape"},
          {isBeyond(w.m, t.singleCoreM) || isBeyond(w.n, t.singleCoreN) || isBeyond(w.k, t.singleCoreK),
           "a SetSingleRange that the other settings cannot meet"},
          {isUnlisted(w.a) || isUnlisted(w.b) || isUnlisted(w.scaleA) || isUnlisted(w.scaleB) ||
               (t.isBias != 0 && isUnlisted(w.bias)) || !isOneOf(w.c.position, {GM, VECIN, TSCM, CO1}),
           "a position that its setter does not list"}},
         abi::Outcome::Warning);
}

void logTiling(const TCubeTiling &tiling) {
#define AICORE_FIELD(name) std::fprintf(stdout, "[INFO] MatmulTiling: %s = %d\n", #name, tiling.name);
  AICORE_CUBE_TILING_FIELDS(AICORE_FIELD)
#undef AICORE_FIELD
}

/// The lengths that a core's share of the axis may have, for at most `cores` shares, longest first.
std::vector<int64_t> sharesOf(const Wishes::Axis &axis, int64_t length, int64_t unit, int64_t cores) {
  if (axis.single > 0) return {axis.single};
  // A fixed base block suits whole multiples of itself.
  if (axis.base > 0) unit = std::lcm<int64_t>(unit, axis.base);
  if (axis.unit > 0) unit = std::lcm<int64_t>(axis.base > 0 ? 1 : unit, axis.unit);
  std::vector<int64_t> shares;
  for (int64_t parts = 1; parts <= cores; ++parts) {
    int64_t share =
        std::max<int64_t>(alignUp(ceilDiv(length, parts), unit), axis.least > 0 ? alignUp(axis.least, unit) : 0);
    share = std::min(share, length);
    if (axis.most > 0 && share > axis.most)
      share = std::max(axis.most / unit * unit, std::min<int64_t>(axis.most, unit));
    // The range then holds no whole number of units.
    if (share < std::min<int64_t>(axis.least, length)) share = axis.least;
    if (shares.empty() || shares.back() != share) shares.push_back(share);
  }
  return shares;
}

/// Null, or what the manual forbids in the wishes.
const char *faultOf(const Wishes &wishes) {
  for (const auto matrix : {&Wishes::a, &Wishes::b, &Wishes::c, &Wishes::bias, &Wishes::scaleA, &Wishes::scaleB}) {
    if (!isAllowed(wishes, matrix) && (matrix != &Wishes::bias || wishes.tiling.isBias != 0))
      return "a matrix has a position, a format or a type that its setter does not take";
  }
  const bool isOfIntegers = wishes.a.type == DataType::DT_INT8 || wishes.a.type == DataType::DT_INT4;
  if (wishes.tiling.isBias != 0 && wishes.bias.type == DataType::DT_INT32 && !isOfIntegers)
    return "a bias of DT_INT32 needs integer matrices";
  if (wishes.m.isEmpty() || wishes.n.isEmpty() || wishes.k.isEmpty())
    return "a minimum of SetSingleRange is above its maximum";
  if (wishes.cores <= 0) return "SetDim needs at least one core";
  if (wishes.splitsK && wishes.c.position != abi::Position::GM) return "K can be split among cores only if C is in GM";
  if (wishes.config.mmConfigType != 0 && wishes.config.mmConfigType != 1) return "mmConfigType must be 0 or 1";
  if (wishes.config.enableL1CacheUB && hasFixpipe(wishes)) return "this chip does not take enableL1CacheUB";
  return wishes.hasScales && !abi::aicore_chip_has(abi::Feature::ScaledProducts) ? "this chip has no MX products"
                                                                                 : nullptr;
}

class Tiler {
public:
  Tiler(const Wishes &wishes, TCubeTiling &tiling) : wishes_(wishes), t_(tiling = wishes.tiling) {}

  /// Null, or why there is no tiling.
  const char *choose() {
    const auto lengthOf = [](const Wishes::Axis &axis, int32_t &original) -> int64_t {
      if (original <= 0) original = axis.length;
      return axis.length > 0 ? axis.length : original;
    };
    const int64_t m = lengthOf(wishes_.m, t_.M), n = lengthOf(wishes_.n, t_.N), ka = lengthOf(wishes_.k, t_.Ka),
                  kb = lengthOf(wishes_.k, t_.Kb);
    // The longer of the two has elements that take no part.
    const int64_t k = kb > 0 ? std::min(ka, kb) : ka;
    if (m <= 0 || n <= 0 || k <= 0) return "M, N and K must be set, by SetShape or SetOrgShape";
    if (const char *reason = faultOf(wishes_)) return reason;
    divideAmongCores(m, n, k);
    const bool areInGm = wishes_.a.position == abi::Position::GM && wishes_.b.position == abi::Position::GM;
    if (wishes_.hasScales && !areInGm && ceilDiv(t_.singleCoreK, kElementsPerScalePair / 2) % 2 != 0)
      return "a matrix outside GM needs an even number of MX scales along K";
    const auto hasOddRows = [&](int64_t alongM, int64_t alongN, int64_t alongK) {
      return (wishes_.a.isTransposed ? alongM : alongK) % 2 != 0 || (wishes_.b.isTransposed ? alongK : alongN) % 2 != 0;
    };
    if (width_ > kBlockBytes && (hasOddRows(m, n, k) || hasOddRows(t_.singleCoreM, t_.singleCoreN, t_.singleCoreK)))
      return "the inner axis of a four-bit matrix must be even";
    if (wishes_.hasScales) t_.mxTypePara = kOneOfEachScale;
    t_.transLength = t_.shareUbSize = localWorkspaceBytes();
    if (wishes_.ubBytes > 0 && wishes_.ubBytes < t_.shareUbSize)
      return "the library's own buffer does not fit the UB of SetBufferSpace";
    if (const char *reason = chooseBase()) return reason;
    return fillL1();
  }

private:
  const Wishes &wishes_;
  TCubeTiling &t_;
  const bool isOuter_ = wishes_.config.scheduleType == ScheduleType::OUTER_PRODUCT,
             isNBuffer_ = wishes_.config.scheduleType == ScheduleType::N_BUFFER_33;
  const int64_t width_ = perBlock(wishes_.a.type), square_ = std::max(width_, kFractalRows),
                unitK_ = wishes_.hasScales  ? kElementsPerScalePair
                         : wishes_.isSparse ? kSparseDepth
                                            : square_;
  /// A side that lies along its matrix's rows comes in whole squares.
  const int64_t unitM_ = wishes_.a.isTransposed ? square_ : kFractalRows,
                unitN_ = !wishes_.b.isTransposed || bytesOf(wishes_.c.type) == 1
                             ? std::max(square_, kBlockBytes / bytesOf(wishes_.c.type))
                             : kFractalRows;

  int64_t room(CoreMemType memory, int32_t allowed = -1) const {
    const int64_t whole = roomOn(wishes_, memory);
    return allowed >= 0 ? std::min<int64_t>(allowed, whole) : whole;
  }

  int32_t localWorkspaceBytes() const {
    const auto forScales = [&](const Wishes::Matrix &scales, bool isOfB, int64_t side) {
      return wishes_.hasScales && isInUb(scales.position) && scales.format != CubeFormat::NZ
                 ? workspaceForScales(scales.isTransposed == isOfB, side, t_.singleCoreK)
                 : 0;
    };
    const int64_t bytes = forScales(scalesOf(wishes_.scaleA, wishes_.a), false, t_.singleCoreM) +
                          forScales(scalesOf(wishes_.scaleB, wishes_.b), true, t_.singleCoreN);
    const int64_t least = !hasFixpipe(wishes_) || wishes_.config.enVecND2NZ ? kLocalWorkspaceBytes : 0;
    return static_cast<int32_t>(std::clamp<int64_t>(bytes, least, INT32_MAX));
  }

  /// Aligned as was asked, then the least work on the busiest core, and then the least loading. A stated share may need
  /// several turns of a core.
  void divideAmongCores(int64_t m, int64_t n, int64_t k) {
    const int64_t cores = std::min<int64_t>(wishes_.cores, 1024);
    std::optional<std::tuple<bool, int, int64_t, int64_t>> best;
    const auto missesUnit = [](const Wishes::Axis &axis, int64_t share) {
      return axis.unit > 0 && share % axis.unit != 0 ? 1 : 0;
    };
    const int64_t wholeK = wishes_.k.single > 0 ? wishes_.k.single : k;
    for (const int64_t singleK : wishes_.splitsK ? sharesOf(wishes_.k, k, unitK_, cores) : std::vector{wholeK}) {
      for (const int64_t singleM : sharesOf(wishes_.m, m, unitM_, cores)) {
        for (const int64_t singleN : sharesOf(wishes_.n, n, unitN_, cores)) {
          const int64_t shares =
              ceilDiv(m, singleM) * ceilDiv(n, singleN) * (wishes_.splitsK ? ceilDiv(k, singleK) : 1);
          const std::tuple cost(
              shares > cores,
              missesUnit(wishes_.m, singleM) + missesUnit(wishes_.n, singleN) + missesUnit(wishes_.k, singleK),
              ceilDiv(shares, cores) * singleM * singleN * singleK, (singleM + singleN) * singleK + singleM * singleN);
          if (best && cost >= *best) continue;
          best = cost;
          t_.singleCoreM = static_cast<int32_t>(singleM), t_.singleCoreN = static_cast<int32_t>(singleN);
          t_.singleCoreK = static_cast<int32_t>(singleK),
          t_.usedCoreNum = static_cast<int32_t>(std::min(shares, cores));
        }
      }
    }
  }

  const char *chooseBase() {
    const int64_t fixedM = wishes_.m.base, fixedN = wishes_.n.base;
    const int64_t wholeM = alignUp(t_.singleCoreM, unitM_), wholeN = alignUp(t_.singleCoreN, unitN_);
    if (fixedM > alignUp(t_.singleCoreM, kFractalRows) || fixedN > alignUp(t_.singleCoreN, square_))
      return "a size of SetFixSplit is larger than a core's share";
    int64_t mostCells = room(CoreMemType::L0_C, wishes_.l0cBytes) / 4 / (isOuter_ ? 2 : 1);
    if (isInUb(wishes_.c.position) && wishes_.ubBytes != 0)
      mostCells = std::min(mostCells, room(CoreMemType::UB, wishes_.ubBytes) / bytesOf(wishes_.c.type));
    // These schedules take all of K in one block, or in three.
    const int64_t leastK = isNBuffer_ || (isOuter_ && wishes_.config.mmConfigType == 1)
                               ? alignUp(ceilDiv(t_.singleCoreK, isNBuffer_ ? 3 : 1), unitK_)
                               : unitK_;
    // NBuffer33 keeps nine blocks of A and six of B in L1.
    const int64_t mostBytes = isNBuffer_
                                  ? std::min(room(CoreMemType::L0_A), room(CoreMemType::L1, wishes_.l1Bytes) / 16)
                                  : room(CoreMemType::L0_A) / (isOuter_ ? 2 : 1);
    const int64_t longest = mostBytes * width_ / kBlockBytes / leastK;
    const int64_t widestBias = t_.isBias != 0 && hasFixpipe(wishes_)
                                   ? room(CoreMemType::BT, wishes_.biasTableBytes) / 4 / (isOuter_ ? 2 : 1)
                                   : wholeN;
    const auto within = [](int64_t most, int64_t unit) { return std::max(most / unit * unit, unit); };
    int64_t m = fixedM > 0 ? fixedM : within(std::min({wholeM, int64_t{128}, longest}), unitM_),
            n = fixedN > 0 ? fixedN : within(std::min({wholeN, int64_t{256}, longest, widestBias}), unitN_);
    if (t_.isBias != 0 && hasFixpipe(wishes_) && n > widestBias)
      return "a bias of baseN elements does not fit the bias table";
    const auto cells = [&] { return alignUp(m, unitM_) * alignUp(n, unitN_); };
    while (cells() > mostCells) {
      const bool canLowerM = fixedM <= 0 && m > unitM_, canLowerN = fixedN <= 0 && n > unitN_;
      if (!canLowerM && !canLowerN) return "a tile of baseM x baseN does not fit L0C, or the space of SetBufferSpace";
      if (canLowerN && (n >= m || !canLowerM)) n = alignUp(n / 2, unitN_);
      else m = alignUp(m / 2, unitM_);
    }
    const int64_t widest = std::max(alignUp(m, unitM_), alignUp(n, unitN_)) * kBlockBytes / width_;
    // A ninth of the rest of L1 may go to scales.
    const int64_t forBlocks = (room(CoreMemType::L1, wishes_.l1Bytes) - alignUp(n, unitN_) * kBytesPerColumn) * 8 / 9;
    const int64_t twice = std::min(room(CoreMemType::L0_A), forBlocks) / 2 / widest / unitK_ * unitK_;
    const int64_t k =
        wishes_.k.base > 0 ? wishes_.k.base : std::min(alignUp(t_.singleCoreK, unitK_), std::max(twice, leastK));
    if (widest * k > room(CoreMemType::L0_A)) return "a block of baseM or baseN x baseK does not fit L0A or L0B";
    t_.baseM = static_cast<int32_t>(m), t_.baseN = static_cast<int32_t>(n), t_.baseK = static_cast<int32_t>(k);
    t_.dbL0A = t_.dbL0B = 2 * widest * k <= room(CoreMemType::L0_A) ? 2 : 1;
    t_.dbL0C = 2 * cells() * 4 <= room(CoreMemType::L0_C, wishes_.l0cBytes) ? 2 : 1;
    t_.shareL0CSize = static_cast<int32_t>(t_.dbL0C * cells() * 4);
    return nullptr;
  }

  /// Two packs of each factor if they fit, so that one loads while the other is read.
  const char *fillL1() {
    const int64_t elements = (alignUp(t_.baseM, unitM_) + alignUp(t_.baseN, unitN_)) * alignUp(t_.baseK, square_);
    // A matrix that is in L1 already has two buffers for its scales, however deep the packs are.
    const int64_t scales = wishes_.hasScales ? 2 * elements / kElementsPerScalePair : 0;
    const int64_t pair = elements * kBlockBytes / width_ + scales;
    const int64_t columnData = alignUp(t_.baseN, unitN_) * kBytesPerColumn + scales;
    const int64_t pairs = (room(CoreMemType::L1, wishes_.l1Bytes) - columnData) / pair / (isOuter_ ? 2 : 1);
    if (pairs < 1) return "one block of each matrix does not fit the L1 of SetBufferSpace";
    const int64_t packs = std::min<int64_t>(pairs, 2), alongK = ceilDiv(t_.singleCoreK, t_.baseK);
    const int64_t step = isNBuffer_ ? alongK : std::min(pairs / packs, ceilDiv(alongK, packs));
    t_.iterateOrder = wishes_.config.traverse == MatrixTraverse::FIRSTN ? 1 : 0;
    t_.stepM = t_.stepN = 1;
    if (isOuter_) (t_.iterateOrder == 1 ? t_.stepM : t_.stepN) = 2;
    if (isNBuffer_) t_.stepM = static_cast<int32_t>(std::min<int64_t>(ceilDiv(t_.singleCoreM, t_.baseM), 3));
    t_.stepKa = t_.stepKb = static_cast<int32_t>(step);
    t_.depthA1 = static_cast<int32_t>(t_.stepM * step * (isNBuffer_ ? 1 : packs)),
    t_.depthB1 = static_cast<int32_t>(t_.stepN * step * packs);
    const int64_t rowsOfA = alignUp(t_.baseM, unitM_), rowsOfB = alignUp(t_.baseN, unitN_);
    t_.shareL1Size =
        static_cast<int32_t>((t_.depthA1 * rowsOfA + t_.depthB1 * rowsOfB) * pair / (rowsOfA + rowsOfB) + columnData);
    if (isNBuffer_ && (step > 3 || t_.shareL1Size > room(CoreMemType::L1, wishes_.l1Bytes)))
      return "three blocks along K do not fit L1, or do not hold all of K";
    return nullptr;
  }
};

} // namespace

bool isAllowed(const Wishes &wishes, Wishes::Matrix Wishes::*matrix) {
  using enum DataType;
  using enum CubeFormat;
  const auto &[position, format, type, isTransposed, isStated] = wishes.*matrix;
  const bool isC = matrix == &Wishes::c, isReal = isOneOf(type, {DT_FLOAT, DT_FLOAT16, DT_BF16});
  if (position != abi::Position::GM && !isInUb(position) && !isInL1(position) &&
      (!isC || position != abi::Position::CO1))
    return false;
  if (isC)
    return isOneOf(format, {ND, NZ, ND_ALIGN, COLUMN_MAJOR}) &&
           (isReal || isOneOf(type, {DT_INT8, DT_INT32, DT_FLOAT8_E4M3FN, DT_HIFLOAT8}));
  if (matrix == &Wishes::bias) return format == ND && (isReal || type == DT_INT32);
  if (matrix == &Wishes::scaleA || matrix == &Wishes::scaleB)
    return format == ND || format == NZ || (format == VECTOR && matrix == &Wishes::scaleA);
  const bool isA = matrix == &Wishes::a;
  if (isA && isTransposed && type == DT_INT8 && !hasFixpipe(wishes)) return false;
  return (isOneOf(format, {ND, NZ, COLUMN_MAJOR, SCALAR}) || (isA && format == VECTOR)) &&
         (isReal || isOneOf(type, {DT_INT8, DT_INT4, DT_FLOAT8_E4M3FN, DT_FLOAT8_E5M2, DT_HIFLOAT8, DT_FLOAT4_E2M1,
                                   DT_FLOAT4_E1M2}));
}

void fixBase(const abi::Site &site, Wishes &wishes) {
  forbid(site, {{wishes.k.base > 0, "a baseK other than -1"}}, abi::Outcome::Warning);
  for (int32_t *base : {&wishes.m.base, &wishes.n.base}) {
    if (*base <= 0) continue;
    forbid(site, {{*base % kFractalRows != 0, "a size that is not whole fractals"}}, abi::Outcome::Warning);
    *base = static_cast<int32_t>(std::min<int64_t>(alignUp(*base, kFractalRows), INT32_MAX));
  }
}

void warnOfReserved(const abi::Site &site, const char *name) {
  abi::failWith(&site, abi::Fault::ParameterRange, "{} has no effect, since the tilers do not support it yet", {name},
                "", abi::Outcome::Warning);
}

void reportTooEarly(const abi::Site &site) {
  abi::failWith(&site, abi::Fault::ParameterRange, "{} is called before GetTiling", {site.api}, "",
                abi::Outcome::Error);
}

// Each half takes one pack of each factor, and the bias or the scales.
bool fitsHalvesOfL1(const Wishes &wishes, const TCubeTiling &t) {
  const int64_t elements = (int64_t{t.stepM} * t.stepKa * t.baseM + int64_t{t.stepN} * t.stepKb * t.baseN) * t.baseK;
  return hasNewerCube() && !wishes.hasScales && t.usedCoreNum > 0 &&
         elements * kBlockBytes / perBlock(wishes.a.type) + t.baseN * kBytesPerColumn <=
             roomOn(wishes, CoreMemType::L1) / 2;
}

LateSetting::~LateSetting() {
  if (!site) return;
  abi::failWith(&*site, abi::Fault::ParameterRange, "{} is called after the last GetTiling, so it has no effect",
                {site->api}, "", abi::Outcome::Warning);
}

int64_t chooseTiling(const abi::Site &site, const Wishes &wishes, TCubeTiling &tiling) {
  if (const char *reason = Tiler(wishes, tiling).choose()) {
    tiling.usedCoreNum = 0;
    if (op::isLogged(kWarningLevel)) std::fprintf(stderr, "MatmulApi Tiling fails: %s\n", reason);
    return -1;
  }
  if (op::isLogged(kInfoLevel)) logTiling(tiling);
  intentOf(wishes).writeTo(tiling);
  warnOfWishes(site, wishes, tiling);
  return 0;
}

} // namespace aicore::sdk::matmul
