// The base of a check that keeps moments, and asks later whether something is ordered after one.
#pragma once

#include <map>
#include <utility>

#include "observers/checks/findings.h"
#include "observers/checks/ordering.h"

namespace aicore {

template <class Key> class MomentCheck : public Observer {
public:
  explicit MomentCheck(Findings &findings) : findings_(findings) {}

  void onLaunch(const LaunchInfo & /*launch*/) override {
    ordering_.reset();
    moments_.clear();
  }
  // Only what follows a moment can order it, so most programs pay nothing.
  void onInstruction(const Instruction &instruction) override {
    if (!moments_.empty()) ordering_.apply(instruction);
  }
  void onBlockEnd(uint32_t core) override {
    if (!moments_.empty()) ordering_.endBlock(core);
  }

protected:
  Findings &findings_;
  Ordering ordering_;
  /// The latest, by core and key.
  std::map<std::pair<uint32_t, Key>, std::pair<Moment, SiteId>> moments_;
};

} // namespace aicore
