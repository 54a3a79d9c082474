#include "units/sync/marks.h"

#include <fmt/format.h>

namespace aicore {

int64_t Marks::exchange(const Call &call, abi::Mark mark, int64_t id, int64_t value) {
  const auto entry = open_.try_emplace({mark, id, call.core.block.index, call.core.index}).first;
  const int64_t earlier = entry->second.value;
  if (value == 0) open_.erase(entry);
  else entry->second = {value, call.site};
  if (mark >= abi::Mark::NextTask && earlier != 0)
    call.report(Severity::Warning, Code::EventMisuse, say("{} must be called exactly once on every core", call.api()));
  return earlier;
}

void Marks::balance(const Call &call, abi::Mark mark, int64_t step) {
  Open &open = open_[{mark, 0, call.core.block.index, call.core.index}];
  open.value += step;
  if (open.value * step > 0) open.site = call.site;
}

void Marks::reportOpen(Machine &machine) const {
  const int64_t cores = machine.blockCount * std::ssize(machine.cores) / machine.blocksAtOnce;
  std::map<abi::Mark, Open> onceEach;
  for (const auto &[key, open] : open_) {
    if (const abi::Mark mark = std::get<abi::Mark>(key); mark >= abi::Mark::NextTask)
      ++onceEach.try_emplace(mark, Open{0, open.site}).first->second.value;
    else if (open.value != 0) reportUnpaired(machine, open.site);
  }
  for (const auto &[mark, calls] : onceEach) {
    if (calls.value != cores)
      reportAtEnd(machine, calls.site,
                  say("{} must be called exactly once on every core", machine.sites[calls.site].api), {});
  }
}

void reportAtEnd(Machine &machine, SiteId site, Text message, Text help, Severity severity) {
  machine.diagnostics.add({Code::EventMisuse,
                           severity,
                           std::move(message),
                           std::move(help),
                           {machine.sites.at(site, machine.sites[site].api)}});
}

void reportUnpaired(Machine &machine, SiteId site) {
  reportAtEnd(machine, site, say("{} still lacks its partner when the kernel ends", machine.sites[site].api),
              "Give each start its stop, each id its release, and each signal its wait.");
}

} // namespace aicore
