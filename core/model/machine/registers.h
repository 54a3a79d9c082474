// The registers that keep their value from one call to the next. Each mode remembers the call that set it.
#pragma once

#include <optional>

#include "aicore/resource_abi.h"
#include "aicore/vector_abi.h"
#include "model/stream/instruction.h"

namespace aicore {

struct MaskState {
  bool counterMode = false;
  LaneMask value;
  SiteId modeSite = 0, valueSite = 0;

  /// By a call that does nothing else, and not as the mask of a computation.
  bool isSetOnPurpose = false;

  void set(LaneMask lanes, SiteId site) { value = lanes, valueSite = site, isSetOnPurpose = false; }
  void reset(SiteId site) { *this = {.value = {}, .modeSite = site, .valueSite = site}; }
};

/// While it has a type, copies to GM combine with what is there.
struct AtomicState {
  std::optional<Type> type{};
  abi::AtomicChange operation = abi::AtomicChange::Add;
  SiteId site = 0;
  /// The data cache has been flushed since the mode was set.
  bool isFlushed = false;
};

/// The CTRL register, but for the bits that AtomicState holds.
struct ControlState {
  static constexpr int kRealsOverflow = 48, kSmallNanSurvives = 50, kIntegersSaturate = 53, kCastsWrap = 59,
                       kIsGlobal = 60;
  static constexpr uint64_t kInitial = uint64_t{1} << kRealsOverflow | uint64_t{1} << kIsGlobal;

  uint64_t bits = kInitial;
  SiteId site = 0;

  bool has(int bit) const { return (bits >> bit & 1) != 0; }
  bool saturatesReals() const { return has(kIsGlobal) && !has(kRealsOverflow); }
  bool saturatesCasts() const { return !has(kIsGlobal) || !has(kCastsWrap); }
};

struct LoopMode {
  std::array<abi::LoopLevel, 2> levels;
  SiteId site;
};

struct CopyState {
  std::optional<uint64_t> padValue{};
  Type padType = Type::Other;
  bool hasDroppedNdDmaCache = false;
  /// By abi::LoopDirection.
  std::array<std::optional<LoopMode>, 3> loops{};
};

struct VectorState {
  struct Result {
    Type type;
    uint64_t value, index = 0;
  };

  std::optional<std::array<uint8_t, 16>> comparison{};
  std::optional<Result> sum{}, extreme{};
  /// Four 16-bit counts.
  std::optional<uint64_t> mergedLengths{};
  /// By abi::HeldResult.
  std::array<std::optional<int64_t>, 4> forPointerCalls{};
  abi::DequantForm dequantForm = abi::DequantForm::None;
  uint64_t dequantWord = 0;
  abi::Tensor dequantTable{};
};

} // namespace aicore
