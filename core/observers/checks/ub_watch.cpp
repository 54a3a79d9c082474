// An access to a part of UB that CheckLocalMemoryIA guards, for which the chip raises an exception.
#include "model/stream/raw_batch.h"
#include "observers/checks/findings.h"

namespace aicore {
namespace {

class UbWatchCheck : public Observer {
public:
  explicit UbWatchCheck(Findings &findings) : findings_(findings) {}

  void onInstruction(const Instruction &instruction) override {
    if (blockOf(instruction.core).watches.empty()) return;
    const auto judgeAll = [&](const Footprint &footprint, bool isWrite) {
      if (footprint.space != Space::UB) return;
      footprint.forEachSpan(
          [&](ByteRange bytes) { judge(instruction.core, instruction.site, instruction.pipe, isWrite, bytes); });
    };
    for (const Footprint &read : instruction.reads) judgeAll(read, false);
    for (const Write &write : instruction.writes) judgeAll(write.footprint, true);
  }

  void onRawAccesses(const RawBatch &batch) override {
    const auto isWatched = [&](const RawAccess &raw) {
      return raw.space == Space::UB && !blockOf(raw.core).watches.empty();
    };
    if (std::ranges::none_of(batch.sources(), isWatched)) return;
    for (const RawAccess &raw : batch) {
      if (isWatched(raw)) judge(raw.core, raw.site, Pipe::S, raw.isWrite, raw.range());
    }
  }

  void onBlockEnd(uint32_t core) override {
    for (const auto &[watch, site] : blockOf(core).watches) {
      findings_.machine.diagnostics.add({Code::StateLeak,
                                         Severity::Warning,
                                         say("{} is still set when the kernel ends", findings_.api(site)),
                                         "Call it again with isEnable false.",
                                         {findings_.at(site, "")}});
    }
  }

private:
  Findings &findings_;

  const BlockState &blockOf(uint32_t core) const { return findings_.machine.cores[core].block; }

  void judge(uint32_t core, SiteId site, Pipe pipe, bool isWrite, ByteRange bytes) {
    const int bit = (pipe == Pipe::S ? 0 : pipe == Pipe::V ? 2 : 4) + (isWrite ? 1 : 0);
    for (const auto &each : blockOf(core).watches) {
      const abi::UbWatch &watch = each.first;
      const ByteRange guarded{(watch.after + 1) * kBlockBytes, (watch.last + 1) * kBlockBytes};
      if ((watch.accesses >> bit & 1) == 0 || guarded.empty() || !bytes.overlaps(guarded)) continue;
      findings_.report(Code::Assertion, site, each.second, [&]() -> Diagnostic {
        return {Code::Assertion,
                Severity::Error,
                say("{} touches the part of UB that CheckLocalMemoryIA guards", findings_.api(site)),
                "",
                {findings_.at(site, findings_.api(site)), findings_.at(each.second, findings_.api(each.second))}};
      });
    }
  }
};

const Registered<UbWatchCheck> kUbWatchCheck;

} // namespace
} // namespace aicore
