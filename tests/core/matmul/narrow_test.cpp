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

template <typename T, typename Sum, bool isScaled> void checkNarrow(const std::string &chip, DataType type) {
  using A = std::conditional_t<
      isScaled,
      MatmulTypeWithScale<Position::GM, Position::GM, CubeFormat::ND, T, true, Position::GM, CubeFormat::ND, false>,
      InGm<T>>;
  using B = std::conditional_t<
      isScaled,
      MatmulTypeWithScale<Position::GM, Position::GM, CubeFormat::ND, T, true, Position::GM, CubeFormat::ND, true>,
      InGm<T>>;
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
          if (round >= 4) tiler.SetFixSplit(64, 64, 64);
          TCubeTiling t;
          REQUIRE(tiler.GetTiling(t) == 0);
          const auto a = encoded<T>(p.a), b = encoded<T>(p.b);
          GlobalTensor<fp8_e8m0_t> ofA, ofB;
          if (isScaled)
            ofA = scalesFor(p.a, p.m, p.k, !p.transposesA, random),
            ofB = scalesFor(p.b, p.n, p.k, p.transposesB, random);
          const auto c = zeros<Sum>(p.m * p.n);
          launch(
              [&] {
                TPipe pipe;
                MatmulImpl<A, B, InGm<Sum>> mm;
                mm.SetSubBlockIdx(0), mm.Init(&t, &pipe);
                mm.SetTensorA(a, p.transposesA), mm.SetTensorB(b, p.transposesB);
                if (isScaled) mm.SetTensorScaleA(ofA, false), mm.SetTensorScaleB(ofB, true);
                mm.IterateAll(c), mm.End();
              },
              1, abi::KernelType::Cube);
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
              mm.Init(&tiling, &pipe), mm.SetTensorA(a), mm.SetTensorB(b);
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
