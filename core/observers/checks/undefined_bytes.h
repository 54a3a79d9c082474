// Which bytes of each memory hold no defined value, and why.
#pragma once

#include "model/machine/machine.h"
#include "observers/checks/byte_marks.h"

namespace aicore {

struct Undefined {
  enum class Cause : uint8_t {
    NeverWritten,
    /// Left from before an AllocTensor.
    Reallocated,
    /// Padding, or a work tensor.
    Unspecified,
    /// Copied from GM that was never written.
    Loaded,
    /// Read past the end of GM, by a copy that is rounded up.
    Surplus,
  };

  Cause cause = Cause::NeverWritten;
  SiteId site = 0;

  bool operator==(const Undefined &) const = default;
};

struct MemoryId {
  Space space;
  uint32_t allocation;

  MemoryId(Space space, uint32_t allocation) : space(space), allocation(allocation) {}
  MemoryId(const Footprint &footprint) : space(footprint.space), allocation(footprint.allocation) {}
  MemoryId(const RawAccess &access) : space(access.space), allocation(access.allocation) {}
};

class UndefinedBytes {
public:
  /// Without `seesPointers`, bytes of GM may have been written unseen, which only their values can show.
  UndefinedBytes(const Machine &machine, bool seesPointers) : machine_(machine), seesPointers_(seesPointers) {}

  bool any(const Footprint &footprint);
  bool any(MemoryId memory, ByteRange range);
  /// False where every byte is known to be defined.
  bool isFollowed(MemoryId memory) { return marksOf(memory) != nullptr; }
  /// The first undefined stretch of the range, if there is one.
  std::optional<ByteRange> firstIn(MemoryId memory, ByteRange range);
  /// Those that are undefined. Only a comparison's results, and what is made of them, leave some bits of a byte so.
  uint8_t undefinedBitsAt(MemoryId memory, int64_t byte);
  bool hasPartBytes(uint32_t core) { return !localOf(Space::UB, core).partBytes.empty(); }
  /// Of an undefined byte on chip.
  Undefined causeAt(MemoryId memory, int64_t byte);

  void define(MemoryId memory, ByteRange range);
  void define(const Footprint &footprint) {
    footprint.forEachSpan([&](ByteRange span) { define(footprint, span); });
  }
  /// On chip only.
  void undefine(MemoryId memory, ByteRange range, Undefined why, uint8_t bits = 0xff);
  /// Bytes that were never written keep that cause.
  void reallocate(const Footprint &buffer, SiteId site);
  void resetCore(uint32_t core);
  /// Until it is reset, all of the core's UB counts as defined.
  void stopTracking(uint32_t core) { localOf(Space::UB, core).isTracked = false; }

private:
  struct Local {
    ByteMarks marks;
    /// The undefined bits of those marked bytes that have others too.
    std::map<int64_t, uint8_t> partBytes;
    /// One for each 32-byte block.
    std::vector<Undefined> causes;
    /// No byte from here on has changed since the last reset.
    int64_t used = 0;
    bool isTracked = true;
  };

  struct Global {
    ByteMarks marks;
    bool isAllWritten = false;
  };

  const Machine &machine_;
  const bool seesPointers_;
  std::vector<std::array<Local, kSpaceCount>> cores_;
  std::vector<Global> gm_;

  Local &localOf(Space space, uint32_t core);
  Global &globalOf(uint32_t allocation);
  /// What lies past the end of GM's allocation.
  ByteRange surplusOf(MemoryId memory, ByteRange range) const;
  static void setMarks(Local &local, ByteRange range, bool marked);
  /// Null where every byte is defined.
  ByteMarks *marksOf(MemoryId memory);
};

} // namespace aicore
