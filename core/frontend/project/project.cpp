#include "frontend/project/project.h"

#include <algorithm>
#include <cmath>

#include <fmt/ranges.h>

#include "base/text/path.h"
#include "base/text/words.h"
#include "frontend/project/given_tensors.h"
#include "frontend/project/operator_folder.h"

namespace aicore {
namespace {

const Chip &chooseChip(const Manifest &manifest, const Options &options) {
  const bool fromManifest = options.chip.empty() && manifest.chip;
  const std::string name = fromManifest           ? manifest.chip->text
                           : options.chip.empty() ? std::string(kDefaultChip)
                                                  : options.chip;
  if (const Chip *chip = chipNamed(name)) return *chip;
  rejectInput(say("'{}' is not a modelled chip", name),
              say("The chips are {}.", joined(chips(), ", ", [](const Chip &chip) { return chip.name; })),
              fromManifest ? std::vector{manifest.chip->location()} : std::vector<Location>());
}

std::optional<int64_t> asInteger(const Value &value) {
  if (const auto *integer = std::get_if<int64_t>(&value)) return *integer;
  const auto *real = std::get_if<double>(&value);
  if (real != nullptr && std::trunc(*real) == *real && std::abs(*real) < 0x1p63) return static_cast<int64_t>(*real);
  return std::nullopt;
}

/// A setting is read as the same kind of value as the default.
Value readSetting(const Parameter &parameter, const std::string &text) {
  if (std::holds_alternative<std::string>(parameter.defaultValue)) return text;
  try {
    const Value value = evaluate(text, {});
    if (std::holds_alternative<double>(parameter.defaultValue)) return toDouble(value);
    if (const auto integer = asInteger(value)) return *integer;
    throw ExpressionError("it is not a whole number");
  } catch (const ExpressionError &) {
    const bool wantsInteger = std::holds_alternative<int64_t>(parameter.defaultValue);
    rejectInput(say("the parameter {} is set to '{}', which is not {}", parameter.name.text, Text::verbatim(text),
                    wantsInteger ? "a whole number" : "a number"));
  }
}

void checkAllowed(const Parameter &parameter, const Value &value) {
  const auto reject = [&](const Text &rule, const Text &help = {}) {
    rejectInput(say("the parameter {} is {}, but must be {}", parameter.name.text, toString(value), rule), help,
                {parameter.name.location()});
  };
  const auto isValue = [&](const Value &choice) { return toString(choice) == toString(value); };
  if (!parameter.choices.empty() && std::ranges::none_of(parameter.choices, isValue))
    reject(say("one of {}", Text::verbatim(joined(parameter.choices, ", ", toString))));
  if (std::holds_alternative<std::string>(value)) return;
  if (parameter.min && toDouble(value) < *parameter.min) reject(say("at least {}", *parameter.min));
  if (parameter.max && toDouble(value) > *parameter.max)
    reject(say("at most {}", *parameter.max),
           toDouble(value) <= parameter.timingOnlyMax ? "A run with timing only allows it." : "");
}

Options settled(Options options) {
  options.checks = options.checks && !options.timingOnly;
  return options;
}

Variables bindParameters(const Manifest &manifest, const Options &options) {
  Variables variables;
  for (const Parameter &parameter : manifest.parameters) variables[parameter.name.text] = parameter.defaultValue;
  for (const auto &[name, text] : options.settings) {
    if (const Parameter *parameter = manifest.parameterNamed(name)) variables[name] = readSetting(*parameter, text);
    else if (manifest.hasUnlistedParameters()) variables[name] = text;
    else if (!manifest.isSurvey()) requireParameter(manifest.parameters, name);
  }
  for (const Parameter &parameter : manifest.parameters) checkAllowed(parameter, variables[parameter.name.text]);
  return variables;
}

/// For a folder that has no kernel.json, or one file of it.
Manifest standInManifest(Files &files, const std::string &entry) {
  Manifest manifest;
  if (entry.empty() && op::isOperatorFolder(files)) {
    manifest.operatorType.emplace();
    return manifest;
  }
  std::vector<std::string> scripts;
  for (const std::string &name : entry.empty() ? files.list("") : std::vector{entry}) {
    // Such as the `._main.asc` that macOS leaves beside a file.
    if (name != entry && name.starts_with('.')) continue;
    if (name.ends_with(".py")) scripts.push_back(name);
    else if (name == entry || isSourceFile(name)) manifest.sources.push_back({name, ""});
  }
  if (!manifest.sources.empty()) return manifest;
  if (scripts.size() > 1)
    rejectInput(say("the folder has several scripts: {}", Text::verbatim(fmt::to_string(fmt::join(scripts, ", ")))),
                "Run one of them, or name it in a kernel.json.");
  if (scripts.empty())
    rejectInput("the folder has neither a kernel.json nor a source file",
                "Sources end in .asc, .cpp, .cc, .cxx, .cce or .py. An operator project has op_host, op_proto or tbe.");
  manifest.script = {scripts[0], ""};
  return manifest;
}

} // namespace

void requireParameter(const std::vector<Parameter> &parameters, const std::string &name) {
  const auto nameOfParameter = [](const Parameter &parameter) { return parameter.name.text; };
  if (std::ranges::find(parameters, name, nameOfParameter) != parameters.end()) return;
  rejectInput(say("the project has no parameter '{}'", name),
              parameters.empty() ? "It has none at all. -D defines a macro."
                                 : say("It has {}.", joined(parameters, ", ", nameOfParameter)));
}

Manifest loadManifest(Files &files, const Options &options) {
  const std::string &entry = options.entry;
  const std::optional<std::string> text = !options.draft.empty() ? options.draft
                                          : entry.empty()        ? files.readText(kManifestFile)
                                                                 : std::nullopt;
  Manifest manifest = text ? parseManifest(*text) : standInManifest(files, entry);
  if (manifest.operatorType) op::completeManifest(manifest, files, options);
  for (Parameter &parameter : manifest.parameters) {
    if (options.timingOnly && parameter.timingOnlyMax) parameter.max = parameter.timingOnlyMax;
  }
  if (manifest.script && !manifest.kernel) manifest.kernel.emplace();
  if (manifest.script && !manifest.chip) manifest.chip = {std::string(kDefaultChipOfTik), ""};
  return manifest;
}

Project::Project(Files &files, Manifest manifest, Options options)
    : Project(files, withGivenTensors(std::move(manifest), std::move(options))) {}

Project::Project(Files &files, std::pair<Manifest, Options> bound)
    : files(files), manifest(std::move(bound.first)), options(settled(std::move(bound.second))),
      chip(chooseChip(manifest, options)), parameters(bindParameters(manifest, options)) {}

Value Project::evaluate(const Field &expression) const {
  try {
    return aicore::evaluate(expression.text, parameters);
  } catch (const ExpressionError &error) {
    expression.reject(say("cannot be evaluated: {}", error.problem));
  }
}

double Project::number(const Field &expression) const {
  const Value value = evaluate(expression);
  if (std::holds_alternative<std::string>(value))
    expression.reject(say("is '{}', but must be a number", toString(value)));
  return toDouble(value);
}

int64_t Project::integer(const Field &expression) const {
  const Value value = evaluate(expression);
  if (const auto integer = asInteger(value)) return *integer;
  expression.reject(say("is {}, but must be a whole number", toString(value)));
}

bool Project::leavesOut(const TensorSpec &spec) const {
  return manifest.operatorType && spec.shapeText && toString(evaluate(*spec.shapeText)) == "none";
}

std::string Project::readFile(const Field &path) const {
  if (std::optional<std::string> bytes = files.read(path.text)) return std::move(*bytes);
  if (path.path.empty()) rejectInput(say("the file {} cannot be read", path.text));
  path.reject(say("names {}, which is not in the project", path.text));
}

} // namespace aicore
