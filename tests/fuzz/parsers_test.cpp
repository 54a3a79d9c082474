// Damaged files. Each must be read, or refused with a diagnostic that a report can carry.
#include "frontend/dialect/columns.h"
#include "frontend/operator/generate.h"
#include "frontend/project/plan.h"
#include "frontend/project/tensor_data.h"
#include "mutate.h"
#include "support/rewriting.h"

using namespace aicore;
using namespace aicore::test;

namespace {

using Contents = std::map<std::string, std::string>;

/// Counts both endings, since a fuzzer that sees only one is not getting anywhere.
class Tally {
public:
  /// Returns whether the input was read.
  template <typename Read> bool attempt(Read read) {
    try {
      read();
      ++read_;
      return true;
    } catch (const Fatal &fatal) {
      const Report report = failedReport({fatal.diagnostic});
      CHECK(report.status() != Status::Ok);
      CHECK(report.toJson().find(nameOf(fatal.diagnostic.code)) != std::string::npos);
      ++refused_;
      return false;
    }
  }

  void checkBothWereSeen() const {
    CHECK(read_ * 50 > refused_);
    CHECK(refused_ * 50 > read_);
  }

private:
  int64_t read_ = 0, refused_ = 0;
};

/// The gallery's files with one of the endings, by their paths.
void collect(Files &files, const std::string &folder, Spellings endings, Contents &found) {
  for (const std::string &name : files.list(folder)) {
    if (name.ends_with('/')) collect(files, folder + name, endings, found);
    else if (std::ranges::any_of(endings, [&](std::string_view ending) { return name.ends_with(ending); }))
      found[folder + name] = *files.read(folder + name);
  }
}

Contents inGallery(const std::string &kernel, Spellings endings) {
  FolderFiles files(KERNELS "/" + kernel);
  Contents found;
  collect(files, "", endings, found);
  return found;
}

template <typename Range> auto &anyOf(Random &random, Range &contents) {
  return *std::next(contents.begin(), random.between(0, static_cast<int64_t>(contents.size()) - 1));
}

/// As far as a run gets without a compiler: the plan, and the tensors if they are small.
void open(Contents contents, bool plans) {
  MemoryFiles files(std::move(contents));
  const Project project(files, loadManifest(files, {.survey = op::Survey().encode()}), {});
  Session session(project, {}, {});
  if (plans) planBuild(project);
  const auto isSmall = [](const HarnessTensor &tensor) { return tensor.layout.storedElements() <= 4096; };
  if (!std::ranges::all_of(session.harness.tensors(), isSmall)) return;
  session.harness.begin(session.machine);
  session.harness.end(session.machine);
}

const Words kJsonWords{"null",   "true", "[]",  "{}",    "\"\"",    "[[]]",  "[0]",
                       "0",      "-1",   "0.5", "1e308", "-1e308",  "1e999", "18446744073709551615",
                       "\"",     ",",    "/*",  "//",    "\\u0000", "\\\"",  "\xff",
                       "\u4e2d", "inf",  "nan"};

Words jsonWordsAnd(Words more) {
  more.insert(more.end(), kJsonWords.begin(), kJsonWords.end());
  return more;
}

const std::string kManifest =
    R"json({"version": 1, "sources": ["k.asc"], "kernel": "k", "chip": "950", "includes": ["."],
"parameters": {"n": {"default": 8, "min": 0, "max": 1e30}, "t": {"default": "half", "choices": ["half", "int8"]},
"d": {"default": 1.5, "define": "D"}, "s": "2x3"}, "blocks": "ceilDiv(n, 3)",
"arguments": [
{"name": "a", "role": "input", "type": "t", "shape": [2, "n", 3], "format": "NZ", "fill": {"min": -1, "max": 1, "seed": 4}},
{"name": "b", "role": "inout", "type": "int64", "shape": [0, 3, 5], "format": "K1NK0", "c0": 4, "fill": {"start": 1, "step": 2}},
{"name": "c", "role": "inout", "type": "uint8", "shape": "s", "file": "x.csv", "expected": "x.csv", "tolerance": {"absolute": 1}},
{"name": "e", "role": "output", "type": "float", "shape": [4, 16], "format": "N1MN0", "originShape": [64]},
{"name": "f", "role": "workspace", "type": "bool", "shape": [3], "fill": 1},
{"name": "g", "value": "n * d"},
{"name": "h", "struct": "T", "fields": {"m[0]": "n > 4 ? 1 : 2"}}],
"reference": {"function": "r", "arguments": ["a", "n + 1", "h"]}})json";

const std::string kOperator = R"([{"op": "ConvTwo", "language": "cpp",
"input_desc": [{"name": "x", "param_type": "required", "format": ["NCHW", "ND"], "type": ["fp16", "int8"]},
{"name": "w", "param_type": "optional", "format": "ND", "type": "float, int32"}],
"output_desc": [{"name": "y", "format": ["FRACTAL_NZ"], "type": ["float", "int32"]}],
"attr": [{"name": "strides", "param_type": "required", "type": "list_int"},
{"name": "alpha", "param_type": "optional", "type": "float", "default_value": 0.25},
{"name": "mode", "param_type": "optional", "type": "string", "default_value": "same"},
{"name": "pads", "param_type": "optional", "type": "list_list_int", "default_value": [[1, 2], [3]]}]}])";

const Words kCppWords{"(",
                      ")",
                      "{",
                      "}",
                      "[",
                      "]",
                      "<",
                      ">",
                      "<<<",
                      ">>>",
                      ";",
                      ",",
                      "=",
                      "::",
                      "##",
                      "#",
                      "\\\n",
                      "\r",
                      "\"",
                      "'",
                      "R\"(",
                      "/*",
                      "//",
                      "\n#define M ",
                      "\n#define M(x) ",
                      "\n#if 0\n",
                      "\n#else\n",
                      "\n#endif\n",
                      "\n#include ",
                      "if",
                      "else",
                      "for",
                      "while",
                      "do",
                      "switch",
                      "case",
                      "return",
                      "class",
                      "struct",
                      "namespace",
                      "template",
                      "operator",
                      "extern",
                      "sizeof",
                      "size_t",
                      "long",
                      "[aicore]",
                      "__global__",
                      "__aicore__",
                      "__ubuf__",
                      "__gm__",
                      "__simt_vf__",
                      "__simd_vf__",
                      "__launch_bounds__(",
                      "__mix__(",
                      "threadIdx",
                      "asc_ballot(",
                      "expf(",
                      "OpDef",
                      "REG_OP(",
                      "BEGIN_TILING_DATA_DEF(",
                      "REGISTER_TILING_DEFAULT(",
                      "KERNEL_TASK_TYPE_DEFAULT("};

std::string npy(const std::string &descr, const std::string &order, size_t bytes) {
  const std::string header = "{'descr': '" + descr + "', 'fortran_order': " + order + ", 'shape': (2, 3), }\n";
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header + std::string(bytes, '\0');
}

void fuzzTensorFile(const std::string &name, const Words &samples, const Words &words, bool hasHeader) {
  Tally tally;
  forEachRound(400, [&](Random &random) {
    const std::string &sample = pick(random, samples);
    std::string bytes = mutated(random, sample, words);
    // A header whose length is right gets further.
    if (const size_t end = bytes.find("}\n"); hasHeader && random.chance() && end > 8 && end < 200)
      bytes[8] = static_cast<char>(end - 8);
    INFO(bytes);
    TensorInfo info{static_cast<Type>(random.between(0, static_cast<int64_t>(Type::Bool))), {2, 3}, 6};
    if (random.bits() % 8 == 0) info = {info.type, {0, 3}, 0};
    std::vector<uint8_t> data(info.bytes());
    MemoryFiles files(Contents{{name, bytes}});
    tally.attempt([&] { readTensor(Project(files, {}, {}), {name, "file"}, info, data); });
  });
  tally.checkBothWereSeen();
}

} // namespace

TEST_CASE("fuzz: expressions") {
  const Words samples{"ceilDiv(n * 4, 3) + alignUp(n, 16) % 7", "t == 'int8' ? -n / 2 : max(1.5e3, 0x10)",
                      "!(n >= 10 && n != 3) || min(n - 1, 2) < 5"};
  const Words words{"(", ")", "-",  "!",  "?", ":",     "'", "/",        "%",
                    "*", "0", "-1", "0x", ".", "1e308", "t", "ceilDiv(", ","};
  const Variables variables{{"n", int64_t{10}}, {"t", "int8"}};
  int64_t values = 0, refusals = 0;
  forEachRound(2000, [&](Random &random) {
    const std::string text = mutated(random, pick(random, samples), words);
    INFO(text);
    Value value;
    try {
      value = evaluate(text, variables);
    } catch (const ExpressionError &) {
      ++refusals;
      return;
    }
    ++values;
    CHECK(toString(evaluate("0 ? 1 / 0 : (" + text + ")", variables)) == toString(value));
  });
  CHECK(values * 50 > refusals);
}

TEST_CASE("fuzz: manifests") {
  const Words words =
      jsonWordsAnd({"operator", "tik", "scalars", "output", "input", "ND", "K1MK0", "uint64", "double", "none", "k.py",
                    "..", "'2,0,3'", "1e308 * 10", "1e308 * 10 - 1e308 * 10", "tiling.n"});
  const Contents gallery = inGallery("", {kManifestFile});
  Tally tally;
  forEachRound(300, [&](Random &random) {
    const bool isOwn = random.bits() % 4 != 0;
    const std::string text = mutated(random, isOwn ? kManifest : anyOf(random, gallery).second, words);
    INFO(text);
    tally.attempt([&] { open({{kManifestFile, text}, {"k.asc", ""}, {"x.csv", "1,2,3\n4,5,6"}}, isOwn); });
  });
  tally.checkBothWereSeen();
}

TEST_CASE("fuzz: .npy files") {
  fuzzTensorFile("x.npy",
                 {npy("<f4", "True", 24), npy(">i8", "False", 48), npy("|b1", "False", 6), npy("|V2", "True", 12)},
                 {"(", ")", "()", ",", ":", "'", "[", "0", "L", "<f2", ">u2", "<f8", "\xff\xff\xff\x7f", "True"}, true);
}

TEST_CASE("fuzz: tables of text") {
  fuzzTensorFile(
      "x.csv",
      {"1,2,3\n4,5,6\n", ",0,1,2\n0,\"1,5\",-2,3\n1,4,5,0.25\n", "sep=;\r\na;b;c\r\n1,5;2;3\r\n4;5;6e1\r\n",
       "# title\n| 1 | 0 | 1 |\n| True | 0 | 0 |\n",
       std::string("\xff\xfe"
                   "1\0 \0"
                   "2\0",
                   8)},
      {",", ";", "\t", "|", " ", "\"", "\"\"", "\n", "\r", "#", "-", "nan", "-inf", "1e999", "1.234", "\u00a0", "sep="},
      false);
}

TEST_CASE("fuzz: an operator's JSON gives a project that opens, or is refused") {
  const Words words = jsonWordsAnd({"x", "y", "x_shape", "x_type", "numbertype", "dynamic", "complex64", "bool",
                                    "list_bool", "list_float", "int", "auto", "tiling", "x_ref", "class", "X"});
  Tally tally;
  forEachRound(200, [&](Random &random) {
    const std::string json = mutated(random, kOperator, words);
    const op::Language language = random.oneOf({op::Language::AscendC, op::Language::Tik});
    INFO(json);
    Contents project;
    if (!tally.attempt([&] { project = op::generateProject("op.json", json, "", language); })) return;
    MemoryFiles files(project);
    CHECK_NOTHROW(Project(files, parseManifest(project[kManifestFile]), {}));
    CHECK_NOTHROW(planBuild(Project(files, loadManifest(files), {})));
  });
  tally.checkBothWereSeen();
}

TEST_CASE("fuzz: an operator's .ini") {
  Contents project = op::generateProject("op.json", kOperator, "", op::Language::Tik);
  project.erase(kManifestFile);
  std::string &ini = project.at("tbe/op_info_cfg/ai_core/ascend310/conv_two.ini");
  const std::string sample = ini;
  const Words words{"[",
                    "]",
                    "[Other]\n",
                    "=",
                    ":",
                    ",",
                    "\r",
                    " #",
                    "\"",
                    "input7.name=q\n",
                    "opFile.value=f\n",
                    "all",
                    "dynamic",
                    "listBool",
                    "numbertype",
                    "x",
                    "nan",
                    "\u3000"};
  Tally tally;
  forEachRound(100, [&](Random &random) {
    ini = mutated(random, sample, words);
    INFO(ini);
    tally.attempt([&] { open(project, false); });
  });
  tally.checkBothWereSeen();
}

TEST_CASE("fuzz: the dialect rewriter keeps every token on its line, in each pass") {
  const Contents gallery = inGallery("", {".asc"});
  const LibraryNames library{{"x", "tile", "Init"}, {"y", "half"}};
  int64_t changed = 0;
  forEachRound(150, [&](Random &random) {
    std::string text = anyOf(random, gallery).second;
    for (int64_t passes = random.between(1, 8); passes > 0; --passes) text = mutated(random, text, kCppWords);
    INFO(text);
    const Outline outline(inFile(text), kRoots);
    try {
      const Rendering rendering = rendered(outline, random.oneOf({Pass::Host, Pass::Device, Pass::Native}), library);
      for (size_t i = 0; i < outline.tokens.size(); i += 1 + random.bits() % 256) {
        const size_t end = rendering.positions[i].end, marker = rendering.text.rfind("\n#line ", end - 1);
        if (end == 0 || outline.tokens[i].kind == TokenKind::Literal) continue;
        const auto below = std::count(&rendering.text[marker + 1], &rendering.text[end], '\n') - 1;
        CHECK(std::stoll(rendering.text.substr(marker + 7, 12)) + below == outline.tokens[i].line);
        CHECK(writtenAt(outline.unit, i, text).line >= outline.tokens[i].line);
      }
      changed += rendering.text.find("AICORE_") != std::string::npos ? 1 : 0;
    } catch (const Fatal &refusal) {
      CHECK(refusal.diagnostic.locations.size() == 1);
    }
  });
  CHECK(changed > 50);
}

TEST_CASE("fuzz: the dialect rewriter takes any soup of tokens") {
  int64_t marked = 0;
  forEachRound(1500, [&](Random &random) {
    std::string text = random.oneOf({"__global__ void k() {", "struct S {", "", "__simt_vf__ f(", "template <"});
    for (int64_t count = random.between(0, 30); count > 0; --count) {
      text += random.oneOf({"if ",
                            "else ",
                            "for ",
                            "do ",
                            "while ",
                            "case ",
                            ":",
                            "(",
                            ")",
                            "{",
                            "}",
                            "}",
                            "[",
                            "]",
                            ";",
                            "?",
                            "<",
                            ">",
                            "*",
                            "=",
                            ",",
                            "::",
                            "~",
                            "\n",
                            "\n#pragma a\n",
                            "\n# 9 \"b\" 2\n",
                            "asc_any ",
                            "__ubuf__ ",
                            "y0 ",
                            "a ",
                            "expf",
                            "threadIdx.x ",
                            "__aicore__ ",
                            "k<<<",
                            ">>>",
                            "operator ",
                            "enum ",
                            "using ",
                            "typedef ",
                            "namespace ",
                            "extern \"C\"",
                            "__mix__",
                            "aicoreDeclareKernel ",
                            "R\"",
                            "\xb0",
                            "catch "});
    }
    INFO(text);
    try {
      const Outline outline(inFile(text), kRoots);
      marked += rendered(outline, random.oneOf({Pass::Host, Pass::Device, Pass::Native}), {{"y0"}, {"a"}})
                            .text.find("AICORE_") != std::string::npos
                    ? 1
                    : 0;
    } catch (const Fatal &refusal) {
      CHECK(refusal.diagnostic.code == Code::Unsupported);
    }
  });
  CHECK(marked > 100);
}
