#include "units/sync/meetings.h"

#include <algorithm>

#include <fmt/format.h>

namespace aicore {
namespace {

constexpr size_t kHighestCount = 15;

bool isCounter(const Slot &slot) { return slot.kind == Slot::Kind::Flag || slot.kind == Slot::Kind::PairFlag; }

void join(std::vector<uint32_t> &clock, const std::vector<uint32_t> &other) {
  clock.resize(other.size());
  std::ranges::transform(clock, other, clock.begin(), std::ranges::max);
}

} // namespace

Meetings &Meetings::of(const Call &call) {
  std::shared_ptr<Meetings> &meetings = call.machine.meetings;
  if (!meetings) meetings = std::make_shared<Meetings>(call.machine.cores.size());
  return *meetings;
}

void Meetings::signal(const Call &call, Pipe pipe, const SignalRoute &route, int64_t sender) {
  Gathering &gathering = gatherings_[route.gathering];
  const size_t index = gathering.sent[sender]++ - gathering.completed;
  if (index == gathering.open.size()) gathering.open.push_back({newMeeting(), call.site, route.senders});
  Round &round = gathering.open[index];
  call.issue(operations::kSignal, {.pipe = pipe, .meeting = {round.meeting}});
  join(round.clock, clocks_[call.core.index]);
  if (++round.arrived < round.senders) return;

  round.unreceived = route.receivers.size();
  const auto complete = std::make_shared<Round>(std::move(round));
  gathering.open.pop_front();
  ++gathering.completed;
  for (const Slot &slot : route.receivers) deliver(call, complete, slot);
  for (Core &core : call.machine.cores) {
    const std::optional<Wait> &wait = waits_[core.index];
    if (wait && !inboxes_[wait->slot].rounds.empty()) core.block.waitingAt.reset();
  }
}

// The counter is safe only if the senders know of the wait that makes room, whichever core happened to run first.
void Meetings::deliver(const Call &call, const std::shared_ptr<Round> &round, const Slot &slot) {
  Inbox &inbox = inboxes_[slot];
  inbox.rounds.push_back(round);
  if (!isCounter(slot) || ++inbox.delivered <= kHighestCount) return;
  if (!inbox.receipts.empty() && inbox.receipts.front() <= round->clock[slot.owner]) {
    inbox.receipts.pop_front();
    return;
  }
  call.report(Severity::Error, Code::EventMisuse,
              say("the counter of flag {} in {} can pass {}", slot.id,
                  describeCore(call.machine, call.machine.cores[slot.owner]), kHighestCount),
              "Nothing keeps this core from running that far ahead, and then the chip faults. Have the receiver set a "
              "flag in return, and wait for that at least every 15 sets.");
}

void Meetings::beginWait(const Call &call, Pipe pipe, Slot slot, Text until) {
  waits_[call.core.index] = {slot, pipe, std::move(until)};
}

bool Meetings::mustWait(const Call &call) {
  std::optional<Wait> &wait = waits_[call.core.index];
  if (!wait) return false;
  Inbox &inbox = inboxes_[wait->slot];
  if (inbox.rounds.empty()) {
    call.core.block.waitingAt = call.site;
    return true;
  }
  Round &round = *inbox.rounds.front();
  call.issue(operations::kAwait, {.pipe = wait->pipe, .meeting = {round.meeting, --round.unreceived == 0}});
  Clock &clock = clocks_[call.core.index];
  join(clock, round.clock);
  ++clock[call.core.index];
  if (isCounter(wait->slot)) inbox.receipts.push_back(clock[call.core.index]);
  inbox.rounds.pop_front();
  wait.reset();
  return false;
}

void Meetings::describeWaits(const Machine &machine, Diagnostic &diagnostic) const {
  constexpr size_t kMostLocations = 12;
  std::map<std::tuple<SiteId, Pipe, std::string>, std::vector<const Core *>> waiters;
  for (const Core &core : machine.cores) {
    if (const std::optional<Wait> &wait = waits_[core.index]; wait && core.block.waitingAt)
      waiters[{*core.block.waitingAt, wait->pipe, wait->until.english()}].push_back(&core);
  }
  const auto add = [&](SiteId site, const Text &what) {
    Location location = machine.sites.at(site, say("{} {}", machine.sites[site].api, what));
    const auto repeats = [&](const Location &other) {
      return other.samePlace(location) && other.label == location.label;
    };
    if (diagnostic.locations.size() < kMostLocations && std::ranges::none_of(diagnostic.locations, repeats))
      diagnostic.locations.push_back(std::move(location));
  };
  bool holdsOnePipe = false;
  for (const auto &[key, cores] : waiters) {
    const auto &[site, pipe, words] = key;
    const Text &until = waits_[cores.front()->index]->until;
    holdsOnePipe |= pipe != Pipe::All;
    add(site, say("holds {} of {}{} until {}", pipe == Pipe::All ? "every pipe" : nameOf(pipe),
                  describeCoreItself(machine, *cores.front()),
                  cores.size() > 1 ? say(" and {} more", cores.size() - 1) : "", until));
  }
  for (const auto &[slot, gathering] : gatherings_) {
    if (gathering.open.empty()) continue;
    const Round &round = gathering.open.front();
    add(round.site, say("has been reached by {} of the {} cores that it needs", round.arrived, round.senders));
  }
  for (const auto &[slot, inbox] : inboxes_) {
    if (isCounter(slot) && !inbox.rounds.empty())
      add(inbox.rounds.front()->site, say("has set flag {}, which nothing waits for", slot.id));
  }
  if (holdsOnePipe)
    diagnostic.help +=
        " The model runs nothing past a wait, even on other pipes: put a set before a wait that needs it.";
}

void Meetings::reportLeftovers(Machine &machine) const {
  marks.reportOpen(machine);
  if (softwareSync && machine.reusesCores()) {
    reportAtEnd(machine, *softwareSync,
                say("{} can hang, because only {} of the {} blocks run at once", machine.sites[*softwareSync].api,
                    machine.blocksAtOnce, machine.blockCount),
                "Launch no more blocks than the chip has cores.", Severity::Error);
  }
  if (barrierFlag && hasHardwareBarrier)
    reportAtEnd(machine, *barrierFlag, say("this flag may also be one of {}'s own", "SyncAll"),
                "It uses the flags 11 to 14.");
  for (const auto &[slot, inbox] : inboxes_) {
    if (inbox.rounds.empty()) continue;
    if (slot.kind == Slot::Kind::BlockFlag || slot.kind == Slot::Kind::BlockOrder)
      reportUnpaired(machine, inbox.rounds.front()->site);
    if (isCounter(slot)) {
      reportAtEnd(machine, inbox.rounds.front()->site,
                  say("the cross-core flag {} is still set when the kernel ends", slot.id),
                  "The next kernel can see it. Wait once for each set, the last ones too.");
    }
  }
  for (const auto &[slot, gathering] : gatherings_) {
    if (gathering.open.empty()) continue;
    const Round &round = gathering.open.front();
    reportAtEnd(
        machine, round.site,
        say("only {} of the {} cores that share the cross-core flag {} set it", round.arrived, round.senders, slot.id),
        "The next kernel can see it. Every core of the group must set it equally often.");
  }
  for (const auto &ofCore : mutexes) {
    for (const MutexState &mutex : ofCore) {
      if (mutex.lockedAt)
        reportAtEnd(machine, *mutex.lockedAt, "a mutex is still locked when the kernel ends",
                    "Give each Lock its Unlock, on the same pipe.");
    }
  }
}

} // namespace aicore
