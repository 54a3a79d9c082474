// DataCopyPad: bursts of any length in GM, each padded to whole blocks in UB.
#include <cstring>
#include <limits>

#include <fmt/format.h>

#include "aicore/sizes.h"
#include "model/operation/operation.h"
#include "units/move/copy.h"
#include "units/move/path.h"
#include "units/move/transfer.h"

namespace aicore {
namespace {

using namespace types;

const Operation kDataCopyPad{
    "DataCopyPad",
    "Copies bursts of any length between GM and UB, padded to 32 bytes in UB",
    {none, integers | f16 | bf16 | f32 | f64, integers | f16 | bf16 | f32 | f64 | Type::Bool | c32 | c64},
    kCopying};
const Listed kListedPaddedCopies{&kDataCopyPad};

void checkRanges(const Call &call, const abi::Bursts &bursts, const abi::Padding &padding, const Operand &dst) {
  const bool isLoad = dst.space != Space::GM, wide = call.chip().has(Feature::WidePaddedCopies);
  if (padding.compact && !wide)
    call.fail(Code::WrongChip, say("the {} has no compact mode for DataCopyPad", call.chip().name));
  call.requireRange("blockCount", bursts.count, 0, kMostBursts, "Split the copy.");
  call.requireRange("blockLen", bursts.length, 0, padding.shortFields ? 65535 : 2097151,
                    "It counts bytes. DataCopyExtParams has wider fields than DataCopyParams.");
  const int64_t fieldLimit = padding.shortFields ? 65535 : std::numeric_limits<uint32_t>::max();
  const bool signedFields = wide && !padding.shortFields;
  call.requireRange(isLoad ? "srcStride" : "dstStride", isLoad ? bursts.srcGap : bursts.dstGap,
                    signedFields && isLoad ? -bursts.length : 0, signedFields ? (int64_t{1} << 40) - 1 : fieldLimit,
                    "On the GM side, the stride is a gap in bytes.");
  // A compact load ignores its padding and the stride in UB.
  if (!padding.compact || !isLoad) {
    call.requireRange(isLoad ? "dstStride" : "srcStride", isLoad ? bursts.dstGap : bursts.srcGap, 0,
                      wide ? 65535 : fieldLimit, "On the UB side, the stride is a gap in 32-byte blocks.");
    constexpr std::string_view kPaddingHelp = "Padding counts elements, and may take at most 32 bytes on each side.";
    call.requireRange("leftPadding", padding.left, 0, kBlockBytes / dst.elementBytes, kPaddingHelp);
    call.requireRange("rightPadding", padding.right, 0, kBlockBytes / dst.elementBytes, kPaddingHelp);
  }
  if (dst.elementBytes == 8 && padding.value != 0) {
    if (padding.usesValue)
      call.requireRange("paddingValue, for a 64-bit type,", static_cast<int64_t>(padding.value), 0, 0);
    call.report(Severity::Warning, Code::ParameterRange,
                say("{} pads a 64-bit type only with the constant 0", call.api()));
  }
  if (bursts.length % dst.elementBytes != 0) {
    call.fail(Code::ParameterRange,
              say("blockLen of {} is {} bytes, which is not a whole number of {} elements", call.api(), bursts.length,
                  nameOf(dst.type)),
              "It counts bytes: multiply the element count by sizeof(T).");
  }
}

void load(const Call &call, Pipe pipe, const Operand &dst, const Operand &src, const abi::Bursts &bursts,
          const abi::Padding &padding, bool isPointer) {
  const int64_t left = padding.compact ? 0 : padding.left * dst.elementBytes;
  // A compact copy packs its bursts, and is padded as one.
  const int64_t dataBytes = padding.compact ? bursts.count * bursts.length : bursts.length;
  const int64_t paddedBytes =
      alignUp(left + dataBytes + (padding.compact ? 0 : padding.right * dst.elementBytes), kBlockBytes);
  const Axis padded =
      padding.compact ? Axis{1, paddedBytes} : Axis{bursts.count, paddedBytes + bursts.dstGap * kBlockBytes};

  const bool asksForPadding = padding.left != 0 || padding.right != 0;
  const std::optional<uint64_t> value = padding.usesValue ? padding.value : call.core.block.copy.padValue;
  // On a chip with the wide fields, isPad alone makes the filler a constant.
  const bool usesValue =
      value && (asksForPadding || padding.compact || (padding.usesValue && call.has(Feature::WidePaddedCopies)));
  if (const Type stated = call.core.block.copy.padType; usesValue && !padding.usesValue && paddedBytes != dataBytes &&
                                                        stated != dst.type && !isPointer && !call.isStepOfLibrary())
    call.report(Severity::Warning, Code::WrongType,
                say("the scalar of {} must be {}, as its tensor is", "SetPadValue", nameOf(dst.type)));
  const LaneOrigin filler = usesValue ? LaneOrigin::Constant : LaneOrigin::Unspecified;
  const CopyLoops loops(call, dst, src);
  const Footprint read = src.read(loops.ofSrc(src.runs(bursts.length, {bursts.count, bursts.length + bursts.srcGap})));
  dst.write(loops.ofDst(dst.runs(paddedBytes, padded)));
  const std::array writes{
      Write{loops.ofDst(dst.runs(bursts.length, padding.compact ? Axis{bursts.count, bursts.length} : padded))
                .shifted(left)},
      Write{loops.ofDst(dst.runs(left, padded)), filler},
      Write{loops.ofDst(dst.runs(paddedBytes - left - dataBytes, padded)).shifted(left + dataBytes), filler},
  };
  call.issue(kDataCopyPad,
             {.pipe = pipe, .type = dst.type, .reads = {&read, 1}, .writes = writes, .bypassesL2 = src.bypassesL2});
  if (call.machine.skipsExecution) return;

  copyRuns(dst.memory, writes[0].footprint, src.memory, read);
  if (usesValue || asksForPadding) {
    for (const Write &side : std::span(writes).subspan(1))
      fillRuns(dst.memory, side.footprint, usesValue ? *value : ~uint64_t{0}, dst.elementBytes);
    return;
  }
  // With no padding asked for, the filler repeats the burst's first element.
  writes[2].footprint.forEachRun([&](int64_t offset, int64_t bytes) {
    for (int64_t i = 0; i < bytes; i += dst.elementBytes)
      std::memcpy(dst.memory + offset + i, dst.memory + offset - dataBytes, dst.elementBytes);
  });
}

} // namespace

void copyPadded(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor, const abi::Bursts &bursts,
                const abi::Padding &padding) {
  call.requireType(dstTensor.type, call.typesOf(kDataCopyPad));
  const Path path(call, dstTensor, srcTensor);
  if (!path.runsHere()) return;
  const auto &[dst, src, pipe] = path.ends();
  const Operand &local = dst.space == Space::GM ? src : dst;
  if (dst.space != Space::L1 || src.space != Space::GM) local.requireSpace(Space::UB);
  else if (!call.has(Feature::WidePaddedCopies))
    call.fail(Code::WrongChip, say("the {} has no {} from {} to {}", call.chip().name, call.api(), "GM", "L1"));
  local.requireAlignment();
  checkRanges(call, bursts, padding, dst);
  if (dst.space == Space::L1 && !dstTensor.isPointer && !call.isStepOfLibrary()) warnOfNoBursts(call, bursts);
  if (bursts.count == 0 || bursts.length == 0) return;

  if (dst.space != Space::GM) {
    load(call, pipe, dst, src, bursts, padding, dstTensor.isPointer);
    return;
  }
  const int64_t srcStride =
      padding.compact ? bursts.length : alignUp(bursts.length, kBlockBytes) + bursts.srcGap * kBlockBytes;
  const CopyLoops loops(call, dst, src);
  transfer(call, kDataCopyPad, pipe, dst,
           loops.ofDst(dst.runs(bursts.length, {bursts.count, bursts.length + bursts.dstGap})), src,
           loops.ofSrc(src.runs(bursts.length, {bursts.count, srcStride})));
}

} // namespace aicore
