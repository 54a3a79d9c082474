// One physical core: its memories, and the state of the block that it is running.
#pragma once

#include <algorithm>
#include <bitset>
#include <optional>

#include "aicore/cube_abi.h"
#include "model/machine/registers.h"
#include "model/memory/storage.h"
#include "model/stream/instruction.h"

namespace aicore {

enum class BufferState : uint8_t { Free, Allocated, Queued, Dequeued };

/// One piece of on-chip memory from InitBuffer.
struct Buffer {
  Position position;
  ByteRange range;
  SiteId created;
  uint32_t queue = 0; ///< 0 for a TBuf.
  BufferState state = BufferState::Free;
  SiteId lastChange = 0;
  /// Set by the last EnQue or FreeTensor, for the next DeQue or AllocTensor to wait on.
  std::optional<EventToken> pendingEvent{};
  /// Its address was chosen by a pool, an allocator or the user.
  bool isPlaced = false;
  int32_t userTag = 0;
  /// The pool of the user's own that it is in, and whether a Reset of that has ended it.
  const void *customPool = nullptr;
  bool isDropped = false;
  /// It is one of the TPipe's 64.
  bool isCounted = false;
  /// It comes from a TPipe or an allocator, and is no static array.
  bool isHandedOut = false;
  /// Of a TIK tensor.
  std::string name{};
};

struct Queue {
  abi::Route route;
  int64_t depth;
  uint32_t firstBuffer, bufferCount;
  /// The pipes that fill its buffers and that drain them.
  Pipe producer, consumer;
  uint32_t nextToAllocate = 0;
  std::vector<uint32_t> queued{};
};

/// That a TPipe can have.
inline constexpr int64_t kMostBuffers = 64;

/// What a TPipe manages. Ids count from 1 and are not reused within a block, so a stale one is recognised.
struct PipeState {
  std::optional<SiteId> created;
  std::vector<Buffer> buffers;
  std::vector<Queue> queues;
  size_t retiredBuffers = 0, retiredQueues = 0; ///< Those before a Reset or Destroy.
  std::array<int64_t, kSpaceCount> used{};
  /// Where WriteSpmBuffer spills to.
  std::optional<abi::Tensor> spill{};
  /// The latest on-chip array and call of asc_get_phy_buf_addr, or 0.
  SiteId array = 0, bareOffset = 0;
  void *handle = nullptr; ///< What GetTPipePtr returns.
  /// The calls that have taken the spare memory: those of PopStackBuffer, and the last of a library.
  std::vector<SiteId> pops{};
  std::optional<SiteId> libraryPop{};
};

struct EventFlags {
  uint8_t set = 0, allocated = 0, fetched = 0; ///< One bit for each id.
};

/// One for each 512 bytes of L0C.
struct L0CFlags {
  using Bits = std::bitset<512>;
  /// `used` marks what a product with a unitFlag wrote last.
  Bits set, used;
};

/// The registers that configure loads into L0 and moves out of L0C.
struct CubeState {
  abi::FeatureMap featureMap{}, rightFeatureMap{};
  /// From SetLoadDataBoundary, or 0.
  int64_t boundary = 0;
  uint64_t paddingBits = 0;
  bool hasFeatureMap = false, hasPadding = false;
  abi::LoadRepeat loadRepeat{};
  /// From SetFixpipeNz2ndFlag.
  std::optional<abi::Nz2NdBatch> batch;
  abi::LaterStages stages{};
  /// From SetFixpipePreQuantFlag.
  std::optional<uint64_t> quantisation;
  /// From SetFixPipeConfig.
  abi::Tensor scales{};
  L0CFlags unitFlags{};
  std::optional<bool> roundsToHf32;
  bool takesFp8AsHiFloat8 = false;
  abi::Tie hf32Tie = abi::Tie::ToEven;
};

/// The elements that tensors' operator() has lately given references to.
class References {
public:
  void add(const void *element) { elements_[count_++ % elements_.size()] = element; }
  bool has(const void *element) const {
    return count_ != 0 && std::ranges::find(elements_, element) != elements_.end();
  }

private:
  std::array<const void *, 16> elements_{};
  size_t count_ = 0;
};

/// Everything that starts afresh with each block.
struct BlockState {
  int64_t index = 0;
  PipeState pipe{};
  std::array<std::array<EventFlags, kPipeCount>, kPipeCount> events{};
  MaskState mask{};
  AtomicState atomic{};
  ControlState control{};
  CopyState copy{};
  VectorState vector{};
  CubeState cube{};
  /// Where each memory's LocalMemAllocator was made.
  std::array<std::optional<SiteId>, kSpaceCount> allocators{};
  /// From SetShapeInfo. A tensor holds its place here, from 1, so that it stays cheap to copy.
  std::vector<abi::Shape> shapes{};
  References references{};
  /// From CheckLocalMemoryIA, each with its call.
  std::vector<std::pair<abi::UbWatch, SiteId>> watches{};
  uint8_t *systemWorkspace = nullptr;
  /// The Matmul objects of a vector core whose cube core serves their calls.
  int32_t servedMatmuls = 0;
  /// The last DataCachePreload in the stream, and how many have come in a row.
  uint32_t preloadSerial = 0, preloadsInARow = 0;
  /// What GetSystemCycle last gave.
  int64_t ticks = 0;
  /// The bytes that it has dumped, and those that the register function of that serial has printed or dumped.
  int64_t dumpedBytes = 0, functionPrintBytes = 0;
  uint64_t printingFunction = 0;
  /// The last dump, until the program has printed it.
  std::string dumpText{};
  /// By site: how often the block has made the call.
  std::vector<uint32_t> turns{};
  /// The call to a library that began last.
  std::optional<SiteId> steps{};
  /// The call that the core is suspended in.
  std::optional<SiteId> waitingAt{};

  uint32_t &turnsAt(SiteId site) {
    if (site >= turns.size()) turns.resize(site + 1);
    return turns[site];
  }
};

/// Memory keeps its contents from one block or launch to the next, as it does on the chip.
class LocalMemories {
public:
  uint8_t *get(const Chip &chip, Space space) {
    Storage &storage = spaces_[static_cast<size_t>(space)];
    if (storage.data() == nullptr) storage = Storage(chip.memory(space).bytes, kPoison, kGuardBytes);
    return storage.data();
  }
  /// Null until the first use.
  const uint8_t *peek(Space space) const { return spaces_[static_cast<size_t>(space)].data(); }

  /// Unused room after each memory, so that a raw pointer that overshoots is still recognised as its.
  static constexpr int64_t kGuardBytes = 4096;

private:
  std::array<Storage, kSpaceCount> spaces_;
};

struct Core {
  uint32_t index = 0; ///< Among the cores of the launch.
  bool hasCube = false, hasVector = true;
  int64_t subBlock = 0; ///< Which of its block's vector cores it is.
  int64_t ratio = 1;    ///< Cores of its kind in one block.
  LocalMemories *memories = nullptr;
  BlockState block{};
  /// The registers that only the calls on pointers have. The SDK lays them out.
  std::vector<uint64_t> room{};

  /// What GetBlockIdx returns.
  int64_t blockIndex() const { return block.index * ratio + subBlock; }
};

} // namespace aicore
