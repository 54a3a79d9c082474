// uninitialized. The mark travels with the data, lane by lane, and is reported only where it reaches GM or a scalar.
#include <functional>

#include "model/stream/raw_batch.h"
#include "observers/checks/findings.h"
#include "observers/checks/undefined_flow.h"

namespace aicore {
namespace {

class Uninitialized : public Observer {
public:
  explicit Uninitialized(Findings &findings)
      : findings_(findings), bytes_(findings.machine, findings.settings.seesPointers), flow_(findings.machine, bytes_) {
  }

  void onInstruction(const Instruction &instruction) override;
  void onRawAccesses(const RawBatch &batch) override;
  void onBufferClaimed(const Footprint &buffer, SiteId site) override { bytes_.reallocate(buffer, site); }
  void onPointerTaken(uint32_t core) override;
  void onHostAccess(const HostAccess &access) override;
  void onBlockEnd(uint32_t core) override { bytes_.resetCore(core), flow_.endBlock(core); }
  void onFunctionEnd(uint32_t /*core*/) override { flow_.endFunction(); }

private:
  Findings &findings_;
  UndefinedBytes bytes_;
  UndefinedFlow flow_;

  void checkScalarRead(MemoryId read, ByteRange bytes, SiteId site, uint32_t core);
  void checkAtomic(const Instruction &instruction, const Footprint &target);
  void report(SiteId site, uint32_t core, Undefined why, const std::function<Text()> &message, const char *verb,
              MemoryId memory, ByteRange bytes);
};

using Cause = Undefined::Cause;

void Uninitialized::onInstruction(const Instruction &instruction) {
  if (instruction.kind() == InstructionKind::Scalar) {
    for (const Footprint &read : instruction.reads)
      checkScalarRead(read, read.extent(), instruction.site, instruction.core);
  } else if (instruction.isAtomic) {
    for (const Write &write : instruction.writes) checkAtomic(instruction, write.footprint);
  }
  for (const UndefinedFlow::Tainted &each : flow_.follow(instruction)) {
    const auto message = [&] {
      return say("{} stores undefined values from {} into {}", findings_.api(instruction.site),
                 findings_.tensorName(instruction.site, 1, nameOf(instruction.reads.front().space)),
                 findings_.machine.gm[each.written->allocation].name);
    };
    report(instruction.site, instruction.core, each.why, message, "puts them in", *each.written, each.bytes);
  }
}

void Uninitialized::onRawAccesses(const RawBatch &batch) {
  // Most sources lie where everything is defined, and change nothing.
  const auto mayBeUndefined = [&](const RawBatch::Source &source) {
    constexpr int64_t kMostBytesPerEntry = 512;
    const bool isSparse = source.hull.end - source.hull.begin > kMostBytesPerEntry * source.entries;
    return isSparse ? bytes_.isFollowed(source) : bytes_.any(source, source.hull);
  };
  // The order matters only if something is read that was undefined when the batch began.
  bool readsUndefined = false;
  batch.forEachRun([&](const RawBatch::Source &source) { return source.reads() && mayBeUndefined(source); },
                   [&](const RawAccess &run) { readsUndefined = readsUndefined || bytes_.any(run, run.range()); });
  if (!readsUndefined) {
    return batch.forEachRun([&](const RawBatch::Source &source) { return source.isWrite && mayBeUndefined(source); },
                            [&](const RawAccess &run) { bytes_.define(run, run.range()); });
  }
  for (const RawAccess &raw : batch) {
    if (raw.reads() && !raw.isBlind) checkScalarRead(raw, raw.range(), raw.site, raw.core);
    if (raw.isWrite) bytes_.define(raw, raw.range());
  }
}

void Uninitialized::onPointerTaken(uint32_t core) {
  if (!findings_.settings.seesPointers) bytes_.stopTracking(core);
}

void Uninitialized::onHostAccess(const HostAccess &access) {
  const Footprint &bytes = access.bytes;
  const SiteId site = access.site;
  if (access.inHostMemory) return;
  if (access.isWrite) return bytes_.define(bytes);
  constexpr size_t kMostRanges = 4;
  std::vector<ByteRange> unwritten;
  bytes.forEachSpan([&](ByteRange span) {
    for (auto each = bytes_.firstIn(bytes, span); each && unwritten.size() <= kMostRanges;
         each = bytes_.firstIn(bytes, {each->end, span.end}))
      unwritten.push_back(*each);
  });
  if (unwritten.empty()) return;
  // The host may know that it has copied more than the results.
  findings_.report(Code::UnwrittenOutput, site, site, [&]() -> Diagnostic {
    Text ranges;
    for (size_t i = 0; i < unwritten.size(); ++i)
      ranges +=
          i == kMostRanges
              ? " and more"
              : Text::verbatim(fmt::format("{}{}..{}", i == 0 ? "" : ", ", unwritten[i].begin, unwritten[i].end - 1));
    return {Code::UnwrittenOutput,
            Severity::Warning,
            say("{} reads bytes of {} that nothing has written: {}", findings_.api(site),
                findings_.machine.gm[bytes.allocation].name, ranges),
            "A division in the tiling may be dropping a remainder. Make the sizes divide evenly, or handle the tail.",
            {findings_.at(site, findings_.api(site))}};
  });
}

void Uninitialized::checkScalarRead(MemoryId read, ByteRange bytes, SiteId site, uint32_t core) {
  const std::optional<ByteRange> found = bytes_.firstIn(read, bytes);
  if (!found) return;
  const bool isGm = read.space == Space::GM;
  findings_.nextStep();
  const auto message = [&] {
    return say("{} reads an undefined value from {}", findings_.api(site),
               isGm ? findings_.machine.gm[read.allocation].name : findings_.tensorName(site, 0, "UB"));
  };
  report(site, core, isGm ? Undefined{Cause::Loaded, site} : bytes_.causeAt(read, found->begin), message, "reads", read,
         *found);
}

void Uninitialized::checkAtomic(const Instruction &instruction, const Footprint &target) {
  if (target.space != Space::GM || !bytes_.any(target)) return;
  target.forEachSpan([&](ByteRange span) {
    const std::optional<ByteRange> found = bytes_.firstIn(target, span);
    const auto message = [&] {
      return say("{} in atomic mode combines its data with undefined values in {}", findings_.api(instruction.site),
                 findings_.machine.gm[target.allocation].name);
    };
    if (found)
      report(instruction.site, instruction.core, {Cause::Loaded, instruction.site}, message, "reads", target, *found);
  });
}

// Only bytes that the kernel itself left unwritten are surely its fault.
void Uninitialized::report(SiteId site, uint32_t core, Undefined why, const std::function<Text()> &message,
                           const char *verb, MemoryId memory, ByteRange bytes) {
  const bool hasOrigin = why.cause != Cause::NeverWritten && why.site != site;
  findings_.report(Code::Uninitialized, site, hasOrigin ? why.site : site, [&] {
    struct Words {
      const char *origin, *help;
    };
    static constexpr Words kWords[] = {
        {"", "They come from on-chip memory that this block has not written. Check each count and mask on their way "
             "against the length that is used, or fill the tensor with Duplicate first."},
        {"they were in the buffer before this call", "AllocTensor promises nothing of a buffer's contents. Write all "
                                                     "that is used, or keep lasting data in a TBuf."},
        {"this call leaves them unspecified", "Padding with no stated value and work tensors hold anything. Give the "
                                              "padding a value, or use only the real length."},
        {"this call loads them from GM",
         "Neither the host nor a kernel has written that part of GM. Clear it first, or use only the real length."},
        {"this call reads them past the end of its tensor",
         "The copy is rounded up to a 32-byte block. Use only the real length."},
    };
    const Words &words = kWords[static_cast<size_t>(why.cause)];
    const auto block = static_cast<uint32_t>(findings_.machine.cores.at(core).block.index);
    Diagnostic diagnostic{Code::Uninitialized,
                          why.cause == Cause::NeverWritten || why.cause == Cause::Surplus ? Severity::Error
                                                                                          : Severity::Warning,
                          message(),
                          words.help,
                          {findings_.at(site, say("{} {} {}, {}", findings_.api(site), verb,
                                                  findings_.describeBytes(memory.space, memory.allocation, bytes),
                                                  findings_.describeCore(core, block)))}};
    if (hasOrigin) diagnostic.locations.push_back(findings_.at(why.site, words.origin));
    return diagnostic;
  });
}

const Registered<Uninitialized> kUninitializedCheck;

} // namespace
} // namespace aicore
