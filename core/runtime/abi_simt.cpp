// The C ABI for vector functions, SIMT threads and raw pointers.
#include <fmt/format.h>

#include "machine/vector_function.h"
#include "runtime/entry.h"
#include "simt/atomic.h"
#include "simt/ub_budget.h"
#include "units/scalar.h"

namespace aicore::abi {
namespace {

Scheduler &scheduler() { return Session::current().scheduler; }

template <typename Action> auto onThread(const Site *site, Action action) {
  return onAnyLevel(site, [&](const Call &call) {
    requireThread(call);
    return action(call);
  });
}

[[gnu::always_inline]] inline bool recordAndWatch(const Call &call, Scheduler &scheduler, const RawRegion &region,
                                                  const void *address, size_t bytes, bool isWrite) {
  recordRaw(call, region, address, bytes, isWrite);
  const std::optional<uintptr_t> polled = scheduler.polls.seeAccess(reinterpret_cast<uintptr_t>(address), isWrite);
  return polled && scheduler.pausesToPoll(call, *polled);
}

[[gnu::noinline]] AccessWindow openWindow(Session &session, const void *address, size_t bytes, bool isWrite,
                                          uint32_t row) {
  const Call call(session.machine, session.scheduler.current(), session.siteOfRow(row));
  const AccessWindow window{row, call.site, checkRaw(call, address, static_cast<int64_t>(bytes), isWrite)};
  if (session.machine.level.thread != nullptr) session.scheduler.threads().windows.add(window);
  return window;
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
      observer.onFence(call.core.index, call.machine.level.threadInGrid, reachesOtherBlocks);
    });
  });
}

void aicore_require_thread(const Site *site) {
  onThread(site, [](const Call & /*call*/) {});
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
      call.fail(Code::WrongPosition, fmt::format("{} takes an address in GM, but is given one in UB", call.api()));
    return recordAndWatch(call, scheduler(), checkRaw(call, address, static_cast<int64_t>(bytes), isWrite), address,
                          bytes, isWrite);
  });
}

[[gnu::flatten]] bool aicore_pointer_access(const void *address, size_t bytes, bool isWrite, uint32_t codeSite) {
  Session &session = Session::current();
  // A function that kernels call may be called by the host too.
  if (!session.scheduler.inLaunch()) return false;
  return session.guard([&] {
    Scheduler &scheduler = session.scheduler;
    const AccessWindow *known =
        session.machine.level.thread != nullptr ? scheduler.threads().windows.find(codeSite, address, bytes) : nullptr;
    const AccessWindow window = known != nullptr ? *known : openWindow(session, address, bytes, isWrite, codeSite);
    return recordAndWatch({session.machine, scheduler.current(), window.site}, scheduler, window.region, address, bytes,
                          isWrite);
  });
}

void aicore_function_enter(const Site *site, FunctionKind kind, int64_t launchBound) {
  // Whether the host may call an `__aicore__` function is no matter of vector functions.
  if (kind == FunctionKind::Scalar && !scheduler().inLaunch()) return;
  onAnyLevel(site, [&](const Call &call) {
    enterFunction(call, kind);
    if (kind != FunctionKind::SimtEntry && kind != FunctionKind::Kernel) return;
    scheduler().threads().checkLaunchBound(call, launchBound);
    const Dim3 extents = call.machine.level.thread->blockDim;
    Session::current().launchCounter.onThreadBlock(call.api(), {extents.x, extents.y, extents.z}, launchBound,
                                                   registersPerThread(launchBound));
  });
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

void aicore_reject_gm_parameter(const Site *site) {
  onAnyLevel(site, [](const Call &call) {
    failGmInRegisterFunction(call, fmt::format("{} has a __gm__ parameter", call.api()));
  });
}

void *aicore_ub_variable(const Site *site, const UbVariable *variable) {
  return onAnyLevel(site, [&](const Call &call) { return addressOfUbVariable(call, *variable); });
}

AddressSpace aicore_address_space(const Site *site, const void *address) {
  return onThread(site, [&](const Call &call) {
    if (call.machine.level.thread->kind != ThreadKind::Kernel)
      call.fail(Code::WrongContext, fmt::format("{} is used in a __simt_vf__ function", call.api()),
                "It works only in a kernel that is launched with <<<grid, block, ub, stream>>>.");
    return addressSpaceOf(call, address);
  });
}

} // namespace aicore::abi
