// Arguments of any type, so that each function that takes pointers is declared once and compiled ahead.
#pragma once

#include <concepts>
#include <optional>

#include "aicore/ascendc/cube_image.h"
#include "aicore/ascendc/sync.h"
#include "aicore/intrinsics/addresses.h"

namespace aicore::pointers {

using sdk::Caller;
using Site = const abi::Site *;

/// A position for each memory.
enum class Memory : uint8_t {
  GM = static_cast<uint8_t>(abi::Position::GM),
  UB = static_cast<uint8_t>(abi::Position::VECCALC),
  L1 = static_cast<uint8_t>(abi::Position::A1),
  L0A = static_cast<uint8_t>(abi::Position::A2),
  L0B = static_cast<uint8_t>(abi::Position::B2),
  L0C = static_cast<uint8_t>(abi::Position::CO1),
  Bias = static_cast<uint8_t>(abi::Position::C2),
  Scales = static_cast<uint8_t>(abi::Position::C2PIPE2GM),
};

/// Of a pointer to T. MAX stands for a type that has no address space, as all have in a native build.
template <typename T> inline constexpr abi::Position kPositionOf = abi::Position::MAX;
#if defined(AICORE_PROGRAM)
#define AICORE_POSITION_OF(number, memory)                                                                             \
  template <typename T>                                                                                                \
  inline constexpr abi::Position kPositionOf<AICORE_SPACE(number) T> = static_cast<abi::Position>(Memory::memory);
AICORE_POSITION_OF(101, GM)
AICORE_POSITION_OF(102, UB)
AICORE_POSITION_OF(103, L1)
AICORE_POSITION_OF(104, L0A)
AICORE_POSITION_OF(105, L0B)
AICORE_POSITION_OF(106, L0C)
AICORE_POSITION_OF(107, Bias)
AICORE_POSITION_OF(108, Scales)
#undef AICORE_POSITION_OF
#endif

/// Into GM or an on-chip memory. The latter may be a real pointer, or an address as the chip counts it.
struct Pointer {
  uintptr_t address;
  abi::Type type;
  uint8_t elementBytes;
  abi::Position position;

  template <typename T>
  Pointer(T *pointer)
      : address(reinterpret_cast<uintptr_t>(pointer)), type(sdk::typeOf<T>()),
        elementBytes(sizeof(std::conditional_t<std::is_void_v<sdk::Unplaced<T>>, char, T>)), position(kPositionOf<T>) {}
  /// For an operand that the call does not use. It is a template so that a plain 0 stays a number.
  template <std::same_as<std::nullptr_t> Null> Pointer(Null null) : Pointer(static_cast<void *>(null)) {}
};

/// A number that takes the type of the elements that it is used with.
struct Scalar {
  double real;
  /// An integer, or the bits of a real of `realType`, since a NaN's would not come back from a double.
  int64_t bits = 0;
  bool isInteger = false;
  abi::Type realType = abi::Type::Other;

  template <typename T>
    requires std::is_convertible_v<T, double>
  Scalar(T value) : real(static_cast<double>(value)) {
    if constexpr (std::is_integral_v<T>) bits = static_cast<int64_t>(value), isInteger = true;
    else if constexpr (kIsFloat16<T> || std::is_same_v<T, float>)
      bits = sdk::scalarOperand<T>(value), realType = sdk::typeOf<T>();
  }
  int64_t as(abi::Type type) const;
};

/// The registers that only these functions have. They outlive a block, until asc_init or the launch's end.
struct CoreRegisters {
  /// By abi::LoopDirection.
  abi::LoopLevel loops[3][2]{{{1, 0, 0}, {1, 0, 0}}, {{1, 0, 0}, {1, 0, 0}}, {{1, 0, 0}, {1, 0, 0}}};
  abi::Dimension dimensions[5]{};
  uint64_t dimensionPadding = 0, nzLayout = 0, channelLayout = 0;
  std::optional<uint64_t> syncBase{};
  /// PADDING_B and L3D_RPT_B.
  std::optional<uint64_t> rightPadding{}, rightRepeat{};
  /// Bit 49 of the control register.
  bool cachesUb = false;
  /// Whether asc_sync_data_barrier has waited for all memories since the last asc_dci.
  bool isAfterBarrier = false;
  uint64_t reluTable = 0, scaleTable = 0, unitFlag = 0;
  std::optional<uintptr_t> blockAddresses[64]{};
  /// The mode in which asc_set_vector_mask was last called.
  bool isMaskACount = false;
  abi::AtomicChange atomicOperation = abi::AtomicChange::Add;
  abi::Type dimensionPaddingType = abi::Type::Other;
  /// By mutex: 1 more than the pipe that has locked it without blocking, or 0.
  uint8_t unblockedHolders[32]{};
  sdk::cube::LoadRegisters loads{};
};
/// A header may touch only its plain fields: standard library code that is inlined into a kernel counts as the user's,
/// who may not reach the model's memory.
CoreRegisters &registersOf(Site site);

struct AtomicType {
  abi::Type type;
  uint8_t bytes;
};
/// Of the copies into GM. It is Other while they are not atomic.
AtomicType atomicTypeOf(Site site);

/// For a form of a function that only one chip has.
void requireOlderForm(Site site);
void requireNewerForm(Site site);
bool takesNewerForms();

} // namespace aicore::pointers
