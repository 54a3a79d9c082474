#include "units/transpose.h"

#include <cstring>

#include "units/operation.h"
#include "units/path.h"

namespace aicore {

void transposeBlocks(const Call &call, const BlockTranspose &request) {
  using namespace types;
  if (!runsHere(call, Unit::Vector)) return;
  const Type type = request.src[0].type;
  constexpr TypeSet kNarrow = s8 | u8 | s16 | u16 | f16, kWide = s32 | u32 | f32;
  call.requireType(type, TypesByChip{kNarrow, kNarrow | kWide, kNarrow | kWide | bf16}.on(call.chip()));
  const int64_t bytes = sizeOf(type), runBytes = bytes == 1 ? kBlockBytes / 2 : kBlockBytes;
  std::array<Footprint, 16> reads;
  std::array<Write, 16> writes;
  uint8_t *ub = nullptr;
  for (size_t i = 0; i < reads.size(); ++i) {
    const Operand dst(call, request.dst[i], "dst"), src(call, request.src[i], "src");
    for (const Operand *operand : {&dst, &src}) operand->requireSpace(Space::UB), operand->requireAlignment();
    const auto half = [&](bool isHigh) { return bytes == 1 && isHigh ? runBytes : 0; };
    reads[i] = src.read(src.runs(runBytes, {request.repeats, request.srcRepeatStride * kBlockBytes})
                            .shifted(half(request.srcHighHalf)));
    writes[i] = dst.write(
        dst.runs(runBytes, {request.repeats, request.dstRepeatStride * kBlockBytes}).shifted(half(request.dstHighHalf)),
        LaneOrigin::Combined);
    ub = dst.memory;
  }
  call.issue({.kind = InstructionKind::Vector, .pipe = Pipe::V, .type = type, .reads = reads, .writes = writes});
  for (int64_t repeat = 0; repeat < request.repeats; ++repeat) {
    const auto block = [&](const Footprint &footprint) {
      return ub + footprint.base + repeat * footprint.axes[0].stride;
    };
    std::array<uint8_t, kFractalBytes> rows{};
    for (int64_t i = 0; i < 16; ++i) {
      for (int64_t j = 0; j < runBytes / bytes; ++j)
        std::memcpy(&rows[(j * 16 + i) * bytes], block(reads[i]) + j * bytes, bytes);
    }
    for (int64_t i = 0; i < 16; ++i) std::memcpy(block(writes[i].footprint), &rows[i * runBytes], runBytes);
  }
}

} // namespace aicore
