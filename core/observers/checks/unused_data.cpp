// unused-data: a copy from GM whose every byte is overwritten before anything has read one.

#include "model/stream/raw_batch.h"
#include "observers/checks/findings.h"

namespace aicore {
namespace {

class UnusedData : public Observer {
public:
  explicit UnusedData(Findings &findings) : findings_(findings) {}

  void onInstruction(const Instruction &instruction) override;
  void onRawAccesses(const RawBatch &batch) override;
  void onPointerTaken(uint32_t core) override { onBlockEnd(core); }
  void onBlockEnd(uint32_t core) override;

private:
  struct Unread {
    uint32_t core;
    Space space;
    ByteRange bytes;
    SiteId site;
  };

  Findings &findings_;
  /// The latest few.
  std::vector<Unread> unread_;

  void read(uint32_t core, Space space, ByteRange bytes);
};

constexpr size_t kMostUnread = 32;

void UnusedData::read(uint32_t core, Space space, ByteRange bytes) {
  std::erase_if(unread_, [&](const Unread &each) {
    return each.core == core && each.space == space && each.bytes.overlaps(bytes);
  });
}

void UnusedData::onInstruction(const Instruction &instruction) {
  for (const Footprint &footprint : instruction.reads) {
    if (footprint.space != Space::GM && !unread_.empty())
      read(footprint.allocation, footprint.space, footprint.extent());
  }
  if (instruction.writes.empty()) return;
  const Footprint &written = instruction.writes.front().footprint;
  const bool isCopyIn = instruction.pipe == Pipe::MTE2 && !instruction.reads.empty();
  if (written.space == Space::GM || (unread_.empty() && !isCopyIn)) return;
  const ByteRange bytes = written.extent();
  std::erase_if(unread_, [&](const Unread &lost) {
    if (lost.core != written.allocation || lost.space != written.space || lost.bytes.begin < bytes.begin ||
        lost.bytes.end > bytes.end)
      return false;
    bool isCovered = false;
    written.forEachSpan([&](ByteRange span) {
      isCovered = isCovered || (span.begin <= lost.bytes.begin && span.end >= lost.bytes.end);
    });
    if (isCovered)
      findings_.report(Code::UnusedData, instruction.site, lost.site, [&]() -> Diagnostic {
        const std::string &api = findings_.api(instruction.site);
        const Text place = findings_.describeBytes(lost.space, lost.core, lost.bytes);
        return {Code::UnusedData,
                Severity::Warning,
                say("{} overwrites all that {} brought into {}, before anything has read it", api,
                    findings_.api(lost.site), findings_.tensorName(lost.site, 0, nameOf(lost.space))),
                "One of the two may have the wrong tensor or offset. If not, the first copy can go.",
                {findings_.at(instruction.site, say("{} writes {}, {}", api, place,
                                                    findings_.describeCore(instruction.core, instruction.block))),
                 findings_.at(lost.site, "the data arrives here")}};
      });
    return isCovered;
  });
  if (!isCopyIn || bytes.empty()) return;
  if (unread_.size() == kMostUnread) unread_.erase(unread_.begin());
  unread_.push_back({written.allocation, written.space, bytes, instruction.site});
}

void UnusedData::onRawAccesses(const RawBatch &batch) {
  if (unread_.empty()) return;
  batch.forEachRun([](const RawAccess &source) { return source.space != Space::GM; },
                   [&](const RawAccess &run) { read(run.core, run.space, run.range()); });
}

void UnusedData::onBlockEnd(uint32_t core) {
  std::erase_if(unread_, [&](const Unread &each) { return each.core == core; });
}

const Registered<UnusedData> kUnusedDataCheck;

} // namespace
} // namespace aicore
