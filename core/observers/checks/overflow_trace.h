// Follows each inf and NaN from the call that made it out of finite values. It looks at every lane, so it runs only
// when an earlier run has found one in an output.
#pragma once

#include "model/machine/machine.h"
#include "observers/checks/marked_registers.h"
#include "observers/checks/non_finite.h"

namespace aicore {

class OverflowTrace : MarkedRegisters<uint8_t> {
public:
  struct Origin {
    SiteId site;
    Type type;
    uint32_t core, block;
  };

  explicit OverflowTrace(const Machine &machine) : machine_(machine) {}

  void follow(const Instruction &instruction);
  /// Looks at what the last instruction has written. Call it before anything else changes memory.
  void settle();
  void forget(Space space, uint32_t allocation, ByteRange bytes);
  void readByScalar(uint32_t core, Space space, uint32_t allocation, int64_t offset);
  void endFunction() { forgetRegisters(); }
  /// Null for a byte of GM whose value no call made non-finite.
  const Origin *originAt(uint32_t allocation, int64_t offset);

private:
  /// Origins count from 1.
  using OriginId = uint8_t;

  struct Pending {
    Footprint written;
    /// Absent where the instruction itself is to blame.
    std::optional<OriginId> common;
    /// The lanes that have a non-finite source, and its origin.
    std::vector<std::pair<ByteRange, OriginId>> inherited{};
  };

  const Machine &machine_;
  std::vector<Origin> origins_;
  /// For each byte of each memory, as far as any has an origin.
  std::map<std::pair<Space, uint32_t>, std::vector<OriginId>> memories_;
  /// By core: of the last such value that the scalar unit read.
  std::map<uint32_t, OriginId> scalars_;
  Origin current_{};
  std::vector<Pending> pending_;

  const uint8_t *dataOf(Space space, uint32_t allocation) const;
  OriginId idAt(Space space, uint32_t allocation, int64_t offset) const;
  void set(Space space, uint32_t allocation, ByteRange bytes, OriginId origin);
  OriginId idOfCurrent();
  /// Nothing if the bytes are finite.
  std::optional<OriginId> originIn(const Footprint &read, ByteRange bytes) const;
  void followRegisters(const Instruction &instruction, std::optional<OriginId> ofScalar);

  void load(int64_t offset, std::span<uint8_t> marks) override;
  void store(int64_t offset, std::span<const uint8_t> marks) override;
};

} // namespace aicore
