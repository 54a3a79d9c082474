// float-overflow: a call makes an inf or a NaN out of finite values, and that reaches an output.
#include "model/stream/raw_batch.h"
#include "observers/checks/findings.h"
#include "observers/checks/overflow_trace.h"

namespace aicore {
namespace {

constexpr Code kFloatOverflow{"float-overflow"};

class FloatOverflow : public Observer {
public:
  explicit FloatOverflow(Findings &findings) : findings_(findings) {
    if (findings.machine.hindsight.tracesOverflow) trace_.emplace(findings.machine);
  }

  void onInstruction(const Instruction &instruction) override {
    for (const Write &write : instruction.writes) {
      if (write.footprint.space == Space::GM) writtenTo(write.footprint.allocation).type = write.footprint.type;
    }
    if (!trace_) return;
    trace_->follow(instruction);
    cores_.try_emplace({instruction.core, instruction.block},
                       findings_.describeCore(instruction.core, instruction.block));
  }

  void onRawAccesses(const RawBatch &batch) override {
    for (const RawAccess &source : batch.sources()) {
      if (source.isWrite && source.space == Space::GM) writtenTo(source.allocation).byPointer = source.site;
    }
    if (!trace_) return;
    trace_->settle();
    batch.forEachRun([&](const RawAccess &run) {
      if (run.isWrite) trace_->forget(run.space, run.allocation, run.range());
      else trace_->readByScalar(run.core, run.space, run.allocation, run.offset);
    });
  }

  void onFunctionEnd(uint32_t /*core*/) override {
    if (trace_) trace_->endFunction();
  }

  void onBlockEnd(uint32_t /*core*/) override {
    if (trace_) trace_->settle();
  }

  void onHostAccess(const HostAccess &access) override {
    const uint32_t allocation = access.bytes.allocation;
    if (access.inHostMemory || allocation >= gm_.size()) return;
    access.bytes.forEachSpan([&](ByteRange span) {
      if (!access.isWrite) check(allocation, gm_[allocation].type, span);
      else if (trace_) trace_->forget(Space::GM, allocation, span);
    });
  }

  void onOutput(const Footprint &tensor) override {
    if (tensor.allocation < gm_.size()) check(tensor.allocation, tensor.type, tensor.extent());
  }

private:
  struct Written {
    /// Of the last instruction that wrote there.
    Type type = Type::Other;
    std::optional<SiteId> byPointer{};
  };

  Findings &findings_;
  std::vector<Written> gm_;
  std::optional<OverflowTrace> trace_;
  /// An output is seen after its launch, when the cores may be others.
  std::map<std::pair<uint32_t, uint32_t>, Text> cores_;

  Written &writtenTo(uint32_t allocation) {
    if (allocation >= gm_.size()) gm_.resize(allocation + 1);
    return gm_[allocation];
  }

  void check(uint32_t allocation, Type type, ByteRange bytes) {
    const Allocation &output = findings_.machine.gm[allocation];
    findings_.nextStep();
    for (; (bytes.begin = findNonFinite(type, output.data, bytes)) < bytes.end; bytes.begin += sizeOf(type)) {
      findings_.machine.leads.hasNonFiniteOutput = true;
      if (!trace_) return;
      const int64_t element = bytes.begin / sizeOf(type);
      if (const OverflowTrace::Origin *origin = trace_->originAt(allocation, bytes.begin))
        report(*origin, output, element);
      else if (const std::optional<SiteId> store = gm_[allocation].byPointer) noteScalar(*store, output, element);
    }
  }

  void report(const OverflowTrace::Origin &origin, const Allocation &output, int64_t element) {
    findings_.report(kFloatOverflow, origin.site, origin.site, [&]() -> Diagnostic {
      const std::string &api = findings_.api(origin.site);
      return {kFloatOverflow,
              Severity::Warning,
              say("{} makes an inf or a NaN from finite values, and it reaches element {} of {}", api, element,
                  output.name),
              origin.type == Type::Half
                  ? "A half ends at 65,504. Cast to float before this step, or scale the values down. A divisor of 0, "
                    "or the root or logarithm of a negative number, does it too."
                  : "Look for a divisor of 0, the root or logarithm of a negative number, or an Exp whose argument "
                    "still has its maximum in it.",
              {findings_.at(origin.site, say("{}, in {}", api, cores_.at({origin.core, origin.block})))}};
    });
  }

  void noteScalar(SiteId store, const Allocation &output, int64_t element) {
    findings_.report(Code::Unchecked, store, store, [&] {
      return unchecked(
          say("element {} of {} is an inf or a NaN, and the checks do not follow one through scalar or thread code",
              element, output.name),
          {findings_.at(store, "stored here")});
    });
  }
};

const Registered<FloatOverflow> kFloatOverflowCheck;

} // namespace
} // namespace aicore
