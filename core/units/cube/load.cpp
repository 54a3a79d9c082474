#include "units/cube/load.h"

#include <fmt/format.h>

#include "model/operation/operation.h"
#include "units/cube/factors.h"
#include "units/cube/fractal_index.h"
#include "units/cube/overlap.h"
#include "units/move/path.h"
#include "units/move/transfer.h"

namespace aicore {
namespace {

using namespace types;

constexpr TypeSet kSmall = s8 | u8 | s16 | u16 | f16, kAll = kSmall | bf16 | s32 | u32 | f32;
constexpr TypeSet kTransposable = s8 | u8 | f16 | bf16 | s32 | u32 | f32,
                  kFillable = s16 | u16 | f16 | bf16 | s32 | u32 | f32;
constexpr TypeSet kNarrowReals = fp4 | Type::Fp8E4M3 | Type::Fp8E5M2 | Type::HiFloat8;

const Operation kLoadData{"LoadData",
                          "Moves 512-byte fractals into L1, L0A or L0B; its 3D form unfolds an image for a convolution",
                          {kSmall, kAll | s4, kAll | fp4 | fp8},
                          kCopying};
const Operation kLoadDataWithTranspose{"LoadDataWithTranspose",
                                       "Moves squares of one or two fractals into L0A or L0B, transposed",
                                       {none, kTransposable | s4, kTransposable},
                                       kCopying};
const Operation kFill{"Fill", "Fills L1, L0A or L0B with a value", {f16, kFillable, kFillable}, kCopying};
const Listed kListedLoads{&kLoadData, &kLoadDataWithTranspose, &kFill};

/// A transposed square is 16 elements on a side, or as many as a block holds.
int64_t fractalsInSquare(Type type) { return isFourBit(type) ? 4 : sizeOf(type) == 2 ? 1 : 2; }

/// A grid of squares. `second` leads from one fractal of a square to the next.
struct Squares {
  int64_t start, second;
  Axis inner, outer{};

  Footprint in(const Operand &operand) const {
    return operand
        .runs(kFractalBytes, {fractalsInSquare(operand.type), second * kFractalBytes},
              {inner.count, inner.stride * kFractalBytes}, {outer.count, outer.stride * kFractalBytes})
        .shifted(start * kFractalBytes);
  }
};

/// 8-bit fractals are the upper and lower halves of their square, and 32-bit ones the left and right.
template <typename T> void transposeSquare(uint8_t *dst, ptrdiff_t dstSecond, const uint8_t *src, ptrdiff_t srcSecond) {
  constexpr ptrdiff_t kWidth = kBlockBytes / sizeof(T), kSide = sizeof(T) == 1 ? 32 : 16;
  const auto offset = [](ptrdiff_t row, ptrdiff_t column, ptrdiff_t second) {
    return (row / 16 + column / kWidth) * second +
           (row % 16 * kWidth + column % kWidth) * static_cast<ptrdiff_t>(sizeof(T));
  };
  for (ptrdiff_t row = 0; row < kSide; ++row) {
#pragma GCC unroll 16
    for (ptrdiff_t column = 0; column < kSide; ++column)
      std::memcpy(dst + offset(row, column, dstSecond), src + offset(column, row, srcSecond), sizeof(T));
  }
}

void transposeHalfBytes(uint8_t *dst, ptrdiff_t dstSecond, const uint8_t *src, ptrdiff_t srcSecond) {
  const auto at = [&](ptrdiff_t row, ptrdiff_t column) {
    return src[row / 16 * srcSecond + row % 16 * kBlockBytes + column / 2] >> column % 2 * 4 & 15;
  };
  for (ptrdiff_t row = 0; row < 2 * kBlockBytes; ++row) {
    for (ptrdiff_t byte = 0; byte < kBlockBytes; ++byte)
      dst[row / 16 * dstSecond + row % 16 * kBlockBytes + byte] =
          static_cast<uint8_t>(at(2 * byte, row) | at(2 * byte + 1, row) << 4);
  }
}

void transposeSquares(const Call &call, const Path::Ends &ends, const Squares &to, const Squares &from) {
  const auto &[dst, src, pipe] = ends;
  if (src.space != Space::L1 || dst.space == Space::L1)
    call.fail(Code::WrongPosition, say("{} transposes only from L1 to L0A or L0B", call.api()));
  const Footprint read = src.read(from.in(src));
  Write write = dst.write(to.in(dst), LaneOrigin::Rearranged);
  if (read.bytes() == 0) return;
  warnOfOverlap(call, write.footprint);
  const FractalIndex fractals(write.footprint);
  const LaneMapOf lanes([&, bytes = dst.elementBytes](int64_t offset, std::vector<SourceBytes> &sources) {
    const auto [steps, rowInFractal, byteInRow] = fractals.find(offset);
    if (isFourBit(read.type)) {
      const int64_t pair = read.base + byteInRow / 8 * read.axes[0].stride + steps[1] * read.axes[1].stride +
                           steps[2] * read.axes[2].stride + byteInRow % 8 * 2 * kBlockBytes +
                           (16 * steps[0] + rowInFractal) / 2;
      for (const int64_t source : {pair, pair + kBlockBytes}) sources.push_back({0, {source, source + 1}});
      return;
    }
    const int64_t width = kBlockBytes / bytes, row = rowInFractal + (bytes == 1 ? 16 * steps[0] : 0),
                  column = byteInRow / bytes + (bytes == 4 ? width * steps[0] : 0);
    const int64_t source = read.base + (column / 16 + row / width) * read.axes[0].stride +
                           steps[1] * read.axes[1].stride + steps[2] * read.axes[2].stride + column % 16 * kBlockBytes +
                           row % width * bytes;
    sources.push_back({0, {source, source + bytes}});
  });
  write.lanes = &lanes;
  call.issue(kLoadDataWithTranspose, {.pipe = pipe, .type = dst.type, .reads = {&read, 1}, .writes = {&write, 1}});
  if (call.machine.skipsExecution) return;
  const auto square = isFourBit(dst.type)     ? transposeHalfBytes
                      : dst.elementBytes == 1 ? transposeSquare<uint8_t>
                      : dst.elementBytes == 2 ? transposeSquare<uint16_t>
                                              : transposeSquare<uint32_t>;
  for (int64_t j = 0; j < from.outer.count; ++j) {
    for (int64_t i = 0; i < from.inner.count; ++i) {
      const auto start = [&](const Footprint &each) {
        return each.base + i * each.axes[1].stride + j * each.axes[2].stride;
      };
      square(dst.memory + start(write.footprint), write.footprint.axes[0].stride, src.memory + start(read),
             read.axes[0].stride);
    }
  }
}

/// Empty where the call is for the other kind of core.
Path loadPath(const Call &call, TypeSet types, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor) {
  call.requireType(dstTensor.type, types);
  Path path(call, dstTensor, srcTensor);
  if (!path.runsHere()) return path;
  const auto &[dst, src, pipe] = path.ends();
  if ((dst.space != Space::L1 && dst.space != Space::L0A && dst.space != Space::L0B) || src.space == Space::UB ||
      src.space == Space::L0C) {
    call.fail(Code::WrongPosition,
              say("{} cannot move from {} to {}", call.api(), nameOf(src.space), nameOf(dst.space)));
  }
  dst.requireAlignment();
  if (src.space != Space::GM) src.requireAlignment();
  return path;
}

void requireNewerLoads(const Call &call, std::string_view name) {
  if (!call.chip().has(Feature::NzL0A))
    call.fail(Code::WrongChip, say("the {} does not take {}", call.chip().name, name));
}

template <typename Params> void checkRepeatFields(const Call &call, const Params &params) {
  call.requireRange("startIndex", params.startIndex, 0, 65535);
  call.requireRange("repeatTimes", params.repeatTimes, 0, 255, "Split the load.");
  call.requireRange("srcStride", params.srcStride, 0, 65535);
  call.requireRange("dstGap", params.dstGap, 0, 65535);
  call.requireRange("addrMode", params.addrMode, 0, 1);
}

/// What belongs to a matrix in L0A or L0B lies at a fixed fraction of its address.
Operand besideOf(const Call &call, const abi::Tensor &matrixTensor, Type type, int64_t fraction) {
  const Operand matrix(call, matrixTensor, "dst");
  if (matrix.space != Space::L0A) matrix.requireSpace(Space::L0B);
  matrix.requireAlignment();
  return {call,
          {.offset = matrix.offset / fraction,
           .type = type,
           .position = matrix.space == Space::L0A ? Position::BesideA2 : Position::BesideB2},
          "dst"};
}

template <typename Params> int64_t signedStride(const Params &params) {
  return params.addrMode != 0 ? -params.srcStride : params.srcStride;
}

} // namespace

void load2D(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor, const abi::Load2D &params) {
  checkRepeatFields(call, params);
  // Into L1, the 910b's page takes any type of whole bytes.
  const bool takesBool = call.typesOf(kLoadData).contains(Type::Int4) && call.chip().hasFixpipe() &&
                         call.chip().spaceOf(dstTensor.position) == Space::L1;
  const Path path =
      loadPath(call, call.typesOf(kLoadData) | (takesBool ? TypeSet(Type::Bool) : none), dstTensor, srcTensor);
  if (!path.runsHere()) return;
  const auto &[dst, src, pipe] = path.ends();
  if (isSmallFloat(dst.type))
    call.fail(Code::WrongType, say("this form of {} does not take {}", call.api(), nameOf(dst.type)),
              "Use LoadData2DParamsV2.");
  if (dst.type == Type::Int4 && !dstTensor.isPointer) src.requireSpace(Space::L1);
  if (dst.space != Space::L1) call.requireRange("addrMode, except from GM to L1,", params.addrMode, 0, 0);
  const bool ignoresGap = call.chip().has(Feature::NzL0A) && dst.space != Space::L1;
  if (ignoresGap && params.dstGap != 0) {
    call.report(Severity::Warning, Code::ParameterRange,
                say("the {} ignores dstGap of {}", call.chip().name, call.api()),
                "Use LoadData2DParamsV2, which has a dstStride.");
  }
  const Squares to{0, 0, {params.repeatTimes, ignoresGap ? 1 : 1 + params.dstGap}},
      from{params.startIndex, 0, {params.repeatTimes, signedStride(params)}};
  if (params.ifTranspose != 0 && dst.type == Type::Int4 && dst.space == Space::L0B && !call.chip().hasFixpipe()) {
    // Each four repeats are one square.
    if (params.repeatTimes % 4 != 0)
      call.fail(Code::ParameterRange, say("{} of {} must be a multiple of {} to transpose {}", "repeatTimes",
                                          call.api(), 4, nameOf(dst.type)));
    const auto inFours = [](const Squares &each) {
      return Squares{each.start, each.inner.stride, {each.inner.count / 4, 4 * each.inner.stride}};
    };
    transposeSquares(call, path.ends(), inFours(to), inFours(from));
    return;
  }
  if (params.ifTranspose != 0) {
    if (dst.elementBytes != 2)
      call.fail(Code::WrongType, say("this form of {} transposes only 16-bit types", call.api()),
                "Use LoadDataWithTranspose.");
    transposeSquares(call, path.ends(), to, from);
    return;
  }
  const auto fractals = [](const Operand &operand, const Squares &each) {
    return operand.runs(kFractalBytes, {each.inner.count, each.inner.stride * kFractalBytes})
        .shifted(each.start * kFractalBytes);
  };
  transfer(call, kLoadData, pipe, dst, fractals(dst, to), src, fractals(src, from));
}

void load2DV2(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
              const abi::Load2DV2 &params) {
  requireNewerLoads(call, "LoadData2DParamsV2");
  call.requireRange("mStartPosition", params.mStartPosition, 0, 65535);
  call.requireRange("kStartPosition", params.kStartPosition, 0, 65535);
  call.requireRange("mStep", params.mStep, 0, 255, "Split the load.");
  call.requireRange("kStep", params.kStep, 0, 255, "Split the load.");
  call.requireRange("srcStride", params.srcStride, -65535, 65535);
  call.requireRange("dstStride", params.dstStride, 0, 65535);
  const Path path = loadPath(call, kTransposable | kNarrowReals | (dstTensor.isPointer ? s4 | s16 | u16 : none),
                             dstTensor, srcTensor);
  if (!path.runsHere()) return;
  const auto &[dst, src, pipe] = path.ends();
  const int64_t start = params.kStartPosition * std::abs(params.srcStride) + params.mStartPosition;
  if (params.ifTranspose == 0) {
    const auto columns = [&](const Operand &operand, int64_t stride) {
      return operand.runs(params.mStep * kFractalBytes, {params.kStep, stride * kFractalBytes});
    };
    transfer(call, kLoadData, pipe, dst, columns(dst, params.dstStride), src,
             columns(src, params.srcStride).shifted(start * kFractalBytes));
    return;
  }
  // A square's fractals, down and across.
  const int64_t down = dst.elementBytes == 1 ? fractalsInSquare(dst.type) : 1, across = dst.elementBytes == 4 ? 2 : 1;
  if (params.mStep % down != 0 || params.kStep % across != 0) {
    call.fail(Code::ParameterRange, say("{} of {} must be a multiple of {} to transpose {}",
                                        down > 1 ? "mStep" : "kStep", call.api(), down * across, nameOf(dst.type)));
  }
  const int64_t rows = params.mStep / down, columns = params.kStep / across;
  transposeSquares(call, path.ends(),
                   {0, down > 1 ? 1 : params.dstStride, {rows, across * params.dstStride}, {columns, down}},
                   {start, down > 1 ? 1 : params.srcStride, {rows, down}, {columns, across * params.srcStride}});
}

void loadTransposed(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
                    const abi::LoadTransposed &params) {
  checkRepeatFields(call, params);
  call.requireRange("dstFracGap", params.dstFracGap, 0, 65535);
  const Path path = loadPath(call, call.typesOf(kLoadDataWithTranspose), dstTensor, srcTensor);
  if (!path.runsHere()) return;
  if (call.chip().has(Feature::NzL0A) || isFourBit(dstTensor.type)) path.ends().dst.requireSpace(Space::L0B);
  const int64_t square = fractalsInSquare(dstTensor.type);
  transposeSquares(call, path.ends(), {0, 1 + params.dstFracGap, {params.repeatTimes, 1 + params.dstGap}},
                   {params.startIndex * square, 1, {params.repeatTimes, signedStride(params) * square}});
}

void loadTransposedV2(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
                      const abi::LoadTransposedV2 &params) {
  requireNewerLoads(call, "LoadData2dTransposeParamsV2");
  checkRepeatFields(call, params);
  call.requireRange("dstFracGap", params.dstFracGap, 0, 65535);
  call.requireRange("srcFracGap", params.srcFracGap, 0, 65535);
  const Path path =
      loadPath(call, kTransposable | (dstTensor.isPointer ? s4 | kNarrowReals : none), dstTensor, srcTensor);
  if (!path.runsHere()) return;
  path.ends().dst.requireSpace(Space::L0B);
  // A repeat of a 32-bit type has four fractals, which are two squares.
  const int64_t squares = dstTensor.elementBytes == 4 ? 2 : 1, to = 1 + params.dstFracGap, from = 1 + params.srcFracGap;
  transposeSquares(call, path.ends(), {0, to, {params.repeatTimes, 1 + params.dstGap}, {squares, 2 * to}},
                   {params.startIndex, from, {params.repeatTimes, signedStride(params)}, {squares, 2 * from}});
}

void loadScales(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
                const abi::LoadScales &params) {
  call.requireType(dstTensor.type, call.has(Feature::ScaledProducts) ? fp4 | Type::Fp8E4M3 | Type::Fp8E5M2 : none);
  call.requireType(srcTensor.type, Type::Fp8E8M0);
  call.requireRange("xStartPosition", params.xStartPosition, 0, 65535);
  call.requireRange("yStartPosition", params.yStartPosition, 0, 65535);
  call.requireRange("xStep", params.xStep, 0, 255, "Split the load.");
  call.requireRange("yStep", params.yStep, 0, 255, "Split the load.");
  call.requireRange("srcStride", params.srcStride, -65535, 65535);
  call.requireRange("dstStride", params.dstStride, 0, 65535);
  if (!runsHere(call, Unit::Cube)) return;
  const Operand dst = besideOf(call, dstTensor, srcTensor.type, kBytesPerScaleByte), src(call, srcTensor, "srcMx");
  src.requireSpace(Space::L1);
  src.requireAlignment();
  const auto rows = [&](const Operand &operand, int64_t stride) {
    return operand.runs(params.yStep * kBlockBytes, {params.xStep, stride * kBlockBytes});
  };
  transfer(call, kLoadData, Pipe::MTE1, dst, rows(dst, params.dstStride), src,
           rows(src, params.srcStride)
               .shifted((params.xStartPosition * std::abs(params.srcStride) + params.yStartPosition) * kBlockBytes));
}

void loadIndices(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
                 const abi::Load2D &params) {
  constexpr int64_t kIndexFractalBytes = kFractalBytes / kBytesPerIndexByte;
  call.requireType(dstTensor.type, call.has(Feature::SparseProducts) ? s8 : none);
  checkRepeatFields(call, params);
  if (!runsHere(call, Unit::Cube)) return;
  Operand(call, dstTensor, "dst").requireSpace(Space::L0B);
  const Operand dst = besideOf(call, dstTensor, srcTensor.type, kBytesPerIndexByte), src(call, srcTensor, "idx");
  src.requireSpace(Space::L1);
  src.requireAlignment();
  const int64_t bytes = params.repeatTimes * kIndexFractalBytes;
  transfer(call, kLoadData, Pipe::MTE1, dst, dst.runs(bytes), src,
           src.runs(bytes).shifted(params.startIndex * kIndexFractalBytes));
}

void fill(const Call &call, const abi::Tensor &dstTensor, const abi::FillBlocks &params, uint64_t bits) {
  if (!runsHere(call, Unit::Cube)) return;
  call.requireType(dstTensor.type, call.typesOf(kFill));
  for (const auto &[name, value] :
       {std::pair{"repeatTimes", params.repeatTimes}, {"blockNum", params.blockNum}, {"dstGap", params.dstGap}})
    call.requireRange(name, value, 0, 32767);
  const Operand dst(call, dstTensor, "dst");
  if (call.chip().has(Feature::NzL0A) || (dst.space != Space::L0A && dst.space != Space::L0B))
    dst.requireSpace(Space::L1);
  dst.requireAlignment();
  const int64_t unit = dst.space == Space::L1 ? kBlockBytes : kFractalBytes;
  const bool hasOnlyRepeats = !call.has(Feature::BlockFill);
  const Write write = dst.write(
      hasOnlyRepeats ? dst.runs(params.repeatTimes * kFractalBytes)
                     : dst.runs(params.blockNum * unit, {params.repeatTimes, (params.blockNum + params.dstGap) * unit}),
      LaneOrigin::Constant);
  if (write.footprint.bytes() == 0) return;
  call.issue(kFill,
             {.pipe = dst.space == Space::L1 ? Pipe::MTE2 : Pipe::MTE1, .type = dst.type, .writes = {&write, 1}});
  fillRuns(dst.memory, write.footprint, bits, dst.elementBytes);
}

} // namespace aicore
