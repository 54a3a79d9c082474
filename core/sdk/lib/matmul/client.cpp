// A Matmul object's side of a product: it checks the calls, and turns them into requests.
#include "rules.h"

namespace aicore::sdk::matmul {

using abi::Fault;
using abi::Outcome;
using abi::Pipe;
using enum abi::Position;

bool Client::canStage() const { return link_ != nullptr && (isClient() || sharesCore()); }

bool Client::drainsTo(const abi::Tensor &c) const {
  return c.position == GM || (!isClient() && (!isInUb(c) || hasNewerCube()));
}

bool Client::works(const abi::Site &site) {
  admit(site);
  hasNewMatrix_ = hasNewShareOrBias_ = false;
  if (isClient()) return true;
  if (abi::aicore_core_query(&site, abi::CoreQuery::IsCube) != 0) return abi::aicore_begin_steps(&site), true;
  if (abi::aicore_service_clients(&site) == 0) {
    fail(site, Fault::ParameterRange, "{} needs a cube core, and this kernel has none",
         "Declare the kernel __cube__, or __mix__(1, 2) for both kinds.", {site.api});
  }
  return false;
}

bool Client::starts(const abi::Site &site, IterateMode mode, bool isSync) {
  const MatmulConfig &config = definition_->fixed.cfg;
  requireKept(site, (config.iterateMode & mode) != 0, "iterateMode");
  if (mode != ITERATE_MODE_ALL) forbidDualMaster(site, *definition_);
  if (!works(site)) return false;
  const Client **unended = unendedObject(site);
  if (unended == nullptr) return false;
  const Client *earlier = std::exchange(*unended, isSync && config.enableEnd ? this : nullptr);
  forbid(site,
         {{earlier != nullptr && earlier != this, "another Matmul object that has not called End"},
          {hasTiling_ && link_ == nullptr && !subBlock_ && !sharesCore(),
           "neither REGIST_MATMUL_OBJ nor SetSubBlockIdx(0) before it"},
          {isTilingGiven_ && tiling.isBias != 0 && config.enableSetBias && !hasChosenBias_,
           "a tiling whose isBias is set, and neither SetBias nor DisableBias"},
          {!config.enableReuse && !userData_, "an enableReuse of false, unless SetSelfDefineData is called"}},
         Outcome::Warning);
  return true;
}

void Client::restart() {
  ++version_;
  nextTile_ = 0;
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
    // A local tensor holds one core's share, but for the newer MDL template a matrix in L1 has the original shape.
    const bool isShare =
        isLocal && !(isInL1(given.data.position) && definition_->fixed.cfg.doMultiDataLoad && hasNewerCube());
    const Extent original = Extent::of(hasKInRows, orgSide, orgK);
    const int64_t rows = isShare ? Extent::of(hasKInRows, side, t.singleCoreK).rows : original.rows;
    const int64_t pitch = isNz ? alignUp(rows, isLocal && !hasKInRows ? std::max(width, kFractalRows) : kFractalRows)
                               : alignUp(original.columns, isLocal && kind.hasScales ? width : 1);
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
          bias_,
          t.iterateOrder == 1,
          t.dbL0C == 2,
          userInfo_,
          userData_.value_or(UserData{}),
          this,
          version_};
  if (d.a.hasScales || d.b.hasScales) addScales(job);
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
  job.wantsUnitFlag = config.enUnitFlag, job.isPartial = config.isPartialOutput;
  // With no policy, two shared matrices split a result in UB along M.
  job.policy = d.sharesBoth() && d.policy == Policy::Default && abi::aicore_service_clients(&site) == 2 ? Policy::SplitM
                                                                                                        : d.policy;
  if (config.scheduleType == ScheduleType::OUTER_PRODUCT && config.iterateOrder != IterateOrder::UNDEF)
    job.goesAlongN = config.iterateOrder == IterateOrder::ORDER_N;
  // [measured] They are the same on the 910b and the 950.
  constexpr int64_t kNormCycles = 400, kMdlCycles = 210, kConstantSaving = 80;
  job.blockCycles = (job.loadsPacks ? kMdlCycles : kNormCycles) - (d.fixed.baseM > 0 ? kConstantSaving : 0);
  checkJob(d, job, localWorkspace_);
  return job;
}

// An outer product makes two tiles at once, which lie side by side across the direction of the iteration.
Job Client::describeByTile(const abi::Site &site) const {
  Job job = describe(site);
  if (definition_->fixed.cfg.scheduleType != ScheduleType::OUTER_PRODUCT) return job;
  matmul::Factor &doubled = job.goesAlongN ? job.a : job.b;
  doubled.base *= 2, doubled.packs = ceilDiv(doubled.packs, 2);
  return job;
}

void Client::addScales(Job &job) const {
  const auto add = [&](matmul::Factor &each, const Kind &kind, const Factor &given, bool hasKInRows, int64_t orgSide,
                       int64_t orgK) {
    if (!isSet(given.scales))
      fail(job.site, Fault::ParameterRange, "the MX Matmul lacks scales",
           "Call SetTensorScaleA and SetTensorScaleB first.");
    // A local tensor holds one core's share, in rows that are padded to 32 scales or pairs.
    const bool isLocal = given.scales.position != GM, isNz = kind.scaleFormat == CubeFormat::NZ;
    const int64_t pairs = ceilDiv(isLocal ? job.k : orgK, kElementsPerScalePair);
    const int64_t pitch = isNz         ? pairs
                          : hasKInRows ? alignUp(pairs, isLocal ? kBlockBytes / 2 : 1)
                          : isLocal    ? alignUp(each.side, kBlockBytes)
                                       : orgSide;
    each.scales = {given.scales, isNz, pitch, kFractalRows};
    each.scalesHaveKInRows = hasKInRows;
  };
  add(job.a, definition_->a, a_, !a_.areScalesTransposed, tiling.M, tiling.Ka);
  add(job.b, definition_->b, b_, b_.areScalesTransposed, tiling.N, tiling.Kb);
}

void Client::requireScale(const Job &job) const {
  if (needsScale(*definition_) && !scale_ && !isSet(columnScales_))
    fail(job.site, Fault::ParameterRange, "the Matmul's result needs a scale",
         "Call SetQuantScalar or SetQuantVector.");
  checkStatedSize(job.site, columnScales_, job.b.side);
}

Output Client::outputTo(const Job &job, const abi::Tensor &data, int64_t rows, int64_t columns) const {
  const Kind &c = definition_->c;
  const MatmulConfig &config = definition_->fixed.cfg;
  const bool isNz = c.format == CubeFormat::NZ, isColumnMajor = c.format == CubeFormat::COLUMN_MAJOR;
  const int64_t perBlock = kBlockBytes / c.elementBytes, rowUnit = c.format == CubeFormat::ND_ALIGN ? perBlock : 1;
  const int64_t width = config.isEnableChannelSplit ? perBlock : std::max(perBlock, kFractalRows);
  requireScale(job);
  Output output{{data, isNz, 0, width}, false,  job.a.base * job.b.base, rowUnit,      0,
                config.enableRelu,      scale_, columnScales_,           isColumnMajor};
  output.pitch = output.pitchOf(rows, columns);
  return output;
}

Output Client::wholeOutput(const Job &job, const Destination &c) const {
  requireRange(job.site, "enAtomic", c.atomic, 0, 3);
  checkDestination(*definition_, job, c);
  if (isInUb(c.data) && !canStage() &&
      (((!drainsTo(c.data) || c.atomic != 0) && !hasTwoMasters()) || (c.isSequential && job.isSplit())))
    abi::aicore_unsupported(&job.site, "a Matmul result in UB, in a cube-only kernel,");
  if (c.atomic != 0 && isInL1(c.data.position) && !isClient())
    abi::aicore_unsupported(&job.site, "an atomic write to TSCM, in a cube-only kernel,");
  const bool isWhole = c.data.position == GM;
  const int64_t rows = isWhole ? tiling.M : job.policy == Policy::SplitM ? ceilDiv(job.a.side, 2) : job.a.side;
  const int64_t columns = isWhole ? tiling.N : job.policy == Policy::SplitN ? ceilDiv(job.b.side, 2) : job.b.side;
  Output output = outputTo(job, c.data, rows, orgKc_ != 0 ? orgKc_ : columns);
  output.isSequential = c.isSequential, output.atomic = c.atomic, output.subBlock = subBlock_.value_or(0);
  if (isWhole) output.copy = definition_->copyOut;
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

void Client::waitFor(const abi::Site &site, uint64_t ticket) {
  if (ticket != 0) link_->waitFor(site, ticket);
}

void Client::finish(const abi::Site &site, uint64_t ticket, bool isSync, Awaited awaited) {
  forbid(site, {{isSync && awaited != Awaited::Nothing, "a promise to wait, unless sync is false"}}, Outcome::Warning);
  if (isSync) return waitFor(site, ticket);
  if (awaited == Awaited::Nothing) return;
  requireRange(site, "the number of results that nothing has waited for", awaitedCount_ + 1, 1, kMostAwaited);
  awaited_[(firstAwaited_ + awaitedCount_++) % kMostAwaited] = {ticket, awaited};
  if (isClient()) ++link_->owedWaits, link_->lastAwaited = site;
}

void Client::waitForOldest(const abi::Site &site, Awaited kind) {
  if (kind == Awaited::Batch) forbidDualMaster(site, *definition_);
  if (!works(site) && !hasTwoMasters()) return;
  if (awaitedCount_ == 0) {
    // The example on its page waits for a synchronous batch.
    const bool followsExample = kind == Awaited::Batch && std::exchange(hasSyncBatch_, false);
    return abi::failWith(&site, Fault::ParameterRange, "{} has nothing to wait for", {site.api},
                         "The chip would hang. It needs an earlier asynchronous call whose wait argument is true.",
                         followsExample ? Outcome::Warning : Outcome::Stop);
  }
  --awaitedCount_;
  if (isClient()) --link_->owedWaits;
  const auto &oldest = awaited_[firstAwaited_++ % kMostAwaited];
  forbid(site, {{oldest.kind != kind, "an asynchronous call that the other wait belongs to"}});
  waitFor(site, oldest.ticket);
}

bool Client::iterate(const abi::Site &site, bool isSync, bool accumulates, const abi::Tensor *into) {
  if (!starts(site, ITERATE_MODE_NORMAL, isSync)) return false;
  const Job job = describeByTile(site);
  checkIterate(site, *definition_, job, {isSync, accumulates, into});
  requireScale(job);
  requireCubeOnly(site, into != nullptr && isClient());
  refuse(site, {{hasResult_ && !accumulates && definition_->fixed.cfg.isCO1Shared,
                 "keeping several tiles in L0C with isCO1Shared"}});
  if (std::exchange(hasFirstTerm_, false) && accumulates && !hasResult_) restoreFirstTerm(site);
  if (isClient()) slot_->ahead.reset();
  if (isSync || !isClient()) return multiplyNext(job, true, accumulates, into);
  nextCached_ = 0, firstCachedTicket_ = 0, nextTile_ = 0;
  if (accumulates) return multiplyNext(job, false, true, nullptr);
  iterateAhead(job);
  return true;
}

// A result for GM, or for the UB of two cores, is made when GetTensorC names its place.
void Client::iterateAhead(Job job) {
  hasResult_ = false;
  stageOperands(job);
  slot_->ahead = std::make_unique<Job>(job), hasFirstTerm_ = job.tiles() == 1;
  if (definition_->sharesBoth()) return;
  const bool isCached = definition_->c.position != GM;
  if (!isSet(workspace_)) {
    abi::failWith(&job.site, Fault::ParameterRange, "an asynchronous Iterate needs a workspace", {},
                  "Call SetWorkspace first.", isCached ? Outcome::Stop : Outcome::Warning);
  }
  if (!isCached) return;
  firstCachedTicket_ = submit({Action::EachTile, job, cacheFor(job)}, job.tiles()) - job.tiles() + 1;
}

const Job *Client::jobAhead() const {
  return isClient() && slot_->ahead != nullptr && slot_->ahead->version == version_ ? slot_->ahead.get() : nullptr;
}

void Client::restoreFirstTerm(const abi::Site &site) {
  if (slot_->ahead == nullptr) return;
  // The sum may go to the place in the workspace that this term is still being written to.
  waitFor(site, std::exchange(firstCachedTicket_, 0));
  submit({Action::Multiply, *slot_->ahead}, 1);
}

Output Client::cacheFor(const Job &job) const {
  Output cache = outputTo(job, workspace_, 0, 0);
  cache.isSequential = true;
  // The guide asks only for as many elements as the share has.
  if (isShort(workspace_, job.tiles() * cache.tileStride)) cache.tileStride = Output::kPacked;
  return cache;
}

bool Client::multiplyNext(const Job &job, bool isSync, bool accumulates, const abi::Tensor *into) {
  if (nextTile_ == job.tiles()) return restart(), false;
  Request request{.action = Action::Multiply, .job = job, .tile = nextTile_++, .accumulates = accumulates};
  stageOperands(request.job);
  if (into != nullptr) request.output.data = *into;
  if (const uint64_t ticket = submit(request, 1); isSync) waitFor(job.site, ticket);
  if (nextTile_ == job.tiles()) checkStatedSizes(*definition_, job, nullptr);
  hasResult_ = into == nullptr;
  return true;
}

abi::Tensor Client::takeCachedTile(const Job &job) {
  if (firstCachedTicket_ == 0 || nextCached_ >= job.tiles())
    fail(job.site, Fault::ParameterRange, "the Matmul has no tile to give",
         "Call Iterate<false> first, once for all its tiles.");
  waitFor(job.site, firstCachedTicket_ + nextCached_);
  return cacheFor(job).place(job, nextCached_++).data;
}

abi::Tensor Client::getCachedTile(const abi::Site &site, bool isSync, uint8_t atomic) {
  checkTileCall(site, *definition_);
  if (!works(site)) return workspace_;
  requireOfChip(site, {{sharesCore(), "an asynchronous call"}});
  requireRange(site, "enAtomic", atomic, 0, 3);
  forbid(site, {{isSync, "sync set to true"}});
  const Job job = describe(site);
  hasFirstTerm_ = false;
  if (!hasResult_ || !isSet(workspace_) || job.tiles() != 1) return takeCachedTile(job);
  // A sum of enPartialSum is still in L0C.
  hasResult_ = false;
  waitFor(site, drainTile(job, 0, cacheFor(job), false));
  return workspace_;
}

void Client::checkPadding(const abi::Site &site, bool doPad, bool hasSizes) {
  forbid(site, {{doPad || hasSizes, "a reserved parameter that is not left at its default"}},
         doPad ? Outcome::Error : Outcome::Warning);
}

void Client::getTile(const abi::Site &site, bool isSync, const Destination *first, const Destination *second) {
  checkTileCall(site, *definition_);
  if (!works(site)) return;
  const Job job = describeByTile(site);
  checkIterate(site, *definition_, job, {.isSync = isSync});
  checkTileDestination(job, *definition_, *first, second, isClient());
  hasFirstTerm_ = false;
  if (!hasResult_ && !isSync && firstCachedTicket_ != 0) {
    const abi::Tensor cached = takeCachedTile(job);
    if (second == nullptr && isInUb(first->data) && first->atomic == 0)
      return fetchTile(job, nextCached_ - 1, cached, wholeOutput(job, *first), false);
    // Only the cube core combines a tile with what is there, or writes it to GM, so it makes the tile again.
    nextTile_ = nextCached_ - 1;
  }
  if (!hasResult_ && !isSync) {
    Job remade = jobAhead() != nullptr ? *jobAhead() : job;
    remade.site = site;
    multiplyNext(remade, true, false, nullptr);
  }
  if (!std::exchange(hasResult_, false) || nextTile_ == 0)
    fail(site, Fault::ParameterRange, "the Matmul has no tile to give", "Call Iterate first.");
  const int64_t tile = nextTile_ - 1;
  for (const Destination *c : {first, second}) {
    if (c == nullptr) continue;
    Output output = wholeOutput(job, *c);
    output.tileStride = 0;
    const bool keepsResult = c == first && second != nullptr;
    if (c->isSequential && c->data.position == GM && definition_->fixed.cfg.scheduleType == ScheduleType::OUTER_PRODUCT)
      drainPair(job, tile, output, keepsResult);
    else waitFor(site, drainTile(job, tile, output, keepsResult));
  }
}

MatrixOffset Client::placeOfTile(const abi::Site &site) {
  if (!works(site)) return {};
  abi::failWith(&site, Fault::ParameterRange, "{} is reserved, so a chip may not give its result", {site.api}, "",
                Outcome::Warning);
  const Job job = describeByTile(site);
  const int64_t index = (nextTile_ == 0 && jobAhead() != nullptr ? nextCached_ : nextTile_) - 1;
  if (index < 0) fail(site, Fault::ParameterRange, "the Matmul has no tile to give", "Call Iterate first.");
  const auto [row, column] = job.tile(index);
  const Output whole = outputTo(job, {.elementBytes = 1}, tiling.M, orgKc_ != 0 ? orgKc_ : tiling.N);
  const auto narrow = [](int64_t value) { return static_cast<int32_t>(value); };
  return {narrow(whole.place(job, index).data.offset), narrow(row * job.a.base), narrow(column * job.b.base),
          narrow(job.a.sideOf(row)), narrow(job.b.sideOf(column))};
}

void Client::waitForTile(const abi::Site &site) {
  admit(site);
  forbidDualMaster(site, *definition_);
  if (isClient()) order(site, Pipe::MTE2, Pipe::V);
}

uint64_t Client::multiplyAll(const Job &job, const Output &output) {
  hasResult_ = hasFirstTerm_ = false;
  const bool isDirect = drainsTo(output.data);
  if (!isDirect && isInUb(output.data) && (job.isTriangular() || definition_->sharesBoth()))
    return sumProducts({&job, 1}, output, false);
  Job staged = job;
  stageOperands(staged);
  if (!isDirect) return multiplyThroughGm(staged, output);
  return submit({.action = Action::All, .job = staged, .output = output, .isJoint = definition_->sharesBoth()}, 1);
}

uint64_t Client::sumProducts(std::span<const Job> terms, const Output &output, bool accumulates) {
  hasResult_ = hasFirstTerm_ = false;
  uint64_t ticket = 0;
  for (int64_t tile = 0; tile < terms.front().tiles(); ++tile) {
    for (const Job &term : terms) {
      Request request{.action = Action::Multiply,
                      .job = term,
                      .tile = tile,
                      .accumulates = accumulates || &term != terms.data(),
                      .resumes = accumulates};
      stageOperands(request.job);
      submit(request, 1);
    }
    ticket = drainTile(terms.back(), tile, output, false);
  }
  return ticket;
}

void Client::iterateAll(const abi::Site &site, const Destination &c, bool isSync, bool isAwaited, bool isFake) {
  if (!starts(site, ITERATE_MODE_ALL, isSync && !isFake)) {
    if (hasTwoMasters() && link_->role == Link::Role::Idle) followProduct(site, c, isSync, isAwaited);
    return;
  }
  const Definition &d = *definition_;
  checkIterateAll(site, d, c, isSync, isFake);
  forbid(site, {{isAwaited && c.data.position != GM, "a promise to wait for a result outside GM"}}, Outcome::Warning);
  if (isClient() && d.fixed.cfg.doIBShareNorm && d.a.isShared != d.b.isShared) ++link_->sharedProducts;
  uint64_t ticket = 0;
  if (!isFake) {
    restart();
    const Job job = describe(site);
    if (hasTwoMasters()) leadProduct(job, wholeOutput(job, c));
    else ticket = multiplyAll(job, wholeOutput(job, c));
    if (isSync) waitFor(site, ticket);
    checkStatedSizes(d, job, &c.data);
  } else if (d.sharesBoth()) {
    ticket = submit({.action = Action::Release, .job = {.site = site}, .isJoint = true}, 1);
    if (hasTwoMasters()) link_->announce(site, nullptr);
  }
  finish(site, ticket, isSync, isAwaited ? Awaited::Product : Awaited::Nothing);
}

void Client::end(const abi::Site &site) {
  if (const Client **unended = unendedObject(site); unended != nullptr && *unended == this) *unended = nullptr;
  const bool holdsBuffers = hasResult_ || nextTile_ != 0;
  hasResult_ = hasFirstTerm_ = hasNewMatrix_ = hasNewShareOrBias_ = false;
  restart();
  if (holdsBuffers && works(site)) submit({.action = Action::Release, .job = {.site = site}}, 1);
}

} // namespace aicore::sdk::matmul
