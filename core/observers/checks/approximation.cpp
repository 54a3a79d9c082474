// A note for a call whose result the chip only approximates, and the model rounds correctly.
#include "observers/checks/findings.h"

namespace aicore {
namespace {

class Approximation : public Observer {
public:
  explicit Approximation(Findings &findings) : findings_(findings) {}

  void onInstruction(const Instruction &instruction) override {
    if (!instruction.operation->traits.isApproximate || !isFloatingPoint(instruction.type) ||
        findings_.machine.cores[instruction.core].block.steps == instruction.site ||
        !noted_.insert(instruction.site).second)
      return;
    const std::string &api = findings_.api(instruction.site);
    findings_.machine.diagnostics.add(
        unchecked(say("{} is less exact on the chip than here, so the result may miss its tolerance there", api),
                  {findings_.at(instruction.site, api)}));
  }

private:
  Findings &findings_;
  std::set<SiteId> noted_;
};

const Registered<Approximation> kApproximationCheck;

} // namespace
} // namespace aicore
