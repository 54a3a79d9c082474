// Quantisation in which the elements of a tensor, a column, a row or a group share a scale. It works in float.
#include <array>

#include "expression.h"

namespace aicore::sdk::library {
namespace {

using enum ScalingPolicy;

constexpr uint32_t kFourBitReals = setOf(Type::Fp4E2M1, Type::Fp4E1M2),
                   kQuantised = setOf(Type::Int8, Type::Fp8E4M3, Type::Fp8E5M2, Type::HiFloat8);

void checkTypes(const Steps &steps, const SharedScales &call) {
  const bool isFiner = call.policy == PER_TOKEN || call.policy == PER_GROUP, isOlder = call.count.value != Count::kAll,
             quantises = call.direction == Scaling::Quantise;
  const Type narrow = quantises ? call.dst.type : call.src.type, real = quantises ? call.src.type : call.dst.type;
  uint32_t reals = kAllReals, scales = setOf(real, Type::Float);
  if (call.direction == Scaling::Dequantise) {
    steps.requireType(narrow, setOf(Type::Int32) | (isFiner ? kFloat : 0));
    if (!isFiner) scales = real == Type::Half ? setOf(Type::UInt64) : setOf(Type::Float, Type::BFloat16);
    if (call.policy == PER_TENSOR) reals = setOf(Type::Float, Type::BFloat16);
  } else {
    steps.requireType(narrow, kQuantised | (call.policy == PER_GROUP ? kFourBitReals : 0));
    const bool isFourBit = isIn(narrow, kFourBitReals);
    if (!quantises && (isFourBit || !isFiner)) scales = setOf(isFourBit ? Type::Fp8E8M0 : real);
    if (quantises ? isFourBit && isOlder : isFourBit || !isFiner) reals &= ~kFloat;
  }
  steps.requireType(real, reals);
  if ((call.scale.tensor == nullptr) != (call.policy == PER_TENSOR))
    abi::failWith(steps.site, abi::Fault::WrongType,
                  "the scale of {} is a number for PER_TENSOR, and a tensor otherwise", {steps.site->api});
  steps.requireType(call.scale.type, scales);
  // Where the pages say that an offset has no effect, it may be of any kind.
  if (!call.hasOffset && (isOlder || call.direction == Scaling::Dequantise || isIn(narrow, kFourBitReals))) return;
  if (call.offset.tensor != nullptr ? call.policy == PER_TENSOR : call.policy != PER_TENSOR && !quantises)
    abi::failWith(steps.site, abi::Fault::WrongType,
                  "the offset of {} is a number for PER_TENSOR, and a tensor otherwise", {steps.site->api}, "",
                  call.hasOffset ? abi::Outcome::Stop : abi::Outcome::Warning);
  if (call.hasOffset) steps.requireType(call.offset.type, setOf(call.scale.type));
}

/// For each element, which scale is its own, and how many there are.
std::pair<Value, int64_t> placesOf(Expression &expression, const SharedScales &call) {
  const auto [m, n] = call.extent;
  if (call.policy == PER_TENSOR) return {};
  const Value index = expression.column(), row = quotient(index, n);
  if (call.policy == PER_TOKEN) return {row, m};
  const Value column = index - row * double(n);
  if (call.policy == PER_CHANNEL) return {column, n};
  if (call.groupAxis == 0) return {quotient(row, call.groupSize) * double(n) + column, ceilDiv(m, call.groupSize) * n};
  const int64_t groups = ceilDiv(n, call.groupSize);
  return {row * double(groups) + quotient(column, call.groupSize), m * groups};
}

/// A power of two is its byte as a float's exponent. Bytes are gathered in pairs.
Value powerAt(Expression &expression, const Tensor &table, int64_t count, Value place) {
  const Value pair = quotient(place, 2), isSecond = place - pair * 2.0;
  const Value word = expression.lookUp(as(table, Type::Int16), ceilDiv(count, 2), pair).to(Type::Float);
  const Value shifted = floor(word * (1.0 - isSecond * (255.0 / 256)));
  return ((shifted - floor(shifted * (1.0 / 256)) * 256.0).to(Type::Int32) << 23).as(Type::Float);
}

/// AscendQuant's page reserves its buffer, so a program may pass one that is empty or holds an operand.
bool canWorkIn(const SharedScales &call) {
  if (call.buffer == nullptr || call.buffer->position == abi::Position::MAX || call.buffer->bytes < kLeastBufferBytes)
    return false;
  return std::ranges::none_of(std::array{&call.dst, &call.src, call.scale.tensor, call.offset.tensor},
                              [&](const Tensor *operand) {
                                return operand != nullptr && overlaps(*call.buffer, kLeastBufferBytes, *operand, 1);
                              });
}

/// As bfloat16, whose last bit is set if any was dropped, so that a second rounding gives what one alone would.
Value roundedToOdd(Value value) {
  const Value bits = value.as(Type::Int32), sticky = ((bits & 0xffff) + 0xffff) & 0x10000;
  return value.owner->record(RoundMode::CAST_TRUNC, Type::BFloat16, (bits | sticky).as(Type::Float));
}

Value narrowed(Value value, Type type, RoundMode mode) {
  // A mode that a type lacks falls back to its default.
  const RoundMode common = mode >= RoundMode::CAST_RINT && mode <= RoundMode::CAST_TRUNC ? mode : RoundMode::CAST_RINT;
  if (type == Type::Int8) return rounded(value, common);
  if (isIn(type, kFourBitReals)) return value.owner->record(common, type, roundedToOdd(value));
  return type == Type::HiFloat8 && mode == RoundMode::CAST_HYBRID ? value.owner->record(mode, type, value) : value;
}

} // namespace

void applyScales(const Site *site, SharedScales call) {
  const bool isOlder = call.count.value != Count::kAll, isAscendQuant = isOlder && call.direction == Scaling::Quantise;
  if (isAscendQuant && !canWorkIn(call)) call.buffer = nullptr;
  const Steps steps(site, Type::Float, onChips(0, kFloat),
                    {{"dst", &call.dst},
                     {"src", &call.src},
                     {"scale", call.scale.tensor},
                     {"offset", call.offset.tensor},
                     temporary(call.buffer)});
  const bool isFourBit = isIn(call.dst.type, kFourBitReals) || isIn(call.src.type, kFourBitReals);
  steps.requireRange("policy", static_cast<int64_t>(call.policy),
                     static_cast<int64_t>(isOlder ? PER_TOKEN : PER_TENSOR), static_cast<int64_t>(PER_GROUP));
  if (isOlder && call.hasOffset && call.direction == Scaling::Dequantise) reportReserved(site, "hasOffset");
  if (isOlder && (isFourBit || call.direction == Scaling::Dequantise)) call.hasOffset = false;
  if (isFourBit || call.direction == Scaling::Dequantise) steps.requireRange("hasOffset", call.hasOffset ? 1 : 0, 0, 0);
  checkTypes(steps, call);
  if (!isAscendQuant) steps.forbidInPlace(call.dst, call.src);
  if (!isOlder || call.direction == Scaling::Dequantise) steps.adviseMatrix(call.src);
  auto &[m, n] = call.extent;
  steps.requireRange("m", m, 0);
  steps.requireRange("n", n, 1, kMostElements / std::max<int64_t>(m, 1));
  steps.requireMultiple("n", n, std::max(perBlock(call.dst.type), perBlock(call.src.type)));
  if (isOlder) {
    steps.requireMultiple("calCount", call.count.value, n);
    steps.adviseRange("calCount", call.count.value, 0, m * n);
    m = std::min(m, call.count.value / n);
  }
  if (call.policy == PER_GROUP) {
    steps.requireRange("kDim", call.groupAxis, 0, 1);
    steps.requireRange("groupSize", call.groupSize, 1);
    steps.requireMultiple("groupSize", call.groupSize, 32);
  }
  Expression expression;
  const std::pair<Value, int64_t> places = placesOf(expression, call);
  const auto shared = [&](const Argument &given) {
    const auto &[place, count] = places;
    if (given.tensor == nullptr || call.policy == PER_TENSOR) return expression.input(given).to(Type::Float);
    if (given.type == Type::Fp8E8M0) return powerAt(expression, *given.tensor, count, place);
    // The low half of a 64-bit scale is a float.
    if (given.type == Type::UInt64) return expression.lookUp(as(*given.tensor, Type::Float), 2 * count, place * 2.0);
    return expression.lookUp(*given.tensor, count, place).to(Type::Float);
  };
  Value result = expression.input(View(call.src));
  if (isIn(call.src.type, kFourBitReals)) result = expression.record(RoundMode::CAST_NONE, Type::BFloat16, result);
  result = result.to(Type::Float);
  if (call.hasOffset && call.direction == Scaling::AntiQuantise) result = result + shared(call.offset);
  result = result * shared(call.scale);
  if (call.hasOffset && call.direction == Scaling::Quantise) result = result + shared(call.offset);
  if (call.direction == Scaling::Quantise) result = narrowed(result, call.dst.type, call.mode);
  Scratch scratch(site, call.buffer, isAscendQuant ? 0 : kLeastBufferBytes,
                  std::max({bytesIn(call.src.type, m * n), bytesIn(call.dst.type, m * n), kLeastBufferBytes}));
  if (isAscendQuant) scratch.allowReserved();
  expression.run(steps, result, call.dst, {1, m * n}, scratch);
}

} // namespace aicore::sdk::library
