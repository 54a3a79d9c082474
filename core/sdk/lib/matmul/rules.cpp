#include "rules.h"

#include <string_view>

#include "tiling/platform/platform_ascendc.h"

namespace aicore::sdk::matmul {
namespace {

using abi::Fault;
using abi::Feature;
using abi::Type;

struct Rule {
  bool isBroken;
  const char *what;
};

void requireOfChip(const abi::Site &site, std::initializer_list<Rule> rules) {
  for (const auto &[isBroken, what] : rules) {
    if (isBroken) fail(site, Fault::WrongChip, "the Matmul library of this chip does not take {}", "", {what});
  }
}

/// The model can compute these, so the run goes on.
void forbid(const abi::Site &site, std::initializer_list<Rule> rules, abi::Outcome outcome = abi::Outcome::Error) {
  for (const auto &[isBroken, what] : rules) {
    if (isBroken)
      abi::failWith(&site, Fault::ParameterRange, "the manual forbids {} with {}", {site.api, what}, "", outcome);
  }
}

bool has(Feature feature) { return abi::aicore_chip_has(feature); }
bool lacksFixpipe() { return platform().memoryBytes[static_cast<int>(platform_ascendc::CoreMemType::FB)] == 0; }
bool interleaves(const Kind &kind) { return kind.layout == LayoutMode::BSNGD || kind.layout == LayoutMode::SBNGD; }

} // namespace

void requireRange(const abi::Site &site, const char *name, int64_t value, int64_t lowest, int64_t highest) {
  abi::aicore_require_range(&site, name, value, lowest, highest, "");
}

void requireMultiple(const abi::Site &site, const char *name, int64_t value, int64_t unit) {
  if (value > 0 && value % unit == 0) return;
  fail(site, Fault::ParameterRange, "{} of the Matmul is {}, but must be a multiple of {}", "", {name, value, unit});
}

void requireCubeOnly(const abi::Site &site, bool isOfVectorCore) {
  if (isOfVectorCore)
    fail(site, Fault::ParameterRange, "{} needs a kernel that has only cube cores", "Define ASCENDC_CUBE_ONLY.",
         {site.api});
}

bool sharesCore() { return !platform().hasSeparateCores; }

void checkDefinition(const abi::Site &site, const Definition &definition) {
  const auto &[a, b, c, bias, fixed, copyOut, copyA, copyB] = definition;
  const MatmulConfig &config = fixed.cfg;
  const bool isShared = sharesCore();
  requireOfChip(
      site, {{!has(Feature::Load3DV2), "any product"},
             {isShared && a.type == Type::Int4, "int4b_t"},
             {!has(Feature::BFloat16Library) && (a.type == Type::BFloat16 || c.type == Type::BFloat16), "bfloat16_t"},
             {isShared && (copyOut != nullptr || copyA != nullptr || copyB != nullptr), "MatmulCallBackFunc"},
             {has(Feature::PlainMatmul) && !config.doNorm, "a template other than Norm"},
             {isShared && !config.doNorm && !config.doMultiDataLoad, "a template other than Norm and MDL"},
             {isShared && config.enableMixDualMaster, "enableMixDualMaster"},
             {isShared && config.isEnableChannelSplit, "isEnableChannelSplit"},
             {isShared && config.isPartialOutput, "isPartialOutput"},
             {isShared && config.scheduleType != ScheduleType::INNER_PRODUCT, "scheduleType"},
             {b.isSparse && !has(Feature::SparseProducts), "SparseMatmulType"}});
  forbid(site, {{b.isSparse && !config.doMultiDataLoad, "a sparse B in a template other than MDL"}});
  const auto isModelled = [](const Kind &kind) {
    return (kind.type <= Type::Float || (kind.type >= Type::Int4 && kind.type <= Type::HiFloat8)) &&
           (kind.format < CubeFormat::ZN || kind.format > CubeFormat::NN);
  };
  const Rule gaps[]{
      {!isModelled(a) || !isModelled(b) || !isModelled(c), "a Matmul of this type or format"},
      {a.type == Type::Half && b.type == Type::Int8 && lacksFixpipe(), "an anti-quantised Matmul"},
      {c.format == CubeFormat::COLUMN_MAJOR, "a column-major result of a Matmul"},
      {a.hasScales && a.format == CubeFormat::VECTOR, "an MX Matmul with a vector as its left matrix"},
      {a.isShared && b.isShared, "IBSHARE on both matrices of a Matmul"},
      {copyOut != nullptr, "a Matmul's DataCopyOut callback"},
      {config.isPartialOutput, "isPartialOutput"},
      {config.intraBlockPartSum, "intraBlockPartSum"},
  };
  for (const auto &[applies, feature] : gaps) {
    if (applies) abi::aicore_unsupported(&site, feature);
  }
}

void checkRegistration(const abi::Site &site, const Definition &definition, Link &link) {
  constexpr int32_t kMostObjects = 4;
  forbid(site, {{++link.objects > kMostObjects, "more than four objects"},
                {definition.fixed.cfg.doIBShareNorm && abi::aicore_service_clients(&site) == 0 && !sharesCore(),
                 "the IBShare template in a cube-only kernel"}});
}

void checkCall(const abi::Site &site, const Definition &definition) {
  // The model holds each call that reaches it to the chip's list.
  abi::aicore_hint(&site, 0);
  const std::string_view call = site.api;
  const bool isOfDualMaster = call == "IterateAll" || call == "WaitIterateAll" || call == "End";
  forbid(site, {{definition.fixed.cfg.enableMixDualMaster && !isOfDualMaster, "enableMixDualMaster"}});
}

void checkTransposedA(const abi::Site &site, const Kind &a) {
  requireOfChip(site,
                {{a.type == Type::Int4 || (a.type == Type::Int8 && lacksFixpipe()), "a transposed A of this type"}});
}

void checkScalarMatrix(const abi::Site &site, const Kind &kind) {
  requireOfChip(site, {{sharesCore(), "a scalar as a matrix"}});
  if (kind.type != Type::Half && kind.type != Type::Float)
    fail(site, Fault::WrongType, "a scalar as a matrix of a Matmul must be half or float");
}

void checkBias(const abi::Site &site, const Definition &definition) {
  const Type type = definition.bias.type;
  const bool isOfIntegers = hasIntegerSums({.type = definition.a.type});
  requireOfChip(site, {{type == Type::BFloat16 && !has(Feature::NzL0A), "a bias of bfloat16_t"}});
  if (isOfIntegers != (type == Type::Int32))
    fail(site, Fault::WrongType, "the bias of a Matmul must be int32_t for integer matrices, and for no others");
}

void checkTiling(const abi::Site &site, const Definition &definition, const TCubeTiling &t) {
  const MatmulConfig &config = definition.fixed.cfg;
  if (!config.doBasicBlock) return;
  const auto differs = [](uint32_t basic, int32_t base) { return int64_t{basic} != base; };
  forbid(site, {{t.singleCoreM % t.baseM != 0 || t.singleCoreN % t.baseN != 0,
                 "the BasicBlock template and a part of a base block"},
                {differs(config.basicM, t.baseM) || differs(config.basicN, t.baseN) || differs(config.basicK, t.baseK),
                 "a BasicBlock template whose sizes are not the tiling's"}});
}

void checkSequentialWrite(const abi::Site &site) {
  requireOfChip(site, {{has(Feature::PlainMatmul), "enSequentialWrite"}});
}

void checkIterate(const abi::Site &site, const Definition &definition, const Job &job, Iteration iteration) {
  if (definition.fixed.cfg.scheduleType != ScheduleType::INNER_PRODUCT)
    abi::aicore_unsupported(&site, "Iterate with a scheduleType other than INNER_PRODUCT");
  requireOfChip(site, {{!iteration.isSync && sharesCore(), "an asynchronous call"},
                       {iteration.hasOwnL0C && sharesCore(), "a result in CO1"},
                       {iteration.accumulates && has(Feature::PlainMatmul), "enPartialSum"}});
  const Kind &c = definition.c;
  forbid(site, {{iteration.accumulates && !iteration.hasOwnL0C && job.tiles() > 1,
                 "enPartialSum and more than one base block of C"},
                {iteration.hasOwnL0C && (c.position != abi::Position::CO1 || c.format != CubeFormat::NZ),
                 "a tensor in L0C, unless the type of C is CO1 and NZ"}});
}

void checkIterateAll(const abi::Site &site, const Client::Destination &c, bool isSync) {
  requireOfChip(site, {{!isSync && has(Feature::PlainMatmul), "an asynchronous call"},
                       {c.data.position != abi::Position::GM && lacksFixpipe(), "IterateAll into a LocalTensor"}});
}

void checkBatch(const abi::Site &site, const Definition &d, const Client::Destination &c, bool isSync, bool hasScale) {
  const MatmulConfig &config = d.fixed.cfg;
  const bool isInterleaved = interleaves(d.a) || interleaves(d.b);
  requireOfChip(site,
                {{sharesCore() && (isInterleaved || d.a.layout == LayoutMode::BNGS1S2), "a layout other than NORMAL"},
                 {sharesCore() && !config.isBiasBatch, "a bias that the batches share"}});
  forbid(site,
         {{!config.doNorm, "a template other than Norm"},
          {hasScale, "quantisation of the result"},
          {d.a.type == Type::Int4, "int4b_t"},
          {(interleaves(d.a) && d.a.format == CubeFormat::NZ) || (interleaves(d.b) && d.b.format == CubeFormat::NZ),
           "NZ matrices in the layouts BSNGD and SBNGD"},
          {interleaves(d.c) && c.isSequential && !isInUb(c.data), "enSequentialWrite in the layouts BSNGD and SBNGD"},
          {!isSync && isInUb(c.data), "an asynchronous result in UB"}});
  // Attention multiplies its BNGS1S2 scores by values in another layout.
  forbid(site, {{d.a.layout != d.b.layout, "different layouts of A and B"}}, abi::Outcome::Warning);
}

} // namespace aicore::sdk::matmul
