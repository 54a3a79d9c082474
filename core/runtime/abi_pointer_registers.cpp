// The C ABI for a core's registers, as calls on pointers see them.
#include <algorithm>
#include <utility>

#include "aicore/intrinsics/abi.h"
#include "aicore/sizes.h"
#include "model/operation/operation.h"
#include "runtime/entry.h"
#include "units/sync/meetings.h"
#include "units/vector/mask.h"

namespace aicore::abi {

bool aicore_core_room(const Site *site, int64_t bytes, void **room) {
  return onDevice(site, [&](const Call &call) {
    const bool isNew = call.core.room.empty();
    if (isNew) call.core.room.resize(ceilDiv(bytes, 8));
    *room = call.core.room.data();
    return isNew;
  });
}

void aicore_write_mask(const Site *site, uint64_t high, uint64_t low) {
  onDevice(site, [&](const Call &call) {
    changeMask(call, MaskChange::Bits, 0, high, low);
    call.core.block.mask.isSetOnPurpose = false;
  });
}

void aicore_read_mask(const Site *site, VectorMask *mask) {
  onDevice(site, [&](const Call &call) {
    if (call.machine.level.registerDepth > 0) call.failInRegisterFunction();
    const MaskState &state = call.core.block.mask;
    *mask = {{state.value.low, state.value.high},
             state.counterMode,
             state.modeSite != 0,
             state.valueSite != 0 && call.machine.sites[state.valueSite].api == "asc_set_vector_mask"};
  });
}

bool aicore_read_loops(const Site *site, LoopDirection direction, LoopLevel *levels) {
  return onDevice(site, [&](const Call &call) {
    const std::optional<LoopMode> &mode = call.core.block.copy.loops.at(static_cast<size_t>(direction));
    if (mode) std::ranges::copy(mode->levels, levels);
    return mode.has_value();
  });
}

void aicore_follow_scalar(const Site *site) {
  onDevice(site, [](const Call &call) {
    if (call.core.hasVector)
      call.issue(operations::kAutoWait, {.pipe = Pipe::V, .event = {Pipe::S, Pipe::V, UINT32_MAX}});
  });
}

void aicore_leave_result(const Site *site, HeldResult result, int64_t value) {
  onDevice(site, [&](const Call &call) {
    auto &held = call.core.block.vector.forPointerCalls;
    const auto index = static_cast<size_t>(result);
    // The two extremes share a register.
    if (result <= HeldResult::Minimum) held[1 - index].reset();
    held.at(index) = value;
    if (call.core.hasVector)
      call.machine.stream.notify(&Observer::onResultRegister, call.core.index, index, call.site, false);
  });
}

int64_t aicore_take_result(const Site *site, HeldResult result, const char *source) {
  return onDevice(site, [&](const Call &call) -> int64_t {
    if (!call.core.hasVector) return 0;
    const auto index = static_cast<size_t>(result);
    const std::optional<int64_t> &held = call.core.block.vector.forPointerCalls.at(index);
    if (!held)
      call.fail(Code::Uninitialized, say("{} has no result to read", call.api()), say("Call {} first.", source));
    call.machine.stream.notify(&Observer::onResultRegister, call.core.index, index, call.site, true);
    return *held;
  });
}

void aicore_read_load_settings(const Site *site, LoadSettings *settings) {
  onDevice(site, [&](const Call &call) {
    const CubeState &state = call.core.block.cube;
    *settings = {{state.featureMap.l1H != 0, state.rightFeatureMap.l1H != 0},
                 call.core.block.copy.padValue.has_value(),
                 state.paddingBits,
                 state.loadRepeat};
  });
}

void aicore_discard_cache(const Site *site) {
  onDevice(site,
           [](const Call &call) { call.issue(operations::kCacheFlush, {.pipe = Pipe::S, .bypassesCache = true}); });
}

void aicore_use_flag(const Site *site, int64_t counter, Pipe pipe) {
  onDevice(site, [&](const Call &call) {
    // On the other chips a wait holds every pipe.
    if (call.has(Feature::PipeWaits) && pipe < Pipe::All)
      call.machine.stream.notify(&Observer::onFlagUse, call.core.index, counter, pipe, call.site);
  });
}

bool aicore_mark_mutex(const Site *site, uint8_t id, bool isHeld) {
  return onDevice(site, [&](const Call &call) {
    std::optional<SiteId> &lockedAt = Meetings::of(call).mutexes[call.core.index].at(id).lockedAt;
    return std::exchange(lockedAt, isHeld ? std::optional(call.site) : std::nullopt).has_value();
  });
}

} // namespace aicore::abi
