// Runs the tasks that the scheduler names. In a program that can wait, each has its own part of the memory: its C++
// stack grows down from the top of that, and its parked frames up from the bottom. core/frontend/binary/parking.h
// describes the code that saves and restores those.
#include "aicore/simt/threads.h"
#include "linkage.h"

using namespace aicore::abi;

extern "C" {
void CORE_IMPORT(aicore_launch_begin)(const Site *site, const Launch *launch);
int32_t CORE_IMPORT(aicore_next_task)();
[[noreturn]] void AICORE_DRIVER(aicore_stack_full)();
void aicore_resume_function(uint32_t function, uint32_t result);
}

asm(".globaltype __stack_pointer, i64\n"
    ".globaltype aicore_parked, i32\n"
    ".globl aicore_parked\n"
    "aicore_parked:");

namespace {

/// The saved locals follow it.
struct Frame {
  Frame *caller;
  uint32_t function;
  /// Where the frames that parked together with it start.
  uint32_t firstOfWait;
};

struct Stack {
  /// The innermost.
  Frame *parked;
  uint32_t pointer, free;
};

Stack stacks[kFirstWorker + kMostWorkers];
uint32_t firstStack, coreStackBytes, workerStackBytes;
Stack *running;
/// Where the next frame that parks is linked in.
Frame **nextLink;

// The functions that use these must have no frame of their own.
[[gnu::always_inline]] inline uintptr_t stackPointer() {
  uintptr_t pointer;
  asm volatile("global.get __stack_pointer\nlocal.set %0" : "=r"(pointer));
  return pointer;
}
[[gnu::always_inline]] inline void setStackPointer(uintptr_t pointer) {
  asm volatile("local.get %0\nglobal.set __stack_pointer" : : "r"(pointer) : "memory");
}

[[gnu::always_inline]] inline void setParked(uint32_t frame) {
  asm volatile("local.get %0\nglobal.set aicore_parked" : : "r"(frame) : "memory");
}

[[gnu::always_inline]] inline uint32_t addressOf(const void *pointer) {
  return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(pointer));
}

uint32_t bottomOf(uint32_t task) {
  if (task < kFirstWorker) return firstStack + task * coreStackBytes;
  return firstStack + kFirstWorker * coreStackBytes + (task - kFirstWorker) * workerStackBytes;
}

/// Whether the call that has just returned has parked.
[[gnu::always_inline]] inline bool hasParked(Stack &stack) {
  if (nextLink == &stack.parked) return false;
  setParked(0);
  stack.pointer = static_cast<uint32_t>(stackPointer());
  return true;
}

/// Whether the task has got out of all its frames. Only the innermost is restored until that one returns.
[[gnu::always_inline]] inline bool resume(Stack &stack) {
  alignas(16) static char unusedResult[16];
  setStackPointer(stack.pointer);
  while (const Frame *frame = stack.parked) {
    Frame *caller = stack.parked = frame->caller;
    if (caller < frame) stack.free = frame->firstOfWait;
    setParked(addressOf(frame + 1));
    aicore_resume_function(frame->function, caller != nullptr ? addressOf(caller + 1) : addressOf(unusedResult));
    if (hasParked(stack)) return false;
  }
  return true;
}

[[gnu::always_inline]] inline void start(Stack &stack, uint32_t task) {
  if (firstStack == 0) return;
  stack.free = bottomOf(task);
  setStackPointer(bottomOf(task + 1));
}

} // namespace

extern "C" {

void EXPORT(aicore_place_stacks)(uint32_t first, uint32_t coreBytes, uint32_t workerBytes) {
  firstStack = first;
  coreStackBytes = coreBytes;
  workerStackBytes = workerBytes;
}

/// Returns when the task has parked or ended. A worker ends when no thread is left to start.
[[gnu::noinline]] void EXPORT(aicore_run_task)(uint32_t task) {
  Stack &stack = stacks[task];
  running = &stack;
  nextLink = &stack.parked;
  if (stack.parked != nullptr) {
    if (!resume(stack)) return;
  } else if (task < kFirstWorker) {
    start(stack, task);
    const Task *body = aicore_task_start();
    body->entry(body->closure);
    if (hasParked(stack)) return;
  }
  if (task < kFirstWorker) return aicore_task_finish();
  while (aicore_thread_step() == ThreadStep::Run) {
    start(stack, task);
    aicore::sdk::runStartedThreads();
    if (hasParked(stack)) return;
  }
}

/// Where `function` saves its locals before it returns.
uint32_t EXPORT(aicore_park)(uint32_t function, uint32_t bytes) {
  Stack &stack = *running;
  auto *frame = reinterpret_cast<Frame *>(uintptr_t{stack.free});
  stack.free += sizeof(Frame) + bytes;
  if (stack.free > stackPointer()) aicore_stack_full();
  frame->function = function;
  frame->caller = *nextLink;
  *nextLink = frame;
  frame->firstOfWait = addressOf(stack.parked);
  nextLink = &frame->caller;
  return addressOf(frame + 1);
}
}

void aicore::abi::aicore_launch(const Site *site, const Launch *launch) {
  aicore_launch_begin(site, launch);
  const uintptr_t hostStack = stackPointer();
  for (int32_t task; (task = aicore_next_task()) >= 0;) aicore_run_task(task);
  setStackPointer(hostStack);
}
