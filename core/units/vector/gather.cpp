#include "units/vector/gather.h"

#include <cstring>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "aicore/sizes.h"
#include "base/numeric/packed_lanes.h"
#include "model/operation/operation.h"
#include "units/move/copy.h"
#include "units/move/path.h"
#include "units/move/scattered.h"
#include "units/vector/lane_table.h"
#include "units/vector/vector_operands.h"

namespace aicore {
namespace {

using namespace types;

constexpr TypeSet kWords = s16 | u16 | f16 | bf16 | s32 | u32 | f32, kOn950 = kWords | integers;
constexpr int64_t kMostUnsigned = std::numeric_limits<uint32_t>::max();

const Operation kGather{
    "Gather", "dst[i] = the element of src at a byte offset", {none, kWords, kOn950}, {.rate = Rate::ElementGather}};
const Operation kGatherb{
    "Gatherb", "Gathers whole blocks by byte offsets", {none, u16 | u32, kOn950}, {.rate = Rate::BlockGather}};
const Operation kScatter{
    "Scatter", "The element of dst at a byte offset = src[i]", {none, none, kOn950}, {.rate = Rate::ElementGather}};
const Operation kGatherMask{"GatherMask",
                            "Packs together the elements that a pattern of bits picks",
                            {none, kWords, kWords | s8 | u8},
                            {.rate = Rate::Compaction}};
const Operation kPadding{"VectorPadding", "Repeats the edge of each block, or mirrors the block"};
const Listed kListed{&kGather, &kGatherb, &kScatter, &kGatherMask, &kPadding};

/// Byte offsets from the start of each operand.
struct Move {
  int64_t to, from;
};

/// How a list of moves falls into repeats, for the rule on overlap.
struct Repeats {
  /// The number of moves up to the end of each.
  std::vector<size_t> ends{};
  bool isWholeOrApart = false;
};

/// All pieces are read before any is written. `reads` starts with those of the addresses. `zeros` are pieces of dst.
void moveAll(const Call &call, const Operation &operation, const Operand &dst, const Operand &src, int64_t pieceBytes,
             std::span<const Move> moves, std::vector<Footprint> reads, const Repeats &repeats = {},
             std::span<const int64_t> zeros = {}, bool mustBeDistinct = false) {
  Scattered read(call, src, pieceBytes), written(call, dst, pieceBytes);
  for (const Move &move : moves) {
    read.add(move.from);
    if (written.add(move.to) || !std::exchange(mustBeDistinct, false)) continue;
    call.report(
        Severity::Error, Code::ParameterRange,
        say("{} writes byte {} of dst more than once, so which element stays is undefined", call.api(), move.to),
        "Make the offsets distinct.");
  }
  for (const int64_t zero : zeros) written.add(zero);
  read.appendReads(reads);
  if (reads.empty() && zeros.empty()) return;
  const LaneTable table(reads, [&](const LaneTable::Add &add) {
    for (const Move &move : moves) {
      for (int64_t byte = 0; byte < pieceBytes; byte += dst.elementBytes)
        add(dst.offset + move.to + byte, src.offset + move.from + byte, dst.elementBytes);
    }
  });
  const auto writes = written.writes(LaneOrigin::Rearranged, table);
  const auto piecesOf = [&](int64_t repeat, RepeatPieces &pieces) {
    for (size_t i = repeat == 0 ? 0 : repeats.ends[repeat - 1]; i < repeats.ends[repeat]; ++i)
      pieces.read.push_back(src.offset + moves[i].from), pieces.written.push_back(dst.offset + moves[i].to);
  };
  if (!reportRepeatOverlap(call, reads, writes, std::ssize(repeats.ends), repeats.isWholeOrApart, piecesOf) &&
      dst.offset != src.offset)
    warnOfPartialOverlap(call, writes, reads);
  issueVector(call, operation, dst.type, reads, writes);
  std::vector<uint8_t> held(moves.size() * pieceBytes);
  const auto run = [&]<typename Piece>(Piece) {
    for (size_t i = 0; i < moves.size(); ++i) setLane(held.data(), i, laneAt<Piece>(src.data() + moves[i].from));
    for (size_t i = 0; i < moves.size(); ++i) setLane(dst.data() + moves[i].to, 0, laneAt<Piece>(held.data(), i));
  };
  if (pieceBytes == kBlockBytes) run(std::array<uint8_t, kBlockBytes>{});
  else withWidth(pieceBytes, run);
  for (const int64_t zero : zeros) std::memset(dst.data() + zero, 0, pieceBytes);
}

int64_t checkedOffset(const Call &call, const Operand &offsets, int64_t index, int64_t alignment,
                      int64_t most = kMostUnsigned) {
  const int64_t offset = laneAt<uint32_t>(offsets.data(), index);
  if ((offset & (alignment - 1)) != 0) {
    call.fail(Code::Misaligned,
              say("offset {} of {} is {}, which is not a multiple of {}", index, call.api(), offset, alignment),
              "Offsets count bytes, not elements.");
  }
  call.requireRange("an offset", offset, 0, most,
                    "For 8-bit and 16-bit types, this chip reaches only 65,536 elements.");
  return offset;
}

void moveByOffsets(const Call &call, const abi::Elementwise &request, int64_t base, bool scatters) {
  if (!runsHere(call, Unit::Vector)) return;
  call.requireValues();
  call.requireType(request.dst.tensor->type, call.typesOf(scatters ? kScatter : kGather));
  const Operand dst = vectorOperand(call, *request.dst.tensor, "dst"),
                src = vectorOperand(call, *request.src0.tensor, "src"),
                offsets = vectorOperand(call, *request.src1.tensor, "the offset tensor");
  // With a mask, a repeat of bytes has only as many lanes as the mask has bits.
  const bool isHalfRepeat = dst.elementBytes == 1 && request.form != abi::MaskForm::Count;
  // For such a chip the page gives bytes only a count, and also the length of their repeats.
  if (isHalfRepeat && call.has(Feature::VectorFunctions))
    call.report(Severity::Warning, Code::WrongType,
                say("the manual does not list {} for {} on the {}", nameOf(dst.type),
                    say("{} {}", call.api(), Text("with a mask")), call.chip().name),
                "Use the form with a count.");
  const int64_t bytes = dst.elementBytes, laneBytes = isHalfRepeat ? 2 : bytes, lanes = kRepeatBytes / laneBytes,
                stride = (scatters ? request.src0 : request.dst).repeatStride;
  call.requireRange("the base address", base, 0, kMostUnsigned);
  if (base % bytes != 0)
    call.fail(Code::Misaligned,
              say("the base address of {} is {}, which is not a multiple of {}", call.api(), base, bytes),
              "It counts bytes, not elements.");
  call.requireRange(scatters ? "srcRepStride" : "dstRepStride", stride, 0, scatters ? 255 : 65535);
  const bool counts = request.form == abi::MaskForm::Count || call.core.block.mask.counterMode;
  const Coverage coverage = ownMask(call, request, laneBytes, counts);
  warnIfEmpty(call, coverage.allRepeats() == 0);
  std::vector<Footprint> reads;
  if (counts) {
    if (coverage.allRepeats() == 0) return;
    reads.push_back(offsets.read(offsets.runs(4 * (coverage.repeats * lanes + coverage.tailLanes))));
  } else {
    Scattered used(call, offsets, 4);
    coverage.forEachLane(lanes, [&](int64_t repeat, int64_t lane) { used.add(4 * (repeat * lanes + lane)); });
    used.appendReads(reads);
  }
  const int64_t most = call.has(Feature::NarrowGatherOffsets) && bytes <= 2 ? 65536 * bytes - 1 : kMostUnsigned;
  std::vector<Move> moves;
  moves.reserve(coverage.allRepeats() * lanes);
  coverage.forEachLane(lanes, [&](int64_t repeat, int64_t lane) {
    const int64_t inOrder = repeat * stride * kBlockBytes + lane * bytes,
                  chosen = base + checkedOffset(call, offsets, repeat * lanes + lane, bytes, most);
    moves.push_back(scatters ? Move{chosen, inOrder} : Move{inOrder, chosen});
  });
  Repeats repeats;
  if (!scatters && base == 0 && dst.offset == src.offset) {
    forbidInPlace(call, dst, src, std::ssize(moves) * bytes);
  } else {
    const size_t each = coverage.repeats != 0 ? (moves.size() - coverage.tailLanes) / coverage.repeats : moves.size();
    for (int64_t repeat = 1; repeat <= coverage.allRepeats(); ++repeat)
      repeats.ends.push_back(std::min<size_t>(repeat * each, moves.size()));
    repeats.isWholeOrApart = true;
  }
  moveAll(call, scatters ? kScatter : kGather, dst, src, bytes, moves, std::move(reads), repeats, {}, scatters);
}

} // namespace

void gather(const Call &call, const abi::Elementwise &request, int64_t base) {
  moveByOffsets(call, request, base, false);
}
void scatter(const Call &call, const abi::Elementwise &request, int64_t base) {
  moveByOffsets(call, request, base, true);
}

void gatherBlocks(const Call &call, const abi::Elementwise &request) {
  if (!runsHere(call, Unit::Vector)) return;
  call.requireValues();
  call.requireType(request.dst.tensor->type, call.typesOf(kGatherb));
  const Operand dst = vectorOperand(call, *request.dst.tensor, "dst"),
                src = vectorOperand(call, *request.src0.tensor, "src"),
                offsets = vectorOperand(call, *request.src1.tensor, "the offset tensor");
  requireRepeats(call, request.repeats);
  checkStrides(call, request, request.dst.tensor->isPointer ? 65535 : kWidestRepeatStride);
  warnIfEmpty(call, request.repeats == 0);
  if (request.repeats == 0) return;
  const Footprint read = offsets.read(offsets.runs(4 * kBlocksPerRepeat * request.repeats));
  std::vector<Move> moves;
  // The C API's page asks only for whole elements, and Gatherb's for whole blocks.
  const int64_t alignment = request.dst.tensor->isPointer ? dst.elementBytes : kBlockBytes;
  for (int64_t i = 0; i < kBlocksPerRepeat * request.repeats; ++i) {
    const int64_t block = i / kBlocksPerRepeat * request.dst.repeatStride +
                          i % kBlocksPerRepeat * std::max<int64_t>(request.dst.blockStride, 1);
    moves.push_back({block * kBlockBytes, checkedOffset(call, offsets, i, alignment)});
  }
  forbidInPlace(call, dst, src, request.repeats * kRepeatBytes);
  const auto unaligned = std::ranges::find_if(moves, [](const Move &move) { return move.from % kBlockBytes != 0; });
  if (unaligned == moves.end()) return moveAll(call, kGatherb, dst, src, kBlockBytes, moves, {read});
  call.report(Severity::Note, Code::Misaligned,
              say("offset {} of {} is {}, which is not a multiple of {}", unaligned - moves.begin(), call.api(),
                  unaligned->from, kBlockBytes));
  std::vector<Move> elements;
  for (const Move &move : moves) {
    for (int64_t byte = 0; byte < kBlockBytes; byte += alignment)
      elements.push_back({move.to + byte, move.from + byte});
  }
  moveAll(call, kGatherb, dst, src, alignment, elements, {read});
}

void padBlocks(const Call &call, const abi::Elementwise &request, int64_t mode, bool isRight) {
  if (!runsHere(call, Unit::Vector)) return;
  call.requireType(request.dst.tensor->type, call.typesOf(kPadding));
  call.requireRange("padMode", mode, 0, 2);
  const VectorOperands operands(call, request);
  const Operand &dst = operands.dst.tensor(), &src = operands.a.tensor();
  // This checks the bounds before a wild count fills the list of moves.
  operands.dstWrites(LaneOrigin::Constant);
  if (request.form != abi::MaskForm::Count) {
    if (request.setsMask) warnOfZero(call, "mask", operands.coverage.mask.count());
    // Its page says nothing of overlap, which the general rule takes as a ban.
    if (!operands.isEmpty()) forbidInPlace(call, dst, src, 0);
  }
  const int64_t perBlock = kBlockBytes / dst.elementBytes, last = perBlock - 1;
  std::vector<Move> moves;
  std::vector<int64_t> zeros;
  operands.coverage.forEachLane(operands.lanes, [&](int64_t repeat, int64_t lane) {
    const int64_t place = lane % perBlock, to = *operands.dst.offsetOf(repeat, lane) - dst.offset;
    const int64_t from = mode == 0 ? (isRight ? last : 0) : last - place + (mode == 1 ? 0 : isRight ? -1 : 1);
    if (from < 0 || from > last) zeros.push_back(to);
    else moves.push_back({to, *operands.a.offsetOf(repeat, lane - place + from) - src.offset});
  });
  moveAll(call, kPadding, dst, src, dst.elementBytes, moves, {}, {}, zeros);
}

int64_t gatherByMask(const Call &call, const abi::GatherMaskCall &request) {
  if (!runsHere(call, Unit::Vector)) return 0;
  call.requireValues();
  call.requireType(request.dst->type, call.typesOf(kGatherMask));
  const Operand dst = vectorOperand(call, *request.dst, "dst"), src = vectorOperand(call, *request.src, "src0");
  const int64_t bytes = dst.elementBytes, ubBytes = call.chip().memory(Space::UB).bytes;
  const bool countsAll = request.counts && !call.has(Feature::RepeatedGatherMask);
  if (request.counts)
    call.requireRange("mask", request.mask, 1, ubBytes / bytes,
                      countsAll ? "" : "It counts the elements of each repeat.");
  call.requireRange("repeatTimes", request.repeats, 0, 65535);
  call.requireRange("src0BlockStride", request.blockStride, 0, 255);
  call.requireRange("src0RepeatStride", request.repeatStride, 0, 65535);
  const int64_t lanes = request.counts && !countsAll ? request.mask : kRepeatBytes / bytes,
                total = countsAll ? request.mask : lanes * request.repeats;
  if (total > 64 * ubBytes)
    call.fail(Code::Limit, say("{} looks at {} elements, which is many times all of UB", call.api(), total));
  call.core.block.mask.reset(call.site);

  std::vector<Footprint> reads;
  const uint8_t *pattern = nullptr;
  if (request.pattern != nullptr) {
    call.requireType(request.pattern->type, bytes == 1 ? u8 : bytes == 2 ? u16 : u32);
    call.requireRange("src1RepeatStride", request.patternStride, 0, 255);
    const Operand bits = vectorOperand(call, *request.pattern, "src1Pattern");
    const int64_t whole = total / lanes, stride = request.patternStride * kBlockBytes;
    if (whole != 0) reads.push_back(bits.read(bits.runs(ceilDiv(lanes, 8), {whole, stride})));
    if (total % lanes != 0) reads.push_back(bits.read(bits.runs(ceilDiv(total % lanes, 8)).shifted(whole * stride)));
    pattern = bits.data();
  } else {
    call.requireRange("src1Pattern", request.builtIn, 1, call.has(Feature::RepeatedGatherMask) ? 7 : 6);
  }
  constexpr std::array<uint8_t, 8> kBuiltIn{0, 0x55, 0xaa, 0x11, 0x22, 0x44, 0x88, 0xff};
  std::vector<Move> moves;
  Repeats repeats;
  int64_t written = 0;
  // Going just past the end of UB is enough for the bounds check to fail.
  for (int64_t repeat = 0; repeat * lanes < total && written <= ubBytes; ++repeat) {
    for (int64_t lane = 0; lane < std::min(lanes, total - repeat * lanes); ++lane) {
      const uint8_t bits = pattern != nullptr ? pattern[repeat * request.patternStride * kBlockBytes + lane / 8]
                                              : kBuiltIn[request.builtIn];
      if ((bits >> lane % 8 & 1) == 0) continue;
      const int64_t byte = lane * bytes,
                    block = repeat * request.repeatStride + byte / kBlockBytes * request.blockStride;
      moves.push_back({written, block * kBlockBytes + byte % kBlockBytes});
      written += bytes;
    }
    repeats.ends.push_back(moves.size());
  }
  moveAll(call, kGatherMask, dst, src, bytes, moves, std::move(reads), repeats);
  if (pattern == nullptr && call.has(Feature::VectorFunctions) && !moves.empty())
    requireSpareUb(call, kScratchBytes, std::max(dst.offset + written, src.offset + moves.back().from + bytes));
  return static_cast<int64_t>(moves.size());
}

} // namespace aicore
