// The rarer forms of the cube's calls, and the limits that their pages state.
#include "base/numeric/convert.h"
#include "c_api/pointers.h"
#include "cube/fractals.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;

namespace {

using Numbers = std::vector<double>;
using enum abi::Position;

const uint8_t kNoPadding[4]{};

template <typename T>
LocalTensor<T> numbered(Position position, int count, const std::function<int(int)> &value = kIndex) {
  const auto tensor = local<T>(0, count, position);
  for (int i = 0; i < count; ++i) contents(tensor)[i] = static_cast<T>(value(i));
  return tensor;
}

/// Runs on a cube core, with 1,024 elements in GM that count up from 1.
template <typename T> Report withSource(const char *chip, const std::function<void(const GlobalTensor<T> &)> &kernel) {
  return runHost(
      [&] {
        const auto gm = global(sequence<T>(1024, 1));
        launch([&] { kernel(gm); }, 1, abi::KernelType::Cube);
      },
      chip);
}

template <typename T> Numbers firstOf(const LocalTensor<T> &tensor, size_t count) {
  return numbers(contents(tensor).first(count));
}

template <typename T> LoadData3DParamsV2<T> onePixel(int pixels, int channels, int columns, int rows) {
  return {kNoPadding, 1, pixels, channels, columns, rows, 0, 0, 1, 1, 1, 1, 1, 1, false, false, T{}};
}

} // namespace

TEST_CASE("a 3D load repeats down the rows or along K") {
  for (const auto &[chip, mode, second] :
       {std::tuple{"910b", 0, 2 * 128}, {"950", 0, 2 * 128}, {"910b", 1, 2 * 384}, {"310b", 1, 4 * 384}}) {
    const bool isNewer = chip == std::string("950");
    const int direction = mode, start = second;
    checkClean(onCube(
        [&] {
          const auto l0 = local<int32_t>(0, 256, A2);
          SetLoadDataRepeat({2, 2, direction, isNewer ? 2 : 0});
          LoadData(l0, numbered<int32_t>(A1, 2048), onePixel<int32_t>(48, 40, 8, 16));
          CHECK(numbers(contents(l0)) == table(256, [&](int i) { return i < 128 ? i : start + i - 128; }));
        },
        chip));
  }
  checkRaises(onCube([] { SetLoadDataRepeat({0, 256, 0}); }), Code::ParameterRange, "repeatTime");
  checkRaises(onCube([] { SetLoadDataRepeat({0, 1, 0, 1}); }), Code::ParameterRange, "dstStride");
}

TEST_CASE("a 3D load takes a narrow last plane, and pairs of int4") {
  checkClean(onCube([] {
    const auto l0 = local<half>(0, 512, A2);
    LoadData(l0, numbered<half>(A1, 320), onePixel<half>(16, 20, 20, 16));
    CHECK(numbers(contents(l0)) == table(512, [](int i) {
            return i < 256 ? i : i % 16 < 4 ? 256 + i % 256 / 16 * 4 + i % 16 : 0;
          }));
    const auto pairs = numbered<uint8_t>(A1, 1024, [](int i) { return i % 251; });
    LoadData(l0.ReinterpretCast<int4b_t>(), pairs.ReinterpretCast<int4b_t>(), onePixel<int4b_t>(16, 128, 128, 16));
    CHECK(numbers(contents(local<uint8_t>(0, 1024, A2))) == numbers(contents(pairs)));
  }));
  const auto load = []<typename T>(T, int rows) {
    LoadData(local<T>(0, 512, A2), local<T>(0, 1024, A1), onePixel<T>(64, 16, 16, rows));
  };
  checkRaises(onCube([&] { load(half(), 8); }), Code::ParameterRange, "mExtension");
  checkRaises(onCube([&] { load(float(), 16); }, "310p"), Code::WrongType, "float");
}

TEST_CASE("cSize makes a pixel four channels") {
  checkClean(onCube(
      [] {
        LoadData3DParamsV1<half> params;
        params.l1H = 1, params.l1W = 19, params.filterW = 4, params.cSize = 1;
        const auto l0 = local<half>(0, 256, A2);
        LoadData(l0, numbered<half>(A1, 76), params);
        CHECK(numbers(contents(l0)) == table(256, [](int i) { return i / 16 * 4 + i % 16; }));
        params.l1W = 17, params.filterW = 2, params.cSize = 0, params.repeatTime = 2;
        const auto turned = local<half>(0, 512, B2);
        LoadData(turned, numbered<half>(A1, 272), params);
        CHECK(numbers(contents(turned)) == table(512, [](int i) { return (i % 16 + i / 256) * 16 + i / 16 % 16; }));
      },
      "310p"));
}

TEST_CASE("LoadData3DParamsV1 starts at any pixel and at any narrow plane, and transposes bytes") {
  checkClean(onCube(
      [] {
        const auto l0 = local<half>(0, 256, A2);
        LoadData3DParamsV1<half> params;
        params.l1H = 4, params.l1W = 17, params.strideW = params.strideH = 2, params.leftTopW = params.leftTopH = 1;
        LoadData(l0, numbered<half>(A1, 1088), params);
        CHECK(numbers(contents(l0)) ==
              table(256, [](int i) { return ((1 + i / 128 * 2) * 17 + 1 + i / 16 % 8 * 2) * 16 + i % 16; }));

        params = {};
        params.l1H = 1, params.l1W = 19, params.filterW = 4, params.cSize = 1, params.c1Index = 2;
        LoadData(l0, numbered<half>(A1, 3 * 76), params);
        CHECK(numbers(contents(l0)) == table(256, [](int i) { return 2 * 76 + i / 16 * 4 + i % 16; }));

        LoadData3DParamsV1<uint8_t> ofBytes;
        ofBytes.l1H = 1, ofBytes.l1W = 64, ofBytes.repeatMode = 1, ofBytes.repeatTime = 4;
        const auto turned = local<uint8_t>(0, 2048, B2);
        LoadData(turned, numbered<uint8_t>(B1, 2048, [](int i) { return i % 251; }), ofBytes);
        CHECK(numbers(contents(turned)) ==
              table(2048, [](int i) { return ((i / 1024 * 32 + i % 32) * 32 + i / 32 % 32) % 251; }));
      },
      "310p"));
}

TEST_CASE("the 310P transposes int4 on its way to L0B") {
  checkClean(onCube(
      [] {
        const auto pairs = numbered<uint8_t>(B1, 4096, [](int i) { return i % 251; });
        const auto l0 = local<uint8_t>(0, 4096, B2);
        LoadData(l0.ReinterpretCast<int4b_t>(), pairs.ReinterpretCast<int4b_t>(), onePixel<int4b_t>(128, 64, 64, 128));
        const auto at = [](int pixel, int channel) { return (pixel * 32 + channel / 2) % 251 >> channel % 2 * 4 & 15; };
        CHECK(numbers(contents(l0)) == table(4096, [&](int i) {
                const int pixel = i / 2048 * 64 + i % 32 * 2, channel = i / 32 % 64;
                return at(pixel, channel) | at(pixel + 1, channel) << 4;
              }));
      },
      "310p"));
}

TEST_CASE("the C API unfolds an image on the 950") {
  checkClean(onCube(
      [] {
        numbered<int16_t>(A1, 1024);
        asc_l13d_fmatrix_config map;
        map.l1_height = 1, map.l1_width = 32;
        asc_set_l13d_fmatrix(map), asc_set_l13d_rpt({});
        asc_copy_l12l0a(onChip<int16_t>(0), onChip<int16_t>(0), 32, 32, 0, 0, 1, 1, 1, 1, 1, 1, false, false, false,
                        false, 32);
        CHECK(numbers(contents(local<int16_t>(0, 1024, A2))) == table(1024, kIndex));
      },
      "950"));
}

TEST_CASE("SmallC0 pads each row to four elements, and the matrix to a block") {
  const auto copy = [](const GlobalTensor<half> &gm) {
    const auto l1 = numbered<half>(A1, 16, [](int) { return -1; });
    DataCopy<half, true>(l1, gm, Nd2NzParams(1, 3, 2, 0, 5, 0, 0, 0));
    CHECK(numbers(contents(l1)) == Numbers{1, 2, 0, 0, 6, 7, 0, 0, 11, 12, 0, 0, 0, 0, 0, 0});
    DataCopy<half, true>(l1, gm, Dn2NzParams(1, 2, 3, 0, 5, 0, 0, 0));
    CHECK(firstOf(l1, 9) == Numbers{1, 6, 11, 0, 2, 7, 12, 0, 0});
  };
  checkClean(withSource<half>("950", copy));
  checkRaises(withSource<half>("910b", copy), Code::WrongChip, "enableSmallC0");
}

TEST_CASE("DataCopyPad takes 64-bit rows from contiguous bursts in UB to L1") {
  checkClean(runKernel(
      [] {
        if (ASC_IS_AIC) {
          asc_sync_intra_wait(PIPE_MTE1, 0);
          CHECK(numbers(contents(local<int64_t>(0, 32, A1))) ==
                table(32, [](int i) { return i / 4 % 4 * 8 + i / 16 * 4 + i % 4; }));
        }
        if (ASC_IS_AIC || GetSubBlockIdx() == 1) return;
        const auto ub = numbered<int64_t>(VECCALC, 32);
        DataCopyPad(local<int64_t>(0, 32, A1), ub, DataCopyExtParams(2, 128, 0, 0, 0),
                    Nd2NzParams(1, 4, 8, 0, 8, 4, 1, 0));
        asc_sync_intra_arrive(PIPE_MTE3, 0);
      },
      "950", 1, abi::KernelType::Mix1To2));
}

TEST_CASE("the C API pads and trims blocks on their way into L1") {
  checkClean(withSource<int16_t>("910b", [](const GlobalTensor<int16_t> &gm) {
    const auto l1 = local<int16_t>(0, 64, A1);
    asc_set_l13d_padding(int16_t{-1});
    asc_copy_gm2l1_pad3(onChip<void>(0), gm.GetPhyAddr(), 2, 1, 0, 0);
    CHECK(firstOf(l1, 32) == table(32, [](int i) { return i % 16 < 2 ? 1 + i / 16 * 2 + i % 16 : -1; }));
    asc_copy_gm2l1_pad6_sync(onChip<void>(0), gm.GetPhyAddr(), 96);
    CHECK(firstOf(l1, 6) == Numbers{1, 2, 17, 18, 33, 34});
  }));
  checkClean(withSource<int16_t>("950", [](const GlobalTensor<int16_t> &gm) {
    const auto l1 = local<int16_t>(0, 64, A1);
    asc_copy_gm2l1(onChip<void>(0), gm.GetPhyAddr(), 2, 1, 0, 3, 1);
    CHECK(firstOf(l1, 32) == table(32, [](int i) { return 1 + i / 16 * 48 + i % 16; }));
    asc_set_gm2l1_pad(7), asc_copy_gm2l1(onChip<void>(0), gm.GetPhyAddr(), 2, 1, 5, 0, 1);
    CHECK(firstOf(l1, 32) == table(32, [](int i) { return i % 16 < 8 ? 1 + i / 16 * 8 + i % 16 : 7; }));
    asc_copy_gm2l1_align(onChip<int16_t>(0), gm.GetPhyAddr(), 2, 4, 1, 1, false, 0, 20, 32);
    CHECK(firstOf(l1, 4) == Numbers{1, 1, 2, 1});
    CHECK(firstOf(l1[16], 4) == Numbers{11, 11, 12, 11});
  }));
  checkRaises(withSource<int16_t>(
                  "950", [](const auto &gm) { asc_copy_gm2l1(onChip<void>(0), gm.GetPhyAddr(), 1, 2, 1, 0, 0); }),
              Code::ParameterRange, "len_burst");
}

TEST_CASE("a picture is cropped, converted and padded") {
  checkClean(withSource<uint8_t>("910b", [](const GlobalTensor<uint8_t> &gm) {
    AippParams<half> config;
    config.swapParams.isSwapRB = true, config.cPaddingParams = {1, half(9)};
    config.dtcParams.dtcMeanCh0 = 1, config.dtcParams.dtcVarCh0 = half(0.5);
    const auto l1 = local<half>(0, 64, A1);
    // Pixel (x, y) of a picture 4 wide starts with 1 + 12 * y + 3 * x.
    const auto pixel = [](int x, int y, int channel) {
      const double red = 1 + 12 * y + 3 * x;
      return std::array{(red + 2 - 1) / 2, red + 1, red, 9.0}[channel];
    };
    for (const auto &[mode, shown] : {std::pair{1U, std::array{2, 2, 2, 3}}, {2, {2, 3, 2, 3}}, {3, {3, 2, 2, 3}}}) {
      const std::array columns = shown;
      config.paddingParams.paddingMode = mode;
      SetAippFunctions(gm, AippInputFormat::RGB888_U8, config);
      LoadImageToLocal(l1, {2, 2, 2, 1, 4, 0, 0, 2, 0});
      CHECK(firstOf(l1, 32) == table(32, [&](int i) { return pixel(columns[i / 4 % 4], 1 + i / 16, i % 4); }));
    }
    asc_load_image_to_cbuf(onChip<half>(0), 1, 1, 0, 3, 4, 0, 0, 0, 0);
    CHECK(firstOf(l1, 4) == table(4, [&](int i) { return pixel(0, 3, i); }));
    config.paddingParams = {0, half(7), half(7), half(7), half(7)};
    SetAippFunctions(gm, AippInputFormat::RGB888_U8, config);
    asc_load_image_to_cbuf(onChip<half>(0), 1, 1, 1, 3, 4, 1, 0, 0, 0);
    CHECK(firstOf(l1, 8) == table(8, [&](int i) { return i < 4 ? 7 : pixel(1, 3, i - 4); }));
  }));
  const Report unset = onCube([] { asc_load_image_to_cbuf(onChip<half>(0), 1, 1, 0, 0, 1, 0, 0, 0, 0); });
  checkRaises(unset, Code::ParameterRange, "has no picture");
  CHECK(unset.diagnostics[0].severity == Severity::Warning);
  const auto planar = [](const GlobalTensor<uint8_t> &gm) {
    AippParams<uint8_t> config;
    config.cPaddingParams.cPaddingMode = 1, config.paddingParams = {0, 5, 6, 7, 8};
    SetAippFunctions(gm, gm[100], AippInputFormat::YUV420SP_U8, config);
    const auto l1 = local<uint8_t>(0, 32, A1);
    LoadImageToLocal(l1, {2, 2, 0, 0, 2, 0, 0, 0, 1});
    CHECK(firstOf(l1, 16) == Numbers{1, 101, 102, 0, 2, 101, 102, 0, 5, 6, 7, 8, 3, 101, 102, 0});
  };
  checkClean(withSource<uint8_t>("310p", planar));
  checkRaises(withSource<uint8_t>("910b", planar), Code::WrongType, "uint8_t");
}

TEST_CASE("a picture changes its colour space before its type") {
  const auto load = [](const GlobalTensor<uint8_t> &gm, AippInputFormat format, const AippColorSpaceConvParams &csc) {
    AippParams<half> config;
    config.cPaddingParams.cPaddingMode = 1, config.dtcParams.dtcMeanCh0 = 1, config.cscParams = csc;
    SetAippFunctions(gm[98], gm[198], format, config);
    LoadImageToLocal(local<half>(0, 16, A1), {2, 2, 0, 0, 2});
    return firstOf(local<half>(0, 16, A1), 3);
  };
  AippColorSpaceConvParams toRgb{true, 256, 0, 359, 256, -88, -183, 256, 654, 0, 0, 0, 0, 0, 128, 128};
  checkClean(withSource<uint8_t>("310p", [&](const GlobalTensor<uint8_t> &gm) {
    // Y, U and V are 99, 199 and 200, which give 199.97, 23.13 and 280.38.
    CHECK(load(gm, AippInputFormat::YUV420SP_U8, toRgb) == Numbers{199 - 1, 23, 255});
    // R, G and B are 99, 100 and 101, which give 99.81, 0.67 and -0.58 before the bias.
    const AippColorSpaceConvParams toYuv{true, 77, 150, 29, -43, -85, 128, 128, -107, -21, 0, 128, 128};
    CHECK(load(gm, AippInputFormat::RGB888_U8, toYuv) == Numbers{99 - 1, 128, 127});
  }));
  toRgb.cscBiasIn0 = 16;
  checkRaises(withSource<uint8_t>("310p", [&](const auto &gm) { load(gm, AippInputFormat::YUV420SP_U8, toRgb); }),
              Code::ParameterRange, "cscBiasIn");
}

TEST_CASE("the 310P dequantises in every mode on the way to UB") {
  constexpr uint64_t kHalf = std::bit_cast<uint32_t>(0.5F), kSigned = 1ULL << 46;
  constexpr BlockMode kMatrix = BlockMode::BLOCK_MODE_MATRIX;
  checkClean(onCube(
      [&] {
        const auto c = numbered<int32_t>(CO1, 512, [](int i) { return 4 * (i % 50); });
        const auto bytes = local<int8_t>(0, 512, CO2);
        DataCopy(bytes, c, {1, 1, 0, 0}, {kMatrix, false, DeqScale::DEQ8, kHalf | kSigned | 3ULL << 37, 0, 2});
        CHECK(firstOf(bytes, 256) == table(256, [](int i) { return 2 * (i % 50) + 3; }));
        DataCopy(bytes, c, {1, 1, 0, 0}, {kMatrix, false, DeqScale::DEQ8, kHalf | kSigned, 0, 1});
        CHECK(contents(bytes)[32 + 16 + 1] == 2 * 17);

        const auto shorts = local<int16_t>(0, 256, CO2);
        DataCopy(shorts, c, {1, 1, 0, 0}, {kMatrix, false, DeqScale::DEQ16, 1ULL << 32});
        CHECK(numbers(contents(shorts)) == table(256, [](int i) { return i % 50; }));

        const auto halves = local<half>(0, 512, CO2), scales = local<half>(4096, 16);
        std::ranges::copy(sequence<half>(16), contents(scales).begin());
        DataCopy(halves, c, {2, 1, 0, 0}, {kMatrix, false, DeqScale::VDEQ, 0, scales.GetPhyAddr()});
        CHECK(numbers(contents(halves)) ==
              table(512, [](int i) { return double(half(float(4 * (i % 50) * (i % 16)))); }));

        const auto words = local<int32_t>(0, 32, CO2);
        DataCopy(words, c, {1, 2, 0, 0}, {BlockMode::BLOCK_MODE_VECTOR});
        CHECK(numbers(contents(words)) == table(32, [](int i) { return 4 * ((i / 16 * 256 + i % 16) % 50); }));
      },
      "310p"));
  checkRaises(onCube(
                  [] {
                    DataCopy(local<float>(0, 256, CO2), local<float>(0, 256, CO1), {1, 1, 0, 0},
                             DataCopyEnhancedParams{});
                  },
                  "310p"),
              Code::ParameterRange, "blockMode");
}

TEST_CASE("the 310P sums half into half") {
  checkClean(onCube(
      [] {
        const auto c = numbered<half>(CO1, 256, [](int) { return 5; });
        Mmad(c, numbered<half>(A2, 256, [](int) { return 1; }),
             numbered<half>(B2, 256, [](int i) { return i / 16 - 8; }), MmadParams(16, 16, 16, 0, false, false));
        const auto ub = local<half>(0, 256, CO2);
        DataCopy(ub, c, {1, 1, 0, 0}, {BlockMode::BLOCK_MODE_MATRIX, true});
        CHECK(numbers(contents(ub)) == table(256, [](int i) { return std::max(5 + 16 * (i % 16 - 8), 0); }));
      },
      "310p"));
}

TEST_CASE("the 310B clips results, and then subtracts a tensor") {
  withOutput<half>(
      [](const GlobalTensor<half> &out) {
        DataCopyCO12DstParams params(16, 16, 16, 32, F322F16, 1, false, false);
        params.clipReluPre = 1, params.eltWiseOp = 2;
        SetFixPipeClipRelu(bitsOf16(half(300))), SetFixPipeAddr(numbered<half>(A1, 256), 16);
        DataCopy(out, numberedResult<float>(), params);
      },
      [](int i) { return std::clamp(100 * (i / 16) + i % 16 - 500, 0, 300) - i; }, 256, "310b");
  checkRaises(onCube([] { SetFixPipeClipRelu(0x3c00); }), Code::WrongChip, "SetFixPipeClipRelu");
}

TEST_CASE("before the 950, the way to L1 converts and is NZ") {
  checkClean(onCube([] {
    FixpipeParamsV220 params(32, 16, 32, 16, false);
    params.quantPre = F322F16;
    const auto l1 = local<half>(0, 512, A1);
    Fixpipe(l1, numberedResult<float>(), params);
    CHECK(numbers(contents(l1)) == table(512, [](int i) { return i / 16 % 16 * 100 + i / 256 * 16 + i % 16 - 500; }));
  }));
  checkRaises(onCube([] {
                Fixpipe(local<float>(0, 256, A1), numberedResult<float>(), FixpipeParamsV220(16, 16, 32, 32, false));
              }),
              Code::WrongType, "float");
}

TEST_CASE("the 950 ignores the shift in a scale, and a pointer to void has its mode's type") {
  checkClean(onCube(
      [] {
        numberedResult<int32_t>();
        asc_set_l0c_copy_prequant(std::bit_cast<uint32_t>(1.0F) | 1ULL << 36);
        asc_copy_l0c2l1(onChip<void>(0), onChip<int32_t>(0), 16, 1, 16, 32, 0, 0, 0, DEQF16, 0, false, false, NoConv, 0,
                        false, 0, false, false, false, false);
        CHECK(numbers(contents(local<half>(0, 16, A1))) == table(16, [](int i) { return i - 500; }));
      },
      "950"));
}

TEST_CASE("the cube's calls report what their pages forbid") {
  const auto drain = [](const std::function<void(FixpipeParamsV220 &)> &change) {
    return withSource<half>("910b", [&](const GlobalTensor<half> &gm) {
      FixpipeParamsV220 params(16, 16, 32, 16, false);
      params.quantPre = DEQF16, params.deqScalar = std::bit_cast<uint32_t>(1.0F);
      change(params);
      Fixpipe(gm, numberedResult<int32_t>(), params);
    });
  };
  checkRaises(drain([](auto &p) { p.dstStride = 8; }), Code::OperandOverlap, "more than once");
  checkRaises(drain([](auto &p) { p.deqScalar = 0x3c00; }), Code::ParameterRange, "subnormal");
  checkRaises(drain([](auto &p) { p.ndNum = 0; }), Code::ParameterRange, "ndNum");
  checkRaises(
      withSource<half>(
          "950", [](const auto &gm) { DataCopy(local<half>(0, 512, A1), gm, Nd2NzParams(1, 16, 32, 0, 32, 8, 1, 0)); }),
      Code::OperandOverlap, "more than once");
  checkRaises(withSource<int8_t>("310p",
                                 [](const auto &gm) {
                                   DataCopy(local<int8_t>(0, 512, A1), gm, Nd2NzParams(1, 16, 32, 0, 32, 16, 1, 0));
                                 }),
              Code::WrongType, "int8_t");
  checkRaises(onCube([] { asc_set_l0c_copy_params(1, 513, 1); }), Code::ParameterRange, "512");
  checkRaises(onCube([] {
                asc_set_l0c2gm_lrelu_alpha(0.5F);
                asc_copy_l0c2l1(onChip<half>(0), onChip<float>(0), 16, 16, 16, 16, 0, F322F16, 2, false, false);
              }),
              Code::Unsupported, "ReLU");
  checkRaises(onCube([] { asc_set_l0c_copy_params(1, 0, 1); }), Code::ParameterRange, "nothing below 1");
  checkRaises(onCube([] {
                asc_mmad_s4(onChip<int32_t>(0), onChip<int8_t>(0), onChip<int8_t>(0), 16, 64, 16, 0, false, false,
                            true);
              }),
              Code::WrongType, "int8_t");
  checkRaises(onCube([] { asc_set_l13d_size(512); }), Code::ParameterRange, "1024");
  checkRaises(onCube([] { SetFmatrix(0, 4, kNoPadding, FmatrixMode::FMATRIX_LEFT); }), Code::ParameterRange, "l1H");
  checkRaises(onCube([] { SetLoadDataPaddingValue(1.0F); }, "310p"), Code::WrongType, "float");
  checkRaises(onCube(
                  [] {
                    Mmad(local<float>(0, 256, CO1), local<half>(0, 256, A2), local<half>(0, 256, B2),
                         MmadParams(16, 16, 16, 3, false, true));
                  },
                  "310b"),
              Code::ParameterRange, "unitFlag");
}

TEST_CASE("the C API fills with bfloat16, and reaches the second vector core") {
  checkClean(runKernel(
      [] {
        if (ASC_IS_AIV) {
          if (asc_get_sub_block_id() == 0) return;
          asc_sync_intra_wait(PIPE_S, 0);
          CHECK(first(inUb<bfloat16_t>(0), 16) == Numbers(16, 1.5));
          return;
        }
        asc_fill_value_config config;
        config.repeat = config.blk_num = 1;
        asc_fill_l1(onChip<bfloat16_t>(0), bfloat16_t(1.5F), config);
        asc_copy_l12ub(onChip<bfloat16_t>(0), onChip<bfloat16_t>(0), true, 1, 1, 0, 0);
        asc_sync_intra_arrive(PIPE_MTE1, 16);
      },
      "950", 1, abi::KernelType::Mix1To2));
}

TEST_CASE("the checks see which bytes a picture has filled") {
  const auto copyOut = [](int64_t blocks) {
    return runChecked(
        [&] {
          const auto gm = global(sequence<uint8_t>(256)), out = global(std::vector<uint8_t>(128));
          launch([&] {
            const auto ub = local<uint8_t>(0, 128);
            AippParams<uint8_t> config;
            config.cPaddingParams.cPaddingMode = 1;
            SetAippFunctions(gm, gm[128], AippInputFormat::YUV420SP_U8, config);
            LoadImageToLocal(ub, {4, 4, 0, 0, 8});
            PipeBarrier<PIPE_ALL>();
            DataCopy(out, ub, 32 * blocks);
          });
        },
        "950");
  };
  checkClean(copyOut(2));
  CHECK(copyOut(3).diagnostics.size() == 1);
}

TEST_CASE("the 950 moves 4-bit columns as bytes, and the C API its first column of fractals") {
  checkClean(withSource<uint8_t>("950", [](const GlobalTensor<uint8_t> &gm) {
    GlobalTensor<fp4x2_e2m1_t> pairs;
    pairs.SetGlobalBuffer(reinterpret_cast<fp4x2_e2m1_t *>(gm.GetPhyAddr()));
    DataCopy(local<fp4x2_e2m1_t>(0, 128, A1), pairs, Dn2NzParams(1, 2, 3, 0, 4, 2, 1, 0));
    CHECK(firstOf(local<uint8_t>(32, 32, A1), 4) == Numbers{2, 6, 10, 0});
  }));
  checkClean(withSource<int16_t>("950", [](const GlobalTensor<int16_t> &gm) {
    asc_copy_gm2l1(onChip<int16_t>(0), gm.GetPhyAddr(), 1, 0, 1, 1, 1, 0, 0);
    CHECK(numbers(contents(local<int16_t>(0, 256, A1))) == numbers(sequence<int16_t>(256, 257)));
  }));
}

TEST_CASE("the C API finds a bias and scales at other addresses than 0") {
  withOutput<half>(
      [](const GlobalTensor<half> &out) {
        numbered<float>(A1, 16), asc_copy_l12bt(128, onChip<float>(0), 64);
        CHECK(numbers(contents(local<float>(128, 16, C2))) == table(16, kIndex));
        numberedResult<int32_t>();
        std::ranges::fill(contents(local<uint64_t>(256, 16, C2PIPE2GM)), std::bit_cast<uint32_t>(2.0F));
        asc_set_l0c2gm_config(0, 256, false);
        asc_copy_l0c2gm(out.GetPhyAddr(), onChip<int32_t>(0), 16, 1, 16, 32, 0, VDEQF16, 0, false, true);
      },
      [](int i) { return 2 * (i - 500); }, 16);
}

TEST_CASE("a result is rounded to hifloat8_t in the hybrid way, and goes out by columns") {
  checkClean(onCube(
      [] {
        const auto sums = local<float>(0, 256, CO1);
        // From 16 the values are 4 apart. The first has a threshold of 0, and the second the highest.
        std::ranges::fill(contents(sums), 17.0F),
            contents(sums)[1] = std::bit_cast<float>(std::bit_cast<uint32_t>(19.0F) | 0x3fff);
        asc_set_l0c_copy_prequant(std::bit_cast<uint32_t>(1.0F));
        for (const auto &[mode, wanted] :
             {std::pair{QF322HIF8_PRE, Numbers{16, 20}}, {QF322HIF8_PRE_HYBRID, {20, 16}}}) {
          asc_copy_l0c2l1(onChip<hifloat8_t>(0), onChip<float>(0), 32, 1, 32, 1, 0, 0, mode, 0, false, false, NoConv, 0,
                          false, 0, true, false);
          const auto codes = contents(local<uint8_t>(0, 2, A1));
          CHECK(Numbers{readDouble(Type::HiFloat8, codes.data()), readDouble(Type::HiFloat8, &codes[1])} == wanted);
        }
      },
      "950"));
  withOutput<float>(
      [](const auto &out) {
        numberedResult<float>(), asc_set_l0c2gm_channel_para(uint64_t{2} << 48);
        asc_copy_l0c2gm(out.GetPhyAddr(), onChip<float>(0), 2, 3, 3, 32, 0, 0, 0, NoQuant, 0, false, false, NoConv, 0,
                        false, 0, false, false, false, true);
      },
      [](int i) { return 200 * (i % 3) + i / 3 - 500; }, 6, "950");
}

TEST_CASE("the bias table and the fixpipe buffer take only their own types") {
  const auto copy = [](auto zero, Position table, int address) {
    return onCube([&] { DataCopy(local<decltype(zero)>(address, 64, table), local<decltype(zero)>(0, 64, C1), 64); });
  };
  checkRaises(copy(half{}, C2, 0), Code::WrongType, "half");
  checkRaises(copy(float{}, C2PIPE2GM, 0), Code::WrongType, "float");
  checkRaises(copy(uint64_t{}, C2PIPE2GM, 64), Code::Misaligned, "multiple of 128");
  checkClean(copy(uint64_t{}, C2PIPE2GM, 128));
  checkRaises(runKernel([] { DataCopyL1ToUB(local<half>(0, 16), local<half>(0, 16, A1), 16); }, "950", 1,
                        abi::KernelType::Mix1To1),
              Code::ParameterRange, "two vector cores");
}

TEST_CASE("the C API drains sums to L1 as they are, and takes one row in a sparse product") {
  checkClean(onCube([] {
    numbered<int32_t>(CO1, 256);
    asc_copy_l0c2l1(onChip<int32_t>(0), onChip<int32_t>(0), 16, 16, 32, 16, 0, NoQuant, 0, false, false);
    CHECK(numbers(contents(local<int32_t>(0, 256, A1))) == table(256, kIndex));

    // Indices of 0 choose the first two of each four, and the row's second block is in the second fractal.
    numbered<int8_t>(A2, 1024, [](int i) { return i < 32 ? 1 : i >= 512 && i < 544 ? 2 : 0; });
    const auto l1 = numbered<int8_t>(B1, 640, [](int i) { return i < 512 ? 1 : 0; });
    LoadDataWithSparse(local<int8_t>(0, 512, B2), l1, l1[512].ReinterpretCast<uint8_t>(), {0, 1, 0, 0, 0, false, 0});
    asc_mmad_sparse(onChip<int32_t>(0), onChip<int8_t>(0), onChip<int8_t>(0), 1, 64, 16, 0, false, true);
    CHECK(firstOf(local<int32_t>(0, 256, CO1), 16) == Numbers(16, 16 + 2 * 16));
  }));
}
