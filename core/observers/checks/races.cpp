#include "observers/checks/races.h"

#include "model/stream/raw_batch.h"

namespace aicore {
namespace {

constexpr size_t kMostDeferredReads = 1 << 17;

/// Under ten fractals.
bool isBriefResult(const Footprint &sums) {
  return sums.bytes() < 10 * kFractalRows * kFractalRows * sizeOf(sums.type);
}

bool isSameInstruction(const Access &a, const Access &b) {
  return a.site == b.site && a.serial == b.serial && a.block == b.block && a.moment.core == b.moment.core &&
         a.moment.pipe == b.moment.pipe;
}

bool usesPointer(const Instruction &instruction) {
  return std::ranges::any_of(instruction.reads, &Footprint::isPointer) ||
         std::ranges::any_of(instruction.writes, [](const Write &write) { return write.footprint.isPointer; }) ||
         (instruction.kind() == InstructionKind::Scalar && (instruction.isAtomic || instruction.bypassesCache));
}

} // namespace

void Races::onLaunch(const LaunchInfo & /*launch*/) {
  ordering_.reset();
  flags_.reset();
  messages_.reset();
  gm_.clear();
  cores_.clear();
}

void Races::onBlockEnd(uint32_t core) {
  flags_.settle();
  ordering_.endBlock(core);
  // A cube core that has not run yet can still write to this core's UB.
  if (findings_.machine.reusesCores()) stateOf(core) = {};
}

Races::CoreState &Races::stateOf(uint32_t core) {
  if (core >= cores_.size()) cores_.resize(findings_.machine.cores.size());
  return cores_[core];
}

Races::Memory &Races::memoryOf(Space space, uint32_t allocation) {
  if (space != Space::GM) return stateOf(allocation).memories[static_cast<size_t>(space)];
  if (allocation >= gm_.size()) gm_.resize(allocation + 1);
  return gm_[allocation];
}

void Races::onInstruction(const Instruction &instruction) {
  if (flags_.isFollowing()) flags_.settle();
  if (instruction.reads.empty() && instruction.writes.empty()) {
    if (instruction.kind() == InstructionKind::Signal || instruction.kind() == InstructionKind::Await)
      messages_.noteMeeting(instruction, now(instruction.core, Pipe::S).epoch);
    ordering_.apply(instruction);
    return;
  }
  // A Fixpipe that waits on the unit flag comes after its Mmad, and so after all that the Mmad waited for.
  bool &followsFlag = stateOf(instruction.core).lastProductHasUnitFlag;
  if (instruction.kind() == InstructionKind::Matrix) followsFlag = instruction.hasUnitFlag;
  else if (instruction.hasUnitFlag && followsFlag)
    ordering_.order(instruction.core, Pipe::M, instruction.core, instruction.pipe);
  const bool isScalar = instruction.kind() == InstructionKind::Scalar;
  Access access{now(instruction.core, instruction.pipe),
                instruction.block,
                instruction.site,
                isScalar ? 0 : instruction.serial,
                isScalar ? 0 : instruction.turn,
                {}};
  access.traits.usesPointer = usesPointer(instruction);
  access.traits.isCopy = instruction.kind() == InstructionKind::Copy;
  access.traits.hasUnitFlag = instruction.hasUnitFlag;
  access.traits.isBrief =
      instruction.kind() == InstructionKind::Matrix && isBriefResult(instruction.writes.front().footprint);
  if (isScalar && instruction.isAtomic) {
    flags_.follow();
    flags_.read(instruction.reads.front(), access);
    access.traits.mayPoll = true;
    access.traits.isPoll = isPoll(instruction.site);
  }

  // Writes go first, or the instruction's own read would take the place of an earlier one that its write races with.
  access.traits.isWrite = true;
  const bool copiesOut = instruction.pipe == Pipe::MTE3 && !instruction.isAtomic && instruction.reads.size() == 1 &&
                         instruction.writes.size() == 1;
  for (const Write &write : instruction.writes) {
    access.traits.isAtomic = instruction.isAtomic && write.footprint.space == Space::GM;
    touch(write.footprint, access, copiesOut ? instruction.reads.data() : nullptr);
    if (flags_.isFollowing() && write.footprint.space == Space::GM) flags_.beforeWrite(write.footprint, access);
  }
  access.traits.isWrite = false;
  for (const Footprint &footprint : instruction.reads) {
    access.traits.isAtomic = instruction.isAtomic && footprint.space == Space::GM;
    if (instruction.registers != nullptr && instruction.registers->spreadBytes != 0 && footprint.buffer == 0)
      openLoads_.emplace_back(loads_->lastLoad(), footprint, access);
    else read(footprint, access);
  }
}

void Races::read(const Footprint &footprint, Access &access) {
  access.traits.mayPoll = footprint.space == Space::GM && footprint.bytes() <= Leads::kLargestPoll;
  access.traits.isPoll = access.traits.mayPoll && isPoll(access.site);
  if (access.traits.isPoll) messages_.notePoll(access, flags_.read(footprint, access));
  touch(footprint, access);
}

// Nothing synchronises within a register function, so its loads can be taken at its end.
void Races::onFunctionEnd(uint32_t /*core*/) {
  for (auto [load, footprint, access] : std::exchange(openLoads_, {})) {
    const auto [certain, possible] = loads_->useOf(load);
    footprint.runBytes = certain.end - certain.begin;
    touch(footprint, access);
    access.traits.isDoubtful = true;
    footprint.base = certain.end;
    footprint.runBytes = possible.end - certain.end;
    touch(footprint, access);
  }
}

void Races::onRawAccesses(const RawBatch &batch) {
  flags_.settle();
  if (flags_.isFollowing() && !batch.sources().front().byThread()) {
    for (const RawAccess &access : batch) touch(access);
    return;
  }
  // Nothing synchronises within the batch, so neighbouring accesses of a kind can be taken as one.
  if (batch.sources().front().byThread()) touchByThreads(batch);
  else batch.forEachRun([&](const RawAccess &run) { touch(run); });
}

// Where all that the batch does to a memory can be deferred, that is decided once, and not for each run.
void Races::touchByThreads(const RawBatch &batch) {
  const std::span<const RawBatch::Source> sources = batch.sources();
  std::vector<const RawAccess *> pressing;
  for (const RawAccess &source : sources) {
    if (isStaticData(source.space, source.allocation) || isPoll(source.site) ||
        !defers(memoryOf(source.space, source.allocation), accessOf(source)))
      pressing.push_back(&source);
  }
  struct Logged {
    ThreadLog *log;
    /// For a long run, and for one that may be a poll.
    uint32_t accesses[2];
  };
  std::array<Logged, RawBatch::kMostSources> logged;
  std::ranges::transform(sources, logged.begin(), [&](const RawAccess &source) -> Logged {
    const auto isInSameMemory = [&](const RawAccess *other) {
      return other->space == source.space && other->allocation == source.allocation;
    };
    if (std::ranges::any_of(pressing, isInSameMemory)) return {};
    ThreadLog &log = memoryOf(source.space, source.allocation).logOfThreads();
    Access access = accessOf(source);
    const uint32_t whole = log.numberOf(access);
    access.traits.mayPoll = !source.isWrite && source.space == Space::GM;
    return {&log, {whole, log.numberOf(access)}};
  });
  batch.forEachRun([&](const RawBatch::Source &source) { return logged[&source - sources.data()].log == nullptr; },
                   [&](const RawAccess &run) { touch(run); });
  for (const RawBatch::Run &run : batch.runs()) {
    if (const auto &[log, accesses] = logged[run.source]; log != nullptr)
      log->add(run.range(), accesses[run.end - run.begin <= Leads::kLargestPoll ? 1 : 0]);
  }
}

Access Races::accessOf(const RawAccess &raw) {
  const Machine &machine = findings_.machine;
  const Pipe pipe = raw.byThread() || machine.level.registerDepth > 0 ? Pipe::V : Pipe::S;
  return {
      now(raw.core, pipe),
      static_cast<uint32_t>(machine.cores[raw.core].block.index),
      raw.site,
      0,
      0,
      {.isWrite = raw.isWrite, .isAtomic = raw.isAtomic, .usesPointer = !raw.isReference, .byThread = raw.byThread()}};
}

void Races::touch(const RawAccess &raw) {
  const Footprint footprint{
      .space = raw.space, .allocation = raw.allocation, .base = raw.offset, .runBytes = raw.bytes};
  Access access = accessOf(raw);
  findings_.nextStep();
  if (!raw.isWrite) return read(footprint, access);
  touch(footprint, access);
  if (flags_.isFollowing() && raw.space == Space::GM && !raw.keepsValue)
    flags_.changed(raw.allocation, raw.range(), access);
}

ThreadLog &Races::Memory::logOfThreads() {
  if (threads == nullptr) threads = std::make_unique<ThreadLog>();
  return *threads;
}

void Races::Memory::takeInThreads() {
  if (threads == nullptr) return;
  isWritten = isWritten || threads->hasWrites();
  isWrittenOtherwise = isWrittenOtherwise || threads->hasWrites();
  isReadOtherwise = true;
  std::exchange(threads, nullptr)->addTo(history);
}

const AccessHistory &Races::historyOf(uint32_t allocation) {
  Memory &memory = memoryOf(Space::GM, allocation);
  memory.takeInThreads();
  return memory.history;
}

// Threads that hand data over by flags are compared with each other here too, to see what relies on those flags.
bool Races::defers(Memory &memory, const Access &access) const {
  return access.traits.byThread && !memory.isWrittenOtherwise && !(access.traits.isWrite && memory.isReadOtherwise) &&
         !flags_.isFollowing() && findings_.machine.leads.signals.empty() &&
         !(memory.threads && memory.threads->isFull());
}

void Races::touch(const Footprint &footprint, const Access &access, const Footprint *copied) {
  if (isStaticData(footprint.space, footprint.allocation)) return;
  Memory &memory = memoryOf(footprint.space, footprint.allocation);
  if (defers(memory, access)) {
    ThreadLog &log = memory.logOfThreads();
    return log.add({footprint.base, footprint.base + footprint.runBytes}, log.numberOf(access));
  }
  if (memory.threads != nullptr && (access.traits.isWrite || memory.threads->hasWrites())) memory.takeInThreads();
  (access.traits.isWrite ? memory.isWrittenOtherwise : memory.isReadOtherwise) = true;
  if (footprint.space == Space::GM && !memory.isWritten) {
    if (!access.traits.isWrite && access.moment.pipe != Pipe::S && !access.traits.byThread &&
        memory.deferredReads.size() < kMostDeferredReads) {
      memory.deferredReads.emplace_back(footprint, access);
      return;
    }
    memory.isWritten = access.traits.isWrite;
    for (const auto &[read, reader] : std::exchange(memory.deferredReads, {})) {
      read.forEachSpan([&, &reader = reader](ByteRange span) { memory.history.add(span, reader); });
    }
  }
  footprint.forEachSpan([&](ByteRange span) {
    memory.history.add(span, access, [&](const Access &earlier, ByteRange overlap) {
      return (earlier.traits.isWrite || access.traits.isWrite) && meet({earlier, access, footprint, overlap, copied});
    });
  });
}

bool Races::precedes(Moment earlier, uint32_t earlierBlock, Moment later, uint32_t laterBlock) const {
  return (earlierBlock == laterBlock || !findings_.machine.reusesCores()) && ordering_.precedes(earlier, later);
}

bool Races::meet(const Conflict &conflict) {
  const Access &earlier = conflict.earlier, &later = conflict.later;
  const bool replaces = later.traits.isWrite && !later.traits.isAtomic,
             isOtherCore = earlier.moment.core != later.moment.core || earlier.block != later.block,
             mayMix =
                 (earlier.traits.isAtomic && later.traits.isAtomic) || earlier.traits.isPoll || later.traits.isPoll;
  if (precedes(earlier.moment, earlier.block, later.moment, later.block) || flags_.hasBeenSeen(earlier, later.moment)) {
    Leads &leads = findings_.machine.leads;
    leads.reliesOnSignals |= isOtherCore && !mayMix && !leads.signals.empty();
    return replaces;
  }
  // Threads have a check of their own.
  if (isSameInstruction(earlier, later) || (earlier.traits.byThread && later.traits.byThread)) return false;
  if (isOtherCore && mayMix) return false;
  const std::optional<Severity> severity = isOtherCore ? Severity::Error : judgePipes(conflict);
  if (!severity) return false;
  if (trial_ != nullptr) *trial_ = trial_->value_or(Hazard{earlier.moment.pipe, later.moment.pipe, isOtherCore});
  else if (earlier.traits.isDoubtful || later.traits.isDoubtful)
    findings_.report(Code::Unchecked, later.site, earlier.site, [&] { return messages_.ofDoubtfulLanes(conflict); });
  else if (isOtherCore) judgeCores(conflict);
  else
    findings_.report(Code::PipeRace, later.site, earlier.site,
                     [&] { return messages_.betweenPipes(conflict, *severity); });
  return false;
}

void Races::judgeCores(const Conflict &conflict) {
  const Access &earlier = conflict.earlier, &later = conflict.later;
  for (const auto &[read, write] : {std::pair(&earlier, &later), std::pair(&later, &earlier)}) {
    if (read->traits.mayPoll && write->traits.isWrite)
      findings_.machine.leads.suspects.insert({read->site, {write->site, write->moment.core}});
  }
  if (earlier.traits.isWrite && keepsValues(conflict))
    findings_.report(Code::CoreRace, later.site, earlier.site, [&] { return messages_.ofEqualWrites(conflict); }, true);
  else findings_.report(Code::CoreRace, later.site, earlier.site, [&] { return messages_.betweenCores(conflict); });
}

// Cores that all clear one workspace do this, as the manual tells them to.
bool Races::keepsValues(const Conflict &conflict) const {
  const Footprint &written = conflict.footprint, *copied = conflict.copied;
  if (copied == nullptr || written.space != Space::GM || conflict.earlier.traits.isAtomic ||
      written.bytes() != written.runBytes)
    return false;
  const Machine &machine = findings_.machine;
  const uint8_t *source = machine.cores[copied->allocation].memories->peek(copied->space) + copied->base +
                          (conflict.overlap.begin - written.base);
  const uint8_t *gm = machine.gm[written.allocation].data;
  return std::equal(gm + conflict.overlap.begin, gm + conflict.overlap.end, source);
}

std::optional<Severity> Races::judgeOnePipe(const Conflict &conflict) const {
  const Access &earlier = conflict.earlier, &later = conflict.later;
  const Chip &chip = findings_.machine.chip;
  switch (later.moment.pipe) {
  case Pipe::S: return std::nullopt;
  case Pipe::V: {
    // The page of asc_copy_ub2ub asks for a barrier even where the hardware orders the vector pipe.
    const auto copiesOver = [](const Access &access) {
      return access.traits.usesPointer && access.traits.isWrite && access.traits.isCopy;
    };
    if (chip.has(Feature::VectorFunctions) && copiesOver(earlier) && copiesOver(later)) return Severity::Warning;
    const bool compilerSees = findings_.settings.autoSync && !earlier.traits.usesPointer && !later.traits.usesPointer;
    return chip.has(Feature::VectorFunctions) || compilerSees ? std::nullopt : std::optional(Severity::Error);
  }
  case Pipe::M:
    if (!earlier.traits.isBrief) return std::nullopt;
    return chip.has(Feature::BriefMmadHazard) ? Severity::Error : Severity::Warning;
  default:
    if (earlier.traits.isAtomic && later.traits.isAtomic) return std::nullopt;
    // The manual's examples drain with scales straight after the copy that brings them.
    if (conflict.footprint.space == Space::Fixpipe && !later.traits.isWrite) return std::nullopt;
    // The manual states the rule for these two pipes only.
    return later.moment.pipe == Pipe::MTE2 || later.moment.pipe == Pipe::MTE3 ? Severity::Error : Severity::Warning;
  }
}

std::optional<Severity> Races::judgePipes(const Conflict &conflict) {
  const Access &earlier = conflict.earlier, &later = conflict.later;
  const Pipe from = earlier.moment.pipe, to = later.moment.pipe;
  if (from == to) return judgeOnePipe(conflict);
  if (earlier.traits.isAtomic && later.traits.isAtomic) return std::nullopt;
  if (earlier.traits.hasUnitFlag && later.traits.hasUnitFlag && conflict.footprint.space == Space::L0C)
    return std::nullopt;
  if (from != Pipe::S && to != Pipe::S) return Severity::Error;
  const uint32_t core = later.moment.core;
  const bool compilerSees = findings_.settings.autoSync && findings_.machine.cores[core].hasVector &&
                            !earlier.traits.usesPointer && !later.traits.usesPointer;
  // The manual's list of covered calls lacks a store to GM, though another page includes it.
  const bool storesToGm = conflict.footprint.space == Space::GM && (from == Pipe::S ? earlier : later).traits.isWrite;
  if (compilerSees && !storesToGm) {
    ordering_.order(core, from, core, to);
    return std::nullopt;
  }
  // The scalar unit issues the other instruction after its own, so that order is unlikely to be broken.
  return compilerSees || from == Pipe::S ? Severity::Warning : Severity::Error;
}

} // namespace aicore
