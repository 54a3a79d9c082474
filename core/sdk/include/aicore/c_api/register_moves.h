// The C API's moves between UB and registers, their address registers and their barrier.
#pragma once

#include "aicore/c_api/registers.h"

using addr_reg = AscendC::Reg::AddrReg;
using iter_reg = addr_reg;

namespace aicore::pointers {

struct LoadRun : AscendC::Reg::UnalignRegForLoad {
  bool isAddressed = false; ///< It was started with an address register.
};

/// The forms of the call that ends a run of unaligned stores, as bits.
enum Ending : uint8_t { kEndsPlain = 1, kEndsAtOffset = 2, kEndsAtAddress = 4, kEndsUpdating = 8 };

struct StoreRun : AscendC::Reg::UnalignRegForStore {
  /// Those that pair with the last store, or 0 if no run is open.
  uint8_t endings = 0;

  /// The manual's examples leave a run of squeezed stores open when it ends at a block.
  ~StoreRun() {
    if (endings == kEndsPlain && heldBytes == 0) id = 0;
  }
};

/// Elements, but bytes for a mask; or else an address register.
struct Offset {
  int64_t amount = 0;
  const abi::AddressRegister *held = nullptr;

  Offset() = default;
  template <typename T>
    requires std::is_integral_v<T> || std::is_enum_v<T>
  Offset(T amount) : amount(static_cast<int32_t>(amount)) {}
  Offset(const addr_reg &held) : held(&held) {}
};

/// The first of a family of distributions, which has one for each width from `narrowest` to `widest` bytes.
struct Distribution {
  uint8_t first = 0, narrowest = 0, widest = 0;
  /// With an address register, the pointer must be at a block, however few bytes are read.
  bool startsAtBlock = false;

  Distribution() = default;
  template <typename Enum>
  Distribution(Enum first, uint8_t narrowest = 0, uint8_t widest = 0, bool startsAtBlock = false)
      : first(static_cast<uint8_t>(first)), narrowest(narrowest), widest(widest), startsAtBlock(startsAtBlock) {}
};

/// Completes `move` with its address and distribution, and runs it.
void moveRegister(Site site, Pointer pointer, const Offset &offset, Distribution distribution, abi::RegisterMove move);
void endStores(Site site, Pointer pointer, const Offset &offset, StoreRun &run, Ending ending);

inline constexpr Types kTinyTypes = kFp8 | kHiFloat8 | kExponent | kFp4 | kOf<int4x2_t>;
/// For the types that the instruction takes, but that one form's prototypes leave out.
void warnIfOmitted(Site site, abi::Type type, Types omitted);

/// What the dialect rewriter makes of asc_update_addr_reg_*. The indices are the enclosing loops', outermost first.
class LoopAddress {
public:
  template <typename... Indices>
  LoopAddress(abi::Site site, uint32_t bits, Indices... indices)
      : site_(site), elementBytes_(bits / 8), depth_(sizeof...(indices)) {
    [[maybe_unused]] uint32_t level = 0;
    ((indices_[level++ % kMostLoops] = static_cast<int32_t>(indices)), ...);
  }

  /// Warns that the loop around the call cannot be a hardware loop.
  const LoopAddress &inIrregularLoop() const;

  /// The innermost loop's stride comes first.
  template <typename... Strides> addr_reg operator()(Strides... strides) const {
    static_assert(sizeof...(strides) - 1 < kMostLoops, "an address register takes one to four strides");
    const uint32_t all[]{static_cast<uint32_t>(strides)...};
    return with(all, sizeof...(strides));
  }

private:
  static constexpr uint32_t kMostLoops = 4;
  abi::Site site_;
  uint32_t elementBytes_, depth_;
  /// Negative for a loop that does not count from 0 in ones.
  int32_t indices_[kMostLoops]{};

  addr_reg with(const uint32_t *strides, uint32_t count) const;
};

void registerBarrier(Site site, int kind);

} // namespace aicore::pointers

using vector_load_unalign = aicore::pointers::LoadRun;
using vector_store_unalign = aicore::pointers::StoreRun;

#define AICORE_LOOP_ADDRESS(name, ...) ::aicore::pointers::LoopAddress(::aicore::sdk::Caller()(#name).site, __VA_ARGS__)

enum MEM_TYPE : uint8_t {
  VV_ALL,
  VST_VLD,
  VLD_VST,
  VST_VST,
  VS_ALL,
  VST_LD,
  VLD_ST,
  VST_ST,
  SV_ALL,
  ST_VLD,
  LD_VST,
  ST_VST,
  SS_ALL,
  ST_LD,
  LD_ST,
  ST_ST
};
inline void asc_mem_bar(MEM_TYPE kind, AICORE_AT) { aicore::pointers::registerBarrier(at("asc_mem_bar"), kind); }

// The arguments after the kind are designated fields of abi::RegisterMove.
#define AICORE_MOVE(name, address, offset, distribution, Kind, ...)                                                    \
  aicore::pointers::moveRegister(at(#name), address, offset, aicore::pointers::Distribution distribution,              \
                                 {.kind = aicore::abi::RegisterMoveKind::Kind, .pointer = {}, __VA_ARGS__})
#define AICORE_IN aicore::sdk::inRegister
#define AICORE_OUT aicore::pointers::RegTensor<T> &
#define AICORE_OFFSET const aicore::pointers::Offset &
#define AICORE_OMITS(name, reg, types) aicore::pointers::warnIfOmitted(at(#name), (reg).type, aicore::pointers::types)
#define AICORE_LOADED(first, ...) (aicore::abi::LoadDist::DIST_##first __VA_OPT__(, ) __VA_ARGS__)
#define AICORE_STORED(first, ...) (aicore::abi::StoreDist::DIST_##first __VA_OPT__(, ) __VA_ARGS__)

#define AICORE_LOAD(name, updating, distribution)                                                                      \
  template <typename T> void name(AICORE_OUT dst, AICORE_POINTER src, AICORE_OFFSET offset = {}, AICORE_AT) {          \
    AICORE_MOVE(name, src, offset, distribution, Load, .data = AICORE_IN(dst));                                        \
  }                                                                                                                    \
  template <typename T, typename U> void updating(AICORE_OUT dst, U *&src, int32_t step, AICORE_AT) {                  \
    AICORE_MOVE(updating, src, {}, distribution, Load, .data = AICORE_IN(dst), .count = step);                         \
    src += step;                                                                                                       \
  }
#define AICORE_LOADS(name, distribution) AICORE_LOAD(name, name##_postupdate, distribution)
AICORE_LOADS(asc_loadalign, AICORE_LOADED(NORM))
AICORE_LOADS(asc_loadalign_brc_elem, AICORE_LOADED(BRC_B8, 1, 4))
AICORE_LOADS(asc_loadalign_brc_datablock, AICORE_LOADED(BLK))
AICORE_LOADS(asc_loadalign_brc_elem2datablock, AICORE_LOADED(E2B_B16, 2, 4))
AICORE_LOADS(asc_loadalign_upsample, AICORE_LOADED(US_B8, 1, 2))
AICORE_LOADS(asc_loadalign_downsample, AICORE_LOADED(DS_B8, 1, 2))
AICORE_LOADS(asc_loadalign_unpack, AICORE_LOADED(UNPACK_B8, 1, 4))
AICORE_LOADS(asc_loadalign_unpack4, AICORE_LOADED(UNPACK4_B8, 1, 1))
// Older names.
AICORE_LOADS(asc_loadalign_brc, AICORE_LOADED(BRC_B8, 1, 4, true))
AICORE_LOAD(asc_loadalign_brc_v2, asc_loadalign_brc_postupdate_v2, AICORE_LOADED(BLK))
AICORE_LOAD(asc_loadalign_brc_v3, asc_loadalign_brc_postupdate_v3, AICORE_LOADED(E2B_B16, 2, 4, true))
AICORE_LOAD(asc_loadalign_unpack_v2, asc_loadalign_unpack_postupdate_v2, AICORE_LOADED(UNPACK4_B8, 1, 1))
#undef AICORE_LOADS
#undef AICORE_LOAD

template <typename T>
void asc_loadalign_deintlv(AICORE_OUT even, AICORE_OUT odd, AICORE_POINTER src, AICORE_OFFSET offset = {}, AICORE_AT) {
  AICORE_MOVE(asc_loadalign_deintlv, src, offset, AICORE_LOADED(DINTLV_B8, 1, 4), Load, .data = AICORE_IN(even),
              .second = AICORE_IN(odd));
}
template <typename T, typename U>
void asc_loadalign_deintlv_postupdate(AICORE_OUT even, AICORE_OUT odd, U *&src, int32_t step, AICORE_AT) {
  AICORE_MOVE(asc_loadalign_deintlv_postupdate, src, {}, AICORE_LOADED(DINTLV_B8, 1, 4), Load, .data = AICORE_IN(even),
              .count = step, .second = AICORE_IN(odd));
  src += step;
}

#define AICORE_STORE(name, updating, distribution)                                                                     \
  inline void name(AICORE_POINTER dst, AICORE_ANY src, AICORE_MASK mask, AICORE_AT) {                                  \
    AICORE_MOVE(name, dst, {}, distribution, Store, .data = src, .mask = &mask);                                       \
  }                                                                                                                    \
  inline void name(AICORE_POINTER dst, AICORE_ANY src, AICORE_OFFSET offset, AICORE_MASK mask, AICORE_AT) {            \
    AICORE_MOVE(name, dst, offset, distribution, Store, .data = src, .mask = &mask);                                   \
  }                                                                                                                    \
  template <typename U> void updating(U *&dst, AICORE_ANY src, int32_t step, AICORE_MASK mask, AICORE_AT) {            \
    AICORE_MOVE(updating, dst, {}, distribution, Store, .data = src, .mask = &mask, .count = step);                    \
    AICORE_OMITS(updating, src, kTinyTypes);                                                                           \
    dst += step;                                                                                                       \
  }
AICORE_STORE(asc_storealign, asc_storealign_postupdate, AICORE_STORED(NORM_B8, 1, 4))
AICORE_STORE(asc_storealign_pack, asc_storealign_pack_postupdate, AICORE_STORED(PACK_B16, 2, 8))
AICORE_STORE(asc_storealign_pack_quarter, asc_storealign_pack_quarter_postupdate, AICORE_STORED(PACK4_B32, 4, 4))
AICORE_STORE(asc_storealign_pack_v2, asc_storealign_pack_postupdate_v2, AICORE_STORED(PACK4_B32, 4, 4))
#undef AICORE_STORE

inline void asc_storealign_1st(AICORE_POINTER dst, AICORE_ANY src, AICORE_OFFSET offset = {}, AICORE_AT) {
  AICORE_MOVE(asc_storealign_1st, dst, offset, AICORE_STORED(FIRST_ELEMENT_B8, 1, 4), Store, .data = src);
}
template <typename U> void asc_storealign_1st_postupdate(U *&dst, AICORE_ANY src, int32_t step, AICORE_AT) {
  AICORE_MOVE(asc_storealign_1st_postupdate, dst, {}, AICORE_STORED(FIRST_ELEMENT_B8, 1, 4), Store, .data = src);
  AICORE_OMITS(asc_storealign_1st_postupdate, src, kTinyTypes);
  dst += step;
}
inline void asc_storealign_intlv(AICORE_POINTER dst, AICORE_ANY even, AICORE_ANY odd, AICORE_OFFSET offset = {},
                                 AICORE_AT) {
  AICORE_MOVE(asc_storealign_intlv, dst, offset, AICORE_STORED(INTLV_B8, 1, 4), Store, .data = even, .second = odd);
  AICORE_OMITS(asc_storealign_intlv, even, kOf<float>);
}

#define AICORE_MASK_LOAD(name, first)                                                                                  \
  inline void name(vector_bool &dst, AICORE_POINTER src, AICORE_OFFSET offset = {}, AICORE_AT) {                       \
    AICORE_MOVE(name, src, offset, (aicore::abi::MaskDist::first), LoadMask, .data = AICORE_IN(dst));                  \
  }                                                                                                                    \
  template <typename U> void name##_postupdate(vector_bool &dst, U *&src, int32_t bytes, AICORE_AT) {                  \
    AICORE_MOVE(name##_postupdate, src, {}, (aicore::abi::MaskDist::first), LoadMask, .data = AICORE_IN(dst),          \
                .count = bytes);                                                                                       \
    aicore::sdk::advance(src, bytes);                                                                                  \
  }
AICORE_MASK_LOAD(asc_loadalign, DIST_NORM)
AICORE_MASK_LOAD(asc_loadalign_upsample, DIST_US)
AICORE_MASK_LOAD(asc_loadalign_downsample, DIST_DS)
#undef AICORE_MASK_LOAD

#define AICORE_MASK_STORE(name, first)                                                                                 \
  inline void name(AICORE_POINTER dst, AICORE_MASK src, AICORE_OFFSET offset = {}, AICORE_AT) {                        \
    AICORE_MOVE(name, dst, offset, (aicore::abi::MaskDist::first), StoreMask, .data = AICORE_IN(src));                 \
  }                                                                                                                    \
  template <typename U> void name##_postupdate(U *&dst, AICORE_MASK src, int32_t bytes, AICORE_AT) {                   \
    AICORE_MOVE(name##_postupdate, dst, {}, (aicore::abi::MaskDist::first), StoreMask, .data = AICORE_IN(src),         \
                .count = bytes);                                                                                       \
    aicore::sdk::advance(dst, bytes);                                                                                  \
  }
AICORE_MASK_STORE(asc_storealign, DIST_NORM)
AICORE_MASK_STORE(asc_storealign_pack, DIST_PACK)
#undef AICORE_MASK_STORE

#define AICORE_BLOCK_STRIDES int64_t blockStride, int64_t repeatStride, AICORE_MASK mask, AICORE_AT
#define AICORE_MOVE_BLOCKS(name, Kind, mode)                                                                           \
  AICORE_MOVE(name, pointer, {}, (), Kind, .data = reg, .mask = &mask, .post = aicore::abi::PostLiteral::mode,         \
              .count = blockStride, .repeatStride = repeatStride)
inline void asc_loadalign(AICORE_ANY reg, AICORE_POINTER pointer, AICORE_BLOCK_STRIDES) {
  AICORE_MOVE_BLOCKS(asc_loadalign, LoadBlocks, POST_MODE_NORMAL);
}
inline void asc_storealign(AICORE_POINTER pointer, AICORE_ANY reg, AICORE_BLOCK_STRIDES) {
  AICORE_MOVE_BLOCKS(asc_storealign, StoreBlocks, POST_MODE_NORMAL);
}
template <typename U> void asc_loadalign_postupdate(AICORE_ANY reg, U *&pointer, AICORE_BLOCK_STRIDES) {
  AICORE_MOVE_BLOCKS(asc_loadalign_postupdate, LoadBlocks, POST_MODE_UPDATE);
  aicore::sdk::advance(pointer, repeatStride * AscendC::ONE_BLK_SIZE);
}
template <typename U> void asc_storealign_postupdate(U *&pointer, AICORE_ANY reg, AICORE_BLOCK_STRIDES) {
  AICORE_MOVE_BLOCKS(asc_storealign_postupdate, StoreBlocks, POST_MODE_UPDATE);
  aicore::sdk::advance(pointer, repeatStride * AscendC::ONE_BLK_SIZE);
}
#undef AICORE_MOVE_BLOCKS
#undef AICORE_BLOCK_STRIDES

template <typename T>
void asc_gather(AICORE_OUT dst, AICORE_POINTER src, AICORE_ANY indices, AICORE_MASK mask, AICORE_AT) {
  AICORE_MOVE(asc_gather, src, {}, (), Gather, .data = AICORE_IN(dst), .mask = &mask, .second = indices);
}
template <typename T>
void asc_gather_datablock(AICORE_OUT dst, AICORE_POINTER src, AICORE_ANY offsets, AICORE_MASK mask, AICORE_AT) {
  AICORE_MOVE(asc_gather_datablock, src, {}, (), GatherBlocks, .data = AICORE_IN(dst), .mask = &mask,
              .second = offsets);
}
template <typename T> void asc_gather_datablock(AICORE_OUT dst, AICORE_POINTER src, AICORE_ANY offsets, AICORE_AT) {
  AICORE_MOVE(asc_gather_datablock, src, {}, (), GatherBlocks, .data = AICORE_IN(dst), .second = offsets);
}
inline void asc_scatter(AICORE_POINTER dst, AICORE_ANY src, AICORE_ANY indices, AICORE_MASK mask, AICORE_AT) {
  AICORE_MOVE(asc_scatter, dst, {}, (), Scatter, .data = src, .mask = &mask, .second = indices);
}
/// The older order.
inline void asc_scatter(AICORE_ANY src, AICORE_POINTER dst, AICORE_ANY indices, AICORE_MASK mask, AICORE_AT) {
  asc_scatter(dst, src, indices, mask, at);
}

#define AICORE_LANES(reg) aicore::abi::kRegisterBytes / (reg).elementBytes

template <typename T> void asc_load(AICORE_OUT dst, AICORE_POINTER src, AICORE_AT) {
  AICORE_MOVE(asc_load, src, {}, (), LoadAnywhere, .data = AICORE_IN(dst));
}
inline void asc_store(AICORE_POINTER dst, AICORE_ANY src, int64_t count, AICORE_AT) {
  AICORE_MOVE(asc_store, dst, {}, (), StoreAnywhere, .data = src, .count = count);
  AICORE_OMITS(asc_store, src, kOf<half>);
}
inline void asc_store(AICORE_POINTER dst, AICORE_ANY src, AICORE_AT) {
  AICORE_MOVE(asc_store, dst, {}, (), StoreAnywhere, .data = src, .count = AICORE_LANES(src));
}

inline void asc_loadunalign_pre(vector_load_unalign &held, AICORE_POINTER src, AICORE_AT) {
  AICORE_MOVE(asc_loadunalign_pre, src, {}, (), PrimeUnaligned, .unaligned = &held);
}
inline void asc_loadunalign_pre(vector_load_unalign &held, AICORE_POINTER src, const addr_reg &offset, AICORE_AT) {
  AICORE_MOVE(asc_loadunalign_pre, src, offset, (), PrimeUnaligned, .unaligned = &held);
}
inline void asc_loadunalign(AICORE_ANY dst, vector_load_unalign &held, AICORE_POINTER src, AICORE_AT) {
  AICORE_MOVE(asc_loadunalign, src, {}, (), LoadUnaligned, .data = dst, .count = AICORE_LANES(dst), .unaligned = &held);
}
template <typename U>
void asc_loadunalign_postupdate(AICORE_ANY dst, vector_load_unalign &held, U *&src, uint32_t count, AICORE_AT) {
  AICORE_MOVE(asc_loadunalign_postupdate, src, {}, (), LoadUnaligned, .data = dst, .count = count, .unaligned = &held);
  src += count;
}
inline void asc_loadunalign_postupdate(AICORE_ANY dst, vector_load_unalign &held, AICORE_POINTER src, addr_reg &offset,
                                       uint32_t increment, AICORE_AT) {
  AICORE_MOVE(asc_loadunalign_postupdate, src, offset, (), LoadUnaligned, .data = dst, .count = increment,
              .unaligned = &held);
}

#define AICORE_STORE_UNALIGNED(name, offset, Kind, pairedEndings, ...)                                                 \
  using enum aicore::pointers::Ending;                                                                                 \
  AICORE_MOVE(name, dst, offset, (), Kind, __VA_ARGS__, .unaligned = &held);                                           \
  held.endings = pairedEndings
inline void asc_storeunalign(AICORE_POINTER dst, vector_store_unalign &held, AICORE_ANY src, uint32_t count,
                             AICORE_AT) {
  AICORE_STORE_UNALIGNED(asc_storeunalign, {}, StoreUnaligned, kEndsAtOffset, .data = src, .count = count);
}
template <typename U>
void asc_storeunalign_postupdate(U *&dst, vector_store_unalign &held, AICORE_ANY src, uint32_t count, AICORE_AT) {
  AICORE_STORE_UNALIGNED(asc_storeunalign_postupdate, {}, StoreUnaligned, kEndsUpdating, .data = src, .count = count);
  dst += count;
}
inline void asc_storeunalign_postupdate(AICORE_POINTER dst, vector_store_unalign &held, AICORE_ANY src,
                                        addr_reg &offset, AICORE_AT) {
  AICORE_STORE_UNALIGNED(asc_storeunalign_postupdate, offset, StoreUnaligned, kEndsAtAddress, .data = src);
}
inline void asc_storeunalign_postupdate(AICORE_POINTER dst, vector_store_unalign &held, AICORE_ANY src, AICORE_AT) {
  AICORE_STORE_UNALIGNED(asc_storeunalign_postupdate, {}, StoreSqueezed, kEndsPlain, .data = src);
  AICORE_OMITS(asc_storeunalign_postupdate, src, kHiFloat8);
}
template <typename U>
void asc_storeunalign_postupdate(U *&dst, vector_store_unalign &held, AICORE_MASK src, AICORE_AT) {
  AICORE_STORE_UNALIGNED(asc_storeunalign_postupdate, {}, StoreMaskUnaligned, kEndsPlain | kEndsAtOffset,
                         .data = AICORE_IN(src));
  aicore::sdk::advance(dst, aicore::abi::kRegisterBytes / sizeof(U) / 8);
}

#define AICORE_END_STORES(name, offset, ending)                                                                        \
  aicore::pointers::endStores(at(#name), dst, offset, held, aicore::pointers::ending)
inline void asc_storeunalign_post(AICORE_POINTER dst, vector_store_unalign &held, AICORE_AT) {
  AICORE_END_STORES(asc_storeunalign_post, {}, kEndsPlain);
}
inline void asc_storeunalign_post(AICORE_POINTER dst, vector_store_unalign &held, int32_t offset, AICORE_AT) {
  AICORE_END_STORES(asc_storeunalign_post, offset, kEndsAtOffset);
}
inline void asc_storeunalign_post(AICORE_POINTER dst, vector_store_unalign &held, const addr_reg &offset, AICORE_AT) {
  AICORE_END_STORES(asc_storeunalign_post, offset, kEndsAtAddress);
}
template <typename U>
void asc_storeunalign_post_postupdate(U *&dst, vector_store_unalign &held, int32_t step, AICORE_AT) {
  AICORE_END_STORES(asc_storeunalign_post_postupdate, step, kEndsUpdating);
  dst += step;
}

#undef AICORE_END_STORES
#undef AICORE_STORE_UNALIGNED
#undef AICORE_LANES
#undef AICORE_MOVE
#undef AICORE_IN
#undef AICORE_OUT
#undef AICORE_OFFSET
#undef AICORE_OMITS
#undef AICORE_LOADED
#undef AICORE_STORED
