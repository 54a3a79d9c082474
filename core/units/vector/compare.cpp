#include "units/vector/compare.h"

#include <cstring>

#include <fmt/format.h>

#include "aicore/sizes.h"
#include "base/numeric/packed_lanes.h"
#include "model/operation/operation.h"
#include "units/move/path.h"
#include "units/vector/lane_table.h"
#include "units/vector/vector_operands.h"

namespace aicore {
namespace {

using namespace types;
using abi::OperandKind;
using Register = std::array<uint8_t, 16>;

constexpr TypeSet kReals = f16 | f32, kOn950 = kReals | bf16 | integers;

const Operation kCompare{"Compare",
                         "One bit for each lane, set where src0 and src1 are so related; int32 on the 910b has only EQ",
                         {kReals, kReals | s32, kOn950 | f64}};
const Operation kCompares{
    "Compares", "As Compare, with a scalar; double has only EQ", {none, kReals | s32, kOn950 | f64}};
const Operation kSelect{"Select",
                        "dst = src0 where a bit is set, else src1 or a scalar; the 310 has only mode 0",
                        {kReals, kReals, kOn950 | c32 | c64}};
constexpr Operation kMoveComparison{"SetCmpMask and GetCmpMask"};
const Listed kListed{&kCompare, &kCompares, &kSelect};

SourceBytes bitOfRegister(int64_t bit) {
  return {SourceBytes::kComparison, {bit / 8, bit / 8 + 1}, static_cast<uint8_t>(1U << bit % 8)};
}

bool hasScalar(const abi::Elementwise &request) {
  return request.src0.kind != OperandKind::Vector || request.src1.kind != OperandKind::Vector;
}

void checkTypes(const Call &call, const abi::Elementwise &request, Type type, Relation relation) {
  if (request.dst.tensor == nullptr) return call.requireType(type, call.has(Feature::CompareRegister) ? kReals : none);
  call.requireType(type, call.typesOf(hasScalar(request) ? kCompares : kCompare));
  const bool onlyEqual =
      call.has(Feature::MaskedCompare) ? type == Type::Double && hasScalar(request) : type == Type::Int32;
  if (onlyEqual && relation != Relation::Equal)
    call.fail(Code::WrongType,
              say("on the {}, {} compares {} only with CMPMODE::EQ", call.chip().name, call.api(), nameOf(type)));
  requireMaskableType(call, request, sizeOf(type));
}

Coverage coverageOf(const Call &call, const abi::Elementwise &request, int64_t bytes) {
  if (request.form == abi::MaskForm::Count) {
    const Coverage whole = ownMask(call, request, bytes);
    if (whole.tailLanes != 0) {
      call.report(Severity::Warning, Code::ParameterRange,
                  say("{} takes only {} of {} elements, because it rounds down to whole 256-byte repeats", call.api(),
                      request.count - whole.tailLanes, request.count),
                  say("Make the count a multiple of {}.", kRepeatBytes / bytes));
    }
    return {whole.repeats, {}};
  }
  if (request.dst.tensor == nullptr) {
    const Coverage all = applyMask(call, request, bytes);
    return all.repeats != 0 ? Coverage{1, all.mask} : all;
  }
  if (call.has(Feature::MaskedCompare)) return applyMask(call, request, bytes);
  requireRepeats(call, request.repeats);
  return {request.repeats, {}};
}

const Register &heldComparison(const Call &call) {
  const std::optional<Register> &held = call.core.block.vector.comparison;
  if (!held) {
    call.fail(Code::Uninitialized, say("{} reads the comparison register, which nothing has set", call.api()),
              "Call SetCmpMask first, or the Compare that has no destination.");
  }
  return *held;
}

void checkSelect(const Call &call, const abi::Elementwise &request, bool advances) {
  call.requireType(request.dst.tensor->type, call.typesOf(kSelect));
  requireMaskableType(call, request, isComplex(request.dst.tensor->type) ? 0 : request.dst.tensor->elementBytes);
  if (advances && !call.has(Feature::SelectModes))
    call.fail(Code::WrongChip, say("the {} has only mode 0 of {}", call.chip().name, call.api()));
}

/// `chooser` is the read of `bits`, unless they are the register's.
void choose(const Call &call, VectorOperands &operands, const uint8_t *bits, bool advances, const Footprint *chooser) {
  std::vector<Footprint> reads = operands.sourceReads();
  if (chooser != nullptr) reads.push_back(*chooser);
  const Operand &dst = operands.dst.tensor();
  // Selecting garbage away is routine, so only the chosen source counts.
  const LaneTable table(reads, [&](const LaneTable::Add &add) {
    operands.coverage.forEachLane(operands.lanes, [&](int64_t repeat, int64_t lane) {
      const int64_t bit = (advances ? repeat * operands.lanes : 0) + lane,
                    written = *operands.dst.offsetOf(repeat, lane);
      if (const auto source = ((bits[bit / 8] >> bit % 8 & 1) != 0 ? operands.a : operands.b).offsetOf(repeat, lane))
        add(written, *source, dst.elementBytes);
      if (chooser != nullptr) add(written, chooser->base + bit / 8, 1, 1U << bit % 8);
      else add(written, bitOfRegister(bit));
    });
  });
  const std::vector<Write> writes = operands.dstWrites(LaneOrigin::Rearranged, &table);
  warnOfPartialOverlap(call, writes, reads);
  operands.requireRepeatsApart(writes, operands.lanes,
                               [&](int64_t repeat, int64_t lane) { return *operands.dst.offsetOf(repeat, lane); });
  issueVector(call, kSelect, dst.type, reads, writes);
  withWidth(operands.dst.tensor().elementBytes, [&]<typename Bits>(Bits) {
    operands.compute(false, [&](const PackedRepeat &repeat) {
      const uint8_t *own = bits + (advances ? repeat.index * operands.lanes / 8 : 0);
      repeat.forEachLane([&](int64_t i, int64_t lane) {
        const auto taken = static_cast<Bits>(0 - static_cast<Bits>(own[lane >> 3] >> (lane & 7) & 1));
        setLane<Bits>(repeat.dst, i, (laneAt<Bits>(repeat.a, i) & taken) | (laneAt<Bits>(repeat.b, i) & ~taken));
      });
    });
  });
}

} // namespace

void compare(const Call &call, const abi::Elementwise &request, Relation relation) {
  if (!runsHere(call, Unit::Vector)) return;
  const abi::Tensor *source = request.src0.tensor != nullptr ? request.src0.tensor : request.src1.tensor;
  const Type type = source->type;
  checkTypes(call, request, type, relation);
  abi::Elementwise sources = request;
  sources.dst = {};
  VectorOperands operands(call, sources, coverageOf(call, request, source->elementBytes));
  if (!hasScalar(request))
    warnIfEmpty(call, request.form == abi::MaskForm::Count ? request.count == 0 : operands.coverage.allRepeats() == 0);
  if (operands.coverage.allRepeats() == 0) return;
  const std::vector<Footprint> reads = operands.sourceReads();
  uint8_t *bits = nullptr;
  const int64_t bytes = ceilDiv(operands.coverage.repeats * operands.lanes + operands.coverage.tailLanes, 8);
  int64_t firstBit = 0;
  // A lane that the mask leaves out keeps its bit of the register, unless the call is composed.
  const std::optional<Register> kept = request.dst.tensor == nullptr && !call.has(Feature::VectorFunctions)
                                           ? call.core.block.vector.comparison
                                           : std::nullopt;
  const LaneMask active =
      operands.coverage.repeats != 0 ? operands.coverage.mask : LaneMask::firstLanes(operands.coverage.tailLanes);
  const LaneTable table(reads, [&](const LaneTable::Add &add) {
    operands.coverage.forEachLane(operands.lanes, [&](int64_t repeat, int64_t lane) {
      for (const VectorArgument *argument : {&operands.a, &operands.b}) {
        if (const auto offset = argument->offsetOf(repeat, lane))
          add(firstBit + repeat * operands.lanes + lane, *offset, source->elementBytes);
      }
    });
    for (int64_t lane = 0; kept && lane < operands.lanes; ++lane) {
      if (!active.has(lane)) add(lane, bitOfRegister(lane));
    }
  });
  const Operation &operation = hasScalar(request) ? kCompares : kCompare;
  if (request.dst.tensor != nullptr) {
    const Operand dst = vectorOperand(call, *request.dst.tensor, "dst");
    Write write = dst.write(dst.runs(bytes), LaneOrigin::Combined, &table);
    requireScalarApart(call, write.footprint, request);
    warnOfPartialOverlap(call, {&write, 1}, reads);
    const bool isApart = operands.requireRepeatsApart({&write, 1}, operands.lanes, [&](int64_t repeat, int64_t lane) {
      return dst.offset + (repeat * operands.lanes + lane) / 8;
    });
    // The pages say nothing of overlap, which the general rule takes as a ban on the forms with a mask.
    for (const VectorArgument *argument : {&operands.a, &operands.b}) {
      if (isApart && request.form != abi::MaskForm::Count && !source->isPointer && argument->isVector())
        forbidInPlace(call, dst, argument->tensor(), 0);
    }
    write.isByBit = true;
    firstBit = 8 * dst.offset;
    issueVector(call, operation, type, reads, {&write, 1});
    bits = dst.data();
  } else {
    call.issue(operation, {.pipe = Pipe::V, .type = type, .reads = reads, .comparison = &table});
    if (call.has(Feature::VectorFunctions)) operands.requireSpareUb();
    bits = call.core.block.vector.comparison.emplace().data();
  }
  if (operands.isEmpty()) std::memset(bits, 0, bytes);
  const bool nanDiffers = !call.has(Feature::OrderedInequality);
  operands.compute(false, [&](const PackedRepeat &repeat) {
    RepeatBytes byLane{};
    compareLanes(relation, nanDiffers, type, repeat.a, repeat.b, repeat.isPrefix ? byLane.data() : repeat.dst,
                 repeat.count);
    if (!repeat.isPrefix) repeat.forEachLane([&](int64_t i, int64_t lane) { byLane[lane] = repeat.dst[i]; });
    const int64_t first = repeat.index * operands.lanes / 8;
    // The product moves the low bit of each of eight bytes into the top byte.
    for (int64_t i = 0; i < std::min(operands.lanes / 8, bytes - first); ++i)
      bits[first + i] = static_cast<uint8_t>(laneAt<uint64_t>(byLane.data(), i) * 0x0102040810204080 >> 56);
  });
  for (int64_t i = 0; kept && i < operands.lanes / 8; ++i)
    bits[i] |= static_cast<uint8_t>((*kept)[i] & ~active.ofBlock(i, 8));
}

void compare(const Call &call, const abi::Elementwise &request, abi::CMPMODE mode) {
  if (hasScalar(request)) requireChip(call, !call.typesOf(kCompares).empty());
  if (request.dst.tensor != nullptr)
    call.requireType(request.dst.tensor->type, hasScalar(request) ? u8 : s8 | u8, u16 | u32);
  compare(call, request, static_cast<Relation>(mode));
}

void moveComparison(const Call &call, const abi::Tensor &tensor, bool loads) {
  if (!runsHere(call, Unit::Vector)) return;
  requireChip(call, call.has(Feature::CompareRegister));
  if (!loads && tensor.elementBytes == 8 && !tensor.isPointer && !call.isStepOfLibrary())
    call.requireType(tensor.type, s8 | u8 | s16 | u16 | s32 | u32 | kReals | bf16);
  // The page asks for this much, but the call writes only the register's 16 bytes.
  constexpr int64_t kLeastBytes = 128;
  if (!loads && !tensor.isPointer && !call.isStepOfLibrary() && tensor.bytes < kLeastBytes)
    call.report(tensor.bytes < int64_t{sizeof(Register)} ? Severity::Error : Severity::Warning, Code::ParameterRange,
                say("dst of {} has {} bytes, but needs {}", call.api(), tensor.bytes, kLeastBytes));
  const Operand operand = vectorOperand(call, tensor, loads ? "src" : "dst", sizeof(Register));
  const Footprint all = operand.runs(sizeof(Register));
  if (loads) {
    const LaneMapOf bits([&](int64_t bit, std::vector<SourceBytes> &sources) {
      sources.push_back({0, {all.base + bit / 8, all.base + bit / 8 + 1}, static_cast<uint8_t>(1U << bit % 8)});
    });
    const std::array reads{operand.read(all)};
    call.issue(kMoveComparison, {.pipe = Pipe::V, .type = tensor.type, .reads = reads, .comparison = &bits});
    call.core.block.vector.comparison = laneAt<Register>(operand.data());
  } else {
    const LaneMapOf bits(
        [&](int64_t bit, std::vector<SourceBytes> &sources) { sources.push_back(bitOfRegister(bit - 8 * all.base)); });
    Write write = operand.write(all, LaneOrigin::Constant, &bits);
    write.isByBit = true;
    issueVector(call, kMoveComparison, tensor.type, {}, {&write, 1});
    setLane(operand.data(), 0, heldComparison(call));
  }
}

void select(const Call &call, const abi::Elementwise &request, const abi::Tensor &bits, bool advances) {
  if (!runsHere(call, Unit::Vector)) return;
  checkSelect(call, request, advances);
  VectorOperands operands(call, request);
  warnIfEmpty(call, operands.coverage.allRepeats() == 0);
  if (operands.isEmpty()) return;
  operands.forEachPart(
      [&](const VectorPart &part) { requireScalarApart(call, operands.dst.footprint(part), request); });
  const Operand chooser = vectorOperand(call, bits, "the selection");
  const Coverage &coverage = operands.coverage;
  // The last repeat needs bits only up to its last active lane.
  int64_t lanes = coverage.tailLanes != 0 && (advances || coverage.repeats == 0) ? coverage.tailLanes : operands.lanes;
  while (!coverage.mask.has((lanes - 1) % 128)) --lanes;
  const Footprint read =
      chooser.read(chooser.runs(ceilDiv((advances ? coverage.allRepeats() - 1 : 0) * operands.lanes + lanes, 8)));
  choose(call, operands, chooser.data(), advances, &read);
  // Its page asks for spare UB only on the chips that have the comparison register.
  if (call.has(Feature::VectorFunctions) ? request.setsMask : !advances || !call.has(Feature::CompareRegister)) return;
  operands.requireSpareUb();
  if (!bits.isPointer) requireSpareUb(call, kScratchBytes, read.extent().end);
}

void select(const Call &call, const abi::Elementwise &request, const abi::Tensor *bits, abi::SelectMode mode) {
  if (!runsHere(call, Unit::Vector)) return;
  using enum abi::SelectMode;
  const bool advances = mode != VSEL_CMPMASK_SPR;
  checkSelect(call, request, advances);
  const bool twoTensors = request.src0.kind == OperandKind::Vector && request.src1.kind == OperandKind::Vector;
  if (twoTensors == (mode == VSEL_TENSOR_SCALAR_MODE)) {
    call.fail(Code::ParameterRange, say("the mode of {} does not fit its operands", call.api()),
              "VSEL_TENSOR_SCALAR_MODE is for a tensor and a scalar, and the other two modes are for two tensors.");
  }
  if (bits != nullptr) call.requireType(bits->type, u8 | u16 | u32 | u64);
  if (request.src1.kind == OperandKind::None) {
    abi::Elementwise withScalar = request;
    withScalar.src1.kind = OperandKind::Scalar;
    std::memcpy(&withScalar.src1.scalar, heldComparison(call).data(), request.dst.tensor->elementBytes);
    return select(call, withScalar, *bits, advances);
  }
  if (bits != nullptr) return select(call, request, *bits, advances);
  const Register &held = heldComparison(call);
  if (advances) call.requireValues();
  if (advances)
    return select(call, request, tensorAtAddress(call, laneAt<uint32_t>(held.data()), Type::UInt8), advances);
  VectorOperands operands(call, request);
  warnIfEmpty(call, operands.coverage.allRepeats() == 0);
  if (operands.isEmpty()) return;
  choose(call, operands, held.data(), false, nullptr);
  operands.requireSpareUbForMask();
}

} // namespace aicore
