// Loads and stores at any element. The chip moves whole blocks, and keeps the odd bytes in an unaligned register.
#include <algorithm>

#include "aicore/sizes.h"
#include "units/reg/transfer.h"

namespace aicore::reg {
namespace {

void begin(const Transfer &t) {
  if (t.request.kind != abi::RegisterMoveKind::StoreSqueezed) t.requireUpdate();
  if (t.request.data.planes != 0) t.requireSameType();
  if (t.request.offset != nullptr) t.requireOneRegister("with an AddrReg");
  t.requireAlignment(t.request.pointer.elementBytes);
}

/// From this access to the next. An address register gives its own step, if that fits in a register.
int64_t stepOf(const Transfer &t) {
  const abi::AddressRegister *address = t.request.offset;
  if (address == nullptr) return t.request.count * t.request.data.elementBytes;
  return address->step != 0 && address->step < kRegisterBytes ? address->step : kRegisterBytes;
}

void loadWhole(Transfer &t) {
  t.add(0, 0, Lanes::like(t.request.data).size());
  t.load(true);
}

/// The leading `bytes` of the register that is stored.
Lanes readLeading(Transfer &t, int64_t bytes) {
  const abi::RegisterOperand &source = t.request.data;
  t.call.requireRange("the count", bytes / source.elementBytes, 0, Lanes::like(source).count);
  return t.step.read(source, bytes / source.planes, true);
}

void requireContinues(const Transfer &t, const abi::UnalignedRegister &unaligned) {
  if (unaligned.heldBytes == 0 || unaligned.next == t.start) return;
  t.call.fail(
      Code::StateLeak,
      say("{} is at byte {} of UB, but its UnalignRegForStore holds the {} bytes before byte {}", t.call.api(), t.start,
          unaligned.heldBytes, unaligned.next),
      "End each run of stores with StoreUnAlignPost at the pointer that it reached, before the next run starts.",
      {t.call.machine.sites.at(t.call.machine.sites.intern(unaligned.lastStore), "this store left them")});
}

/// Writes the bytes that are held and then the new ones, but for those of an unfinished block if it `holdsTail`.
/// A mask gives every `maskStep`th bit.
void append(Transfer &t, const Lanes &source, int64_t bytes, bool holdsTail, int64_t maskStep = 0) {
  abi::UnalignedRegister &unaligned = *t.request.unaligned;
  requireContinues(t, unaligned);
  const uint32_t id = unaligned.id != 0 ? unaligned.id : t.step.unit.unalignedStores.create();
  t.step.unit.unalignedStores.use(t.call, id);
  const abi::RegisterTag before = unaligned.tag;
  if (unaligned.tag.name != 0 || t.request.data.storage == nullptr) t.step.reads(unaligned.tag, 0, true);
  t.step.writes(unaligned.tag);

  std::array<uint8_t, kBlockBytes + 2 * kRegisterBytes> all;
  const int64_t held = unaligned.heldBytes, total = held + bytes, end = t.start + bytes;
  const auto packed = [&](const Lanes &lanes) { return maskStep != 0 ? packBits(lanes, maskStep) : lanes; };
  std::copy_n(packed(source)[0], bytes, std::copy_n(unaligned.held, held, all.begin()));
  const int64_t tail = holdsTail ? std::min(total, end & (kBlockBytes - 1)) : 0;
  t.add(-held, 0, total - tail);
  t.store(all.data(), [&](MarkStore &store) {
    std::vector<uint8_t> marks(total);
    if (held != 0) std::copy_n(store.marksOf(before).begin(), held, marks.begin());
    std::copy_n(packed(source.marksIn(store))[0], bytes, marks.begin() + held);
    RegisterMarks kept{};
    std::copy_n(marks.end() - tail, tail, kept.begin());
    store.mark(unaligned.tag, kept);
    return marks;
  });
  std::copy_n(all.begin() + (total - tail), tail, unaligned.held);
  unaligned.heldBytes = static_cast<int32_t>(tail);
  unaligned.next = static_cast<int32_t>(end);
  unaligned.id = holdsTail ? id : 0;
}

} // namespace

void loadAnywhere(Transfer &t) {
  begin(t);
  t.requireOneRegister("from any address");
  t.step.unit.unalignedLoads.create();
  loadWhole(t);
}

void storeAnywhere(Transfer &t) {
  begin(t);
  t.step.unit.unalignedStores.create();
  const int64_t bytes = t.request.count * t.request.data.elementBytes;
  const Lanes lanes = readLeading(t, bytes);
  t.add(0, 0, bytes);
  t.store(lanes);
}

// The bytes are read when they are used, so the register need only remember its block.
void primeUnaligned(Transfer &t) {
  begin(t);
  t.request.unaligned->id = t.step.unit.unalignedLoads.create();
  t.request.unaligned->next = static_cast<int32_t>(t.start);
  static constexpr Operation kPrime{.name = "LoadUnAlignPre", .traits = {InstructionKind::Register}};
  t.step.issue(kPrime, {}, Type::Other);
}

void loadUnaligned(Transfer &t) {
  begin(t);
  abi::UnalignedRegister &unaligned = *t.request.unaligned;
  // A load that starts at a block takes nothing from the register.
  const bool needsHeld = t.start % kBlockBytes != 0;
  if (unaligned.id == 0 || (needsHeld && alignDown(unaligned.next, kBlockBytes) != alignDown(t.start, kBlockBytes))) {
    t.call.report(
        needsHeld ? Severity::Error : Severity::Warning, Code::Uninitialized,
        say("{} starts at byte {} of UB, but its UnalignRegForLoad does not hold that block", t.call.api(), t.start),
        "Call LoadUnAlignPre first, and again whenever a load does not start where the last one left off.");
  }
  if (unaligned.id == 0) unaligned.id = t.step.unit.unalignedLoads.create();
  t.step.unit.unalignedLoads.use(t.call, unaligned.id);
  const int64_t skipped = t.request.offset != nullptr ? t.request.count * t.request.data.elementBytes : 0;
  if (skipped != 0) t.step.unit.skip(*t.request.offset, skipped);
  unaligned.next = static_cast<int32_t>(t.start + stepOf(t) + skipped);
  loadWhole(t);
}

void storeUnaligned(Transfer &t) {
  begin(t);
  const int64_t bytes = stepOf(t);
  append(t, readLeading(t, bytes), bytes, true);
}

void storeMaskUnaligned(Transfer &t) {
  const int64_t width = t.request.pointer.elementBytes;
  const Lanes mask = t.readWholeMask();
  const int64_t bytes = kRegisterBytes / width / 8;
  t.requireAlignment(t.request.isOfCApi ? width : bytes);
  append(t, mask, bytes, true, width);
}

void storeSqueezed(Transfer &t) {
  begin(t);
  t.requireOneRegister("through AR");
  RegisterUnit &unit = t.step.unit;
  int64_t &counted = unit.squeezedBytes(t.call);
  if (!unit.squeezed) {
    // The examples of the C API store a register with no Squeeze. The model takes it whole.
    counted += kRegisterBytes;
    t.call.report(t.request.isOfCApi ? Severity::Note : Severity::Error, Code::StateLeak,
                  say("{} has no count, and no Squeeze in STORE_REG mode before it", t.call.api()),
                  "Alternate it with Squeeze<T, GatherMaskMode::STORE_REG>, or pass a count.");
  }
  const int64_t bytes = unit.squeezed ? unit.squeezed->bytes : kRegisterBytes;
  unit.squeezed.reset();
  if (t.request.post == abi::PostLiteral::POST_MODE_UPDATE) t.start += counted - bytes;
  else counted = bytes;
  append(t, readLeading(t, bytes), bytes, true);
}

void finishUnaligned(Transfer &t) {
  begin(t);
  const int64_t end = t.request.unaligned->next;
  // The manual's examples pass the offset of the last store, or 0, where its text asks for that of the end.
  if (const abi::AddressRegister *address = t.request.offset) {
    if (address->offset == 0 || t.start + stepOf(t) == end) t.start = end;
  } else if (t.start != end) {
    t.start += t.request.count * t.request.pointer.elementBytes;
  }
  append(t, {}, 0, false);
}

void finishSqueezed(Transfer &t) {
  begin(t);
  t.start += t.step.unit.squeezedBytes(t.call);
  append(t, {}, 0, false);
}

void reportAbandoned(const Call &call, const abi::UnalignedRegister &unaligned) {
  if (unaligned.heldBytes == 0) {
    return call.report(
        Severity::Warning, Code::StateLeak,
        say("{} has no {} after it", call.api(), unaligned.isOfCApi ? "asc_storeunalign_post" : "StoreUnAlignPost"),
        "That does no harm only while the stores end at a multiple of 32 bytes.");
  }
  call.report(Severity::Error, Code::StateLeak,
              say("the last {} bytes of {} never reach UB", unaligned.heldBytes, call.api()),
              "They wait in the UnalignRegForStore. Call StoreUnAlignPost after the last store.");
}

} // namespace aicore::reg
