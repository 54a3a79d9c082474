// The C ABI for a core's state, its less common copies, its memory managers and debugging.
#include <algorithm>

#include <fmt/format.h>

#include "runtime/entry.h"
#include "runtime/operator_run.h"
#include "units/move/copy.h"
#include "units/sync/pipe.h"
#include "units/sync/pool.h"
#include "units/vector/dump.h"
#include "units/vector/state.h"
#include "units/vector/vector_operands.h"

namespace aicore::abi {

#define AICORE_UNIT(result, entry, work, ...)                                                                          \
  result entry(const Site *site __VA_OPT__(, ) __VA_ARGS__) {                                                          \
    return onDevice(site, [&](const Call &call) { return work; });                                                     \
  }

AICORE_UNIT(void, aicore_reset_state, initialiseState(call))
AICORE_UNIT(void, aicore_atomic_mode, setAtomicMode(call, change, type), AtomicChange change, Type type)
AICORE_UNIT(int64_t, aicore_control, accessControl(call, access, firstBit, lastBit, value), ControlAccess access,
            int32_t firstBit, int32_t lastBit, int64_t value)
AICORE_UNIT(bool, aicore_saturation, accessSaturation(call, mode, enable), Saturation mode, const bool *enable)
AICORE_UNIT(int64_t, aicore_system_query, querySystem(call, query), SystemQuery query)

AICORE_UNIT(void, aicore_pad_value, setPadValue(call, type, bits), Type type, uint64_t bits)
AICORE_UNIT(void, aicore_loop_mode, setLoopMode(call, direction, levels), LoopDirection direction,
            const LoopLevel *levels)
AICORE_UNIT(void, aicore_copy_slices, copySlices(call, *dst, *src, to, from, dimensions), const Tensor *dst,
            const Tensor *src, const Slice *to, const Slice *from, int64_t dimensions)
AICORE_UNIT(void, aicore_copy_dimensions, copyDimensions(call, *dst, *src, std::span(dimensions, count), padding),
            const Tensor *dst, const Tensor *src, const Dimension *dimensions, int64_t count, const uint64_t *padding)
AICORE_UNIT(void, aicore_fill_global, fillGlobal(call, *dst, count, bits), const Tensor *dst, int64_t count,
            uint64_t bits)

AICORE_UNIT(int64_t, aicore_allocator_create, createAllocator(call, position), Position position)
AICORE_UNIT(int64_t, aicore_allocator_take, takeFromAllocator(call, own, next, *tensor), Position own, int64_t next,
            Tensor *tensor)
AICORE_UNIT(void, aicore_pool_create, createPool(call, *pool, bytes, parent, shared), Pool *pool, int64_t bytes,
            Pool *parent, const Pool *shared)
AICORE_UNIT(void, aicore_watch_ub, watchUb(call, *watch), const UbWatch *watch)
AICORE_UNIT(void, aicore_pool_reset, resetPool(call, *pool), Pool *pool)
AICORE_UNIT(void, aicore_pool_take, takeFromPool(call, *pool, queue, buffer, bytes), Pool *pool, uint32_t queue,
            Tensor *buffer, int64_t bytes)
AICORE_UNIT(void, aicore_buffer_place, placeBuffer(call, queue, index, buffer, address, bytes, pool, isCounted),
            uint32_t queue, int64_t index, Tensor *buffer, int64_t address, int64_t bytes, const Pool *pool,
            bool isCounted)
AICORE_UNIT(void, aicore_queue_release_events, releaseEvents(call, queue), uint32_t queue)
AICORE_UNIT(void, aicore_spare_memory, viewSpareMemory(call, *tensor, isForLibrary), Tensor *tensor, bool isForLibrary)
AICORE_UNIT(void, aicore_spill_create, createSpill(call, workspace, bytes), const Tensor *workspace, int64_t bytes)
AICORE_UNIT(void, aicore_spill, spill(call, *local, *bursts, offset, restores), const Tensor *local,
            const Bursts *bursts, int64_t offset, bool restores)
AICORE_UNIT(const uint8_t *, aicore_peek, peekTensor(call, *tensor), const Tensor *tensor)

int32_t aicore_user_tag(const Site *site, const Tensor *tensor, const int32_t *tag) {
  return onDevice(site, [&](const Call &call) {
    int32_t &held = buffersOf(call, 0, tensor).front().userTag;
    return tag != nullptr ? held = *tag : held;
  });
}

uint32_t aicore_shape_store(const Site *site, const Shape *shape) {
  return onDevice(site, [&](const Call &call) {
    call.requireRange("shapeDim", std::max(shape->shapeDim, shape->originalShapeDim), 0, Shape::kMostDimensions);
    std::vector<Shape> &shapes = call.core.block.shapes;
    const auto index = static_cast<uint32_t>(std::ranges::find(shapes, *shape) - shapes.begin());
    if (index == shapes.size()) shapes.push_back(*shape);
    return index + 1;
  });
}

void aicore_shape_load(const Site *site, uint32_t id, Shape *shape) {
  onDevice(site, [&](const Call &call) {
    if (id == 0 || id > call.core.block.shapes.size())
      call.fail(Code::Uninitialized, say("{} is called on a tensor that has no shape", call.api()),
                "Call SetShapeInfo on it first.");
    *shape = call.core.block.shapes[id - 1];
  });
}

uint8_t *aicore_system_workspace(const Site *site, uint8_t *workspace) {
  return onDevice(site, [&](const Call &call) {
    uint8_t *&held = call.core.block.systemWorkspace;
    return workspace != nullptr ? held = workspace : held;
  });
}

void *aicore_pipe_handle(const Site *site, void *handle) {
  return onDevice(site, [&](const Call &call) {
    void *&held = call.core.block.pipe.handle;
    return handle != nullptr ? held = handle : held;
  });
}

uint8_t *aicore_user_workspace(const Site *site, uint8_t *workspace) {
  Session &session = Session::current();
  if (!session.scheduler.inLaunch()) return workspace + kSystemWorkspaceBytes;
  return onAnyLevel(site, [&](const Call &call) { return session.workspaces.userPart(call, workspace); });
}

void aicore_become_client(const Site *site, const uint8_t *workspace, int32_t objects) {
  const Session &session = Session::current();
  onDevice(site, [&](const Call &call) {
    call.core.block.servedMatmuls = objects;
    if (!session.checks) return;
    if (!session.operatorRun) return Workspaces::requireSystemPart(call, workspace, nullptr);
    if (session.operatorRun->workspace(true) == nullptr)
      Workspaces::requireSystemPart(call, workspace, call.machine.gm.find(session.operatorRun->workspace(false)));
  });
}

void aicore_hint(const Site *site, int64_t cycles) {
  onDevice(site,
           [&](const Call &call) { call.machine.tally->operations += std::clamp<int64_t>(cycles, 0, INT32_MAX); });
}

void aicore_use_name(const Site *site) {
  if (Session::current().scheduler.inLaunch()) onAnyLevel(site, [](const Call & /*call*/) {});
}

void aicore_wrong_chip(const Site *site) {
  onDevice(site, [](const Call &call) { requireChip(call, false); });
}

int64_t aicore_clock() {
  Session &session = Session::current();
  return session.guard(
      [&] { return session.scheduler.inLaunch() ? session.machine.readClock(session.scheduler.current()) : -1; });
}

void aicore_count_print(int64_t bytes) {
  Session &session = Session::current();
  if (!session.scheduler.inLaunch() || session.machine.level.thread != nullptr) return;
  session.guard([&] { countPrint(session.machine, session.scheduler.current(), bytes); });
}

const char *aicore_dump(const Site *site, const Tensor *tensor, const Dump *dump) {
  return onDevice(
      site, [&](const Call &call) { return (call.core.block.dumpText = dumpTensor(call, *tensor, *dump)).c_str(); });
}

#undef AICORE_UNIT

} // namespace aicore::abi
