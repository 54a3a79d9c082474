// The native driver: each core, and each SIMT thread that waits, runs on a stack of its own.
#include <ucontext.h>

#include <exception>
#include <memory>

#ifdef AICORE_SANITIZE
#include <sanitizer/common_interface_defs.h>
#include <sanitizer/lsan_interface.h>
#endif

#include "runtime/entry.h"

namespace aicore {
namespace {

constexpr size_t kCoreStackBytes = size_t{1} << 20, kWorkerStackBytes = size_t{1} << 17;

struct Stack {
  const void *bottom = nullptr;
  size_t bytes = 0;
};

// ASan must know which stack is in use, or it reports the frames that an exception has left.
#ifdef AICORE_SANITIZE
void announceSwitch(Stack to) { __sanitizer_start_switch_fiber(nullptr, to.bottom, to.bytes); }
Stack confirmSwitch() {
  Stack from;
  __sanitizer_finish_switch_fiber(nullptr, &from.bottom, &from.bytes);
  return from;
}
/// A run that halts does not unwind the stacks that wait, so what their frames own is no leak of the model's.
void abandon(std::unique_ptr<char[]> stack) { __lsan_ignore_object(stack.release()); }
#else
void announceSwitch(Stack /*to*/) {}
Stack confirmSwitch() { return {}; }
void abandon(std::unique_ptr<char[]> /*stack*/) {}
#endif

struct Fibre {
  ucontext_t context{};
  std::unique_ptr<char[]> stack;
  bool suspended = false;

  ~Fibre() {
    if (suspended) abandon(std::move(stack));
  }
};

struct Driver {
  ucontext_t context{};
  Stack stack;
  std::deque<Fibre> fibres;
  Fibre *running = nullptr;
  /// An exception cannot unwind from one stack to another.
  std::exception_ptr failure;
};

Driver *activeDriver = nullptr;

void runTask() {
  activeDriver->stack = confirmSwitch();
  try {
    const abi::Task *task = abi::aicore_task_start();
    task->entry(task->closure);
    abi::aicore_task_finish();
  } catch (...) {
    activeDriver->failure = std::current_exception();
  }
  announceSwitch(activeDriver->stack);
}

void resume(Driver &driver, Fibre &fibre, size_t stackBytes) {
  if (!fibre.suspended) {
    if (!fibre.stack) fibre.stack = std::make_unique_for_overwrite<char[]>(stackBytes);
    getcontext(&fibre.context);
    fibre.context.uc_stack.ss_sp = fibre.stack.get();
    fibre.context.uc_stack.ss_size = stackBytes;
    fibre.context.uc_link = &driver.context;
    makecontext(&fibre.context, runTask, 0);
  }
  fibre.suspended = false;
  driver.running = &fibre;
  activeDriver = &driver;
  announceSwitch({fibre.stack.get(), stackBytes});
  swapcontext(&driver.context, &fibre.context);
  confirmSwitch();
  activeDriver = nullptr;
}

} // namespace

void abi::aicore_launch(const Site *site, const Launch *launch) {
  beginLaunch(site, launch);
  Driver driver;
  while (const std::optional<uint32_t> task = nextTask()) {
    while (driver.fibres.size() <= *task) driver.fibres.emplace_back();
    resume(driver, driver.fibres[*task], *task < abi::kFirstWorker ? kCoreStackBytes : kWorkerStackBytes);
    if (driver.failure) std::rethrow_exception(driver.failure);
  }
}

void abi::aicore_yield() {
  activeDriver->running->suspended = true;
  announceSwitch(activeDriver->stack);
  swapcontext(&activeDriver->running->context, &activeDriver->context);
  confirmSwitch();
}

void abi::aicore_await_threads() { aicore_yield(); }

void abi::aicore_pause() { aicore_yield(); }

} // namespace aicore
