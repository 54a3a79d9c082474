// The operations that make a mask from something else.
#include "units/reg/computation.h"

namespace aicore::reg {
namespace {

template <typename IsOn> void setLanes(Computation &c, IsOn isOn) {
  for (int64_t lane = 0; lane < c.dst.count; ++lane) c.dst.set(lane, isOn(lane) ? 1 : 0);
}

/// Every bit of a lane gets the lane's value.
template <typename IsOn> void spread(Computation &c, int64_t laneBytes, IsOn isOn) {
  for (int64_t bit = 0; bit < kRegisterBytes; ++bit) c.dst.bytes[bit] = isOn(bit / laneBytes) ? 1 : 0;
}

} // namespace

void maskFromPattern(Computation &c) {
  using enum abi::MaskPattern;
  const auto pattern = static_cast<abi::MaskPattern>(c.request.scalar);
  if (pattern != ALLF) c.call.requireRange("the pattern", c.request.scalar, 0, static_cast<int64_t>(Q));
  setLanes(c, [&](int64_t lane) {
    switch (pattern) {
    case ALL: return true;
    case ALLF: return false;
    case M3: return lane % 3 == 0;
    case M4: return lane % 4 == 0;
    case H: return lane < c.dst.count / 2;
    case Q: return lane < c.dst.count / 4;
    default: return lane < std::array{0, 1, 2, 3, 4, 8, 16, 32, 64, 128}.at(c.request.scalar);
    }
  });
}

void maskFromCount(Computation &c) {
  setLanes(c, [&](int64_t lane) { return lane < c.request.scalar; });
}

void maskFromVectorMask(Computation &c) {
  if (c.dst.width != 2 && c.dst.width != 4) c.step.failType("takes 16- and 32-bit types");
  const MaskState &state = c.call.core.block.mask;
  if ((!state.isSetOnPurpose || state.modeSite == 0) && !c.request.isOfCApi) {
    c.call.report(Severity::Warning, Code::Uninitialized,
                  say("{} reads the vector mask before its mode and its value are both set", c.call.api()),
                  "Call SetMaskNorm or SetMaskCount, and then SetVectorMask, before the register function.");
  }
  spread(c, c.dst.width, [&](int64_t lane) { return state.value.has(lane); });
}

void maskFromRegister(Computation &c) {
  const int64_t piece = c.request.modes.variant;
  c.call.requireRange("offset", piece, 0, 8 * c.a.width - 1);
  spread(c, c.a.width, [&](int64_t lane) { return (c.a.bytes[(piece * c.a.count + lane) / 8] >> lane % 8 & 1) != 0; });
}

} // namespace aicore::reg
