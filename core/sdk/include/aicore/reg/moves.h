// Moves between UB and registers, their address registers and their barrier.
#pragma once

#include "aicore/library/abi.h"
#include "aicore/reg/registers.h"

namespace aicore::sdk {

/// Builds the descriptor of one move.
struct MoveCall : abi::RegisterMove {
  template <typename T>
  MoveCall(abi::RegisterMoveKind kind, __ubuf__ T *address, abi::RegisterOperand data = {},
           const abi::MaskRegister *mask = nullptr)
      : abi::RegisterMove{kind, {unplaced(address), typeOf<T>(), sizeof(T)}, data, mask} {}

  template <typename Distribution> MoveCall &as(Distribution dist) {
    return distribution = static_cast<uint8_t>(dist), *this;
  }
  MoveCall &at(const abi::AddressRegister &address) { return offset = &address, *this; }
  MoveCall &with(abi::RegisterOperand other) { return second = other, *this; }
  MoveCall &through(abi::UnalignedRegister &buffer) { return unaligned = &buffer, *this; }
  MoveCall &counting(int64_t amount) { return count = amount, *this; }
  MoveCall &updating(abi::PostLiteral mode, int64_t blocks = 0) { return post = mode, repeatStride = blocks, *this; }
  void run(const abi::Site *site) const { abi::aicore_register_move(site, this); }
};

template <typename T> void advance(T *&pointer, int64_t bytes) {
  pointer = reinterpret_cast<T *>(reinterpret_cast<uintptr_t>(pointer) +
                                  static_cast<uintptr_t>(bytes)); // NOLINT(performance-no-int-to-ptr)
}

template <size_t Count>
AscendC::Reg::AddrReg newAddress(Caller at, const abi::AddressAxis (&axes)[Count], uint32_t elementBytes) {
  AscendC::Reg::AddrReg result;
  abi::aicore_register_address(at("Reg::CreateAddrReg"), axes, Count, elementBytes, &result);
  return result;
}

} // namespace aicore::sdk

namespace AscendC::Reg {

enum class DataCopyMode : uint8_t { DATA_BLOCK_COPY };

template <typename T> AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, sdk::Caller at = {}) {
  return sdk::newAddress(at, {{index0, stride0}}, sizeof(T));
}

template <typename T>
AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1, uint32_t stride1, sdk::Caller at = {}) {
  return sdk::newAddress(at, {{index0, stride0}, {index1, stride1}}, sizeof(T));
}

template <typename T>
AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1, uint32_t stride1, uint16_t index2,
                      uint32_t stride2, sdk::Caller at = {}) {
  return sdk::newAddress(at, {{index0, stride0}, {index1, stride1}, {index2, stride2}}, sizeof(T));
}

template <typename T>
AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1, uint32_t stride1, uint16_t index2,
                      uint32_t stride2, uint16_t index3, uint32_t stride3, sdk::Caller at = {}) {
  return sdk::newAddress(at, {{index0, stride0}, {index1, stride1}, {index2, stride2}, {index3, stride3}}, sizeof(T));
}

template <MemType src, MemType dst> void LocalMemBar(sdk::Caller at = {}) {
  using enum MemType;
  constexpr bool kBothLoad = (src == VEC_LOAD || src == SCALAR_LOAD) && (dst == VEC_LOAD || dst == SCALAR_LOAD);
  if constexpr (kBothLoad || (abi::isScalarAccess(src) && abi::isScalarAccess(dst)) ||
                (src >= VEC_ALL) != (dst >= VEC_ALL))
    abi::failWith(
        at("Reg::LocalMemBar"), abi::Fault::ParameterRange,
        "the chip has no LocalMemBar between these two kinds of access", {},
        "One side must be a vector access and one a store. VEC_ALL and SCALAR_ALL pair only with an _ALL kind.");
  abi::aicore_register_barrier(at("Reg::LocalMemBar"), src, dst);
}

#define AICORE_MOVE(Kind, address, data, ...)                                                                          \
  sdk::MoveCall(abi::RegisterMoveKind::Kind, address, sdk::inRegister(data) __VA_OPT__(, ) __VA_ARGS__)

#define AICORE_ALIGNED_LOADS(Name)                                                                                     \
  template <typename T, LoadDist dist = LoadDist::DIST_NORM, sdk::RegisterOf U>                                        \
  void Name(U &dstReg, __ubuf__ T *srcAddr, sdk::Caller at = {}) {                                                     \
    AICORE_MOVE(Load, srcAddr, dstReg).as(dist).run(at("Reg::" #Name));                                                \
  }                                                                                                                    \
  template <typename T, PostLiteral postMode, LoadDist dist = LoadDist::DIST_NORM, sdk::RegisterOf U>                  \
  void Name(U &dstReg, __ubuf__ T *&srcAddr, int32_t postUpdateStride, sdk::Caller at = {}) {                          \
    AICORE_MOVE(Load, srcAddr, dstReg).as(dist).counting(postUpdateStride).updating(postMode).run(at("Reg::" #Name));  \
    srcAddr += postUpdateStride;                                                                                       \
  }                                                                                                                    \
  template <typename T, LoadDist dist = LoadDist::DIST_NORM, sdk::RegisterOf U>                                        \
  void Name(U &dstReg, __ubuf__ T *srcAddr, AddrReg offset, sdk::Caller at = {}) {                                     \
    AICORE_MOVE(Load, srcAddr, dstReg).as(dist).at(offset).run(at("Reg::" #Name));                                     \
  }                                                                                                                    \
  template <typename T, LoadDist dist, sdk::RegisterOf U>                                                              \
  void Name(U &dstReg0, U &dstReg1, __ubuf__ T *srcAddr, sdk::Caller at = {}) {                                        \
    AICORE_MOVE(Load, srcAddr, dstReg0).with(sdk::inRegister(dstReg1)).as(dist).run(at("Reg::" #Name));                \
  }                                                                                                                    \
  template <typename T, PostLiteral postMode, LoadDist dist, sdk::RegisterOf U>                                        \
  void Name(U &dstReg0, U &dstReg1, __ubuf__ T *&srcAddr, int32_t postUpdateStride, sdk::Caller at = {}) {             \
    AICORE_MOVE(Load, srcAddr, dstReg0)                                                                                \
        .with(sdk::inRegister(dstReg1))                                                                                \
        .as(dist)                                                                                                      \
        .counting(postUpdateStride)                                                                                    \
        .updating(postMode)                                                                                            \
        .run(at("Reg::" #Name));                                                                                       \
    srcAddr += postUpdateStride;                                                                                       \
  }                                                                                                                    \
  template <typename T, LoadDist dist, sdk::RegisterOf U>                                                              \
  void Name(U &dstReg0, U &dstReg1, __ubuf__ T *srcAddr, AddrReg offset, sdk::Caller at = {}) {                        \
    AICORE_MOVE(Load, srcAddr, dstReg0).with(sdk::inRegister(dstReg1)).as(dist).at(offset).run(at("Reg::" #Name));     \
  }                                                                                                                    \
  template <typename T, DataCopyMode, sdk::RegisterOf U>                                                               \
  void Name(U &dstReg, __ubuf__ T *srcAddr, uint32_t dataBlockStride, MaskReg &mask, sdk::Caller at = {}) {            \
    AICORE_MOVE(LoadBlocks, srcAddr, dstReg, &mask).counting(dataBlockStride).run(at("Reg::" #Name));                  \
  }                                                                                                                    \
  template <typename T, DataCopyMode, PostLiteral postMode, sdk::RegisterOf U>                                         \
  void Name(U &dstReg, __ubuf__ T *&srcAddr, uint32_t dataBlockStride, uint32_t repeatStride, MaskReg &mask,           \
            sdk::Caller at = {}) {                                                                                     \
    AICORE_MOVE(LoadBlocks, srcAddr, dstReg, &mask)                                                                    \
        .counting(dataBlockStride)                                                                                     \
        .updating(postMode, repeatStride)                                                                              \
        .run(at("Reg::" #Name));                                                                                       \
    if (postMode == PostLiteral::POST_MODE_UPDATE) sdk::advance(srcAddr, int64_t{repeatStride} * ONE_BLK_SIZE);        \
  }                                                                                                                    \
  template <typename T, MaskDist dist = MaskDist::DIST_NORM>                                                           \
  void Name(MaskReg &mask, __ubuf__ T *srcAddr, sdk::Caller at = {}) {                                                 \
    AICORE_MOVE(LoadMask, srcAddr, mask).as(dist).run(at("Reg::" #Name));                                              \
  }                                                                                                                    \
  template <typename T, PostLiteral postMode, MaskDist dist = MaskDist::DIST_NORM>                                     \
  void Name(MaskReg &mask, __ubuf__ T *&srcAddr, int32_t offset, sdk::Caller at = {}) {                                \
    AICORE_MOVE(LoadMask, srcAddr, mask).as(dist).counting(offset).updating(postMode).run(at("Reg::" #Name));          \
    sdk::advance(srcAddr, offset);                                                                                     \
  }                                                                                                                    \
  template <typename T, MaskDist dist = MaskDist::DIST_NORM>                                                           \
  void Name(MaskReg &mask, __ubuf__ T *srcAddr, AddrReg offset, sdk::Caller at = {}) {                                 \
    AICORE_MOVE(LoadMask, srcAddr, mask).as(dist).at(offset).run(at("Reg::" #Name));                                   \
  }

#define AICORE_ALIGNED_STORES(Name)                                                                                    \
  template <typename T, StoreDist dist = StoreDist::DIST_NORM, sdk::RegisterOf U>                                      \
  void Name(__ubuf__ T *dstAddr, U &srcReg, MaskReg &mask, sdk::Caller at = {}) {                                      \
    AICORE_MOVE(Store, dstAddr, srcReg, &mask).as(dist).run(at("Reg::" #Name));                                        \
  }                                                                                                                    \
  template <typename T, PostLiteral postMode, StoreDist dist = StoreDist::DIST_NORM, sdk::RegisterOf U>                \
  void Name(__ubuf__ T *&dstAddr, U &srcReg, int32_t postUpdateStride, MaskReg &mask, sdk::Caller at = {}) {           \
    AICORE_MOVE(Store, dstAddr, srcReg, &mask)                                                                         \
        .as(dist)                                                                                                      \
        .counting(postUpdateStride)                                                                                    \
        .updating(postMode)                                                                                            \
        .run(at("Reg::" #Name));                                                                                       \
    dstAddr += postUpdateStride;                                                                                       \
  }                                                                                                                    \
  template <typename T, StoreDist dist = StoreDist::DIST_NORM, sdk::RegisterOf U>                                      \
  void Name(__ubuf__ T *dstAddr, U &srcReg, AddrReg offset, MaskReg &mask, sdk::Caller at = {}) {                      \
    AICORE_MOVE(Store, dstAddr, srcReg, &mask).as(dist).at(offset).run(at("Reg::" #Name));                             \
  }                                                                                                                    \
  template <typename T, StoreDist dist, sdk::RegisterOf U>                                                             \
  void Name(__ubuf__ T *dstAddr, U &srcReg0, U &srcReg1, MaskReg &mask, sdk::Caller at = {}) {                         \
    AICORE_MOVE(Store, dstAddr, srcReg0, &mask).with(sdk::inRegister(srcReg1)).as(dist).run(at("Reg::" #Name));        \
  }                                                                                                                    \
  template <typename T, StoreDist dist, sdk::RegisterOf U>                                                             \
  void Name(__ubuf__ T *dstAddr, U &srcReg0, U &srcReg1, AddrReg offset, MaskReg &mask, sdk::Caller at = {}) {         \
    AICORE_MOVE(Store, dstAddr, srcReg0, &mask)                                                                        \
        .with(sdk::inRegister(srcReg1))                                                                                \
        .as(dist)                                                                                                      \
        .at(offset)                                                                                                    \
        .run(at("Reg::" #Name));                                                                                       \
  }                                                                                                                    \
  template <typename T, DataCopyMode, sdk::RegisterOf U>                                                               \
  void Name(__ubuf__ T *dstAddr, U &srcReg, uint32_t dataBlockStride, MaskReg &mask, sdk::Caller at = {}) {            \
    AICORE_MOVE(StoreBlocks, dstAddr, srcReg, &mask).counting(dataBlockStride).run(at("Reg::" #Name));                 \
  }                                                                                                                    \
  template <typename T, DataCopyMode, PostLiteral postMode, sdk::RegisterOf U>                                         \
  void Name(__ubuf__ T *&dstAddr, U &srcReg, uint32_t dataBlockStride, uint32_t repeatStride, MaskReg &mask,           \
            sdk::Caller at = {}) {                                                                                     \
    AICORE_MOVE(StoreBlocks, dstAddr, srcReg, &mask)                                                                   \
        .counting(dataBlockStride)                                                                                     \
        .updating(postMode, repeatStride)                                                                              \
        .run(at("Reg::" #Name));                                                                                       \
    if (postMode == PostLiteral::POST_MODE_UPDATE) sdk::advance(dstAddr, int64_t{repeatStride} * ONE_BLK_SIZE);        \
  }                                                                                                                    \
  template <typename T, MaskDist dist = MaskDist::DIST_NORM>                                                           \
  void Name(__ubuf__ T *dstAddr, MaskReg &mask, sdk::Caller at = {}) {                                                 \
    AICORE_MOVE(StoreMask, dstAddr, mask).as(dist).run(at("Reg::" #Name));                                             \
  }                                                                                                                    \
  template <typename T, PostLiteral postMode, MaskDist dist = MaskDist::DIST_NORM>                                     \
  void Name(__ubuf__ T *&dstAddr, MaskReg &mask, int32_t offset, sdk::Caller at = {}) {                                \
    AICORE_MOVE(StoreMask, dstAddr, mask).as(dist).counting(offset).updating(postMode).run(at("Reg::" #Name));         \
    sdk::advance(dstAddr, offset);                                                                                     \
  }                                                                                                                    \
  template <typename T, MaskDist dist = MaskDist::DIST_NORM>                                                           \
  void Name(__ubuf__ T *dstAddr, MaskReg &mask, AddrReg offset, sdk::Caller at = {}) {                                 \
    AICORE_MOVE(StoreMask, dstAddr, mask).as(dist).at(offset).run(at("Reg::" #Name));                                  \
  }

AICORE_ALIGNED_LOADS(LoadAlign)
AICORE_ALIGNED_STORES(StoreAlign)
// The older name of both.
AICORE_ALIGNED_LOADS(DataCopy)
AICORE_ALIGNED_STORES(DataCopy)

template <typename T0 = DefaultType, typename T1, typename T2 = DefaultType, sdk::RegisterOf<T0> T3,
          sdk::RegisterOf<T2> T4>
void Gather(T3 &dstReg, __ubuf__ T1 *baseAddr, T4 &index, MaskReg &mask, sdk::Caller at = {}) {
  AICORE_MOVE(Gather, baseAddr, dstReg, &mask).with(sdk::inRegister(index)).run(at("Reg::Gather"));
}

template <typename T, sdk::RegisterOf U, sdk::RegisterOf S>
void GatherB(U &dstReg, __ubuf__ T *baseAddr, S &index, MaskReg &mask, sdk::Caller at = {}) {
  AICORE_MOVE(GatherBlocks, baseAddr, dstReg, &mask).with(sdk::inRegister(index)).run(at("Reg::GatherB"));
}

template <typename T, typename U = DefaultType, sdk::RegisterOf S, sdk::RegisterOf<U> V>
void Scatter(__ubuf__ T *baseAddr, S &srcReg, V &index, MaskReg &mask, sdk::Caller at = {}) {
  AICORE_MOVE(Scatter, baseAddr, srcReg, &mask).with(sdk::inRegister(index)).run(at("Reg::Scatter"));
}

template <typename T, sdk::RegisterOf U> void Load(U &dstReg, __ubuf__ T *srcAddr, sdk::Caller at = {}) {
  AICORE_MOVE(LoadAnywhere, srcAddr, dstReg).run(at("Reg::Load"));
}

template <typename T, sdk::RegisterOf U>
void Store(__ubuf__ T *dstAddr, U &srcReg, uint32_t count = VECTOR_REG_WIDTH * U::REG_NUM / sizeof(T),
           sdk::Caller at = {}) {
  AICORE_MOVE(StoreAnywhere, dstAddr, srcReg).counting(count).run(at("Reg::Store"));
}

template <typename T> void LoadUnAlignPre(UnalignRegForLoad &ureg, __ubuf__ T *srcAddr, sdk::Caller at = {}) {
  sdk::MoveCall(abi::RegisterMoveKind::PrimeUnaligned, srcAddr).through(ureg).run(at("Reg::LoadUnAlignPre"));
}

template <typename T>
void LoadUnAlignPre(UnalignRegForLoad &ureg, __ubuf__ T *srcAddr, AddrReg &areg, sdk::Caller at = {}) {
  sdk::MoveCall(abi::RegisterMoveKind::PrimeUnaligned, srcAddr).through(ureg).at(areg).run(at("Reg::LoadUnAlignPre"));
}

template <typename T, sdk::RegisterOf U>
void LoadUnAlign(U &dstReg, UnalignRegForLoad &ureg, __ubuf__ T *srcAddr, sdk::Caller at = {}) {
  if constexpr (U::REG_NUM == 2)
    abi::failWith(at("Reg::LoadUnAlign"), abi::Fault::WrongType,
                  "Reg::LoadUnAlign takes RegTraitNumTwo only with a postUpdateStride", {});
  AICORE_MOVE(LoadUnaligned, srcAddr, dstReg)
      .through(ureg)
      .counting(VECTOR_REG_WIDTH / sizeof(T))
      .run(at("Reg::LoadUnAlign"));
}

template <typename T, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, sdk::RegisterOf U>
void LoadUnAlign(U &dstReg, UnalignRegForLoad &ureg, __ubuf__ T *&srcAddr, uint32_t postUpdateStride,
                 sdk::Caller at = {}) {
  AICORE_MOVE(LoadUnaligned, srcAddr, dstReg)
      .through(ureg)
      .counting(postUpdateStride)
      .updating(postMode)
      .run(at("Reg::LoadUnAlign"));
  srcAddr += postUpdateStride;
}

template <typename T, sdk::RegisterOf U>
void LoadUnAlign(U &dstReg, UnalignRegForLoad &ureg, __ubuf__ T *&srcAddr, AddrReg &areg, uint32_t /*inc*/,
                 sdk::Caller at = {}) {
  AICORE_MOVE(LoadUnaligned, srcAddr, dstReg).through(ureg).at(areg).run(at("Reg::LoadUnAlign"));
}

template <typename T, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, sdk::RegisterOf U>
void StoreUnAlign(__ubuf__ T *&dstAddr, U &srcReg, UnalignRegForStore &ureg, uint32_t postUpdateStride,
                  sdk::Caller at = {}) {
  AICORE_MOVE(StoreUnaligned, dstAddr, srcReg)
      .through(ureg)
      .counting(postUpdateStride)
      .updating(postMode)
      .run(at("Reg::StoreUnAlign"));
  dstAddr += postUpdateStride;
}

template <typename T, PostLiteral = PostLiteral::POST_MODE_UPDATE, sdk::RegisterOf U>
void StoreUnAlign(__ubuf__ T *&dstAddr, U &srcReg, UnalignRegForStore &ureg, AddrReg &areg, sdk::Caller at = {}) {
  AICORE_MOVE(StoreUnaligned, dstAddr, srcReg).through(ureg).at(areg).run(at("Reg::StoreUnAlign"));
}

template <typename T, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, sdk::RegisterOf U>
void StoreUnAlign(__ubuf__ T *dstAddr, U &srcReg, UnalignRegForStore &ureg, sdk::Caller at = {}) {
  AICORE_MOVE(StoreSqueezed, dstAddr, srcReg).through(ureg).updating(postMode).run(at("Reg::StoreUnAlign"));
}

template <typename T>
void StoreUnAlign(__ubuf__ T *&dstAddr, MaskReg &mask, UnalignRegForStore &ureg, sdk::Caller at = {}) {
  if constexpr (sizeof(T) != 2 && sizeof(T) != 4)
    abi::failWith(at("Reg::StoreUnAlign"), abi::Fault::WrongType,
                  "Reg::StoreUnAlign of a mask takes a pointer to a 16- or 32-bit type", {});
  AICORE_MOVE(StoreMaskUnaligned, dstAddr, mask).through(ureg).run(at("Reg::StoreUnAlign"));
  sdk::advance(dstAddr, VECTOR_REG_WIDTH / sizeof(T) / 8);
}

template <typename T, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE>
void StoreUnAlignPost(__ubuf__ T *&dstAddr, UnalignRegForStore &ureg, int32_t postUpdateStride, sdk::Caller at = {}) {
  sdk::MoveCall(abi::RegisterMoveKind::FinishUnaligned, dstAddr)
      .through(ureg)
      .updating(postMode)
      .run(at("Reg::StoreUnAlignPost"));
  dstAddr += postUpdateStride;
}

template <typename T>
void StoreUnAlignPost(__ubuf__ T *&dstAddr, UnalignRegForStore &ureg, AddrReg &areg, sdk::Caller at = {}) {
  sdk::MoveCall(abi::RegisterMoveKind::FinishUnaligned, dstAddr)
      .through(ureg)
      .at(areg)
      .run(at("Reg::StoreUnAlignPost"));
}

template <typename T> void StoreUnAlignPost(__ubuf__ T *dstAddr, UnalignRegForStore &ureg, sdk::Caller at = {}) {
  sdk::MoveCall(abi::RegisterMoveKind::FinishSqueezed, dstAddr).through(ureg).run(at("Reg::StoreUnAlignPost"));
}

#undef AICORE_MOVE
#undef AICORE_ALIGNED_LOADS
#undef AICORE_ALIGNED_STORES

} // namespace AscendC::Reg
