#include "c_api/pointers.h"
#include "cube/fractals.h"
#include "tensor_api/tensor.h"

using namespace aicore::test;
using namespace AscendC::Te;
using aicore::Code;
using aicore::Report;

namespace {

using ND = NDExtLayoutPtn;
using NZ = NZLayoutPtn;
using ZN = ZNLayoutPtn;

template <typename Memory, typename Pattern, typename T, typename C0 = T> auto placed(auto address, auto... extents) {
  return MakeTensor(MakeMemPtr<Memory, T>(address), MakeFrameLayout<Pattern, C0>(extents...));
}

Report on950(const std::function<void()> &kernel) { return onCube(kernel, "950"); }

/// Runs a kernel with 4,096 numbered elements in GM.
template <typename T> Report withGm(const std::function<void(T *)> &kernel) {
  return runHost(
      [&] {
        T *gm = inGm<T>(4096, [](int i) { return i % 100; });
        launch([&] { kernel(gm); }, 1, aicore::abi::KernelType::Cube);
      },
      "950");
}

template <typename T> T *inMemory(aicore::Position position, int count) {
  return contents(local<T>(0, count, position)).data();
}

template <bool splitsChannels, DualDstMode mode> struct ToUb {
  static constexpr CopyL0C2UBTrait value{RoundMode::DEFAULT, false, splitsChannels, mode};
};

struct Scaled {
  static constexpr MmadTrait value{0, false, false, true, MmadType::MX};
};

} // namespace

TEST_CASE("layouts are for the 950, and take only the numbers that their pages allow") {
  static constexpr auto kLayout = MakeLayout(MakeShape(2, 8));
  checkRaises(onCube([] { MakeShape(1, 2, 3); }), Code::WrongChip, "Te::MakeShape");
  checkRaises(onCube([] { Size(kLayout); }, "310p"), Code::WrongChip, "Te::Size");
  checkRaises(on950([] { MakeShape(0, 2); }), Code::ParameterRange, "nothing below 1");
  checkRaises(on950([] { MakeStride(1, 0, -1); }), Code::ParameterRange, "nothing below 0");
  checkRaises(on950([] { MakeCoord(-1, 0); }), Code::ParameterRange, "nothing below 0");
  checkRaises(on950([] { Squeeze<0>(kLayout); }), Code::ParameterRange, "a dropped axis");
  checkClean(on950([] {
    using namespace AscendC;
    CHECK(MakeLayout(MakeShape(2, 3, 4), MakeStride(12, 4, 1))(MakeCoord(1, 1, 1)) == 17);
    CHECK(GetStride(MakeLayout(MakeShape(3, MakeShape(5, 7)))) == MakeStride(35, MakeStride(7, _1{})));
    static_assert(Te::Std::ceil_align(15, Te::Std::Int<C0_ELEMENT<half>>{}) == 16);
    const auto whole = placed<Te::Location::L1, NZ, half>(0, 64, 64);
    const auto corner = MakeCoord(MakeCoord(0, 1), MakeCoord(0, 2));
    CHECK(whole.Slice(corner, MakeShape(16, 64)).Size() == 16 * 32);
    CHECK(whole(MakeCoord(0, 1), MakeCoord(0, 2)).Data() == whole.Data() + nz<half>(16, 32, 64));
  }));
}

TEST_CASE("a pointer is a random-access iterator, and a frame keeps its constants") {
  checkClean(withGm<float>([](float *gm) {
    const auto start = MakeMemPtr<Location::GM>(gm);
    auto place = start + 4;
    CHECK(*place++ == 4);
    CHECK(*(place -= 2) == 3);
    CHECK(*--place == 2);
    CHECK(start - place == -2);
    CHECK(start < place);

    const auto row = MakeFrameLayout<NDLayoutPtn>(_1{}, _16{});
    CHECK(GetShape(Squeeze<0, 1>(row)) == MakeShape(_16{}));
    CHECK(Size(MakeSliceLayout(MakeCoord(0, 10), row, MakeShape(1, 8))) == 6);
    static_assert(NestingDepthV<Shape<int, Shape<int, int>>> == 2);
    static_assert(std::is_same_v<CopyL0C2GMTraitDefault::TraitType, CopyL0C2GMTrait>);
  }));
}

TEST_CASE("Copy holds its way into L1 to whole blocks, the type's C0 and the formats of a batch") {
  const auto in = MakeCopy(CopyGM2L1{});
  checkClean(withGm<half>([&](half *gm) {
    const auto guessed = MakeLayout(MakeShape(MakeShape(16, 2), MakeShape(16, 2)));
    Copy(in, MakeTensor(MakeMemPtr<Location::L1, half>(0), guessed), placed<Location::GM, ND, half>(gm, 32, 32));
    CHECK(inMemory<half>(aicore::Position::A1, 1024)[nz<half>(17, 19, 32)] == half((17 * 32 + 19) % 100));
  }));
  checkRaises(withGm<half>([&](half *gm) {
                Copy(in, placed<Location::L1, ND, half>(0, 1, 20), placed<Location::GM, ND, half>(gm, 1, 20));
              }),
              Code::TruncatedCopy, "32 of 40");
  checkRaises(withGm<half>([&](half *gm) {
                Copy(in, placed<Location::L1, NZ, half, float>(0, 16, 16), placed<Location::GM, ND, half>(gm, 16, 16));
              }),
              Code::ParameterRange, "C0 of dst");
  checkRaises(withGm<half>([&](half *gm) {
                Copy(in, placed<Location::L1, NZ, half>(0, 2, 16, 16), placed<Location::GM, NZ, half>(gm, 2, 16, 16));
              }),
              Code::ParameterRange, "layouts");
  checkRaises(withGm<half>([&](half *gm) {
                Copy(in, placed<Location::L1, NZ, fp4x2_e2m1_t>(0, 16, 63),
                     placed<Location::GM, ND, fp4x2_e2m1_t>(gm, 16, 63));
              }),
              Code::ParameterRange, "multiple of 2");
}

TEST_CASE("Copy holds its way out of L1 to whole squares, dense batches and the sizes of tables") {
  const auto transposeBytes = [](int m, int k) {
    return on950([&] {
      Copy(MakeCopy(CopyL12L0A{}), placed<Location::L0A, NZ, int8_t>(0, m, k),
           placed<Location::L1, ZN, int8_t>(0, m, k));
    });
  };
  checkClean(transposeBytes(32, 48));
  checkRaises(transposeBytes(48, 64), Code::ParameterRange, "multiple of 32");
  const auto transposeRight = []<typename T>(T, int k, int n) {
    return on950([&] {
      Copy(MakeCopy(CopyL12L0B{}), placed<Location::L0B, ZN, T>(0, k, n), placed<Location::L1, NZ, T>(0, k, n));
    });
  };
  checkClean(transposeRight(0.0F, 16, 24));
  checkRaises(transposeRight(0.0F, 8, 16), Code::ParameterRange, "multiple of 16");
  const Report shortBytes = transposeRight(int8_t{}, 48, 32);
  checkRaises(shortBytes, Code::ParameterRange, "multiple of 32");
  CHECK(shortBytes.status() == aicore::Status::Ok);
  checkRaises(on950([] {
                const auto part = placed<Location::L1, NZ, half>(0, 2, 16, 32)
                                      .Slice(MakeCoord(0, MakeCoord(0, 0)), MakeShape(2, MakeShape(16, 16)));
                Copy(MakeCopy(CopyL12L0A{}), placed<Location::L0A, NZ, half>(0, 2, 16, 16), part);
              }),
              Code::ParameterRange, "the stride of the batch");
  const auto toTable = [](int count, int address = 0) {
    return on950([&] {
      Copy(MakeCopy(CopyL12FB{}), placed<Location::FIXBUF, ND, uint64_t>(address, 1, 16),
           placed<Location::L1, ND, uint64_t>(0, 1, count));
    });
  };
  checkClean(toTable(4));
  checkRaises(toTable(16, 64), Code::Misaligned, "multiple of 128");
  checkRaises(toTable(5), Code::ParameterRange, "the size of src");
}

TEST_CASE("the Tensor API's Mmad compares its sizes with the layouts") {
  const auto multiply = [](int m, int n, int k) {
    return on950([&] {
      Mmad(MakeMmad(MmadOperation{}).with({m, n, k, 0, true}), placed<Location::L0C, NZ, int32_t, _16>(0, 20, 20),
           placed<Location::L0A, NZ, int8_t>(0, 20, 40), placed<Location::L0B, ZN, int8_t>(0, 40, 20));
    });
  };
  checkClean(multiply(20, 20, 40));
  for (const Report &report : {multiply(16, 20, 40), multiply(20, 33, 40), multiply(20, 20, 32)})
    checkRaises(report, Code::ParameterRange, "a tensor's layout has");
  for (const auto &[address, depth] : {std::pair{0, 32}, {512, 64}}) {
    const int start = address, k = depth;
    const Report report = on950([&] {
      Mmad(MakeMmad(MmadOperation{}, Scaled{}).with({16, 16, k, 0, true}),
           placed<Location::L0C, NZ, float, _16>(0, 16, 16), placed<Location::L0A, NZ, fp8_e5m2_t>(start, 16, k),
           placed<Location::L0B, ZN, fp8_e5m2_t>(0, k, 16));
    });
    REQUIRE(report.diagnostics.size() == 1);
    CHECK(report.diagnostics[0].severity == aicore::Severity::Note);
  }
}

TEST_CASE("each matrix of a batch leaves L0C with its own scales, to any address") {
  checkClean(withGm<float>([](float *gm) {
    filled(inMemory<float>(aicore::Position::CO1, 512), 512, [](int) { return 3; });
    uint64_t *scales = inMemory<uint64_t>(aicore::Position::A1, 32);
    for (int i = 0; i < 32; ++i) scales[i] = std::bit_cast<uint32_t>(i < 16 ? 2.0F : 4.0F);
    Copy(MakeCopy(CopyL0C2GM{}), placed<Location::GM, DNLayoutPtn, float>(gm, 3, 3, 5),
         placed<Location::L0C, NZ, float, _16>(0, 2, 3, 5), placed<Location::L1, ND, uint64_t>(0, 2, 1, 16));
    CHECK(first(gm, 45) == table(45, [](int i) { return i < 15 ? 6 : i < 30 ? 12 : i; }));
  }));
  checkRaises(withGm<float>([](float *gm) {
                Copy(MakeCopy(CopyL0C2GM{}), placed<Location::GM, ND, float>(gm, 16, 16),
                     placed<Location::L0C, NZ, float>(0, 16, 16));
              }),
              Code::ParameterRange, "C0 of src");
}

TEST_CASE("Copy splits channels, or rows between two cores, on the way to UB") {
  const auto check = [](auto trait, auto makeDst, int count, auto expected) {
    checkClean(runKernel(
        [&] {
          if ASCEND_IS_AIC {
            numberedResult<float>();
            Copy(MakeCopy(CopyL0C2UB{}, trait), makeDst(), placed<Location::L0C, NZ, float, _16>(0, 32, 32));
            AscendC::CrossCoreSetFlag<2, PIPE_FIX>(0);
          } else {
            AscendC::CrossCoreWaitFlag(0);
            const int core = static_cast<int>(AscendC::GetSubBlockIdx());
            if (core == 0 || trait.value.dualDstCtl != DUAL_DST_DISABLE)
              CHECK(first(inUb<float>(0), count) == table(count, [&](int i) { return expected(core, i) - 500; }));
          }
        },
        "950", 1, aicore::abi::KernelType::Mix1To2));
  };
  check(
      ToUb<true, DUAL_DST_DISABLE>{}, [] { return placed<Location::UB, NZ, float>(0, 32, 32); }, 1024,
      [](int, int i) { return i / 8 % 32 * 100 + i / 256 * 8 + i % 8; });
  check(
      ToUb<false, DUAL_DST_SPLIT_M>{}, [] { return placed<Location::UB, ND, float>(0, 10, 32); }, 320,
      [](int core, int i) { return (core * 10 + i / 32) * 100 + i % 32; });
}

TEST_CASE("Size's indices lead down into a nested axis, and Squeeze's pattern is nested as its shape") {
  checkClean(on950([] {
    const auto nested = MakeLayout(MakeShape(MakeShape(2, 3), MakeShape(5, 7)));
    CHECK(std::array{Size(nested), Size<1>(nested), Size<0, 1>(nested), Size<1, 0>(nested)} ==
          std::array<int64_t, 4>{210, 35, 3, 5});
    CHECK(Size<0, 2>(MakeLayout(MakeShape(2, 3, 5))) == 10);
    CHECK(Rank(Squeeze(MakeFrameLayout<NDLayoutPtn>(1, 4, 8), MakeCoord(_1{}, MakeCoord(_, _)))) == 2);
  }));
  checkRaises(on950([] { Squeeze(MakeFrameLayout<NDLayoutPtn>(1, 4, 8), MakeCoord(_1{}, _)); }), Code::ParameterRange,
              "nested");
}

TEST_CASE("only the patterns of scales go to ZZ, and they go nowhere else") {
  checkRaises(withGm<uint8_t>([](uint8_t *gm) {
                Copy(MakeCopy(CopyGM2L1{}), placed<Location::L1, ZZLayoutPtn, fp8_e8m0_t>(0, 16, 2),
                     placed<Location::GM, ND, fp8_e8m0_t>(gm, 16, 2));
              }),
              Code::ParameterRange, "layouts");
  checkRaises(withGm<half>([](half *gm) {
                Copy(MakeCopy(CopyGM2L1{}), placed<Location::L1, NZ, half>(0, 16, 16),
                     MakeTensor(MakeMemPtr<Location::GM>(gm), MakeFrameLayout<ScaleANDLayoutPtn>(16, 16)));
              }),
              Code::ParameterRange, "layouts");
}

TEST_CASE("a batch of biases needs whole blocks in each, and whole units of the table in all") {
  const auto copy = [](int batch, int columns) {
    return on950([&] {
      const std::vector<float> biases = sequence<float>(batch * columns);
      std::ranges::copy(biases, inMemory<float>(aicore::Position::A1, batch * columns));
      Copy(MakeCopy(CopyL12BT{}), placed<Location::BIAS, ND, float>(0, batch, 1, columns),
           placed<Location::L1, ND, float>(0, batch, 1, columns));
      CHECK(std::equal(biases.begin(), biases.end(), inMemory<float>(aicore::Position::C2, batch * columns)));
    });
  };
  checkClean(copy(2, 24));
  checkRaises(copy(4, 4), Code::ParameterRange, "multiple of 32");
  checkRaises(copy(3, 8), Code::ParameterRange, "multiple of 64");
}
