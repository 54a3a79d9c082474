// The kernel.json of an operator that has none.
#include <algorithm>
#include <set>

#include <fmt/ranges.h>

#include "frontend/operator/generate.h"
#include "frontend/operator/spelling.h"
#include "model/chip/chip.h"

namespace aicore::op {
namespace {

using Lines = std::vector<std::string>;
using enum AttributeKind;

/// As JSON. A required attribute starts from a stand-in.
std::string startingValue(const Attribute &attribute) {
  constexpr std::array kStandIns{"1", "1", "false", "", "[1,1,1,1]", "[1]", "[false]", "[[1]]"};
  if (!attribute.fallback && !attribute.isRequired) return "\"auto\"";
  const std::string literal =
      literalOf(attribute.kind, attribute.fallback.value_or(kStandIns.at(static_cast<size_t>(attribute.kind))), "[]");
  // JSON has no number for inf or nan.
  const bool isPlain = attribute.kind == String || (attribute.kind < Bool && isDigit(literal.back()));
  return isPlain ? literal : inQuotes(literal);
}

std::string_view startingShape(const Port &port) {
  using enum abi::graph::Format;
  switch (port.formats.empty() ? FORMAT_ND : port.formats[0]) {
  case FORMAT_NCHW:
  case FORMAT_NHWC:
  case FORMAT_HWCN:
  case FORMAT_FRACTAL_Z: return "1,16,16,16";
  case FORMAT_NC1HWC0:
  case FORMAT_NCDHW:
  case FORMAT_NDHWC: return "1,1,16,16,16";
  default: return "64,64";
  }
}

/// The inputs whose lists of types are the same share a parameter.
const Port &typeLeader(const Prototype &prototype, const Port &port) {
  return *std::ranges::find_if(prototype.inputs, [&](const Port &other) {
    return &other == &port || other.name == port.typeFrom ||
           (!port.typesAreSet && !port.types.empty() && other.types == port.types);
  });
}

/// Whether its type goes with the first input's, so that one choice gives a whole combination.
bool followsFirst(const Prototype &prototype, const Port &port) {
  if (prototype.inputs.empty() || &port == prototype.inputs.data()) return false;
  const Port &first = prototype.inputs[0];
  return !first.typesAreSet && !port.typesAreSet && first.types.size() == port.types.size() &&
         std::set(port.types.begin(), port.types.end()).size() > 1;
}

std::string typeExpression(const Prototype &prototype, const Port &port) {
  std::string parameter = port.name + "_type";
  if (!followsFirst(prototype, port)) return parameter;
  const Port &first = prototype.inputs[0];
  std::string expression = fmt::format("{0} != 'auto' ? {0} : ", parameter);
  std::set<GraphType> seen{first.types[0]};
  for (size_t i = 1; i < port.types.size(); ++i) {
    if (seen.insert(first.types[i]).second && port.types[i] != port.types[0])
      expression +=
          fmt::format("{}_type == '{}' ? '{}' : ", first.name, typeName(first.types[i]), typeName(port.types[i]));
  }
  return fmt::format("{}'{}'", expression, typeName(port.types[0]));
}

std::string typeParameter(const Prototype &prototype, const Port &port) {
  Lines choices;
  if (followsFirst(prototype, port)) choices.push_back(inQuotes("auto"));
  for (const GraphType type : port.types) {
    const std::string name = inQuotes(typeName(type));
    if (modelledType(type) && std::ranges::find(choices, name) == choices.end()) choices.push_back(name);
  }
  if (choices.empty()) return fmt::format(R"("{}_type": "float16")", port.name);
  return fmt::format(R"("{}_type": {{ "default": {}, "choices": [{}] }})", port.name, choices[0],
                     fmt::join(choices, ", "));
}

bool holdsCounts(const Port &port) {
  using enum abi::graph::DataType;
  constexpr std::array kWide{DT_INT32, DT_UINT32, DT_INT64, DT_UINT64};
  return !port.types.empty() && std::ranges::count(kWide, port.types[0]) > 0;
}

/// The manifest has one list of arguments and one of parameters, each found by name.
void requireDistinctNames(const Prototype &prototype) {
  std::set<std::string> taken;
  const auto take = [&](const std::string &name, const Location &location) {
    if (!taken.insert(name).second)
      rejectInput(say("{} has two uses for the name '{}'", prototype.type, name),
                  "Rename one. An input x also has the parameters x_shape and x_type.", {location});
  };
  for (const Port &port : prototype.inputs) take(port.name, port.location);
  for (const Port &port : prototype.outputs) {
    if (!has(prototype.inputs, port.name)) take(port.name, port.location);
  }
  for (const Attribute &attribute : prototype.attributes) take(attribute.name, attribute.location);
  taken.clear();
  for (const Port &port : prototype.inputs) {
    taken.insert(port.name + "_shape");
    if (&typeLeader(prototype, port) == &port) taken.insert(port.name + "_type");
  }
  for (const Attribute &attribute : prototype.attributes) take(attribute.name, attribute.location);
}

} // namespace

std::string manifestFor(const Prototype &prototype, const std::set<std::string> &openOutputs, bool isForeign) {
  requireDistinctNames(prototype);
  Lines parameters, arguments;
  const auto addTensors = [&](const Port &port, const std::string &shape, const std::string &rest) {
    constexpr size_t kMostInList = 8;
    const bool isList = port.presence == Presence::Dynamic;
    if (isList)
      parameters.push_back(
          fmt::format(R"("{}_count": {{ "default": 2, "min": 1, "max": {} }})", port.name, kMostInList));
    for (size_t i = 0; i < (isList ? kMostInList : 1); ++i) {
      const std::string own =
          isList ? fmt::format("{}_count > {} ? {} : 'none'", port.name, i, shape.empty() ? "'auto'" : shape) : shape;
      arguments.push_back(fmt::format(R"({{ "name": "{}", {}{} }})", argumentName(port, i), rest,
                                      own.empty() ? "" : fmt::format(R"(, "shape": "{}")", own)));
    }
  };
  for (const Port &port : prototype.inputs) {
    const Port &leader = typeLeader(prototype, port);
    parameters.push_back(fmt::format(
        R"("{}_shape": {{ "default": "{}", "help": "{}" }})", port.name, startingShape(port),
        port.presence == Presence::Optional ? "Such as 8,2048 or 8x2048, or none." : "Such as 8,2048 or 8x2048."));
    if (&leader == &port) parameters.push_back(typeParameter(prototype, port));
    addTensors(
        port, port.name + "_shape",
        fmt::format(
            R"("role": "{}", "type": "{}", "fill": {{ {} }})", has(prototype.outputs, port.name) ? "inout" : "input",
            typeExpression(prototype, leader),
            isForeign && holdsCounts(port)
                ? R"x("min": "integerFill", "max": "integerLimit > 0 ? integerLimit - 1 : integerFill == 0 ? 1 : integerFill", )x"
                  R"x("step": "integerLimit > 0 ? 1 : 0")x"
                : R"("min": 0, "max": 1)"));
  }
  for (const Port &port : prototype.outputs) {
    if (has(prototype.inputs, port.name)) continue;
    const bool isOpen = openOutputs.contains(port.name);
    if (isOpen) parameters.push_back(typeParameter(prototype, port));
    const std::string shape = port.name + "_shape";
    const bool hasShape = isForeign && std::ranges::count(prototype.attributes, shape, &Attribute::name) == 0;
    if (hasShape)
      parameters.push_back(fmt::format(R"("{}": {{ "default": "auto", "help": "{}" }})", shape,
                                       "For an output that the operator does not infer."));
    addTensors(port, hasShape ? shape : "",
               fmt::format(R"("role": "output"{}{})",
                           isOpen ? fmt::format(R"(, "type": "{}")", typeExpression(prototype, port)) : "",
                           isForeign ? R"(, "isZeroed": "zeroOutputs")" : ""));
  }
  if (isForeign)
    parameters.push_back(fmt::format(R"("zeroOutputs": {{ "default": 0, "choices": [0, 1], "help": "{}" }})",
                                     "Whether the caller fills the outputs with zeros."));
  if (isForeign && std::ranges::any_of(prototype.inputs, holdsCounts)) {
    parameters.push_back(
        fmt::format(R"("integerFill": {{ "default": 0, "help": "{}" }})",
                    "What every element of the wide integer inputs holds. With 0 they are a random 0 or 1."));
    parameters.push_back(fmt::format(R"("integerLimit": {{ "default": 0, "help": "{}" }})",
                                     "Unless it is 0, those inputs count up, and start again before they reach it."));
  }
  for (const Attribute &attribute : prototype.attributes) {
    parameters.push_back(fmt::format(R"("{}": {})", attribute.name, startingValue(attribute)));
    arguments.push_back(fmt::format(R"({{ "name": "{0}", "value": "{0}" }})", attribute.name));
  }
  std::string_view chip;
  for (const std::string &soc : prototype.socs) {
    if (chip.empty() || chipOfSoc(soc) == kDefaultChip) chip = chipOfSoc(soc);
  }
  return fmt::format(R"({{
  "version": 1,
  "title": "{0}",
  "operator": "{0}",
  "chip": "{1}",
  "parameters": {{
    {2}
  }},
  "arguments": [
    {3}
  ]
}}
)",
                     prototype.type,
                     !chip.empty()                               ? chip
                     : prototype.location.file.ends_with(".ini") ? kDefaultChipOfTik
                                                                 : kDefaultChip,
                     fmt::join(parameters, ",\n    "), fmt::join(arguments, ",\n    "));
}

} // namespace aicore::op
