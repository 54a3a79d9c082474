#include "observers/checks/register_race.h"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "model/stream/raw_batch.h"

namespace aicore {
namespace {

using abi::MemType;
using Action = RegisterUse::Action;

void join(std::vector<uint32_t> &clock, const std::vector<uint32_t> &other) {
  if (clock.size() < other.size()) clock.resize(other.size());
  for (size_t i = 0; i < other.size(); ++i) clock[i] = std::max(clock[i], other[i]);
}

size_t indexOf(MemType kind) { return static_cast<size_t>(kind); }
bool isStore(MemType kind) { return kind == MemType::VEC_STORE || kind == MemType::SCALAR_STORE; }

bool covers(MemType group, MemType kind) {
  return group == kind || group == (isScalarAccess(kind) ? MemType::SCALAR_ALL : MemType::VEC_ALL);
}

std::string_view nameOf(MemType kind) {
  return std::array{"VEC_STORE", "VEC_LOAD", "SCALAR_STORE", "SCALAR_LOAD"}.at(indexOf(kind));
}

} // namespace

/// A function's accesses are all over when it returns.
void RegisterRace::onFunctionEnd(uint32_t /*core*/) {
  for (const RegisterConflict &each : std::exchange(overtakings_, {})) {
    const LoadedLanes::Use use = loads_.useOf(*accesses_[each.earlier].load);
    if (each.offset < use.certain.end) report(each);
    else if (each.offset < use.possible.end)
      noteDoubt(each, "a store can overtake a load, in lanes that are shuffled and may or may not be used");
  }
  columns_ = 1;
  accesses_.clear();
  registers_.clear();
  reported_.clear();
  forgetRegisters();
  issued_ = awaited_ = {};
  for (const size_t block : std::exchange(touchedBlocks_, {})) blocks_[block].clear();
}

void RegisterRace::onInstruction(const Instruction &instruction) {
  if (instruction.registers == nullptr) return;
  block_ = instruction.block;
  const RegisterUse &use = *instruction.registers;
  if (use.action == Action::Barrier) return barrier(use);
  clock_.clear();
  for (const RegisterUse::Source &source : use.sources) {
    const Register &from = registers_[source.tag.name];
    join(clock_, from.value);
    if (source.isStored) join(clock_, from.accesses);
  }
  earlyReads_.clear();
  if (use.action != Action::Compute) move(instruction);
  if (!earlyReads_.empty() || hasMarkedSource(use)) carry(use);
  for (const abi::RegisterTag result : use.results) registers_[result.name].value = clock_;
}

void RegisterRace::onRawAccesses(const RawBatch &batch) {
  if (findings_.machine.level.registerDepth == 0) return;
  for (const RawAccess &access : batch) {
    if (access.space != Space::UB) continue;
    clock_.clear();
    touch(begin(access.site, access.isWrite ? MemType::SCALAR_STORE : MemType::SCALAR_LOAD, 0), access.offset,
          access.bytes);
    if (access.isWrite) continue;
    // What a scalar load feeds cannot be seen, so every later access is taken to wait for what it waited for.
    clock_[0] = 0;
    for (Clock &awaited : awaited_) join(awaited, clock_);
  }
}

void RegisterRace::barrier(const RegisterUse &use) {
  for (size_t from = 0; from < kKinds; ++from) {
    for (size_t to = 0; to < kKinds; ++to) {
      if (covers(use.from, static_cast<Kind>(from)) && covers(use.to, static_cast<Kind>(to)))
        join(awaited_[to], issued_[from]);
    }
  }
}

void RegisterRace::move(const Instruction &instruction) {
  const RegisterUse &use = *instruction.registers;
  const bool isLoad = use.action == Action::Load;
  const auto stored = std::ranges::find(use.sources, true, &RegisterUse::Source::isStored);
  for (const abi::RegisterTag result : use.results) join(clock_, registers_[result.name].accesses);
  Register &through = registers_[isLoad ? use.results.front().name : stored->tag.name];
  if (through.column == 0) through.column = columns_++;
  const uint32_t access = begin(instruction.site, isLoad ? MemType::VEC_LOAD : MemType::VEC_STORE, through.column);
  if (use.spreadBytes != 0) accesses_[access].load = loads_.lastLoad();
  const auto visit = [&](int64_t offset, int64_t bytes) { touch(access, offset, bytes); };
  for (const Footprint &read : instruction.reads) read.forEachRun(visit);
  for (const Write &write : instruction.writes) write.footprint.forEachRun(visit);
  for (const RegisterUse::Source &source : use.sources) {
    if (source.isStored) registers_[source.tag.name].accesses = clock_;
  }
  for (const abi::RegisterTag result : use.results) registers_[result.name].accesses = clock_;
}

uint32_t RegisterRace::begin(SiteId site, Kind kind, uint32_t column) {
  accesses_.push_back({site, kind, column});
  join(clock_, awaited_[indexOf(kind)]);
  clock_.resize(columns_);
  clock_[column] = static_cast<uint32_t>(accesses_.size());
  join(issued_[indexOf(kind)], clock_);
  return clock_[column] - 1;
}

void RegisterRace::touch(uint32_t access, int64_t offset, int64_t bytes) {
  const Kind kind = accesses_[access].kind;
  blocks_.resize(findings_.machine.chip.memory(Space::UB).bytes / kBlockBytes);
  for (const int64_t end = offset + bytes; offset < end;) {
    const int64_t block = offset / kBlockBytes, start = block * kBlockBytes, stop = std::min(end, start + kBlockBytes);
    const auto mine = static_cast<uint32_t>((uint64_t{1} << (stop - start)) - (uint64_t{1} << (offset - start)));
    offset = stop;
    std::vector<Touch> &touches = blocks_[block];
    if (touches.empty()) touchedBlocks_.push_back(block);
    for (Touch &earlier : touches) {
      const Access &other = accesses_[earlier.access];
      const uint32_t shared = earlier.bytes & mine;
      if (shared != 0 && (isStore(kind) || isStore(other.kind)) && clock_[other.column] <= earlier.access)
        conflict(earlier.access, access, start, shared);
      if (isStore(kind) || (!isStore(other.kind) && other.column == accesses_[access].column)) earlier.bytes &= ~mine;
    }
    std::erase_if(touches, [](Touch each) { return each.bytes == 0; });
    touches.push_back({access, mine});
  }
}

void RegisterRace::conflict(uint32_t earlier, uint32_t later, int64_t blockStart, uint32_t bytes) {
  const RegisterConflict found{earlier, later, blockStart + std::countr_zero(bytes)};
  const Access &first = accesses_[earlier], &second = accesses_[later];
  if (first.kind == MemType::SCALAR_LOAD)
    noteDoubt(found, "a store can overtake a scalar load, unless it depends on the value, which the checks do not see");
  else if (second.load) earlyReads_.push_back({found, blockStart, bytes});
  else if (first.load) overtakings_.push_back(found);
  else report(found);
}

void RegisterRace::load(int64_t offset, std::span<uint8_t> marks) {
  for (const auto &[found, blockStart, bytes] : earlyReads_) {
    blame(found);
    for (uint32_t rest = bytes; rest != 0; rest &= rest - 1) {
      if (const int64_t at = blockStart + std::countr_zero(rest) - offset; at >= 0 && at < std::ssize(marks))
        marks[at] = 0xff;
    }
  }
}

void RegisterRace::store(int64_t /*offset*/, std::span<const uint8_t> marks) {
  if (std::ranges::any_of(marks, std::identity()) && cause() != RegisterConflict{}) report(cause());
}

std::vector<Location> RegisterRace::placesOf(const RegisterConflict &conflict) const {
  const auto describe = [&](const Access &access) {
    return say("{} {} byte {} of UB", findings_.api(access.site), isStore(access.kind) ? "writes" : "reads",
               conflict.offset);
  };
  const Access &first = accesses_[conflict.earlier], &second = accesses_[conflict.later];
  return {findings_.at(second.site, say("{}, in block {}", describe(second), block_)),
          findings_.at(first.site, say("{} earlier", describe(first)))};
}

void RegisterRace::noteDoubt(const RegisterConflict &conflict, const char *message) {
  findings_.report(Code::Unchecked, accesses_[conflict.earlier].site, accesses_[conflict.later].site,
                   [&] { return unchecked(message, placesOf(conflict)); });
}

// A warning, because the compiler adds barriers of its own when it fuses functions.
void RegisterRace::report(const RegisterConflict &conflict) {
  if (!reported_.emplace(conflict.earlier, conflict.later).second) return;
  const Access &first = accesses_[conflict.earlier], &second = accesses_[conflict.later];
  const std::string &earlier = findings_.api(first.site), &later = findings_.api(second.site);
  findings_.machine.diagnostics.add(
      {Code::PipeRace, Severity::Warning,
       !isStore(second.kind) ? say("{} can read UB before {} has written it", later, earlier)
       : isStore(first.kind) ? say("{} can overwrite UB before {} has written it", later, earlier)
                             : say("{} can overwrite UB before {} has read it", later, earlier),
       say("In a register function, only accesses that share a register or a value stay in order. "
           "Put Reg::LocalMemBar<Reg::MemType::{}, Reg::MemType::{}>() between them.",
           nameOf(first.kind), nameOf(second.kind)),
       placesOf(conflict)});
}

} // namespace aicore
