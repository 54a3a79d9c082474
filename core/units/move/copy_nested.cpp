// The forms of DataCopy that take many dimensions: slices, and the 950's NDDMA.
#include <limits>

#include <fmt/format.h>

#include "model/operation/operation.h"
#include "units/move/copy.h"
#include "units/move/path.h"
#include "units/move/transfer.h"
#include "units/vector/vector_operands.h"

namespace aicore {
namespace {

using namespace types;

constexpr TypeSet kPlain = s8 | u8 | s16 | u16 | s32 | u32 | f16 | bf16 | f32,
                  kOn950 = kPlain | integers | f64 | Type::Bool | c32 | c64;

const Operation kSlices{"DataCopy, slices",
                        "Copies slices of up to 8 dimensions between GM and UB",
                        {none, kPlain, kOn950 | fp8},
                        kCopying};
const Operation kNdDma{
    "DataCopy, NDDMA", "Copies up to 5 strided, padded dimensions from GM to UB", {none, none, kOn950}, kCopying};
const Listed kListedNestedCopies{&kSlices, &kNdDma};

/// Runs that repeat along any number of levels, innermost first. Offsets and strides are in bytes.
struct Box {
  int64_t runBytes, from = 0, to = 0;
  std::vector<abi::LoopLevel> levels{};
  bool isPadding = false;

  void add(abi::LoopLevel level) {
    if (levels.empty() && level.srcStride == runBytes && level.dstStride == runBytes) runBytes *= level.count;
    else if (level.count != 1) levels.push_back(level);
  }
};

class Boxes {
public:
  Boxes(const Call &call, const Operation &operation, const Path::Ends &ends)
      : call_(call), operation_(operation), ends_(ends) {}

  /// A footprint has four axes, so any further levels become footprints of their own.
  void add(Box box) {
    if (box.levels.size() > Footprint::kAxes) {
      const abi::LoopLevel outer = box.levels.back();
      box.levels.pop_back();
      for (int64_t i = 0; i < outer.count; ++i, box.from += outer.srcStride, box.to += outer.dstStride) add(box);
      return;
    }
    Footprint from = ends_.src.runs(box.runBytes).shifted(box.from), to = ends_.dst.runs(box.runBytes).shifted(box.to);
    for (size_t i = 0; i < box.levels.size(); ++i) {
      from.axes[i] = {box.levels[i].count, box.levels[i].srcStride};
      to.axes[i] = {box.levels[i].count, box.levels[i].dstStride};
    }
    if (box.isPadding) return fills_.push_back(ends_.dst.write(to, LaneOrigin::Constant));
    reads_.push_back(ends_.src.read(from));
    writes_.push_back(ends_.dst.write(to));
  }

  void run(uint64_t padding = 0) {
    // Observers pair each read with the write of the same index, so the fills come last.
    writes_.insert(writes_.end(), fills_.begin(), fills_.end());
    const AtomicStore store(call_, ends_.dst);
    call_.issue(operation_, {.pipe = ends_.pipe,
                             .type = ends_.dst.type,
                             .reads = reads_,
                             .writes = writes_,
                             .isAtomic = store.isActive(),
                             .bypassesL2 = ends_.dst.bypassesL2 || ends_.src.bypassesL2});
    if (call_.machine.skipsExecution) return;
    for (size_t i = 0; i < reads_.size(); ++i) store.copyRuns(writes_[i].footprint, ends_.src.memory, reads_[i]);
    for (const Write &fill : fills_) fillRuns(ends_.dst.memory, fill.footprint, padding, ends_.dst.elementBytes);
  }

private:
  const Call &call_;
  const Operation &operation_;
  const Path::Ends &ends_;
  std::vector<Footprint> reads_;
  std::vector<Write> writes_, fills_;
};

void requireFit(const Call &call, double bytes) {
  const int64_t ubBytes = call.chip().memory(Space::UB).bytes;
  if (bytes > static_cast<double>(ubBytes))
    call.fail(Code::OutOfBounds,
              say("{} moves {:.0f} bytes, but the {}'s UB has {}", call.api(), bytes, call.chip().name, ubBytes));
}

/// One side of a sliced copy.
struct Sliced {
  int64_t offset = 0;
  std::vector<Axis> axes;
  double total = 1;

  Sliced(const Call &call, std::string_view name, std::span<const abi::Slice> slices, int64_t elementBytes) {
    constexpr int64_t kMost = std::numeric_limits<uint32_t>::max(), kFarthest = int64_t{1} << 48;
    int64_t unit = elementBytes;
    for (const abi::Slice &slice : slices) {
      const auto field = [&](std::string_view member) { return fmt::format("{}[{}].{}", name, axes.size(), member); };
      call.requireRange(field("shapeValue"), slice.shapeValue, 1, std::min(kMost, kFarthest / unit));
      call.requireRange(field("endIndex"), slice.endIndex, 0, slice.shapeValue);
      call.requireRange(field("startIndex"), slice.startIndex, 0, slice.endIndex);
      if (slice.startIndex == slice.endIndex)
        call.report(Severity::Warning, Code::ParameterRange,
                    say("{} of {} is {}, but {} is {}", field("startIndex"), call.api(), slice.startIndex, "endIndex",
                        slice.endIndex),
                    "The manual asks for a start below the end.");
      call.requireRange(field("stride"), slice.stride, 0, kMost);
      call.requireRange(field("burstLen"), slice.burstLen, 1, axes.empty() ? 65535 : 1,
                        "Only the first dimension has bursts.");
      const int64_t length = axes.empty() ? slice.burstLen * kBlockBytes / elementBytes : 1,
                    step = length + slice.stride;
      const int64_t span = slice.endIndex - slice.startIndex + 1;
      if ((span + slice.stride) % step != 0) {
        call.fail(Code::ParameterRange,
                  say("{} of {} ends a span of {} elements, which is no whole number of slices of {} with gaps of {}",
                      field("endIndex"), call.api(), span, length, slice.stride),
                  "endIndex is the last element of the last slice.");
      }
      const int64_t count = (span + slice.stride) / step;
      offset += slice.startIndex * unit;
      axes.push_back({count, count > 1 ? step * unit : 0});
      unit *= slice.shapeValue;
      total *= static_cast<double>(count);
    }
  }

  /// Of one slice, in the order of memory.
  int64_t offsetOf(int64_t index) const {
    int64_t at = offset;
    for (const Axis &axis : axes) at += index % axis.count * axis.stride, index /= axis.count;
    return at;
  }
};

/// Where the strides of dst rise, each dimension must step over all of the one inside it.
void requireNesting(const Call &call, std::span<const abi::Dimension> dimensions) {
  if (!std::ranges::is_sorted(dimensions, {}, &abi::Dimension::dstStride)) return;
  int64_t reach = 1;
  for (const abi::Dimension &dimension : dimensions) {
    const int64_t steps = dimension.left + dimension.size + dimension.right - 1;
    if (steps > 0)
      call.requireRange("loopDstStride", dimension.dstStride, reach, (1 << 20) - 1,
                        "Where the strides rise, the loops must not interleave or overlap.");
    reach += steps * dimension.dstStride;
  }
}

/// Splits each dimension into its left padding, its elements and its right padding.
void addPadded(Boxes &boxes, const Box &box, std::span<const abi::Dimension> dimensions, int64_t bytes,
               bool repeatsNearest) {
  if (dimensions.empty()) return boxes.add(box);
  const abi::Dimension &dimension = dimensions.front();
  const auto part = [&](int64_t first, int64_t count, std::optional<int64_t> nearest) {
    if (count == 0) return;
    Box next = box;
    next.from += nearest.value_or(0) * dimension.srcStride * bytes;
    next.to += first * dimension.dstStride * bytes;
    next.isPadding |= nearest && !repeatsNearest;
    next.add({count, nearest ? 0 : dimension.srcStride * bytes, dimension.dstStride * bytes});
    addPadded(boxes, next, dimensions.subspan(1), bytes, repeatsNearest);
  };
  part(0, dimension.left, 0);
  part(dimension.left, dimension.size, std::nullopt);
  part(dimension.left + dimension.size, dimension.right, dimension.size - 1);
}

} // namespace

void copySlices(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
                const abi::Slice *dstSlices, const abi::Slice *srcSlices, int64_t dimensions) {
  requireChip(call, !call.typesOf(kSlices).empty(), "of slices");
  call.requireType(dstTensor.type, call.typesOf(kSlices));
  const Path path(call, dstTensor, srcTensor);
  if (!path.runsHere()) return;
  const auto &[dst, src, pipe] = path.ends();
  const Operand &local = dst.space == Space::GM ? src : dst;
  local.requireSpace(Space::UB);
  local.requireAlignment();
  call.requireRange("dimValue", dimensions, 1, 8);
  const Sliced to(call, "dstSliceInfo", {dstSlices, dstSlices + dimensions}, dst.elementBytes),
      from(call, "srcSliceInfo", {srcSlices, srcSlices + dimensions}, dst.elementBytes);
  call.requireRange("dstSliceInfo[0].burstLen", dstSlices->burstLen, srcSlices->burstLen, srcSlices->burstLen,
                    "Both sides have bursts of one length.");
  const Sliced &inUb = dst.space == Space::GM ? from : to;
  Box box{srcSlices->burstLen * kBlockBytes, from.offset, to.offset};
  if (to.total != from.total)
    call.fail(Code::ParameterRange,
              say("{} has {:.0f} slices in src and {:.0f} in dst", call.api(), from.total, to.total));
  if (inUb.offset % kBlockBytes != 0 ||
      std::ranges::any_of(inUb.axes, [](const Axis &axis) { return axis.stride % kBlockBytes != 0; }))
    call.fail(Code::Misaligned, say("a slice of {} starts in UB at a byte that is not a multiple of 32", call.api()),
              "Check startIndex, stride and shapeValue on the UB side.");
  requireFit(call, to.total * static_cast<double>(box.runBytes));
  Boxes boxes(call, kSlices, path.ends());
  if (std::ranges::equal(to.axes, from.axes, {}, &Axis::count, &Axis::count)) {
    for (int64_t i = 0; i < dimensions; ++i) box.add({to.axes[i].count, from.axes[i].stride, to.axes[i].stride});
    boxes.add(box);
  } else {
    for (int64_t i = 0; i < static_cast<int64_t>(to.total); ++i)
      boxes.add({box.runBytes, from.offsetOf(i), to.offsetOf(i)});
  }
  boxes.run();
}

void copyDimensions(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
                    std::span<const abi::Dimension> dimensions, const uint64_t *padding) {
  requireChip(call, !call.typesOf(kNdDma).empty(), "with NdDmaParams");
  call.requireType(dstTensor.type, call.typesOf(kNdDma));
  const Path path(call, dstTensor, srcTensor);
  if (!path.runsHere()) return;
  const Operand &dst = path.ends().dst;
  dst.requireSpace(Space::UB);
  dst.requireAlignment();
  call.requireRange("dim", static_cast<int64_t>(dimensions.size()), 1, 5);
  auto bytes = static_cast<double>(dst.elementBytes);
  double reach = 0;
  for (const abi::Dimension &dimension : dimensions) {
    call.requireRange("loopSrcStride", dimension.srcStride, 0, (int64_t{1} << 40) - 1);
    call.requireRange("loopDstStride", dimension.dstStride, 0, (1 << 20) - 1);
    call.requireRange("loopSize", dimension.size, 1, (1 << 20) - 1);
    call.requireRange("loopLpSize", dimension.left, 0, 255);
    call.requireRange("loopRpSize", dimension.right, 0, 255);
    const auto elements = static_cast<double>(dimension.left + dimension.size + dimension.right);
    bytes *= elements;
    reach += (elements - 1) * static_cast<double>(dimension.srcStride * dst.elementBytes);
  }
  if (reach > 0x1p40)
    call.fail(Code::ParameterRange, say("the loops of {} span more than 1 TiB of GM, with their padding", call.api()));
  requireFit(call, bytes);
  requireNesting(call, dimensions);
  if (dst.elementBytes == 8 && (padding == nullptr || *padding != 0))
    call.fail(Code::ParameterRange, say("{} pads a 64-bit type only with the constant 0", call.api()));
  Boxes boxes(call, kNdDma, path.ends());
  addPadded(boxes, {dst.elementBytes}, dimensions, dst.elementBytes, padding == nullptr);
  if (!call.core.block.copy.hasDroppedNdDmaCache && !dstTensor.isPointer)
    call.report(Severity::Warning, Code::CacheLine, say("{} needs {} first", call.api(), "NdDmaDci"),
                "This form reads GM through a cache, which may hold what another core has since overwritten.");
  boxes.run(padding != nullptr ? *padding : 0);
}

void dropNdDmaCache(const Call &call) { call.core.block.copy.hasDroppedNdDmaCache = true; }

} // namespace aicore
