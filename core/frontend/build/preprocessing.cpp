#include "frontend/build/preprocessing.h"

#include <fmt/format.h>

#include "base/text/path.h"
#include "frontend/build/compiler_output.h"
#include "frontend/build/documented_names.h"
#include "frontend/build/include_hints.h"
#include "frontend/build/operator_code.h"
#include "frontend/build/parameter_macros.h"
#include "frontend/build/stand_in_headers.h"
#include "frontend/dialect/names.h"
#include "frontend/dialect/quiet_calls.h"
#include "frontend/operator/generate.h"
#include "frontend/project/operator_folder.h"

namespace aicore {
namespace {

using Job = Toolchain::Job;
using Kind = Offer::Kind;

constexpr std::string_view kStandIns = "headers/";
constexpr size_t kMostExpandedBytes = size_t{64} << 20;

bool isOnCube(Variant variant) { return variant == Variant::Cube || variant == Variant::BothOnCube; }

/// The files of make's rules that were not found, and so have no absolute path.
std::set<std::string> missingIn(std::string_view rules) {
  std::set<std::string> names;
  std::string word;
  for (size_t i = 0; i <= rules.size(); ++i) {
    const char c = i < rules.size() ? rules[i] : ' ';
    if (c == '\\' && i + 1 < rules.size()) {
      if (rules[++i] != '\n') word += rules[i];
    } else if (c != ' ' && c != '\n') {
      word += c;
    } else if (const std::string name = std::exchange(word, "");
               !name.empty() && name[0] != '/' && name.back() != ':') {
      names.insert(name);
    }
  }
  return names;
}

class Preprocessor {
public:
  Preprocessor(const Plan &plan, Files &files, Toolchain &toolchain, std::vector<Variant> variants)
      : plan_(plan), files_(files), toolchain_(toolchain), roots_(toolchain.roots()), variants_(std::move(variants)),
        folders_{roots_.project} {
    for (const std::string &folder : plan.includeFolders) folders_.push_back(roots_.project + folder);
    folders_.push_back(roots_.generated + std::string(kStandIns));
    for (const Plan::Unit &unit : plan.units) program_.units.push_back({&unit});
    const auto tellsCoresApart = [](const auto &offer) {
      return offer.second.kind == Kind::CubeMacro && !offer.second.value.empty();
    };
    if (std::ranges::none_of(plan.offers, tellsCoresApart)) std::erase_if(variants_, isOnCube);
  }

  // What a source needs shows only as it is read, and may change what is read, so this goes on until nothing does.
  PreprocessedProgram run() {
    for (;;) {
      toolchain_.write(Plan::kPortMacros, portMacros_ + operatorCode_.structs);
      toolchain_.write(Plan::kOperatorCode, operatorCode_.harness);
      const std::vector<std::string> inputs = writeInputs();
      const Toolchain::Result result = toolchain_.run(Job::Preprocess, inputs, folders_);
      readOutputs(inputs, result.output);
      const bool hasNewHeaders = !result.succeeded && addStandIns(inputs);
      const bool hasNewMacros = offerPortMacros(), hasNewHosts = findHostOnlyUnits();
      const bool hasFewerUnits = dropIncludedUnits(), hasNewCode = writeOperatorCode();
      if (hasNewHeaders || hasNewCode || hasNewMacros || hasNewHosts || (hasFewerUnits && !result.succeeded)) continue;
      if (!result.succeeded) fail(errorsIn(result.messages, roots_));
      if (plan_.folder) checkOperatorKernel(plan_, kernelOutline());
      findMissingHeaders();
      return std::move(program_);
    }
  }

private:
  /// A file's names, including those in its directives and its dead branches.
  struct Written {
    std::string text;
    std::set<std::string_view> names, inDirectives;
  };

  const Plan &plan_;
  Files &files_;
  Toolchain &toolchain_;
  const Roots &roots_;
  std::vector<Variant> variants_;
  std::vector<std::string> folders_;
  PreprocessedProgram program_;
  std::map<std::string, Written> written_;
  std::set<std::string> standIns_, emptyHeaders_, offered_;
  std::set<const Plan::Unit *> hostOnly_;
  std::string portMacros_;
  OperatorCode operatorCode_;
  int operatorRounds_ = 0;

  [[noreturn]] void fail(std::vector<Diagnostic> errors) const {
    for (Diagnostic &error : errors) addIncludeHint(error, plan_, files_);
    throw BuildFailure{std::move(errors)};
  }

  const Outline &kernelOutline() const {
    const PreprocessedUnit &unit = program_.units[0];
    return unit.find(Variant::Vector) != nullptr ? *unit.find(Variant::Vector) : *unit.find(Variant::BothOnVector);
  }

  bool writeOperatorCode() {
    // The code defines no macro that a kernel has reason to test, so it settles unless the source is made not to.
    constexpr int kMostRounds = 8;
    if (!plan_.folder) return false;
    const OperatorCode last = std::exchange(operatorCode_, operatorCodeFor(plan_, kernelOutline()));
    return last != operatorCode_ && ++operatorRounds_ <= kMostRounds;
  }

  bool takesPart(const Plan::Unit &unit, Variant variant) const {
    return variant == Variant::Host ? unit.hasHostPass : variant > Variant::Cube || unit.hasDevicePass;
  }

  std::string textOf(const Plan::Unit &unit, Variant variant) const {
    std::string text = fmt::format(
        "#define AICORE_PREPROCESSING\n#include \"aicore/precompiled.h\"\n#define AICORE_UNIT \"{}unit.cpp\"\n",
        roots_.generated);
    if (variant != Variant::Host) text += "#define AICORE_DEVICE_PASS\n";
    if (variant != Variant::Vector && variant != Variant::Cube) text += "#define AICORE_HOST_PASS\n";
    if (unit.hasDevicePass && !hostOnly_.contains(&unit)) text += "#define __CCE__ 1\n";
    for (const auto &[name, offer] : plan_.offers) {
      const bool applies =
          offer.kind == Kind::DeviceMacro || offer.kind == (isOnCube(variant) ? Kind::CubeMacro : Kind::VectorMacro);
      if (variant != Variant::Host && applies && !offer.value.empty())
        text += fmt::format("#define {} {}\n", name, offer.value);
    }
    return text + plan_.defines + "#line 1 AICORE_UNIT\n" + unit.text + std::string(kMacroWitnesses);
  }

  template <typename Visit> void forEachInput(Visit visit) {
    for (PreprocessedUnit &unit : program_.units) {
      for (const Variant variant : variants_) {
        const bool isHostOnly = hostOnly_.contains(unit.planned) && variant != Variant::Host;
        if (takesPart(*unit.planned, variant) && !isHostOnly) visit(unit, variant);
      }
    }
  }

  std::vector<std::string> writeInputs() {
    std::vector<std::string> inputs;
    forEachInput([&](PreprocessedUnit &unit, Variant variant) {
      toolchain_.write(inputs.emplace_back(fmt::format("input-{}.cpp", inputs.size())), textOf(*unit.planned, variant));
    });
    return inputs;
  }

  void readOutputs(const std::vector<std::string> &inputs, std::string_view output) {
    // Each starts with a line marker that names it.
    const auto startOf = [&](size_t input) {
      const size_t name = input < inputs.size() ? output.find(fmt::format("{}\"\n", inputs[input])) : std::string::npos;
      return name != std::string::npos ? output.rfind('\n', name) + 1 : output.size();
    };
    for (PreprocessedUnit &unit : program_.units) unit.variants.clear();
    size_t input = 0;
    forEachInput([&](PreprocessedUnit &unit, Variant variant) {
      const size_t start = startOf(input), bytes = std::max(start, startOf(++input)) - start;
      if (bytes > kMostExpandedBytes)
        throw Fatal({.code = Code::Limit,
                     .message = say("the macros of {} expand to more than {} MiB", unit.planned->source,
                                    kMostExpandedBytes >> 20)});
      const auto &outline = unit.variants[variant] =
          std::make_unique<Outline>(std::string(output.substr(start, bytes)), roots_);
      for (const Preprocessed::Inclusion &inclusion : outline->unit.inclusions) {
        if (inclusion.file.kind == Preprocessed::File::Kind::Project) readWritten(inclusion.file.path);
      }
    });
  }

  void readWritten(const std::string &path) {
    const auto [entry, isNew] = written_.try_emplace(path);
    if (!isNew) return;
    Written &file = entry->second;
    file.text = files_.readText(path).value_or("");
    const std::vector<Token> tokens = tokenize(file.text);
    std::ranges::move(contestedMacros(plan_, path, tokens), std::back_inserter(program_.warnings));
    for (const Token &token : tokens) {
      if (token.isIdentifier()) file.names.insert(token.text);
      if (token.isIdentifier() && token.directive != 0) file.inDirectives.insert(token.text);
    }
  }

  bool isWritten(std::string_view name, std::set<std::string_view> Written::*where = &Written::names) const {
    return std::ranges::any_of(written_, [&](const auto &file) { return (file.second.*where).contains(name); });
  }

  bool isOperatorsOwn(const std::string &header) const {
    if (!plan_.folder) return false;
    const std::string name = header.substr(folderOf(header).size()),
                      stem = "aclnn_" + op::snakeName(plan_.folder->prototype.type, op::Language::AscendC);
    // One text holds all its versions.
    return name == stem + ".h" || (name.starts_with(stem + "_v") && name.ends_with(".h") &&
                                   name.find_first_not_of("0123456789", stem.size() + 2) == name.size() - 2);
  }

  bool addStandIns(const std::vector<std::string> &inputs) {
    bool hasAdded = false;
    for (const std::string &header : missingIn(toolchain_.run(Job::ListHeaders, inputs, folders_).output)) {
      if (normalPath(header) != header || !staysInside(header) || standIns_.contains(header)) continue;
      const std::optional<std::string> text =
          isOperatorsOwn(header) ? op::aclnnHeader(plan_.folder->prototype) : standInFor(header);
      // One of the project's own may hold macros that change what the rest means.
      const bool isLibrarys = std::ranges::any_of(written_, [&](const auto &file) {
        return file.second.text.find(fmt::format("<{}>", header)) != std::string::npos;
      });
      if (!text && !isHostLibraryHeader(header) && (!isLibrarys || isDocumentedHeader(header))) continue;
      toolchain_.write(std::string(kStandIns) + header, text.value_or(""));
      if (!text) emptyHeaders_.insert(std::string(kStandIns) + header);
      hasAdded |= standIns_.insert(header).second;
    }
    return hasAdded;
  }

  /// Whether the unit means something else by the name. A `#if` can mean nothing but the macro.
  bool isTakenFor(const Outline &outline, std::string_view name) const {
    const Tokens tokens = outline.tokens;
    for (size_t i = 1; outline.mentions(name) && i + 1 < tokens.size(); ++i) {
      const bool isDeclared = tokens[i + 1].is("=") && (i + 2 == tokens.size() || !tokens[i + 2].is("="));
      if (tokens[i].is(name) && (isDeclared || isOneOf(tokens[i - 1], {"typename", "class"}) ||
                                 (tokens[i - 1].is("::") && !isWritten(name, &Written::inDirectives))))
        return true;
    }
    return outline.declares(name);
  }

  bool offerPortMacros() {
    const size_t known = offered_.size();
    for (const auto &[name, offer] : plan_.offers) {
      const auto inAnyUnit = [&](size_t units, auto test) {
        return std::any_of(program_.units.begin(), program_.units.begin() + static_cast<ptrdiff_t>(units),
                           [&](const PreprocessedUnit &unit) {
                             return std::ranges::any_of(unit.variants,
                                                        [&](const auto &variant) { return test(*variant.second); });
                           });
      };
      if (!isWritten(name) &&
          !inAnyUnit(program_.units.size(), [&](const Outline &each) { return each.mentions(name); }))
        continue;
      program_.namesUsed.insert(name);
      const bool isWanted = offer.kind == Kind::PortMacro ||
                            (offer.kind == Kind::ConditionMacro && isWritten(name, &Written::inDirectives));
      if (!isWanted || inAnyUnit(1, [&](const Outline &each) { return isTakenFor(each, name); })) continue;
      if (offered_.insert(name).second)
        portMacros_ += fmt::format("#ifndef {0}\n#define {0} {1}\n#endif\n", name, offer.value);
    }
    return offered_.size() > known;
  }

  /// The vendor's build gives a C++ file with no kernel to the host's compiler, which does not define `__CCE__`.
  bool findHostOnlyUnits() {
    const size_t known = hostOnly_.size();
    for (const PreprocessedUnit &unit : program_.units) {
      const Outline *device = unit.find(Variant::Vector);
      const std::string_view extension = extensionOf(unit.planned->source);
      if (device == nullptr || extension == ".asc" || extension == ".cce" || !isWritten("__CCE__") ||
          (plan_.hasHarness && &unit == program_.units.data()))
        continue;
      if (std::ranges::none_of(device->declarations, [&](const Declaration &each) {
            return each.isDefinition() && each.isDevice &&
                   (device->isKernel(each) || device->unit.fileOf(each.begin).path == unit.planned->source);
          }))
        hostOnly_.insert(unit.planned);
    }
    return hostOnly_.size() > known;
  }

  bool dropIncludedUnits() {
    std::vector<PreprocessedUnit> &units = program_.units;
    const size_t known = units.size();
    for (size_t i = units.size(); i-- > (plan_.hasHarness ? 1 : 0);) {
      const auto includesIt = [&](const PreprocessedUnit &other) {
        return &other != &units[i] && std::ranges::any_of(other.variants, [&](const auto &variant) {
          const Preprocessed::File file{Preprocessed::File::Kind::Project, units[i].planned->source};
          return std::ranges::count(variant.second->unit.inclusions, file, &Preprocessed::Inclusion::file) > 0;
        });
      };
      if (std::ranges::any_of(units, includesIt)) units.erase(units.begin() + static_cast<ptrdiff_t>(i));
    }
    return units.size() < known;
  }

  void findMissingHeaders() {
    for (const PreprocessedUnit &unit : program_.units) {
      for (const auto &[variant, outline] : unit.variants) {
        for (Preprocessed::Inclusion inclusion : outline->unit.inclusions) {
          if (inclusion.file.kind != Preprocessed::File::Kind::Generated ||
              emptyHeaders_.erase(inclusion.file.path) == 0)
            continue;
          inclusion.file.path.erase(0, kStandIns.size());
          program_.missingHeaders.push_back(std::move(inclusion));
        }
      }
    }
  }
};

} // namespace

PreprocessedProgram preprocess(const Plan &plan, Files &files, Toolchain &toolchain, std::vector<Variant> variants) {
  return Preprocessor(plan, files, toolchain, std::move(variants)).run();
}

std::string offeredDeclarations(const Plan &plan, const Outline &outline, Variant variant) {
  std::string text = fmt::format("#define AICORE_CORE_KIND {}\n", isOnCube(variant) ? "AIC" : "AIV");
  for (const auto &[name, offer] : plan.offers) {
    if (offer.kind != Kind::Declaration || !outline.mentions(name) || declaresAnywhere(outline, name)) continue;
    text += offer.value + (name == "g_coreType" ? "\n#define g_coreType aicoreCoreType\n" : "\n");
  }
  for (const std::string_view name : {"Coord", "Layout", "Shape", "Stride"}) {
    const auto opensTemplate = [&](const Token &token, const Token &next) { return token.is(name) && next.is("<"); };
    const bool mayBeDeduced = name == "Layout" && outline.mentions("MakeLayout") && !declaresAnywhere(outline, name);
    if (mayBeDeduced || std::ranges::adjacent_find(outline.tokens, opensTemplate) != outline.tokens.end())
      text += fmt::format("namespace AscendC {{ using ::aicore::sdk::layouts::{}; }}\n", name);
  }
  if (outline.mentions("SkSystemArgs") && !declaresAnywhere(outline, "SkSystemArgs"))
    text += "namespace sk { using ::aicore::sdk::SkSystemArgs; }\n";
  std::string tiling = plan.tilingStruct;
  const auto registration = std::ranges::find(outline.tokens, "REGISTER_TILING_DEFAULT", &Token::text);
  if (registration != outline.tokens.end())
    tiling = textOf(operandsAfter(outline.tokens, static_cast<size_t>(registration - outline.tokens.begin())));
  if (plan.instance && !plan.instance->tilingStruct.empty()) tiling = plan.instance->tilingStruct;
  if (!tiling.empty())
    text += fmt::format("#undef GET_TILING_DATA\n#define GET_TILING_DATA(variable, tiling) using variable##Type = {}; "
                        "GET_TILING_DATA_WITH_STRUCT(variable##Type, variable, tiling)\n",
                        tiling);
  return text;
}

} // namespace aicore
