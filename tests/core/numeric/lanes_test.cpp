// Every operation's SIMD loop, for every type that any chip allows, against a plain formula.
#include <doctest/doctest.h>

#include <cstring>
#include <map>

#include "support/plain_float.h"
#include "support/random.h"
#include "units/operation.h"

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
      if (!types.contains(type)) continue;
      INFO(std::string(operation.name), " on ", std::string(nameOf(type)));
      CHECK(countWrongLanes(operation, type, random) == 0);
    }
  }
}
