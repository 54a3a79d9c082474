// The C ABI for synchronising cores, for mutexes, and for the scalar unit's ways around its data cache.
#include <cstring>

#include "runtime/entry.h"
#include "units/move/data_cache.h"
#include "units/simt/atomic.h"
#include "units/sync/cross_core.h"
#include "units/sync/meetings.h"
#include "units/sync/mutex.h"
#include "units/sync/software_sync.h"

namespace aicore::abi {
namespace {

/// An access that is an instruction costs far more than one through a pointer, so fewer show a loop to be stuck.
constexpr uint64_t kInstructionWeight = 64;

bool pausesAfter(const Call &call, uintptr_t address, bool changesMemory) {
  Session &session = Session::current();
  // A loop that rereads one scalar while it copies results out is getting somewhere.
  if (!changesMemory) session.scheduler.polls.seeProgress(session.launchCounter.gmBytesWritten());
  const std::optional<uintptr_t> polled = session.scheduler.polls.seeAccess(address, changesMemory);
  return polled ? session.scheduler.pausesToPoll(call, *polled, kInstructionWeight)
                : session.scheduler.pausesToReread(call);
}

} // namespace

bool aicore_must_wait(const Site *site) {
  return onDevice(site, [](const Call &call) { return Meetings::of(call).mustWait(call); });
}

bool aicore_sync_pipes(const Site *site, Event pipes, bool vectorCoresOnly) {
  return onDevice(site, [&](const Call &call) { return syncPipes(call, pipes, vectorCoresOnly); });
}

void aicore_cross_core_set(const Site *site, const CrossCoreFlag &flag) {
  onDevice(site, [&](const Call &call) { setCrossCoreFlag(call, flag); });
}

bool aicore_cross_core_wait(const Site *site, const CrossCoreFlag &flag) {
  return onDevice(site, [&](const Call &call) { return waitForCrossCoreFlag(call, flag); });
}

void aicore_kernel_is_unmixed(const Site *site) {
  onDevice(site, [](const Call &call) { Meetings::of(call).unmixedKernel = call.site; });
}

bool aicore_software_barrier(const Site *site, const SyncWorkspaces *workspaces, bool vectorCoresOnly, int64_t cores) {
  return onDevice(site, [&](const Call &call) { return softwareBarrier(call, *workspaces, vectorCoresOnly, cores); });
}

bool aicore_block_flag(const Site *site, const SyncWorkspaces *workspaces, bool isSet, bool vectorCoresOnly,
                       int64_t block, int64_t event) {
  return onDevice(
      site, [&](const Call &call) { return useBlockFlag(call, *workspaces, isSet, vectorCoresOnly, block, event); });
}

bool aicore_block_order(const Site *site, const SyncWorkspaces *workspaces, BlockOrder action) {
  return onDevice(site, [&](const Call &call) { return orderBlocks(call, *workspaces, action); });
}

uint8_t aicore_mutex(const Site *site, MutexAction action, Pipe pipe, int64_t id) {
  return onDevice(site, [&](const Call &call) { return useMutex(call, action, pipe, id); });
}

int64_t aicore_exchange_mark(const Site *site, Mark mark, int64_t id, int64_t value) {
  return onDevice(site, [&](const Call &call) { return Meetings::of(call).marks.exchange(call, mark, id, value); });
}

void aicore_cache(const Site *site, CacheAction action, const Tensor *tensor, int64_t amount) {
  onDevice(site, [&](const Call &call) { controlCache(call, action, tensor, amount); });
}

bool aicore_scalar_atomic(const Site *site, Atomic *request) {
  return onDevice(site, [&](const Call &call) {
    return pausesAfter(call, reinterpret_cast<uintptr_t>(request->address), executeScalarAtomic(call, *request));
  });
}

bool aicore_uncached_access(const Site *site, Type type, void *address, bool isWrite, uint64_t *bits) {
  return onDevice(site, [&](const Call &call) {
    call.requireType(type, types::integers);
    issueUncached(call, type, address, !isWrite, isWrite);
    std::memcpy(isWrite ? address : bits, isWrite ? bits : address, static_cast<size_t>(sizeOf(type)));
    return pausesAfter(call, reinterpret_cast<uintptr_t>(address), isWrite);
  });
}

bool aicore_element_polls(const Site *site, const Tensor *tensor, int64_t index, ElementAccess access) {
  const uintptr_t place = reinterpret_cast<uintptr_t>(tensor->origin) + static_cast<uintptr_t>(tensor->offset) +
                          static_cast<uintptr_t>(index) * tensor->elementBytes;
  return onDevice(site, [&](const Call &call) { return pausesAfter(call, place, access == ElementAccess::Write); });
}

} // namespace aicore::abi
