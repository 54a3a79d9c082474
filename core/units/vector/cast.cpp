#include "units/vector/cast.h"

#include <cstring>
#include <deque>

#include <fmt/format.h>

#include "base/numeric/packed_lanes.h"
#include "units/move/path.h"
#include "units/move/scattered.h"
#include "units/vector/domain.h"
#include "units/vector/lane_function.h"
#include "units/vector/lane_table.h"
#include "units/vector/type_pairs.h"
#include "units/vector/vector_operands.h"

namespace aicore {
namespace {

using namespace types;
using abi::DequantForm;
using abi::RoundMode;
using enum Type;

constexpr TypePair kCasts[] = {
    {Int4, {none, f16, s16 | f16 | bf16}},
    {Int8, {f16, f16, f16 | s16 | s32}},
    {UInt8, {f16, f16, f16 | u16 | u32}},
    {Int16, {f16, f16 | f32, s4 | u8 | f16 | s32 | u32 | f32}},
    {UInt16, {none, none, u8 | u32}},
    {Int32, {f16 | f32, s16 | f16 | f32 | s64, u8 | s16 | u16 | f16 | f32 | s64}},
    {UInt32, {none, none, u8 | s16 | u16}},
    {Int64, {none, s32 | f32, s32 | f32 | f64}},
    {Type::Half,
     {s8 | u8 | s32 | f32, s4 | s8 | u8 | s16 | s32 | f32, s4 | s8 | u8 | s16 | s32 | bf16 | f32 | HiFloat8}},
    {Type::BFloat16, {none, s32 | f32, fp4 | f16 | s32 | f32}},
    {Float,
     {f16 | s64, s16 | s32 | s64 | f16 | bf16 | f32,
      s16 | s32 | s64 | f16 | bf16 | f32 | HiFloat8 | Fp8E4M3 | Fp8E5M2}},
    {Double, {none, none, bf16 | s32 | f32 | s64}},
    {Fp4E2M1, {none, none, bf16}},
    {Fp4E1M2, {none, none, bf16}},
    {Fp8E4M3, {none, none, f32}},
    {Fp8E5M2, {none, none, f32}},
    {HiFloat8, {none, none, f16 | f32}},
    {Complex32, {none, none, c64}},
    {Complex64, {none, none, c32 | c64}},
};
constexpr TypePair kDequantisations[] = {{Int16, {none, s8 | u8, s8 | u8}}, {Int32, {none, f16, f16}}};

const Operation kTruncate{"Truncate", "Rounds to a whole number of the same type", {none, none, f16 | bf16 | f32}};
const Operation kCastDequant{"CastDequant", "Scales int32 to half, or scales and offsets int16 to 8 bits",
                             sourcesOf(kDequantisations)};
constexpr Operation kCast{"Cast"};
const Listed kListed{&kTruncate, &kCastDequant};

/// One row of the table for each source type.
const struct CastRows {
  std::deque<std::string> names;
  std::deque<Operation> rows;
  CastRows() {
    for (const TypePair &pair : kCasts)
      Listed{&rows.emplace_back(names.emplace_back(fmt::format("Cast from {}", nameOf(pair.from))),
                                "Converts to these types", pair.to, Traits(), none, pair.from)};
  }
} kCastRows;

void requireCast(const Call &call, Type from, Type to) {
  const auto row = std::ranges::find(kCastRows.rows, from, &Operation::castsFrom);
  requireTarget(call, from, to, row != kCastRows.rows.end() ? call.typesOf(*row) : none, [&] {
    TypeSet sources;
    for (const Operation &each : kCastRows.rows)
      sources = call.typesOf(each).empty() ? sources : sources | each.castsFrom;
    return sources;
  });
}

/// One bit for each RoundMode.
using Modes = uint32_t;
constexpr Modes bitOf(RoundMode mode) {
  return mode >= RoundMode::CAST_NONE && mode <= RoundMode::CAST_HYBRID ? 1U << static_cast<int>(mode) : 0;
}
constexpr Modes kNone = bitOf(RoundMode::CAST_NONE), kEven = bitOf(RoundMode::CAST_RINT),
                kOdd = bitOf(RoundMode::CAST_ODD);
constexpr Modes kFive = 0b111110;
constexpr std::array kModeNames{"CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
                                "CAST_ROUND", "CAST_TRUNC", "CAST_ODD",   "CAST_HYBRID"};

/// The manual's tables of modes, for a pair of types that the chip has.
Modes modesOf(const Chip &chip, Type from, Type to) {
  for (const OwnCast &own : chip.ownCasts) {
    if (own.from == from && own.to == to) return own.modes;
  }
  const bool hasFew = !chip.has(Feature::AllRoundings);
  const Modes all = chip.has(Feature::DefaultRounding) ? kNone | kFive : kFive;
  if (to == HiFloat8) return bitOf(RoundMode::CAST_ROUND) | bitOf(RoundMode::CAST_HYBRID);
  if (fp8.contains(to)) return kEven;
  if (from == Float && to == Type::Half) return kNone | kOdd | (hasFew ? 0 : kFive);
  if (from == Double && !isFloatingPoint(to)) return bitOf(RoundMode::CAST_TRUNC);
  if (from == Type::Half && (s4 | s8 | u8).contains(to)) return hasFew ? kNone | (kFive & ~kEven) : all;
  if ((from == Int16 && to == Type::Half) || (from == Int32 && to == Float)) return hasFew ? kNone : all;
  if (from == Int64) return isFloatingPoint(to) ? kFive : kNone;
  return !isFloatingPoint(from) || (to == Float && sizeOf(from) == 2) ? kNone : kFive;
}

Rounding requireMode(const Call &call, RoundMode mode, Modes allowed, Type from, Type to) {
  // The page's example gives a result for half to int32_t in this mode, which its tables leave out.
  const bool isSeenInUse = from == Int32 && to == Float, isInExample = from == Type::Half && to == Int32;
  if ((allowed & bitOf(mode)) == 0 && mode == RoundMode::CAST_NONE && (isSeenInUse || isInExample)) {
    call.report(Severity::Warning, Code::ParameterRange,
                say("the manual does not list {} for {} on the {}", "CAST_NONE", call.api(), call.chip().name),
                isSeenInUse ? say("Released kernels use it, so the run goes on. The manual lists {}.", "CAST_RINT")
                            : say("It takes {}.", "CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC"));
  } else if ((allowed & bitOf(mode)) == 0) {
    std::string names;
    for (size_t i = 0; i < kModeNames.size(); ++i) {
      if ((allowed >> i & 1) != 0) names.append(names.empty() ? "" : ", ").append(kModeNames[i]);
    }
    call.fail(Code::ParameterRange,
              say("{} cannot convert {} to {} with {} on the {}", call.api(), nameOf(from), nameOf(to),
                  bitOf(mode) != 0 ? kModeNames[static_cast<size_t>(mode)] : "this mode", call.chip().name),
              say("It takes {}.", names));
  }
  if (mode == RoundMode::CAST_HYBRID) return Rounding::Hybrid;
  // Rounding lists the modes from CAST_RINT to CAST_ODD in their order.
  return mode == RoundMode::CAST_NONE ? Rounding::NearestEven : static_cast<Rounding>(static_cast<int>(mode) - 1);
}

void requireWholeBytes(const Call &call, const Coverage &coverage) {
  constexpr uint64_t kFirstOfPair = 0x5555555555555555;
  const auto splits = [](uint64_t bits) { return ((bits ^ bits >> 1) & kFirstOfPair) != 0; };
  if (coverage.tailLanes % 2 == 0 && !splits(coverage.mask.low) && !splits(coverage.mask.high)) return;
  call.fail(Code::ParameterRange, say("the count or mask of {} takes one half of a byte without the other", call.api()),
            "Four-bit values lie two to a byte, so a count must be even, and a mask's bits equal in pairs.");
}

/// The rules of conversion call a negative source an exception for these, unless the table of special values applies.
bool takesNoNegatives(const Call &call, const Conversion &conversion) {
  return (u8 | u16).contains(conversion.to) && (s16 | s32 | f16).contains(conversion.from) &&
         conversion.saturatesIntegers && !call.has(Feature::SaturationFlags) && !call.isStepOfLibrary();
}

void convertAll(const Call &call, const abi::Elementwise &request, const Conversion &conversion) {
  VectorOperands operands(call, request);
  warnIfEmpty(call, operands.coverage.allRepeats() == 0);
  if (isFourBit(conversion.from) || isFourBit(conversion.to)) requireWholeBytes(call, operands.coverage);
  operands.issue(kCast);
  if (call.machine.skipsExecution) return;
  if (!request.dst.tensor->isPointer && takesNoNegatives(call, conversion)) {
    for (const Footprint &read : operands.sourceReads())
      warnOfOtherSigns(call, operands.a.tensor(), read, Signs::NonNegative);
  }
  if (conversion.from == conversion.to) {
    const int64_t bytes = sizeOf(conversion.to);
    // The table of special values says so.
    const bool dropsSignOfZero =
        conversion.to == Float && call.has(Feature::SaturationFlags) && !call.isStepOfLibrary();
    return operands.compute(false, [&](const PackedRepeat &repeat) {
      for (int64_t i = 0; i < repeat.count; ++i) {
        if (dropsSignOfZero && laneAt<float>(repeat.a, i) == 0) setLane(repeat.dst, i, 0.0F);
        else roundToWhole(conversion.to, conversion.rounding, repeat.a + i * bytes, repeat.dst + i * bytes);
      }
    });
  }
  const VectorPart whole{.denseLanes = operands.denseLanes()};
  if (whole.denseLanes != 0 && !operands.a.footprint(whole).extent().overlaps(operands.dst.footprint(whole).extent()))
    return convertLanes(conversion, operands.a.tensor().data(), operands.dst.tensor().data(), whole.denseLanes);
  operands.compute(false,
                   [&](const PackedRepeat &repeat) { convertLanes(conversion, repeat.a, repeat.dst, repeat.count); });
}

void rescaleAll(const Call &call, VectorOperands &operands, const Rescale &rescale) {
  warnIfEmpty(call, operands.coverage.allRepeats() == 0);
  operands.issue(kCast);
  operands.compute(false, [&](const PackedRepeat &repeat) { rescale(repeat.a, repeat.dst, repeat.count); });
}

void rescaleAll(const Call &call, const abi::Elementwise &request, const Rescale &rescale) {
  VectorOperands operands(call, request);
  rescaleAll(call, operands, rescale);
}

abi::Tensor partsOf(abi::Tensor complex) {
  complex.type = complex.type == Complex32 ? Type::Half : Float;
  complex.elementBytes /= 2;
  return complex;
}

void requireDequantForm(const Call &call, DequantForm form, std::string_view arguments) {
  if (call.core.block.vector.dequantForm == form) return;
  call.fail(Code::Uninitialized, say("{} needs SetDeqScale({}) first", call.api(), arguments),
            "The scale is a register, which each form of SetDeqScale fills in its own way.");
}

/// A word holds a float scale of which 19 bits count, a 9-bit offset from bit 37, and whether the result is signed.
uint8_t dequantised(int16_t value, uint64_t word) {
  const auto scale = std::bit_cast<float>(static_cast<uint32_t>(word) & 0xffffe000);
  const double exact = value * static_cast<double>(scale) + static_cast<double>(static_cast<int64_t>(word << 18) >> 55);
  uint8_t result = 0;
  convert({Double, (word >> 46 & 1) != 0 ? Int8 : UInt8}, &exact, &result);
  return result;
}

} // namespace

Rescale::Rescale(const Call &call, bool alwaysSaturates)
    : saturates_(alwaysSaturates || call.core.block.control.saturatesReals()) {
  requireDequantForm(call, DequantForm::Half, "half");
  scale_ = aicore::Half::fromBits(static_cast<uint16_t>(call.core.block.vector.dequantWord));
}

void Rescale::operator()(const uint8_t *source, uint8_t *destination, int64_t count) const {
  for (int64_t i = 0; i < count; ++i) setLane(destination, i, aicore::Half(laneAt<int32_t>(source, i) * scale_));
  if (saturates_) saturateLanes(Type::Half, destination, 2 * count);
}

void cast(const Call &call, const abi::Elementwise &request, std::optional<Rounding> rounding, bool saturates,
          std::optional<double> scale) {
  if (!runsHere(call, Unit::Vector)) return;
  const Type from = request.src0.tensor->type, to = request.dst.tensor->type;
  requireCast(call, from, to);
  const bool needsMode = isFloatingPoint(from) && ((s16 | s32 | s64).contains(to) || from == to);
  if (rounding == Rounding::Odd ? from != Float || to != Type::Half : !rounding && needsMode) {
    call.fail(Code::ParameterRange,
              say("{} cannot convert {} to {} in this rounding mode", call.api(), nameOf(from), nameOf(to)),
              "Rounding to odd is only for float to half, and a conversion to a whole number must state its mode.");
  }
  if (scale.has_value() != (from == Int32 && to == Type::Half)) {
    call.fail(Code::ParameterRange,
              say("{} needs a scale for int32_t to half, and takes one for nothing else", call.api()));
  }
  if (scale) rescaleAll(call, request, {*scale, saturates});
  else convertAll(call, request, {from, to, rounding.value_or(Rounding::NearestEven), true, saturates});
}

void cast(const Call &call, const abi::Elementwise &request, RoundMode mode) {
  if (!runsHere(call, Unit::Vector)) return;
  const Type from = request.src0.tensor->type, to = request.dst.tensor->type;
  requireCast(call, from, to);
  if ((isComplex(from) || from == Double || to == Double) && request.form != abi::MaskForm::Count)
    call.fail(Code::WrongType, say("{} takes only a count for double and complex types", call.api()));
  if (isComplex(from)) {
    const abi::Tensor dst = partsOf(*request.dst.tensor), src = partsOf(*request.src0.tensor);
    call.requireRange("count", request.count, 0, call.chip().memory(Space::UB).bytes);
    return cast(
        call,
        {.dst = {request.dst.kind, &dst}, .src0 = {request.src0.kind, &src}, .src1 = {}, .count = 2 * request.count},
        mode);
  }
  // A chip that has no scale to set converts the number as it is.
  if (from == Int32 && to == Type::Half && !isAmong(call.instructionSet().lacks, "SetDeqScale"))
    return rescaleAll(call, request, Rescale(call));
  if (from == Float && to == Int32 && !call.has(Feature::AllRoundings))
    call.report(Severity::Warning, Code::WrongType,
                say("the manual does not list {} for {} on the {}", "float to int32_t", call.api(), call.chip().name));
  convertAll(call, request,
             conversionOn(call, from, to, requireMode(call, mode, modesOf(call.instructionSet(), from, to), from, to)));
}

void truncate(const Call &call, const abi::Elementwise &request, RoundMode mode) {
  if (!runsHere(call, Unit::Vector)) return;
  const Type type = request.dst.tensor->type;
  call.requireType(type, call.typesOf(kTruncate));
  convertAll(call, request, {type, type, requireMode(call, mode, kFive, type, type)});
}

uint32_t castScalar(const Call &call, float value, Type to, RoundMode mode) {
  call.requireType(to, TypesByChip{none, f16 | s32, f16 | s32}.on(call.chip()));
  const Modes allowed = to == Type::Half ? kOdd : kFive & ~bitOf(RoundMode::CAST_TRUNC);
  uint32_t bits = 0;
  convert(conversionOn(call, Float, to, requireMode(call, mode, allowed, Float, to)), &value, &bits);
  return bits;
}

void setDequantisation(const Call &call, DequantForm form, const uint64_t *words, const abi::Tensor *table) {
  if (!runsHere(call, Unit::Vector)) return;
  VectorState &state = call.core.block.vector;
  state.dequantForm = form;
  state.dequantWord = words[0];
  if (table == nullptr) return;
  call.requireType(table->type, u64);
  const Operand dst = vectorOperand(call, state.dequantTable = *table, "vdeq");
  const Write write = dst.write(dst.runs(16 * sizeof(uint64_t)), LaneOrigin::Constant);
  requireOwnSize(call, *table, "vdeq", write.footprint.runBytes);
  call.issue(operations::kScalarAccess, {.pipe = Pipe::S, .type = UInt64, .writes = {&write, 1}});
  std::memcpy(dst.data(), words, write.footprint.runBytes);
}

void dequantise(const Call &call, const abi::Elementwise &request, bool perLane, bool toHighHalf) {
  if (!runsHere(call, Unit::Vector)) return;
  const Type to = request.dst.tensor->type;
  requirePair(call, kCastDequant, kDequantisations, request.src0.tensor->type, to);
  if (to == Type::Half) {
    // The page says that it saturates. The table of special values says otherwise, for the chips with the flag.
    const Rescale rescale(call, !call.has(Feature::SaturationFlags));
    VectorOperands operands(call, request);
    rescaleAll(call, operands, rescale);
    return operands.requireSpareUbForMask();
  }
  requireDequantForm(call, perLane ? DequantForm::Vector : DequantForm::Scalar,
                     perLane ? "tensor, VdeqInfo" : "scale, offset, signMode");

  // Each source block fills half of a destination block, so the destination is not lanes.
  abi::Elementwise sources = request;
  sources.dst.kind = abi::OperandKind::None;
  sources.dst.tensor = nullptr;
  VectorOperands operands(call, sources);
  warnIfEmpty(call, operands.coverage.allRepeats() == 0);
  if (operands.isEmpty()) return;
  std::vector<Footprint> reads = operands.sourceReads();
  const VectorState &state = call.core.block.vector;
  std::array<uint64_t, 16> words{};
  words.fill(state.dequantWord);
  if (perLane) {
    const Operand table(call, state.dequantTable, "the tensor given to SetDeqScale");
    reads.push_back(table.read(table.runs(sizeof words)));
    std::memcpy(words.data(), table.data(), sizeof words);
  }
  if (std::ranges::any_of(words, [&](uint64_t word) { return ((word >> 46 & 1) != 0) != (to == Int8); })) {
    call.report(
        Severity::Warning, Code::ParameterRange,
        say("signMode of SetDeqScale asks for the other signedness than the {} that {} writes", nameOf(to), call.api()),
        "Set it for int8_t, and clear it for uint8_t.");
  }
  const Operand dst = vectorOperand(call, *request.dst.tensor, "dst");
  const auto offsetOf = [&](int64_t repeat, int64_t lane) {
    return (repeat * request.dst.repeatStride + lane / 16 * request.dst.blockStride) * kBlockBytes + lane % 16 +
           (toHighHalf ? 16 : 0);
  };
  Scattered written(call, dst, 1);
  operands.coverage.forEachLane(operands.lanes,
                                [&](int64_t repeat, int64_t lane) { written.add(offsetOf(repeat, lane)); });
  const LaneTable table(reads, [&](const LaneTable::Add &add) {
    operands.coverage.forEachLane(operands.lanes, [&](int64_t repeat, int64_t lane) {
      add(dst.offset + offsetOf(repeat, lane), *operands.a.offsetOf(repeat, lane), 2);
    });
  });
  const auto writes = written.writes(LaneOrigin::Rearranged, table);
  if (dst.offset != operands.a.tensor().offset) warnOfPartialOverlap(call, writes, reads);
  if (request.dst.blockStride == 0 && operands.coverage.mask.count() > 16) warnOfZeroBlockStride(call);
  operands.requireRepeatsApart(writes, 16,
                               [&](int64_t repeat, int64_t lane) { return dst.offset + offsetOf(repeat, lane); });
  operands.requireSpareUbForMask(writes);
  issueVector(call, kCastDequant, to, reads, writes);
  operands.compute(false, [&](const PackedRepeat &repeat) {
    repeat.forEachLane(
        [&](int64_t i, int64_t lane) { repeat.dst[i] = dequantised(laneAt<int16_t>(repeat.a, i), words[lane % 16]); });
    repeat.forEachLane([&](int64_t i, int64_t lane) { dst.data()[offsetOf(repeat.index, lane)] = repeat.dst[i]; });
  });
}

} // namespace aicore
