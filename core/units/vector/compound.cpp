#include "units/vector/compound.h"

#include <cmath>
#include <cstring>
#include <utility>

#include <fmt/format.h>

#include "base/numeric/packed_lanes.h"
#include "units/move/path.h"
#include "units/move/scattered.h"
#include "units/vector/cast.h"
#include "units/vector/lane_function.h"
#include "units/vector/lane_table.h"
#include "units/vector/type_pairs.h"
#include "units/vector/vector_operands.h"

namespace aicore {
namespace {

using namespace types;
using abi::Compound;

using Step = const ElementwiseOperation *(*)(const BasicOperations &);
#define STEP(name) [](const BasicOperations &basic) { return &basic.name; }

/// What the first step takes, and what the second adds to its result.
enum class Form : uint8_t { Sources, ProductPlusDst, TimesDstPlusSource };

struct CompoundOperation : Operation {
  std::span<const TypePair> pairs;
  Form form;
  /// The step of two operands; then, after any addition, one of one operand or none.
  Step first, last;

  CompoundOperation(std::string_view name, std::string_view help, std::span<const TypePair> pairs, Form form,
                    Step first, Step last = nullptr, Traits traits = {})
      : Operation{name, help, sourcesOf(pairs), traits}, pairs(pairs), form(form), first(first), last(last) {
    Listed{this};
  }
};

constexpr TypePair kHalfOnly{Type::Half, {none, f16, f16}}, kFloatOnly{Type::Float, {none, f32, f32}};
constexpr TypePair kLong{Type::Int64, {none, none, s64}}, kUnsignedLong{Type::UInt64, {none, none, u64}};
constexpr TypePair kBFloat{Type::BFloat16, {none, none, bf16}}, kNarrowedLong{Type::Int64, {none, none, s32 | f32}};
constexpr TypePair kAxpyTypes[] = {
    {Type::Half, {f16 | f32, f16 | f32, f16 | f32}}, {Type::Float, {f32, f32, f32}}, kBFloat, kLong, kUnsignedLong};
constexpr TypePair kMulAddDstTypes[] = {{Type::Half, {none, f16 | f32, f16 | f32}}, kFloatOnly, kLong, kUnsignedLong};
constexpr TypePair kFusedTypes[] = {kHalfOnly, kFloatOnly, kBFloat, kLong, kUnsignedLong};
constexpr TypePair kMulAddReluTypes[] = {kHalfOnly, kFloatOnly, kLong, kUnsignedLong};
constexpr TypePair kReluTypes[] = {kHalfOnly, kFloatOnly, {Type::Int16, {none, s16, s16}}, kLong, kUnsignedLong};
constexpr TypePair kAbsSubTypes[] = {{Type::Half, {none, none, f16}}, {Type::Float, {none, none, f32}}};
constexpr TypePair kExpSubTypes[] = {{Type::Half, {none, none, f16 | f32}}, {Type::Float, {none, none, f16 | f32}}};
constexpr TypePair kReluCastTypes[] = {
    {Type::Half, {none, s8, s8}}, {Type::Int16, {none, s8, s8}}, {Type::Float, {none, f16, f16}}, kNarrowedLong};
constexpr TypePair kMulCastTypes[] = {{Type::Half, {none, s8 | u8, s8 | u8}}, kNarrowedLong};
constexpr TypePair kMulsCastTypes[] = {{Type::Float, {none, none, f16}}};
constexpr TypePair kDeqTypes[] = {{Type::Int32, {none, f16, f16}}};

/// In the order of abi::Compound.
const CompoundOperation kTable[] = {
    {"Axpy", "dst += src * scalar; half may add into float", kAxpyTypes, Form::ProductPlusDst, STEP(mul)},
    {"MulAddDst",
     "dst += src0 * src1; half may add into float",
     kMulAddDstTypes,
     Form::ProductPlusDst,
     STEP(mul),
     nullptr,
     {.rate = Rate::Accumulating}},
    {"FusedMulAdd", "dst = src0 * dst + src1", kFusedTypes, Form::TimesDstPlusSource, STEP(mul)},
    {"MulAddRelu", "dst = max(src0 * dst + src1, 0)", kMulAddReluTypes, Form::TimesDstPlusSource, STEP(mul),
     STEP(relu)},
    {"AddRelu",
     "dst = max(src0 + src1, 0)",
     kReluTypes,
     Form::Sources,
     STEP(add),
     STEP(relu),
     {.overlap = Overlap::MayAccumulate}},
    {"SubRelu",
     "dst = max(src0 - src1, 0)",
     kReluTypes,
     Form::Sources,
     STEP(sub),
     STEP(relu),
     {.overlap = Overlap::MayAccumulate}},
    {"AbsSub", "dst = |src0 - src1|", kAbsSubTypes, Form::Sources, STEP(sub), STEP(abs)},
    {"ExpSub",
     "dst = e to the power of src0 - src1, computed in float",
     kExpSubTypes,
     Form::Sources,
     STEP(sub),
     STEP(exp),
     {.rate = Rate::Transcendental}},
    {"AddReluCast", "dst = max(src0 + src1, 0), in a narrower type", kReluCastTypes, Form::Sources, STEP(add),
     STEP(relu)},
    {"SubReluCast", "dst = max(src0 - src1, 0), in a narrower type", kReluCastTypes, Form::Sources, STEP(sub),
     STEP(relu)},
    {"MulCast", "dst = src0 * src1, in a narrower type", kMulCastTypes, Form::Sources, STEP(mul)},
    {"MulsCast", "dst = src * scalar, in half, with ties away from zero", kMulsCastTypes, Form::Sources, STEP(mul)},
    {"AddDeqRelu", "dst = max((src0 + src1) * the scale from SetDeqScale, 0), in half", kDeqTypes, Form::Sources,
     STEP(add)},
};
#undef STEP

const Operation kMull{"Mull", "The low and high halves of src0 * src1", {none, none, s32 | u32}};
const Operation kInterpolation{"BilinearInterpolation", "Weighted sums of gathered blocks", {none, f16, f16}};
const Listed kListed{&kMull, &kInterpolation};

Type workingType(Compound which, Type from, Type to) {
  if (which == Compound::ExpSub) return Type::Float;
  // The 16-bit sum saturates on its way to 8 bits, which is the same as never overflowing.
  if (from == Type::Int16 && to == Type::Int8) return Type::Int32;
  return sizeOf(to) > sizeOf(from) ? to : from;
}

void checkMulCastStrides(const Call &call, const abi::Elementwise &request) {
  if (request.dst.repeatStride == 4 && request.src0.repeatStride == 8 && request.src1.repeatStride == 8) return;
  call.report(Severity::Warning, Code::ParameterRange,
              say("the manual asks for a repeat stride of 4 for dst of {}, and of 8 for its sources", call.api()));
}

/// The table of special values lets an infinite sum stay infinite, where a finite one saturates.
void keepInfinities(const uint8_t *floats, uint8_t *halves, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    if (std::isinf(laneAt<float>(floats, i))) setLane<uint16_t>(halves, i, Half::kInfinity);
  }
}

/// Whether two rows of an interpolation write one lane.
bool rowsOverlap(const Coverage &rows, int64_t blockStride, int64_t rowStride) {
  for (int64_t upper = 1; upper < kBlocksPerRepeat; ++upper) {
    for (int64_t lower = 0; lower < upper; ++lower) {
      const int64_t apart = (upper - lower) * blockStride;
      if (apart != 0 && apart % rowStride == 0 && apart / rowStride < rows.repeats &&
          (rows.mask.ofBlock(upper, 16) & rows.mask.ofBlock(lower, 16)) != 0)
        return true;
    }
  }
  return false;
}

} // namespace

void compound(const Call &call, const abi::Elementwise &request, Compound which) {
  if (!runsHere(call, Unit::Vector)) return;
  const CompoundOperation &operation = kTable[static_cast<size_t>(which)];
  const abi::Tensor *source = request.src0.tensor != nullptr ? request.src0.tensor : request.src1.tensor;
  if (source == nullptr) call.fail(Code::WrongType, say("one operand of {} must be a tensor", call.api()));
  const Type from = source->type, to = request.dst.tensor->type, working = workingType(which, from, to);
  requirePair(call, operation, operation.pairs, from, to);
  if (which != Compound::AddReluCast || to != Type::Float) requireMaskableType(call, request, sizeOf(from));
  const std::optional<Rescale> rescale = which == Compound::AddDeqRelu ? std::optional(Rescale(call)) : std::nullopt;
  VectorOperands operands(call, request);
  warnIfEmpty(call, operands.coverage.allRepeats() == 0);
  if (which == Compound::MulCast && request.form != abi::MaskForm::Count && operands.coverage.allRepeats() > 1 &&
      !source->isPointer)
    checkMulCastStrides(call, request);
  const bool readsDst = operation.form != Form::Sources;
  if (readsDst && from != to) {
    operands.forEachPart(
        [&](const VectorPart &part) { requireApart(call, operands.dst.footprint(part), operands.sourceReads()); });
  }
  operands.issue(operation, readsDst);
  if (rescale)
    operands.requireSpareUb(
        std::min(kScratchBytes, operands.coverage.repeats * kRepeatBytes + 4 * operands.coverage.tailLanes));
  else operands.requireSpareUbForMask();

  const BasicOperations &basic = basicOperations();
  const LaneFunction first(call, *operation.first(basic), working), add(call, basic.add, working),
      relu(call, basic.relu, to);
  const LaneFunction last(call, operation.last != nullptr ? *operation.last(basic) : basic.add, working);
  Conversion narrowing =
      conversionOn(call, working, to, which == Compound::MulsCast ? Rounding::NearestAway : Rounding::NearestEven);
  const bool isReluToHalf = to == Type::Half && (which == Compound::AddReluCast || which == Compound::SubReluCast);
  const bool keepsInfinities = isReluToHalf && !narrowing.saturatesReals;
  narrowing.saturatesReals |= isReluToHalf || which == Compound::MulsCast;
  const int64_t laneBytes = sizeOf(working);
  std::array<uint8_t, 2 * kRepeatBytes> left{}, right{}, partial{};
  operands.compute(readsDst, [&](const PackedRepeat &repeat) {
    const uint8_t *a = repeat.a, *b = repeat.b;
    if (working != from) {
      convertLanes({from, working}, std::exchange(a, left.data()), left.data(), repeat.count);
      convertLanes({from, working}, std::exchange(b, right.data()), right.data(), repeat.count);
    }
    const int64_t bytes = repeat.count * laneBytes;
    uint8_t *result = working == to ? repeat.dst : partial.data();
    if (readsDst) {
      const bool addsDst = operation.form == Form::ProductPlusDst;
      first(partial.data(), a, addsDst ? b : repeat.dst, bytes);
      add(result, partial.data(), addsDst ? repeat.dst : b, bytes);
    } else {
      first(result, a, b, bytes);
    }
    if (operation.last != nullptr) last(result, result, result, bytes);
    if (rescale) {
      (*rescale)(result, repeat.dst, repeat.count);
      relu(repeat.dst, repeat.dst, repeat.dst, 2 * repeat.count);
    } else if (working != to) {
      convertLanes(narrowing, result, repeat.dst, repeat.count);
      if (keepsInfinities) keepInfinities(result, repeat.dst, repeat.count);
    }
  });
}

void multiplyWide(const Call &call, const abi::Elementwise &request, const abi::Tensor &highTensor) {
  if (!runsHere(call, Unit::Vector)) return;
  const Type type = highTensor.type;
  call.requireType(type, call.typesOf(kMull));
  VectorOperands operands(call, request);
  if (operands.isEmpty()) return;
  const Operand &low = operands.dst.tensor(), high = vectorOperand(call, highTensor, "dst1");
  const std::vector<Footprint> reads = operands.sourceReads();
  const std::array writes{low.write(low.runs(4 * request.count)), high.write(high.runs(4 * request.count))};
  for (const Write &write : writes) warnOfPartialOverlap(call, {&write, 1}, reads);
  requireResultsApart(call, writes[0].footprint, writes[1].footprint);
  issueVector(call, kMull, type, reads, writes);
  operands.compute(false, [&](const PackedRepeat &repeat) {
    for (int64_t i = 0; i < repeat.count; ++i) {
      const uint64_t product =
          type == Type::Int32
              ? static_cast<uint64_t>(int64_t{laneAt<int32_t>(repeat.a, i)} * laneAt<int32_t>(repeat.b, i))
              : uint64_t{laneAt<uint32_t>(repeat.a, i)} * laneAt<uint32_t>(repeat.b, i);
      setLane(repeat.dst, i, static_cast<uint32_t>(product));
      setLane(high.data(), repeat.index * operands.lanes + i, static_cast<uint32_t>(product >> 32));
    }
  });
}

void interpolate(const Call &call, const abi::Elementwise &request, const abi::Interpolation &params) {
  if (!runsHere(call, Unit::Vector)) return;
  call.requireType(request.dst.tensor->type, call.typesOf(kInterpolation));
  call.requireRange("hRepeat", request.repeats, 1, 255);
  call.requireRange("vRepeat", params.verticalRepeats, 1, 255);
  call.requireRange("vROffset", params.verticalOffset, 128, 65534);
  if (params.verticalOffset % 16 != 0)
    call.fail(Code::Misaligned,
              say("vROffset of {} is {}, which is not a multiple of 16", call.api(), params.verticalOffset));
  const Operand src = vectorOperand(call, *request.src0.tensor, "src0"),
                weights = vectorOperand(call, *request.src1.tensor, "src1"),
                offsets = vectorOperand(call, *params.offsets, "src0Offset");
  abi::Elementwise rows = request;
  rows.src0 = rows.src1 = {};
  rows.dst.repeatStride = params.verticalOffset / 16;
  const VectorOperands operands(call, rows, {params.verticalRepeats, ownMask(call, request, 2).mask}, 4095);
  if (operands.isEmpty()) return;

  call.requireValues();
  const int64_t terms = request.repeats * params.verticalRepeats;
  std::vector<Footprint> reads{offsets.read(offsets.runs(terms * kBlocksPerRepeat * 4)),
                               weights.read(weights.runs(2 * terms * (params.weightPerBlock ? kBlocksPerRepeat : 1)))};
  Scattered gathered(call, src, kBlockBytes);
  for (int64_t block = 0; block < terms * kBlocksPerRepeat; ++block) {
    const int64_t offset = laneAt<uint32_t>(offsets.data(), block);
    if (offset % kBlockBytes != 0)
      call.fail(Code::Misaligned,
                say("offset {} of {} is {} bytes, which is not a multiple of 32", block, call.api(), offset));
    gathered.add(offset);
  }
  gathered.appendReads(reads);
  for (size_t i = 0; i < 2; ++i) {
    if (std::ranges::any_of(std::span(reads).subspan(i + 1),
                            [&](const Footprint &read) { return read.extent().overlaps(reads[i].extent()); }))
      call.report(Severity::Error, Code::OperandOverlap, say("two sources of {} overlap", call.api()));
  }
  if (rowsOverlap(operands.coverage, request.dst.blockStride, rows.dst.repeatStride))
    call.report(Severity::Error, Code::OperandOverlap, say("two parts of the result of {} overlap", call.api()),
                "The rows of dst must not overlap.");
  if (params.weightPerBlock && 16 * request.src1.tensor->bytes < request.src0.tensor->bytes)
    call.report(Severity::Warning, Code::ParameterRange,
                say("with repeatMode, src1 of {} must have an element for each block of src0", call.api()));
  std::vector<Write> writes;
  uint8_t *scratch = nullptr;
  if (!call.has(Feature::VectorFunctions)) {
    const Operand work = vectorOperand(call, *params.work, "sharedTmpBuffer");
    const bool isLarge = call.has(Feature::LargeWorkTensors);
    writes.push_back(
        work.write(work.runs(isLarge ? terms * kRepeatBytes : reads[0].runBytes), LaneOrigin::Unspecified));
    const Footprint &used = writes[0].footprint;
    checkWorkSize(call, *params.work, used.runBytes,
                  isLarge ? (request.src0.tensor->bytes + request.src1.tensor->bytes) / 2 * kBlockBytes
                          : params.offsets->bytes);
    const auto meetsWork = [&](const Footprint &other) { return other.extent().overlaps(used.extent()); };
    if (std::ranges::any_of(reads, meetsWork) ||
        meetsWork(operands.dst.footprint({.repeats = params.verticalRepeats, .mask = operands.coverage.mask})))
      call.report(Severity::Error, Code::OperandOverlap, say("sharedTmpBuffer of {} overlaps an operand", call.api()));
    scratch = work.data();
  }
  const LaneTable table(reads, [&](const LaneTable::Add &add) {
    operands.coverage.forEachLane(operands.lanes, [&](int64_t row, int64_t lane) {
      for (int64_t index = row * request.repeats; index < (row + 1) * request.repeats; ++index) {
        const int64_t place = index * kBlocksPerRepeat + lane / 16, written = *operands.dst.offsetOf(row, lane);
        add(written, src.offset + laneAt<uint32_t>(offsets.data(), place) + lane % 16 * 2, 2);
        add(written, weights.offset + 2 * (params.weightPerBlock ? place : index), 2);
      }
    });
  });
  std::ranges::copy(operands.dstWrites(LaneOrigin::Rearranged, &table), std::back_inserter(writes));
  warnOfPartialOverlap(call, {&writes.back(), 1}, reads);
  issueVector(call, kInterpolation, Type::Half, reads, writes);

  const LaneFunction multiply(call, basicOperations().mul, Type::Half), add(call, basicOperations().add, Type::Half);
  // Offsets are read as the rows are written, so they are copied in case the two overlap.
  const std::vector<uint8_t> places(offsets.data(), offsets.data() + reads[0].runBytes);
  operands.compute(false, [&](const PackedRepeat &row) {
    RepeatBytes sum{}, term{}, factors{};
    for (int64_t column = 0; column < request.repeats; ++column) {
      const int64_t index = row.index * request.repeats + column;
      for (int64_t block = 0; block < kBlocksPerRepeat; ++block) {
        const int64_t place = index * kBlocksPerRepeat + block;
        std::memcpy(&term[block * kBlockBytes], src.data() + laneAt<uint32_t>(places.data(), place), kBlockBytes);
        const auto weight = laneAt<uint16_t>(weights.data(), params.weightPerBlock ? place : index);
        for (int64_t lane = 0; lane < 16; ++lane) setLane(factors.data(), 16 * block + lane, weight);
      }
      multiply(column == 0 ? sum.data() : term.data(), term.data(), factors.data(), kRepeatBytes);
      if (column != 0) add(sum.data(), sum.data(), term.data(), kRepeatBytes);
    }
    row.forEachLane([&](int64_t i, int64_t lane) { setLane(row.dst, i, laneAt<uint16_t>(sum.data(), lane)); });
  });
  if (scratch != nullptr) std::memset(scratch, kPoison, writes[0].footprint.runBytes);
}

} // namespace aicore
