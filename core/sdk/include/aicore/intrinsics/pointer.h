// Arguments of any type, so that each function that takes pointers is declared once and compiled ahead.
#pragma once

#include <optional>

#include "aicore/ascendc/sync.h"
#include "aicore/intrinsics/addresses.h"

namespace aicore::pointers {

using sdk::Caller;
using Site = const abi::Site *;

/// Into GM or an on-chip memory. The latter may be a real pointer, or an address as the chip counts it.
struct Pointer {
  uintptr_t address;
  abi::Type type;
  uint8_t elementBytes;

  template <typename T>
  Pointer(T *pointer)
      : address(reinterpret_cast<uintptr_t>(pointer)), type(sdk::typeOf<T>()),
        elementBytes(sizeof(std::conditional_t<std::is_void_v<sdk::Unplaced<T>>, char, T>)) {}
};

/// A number that takes the type of the elements that it is used with.
struct Scalar {
  double real;
  int64_t integer = 0;
  bool isInteger = false;

  template <typename T>
    requires std::is_convertible_v<T, double>
  Scalar(T value) : real(static_cast<double>(value)) {
    if constexpr (std::is_integral_v<T>) integer = static_cast<int64_t>(value), isInteger = true;
  }
  int64_t as(abi::Type type) const;
};

/// The registers that only these functions have. Like the chip's, they outlive a block, until asc_init resets them.
struct CoreRegisters {
  /// By abi::LoopDirection.
  abi::LoopLevel loops[3][2]{{{1, 0, 0}, {1, 0, 0}}, {{1, 0, 0}, {1, 0, 0}}, {{1, 0, 0}, {1, 0, 0}}};
  abi::Dimension dimensions[5]{};
  uint64_t dimensionPadding = 0, nzLayout = 0, channelLayout = 0;
  std::optional<uint64_t> syncBase{};
  uint64_t reluTable = 0, scaleTable = 0, unitFlag = 0;
  uint64_t blockAddresses[64]{};
  int64_t gathered = 0;
  abi::AtomicChange atomicOperation = abi::AtomicChange::Add;
  abi::Type dimensionPaddingType = abi::Type::Other;
  /// By mutex: 1 more than the pipe that has locked it without blocking, or 0.
  uint8_t unblockedHolders[32]{};
};
CoreRegisters &registersOf(Site site);

/// For a form of a function that only one chip has.
void requireOlderForm(Site site);
void requireNewerForm(Site site);
bool takesNewerForms();

} // namespace aicore::pointers
