// The Transpose that takes a tiling. It works out each element's place in the source.
#include "transpose.h"

#include "expression.h"

namespace aicore::sdk::library {
namespace {

constexpr int64_t kSide = 16;

/// The numbers of TransposeType.
enum class Kind : uint8_t {
  SwapToNd = 1,
  SwapToNz,
  SplitToNz,
  SplitToNd,
  JoinToNd,
  JoinToNz,
  Plane,
  LastTwo = 13,
  FirstTwo,
  Ends,
  Pairs
};

/// Takes the places of the destination apart, from the innermost axis outwards.
struct Places {
  Value rest;
  int64_t count = 1;

  Value next(int64_t extent) {
    const Value all = rest;
    rest = quotient(all, extent), count *= extent;
    return all - rest * static_cast<double>(extent);
  }
  /// The row and the column in a matrix. Padding stands for the last column.
  std::pair<Value, Value> nextMatrix(Extent extent, bool isNz) {
    Value column = next(isNz ? kSide : alignUp(extent.columns, kSide));
    const Value row = next(extent.rows);
    if (isNz) column = next(ceilDiv(extent.columns, kSide)) * double{kSide} + column;
    return {row, min(column, static_cast<double>(extent.columns - 1))};
  }
};

Value placeOf(Value outer, int64_t extent, Value inner) { return outer * static_cast<double>(extent) + inner; }

/// In one of several NZ matrices.
Value placeInNz(Value matrix, Extent extent, Value row, Value column) {
  const Value strip = quotient(column, kSide), within = column - strip * double{kSide};
  return placeOf(placeOf(placeOf(matrix, ceilDiv(extent.columns, kSide), strip), extent.rows, row), kSide, within);
}

Value sourceOfHeads(Places &places, Kind kind, const Heads &shape) {
  const Extent head{shape.rows, shape.columns}, joined{shape.rows, shape.heads * shape.columns};
  if (kind == Kind::SplitToNz || kind == Kind::SplitToNd) {
    const auto [row, column] = places.nextMatrix(head, kind == Kind::SplitToNz);
    const Value joinedColumn = placeOf(places.next(shape.heads), shape.columns, column);
    return placeInNz(places.rest, joined, row, joinedColumn);
  }
  if (kind == Kind::SwapToNz) {
    const auto [index, column] = places.nextMatrix({shape.heads, shape.columns}, true);
    const Value row = places.next(shape.rows);
    return placeInNz(placeOf(places.rest, shape.heads, index), head, row, column);
  }
  // To swap the rows and the heads of an ND result is to join the heads.
  const auto [row, column] = places.nextMatrix(joined, kind == Kind::JoinToNz);
  const Value index = quotient(column, shape.columns), within = column - index * static_cast<double>(shape.columns);
  return placeInNz(placeOf(places.rest, shape.heads, index), head, row, within);
}

Value sourceOfPlanes(Places &places, Kind kind, const Heads &shape) {
  Value plane, row, column;
  if (kind == Kind::FirstTwo)
    column = places.next(shape.columns), plane = places.next(shape.heads), row = places.next(shape.rows);
  else if (kind == Kind::Ends)
    plane = places.next(shape.heads), row = places.next(shape.rows), column = places.next(shape.columns);
  else if (kind == Kind::Pairs) {
    column = places.next(2), row = places.next(shape.rows);
    column = placeOf(places.next(shape.columns / 2), 2, column), plane = places.next(1);
  } else row = places.next(shape.rows), column = places.next(shape.columns), plane = places.next(shape.heads);
  return placeOf(placeOf(plane, shape.rows, row), shape.columns, column);
}

void checkShape(const Steps &steps, Kind kind, const Heads &shape) {
  int64_t count = 1;
  for (const int64_t extent : {shape.batches, shape.heads, shape.rows, shape.columns})
    steps.requireRange("the size of src", count *= extent, 1);
  // The manual describes padding only for the columns of heads that are split or joined.
  if (kind < Kind::Plane && (shape.rows % kSide != 0 || (kind <= Kind::SwapToNz && shape.columns % kSide != 0)))
    abi::aicore_unsupported(steps.site, "Transpose of this shape, which is not made of whole fractals,");
}

} // namespace

uint32_t transposedTypes(int64_t number) {
  constexpr uint32_t kOlderTypes = kReals | kShorts | kWords;
  const auto kind = static_cast<Kind>(number);
  return kind < Kind::LastTwo ? kOlderTypes : kind == Kind::Pairs ? kBytes : kOlderTypes | kAllReals | kBytes;
}

void checkTransposed(const Site *site, const char *name, int64_t number, int64_t rank, Extent plane,
                     abi::Outcome outcome) {
  const bool isNewer = number >= 13 && Steps::hasVectorFunctions();
  const int64_t first = isNewer ? 13 : 1, last = isNewer ? 16 : 7;
  if (number < first || number > last) return reportRange(site, name, number, first, last, outcome);
  const auto kind = static_cast<Kind>(number);
  const bool isPlane = kind == Kind::Plane || kind == Kind::Pairs;
  const int64_t mostAxes = kind < Kind::Plane ? 4 : isPlane ? 2 : 3;
  reportRange(site, "the rank", rank, kind == Kind::LastTwo ? 2 : mostAxes, mostAxes, outcome);
  if (!isPlane) return;
  reportMultiple(site, "H", plane.rows, kSide, outcome);
  reportMultiple(site, "W", plane.columns, kind == Kind::Plane ? kSide : 2, outcome);
}

void permute(const Site *site, const Tensor &dst, const Tensor &src, const Tensor *buffer, int64_t number, int64_t rank,
             Heads shape) {
  const auto kind = static_cast<Kind>(number);
  const bool isNewer = kind >= Kind::LastTwo;
  if (isNewer) requireOption(site, "transposeType>12", Offered::WithRegisters);
  const Steps steps(site, src.type, onBoth(transposedTypes(number)), {{"dst", &dst}, {"src", &src}, temporary(buffer)});
  checkTransposed(site, "transposeType", number, rank, {shape.rows, shape.columns}, abi::Outcome::Stop);
  checkShape(steps, kind, shape);
  if (!isNewer && overlaps(dst, 1, src, 1)) abi::aicore_unsupported(site, "Transpose with a tiling in place");

  Expression expression;
  Places places{expression.column()};
  const Value place = (kind < Kind::Plane ? sourceOfHeads : sourceOfPlanes)(places, kind, shape);
  const bool isJoined = kind == Kind::SplitToNz || kind == Kind::SplitToNd;
  const int64_t width = kind >= Kind::Plane ? shape.heads * shape.columns
                        : isJoined          ? alignUp(shape.heads * shape.columns, kSide)
                                            : shape.heads * alignUp(shape.columns, kSide);
  const Type bits = unsignedLike(src.type);
  const int64_t unpadded = shape.batches * shape.heads * shape.rows * shape.columns;
  Scratch scratch = laneScratch(site, buffer, bytesIn(bits, unpadded));
  expression.run(steps, expression.lookUp(as(src, bits), shape.batches * shape.rows * width, place), as(dst, bits),
                 {1, shape.batches * places.count}, scratch);
}

} // namespace aicore::sdk::library
