// The words for a race: the user's names, both places, the cause and the cure.
#pragma once

#include "checks/access_history.h"
#include "checks/findings.h"

namespace aicore {

struct Conflict {
  const Access &earlier, &later;
  /// The later one's.
  const Footprint &footprint;
  ByteRange overlap;
};

class RaceMessages {
public:
  RaceMessages(Findings &findings, bool autoSync) : findings_(findings), autoSync_(autoSync) {}

  /// Remembers events, to say what is wrong with the one that was meant to order a pair.
  void note(const Instruction &instruction);
  void forget(uint32_t core);

  Diagnostic betweenPipes(const Conflict &conflict, Severity severity);
  Diagnostic betweenCores(const Conflict &conflict);
  Diagnostic ofEqualWrites(const Conflict &conflict);

private:
  struct LastSet {
    EventToken event;
    SiteId site;
    bool isPending;
  };

  Findings &findings_;
  const bool autoSync_;
  /// By core.
  std::vector<std::vector<LastSet>> sets_;

  std::string nameOfData(const Conflict &conflict);
  std::string actor(const Access &access) const;
  std::vector<Location> places(const Conflict &conflict) const;
  std::string cure(const Conflict &conflict) const;
};

} // namespace aicore
