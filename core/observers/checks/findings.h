// What checks report through. A finding in a loop is worded once, and then only counted.
#pragma once

#include <map>
#include <tuple>
#include <utility>

#include "model/machine/machine.h"
#include "observers/checks/events.h"

namespace aicore {

struct CheckSettings {
  bool autoSync;
  /// Whether the program reports its raw accesses.
  bool seesPointers;
};

class Findings {
public:
  Findings(Machine &machine, TensorNames &names, CheckSettings settings)
      : machine(machine), settings(settings), names_(names) {}

  Machine &machine;
  const CheckSettings settings;
  Events events;

  /// Findings count once for each step, however many bytes they are about.
  void nextStep() { ++step_; }

  /// `describe()` gives the Diagnostic. It is called once for a code and a pair of sites, in either order.
  /// A harmless finding does not hide a later one that is not.
  template <typename Describe>
  void report(const Code &code, SiteId first, SiteId second, Describe describe, bool isHarmless = false) {
    Known &known = find(code, first, second, isHarmless);
    if (known.step == 0) keep(known, describe());
    count(known);
  }

  const std::string &api(SiteId site) const { return machine.sites[site].api; }
  Location at(SiteId site, Text label) const { return machine.sites.at(site, std::move(label)); }
  /// The call that is or leads to `site`, in the innermost function that the two share.
  const SiteInfo &callOf(SiteId site, SiteId seenFrom) const;
  /// "line 18", of that call.
  Text lineOf(SiteId site, SiteId seenFrom) const;
  /// The tensor in that argument of the call, or the one that a method is called on, in quotes. Else `otherwise`.
  Text tensorName(SiteId site, size_t argument, const Text &otherwise) const;
  /// "UB 0..255", or "bytes 0..255 of 'x'".
  Text describeBytes(Space space, uint32_t allocation, ByteRange bytes) const;
  /// "block 3", or "block 3, cube core".
  Text describeCore(uint32_t core, uint32_t block) const;

private:
  struct Known {
    Diagnostic diagnostic{Code::Trap};
    uint64_t step = 0; ///< 0 until it is described.
  };

  TensorNames &names_;
  std::map<std::tuple<SiteId, SiteId, bool, Code>, Known> known_;
  uint64_t step_ = 1;

  // Out of line, since each finding of each check would carry a copy.
  Known &find(const Code &code, SiteId first, SiteId second, bool isHarmless);
  [[gnu::cold]] static void keep(Known &known, Diagnostic diagnostic);
  void count(Known &known);
};

using CheckMaker = std::unique_ptr<Observer> (*)(Findings &);
std::vector<CheckMaker> &registeredChecks();

/// One of these in a check's own file turns it on.
template <typename Check> struct Registered {
  Registered() {
    registeredChecks().push_back(
        [](Findings &findings) -> std::unique_ptr<Observer> { return std::make_unique<Check>(findings); });
  }
};

/// A program's own globals count as GM, for the sake of constant tables. On the chip the others belong to each core.
inline bool isStaticData(Space space, uint32_t allocation) { return space == Space::GM && allocation == 0; }

} // namespace aicore
