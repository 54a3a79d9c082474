#include "units/vector/mask.h"

#include <limits>

#include <fmt/format.h>

namespace aicore {
namespace {

int64_t lanesPerRepeat(int64_t elementBytes) { return kRepeatBytes / elementBytes; }

void setLength(const Call &call, MaskState &state, int64_t elementBytes, int64_t length) {
  if (state.counterMode) {
    call.requireRange("mask", length, 0, std::numeric_limits<int32_t>::max());
    return state.set({static_cast<uint64_t>(length), 0}, call.site);
  }
  constexpr std::string_view kHelp =
      "The mask counts the lanes of one 256-byte repeat. Use more repeats, or the form with a count.";
  const int64_t most = std::min<int64_t>(lanesPerRepeat(elementBytes), 128);
  if (length < 0) call.requireRange("mask", length, 0, most, kHelp);
  if (length > most) {
    call.report(
        Severity::Warning, Code::ParameterRange,
        say("mask of {} is {}, but must be 0 to {}, so the chip takes it as {}", call.api(), length, most, most),
        std::string(kHelp));
  }
  state.set(LaneMask::firstLanes(std::min(length, most)), call.site);
}

/// `elementBytes` is 0 for a call that names no type.
void warnOfBits(const Call &call, bool isCount, int64_t elementBytes, uint64_t high, uint64_t low) {
  // All ones is how kernels reset the register, whatever type they name.
  const bool hasHigh = high != 0 && ~high != 0;
  if (isCount) {
    if (hasHigh && elementBytes != 0)
      call.report(Severity::Warning, Code::ParameterRange,
                  say("{} of {} is {}, but must be {}", "maskHigh", call.api(), high, 0));
  } else if (elementBytes > 2 && hasHigh) {
    call.report(Severity::Warning, Code::ParameterRange,
                say("maskHigh of {} must be 0, since a repeat of this type has only {} lanes", call.api(),
                    lanesPerRepeat(elementBytes)));
  } else if (elementBytes == 8 && low > UINT32_MAX && ~(low & high) != 0) {
    call.report(Severity::Warning, Code::ParameterRange,
                say("{} of {} is {}, but must be {} to {}", "maskLow", call.api(), low, 0, UINT32_MAX));
  } else if (elementBytes <= 2 && (low | high) == 0) {
    call.report(Severity::Warning, Code::ParameterRange,
                say("both halves of the mask of {} are 0, which its page does not allow", call.api()),
                "Skip the calls that have no lane to compute.");
  }
}

Coverage coverCount(const Call &call, int64_t count, int64_t elementBytes) {
  call.requireRange("count", count, 0, std::numeric_limits<int32_t>::max());
  return {count / lanesPerRepeat(elementBytes), {}, count % lanesPerRepeat(elementBytes)};
}

Coverage cover(const Call &call, MaskState &state, const abi::Elementwise &request, int64_t elementBytes,
               int64_t mostRepeats) {
  if (request.form == abi::MaskForm::Count) {
    if (request.setsMask || call.chip().has(Feature::FlexibleScalars)) {
      state.reset(call.site);
      return coverCount(call, request.count, elementBytes);
    }
  } else {
    if (elementBytes == 1) requireMaskableType(call, request, elementBytes);
    requireRepeats(call, request.repeats, mostRepeats);
    if (request.setsMask && request.form == abi::MaskForm::Continuous)
      setLength(call, state, elementBytes, request.count);
    // For wider lanes the array may have one word only.
    if (request.setsMask && request.form == abi::MaskForm::Bits)
      state.set({request.bits[0], elementBytes == 2 ? request.bits[1] : 0}, call.site);
  }
  if (state.counterMode) return coverCount(call, static_cast<int64_t>(state.value.low), elementBytes);
  return {request.repeats, state.value};
}

} // namespace

void changeMask(const Call &call, abi::MaskChange change, int64_t elementBytes, uint64_t high, uint64_t low) {
  MaskState &state = call.core.block.mask;
  switch (change) {
  case abi::MaskChange::NormalMode:
  case abi::MaskChange::CounterMode:
    state.counterMode = change == abi::MaskChange::CounterMode;
    state.modeSite = call.site;
    break;
  case abi::MaskChange::Reset: state.set({}, call.site); break;
  case abi::MaskChange::Length: setLength(call, state, elementBytes, static_cast<int64_t>(low)); break;
  case abi::MaskChange::Count:
    call.requireRange("mask", static_cast<int64_t>(low), 0, std::numeric_limits<int64_t>::max());
    if (!state.counterMode && !call.isStepOfLibrary())
      call.report(Severity::Warning, Code::ParameterRange, say("{} needs {} first", call.api(), "SetMaskCount"),
                  "In normal mode the count is taken for bits. A call with a count ends counter mode.");
    [[fallthrough]];
  case abi::MaskChange::Bits:
    warnOfBits(call, state.counterMode || change == abi::MaskChange::Count, elementBytes, high, low);
    state.set({low, high}, call.site);
    break;
  }
  state.isSetOnPurpose |= change >= abi::MaskChange::Length;
}

Coverage applyMask(const Call &call, const abi::Elementwise &request, int64_t elementBytes, int64_t mostRepeats) {
  return cover(call, call.core.block.mask, request, elementBytes, mostRepeats);
}

Coverage ownMask(const Call &call, const abi::Elementwise &request, int64_t elementBytes, bool counts) {
  MaskState scratch;
  scratch.counterMode = counts;
  return cover(call, scratch, request, elementBytes, 255);
}

void requireMaskableType(const Call &call, const abi::Elementwise &request, int64_t elementBytes) {
  if (request.form == abi::MaskForm::Count || elementBytes == 2 || elementBytes == 4) return;
  call.fail(Code::WrongType, say("{} takes a mask only for 16-bit and 32-bit types", call.api()),
            "Use the form with a count.");
}

void requireRepeats(const Call &call, int64_t repeats, int64_t most) {
  call.requireRange(
      "repeatTime", repeats, 0, most,
      most == 255 ? "The field has 8 bits, so the device would wrap it. Split the call, or use the form with a count."
                  : "");
}

} // namespace aicore
