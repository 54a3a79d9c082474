// One memory holds both modules:
//
//   0        the program's stack, which traps when it overflows
//   8 MiB    the core's data and stack (GLOBAL_BASE in wasm/CMakeLists.txt)
//   16 MiB   the program's data, then a stack for each core and each waiting thread if it can suspend
//   above    the heap, which the core owns
const MiB = 1 << 20;

export const PROGRAM_STACK_BYTES: number = 8 * MiB;
export const PROGRAM_DATA_START: number = 16 * MiB;
const CORE_STACK_BYTES: number = MiB / 4;
/** The 950 has the most: 32 cube cores and 64 vector cores. */
const MOST_CORES = 96;
/** A cache line over 24 KiB, so that the tops of the stacks do not all fall in one set of the processor's cache. */
export const THREAD_STACK_BYTES: number = 24 * 1024 + 64;
/** Scheduler::kMostWorkers. */
const MOST_WAITING_THREADS = 4096;

/** Where the scheduler's stack `task` starts, counted from the first. It ends where the next one starts. */
export function stackOffset(task: number): number {
  return Math.min(task, MOST_CORES) * CORE_STACK_BYTES + Math.max(task - MOST_CORES, 0) * THREAD_STACK_BYTES;
}

export const ALL_STACK_BYTES: number = stackOffset(MOST_CORES + MOST_WAITING_THREADS);
