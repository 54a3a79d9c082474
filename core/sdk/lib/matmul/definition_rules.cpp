// The rules of a Matmul's template arguments, and of its tiling.
#include <tuple>

#include "rules.h"

namespace aicore::sdk::matmul {

using abi::Feature;
using abi::Outcome;
using abi::Type;
using platform_ascendc::CoreMemType;
using enum abi::Position;

namespace {

bool has(Feature feature) { return abi::aicore_chip_has(feature); }
bool isFp4(Type type) { return type == Type::Fp4E2M1 || type == Type::Fp4E1M2; }
bool isFp8(Type type) { return type == Type::Fp8E4M3 || type == Type::Fp8E5M2; }
bool isNormOrMdl(const MatmulConfig &config) { return config.doNorm || config.doMultiDataLoad; }

/// Whether any chip has this combination.
bool combines(const Definition &d) {
  using enum Type;
  const Type a = d.a.type, b = d.b.type, c = d.c.type;
  const bool isReal = isOneOf(c, {Half, BFloat16, Float});
  if (d.a.hasScales || d.b.hasScales) return isReal && ((isFp4(a) && isFp4(b)) || (isFp8(a) && isFp8(b)));
  if (isFp8(a)) return isFp8(b) && (isReal || c == Fp8E4M3);
  if (isAntiQuantised(d)) return c == Float;
  if (a != b) return false;
  switch (a) {
  case Float: return isReal;
  case Half:
  case BFloat16: return isReal || c == Int8;
  case Int8: return isOneOf(c, {Int32, Half, Int8, BFloat16});
  case Int4: return c == Int32 || c == Half;
  case HiFloat8: return isReal || c == HiFloat8;
  default: return false;
  }
}

void checkTypes(const abi::Site &site, const Definition &d) {
  if (!combines(d)) fail(site, abi::Fault::WrongType, "the Matmul library does not combine these types of A, B and C");
  const Type a = d.a.type, c = d.c.type;
  requireOfChip(site, {{a == Type::Int4 && (sharesCore() || hasNewerCube()), "int4b_t"},
                       {!has(Feature::BFloat16Library) && (a == Type::BFloat16 || c == Type::BFloat16), "bfloat16_t"},
                       {a > Type::Int4 && !hasNewerCube(), "floats of four or eight bits"},
                       {isAntiQuantised(d) && !lacksFixpipe(), "an A of half with a B of int8_t"},
                       {(c == Type::Int8 && (isPlain() || (sharesCore() && a != Type::Int8))) ||
                            (a == Type::Int8 && c == Type::BFloat16 && !hasNewerCube()),
                        "this type of C for these matrices"}});
}

void checkFormats(const abi::Site &site, const Definition &d) {
  using enum CubeFormat;
  const Kind &a = d.a, &b = d.b, &c = d.c;
  const auto any = [&](auto is) { return is(a) || is(b) || is(c); };
  const bool hasColumnMajor = any([](const Kind &kind) { return kind.format == COLUMN_MAJOR; });
  const auto isNdInL1 = [](const Kind &kind) { return isInL1(kind.position) && kind.format != NZ; };
  requireOfChip(site, {{hasColumnMajor && !hasNewerCube(), "COLUMN_MAJOR"},
                       {a.format == VECTOR && sharesCore(), "VECTOR"},
                       {c.format == ND_ALIGN && isPlain(), "ND_ALIGN"},
                       {(a.isShared || b.isShared) && sharesCore(), "IBSHARE"},
                       {hasNewerCube() && (isNdInL1(a) || isNdInL1(b)), "an operand in TSCM that is not NZ"},
                       {b.isSparse && !has(Feature::SparseProducts), "SparseMatmulType"}});
  forbid(
      site,
      {{!isOneOf(a.format, {ND, NZ, COLUMN_MAJOR, VECTOR, SCALAR}) ||
            !isOneOf(b.format, {ND, NZ, COLUMN_MAJOR, SCALAR}) || !isOneOf(c.format, {ND, NZ, COLUMN_MAJOR, ND_ALIGN}),
        "this format of A, B or C"},
       {any([](const Kind &kind) { return kind.format == COLUMN_MAJOR && kind.position != GM; }),
        "a column-major matrix outside GM"},
       {c.position == CO1 && (c.format != NZ || c.elementBytes != 4), "a C in CO1 that is not NZ of float or int32_t"}},
      Outcome::Stop);
  forbid(site, {{a.hasScales && hasColumnMajor, "a column-major matrix in an MX product"},
                {a.hasScales && a.format == VECTOR && (a.position != GM || a.scalePosition != GM),
                 "an MX vector outside GM"}});
}

void checkConfigOfChip(const abi::Site &site, const Definition &d) {
  const MatmulConfig &config = d.fixed.cfg;
  const bool isShared = sharesCore(), isNewer = hasNewerCube();
  requireOfChip(site,
                {{isShared && (d.copyOut != nullptr || d.copyA != nullptr || d.copyB != nullptr), "MatmulCallBackFunc"},
                 {isPlain() && !config.doNorm, "a template other than Norm"},
                 {isShared && !isNormOrMdl(config), "a template other than Norm and MDL"},
                 {isShared && config.enableMixDualMaster, "enableMixDualMaster"},
                 {isShared && config.isEnableChannelSplit, "isEnableChannelSplit"},
                 {isShared && config.isPartialOutput, "isPartialOutput"},
                 {isShared && config.scheduleType != ScheduleType::INNER_PRODUCT, "scheduleType"},
                 {config.intraBlockPartSum, "intraBlockPartSum"},
                 {(isShared && d.policy != Policy::Default && d.policy != Policy::UsersOwn) ||
                      (!isNewer && isOneOf(d.policy, {Policy::Scaled, Policy::SplitM, Policy::SplitN})),
                  "this MatmulPolicy"}});
  requireOfChip(site,
                {{isShared && d.hasConstantTiling, "MatmulApiStaticTiling"},
                 {!isNewer && d.hasConstantTiling && !isNormOrMdl(config),
                  "a constant tiling in a template other than Norm and MDL"},
                 {isShared && config.iterateMode != ITERATE_MODE_DEFAULT, "iterateMode"},
                 {isShared && config.isA2B2Shared, "isA2B2Shared"},
                 {isShared && config.enableKdimReorderLoad, "enableKdimReorderLoad"},
                 {!lacksFixpipe() && config.enableL1CacheUB, "enableL1CacheUB"},
                 {isNewer && config.enableDoubleCache, "enableDoubleCache"},
                 {!isNewer && config.isCO1Shared, "isCO1Shared"},
                 {!isNewer && config.enableL1BankConflictOptimise, "enableL1BankConflictOptimise"},
                 {!isNewer && config.enableRelu, "enableRelu"}},
                Outcome::Error);
  requireOfChip(site, {{!isNewer && !lacksFixpipe() && config.enVecND2NZ, "enVecND2NZ"}}, Outcome::Warning);
}

void checkConfig(const abi::Site &site, const Definition &d) {
  const MatmulConfig &config = d.fixed.cfg;
  const bool isMdl = config.doMultiDataLoad, isOuter = config.scheduleType == ScheduleType::OUTER_PRODUCT;
  const bool areInGm = d.a.position == GM && d.b.position == GM;
  requireRange(site, "doMTE2Preload", config.doMTE2Preload, 0, 2);
  forbid(site, {{d.b.isSparse && !isMdl, "a sparse B in a template other than MDL"},
                {config.isPartialOutput && !isMdl, "isPartialOutput in a template other than MDL"},
                {config.enableKdimReorderLoad && !isMdl, "enableKdimReorderLoad in a template other than MDL"},
                {config.doSpecialMDL && isMdl, "both doSpecialMDL and doMultiDataLoad"},
                {config.doBasicBlock && (hasIntegerSums({.type = d.a.type}) || d.a.format == CubeFormat::VECTOR),
                 "the BasicBlock template for integers or a vector"},
                {isOuter && (!isNormOrMdl(config) || d.c.position != GM || config.iterateOrder == IterateOrder::UNDEF),
                 "OUTER_PRODUCT, unless the template is Norm or MDL, C is in GM and iterateOrder is set"},
                {config.enableMixDualMaster && (!isNormOrMdl(config) || !areInGm),
                 "enableMixDualMaster, unless the template is Norm or MDL and the operands are in GM"},
                {config.isCO1Shared && !isOneOf(config.sharedCO1BufferSize, {32768U, 65536U, 131072U}),
                 "a sharedCO1BufferSize other than 32, 64 or 128 KiB"},
                {isOneOf(d.policy, {Policy::Upper, Policy::Lower}) && !isNormOrMdl(config),
                 "a triangular policy in a template other than Norm and MDL"},
                {d.policy == Policy::NBuffer33 && (!isMdl || !areInGm),
                 "NBuffer33MatmulPolicy, unless the template is MDL and A and B are in GM"},
                {d.sharesBoth() && d.c.position != GM && hasNewerCube() &&
                     (d.c.type != Type::Float || !config.doNorm) && d.policy == Policy::Default,
                 "IBSHARE on both matrices and a result in UB, unless that is float and the template is Norm"}});
  forbid(
      site,
      {{config.isEnableChannelSplit && (d.c.format != CubeFormat::NZ || d.c.type != Type::Float || d.c.position != GM),
        "isEnableChannelSplit, unless C is NZ of float in GM"},
       {isOneOf(d.policy, {Policy::SplitM, Policy::SplitN}) && (!d.sharesBoth() || !isInUb(d.c.position)),
        "a policy that splits tiles, unless C is in UB and both matrices have IBSHARE"}},
      Outcome::Stop);
  forbid(site,
         {{d.hasConstantTiling && (d.fixed.baseM <= 0 || d.fixed.baseN <= 0 || d.fixed.baseK <= 0),
           "a constant tiling that lacks the base sizes"}},
         Outcome::Warning);
}

void checkConfigOfMx(const abi::Site &site, const MatmulConfig &config) {
  const Rule settings[]{
      {!isNormOrMdl(config), "a template other than Norm and MDL"},
      {!config.doMultiDataLoad && config.scheduleType == ScheduleType::OUTER_PRODUCT, "OUTER_PRODUCT outside MDL"},
      {config.intrinsicsCheck, "intrinsicsCheck"},
      {config.isNBatch, "isNBatch"},
      {config.enVecND2NZ, "enVecND2NZ"},
      {config.isPerTensor, "isPerTensor"},
      {config.hasAntiQuantOffset, "hasAntiQuantOffset"},
      {config.enableMixDualMaster, "enableMixDualMaster"},
      {config.isA2B2Shared, "isA2B2Shared"},
      {config.enableKdimReorderLoad, "enableKdimReorderLoad"},
      {config.isCO1Shared, "isCO1Shared"},
      {config.enableL1BankConflictOptimise, "enableL1BankConflictOptimise"},
      {config.enableRelu, "enableRelu"}};
  for (const auto &[isSet, setting] : settings) {
    if (isSet)
      abi::failWith(&site, abi::Fault::ParameterRange, "an MX Matmul does not take {}", {setting}, "", Outcome::Error);
  }
}

int64_t blockBytes(const Kind &kind, int64_t side, int64_t k) {
  return bytesOf({.elementBytes = kind.elementBytes, .type = kind.type}, side * k);
}

} // namespace

void checkDefinition(const abi::Site &site, const Definition &d) {
  requireOfChip(site, {{!has(Feature::Load3DV2), "any product"}});
  checkTypes(site, d);
  checkFormats(site, d);
  checkConfigOfChip(site, d);
  checkConfig(site, d);
  if (d.a.hasScales) checkConfigOfMx(site, d.fixed.cfg);
  refuse(site, {{d.copyOut != nullptr, "a Matmul's DataCopyOut callback"},
                {d.policy == Policy::UsersOwn, "a MatmulPolicy of the program's own"}});
}

void checkRegistration(const abi::Site &site, const Definition &d, Link &link) {
  constexpr int32_t kMostObjects = 4;
  if (link.firstObject == nullptr) link.firstObject = &d;
  const auto commonOf = [](const Definition &each) {
    const MatmulConfig &config = each.fixed.cfg;
    return std::tuple(config.enableMixDualMaster, config.isA2B2Shared, config.isCO1Shared, each.sharesBoth());
  };
  const MatmulConfig &config = d.fixed.cfg;
  const int32_t vectorCores = abi::aicore_service_clients(&site);
  const bool isServed =
      !config.enableMixDualMaster && (link.role == Link::Role::Client || link.role == Link::Role::Server);
  forbid(site,
         {{++link.objects > kMostObjects, "more than four objects"},
          {commonOf(d) != commonOf(*link.firstObject),
           "objects that differ in enableMixDualMaster, isA2B2Shared, isCO1Shared or IBSHARE on both matrices"},
          {config.doIBShareNorm && vectorCores == 0 && !sharesCore(), "the IBShare template in a cube-only kernel"},
          {config.enableMixDualMaster && !sharesCore() && vectorCores != 1 && !(vectorCores == 2 && d.sharesBoth()),
           "enableMixDualMaster, unless the kernel is mixed 1:1, or 1:2 with IBSHARE on both matrices"},
          {isServed && d.policy == Policy::NBuffer33, "NBuffer33MatmulPolicy in a mixed kernel"},
          {isServed && config.scheduleType == ScheduleType::OUTER_PRODUCT && d.a.layout == LayoutMode::NONE,
           "OUTER_PRODUCT in a mixed kernel"},
          {isOneOf(d.policy, {Policy::SplitM, Policy::SplitN}) && vectorCores != 2,
           "a policy that splits tiles, unless the kernel is mixed 1:2"}});
}

// The model can work with any of these, and a sweep of one field breaks them, so they are warnings.
void checkGivenTiling(const abi::Site &site, const Definition &d, const TCubeTiling &t) {
  if (t.baseM <= 0 || t.baseN <= 0 || t.baseK <= 0) return;
  const MatmulConfig &config = d.fixed.cfg;
  const auto isOneOrTwo = [](int64_t value) { return value == 1 || value == 2; };
  const auto isWholePacks = [](int64_t depth, int64_t across, int64_t along) {
    return across > 0 && along > 0 && (depth == across * along || depth == 2 * across * along);
  };
  const auto overflows = [](int64_t bytes, int32_t buffers, CoreMemType memory) {
    return buffers == 2 && bytes <= room(memory) && 2 * bytes > room(memory);
  };
  const auto isRagged = [&](const Kind &kind, int64_t side) {
    return kind.format == CubeFormat::NZ &&
           (side % kFractalRows != 0 || t.singleCoreK % std::min(kFractalRows, kBlockBytes / kind.elementBytes) != 0);
  };
  const int64_t whole = t.singleCoreK / t.baseK, kBlocks = ceilDiv(t.singleCoreK, t.baseK);
  const int64_t packsOfA = ceilDiv(kBlocks, std::max(t.stepKa, 1)), packsOfB = ceilDiv(kBlocks, std::max(t.stepKb, 1));
  const bool isOuter = config.scheduleType == ScheduleType::OUTER_PRODUCT && d.a.layout == LayoutMode::NONE;
  forbid(
      site,
      {{!isOneOrTwo(int64_t{t.isBias} + 1) || !isOneOrTwo(int64_t{t.iterateOrder} + 1),
        "an isBias or an iterateOrder other than 0 or 1"},
       {!isOneOrTwo(t.dbL0A) || !isOneOrTwo(t.dbL0B) || !isOneOrTwo(t.dbL0C),
        "a dbL0A, dbL0B or dbL0C other than 1 or 2"},
       {overflows(blockBytes(d.a, t.baseM, t.baseK), t.dbL0A, CoreMemType::L0_A) ||
            overflows(blockBytes(d.b, t.baseN, t.baseK), t.dbL0B, CoreMemType::L0_B) ||
            overflows(int64_t{4} * t.baseM * t.baseN, t.dbL0C, CoreMemType::L0_C),
        "two buffers of a base block that fits L0 only once"},
       {!isWholePacks(t.depthA1, t.stepM, t.stepKa) || !isWholePacks(t.depthB1, t.stepN, t.stepKb),
        "a depthA1 or depthB1 that is not once or twice the product of its steps"},
       {isRagged(d.a, t.singleCoreM) || isRagged(d.b, t.singleCoreN), "an NZ matrix whose share is not whole fractals"},
       {config.doMultiDataLoad && ((whole > t.stepKa && t.stepM > 1) || (whole > t.stepKb && t.stepN > 1)),
        "MDL and a stepM or stepN above 1, unless one pack holds all of K"},
       {config.doMultiDataLoad &&
            std::max(packsOfA, packsOfB) % std::max<int64_t>(std::min(packsOfA, packsOfB), 1) != 0,
        "MDL and numbers of packs along K of which neither divides the other"},
       {config.doMultiDataLoad && config.doMTE2Preload != 0 &&
            whole > (config.doMTE2Preload == 1 ? t.stepKa : t.stepKb),
        "doMTE2Preload, unless one pack holds all of K"},
       {isOuter && config.doMultiDataLoad && kBlocks > 1, "OUTER_PRODUCT and more than one base block along K"},
       {isOuter && (config.iterateOrder == IterateOrder::ORDER_M ? t.stepN : t.stepM) <= 1,
        "OUTER_PRODUCT and a step of 1 across its order"}},
      Outcome::Warning);
  forbid(site, {{d.policy == Policy::NBuffer33 &&
                     (std::max(t.stepM, t.stepKa) > 3 || t.stepKa != kBlocks || t.stepKb != kBlocks),
                 "NBuffer33MatmulPolicy, unless stepM is at most 3 and one pack of at most 3 blocks holds all of K"}});
}

void checkTiling(const abi::Site &site, const Definition &d, const TCubeTiling &t) {
  constexpr int64_t kLargestSharedBlock = 32768;
  const MatmulConfig &config = d.fixed.cfg;
  const bool isBasic = config.doBasicBlock || config.doSpecialBasicBlock;
  const auto differs = [](uint32_t basic, int32_t base) { return int64_t{basic} != base; };
  forbid(site, {{isBasic && (t.singleCoreM % t.baseM != 0 || t.singleCoreN % t.baseN != 0),
                 "the BasicBlock template and a part of a base block"},
                {isBasic && (differs(config.basicM, t.baseM) || differs(config.basicN, t.baseN) ||
                             differs(config.basicK, t.baseK)),
                 "a BasicBlock template whose sizes are not the tiling's"},
                {config.isA2B2Shared && blockBytes(d.a, std::max(t.baseM, t.baseN), t.baseK) > kLargestSharedBlock,
                 "isA2B2Shared and a base block of more than 32 KiB"},
                {d.policy == Policy::SplitN &&
                     (t.singleCoreM > t.baseM || t.singleCoreN > t.baseN || t.singleCoreK > t.baseK),
                 "SplitNMatmulPolicy and more than one base block"}});
}

} // namespace aicore::sdk::matmul
