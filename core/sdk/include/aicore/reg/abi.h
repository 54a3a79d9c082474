// The C ABI of register functions. Registers are variables of the program, which only the model reads and writes.
#pragma once

#include "aicore/vector_abi.h"

namespace aicore::abi {

inline constexpr uint32_t kRegisterBytes = 256;

/// Zero until the register is written.
struct RegisterTag {
  uint32_t name = 0;  ///< Tells registers apart.
  uint32_t value = 0; ///< Tells writes apart.
};

struct VectorRegister {
  uint8_t bytes[kRegisterBytes];
  RegisterTag tag;
};

/// One bit for each byte of a vector register. A lane goes by the bit of its first byte.
struct MaskRegister {
  uint8_t bits[kRegisterBytes / 8];
  RegisterTag tag;
};

struct AddressRegister {
  int32_t offset = 0; ///< Bytes.
  uint32_t id = 0;
  uint32_t step = 0;     ///< The bytes that each turn of the innermost loop adds.
  bool isOfCApi = false; ///< Whoever asks for a value sets this first.
};

/// Where a run of unaligned loads or stores has got to.
struct UnalignedRegister {
  uint32_t id = 0;
  int32_t next = 0;
  /// The bytes before `next` that a store has yet to write, and the call that left them.
  int32_t heldBytes = 0;
  uint8_t held[32];
  Site lastStore;
  bool isOfCApi = false;
  RegisterTag tag;
};

/// A vector register, a pair of them, or with no planes a mask register.
struct RegisterOperand {
  void *storage = nullptr;
  Type type = Type::Other;
  uint8_t elementBytes = 1;
  uint8_t planes = 0;
};

enum class MaskMergeMode : uint8_t { UNKNOWN, MERGING, ZEROING };
enum class RegLayout : int8_t { UNKNOWN = -1, ZERO, ONE, TWO, THREE };
enum class SatMode : int8_t { UNKNOWN = -1, NO_SAT, SAT };
enum class HighLowPart : uint8_t { LOWEST, HIGHEST };

enum class MaskPattern : uint8_t { ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF = 15 };
enum class MemType : uint8_t { VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL };
constexpr bool isScalarAccess(MemType kind) {
  return kind == MemType::SCALAR_STORE || kind == MemType::SCALAR_LOAD || kind == MemType::SCALAR_ALL;
}

enum class PostLiteral : uint8_t { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class MaskDist : uint8_t { DIST_NORM, DIST_US, DIST_DS, DIST_PACK };

enum class LoadDist : uint8_t {
  DIST_NORM,
  DIST_BRC_B8,
  DIST_BRC_B16,
  DIST_BRC_B32,
  DIST_US_B8,
  DIST_US_B16,
  DIST_DS_B8,
  DIST_DS_B16,
  DIST_UNPACK_B8,
  DIST_UNPACK_B16,
  DIST_UNPACK_B32,
  DIST_UNPACK4_B8,
  DIST_BLK,
  DIST_E2B_B16,
  DIST_E2B_B32,
  DIST_DINTLV_B8,
  DIST_DINTLV_B16,
  DIST_DINTLV_B32
};

enum class StoreDist : uint8_t {
  DIST_NORM,
  DIST_NORM_B8,
  DIST_NORM_B16,
  DIST_NORM_B32,
  DIST_FIRST_ELEMENT_B8,
  DIST_FIRST_ELEMENT_B16,
  DIST_FIRST_ELEMENT_B32,
  DIST_PACK_B16,
  DIST_PACK_B32,
  DIST_PACK_B64,
  DIST_PACK4_B32,
  DIST_INTLV_B8,
  DIST_INTLV_B16,
  DIST_INTLV_B32
};

enum class RegisterOp : uint8_t {
  Abs,
  Modulus,
  AbsSub,
  Add,
  Adds,
  And,
  Axpy,
  Div,
  Exp,
  ExpSub,
  LeakyRelu,
  Ln,
  Log10,
  Log2,
  Max,
  Maxs,
  Min,
  Mins,
  Mul,
  MulAddDst,
  MulDstAdd,
  Mull,
  Muls,
  MulsCast,
  Neg,
  Not,
  Or,
  Prelu,
  Relu,
  ShiftLeft,
  ShiftLefts,
  ShiftRight,
  ShiftRights,
  Sqrt,
  Sub,
  Xor,
  AddCarry,
  SubCarry,
  Compare,
  Select,
  Move,
  Duplicate,
  Arange,
  Cast,
  Truncate,
  Reduce,
  ReduceDataBlock,
  PairReduceElem,
  Histograms,
  Interleave,
  DeInterleave,
  Pack,
  UnPack,
  Squeeze,
  Unsqueeze,
  Gather,
  CreateMask,
  UpdateMask,
  MoveMask,
  MaskFromRegister,
  MaskAnd,
  MaskOr,
  MaskXor,
  MaskNot,
  MaskMove,
  MaskSelect,
  MaskPack,
  MaskUnPack,
  MaskInterleave,
  MaskDeInterleave
};

/// The template arguments of a computation.
struct RegisterModes {
  MaskMergeMode merge = MaskMergeMode::ZEROING;
  /// A comparison, a rounding, a pattern or the like, as the operation's own enumeration numbers it.
  int16_t variant = 0;
  RegLayout layout = RegLayout::UNKNOWN;
  SatMode saturation = SatMode::UNKNOWN;
  bool keepsSubnormals = false;
  bool needsFloat = false; ///< The algorithm that was asked for exists only for float and complex64.
};

struct RegisterCall {
  RegisterOp op;
  RegisterModes modes{};
  RegisterOperand dst{}, a{}, b{};
  const MaskRegister *mask = nullptr;
  int64_t scalar = 0; ///< Stands for the first source that is absent.
  RegisterOperand secondDst{}, carry{};
  /// The pages of the C API differ in a few points from those of AscendC::Reg.
  bool isOfCApi = false;
};

enum class RegisterMoveKind : uint8_t {
  Load,
  Store,
  LoadMask,
  StoreMask,
  LoadBlocks,
  StoreBlocks,
  Gather,
  GatherBlocks,
  Scatter,
  LoadAnywhere,
  StoreAnywhere,
  PrimeUnaligned,
  LoadUnaligned,
  StoreUnaligned,
  StoreMaskUnaligned,
  StoreSqueezed,
  FinishUnaligned,
  FinishSqueezed
};

struct UbPointer {
  const volatile void *address;
  Type type;
  uint8_t elementBytes;
};

struct RegisterMove {
  RegisterMoveKind kind;
  UbPointer pointer;
  RegisterOperand data{};
  const MaskRegister *mask = nullptr;
  /// A Gather that has one puts each element into a lane of twice its width.
  uint8_t distribution = 0;
  PostLiteral post = PostLiteral::POST_MODE_UPDATE;
  /// Elements to store, or to step over, and bytes for a mask; for blocks, the stride between them.
  int64_t count = 0;
  int64_t repeatStride = 0;
  const AddressRegister *offset = nullptr;
  RegisterOperand second{}; ///< The other register of two, or the indices.
  UnalignedRegister *unaligned = nullptr;
  bool isOfCApi = false;
};

struct AddressAxis {
  uint16_t index;
  uint32_t stride;
};

enum class SqueezedBytesAction : uint8_t { ClearInside, ClearOutside, Read };

extern "C" {
void AICORE_ABI(aicore_register_compute)(const Site *site, const RegisterCall *request);
void AICORE_ABI(aicore_register_move)(const Site *site, const RegisterMove *request);
void AICORE_ABI(aicore_register_address)(const Site *site, const AddressAxis *axes, uint32_t axisCount,
                                         uint32_t elementBytes, AddressRegister *result);
void AICORE_ABI(aicore_register_barrier)(const Site *site, MemType src, MemType dst);
/// The special register AR.
int64_t AICORE_ABI(aicore_register_squeezed_bytes)(const Site *site, SqueezedBytesAction action);
/// The register's life ends while it still holds bytes.
void AICORE_ABI(aicore_register_abandon)(const UnalignedRegister *unaligned);
}

} // namespace aicore::abi
