// A matrix product with small whole numbers, so that every order of summing gives the plain loop's result.
#pragma once

#include <random>

#include "lib/matmul_intf.h"
#include "support/device.h"
#include "tiling/tiling_api.h"

namespace aicore::test {

template <typename T, bool isTransposable = false, CubeFormat format = CubeFormat::ND>
using InGm = AscendC::MatmulType<Position::GM, format, T, isTransposable>;

struct Tiler : matmul_tiling::MultiCoreMatmulTiling {
  Tiler() : MultiCoreMatmulTiling(platform_ascendc::PlatformAscendC(nullptr)) {}

  /// As if it were filled in by hand, so it may fix baseK, and suits any kernel's types.
  TCubeTiling byHand(int baseM = -1, int baseN = -1, int baseK = -1) {
    SetFixSplit(baseM, baseN), wishes_.k.base = baseK;
    TCubeTiling chosen;
    REQUIRE(GetTiling(chosen) == 0);
    chosen.batchM = chosen.batchN = chosen.singleBatchM = chosen.singleBatchN = 1;
    return chosen;
  }
};

struct Problem {
  int m, n, k;
  bool transposesA = false, transposesB = false, hasBias = false;
  std::vector<int> a{}, b{}, bias{};

  Problem &fill(std::mt19937 &random) {
    const auto some = [&](int count) {
      std::vector<int> values(count);
      for (int &value : values) value = static_cast<int>(random() % 7) - 3;
      return values;
    };
    a = some(m * k), b = some(k * n), bias = some(n);
    return *this;
  }

  std::vector<double> product() const {
    std::vector<double> c;
    for (int i = 0; i < m; ++i) {
      for (int j = 0; j < n; ++j) {
        int sum = hasBias ? bias[j] : 0;
        for (int l = 0; l < k; ++l)
          sum += a[transposesA ? l * m + i : i * k + l] * b[transposesB ? j * k + l : l * n + j];
        c.push_back(sum);
      }
    }
    return c;
  }

  template <typename T> Tiler tiler(int cores = 1) const {
    using enum matmul_tiling::DataType;
    const auto type = sizeof(T) == 1 ? DT_INT8 : sizeof(T) == 2 ? DT_FLOAT16 : DT_FLOAT;
    Tiler tiler;
    tiler.SetAType(Position::GM, CubeFormat::ND, type, transposesA);
    tiler.SetBType(Position::GM, CubeFormat::ND, type, transposesB);
    tiler.SetCType(Position::GM, CubeFormat::ND, sizeof(T) == 1 ? DT_INT32 : DT_FLOAT);
    tiler.SetOrgShape(m, n, k);
    tiler.SetShape(m, n, k);
    tiler.EnableBias(hasBias);
    tiler.SetDim(cores);
    return tiler;
  }

  template <typename T> TCubeTiling tiling(int baseM, int baseN, int baseK = -1) const {
    return tiler<T>().byHand(baseM, baseN, baseK);
  }
};

inline Problem problem(Problem shape) {
  std::mt19937 random(1);
  return shape.fill(random);
}

inline std::vector<double> times(double factor, std::vector<double> values) {
  for (double &value : values) value *= factor;
  return values;
}

/// GM that the checks know to be written.
template <typename T, typename Value> AscendC::GlobalTensor<T> uploaded(const std::vector<Value> &values) {
  const std::vector<T> converted(values.begin(), values.end());
  const AscendC::GlobalTensor<T> tensor = global(converted);
  aclrtMemcpy(tensor.GetPhyAddr(), values.size() * sizeof(T), converted.data(), values.size() * sizeof(T),
              ACL_MEMCPY_HOST_TO_DEVICE);
  return tensor;
}

template <typename T> AscendC::GlobalTensor<T> zeros(int count) { return uploaded<T>(std::vector<int>(count)); }

template <typename T> std::vector<double> valuesOf(const AscendC::GlobalTensor<T> &tensor) {
  return numbers(std::span(tensor.GetPhyAddr(), tensor.GetSize()));
}

/// Row-major values as columns of fractals.
template <typename T> std::vector<T> asFractals(const std::vector<T> &values, int columns, int width) {
  const int rows = static_cast<int>(values.size()) / columns;
  std::vector<T> stored(values.size());
  for (int i = 0; i < rows * columns; ++i)
    stored[(i % columns / width * rows + i / columns) * width + i % width] = values[i];
  return stored;
}

/// Calls `use` with the problem's two transpositions as constants, since a MatmulType must agree with them.
template <typename Use> void withTransposes(const Problem &p, Use use) {
  const auto withA = [&](auto a) { p.transposesB ? use(a, std::true_type{}) : use(a, std::false_type{}); };
  p.transposesA ? withA(std::true_type{}) : withA(std::false_type{});
}

inline void launchMixed(const std::function<void()> &kernel, int64_t blocks = 1) {
  launch(kernel, blocks, abi::KernelType::Mix1To2);
}

/// Runs `use(mm)` on the first vector core of a mixed kernel, with A and B set.
template <typename Object, typename T = half, typename OfB = T, typename Use>
void withMatmul(const Problem &p, const TCubeTiling &tiling, Use use) {
  const auto a = uploaded<T>(p.a);
  const auto b = uploaded<OfB>(p.b);
  void *systemWorkspace = AscendC::GmAlloc(abi::kSystemWorkspaceBytes);
  launchMixed([&] {
    AscendC::TPipe pipe;
    Object mm;
    REGIST_MATMUL_OBJ(&pipe, systemWorkspace, mm, &tiling);
    if (AscendC::GetBlockIdx() != 0) return;
    if (tiling.transLength != 0) mm.SetLocalWorkspace(local<uint8_t>(65536, tiling.transLength));
    mm.SetTensorA(a, p.transposesA);
    mm.SetTensorB(b, p.transposesB);
    use(mm);
    mm.End();
  });
}

/// The same in a cube-only kernel.
template <typename Object, typename T = half, typename Use>
void withCubeMatmul(const Problem &p, const TCubeTiling &tiling, Use use) {
  const auto a = uploaded<T>(p.a), b = uploaded<T>(p.b);
  launch(
      [&] {
        AscendC::TPipe pipe;
        Object mm;
        mm.SetSubBlockIdx(0), mm.Init(&tiling, &pipe), mm.SetTensorA(a, p.transposesA), mm.SetTensorB(b, p.transposesB);
        use(mm);
        mm.End();
      },
      1, abi::KernelType::Cube);
}

} // namespace aicore::test
