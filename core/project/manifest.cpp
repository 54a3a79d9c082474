#include "project/manifest.h"

#include <fmt/format.h>

#include "project/json_node.h"
#include "text/lexer.h"
#include "text/path.h"

namespace aicore {
namespace {

constexpr int kManifestVersion = 1;

Field fieldOf(const JsonNode &node, std::string text) { return {std::move(text), node.path(), node.location().line}; }

Field expression(const JsonNode &node) {
  if (!node.json().is_number() && !node.json().is_string())
    node.reject("must be a number, or an expression in a string");
  return fieldOf(node, node.json().is_string() ? node.string() : node.json().dump());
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
  Parameter parameter{fieldOf(node, identifier(node, name)),
                      valueOf(node.json().is_object() ? node.at("default") : node)};
  if (!node.json().is_object()) return parameter;
  node.allowOnly({"default", "min", "max", "choices", "define", "help"});
  if (const auto min = node.find("min")) parameter.min = min->number();
  if (const auto max = node.find("max")) parameter.max = max->number();
  if (const auto define = node.find("define")) parameter.define = identifier(*define, define->string());
  if (const auto help = node.find("help")) parameter.help = help->string();
  if (const auto choices = node.find("choices")) {
    for (const JsonNode &choice : choices->elements()) parameter.choices.push_back(valueOf(choice));
  }
  return parameter;
}

Fill parseFill(const JsonNode &node, size_t argumentIndex) {
  if (!node.json().is_object()) return {Fill::Kind::Sequence, expression(node), fieldOf(node, "0")};
  if (node.find("start") || node.find("step")) {
    node.allowOnly({"start", "step"});
    return {Fill::Kind::Sequence, expressionOr(node, "start", "0"), expressionOr(node, "step", "1")};
  }
  node.allowOnly({"min", "max", "seed"});
  return {Fill::Kind::Uniform, expression(node.at("min")), expression(node.at("max")),
          expressionOr(node, "seed", std::to_string(argumentIndex + 1))};
}

Tolerance parseTolerance(const JsonNode &node) {
  node.allowOnly({"absolute", "relative"});
  const auto bound = [&](const std::string &key) {
    const std::optional<JsonNode> member = node.find(key);
    if (member && member->number() < 0) member->reject("must not be negative");
    return member ? member->number() : 0.0;
  };
  return {bound("absolute"), bound("relative")};
}

TensorSpec parseTensor(const JsonNode &node, size_t index) {
  node.allowOnly({"name", "role", "type", "shape", "format", "c0", "fill", "file", "expected", "tolerance"});
  TensorSpec tensor{static_cast<Role>(node.at("role").oneOf({"input", "output", "inout", "workspace"})),
                    fieldOf(node.at("type"), node.at("type").string())};
  for (const JsonNode &extent : node.at("shape").elements()) tensor.shape.push_back(expression(extent));
  if (const auto format = node.find("format"))
    tensor.format = static_cast<Format>(format->oneOf({"ND", "NZ", "K1MK0", "K1NK0", "N1MN0"}));
  if (const auto c0 = node.find("c0")) tensor.c0 = expression(*c0);
  if (tensor.format != Format::ND && tensor.shape.size() < 2)
    node.at("shape").reject("must have at least two axes for a fractal format");
  if (tensor.format == Format::ND && tensor.c0) node.at("c0").reject("needs a fractal format");
  if (const auto fill = node.find("fill")) tensor.fill = parseFill(*fill, index);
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

class KernelParser {
public:
  explicit KernelParser(Manifest &manifest) : manifest_(manifest) {}

  void parse(const JsonNode &root) {
    manifest_.isTik = root.find("tik").has_value();
    if (manifest_.isTik && (root.find("kernel") || root.find("blocks")))
      root.at("tik").reject(R"(takes the place of "kernel" and "blocks")");
    const JsonNode entry = root.at(manifest_.isTik ? "tik" : "kernel");
    manifest_.kernel = cppName(entry, entry.string());
    manifest_.blocks = addNumber(expressionOr(root, "blocks", "1"));
    for (const JsonNode &node : root.at("arguments").elements()) {
      const Field name = fieldOf(node, identifier(node.at("name"), node.at("name").string()));
      if (findArgument(name.text)) node.at("name").reject("is the name of an earlier argument");
      manifest_.arguments.push_back({name, argumentValue(node)});
    }
    if (const auto reference = root.find("reference")) manifest_.reference = parseReference(*reference);
  }

private:
  Manifest &manifest_;

  NumberId addNumber(Field field) {
    manifest_.numbers.push_back(std::move(field));
    return static_cast<NumberId>(manifest_.numbers.size() - 1);
  }

  std::optional<size_t> findArgument(std::string_view name) const {
    for (size_t i = 0; i < manifest_.arguments.size(); ++i) {
      if (manifest_.arguments[i].name.text == name) return i;
    }
    return std::nullopt;
  }

  decltype(Argument::value) argumentValue(const JsonNode &node) {
    if (const auto value = node.find("value")) {
      node.allowOnly({"name", "value"});
      return addNumber(expression(*value));
    }
    const auto type = node.find("struct");
    if (!type) return parseTensor(node, manifest_.arguments.size());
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
    for (size_t i = 0; !arguments && i < manifest_.arguments.size(); ++i) reference.arguments.emplace_back(i);
    for (const JsonNode &argument : arguments ? arguments->elements() : std::vector<JsonNode>()) {
      const Field field = expression(argument);
      if (const auto index = findArgument(field.text)) reference.arguments.emplace_back(*index);
      else reference.arguments.emplace_back(Argument{field, addNumber(field)});
    }
    return reference;
  }
};

} // namespace

void Field::reject(std::string_view problem, std::string help) const {
  rejectInput(fmt::format("{} in {} {}", path, kManifestFile, problem), std::move(help), {location()});
}

Manifest parseManifest(std::string_view text) {
  const JsonDocument document(kManifestFile, text);
  const JsonNode root = document.root();
  if (const JsonNode version = root.at("version"); version.number() != kManifestVersion) {
    version.reject(fmt::format("is {}, but this release reads version {}", version.json().dump(), kManifestVersion));
  }
  root.allowOnly({"$schema", "version", "title", "description", "group", "autoSync", "chip", "sources", "includes",
                  "parameters", "kernel", "tik", "blocks", "arguments", "reference"});
  Manifest manifest;
  if (const auto title = root.find("title")) manifest.title = title->string();
  if (const auto description = root.find("description")) manifest.description = description->string();
  if (const auto group = root.find("group")) manifest.group = group->string();
  if (const auto autoSync = root.find("autoSync")) manifest.autoSync = autoSync->boolean();
  if (const auto chip = root.find("chip")) manifest.chip = expression(*chip);
  for (const JsonNode &source : root.at("sources").elements()) manifest.sources.push_back(filePath(source));
  if (manifest.sources.empty()) root.at("sources").reject("must name at least one file");
  if (const auto includes = root.find("includes")) {
    for (const JsonNode &folder : includes->elements()) {
      if (!normalPath(folder.string()).empty()) manifest.includes.push_back(filePath(folder));
    }
  }
  if (const auto parameters = root.find("parameters")) {
    for (const auto &[name, node] : parameters->members()) manifest.parameters.push_back(parseParameter(name, node));
  }
  if (root.find("kernel") || root.find("tik") || root.find("arguments") || root.find("blocks") ||
      root.find("reference"))
    KernelParser(manifest).parse(root);
  return manifest;
}

} // namespace aicore
