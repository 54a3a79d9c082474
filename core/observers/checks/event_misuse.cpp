// event-misuse that does not stop the kernel: a set that is left over, and a reserved id.

#include "observers/checks/findings.h"

namespace aicore {
namespace {

class EventMisuse : public Observer {
public:
  explicit EventMisuse(Findings &findings) : findings_(findings) {}

  void onInstruction(const Instruction &instruction) override;
  void onBlockEnd(uint32_t core) override;

private:
  Findings &findings_;
};

constexpr uint32_t kFirstReservedId = 6;

Text describe(EventToken event) {
  return say("the event {}_{} with id {}", nameOf(event.from), nameOf(event.to), event.id);
}

void EventMisuse::onInstruction(const Instruction &instruction) {
  const EventToken event = instruction.event;
  if (instruction.kind() != InstructionKind::Set || event.id >= EventToken::kFirstQueueId) return;
  if (event.id < kFirstReservedId || findings_.machine.cores[instruction.core].block.pipe.created) return;
  findings_.report(Code::EventMisuse, instruction.site, instruction.site, [&]() -> Diagnostic {
    return {Code::EventMisuse,
            Severity::Warning,
            say("{} is reserved in a kernel that has no TPipe", describe(event)),
            "Library calls use the ids 6 and 7. Use 0 to 5.",
            {findings_.at(instruction.site, findings_.api(instruction.site))}};
  });
}

void EventMisuse::onBlockEnd(uint32_t core) {
  for (const Events::LastSet &left : findings_.events.of(core)) {
    if (!left.isPending || left.event.id >= EventToken::kFirstQueueId) continue;
    const auto block = static_cast<uint32_t>(findings_.machine.cores[core].block.index);
    findings_.machine.diagnostics.add(
        {Code::EventMisuse,
         Severity::Error,
         say("{} is still set when the kernel ends", describe(left.event)),
         "The next kernel on this core would find it set, and run on too early or hang. Add a WaitFlag for it, after "
         "the loop if it is set in one.",
         {findings_.at(left.site, say("it is last set here, in {}", findings_.describeCore(core, block)))}});
  }
}

const Registered<EventMisuse> kEventMisuseCheck;

} // namespace
} // namespace aicore
