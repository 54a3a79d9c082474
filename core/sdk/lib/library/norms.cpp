// The norms that gather along rows, and their gradient.
#include "expression.h"
#include "tile.h"

namespace aicore::sdk::library {
namespace {

/// Applies a row of weights, gamma or beta, to every row.
void weigh(const Steps &steps, const Tile &tile, const Norm &call, const char *operation, const View &rows,
           const Tensor *weights) {
  if (weights == nullptr) return;
  if (call.channels != 0) {
    const Tile parts = tile.inParts(call.parts);
    const View channels(rows.tensor, call.rows.columns / call.parts);
    parts.loadCycled(tile.statistics[0], *weights, call.channels);
    return parts.onRows(operation, channels, channels, parts.spread(tile.statistics[0]));
  }
  // The weights are padded only to their own next block.
  const int64_t stored = alignUp(call.rows.used, perBlock(weights->type));
  const bool skipsPadding = stored < call.rows.columns;
  const Tensor row = weights->type == Type::Float ? *weights : tile.matrices[0].tensor;
  steps.move({1, stored}, row, *weights);
  tile.onRows(operation, rows, rows, row, skipsPadding);
}

int64_t weightCount(const Norm &call) { return call.channels != 0 ? call.channels : call.rows.used; }

/// tileOf adds the source and the destination.
Scratch scratchOf(const Site *site, const Norm &call) {
  Scratch scratch(site, call.buffer);
  const int64_t rows = call.rows.count, width = weightCount(call);
  scratch.avoid({{call.gamma, width}, {call.beta, width}, {call.residual, rows * call.rows.columns}});
  for (const Tensor *statistic : {call.mean, call.variance, call.inverseDeviation, call.inMean, call.inVariance})
    scratch.avoid({{statistic, rows}});
  return scratch;
}

/// Whether GroupNorm's channels end inside a block.
bool isTight(const Norm &call) {
  return call.channels != 0 && call.rows.columns / call.parts % perBlock(call.src->type) != 0;
}

/// The page gives the channels no padding, but the tiling has a field for it. So a source of exactly the padded size
/// is taken to have it.
int64_t channelStride(const Norm &call) {
  const int64_t channels = call.rows.count * call.parts, length = call.rows.columns / call.parts,
                unit = perBlock(call.src->type), size = Count().of(*call.src), padded = alignUp(length, unit);
  return size == channels * padded && size != alignUp(channels * length, unit) ? padded : length;
}

void checkTight(const Steps &steps, const Norm &call) {
  steps.requireRange("the number of rows", call.rows.count, 1);
  steps.requireRange("the row length", call.rows.columns, 1);
  if (channelStride(call) * call.parts == call.rows.columns) {
    return abi::failWith(steps.site, abi::Fault::Misaligned,
                         "the channels of {} are not a multiple of 32 bytes, and are taken to lie without padding",
                         {steps.site->api}, "", abi::Outcome::Note);
  }
  abi::failWith(steps.site, abi::Fault::Misaligned,
                "the channels of {} are not a multiple of 32 bytes, and by the source's size are taken to be padded",
                {steps.site->api}, "", abi::Outcome::Note);
}

void checkNorm(const Steps &steps, const Norm &call) {
  const Site *site = steps.site;
  steps.requireRange("the number of channels in a group", call.parts, 1);
  if (call.channels != 0) steps.requireMultiple("the number of channels", call.channels, call.parts);
  if (isTight(call)) checkTight(steps, call);
  else steps.requireRows(call.rows, call.src->type);
  const int64_t rows = call.rows.count, all = rows * call.rows.columns, width = weightCount(call);
  if (call.tiled.rows != 0) steps.adviseRange("aLength", rows, 1, call.tiled.rows);
  if (call.tiled.columns != 0)
    steps.adviseRange("tiling.rLength", call.tiled.columns, call.rows.used, call.rows.columns);
  steps.adviseNd(call.src), steps.adviseNd(call.residual);
  // The pages of the forms that take parameters, and of RmsNorm, allow any padding.
  if (call.mean != nullptr && !call.takesBFloat16) steps.adviseZeroPadding(*call.src, call.rows);
  if (call.residual != nullptr) steps.adviseZeroPadding(*call.residual, call.rows);
  if (!call.worksInPlace) steps.forbidInPlace(*call.dst, *call.src);
  steps.forbidInPlace({{call.dst, all}}, {{call.gamma, width}, {call.beta, width}});
  steps.forbidInPlace({{call.mean, rows}, {call.variance, rows}, {call.inverseDeviation, rows}},
                      {{call.src, all}, {call.gamma, width}, {call.beta, width}});
  for (const Tensor *weights : {call.gamma, call.beta}) {
    if (weights == nullptr) continue;
    steps.requireType(weights->type, setOf(call.src->type, Type::Float));
    const abi::Domain ofGroups{.lowest = -100, .highest = 100, .operand = weights == call.gamma ? "gamma" : "beta"};
    if (call.channels != 0) abi::aicore_require_values(site, weights, call.channels, &ofGroups);
  }
  if (call.isBasicBlock) requireBasicBlock(site, call.rows.count, call.rows.columns);
  if (call.residual != nullptr) steps.requireRange("H", call.rows.columns, 1, 2040);
  if (call.fixedRows != -1) steps.requireRange("config.aLength", call.fixedRows, call.rows.count, call.rows.count);
  if (call.fixedRows == 1) return requireOption(site, "aLength=1", Offered::WithRegisters);
  if (call.inMean == nullptr) return;
  steps.requireAligned("inputMean", *call.inMean);
  steps.requireAligned("inputVariance", *call.inVariance);
  steps.requireAligned("outputRstd", *call.inverseDeviation);
}

/// A group may start anywhere, so its elements are gathered.
void normaliseTight(const Steps &steps, const Norm &call) {
  const int64_t groups = call.rows.count, length = call.rows.columns, used = length / call.parts,
                stride = channelStride(call), all = groups * call.parts * stride;
  Scratch scratch = scratchOf(steps.site, call);
  scratch.avoid({{call.src, all}, {call.dst, all}});
  scratch.open(leastTightGroupBytes(groups, length));
  Tensor room = scratch.take(Type::UInt8, kLeastBufferBytes);
  room.bytes = kLeastBufferBytes;
  const Tensor means = scratch.take(Type::Float, groups), spreads = scratch.take(Type::Float, groups),
               terms = scratch.take(Type::Float, length);
  const auto run = [&](Expression &expression, Value result, const Tensor &dst, int64_t count) {
    Scratch own(steps.site, &room);
    expression.run(steps, result, dst, {1, count}, own);
  };
  for (const bool ofSquares : {false, true}) {
    const Tensor &sums = ofSquares ? spreads : means;
    for (int64_t group = 0; group < groups; ++group) {
      Expression expression;
      const Value index = expression.column() + static_cast<double>(group * length);
      const Value place = stride == used ? index : quotient(index, used) * static_cast<double>(stride - used) + index;
      Value term = expression.lookUp(*call.src, all, place).to(Type::Float);
      if (ofSquares) term = term - expression.lookUp(means, groups, quotient(index, length)), term = term * term;
      run(expression, term, terms, length);
      steps.reduceRows(ReduceType::SUM, after(sums, group), terms, {1, length}, terms);
    }
    steps.apply("Muls", {1, groups}, sums, sums, constant(1 / static_cast<double>(length)));
    steps.move({1, groups}, ofSquares ? *call.variance : *call.mean, sums);
  }
  steps.apply("Adds", {1, groups}, spreads, spreads, constant(call.epsilon));
  steps.apply("Rsqrt", {1, groups}, spreads, spreads);
  Expression expression;
  const Value plane = quotient(expression.column(), stride), group = quotient(plane, call.parts),
              channel = plane - quotient(plane, call.channels) * static_cast<double>(call.channels);
  Value result = expression.input(View(*call.src)).to(Type::Float);
  result = result - expression.lookUp(means, groups, group);
  result = result * expression.lookUp(spreads, groups, group);
  result = result * expression.lookUp(*call.gamma, call.channels, channel).to(Type::Float);
  result = result + expression.lookUp(*call.beta, call.channels, channel).to(Type::Float);
  run(expression, result, *call.dst, all);
}

} // namespace

int64_t leastTightGroupBytes(int64_t groups, int64_t length) {
  return kLeastBufferBytes + 4 * (2 * alignUp(groups, 8) + alignUp(length, 8));
}

void normalise(const Site *site, const Norm &call) {
  // checkNorm has the rule for the statistics of Normalize, which depends on its config.
  const Tensor *ownRstd = call.inMean == nullptr ? call.inverseDeviation : nullptr;
  const Steps steps(site, call.src->type, onChips(kReals, call.takesBFloat16 ? kAllReals : kReals),
                    {{"dst", call.dst},
                     {"src", call.src},
                     {"gamma", call.gamma},
                     {"beta", call.beta},
                     {"outputMean", call.mean},
                     {"outputVariance", call.variance},
                     temporary(call.buffer),
                     {"outputRstd", ownRstd},
                     {"gxLocal", call.residual}});
  checkNorm(steps, call);
  if (isTight(call)) return normaliseTight(steps, call);
  Tile tile = tileOf(steps, RowFunction::Norm, call.rows, scratchOf(site, call), *call.src, call.dst, call.parts);
  const View &spare = tile.matrices[0];
  const Tensor &statistic = tile.statistics[0];
  while (tile.next()) {
    const View y = tile.workspace(*call.dst, 1);
    View x = tile.asFloat(tile.of(*call.src), y);
    if (call.residual != nullptr) {
      // The destination may be the residual.
      tile.onRows("Muls", spare, x, constant(call.alpha));
      tile.onRows("Add", y, spare, tile.asFloat(tile.of(*call.residual), y));
      x = y;
    }
    if (call.inMean != nullptr) tile.load(statistic, *call.inMean, true);
    if (call.mean != nullptr) tile.average(statistic, x);
    tile.store(call.mean, statistic, true);
    if (call.inMean != nullptr || call.mean != nullptr) {
      tile.onRows("Sub", y, x, tile.spread(statistic));
      x = y;
    }
    if (call.inVariance != nullptr) {
      tile.load(statistic, *call.inVariance, true);
    } else {
      tile.onRows("Mul", spare, x, x);
      tile.average(statistic, spare);
    }
    tile.store(call.variance, statistic, true);
    tile.onStatistic("Adds", statistic, statistic, constant(call.epsilon));
    tile.onStatistic("Rsqrt", statistic, statistic);
    tile.store(call.inverseDeviation, statistic, true);
    tile.onRows("Mul", y, x, tile.spread(statistic));
    weigh(steps, tile, call, "Mul", y, call.gamma);
    weigh(steps, tile, call, "Add", y, call.beta);
    tile.move(tile.of(*call.dst), y);
  }
}

// With n the normalised rows and g the weighted gradient, the result is (g - mean(g) - mean(g n) (n - mean(n))) /
// deviation.
void normGradient(const Site *site, const Norm &call, const Tensor &gradient, const Tensor &normalised) {
  const Steps steps(site, call.src->type, onBoth(kReals),
                    {{"outputPdX", call.dst},
                     {"resForGamma", &normalised},
                     {"inputDy", &gradient},
                     {"inputX", call.src},
                     {"inputMean", call.inMean},
                     {"inputVariance", call.inVariance},
                     {"inputGamma", call.gamma},
                     temporary(call.buffer)});
  steps.requireRows(call.rows, call.src->type);
  for (const Tensor *matrix : {call.src, &gradient})
    steps.adviseNd(matrix), steps.adviseZeroPadding(*matrix, call.rows);
  steps.adviseWholeBlocks("the size of inputMean", *call.inMean, call.rows.count);
  steps.adviseWholeBlocks("the size of inputVariance", *call.inVariance, call.rows.count);
  Scratch scratch = scratchOf(site, call);
  for (const Tensor *matrix : {&gradient, &normalised}) scratch.avoid({{matrix, call.rows.count * call.rows.columns}});
  Tile tile = tileOf(steps, RowFunction::NormGradient, call.rows, scratch, *call.src, call.dst);
  const View &spare = tile.matrices[0], &g = tile.matrices[1], &n = tile.matrices[2];
  const Tensor &inverse = tile.statistics[0], &slope = tile.statistics[1], &mean = tile.statistics[2];
  while (tile.next()) {
    tile.load(inverse, *call.inVariance, true);
    tile.onStatistic("Adds", inverse, inverse, constant(call.epsilon));
    tile.onStatistic("Rsqrt", inverse, inverse);
    tile.load(mean, *call.inMean, true);
    const View x = tile.asFloat(tile.of(*call.src), n);
    tile.onRows("Sub", n, x, tile.spread(mean));
    tile.onRows("Mul", n, n, tile.spread(inverse));
    tile.move(g, tile.of(gradient));
    weigh(steps, tile, call, "Mul", g, call.gamma);
    tile.move(tile.of(normalised), n);

    tile.onRows("Mul", spare, g, n);
    tile.average(slope, spare);
    for (const View &rows : {g, n}) {
      tile.average(mean, rows);
      tile.onRows("Sub", rows, rows, tile.spread(mean));
    }
    tile.onRows("Mul", n, n, tile.spread(slope));
    tile.onRows("Sub", g, g, n);
    tile.onRows("Mul", g, g, tile.spread(inverse));
    tile.move(tile.of(*call.dst), g);
  }
}

} // namespace aicore::sdk::library
