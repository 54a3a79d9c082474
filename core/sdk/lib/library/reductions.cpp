// Reductions and running sums along either axis of a matrix.
#include <optional>

#include "expression.h"

namespace aicore::sdk::library {
namespace {

/// Results that still need a step are gathered in groups, which are whole blocks in any type.
constexpr int64_t kGroupRows = 32, kGroupBytes = 4 * kGroupRows;

abi::TypesByChip typesOf(Reduction reduction) {
  switch (reduction) {
  case Reduction::Sum: return onChips(kFloat, kFloat | kWords | kLongs);
  case Reduction::Max:
  case Reduction::Min: return onChips(kReals, kAllReals | kIntegers);
  case Reduction::Any:
  case Reduction::All: return onBoth(kFloat | setOf(Type::UInt8));
  default: return onBoth(kFloat);
  }
}

ReduceType reducerOf(Reduction reduction) {
  if (reduction == Reduction::Max || reduction == Reduction::Any) return ReduceType::MAX;
  return reduction == Reduction::Min || reduction == Reduction::All ? ReduceType::MIN : ReduceType::SUM;
}

const char *operationOf(Reduction reduction) {
  if (reduction == Reduction::Product) return "Mul";
  const ReduceType reducer = reducerOf(reduction);
  return reducer == ReduceType::SUM ? "Add" : reducer == ReduceType::MAX ? "Max" : "Min";
}

void divide(const Steps &steps, const Tensor &sums, int64_t count, int64_t divisor) {
  steps.apply("Muls", {1, count}, sums, sums, View::scalar(sums.type, 1 / static_cast<double>(divisor)));
}

/// No instruction multiplies lanes together, so the rows fold to a block, whose columns are then multiplied.
void multiplyRows(const Steps &steps, const Tensor &dst, const View &rows, Extent extent, const Tensor &factors) {
  int64_t columns = extent.columns;
  for (int64_t kept = 0; columns > 8; columns = kept) {
    kept = alignUp(ceilDiv(columns, 2), 8);
    steps.apply("Mul", {extent.rows, columns - kept}, rows, rows, rows.from(0, kept));
  }
  steps.takeColumn(dst, rows, extent.rows, 0);
  for (int64_t column = 1; column < columns; ++column) {
    steps.takeColumn(factors, rows, extent.rows, column);
    steps.apply("Mul", {1, extent.rows}, dst, dst, factors);
  }
}

/// Copies rows that start anywhere to rows of whole blocks, with some of the temporary space.
class RowGatherer {
public:
  RowGatherer(const Steps &steps, const View &src, Extent extent, Scratch &scratch, int64_t otherBytes)
      : steps_(steps), src_(src.tensor), extent_(extent) {
    scratch.open(kLeastBufferBytes + otherBytes);
    room_ = scratch.take(Type::UInt8, kLeastBufferBytes);
    room_.bytes = kLeastBufferBytes;
  }

  void copy(const View &dst, int64_t first, int64_t rows) const {
    for (int64_t row = 0; row < rows; ++row) {
      Expression expression;
      const Value places = expression.column() + static_cast<double>((first + row) * extent_.columns);
      Scratch scratch(steps_.site, &room_);
      expression.run(steps_, expression.lookUp(src_, extent_.rows * extent_.columns, places), dst.from(row),
                     {1, extent_.columns}, scratch);
    }
  }

private:
  const Steps &steps_;
  Tensor src_, room_;
  Extent extent_;
};

bool isUnpadded(const ReducedShape &shape) {
  return !shape.isPadded && shape.extent.rows > 1 && shape.extent.columns * shape.elementBytes % kBlockBytes != 0;
}

/// The temporary space of a reduction along rows.
struct RowSpace {
  bool copies, gathers;
  int64_t width, rowBytes, fixedBytes;

  explicit RowSpace(const ReducedShape &shape)
      : copies(shape.widens || isUnpadded(shape) || (shape.multiplies && !shape.reusesSource)),
        gathers(shape.widens || shape.multiplies), fixedBytes(gathers ? 2 * kGroupBytes : 0) {
    const int64_t workBytes = shape.elementBytes * (shape.widens ? 2 : 1);
    const Type work = workBytes == 2 ? Type::Half : workBytes == 8 ? Type::Int64 : Type::Float;
    width = copies               ? alignUp(shape.extent.columns, perBlock(work))
            : shape.reusesSource ? 0
                                 : Steps::partialsPerRow(shape.extent.columns, work);
    rowBytes = bytesIn(work, width);
  }
};

Scratch scratchFor(const Steps &steps, const Tensor *buffer, const ReducedShape &shape) {
  const int64_t bytes = reductionBytes(shape);
  return {steps.site, buffer, bytes, std::max(bytes, kLeastBufferBytes), Scratch::Reach::Operand};
}

/// Leaves one element for each row, computed in `work`.
void reduceEachRow(const Steps &steps, Reduction reduction, const Tensor &dst, const View &src,
                   const ReducedShape &shape, Type work, const Tensor *buffer) {
  steps.requireAligned("dst", dst, abi::Outcome::Warning);
  const Extent extent = shape.extent;
  const auto [copies, gathers, width, rowBytes, fixedBytes] = RowSpace(shape);
  const int64_t group = gathers ? kGroupRows : extent.rows;
  Scratch scratch = scratchFor(steps, buffer, shape);
  scratch.avoid(src.tensor, src.bytes(extent));
  scratch.avoid(dst, bytesIn(dst.type, extent.rows));
  std::optional<RowGatherer> gatherer;
  if (isUnpadded(shape)) gatherer.emplace(steps, src, extent, scratch, rowBytes + fixedBytes);
  const int64_t bytes = scratch.open(rowBytes + fixedBytes) - fixedBytes;
  const int64_t most = rowBytes > 0 ? std::min(group, bytes / rowBytes) : group;
  const Tensor gathered = gathers ? scratch.take(work, kGroupRows) : dst,
               factors = scratch.take(work, gathers ? kGroupRows : 0);
  const View own(scratch.take(work, 0), width);
  for (int64_t first = 0; first < extent.rows; first += group) {
    const int64_t rows = std::min(group, extent.rows - first);
    for (int64_t row = 0; row < rows; row += most) {
      const Extent part{std::min(most, rows - row), extent.columns};
      const View from = src.from(first + row), spare = copies || !shape.reusesSource ? own : from;
      if (gatherer) gatherer->copy(own, first + row, part.rows);
      else if (copies) steps.move(part, own, from);
      if (shape.multiplies) {
        multiplyRows(steps, gathered, spare, part, factors);
        steps.moveElements(after(dst, first + row), gathered, part.rows);
      } else {
        steps.reduceRows(reducerOf(reduction), after(gathered, row), copies ? own : from, part, spare);
      }
    }
    if (reduction == Reduction::Mean) divide(steps, gathered, rows, extent.columns);
    if (shape.widens) steps.move({1, rows}, after(dst, first), gathered);
  }
}

/// Combines rows in order in a wider type. If `dst` has a stride, each row of it gets the result so far.
void accumulateAs(Type work, const Steps &steps, const char *operation, const View &dst, const View &src, Extent extent,
                  Scratch &scratch) {
  const int64_t unit = perBlock(src.tensor.type), unitBytes = 2 * bytesIn(work, unit);
  const int64_t most = std::min(extent.columns, scratch.open(unitBytes) / unitBytes * unit);
  const Tensor results = scratch.take(work, most), terms = scratch.take(work, most);
  for (int64_t column = 0; column < extent.columns; column += most) {
    const Extent part{1, std::min(most, extent.columns - column)};
    for (int64_t row = 0; row < extent.rows; ++row) {
      steps.move(part, row == 0 ? results : terms, src.from(row, column));
      if (row > 0) steps.apply(operation, part, results, results, terms);
      if (dst.stride != 0 || row + 1 == extent.rows) steps.move(part, dst.from(row, column), results);
    }
  }
}

void reduceEachColumn(const Steps &steps, const PatternReduction &call, const View &src, const ReducedShape &shape) {
  auto [rows, columns] = call.extent;
  const char *operation = operationOf(call.reduction);
  Scratch scratch = scratchFor(steps, call.buffer, shape);
  scratch.avoid(src.tensor, src.bytes(call.extent));
  scratch.avoid(call.dst, bytesIn(call.dst.type, columns));
  // The 910b has no arithmetic on bytes.
  if (call.dst.type == Type::UInt8 && !Steps::hasVectorFunctions())
    return accumulateAs(Type::Half, steps, operation, call.dst, src, call.extent, scratch);
  if (isUnpadded(shape)) {
    const RowGatherer gatherer(steps, src, call.extent, scratch, alignUp(bytesIn(call.dst.type, columns), kBlockBytes));
    const Tensor terms = scratch.take(call.dst.type, columns);
    for (int64_t row = 0; row < rows; ++row) {
      gatherer.copy(row == 0 ? call.dst : terms, row, 1);
      if (row > 0) steps.apply(operation, {1, columns}, call.dst, call.dst, terms);
    }
    return;
  }
  scratch.advise();
  for (int64_t kept = 0; call.reusesSource && rows > 2; rows = kept) {
    kept = ceilDiv(rows, 2);
    steps.apply(operation, {rows - kept, columns}, src, src, src.from(kept));
  }
  if (rows == 1) steps.move({1, columns}, call.dst, src);
  for (int64_t row = 1; row < rows; ++row)
    steps.apply(operation, {1, columns}, call.dst, row == 1 ? src : View(call.dst), src.from(row));
  if (call.reduction == Reduction::Mean) divide(steps, call.dst, columns, call.extent.rows);
}

/// Adds each row to the one after it.
void sumDown(const Steps &steps, const View &dst, const View &src, Extent extent, Scratch &scratch) {
  if (dst.tensor.type != Type::Float) return accumulateAs(Type::Float, steps, "Add", dst, src, extent, scratch);
  steps.move({1, extent.columns}, dst, src);
  for (int64_t row = 1; row < extent.rows; ++row)
    steps.apply("Add", {1, extent.columns}, dst.from(row), dst.from(row - 1), src.from(row));
}

/// Between up to 16 rows of floats and columns of 16 each. The last row stands in for missing ones.
void transpose(const Steps &steps, const View &rows, const Tensor &columns, Extent extent, bool toColumns) {
  Tensor ofRows[16], ofColumns[16];
  for (int64_t i = 0; i < 16; ++i) {
    const int64_t row = toColumns ? i : i / 2 + i % 2 * 8;
    ofRows[i] = rows.from(std::min(row, extent.rows - 1)).tensor;
    ofColumns[i] = after(columns, toColumns ? 8 * i : i % 8 * 16 + i / 8 * 8);
  }
  const int64_t repeats = extent.columns / 8, rowStride = repeats > 1 ? 1 : 0, columnStride = 16 * rowStride;
  const abi::BlockTransposeCall call{
      {toColumns ? ofColumns : ofRows},     {toColumns ? ofRows : ofColumns},    Type::Float, false, false, repeats,
      toColumns ? columnStride : rowStride, toColumns ? rowStride : columnStride};
  abi::aicore_transpose_blocks(steps.site, &call);
  steps.barrier();
}

constexpr int64_t kColumnBytes = 16 * 4;
/// For one block of each of 16 rows. Halves need their floats twice, as rows and as columns.
constexpr int64_t turnedBytes(bool ofHalves) { return ofHalves ? 2 * 16 * kColumnBytes : 8 * kColumnBytes; }

/// Turns 16 rows at a time, so that one addition serves them all.
void sumAcross(const Steps &steps, const View &dst, const View &src, Extent extent, Scratch &scratch) {
  constexpr int64_t kMostColumns = 254 * 8;
  const bool converts = dst.tensor.type != Type::Float;
  const int64_t unit = perBlock(dst.tensor.type), unitBytes = turnedBytes(converts);
  const int64_t most = std::min(
      {extent.columns, kMostColumns, (scratch.open(unitBytes + kColumnBytes) - kColumnBytes) / unitBytes * unit});
  const Tensor carried = scratch.take(Type::Float, 16), columns = scratch.take(Type::Float, 16 * most);
  const View floats(scratch.take(Type::Float, 0), most);
  for (int64_t row = 0; row < extent.rows; row += 16) {
    for (int64_t first = 0; first < extent.columns; first += most) {
      const Extent part{std::min<int64_t>(16, extent.rows - row), std::min(most, extent.columns - first)};
      if (converts) steps.move(part, floats, src.from(row, first));
      transpose(steps, converts ? floats : src.from(row, first), columns, part, true);
      for (int64_t i = first == 0 ? 1 : 0; i < part.columns; ++i) {
        const Tensor column = after(columns, 16 * i);
        steps.apply("Add", {1, 16}, column, column, i == 0 ? carried : after(column, -16));
      }
      if (first + most < extent.columns) steps.move({1, 16}, carried, after(columns, 16 * (most - 1)));
      transpose(steps, converts ? floats : dst.from(row, first), columns, part, false);
      if (converts) steps.move(part, dst.from(row, first), floats);
    }
  }
}

} // namespace

int64_t reductionBytes(const ReducedShape &shape) {
  const int64_t toGather = isUnpadded(shape) ? kLeastBufferBytes : 0;
  if (shape.alongRows) {
    const RowSpace space(shape);
    const int64_t bytes = space.rowBytes + space.fixedBytes;
    return bytes > 0 ? toGather + std::max(bytes, kLeastBufferBytes) : kIdleBufferBytes;
  }
  if (toGather > 0) return toGather + alignUp(shape.extent.columns * shape.elementBytes, kBlockBytes);
  return shape.elementBytes == 1 ? kLeastBufferBytes : kIdleBufferBytes;
}

int64_t leastCumulativeBytes(int64_t elementBytes, bool alongRows) {
  if (alongRows) return turnedBytes(elementBytes != 4) + kColumnBytes;
  return elementBytes == 4 ? kIdleBufferBytes : kLeastBufferBytes;
}

void sumRows(const Site *site, Reduction reduction, const Tensor &dst, const Tensor &src, const Tensor *buffer,
             Rows rows, Type accumulator) {
  const Steps steps(site, src.type, onBoth(kReals), {{"dst", &dst}, {"src", &src}, temporary(buffer)});
  steps.requireType(accumulator, setOf(src.type, Type::Float));
  steps.adviseNd(&src), steps.adviseMatrix(src);
  steps.requireRows(rows, src.type);
  const int64_t padded = alignUp(rows.used, perBlock(src.type));
  steps.adviseRange("inner", rows.columns, padded, padded);
  if (reduction == Reduction::Sum) steps.adviseWholeBlocks("the size of dst", dst, rows.count);
  steps.forbidInPlace(dst, src, rows.count, rows.count * rows.columns);
  const ReducedShape shape{{rows.count, rows.used}, src.elementBytes, accumulator != src.type};
  reduceEachRow(steps, reduction, dst, {src, rows.columns}, shape, accumulator, buffer);
}

void reduce(const Site *site, const PatternReduction &call) {
  const Type type = call.src.type;
  const Steps steps(site, type, typesOf(call.reduction),
                    {{"dst", &call.dst}, {"src", &call.src}, temporary(call.buffer)});
  const auto [rows, columns] = call.extent;
  steps.requireRange("srcShape[0]", rows, 1);
  steps.requireRange("srcShape[1]", columns, 1);
  const bool mayBeUnpadded =
      Steps::hasVectorFunctions() &&
      (call.reduction == Reduction::Sum || call.reduction == Reduction::Max || call.reduction == Reduction::Min);
  const Type work = isIn(type, kBytes) ? Type::Half : type == Type::BFloat16 ? Type::Float : type;
  const ReducedShape shape{
      call.extent,    call.src.elementBytes, work != type,     call.reduction == Reduction::Product,
      call.alongRows, call.isPadded,         call.reusesSource};
  const View src(call.src, isUnpadded(shape) ? columns : alignUp(columns, perBlock(type)));
  if (!call.isPadded && !mayBeUnpadded) {
    abi::failWith(site, abi::Fault::ParameterRange, "srcInnerPad of {} is false, but must be true", {site->api}, "",
                  isUnpadded(shape) ? abi::Outcome::Stop : abi::Outcome::Error);
  }
  if (call.reduction == Reduction::Any || call.reduction == Reduction::All) {
    const abi::Domain truths{.lowest = 0, .highest = 1, .leastMagnitude = 1, .columns = src.stride, .used = columns};
    abi::aicore_require_values(site, &call.src, rows * src.stride, &truths);
  }
  if (overlaps(call.dst, bytesIn(type, call.alongRows ? rows : columns), call.src, src.bytes(call.extent)))
    abi::reportInPlace(site);
  if (!call.alongRows) return reduceEachColumn(steps, call, src, shape);
  reduceEachRow(steps, call.reduction, call.dst, src, shape, work, call.buffer);
}

void cumulativeSum(const Site *site, const Tensor &dst, const Tensor *totals, const Tensor &src, const Tensor *buffer,
                   Extent extent, bool alongRows) {
  const Steps steps(site, src.type, onBoth(kReals),
                    {{"dst", &dst}, {"lastRowTensor", totals}, {"src", &src}, temporary(buffer)});
  steps.adviseMatrix(src);
  steps.requireRows({extent.rows, extent.columns, extent.columns}, src.type);
  steps.adviseRange("the size of dst", Count().of(dst), extent.rows * extent.columns);
  steps.adviseRange("the size of src", Count().of(src), extent.rows * extent.columns);
  const View to(dst, extent.columns), from(src, extent.columns);
  Scratch scratch(site, buffer, leastCumulativeBytes(src.elementBytes, alongRows));
  for (const Tensor *operand : {&dst, &src}) scratch.avoid(*operand, to.bytes(extent));
  (alongRows ? sumAcross : sumDown)(steps, to, from, extent, scratch);
  scratch.advise();
  if (totals == nullptr) return;
  steps.adviseRange("the size of lastRowTensor", Count().of(*totals), extent.columns);
  const int64_t unit = perBlock(dst.type);
  // The page asks for room for one row, which may be less than the last column.
  const int64_t kept = std::min(extent.rows, std::max(Count().of(*totals), extent.columns));
  if (alongRows) steps.takeColumn(*totals, to.from(0, extent.columns - unit), kept, unit - 1);
  else steps.move({1, extent.columns}, {*totals, extent.columns}, to.from(extent.rows - 1));
}

} // namespace aicore::sdk::library
