// The Matmul library on the chips whose units share a core, and what its pages forbid.
#include "matmul/problem.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;

namespace {

using Plain = Matmul<InGm<half>, InGm<half>, InGm<float>>;
using Normal = MatmulType<Position::GM, CubeFormat::ND, half, false, LayoutMode::NORMAL>;
using InUb = MatmulType<Position::VECIN, CubeFormat::NZ, float>;

template <typename T, typename Sum> void checkProduct(const char *chip, const Problem &p) {
  INFO(std::string(chip), ", ", p.m, " x ", p.n, " x ", p.k, ", transposed ", p.transposesA, p.transposesB);
  checkClean(runChecked(
      [&] {
        const auto c = zeros<Sum>(p.m * p.n), bias = uploaded<Sum>(p.bias);
        withTransposes(p, [&](auto transposesA, auto transposesB) {
          withMatmul<Matmul<InGm<T, transposesA>, InGm<T, transposesB>, InGm<Sum>>, T>(p, p.tiling<T>(32, 32, 32),
                                                                                       [&](auto &mm) {
                                                                                         if (p.hasBias)
                                                                                           mm.SetBias(bias);
                                                                                         mm.IterateAll(c);
                                                                                       });
        });
        CHECK(valuesOf(c) == p.product());
      },
      chip));
}

template <typename Object = Plain, typename Use> Report using16(const char *chip, Use use) {
  const Problem p = problem({32, 32, 32});
  return runChecked(
      [&] {
        const auto c = zeros<float>(4 * p.m * p.n);
        withMatmul<Object>(p, p.tiling<half>(16, 16, 16), [&](auto &mm) { use(mm, c); });
      },
      chip);
}

} // namespace

TEST_CASE("the 310P and the 310B multiply, with tails, transposes and a bias") {
  std::mt19937 random(7);
  for (const char *chip : {"310p", "310b"}) {
    for (int round = 0; round < 6; ++round) {
      const auto size = [&] { return static_cast<int>(33 + random() % 50); };
      Problem p{size(), size() / 8 * 8, size(), round % 2 == 1, round % 3 == 1, round >= 2};
      checkProduct<half, float>(chip, p.fill(random));
      checkProduct<float, float>(chip, p);
      p.transposesA = false;
      checkProduct<int8_t, int32_t>(chip, p);
    }
  }
}

TEST_CASE("a core with both units gives each tile to its vector unit") {
  const Problem p = problem({32, 16, 48});
  for (const char *chip : {"310p", "310b"}) {
    checkClean(runChecked(
        [&] {
          const auto c = zeros<float>(p.m * p.n);
          withMatmul<Matmul<InGm<half>, InGm<half>, InUb>>(p, p.tiling<half>(16, 16), [&](auto &mm) {
            TQue<Position::VECOUT, 1> queue;
            TPipe::borrowed.InitBuffer(queue, 1, 512 * sizeof(float));
            for (int tile = 0; mm.Iterate(); ++tile) {
              auto result = queue.AllocTensor<float>();
              mm.GetTensorC(result);
              Muls(result, result[tile * 256], 2.0F, 256);
              queue.EnQue(result), result = queue.DeQue<float>();
              DataCopy(c[tile * 256], result, 256);
              queue.FreeTensor(result);
            }
          });
          CHECK(valuesOf(c) == times(2, p.product()));
        },
        chip));
  }
}

TEST_CASE("a Matmul's calls are held to their chips") {
  const auto all = [](auto &mm, const auto &c) { mm.IterateAll(c); };
  checkRaises(using16("310p", [](auto &mm, const auto &c) { mm.SetWorkspace(c); }), Code::WrongChip, "no SetWorkspace");
  checkRaises(using16("310p", [](auto &mm, const auto &) { mm.template Iterate<false>(); }), Code::WrongChip,
              "asynchronous");
  checkRaises(using16("310b", [](auto &mm, const auto &) { mm.Iterate(true); }), Code::WrongChip, "enPartialSum");
  checkRaises(using16("310b", [](auto &mm, const auto &) { mm.SetTensorA(half(1)); }), Code::WrongChip, "a scalar");
  using Mdl = Matmul<InGm<half>, InGm<half>, InGm<float>, InGm<float>, CFG_MDL>;
  checkRaises(using16<Mdl>("310b", all), Code::WrongChip, "other than Norm");
  checkClean(using16<Mdl>("310p", all));
}

TEST_CASE("what a Matmul's pages forbid is an error") {
  const auto on910B = [](const Report &report, const char *words) { checkRaises(report, Code::ParameterRange, words); };
  on910B(using16("910b", [](auto &mm, const auto &) { mm.SetBatchNum(1, 1); }), "only cube cores");
  on910B(using16("910b", [](auto &mm, const auto &) { mm.Iterate(), mm.Iterate(true); }), "more than one base block");
  on910B(using16<Matmul<Normal, Normal, InGm<float>, InGm<float>, CFG_MDL>>(
             "910b",
             [](auto &mm, const auto &c) { mm.aicoreClient.tiling.BatchNum = 1, mm.IterateBatch(c, 1, 1, false); }),
         "other than Norm");
  on910B(using16<Matmul<InGm<half>, InGm<half>, InGm<float>, InGm<float>, GetBasicConfig(32, 16, 16)>>(
             "910b", [](auto &mm, const auto &c) { mm.IterateAll(c); }),
         "not the tiling's");
}

TEST_CASE("a scalar as a matrix sums the other along K") {
  Problem p = problem({1, 40, 70});
  p.a.assign(p.k, 2);
  Problem q = problem({40, 1, 70});
  q.b.assign(q.k, -1);
  for (const char *chip : {"910b", "950"}) {
    checkClean(runChecked(
        [&] {
          const auto rows = zeros<float>(p.n), columns = zeros<float>(q.m);
          withMatmul<Plain>(p, p.tiling<half>(16, 32, 32),
                            [&](auto &mm) { mm.SetTensorA(half(2)), mm.IterateAll(rows); });
          withMatmul<Plain>(q, q.tiling<half>(32, 16, 32),
                            [&](auto &mm) { mm.SetTensorB(half(-1)), mm.IterateAll(columns); });
          CHECK(valuesOf(rows) == p.product());
          CHECK(valuesOf(columns) == q.product());
        },
        chip));
  }
}

TEST_CASE("a sparse Matmul gives the product of the whole B") {
  Problem p = problem({40, 48, 192, false, true});
  std::mt19937 random(3);
  std::vector<int> kept, indices(p.n * p.k / 8);
  for (int row = 0; row < p.n; ++row) {
    for (int group = 0; group < p.k / 4; ++group) {
      // The first index counts from the first of four, and the second from the second.
      const int first = static_cast<int>(random() % 3), second = first + static_cast<int>(random() % (3 - first));
      int *four = &p.b[row * p.k + 4 * group];
      kept.insert(kept.end(), {four[first], four[second + 1]});
      for (int i = 0; i < 4; ++i) four[i] = i == first || i == second + 1 ? four[i] : 0;
      indices[row * p.k / 8 + group / 2] |= (first | second << 2) << group % 2 * 4;
    }
  }
  checkClean(runChecked([&] {
    auto tiler = p.tiler<int8_t>();
    tiler.SetSparse(true);
    const TCubeTiling tiling = tiler.byHand(32, 32, 128);
    const auto a = uploaded<int8_t>(p.a), b = uploaded<int8_t>(kept);
    const auto index = uploaded<uint8_t>(asFractals(indices, p.k / 8, 8));
    const auto c = zeros<int32_t>(p.m * p.n);
    launch(
        [&] {
          TPipe pipe;
          Matmul<InGm<int8_t>, SparseMatmulType<Position::GM, Position::GM, CubeFormat::ND, int8_t, true>,
                 InGm<int32_t>, InGm<int32_t>, CFG_MDL>
              mm;
          mm.SetSubBlockIdx(0), mm.Init(&tiling, &pipe);
          mm.SetTensorA(a), mm.SetTensorB(b, true), mm.SetSparseIndex(index), mm.IterateAll(c), mm.End();
        },
        1, abi::KernelType::Cube);
    CHECK(valuesOf(c) == p.product());
  }));
}

TEST_CASE("a core that multiplies by itself takes the size of a batch from SetBatchNum") {
  const Problem whole = problem({64, 16, 32}), one{16, 16, 32};
  checkClean(runChecked(
      [&] {
        const auto c = zeros<float>(whole.m * whole.n);
        TCubeTiling t = one.tiling<half>(16, 16);
        t.BatchNum = 4;
        withMatmul<Matmul<Normal, Normal, InGm<float>>>(
            whole, t, [&](auto &mm) { mm.SetBatchNum(4, 1), mm.IterateBatch(c, false, 0, false); });
        CHECK(valuesOf(c) == whole.product());
      },
      "310p"));
}
