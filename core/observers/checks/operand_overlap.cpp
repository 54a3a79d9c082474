// operand-overlap. Within a repeat, a vector call's destination and source must be the same bytes or apart, and no
// repeat may read what an earlier one wrote.
#include <set>

#include "observers/checks/findings.h"

namespace aicore {
namespace {

class OperandOverlap : public Observer {
public:
  explicit OperandOverlap(Findings &findings) : findings_(findings) {}

  void onInstruction(const Instruction &instruction) override;

private:
  Findings &findings_;
};

using namespace types;

enum class Contact : uint8_t { Legal, Partial, Carried };

/// The blocks that one repeat touches, in order. `repeatBytes` is for a plain run.
std::vector<int64_t> blocksOf(const Footprint &footprint, int64_t repeat, int64_t repeatBytes) {
  std::vector<int64_t> blocks;
  if (footprint.maskedLaneBytes == 0) {
    for (int64_t at = repeat * repeatBytes; at < std::min(footprint.runBytes, (repeat + 1) * repeatBytes);
         at += kBlockBytes)
      blocks.push_back(footprint.base + at);
    return blocks;
  }
  for (int64_t block = 0; block < footprint.axes[0].count; ++block) {
    if (footprint.mask.ofBlock(block, kBlockBytes / footprint.maskedLaneBytes) != 0)
      blocks.push_back(footprint.base + repeat * footprint.axes[1].stride + block * footprint.axes[0].stride);
  }
  return blocks;
}

Contact classify(const Footprint &dst, const Footprint &src, bool mayCarry) {
  const int64_t widest = std::max(dst.runBytes, src.runBytes);
  const int64_t repeats = dst.maskedLaneBytes != 0 ? dst.axes[1].count : (widest + kRepeatBytes - 1) / kRepeatBytes;
  // A narrower result is in place if it starts with its source. A wider one overruns lanes that are still to be read.
  const bool sameWidth = dst.bytes() == src.bytes(), narrowsInPlace = dst.bytes() < src.bytes() && dst.base == src.base;
  std::set<int64_t> written;
  Contact contact = Contact::Legal;
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    const std::vector<int64_t> to = blocksOf(dst, repeat, kRepeatBytes * dst.runBytes / widest),
                               from = blocksOf(src, repeat, kRepeatBytes * src.runBytes / widest);
    if (!mayCarry && std::ranges::any_of(from, [&](int64_t block) { return written.contains(block); }))
      return Contact::Carried;
    if ((sameWidth ? to != from : !narrowsInPlace) && std::ranges::find_first_of(to, from) != to.end()) {
      // A later repeat may still read what this one wrote, which is worse.
      contact = Contact::Partial;
    }
    written.insert(to.begin(), to.end());
  }
  return contact;
}

/// The manual's exception, which lets a second source gather a result over the repeats.
bool mayAccumulate(const Instruction &instruction, const Footprint &dst, const Footprint &src) {
  return instruction.operation->traits.overlap == Overlap::MayAccumulate &&
         (dst.axes[1].stride == 0 || src.axes[1].stride == 0) && (f16 | s32 | f32).contains(instruction.type);
}

bool isInPlace(const Footprint &dst, const Footprint &src) {
  return dst.base == src.base && dst.runBytes == src.runBytes &&
         (dst.maskedLaneBytes == 0 ||
          (dst.axes[0].stride == src.axes[0].stride && dst.axes[1].stride == src.axes[1].stride &&
           dst.axes[1].stride >= kRepeatBytes * std::max<int64_t>(dst.axes[0].stride / kBlockBytes, 1)));
}

void OperandOverlap::onInstruction(const Instruction &instruction) {
  if (instruction.kind() != InstructionKind::Vector || instruction.writes.size() != 1 ||
      instruction.writes[0].origin != LaneOrigin::SameLane)
    return;
  const Footprint &dst = instruction.writes[0].footprint;
  // Later reads are of the destination itself, or of bits that select.
  for (size_t index = 0; index < std::min<size_t>(instruction.reads.size(), 2); ++index) {
    const Footprint &src = instruction.reads[index];
    if ((src.maskedLaneBytes == 0) != (dst.maskedLaneBytes == 0) || isInPlace(dst, src) ||
        !src.extent().overlaps(dst.extent()) || src.runBytes < kBlockBytes)
      continue;
    const Contact overlap = classify(dst, src, index == 1 && mayAccumulate(instruction, dst, src));
    if (overlap == Contact::Legal) continue;
    findings_.report(Code::OperandOverlap, instruction.site, instruction.site, [&]() -> Diagnostic {
      const std::string &api = findings_.api(instruction.site);
      const Text to = findings_.tensorName(instruction.site, 0, "the destination"),
                 from = findings_.tensorName(instruction.site, index + 1, "the source");
      const bool isCarried = overlap == Contact::Carried;
      // The manual forbids both, but a repeat reads before it writes, so a partial overlap may well work.
      return {
          Code::OperandOverlap,
          isCarried ? Severity::Error : Severity::Warning,
          isCarried
              ? say("a repeat of {} reads part of {} that an earlier repeat has written through {}", api, from, to)
              : say("{} and {} of {} overlap in part within one repeat", to, from, api),
          "Operands may be exactly the same bytes, or apart. Use another destination. Only the second source of Add, "
          "Sub, Mul, Max or Min may gather a result, with a repeat stride of 0.",
          {findings_.at(instruction.site,
                        say("{} writes {} and reads {}, {}", api, findings_.describeBytes(Space::UB, 0, dst.extent()),
                            findings_.describeBytes(Space::UB, 0, src.extent()),
                            findings_.describeCore(instruction.core, instruction.block)))}};
    });
  }
}

const Registered<OperandOverlap> kOperandOverlapCheck;

} // namespace
} // namespace aicore
