#include "runtime/rereads.h"

#include "base/report/digest.h"
#include "model/stream/raw_batch.h"

namespace aicore {
namespace {

constexpr size_t kMostActions = 512;
constexpr int32_t kIgnoredSteps = 1 << 15;
/// A loop that gives up sooner would not wait long enough on the chip.
constexpr uint32_t kLongWait = 1001;
/// A poll may check a value once more, but does not go on reading it.
constexpr uint32_t kMostLateReads = 3;

} // namespace

Rereads::Loop &Rereads::loopOf(uint32_t core) {
  if (core >= loops_.size()) loops_.resize(core + 1);
  return loops_[core];
}

bool Rereads::count(Loop &loop, int32_t steps) {
  if (++steps_ == mostSteps_) throw Fatal({.code = Code::Limit, .message = "the program does not end in this order"});
  if (machine_.cores.size() == 1) return false;
  if (loop.ignored <= 0) return true;
  loop.ignored -= steps;
  return false;
}

void Rereads::onInstruction(const Instruction &instruction) {
  Loop &loop = loopOf(instruction.core);
  if (!count(loop, 1)) return;
  const Footprint *read = instruction.reads.empty() ? nullptr : instruction.reads.data();
  see(loop, instruction.site, read != nullptr && read->space == Space::GM ? read : nullptr);
}

void Rereads::onRawAccesses(const RawBatch &batch) {
  const RawAccess &first = batch.sources().front();
  Loop &loop = loopOf(first.core);
  if (!count(loop, static_cast<int32_t>(batch.entries().size())) || first.byThread()) return;
  if (std::ranges::count(batch.sources(), Space::GM, &RawAccess::space) == 0) {
    loop.step += batch.entries().size() - batch.sources().size();
    for (const RawAccess &source : batch.sources()) see(loop, source.site, nullptr);
    return;
  }
  for (const RawAccess &access : batch) {
    const Footprint read{.allocation = access.allocation, .base = access.offset, .runBytes = access.bytes};
    see(loop, access.site, access.space == Space::GM && !access.isWrite ? &read : nullptr);
    if (loop.ignored > 0) return;
  }
}

void Rereads::see(Loop &loop, SiteId site, const Footprint *read) {
  const uint64_t key =
      read != nullptr ? (uint64_t{read->allocation + 1} << 32 ^ read->base) * 0x9e3779b97f4a7c15 + site : site;
  const bool mayPoll = read != nullptr && read->bytes() <= Leads::kLargestPoll;
  ++loop.step;
  const auto known = loop.actions.find(key);
  if (known == loop.actions.end()) {
    leave(loop);
    if (loop.actions.size() < kMostActions) loop.actions.emplace(key, Action{site, mayPoll, loop.step});
    else loop = {.ignored = kIgnoredSteps};
    return;
  }
  Action &action = known->second;
  const uint64_t last = std::exchange(action.lastStep, loop.step);
  if (!mayPoll) return;
  const auto *data = reinterpret_cast<const char *>(machine_.gm[read->allocation].data);
  uint64_t digest = digestOf("");
  read->forEachRun(
      [&](int64_t offset, int64_t bytes) { digest = digestOf({data + offset, static_cast<size_t>(bytes)}, digest); });
  const bool hasPaused = std::exchange(action.pauses, loop.pauses) != loop.pauses;
  if (std::exchange(action.digest, digest) != digest) {
    action.readsSinceChange = hasPaused && loop.hasWaited ? std::optional(0U) : std::nullopt;
    if (!hasPaused) loop.repeats = loop.sincePause = 0, loop.lastEvent = loop.step;
    return;
  }
  loop.period = loop.step - last;
  ++loop.repeats, ++loop.sincePause;
  if (action.readsSinceChange) ++*action.readsSinceChange;
}

void Rereads::notePause(uint32_t core) {
  machine_.stream.flush();
  Loop &loop = loopOf(core);
  ++loop.pauses;
  loop.sincePause = 0;
  loop.lastEvent = loop.step;
  loop.ignored = 0;
  if (loop.hasWaited || loop.repeats < kLongWait) return;
  loop.hasWaited = true;
  // What came before the loop must count as new when it comes again.
  std::erase_if(loop.actions,
                [&](const auto &each) { return loop.step - each.second.lastStep > 4 * loop.period + 16; });
}

void Rereads::leave(Loop &loop) {
  loop.repeats = loop.sincePause = 0;
  loop.lastEvent = loop.step;
  if (!std::exchange(loop.hasWaited, false)) return;
  std::set<SiteId> causes;
  for (auto &[key, action] : loop.actions) {
    if (std::exchange(action.readsSinceChange, std::nullopt).value_or(~0U) <= kMostLateReads)
      causes.insert(action.site);
  }
  // Of two reads that changed together, one may be of the data. Another run holds their writers back in turn.
  if (causes.size() == 1) machine_.leads.polls.insert(*causes.begin());
}

void Rereads::onBlockEnd(uint32_t core) {
  leave(loopOf(core));
  loops_[core].actions.clear();
}

void Rereads::confirmAll() {
  for (const Loop &loop : loops_) {
    for (const auto &[key, action] : loop.actions) {
      if (loop.hasWaited && action.isRead) machine_.leads.polls.insert(action.site);
    }
  }
}

} // namespace aicore
