// The rarer ways in which a Matmul gives its result, and the rules of the pages that its own pages link to.
#include "matmul/problem.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;

namespace {

using Plain = Matmul<InGm<half>, InGm<half>, InGm<float>>;
using IntoUb = Matmul<InGm<half>, InGm<half>, MatmulType<Position::VECIN, CubeFormat::ND, float>, InGm<float>>;

/// Writes the tile with its negative numbers as zeros, `shift` elements further on.
template <bool isNd>
void rectify(const __gm__ void *gm, const LocalTensor<int8_t> &co1Local, const void *dataCopyOutParams,
             uint64_t /*tilingPtr*/, uint64_t shift) {
  const auto &given = *static_cast<const DataCopyOutParams *>(dataCopyOutParams);
  // A row of a fractal of floats is two blocks.
  const int rows = given.burstLen / 2;
  const FixpipeParamsV220 params(isNd ? given.oriNSize : 16 * given.cBurstNum, rows,
                                 16 * ((rows + 15) / 16 + given.srcStride),
                                 given.dstStride + (isNd ? 0 : given.burstLen), true);
  GlobalTensor<float> c;
  c.SetGlobalBuffer(static_cast<float *>(const_cast<void *>(gm)) + shift);
  Fixpipe<float, float, isNd ? CFG_ROW_MAJOR : CFG_NZ>(c, co1Local.ReinterpretCast<float>(), params);
}

template <CubeFormat format>
using Rectifying = Matmul<InGm<half>, InGm<half>, InGm<float, false, format>, InGm<float>, CFG_NORM,
                          MatmulCallBackFunc<rectify<format == CubeFormat::ND>>>;

std::vector<double> rectified(std::vector<double> values) {
  for (double &value : values) value = std::max(value, 0.0);
  return values;
}

template <typename Object = Plain>
Report defining(const std::function<void(TCubeTiling &)> &change = [](TCubeTiling &) {}, const char *chip = "910b") {
  return runChecked(
      [&] {
        TCubeTiling t = Problem{64, 64, 64}.tiling<half>(32, 32, 32);
        change(t);
        launch([&] { Object().Init(&t); }, 1, abi::KernelType::Cube);
      },
      chip);
}

void checkBreaks(const Report &report, const char *words) { checkRaises(report, Code::ParameterRange, words); }

} // namespace

TEST_CASE("a Matmul's callback takes each tile out of L0C") {
  const Problem ragged = problem({40, 56, 32}), whole = problem({48, 64, 32});
  for (const char *chip : {"910b", "950"}) {
    checkClean(runChecked(
        [&] {
          const auto rows = zeros<float>(8 + 40 * 56), fractals = zeros<float>(48 * 64);
          withMatmul<Rectifying<CubeFormat::ND>>(ragged, ragged.tiling<half>(32, 32), [&](auto &mm) {
            mm.End(), mm.SetSelfDefineData(8), mm.IterateAll(rows);
          });
          withCubeMatmul<Rectifying<CubeFormat::NZ>>(whole, whole.tiling<half>(32, 32), [&](auto &mm) {
            while (mm.Iterate()) mm.GetTensorC(fractals);
          });
          std::vector<double> shifted = rectified(ragged.product());
          shifted.insert(shifted.begin(), 8, 0);
          CHECK(valuesOf(rows) == shifted);
          CHECK(valuesOf(fractals) == asFractals(rectified(whole.product()), 64, 16));
        },
        chip));
  }
}

TEST_CASE("the tiles of an asynchronous Iterate fit a workspace that is as large as the share") {
  const Problem p = problem({40, 24, 16});
  checkClean(runChecked([&] {
    const auto workspace = zeros<float>(p.m * p.n), c = zeros<float>(p.m * p.n);
    withMatmul<IntoUb>(p, p.tiling<half>(32, 16), [&](IntoUb &mm) {
      const auto result = local<float>(0, p.m * p.n, Position::VECIN);
      mm.SetWorkspace(workspace), mm.Iterate<false>();
      for (int tile = 0; tile < 4; ++tile) mm.GetTensorC<false>(result);
      PipeBarrier<PIPE_ALL>(), DataCopy(c, result, p.m * p.n), PipeBarrier<PIPE_ALL>();
    });
    CHECK(valuesOf(c) == p.product());
  }));
}

TEST_CASE("an asynchronous Iterate adds to the one before") {
  const Problem p = problem({16, 16, 32});
  checkClean(runChecked([&] {
    const auto workspace = zeros<float>(256), thrice = zeros<float>(256);
    const auto doubled = uploaded<half>(times(2, {p.a.begin(), p.a.end()}));
    const auto sum = [&](auto &mm) {
      mm.SetWorkspace(workspace), mm.template Iterate<false>(false);
      mm.SetTensorA(doubled), mm.template Iterate<false>(true);
    };
    withMatmul<Plain>(p, p.tiling<half>(16, 16), [&](Plain &mm) { sum(mm), mm.GetTensorC<false>(thrice); });
    withMatmul<IntoUb>(p, p.tiling<half>(16, 16), [&](IntoUb &mm) { sum(mm), mm.GetTensorC<false>(); });
    CHECK(valuesOf(thrice) == times(3, p.product()));
    CHECK(valuesOf(workspace) == times(3, p.product()));
  }));
}

TEST_CASE("a cube core of the 950 that multiplies by itself writes the UB of a vector core") {
  const Problem p = problem({32, 32, 16});
  for (const bool isByTile : {false, true}) {
    checkClean(runChecked(
        [&] {
          const auto a = uploaded<half>(p.a), b = uploaded<half>(p.b);
          const auto c = zeros<float>(p.m * p.n);
          const TCubeTiling t = p.tiling<half>(16, 16);
          launchMixed([&] {
            TPipe pipe;
            const auto result = local<float>(0, p.m * p.n, Position::VECIN);
            if ASCEND_IS_AIV {
              CrossCoreWaitFlag(8);
              if (GetSubBlockIdx() == 0) DataCopy(c, result, p.m * p.n);
              return;
            }
            IntoUb mm;
            mm.SetSubBlockIdx(0), mm.Init(&t, &pipe), mm.SetTensorA(a), mm.SetTensorB(b);
            if (!isByTile) mm.IterateAll(result);
            while (isByTile && mm.Iterate()) mm.GetTensorC(result);
            mm.End(), CrossCoreSetFlag<2, PIPE_FIX>(8);
          });
          CHECK(valuesOf(c) == p.product());
        },
        "950"));
  }
}

TEST_CASE("a Matmul is held to the pages of its types and of TCubeTiling") {
  using Bytes = Matmul<InGm<int8_t, false, CubeFormat::NZ>, InGm<int8_t, true>, InGm<int32_t>>;
  checkClean(defining<Bytes>());
  checkBreaks(defining<Bytes>([](TCubeTiling &t) { t.Ka = 80; }), "not whole fractals");
  checkBreaks(defining<Bytes>([](TCubeTiling &t) { t.baseK = 16; }), "a baseK");
  using Fractals = Matmul<InGm<half>, InGm<half>, InGm<float, false, CubeFormat::NZ>>;
  checkBreaks(defining<Fractals>([](TCubeTiling &t) { t.N = 72; }), "not whole fractals");
  checkBreaks(defining([](TCubeTiling &t) { t.singleCoreM = 65; }), "larger than M");
  checkBreaks(defining([](TCubeTiling &t) { t.usedCoreNum = 1000; }), "than the chip has");
  const auto deepened = [](int32_t blocks) {
    return defining([=](TCubeTiling &t) { t.stepKa = t.stepKb = t.depthB1 = 1, t.stepM = t.depthA1 = blocks; });
  };
  checkClean(deepened(254)), checkBreaks(deepened(256), "do not fit L1");

  using FromUb = MatmulType<Position::TSCM, CubeFormat::NZ, half, false, LayoutMode::NONE, false, Position::VECOUT>;
  checkRaises(defining<Matmul<FromUb, InGm<half>, InGm<float>>>(), Code::WrongChip, "SRCPOS");
  checkClean(defining<Matmul<FromUb, InGm<half>, InGm<float>>>([](TCubeTiling &) {}, "950"));
  const auto sparse = []<typename T, Position index>() {
    using B = SparseMatmulType<Position::GM, index, CubeFormat::ND, T, true>;
    return defining<Matmul<InGm<T>, B, InGm<typename GetMmDstType<T>::Type>, InGm<int32_t>, CFG_MDL>>();
  };
  checkBreaks(sparse.operator()<int8_t, Position::TSCM>(), "a sparse B");
  checkRaises(sparse.operator()<half, Position::GM>(), Code::WrongType, "does not combine");
  // The guide's example of a split channel leaves this flag of the MDL template false.
  checkClean(
      defining<Matmul<InGm<half>, InGm<half>, InGm<float>, InGm<float>, MatmulConfig{.enableUBReuse = false}>>());
}

TEST_CASE("the steps of SpecialMDL and the factors of mxTypePara are held to their ranges") {
  using Special = Matmul<InGm<half>, InGm<half>, InGm<float>, InGm<float>, GetSpecialMDLConfig()>;
  const auto stepping = [](int32_t step) {
    return defining<Special>(
        [=](TCubeTiling &t) { t.stepM = t.stepKa = t.stepKb = t.depthA1 = 1, t.stepN = t.depthB1 = step; });
  };
  checkClean(stepping(2)), checkBreaks(stepping(3), "SpecialMDL");

  using Scaled = MatmulTypeWithScale<Position::GM, Position::GM, CubeFormat::ND, fp8_e5m2_t>;
  const auto packing = [](int32_t factors) {
    return defining<Matmul<Scaled, Scaled, InGm<float>, InGm<float>, CFG_MDL>>(
        [=](TCubeTiling &t) { t.baseK = 64, t.stepKa = t.stepKb = t.depthA1 = t.depthB1 = 1, t.mxTypePara = factors; },
        "950");
  };
  checkClean(packing(0x01010101)), checkBreaks(packing(0x01010001), "mxTypePara");
}

TEST_CASE("a Matmul's bias and column scales are held to their pages") {
  const Problem p = problem({32, 32, 32});
  using FractalBias = Matmul<InGm<half>, InGm<half>, InGm<float>, InGm<float, false, CubeFormat::NZ>>;
  checkBreaks(runChecked([&] {
                const auto bias = zeros<float>(32);
                TCubeTiling t = p.tiling<half>(16, 16);
                t.isBias = 1;
                withMatmul<FractalBias>(p, t, [&](auto &mm) { mm.SetBias(bias); });
              }),
              "not ND");
  const auto scaling = [&](int columns) {
    return runChecked([&] {
      auto scales = zeros<uint64_t>(32);
      scales.SetGlobalBuffer(scales.GetPhyAddr(), columns);
      const auto c = zeros<half>(32 * 32);
      withMatmul<Matmul<InGm<int8_t>, InGm<int8_t>, InGm<half>, InGm<int32_t>>, int8_t>(
          p, p.tiling<int8_t>(32, 32), [&](auto &mm) { mm.SetQuantVector(scales), mm.IterateAll(c); });
    });
  };
  checkClean(scaling(32)), checkBreaks(scaling(31), "stated size");
}

TEST_CASE("ND scales in UB need a local workspace that is as large as they are") {
  checkClean(runHost(
      [] {
        Tiler tiler = Problem{48, 40, 128, false, true}.tiler<int8_t>();
        tiler.SetMadType(matmul_tiling::MatrixMadType::MXMODE);
        tiler.SetScaleAType(Position::VECOUT, CubeFormat::ND),
            tiler.SetScaleBType(Position::VECOUT, CubeFormat::ND, false);
        TCubeTiling t;
        matmul_tiling::SysTilingTempBufSize sizes;
        tiler.GetTiling(t), MatmulGetTmpBufSize(t, sizes);
        CHECK(sizes.ubSize == 48 * 32 + 4 * 64);
      },
      "950"));
}

TEST_CASE("a Matmul's tensors are held to their types' places and to the size of a tile") {
  const Problem p = problem({32, 32, 32});
  using FromUb = Matmul<MatmulType<Position::VECOUT, CubeFormat::ND, half>, InGm<half>, InGm<float>>;
  checkBreaks(runChecked([&] { withMatmul<FromUb>(p, p.tiling<half>(16, 16), [](FromUb &mm) { mm.Iterate(); }); }),
              "where its MatmulType");
  checkBreaks(runChecked([&] {
                auto c = zeros<float>(256);
                c.SetGlobalBuffer(c.GetPhyAddr(), 255);
                withMatmul<Plain>(p, p.tiling<half>(16, 16),
                                  [&](Plain &mm) { mm.Iterate(), mm.GetTensorC(c, 0, true); });
              }),
              "fewer than baseM x baseN");
}

TEST_CASE("a fixed baseM may not pass the share rounded up to 16, whatever the type") {
  checkClean(runHost([] {
    Tiler tiler = Problem{12, 32, 32, true}.tiler<int8_t>();
    TCubeTiling t;
    CHECK((tiler.SetFixSplit(16), tiler.GetTiling(t)) == 0);
    CHECK((tiler.SetFixSplit(32), tiler.GetTiling(t)) == -1);
  }));
}
