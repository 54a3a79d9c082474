#include "units/reg/computation.h"

#include <algorithm>

namespace aicore::reg {
namespace {

using namespace types;
using abi::RegisterOp;

enum Trait : uint8_t {
  /// The mask clears lanes of the results, after the operation has computed them all.
  kMasked = 1,
  /// Result lanes lie where their sources do.
  kInPlace = 2,
  kLanewise = kMasked | kInPlace,
  /// Every lane that is on reaches the result.
  kCombines = 4,
  kMayMerge = 8,
  kReadsDst = 16,
};

struct Row {
  RegisterOp op;
  /// Of the first source, or else of the destination. Empty for masks, and where the operation checks for itself.
  TypeSet types;
  /// The vector unit's operation, or else this unit's function.
  std::string_view elementwise;
  void (*run)(Computation &);
  int traits;
  /// Does to marks what `run` does to values.
  void (*carry)(Computation &marks, const Computation &values);
  Operation operation;
};

constexpr Row shared(RegisterOp op, std::string_view name, TypeSet types, int traits = 0) {
  return {op, types, name, nullptr, kLanewise | traits, carryByLane, {}};
}
constexpr Row own(RegisterOp op, void (*run)(Computation &), TypeSet types, int traits = kLanewise,
                  void (*carry)(Computation &, const Computation &) = carryByLane, Rate rate = Rate::Plain) {
  return {
      op, types, {}, run, traits, carry, {.name = "register computation", .traits = {InstructionKind::Register, rate}}};
}

/// For an operation that only moves lanes.
template <void (*run)(Computation &)> constexpr Row moving(RegisterOp op, TypeSet types, int traits = 0) {
  return own(op, run, types, traits, [](Computation &marks, const Computation & /*values*/) { run(marks); });
}

constexpr TypeSet kReals = f16 | f32, kWords = s32 | u32, kWide = s64 | u64, kShortAndWord = s16 | u16 | kWords;
constexpr TypeSet kNumbers = integers | kReals | bf16, kProducts = kShortAndWord | kWide | kReals;
constexpr TypeSet kSigned = s8 | s16 | s32 | s64 | kReals, kLogical = integers | Type::Bool;
constexpr TypeSet kComplex = c32 | c64;
constexpr TypeSet kMovable = kNumbers | Type::Bool, kNarrow = s8 | u8 | kShortAndWord;

using enum RegisterOp;

// In the order of RegisterOp.
constexpr Row kTable[] = {
    shared(Abs, "Abs", kSigned),
    own(Modulus, modulus, kComplex, 0, carryToLeadingLanes),
    own(AbsSub, absoluteDifference, kReals | s64),
    shared(Add, "Add", kNumbers | kComplex, kMayMerge),
    shared(Adds, "Add", kNumbers | kComplex),
    shared(And, "And", kLogical),
    own(Axpy, multiplyAndAdd, kReals | kWide, kLanewise | kReadsDst),
    shared(Div, "Div", kProducts | kComplex),
    shared(Exp, "Exp", kReals),
    own(ExpSub, expOfDifference, kReals, kInPlace, carryAcrossWidths, Rate::Transcendental),
    shared(LeakyRelu, "Prelu", kReals),
    shared(Ln, "Ln", kReals),
    own(Log10, logarithm, kReals, kLanewise, carryByLane, Rate::Transcendental),
    own(Log2, logarithm, kReals, kLanewise, carryByLane, Rate::Transcendental),
    shared(Max, "Max", kNumbers, kMayMerge),
    shared(Maxs, "Max", kNumbers),
    shared(Min, "Min", kNumbers, kMayMerge),
    shared(Mins, "Min", kNumbers),
    shared(Mul, "Mul", kProducts | kComplex | bf16),
    own(MulAddDst, multiplyAndAdd, kProducts | bf16, kLanewise | kReadsDst, carryByLane, Rate::Accumulating),
    own(MulDstAdd, multiplyAndAdd, kReals | bf16, kLanewise | kReadsDst),
    own(Mull, multiplyLong, kWords),
    shared(Muls, "Mul", kProducts | kComplex),
    own(MulsCast, scaleAndCast, f32, kInPlace, carryAcrossWidths),
    shared(Neg, "Neg", kSigned),
    shared(Not, "Not", integers | kReals),
    shared(Or, "Or", kLogical),
    shared(Prelu, "Prelu", kReals),
    own(Relu, rectify, kReals | s32 | s64),
    own(ShiftLeft, shift, integers),
    own(ShiftLefts, shift, integers),
    own(ShiftRight, shift, integers),
    own(ShiftRights, shift, integers),
    shared(Sqrt, "Sqrt", kReals),
    shared(Sub, "Sub", kNumbers | kComplex),
    own(Xor, exclusiveOr, kLogical),
    own(AddCarry, addWithCarry, kWords),
    own(SubCarry, addWithCarry, kWords),
    own(Compare, compare, kNumbers),
    moving<select>(Select, kMovable, kInPlace),
    moving<copy>(Move, kMovable, kLanewise | kMayMerge),
    moving<duplicate>(Duplicate, kMovable | fp4 | fp8 | kComplex, kMasked | kMayMerge),
    own(Arange, arange, kSigned),
    own(Cast, cast, none, kInPlace, carryAcrossWidths),
    own(Truncate, truncate, kReals | bf16),
    own(Reduce, reduce, kProducts, kCombines, carryToFirstLanes, Rate::RepeatReduction),
    own(ReduceDataBlock, reduceBlocks, kShortAndWord | kReals, 0, carryByGroup, Rate::BlockReduction),
    own(PairReduceElem, reducePairs, kReals, 0, carryByGroup),
    own(Histograms, histogram, u8, kCombines | kReadsDst, carryToAllLanes),
    moving<interleave>(Interleave, kMovable),
    moving<deinterleave>(DeInterleave, kMovable),
    moving<pack>(Pack, kShortAndWord | kWide),
    moving<unpack>(UnPack, kNarrow),
    own(Squeeze, squeeze, kNarrow | kReals, kCombines,
        [](Computation &marks, const Computation & /*values*/) { keepActiveLanes(marks); }),
    own(Unsqueeze, countEarlierLanes, kNarrow, kInPlace, nullptr),
    own(Gather, gather, none, 0, carryByIndex, Rate::ElementGather),
    own(CreateMask, maskFromPattern, none, 0, nullptr),
    own(UpdateMask, maskFromCount, none, 0, nullptr),
    own(MoveMask, maskFromVectorMask, none, 0, nullptr),
    moving<maskFromRegister>(MaskFromRegister, kShortAndWord | kReals | bf16 | c32),
    shared(MaskAnd, "And", none),
    shared(MaskOr, "Or", none),
    own(MaskXor, exclusiveOr, none),
    shared(MaskNot, "Not", none),
    moving<copy>(MaskMove, none, kLanewise),
    moving<select>(MaskSelect, none, kInPlace),
    moving<pack>(MaskPack, none),
    moving<unpack>(MaskUnPack, none),
    moving<interleave>(MaskInterleave, none),
    moving<deinterleave>(MaskDeInterleave, none),
};
static_assert(std::ranges::all_of(kTable, [](const Row &row) { return &row == &kTable[static_cast<size_t>(row.op)]; }));

void checkModes(const Step &step, const Row &row, const abi::RegisterCall &request, Type type) {
  const bool merges = request.modes.merge == abi::MaskMergeMode::MERGING;
  if (merges && (row.traits & kMayMerge) == 0)
    step.failMode("has no MERGING mode", "Compute into another register, and merge that with Select or Move.");
  if (!merges && row.op == Move && request.mask != nullptr) step.failMode("has only the MERGING mode");
  if (request.modes.needsFloat && type != Type::Float && type != Type::Complex64)
    step.failType("has this algorithm only for float");
  if (request.modes.keepsSubnormals) step.call.requireType(type, kReals);
}

void applyMask(Lanes &result, const Predicate &mask, int64_t lanes, const Lanes &otherwise) {
  result.width = result.size() / lanes;
  result.count = lanes;
  for (int64_t lane = 0; lane < lanes; ++lane) {
    if (!mask[lane]) result.set(lane, otherwise.bits(lane));
  }
}

/// A shared operation has the traits of the vector unit's.
const Operation &operationOf(const Row &row) {
  static const auto all = [] {
    std::array<Operation, std::size(kTable)> operations;
    std::ranges::transform(kTable, operations.begin(), [](const Row &each) {
      Operation operation = each.run != nullptr ? each.operation : *findElementwise(each.elementwise);
      operation.traits.kind = InstructionKind::Register;
      return operation;
    });
    return operations;
  }();
  return all[static_cast<size_t>(row.op)];
}

void applyMask(Computation &c, const Row &row, int64_t lanes) {
  if ((row.traits & kMasked) == 0) return;
  static constexpr Lanes kZeros;
  applyMask(c.dst, c.mask, lanes, c.request.modes.merge == abi::MaskMergeMode::MERGING ? c.old : kZeros);
  if (c.request.secondDst.storage != nullptr) applyMask(c.secondDst, c.mask, lanes, kZeros);
}

/// `governor` is the mask's value before the operation.
void carryMarks(const Row &row, const Computation &c, abi::RegisterTag governor, int64_t lanes, MarkStore &store) {
  const abi::RegisterCall &request = c.request;
  // The operation may have regrouped its sources' lanes.
  const auto marksOf = [&](Lanes source, const abi::RegisterOperand &operand) {
    if (operand.storage != nullptr) source.width = operand.elementBytes, source.count = Lanes::like(operand).count;
    return source.marksIn(store);
  };
  Computation marks{c.step,
                    c.call,
                    request,
                    c.mask,
                    marksOf(c.a, request.a),
                    marksOf(c.b, request.b),
                    c.old.marksIn(store),
                    c.carry.marksIn(store),
                    Lanes::like(request.dst),
                    Lanes::like(request.secondDst)};
  row.carry(marks, c);
  applyMask(marks, row, lanes);
  if (governor.name != 0) carryFromMask(marks, store.marksOf(governor), lanes, (row.traits & kCombines) != 0);
  marks.dst.markOn(request.dst, store);
  if (request.secondDst.storage != nullptr) marks.secondDst.markOn(request.secondDst, store);
}

} // namespace

void Computation::warnOfValues(const Text &message, const Text &help) const {
  if (!call.machine.skipsExecution) call.report(Severity::Warning, Code::ParameterRange, message, help);
}

void Computation::requireDstType(Type type) const {
  if (dst.type != type)
    step.failType(say("of {} gives {}, but dst holds {}", nameOf(a.type), nameOf(type), nameOf(dst.type)));
}

void Computation::requireApart(const abi::RegisterOperand &first, const abi::RegisterOperand &second) const {
  if (first.storage == second.storage)
    call.fail(Code::OperandOverlap, say("{} is given one register where it needs two", call.api()),
              "Use another register for the result.");
}

void compute(Step &step, const abi::RegisterCall &request) {
  const Row &row = kTable[static_cast<size_t>(request.op)];
  const abi::RegisterOperand &first = request.a.storage != nullptr ? request.a : request.dst;
  if (!row.types.empty()) step.call.requireType(first.type, row.types);
  checkModes(step, row, request, first.type);

  Lanes scalar = Lanes::like(first);
  const int64_t lanes = scalar.count;
  if (request.b.storage == nullptr) scalar.fill(request.scalar);
  const Predicate mask = step.govern(request.mask, lanes);
  const abi::RegisterTag governor = request.mask != nullptr ? request.mask->tag : abi::RegisterTag{};
  const int64_t extent = row.op == Duplicate ? 1 : mask.extent();
  const auto read = [&](const abi::RegisterOperand &operand, int64_t used) {
    return operand.storage != nullptr ? step.read(operand, used) : scalar;
  };
  const bool merges = request.modes.merge == abi::MaskMergeMode::MERGING, readsDst = (row.traits & kReadsDst) != 0;
  Computation c{step,
                step.call,
                request,
                mask,
                read(request.a, extent),
                read(request.b, row.run == select ? mask.extent(false) : extent),
                merges || readsDst ? read(request.dst, readsDst ? extent : mask.extent(false)) : Lanes{},
                read(request.carry, extent),
                Lanes::like(request.dst),
                Lanes::like(request.secondDst)};
  const bool hasSecond = request.secondDst.storage != nullptr;
  if (hasSecond) c.requireApart(request.dst, request.secondDst);
  if (row.run != nullptr) row.run(c);
  else c.dst = isComplex(first.type) ? complexArithmetic(c, row.elementwise) : c.elementwise(row.elementwise, c.a, c.b);
  applyMask(c, row, lanes);
  if (request.modes.merge == abi::MaskMergeMode::UNKNOWN) {
    step.call.report(Severity::Warning, Code::ParameterRange, say("{} is given no MaskMergeMode", step.call.api()),
                     "The model goes on with ZEROING.");
  }

  step.writes(request.dst);
  c.dst.copyTo(request.dst);
  if (hasSecond) step.writes(request.secondDst), c.secondDst.copyTo(request.secondDst);
  const MarkFlowOf flow([&](MarkStore &store) { carryMarks(row, c, governor, lanes, store); });
  step.issue(operationOf(row),
             {.flow = row.carry != nullptr ? &flow : nullptr,
              .computed = &request.dst,
              .keepsLanes = (row.traits & kInPlace) != 0,
              .shuffles = (row.traits & (kInPlace | kCombines)) == 0},
             first.type, {}, {}, request.scalar);
}

} // namespace aicore::reg
