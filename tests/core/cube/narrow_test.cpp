// Products of 4-bit, 8-bit, scaled, sparse and HF32 factors.
#include "c_api/pointers.h"
#include "cube/fractals.h"
#include "numeric/plain_convert.h"
#include "support/random.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;

namespace {

using enum Position;

constexpr int kM = 32, kN = 48, kK = 128;

template <typename T> std::span<uint8_t> bytesOf(const LocalTensor<T> &tensor) {
  return contents(tensor.template ReinterpretCast<uint8_t>());
}

/// Rows of K small numbers, as fractals. It gives what they are.
template <typename T>
std::vector<double> fillFactor(const LocalTensor<T> &tensor, int rows, int depth, Random &random, bool isZz = false) {
  const PlainType type = plainType(sdk::typeOf<T>());
  const std::span<uint8_t> bytes = bytesOf(tensor);
  std::ranges::fill(bytes, 0);
  return table(rows * depth, [&](int i) {
    const uint64_t bits = type.encode(static_cast<double>(random.between(-14, 14)) / 2);
    const int bit = i % depth * type.bits;
    bytes[isZz ? zz<uint8_t>(i / depth, bit / 8, depth * type.bits / 8) : nz<uint8_t>(i / depth, bit / 8, rows)] |=
        bits << bit % 8;
    return type.decode(bits);
  });
}

/// Multiplies each 32 of `values` by a power of two, and lays those out as the page of LoadData draws them.
LocalTensor<fp8_e8m0_t> scaled(std::vector<double> &values, int64_t address, Random &random) {
  const auto scales = local<fp8_e8m0_t>(address, 1024, A1);
  for (size_t group = 0; group < values.size() / 32; ++group) {
    const size_t row = group / (kK / 32), place = group % (kK / 32);
    const auto power = static_cast<int>(random.between(-2, 2));
    bytesOf(scales)[(row / 16 * (kK / 64) + place / 2) * 32 + row % 16 * 2 + place % 2] = 127 + power;
    for (double &value : std::span(values).subspan(group * 32, 32)) value = std::ldexp(value, power);
  }
  return scales;
}

template <typename Sum> void checkProduct(const std::vector<double> &a, const std::vector<double> &b) {
  const std::span<Sum> c = contents(local<Sum>(0, kM * kN, CO1));
  CHECK(table(kM * kN, [&](int i) { return c[inL0C(i / kN, i % kN, kM)]; }) == table(kM * kN, [&](int i) {
          return std::inner_product(&a[i / kN * kK], &a[i / kN * kK] + kK, &b[i % kN * kK], 0.0);
        }));
  std::ranges::fill(c, 0);
}

const MmadParams kShape(kM, kN, kK, 0, false, true);

template <typename A, typename B> void checkScaled(bool usesPointers) {
  checkClean(onCube(
      [&] {
        Random random(4);
        const auto a1 = local<A>(0, 8192, A1), a0 = local<A>(1024, 8192, A2);
        const auto b1 = local<B>(8192, 8192, B1), b0 = local<B>(2048, 8192, B2);
        std::vector<double> a = fillFactor(a1, kM, kK, random), b = fillFactor(b1, kN, kK, random);
        const auto ofA = scaled(a, 16384, random), ofB = scaled(b, 20480, random);
        const int blocks = kK * plainType(sdk::typeOf<A>()).bits / 256;
        if (usesPointers) {
          asc_copy_l12l0a(onChip<A>(1024), onChip<A>(0), 0, 0, 2, blocks, 2, 2),
              asc_copy_l12l0b(onChip<B>(2048), onChip<B>(8192), 0, 0, 3, blocks, 3, 3);
          asc_copy_l12l0a_mx(1024 / 16, onChip<fp8_e8m0_t>(16384), 0, 0, 2, 2, 2, 2),
              asc_copy_l12l0b_mx(2048 / 16, onChip<fp8_e8m0_t>(20480), 0, 0, 3, 2, 2, 2);
          asc_mmad_mx(onChip<float>(0), onChip<A>(1024), onChip<B>(2048), kM, kK, kN, 0, true, false, true);
        } else {
          LoadData(a0, a1, ofA, LoadData2DParamsV2(0, 0, 2, blocks, 2, 2, false, 0),
                   LoadData2DMxParams(0, 0, 2, 2, 2, 2));
          LoadData(b0, b1, ofB, LoadData2DParamsV2(0, 0, 3, blocks, 3, 3, false, 0),
                   LoadData2DMxParams(0, 0, 3, 2, 2, 2));
          MmadMx(local<float>(0, kM * kN, CO1), a0, b0, kShape);
        }
        checkProduct<float>(a, b);
      },
      "950"));
}

/// The first element of the product of `value` and 1.
float timesOne(float value) {
  const auto a = local<float>(0, 128, A2), b = local<float>(0, 128, B2), c = local<float>(0, 256, CO1);
  std::ranges::fill(contents(a), value), std::ranges::fill(contents(b), 1);
  Mmad(c, a, b, MmadParams(16, 16, 1, 0, false, true));
  return contents(c)[0];
}

} // namespace

TEST_CASE("Mmad takes 8-bit floats on the 950, and int4b_t on the 910b") {
  Random random(2);
  checkClean(onCube(
      [&] {
        const auto a = local<fp8_e4m3fn_t>(0, 8192, A2);
        const auto b = local<fp8_e5m2_t>(0, 8192, B2);
        const std::vector<double> left = fillFactor(a, kM, kK, random), right = fillFactor(b, kN, kK, random);
        SetMMColumnMajor(), Mmad(local<float>(0, kM * kN, CO1), a, b, kShape), SetMMRowMajor();
        checkProduct<float>(left, right);
        // The byte 0x0c is 1.5 as hifloat8_t, and 3 / 128 as E4M3.
        std::ranges::fill(bytesOf(a), 0x0c), std::ranges::fill(bytesOf(b), 0x0c);
        const auto square = [&](double value) {
          checkProduct<float>(std::vector(kM * kK, value), std::vector(kN * kK, value));
        };
        const auto multiply = [] {
          asc_mmad(onChip<float>(0), onChip<fp8_e4m3fn_t>(0), onChip<fp8_e4m3fn_t>(0), kM, kK, kN, 0, true, false,
                   true);
        };
        Mmad(local<float>(0, kM * kN, CO1), a.ReinterpretCast<hifloat8_t>(), b.ReinterpretCast<hifloat8_t>(), kShape),
            square(1.5);
        asc_enable_hif8(), multiply(), square(1.5);
        asc_enable_fp8(), multiply(), square(3.0 / 128);
      },
      "950"));
  checkClean(onCube([&] {
    const auto a = local<int4b_t>(0, 8192, A2), b = local<int4b_t>(0, 8192, B2);
    const std::vector<double> left = fillFactor(a, kM, kK, random, true), right = fillFactor(b, kN, kK, random);
    Mmad(local<int32_t>(0, kM * kN, CO1), a, b, kShape), checkProduct<int32_t>(left, right);
    asc_mmad_s4(onChip<int32_t>(0), onChip<int4b_t>(0), onChip<int4b_t>(0), kM, kK, kN, 0, false, false, true),
        checkProduct<int32_t>(left, right);
  }));
}

TEST_CASE("MmadMx scales each 32 elements along K") {
  for (const bool usesPointers : {false, true}) {
    checkScaled<fp8_e4m3fn_t, fp8_e5m2_t>(usesPointers);
    checkScaled<fp4x2_e2m1_t, fp4x2_e1m2_t>(usesPointers);
  }
  const auto multiply = [](int64_t k) {
    MmadMx(local<float>(0, 256, CO1), local<fp8_e5m2_t>(0, 2048, A2), local<fp8_e5m2_t>(0, 2048, B2),
           MmadParams(16, 16, k, 0, false, true));
  };
  checkRaises(onCube([&] { multiply(32); }, "950"), Code::ParameterRange, "a multiple of 64");
  checkRaises(onCube([&] { multiply(64); }), Code::WrongChip, "MmadMx");
}

TEST_CASE("a sparse product puts two elements of B back among each four") {
  for (const bool usesPointers : {false, true}) {
    checkClean(onCube([&] {
      Random random(5);
      const auto a = local<int8_t>(0, 8192, A2), b1 = local<int8_t>(0, 8192, B1);
      const auto indices = local<uint8_t>(8192, 2048, B1);
      const std::vector<double> left = fillFactor(a, kM, kK, random, true), kept = fillFactor(b1, kN, kK / 2, random);
      std::vector<double> dense(kN * kK);
      std::ranges::fill(contents(indices), 0);
      for (size_t i = 0; i < kept.size(); i += 2) {
        const int64_t first = random.between(0, 2), second = random.between(first + 1, 3),
                      place = nz<int8_t>(i / (kK / 2), i % (kK / 2), kN);
        dense[2 * i + first] = kept[i], dense[2 * i + second] = kept[i + 1];
        contents(indices)[place / 4] |= (first | (second - 1) << 2) << place % 4 * 2;
      }
      if (usesPointers) {
        asc_copy_l12l0b_sparse(onChip<int8_t>(0), onChip<int8_t>(0), onChip<int8_t>(8192), 0, 6);
        asc_mmad_sparse(onChip<int32_t>(0), onChip<int8_t>(0), onChip<int8_t>(0), kM, kK, kN, 0, false, true);
      } else {
        LoadDataWithSparse(local<int8_t>(0, 8192, B2), b1, indices, LoadData2DParams(0, 6, 0, 0, 0, false, 0));
        MmadWithSparse(local<int32_t>(0, kM * kN, CO1), a, local<int8_t>(0, 8192, B2), kShape);
      }
      checkProduct<int32_t>(left, dense);
    }));
  }
}

TEST_CASE("HF32 keeps ten bits of a factor's mantissa on the 950") {
  checkClean(onCube(
      [] {
        constexpr float kStep = 0x1p-10F, kTie = 1 + 1.5F * kStep;
        CHECK(timesOne(kTie) == kTie);
        SetHF32Mode(HF32Mode::ENABLE);
        CHECK(std::array{timesOne(kTie), timesOne(1 + kStep / 2), timesOne(1 + kStep * 0.6F)} ==
              std::array{1 + 2 * kStep, 1.0F, 1 + kStep});
        SetHF32TransMode(HF32TransMode::NEAREST_ZERO);
        CHECK(timesOne(kTie) == 1 + kStep);
        asc_set_fp32_mode();
        CHECK(timesOne(kTie) == kTie);
        asc_enable_hf32(), asc_enable_hf32_trans(0);
        CHECK(timesOne(kTie) == 1 + 2 * kStep);
        SetHF32Mode(HF32Mode::DISABLE);
      },
      "950"));
}

TEST_CASE("a square of 4-bit elements is transposed") {
  checkClean(onCube([] {
    Random random(6);
    const auto l1 = local<int4b_t>(0, 4096, B1), l0 = local<int4b_t>(0, 4096, B2);
    const std::vector<double> values = fillFactor(l1, 64, 64, random);
    LoadDataWithTranspose(l0, l1, LoadData2dTransposeParams(0, 1, 1, 3, 0));
    CHECK(table(4096, [&](int i) { return plainType(Type::Int4).decode(bytesOf(l0)[i / 2] >> i % 2 * 4 & 15); }) ==
          table(4096, [&](int i) { return values[i % 64 * 64 + i / 64]; }));
  }));
}

TEST_CASE("Fixpipe scales a result to E4M3") {
  checkClean(runHost(
      [] {
        const auto out = global(std::vector<fp8_e4m3fn_t>(1024));
        FixpipeParamsArch3510<CO2Layout::ROW_MAJOR> params(32, 32, 32, 32);
        params.quantPre = QF322FP8_PRE, params.deqScalar = std::bit_cast<uint32_t>(0.125F);
        launch([&] { Fixpipe(out, numberedResult<float>(), params); }, 1, abi::KernelType::Cube);
        CHECK(first(reinterpret_cast<uint8_t *>(out.GetPhyAddr()), 1024) == table(1024, [](int i) {
                const int sum = 100 * (i / 32) + i % 32 - 500;
                return plainType(Type::Fp8E4M3).encode(sum / 8.0);
              }));
      },
      "950"));
}
