// input-write: a kernel changes a tensor that its caller expects to keep.
#include "model/stream/raw_batch.h"
#include "observers/checks/findings.h"

namespace aicore {
namespace {

constexpr Code kInputWrite{"input-write"};

class InputWrite : public Observer {
public:
  explicit InputWrite(Findings &findings) : findings_(findings) {}

  void onInstruction(const Instruction &instruction) override {
    for (const Write &write : instruction.writes) {
      if (isInput(write.footprint.space, write.footprint.allocation) && write.footprint.bytes() != 0)
        report(instruction.site, instruction.core, write.footprint.allocation, write.footprint.extent());
    }
  }

  void onRawAccesses(const RawBatch &batch) override {
    batch.forEachRun(
        [&](const RawAccess &source) { return source.isWrite && isInput(source.space, source.allocation); },
        [&](const RawAccess &run) { report(run.site, run.core, run.allocation, run.range()); });
  }

private:
  Findings &findings_;

  bool isInput(Space space, uint32_t allocation) const {
    return space == Space::GM && findings_.machine.gm[allocation].isInput;
  }

  void report(SiteId site, uint32_t core, uint32_t allocation, ByteRange bytes) {
    findings_.report(kInputWrite, site, site, [&]() -> Diagnostic {
      const auto block = static_cast<uint32_t>(findings_.machine.cores[core].block.index);
      return {kInputWrite,
              Severity::Warning,
              say("{} writes to {}, which is an input", findings_.api(site), findings_.machine.gm[allocation].name),
              "Whoever else uses the tensor sees the change. Write to an output or the workspace. If it is meant, give "
              "the tensor the role inout in kernel.json.",
              {findings_.at(site, say("{} writes {}, {}", findings_.api(site),
                                      findings_.describeBytes(Space::GM, allocation, bytes),
                                      findings_.describeCore(core, block)))}};
    });
  }
};

const Registered<InputWrite> kInputWriteCheck;

} // namespace
} // namespace aicore
