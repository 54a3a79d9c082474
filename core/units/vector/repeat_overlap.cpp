#include "units/vector/repeat_overlap.h"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

namespace aicore {
namespace {

/// Sorts both sides.
bool overlapsInPart(RepeatPieces &pieces) {
  for (std::vector<int64_t> *side : {&pieces.read, &pieces.written}) {
    std::ranges::sort(*side);
    side->erase(std::unique(side->begin(), side->end()), side->end());
  }
  return pieces.read != pieces.written &&
         std::ranges::any_of(pieces.read, [&](int64_t at) { return std::ranges::binary_search(pieces.written, at); });
}

ByteRange extentOf(std::span<const Write> writes, int64_t ubBytes) {
  ByteRange all{ubBytes, 0};
  for (const Write &write : writes) {
    const ByteRange extent = write.footprint.extent();
    all = {std::min(all.begin, extent.begin), std::max(all.end, extent.end)};
  }
  return all;
}

void reportOverlap(const Call &call, Severity severity) {
  call.report(severity, Code::OperandOverlap, say("the destination of {} overlaps a source", call.api()),
              "Use another destination.");
}

} // namespace

bool reportRepeatOverlap(const Call &call, std::span<const Footprint> reads, std::span<const Write> writes,
                         int64_t repeats, bool isWholeOrApart,
                         const std::function<void(int64_t, RepeatPieces &)> &piecesOf) {
  if (call.isStepOfLibrary() || (repeats < 2 && !isWholeOrApart)) return false;
  const int64_t ubBytes = call.chip().memory(Space::UB).bytes;
  const ByteRange written = extentOf(writes, ubBytes);
  if (std::ranges::none_of(reads, [&](const Footprint &read) { return read.extent().overlaps(written); })) return false;

  std::vector<bool> isWritten(ubBytes);
  RepeatPieces pieces;
  bool isPartial = false;
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    pieces.read.clear(), pieces.written.clear();
    piecesOf(repeat, pieces);
    if (std::ranges::any_of(pieces.read, [&](int64_t at) -> bool { return isWritten[at]; })) {
      reportCarriedOverlap(call);
      return true;
    }
    for (const int64_t at : pieces.written) isWritten[at] = true;
    isPartial = isPartial || (isWholeOrApart && overlapsInPart(pieces));
  }
  if (isPartial) reportOverlap(call, Severity::Warning);
  return isPartial;
}

void reportCarriedOverlap(const Call &call) {
  call.report(
      Severity::Error, Code::OperandOverlap,
      say("a repeat of {} reads part of {} that an earlier repeat has written through {}", call.api(), "src", "dst"),
      "Use another destination.");
}

void forbidInPlace(const Call &call, const Operand &dst, const Operand &src, int64_t bytesWritten) {
  if (dst.offset != src.offset || call.isStepOfLibrary()) return;
  call.report(bytesWritten > kRepeatBytes ? Severity::Error : Severity::Warning, Code::OperandOverlap,
              say("the destination of {} is one of its sources, which the manual forbids", call.api()),
              "Use another destination.");
}

void requireApart(const Call &call, const Footprint &dst, std::span<const Footprint> sources) {
  if (!call.isStepOfLibrary() && std::ranges::any_of(sources, [&](const Footprint &src) {
        return src.bytes() > 0 && src.extent().overlaps(dst.extent());
      }))
    reportOverlap(call, Severity::Error);
}

void requireResultsApart(const Call &call, const Footprint &first, const Footprint &second) {
  if (first.extent().overlaps(second.extent()))
    call.report(Severity::Error, Code::OperandOverlap, say("two parts of the result of {} overlap", call.api()));
}

void warnOfPartialOverlap(const Call &call, std::span<const Write> writes, std::span<const Footprint> reads) {
  if (call.isStepOfLibrary()) return;
  const int64_t ubBytes = call.chip().memory(Space::UB).bytes;
  const ByteRange written = extentOf(writes, ubBytes);
  std::vector<uint8_t> isRead;
  for (const Footprint &read : reads) {
    if (read.base == written.begin || !read.extent().overlaps(written)) continue;
    isRead.resize(ubBytes);
    read.forEachSpan([&](ByteRange span) { std::memset(isRead.data() + span.begin, 1, span.end - span.begin); });
  }
  if (isRead.empty()) return;
  bool overlaps = false;
  for (const Write &write : writes) {
    write.footprint.forEachSpan([&](ByteRange span) {
      overlaps |= std::memchr(isRead.data() + span.begin, 1, span.end - span.begin) != nullptr;
    });
  }
  if (overlaps) reportOverlap(call, Severity::Warning);
}

void requireScalarApart(const Call &call, const Footprint &dst, const abi::Elementwise &request) {
  for (const abi::VectorOperand *src : {&request.src0, &request.src1}) {
    if (src->kind == abi::OperandKind::FirstElement)
      requireApart(call, dst, std::array{Operand(call, *src->tensor, "src").runs(1)});
  }
}

} // namespace aicore
