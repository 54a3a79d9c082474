#include "units/cube/drain.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <fmt/format.h>

#include "aicore/sizes.h"
#include "base/numeric/convert.h"
#include "units/cube/overlap.h"
#include "units/move/transfer.h"
#include "units/vector/lane_table.h"

namespace aicore {
namespace {

using namespace types;
using abi::OutputLayout;

constexpr int64_t kGroup = 16;

constexpr Operation kDrain{.name = "Fixpipe", .traits = kCopying};

struct Mode {
  std::string_view name;
  Type from;
  TypeSet to;
};

/// By abi::QuantMode, from F322F16 on, without the forms that have a scale for each column.
constexpr Mode kModes[] = {
    {"F322F16", Type::Float, f16},
    {"F322BF16", Type::Float, bf16},
    {"DEQF16", Type::Int32, f16},
    {"QF322B8_PRE", Type::Float, s8 | u8},
    {"REQ8", Type::Int32, s8 | u8},
    {"QF322FP8_PRE", Type::Float, Type::Fp8E4M3},
    {"QF322HIF8_PRE", Type::Float, Type::HiFloat8},
    {"QF322HIF8_PRE_HYBRID", Type::Float, Type::HiFloat8},
    {"QS322BF16_PRE", Type::Int32, bf16},
    {"QF322F16_PRE", Type::Float, f16},
    {"QF322BF16_PRE", Type::Float, bf16},
    {"QF322F32_PRE", Type::Float, f32},
};

bool isScaled(abi::QuantMode mode) { return mode >= abi::DEQF16; }

void checkMode(const Call &call, const Drain &request, Type to, Type from) {
  const abi::QuantMode mode = request.quantisation;
  call.requireRange("quantPre", mode, 0, abi::VQF322F32_PRE);
  call.requireType(from, f32 | s32);
  if (mode >= abi::QF322FP8_PRE && !call.chip().has(Feature::NzL0A))
    call.fail(Code::WrongChip, say("the {} does not have this quantPre", call.chip().name));
  const Mode chosen =
      mode == abi::NoQuant ? Mode{"NoQuant", from, from} : kModes[isScaled(mode) ? (mode + 1) / 2 : mode - 1];
  if (chosen.from != from || !chosen.to.contains(to)) {
    call.fail(Code::WrongType,
              say("{} moves {} to {}, but its mode {} is for {} to {}", call.api(), nameOf(from), nameOf(to),
                  chosen.name, nameOf(chosen.from), chosen.to.describe()),
              "The mode is not deduced from the types. Set it.");
  }
  if ((isScaled(mode) && mode % 2 == 0) != (request.scales != nullptr)) {
    call.fail(Code::ParameterRange,
              say("{} takes a tensor of scales in the modes that start with V, and in no others", call.api()));
  }
}

int64_t offsetOfAddend(const Drain &request, int64_t row, int64_t column) {
  return column / kGroup * request.addendGroupBytes + row * kBlockBytes + column % kGroup * 2;
}

/// The fields of a 64-bit quantisation parameter.
struct Scale {
  uint64_t bits;

  float factor(bool isWhole) const {
    return std::bit_cast<float>(static_cast<uint32_t>(bits) & (isWhole ? ~0U : 0xffffe000));
  }
  bool shiftsFirst() const { return (bits >> 36 & 1) != 0; }
  int shift() const { return static_cast<int>(bits >> 32 & 15) + 1; }
  int offset() const { return static_cast<int32_t>(bits >> 37 << 23) >> 23; }
  bool asksForRelu() const { return (bits >> 47 & 1) != 0; }
  bool isSigned() const { return (bits >> 46 & 1) != 0; }
};

class Converter {
public:
  Converter(const Call &call, const Drain &request, Type to, Type from)
      : request_(request), to_(to), from_(from), control_(call.core.block.control),
        canShift_(from == Type::Int32 && !call.chip().has(Feature::NzL0A)),
        rectifies_(request.relu || (request.isOfVectorUnit && Scale{request.scale}.asksForRelu())) {}

  bool rectifies() const { return rectifies_; }

  Scale scaleOf(int64_t column) const {
    Scale scale{request_.scale};
    const Operand *scales = request_.scales;
    if (scales != nullptr && scales->type == Type::Half)
      convert({Type::Half, Type::Float}, scales->data() + column % kGroup * 2, &scale.bits);
    else if (scales != nullptr)
      std::memcpy(&scale.bits, scales->data() + column * sizeof scale.bits, sizeof scale.bits);
    return scale;
  }

  void operator()(uint8_t *dst, const uint8_t *src, int64_t row, int64_t column) const {
    double value = readDouble(from_, src);
    if (const Operand *bias = request_.bias) {
      value += readDouble(bias->type, bias->data() + column * bias->elementBytes);
      value = from_ == Type::Int32 ? std::clamp(value, -0x1p31, 0x1p31 - 1) : static_cast<float>(value);
    }
    const Scale scale = scaleOf(column);
    const bool scaled = isScaled(request_.quantisation), onlyShifts = to_ == Type::Int16;
    if (scaled && canShift_ && (scale.shiftsFirst() || onlyShifts))
      value = std::clamp(static_cast<int32_t>(value) >> scale.shift(), -32768, 32767);
    if (rectifies_ && !request_.isOfVectorUnit && value <= 0) value = 0;
    if (scaled && !onlyShifts) value = static_cast<float>(value) * scale.factor(request_.isOfVectorUnit);
    if (rectifies_ && request_.isOfVectorUnit && value <= 0) value = 0;
    if (to_ == Type::Int8 || to_ == Type::UInt8) {
      int32_t rounded = 0;
      convert({Type::Double, Type::Int32}, &value, &rounded);
      rounded = std::clamp(rounded, -256, 255) + scale.offset();
      convert({Type::Int32, scale.isSigned() ? Type::Int8 : Type::UInt8}, &rounded, dst);
    } else {
      store(dst, value);
    }
    if (request_.limit && readDouble(to_, dst) > *request_.limit) store(dst, *request_.limit);
    if (request_.addend == nullptr) return;
    const double addend = readDouble(Type::Half, request_.addend->data() + offsetOfAddend(request_, row, column));
    store(dst, readDouble(to_, dst) + (request_.subtracts ? -addend : addend));
  }

private:
  const Drain &request_;
  Type to_, from_;
  const ControlState &control_;
  bool canShift_, rectifies_;

  Rounding rounding() const {
    const abi::QuantMode mode = request_.quantisation;
    if (mode == abi::QF322HIF8_PRE_HYBRID || mode == abi::VQF322HIF8_PRE_HYBRID) return Rounding::Hybrid;
    return to_ == Type::HiFloat8 ? Rounding::NearestAway : Rounding::NearestEven;
  }

  void store(uint8_t *dst, double value) const {
    convert({.from = Type::Double,
             .to = to_,
             .rounding = rounding(),
             .saturatesReals = request_.quantisation != abi::NoQuant && !control_.has(ControlState::kRealsOverflow),
             .keepsSmallNan = control_.has(ControlState::kSmallNanSurvives)},
            &value, dst);
  }
};

void checkDequantisation(const Call &call, const Drain &request, const Converter &converter, Type to) {
  if (request.scales != nullptr && request.scales->type == Type::Half) return;
  const int64_t lowest = to == Type::Int8 ? -128 : 0;
  for (int64_t column = 0; column < (request.scales != nullptr ? request.columns : 1); ++column) {
    const Scale scale = converter.scaleOf(column);
    if (sizeOf(to) == 1 && converter.rectifies())
      call.requireRange("the offset, with ReLU,", scale.offset(), lowest, lowest);
    if (scale.asksForRelu() != request.relu) {
      return call.report(Severity::Warning, Code::ParameterRange,
                         say("bit 47 of a scale of {} and isRelu disagree about ReLU", call.api()));
    }
    if (scale.shiftsFirst() != converter.scaleOf(alignDown(column, kGroup)).shiftsFirst()) {
      return call.report(Severity::Error, Code::ParameterRange,
                         say("the 16 scales of a burst of {} differ in bit 36", call.api()));
    }
  }
}

void checkScales(const Call &call, const Drain &request, const Converter &converter, Type to) {
  const Scale first = converter.scaleOf(0);
  const bool isByte = (s8 | u8).contains(to);
  if (isByte && !request.takesEitherSign && first.isSigned() != (to == Type::Int8)) {
    call.report(Severity::Warning, Code::ParameterRange,
                say("bit 46 of the scale of {} asks for the other signedness than {}", call.api(), nameOf(to)),
                "Set it for int8_t, and clear it for uint8_t.");
  }
  if (request.isOfVectorUnit) return checkDequantisation(call, request, converter, to);
  for (int64_t column = 0; column < (request.scales != nullptr ? request.columns : 1); ++column) {
    if (const float factor = converter.scaleOf(column).factor(false); factor == 0 || std::isnormal(factor)) continue;
    return call.report(Severity::Error, Code::ParameterRange,
                       say("a scale of {} is infinite, NaN or subnormal", call.api()),
                       "Its low 32 bits are those of a float.");
  }
}

/// The destination as groups of `width` columns, and then any columns left over.
struct Placement {
  int64_t width;
  Footprint groups, rest;

  int64_t offsetOf(int64_t matrix, int64_t row, int64_t column, int64_t bytes) const {
    const bool inGroup = column / width < groups.axes[1].count;
    const Footprint &part = inGroup ? groups : rest;
    return part.base + row * part.axes[0].stride + (inGroup ? column / width * part.axes[1].stride : 0) +
           matrix * part.axes[2].stride + column % width * bytes;
  }
};

Placement place(const Operand &dst, const Drain &request) {
  const int64_t bytes = dst.elementBytes;
  if (request.isOfVectorUnit) {
    return {kGroup,
            dst.runs(kGroup * bytes, {request.rows, request.dstRowBytes}, {request.columns / kGroup, request.dstStride})
                .shifted(request.dstRowStart),
            dst.runs(0)};
  }
  const bool isNz = request.layout == OutputLayout::NZ, byColumns = request.layout == OutputLayout::COLUMN_MAJOR;
  // In NZ a group is at least a block wide, so 8-bit results merge two, and floats may be split to one block.
  const int64_t width = byColumns ? 1 : isNz && (bytes == 1 || request.splitsChannels) ? kBlockBytes / bytes : kGroup;
  const int64_t whole = request.columns / width, left = request.columns % width;
  const int64_t groupStride = isNz || byColumns ? request.dstStride : width * bytes;
  const auto part = [&](int64_t columns, int64_t count) {
    return dst.runs(columns * bytes, {request.rows, isNz || byColumns ? columns * bytes : request.dstStride},
                    {count, groupStride}, {request.count, request.dstMatrixStride});
  };
  return {width, part(width, whole), part(left, 1).shifted(whole * groupStride)};
}

} // namespace

void drain(const Call &call, const Path::Ends &ends, const Drain &request) {
  const Operand &dst = ends.dst, &src = ends.src;
  src.requireSpace(Space::L0C);
  const int64_t bytes = src.elementBytes, rowBytes = kGroup * bytes;
  src.requireAlignment(rowBytes);
  if (dst.space != Space::GM) dst.requireAlignment();
  if (!request.isOfVectorUnit) checkMode(call, request, dst.type, src.type);
  if (request.rows == 0 || request.columns == 0 || request.count == 0) return;

  const int64_t whole = request.columns / kGroup, groupStride = request.srcGroupRows * rowBytes;
  const auto source = [&](int64_t columns, int64_t count) {
    return src.runs(columns * bytes, {request.rows, request.srcRowStep * rowBytes}, {count, groupStride},
                    {request.count, request.srcMatrixStride});
  };
  std::array<Footprint, 5> reads{src.read(source(kGroup, whole)),
                                 src.read(source(request.columns % kGroup, 1).shifted(whole * groupStride))};
  Footprint *end = reads.data() + 2;
  for (const Operand *perColumn : {request.scales, request.bias}) {
    if (perColumn == nullptr) continue;
    const bool repeats = perColumn == request.scales && perColumn->type == Type::Half;
    *end++ = perColumn->read(perColumn->runs(perColumn->elementBytes * (repeats ? kGroup : request.columns)));
  }
  const size_t afterColumns = end - reads.data();
  if (const Operand *addend = request.addend) {
    *end++ = addend->read(
        addend->runs(request.rows * kBlockBytes, {ceilDiv(request.columns, kGroup), request.addendGroupBytes}));
  }
  const Placement placement = place(dst, request);
  const auto forEachElement = [&](auto visit) {
    for (int64_t matrix = 0; matrix < request.count; ++matrix) {
      for (int64_t column = 0; column < request.columns; ++column) {
        const int64_t top =
            src.offset + matrix * request.srcMatrixStride + column / kGroup * groupStride + column % kGroup * bytes;
        for (int64_t row = 0; row < request.rows; ++row)
          visit(placement.offsetOf(matrix, row, column, dst.elementBytes), top + row * request.srcRowStep * rowBytes,
                row, column);
      }
    }
  };
  const LaneTable table({reads.data(), 2}, [&](const LaneTable::Add &add) {
    forEachElement([&](int64_t to, int64_t from, int64_t row, int64_t column) {
      add(to, {column < whole * kGroup ? 0U : 1U, {from, from + bytes}});
      for (size_t read = 2; reads.data() + read != end; ++read) {
        const int64_t width = sizeOf(reads[read].type),
                      start = reads[read].base + (read < afterColumns ? column * width % reads[read].runBytes
                                                                      : offsetOfAddend(request, row, column));
        add(to, {read, {start, start + width}});
      }
    });
  });
  // Otherwise the lanes are in the order of the reads, and need no table.
  const bool isMapped = placement.width != kGroup || end != reads.data() + 2;
  const auto part = [&](const Footprint &footprint) {
    return isMapped ? dst.write(footprint, LaneOrigin::Rearranged, &table) : dst.write(footprint);
  };
  const std::array writes{part(placement.groups), part(placement.rest)};
  warnOfOverlap(call, placement.groups.bytes() != 0 ? placement.groups : placement.rest);
  const AtomicStore store(call, dst);
  call.issue(kDrain, {.pipe = ends.pipe,
                      .type = dst.type,
                      .reads = {reads.data(), end},
                      .writes = writes,
                      .isAtomic = store.isActive(),
                      .bypassesL2 = dst.bypassesL2,
                      .hasUnitFlag = request.hasUnitFlag});

  if (call.machine.skipsExecution) return;
  if (request.quantisation == abi::NoQuant && !request.relu && end == reads.data() + 2 && placement.width == kGroup) {
    for (size_t i = 0; i < writes.size(); ++i) store.copyRuns(writes[i].footprint, src.memory, reads[i]);
    return;
  }
  const Converter converter(call, request, dst.type, src.type);
  if (isScaled(request.quantisation)) checkScales(call, request, converter, dst.type);
  forEachElement([&](int64_t to, int64_t from, int64_t row, int64_t column) {
    std::array<uint8_t, sizeof(float)> result{};
    converter(result.data(), src.memory + from, row, column);
    store.write(dst.memory + to, result.data(), dst.elementBytes);
  });
}

} // namespace aicore
