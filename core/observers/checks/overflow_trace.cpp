#include "observers/checks/overflow_trace.h"

#include "base/numeric/sorting.h"
#include "model/stream/lane_sources.h"

namespace aicore {
namespace {

/// In a register: a lane that was non-finite from the start, and one that has an origin. The OR of both is the second.
constexpr uint8_t kGiven = 0x0f, kMade = 0xff;

bool isNonFinite(Type type, const void *value) {
  const uint32_t exponent = exponentOf(type);
  return exponent != 0 && (bitsAt(value, sizeOf(type)) & exponent) == exponent;
}

} // namespace

const uint8_t *OverflowTrace::dataOf(Space space, uint32_t allocation) const {
  return space == Space::GM ? machine_.gm[allocation].data : machine_.cores[allocation].memories->peek(space);
}

OverflowTrace::OriginId OverflowTrace::idAt(Space space, uint32_t allocation, int64_t offset) const {
  const auto memory = memories_.find({space, allocation});
  return memory != memories_.end() && offset < std::ssize(memory->second) ? memory->second[offset] : 0;
}

const OverflowTrace::Origin *OverflowTrace::originAt(uint32_t allocation, int64_t offset) {
  const OriginId id = idAt(Space::GM, allocation, offset);
  return id != 0 ? &origins_[id - 1] : nullptr;
}

void OverflowTrace::set(Space space, uint32_t allocation, ByteRange bytes, OriginId origin) {
  std::vector<OriginId> &memory = memories_[{space, allocation}];
  if (origin != 0 && bytes.end > std::ssize(memory)) memory.resize(bytes.end);
  if (bytes.begin < std::ssize(memory))
    std::fill(memory.begin() + bytes.begin, memory.begin() + std::min<int64_t>(bytes.end, std::ssize(memory)), origin);
}

void OverflowTrace::forget(Space space, uint32_t allocation, ByteRange bytes) { set(space, allocation, bytes, 0); }

void OverflowTrace::readByScalar(uint32_t core, Space space, uint32_t allocation, int64_t offset) {
  if (const OriginId id = idAt(space, allocation, offset); id != 0) scalars_[core] = id;
}

OverflowTrace::OriginId OverflowTrace::idOfCurrent() {
  const auto index = static_cast<size_t>(std::ranges::find(origins_, current_.site, &Origin::site) - origins_.begin());
  if (index == std::numeric_limits<OriginId>::max()) return 0;
  if (index == origins_.size()) origins_.push_back(current_);
  return static_cast<OriginId>(index + 1);
}

std::optional<OverflowTrace::OriginId> OverflowTrace::originIn(const Footprint &read, ByteRange bytes) const {
  const uint8_t *memory = dataOf(read.space, read.allocation);
  const auto ids = memories_.find({read.space, read.allocation});
  for (int64_t byte = bytes.begin;
       ids != memories_.end() && byte < std::min<int64_t>(bytes.end, std::ssize(ids->second)); ++byte) {
    if (ids->second[byte] != 0) return ids->second[byte];
  }
  const int64_t width = exponentOf(read.type) != 0 ? sizeOf(read.type) : 0;
  for (int64_t byte = bytes.begin; width != 0 && byte + width <= bytes.end; byte += width) {
    if (isNonFinite(read.type, memory + byte)) return 0;
  }
  return std::nullopt;
}

void OverflowTrace::follow(const Instruction &instruction) {
  settle();
  current_ = {instruction.site, instruction.type, instruction.core, instruction.block};
  const Type scalarType = instruction.reads.empty() ? instruction.type : instruction.reads.front().type;
  const auto ofScalar =
      isNonFinite(scalarType, &instruction.scalar) ? std::optional(scalars_[instruction.core]) : std::nullopt;
  if (instruction.registers != nullptr) return followRegisters(instruction, ofScalar);

  bool readsNonFinite = false;
  for (const Footprint &read : instruction.reads) {
    if (instruction.kind() == InstructionKind::Scalar)
      readByScalar(instruction.core, read.space, read.allocation, read.base);
    read.forEachSpan([&](ByteRange span) { readsNonFinite = readsNonFinite || originIn(read, span); });
  }
  const bool movesBits =
      instruction.operation->traits.bits != BitFlow::Mixes || instruction.kind() == InstructionKind::Copy;
  for (size_t index = 0; index < instruction.writes.size(); ++index) {
    const Write &write = instruction.writes[index];
    Pending &pending = pending_.emplace_back(Pending{write.footprint, ofScalar});
    if (write.origin == LaneOrigin::Constant) pending.common = scalars_[instruction.core];
    if (write.origin == LaneOrigin::Unspecified) pending.common = 0;
    if (exponentOf(write.footprint.type) == 0 && !movesBits && write.origin != LaneOrigin::Rearranged) continue;
    if (!readsNonFinite && !instruction.isAtomic) continue;
    forEachLane(instruction, index, [&](const Lane &lane) {
      std::optional<OriginId> origin;
      if (instruction.isAtomic) origin = originIn(write.footprint, lane.bytes);
      for (const SourceBytes &source : lane.sources) {
        if (origin.value_or(0) != 0 || source.read == SourceBytes::kComparison) continue;
        if (const auto its = originIn(instruction.reads[source.read], source.bytes)) origin = its;
      }
      if (origin) pending.inherited.emplace_back(lane.bytes, *origin);
    });
  }
}

void OverflowTrace::settle() {
  for (Pending &pending : std::exchange(pending_, {})) {
    const Footprint &written = pending.written;
    const uint8_t *memory = dataOf(written.space, written.allocation);
    const int64_t width = exponentOf(written.type) != 0 ? sizeOf(written.type) : 0;
    sortBy(pending.inherited, [](const auto &lane) { return lane.first.begin; });
    written.forEachSpan([&](ByteRange span) {
      forget(written.space, written.allocation, span);
      for (; (span.begin = findNonFinite(written.type, memory, span)) < span.end; span.begin += width) {
        if (!std::ranges::binary_search(pending.inherited, span.begin, {},
                                        [](const auto &lane) { return lane.first.begin; }))
          set(written.space, written.allocation, {span.begin, span.begin + width},
              pending.common ? *pending.common : idOfCurrent());
      }
    });
    for (const auto &[bytes, origin] : pending.inherited) {
      if (width == 0 || isNonFinite(written.type, memory + bytes.begin))
        set(written.space, written.allocation, bytes, origin);
    }
  }
}

void OverflowTrace::followRegisters(const Instruction &instruction, std::optional<OriginId> ofScalar) {
  const RegisterUse &use = *instruction.registers;
  carry(use);
  if (use.computed == nullptr || use.computed->planes != 1) return;
  const auto &result = *static_cast<const abi::VectorRegister *>(use.computed->storage);
  const Type type = current_.type = use.computed->type;
  const int64_t width = use.computed->elementBytes;
  RegisterMarks marks = marksOf(result.tag);
  for (int64_t byte = 0; byte < abi::kRegisterBytes; byte += width) {
    uint8_t mark = isNonFinite(type, result.bytes + byte) ? marks[byte] : 0;
    if (mark == 0 && isNonFinite(type, result.bytes + byte)) {
      const OriginId origin = ofScalar ? *ofScalar : idOfCurrent();
      blame(origin);
      mark = origin != 0 ? kMade : kGiven;
    }
    std::fill_n(marks.begin() + byte, width, mark);
  }
  mark(result.tag, marks);
}

void OverflowTrace::load(int64_t offset, std::span<uint8_t> marks) {
  const Footprint ub{.space = Space::UB, .type = current_.type, .allocation = current_.core};
  const int64_t width = exponentOf(ub.type) != 0 ? sizeOf(ub.type) : 1;
  for (int64_t byte = 0; byte + width <= std::ssize(marks); byte += width) {
    const std::optional<OriginId> origin = originIn(ub, {offset + byte, offset + byte + width});
    if (!origin) continue;
    blame(*origin);
    std::fill_n(marks.begin() + byte, width, *origin != 0 ? kMade : kGiven);
  }
}

void OverflowTrace::store(int64_t offset, std::span<const uint8_t> marks) {
  for (int64_t byte = 0; byte < std::ssize(marks); ++byte)
    set(Space::UB, current_.core, {offset + byte, offset + byte + 1}, marks[byte] == kMade ? cause() : 0);
}

} // namespace aicore
