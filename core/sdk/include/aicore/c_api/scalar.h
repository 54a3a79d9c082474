// The C API's scalar unit: bits, conversions, atomics and caches.
#pragma once

#include "aicore/c_api/state.h"
#include "aicore/simt/memory.h"

#define AICORE_OF_BITS(name, ...) (aicore::pointers::requireOffered(at(#name)), __VA_ARGS__)
inline int64_t asc_popc(uint64_t value, AICORE_AT) { return AICORE_OF_BITS(asc_popc, std::popcount(value)); }
inline int64_t asc_zero_bits_cnt(uint64_t value, AICORE_AT) {
  return AICORE_OF_BITS(asc_zero_bits_cnt, std::popcount(~value));
}
inline int64_t asc_clz(uint64_t value, AICORE_AT) { return AICORE_OF_BITS(asc_clz, std::countl_zero(value)); }
inline int64_t asc_ffs(uint64_t value, AICORE_AT) {
  return AICORE_OF_BITS(asc_ffs, value != 0 ? std::countr_zero(value) : -1);
}
inline int64_t asc_ffz(uint64_t value, AICORE_AT) {
  return AICORE_OF_BITS(asc_ffz, ~value != 0 ? std::countr_one(value) : -1);
}
inline int64_t asc_sflbits(int64_t value, AICORE_AT) {
  const auto differing = static_cast<uint64_t>(value < 0 ? ~value : value);
  return AICORE_OF_BITS(asc_sflbits, differing != 0 ? std::countl_zero(differing) - 1 : -1);
}
inline uint64_t asc_set_nthbit(uint64_t bits, int64_t index, AICORE_AT) {
  return AICORE_OF_BITS(asc_set_nthbit, aicore::intrinsics::sbitset1(bits, index));
}
inline uint64_t asc_clear_nthbit(uint64_t bits, int64_t index, AICORE_AT) {
  return AICORE_OF_BITS(asc_clear_nthbit, aicore::intrinsics::sbitset0(bits, index));
}
#undef AICORE_OF_BITS

#define AICORE_TO_INT32(name, mode)                                                                                    \
  inline int32_t name(float value, AICORE_AT) {                                                                        \
    aicore::pointers::requireNewerForm(at(#name));                                                                     \
    return AICORE_ABI_CALL(cast_scalar, name, value, aicore::abi::Type::Int32, aicore::abi::RoundMode::mode);          \
  }
AICORE_TO_INT32(asc_float2int32_rn, CAST_RINT)
AICORE_TO_INT32(asc_float2int32_rna, CAST_ROUND)
AICORE_TO_INT32(asc_float2int32_rd, CAST_FLOOR)
AICORE_TO_INT32(asc_float2int32_ru, CAST_CEIL)
#undef AICORE_TO_INT32

namespace aicore::pointers {

/// Threads have atomics of the same names.
template <typename T> T atomic(Site site, abi::AtomicOperation operation, T *address, T value, T compare = {}) {
  return sdk::isInThread(abi::ThreadKind::None) ? sdk::scalarAtomic(site, operation, address, value, compare, true)
                                                : sdk::atomic(site, operation, address, value, compare);
}

inline void useCache(Site site, abi::CacheAction action, const volatile void *address = nullptr, int64_t amount = 0) {
  const abi::Tensor line{.origin = static_cast<uint8_t *>(const_cast<void *>(address)), .position = abi::Position::GM};
  abi::aicore_cache(site, action, &line, amount);
}

void flushUb(Site site);
void discardCache(Site site);

} // namespace aicore::pointers

// These are not templates, so that they win over the threads' where a program sees both.
#define AICORE_ATOMIC(name, operation, T)                                                                              \
  inline T asc_atomic_##name(__gm__ T *address, T value, AICORE_AT) {                                                  \
    return aicore::pointers::atomic(at("asc_atomic_" #name), aicore::abi::AtomicOperation::operation, (T *)address,    \
                                    value);                                                                            \
  }
#define AICORE_NUMBER_ATOMICS(T)                                                                                       \
  AICORE_ATOMIC(add, Add, T)                                                                                           \
  AICORE_ATOMIC(sub, Sub, T)                                                                                           \
  AICORE_ATOMIC(max, Max, T)                                                                                           \
  AICORE_ATOMIC(min, Min, T)                                                                                           \
  AICORE_ATOMIC(exch, Exchange, T)                                                                                     \
  inline T asc_atomic_cas(__gm__ T *address, T compare, T value, AICORE_AT) {                                          \
    return aicore::pointers::atomic(at("asc_atomic_cas"), aicore::abi::AtomicOperation::CompareAndSwap, (T *)address,  \
                                    value, compare);                                                                   \
  }
#define AICORE_INTEGER_ATOMICS(T)                                                                                      \
  AICORE_NUMBER_ATOMICS(T) AICORE_ATOMIC(and, And, T) AICORE_ATOMIC(or, Or, T) AICORE_ATOMIC(xor, Xor, T)
#define AICORE_UNSIGNED_ATOMICS(T) AICORE_INTEGER_ATOMICS(T) AICORE_ATOMIC(inc, Inc, T) AICORE_ATOMIC(dec, Dec, T)
AICORE_NUMBER_ATOMICS(float)
AICORE_INTEGER_ATOMICS(int32_t)
AICORE_INTEGER_ATOMICS(int64_t)
AICORE_UNSIGNED_ATOMICS(uint32_t)
AICORE_UNSIGNED_ATOMICS(uint64_t)
#undef AICORE_ATOMIC
#undef AICORE_NUMBER_ATOMICS
#undef AICORE_INTEGER_ATOMICS
#undef AICORE_UNSIGNED_ATOMICS

template <typename T> void asc_store_dev(__gm__ T *address, std::type_identity_t<T> value, AICORE_AT) {
  using namespace aicore::pointers;
  requireType(at("asc_store_dev"), aicore::sdk::typeOf<T>(), kIntegers | kLongs);
  aicore::sdk::uncachedAccess(at("asc_store_dev"), (T *)address, true, value);
}

#define AICORE_CACHE(name, action, ...)                                                                                \
  aicore::pointers::useCache(at(#name), aicore::abi::CacheAction::action __VA_OPT__(, ) __VA_ARGS__)

inline void asc_dcci_single(aicore::sdk::AnyPointer<const volatile void> address, AICORE_AT) {
  if (aicore::sdk::isInThread(aicore::abi::ThreadKind::None)) AICORE_CACHE(asc_dcci_single, FlushLine, address);
  else aicore::simt::asc_dcci_single(address, at);
}
inline void asc_ub_dcci_single(__ubuf__ void * /*address*/, AICORE_AT) {
  aicore::pointers::flushUb(at("asc_ub_dcci_single"));
}
inline void asc_dcci_entire_ub(AICORE_AT) {
  const auto site = at("asc_dcci_entire_ub");
  if (aicore::pointers::takesNewerForms()) aicore::pointers::requireOffered(site);
  else aicore::pointers::flushUb(site);
}
inline void asc_dci(AICORE_AT) { aicore::pointers::discardCache(at("asc_dci")); }
inline void asc_dcci_entire_all(AICORE_AT) { AICORE_CACHE(asc_dcci_entire_all, FlushAll); }
inline void asc_dcci_entire_out(AICORE_AT) { AICORE_CACHE(asc_dcci_entire_out, FlushAll); }
inline void asc_dcci_entire_atomic(AICORE_AT) { AICORE_CACHE(asc_dcci_entire_atomic, FlushAll); }
inline void asc_datacache_preload(__gm__ uint64_t *address, int64_t offset, AICORE_AT) {
  AICORE_CACHE(asc_datacache_preload, Preload, (void *)address, offset);
}
/// Its page gives the length no unit and no limit, and its example passes more than the twin takes.
inline void asc_icache_preload(const void * /*address*/, int64_t length, AICORE_AT) {
  AICORE_CACHE(asc_icache_preload, PreloadCode, nullptr, std::min<int64_t>(length, 0));
}
/// A preload takes no time in the model, so it has always finished.
inline int64_t asc_get_icache_preload_status(AICORE_AT) {
  AICORE_CACHE(asc_get_icache_preload_status, PreloadCode);
  return 0;
}

#undef AICORE_CACHE
