// The rules of a Matmul's tiling, and its agreement with what the host's tiler was told.
#include "intent.h"
#include "rules.h"

namespace aicore::sdk::matmul {

using abi::Outcome;
using platform_ascendc::CoreMemType;

namespace {

bool allowsPreload(const Definition &d, const TCubeTiling &t) {
  const bool isOfA = d.fixed.cfg.doMTE2Preload == 1;
  const int64_t along = isOfA ? t.stepKa : t.stepKb, across = isOfA ? t.stepM : t.stepN;
  if (t.singleCoreK / t.baseK <= along && (isOfA ? t.depthA1 : t.depthB1) != across * along) return true;
  // No setter tells a tiler of the preload, so it is enough that another tiler could have chosen such packs.
  const int64_t whole = alignUp(t.singleCoreK, t.baseK);
  return Intent::of(t) && 2 * (matrixBytes(d.a, t.baseM, isOfA ? whole : t.baseK) +
                               matrixBytes(d.b, t.baseN, isOfA ? t.baseK : whole)) <=
                              room(CoreMemType::L1);
}

/// Its bytes count the packs of scales along K for A and for B, and then along M and along N. Zero is not set.
bool allowsScaleFactors(const TCubeTiling &t) {
  const auto [alongKa, alongKb, alongM, alongN] = std::bit_cast<std::array<int8_t, 4>>(t.mxTypePara);
  const auto allows = [&](int8_t alongK, int8_t alongSide, int64_t step) {
    return alongK >= 1 && alongSide >= 1 && (alongSide == 1 || t.baseK * step * alongK >= t.singleCoreK);
  };
  return t.mxTypePara == 0 || (allows(alongKa, alongM, t.stepKa) && allows(alongKb, alongN, t.stepKb));
}

void checkSizes(const abi::Site &site, const Definition &d, const TCubeTiling &t, bool isOfTiler) {
  const auto widthOf = [](const Kind &kind) {
    return perBlock({.elementBytes = kind.elementBytes, .type = kind.type});
  };
  // Where K is the outer axis, one page gives it the width of a fractal and another gives that to M or N.
  const auto isRagged = [&](const Kind &kind, bool hasKInRows, int64_t side, int64_t k) {
    const auto fits = [&](int64_t outer, int64_t inner) {
      return outer % kFractalRows == 0 && inner % widthOf(kind) == 0;
    };
    return kind.format == CubeFormat::NZ && !fits(side, k) && (hasKInRows || !fits(k, side));
  };
  const auto hasRagged = [&](int64_t m, int64_t n, int64_t ka, int64_t kb) {
    return isRagged(d.a, !d.a.mayTranspose, m, ka) || isRagged(d.b, d.b.mayTranspose, n, kb);
  };
  const int64_t widthOfC = d.fixed.cfg.isEnableChannelSplit ? widthOf(d.c) : std::max(widthOf(d.c), kFractalRows);
  const int64_t unitK = !d.a.mayTranspose && d.b.mayTranspose ? widthOf(d.a) : kFractalRows;
  forbid(site,
         {{hasRagged(t.singleCoreM, t.singleCoreN, t.singleCoreK, t.singleCoreK) || hasRagged(t.M, t.N, t.Ka, t.Kb) ||
               (d.c.format == CubeFormat::NZ && (t.M % kFractalRows != 0 || t.N % widthOfC != 0)),
           "an NZ matrix, or a share of one, that is not whole fractals"},
          {t.baseK % unitK != 0, "a baseK that is not whole fractals"},
          {!isOfTiler && (t.singleCoreM > t.M || t.singleCoreN > t.N), "a share that is larger than M or N"},
          {!isOfTiler && t.usedCoreNum > int64_t{platform().vectorCores}, "a tiling for more cores than the chip has"}},
         Outcome::Warning);
}

// The model can work with any of these, and a sweep of one field breaks them, so they are warnings.
void checkSteps(const abi::Site &site, const Definition &d, const TCubeTiling &t) {
  if (t.baseM <= 0 || t.baseN <= 0 || t.baseK <= 0) return;
  const MatmulConfig &config = d.fixed.cfg;
  const auto isOneOrTwo = [](int64_t value) { return value == 1 || value == 2; };
  const auto isWholePacks = [](int64_t depth, int64_t across, int64_t along) {
    return across > 0 && along > 0 && (depth == across * along || depth == 2 * across * along);
  };
  const auto overflows = [](int64_t bytes, int32_t buffers, CoreMemType memory) {
    return buffers == 2 && bytes <= room(memory) && 2 * bytes > room(memory);
  };
  const int64_t whole = t.singleCoreK / t.baseK, kBlocks = ceilDiv(t.singleCoreK, t.baseK);
  const int64_t packsOfA = ceilDiv(kBlocks, std::max(t.stepKa, 1)), packsOfB = ceilDiv(kBlocks, std::max(t.stepKb, 1));
  const bool isOuter = config.scheduleType == ScheduleType::OUTER_PRODUCT && d.a.layout == LayoutMode::NONE;
  forbid(site,
         {{!isOneOrTwo(int64_t{t.isBias} + 1) || !isOneOrTwo(int64_t{t.iterateOrder} + 1),
           "an isBias or an iterateOrder other than 0 or 1"},
          {!isOneOrTwo(t.dbL0A) || !isOneOrTwo(t.dbL0B) || !isOneOrTwo(t.dbL0C),
           "a dbL0A, dbL0B or dbL0C other than 1 or 2"},
          {overflows(matrixBytes(d.a, t.baseM, t.baseK), t.dbL0A, CoreMemType::L0_A) ||
               overflows(matrixBytes(d.b, t.baseN, t.baseK), t.dbL0B, CoreMemType::L0_B) ||
               overflows(int64_t{4} * t.baseM * t.baseN, t.dbL0C, CoreMemType::L0_C),
           "two buffers of a base block that fits L0 only once"},
          {!isWholePacks(t.depthA1, t.stepM, t.stepKa) || !isWholePacks(t.depthB1, t.stepN, t.stepKb),
           "a depthA1 or depthB1 that is not once or twice the product of its steps"},
          {bytesInL1(d, t) + (t.isBias != 0 ? int64_t{t.baseN} * d.bias.elementBytes : 0) > room(CoreMemType::L1),
           "a depthA1 and a depthB1 that do not fit L1"},
          {config.doSpecialMDL && whole > t.stepKb && t.stepN > 2,
           "SpecialMDL and a stepN above 2, unless one pack holds all of K"},
          {d.a.hasScales && config.doMultiDataLoad && !allowsScaleFactors(t),
           "a factor of mxTypePara that is out of its range"},
          {config.doMultiDataLoad && ((whole > t.stepKa && t.stepM > 1) || (whole > t.stepKb && t.stepN > 1)),
           "MDL and a stepM or stepN above 1, unless one pack holds all of K"},
          {config.doMultiDataLoad &&
               std::max(packsOfA, packsOfB) % std::max<int64_t>(std::min(packsOfA, packsOfB), 1) != 0,
           "MDL and numbers of packs along K of which neither divides the other"},
          {config.doMultiDataLoad && config.doMTE2Preload != 0 && !allowsPreload(d, t),
           "doMTE2Preload, unless L1 has two packs and each holds all of K"},
          {isOuter && config.doMultiDataLoad && kBlocks > 1, "OUTER_PRODUCT and more than one base block along K"},
          {isOuter && (config.iterateOrder == IterateOrder::ORDER_M ? t.stepN : t.stepM) <= 1,
           "OUTER_PRODUCT and a step of 1 across its order"}},
         Outcome::Warning);
  forbid(site, {{d.policy == Policy::NBuffer33 &&
                     (std::max(t.stepM, t.stepKa) > 3 || t.stepKa != kBlocks || t.stepKb != kBlocks),
                 "NBuffer33MatmulPolicy, unless stepM is at most 3 and one pack of at most 3 blocks holds all of K"}});
}

void requireAgreement(const abi::Site &site, std::initializer_list<Rule> setters, Outcome outcome) {
  for (const auto &[disagrees, setter] : setters) {
    if (disagrees)
      abi::failWith(&site, abi::Fault::ParameterRange, "the Matmul does not agree with what {} has told its tiler",
                    {setter}, "Give the host's tiler the same settings as the kernel's Matmul.", outcome);
  }
}

/// The setters cannot name every place and format that a kernel may have.
bool liesElsewhere(Intent::Matrix told, abi::Position position, CubeFormat format) {
  return told.isStated != 0 && position != abi::Position::CO1 &&
         (static_cast<Place>(told.place) != placeOf(position) ||
          (static_cast<CubeFormat>(told.format) != format &&
           !isOneOf(format, {CubeFormat::COLUMN_MAJOR, CubeFormat::SCALAR})));
}

bool hasOtherType(Intent::Matrix told, const Kind &kind) {
  return told.isStated != 0 && static_cast<abi::Type>(told.type) != kind.type;
}

// A 16-bit matrix with ISTRANS may be used both ways.
bool isOtherFactor(Intent::Matrix told, const Kind &kind) {
  return liesElsewhere(told, kind.position, kind.format) || hasOtherType(told, kind) ||
         (told.isStated != 0 && (told.isTransposed != 0) != kind.mayTranspose &&
          (!kind.mayTranspose || kind.elementBytes != 2));
}

void checkIntent(const abi::Site &site, const Definition &d, const TCubeTiling &t, const Intent &told) {
  const MatmulConfig &config = d.fixed.cfg;
  const auto schedule = static_cast<ScheduleType>(told.schedule);
  const bool isNBuffer = d.policy == Policy::NBuffer33, isOuter = config.scheduleType == ScheduleType::OUTER_PRODUCT;
  const auto areOtherScales = [&](Intent::Matrix scales, const Kind &kind) {
    return kind.hasScales && (liesElsewhere(scales, kind.scalePosition, kind.scaleFormat) ||
                              (scales.isStated != 0 && t.isBias != 0 && kind.scaleFormat != CubeFormat::NZ &&
                               (scales.isTransposed != 0) != kind.mayTransposeScales));
  };
  const bool lacksSetting =
      (isNBuffer && schedule != ScheduleType::N_BUFFER_33) || (config.enableL1CacheUB && told.cachesUb == 0);
  const bool hasOtherSetting =
      told.hasConfig != 0 &&
      ((told.isMdl != 0 ? config.doNorm : config.doMultiDataLoad) || (told.cachesUb != 0) != config.enableL1CacheUB ||
       (told.convertsByVector != 0) != config.enVecND2NZ || (schedule == ScheduleType::OUTER_PRODUCT) != isOuter ||
       (schedule == ScheduleType::N_BUFFER_33) != isNBuffer);
  requireAgreement(site,
                   {{d.a.hasScales && told.hasScales == 0, "SetMadType"}, {lacksSetting, "SetMatmulConfigParams"}},
                   Outcome::Error);
  requireAgreement(
      site,
      {{isOtherFactor(told.a, d.a), "SetAType"},
       {isOtherFactor(told.b, d.b), "SetBType"},
       {(!isInL1(d.c.position) && liesElsewhere(told.c, d.c.position, d.c.format)) || hasOtherType(told.c, d.c),
        "SetCType"},
       {t.isBias != 0 && (liesElsewhere(told.bias, d.bias.position, CubeFormat::ND) || hasOtherType(told.bias, d.bias)),
        "SetBiasType"},
       {areOtherScales(told.scaleA, d.a), "SetScaleAType"},
       {areOtherScales(told.scaleB, d.b), "SetScaleBType"},
       {!d.a.hasScales && told.hasScales != 0, "SetMadType"},
       {d.b.isSparse != (told.isSparse != 0), "SetSparse"},
       {hasOtherSetting && !lacksSetting, "SetMatmulConfigParams"}},
      Outcome::Warning);
}

} // namespace

int64_t bytesInL1(const Definition &d, const TCubeTiling &t) {
  return (isInL1(d.a.position) ? 0 : t.depthA1 * matrixBytes(d.a, t.baseM, t.baseK)) +
         (isInL1(d.b.position) ? 0 : t.depthB1 * matrixBytes(d.b, t.baseN, t.baseK));
}

void checkTilingInGm(const abi::Site &site, const Definition &d) {
  requireOfChip(site, {{sharesCore(), "a tiling in GM"}}, Outcome::Error);
  forbid(site,
         {{!sharesCore() && (d.fixed.baseM <= 0 || d.fixed.singleCoreM > 0),
           "a tiling in GM, unless just the base sizes are constants"}},
         Outcome::Warning);
}

void checkGivenTiling(const abi::Site &site, const Definition &d, const TCubeTiling &t, bool isClient) {
  const std::optional<Intent> told = Intent::of(t);
  if (told) checkIntent(site, d, t, *told);
  if (!d.hasConstantTiling) checkSizes(site, d, t, told.has_value()), checkSteps(site, d, t);
  const MatmulApiStaticTiling &fixed = d.fixed;
  const auto differs = [](int32_t constant, int32_t given) { return constant > 0 && given > 0 && constant != given; };
  const int64_t launched =
      abi::aicore_core_query(&site, abi::CoreQuery::BlockCount) * std::max(abi::aicore_service_clients(&site), 1);
  // No program can fix the baseK of a tiler, and the vendor's may choose another.
  forbid(site,
         {{differs(fixed.baseM, t.baseM) || differs(fixed.baseN, t.baseN) || (!told && differs(fixed.baseK, t.baseK)) ||
               differs(fixed.singleCoreM, t.singleCoreM) || differs(fixed.singleCoreN, t.singleCoreN) ||
               differs(fixed.singleCoreK, t.singleCoreK),
           "constant sizes that are not the tiling's"},
          {(isClient || sharesCore()) && t.usedCoreNum > launched, "a tiling for more cores than the launch has"}},
         Outcome::Warning);
}

void checkTiling(const abi::Site &site, const Definition &d, const TCubeTiling &t) {
  constexpr int64_t kLargestSharedBlock = 32768;
  const MatmulConfig &config = d.fixed.cfg;
  const bool isBasic = config.doBasicBlock || config.doSpecialBasicBlock;
  const auto differs = [&](uint32_t basic, int32_t base) { return isBasic && int64_t{basic} != base; };
  const auto overflowsL1 = [&](const Kind &kind, int64_t side) {
    return config.doIBShareNorm && kind.isShared && !d.sharesBoth() &&
           matrixBytes(kind, side, t.singleCoreK) * (config.enableDoubleCache ? 2 : 1) > room(CoreMemType::L1);
  };
  const bool hasOtherTile = differs(config.basicM, t.baseM) || differs(config.basicN, t.baseN);
  forbid(site,
         {{hasOtherTile || differs(config.basicK, t.baseK), "a BasicBlock template whose sizes are not the tiling's"}},
         hasOtherTile || !Intent::of(t) ? Outcome::Error : Outcome::Warning);
  forbid(site, {{isBasic && (t.singleCoreM % t.baseM != 0 || t.singleCoreN % t.baseN != 0),
                 "the BasicBlock template and a part of a base block"},
                {overflowsL1(d.a, t.singleCoreM) || overflowsL1(d.b, t.singleCoreN),
                 "a shared matrix that does not fit L1 whole, or twice with enableDoubleCache"},
                {config.isA2B2Shared && matrixBytes(d.a, std::max(t.baseM, t.baseN), t.baseK) > kLargestSharedBlock,
                 "isA2B2Shared and a base block of more than 32 KiB"},
                {d.policy == Policy::SplitN &&
                     (t.singleCoreM > t.baseM || t.singleCoreN > t.baseN || t.singleCoreK > t.baseK),
                 "SplitNMatmulPolicy and more than one base block"}});
}

void checkQuantisation(const abi::Site &site, const Definition &d, const TCubeTiling &t, bool isByColumn) {
  requireKept(site, d.fixed.cfg.enableQuantVector, "enableQuantVector");
  if (const std::optional<Intent> told = Intent::of(t)) {
    forbid(site, {{(told->scalesByColumn != 0) != isByColumn, "a tiling that was made for the other DequantType"}},
           told->hasDequantType != 0 ? Outcome::Error : Outcome::Warning);
  }
  const bool isOfSmallFloats = d.a.type >= abi::Type::Fp8E4M3 && !d.a.hasScales;
  forbid(site, {{!needsScale(d) && !isOfSmallFloats, "types of A, B and C that take no scale"}}, Outcome::Warning);
}

} // namespace aicore::sdk::matmul
