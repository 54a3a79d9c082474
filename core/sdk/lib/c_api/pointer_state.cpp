// What every call on pointers needs, and the registers that such calls set.
#include <algorithm>
#include <new>
#include <utility>

#include "aicore/c_api/scalar.h"
#include "checks.h"

namespace aicore::pointers {
namespace {

using abi::AtomicChange;
using abi::Type;

/// By their code in the control register.
constexpr AtomicType kAtomicTypes[]{{Type::Other, 1}, {Type::Float, 4}, {Type::Half, 2},     {Type::Int16, 2},
                                    {Type::Int32, 4}, {Type::Int8, 1},  {Type::BFloat16, 2}, {Type::Other, 1}};
constexpr int kFirstAtomicBit = 6, kLastAtomicBit = 10, kCachesUb = 49;
constexpr int64_t kBlockMode = 2, kPairMode = 4;
/// That mode has counters of its own, and a core sets others than it waits for.
constexpr int64_t kPairWaits = 32, kPairSets = 64;

void requireForm(Site site, bool isNewer) {
  if (takesNewerForms() == isNewer) return;
  const std::string form = std::string(site->api) + " with these arguments";
  const abi::Site named{form.c_str(), site->file, site->line};
  abi::aicore_wrong_chip(&named);
}

/// The same in CoreRegisters::unblockedHolders.
uint8_t holderOf(abi::Pipe pipe) { return static_cast<uint8_t>(static_cast<int>(pipe) + 1); }

uint8_t &unblockedHolder(Site site, int64_t id) {
  auto &holders = registersOf(site).unblockedHolders;
  requireRange(site, "the id", id, 0, std::ssize(holders) - 1);
  return holders[id];
}

void failUnpaired(Site site, int64_t id) {
  abi::failWith(site, abi::Fault::ParameterRange, "{} does not pair with the last call on mutex {}", {site->api, id},
                "Follow each asc_lock with an asc_unlock of the same pipe, id and mode, before the next asc_lock.");
}

void wantSyncBase(Site site) {
  if (takesNewerForms() || registersOf(site).syncBase) return;
  reportMissingCall(site, "asc_set_ffts_base_addr", "Pass the kernel the address from aclrtGetHardwareSyncAddr.");
}

void setCachingOfUb(Site site, bool isOn) {
  registersOf(site).cachesUb = isOn;
  if (!isOn) return;
  abi::failWith(site, abi::Fault::ParameterRange, "{} turns on the caching of UB, which the checks do not follow",
                {site->api}, "Call asc_ub_dcci_single before scalar code reads what another unit has written.",
                abi::Outcome::Note);
}

} // namespace

int64_t Scalar::as(Type type) const {
  if (type == realType) return bits;
  switch (type) {
  case Type::Half: return sdk::scalarOperand<Half>(real);
  case Type::BFloat16: return sdk::scalarOperand<BFloat16>(real);
  case Type::Float: return sdk::scalarOperand<float>(real);
  default: return isInteger ? bits : real == real ? static_cast<int64_t>(std::clamp(real, -0x1p62, 0x1p62)) : 0;
  }
}

bool takesNewerForms() { return abi::aicore_chip_has(abi::Feature::StridedCopies); }
void requireOlderForm(Site site) { requireForm(site, false); }
void requireNewerForm(Site site) { requireForm(site, true); }

CoreRegisters &registersOf(Site site) {
  static_assert(std::is_trivially_destructible_v<CoreRegisters> && alignof(CoreRegisters) <= 8);
  void *room = nullptr;
  const bool isNew = abi::aicore_core_room(site, sizeof(CoreRegisters), &room);
  return isNew ? *new (room) CoreRegisters : *static_cast<CoreRegisters *>(room);
}

AtomicType atomicTypeOf(Site site) {
  return kAtomicTypes[abi::aicore_control(site, abi::ControlAccess::ReadAtomicMode, kFirstAtomicBit,
                                          kFirstAtomicBit + 2, 0)];
}

void setAtomicOperation(Site site, AtomicChange operation) {
  registersOf(site).atomicOperation = operation == AtomicChange::Off ? AtomicChange::Add : operation;
  if (operation == AtomicChange::Off) return abi::aicore_atomic_mode(site, operation, Type::Other);
  const Type type = atomicTypeOf(site).type;
  if (type != Type::Other) abi::aicore_atomic_mode(site, operation, type);
}

void setAtomicType(Site site, Type type) { abi::aicore_atomic_mode(site, registersOf(site).atomicOperation, type); }

void setStoreAtomic(Site site, int64_t code, int64_t operation) {
  requireRange(site, "type", code, 0, 6);
  requireRange(site, "op", operation, 0, 0);
  abi::aicore_atomic_mode(site, code == 0 ? AtomicChange::Off : AtomicChange::Add, kAtomicTypes[code].type);
}

void setNewerStoreAtomic(Site site, int64_t code, int64_t operation) {
  constexpr std::pair<int64_t, Type> kTypes[]{{1, Type::Int32},    {4, Type::Half},  {5, Type::Float},
                                              {7, Type::BFloat16}, {9, Type::Int16}, {10, Type::Int8}};
  constexpr int64_t kSum = 2;
  const auto *found = std::ranges::find(kTypes, code, &std::pair<int64_t, Type>::first);
  if (found == std::end(kTypes)) {
    if (code != 0) warnOfValue(site, "type", code, "0, 1, 4, 5, 7, 9 or 10");
    return abi::aicore_atomic_mode(site, AtomicChange::Off, Type::Other);
  }
  requireRange(site, "op", operation, kSum, kSum);
  abi::aicore_atomic_mode(site, AtomicChange::Add, found->second);
}

uint64_t readControl(Site site) {
  return static_cast<uint64_t>(abi::aicore_control(site, abi::ControlAccess::Read, 0, 63, 0)) |
         static_cast<uint64_t>(registersOf(site).cachesUb) << kCachesUb;
}

void setControl(Site site, uint64_t wanted) {
  using enum abi::ControlAccess;
  constexpr int kCounterMode = 56, kListedBits[]{48, 53, kCounterMode, 59, 60};
  const uint64_t changed = wanted ^ readControl(site);
  for (int bit = 0; bit < 64; ++bit) {
    if ((changed >> bit & 1) == 0) continue;
    const int64_t value = static_cast<int64_t>(wanted >> bit & 1);
    if (bit == kCachesUb) {
      setCachingOfUb(site, value != 0);
      continue;
    }
    if (bit == kCounterMode)
      abi::aicore_mask(site, value != 0 ? abi::MaskChange::CounterMode : abi::MaskChange::NormalMode, 0, 0, 0);
    else if (bit < kFirstAtomicBit || bit > kLastAtomicBit) abi::aicore_control(site, WriteForCApi, bit, bit, value);
    else abi::aicore_control(site, WriteForCApi, kFirstAtomicBit, kLastAtomicBit, wanted >> kFirstAtomicBit & 31);
    if (std::ranges::count(kListedBits, bit) == 0) {
      abi::failWith(site, abi::Fault::ParameterRange, "{} changes bit {}, which its page does not list",
                    {site->api, bit}, "Start from the value of asc_get_ctrl, and change only the bits that you need.",
                    abi::Outcome::Warning);
    }
  }
}

void awaitMemory(Site site, mem_dsb_t memory) {
  abi::aicore_cache(site, abi::CacheAction::DataBarrier, nullptr, memory <= DSB_DDR ? 1 : 0);
  if (memory > DSB_UB) warnOfValue(site, "arg", memory, "DSB_ALL, DSB_DDR or DSB_UB");
  if (memory == DSB_ALL) registersOf(site).isAfterBarrier = true;
}

void flushUb(Site site) {
  useCache(site, abi::CacheAction::FlushUb);
  if (!registersOf(site).cachesUb) reportMissingCall(site, "asc_set_ctrl", "Set bit 49, or UB is not cached.");
}

void discardCache(Site site) {
  abi::aicore_discard_cache(site);
  if (!std::exchange(registersOf(site).isAfterBarrier, false))
    reportMissingCall(site, "asc_sync_data_barrier", "Pass it DSB_ALL.");
}

void applyLoops(Site site, abi::LoopDirection direction) {
  abi::LoopLevel levels[2];
  std::ranges::copy(registersOf(site).loops[static_cast<int>(direction)], levels);
  if (direction == abi::LoopDirection::OUT_TO_L1) {
    // Only these pages include the top of each range. No copy that uses it fits L1, nor does one that uses a little
    // less.
    const auto fit = [&](const char *name, int64_t &value, int64_t top, int64_t step) {
      requireRange(site, name, value, 0, top);
      if (value == top) value -= step;
    };
    for (abi::LoopLevel &level : levels) {
      fit("loop_size", level.count, 1 << 21, 1);
      fit("src_stride", level.srcStride, int64_t{1} << 40, 1);
      fit("dst_stride", level.dstStride, 1 << 21, kBlockBytes);
    }
  }
  abi::aicore_loop_mode(site, direction, levels);
  // That has checked the strides, but loops of one turn are no loop mode.
  if (levels[0].count == 1 && levels[1].count == 1) abi::aicore_loop_mode(site, direction, nullptr);
}

void awaitPipe(Site site, abi::Pipe pipe, int64_t id) {
  abi::aicore_event(site, abi::EventAction::Set, {pipe, abi::Pipe::S}, id);
  abi::aicore_event(site, abi::EventAction::Wait, {pipe, abi::Pipe::S}, id);
}

void lock(Site site, abi::Pipe pipe, int64_t id, ascMutexExecuteMode mode) {
  uint8_t &holder = unblockedHolder(site, id);
  if (holder != 0) failUnpaired(site, id);
  if (mode == ASC_LOCK_BLOCK) abi::aicore_mutex(site, abi::MutexAction::LockAnyId, pipe, id);
  else if (abi::aicore_mark_mutex(site, static_cast<uint8_t>(id), true)) failUnpaired(site, id);
  else holder = holderOf(pipe);
}

// A pair that does not block waits for the earlier holders at its end, and not at its start.
void unlock(Site site, abi::Pipe pipe, int64_t id, ascMutexExecuteMode mode) {
  if (std::exchange(unblockedHolder(site, id), 0) != (mode == ASC_LOCK_BLOCK ? 0 : holderOf(pipe)))
    failUnpaired(site, id);
  if (mode != ASC_LOCK_BLOCK) {
    abi::aicore_mark_mutex(site, static_cast<uint8_t>(id), false);
    abi::aicore_mutex(site, abi::MutexAction::LockAnyId, pipe, id);
  }
  abi::aicore_mutex(site, abi::MutexAction::Unlock, pipe, id);
}

void resetRegisters(Site site) {
  abi::aicore_reset_state(site);
  CoreRegisters &registers = registersOf(site);
  registers = {.syncBase = registers.syncBase, .loads = registers.loads};
}

void storeSyncBase(Site site, uint64_t address) { registersOf(site).syncBase = address; }

int64_t syncBaseOf(Site site) { return static_cast<int64_t>(registersOf(site).syncBase.value_or(0)); }

void setSyncBase(Site site, uint64_t address) {
  requireRange(site, "config", static_cast<int64_t>(address), 0, (int64_t{1} << 48) - 1);
  storeSyncBase(site, address);
}

void arrive(Site site, int64_t mode, abi::Pipe pipe, int64_t flag) {
  if (mode == kBlockMode) wantSyncBase(site);
  if (mode == kPairMode) abi::aicore_use_flag(site, kPairSets + (flag & 31), pipe);
  abi::aicore_cross_core_set(site, {mode, pipe, flag, true});
}

bool beginWait(Site site, int64_t mode, abi::Pipe pipe, int64_t flag) {
  if (mode == kBlockMode) wantSyncBase(site);
  abi::aicore_use_flag(site, mode == kPairMode ? kPairWaits + (flag & 31) : flag & 15, pipe);
  return abi::aicore_cross_core_wait(site, {mode, pipe, flag, true});
}

} // namespace aicore::pointers
