// What a Matmul object is told before a product: its tiling, its operands and its settings.
#include <cstring>

#include "rules.h"

namespace aicore::sdk::matmul {

using abi::Fault;
using abi::Outcome;
using enum abi::Position;

namespace {

[[noreturn]] void failBias(const abi::Site &site) {
  fail(site, Fault::ParameterRange, "SetBias is called, but isBias of the Matmul's tiling is 0",
       "Call EnableBias(true) on the tiler.");
}

} // namespace

void Client::attach(const abi::Site &site, Link &link) {
  link_ = &link, slot_ = &link.slots[link.objects % Link::kMostObjects], hasFirstTerm_ = false, subBlock_.reset();
  checkRegistration(site, *definition_, link);
  if (!definition_->fixed.cfg.enableMixDualMaster || !isOneOf(link.role, {Link::Role::Server, Link::Role::Client}))
    return;
  link.role = link.role == Link::Role::Server ? Link::Role::Direct : Link::Role::Idle;
  link.hasTwoMasters = true;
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
  for (const int32_t depth : {2, 1}) {
    if (bytesInL1(d, t) > d.fixed.shareL1Size && d.fixed.depthA1 <= 0)
      t.stepKa = t.stepKb = 1, t.depthA1 = t.depthB1 = depth;
  }
  if (bytesInL1(d, t) <= d.fixed.shareL1Size) return;
  abi::failWith(&site, Fault::BufferCapacity, "the Matmul's constant tiling needs {} bytes of L1, but its l1Size is {}",
                {bytesInL1(d, t), d.fixed.shareL1Size}, "", Outcome::Error);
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

void Client::setUserData(const abi::Site &site, uint64_t data) {
  admit(site);
  requireKept(site, definition_->fixed.cfg.enableSetDefineData, "enableSetDefineData");
  forbidDualMaster(site, *definition_);
  forbid(site, {{hasNewMatrix_, "a matrix that was set before it"}});
  userData_ = UserData{.words = {data}};
}

void Client::setUserStruct(const abi::Site &site, const void *data, size_t bytes) {
  requireOfChip(site, {{!hasNewerCube(), "a struct for SetSelfDefineData"}});
  setUserData(site, 0);
  UserData copy{.isStruct = true};
  refuse(site, {{bytes > sizeof copy.words, "a struct of more than 128 bytes as the data of a Matmul's callback"}});
  std::memcpy(copy.words.data(), data, std::min(bytes, sizeof copy.words));
  userData_ = copy;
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

} // namespace aicore::sdk::matmul
