#include "observers/checks/thread_log.h"

#include <utility>

namespace aicore {

uint32_t ThreadLog::numberOf(const Access &access) {
  constexpr size_t kRecentAccesses = 8;
  const std::span latest = std::span(accesses_).last(std::min(accesses_.size(), kRecentAccesses));
  const auto known = std::ranges::find(latest, access);
  const size_t index = accesses_.size() - static_cast<size_t>(latest.end() - known);
  if (index == accesses_.size()) accesses_.push_back(access);
  hasWrites_ = hasWrites_ || access.traits.isWrite;
  return static_cast<uint32_t>(index);
}

void ThreadLog::add(ByteRange bytes, uint32_t access) {
  constexpr size_t kRecentEntries = 1024;
  const Entry entry{static_cast<uint32_t>(bytes.begin), static_cast<uint32_t>(bytes.end), access};
  if (entries_.size() == kRecentEntries) recent_.resize(kRecentEntries);
  if (recent_.empty() ||
      std::exchange(recent_[(entry.begin / 4 + (entry.end - entry.begin) * 61) % kRecentEntries], entry) != entry)
    entries_.push_back(entry);
}

void ThreadLog::addTo(AccessHistory &history) const {
  for (const Entry &entry : entries_) history.add({entry.begin, entry.end}, accesses_[entry.access]);
}

} // namespace aicore
