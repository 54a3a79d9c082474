// A launch's instructions, kept so that it can be played again with something changed. An instruction takes a few
// words: what repeats from one turn of a loop to the next is kept once.
#pragma once

#include "model/machine/core.h"
#include "observers/timing/warps.h"

namespace aicore::timing {

/// What a vector function touches: for each of its lines, one range in each memory.
class Extents {
public:
  struct Extent {
    SiteId site;
    Space space;
    bool isWrite;
    uint32_t allocation;
    ByteRange bytes;
  };

  void add(SiteId site, Space space, uint32_t allocation, ByteRange bytes, bool isWrite);
  void clear() { all_.clear(); }
  std::span<const Extent> all() const { return all_; }

private:
  std::vector<Extent> all_;
};

/// One entry, unpacked.
struct Item {
  enum class Kind : uint8_t { Instruction, Function, Claim, BlockEnd };

  Kind kind = Kind::Instruction;
  /// Without its operands.
  Instruction head{.pipe = Pipe::S};
  /// For a Claim, the one write is the buffer.
  std::vector<Footprint> reads{};
  std::vector<Write> writes{};
  /// The scalar unit's cycles before it.
  double arithmetic = 0;
  Warps::Phase function{};

  /// Valid while the item is unchanged.
  Instruction instruction() const;
  bool is(InstructionKind wanted) const { return kind == Kind::Instruction && head.kind() == wanted; }

  template <typename Visitor> void forEachFootprint(Visitor visit) {
    for (Footprint &read : reads) visit(read);
    for (Write &write : writes) visit(write.footprint);
  }
  /// A copy's operand in GM, or null.
  Footprint *inGm();
};

class Listing {
public:
  static constexpr size_t kMostEntries = 1'000'000;

  Listing(std::vector<CoreKind> cores, bool isKept)
      : cores(std::move(cores)), pipes(this->cores.size()), isWhole_(isKept) {}

  const std::vector<CoreKind> cores;
  /// By core: the buffers and queues of the block that had the most buffers.
  std::vector<PipeState> pipes;
  /// The scalar unit reads a result from a register of the vector unit. No entry shows that.
  bool readsResults = false;

  /// False if the launch was too long, and nothing is kept.
  bool isWhole() const { return isWhole_; }
  size_t size() const { return entries_.size(); }
  void load(size_t index, Item &item) const;

  /// Goes with the next entry.
  void compute(double cycles) { arithmetic_ += cycles; }
  void add(const Instruction &instruction) {
    if (!isWhole_) return;
    const bool meets = instruction.kind() == InstructionKind::Signal || instruction.kind() == InstructionKind::Await;
    append(Item::Kind::Instruction, instruction, meets ? instruction.meeting.id : instruction.event.id);
  }
  void add(uint32_t core, uint32_t block, SiteId site, const Warps::Phase &function, const Extents &extents);
  void claim(const Footprint &buffer, uint32_t block, SiteId site);
  void endBlock(const Core &core);

private:
  /// What differs between operands of one form.
  struct Place {
    uint32_t allocation, base, buffer;
  };
  struct Entry {
    uint32_t form, firstPlace, serial;
    /// Of its event, its meeting or its function.
    uint32_t id;
    float arithmetic;
    uint16_t core, block;
  };

  bool isWhole_;
  double arithmetic_ = 0;
  std::deque<Entry> entries_;
  std::deque<Place> places_;
  std::deque<Item> forms_;
  size_t formOperands_ = 0;
  std::deque<Warps::Phase> functions_;
  /// By site, the latest last.
  std::vector<std::vector<uint32_t>> formsAt_;

  void append(Item::Kind kind, const Instruction &instruction, uint32_t id);
  uint32_t formOf(Item::Kind kind, const Instruction &instruction);
};

} // namespace aicore::timing
