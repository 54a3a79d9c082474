// Operations that change the type of their lanes.
#include <algorithm>
#include <cmath>

#include "base/numeric/packed_lanes.h"
#include "units/reg/computation.h"
#include "units/vector/lane_function.h"

namespace aicore::reg {
namespace {

using namespace types;
using abi::RoundMode;

struct CastSource {
  Type from;
  TypeSet exact, rounded;
  /// The results for which there is a choice of SatMode.
  TypeSet overflowing = none;
};

constexpr TypeSet kWhole = integers | s4;
constexpr TypeSet kFromFloat = s16 | s32 | s64 | f16 | bf16 | Type::HiFloat8 | Type::Fp8E4M3 | Type::Fp8E5M2;
constexpr CastSource kCasts[] = {
    {Type::Int4, s16 | f16 | bf16, none},
    {Type::Int8, s16 | s32 | f16, none},
    {Type::UInt8, u16 | u32 | f16, none},
    {Type::Int16, s4 | u8 | s32 | u32 | f32, f16, s4 | u8},
    {Type::UInt16, u8 | u32, none, u8},
    {Type::Int32, u8 | s16 | u16 | s64, f32, u8 | s16 | u16},
    {Type::UInt32, u8 | s16 | u16, none, u8 | s16 | u16},
    {Type::Int64, s32, f32, s32},
    {Type::Half, f32, s4 | s8 | u8 | s16 | s32 | bf16 | Type::HiFloat8, s4 | s8 | u8 | s16 | Type::HiFloat8},
    {Type::BFloat16, f32 | Type::Fp8E8M0, s32 | f16 | fp4, s32 | f16},
    {Type::Float, none, kFromFloat, kFromFloat},
    {Type::Fp4E2M1, bf16, none},
    {Type::Fp4E1M2, bf16, none},
    {Type::Fp8E4M3, f32, none},
    {Type::Fp8E5M2, f32, none},
    {Type::Fp8E8M0, bf16, none},
    {Type::HiFloat8, f16 | f32, none},
};

Rounding roundingOf(const Computation &c) {
  const auto mode = c.variant<RoundMode>() == RoundMode::CAST_NONE ? RoundMode::CAST_RINT : c.variant<RoundMode>();
  const Type from = c.a.type, to = c.dst.type;
  const auto require = [&](bool isAllowed, std::string_view modes) {
    if (isAllowed) return;
    c.step.failMode(say("cannot convert {} to {} in this rounding mode", nameOf(from), nameOf(to)),
                    say("It takes {}.", modes));
  };
  if (to == Type::HiFloat8 && mode == RoundMode::CAST_HYBRID) return Rounding::Hybrid;
  if (to == Type::HiFloat8) require(mode == RoundMode::CAST_ROUND, "CAST_ROUND or CAST_HYBRID");
  else if (fp8.contains(to)) require(mode == RoundMode::CAST_RINT, "CAST_RINT");
  else if (mode != RoundMode::CAST_ODD || from != Type::Float || to != Type::Half)
    require(mode >= RoundMode::CAST_RINT && mode <= RoundMode::CAST_TRUNC,
            "CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND or CAST_TRUNC");
  // Rounding lists the modes from CAST_RINT to CAST_ODD in their order.
  return static_cast<Rounding>(static_cast<int>(mode) - static_cast<int>(RoundMode::CAST_RINT));
}

/// fp8_e8m0_t is the exponent of a bfloat16_t. It has no infinity.
Lanes exponentsOf(const Lanes &lanes) {
  Lanes exponents{Type::Fp8E8M0, 1, lanes.count};
  for (int64_t lane = 0; lane < lanes.count; ++lane) {
    const uint64_t magnitude = lanes.bits(lane) & 0x7fff;
    exponents.set(lane, magnitude == 0x7f80 ? 0xfe : magnitude >> 7);
  }
  return exponents;
}

/// The trait's SatMode counts only while CTRL[60] is 0, and that bit starts as 1.
Conversion conversionOf(const Computation &c, Rounding rounding) {
  const Type from = c.a.type, to = c.dst.type;
  Conversion conversion = conversionOn(c.call, from, to, rounding);
  if (!c.call.core.block.control.has(ControlState::kIsGlobal)) {
    conversion.saturatesIntegers = c.request.modes.saturation != abi::SatMode::NO_SAT;
    conversion.saturatesReals = c.request.modes.saturation == abi::SatMode::SAT && to != Type::Float;
  }
  if (!isFloatingPoint(from) && c.dst.width > c.a.width) conversion.saturatesIntegers = true;
  return conversion;
}

/// None of these faults stops the conversion. The C API's names leave no room for them.
void checkTrait(const Computation &c, bool rounds, bool mayOverflow) {
  using enum abi::SatMode;
  const abi::RegisterModes &modes = c.request.modes;
  const auto expect = [&](bool holds, std::string_view field, std::string_view values) {
    if (holds) return;
    c.call.report(
        Severity::Warning, Code::ParameterRange,
        say("{} from {} to {} does not have this {}", c.call.api(), nameOf(c.a.type), nameOf(c.dst.type), field),
        say("It takes {}.", values));
  };
  expect(c.a.width != c.dst.width || modes.layout == abi::RegLayout::UNKNOWN, "RegLayout", "UNKNOWN");
  // RegTraitNumTwo has a lane for each of the narrower type's, so Pairing does not look at its layout.
  expect(c.a.width == c.dst.width || c.a.count != c.dst.count || modes.layout <= abi::RegLayout::ONE, "RegLayout",
         "ZERO / ONE");
  expect(!rounds || c.variant<RoundMode>() != RoundMode::CAST_NONE, "RoundMode", "CAST_RINT");
  // A pair with no choice may still name the mode that it has.
  if (mayOverflow) expect(modes.saturation != UNKNOWN, "SatMode", "NO_SAT / SAT");
  else expect(modes.saturation != (kWhole.contains(c.a.type) ? NO_SAT : SAT), "SatMode", "UNKNOWN");
}

/// In the C API, what is out of range when rounded to nearest is infinite in every rounding mode.
void keepOverflows(const Lanes &nearest, Lanes &results) {
  for (int64_t lane = 0; lane < results.count; ++lane) {
    if (std::isinf(readDouble(nearest.type, nearest[lane]))) results.set(lane, nearest.bits(lane));
  }
}

/// The lanes that a change of width works on. The layout picks one of each group of the narrower ones.
class Pairing {
public:
  explicit Pairing(const Computation &c) : count(std::min(c.a.count, c.dst.count)), c_(c) {
    const int64_t ratio = std::max(c.a.count, c.dst.count) / count;
    slot_ = ratio == 1 ? 0 : static_cast<int64_t>(c.request.modes.layout);
    if (slot_ >= 0 && slot_ < ratio) return;
    c.step.failMode(say("from {} to {} needs a RegLayout from ZERO to {}", nameOf(c.a.type), nameOf(c.dst.type),
                        ratio == 2 ? "ONE" : "THREE"));
  }

  const int64_t count;

  /// The source's lanes that take part, side by side.
  Lanes pick(const Lanes &source) const {
    Lanes picked{source.type, source.width, count};
    for (int64_t i = 0; i < count; ++i) picked.set(i, source.bits(placeIn(source, i)));
    return picked;
  }

  Lanes convert(const Conversion &conversion, const Lanes &picked) const {
    Lanes converted{c_.dst.type, c_.dst.width, count};
    if (conversion.from == conversion.to) return picked;
    convertLanes(conversion, picked[0], converted[0],
                 isFourBit(conversion.from) || isFourBit(conversion.to) ? 2 * count : count);
    return converted;
  }

  /// The mask goes by the source's lanes.
  void place(const Lanes &results, Lanes &dst) const {
    const Predicate mask = c_.mask.forLanes(c_.a.count);
    for (int64_t i = 0; i < count; ++i) {
      if (mask[placeIn(c_.a, i)]) dst.set(placeIn(dst, i), results.bits(i));
    }
  }

private:
  const Computation &c_;
  int64_t slot_;

  int64_t placeIn(const Lanes &lanes, int64_t i) const {
    return lanes.count == count ? i : i * (lanes.count / count) + slot_;
  }
};

} // namespace

void cast(Computation &c) {
  const auto *source = std::ranges::find(kCasts, c.a.type, &CastSource::from);
  const TypeSet targets = source != std::end(kCasts) ? source->exact | source->rounded : none;
  if (!targets.contains(c.dst.type)) {
    c.step.failType(say("cannot convert {} to {}", nameOf(c.a.type), nameOf(c.dst.type)),
                    targets.empty() ? "" : say("It converts {} to {}.", nameOf(c.a.type), targets.describe()));
  }
  const bool rounds = source->rounded.contains(c.dst.type);
  Conversion conversion = conversionOf(c, rounds ? roundingOf(c) : Rounding::NearestEven);
  const bool mayOverflow = source->overflowing.contains(c.dst.type), ofCApi = c.request.isOfCApi;
  conversion.saturatesReals &= mayOverflow;
  if (!ofCApi) checkTrait(c, rounds, mayOverflow);
  // A byte of two four-bit values pairs with two 16-bit lanes.
  if (isFourBit(c.a.type) || isFourBit(c.dst.type)) (isFourBit(c.a.type) ? c.dst : c.a).joinPairs();
  const Pairing pairing(c);
  const Lanes picked = pairing.pick(c.a);
  const auto convertInto = [&](Lanes &dst) {
    Lanes results = dst.type == Type::Fp8E8M0 ? exponentsOf(picked) : pairing.convert(conversion, picked);
    if (ofCApi && mayOverflow && (f16 | bf16).contains(dst.type) && conversion.rounding != Rounding::NearestEven &&
        !conversion.saturatesReals)
      keepOverflows(pairing.convert({c.a.type, dst.type}, picked), results);
    pairing.place(results, dst);
  };
  convertInto(c.dst);

  // The C API's pages ask for CTRL to be set, because a name's mode does not count before that.
  const bool asksToSaturate = c.request.modes.saturation == abi::SatMode::SAT;
  bool &saturates = kWhole.contains(c.dst.type) ? conversion.saturatesIntegers : conversion.saturatesReals;
  const bool hasSetControl = c.call.core.block.control.bits != ControlState::kInitial;
  if (!ofCApi || !mayOverflow || hasSetControl || saturates == asksToSaturate) return;
  saturates = asksToSaturate;
  Lanes asNamed = c.dst;
  convertInto(asNamed);
  if (asNamed.bytes != c.dst.bytes) {
    c.warnOfValues(say("{} ignores the saturation mode in its name, which changes a result", c.call.api()),
                   "Clear bit 60 with asc_set_ctrl first. Until then, only integers saturate.");
  }
}

void truncate(Computation &c) {
  const Rounding rounding = roundingOf(c);
  for (int64_t lane = 0; lane < c.a.count; ++lane) roundToWhole(c.a.type, rounding, c.a[lane], c.dst[lane]);
  if (c.call.core.block.control.saturatesReals()) saturateLanes(c.dst.type, c.dst[0], c.dst.size());
}

void expOfDifference(Computation &c) {
  c.requireDstType(Type::Float);
  if (c.a.type == Type::Half) {
    c.requireApart(c.request.dst, c.request.a);
    c.requireApart(c.request.dst, c.request.b);
  }
  const Pairing pairing(c);
  const Lanes a = pairing.convert({c.a.type, Type::Float}, pairing.pick(c.a)),
              b = pairing.convert({c.a.type, Type::Float}, pairing.pick(c.b));
  pairing.place(c.elementwise("Exp", c.elementwise("Sub", a, b), b), c.dst);
}

void scaleAndCast(Computation &c) {
  c.requireDstType(Type::Half);
  c.requireApart(c.request.dst, c.request.a);
  const Pairing pairing(c);
  pairing.place(pairing.convert(conversionOf(c, Rounding::NearestAway), c.elementwise("Mul", c.a, c.b)), c.dst);
}

void carryAcrossWidths(Computation &marks, const Computation & /*values*/) {
  if (isFourBit(marks.a.type) || isFourBit(marks.dst.type)) (isFourBit(marks.a.type) ? marks.dst : marks.a).joinPairs();
  marks.b.width = marks.a.width, marks.b.count = marks.a.count;
  const Pairing pairing(marks);
  const Lanes a = pairing.pick(marks.a), b = pairing.pick(marks.b);
  Lanes results{marks.dst.type, marks.dst.width, pairing.count};
  for (int64_t lane = 0; lane < pairing.count; ++lane) results.set(lane, markOfLane(a, lane) | markOfLane(b, lane));
  pairing.place(results, marks.dst);
}

} // namespace aicore::reg
