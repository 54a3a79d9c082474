// The Matmul library's policies, schedules and rarer places.
#include "matmul/problem.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;
using namespace AscendC::Impl::Detail;

namespace {

template <template <auto, typename...> class Policy, MatmulConfig config = CFG_NORM, typename In = InGm<half>,
          typename C = InGm<float>>
using With = Matmul<In, In, C, InGm<float>, config, MatmulCallBackFunc<>, Policy>;
using InUb = MatmulType<Position::VECIN, CubeFormat::ND, float>;
using Shared = MatmulType<Position::GM, CubeFormat::ND, half, false, LayoutMode::NONE, true>;
template <typename T, LayoutMode layout> using Batched = MatmulType<Position::GM, CubeFormat::ND, T, false, layout>;

TCubeTiling tilingOf(matmul_tiling::MultiCoreMatmulTiling tiler) {
  TCubeTiling tiling;
  REQUIRE(tiler.GetTiling(tiling) == 0);
  return tiling;
}

/// Runs `use(mm)` on both vector cores.
template <typename Object, typename Use> void withBothCores(const Problem &p, const TCubeTiling &tiling, Use use) {
  const auto a = uploaded<half>(p.a), b = uploaded<half>(p.b);
  void *systemWorkspace = GmAlloc(abi::kSystemWorkspaceBytes);
  launchMixed([&] {
    TPipe pipe;
    Object mm;
    REGIST_MATMUL_OBJ(&pipe, systemWorkspace, mm, &tiling);
    mm.SetTensorA(a), mm.SetTensorB(b), use(mm), mm.End();
  });
}

template <typename Tensor>
void copyOut(const GlobalTensor<float> &dst, const Tensor &src, const DataCopyParams &params) {
  PipeBarrier<PIPE_ALL>(), DataCopy(dst, src, params), PipeBarrier<PIPE_ALL>();
}

} // namespace

TEST_CASE("a triangular policy leaves out the tiles on the other side of the diagonal") {
  const Problem p = problem({64, 64, 32});
  for (const int variant : {0, 1, 2, 3}) {
    checkClean(runChecked([&] {
      const int baseN = variant < 2 ? 16 : 32;
      TCubeTiling t = p.tiling<half>(16, baseN, 16);
      t.iterateOrder = variant % 2;
      const auto upper = zeros<float>(64 * 64), lower = zeros<float>(64 * 64);
      withMatmul<With<TrianUpperMatmulPolicy>>(p, t, [&](auto &mm) { mm.IterateAll(upper); });
      withCubeMatmul<With<TrianLowerMatmulPolicy, CFG_MDL>>(p, t, [&](auto &mm) {
        while (mm.Iterate()) mm.GetTensorC(lower);
      });
      std::vector<double> above = p.product(), below = above;
      for (int i = 0; i < 64 * 64; ++i) {
        const int top = i / 64 / 16 * 16, left = i % 64 / baseN * baseN;
        if (left + baseN <= top) above[i] = 0;
        if (top + 16 <= left) below[i] = 0;
      }
      CHECK(valuesOf(upper) == above);
      CHECK(valuesOf(lower) == below);
    }));
  }
}

TEST_CASE("the tiler and the library agree on NBuffer33 and on an outer product") {
  const Problem p = problem({80, 96, 400});
  checkClean(runChecked([&] {
    const auto buffered = zeros<float>(p.m * p.n), outer = zeros<float>(p.m * p.n);
    auto tiler = p.tiler<half>();
    tiler.SetFixSplit(32, 32), tiler.SetMatmulConfigParams(1, false, ScheduleType::N_BUFFER_33);
    withCubeMatmul<With<NBuffer33MatmulPolicy, CFG_MDL>>(p, tilingOf(tiler),
                                                         [&](auto &mm) { mm.IterateAll(buffered); });
    CHECK(valuesOf(buffered) == p.product());

    constexpr MatmulConfig kOuter = GetNormalConfig(false, false, false, BatchMode::BATCH_LESS_THAN_L1, true,
                                                    IterateOrder::ORDER_M, ScheduleType::OUTER_PRODUCT);
    tiler.SetMatmulConfigParams(0, false, ScheduleType::OUTER_PRODUCT, matmul_tiling::MatrixTraverse::FIRSTM);
    int iterations = 0;
    withCubeMatmul<With<MatmulPolicy, kOuter>>(p, tilingOf(tiler), [&](auto &mm) {
      for (iterations = 0; mm.Iterate(); ++iterations) mm.GetTensorC(outer);
    });
    CHECK(iterations == 3 * 2);
    CHECK(valuesOf(outer) == p.product());
  }));
}

TEST_CASE("with isPartialOutput each Iterate gives the product of one block along K") {
  const Problem p = problem({32, 16, 40});
  checkClean(runChecked([&] {
    constexpr MatmulConfig kPartial =
        GetMMConfig<MatmulConfigMode::CONFIG_MDL>(MatmulFuncParams{.isPartialOutput = true});
    const auto parts = zeros<float>(6 * 256);
    withMatmul<With<MatmulPolicy, kPartial>>(p, p.tiling<half>(16, 16, 16), [&](auto &mm) {
      for (int i = 0; mm.Iterate(); ++i) mm.GetTensorC(parts[i * 256], 0, true);
    });
    std::vector<double> expected(6 * 256);
    for (int i = 0; i < 32 * 16; ++i) {
      for (int k = 0; k < p.k; ++k)
        expected[(i / 256 * 3 + k / 16) * 256 + i % 256] += p.a[i / 16 * p.k + k] * p.b[k * 16 + i % 16];
    }
    CHECK(valuesOf(parts) == expected);
  }));
}

TEST_CASE("two vector cores that share both matrices get one product, or a half each") {
  const Problem p = problem({32, 32, 16});
  checkClean(runChecked([&] {
    const auto c = zeros<float>(32 * 32);
    withBothCores<With<MatmulPolicy, CFG_NORM, Shared>>(
        p, p.tiling<half>(16, 16), [&](auto &mm) { mm.IterateAll(c, 1), DataCopy(local<float>(0, 1024), c, 1024); });
    CHECK(valuesOf(c) == p.product());
    withBothCores<With<MatmulPolicy, MatmulConfig{.enableMixDualMaster = true}, Shared>>(
        p, p.tiling<half>(16, 16), [&](auto &mm) { mm.IterateAll(c, 1); });
    CHECK(valuesOf(c) == times(2, p.product()));
  }));
  checkClean(runChecked(
      [&] {
        const auto byRows = zeros<float>(32 * 32), byColumns = zeros<float>(32 * 32);
        withBothCores<With<SplitMMatmulPolicy, CFG_NORM, Shared, InUb>>(p, p.tiling<half>(32, 16), [&](auto &mm) {
          const auto result = local<float>(0, 512, Position::VECIN);
          mm.template Iterate<false>(), mm.template GetTensorC<false>(result), mm.template GetTensorC<false>(result);
          copyOut(byRows[GetSubBlockIdx() * 512], result, {1, 64, 0, 0});
        });
        withBothCores<With<SplitNMatmulPolicy, CFG_NORM, Shared, InUb>>(p, p.tiling<half>(32, 32), [&](auto &mm) {
          const auto result = local<float>(0, 512, Position::VECIN);
          mm.IterateAll(result), copyOut(byColumns[GetSubBlockIdx() * 16], result, {32, 2, 0, 2});
        });
        CHECK(valuesOf(byRows) == p.product());
        CHECK(valuesOf(byColumns) == p.product());
      },
      "950"));
}

TEST_CASE("a Matmul's result may be column-major, be added to UB, or stay in TSCM") {
  const Problem p = problem({48, 32, 32});
  checkClean(runChecked(
      [&] {
        const auto c = zeros<float>(p.m * p.n);
        withMatmul<Matmul<InGm<half>, InGm<half>, InGm<float, false, CubeFormat::COLUMN_MAJOR>>>(
            p, p.tiling<half>(32, 16), [&](auto &mm) { mm.IterateAll(c); });
        CHECK(valuesOf(c) == asFractals(p.product(), p.n, 1));
      },
      "950"));
  checkClean(runChecked([&] {
    const auto thrice = zeros<float>(p.m * p.n), back = zeros<float>(p.m * p.n);
    withMatmul<With<MatmulPolicy, CFG_NORM, InGm<half>, InUb>>(p, p.tiling<half>(32, 16), [&](auto &mm) {
      const auto sum = local<float>(0, p.m * p.n, Position::VECIN);
      mm.IterateAll(sum), mm.IterateAll(sum, 1);
      while (mm.Iterate()) mm.GetTensorC(sum, 1);
      copyOut(thrice, sum, {1, 48 * 4, 0, 0});
    });
    CHECK(valuesOf(thrice) == times(3, p.product()));
    withMatmul<Matmul<InGm<half>, InGm<half>, MatmulType<Position::TSCM, CubeFormat::NZ, float>>>(
        p, p.tiling<half>(32, 16), [&](auto &mm) {
          const auto kept = local<float>(0, p.m * p.n, Position::TSCM);
          mm.IterateAll(kept), copyOut(back, kept, {1, 48 * 4, 0, 0});
        });
    CHECK(valuesOf(back) == asFractals(p.product(), p.n, 16));
  }));
}

TEST_CASE("a vector core gives a Matmul its column scales in TSCM") {
  const Problem p = problem({16, 32, 32});
  checkClean(runChecked([&] {
    const auto scales = uploaded<uint64_t>(std::vector<uint64_t>(p.n, std::bit_cast<uint32_t>(0.5F)));
    const auto c = zeros<half>(p.m * p.n);
    withMatmul<Matmul<InGm<int8_t>, InGm<int8_t>, InGm<half>>, int8_t>(p, p.tiling<int8_t>(16, 32), [&](auto &mm) {
      const auto inL1 = local<uint64_t>(0, p.n, Position::TSCM);
      DataCopy(inL1, scales, p.n), PipeBarrier<PIPE_ALL>();
      mm.SetQuantVector(inL1), mm.IterateAll(c);
    });
    CHECK(valuesOf(c) == times(0.5, p.product()));
  }));
}

TEST_CASE("a batch is summed over G with one bias, or added to what L0C holds") {
  // Two products along G are one product with twice the K.
  const Problem whole = problem({32, 16, 64, false, false, true}), one{32, 16, 32, false, false, true};
  checkClean(runChecked([&] {
    auto tiler = one.tiler<half>();
    tiler.SetFixSplit(16, 16), tiler.SetBatchNum(2);
    tiler.SetALayout(1, 32, 1, 2, 32), tiler.SetBLayout(1, 32, 1, 2, 16), tiler.SetCLayout(1, 32, 1, 1, 16);
    Problem stored = whole;
    for (int i = 0; i < 64 * 16; ++i) stored.b[i / 16 % 32 * 32 + i / 512 * 16 + i % 16] = whole.b[i];
    const auto c = zeros<float>(32 * 16), bias = uploaded<float>(whole.bias);
    using Heads = Batched<half, LayoutMode::BSNGD>;
    withMatmul<Matmul<Heads, Heads, Batched<float, LayoutMode::BNGS1S2>>>(
        stored, tilingOf(tiler), [&](auto &mm) { mm.SetBias(bias), mm.IterateBatch(c, 2, 2, false); });
    CHECK(valuesOf(c) == whole.product());

    const Problem small = problem({16, 16, 32});
    tiler = small.tiler<half>(), tiler.SetBatchInfoForNormal(1, 1, 16, 16, 32);
    const auto twice = zeros<float>(256);
    using Normal = Batched<half, LayoutMode::NORMAL>;
    withMatmul<Matmul<Normal, Normal, InGm<float>>>(small, tilingOf(tiler), [&](auto &mm) {
      mm.IterateBatch(twice, 1, 1, false), mm.IterateBatch(twice, 1, 1, false, 0, 0, 0, true);
    });
    CHECK(valuesOf(twice) == times(2, small.product()));
  }));
}

TEST_CASE("the 310P turns a B of int8_t into (B + offset) x scale") {
  for (const int variant : {0, 1, 2, 3}) {
    const Problem p = problem({16, 48, 40, false, variant % 2 == 1});
    const bool isByColumn = variant >= 2;
    const auto offsetOf = [&](int column) { return isByColumn ? column % 3 : 1; };
    const auto scaleOf = [&](int column) { return isByColumn ? 1 + column % 2 : 2; };
    checkClean(runChecked(
        [&] {
          const auto c = zeros<float>(p.m * p.n);
          const auto use = [&](auto &mm) {
            const auto offsets = local<half>(0, p.n), scales = local<half>(128, p.n);
            for (int j = 0; j < p.n; ++j) offsets.SetValue(j, half(offsetOf(j))), scales.SetValue(j, half(scaleOf(j)));
            PipeBarrier<PIPE_ALL>();
            isByColumn ? mm.SetAntiQuantVector(offsets, scales) : mm.SetAntiQuantScalar(half(1), half(2));
            mm.IterateAll(c);
          };
          withTransposes(p, [&](auto /*transposesA*/, auto transposesB) {
            withMatmul<Matmul<InGm<half>, InGm<int8_t, transposesB>, InGm<float>>, half, int8_t>(
                p, p.tiling<half>(16, 32), use);
          });
          Problem widened = p;
          for (int i = 0; i < p.k * p.n; ++i) {
            const int column = p.transposesB ? i / p.k : i % p.n;
            widened.b[i] = (p.b[i] + offsetOf(column)) * scaleOf(column);
          }
          CHECK(valuesOf(c) == widened.product());
        },
        "310p"));
  }
}
