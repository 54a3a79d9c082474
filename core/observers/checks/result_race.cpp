// pipe-race, on a register in which a vector call leaves its result for the scalar unit.
#include "observers/checks/moment_check.h"

namespace aicore {
namespace {

/// Keyed by register.
class ResultRace : public MomentCheck<size_t> {
public:
  using MomentCheck::MomentCheck;

  void onResultRegister(uint32_t core, size_t index, SiteId site, bool isRead) override;
};

void ResultRace::onResultRegister(uint32_t core, size_t index, SiteId site, bool isRead) {
  if (!isRead) {
    moments_[{core, index}] = {ordering_.now(core, Pipe::V), site};
    return;
  }
  const auto found = moments_.find({core, index});
  if (found == moments_.end() || ordering_.precedes(found->second.first, ordering_.now(core, Pipe::S))) return;
  const SiteId source = found->second.second;
  findings_.report(Code::PipeRace, site, source, [&]() -> Diagnostic {
    return {
        Code::PipeRace,
        Severity::Error,
        say("{} can read the result of {} before that call has finished", findings_.api(site), findings_.api(source)),
        "Put asc_sync between them, or asc_sync_notify and asc_sync_wait from PIPE_V to PIPE_S.",
        {findings_.at(site, ""), findings_.at(source, "")}};
  });
}

const Registered<ResultRace> kResultRaceCheck;

} // namespace
} // namespace aicore
