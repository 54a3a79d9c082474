#include "project/plan.h"

#include <algorithm>

#include <fmt/format.h>

#include "dialect/rewriter.h"
#include "project/harness_source.h"
#include "project/source_loader.h"
#include "report/digest.h"

namespace aicore {
namespace {

std::optional<Location> firstMention(const Sources &sources, std::string_view name) {
  for (const Source &source : sources) {
    const auto token = std::ranges::find(source.tokens, name, &Token::text);
    if (token != source.tokens.end()) return Location{source.path, token->line};
  }
  return std::nullopt;
}

std::string define(std::string_view name, std::string_view value) {
  const std::vector<Token> tokens = tokenize(name);
  if (tokens.empty() || !tokens[0].isIdentifier() || value.find_first_of("\r\n") != std::string_view::npos ||
      value.ends_with('\\')) {
    rejectInput(fmt::format("'{}={}' cannot be defined as a macro", name, value));
  }
  return fmt::format("#undef {}\n#define {} {}\n", tokens[0].text, name, value);
}

/// A chip's macro is defined only where the source names it, so that most programs serve every chip.
std::string chipDefines(const Chip &chip, const Sources &sources, const std::set<abi::KernelType> &kernelTypes) {
  std::string text;
  for (const Macro &macro : chip.macros) {
    const std::optional<Location> mention = firstMention(sources, macro.name);
    if (!mention) continue;
    if (macro.onlyOn) {
      const bool oneKindOfCore = kernelTypes.size() <= 1 && !kernelTypes.contains(abi::KernelType::Mix1To1) &&
                                 !kernelTypes.contains(abi::KernelType::Mix1To2);
      if (!oneKindOfCore)
        throw Fatal(
            unsupported(fmt::format("testing {} in a program with both cube and vector code", macro.name), {*mention}));
      if (!kernelTypes.contains(*macro.onlyOn)) continue;
    }
    text += define(macro.name, macro.value);
  }
  return text;
}

std::string userDefines(const Project &project) {
  std::string text;
  for (const Parameter &parameter : project.manifest.parameters) {
    if (!parameter.define.empty())
      text += define(parameter.define, toString(project.parameters.at(parameter.name.text)));
  }
  for (const std::string_view option : project.options.defines) {
    const size_t equals = option.find('=');
    text += define(option.substr(0, equals), equals != std::string_view::npos ? option.substr(equals + 1) : "1");
  }
  return text;
}

} // namespace

std::string Plan::key() const {
  uint64_t digest = digestOf("");
  for (const auto &[path, text] : files)
    digest = digestOf(text, digestOf(fmt::format("{}:{}:", path, text.size()), digest));
  for (const std::string &folder : includeFolders) digest = digestOf(folder + '\n', digest);
  return fmt::format("{:016x}", digest);
}

Plan planBuild(const Project &project) {
  const Manifest &manifest = project.manifest;
  const SourceLoader loader(project);
  if (!manifest.kernel && !firstMention(loader.sources(), "main")) {
    rejectInput("the program has no main",
                "Add one, or describe the kernel's arguments in a kernel.json and run its folder.",
                {{manifest.sources.front().text, 1}});
  }
  Plan plan;
  Rewriter rewriter(loader.sources());
  for (const Source &source : loader.sources()) plan.files[source.path] = rewriter.rewrite(source);
  for (const Field &folder : manifest.includes) plan.includeFolders.push_back(folder.text);

  const std::string prelude = "#include \"aicore/precompiled.h\"\n" +
                              chipDefines(project.chip, loader.sources(), rewriter.kernelTypes()) +
                              userDefines(project);
  for (const Field &source : manifest.sources) {
    const bool hasHarness = manifest.kernel && plan.units.empty();
    if (!hasHarness && loader.isIncluded(source.text)) continue;
    plan.units.push_back(fmt::format("aicore-unit-{}.cpp", plan.units.size()));
    plan.files[plan.units.back()] =
        prelude + (hasHarness ? harnessSource(manifest) : fmt::format("#include \"{}\"\n", source.text));
  }
  return plan;
}

} // namespace aicore
