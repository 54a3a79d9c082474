#include "observers/timing/hand_overs.h"

#include <algorithm>

namespace aicore::timing {
namespace {

constexpr size_t kMostReads = 64, kMostLines = 1 << 16, kMostWriters = 256;
constexpr uint32_t kLongRepeats = 64;

bool isSmallInGm(const Footprint &footprint) {
  const ByteRange extent = footprint.space == Space::GM ? footprint.extent() : ByteRange{};
  return !extent.empty() && extent.end - extent.begin <= Leads::kLargestPoll;
}

template <typename Visitor> void forEachLine(uint32_t allocation, ByteRange bytes, Visitor visit) {
  for (int64_t line = bytes.begin / kLineBytes; line * kLineBytes < bytes.end; ++line)
    visit(uint64_t{allocation} << 32 | line);
}

} // namespace

bool HandOvers::isPolling(uint32_t core) const {
  return std::ranges::any_of(cores_[core], [](const Read &read) { return read.repeats >= kLongRepeats; });
}

void HandOvers::endBlock(uint32_t core) {
  settleAttempt();
  cores_[core].clear();
}

uint64_t HandOvers::bitsOf(const Writer &writer) const {
  return bitsAt(machine_.gm[writer.allocation].data + writer.bytes.begin,
                static_cast<size_t>(writer.bytes.end - writer.bytes.begin));
}

void HandOvers::settleAttempt() {
  if (attempt_ && bitsOf(attempt_->writer) != attempt_->oldBits) write(attempt_->writer);
  attempt_.reset();
}

void HandOvers::before(CoreRecorder &core, const Instruction &instruction) {
  if (cores_.size() == 1) return;
  settleAttempt();
  // What a core has signalled or waited for cannot be taken back.
  if (instruction.kind() == InstructionKind::Signal || instruction.kind() == InstructionKind::Await)
    cores_[instruction.core].clear();
  if (instruction.isAtomic && instruction.kind() != InstructionKind::Scalar) return;
  if (!instruction.reads.empty() && isSmallInGm(instruction.reads.front()))
    read(core, instruction, instruction.reads.front());
}

void HandOvers::after(CoreRecorder &core, const Instruction &instruction) {
  if (cores_.size() == 1 || instruction.writes.empty()) return;
  const Footprint &footprint = instruction.writes.front().footprint;
  if (footprint.space != Space::GM) return;
  if (!isSmallInGm(footprint)) return cores_[instruction.core].clear();
  const Writer writer{instruction.core, footprint.allocation, footprint.extent(), core.lastStep()};
  if (instruction.isAtomic && instruction.kind() == InstructionKind::Scalar) attempt_ = {writer, bitsOf(writer)};
  else write(writer);
}

void HandOvers::write(Writer writer) {
  cores_[writer.core].clear();
  if (lines_.size() > kMostLines) lines_.clear();
  if (writer.allocation >= isWritten_.size()) isWritten_.resize(writer.allocation + 1);
  isWritten_[writer.allocation] = true;
  writer.serial = ++serial_;
  forEachLine(writer.allocation, writer.bytes, [&](uint64_t line) {
    std::vector<Writer> &writers = lines_[line];
    const auto own = std::ranges::find_if(writers, [&](const Writer &each) {
      return each.core == writer.core && each.bytes.begin <= writer.bytes.end && writer.bytes.begin <= each.bytes.end;
    });
    if (own == writers.end()) {
      if (writers.size() < kMostWriters) writers.push_back(writer);
      return;
    }
    const ByteRange both{std::min(own->bytes.begin, writer.bytes.begin), std::max(own->bytes.end, writer.bytes.end)};
    (*own = writer).bytes = both;
  });
}

void HandOvers::read(CoreRecorder &core, const Instruction &instruction, const Footprint &footprint) {
  std::vector<Read> &reads = cores_[instruction.core];
  auto known = std::ranges::find_if(reads, [&](const Read &each) {
    return each.base == footprint.base && each.site == instruction.site && each.allocation == footprint.allocation;
  });
  const bool isRepeat = known != reads.end();
  if (!isRepeat) {
    // A loop over many addresses keeps only its first few, from which a poll of them all is still recognised.
    if (reads.size() == kMostReads) reads.pop_back();
    known = reads.insert(reads.end(), {instruction.site, footprint.allocation, footprint.base, core.checkpoint()});
  }
  known->repeats += isRepeat ? 1 : 0;
  if (footprint.allocation >= isWritten_.size() || !isWritten_[footprint.allocation]) return;
  // An atomic that only adds to a sum waits for nobody.
  if (instruction.isAtomic && !isRepeat && !machine_.hindsight.polls.has(machine_.sites, instruction.site)) return;

  std::vector<const Writer *> writers;
  uint64_t latest = 0;
  const ByteRange bytes = footprint.extent();
  forEachLine(footprint.allocation, bytes, [&](uint64_t line) {
    const auto found = lines_.find(line);
    for (const Writer &each : found != lines_.end() ? std::span(found->second) : std::span<Writer>()) {
      if (each.core == instruction.core || !each.bytes.overlaps(bytes) || each.step == nullptr) continue;
      writers.push_back(&each);
      latest = std::max(latest, each.serial);
    }
  });
  if (latest <= known->serial) return;
  known->serial = latest;
  if (isRepeat) {
    hasPolled = true;
    core.rewind(known->first);
    known->repeats = 0;
    reads.erase(known + 1, reads.end());
  }
  if (!core.hasRoom()) return;
  const auto meeting = static_cast<uint32_t>(schedule_.meetings.size());
  schedule_.meetings.push_back(static_cast<uint32_t>(writers.size()));
  for (const Writer *writer : writers) {
    writer->step->from = Pipe::All;
    schedule_.awaited.emplace(writer->step, meeting);
  }
  core.meet(StepKind::Await, instruction.pipe, instruction.site, meeting);
  // A later rewind must keep this wait, unless it is for the same read, which then waits for all its writers again.
  for (Read &each : reads) {
    if (&each != &reads.back()) each.first = core.checkpoint();
  }
}

} // namespace aicore::timing
