// Forms and limits that only one page of the Matmul library states.
#include "matmul/problem.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;

namespace {

using Plain = Matmul<InGm<half>, InGm<half>, InGm<float>>;
using InUb = MatmulType<Position::VECIN, CubeFormat::ND, float>;
template <typename T, LayoutMode layout, Position place = Position::GM>
using Batched = MatmulType<place, CubeFormat::ND, T, false, layout>;

/// Runs `use(mm)` on both cores of a kernel with two masters.
template <typename C, typename Use> void withTwoMasters(const Problem &p, Use use) {
  const auto a = uploaded<half>(p.a), b = uploaded<half>(p.b);
  const TCubeTiling t = p.tiling<half>(16, 16);
  void *systemWorkspace = GmAlloc(abi::kSystemWorkspaceBytes);
  launch(
      [&] {
        TPipe pipe;
        Matmul<InGm<half>, InGm<half>, C, InGm<float>, MatmulConfig{.enableMixDualMaster = true}> mm;
        REGIST_MATMUL_OBJ(&pipe, systemWorkspace, mm, &t);
        mm.SetTensorA(a), mm.SetTensorB(b), use(mm), mm.End();
      },
      1, abi::KernelType::Mix1To1);
}

struct Rows {
  uint16_t pitch, first;
};

void copyChosenRows(const LocalTensor<int8_t> &l1, const __gm__ void *gm, int /*row*/, int /*col*/, int useM, int useK,
                    uint64_t /*tilingPtr*/, uint64_t dataPtr) {
  const auto [pitch, first] = *reinterpret_cast<const Rows *>(dataPtr);
  GlobalTensor<half> a;
  a.SetGlobalBuffer(static_cast<half *>(const_cast<void *>(gm)));
  DataCopy(l1.ReinterpretCast<half>(), a[first * pitch], Nd2NzParams(1, useM, useK, 0, pitch, useM, 1, 0));
}

} // namespace

TEST_CASE("with two masters, a vector core's IterateAll and WaitIterateAll wait for the cube core's product") {
  const Problem p = problem({32, 32, 16});
  const auto reading = [&](auto multiply) {
    return runChecked([&] {
      const auto c = zeros<float>(1024);
      withTwoMasters<InGm<float>>(p, [&](auto &mm) {
        multiply(mm, c);
        if (ASCEND_IS_AIV) DataCopy(local<float>(0, 1024), c, 1024);
      });
      CHECK(valuesOf(c) == p.product());
    });
  };
  checkClean(reading([](auto &mm, const auto &c) { mm.IterateAll(c); }));
  checkClean(
      reading([](auto &mm, const auto &c) { mm.template IterateAll<false>(c, 0, false, true), mm.WaitIterateAll(); }));
  CHECK(reading([](auto &mm, const auto &c) { mm.template IterateAll<false>(c); }).status() == Status::Fault);
  checkClean(runChecked([&] {
    const auto c = zeros<float>(1024);
    withTwoMasters<InGm<float>>(p, [&](auto &mm) {
      for (int i = 0; ASCEND_IS_AIC && i < 20; ++i) mm.IterateAll(c, 1);
    });
    CHECK(valuesOf(c) == times(20, p.product()));
  }));
}

TEST_CASE("with two masters, the 910b gives a result to UB") {
  const Problem p = problem({32, 48, 16});
  checkClean(runChecked([&] {
    const auto c = zeros<float>(3 * p.m * p.n);
    withTwoMasters<InUb>(p, [&](auto &mm) {
      for (int i = 0; i < 3; ++i) {
        const auto result = local<float>(0, p.m * p.n, Position::VECIN);
        mm.IterateAll(result);
        if (ASCEND_IS_AIV) DataCopy(c[i * p.m * p.n], result, p.m * p.n), PipeBarrier<PIPE_ALL>();
      }
    });
    const std::vector<double> once = p.product(), all = valuesOf(c);
    for (size_t i = 0; i < 3; ++i)
      CHECK(std::ranges::equal(std::span(all).subspan(i * once.size(), once.size()), once));
  }));
}

TEST_CASE("with two masters, an atomic write to UB combines the product with what the tensor holds") {
  const Problem p = problem({32, 48, 16});
  for (const char *chip : {"910b", "950"}) {
    for (const uint8_t atomic : {uint8_t{1}, uint8_t{2}, uint8_t{3}}) {
      std::vector<double> expected = p.product();
      for (double &value : expected)
        value = atomic == 1 ? value + 2 : atomic == 2 ? std::max(value, 2.0) : std::min(value, 2.0);
      checkClean(runChecked(
          [&] {
            withTwoMasters<InUb>(p, [&](auto &mm) {
              const auto result = local<float>(0, p.m * p.n, Position::VECIN);
              if (ASCEND_IS_AIV) Duplicate(result, 2.0F, p.m * p.n);
              mm.IterateAll(result, atomic);
              if (ASCEND_IS_AIV) CHECK(numbers(contents(result)) == expected);
            });
          },
          chip));
    }
  }
}

TEST_CASE("an asynchronous Iterate keeps the operands that UB held at the call") {
  using FromUb = MatmulType<Position::VECOUT, CubeFormat::ND, half>;
  const auto run = [&]<typename C>(const Problem &p, int terms) {
    checkClean(runChecked([&] {
      const auto given = uploaded<half>(p.a);
      const auto c = zeros<float>(p.m * p.n), workspace = zeros<float>(p.m * p.n);
      withMatmul<Matmul<FromUb, InGm<half>, C>>(p, p.tiling<half>(16, 16), [&](auto &mm) {
        const auto a = local<half>(0, p.m * p.k, Position::VECOUT);
        mm.SetWorkspace(workspace);
        for (int term = 0; term < terms; ++term) {
          DataCopy(a, given, p.m * p.k), PipeBarrier<PIPE_ALL>();
          mm.SetTensorA(a), mm.template Iterate<false>(term != 0);
          Duplicate(a, half(0), p.m * p.k), PipeBarrier<PIPE_ALL>();
        }
        for (int tile = 0; tile < p.m / 16; ++tile) mm.template GetTensorC<false>(c, 1);
      });
      CHECK(valuesOf(c) == times(terms, p.product()));
    }));
  };
  for (const auto &[m, terms] : {std::pair{48, 1}, {16, 3}}) {
    run.operator()<InUb>(problem({m, 16, 32}), terms);
    run.operator()<InGm<float>>(problem({m, 16, 32}), terms);
  }
}

TEST_CASE("two objects each add to the tile of their own asynchronous Iterate, but L0C holds one sum") {
  const Problem p = problem({16, 16, 16});
  const auto run = [&](bool interleaves) {
    return runChecked([&] {
      const auto a = uploaded<half>(p.a), b = uploaded<half>(p.b);
      const auto c = zeros<float>(256), workspace = zeros<float>(512);
      const TCubeTiling t = p.tiling<half>(16, 16);
      void *systemWorkspace = GmAlloc(abi::kSystemWorkspaceBytes);
      launchMixed([&] {
        TPipe pipe;
        Plain objects[2];
        g_cubeTPipePtr = &pipe;
        CHECK(static_cast<TPipe *>(g_cubeTPipePtr) == &pipe);
        REGIST_MATMUL_OBJ(&pipe, systemWorkspace, objects[0], t, objects[1], t);
        if (GetBlockIdx() != 0) return;
        for (int i = 0; Plain &mm : objects) {
          mm.SetWorkspace(workspace[256 * i++]), mm.SetTensorA(a), mm.SetTensorB(b), mm.Iterate<false>();
        }
        if (interleaves) objects[0].Iterate<false>(true), objects[1].Iterate<false>(true);
        for (Plain &mm : objects) {
          if (!interleaves) mm.Iterate<false>(true);
          mm.GetTensorC<false>(c, 1), mm.End();
        }
      });
      if (!interleaves) CHECK(valuesOf(c) == times(4, p.product()));
    });
  };
  checkClean(run(false));
  CHECK(messagesOf(run(true)).find("has not called End") != std::string::npos);
}

TEST_CASE("GetOffsetC gives the place of each tile in C, and warns that it is reserved") {
  const Problem p = problem({24, 40, 16});
  std::vector<std::array<int32_t, 5>> places;
  const Report report = runChecked([&] {
    const auto c = zeros<float>(p.m * p.n);
    withMatmul<Plain>(p, p.tiling<half>(16, 32), [&](Plain &mm) {
      while (mm.Iterate()) {
        const auto [offset, row, col, height, width] = mm.GetOffsetC();
        places.push_back({offset, row, col, height, width});
        mm.GetTensorC(c);
      }
    });
  });
  checkRaises(report, Code::ParameterRange, "is reserved");
  CHECK(places == decltype(places){{0, 0, 0, 16, 32}, {640, 16, 0, 8, 32}, {32, 0, 32, 16, 8}, {672, 16, 32, 8, 8}});
}

TEST_CASE("on the 310P, IterateAll and GetTensorC warn of a result of bfloat16_t") {
  const Problem p = problem({16, 16, 16});
  const auto run = [&](auto use) {
    return runChecked(
        [&] {
          const auto c = zeros<bfloat16_t>(256);
          withMatmul<Matmul<InGm<half>, InGm<half>, InGm<bfloat16_t>, InGm<float>>>(p, p.tiling<half>(16, 16),
                                                                                    [&](auto &mm) { use(mm, c); });
          CHECK(valuesOf(c) == p.product());
        },
        "310p");
  };
  checkRaises(run([](auto &mm, const auto &c) { mm.IterateAll(c); }), Code::WrongChip, "bfloat16_t");
  checkRaises(run([](auto &mm, const auto &c) { mm.Iterate(), mm.GetTensorC(c); }), Code::WrongChip, "bfloat16_t");
}

TEST_CASE("a callback gets the address of the struct that was set for its product") {
  const Problem whole = problem({32, 16, 16});
  checkClean(runChecked(
      [&] {
        const auto a = uploaded<half>(whole.a);
        const auto c = zeros<float>(32 * 16);
        using Object = Matmul<InGm<half>, InGm<half>, InGm<float>, InGm<float>, CFG_NORM,
                              MatmulCallBackFunc<nullptr, copyChosenRows>>;
        withMatmul<Object>(whole, Problem{16, 16, 16}.tiling<half>(16, 16), [&](Object &mm) {
          for (const uint16_t first : {uint16_t{0}, uint16_t{16}})
            mm.End(), mm.SetSelfDefineData(Rows{16, first}), mm.SetTensorA(a), mm.IterateAll<false>(c[first * 16]);
        });
        CHECK(valuesOf(c) == whole.product());
      },
      "950"));
}

TEST_CASE("GetBatchTensorC takes one batch out of the layout SBNGD") {
  // Row r of the whole is matrix r % 4 at position r / 4, and two matrices make a batch. They have one B.
  const Problem whole = problem({64, 16, 16}), one{16, 16, 16};
  checkClean(runChecked([&] {
    Tiler tiler = one.tiler<half>();
    tiler.SetALayout(2, 16, 1, 2, 16), tiler.SetBLayout(2, 16, 1, 1, 16), tiler.SetCLayout(2, 16, 1, 2, 16);
    tiler.SetBatchNum(2);
    Problem stored = whole;
    stored.b.resize(512);
    for (int i = 0; i < 512; ++i) stored.b[i] = whole.b[i / 32 * 16 + i % 16];
    const auto workspace = zeros<float>(1024);
    using In = Batched<half, LayoutMode::SBNGD>;
    using Object =
        Matmul<In, In, Batched<float, LayoutMode::SBNGD, Position::VECIN>, InGm<float>, GetNormalConfig(false, true)>;
    withMatmul<Object>(stored, tiler.byHand(), [&](Object &mm) {
      const auto first = local<float>(0, 512, Position::VECIN);
      mm.SetWorkspace(workspace), mm.IterateNBatch<false>(2, 2, 1, false), mm.GetBatchTensorC<false>(first);
      std::vector<double> expected;
      for (int i = 0; const double value : whole.product()) {
        if (i++ / 16 % 4 < 2) expected.push_back(value);
      }
      CHECK(numbers(contents(first)) == expected);
      CHECK(mm.GetBatchC(2, 1).GetPhyAddr() == workspace.GetPhyAddr() + 32);
    });
  }));
}

TEST_CASE("a cube-only kernel has only the IterateBatch without counts") {
  const Problem whole = problem({32, 16, 16});
  const auto run = [&](auto use) {
    return runChecked([&] {
      Tiler tiler = Problem{16, 16, 16}.tiler<half>();
      tiler.SetBatchInfoForNormal(2, 1, 16, 16, 16);
      const auto c = zeros<float>(512);
      using In = Batched<half, LayoutMode::NORMAL>;
      withCubeMatmul<Matmul<In, In, InGm<float>>>(whole, tiler.byHand(), [&](auto &mm) { use(mm, c); });
      CHECK(valuesOf(c) == whole.product());
    });
  };
  checkClean(run([](auto &mm, const auto &c) { mm.SetBatchNum(2, 1), mm.IterateBatch(c, 0, 0, false); }));
  checkRaises(run([](auto &mm, const auto &c) { mm.IterateBatch(c, 2, 1, false); }), Code::ParameterRange,
              "from SetBatchNum");
}

TEST_CASE("each registered object takes two cross-core flags, and its tiling may be the struct itself") {
  const auto setting = [](int flag) {
    return runChecked([&] {
      const TCubeTiling t = Problem{16, 16, 16}.tiling<half>(16, 16);
      void *systemWorkspace = GmAlloc(abi::kSystemWorkspaceBytes);
      launchMixed([&] {
        TPipe pipe;
        Plain first, second;
        REGIST_MATMUL_OBJ(&pipe, systemWorkspace, first, t, second, t);
        CHECK(second.aicoreClient.tiling.baseM == 16);
        CrossCoreSetFlag<1, PIPE_MTE3>(flag), CrossCoreWaitFlag(flag);
      });
    });
  };
  checkRaises(setting(3), Code::EventMisuse, "Matmul's own");
  checkClean(setting(4));
}

TEST_CASE("the 310P needs a local workspace only for what its page lists") {
  const Problem p = problem({16, 16, 16});
  const auto run = [&]<CubeFormat format>() {
    return runChecked(
        [&] {
          TCubeTiling t = p.tiling<half>(16, 16);
          t.transLength = 0;
          using Out = MatmulType<Position::VECIN, CubeFormat::NZ, float>;
          withMatmul<Matmul<InGm<half, false, CubeFormat::NZ>, InGm<half, false, format>, Out>>(p, t, [&](auto &mm) {
            const auto c = local<float>(0, 256, Position::VECIN);
            while (mm.Iterate()) mm.GetTensorC(c);
            CHECK(numbers(contents(c)) == p.product());
          });
        },
        "310p");
  };
  checkClean(run.operator()<CubeFormat::NZ>());
  checkRaises(run.operator()<CubeFormat::ND>(), Code::ParameterRange, "SetLocalWorkspace");
}

TEST_CASE("the 950 takes long rows without intrinsicsCheck, and doPad and L0C are held to their pages") {
  const Problem p = problem({1, 16, 16});
  const auto run = [&](auto use) {
    return runChecked(
        [&] {
          TCubeTiling t = p.tiling<half>(16, 16);
          t.Ka = 70000;
          const auto c = zeros<float>(256);
          withMatmul<Plain>(p, t, [&](Plain &mm) { use(mm, c); });
        },
        "950");
  };
  checkClean(run([](Plain &mm, const auto &c) { mm.IterateAll(c); }));
  checkRaises(run([](Plain &mm, const auto &c) { mm.Iterate(), mm.GetTensorC<true, true>(c); }), Code::ParameterRange,
              "reserved");
  checkRaises(runChecked([&] {
                using Object = Matmul<InGm<half>, InGm<half>, MatmulType<Position::CO1, CubeFormat::NZ, float>>;
                withMatmul<Object>(problem({16, 16, 16}), Problem{16, 16, 16}.tiling<half>(16, 16),
                                   [](Object &mm) { mm.Iterate(false, local<float>(0, 256, Position::CO1)); });
              }),
              Code::ParameterRange, "only cube cores");
}

TEST_CASE("the two tiles of an outer product are written one after the other") {
  const Problem p = problem({48, 48, 16});
  const auto run = [&]<IterateOrder order, CubeFormat format>() {
    constexpr bool kPairsRows = order == IterateOrder::ORDER_N;
    constexpr MatmulConfig kOuter{.iterateOrder = order, .scheduleType = ScheduleType::OUTER_PRODUCT};
    using enum matmul_tiling::MatrixTraverse;
    // Three pairs come first, and then three tiles that have no partner.
    const std::vector<double> product = p.product();
    std::vector<double> expected(size_t{12} * 256);
    for (int i = 0; i < p.m * p.n; ++i) {
      const int row = i / p.n, column = i % p.n;
      const int across = (kPairsRows ? row : column) / 16, along = (kPairsRows ? column : row) / 16;
      expected[((across / 2 * 3 + along) * 2 + across % 2) * 256 + row % 16 * 16 + column % 16] = product[i];
    }
    checkClean(runChecked([&] {
      Tiler tiler = p.tiler<half>();
      tiler.SetMatmulConfigParams(0, false, ScheduleType::OUTER_PRODUCT, kPairsRows ? FIRSTN : FIRSTM);
      const auto c = zeros<float>(12 * 256);
      withCubeMatmul<Matmul<InGm<half>, InGm<half>, InGm<float, false, format>, InGm<float>, kOuter>>(
          p, tiler.byHand(16, 16), [&](auto &mm) {
            for (int i = 0; mm.Iterate(); ++i) mm.GetTensorC(c[i * 512], 0, true);
          });
      CHECK(valuesOf(c) == expected);
    }));
  };
  run.operator()<IterateOrder::ORDER_M, CubeFormat::ND>(), run.operator()<IterateOrder::ORDER_M, CubeFormat::NZ>();
  run.operator()<IterateOrder::ORDER_N, CubeFormat::ND>(), run.operator()<IterateOrder::ORDER_N, CubeFormat::NZ>();
}

TEST_CASE("a constant tiling has steps and depths that fit its l1Size") {
  constexpr MatmulConfig kBase = GetMMConfig<MatmulConfigMode::CONFIG_MDL>(MatmulShapeParams{0, 0, 0, 128, 256, 128});
  constexpr int32_t kOneOfEach = (128 + 256) * 128 * 2;
  for (const int32_t packs : {1, 2}) {
    const auto t = GetMatmulApiTiling<InGm<half>, InGm<half>, InGm<float>, InGm<float>>(kBase, packs * kOneOfEach);
    CHECK(std::tuple(t.depthA1, t.depthB1) == std::tuple(packs * t.stepM * t.stepKa, packs * t.stepN * t.stepKb));
    CHECK(std::tuple(t.stepKa, t.dbL0A, t.dbL0B, t.dbL0C) == std::tuple(1, 2, 1, 1));
  }
}

TEST_CASE("SetSplitK takes a bias, and a fixed baseN of floats ends with the share's last block") {
  const auto tiling = [](const std::function<void(Tiler &)> &tell) {
    return runHost([&] {
      Tiler tiler = Problem{32, 24, 64}.tiler<float>();
      TCubeTiling t;
      tell(tiler);
      CHECK(tiler.GetTiling(t) == 0);
    });
  };
  checkClean(tiling([](Tiler &t) { t.EnableBias(true), t.SetSplitK(true), t.SetFixSplit(16, 16); }));
  checkRaises(tiling([](Tiler &t) { t.SetFixSplit(16, 32); }), Code::ParameterRange, "whole blocks");
}
