// Where the elements of matrices lie in the cube core's memories.
#pragma once

#include "support/device.h"

namespace aicore::test {

inline Report onCube(const std::function<void()> &kernel, const std::string &chip = "910b") {
  return runKernel(kernel, chip, 1, abi::KernelType::Cube);
}

template <typename T> constexpr int64_t kC0 = 32 / sizeof(T);
inline int64_t up(int64_t value, int64_t unit) { return (value + unit - 1) / unit; }

/// Where the manual's figures put an element: fractals row by row (Zz), or column by column (Nz).
template <typename T> int64_t zz(int64_t row, int64_t column, int64_t columns) {
  return ((row / 16 * up(columns, kC0<T>) + column / kC0<T>)*16 + row % 16) * kC0<T> + column % kC0<T>;
}
template <typename T> int64_t nz(int64_t row, int64_t column, int64_t rows) {
  return (column / kC0<T> * up(rows, 16) * 16 + row) * kC0<T> + column % kC0<T>;
}
inline int64_t inL0C(int64_t row, int64_t column, int64_t rows) { return nz<half>(row, column, rows); }

/// A 32 x 32 result in L0C whose element is 100 * row + column - 500.
template <typename Sum> AscendC::LocalTensor<Sum> numberedResult() {
  const auto c = local<Sum>(0, 1024, Position::CO1);
  for (int row = 0; row < 32; ++row) {
    for (int column = 0; column < 32; ++column)
      contents(c)[inL0C(row, column, 32)] = static_cast<Sum>(100 * row + column - 500);
  }
  return c;
}

template <typename T>
void withOutput(const std::function<void(const AscendC::GlobalTensor<T> &)> &kernel,
                const std::function<double(int)> &expected, int count, const std::string &chip = "910b") {
  checkClean(runHost(
      [&] {
        const AscendC::GlobalTensor<T> out = global(std::vector<T>(count));
        launch([&] { kernel(out); }, 1, abi::KernelType::Cube);
        std::vector<double> wanted(count);
        for (int i = 0; i < count; ++i) wanted[i] = expected(i);
        CHECK(numbers(std::span(out.GetPhyAddr(), count)) == wanted);
      },
      chip));
}

} // namespace aicore::test
