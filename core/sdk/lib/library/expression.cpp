#include "expression.h"

#include <bit>

namespace aicore::sdk::library {
namespace {

using OperationKind = Operation::Kind;

/// The types that both chips take a scalar for, and bfloat16, in which only the 950 computes.
constexpr uint32_t kWithScalars = kAllReals | setOf(Type::Int16, Type::Int32);

Expression &ownerOf(const Value &a, const Value &b) { return a.owner != nullptr ? *a.owner : *b.owner; }
Type typeOf(const Value &a, const Value &b) { return a.isConstant() && b.owner != nullptr ? b.type : a.type; }

Value unary(const Operation &operation, Value a) { return a.owner->record(operation, a.type, a); }

Value ofLanes(const Operation &operation, Value a, Value b) {
  Expression &owner = ownerOf(a, b);
  const Type type = typeOf(a, b);
  a = owner.filled(a, type);
  b = owner.filled(b, type);
  return owner.record(operation, type, a, &b);
}

Value commuting(const char *name, const char *withScalar, Value a, Value b) {
  if (a.isConstant() && b.owner != nullptr) std::swap(a, b);
  if (!b.isConstant() || !isIn(a.type, kWithScalars)) return ofLanes(name, a, b);
  return a.owner->record(withScalar, a.type, a, &b);
}

Value shifted(OperationKind kind, Value a, int places) {
  const Value amount = places;
  return a.owner->record({"", kind}, a.type, a, &amount);
}

} // namespace

Value Value::as(Type other) const {
  Value same = owner->filled(*this, type);
  same.type = other;
  return same;
}

Value Value::to(Type other) const {
  if (type == other || isConstant()) {
    Value same = *this;
    same.type = other;
    return same;
  }
  if (type == Type::Bool) return as(Type::UInt8).to(other);
  if (other == Type::Bool) return to(Type::UInt8).as(other);
  constexpr uint32_t kNarrow = kBytes | setOf(Type::Int4);
  const Type hub = isIn(type, kNarrow) || isIn(other, kNarrow) ? Type::Half : Type::Float;
  if (type != hub && other != hub) return to(hub).to(other);
  return owner->record(conversion(type, other), other, *this);
}

Value Expression::add(const Step &step) {
  steps_.push_back(step);
  Value value;
  value.owner = this;
  value.step = static_cast<int>(steps_.size()) - 1;
  value.type = step.type;
  return value;
}

Value Expression::input(const View &view) {
  const Type type = view.tensor.type;
  return add({.kind = Kind::Input, .type = type, .operandType = type, .view = view});
}

Value Expression::input(const Argument &argument, int64_t stride) {
  const Type type = argument.type;
  if (argument.tensor != nullptr && !argument.isFirstElement) return input(View(*argument.tensor, stride));
  if (argument.tensor != nullptr)
    return add({Kind::Lanes, type, type, "Duplicate", -1, -1, {*argument.tensor, 0, View::Kind::FirstElement}});
  Value constant = argument.real;
  constant.owner = this;
  constant.type = type;
  constant.integer = argument.integer;
  return constant;
}

Value Expression::column() { return add({Kind::Column, Type::Float, Type::Float}); }

Value Expression::lookUp(const Tensor &table, int64_t tableCount, Value places) {
  const Value offsets = (places * table.elementBytes).to(Type::Int32);
  return add({Kind::LookUp, table.type, Type::UInt32, "", offsets.step, -1, table, tableCount});
}

Value Expression::filled(Value value, Type type) {
  if (!value.isConstant()) return value;
  return add({Kind::Lanes, type, type, "Duplicate", -1, -1, View::scalar(type, value.real, value.integer)});
}

Value Expression::record(const Operation &operation, Type result, Value a, const Value *b) {
  Step step{Kind::Lanes, result, a.type, operation, filled(a, a.type).step, b != nullptr ? b->step : -1};
  if (b != nullptr && b->isConstant()) step.view = View::scalar(a.type, b->real, b->integer);
  return add(step);
}

std::optional<int64_t> Expression::shiftOf(const Steps &steps, const View &dst, Extent extent, Scratch &scratch) const {
  const int64_t dstBytes = dst.bytes(extent);
  scratch.avoid(dst.tensor, dstBytes);
  std::optional<int64_t> shift;
  for (const Step &step : steps_) {
    if (!step.view.hasRows()) continue;
    const Tensor &src = step.view.tensor;
    const int64_t bytes = step.kind == Kind::LookUp ? bytesIn(src.type, step.tableCount) : step.view.bytes(extent);
    scratch.avoid(src, bytes);
    // In place, each part is written only after it has been read.
    const bool isShared = mayShift_ ? overlaps(dst.tensor, dstBytes, src, bytes) : src.offset == dst.tensor.offset;
    if (step.kind == Kind::Input && isShared && dstBytes <= bytes) shift = dst.tensor.offset - src.offset;
    else steps.requireApart(dst.tensor, dstBytes, src, bytes);
  }
  return shift;
}

int Expression::assignSlots(int64_t dstBits) {
  const int last = static_cast<int>(steps_.size()) - 1;
  for (int i = 0; i <= last; ++i) {
    for (const int operand : {steps_[i].a, steps_[i].b}) {
      if (operand >= 0) steps_[operand].lastUse = i;
    }
  }
  // Bit 0 is the destination.
  uint32_t taken = 0;
  int slots = 0;
  for (int i = 0; i < last; ++i) {
    Step &step = steps_[i];
    if (step.kind == Kind::Input) continue;
    uint32_t released = 0;
    for (const int operand : {step.a, step.b}) {
      if (operand >= 0 && steps_[operand].kind != Kind::Input && steps_[operand].lastUse == i)
        released |= 1U << (steps_[operand].slot + 1);
    }
    const uint32_t blocked = bitsOf(step.type) == bitsOf(step.operandType) ? taken & ~released : taken;
    step.slot = std::countr_one(blocked | (bitsOf(step.type) == dstBits ? 0U : 1U)) - 1;
    taken = (taken & ~released) | 1U << (step.slot + 1);
    slots = std::max(slots, step.slot + 1);
  }
  return slots;
}

void Expression::runPart(const Steps &steps, const View &dst, const std::vector<View> &slots, Extent start,
                         Extent part) const {
  const auto viewOf = [&](const Step &step, Type type) {
    View view = step.kind == Kind::Input ? step.view.from(start.rows, start.columns)
                : step.slot == kInDst    ? dst.from(start.rows, start.columns)
                                         : slots[step.slot];
    view.tensor = as(view.tensor, type);
    return view;
  };
  for (const Step &step : steps_) {
    if (step.kind == Kind::Input) continue;
    const View out = viewOf(step, step.type), a = step.a >= 0 ? viewOf(steps_[step.a], step.operandType) : step.view;
    if (step.kind == Kind::Lanes) {
      steps.apply(step.operation, part, out, a,
                  step.b >= 0   ? viewOf(steps_[step.b], step.operandType)
                  : step.a >= 0 ? step.view
                                : View());
      continue;
    }
    for (int64_t row = 0; row < part.rows; ++row) {
      const Tensor to = out.from(row).tensor, offsets = a.from(row).tensor;
      if (step.kind == Kind::Column) {
        steps.countFrom(to, scalarOperand<float>(start.columns), part.columns);
        continue;
      }
      constexpr auto kVector = abi::OperandKind::Vector;
      const abi::Elementwise request{.dst = {kVector, &to},
                                     .src0 = {kVector, &step.view.tensor},
                                     .src1 = {kVector, &offsets},
                                     .count = part.columns};
      abi::aicore_gather(steps.site, &request, 0);
      steps.barrier();
    }
  }
}

void Expression::run(const Steps &steps, Value result, const View &dst, Extent extent, Scratch &scratch) {
  if (extent.rows == 0 || extent.columns == 0) return;
  result = filled(result.to(dst.tensor.type), dst.tensor.type);
  const std::optional<int64_t> shift = shiftOf(steps, dst, extent, scratch);
  // No one instruction may have a shifted destination, so that is copied to from a temporary.
  if (result.step + 1 != static_cast<int>(steps_.size()) || steps_.back().kind == Kind::Input || shift.value_or(0) != 0)
    result = result | result;
  const int slotCount = assignSlots(shift ? 0 : bitsOf(dst.tensor.type));

  Type widest = Type::UInt8;
  int64_t unit = 1;
  bool isDense = dst.stride == extent.columns;
  for (const Step &step : steps_) {
    if (step.slot != kInDst && bitsOf(step.type) > bitsOf(widest)) widest = step.type;
    unit = std::max(unit, perBlock(step.type));
    isDense &= step.kind == Kind::Input ? step.view.stride == extent.columns : step.kind != Kind::Column;
  }
  if (isDense) extent = {1, extent.rows * extent.columns};

  const int64_t laneBytes = bytesIn(widest, slotCount);
  Extent part{extent.rows, alignUp(extent.columns, unit)};
  if (const int64_t bytes = scratch.open(unit * laneBytes); slotCount > 0) {
    const int64_t lanes = bytes / laneBytes, wholeRepeats = lanes / (8 * unit) * (8 * unit);
    part.columns = part.columns <= lanes ? part.columns : wholeRepeats > 0 ? wholeRepeats : lanes / unit * unit;
    part.rows = std::min(extent.rows, lanes / part.columns);
  }
  std::vector<View> slots(slotCount);
  for (View &slot : slots) slot = {scratch.take(widest, part.rows * part.columns), part.columns};
  for (int64_t row = 0; row < extent.rows; row += part.rows) {
    for (int64_t done = 0; done < extent.columns; done += part.columns) {
      // A destination that lies later is written from its end, so that it replaces only what has been read.
      const int64_t column = shift > 0 ? alignUp(extent.columns, part.columns) - part.columns - done : done;
      runPart(steps, dst, slots, {row, column},
              {std::min(part.rows, extent.rows - row), std::min(part.columns, extent.columns - column)});
    }
  }
}

Value operator+(Value a, Value b) { return commuting("Add", "Adds", a, b); }
Value operator*(Value a, Value b) { return commuting("Mul", "Muls", a, b); }
Value max(Value a, Value b) { return commuting("Max", "Maxs", a, b); }
Value min(Value a, Value b) { return commuting("Min", "Mins", a, b); }

Value operator-(Value a, Value b) {
  if (!b.isConstant()) return a.isConstant() ? -b + a : ofLanes("Sub", a, b);
  b.real = 0 - b.real;
  b.integer = -b.integer;
  return a + b;
}

Value operator/(Value a, Value b) {
  return a.isConstant() && a.real == 1 ? unary("Reciprocal", b) : ofLanes("Div", a, b);
}

Value operator-(Value a) { return a * -1; }
Value operator&(Value a, Value b) { return ofLanes({"And", OperationKind::Bitwise}, a, b); }
Value operator|(Value a, Value b) { return ofLanes({"Or", OperationKind::Bitwise}, a, b); }
Value operator~(Value a) { return unary({"Not", OperationKind::Bitwise}, a); }
Value operator<<(Value a, int places) { return shifted(OperationKind::ShiftLeft, a, places); }
Value operator>>(Value a, int places) { return shifted(OperationKind::ShiftRight, a, places); }
Value abs(Value a) { return unary("Abs", a); }
Value exp(Value a) { return unary("Exp", a); }
Value ln(Value a) { return unary("Ln", a); }
Value sqrt(Value a) { return unary("Sqrt", a); }
Value rounded(Value a, RoundMode mode) { return unary(mode, a); }

Value signBitSet(Value a) {
  const bool isShort = bitsOf(a.type) == 16;
  return (a.as(isShort ? Type::Int16 : Type::Int32) >> (isShort ? 15 : 31)).as(a.type);
}

// A difference of equals is +0, and a NaN that arithmetic gives has no sign.
Value below(Value a, Value b) { return signBitSet(a - b); }

Value where(Value condition, Value whereSet, Value otherwise) {
  const Value kept = whereSet & condition;
  return kept | (otherwise & ~condition);
}

} // namespace aicore::sdk::library
