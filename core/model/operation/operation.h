// The operation table: what each name of the API is, and where it exists.
#pragma once

#include <span>

#include "base/numeric/lane_kernel.h"
#include "model/chip/chip.h"

namespace aicore {

/// The three columns of a table.
struct TypesByChip {
  TypeSet on310, on910b, on950;

  TypeSet on(const Chip &chip) const { return std::array{on310, on910b, on950}[static_cast<size_t>(chip.column)]; }
};

/// What an instruction is to the rules of synchronisation.
enum class InstructionKind : uint8_t {
  Vector,
  /// A register function's load or store. It goes through a raw pointer, so the compiler adds no events for it.
  Register,
  Matrix,
  Copy,
  Scalar,
  Set,
  Wait,
  /// Inserted by automatic synchronisation: the pipe waits for the instruction whose serial is the event's id.
  AutoWait,
  Barrier,
  /// Adds the pipe's earlier work to a meeting, which may be between cores or between holders of a mutex.
  Signal,
  /// Puts the pipe's later work after every Signal of the meeting. It is issued once they all have been.
  Await,
  /// Writes back and drops lines of the scalar data cache.
  CacheFlush,
  /// Waits for the scalar unit's earlier accesses to memory.
  DataBarrier,
};

/// The manual's throughput tables tell operations apart only this far.
enum class Rate : uint8_t {
  Plain,
  IntegerAtHalfRate,
  Transcendental,
  Accumulating,
  RepeatReduction,
  BlockReduction,
  Compaction,
  ElementGather,
  BlockGather,
  Sort,
  /// The cube's.
  Hf32Product,
  SparseProduct,
};

/// How a lane-wise operation's destination may meet its sources.
enum class Overlap : uint8_t {
  SameOrApart,
  /// Also a second source that gathers a result over the repeats.
  MayAccumulate,
};

/// Unless it mixes them, each bit of a result comes from the same bit of its sources.
enum class BitFlow : uint8_t { Mixes, Moves, And, Or };

/// All that observers need to know of an operation.
struct Traits {
  InstructionKind kind = InstructionKind::Vector;
  Rate rate = Rate::Plain;
  Overlap overlap = Overlap::SameOrApart;
  BitFlow bits = BitFlow::Mixes;
  /// The chip's result is further off than a usual tolerance allows, and the model's is not.
  bool isApproximate = false;
};

inline constexpr Traits kCopying{.kind = InstructionKind::Copy};

struct Operation {
  std::string_view name;
  std::string_view help{};
  TypesByChip types{};
  Traits traits{};
  /// What released kernels use on a chip for which the manual does not list it.
  TypeSet seenInUse{};
  /// For a row that lists what Cast converts this type to.
  Type castsFrom = Type::Other;

  TypeSet typesOn(const Chip &chip) const { return chip.ownTypes.empty() ? types.on(chip) : ownTypesOn(chip); }
  TypeSet ownTypesOn(const Chip &chip) const;
};

/// What a user can do to a call that they wrote. The copies and waits inside any other call are not theirs to change.
enum class CallRole : uint8_t {
  Other,
  Copies,
  Synchronises,
  /// The C API's form of an operation that ends with a barrier.
  EndsWithBarrier,
};
CallRole roleOf(std::string_view api);

/// Those that have no data of their own, and the scalar unit's.
namespace operations {
inline constexpr Operation kSetFlag{.name = "SetFlag", .traits = {InstructionKind::Set}},
    kWaitFlag{.name = "WaitFlag", .traits = {InstructionKind::Wait}},
    kEnQue{.name = "EnQue", .traits = {InstructionKind::Set}},
    kDeQue{.name = "DeQue", .traits = {InstructionKind::Wait}},
    kFreeTensor{.name = "FreeTensor", .traits = {InstructionKind::Set}},
    kAllocTensor{.name = "AllocTensor", .traits = {InstructionKind::Wait}},
    kAutoWait{.name = "AutoWait", .traits = {InstructionKind::AutoWait}},
    kPipeBarrier{.name = "PipeBarrier", .traits = {InstructionKind::Barrier}},
    kSignal{.name = "Signal", .traits = {InstructionKind::Signal}},
    kAwait{.name = "Await", .traits = {InstructionKind::Await}},
    kCacheFlush{.name = "CacheFlush", .traits = {InstructionKind::CacheFlush}},
    kCachePreload{.name = "CachePreload", .traits = {InstructionKind::CacheFlush}},
    kDataBarrier{.name = "DataBarrier", .traits = {InstructionKind::DataBarrier}},
    kScalarAccess{.name = "ScalarAccess", .traits = {InstructionKind::Scalar}};
} // namespace operations

/// The values for which a page promises a result.
enum class Signs : uint8_t { Any, NonZero, NonNegative, Positive };

/// Where the page of an element-wise operation differs from those of its kin.
struct PageRules {
  Signs source = Signs::Any, sourceInCApi = Signs::Any;
  /// One of + - * and /, or | for the modulus. It is 0 for an operation that takes no complex numbers.
  char onComplex = 0;
  /// Most pages warn that a chip with register functions may write even with no lane to compute.
  bool mayWriteIfEmpty = true;
  /// It needs no spare UB, and its page for a tensor of amounts has no such warning.
  bool isShift = false;
  const LaneKernels *kernelsInCApi = nullptr;
  Signs secondSourceInCApi = Signs::Any;
};

/// Runs on the vector pipe, lane by lane.
struct ElementwiseOperation : Operation {
  LaneKernels kernels;
  PageRules rules{};
  bool mayFlushSubnormals = false;
  /// Replaces the integer kernels while the core saturates.
  const LaneKernels *saturating = nullptr;
  /// For a root of float, the only algorithm that keeps subnormals.
  const LaneKernels *byFastInverse = nullptr;
};

std::span<const ElementwiseOperation> elementwiseOperations();
/// Null if there is none.
const ElementwiseOperation *findElementwise(std::string_view name);

/// The steps of compound operations, reductions and atomic copies.
struct BasicOperations {
  const ElementwiseOperation &add, &sub, &mul, &max, &min, &abs, &relu, &exp;
};
const BasicOperations &basicOperations();

/// ShiftRight that adds the last bit shifted out.
extern const ElementwiseOperation kRoundedShiftRight;

/// For TIK, which has a name for it.
extern const ElementwiseOperation kExpm1;

/// Puts operations that are defined beside their code into the table.
struct Listed {
  Listed(std::initializer_list<const Operation *> operations);
};

/// The whole table by name, for the docs and the editor.
std::vector<const Operation *> allOperations();

} // namespace aicore
