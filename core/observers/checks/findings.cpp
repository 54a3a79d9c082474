#include "observers/checks/findings.h"

#include <fmt/format.h>

#include "model/machine/call.h"

namespace aicore {

std::vector<CheckMaker> &registeredChecks() {
  static std::vector<CheckMaker> makers;
  return makers;
}

Findings::Known &Findings::find(const Code &code, SiteId first, SiteId second, bool isHarmless) {
  return known_[{std::min(first, second), std::max(first, second), isHarmless, code}];
}

void Findings::keep(Known &known, Diagnostic diagnostic) { known.diagnostic = std::move(diagnostic); }

void Findings::count(Known &known) {
  if (std::exchange(known.step, step_) != step_) machine.diagnostics.add(known.diagnostic);
}

const SiteInfo &Findings::callOf(SiteId site, SiteId seenFrom) const {
  const Sites &sites = machine.sites;
  for (SiteId own = site;; own = *sites[own].caller) {
    for (std::optional<SiteId> other = seenFrom; other; other = sites[*other].caller) {
      if (sites[own].caller == sites[*other].caller) return sites[own];
    }
  }
}

Text Findings::lineOf(SiteId site, SiteId seenFrom) const {
  const Location &place = callOf(site, seenFrom).location;
  return place.file == callOf(seenFrom, site).location.file
             ? say("line {}", place.line)
             : Text::verbatim(fmt::format("{}:{}", place.file, place.line));
}

Text Findings::tensorName(SiteId site, size_t argument, const Text &otherwise) const {
  const std::string name = names_.nameAt(site, argument);
  return name.empty() ? otherwise : quotedName(name);
}

Text Findings::describeBytes(Space space, uint32_t allocation, ByteRange bytes) const {
  if (space != Space::GM) return say("{} {}..{}", nameOf(space), bytes.begin, bytes.end - 1);
  return say("bytes {}..{} of {}", bytes.begin, bytes.end - 1, machine.gm[allocation].name);
}

Text Findings::describeCore(uint32_t core, uint32_t block) const {
  Core then = machine.cores.at(core);
  then.block.index = block;
  return aicore::describeCore(machine, then);
}

} // namespace aicore
