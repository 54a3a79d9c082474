// Lane arithmetic on registers, which is built from the vector unit's.
#include "base/numeric/convert.h"
#include "base/numeric/elementary.h"
#include "base/numeric/lanes.h"
#include "base/numeric/packed_lanes.h"
#include "units/reg/computation.h"
#include "units/vector/lane_function.h"
#include "units/vector/vector_loop.h"

#include <cmath>
#include <numbers>

namespace aicore::reg {
namespace {

using abi::RegisterOp;
using simd::Doubles;

template <typename Formula> constexpr LaneKernels kPrecise = lanes::kernels<lanes::Precise<Formula>, void>();
constexpr auto kLog2 = kPrecise<decltype([](Doubles a) { return simd::ln(a) * Doubles(std::numbers::log2e); })>;
constexpr auto kLog10 = kPrecise<decltype([](Doubles a) { return simd::ln(a) * Doubles(std::numbers::log10e); })>;

Lanes run(LaneKernel kernel, const Lanes &a, const Lanes &b, bool flushes, bool saturates) {
  Lanes result{a.type, a.width, a.count};
  const Footprint whole{.runBytes = a.size()};
  const auto source = [&](const Lanes &lanes) { return LoopOperand{const_cast<uint8_t *>(lanes[0]), &whole}; };
  VectorLoop{kernel, a.type, flushes, {result[0], &whole}, source(a), source(b), saturates}.run();
  return result;
}

/// The page of Div gives the bits of its NaN. The fixed size lets the loop become a few vector instructions.
void fillNanPayloads(Lanes &floats) {
  std::array<int32_t, kRegisterBytes / 4> words;
  std::memcpy(words.data(), floats[0], kRegisterBytes);
  for (int32_t &word : words) word = (word & INT32_MAX) > 0x7f800000 ? INT32_MAX : word;
  std::memcpy(floats[0], words.data(), kRegisterBytes);
}

template <typename Test> bool hasActiveLane(const Computation &c, const Lanes &lanes, Test test) {
  for (int64_t lane = 0; lane < lanes.count; ++lane) {
    if (c.mask[lane] && test(lanes.bits(lane))) return true;
  }
  return false;
}

} // namespace

Lanes Computation::elementwise(std::string_view name, const Lanes &left, const Lanes &right) const {
  const ElementwiseOperation &operation = *findElementwise(name);
  // A mask register has no type.
  const Type type = left.type == Type::Other ? Type::UInt8 : left.type;
  const LaneFunction function(call, operation, type);
  // Only the page of Reg::Mul says that it does not saturate, and only that of asc_div warns of a zero divisor.
  if (request.op == RegisterOp::Div && request.isOfCApi && !isFloatingPoint(type) &&
      hasActiveLane(*this, right, [](uint64_t divisor) { return divisor == 0; }))
    warnOfValues(say("{} divides an integer by zero", call.api()));
  if (request.op == RegisterOp::Mul && !request.isOfCApi)
    return run(operation.kernels[static_cast<size_t>(type)], left, right, false, false);
  Lanes result = run(function.kernel, left, right, operation.mayFlushSubnormals && !request.modes.keepsSubnormals,
                     function.saturates);
  if (request.op == RegisterOp::Div && type == Type::Float) fillNanPayloads(result);
  return result;
}

bool Computation::saturates(Type type) const { return type == Type::Half && call.core.block.control.saturatesReals(); }

void Computation::saturate(Lanes &results) const {
  if (saturates(results.type)) saturateLanes(results.type, results[0], results.size());
}

void rectify(Computation &c) {
  c.dst = c.elementwise("Relu", c.a, c.b);
  if (!isFloatingPoint(c.a.type) || !c.request.isOfCApi) return;
  // The formula of asc_relu keeps what is at least 0, and so -0 but not a NaN.
  for (int64_t lane = 0; lane < c.a.count; ++lane) {
    const double value = readDouble(c.a.type, c.a[lane]);
    if (value == 0 || std::isnan(value)) c.dst.set(lane, value == 0 ? c.a.bits(lane) : 0);
  }
}

void absoluteDifference(Computation &c) { c.dst = c.elementwise("Abs", c.elementwise("Sub", c.a, c.b), c.b); }

void exclusiveOr(Computation &c) {
  for (int64_t at = 0; at < c.a.size(); ++at) c.dst.bytes[at] = c.a.bytes[at] ^ c.b.bytes[at];
}

void logarithm(Computation &c) {
  const LaneKernels &kernels = c.request.op == RegisterOp::Log2 ? kLog2 : kLog10;
  c.dst = run(kernels[static_cast<size_t>(c.a.type)], c.a, c.b, !c.request.modes.keepsSubnormals,
              c.call.core.block.control.saturatesReals());
}

void shift(Computation &c) {
  const RegisterOp op = c.request.op;
  if (op == RegisterOp::ShiftLefts || op == RegisterOp::ShiftRights) {
    c.call.requireRange("the shift", c.request.scalar, 0, INT16_MAX);
    c.b.fill(std::min(c.request.scalar, 8 * c.a.width + 1));
  } else if (!isSignedInteger(c.b.type) || c.b.width != c.a.width || c.b.count != c.a.count) {
    c.step.failType(
        say("of {} needs shifts that are signed integers of that width, not {}", nameOf(c.a.type), nameOf(c.b.type)));
  }
  if (hasActiveLane(c, c.b, [&](uint64_t places) { return places >> (8 * c.b.width - 1) != 0; }))
    c.warnOfValues(say("{} shifts by a negative amount, so its result is undefined", c.call.api()));
  c.dst =
      c.elementwise(op == RegisterOp::ShiftLeft || op == RegisterOp::ShiftLefts ? "ShiftLeft" : "ShiftRight", c.a, c.b);
}

void multiplyAndAdd(Computation &c) {
  const bool scalesDst = c.request.op == RegisterOp::MulDstAdd;
  const Lanes &factor = scalesDst ? c.old : c.b;
  c.dst = scalesDst ? c.b : c.old;
  for (int64_t lane = 0; lane < c.a.count; ++lane)
    multiplyAdd(c.a.type, c.a[lane], factor[lane], c.a.type, c.dst[lane]);
  c.saturate(c.dst);
}

void multiplyLong(Computation &c) {
  for (int64_t lane = 0; lane < c.a.count; ++lane) {
    uint64_t product = 0;
    multiplyAdd(c.a.type, c.a[lane], c.b[lane], Type::UInt64, &product);
    c.dst.set(lane, product);
    c.secondDst.set(lane, product >> 32);
  }
}

void addWithCarry(Computation &c) {
  const bool subtracts = c.request.op == RegisterOp::SubCarry;
  for (int64_t lane = 0; lane < c.a.count; ++lane) {
    const int64_t bit = lane * c.a.width;
    const uint64_t carried = c.request.carry.storage != nullptr ? c.carry.bytes[bit] : subtracts ? 1 : 0;
    const uint64_t sum = c.a.bits(lane) + (c.b.bits(lane) ^ (subtracts ? UINT32_MAX : 0)) + carried;
    c.dst.set(lane, sum);
    c.secondDst.bytes[bit] = static_cast<uint8_t>(sum >> 32);
  }
}

void compare(Computation &c) {
  std::array<uint8_t, kRegisterBytes> results{};
  compareLanes(c.variant<Relation>(), true, c.a.type, c.a[0], c.b[0], results.data(), c.a.count);
  for (int64_t lane = 0; lane < c.a.count; ++lane) c.dst.bytes[lane * kRegisterBytes / c.a.count] = results[lane];
}

void arange(Computation &c) {
  const bool decreases = c.variant<bool>();
  for (int64_t lane = 0; lane < c.a.count; ++lane) {
    const int64_t distance = decreases ? c.a.count - 1 - lane : lane;
    convert({.from = Type::Int64, .to = c.a.type, .saturatesIntegers = false}, &distance, c.b[lane]);
  }
  c.dst = run(basicOperations().add.kernels[static_cast<size_t>(c.a.type)], c.a, c.b, false, false);
  c.saturate(c.dst);
}

} // namespace aicore::reg
