// Statistics that are gathered down the columns of a matrix, or across calls.
#include "expression.h"

namespace aicore::sdk::library {
namespace {

constexpr int64_t kGroupRows = 16;

/// A strip of columns, with three rows of floats to work in.
struct Strip {
  const Steps &steps;
  int64_t stride, most, first = 0, width = 0;
  Tensor a, b, term;

  Strip(const Steps &steps, int64_t columns, Scratch &scratch)
      : steps(steps), stride(columns), most(std::min(columns, scratch.open(kLeastStripBytes) / kLeastStripBytes * 16)),
        a(scratch.take(Type::Float, most)), b(scratch.take(Type::Float, most)), term(scratch.take(Type::Float, most)) {}

  bool next() {
    first += width;
    width = std::min(most, stride - first);
    return width > 0;
  }
  void apply(const char *operation, const Tensor &dst, const View &x, const View &y = {}) const {
    steps.apply(operation, {1, width}, dst, x, y);
  }
  /// Floats are used where they are.
  Tensor load(const Tensor &spare, const Tensor &matrix, int64_t row) const {
    const Tensor part = after(matrix, row * stride + first);
    if (matrix.type == Type::Float) return part;
    steps.move({1, width}, spare, part);
    return spare;
  }
  void store(const Tensor &matrix, int64_t row, const Tensor &floats) const {
    steps.move({1, width}, after(matrix, row * stride + first), floats);
  }
};

} // namespace

void normaliseBatch(const Site *site, const Norm &call) {
  const Tensor &src = *call.src;
  const Steps steps(site, src.type, onBoth(kReals),
                    {{"dst", call.dst},
                     {"src", call.src},
                     {"gamma", call.gamma},
                     {"beta", call.beta},
                     {"outputMean", call.mean},
                     {"outputVariance", call.variance},
                     temporary(call.buffer)});
  steps.requireRows(call.rows, src.type);
  const int64_t rows = call.rows.count, columns = call.rows.columns;
  steps.adviseNd(call.src);
  steps.adviseWholeBlocks("the size of gamma", *call.gamma, rows);
  steps.adviseWholeBlocks("the size of beta", *call.beta, rows);
  Scratch scratch(site, call.buffer, kLeastBatchBytes, std::max(bytesIn(src.type, rows * columns), kLeastBatchBytes));
  scratch.avoid({{call.dst, rows * columns},
                 {call.src, rows * columns},
                 {call.gamma, rows},
                 {call.beta, rows},
                 {call.mean, columns},
                 {call.variance, columns}});
  scratch.open(kLeastBatchBytes);
  const Tensor weights = scratch.take(Type::Float, kGroupRows), gammas = scratch.take(Type::Float, 8 * kGroupRows),
               betas = scratch.take(Type::Float, 8 * kGroupRows);
  const View share = constant(1 / static_cast<double>(rows));
  for (Strip strip(steps, columns, scratch); strip.next();) {
    const Tensor &mean = strip.a, &spread = strip.b, &term = strip.term;
    for (const Tensor &sum : {mean, spread}) strip.apply("Duplicate", sum, constant(0));
    for (int64_t row = 0; row < rows; ++row) strip.apply("Add", mean, mean, strip.load(term, src, row));
    strip.apply("Muls", mean, mean, share);
    strip.store(*call.mean, 0, mean);
    for (int64_t row = 0; row < rows; ++row) {
      strip.apply("Sub", term, strip.load(term, src, row), mean);
      strip.apply("Mul", term, term, term);
      strip.apply("Add", spread, spread, term);
    }
    strip.apply("Muls", spread, spread, share);
    strip.store(*call.variance, 0, spread);
    strip.apply("Adds", spread, spread, constant(call.epsilon));
    strip.apply("Rsqrt", spread, spread);
    for (int64_t row = 0; row < rows; ++row) {
      for (int i = 0; i < 2 && row % kGroupRows == 0; ++i) {
        const int64_t count = std::min(kGroupRows, rows - row);
        steps.move({1, count}, weights, after(i == 0 ? *call.gamma : *call.beta, row));
        steps.spread(i == 0 ? gammas : betas, weights, count);
      }
      strip.apply("Sub", term, strip.load(term, src, row), mean);
      strip.apply("Mul", term, term, spread);
      strip.apply("Mul", term, term, View::blocks(gammas).from(row % kGroupRows));
      strip.apply("Add", term, term, View::blocks(betas).from(row % kGroupRows));
      strip.store(*call.dst, row, term);
    }
  }
}

void sumWeightGradients(const Site *site, const Tensor &ofGamma, const Tensor &ofBeta, const Tensor &normalised,
                        const Tensor &gradient, const Tensor *buffer, Rows rows) {
  const Steps steps(site, gradient.type, onBoth(kReals),
                    {{"outputPdGamma", &ofGamma},
                     {"outputPdBeta", &ofBeta},
                     {"resForGamma", &normalised},
                     {"inputDy", &gradient},
                     temporary(buffer)});
  steps.requireRows(rows, gradient.type);
  steps.adviseNd(&gradient), steps.adviseNd(&normalised);
  steps.adviseZeroPadding(gradient, rows);
  const int64_t all = rows.count * rows.columns;
  Scratch scratch(site, buffer, kLeastStripBytes);
  scratch.avoid({{&normalised, all}, {&gradient, all}, {&ofGamma, rows.columns}, {&ofBeta, rows.columns}});
  for (Strip strip(steps, rows.columns, scratch); strip.next();) {
    for (const Tensor *sum : {&strip.a, &strip.b}) {
      strip.apply("Duplicate", *sum, constant(0));
      for (int64_t row = 0; row < rows.count; ++row) {
        const Tensor slope = strip.load(strip.term, gradient, row);
        if (sum == &strip.a) strip.apply("Mul", strip.term, slope, strip.load(strip.b, normalised, row));
        strip.apply("Add", *sum, *sum, sum == &strip.a ? strip.term : slope);
      }
    }
    // Only now, since either may replace a source.
    strip.store(ofGamma, 0, strip.a);
    strip.store(ofBeta, 0, strip.b);
  }
}

void updateMoments(const Site *site, const Moments &call, const Tensor &src, int64_t used, float share, bool keepsRest,
                   bool reusesSource) {
  const Steps steps(site, src.type, onChips(kReals, kAllReals),
                    {{"inputX", &src},
                     {"outputMean", &call.mean},
                     {"outputVariance", &call.variance},
                     {"inputMean", &call.inMean},
                     {"inputVariance", &call.inVariance},
                     temporary(call.buffer)});
  steps.requireType(call.mean.type, kFloat);
  steps.requireRows({1, call.columns, used}, src.type);
  if (reusesSource && Steps::hasProposals()) reportReserved(site, "isReuseSource");
  if (!(share > 0 && share <= 1)) {
    abi::failWith(site, abi::Fault::ParameterRange, "nRec of {} must be 1 divided by the number of the call",
                  {site->api}, "", abi::Outcome::Warning);
  }
  const int64_t written = keepsRest ? call.columns : used;
  steps.forbidInPlace({{&call.mean, written}}, {{&src, used}, {&call.inVariance, written}});
  steps.forbidInPlace({{&call.variance, written}}, {{&src, used}, {&call.inMean, written}});
  Scratch whole(site, call.buffer, kLeastBufferBytes);
  whole.avoid({{&call.mean, written},
               {&call.variance, written},
               {&call.inMean, written},
               {&call.inVariance, written},
               {&src, used}});
  if (!keepsRest && (overlaps(call.mean, 1, call.inMean, 1) || overlaps(call.variance, 1, call.inVariance, 1)))
    abi::reportInPlace(site, true);
  // The squares come first, since they need the old means.
  for (const bool ofSquares : {true, false}) {
    const Tensor &dst = ofSquares ? call.variance : call.mean, &old = ofSquares ? call.inVariance : call.inMean;
    if (keepsRest) steps.move({1, call.columns}, dst, old);
    Expression expression;
    const Value x = expression.input(src).to(Type::Float), mean = expression.input(call.inMean), gap = x - mean;
    Value result = gap * static_cast<double>(share) + mean;
    if (ofSquares) result = (x - result) * gap, result = result + expression.input(old);
    Scratch scratch = whole;
    expression.run(steps, result, dst, {1, used}, scratch);
  }
}

void joinMoments(const Site *site, const Moments &call, const Weights &weights, float ofMean, float ofVariance) {
  const Steps steps(site, Type::Float, onBoth(kFloat),
                    {{"outputMean", &call.mean},
                     {"outputVariance", &call.variance},
                     {"inputMean", &call.inMean},
                     {"inputVariance", &call.inVariance},
                     temporary(call.buffer),
                     {"counts", weights.counts}});
  steps.requireRows({1, call.columns, call.columns}, Type::Float);
  const std::initializer_list<Elements> results{{&call.mean, 1}, {&call.variance, 1}},
      sources{{&call.inMean, call.columns}, {&call.inVariance, call.columns}, {weights.counts, call.columns}};
  steps.forbidInPlace(results, sources);
  for (const bool ofSquares : {false, true}) {
    Scratch scratch(site, call.buffer, leastTermBytes(call.columns), leastTermBytes(call.columns));
    scratch.avoid(results), scratch.avoid(sources);
    scratch.open(4 * call.columns + kRepeatBytes);
    const Tensor terms = scratch.take(Type::Float, call.columns), &dst = ofSquares ? call.variance : call.mean;
    if (ofSquares)
      steps.apply("Sub", {1, call.columns}, terms, call.inMean,
                  steps.spread(scratch.take(Type::Float, 0), call.mean, 1));
    Expression expression;
    Value count = weights.head;
    if (weights.counts != nullptr) count = expression.input(*weights.counts).to(Type::Float);
    else if (weights.headLength < call.columns)
      count = where(below(expression.column(), static_cast<double>(weights.headLength)), weights.head, weights.tail);
    const Value x = expression.input(ofSquares ? terms : call.inMean);
    Value term = x * count;
    if (ofSquares) term = term * x, term = term + expression.input(call.inVariance);
    expression.run(steps, term, terms, {1, call.columns}, scratch);
    steps.reduceRows(ReduceType::SUM, dst, terms, {1, call.columns}, terms);
    steps.apply("Muls", {1, 1}, dst, dst, constant(ofSquares ? ofVariance : ofMean));
  }
}

} // namespace aicore::sdk::library
