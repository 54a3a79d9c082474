#include "units/copy.h"

#include <limits>

#include <fmt/format.h>

#include "numeric/rounding.h"
#include "units/operation.h"
#include "units/transfer.h"

namespace aicore {

using namespace types;

const Operation kDataCopy{
    "DataCopy",
    "Copies whole 32-byte blocks, by count or as bursts with gaps between them",
    {integers | f16 | f32 | f64, integers | f16 | bf16 | f32 | f64, integers | f16 | bf16 | f32 | f64 | Type::Bool}};

namespace {

void copyBlocks(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
                const abi::Bursts &blocks) {
  call.requireType(dstTensor.type, kDataCopy.types.on(call.chip()));
  const Operand dst(call, dstTensor, "dst"), src(call, srcTensor, "src");
  const Pipe pipe = requirePath(call, dst, src);
  dst.requireAlignment();
  src.requireAlignment();
  const auto bursts = [&](const Operand &operand, int64_t gap) {
    return operand.runs(blocks.length * kBlockBytes, {blocks.count, (blocks.length + gap) * kBlockBytes});
  };
  transfer(call, pipe, dst, bursts(dst, blocks.dstGap), src, bursts(src, blocks.srcGap));
}

} // namespace

void copyCount(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor, int64_t count) {
  call.requireRange("count", count, 0, std::numeric_limits<uint32_t>::max());
  const int64_t bytes = count * dstTensor.elementBytes, moved = alignDown(bytes, kBlockBytes);
  if (moved != bytes) {
    call.report(Severity::Warning, Code::TruncatedCopy,
                fmt::format("{} moves only {} of {} elements, because it rounds {} bytes down to whole 32-byte blocks",
                            call.api(), moved / dstTensor.elementBytes, count, bytes),
                fmt::format("Make the count a multiple of {}, or use DataCopyPad, which moves any length.",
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
  copyBlocks(call, dstTensor, srcTensor, bursts);
}

} // namespace aicore
