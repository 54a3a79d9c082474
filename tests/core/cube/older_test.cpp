// Gemm, Conv2D and the loads of compressed weights, which only the 310P has.
#include "cube/fractals.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;

namespace {

using enum abi::Position;

int leftAt(int64_t row, int64_t k) { return static_cast<int>((row * 7 + k * 3) % 5) - 2; }
int rightAt(int64_t k, int64_t column) { return static_cast<int>((k * k + column * 5) % 3) - 1; }

template <typename T> std::vector<T> inFractals(int rows, int depth, const std::function<int(int, int)> &value) {
  std::vector<T> values(up(rows, 16) * 16 * up(depth, kC0<T>) * kC0<T>, T(9));
  for (int row = 0; row < rows; ++row) {
    for (int k = 0; k < depth; ++k) values[nz<T>(row, k, rows)] = static_cast<T>(value(row, k));
  }
  return values;
}

/// With the checks on, takes the factors to L1 and the result from CO2 to GM. It must be `times` the product.
template <typename Sum, typename T, typename Call>
void checkProduct(const std::vector<T> &left, int m, int k, int n, const std::function<int(int, int)> &at, int times,
                  Call call) {
  checkClean(runChecked(
      [&] {
        const auto a = global(left), b = global(inFractals<T>(n, k, [](int j, int i) { return rightAt(i, j); }));
        const int64_t count = up(m, 16) * up(n, 16) * 256;
        const auto out = global(std::vector<Sum>(count));
        launch([&] {
          const auto a1 = local<T>(0, a.GetSize(), A1), b1 = local<T>(1 << 19, b.GetSize(), B1);
          const auto sums = local<Sum>(0, count, CO2);
          DataCopy(a1, a, a.GetSize()), DataCopy(b1, b, b.GetSize());
          SetFlag<HardEvent::MTE2_MTE1>(0), WaitFlag<HardEvent::MTE2_MTE1>(0);
          call(sums, a1, b1);
          SetFlag<HardEvent::V_MTE3>(0), WaitFlag<HardEvent::V_MTE3>(0);
          DataCopy(out, sums, count);
        });
        int wrong = 0;
        for (int i = 0; i < m * n; ++i) {
          int sum = 0;
          for (int j = 0; j < k; ++j) sum += at(i / n, j) * rightAt(j, i % n);
          wrong += static_cast<double>(out.GetPhyAddr()[inL0C(i / n, i % n, m)]) != times * sum ? 1 : 0;
        }
        CHECK(wrong == 0);
      },
      "310p"));
}

template <typename Sum, typename T> void checkGemm(int m, int k, int n) {
  checkProduct<Sum>(inFractals<T>(m, k, leftAt), m, k, n, leftAt, 2, [&](auto dst, auto a, auto b) {
    const GemmTiling tiling = GetGemmTiling<T>(m, k, n);
    Gemm(dst, a, b, m, k, n, tiling, true, 1);
    Gemm(dst, a, b, m, k, n, tiling, false, 0);
  });
}

Conv2dParams convolution(uint32_t channels) {
  return {{7, 6}, {{3, 2}}, {2, 1}, channels, 32, {1, 0, 2, 1}, {1, 2}, 1, 0};
}

template <typename Sum, typename T> void checkConvolution() {
  constexpr int kGroup = kC0<T>, kHigh = 4, kWide = 5;
  std::vector<T> image(2 * 42 * kGroup);
  for (int i = 0; i < std::ssize(image); ++i) image[i] = static_cast<T>(leftAt(i / kGroup, i % kGroup));
  const auto unfolded = [&](int place, int k) {
    const int tap = k / kGroup % 6, y = place / kWide * 2 + tap / 2 - 2, x = place % kWide + tap % 2 * 2 - 1;
    return y < 0 || y >= 7 || x < 0 || x >= 6 ? 0 : leftAt(k / kGroup / 6 * 42 + y * 6 + x, k % kGroup);
  };
  checkProduct<Sum>(image, kHigh * kWide, 12 * kGroup, 32, unfolded, 1, [&](auto dst, auto a, auto b) {
    const Conv2dParams params = convolution(2 * kGroup);
    const Conv2dTilling tiling = GetConv2dTiling<T>(params);
    CHECK((tiling.ho == kHigh && tiling.wo == kWide && tiling.roundM == 32));
    Conv2D(dst, a, b, params, tiling);
  });
}

Report on310P(const std::function<void()> &kernel) { return runKernel(kernel, "310p"); }

} // namespace

TEST_CASE("Gemm multiplies matrices of any size from L1, and can add to its last result") {
  checkGemm<float, half>(1, 20, 270);
  checkGemm<half, half>(270, 20, 20);
  checkGemm<int32_t, int8_t>(20, 300, 17);
}

TEST_CASE("Conv2D convolves a padded image") {
  checkConvolution<float, half>();
  checkConvolution<int32_t, int8_t>();
}

TEST_CASE("Gemm and Conv2D check their chip, types, positions and sizes") {
  const auto gemm = [](Position left, const GemmTiling &tiling) {
    Gemm(local<float>(0, 256, CO1), local<half>(0, 256, left), local<half>(512, 256, B1), 16, 16, 16, tiling, true, 1);
  };
  checkClean(on310P([&] { gemm(A1, GetGemmTiling<half>(16, 16, 16)), GetGemmTiling<int8_t>(4096, 32768, 4096); }));
  checkRaises(on310P([&] { gemm(A2, GetGemmTiling<half>(16, 16, 16)); }), Code::WrongPosition, "A1");
  checkRaises(on310P([&] { gemm(A1, {}); }), Code::ParameterRange, "mNum");
  checkRaises(on310P([] { GetGemmTiling<half>(1, 16385, 1); }), Code::ParameterRange, "16385");
  checkRaises(on310P([] { GetGemmTiling<float>(1, 1, 1); }), Code::WrongType, "float");
  checkRaises(onCube([] { GetGemmTiling<half>(1, 1, 1); }), Code::WrongChip, "GetGemmTiling");
  checkRaises(on310P([] { GetConv2dTiling<half>(convolution(80)); }), Code::ParameterRange, "cin");
  const auto convolve = [](uint32_t width, uint32_t tiledStride, uint32_t tileRows = 16) {
    Conv2dParams params = convolution(16);
    params.imgShape[1] = width;
    Conv2dTilling tiling = GetConv2dTiling<half>(params);
    tiling.strideH = tiledStride, tiling.mTileNums = tileRows;
    Conv2D(local<float>(0, 1024, CO1), local<half>(0, 1024, A1), local<half>(2048, 3072, B1), params, tiling);
  };
  checkRaises(on310P([&] { convolve(2, 2); }), Code::ParameterRange, "as wide as");
  checkRaises(on310P([&] { convolve(6, 1); }), Code::ParameterRange, "another image");
  checkRaises(on310P([&] { convolve(6, 2, 0); }), Code::ParameterRange, "mTileNums");
}

TEST_CASE("compressed weights are refused once their calls are in order") {
  const auto run = [](int bytes, int entries, Position position) {
    return runHost(
        [&] {
          const auto table = global(std::vector<int8_t>(bytes));
          launch([&] { LoadUnzipIndex(table, entries), LoadDataUnzip(local<int8_t>(0, 512, position), table); });
        },
        "310p");
  };
  checkRaises(on310P([] { LoadDataUnzip(local<int8_t>(0, 512, B1), GlobalTensor<int8_t>()); }), Code::ParameterRange,
              "LoadUnzipIndex");
  const auto inTwoLaunches = [] {
    const auto table = global(std::vector<int8_t>(512));
    launch([&] { LoadUnzipIndex(table, 1); });
    launch([&] { LoadDataUnzip(local<int8_t>(0, 512, B1), table); });
  };
  checkRaises(runHost(inTwoLaunches, "310p"), Code::ParameterRange, "LoadUnzipIndex");
  checkRaises(run(512, 0, B1), Code::ParameterRange, "numOfIndexTabEntry");
  checkRaises(run(600, 1, B1), Code::ParameterRange, "multiple of 512");
  checkRaises(run(512, 1, A2), Code::WrongPosition, "B2");
  checkRaises(run(32768, 1, B2), Code::Unsupported, "format");
}
