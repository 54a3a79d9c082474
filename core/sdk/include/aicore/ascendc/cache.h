// The scalar unit's caches, and its accesses to GM that go around them.
#pragma once

#include "aicore/ascendc/tensor.h"
#include "aicore/simt/collective.h"
#include "aicore/sync_abi.h"

namespace aicore::sdk {

template <typename T>
T scalarAtomic(const abi::Site *site, abi::AtomicOperation operation, T *address, T value, T compare = {},
               bool isOfCApi = false) {
  abi::Atomic request{operation, typeOf<T>(), 1, address, toWord(compare), toWord(value), isOfCApi};
  awaitTurn(site);
  if (abi::aicore_scalar_atomic(site, &request)) abi::aicore_pause();
  return fromWord<T>(request.bits);
}

template <typename T> T uncachedAccess(const abi::Site *site, T *address, bool isWrite, T value = {}) {
  uint64_t bits = toWord(value);
  if (isWrite) awaitTurn(site);
  if (abi::aicore_uncached_access(site, typeOf<T>(), address, isWrite, &bits)) abi::aicore_pause();
  return fromWord<T>(bits);
}

inline void useCacheTarget(bool isAtomic, Caller at) {
  useName(isAtomic ? "DataCacheCleanAndInvalid(CACHELINE_ATOMIC)" : "DataCacheCleanAndInvalid(dcciDst)", at);
}

} // namespace aicore::sdk

namespace AscendC {

enum class CacheLine : uint8_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint8_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };

template <typename T, CacheLine lines> void DataCacheCleanAndInvalid(const GlobalTensor<T> &dst, sdk::Caller at = {}) {
  using enum abi::CacheAction;
  abi::aicore_cache(at("DataCacheCleanAndInvalid"), lines == CacheLine::SINGLE_CACHE_LINE ? FlushLine : FlushAll,
                    &dst.view, 0);
}

template <typename T, CacheLine lines, DcciDst memory>
void DataCacheCleanAndInvalid(const GlobalTensor<T> &dst, sdk::Caller at = {}) {
  sdk::useCacheTarget(memory == DcciDst::CACHELINE_ATOMIC, at);
  if constexpr (memory != DcciDst::CACHELINE_UB) DataCacheCleanAndInvalid<T, lines>(dst, at);
  else abi::aicore_cache(at("DataCacheCleanAndInvalid"), abi::CacheAction::FlushUb, &dst.view, 0);
}

template <typename T, CacheLine lines, DcciDst memory>
void DataCacheCleanAndInvalid(const LocalTensor<T> &dst, sdk::Caller at = {}) {
  sdk::useCacheTarget(memory == DcciDst::CACHELINE_ATOMIC, at);
  constexpr bool kFlushesGm = lines == CacheLine::ENTIRE_DATA_CACHE && memory != DcciDst::CACHELINE_UB;
  abi::aicore_cache(at("DataCacheCleanAndInvalid"), kFlushesGm ? abi::CacheAction::FlushAll : abi::CacheAction::FlushUb,
                    &dst.view, 0);
}

template <typename T> void DataCachePreload(const GlobalTensor<uint64_t> &src, T cacheOffset, sdk::Caller at = {}) {
  if constexpr (sdk::typeOf<T>() != abi::Type::Int16 && sdk::typeOf<T>() != abi::Type::Int64)
    abi::failWith(at("DataCachePreload"), abi::Fault::WrongType,
                  "cacheOffset of DataCachePreload must be an int16_t or an int64_t", {}, "", abi::Outcome::Warning);
  abi::aicore_cache(at("DataCachePreload"), abi::CacheAction::Preload, &src.view, cacheOffset);
}

inline void ICachePreLoad(int64_t preFetchLen, sdk::Caller at = {}) {
  abi::aicore_cache(at("ICachePreLoad"), abi::CacheAction::PreloadCode, nullptr, preFetchLen);
}

/// A preload takes no time in the model, so it has always finished.
inline int64_t GetICachePreloadStatus(sdk::Caller at = {}) {
  abi::aicore_cache(at("GetICachePreloadStatus"), abi::CacheAction::PreloadCode, nullptr, 0);
  return 0;
}

template <MemDsbT memory> void DataSyncBarrier(sdk::Caller at = {}) {
  abi::aicore_cache(at("DataSyncBarrier"), abi::CacheAction::DataBarrier, nullptr,
                    memory == MemDsbT::ALL || memory == MemDsbT::DDR);
}

template <typename T> T ReadGmByPassDCache(const __gm__ T *addr, sdk::Caller at = {}) {
  return sdk::uncachedAccess(at("ReadGmByPassDCache"), (T *)addr, false);
}

template <typename T> void WriteGmByPassDCache(__gm__ T *addr, T value, sdk::Caller at = {}) {
  sdk::uncachedAccess(at("WriteGmByPassDCache"), sdk::unplaced(addr), true, value);
}

#define AICORE_SCALAR_ATOMIC(name, operation)                                                                          \
  template <typename T> T name(__gm__ T *address, T value, sdk::Caller at = {}) {                                      \
    return sdk::scalarAtomic(at(#name), abi::AtomicOperation::operation, sdk::unplaced(address), value);               \
  }
AICORE_SCALAR_ATOMIC(AtomicAdd, Add)
AICORE_SCALAR_ATOMIC(AtomicMax, Max)
AICORE_SCALAR_ATOMIC(AtomicMin, Min)
AICORE_SCALAR_ATOMIC(AtomicExch, Exchange)
#undef AICORE_SCALAR_ATOMIC

template <typename T> T AtomicCas(__gm__ T *address, T compare, T value, sdk::Caller at = {}) {
  return sdk::scalarAtomic(at("AtomicCas"), abi::AtomicOperation::CompareAndSwap, sdk::unplaced(address), value,
                           compare);
}

} // namespace AscendC

// The compiler's own forms, which number their constants as the enumerations above do.
enum cache_line_t : uint8_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t : uint8_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum mem_dsb_t : uint8_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };

inline void dcci(aicore::sdk::AnyPointer<const volatile void> address, uint64_t lines, uint64_t memory = CACHELINE_OUT,
                 aicore::sdk::Caller at = {}) {
  using enum aicore::abi::CacheAction;
  const aicore::abi::Tensor line{.origin = static_cast<uint8_t *>(const_cast<void *>(address.pointer)),
                                 .position = aicore::abi::Position::GM};
  aicore::abi::aicore_cache(at("dcci"),
                            memory == CACHELINE_UB       ? FlushUb
                            : lines == SINGLE_CACHE_LINE ? FlushLine
                                                         : FlushAll,
                            &line, 0);
}

inline void dsb(mem_dsb_t memory, aicore::sdk::Caller at = {}) {
  aicore::abi::aicore_cache(at("dsb"), aicore::abi::CacheAction::DataBarrier, nullptr, memory <= DSB_DDR);
}
