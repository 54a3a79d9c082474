// A core that reads a flag waits for the cores that wrote it. The model runs one core at a time, so a reader may find
// the flag at once, or poll for far longer than it would on the chip. Neither says anything about the time.
#pragma once

#include "model/machine/machine.h"
#include "observers/timing/schedule_builder.h"

namespace aicore::timing {

class HandOvers {
public:
  HandOvers(const Machine &machine, Schedule &schedule)
      : machine_(machine), schedule_(schedule), cores_(machine.cores.size()) {}

  /// Call these around the recording of an instruction.
  void before(CoreRecorder &core, const Instruction &instruction);
  void after(CoreRecorder &core, const Instruction &instruction);
  void endBlock(uint32_t core);

  /// Whether any core has been seen to wait.
  bool hasPolled = false;
  /// Whether the core has long been reading the same bytes.
  bool isPolling(uint32_t core) const;

private:
  struct Writer {
    uint32_t core, allocation;
    ByteRange bytes;
    Step *step;
    uint64_t serial = 0;
  };
  struct Read {
    SiteId site;
    uint32_t allocation;
    int64_t base;
    CoreRecorder::Checkpoint first;
    /// Of the last write that it has seen.
    uint64_t serial = 0;
    uint32_t repeats = 0;
  };
  /// An atomic that changes nothing, such as a failed attempt at a lock, is only a read.
  struct Attempt {
    Writer writer;
    uint64_t oldBits;
  };

  const Machine &machine_;
  Schedule &schedule_;
  /// By core: its latest small reads since it last wrote to GM.
  std::vector<std::vector<Read>> cores_;
  /// By line of GM: each core's last small writes.
  std::unordered_map<uint64_t, std::vector<Writer>> lines_;
  std::vector<bool> isWritten_;
  std::optional<Attempt> attempt_;
  uint64_t serial_ = 0;

  uint64_t bitsOf(const Writer &writer) const;
  void settleAttempt();
  void write(Writer writer);
  void read(CoreRecorder &core, const Instruction &instruction, const Footprint &footprint);
};

} // namespace aicore::timing
