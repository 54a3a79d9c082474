#include "matmul/problem.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;

namespace {

template <typename T, typename Sum> void multiplyOnManyCores(const Problem &p, std::mt19937 &random, bool isMixed) {
  const int cores = 1 + static_cast<int>(random() % 5);
  TCubeTiling t;
  REQUIRE(p.tiler<T>(cores).GetTiling(t) == 0);
  CHECK(t.usedCoreNum <= cores);
  if (random() % 4 != 0) {
    const auto upTo = [&](int most) { return 1 + static_cast<int>(random() % most); };
    t.baseM = 16 * upTo(3), t.baseN = 16 * upTo(3), t.baseK = 32 * upTo(2);
    t.stepKa = upTo(2), t.stepKb = upTo(3), t.stepM = upTo(2), t.stepN = upTo(2);
    t.depthA1 = t.stepM * t.stepKa * upTo(2), t.depthB1 = t.stepN * t.stepKb * upTo(2);
    t.iterateOrder = upTo(2) - 1, t.dbL0A = upTo(2), t.dbL0C = upTo(2);
  }
  const bool iteratesAll = random() % 2 == 0;
  const auto a = uploaded<T>(p.a), b = uploaded<T>(p.b);
  const auto bias = uploaded<Sum>(p.bias), c = zeros<Sum>(p.m * p.n);
  void *systemWorkspace = isMixed ? GmAlloc(abi::kSystemWorkspaceBytes) : nullptr;
  const auto multiply = [&](auto transposesA, auto transposesB) {
    TPipe pipe;
    Matmul<InGm<T, transposesA>, InGm<T, transposesB>, InGm<Sum>> mm;
    REGIST_MATMUL_OBJ(&pipe, systemWorkspace, mm, &t);
    if (GetBlockIdx() >= t.usedCoreNum) return;
    const int64_t down = CeilDivision(p.m, t.singleCoreM), row = GetBlockIdx() % down * t.singleCoreM,
                  column = GetBlockIdx() / down * t.singleCoreN;
    mm.SetTensorA(a[p.transposesA ? row : row * p.k], p.transposesA);
    mm.SetTensorB(b[p.transposesB ? column * p.k : column], p.transposesB);
    if (p.hasBias) mm.SetBias(bias[column]);
    mm.SetTail(std::min<int64_t>(t.singleCoreM, p.m - row), std::min<int64_t>(t.singleCoreN, p.n - column));
    if (iteratesAll) mm.IterateAll(c[row * p.n + column]);
    while (!iteratesAll && mm.Iterate()) mm.GetTensorC(c[row * p.n + column]);
    mm.End();
  };
  const auto kernel = [&] { withTransposes(p, multiply); };
  if (isMixed) launchMixed(kernel, (cores + 1) / 2);
  else launch(kernel, cores, abi::KernelType::Cube);
  CHECK(valuesOf(c) == p.product());
}

using Plain = Matmul<InGm<half>, InGm<half>, InGm<float>>;
using IntoUb = Matmul<InGm<half>, InGm<half>, MatmulType<TPosition::VECIN, CubeFormat::ND, float>, InGm<float>>;

void store(const GlobalTensor<float> &dst, const LocalTensor<float> &src, int rows, int columns, int pitch) {
  SetFlag<HardEvent::V_MTE3>(0), WaitFlag<HardEvent::V_MTE3>(0);
  DataCopy(dst, src, DataCopyParams(rows, columns / 8, 0, (pitch - columns) / 8));
  SetFlag<HardEvent::MTE3_V>(0), WaitFlag<HardEvent::MTE3_V>(0);
}

void copyOddRows(const LocalTensor<int8_t> &l1, const void *gm, int row, int /*col*/, int useM, int useK,
                 uint64_t baseM, uint64_t /*data*/) {
  GlobalTensor<half> a;
  a.SetGlobalBuffer(static_cast<half *>(const_cast<void *>(gm)));
  DataCopy(l1.ReinterpretCast<half>(), a[(2 * row * static_cast<int64_t>(baseM) + 1) * useK],
           Nd2NzParams(1, useM, useK, 0, 2 * useK, AlignUp(useM, 16), 1, 0));
}

} // namespace

TEST_CASE("the Matmul library gives the plain product, silently, for any shape, type, transpose and tiling") {
  std::mt19937 random(7);
  for (int round = 0; round < 96; ++round) {
    const auto length = [&] { return random() % 8 == 0 ? 1 : 1 + static_cast<int>(random() % 100); };
    Problem p{length(), length(), length(), (round & 1) != 0, (round & 2) != 0, random() % 2 == 0};
    p.fill(random);
    const std::string chip = (round & 4) != 0 ? "950" : "910b";
    INFO("round ", round, ": ", p.m, " x ", p.n, " x ", p.k, " on the ", chip);
    const std::array runs{multiplyOnManyCores<half, float>, multiplyOnManyCores<float, float>,
                          multiplyOnManyCores<int8_t, int32_t>};
    checkClean(runChecked([&] { runs.at(round / 8 % 3)(p, random, round / 24 % 2 == 0); }, chip));
  }
}

TEST_CASE("a Matmul takes and gives NZ") {
  const Problem p = problem({48, 64, 32});
  Problem stored = p;
  stored.a = asFractals(p.a, p.k, 16), stored.b = asFractals(p.b, p.n, 16);
  using Nz = InGm<half, false, CubeFormat::NZ>;
  for (const char *chip : {"910b", "950"}) {
    checkClean(runChecked(
        [&] {
          const auto c = zeros<half>(p.m * p.n);
          withMatmul<Matmul<Nz, Nz, Nz>>(stored, p.tiling<half>(32, 32, 16), [&](auto &mm) { mm.IterateAll(c); });
          CHECK(valuesOf(c) == asFractals(p.product(), p.n, 16));
        },
        chip));
  }
}

TEST_CASE("a Matmul hands its tiles to UB, at once or from a workspace, along M or N") {
  const Problem p = problem({64, 48, 40});
  for (const int variant : {0, 1, 2, 3}) {
    checkClean(runChecked([&] {
      TCubeTiling t = p.tiling<half>(32, 16);
      t.iterateOrder = variant % 2;
      const auto c = zeros<float>(p.m * p.n), workspace = zeros<float>(p.m * p.n);
      withMatmul<IntoUb>(p, t, [&](IntoUb &mm) {
        const auto tile = local<float>(0, 32 * 16, Position::VECIN);
        mm.SetWorkspace(workspace);
        if (variant >= 2) mm.Iterate<false>();
        for (int i = 0; variant >= 2 ? i < 6 : mm.Iterate(); ++i) {
          if (variant == 2) mm.GetTensorC<false>(tile, 0, true), mm.WaitGetTensorC();
          else if (variant == 3) mm.AsyncGetTensorC(tile), mm.WaitGetTensorC();
          else mm.GetTensorC(tile, 0, true);
          store(c[t.iterateOrder == 0 ? i % 2 * 32 * p.n + i / 2 * 16 : i / 3 * 32 * p.n + i % 3 * 16], tile, 32, 16,
                p.n);
        }
      });
      CHECK(valuesOf(c) == p.product());
    }));
  }
}

TEST_CASE("a Matmul takes A from UB, and gives all of C to UB") {
  const Problem p = problem({20, 24, 32});
  checkClean(runChecked([&] {
    const auto a = uploaded<half>(p.a);
    const auto c = zeros<float>(p.m * p.n);
    using Object = Matmul<MatmulType<Position::VECOUT, CubeFormat::ND, half>, InGm<half>,
                          MatmulType<Position::VECIN, CubeFormat::ND, float>, InGm<float>>;
    withMatmul<Object>(p, p.tiling<half>(16, 16), [&](Object &mm) {
      const auto left = local<half>(0, p.m * p.k, Position::VECOUT);
      const auto result = local<float>(4096, p.m * p.n, Position::VECIN);
      DataCopy(left, a, p.m * p.k);
      SetFlag<HardEvent::MTE2_V>(0), WaitFlag<HardEvent::MTE2_V>(0);
      Muls(left, left, half(2), p.m * p.k);
      mm.SetTensorA(left);
      mm.IterateAll(result);
      Muls(result, result, 0.5F, p.m * p.n);
      store(c, result, p.m, p.n, p.n);
    });
    CHECK(valuesOf(c) == p.product());
  }));
}

TEST_CASE("a Matmul sums the halves of K in L0C, or atomically in GM") {
  const Problem p = problem({16, 16, 64});
  for (const bool inL0c : {true, false}) {
    checkClean(runChecked([&] {
      const auto a = uploaded<half>(p.a), b = uploaded<half>(p.b);
      const auto c = zeros<float>(p.m * p.n);
      withMatmul<Plain>(p, p.tiling<half>(16, 16), [&](Plain &mm) {
        mm.SetSingleShape(16, 16, 32);
        for (const int start : {0, 32}) {
          mm.SetTensorA(a[start]);
          mm.SetTensorB(b[start * p.n]);
          if (inL0c) mm.Iterate(start != 0);
          else mm.IterateAll(c, 1);
        }
        if (inL0c) mm.GetTensorC(c);
      });
      CHECK(valuesOf(c) == p.product());
    }));
  }
}

TEST_CASE("a Matmul of int8 scales its result to half, as a whole or by column") {
  const Problem p = problem({20, 40, 33});
  for (const bool byColumn : {false, true}) {
    const auto factor = [&](size_t i) { return byColumn && i % p.n % 3 == 0 ? 0.25F : 0.5F; };
    checkClean(runChecked([&] {
      std::vector<uint64_t> words;
      words.reserve(p.n);
      for (int j = 0; j < p.n; ++j) words.push_back(std::bit_cast<uint32_t>(factor(j)));
      const auto scales = uploaded<uint64_t>(words);
      const auto c = zeros<half>(p.m * p.n);
      using Object = Matmul<InGm<int8_t>, InGm<int8_t>, InGm<half>, InGm<int32_t>>;
      withMatmul<Object, int8_t>(p, p.tiling<int8_t>(16, 32), [&](Object &mm) {
        if (byColumn) mm.SetQuantVector(scales);
        else mm.SetQuantScalar(words[0]);
        mm.IterateAll(c);
      });
      std::vector<double> expected = p.product();
      for (size_t i = 0; i < expected.size(); ++i) expected[i] *= factor(i);
      CHECK(valuesOf(c) == expected);
    }));
  }
}

TEST_CASE("a Matmul batch repeats the matrix that has fewer, and takes interleaved heads") {
  const Problem whole = problem({48, 20, 24});
  const Problem one{16, whole.n, whole.k};
  checkClean(runChecked([&] {
    using Normal = MatmulType<TPosition::GM, CubeFormat::ND, half, false, LayoutMode::NORMAL>;
    const auto c = zeros<float>(whole.m * whole.n);
    TCubeTiling normal = one.tiling<half>(16, 16);
    normal.BatchNum = 3;
    withMatmul<Matmul<Normal, Normal, InGm<float>>>(whole, normal, [&](auto &mm) { mm.IterateBatch(c, 3, 1, false); });
    CHECK(valuesOf(c) == whole.product());

    // As 16 positions of three heads, row r of the whole is position r / 3 of head r % 3, in A and in C.
    using Heads = MatmulType<TPosition::GM, CubeFormat::ND, half, false, LayoutMode::BSNGD>;
    using Sums = MatmulType<TPosition::GM, CubeFormat::ND, float, false, LayoutMode::BSNGD>;
    auto tiler = one.tiler<half>();
    tiler.SetALayout(1, 16, 1, 3, one.k), tiler.SetBLayout(1, one.k, 1, 1, one.n), tiler.SetCLayout(1, 16, 1, 3, one.n);
    tiler.SetBatchNum(3);
    TCubeTiling t;
    REQUIRE(tiler.GetTiling(t) == 0);
    const auto interleaved = zeros<float>(whole.m * whole.n);
    withMatmul<Matmul<Heads, Heads, Sums>>(whole, t, [&](auto &mm) { mm.IterateBatch(interleaved, 3, 1, false); });
    CHECK(valuesOf(interleaved) == whole.product());
  }));
}

TEST_CASE("a Matmul's callback brings A into L1") {
  const Problem whole = problem({64, 16, 32});
  checkClean(runChecked([&] {
    using Object =
        Matmul<InGm<half>, InGm<half>, InGm<float>, InGm<float>, CFG_MDL, MatmulCallBackFunc<nullptr, copyOddRows>>;
    const auto c = zeros<float>(32 * 16);
    withMatmul<Object>(whole, Problem{32, 16, 32}.tiling<half>(16, 16), [&](Object &mm) {
      mm.SetUserDefInfo(16);
      mm.IterateAll(c);
    });
    const std::vector<double> all = whole.product();
    std::vector<double> expected;
    for (size_t i = 0; i < all.size(); ++i)
      if (i / 16 % 2 == 1) expected.push_back(all[i]);
    CHECK(valuesOf(c) == expected);
  }));
}

TEST_CASE("the checks see through the Matmul library") {
  const Problem p = problem({16, 16, 16});
  const auto readsResult = [&](bool waits) {
    return runChecked([&] {
      const auto c = zeros<float>(256);
      withMatmul<Plain>(p, p.tiling<half>(16, 16), [&](Plain &mm) {
        mm.IterateAll<false>(c, 0, false, waits);
        if (waits) mm.WaitIterateAll();
        DataCopy(local<float>(0, 256), c, 256);
      });
    });
  };
  checkClean(readsResult(true));
  checkRaises(readsResult(false), Code::CoreRace, "carries out IterateAll after that call has returned");

  const auto misuse = [&](const std::function<void(Plain &, const GlobalTensor<float> &)> &use) {
    return runChecked([&] {
      const auto c = zeros<float>(256);
      withMatmul<Plain>(p, p.tiling<half>(16, 16), [&](Plain &mm) { use(mm, c); });
    });
  };
  checkRaises(misuse([](Plain &mm, const auto &c) { mm.IterateAll(c[16]); }), Code::OutOfBounds, "IterateAll writes");
  checkRaises(misuse([](Plain &mm, const auto &c) { mm.GetTensorC(c); }), Code::ParameterRange, "Call Iterate first");
  checkRaises(misuse([](Plain &mm, const auto &c) { mm.SetBias(c); }), Code::ParameterRange, "isBias");
  checkRaises(misuse([](Plain &mm, const auto &) { mm.WaitIterateAll(); }), Code::ParameterRange,
              "nothing to wait for");
  checkRaises(misuse([](Plain &mm, const auto &c) { mm.aicoreClient.tiling.baseK = 4096, mm.IterateAll(c); }),
              Code::BufferCapacity, "L0A");
}

TEST_CASE("the tiler honours what a program fixes, and its choices fit the 910b") {
  std::mt19937 random(3);
  checkClean(runHost([&] {
    for (int round = 0; round < 300; ++round) {
      const auto upTo = [&](int most) { return 1 + static_cast<int>(random() % most); };
      const Problem p{128 + upTo(5000), 128 + upTo(5000), upTo(5000)};
      const int cores = upTo(48), baseM = round % 2 == 0 ? -1 : 16 * upTo(8), singleN = round % 3 == 0 ? 128 : -1;
      auto tiler = p.tiler<half>(cores);
      tiler.SetFixSplit(baseM);
      tiler.SetSingleShape(-1, singleN);
      tiler.SetAlignSplit(-1, 64, -1);
      TCubeTiling t;
      REQUIRE(tiler.GetTiling(t) == 0);
      CHECK((baseM == -1 || t.baseM == baseM));
      CHECK((singleN == -1 ? t.singleCoreN % 64 == 0 || t.singleCoreN == p.n : t.singleCoreN == singleN));
      const int shares = CeilDivision(p.m, t.singleCoreM) * CeilDivision(p.n, t.singleCoreN);
      CHECK(t.usedCoreNum == (singleN == -1 ? shares : std::min(shares, cores)));
      CHECK(t.usedCoreNum <= cores);
      CHECK(std::max(t.baseM * t.dbL0A, t.baseN * t.dbL0B) * t.baseK * 2 <= 64 * 1024);
      CHECK(t.baseM * t.baseN * 4 * t.dbL0C <= 128 * 1024);
      CHECK((t.baseM * t.depthA1 + t.baseN * t.depthB1) * t.baseK * 2 <= 512 * 1024);
    }
    auto tiler = Problem{1024, 1024, 64}.tiler<half>();
    tiler.SetFixSplit(256, 256);
    TCubeTiling t;
    CHECK(tiler.GetTiling(t) == -1);
  }));
  checkRaises(runHost([] { CHECK(Problem{1, 64, 64}.tiling<half>(1, 64).baseM == 16); }), Code::ParameterRange,
              "whole fractals");
}
