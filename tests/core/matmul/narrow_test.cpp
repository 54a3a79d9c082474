#include "matmul/problem.h"
#include "numeric/plain_convert.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;
using matmul_tiling::DataType;

namespace {

template <typename T> GlobalTensor<T> encoded(const std::vector<int> &values) {
  const PlainType type = plainType(sdk::typeOf<T>());
  std::vector<uint8_t> bytes(values.size() * type.bits / 8);
  for (size_t i = 0; i < values.size(); ++i)
    bytes[i * type.bits / 8] |= type.encode(double(values[i])) << i * type.bits % 8;
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<T *>(uploaded<uint8_t>(bytes).GetPhyAddr()));
  return tensor;
}

/// A's scales are in rows, and B's in columns.
GlobalTensor<fp8_e8m0_t> scalesFor(std::vector<int> &values, int side, int k, bool hasKInRows, std::mt19937 &random) {
  const int groups = (k + 63) / 64 * 2;
  std::vector<uint8_t> powers(side * groups);
  for (uint8_t &power : powers) power = 127 + random() % 3;
  for (int i = 0; i < side * k; ++i)
    values[hasKInRows ? i : i % k * side + i / k] *= 1 << (powers[i / k * groups + i % k / 32] - 127);
  GlobalTensor<fp8_e8m0_t> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<fp8_e8m0_t *>(uploaded<uint8_t>(powers).GetPhyAddr()));
  return tensor;
}

template <typename T, bool isScaled, bool isTransposed, bool isB>
using Narrow = std::conditional_t<
    isScaled,
    MatmulTypeWithScale<Position::GM, Position::GM, CubeFormat::ND, T, isTransposed, Position::GM, CubeFormat::ND, isB>,
    InGm<T, isTransposed>>;

template <typename T, typename Sum, bool isScaled> void checkNarrow(const std::string &chip, DataType type) {
  std::mt19937 random(11);
  for (int round = 0; round < 12; ++round) {
    const auto length = [&](int unit) {
      return (round >= 4 ? 64 : unit) + unit * static_cast<int>(random() % (140 / unit));
    };
    const bool isInt4 = type == DataType::DT_INT4;
    Problem p{length(2), length(isInt4 ? 64 : 2), length(isScaled ? 64 : 2), (round & 1) != 0 && !isInt4,
              (round & 2) != 0};
    p.fill(random);
    INFO(p.m, " x ", p.n, " x ", p.k, ", round ", round, ", type ", int(type));
    checkClean(runChecked(
        [&] {
          auto tiler = p.tiler<int8_t>();
          tiler.SetAType(Position::GM, CubeFormat::ND, type, p.transposesA),
              tiler.SetBType(Position::GM, CubeFormat::ND, type, p.transposesB);
          if (isScaled)
            tiler.SetMadType(matmul_tiling::MatrixMadType::MXMODE), tiler.SetScaleAType(Position::GM, CubeFormat::ND),
                tiler.SetScaleBType(Position::GM, CubeFormat::ND);
          if (std::is_same_v<Sum, float>) tiler.SetCType(Position::GM, CubeFormat::ND, DataType::DT_FLOAT);
          TCubeTiling t;
          REQUIRE(tiler.GetTiling(t) == 0);
          if (round >= 4) t = tiler.byHand(64, 64, 64);
          const auto a = encoded<T>(p.a), b = encoded<T>(p.b);
          GlobalTensor<fp8_e8m0_t> ofA, ofB;
          if (isScaled)
            ofA = scalesFor(p.a, p.m, p.k, !p.transposesA, random),
            ofB = scalesFor(p.b, p.n, p.k, p.transposesB, random);
          const auto c = zeros<Sum>(p.m * p.n);
          withTransposes(p, [&](auto transposesA, auto transposesB) {
            launch(
                [&] {
                  TPipe pipe;
                  MatmulImpl<Narrow<T, isScaled, transposesA, false>, Narrow<T, isScaled, transposesB, true>, InGm<Sum>>
                      mm;
                  mm.SetSubBlockIdx(0), mm.Init(&t, &pipe);
                  mm.SetTensorA(a, p.transposesA), mm.SetTensorB(b, p.transposesB);
                  if (isScaled) mm.SetTensorScaleA(ofA, false), mm.SetTensorScaleB(ofB, true);
                  mm.IterateAll(c), mm.End();
                },
                1, abi::KernelType::Cube);
          });
          CHECK(valuesOf(c) == p.product());
        },
        chip));
  }
}

} // namespace

TEST_CASE("the Matmul library takes int4b_t, 8-bit floats and MX scales") {
  checkNarrow<int4b_t, int32_t, false>("910b", DataType::DT_INT4);
  checkNarrow<fp8_e4m3fn_t, float, false>("950", DataType::DT_FLOAT8_E4M3FN);
  checkNarrow<fp8_e5m2_t, float, true>("950", DataType::DT_FLOAT8_E5M2);
  checkNarrow<fp4x2_e2m1_t, float, true>("950", DataType::DT_FLOAT4_E2M1);
}

TEST_CASE("a Matmul rounds to HF32 while that is set") {
  Problem p{16, 16, 8};
  p.a.assign(128, 2049), p.b.assign(128, 1);
  checkClean(runChecked(
      [&] {
        const auto even = zeros<float>(256), away = zeros<float>(256), exact = zeros<float>(256);
        const auto a = uploaded<float>(p.a), b = uploaded<float>(p.b);
        const TCubeTiling tiling = p.tiling<float>(16, 16);
        launch(
            [&] {
              TPipe pipe;
              MatmulImpl<InGm<float>, InGm<float>, InGm<float>> mm;
              mm.SetSubBlockIdx(0), mm.Init(&tiling, &pipe), mm.SetTensorA(a), mm.SetTensorB(b);
              mm.SetHF32(true, 0), mm.IterateAll(even);
              mm.SetHF32(true, 1), mm.IterateAll(away);
              mm.SetHF32(false), mm.IterateAll(exact), mm.End();
            },
            1, abi::KernelType::Cube);
        CHECK(std::array{valuesOf(even)[9], valuesOf(away)[9], valuesOf(exact)[9]} ==
              std::array<double, 3>{8 * 2048, 8 * 2050, 8 * 2049});
      },
      "950"));
}

TEST_CASE("MX scales come as NZ or ND, from GM, UB or TSCM") {
  std::mt19937 random(5);
  const auto check = [&]<Position place, CubeFormat format>(bool isMixed) {
    INFO("position ", int(place), ", format ", int(format), ", mixed ", isMixed);
    Problem p = problem({32, 32, 128, false, true});
    checkClean(runChecked(
        [&] {
          const auto a = encoded<fp8_e5m2_t>(p.a), b = encoded<fp8_e5m2_t>(p.b);
          const auto arranged = [&](const GlobalTensor<fp8_e8m0_t> &rows) {
            std::vector<uint8_t> bytes(32 * 32);
            for (int i = 0; i < 32 * 4; ++i) {
              const int row = i / 4, k = i % 4;
              bytes[format == CubeFormat::NZ ? ((row / 16 * 2 + k / 2) * 16 + row % 16) * 2 + k % 2 : row * 32 + k] =
                  reinterpret_cast<uint8_t *>(rows.GetPhyAddr())[i];
            }
            return uploaded<uint8_t>(bytes);
          };
          const auto ofA = arranged(scalesFor(p.a, p.m, p.k, true, random)),
                     ofB = arranged(scalesFor(p.b, p.n, p.k, true, random));
          const auto c = zeros<float>(p.m * p.n);
          auto tiler = p.tiler<int8_t>();
          tiler.SetMadType(matmul_tiling::MatrixMadType::MXMODE);
          const TCubeTiling t = tiler.byHand(16, 32, 64);
          void *systemWorkspace = GmAlloc(abi::kSystemWorkspaceBytes);
          launch(
              [&] {
                TPipe pipe;
                Matmul<
                    MatmulTypeWithScale<Position::GM, place, CubeFormat::ND, fp8_e5m2_t, false, Position::GM, format>,
                    MatmulTypeWithScale<Position::GM, place, CubeFormat::ND, fp8_e5m2_t, true, Position::GM, format>,
                    InGm<float>>
                    mm;
                REGIST_MATMUL_OBJ(&pipe, systemWorkspace, mm, &t);
                if (GetBlockIdx() != 0) return;
                const auto placed = [&](const GlobalTensor<uint8_t> &scales, int address) {
                  if constexpr (place == Position::GM) {
                    return scales.ReinterpretCast<fp8_e8m0_t>();
                  } else {
                    const auto bytes = local<uint8_t>(address, 1024, place);
                    DataCopy(bytes, scales, 1024), PipeBarrier<PIPE_ALL>();
                    return bytes.template ReinterpretCast<fp8_e8m0_t>();
                  }
                };
                if (isMixed) mm.SetLocalWorkspace(local<uint8_t>(4096, 2048));
                mm.SetTensorA(a), mm.SetTensorB(b, true), mm.SetTensorScaleA(placed(ofA, 0)),
                    mm.SetTensorScaleB(placed(ofB, 1024));
                mm.IterateAll(c), mm.End();
              },
              1, isMixed ? abi::KernelType::Mix1To2 : abi::KernelType::Cube);
          CHECK(valuesOf(c) == p.product());
        },
        "950"));
  };
  check.operator()<Position::GM, CubeFormat::NZ>(false);
  check.operator()<Position::VECOUT, CubeFormat::ND>(true);
  check.operator()<Position::VECOUT, CubeFormat::NZ>(true);
  for (const bool isMixed : {false, true}) check.operator()<Position::TSCM, CubeFormat::NZ>(isMixed);
}

TEST_CASE("a product of 8-bit floats scales a result of float") {
  const Problem p = problem({16, 16, 32});
  checkClean(runChecked(
      [&] {
        const auto a = encoded<fp8_e5m2_t>(p.a), b = encoded<fp8_e5m2_t>(p.b);
        const auto c = zeros<float>(256);
        const TCubeTiling t = p.tiling<int8_t>(16, 32);
        launch(
            [&] {
              TPipe pipe;
              MatmulImpl<InGm<fp8_e5m2_t>, InGm<fp8_e5m2_t>, InGm<float>> mm;
              mm.SetSubBlockIdx(0), mm.Init(&t, &pipe), mm.SetTensorA(a), mm.SetTensorB(b),
                  mm.SetQuantScalar(std::bit_cast<uint32_t>(0.5F)), mm.IterateAll(c), mm.End();
            },
            1, abi::KernelType::Cube);
        CHECK(valuesOf(c) == times(0.5, p.product()));
      },
      "950"));
}

TEST_CASE("an MX Matmul takes a vector as its left matrix") {
  std::mt19937 random(2);
  Problem p = problem({1, 48, 128, false, true});
  checkClean(runChecked(
      [&] {
        const auto a = encoded<fp8_e5m2_t>(p.a), b = encoded<fp8_e5m2_t>(p.b);
        const auto ofA = scalesFor(p.a, p.m, p.k, true, random), ofB = scalesFor(p.b, p.n, p.k, true, random);
        const auto c = zeros<float>(p.n);
        const TCubeTiling t = p.tiling<int8_t>(16, 32, 64);
        launch(
            [&] {
              TPipe pipe;
              Matmul<MatmulTypeWithScale<Position::GM, Position::GM, CubeFormat::VECTOR, fp8_e5m2_t>,
                     Narrow<fp8_e5m2_t, true, true, true>, InGm<float>, InGm<float>, CFG_MDL, MatmulCallBackFunc<>,
                     Impl::Detail::MatmulWithScalePolicy>
                  mm;
              mm.SetSubBlockIdx(0), mm.Init(&t, &pipe), mm.SetTensorA(a), mm.SetTensorB(b, true),
                  mm.SetTensorScaleA(ofA), mm.SetTensorScaleB(ofB), mm.IterateAll(c), mm.End();
            },
            1, abi::KernelType::Cube);
        CHECK(valuesOf(c) == p.product());
      },
      "950"));
}
