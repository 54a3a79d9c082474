// The C ABI for vector functions, SIMT threads and raw pointers.
#pragma once

#include "aicore/abi.h"

namespace aicore::abi {

inline constexpr int32_t kWarpSize = 32;
inline constexpr int64_t kDefaultLaunchBound = 1024;
/// Tasks are numbered: one for each core, and then the workers that carry waiting threads. engine/layout.ts agrees.
inline constexpr uint32_t kFirstWorker = 96, kMostWorkers = 4096;

struct Dim3 {
  uint32_t x, y, z;
  constexpr Dim3(uint32_t x = 1, uint32_t y = 1, uint32_t z = 1) : x(x), y(y), z(z) {}
};

/// The type of threadIdx and its kin, which tells them from a user's variable of the same name.
struct BuiltinDim3 : Dim3 {};

/// A branch, loop, iteration or call that a thread is inside. Lanes with equal chains are converged.
struct Branch {
  Branch *parent;
  uint32_t ordinal; ///< Among the parent's children, from 1.
  uint32_t children;
};

/// What a thread runs: a `__simt_vf__` function, or the kernel itself after a four-operand launch.
enum class ThreadKind : uint8_t { None, Function, Kernel };

/// The thread that is running. It lives in the program, and the model rewrites it at each switch.
struct ThreadState {
  BuiltinDim3 threadIdx, blockIdx, blockDim, gridDim;
  uint32_t linear = 0; ///< Within the block.
  ThreadKind kind = ThreadKind::None;
  bool entered = false; ///< Whether the thread has reached its function's body.
  Branch *branch = nullptr;
  Task body{};
  /// When the thread ends, the program may start those after it and before this one itself. The model catches up.
  uint32_t unstartedEnd = 0;
};

struct Threads {
  Task body;
  /// What a further stack runs, when a thread waits and others have yet to start.
  Task worker;
  Dim3 blockDim, gridDim;
  ThreadKind kind;
  ThreadState *state;
};

enum class ThreadStep : uint8_t { Run, Wait, Done };

enum class FunctionKind : uint8_t { Kernel, SimtEntry, SimdEntry, VectorScope };

/// A `__ubuf__` variable, which its address identifies. An `extern` one has no bytes.
struct UbVariable {
  const char *name;
  uint32_t bytes, alignment;
};

enum class WarpOperation : uint8_t { Ballot, All, Any, Add, Max, Min, Shuffle, ShuffleUp, ShuffleDown, ShuffleXor };

struct WarpCall {
  WarpOperation operation;
  Type type;
  int32_t width;
  int64_t selector;
  uint64_t bits; ///< The lane's operand, and then its result.
};

enum class AtomicOperation : uint8_t { Add, Sub, Max, Min, Exchange, CompareAndSwap, Inc, Dec, And, Or, Xor };

struct Atomic {
  AtomicOperation operation;
  Type type;
  uint8_t lanes; ///< 2 for half2 and bfloat16x2_t.
  void *address;
  uint64_t compare;
  uint64_t bits; ///< The operand, and then the old value.
  /// Its scalar exchanges take more types.
  bool isOfCApi = false;
};

enum class AddressSpace : uint8_t { Other, Global, Ub };

extern "C" {

void AICORE_ABI(aicore_threads_check_grid)(const Site *site, const Dim3 *gridDim);
void AICORE_ABI(aicore_threads_begin)(const Site *site, const Threads *threads);
/// Ends the calling stack's thread, if it has one, and says what that stack does next.
ThreadStep AICORE_ABI(aicore_thread_step)();
/// The caller of these two yields afterwards.
void AICORE_ABI(aicore_thread_barrier)(const Site *site);
void AICORE_ABI(aicore_warp_call)(const Site *site, WarpCall *request);
void AICORE_ABI(aicore_thread_fence)(const Site *site, bool reachesOtherBlocks);
void AICORE_ABI(aicore_require_thread)(const Site *site);

/// Stores 0, as the thread would. Returns false if the counter lies in neither GM nor UB.
bool AICORE_ABI(aicore_clear_counter)(const Site *site, uint32_t *counter);
/// These three return whether the caller seems to be polling, and so must pause.
bool AICORE_ABI(aicore_atomic)(const Site *site, Atomic *request);
bool AICORE_ABI(aicore_thread_access)(const Site *site, const void *address, size_t bytes, bool isWrite);
/// Before GetValue, SetValue or operator().
bool AICORE_ABI(aicore_element_polls)(const Site *site, const Tensor *tensor, int64_t index, ElementAccess access);

/// For the function that a thread runs. The next is for the other kinds.
void AICORE_ABI(aicore_thread_enter)(const Site *site, FunctionKind kind, int64_t launchBound);
void AICORE_ABI(aicore_function_enter)(const Site *site, FunctionKind kind);
void AICORE_ABI(aicore_register_function_leave)();
/// Around asc_vf_call of a register function. `before` is what the first call returned.
uint64_t AICORE_ABI(aicore_register_call_begin)(const Site *site);
void AICORE_ABI(aicore_register_call_end)(const Site *site, uint64_t before);
/// `position` counts from 1.
void AICORE_ABI(aicore_pointer_argument)(const Site *site, FunctionKind kind, uint32_t position, const void *pointer);

void *AICORE_ABI(aicore_ub_variable)(const Site *site, const UbVariable *variable);
AddressSpace AICORE_ABI(aicore_address_space)(const Site *site, const void *address);
/// For a thread.
void AICORE_ABI(aicore_require_space)(const Site *site, const volatile void *address, AddressSpace space);
}

} // namespace aicore::abi
