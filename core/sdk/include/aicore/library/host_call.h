// Holds the arguments of a tiling function or a size helper to its page. Each rule returns the call, for the next one.
#pragma once

#include "aicore/library/tiling_structs.h"
#include "aicore/support.h"
#include "graph/operator.h"

namespace aicore::sdk::library {

/// Sets of type sizes, in which each size is its own bit.
inline constexpr uint32_t kShortSize = 2, kRealSizes = 2 | 4, kNarrowSizes = 1 | 2 | 4, kAnySizes = 1 | 2 | 4 | 8;

/// The sizes for the chip in use, of a function that takes more if the chip has vector functions.
uint32_t sizesByChip(uint32_t usual, uint32_t withRegisters);
/// What the page of a size helper says of `isReuseSource`.
enum class Reuse : uint8_t { Reserved, OfFloat, Free };

/// Whether the radix algorithms take it.
bool isSortable(ge::DataType type);

/// The rules only warn, since the kernel's own call is checked again. The exception is `transposes`.
struct HostCall {
  abi::Site site;

  const HostCall &range(const char *name, int64_t value, int64_t lowest, int64_t highest = UINT32_MAX) const;
  const HostCall &fixed(const char *name, int64_t value, int64_t wanted) const {
    return range(name, value, wanted, wanted);
  }
  const HostCall &multiple(const char *name, int64_t value, int64_t unit) const;
  const HostCall &typeSize(int64_t bytes, uint32_t sizes) const;
  /// None is negative.
  const HostCall &extents(const ge::Shape &shape) const;
  /// No extent is negative, and the type has one of `sizes`.
  const HostCall &data(const ge::Shape &shape, int64_t bytes, uint32_t sizes = kRealSizes) const;
  const HostCall &rank(const ge::Shape &shape, int64_t lowest, int64_t highest) const;
  const HostCall &rank(const ge::Shape &shape, int64_t wanted) const { return rank(shape, wanted, wanted); }
  /// `withRegisters` are the further types of a chip that has vector functions.
  const HostCall &type(ge::DataType type, std::initializer_list<ge::DataType> types,
                       std::initializer_list<ge::DataType> withRegisters = {}) const;
  const HostCall &reserved(const char *name, bool isSet) const;
  const HostCall &reuse(bool reusesSource, int64_t bytes, Reuse rule = Reuse::OfFloat) const;
  const HostCall &basicBlock(bool isWanted, int64_t rows, int64_t columns, int64_t bytes) const;
  const HostCall &reduces(const ge::Shape &shape, int64_t pattern, bool isPadded, bool registersTakeUnpadded) const;
  const HostCall &sorts(const ge::Shape &shape, ge::DataType values, ge::DataType indices,
                        const AscendC::SortConfig &config) const;
  const HostCall &antiQuantises(const ge::Shape &shape, const ge::Shape &scales, ge::DataType from,
                                ge::DataType to) const;
  const HostCall &broadcasts(const ge::Shape &src, const ge::Shape &dst) const;
  const HostCall &transposes(const ge::Shape &shape, int64_t bytes, int64_t transposeType) const;
  const HostCall &raises(bool ofIntegers, int64_t bytes) const;
  /// `original` is `shape` without the columns that are not valid.
  const HostCall &pads(const ge::Shape &shape, const ge::Shape &original) const;
  const HostCall &selects(const ge::Shape &src0, const ge::Shape &src1, const ge::Shape &mask, int64_t maskBytes) const;
  /// Whether TransData takes these.
  bool changesFormat(const ge::Shape &src, const ge::Shape &dst, ge::DataType type,
                     const AscendC::TransDataConfig &config) const;
};

} // namespace aicore::sdk::library
