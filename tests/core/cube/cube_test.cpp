#include "cube/fractals.h"
#include "support/gallery.h"
#include "support/random.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;

namespace {

using enum Position;

template <typename T, typename Sum> void checkProducts(const std::string &chip, Random &random) {
  const int64_t m = random.between(2, 50), k = random.between(1, 90), n = random.between(1, 50),
                start = random.between(0, chip == "310" ? 1 : 2);
  INFO(chip, " ", m, " x ", k, " x ", n, " from ", start);
  checkClean(onCube(
      [&] {
        const auto a = local<T>(0, 8192, A2), b = local<T>(0, 8192, B2);
        const auto c = local<Sum>(0, 4096, CO1), bias = local<Sum>(0, 64, C2);
        const auto value = [&] {
          return std::is_integral_v<T> ? static_cast<float>(random.between(-128, 127))
                                       : static_cast<float>(random.between(-4000, 4000)) / 1001;
        };
        for (const auto &operand : {a, b})
          std::ranges::generate(contents(operand), [&] { return static_cast<T>(value()); });
        for (const auto &sums : {c, bias})
          std::ranges::generate(contents(sums), [&] { return static_cast<Sum>(value()); });
        const std::span<T> left = contents(a), right = contents(b);
        std::vector<Sum> expected;
        for (int64_t i = 0; i < m * n; ++i) {
          const int64_t row = i / n, column = i % n;
          Sum sum = start == 0 ? 0 : start == 1 ? contents(c)[inL0C(row, column, m)] : contents(bias)[column];
          for (int64_t p = 0; p < k; ++p)
            sum += static_cast<Sum>(left[chip == "950" ? nz<T>(row, p, m) : zz<T>(row, p, k)]) *
                   static_cast<Sum>(right[nz<T>(column, p, n)]);
          expected.push_back(sum);
        }
        if (start == 2) Mmad(c, a, b, bias, MmadParams(m, n, k, 0, false, false));
        else Mmad(c, a, b, MmadParams(m, n, k, 0, false, start == 0));
        std::vector<Sum> actual(m * n);
        for (int64_t i = 0; i < m * n; ++i) actual[i] = contents(c)[inL0C(i / n, i % n, m)];
        CHECK(actual == expected);
      },
      chip));
}

} // namespace

TEST_CASE("Mmad equals the plain sum in order of k, for any shape, from zero, from C and from a bias") {
  Random random(31);
  for (int round = 0; round < 12; ++round) {
    for (const std::string chip : {"310", "910b", "950"}) {
      checkProducts<half, float>(chip, random);
      checkProducts<int8_t, int32_t>(chip, random);
      if (chip == "310") continue;
      checkProducts<bfloat16_t, float>(chip, random);
      checkProducts<float, float>(chip, random);
    }
  }
}

TEST_CASE("with an m of 1, A is a plain vector, and on the 310 it may be unsigned") {
  checkClean(onCube(
      [] {
        const auto a = local<uint8_t>(0, 64, A2);
        const auto b = local<int8_t>(0, 1024, B2);
        const auto c = local<int32_t>(0, 256, CO1);
        std::iota(contents(a).begin(), contents(a).end(), 150);
        std::ranges::fill(contents(b), -2);
        Mmad(c, a, b, MmadParams(1, 16, 64, 0, false, true));
        CHECK(contents(c)[5] == -2 * (150 + 213) * 32);
      },
      "310"));
}

TEST_CASE("ND2NZ lays rows out as fractals and completes the last block with zeros") {
  checkClean(runHost([] {
    const auto source = global(sequence<int16_t>(20 * 50));
    launch(
        [&] {
          const auto l1 = local<int16_t>(0, 32 * 48, A1);
          DataCopy(l1, source, Nd2NzParams(1, 20, 40, 0, 50, 32, 1, 0));
          for (int i = 0; i < 20 * 48; ++i)
            REQUIRE(contents(l1)[nz<int16_t>(i / 48, i % 48, 32)] == (i % 48 < 40 ? i / 48 * 50 + i % 48 : 0));
        },
        1, abi::KernelType::Cube);
  }));
}

TEST_CASE("NZ2ND undoes ND2NZ") {
  checkClean(runHost([] {
    const auto source = global(sequence<half>(32 * 48)), result = global(std::vector<half>(32 * 48));
    launch([&] {
      const auto ub = local<half>(0, 32 * 48);
      DataCopy(ub, source, Nd2NzParams(1, 32, 48, 0, 48, 32, 1, 0));
      DataCopy(result, ub, Nz2NdParamsFull(1, 32, 48, 1, 32, 48, 1));
    });
    CHECK(numbers(std::span(result.GetPhyAddr(), 32 * 48)) == numbers(sequence<half>(32 * 48)));
  }));
}

TEST_CASE_TEMPLATE("a transposing load turns a square of fractals over", T, int8_t, half, float) {
  constexpr int kSide = sizeof(T) == 1 ? 32 : 16;
  for (const std::string chip : {"910b", "950"}) {
    checkClean(onCube(
        [&] {
          const auto l1 = local<T>(0, kSide * kSide, B1), l0 = local<T>(0, kSide * kSide, B2);
          for (int i = 0; i < kSide * kSide; ++i)
            contents(l1)[nz<T>(i / kSide, i % kSide, kSide)] = static_cast<T>(i % 113);
          if (chip == "950")
            LoadData(l0, l1, LoadData2DParamsV2(0, 0, kSide / 16, kSide / kC0<T>, kSide / 16, kSide / 16, true, 0));
          else LoadDataWithTranspose(l0, l1, LoadData2dTransposeParams(0, 1, 1, 1, 0));
          for (int i = 0; i < kSide * kSide; ++i)
            REQUIRE(static_cast<float>(contents(l0)[nz<T>(i % kSide, i / kSide, kSide)]) == i % 113);
        },
        chip));
  }
}

TEST_CASE("LoadData's 3D forms unfold the windows of a padded image") {
  // A 4 x 4 image of 16 channels, a 3 x 3 filter and a padding of 1 give 16 rows of 144.
  for (const std::string chip : {"310", "910b", "950"}) {
    checkClean(onCube(
        [&] {
          const auto image = local<half>(0, 256, A1), rows = local<half>(0, 16 * 144, A2);
          std::ranges::copy(sequence<half>(256), contents(image).begin());
          const uint8_t pads[] = {1, 1, 1, 1};
          if (chip == "950") SetLoadDataRepeat({0, 1, 0, 1});
          if (chip == "310")
            LoadData(rows, image, {pads, 4, 4, 0, 0, 0, -1, -1, 1, 1, 3, 3, 1, 1, 1, 0, 9, 0, half(-1)});
          else
            LoadData(rows, image,
                     LoadData3DParamsV2<half>(pads, 4, 4, 16, 144, 16, 0, 0, 1, 1, 3, 3, 1, 1, false, false, -1));
          for (int i = 0; i < 16 * 144; ++i) {
            const int window = i / 144, tap = i % 144 / 16, y = window / 4 + tap / 3 - 1, x = window % 4 + tap % 3 - 1;
            REQUIRE(static_cast<float>(contents(rows)[zz<half>(window, i % 144, 144)]) ==
                    (y < 0 || y > 3 || x < 0 || x > 3 ? -1 : (y * 4 + x) * 16 + i % 16));
          }
        },
        chip));
  }
}

TEST_CASE("Fill writes blocks with gaps between them") {
  checkClean(onCube([] {
    const auto l1 = local<int16_t>(0, 96, A1);
    AscendC::Fill(l1, InitConstValueParams<int16_t>(2, 2, 1, 7));
    for (int i = 0; i < 96; ++i) REQUIRE(contents(l1)[i] == (i % 48 < 32 ? 7 : -1));
  }));
}

TEST_CASE("Fixpipe writes rows, fractals or columns") {
  const auto at = [](int row, int column) { return 100.0 * row + column - 500; };
  withOutput<float>(
      [](const auto &out) { Fixpipe(out, numberedResult<float>(), FixpipeParamsV220(20, 30, 32, 25, false)); },
      [&](int i) { return i % 25 < 20 ? at(i / 25, i % 25) : 0; }, 30 * 25);
  withOutput<float>(
      [](const auto &out) {
        Fixpipe<float, float, CFG_NZ>(out, numberedResult<float>(), FixpipeParamsV220(32, 10, 32, 20, false));
      },
      [&](int i) { return at(i / 16 % 10, i / 160 * 16 + i % 16); }, 320);
  withOutput<float>(
      [](const auto &out) {
        FixpipeParamsArch3510<CO2Layout::COLUMN_MAJOR> params(32, 10, 32, 10);
        params.params.srcNzC0Stride = 1;
        Fixpipe<float, float, CFG_COLUMN_MAJOR>(out, numberedResult<float>(), params);
      },
      [&](int i) { return at(i % 10, i / 10); }, 320, "950");
}

TEST_CASE("the first form of FixpipeParams counts columns of fractals, in blocks") {
  const auto at = [](int row, int column) { return 100.0 * row + column - 500; };
  withOutput<float>([](const auto &out) { Fixpipe(out, numberedResult<float>(), FixpipeParams<float>(2, 64, 0, 0)); },
                    [&](int i) { return at(i / 16 % 32, i / 512 * 16 + i % 16); }, 1024);
  // 20 rows take two fractals in L0C.
  withOutput<float>([](const auto &out) { Fixpipe(out, numberedResult<float>(), FixpipeParams<float>(2, 40, 0, 0)); },
                    [&](int i) { return at(i / 16 % 20, i / 320 * 16 + i % 16); }, 640);
  withOutput<float>(
      [](const auto &out) {
        FixpipeParams<float> params(2, 64, 0, 32);
        params.nz2ndParams.nz2ndEn = true;
        params.nz2ndParams.originalNSize = 32;
        Fixpipe(out, numberedResult<float>(), params);
      },
      [&](int i) { return at(i / 32, i % 32); }, 1024);
}

TEST_CASE("a write past a buffer of the cube core is an error only if another buffer lies there") {
  for (const int buffers : {1, 2}) {
    const Report report = onCube([&] {
      TPipe pipe;
      TQue<CO1, 1> sums;
      pipe.InitBuffer(sums, buffers, 64);
      Mmad(sums.AllocTensor<float>(), local<half>(0, 256, A2), local<half>(0, 256, B2), {16, 16, 16, 0, false, true});
    });
    checkRaises(report, Code::OutOfBounds, "Mmad writes");
    CHECK(report.status() == (buffers == 1 ? Status::Ok : Status::Fault));
  }
}

TEST_CASE("Fixpipe casts, rectifies and quantises") {
  const auto at = [](int i) { return 100 * (i / 32) + i % 32 - 500; };
  FixpipeParamsV220 params(32, 16, 32, 32, true);
  params.quantPre = F322F16;
  withOutput<half>([&](const auto &out) { Fixpipe(out, numberedResult<float>(), params); },
                   [&](int i) { return std::max(at(i), 0); }, 512);
  params.reluEn = 0;
  params.quantPre = DEQF16;
  params.deqScalar = std::bit_cast<uint32_t>(0.25F);
  withOutput<half>([&](const auto &out) { Fixpipe(out, numberedResult<int32_t>(), params); },
                   [&](int i) { return at(i) * 0.25; }, 512);
  // An offset of 3 in bits 37 to 45, and bit 46 for a signed result.
  params.quantPre = REQ8;
  params.deqScalar |= uint64_t{3} << 37 | uint64_t{1} << 46;
  withOutput<int8_t>([&](const auto &out) { Fixpipe(out, numberedResult<int32_t>(), params); },
                     [&](int i) { return std::clamp(std::nearbyint(at(i) * 0.25) + 3, -128.0, 127.0); }, 512);
}

TEST_CASE("Fixpipe obeys atomic mode") {
  withOutput<float>(
      [](const auto &out) {
        SetAtomicAdd<float>();
        for (const bool rectifies : {false, true})
          Fixpipe(out, numberedResult<float>(), FixpipeParamsV220(16, 16, 32, 16, rectifies));
      },
      [](int i) {
        const int value = 100 * (i / 16) + i % 16 - 500;
        return value + std::max(value, 0);
      },
      256);
}

TEST_CASE("faults in cube calls are named") {
  const auto a = [] { return local<half>(0, 256, A2); };
  const auto b = [] { return local<half>(0, 256, B2); };
  const auto c = [] { return local<float>(0, 256, CO1); };
  checkRaises(onCube([&] { Mmad(c(), a(), b(), MmadParams(4096, 16, 16, 0, false, true)); }), Code::ParameterRange,
              "m of Mmad is 4096");
  checkRaises(onCube([&] { Mmad(c(), b(), b(), MmadParams(16, 16, 16, 0, false, true)); }), Code::WrongPosition,
              "must be in L0A");
  checkRaises(onCube([&] { Mmad(c(), a(), b(), MmadParams(256, 256, 16, 0, false, true)); }), Code::OutOfBounds,
              "of L0C");
  checkRaises(onCube([&] { Mmad(local<int32_t>(0, 256, CO1), a(), b(), MmadParams(16, 16, 16, 0, false, true)); }),
              Code::WrongType, "the result float");
  checkRaises(runKernel([&] { Mmad(c(), a(), b(), MmadParams(16, 16, 16, 0, false, true)); }), Code::WrongContext,
              "needs a cube core");
  checkRaises(onCube([&] { LoadData(a(), local<half>(0, 256, A1), LoadData2DParamsV2(0, 0, 1, 1, 1, 1, false, 0)); }),
              Code::WrongChip, "LoadData2DParamsV2");
  checkRaises(onCube([&] { Fixpipe(local<half>(0, 256, A1), c(), FixpipeParamsV220(16, 16, 16, 16, false)); }),
              Code::WrongType, "not deduced");
}

TEST_CASE("matmul matches its reference for any shape and tiling") {
  Random random(32);
  checkMatches(runGallery("matmul", "matmul"));
  for (int round = 0; round < 12; ++round) {
    Settings settings;
    for (const char *size : {"M", "K", "N"})
      settings.emplace_back(size, std::to_string(random.oneOf<int64_t>({1, 17, random.between(2, 150)})));
    for (const char *tile : {"tileM", "tileK", "tileN"})
      settings.emplace_back(tile, std::to_string(32 * random.between(1, 3)));
    settings.emplace_back("bufferNum", random.chance() ? "1" : "2");
    checkMatches(runGallery("matmul", "matmul", settings));
  }
}
