// Groups of threads, made of the warp functions and the block's barrier.
#pragma once

#include "aicore/simt/wide_tile.h"
#include "simt_api/asc_simt.h"

namespace cooperative_groups {

template <unsigned MaxBlockSize = 1024> struct block_tile_memory {
  static_assert(MaxBlockSize > 0 && MaxBlockSize <= 2048 && MaxBlockSize % aicore::abi::kWarpSize == 0,
                "MaxBlockSize must be a multiple of 32 up to 2048");
  aicore::sdk::WarpSlot slots[MaxBlockSize / aicore::abi::kWarpSize];
};

class thread_block {
public:
  using Caller = aicore::sdk::Caller;

  /// Null unless this_thread_block was given a block_tile_memory.
  aicore::sdk::WarpSlot *aicoreSlots;

  explicit thread_block(aicore::sdk::WarpSlot *slots) : aicoreSlots(slots) {}

  static void sync(Caller at = {}) { asc_syncthreads(at); }
  static unsigned thread_rank(Caller at = {}) { return state("thread_rank", at).linear; }
  static dim3 group_index(Caller at = {}) { return state("group_index", at).blockIdx; }
  static dim3 thread_index(Caller at = {}) { return state("thread_index", at).threadIdx; }
  static dim3 dim_threads(Caller at = {}) { return state("dim_threads", at).blockDim; }
  static dim3 group_dim(Caller at = {}) { return state("group_dim", at).blockDim; }
  static unsigned num_threads(Caller at = {}) { return volumeOf(state("num_threads", at).blockDim); }
  static unsigned size(Caller at = {}) { return volumeOf(state("size", at).blockDim); }

private:
  static const aicore::abi::ThreadState &state(const char *api, Caller at) {
    aicore::sdk::requireThread(api, at);
    return aicore::sdk::threadState;
  }
  static unsigned volumeOf(dim3 extents) { return extents.x * extents.y * extents.z; }
};

class coalesced_group;
inline coalesced_group binary_partition(const coalesced_group &parent, bool label, aicore::sdk::Caller at = {});
inline coalesced_group tiled_partition(const coalesced_group &parent, unsigned size, aicore::sdk::Caller at = {});

/// Some lanes of one warp. A tile of a size chosen at run time may go on in the warp below or above.
class coalesced_group {
public:
  using Caller = aicore::sdk::Caller;

  explicit coalesced_group(uint32_t lanes, unsigned metaRank = 0, unsigned metaSize = 1)
      : lanes_(lanes), metaRank_(metaRank), metaSize_(metaSize) {}

  /// A block or a wide tile, as the parent of small tiles.
  template <typename Parent> static coalesced_group aicoreOfWarps(const Parent &warps) {
    constexpr unsigned kWarpSize = aicore::abi::kWarpSize;
    const auto below = static_cast<unsigned>(warps.thread_rank() / kWarpSize * kWarpSize);
    const unsigned rest = static_cast<unsigned>(warps.size()) - below, here = min(kWarpSize, rest);
    coalesced_group group(~0U >> (kWarpSize - here));
    group.below_ = below, group.above_ = rest - here;
    return group;
  }

  unsigned long long num_threads() const { return endOfWarp() + above_; }
  unsigned long long size() const { return num_threads(); }
  unsigned long long thread_rank() const { return below_ + __popc(lanes_ & lanemask_lt()); }
  unsigned long long meta_group_rank() const { return metaRank_; }
  unsigned long long meta_group_size() const { return metaSize_; }

  void sync(Caller at = {}) const {
    if (isWide()) return asc_syncthreads(at);
    if ((lanes_ & ~asc_activemask(at)) != 0) aicore::sdk::failUnmetSync(at);
    if (seams_ != nullptr) fromOtherWarp(0, at);
  }
  int any(int predicate, Caller at = {}) const { return ballot(predicate, at) != 0; }
  int all(int predicate, Caller at = {}) const { return ballot(predicate == 0, at) == 0; }
  unsigned ballot(int predicate, Caller at = {}) const {
    requireSmall("ballot", at);
    const uint32_t byLane = asc_ballot(predicate, at);
    unsigned byRank = 0;
    for (unsigned rank = below_; rank < endOfWarp(); ++rank) byRank |= (byLane >> laneOf(rank) & 1) << rank;
    return seams_ == nullptr ? byRank : byRank | static_cast<unsigned>(fromOtherWarp(byRank, at));
  }

  template <aicore::sdk::Shuffleable T> T shfl(T value, int rank, Caller at = {}) const {
    requireSmall("shfl", at);
    const auto source = static_cast<unsigned>(static_cast<unsigned>(rank) % size());
    if (seams_ == nullptr) return asc_shfl(value, laneOf(source), aicore::abi::kWarpSize, at);
    return aicore::sdk::fromWord<T>(shuffleAcrossWarps(aicore::sdk::toWord(value), source, at));
  }
  template <aicore::sdk::Shuffleable T> T shfl_up(T value, unsigned delta, Caller at = {}) const {
    return fromRank(value, thread_rank() - delta, at);
  }
  template <aicore::sdk::Shuffleable T> T shfl_down(T value, unsigned delta, Caller at = {}) const {
    return fromRank(value, thread_rank() + delta, at);
  }

  friend coalesced_group binary_partition(const coalesced_group &parent, bool label, Caller at);
  friend coalesced_group tiled_partition(const coalesced_group &parent, unsigned size, Caller at);

protected:
  template <typename T> T fromRank(T value, unsigned long long rank, Caller at) const {
    return shfl(value, static_cast<int>(rank < size() ? rank : thread_rank()), at);
  }

private:
  uint32_t lanes_;
  unsigned metaRank_, metaSize_;
  /// Its threads in lower and in higher warps.
  unsigned below_ = 0, above_ = 0;
  /// Null unless some tile of its partition lies in two warps. All those tiles make the same warp calls.
  aicore::sdk::WarpSlot *seams_ = nullptr;

  unsigned endOfWarp() const { return below_ + __popc(lanes_); }
  bool isSplit() const { return below_ + above_ != 0; }
  /// What aicoreOfWarps makes of more than one warp.
  bool isWide() const { return isSplit() && seams_ == nullptr; }
  void requireSmall(const char *api, Caller at) const {
    if (isWide()) aicore::abi::aicore_abort(at(api), "the group must have at most 32 threads");
  }

  /// For a rank in this warp.
  int laneOf(unsigned rank) const {
    uint32_t rest = lanes_;
    for (; rank > below_; --rank) rest &= rest - 1;
    return std::countr_zero(rest);
  }

  /// The word of its first thread in the other warp, or 0 if it has none there.
  [[gnu::noinline]] uint64_t fromOtherWarp(uint64_t word, Caller at) const {
    const bool swaps = isSplit() && thread_rank() == below_;
    return asc_shfl(swaps ? aicore::sdk::swapAcross(seams_, below_ != 0, word, at) : 0, laneOf(below_),
                    aicore::abi::kWarpSize, at);
  }

  [[gnu::noinline]] uint64_t shuffleAcrossWarps(uint64_t word, unsigned source, Caller at) const {
    uint64_t result = 0;
    for (unsigned rank = 0; rank < aicore::abi::kWarpSize; ++rank) {
      const bool isHere = rank >= below_ && rank < endOfWarp();
      const uint64_t own = asc_shfl(word, laneOf(isHere ? rank : below_), aicore::abi::kWarpSize, at);
      const uint64_t other = fromOtherWarp(own, at);
      if (rank == source) result = isHere ? own : other;
    }
    return result;
  }
};

/// A block, or some lanes.
class thread_group : public coalesced_group {
public:
  thread_group(const coalesced_group &lanes) : coalesced_group(lanes) {}
  thread_group(const thread_block &block) : coalesced_group(aicoreOfWarps(block)) {}
};

template <unsigned Size, typename Parent = void> class thread_block_tile : public coalesced_group {
public:
  static constexpr unsigned aicoreSize = Size;

  explicit thread_block_tile(const coalesced_group &lanes) : coalesced_group(lanes) {}
  template <typename Other> thread_block_tile(const thread_block_tile<Size, Other> &tile) : coalesced_group(tile) {}

  template <aicore::sdk::Shuffleable T> T shfl_xor(T value, unsigned mask, Caller at = {}) const {
    if (mask >= Size) aicore::abi::aicore_abort(at("shfl_xor"), "lane_mask must be less than the tile's size");
    return fromRank(value, thread_rank() ^ mask, at);
  }
};

template <unsigned Size, typename Parent>
  requires(Size > aicore::abi::kWarpSize)
class thread_block_tile<Size, Parent> : public aicore::sdk::WideTile {
public:
  static constexpr unsigned aicoreSize = Size;

  explicit thread_block_tile(const WideTile &warps) : WideTile(warps) {}
  template <typename Other> thread_block_tile(const thread_block_tile<Size, Other> &tile) : WideTile(tile) {}
};

inline thread_block this_thread_block(aicore::sdk::Caller at = {}) {
  aicore::sdk::requireThread("this_thread_block", at);
  return thread_block(nullptr);
}
/// `scratch` is a block_tile_memory in GM or in UB.
template <unsigned MaxBlockSize = 0, typename Scratch>
  requires requires(Scratch &scratch) { scratch.slots; } &&
           (MaxBlockSize == 0 || std::is_same_v<aicore::sdk::ValueOf<Scratch>, block_tile_memory<MaxBlockSize>>)
thread_block this_thread_block(Scratch &scratch, aicore::sdk::Caller at = {}) {
  auto &slots = aicore::sdk::unplaced(&scratch)->slots;
  aicore::sdk::requireThread("this_thread_block", at);
  if (thread_block::size() > sizeof slots / sizeof *slots * aicore::abi::kWarpSize)
    aicore::abi::aicore_abort(at("this_thread_block"), "the block has more threads than MaxBlockSize");
  aicore::sdk::clearSlots(slots, "this_thread_block", at);
  return thread_block(slots);
}

inline coalesced_group coalesced_threads(aicore::sdk::Caller at = {}) { return coalesced_group(asc_activemask(at)); }

inline coalesced_group binary_partition(const coalesced_group &parent, bool label, aicore::sdk::Caller at) {
  if (parent.isSplit()) aicore::abi::aicore_abort(at("binary_partition"), "the parent must lie in one warp");
  const uint32_t labelled = asc_ballot(label, at);
  return coalesced_group(parent.lanes_ & (label ? labelled : ~labelled), label, 2);
}

template <unsigned Size, typename Parent>
coalesced_group binary_partition(const thread_block_tile<Size, Parent> &parent, bool label,
                                 aicore::sdk::Caller at = {}) {
  static_assert(Size <= aicore::abi::kWarpSize, "binary_partition takes a tile of at most 32 threads");
  return binary_partition(static_cast<const coalesced_group &>(parent), label, at);
}

inline coalesced_group tiled_partition(const coalesced_group &parent, unsigned size, aicore::sdk::Caller at) {
  if (size > aicore::abi::kWarpSize)
    aicore::abi::aicore_abort(at("tiled_partition"), "only the template makes a tile of more than 32 threads");
  if (size == 0) aicore::abi::aicore_abort(at("tiled_partition"), "a tile must have at least one thread");
  const bool crossesWarps = parent.isWide() && !std::has_single_bit(size);
  const auto tile = static_cast<unsigned>(parent.thread_rank() / size), threads = static_cast<unsigned>(parent.size());
  const unsigned first = tile * size, end = min(threads, first + size);
  const unsigned firstHere = max(first, parent.below_), endHere = min(end, parent.endOfWarp());
  coalesced_group part(0, tile, (threads + size - 1) / size);
  for (unsigned rank = firstHere; rank < endHere; ++rank) part.lanes_ |= 1U << parent.laneOf(rank);
  part.below_ = firstHere - first, part.above_ = end - endHere;
  part.seams_ = crossesWarps ? aicore::sdk::openSeams(at) : parent.seams_;
  return part;
}

inline thread_group tiled_partition(const thread_group &parent, unsigned size, aicore::sdk::Caller at = {}) {
  return tiled_partition(static_cast<const coalesced_group &>(parent), size, at);
}

template <typename Parent>
  requires requires(Parent parent) { parent.aicoreSlots; }
thread_group tiled_partition(const Parent &parent, unsigned size, aicore::sdk::Caller at = {}) {
  return tiled_partition(coalesced_group::aicoreOfWarps(parent), size, at);
}

template <unsigned Size, typename Parent>
thread_block_tile<Size, Parent> tiled_partition(const Parent &parent, aicore::sdk::Caller at = {}) {
  static_assert(std::has_single_bit(Size) && Size <= 2048, "a tile's size must be a power of two up to 2048");
  if constexpr (requires { Parent::aicoreSize; })
    static_assert(Size < Parent::aicoreSize, "a tile must be smaller than the tile that it is cut from");
  else static_assert(std::is_same_v<Parent, thread_block>, "the template cuts only a thread_block or a tile");
  if (parent.size() % Size != 0)
    aicore::abi::aicore_abort(at("tiled_partition"), "a tile's size must divide its parent's");
  if constexpr (Size <= aicore::abi::kWarpSize) {
    return thread_block_tile<Size, Parent>(tiled_partition(parent, Size, at));
  } else {
    if (parent.aicoreSlots == nullptr)
      aicore::abi::aicore_abort(at("tiled_partition"),
                                "a tile of more than 32 threads needs this_thread_block with a block_tile_memory");
    return thread_block_tile<Size, Parent>({parent.aicoreSlots, Size, static_cast<unsigned>(parent.size())});
  }
}

} // namespace cooperative_groups
