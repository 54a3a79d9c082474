// A formula over lanes. It is recorded once, given as few temporaries as it needs, and run on parts that fit them.
#pragma once

#include <optional>
#include <vector>

#include "steps.h"

namespace aicore::sdk::library {

class Expression;

/// The lanes that a step gives, or a constant, which takes the type of what it meets.
struct Value {
  Expression *owner = nullptr;
  int step = -1;
  Type type = Type::Float;
  double real = 0;
  int64_t integer = 0;

  Value() = default;
  Value(double real) : real(real) {}
  Value(int integer) : real(integer), integer(integer) {}

  bool isConstant() const { return step < 0; }
  /// The same bits.
  Value as(Type other) const;
  /// The nearest number.
  Value to(Type other) const;
};

class Expression {
public:
  Value input(const View &view);
  Value input(const Argument &argument, int64_t stride = 0);
  /// Each lane's column, as a float.
  Value column();
  /// The elements of `table` at these places, which are floats.
  Value lookUp(const Tensor &table, int64_t tableCount, Value places);
  /// `b` may be a constant.
  Value record(const Operation &operation, Type result, Value a, const Value *b = nullptr);
  /// Puts a constant into lanes.
  Value filled(Value value, Type type);

  /// Lets a destination of one row start inside its source, or the source inside it.
  void allowShift() { mayShift_ = true; }
  void run(const Steps &steps, Value result, const View &dst, Extent extent, Scratch &scratch);

private:
  enum class Kind : uint8_t { Input, Lanes, Column, LookUp };
  static constexpr int kInDst = -1;

  struct Step {
    Kind kind;
    Type type, operandType;
    Operation operation{""};
    int a = -1, b = -1;
    /// The input, the table, or the operand that is not lanes.
    View view{};
    int64_t tableCount = 0;
    int lastUse = 0, slot = kInDst;
  };

  std::vector<Step> steps_;
  bool mayShift_ = false;

  Value add(const Step &step);
  /// How many bytes `dst` starts after an input that it overlaps, if it does.
  std::optional<int64_t> shiftOf(const Steps &steps, const View &dst, Extent extent, Scratch &scratch) const;
  /// Returns the number of slots. Values of `dstBits` may use the destination as one.
  int assignSlots(int64_t dstBits);
  void runPart(const Steps &steps, const View &dst, const std::vector<View> &slots, Extent start, Extent part) const;
};

Value operator+(Value a, Value b);
Value operator-(Value a, Value b);
Value operator*(Value a, Value b);
Value operator/(Value a, Value b);
Value operator-(Value a);
Value operator&(Value a, Value b);
Value operator|(Value a, Value b);
Value operator~(Value a);
Value operator<<(Value a, int places);
Value operator>>(Value a, int places);
Value max(Value a, Value b);
Value min(Value a, Value b);
Value abs(Value a);
Value exp(Value a);
Value ln(Value a);
Value sqrt(Value a);
Value rounded(Value a, RoundMode mode);
inline Value floor(Value a) { return rounded(a, RoundMode::CAST_FLOOR); }
inline Value clamp(Value a, Value lowest, Value highest) { return min(max(a, lowest), highest); }
/// Whole division of small whole numbers that are held as floats.
inline Value quotient(Value a, int64_t divisor) { return floor((a + 0.5) * (1.0 / static_cast<double>(divisor))); }

// A condition is a lane of all ones or all zeros. Unlike Compare's bits, it keeps lanes apart, so undefined padding
// does not spread to its neighbours, and it needs no whole repeats.
Value signBitSet(Value a);
/// False for a NaN.
Value below(Value a, Value b);
Value where(Value condition, Value whereSet, Value otherwise);

} // namespace aicore::sdk::library
