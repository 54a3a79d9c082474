// queue-misuse that the chip lets pass: a tensor that is used after FreeTensor, or never freed.

#include "observers/checks/findings.h"

namespace aicore {
namespace {

class QueueMisuse : public Observer {
public:
  explicit QueueMisuse(Findings &findings) : findings_(findings) {}

  void onInstruction(const Instruction &instruction) override;
  void onBlockEnd(uint32_t core) override;

private:
  Findings &findings_;

  void checkUse(const Instruction &instruction, const Footprint &footprint, size_t argument);
};

void QueueMisuse::onInstruction(const Instruction &instruction) {
  for (const Write &write : instruction.writes) checkUse(instruction, write.footprint, 0);
  for (size_t read = 0; read < instruction.reads.size(); ++read)
    checkUse(instruction, instruction.reads[read], read + 1);
}

// Whether it does harm is for the race check to say.
void QueueMisuse::checkUse(const Instruction &instruction, const Footprint &footprint, size_t argument) {
  const std::vector<Buffer> &buffers = findings_.machine.cores[instruction.core].block.pipe.buffers;
  if (footprint.buffer == 0 || footprint.buffer > buffers.size() || footprint.allocation != instruction.core) return;
  const Buffer &buffer = buffers[footprint.buffer - 1];
  if (buffer.queue == 0 || buffer.state != BufferState::Free) return;
  findings_.report(Code::QueueMisuse, instruction.site, buffer.lastChange, [&]() -> Diagnostic {
    const std::string &api = findings_.api(instruction.site);
    return {
        Code::QueueMisuse,
        Severity::Warning,
        say("{} uses {} after it has been freed", api, findings_.tensorName(instruction.site, argument, "a tensor")),
        "The queue may hand the buffer out again at once. Call FreeTensor after the last use.",
        {findings_.at(instruction.site,
                      say("{}, in {}", api, findings_.describeCore(instruction.core, instruction.block))),
         findings_.at(buffer.lastChange, "it was freed here")}};
  });
}

void QueueMisuse::onBlockEnd(uint32_t core) {
  for (const Buffer &buffer : findings_.machine.cores[core].block.pipe.buffers) {
    if (buffer.queue == 0 || buffer.state == BufferState::Free) continue;
    findings_.report(Code::QueueMisuse, buffer.lastChange, buffer.created, [&]() -> Diagnostic {
      const bool isQueued = buffer.state == BufferState::Queued;
      return {Code::QueueMisuse,
              Severity::Warning,
              isQueued ? "a tensor is still in its queue when the kernel ends" : "a tensor is never freed",
              isQueued ? "Each EnQue needs a DeQue, and then a FreeTensor."
                       : "Call FreeTensor when it has served. In a longer loop, the queue would run out of buffers.",
              {findings_.at(buffer.lastChange, say("it last passes through {} here", findings_.api(buffer.lastChange))),
               findings_.at(buffer.created, "its queue gets its buffers here")}};
    });
  }
}

const Registered<QueueMisuse> kQueueMisuseCheck;

} // namespace
} // namespace aicore
