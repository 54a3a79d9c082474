// The C ABI for vector functions, SIMT threads and raw pointers.
#include <bit>

#include <fmt/format.h>

#include "model/machine/vector_function.h"
#include "model/stream/raw_batch.h"
#include "runtime/entry.h"
#include "units/simt/atomic.h"
#include "units/simt/raw_pointers.h"
#include "units/simt/ub_budget.h"

namespace aicore::abi {
namespace {

Scheduler &scheduler() { return Session::current().scheduler; }

template <typename Action> auto onThread(const Site *site, Action action) {
  return onAnyLevel(site, [&](const Call &call) {
    if (call.machine.level.thread == nullptr) requireThread(call);
    scheduler().catchUp();
    return action(call);
  });
}

RawKind kindOf(bool isWrite) { return isWrite ? RawKind::Store : RawKind::Load; }

bool pausesBefore(const Call &call, const void *address, bool isWrite) {
  const std::optional<uintptr_t> polled = scheduler().polls.seeAccess(reinterpret_cast<uintptr_t>(address), isWrite);
  if (!polled) return scheduler().pausesToReread(call);
  const bool isThreadWaiting = call.machine.level.thread != nullptr && !isWrite;
  if (!scheduler().pausesToPoll(call, *polled)) return false;
  if (isThreadWaiting && scheduler().isWaitingInVain()) call.machine.leads.polls.insert(call.site);
  return true;
}

} // namespace

void aicore_threads_check_grid(const Site *site, const Dim3 *gridDim) {
  onHost(site, [&](Machine &machine, SiteId id) {
    checkedVolume(*gridDim, Scheduler::kMostBlocks, "blocks", machine.sites[id]);
  });
}

void aicore_threads_begin(const Site *site, const Threads *threads) {
  onAnyLevel(site, [&](const Call &call) { scheduler().threads().begin(call, *threads); });
}

ThreadStep aicore_thread_step() {
  Session &session = Session::current();
  return session.guard([&] { return session.scheduler.stepThreads(); });
}

void aicore_thread_barrier(const Site *site) {
  onThread(site, [](const Call &call) { scheduler().threads().waitAtBarrier(call); });
}

void aicore_warp_call(const Site *site, WarpCall *request) {
  onThread(site, [&](const Call &call) { scheduler().threads().waitForWarp(call, *request); });
}

void aicore_thread_fence(const Site *site, bool reachesOtherBlocks) {
  onThread(site, [&](const Call &call) {
    call.machine.tellThreadObservers([&](ThreadObserver &observer) {
      observer.onFence(call.core.index, call.machine.level.threadInGrid(), reachesOtherBlocks);
    });
  });
}

void aicore_require_thread(const Site *site) {
  onThread(site, [](const Call & /*call*/) {});
}

bool aicore_clear_counter(const Site *site, uint32_t *counter) {
  return onThread(site, [&](const Call &call) {
    if (addressSpaceOf(call, counter) == AddressSpace::Other) return false;
    announceRaw(call, counter, sizeof *counter, RawKind::Store);
    *counter = 0;
    return true;
  });
}

bool aicore_atomic(const Site *site, Atomic *request) {
  return onThread(site, [&](const Call &call) {
    const std::optional<uintptr_t> polled =
        scheduler().polls.seeAtomic(reinterpret_cast<uintptr_t>(request->address), executeAtomic(call, *request));
    return polled && scheduler().pausesToPoll(call, *polled);
  });
}

bool aicore_thread_access(const Site *site, const void *address, size_t bytes, bool isWrite) {
  return onThread(site, [&](const Call &call) {
    if (addressSpaceOf(call, address) == AddressSpace::Ub)
      call.fail(Code::WrongPosition, say("{} takes an address in GM, but is given one in UB", call.api()));
    if (std::has_single_bit(bytes) && (reinterpret_cast<uintptr_t>(address) & (bytes - 1)) != 0)
      call.report(Severity::Warning, Code::Misaligned,
                  say("the address of {} is not a multiple of {} bytes", call.api(), bytes));
    announceRaw(call, address, bytes, kindOf(isWrite));
    return pausesBefore(call, address, isWrite);
  });
}

AccessLog *aicore_access_log(const CallFrame **top, Tally *tally) {
  Machine &machine = Session::current().machine;
  machine.sites.followCalls(top);
  machine.sites.clearCalls();
  machine.tally = tally;
  return &machine.stream.batch().log;
}

bool aicore_holds_write(const Site *site) {
  if (scheduler().heldWrites.isEmpty()) return false;
  return onAnyLevel(site, [](const Call &call) {
    scheduler().catchUp();
    return scheduler().holdsWrite(call);
  });
}

bool aicore_pointer_access(const void *address, size_t bytes, bool isWrite, CodeSite codeSite) {
  Session &session = Session::current();
  return session.guard([&] {
    const Call call(session.machine, session.scheduler.current(), session.siteOfRow(codeSite.row()));
    session.scheduler.catchUp();
    HeldWrites &held = session.scheduler.heldWrites;
    if (isWrite && !held.isEmpty() && session.scheduler.holdsWrite(call)) return true;
    const RawRegion region = announceRaw(call, address, bytes, kindOf(isWrite));
    if (!isWrite || !held.isChosen(call.site, call.core.index))
      session.machine.stream.batch().openWindow(codeSite, address, region.begin, region.bytes,
                                                session.machine.sites.top()->chain);
    return pausesBefore(call, address, isWrite);
  });
}

void aicore_thread_enter(const Site *site, FunctionKind kind, int64_t launchBound) {
  onAnyLevel(site, [&](const Call &call) {
    enterFunction(call, kind);
    scheduler().threads().checkLaunchBound(call, launchBound);
    const Dim3 extents = call.machine.level.thread->blockDim;
    Session::current().launchCounter.onThreadBlock(call.api(), {extents.x, extents.y, extents.z}, launchBound,
                                                   registersPerThread(launchBound));
  });
}

void aicore_function_enter(const Site *site, FunctionKind kind) {
  onAnyLevel(site, [&](const Call &call) { enterFunction(call, kind); });
}

void aicore_register_function_leave() {
  Session &session = Session::current();
  session.guard([&] {
    if (session.machine.level.registerDepth == 1)
      session.machine.stream.notify(&Observer::onFunctionEnd, session.scheduler.current().index);
    --session.machine.level.registerDepth;
  });
}

uint64_t aicore_register_call_begin(const Site *site) {
  return onAnyLevel(site, [](const Call &call) {
    requireVectorFunctionStart(call);
    return registerFunctionSerial(call.machine);
  });
}

void aicore_register_call_end(const Site *site, uint64_t before) {
  onAnyLevel(site, [&](const Call &call) {
    if (registerFunctionSerial(call.machine) == before)
      call.fail(Code::WrongContext, "the function given to asc_vf_call is not declared __simd_vf__",
                "Declare it __simd_vf__, or else __simt_vf__ and pass a dim3 first.");
  });
}

void aicore_pointer_argument(const Site *site, FunctionKind kind, uint32_t position, const void *pointer) {
  onAnyLevel(site, [&](const Call &call) { checkPointerArgument(call, kind, position, pointer); });
}

void *aicore_ub_variable(const Site *site, const UbVariable *variable) {
  return onAnyLevel(site, [&](const Call &call) { return addressOfUbVariable(call, *variable); });
}

AddressSpace aicore_address_space(const Site *site, const void *address) {
  return onThread(site, [&](const Call &call) {
    if (call.machine.level.thread->kind != ThreadKind::Kernel)
      call.fail(Code::WrongContext, say("{} is used in a __simt_vf__ function", call.api()),
                "It works only in a kernel that is launched with <<<grid, block, ub, stream>>>.");
    return addressSpaceOf(call, address);
  });
}

void aicore_require_space(const Site *site, const volatile void *address, AddressSpace space) {
  onThread(site, [&](const Call &call) {
    if (address != nullptr && addressSpaceOf(call, const_cast<const void *>(address)) == space) return;
    call.report(Severity::Error, Code::WrongPosition, say("the pointer of {} points into another memory", call.api()),
                space == AddressSpace::Global ? "It must point into GM."
                : space == AddressSpace::Ub   ? "It must point into UB."
                                              : "It must point to a local variable.");
  });
}

} // namespace aicore::abi
