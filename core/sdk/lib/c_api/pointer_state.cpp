// What every call on pointers needs, and the registers that such calls set.
#include <algorithm>
#include <cstring>
#include <map>

#include "aicore/c_api/state.h"
#include "failures.h"

namespace aicore::pointers {
namespace {

using abi::AtomicChange;
using abi::Type;

/// By their code in the control register.
constexpr Type kAtomicTypes[]{Type::Other, Type::Float, Type::Half,     Type::Int16,
                              Type::Int32, Type::Int8,  Type::BFloat16, Type::Other};
constexpr int kFirstAtomicBit = 6, kLastAtomicBit = 10;

void requireForm(Site site, bool isNewer) {
  if (takesNewerForms() == isNewer) return;
  const std::string form = std::string(site->api) + " with these arguments";
  const abi::Site named{form.c_str(), site->file, site->line};
  abi::aicore_wrong_chip(&named);
}

} // namespace

int64_t Scalar::as(Type type) const {
  switch (type) {
  case Type::Half: return sdk::scalarOperand<Half>(real);
  case Type::BFloat16: return sdk::scalarOperand<BFloat16>(real);
  case Type::Float: return sdk::scalarOperand<float>(real);
  default: return isInteger ? integer : real == real ? static_cast<int64_t>(std::clamp(real, -0x1p62, 0x1p62)) : 0;
  }
}

bool takesNewerForms() { return abi::aicore_chip_has(abi::Feature::StridedCopies); }
void requireOlderForm(Site site) { requireForm(site, false); }
void requireNewerForm(Site site) { requireForm(site, true); }

CoreRegisters &registersOf(Site site) {
  static std::map<uint32_t, CoreRegisters> byCore;
  return byCore[abi::aicore_core_index(site)];
}

void setAtomicOperation(Site site, AtomicChange operation) {
  registersOf(site).atomicOperation = operation == AtomicChange::Off ? AtomicChange::Add : operation;
  if (operation == AtomicChange::Off) return abi::aicore_atomic_mode(site, operation, Type::Other);
  const Type type =
      kAtomicTypes[abi::aicore_control(site, abi::ControlAccess::Read, kFirstAtomicBit, kFirstAtomicBit + 2, 0)];
  if (type != Type::Other) abi::aicore_atomic_mode(site, operation, type);
}

void setAtomicType(Site site, Type type) { abi::aicore_atomic_mode(site, registersOf(site).atomicOperation, type); }

void setStoreAtomic(Site site, int64_t code, int64_t operation) {
  abi::aicore_require_range(site, "type", code, 0, 6, "");
  abi::aicore_require_range(site, "op", operation, 0, 0, "");
  abi::aicore_atomic_mode(site, code == 0 ? AtomicChange::Off : AtomicChange::Add, kAtomicTypes[code]);
}

void setNewerStoreAtomic(Site site, int64_t code, int64_t operation) {
  constexpr std::pair<int64_t, Type> kTypes[]{{1, Type::Int32},    {4, Type::Half},  {5, Type::Float},
                                              {7, Type::BFloat16}, {9, Type::Int16}, {10, Type::Int8}};
  constexpr int64_t kSum = 2;
  const auto *found = std::ranges::find(kTypes, code, &std::pair<int64_t, Type>::first);
  if (found == std::end(kTypes)) return abi::aicore_atomic_mode(site, AtomicChange::Off, Type::Other);
  abi::aicore_require_range(site, "op", operation, kSum, kSum, "");
  abi::aicore_atomic_mode(site, AtomicChange::Add, found->second);
}

void setControl(Site site, uint64_t wanted) {
  using enum abi::ControlAccess;
  constexpr int kIntegersSaturate = 53, kCastsWrap = 59, kCachesUb = 49, kCounterMode = 56;
  const uint64_t changed = wanted ^ static_cast<uint64_t>(abi::aicore_control(site, Read, 0, 63, 0));
  for (int bit = 0; bit < 64; ++bit) {
    if ((changed >> bit & 1) == 0) continue;
    const bool isSet = (wanted >> bit & 1) != 0, saturates = !isSet;
    if (bit == kCachesUb || bit == kCounterMode || (bit == kIntegersSaturate && !takesNewerForms()))
      refuse(site, bit == kCachesUb      ? "that changes how UB is cached"
                   : bit == kCounterMode ? "that changes the mask's mode"
                                         : "that changes how integers saturate");
    if (bit == kCastsWrap && !takesNewerForms()) abi::aicore_saturation(site, abi::Saturation::CAST, &saturates);
    else if (bit < kFirstAtomicBit || bit > kLastAtomicBit) abi::aicore_control(site, Write, bit, bit, isSet ? 1 : 0);
    else abi::aicore_control(site, Write, kFirstAtomicBit, kLastAtomicBit, wanted >> kFirstAtomicBit & 31);
  }
}

void applyLoops(Site site, abi::LoopDirection direction) {
  const abi::LoopLevel *levels = registersOf(site).loops[static_cast<int>(direction)];
  abi::aicore_loop_mode(site, direction, levels[0].count == 1 && levels[1].count == 1 ? nullptr : levels);
}

void awaitPipe(Site site, abi::Pipe pipe, int64_t id) {
  abi::aicore_event(site, abi::EventAction::Set, {pipe, abi::Pipe::S}, id);
  abi::aicore_event(site, abi::EventAction::Wait, {pipe, abi::Pipe::S}, id);
}

} // namespace aicore::pointers
