// The ways into and out of the cube core that go through UB or through registers.
#include "c_api/pointers.h"
#include "cube/fractals.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;
using enum Position;

TEST_CASE("DN2NZ lays columns out as fractals") {
  checkClean(runHost(
      [] {
        const auto source = global(sequence<int16_t>(40 * 25));
        launch(
            [&] {
              const auto l1 = local<int16_t>(0, 32 * 48, A1);
              DataCopy(l1, source, Dn2NzParams(1, 20, 40, 0, 25, 32, 1, 0));
              CHECK(table(20 * 48, [&](int i) { return contents(l1)[nz<int16_t>(i / 48, i % 48, 32)]; }) ==
                    table(20 * 48, [](int i) { return i % 48 < 40 ? i % 48 * 25 + i / 48 : 0; }));
            },
            1, abi::KernelType::Cube);
      },
      "950"));
}

TEST_CASE("a vector core of the 950 copies into L1, plainly or as fractals") {
  checkClean(runKernel(
      [&] {
        const auto l1 = local<int16_t>(0, 2048, Position::TSCM), ub = local<int16_t>(0, 512);
        if ASCEND_IS_AIC {
          CrossCoreWaitFlag(0);
          const std::span<int16_t> held = contents(l1);
          CHECK(first(held.data(), 512) == table(512, kIndex));
          for (const int start : {512, 1024})
            CHECK(table(512, [&](int i) { return held[start + nz<int16_t>(i / 32, i % 32, 16)]; }) ==
                  table(512, kIndex));
          return;
        }
        filled(contents(ub).data(), 512, kIndex);
        const Nd2NzParams matrix(1, 16, 32, 0, 32, 16, 1, 0);
        if (GetSubBlockIdx() == 0)
          DataCopy(l1, ub, 512), DataCopy(l1[512], ub, matrix),
              DataCopyPad(l1[1024], ub, DataCopyExtParams(16, 64, 0, 0, 0), matrix);
        CrossCoreSetFlag<2, PIPE_MTE3>(0);
      },
      "950", 1, abi::KernelType::Mix1To2));
}

TEST_CASE("the 950's cube core writes the UB of the vector core that it names, if its config says so") {
  static constexpr FixpipeConfig kToUb{CO2Layout::ROW_MAJOR, true};
  const FixpipeParamsArch3510<CO2Layout::ROW_MAJOR> params(16, 1, 32, 16);
  checkClean(runKernel(
      [&] {
        const auto ub = local<float>(0, 16);
        if ASCEND_IS_AIV {
          CrossCoreWaitFlag(0);
          CHECK(numbers(contents(ub)) == table(16, [](int i) { return GetSubBlockIdx() == 0 ? i - 500 : i; }));
          return;
        }
        const auto l1 = local<float>(0, 16, A1);
        filled(contents(l1).data(), 16, kIndex);
        DataCopyL1ToUB<float, 1>(ub, l1, 16);
        Fixpipe<float, float, kToUb>(ub, numberedResult<float>(), params);
        CrossCoreSetFlag<2, PIPE_FIX>(0);
      },
      "950", 1, abi::KernelType::Mix1To2));
  checkRaises(runKernel([&] { Fixpipe(local<float>(0, 16), local<float>(0, 1024, CO1), params); }, "950", 1,
                        abi::KernelType::Mix1To2),
              Code::WrongPosition, "does not say so");
}

TEST_CASE("a copy out of L0C takes its format and its scales from registers") {
  const auto at = [](int i) { return 100 * (i / 32) + i % 32 - 500; };
  withOutput<half>(
      [](const auto &out) {
        SetFixpipeNz2ndFlag(1, 0, 1), SetFixpipePreQuantFlag(std::bit_cast<uint32_t>(0.25F));
        DataCopy(out, numberedResult<int32_t>(), DataCopyCO12DstParams(32, 16, 32, 32, DEQF16, 0, false, true));
      },
      [&](int i) { return at(i) / 4.0; }, 512);
  withOutput<half>(
      [](const auto &out) {
        const auto scales = local<uint64_t>(0, 32, C2PIPE2GM);
        filled(contents(scales).data(), 32, [](int i) { return std::bit_cast<uint32_t>(i % 2 == 0 ? 0.5F : 2.0F); });
        SetFixpipeNz2ndFlag(1, 0, 1), SetFixPipeConfig(scales);
        DataCopy(out, numberedResult<int32_t>(), DataCopyCO12DstParams(32, 16, 32, 32, VDEQF16, 0, false, true));
      },
      [&](int i) { return at(i) * (i % 2 == 0 ? 0.5 : 2); }, 512);
}

TEST_CASE("a 3D load can take its image's shape and padding from registers") {
  static constexpr IsResetLoad3dConfig kKeeps{false, false};
  for (const std::string chip : {"910b", "950"}) {
    checkClean(onCube(
        [&] {
          const auto image = local<half>(0, 256, A1), rows = local<half>(0, 16 * 144, A2);
          filled(contents(image).data(), 256, kIndex);
          const uint8_t pads[] = {1, 1, 1, 1}, none[4]{};
          const LoadData3DParamsV2<half> params(none, 1, 1, 16, 144, 16, 0, 0, 1, 1, 3, 3, 1, 1, false, false, 0);
          SetFmatrix(4, 4, pads, FmatrixMode::FMATRIX_LEFT), SetLoadDataPaddingValue(half(-1));
          if (chip == "950")
            SetLoadDataRepeatWithStride({0, 1, 0, 1}), LoadDataWithStride<half, kKeeps>(rows, image, params);
          else SetLoadDataBoundary(0), LoadData<half, kKeeps>(rows, image, params);
          CHECK(first(contents(rows).data(), 256) ==
                table(256, [](int i) { return i / 64 == 0 || i / 16 % 4 == 0 ? -1 : i - 80; }));
        },
        chip));
  }
}

TEST_CASE("BroadCastVecToMM repeats 16 elements down a fractal") {
  checkClean(runKernel(
      [] {
        const auto c = local<float>(0, 512, CO1), row = local<float>(0, 32);
        filled(contents(row).data(), 32, kIndex);
        BroadCastVecToMM(c, row, 2, 1, 0, 0);
        CHECK(numbers(contents(c)) == table(512, [](int i) { return i / 256 * 16 + i % 16; }));
      },
      "310p"));
}
