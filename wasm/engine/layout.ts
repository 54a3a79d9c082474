// One memory holds both modules:
//
//   0        the program's stack, which traps when it overflows
//   8 MiB    the core's data and stack (GLOBAL_BASE in wasm/CMakeLists.txt)
//   16 MiB   the program's data, then a stack for each core and each waiting thread if it can wait
//   above    the heap, which the core owns
const MiB = 1 << 20;

export const PROGRAM_STACK_BYTES: number = 8 * MiB;
export const PROGRAM_DATA_START: number = 16 * MiB;
export const CORE_STACK_BYTES: number = MiB / 4;
/** A cache line over 24 KiB, so that the tops of the stacks do not all fall in one set of the processor's cache. */
export const THREAD_STACK_BYTES: number = 24 * 1024 + 64;
/** As in aicore/simt/abi.h. The 950 has the most cores: 32 cube and 64 vector. */
const FIRST_WORKER = 96;
const MOST_WORKERS = 4096;

export const ALL_STACK_BYTES: number = FIRST_WORKER * CORE_STACK_BYTES + MOST_WORKERS * THREAD_STACK_BYTES;
