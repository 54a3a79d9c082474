// A thread's atomics, and its loads and stores with cache hints.
#pragma once

#include "aicore/plain_code.h"
#include "aicore/simt/collective.h"

namespace aicore::sdk {

template <typename T>
concept UnsignedWord = WordInteger<T> && std::is_unsigned_v<T>;

/// What a load or a store with a cache hint takes. Of the short vectors, those of 2 and of 4 elements.
template <typename T>
concept Loadable = Shuffleable<T> || (std::is_integral_v<T> && !std::is_same_v<T, bool> && !std::is_same_v<T, char>) ||
                   requires { typename T::aicoreLoadable; };

template <typename T>
T atomic(const abi::Site *site, abi::AtomicOperation operation, T *address, T value, T compare = {}) {
  abi::Atomic request{operation,    typeOf<typename LanesOf<T>::Lane>(), LanesOf<T>::kCount, address, toWord(compare),
                      toWord(value)};
  awaitTurn(site);
  if (abi::aicore_atomic(site, &request)) abi::aicore_pause();
  return fromWord<T>(request.bits);
}

template <typename T> T &threadAccess(const abi::Site *site, T *address, bool isWrite) {
  if (isWrite) awaitTurn(site);
  while (abi::aicore_thread_access(site, address, sizeof(T), isWrite)) abi::aicore_pause();
  return *address;
}

} // namespace aicore::sdk

namespace aicore::simt {

// The pointers may be into any memory, so an explicit template argument is taken and not needed.
#define AICORE_ATOMIC(name, operation, Concept)                                                                        \
  template <typename = void, typename P, sdk::Concept T = sdk::ValueOf<P>>                                             \
  T name(P *address, sdk::ValueOf<P> value, sdk::Caller at = {}) {                                                     \
    return sdk::atomic(at(#name), abi::AtomicOperation::operation, (T *)address, value);                               \
  }
AICORE_ATOMIC(asc_atomic_add, Add, Shuffleable)
AICORE_ATOMIC(asc_atomic_sub, Sub, Exchangeable)
AICORE_ATOMIC(asc_atomic_max, Max, Shuffleable)
AICORE_ATOMIC(asc_atomic_min, Min, Shuffleable)
AICORE_ATOMIC(asc_atomic_exch, Exchange, Exchangeable)
AICORE_ATOMIC(asc_atomic_inc, Inc, UnsignedWord)
AICORE_ATOMIC(asc_atomic_dec, Dec, UnsignedWord)
AICORE_ATOMIC(asc_atomic_and, And, WordInteger)
AICORE_ATOMIC(asc_atomic_or, Or, WordInteger)
AICORE_ATOMIC(asc_atomic_xor, Xor, WordInteger)
#undef AICORE_ATOMIC

template <typename = void, typename P, sdk::Exchangeable T = sdk::ValueOf<P>>
T asc_atomic_cas(P *address, sdk::ValueOf<P> compare, sdk::ValueOf<P> value, sdk::Caller at = {}) {
  return sdk::atomic(at("asc_atomic_cas"), abi::AtomicOperation::CompareAndSwap, (T *)address, value, compare);
}

// The threads' data cache is not modelled, so the hints differ in nothing.
template <typename = void, typename T, sdk::Loadable Value = sdk::ValueOf<T>>
Value asc_ldcg(const T *address, sdk::Caller at = {}) {
  return sdk::threadAccess(at("asc_ldcg"), sdk::unplaced(address), false);
}
template <typename = void, typename T, sdk::Loadable Value = sdk::ValueOf<T>>
Value asc_ldca(const T *address, sdk::Caller at = {}) {
  return sdk::threadAccess(at("asc_ldca"), sdk::unplaced(address), false);
}
template <typename = void, typename T, sdk::Loadable = sdk::ValueOf<T>>
void asc_stcg(T *address, sdk::ValueOf<T> value, sdk::Caller at = {}) {
  sdk::threadAccess(at("asc_stcg"), sdk::unplaced(address), true) = value;
}
template <typename = void, typename T, sdk::Loadable = sdk::ValueOf<T>>
void asc_stwt(T *address, sdk::ValueOf<T> value, sdk::Caller at = {}) {
  sdk::threadAccess(at("asc_stwt"), sdk::unplaced(address), true) = value;
}
/// A template, so that the C API's call of this name wins where both are declared.
template <typename = void> void asc_dcci_single(sdk::AnyPointer<const volatile void> address, sdk::Caller at = {}) {
  abi::aicore_require_space(at("asc_dcci_single"), address, abi::AddressSpace::Global);
}
inline void asc_dcci_entire(sdk::AnyPointer<const volatile void> address, sdk::Caller at = {}) {
  abi::aicore_require_space(at("asc_dcci_entire"), address, abi::AddressSpace::Global);
}
inline void asc_nop(sdk::Caller at = {}) {
  sdk::requireThread("asc_nop", at);
#if defined(AICORE_PROGRAM)
  constexpr uint64_t kCycles = 15;
  abi::aicore_tally.operations += kCycles;
#endif
}

} // namespace aicore::simt
