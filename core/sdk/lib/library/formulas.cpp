// The formulas of the functions that work element by element. Coefficients that are not a series are Chebyshev fits.
#include <cmath>
#include <limits>
#include <numbers>

#include "formula.h"

namespace aicore::sdk::library {

namespace {

using std::numbers::pi;

constexpr abi::TypesByChip kOfReals = onBoth(kReals);
constexpr uint32_t kNumbers = kIntegers | kAllReals, kTruths = kNumbers | setOf(Type::Bool);
constexpr double kSmallest = std::numeric_limits<float>::denorm_min(), kLargest = std::numeric_limits<float>::max();
constexpr abi::Domain kOfHalf{-65504, 65504}, kUnit{-1, 1}, kFromOne{1, 65504},
    kOfAtanh{.lowest = -0.99, .highest = 0.99, .leastMagnitude = 0.001, .excludesBounds = true},
    kOfTan{.lowest = -65504, .highest = 65504, .excludesBounds = true};
constexpr int kInfinityBits = 0x7f800000;

Value nearest(Value x) { return rounded(x, RoundMode::CAST_RINT); }
Value truncated(Value x) { return rounded(x, RoundMode::CAST_TRUNC); }
Value square(Value x) { return x * x; }
Value magnitudeBits(Value x) { return abs(x).as(Type::Int32); }
Value isNotZero(Value x) { return signBitSet(-magnitudeBits(x)); }
Value isInfinite(Value x) {
  return ~signBitSet(-square(clamp(magnitudeBits(x) - kInfinityBits, -1, 1))).as(Type::Float);
}

Value exclusiveOr(Value a, Value b) {
  const Value either = a | b;
  return either & ~(a & b);
}

/// For u >= 0. The quotient puts back what 1 + u rounded away.
Value lnOfOnePlus(Value u) {
  const Value small = min(u, 1e7), sum = small + 1;
  const Value correction = (small - (sum - 1)) / sum;
  return ln(u + 1) + correction;
}

/// For -1 <= t <= 1.
Value smallArctangent(Value t) {
  return polynomial(square(t), {0.999999982, -0.333330367, 0.19991872, -0.141977978, 0.106183706, -0.0745685483,
                                0.0421376236, -0.0157312491, 0.0027662835}) *
         t;
}

/// -1 to the power of a whole number.
Value alternating(Value whole) {
  const Value half = whole * 0.5;
  return (half - floor(half)) * -4 + 1;
}

/// x - turns * pi. The pieces of pi have eight bits, so their products are exact for |x| up to 65504.
Value remainderOfTurns(Value x, Value turns) {
  for (const double piece : {0x1.92p+1, 0x1.fcp-11, -0x1.58p-20, 0x1.1p-29, 5.126688303189038e-12})
    x = x - turns * piece;
  return x;
}

Value tangent(Value x, Value, Value) {
  const Value numerator = sine(x);
  return numerator / cosine(x);
}

// The inverse functions halve their angle, which brings its tangent within 1.
Value arcsine(Value x, Value, Value) { return smallArctangent(x / (sqrt((1 - x) * (x + 1)) + 1)) * 2; }
Value arccosine(Value x, Value, Value) {
  return smallArctangent(sqrt(1 - x) / (sqrt(x + 1) + std::numbers::sqrt2)) * 4;
}
Value arctangent(Value x, Value, Value) {
  x = clamp(x, -1e9, 1e9);
  return smallArctangent(x / (sqrt(square(x) + 1) + 1)) * 2;
}

Value inverseSinh(Value x, Value, Value) {
  const Value a = abs(x), bounded = min(a, 1e9);
  return withSignOf(lnOfOnePlus(bounded / (sqrt(square(bounded) + 1) + 1) * a + a), x);
}
Value inverseCosh(Value x, Value, Value) {
  const Value excess = x - 1, root = sqrt(excess);
  return lnOfOnePlus(root * sqrt(x + 1) + excess);
}
Value inverseTanh(Value x, Value, Value) {
  const Value a = abs(x);
  return withSignOf(lnOfOnePlus(a / (1 - a) * 2) * 0.5, x);
}

/// e^a / 2, which is finite for a little longer than e^a.
Value halfExp(Value a) {
  const Value root = exp(a * 0.5);
  return root * 0.5 * root;
}

Value hyperbolicSine(Value x, Value, Value) {
  const Value a = abs(x), z = square(a);
  const Value near = polynomial(z, {1. / 6, 1. / 120, 1. / 5040, 1. / 362880, 1. / 39916800}) * z * a + a;
  const Value half = halfExp(a), far = half - 1 / half * 0.25;
  return withSignOf(where(below(a, 1), near, far), x);
}

Value hyperbolicTangent(Value x, Value, Value) {
  const Value twice = clamp(x, -10, 10) * 2, power = exp(twice);
  // The logarithm recovers the rounding error of a power that is near 1.
  const Value correction = (twice - ln(power)) * power, excess = power - 1 + correction;
  return excess / (excess + 2);
}

Value errorFunction(Value x, Value, Value) {
  const Value a = min(abs(x), 4.2), z = square(a), t = 1 / (a * 0.5 + 1);
  const Value scaled =
      polynomial(t - 0.5, {0.510791427, 0.687160236, 0.558898478, 0.14583127, -0.167882825, -0.104303544}) * t;
  const Value far = 1 - scaled * exp(-z);
  const Value near = polynomial(z, {1.12837917, -0.376126267, 0.112835947, -0.026854212, 0.00518908742, -0.000801686428,
                                    7.87587505e-05}) *
                     a;
  return withSignOf(where(below(a, 1), near, far), x);
}

Value complementaryError(Value x, Value, Value) {
  const Value a = min(abs(x), 10.2), t = 1 / (a * 0.5 + 1);
  Value tail = polynomial(t - 0.5, {0.510791348, 0.687160945, 0.558945213, 0.145741892, -0.172105812, -0.102888001,
                                    0.0984107716, 0.0452372122, -0.0718601864, 0.0182356398}) *
               t;
  // The square of `coarse` is exact, where that of `a` would cost the exponential most of its digits.
  const Value coarse = nearest(a * 256) * (1. / 256), gap = coarse - a;
  tail = tail * exp(gap * (coarse + a));
  tail = tail * exp(-square(coarse));
  return where(below(x, 0), 2 - tail, tail);
}

// Stirling's series serves from 4. The recurrence reaches down to 0, and the reflection formula below it.
Value logGamma(Value x, Value, Value) {
  const Value a = abs(x), isSmall = below(a, 4), z = a + (4 & isSmall), inverse = 1 / z;
  Value sum = polynomial(square(inverse), {1. / 12, -1. / 360, 1. / 1260, -1. / 1680}) * inverse + 0.418938533204673;
  sum = sum + (ln(z) - 1) * (z - 0.5);
  Value product = a;
  for (int i = 1; i < 4; ++i) product = product * (a + i);
  sum = sum - (ln(product) & isSmall);
  // All beyond these bounds are poles, where the infinity of the sine must not meet another.
  const Value bounded = min(a, 0x1p25), ofSine = ln(abs(smallSine((bounded - nearest(bounded)) * pi)));
  const Value reflected = 1.1447298858494 - (ofSine + ln(bounded)) - min(sum, kLargest);
  return where(below(x, 0), reflected, sum);
}

Value digamma(Value x, Value, Value) {
  const Value isNegative = below(x, 0), a = where(isNegative, 1 - x, x), inverse = 1 / (a + 4), z = square(inverse);
  Value sum = polynomial(z, {-1. / 12, 1. / 120, -1. / 252, 1. / 240}) * z;
  sum = sum + inverse * -0.5;
  sum = sum + ln(a + 4);
  for (int i = 3; i >= 0; --i) sum = sum - 1 / (i > 0 ? a + i : a);
  const Value r = x - nearest(x), ofCosine = smallSine((0.5 - abs(r)) * pi);
  const Value cotangent = ofCosine / smallSine(r * pi);
  // The two sides of a negative pole differ in sign, so the last product makes it a NaN.
  return sum - ((cotangent * pi + cotangent * 0) & isNegative);
}

/// By squaring. A negative exponent gives the quotient's whole part, and 0 for a base of 0.
Value wholePower(Value x, Value y, int exponentBits) {
  const bool isSigned = x.type == Type::Int32, isKnown = y.isConstant() && y.integer >= 0;
  const int64_t known = y.integer;
  const int bits = isKnown ? std::bit_width(static_cast<uint64_t>(known)) : exponentBits;
  x = x.as(Type::Int32);
  if (!isKnown) y = y.as(Type::UInt32);
  Value result = x * 0 + 1, base = x;
  for (int bit = 0; bit < bits; ++bit) {
    if (bit > 0) base = square(base);
    if (isKnown && (known >> bit & 1) != 0) result = result * base;
    if (isKnown) continue;
    const Value excess = base - 1;
    result = result * ((excess & signBitSet(y << (31 - bit))) + 1);
  }
  if (!isKnown && isSigned) {
    const Value isNotUnit = signBitSet(1 - square(clamp(x, -2, 2)));
    result = result & ~(isNotUnit & signBitSet(y));
  }
  return result.as(isSigned ? Type::Int32 : Type::UInt32);
}

/// In 32 bits, of which the result keeps the lowest.
Value narrowPower(Value x, Value y) {
  const Type type = x.type, narrow = unsignedLike(type), wide = type == narrow ? Type::UInt32 : Type::Int32;
  const auto widened = [&](Value value) {
    return value.isConstant() ? value.to(wide) : value.owner->record(RoundMode::CAST_NONE, wide, value);
  };
  const Value base = widened(x);
  const Value lowest =
      wholePower(base, widened(y), static_cast<int>(bitsOf(type))).as(Type::UInt32) & ((1 << bitsOf(type)) - 1);
  return lowest.owner->record(RoundMode::CAST_NONE, narrow, lowest).as(type);
}

Value power(Value x, Value y, Value) {
  if (x.type == Type::Float) return realPower(x, y, [](Value, Value, Value exponent) { return exp(exponent); });
  return isIn(x.type, kWords) ? wholePower(x, y, 32) : narrowPower(x, y);
}

Value seriesExp(Value x, Value terms, Value) {
  if (terms.integer == 0) return exp(x);
  x = clamp(x, -200, 200);
  const Value whole = floor(x), part = x - whole;
  Value sum = part * (1 / terms.real) + 1;
  for (int term = static_cast<int>(terms.integer) - 1; term > 0; --term) sum = sum * part * (1.0 / term) + 1;
  return sum * exp(whole);
}

Value hypotenuse(Value x, Value y, Value) {
  const Value a = abs(x), b = abs(y), larger = max(a, b), smaller = min(a, b);
  const Value length = sqrt(square(smaller / max(larger, kSmallest)) + 1) * larger, first = isInfinite(x);
  return where(first | isInfinite(y), HUGE_VAL, length);
}

Value sign(Value x, Value, Value) {
  if (x.type == Type::Int64) return clamp(x, -1, 1);
  const Value isNegative = below(x, 0).as(Type::Int32);
  return (isNegative - below(0, x).as(Type::Int32)).to(Type::Float);
}

/// -0 where `x` is below zero, and +0 elsewhere.
Value zeroLike(Value x) { return (clamp(x, -1, 0) + 0) * 0; }

/// Whether a bound may be the zero of this sign.
bool mayBeZero(Value bound, bool isNegative) {
  return isIn(bound.type, kAllReals) &&
         (!bound.isConstant() || (bound.real == 0 && std::signbit(bound.real) == isNegative));
}

// Max and Min put -0 below +0, but a clamp keeps an element that equals its bound. So a bound of zero gets the sign
// that loses, where the element is not beyond it.
Value atLeast(Value x, Value lowest) {
  if (!mayBeZero(lowest, false)) return max(x, lowest);
  return max(x, -(lowest.isConstant() ? zeroLike(x) : zeroLike(x) - lowest));
}
Value atMost(Value x, Value highest) { return min(x, mayBeZero(highest, true) ? zeroLike(-x) + highest : highest); }

Value swish(Value x, double slope) { return x / (exp(x * -slope) + 1); }

Value gelu(Value x, Value = {}, Value = {}) {
  return x / (exp(polynomial(square(x), {-1.59576912160573, -0.0713548162726}) * x) + 1);
}

Value piecewiseGelu(Value x, Value, Value) {
  const Value bump = square(min(abs(x) * 0.7071, 1.769) - 1.769) * -0.1444 + 0.5;
  return (withSignOf(abs(bump), x) + 0.5) * x;
}

/// 1 where a condition holds, and 0 elsewhere.
Value flagOf(Value condition) { return -condition.as(Type::Int32); }

/// 1 for a value that is not zero, as a half.
Value truthOf(Value x) {
  if (x.isConstant()) {
    x.real = x.real != 0 ? 1 : 0;
    return x.to(Type::Half);
  }
  const int64_t bits = bitsOf(x.type);
  if (bits == 8) return min(abs(x.to(Type::Half)), 1);
  if (isIn(x.type, kAllReals)) x = x.as(unsignedLike(x.type)) << 1;
  return min(abs(x.as(bits == 16   ? Type::Int16
                      : bits == 32 ? Type::Int32
                                   : Type::Int64)
                     .to(Type::Float)),
             1)
      .to(Type::Half);
}

/// For one that is a single step.
constexpr Formula bitwise(Formula::Body body) {
  return {.types = only950(kIntegers), .body = body, .leastBufferBytes = 0};
}

/// Takes no buffer, and so works in the destination.
constexpr Formula inDestination(Formula::Body body) {
  return {.types = kOfReals, .body = body, .keepsType = true, .takesOnlyNd = true, .leastBufferBytes = 0};
}

/// One bound needs no space, and two need a block at most.
constexpr Formula bounding(abi::TypesByChip types, Formula::Body body, bool asksForSpace = true) {
  return {.types = types,
          .body = body,
          .keepsType = true,
          .asksForSpace = asksForSpace,
          .leastBufferBytes = kIdleBufferBytes};
}

constexpr Formula logical(Formula::Body body) {
  return {.types = only950(kTruths), .body = body, .keepsType = true, .result = Result::Truth, .asksForSpace = false};
}

} // namespace

Value polynomial(Value x, std::initializer_list<double> coefficients) {
  const double *next = coefficients.end() - 1;
  Value sum = *next;
  while (next != coefficients.begin()) sum = sum * x + *--next;
  return sum;
}

Value withSignOf(Value magnitude, Value x) { return magnitude | (x.as(Type::UInt32) >> 31 << 31); }

Value smallSine(Value r) {
  const Value z = square(r);
  return polynomial(z, {-0.166666666, 0.00833333074, -0.000198408306, 2.75236976e-06, -2.38612523e-08}) * z * r + r;
}

Value sine(Value x, Value, Value) {
  const Value turns = nearest(x * (1 / pi)), magnitude = smallSine(remainderOfTurns(x, turns));
  return magnitude * alternating(turns);
}

Value cosine(Value x, Value, Value) {
  const Value turns = floor(x * (1 / pi)), magnitude = smallSine(-remainderOfTurns(x, turns + 0.5));
  return magnitude * alternating(turns);
}

Value realPower(Value x, Value y, Value (*magnitudeOf)(Value x, Value y, Value exponent)) {
  const Value logarithm = ln(abs(x));
  // x^0 and 1^y are 1, whatever the other is.
  Value exponent = logarithm * y;
  exponent = exponent & isNotZero(logarithm);
  exponent = exponent & isNotZero(y);
  const Value magnitude = magnitudeOf(x, y, exponent), finite = clamp(y, -0x1p25, 0x1p25);
  const Value nanUnlessWhole = sqrt(-abs(finite - nearest(finite)));
  const Value sign = alternating(finite) + nanUnlessWhole;
  return magnitude * where(below(x, 0), sign, 1);
}

#define AICORE_FORMULA(...) [](Value x, [[maybe_unused]] Value y, [[maybe_unused]] Value z) { return __VA_ARGS__; }

const Formula kSin{.types = kOfReals, .body = sine, .domain = &kOfHalf, .mayReuseSource = true},
    kCos{.types = kOfReals, .body = cosine, .domain = &kOfHalf, .mayReuseSource = true};
const Formula kTan{.types = kOfReals, .body = tangent, .domain = &kOfTan};
const Formula kAsin{.types = kOfReals, .body = arcsine, .domain = &kUnit},
    kAcos{.types = kOfReals, .body = arccosine, .domain = &kUnit},
    kAtan{.types = kOfReals, .body = arctangent, .inPlace = InPlace::SeenInUse};

const Formula kSinh{kOfReals, hyperbolicSine}, kTanh{kOfReals, hyperbolicTangent};
const Formula kCosh{kOfReals, [](Value x, Value, Value) {
                      const Value half = halfExp(abs(x));
                      return 1 / half * 0.25 + half;
                    }};
const Formula kAsinh{.types = kOfReals, .body = inverseSinh, .domain = &kOfHalf},
    kAcosh{.types = kOfReals, .body = inverseCosh, .domain = &kFromOne},
    kAtanh{.types = kOfReals, .body = inverseTanh, .domain = &kOfAtanh};

const Formula kErf{kOfReals, errorFunction}, kErfc{kOfReals, complementaryError};
const Formula kPiecewiseErf{
    .types = only950(kReals), .body = errorFunction, .algorithm = "SUBSECTION_POLYNOMIAL_APPROXIMATION"},
    kPolynomialAtan{.types = only950(kFloat),
                    .body = arctangent,
                    .inPlace = InPlace::SeenInUse,
                    .algorithm = "POLYNOMIAL_APPROXIMATION"},
    kCompensatedTanh{.types = only950(kReals), .body = hyperbolicTangent, .algorithm = "SUBSECTION_COMPENSATION"};
const Formula kLgamma{.types = kOfReals, .body = logGamma, .mayReuseSource = true},
    kDigamma{.types = kOfReals, .body = digamma, .mayReuseSource = true};
const Formula kExp{kOfReals, seriesExp};
const Formula kLog{.types = kOfReals,
                   .body = AICORE_FORMULA(ln(x)),
                   .keepsType = true,
                   .inPlace = InPlace::SeenInUse,
                   .leastBufferBytes = 0};
const Formula kLog2{.types = kOfReals, .body = AICORE_FORMULA(ln(x) * std::numbers::log2e), .leastBufferBytes = 0};
const Formula kLog10{
    .types = kOfReals, .body = AICORE_FORMULA(ln(x) * std::numbers::log10e), .keepsType = true, .leastBufferBytes = 0};
const Formula kPower{.types = onChips(kReals | setOf(Type::Int32), kReals | kBytes | kShorts | kWords),
                     .body = power,
                     .bounded = Bounded::Exponent};
const Formula kHypot{.types = only950(kAllReals), .body = hypotenuse, .sizes = EqualSizes::Always};

const Formula kCeil{
    .types = kOfReals, .body = AICORE_FORMULA(rounded(x, RoundMode::CAST_CEIL)), .bounded = Bounded::Sources};
const Formula kFloor{.types = kOfReals, .body = AICORE_FORMULA(floor(x)), .bounded = Bounded::Sources};
const Formula kRound{.types = kOfReals, .body = AICORE_FORMULA(nearest(x)), .inPlace = InPlace::Allowed},
    kRint{only950(kReals), AICORE_FORMULA(nearest(x))};
const Formula kTrunc{
    .types = kOfReals, .body = AICORE_FORMULA(truncated(x)), .inPlace = InPlace::Allowed, .bounded = Bounded::Sources},
    kFrac{.types = kOfReals, .body = AICORE_FORMULA(x - truncated(x)), .bounded = Bounded::Sources};
const Formula kFmod{.types = kOfReals,
                    .body = AICORE_FORMULA(x - truncated(x / y) * clamp(y, -kLargest, kLargest)),
                    .bounded = Bounded::Sources,
                    .sizes = EqualSizes::Always};
const Formula kSign{onChips(kReals, kReals | setOf(Type::Int64)), sign};

const Formula kAxpy{
    .types = kOfReals, .body = AICORE_FORMULA(x * y + z), .result = Result::SameOrFloat, .readsDst = true},
    kFma{only950(kReals), AICORE_FORMULA(x *y + z)};
const Formula kClampMax = bounding(kOfReals, AICORE_FORMULA(atMost(x, y)));
const Formula kClampMin = bounding(kOfReals, AICORE_FORMULA(atLeast(x, y)));
const Formula kClamp = bounding(only950(kNumbers), AICORE_FORMULA(atMost(atLeast(x, y), z)), false);

const Formula kXor{.types = onBoth(kShorts),
                   .body = AICORE_FORMULA(exclusiveOr(x, y)),
                   .sizes = EqualSizes::WithoutCount,
                   .takesOnlyNd = true};
const Formula kBitwiseXor{
    .types = only950(kIntegers), .body = AICORE_FORMULA(exclusiveOr(x, y)), .asksForSpace = false};
const Formula kBitwiseAnd = bitwise(AICORE_FORMULA(x & y));
const Formula kBitwiseOr = bitwise(AICORE_FORMULA(x | y));
const Formula kBitwiseNot = bitwise(AICORE_FORMULA(~x));

const Formula kLogicalAnd = logical(AICORE_FORMULA(min(truthOf(x), truthOf(y))));
const Formula kLogicalOr = logical(AICORE_FORMULA(max(truthOf(x), truthOf(y))));
const Formula kLogicalXor = logical(AICORE_FORMULA(abs(truthOf(x) - truthOf(y))));
const Formula kLogicalNot = logical(AICORE_FORMULA(1 - truthOf(x)));
const Formula kIsFinite{.types = only950(kAllReals),
                        .body = AICORE_FORMULA(flagOf(below(magnitudeBits(x), kInfinityBits)).to(Type::Float)),
                        .result = Result::SameOrTruth,
                        .asksForSpace = false,
                        .leastBufferBytes = 0};
const Formula kIsNan{.types = only950(kReals),
                     .body = AICORE_FORMULA(flagOf(below(kInfinityBits, magnitudeBits(x))).to(Type::Float)),
                     .result = Result::SameOrTruth};
const Formula kIsInf{.types = only950(kReals),
                     .body = AICORE_FORMULA(flagOf(isInfinite(x)).to(Type::Float)),
                     .result = Result::SameOrTruth};

const Formula kSigmoid{kOfReals, AICORE_FORMULA(1 / (exp(-x) + 1))};
const Formula kSilu = inDestination(AICORE_FORMULA(swish(x, 1))),
              kSwish = inDestination(AICORE_FORMULA(swish(x, y.real)));
const Formula kGelu{.types = kOfReals, .body = gelu, .inPlace = InPlace::Allowed, .takesOnlyNd = true},
    kFasterGelu{
        .types = kOfReals, .body = AICORE_FORMULA(swish(x, 1.702)), .inPlace = InPlace::Allowed, .takesOnlyNd = true};
const Formula kFasterGeluV2{.types = kOfReals, .body = piecewiseGelu, .inPlace = InPlace::Allowed, .takesOnlyNd = true};
const Formula kSwiGLU{.types = kOfReals, .body = AICORE_FORMULA(swish(y, z.real) * x), .takesOnlyNd = true};
const Formula kGeGLU{.types = kOfReals, .body = AICORE_FORMULA(gelu(y) * x), .takesOnlyNd = true};
const Formula kReGlu{.types = onBoth(kAllReals), .body = AICORE_FORMULA(max(y, 0) * x), .takesOnlyNd = true};

#undef AICORE_FORMULA

void sumOfXor(const Site *site, const Tensor &dst, const Tensor &src0, const Tensor &src1, const Tensor *buffer,
              int64_t count) {
  const Steps steps(site, dst.type, onBoth(setOf(Type::Int16)),
                    {{"dst", &dst}, {"src0", &src0}, {"src1", &src1}, temporary(buffer)});
  steps.requireRange("count", count, 1, std::min(Count().of(src0), Count().of(src1)));
  for (const Tensor *source : {&src0, &src1}) steps.forbidInPlace(dst, *source, 1, count);
  Scratch scratch(site, buffer, leastTermBytes(count), leastTermBytes(count));
  scratch.avoid(dst, dst.elementBytes);
  for (const Tensor *source : {&src0, &src1}) scratch.avoid(*source, 2 * count);
  scratch.open(alignUp(4 * count, kBlockBytes) + 5 * kBlockBytes);
  const Tensor terms = scratch.take(Type::Float, count), sum = scratch.take(Type::Float, 1);
  Expression expression;
  const Value a = expression.input(src0), b = expression.input(src1);
  expression.run(steps, exclusiveOr(a, b), terms, {1, count}, scratch);
  steps.reduceRows(ReduceType::SUM, sum, terms, {1, count}, terms);
  steps.move({1, 1}, dst, sum);
}

} // namespace aicore::sdk::library
