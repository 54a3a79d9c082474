// The cube's calls on pointers, and what their pages ask for beyond what their twins do.
#include "aicore/ascendc/cube.h"
#include "aicore/c_api/cube.h"
#include "checks.h"

namespace aicore::pointers {
namespace {

enum RightPaddingMode : uint8_t { Fixed, ByChannel };

int64_t modeOfPadding(uint64_t config) { return static_cast<int64_t>(config >> 32 & 3); }

abi::LoadRepeat repeatOf(uint64_t config) {
  return {field(config, 0), field(config, 1) & 0xff, field(config, 1) >> 8 & 1, field(config, 2)};
}

} // namespace

bool bypassesL2(Site site, CacheMode cache, asc_load_l2_cache_mode highest) {
  constexpr const char *kAllowed[]{"0 or 4", "0, 1 or 4", "0, 1, 2 or 4"};
  const auto last = static_cast<int64_t>(highest);
  if (cache.number != 4 && (cache.number < 0 || cache.number > last))
    warnOfValue(site, "l2_cache_ctl", cache.number, kAllowed[last]);
  return cache.bypassesL2;
}

bool hasFractalForm(Pointer dst, Pointer src) {
  return dst.type == src.type && (kOlderFractals >> static_cast<int>(dst.type) & 1) != 0;
}

void checkPaddedToL1(Site site, Pointer dst, Pointer src, int64_t bytes, bool padsWithConstant) {
  requireType(site, dst.type, kNumbers | kHiFloat8);
  if (src.type != dst.type) failMixedTypes(site);
  requireMultiple(site, "len_burst", bytes, dst.elementBytes);
  if (!padsWithConstant) return;
  if (loadSettingsOf(site).hasPadValue) noteDisputedFlag(site, "data_select_bit", "asc_set_gm2l1_pad");
  else warnOfValue(site, "data_select_bit", 1, "0");
}

void checkToFractals(Site site, Pointer dst, int64_t matrixStride) {
  requireType(site, dst.type, kNumbers & ~kOf<uint16_t>);
  warnOfZeroStride(site, matrixStride);
}

void checkWeightOffset(Site site, int64_t reserved, bool offsetsWeights) {
  if (reserved != 0) warnOfValue(site, "feat_offset", reserved, "0");
  if (offsetsWeights) refuse(site, "with is_weight_offset");
}

void refuseLaterStages(Site site, bool clips, bool hasScaledRelu, bool usesOthers) {
  if (clips && !hasScaledRelu)
    fail(site, abi::Fault::ParameterRange, "{} clips only with the plain ReLU and a mode of quantisation");
  if (clips || usesOthers)
    abi::aicore_unsupported(site, "clipping, broadcasting or a later stage on the way out of L0C");
}

void setFeatureMap(Site site, const asc_l13d_fmatrix_config &image, bool isOfRightMatrix) {
  const abi::FeatureMap map{
      {image.padding_left_size, image.padding_right_size, image.padding_top_size, image.padding_bottom_size},
      image.l1_height,
      image.l1_width};
  if (image.config != ASC_DEFAULT_L13D_FMATRIX_CONFIG_VALUE)
    return sdk::cube::setFeatureMap(site, map, isOfRightMatrix);
  // The pages' examples pass the default, which no load can use.
  warnOfValue(site, "l1_height", 0, "1..32767");
  if (isOfRightMatrix) abi::aicore_configure_image(site, &map, nullptr);
  else abi::aicore_configure_load(site, &map, nullptr, nullptr);
}

void setRightRepeat(Site site, uint64_t config) { registersOf(site).rightRepeat = config; }

void setRightPadding(Site site, uint64_t config) {
  requireRange(site, "config[33:32]", modeOfPadding(config), Fixed, ByChannel);
  registersOf(site).rightPadding = config;
}

void MoveRequest::loadColumns(const abi::Load2DV2 &params, int64_t compression) {
  requireRange(site_, "m_step", params.mStep, 1, 1);
  if (compression != 0) refuse(site_, "with decomp_mode");
  if (params.kStartPosition != 0 || params.kStep > 1) {
    abi::failWith(site_, abi::Fault::ParameterRange,
                  "the page of {} gives its source no stride, so the model reads neighbouring fractals", {site_->api},
                  "Check this call on the chip.", abi::Outcome::Note);
  }
  // Any other pointers take the prototype for void.
  if (dst_.type != src_.type || (kMovable >> static_cast<int>(dst_.type) & 1) == 0 || dst_.type == abi::Type::Fp8E8M0)
    takeAsUnsigned(1);
  load(params);
}

void MoveRequest::takeAsWidened() {
  if (src_.type != abi::Type::BFloat16) src_.type = abi::Type::Half, src_.elementBytes = 2;
  dst_ = sdk::viewAs<float>(dst_);
}

void MoveRequest::toBias(bool widens, const abi::Bursts &bursts) {
  if (!widens) return this->bursts(bursts);
  warnOfZero(site_, {bursts.count, bursts.length});
  takeAsWidened();
  abi::aicore_copy_bursts(site_, &dst_, &src_, &bursts);
}

void MoveRequest::toTable(bool widens, const abi::Bursts &bursts) {
  const bool isBias = dst_.position == abi::Position::C2;
  if (!takesNewerForms()) warnOfUnit(site_, "len_burst", isBias ? 64 : 128);
  // The 950's twin takes only an even length into the bias table.
  if (!takesNewerForms() || !isBias || bursts.length % 2 == 0) return toBias(widens, bursts);
  requireBursts(bursts);
  const abi::Repeat each{bursts.count, (bursts.length * (widens ? 2 : 1) + bursts.dstGap) * kBlockBytes,
                         (bursts.length + bursts.srcGap) * kBlockBytes};
  if (!widens) return wholeBlocks(bursts.length, each);
  takeAsWidened();
  for (int64_t i = 0; i < each.count; ++i, dst_.offset += each.dstStride, src_.offset += each.srcStride)
    abi::aicore_copy_count(site_, &dst_, &src_, bursts.length * kBlockBytes / dst_.elementBytes);
}

void MoveRequest::toL0C(const abi::Bursts &bursts) {
  requireBursts(bursts);
  requireType(site_, src_.type, kReals | kBFloat | kWords);
  if (src_.type == abi::Type::Float) requireType(site_, dst_.type, kReals | kBFloat);
  else requireOneType();
  if (bursts.count != 0 && bursts.length != 0) abi::aicore_copy_to_l0c(site_, &dst_, &src_, &bursts);
}

void MoveRequest::toFractals(const abi::Nd2Nz &params) {
  requireOneType();
  abi::aicore_copy_nd2nz(site_, &dst_, &src_, &params);
}

void MoveRequest::toFractals(int64_t rowStride, int64_t rows, int64_t columns, int64_t matrixStride, bool smallC0,
                             bool isColumnMajor) {
  const uint64_t layout = registersOf(site_).nzLayout;
  const int64_t bytes = dst_.elementBytes;
  if (layout == 0)
    fail(site_, abi::Fault::ParameterRange, "{} has no layout for its destination",
         "Call asc_set_gm2l1_nz_para first.");
  if (rowStride % bytes != 0 || matrixStride % bytes != 0)
    fail(site_, abi::Fault::Misaligned, "a stride of {} is not a whole number of elements", "They count bytes.");
  // These pages give the strides no least value, so one that is never taken may be 0.
  const abi::Nd2Nz p{field(layout, 0),
                     rows,
                     columns,
                     matrixStride / bytes,
                     (isColumnMajor ? columns : rows) > 1 ? rowStride / bytes : 1,
                     columns > kBlockBytes / bytes ? field(layout, 2) : 1,
                     rows > 1 ? field(layout, 1) : 1,
                     field(layout, 3) * kBlockBytes / bytes};
  requireOneType();
  requirePlainType(site_, dst_.type);
  // It moves 8-bit floats as any other bytes.
  if (isColumnMajor && dst_.type >= abi::Type::Fp8E4M3 && bytes == 1) takeAsUnsigned(1);
  const auto byColumns = std::bit_cast<abi::Dn2Nz>(p);
  if (smallC0) sdk::cube::copyToSmallC0(site_, dst_, src_, p, isColumnMajor);
  else if (isColumnMajor) abi::aicore_copy_dn2nz(site_, &dst_, &src_, &byColumns);
  else abi::aicore_copy_nd2nz(site_, &dst_, &src_, &p);
}

void MoveRequest::loadSparse(Pointer indices, const abi::Load2D &params) {
  const abi::Tensor index = tensorAt(site_, indices, Memory::L1);
  requireType(site_, index.type, {abi::Type::Int8});
  abi::aicore_load_indices(site_, &dst_, &index, &params);
  requireOneType();
  abi::aicore_load_2d(site_, &dst_, &src_, &params);
}

void MoveRequest::load(const abi::Load2D &params) {
  using enum abi::Type;
  // The pages of the other two ways from GM give the repeats no range.
  if (src_.position != abi::Position::GM || dst_.position == static_cast<abi::Position>(Memory::L0A))
    warnOfZero(site_, {params.repeatTimes});
  requireOneType();
  requireType(site_, dst_.type, {Int4, Int8, UInt8, Half, BFloat16, Int32, UInt32, Float});
  abi::aicore_load_2d(site_, &dst_, &src_, &params);
}

void MoveRequest::load(const abi::LoadTransposed &params) {
  requireOneType();
  abi::aicore_load_transposed(site_, &dst_, &src_, &params);
}

void MoveRequest::load(const abi::LoadTransposedV2 &params) {
  requireOneType();
  abi::aicore_load_transposed_v2(site_, &dst_, &src_, &params);
}

/// A pointer to void has its mode's type. Some prototypes have types for which their page names no mode.
void MoveRequest::chooseResultType(abi::QuantMode mode) {
  using enum abi::Type;
  // For the modes that have a scale, two by two.
  constexpr abi::Type kScaled[]{Half, Int8, Int8, Fp8E4M3, HiFloat8, HiFloat8, BFloat16, Half, BFloat16, Float};
  if (isDstVoid_) {
    dst_.type = mode >= abi::DEQF16    ? kScaled[(mode - abi::DEQF16) / 2]
                : mode == abi::NoQuant ? src_.type
                : mode == abi::F322F16 ? Half
                                       : BFloat16;
    dst_.elementBytes = dst_.type == Float || dst_.type == Int32     ? 4
                        : dst_.type == Half || dst_.type == BFloat16 ? 2
                                                                     : 1;
  }
  const bool isFromInteger = src_.type == Int32;
  if (takesNewerForms() ? dst_.type == Fp8E5M2 || (isFromInteger && (dst_.type == Fp8E4M3 || dst_.type == HiFloat8))
                        : isFromInteger && dst_.type == Int16)
    refuse(site_, "between these types");
}

/// The 950's pages take any number of columns for an NZ result, which consists of whole groups.
int64_t MoveRequest::wholeGroupsOf(const Drain &drain) const {
  if (!drain.isNewer || drain.toRowMajor || drain.toColumnMajor) return drain.columns;
  requireRange(site_, "n_size", drain.columns, 0, 4095);
  const int64_t group = drain.splitsChannels ? 8 : 16;
  if (drain.padsC0 && drain.columns % std::max<int64_t>(group, kBlockBytes / dst_.elementBytes) != 0)
    refuse(site_, "with C0 padding of a partial group of columns");
  if (drain.columns % group != 0) noteStricterTwin(site_, "n_size");
  return alignUp(drain.columns, group);
}

void MoveRequest::drain(const Drain &drain) {
  using enum abi::OutputLayout;
  warnOfZero(site_, {drain.columns, drain.rows});
  if (drain.quantisation > abi::VQF322F32_PRE) refuse(site_, "in this mode of quantisation");
  if (drain.relu > 1) refuse(site_, "with a ReLU other than the plain one");
  const auto mode = static_cast<abi::QuantMode>(drain.quantisation);
  chooseResultType(mode);
  if (drain.toRowMajor) requireRange(site_, "m_size", drain.rows, 0, 8192);
  const abi::Fixpipe params{
      wholeGroupsOf(drain), drain.rows,           drain.srcStride, drain.dstStride, drain.relu, mode, 0,
      drain.unitFlag,       drain.splitsChannels, drain.bothCores, drain.subBlock};
  abi::FixpipeCall call{&params, drain.isNewer ? abi::FixpipeForm::Arch3510 : abi::FixpipeForm::V220,
                        drain.toColumnMajor ? COLUMN_MAJOR
                        : drain.toRowMajor  ? ROW_MAJOR
                                            : NZ,
                        nullptr};
  call.takesEitherSign = isDstVoid_;
  if (drain.toColumnMajor) call.srcRowStep = field(registersOf(site_).channelLayout, 3);
  abi::Tensor scales = sdk::viewAs<uint64_t>({.position = static_cast<abi::Position>(Memory::Scales)});
  if (mode >= abi::VDEQF16 && mode % 2 == 0) {
    scales.offset = static_cast<int64_t>(registersOf(site_).scaleTable);
    if (scales.offset % 64 != 0) refuse(site_, "with scales at an address that is not a multiple of 64");
    call.scales = &scales;
  }
  abi::aicore_fixpipe(site_, &dst_, &src_, &call);
}

void requireFactor(Site site, Pointer a, bool isOfInt4) {
  if (isOfInt4) requireType(site, a.type, {abi::Type::Int4});
  else if (a.type == abi::Type::Int4) fail(site, abi::Fault::WrongType, "{} does not take int4b_t", "Use asc_mmad_s4.");
}

void requireFiniteFactors(Site site, uint64_t bits) {
  constexpr uint64_t kExponentBits = 0x7f800000;
  abi::aicore_hint(site, 0);
  if ((~bits & kExponentBits) == 0 || (~bits >> 32 & kExponentBits) == 0)
    fail(site, abi::Fault::ParameterRange, "a factor of {} is infinite or NaN");
}

void multiply(Site site, Pointer c, Pointer a, Pointer b, const abi::Mmad &params, abi::Product kind) {
  const abi::Tensor sum = tensorAt(site, c, Memory::L0C), left = tensorAt(site, a, Memory::L0A),
                    right = tensorAt(site, b, Memory::L0B);
  // The page's own example does this.
  if (kind == abi::Product::Scaled && params.disableGemv == 0 && params.m > 1)
    warnOfValue(site, "left_height, unless disable_gemv is set,", params.m, "1");
  abi::aicore_mmad(site, &sum, &left, &right, nullptr, &params, kind);
}

void *inBiasTable(Site site, uint64_t address) {
  if (address % 64 != 0) refuse(site, "to an address that is not a multiple of 64");
  return reinterpret_cast<void *>(address);
}

void loadScales(Site site, uint64_t address, Memory memory, Pointer src, const abi::LoadScales &params) {
  const abi::Tensor matrix = tensorAt(site, reinterpret_cast<Small<abi::Type::Fp8E4M3> *>(address * 16), memory),
                    scales = tensorAt(site, src, Memory::L1);
  abi::aicore_load_scales(site, &matrix, &scales, &params);
}

void MoveRequest::load(const abi::Load2DV2 &params) {
  requireOneType();
  const std::optional<uint64_t> repeat = registersOf(site_).rightRepeat;
  // The register's page names these loads, but its fields are those of the 3D ones.
  if (repeat && repeatOf(*repeat).repeatTime > 1 && src_.position != abi::Position::GM)
    refuse(site_, "with repeats from asc_set_l3d_rpt_b");
  abi::aicore_load_2d_v2(site_, &dst_, &src_, &params);
}

void MoveRequest::load(const abi::Load3DV2 &params) {
  requireOneType();
  // Each of these has a page, or a part of this page, that allows more.
  if (params.channelSize > 63 && dst_.type != abi::Type::Int4)
    warnOfValue(site_, "channel_size", params.channelSize, "1..63");
  if (params.enTranspose != 0 && dst_.type != abi::Type::Half) {
    warn(site_, abi::Fault::WrongType, "the page of {} promises to transpose only half");
  }
  const abi::LoadSettings settings = loadSettingsOf(site_);
  if (params.fMatrixCtrl != 0) loadWithRightSettings(params, settings);
  else sdk::cube::loadWholeWindows(site_, dst_, src_, params);
  const char *setter = params.fMatrixCtrl != 0 ? "asc_set_l13d_fmatrix_b" : "asc_set_l13d_fmatrix";
  if (!settings.hasFeatureMap[params.fMatrixCtrl]) reportMissingCall(site_, setter, "", abi::Outcome::Error);
  else if (params.fMatrixCtrl != 0) noteDisputedFlag(site_, "f_matrix_ctrl", setter);
}

/// The unit has one set of registers, so the second set stands in for it during the load.
void MoveRequest::loadWithRightSettings(const abi::Load3DV2 &params, const abi::LoadSettings &left) {
  const CoreRegisters &registers = registersOf(site_);
  const uint64_t padding = registers.rightPadding.value_or(left.paddingBits);
  if (registers.rightPadding && modeOfPadding(padding) == ByChannel) refuse(site_, "with padding by channel");
  if (registers.rightPadding && dst_.elementBytes == 1 && (padding >> 8 & 0xff) != (padding & 0xff))
    warnOfValue(site_, "PADDING_B[15:8]", static_cast<int64_t>(padding >> 8 & 0xff), "PADDING_B[7:0]");
  const abi::LoadRepeat repeat = registers.rightRepeat ? repeatOf(*registers.rightRepeat) : left.repeat;
  dst_.offset += field(registers.rightRepeat.value_or(0), 3) * kFractalBytes;
  abi::aicore_configure_load(site_, nullptr, &padding, &repeat);
  sdk::cube::loadWholeWindows(site_, dst_, src_, params);
  abi::aicore_configure_load(site_, nullptr, &left.paddingBits, &left.repeat);
}

} // namespace aicore::pointers
