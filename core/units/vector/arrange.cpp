#include "units/vector/arrange.h"

#include <cmath>
#include <cstring>
#include <limits>

#include <fmt/format.h>

#include "base/numeric/convert.h"
#include "base/numeric/packed_lanes.h"
#include "model/operation/operation.h"
#include "units/move/path.h"
#include "units/vector/lane_function.h"
#include "units/vector/lane_table.h"
#include "units/vector/vector_operands.h"

namespace aicore {
namespace {

using namespace types;

constexpr TypeSet kWords = s16 | u16 | f16 | bf16 | s32 | u32 | f32, kIndices = s16 | s32 | f16 | f32;

const Operation kBrcb{"Brcb", "Fills one block with each element of src", {none, kWords, kWords | integers}};
const Operation kIndex{"CreateVecIndex", "dst[i] = firstValue + i", {none, kIndices, kIndices | s8 | s64}};
const Operation kInterleave{"Interleave", "Takes elements from src0 and src1 in turn", {none, none, kWords | integers}};
const Operation kDeInterleave{"DeInterleave", "Deals elements out to dst0 and dst1 in turn", kInterleave.types};
const Listed kListed{&kBrcb, &kIndex, &kInterleave, &kDeInterleave};

void checkFirstValue(const Call &call, Type type, int64_t bits) {
  if (isFloatingPoint(type)) {
    const double most = type == Type::Half ? 65504 : std::numeric_limits<float>::max();
    if (const double value = readDouble(type, &bits); std::abs(value) > most)
      call.fail(Code::ParameterRange,
                say("{} of {} is {}, but must be {} to {}", "firstValue", call.api(), value, -most, most));
  } else if (sizeOf(type) < 8) {
    const int64_t most = (int64_t{1} << (8 * sizeOf(type) - 1)) - 1;
    call.requireRange("firstValue", bits, -most - 1, most);
  }
}

} // namespace

void broadcastBlocks(const Call &call, const abi::Elementwise &request) {
  if (!runsHere(call, Unit::Vector)) return;
  call.requireType(request.dst.tensor->type, call.typesOf(kBrcb));
  const Operand dst = vectorOperand(call, *request.dst.tensor, "dst"),
                src = vectorOperand(call, *request.src0.tensor, "src");
  requireRepeats(call, request.repeats);
  checkStrides(call, request, 65535);
  warnIfEmpty(call, request.repeats == 0);
  if (request.repeats == 0) return;
  if (request.dst.blockStride == 0)
    call.report(Severity::Warning, Code::ParameterRange,
                say("dstBlkStride of {} is 0, so the result is undefined", call.api()),
                "Use 1 for a contiguous destination.");
  const Footprint read = src.read(src.runs(request.repeats * kBlocksPerRepeat * src.elementBytes));
  requireOwnSize(call, *request.src0.tensor, "src", read.runBytes);
  const Write write =
      dst.write(dst.runs(kBlockBytes, {kBlocksPerRepeat, std::max<int64_t>(request.dst.blockStride, 1) * kBlockBytes},
                         {request.repeats, request.dst.repeatStride * kBlockBytes}),
                LaneOrigin::Combined);
  forbidInPlace(call, dst, src, request.repeats * kRepeatBytes);
  warnOfPartialOverlap(call, {&write, 1}, {&read, 1});
  if (!call.chip().hasFixpipe())
    requireSpareUb(call, kScratchBytes, std::max(read.extent().end, write.footprint.extent().end));
  if (!issueVector(call, kBrcb, dst.type, {&read, 1}, {&write, 1})) return;
  withWidth(dst.elementBytes, [&]<typename Bits>(Bits) {
    int64_t next = 0;
    std::array<Bits, kBlocksPerRepeat> held;
    write.footprint.forEachRun([&](int64_t offset, int64_t /*bytes*/) {
      if (next % kBlocksPerRepeat == 0) std::memcpy(held.data(), src.data() + next * sizeof(Bits), sizeof held);
      const Bits value = held[next++ % kBlocksPerRepeat];
      for (size_t i = 0; i < kBlockBytes / sizeof(Bits); ++i) setLane(dst.memory + offset, i, value);
    });
  });
}

void createIndex(const Call &call, const abi::Elementwise &request) {
  if (!runsHere(call, Unit::Vector)) return;
  const Type type = request.dst.tensor->type;
  call.requireType(type, call.typesOf(kIndex));
  requireMaskableType(call, request, sizeOf(type));
  if (!call.isStepOfLibrary()) checkFirstValue(call, type, request.src0.scalar);
  VectorOperands operands(call, request, ownMask(call, request, sizeOf(type), call.core.block.mask.counterMode));
  warnIfEmpty(call, operands.coverage.allRepeats() == 0);
  operands.issue(kIndex, false, LaneOrigin::Constant);
  // Its special values are those of Adds.
  const LaneFunction add(call, basicOperations().add, type);
  operands.compute(false, [&](const PackedRepeat &repeat) {
    withType(type, [&]<typename T>(std::type_identity<T>) {
      using Counted = std::conditional_t<std::is_integral_v<T>, uint64_t, double>;
      const auto first = static_cast<Counted>(laneAt<T>(repeat.a));
      repeat.forEachLane([&](int64_t i, int64_t lane) {
        auto step = static_cast<Counted>(repeat.index * operands.lanes + lane);
        if constexpr (std::is_integral_v<T>)
          step = add.clamps ? std::min<Counted>(step, std::numeric_limits<T>::max() - first) : step;
        setLane(repeat.dst, i, static_cast<T>(first + step));
      });
    });
    if (add.saturates) saturateLanes(type, repeat.dst, repeat.count * sizeOf(type));
  });
}

void interleave(const Call &call, const abi::Elementwise &request, const abi::Tensor &secondTensor, bool undoes) {
  if (!runsHere(call, Unit::Vector)) return;
  call.requireType(secondTensor.type, call.typesOf(kInterleave));
  call.requireRange("count", request.count, 0, std::numeric_limits<int32_t>::max());
  if (request.count % 2 != 0)
    call.fail(Code::ParameterRange, say("count of {} is {}, but must be even", call.api(), request.count));
  if (request.count == 0) return;
  const Operand first = vectorOperand(call, *request.dst.tensor, "dst0"),
                second = vectorOperand(call, secondTensor, "dst1");
  const int64_t laneBytes = first.elementBytes;
  std::vector<Footprint> reads;
  std::vector<uint8_t> joined;
  for (const auto &[tensor, role] : {std::pair{request.src0.tensor, "src0"}, std::pair{request.src1.tensor, "src1"}}) {
    if (tensor == nullptr) continue;
    const Operand src = vectorOperand(call, *tensor, role);
    reads.push_back(src.read(src.runs(request.count * laneBytes)));
    requireOwnSize(call, *tensor, role, request.count * laneBytes);
    joined.insert(joined.end(), src.data(), src.data() + request.count * laneBytes);
  }
  const auto bytes = static_cast<int64_t>(joined.size() / 2), pairs = bytes / laneBytes;
  requireOwnSize(call, *request.dst.tensor, "dst0", bytes);
  requireOwnSize(call, secondTensor, "dst1", bytes);
  for (const Operand &dst : {first, second}) requireApart(call, dst.runs(bytes), reads);
  requireResultsApart(call, first.runs(bytes), second.runs(bytes));
  const LaneTable table(reads, [&](const LaneTable::Add &add) {
    for (int64_t i = 0; i < 2 * pairs; ++i) {
      const int64_t dealt = i % 2 * pairs + i / 2, to = undoes ? dealt : i, from = undoes ? i : dealt;
      add((to < pairs ? first : second).offset + to % pairs * laneBytes,
          reads[from / request.count].base + from % request.count * laneBytes, laneBytes);
    }
  });
  if (!issueVector(call, undoes ? kDeInterleave : kInterleave, first.type, reads,
                   std::array{first.write(first.runs(bytes), LaneOrigin::Rearranged, &table),
                              second.write(second.runs(bytes), LaneOrigin::Rearranged, &table)}))
    return;
  if (undoes) return splitPairs(laneBytes, joined.data(), pairs, first.data(), second.data());
  withWidth(laneBytes, [&]<typename Bits>(Bits) {
    for (int64_t i = 0; i < 2 * pairs; ++i)
      setLane(i < pairs ? first.data() : second.data(), i < pairs ? i : i - pairs,
              laneAt<Bits>(joined.data(), i % 2 * pairs + i / 2));
  });
}

} // namespace aicore
