// pipe-race, on a register in which a vector call leaves its result for the scalar unit.
#include "observers/checks/findings.h"
#include "observers/checks/ordering.h"

namespace aicore {
namespace {

class ResultRace : public Observer {
public:
  explicit ResultRace(Findings &findings) : findings_(findings) {}

  void onLaunch(const LaunchInfo & /*launch*/) override {
    ordering_.reset();
    results_.clear();
  }
  // Only what follows a result can order it, so most programs pay nothing.
  void onInstruction(const Instruction &instruction) override {
    if (!results_.empty()) ordering_.apply(instruction);
  }
  void onBlockEnd(uint32_t core) override {
    if (!results_.empty()) ordering_.endBlock(core);
  }
  void onResultRegister(uint32_t core, size_t index, SiteId site, bool isRead) override;

private:
  Findings &findings_;
  Ordering ordering_;
  /// By core and register.
  std::map<std::pair<uint32_t, size_t>, std::pair<Moment, SiteId>> results_;
};

void ResultRace::onResultRegister(uint32_t core, size_t index, SiteId site, bool isRead) {
  if (!isRead) {
    results_[{core, index}] = {ordering_.now(core, Pipe::V), site};
    return;
  }
  const auto found = results_.find({core, index});
  if (found == results_.end() || ordering_.precedes(found->second.first, ordering_.now(core, Pipe::S))) return;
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
