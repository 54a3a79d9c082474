#include "observers/timing/l2_cache.h"

#include <algorithm>
#include <bit>

namespace aicore::timing {
namespace {

constexpr int64_t kBatches = 256, kWriteBacksAtOnce = 2;
constexpr uint32_t kWholeLine = (1 << kLineBytes / kSectorBytes) - 1;

double bytesOf(uint32_t sectors) { return static_cast<double>(std::popcount(sectors) * kSectorBytes); }

} // namespace

L2Cache::L2Cache(const MemoryCosts &costs)
    : fillsWholeLines_(costs.fillsWholeLines), capacity_(costs.l2Bytes / kLineBytes),
      batchLines_(capacity_ / kBatches) {}

void L2Cache::makeRoom(Traffic &traffic) {
  for (++resident_; resident_ > capacity_; ++oldest_) {
    resident_ -= batches_[oldest_].lines;
    owed_ += batches_[oldest_].dirtyLines;
  }
  const int64_t paid = std::min(owed_, kWriteBacksAtOnce);
  owed_ -= paid;
  traffic.hbmWriteBytes += static_cast<double>(paid * kLineBytes);
}

bool L2Cache::access(uint32_t allocation, uint32_t index, uint32_t sectors, bool isWrite, bool bypasses,
                     Traffic &traffic) {
  if (allocation >= lines_.size()) lines_.resize(allocation + 1);
  std::vector<Line> &lines = lines_[allocation];
  if (index >= lines.size()) lines.resize(index + 1);
  Line &line = lines[index];
  const bool isResident = line.batch >= oldest_;
  if (!isResident) line = {};
  traffic.l2Bytes += bytesOf(sectors);

  const bool misses = !isWrite && (sectors & ~line.sectors) != 0;
  if (misses) {
    if (fillsWholeLines_ && !bypasses) sectors = kWholeLine;
    traffic.hbmReadBytes += bytesOf(sectors & ~line.sectors);
    ++traffic.hbmRequests;
  }
  if (bypasses) {
    if (isWrite) traffic.hbmWriteBytes += bytesOf(sectors);
    return misses;
  }

  if (isResident) {
    --batches_[line.batch].lines;
    batches_[line.batch].dirtyLines -= line.isDirty;
  } else {
    makeRoom(traffic);
  }
  if (isWrite && !line.isDirty) traffic.dirtiedBytes += kLineBytes;
  if (batches_.back().lines >= batchLines_) batches_.emplace_back();
  line = {static_cast<uint32_t>(batches_.size() - 1), line.isDirty || isWrite, line.sectors | sectors};
  ++batches_.back().lines;
  batches_.back().dirtyLines += line.isDirty;
  return misses;
}

} // namespace aicore::timing
