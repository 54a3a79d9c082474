// The C ABI for a core's state, its less common copies, its memory managers and debugging.
#pragma once

#include "aicore/abi.h"

namespace aicore::abi {

/// Before the user's part of a workspace. The manual gives no figure.
inline constexpr int64_t kSystemWorkspaceBytes = int64_t{16} << 20;

/// The first three are in the order of their code in the control register.
enum class AtomicChange : uint8_t { Add, Max, Min, TypeOnly, Off, AddOfAnyType };

enum class Saturation : uint8_t { FLOAT, CAST };
/// The atomic mode can be read on a chip that hides the rest of the register. The C API writes more of
/// its bits than SetCtrlSpr does.
enum class ControlAccess : uint8_t { Read, Write, Reset, ReadAtomicMode, WriteOverflow, WriteForCApi };

enum class LoopDirection : uint8_t { UB_TO_OUT, OUT_TO_UB, OUT_TO_L1 };
struct LoopLevel {
  int64_t count, srcStride, dstStride;
};

struct Slice {
  int64_t startIndex, endIndex, stride, burstLen, shapeValue;
};

struct Dimension {
  int64_t srcStride, dstStride, size, left, right;
};

struct Shape {
  static constexpr uint32_t kMostDimensions = 8;
  uint8_t shapeDim = 0, originalShapeDim = 0, format = 0;
  uint32_t shape[kMostDimensions]{}, originalShape[kMostDimensions]{};
  bool operator==(const Shape &) const = default;
};

struct Pool {
  Position position;
  int64_t mostBuffers;
  bool hasMemory = false;
  int64_t begin = 0, end = 0, next = 0, buffers = 0;
};

/// The blocks of UB in (after, last] that one of the core's exception registers guards.
struct UbWatch {
  int64_t index, after, last;
  /// Bits for a read and then a write, by the scalar unit, the vector unit and the copies. With none, it is off.
  uint8_t accesses;
};

enum class SystemQuery : uint8_t { Cycle, ProgramCounter, Architecture, UbBytes, UbBytesBesideThreads, SsBuffer };

/// For a register, the tensor's origin is its bytes.
enum class DumpStyle : uint8_t { List, Shaped, Blocks, Register };
/// Only the C API's page limits the sum of a core's dumps. DumpAccChkPoint cannot reach the bias and Fixpipe tables.
enum class DumpFamily : uint8_t { Tensor, CheckPoint, CApi };
struct Dump {
  DumpStyle style;
  uint32_t label;
  int64_t count;
  const Shape *shape = nullptr;
  DumpFamily family = DumpFamily::Tensor;
};

extern "C" {

void AICORE_ABI(aicore_reset_state)(const Site *site);
void AICORE_ABI(aicore_atomic_mode)(const Site *site, AtomicChange change, Type type);

int64_t AICORE_ABI(aicore_control)(const Site *site, ControlAccess access, int32_t firstBit, int32_t lastBit,
                                   int64_t value);
/// Sets the flag unless `enable` is null, and returns it.
bool AICORE_ABI(aicore_saturation)(const Site *site, Saturation mode, const bool *enable);

void AICORE_ABI(aicore_pad_value)(const Site *site, Type type, uint64_t bits);
/// Two levels, the inner first, or null to end loop mode.
void AICORE_ABI(aicore_loop_mode)(const Site *site, LoopDirection direction, const LoopLevel *levels);
void AICORE_ABI(aicore_copy_slices)(const Site *site, const Tensor *dst, const Tensor *src, const Slice *to,
                                    const Slice *from, int64_t dimensions);
/// With a null `padding`, the nearest element pads.
void AICORE_ABI(aicore_copy_dimensions)(const Site *site, const Tensor *dst, const Tensor *src,
                                        const Dimension *dimensions, int64_t count, const uint64_t *padding);
void AICORE_ABI(aicore_fill_global)(const Site *site, const Tensor *dst, int64_t count, uint64_t bits);

/// Returns the first free address.
int64_t AICORE_ABI(aicore_allocator_create)(const Site *site, Position position);
/// Returns the next free address.
int64_t AICORE_ABI(aicore_allocator_take)(const Site *site, Position own, int64_t next, Tensor *tensor);
/// A null `parent` is the TPipe.
void AICORE_ABI(aicore_pool_create)(const Site *site, Pool *pool, int64_t bytes, Pool *parent, const Pool *shared);
void AICORE_ABI(aicore_pool_reset)(const Site *site, Pool *pool);
/// Moves a queue's buffers, or else the TBuf's, into a pool.
void AICORE_ABI(aicore_pool_take)(const Site *site, Pool *pool, uint32_t queue, Tensor *buffer, int64_t bytes);
/// Moves one of a queue's buffers, or else the TBuf's, to an address, which may be in a pool of the user's own.
/// Only those of the TPipe itself count towards its limit.
void AICORE_ABI(aicore_buffer_place)(const Site *site, uint32_t queue, int64_t index, Tensor *buffer, int64_t address,
                                     int64_t bytes, const Pool *pool = nullptr, bool isCounted = false);
void AICORE_ABI(aicore_queue_release_events)(const Site *site, uint32_t queue);
/// Points `tensor` at what the TPipe has not given out at its position.
void AICORE_ABI(aicore_spare_memory)(const Site *site, Tensor *tensor, bool isForLibrary = true);
/// Sets the core's TPipe object unless `handle` is null, and returns it. It is null while none is alive.
void *AICORE_ABI(aicore_pipe_handle)(const Site *site, void *handle);
/// A null `workspace` asks for L1.
void AICORE_ABI(aicore_spill_create)(const Site *site, const Tensor *workspace, int64_t bytes);
void AICORE_ABI(aicore_spill)(const Site *site, const Tensor *local, const Bursts *bursts, int64_t offset,
                              bool restores);
/// Sets the tag of the tensor's buffer unless `tag` is null, and returns it.
int32_t AICORE_ABI(aicore_user_tag)(const Site *site, const Tensor *tensor, const int32_t *tag);
uint32_t AICORE_ABI(aicore_shape_store)(const Site *site, const Shape *shape);
void AICORE_ABI(aicore_shape_load)(const Site *site, uint32_t id, Shape *shape);
/// Sets it unless `workspace` is null, and returns it.
uint8_t *AICORE_ABI(aicore_system_workspace)(const Site *site, uint8_t *workspace);
uint8_t *AICORE_ABI(aicore_user_workspace)(const Site *site, uint8_t *workspace);
/// For a library that keeps its messages there.
void AICORE_ABI(aicore_become_client)(const Site *site, const uint8_t *workspace, int32_t objects = 1);

void AICORE_ABI(aicore_watch_ub)(const Site *site, const UbWatch *watch);
int64_t AICORE_ABI(aicore_system_query)(const Site *site, SystemQuery query);
/// A call that changes no result.
void AICORE_ABI(aicore_hint)(const Site *site, int64_t cycles);
/// For a call, or a form of one, that the model has no other part in: reports it if the chip lacks it.
void AICORE_ABI(aicore_use_name)(const Site *site);
/// Ends the run, for a form that the chip lacks.
void AICORE_ABI(aicore_wrong_chip)(const Site *site);
/// The cycle counter, or -1 on the host.
int64_t AICORE_ABI(aicore_clock)();
/// Counts the bytes of a printf against the device's room for them.
void AICORE_ABI(aicore_count_print)(int64_t bytes);
/// Returns text that lasts until the next dump.
const char *AICORE_ABI(aicore_dump)(const Site *site, const Tensor *tensor, const Dump *dump);
/// Checks the bounds of a read that only debugging makes. Null on a core that lacks the memory.
const uint8_t *AICORE_ABI(aicore_peek)(const Site *site, const Tensor *tensor);
}

} // namespace aicore::abi
