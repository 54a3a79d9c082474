#include "units/reduce.h"

#include <cstring>

#include "numeric/single_lane.h"
#include "units/operation.h"
#include "units/path.h"

namespace aicore {
namespace {

using namespace types;

std::vector<uint8_t> sumOf(const Operand &src, const Reduction &reduction, int64_t groupSize) {
  const int64_t bytes = src.elementBytes;
  std::vector<uint8_t> sums;
  for (int64_t repeat = 0; repeat < reduction.repeats; ++repeat) {
    std::array<uint8_t, kRepeatBytes> lanes{};
    for (int64_t at = 0; at < kRepeatBytes; at += bytes) {
      if (reduction.mask.has(at / bytes))
        std::memcpy(&lanes[at], src.data() + repeat * reduction.repeatStride * kBlockBytes + at, bytes);
    }
    sumPairwise(src.type, lanes);
    sums.insert(sums.end(), lanes.begin(), lanes.begin() + bytes);
    if (repeat % groupSize == 0) continue;
    sumPairwise(src.type, std::span(sums).last(2 * bytes));
    sums.resize(sums.size() - bytes);
  }
  sumPairwise(src.type, sums);
  return sums;
}

/// The value, then its index from the start of src.
std::vector<uint8_t> extremeOf(const Operand &src, const Footprint &read, bool wantsLargest) {
  const int64_t bytes = src.elementBytes;
  std::vector<uint8_t> lanes;
  std::vector<int64_t> offsets;
  read.forEachRun([&](int64_t offset, int64_t length) {
    lanes.insert(lanes.end(), src.memory + offset, src.memory + offset + length);
    for (int64_t at = offset; at < offset + length; at += bytes) offsets.push_back(at);
  });
  const int64_t found = offsets[findExtreme(src.type, lanes, wantsLargest)], index = (found - src.offset) / bytes;
  std::vector<uint8_t> result(2 * bytes);
  std::memcpy(result.data(), src.memory + found, bytes);
  std::memcpy(result.data() + bytes, &index, bytes);
  return result;
}

} // namespace

void reduce(const Call &call, const Reduction &reduction, int64_t groupSize) {
  if (!runsHere(call, Unit::Vector)) return;
  const bool isSum = reduction.reducer == Reducer::Sum;
  call.requireType(reduction.src.type,
                   TypesByChip{f16, f16 | f32, f16 | f32 | s32 | u32 | (isSum ? none : s16 | u16)}.on(call.chip()));
  const Operand dst(call, reduction.dst, "dst"), src(call, reduction.src, "src"),
      work(call, reduction.work, "the work tensor");
  for (const Operand *operand : {&dst, &src, &work}) operand->requireSpace(Space::UB);
  src.requireAlignment();
  work.requireAlignment();
  dst.requireAlignment(isSum ? dst.elementBytes : 4);
  Footprint read =
      src.runs(kBlockBytes, {kBlocksPerRepeat, kBlockBytes}, {reduction.repeats, reduction.repeatStride * kBlockBytes});
  read.maskedLaneBytes = static_cast<uint8_t>(src.elementBytes);
  read.mask = reduction.mask;
  if (src.read(read).bytes() == 0) return;
  const std::array writes{
      dst.write(dst.runs((reduction.wantsIndex ? 2 : 1) * dst.elementBytes), LaneOrigin::Combined),
      work.write(work.runs(reduction.repeats * (isSum ? 1 : 2) * src.elementBytes), LaneOrigin::Unspecified),
  };
  call.issue(
      {.kind = InstructionKind::Vector, .pipe = Pipe::V, .type = src.type, .reads = {&read, 1}, .writes = writes});
  const std::vector<uint8_t> result =
      isSum ? sumOf(src, reduction, groupSize) : extremeOf(src, read, reduction.reducer == Reducer::Max);
  std::memset(work.data(), kPoison, writes[1].footprint.runBytes);
  std::memcpy(dst.data(), result.data(), writes[0].footprint.runBytes);
}

} // namespace aicore
