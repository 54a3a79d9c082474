#include "c_api/pointers.h"
#include "cube/fractals.h"
#include "tensor_api/tensor.h"

using namespace aicore::test;
using namespace AscendC::Te;
using aicore::Code;

namespace {

constexpr int kM = 32, kK = 64, kN = 48;
int factorA(int i) { return i * 5 % 7 - 3; }
int factorB(int i) { return i * 3 % 5 - 2; }

template <typename Memory, typename Pattern, typename T, typename Unit = T>
constexpr auto matrixAt(auto address, int rows, int columns) {
  return MakeTensor(MakeMemPtr<Memory, T>(address), MakeFrameLayout<Pattern, LayoutTraitDefault<Unit>>(rows, columns));
}

/// Brings A and B to L0, with the layouts that are given for GM and L1.
template <typename T, typename AInGm, typename AInL1, typename BInGm, typename BInL1> auto loadFactors(T *a, T *b) {
  const auto a1 = matrixAt<Location::L1, AInL1, T>(0, kM, kK);
  const auto b1 = matrixAt<Location::L1, BInL1, T>(16384, kK, kN);
  const auto a0 = matrixAt<Location::L0A, NZLayoutPtn, T>(0, kM, kK);
  const auto b0 = matrixAt<Location::L0B, ZNLayoutPtn, T>(0, kK, kN);
  Copy(MakeCopy(CopyGM2L1{}), a1, matrixAt<Location::GM, AInGm, T>(a, kM, kK));
  Copy(MakeCopy(CopyGM2L1{}, CopyGM2L1TraitDefault{}), b1, matrixAt<Location::GM, BInGm, T>(b, kK, kN));
  Copy(MakeCopy(CopyL12L0A{}), a0, a1), Copy(MakeCopy(CopyL12L0B{}), b0, b1);
  return std::pair(a0, b0);
}

constexpr auto kSums = matrixAt<Location::L0C, NZLayoutPtn, float, half>(0, kM, kN);

template <typename AInGm, typename AInL1, typename BInGm, typename BInL1, typename COut> void checkProduct() {
  checkClean(runHost(
      [] {
        half *a = inGm<half>(kM * kK, factorA), *b = inGm<half>(kK * kN, factorB);
        float *c = inGm<float>(kM * kN, kZero);
        launch(
            [&] {
              const auto [a0, b0] = loadFactors<half, AInGm, AInL1, BInGm, BInL1>(a, b);
              Mmad(MakeMmad(MmadOperation{}).with({kM, kN, kK, 0, true}), kSums, a0, b0);
              Copy(MakeCopy(CopyL0C2GM{}), matrixAt<Location::GM, COut, float>(c, kM, kN), kSums);
            },
            1, aicore::abi::KernelType::Cube);
        const auto place = []<typename Pattern>(Pattern, int row, int column, int rows, int columns) {
          return std::is_same_v<Pattern, NDExtLayoutPtn> ? row * columns + column : column * rows + row;
        };
        const auto expected = table(kM * kN, [&](int i) {
          int sum = 0;
          for (int k = 0; k < kK; ++k)
            sum += factorA(place(AInGm{}, i / kN, k, kM, kK)) * factorB(place(BInGm{}, k, i % kN, kK, kN));
          return sum;
        });
        CHECK(table(kM * kN, [&](int i) { return c[place(COut{}, i / kN, i % kN, kM, kN)]; }) == expected);
      },
      "950"));
}

struct Scaled {
  static constexpr MmadTrait value{0, false, false, true, MmadType::MX};
};

} // namespace

TEST_CASE("a layout takes a coordinate to an index") {
  checkClean(runKernel(
      [] {
        const auto nested = MakeLayout(MakeShape(MakeShape(2, 3), 4), MakeStride(MakeStride(1, 8), 2));
        CHECK(Crd2Idx(MakeCoord(MakeCoord(1, 2), 3), nested) == 1 + 16 + 6);
        CHECK(nested(MakeCoord(5, 3)) == 23);
        CHECK(Crd2Idx(23, nested.GetShape(), nested.GetStride()) == 23);
        CHECK(numbers(std::array<int64_t, 6>{Size(nested), Size<0>(nested), int64_t(Rank(nested)), Capacity(nested),
                                             Cosize(nested), Coshape(nested)}) ==
              std::vector<double>{24, 6, 2, 24, 24, 24});
        CHECK(std::pair(GetShape<1>(nested), GetStride<1>(nested)) == std::pair(4, 2));
        CHECK(Size(Get<0>(nested)) == 6);
        CHECK(Size(Select<1>(nested)) == 4);
        CHECK(Rank(Squeeze<0>(MakeLayout(MakeShape(1, 5, 7)))) == 2);
        static_assert(AscendC::is_layout<std::remove_const_t<decltype(nested)>>::value &&
                      !AscendC::is_layout<int>::value);

        const auto fractals = MakeFrameLayout<NZLayoutPtn, half>(32, 48);
        static_assert(std::is_same_v<GetLayoutPattern<decltype(fractals)>, NZLayoutPtn>);
        static_assert(std::is_same_v<
                      GetLayoutPattern<decltype(MakePatternLayout<ZNLayoutPtn, half>(MakeShape(1), MakeStride(1)))>,
                      ZNLayoutPtn>);
        for (int i = 0; i < 32 * 48; ++i) {
          REQUIRE(fractals(MakeCoord(i / 48, i % 48)) == nz<half>(i / 48, i % 48, 32));
          REQUIRE(MakeFrameLayout<ZNLayoutPtn, half>(48, 32)(MakeCoord(i % 48, i / 48)) ==
                  nz<half>(i / 48, i % 48, 32));
          REQUIRE(MakeFrameLayout<ZZLayoutPtn, half>(32, 48)(MakeCoord(i / 48, i % 48)) ==
                  zz<half>(i / 48, i % 48, 48));
        }
      },
      "950"));
}

TEST_CASE("a slice of a tensor starts at its coordinate, and ends with the tensor") {
  checkClean(runKernel(
      [] {
        filled(inUb<float>(0), 48, kIndex);
        const auto whole = MakeTensor(MakeMemPtr<Location::UB, float>(0), MakeLayout(MakeShape(6, 8)));
        const auto part = Slice(whole, MakeCoord(4, 2), MakeShape(5, 3));
        CHECK(part.Size() == 6);
        CHECK(ViewEngine(part.Data()).Begin()[1] == 35);
        CHECK(part[MakeCoord(1, 2)] == 44);
      },
      "950"));
}

TEST_CASE("a tensor with a trait is a tensor of the trait's elements") {
  checkClean(runKernel([] {
    using namespace AscendC;
    auto trait = MakeTensorTrait<int16_t, TPosition::VECCALC>(
        AscendC::MakeLayout(AscendC::MakeShape(2, 8), AscendC::MakeStride(8, 1)));
    static_assert(is_tensorTrait<decltype(trait)>::value);
    trait.SetLayout(AscendC::MakeLayout(AscendC::MakeShape(4, 8), AscendC::MakeStride(8, 1)));
    CHECK(trait.GetLayout().Size() == 32);
    const auto tensor = local<TensorTrait<int16_t>>(0, 16);
    Duplicate(tensor, int16_t{3}, 16), Adds<TensorTrait<int16_t>, int16_t>(tensor, tensor, 2, 16),
        ShiftLeft<TensorTrait<int16_t>, int16_t>(tensor, tensor, 1, 16);
    CHECK(first(inUb<int16_t>(0), 16) == std::vector<double>(16, 10));
  }));
}

TEST_CASE("the Tensor API multiplies matrices of any layout") {
  using ND = NDExtLayoutPtn;
  using DN = DNExtLayoutPtn;
  checkProduct<ND, NZLayoutPtn, ND, NZLayoutPtn, ND>();
  checkProduct<DN, ZNLayoutPtn, DN, ZNLayoutPtn, DN>();
  checkProduct<DN, NZLayoutPtn, ND, ZNLayoutPtn, ND>();
  checkRaises(runHost([] {
                half *a = inGm<half>(kK * kN, kZero);
                const auto dst = matrixAt<Location::L1, NZLayoutPtn, half>(0, kM, kK);
                const auto src = matrixAt<Location::GM, ND, half>(a, kM, kK);
                launch([&] { Copy(MakeCopy(CopyGM2L1{}), dst, src); }, 1, aicore::abi::KernelType::Cube);
              }),
              Code::WrongChip, "Copy");
}

TEST_CASE("the Tensor API's product takes scales, a bias, and a factor on the way out") {
  checkClean(runHost(
      [] {
        // E4M3's 0x38 is 1, and 0x40 is 2.
        auto *a = reinterpret_cast<fp8_e4m3fn_t *>(inGm<uint8_t>(kM * kK, [](int) { return 0x38; })),
             *b = reinterpret_cast<fp8_e4m3fn_t *>(inGm<uint8_t>(kK * kN, [](int) { return 0x40; }));
        const auto power = [](int i) { return i % 3; };
        auto *powers = inGm<uint8_t>(2 * kN, [&](int i) { return 127 + power(i); });
        float *bias = inGm<float>(kN, kIndex), *c = inGm<float>(kM * kN, kZero);
        launch(
            [&] {
              const auto [a0, b0] =
                  loadFactors<fp8_e4m3fn_t, NDExtLayoutPtn, NZLayoutPtn, DNExtLayoutPtn, ZNLayoutPtn>(a, b);
              const auto ofA = matrixAt<Location::L1, ZZLayoutPtn, fp8_e8m0_t>(32768, kM, 2);
              const auto ofB = matrixAt<Location::L1, NNLayoutPtn, fp8_e8m0_t>(36864, 2, kN);
              const auto row = matrixAt<Location::L1, NDExtLayoutPtn, float>(40960, 1, kN);
              const auto inTable = matrixAt<Location::BIAS, NDExtLayoutPtn, float>(0, 1, kN);
              const auto in = MakeCopy(CopyGM2L1{});
              Copy(in, ofA, matrixAt<Location::GM, ScaleANDLayoutPtn, fp8_e8m0_t>(powers, kM, 2));
              Copy(in, ofB, matrixAt<Location::GM, ScaleBDNLayoutPtn, fp8_e8m0_t>(powers, 2, kN));
              Copy(in, row, matrixAt<Location::GM, NDExtLayoutPtn, float>(bias, 1, kN));
              Copy(MakeCopy(CopyL12L0ScaleA{}), matrixAt<Location::L0ScaleA, ZZLayoutPtn, fp8_e8m0_t>(0, kM, 2), ofA);
              Copy(MakeCopy(CopyL12L0ScaleB{}), matrixAt<Location::L0ScaleB, NNLayoutPtn, fp8_e8m0_t>(0, 2, kN), ofB);
              Copy(MakeCopy(CopyL12BT{}), inTable, row);
              Mmad(MakeMmad(MmadOperation{}, Scaled{}).with({kM, kN, kK, 0, false}), kSums, a0, b0, inTable);
              Copy(MakeCopy(CopyL0C2GM{}).with(FixpipeParams{}),
                   matrixAt<Location::GM, NDExtLayoutPtn, float>(c, kM, kN), kSums, std::bit_cast<uint32_t>(0.5F));
            },
            1, aicore::abi::KernelType::Cube);
        CHECK(first(c, kM * kN) == table(kM * kN, [&](int i) {
                const auto group = [&](int g) { return 64 << (power(i / kN * 2 + g) + power(i % kN * 2 + g)); };
                return (group(0) + group(1) + i % kN) / 2.0;
              }));
      },
      "950"));
}

TEST_CASE("Squeeze keeps constant extents above 1, and a layout's constants show its pattern") {
  checkClean(onCube(
      [] {
        CHECK(Rank(Squeeze<0, 1>(MakeLayout(MakeShape(_1{}, _4{}, 7)))) == 2);
        const auto batch = MakeLayout(MakeShape(1, MakeShape(5, 7)), MakeStride(35, MakeStride(7, _1{})));
        CHECK(GetShape(Squeeze<0>(batch)) == MakeShape(5, 7));
        static_assert(std::is_same_v<GetLayoutPattern<decltype(batch)>, NDLayoutPtn>);
        CHECK(MakeLayout(MakeShape(MakeShape(2, 4), MakeShape(8, 16)))(MakeCoord(5, 19)) ==
              19 / 8 * 64 + 5 * 8 + 19 % 8);
        const auto shows = []<typename Pattern>(Pattern) {
          const auto framed = MakeFrameLayout<Pattern, float>(32, 32);
          return std::is_same_v<GetLayoutPattern<decltype(MakeLayout(GetShape(framed), GetStride(framed)))>, Pattern>;
        };
        CHECK((shows(NZLayoutPtn{}) && shows(ZNLayoutPtn{}) && shows(NDExtLayoutPtn{}) && shows(DNLayoutPtn{})));

        const auto tensor = MakeTensor(ViewEngine(MakeMemPtr<Location::UB, float>(0)), MakeLayout(MakeShape(6, 8)));
        static_assert(std::is_same_v<
                      decltype(tensor),
                      const LocalTensor<TensorAttribute<decltype(tensor)::engineType, decltype(tensor)::layoutType>>>);
        CHECK(tensor(4, 2).Size() == 2 * 6);
      },
      "950"));
}

TEST_CASE("the Tensor API convolves images of each layout") {
  static constexpr int kC = 16, kH = 5, kW = 5, kOut = 16;
  const auto convolve = [&]<typename Pattern>(Pattern) {
    constexpr bool kIsPlanar = std::is_same_v<Pattern, NCHWLayoutPtn>;
    const auto layoutOf = [](int side) {
      if constexpr (kIsPlanar) return MakeFrameLayout<Pattern>(1, kC, side, side);
      else if constexpr (std::is_same_v<Pattern, NHWCLayoutPtn>) return MakeFrameLayout<Pattern>(1, side, side, kC);
      else return MakeFrameLayout<Pattern>(1, 1, side, side, kC);
    };
    const auto place = [](int channel, int pixel, int pixels) {
      return kIsPlanar ? channel * pixels + pixel : pixel * kC + channel;
    };
    half *image = inGm<half>(kC * kH * kW, factorA), *filter = inGm<half>(4 * kC * kOut, factorB);
    float *out = inGm<float>(16 * kOut, kZero);
    launch(
        [&] {
          const auto inL1 =
              MakeTensor(MakeMemPtr<Location::L1, half>(0), MakeFrameLayout<NC1HWC0LayoutPtn>(1, 1, kH, kW, kC));
          const auto b1 = matrixAt<Location::L1, ZNLayoutPtn, half>(4096, 4 * kC, kOut);
          const auto a0 = matrixAt<Location::L0A, NZLayoutPtn, half>(0, 16, 4 * kC);
          const auto b0 = matrixAt<Location::L0B, ZNLayoutPtn, half>(0, 4 * kC, kOut);
          const auto sums = matrixAt<Location::L0C, NZLayoutPtn, float, half>(64, 16, kOut);
          auto inGm = MakeTensor(MakeMemPtr<Location::GM>(image), layoutOf(kH));
          inGm.SetL2CacheHint(AscendC::Te::CacheMode::CACHE_MODE_NORMAL);
          Copy(MakeCopy(CopyGM2L1{}), inL1, inGm);
          Copy(MakeCopy(CopyGM2L1{}), b1, matrixAt<Location::GM, NDLayoutPtn, half>(filter, 4 * kC, kOut));
          Copy(MakeCopy(CopyL12L0A{})
                   .with(Img2ColParams<half>{.mExtension = 16, .kExtension = 4 * kC, .filterW = 2, .filterH = 2}),
               a0, inL1);
          Copy(MakeCopy(CopyL12L0B{}), b0, b1);
          Mmad(MakeMmad(MmadOperation{}).with({16, kOut, 4 * kC, 0, true}), sums, a0, b0);
          Copy(MakeCopy(CopyL0C2GM{}), MakeTensor(MakeMemPtr<Location::GM>(out), layoutOf(4)), sums);
        },
        1, aicore::abi::KernelType::Cube);
    const auto expected = table(16 * kOut, [&](int i) {
      int sum = 0;
      for (int k = 0; k < 4 * kC; ++k) {
        const int y = i / kOut / 4 + k / kC / 2, x = i / kOut % 4 + k / kC % 2;
        sum += factorA(place(k % kC, y * kW + x, kH * kW)) * factorB(k * kOut + i % kOut);
      }
      return sum;
    });
    CHECK(table(16 * kOut, [&](int i) { return out[place(i % kOut, i / kOut, 16)]; }) == expected);
  };
  checkClean(
      runHost([&] { convolve(NCHWLayoutPtn{}), convolve(NHWCLayoutPtn{}), convolve(NC1HWC0LayoutPtn{}); }, "950"));
}

TEST_CASE("the Tensor API widens a bias, and holds tensors to the layouts, types and memories of its pages") {
  checkClean(onCube(
      [] {
        filled(contents(local<half>(0, 16, aicore::Position::A1)).data(), 16, kIndex);
        Copy(MakeCopy(CopyL12BT{}), matrixAt<Location::BIAS, NDLayoutPtn, float>(4032, 1, 16),
             matrixAt<Location::L1, NDLayoutPtn, half>(0, 1, 16));
        CHECK(numbers(contents(local<float>(4032, 16, aicore::Position::C2))) == table(16, kIndex));
      },
      "950"));
  constexpr auto a0 = matrixAt<Location::L0A, NZLayoutPtn, half>(0, kM, kK);
  constexpr auto b0 = matrixAt<Location::L0B, ZNLayoutPtn, half>(0, kK, kN);
  constexpr auto row = matrixAt<Location::L1, NDLayoutPtn, float>(0, 1, kN);
  checkRaises(
      onCube([&] { Copy(MakeCopy(CopyL12L0A{}), a0, matrixAt<Location::L1, NDLayoutPtn, half>(0, kM, kK)); }, "950"),
      Code::ParameterRange, "layouts");
  checkRaises(
      onCube([&] { Copy(MakeCopy(CopyL12FB{}), matrixAt<Location::FIXBUF, NDLayoutPtn, float>(0, 1, kN), row); },
             "950"),
      Code::WrongType, "uint64_t");
  checkRaises(onCube([&] { Mmad(MakeMmad(MmadOperation{}).with({kM, kN, kK, 0, false}), kSums, a0, b0, row); }, "950"),
              Code::WrongPosition, "the bias");
}
