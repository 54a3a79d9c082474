// Copies and the cube unit, on pointers.
#pragma once

#include <span>

#include "aicore/cube_abi.h"
#include "aicore/intrinsics/pointer.h"

namespace aicore::pointers {

abi::Tensor tensorAt(Site site, Pointer pointer, Memory memory);
/// GM or UB, for a pointer whose type does not tell.
Memory memoryAt(Site site, const void *pointer);

/// The basic API's twins do nothing for 0, and so does the model, but these pages promise no such thing.
void warnOfZero(Site site, std::initializer_list<int64_t> sizes);
void warnOfZeroStride(Site site, int64_t stride);

/// The ways out of L0C, with the fields that both chips have.
struct Drain {
  int64_t columns, rows, dstStride, srcStride, unitFlag;
  uint64_t quantisation;
  int64_t relu;
  bool splitsChannels, toRowMajor;
  /// The 950's.
  bool isNewer = false, padsC0 = false, toColumnMajor = false;
  int64_t bothCores = 0, subBlock = 0;
};

/// Each method runs it on one of the units.
class MoveRequest {
public:
  MoveRequest(Site site, Pointer dst, Memory to, Pointer src, Memory from, bool bypassesL2 = false);

  /// Whole blocks, of which `bytes` should be a multiple.
  void blocks(int64_t bytes);
  /// Any number of bytes.
  void exactly(int64_t bytes);
  void bursts(const abi::Bursts &bursts);
  /// As DataCopyPad counts them. An `elementBytes` other than 0 overrides the pointers' type.
  void padded(const abi::Bursts &bursts, int64_t left, int64_t right, int64_t elementBytes = 0);
  /// The 950's bursts, whose lengths and strides count bytes, from start to start. A function that has no
  /// `padsWithConstant` promises nothing of the bytes that complete a block.
  void strided(int64_t count, int64_t bytes, int64_t dstStride, int64_t srcStride, int64_t left = 0, int64_t right = 0,
               std::optional<bool> padsWithConstant = {});
  /// Into L1, as pad_func_mode says: modes 1 to 5 pad 1 to 16 bytes to a block, and 6 to 8 keep 4 to 16 of each block.
  /// The strides count blocks, from start to start.
  void repadded(int64_t mode, int64_t count, int64_t length, int64_t srcStride, int64_t dstStride);
  /// The 910b's form of those modes, whose gaps count blocks.
  void repadded(int64_t mode, const abi::Bursts &bursts);
  /// The same for `bytes` of the source.
  void repadded(int64_t mode, int64_t bytes);
  /// The 950's fractals from GM.
  void loadColumns(const abi::Load2DV2 &params, int64_t compression);
  /// Into the UB of that vector core.
  MoveRequest &toCore(bool isSecond);
  void dimensions(std::span<const abi::Dimension> dimensions, const uint64_t *padding);
  /// In the units of DataCopy.
  void toBias(bool widens, const abi::Bursts &bursts);
  /// Into the bias table or the Fixpipe buffer, as the C API's pages allow.
  void toTable(bool widens, const abi::Bursts &bursts);
  void toL0C(const abi::Bursts &bursts);
  void toFractals(const abi::Nd2Nz &params);
  /// The 950's form, whose strides count bytes, and whose destination is described by a register.
  void toFractals(int64_t rowStride, int64_t rows, int64_t columns, int64_t matrixStride, bool smallC0,
                  bool isColumnMajor = false);
  void loadSparse(Pointer indices, const abi::Load2D &params);
  void load(const abi::Load2D &params);
  void load(const abi::Load2DV2 &params);
  void load(const abi::LoadTransposed &params);
  void load(const abi::LoadTransposedV2 &params);
  void load(const abi::Load3DV2 &params);
  void drain(const Drain &drain);

private:
  Site site_;
  abi::Tensor dst_, src_;
  bool isDstVoid_;

  void takeAsBytes(int64_t bytes);
  void takeAsUnsigned(int64_t elementBytes);
  void takeAsWidened();
  void requireOneType() const;
  void requireBursts(const abi::Bursts &bursts) const;
  void wholeBlocks(int64_t blocks, const abi::Repeat &bursts);
  void repad(int64_t mode, int64_t blocks, const abi::Repeat &bursts);
  void storeOneByOne(int64_t count, int64_t bytes, int64_t dstStride, int64_t srcStride);
  void storePadded(const abi::Bursts &bursts, const abi::Padding &padding);
  void checkPadded(const abi::Bursts &bursts, const abi::Padding &padding) const;
  void padInPieces(const abi::Repeat &bursts, int64_t bytes, const abi::Padding &padding, int64_t paddedBytes,
                   bool padsWithConstant, const abi::LoopLevel (&loops)[2]);
  void loadWithRightSettings(const abi::Load3DV2 &params, const abi::LoadSettings &left);
  void chooseResultType(abi::QuantMode mode);
  int64_t wholeGroupsOf(const Drain &drain) const;
};

/// asc_mmad_s4 takes only int4b_t, and asc_mmad any other factor.
void requireFactor(Site site, Pointer a, bool isOfInt4);
/// Each half of `bits` starts with the high bits of a float.
void requireFiniteFactors(Site site, uint64_t bits);
void multiply(Site site, Pointer c, Pointer a, Pointer b, const abi::Mmad &params,
              abi::Product kind = abi::Product::Dense);
/// Refuses an address that cannot be a count of bytes.
void *inBiasTable(Site site, uint64_t address);
/// `address` is that of the matrix in `memory`, divided by 16.
void loadScales(Site site, uint64_t address, Memory memory, Pointer src, const abi::LoadScales &params);

} // namespace aicore::pointers
