// What a Matmul object asks of the cube core. It is plain data, because it travels as a message.
#pragma once

#include <algorithm>

#include "aicore/cube_abi.h"
#include "aicore/library/abi.h"
#include "aicore/matmul/client.h"
#include "aicore/operator/abi.h"
#include "aicore/service_abi.h"
#include "aicore/sizes.h"
#include "tiling/platform/platform_ascendc.h"

namespace aicore::sdk::matmul {

/// Each buffer of L1 holds an event, and the kernel may need some too.
inline constexpr int64_t kMostPacks = 4;

inline bool isSet(const abi::Tensor &tensor) { return tensor.position != abi::Position::MAX; }
inline bool isInUb(const abi::Tensor &tensor) { return isInUb(tensor.position); }
inline abi::Tensor atByte(abi::Tensor tensor, int64_t bytes) { return tensor.offset += bytes, tensor; }
inline int64_t bytesOf(const abi::Tensor &tensor, int64_t elements) {
  return isFourBit(tensor.type) ? elements / 2 : elements * tensor.elementBytes;
}
/// Whether it states a size, and that is fewer elements.
inline bool isShort(const abi::Tensor &tensor, int64_t elements) {
  return isSet(tensor) && tensor.bytes > 0 && tensor.bytes < bytesOf(tensor, elements);
}
inline int64_t perBlock(const abi::Tensor &tensor) { return 2 * kBlockBytes / bytesOf(tensor, 2); }
inline abi::Tensor atElement(const abi::Tensor &tensor, int64_t index) {
  return atByte(tensor, bytesOf(tensor, index));
}
/// It goes through a number, since this code goes straight to a back end that has no casts between address spaces.
inline const __gm__ void *addressInGm(const abi::Tensor &tensor) {
  return reinterpret_cast<const __gm__ void *>(reinterpret_cast<uintptr_t>(tensor.origin + tensor.offset));
}
inline abi::Tensor stagedAt(uint8_t *gm, const abi::Tensor &typed) {
  return {.origin = gm, .elementBytes = typed.elementBytes, .type = typed.type, .position = abi::Position::GM};
}
inline AscendC::LocalTensor<int8_t> asBytes(const abi::Tensor &tensor) {
  AscendC::LocalTensor<int8_t> bytes;
  bytes.view = viewAs<int8_t>(tensor);
  return bytes;
}
inline bool hasIntegerSums(const abi::Tensor &factor) {
  return factor.type <= abi::Type::UInt8 || factor.type == abi::Type::Int4;
}

/// MX scales go in pairs, which are moved as 16-bit elements.
inline constexpr int64_t kElementsPerScalePair = 64;
/// The elements along K that one block of a sparse B stands for, and the bytes of their indices.
inline constexpr int64_t kSparseDepth = 64, kIndexBytes = 8;

/// The bytes of the local workspace that a factor's ND scales in UB need.
inline int64_t workspaceForScales(bool hasKInRows, int64_t side, int64_t k) {
  const int64_t scales = 2 * ceilDiv(k, kElementsPerScalePair);
  return hasKInRows ? side * alignUp(scales, kBlockBytes) : scales * alignUp(side, kBlockBytes);
}

/// A matrix as it is stored, in rows or as columns of fractals.
struct Stored {
  abi::Tensor data;
  bool isNz;
  /// The elements from one row to the next, or for NZ the rows in a column of fractals.
  int64_t pitch;
  /// For NZ: the elements across a fractal.
  int64_t width;

  abi::Tensor at(int64_t row, int64_t column) const {
    return atElement(data, isNz ? column * pitch + row * width : row * pitch + column);
  }
  int64_t elements(int64_t rows, int64_t columns) const { return pitch * (isNz ? alignUp(columns, width) : rows); }
  /// To the end of the last fractal, which is less where the rows are a part of a taller matrix.
  int64_t reach(int64_t rows, int64_t columns) const {
    return elements(rows, columns) - (isNz ? std::max<int64_t>(pitch - alignUp(rows, kFractalRows), 0) * width : 0);
  }
};

struct Extent {
  int64_t rows, columns;

  /// Of a factor, or of its scales, with these lengths along M or N and along K.
  static Extent of(bool hasKInRows, int64_t side, int64_t k) { return hasKInRows ? Extent{side, k} : Extent{k, side}; }
};

/// A or B. Both are described by K and their side, which is M or N.
struct Factor : Stored {
  bool hasKInRows;
  AscendC::MatmulCopyIn copy;
  int64_t side, base;
  /// L1 holds `packs` packs, each of `step` base blocks along K.
  int64_t step, packs;
  bool hasTwoL0Buffers;
  /// In pairs, if it has any.
  Stored scales{};
  bool scalesHaveKInRows = false;
  /// Of a B that keeps two of each four elements. The pitch counts rows.
  Stored indices{};
  std::optional<uint64_t> constant{};

  int64_t blocks() const { return ceilDiv(side, base); }
  int64_t sideOf(int64_t block) const { return std::min(base, side - block * base); }
  /// The 910b transposes floats only from pairs of fractals that lie side by side, so L1 gets panels of 16 rows.
  bool needsPanels(bool isNewer) const { return !isNewer && !hasKInRows && data.elementBytes == 4; }
  /// The rows and columns in which `k` elements along K are stored.
  Extent extent(int64_t k) const { return Extent::of(hasKInRows, side, k); }
};

struct Tile {
  int64_t row, column;
};

struct Job {
  abi::Site site;
  Factor a{}, b{};
  int64_t k = 0, baseK = 0;
  abi::Tensor bias{};
  bool goesAlongN = false, hasTwoL0cBuffers = false;
  uint64_t userInfo = 0;
  UserData userData{};
  /// Two jobs with the same of these have the same operands.
  const void *owner = nullptr;
  uint32_t version = 0;
  bool roundsToHf32 = false;
  abi::Tie hf32Tie = abi::Tie::ToEven;
  /// The MDL templates bring a whole pack into L1 with one copy.
  bool loadsPacks = false, wantsUnitFlag = false;
  /// What the library's own scalar code takes for each base block.
  int64_t blockCycles = 0;

  Policy policy = Policy::Default;
  /// Each block along K then gives a tile of its own.
  bool isPartial = false;

  bool isTriangular() const { return policy == Policy::Upper || policy == Policy::Lower; }
  bool isSplit() const { return policy == Policy::SplitM || policy == Policy::SplitN; }
  bool hasLocalFactor() const { return a.data.position != abi::Position::GM || b.data.position != abi::Position::GM; }
  int64_t kBlocks() const { return ceilDiv(k, baseK); }
  int64_t depthOf(int64_t kBlock) const { return std::min(baseK, k - kBlock * baseK); }
  int64_t tiles() const;
  Tile tile(int64_t index) const;
};

struct Output : Stored {
  /// As a `tileStride`: a tile at the edge of C takes only its own room.
  static constexpr int64_t kPacked = -1;

  /// Each tile then lies by itself, this many elements after the one before.
  bool isSequential;
  int64_t tileStride;
  /// The rows of a tile that lies by itself are a multiple of this many elements apart.
  int64_t rowUnit;
  uint8_t atomic;
  bool relu;
  std::optional<uint64_t> scale;
  abi::Tensor scales;
  /// The pitch is then from one column to the next.
  bool isColumnMajor;
  AscendC::MatmulCopyOut copy = nullptr;
  /// The vector core whose UB the cube core writes.
  uint8_t subBlock = 0;
  /// Which of the two tiles of an outer product is written, by itself. Otherwise the pair is one tile.
  std::optional<int64_t> half{};

  /// Of a matrix of this size that lies by itself.
  int64_t pitchOf(int64_t rows, int64_t columns) const {
    return isColumnMajor ? rows : isNz ? alignUp(rows, kFractalRows) : alignUp(columns, rowUnit);
  }
  /// The tile as a matrix of its own.
  Stored place(const Job &job, int64_t index) const;
};

enum class Action : uint8_t {
  /// Leaves one tile in L0C, or in the request's output if that is the user's L0C.
  Multiply,
  Drain,
  All,
  /// As All, with a reply after each tile.
  EachTile,
  Release,
  Quit,
};

struct Request {
  Action action;
  Job job{};
  Output output{};
  int64_t tile = 0;
  bool accumulates = false;
  /// The tile stays in L0C for another Drain.
  bool keepsResult = false;
  int32_t client = 0;
  /// It is carried out once, when each vector core has sent one.
  bool isJoint = false;
  /// What it adds to may be a tile that has been drained.
  bool resumes = false;
  /// Of Quit: as the client's Link has counted them.
  int64_t sharedProducts = 0;
};

abi::Platform platform();
/// The bytes of one of the chip's memories.
int64_t room(platform_ascendc::CoreMemType memory);

/// Where the running core notes the object that has begun a product and not ended. Null once the run has stopped.
const Client **unendedObject(const abi::Site &site);

/// Carries the request out on the running cube core.
void execute(const Request &request);

/// Orders all that `from` has been given before all that `to` is given next.
void order(const abi::Site &site, abi::Pipe from, abi::Pipe to);
[[noreturn]] void fail(const abi::Site &site, abi::Fault fault, const char *message, const char *help = "",
                       std::initializer_list<abi::MessageArgument> arguments = {});

} // namespace aicore::sdk::matmul
