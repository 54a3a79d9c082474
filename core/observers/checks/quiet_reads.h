// Threads' reads of tensors that no thread has written in the launch. Most stay so, and then no read of them can race.
// They wait here in order, which costs far less than a cell for each element.
#pragma once

#include <deque>

#include "model/stream/raw_batch.h"

namespace aicore {

class QuietReads {
public:
  /// What the order between threads was for a batch.
  struct When {
    uint32_t time, lastBarrier;
  };

  bool isWritten(uint32_t allocation) const {
    return allocation < allocations_.size() && allocations_[allocation].isWritten;
  }
  /// Returns whether reads of it are waiting.
  bool noteWrite(uint32_t allocation) {
    Allocation &state = stateOf(allocation);
    state.isWritten = true;
    return state.hasReads;
  }
  bool isFull() const { return entries_.size() + 4 * sources_.size() >= kMostEntries; }

  /// Takes the entries of the sources that are marked.
  void add(const RawBatch &batch, std::span<const bool> isQuiet, When when);

  /// Calls `visit(access, when)` for each read, oldest first, and forgets them.
  template <typename Visitor> void drain(Visitor visit) {
    for (; !entries_.empty(); entries_.pop_front()) {
      const Entry &entry = entries_.front();
      auto [access, when] = sources_[entry.source];
      access.offset = entry.offset;
      access.thread += entry.thread;
      for (uint32_t lane = 0; lane < entry.lanes; ++lane, ++access.thread, access.offset += access.bytes)
        visit(access, when);
    }
    sources_.clear();
    for (Allocation &each : allocations_) each.hasReads = false;
  }

private:
  static constexpr size_t kMostEntries = 10 << 20;

  struct Allocation {
    bool isWritten = false, hasReads = false;
  };
  /// Successive threads' reads of successive elements.
  struct Entry {
    uint32_t offset, source;
    uint16_t thread, lanes;
  };

  std::vector<Allocation> allocations_;
  std::vector<std::pair<RawAccess, When>> sources_;
  std::deque<Entry> entries_;

  Allocation &stateOf(uint32_t allocation) {
    if (allocation >= allocations_.size()) allocations_.resize(allocation + 1);
    return allocations_[allocation];
  }
};

} // namespace aicore
