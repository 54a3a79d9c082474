// One load or store: the pieces of UB that it touches, checked and issued as one instruction.
#pragma once

#include <functional>

#include "units/reg/step.h"

namespace aicore::reg {

class Transfer {
public:
  /// Resolves the pointer, and adds the address register if there is one.
  Transfer(Step &step, const abi::RegisterMove &request);

  Step &step;
  const Call &call;
  const abi::RegisterMove &request;
  /// In UB. Pieces count from here.
  int64_t start = 0;

  void requireAlignment(int64_t bytes) const;
  /// The pointer and the register must have one element type.
  void requireSameType() const;
  void requireOneRegister(std::string_view form) const;
  void requireUpdate() const;

  /// A mask is stored whole, with no mask of its own to say which bits matter.
  Lanes readWholeMask() {
    shuffles_ = true;
    return step.read(request.data, kRegisterBytes, true);
  }

  /// `bytes` at `offset` from the start go to or come from byte `at` of the lanes.
  void add(int64_t offset, int64_t at, int64_t bytes);

  /// Turns what was loaded into the first or the second register. Null leaves it as it is.
  using Arrange = std::function<Lanes(Lanes loaded, int64_t which)>;
  /// `spreads` says that the one piece is spread evenly over the registers. What no piece fills is `old`, or else 0.
  void load(bool spreads, const Arrange &arrange = nullptr, const Lanes *old = nullptr);
  /// Gives a source's values, or else its marks.
  using View = std::function<Lanes(const Lanes &source)>;
  /// `pack` makes the bytes that the pieces count in.
  void store(const std::function<Lanes(const View &view)> &pack);
  void store(const Lanes &source) {
    store([&](const View &view) { return view(source); });
  }
  /// For bytes that do not all fit a Lanes. `carry` gives their marks.
  void store(const uint8_t *bytes, const std::function<std::vector<uint8_t>(MarkStore &)> &carry);

private:
  struct Piece {
    int64_t offset, at, bytes;
  };

  int64_t pointer_ = 0;
  bool shuffles_ = false;
  /// The InitBuffer allocation that the pointer is in, or 0.
  uint32_t buffer_ = 0;
  std::vector<Piece> pieces_;

  abi::Tensor tensorAt(int64_t offset) const;
  /// Returns the start of UB.
  uint8_t *checkBounds(bool isWrite);
  Footprint footprintOf(const Piece &piece) const;
  const Operation &operation() const;
};

void move(Step &step, const abi::RegisterMove &request);

// aligned_moves.cpp
void loadAligned(Transfer &t);
void storeAligned(Transfer &t);
void loadMask(Transfer &t);
void storeMask(Transfer &t);

// scattered_moves.cpp
void loadBlocks(Transfer &t);
void storeBlocks(Transfer &t);
void gatherElements(Transfer &t);
void gatherBlocks(Transfer &t);
void scatterElements(Transfer &t);

// unaligned_moves.cpp
void loadAnywhere(Transfer &t);
void storeAnywhere(Transfer &t);
void primeUnaligned(Transfer &t);
void loadUnaligned(Transfer &t);
void storeUnaligned(Transfer &t);
void storeMaskUnaligned(Transfer &t);
void storeSqueezed(Transfer &t);
void finishUnaligned(Transfer &t);
void finishSqueezed(Transfer &t);
void reportAbandoned(const Call &call, const abi::UnalignedRegister &unaligned);

/// Packs every `step`th bit of a mask's lanes, from the first.
Lanes packBits(const Lanes &mask, int64_t step);
} // namespace aicore::reg
