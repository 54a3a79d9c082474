#include "units/vector/sort.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include <fmt/format.h>

#include "base/numeric/packed_lanes.h"
#include "model/operation/operation.h"
#include "units/move/path.h"
#include "units/move/transfer.h"
#include "units/vector/lane_table.h"
#include "units/vector/vector_operands.h"

namespace aicore {
namespace {

using namespace types;

constexpr TypesByChip kRecordTypes{none, f16 | f32, f16 | f32}, kProposalTypes{f16, none, none};
constexpr int64_t kRecordBytes = 8, kProposalFields = 8, kScoreField = 4;

const Operation kSort32{
    "Sort32", "Sorts each 32 scores with their indices into 8-byte records", kRecordTypes, {.rate = Rate::Sort}};
const Operation kMrgSort{"MrgSort", "Merges up to four sorted lists of records", kRecordTypes, {.rate = Rate::Sort}};
const Operation kConcat{"ProposalConcat", "Writes one field of each proposal", kProposalTypes};
const Operation kExtract{"ProposalExtract", "Reads one field of each proposal", kProposalTypes};
const Operation kRpSort16{"RpSort16", "Sorts each 16 proposals", kProposalTypes, {.rate = Rate::Sort}};
const Operation kMrgSort4{
    "MrgSort4", "Merges up to four sorted lists of proposals", kProposalTypes, {.rate = Rate::Sort}};
const Listed kListed{&kSort32, &kMrgSort, &kConcat, &kExtract, &kRpSort16, &kMrgSort4};

/// Orders as the scores do. The two zeros are equal, and NaN is above everything.
int32_t rankOf(Type type, const uint8_t *score) {
  const bool isHalf = type == Type::Half;
  const uint32_t bits = isHalf ? uint32_t{laneAt<uint16_t>(score)} << 16 : laneAt<uint32_t>(score);
  const auto magnitude = static_cast<int32_t>(bits & 0x7fffffff);
  if (magnitude > (isHalf ? 0x7c000000 : 0x7f800000)) return 0x7fffffff;
  return bits >> 31 != 0 ? -magnitude : magnitude;
}

template <size_t Count> std::array<int64_t, Count> sortedOrder(Type type, const uint8_t *scores, int64_t stride) {
  std::array<int64_t, Count> keys{};
  for (size_t i = 0; i < Count; ++i)
    keys[i] = -int64_t{rankOf(type, scores + i * stride)} * 64 + static_cast<int64_t>(i);
  std::ranges::sort(keys);
  for (int64_t &key : keys) key &= 63;
  return keys;
}

struct List {
  Operand operand;
  int64_t length;
};

int64_t mergeRepeats(const Call &call, const abi::MergeCall &request, const std::vector<List> &lists,
                     int64_t recordBytes) {
  bool canRepeat = lists.size() == 4 && !request.stopsWhenExhausted;
  for (size_t i = 1; i < lists.size(); ++i)
    canRepeat &= lists[i].length == lists[0].length &&
                 lists[i].operand.offset == lists[i - 1].operand.offset + lists[0].length * recordBytes;
  if (canRepeat || request.repeats <= 1) return request.repeats;
  call.report(Severity::Warning, Code::ParameterRange,
              say("repeatTimes of {} has no effect here, so it merges once", call.api()),
              "To repeat, it needs four lists of one length that follow each other, and no ifExhaustedSuspension.");
  return 1;
}

/// Each record comes from the list that `takenFrom` names, and the scores at the heads of all the lists chose it.
void listMerge(const LaneTable::Add &add, const Operand &dst, const std::vector<List> &lists,
               std::span<const uint8_t> takenFrom, int64_t recordBytes, int64_t scoreAt) {
  int64_t total = 0;
  for (const List &list : lists) total += list.length;
  std::array<int64_t, 4> taken{};
  for (int64_t record = 0; record < std::ssize(takenFrom); ++record) {
    if (record % total == 0) taken = {};
    const auto head = [&](size_t i) {
      return lists[i].operand.offset + (record / total * total + taken[i]) * recordBytes;
    };
    const int64_t lane = dst.offset + record * recordBytes;
    for (size_t i = 0; i < lists.size(); ++i) {
      if (taken[i] < lists[i].length)
        add(lane, {.read = i, .bytes = {head(i) + scoreAt, head(i) + scoreAt + dst.elementBytes}, .steers = true});
    }
    const size_t from = takenFrom[record];
    for (int64_t byte = 0; byte < recordBytes; byte += dst.elementBytes)
      add(lane + byte, {from, {head(from) + byte, head(from) + byte + dst.elementBytes}});
    ++taken[from];
  }
}

} // namespace

void sort32(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &scoreTensor,
            const abi::Tensor &indexTensor, int64_t repeats) {
  if (!runsHere(call, Unit::Vector)) return;
  call.requireType(dstTensor.type, call.typesOf(kSort32));
  const Operand dst = vectorOperand(call, dstTensor, "dst"), scores = vectorOperand(call, scoreTensor, "src0"),
                indices = vectorOperand(call, indexTensor, "src1");
  requireRepeats(call, repeats);
  warnIfEmpty(call, repeats == 0);
  if (repeats == 0) return;
  const int64_t count = 32 * repeats, bytes = scores.elementBytes;
  const std::array reads{scores.read(scores.runs(count * bytes)), indices.read(indices.runs(count * 4))};
  // Every score of a group has a say in where each record goes.
  const LaneMapOf lanes([&](int64_t offset, std::vector<SourceBytes> &sources) {
    const int64_t record = (offset - dst.offset) / kRecordBytes, first = record / 32 * 32;
    sources.push_back({0, {scores.offset + first * bytes, scores.offset + (first + 32) * bytes}});
    if ((offset - dst.offset) % kRecordBytes < 4) return;
    const int64_t index =
        indices.offset + 4 * (first + sortedOrder<32>(dst.type, scores.data() + first * bytes, bytes)[record % 32]);
    sources.push_back({1, {index, index + 4}});
  });
  const std::array writes{dst.write(dst.runs(count * kRecordBytes), LaneOrigin::Rearranged, &lanes)};
  for (const Operand *source : {&scores, &indices}) forbidInPlace(call, dst, *source, count * kRecordBytes);
  warnOfPartialOverlap(call, writes, reads);
  if (!issueVector(call, kSort32, dst.type, reads, writes)) return;
  for (int64_t first = 0; first < count; first += 32) {
    std::array<uint64_t, 32> records{};
    std::ranges::transform(sortedOrder<32>(dst.type, scores.data() + first * bytes, bytes), records.begin(),
                           [&](int64_t i) {
                             const uint64_t score = bytes == 2 ? laneAt<uint16_t>(scores.data(), first + i)
                                                               : laneAt<uint32_t>(scores.data(), first + i);
                             return score | uint64_t{laneAt<uint32_t>(indices.data(), first + i)} << 32;
                           });
    setLane(dst.data(), first / 32, records);
  }
}

void mergeSorted(const Call &call, const abi::MergeCall &request) {
  if (!runsHere(call, Unit::Vector)) return;
  const Type type = request.dst->type;
  call.requireType(type, call.typesOf(request.ofProposals ? kMrgSort4 : kMrgSort));
  if (request.validBits != 3 && request.validBits != 7 && request.validBits != 15)
    call.fail(Code::ParameterRange, say("validBit of {} is {}, but must be 3, 7 or 15", call.api(), request.validBits),
              "It has one bit for each list.");
  call.requireRange("repeatTimes", request.repeats, request.ofProposals ? 1 : 0, 255);
  const int64_t recordBytes = request.ofProposals ? kProposalFields * request.dst->elementBytes : kRecordBytes,
                scoreAt = request.ofProposals ? kScoreField * request.dst->elementBytes : 0;
  const Operand dst = vectorOperand(call, *request.dst, "dst", request.ofProposals ? recordBytes : kBlockBytes);
  constexpr std::array kRoles{"src1", "src2", "src3", "src4"};
  std::vector<List> lists;
  int64_t total = 0;
  for (size_t i = 0; (request.validBits >> i & 1) != 0; ++i) {
    call.requireRange("an element of elementLengths", request.lengths[i], 0, request.dst->isPointer ? 65535 : 4095,
                      "It counts records.");
    lists.push_back({vectorOperand(call, *request.lists[i], kRoles[i], recordBytes), request.lengths[i]});
    total += request.lengths[i];
  }
  const int64_t repeats = mergeRepeats(call, request, lists, recordBytes), stride = total * recordBytes;
  warnIfEmpty(call, repeats == 0);
  if (repeats == 0) return;
  if (request.stopsWhenExhausted) call.requireValues();
  std::vector<Footprint> reads;
  reads.reserve(lists.size());
  for (const List &list : lists)
    reads.push_back(list.operand.read(list.operand.runs(list.length * recordBytes, {repeats, stride})));
  requireApart(call, dst.runs(repeats * stride), reads);

  std::vector<uint8_t> merged;
  merged.reserve(repeats * stride);
  std::vector<uint8_t> takenFrom;
  std::array<uint16_t, 4> taken{};
  std::optional<size_t> unsorted;
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    taken = {};
    const auto head = [&](size_t i) { return lists[i].operand.data() + repeat * stride + taken[i] * recordBytes; };
    for (int64_t done = 0; done < total; ++done) {
      std::optional<size_t> best;
      bool isExhausted = false;
      for (size_t i = 0; i < lists.size(); ++i) {
        if (taken[i] == lists[i].length) isExhausted = true;
        else if (!best || rankOf(type, head(i) + scoreAt) > rankOf(type, head(*best) + scoreAt)) best = i;
      }
      if (isExhausted && request.stopsWhenExhausted) break;
      const uint8_t *score = head(*best) + scoreAt;
      if (taken[*best] != 0 && rankOf(type, score) > rankOf(type, score - recordBytes)) unsorted = best;
      merged.insert(merged.end(), head(*best), head(*best) + recordBytes);
      takenFrom.push_back(static_cast<uint8_t>(*best));
      ++taken[*best];
    }
  }
  const LaneTable table(
      reads, [&](const LaneTable::Add &add) { listMerge(add, dst, lists, takenFrom, recordBytes, scoreAt); });
  std::vector<Write> writes;
  for (int64_t start = 0; start < std::ssize(merged); start += stride)
    writes.push_back(dst.write(dst.runs(std::min(stride, std::ssize(merged) - start)).shifted(start),
                               LaneOrigin::Rearranged, &table));
  // The records may be padding that nothing uses, so this is no error.
  if (issueVector(call, request.ofProposals ? kMrgSort4 : kMrgSort, type, reads, writes) && unsorted &&
      !call.isStepOfLibrary())
    call.report(Severity::Warning, Code::ParameterRange,
                say("{} of {} is not sorted with the highest score first", kRoles[*unsorted], call.api()));
  std::ranges::copy(merged, dst.data());
  call.core.block.vector.mergedLengths =
      request.stopsWhenExhausted ? std::optional(std::bit_cast<uint64_t>(taken)) : std::nullopt;
}

void useProposals(const Call &call, abi::ProposalAction action, const abi::Tensor &dstTensor,
                  const abi::Tensor &srcTensor, int64_t repeats, int64_t field) {
  if (!runsHere(call, Unit::Vector)) return;
  call.requireType(dstTensor.type, call.typesOf(kConcat));
  const Operand dst = vectorOperand(call, dstTensor, "dst"), src = vectorOperand(call, srcTensor, "src");
  requireRepeats(call, repeats);
  call.requireRange("modeNumber", field, 0, 5);
  if (repeats == 0) return;
  const int64_t count = 16 * repeats, bytes = dst.elementBytes, proposalBytes = kProposalFields * bytes,
                scoreAt = kScoreField * bytes;
  requireOwnSize(call, dstTensor, "dst", count * (action == abi::ProposalAction::Extract ? bytes : proposalBytes));
  requireOwnSize(call, srcTensor, "src", count * (action == abi::ProposalAction::Insert ? bytes : proposalBytes));
  if (action != abi::ProposalAction::Sort) {
    const auto side = [&](const Operand &operand, bool hasProposals) {
      return operand.runs(bytes, {count, hasProposals ? proposalBytes : bytes})
          .shifted(hasProposals ? bytes * field : 0);
    };
    const Footprint read = src.read(side(src, action == abi::ProposalAction::Extract));
    const Write write = dst.write(side(dst, action == abi::ProposalAction::Insert));
    forbidInPlace(call, dst, src, count * bytes);
    warnOfPartialOverlap(call, {&write, 1}, {&read, 1});
    issueVector(call, action == abi::ProposalAction::Insert ? kConcat : kExtract, dst.type, {&read, 1}, {&write, 1});
    return copyRuns(dst.memory, write.footprint, src.memory, read);
  }
  const LaneMapOf lanes([&](int64_t offset, std::vector<SourceBytes> &sources) {
    const int64_t place = offset - dst.offset, group = place / (16 * proposalBytes) * 16 * proposalBytes;
    const auto add = [&](int64_t proposal, int64_t field) {
      const int64_t source = src.offset + group + proposal * proposalBytes + field;
      sources.push_back({0, {source, source + dst.elementBytes}});
    };
    add(sortedOrder<16>(dst.type, src.data() + group + scoreAt, proposalBytes)[place / proposalBytes % 16],
        place % proposalBytes);
    for (int64_t proposal = 0; proposal < 16; ++proposal) add(proposal, scoreAt);
  });
  const std::array reads{src.read(src.runs(count * proposalBytes))};
  const std::array writes{dst.write(dst.runs(count * proposalBytes), LaneOrigin::Rearranged, &lanes)};
  warnOfPartialOverlap(call, writes, reads);
  issueVector(call, kRpSort16, dst.type, reads, writes);
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    const int64_t start = 16 * repeat * proposalBytes;
    const std::vector<uint8_t> group(src.data() + start, src.data() + start + 16 * proposalBytes);
    uint8_t *next = dst.data() + start;
    for (const int64_t i : sortedOrder<16>(dst.type, group.data() + scoreAt, proposalBytes))
      next = std::copy_n(group.data() + i * proposalBytes, proposalBytes, next);
  }
}

} // namespace aicore
