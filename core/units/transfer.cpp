#include "units/transfer.h"

#include <cstring>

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

} // namespace

void copyRuns(uint8_t *dstMemory, const Footprint &to, const uint8_t *srcMemory, const Footprint &from) {
  const auto row = to.runBytes == kBlockBytes       ? copyRow<kBlockBytes>
                   : to.runBytes == 2 * kBlockBytes ? copyRow<2 * kBlockBytes>
                                                    : copyRow<0>;
  for (int64_t i3 = 0; i3 < to.axes[3].count; ++i3) {
    for (int64_t i2 = 0; i2 < to.axes[2].count; ++i2) {
      for (int64_t i1 = 0; i1 < to.axes[1].count; ++i1) {
        const auto start = [&](const Footprint &each) {
          return each.base + i3 * each.axes[3].stride + i2 * each.axes[2].stride + i1 * each.axes[1].stride;
        };
        row(dstMemory + start(to), to.axes[0], srcMemory + start(from), from.axes[0].stride, to.runBytes);
      }
    }
  }
}

void fillRuns(uint8_t *memory, const Footprint &footprint, uint64_t bits, int64_t elementBytes) {
  footprint.forEachRun([&](int64_t offset, int64_t bytes) {
    for (int64_t i = 0; i < bytes; ++i)
      memory[offset + i] = static_cast<uint8_t>(bits >> (8 * (i & (elementBytes - 1) & 7)));
  });
}

void transfer(const Call &call, Pipe pipe, const Operand &dst, const Footprint &to, const Operand &src,
              const Footprint &from) {
  if (to.bytes() == 0) return;
  const Footprint read = src.read(from);
  const Write write = dst.write(to);
  call.issue(
      {.kind = InstructionKind::Copy, .pipe = pipe, .type = dst.type, .reads = {&read, 1}, .writes = {&write, 1}});
  copyRuns(dst.memory, to, src.memory, from);
}

} // namespace aicore
