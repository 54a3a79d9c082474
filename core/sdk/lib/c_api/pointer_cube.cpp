// What the pages of the C API's cube calls ask for, beyond what their twins do.
#include "aicore/ascendc/cube.h"
#include "aicore/c_api/cube.h"
#include "checks.h"

namespace aicore::pointers {
namespace {

constexpr int64_t kFractalBytes = 512;

enum RightPaddingMode : uint8_t { Fixed, ByChannel };

int64_t modeOfPadding(uint64_t config) { return static_cast<int64_t>(config >> 32 & 3); }

abi::LoadRepeat repeatOf(uint64_t config) {
  return {field(config, 0), field(config, 1) & 0xff, field(config, 1) >> 8 & 1, field(config, 2)};
}

} // namespace

bool bypassesL2(Site site, CacheMode cache) {
  // Only the page of the copy into L1 does not say that these two are unfinished.
  const bool isToL1 = std::string_view(site->api).starts_with("asc_copy_l0c2l1");
  if (cache.number != 0 && cache.number != 4 && !(isToL1 && (cache.number == 1 || cache.number == 2)))
    warnOfValue(site, "l2_cache_ctl", cache.number, isToL1 ? "0, 1, 2 or 4" : "0 or 4");
  return cache.bypassesL2;
}

bool hasFractalForm(Pointer dst, Pointer src) {
  return dst.type == src.type && ((kBytes | kWords | kReals | kBFloat) >> static_cast<int>(dst.type) & 1) != 0;
}

void checkPaddedToL1(Site site, Pointer dst, Pointer src, int64_t bytes, bool padsWithConstant) {
  requireType(site, dst.type, kNumbers | kHiFloat8);
  if (src.type != dst.type) failMixedTypes(site);
  requireMultiple(site, "len_burst", bytes, dst.elementBytes);
  // The same page sends its reader to asc_set_gm2l1_pad, which only the other setting uses.
  if (padsWithConstant) warnOfValue(site, "data_select_bit", 1, "0");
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
    abi::aicore_unsupported(site, "clipping, broadcasting, C0 padding or a later stage on the way out of L0C");
}

void setRightPadding(Site site, uint64_t config) {
  requireRange(site, "config[33:32]", modeOfPadding(config), Fixed, ByChannel);
  registersOf(site).rightPadding = config;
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
  if (params.channelSize > 63) warnOfValue(site_, "channel_size", params.channelSize, "1..63");
  if (params.fMatrixCtrl != 0) warnOfValue(site_, "f_matrix_ctrl", 1, "0");
  if (params.enTranspose != 0 && dst_.type != abi::Type::Half) {
    abi::failWith(site_, abi::Fault::WrongType, "the page of {} promises to transpose only half", {site_->api}, "",
                  abi::Outcome::Warning);
  }
  abi::LoadSettings settings{};
  abi::aicore_read_load_settings(site_, &settings);
  if (params.fMatrixCtrl != 0) loadWithRightSettings(params, settings);
  else sdk::cube::loadWholeWindows(site_, dst_, src_, params);
  if (settings.hasFeatureMap[params.fMatrixCtrl]) return;
  abi::failWith(site_, abi::Fault::ParameterRange, "the page of {} asks for {} before it",
                {site_->api, params.fMatrixCtrl != 0 ? "asc_set_l13d_fmatrix_b" : "asc_set_l13d_fmatrix"}, "",
                abi::Outcome::Error);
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
