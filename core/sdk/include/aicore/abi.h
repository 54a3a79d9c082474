// The C ABI between a program and the model. Counts and strides are 64 bits wide whatever the device's field is,
// so that the model sees a value that the device would wrap.
#pragma once

#include <cstddef>
#include <cstdint>

#include "aicore/features.h"

#if !defined(__wasm__)
#define AICORE_ABI(name) name [[gnu::visibility("default")]]
#define AICORE_DRIVER(name) AICORE_ABI(name)
#elif !defined(AICORE_PROGRAM)
#define AICORE_ABI(name) __attribute__((export_name(#name))) name
#define AICORE_DRIVER(name) name
#else
#define AICORE_ABI(name) __attribute__((import_module("aicore"), import_name(#name))) name
#define AICORE_DRIVER(name) __attribute__((import_module("driver"), import_name(#name))) name
#endif

namespace aicore::abi {

enum class Type : uint8_t {
  Int8,
  UInt8,
  Int16,
  UInt16,
  Int32,
  UInt32,
  Int64,
  UInt64,
  Half,
  BFloat16,
  Float,
  Double,
  Bool,
  /// Four-bit types hold two values in a byte, the first in its low half.
  Int4,
  Fp4E2M1,
  Fp4E1M2,
  Fp8E4M3,
  Fp8E5M2,
  Fp8E8M0,
  HiFloat8,
  Complex32,
  Complex64,
  Other
};

constexpr bool isFourBit(Type type) { return type >= Type::Int4 && type <= Type::Fp4E1M2; }

enum class Position : uint8_t {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  SPM,
  SHM = SPM,
  TSCM,
  C2PIPE2GM,
  C2PIPE2LOCAL,
  MAX,
  /// What the cube reads beside L0A and L0B: MX scales, or the indices of a sparse matrix. No kernel names them.
  BesideA2,
  BesideB2,
};

constexpr bool isInUb(Position position) { return position >= Position::VECIN && position <= Position::VECCALC; }
constexpr bool isInL1(Position position) {
  return position == Position::A1 || position == Position::B1 || position == Position::C1 || position == Position::TSCM;
}

enum class Pipe : uint8_t { S, V, M, MTE1, MTE2, MTE3, FIX, All };

/// Which cores one block of a launch stands for.
enum class KernelType : uint8_t { Vector, Cube, Mix1To1, Mix1To2 };

/// A call in the user's source. Both strings are literals, so their addresses identify them.
struct Site {
  const char *api;
  const char *file;
  uint32_t line;
  /// From aicore_pin_site, for a call that is carried out after its callers have gone on, or by another core.
  uint32_t pinned = 0;
};

/// A call from one of the user's device functions to another, while it lasts. core/frontend/ir keeps the list.
struct CallFrame {
  const CallFrame *parent;
  /// Stands for the whole chain. The root has 0.
  uint64_t chain;
  /// Its `api` is the function that is called.
  const Site *call;
};

struct Tensor {
  uint8_t *origin = nullptr; ///< GM only: the pointer that the tensor was set from.
  int64_t offset = 0;        ///< Bytes from `origin`, or from the start of the on-chip memory.
  int64_t bytes = 0;
  uint32_t buffer = 0; ///< The InitBuffer allocation that it came from, or 0.
  uint16_t elementBytes = 1;
  Type type = Type::Other;
  Position position = Position::MAX;
  bool bypassesL2 = false; ///< From SetL2CacheHint.
  bool isPointer = false;  ///< The program gave a raw pointer.
  bool isUnsized = false;  ///< SetGlobalBuffer was given no size.
  uint8_t subBlock = 0;    ///< For a copy from the cube core: the vector core whose UB this is.
  uint32_t shape = 0;      ///< From SetShapeInfo: its place in the core's list, or 0.
};

enum class OperandKind : uint8_t { None, Vector, Scalar, FirstElement };

struct VectorOperand {
  OperandKind kind = OperandKind::None;
  const Tensor *tensor = nullptr;
  int64_t scalar = 0; ///< An integer's value, or a floating-point number's bits.
  int64_t blockStride = 1;
  int64_t repeatStride = 8;
};

enum class MaskForm : uint8_t { Count, Continuous, Bits };

struct Elementwise {
  VectorOperand dst, src0, src1;
  MaskForm form = MaskForm::Count;
  bool setsMask = true;
  bool keepsSubnormals = false;
  int64_t count = 0; ///< Elements in all, or in each repeat for a continuous mask.
  const uint64_t *bits = nullptr;
  int64_t repeats = 1;
  bool isOfCApi = false; ///< Its pages differ in details from those of the C++ calls.
};

enum class MaskChange : uint8_t { NormalMode, CounterMode, Reset, Length, Bits, Count };

struct Bursts {
  int64_t count, length, srcGap, dstGap;
};

struct Padding {
  bool usesValue = false;
  bool compact = false;
  bool shortFields = false; ///< The lengths came from DataCopyParams, whose fields are 16 bits wide.
  int64_t left = 0, right = 0;
  uint64_t value = 0;
};

enum class ElementAccess : uint8_t { Read, Write, Reference };

struct Event {
  Pipe from, to;
};

/// SetFlag's events are held to the basic API's rules. A library, or the compiler's own form, chooses any with Set.
enum class EventAction : uint8_t { Set, Wait, Fetch, Allocate, Release, SetFlag };

/// The ends of a hand-over through a queue.
struct Route {
  Position from, to;
};

enum class QueueAction : uint8_t { Allocate, Enqueue, Dequeue, Free };
enum class QueueQuery : uint8_t { Queued, Vacancies, IdleBuffers };
enum class PipeAction : uint8_t { Create, Reset, Destroy, DestroyWithoutBarrier };
enum class CoreQuery : uint8_t {
  BlockIndex,
  BlockCount,
  LogicalBlockIndex,
  SubBlockIndex,
  TaskRatio,
  IsCube,
  IsVector
};

struct Task {
  void (*entry)(void *closure);
  void *closure;
};

/// Where the host's work goes: into a stream, which it does not wait for, or else straight to the device.
struct Stream {
  bool isAsynchronous = false;
  /// Null is the default stream.
  const void *handle = nullptr;
};

enum class StreamAction : uint8_t { Synchronise, SynchroniseAll, Record, WaitForEvent, SynchroniseEvent };

/// A copy or a fill of `rows` rows. A fill has no `src`.
struct HostCopy {
  void *dst;
  const void *src;
  uint64_t dstBytes, rowBytes;
  bool dstOnDevice = false, srcOnDevice = false, isFill = false;
  int32_t value = 0;
  uint64_t rows = 1, dstPitch = 0, srcPitch = 0;
  Stream stream{};
  /// The addresses decide the direction, whatever was said.
  bool goesByAddress = false;
};

struct Launch {
  Task task;
  int64_t blocks;
  int64_t dynamicUbBytes;
  Stream stream{};
};

/// A number from the manifest: only the field that was asked for is set.
struct Number {
  int64_t integer;
  double real;
};

extern "C" {

// Provided by the driver, which owns the stacks.
[[gnu::visibility("default")]] void aicore_launch(const Site *site, const Launch *launch);
/// Hands control back to the scheduler, after a call that returned "must wait".
void AICORE_DRIVER(aicore_yield)();
/// The same, for a core whose threads have waited.
void AICORE_DRIVER(aicore_await_threads)();

const Task *AICORE_ABI(aicore_task_start)();
void AICORE_ABI(aicore_task_finish)();
void AICORE_ABI(aicore_kernel_enter)(const Site *site, KernelType type);
/// Lets messages name GM as the kernel does.
void AICORE_ABI(aicore_kernel_parameter)(const char *name, const void *address);
uint32_t AICORE_ABI(aicore_pin_site)(const Site *site);
/// Whether a write to GM must let the other cores go first. The caller pauses, and asks again.
bool AICORE_ABI(aicore_holds_write)(const Site *site);
/// Lets the others run, where the program was not built to wait.
void AICORE_DRIVER(aicore_pause)();
int64_t AICORE_ABI(aicore_core_query)(const Site *site, CoreQuery query);
[[noreturn]] void AICORE_ABI(aicore_abort)(const Site *site, const char *message);
[[noreturn]] void AICORE_ABI(aicore_unsupported)(const Site *site, const char *feature, bool followsName = false);

void *AICORE_ABI(aicore_gm_allocate)(const Site *site, uint64_t bytes, bool zeroed);
void AICORE_ABI(aicore_gm_free)(const Site *site, void *address);
void AICORE_ABI(aicore_host_copy)(const Site *site, const HostCopy *request);
void AICORE_ABI(aicore_host_free)(const Site *site, const void *address, uint64_t bytes);
void AICORE_ABI(aicore_stream)(const Site *site, StreamAction action, const void *stream, const void *event);
/// The estimated time of all launches so far.
double AICORE_ABI(aicore_elapsed_us)();
const char *AICORE_ABI(aicore_chip_name)();
bool AICORE_ABI(aicore_chip_has)(Feature feature);

void AICORE_ABI(aicore_pipe)(const Site *site, PipeAction action);
uint32_t AICORE_ABI(aicore_queue_create)(const Site *site, Route route, int64_t depth, int64_t buffers, int64_t bytes);
bool AICORE_ABI(aicore_queue)(const Site *site, uint32_t queue, QueueAction action, const Route *route, Tensor *tensor);
int32_t AICORE_ABI(aicore_queue_query)(const Site *site, uint32_t queue, QueueQuery query);
void AICORE_ABI(aicore_buffer_create)(const Site *site, Position position, int64_t bytes, Tensor *buffer);
void AICORE_ABI(aicore_buffer_view)(const Site *site, const Tensor *buffer, int64_t offset, int64_t bytes);

int32_t AICORE_ABI(aicore_event)(const Site *site, EventAction action, Event pipes, int64_t id);
void AICORE_ABI(aicore_barrier)(const Site *site, Pipe pipe);
/// Returns whether the core must wait.
bool AICORE_ABI(aicore_sync_all)(const Site *site, bool vectorCoresOnly);

void AICORE_ABI(aicore_copy_count)(const Site *site, const Tensor *dst, const Tensor *src, int64_t count);
void AICORE_ABI(aicore_copy_bursts)(const Site *site, const Tensor *dst, const Tensor *src, const Bursts *bursts);
void AICORE_ABI(aicore_copy_padded)(const Site *site, const Tensor *dst, const Tensor *src, const Bursts *bursts,
                                    const Padding *padding);
void AICORE_ABI(aicore_elementwise)(const Site *site, const Elementwise *request);
void AICORE_ABI(aicore_mask)(const Site *site, MaskChange change, uint32_t elementBytes, uint64_t high, uint64_t low);
void *AICORE_ABI(aicore_element)(const Site *site, const Tensor *tensor, int64_t index, ElementAccess access);
uint8_t *AICORE_ABI(aicore_address)(const Site *site, const Tensor *tensor);
void AICORE_ABI(aicore_unsized_tensor)(const Site *site, const Tensor *tensor);

// For the harness that is generated from a manifest.
void AICORE_ABI(aicore_harness_begin)();
void *AICORE_ABI(aicore_harness_tensor)(uint32_t argument, uint32_t elementBytes, bool forReference);
/// Evaluates the manifest's expression `index` for a destination that holds `lowest` to `highest`.
void AICORE_ABI(aicore_harness_number)(uint32_t index, bool isInteger, int64_t lowest, uint64_t highest,
                                       Number *number);
const char *AICORE_ABI(aicore_harness_text)(uint32_t index);
void AICORE_ABI(aicore_harness_end)();
}

} // namespace aicore::abi
