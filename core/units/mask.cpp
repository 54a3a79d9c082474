#include "units/mask.h"

#include <limits>

#include <fmt/format.h>

namespace aicore {
namespace {

constexpr int64_t kMostRepeats = 255;

int64_t lanesPerRepeat(int64_t elementBytes) { return kRepeatBytes / elementBytes; }

void setLength(const Call &call, int64_t elementBytes, int64_t length) {
  MaskState &state = call.core.block.mask;
  if (state.counterMode) {
    state.value = {static_cast<uint64_t>(length), 0};
    return;
  }
  call.requireRange("mask", length, 0, std::min<int64_t>(lanesPerRepeat(elementBytes), 128),
                    "The mask counts the lanes of one 256-byte repeat. Use more repeats, or the form with a count.");
  state.value = LaneMask::firstLanes(length);
}

Coverage coverCount(const Call &call, int64_t count, int64_t elementBytes) {
  call.requireRange("count", count, 0, std::numeric_limits<int32_t>::max());
  return {count / lanesPerRepeat(elementBytes), {}, count % lanesPerRepeat(elementBytes)};
}

} // namespace

void changeMask(const Call &call, abi::MaskChange change, int64_t elementBytes, uint64_t high, uint64_t low) {
  MaskState &state = call.core.block.mask;
  switch (change) {
  case abi::MaskChange::NormalMode: state.counterMode = false; break;
  case abi::MaskChange::CounterMode: state.counterMode = true; break;
  case abi::MaskChange::Reset: state.value = {}; break;
  case abi::MaskChange::Length: setLength(call, elementBytes, static_cast<int64_t>(low)); break;
  case abi::MaskChange::Bits: state.value = {low, high}; break;
  }
}

Coverage applyMask(const Call &call, const abi::Elementwise &request, int64_t elementBytes) {
  MaskState &state = call.core.block.mask;
  if (request.form == abi::MaskForm::Count) {
    if (request.setsMask || call.chip().flexibleScalars) {
      state = {};
      return coverCount(call, request.count, elementBytes);
    }
  } else {
    if (elementBytes != 2 && elementBytes != 4) {
      call.fail(Code::WrongType, fmt::format("{} takes a mask only for 16-bit and 32-bit types", call.api()),
                "Use the form with a count.");
    }
    call.requireRange(
        "repeatTime", request.repeats, 0, kMostRepeats,
        "The field has 8 bits, so the device would wrap it. Split the call, or use the form with a count.");
    if (request.setsMask && request.form == abi::MaskForm::Continuous) setLength(call, elementBytes, request.count);
    // For 32-bit lanes the array may have one word only.
    if (request.setsMask && request.form == abi::MaskForm::Bits)
      state.value = {request.bits[0], elementBytes == 2 ? request.bits[1] : 0};
  }
  if (state.counterMode) return coverCount(call, static_cast<int64_t>(state.value.low), elementBytes);
  return {request.repeats, state.value};
}

} // namespace aicore
