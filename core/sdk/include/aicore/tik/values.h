// What TIK statements work on: expressions, scalars and tensors. All are handles to what the model has recorded.
#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "aicore/support.h"
#include "aicore/tik/abi.h"

namespace tik {

namespace abi = ::aicore::abi;
using ::aicore::sdk::Caller;

/// Any argument: a number, a string, an expression, a tensor, or a braced list or vector of those.
class Value {
public:
  abi::TikValue held;

  Value() = default;
  explicit Value(const abi::TikValue &value) : held(value) {}
  template <typename T>
    requires std::is_integral_v<T>
  Value(T integer) : held{abi::TikKind::Integer, static_cast<int64_t>(integer)} {}
  template <typename T>
    requires std::is_floating_point_v<T> || aicore::kIsFloat16<T>
  Value(T real) : held{.kind = abi::TikKind::Real, .real = static_cast<double>(real)} {}
  Value(const char *text) : held{.kind = abi::TikKind::Text, .text = text} {}
  Value(const std::string &text) : Value(text.c_str()) {}
  Value(std::initializer_list<Value> items) : Value(items.begin(), items.size()) {}
  template <typename T>
    requires std::is_base_of_v<Value, T>
  Value(const std::vector<T> &items) : Value(items.data(), items.size()) {}

private:
  Value(const Value *items, size_t count)
      : held{.kind = abi::TikKind::List,
             .integer = static_cast<int64_t>(count),
             .items = reinterpret_cast<const abi::TikValue *>(items)} {}
};

inline abi::TikValue call(const abi::Site *site, std::initializer_list<Value> arguments) {
  abi::TikValue result;
  abi::aicore_tik_call(site, reinterpret_cast<const abi::TikValue *>(arguments.begin()),
                       static_cast<uint32_t>(arguments.size()), &result);
  return result;
}

/// A number that is known only when the kernel runs. It is evaluated where a statement uses it.
class Expr : public Value {
public:
  explicit Expr(const abi::TikValue &value) : Value(value) {}
  template <typename T>
    requires std::is_arithmetic_v<T>
  Expr(T number) : Value(number) {}

  static Expr of(abi::TikOperator operation, const Expr &left, const Expr &right) {
    abi::TikValue result;
    abi::aicore_tik_operator(operation, &left.held, &right.held, &result);
    return Expr(result);
  }

#define AICORE_OPERATOR(symbol, operation, first, second)                                                              \
  friend Expr operator symbol(const Expr &left, const Expr &right) {                                                   \
    return of(abi::TikOperator::operation, first, second);                                                             \
  }
  AICORE_OPERATOR(+, Add, left, right)
  AICORE_OPERATOR(-, Subtract, left, right)
  AICORE_OPERATOR(*, Multiply, left, right)
  /// Rounds down, as Python's `//` does.
  AICORE_OPERATOR(/, Divide, left, right)
  AICORE_OPERATOR(%, Remainder, left, right)
  AICORE_OPERATOR(<<, ShiftLeft, left, right)
  AICORE_OPERATOR(>>, ShiftRight, left, right)
  AICORE_OPERATOR(&, And, left, right)
  AICORE_OPERATOR(|, Or, left, right)
  AICORE_OPERATOR(^, Xor, left, right)
  AICORE_OPERATOR(<, Less, left, right)
  AICORE_OPERATOR(>, Less, right, left)
  AICORE_OPERATOR(<=, LessOrEqual, left, right)
  AICORE_OPERATOR(>=, LessOrEqual, right, left)
  AICORE_OPERATOR(==, Equal, left, right)
  AICORE_OPERATOR(!=, NotEqual, left, right)
#undef AICORE_OPERATOR
  friend Expr operator-(const Expr &operand) { return 0 - operand; }
};

inline Expr negate(const Expr &condition) { return condition == 0; }

template <typename... Rest> Expr all(Expr first, const Rest &...rest) {
  ((first = Expr::of(abi::TikOperator::Both, first, rest)), ...);
  return first;
}

template <typename... Rest> Expr any(Expr first, const Rest &...rest) {
  ((first = Expr::of(abi::TikOperator::Either, first, rest)), ...);
  return first;
}

class Scalar : public Expr {
public:
  explicit Scalar(const abi::TikValue &value) : Expr(value) {}

  void set_as(Value value, Caller at = {}) const { call(at("set_as"), {*this, value}); }
};

/// Python's `start:stop`.
struct slice {
  Value start, stop;

  slice() = default;
  explicit slice(Expr first) : start(first) {}
  slice(Expr first, Expr end) : start(first), stop(end) {}
};

/// Python's `:`.
inline const slice whole;

/// One entry of a subscript, and the line that it is on.
struct Index {
  Value start, stop;
  bool isSlice = false;
  Caller at;

  template <typename T>
    requires std::is_integral_v<T> || std::is_base_of_v<Expr, T>
  Index(const T &index, Caller at = {}) : start(index), at(at) {}
  Index(const slice &range, Caller at = {}) : start(range.start), stop(range.stop), isSlice(true), at(at) {}
};

class Tensor : public Value {
public:
  explicit Tensor(const abi::TikValue &value) : Value(value) {}

  /// One entry counts through the flattened tensor; a braced list has one for each axis.
  Tensor operator[](const Index &index) const { return (*this)[{index}]; }
  Tensor operator[](std::initializer_list<Index> indices) const {
    std::vector<Value> entries;
    for (const Index &index : indices) {
      const abi::TikValue range{.kind = abi::TikKind::List, .integer = 2, .items = &index.start.held};
      entries.push_back(index.isSlice ? Value(range) : index.start);
    }
    return Tensor(call((indices.size() != 0 ? indices.begin()->at : Caller())("[]"), {*this, entries}));
  }

  Tensor reshape(Value new_shape, Caller at = {}) const { return Tensor(call(at("reshape"), {*this, new_shape})); }
  Tensor flatten(Caller at = {}) const { return Tensor(call(at("flatten"), {*this})); }
  Tensor reinterpret_cast_to(Value dtype, Caller at = {}) const {
    return Tensor(call(at("reinterpret_cast_to"), {*this, dtype}));
  }
  /// Stores one element.
  void set_as(Value value, Caller at = {}) const { call(at("set_as"), {*this, value}); }

  std::string dtype(Caller at = {}) const { return call(at("dtype"), {*this}).text; }
  std::vector<int64_t> shape(Caller at = {}) const {
    const abi::TikValue list = call(at("shape"), {*this});
    std::vector<int64_t> extents(list.integer);
    for (size_t i = 0; i < extents.size(); ++i) extents[i] = list.items[i].integer;
    return extents;
  }
};

} // namespace tik
