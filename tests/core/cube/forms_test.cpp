// Other ways to say a load, a product or a drain, each held to the plain one's result.
#include "c_api/asc_simd.h"
#include "support/device.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;

namespace {

using Numbers = std::vector<double>;
using enum abi::Position;

Report onCube(const char *chip, const std::function<void()> &kernel) {
  return runKernel(kernel, chip, 1, abi::KernelType::Cube);
}

LocalTensor<half> counting(Position position, int count) {
  const auto tensor = local<half>(0, count, position);
  std::ranges::copy(sequence<half>(count), contents(tensor).begin());
  return tensor;
}

/// A 16 x 16 product of ones by `value`, so that each sum is 16 times that.
template <typename Parameters> LocalTensor<float> sums(float value, const Parameters &params) {
  const auto a = local<half>(0, 256, A2), b = local<half>(0, 256, B2);
  const auto c = local<float>(0, 256, CO1);
  std::ranges::fill(contents(a), half(1)), std::ranges::fill(contents(b), half(value));
  Mmad(c, a, b, params);
  return c;
}

const MmadParams kSquare(16, 16, 16, 0, false, true);
const uint8_t kNoPads[4]{};

} // namespace

TEST_CASE("the packed parameters of the 950 have their fields in the manual's order") {
  MmadBitModeParams product;
  product.SetM(16), product.SetK(16), product.SetN(16);
  CHECK((product.GetConfig0() & 0xfffffffff) == 0x010010010);
  const Report shallow = onCube("950", [&] { CHECK(numbers(contents(sums(3, product))) == Numbers(256, 48)); });
  checkRaises(shallow, Code::ParameterRange, "k of Mmad is 16");
  CHECK(shallow.diagnostics[0].severity == Severity::Note);
  checkClean(onCube("950", [&] {
    const auto l1 = counting(A1, 512), l0 = local<half>(0, 256, A2);
    LoadData<A2, A1>(l0, l1, Load2DBitModeParam(LoadData2DParamsV2(0, 1, 1, 1, 1, 1, false, 0)));
    CHECK(numbers(contents(l0)) == numbers(sequence<half>(256, 256)));

    // A window of one pixel leaves an image of 16 channels as it is.
    const LoadData3DParamsV2<half> image(kNoPads, 4, 8, 16, 16, 16, 0, 16, 1, 1, 1, 1, 1, 1, false, false, 0);
    SetFmatrix(SetFMatrixBitModeParams(image), FmatrixMode::FMATRIX_LEFT);
    SetLoadDataRepeat({0, 1, 0, 1});
    std::ranges::fill(contents(l0), half(0));
    LoadData<A2, A1>(l0, l1, Load3DBitModeParam(image));
    CHECK(numbers(contents(l0)) == numbers(sequence<half>(256, 256)));
  }));
  checkRaises(onCube("910b", [&] { sums(3, product); }), Code::WrongChip, "MmadBitModeParams");
}

TEST_CASE("a packed Mmad notes fp8 at an odd fractal") {
  const auto multiplyAt = [](int64_t address) {
    return onCube("950", [&] {
      Mmad(local<float>(0, 256, CO1), local<fp8_e5m2_t>(0, 1024, A2), local<fp8_e5m2_t>(address, 1024, B2),
           MmadBitModeParams(MmadParams(16, 16, 64, 0, false, true)));
    });
  };
  checkClean(multiplyAt(1024));
  checkRaises(multiplyAt(512), Code::ParameterRange, "the address of filter");
}

TEST_CASE("a boundary below 1024 gets a warning where it may count blocks") {
  checkClean(onCube("310p", [] { SetLoadDataBoundary(0), SetLoadDataBoundary(1024); }));
  const Report small = onCube("310p", [] { SetLoadDataBoundary(1023); });
  checkRaises(small, Code::ParameterRange, "the boundary");
  CHECK(small.status() == Status::Ok);
}

TEST_CASE("only FixpipeParamsArch3510 takes a plain result to the 950's L1") {
  const auto toL1 = [](const auto &params) {
    return onCube("950", [&] {
      const auto l1 = local<float>(0, 256, A1);
      Fixpipe<float, float, CFG_NZ>(l1, sums(2, kSquare), params);
      CHECK(numbers(contents(l1)) == Numbers(256, 32));
    });
  };
  checkClean(toL1(FixpipeParamsArch3510<CO2Layout::NZ>(16, 16, 16, 256)));
  checkRaises(toL1(FixpipeParamsV220(16, 16, 16, 32, false)), Code::ParameterRange, "NoQuant");
}

TEST_CASE("an image is loaded from packed words, from the second feature map, and round its boundary") {
  const auto loadWith = [](int64_t boundary) {
    return onCube("910b", [&] {
      const auto l1 = counting(A1, 1024), l0 = local<half>(0, 256, A2);
      SetFmatrix(8, 8, kNoPads, FmatrixMode::FMATRIX_LEFT), SetLoadDataBoundary(boundary);
      LoadData(l0, l1, LoadData3DParamsV2Pro{.channelSize = 16, .extConfig = 32ULL << 48 | 16 << 16 | 16});
      CHECK(numbers(contents(l0)) == numbers(sequence<half>(256, boundary == 1024 ? 0 : 512)));
    });
  };
  checkClean(loadWith(0));
  checkClean(loadWith(1536));
  checkRaises(loadWith(512), Code::ParameterRange, "the boundary");
  checkClean(loadWith(1024));
  const Report ofRightMatrix = onCube("910b", [] {
    const auto l1 = counting(A1, 256), l0 = local<half>(0, 256, A2);
    asc_l13d_fmatrix_config map;
    map.l1_height = map.l1_width = 4;
    asc_set_l13d_fmatrix_b(map), asc_set_l13d_size(0);
    asc_copy_l12l0a(contents(l0).data(), contents(l1).data(), 16, 16, 0, 0, 1, 1, 1, 1, 1, 1, false, false, false, true,
                    16);
    CHECK(numbers(contents(l0)) == numbers(sequence<half>(256)));
  });
  checkRaises(ofRightMatrix, Code::ParameterRange, "f_matrix_ctrl");
}

TEST_CASE("the 310B multiplies, and its Fixpipe reaches GM and UB") {
  const auto drain = [](const char *chip) {
    return runHost(
        [] {
          const auto c = global(std::vector<float>(256));
          launch(
              [&] {
                const FixpipeParamsM300 params(16, 16, 16, 16, false);
                const auto ub = local<float>(0, 256);
                Fixpipe(c, sums(2, kSquare), params),
                    Fixpipe<float, float, FixpipeConfig{CO2Layout::ROW_MAJOR, true}>(ub, sums(-1, kSquare), params);
                CHECK(numbers(contents(ub)) == Numbers(256, -16));
              },
              1, abi::KernelType::Cube);
          CHECK(numbers(std::span(c.GetPhyAddr(), 256)) == Numbers(256, 32));
        },
        chip);
  };
  checkClean(drain("310b"));
  checkRaises(drain("910b"), Code::WrongChip, "FixpipeParamsM300");
}

TEST_CASE("the cube unit saturates when CTRL[48] is clear") {
  for (const char *chip : {"310b", "310p"}) checkClean(runKernel([] { AscendCUtils::SetOverflow(0); }, chip));
  for (const int overflows : {0, 1}) {
    checkClean(runHost([&] {
      const auto c = global(std::vector<half>(256));
      launch(
          [&] {
            AscendCUtils::SetOverflow(overflows);
            CHECK(contents(sums(INFINITY, kSquare))[0] ==
                  (overflows != 0 ? INFINITY : std::numeric_limits<float>::max()));
            FixpipeParamsV220 params(16, 16, 16, 16, false);
            params.quantPre = F322F16;
            Fixpipe(c, sums(60000, kSquare), params);
          },
          1, abi::KernelType::Cube);
      CHECK(float(c.GetPhyAddr()[0]) == (overflows != 0 ? INFINITY : 65504));
    }));
  }
}

TEST_CASE("the 950 pads bursts on their way into L1, and repeats them in loops") {
  const auto copy = [](const char *chip, const std::function<void(LocalTensor<half>, GlobalTensor<half>)> &action) {
    return runHost(
        [&] {
          const auto gm = global(sequence<half>(64, 1));
          launch([&] { action(local<half>(0, 64, A1), gm); }, 1, abi::KernelType::Cube);
        },
        chip);
  };
  const auto padded = [](LocalTensor<half> l1, GlobalTensor<half> gm) {
    DataCopyPad(l1, gm, DataCopyExtParams{1, 6, 0, 0, 0}, DataCopyPadExtParams<half>{true, 1, 2, half(9)});
    CHECK(numbers(contents(l1).first(6)) == Numbers{9, 1, 2, 3, 9, 9});
  };
  checkClean(copy("950", padded));
  checkRaises(copy("910b", padded), Code::WrongChip, "from GM to L1");
  const Report withConstant = copy("950", [](LocalTensor<half> l1, GlobalTensor<half> gm) {
    asc_set_gm2l1_pad(0), asc_set_gm2l1_loop1_stride(8, 32), asc_set_gm2l1_loop2_stride(32, 64);
    asc_set_gm2l1_loop_size(2, 2);
    asc_copy_gm2l1_align(contents(l1).data(), gm.GetPhyAddr(), 1, 4, 0, 1, true, 0, 4, 32);
    asc_set_gm2l1_loop_size(1, 1);
    for (const auto &[at, first] : {std::pair{0, 1.0}, {16, 5}, {32, 17}, {48, 21}})
      CHECK(numbers(contents(l1).subspan(at, 3)) == Numbers{first, first + 1, 0});
  });
  checkRaises(withConstant, Code::ParameterRange, "data_select_bit");
}

TEST_CASE("the 310P scales integers to half on their way out of L0C") {
  for (const auto &[mode, value] :
       {std::pair{DeqScale::DEQ, 0x3400U}, {DeqScale::DEQ16, std::bit_cast<uint32_t>(0.25F)}}) {
    checkClean(onCube("310p", [&] {
      const auto c = local<int32_t>(0, 256, CO1);
      const auto ub = local<half>(0, 256, CO2);
      std::ranges::fill(contents(c), -10);
      DataCopy(ub, c, {1, 1, 0, 0}, {.blockMode = BlockMode::BLOCK_MODE_MATRIX, .deqScale = mode, .deqValue = value});
      CHECK(numbers(contents(ub)) == Numbers(256, -2.5));
    }));
  }
}

TEST_CASE("the cube's calls are held to the ranges, types and chips of their own pages") {
  checkRaises(onCube("910b", [] { asc_set_l0c_copy_params(2, 513, 1); }), Code::ParameterRange, "512");
  checkRaises(onCube("910b",
                     [] {
                       asc_copy_l12l0a(contents(local<half>(0, 256, A2)).data(),
                                       contents(local<half>(0, 256, A1)).data(), 0, 0, 1, 0);
                     }),
              Code::ParameterRange, "nothing below 1");
  checkRaises(onCube("950",
                     [] {
                       LoadData(local<int16_t>(0, 256, A2), local<int16_t>(0, 256, A1),
                                LoadData2DParamsV2(0, 0, 1, 1, 1, 1, false, 0));
                     }),
              Code::WrongType, "int16_t");
  checkRaises(onCube("310p", [] { SetFixpipeNz2ndFlag(1, 1, 1); }), Code::WrongChip, "SetFixpipeNz2ndFlag");
}
