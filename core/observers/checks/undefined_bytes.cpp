#include "observers/checks/undefined_bytes.h"

#include "aicore/sizes.h"
#include "observers/checks/findings.h"

namespace aicore {

UndefinedBytes::Local &UndefinedBytes::localOf(Space space, uint32_t core) {
  if (core >= cores_.size()) cores_.resize(core + 1);
  Local &local = cores_[core][static_cast<size_t>(space)];
  if (local.marks.empty()) local.marks = ByteMarks(machine_.chip.memory(space).bytes);
  return local;
}

UndefinedBytes::Global &UndefinedBytes::globalOf(uint32_t allocation) {
  if (allocation >= gm_.size()) gm_.resize(allocation + 1);
  return gm_[allocation];
}

ByteMarks *UndefinedBytes::marksOf(MemoryId memory) {
  if (memory.space != Space::GM) {
    Local &local = localOf(memory.space, memory.allocation);
    return local.isTracked ? &local.marks : nullptr;
  }
  Global &global = globalOf(memory.allocation);
  if (global.isAllWritten || isStaticData(memory.space, memory.allocation)) return nullptr;
  if (global.marks.empty()) global.marks = ByteMarks(machine_.gm[memory.allocation].bytes);
  return &global.marks;
}

ByteRange UndefinedBytes::surplusOf(MemoryId memory, ByteRange range) const {
  return {memory.space == Space::GM ? std::max(range.begin, machine_.gm[memory.allocation].bytes) : range.end,
          range.end};
}

void UndefinedBytes::setMarks(Local &local, ByteRange range, bool marked) {
  local.marks.set(range, marked);
  if (!local.partBytes.empty() && !range.empty())
    local.partBytes.erase(local.partBytes.lower_bound(range.begin), local.partBytes.lower_bound(range.end));
}

uint8_t UndefinedBytes::undefinedBitsAt(MemoryId memory, int64_t byte) {
  if (!firstIn(memory, {byte, byte + 1})) return 0;
  if (memory.space == Space::GM) return 0xff;
  const std::map<int64_t, uint8_t> &parts = localOf(memory.space, memory.allocation).partBytes;
  const auto part = parts.find(byte);
  return part != parts.end() ? part->second : 0xff;
}

bool UndefinedBytes::any(const Footprint &footprint) {
  if (footprint.space == Space::GM && !surplusOf(footprint, footprint.extent()).empty()) return true;
  const ByteMarks *marks = marksOf(footprint);
  bool found = false;
  if (marks != nullptr) footprint.forEachSpan([&](ByteRange span) { found = found || marks->any(span); });
  return found;
}

bool UndefinedBytes::any(MemoryId memory, ByteRange range) {
  const ByteMarks *marks = marksOf(memory);
  return marks != nullptr && marks->any(range);
}

std::optional<ByteRange> UndefinedBytes::firstIn(MemoryId memory, ByteRange range) {
  if (const ByteRange surplus = surplusOf(memory, range); !surplus.empty()) return surplus;
  const ByteMarks *marks = marksOf(memory);
  if (marks == nullptr || !marks->any(range)) return std::nullopt;
  const Allocation *allocation = memory.space == Space::GM ? &machine_.gm[memory.allocation] : nullptr;
  // A host can write through the pointer itself. Whatever it or an unseen store has changed is no longer poison.
  const auto isPoison = [&](int64_t byte) {
    const int64_t unit = seesPointers_ ? 2 : 4, begin = alignDown(byte, unit);
    return std::all_of(
        allocation->data + begin, allocation->data + std::min(begin + unit, allocation->bytes),
        [&](const uint8_t &value) { return value == kPoison || !marks->has(&value - allocation->data); });
  };
  for (int64_t begin = range.begin; (begin = marks->find({begin, range.end}, true)) < range.end; ++begin) {
    if (allocation == nullptr) return ByteRange{begin, marks->find({begin, range.end}, false)};
    int64_t end = begin;
    while (end < range.end && marks->has(end) && isPoison(end)) ++end;
    if (end > begin) return ByteRange{begin, end};
  }
  return std::nullopt;
}

Undefined UndefinedBytes::causeAt(MemoryId memory, int64_t byte) {
  const std::vector<Undefined> &causes = localOf(memory.space, memory.allocation).causes;
  return byte / kBlockBytes < std::ssize(causes) ? causes[byte / kBlockBytes] : Undefined{};
}

void UndefinedBytes::define(MemoryId memory, ByteRange range) {
  if (memory.space != Space::GM) {
    Local &local = localOf(memory.space, memory.allocation);
    local.used = std::max(local.used, range.end);
    setMarks(local, range, false);
  } else if (range.begin == 0 && range.end == machine_.gm[memory.allocation].bytes) {
    globalOf(memory.allocation) = {{}, true};
  } else if (ByteMarks *marks = marksOf(memory)) {
    marks->set(range, false);
  }
}

void UndefinedBytes::undefine(MemoryId memory, ByteRange range, Undefined why, uint8_t bits) {
  Local &local = localOf(memory.space, memory.allocation);
  setMarks(local, range, true);
  for (int64_t byte = range.begin; bits != 0xff && byte < range.end; ++byte) local.partBytes[byte] = bits;
  const int64_t end = ceilDiv(range.end, kBlockBytes);
  if (end > std::ssize(local.causes)) local.causes.resize(end);
  std::fill(local.causes.begin() + range.begin / kBlockBytes, local.causes.begin() + end, why);
}

void UndefinedBytes::reallocate(const Footprint &buffer, SiteId site) {
  Local &local = localOf(buffer.space, buffer.allocation);
  const ByteMarks &marks = local.marks;
  if (!local.partBytes.empty())
    std::erase_if(local.partBytes,
                  [&](const auto &part) { return buffer.extent().overlaps({part.first, part.first + 1}); });
  for (ByteRange rest = buffer.extent(); (rest.begin = marks.find(rest, false)) < rest.end;) {
    const int64_t begin = std::exchange(rest.begin, marks.find(rest, true));
    undefine(buffer, {begin, rest.begin}, {Undefined::Cause::Reallocated, site});
  }
}

void UndefinedBytes::resetCore(uint32_t core) {
  if (core >= cores_.size()) return;
  for (Local &local : cores_[core]) {
    local.marks.set({0, std::exchange(local.used, 0)}, true);
    local.causes.clear();
    local.partBytes.clear();
    local.isTracked = true;
  }
}

} // namespace aicore
