// A Matmul object's side of the work: it checks its calls, and turns them into requests.
#include "rules.h"

namespace aicore::sdk::matmul {

using abi::Fault;
using abi::Outcome;
using abi::Pipe;
using enum abi::Position;

namespace {

[[noreturn]] void failBias(const abi::Site &site) {
  fail(site, Fault::ParameterRange, "SetBias is called, but isBias of the Matmul's tiling is 0",
       "Call EnableBias(true) on the tiler.");
}

} // namespace

void Client::attach(const abi::Site &site, Link &link) {
  link_ = &link, subBlock_.reset();
  checkRegistration(site, *definition_, link);
  if (definition_->fixed.cfg.enableMixDualMaster)
    link.role = link.role == Link::Role::Server   ? Link::Role::Direct
                : link.role == Link::Role::Client ? Link::Role::Idle
                                                  : link.role;
}

void Client::init(const abi::Site &site, const TCubeTiling *given, bool isInGm) {
  const Definition &d = *definition_;
  admit(site);
  checkDefinition(site, d);
  if (link_ == nullptr) checkKernelType(site, d);
  if (isInGm) checkTilingInGm(site, d);
  tiling = given != nullptr ? *given : TCubeTiling{};
#define AICORE_FIELD(name) tiling.name = d.fixed.name > 0 ? d.fixed.name : tiling.name;
  AICORE_CUBE_TILING_FIELDS(AICORE_FIELD)
#undef AICORE_FIELD
  if (given == nullptr) {
    const auto fill = [](int32_t &field, int32_t value) { field = field > 0 ? field : value; };
    fill(tiling.M, tiling.singleCoreM), fill(tiling.N, tiling.singleCoreN);
    fill(tiling.Ka, tiling.singleCoreK), fill(tiling.Kb, tiling.singleCoreK);
    for (int32_t *two : {&tiling.depthA1, &tiling.depthB1, &tiling.dbL0A, &tiling.dbL0B}) fill(*two, 2);
  }
  if (d.fixed.shareL1Size >= 0) fitConstantTiling(site);
  isTilingGiven_ = given != nullptr;
  if (!allowsBias() && isSet(std::exchange(bias_, {})) && !hasTiling_) failBias(site);
  hasTiling_ = true;
  orgKc_ = 0, hasNewMatrix_ = hasNewShareOrBias_ = false;
  if (given != nullptr) checkGivenTiling(site, d, *given, isClient());
  restart();
}

// The packs get shallower until they fit the L1 that GetMatmulApiTiling was given.
void Client::fitConstantTiling(const abi::Site &site) {
  const Definition &d = *definition_;
  TCubeTiling &t = tiling;
  const auto needed = [&] {
    return (isInL1(d.a.position) ? 0 : t.depthA1 * matrixBytes(d.a, t.baseM, t.baseK)) +
           (isInL1(d.b.position) ? 0 : t.depthB1 * matrixBytes(d.b, t.baseN, t.baseK));
  };
  for (const int32_t depth : {2, 1}) {
    if (needed() > d.fixed.shareL1Size && d.fixed.depthA1 <= 0) t.stepKa = t.stepKb = 1, t.depthA1 = t.depthB1 = depth;
  }
  if (needed() <= d.fixed.shareL1Size) return;
  abi::failWith(&site, Fault::BufferCapacity, "the Matmul's constant tiling needs {} bytes of L1, but its l1Size is {}",
                {needed(), d.fixed.shareL1Size}, "", Outcome::Error);
}

bool Client::canStage() const { return link_ != nullptr && (isClient() || sharesCore()); }

bool Client::drainsToUb() const { return definition_->fixed.cfg.enableMixDualMaster && hasNewerCube(); }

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

void Client::setFactor(const abi::Site &site, bool isB, const abi::Tensor &data, bool isTransposed) {
  admit(site);
  const Kind &kind = isB ? definition_->b : definition_->a;
  if (isTransposed && !kind.mayTranspose) {
    fail(site, Fault::ParameterRange, "{} transposes a matrix whose MatmulType does not allow it",
         "The chip would give wrong numbers. Set ISTRANS, the fourth argument of MatmulType.", {site.api});
  }
  checkFactor(site, kind, isB, data, isTransposed);
  hasNewMatrix_ = true;
  Factor &factor = isB ? b_ : a_;
  factor.constant.reset();
  factor.data = data, factor.isTransposed = isTransposed != (kind.format == CubeFormat::COLUMN_MAJOR);
  restart();
}

void Client::setConstant(const abi::Site &site, bool isB, uint64_t bits) {
  admit(site);
  const Kind &kind = isB ? definition_->b : definition_->a;
  checkScalarMatrix(site, *definition_, isB);
  hasNewMatrix_ = true;
  (isB ? b_ : a_) = {.data = {.elementBytes = kind.elementBytes, .type = kind.type, .position = GM},
                     .isTransposed = isB,
                     .constant = bits};
  restart();
}

void Client::setIndices(const abi::Site &site, const abi::Tensor &indices) {
  admit(site);
  requireCubeOnly(site, isClient());
  forbid(site, {{!definition_->b.isSparse, "a B whose type is not a SparseMatmulType"}});
  b_.indices = indices;
  restart();
}

void Client::setBatches(const abi::Site &site, int64_t ofA, int64_t ofB) {
  admit(site);
  forbidDualMaster(site, *definition_);
  requireCubeOnly(site, isClient());
  requireRange(site, "batchA", ofA, 1);
  requireRange(site, "batchB", ofB, 1);
  batchA_ = ofA, batchB_ = ofB;
}

void Client::setScales(const abi::Site &site, bool isB, const abi::Tensor &data, bool isTransposed) {
  admit(site);
  forbidDualMaster(site, *definition_);
  const Kind &kind = isB ? definition_->b : definition_->a;
  checkScales(site, kind, isB, data, isTransposed);
  Factor &factor = isB ? b_ : a_;
  factor.scales = viewAs<uint16_t>(data), factor.areScalesTransposed = isTransposed;
  restart();
}

void Client::setHf32(const abi::Site &site, bool isOn, int64_t transMode) {
  admit(site);
  requireRange(site, "transMode", transMode, 0, 1);
  requireCubeOnly(site, isClient(), isOn ? Outcome::Stop : Outcome::Warning);
  roundsToHf32_ = isOn, tiesGoAway_ = transMode == 1;
}

void Client::setBias(const abi::Site &site, const abi::Tensor &data) {
  admit(site);
  if (!allowsBias()) failBias(site);
  checkBias(site, *definition_, data);
  hasChosenBias_ = hasNewShareOrBias_ = true;
  if (definition_->fixed.cfg.enableSetBias) bias_ = data;
}

void Client::disableBias(const abi::Site &site) {
  admit(site);
  hasChosenBias_ = true, bias_ = {};
}

void Client::setOrgShape(const abi::Site &site, int32_t m, int32_t n, int32_t ka, int32_t kb, int32_t kc) {
  admit(site);
  requireKept(site, definition_->fixed.cfg.enableSetOrgShape, "enableSetOrgShape");
  requireRange(site, "orgKc", kc, 0);
  forbid(site, {{hasNewMatrix_ || hasNewShareOrBias_, "a matrix, a bias or a single shape that was set before it"}},
         Outcome::Warning);
  tiling.M = m, tiling.N = n, tiling.Ka = ka, tiling.Kb = kb, orgKc_ = kc;
}

void Client::setScale(const abi::Site &site, uint64_t scale) {
  admit(site);
  checkQuantisation(site, *definition_, tiling, false);
  scale_ = scale, columnScales_ = {};
}

void Client::setColumnScales(const abi::Site &site, const abi::Tensor &scales) {
  admit(site);
  requireOfChip(site, {{scales.position != GM && sharesCore(), "quantisation parameters in L1"}});
  forbid(site, {{scales.position != GM && !isInL1(scales.position), "a tensor that is in neither GM nor L1"}},
         Outcome::Stop);
  checkQuantisation(site, *definition_, tiling, true);
  columnScales_ = scales.position != GM && isClient() ? stageColumnScales(site, scales) : scales;
}

void Client::setAntiQuant(const abi::Site &site, const AntiQuant &antiQuant) {
  admit(site);
  requireOfChip(site, {{!lacksFixpipe(), site.api}});
  const MatmulConfig &config = definition_->fixed.cfg;
  forbid(site,
         {{!isAntiQuantised(*definition_), "matrices other than an A of half and a B of int8_t"},
          {config.doMultiDataLoad && config.isPerTensor == isSet(antiQuant.scales), "this value of isPerTensor"}});
  antiQuant_ = antiQuant;
  restart();
}

void Client::setWorkspace(const abi::Site &site, const abi::Tensor &memory) {
  admit(site);
  forbidDualMaster(site, *definition_);
  workspace_ = memory;
}

void Client::setLocalWorkspace(const abi::Site &site, const abi::Tensor &buffer) {
  admit(site);
  forbidDualMaster(site, *definition_);
  requireOfChip(site, {{!lacksFixpipe() && !hasNewerCube(), site.api}}, Outcome::Error);
  forbid(site, {{!isInUb(buffer), "a tensor outside UB"}}, Outcome::Stop);
  forbid(site,
         {{buffer.position != VECCALC, "a tensor in UB whose position is not VECCALC"},
          {buffer.bytes < tiling.shareUbSize, "fewer bytes than MatmulGetTmpBufSize asks for"}},
         Outcome::Warning);
  localWorkspace_ = buffer;
}

void Client::setUserInfo(const abi::Site &site, uint64_t info) {
  admit(site);
  forbidDualMaster(site, *definition_);
  userInfo_ = info;
}

void Client::setUserData(const abi::Site &site, std::optional<uint64_t> data) {
  admit(site);
  requireKept(site, definition_->fixed.cfg.enableSetDefineData, "enableSetDefineData");
  forbidDualMaster(site, *definition_);
  requireOfChip(site, {{!data && !hasNewerCube(), "a struct for SetSelfDefineData"}});
  forbid(site, {{hasNewMatrix_, "a matrix that was set before it"}});
  if (!data && (definition_->copyA != nullptr || definition_->copyB != nullptr))
    abi::aicore_unsupported(&site, "a struct as the data of a Matmul's callback");
  userData_ = data.value_or(0);
}

void Client::setSubBlock(const abi::Site &site, uint8_t index) {
  const int32_t vectorCores = abi::aicore_service_clients(&site);
  requireOfChip(site, {{sharesCore(), site.api}}, Outcome::Error);
  forbid(site,
         {{index != 0 && link_ == nullptr, "an index other than 0, unless REGIST_MATMUL_OBJ is used"},
          {index != 0 && link_ != nullptr && index >= vectorCores, "an index that no vector core of the block has"}},
         Outcome::Warning);
  subBlock_ = index;
}

uint8_t Client::subBlock(const abi::Site &site) const {
  const int64_t own = abi::aicore_core_query(&site, abi::CoreQuery::SubBlockIndex);
  requireOfChip(site, {{sharesCore(), site.api}}, Outcome::Error);
  forbid(site, {{link_ == nullptr && !subBlock_, "neither REGIST_MATMUL_OBJ nor SetSubBlockIdx(0) before it"}});
  return subBlock_.value_or(static_cast<uint8_t>(own));
}

void Client::setSingleShape(const abi::Site &site, int64_t m, int64_t n, int64_t k) {
  admit(site);
  hasNewShareOrBias_ = true;
  for (const auto &[field, value] :
       {std::pair{&tiling.singleCoreM, m}, {&tiling.singleCoreN, n}, {&tiling.singleCoreK, k}})
    *field = value != -1 ? static_cast<int32_t>(value) : *field;
  restart();
}

void Client::setTail(const abi::Site &site, int64_t m, int64_t n, int64_t k) {
  requireKept(site, definition_->fixed.cfg.enableSetTail, "enableSetTail");
  setSingleShape(site, m, n, k);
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
    const int64_t rows = isShare ? (hasKInRows ? side : t.singleCoreK) : (hasKInRows ? orgSide : orgK);
    const int64_t pitch = isNz ? alignUp(rows, isLocal && !hasKInRows ? std::max(width, kFractalRows) : kFractalRows)
                               : alignUp(hasKInRows ? orgK : orgSide, isLocal && kind.hasScales ? width : 1);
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
          userData_.value_or(0),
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
  checkJob(d, job, isSet(localWorkspace_));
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
  if (isInUb(c.data) && !canStage() && (!drainsToUb() || c.atomic != 0 || c.isSequential))
    abi::aicore_unsupported(&job.site, "a Matmul result in UB, in a cube-only kernel,");
  if (c.atomic != 0 && isInL1(c.data.position) && !isClient())
    abi::aicore_unsupported(&job.site, "an atomic write to TSCM, in a cube-only kernel,");
  const bool isWhole = c.data.position == GM;
  const int64_t rows = isWhole ? tiling.M : job.policy == Policy::SplitM ? ceilDiv(job.a.side, 2) : job.a.side;
  const int64_t columns = isWhole ? tiling.N : job.policy == Policy::SplitN ? ceilDiv(job.b.side, 2) : job.b.side;
  Output output = outputTo(job, c.data, rows, orgKc_ != 0 ? orgKc_ : columns);
  output.isSequential = c.isSequential, output.atomic = c.atomic;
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
  if (!works(site)) return;
  if (awaitedCount_ == 0) {
    fail(site, Fault::ParameterRange, "{} has nothing to wait for",
         "The chip would hang. It needs an earlier asynchronous call whose wait argument is true.", {site.api});
  }
  --awaitedCount_;
  if (isClient()) --link_->owedWaits;
  const auto &oldest = awaited_[firstAwaited_++ % kMostAwaited];
  forbid(site, {{oldest.kind != kind, "an asynchronous call that the other wait belongs to"}});
  waitFor(site, oldest.ticket);
}

bool Client::iterate(const abi::Site &site, bool isSync, bool accumulates, const abi::Tensor *into) {
  if (!starts(site, ITERATE_MODE_NORMAL, isSync)) return false;
  Job job = describeByTile(site);
  checkIterate(site, *definition_, job, {isSync, accumulates, into});
  requireScale(job);
  refuse(site, {{hasResult_ && !accumulates && definition_->fixed.cfg.isCO1Shared,
                 "keeping several tiles in L0C with isCO1Shared"},
                {into != nullptr && isClient(), "a Matmul result in CO1, unless the kernel is cube-only,"},
                {accumulates && !isSync && isClient(), "enPartialSum in an asynchronous Iterate"}});
  if (isSync || !isClient()) return multiplyNext(job, accumulates, into);
  // A result for GM, or for the UB of two cores, is made when GetTensorC names its place.
  nextCached_ = 0, firstCachedTicket_ = 0;
  if (definition_->sharesBoth()) return true;
  const bool isCached = definition_->c.position != GM;
  if (!isSet(workspace_)) {
    abi::failWith(&site, Fault::ParameterRange, "an asynchronous Iterate needs a workspace", {},
                  "Call SetWorkspace first.", isCached ? Outcome::Stop : Outcome::Warning);
  }
  if (!isCached) return true;
  stageOperands(job);
  Output cache = outputTo(job, workspace_, 0, 0);
  cache.isSequential = true;
  firstCachedTicket_ = submit({Action::EachTile, job, cache}, job.tiles()) - job.tiles() + 1;
  return true;
}

bool Client::multiplyNext(const Job &job, bool accumulates, const abi::Tensor *into) {
  if (nextTile_ == job.tiles()) return restart(), false;
  Request request{.action = Action::Multiply, .job = job, .tile = nextTile_++, .accumulates = accumulates};
  stageOperands(request.job);
  if (into != nullptr) request.output.data = *into;
  waitFor(job.site, submit(request, 1));
  if (nextTile_ == job.tiles()) checkStatedSizes(*definition_, job, nullptr);
  hasResult_ = into == nullptr;
  return true;
}

abi::Tensor Client::takeCachedTile(const Job &job) {
  if (firstCachedTicket_ == 0 || nextCached_ >= job.tiles())
    fail(job.site, Fault::ParameterRange, "the Matmul has no tile to give",
         "Call Iterate<false> first, once for all its tiles.");
  waitFor(job.site, firstCachedTicket_ + nextCached_);
  return atElement(workspace_, nextCached_++ * job.a.base * job.b.base);
}

abi::Tensor Client::getCachedTile(const abi::Site &site, bool isSync, uint8_t atomic) {
  checkTileCall(site, *definition_);
  if (!works(site)) return workspace_;
  requireOfChip(site, {{sharesCore(), "an asynchronous call"}});
  requireRange(site, "enAtomic", atomic, 0, 3);
  forbid(site, {{isSync, "sync set to true"}});
  return takeCachedTile(describe(site));
}

void Client::checkPadding(const abi::Site &site, bool doPad, bool hasSizes) {
  refuse(site, {{doPad, "doPad"}});
  forbid(site, {{hasSizes, "a reserved parameter that is not left at its default"}}, Outcome::Warning);
}

void Client::getTile(const abi::Site &site, bool isSync, const Destination *first, const Destination *second) {
  checkTileCall(site, *definition_);
  if (!works(site)) return;
  const Job job = describeByTile(site);
  checkIterate(site, *definition_, job, {.isSync = isSync});
  checkTileDestination(job, *definition_, *first, second, isClient());
  if (!hasResult_ && !isSync && firstCachedTicket_ != 0) {
    const abi::Tensor cached = takeCachedTile(job);
    if (second == nullptr && isInUb(first->data) && first->atomic == 0)
      return fetchTile(job, nextCached_ - 1, cached, wholeOutput(job, *first), false);
    // Only the cube core combines a tile with what is there, or writes it to GM, so it makes the tile again.
    refuse(site, {{job.a.data.position != GM || job.b.data.position != GM,
                   "an asynchronous GetTensorC of local operands, unless it only copies to UB,"}});
    nextTile_ = nextCached_ - 1;
  }
  if (!hasResult_ && !isSync) multiplyNext(job, false, nullptr);
  if (!std::exchange(hasResult_, false) || nextTile_ == 0)
    fail(site, Fault::ParameterRange, "the Matmul has no tile to give", "Call Iterate first.");
  const int64_t tile = nextTile_ - 1;
  for (const Destination *c : {first, second}) {
    if (c == nullptr) continue;
    Output output = wholeOutput(job, *c);
    output.tileStride = 0;
    waitFor(site, drainTile(job, tile, output, c == first && second != nullptr));
  }
}

void Client::waitForTile(const abi::Site &site) {
  admit(site);
  forbidDualMaster(site, *definition_);
  if (isClient()) order(site, Pipe::MTE2, Pipe::V);
}

uint64_t Client::multiplyAll(const Job &job, const Output &output) {
  hasResult_ = false;
  if (drainsToUb()) return submit({Action::All, job, output}, 1);
  if (isInUb(output.data) && (job.isTriangular() || definition_->sharesBoth()))
    return sumProducts({&job, 1}, output, false);
  Job staged = job;
  stageOperands(staged);
  if (isInUb(output.data) || (output.data.position != GM && isClient())) return multiplyThroughGm(staged, output);
  return submit({.action = Action::All, .job = staged, .output = output, .isJoint = definition_->sharesBoth()}, 1);
}

uint64_t Client::sumProducts(std::span<const Job> terms, const Output &output, bool accumulates) {
  hasResult_ = false;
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
  if (!starts(site, ITERATE_MODE_ALL, isSync && !isFake)) return;
  const Definition &d = *definition_;
  checkIterateAll(site, d, c, isSync, isFake);
  forbid(site, {{isAwaited && c.data.position != GM, "a promise to wait for a result outside GM"}}, Outcome::Warning);
  if (isClient() && d.fixed.cfg.doIBShareNorm && d.a.isShared != d.b.isShared) ++link_->sharedProducts;
  uint64_t ticket = 0;
  if (!isFake) {
    restart();
    const Job job = describe(site);
    ticket = multiplyAll(job, wholeOutput(job, c));
    if (isSync) waitFor(site, ticket);
    checkStatedSizes(d, job, &c.data);
  } else if (d.sharesBoth()) {
    ticket = submit({.action = Action::Release, .job = {.site = site}, .isJoint = true}, 1);
  }
  finish(site, ticket, isSync, isAwaited ? Awaited::Product : Awaited::Nothing);
}

void Client::end(const abi::Site &site) {
  if (const Client **unended = unendedObject(site); unended != nullptr && *unended == this) *unended = nullptr;
  const bool holdsBuffers = hasResult_ || nextTile_ != 0;
  hasResult_ = hasNewMatrix_ = hasNewShareOrBias_ = false;
  restart();
  if (holdsBuffers && works(site)) submit({.action = Action::Release, .job = {.site = site}}, 1);
}

} // namespace aicore::sdk::matmul
