// A cooperative group of several warps, which meet through the user's block_tile_memory.
#pragma once

#include "aicore/simt/memory.h"

namespace aicore::sdk {

struct WarpSlot {
  /// Only ever grows. A tile counts in the slot of its middle warp, which is the middle of no other tile.
  uint32_t arrivals;
  uint64_t word;
};

inline void clearSlots(WarpSlot *slots, Caller at) {
  const abi::Site site = at("this_thread_block").site;
  if (isInThread(abi::ThreadKind::Kernel) && abi::aicore_address_space(&site, slots) == abi::AddressSpace::Other)
    abi::aicore_abort(&site, "a block_tile_memory must lie in GM or UB");
  // The first barrier lets the tiles of an earlier call finish.
  simt::asc_syncthreads(at);
  if (simt::laneid(at) == 0) threadAccess(&site, &slots[threadState.linear / abi::kWarpSize].arrivals, true) = 0;
  simt::asc_syncthreads(at);
}

class WideTile {
public:
  WarpSlot *aicoreSlots;

  WideTile(WarpSlot *slots, unsigned size, unsigned parentSize)
      : aicoreSlots(slots), size_(size), parentSize_(parentSize) {}

  unsigned long long num_threads() const { return size_; }
  unsigned long long size() const { return size_; }
  unsigned long long thread_rank() const { return threadState.linear % size_; }
  unsigned long long meta_group_rank() const { return threadState.linear % parentSize_ / size_; }
  unsigned long long meta_group_size() const { return parentSize_ / size_; }

  void sync(Caller at = {}) const {
    const auto add = [&](uint32_t amount) {
      return atomic(at("sync"), abi::AtomicOperation::Add, &slotOf(size_ / 2).arrivals, amount);
    };
    simt::asc_threadfence_block(at);
    const uint32_t round = add(1) / size_;
    while (add(0) / size_ == round) {
    }
    simt::asc_threadfence_block(at);
  }

  template <Shuffleable T> T shfl(T value, int rank, Caller at = {}) const {
    if (thread_rank() == static_cast<unsigned>(rank) % size_) slotOf(0).word = toWord(value);
    sync(at);
    const uint64_t word = slotOf(0).word;
    sync(at);
    return fromWord<T>(word);
  }

  int any(int predicate, Caller at = {}) const {
    slotOf(thread_rank()).word = simt::asc_any(predicate, at);
    sync(at);
    uint64_t votes = 0;
    for (unsigned rank = 0; rank < size_; rank += abi::kWarpSize) votes |= slotOf(rank).word;
    sync(at);
    return votes != 0;
  }
  int all(int predicate, Caller at = {}) const { return any(predicate == 0, at) == 0; }

private:
  unsigned size_, parentSize_;

  WarpSlot &slotOf(unsigned long long rank) const {
    return aicoreSlots[(threadState.linear - thread_rank() + rank) / abi::kWarpSize];
  }
};

} // namespace aicore::sdk
