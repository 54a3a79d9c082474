#include "matmul/problem.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;

namespace {

template <MatmulConfig config> void checkConfig(const Problem &p) {
  checkClean(runChecked([&] {
    const auto c = zeros<float>(p.m * p.n), bias = uploaded<float>(p.bias);
    Problem biased = p;
    biased.hasBias = true;
    withMatmul<Matmul<InGm<half>, InGm<half>, InGm<float>, InGm<float>, config>>(
        p, biased.tiling<half>(16, 16, 16), [&](auto &mm) {
          mm.SetBias(bias), config.doNorm ? mm.DisableBias() : mm.ClearBias();
          mm.IterateAll(c);
        });
    CHECK(valuesOf(c) == p.product());
  }));
}

} // namespace

TEST_CASE("every configuration of a Matmul gives the same product, with no bias once that is taken away") {
  const Problem p = problem({32, 48, 64});
  checkConfig<GetNormalConfig()>(p);
  checkConfig<GetMDLConfig()>(p);
  checkConfig<GetSpecialMDLConfig()>(p);
  checkConfig<GetIBShareNormConfig()>(p);
  checkConfig<GetBasicConfig(16, 16, 16)>(p);
  checkConfig<GetMMConfig<MatmulConfigMode::CONFIG_MDL>(MatmulShapeParams{32, 48, 64, 16, 16, 16})>(p);
}

TEST_CASE("a Matmul takes A from a vector core's TSCM, which GM or UB has filled") {
  const Problem p = problem({32, 16, 48});
  for (const char *chip : {"910b", "950"}) {
    checkClean(runChecked(
        [&] {
          const auto a = uploaded<half>(p.a), b = uploaded<half>(p.b);
          const auto c = zeros<float>(2 * p.m * p.n);
          const TCubeTiling tiling = p.tiling<half>(16, 16);
          void *systemWorkspace = GmAlloc(abi::kSystemWorkspaceBytes);
          launchMixed([&] {
            TPipe pipe;
            Matmul<MatmulType<Position::TSCM, CubeFormat::NZ, half>, InGm<half>, InGm<float>> mm;
            REGIST_MATMUL_OBJ(&pipe, systemWorkspace, mm, &tiling);
            TQue<Position::TSCM, 1> queue;
            pipe.InitBuffer(queue, 1, p.m * p.k * sizeof(half));
            auto left = queue.AllocTensor<half>();
            const Nd2NzParams matrix(1, p.m, p.k, 0, p.k, p.m, 1, 0);
            const auto ub = local<half>(0, p.m * p.k, Position::VECOUT);
            DataCopy(ub, a, p.m * p.k), PipeBarrier<PIPE_ALL>();
            if (GetSubBlockIdx() == 0) DataCopy(left, a, matrix);
            else DataCopy(left, ub, matrix), PipeBarrier<PIPE_ALL>();
            queue.EnQue(left), left = queue.DeQue<half>();
            mm.SetTensorA(left), mm.SetTensorB(b), mm.IterateAll(c[GetSubBlockIdx() * p.m * p.n]), mm.End();
            queue.FreeTensor(left);
          });
          std::vector<double> twice = p.product();
          std::ranges::copy(p.product(), std::back_inserter(twice));
          CHECK(valuesOf(c) == twice);
        },
        chip));
  }
}

TEST_CASE("a Matmul's batches run ahead, and are fetched later") {
  const Problem whole = problem({64, 16, 32}), one{16, 16, 32};
  using Normal = MatmulType<TPosition::GM, CubeFormat::ND, half, false, LayoutMode::NORMAL>;
  checkClean(runChecked([&] {
    auto tiler = one.tiler<half>();
    tiler.SetBatchInfoForNormal(4, 1, 16, 16, 32), tiler.SetBatchNum(4);
    TCubeTiling t;
    REQUIRE(tiler.GetTiling(t) == 0);
    const auto c = zeros<float>(64 * 16), again = zeros<float>(64 * 16), workspace = zeros<float>(64 * 16);
    withMatmul<Matmul<Normal, Normal, InGm<float>>>(whole, t, [&](auto &mm) {
      mm.template IterateBatch<false, true>(c, 4, 1, false), mm.WaitIterateBatch();
      mm.IterateBatch(again, 4, 1, false);
    });
    CHECK(valuesOf(c) == whole.product());
    CHECK(valuesOf(again) == whole.product());
    withMatmul<Matmul<Normal, Normal, InGm<float>, InGm<float>, GetNormalConfig(false, true)>>(whole, t, [&](auto &mm) {
      mm.SetWorkspace(workspace), mm.template IterateNBatch<false>(1, 4, 1, false);
      CHECK(numbers(std::span(mm.template GetBatchTensorC<false>(4, 1).GetPhyAddr(), 64 * 16)) == whole.product());
      mm.template IterateNBatch<false>(1, 4, 1, false);
      CHECK(numbers(std::span(mm.template GetBatchC<false>(4, 1).GetPhyAddr(), 64 * 16)) == whole.product());
      const auto inUb = local<float>(0, 64 * 16, Position::VECIN);
      mm.template IterateNBatch<false>(1, 4, 1, false), mm.template GetBatchTensorC<false>(inUb, 4, 1);
      CHECK(numbers(contents(inUb)) == whole.product());
    });
  }));
}

TEST_CASE("a tiler tells what it chose, within the ranges that it was given") {
  checkClean(runHost([] {
    using namespace matmul_tiling;
    auto tiler = Problem{512, 256, 4096}.tiler<half>(8);
    tiler.SetSingleRange(128, 256, 4096, 128, 16, 16), tiler.SetTraverse(MatrixTraverse::FIRSTN),
        tiler.byHand(64, 32, 48);
    tiler.SetDequantType(DequantType::SCALAR), tiler.SetMatmulConfigParams(0);
    TCubeTiling t;
    REQUIRE(tiler.GetTiling(t) == 0);
    CHECK(!tiler.EnableL1BankConflictOptimise());
    CHECK(std::array{tiler.GetBaseM(), tiler.GetBaseN(), tiler.GetBaseK(), t.iterateOrder} ==
          std::array{64, 32, 48, 1});
    int32_t m = 0, n = 0, k = 0, cores = 0, down = 0, across = 0;
    tiler.GetSingleShape(m, n, k), tiler.GetCoreNum(cores, down, across);
    CHECK(std::array{m, n * across, k, down, cores} == std::array{128, 256, 4096, 4, 4 * across});
    for (const auto sizesOf : {MatmulGetTmpBufSize, MatmulGetTmpBufSizeV2, MultiCoreMatmulGetTmpBufSize,
                               MultiCoreMatmulGetTmpBufSizeV2, BatchMatmulGetTmpBufSize, BatchMatmulGetTmpBufSizeV2}) {
      SysTilingTempBufSize sizes;
      CHECK(sizesOf(t, sizes) == 0);
      CHECK((sizes.l0cSize >= 64 * 32 * 4 && sizes.l1Size >= (64 + 32) * 48 * 2));
    }
    auto cramped = Problem{512, 256, 4096}.tiler<half>();
    cramped.SetBufferSpace(16384, 4096);
    REQUIRE(cramped.GetTiling(t) == 0);
    CHECK((t.baseM * t.baseN * 4 * t.dbL0C <= 4096 &&
           (t.baseM * t.depthA1 + t.baseN * t.depthB1) * t.baseK * 2 <= 16384));
    for (const auto split : {&MultiCoreMatmulTiling::EnableMultiCoreSplitK, &MultiCoreMatmulTiling::SetSplitK}) {
      auto deep = Problem{16, 16, 4096}.tiler<half>(8);
      (deep.*split)(true, {});
      REQUIRE(deep.GetTiling(t) == 0);
      CHECK(t.singleCoreK == 512);
    }
  }));
}
