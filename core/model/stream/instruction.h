// The narrow waist. Units describe each instruction here before they execute it; checks and summaries read only this.
#pragma once

#include <span>
#include <vector>

#include "model/operation/operation.h"
#include "model/stream/footprint.h"
#include "model/stream/raw_access.h"
#include "model/stream/sites.h"

namespace aicore {

/// Where the lanes of a write come from.
enum class LaneOrigin : uint8_t {
  /// Lane k, in footprint order, comes from lane k of each read. A read of one lane feeds them all. In a Copy with
  /// several reads, each write comes from the read of the same index.
  SameLane,
  Rearranged,  ///< Each lane comes from one lane of a read, which the operation's layout decides.
  Combined,    ///< Each lane comes from many lanes of the reads.
  Constant,    ///< From the instruction itself or the scalar unit.
  Unspecified, ///< The manual promises no value.
};

/// Some bytes of one of an instruction's reads, as offsets in its memory.
struct SourceBytes {
  /// As `read`: the core's comparison register.
  static constexpr size_t kComparison = ~size_t{0};

  size_t read;
  ByteRange bytes;
  /// Those that matter in each byte.
  uint8_t bits = 0xff;
  /// They decide an order, so all later lanes of the write depend on them too.
  bool steers = false;
};

/// Says where each lane of a Rearranged or Combined write comes from. Without one, the lanes of a Combined write take
/// equal shares of each read, in order, and nothing is known of a Rearranged write's.
class LaneMap {
public:
  virtual ~LaneMap() = default;
  /// Appends the sources of the lane that starts at `offset` in the written memory.
  virtual void sourcesOf(int64_t offset, std::vector<SourceBytes> &sources) const = 0;
};

template <typename Function> class LaneMapOf final : public LaneMap {
public:
  explicit LaneMapOf(Function function) : function_(function) {}
  void sourcesOf(int64_t offset, std::vector<SourceBytes> &sources) const override { function_(offset, sources); }

private:
  Function function_;
};

struct Write {
  Footprint footprint;
  LaneOrigin origin = LaneOrigin::SameLane;
  const LaneMap *lanes = nullptr;
  /// Each bit is a lane, and the map takes its offset in bits.
  bool isByBit = false;
};

struct RegisterUse;

/// A Set or Wait. The two that match have equal tokens.
struct EventToken {
  /// Queue buffers use ids from here up, one for each buffer.
  static constexpr uint32_t kFirstQueueId = 256;

  Pipe from = Pipe::S, to = Pipe::S;
  uint32_t id = 0;
  bool operator==(const EventToken &) const = default;
};

/// For a Signal or an Await. With Pipe::All, they stand for every pipe of the core.
struct Meeting {
  uint32_t id = 0;     ///< Not reused in a launch.
  bool isOver = false; ///< No Await of it follows this one.
};

/// Valid during the call that delivers it: an observer that keeps one copies its footprints.
struct Instruction {
  const Operation *operation = nullptr;
  Pipe pipe;
  Type type = Type::Other;
  std::span<const Footprint> reads{};
  std::span<const Write> writes{};
  /// The bits of a scalar operand, in the type of the sources.
  int64_t scalar = 0;
  /// If it fills the comparison register: where each bit of that comes from.
  const LaneMap *comparison = nullptr;
  EventToken event{};
  Meeting meeting{};
  /// For a flush or a preload: the bytes of GM whose lines it covers, or null for the whole cache.
  const Footprint *flushed = nullptr;
  /// For a Register instruction: the registers that it goes through.
  const RegisterUse *registers = nullptr;
  /// Its writes combine with what GM holds, in one step.
  bool isAtomic = false;
  /// A scalar access to GM that does not go through the data cache.
  bool bypassesCache = false;
  /// Its GM operand has a cache hint that keeps it out of L2.
  bool bypassesL2 = false;
  /// An Mmad or Fixpipe whose use of L0C the hardware orders.
  bool hasUnitFlag = false;
  SiteId site = 0;
  uint32_t core = 0; ///< Among the cores of its launch.
  uint32_t block = 0;
  uint32_t serial = 0; ///< Counts from 1 in each launch.
  /// How often the block has made the call, from 1. The steps of one call to a library share it.
  uint32_t turn = 0;

  InstructionKind kind() const { return operation->traits.kind; }
};

struct LaunchInfo {
  std::string_view kernel;
  int64_t blocks;
  SiteId site = 0;
  abi::Stream stream{};
};

/// A copy or a fill by the host's runtime, or a load or store in the host's own code.
struct HostAccess {
  /// In the host's memory, `base` is an address.
  Footprint bytes;
  bool isWrite;
  SiteId site;
  bool inHostMemory = false;
  abi::Stream stream{};
  bool isOwnCode = false;
};

class Observer {
public:
  virtual ~Observer() = default;
  virtual void onLaunch(const LaunchInfo & /*launch*/) {}
  virtual void onInstruction(const Instruction & /*instruction*/) {}
  /// Delivered in order with the instructions.
  virtual void onRawAccesses(const RawBatch & /*batch*/) {}
  /// A queue hands out a buffer, and promises nothing of its contents.
  virtual void onBufferClaimed(const Footprint & /*buffer*/, SiteId /*site*/) {}
  /// The core takes a raw pointer to its UB. A native build reports no accesses through it.
  virtual void onPointerTaken(uint32_t /*core*/) {}
  /// The vector pipe's last instruction fills one of VectorState::forPointerCalls, or the scalar unit reads it.
  virtual void onResultRegister(uint32_t /*core*/, size_t /*index*/, SiteId /*site*/, bool /*isRead*/) {}
  /// The pipe's next instruction uses a cross-core flag that only one pipe may use at a time.
  virtual void onFlagUse(uint32_t /*core*/, int64_t /*counter*/, Pipe /*pipe*/, SiteId /*site*/) {}
  virtual void onHostAccess(const HostAccess & /*access*/) {}
  /// The host gives up the bytes.
  virtual void onFree(const HostAccess & /*memory*/) {}
  virtual void onStreamAction(abi::StreamAction /*action*/, const void * /*stream*/, const void * /*event*/,
                              SiteId /*site*/) {}
  /// A manifest's output is about to be judged.
  virtual void onOutput(const Footprint & /*tensor*/) {}
  /// A SIMT function or kernel of `threads` threads starts on the vector pipe; with 0, a register function.
  virtual void onFunctionBegin(uint32_t /*core*/, SiteId /*site*/, uint32_t /*threads*/) {}
  virtual void onFunctionEnd(uint32_t /*core*/) {}
  /// All threads of the core's block have reached a barrier.
  virtual void onThreadBarrier(uint32_t /*core*/) {}
  /// The core still has the block's state.
  virtual void onBlockEnd(uint32_t /*core*/) {}
  virtual void onLaunchEnd() {}
};

} // namespace aicore
