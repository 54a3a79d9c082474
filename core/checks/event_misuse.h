// event-misuse that does not stop the kernel: a set that is left over, and a reserved id.
#pragma once

#include "checks/findings.h"

namespace aicore {

class EventMisuse : public Observer {
public:
  explicit EventMisuse(Findings &findings) : findings_(findings) {}

  void onInstruction(const Instruction &instruction) override;
  void onBlockEnd(uint32_t core) override;

private:
  struct Pending {
    uint32_t core;
    EventToken event;
    SiteId site;
  };

  Findings &findings_;
  std::vector<Pending> pending_;
};

} // namespace aicore
