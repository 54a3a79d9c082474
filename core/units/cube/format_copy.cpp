#include "units/cube/format_copy.h"

#include <fmt/format.h>

#include "aicore/sizes.h"
#include "model/operation/operation.h"
#include "units/cube/overlap.h"
#include "units/move/copy.h"
#include "units/move/path.h"
#include "units/move/spare_ub.h"
#include "units/move/transfer.h"
#include "units/vector/lane_table.h"

namespace aicore {
namespace {

using namespace types;

constexpr int64_t kLongestStride = (int64_t{1} << 40) - 1, kLongestLine = (1 << 21) - 1;
constexpr TypeSet kWords = s16 | u16 | f16 | bf16 | s32 | u32 | f32;

const Operation kNd2Nz{"DataCopy, ND2NZ",
                       "Copies row-major matrices from GM or UB to fractals in L1, or from GM to UB",
                       {none, kWords | s4 | s8 | u8, kWords | s8 | u8 | Type::Bool | fp4 | fp8 | c32},
                       kCopying};
const Operation kNz2Nd{"DataCopy, NZ2ND",
                       "Copies fractals from UB to row-major matrices in GM",
                       {none, kWords, kWords | integers | f64 | Type::Bool | fp8 | c32 | c64},
                       kCopying};
const Operation kDn2Nz{"DataCopy, DN2NZ",
                       "Copies column-major matrices from GM to fractals in L1",
                       {none, none, kWords | s8 | u8 | fp4},
                       kCopying};
const Listed kListedFormatCopies{&kNd2Nz, &kDn2Nz, &kNz2Nd};

void requireOperation(const Call &call, const Operation &operation, Type type) {
  if (call.typesOf(operation).empty())
    call.fail(Code::WrongChip, say("the {} has no {}", call.chip().name, operation.name),
              "Choose another chip, or copy block by block.");
  call.requireType(type, call.typesOf(operation));
}

} // namespace

void copyNd2Nz(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor, const abi::Nd2Nz &params) {
  requireOperation(call, kNd2Nz, dstTensor.type);
  const Path path(call, dstTensor, srcTensor);
  if (!path.runsHere()) return;
  const auto &[dst, src, pipe] = path.ends();
  if (dst.space != Space::UB) dst.requireSpace(Space::L1);
  dst.requireAlignment();
  const bool isFromUb = src.space != Space::GM;
  if (isFromUb) src.requireSpace(Space::UB), src.requireAlignment(), dst.requireSpace(Space::L1);
  if (dst.space == Space::L1 && !call.instructionSet().hasFixpipe()) {
    if (isFromUb)
      call.fail(Code::WrongChip, say("the {} has no {} from {} to {}", call.chip().name, kNd2Nz.name, "UB", "L1"));
    call.requireType(dst.type, s16 | u16 | f16 | s32 | u32 | f32);
  }
  if ((isFromUb || dst.space == Space::UB) && isFourBit(dst.type) && !call.isStepOfLibrary())
    call.requireType(dst.type, kWords | s8 | u8);
  // The 950's instruction has wider fields than Nd2NzParams.
  const bool isWide = dstTensor.isPointer && call.has(Feature::NzL0A);
  call.requireRange("ndNum", params.ndNum, isFromUb ? 1 : 0, 4095);
  // Its page allows one matrix, and shows an example with two.
  if (isFromUb && params.ndNum > 1)
    call.report(Severity::Warning, Code::ParameterRange,
                say("{} of {} is {}, but must be {}", "ndNum", call.api(), params.ndNum, 1));
  call.requireRange("nValue", params.nValue, isFromUb ? 1 : 0, isWide ? 65535 : 16384);
  call.requireRange("dValue", params.dValue, isFromUb ? 1 : 0, isWide ? kLongestLine : 65535);
  if (params.ndNum == 0 || params.nValue == 0 || params.dValue == 0) return;
  call.requireRange("srcNdMatrixStride", params.srcNdMatrixStride, 0, isWide ? kLongestStride : 65535);
  call.requireRange("srcDValue", params.srcDValue, 1, isWide ? kLongestStride : 65535,
                    "For longer rows, copy one row at a time.");
  call.requireRange("dstNzC0Stride", params.dstNzC0Stride, 1, 16384);
  call.requireRange("dstNzNStride", params.dstNzNStride, 1, 16384);
  call.requireRange("dstNzMatrixStride", params.dstNzMatrixStride, 0,
                    isWide                                           ? kLongestLine
                    : dst.space == Space::L1 && !dstTensor.isPointer ? 16384
                                                                     : 65535);

  const int64_t bytes = dst.elementBytes, blocks = params.dValue * bytes / kBlockBytes,
                rest = params.dValue * bytes % kBlockBytes;
  const auto from = [&](int64_t run, int64_t count) {
    return src.runs(run, {count, kBlockBytes}, {params.nValue, params.srcDValue * bytes},
                    {params.ndNum, params.srcNdMatrixStride * bytes});
  };
  const auto to = [&](int64_t run, int64_t count) {
    return dst.runs(run, {count, params.dstNzC0Stride * kBlockBytes},
                    {params.nValue, params.dstNzNStride * kBlockBytes},
                    {params.ndNum, params.dstNzMatrixStride * bytes});
  };
  // Whole blocks, then each row's last part, then the zeros that complete its block.
  const int64_t lastBlock = blocks * params.dstNzC0Stride * kBlockBytes;
  const std::array reads{src.read(from(kBlockBytes, blocks)), src.read(from(rest, 1).shifted(blocks * kBlockBytes))};
  const std::array writes{
      dst.write(to(kBlockBytes, blocks)), dst.write(to(rest, 1).shifted(lastBlock)),
      dst.write(to((kBlockBytes - rest) % kBlockBytes, 1).shifted(lastBlock + rest), LaneOrigin::Constant)};
  warnOfOverlap(call, to(kBlockBytes, blocks + (rest != 0 ? 1 : 0)));
  const int64_t written = writes[0].footprint.extent().end;
  // The chip lays the fractals out in UB first.
  if (isFromUb) requireSpareUb(call, written - dst.offset, std::max(dynamicUbInUse(call), reads[0].extent().end));
  else if (!call.chip().hasFixpipe())
    requireSpareUb(call, kScratchBytes, dst.space == Space::UB ? written : dynamicUbInUse(call));
  call.issue(kNd2Nz, {.pipe = pipe, .type = dst.type, .reads = reads, .writes = writes, .bypassesL2 = src.bypassesL2});
  if (call.machine.skipsExecution) return;
  copyRuns(dst.memory, writes[0].footprint, src.memory, reads[0]);
  if (rest == 0) return;
  copyRuns(dst.memory, writes[1].footprint, src.memory, reads[1]);
  fillRuns(dst.memory, writes[2].footprint, 0, 1);
}

void copyDn2Nz(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor, const abi::Dn2Nz &params) {
  requireOperation(call, kDn2Nz, dstTensor.type);
  const Path path(call, dstTensor, srcTensor);
  if (!path.runsHere()) return;
  const Operand &dst = path.ends().dst, &src = path.ends().src;
  dst.requireSpace(Space::L1);
  dst.requireAlignment();
  if (isFourBit(dst.type) && params.nValue % 2 != 0)
    call.fail(Code::ParameterRange,
              say("{} of {} is {}, but must be a multiple of {}", "nValue", call.api(), params.nValue, 2));
  call.requireRange("dnNum", params.dnNum, 0, 4095);
  call.requireRange("nValue", params.nValue, 0, 16384);
  call.requireRange("dValue", params.dValue, 0, kLongestLine);
  if (params.dnNum == 0 || params.nValue == 0 || params.dValue == 0) return;
  call.requireRange("srcDnMatrixStride", params.srcDnMatrixStride, 0, kLongestStride);
  call.requireRange("srcDValue", params.srcDValue, 1, kLongestStride / params.dValue);
  call.requireRange("dstNzC0Stride", params.dstNzC0Stride, 1, 16384);
  call.requireRange("dstNzNStride", params.dstNzNStride, 1, 16384);
  call.requireRange("dstNzMatrixStride", params.dstNzMatrixStride, 0, dstTensor.isPointer ? kLongestLine : 16384);

  const int64_t bytes = dst.elementBytes, width = kBlockBytes / bytes, blocks = ceilDiv(params.dValue, width);
  const Footprint read = src.read(src.runs(params.nValue * bytes, {params.dValue, params.srcDValue * bytes},
                                           {params.dnNum, params.srcDnMatrixStride * bytes}));
  const auto forEachElement = [&](auto visit) {
    for (int64_t matrix = 0; matrix < params.dnNum; ++matrix) {
      for (int64_t d = 0; d < params.dValue; ++d) {
        for (int64_t n = 0; n < params.nValue; ++n) {
          visit(dst.offset + (matrix * params.dstNzMatrixStride + d % width) * bytes +
                    (d / width * params.dstNzC0Stride + n * params.dstNzNStride) * kBlockBytes,
                src.offset + (matrix * params.srcDnMatrixStride + d * params.srcDValue + n) * bytes);
        }
      }
    }
  };
  const LaneTable table({&read, 1}, [&](const LaneTable::Add &add) {
    forEachElement([&](int64_t to, int64_t from) { add(to, {0, {from, from + bytes}}); });
  });
  const Write write = dst.write(dst.runs(kBlockBytes, {params.nValue, params.dstNzNStride * kBlockBytes},
                                         {blocks, params.dstNzC0Stride * kBlockBytes},
                                         {params.dnNum, params.dstNzMatrixStride * bytes}),
                                LaneOrigin::Rearranged, &table);
  warnOfOverlap(call, write.footprint);
  call.issue(kDn2Nz, {.pipe = path.ends().pipe,
                      .type = dst.type,
                      .reads = {&read, 1},
                      .writes = {&write, 1},
                      .bypassesL2 = src.bypassesL2});
  if (call.machine.skipsExecution) return;
  fillRuns(dst.memory, write.footprint, 0, 1);
  forEachElement([&](int64_t to, int64_t from) { std::memcpy(dst.memory + to, src.memory + from, bytes); });
}

void copyNz2Nd(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor, const abi::Nz2Nd &params) {
  requireOperation(call, kNz2Nd, dstTensor.type);
  const Path path(call, dstTensor, srcTensor);
  if (!path.runsHere()) return;
  const auto &[dst, src, pipe] = path.ends();
  src.requireSpace(Space::UB);
  src.requireAlignment();
  call.requireRange("ndNum", params.ndNum, 0, 4095);
  call.requireRange("nValue", params.nValue, 1, 8192);
  call.requireRange("dValue", params.dValue, 1, 8192);
  if (params.dValue % 16 != 0)
    call.fail(Code::ParameterRange, say("dValue of {} is {}, but must be a multiple of 16", call.api(), params.dValue));
  const int64_t leastMatrixStride = params.ndNum > 1 ? 1 : 0;
  call.requireRange("srcNdMatrixStride", params.srcNdMatrixStride, leastMatrixStride, 512);
  call.requireRange("srcNStride", params.srcNStride, 0, 4096);
  call.requireRange("dstDStride", params.dstDStride, 1, 65535);
  call.requireRange("dstNdMatrixStride", params.dstNdMatrixStride, leastMatrixStride, 65535);
  if (!call.isStepOfLibrary()) {
    warnOfZero(call, "srcNdMatrixStride", params.srcNdMatrixStride);
    warnOfZero(call, "dstNdMatrixStride", params.dstNdMatrixStride);
  }
  const int64_t bytes = dst.elementBytes, run = 16 * bytes, groups = params.dValue / 16;
  transfer(call, kNz2Nd, pipe, dst,
           dst.runs(run, {groups, run}, {params.nValue, params.dstDStride * bytes},
                    {params.ndNum, params.dstNdMatrixStride * bytes}),
           src,
           src.runs(run, {groups, params.srcNStride * run}, {params.nValue, run},
                    {params.ndNum, params.srcNdMatrixStride * 16 * run}));
}

} // namespace aicore
