// Which memory a thread's pointer is in, and its address there.
#pragma once

#include "aicore/intrinsics/abi.h"
#include "aicore/simt/threads.h"

namespace aicore::sdk {

/// The chip sorts a pointer by its bits alone. Where the windows of UB and of the stack start:
inline constexpr size_t kUbWindow = 0x80000, kStackWindow = 0x100000;

/// Whether an address that the model does not know is one of GM, such as that of an element far past an array's end.
inline bool isAboveStacks(uintptr_t bits) {
#if defined(AICORE_PROGRAM)
  // The heap lies above the stacks, and a thread's variables lie near this one.
  constexpr uintptr_t kReach = 1 << 20;
  const char here = 0;
  return bits > reinterpret_cast<uintptr_t>(&here) + kReach;
#else
  return bits == UINTPTR_MAX;
#endif
}

/// A pointer into the model's GM or UB is sorted as such, and any other as on the chip.
inline bool isInWindow(abi::AddressSpace space, const void *pointer, const abi::Site *site) {
  using enum abi::AddressSpace;
  if (const abi::AddressSpace real = abi::aicore_address_space(site, pointer); real != Other) return real == space;
  const auto bits = reinterpret_cast<uintptr_t>(pointer);
  return bits >= kUbWindow && space == (bits < kStackWindow ? Ub : isAboveStacks(bits) ? Global : Other);
}

inline size_t addressIn(abi::AddressSpace space, const void *pointer, const abi::Site *site) {
  if (!isInWindow(space, pointer, site) && pointer != nullptr) abi::aicore_require_space(site, pointer, space);
  const auto bits = reinterpret_cast<size_t>(pointer);
  if (space == abi::AddressSpace::Global) return bits;
  const size_t start = space == abi::AddressSpace::Other ? kStackWindow
                       : bits < kStackWindow             ? kUbWindow
                                                         : abi::aicore_ub_address(0);
  return bits < start ? static_cast<uint32_t>(bits - start) : bits - start;
}

inline void *pointerInto(abi::AddressSpace space, size_t address, const abi::Site *site) {
  abi::aicore_address_space(site, nullptr);
  if (space == abi::AddressSpace::Other) address += kStackWindow;
  else if (space == abi::AddressSpace::Ub) {
    const size_t inModel = address < kUbWindow ? abi::aicore_ub_address(address) : address;
    address = inModel != address ? inModel : address + kUbWindow;
  }
  return reinterpret_cast<void *>(address);
}

} // namespace aicore::sdk

namespace aicore::simt {

#define AICORE_ADDRESS_SPACE(predicate, name, space)                                                                   \
  inline unsigned predicate(sdk::AnyPointer<const void> pointer, sdk::Caller at = {}) {                                \
    return sdk::isInWindow(abi::AddressSpace::space, pointer, at(#predicate));                                         \
  }                                                                                                                    \
  inline size_t __cvta_generic_to_##name(sdk::AnyPointer<const void> pointer, sdk::Caller at = {}) {                   \
    return sdk::addressIn(abi::AddressSpace::space, pointer, at("__cvta_generic_to_" #name));                          \
  }                                                                                                                    \
  inline void *__cvta_##name##_to_generic(size_t address, sdk::Caller at = {}) {                                       \
    return sdk::pointerInto(abi::AddressSpace::space, address, at("__cvta_" #name "_to_generic"));                     \
  }
AICORE_ADDRESS_SPACE(__isGlobal, global, Global)
AICORE_ADDRESS_SPACE(__isUbuf, ubuf, Ub)
AICORE_ADDRESS_SPACE(__isLocal, local, Other)
#undef AICORE_ADDRESS_SPACE

} // namespace aicore::simt
