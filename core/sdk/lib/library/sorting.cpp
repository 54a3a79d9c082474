// Full sorts, and the largest or smallest elements of each row.
#include <cmath>

#include "steps.h"

namespace aicore::sdk::library {
namespace {

constexpr int64_t kGroup = 32;
/// With this many rows, packed results end on a block for any k.
constexpr int64_t kSmallRows = 16;

Tensor recordAt(const Tensor &records, int64_t index) {
  return after(records, index * kRecordBytes / records.elementBytes);
}

void sortGroups(const Steps &steps, const Tensor &dst, const Tensor &scores, const Tensor &indices, int64_t groups) {
  abi::aicore_sort32(steps.site, &dst, &scores, &indices, groups);
  steps.barrier();
}

void copyRecords(const Steps &steps, const Tensor &dst, const Tensor &src, int64_t count) {
  steps.move({1, count * kRecordBytes / 2}, as(dst, Type::UInt16), as(src, Type::UInt16));
}

/// Merges sorted groups four at a time, to and fro, and returns the tensor where the whole ends up.
Tensor mergeGroups(const Steps &steps, Tensor from, Tensor to, int64_t count) {
  for (int64_t run = kGroup; run < count; run *= 4, std::swap(from, to)) {
    const int64_t whole = count / (4 * run), rest = count % (4 * run);
    const auto merge = [&](int64_t first, int64_t length, int64_t repeats) {
      const Tensor dst = recordAt(to, first);
      Tensor lists[4];
      abi::MergeCall call{&dst, {}, {}, false, false, (1 << ceilDiv(length, run)) - 1, repeats};
      for (int i = 0; i < 4; ++i) {
        call.lists[i] = &(lists[i] = recordAt(from, first + i * run));
        call.lengths[i] = std::clamp<int64_t>(length - i * run, 0, run);
      }
      abi::aicore_merge(steps.site, &call);
    };
    if (whole > 0) merge(0, 4 * run, whole);
    if (rest > run) merge(count - rest, rest, 1);
    if (rest > 0 && rest <= run) copyRecords(steps, recordAt(to, count - rest), recordAt(from, count - rest), rest);
    else steps.barrier();
  }
  return from;
}

/// Takes the first `extent.columns` records of rows that are `stride` records apart.
void unpackScores(const Steps &steps, const Tensor &scores, const Tensor &records, Extent extent, int64_t stride) {
  const int64_t perRecord = kRecordBytes / scores.elementBytes;
  steps.pack(scores, {records, stride * perRecord}, {extent.rows, extent.columns * perRecord}, perRecord == 2 ? 1 : 3);
}

void unpackIndices(const Steps &steps, const Tensor &indices, const Tensor &records, Extent extent, int64_t stride) {
  steps.pack(indices, {as(records, indices.type), 2 * stride}, {extent.rows, 2 * extent.columns}, 2);
}

bool isFinished(const Steps &steps, const Selection &call, int64_t row) {
  return call.finished != nullptr && *static_cast<const uint8_t *>(abi::aicore_element(steps.site, call.finished, row,
                                                                                       abi::ElementAccess::Read)) != 0;
}

} // namespace

void requireSortable(const Site *site, Type type, int64_t repeats) {
  const abi::TypesByChip types = onBoth(kReals);
  abi::aicore_require_type(site, type, &types);
  abi::aicore_require_range(site, "repeatTime", repeats, 0, INT32_MAX, "");
}

void sort(const Site *site, const Tensor &dst, const Tensor &scores, const Tensor &indices, const Tensor &buffer,
          int64_t repeats, bool isFull) {
  const Steps steps(site, dst.type, onBoth(kReals));
  sortGroups(steps, dst, scores, indices, repeats);
  if (!isFull || repeats <= 1) return;
  const int64_t count = kGroup * repeats;
  Scratch scratch(site, &buffer);
  scratch.avoid(dst, count * kRecordBytes);
  scratch.open(count * kRecordBytes);
  copyRecords(steps, dst, mergeGroups(steps, dst, scratch.take(dst.type, 0), count), count);
}

void extract(const Site *site, const Tensor &scores, const Tensor &indices, const Tensor &records, int64_t repeats) {
  const Steps steps(site, records.type, onBoth(kReals));
  steps.requireRange("repeatTime", repeats, 0, kMostRepeats);
  // Whichever result replaces the records must come last.
  const bool scoresLast = scores.offset == records.offset;
  if (!scoresLast) unpackScores(steps, scores, records, {repeats, kGroup}, kGroup);
  unpackIndices(steps, indices, records, {repeats, kGroup}, kGroup);
  if (scoresLast) unpackScores(steps, scores, records, {repeats, kGroup}, kGroup);
}

int64_t leastSelectionBytes(int64_t rows, int64_t columns, bool isSmall) {
  return 2 * kRecordBytes * columns * (isSmall ? std::min(rows, kSmallRows) : 1);
}

void selectTop(const Site *site, const Selection &call) {
  const Type type = call.src.type;
  const Steps steps(site, type, onBoth(kReals));
  const auto [count, columns, used] = call.rows;
  steps.forbidInPlace(call.values, call.src);
  steps.requireRange("outter", count, 1);
  steps.requireRange("inner", columns, kGroup, call.isSmall ? kGroup : 4096);
  steps.requireMultiple("inner", columns, kGroup);
  steps.requireRange("n", used, 1, columns);
  steps.requireRange("k", call.k, 1, used);
  if (!steps.hasVectorUnit()) return;
  if (call.finished != nullptr) steps.awaitVector();

  Scratch scratch(site, call.buffer);
  scratch.avoid(call.src, bytesIn(type, count * columns));
  scratch.open(leastSelectionBytes(count, columns, call.isSmall));
  const int64_t most = call.isSmall ? std::min(count, kSmallRows) : 1;
  // The scores and indices are dead once the groups are sorted, so the merges take their place.
  const Tensor records = as(scratch.take(Type::UInt64, most * columns), type),
               scores = as(scratch.take(Type::Float, most * columns), type),
               places = scratch.take(Type::Int32, most * columns);
  const int64_t valueStride = call.isSmall ? call.k : roundUp(call.k, perBlock(type)),
                indexStride = call.isSmall ? call.k : roundUp(call.k, 8);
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
    sortGroups(steps, records, rewrites ? scores : src, order, rows * columns / kGroup);
    const Tensor sorted = mergeGroups(steps, records, scores, columns);
    unpackScores(steps, values, sorted, {rows, call.k}, columns);
    if (!call.isLargest) steps.apply("Muls", {1, rows * call.k}, values, values, View::scalar(type, -1));
    if (isFinished(steps, call, row)) steps.apply("Duplicate", {1, call.k}, indices, View::ofBits(used));
    else unpackIndices(steps, indices, sorted, {rows, call.k}, columns);
  }
}

void sortByCount(const Site *site, const Tensor &dst, const Tensor *indices, const Tensor &src,
                 const Tensor *srcIndices, const Tensor *buffer, int64_t count, bool descends) {
  const Steps steps(site, src.type, onChips(0, kAllReals | kIntegers));
  steps.forbidInPlace(dst, src);
  steps.requireRange("calCount", count, 0);
  if (!isIn(src.type, kReals) || (indices != nullptr && indices->elementBytes != 4))
    abi::aicore_unsupported(site, "Sort of types other than half and float, or with 64-bit indices,");
  if (count > kMostRepeats * kGroup) abi::aicore_unsupported(site, "Sort of more than 8,160 elements");
  if (count == 0) return;
  const int64_t padded = roundUp(count, kGroup);
  Scratch scratch(site, buffer);
  for (const Tensor *operand : {&dst, &src}) scratch.avoid(*operand, bytesIn(src.type, count));
  scratch.open(leastSelectionBytes(1, padded, false));
  const Tensor records = as(scratch.take(Type::UInt64, padded), src.type),
               scores = as(scratch.take(Type::Float, padded), src.type), places = scratch.take(Type::Int32, padded);
  const View direction = View::scalar(src.type, descends ? 1 : -1);
  steps.apply("Duplicate", {1, kGroup}, after(scores, padded - kGroup), View::scalar(src.type, -HUGE_VAL));
  steps.apply("Muls", {1, count}, scores, src, direction);
  steps.countFrom(places, 0, padded);
  if (srcIndices != nullptr) steps.move({1, count}, places, as(*srcIndices, places.type));
  sortGroups(steps, records, scores, places, padded / kGroup);
  const Tensor sorted = mergeGroups(steps, records, scores, padded);
  unpackScores(steps, dst, sorted, {1, count}, 0);
  if (!descends) steps.apply("Muls", {1, count}, dst, dst, direction);
  if (indices != nullptr) unpackIndices(steps, *indices, sorted, {1, count}, 0);
}

} // namespace aicore::sdk::library
