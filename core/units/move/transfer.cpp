#include "units/move/transfer.h"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

namespace aicore {
namespace {

/// With a constant size the copy is a few vector moves; WebAssembly's memory.copy costs more than that to start.
template <int64_t kRunBytes>
void copyRow(uint8_t *dst, Axis to, const uint8_t *src, int64_t srcStride, int64_t runBytes) {
  for (int64_t i = 0; i < to.count; ++i, dst += to.stride, src += srcStride) {
    if constexpr (kRunBytes == 0) std::memmove(dst, src, runBytes);
    for (int64_t done = 0; done < kRunBytes; done += 16) std::memmove(dst + done, src + done, 16);
  }
}

/// Calls `visit(dstOffset, srcOffset)` for the start of each pass along the first axis.
template <typename Visitor> void forEachRow(const Footprint &to, const Footprint &from, Visitor visit) {
  for (int64_t i3 = 0; i3 < to.axes[3].count; ++i3) {
    for (int64_t i2 = 0; i2 < to.axes[2].count; ++i2) {
      for (int64_t i1 = 0; i1 < to.axes[1].count; ++i1) {
        const auto start = [&](const Footprint &each) {
          return each.base + i3 * each.axes[3].stride + i2 * each.axes[2].stride + i1 * each.axes[1].stride;
        };
        visit(start(to), start(from));
      }
    }
  }
}

/// Where the runs are too many to list, only their strides are looked at.
bool overlapsItself(const Footprint &footprint) {
  constexpr int64_t kMostRuns = 1 << 16;
  if (footprint.bytes() > kMostRuns * footprint.runBytes)
    return std::ranges::any_of(footprint.axes,
                               [&](const Axis &axis) { return axis.count > 1 && axis.stride < footprint.runBytes; });
  std::vector<std::pair<int64_t, int64_t>> runs;
  footprint.forEachRun([&](int64_t offset, int64_t bytes) { runs.emplace_back(offset, offset + bytes); });
  std::ranges::sort(runs);
  return std::ranges::adjacent_find(runs, [](const auto &a, const auto &b) { return b.first < a.second; }) !=
         runs.end();
}

} // namespace

void copyRuns(uint8_t *dstMemory, const Footprint &to, const uint8_t *srcMemory, const Footprint &from) {
  const auto row = to.runBytes == kBlockBytes       ? copyRow<kBlockBytes>
                   : to.runBytes == 2 * kBlockBytes ? copyRow<2 * kBlockBytes>
                                                    : copyRow<0>;
  forEachRow(to, from, [&](int64_t dst, int64_t src) {
    row(dstMemory + dst, to.axes[0], srcMemory + src, from.axes[0].stride, to.runBytes);
  });
}

void fillRuns(uint8_t *memory, const Footprint &footprint, uint64_t bits, int64_t elementBytes) {
  footprint.forEachRun([&](int64_t offset, int64_t bytes) {
    for (int64_t i = 0; i < bytes; ++i)
      memory[offset + i] = static_cast<uint8_t>(bits >> (8 * (i & (elementBytes - 1) & 7)));
  });
}

AtomicStore::AtomicStore(const Call &call, const Operand &dst) : memory_(dst.memory) {
  const AtomicState &atomic = call.core.block.atomic;
  if (dst.space != Space::GM || !atomic.type) return;
  if (*atomic.type != dst.type &&
      (isFloatingPoint(dst.type) || isFloatingPoint(*atomic.type) || sizeOf(*atomic.type) != dst.elementBytes)) {
    call.report(Severity::Warning, Code::WrongType,
                say("{} writes {}, but the atomic mode combines its bytes as {}", call.api(), nameOf(dst.type),
                    nameOf(*atomic.type)),
                "Give the mode the tensor's type, or end it with DisableDmaAtomic.",
                {call.machine.sites.at(atomic.site, "the mode is set here")});
  }
  const BasicOperations &basic = basicOperations();
  combine_.emplace(call,
                   atomic.operation == abi::AtomicChange::Add   ? basic.add
                   : atomic.operation == abi::AtomicChange::Max ? basic.max
                                                                : basic.min,
                   *atomic.type);
}

void AtomicStore::write(uint8_t *address, const void *value, int64_t bytes) const {
  if (!combine_) {
    std::memcpy(address, value, bytes);
    return;
  }
  const auto *addend = static_cast<const uint8_t *>(value);
  const int64_t rest = bytes % kLaneBatchBytes, whole = bytes - rest;
  (*combine_)(address, address, addend, whole);
  if (rest == 0) return;
  std::array<uint8_t, kLaneBatchBytes> held{}, last{};
  std::memcpy(held.data(), address + whole, rest);
  std::memcpy(last.data(), addend + whole, rest);
  (*combine_)(held.data(), held.data(), last.data(), kLaneBatchBytes);
  std::memcpy(address + whole, held.data(), rest);
}

void AtomicStore::copyRuns(const Footprint &to, const uint8_t *srcMemory, const Footprint &from) const {
  if (!combine_) return aicore::copyRuns(memory_, to, srcMemory, from);
  forEachRow(to, from, [&](int64_t dst, int64_t src) {
    for (int64_t i = 0; i < to.axes[0].count; ++i)
      write(memory_ + dst + i * to.axes[0].stride, srcMemory + src + i * from.axes[0].stride, to.runBytes);
  });
}

CopyLoops::CopyLoops(const Call &call, const Operand &dst, const Operand &src) : call_(call) {
  using enum abi::LoopDirection;
  const bool loads = src.space == Space::GM && (dst.space == Space::UB || dst.space == Space::L1);
  if (!loads && (src.space != Space::UB || dst.space != Space::GM)) return;
  const abi::LoopDirection direction = !loads ? UB_TO_OUT : dst.space == Space::UB ? OUT_TO_UB : OUT_TO_L1;
  const std::optional<LoopMode> &mode = call.core.block.copy.loops[static_cast<size_t>(direction)];
  if (!mode) return;
  mode_ = &*mode;
  if (const int64_t offset = (loads ? src : dst).offset; offset % kBlockBytes != 0)
    call.report(Severity::Warning, Code::Misaligned,
                say("{} starts at byte {} of {}, which is not a multiple of 32", call.api(), offset, "GM"),
                "In loop mode, both sides of a copy must be aligned.");
}

Footprint CopyLoops::ofDst(const Footprint &once) const {
  if (mode_ == nullptr) return once;
  const Footprint all = looped(once, &abi::LoopLevel::dstStride);
  if (overlapsItself(all))
    call_.report(Severity::Error, Code::OperandOverlap,
                 say("loop mode makes {} write the same bytes more than once", call_.api()),
                 "The loops may interleave their bursts, but not overlap them.");
  return all;
}

Footprint CopyLoops::looped(Footprint footprint, int64_t abi::LoopLevel::*stride) const {
  const auto &[inner, outer] = mode_->levels;
  constexpr double kMostBytes = 1 << 28;
  if (static_cast<double>(footprint.bytes()) * static_cast<double>(inner.count * outer.count) > kMostBytes) {
    call_.fail(
        Code::Limit,
        say("loop mode repeats {} {} times, which moves more than 256 MiB", call_.api(), inner.count * outer.count),
        "ResetLoopModePara ends the mode.", {call_.machine.sites.at(mode_->site, "the mode is set here")});
  }
  footprint.axes[1] = {inner.count, inner.*stride};
  footprint.axes[2] = {outer.count, outer.*stride};
  return footprint;
}

void transfer(const Call &call, const Operation &operation, Pipe pipe, const Operand &dst, const Footprint &to,
              const Operand &src, const Footprint &from) {
  if (to.bytes() == 0) return;
  const Footprint read = src.read(from);
  const Write write = dst.write(to);
  const AtomicStore store(call, dst);
  call.issue(operation, {.pipe = pipe,
                         .type = dst.type,
                         .reads = {&read, 1},
                         .writes = {&write, 1},
                         .isAtomic = store.isActive(),
                         .bypassesL2 = dst.bypassesL2 || src.bypassesL2});
  if (!call.machine.skipsExecution) store.copyRuns(to, src.memory, from);
}

} // namespace aicore
