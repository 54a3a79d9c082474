#include "observers/advice/what_if.h"

#include "observers/timing/schedule_builder.h"
#include "observers/timing/summary.h"

namespace aicore::advice {
namespace {

class NoNames : public TensorNames {
  std::string nameAt(SiteId /*site*/, size_t /*argument*/) override { return ""; }
};

} // namespace

bool WhatIf::play(size_t begin, size_t end, const Sink &sink) const {
  Item item;
  for (size_t index = begin; index < end; ++index) {
    listing.load(index, item);
    if (!sink(item)) return false;
  }
  return true;
}

Version WhatIf::edited(Edit edit) const {
  return [this, original = std::move(edit)](const Sink &sink) {
    const Edit own = original;
    play([&](Item &item) { return own(item), sink(item); });
  };
}

double WhatIf::cyclesOf(const Version &version, std::span<const timing::CoreKind> cores) const {
  timing::ScheduleBuilder builder(machine.chip, hasAutoSync, cores);
  version([&](Item &item) {
    const Instruction &head = item.head;
    timing::CoreRecorder &core = builder.enter(head.core, head.block);
    core.compute(head.site, item.arithmetic);
    if (item.kind == Item::Kind::Instruction) builder.add(core, item.instruction());
    if (item.kind == Item::Kind::Function) builder.add(core, head.site, item.function.cost);
    if (item.kind == Item::Kind::BlockEnd) builder.endBlock(head.core, head.block);
    return true;
  });
  timing::L2Cache own = l2;
  const timing::Replayed replayed = timing::replay(builder.schedule, machine.chip.times, own);
  return replayed.isStuck ? actual.cycles : replayed.cycles;
}

std::optional<Hazard> WhatIf::hazardOf(const Version &version) const {
  NoNames names;
  Findings findings(machine, names, {hasAutoSync, true});
  std::optional<Hazard> hazard;
  Races races(findings, nullptr, &hazard);
  version([&](Item &item) {
    if (item.kind == Item::Kind::BlockEnd) races.onBlockEnd(item.head.core);
    else if (item.kind != Item::Kind::Claim) races.onInstruction(item.instruction());
    return !hazard;
  });
  return hazard;
}

void WhatIf::offer(Code code, double cycles, Text message, std::vector<Location> locations) {
  if (!gains(cycles)) return;
  advice.push_back({{code, Severity::Note, std::move(message), {}, std::move(locations)},
                    timing::roundedUs(cycles, machine.chip.times)});
}

Location WhatIf::at(SiteId site, Text label) const {
  const Location &place = machine.sites[site].location;
  return {place.file, place.line, place.column, std::move(label)};
}

WhatIf::Key WhatIf::keyOf(SiteId site) const {
  const SiteInfo &info = machine.sites[site];
  return {info.location.file, info.location.line, info.api};
}

int64_t WhatIf::roomIn(Space space) const {
  const MemorySpec &memory = machine.chip.memory(space);
  const bool hasThreads = std::ranges::any_of(schedule.cores, [](const auto &core) { return !core.phases.empty(); });
  return space == Space::UB ? machine.chip.ubBudget(hasThreads) : memory.bytes - memory.reserved;
}

int64_t WhatIf::usedOf(Space space) const {
  int64_t used = schedule.highestBytes[static_cast<size_t>(space)];
  for (const PipeState &pipe : listing.pipes) used = std::max(used, pipe.used[static_cast<size_t>(space)]);
  return used;
}

} // namespace aicore::advice
