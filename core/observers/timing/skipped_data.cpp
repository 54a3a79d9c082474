#include "observers/timing/skipped_data.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "aicore/sizes.h"
#include "model/stream/raw_batch.h"

namespace aicore::timing {

void SkippedData::onInstruction(const Instruction &instruction) {
  const bool isScalar = instruction.kind() == InstructionKind::Scalar;
  machine_.skipsExecution = !isScalar;
  if (isScalar) {
    for (const Footprint &read : instruction.reads)
      checkRead(read.space, read.allocation, read.extent(), instruction.site);
  }
  if (isScalar && excused_.empty()) return;
  for (const Write &write : instruction.writes) skip(write.footprint, instruction.site);
}

void SkippedData::onRawAccesses(const RawBatch &batch) {
  const auto checkReads = [&] {
    batch.forEachRun([](const RawAccess &source) { return source.reads(); },
                     [&](const RawAccess &run) { checkRead(run.space, run.allocation, run.range(), run.site); });
  };
  checkReads();
  if (excused_.empty()) return;
  batch.forEachRun([](const RawAccess &source) { return source.isWrite; },
                   [&](const RawAccess &run) {
                     skip({.space = run.space, .allocation = run.allocation, .base = run.offset, .runBytes = run.bytes},
                          run.site);
                   });
  // A value may have been written and read back within the batch.
  checkReads();
}

void SkippedData::onHostAccess(const HostAccess &access) {
  const Footprint &bytes = access.bytes;
  if (!access.isWrite || access.inHostMemory || bytes.allocation >= gm_.size()) return;
  ByteRange &skipped = gm_[bytes.allocation].bytes;
  if (const ByteRange written = bytes.extent(); written.begin <= skipped.begin && written.end >= skipped.end)
    skipped = {};
}

void SkippedData::onBlockEnd(uint32_t core) {
  if (core < ub_.size()) ub_[core].clear();
}

void SkippedData::skip(const Footprint &footprint, SiteId site) {
  if (footprint.space > Space::UB) return;
  const ByteRange extent = footprint.extent();
  if (extent.empty()) return;
  if (footprint.space == Space::GM) {
    if (footprint.allocation >= gm_.size()) gm_.resize(footprint.allocation + 1);
    const ByteRange known = gm_[footprint.allocation].bytes.empty() ? extent : gm_[footprint.allocation].bytes;
    gm_[footprint.allocation] = {{std::min(known.begin, extent.begin), std::max(known.end, extent.end)}, site};
    return;
  }
  if (footprint.allocation >= ub_.size()) ub_.resize(footprint.allocation + 1);
  std::vector<SiteId> &blocks = ub_[footprint.allocation];
  const int64_t end = ceilDiv(extent.end, kBlockBytes);
  if (std::ssize(blocks) < end) blocks.resize(end);
  std::fill(blocks.begin() + extent.begin / kBlockBytes, blocks.begin() + end, site + 1);
}

void SkippedData::checkRead(Space space, uint32_t allocation, ByteRange bytes, SiteId site) {
  constexpr const char *kHelp = "The value may steer a branch, an address or a count. Run it without --timing-only.";
  if (excused_.contains(site)) return;
  if (space == Space::GM) {
    if (allocation < gm_.size() && gm_[allocation].bytes.overlaps(bytes)) refuse(site, gm_[allocation].writer, kHelp);
    if (const Allocation &whole = machine_.gm[allocation]; whole.bytes > Machine::kMostTimingOnlyBytes) {
      refuse(site, std::nullopt,
             say("{} Tensors of over {} MiB, such as {}, are given no values.", kHelp,
                 Machine::kMostTimingOnlyBytes >> 20, whole.name));
    }
  } else if (space == Space::UB && allocation < ub_.size()) {
    const std::vector<SiteId> &blocks = ub_[allocation];
    const int64_t end = std::min<int64_t>(ceilDiv(bytes.end, kBlockBytes), std::ssize(blocks));
    for (int64_t block = bytes.begin / kBlockBytes; block < end; ++block) {
      if (blocks[block] != 0) refuse(site, blocks[block] - 1, kHelp);
    }
  }
}

void SkippedData::refuse(SiteId reader, std::optional<SiteId> writer, Text help) {
  const Sites &sites = machine_.sites;
  if (const Location &place = sites[reader].location; idleReads_.contains({place.file, place.line})) {
    excused_.insert(reader);
    return;
  }
  if (std::exchange(hasRefused_, true)) return;
  Diagnostic diagnostic{Code::Unsupported,
                        Severity::Error,
                        "the kernel's own code reads data that --timing-only has not computed",
                        std::move(help),
                        {sites.at(reader, say("{} reads it", sites[reader].api))}};
  if (writer) diagnostic.locations.push_back(sites.at(*writer, say("{} would have written it", sites[*writer].api)));
  throw Fatal(std::move(diagnostic));
}

} // namespace aicore::timing
