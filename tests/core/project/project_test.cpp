#include "frontend/project/plan.h"
#include "support/device.h"

using namespace aicore;
using namespace aicore::test;

namespace {

const std::string kManifest = R"({
  "version": 1,
  "sources": ["k.asc"],
  "kernel": "k",
  "parameters": {"n": {"default": 8, "min": 1}, "depth": {"default": 1, "choices": [1, 2], "define": "DEPTH"}},
  "arguments": [
    {"name": "x", "role": "input", "type": "half",
     "shape": ["n"], "fill": 1}
  ]
})";

std::string edited(std::string_view from, std::string_view to) {
  std::string text = kManifest;
  return text.replace(text.find(from), from.size(), to);
}

Plan planFiles(std::map<std::string, std::string> contents, Options options = {}) {
  MemoryFiles files(std::move(contents));
  Manifest manifest = loadManifest(files, options);
  const Project project(files, std::move(manifest), std::move(options));
  const Harness validated(project);
  return planBuild(project);
}

Plan plan(const std::string &manifest, Options options = {}) {
  return planFiles({{"kernel.json", manifest}, {"k.asc", ""}}, std::move(options));
}

/// "line: message", or empty.
std::string complaint(const std::string &manifest, Options options = {}) {
  try {
    plan(manifest, std::move(options));
    return "";
  } catch (const Fatal &fatal) {
    const auto &locations = fatal.diagnostic.locations;
    return (locations.empty() ? "" : std::to_string(locations[0].line) + ": ") + fatal.diagnostic.message.english();
  }
}

template <typename T> std::vector<double> filled(Type type, const Fill &fill, size_t count) {
  MemoryFiles files;
  std::vector<T> values(count);
  fillTensor(Project(files, {}, {}), fill, type, {reinterpret_cast<uint8_t *>(values.data()), count * sizeof(T)});
  return numbers(values);
}

} // namespace

TEST_CASE("a fault in the manifest is named with its path and line") {
  CHECK(complaint(kManifest) == "");
  CHECK(complaint(edited("\"version\": 1", "\"version\": 2")) ==
        "2: version in kernel.json is 2, but this release reads version 1");
  CHECK(complaint(edited("\"shape\"", "\"shap\"")) == "8: arguments[0].shap in kernel.json is not a known field");
  CHECK(complaint(edited("[\"n\"]", "[\"m\"]")) ==
        "8: arguments[0].shape[0] in kernel.json cannot be evaluated: 'm' is not a parameter");
  CHECK(complaint(edited("[\"n\"]", "[\"n - 9\"]")) ==
        "8: arguments[0].shape[0] in kernel.json is -1, but must not be negative");
  CHECK(complaint(edited("[\"n\"]", "[1e9, 1e9]")) == "8: 'x' is larger than the model's 1280 MiB of GM");
  CHECK(complaint(edited("half", "fp17")) ==
        "7: arguments[0].type in kernel.json is 'fp17', which is not an element type");
  CHECK(complaint(edited(", \"fill\": 1", "")) == R"(7: arguments[0] in kernel.json needs "fill" or "file")");
  CHECK(complaint(edited("k.asc", "../k.asc")) == "3: sources[0] in kernel.json must be a path inside the project");
  CHECK(complaint(edited("k.asc", "j.asc")) == "3: sources[0] in kernel.json names j.asc, which is not in the project");
  CHECK(complaint(edited("\"kernel\"", "\"sources\"")) == "4: sources in kernel.json is given twice");
  CHECK(complaint(edited("\"k\",", "\"k\"")).starts_with("5: kernel.json is not valid JSON"));
  CHECK(complaint(std::string(100000, '[')) == "1: kernel.json is nested more than 32 deep");
}

TEST_CASE("a manifest may be saved with a byte-order mark, or with comments and trailing commas") {
  const std::string key = plan(kManifest).key();
  CHECK(plan("\xef\xbb\xbf" + kManifest).key() == key);
  CHECK(plan(edited("1}\n", "1,}, // the last\n")).key() == key);
}

TEST_CASE("settings are checked against their parameters") {
  CHECK(complaint(kManifest, {.settings = {{"n", "0"}}}) == "5: the parameter n is 0, but must be at least 1");
  CHECK(complaint(kManifest, {.settings = {{"n", "1.5"}}}) ==
        "the parameter n is set to '1.5', which is not a whole number");
  CHECK(complaint(kManifest, {.settings = {{"depth", "3"}}}) == "5: the parameter depth is 3, but must be one of 1, 2");
  CHECK(complaint(kManifest, {.settings = {{"q", "3"}}}) == "the project has no parameter 'q'");
  CHECK(complaint(kManifest, {.chip = "911"}) == "'911' is not a modelled chip");
}

TEST_CASE("only what reaches the compiler changes a plan's key") {
  const std::string key = plan(kManifest).key();
  CHECK(plan(kManifest, {.chip = "950", .settings = {{"n", "64"}}}).key() == key);
  CHECK(plan(kManifest, {.settings = {{"depth", "2"}}}).key() != key);
  CHECK(plan(kManifest, {.defines = {"A"}}).key() != key);
}

TEST_CASE("a program's key covers the files and the macros that it was built from, and those that it looked for") {
  const auto keyOf = [](std::map<std::string, std::string> contents, const std::string &chip) {
    contents["kernel.json"] = kManifest;
    MemoryFiles files(contents);
    const Plan made = planFiles(contents, {.chip = chip});
    return std::pair(made.programKey(files, {"file:k.asc", "file:k.h"}), made.programKey(files, {"name:__NPU_ARCH__"}));
  };
  const auto [ofFiles, ofChip] = keyOf({{"k.asc", "a"}}, "910b");
  CHECK(keyOf({{"k.asc", "a"}, {"data.bin", "b"}}, "950").first == ofFiles);
  CHECK(keyOf({{"k.asc", "b"}}, "910b").first != ofFiles);
  CHECK(keyOf({{"k.asc", "a"}, {"k.h", ""}}, "910b").first != ofFiles);
  CHECK(keyOf({{"k.asc", "a"}}, "950").second != ofChip);
}

TEST_CASE("fills give the documented values") {
  CHECK(filled<float>(Type::Float, {Fill::Kind::Sequence, {"1", ""}, {"0.5", ""}}, 3) ==
        std::vector<double>{1, 1.5, 2});
  // The first output of SplitMix64 from state 0 is 0xe220a8397b1dcdaf.
  CHECK(filled<uint8_t>(Type::UInt8, {Fill::Kind::Uniform, {"0", ""}, {"255", ""}, {"0", ""}, {"0", ""}}, 1) ==
        std::vector<double>{0xe2});
  const auto dice = filled<int8_t>(Type::Int8, {Fill::Kind::Uniform, {"-2", ""}, {"3", ""}, {"1", ""}, {"0", ""}}, 200);
  CHECK(std::ranges::min(dice) == -2);
  CHECK(std::ranges::max(dice) == 3);
  CHECK(filled<int8_t>(Type::Int8, {Fill::Kind::Uniform, {"-2", ""}, {"3", ""}, {"1", ""}, {"2", ""}}, 4) ==
        std::vector<double>{-2, 0, 2, -2});
  CHECK_THROWS_AS(filled<int8_t>(Type::Int8, {Fill::Kind::Sequence, {"0", ""}, {"1", ""}}, 129), Fatal);
}

TEST_CASE("a comparison allows the tolerance, and no NaN or infinity in a number's place") {
  const std::array<float, 6> actual{1.05F, 1.2F, NAN, NAN, INFINITY, 1}, expected{1, 1, 1, NAN, INFINITY, INFINITY};
  const Comparison result = compareTensors({Type::Float, {6}, 6}, reinterpret_cast<const uint8_t *>(actual.data()),
                                           reinterpret_cast<const uint8_t *>(expected.data()), {{0.05, 0.05}});
  CHECK(result.wrong == std::vector<uint8_t>{0, 1, 1, 0, 0, 1});
  CHECK(result.maxError == doctest::Approx(0.2));
}

TEST_CASE("a share of outliers is allowed, each only within its own bound") {
  const auto compare = [](const std::vector<int8_t> &actual) {
    const std::vector<int8_t> zeros(100);
    return compareTensors({Type::Int8, {100}, 100}, reinterpret_cast<const uint8_t *>(actual.data()),
                          reinterpret_cast<const uint8_t *>(zeros.data()), {{}, 0.07, {1}});
  };
  std::vector<int8_t> actual(100);
  std::fill_n(actual.begin(), 7, -1);
  CHECK(compare(actual).mismatches == 0);
  CHECK(compare(actual).outliers == 7);
  CHECK(std::ranges::count(compare(actual).wrong, 0) == 100);
  actual[50] = 2;
  CHECK(compare(actual).mismatches == 1);
  actual[50] = 1;
  CHECK(compare(actual).mismatches == 8);
  CHECK(std::ranges::count(compare(actual).wrong, 1) == 8);
}
