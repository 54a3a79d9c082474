#include "checks/unwritten_output.h"

#include <algorithm>
#include <cstring>

namespace aicore {

void UnwrittenOutput::watch(const Allocation &output) { watched_[output.id] = {std::vector<uint8_t>(output.bytes)}; }

std::vector<uint8_t> UnwrittenOutput::unwrittenElements(const Allocation &output, int64_t elementBytes) const {
  const std::vector<uint8_t> &written = watched_.at(output.id).written;
  std::vector<uint8_t> unwritten(output.bytes / elementBytes);
  // A native build cannot see raw stores, so a byte that has changed counts as written too.
  for (size_t i = std::ranges::find(written, 0) - written.begin(); i < written.size(); ++i) {
    if (written[i] == 0 && output.data[i] == kPoison) ++unwritten[i / elementBytes];
  }
  for (uint8_t &bytes : unwritten) bytes = bytes == elementBytes ? 1 : 0;
  return unwritten;
}

uint8_t *UnwrittenOutput::marksFor(Space space, uint32_t allocation, SiteId writer) {
  const auto entry = space == Space::GM ? watched_.find(allocation) : watched_.end();
  if (entry == watched_.end()) return nullptr;
  std::vector<SiteId> &writers = entry->second.writers;
  if (std::ranges::find(writers, writer) == writers.end()) writers.push_back(writer);
  return entry->second.written.data();
}

void UnwrittenOutput::onInstruction(const Instruction &instruction) {
  for (const Write &write : instruction.writes) {
    if (uint8_t *marks = marksFor(write.footprint.space, write.footprint.allocation, instruction.site)) {
      write.footprint.forEachRun([marks](int64_t offset, int64_t bytes) { std::memset(marks + offset, 1, bytes); });
    }
  }
}

void UnwrittenOutput::onRawAccesses(std::span<const RawAccess> accesses) {
  for (const RawAccess &access : accesses) {
    if (uint8_t *marks = access.isWrite ? marksFor(access.space, access.allocation, access.site) : nullptr)
      std::memset(marks + access.offset, 1, access.bytes);
  }
}

} // namespace aicore
