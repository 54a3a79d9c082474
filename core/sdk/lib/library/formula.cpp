#include "formula.h"

#include <cmath>

namespace aicore::sdk::library {
namespace {

constexpr abi::Domain kOfWholeWords{-2147483647, 2147483647},
    kOfExponents{.lowest = -HUGE_VAL, .highest = 2147483646, .operand = "the exponent"};

const Tensor &firstTensorOf(std::initializer_list<Argument> arguments) {
  return *std::ranges::find_if(arguments, [](const Argument &each) {
            return each.tensor != nullptr && !each.isFirstElement;
          })->tensor;
}

uint32_t resultTypes(Result result, Type source) {
  if (result == Result::Truth) return setOf(Type::Bool);
  return setOf(source, result == Result::SameOrTruth   ? Type::Bool
                       : result == Result::SameOrFloat ? Type::Float
                                                       : source);
}

void checkExponent(const Site *site, const Argument &exponent, int64_t count) {
  if (exponent.tensor != nullptr) abi::aicore_require_values(site, exponent.tensor, count, &kOfExponents);
  else if (exponent.real > kOfExponents.highest)
    abi::failWith(site, abi::Fault::ParameterRange, "the exponent of {} must be below 2147483647 on this chip",
                  {site->api}, "", abi::Outcome::Error);
}

/// The tensors must be of one type, unless only their truth counts.
void checkSources(const Steps &steps, const Formula &formula, std::initializer_list<Argument> arguments, Type type) {
  for (const Argument &source : arguments) {
    if (source.isConverted) reportForeignType(steps.site);
    if (source.tensor == nullptr) continue;
    if (formula.result == Result::Truth) abi::aicore_require_type(steps.site, source.type, &formula.types);
    else steps.requireType(source.type, setOf(type));
    if (formula.takesOnlyNd) steps.adviseNd(source.tensor);
  }
}

/// Returns the body that the values need.
Formula::Body checkValues(const Site *site, const Formula &formula, std::initializer_list<Argument> arguments,
                          int64_t count) {
  if (formula.bounded != Bounded::Nothing && Steps::hasProposals()) {
    if (formula.bounded == Bounded::Exponent) checkExponent(site, arguments.begin()[1], count);
    else
      for (const Argument &source : arguments) abi::aicore_require_values(site, source.tensor, count, &kOfWholeWords);
  }
  const bool isWithin =
      formula.domain == nullptr || abi::aicore_require_values(site, &firstTensorOf(arguments), count, formula.domain);
  return isWithin || formula.beyondDomain == nullptr ? formula.body : formula.beyondDomain;
}

} // namespace

void checkReuse(const Site *site, const Formula &formula) {
  if (!formula.mayReuseSource) reportReserved(site, "isReuseSource");
}

void compute(const Site *site, const Formula &formula, const Tensor &dst, std::initializer_list<Argument> arguments,
             const Tensor *buffer, Count count) {
  const Tensor &src = firstTensorOf(arguments);
  if (formula.algorithm != nullptr) requireOption(site, formula.algorithm, src.type, formula.types);
  const auto vectorAt = [&](size_t i) {
    return i < arguments.size() && !arguments.begin()[i].isFirstElement ? arguments.begin()[i].tensor : nullptr;
  };
  const Steps steps(site, src.type, formula.types,
                    {{"dst", &dst},
                     {arguments.size() == 1 ? "src" : "src0", vectorAt(0)},
                     {"src1", vectorAt(1)},
                     {"src2", vectorAt(2)},
                     temporary(buffer)});
  steps.requireType(dst.type, resultTypes(formula.result, src.type));
  checkSources(steps, formula, arguments, src.type);
  const int64_t elements = count.of(src);
  steps.requireRange("count", elements, 0);
  if (formula.sizes != EqualSizes::Never) {
    const int64_t first = Count().of(src), second = Count().of(*vectorAt(1));
    if (count.value == Count::kAll) steps.requireRange("the size of src1", second, first, first);
    else if (formula.sizes == EqualSizes::Always) steps.adviseRange("the size of src1", second, first, first);
    else steps.adviseRange("calCount", elements, 0, std::min({first, second, Count().of(dst)}));
  }
  const Formula::Body body = checkValues(site, formula, arguments, elements);
  Expression expression;
  Value values[3], *next = values;
  const auto add = [&](Value value) {
    *next++ = isIn(value.type, kAllReals) && !formula.keepsType ? value.to(Type::Float) : value;
  };
  for (const Argument &argument : arguments) add(expression.input(argument));
  if (formula.readsDst) add(expression.input(View(dst)));
  Scratch scratch(site, buffer, formula.leastBufferBytes, bytesIn(src.type, elements) + kLeastBufferBytes,
                  Scratch::Reach::Operand);
  if (!formula.asksForSpace) scratch.allowReserved();
  if (formula.inPlace == InPlace::Allowed) expression.allowShift();
  expression.run(steps, body(values[0], values[1], values[2]), dst, {1, elements}, scratch);
  const auto isDst = [&](const Argument &each) {
    return each.tensor != nullptr && overlaps(dst, bytesIn(dst.type, elements), *each.tensor, 1);
  };
  if (std::ranges::any_of(arguments, isDst) && elements > 0 && formula.inPlace != InPlace::Allowed)
    abi::reportInPlace(site, formula.inPlace == InPlace::SeenInUse);
}

} // namespace aicore::sdk::library
