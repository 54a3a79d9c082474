// Runs high-level functions with every check on, in buffers of their exact size, so that any overrun is reported.
#pragma once

#include <cmath>
#include <deque>

#include "aicore/library/library.h"
#include "aicore/library/tiling.h"
#include "support/device.h"
#include "support/random.h"

namespace aicore::test {

using Numbers = std::vector<double>;

/// An element that is left unwritten, as padding is, or that is not compared.
inline constexpr double kUnset = -1.2345e300;

/// Waits for every pipe. Under the name PipeBarrier, the advice would spend most of a test on trying to remove it.
inline void settle() { abi::aicore_barrier(sdk::Caller()("settle"), abi::Pipe::All); }

class Bench {
public:
  explicit Bench(bool is950) : is950(is950) {}

  const bool is950;
  Random random{7};

  template <typename T> AscendC::LocalTensor<T> empty(int64_t count) {
    return buffer(count * sizeof(T)).template ReinterpretCast<T>();
  }

  AscendC::LocalTensor<uint8_t> buffer(int64_t bytes) {
    pipe_.InitBuffer(buffers_.emplace_back(), (bytes + 31) / 32 * 32);
    return buffers_.back().Get<uint8_t>();
  }

  /// Rounds `values` to T too, so that a reference starts from the same numbers.
  template <typename T> AscendC::LocalTensor<T> holding(Numbers &values) {
    const auto tensor = empty<T>(static_cast<int64_t>(values.size()));
    for (size_t i = 0; i < values.size(); ++i) {
      if (values[i] == kUnset) continue;
      const auto value = static_cast<T>(values[i]);
      tensor.SetValue(i, value);
      values[i] = static_cast<double>(value);
    }
    settle();
    return tensor;
  }
  template <typename T> AscendC::LocalTensor<T> holding(Numbers &&values) { return holding<T>(values); }

  Numbers uniform(int64_t count, double lowest, double highest) {
    Numbers values(count);
    for (double &value : values)
      value = lowest + (highest - lowest) * std::ldexp(static_cast<double>(random.bits() >> 11), -53);
    return values;
  }

  /// Rows of `used` numbers, whose padding is unset.
  Numbers rows(int64_t count, int64_t columns, int64_t used, double lowest, double highest) {
    Numbers values = uniform(count * columns, lowest, highest);
    for (size_t i = 0; i < values.size(); ++i)
      values[i] = static_cast<int64_t>(i) % columns < used ? values[i] : kUnset;
    return values;
  }

private:
  AscendC::TPipe pipe_;
  std::deque<AscendC::TBuf<AscendC::TPosition::VECCALC>> buffers_;
};

/// In steps of a type with `digits` bits, at the size of the expected value or of `floor`, whichever is larger.
inline double stepsApart(double got, double expected, int digits, double floor) {
  if (got == expected || (std::isnan(got) && std::isnan(expected))) return 0;
  if (!std::isfinite(got) || !std::isfinite(expected)) return HUGE_VAL;
  const double least = digits == 11 ? 0x1p-14 : 0x1p-126;
  return std::abs(got - expected) /
         std::ldexp(1, std::ilogb(std::max({std::abs(expected), floor, least})) + 1 - digits);
}

template <typename T>
void checkHolds(const AscendC::LocalTensor<T> &tensor, const Numbers &expected, double steps = 0, double floor = 0,
                sdk::Caller at = {}) {
  constexpr int kDigits = std::is_same_v<T, half> ? 11 : std::is_same_v<T, bfloat16_t> ? 8 : 24;
  settle();
  double worst = 0, got = 0;
  size_t place = 0;
  for (size_t i = 0; i < expected.size(); ++i) {
    if (expected[i] == kUnset) continue;
    const auto value = static_cast<double>(tensor.GetValue(i, at));
    const double apart = stepsApart(value, expected[i], kDigits, floor);
    if (apart > worst) worst = apart, got = value, place = i;
  }
  settle();
  INFO("line ", at.line, ", ", sizeof(T), " bytes: element ", place, " is ", got, ", not ", expected[place]);
  CHECK(worst <= steps);
}

inline Report runOn(const std::string &chip, const std::function<void(Bench &)> &kernel, bool autoSync = false) {
  return runHostWith({.chip = chip, .autoSync = autoSync}, [&] {
    launch([&] {
      Bench bench(chip == "950");
      kernel(bench);
    });
  });
}

inline void onBothChips(const std::function<void(Bench &)> &kernel) {
  for (const std::string chip : {"910b", "950"}) {
    INFO("on the ", chip);
    checkClean(runOn(chip, kernel));
  }
}

inline Numbers mapped(const Numbers &values, const std::function<double(double)> &function) {
  Numbers results = values;
  for (double &value : results) value = value == kUnset ? kUnset : function(value);
  return results;
}

inline Numbers tabulated(int64_t count, const std::function<double(int64_t)> &function) {
  Numbers results(count);
  for (int64_t i = 0; i < count; ++i) results[i] = function(i);
  return results;
}

inline ge::Shape shapeOf(std::vector<int64_t> extents) { return ge::Shape(std::move(extents)); }

} // namespace aicore::test
