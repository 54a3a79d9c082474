// state-leak: a mode that is still set when the kernel ends, and so is set for the next kernel on the core.

#include "observers/checks/findings.h"

namespace aicore {
namespace {

class StateLeak : public Observer {
public:
  explicit StateLeak(Findings &findings) : findings_(findings) {}

  void onBlockEnd(uint32_t core) override;

private:
  Findings &findings_;
};

void StateLeak::onBlockEnd(uint32_t core) {
  const BlockState &block = findings_.machine.cores[core].block;
  const auto report = [&](Severity severity, SiteId site, const char *state, const char *help) {
    findings_.report(Code::StateLeak, site, site, [&]() -> Diagnostic {
      return {Code::StateLeak,
              severity,
              say("{} is still set when the kernel ends", state),
              help,
              {findings_.at(site, say("{} sets it here, in {}", findings_.api(site),
                                      findings_.describeCore(core, static_cast<uint32_t>(block.index))))}};
    });
  };
  if (block.atomic.type) {
    report(Severity::Error, block.atomic.site, "atomic mode",
           "The next kernel's copies to GM would combine with what is there. Call DisableDmaAtomic after the last "
           "atomic copy.");
  }
  for (const std::optional<LoopMode> &mode : block.copy.loops) {
    if (mode && (mode->levels[0].count != 1 || mode->levels[1].count != 1))
      report(Severity::Warning, mode->site, "loop mode",
             "The next kernel's copies would repeat. Call ResetLoopModePara.");
  }
  // A call that takes a mask leaves it behind too, but whoever relies on the register sets it first.
  if (block.mask.counterMode) {
    report(Severity::Warning, block.mask.modeSite, "the mask's counter mode",
           "The next kernel would take each mask for a count. Call SetMaskNorm and ResetMask.");
  } else if (block.mask.value != LaneMask{} && block.mask.isSetOnPurpose) {
    report(Severity::Warning, block.mask.valueSite, "a partial vector mask",
           "The next kernel may count on a full one. Call ResetMask.");
  }
}

const Registered<StateLeak> kStateLeakCheck;

} // namespace
} // namespace aicore
