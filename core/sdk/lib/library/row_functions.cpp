// The softmax family and the norms. They work in float, on as many rows at a time as the temporary space holds.
#include "steps.h"

#include <numbers>

namespace aicore::sdk::library {
namespace {

constexpr int64_t kNzWidth = 16;

/// What a function keeps in its temporary space for each row.
struct Needs {
  int64_t columns, matrices, statistics;
  /// A row may also be seen as this many shorter ones.
  int64_t parts = 1;

  int64_t bytes(int64_t rows) const {
    const int64_t all = rows * parts;
    return 4 * (matrices * rows * columns + (statistics + 1) * roundUp(all, 8) + 8 * roundUp(all, 8) +
                all * Steps::partialsPerRow(columns, Type::Float));
  }
};

Needs needsOf(RowFunction function, int64_t columns, int64_t elementBytes, int64_t parts) {
  // A float destination holds the rows meanwhile.
  const int64_t copies = elementBytes == 4 ? 0 : 1;
  switch (function) {
  case RowFunction::Flash:
  case RowFunction::FlashV2: return {columns, copies, 3};
  case RowFunction::FlashV3: return {columns, copies, 6, 8};
  case RowFunction::Gradient:
  case RowFunction::Norm: return {columns, copies + 1, 1, parts};
  case RowFunction::NormGradient: return {columns, 3, 3};
  default: return {columns, copies, 2};
  }
}

/// Some rows of a call. A statistic has one float for each of them.
class Tile {
public:
  Tile(const Steps &steps, const Needs &needs, Rows rows, Scratch &scratch, bool isNz = false)
      : steps_(steps), all_(rows), isNz_(isNz) {
    const int64_t bytes = scratch.open(needs.bytes(1));
    most_ = rows.count;
    // Sixteen halves fill a block, so that many rows keep packed statistics aligned.
    while (needs.bytes(most_) > bytes) most_ = most_ > 16 ? (most_ - 1) / 16 * 16 : most_ - 1;
    const int64_t all = most_ * needs.parts, partials = Steps::partialsPerRow(rows.columns, Type::Float);
    for (int64_t i = 0; i < needs.matrices; ++i)
      matrices[i] = {scratch.take(Type::Float, most_ * rows.columns), rows.columns};
    for (int64_t i = 0; i < needs.statistics; ++i) statistics[i] = scratch.take(Type::Float, all);
    narrow_ = scratch.take(Type::Float, all);
    blocks_ = scratch.take(Type::Float, 8 * roundUp(all, 8));
    partials_ = {scratch.take(Type::Float, all * partials), partials};
  }

  View matrices[3];
  Tensor statistics[6];

  /// Moves on to the next rows, and the first time to the first.
  bool next() {
    first_ += rows_;
    rows_ = std::min(most_, all_.count - first_);
    return rows_ > 0;
  }

  Tile inParts(int64_t parts) const {
    Tile finer = *this;
    finer.first_ *= parts;
    finer.rows_ *= parts;
    finer.all_.used = finer.all_.columns /= parts;
    return finer;
  }

  View of(const Tensor &matrix) const { return View(matrix, all_.columns).from(first_); }
  /// Where the float rows that end up in `dst` are worked on.
  View workspace(const Tensor &dst, int spare) const {
    return dst.type == Type::Float && !isNz_ ? of(dst) : matrices[spare];
  }

  View asFloat(const View &src, const View &spare) const {
    if (src.tensor.type == Type::Float) return src;
    move(spare, src);
    return spare;
  }

  /// These rows of a matrix, as floats that lie row by row.
  View fetch(const Tensor &src, const View &spare) const {
    if (!isNz_) return asFloat(of(src), spare);
    for (int64_t column = 0; column < all_.columns; column += kNzWidth)
      steps_.move({rows_, kNzWidth}, spare.from(0, column), fractalsAt(src, column));
    return spare;
  }
  void deliver(const Tensor &dst, const View &rows) const {
    if (!isNz_) return move(of(dst), rows);
    for (int64_t column = 0; column < all_.columns; column += kNzWidth)
      steps_.move({rows_, kNzWidth}, fractalsAt(dst, column), rows.from(0, column));
  }
  View fractalsAt(const Tensor &matrix, int64_t column) const {
    return View(after(matrix, column * all_.count), kNzWidth).from(first_);
  }

  void move(const View &dst, const View &src) const { steps_.move({rows_, all_.columns}, dst, src); }
  void onRows(const char *operation, const View &dst, const View &a, const View &b = {},
              bool skipsPadding = false) const {
    steps_.apply(operation, {rows_, skipsPadding ? all_.used : all_.columns}, dst, a, b);
  }
  void onStatistic(const char *operation, const Tensor &dst, const View &a, const View &b = {}) const {
    steps_.apply(operation, {1, rows_}, dst, a, b);
  }

  void reduce(ReduceType type, const Tensor &statistic, const View &src) const {
    steps_.reduceRows(type, statistic, src, {rows_, all_.used}, partials_);
  }
  void average(const Tensor &statistic, const View &src) const {
    reduce(ReduceType::SUM, statistic, src);
    onStatistic("Muls", statistic, statistic, constant(1 / static_cast<double>(all_.used)));
  }
  /// Lasts until the next spread or store.
  View spread(const Tensor &statistic) const { return steps_.spread(blocks_, statistic, rows_); }

  void load(const Tensor &statistic, const Tensor &src, bool isCompact) const {
    const Tensor packed = src.type == Type::Float ? statistic : as(narrow_, src.type);
    if (isCompact) steps_.moveElements(packed, after(src, first_), rows_);
    else steps_.takeColumn(packed, View(src, perBlock(src.type)).from(first_), rows_, 0);
    steps_.move({1, rows_}, statistic, packed);
  }

  /// From packed values that start again every `period` rows.
  void loadCycled(const Tensor &statistic, const Tensor &src, int64_t period) const {
    const Tensor packed = src.type == Type::Float ? statistic : as(narrow_, src.type);
    for (int64_t row = 0, count = 0; row < rows_; row += count) {
      const int64_t place = (first_ + row) % period;
      count = std::min(rows_ - row, period - place);
      steps_.moveElements(after(packed, row), after(src, place), count);
    }
    steps_.move({1, rows_}, statistic, packed);
  }

  void store(const Tensor *dst, const Tensor &statistic, bool isCompact) const {
    if (dst == nullptr) return;
    const Tensor packed = dst->type == Type::Float ? statistic : as(narrow_, dst->type);
    steps_.move({1, rows_}, packed, statistic);
    const int64_t width = perBlock(dst->type);
    if (isCompact) steps_.moveElements(after(*dst, first_), packed, rows_);
    else steps_.move({1, rows_ * width}, after(*dst, first_ * width), spread(packed).tensor);
  }

private:
  const Steps &steps_;
  Rows all_;
  bool isNz_;
  int64_t most_, first_ = 0, rows_ = 0;
  Tensor narrow_, blocks_;
  View partials_;
};

Tile tileOf(const Steps &steps, RowFunction function, Rows rows, Scratch scratch, const Tensor &src, const Tensor *dst,
            int64_t parts = 1, bool isNz = false) {
  steps.requireRows(rows, src.type);
  if (isNz) steps.requireMultiple("srcK, in the NZ format,", rows.columns, kNzWidth);
  const int64_t bytes = rows.count * rows.columns * src.elementBytes;
  scratch.avoid(src, bytes);
  if (dst != nullptr) scratch.avoid(*dst, bytes);
  if (dst != nullptr && dst->offset != src.offset) steps.requireApart(*dst, bytes, src, bytes);
  return {steps, needsOf(function, rows.columns, isNz ? 2 : src.elementBytes, parts), rows, scratch, isNz};
}

/// The shifts of SoftmaxFlashV3: of this call's rows, and of the earlier maximum.
struct Shifts {
  Tensor current, previous;
};

Shifts shiftByMeans(const Steps &steps, const Tile &tile, const Softmax &call, const View &rows) {
  const Tensor &local = tile.statistics[3], &own = tile.statistics[4], &earlier = tile.statistics[5],
               &mean = tile.statistics[0];
  const View gain = constant(call.alpha / (1.0 - call.alpha));
  const Tile parts = tile.inParts(call.parts);
  const View inParts(rows.tensor, call.rows.columns / call.parts);
  parts.average(local, inParts);
  tile.average(own, rows);
  parts.onStatistic("Sub", local, tile.spread(own).tensor, local);
  parts.onStatistic("Muls", local, local, gain);
  parts.onRows("Sub", inParts, inParts, parts.spread(local));
  if (!call.updates) {
    tile.store(call.mean, own, false);
    return {};
  }
  steps.requireRange("loopCnt", call.loopCount, 1, UINT32_MAX);
  const auto loops = static_cast<double>(call.loopCount);
  tile.load(earlier, *call.inMean, false);
  tile.onStatistic("Muls", mean, earlier, constant(loops - 1));
  tile.onStatistic("Add", mean, mean, own);
  tile.onStatistic("Muls", mean, mean, constant(1 / loops));
  tile.store(call.mean, mean, false);
  for (const Tensor &shift : {own, earlier}) {
    tile.onStatistic("Sub", shift, shift, mean);
    tile.onStatistic("Muls", shift, shift, gain);
  }
  return {own, earlier};
}

/// Joins `max` with the earlier one, and leaves in `decay` how much the earlier exponentials shrink.
void updateMax(const Tile &tile, const Softmax &call, const Tensor &max, const Tensor &decay, const Shifts &shifts) {
  tile.store(call.ownMax, max, call.isCompact);
  tile.load(decay, *call.inMax, call.isCompact);
  if (call.function == RowFunction::FlashV3) {
    tile.onStatistic("Add", max, max, shifts.current);
    tile.onStatistic("Add", decay, decay, shifts.previous);
  }
  tile.onStatistic("Max", max, max, decay);
  tile.onStatistic("Sub", decay, decay, max);
  tile.onStatistic("Exp", decay, decay);
}

void updateSum(const Tile &tile, const Softmax &call, const Tensor &sum, const Tensor &decay, const Tensor &earlier) {
  tile.load(earlier, *call.inSum, call.isCompact);
  tile.onStatistic("Mul", earlier, earlier, decay);
  tile.onStatistic("Add", sum, sum, earlier);
  if (call.function == RowFunction::Flash) tile.onStatistic("Div", decay, earlier, sum);
  tile.store(call.expMax, decay, call.isCompact);
}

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
  const int64_t stored = roundUp(call.rows.used, perBlock(weights->type));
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

void checkNorm(const Steps &steps, const Norm &call) {
  const Site *site = steps.site;
  steps.requireRange("the number of channels in a group", call.parts, 1);
  if (call.channels != 0) steps.requireMultiple("the number of channels", call.channels, call.parts);
  if (call.channels != 0 && call.rows.columns / call.parts % perBlock(call.src->type) != 0)
    abi::aicore_unsupported(site, "GroupNorm of channels that are not a multiple of 32 bytes");
  steps.requireRows(call.rows, call.src->type);
  const int64_t rows = call.rows.count, all = rows * call.rows.columns, width = weightCount(call);
  if (call.mostRows != 0) steps.adviseRange("aLength", rows, 1, call.mostRows);
  steps.adviseNd(call.src);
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

bool isOffered(const Site *site, const char *name) {
  const Site option = renamed(site, name);
  return abi::aicore_library_offers(&option);
}

bool takesConfig(const Site *site, RowFunction function) {
  using enum RowFunction;
  if (function == FlashV3 || !isOffered(site, "SoftmaxConfig")) return false;
  return function == FlashV2 || (!Steps::hasVectorFunctions() && (function == SimpleSoftmax || !Steps::hasProposals()));
}

/// An operand that this call does not touch is only warned of.
Scratch scratchOf(const Site *site, const Softmax &call) {
  Scratch used(site, call.buffer), idle = used;
  const auto avoid = [&](std::initializer_list<const Tensor *> statistics, bool isUsed) {
    for (const Tensor *statistic : statistics) {
      if (statistic == nullptr) continue;
      (isUsed ? used : idle)
          .avoid(*statistic, call.rows.count * (call.isCompact ? statistic->elementBytes : kBlockBytes));
    }
  };
  avoid({call.sum, call.max, call.mean}, true);
  avoid({call.inSum, call.inMax}, call.updates || call.function == RowFunction::SimpleSoftmax);
  avoid({call.expMax, call.ownMax, call.inMean}, call.updates);
  idle.warnIfShared();
  return used;
}

void checkSoftmax(const Steps &steps, const Softmax &call) {
  using enum RowFunction;
  const auto [rows, columns, used] = call.rows;
  if (call.isNz) requireOption(steps.site, "isDataFormatNZ", Offered::Generally);
  if (call.isBasicBlock) requireBasicBlock(steps.site, rows, columns, kRepeatBytes / call.src->elementBytes);
  if (call.ownMax != nullptr) {
    requireOption(steps.site, "outReduceMax", Offered::Generally);
    steps.requireType(call.ownMax->type, setOf(call.src->type));
    steps.requireRange("config.mode", call.isCompact ? 1 : 0, 1, 1);
  }
  if (call.isCompact) requireOption(steps.site, "SOFTMAX_OUTPUT_WITHOUT_BRC", Offered::Generally);
  if (call.isCompact && (call.isNz || call.function != FlashV2)) steps.requireRange("config.mode", 1, 0, 0);
  if (call.function == LogSoftmax) {
    steps.requireRows(call.rows, call.src->type);
    const int64_t statistics = rows * perBlock(call.src->type);
    steps.forbidInPlace({{call.dst, 1}, {call.sum, statistics}, {call.max, statistics}}, {{call.src, rows * columns}});
    const abi::Domain domain{
        .lowest = -2147483647, .highest = 2147483647, .columns = call.isNz ? 1 : columns, .used = used};
    abi::aicore_require_values(steps.site, call.src, rows * columns, &domain);
  }
  if (call.function == Flash || call.function == FlashV3) steps.adviseNd(call.src);
  if (call.function != FlashV3) return;
  steps.requireType(call.sum->type, kFloat);
  steps.requireRange("splitMeanCnt", call.parts, 8, 8);
  steps.requireRange("srcK", columns, 512);
  steps.requireMultiple("srcK", columns, 64);
  steps.requireMultiple("srcM", rows, 8);
  steps.requireRange("oriSrcK", used, columns, columns);
}

} // namespace

int64_t leastRowBytes(RowFunction function, int64_t columns, int64_t elementBytes, int64_t parts) {
  // The host is not told of the NZ format, in which floats are copied as halves are.
  return needsOf(function, roundUp(columns, 16), function < RowFunction::Norm ? 2 : elementBytes, parts).bytes(1);
}

void chooseShape(const Site *site, Softmax &call, const SoftmaxShapes &shapes) {
  using enum RowFunction;
  const auto [fixedRows, fixedColumns] = shapes.fixed;
  const bool hasConfig = fixedRows != 0 || fixedColumns != 0 || !shapes.checksTiling,
             heedsConfig = hasConfig && takesConfig(site, call.function), isFixed = fixedRows != 0 && fixedColumns != 0;
  if (hasConfig && !heedsConfig) reportReserved(site, "config");
  if (call.isBasicBlock && !isOffered(site, "isBasicBlock"))
    reportReserved(site, "isBasicBlock"), call.isBasicBlock = false;
  if (call.function == FlashV2 && shapes.isTiledCompact)
    reportRange(site, "config.mode", call.isCompact ? 1 : 0, 1, 1, abi::Outcome::Error);
  // Only in SimpleSoftMax does isBasicBlock come before a fixed shape.
  const bool followsConfig = heedsConfig && isFixed && !(call.function == SimpleSoftmax && call.isBasicBlock);
  if (followsConfig) call.isBasicBlock = false;
  Rows stated = shapes.stated;
  if (stated.count != 0) reportRange(site, "oriSrcM", shapes.originalRows, 0, stated.count, abi::Outcome::Warning);
  const bool differs =
      followsConfig && stated.count != 0 && (shapes.originalRows != fixedRows || stated.used != fixedColumns);
  if (differs) {
    reportRange(site, "oriSrcM", shapes.originalRows, fixedRows, fixedRows, abi::Outcome::Warning);
    reportRange(site, "oriSrcK", stated.used, fixedColumns, fixedColumns, abi::Outcome::Warning);
  }
  if (differs || (isFixed && stated.count == 0))
    stated = {fixedRows, roundUp(fixedColumns, call.isNz ? kNzWidth : perBlock(call.src->type)), fixedColumns};
  call.rows = rowsOf(site, *call.src, stated, shapes.tiled);
}

void softmax(const Site *site, const Softmax &call) {
  using enum RowFunction;
  const Steps steps(site, call.src->type, onBoth(call.function == FlashV3 ? setOf(Type::Half) : kReals),
                    {{"dst", call.dst},
                     {"src", call.src},
                     {"sumTensor", call.sum},
                     {"maxTensor", call.max},
                     {"expMaxTensor", call.expMax},
                     {"inSumTensor", call.inSum},
                     {"inMaxTensor", call.inMax},
                     {"outReduceMax", call.ownMax},
                     {"meanTensor", call.mean},
                     {"inMeanTensor", call.inMean},
                     temporary(call.buffer)});
  checkSoftmax(steps, call);
  Tile tile = tileOf(steps, call.function, call.rows, scratchOf(site, call), *call.src, call.dst, 1, call.isNz);
  const Tensor &max = tile.statistics[0], &sum = tile.statistics[1], &decay = tile.statistics[2];
  while (tile.next()) {
    const View y = tile.workspace(*call.dst, 0), x = tile.fetch(*call.src, y);
    const Shifts shifts = call.function == FlashV3 ? shiftByMeans(steps, tile, call, x) : Shifts{};
    if (call.function == SimpleSoftmax) tile.load(max, *call.inMax, false);
    else tile.reduce(ReduceType::MAX, max, x);
    if (call.updates) updateMax(tile, call, max, decay, shifts);
    tile.store(call.max, max, call.isCompact);
    if (call.updates && call.function == FlashV3) tile.onStatistic("Sub", max, max, shifts.current);
    tile.onRows("Sub", y, x, tile.spread(max));
    tile.onRows("Exp", y, y);

    if (call.function == SimpleSoftmax) tile.load(sum, *call.inSum, false);
    else tile.reduce(ReduceType::SUM, sum, y);
    if (call.updates) updateSum(tile, call, sum, decay, max);
    tile.store(call.sum, sum, call.isCompact);
    if (call.function != FlashV2 && call.function != FlashV3) tile.onRows("Div", y, y, tile.spread(sum));
    if (call.function == LogSoftmax) {
      tile.onRows("Ln", y, y);
      tile.onRows("Muls", y, y, constant(std::numbers::log10e));
    }
    tile.deliver(*call.dst, y);
  }
}

void softmaxGradient(const Site *site, const Softmax &call, const Tensor &gradient, bool isFront) {
  const Steps steps(site, call.src->type, onBoth(kReals),
                    {{"dst", call.dst}, {"src", call.src}, {"gradTensor", &gradient}, temporary(call.buffer)});
  checkSoftmax(steps, call);
  Scratch scratch(site, call.buffer);
  scratch.avoid(gradient, bytesIn(gradient.type, std::min(call.rows.count, kMostElements) * call.rows.columns));
  if (isFront) scratch.avoid(*call.dst, call.rows.count * kBlockBytes);
  Tile tile =
      tileOf(steps, RowFunction::Gradient, call.rows, scratch, *call.src, isFront ? nullptr : call.dst, 1, call.isNz);
  const View &work = tile.matrices[0];
  const Tensor &sum = tile.statistics[0];
  while (tile.next()) {
    const View y = tile.fetch(*call.src, tile.matrices[1]);
    tile.onRows("Mul", work, tile.fetch(gradient, work), y);
    tile.reduce(ReduceType::SUM, sum, work);
    if (isFront) {
      tile.store(call.dst, sum, false);
      continue;
    }
    const View slope = tile.fetch(gradient, work), result = tile.workspace(*call.dst, 0);
    tile.onRows("Sub", work, slope, tile.spread(sum));
    tile.onRows("Mul", result, work, y);
    tile.deliver(*call.dst, result);
  }
}

bool replaceRows(const Site *site, const Tensor &results, const Tensor &max, uint32_t from, double to, Rows rows,
                 int64_t originalRows, bool isCompact, bool isNz) {
  const Steps steps(site, results.type, onBoth(kReals), {{"softMaxRes", &results}, {"maxTensor", &max}});
  steps.requireType(max.type, kReals);
  if (isNz) steps.requireRange("stepSizeMode", isCompact ? 1 : 0, 0, 0);
  if (isNz) steps.requireMultiple("srcK, in the NZ format,", rows.columns, kNzWidth);
  steps.requireRows({rows.count, rows.columns, rows.columns}, results.type);
  steps.adviseRange("oriSrcM", originalRows, 0, rows.count);
  steps.adviseRange("oriSrcK", rows.used, 0, rows.columns);
  if (!steps.hasVectorUnit()) return false;
  steps.handOver(abi::Pipe::V, abi::Pipe::S);
  bool found = false;
  for (int64_t row = 0; row < rows.count; ++row) {
    const void *value =
        abi::aicore_element(site, &max, row * (isCompact ? 1 : perBlock(max.type)), abi::ElementAccess::Read);
    if (__builtin_memcmp(value, &from, max.type == Type::Half ? sizeof(uint16_t) : sizeof(uint32_t)) != 0) continue;
    const int64_t width = isNz ? kNzWidth : rows.columns;
    steps.apply("Duplicate", {rows.columns / width, width},
                {after(results, row * width), isNz ? rows.count * width : 0}, View::scalar(results.type, to));
    found = true;
  }
  steps.handOver(abi::Pipe::S, abi::Pipe::V);
  return found;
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
  Tile tile = tileOf(steps, RowFunction::Norm, call.rows, scratchOf(site, call), *call.src, call.dst, call.parts);
  const View &spare = tile.matrices[0];
  const Tensor &statistic = tile.statistics[0];
  while (tile.next()) {
    const View y = tile.workspace(*call.dst, 1);
    View x = tile.asFloat(tile.of(*call.src), y);
    if (call.residual != nullptr) {
      tile.onRows("Muls", y, x, constant(call.alpha));
      tile.onRows("Add", y, y, tile.asFloat(tile.of(*call.residual), spare));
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
