// Threads' accesses to a memory that nothing else has used. They can race only with what comes later, and most often
// nothing does, so they wait here in a few words each.
#pragma once

#include <deque>

#include "observers/checks/access_history.h"

namespace aicore {

class ThreadLog {
public:
  bool isFull() const { return entries_.size() >= kMostEntries; }
  bool hasWrites() const { return hasWrites_; }

  /// What `add` takes for an access of this kind.
  uint32_t numberOf(const Access &access);
  void add(ByteRange bytes, uint32_t access);
  void addTo(AccessHistory &history) const;

private:
  static constexpr size_t kMostEntries = 1 << 23;

  struct Entry {
    uint32_t begin = 0, end = 0, access = 0;
    bool operator==(const Entry &) const = default;
  };

  std::deque<Entry> entries_;
  std::vector<Access> accesses_;
  /// By a hash of their address, so that a counter that is hit again and again is logged once.
  std::vector<Entry> recent_;
  bool hasWrites_ = false;
};

} // namespace aicore
