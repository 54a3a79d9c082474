// The largest or smallest elements of each row, and the sort of any count.
#include <cmath>

#include "expression.h"
#include "records.h"

namespace aicore::sdk::library {
namespace {

/// With this many rows, packed results end on a block for any k. Bytes need twice as many.
constexpr int64_t kSmallRows = 16;

/// Sorts any type by float keys. An integer is sorted once for each 16 bits, from the lowest, since the sort is stable.
class Ranking {
public:
  /// Rows are either one group long, or ranked one at a time.
  Ranking(const Steps &steps, int64_t most, Scratch &scratch)
      : steps_(steps), records_(as(scratch.take(Type::UInt64, most), Type::Float)),
        keys_(as(scratch.take(Type::UInt64, most), Type::Float)), order_(scratch.take(Type::Int32, most)),
        rest_(scratch) {}

  void rank(const Tensor &src, Rows rows, bool descends) {
    rows_ = rows;
    const int64_t all = rows.count * rows.columns, digits = isIn(src.type, kWords | kLongs) ? src.elementBytes / 2 : 1;
    steps_.countFrom(order_, 0, all);
    for (int64_t digit = 0; digit < digits; ++digit) {
      steps_.apply("Duplicate", {1, all}, keys_, constant(-HUGE_VAL));
      Expression expression;
      const Value place = expression.input(View(order_, rows.columns)).to(Type::Float);
      const Value key = keyAt(expression, src, place, digit, digits) * (descends ? 1 : -1);
      Scratch scratch = rest_;
      expression.run(steps_, key, {keys_, rows.columns}, {rows.count, rows.used}, scratch);
      sortGroups(steps_, records_, keys_, order_, all / kSortedGroup);
      unpackIndices(steps_, order_, mergeGroups(steps_, records_, keys_, rows.columns), {1, all}, 0);
    }
  }

  /// Packs the elements of `table` for the first `k` of each row, or with no table their columns.
  void take(const Tensor &dst, const Tensor *table, int64_t k) const {
    Expression expression;
    const Value index = expression.column(), row = quotient(index, k), start = row * static_cast<double>(rows_.columns);
    const Value column = index - row * static_cast<double>(k);
    const Value place = expression.lookUp(order_, rows_.count * rows_.columns, start + column).to(Type::Float);
    Scratch scratch = rest_;
    const Tensor to = as(dst, table != nullptr ? table->type : Type::Int32);
    expression.run(steps_, table != nullptr ? expression.lookUp(*table, elements(), place) : place - start, to,
                   {1, rows_.count * k}, scratch);
  }

private:
  const Steps &steps_;
  Tensor records_, keys_, order_;
  Scratch rest_;
  Rows rows_;

  int64_t elements() const { return (rows_.count - 1) * rows_.columns + rows_.used; }

  Value keyAt(Expression &expression, const Tensor &src, Value place, int64_t digit, int64_t digits) const {
    if (isIn(src.type, kAllReals | kBytes)) return expression.lookUp(src, elements(), place).to(Type::Float);
    const Value key = expression
                          .lookUp(as(src, Type::Int16), digits * elements(),
                                  place * static_cast<double>(digits) + static_cast<double>(digit))
                          .to(Type::Float);
    const bool holdsSign = digit + 1 == digits && src.type != unsignedLike(src.type);
    return holdsSign ? key : key + (65536.0 & signBitSet(key));
  }
};

void selectByRanking(const Steps &steps, const Selection &call, Scratch &scratch) {
  const auto [count, columns, used] = call.rows;
  scratch.open(leastRankingBytes(count, columns, call.isSmall));
  const int64_t most = call.isSmall ? std::min(count, 2 * kSmallRows) : 1;
  Ranking ranking(steps, most * columns, scratch);
  for (int64_t row = 0; row < count; row += most) {
    const auto rowOf = [&](const Tensor &results) {
      return after(results, row * alignUp(call.k, call.isSmall ? 1 : perBlock(results.type)));
    };
    const Tensor src = after(call.src, row * columns);
    ranking.rank(src, {std::min(most, count - row), columns, used}, call.isLargest);
    ranking.take(rowOf(call.values), &src, call.k);
    const Tensor given =
        call.srcIndices != nullptr ? after(*call.srcIndices, call.isSmall ? row * columns : 0) : Tensor();
    ranking.take(rowOf(call.indices), call.srcIndices != nullptr ? &given : nullptr, call.k);
  }
}

Elements resultsIn(const Selection &call, const Tensor &results) {
  return {&results, (call.rows.count - 1) * alignUp(call.k, call.isSmall ? 1 : perBlock(results.type)) + call.k};
}

Elements givenIndices(const Selection &call) {
  return {call.srcIndices, call.rows.columns * (call.isSmall ? call.rows.count : 1)};
}

void checkSelection(const Steps &steps, const Selection &call) {
  const auto [count, columns, used] = call.rows;
  const bool hasHalfIndices = Steps::hasProposals() && call.src.type == Type::Half;
  steps.adviseMatrix(call.src);
  steps.requireRange("outter", count, 1);
  steps.requireRange("inner", columns, kSortedGroup,
                     call.isSmall                                   ? kSortedGroup
                     : hasHalfIndices && call.srcIndices == nullptr ? 2048
                                                                    : 4096);
  steps.requireMultiple("inner", columns, kSortedGroup);
  steps.requireRange("n", used, 1, columns);
  steps.requireRange("k", call.k, 1, used);
  steps.adviseRange("inner", columns, alignUp(used, kSortedGroup), alignUp(used, kSortedGroup));
  steps.forbidInPlace({resultsIn(call, call.values), resultsIn(call, call.indices)},
                      {{&call.src, count * columns}, givenIndices(call), {call.finished, count}});
  if (call.reusesSource && !Steps::hasVectorFunctions()) reportReserved(steps.site, "isReuseSrc");
  if (call.hasConfig && !call.isRadix) {
    abi::failWith(steps.site, abi::Fault::ParameterRange, "a config of {} must choose TopKAlgo::RADIX_SELECT",
                  {steps.site->api}, "", abi::Outcome::Warning);
  }
  if (call.isSmall || call.isRadix) steps.requireRange("isHasfinish", call.finished != nullptr ? 1 : 0, 0, 0);
  constexpr abi::Domain kOfHalfIndices{.lowest = -2048, .highest = 2048, .operand = "srcIndexLocal"};
  if (hasHalfIndices && call.srcIndices != nullptr)
    abi::aicore_require_values(steps.site, call.srcIndices, call.isSmall ? count * columns : used, &kOfHalfIndices);
  if (call.buffer != nullptr && call.buffer->position != abi::Position::VECCALC)
    abi::failWith(steps.site, abi::Fault::WrongPosition, "tmpLocal of {} must be in VECCALC", {steps.site->api}, "",
                  abi::Outcome::Warning);
}

/// Buffers are whole blocks, so the sizes of tensors of two widths may differ by that padding.
void adviseSameSize(const Steps &steps, const char *name, const Tensor *tensor, const Tensor &src) {
  if (tensor == nullptr) return;
  const int64_t own = Count().of(*tensor), size = Count().of(src),
                unit =
                    tensor->elementBytes == src.elementBytes ? 1 : std::max(perBlock(src.type), perBlock(tensor->type));
  if (alignUp(own, unit) != alignUp(size, unit)) steps.adviseRange(name, own, size, size);
}

void checkSort(const Steps &steps, const CountedSort &call) {
  steps.requireRange("calCount", call.count, 0, Count().of(call.src));
  steps.forbidInPlace({{&call.dst, call.count}, {call.indices, call.count}},
                      {{&call.src, call.count}, {call.srcIndices, call.count}});
  if (call.indices != nullptr)
    steps.requireType(call.indices->type, call.isMerge ? setOf(Type::UInt32) : kWords | kLongs);
  adviseSameSize(steps, "the size of dstIndexTensor", call.indices, call.src);
  adviseSameSize(steps, "the size of srcIndexTensor", call.srcIndices, call.src);
  if (!call.isMerge) return adviseSameSize(steps, "the size of dst", &call.dst, call.src);
  steps.requireType(call.src.type, kReals);
  steps.requireMultiple("calCount", call.count, kSortedGroup);
  steps.adviseRange("the size of dst", Count().of(call.dst), call.count * kRecordBytes / call.dst.elementBytes);
}

/// A chip with proposals sorts the padding too, so none of it may come before the last of a row's results.
void checkPadding(const Steps &steps, const Selection &call, int64_t row, Tensor last) {
  const int64_t columns = call.rows.columns, used = call.rows.used;
  last.bytes = last.elementBytes;
  const double bound = realAt(abi::aicore_peek(steps.site, &last), last.type);
  const abi::Domain behind{.lowest = call.isLargest ? -HUGE_VAL : bound,
                           .highest = call.isLargest ? bound : HUGE_VAL,
                           .operand = "the padding"};
  const Tensor padding = after(call.src, row * columns + used);
  abi::aicore_require_values(steps.site, &padding, columns - used, &behind);
}

bool isFinished(const Steps &steps, const Selection &call, int64_t row) {
  if (call.finished == nullptr) return false;
  if (*static_cast<const uint8_t *>(abi::aicore_element(steps.site, call.finished, row, abi::ElementAccess::Read)) == 0)
    return false;
  if (Steps::hasVectorFunctions()) reportReserved(steps.site, "finishLocal");
  return true;
}

} // namespace

int64_t leastSelectionBytes(int64_t rows, int64_t columns, bool isSmall) {
  return 2 * kRecordBytes * columns * (isSmall ? std::min(rows, kSmallRows) : 1);
}

int64_t leastRankingBytes(int64_t rows, int64_t columns, bool isSmall) {
  return (2 * kRecordBytes + 4) * columns * (isSmall ? std::min(rows, 2 * kSmallRows) : 1) + kLeastBufferBytes;
}

void selectTop(const Site *site, const Selection &call) {
  const Type type = call.src.type;
  if (call.hasConfig) requireOption(site, "TopKConfig", Offered::WithRegisters);
  const Steps steps(site, type, onBoth(call.isRadix ? kAllReals | kIntegers : kReals),
                    {{"dstValueLocal", &call.values},
                     {"dstIndexLocal", &call.indices},
                     {"src", &call.src},
                     {"srcIndexLocal", call.srcIndices},
                     {"finishLocal", call.finished},
                     temporary(call.buffer)});
  const auto [count, columns, used] = call.rows;
  checkSelection(steps, call);
  if (!steps.hasVectorUnit()) return;
  if (call.finished != nullptr) steps.handOver(abi::Pipe::V, abi::Pipe::S);

  Scratch scratch(site, call.buffer, 0, leastRankingBytes(count, columns, call.isSmall));
  scratch.avoid({{&call.src, count * columns},
                 resultsIn(call, call.values),
                 resultsIn(call, call.indices),
                 givenIndices(call),
                 {call.finished, count}});
  if (!isIn(type, kReals)) return selectByRanking(steps, call, scratch);
  scratch.open(leastSelectionBytes(count, columns, call.isSmall));
  const int64_t most = call.isSmall ? std::min(count, kSmallRows) : 1;
  // The scores and indices are dead once the groups are sorted, so the merges take their place.
  const Tensor records = as(scratch.take(Type::UInt64, most * columns), type),
               scores = as(scratch.take(Type::Float, most * columns), type),
               places = scratch.take(Type::Int32, most * columns);
  const int64_t valueStride = call.isSmall ? call.k : alignUp(call.k, perBlock(type)),
                indexStride = call.isSmall ? call.k : alignUp(call.k, 8);
  for (int64_t row = 0; row < count; row += most) {
    const int64_t rows = std::min(most, count - row);
    const Tensor src = after(call.src, row * columns), values = after(call.values, row * valueStride),
                 indices = after(call.indices, row * indexStride);
    const bool rewrites = used < columns || !call.isLargest;
    if (used < columns) steps.apply("Duplicate", {1, rows * columns}, scores, View::scalar(type, -HUGE_VAL));
    if (rewrites)
      steps.apply("Muls", {rows, used}, {scores, columns}, {src, columns}, View::scalar(type, call.isLargest ? 1 : -1));
    for (int64_t i = 0; i < rows && call.srcIndices == nullptr; ++i)
      steps.countFrom(after(places, i * columns), 0, columns);
    const Tensor order =
        call.srcIndices == nullptr ? places : after(*call.srcIndices, call.isSmall ? row * columns : 0);
    sortGroups(steps, records, rewrites ? scores : src, order, rows * columns / kSortedGroup);
    const Tensor sorted = mergeGroups(steps, records, scores, columns);
    unpackScores(steps, values, sorted, {rows, call.k}, columns);
    if (!call.isLargest) steps.apply("Muls", {1, rows * call.k}, values, values, View::scalar(type, -1));
    for (int64_t i = 0; i < rows && used < columns && Steps::hasProposals(); ++i)
      checkPadding(steps, call, row + i, after(values, (i + 1) * call.k - 1));
    if (isFinished(steps, call, row)) steps.apply("Duplicate", {1, call.k}, indices, View::ofBits(used));
    else unpackIndices(steps, indices, sorted, {rows, call.k}, columns);
  }
  if (call.finished != nullptr) steps.handOver(abi::Pipe::S, abi::Pipe::V);
}

void sortByCount(const Site *site, const CountedSort &call) {
  const auto &[dst, src, indices, srcIndices, buffer, count, descends, isMerge] = call;
  const Steps steps(
      site, src.type, onChips(0, kAllReals | kIntegers),
      {{"dst", &dst}, {"dstIndexTensor", indices}, {"src", &src}, {"srcIndexTensor", srcIndices}, temporary(buffer)});
  checkSort(steps, call);
  if (count == 0) return;
  const int64_t padded = alignUp(count, kSortedGroup);
  Scratch scratch(site, buffer, 0, leastRankingBytes(1, padded, false));
  scratch.avoid({{&dst, count}, {&src, count}, {indices, count}, {srcIndices, count}});
  if (!isIn(src.type, kReals) || (indices != nullptr && indices->elementBytes != 4)) {
    scratch.open(leastRankingBytes(1, padded, false));
    Ranking ranking(steps, padded, scratch);
    ranking.rank(src, {1, padded, count}, descends);
    ranking.take(dst, &src, count);
    if (indices != nullptr) ranking.take(*indices, srcIndices, count);
    return;
  }
  scratch.open(leastSelectionBytes(1, padded, false));
  const Tensor records = as(scratch.take(Type::UInt64, padded), src.type),
               scores = as(scratch.take(Type::Float, padded), src.type), places = scratch.take(Type::Int32, padded);
  const View direction = View::scalar(src.type, descends ? 1 : -1);
  steps.apply("Duplicate", {1, kSortedGroup}, after(scores, padded - kSortedGroup), View::scalar(src.type, -HUGE_VAL));
  steps.apply("Muls", {1, count}, scores, src, direction);
  steps.countFrom(places, 0, padded);
  if (srcIndices != nullptr) steps.move({1, count}, places, as(*srcIndices, places.type));
  sortGroups(steps, records, scores, places, padded / kSortedGroup);
  const Tensor sorted = mergeGroups(steps, records, scores, padded);
  unpackScores(steps, dst, sorted, {1, count}, 0);
  if (!descends) steps.apply("Muls", {1, count}, dst, dst, direction);
  if (indices != nullptr) unpackIndices(steps, *indices, sorted, {1, count}, 0);
}

} // namespace aicore::sdk::library
