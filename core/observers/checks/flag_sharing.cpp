// event-misuse, where two pipes of a core can use one cross-core flag at the same time.
#include <utility>

#include "observers/checks/findings.h"
#include "observers/checks/ordering.h"

namespace aicore {
namespace {

class FlagSharing : public Observer {
public:
  explicit FlagSharing(Findings &findings) : findings_(findings) {}

  void onLaunch(const LaunchInfo & /*launch*/) override {
    ordering_.reset();
    uses_.clear();
  }
  // Only what follows a use can order it, so most programs pay nothing.
  void onInstruction(const Instruction &instruction) override {
    if (!uses_.empty()) ordering_.apply(instruction);
  }
  void onBlockEnd(uint32_t core) override {
    if (!uses_.empty()) ordering_.endBlock(core);
  }
  void onFlagUse(uint32_t core, int64_t counter, Pipe pipe, SiteId site) override;

private:
  Findings &findings_;
  Ordering ordering_;
  /// The latest, by core and counter.
  std::map<std::pair<uint32_t, int64_t>, std::pair<Moment, SiteId>> uses_;
};

void FlagSharing::onFlagUse(uint32_t core, int64_t counter, Pipe pipe, SiteId site) {
  const Moment now = ordering_.now(core, pipe);
  auto &latest = uses_.try_emplace({core, counter}, now, site).first->second;
  const Moment before = std::exchange(latest.first, now);
  const SiteId other = std::exchange(latest.second, site);
  // The scalar unit issues all that follows.
  if (before.pipe == pipe || before.pipe == Pipe::S || ordering_.precedes(before, now)) return;
  findings_.report(Code::EventMisuse, site, other, [&]() -> Diagnostic {
    return {Code::EventMisuse,
            Severity::Warning,
            say("{} and {} can use one cross-core flag at the same time", nameOf(before.pipe), nameOf(pipe)),
            "Give each pipe its own flag, or put an event between the two uses.",
            {findings_.at(site, ""), findings_.at(other, "")}};
  });
}

const Registered<FlagSharing> kFlagSharingCheck;

} // namespace
} // namespace aicore
