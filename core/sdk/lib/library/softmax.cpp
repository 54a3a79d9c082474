// The softmax family.
#include <numbers>

#include "tile.h"

namespace aicore::sdk::library {
namespace {

/// The shifts of SoftmaxFlashV3: of this call's rows, and of the earlier maximum.
struct Shifts {
  Tensor current, previous;
};

/// The first 512 elements of a row give each part 64. Each further 64 give each part 8.
void averageParts(const Tile &tile, const Softmax &call, const Tensor &means, const View &rows) {
  const Steps &steps = tile.steps();
  constexpr int64_t kRun = 64, kShare = 8;
  const int64_t count = tile.rowCount(), all = count * call.parts;
  for (int64_t row = 0; row < count; ++row)
    steps.reduceRows(ReduceType::SUM, after(means, row * call.parts), {rows.from(row).tensor, kRun}, {call.parts, kRun},
                     {});
  if (call.rows.columns > call.parts * kRun) {
    steps.apply("Muls", {1, all}, means, means, constant(1.0 / kShare));
    const View sums(tile.inParts(call.parts).spread(means).tensor, kRun);
    for (int64_t column = call.parts * kRun; column < call.rows.columns; column += kRun)
      steps.apply("Add", {count, kRun}, sums, sums, rows.from(0, column));
    steps.reduceRows(ReduceType::SUM, means, {sums.tensor, kShare}, {all, kShare}, {});
  }
  steps.apply("Muls", {1, all}, means, means,
              constant(static_cast<double>(call.parts) / static_cast<double>(call.rows.columns)));
}

/// Loads one value of each row, and warns of a block that holds several, since the chip uses them all.
void loadEarlier(const Tile &tile, const Softmax &call, const Tensor &statistic, const NamedOperand &given) {
  const Steps &steps = tile.steps();
  tile.load(statistic, *given.tensor, call.isCompact);
  const int64_t width = perBlock(given.tensor->type),
                rows = std::min(tile.rowCount(), call.originalRows - tile.firstRow());
  Tensor blocks = after(*given.tensor, tile.firstRow() * width);
  blocks.bytes = rows * kBlockBytes;
  if (call.isCompact || !steps.holdsNumbers(blocks)) return;
  const uint8_t *first = abi::aicore_peek(steps.site, &blocks);
  for (int64_t row = 0; row < rows; ++row, first += kBlockBytes) {
    if (std::equal(first + blocks.elementBytes, first + kBlockBytes, first)) continue;
    const double value = realAt(first, blocks.type);
    const abi::Domain same{.lowest = value, .highest = value, .operand = nullptr};
    const Tensor block = after(blocks, row * width);
    if (abi::aicore_require_values(steps.site, &block, width, &same)) continue;
    return abi::failWith(steps.site, abi::Fault::ParameterRange,
                         "row {} of {} of {} must hold one value in all of its 32 bytes",
                         {tile.firstRow() + row, given.name, steps.site->api}, "", abi::Outcome::Warning);
  }
}

Shifts shiftByMeans(const Steps &steps, const Tile &tile, const Softmax &call, const View &rows) {
  const Tensor &local = tile.statistics[3], &own = tile.statistics[4], &earlier = tile.statistics[5],
               &mean = tile.statistics[0];
  const View gain = constant(call.alpha / (1.0 - call.alpha));
  const Tile parts = tile.inParts(call.parts);
  const View inParts(rows.tensor, call.rows.columns / call.parts);
  averageParts(tile, call, local, rows);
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
  loadEarlier(tile, call, earlier, {"inMeanTensor", call.inMean});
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
  loadEarlier(tile, call, decay, {"inMaxTensor", call.inMax});
  if (call.function == RowFunction::FlashV3) {
    tile.onStatistic("Add", max, max, shifts.current);
    tile.onStatistic("Add", decay, decay, shifts.previous);
  }
  tile.onStatistic("Max", max, max, decay);
  tile.onStatistic("Sub", decay, decay, max);
  tile.onStatistic("Exp", decay, decay);
}

void updateSum(const Tile &tile, const Softmax &call, const Tensor &sum, const Tensor &decay, const Tensor &earlier) {
  loadEarlier(tile, call, earlier, {"inSumTensor", call.inSum});
  tile.onStatistic("Mul", earlier, earlier, decay);
  tile.onStatistic("Add", sum, sum, earlier);
  if (call.function == RowFunction::Flash) tile.onStatistic("Div", decay, earlier, sum);
  tile.store(call.expMax, decay, call.isCompact);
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

Scratch spaceOf(const Site *site, const Softmax &call) {
  return {site, call.buffer, leastRowBytes(call.function, call.rows.columns, call.src->elementBytes)};
}

/// An operand that this call does not touch is only warned of.
Scratch scratchOf(const Site *site, const Softmax &call) {
  Scratch used = spaceOf(site, call), idle(site, call.buffer, 0, INT64_MAX, Scratch::Reach::Operand);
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
  idle.advise();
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
    stated = {fixedRows, alignUp(fixedColumns, call.isNz ? kNzWidth : perBlock(call.src->type)), fixedColumns};
  call.rows = rowsOf(site, *call.src, stated, shapes.tiled);
  call.originalRows = shapes.originalRows != 0 ? shapes.originalRows : call.rows.count;
  if (heedsConfig && !shapes.checksTiling && !isFixed && shapes.tiled.count != 0) {
    reportRange(site, "tiling.srcM", shapes.tiled.count, call.rows.count, call.rows.count, abi::Outcome::Warning);
    reportRange(site, "tiling.srcK", shapes.tiled.columns, call.rows.columns, call.rows.columns, abi::Outcome::Warning);
  }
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
    if (call.function == SimpleSoftmax) loadEarlier(tile, call, max, {"inMaxTensor", call.inMax});
    else tile.reduce(ReduceType::MAX, max, x);
    if (call.updates) updateMax(tile, call, max, decay, shifts);
    tile.store(call.max, max, call.isCompact);
    if (call.updates && call.function == FlashV3) tile.onStatistic("Sub", max, max, shifts.current);
    tile.onRows("Sub", y, x, tile.spread(max));
    tile.onRows("Exp", y, y);

    if (call.function == SimpleSoftmax) loadEarlier(tile, call, sum, {"inSumTensor", call.inSum});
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
  Scratch scratch = spaceOf(site, call);
  const int64_t bytes = bytesIn(gradient.type, std::min(call.rows.count, kMostElements) * call.rows.columns);
  scratch.avoid(gradient, bytes);
  if (isFront) scratch.avoid(*call.dst, call.rows.count * kBlockBytes);
  else if (call.dst->offset != gradient.offset) steps.requireApart(*call.dst, bytes, gradient, bytes);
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

} // namespace aicore::sdk::library
