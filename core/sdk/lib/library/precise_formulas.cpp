// The 950's algorithms that keep their precision where the usual formulas lose it.
#include <cmath>
#include <numbers>

#include "formula.h"

namespace aicore::sdk::library {
namespace {

constexpr abi::Domain kOfUsualSine{.lowest = -65504, .highest = 65504, .operand = nullptr};

Value longConstant(uint64_t bits) {
  Value constant;
  constant.integer = static_cast<int64_t>(bits);
  return constant;
}

/// The first 12 bits, so that the product of two is exact.
Value leading(Value x) { return (x.as(Type::UInt32) >> 12 << 12).as(Type::Float); }
/// For a whole number from -126 to 127.
Value twoToThe(Value whole) { return ((whole + 127).to(Type::Int32) << 23).as(Type::Float); }

/// The sine of `x` and some quarter turns, for a multiple of 2^-8. Each 24 bits of `x` give their share of a turn in
/// units of 2^-64, in integers that wrap at a whole turn.
Value sineOfLarge(Value x, uint64_t quarters) {
  // What 2^(24 i - 8) radians leave of a turn.
  constexpr uint64_t kShares[]{0x0028be60db939105, 0x60db9391054a7f0a, 0x91054a7f09d5f47d,
                               0x7f09d5f47d4d3770, 0xf47d4d377036d8a5, 0x377036d8a5664f11},
      kQuarter = uint64_t{1} << 62;
  Value turn = longConstant(quarters * kQuarter);
  for (int i = 5; i >= 0; --i) {
    const Value digit = rounded(x * std::ldexp(1, 8 - 24 * i), RoundMode::CAST_TRUNC);
    x = x - digit * std::ldexp(1, 24 * i - 8);
    turn = digit.to(Type::Int64) * longConstant(kShares[i]) + turn;
  }
  // An infinity has left a NaN in `x`, and any other number 0.
  const Value magnitude = smallSine((turn + turn).to(Type::Float) * (std::numbers::pi * 0x1p-64) + x);
  return where(signBitSet((turn + longConstant(kQuarter)).to(Type::Float)), -magnitude, magnitude);
}

template <Formula::Body usual, uint64_t quarters> Value ofAnyAngle(Value x, Value, Value) {
  const Value near = usual(x, {}, {}), far = sineOfLarge(x, quarters);
  return where(below(kOfUsualSine.highest, abs(x)), far, near);
}

/// Corrects the rounded `exponent` by one that is computed in pairs of floats.
Value preciseMagnitude(Value x, Value y, Value exponent) {
  constexpr double kLn2Head = 0.693359375;
  x = x.as(Type::Float), y = y.as(Type::Float);
  const Value a = abs(x), twos = rounded(clamp(ln(a), -104, 89) * std::numbers::log2e, RoundMode::CAST_RINT);
  const Value half = floor(twos * 0.5), scaled = a * twoToThe(-half), m = scaled * twoToThe(half - twos);
  // ln m is twice the inverse hyperbolic tangent of s = (m - 1) / (m + 1).
  const Value excess = m - 1, sum = m + 1, sumHead = leading(sum), sHead = leading(excess / sum);
  const Value lost = m - (sum - 1), sumTail = sum - sumHead + lost, rest = excess - sHead * sumHead;
  const Value sTail = (rest - sHead * sumTail) / sum, s = sHead + sTail, z = s * s;
  Value tail = polynomial(z, {1. / 3, 1. / 5, 1. / 7, 1. / 9, 1. / 11}) * z * s + sTail;
  tail = tail * 2;
  tail = tail + twos * (std::numbers::ln2 - kLn2Head);
  const Value ofTwos = twos * kLn2Head, ofRest = sHead * 2, head = leading(ofTwos + ofRest + tail);
  tail = ofTwos - head + ofRest + tail;
  const Value yHead = leading(y);
  Value error = yHead * head - exponent;
  error = error + (y - yHead) * head;
  error = error + y * tail;
  // Zeros and infinities give a NaN here, and need no correction.
  error = error & below(abs(error), 0x1p-10);
  return (error + 1) * exp(exponent);
}

/// Each round takes from `x` a multiple of `y` that has 11 bits, so every product and difference is exact.
Value exactRemainder(Value x, Value y, Value) {
  // Floats span 277 powers of two, and a round removes 9 or more.
  constexpr int kRounds = 32;
  const Value divisor = abs(y), ofDivisor = ln(divisor);
  Value rest = abs(x);
  for (int round = 0; round < kRounds; ++round) {
    const Value twos = clamp(floor((ln(abs(rest)) - ofDivisor) * std::numbers::log2e) - 10, 0, 270);
    const Value third = floor(twos * (1. / 3)), factor = twoToThe(third), most = divisor * factor * factor;
    const Value unit = most * twoToThe(twos - third * 2), head = leading(unit);
    const Value times = rounded(rest / unit, RoundMode::CAST_TRUNC);
    rest = rest - times * head;
    rest = rest - times * (unit - head);
  }
  rest = rest + (divisor & below(rest, 0));
  return where(below(abs(x), divisor), x, withSignOf(rest, x));
}

} // namespace

const Formula kSinOfAny{
    .types = only950(kReals), .body = sine, .domain = &kOfUsualSine, .beyondDomain = ofAnyAngle<sine, 0>},
    kCosOfAny{.types = only950(kReals), .body = cosine, .domain = &kOfUsualSine, .beyondDomain = ofAnyAngle<cosine, 1>};
const Formula kPrecisePower{.types = only950(kAllReals),
                            .body = [](Value x, Value y, Value) { return realPower(x, y, preciseMagnitude); },
                            .algorithm = "DOUBLE_FLOAT_TECH"};
const Formula kExactFmod{.types = only950(kFloat),
                         .body = exactRemainder,
                         .algorithm = "ITERATION_COMPENSATION",
                         .sizes = EqualSizes::Always};

void checkRounds(const Site *site, const Tensor &src0, const Tensor &src1, Count count, int64_t rounds) {
  constexpr int64_t kBitsPerRound = 24, kWidestGap = 254;
  if (kBitsPerRound * rounds >= kWidestGap || abi::aicore_core_query(site, abi::CoreQuery::IsVector) == 0) return;
  const auto *dividends = reinterpret_cast<const float *>(abi::aicore_address(site, &src0)),
             *divisors = reinterpret_cast<const float *>(abi::aicore_address(site, &src1));
  for (int64_t i = 0; i < std::min({count.of(src0), Count().of(src0), Count().of(src1)}); ++i) {
    const double gap = std::logb(dividends[i]) - std::max(std::logb(divisors[i]), -127.0F);
    if (!std::isfinite(gap) || divisors[i] == 0 || gap <= static_cast<double>(kBitsPerRound * rounds)) continue;
    return abi::failWith(site, abi::Fault::ParameterRange,
                         "the exponents of element {} of {}'s sources differ by {}, but iterationNum covers {}",
                         {i, site->api, static_cast<int64_t>(gap), kBitsPerRound * rounds}, "", abi::Outcome::Warning);
  }
}

void sineAndCosine(const Site *site, const Tensor &sines, const Tensor &cosines, const Tensor &src,
                   const Tensor *buffer, Count count) {
  const Argument angles{&src, src.type};
  // Each pass knows only its own result, and must keep its temporaries off the other.
  Tensor room = buffer != nullptr ? *buffer : Tensor();
  for (const Tensor *result : {&sines, &cosines}) {
    if (buffer != nullptr && result->offset - room.offset >= kLeastBufferBytes)
      room.bytes = std::min(room.bytes, result->offset - room.offset);
  }
  Scratch whole(site, buffer, 0, INT64_MAX, Scratch::Reach::Operand);
  whole.avoid({{&sines, count.of(src)}, {&cosines, count.of(src)}});
  if (buffer != nullptr) buffer = &room;
  // Whichever result replaces the angles must come last.
  const bool sinesLast = sines.offset == src.offset;
  if (!sinesLast) compute(site, kSinOfAny, sines, {angles}, buffer, count);
  compute(site, kCosOfAny, cosines, {angles}, buffer, count);
  if (sinesLast) compute(site, kSinOfAny, sines, {angles}, buffer, count);
  whole.advise();
}

} // namespace aicore::sdk::library
