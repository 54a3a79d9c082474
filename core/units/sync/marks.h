// The calls of one launch that still need a partner on their core, such as a TRACE_START or an AllocEventID.
#pragma once

#include <map>

#include "aicore/sync_abi.h"
#include "model/machine/call.h"

namespace aicore {

class Marks {
public:
  /// Returns the earlier value. A value of 0 closes the mark.
  int64_t exchange(const Call &call, abi::Mark mark, int64_t id, int64_t value);
  /// For two calls that must be made equally often, in any order: `step` is 1 for one and -1 for the other.
  void balance(const Call &call, abi::Mark mark, int64_t step);
  void reportOpen(Machine &machine) const;

private:
  /// The mark, its id, the block and the core.
  using Key = std::tuple<abi::Mark, int64_t, int64_t, uint32_t>;
  struct Open {
    int64_t value;
    SiteId site;
  };

  std::map<Key, Open> open_;
};

/// For what is found when the launch ends.
void reportAtEnd(Machine &machine, SiteId site, Text message, Text help, Severity severity = Severity::Warning);
void reportUnpaired(Machine &machine, SiteId site);

} // namespace aicore
