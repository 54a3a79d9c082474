// event-misuse, where two pipes of a core can use one cross-core flag at the same time.
#include <utility>

#include "observers/checks/moment_check.h"

namespace aicore {
namespace {

/// Keyed by counter.
class FlagSharing : public MomentCheck<int64_t> {
public:
  using MomentCheck::MomentCheck;

  void onFlagUse(uint32_t core, int64_t counter, Pipe pipe, SiteId site) override;
};

void FlagSharing::onFlagUse(uint32_t core, int64_t counter, Pipe pipe, SiteId site) {
  const Moment now = ordering_.now(core, pipe);
  auto &latest = moments_.try_emplace({core, counter}, now, site).first->second;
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
