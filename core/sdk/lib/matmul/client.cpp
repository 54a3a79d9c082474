// A Matmul object's side of the work: it checks its calls, turns them into requests, and moves data to and from UB.
#include "rules.h"

namespace aicore::sdk::matmul {
namespace {

using abi::Fault;
using abi::Pipe;
using enum abi::Position;

/// Copies a matrix between GM and UB, and no byte more where the rows allow that.
void copyMatrix(const abi::Site &site, const Stored &dst, const Stored &src, int64_t rows, int64_t columns) {
  const int64_t lines = dst.isNz ? ceilDiv(columns, dst.width) : rows,
                length = bytesOf(dst.data, dst.isNz ? rows * dst.width : columns);
  const auto strideOf = [&](const Stored &each) {
    return bytesOf(each.data, each.pitch * (each.isNz ? each.width : 1));
  };
  const auto gapOf = [&](const Stored &each) {
    return isInUb(each.data) ? (strideOf(each) - length) / kBlockBytes : strideOf(each) - length;
  };
  const bool areAligned = strideOf(isInUb(dst.data) ? dst : src) % kBlockBytes == 0;
  if (!areAligned && lines > 1 && dst.pitch != src.pitch) {
    fail(site, Fault::Misaligned, "the rows of the Matmul's matrix in UB do not start on 32-byte blocks",
         "Make N a multiple of 32 bytes, or give C the format ND_ALIGN.");
  }
  constexpr int64_t kMostLines = 4095;
  const abi::Padding padding;
  for (int64_t line = 0; line < (areAligned ? lines : 1); line += kMostLines) {
    const abi::Tensor to = atByte(dst.data, line * strideOf(dst)), from = atByte(src.data, line * strideOf(src));
    const abi::Bursts bursts = areAligned
                                   ? abi::Bursts{std::min(kMostLines, lines - line), length, gapOf(src), gapOf(dst)}
                                   : abi::Bursts{1, (lines - 1) * strideOf(dst) + length, 0, 0};
    abi::aicore_copy_padded(&site, &to, &from, &bursts, &padding);
  }
}

/// A TSCM queue hands over to MTE1, which a vector core does not use otherwise.
void copyFromTscm(const abi::Site &site, const abi::Tensor &dst, abi::Tensor src, int64_t elements) {
  const abi::Bursts bursts{1, ceilDiv(bytesOf(src, elements), kBlockBytes), 0, 0};
  src.position = TSCM;
  order(site, Pipe::MTE1, Pipe::MTE3);
  abi::aicore_copy_bursts(&site, &dst, &src, &bursts);
  order(site, Pipe::MTE3, Pipe::MTE1);
}

void copyToUb(const abi::Site &site, const Stored &dst, const Stored &src, int64_t rows, int64_t columns, bool isSync) {
  order(site, Pipe::V, Pipe::MTE2);
  copyMatrix(site, dst, src, rows, columns);
  // The next request, which may overwrite the source, follows MTE3.
  order(site, Pipe::MTE2, Pipe::MTE3);
  if (isSync) order(site, Pipe::MTE2, Pipe::V);
}

int64_t elementsOf(const Stored &matrix, int64_t rows, int64_t columns) {
  return matrix.pitch * (matrix.isNz ? alignUp(columns, matrix.width) : rows);
}

/// The elements from one matrix of a batch to the next. A layout that interleaves them also sets the pitch.
int64_t batchStride(Stored &matrix, LayoutMode layout, int64_t rows, int64_t columns, int64_t heads, int64_t batches) {
  if (layout == LayoutMode::BSNGD || layout == LayoutMode::SBNGD) {
    matrix.pitch = (layout == LayoutMode::SBNGD ? batches : 1) * heads * columns;
    return columns;
  }
  matrix.pitch = matrix.isNz ? alignUp(rows, kFractalRows) : columns;
  return elementsOf(matrix, rows, columns);
}

} // namespace

void Client::attach(const abi::Site &site, Link &link) {
  link_ = &link;
  checkRegistration(site, *definition_, link);
  if (definition_->fixed.cfg.enableMixDualMaster)
    link.role = link.role == Link::Role::Server   ? Link::Role::Direct
                : link.role == Link::Role::Client ? Link::Role::Idle
                                                  : link.role;
}

void Client::init(const abi::Site &site, const TCubeTiling *given) {
  checkDefinition(site, *definition_);
  const MatmulApiStaticTiling &fixed = definition_->fixed;
  tiling = given != nullptr ? *given : TCubeTiling{};
#define AICORE_FIELD(name) tiling.name = fixed.name > 0 ? fixed.name : tiling.name;
  AICORE_CUBE_TILING_FIELDS(AICORE_FIELD)
#undef AICORE_FIELD
  if (given == nullptr) {
    const auto fill = [](int32_t &field, int32_t value) { field = field > 0 ? field : value; };
    fill(tiling.M, tiling.singleCoreM), fill(tiling.N, tiling.singleCoreN);
    fill(tiling.Ka, tiling.singleCoreK), fill(tiling.Kb, tiling.singleCoreK);
    for (int32_t *two : {&tiling.depthA1, &tiling.depthB1, &tiling.dbL0A, &tiling.dbL0B}) fill(*two, 2);
  }
  isBiasAllowed_ = given == nullptr || tiling.isBias != 0;
  hasTiling_ = true;
  orgKc = 0;
  restart();
}

void Client::admit(const abi::Site &site) const { checkCall(site, *definition_); }

bool Client::canStage() const { return link_ != nullptr && (isClient() || sharesCore()); }

bool Client::works(const abi::Site &site) const {
  admit(site);
  if (isClient()) return true;
  if (abi::aicore_core_query(&site, abi::CoreQuery::IsCube) != 0) return abi::aicore_begin_steps(&site), true;
  if (abi::aicore_service_clients(&site) == 0) {
    fail(site, Fault::ParameterRange, "{} needs a cube core, and this kernel has none",
         "Declare the kernel __cube__, or __mix__(1, 2) for both kinds.", {site.api});
  }
  return false;
}

void Client::restart() {
  ++version_;
  nextTile_ = 0;
}

void Client::setFactor(const abi::Site &site, bool isB, const abi::Tensor &data, bool isTransposed) {
  const Kind &kind = isB ? definition_->b : definition_->a;
  if (isTransposed && !kind.mayTranspose) {
    fail(site, Fault::ParameterRange, "{} transposes a matrix whose MatmulType does not allow it",
         "The chip would give wrong numbers. Set ISTRANS, the fourth argument of MatmulType.", {site.api});
  }
  if (isTransposed && !isB) checkTransposedA(site, kind);
  Factor &factor = isB ? b_ : a_;
  factor.constant.reset();
  factor.data = data, factor.isTransposed = isTransposed != (kind.format == CubeFormat::COLUMN_MAJOR);
  restart();
}

void Client::setConstant(const abi::Site &site, bool isB, uint64_t bits) {
  const Kind &kind = isB ? definition_->b : definition_->a;
  checkScalarMatrix(site, kind);
  (isB ? b_ : a_) = {.data = {.elementBytes = kind.elementBytes, .type = kind.type, .position = GM},
                     .isTransposed = isB,
                     .constant = bits};
  restart();
}

void Client::setIndices(const abi::Site &site, const abi::Tensor &indices) {
  admit(site);
  requireCubeOnly(site, isClient());
  b_.indices = indices;
  restart();
}

void Client::setBatches(const abi::Site &site, int64_t ofA, int64_t ofB) {
  admit(site);
  requireCubeOnly(site, isClient());
  batchA = ofA, batchB = ofB;
}

void Client::setScales(const abi::Site &site, bool isB, const abi::Tensor &data, bool isTransposed) {
  admit(site);
  const Kind &kind = isB ? definition_->b : definition_->a;
  if (data.position != GM) abi::aicore_unsupported(&site, "MX scales of a Matmul that are not in GM");
  if (isTransposed && (!kind.mayTransposeScales || kind.scaleFormat == CubeFormat::NZ)) {
    fail(site, Fault::ParameterRange, "{} transposes scales whose MatmulTypeWithScale does not allow it",
         "They must be ND, with SCALE_ISTRANS set.", {site.api});
  }
  Factor &factor = isB ? b_ : a_;
  factor.scales = viewAs<uint16_t>(data), factor.areScalesTransposed = isTransposed;
  restart();
}

void Client::setHf32(const abi::Site &site, bool isOn, int64_t transMode) {
  requireRange(site, "transMode", transMode, 0, 1);
  requireCubeOnly(site, isOn && isClient());
  roundsToHf32_ = isOn, tiesGoAway_ = transMode == 1;
}

void Client::setBias(const abi::Site &site, const abi::Tensor &data) {
  if (hasTiling_ && !isBiasAllowed_) {
    fail(site, Fault::ParameterRange, "SetBias is called, but isBias of the Matmul's tiling is 0",
         "Call EnableBias(true) on the tiler.");
  }
  checkBias(site, *definition_);
  if (definition_->fixed.cfg.enableSetBias) bias = data;
}

void Client::setSingleShape(int64_t m, int64_t n, int64_t k) {
  for (const auto &[field, value] :
       {std::pair{&tiling.singleCoreM, m}, {&tiling.singleCoreN, n}, {&tiling.singleCoreK, k}})
    *field = value != -1 ? static_cast<int32_t>(value) : *field;
  restart();
}

Job Client::describe(const abi::Site &site) const {
  if (!hasTiling_)
    fail(site, Fault::ParameterRange, "the Matmul has no tiling", "Pass one to REGIST_MATMUL_OBJ, or call Init.");
  if (!isSet(a_.data) || !isSet(b_.data))
    fail(site, Fault::ParameterRange, "the Matmul lacks a matrix", "Call SetTensorA and SetTensorB first.");
  const TCubeTiling &t = tiling;
  requireRange(site, "singleCoreM", t.singleCoreM, 1);
  requireRange(site, "singleCoreN", t.singleCoreN, 1);
  requireRange(site, "singleCoreK", t.singleCoreK, 1);
  requireMultiple(site, "baseM", t.baseM, kFractalRows);
  requireMultiple(site, "baseN", t.baseN, kFractalRows);
  requireMultiple(site, "baseK", t.baseK,
                  definition_->a.hasScales          ? kElementsPerScalePair
                  : definition_->b.isSparse         ? kSparseDepth
                  : perBlock(a_.data) > kBlockBytes ? perBlock(a_.data)
                                                    : std::min(kFractalRows, perBlock(a_.data)));
  checkTiling(site, *definition_, t);
  const auto factor = [&](const Kind &kind, const Factor &given, bool hasKInRows, int64_t side, int64_t orgSide,
                          int64_t orgK, int64_t base, int64_t step, int64_t depth, int64_t l0Buffers) {
    const bool isLocal = given.data.position != GM,
               isNz = (kind.format == CubeFormat::NZ && !given.constant) || (isLocal && !isInUb(given.data));
    const int64_t width = perBlock(given.data);
    const int64_t rows = isLocal ? (hasKInRows ? side : t.singleCoreK) : (hasKInRows ? orgSide : orgK);
    const int64_t pitch = isNz ? alignUp(rows, isLocal && !hasKInRows ? std::max(width, kFractalRows) : kFractalRows)
                               : (hasKInRows ? orgK : orgSide);
    requireRange(site, "a matrix's original size", pitch, 1);
    if (!isNz && width > kBlockBytes) requireMultiple(site, "the inner axis of a four-bit matrix", pitch, 2);
    if (isNz) requireMultiple(site, hasKInRows ? "baseK" : "a base size", hasKInRows ? t.baseK : base, width);
    step = std::clamp<int64_t>(step, 1, std::max<int64_t>(depth, 1));
    return matmul::Factor{{given.data, isNz, pitch, width},
                          hasKInRows,
                          nullptr,
                          side,
                          base,
                          step,
                          std::clamp<int64_t>(depth / step, 1, kMostPacks),
                          l0Buffers != 1};
  };
  const Definition &d = *definition_;
  Job job{site,
          factor(d.a, a_, !a_.isTransposed, t.singleCoreM, t.M, t.Ka, t.baseM, t.stepKa, t.depthA1, t.dbL0A),
          factor(d.b, b_, b_.isTransposed, t.singleCoreN, t.N, d.b.isSparse ? t.Kb / 2 : t.Kb, t.baseN, t.stepKb,
                 t.depthB1, t.dbL0B),
          t.singleCoreK,
          t.baseK,
          bias,
          t.iterateOrder == 1,
          t.dbL0C == 2,
          userInfo,
          userData,
          this,
          version_};
  const auto addScales = [&](matmul::Factor &each, const Kind &kind, const Factor &given, bool hasKInRows,
                             int64_t orgSide, int64_t orgK) {
    if (!isSet(given.scales))
      fail(site, Fault::ParameterRange, "the MX Matmul lacks scales",
           "Call SetTensorScaleA and SetTensorScaleB first.");
    const bool isNz = kind.scaleFormat == CubeFormat::NZ;
    each.scales = {given.scales, isNz, isNz || hasKInRows ? ceilDiv(orgK, kElementsPerScalePair) : orgSide,
                   kFractalRows};
    each.scalesHaveKInRows = hasKInRows;
  };
  if (d.a.hasScales || d.b.hasScales) {
    addScales(job.a, d.a, a_, !a_.areScalesTransposed, t.M, t.Ka);
    addScales(job.b, d.b, b_, b_.areScalesTransposed, t.N, t.Kb);
  }
  if (d.b.isSparse) {
    if (!isSet(b_.indices) || !b_.isTransposed)
      fail(site, Fault::ParameterRange, "a sparse Matmul needs a transposed B, and its indices",
           "Call SetTensorB with isTransposeB set, and SetSparseIndex.");
    job.b.indices = {b_.indices, true, alignUp(t.N, kFractalRows), kIndexBytes};
  }
  job.a.constant = a_.constant, job.b.constant = b_.constant;
  job.roundsToHf32 = roundsToHf32_, job.hf32Tie = tiesGoAway_ ? abi::Tie::AwayFromZero : abi::Tie::ToEven;
  job.a.copy = d.copyA, job.b.copy = d.copyB;
  const MatmulConfig &config = d.fixed.cfg;
  job.loadsPacks = config.doMultiDataLoad || config.doSpecialMDL;
  job.wantsUnitFlag = config.enUnitFlag;
  // [measured] They are the same on the 910b and the 950.
  constexpr int64_t kNormCycles = 400, kMdlCycles = 210, kConstantSaving = 80;
  job.blockCycles = (job.loadsPacks ? kMdlCycles : kNormCycles) - (d.fixed.baseM > 0 ? kConstantSaving : 0);
  return job;
}

// The cube core cannot reach UB, so an operand that is there goes through GM.
void Client::stageOperands(Job &job) {
  const auto stage = [&](Stored &matrix, Link::Staging purpose, const Kind &kind, int64_t rows, int64_t columns) {
    if (!isSet(matrix.data) || matrix.data.position == GM) return;
    if (!canStage() && isInUb(matrix.data))
      abi::aicore_unsupported(&job.site, "a Matmul operand in UB, in a cube-only kernel,");
    if (!isClient() && !isInUb(matrix.data)) return;
    const Stored source = matrix;
    matrix.data = link_->stage(job.site, purpose, kind, elementsOf(matrix, rows, columns));
    if (!isInUb(source.data))
      return copyFromTscm(job.site, matrix.data, source.data, elementsOf(matrix, rows, columns));
    order(job.site, Pipe::V, Pipe::MTE3);
    copyMatrix(job.site, matrix, source, rows, columns);
    order(job.site, Pipe::MTE3, Pipe::V);
  };
  const auto stageFactor = [&](matmul::Factor &each, Link::Staging purpose, const Kind &kind) {
    stage(each, purpose, kind, each.hasKInRows ? each.side : job.k, each.hasKInRows ? job.k : each.side);
  };
  stageFactor(job.a, Link::kForA, definition_->a);
  stageFactor(job.b, Link::kForB, definition_->b);
  Stored row{job.bias, false, job.b.side, 1};
  stage(row, Link::kForBias, definition_->bias, 1, job.b.side);
  job.bias = row.data;
}

Output Client::outputTo(const Job &job, const abi::Tensor &data, int64_t rows, int64_t columns) const {
  const Kind &c = definition_->c;
  const MatmulConfig &config = definition_->fixed.cfg;
  const bool isNz = c.format == CubeFormat::NZ;
  const int64_t perBlock = kBlockBytes / c.elementBytes, rowUnit = c.format == CubeFormat::ND_ALIGN ? perBlock : 1;
  const int64_t width = config.isEnableChannelSplit ? perBlock : std::max(perBlock, kFractalRows);
  if (hasIntegerSums(job.a.data) ? c.type != abi::Type::Int32 : c.elementBytes == 1) {
    if (scale == 0 && !isSet(scales))
      fail(job.site, Fault::ParameterRange, "the Matmul's result needs a scale",
           "Call SetQuantScalar or SetQuantVector.");
  }
  return {{data, isNz, isNz ? alignUp(rows, kFractalRows) : alignUp(columns, rowUnit), width},
          false,
          job.a.base * job.b.base,
          rowUnit,
          0,
          config.enableRelu,
          scale,
          scales};
}

Output Client::wholeOutput(const Job &job, const Destination &c) const {
  requireRange(job.site, "enAtomic", c.atomic, 0, 3);
  if (c.isSequential && c.data.position == GM) checkSequentialWrite(job.site);
  if (isInUb(c.data) && !canStage())
    abi::aicore_unsupported(&job.site, "a Matmul result in UB, in a cube-only kernel,");
  if (c.data.position != GM && !isInUb(c.data) && isClient())
    abi::aicore_unsupported(&job.site, "a Matmul result in TSCM, unless the kernel is cube-only,");
  const bool isWhole = c.data.position == GM;
  Output output = outputTo(job, c.data, isWhole ? tiling.M : job.a.side,
                           orgKc != 0 ? orgKc
                           : isWhole  ? tiling.N
                                      : job.b.side);
  output.isSequential = c.isSequential;
  output.atomic = isWhole ? c.atomic : 0;
  return output;
}

uint64_t Client::submit(Request request, int64_t replies) {
  if (isClient()) return link_->send(request, replies);
  // One core orders a request as two would.
  if (sharesCore()) order(request.job.site, Pipe::MTE3, Pipe::MTE2);
  execute(request);
  if (sharesCore() && request.action != Action::Release) abi::aicore_barrier(&request.job.site, Pipe::All);
  return 0;
}

void Client::finish(const abi::Site &site, uint64_t ticket, bool isSync, bool isAwaited) {
  if (isSync && ticket != 0) link_->waitFor(site, ticket);
  if (isSync || !isAwaited) return;
  requireRange(site, "the number of results that nothing has waited for", awaitedCount_ + 1, 1, kMostAwaited);
  awaited_[(firstAwaited_ + awaitedCount_++) % kMostAwaited] = ticket;
}

void Client::waitForOldest(const abi::Site &site) {
  if (!works(site)) return;
  if (awaitedCount_ == 0) {
    fail(site, Fault::ParameterRange, "{} has nothing to wait for",
         "The chip would hang. It needs an earlier asynchronous call whose wait argument is true.", {site.api});
  }
  --awaitedCount_;
  finish(site, awaited_[firstAwaited_++ % kMostAwaited], true, false);
}

bool Client::iterate(const abi::Site &site, bool isSync, bool accumulates, const abi::Tensor *into) {
  if (!works(site)) return false;
  Job job = describe(site);
  checkIterate(site, *definition_, job, {isSync, accumulates, into != nullptr});
  if (into != nullptr && isClient())
    abi::aicore_unsupported(&site, "a Matmul result in CO1, unless the kernel is cube-only,");
  if (!isSync && isClient()) {
    // A result for GM is made when GetTensorC names its place.
    nextCached_ = 0, firstCachedTicket_ = 0;
    if (definition_->c.position == GM) return true;
    if (!isSet(workspace))
      fail(site, Fault::ParameterRange, "an asynchronous Iterate needs a workspace", "Call SetWorkspace first.");
    stageOperands(job);
    Output cache = outputTo(job, workspace, 0, 0);
    cache.isSequential = true;
    firstCachedTicket_ = submit({Action::EachTile, job, cache}, job.tiles()) - job.tiles() + 1;
    return true;
  }
  if (nextTile_ == job.tiles()) return restart(), false;
  stageOperands(job);
  Request request{.action = Action::Multiply, .job = job, .tile = nextTile_++, .accumulates = accumulates};
  if (into != nullptr) request.output.data = *into;
  finish(site, submit(request, 1), true, false);
  hasResult_ = into == nullptr;
  return true;
}

void Client::fetchTile(const Job &job, int64_t tile, const abi::Tensor &from, const Destination &c, bool isSync) const {
  Output source = outputTo(job, from, 0, 0), target = wholeOutput(job, c);
  source.isSequential = true, source.tileStride = target.tileStride = 0;
  const auto [row, column] = job.tile(tile);
  copyToUb(job.site, target.place(job, tile), source.place(job, tile), job.a.sideOf(row), job.b.sideOf(column), isSync);
}

abi::Tensor Client::getCachedTile(const abi::Site &site) {
  if (!works(site)) return workspace;
  const Job job = describe(site);
  if (firstCachedTicket_ == 0 || nextCached_ >= job.tiles())
    fail(site, Fault::ParameterRange, "the Matmul has no tile to give",
         "Call Iterate<false> first, once for all its tiles.");
  link_->waitFor(site, firstCachedTicket_ + nextCached_);
  return atElement(workspace, nextCached_++ * job.a.base * job.b.base);
}

void Client::getTile(const abi::Site &site, bool isSync, const Destination *first, const Destination *second) {
  if (!works(site)) return;
  const Job job = describe(site);
  checkIterate(site, *definition_, job, {.isSync = isSync});
  if (!hasResult_ && !isSync && firstCachedTicket_ != 0 && second == nullptr && isInUb(first->data)) {
    const abi::Tensor cached = getCachedTile(site);
    return fetchTile(job, nextCached_ - 1, cached, *first, false);
  }
  if (!hasResult_ && !isSync) iterate(site, true, false, nullptr);
  if (!std::exchange(hasResult_, false) || nextTile_ == 0)
    fail(site, Fault::ParameterRange, "the Matmul has no tile to give", "Call Iterate first.");
  const int64_t tile = nextTile_ - 1;
  for (const Destination *c : {first, second}) {
    if (c == nullptr) continue;
    Output output = wholeOutput(job, *c);
    output.tileStride = 0;
    if (isInUb(c->data)) {
      output.data = link_->stage(site, Link::kForC, definition_->c, job.a.base * alignUp(job.b.base, output.width));
      output.isSequential = true;
    }
    const bool keepsResult = c == first && second != nullptr;
    finish(site, submit({Action::Drain, job, output, tile, false, keepsResult}, 1), true, false);
    if (isInUb(c->data)) fetchTile(job, tile, output.data, *c, true);
  }
}

void Client::waitForTile(const abi::Site &site) {
  admit(site);
  if (isClient()) order(site, Pipe::MTE2, Pipe::V);
}

uint64_t Client::multiplyAll(const Job &job, const Output &output) {
  hasResult_ = false;
  if (!isInUb(output.data)) return submit({Action::All, job, output}, 1);
  Output staged = output;
  staged.isSequential = false;
  staged.data = link_->stage(job.site, Link::kForC, definition_->c, elementsOf(output, job.a.side, job.b.side));
  link_->waitFor(job.site, submit({Action::All, job, staged}, 1));
  copyToUb(job.site, output, staged, job.a.side, job.b.side, true);
  return 0;
}

void Client::iterateAll(const abi::Site &site, const Destination &c, bool isSync, bool isAwaited, bool isFake) {
  if (!works(site)) return;
  checkIterateAll(site, c, isSync);
  uint64_t ticket = 0;
  if (!isFake) {
    restart();
    Job job = describe(site);
    stageOperands(job);
    ticket = multiplyAll(job, wholeOutput(job, c));
  }
  finish(site, ticket, isSync, isAwaited);
}

void Client::iterateBatch(const abi::Site &site, const Destination &c, const Batch &batch, bool isSync,
                          bool isAwaited) {
  if (!works(site)) return;
  const Definition &d = *definition_;
  const TCubeTiling &t = tiling;
  const int64_t count = std::max(batch.ofA, batch.ofB);
  requireRange(site, "batchA", batch.ofA, 1);
  requireRange(site, "batchB", batch.ofB, 1);
  requireMultiple(site, "the larger batch", count, std::min(batch.ofA, batch.ofB));
  if (t.CLayoutInfoG == 1 && (t.ALayoutInfoG > 1 || t.BLayoutInfoG > 1))
    abi::aicore_unsupported(&site, "a batch that is summed over G");
  checkBatch(site, d, c, isSync, scale != 0 || isSet(scales));
  Job first = describe(site);
  const auto strideOf = [&](matmul::Factor &each, LayoutMode layout, int64_t given, int64_t heads, int64_t batches) {
    const int64_t dense = batchStride(each, layout, each.hasKInRows ? each.side : first.k,
                                      each.hasKInRows ? first.k : each.side, heads, batches);
    return given != 0 ? given : dense;
  };
  const int64_t strideA = strideOf(first.a, d.a.layout, batch.strideA, int64_t{t.ALayoutInfoN} * t.ALayoutInfoG,
                                   t.ALayoutInfoB),
                strideB = strideOf(first.b, d.b.layout, batch.strideB, int64_t{t.BLayoutInfoN} * t.BLayoutInfoG,
                                   t.BLayoutInfoB);
  Output output = wholeOutput(first, {c.data, c.atomic, false});
  const int64_t strideC = batchStride(output, d.c.layout, first.a.side, alignUp(first.b.side, output.rowUnit),
                                      int64_t{t.CLayoutInfoN} * t.CLayoutInfoG, t.CLayoutInfoB);
  uint64_t ticket = 0;
  for (int64_t i = 0; i < batch.loops * count; ++i) {
    Job job = first;
    job.version = ++version_;
    job.a.data = atElement(job.a.data, i / (count / batch.ofA) * strideA);
    job.b.data = atElement(job.b.data, i / (count / batch.ofB) * strideB);
    if (d.fixed.cfg.isBiasBatch) job.bias = atElement(job.bias, i * job.b.side);
    stageOperands(job);
    output.data = atElement(c.data, i * strideC);
    ticket = multiplyAll(job, output);
    if (i == 0) firstCachedTicket_ = ticket;
  }
  finish(site, ticket, isSync, isAwaited);
}

void Client::iterateBatchesAhead(const abi::Site &site, const Batch &batch, bool isSync, bool isAwaited) {
  if (!definition_->fixed.cfg.isNBatch)
    fail(site, Fault::ParameterRange, "IterateNBatch needs a MatmulConfig whose isNBatch is true");
  if (works(site) && !isSet(workspace))
    fail(site, Fault::ParameterRange, "IterateNBatch needs a workspace", "Call SetWorkspace first.");
  nextCached_ = 0;
  iterateBatch(site, {workspace, 0, false}, batch, isSync, isAwaited);
  cachedMatrices_ = batch.loops * std::max(batch.ofA, batch.ofB);
}

abi::Tensor Client::getBatch(const abi::Site &site, int64_t matrices, const abi::Tensor *local) {
  if (!works(site)) return workspace;
  requireRange(site, "the number of matrices taken", nextCached_ + matrices, 1, cachedMatrices_);
  const Job job = describe(site);
  const Output dense = outputTo(job, workspace, job.a.side, job.b.side);
  const int64_t size = elementsOf(dense, job.a.side, job.b.side);
  const abi::Tensor cached = atElement(workspace, std::exchange(nextCached_, nextCached_ + matrices) * size);
  finish(site, firstCachedTicket_ != 0 ? firstCachedTicket_ + nextCached_ - 1 : 0, true, false);
  if (local != nullptr) copyToUb(site, {*local, false, 0, 1}, {cached, false, 0, 1}, 1, matrices * size, true);
  return cached;
}

void Client::end(const abi::Site &site) {
  const bool holdsBuffers = hasResult_ || nextTile_ != 0;
  hasResult_ = false;
  restart();
  if (holdsBuffers && works(site)) submit({.action = Action::Release, .job = {.site = site}}, 1);
}

} // namespace aicore::sdk::matmul
