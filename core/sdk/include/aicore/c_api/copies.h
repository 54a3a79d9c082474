// The C API's copies to and from UB. The 910b counts gaps between bursts; the 950 counts bytes from start to start.
#pragma once

#include "aicore/c_api/state.h"

enum class asc_load_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM,
  NORMAL_LAST_VICTIM,
  NORMAL_PERSISTENT,
  NOTALLOC_KEEP = 4,
  NOTALLOC_CLEAN,
  NOTALLOC_DROP
};
enum class asc_store_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM,
  NORMAL_LAST_VICTIM,
  NORMAL_PERSISTENT,
  NOTALLOC_CLEAN = 4
};

namespace aicore::pointers {

/// One of the enumerations above, or its number.
struct CacheMode {
  int64_t number;
  bool bypassesL2;
  template <typename T>
    requires std::is_integral_v<T> || std::is_enum_v<T>
  CacheMode(T mode) : number(static_cast<int64_t>(mode)), bypassesL2(number >= 4) {}
};

/// For a function whose page names the enumeration.
template <typename Modes> struct CacheModeOf : CacheMode {
  template <typename T>
    requires std::is_same_v<T, Modes> || std::is_convertible_v<T, uint8_t>
  CacheModeOf(T mode) : CacheMode(mode) {}
};
using LoadCacheMode = CacheModeOf<asc_load_l2_cache_mode>;
using StoreCacheMode = CacheModeOf<asc_store_l2_cache_mode>;

template <typename T> uint64_t bitsOf(T value) { return static_cast<uint64_t>(sdk::scalarOperand<T>(value)); }
template <typename T> uint64_t paddingOf(Site site, T value) {
  requireType(site, sdk::typeOf<T>(), kNumbers);
  return bitsOf(value);
}

/// `bytes` should be a multiple of 32. Where it is not, the 950 copies them all, and the 910b whole blocks.
void copyBlocks(Site site, MoveRequest request, int64_t bytes);
/// The 950's pages ask for that multiple here too, though every chip copies all the bytes.
void copyBytes(Site site, MoveRequest request, int64_t bytes);
void copyBursts(Site site, MoveRequest request, const abi::Bursts &bursts);
/// For a parameter that a page of the 910b counts in blocks, although the instruction behind it does not.
void warnOfUnit(Site site, const char *parameter, int64_t unitBytes);
/// Holds the pointers to the types of their pages.
MoveRequest unalignedCopy(Site site, Pointer dst, Memory to, Pointer src, Memory from, CacheMode cache = 0);
void copyDimensions(Site site, Pointer dst, Pointer src, const int64_t (&sizes)[5], int64_t left, int64_t right,
                    bool padsWithConstant, CacheMode cache);
void setDimension(Site site, int index, int64_t dstStride, int64_t srcStride);

} // namespace aicore::pointers

#define AICORE_UNALIGNED(site, to, from, ...)                                                                          \
  aicore::pointers::unalignedCopy(site, dst, aicore::pointers::Memory::to, src,                                        \
                                  aicore::pointers::Memory::from __VA_OPT__(, ) __VA_ARGS__)

AICORE_AND_SYNC(asc_copy_gm2ub, (AICORE_ENDS, int64_t bytes),
                aicore::pointers::copyBlocks(site, AICORE_MOVE_BETWEEN(UB, GM), bytes))
AICORE_AND_SYNC(asc_copy_ub2gm, (AICORE_ENDS, int64_t bytes),
                aicore::pointers::copyBlocks(site, AICORE_MOVE_BETWEEN(GM, UB), bytes))
AICORE_AND_SYNC(asc_copy_gm2ub_align, (AICORE_ENDS, int64_t bytes),
                aicore::pointers::copyBytes(site, AICORE_UNALIGNED(site, UB, GM), bytes))
AICORE_AND_SYNC(asc_copy_ub2gm_align, (AICORE_ENDS, int64_t bytes),
                aicore::pointers::copyBytes(site, AICORE_UNALIGNED(site, GM, UB), bytes))
AICORE_AND_SYNC(asc_copy_ub2ub, (AICORE_ENDS, int64_t bytes), AICORE_MOVE_BETWEEN(UB, UB).blocks(bytes))
AICORE_AND_SYNC(asc_copy_ub2l1, (AICORE_ENDS, int64_t bytes), AICORE_MOVE_BETWEEN(L1, UB).blocks(bytes))

inline void asc_copy_gm2ub(AICORE_ENDS, AICORE_BURSTS, AICORE_AT) {
  const auto site = at("asc_copy_gm2ub");
  aicore::pointers::copyBursts(site, AICORE_MOVE_BETWEEN(UB, GM), {count, length, srcGap, dstGap});
}
/// The 950 takes the destination's stride first.
inline void asc_copy_ub2gm(AICORE_ENDS, int64_t count, int64_t length, int64_t first, int64_t second, AICORE_AT) {
  const auto site = at("asc_copy_ub2gm");
  if (aicore::pointers::takesNewerForms()) std::swap(first, second);
  aicore::pointers::copyBursts(site, AICORE_MOVE_BETWEEN(GM, UB), {count, length, first, second});
}
inline void asc_copy_ub2ub(AICORE_ENDS, AICORE_BURSTS, AICORE_AT) {
  AICORE_BETWEEN(asc_copy_ub2ub, UB, UB).bursts({count, length, srcGap, dstGap});
}
inline void asc_copy_ub2l1(AICORE_ENDS, AICORE_BURSTS, AICORE_AT) {
  AICORE_BETWEEN(asc_copy_ub2l1, L1, UB).bursts({count, length, srcGap, dstGap});
}

#define AICORE_PADDED(name, to, from, gapInGm)                                                                         \
  inline void name(AICORE_ENDS, int64_t count, int64_t bytes, int64_t left, int64_t right, int64_t srcGap,             \
                   int64_t dstGap, AICORE_AT) {                                                                        \
    aicore::pointers::requireOlderForm(at(#name));                                                                     \
    if (count > 1 && gapInGm != 0) aicore::pointers::warnOfUnit(at(#name), "the gap in GM", 1);                        \
    AICORE_UNALIGNED(at(#name), to, from).padded({count, bytes, srcGap, dstGap}, left, right);                         \
  }
AICORE_PADDED(asc_copy_gm2ub_align, UB, GM, srcGap)
AICORE_PADDED(asc_copy_ub2gm_align, GM, UB, dstGap)
#undef AICORE_PADDED

inline void asc_copy_gm2ub_align(AICORE_ENDS, int64_t count, int64_t bytes, int64_t left, int64_t right,
                                 bool padsWithConstant, aicore::pointers::LoadCacheMode cache, int64_t srcStride,
                                 int64_t dstStride, AICORE_AT) {
  aicore::pointers::requireNewerForm(at("asc_copy_gm2ub_align"));
  AICORE_UNALIGNED(at("asc_copy_gm2ub_align"), UB, GM, cache)
      .strided(count, bytes, dstStride, srcStride, left, right, padsWithConstant);
}
inline void asc_copy_ub2gm_align(AICORE_ENDS, int64_t count, int64_t bytes, aicore::pointers::StoreCacheMode cache,
                                 int64_t dstStride, int64_t srcStride, AICORE_AT) {
  aicore::pointers::requireNewerForm(at("asc_copy_ub2gm_align"));
  AICORE_UNALIGNED(at("asc_copy_ub2gm_align"), GM, UB, cache).strided(count, bytes, dstStride, srcStride);
}
#undef AICORE_UNALIGNED

template <typename T> void asc_set_copy_pad_val(T value, AICORE_AT) {
  const auto site = at("asc_set_copy_pad_val");
  aicore::abi::aicore_pad_value(site, aicore::sdk::typeOf<T>(), aicore::pointers::paddingOf(site, value));
}
inline void asc_set_gm2l1_pad(uint32_t bits, AICORE_AT) {
  AICORE_ABI_CALL(pad_value, asc_set_gm2l1_pad, aicore::abi::Type::UInt32, bits);
}
inline void asc_set_gm2ub_pad(uint32_t bits, AICORE_AT) {
  AICORE_ABI_CALL(pad_value, asc_set_gm2ub_pad, aicore::abi::Type::UInt32, bits);
}

#define AICORE_LOOP_SETTER(name, direction, firstField, secondField)                                                   \
  inline void name(int64_t first, int64_t second, AICORE_AT) {                                                         \
    aicore::abi::LoopLevel *loops = AICORE_REGISTERS(name).loops[static_cast<int>(direction)];                         \
    firstField = first, secondField = second;                                                                          \
    aicore::pointers::applyLoops(at(#name), direction);                                                                \
  }
#define AICORE_LOOPS(path, direction)                                                                                  \
  AICORE_LOOP_SETTER(asc_set_##path##_loop_size, direction, loops[0].count, loops[1].count)                            \
  AICORE_LOOP_SETTER(asc_set_##path##_loop1_stride, direction, loops[0].srcStride, loops[0].dstStride)                 \
  AICORE_LOOP_SETTER(asc_set_##path##_loop2_stride, direction, loops[1].srcStride, loops[1].dstStride)
AICORE_LOOPS(gm2ub, aicore::abi::LoopDirection::OUT_TO_UB)
AICORE_LOOPS(gm2l1, aicore::abi::LoopDirection::OUT_TO_L1)
AICORE_LOOPS(ub2gm, aicore::abi::LoopDirection::UB_TO_OUT)
#undef AICORE_LOOPS
#undef AICORE_LOOP_SETTER

#define AICORE_DIMENSION(i)                                                                                            \
  inline void asc_set_ndim_loop##i##_stride(int64_t dstStride, int64_t srcStride, AICORE_AT) {                         \
    aicore::pointers::setDimension(at("asc_set_ndim_loop" #i "_stride"), i, dstStride, srcStride);                     \
  }
AICORE_DIMENSION(0)
AICORE_DIMENSION(1)
AICORE_DIMENSION(2)
AICORE_DIMENSION(3)
AICORE_DIMENSION(4)
#undef AICORE_DIMENSION

inline constexpr uint64_t ASC_DEFAULT_NDIM_PAD_COUNT_CONFIG_VALUE = 0;
AICORE_BIT_FIELDS(asc_ndim_pad_count_config, ASC_DEFAULT_NDIM_PAD_COUNT_CONFIG_VALUE, uint8_t loop1_lp_count,
                  loop1_rp_count, loop2_lp_count, loop2_rp_count, loop3_lp_count, loop3_rp_count, loop4_lp_count,
                  loop4_rp_count)

inline void asc_set_ndim_pad_count(const asc_ndim_pad_count_config &counts, AICORE_AT) {
  aicore::abi::Dimension *outer = AICORE_REGISTERS(asc_set_ndim_pad_count).dimensions + 1;
  for (int i = 0; i < 4; ++i)
    outer[i].left = counts.config >> 16 * i & 255, outer[i].right = counts.config >> (16 * i + 8) & 255;
}
template <typename T> void asc_set_ndim_pad_value(T value, AICORE_AT) {
  aicore::pointers::CoreRegisters &registers = AICORE_REGISTERS(asc_set_ndim_pad_value);
  registers.dimensionPadding = aicore::pointers::paddingOf(at("asc_set_ndim_pad_value"), value);
  registers.dimensionPaddingType = aicore::sdk::typeOf<T>();
}
inline void asc_ndim_copy_gm2ub(AICORE_ENDS, int64_t size0, int64_t size1, int64_t size2, int64_t size3, int64_t size4,
                                int64_t left, int64_t right, bool padsWithConstant,
                                aicore::pointers::LoadCacheMode cache, AICORE_AT) {
  aicore::pointers::copyDimensions(at("asc_ndim_copy_gm2ub"), dst, src, {size0, size1, size2, size3, size4}, left,
                                   right, padsWithConstant, cache);
}
