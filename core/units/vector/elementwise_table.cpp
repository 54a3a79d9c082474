// Each element-wise operation: its lane formula, and its types on the 310, the 910b and the 950.
// The manual omits the 310, which is given the types of the first training chip except where TIK says otherwise.
#include "base/numeric/elementary.h"
#include "base/numeric/lanes.h"
#include "model/operation/operation.h"

namespace aicore {
namespace {

using namespace lanes;
using namespace types;
using simd::Doubles;
using simd::Floats;

template <typename Batch> Batch zero() { return Batch(typename Batch::value_type{0}); }

// Of two equal values, AND of the bits prefers +0 and OR prefers -0. A NaN on either side makes the sum one.
Floats larger(Floats a, Floats b) { return select(a > b, a, select(b > a, b, select(a == b, a & b, a + b))); }
Floats smaller(Floats a, Floats b) { return select(a < b, a, select(b < a, b, select(a == b, a | b, a + b))); }
template <typename Integers> Integers larger(Integers a, Integers b) { return xsimd::max(a, b); }
template <typename Integers> Integers smaller(Integers a, Integers b) { return xsimd::min(a, b); }

/// Truncates. Division by zero gives all ones, and the one overflowing quotient wraps; both are assumptions.
template <typename T> T quotient(T a, T b) {
  if (b == 0) return static_cast<T>(-1);
  if (std::is_signed_v<T> && b == static_cast<T>(-1))
    return static_cast<T>(0 - static_cast<std::make_unsigned_t<T>>(a));
  return static_cast<T>(a / b);
}

/// As the manual has it, a signed value keeps its sign bit.
template <typename T> T shiftedLeft(T a, T amount) {
  using Bits = std::make_unsigned_t<T>;
  constexpr Bits kWidth = 8 * sizeof(T), kKept = std::is_signed_v<T> ? Bits{1} << (kWidth - 1) : 0;
  const auto bits = static_cast<Bits>(a), places = static_cast<Bits>(amount);
  // The page forbids a negative amount, yet gives this result for one beyond the width.
  if (places > kWidth)
    return static_cast<T>((bits & places & kKept) != 0 && static_cast<Bits>(0 - places) > kWidth ? -1 : 0);
  return static_cast<T>((bits & kKept) | ((places < kWidth ? bits << places : 0) & ~kKept));
}

template <typename T> T shiftedRight(T a, T amount) {
  constexpr size_t kWidth = 8 * sizeof(T);
  if (static_cast<std::make_unsigned_t<T>>(amount) < kWidth) return static_cast<T>(a >> amount);
  return std::is_signed_v<T> ? static_cast<T>(a >> (kWidth - 1)) : 0;
}

template <typename T> T shiftedRightRounded(T a, T amount) {
  const bool carries = std::is_signed_v<T> && amount > 0 && (shiftedRight<T>(a, amount - 1) & 1) != 0;
  return static_cast<T>(shiftedRight(a, amount) + (carries ? 1 : 0));
}

template <typename T> T limitOf(bool isLow) {
  return isLow ? std::numeric_limits<T>::min() : std::numeric_limits<T>::max();
}
template <typename T> T clampedSum(T a, T b) { return __builtin_add_overflow(a, b, &a) ? limitOf<T>(b < 1) : a; }
template <typename T> T clampedDifference(T a, T b) { return __builtin_sub_overflow(a, b, &a) ? limitOf<T>(b > 0) : a; }
template <typename T> T clampedProduct(T a, T b) {
  T product = 0;
  return __builtin_mul_overflow(a, b, &product) ? limitOf<T>((a > 0) != (b > 0)) : product;
}

constexpr auto kClampedSum = kernels<void, Scalar<decltype([](auto a, auto b) { return clampedSum(a, b); })>>();
constexpr auto kClampedDifference =
    kernels<void, Scalar<decltype([](auto a, auto b) { return clampedDifference(a, b); })>>();
constexpr auto kClampedProduct = kernels<void, Scalar<decltype([](auto a, auto b) { return clampedProduct(a, b); })>>();
constexpr auto kLeft = kernels<void, Scalar<decltype([](auto a, auto b) { return shiftedLeft(a, b); })>>();
constexpr auto kRight = kernels<void, Scalar<decltype([](auto a, auto b) { return shiftedRight(a, b); })>>();
constexpr auto kSum = kernels<Wrapping<decltype([](auto a, auto b) { return a + b; })>>();
constexpr auto kDifference = kernels<Wrapping<decltype([](auto a, auto b) { return a - b; })>>();
constexpr auto kProduct = kernels<Wrapping<decltype([](auto a, auto b) { return a * b; })>>();
constexpr auto kQuotient = kernels<Arithmetic<decltype([](Floats a, Floats b) { return a / b; })>,
                                   Scalar<decltype([](auto a, auto b) { return quotient(a, b); })>>();
constexpr auto kLarger = kernels<Arithmetic<decltype([](auto a, auto b) { return larger(a, b); })>>();
constexpr auto kSmaller = kernels<Arithmetic<decltype([](auto a, auto b) { return smaller(a, b); })>>();
constexpr auto kAnd = kernels<Bitwise<decltype([](auto a, auto b) { return a & b; })>>();
constexpr auto kOr = kernels<Bitwise<decltype([](auto a, auto b) { return a | b; })>>();
constexpr auto kNot = kernels<Bitwise<decltype([](auto a) { return ~a; })>>();
constexpr auto kSame = kernels<Bitwise<decltype([](auto a) { return a; })>>();
constexpr auto kMagnitude = kernels<Arithmetic<decltype([](auto a) { return xsimd::abs(a); })>>();
constexpr auto kNegative = kernels<Wrapping<decltype([](auto a) { return -a; })>>();
constexpr auto kRelu = kernels<Arithmetic<decltype([](auto a) { return larger(a, zero<decltype(a)>()); })>>();
// The manual's table of special values scales -0, so the sign bit decides.
constexpr auto kLeakyRelu = kernels<Arithmetic<decltype([](Floats a, Floats slope) {
                                      return select((Floats(1.0F) | (a & Floats(-0.0F))) < Floats(0.0F), a * slope, a);
                                    })>,
                                    void>();
constexpr auto kPrelu =
    kernels<Arithmetic<decltype([](Floats a, Floats slope) { return select(a > Floats(0.0F), a, a * slope); })>,
            void>();
constexpr auto kExp = kernels<Precise<decltype([](Doubles a) { return simd::exp(a); })>, void>();
constexpr auto kLn = kernels<Precise<decltype([](Doubles a) { return simd::ln(a); })>, void>();
constexpr auto kRoot = kernels<Arithmetic<decltype([](Floats a) { return xsimd::sqrt(a); })>, void>();
constexpr auto kInverseRoot =
    kernels<Precise<decltype([](Doubles a) { return Doubles(1.0) / xsimd::sqrt(a); })>, void>();
/// Beyond this source, the fast algorithm takes the root to be 0.
constexpr float kFastRootLimit = 0x1p126F;
constexpr auto kFastRoot = kernels<
    Arithmetic<decltype([](Floats a) { return select(a > Floats(kFastRootLimit), Floats(0.0F), xsimd::sqrt(a)); })>,
    void>();
constexpr auto kFastInverseRoot =
    kernels<Precise<decltype([](Doubles a) {
              return Doubles(1.0) / select(a > Doubles(kFastRootLimit), Doubles(0.0), xsimd::sqrt(a));
            })>,
            void>();
constexpr auto kInverse = kernels<Arithmetic<decltype([](Floats a) { return Floats(1.0F) / a; })>,
                                  Scalar<decltype([](auto a) { return quotient<decltype(a)>(1, a); })>>();

constexpr TypeSet kReals = f16 | f32;
constexpr TypeSet kWide = s64 | u64;
constexpr TypeSet kOn910b = kReals | s16 | s32;
constexpr TypeSet kScalarOn950 = kOn910b | bf16 | kWide;
constexpr TypesByChip kArithmeticTypes{kReals | s32, kOn910b, kReals | bf16 | integers};
constexpr TypesByChip kRealTypes{kReals, kReals, kReals};
constexpr TypesByChip kLogicTypes{s16 | u16, s16 | u16, integers};
constexpr TypesByChip kShiftTypes{none, s16 | u16 | s32 | u32, integers};
constexpr bool kFlushes = true, kExact = false;
constexpr Traits kSimple{.rate = Rate::IntegerAtHalfRate}, kTranscendental{.rate = Rate::Transcendental},
    kAccumulating{.rate = Rate::IntegerAtHalfRate, .overlap = Overlap::MayAccumulate},
    kExtreme{.overlap = Overlap::MayAccumulate}, kApproximate{.isApproximate = true},
    kMovesBits{.bits = BitFlow::Moves}, kAndsBits{.bits = BitFlow::And}, kOrsBits{.bits = BitFlow::Or};

constexpr PageRules kHarmlessIfEmpty{.mayWriteIfEmpty = false}, kShifts{.isShift = true};

constexpr ElementwiseOperation kTable[] = {
    {{"Abs", "dst = |src|", {kReals, kReals, kOn910b | s8 | s64}, kSimple}, kMagnitude, {.onComplex = '|'}},
    {{"Exp", "dst = e to the power of src", {f16, kReals, kReals}, kTranscendental}, kExp, {}, kFlushes},
    {{"Ln", "dst = the natural logarithm of src", kRealTypes, kTranscendental}, kLn, {}, kFlushes},
    {{"Neg", "dst = -src", {none, none, kOn910b | s8 | s64}, kSimple}, kNegative, kHarmlessIfEmpty},
    {{"Not", "dst = src with every bit inverted", {s16 | u16, s16 | u16, integers | kReals}, kMovesBits}, kNot},
    {{"Reciprocal", "dst = 1 / src", {kReals, kReals, kReals | kWide}, kApproximate},
     kInverse,
     {Signs::NonZero},
     kFlushes},
    {{"Relu", "dst = max(src, 0)", {f16, kReals | s32, kReals | s32 | s64}}, kRelu},
    {{"Rsqrt", "dst = 1 / sqrt(src)", kRealTypes, kApproximate},
     kInverseRoot,
     {Signs::Positive},
     kFlushes,
     nullptr,
     &kFastInverseRoot},
    // Its page also leaves 0 open, but elsewhere gives it a root.
    {{"Sqrt", "dst = sqrt(src)", kRealTypes, kTranscendental},
     kRoot,
     {Signs::NonNegative, Signs::Positive},
     kFlushes,
     nullptr,
     &kFastRoot},

    {{"Add", "dst = src0 + src1", kArithmeticTypes, kAccumulating}, kSum, {.onComplex = '+'}, kExact, &kClampedSum},
    {{"And", "dst = the bitwise AND of src0 and src1", kLogicTypes, kAndsBits}, kAnd},
    {{"Div", "dst = src0 / src1", {kReals, kReals, kOn910b | u16 | u32 | kWide}, kTranscendental},
     kQuotient,
     {.onComplex = '/', .secondSourceInCApi = Signs::NonZero},
     kFlushes},
    {{"Max", "dst = max(src0, src1)", kArithmeticTypes, kExtreme}, kLarger},
    {{"Min", "dst = min(src0, src1)", kArithmeticTypes, kExtreme}, kSmaller},
    {{"Mul", "dst = src0 * src1", {kReals | s32, kOn910b, kScalarOn950 | u16 | u32}, kAccumulating},
     kProduct,
     {.onComplex = '*'},
     kExact,
     &kClampedProduct},
    {{"Or", "dst = the bitwise OR of src0 and src1", kLogicTypes, kOrsBits}, kOr},
    {{"Prelu", "dst = src0, times src1 where src0 is not positive", {none, none, kReals}}, kPrelu, kHarmlessIfEmpty},
    {{"Sub", "dst = src0 - src1", kArithmeticTypes, kAccumulating},
     kDifference,
     {.onComplex = '-'},
     kExact,
     &kClampedDifference},

    {{"Adds", "dst = src + scalar", {kReals, kOn910b, kScalarOn950 | s8 | u8}, kSimple, s32},
     kSum,
     {.onComplex = '+'},
     kExact,
     &kClampedSum},
    {{"Ands", "dst = the bitwise AND of src and scalar", {none, none, s16 | u16 | kWide}, kAndsBits},
     kAnd,
     kHarmlessIfEmpty},
    {{"Divs", "dst = src / scalar", {none, none, kReals | kWide}, kTranscendental},
     kQuotient,
     {.onComplex = '/'},
     kFlushes},
    // The C API's formula scales +0 too.
    {{"LeakyRelu", "dst = src, times scalar where src is negative", {none, kReals, kReals}},
     kLeakyRelu,
     {.kernelsInCApi = &kPrelu}},
    {{"Maxs", "dst = max(src, scalar)", {none, kOn910b, kScalarOn950 | s8 | u8}}, kLarger},
    {{"Mins", "dst = min(src, scalar)", {none, kOn910b, kScalarOn950 | s8 | u8}}, kSmaller},
    {{"Muls", "dst = src * scalar", {kReals, kOn910b, kScalarOn950}, kSimple},
     kProduct,
     {.onComplex = '*'},
     kExact,
     &kClampedProduct},
    {{"Ors", "dst = the bitwise OR of src and scalar", {none, none, s16 | u16 | kWide}, kOrsBits},
     kOr,
     kHarmlessIfEmpty},
    {{"ShiftLeft", "dst = src shifted left; a signed value keeps its sign", kShiftTypes}, kLeft, kShifts},
    {{"ShiftRight", "dst = src shifted right, arithmetically if it is signed", kShiftTypes}, kRight, kShifts},
    {{"Subs", "dst = src - scalar", {none, none, kScalarOn950}, kSimple},
     kDifference,
     {.onComplex = '-'},
     kExact,
     &kClampedDifference},

    {{"Duplicate",
      "dst = scalar",
      {kOn910b | u16 | u32, kOn910b | u16 | u32 | bf16, integers | kReals | bf16 | Type::Bool | fp4 | fp8 | c32 | c64},
      kMovesBits},
     kSame},
    {{"Copy",
      "dst = src, from UB to UB, with a mask and strides",
      {none, kOn910b | u16 | u32 | bf16, integers | kReals | bf16 | fp4 | fp8},
      kMovesBits},
     kSame,
     kHarmlessIfEmpty},
};

} // namespace

constexpr ElementwiseOperation kRoundedShiftRight{
    {"ShiftRight", "", kShiftTypes},
    kernels<void, Scalar<decltype([](auto a, auto b) { return shiftedRightRounded(a, b); })>>(),
    kShifts};

constexpr ElementwiseOperation kExpm1{
    {"Expm1", "dst = e to the power of src, less 1", {f16, f16, f16}, kTranscendental},
    kernels<Precise<decltype([](Doubles a) { return simd::exp(a) - Doubles(1.0); })>, void>()};

std::span<const ElementwiseOperation> elementwiseOperations() { return kTable; }

} // namespace aicore
