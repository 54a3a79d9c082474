// needless-sync: the user's own barriers and events that the race check can do without, or with less.
#include "observers/advice/what_if.h"

#include "base/numeric/sorting.h"

namespace aicore::advice {
namespace {

constexpr Code kNeedlessSync{"needless-sync"};
/// A long launch gets fewer tries.
constexpr size_t kFewestGroups = 3, kMostGroups = 16, kItemsForAllGroups = 2'000'000;
constexpr size_t kMostReplacements = 3;
/// No program's event has it.
constexpr uint32_t kOwnEvent = EventToken::kFirstQueueId - 1;
constexpr int kNoGroup = -1;

/// Calls that must go together: a barrier, or the sets and waits that meet each other.
struct Group {
  std::vector<SiteId> places{};
  bool isAllPipes = true, isFree = true;
  double stalled = 0;
};

struct Change {
  int group;
  /// What takes the place of a barrier on all pipes.
  std::vector<Hazard> replacements{};
  double cycles = 0;
};

class SyncAdviser {
public:
  explicit SyncAdviser(WhatIf &launch) : launch_(launch), sites_(launch.machine.sites) {}

  void run() {
    if (launch_.listing.readsResults || !findGroups()) return;
    std::vector<Change> changes;
    double stalled = 0;
    const std::vector<int> groups = candidates();
    for (const int group : groups) stalled += groups_[group].stalled, changes.push_back({group});
    // Checking a change costs more than timing it, and none can gain more than the removal of them all.
    if (!launch_.gains(launch_.actual.cycles - stalled * static_cast<double>(launch_.listing.cores.size())) ||
        !launch_.gains(launch_.cyclesOf(with(std::exchange(changes, {})))))
      return;
    for (const int group : groups) {
      if (std::optional<Change> change = safeChangeOf(group)) changes.push_back(*change);
    }
    for (Change &change : changes) change.cycles = launch_.cyclesOf(with({change}));
    sortBy(changes, &Change::cycles);

    // The user may follow all the advice at once, so each change must also be safe beside those before it.
    std::vector<Change> taken, small;
    const auto gains = [&](const Change &change) { return launch_.gains(change.cycles); };
    const auto firstSmall = std::ranges::find_if_not(changes, gains);
    for (const Change &change : std::span(changes.begin(), firstSmall)) {
      taken.push_back(change);
      if (taken.size() > 1 && launch_.hazardOf(with(taken))) taken.pop_back();
      else offer({change}, change.cycles);
    }
    sortBy(std::span(firstSmall, changes.end()), [](const Change &each) { return each.replacements.size(); });
    for (const Change &alone : std::span(firstSmall, changes.end() - firstSmall > 1 ? changes.end() : firstSmall)) {
      if (const std::optional<Change> change = safeChangeOf(alone.group, taken))
        small.push_back(taken.emplace_back(*change));
    }
    if (small.size() > 1) offerTogether(std::move(small));
  }

private:
  WhatIf &launch_;
  const Sites &sites_;
  std::vector<Group> groups_;
  /// By site.
  std::map<SiteId, int> groupAt_;

  bool isUsers(const Item &item) const {
    if (!item.is(InstructionKind::Set) && !item.is(InstructionKind::Wait) && !item.is(InstructionKind::Barrier))
      return false;
    return sites_[item.head.site].role >= CallRole::Synchronises;
  }

  /// Returns false if the launch is ordered by values, which a listing does not keep.
  bool findGroups() {
    std::set<SiteId> others;
    std::map<SiteId, std::pair<bool, bool>> isAllOrFree;
    std::set<std::pair<SiteId, SiteId>> pairs;
    std::map<std::tuple<uint32_t, Pipe, Pipe, uint32_t>, SiteId> setAt;
    bool hasScalarAtomics = false, hasAtomicCopies = false, hasThreads = false;
    launch_.play([&](Item &item) {
      const Instruction &head = item.head;
      if (head.isAtomic)
        (item.kind == Item::Kind::Function ? hasThreads
         : head.pipe == Pipe::S            ? hasScalarAtomics
                                           : hasAtomicCopies) = true;
      if (!isUsers(item)) return others.insert(head.site), true;
      auto &[isAll, isFree] = isAllOrFree.try_emplace(head.site, true, true).first->second;
      isAll = isAll && head.pipe == Pipe::All;
      isFree = isFree && head.pipe == Pipe::V && item.is(InstructionKind::Barrier);
      const std::tuple event(head.core, head.event.from, head.event.to, head.event.id);
      if (item.is(InstructionKind::Set)) setAt[event] = head.site;
      if (item.is(InstructionKind::Wait) && setAt.contains(event)) pairs.emplace(setAt[event], head.site);
      return true;
    });
    if (hasScalarAtomics || (hasThreads && hasAtomicCopies) || !launch_.machine.hindsight.polls.keys.empty())
      return false;

    // A helper that does nothing but synchronise is removed where it is called.
    std::set<WhatIf::Key> working;
    for (const SiteId site : others) {
      for (auto caller = sites_[site].caller; caller; caller = sites_[*caller].caller)
        working.insert(launch_.keyOf(*caller));
    }
    std::map<WhatIf::Key, int> groupOfKey;
    for (const auto &[site, traits] : isAllOrFree) {
      SiteId place = site;
      while (sites_[place].caller && !working.contains(launch_.keyOf(*sites_[place].caller)))
        place = *sites_[place].caller;
      const auto [entry, isNew] = groupOfKey.try_emplace(launch_.keyOf(place), static_cast<int>(groups_.size()));
      if (isNew) groups_.push_back({{place}});
      groupAt_[site] = entry->second;
    }
    for (const auto &[set, wait] : pairs) merge(groupAt_[set], groupAt_[wait]);
    for (const auto &[site, traits] : isAllOrFree) {
      Group &group = groups_[groupAt_[site]];
      group.isAllPipes = group.isAllPipes && traits.first;
      group.isFree = group.isFree && traits.second;
      group.stalled += launch_.timeAt(site).stalled;
    }
    return true;
  }

  void merge(int into, int from) {
    if (into == from) return;
    for (const SiteId place : std::exchange(groups_[from].places, {})) groups_[into].places.push_back(place);
    for (auto &[site, group] : groupAt_) group = group == from ? into : group;
  }

  std::vector<int> candidates() const {
    std::vector<int> all;
    for (int group = 0; group < std::ssize(groups_); ++group) {
      if (!groups_[group].isFree) all.push_back(group);
    }
    sortBy(all, [&](int group) { return -groups_[group].stalled; });
    all.resize(
        std::min(all.size(), std::clamp(kItemsForAllGroups / launch_.listing.size(), kFewestGroups, kMostGroups)));
    return all;
  }

  Version with(std::vector<Change> changes) const {
    return [this, changes = std::move(changes)](const Sink &sink) {
      launch_.play([&](Item &item) {
        const bool isSync = item.kind == Item::Kind::Instruction && item.reads.empty() && item.writes.empty();
        const auto known = isSync ? groupAt_.find(item.head.site) : groupAt_.end();
        const auto change =
            std::ranges::find(changes, known != groupAt_.end() ? known->second : kNoGroup, &Change::group);
        if (change == changes.end() || !isUsers(item)) return sink(item);
        const auto emit = [&](const Operation &operation, Pipe pipe) {
          item.head.operation = &operation;
          item.head.pipe = pipe;
          return sink(item) && (item.arithmetic = 0, true);
        };
        return std::ranges::all_of(change->replacements, [&](const Hazard &order) {
          item.head.event = {order.from, order.to, kOwnEvent};
          return order.from == order.to
                     ? emit(operations::kPipeBarrier, order.to)
                     : emit(operations::kSetFlag, order.from) && emit(operations::kWaitFlag, order.to);
        });
      });
    };
  }

  /// Each race that the removal of a barrier lets in asks for the event that ends it.
  std::optional<Change> safeChangeOf(int group, std::vector<Change> others = {}) const {
    Change &change = others.emplace_back(Change{group});
    while (const std::optional<Hazard> hazard = launch_.hazardOf(with(others))) {
      if (!groups_[group].isAllPipes || hazard->isBetweenCores || change.replacements.size() == kMostReplacements ||
          std::ranges::find(change.replacements, *hazard) != change.replacements.end())
        return std::nullopt;
      change.replacements.push_back(*hazard);
    }
    return change;
  }

  /// Barriers in a row gain nothing until all have gone.
  void offerTogether(std::vector<Change> changes) {
    double cycles = launch_.cyclesOf(with(changes));
    if (!launch_.gains(cycles)) return;
    const double most = cycles + WhatIf::kLeastGain * launch_.actual.cycles;
    for (size_t i = changes.size(); i-- > 0;) {
      std::vector<Change> fewer = changes;
      fewer.erase(fewer.begin() + static_cast<ptrdiff_t>(i));
      const double without = launch_.cyclesOf(with(fewer));
      if (!launch_.gains(without) || without > most) continue;
      changes = std::move(fewer);
      cycles = without;
    }
    offer(changes, cycles);
  }

  Text stepOf(const Change &change) const {
    const bool isSuffix = sites_[groups_[change.group].places[0]].role == CallRole::EndsWithBarrier;
    if (change.replacements.empty()) return isSuffix ? Text("call the form without _sync") : Text("remove this");
    Text list;
    for (const Hazard &order : change.replacements) {
      const Text one = order.from == order.to
                           ? say("a barrier on PIPE_{}", nameOf(order.to))
                           : say("a set and a wait of the event {}_{}", nameOf(order.from), nameOf(order.to));
      list = list.empty() ? one : say("{}, then {}", list, one);
    }
    return isSuffix ? say("call the form without _sync, and follow it with {}", list)
                    : say("replace this with {}", list);
  }

  void offer(const std::vector<Change> &changes, double cycles) {
    std::vector<Location> locations;
    for (const Change &change : changes) {
      for (const SiteId place : groups_[change.group].places) locations.push_back(launch_.at(place, stepOf(change)));
    }
    const Change &first = changes[0];
    launch_.offer(kNeedlessSync, cycles,
                  changes.size() > 1 ? Text("These calls make pipes wait for more than they need. Change them all.")
                  : !first.replacements.empty()
                      ? say("This barrier stops every pipe, and less would do: {}.", stepOf(first))
                  : groups_[first.group].isAllPipes || locations.size() == 1
                      ? say("This wait orders nothing that needs it: {}.", stepOf(first))
                      : Text("This event orders nothing that needs it. Remove its sets and its waits."),
                  std::move(locations));
  }
};

} // namespace

void adviseOnSync(WhatIf &launch) { SyncAdviser(launch).run(); }

} // namespace aicore::advice
