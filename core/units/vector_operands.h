// The operands of a vector call, checked, and the lanes that its mask, repeats and strides select in them.
#pragma once

#include "machine/operand.h"
#include "units/mask.h"
#include "units/vector_loop.h"

namespace aicore {

/// The lanes of one instruction: a plain run where all operands are dense, else masked repeats.
struct VectorPart {
  int64_t denseLanes = 0;
  int64_t firstRepeat = 0, repeats = 0;
  LaneMask mask{};
};

class VectorArgument {
public:
  /// `scalarType` is the type of a scalar operand, and `lanes` the number in a repeat.
  VectorArgument(const Call &call, const abi::VectorOperand &request, std::string_view role, Type scalarType,
                 int64_t lanes);

  bool isDense(int64_t repeats) const;
  Footprint footprint(const VectorPart &part) const;
  const Operand &tensor() const { return *tensor_; }

  /// Appends what the operand reads, if anything, and returns it as the loop sees it.
  LoopOperand read(const VectorPart &part, Footprint *&reads);
  /// Where one lane is. A scalar is the same in all.
  uint8_t *at(int64_t repeat, int64_t lane);

private:
  const abi::VectorOperand &request_;
  int64_t lanes_;
  std::optional<Operand> tensor_;
  std::array<uint8_t, kLaneBatchBytes> batch_{};

  int64_t blocksPerRepeat() const { return lanes_ * tensor_->elementBytes / kBlockBytes; }
  void broadcast(const void *value, int64_t bytes);
};

class VectorOperands {
public:
  /// Applies the call's mask.
  VectorOperands(const Call &call, const abi::Elementwise &request);

  /// In one repeat. The widest operand decides.
  const int64_t lanes;
  const Coverage coverage;
  VectorArgument dst, a, b;

  /// One part, or two where a count ends inside a repeat of strided operands.
  template <typename Visitor> void forEachPart(Visitor visit) const {
    const LaneMask all = LaneMask::firstLanes(lanes);
    const int64_t repeats = coverage.repeats + (coverage.tailLanes != 0 ? 1 : 0);
    if (repeats == 0 || (coverage.mask & all).count() == 0) return;
    if ((coverage.mask & all) == all && dst.isDense(repeats) && a.isDense(repeats) && b.isDense(repeats)) {
      visit(VectorPart{.denseLanes = coverage.repeats * lanes + coverage.tailLanes});
      return;
    }
    if (coverage.repeats != 0) visit(VectorPart{.repeats = coverage.repeats, .mask = coverage.mask});
    if (coverage.tailLanes != 0)
      visit(
          VectorPart{.firstRepeat = coverage.repeats, .repeats = 1, .mask = LaneMask::firstLanes(coverage.tailLanes)});
  }

  /// Calls `visit(repeat, lane)` for each active lane, in order.
  template <typename Visitor> void forEachLane(Visitor visit) const {
    for (int64_t repeat = 0; repeat < coverage.repeats; ++repeat) {
      for (int64_t lane = 0; lane < lanes; ++lane) {
        if (coverage.mask.has(lane % 128)) visit(repeat, lane);
      }
    }
    for (int64_t lane = 0; lane < coverage.tailLanes; ++lane) visit(coverage.repeats, lane);
  }

  /// Checks the bounds and issues the call, for an operation that goes on to compute lane by lane.
  void issue(bool readsDst, const Footprint *alsoRead = nullptr);

private:
  const Call &call_;
};

} // namespace aicore
