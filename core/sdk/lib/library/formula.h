// A function that works element by element: its formula, and the rules of its page.
#pragma once

#include "aicore/library/formulas.h"
#include "expression.h"

namespace aicore::sdk::library {

enum class InPlace : uint8_t { Forbidden, SeenInUse, Allowed };
/// The type of the destination, by that of the source.
enum class Result : uint8_t { Same, Truth, SameOrTruth, SameOrFloat };
/// What a chip with proposals holds to the range of int32_t.
enum class Bounded : uint8_t { Nothing, Sources, Exponent };
/// When two sources must have one size. Where a count lifts the rule, every operand must hold that many.
enum class EqualSizes : uint8_t { Never, WithoutCount, Always };

struct Formula {
  /// Takes the first argument, then the second and the third.
  using Body = Value (*)(Value, Value, Value);

  abi::TypesByChip types;
  Body body;
  /// Otherwise half and bfloat16 are computed as float.
  bool keepsType = false;
  InPlace inPlace = InPlace::Forbidden;
  const abi::Domain *domain = nullptr;
  Result result = Result::Same;
  /// The longer way, which a call takes only if it has a value outside the domain.
  Body beyondDomain = nullptr;
  /// Its name in a config, if the types are an algorithm's and not the function's.
  const char *algorithm = nullptr;
  Bounded bounded = Bounded::Nothing;
  EqualSizes sizes = EqualSizes::Never;
  /// Otherwise `isReuseSource` is reserved.
  bool mayReuseSource = false;
  bool takesOnlyNd = false;
  /// The body gets what the destination holds, after the arguments.
  bool readsDst = false;
  /// Its page may ask for none, although these steps need some.
  bool asksForSpace = true;
  /// What its size helper asks for, or 0 if a call needs all that the helper asks for.
  int64_t leastBufferBytes = kLeastBufferBytes;
};

constexpr abi::TypesByChip only950(uint32_t types) { return onChips(0, types); }

/// The constant term comes first.
Value polynomial(Value x, std::initializer_list<double> coefficients);
/// For angles up to a little over a right one.
Value smallSine(Value r);
Value sine(Value x, Value = {}, Value = {});
Value cosine(Value x, Value = {}, Value = {});
/// `magnitudeOf` gives the magnitude of the power, from the `exponent` y ln |x| as float rounds it.
Value realPower(Value x, Value y, Value (*magnitudeOf)(Value x, Value y, Value exponent));
Value withSignOf(Value magnitude, Value x);

} // namespace aicore::sdk::library
