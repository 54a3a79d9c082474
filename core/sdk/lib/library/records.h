// Scores that are sorted with their indices: as records of 8 bytes, or as proposals of 8 elements.
#pragma once

#include "steps.h"

namespace aicore::sdk::library {

inline constexpr int64_t kRecordBytes = 8, kSortedGroup = 32;

/// Sorts each group of scores into records.
void sortGroups(const Steps &steps, const Tensor &dst, const Tensor &scores, const Tensor &indices, int64_t groups);
/// Merges sorted groups four at a time, to and fro, and returns the tensor where the whole ends up.
Tensor mergeGroups(const Steps &steps, Tensor from, Tensor to, int64_t count, bool ofProposals = false);
/// Takes the first `extent.columns` records of rows that are `stride` records apart.
void unpackScores(const Steps &steps, const Tensor &scores, const Tensor &records, Extent extent, int64_t stride);
void unpackIndices(const Steps &steps, const Tensor &indices, const Tensor &records, Extent extent, int64_t stride);

} // namespace aicore::sdk::library
