#include "records.h"

namespace aicore::sdk::library {
namespace {

using abi::ProposalAction;

constexpr int64_t kProposalGroup = 16, kProposalFields = 8, kScoreField = 4, kLongestList = 4095;

int64_t groupOf(bool ofProposals) { return ofProposals ? kProposalGroup : kSortedGroup; }
/// What a sorted score takes, with its index.
int64_t recordBytes(bool ofProposals, int64_t elementBytes) {
  return ofProposals ? kProposalFields * elementBytes : kRecordBytes;
}

/// Sorted lists of either format.
struct Lists {
  const Steps &steps;
  bool ofProposals;

  int64_t bytesOf(const Tensor &list) const { return recordBytes(ofProposals, list.elementBytes); }
  Tensor at(const Tensor &list, int64_t index) const { return after(list, index * bytesOf(list) / list.elementBytes); }
  void copy(const Tensor &dst, const Tensor &src, int64_t count) const {
    steps.move({1, count * bytesOf(src) / 2}, as(dst, Type::UInt16), as(src, Type::UInt16));
  }
  /// Merges runs of `run` that make up `length`. A run that is too long for one list is given as several.
  void merge(const Tensor &dst, const Tensor &src, int64_t length, int64_t run, int64_t repeats) const {
    Tensor lists[4];
    abi::MergeCall call{&dst, {}, {}, false, ofProposals, 0, repeats};
    int64_t first = 0;
    for (int i = 0; i < 4; first += call.lengths[i++]) {
      call.lists[i] = &(lists[i] = at(src, first));
      call.lengths[i] = std::min({length - first, run - first % run, kLongestList});
      if (call.lengths[i] > 0) call.validBits |= 1 << i;
    }
    if (first < length) abi::aicore_unsupported(steps.site, "Sort of more than 12,287 elements");
    // Under another name it is no step, so it has the chip's own instructions.
    const Site own = renamed(steps.site, "MrgSort4");
    abi::aicore_merge(ofProposals ? &own : steps.site, &call);
  }
};

void onProposals(const Steps &steps, ProposalAction action, const Tensor &dst, const Tensor &src, int64_t repeats,
                 int64_t field) {
  const Site own = renamed(steps.site, action == ProposalAction::Insert ? "ProposalConcat"
                                       : action == ProposalAction::Sort ? "RpSort16"
                                                                        : "ProposalExtract");
  abi::aicore_proposals(&own, action, &dst, &src, repeats, field);
  steps.barrier();
}

/// An index goes into the first four bytes of its proposal.
void sortProposals(const Steps &steps, const Tensor &dst, const Tensor &src, const Tensor &indices, const Tensor &spare,
                   int64_t repeats) {
  const int64_t count = kProposalGroup * repeats;
  Lists{steps, true}.copy(spare, src, count);
  const Tensor bits = as(indices, dst.type);
  for (int64_t field = 0; field < 4 / dst.elementBytes; ++field) {
    if (dst.type == Type::Half) steps.pack(dst, bits, {1, 2 * count}, 1 + field);
    onProposals(steps, ProposalAction::Insert, spare, dst.type == Type::Half ? dst : bits, repeats, field);
  }
  onProposals(steps, ProposalAction::Sort, dst, spare, repeats, 0);
}

} // namespace

void sortGroups(const Steps &steps, const Tensor &dst, const Tensor &scores, const Tensor &indices, int64_t groups) {
  for (int64_t group = 0; group < groups; group += kMostRepeats) {
    const int64_t first = group * kSortedGroup;
    const Tensor to = Lists{steps, false}.at(dst, first), from = after(scores, first), places = after(indices, first);
    abi::aicore_sort32(steps.site, &to, &from, &places, std::min(kMostRepeats, groups - group));
  }
  steps.barrier();
}

Tensor mergeGroups(const Steps &steps, Tensor from, Tensor to, int64_t count, bool ofProposals) {
  const Lists lists{steps, ofProposals};
  for (int64_t run = groupOf(ofProposals); run < count; run *= 4, std::swap(from, to)) {
    const int64_t whole = count / (4 * run), rest = count % (4 * run);
    const Tensor restTo = lists.at(to, count - rest), restFrom = lists.at(from, count - rest);
    if (whole > 0) lists.merge(to, from, 4 * run, run, whole);
    if (rest > run) lists.merge(restTo, restFrom, rest, run, 1);
    if (rest > 0 && rest <= run) lists.copy(restTo, restFrom, rest);
    else steps.barrier();
  }
  return from;
}

void unpackScores(const Steps &steps, const Tensor &scores, const Tensor &records, Extent extent, int64_t stride) {
  const int64_t perRecord = kRecordBytes / scores.elementBytes;
  steps.pack(scores, {records, stride * perRecord}, {extent.rows, extent.columns * perRecord}, perRecord == 2 ? 1 : 3);
}

void unpackIndices(const Steps &steps, const Tensor &indices, const Tensor &records, Extent extent, int64_t stride) {
  steps.pack(indices, {as(records, indices.type), 2 * stride}, {extent.rows, 2 * extent.columns}, 2);
}

int64_t sortedBytes(int64_t count, int64_t elementBytes) {
  return alignUp(count, groupOf(Steps::hasProposals())) * recordBytes(Steps::hasProposals(), elementBytes);
}

uint32_t recordElements(const Site *site, Type type) {
  if (!isIn(type, kReals)) reportForeignType(site);
  const int64_t elementBytes = bytesIn(type, 1);
  return static_cast<uint32_t>(recordBytes(Steps::hasProposals(), elementBytes) / elementBytes);
}

void requireMergeable(const Site *site, Type type, int64_t repeats) {
  requireOption(site, site->api, type, onBoth(kReals));
  abi::aicore_require_range(site, "repeatTime", repeats, 1, kMostRepeats, "");
}

Tensor concat(const Site *site, const Tensor &dst, const Tensor &src, const Tensor &buffer, int64_t repeats) {
  const Steps steps(site, src.type, onBoth(kReals), {{"concat", &dst}, {"src", &src}, temporary(&buffer)});
  steps.requireRange("repeatTime", repeats, 0, INT32_MAX);
  steps.requireAligned("src", src);
  if (!Steps::hasProposals()) {
    steps.adviseRange("repeatTime", repeats, 0, kMostRepeats);
    return src;
  }
  Scratch(site, &buffer).open(sortedBytes(repeats * kProposalGroup, src.elementBytes));
  onProposals(steps, ProposalAction::Insert, buffer, src, repeats, kScoreField);
  return buffer;
}

void sort(const Site *site, const Tensor &dst, const Tensor &scores, const Tensor &indices, const Tensor &buffer,
          int64_t repeats, bool isFull) {
  const Steps steps(site, dst.type, onBoth(kReals),
                    {{"dst", &dst}, {"concat", &scores}, {"index", &indices}, temporary(&buffer)});
  steps.requireRange("repeatTime", repeats, 0, kMostRepeats);
  if (repeats == 0) return;
  const Lists lists{steps, Steps::hasProposals()};
  const int64_t count = repeats * groupOf(lists.ofProposals), bytes = count * lists.bytesOf(dst);
  const bool merges = isFull && repeats > 1;
  Scratch scratch(site, &buffer, bytes);
  scratch.avoid(dst, bytes);
  scratch.open(merges || lists.ofProposals ? bytes : 0);
  const Tensor spare = scratch.take(dst.type, 0);
  if (lists.ofProposals) sortProposals(steps, dst, scores, indices, spare, repeats);
  else sortGroups(steps, dst, scores, indices, repeats);
  if (merges) lists.copy(dst, mergeGroups(steps, dst, spare, count, lists.ofProposals), count);
}

void extract(const Site *site, const Tensor &scores, const Tensor &indices, const Tensor &records, int64_t repeats) {
  const Steps steps(site, records.type, onBoth(kReals),
                    {{"dstValue", &scores}, {"dstIndex", &indices}, {"sorted", &records}});
  steps.requireRange("repeatTime", repeats, 0, kMostRepeats);
  if (repeats == 0) return;
  if (Steps::hasProposals()) {
    if (records.type == Type::Half)
      steps.pack(indices, as(records, indices.type), {1, 4 * kProposalGroup * repeats}, 3);
    else onProposals(steps, ProposalAction::Extract, as(indices, records.type), records, repeats, 0);
    return onProposals(steps, ProposalAction::Extract, scores, records, repeats, kScoreField);
  }
  // Whichever result replaces the records must come last.
  const bool scoresLast = scores.offset == records.offset;
  if (!scoresLast) unpackScores(steps, scores, records, {repeats, kSortedGroup}, kSortedGroup);
  unpackIndices(steps, indices, records, {repeats, kSortedGroup}, kSortedGroup);
  if (scoresLast) unpackScores(steps, scores, records, {repeats, kSortedGroup}, kSortedGroup);
}

} // namespace aicore::sdk::library
