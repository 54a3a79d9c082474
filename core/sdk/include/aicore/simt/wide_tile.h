// Cooperative groups that lie in several warps, which meet through memory.
#pragma once

#include "aicore/simt/memory.h"

#if defined(__clang__)
#define AICORE_COLUMN __builtin_COLUMN()
#else
#define AICORE_COLUMN 0
#endif

namespace aicore::sdk {

struct WarpSlot {
  /// Only ever grows. A tile counts in the slot of its middle warp, which is the middle of no other tile.
  uint32_t arrivals;
  /// Where the last thread to arrive waits, for even and for odd rounds.
  uint16_t places[2];
  /// In a wide tile only the slot's own warp writes these two, since another may be ahead of it in a smaller tile.
  uint64_t word;
  uint32_t source;
};

[[noreturn]] inline void failUnmetSync(Caller at) {
  abi::aicore_abort(at("sync"), "every thread of a group must reach the same call");
}

/// Every thread of the block calls it.
inline void clearSlots(WarpSlot *slots, const char *api, Caller at) {
  const abi::Site site = at(api).site;
  // The first barrier lets the tiles of an earlier call finish.
  simt::asc_syncthreads(at);
  if (simt::laneid(at) == 0 && !abi::aicore_clear_counter(&site, &slots[threadState.linear / abi::kWarpSize].arrivals))
    abi::aicore_abort(&site, "a block_tile_memory must lie in GM or UB");
  simt::asc_syncthreads(at);
}

inline void meetAt(WarpSlot &slot, unsigned threads, Caller at, uint32_t column = 0) {
  const auto add = [&](uint32_t amount) {
    return atomic(at("sync"), abi::AtomicOperation::Add, &slot.arrivals, amount);
  };
  simt::asc_threadfence_block(at);
  // The round cannot end before this thread has arrived.
  const uint32_t round = slot.arrivals / threads;
  const auto place = static_cast<uint16_t>(at.line ^ column << 8);
  slot.places[round % 2] = place;
  add(1);
  while (add(0) / threads == round) {
  }
  if (slot.places[round % 2] != place) failUnmetSync(at);
  simt::asc_threadfence_block(at);
}

/// A small tile whose size does not divide 32 may lie across the seam of two warps. Its user gives no memory for that,
/// so each seam has a slot in static UB. Every thread of the block calls it.
inline WarpSlot *openSeams(Caller at) {
  constexpr unsigned kMostWarps = 64;
  static constexpr abi::UbVariable kSeams{"tiled_partition", kMostWarps * sizeof(WarpSlot), alignof(WarpSlot)};
  auto *seams = static_cast<WarpSlot *>(abi::aicore_ub_variable(at(kSeams.name), &kSeams));
  clearSlots(seams, kSeams.name, at);
  return seams;
}

/// One thread on each side of a seam calls it, and gets the other's word.
inline uint64_t swapAcross(WarpSlot *seams, bool isAboveSeam, uint64_t word, Caller at) {
  WarpSlot &slot = seams[threadState.linear / abi::kWarpSize + (isAboveSeam ? 0 : 1)];
  if (!isAboveSeam) slot.word = word;
  meetAt(slot, 2, at);
  if (isAboveSeam) {
    const uint64_t own = word;
    word = slot.word;
    slot.word = own;
  }
  meetAt(slot, 2, at);
  return isAboveSeam ? word : slot.word;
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

  /// One lane of each warp polls, and the others wait for it at the second warp call.
  void sync(Caller at = {}, uint32_t column = AICORE_COLUMN) const {
    if (simt::asc_activemask(at) != ~0U) failUnmetSync(at);
    if (simt::laneid(at) == 0) meetAt(slotOf(size_ / 2), size_ / abi::kWarpSize, at, column);
    simt::asc_activemask(at);
  }

  template <Shuffleable T> T shfl(T value, int rank, Caller at = {}) const {
    const unsigned source = static_cast<unsigned>(rank) % size_;
    if (thread_rank() == source) slotOf(source).word = toWord(value);
    slotOf(thread_rank()).source = source;
    sync(at);
    if (slotOf(thread_rank()).source != source || slotOf(0).source != source)
      abi::aicore_abort(at("shfl"), "the threads of a tile of more than 32 must give the same src_rank");
    const uint64_t word = slotOf(source).word;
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

#undef AICORE_COLUMN
