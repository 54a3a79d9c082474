#include "units/lane_operations.h"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "numeric/rounding.h"
#include "units/operation.h"
#include "units/path.h"
#include "units/vector_operands.h"

namespace aicore {
namespace {

using namespace types;

struct CastSource {
  Type from;
  TypesByChip to;
};

constexpr CastSource kCasts[] = {
    {Type::Int8, {f16, f16, f16 | s16 | s32}},
    {Type::UInt8, {f16, f16, f16 | u16 | u32}},
    {Type::Int16, {f16, f16 | f32, u8 | f16 | s32 | u32 | f32}},
    {Type::UInt16, {none, none, u8 | u32}},
    {Type::Int32, {f16 | f32, s16 | f16 | f32 | s64, u8 | s16 | u16 | f16 | f32 | s64}},
    {Type::UInt32, {none, none, u8 | s16 | u16}},
    {Type::Int64, {none, s32 | f32, s32 | f32 | f64}},
    {Type::Half, {s8 | u8 | s32 | f32, s8 | u8 | s16 | s32 | f32, s8 | u8 | s16 | s32 | bf16 | f32}},
    {Type::BFloat16, {none, s32 | f32, f16 | s32 | f32}},
    {Type::Float, {f16 | s64, s16 | s32 | s64 | f16 | bf16 | f32, s16 | s32 | s64 | f16 | bf16 | f32}},
};

constexpr TypeSet kReals = f16 | f32;

void checkCast(const Call &call, Type from, Type to, std::optional<Rounding> rounding) {
  const auto *source = std::ranges::find(kCasts, from, &CastSource::from);
  const TypeSet targets = source != std::end(kCasts) ? source->to.on(call.chip()) : none;
  if (!targets.contains(to)) {
    call.fail(
        Code::WrongType,
        fmt::format("{} cannot convert {} to {} on the {}", call.api(), nameOf(from), nameOf(to), call.chip().name),
        targets.empty() ? "" : fmt::format("It converts {} to {}.", nameOf(from), targets.describe()));
  }
  const bool needsMode = isFloatingPoint(from) && ((s16 | s32 | s64).contains(to) || from == to);
  if (rounding == Rounding::Odd ? from != Type::Float || to != Type::Half : !rounding && needsMode) {
    call.fail(Code::ParameterRange,
              fmt::format("{} cannot convert {} to {} in this rounding mode", call.api(), nameOf(from), nameOf(to)),
              "Rounding to odd is only for float to half, and a conversion to a whole number must state its mode.");
  }
}

} // namespace

void cast(const Call &call, const abi::Elementwise &request, std::optional<Rounding> rounding, bool saturates,
          std::optional<double> scale) {
  if (!runsHere(call, Unit::Vector)) return;
  const Type from = request.src0.tensor->type, to = request.dst.tensor->type;
  checkCast(call, from, to, rounding);
  if (scale.has_value() != (from == Type::Int32 && to == Type::Half)) {
    call.fail(Code::ParameterRange,
              fmt::format("{} needs a scale for int32_t to half, and takes one for nothing else", call.api()));
  }
  VectorOperands operands(call, request);
  operands.issue(false);
  const Conversion conversion{scale ? Type::Double : from, to, rounding.value_or(Rounding::NearestEven), true,
                              saturates};
  operands.forEachLane([&](int64_t repeat, int64_t lane) {
    const uint8_t *source = operands.a.at(repeat, lane);
    const double scaled = scale ? readDouble(from, source) * *scale : 0;
    if (from == to) roundToWhole(from, conversion.rounding, source, operands.dst.at(repeat, lane));
    else convert(conversion, scale ? static_cast<const void *>(&scaled) : source, operands.dst.at(repeat, lane));
  });
}

void axpy(const Call &call, const abi::Elementwise &request) {
  if (!runsHere(call, Unit::Vector)) return;
  const Type from = request.src0.tensor->type, to = request.dst.tensor->type;
  call.requireType(to, kReals);
  call.requireType(from, f16 | to);
  VectorOperands operands(call, request);
  operands.issue(true);
  operands.forEachLane([&](int64_t repeat, int64_t lane) {
    multiplyAdd(from, operands.a.at(repeat, lane), operands.b.at(repeat, lane), to, operands.dst.at(repeat, lane));
  });
}

void compare(const Call &call, const abi::Elementwise &request, Relation relation) {
  if (!runsHere(call, Unit::Vector)) return;
  const Type type = request.src0.tensor->type;
  call.requireType(
      type, TypesByChip{kReals, relation == Relation::Equal ? kReals | s32 : kReals, kReals | bf16 | integers}.on(
                call.chip()));
  // The bits are not lanes, so the first source stands in as the destination while the lanes are worked out.
  abi::Elementwise sources = request;
  sources.dst = request.src0;
  VectorOperands operands(call, sources);
  const Operand dst(call, *request.dst.tensor, "dst");
  dst.requireSpace(Space::UB);
  dst.requireAlignment();
  const Write write =
      dst.write(dst.runs(operands.coverage.repeats * operands.lanes / 8 + ceilDiv(operands.coverage.tailLanes, 8)),
                LaneOrigin::Combined);
  operands.forEachPart([&](const VectorPart &part) {
    std::array<Footprint, 2> reads;
    Footprint *end = reads.data();
    operands.a.read(part, end);
    operands.b.read(part, end);
    call.issue({.kind = InstructionKind::Vector,
                .pipe = Pipe::V,
                .type = type,
                .reads = {reads.data(), end},
                .writes = {&write, 1}});
  });
  std::vector<uint8_t> bits(write.footprint.runBytes);
  operands.forEachLane([&](int64_t repeat, int64_t lane) {
    const int64_t index = repeat * operands.lanes + lane;
    if (holds(relation, type, operands.a.at(repeat, lane), operands.b.at(repeat, lane)))
      bits[index / 8] |= 1U << index % 8;
  });
  std::ranges::copy(bits, dst.data());
}

void select(const Call &call, const abi::Elementwise &request, const abi::Tensor &bits, bool advances) {
  if (!runsHere(call, Unit::Vector)) return;
  const abi::Tensor &out = *request.dst.tensor;
  call.requireType(out.type, TypesByChip{kReals, kReals, kReals | bf16 | integers}.on(call.chip()));
  if (advances && call.chip().id == ChipId::Ascend310)
    call.fail(Code::WrongChip, fmt::format("the {} has only mode 0 of {}", call.chip().name, call.api()));
  VectorOperands operands(call, request);
  const Operand chooser(call, bits, "the selection");
  chooser.requireSpace(Space::UB);
  chooser.requireAlignment();
  const int64_t lanes = operands.coverage.repeats * operands.lanes + operands.coverage.tailLanes;
  const Footprint read = chooser.read(chooser.runs(ceilDiv(advances ? lanes : std::min(lanes, operands.lanes), 8)));
  operands.issue(false, &read);
  operands.forEachLane([&](int64_t repeat, int64_t lane) {
    const int64_t index = (advances ? repeat * operands.lanes : 0) + lane;
    VectorArgument &chosen = (chooser.data()[index / 8] >> index % 8 & 1) != 0 ? operands.a : operands.b;
    std::memmove(operands.dst.at(repeat, lane), chosen.at(repeat, lane), out.elementBytes);
  });
}

} // namespace aicore
