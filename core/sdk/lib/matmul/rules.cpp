// The rules of a Matmul's calls. Breaking one is only a warning where the pages are not firm on it.
#include "rules.h"

#include "intent.h"

namespace aicore::sdk::matmul {

using abi::Fault;
using abi::Outcome;
using abi::Type;
using platform_ascendc::CoreMemType;
using enum abi::Position;

namespace {

bool interleaves(const Kind &kind) { return kind.layout == LayoutMode::BSNGD || kind.layout == LayoutMode::SBNGD; }
bool isOuterProduct(const Definition &d) { return d.fixed.cfg.scheduleType == ScheduleType::OUTER_PRODUCT; }
bool hasRaggedRows(const Definition &d, const Job &job) {
  return d.c.format == CubeFormat::ND && job.b.side * d.c.elementBytes % kBlockBytes != 0;
}

void checkOperand(const abi::Site &site, const abi::Tensor &data) {
  requireOfChip(site, {{isInL1(data.position) && lacksFixpipe(), "an operand in TSCM"}});
  forbid(site,
         {{isSet(data) && data.position != GM && !isInUb(data) && !isInL1(data.position),
           "a tensor outside GM, VECOUT and TSCM"}},
         Outcome::Stop);
  forbid(site, {{isInUb(data) && data.position != VECOUT, "a tensor in UB whose position is not VECOUT"}},
         Outcome::Warning);
}

bool isMisplaced(const Factor &factor, const Kind &kind) {
  return (!factor.constant && placeOf(factor.data.position) != placeOf(kind.position)) ||
         (isSet(factor.scales.data) && placeOf(factor.scales.data.position) != placeOf(kind.scalePosition));
}

/// Whether a chip with no Fixpipe has anything to convert or to pass on in a buffer of its own.
bool passesThroughUb(const Definition &d, const Job &job) {
  return d.c.position == GM || d.c.format != CubeFormat::NZ || !job.a.isNz || !job.b.isNz ||
         (isSet(job.bias) && d.bias.position != VECCALC);
}

// In GM the last tile of C may be all that is left of the tensor.
void checkRoomForTile(const Definition &d, const Job &job, const abi::Tensor &c) {
  const int64_t smallest = job.a.sideOf(job.a.blocks() - 1) * job.b.sideOf(job.b.blocks() - 1);
  forbid(job.site,
         {{!d.sharesBoth() && isShort(c, isInUb(c) ? job.a.base * job.b.base : smallest),
           "a tensor of fewer than baseM x baseN elements"}},
         Outcome::Warning);
}

// The table of combinations and the page of IterateBatch have it.
void checkResultType(const abi::Site &site, const Definition &d) {
  requireOfChip(site,
                {{d.c.type == Type::BFloat16 && !abi::aicore_chip_has(abi::Feature::BFloat16Library), "bfloat16_t"}},
                Outcome::Warning);
}

void checkPitches(const Definition &d, const Job &job) {
  constexpr int64_t kLongestPitch = 65535;
  const auto isLong = [](const Factor &each) { return !each.isNz && !each.constant && each.pitch > kLongestPitch; };
  // The newer cube's copies can take such rows, but the page of IterateNBatch makes no exception for it.
  forbid(job.site,
         {{(isLong(job.a) || isLong(job.b)) && !d.fixed.cfg.intrinsicsCheck && !d.a.hasScales,
           "rows of more than 65535 elements, unless intrinsicsCheck is set"}},
         hasNewerCube() ? Outcome::Warning : Outcome::Error);
}

} // namespace

void requireOfChip(const abi::Site &site, std::initializer_list<Rule> rules, Outcome outcome) {
  for (const auto &[isBroken, what] : rules) {
    if (isBroken)
      abi::failWith(&site, Fault::WrongChip, "the Matmul library of this chip does not take {}", {what}, "", outcome);
  }
}

void forbid(const abi::Site &site, std::initializer_list<Rule> rules, Outcome outcome) {
  for (const auto &[isBroken, what] : rules) {
    if (isBroken)
      abi::failWith(&site, Fault::ParameterRange, "the manual forbids {} with {}", {site.api, what}, "", outcome);
  }
}

void refuse(const abi::Site &site, std::initializer_list<Rule> gaps) {
  for (const auto &[applies, feature] : gaps) {
    if (applies) abi::aicore_unsupported(&site, feature);
  }
}

void requireRange(const abi::Site &site, const char *name, int64_t value, int64_t lowest, int64_t highest) {
  abi::aicore_require_range(&site, name, value, lowest, highest, "");
}

void requireMultiple(const abi::Site &site, const char *name, int64_t value, int64_t unit) {
  if (value > 0 && value % unit == 0) return;
  fail(site, Fault::ParameterRange, "{} of the Matmul is {}, but must be a multiple of {}", "", {name, value, unit});
}

void requireCubeOnly(const abi::Site &site, bool isOfVectorCore, Outcome outcome) {
  if (!isOfVectorCore) return;
  abi::failWith(&site, Fault::ParameterRange, "{} needs a kernel that has only cube cores", {site.api},
                "Define ASCENDC_CUBE_ONLY.", outcome);
}

bool sharesCore() { return !platform().hasSeparateCores; }

bool lacksFixpipe() { return room(CoreMemType::FB) == 0; }
bool hasNewerCube() { return abi::aicore_chip_has(abi::Feature::NzL0A); }
bool isPlain() { return abi::aicore_chip_has(abi::Feature::PlainMatmul); }
bool isAntiQuantised(const Definition &d) { return d.a.type == Type::Half && d.b.type == Type::Int8; }
bool needsScale(const Definition &d) {
  return hasIntegerSums({.type = d.a.type}) ? d.c.type != Type::Int32 : d.c.elementBytes == 1;
}
int64_t matrixBytes(const Kind &kind, int64_t side, int64_t k) {
  return bytesOf({.elementBytes = kind.elementBytes, .type = kind.type}, side * k);
}

// The model checks each call that reaches it, even one that takes no time.
void admit(const abi::Site &site) { abi::aicore_hint(&site, 0); }

void requireKept(const abi::Site &site, bool isKept, const char *field) {
  if (isKept) return;
  abi::failWith(&site, Fault::ParameterRange, "{} is called, but {} of the MatmulConfig leaves it out",
                {site.api, field}, "", Outcome::Error);
}

void forbidDualMaster(const abi::Site &site, const Definition &definition) {
  forbid(site, {{definition.fixed.cfg.enableMixDualMaster, "enableMixDualMaster"}});
}

void checkFactor(const abi::Site &site, const Kind &kind, bool isB, const abi::Tensor &data, bool isTransposed) {
  checkOperand(site, data);
  requireOfChip(site,
                {{isTransposed && !isB && (kind.type == Type::Int4 || (kind.type == Type::Int8 && lacksFixpipe())),
                  "a transposed A of this type"}});
  const bool isVector = kind.format == CubeFormat::VECTOR;
  constexpr int64_t kVectorAlignment = 16;
  forbid(site, {{kind.mayTranspose && !isTransposed && kind.elementBytes != 2,
                 "no transposition where ISTRANS is set, unless the type is half or bfloat16_t"},
                {isVector && isTransposed, "a transposed vector"},
                {isVector && data.position == GM &&
                     (reinterpret_cast<uintptr_t>(data.origin) + data.offset) % kVectorAlignment != 0,
                 "a vector that is not aligned to 16 bytes"}});
}

void checkScales(const abi::Site &site, const Kind &kind, bool isB, const abi::Tensor &data, bool isTransposed) {
  requireOfChip(site, {{!abi::aicore_chip_has(abi::Feature::ScaledProducts), site.api}});
  checkOperand(site, data);
  const bool isNz = kind.scaleFormat == CubeFormat::NZ;
  forbid(site,
         {{!kind.hasScales, "a matrix whose type is not a MatmulTypeWithScale"},
          {isNz && isTransposed != isB, "NZ scales, unless those of B are transposed and those of A are not"},
          {!isNz && isTransposed && !kind.mayTransposeScales, "transposed scales, unless SCALE_ISTRANS is set"},
          {kind.scaleFormat == CubeFormat::VECTOR && isTransposed, "a transposed vector"},
          {!isNz && isInL1(data.position), "an operand in TSCM that is not NZ"}},
         Outcome::Stop);
}

void checkScalarMatrix(const abi::Site &site, const Definition &definition, bool isB) {
  requireOfChip(site, {{sharesCore(), "a scalar as a matrix"}});
  if (const Type type = (isB ? definition.b : definition.a).type; type != Type::Half && type != Type::Float)
    fail(site, Fault::WrongType, "a scalar as a matrix of a Matmul must be half or float");
  forbid(site, {{!isB && definition.fixed.cfg.doBasicBlock, "the BasicBlock template"}});
}

void checkBias(const abi::Site &site, const Definition &d, const abi::Tensor &data) {
  const Type type = d.bias.type;
  // The page of SetLocalWorkspace knows a bias there.
  if (data.position != VECCALC || !lacksFixpipe()) checkOperand(site, data);
  requireOfChip(site, {{type == Type::BFloat16 && !hasNewerCube(), "a bias of bfloat16_t"},
                       {type == Type::Half && d.a.type == Type::BFloat16 && sharesCore(),
                        "a bias of half for matrices of bfloat16_t"}});
  if (hasIntegerSums({.type = d.a.type}) ? type != Type::Int32 : type < Type::Half || type > Type::Float)
    fail(site, Fault::WrongType,
         "the bias of a Matmul must be int32_t for integer matrices, and half, bfloat16_t or float for others");
  forbid(site,
         {{d.fixed.cfg.isPartialOutput, "isPartialOutput"},
          {d.fixed.cfg.enableMixDualMaster && data.position != GM, "enableMixDualMaster and a bias outside GM"},
          {d.c.type == Type::Int8 && d.bias.elementBytes == 2, "a 16-bit bias for a result of int8_t"},
          {hasNewerCube() && isInL1(data.position) && d.bias.elementBytes == 4 && data.offset % (2 * kBlockBytes) != 0,
           "a 32-bit bias in TSCM that is not aligned to 64 bytes"}});
  // The bias has the type of C unless it is given its own.
  forbid(site,
         {{d.bias.format != CubeFormat::ND && d.bias.format != d.c.format, "a bias whose format is not ND"},
          {type == Type::Half && (isAntiQuantised(d) || (d.a.type == Type::BFloat16 && d.c.type == Type::BFloat16)),
           "a bias of half for these types of A, B and C"}},
         Outcome::Warning);
}

void checkJob(const Definition &d, const Job &job, const abi::Tensor &localWorkspace) {
  const auto differs = [](const Kind &kind, bool isTransposed) {
    return kind.scaleFormat != CubeFormat::NZ && kind.mayTransposeScales != isTransposed;
  };
  const bool isScaled = isSet(job.a.scales.data);
  const auto hasOddRows = [&](const Factor &each) {
    return each.width > kBlockBytes && each.extent(job.k).columns % 2 != 0;
  };
  const auto workspaceOf = [&](const Factor &each) {
    return isInUb(each.scales.data) && !each.scales.isNz ? workspaceForScales(each.scalesHaveKInRows, each.side, job.k)
                                                         : 0;
  };
  const int64_t forScales = workspaceOf(job.a) + workspaceOf(job.b);
  forbid(job.site, {{isScaled && isSet(job.bias) &&
                         (differs(d.a, !job.a.scalesHaveKInRows) || differs(d.b, job.b.scalesHaveKInRows)),
                     "a bias, and scales that are not transposed as SCALE_ISTRANS says"},
                    {isScaled && job.hasLocalFactor() && ceilDiv(job.k, kElementsPerScalePair / 2) % 2 != 0,
                     "a matrix outside GM, and an odd number of MX scales along K"},
                    {hasOddRows(job.a) || hasOddRows(job.b), "a four-bit matrix whose share has an odd inner axis"},
                    {d.a.format == CubeFormat::VECTOR && job.a.side != 1, "a vector as A, and an M other than 1"}});
  forbid(
      job.site,
      {{!isSet(localWorkspace) && ((lacksFixpipe() && passesThroughUb(d, job)) ||
                                   (d.fixed.cfg.enVecND2NZ && (hasNewerCube() || lacksFixpipe())) || forScales != 0),
        "no buffer from SetLocalWorkspace"},
       {isMisplaced(job.a, d.a) || isMisplaced(job.b, d.b), "a matrix that is not where its MatmulType says"},
       {isShort(localWorkspace, forScales), "a buffer from SetLocalWorkspace that is smaller than the ND scales in UB"},
       {(job.a.constant && job.a.side != 1) || (job.b.constant && job.b.side != 1),
        "a scalar as a matrix, and an M or N other than 1"}},
      Outcome::Warning);
  if (d.a.layout == LayoutMode::NONE && !hasNewerCube()) checkPitches(d, job);
}

void checkStatedSize(const abi::Site &site, const abi::Tensor &tensor, int64_t elements) {
  forbid(site, {{isShort(tensor, elements), "a tensor whose stated size is less than the core's share"}},
         Outcome::Warning);
}

void checkStatedSizes(const Definition &d, const Job &job, const abi::Tensor *c) {
  for (const Factor *each : {&job.a, &job.b}) {
    if (each->copy == nullptr)
      checkStatedSize(job.site, each->data, each->side * job.k / (isSet(each->indices.data) ? 2 : 1));
    checkStatedSize(job.site, each->scales.data, each->side * job.k / kElementsPerScalePair);
  }
  checkStatedSize(job.site, job.bias, job.b.side);
  if (c != nullptr && !d.sharesBoth() && d.copyOut == nullptr) checkStatedSize(job.site, *c, job.a.side * job.b.side);
}

void checkDestination(const Definition &d, const Job &job, const Client::Destination &c) {
  const bool isLocal = c.data.position != GM;
  requireOfChip(job.site, {{c.isSequential && isPlain(), "enSequentialWrite"},
                           {c.atomic != 0 && isLocal && sharesCore(), "an atomic write outside GM"}});
  forbid(job.site,
         {{isLocal && !isInUb(c.data) && !isInL1(c.data.position), "a tensor outside GM, VECIN and TSCM"},
          {isLocal && d.c.format == CubeFormat::COLUMN_MAJOR, "a column-major matrix outside GM"}},
         Outcome::Stop);
  forbid(job.site,
         {{d.fixed.cfg.isPartialOutput && !c.isSequential, "isPartialOutput, unless enSequentialWrite is set"}});
  forbid(job.site,
         {{hasRaggedRows(d, job) && (lacksFixpipe() || (isLocal && (hasNewerCube() || isPlain()))),
           "an ND result whose rows are not whole 32-byte blocks"}},
         Outcome::Warning);
  refuse(job.site, {{isLocal && c.atomic != 0 && d.sharesBoth(), "an atomic write of a tile that two cores share"}});
}

void checkTileCall(const abi::Site &site, const Definition &d) {
  requireKept(site, d.fixed.cfg.enableGetTensorC, "enableGetTensorC");
  forbidDualMaster(site, d);
}

void checkTileDestination(const Job &job, const Definition &d, const Client::Destination &first,
                          const Client::Destination *second, bool isClient) {
  const abi::Site &site = job.site;
  const abi::Tensor &last = (second != nullptr ? *second : first).data;
  requireOfChip(site, {{second != nullptr && isPlain(), "a result in both GM and UB"}});
  requireOfChip(site, {{isInUb(last) && d.c.format != CubeFormat::NZ && lacksFixpipe(), "a tile in UB that is not NZ"}},
                Outcome::Warning);
  forbid(site, {{second != nullptr && !isClient && !sharesCore(), "a result in both GM and UB, in a cube-only kernel"}},
         Outcome::Stop);
  checkRoomForTile(d, job, first.data);
  if (second != nullptr) checkRoomForTile(d, job, last);
  checkResultType(site, d);
}

void checkIterate(const abi::Site &site, const Definition &d, const Job &job, Iteration iteration) {
  const abi::Tensor *own = iteration.ownL0C;
  requireOfChip(site, {{!iteration.isSync && sharesCore(), "an asynchronous call"},
                       {own != nullptr && sharesCore(), "a result in CO1"},
                       {iteration.accumulates && isPlain(), "enPartialSum"},
                       {d.sharesBoth() && !hasNewerCube(), "IBSHARE on both matrices, except for IterateAll into GM"}});
  if (own != nullptr && own->type != (hasIntegerSums(job.a.data) ? Type::Int32 : Type::Float))
    fail(site, Fault::WrongType, "a Matmul's tensor in L0C must be int32_t for integer matrices, and float for others");
  forbid(site, {{iteration.accumulates && own == nullptr && job.a.blocks() * job.b.blocks() > 1,
                 "enPartialSum and more than one base block of C"},
                {own != nullptr && (d.c.position != CO1 || d.c.format != CubeFormat::NZ),
                 "a tensor in L0C, unless the type of C is CO1 and NZ"},
                {isOuterProduct(d) && !d.fixed.cfg.doNorm, "OUTER_PRODUCT in a template other than Norm"},
                {d.policy == Policy::NBuffer33, "NBuffer33MatmulPolicy"}});
  const bool isOneBlock = job.a.side == job.a.base && job.b.side == job.b.base;
  forbid(site,
         {{iteration.accumulates && !isOneBlock && (own != nullptr || job.a.blocks() * job.b.blocks() == 1),
           "enPartialSum and a share of C that is not exactly one base block"}},
         Outcome::Warning);
  refuse(site, {{d.sharesBoth() && d.c.position == GM, "Iterate into GM with IBSHARE on both matrices"}});
}

void checkIterateAll(const abi::Site &site, const Definition &d, const Client::Destination &c, bool isSync,
                     bool isFake) {
  const bool isLocal = c.data.position != GM;
  requireOfChip(site, {{!isSync && isPlain(), "an asynchronous call"},
                       {isLocal && lacksFixpipe(), "IterateAll into a LocalTensor"},
                       {isLocal && d.sharesBoth() && !hasNewerCube(),
                        "IBSHARE on both matrices, except for IterateAll into GM"}});
  checkResultType(site, d);
  forbid(site, {{d.fixed.cfg.isPartialOutput, "isPartialOutput"}}, Outcome::Stop);
  forbid(site, {{isInUb(c.data) && c.data.position != VECIN, "a tensor in UB whose position is not VECIN"}},
         Outcome::Warning);
  forbid(site, {{isFake && !d.fixed.cfg.doIBShareNorm && !d.sharesBoth(), "fakeMsg outside the IBShare template"}});
  refuse(site, {{d.sharesBoth() && isInL1(c.data.position), "a result in TSCM with IBSHARE on both matrices"}});
}

void checkBatchInUb(const Definition &d, const Job &job) {
  forbid(job.site, {{hasRaggedRows(d, job), "rows in UB that are not whole 32-byte blocks, unless C is ND_ALIGN"}});
}

void checkBatch(const Definition &d, const Job &job, const Client::Destination &c, bool isSync, bool hasScale) {
  const abi::Site &site = job.site;
  const MatmulConfig &config = d.fixed.cfg;
  const bool isNormal = d.a.layout == LayoutMode::NORMAL && d.b.layout == LayoutMode::NORMAL,
             endsInUb = isInUb(c.data) || (config.isNBatch && isInUb(d.c.position)),
             isAllInUb = isInUb(c.data) && isInUb(job.a.data) && isInUb(job.b.data);
  const auto isInterleavedNz = [](const Kind &kind) { return interleaves(kind) && kind.format == CubeFormat::NZ; };
  requireOfChip(
      site, {{sharesCore() && !isNormal, "a layout other than NORMAL"},
             {sharesCore() && !config.isBiasBatch, "a bias that the batches share"},
             {hasNewerCube() && (isInUb(job.a.data) || isInUb(job.b.data)), "a batch whose factors are in UB"},
             {hasNewerCube() && isInUb(c.data) && d.a.layout != LayoutMode::BSNGD && d.c.layout != LayoutMode::BSNGD,
              "a batch into UB in a layout other than BSNGD"},
             {hasNewerCube() && !isNormal && (isInL1(d.a.position) || isInL1(d.b.position)),
              "a batch from TSCM in a layout other than NORMAL"}});
  forbid(site, {{!config.doNorm, "a template other than Norm"},
                {d.a.layout == LayoutMode::NONE || d.b.layout == LayoutMode::NONE, "a matrix whose layout is NONE"},
                {hasScale || d.c.elementBytes == 1, "quantisation of the result"},
                {d.a.type == Type::Int4, "int4b_t"},
                {isInterleavedNz(d.a) || isInterleavedNz(d.b) || isInterleavedNz(d.c),
                 "NZ matrices in the layouts BSNGD and SBNGD"},
                {interleaves(d.c) && c.isSequential && !endsInUb, "enSequentialWrite in the layouts BSNGD and SBNGD"},
                {!config.isBiasBatch && config.batchMode == BatchMode::SINGLE_LARGE_THAN_L1,
                 "SINGLE_LARGE_THAN_L1 and a bias that the batches share"},
                {!isSync && isInUb(c.data), "an asynchronous result in UB"}});
  if (isInUb(c.data)) checkBatchInUb(d, job), checkRoomForTile(d, job, c.data);
  // Attention multiplies its BNGS1S2 scores by values in another layout.
  forbid(site,
         {{d.a.layout != d.b.layout, "different layouts of A and B"},
          {!interleaves(d.c) && c.isSequential && c.data.position == GM && !config.isNBatch,
           "enSequentialWrite for a batch in GM"},
          {interleaves(d.c) && c.isSequential && endsInUb && !isAllInUb,
           "enSequentialWrite in the layouts BSNGD and SBNGD"},
          {!c.isSequential && isAllInUb, "all three matrices in UB, unless enSequentialWrite is set"}},
         Outcome::Warning);
  refuse(site, {{d.a.hasScales, "a batch of MX products"},
                {d.c.format == CubeFormat::COLUMN_MAJOR, "a batch of column-major results"},
                {d.sharesBoth(), "a batch with IBSHARE on both matrices"}});
}

void checkBatchShape(const Definition &d, const Job &job, const TCubeTiling &t, const Client::Batch &batch,
                     bool isClient) {
  const bool isNormal = d.a.layout == LayoutMode::NORMAL;
  const auto bytesOfOne = [&](const Factor &each) {
    const auto [rows, columns] = each.extent(job.k);
    return bytesOf(each.data, alignUp(rows, kFractalRows) * alignUp(columns, each.width));
  };
  const BatchMode mode = isNormal ? d.fixed.cfg.batchMode : BatchMode::BATCH_LESS_THAN_L1;
  const int64_t a = bytesOfOne(job.a), b = bytesOfOne(job.b), l1 = room(CoreMemType::L1);
  const auto splitsRow = [](const Kind &kind, int64_t heads, int64_t count) {
    return kind.layout == LayoutMode::BSNGD && heads % count != 0;
  };
  forbid(job.site,
         {{(interleaves(d.a) && t.ALayoutInfoN <= 0) || (interleaves(d.b) && t.BLayoutInfoN <= 0) ||
               (interleaves(d.c) && t.CLayoutInfoN <= 0),
           "a layout whose axes the tiling does not have"}},
         Outcome::Stop);
  forbid(job.site, {{mode == BatchMode::BATCH_LESS_THAN_L1 && batch.ofA * a + batch.ofB * b > l1,
                     "a batch that is larger than L1, unless its layout is NORMAL and batchMode says so"},
                    {mode == BatchMode::BATCH_LARGE_THAN_L1 && a + b > l1,
                     "one product that is larger than L1, unless batchMode is SINGLE_LARGE_THAN_L1"},
                    {splitsRow(d.a, int64_t{t.ALayoutInfoN} * t.ALayoutInfoG, batch.ofA) ||
                         splitsRow(d.b, int64_t{t.BLayoutInfoN} * t.BLayoutInfoG, batch.ofB),
                     "a batch that does not divide N x G of the layout BSNGD"},
                    {!isNormal && t.ALayoutInfoG * batch.ofB != t.BLayoutInfoG * batch.ofA,
                     "batches that are not in the ratio of the two axes G"},
                    {batch.accumulates && job.tiles() > 1, "enPartialSum and more than one base block of C"}});
  const auto lacksAxes = [](const Kind &kind, int32_t heads) { return kind.layout != LayoutMode::NONE && heads <= 0; };
  forbid(job.site,
         {{Intent::of(t) &&
               (lacksAxes(d.a, t.ALayoutInfoN) || lacksAxes(d.b, t.BLayoutInfoN) || lacksAxes(d.c, t.CLayoutInfoN)),
           "a layout whose axes the tiling does not have"},
          {batch.strideC != 0, "a reserved parameter that is not left at its default"},
          {batch.accumulates && job.tiles() == 1 && (job.a.side != job.a.base || job.b.side != job.b.base),
           "enPartialSum and a share of C that is not exactly one base block"},
          {t.BatchNum < (isClient ? std::max(batch.ofA, batch.ofB) : 1),
           "a batch that is larger than BatchNum of the tiling"},
          {isOuterProduct(d) && job.kBlocks() > 1, "OUTER_PRODUCT and more than one base block along K"}},
         Outcome::Warning);
  checkPitches(d, job);
}

} // namespace aicore::sdk::matmul
