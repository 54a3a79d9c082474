#include <fstream>

#include <nlohmann/json.hpp>

#include "support/gallery.h"
#include "support/random.h"

using namespace aicore;
using namespace aicore::test;

namespace {

Report runMatmul(const std::map<std::string, int64_t> &numbers, const std::string &type = "float16",
                 const std::string &chip = "") {
  Settings settings{{"data_type", type}};
  for (const auto &[name, value] : numbers) settings.emplace_back(name, std::to_string(value));
  // The gallery's maxima must all fit at once, which leaves too few rows to overflow L0.
  auto manifest = nlohmann::ordered_json::parse(std::ifstream(KERNELS "/matmul_tik/kernel.json"));
  manifest["parameters"]["M"].erase("max");
  Options options{.chip = chip, .settings = settings};
  options.draft = manifest.dump();
  return runModule(MODULES "/matmul_tik.so", KERNELS "/matmul_tik", options);
}

} // namespace

TEST_CASE("matmul_tik matches its reference at its own tiling, with the same bits on every chip") {
  for (const char *type : {"float16", "int8"}) {
    const Report report = runMatmul({}, type);
    for (const Report &each : {report, runMatmul({}, type, "910b"), runMatmul({}, type, "950")}) {
      checkMatches(each);
      CHECK(each.outputs[0].maxError == 0);
      CHECK(each.outputs[0].digest == report.outputs.at(0).digest);
      CHECK(each.launches.at(0).blocks == 2);
    }
  }
}

TEST_CASE("matmul_tik matches for valid tilings, most with tiles shorter than M") {
  Random random(41);
  for (int round = 0; round < 60; ++round) {
    const bool isInt8 = random.chance();
    std::map<std::string, int64_t> numbers;
    for (const auto &[axis, size, unit] : {std::tuple{"m", "M", 16}, {"n", "N", 16}, {"k", "K", isInt8 ? 32 : 16}}) {
      const std::string name = axis;
      const int64_t tile = unit * random.between(1, 5), cycles = random.between(1, 3) * (name == "n" ? 2 : 1);
      numbers.insert({{size, tile * cycles},
                      {name + "_tiling_size", tile},
                      {name + "_cycle_times", cycles},
                      {name + "_thread_num", random.between(1, 2)}});
    }
    INFO("round ", round);
    checkMatches(runMatmul(numbers, isInt8 ? "int8" : "float16", random.oneOf({"310", "910b", "950"})));
  }
}

TEST_CASE("a matmul that does not fit L0 is split along k, by columns and by rows") {
  for (const auto &[m, k, n] : {std::tuple{64, 1024, 32}, {16, 32, 1280}, {1056, 32, 16}}) {
    for (const char *chip : {"310", "910b", "950"}) {
      checkMatches(runMatmul({{"M", m},
                              {"K", k},
                              {"N", 2 * n},
                              {"m_tiling_size", m},
                              {"k_tiling_size", k},
                              {"n_tiling_size", n},
                              {"k_cycle_times", 1},
                              {"n_cycle_times", 2}},
                             "float16", chip));
    }
  }
}

TEST_CASE("matmul_tik takes rows of B one at a time where their stride would overflow") {
  checkMatches(
      runMatmul({{"K", 32}, {"k_cycle_times", 1}, {"N", 67584}, {"n_tiling_size", 1024}, {"n_cycle_times", 66}}));
}

TEST_CASE("an odd n_cycle_times leaves the last tile of columns unwritten") {
  const Report report = runMatmul({{"N", 960}, {"n_cycle_times", 15}});
  CHECK(report.diagnostics.at(0).code == Code::UnwrittenOutput);
  CHECK(report.diagnostics.at(0).message.english().ends_with("columns 896..959"));
  CHECK(report.outputs.at(0).mismatches == 16 * 64);
}

TEST_CASE("faulty tilings of matmul_tik are named") {
  checkRaises(runMatmul({{"M", 512}, {"m_tiling_size", 512}, {"n_tiling_size", 512}, {"n_cycle_times", 2}}),
              Code::BufferCapacity, "'dst_l0c' needs 1048576 bytes of L0C, but the 310 has 262144");
  checkRaises(
      runMatmul(
          {{"M", 128}, {"m_tiling_size", 128}, {"n_tiling_size", 512}, {"n_cycle_times", 2}, {"m_thread_num", 2}}),
      Code::BufferCapacity, "2 x 262144 bytes");
  checkRaises(runMatmul({{"k_cycle_times", 3}}), Code::OutOfBounds, "axis 0 of 'A_gm' at 4");
  checkRaises(runMatmul({{"k_tiling_size", 16}}, "int8"), Code::ParameterRange, "entry 0 of the shape of Tensor is 0");
}

TEST_CASE("conv_tik matches its reference for any window") {
  Random random(42);
  checkMatches(runGallery("conv_tik", "conv_tik"));
  for (int round = 0; round < 15; ++round) {
    const auto pick = [&](int64_t lowest, int64_t highest, int64_t unit = 1) {
      return std::to_string(unit * random.between(lowest, highest));
    };
    const Settings settings{{"H", pick(4, 12)},       {"W", pick(4, 12)},     {"Cin", pick(1, 3, 16)},
                            {"Cout", pick(1, 2, 32)}, {"filter", pick(1, 4)}, {"stride", pick(1, 3)},
                            {"pad", pick(0, 2)}};
    checkMatches(runGallery("conv_tik", "conv_tik", settings, random.oneOf({"310", "910b", "950"})));
  }
}
