#include "units/vector/lane_table.h"

#include <algorithm>

#include "base/numeric/sorting.h"

namespace aicore {

namespace {

int64_t beginOf(const SourceBytes &extent) { return extent.bytes.begin; }

} // namespace

void LaneTable::Add::operator()(int64_t lane, int64_t source, int64_t bytes, uint8_t bits) const {
  auto holder = std::ranges::upper_bound(extents_, source, {}, beginOf);
  while (holder != extents_.begin()) {
    --holder;
    if (holder->bytes.end > source) break;
  }
  entries_.push_back({lane, {holder->read, {source, source + bytes}, bits}});
}

std::vector<LaneTable::Entry> LaneTable::build() const {
  std::vector<SourceBytes> extents;
  extents.reserve(reads_.size());
  for (size_t read = 0; read < reads_.size(); ++read) extents.push_back({read, reads_[read].extent()});
  sortBy(extents, beginOf);

  std::vector<Entry> entries;
  list_(Add(extents, entries));
  sortBy(entries, &Entry::lane);
  return entries;
}

void LaneTable::sourcesOf(int64_t offset, std::vector<SourceBytes> &sources) const {
  if (!entries_) entries_ = build();
  for (const Entry &entry : std::ranges::equal_range(*entries_, offset, {}, &Entry::lane))
    sources.push_back(entry.source);
}

} // namespace aicore
