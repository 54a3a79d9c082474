#include "units/vector/reduce.h"

#include <cstring>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "aicore/sizes.h"
#include "base/numeric/packed_lanes.h"
#include "units/move/path.h"
#include "units/move/scattered.h"
#include "units/vector/lane_function.h"
#include "units/vector/lane_table.h"
#include "units/vector/vector_operands.h"

namespace aicore {
namespace {

using namespace types;
using abi::ReduceGroup;
using abi::ReduceOrder;

constexpr TypeSet kReals = f16 | f32, kWords = s32 | u32, kShorts = s16 | u16, kLongs = s64 | u64;
constexpr int64_t kWidestStride = 65535, kMostRepeats = 1 << 17;

const Operation kPairs{"ReducePairElem", "The sum of each two neighbours", {f16, kReals, kReals}};
const Operation kBlocks{"ReduceDataBlock",
                        "The sum, maximum or minimum of each block",
                        {f16, kReals, kReals},
                        {.rate = Rate::BlockReduction}};
const Operation kRepeats{"ReduceRepeat",
                         "The sum of each repeat, or its maximum or minimum with the index",
                         {f16, kReals, kReals | kWords | kShorts},
                         {.rate = Rate::RepeatReduction}};
const Operation kSum{
    "ReduceSum", "The sum of all lanes", {f16, kReals, kReals | kWords | kLongs}, {.rate = Rate::RepeatReduction}, f32};
const Operation kMax{"ReduceMax",
                     "The largest lane, and its index if asked",
                     {f16, kReals, kReals | kWords | kShorts | kLongs},
                     {.rate = Rate::RepeatReduction}};
const Operation kMin{
    "ReduceMin", "The smallest lane, and its index if asked", kMax.types, {.rate = Rate::RepeatReduction}};
const Listed kListed{&kPairs, &kBlocks, &kRepeats, &kSum, &kMax, &kMin};

const Operation &operationOf(Reducer reducer) {
  return reducer == Reducer::Sum ? kSum : reducer == Reducer::Max ? kMax : kMin;
}
const Operation &operationOf(ReduceGroup group) {
  return group == ReduceGroup::Pair ? kPairs : group == ReduceGroup::Block ? kBlocks : kRepeats;
}

uint64_t identityOf(Reducer reducer, Type type) {
  const double value =
      reducer == Reducer::Sum ? 0 : (reducer == Reducer::Min ? 1 : -1) * std::numeric_limits<double>::infinity();
  uint64_t bits = 0;
  convert({Type::Double, type}, &value, &bits);
  return bits;
}

/// Every repeat of a source in full, with the reducer's identity in the inactive lanes, folded level by level.
class Tree {
public:
  Tree(const Call &call, const VectorOperands &operands, Reducer reducer, Type type, bool clampsSteps = false)
      : function_(call,
                  reducer == Reducer::Sum   ? basicOperations().add
                  : reducer == Reducer::Max ? basicOperations().max
                                            : basicOperations().min,
                  type),
        saturatesResult_(reducer != Reducer::Sum && std::exchange(function_.saturates, false)), bytes_(sizeOf(type)),
        count_(operands.coverage.allRepeats() * operands.lanes) {
    function_.saturates |= clampsSteps;
    lanes_.resize(count_ * bytes_ + kLaneBatchBytes);
    odd_.resize(count_ * bytes_ / 2 + kLaneBatchBytes);
    load(operands, identityOf(reducer, type));
  }

  /// Combines neighbours, then neighbouring results, until each `group` lanes are one. An odd one out moves up as it
  /// is.
  void fold(int64_t group) {
    for (; group > 1 && count_ > 1; group = ceilDiv(group, 2)) {
      const int64_t pairs = count_ / 2;
      const uint64_t last = lane(count_ - 1);
      splitPairs(bytes_, lanes_.data(), pairs, lanes_.data(), odd_.data());
      function_(lanes_.data(), lanes_.data(), odd_.data(), pairs * bytes_);
      if (count_ % 2 != 0) std::memcpy(&lanes_[pairs * bytes_], &last, bytes_);
      count_ -= pairs;
    }
  }
  void foldAll() { fold(count_); }

  /// Combines rows of `width` lanes in order, each `rows` of them into one.
  void accumulate(int64_t rows, int64_t width = 1) {
    const int64_t rowBytes = width * bytes_, total = count_ / width;
    RepeatBytes sum{};
    for (int64_t row = 0; row < total && rows > 1; ++row) {
      if (row % rows == 0) std::memcpy(sum.data(), &lanes_[row * rowBytes], rowBytes);
      else function_(sum.data(), sum.data(), &lanes_[row * rowBytes], rowBytes);
      if ((row + 1) % rows == 0 || row + 1 == total) std::memcpy(&lanes_[row / rows * rowBytes], sum.data(), rowBytes);
    }
    count_ = ((total - 1) / rows + 1) * width;
  }

  /// While the core saturates, a NaN that one round has stored comes to the next as 0.
  void storeRound() {
    for (int64_t i = 0; saturatesResult_ && count_ > 1 && i < count_; ++i) {
      if (result(i) == 0) std::memset(&lanes_[i * bytes_], 0, bytes_);
    }
  }

  uint64_t lane(int64_t index) const {
    uint64_t bits = 0;
    withWidth(bytes_, [&]<typename Bits>(Bits) { bits = laneAt<Bits>(lanes_.data(), index); });
    return bits;
  }

  uint64_t result(int64_t index) const {
    uint64_t bits = lane(index);
    if (saturatesResult_) saturateLanes(function_.type, reinterpret_cast<uint8_t *>(&bits), bytes_);
    return bits;
  }

private:
  LaneFunction function_;
  /// An extreme is clamped once, at the end, so that a NaN still wins.
  bool saturatesResult_;
  int64_t bytes_, count_;
  std::vector<uint8_t> lanes_, odd_;

  void load(const VectorOperands &operands, uint64_t identity) {
    const Type from = operands.a.tensor().type;
    std::array<uint8_t, 2 * kRepeatBytes> widened{};
    withWidth(bytes_, [&]<typename Bits>(Bits) {
      operands.compute(false, [&](const PackedRepeat &repeat) {
        const uint8_t *source = repeat.a;
        if (from != function_.type)
          convertLanes({from, function_.type}, std::exchange(source, widened.data()), widened.data(), repeat.count);
        uint8_t *row = &lanes_[repeat.index * operands.lanes * bytes_];
        for (int64_t i = repeat.isPrefix ? repeat.count : 0; i < operands.lanes; ++i)
          setLane(row, i, static_cast<Bits>(identity));
        if (repeat.isPrefix) std::memcpy(row, source, repeat.count * bytes_);
        else repeat.forEachLane([&](int64_t i, int64_t lane) { setLane(row, lane, laneAt<Bits>(source, i)); });
      });
    });
  }
};

/// The first active lane of a repeat that equals `value`, or that is a NaN as it is.
std::optional<int64_t> laneHolding(const PackedRepeat &repeat, Type type, uint64_t value) {
  RepeatBytes wanted{};
  withWidth(sizeOf(type), [&]<typename Bits>(Bits) {
    for (int64_t i = 0; i < repeat.count; ++i) setLane(wanted.data(), i, static_cast<Bits>(value));
  });
  const bool isNan = holds(Relation::NotEqual, type, &value, &value);
  compareLanes(isNan ? Relation::NotEqual : Relation::Equal, true, type, repeat.a, isNan ? repeat.a : wanted.data(),
               repeat.dst, repeat.count);
  const int64_t packed = std::find(repeat.dst, repeat.dst + repeat.count, 1) - repeat.dst;
  if (packed == repeat.count) return std::nullopt;
  int64_t found = packed;
  if (!repeat.isPrefix) repeat.forEachLane([&](int64_t i, int64_t lane) { found = i == packed ? lane : found; });
  return found;
}

/// Counts elements from the start of src.
int64_t indexOf(const VectorOperands &operands, const abi::Elementwise &request, uint64_t value) {
  const Operand &src = operands.a.tensor();
  std::optional<int64_t> index;
  operands.compute(false, [&](const PackedRepeat &repeat) {
    if (const std::optional<int64_t> lane = index ? std::nullopt : laneHolding(repeat, src.type, value))
      index = repeat.index * request.src0.repeatStride * kBlockBytes / src.elementBytes + *lane;
  });
  return index.value_or(0);
}

/// With a stride of 0, any number of repeats stays in bounds.
void requireFewRepeats(const Call &call, const Coverage &coverage) {
  if (coverage.allRepeats() > kMostRepeats)
    call.fail(Code::Limit,
              say("{} has {} repeats, and the model takes {}", call.api(), coverage.allRepeats(), kMostRepeats));
}

abi::Elementwise sourceOf(abi::Elementwise request) {
  request.dst = {};
  return request;
}

/// The register is valid only after contiguous repeats in normal mode.
void keepExtreme(const Call &call, const abi::Elementwise &request, const VectorState::Result &result) {
  const bool isContiguous =
      request.src0.blockStride == 1 && (request.src0.repeatStride == kBlocksPerRepeat || request.repeats <= 1);
  const bool isValid =
      request.isOfCApi || request.form == abi::MaskForm::Count || (isContiguous && !call.core.block.mask.counterMode);
  call.core.block.vector.extreme = isValid ? std::optional(result) : std::nullopt;
}

/// How the sums of repeats come together.
struct SumOrder {
  /// In order within groups of this many, and the groups pairwise.
  int64_t groupSize = 1;
  /// Instead, the repeats are first added lane by lane.
  bool byLanes = false;
};

struct WorkBytes {
  int64_t used, asked;
};

/// It holds the results of the first round, and with an index those of the later rounds after them. The manual's
/// formula counts only whole repeats, gives each round whole blocks, and with an index has a second round in any case.
WorkBytes workBytes(const Coverage &coverage, int64_t elementBytes, bool isSum, bool wantsIndex) {
  const int64_t result = (isSum ? 1 : 2) * elementBytes, first = coverage.allRepeats() * result;
  int64_t round = std::max<int64_t>(coverage.repeats, 1) * result, asked = alignUp(round, kBlockBytes);
  for (int later = 0; wantsIndex && later < 2 && (later == 0 || round > result); ++later) {
    round = result * ceilDiv(round, kRepeatBytes);
    asked += alignUp(round, kBlockBytes);
  }
  const int64_t used =
      wantsIndex && first > result ? alignUp(first, kBlockBytes) + result * ceilDiv(first, kRepeatBytes) : first;
  return {std::min(used, asked), asked};
}

/// The chip does not touch it, so nothing can go wrong.
void checkUnusedWork(const Call &call, const abi::Tensor &work) {
  if (work.position == Position::MAX || call.isStepOfLibrary()) return;
  const Operand operand(call, work, "sharedTmpBuffer");
  if (operand.space != Space::UB)
    call.report(Severity::Warning, Code::WrongPosition,
                say("{} of {} is in {}, but must be in {}", "sharedTmpBuffer", call.api(), nameOf(operand.space),
                    nameOf(Space::UB)));
  else if (work.offset % kBlockBytes != 0)
    call.report(Severity::Warning, Code::Misaligned,
                say("{} of {} starts at byte {} of {}, which is not a multiple of {}", "sharedTmpBuffer", call.api(),
                    work.offset, nameOf(Space::UB), kBlockBytes));
}

uint64_t reduceToOne(const Call &call, const abi::Elementwise &request, const Coverage &coverage,
                     const abi::Tensor *workTensor, Reducer reducer, bool wantsIndex, SumOrder order) {
  const bool isSum = reducer == Reducer::Sum;
  const int64_t bytes = request.dst.tensor->elementBytes, resultBytes = (wantsIndex ? 2 : 1) * bytes;
  const abi::Elementwise source = sourceOf(request);
  VectorOperands operands(call, source, coverage, kWidestStride);
  const Operand dst = vectorOperand(call, *request.dst.tensor, "dst", resultBytes);
  if (operands.isEmpty()) return 0;
  const std::vector<Footprint> reads = operands.sourceReads();
  requireFewRepeats(call, operands.coverage);
  std::vector<Write> writes;
  if (workTensor != nullptr) {
    const Operand work = vectorOperand(call, *workTensor, "the work tensor");
    writes.push_back(
        work.write(work.runs(workBytes(coverage, bytes, isSum, wantsIndex).used), LaneOrigin::Unspecified));
  }
  const LaneMapOf everything([&](int64_t /*offset*/, std::vector<SourceBytes> &sources) {
    for (size_t read = 0; read < reads.size(); ++read)
      reads[read].forEachRun(
          [&](int64_t offset, int64_t length) { sources.push_back({read, {offset, offset + length}}); });
  });
  writes.push_back(dst.write(dst.runs(resultBytes), LaneOrigin::Combined, &everything));
  for (const Write &write : writes) warnOfPartialOverlap(call, {&write, 1}, reads);
  if (!issueVector(call, operationOf(reducer), dst.type, reads, writes)) return 0;

  Tree tree(call, operands, reducer, dst.type);
  if (order.byLanes) tree.accumulate(coverage.allRepeats(), operands.lanes);
  tree.fold(operands.lanes);
  if (isSum) tree.accumulate(order.groupSize);
  else if (workTensor != nullptr) tree.storeRound();
  tree.foldAll();
  const uint64_t value = tree.result(0), index = wantsIndex ? indexOf(operands, request, tree.lane(0)) : 0;
  if (bytes == 2 && index > 65535) {
    call.report(Severity::Warning, Code::ParameterRange,
                say("the index that {} finds is {}, which does not fit the 16 bits of its slot", call.api(), index),
                "Reduce the tensor in parts.");
  }
  if (workTensor != nullptr) std::memset(dst.memory + writes[0].footprint.base, kPoison, writes[0].footprint.runBytes);
  std::memcpy(dst.data(), &value, bytes);
  if (wantsIndex) std::memcpy(dst.data() + bytes, &index, bytes);
  // The register's index is not valid after such a call.
  if (!isSum) keepExtreme(call, request, {dst.type, value, ~uint64_t{0}});
  return value;
}

/// The results of one repeat in dst.
struct ResultLayout {
  int64_t groups, slotBytes;
  /// Within a slot, or -1 if it is left out.
  int64_t valueAt = 0, indexAt = -1, indexBytes = 0;
};

ResultLayout layoutOf(ReduceGroup group, Reducer reducer, ReduceOrder order, int64_t bytes) {
  if (group != ReduceGroup::Repeat)
    return {group == ReduceGroup::Block ? kBlocksPerRepeat : kRepeatBytes / bytes / 2, bytes};
  if (reducer == Reducer::Sum || order == ReduceOrder::ORDER_ONLY_VALUE) return {1, bytes};
  if (order == ReduceOrder::ORDER_ONLY_INDEX) return {1, 4, -1, 0, 4};
  return order == ReduceOrder::ORDER_VALUE_INDEX ? ResultLayout{1, 2 * bytes, 0, bytes, bytes}
                                                 : ResultLayout{1, 2 * bytes, bytes, 0, bytes};
}

void checkGroups(const Call &call, const abi::Elementwise &request, ReduceGroup group, Reducer reducer,
                 ReduceOrder order) {
  const Type from = request.src0.tensor->type;
  call.requireType(from, call.typesOf(operationOf(group)), reducer == Reducer::Sum ? kSum.seenInUse : none);
  const bool widens = reducer == Reducer::Sum && kShorts.contains(from);
  call.requireType(request.dst.tensor->type, !widens ? from : from == Type::Int16 ? s32 : u32);
  if (group == ReduceGroup::Pair) requireChip(call, reducer == Reducer::Sum, "for a maximum or minimum");
  if (group == ReduceGroup::Repeat && reducer != Reducer::Sum)
    requireChip(call, (call.instructionSet().reduceOrders >> (static_cast<int>(order) & 7) & 1) != 0, "in this order");
  call.requireRange("dstRepStride", request.dst.repeatStride, call.has(Feature::ZeroReductionStride) ? 0 : 1,
                    kWidestStride, "It counts the results of one repeat.");
}

const VectorState::Result &heldResult(const Call &call, const std::optional<VectorState::Result> &held, Type type,
                                      std::string_view source) {
  call.requireType(type, kReals);
  if (!held) call.fail(Code::Uninitialized, say("{} has no result to read", call.api()), say("Call {} first.", source));
  if (held->type != type)
    call.fail(Code::WrongType,
              say("{} asks for {}, but the result is {}", call.api(), nameOf(type), nameOf(held->type)));
  return *held;
}

} // namespace

void reduce(const Call &call, const Reduction &reduction, int64_t groupSize) {
  if (!runsHere(call, Unit::Vector)) return;
  const Operation &whole = reduction.reducer == Reducer::Sum ? kSum : kMax;
  call.requireType(reduction.src.type, call.typesOf(whole), whole.seenInUse);
  const abi::Elementwise request{
      .dst = {abi::OperandKind::Vector, &reduction.dst},
      .src0 = {.kind = abi::OperandKind::Vector, .tensor = &reduction.src, .repeatStride = reduction.repeatStride},
      .src1 = {},
      .form = abi::MaskForm::Bits};
  reduceToOne(call, request, {reduction.repeats, reduction.mask}, &reduction.work, reduction.reducer,
              reduction.wantsIndex, {groupSize});
}

void reduceAll(const Call &call, const abi::Elementwise &request, const abi::Tensor &work, Reducer reducer,
               bool wantsIndex) {
  if (!runsHere(call, Unit::Vector)) return;
  const Type type = request.dst.tensor->type;
  const int64_t bytes = request.dst.tensor->elementBytes;
  const bool isSum = reducer == Reducer::Sum, byCount = request.form == abi::MaskForm::Count;
  call.requireType(type, call.typesOf(isSum ? kSum : kMax));
  requireMaskableType(call, request, bytes);
  const bool isComposed = call.has(Feature::VectorFunctions),
             inOrder = isSum && byCount && call.has(Feature::SequentialSum);
  abi::Elementwise masked = request;
  masked.setsMask = request.setsMask || !inOrder;
  Coverage coverage = applyMask(call, masked, bytes, std::numeric_limits<int32_t>::max());
  // With no work tensor to fill, reading the same lanes again cannot change an extreme.
  if (isComposed && !isSum && !byCount && request.src0.repeatStride == 0)
    coverage.repeats = std::min<int64_t>(coverage.repeats, 1);
  const int64_t covered = coverage.repeats * kRepeatBytes + coverage.tailLanes * bytes;
  const bool counts = byCount || call.core.block.mask.counterMode;
  const SumOrder order{inOrder ? kMostRepeats : 1, isSum && isComposed && (bytes == 8 || (counts && covered <= 1024))};
  const bool usesWork = !inOrder && !(isComposed && (!isSum || order.byLanes));
  const uint64_t value = reduceToOne(call, request, coverage, usesWork ? &work : nullptr, reducer, wantsIndex, order);
  warnIfEmpty(call, coverage.allRepeats() == 0);
  if (coverage.allRepeats() == 0) return;
  const auto [used, asked] = workBytes(coverage, bytes, isSum, wantsIndex);
  if (!usesWork) checkUnusedWork(call, work);
  else if (work.offset != request.src0.tensor->offset) checkWorkSize(call, work, used, asked);
  if (isSum) call.core.block.vector.sum = byCount ? std::optional(VectorState::Result{type, value}) : std::nullopt;
}

void reduceGroups(const Call &call, const abi::Elementwise &request, ReduceGroup group, Reducer reducer,
                  ReduceOrder order) {
  if (!runsHere(call, Unit::Vector)) return;
  checkGroups(call, request, group, reducer, order);
  const abi::Elementwise source = sourceOf(request);
  VectorOperands operands(call, source, kWidestStride);
  const int64_t bytes = request.dst.tensor->elementBytes;
  const ResultLayout layout = layoutOf(group, reducer, order, bytes);
  const int64_t rowBytes = layout.groups * layout.slotBytes, groupLanes = operands.lanes / layout.groups;
  const Operand dst = vectorOperand(call, *request.dst.tensor, "dst", std::min(rowBytes, kBlockBytes));
  warnIfEmpty(call, operands.isEmpty());
  if (operands.isEmpty()) return;
  const std::vector<Footprint> reads = operands.sourceReads();
  requireFewRepeats(call, operands.coverage);

  // A group with no active lane keeps its old result, unless the chip writes the identity.
  const Coverage &coverage = operands.coverage;
  const auto forEachResult = [&](auto visit) {
    for (int64_t repeat = 0; repeat < coverage.allRepeats(); ++repeat) {
      for (int64_t i = 0; i < layout.groups; ++i) {
        const bool isWritten = repeat == coverage.repeats
                                   ? i * groupLanes < coverage.tailLanes
                                   : layout.groups == 1 || call.has(Feature::EmptyBlockResults) ||
                                         coverage.mask.ofBlock(i, groupLanes) != 0;
        if (isWritten)
          visit(repeat * layout.groups + i, repeat * request.dst.repeatStride * rowBytes + i * layout.slotBytes);
      }
    }
  };
  Scattered written(call, dst, layout.slotBytes);
  forEachResult([&](int64_t /*result*/, int64_t offset) { written.add(offset); });
  const auto slotOf = [&](int64_t repeat, int64_t lane) {
    return dst.offset + repeat * request.dst.repeatStride * rowBytes + lane / groupLanes * layout.slotBytes;
  };
  const LaneTable table(reads, [&](const LaneTable::Add &add) {
    coverage.forEachLane(operands.lanes, [&](int64_t repeat, int64_t lane) {
      for (int64_t byte = 0; byte < layout.slotBytes; byte += bytes)
        add(slotOf(repeat, lane) + byte, *operands.a.offsetOf(repeat, lane), operands.a.tensor().elementBytes);
    });
  });
  const auto writes = written.writes(LaneOrigin::Combined, table);
  if (dst.offset != operands.a.tensor().offset) warnOfPartialOverlap(call, writes, reads);
  operands.requireRepeatsApart(writes, groupLanes, slotOf);
  operands.requireSpareUbForMask(writes);
  if (!issueVector(call, operationOf(group), dst.type, reads, writes)) return;

  // The C API's pages of these sums clamp each step, in any mode.
  Tree tree(call, operands, reducer, dst.type,
            request.isOfCApi && reducer == Reducer::Sum && group != ReduceGroup::Pair && dst.type == Type::Half);
  tree.fold(groupLanes);
  std::vector<int64_t> indices;
  if (layout.indexAt >= 0)
    operands.compute(false, [&](const PackedRepeat &repeat) {
      indices.push_back(laneHolding(repeat, dst.type, tree.lane(repeat.index)).value_or(0));
    });
  if (group == ReduceGroup::Repeat && reducer != Reducer::Sum && call.has(Feature::ExtremeRegister)) {
    Tree all = tree;
    all.foldAll();
    keepExtreme(call, request,
                {dst.type, all.result(0), static_cast<uint64_t>(indexOf(operands, request, all.lane(0)))});
  }
  const bool isEmptyFinite = group == ReduceGroup::Block && reducer != Reducer::Sum && dst.type == Type::Half &&
                             call.has(Feature::FiniteEmptyBlocks);
  withWidth(bytes, [&]<typename Bits>(Bits) {
    forEachResult([&](int64_t result, int64_t offset) {
      // The code below an infinity's is the furthest finite value.
      const uint64_t value =
          tree.result(result) - (isEmptyFinite && coverage.mask.ofBlock(result % layout.groups, groupLanes) == 0);
      if (layout.valueAt >= 0) setLane(dst.data() + offset + layout.valueAt, 0, static_cast<Bits>(value));
      if (layout.indexAt >= 0) std::memcpy(dst.data() + offset + layout.indexAt, &indices[result], layout.indexBytes);
    });
  });
}

uint64_t vectorResult(const Call &call, abi::VectorResult result, Type type) {
  if (!runsHere(call, Unit::Vector)) return 0;
  call.requireValues();
  const VectorState &state = call.core.block.vector;
  requireChip(call, call.has(result == abi::VectorResult::Sum             ? Feature::SumRegister
                             : result == abi::VectorResult::MergedLengths ? Feature::MergeRegister
                                                                          : Feature::ExtremeRegister));
  if (result == abi::VectorResult::Sum) return heldResult(call, state.sum, type, "ReduceSum with a count").value;
  if (result == abi::VectorResult::MergedLengths) {
    if (!state.mergedLengths)
      call.fail(Code::Uninitialized, say("{} has no result to read", call.api()),
                "Call MrgSort with ifExhaustedSuspension first.");
    return *state.mergedLengths;
  }
  const VectorState::Result &extreme =
      heldResult(call, state.extreme, type, "ReduceRepeat, ReduceMax or ReduceMin on contiguous data in normal mode");
  return result == abi::VectorResult::Extreme ? extreme.value : extreme.index;
}

} // namespace aicore
