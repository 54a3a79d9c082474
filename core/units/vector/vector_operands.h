// The operands of a vector call, checked, and the lanes that its mask, repeats and strides select in them.
#pragma once

#include <functional>

#include "model/machine/operand.h"
#include "units/move/spare_ub.h"
#include "units/vector/mask.h"
#include "units/vector/repeat_overlap.h"
#include "units/vector/vector_loop.h"

namespace aicore {

inline constexpr int64_t kWidestRepeatStride = 255;

using RepeatBytes = std::array<uint8_t, kRepeatBytes>;

/// A tensor that must be in UB and aligned.
Operand vectorOperand(const Call &call, const abi::Tensor &tensor, std::string_view role,
                      int64_t alignment = kBlockBytes);
/// The UB tensor at an address from GetPhyAddr, which may have been cut to 32 bits.
abi::Tensor tensorAtAddress(const Call &call, uint64_t address, Type type);

/// Returns whether to go on and execute it.
bool issueVector(const Call &call, const Operation &operation, Type type, std::span<const Footprint> reads,
                 std::span<const Write> writes);
void checkStrides(const Call &call, const abi::Elementwise &request, int64_t widestRepeatStride);
/// Fails unless the chip has this `form` of the call, such as "with a count".
void requireChip(const Call &call, bool hasIt, std::string_view form = {});
/// A chip that composes the call from register functions does not promise to do nothing for no lanes.
void warnIfEmpty(const Call &call, bool isEmpty);
/// An access is checked only against the end of its buffer, and a tensor at a fixed address has none. To go past the
/// tensor's own size within a buffer is a warning.
void requireOwnSize(const Call &call, const abi::Tensor &tensor, std::string_view role, int64_t bytes);
/// The call writes `used` bytes of its work tensor, and its page asks for `asked`.
void checkWorkSize(const Call &call, const abi::Tensor &work, int64_t used, int64_t asked);

/// The lanes of one instruction: a plain run where all operands are dense, else masked repeats.
struct VectorPart {
  int64_t denseLanes = 0;
  int64_t firstRepeat = 0, repeats = 0;
  LaneMask mask{};
};

/// The active lanes of one repeat, packed together in each operand.
struct PackedRepeat {
  int64_t index = 0, count = 0;
  LaneMask mask{};
  /// The active lanes are the first `count`.
  bool isPrefix = true;
  const uint8_t *a = nullptr, *b = nullptr;
  uint8_t *dst = nullptr;

  /// Calls `visit(packed index, lane)`.
  template <typename Visitor> void forEachLane(Visitor visit) const {
    if (isPrefix) {
      for (int64_t lane = 0; lane < count; ++lane) visit(lane, lane);
      return;
    }
    for (int64_t packed = 0, lane = 0; packed < count; ++lane) {
      if (mask.has(lane)) visit(packed++, lane);
    }
  }
};

class VectorArgument {
public:
  /// `scalarType` is the type of a scalar operand, and `lanes` the number in a repeat. A count ignores the strides.
  VectorArgument(const Call &call, const abi::VectorOperand &request, std::string_view role, Type scalarType,
                 int64_t lanes, bool byCount);

  bool isVector() const { return request_.kind == abi::OperandKind::Vector; }
  bool isDense(int64_t repeats) const;
  Footprint footprint(const VectorPart &part) const;
  /// Where the lanes end in UB. It is 0 for a scalar, and for a pointer.
  int64_t end(const VectorPart &part) const;
  int64_t scalar() const { return request_.kind == abi::OperandKind::Scalar ? request_.scalar : 0; }
  const Operand &tensor() const { return *tensor_; }

  /// Where one lane lies in UB. A plain scalar lies nowhere.
  std::optional<int64_t> offsetOf(int64_t repeat, int64_t lane) const;

  /// Appends what the operand reads, if anything, and returns it as the loop sees it.
  LoopOperand read(const VectorPart &part, Footprint *&reads);
  /// The repeat's lanes, where they lie or in `buffer`, which must be the same for each repeat.
  const uint8_t *pack(const PackedRepeat &repeat, RepeatBytes &buffer) const;
  void unpack(const PackedRepeat &repeat, const uint8_t *lanes) const;

private:
  const abi::VectorOperand &request_;
  int64_t laneBits_ = 0, blocksPerRepeat_ = 0, blockStride_, repeatStride_;
  std::optional<Operand> tensor_;
  std::array<uint8_t, kLaneBatchBytes> batch_{};

  void broadcast(const void *value, int64_t bytes);
};

class VectorOperands {
public:
  /// Applies the call's mask.
  VectorOperands(const Call &call, const abi::Elementwise &request, int64_t widestRepeatStride = kWidestRepeatStride);
  VectorOperands(const Call &call, const abi::Elementwise &request, const Coverage &coverage,
                 int64_t widestRepeatStride = kWidestRepeatStride);

  /// In one repeat. The widest operand decides.
  const int64_t lanes;
  const Coverage coverage;
  VectorArgument dst, a, b;

  bool isEmpty() const {
    return coverage.allRepeats() == 0 || (coverage.mask & LaneMask::firstLanes(lanes)).count() == 0;
  }
  /// The bits of the scalar operand, or 0.
  int64_t scalar() const { return a.scalar() | b.scalar(); }
  /// The number of lanes if each operand is one run, else 0.
  int64_t denseLanes() const;

  /// One part, or two where a count ends inside a repeat of strided operands.
  template <typename Visitor> void forEachPart(Visitor visit) const {
    if (isEmpty()) return;
    if (const int64_t dense = denseLanes(); dense != 0) return visit(VectorPart{.denseLanes = dense});
    if (coverage.repeats != 0) visit(VectorPart{.repeats = coverage.repeats, .mask = coverage.mask});
    if (coverage.tailLanes != 0)
      visit(
          VectorPart{.firstRepeat = coverage.repeats, .repeats = 1, .mask = LaneMask::firstLanes(coverage.tailLanes)});
  }

  /// Checks the bounds and issues the call.
  void issue(const Operation &operation, bool readsDst = false, LaneOrigin origin = LaneOrigin::SameLane);
  /// For a call that works in the end of UB. The bounds must have been checked.
  void requireSpareUb(int64_t bytes = kScratchBytes) const;
  /// As above, for a call that does so only with a mask, on a chip that composes it from register functions.
  /// `writes` are those of a destination that is not lanes.
  void requireSpareUbForMask(std::span<const Write> writes = {}) const;
  /// For a call whose result is not lane for lane: no repeat may read what an earlier one wrote. Each `group` lanes of
  /// a source give a result at `resultOf(repeat, lane)` in UB. The bounds must have been checked.
  /// Returns whether they are apart.
  bool requireRepeatsApart(std::span<const Write> writes, int64_t group,
                           const std::function<int64_t(int64_t, int64_t)> &resultOf) const;
  /// These check the bounds, for a call that issues itself.
  Write dstWrite(const VectorPart &part, LaneOrigin origin, const LaneMap *map = nullptr) const;
  std::vector<Footprint> sourceReads();
  std::vector<Write> dstWrites(LaneOrigin origin, const LaneMap *map = nullptr) const;

  /// Calls `work(const PackedRepeat &)` for each repeat, and stores what it leaves in dst, if the call has one.
  template <typename Work> void compute(bool readsDst, Work work) const {
    if (isEmpty() || call_.machine.skipsExecution) return;
    RepeatBytes first{}, second{}, result{};
    PackedRepeat repeat = shapeOf(coverage.mask, lanes);
    for (int64_t index = 0; index < coverage.allRepeats(); ++index) {
      if (index == coverage.repeats) repeat = shapeOf({}, coverage.tailLanes);
      repeat.index = index;
      repeat.a = a.pack(repeat, first);
      repeat.b = b.pack(repeat, second);
      repeat.dst = result.data();
      if (readsDst) loadDst(repeat, result);
      work(repeat);
      dst.unpack(repeat, result.data());
    }
  }

private:
  const Call &call_;
  bool hasMask_;

  static PackedRepeat shapeOf(LaneMask mask, int64_t lanes);
  void loadDst(const PackedRepeat &repeat, RepeatBytes &buffer) const;
};

void warnOfZeroBlockStride(const Call &call);
/// Where the scalar of a call may stand.
void checkScalarForm(const Call &call, const abi::Elementwise &request);

} // namespace aicore
