// Loads and stores whose blocks or elements each have their own address.
#include <algorithm>

#include "aicore/sizes.h"
#include "units/reg/transfer.h"

namespace aicore::reg {
namespace {

using namespace types;

void beginBlocks(Transfer &t) {
  t.requireSameType();
  t.requireOneRegister("with a block stride");
  if (t.request.data.elementBytes > 4 && !t.request.isOfCApi)
    t.step.failType("with a block stride takes elements of up to 32 bits");
  t.requireAlignment(kBlockBytes);
  if (t.request.post == abi::PostLiteral::POST_MODE_NORMAL) t.start += t.request.repeatStride * kBlockBytes;
}

bool hasActiveLane(const Transfer &t, const Predicate &mask, int64_t block) {
  const int64_t lanes = kBlockBytes / t.request.data.elementBytes;
  bool hasOne = false;
  for (int64_t lane = block * lanes; lane < (block + 1) * lanes; ++lane) hasOne |= mask[lane];
  return hasOne;
}

/// Those of one block of the register, which lies at `offset`.
void addActiveLanes(Transfer &t, const Predicate &mask, int64_t block, int64_t offset) {
  const int64_t width = t.request.data.elementBytes;
  for (int64_t at = block * kBlockBytes; at < (block + 1) * kBlockBytes; at += width) {
    if (mask[at / width]) t.add(offset + at % kBlockBytes, at, width);
  }
}

/// Calls `visit(lane, offset)` for each of `count` lanes that is on, with its index in bytes.
template <typename Visitor> void forEachIndex(Transfer &t, const Predicate &mask, int64_t count, Visitor visit) {
  t.call.requireValues();
  const int64_t width = t.request.pointer.elementBytes;
  t.call.requireType(t.request.pointer.type, integers | f16 | bf16 | f32);
  t.requireAlignment(kBlockBytes);
  const int64_t laneBytes = t.request.data.elementBytes;
  const TypeSet wanted = laneBytes <= 2 ? u16 : laneBytes == 4 ? u32 : u32 | u64;
  const int64_t indexCount = Lanes::like(t.request.second).count;
  if (!wanted.contains(t.request.second.type)) {
    t.step.failType(say("of {} takes indices of {}, not {}", nameOf(t.request.pointer.type), wanted.describe(),
                        nameOf(t.request.second.type)));
  }
  if (indexCount < count)
    t.step.failType(say("has {} lanes but only {} indices", count, indexCount),
                    "Use RegTraitNumTwo for the indices too.");
  const Lanes indices = t.step.read(t.request.second, mask.extent() * count / indexCount);
  for (int64_t lane = 0; lane < count; ++lane) {
    // An index beyond 32 bits is out of bounds whatever it is, and must not overflow.
    if (mask[lane]) visit(lane, static_cast<int64_t>(std::min<uint64_t>(indices.bits(lane), UINT32_MAX)) * width);
  }
}

} // namespace

void loadBlocks(Transfer &t) {
  beginBlocks(t);
  const Predicate mask = t.step.govern(t.request.mask, kRegisterBytes / t.request.data.elementBytes);
  const bool goesByLane = t.request.isOfCApi;
  for (int64_t block = 0; block < kBlocksPerRepeat; ++block) {
    const int64_t offset = block * t.request.count * kBlockBytes;
    if (goesByLane) addActiveLanes(t, mask, block, offset);
    else if (hasActiveLane(t, mask, block)) t.add(offset, block * kBlockBytes, kBlockBytes);
  }
  t.load(false);
}

void storeBlocks(Transfer &t) {
  beginBlocks(t);
  const Predicate mask = t.step.govern(t.request.mask, kRegisterBytes / t.request.data.elementBytes);
  const Lanes lanes = t.step.read(t.request.data, mask.extent(), true);
  for (int64_t block = 0; block < kBlocksPerRepeat; ++block)
    addActiveLanes(t, mask, block, block * t.request.count * kBlockBytes);
  t.store(lanes);
}

void gatherElements(Transfer &t) {
  const abi::RegisterOperand &dst = t.request.data;
  const abi::UbPointer &source = t.request.pointer;
  if (source.elementBytes != 1 && t.request.distribution == 0) t.requireSameType();
  if (source.elementBytes == 1 && dst.type != (source.type == Type::Int8 ? Type::Int16 : Type::UInt16))
    t.step.failType("puts int8_t into a register of int16_t, and uint8_t into one of uint16_t");
  const int64_t count = Lanes::like(dst).count;
  forEachIndex(t, t.step.govern(t.request.mask, count), count,
               [&](int64_t lane, int64_t offset) { t.add(offset, lane * dst.elementBytes, source.elementBytes); });
  t.load(false);
}

void gatherBlocks(Transfer &t) {
  t.call.requireValues();
  t.requireSameType();
  t.requireOneRegister("of blocks");
  t.requireAlignment(kBlockBytes);
  if (t.request.second.type != Type::UInt32) t.step.failType("takes indices of uint32_t");
  // The C API's mask picks lanes of the result, and its twin's picks indices.
  const bool goesByLane = t.request.isOfCApi;
  const Predicate mask = t.step.govern(t.request.mask, kRegisterBytes / (goesByLane ? t.request.data.elementBytes : 4));
  const int64_t indicesUsed = ceilDiv(mask.extent(), kBlockBytes);
  const Lanes offsets =
      t.step.read(t.request.second, goesByLane ? 4 * indicesUsed : std::min(mask.extent(), kBlocksPerRepeat * 4));
  // The C API clears what is off, and its twin does not update it.
  int64_t keptExtent = 0;
  for (int64_t block = 0; block < kBlocksPerRepeat; ++block) {
    if (!(goesByLane ? hasActiveLane(t, mask, block) : mask[block])) {
      if (!goesByLane) keptExtent = (block + 1) * kBlockBytes;
      continue;
    }
    const auto offset = static_cast<int64_t>(offsets.bits(block));
    if (offset % kBlockBytes != 0) {
      t.call.fail(Code::Misaligned,
                  say("index {} of {} is {}, which is not a multiple of 32", block, t.call.api(), offset),
                  "These indices count bytes.");
    }
    if (goesByLane) addActiveLanes(t, mask, block, offset);
    else t.add(offset, block * kBlockBytes, kBlockBytes);
  }
  if (keptExtent == 0) return t.load(false);
  const Lanes old = t.step.read(t.request.data, keptExtent);
  t.load(false, nullptr, &old);
}

void scatterElements(Transfer &t) {
  t.requireSameType();
  // Of bytes, only those in even lanes are stored.
  const int64_t width = t.request.data.elementBytes, spacing = width == 1 ? 2 : 1;
  const int64_t count = Lanes::like(t.request.data).count / spacing;
  const Predicate mask = t.step.govern(t.request.mask, count);
  const Lanes lanes = t.step.read(t.request.data, mask.extent(), true);
  std::vector<std::pair<int64_t, int64_t>> targets;
  forEachIndex(t, mask, count, [&](int64_t lane, int64_t offset) {
    t.add(offset, lane * spacing * width, width);
    targets.emplace_back(offset, lane * spacing);
  });
  std::ranges::sort(targets);
  const auto repeat = std::ranges::adjacent_find(targets, {}, &std::pair<int64_t, int64_t>::first);
  const auto clash = std::adjacent_find(repeat, targets.end(), [&](const auto &first, const auto &second) {
    return first.first == second.first && lanes.bits(first.second) != lanes.bits(second.second);
  });
  if (clash != targets.end()) {
    t.call.report(Severity::Error, Code::OperandOverlap,
                  say("lanes {} and {} of {} store different values to element {}", clash[0].second, clash[1].second,
                      t.call.api(), clash->first / width),
                  "The chip keeps either one. Make the indices unique, or mask the repeats off.");
  } else if (repeat != targets.end()) {
    t.call.report(Severity::Warning, Code::OperandOverlap,
                  say("lanes {} and {} of {} have the same index", repeat[0].second, repeat[1].second, t.call.api()),
                  "The chip keeps either one. Make the indices unique, or mask the repeats off.");
  }
  t.store(lanes);
}

} // namespace aicore::reg
