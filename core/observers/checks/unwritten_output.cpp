#include "observers/checks/unwritten_output.h"

#include <algorithm>

#include "model/stream/raw_batch.h"

namespace aicore {

void UnwrittenOutput::watch(const Machine &machine, const Allocation &output) {
  machine_ = &machine;
  watched_[output.id] = {ByteMarks(output.bytes)};
}

std::map<uint32_t, ByteRange> UnwrittenOutput::shares(const Allocation &output) const {
  const auto entry = watched_.find(output.id);
  return entry != watched_.end() ? entry->second.shares : std::map<uint32_t, ByteRange>();
}

void UnwrittenOutput::Watched::note(uint32_t block, ByteRange bytes) {
  unwritten.set(bytes, false);
  ByteRange &share = shares.try_emplace(block, bytes).first->second;
  share = {std::min(share.begin, bytes.begin), std::max(share.end, bytes.end)};
}

std::vector<uint8_t> UnwrittenOutput::unwrittenElements(const Allocation &output, int64_t elementBytes) const {
  const ByteMarks &marks = watched_.at(output.id).unwritten;
  std::vector<uint8_t> unwritten(output.bytes / elementBytes);
  // A native build cannot see raw stores, so a byte that has changed counts as written too.
  for (int64_t i = 0; (i = marks.find({i, output.bytes}, true)) < output.bytes; ++i) {
    if (output.data[i] == kPoison) ++unwritten[i / elementBytes];
  }
  for (uint8_t &bytes : unwritten) bytes = bytes == elementBytes ? 1 : 0;
  return unwritten;
}

UnwrittenOutput::Watched *UnwrittenOutput::watchedBy(Space space, uint32_t allocation, SiteId writer) {
  const auto entry = space == Space::GM ? watched_.find(allocation) : watched_.end();
  if (entry == watched_.end()) return nullptr;
  std::vector<SiteId> &writers = entry->second.writers;
  if (std::ranges::find(writers, writer) == writers.end()) writers.push_back(writer);
  return &entry->second;
}

void UnwrittenOutput::onInstruction(const Instruction &instruction) {
  for (const Write &write : instruction.writes) {
    if (Watched *output = watchedBy(write.footprint.space, write.footprint.allocation, instruction.site)) {
      write.footprint.forEachSpan([&](ByteRange span) { output->note(instruction.block, span); });
    }
  }
}

void UnwrittenOutput::onRawAccesses(const RawBatch &batch) {
  batch.forEachRun(
      [&](const RawAccess &source) {
        return source.isWrite && watchedBy(source.space, source.allocation, source.site);
      },
      [&](const RawAccess &run) {
        watched_[run.allocation].note(static_cast<uint32_t>(machine_->cores[run.core].block.index), run.range());
      });
}

} // namespace aicore
