// What the cube's pages ask of the order of calls, of registers and of rarely used fields.
#include "c_api/pointers.h"
#include "cube/fractals.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;

namespace {

using Numbers = std::vector<double>;
using enum abi::Position;

const uint8_t kUnpadded[PAD_SIZE]{};
const MmadParams kOneFractal(16, 16, 16, 0, false, true);

template <typename T> LocalTensor<T> all(Position position, int count, double value, int address = 0) {
  const auto tensor = local<T>(address, count, position);
  std::ranges::fill(contents(tensor), static_cast<T>(value));
  return tensor;
}

template <typename T> LocalTensor<T> rising(Position position, int count) {
  const auto tensor = local<T>(0, count, position);
  std::ranges::copy(sequence<T>(count), contents(tensor).begin());
  return tensor;
}

template <typename T> LoadData3DParamsV2<T> rowOfPixels(int pixels, int channels, int rows) {
  return {kUnpadded, 1, pixels, channels, channels, rows, 0, 0, 1, 1, 1, 1, 1, 1, false, false, T{}};
}

/// Runs on a cube core, with room for 1,024 results in GM.
template <typename T> Report toGm(const char *chip, const std::function<void(const GlobalTensor<T> &)> &kernel) {
  return runHost(
      [&] {
        const auto gm = global(std::vector<T>(1024));
        launch([&] { kernel(gm); }, 1, abi::KernelType::Cube);
      },
      chip);
}

template <typename Sum> void multiplyFilled(double left, double right) {
  launch(
      [&] {
        const auto a = local<half>(0, 256, A2), b = local<half>(0, 256, B2);
        AscendC::Fill(a, {1, 1, 0, left}), AscendC::Fill(b, {1, 1, 0, right}), PipeBarrier<PIPE_ALL>();
        Mmad(local<Sum>(0, 256, CO1), a, b, kOneFractal);
      },
      1, abi::KernelType::Cube);
}

} // namespace

TEST_CASE("unit flags pass L0C between products and drains") {
  const auto multiplyInLibrary = [](const LocalTensor<float> &c) {
    static constexpr aicore::abi::Site kSite{"Iterate", __FILE__, __LINE__};
    const auto a = all<half>(A2, 512, 1), b = all<half>(B2, 512, 1);
    const aicore::abi::Mmad params{32, 32, 16, 3};
    aicore::abi::aicore_begin_steps(&kSite);
    aicore::abi::aicore_mmad(&kSite, &c.view, &a.view, &b.view, nullptr, &params);
  };
  // Each step is a product (M), one by the library (L), a drain of all (F) or half (H) of it, or a way to clear the
  // flags; and its unitFlag.
  const auto run = [&](std::string_view steps) {
    return toGm<float>("910b", [&](const auto &gm) {
      const auto c = local<float>(0, 1024, CO1);
      for (size_t i = 0; i < steps.size(); i += 2) {
        FixpipeParamsV220 params(steps[i] == 'H' ? 16 : 32, 17, 32, 32, false);
        params.unitFlag = steps[i + 1] - '0';
        if (steps[i] == 'M')
          Mmad(c, all<half>(A2, 512, 1), all<half>(B2, 512, 1), {17, 32, 16, params.unitFlag, false, true});
        else if (steps[i] == 'L') multiplyInLibrary(c);
        else if (steps[i] == 'C') SetFixPipeConfig(c.ReinterpretCast<uint64_t>(), true);
        else Fixpipe(gm, c, params);
      }
    });
  };
  for (const char *steps : {"M2M3F3M3F2F3", "M3H3C0M3F3", "M3F3M0F0", "M3H3", "L3F3L3F3", "L3M3F3"})
    checkClean(run(steps));
  for (const char *steps : {"M2F3", "M0F2", "M3F3F3"}) checkRaises(run(steps), Code::Deadlock, "no product has set");
  for (const char *steps : {"M3M2", "M3F2M3", "M3H3M3"}) checkRaises(run(steps), Code::Deadlock, "nothing has cleared");
  for (const char *steps : {"M3F0", "M2F0"}) checkRaises(run(steps), Code::ParameterRange, "has no unitFlag");
}

TEST_CASE("a product is held to its page's factors, bias and order of settings") {
  for (const Position position : {A2, B2}) {
    const double a = position == A2 ? NAN : 1, b = position == B2 ? NAN : 1;
    checkRaises(runChecked([&] { multiplyFilled<float>(a, b); }), Code::ParameterRange, "is NaN");
    checkRaises(runChecked([&] { multiplyFilled<half>(a, b); }, "310p"), Code::ParameterRange, "is NaN");
    checkClean(runHost([&] { multiplyFilled<float>(a, b); }));
  }
  checkClean(runChecked([] { multiplyFilled<float>(INFINITY, 0); }));
  for (const auto &[chip, place] : {std::pair{"950", CO1}, {"310b", A1}}) {
    const Position position = place;
    const auto multiply = [&] {
      const auto c = local<float>(0, 256, CO1);
      Mmad(c, all<half>(A2, 256, 1), all<half>(B2, 256, 2), all<float>(position, 256, 5), kOneFractal);
      CHECK(numbers(contents(c)) == Numbers(256, 37));
    };
    checkClean(onCube(multiply, chip));
    if (position == A1) checkRaises(onCube(multiply), Code::WrongPosition, "the bias");
  }
  checkRaises(onCube([] {
                Mmad(local<int32_t>(0, 256, CO1), local<int4b_t>(0, 1024, A2), local<int4b_t>(0, 1024, B2),
                     local<int32_t>(0, 16, C2), kOneFractal);
              }),
              Code::WrongType, "cmatrixSource");
  checkRaises(
      onCube([] { Mmad(local<half>(512, 256, CO1), all<half>(A2, 256, 1), all<half>(B2, 256, 1), kOneFractal); },
             "310p"),
      Code::Misaligned, "1024");
  checkRaises(onCube([] { SetHF32TransMode(HF32TransMode::NEAREST_EVEN); }), Code::ParameterRange, "before HF32");
  checkClean(onCube([] { SetHF32Mode(HF32Mode::DISABLE), SetHF32TransMode(HF32TransMode::NEAREST_EVEN); }));
}

TEST_CASE("a sparse product's second index never comes before its first") {
  const auto multiply = [](int indices, int srcStride) {
    return onCube([&] {
      const auto a = local<int8_t>(0, 1024, A2), b = local<int8_t>(0, 512, B2);
      for (int i = 0; i < 1024; ++i) contents(a)[i] = static_cast<int8_t>(i % 4);
      const auto c = local<int32_t>(0, 256, CO1);
      LoadDataWithSparse<int8_t, uint8_t, true, true>(b, all<int8_t>(B1, 512, 1), all<uint8_t>(B1, 128, indices, 512),
                                                      {0, 1, srcStride, 0, 0, false, 0});
      MmadWithSparse<int32_t, int8_t, true, true>(c, a, b, {16, 16, 64, 0, false, true});
      if (indices == 0x22) CHECK(numbers(contents(c)) == Numbers(256, 16 * (2 + 2)));
    });
  };
  checkClean(multiply(0x22, 0));
  checkRaises(multiply(0x22, 2), Code::ParameterRange, "only startIndex");
  checkRaises(multiply(0x0c, 1), Code::ParameterRange, "is 3");
}

TEST_CASE("packed parameters report what does not fit, and loads check their positions") {
  static_assert(std::is_same_v<decltype(Load2DBitModeParam().GetMStartPosition()), uint32_t> &&
                std::is_same_v<decltype(Load2DBitModeParam().GetSrcStride()), int32_t> &&
                std::is_same_v<decltype(MmadBitModeParams::config0BitMode), MmadBitModeConfig0> &&
                std::is_same_v<TransformParams<CO2Layout::NZ>::PARAMS, uint8_t>);
  checkClean(onCube([] { MmadBitModeParams().SetM(4095), Load2DBitModeParam().SetSrcStride(-2); }, "950"));
  const std::function<void()> tooWide[]{
      [] { MmadBitModeParams().SetK(4096); }, [] { Load2DBitModeParam().SetMStep(256); },
      [] { Load3DBitModeParam().SetStrideH(64); },
      [] { static_cast<void>(Load2DBitModeParam(LoadData2DParamsV2(0, 0, 1, 256, 1, 1, false, 0))); }};
  for (const auto &kernel : tooWide) checkRaises(onCube(kernel, "950"), Code::ParameterRange, "does not fit");
  checkRaises(
      onCube([] { LoadData<B2, A1>(local<half>(0, 256, A2), local<half>(0, 256, A1), Load2DBitModeParam()); }, "950"),
      Code::WrongPosition, "template");
  checkRaises(onCube(
                  [] {
                    SetFmatrix(1, 16, kUnpadded, FmatrixMode::FMATRIX_LEFT), SetLoadDataRepeat({0, 1, 0, 1});
                    LoadData<A2, A1>(local<half>(0, 1024, A2), local<half>(0, 1024, A1),
                                     Load3DBitModeParam(rowOfPixels<half>(16, 64, 16)));
                  },
                  "950"),
              Code::ParameterRange, "sizeChannel");
}

TEST_CASE("a 3D load needs the registers that it does not set itself") {
  static constexpr IsResetLoad3dConfig kNoMap{false, true}, kNoValue{true, false};
  auto params = rowOfPixels<half>(16, 16, 16);
  const auto l0 = [] { return local<half>(0, 256, A2); };
  checkRaises(onCube([&] { LoadData<half, kNoMap, half, true>(l0(), rising<half>(A1, 256), params); }),
              Code::ParameterRange, "SetFmatrix");
  checkClean(onCube([&] { LoadData<half, kNoValue>(l0(), rising<half>(A1, 256), params); }));
  params.padList[0] = 1;
  checkRaises(onCube([&] { LoadData<half, kNoValue>(l0(), rising<half>(A1, 256), params); }), Code::ParameterRange,
              "SetLoadDataPaddingValue");
}

TEST_CASE("a 3D load takes a still window, any boundary, short repeats, and the 310P's bytes into L0B") {
  checkClean(onCube([] {
    const auto l0 = local<half>(0, 512, A2), l1 = rising<half>(A1, 1024);
    auto params = rowOfPixels<half>(16, 16, 16);
    params.strideH = 0;
    SetLoadDataBoundary(1030);
    LoadData(l0, l1[512], params);
    CHECK(numbers(contents(l0).first(256)) == table(256, [](int i) { return (512 + i) % 515; }));
    SetLoadDataBoundary(0), SetLoadDataRepeat({2, 2, 0});
    const auto words = local<float>(0, 256, A2);
    LoadData(words, rising<float>(A1, 512), rowOfPixels<float>(64, 8, 8));
    CHECK(numbers(contents(words).subspan(128, 64)) == numbers(sequence<float>(64, 256)));
  }));
  checkClean(onCube(
      [] {
        const auto l0 = local<uint8_t>(0, 1024, B2), l1 = rising<uint8_t>(B1, 1024);
        LoadData(l0, l1, rowOfPixels<uint8_t>(32, 32, 32));
        CHECK(numbers(contents(l0)) == table(1024, [](int i) { return (i % 32 * 32 + i / 32) % 256; }));
      },
      "310p"));
}

TEST_CASE("the copies into and out of L1 are held to their own pages") {
  checkRaises(toGm<half>("910b",
                         [](const auto &gm) {
                           DataCopy<half, false>(local<half>(0, 16, A1), gm, Nd2NzParams(1, 1, 16, 0, 16, 1, 1, 0));
                         }),
              Code::WrongChip, "enableSmallC0");
  checkClean(onCube(
      [] {
        const auto l0 = local<fp8_e5m2_t>(0, 512, A2);
        const auto bytes = all<uint8_t>(A2, 512, 7);
        LoadData(l0, local<fp8_e5m2_t>(0, 512, A1), local<fp8_e8m0_t>(512, 32, A1), {0, 0, 1, 1, 1, 1, false, 0},
                 {0, 0, 0, 1, -1, 1});
        CHECK(numbers(contents(bytes)) == Numbers(512, 7));
      },
      "950"));
  constexpr int64_t kFarthest = (int64_t{1} << 40) - 1;
  checkClean(toGm<half>("950", [&](const auto &gm) {
    DataCopy<half, true>(local<half>(0, 16, A1), gm, Dn2NzParams(1, 4, 1, kFarthest, kFarthest, 0, 0, 0));
  }));
  checkRaises(
      onCube([] { LoadData(local<int4b_t>(0, 1024, A2), local<int4b_t>(0, 1024, A1), LoadData2DParams()); }, "310b"),
      Code::WrongType, "int4b_t");
  const auto mixed = [](const std::function<void()> &kernel) {
    return runKernel(kernel, "950", 1, abi::KernelType::Mix1To2);
  };
  checkClean(mixed([] { DataCopyL1ToUB(local<fp4x2_e2m1_t>(0, 64), local<fp4x2_e2m1_t>(0, 64, A1), 32); }));
  checkClean(toGm<uint8_t>("910b", [](const auto &gm) {
    GlobalTensor<bool> flags;
    flags.SetGlobalBuffer(reinterpret_cast<bool *>(gm.GetPhyAddr()), 512);
    LoadData(local<bool>(0, 512, A1), flags, LoadData2DParams(0, 1, 1, 0, 0, false, 0));
  }));
  checkRaises(mixed([] { DataCopyL1ToUB(local<half>(0, 16), local<half>(32, 16), 16); }), Code::WrongPosition, "L1");
  checkRaises(mixed([] {
                if (GetSubBlockIdx() == 0)
                  DataCopy(local<half>(0, 32, A1), local<half>(0, 32), Nd2NzParams(2, 1, 16, 16, 16, 1, 1, 16));
              }),
              Code::ParameterRange, "ndNum");
  // Three bursts of 12 elements, each in a block of UB, make two rows of 18.
  checkClean(mixed([] {
    const auto l1 = local<int16_t>(0, 64, A1);
    if ASCEND_IS_AIC {
      CrossCoreWaitFlag(0);
      CHECK(numbers(contents(l1)) == table(64, [](int i) {
              const int column = i / 32 * 16 + i % 16, inGm = i / 16 % 2 * 18 + column;
              return column < 18 ? inGm / 12 * 16 + inGm % 12 : 0;
            }));
      return;
    }
    if (GetSubBlockIdx() == 0)
      DataCopyPad(l1, rising<int16_t>(VECCALC, 48), {3, 24, 0, 0, 0}, Nd2NzParams(1, 2, 18, 0, 18, 2, 1, 0));
    CrossCoreSetFlag<2, PIPE_MTE3>(0);
  }));
}

TEST_CASE("DataCopy out of L0C needs its registers, and has fewer modes than Fixpipe") {
  const auto copy = [](QuantMode_t mode) {
    return toGm<half>("950", [&](const auto &gm) {
      DataCopy(gm, numberedResult<int32_t>(), DataCopyCO12DstParams(16, 16, 16, 32, mode, 0, false, false));
    });
  };
  checkRaises(copy(DEQF16), Code::ParameterRange, "SetFixpipePreQuantFlag");
  checkRaises(copy(QF322F16_PRE), Code::ParameterRange, "Use Fixpipe");
  checkRaises(onCube(
                  [] {
                    DataCopy(local<float>(0, 256), numberedResult<float>(),
                             DataCopyCO12DstParams(16, 16, 32, 32, NoQuant, 0, false, false));
                  },
                  "310b"),
              Code::WrongPosition, "L1");
  checkClean(onCube([] { SetFixpipeNz2ndFlag(1, 0, 0); }));
  checkRaises(onCube([] { SetFixpipeNz2ndFlag(2, 1, 0); }), Code::ParameterRange, "dstNdStride");
  checkRaises(onCube([] { SetFixPipeConfig(local<float>(0, 256, CO1), true); }), Code::WrongType, "uint64_t");
  checkRaises(onCube([] { SetFixPipeConfig(local<float>(0, 32, C2PIPE2GM)); }), Code::WrongType, "float");
  checkRaises(onCube([] { SetFixPipeConfig(local<uint64_t>(0, 16, CO1)); }), Code::WrongPosition, "quantPre");
  checkRaises(onCube([] { SetFixPipeConfig(local<uint64_t>(0, 16, A1), local<uint64_t>(0, 16, C2PIPE2GM)); }),
              Code::WrongPosition, "reluPre");
  checkClean(onCube([] { SetFixPipeConfig(LocalTensor<uint64_t>(), local<uint64_t>(0, 16, C2PIPE2GM)); }));
}

TEST_CASE("Fixpipe goes on past fields that have no effect on its path") {
  const auto drain = [](const std::function<void(FixpipeParamsArch3510<> &)> &change) {
    return toGm<float>("950", [&](const auto &gm) {
      FixpipeParamsArch3510<> params(16, 16, 32, 16);
      change(params);
      Fixpipe(gm, numberedResult<float>(), params);
      CHECK(gm.GetPhyAddr()[255] == 1015);
    });
  };
  checkRaises(drain([](auto &p) { p.dualDstCtrl = 1; }), Code::ParameterRange, "no effect");
  checkRaises(onCube(
                  [] {
                    constexpr FixpipeConfig kToUb{CO2Layout::ROW_MAJOR, true};
                    Fixpipe<float, float, kToUb>(local<float>(0, 256), numberedResult<float>(),
                                                 FixpipeParamsV220(16, 16, 32, 16, false));
                  },
                  "950"),
              Code::WrongChip, "FixpipeParamsV220");
  checkRaises(drain([](auto &p) { p.params.ndNum = 2; }), Code::ParameterRange, "dstNdStride");
  checkRaises(onCube([] {
                const auto l1 = local<half>(0, 256, A1);
                DataCopy(l1, numberedResult<float>(), DataCopyCO12DstParams(16, 16, 16, 32, F322F16, 0, true, false));
                CHECK(float(contents(l1)[17]) == -399);
              }),
              Code::ParameterRange, "no effect");
}

TEST_CASE("the 310B takes its scales and its addend from C1, for any result") {
  withOutput<int8_t>(
      [](const auto &out) {
        DataCopyCO12DstParams params(16, 1, 1, 32, REQ8, 0, false, false);
        params.eltWiseOp = 1;
        SetFixpipePreQuantFlag(std::bit_cast<uint32_t>(1.0F) | 1ULL << 46), SetFixPipeAddr(rising<half>(C1, 16), 1);
        DataCopy(out, all<int32_t>(CO1, 256, 120), params);
      },
      [](int i) { return std::min(120 + i, 127); }, 16, "310b");
  withOutput<half>(
      [](const auto &out) {
        FixpipeParamsM300 params(16, 1, 32, 16, false);
        params.quantPre = VDEQF16;
        Fixpipe(out, numberedResult<int32_t>(), all<uint64_t>(C1, 16, std::bit_cast<uint32_t>(2.0F)), params);
      },
      [](int i) { return 2 * (i - 500); }, 16, "310b");
  checkRaises(
      onCube([] { Fixpipe(local<float>(0, 256), numberedResult<float>(), FixpipeParamsM300(16, 16, 32, 16, false)); },
             "310b"),
      Code::WrongPosition, "does not say so");
}

TEST_CASE("the 310B drains to C1, and has no product to set its unit flags") {
  checkClean(onCube(
      [] {
        const auto l1 = local<half>(0, 256, C1);
        DataCopy(l1, numberedResult<float>(), DataCopyCO12DstParams(16, 16, 16, 32, F322F16, 0, false, false));
        CHECK(float(contents(l1)[17]) == -399);
      },
      "310b"));
  checkRaises(toGm<float>("310b",
                          [](const auto &gm) {
                            FixpipeParamsM300 params(16, 16, 32, 16, false);
                            params.unitFlag = 3;
                            Fixpipe(gm, numberedResult<float>(), params);
                          }),
              Code::ParameterRange, "unitFlag");
}

TEST_CASE("a FixpipeConfig with isToUB does not reach L1") {
  static constexpr FixpipeConfig kToUb{CO2Layout::NZ, true};
  const auto drain = [] {
    Fixpipe<float, float, kToUb>(local<float>(0, 256, A1), numberedResult<float>(),
                                 FixpipeParamsArch3510<CO2Layout::NZ>(16, 16, 32, 256));
  };
  checkRaises(onCube(drain, "950"), Code::WrongPosition, "isToUB");
}

TEST_CASE("a packed srcStride has 16 bits, with a sign or without") {
  for (const int stride : {-32768, -2, 32767, 65535}) {
    checkClean(onCube([&] {
      Load2DBitModeParam params;
      params.SetSrcStride(stride);
      CHECK(params.GetSrcStride() == stride);
      CHECK(params.GetConfig1() == static_cast<uint16_t>(stride));
    }));
  }
  for (const int stride : {-32769, 65536})
    checkRaises(onCube([&] { Load2DBitModeParam().SetSrcStride(stride); }), Code::ParameterRange, "does not fit");
}

TEST_CASE("LoadDataWithStride asks for its own setter, and SetFmatrix takes a load's padList") {
  const auto load = [](bool hasOwnSetter) {
    return onCube(
        [&] {
          static constexpr IsResetLoad3dConfig kKeepsMap{false, true};
          const auto params = rowOfPixels<half>(16, 16, 16);
          SetFmatrix(1, 16, params.padList, FmatrixMode::FMATRIX_LEFT);
          if (hasOwnSetter) SetLoadDataRepeatWithStride({0, 1, 0, 1});
          else SetLoadDataRepeat({0, 1, 0, 1});
          LoadDataWithStride<half, kKeepsMap>(local<half>(0, 256, A2), rising<half>(A1, 256), params);
        },
        "950");
  };
  checkRaises(load(false), Code::ParameterRange, "SetLoadDataRepeatWithStride");
  checkClean(load(true));
}

TEST_CASE("DataCopyPad into L1 needs no spare UB, and takes any srcDValue for one row") {
  checkClean(runKernel(
      [] {
        const auto l1 = local<int64_t>(0, 12, A1);
        if (ASC_IS_AIC) {
          CrossCoreWaitFlag(0);
          CHECK(numbers(contents(l1).first(4)) == Numbers(4, 7));
          CHECK(numbers(contents(l1).last(4)) == Numbers{7, 0, 0, 0});
          return;
        }
        const auto last = all<int64_t>(VECCALC, 8, 7, 248 * 1024 - 64);
        if (GetSubBlockIdx() == 0) DataCopyPad(l1, last, {1, 40, 0, 0, 0}, Nd2NzParams(1, 1, 5, 0, 65535, 2, 1, 0));
        CrossCoreSetFlag<2, PIPE_MTE3>(0);
      },
      "950", 1, abi::KernelType::Mix1To2));
}

TEST_CASE("the 310P's scales agree with isRelu, and with each other") {
  const auto dequantise = [](DeqScale mode, uint64_t lastBits, bool relu) {
    return onCube(
        [&] {
          const auto scales = all<uint64_t>(VECCALC, 16, std::bit_cast<uint32_t>(1.0F), 4096);
          contents(scales)[15] |= lastBits;
          DataCopyEnhancedParams how{BlockMode::BLOCK_MODE_MATRIX, relu, mode, contents(scales)[15],
                                     scales.GetPhyAddr()};
          how.padMode = pad_t::PAD_NONE;
          DataCopy(local<half>(0, 256, CO2), numberedResult<int32_t>(), {1, 1, 0, 0}, how);
        },
        "310p");
  };
  checkClean(dequantise(DeqScale::DEQ16, 1ULL << 47, true));
  checkClean(dequantise(DeqScale::DEQ, 0, true));
  checkRaises(dequantise(DeqScale::DEQ16, 0, true), Code::ParameterRange, "bit 47");
  checkRaises(dequantise(DeqScale::DEQ16, 1ULL << 47, false), Code::ParameterRange, "bit 47");
  checkRaises(dequantise(DeqScale::VDEQ16, 1ULL << 47, false), Code::ParameterRange, "bit 47");
  checkRaises(dequantise(DeqScale::VDEQ16, 1ULL << 36, false), Code::ParameterRange, "bit 36");
}

TEST_CASE("a window with a stride of 0 stays where it is") {
  checkClean(onCube([] {
    const auto l0 = local<half>(0, 256, A2);
    auto params = rowOfPixels<half>(32, 16, 16);
    params.strideW = 0;
    LoadData(l0, rising<half>(A1, 512), params);
    CHECK(numbers(contents(l0)) == table(256, [](int i) { return i % 16; }));
  }));
}

TEST_CASE("a transposing load takes four fractals of words, or of the 310P's int4, at a time") {
  checkClean(onCube(
      [] {
        const auto l0 = local<float>(0, 512, B2);
        LoadDataWithTranspose(l0, rising<float>(B1, 1024), LoadData2dTransposeParamsV2(0, 1, 0, 0, 0, 1, false));
        CHECK(numbers(contents(l0)) == table(512, [](int i) {
                const int row = i / 8 % 16, column = i / 128 % 2 * 8 + i % 8;
                return i / 256 * 512 + row / 8 * 256 + column * 8 + row % 8;
              }));
      },
      "950"));
  const auto load = [](int repeats) {
    // Only the element in row 17 and column 2 is set.
    contents(all<uint8_t>(B1, 2048, 0))[17 * 32 + 1] = 5;
    const auto l0 = local<uint8_t>(0, 2048, B2);
    LoadData(l0.ReinterpretCast<int4b_t>(), local<uint8_t>(0, 2048, B1).ReinterpretCast<int4b_t>(),
             LoadData2DParams(0, repeats, 1, 0, 0, true, 0));
    CHECK(numbers(contents(l0)) == table(2048, [](int i) { return i == 2 * 32 + 8 ? 0x50 : 0; }));
  };
  checkClean(onCube([&] { load(4); }, "310p"));
  checkRaises(onCube([&] { load(3); }, "310p"), Code::ParameterRange, "multiple of 4");
}

TEST_CASE("MmadMx takes a vector, whose scales are the first row of their fractals") {
  checkClean(onCube(
      [] {
        constexpr uint8_t kOne = 0x38, kScaleOfOne = 127;
        const auto bytes = all<uint8_t>(A1, 1056, kOne);
        std::ranges::fill(contents(bytes).subspan(1024), kScaleOfOne);
        const auto load = [&](Position position) {
          const auto l0 = local<fp8_e4m3fn_t>(0, 1024, position);
          LoadData(l0, bytes.ReinterpretCast<fp8_e4m3fn_t>(), bytes[1024].ReinterpretCast<fp8_e8m0_t>(),
                   {0, 0, 1, 2, 1, 1, false, 0}, {0, 0, 1, 1, 1, 1});
          return l0;
        };
        const auto b = load(B2);
        contents(bytes)[1025] = kScaleOfOne + 1;
        const auto c = local<float>(0, 256, CO1);
        MmadMx(c, load(A2), b, {1, 16, 64, 0, false, true});
        CHECK(numbers(contents(c).first(16)) == Numbers(16, 32 + 2 * 32));
      },
      "950"));
}
