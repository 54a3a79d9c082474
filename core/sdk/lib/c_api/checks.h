// What the calls on pointers and the cube's composed calls ask of their arguments.
#pragma once

#include "aicore/c_api/types.h"
#include "failures.h"

namespace aicore::pointers {

/// One of a register's four fields of 16 bits.
inline int64_t field(uint64_t bits, int index) { return static_cast<int64_t>(bits >> 16 * index & 0xffff); }

inline abi::LoadSettings loadSettingsOf(Site site) {
  abi::LoadSettings settings{};
  abi::aicore_read_load_settings(site, &settings);
  return settings;
}

inline void requireRange(Site site, const char *name, int64_t value, int64_t lowest, int64_t highest,
                         const char *help = "") {
  abi::aicore_require_range(site, name, value, lowest, highest, help);
}

/// For the copies that change a matrix's layout, and for images.
inline void requirePlainType(Site site, abi::Type type) {
  using enum abi::Type;
  requireType(site, type,
              {Int8, UInt8, HiFloat8, Fp8E4M3, Fp8E5M2, Int16, UInt16, Half, BFloat16, Int32, UInt32, Float});
}

inline void requireMultiple(Site site, const char *name, int64_t value, int64_t unit,
                            abi::Outcome outcome = abi::Outcome::Stop) {
  if (value % unit == 0) return;
  abi::failWith(site, abi::Fault::ParameterRange, "{} of {} is {}, but must be a multiple of {}",
                {name, site->api, value, unit}, "", outcome);
}

} // namespace aicore::pointers
