// One instruction of a register function. It notes the registers that the instruction reads and writes.
#pragma once

#include "units/reg/lanes.h"
#include "units/reg/unit.h"

namespace aicore::reg {

class Step {
public:
  Step(const Call &call, RegisterUnit &unit) : call(call), unit(unit) {}

  const Call &call;
  RegisterUnit &unit;

  /// `extent` and `isStored` are those of RegisterUse::Source.
  void reads(abi::RegisterTag tag, int64_t extent, bool isStored = false) {
    sources_.at(sourceCount_++) = {tag, extent, isStored};
  }
  Lanes read(const abi::RegisterOperand &operand, int64_t extent, bool isStored = false);
  /// Reads the mask that governs the instruction, if there is one.
  Predicate govern(const abi::MaskRegister *mask, int64_t lanes);

  /// The register counts as written from here on, so this comes after every read.
  void writes(abi::RegisterTag &tag);
  void writes(const abi::RegisterOperand &operand);

  /// Fills in the registers of `use`.
  void issue(const Operation &operation, RegisterUse use, Type type, std::span<const Footprint> reads = {},
             std::span<const Write> writes = {}, int64_t scalar = 0) const;

  /// Raises `wrong-type` with the text after the call's name.
  [[noreturn]] void failType(const Text &problem, const Text &help = {}) const;
  [[noreturn]] void failMode(const Text &problem, const Text &help = {}) const;

private:
  std::array<RegisterUse::Source, 8> sources_;
  std::array<abi::RegisterTag, 4> results_;
  size_t sourceCount_ = 0, resultCount_ = 0;
};

} // namespace aicore::reg
