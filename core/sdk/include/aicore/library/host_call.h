// Holds the arguments of a tiling function or a size helper to its page. Each rule returns the call, for the next one.
#pragma once

#include "aicore/support.h"
#include "graph/operator.h"

namespace aicore::sdk::library {

/// Sets of type sizes, in which each size is its own bit.
inline constexpr uint32_t kShortSize = 2, kRealSizes = 2 | 4, kSignSizes = 2 | 4 | 8, kNarrowSizes = 1 | 2 | 4,
                          kAnySizes = 1 | 2 | 4 | 8;

/// The rules only warn, since the kernel's own call is checked again. The exception is `transposes`.
struct HostCall {
  abi::Site site;

  const HostCall &range(const char *name, int64_t value, int64_t lowest, int64_t highest = UINT32_MAX) const;
  const HostCall &fixed(const char *name, int64_t value, int64_t wanted) const {
    return range(name, value, wanted, wanted);
  }
  const HostCall &multiple(const char *name, int64_t value, int64_t unit) const;
  const HostCall &typeSize(int64_t bytes, uint32_t sizes) const;
  /// No extent is negative, and the type has one of `sizes`.
  const HostCall &data(const ge::Shape &shape, int64_t bytes, uint32_t sizes = kRealSizes) const;
  const HostCall &rank(const ge::Shape &shape, int64_t lowest, int64_t highest) const;
  const HostCall &rank(const ge::Shape &shape, int64_t wanted) const { return rank(shape, wanted, wanted); }
  const HostCall &type(ge::DataType type, std::initializer_list<ge::DataType> types) const;
  const HostCall &broadcasts(const ge::Shape &src, const ge::Shape &dst) const;
  const HostCall &transposes(const ge::Shape &shape, int64_t transposeType) const;
};

} // namespace aicore::sdk::library
