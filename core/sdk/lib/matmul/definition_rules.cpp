// The rules of a Matmul's template arguments.
#include <tuple>

#include "rules.h"

namespace aicore::sdk::matmul {

using abi::Feature;
using abi::Outcome;
using abi::Type;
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
  if (d.b.isSparse && b != Int8) return false;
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
  requireOfChip(site,
                {{a == Type::Int4 && (sharesCore() || hasNewerCube()), "int4b_t"},
                 {!has(Feature::BFloat16Library) && (a == Type::BFloat16 || (c == Type::BFloat16 && a != Type::Half)),
                  "bfloat16_t"},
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
  forbid(site,
         {{a.hasScales && hasColumnMajor, "a column-major matrix in an MX product"},
          {a.hasScales && a.format == VECTOR && (a.position != GM || a.scalePosition != GM), "an MX vector outside GM"},
          {b.isSparse && (b.position != GM || b.indexPosition != GM || b.layout != LayoutMode::NONE || b.isShared),
           "a sparse B, unless it and its indices are in GM, with no layout and no IBSHARE"},
          {!isOneOf(a.source, {GM, VECOUT}) || !isOneOf(b.source, {GM, VECOUT}), "a SRCPOS other than GM and VECOUT"}});
  requireOfChip(site, {{(a.source != GM || b.source != GM) && !hasNewerCube(), "SRCPOS"}}, Outcome::Warning);
}

void checkConfigOfChip(const abi::Site &site, const Definition &d) {
  const MatmulConfig &config = d.fixed.cfg;
  const bool isShared = sharesCore(), isNewer = hasNewerCube();
  requireOfChip(site, {{isShared && d.hasCallback(), "MatmulCallBackFunc"},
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
                 {d.hasConstantTiling && !isNormOrMdl(config) && !(isNewer && config.doIBShareNorm),
                  "a constant tiling in this template"},
                 {isShared && config.iterateMode != ITERATE_MODE_DEFAULT, "iterateMode"},
                 {isShared && config.isA2B2Shared, "isA2B2Shared"},
                 {isShared && config.enableKdimReorderLoad, "enableKdimReorderLoad"},
                 {!lacksFixpipe() && config.enableL1CacheUB, "enableL1CacheUB"},
                 {isNewer && config.enableDoubleCache, "enableDoubleCache"},
                 {!isNewer && config.isCO1Shared, "isCO1Shared"},
                 {!isNewer && config.enableL1BankConflictOptimise, "enableL1BankConflictOptimise"},
                 {!isNewer && config.enableRelu, "enableRelu"}},
                Outcome::Error);
  requireOfChip(site,
                {{!isNewer && !lacksFixpipe() && config.enVecND2NZ, "enVecND2NZ"},
                 {!lacksFixpipe() && config.doMultiDataLoad && !config.enableUBReuse, "enableUBReuse"},
                 {isShared && config.iterateOrder != IterateOrder::UNDEF, "iterateOrder"},
                 {isPlain() && config.aicoreIsComposed, "GetMMConfig"}},
                Outcome::Warning);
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
           "a constant tiling that lacks the base sizes"},
          {config.doMTE2Preload != 0 && !isMdl, "doMTE2Preload in a template other than MDL"},
          {config.doSpecialMDL && config.enVecND2NZ, "a reserved parameter that is not left at its default"}},
         Outcome::Warning);
}

void checkConfigOfMx(const abi::Site &site, const MatmulConfig &config) {
  const Rule settings[]{
      {!isNormOrMdl(config), "a template other than Norm and MDL"},
      {!config.doMultiDataLoad && config.scheduleType == ScheduleType::OUTER_PRODUCT, "OUTER_PRODUCT outside MDL"},
      {config.intrinsicsCheck, "intrinsicsCheck"},
      {config.isNBatch, "isNBatch"},
      {!config.isBiasBatch, "isBiasBatch"},
      {config.enVecND2NZ, "enVecND2NZ"},
      {!config.enableReuse, "enableReuse"},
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

} // namespace

void checkDefinition(const abi::Site &site, const Definition &d) {
  requireOfChip(site, {{!has(Feature::Load3DV2), "any product"}});
  checkTypes(site, d);
  checkFormats(site, d);
  checkConfigOfChip(site, d);
  checkConfig(site, d);
  if (d.a.hasScales) checkConfigOfMx(site, d.fixed.cfg);
  refuse(site, {{d.policy == Policy::UsersOwn, "a MatmulPolicy of the program's own"}});
}

void checkKernelType(const abi::Site &site, const Definition &d) {
  const MatmulConfig &config = d.fixed.cfg;
  const int32_t vectorCores = abi::aicore_service_clients(&site);
  forbid(site,
         {{config.doIBShareNorm && vectorCores == 0 && !sharesCore(), "the IBShare template in a cube-only kernel"},
          {config.enableMixDualMaster && !sharesCore() && vectorCores != 1 && !(vectorCores == 2 && d.sharesBoth()),
           "enableMixDualMaster, unless the kernel is mixed 1:1, or 1:2 with IBSHARE on both matrices"},
          {isOneOf(d.policy, {Policy::SplitM, Policy::SplitN}) && vectorCores != 2,
           "a policy that splits tiles, unless the kernel is mixed 1:2"}});
}

void checkRegistration(const abi::Site &site, const Definition &d, Link &link) {
  if (link.firstObject == nullptr) link.firstObject = &d;
  const auto commonOf = [](const Definition &each) {
    const MatmulConfig &config = each.fixed.cfg;
    return std::tuple(config.enableMixDualMaster, config.isA2B2Shared, config.isCO1Shared, each.sharesBoth());
  };
  const MatmulConfig &config = d.fixed.cfg;
  const bool isServed =
      !config.enableMixDualMaster && (link.role == Link::Role::Client || link.role == Link::Role::Server);
  forbid(site, {{++link.objects > Link::kMostObjects, "more than four objects"},
                {commonOf(d) != commonOf(*link.firstObject),
                 "objects that differ in enableMixDualMaster, isA2B2Shared, isCO1Shared or IBSHARE on both matrices"},
                {isServed && d.policy == Policy::NBuffer33, "NBuffer33MatmulPolicy in a mixed kernel"},
                {isServed && config.scheduleType == ScheduleType::OUTER_PRODUCT && d.a.layout == LayoutMode::NONE,
                 "OUTER_PRODUCT in a mixed kernel"}});
  checkKernelType(site, d);
}

} // namespace aicore::sdk::matmul
