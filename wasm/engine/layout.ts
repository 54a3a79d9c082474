// One memory holds both modules:
//
//   0        the program's stack, which traps when it overflows
//   8 MiB    the core's data and stack (GLOBAL_BASE in wasm/CMakeLists.txt)
//   16 MiB   the program's data, then a stack for each core if it can suspend
//   above    the heap, which the core owns
const MiB = 1 << 20;

export const PROGRAM_STACK_BYTES: number = 8 * MiB;
export const PROGRAM_DATA_START: number = 16 * MiB;
export const CORE_STACK_BYTES: number = MiB / 4;
/** The 950 has the most: 32 cube cores and 64 vector cores. */
export const MOST_CORES = 96;
