// The Transpose that takes a tiling. It works out each element's place in the source.
#include "transpose.h"

#include <cmath>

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

// Places are worked out in lanes, as Values, or one at a time, as doubles.
using library::min;
using library::quotient;
using std::min;
double quotient(double a, int64_t divisor) { return std::floor(a / static_cast<double>(divisor)); }

/// Takes the places of the destination apart, from the innermost axis outwards.
template <typename Number> struct Places {
  Number rest;
  int64_t count = 1;

  Number next(int64_t extent) {
    const Number all = rest;
    rest = quotient(all, extent), count *= extent;
    return all - rest * static_cast<double>(extent);
  }
  /// The row and the column in a matrix of `stored` rows and columns. Padding stands for the last that is `used`.
  std::pair<Number, Number> nextMatrix(Extent used, Extent stored, bool isNz) {
    Number column = next(isNz ? kSide : stored.columns), row = next(stored.rows);
    if (stored.rows != used.rows) row = min(row, static_cast<double>(used.rows - 1));
    if (isNz) column = next(stored.columns / kSide) * double{kSide} + column;
    return {row, min(column, static_cast<double>(used.columns - 1))};
  }
  std::pair<Number, Number> nextPadded(Extent used, bool isNz) {
    return nextMatrix(used, {alignUp(used.rows, isNz ? kSide : 1), alignUp(used.columns, kSide)}, isNz);
  }
};

template <typename Number> Number placeOf(Number outer, int64_t extent, Number inner) {
  return outer * static_cast<double>(extent) + inner;
}

/// In one of several NZ matrices.
template <typename Number> Number placeInNz(Number matrix, Extent extent, Number row, Number column) {
  const Number strip = quotient(column, kSide), within = column - strip * double{kSide};
  return placeOf(placeOf(placeOf(matrix, ceilDiv(extent.columns, kSide), strip), alignUp(extent.rows, kSide), row),
                 kSide, within);
}

template <typename Number> Number sourceOfHeads(Places<Number> &places, Kind kind, const Heads &shape) {
  const Extent head{shape.rows, shape.columns}, joined{shape.rows, shape.heads * shape.columns};
  if (kind == Kind::SplitToNz || kind == Kind::SplitToNd) {
    const auto [row, column] = places.nextPadded(head, kind == Kind::SplitToNz);
    const Number joinedColumn = placeOf(places.next(shape.heads), shape.columns, column);
    return placeInNz(places.rest, joined, row, joinedColumn);
  }
  if (kind == Kind::SwapToNz) {
    const auto [index, column] =
        places.nextMatrix({shape.heads, shape.columns}, {shape.heads, alignUp(shape.columns, kSide)}, true);
    const Number row = places.next(shape.rows);
    return placeInNz(placeOf(places.rest, shape.heads, index), head, row, column);
  }
  // To swap the rows and the heads of an ND result is to join the heads, without padding.
  const auto [row, column] = kind == Kind::SwapToNd ? places.nextMatrix(joined, joined, false)
                                                    : places.nextPadded(joined, kind == Kind::JoinToNz);
  const Number index = quotient(column, shape.columns), within = column - index * static_cast<double>(shape.columns);
  return placeInNz(placeOf(places.rest, shape.heads, index), head, row, within);
}

template <typename Number> Number sourceOf(Places<Number> &places, Kind kind, const Heads &shape) {
  if (kind < Kind::Plane) return sourceOfHeads(places, kind, shape);
  Number plane{}, row{}, column{};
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

int64_t sourceElements(Kind kind, const Heads &shape) {
  if (kind >= Kind::Plane) return shape.batches * shape.heads * shape.rows * shape.columns;
  const bool isJoined = kind == Kind::SplitToNz || kind == Kind::SplitToNd;
  return shape.batches * alignUp(shape.rows, kSide) *
         (isJoined ? alignUp(shape.heads * shape.columns, kSide) : shape.heads * alignUp(shape.columns, kSide));
}

/// The helper's least space cannot hold a copy of the source, so the checks and the timing see a read and a fill.
void permuteInPlace(const Steps &steps, const Tensor &data, Kind kind, const Heads &shape, int64_t count) {
  const int64_t held = sourceElements(kind, shape), width = data.elementBytes;
  steps.apply({"Or", Operation::Kind::Bitwise}, {1, held}, data, data, data);
  if (!steps.hasVectorUnit()) return;
  uint8_t *bytes = abi::aicore_address(steps.site, &data);
  const std::vector<uint8_t> source(bytes, bytes + held * width);
  steps.apply("Duplicate", {1, count}, data, View::ofBits(0));
  for (int64_t i = 0; i < count; ++i) {
    Places<double> places{static_cast<double>(i)};
    std::copy_n(source.begin() + static_cast<ptrdiff_t>(sourceOf(places, kind, shape)) * width, width,
                bytes + i * width);
  }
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
  int64_t unpadded = 1;
  for (const int64_t extent : {shape.batches, shape.heads, shape.rows, shape.columns})
    steps.requireRange("the size of src", unpadded *= extent, 1);

  Expression expression;
  Places<Value> places{expression.column()};
  const Value place = sourceOf(places, kind, shape);
  const Type bits = unsignedLike(src.type);
  const int64_t count = shape.batches * places.count, held = sourceElements(kind, shape);
  Scratch scratch = laneScratch(site, buffer, bytesIn(bits, unpadded));
  if (!isNewer && overlaps(dst, 1, src, 1)) {
    scratch.avoid({{&dst, std::max(count, held)}});
    scratch.advise();
    return permuteInPlace(steps, as(dst, bits), kind, shape, count);
  }
  expression.run(steps, expression.lookUp(as(src, bits), held, place), as(dst, bits), {1, count}, scratch);
}

} // namespace aicore::sdk::library
