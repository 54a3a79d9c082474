#include "frontend/project/manifest.h"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "base/json/document.h"
#include "base/text/lexer.h"
#include "base/text/path.h"
#include "frontend/operator/names.h"

namespace aicore {
namespace {

constexpr int kManifestVersion = 1;

Field fieldOf(const JsonNode &node, std::string text) { return {std::move(text), node.path(), node.location().line}; }

Field expression(const JsonNode &node) {
  if (!node.json().is_number() && !node.json().is_string())
    node.reject("must be a number, or an expression in a string");
  return fieldOf(node, node.json().is_string() ? node.string() : node.json().dump());
}

/// An argument's value may also be a truth, or a list of numbers, which is passed on as text.
Field argumentExpression(const JsonNode &node) {
  if (node.json().is_boolean()) return fieldOf(node, node.boolean() ? "1" : "0");
  return node.json().is_array() ? fieldOf(node, fmt::format("'{}'", node.json().dump())) : expression(node);
}

Field expressionOr(const JsonNode &parent, const std::string &key, std::string fallback) {
  const std::optional<JsonNode> node = parent.find(key);
  return node ? expression(*node) : fieldOf(parent, std::move(fallback));
}

Field filePath(const JsonNode &node) {
  const std::string path = normalPath(node.string());
  if (!staysInside(path) || path.find_first_of("\"\n\r") != std::string::npos)
    node.reject("must be a path inside the project");
  return fieldOf(node, path);
}

std::string identifier(const JsonNode &node, std::string text) {
  const std::vector<Token> tokens = tokenize(text);
  if (tokens.size() != 1 || !tokens[0].isIdentifier() || tokens[0].text != text)
    node.reject("must be a name made of letters, digits and underscores");
  return text;
}

/// C++ that goes into the harness, such as `add<half>` or `shape[0]`.
Field cppName(const JsonNode &node, std::string text) {
  if (text.empty() || text.find_first_of("\"\\;{}#/\n\r") != std::string::npos) node.reject("must be a C++ name");
  return fieldOf(node, std::move(text));
}

Value valueOf(const JsonNode &node) {
  if (node.json().is_string()) return node.string();
  return node.json().is_number_integer() ? Value(node.json().get<int64_t>()) : Value(node.number());
}

Parameter parseParameter(const std::string &name, const JsonNode &node) {
  Parameter parameter{fieldOf(node, name.starts_with("tiling.") ? name : identifier(node, name)),
                      valueOf(node.json().is_object() ? node.at("default") : node)};
  if (!node.json().is_object()) return parameter;
  node.allowOnly({"default", "min", "max", "timingOnlyMax", "choices", "define", "help"});
  if (const auto min = node.find("min")) parameter.min = min->number();
  if (const auto max = node.find("max")) parameter.max = max->number();
  if (const auto max = node.find("timingOnlyMax")) parameter.timingOnlyMax = max->number();
  if (const auto define = node.find("define")) parameter.define = identifier(*define, define->string());
  if (const auto help = node.find("help")) parameter.help = help->string();
  if (const auto choices = node.find("choices")) {
    for (const JsonNode &choice : choices->elements()) parameter.choices.push_back(valueOf(choice));
  }
  return parameter;
}

Fill parseFill(const JsonNode &node, size_t argumentIndex) {
  if (!node.json().is_object()) return {Fill::Kind::Sequence, expression(node), fieldOf(node, "0")};
  if (const auto bytes = node.find("pointsTo")) {
    node.allowOnly({"pointsTo", "offset"});
    return {Fill::Kind::Pointers, expression(*bytes), expressionOr(node, "offset", "0")};
  }
  if (node.find("start") || (node.find("step") && !node.find("min") && !node.find("max"))) {
    node.allowOnly({"start", "step"});
    return {Fill::Kind::Sequence, expressionOr(node, "start", "0"), expressionOr(node, "step", "1")};
  }
  node.allowOnly({"min", "max", "seed", "step"});
  return {Fill::Kind::Uniform, expression(node.at("min")), expression(node.at("max")),
          expressionOr(node, "seed", std::to_string(argumentIndex + 1)), expressionOr(node, "step", "0")};
}

Tolerance::Bound parseBound(const JsonNode &node) {
  const auto bound = [&](const std::string &key) {
    const std::optional<JsonNode> member = node.find(key);
    if (member && member->number() < 0) member->reject("must not be negative");
    return member ? member->number() : 0.0;
  };
  return {bound("absolute"), bound("relative")};
}

void parseFormat(const JsonNode &node, TensorSpec &tensor) {
  const std::string name = node.string();
  if (op::graphFormatNamed(name)) tensor.graphFormat = name;
  if (name == "NZ" || name == "FRACTAL_NZ") tensor.format = Format::NZ, tensor.graphFormat = "FRACTAL_NZ";
  if (tensor.graphFormat.empty())
    tensor.format = static_cast<Format>(node.oneOf({"ND", "NZ", "K1MK0", "K1NK0", "N1MN0"}));
}

/// `infers` lets an output leave its type and shape open.
TensorSpec parseTensor(const JsonNode &node, size_t index, bool infers) {
  node.allowOnly({"name", "role", "type", "shape", "format", "c0", "originShape", "originFormat", "fill", "isZeroed",
                  "file", "expected", "tolerance"});
  TensorSpec tensor{static_cast<Role>(node.at("role").oneOf({"input", "output", "inout", "workspace"})),
                    fieldOf(node, "")};
  const bool mayBeOpen = infers && tensor.role == Role::Output;
  if (!mayBeOpen || node.find("type")) {
    tensor.type = fieldOf(node.at("type"), node.at("type").string());
    if (tensor.type.text.empty()) node.at("type").reject("must not be empty");
  }
  tensor.shapeIsOpen = mayBeOpen && !node.find("shape");
  if (!tensor.shapeIsOpen && node.at("shape").json().is_string()) {
    tensor.shapeText = expression(node.at("shape"));
  } else if (!tensor.shapeIsOpen) {
    for (const JsonNode &extent : node.at("shape").elements()) tensor.shape.push_back(expression(extent));
  }
  if (const auto origin = node.find("originShape")) {
    for (const JsonNode &extent : origin->elements()) tensor.originShape.push_back(expression(extent));
  }
  if (const auto origin = node.find("originFormat")) {
    tensor.originFormat = origin->string();
    if (!op::graphFormatNamed(tensor.originFormat)) origin->reject("must be a format, such as NCHW");
  }
  if (const auto format = node.find("format")) parseFormat(*format, tensor);
  if (const auto c0 = node.find("c0")) tensor.c0 = expression(*c0);
  if (tensor.format != Format::ND && !tensor.shapeIsOpen && !tensor.shapeText && tensor.shape.size() < 2)
    node.at("shape").reject("must have at least two axes for a fractal format");
  if (tensor.format == Format::ND && tensor.c0) node.at("c0").reject("needs a fractal format");
  if (const auto fill = node.find("fill")) tensor.fill = parseFill(*fill, index);
  if (const auto isZeroed = node.find("isZeroed")) tensor.isZeroed = argumentExpression(*isZeroed);
  if (const auto file = node.find("file")) tensor.file = filePath(*file);
  if (const auto expected = node.find("expected")) tensor.expected = filePath(*expected);
  if (const auto tolerance = node.find("tolerance")) tensor.tolerance = parseTolerance(*tolerance);
  const bool isRead = tensor.role == Role::Input || tensor.role == Role::InOut,
             isCompared = tensor.role == Role::Output || tensor.role == Role::InOut;
  if (tensor.fill && tensor.file) node.reject(R"(has both "fill" and "file")");
  if (isRead && !tensor.fill && !tensor.file)
    node.reject(R"(needs "fill" or "file")", R"(For example "fill": {"min": -1, "max": 1}.)");
  if (!isCompared && (tensor.expected || tensor.tolerance))
    node.reject(R"(is not an output, so it cannot have "expected" or "tolerance")");
  return tensor;
}

void parseSources(const JsonNode &list, Manifest &manifest) {
  if (list.elements().empty()) list.reject("must name at least one file");
  for (const JsonNode &source : list.elements()) {
    const Field path = filePath(source);
    if (!path.text.ends_with(".py")) manifest.sources.push_back(path);
    else if (!manifest.script) manifest.script = path;
  }
}

class KernelParser {
public:
  explicit KernelParser(Manifest &manifest) : manifest_(manifest) {}

  void parse(const JsonNode &root) {
    manifest_.isTik = root.find("tik").has_value();
    if (manifest_.isTik && (root.find("kernel") || root.find("blocks")))
      root.at("tik").reject(R"(takes the place of "kernel" and "blocks")");
    if (manifest_.operatorType && (manifest_.isTik || root.find("kernel") || root.find("blocks")))
      root.at("operator").reject(R"(takes the place of "kernel", "tik" and "blocks")");
    if (!manifest_.operatorType) {
      const JsonNode entry = root.at(manifest_.isTik || manifest_.script ? "tik" : "kernel");
      manifest_.kernel = cppName(entry, entry.string());
    }
    if (const auto scalars = root.find("scalars")) {
      for (const auto &[name, value] : scalars->members())
        manifest_.scalars.emplace_back(name, addNumber(expression(value)));
    }
    manifest_.blocks = addNumber(expressionOr(root, "blocks", "1"));
    if (const auto key = root.find("tilingKey")) {
      if (!root.find("kernel")) key->reject(R"(needs "kernel"; an operator has the parameter tiling.key)");
      manifest_.tilingKey = addNumber(expression(*key));
    }
    for (const JsonNode &node : root.at("arguments").elements()) {
      const Field name = fieldOf(node, identifier(node.at("name"), node.at("name").string()));
      if (manifest_.argumentNamed(name.text) != nullptr) node.at("name").reject("is the name of an earlier argument");
      manifest_.arguments.push_back({name, argumentValue(node)});
      if (const auto *tensor = std::get_if<TensorSpec>(&manifest_.arguments.back().value)) markShapeParameters(*tensor);
    }
    if (const auto reference = root.find("reference")) manifest_.reference = parseReference(*reference);
  }

private:
  Manifest &manifest_;

  NumberId addNumber(Field field) {
    manifest_.numbers.push_back(std::move(field));
    return static_cast<NumberId>(manifest_.numbers.size() - 1);
  }

  void markShapeParameters(const TensorSpec &tensor) {
    if (tensor.role == Role::Workspace) return;
    for (const Field &field : tensor.shapeText ? std::span(&*tensor.shapeText, 1) : std::span(tensor.shape)) {
      const std::vector<Token> tokens = tokenize(field.text);
      for (Parameter &each : manifest_.parameters)
        each.decidesShape |= std::ranges::count(tokens, each.name.text, &Token::text) > 0;
    }
  }

  decltype(Argument::value) argumentValue(const JsonNode &node) {
    if (const auto value = node.find("value")) {
      node.allowOnly({"name", "value"});
      return addNumber(argumentExpression(*value));
    }
    const auto type = node.find("struct");
    if (!type) return parseTensor(node, manifest_.arguments.size(), manifest_.operatorType || manifest_.script);
    node.allowOnly({"name", "struct", "fields"});
    StructSpec spec{cppName(*type, type->string())};
    for (const auto &[name, value] : node.at("fields").members())
      spec.fields.emplace_back(cppName(value, name), addNumber(expression(value)));
    return spec;
  }

  Reference parseReference(const JsonNode &node) {
    node.allowOnly({"source", "function", "arguments"});
    Reference reference{std::nullopt, cppName(node.at("function"), node.at("function").string())};
    if (const auto source = node.find("source")) reference.source = filePath(*source);
    const auto arguments = node.find("arguments");
    reference.listsArguments = arguments.has_value();
    for (size_t i = 0; !arguments && i < manifest_.arguments.size(); ++i) reference.arguments.emplace_back(i);
    for (const JsonNode &argument : arguments ? arguments->elements() : std::vector<JsonNode>()) {
      const Field field = expression(argument);
      if (const Argument *named = manifest_.argumentNamed(field.text))
        reference.arguments.emplace_back(static_cast<size_t>(named - manifest_.arguments.data()));
      else reference.arguments.emplace_back(Argument{field, addNumber(field)});
    }
    return reference;
  }
};

} // namespace

void Field::reject(const Text &problem, Text help) const {
  rejectInput(say("{} in {} {}", path, kManifestFile, problem), std::move(help), {location()});
}

const Parameter *Manifest::parameterNamed(std::string_view name) const {
  const auto found = std::ranges::find_if(parameters, [&](const Parameter &each) { return each.name.text == name; });
  return found != parameters.end() ? &*found : nullptr;
}

const Argument *Manifest::argumentNamed(std::string_view name) const {
  const auto found = std::ranges::find_if(arguments, [&](const Argument &each) { return each.name.text == name; });
  return found != arguments.end() ? &*found : nullptr;
}

Tolerance parseTolerance(const JsonNode &node) {
  node.allowOnly({"absolute", "relative", "outliers"});
  const std::optional<JsonNode> outliers = node.find("outliers");
  if (!outliers) return {parseBound(node)};
  outliers->allowOnly({"share", "absolute", "relative"});
  const JsonNode share = outliers->at("share");
  if (share.number() < 0 || share.number() > 1) share.reject("must be from 0 to 1");
  if (!outliers->find("absolute") && !outliers->find("relative"))
    outliers->reject(R"(needs "absolute" or "relative", to say how far off they may be)");
  return {parseBound(node), share.number(), parseBound(*outliers)};
}

Manifest parseManifest(std::string_view text) {
  const JsonDocument document(kManifestFile, text);
  const JsonNode root = document.root();
  if (const JsonNode version = root.at("version"); version.number() != kManifestVersion) {
    version.reject(say("is {}, but this release reads version {}", version.json().dump(), kManifestVersion));
  }
  root.allowOnly({"$schema",  "version", "title",   "description", "group",      "autoSync", "chip",
                  "root",     "program", "sources", "includes",    "parameters", "kernel",   "tik",
                  "operator", "folder",  "blocks",  "tilingKey",   "arguments",  "scalars",  "reference"});
  Manifest manifest;
  if (const auto title = root.find("title")) manifest.title = title->string();
  if (const auto description = root.find("description")) manifest.description = description->string();
  if (const auto group = root.find("group")) manifest.group = group->string();
  if (const auto autoSync = root.find("autoSync")) manifest.autoSync = autoSync->boolean();
  if (const auto chip = root.find("chip")) manifest.chip = expression(*chip);
  if (const auto type = root.find("operator"))
    manifest.operatorType = fieldOf(*type, type->string().empty() ? "" : identifier(*type, type->string()));
  if (const auto folder = root.find("folder")) {
    if (!manifest.operatorType) folder->reject(R"(needs "operator")");
    if (!normalPath(folder->string()).empty()) manifest.operatorRoot = filePath(*folder).text + '/';
  }
  if (const auto above = root.find("root")) {
    manifest.root = normalPath(above->string());
    if (manifest.root.find_first_not_of("./") != std::string::npos)
      above->reject("must be a folder above, such as ../..");
  }
  if (const auto program = root.find("program")) {
    if (!manifest.operatorType) program->reject(R"(needs "operator")");
    for (const JsonNode &source : program->elements()) manifest.program.push_back(filePath(source));
  }
  if (!manifest.operatorType || root.find("sources")) parseSources(root.at("sources"), manifest);
  if (const auto includes = root.find("includes")) {
    for (const JsonNode &folder : includes->elements()) {
      if (!normalPath(folder.string()).empty()) manifest.includes.push_back(filePath(folder));
    }
  }
  if (const auto parameters = root.find("parameters")) {
    for (const auto &[name, node] : parameters->members()) manifest.parameters.push_back(parseParameter(name, node));
  }
  if (root.find("kernel") || root.find("tik") || root.find("arguments") || root.find("blocks") ||
      root.find("tilingKey") || root.find("reference"))
    KernelParser(manifest).parse(root);
  return manifest;
}

} // namespace aicore
