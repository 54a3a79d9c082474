// Pointers into the modelled memories, as the dialect rewriter would make them.
#pragma once

#include "c_api/asc_simd.h"
#include "support/device.h"

namespace aicore::test {

template <typename T> T *inUb(int64_t address) { return static_cast<T *>(AICORE_UB_ADDRESS address); }
/// An address as the chip counts it.
template <typename T> T *onChip(uintptr_t address) { return reinterpret_cast<T *>(address); }

template <typename Formula> std::vector<double> table(int count, Formula formula) {
  std::vector<double> values(count);
  for (int i = 0; i < count; ++i) values[i] = static_cast<double>(formula(i));
  return values;
}

template <typename T> std::vector<double> first(const T *values, int count) { return {values, values + count}; }

template <typename T, typename Formula> T *filled(T *values, int count, Formula formula) {
  for (int i = 0; i < count; ++i) values[i] = static_cast<T>(formula(i));
  return values;
}

template <typename T, typename Formula> T *inGm(int count, Formula formula) {
  return filled(global(std::vector<T>(count)).GetPhyAddr(), count, formula);
}

/// The report has this note and nothing else.
inline void checkNotes(const Report &report, Code code, std::string_view words) {
  checkRaises(report, code, words);
  CHECK(report.diagnostics[0].severity == Severity::Note);
}

inline constexpr auto kIndex = [](int i) { return i; };
inline constexpr auto kZero = [](int /*i*/) { return 0; };

} // namespace aicore::test
