#include "units/vector/transpose.h"

#include <cstring>

#include <fmt/format.h>

#include "base/numeric/packed_lanes.h"
#include "model/operation/operation.h"
#include "units/move/path.h"
#include "units/vector/lane_table.h"
#include "units/vector/vector_operands.h"

namespace aicore {
namespace {

using namespace types;
using abi::TransposeKind;

constexpr TypeSet kHalves = s16 | u16 | f16, kNarrow = s8 | u8 | kHalves, kWide = s32 | u32 | f32;

const Operation kBlocks{"TransDataTo5HD",
                        "Transposes 16 blocks that lie anywhere in UB",
                        {kNarrow, kNarrow | kWide, kNarrow | kWide | bf16}};
const Operation kSquare{"Transpose", "Transposes a 16 x 16 matrix", {kHalves, kHalves, kHalves}};
const Operation kChannels{"Transpose, NCHW and NHWC",
                          "Moves the channels last, or back",
                          {none, kNarrow | kWide, kNarrow | kWide | bf16 | s4 | fp4 | fp8 | c32}};
const Listed kListed{&kBlocks, &kSquare, &kChannels};

/// With one repeat, the chip applies the stride before it rather than after.
std::array<abi::Tensor, 16> blocksOf(const Call &call, const abi::BlockList &list, Type type, int64_t repeats,
                                     int64_t stride) {
  std::array<uint64_t, 16> addresses{};
  if (list.addresses != nullptr) std::copy_n(list.addresses, addresses.size(), addresses.begin());
  if (list.stored != nullptr) {
    call.requireValues();
    const Operand stored = vectorOperand(call, *list.stored, "the list of addresses");
    issueVector(call, kBlocks, Type::UInt64, std::array{stored.read(stored.runs(sizeof addresses))}, {});
    std::memcpy(addresses.data(), stored.data(), sizeof addresses);
  }
  std::array<abi::Tensor, 16> blocks;
  for (size_t i = 0; i < blocks.size(); ++i) {
    blocks[i] = list.tensors != nullptr ? list.tensors[i] : tensorAtAddress(call, addresses[i], type);
    // An offset so wild that this wraps is refused with the operand.
    if (repeats == 1)
      blocks[i].offset = static_cast<int64_t>(static_cast<uint64_t>(blocks[i].offset) + stride * kBlockBytes);
  }
  return blocks;
}

int64_t startOfRepeat(const Footprint &block, int64_t repeat) { return block.base + repeat * block.axes[0].stride; }

/// Transposes each of `count` matrices that follow each other.
void transposeMatrices(const Call &call, const Operand &dst, const Operand &src, int64_t count, int64_t rows,
                       int64_t columns, std::vector<Write> writes = {}) {
  const int64_t bytes = count * rows * columns * dst.elementBytes;
  const Footprint read = src.read(src.runs(bytes));
  const LaneMapOf transposed([&](int64_t offset, std::vector<SourceBytes> &sources) {
    const int64_t index = (offset - dst.offset) / dst.elementBytes, inMatrix = index % (rows * columns);
    const int64_t source =
        src.offset + (index - inMatrix + inMatrix % rows * columns + inMatrix / rows) * dst.elementBytes;
    sources.push_back({0, {source, source + dst.elementBytes}});
  });
  writes.push_back(dst.write(dst.runs(bytes), LaneOrigin::Rearranged, &transposed));
  warnOfPartialOverlap(call, {&writes.back(), 1}, {&read, 1});
  const ByteRange work = writes[0].footprint.extent();
  if (writes.size() > 1 && !call.isStepOfLibrary() &&
      (work.overlaps(read.extent()) || work.overlaps(writes[1].footprint.extent())))
    call.report(Severity::Error, Code::OperandOverlap, say("sharedTmpBuffer of {} overlaps an operand", call.api()));
  if (!issueVector(call, writes.size() > 1 ? kChannels : kSquare, dst.type, {&read, 1}, writes)) return;
  const std::vector<uint8_t> source(src.data(), src.data() + bytes);
  if (writes.size() > 1) std::memset(dst.memory + writes[0].footprint.base, kPoison, writes[0].footprint.runBytes);
  withWidth(dst.elementBytes, [&]<typename Bits>(Bits) {
    for (int64_t start = 0; start < count * rows * columns; start += rows * columns) {
      for (int64_t row = 0; row < rows; ++row) {
        for (int64_t column = 0; column < columns; ++column)
          setLane(dst.data(), start + column * rows + row, laneAt<Bits>(source.data(), start + row * columns + column));
      }
    }
  });
}

} // namespace

void transposeBlocks(const Call &call, const BlockTranspose &request) {
  if (!runsHere(call, Unit::Vector)) return;
  const Type type = request.src[0].type;
  call.requireType(type, call.typesOf(kBlocks));
  if (request.repeats == 0) return;
  const int64_t bytes = sizeOf(type), runBytes = bytes == 1 ? kBlockBytes / 2 : kBlockBytes;
  std::array<Footprint, 16> reads;
  std::array<Write, 16> writes;
  const LaneTable table(reads, [&](const LaneTable::Add &add) {
    const int64_t perBlock = runBytes / bytes;
    for (int64_t repeat = 0; repeat < request.repeats; ++repeat) {
      const auto start = [&](const Footprint &footprint) { return startOfRepeat(footprint, repeat); };
      for (int64_t k = 0; k < 16 * perBlock; ++k)
        add(start(writes[k / perBlock].footprint) + k % perBlock * bytes, start(reads[k % 16]) + k / 16 * bytes, bytes);
    }
  });
  uint8_t *ub = nullptr;
  for (size_t i = 0; i < reads.size(); ++i) {
    const Operand dst(call, request.dst[i], "dst"), src(call, request.src[i], "src");
    for (const Operand *operand : {&dst, &src}) operand->requireSpace(Space::UB), operand->requireAlignment();
    const auto half = [&](bool isHigh) { return bytes == 1 && isHigh ? runBytes : 0; };
    reads[i] = src.read(src.runs(runBytes, {request.repeats, request.srcRepeatStride * kBlockBytes})
                            .shifted(half(request.srcHighHalf)));
    writes[i] = dst.write(
        dst.runs(runBytes, {request.repeats, request.dstRepeatStride * kBlockBytes}).shifted(half(request.dstHighHalf)),
        LaneOrigin::Rearranged, &table);
    ub = dst.memory;
  }
  reportRepeatOverlap(call, reads, writes, request.repeats, true, [&](int64_t repeat, RepeatPieces &pieces) {
    for (const Footprint &read : reads) pieces.read.push_back(startOfRepeat(read, repeat));
    for (const Write &write : writes) pieces.written.push_back(startOfRepeat(write.footprint, repeat));
  });
  if (!issueVector(call, kBlocks, type, reads, writes)) return;
  for (int64_t repeat = 0; repeat < request.repeats; ++repeat) {
    const auto block = [&](const Footprint &footprint) { return ub + startOfRepeat(footprint, repeat); };
    std::array<uint8_t, kFractalBytes> rows{};
    withWidth(bytes, [&]<typename Bits>(Bits) {
      for (int64_t i = 0; i < 16; ++i) {
        for (int64_t j = 0; j < runBytes / bytes; ++j)
          setLane(rows.data(), j * 16 + i, laneAt<Bits>(block(reads[i]), j));
      }
    });
    for (int64_t i = 0; i < 16; ++i) std::memcpy(block(writes[i].footprint), &rows[i * runBytes], runBytes);
  }
}

void transposeBlocks(const Call &call, const abi::BlockTransposeCall &request) {
  if (!runsHere(call, Unit::Vector)) return;
  requireRepeats(call, request.repeats);
  call.requireRange("dstRepStride", request.dstRepeatStride, 0, 65535);
  call.requireRange("srcRepStride", request.srcRepeatStride, 0, 65535);
  transposeBlocks(call,
                  BlockTranspose{blocksOf(call, request.dst, request.type, request.repeats, request.dstRepeatStride),
                                 blocksOf(call, request.src, request.type, request.repeats, request.srcRepeatStride),
                                 request.dstHighHalf, request.srcHighHalf, request.repeats, request.dstRepeatStride,
                                 request.srcRepeatStride});
}

void transpose(const Call &call, const abi::TransposeCall &request) {
  if (!runsHere(call, Unit::Vector)) return;
  const Type type = request.dst->type;
  const TransposeKind kind = request.kind;
  requireChip(call, kind == TransposeKind::Plain || call.has(Feature::ExtendedTranspose), "with TransposeParamsExt");
  if (kind == TransposeKind::Nothing) return;
  if (kind == TransposeKind::Other) {
    call.fail(Code::ParameterRange, say("this form of {} does not take that transposeType", call.api()),
              "It takes TRANSPOSE_ND2ND_B16, TRANSPOSE_NCHW2NHWC and TRANSPOSE_NHWC2NCHW.");
  }
  const Operand dst = vectorOperand(call, *request.dst, "dst"), src = vectorOperand(call, *request.src, "src");
  if (kind == TransposeKind::Plain || kind == TransposeKind::Square) {
    call.requireType(type, kind == TransposeKind::Square && call.has(Feature::UnsignedSquareTranspose) ? u16 : kHalves);
    call.requireRange("hSize", request.h, 16, 16);
    call.requireRange("wSize", request.w, 16, 16);
    return transposeMatrices(call, dst, src, 1, 16, 16);
  }
  call.requireType(type, call.typesOf(kChannels));
  call.requireRange("nSize", request.n, 0, 65535);
  call.requireRange("cSize", request.c, 0, 4095);
  call.requireRange("hSize", request.h, 0, 65535);
  call.requireRange("wSize", request.w, 0, 65535);
  const int64_t plane = request.h * request.w;
  call.requireRange("hSize * wSize", plane, 0, 4095);
  if (plane * dst.elementBytes % kBlockBytes != 0)
    call.fail(
        Code::ParameterRange,
        say("hSize * wSize of {} is {} elements, which is not a whole number of 32-byte blocks", call.api(), plane));
  if (request.n * request.c * plane == 0) return;
  forbidInPlace(call, dst, src, request.n * request.c * plane * dst.elementBytes);
  const bool toLast = kind == TransposeKind::ToChannelsLast;
  std::vector<Write> scratch;
  if (call.has(Feature::LargeWorkTensors)) {
    const Operand work = vectorOperand(call, *request.work, "sharedTmpBuffer");
    const int64_t workBytes =
        (toLast ? request.c + 2 : 2 * request.c + 1) * (dst.elementBytes == 1 ? 32 : 16) * kBlockBytes;
    scratch.push_back(work.write(work.runs(workBytes), LaneOrigin::Unspecified));
    requireOwnSize(call, *request.work, "sharedTmpBuffer", workBytes);
  }
  transposeMatrices(call, dst, src, request.n, toLast ? request.c : plane, toLast ? plane : request.c, scratch);
}

} // namespace aicore
