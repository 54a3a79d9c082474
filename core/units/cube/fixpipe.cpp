#include "units/cube/fixpipe.h"

#include <utility>

#include <fmt/format.h>

#include "aicore/sizes.h"
#include "base/numeric/convert.h"
#include "model/operation/operation.h"
#include "units/cube/drain.h"
#include "units/cube/unit_flags.h"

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

/// The 310B's pages put C1 in L1 here, although its table of positions has it in UB.
bool countsAsL1(const Call &call, const abi::Tensor &tensor) {
  return tensor.position == Position::C1 || call.chip().spaceOf(tensor.position) == Space::L1;
}

/// The call is DataCopy with DataCopyCO12DstParams.
bool isDataCopy(const abi::FixpipeCall &request, const abi::Tensor &dst) {
  return request.batch == nullptr && !dst.isPointer;
}

/// Clears the fields that the pages give no effect on this way out of L0C.
void dropIdleFields(const Call &call, const abi::FixpipeCall &request, const abi::Tensor &dst, abi::Fixpipe &params) {
  if (dst.isPointer) return;
  const auto drop = [&](const char *name, int64_t &field) {
    if (std::exchange(field, 0) != 0)
      call.report(Severity::Warning, Code::ParameterRange, say("{} of {} has no effect here", name, call.api()));
  };
  const bool isOnItsPath = dst.position == Position::GM || (isDataCopy(request, dst) && call.has(Feature::NzL0A));
  const bool isOfNzFloat = request.layout == OutputLayout::NZ && dst.type == Type::Float;
  if (!isOnItsPath || (request.form == abi::FixpipeForm::V220 && !isOfNzFloat))
    drop("channelSplit", params.isChannelSplit);
  if (call.chip().spaceOf(dst.position) != Space::UB) drop("dualDstCtrl", params.dualDstCtrl);
  // The 310B's drains have the field, but its Mmad sets no flags.
  if (!call.has(Feature::UnitFlags)) drop("unitFlag", params.unitFlag);
}

/// DataCopy has fewer destinations and modes than Fixpipe, and other calls must have set its registers.
void checkDataCopy(const Call &call, const abi::FixpipeCall &request, const abi::Tensor &dst) {
  const CubeState &registers = call.core.block.cube;
  const abi::QuantMode mode = request.params->quantPre;
  if (dst.position != Position::GM && !countsAsL1(call, dst)) Operand(call, dst, "dst").requireSpace(Space::L1);
  call.requireType(dst.type, kResults);
  if (call.has(Feature::NzL0A)) call.requireRange("quantPre", mode, 0, abi::VREQ8, "Use Fixpipe.");
  if (request.layout != OutputLayout::NZ && !registers.batch) {
    call.report(Severity::Warning, Code::ParameterRange, say("{} has no layout for its destination", call.api()),
                "Call SetFixpipeNz2ndFlag first.");
  }
  if (mode >= abi::DEQF16 && mode % 2 != 0 && !registers.quantisation) {
    call.report(Severity::Error, Code::ParameterRange, say("{} has no scales for its mode", call.api()),
                "Call SetFixpipePreQuantFlag first.");
  }
}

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
  if (request.form == abi::FixpipeForm::V220 && request.batch != nullptr && call.has(Feature::M300Fixpipe))
    call.fail(Code::WrongChip, say("the {} has no {}", call.chip().name, "FixpipeParamsV220"),
              "Use FixpipeParamsM300.");
  const int64_t least = request.form == abi::FixpipeForm::M300 && dst.position != Position::GM ? 1 : 0;
  if (params.nSize < least || params.mSize < least) {
    call.report(Severity::Warning, Code::ParameterRange,
                say("a size of {} is 0, but its page allows nothing below 1", call.api()));
  }
  call.requireRange("nSize", params.nSize, 0, 4095);
  call.requireRange("mSize", params.mSize, 0, isNz || isNewer ? 65535 : 8192);
  call.requireRange("srcStride", params.srcStride, 0, 65535);
  call.requireRange("dstStride", params.dstStride, 1, kWidestField);
  call.requireRange("the ReLU mode", params.reluEn, 0, 1);
  call.requireRange("srcNzC0Stride", request.srcRowStep, 1, 65535);
  call.requireRange("dualDstCtrl", params.dualDstCtrl, 0, 2);
  requireUnitFlag(call, params.unitFlag);
  if (request.srcRowStep != 1) call.requireRange("unitFlag, unless srcNzC0Stride is 1,", params.unitFlag, 0, 0);
  // Only the page of Fixpipe forbids it on the chip, and there the field has been dropped.
  const bool maySplit = dst.position == Position::GM || dst.isPointer || call.chip().has(Feature::NzL0A);
  if (params.isChannelSplit != 0 && (!isNz || dst.type != Type::Float || !maySplit || params.unitFlag != 0)) {
    call.fail(Code::ParameterRange, say("{} splits channels only for float in NZ to GM, without unitFlag", call.api()));
  }
  const int64_t line = (request.layout == OutputLayout::ROW_MAJOR ? params.nSize : params.mSize) * dst.elementBytes;
  if (isNewer && !isNz && dst.position != Position::GM && !dst.isPointer && line % kBlockBytes != 0) {
    call.report(
        Severity::Error, Code::ParameterRange,
        say("each line that {} writes on the chip has {} bytes, which is not a multiple of 32", call.api(), line));
  }
  if (const int64_t unit = params.isChannelSplit != 0 ? 8 : 16; isNz && params.nSize % unit != 0) {
    call.fail(Code::ParameterRange,
              say("nSize of {} is {}, but must be a multiple of {} for an NZ result", call.api(), params.nSize, unit));
  }
}

/// The pages ask for whole fractals, although the result is clear without them.
void expectWholeFractals(const Call &call, const abi::FixpipeCall &request, const abi::Tensor &dst) {
  if (dst.isPointer || call.isStepOfLibrary()) return;
  const abi::Fixpipe &params = *request.params;
  const auto expect = [&](const char *name, int64_t value, int64_t least) {
    if (const int64_t wanted = alignUp(std::max(value, least), kFractalRows); value != wanted)
      call.report(Severity::Warning, Code::ParameterRange,
                  say("{} of {} is {}, but must be {}", name, call.api(), value, wanted));
  };
  if (params.nSize > kFractalRows) expect("srcStride", params.srcStride, params.mSize);
  if (request.layout != OutputLayout::NZ && request.form != abi::FixpipeForm::Arch3510 && dst.position != Position::GM)
    expect("nSize", params.nSize, 0);
}

Drain describe(const Call &call, const abi::FixpipeCall &request, int64_t elementBytes) {
  const abi::Fixpipe &params = *request.params;
  const CubeState &registers = call.core.block.cube;
  const bool isNz = request.layout == OutputLayout::NZ, isNewer = request.form == abi::FixpipeForm::Arch3510;
  const abi::Nz2NdBatch batch = isNz ? abi::Nz2NdBatch{request.batch != nullptr && request.batch->ndNum == 0 ? 0 : 1}
                                : request.batch != nullptr ? *request.batch
                                                           : registers.batch.value_or(abi::Nz2NdBatch{});
  const bool countsRows = isNewer || (request.batch == nullptr && call.chip().has(Feature::NzL0A));
  const int64_t least = request.form == abi::FixpipeForm::M300 ? 1 : 0;
  call.requireRange("ndNum", batch.ndNum, 0, 65535);
  if (batch.ndNum == 0) call.report(Severity::Warning, Code::ParameterRange, say("ndNum of {} is 0", call.api()));
  call.requireRange("srcNdStride", batch.srcNdStride, batch.ndNum > 1 ? least : 0, countsRows ? 65535 : 512);
  const bool needsStride = batch.ndNum > 1 && (least != 0 || (isNewer && request.layout == OutputLayout::ROW_MAJOR));
  call.requireRange("dstNdStride", batch.dstNdStride, needsStride ? 1 : 0, countsRows ? kWidestField : 65535);
  return {.rows = params.mSize,
          .columns = params.nSize,
          .srcGroupRows = params.srcStride,
          .layout = request.layout,
          .dstStride = params.dstStride * (isNz && !isNewer ? kBlockBytes : elementBytes),
          .quantisation = params.quantPre,
          .relu = params.reluEn != 0,
          .scale = request.batch != nullptr ? params.deqScalar : registers.quantisation.value_or(0),
          .takesEitherSign = request.takesEitherSign,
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
    call.fail(Code::ParameterRange,
              say("{} cannot use dualDstCtrl with quantisation, ReLU or a column-major result", call.api()));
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

/// Before the 950, the way to L1 must convert and is always NZ.
void limitToL1(const Call &call, abi::FixpipeCall &request, const abi::Tensor &dst, const abi::Tensor &src) {
  if (!countsAsL1(call, dst) || call.chip().has(Feature::NzL0A) || call.isStepOfLibrary()) return;
  if (request.batch != nullptr && call.has(Feature::M300Fixpipe))
    call.fail(Code::WrongChip, say("the {} has no {} from {} to {}", call.chip().name, call.api(), "L0C", "L1"));
  if (dst.type == src.type && !dst.isPointer) call.requireType(dst.type, s8 | u8 | f16 | bf16);
  if (request.layout == OutputLayout::ROW_MAJOR && !dst.isPointer) request.layout = OutputLayout::NZ;
}

void checkWayToUb(const Call &call, const abi::FixpipeCall &request, const abi::Tensor &dst) {
  const Chip &chip = call.chip();
  if (chip.spaceOf(dst.position) != Space::UB || !chip.pipeOf(Space::L0C, Space::UB) || isDataCopy(request, dst))
    return;
  if (request.deniesUb)
    call.fail(Code::WrongPosition, say("dst of {} is in UB, but its FixpipeConfig does not say so", call.api()),
              "Give it a config of your own, such as FixpipeConfig{CO2Layout::ROW_MAJOR, true}.");
  if (request.form == abi::FixpipeForm::V220 && !dst.isPointer && !call.isStepOfLibrary())
    call.fail(Code::WrongChip, say("the {} has no {} from {} to {}", chip.name, "FixpipeParamsV220", "L0C", "UB"));
}

void addStages(const Call &call, const abi::FixpipeCall &request, Type type, Drain &drain,
               std::optional<Operand> &addend) {
  const int64_t most = call.has(Feature::M300Fixpipe) ? 1 : 0;
  call.requireRange("clipReluPre, on this chip,", request.clips, 0, most);
  call.requireRange("eltWiseOp, on this chip,", request.elementwise, 0, 2 * most);
  const abi::LaterStages &stages = call.core.block.cube.stages;
  if (request.clips != 0) {
    call.requireType(type, s8 | u8 | f16);
    call.requireRange("the limit from SetFixPipeClipRelu", static_cast<int64_t>(stages.limit), 1, 0x7bff);
    // As a half, a number that fits a byte would be all but 0.
    drain.limit = readDouble(type == Type::Half || stages.limit > 255 ? Type::Half : Type::UInt8, &stages.limit);
  }
  if (request.elementwise == 0) return;
  drain.addend = &addend.emplace(call, stages.operand, "the tensor from SetFixPipeAddr");
  drain.addendGroupBytes = stages.groupStride * kBlockBytes;
  drain.subtracts = request.elementwise == 2;
}

void drainToOne(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
                const abi::FixpipeCall &request, Drain described) {
  const Path path(call, dstTensor, srcTensor, request.params->subBlockId);
  if (request.layout == OutputLayout::NZ || (request.layout == OutputLayout::COLUMN_MAJOR && !dstTensor.isPointer))
    path.ends().dst.requireAlignment(kBlockBytes);
  std::optional<Operand> scales, bias, addend;
  addStages(call, request, dstTensor.type, described, addend);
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
    call.requireType(scales->type, u64 | s64);
    const bool mayBeInTable = request.batch == nullptr || call.isStepOfLibrary();
    if (!countsAsL1(call, *given) && !(mayBeInTable && scales->space == Space::Fixpipe))
      scales->requireSpace(Space::L1);
    scales->requireAlignment();
  }
  drain(call, path.ends(), described);
}

} // namespace

void configureStages(const Call &call, const uint64_t *limit, const abi::Tensor *operand, int64_t groupStride) {
  abi::LaterStages &stages = call.core.block.cube.stages;
  call.requireType(operand != nullptr ? operand->type : Type::Half, call.has(Feature::M300Fixpipe) ? f16 : none);
  if (limit != nullptr) {
    stages.limit = *limit & 0xffff;
    call.requireRange("config, as the bits of a positive half,", static_cast<int64_t>(stages.limit), 1, 0x7bff);
  }
  if (operand == nullptr) return;
  const Operand given(call, *operand, "eleWiseData");
  if (!countsAsL1(call, *operand)) given.requireSpace(Space::L1);
  given.requireAlignment();
  call.requireRange("c0ChStride", groupStride, 0, 65535);
  stages.operand = *operand, stages.groupStride = groupStride;
}

void fixpipe(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor, abi::FixpipeCall request) {
  if (!runsHere(call, Unit::Cube)) return;
  call.requireType(dstTensor.type, call.typesOf(kFixpipe));
  limitToL1(call, request, dstTensor, srcTensor);
  abi::Fixpipe params = *request.params;
  request.params = &params;
  dropIdleFields(call, request, dstTensor, params);
  checkShape(call, request, dstTensor);
  expectWholeFractals(call, request, dstTensor);
  if (isDataCopy(request, dstTensor)) checkDataCopy(call, request, dstTensor);
  Operand(call, srcTensor, "src").requireSpace(Space::L0C);
  checkWayToUb(call, request, dstTensor);
  Drain described = describe(call, request, dstTensor.elementBytes);
  if (params.dualDstCtrl != 0) drainToBoth(call, dstTensor, srcTensor, described, params.dualDstCtrl == 1);
  else drainToOne(call, dstTensor, srcTensor, request, described);
  readUnitFlags(call, srcTensor.offset, described, params.unitFlag);
}

void copyFractals(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
                  const abi::Bursts &bursts, bool relu, const abi::Dequantisation &how) {
  if (call.chip().hasFixpipe())
    call.fail(Code::WrongChip, say("the {} does not take DataCopyEnhancedParams", call.chip().name), "Use Fixpipe.");
  call.requireRange("blockCount", bursts.count, 0, 4095);
  for (const auto &[name, value] :
       {std::pair{"blockLen", bursts.length}, {"srcGap", bursts.srcGap}, {"dstGap", bursts.dstGap}})
    call.requireRange(name, value, 0, 65535);
  call.requireRange("sidStoreMode", how.storeMode, 0, 2);
  const bool isScaled = how.scale != nullptr || how.scales != nullptr;
  const Type from = srcTensor.type;
  call.requireType(from, isScaled ? f16 | s32 : s16 | u16 | f16 | f32 | s32 | u32);
  call.requireType(dstTensor.type, from == Type::Float               ? f16 | f32
                                   : from == Type::Int32 && isScaled ? s8 | u8 | s16 | f16
                                                                     : TypeSet(from));
  const Path path(call, dstTensor, srcTensor);
  std::optional<Operand> scales;
  if (how.scales != nullptr) {
    call.requireType(how.scales->type, f16 | u64);
    scales.emplace(call, *how.scales, "deqTensorAddr").requireAlignment();
  }
  const bool skipsHalves = dstTensor.elementBytes == 1 && how.storeMode != 2;
  const int64_t rows = bursts.length * (how.isOfVectors ? 1 : kFractalRows),
                rowBytes = skipsHalves ? kBlockBytes : kFractalRows * dstTensor.elementBytes;
  drain(call, path.ends(),
        {.rows = rows,
         .columns = bursts.count * kFractalRows,
         .srcGroupRows = (bursts.length + bursts.srcGap) * kFractalRows,
         .dstStride = rows * rowBytes + bursts.dstGap * kBlockBytes,
         .quantisation = isScaled                 ? abi::DEQF16
                         : dstTensor.type == from ? abi::NoQuant
                                                  : abi::F322F16,
         .relu = relu,
         .scale = how.scale != nullptr ? *how.scale : 0,
         .isOfVectorUnit = true,
         .scales = scales ? &*scales : nullptr,
         .srcRowStep = how.isOfVectors ? kFractalRows : 1,
         .dstRowBytes = rowBytes,
         .dstRowStart = skipsHalves ? how.storeMode * kBlockBytes / 2 : 0});
}

} // namespace aicore
