#include "units/move/copy.h"

#include <limits>

#include <fmt/format.h>

#include "aicore/sizes.h"
#include "base/numeric/convert.h"
#include "model/operation/operation.h"
#include "units/move/path.h"
#include "units/move/transfer.h"
#include "units/vector/repeat_overlap.h"

namespace aicore {
namespace {

using namespace types;

const Operation kDataCopy{"DataCopy",
                          "Copies whole 32-byte blocks, by count or as bursts with gaps between them",
                          {integers | f16 | f32 | f64, integers | f16 | bf16 | f32 | f64 | s4,
                           integers | f16 | bf16 | f32 | f64 | Type::Bool | s4 | fp4 | fp8 | c32 | c64},
                          kCopying};
const Listed kListedCopies{&kDataCopy};

/// The unit of a burst's length and of the destination's gap.
int64_t burstUnit(const Call &call, const abi::Tensor &dst) {
  const std::optional<Space> space = call.chip().spaceOf(dst.position);
  const int64_t unit = space == Space::Fixpipe ? 128 : space == Space::Bias ? 64 : kBlockBytes;
  return unit > kBlockBytes && call.has(Feature::NzL0A) ? unit / 2 : unit;
}

/// A bias in half or bfloat16 becomes float on its way to the bias table.
void widenBias(const Call &call, Pipe pipe, const Operand &dst, const Operand &src, const abi::Bursts &blocks) {
  if (dst.space != Space::Bias || dst.type != Type::Float)
    call.fail(Code::WrongType, say("{} converts only on the way to the bias table, and only to float", call.api()));
  call.requireType(src.type, call.chip().has(Feature::NzL0A) ? f16 | bf16 : f16);
  const Footprint read =
      src.read(src.runs(blocks.length * kBlockBytes, {blocks.count, (blocks.length + blocks.srcGap) * kBlockBytes}));
  const Write write =
      dst.write(dst.runs(2 * read.runBytes, {blocks.count, 2 * read.runBytes + blocks.dstGap * kBlockBytes}));
  call.issue(kDataCopy, {.pipe = pipe, .type = dst.type, .reads = {&read, 1}, .writes = {&write, 1}});
  for (int64_t burst = 0; burst < blocks.count; ++burst) {
    for (int64_t i = 0; i < read.runBytes; i += 2) {
      convert({src.type, Type::Float}, src.data() + burst * read.axes[0].stride + i,
              dst.data() + burst * write.footprint.axes[0].stride + 2 * i);
    }
  }
}

void checkPathTypes(const Call &call, const Operand &dst, const Operand &src) {
  // From GM, any type of whole bytes will do.
  const bool isFromGm = src.space == Space::GM;
  const bool isUnlisted =
      isFromGm ? dst.type == Type::Int4 && !call.has(Feature::VectorFunctions) : isFourBit(dst.type);
  if ((dst.space == Space::L1 || src.space == Space::L1) && isUnlisted)
    call.requireType(dst.type, integers | f16 | bf16 | f32 | f64, isFromGm ? s4 : none);
  // No page of UB lists a four-bit type, but from and to GM a chip with registers takes any type of whole bytes.
  else if (isFourBit(dst.type) && (dst.space == src.space || !call.has(Feature::VectorFunctions)))
    call.requireType(dst.type, integers | f16 | bf16 | f32 | f64, s4 | fp4);
  if (dst.space == Space::Bias) call.requireType(dst.type, s32 | f32);
  if (dst.space != Space::Fixpipe) return;
  call.requireType(dst.type, u64, s64);
  dst.requireAlignment(128);
}

/// Each burst is as a repeat to the general rule on overlap.
void checkBurstsApart(const Call &call, const Footprint &to, const Footprint &from) {
  if (to.bytes() == 0) return;
  const auto piecesOf = [&](int64_t burst, RepeatPieces &pieces) {
    for (int64_t at = 0; at < to.runBytes; at += kBlockBytes) {
      pieces.read.push_back(from.base + burst * from.axes[0].stride + at);
      pieces.written.push_back(to.base + burst * to.axes[0].stride + at);
    }
  };
  reportRepeatOverlap(call, {&from, 1}, std::array{Write{to}}, to.axes[0].count, true, piecesOf);
}

void copyBlocks(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
                const abi::Bursts &blocks) {
  // The pages of the loads into L1 take any type of 8 bits.
  const bool loadsFlags = dstTensor.type == Type::Bool && srcTensor.position == Position::GM &&
                          call.chip().spaceOf(dstTensor.position) == Space::L1 && call.chip().cubeCores != 0;
  if (!loadsFlags) call.requireType(dstTensor.type, call.typesOf(kDataCopy));
  const Path path(call, dstTensor, srcTensor);
  if (!path.runsHere()) return;
  const auto &[dst, src, pipe] = path.ends();
  if (dst.space == Space::L0A || dst.space == Space::L0B || src.space == Space::L0C) {
    call.fail(Code::WrongPosition,
              say("this form of {} cannot move from {} to {}", call.api(), nameOf(src.space), nameOf(dst.space)),
              "LoadData fills L0A and L0B, and Fixpipe empties L0C.");
  }
  const bool hasL1 = dst.space == Space::L1 || src.space == Space::L1;
  // The page of the copy from GM to L1 leaves such a chip out too, but the manual's examples for it make that copy.
  if (!call.has(Feature::LocalBursts) && src.space != Space::GM && (dst.space == src.space || hasL1)) {
    const Text message =
        say("the {} has no {} from {} to {}", call.chip().name, call.api(), nameOf(src.space), nameOf(dst.space));
    // Other pages give it a bias and scales, which have no other way into their tables.
    if (dst.space != Space::Bias && dst.space != Space::Fixpipe) call.fail(Code::WrongChip, message);
    call.report(Severity::Warning, Code::WrongChip, message);
  }
  for (const Operand *side : {&dst, &src}) {
    if (side->space != Space::GM || !hasL1) side->requireAlignment();
  }
  // The pages of the C API list their own types.
  if (!dstTensor.isPointer && !call.isStepOfLibrary()) checkPathTypes(call, dst, src);
  if (dst.type != src.type) return widenBias(call, pipe, dst, src, blocks);
  const auto bursts = [&](const Operand &operand, int64_t gap) {
    return operand.runs(blocks.length * kBlockBytes, {blocks.count, (blocks.length + gap) * kBlockBytes});
  };
  const CopyLoops loops(call, dst, src);
  transfer(call, kDataCopy, pipe, dst, loops.ofDst(bursts(dst, blocks.dstGap)), src,
           loops.ofSrc(bursts(src, blocks.srcGap)));
  if (dst.space == Space::UB && src.space == Space::UB)
    checkBurstsApart(call, bursts(dst, blocks.dstGap), bursts(src, blocks.srcGap));
}

} // namespace

void warnOfZero(const Call &call, std::string_view name, int64_t value) {
  if (value == 0)
    call.report(Severity::Warning, Code::ParameterRange,
                say("{} of {} is 0, but its range starts at 1", name, call.api()));
}

void warnOfNoBursts(const Call &call, const abi::Bursts &bursts) {
  warnOfZero(call, "blockCount", bursts.count);
  warnOfZero(call, "blockLen", bursts.length);
}

void copyCount(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor, int64_t count) {
  call.requireRange("count", count, 0, std::numeric_limits<uint32_t>::max());
  if (!Path(call, dstTensor, srcTensor).runsHere()) return;
  const int64_t bytes = count * dstTensor.elementBytes, moved = alignDown(bytes, kBlockBytes);
  if (moved != bytes) {
    call.report(Severity::Warning, Code::TruncatedCopy,
                say("{} moves only {} of {} elements, because it rounds {} bytes down to whole 32-byte blocks",
                    call.api(), moved / dstTensor.elementBytes, count, bytes),
                say("Make the count a multiple of {}, or use DataCopyPad, which moves any length.",
                    kBlockBytes / dstTensor.elementBytes));
  }
  copyBlocks(call, dstTensor, srcTensor, {1, moved / kBlockBytes, 0, 0});
}

void copyBursts(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
                const abi::Bursts &bursts) {
  constexpr std::string_view kGapHelp =
      "A gap counts 32-byte blocks, from the end of one burst to the start of the next.";
  call.requireRange("blockCount", bursts.count, 0, kMostBursts, "Split the copy.");
  call.requireRange("blockLen", bursts.length, 0, 65535, "It counts 32-byte blocks.");
  call.requireRange("srcGap", bursts.srcGap, 0, 65535, kGapHelp);
  call.requireRange("dstGap", bursts.dstGap, 0, 65535, kGapHelp);
  const int64_t unit = burstUnit(call, dstTensor) / kBlockBytes;
  if (call.chip().spaceOf(dstTensor.position) == Space::Bias && bursts.length * unit % 2 != 0) {
    call.fail(Code::ParameterRange,
              say("blockLen of {} is {}, but must be even for the bias table", call.api(), bursts.length));
  }
  abi::Bursts blocks{bursts.count, bursts.length * unit, bursts.srcGap, bursts.dstGap * unit};
  const std::optional<Space> to = call.chip().spaceOf(dstTensor.position);
  if (!dstTensor.isPointer && !call.isStepOfLibrary()) {
    if (to == Space::L1 && call.chip().spaceOf(srcTensor.position) == Space::UB) warnOfNoBursts(call, bursts);
    if (to == Space::Fixpipe) {
      warnOfZero(call, "blockCount", bursts.count);
      if (bursts.count > 1) warnOfZero(call, "dstGap", bursts.dstGap);
      // Here the gaps count from start to start, and dstGap has one unit on every chip.
      blocks.srcGap -= blocks.length, blocks.dstGap = bursts.dstGap * 128 / kBlockBytes - blocks.length;
    }
  }
  copyBlocks(call, dstTensor, srcTensor, blocks);
}

void fillGlobal(const Call &call, const abi::Tensor &dstTensor, int64_t count, uint64_t bits) {
  if (!runsHere(call, Unit::Vector)) return;
  call.requireType(dstTensor.type, call.typesOf(kDataCopy));
  call.requireRange("size", count, 0, std::numeric_limits<uint32_t>::max());
  const Operand dst(call, dstTensor, "the tensor");
  const Write write = dst.write(dst.runs(count * dst.elementBytes), LaneOrigin::Constant);
  call.issue(kDataCopy, {.pipe = Pipe::MTE3, .type = dst.type, .writes = {&write, 1}});
  if (!call.machine.skipsExecution) fillRuns(dst.memory, write.footprint, bits, dst.elementBytes);
}

} // namespace aicore
