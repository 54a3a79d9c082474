#include "units/cube/pieces.h"

#include "units/cube/overlap.h"
#include "units/move/path.h"
#include "units/move/transfer.h"

namespace aicore {
namespace {

constexpr Operation kPieces{.name = "DataCopy", .traits = kCopying};

Footprint runsOf(const Call &call, const Operand &operand, const abi::Piece &piece, int64_t abi::Repeat::*stride) {
  constexpr int64_t kFarthest = int64_t{1} << 40, kMostRuns = 1 << 21;
  Footprint footprint = operand.runs(piece.bytes);
  int64_t runs = 1;
  call.requireRange("the length", piece.bytes, 0, kFarthest);
  for (size_t i = 0; i < Footprint::kAxes; ++i) {
    footprint.axes[i] = {piece.repeats[i].count, piece.repeats[i].*stride};
    call.requireRange("the number of bursts", footprint.axes[i].count, 0, kMostRuns / runs);
    call.requireRange("a stride", footprint.axes[i].stride, 0, kFarthest);
    runs *= std::max<int64_t>(footprint.axes[i].count, 1);
  }
  return footprint;
}

} // namespace

uint8_t *movePieces(const Call &call, const abi::Tensor &dstTensor, Position memory,
                    std::span<const abi::Piece> pieces) {
  using enum abi::Piece::Kind;
  const Path path(call, dstTensor, *pieces.front().src);
  if (!path.runsHere()) return nullptr;
  const Operand &dst = path.ends().dst;
  if (memory != Position::GM) dst.requireSpace(localSpaceOf(call, memory));
  dst.requireAlignment();
  std::vector<Footprint> reads;
  std::vector<Write> writes;
  for (const abi::Piece &piece : pieces) {
    if (piece.src != nullptr) {
      const Operand src(call, *piece.src, "src");
      reads.push_back(src.read(runsOf(call, src, piece, &abi::Repeat::srcStride)));
    }
    if (piece.kind == Read) continue;
    call.requireRange("the offset", piece.dstOffset, 0, INT32_MAX);
    writes.push_back(dst.write(runsOf(call, dst, piece, &abi::Repeat::dstStride).shifted(piece.dstOffset),
                               piece.kind == Copied     ? LaneOrigin::SameLane
                               : piece.kind == Computed ? LaneOrigin::Combined
                                                        : LaneOrigin::Constant));
  }
  warnOfOverlap(call, writes.front().footprint);
  call.issue(kPieces, {.pipe = path.ends().pipe,
                       .type = dst.type,
                       .reads = reads,
                       .writes = writes,
                       .bypassesL2 = path.ends().src.bypassesL2});
  if (call.machine.skipsExecution) return nullptr;
  const uint64_t padding = call.has(Feature::WidePaddedCopies) || memory == Position::GM
                               ? call.core.block.copy.padValue.value_or(0)
                               : call.core.block.cube.paddingBits;
  for (size_t i = 0; i < writes.size() && pieces[i].kind != Read; ++i) {
    const abi::Piece &piece = pieces[i];
    if (piece.kind == Copied)
      copyRuns(dst.memory, writes[i].footprint, Operand(call, *piece.src, "src").memory, reads[i]);
    else fillRuns(dst.memory, writes[i].footprint, piece.kind == Padding ? padding : 0, dst.elementBytes);
  }
  return dst.data();
}

} // namespace aicore
