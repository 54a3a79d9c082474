#include "units/cube/fixpipe.h"

#include <fmt/format.h>

#include "model/operation/operation.h"
#include "units/cube/drain.h"
#include "units/cube/mmad.h"
#include "units/move/transfer.h"

namespace aicore {
namespace {

using namespace types;
using abi::OutputLayout;

constexpr TypeSet kResults = s8 | u8 | f16 | bf16 | s32 | f32;
constexpr int64_t kRowBytes = 64, kWidestField = 0xffffffff;

const Operation kFixpipe{"Fixpipe",
                         "Moves results from L0C, as fractals or row-major, with a cast, quantisation or ReLU. The "
                         "types are the destination's",
                         {none, kResults, kResults | Type::Fp8E4M3 | Type::HiFloat8},
                         kCopying};
const Listed kListedDrains{&kFixpipe};

void checkShape(const Call &call, const abi::FixpipeCall &request, const abi::Tensor &dst) {
  const abi::Fixpipe &params = *request.params;
  const bool isNz = request.layout == OutputLayout::NZ, isNewer = request.form == abi::FixpipeForm::Arch3510;
  if ((isNewer || request.layout == OutputLayout::COLUMN_MAJOR) && !call.chip().has(Feature::NzL0A)) {
    call.fail(Code::WrongChip,
              say("the {} takes neither FixpipeParamsArch3510 nor a column-major result", call.chip().name),
              "Use FixpipeParamsV220.");
  }
  if (request.form == abi::FixpipeForm::M300 && !call.chip().has(Feature::M300Fixpipe))
    call.fail(Code::WrongChip, say("the {} has no {}", call.chip().name, "FixpipeParamsM300"),
              "Use FixpipeParamsV220.");
  call.requireRange("nSize", params.nSize, 0, 4095);
  call.requireRange("mSize", params.mSize, 0, isNz || isNewer ? 65535 : 8192);
  call.requireRange("srcStride", params.srcStride, 0, 65535);
  call.requireRange("dstStride", params.dstStride, 1, kWidestField);
  call.requireRange("the ReLU mode", params.reluEn, 0, 1);
  call.requireRange("srcNzC0Stride", request.srcRowStep, 1, 65535);
  call.requireRange("dualDstCtrl", params.dualDstCtrl, 0, 2);
  requireUnitFlag(call, params.unitFlag);
  if (params.isChannelSplit != 0 &&
      (!isNz || dst.type != Type::Float || dst.position != Position::GM || params.unitFlag != 0)) {
    call.fail(Code::ParameterRange, say("{} splits channels only for float in NZ to GM, without unitFlag", call.api()));
  }
  if (const int64_t unit = params.isChannelSplit != 0 ? 8 : 16; isNz && params.nSize % unit != 0) {
    call.fail(Code::ParameterRange,
              say("nSize of {} is {}, but must be a multiple of {} for an NZ result", call.api(), params.nSize, unit));
  }
}

Drain describe(const Call &call, const abi::FixpipeCall &request, int64_t elementBytes) {
  const abi::Fixpipe &params = *request.params;
  const CubeState &registers = call.core.block.cube;
  const bool isNz = request.layout == OutputLayout::NZ, isNewer = request.form == abi::FixpipeForm::Arch3510;
  const abi::Nz2NdBatch batch = isNz ? abi::Nz2NdBatch{} : request.batch != nullptr ? *request.batch : registers.batch;
  const bool countsRows = isNewer || (request.batch == nullptr && call.chip().has(Feature::NzL0A));
  call.requireRange("ndNum", batch.ndNum, 0, 65535);
  call.requireRange("srcNdStride", batch.srcNdStride, 0, countsRows ? 65535 : 512);
  call.requireRange("dstNdStride", batch.dstNdStride, 0, countsRows ? kWidestField : 65535);
  return {.rows = params.mSize,
          .columns = params.nSize,
          .srcGroupRows = params.srcStride,
          .layout = request.layout,
          .dstStride = params.dstStride * (isNz && !isNewer ? kBlockBytes : elementBytes),
          .quantisation = params.quantPre,
          .relu = params.reluEn != 0,
          .scale = request.batch != nullptr ? params.deqScalar : registers.quantisation,
          .splitsChannels = params.isChannelSplit != 0,
          .hasUnitFlag = params.unitFlag != 0,
          .srcRowStep = request.srcRowStep,
          .count = batch.ndNum,
          .srcMatrixStride = batch.srcNdStride * (countsRows ? 1 : kFractalRows) * kRowBytes,
          .dstMatrixStride = batch.dstNdStride * elementBytes};
}

/// Half of the rows or of the columns go to each vector core.
void drainToBoth(const Call &call, const abi::Tensor &dstTensor, abi::Tensor srcTensor, Drain half, bool splitsRows) {
  if (half.quantisation != abi::NoQuant || half.relu || half.layout == OutputLayout::COLUMN_MAJOR)
    call.refuse("dualDstCtrl with quantisation, ReLU or a column-major result");
  if (splitsRows ? half.rows % 2 != 0 : half.columns % 32 != 0) {
    call.fail(
        Code::ParameterRange,
        say("to be split between two cores, {} needs an even mSize or an nSize that is a multiple of 32", call.api()));
  }
  (splitsRows ? half.rows : half.columns) /= 2;
  for (const int64_t subBlock : {0, 1}) {
    const Path path(call, dstTensor, srcTensor, subBlock);
    path.ends().dst.requireSpace(Space::UB);
    drain(call, path.ends(), half);
    srcTensor.offset += (splitsRows ? half.rows : half.columns / 16 * half.srcGroupRows) * kRowBytes;
  }
}

} // namespace

void fixpipe(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
             const abi::FixpipeCall &request) {
  if (!runsHere(call, Unit::Cube)) return;
  call.requireType(dstTensor.type, call.typesOf(kFixpipe));
  checkShape(call, request, dstTensor);
  Operand(call, srcTensor, "src").requireSpace(Space::L0C);
  if (request.deniesUb && call.chip().pipeOf(Space::L0C, Space::UB) &&
      call.chip().spaceOf(dstTensor.position) == Space::UB)
    call.fail(Code::WrongPosition, say("dst of {} is in UB, but its FixpipeConfig does not say so", call.api()),
              "Give it a config of your own, such as FixpipeConfig{CO2Layout::ROW_MAJOR, true}.");
  Drain described = describe(call, request, dstTensor.elementBytes);
  if (request.params->dualDstCtrl != 0) {
    drainToBoth(call, dstTensor, srcTensor, described, request.params->dualDstCtrl == 1);
    return;
  }
  const Path path(call, dstTensor, srcTensor, request.params->subBlockId);
  if (request.layout != OutputLayout::ROW_MAJOR) path.ends().dst.requireAlignment(kBlockBytes);
  std::optional<Operand> scales, bias;
  if (request.bias != nullptr) described.bias = &bias.emplace(call, *request.bias, "the bias");
  const bool takesRegister =
      request.batch == nullptr && described.quantisation >= abi::VDEQF16 && described.quantisation % 2 == 0;
  const abi::Tensor *given = request.scales != nullptr ? request.scales
                             : takesRegister           ? &call.core.block.cube.scales
                                                       : nullptr;
  if (given != nullptr && given->position == Position::MAX)
    call.fail(Code::ParameterRange, say("{} has no scales for its mode", call.api()), "Call SetFixPipeConfig first.");
  if (given != nullptr) {
    described.scales = &scales.emplace(call, *given, "cbufWorkspace");
    if (scales->space != Space::Fixpipe) scales->requireSpace(Space::L1);
    scales->requireAlignment();
  }
  drain(call, path.ends(), described);
}

void copyFractals(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
                  const abi::Bursts &bursts, bool relu, const uint64_t *scale) {
  if (call.chip().hasFixpipe())
    call.fail(Code::WrongChip, say("the {} does not take DataCopyEnhancedParams", call.chip().name), "Use Fixpipe.");
  call.requireRange("blockCount", bursts.count, 0, 4095);
  for (const auto &[name, value] :
       {std::pair{"blockLen", bursts.length}, {"srcGap", bursts.srcGap}, {"dstGap", bursts.dstGap}})
    call.requireRange(name, value, 0, 65535);
  const int64_t rows = bursts.length * kFractalRows;
  if (srcTensor.type == Type::Half && dstTensor.type == Type::Half && !relu && scale == nullptr) {
    const Path path(call, dstTensor, srcTensor);
    const auto &[dst, src, pipe] = path.ends();
    const int64_t bytes = bursts.length * kFractalBytes;
    dst.requireAlignment();
    src.requireAlignment(kFractalBytes);
    return transfer(call, kFixpipe, pipe, dst, dst.runs(bytes, {bursts.count, bytes + bursts.dstGap * kBlockBytes}),
                    src, src.runs(bytes, {bursts.count, bytes + bursts.srcGap * kFractalBytes}));
  }
  drain(call, Path(call, dstTensor, srcTensor).ends(),
        {.rows = rows,
         .columns = bursts.count * 16,
         .srcGroupRows = rows + bursts.srcGap * kFractalRows,
         .dstStride = rows * 16 * dstTensor.elementBytes + bursts.dstGap * kBlockBytes,
         .quantisation = scale != nullptr                   ? abi::DEQF16
                         : dstTensor.type == srcTensor.type ? abi::NoQuant
                                                            : abi::F322F16,
         .relu = relu,
         .scale = scale != nullptr ? *scale : 0,
         .keepsWholeScale = true});
}

} // namespace aicore
