// Every operation's SIMD loop, for every type that any chip allows, against a plain formula.
#include <doctest/doctest.h>

#include <cstring>
#include <map>

#include "model/operation/operation.h"
#include "support/plain_float.h"
#include "support/random.h"

using namespace aicore;
using namespace aicore::test;

namespace {

__extension__ using Int128 = __int128;

double larger(double a, double b) {
  return std::isnan(a) || std::isnan(b) ? NAN : a == b ? (std::signbit(a) ? b : a) : std::max(a, b);
}

struct Formula {
  double (*real)(double, double) = nullptr;
  Int128 (*integer)(Int128, Int128) = nullptr;
};

// A real formula works in double, which is wide enough that rounding twice changes nothing.
const std::map<std::string_view, Formula> kFormulas{
    {"Abs", {[](double a, double) { return std::abs(a); }, [](Int128 a, Int128) { return a < 0 ? -a : a; }}},
    {"Exp", {[](double a, double) { return std::exp(a); }}},
    {"Ln", {[](double a, double) { return std::log(a); }}},
    {"Neg", {[](double a, double) { return -a; }, [](Int128 a, Int128) { return -a; }}},
    {"Not", {nullptr, [](Int128 a, Int128) { return ~a; }}},
    {"Reciprocal", {[](double a, double) { return 1 / a; }, [](Int128 a, Int128) { return a == 0 ? -1 : 1 / a; }}},
    {"Relu", {[](double a, double) { return larger(a, 0); }, [](Int128 a, Int128) { return a < 0 ? 0 : a; }}},
    {"Rsqrt", {[](double a, double) { return 1 / std::sqrt(a); }}},
    {"Sqrt", {[](double a, double) { return std::sqrt(a); }}},
    {"Add", {[](double a, double b) { return a + b; }, [](Int128 a, Int128 b) { return a + b; }}},
    {"And", {nullptr, [](Int128 a, Int128 b) { return a & b; }}},
    {"Div", {[](double a, double b) { return a / b; }, [](Int128 a, Int128 b) { return b == 0 ? -1 : a / b; }}},
    {"Max", {larger, [](Int128 a, Int128 b) { return a > b ? a : b; }}},
    {"Min", {[](double a, double b) { return -larger(-a, -b); }, [](Int128 a, Int128 b) { return a < b ? a : b; }}},
    {"Mul",
     {[](double a, double b) { return a * b; },
      [](Int128 a, Int128 b) { return Int128{static_cast<uint64_t>(a) * static_cast<uint64_t>(b)}; }}},
    {"Or", {nullptr, [](Int128 a, Int128 b) { return a | b; }}},
    {"Sub", {[](double a, double b) { return a - b; }, [](Int128 a, Int128 b) { return a - b; }}},
    {"LeakyRelu", {[](double a, double slope) { return std::signbit(a) ? a * slope : a; }}},
    {"Prelu", {[](double a, double slope) { return a > 0 ? a : a * slope; }}},
    {"Copy", {nullptr, [](Int128 a, Int128) { return a; }}},
    {"Duplicate", {nullptr, [](Int128 a, Int128) { return a; }}},
};

/// An operation with a scalar has the formula of its namesake.
const Formula &formulaOf(std::string_view name) {
  return kFormulas.at(kFormulas.contains(name) ? name : name.substr(0, name.size() - 1));
}

uint64_t plainResult(const Formula &formula, Type type, uint64_t a, uint64_t b) {
  if (isFloatingPoint(type) && formula.real != nullptr) {
    const PlainFormat format = type == Type::Half ? kPlainHalf : type == Type::BFloat16 ? kPlainBFloat16 : kPlainFloat;
    return format.encode(formula.real(format.decode(a), format.decode(b)));
  }
  const int64_t unusedBits = 64 - 8 * sizeOf(type);
  const bool isSigned = nameOf(type).starts_with("int");
  const auto widen = [&](uint64_t bits) {
    return isSigned ? Int128{static_cast<int64_t>(bits << unusedBits) >> unusedBits} : Int128{bits};
  };
  return static_cast<uint64_t>(formula.integer(widen(a), widen(b))) << unusedBits >> unusedBits;
}

/// Random bits, with many values near 1 and many edge cases.
uint64_t interesting(Random &random, int64_t bytes) {
  const uint64_t top = uint64_t{1} << (8 * bytes - 1), all = top | (top - 1);
  const uint64_t moderate = (random.bits() & (top | (top / 16 - 1))) | (random.chance() ? top / 2 : top / 2 - top / 16);
  const uint64_t edge =
      random.oneOf<uint64_t>({0, 1, top, top - 1, all, 0x7c00 & all, 0xfc00 & all, 0x7f800000 & all, 0xff800000 & all});
  return random.oneOf({random.bits() & all, moderate, moderate, edge});
}

int countWrongLanes(const ElementwiseOperation &operation, Type type, Random &random) {
  const int64_t bytes = sizeOf(type), count = bytes == 2 ? 65536 : 16384;
  std::vector<uint64_t> left(count), right(count);
  std::vector<uint8_t> a(count * bytes), b(a.size()), result(a.size());
  for (int64_t i = 0; i < count; ++i) {
    left[i] = bytes == 2 ? i : interesting(random, bytes);
    right[i] = interesting(random, bytes);
    std::memcpy(&a[i * bytes], &left[i], bytes);
    std::memcpy(&b[i * bytes], &right[i], bytes);
  }
  operation.kernels[static_cast<size_t>(type)](result.data(), {a.data(), kLaneBatchBytes}, {b.data(), kLaneBatchBytes},
                                               result.size());
  const Formula &formula = formulaOf(operation.name);
  int wrong = 0;
  for (int64_t i = 0; i < count; ++i) {
    const uint64_t wanted = plainResult(formula, type, left[i], right[i]);
    wrong += std::memcmp(&result[i * bytes], &wanted, bytes) == 0 ? 0 : 1;
  }
  return wrong;
}

} // namespace

TEST_CASE("each lane kernel is bit-equal to its plain formula") {
  Random random(2);
  for (const ElementwiseOperation &operation : elementwiseOperations()) {
    const TypeSet types = operation.types.on310 | operation.types.on910b | operation.types.on950;
    for (size_t index = 0; index < kTypeCount; ++index) {
      const auto type = static_cast<Type>(index);
      // Shifts depend on the width, and have a test of their own.
      if (!types.contains(type) || operation.name.starts_with("Shift")) continue;
      INFO(std::string(operation.name), " on ", std::string(nameOf(type)));
      CHECK(countWrongLanes(operation, type, random) == 0);
    }
  }
}

TEST_CASE("shifts and saturating arithmetic equal their plain formulas for every integer type") {
  Random random(3);
  for (const Type type :
       {Type::Int8, Type::UInt8, Type::Int16, Type::UInt16, Type::Int32, Type::UInt32, Type::Int64, Type::UInt64}) {
    const int64_t bytes = sizeOf(type), width = 8 * bytes;
    const bool isSigned = nameOf(type).starts_with("int");
    const Int128 modulus = Int128{1} << width, lowest = isSigned ? -modulus / 2 : 0, highest = lowest + modulus - 1;
    const auto valueOf = [&](uint64_t bits) { return bits > highest ? bits - modulus : Int128{bits}; };
    const auto run = [&](const LaneKernels &kernels, uint64_t a, uint64_t b) {
      std::array<uint64_t, 2> left{a}, right{b}, result{};
      const auto source = [](const auto &lanes) {
        return LaneSource{reinterpret_cast<const uint8_t *>(lanes.data()), 0};
      };
      kernels[static_cast<size_t>(type)](reinterpret_cast<uint8_t *>(result.data()), source(left), source(right),
                                         kLaneBatchBytes);
      return valueOf(result[0] & static_cast<uint64_t>(modulus - 1));
    };
    int wrong = 0;
    for (int trial = 0; trial < 2000; ++trial) {
      const uint64_t a = interesting(random, bytes), b = interesting(random, bytes),
                     places = random.between(0, width + 2);
      const Int128 x = valueOf(a), y = valueOf(b);
      const Int128 low = places > 63 ? 0 : Int128{a << places} & highest, left = static_cast<int64_t>(places) > width
                                                                                     ? 0
                                                                                 : x < 0 ? low + lowest
                                                                                         : low;
      wrong += run(findElementwise("ShiftLeft")->kernels, a, places) != left ? 1 : 0;
      wrong += run(findElementwise("ShiftRight")->kernels, a, places) != x >> places ? 1 : 0;
      wrong += run(kRoundedShiftRight.kernels, a, places) != (x + (isSigned ? (Int128{1} << places) / 2 : 0)) >> places
                   ? 1
                   : 0;
      wrong += run(*basicOperations().add.saturating, a, b) != std::clamp(x + y, lowest, highest) ? 1 : 0;
      wrong += run(*basicOperations().sub.saturating, a, b) != std::clamp(x - y, lowest, highest) ? 1 : 0;
      const Int128 product = !isSigned && y != 0 && x > highest / y ? highest : std::clamp(x * y, lowest, highest);
      wrong += run(*basicOperations().mul.saturating, a, b) != product ? 1 : 0;
    }
    INFO(std::string(nameOf(type)));
    CHECK(wrong == 0);
  }
}
