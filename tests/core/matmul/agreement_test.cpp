// What the pages ask of the order of a Matmul's calls, and of its agreement with the host's tiler.
#include "matmul/problem.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;
using matmul_tiling::DataType;

namespace {

template <MatmulConfig config = CFG_NORM, typename A = InGm<half>, typename C = InGm<float>>
using Configured = Matmul<A, InGm<half>, C, InGm<float>, config>;
using Plain = Configured<>;
using InUb = MatmulType<Position::VECIN, CubeFormat::ND, float>;
using Tell = std::function<void(Tiler &)>;

constexpr auto kAll = [](auto &mm, const auto &c) { mm.IterateAll(c); };

template <typename Object = Plain, typename Use>
Report told(const char *chip, Use use, const Tell &tell = [](Tiler &) {}) {
  const Problem p = problem({32, 32, 32});
  return runChecked(
      [&] {
        const auto c = zeros<float>(p.m * p.n);
        Tiler tiler = p.tiler<half>();
        tell(tiler);
        TCubeTiling t;
        REQUIRE(tiler.GetTiling(t) == 0);
        withMatmul<Object>(p, t, [&](auto &mm) { use(mm, c); });
      },
      chip);
}

void checkBreaks(const Report &report, const char *words) { checkRaises(report, Code::ParameterRange, words); }

} // namespace

TEST_CASE("a Matmul is held to what its tiler was told") {
  const std::pair<const char *, Tell> cases[]{
      {"SetAType", [](Tiler &t) { t.SetAType(Position::GM, CubeFormat::ND, DataType::DT_BF16); }},
      {"SetBType", [](Tiler &t) { t.SetBType(Position::GM, CubeFormat::ND, DataType::DT_FLOAT16, true); }},
      {"SetCType", [](Tiler &t) { t.SetCType(Position::VECIN, CubeFormat::ND, DataType::DT_FLOAT); }},
      {"SetCType", [](Tiler &t) { t.SetCType(Position::GM, CubeFormat::NZ, DataType::DT_FLOAT); }},
      {"SetSparse", [](Tiler &t) { t.SetSparse(true); }},
      {"SetMatmulConfigParams", [](Tiler &t) { t.SetMatmulConfigParams(1); }},
      {"neither SetBias nor DisableBias", [](Tiler &t) { t.EnableBias(true); }},
      {"more cores than the launch", [](Tiler &t) { t.SetDim(4), t.SetSingleShape(16, 16, -1); }}};
  for (const auto &[words, tell] : cases) {
    const Report report = told("910b", [](auto &mm, const auto &c) { mm.SetTail(16, 16), mm.IterateAll(c); }, tell);
    checkBreaks(report, words);
    CHECK(report.status() == Status::Ok);
  }
  checkClean(told("910b", kAll, [](Tiler &t) { t.SetMatmulConfigParams(0); }));
  using Cached = Configured<GetMMConfig<MatmulConfigMode::CONFIG_MDL>(MatmulFuncParams{.enableL1CacheUB = true})>;
  checkBreaks(told<Cached>("310p", kAll), "SetMatmulConfigParams");
  checkClean(told<Cached>("310p", kAll, [](Tiler &t) { t.SetMatmulConfigParams(1, true); }));
}

TEST_CASE("a constant tiling is held to the given one, and to its l1Size") {
  constexpr MatmulConfig kBase = GetMMConfig<MatmulConfigMode::CONFIG_NORM>(MatmulShapeParams{0, 0, 0, 16, 32, 32});
  const auto within = [&]<int32_t l1Size>(int baseM) {
    constexpr auto kTiling = GetMatmulApiTiling<InGm<half>, InGm<half>, InGm<float>, InGm<float>>(kBase, l1Size);
    return told<Matmul<InGm<half>, InGm<half>, InGm<float>, InGm<float>, kTiling>>(
        "910b", kAll, [&](Tiler &t) { t.SetFixSplit(baseM, 32); });
  };
  constexpr int32_t kOneOfEach = (16 + 32) * 32 * 2;
  checkClean(within.operator()<kOneOfEach>(16));
  checkRaises(within.operator()<kOneOfEach - 1>(16), Code::BufferCapacity, "l1Size");
  checkBreaks(within.operator()<Impl::L1_SIZE>(32), "constant sizes");
}

TEST_CASE("a Matmul's calls come in their order, and in pairs") {
  checkBreaks(told("910b", [](auto &mm, const auto &c) { mm.template IterateAll<false>(c, 0, false, true); }),
              "never comes");
  checkBreaks(
      told("910b",
           [](auto &mm, const auto &c) { mm.template IterateAll<false>(c, 0, false, true), mm.WaitIterateBatch(); }),
      "the other wait");
  checkBreaks(told("910b", [](auto &mm, const auto &c) { mm.IterateAll(c, 0, false, true); }), "unless sync is false");
  checkBreaks(told(
                  "910b", [](auto &mm, const auto &c) { mm.End(), mm.SetBias(c), mm.SetOrgShape(32, 32, 32); },
                  [](Tiler &t) { t.EnableBias(true); }),
              "set before it");
  checkBreaks(told("910b", [](auto &mm, const auto &) { mm.template Iterate<false>(); }), "needs a workspace");
  checkBreaks(told("910b", [](auto &mm, const auto &) { mm.SetQuantScalar(1); }), "take no scale");
  checkBreaks(told("910b", [](auto &mm, auto c) { c.SetGlobalBuffer(c.GetPhyAddr(), 1023), mm.IterateAll(c); }),
              "stated size");
  checkBreaks(told("910b", [](auto &mm, const auto &) { mm.SetSubBlockIdx(2); }), "no vector core");
  checkBreaks(told("910b", [](auto &mm, const auto &) { mm.SetHF32(false); }), "only cube cores");
  checkBreaks(told("910b", [](auto &mm, const auto &c) { mm.SetTensorA(half(1)), mm.IterateAll(c); }), "other than 1");
  checkBreaks(told<Configured<MatmulConfig{.enableReuse = false}>>("910b", kAll), "enableReuse");
  checkBreaks(told<Configured<GetNormalConfig(false, false, true)>>("950", kAll), "SetLocalWorkspace");
  checkRaises(told("310p", [](auto &mm, const auto &) { mm.SetHF32(true); }), Code::WrongChip, "SetHF32");
  checkRaises(told("310p", [](auto &mm, const auto &) { mm.GetSubBlockIdx(); }), Code::WrongChip, "GetSubBlockIdx");
  checkBreaks(runKernel([] { Plain().GetSubBlockIdx(); }, "910b"), "REGIST_MATMUL_OBJ");
}

TEST_CASE("a Matmul ends before another starts, and cores that share a matrix call equally often") {
  const Problem p = problem({16, 16, 16});
  const auto run = [&]<typename Object>(auto use) {
    return runChecked([&] {
      const auto a = uploaded<half>(p.a);
      const auto c = zeros<float>(512);
      const TCubeTiling t = p.tiling<half>(16, 16);
      void *systemWorkspace = GmAlloc(abi::kSystemWorkspaceBytes);
      launchMixed([&] {
        TPipe pipe;
        Object first, second;
        REGIST_MATMUL_OBJ(&pipe, systemWorkspace, first, &t, second, &t);
        for (Object *each : {&first, &second}) each->SetTensorA(a), each->SetTensorB(a);
        use(first, second, c[GetSubBlockIdx() * 256]);
      });
    });
  };
  checkClean(run.operator()<Plain>([](auto &x, auto &y, const auto &c) { x.IterateAll(c), x.End(), y.IterateAll(c); }));
  checkBreaks(run.operator()<Plain>([](auto &x, auto &y, const auto &c) { x.IterateAll(c), y.IterateAll(c); }), "End");
  using Sharing =
      Configured<CFG_IBSHARE_NORM, MatmulType<Position::GM, CubeFormat::ND, half, false, LayoutMode::NONE, true>>;
  checkClean(run.operator()<Sharing>(
      [](auto &x, auto &, const auto &c) { x.IterateAll(c, 0, false, false, GetSubBlockIdx() == 1); }));
  checkBreaks(run.operator()<Sharing>([](auto &x, auto &, const auto &c) {
    if (GetSubBlockIdx() == 0) x.IterateAll(c);
  }),
              "times");
}

TEST_CASE("IterateNBatch goes on to the next B of the layout BSNGD") {
  // Row r of the whole is head r % 3 at position r / 3 % 16 of batch r / 48, in A and in C.
  const Problem whole = problem({96, 16, 32}), one{16, 16, 32};
  checkClean(runChecked([&] {
    using Heads = MatmulType<Position::GM, CubeFormat::ND, half, false, LayoutMode::BSNGD>;
    using Sums = MatmulType<Position::GM, CubeFormat::ND, float, false, LayoutMode::BSNGD>;
    Tiler tiler = one.tiler<half>();
    tiler.SetALayout(2, 16, 1, 3, 32), tiler.SetBLayout(2, 32, 1, 1, 16), tiler.SetCLayout(2, 16, 1, 3, 16),
        tiler.SetBatchNum(3);
    Problem stored = whole;
    stored.b.insert(stored.b.end(), whole.b.begin(), whole.b.end());
    const auto c = zeros<float>(96 * 16);
    withMatmul<Matmul<Heads, Heads, Sums, Sums, GetNormalConfig(false, true)>>(stored, tiler.byHand(), [&](auto &mm) {
      mm.SetWorkspace(c.GetPhyAddr(), 0), mm.IterateNBatch(2, 3, 1, false);
    });
    CHECK(valuesOf(c) == whole.product());
  }));
}

TEST_CASE("the 950's MDL template takes the shape of a matrix in L1 from SetOrgShape") {
  const Problem p = problem({48, 16, 32});
  checkClean(runChecked(
      [&] {
        const auto a = uploaded<half>(asFractals(p.a, p.k, 16));
        const auto c = zeros<float>(p.m * p.n);
        withMatmul<Configured<CFG_MDL, MatmulType<Position::TSCM, CubeFormat::NZ, half>>>(
            p, p.tiling<half>(16, 16), [&](auto &mm) {
              const auto inL1 = local<half>(0, p.m * p.k, Position::TSCM);
              DataCopy(inL1, a, p.m * p.k), PipeBarrier<PIPE_ALL>();
              mm.SetSingleShape(16, 16, 32);
              for (int row = 0; row < p.m; row += 16) mm.SetTensorA(inL1[row * 16]), mm.IterateAll(c[row * p.n]);
            });
        CHECK(valuesOf(c) == p.product());
      },
      "950"));
}

TEST_CASE("a cube-only kernel on the 910b takes a B of float from TSCM") {
  const Problem p = problem({16, 32, 32});
  checkClean(runChecked([&] {
    const auto a = uploaded<float>(p.a), b = uploaded<float>(asFractals(p.b, p.n, 8)), c = zeros<float>(p.m * p.n);
    const TCubeTiling t = p.tiling<float>(16, 16, 16);
    launch(
        [&] {
          TPipe pipe;
          Matmul<InGm<float>, MatmulType<Position::TSCM, CubeFormat::NZ, float>, InGm<float>> mm;
          REGIST_MATMUL_OBJ(&pipe, nullptr, mm, &t);
          const auto inL1 = local<float>(0, p.k * p.n, Position::TSCM);
          DataCopy(inL1, b, p.k * p.n), PipeBarrier<PIPE_ALL>();
          mm.SetTensorA(a), mm.SetTensorB(inL1);
          while (mm.Iterate()) mm.GetTensorC(c);
        },
        1, abi::KernelType::Cube);
    CHECK(valuesOf(c) == p.product());
  }));
}

TEST_CASE("with two masters, the 950's cube core writes the result into UB") {
  const Problem p = problem({48, 32, 16});
  const auto check = [&]<bool isShared, CubeFormat format>() {
    checkClean(runChecked(
        [&] {
          using In = MatmulType<Position::GM, CubeFormat::ND, half, false, LayoutMode::NONE, isShared>;
          const auto a = uploaded<half>(p.a), b = uploaded<half>(p.b);
          const auto c = zeros<float>(p.m * p.n);
          const TCubeTiling t = p.tiling<half>(48, 16);
          const int count = p.m * p.n / (isShared ? 2 : 1);
          void *systemWorkspace = GmAlloc(abi::kSystemWorkspaceBytes);
          launch(
              [&] {
                TPipe pipe;
                Matmul<In, In, MatmulType<Position::VECIN, format, float>, InGm<float>,
                       MatmulConfig{.enableMixDualMaster = true}>
                    mm;
                REGIST_MATMUL_OBJ(&pipe, systemWorkspace, mm, &t);
                const auto result = local<float>(0, count, Position::VECIN);
                mm.SetTensorA(a), mm.SetTensorB(b), mm.IterateAll(result), mm.End();
                if (ASCEND_IS_AIC) return CrossCoreSetFlag<2, PIPE_FIX>(8);
                CrossCoreWaitFlag<2, PIPE_MTE3>(8), DataCopy(c[GetSubBlockIdx() * count], result, count);
              },
              1, isShared ? abi::KernelType::Mix1To2 : abi::KernelType::Mix1To1);
          CHECK(valuesOf(c) == (format == CubeFormat::NZ ? asFractals(p.product(), p.n, 16) : p.product()));
        },
        "950"));
  };
  check.operator()<false, CubeFormat::ND>(), check.operator()<false, CubeFormat::NZ>(),
      check.operator()<true, CubeFormat::ND>();
}

TEST_CASE("an asynchronous GetTensorC adds to UB") {
  const Problem p = problem({32, 16, 16});
  checkClean(runChecked([&] {
    const auto workspace = zeros<float>(512);
    withMatmul<Configured<CFG_NORM, InGm<half>, InUb>>(p, p.tiling<half>(16, 16), [&](auto &mm) {
      const auto sum = local<float>(0, 512, Position::VECIN);
      mm.IterateAll(sum), mm.SetWorkspace(workspace), mm.template Iterate<false>();
      for (int tile = 0; tile < 2; ++tile) mm.template GetTensorC<false>(sum, 1);
      CHECK(numbers(contents(sum)) == times(2, p.product()));
    });
  }));
}

TEST_CASE("the 310P widens a B that is NZ, or in UB") {
  const Problem p = problem({16, 64, 32});
  const auto check = [&]<Position place, CubeFormat format>() {
    checkClean(runChecked(
        [&] {
          Problem stored = p;
          if (format == CubeFormat::NZ) stored.b = asFractals(p.b, p.n, 32);
          const auto b = uploaded<int8_t>(stored.b);
          const auto c = zeros<float>(p.m * p.n);
          withMatmul<Matmul<InGm<half>, MatmulType<place, format, int8_t>, InGm<float>>, half, int8_t>(
              stored, p.tiling<half>(16, 32), [&](auto &mm) {
                const auto inUb = local<int8_t>(0, p.k * p.n, Position::VECOUT);
                if (place != Position::GM) DataCopy(inUb, b, p.k * p.n), PipeBarrier<PIPE_ALL>(), mm.SetTensorB(inUb);
                mm.SetAntiQuantScalar(half(0), half(2)), mm.IterateAll(c);
              });
          CHECK(valuesOf(c) == times(2, p.product()));
        },
        "310p"));
  };
  check.operator()<Position::GM, CubeFormat::NZ>();
  check.operator()<Position::VECOUT, CubeFormat::ND>();
}

TEST_CASE("a tiling in which the program sets a reserved field is not held to the tiler's settings") {
  const Problem p = problem({16, 16, 16});
  for (const auto field :
       {&TCubeTiling::batchM, &TCubeTiling::batchN, &TCubeTiling::singleBatchM, &TCubeTiling::singleBatchN}) {
    for (const int32_t value : {-1, 0, 1, 7, 70000}) {
      checkClean(runChecked([&] {
        const auto c = zeros<float>(p.m * p.n);
        TCubeTiling t;
        REQUIRE(p.tiler<half>().GetTiling(t) == 0);
        t.*field = value;
        withMatmul<Plain>(p, t, [&](auto &mm) { mm.IterateAll(c); });
      }));
    }
  }
}

TEST_CASE("a preload is reported only if no tiler could have given it two packs of all of K") {
  const auto run = [](int k, bool isByHand) {
    return runChecked([&] {
      const Problem p = problem({16, 256, k});
      Tiler tiler = p.tiler<half>();
      TCubeTiling t;
      REQUIRE(tiler.GetTiling(t) == 0);
      withMatmul<Configured<GetMDLConfig(false, false, 2)>>(p, isByHand ? tiler.byHand() : t, [](auto &) {});
    });
  };
  checkClean(run(256, false));
  checkBreaks(run(256, true), "doMTE2Preload");
  checkBreaks(run(512, false), "doMTE2Preload");
}

TEST_CASE("a wait for a synchronous batch is a warning") {
  using In = MatmulType<Position::GM, CubeFormat::ND, half, false, LayoutMode::NORMAL>;
  const Report report = told<Matmul<In, In, InGm<float>>>(
      "910b", [](auto &mm, const auto &c) { mm.IterateBatch(c, 1, 1, false), mm.WaitIterateBatch(); },
      [](Tiler &t) { t.SetBatchInfoForNormal(1, 1, 32, 32, 32); });
  checkBreaks(report, "nothing to wait for");
  CHECK(report.status() == Status::Ok);
}
