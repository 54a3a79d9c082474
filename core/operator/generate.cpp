#include "operator/generate.h"

#include <algorithm>
#include <set>

#include <fmt/ranges.h>

#include "operator/prototype_files.h"

namespace aicore::op {
namespace {

using Lines = std::vector<std::string>;
using fmt::arg;
using enum AttributeKind;

std::string inQuotes(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c >= 0 && c < ' ' ? ' ' : c;
  }
  return quoted + '"';
}

template <typename Range, typename Text> std::string joined(const Range &items, std::string_view separator, Text text) {
  Lines parts;
  for (const auto &item : items) parts.emplace_back(text(item));
  return fmt::format("{}", fmt::join(parts, separator));
}

bool has(const std::vector<Port> &ports, const std::string &name) {
  return std::ranges::find(ports, name, &Port::name) != ports.end();
}

/// `brackets` is "{}" for C++, and "[]" for the rest.
std::string literalOf(AttributeKind kind, const std::string &text, std::string_view brackets) {
  if (kind == String) return inQuotes(text);
  const Numbers numbers = readAttribute(kind, text).value_or(Numbers());
  const auto list = [&](std::span<const abi::Number> values) {
    return joined(values, ", ", [&](abi::Number number) {
      if (kind == Bool || kind == ListBool) return fmt::format("{}", number.integer != 0);
      if (kind != Float && kind != ListFloat) return fmt::format("{}", number.integer);
      const std::string real = fmt::format("{}", number.real);
      return real.find_first_of(".e") != std::string::npos ? real : real + ".0";
    });
  };
  if (kind < String) return list(numbers.values);
  size_t start = 0;
  const std::string rows = joined(numbers.rows, ", ", [&](uint32_t count) {
    start += count;
    return brackets[0] + list(std::span(numbers.values).subspan(start - count, count)) + brackets[1];
  });
  return brackets[0] + (kind == ListListInt ? rows : list(numbers.values)) + brackets[1];
}

/// As JSON. A required attribute starts from a stand-in.
std::string startingValue(const Attribute &attribute) {
  constexpr std::array kStandIns{"1", "1", "false", "", "[1,1,1,1]", "[1]", "[false]", "[[1]]"};
  if (!attribute.fallback && !attribute.isRequired) return "\"auto\"";
  const std::string literal =
      literalOf(attribute.kind, attribute.fallback.value_or(kStandIns.at(static_cast<size_t>(attribute.kind))), "[]");
  return attribute.kind == Bool || attribute.kind > String ? inQuotes(literal) : literal;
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

std::string typeParameter(const Port &port) {
  Lines choices;
  for (const GraphType type : port.types) {
    const std::string name = inQuotes(typeName(type));
    if (modelledType(type) && std::ranges::find(choices, name) == choices.end()) choices.push_back(name);
  }
  if (choices.empty()) return fmt::format(R"("{}_type": "float16")", port.name);
  return fmt::format(R"("{}_type": {{ "default": {}, "choices": [{}] }})", port.name, choices[0],
                     fmt::join(choices, ", "));
}

/// A parameter's name in the kernel's signature.
std::string outputName(const Prototype &prototype, const Port &port) {
  return has(prototype.inputs, port.name) ? port.name + "_ref" : port.name;
}

Lines parameterNames(const Prototype &prototype) {
  Lines names;
  for (const Port &port : prototype.inputs) names.push_back(port.name);
  for (const Port &port : prototype.outputs) names.push_back(outputName(prototype, port));
  return names;
}

size_t combinationsOf(const Prototype &prototype) {
  size_t count = 1;
  for (const auto *ports : {&prototype.inputs, &prototype.outputs}) {
    for (const Port &port : *ports) count = std::max({count, port.types.size(), port.formats.size()});
  }
  return count;
}

/// A list of one is repeated for every combination.
void stretchLists(Prototype &prototype) {
  const size_t count = combinationsOf(prototype);
  for (auto *ports : {&prototype.inputs, &prototype.outputs}) {
    for (Port &port : *ports) {
      port.types.resize(count, GraphType(port.types[0]));
      port.formats.resize(count, GraphFormat(port.formats[0]));
    }
  }
}

/// C++ for an output's type, in terms of `inputType(index)`. Empty if the types of the inputs do not decide it.
template <typename InputType>
std::string typeRule(const Prototype &prototype, const Port &output, InputType inputType) {
  const std::vector<Port> &inputs = prototype.inputs;
  if (const auto same = std::ranges::find(inputs, output.types, &Port::types); same != inputs.end())
    return inputType(same - inputs.begin());
  if (std::set(output.types.begin(), output.types.end()).size() == 1) return "ge::" + enumeratorOf(output.types[0]);
  if (inputs.empty()) return "";
  std::map<GraphType, GraphType> byInput;
  for (size_t i = 0; i < output.types.size(); ++i) {
    if (byInput.emplace(inputs[0].types[i], output.types[i]).first->second != output.types[i]) return "";
  }
  std::string rule;
  for (const auto &[from, to] : byInput)
    rule += fmt::format("{} == ge::{} ? ge::{} : ", inputType(0), enumeratorOf(from), enumeratorOf(to));
  return rule + "ge::DT_UNDEFINED";
}

std::string_view presenceName(Presence presence) {
  return std::array{"required", "optional", "dynamic"}.at(static_cast<size_t>(presence));
}

constexpr std::string_view kHost = R"(#include "../op_kernel/{name}_tiling.h"
#include "register/op_def_registry.h"

namespace optiling {{
static ge::graphStatus TilingFunc(gert::TilingContext *context) {{
  {type}TilingData *tiling = context->GetTilingData<{type}TilingData>();
  tiling->size = context->GetOutputShape(0)->GetStorageShape().GetShapeSize();
  context->SetBlockDim(1);
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}}
}} // namespace optiling

namespace ge {{
// Replace this with the operator's own rule.
static graphStatus InferShape(gert::InferShapeContext *context) {{
{shapes}  return GRAPH_SUCCESS;
}}

static graphStatus InferDataType(gert::InferDataTypeContext *context) {{
{types}  return GRAPH_SUCCESS;
}}
}} // namespace ge

namespace ops {{
class {type} : public OpDef {{
public:
  explicit {type}(const char *name) : OpDef(name) {{
{declarations}
    this->SetInferShape(ge::InferShape).SetInferDataType(ge::InferDataType);
    this->AICore().SetTiling(optiling::TilingFunc);
    this->AICore().AddConfig("ascend910b");
    this->AICore().AddConfig("ascend950");
  }}
}};

OP_ADD({type});
}} // namespace ops
)";

constexpr std::string_view kTiling = R"(#pragma once

#include <cstdint>

struct {type}TilingData {{
  uint32_t size;
}};
)";

constexpr std::string_view kKernel = R"(#include "kernel_operator.h"
#include "{name}_tiling.h"

template <typename T> __aicore__ inline void FillWithZeros(GM_ADDR address, uint32_t size) {{
  AscendC::GlobalTensor<T> output;
  output.SetGlobalBuffer((__gm__ T *)address, size);
  for (uint32_t i = 0; i < size; ++i) output.SetValue(i, T(0));
  AscendC::DataCacheCleanAndInvalid<T, AscendC::CacheLine::ENTIRE_DATA_CACHE>(output);
}}

extern "C" __global__ __aicore__ void {name}({parameters}, GM_ADDR workspace, GM_ADDR tiling) {{
  REGISTER_TILING_DEFAULT({type}TilingData);
  GET_TILING_DATA(tilingData, tiling);
  // Replace this with the operator's own work.
{body}}}
)";

std::string hostSource(const Prototype &prototype, const std::string &name) {
  std::string shapes, types, declarations;
  for (size_t i = 0; i < prototype.outputs.size(); ++i) {
    shapes += fmt::format("  *context->GetOutputShape({}) = {};\n", i,
                          prototype.inputs.empty() ? "gert::Shape{1}" : "*context->GetInputShape(0)");
    const std::string rule = typeRule(prototype, prototype.outputs[i],
                                      [](size_t input) { return fmt::format("context->GetInputDataType({})", input); });
    types += rule.empty() ? fmt::format("  // The inputs leave the type of {} open.\n", prototype.outputs[i].name)
                          : fmt::format("  context->SetOutputDataType({}, {});\n", i, rule);
  }
  for (const auto &[side, ports] : {std::pair{"Input", &prototype.inputs}, {"Output", &prototype.outputs}}) {
    for (const Port &port : *ports) {
      declarations += fmt::format(
          "    this->{}(\"{}\")\n        .ParamType({})\n        .DataType({{{}}})\n        .Format({{{}}});\n", side,
          port.name, upperCase(presenceName(port.presence)),
          joined(port.types, ", ", [](GraphType type) { return "ge::" + enumeratorOf(type); }),
          joined(port.formats, ", ",
                 [](GraphFormat format) { return fmt::format("ge::FORMAT_{}", formatName(format)); }));
    }
  }
  for (const Attribute &attribute : prototype.attributes) {
    declarations += fmt::format("    this->Attr(\"{}\").AttrType({}).{}({});\n", attribute.name,
                                attribute.isRequired ? "REQUIRED" : "OPTIONAL", kindName(attribute.kind),
                                attribute.fallback ? literalOf(attribute.kind, *attribute.fallback, "{}") : "");
  }
  return fmt::format(kHost, arg("name", name), arg("type", prototype.type), arg("shapes", shapes), arg("types", types),
                     arg("declarations", declarations));
}

std::string kernelSource(const Prototype &prototype, const std::string &name) {
  const std::string body = joined(prototype.outputs, "", [&](const Port &port) {
    return fmt::format("  FillWithZeros<DTYPE_{}>({}, tilingData.size);\n", upperCase(port.name),
                       outputName(prototype, port));
  });
  return fmt::format(kKernel, arg("name", name), arg("type", prototype.type), arg("body", body),
                     arg("parameters", joined(parameterNames(prototype), ", ",
                                              [](const std::string &each) { return "GM_ADDR " + each; })));
}

constexpr std::string_view kOlderPrototype = R"(#pragma once

#include "graph/operator_reg.h"

namespace ge {{
REG_OP({type})
{parts}    .OP_END_FACTORY_REG({type})
}} // namespace ge
)";

constexpr std::string_view kOlderInference = R"(#include "{name}.h"

namespace ge {{
// Replace this with the operator's own rule.
IMPLEMT_COMMON_INFERFUNC({type}InferShape) {{
  TensorDesc output = {start};
{outputs}  return GRAPH_SUCCESS;
}}

IMPLEMT_VERIFIER({type}, {type}Verify) {{ return GRAPH_SUCCESS; }}

COMMON_INFER_FUNC_REG({type}, {type}InferShape);
VERIFY_FUNC_REG({type}, {type}Verify);
}} // namespace ge
)";

constexpr std::string_view kScript = R"(from tbe import tik


def {name}({parameters}, kernel_name="{name}"):
    tik_instance = tik.Tik()

    def in_gm(name, tensor):
        return tik_instance.Tensor(tensor["dtype"], tensor["shape"], scope=tik.scope_gm, name=name)

    inputs = [{inputs}]
    outputs = [{outputs}]

    # Replace this with the operator's own work.
    for output in outputs:
        with tik_instance.for_range(0, output.size) as index:
            output[index].set_as(0)

    tik_instance.BuildCCE(kernel_name=kernel_name, inputs=inputs, outputs=outputs)
    return tik_instance
)";

std::string olderPrototype(const Prototype &prototype) {
  std::string parts;
  for (const auto &[side, ports] : {std::pair{"INPUT", &prototype.inputs}, {"OUTPUT", &prototype.outputs}}) {
    for (const Port &port : *ports) {
      const bool isPlain =
          port.presence == Presence::Required || (ports == &prototype.outputs && port.presence == Presence::Optional);
      parts += fmt::format("    .{}{}({}, TensorType({{{}}}))\n",
                           isPlain ? "" : upperCase(presenceName(port.presence)) + '_', side, port.name,
                           joined(std::set(port.types.begin(), port.types.end()), ", ", enumeratorOf));
    }
  }
  for (const Attribute &attribute : prototype.attributes) {
    parts += attribute.isRequired
                 ? fmt::format("    .REQUIRED_ATTR({}, {})\n", attribute.name, kindName(attribute.kind))
                 : fmt::format("    .ATTR({}, {}, {})\n", attribute.name, kindName(attribute.kind),
                               literalOf(attribute.kind,
                                         attribute.fallback.value_or(attribute.kind < String ? "0" : ""), "{}"));
  }
  return fmt::format(kOlderPrototype, arg("type", prototype.type), arg("parts", parts));
}

std::string olderInference(const Prototype &prototype, const std::string &name) {
  const std::string outputs = joined(prototype.outputs, "", [&](const Port &port) {
    const std::string rule = typeRule(prototype, port, [&](size_t input) {
      return fmt::format("op.GetInputDescByName(\"{}\").GetDataType()", prototype.inputs[input].name);
    });
    return fmt::format("  output.SetDataType({});\n  op.UpdateOutputDesc(\"{}\", output);\n",
                       rule.empty() ? "DT_UNDEFINED" : rule, port.name);
  });
  return fmt::format(kOlderInference, arg("name", name), arg("type", prototype.type), arg("outputs", outputs),
                     arg("start", prototype.inputs.empty() ? "TensorDesc(Shape({1}))" : "op.GetInputDesc(0)"));
}

std::string iniOf(const Prototype &prototype) {
  std::string text = fmt::format("[{}]\n", prototype.type);
  for (const auto &[side, ports] : {std::pair{"input", &prototype.inputs}, {"output", &prototype.outputs}}) {
    for (const Port &port : *ports) {
      text += fmt::format("{0}{1}.name={2}\n{0}{1}.dtype={3}\n{0}{1}.format={4}\n{0}{1}.paramType={5}\n", side,
                          &port - ports->data(), port.name,
                          joined(port.types, ",",
                                 [](GraphType type) { return type == GraphType::DT_FLOAT ? "float" : typeName(type); }),
                          joined(port.formats, ",", formatName), presenceName(port.presence));
    }
  }
  if (!prototype.attributes.empty())
    text += fmt::format("attr.list={}\n",
                        joined(prototype.attributes, ",", [](const Attribute &each) { return each.name; }));
  for (const Attribute &attribute : prototype.attributes) {
    const std::string_view kind = attribute.kind == String ? "Str" : kindName(attribute.kind);
    text += fmt::format("attr_{0}.type={1}{2}\nattr_{0}.value=all\nattr_{0}.paramType={3}\n", attribute.name,
                        lowerCase(kind.substr(0, 1)), kind.substr(1), attribute.isRequired ? "required" : "optional");
    if (attribute.fallback) text += fmt::format("attr_{}.defaultValue={}\n", attribute.name, *attribute.fallback);
  }
  return text;
}

std::string scriptOf(const Prototype &prototype, const std::string &name) {
  Lines names = parameterNames(prototype);
  const auto declared = [&](size_t first, size_t count) {
    return joined(std::span(names).subspan(first, count), ", ",
                  [](const std::string &each) { return fmt::format(R"(in_gm("{0}_gm", {0}))", each); });
  };
  const std::string inputs = declared(0, prototype.inputs.size()),
                    outputs = declared(prototype.inputs.size(), prototype.outputs.size());
  for (const Attribute &attribute : prototype.attributes) names.push_back(attribute.name + "=None");
  return fmt::format(kScript, arg("name", name), arg("parameters", fmt::join(names, ", ")), arg("inputs", inputs),
                     arg("outputs", outputs));
}

Prototype choose(const std::vector<Prototype> &all, const std::string &file, const std::string &type) {
  const auto chosen = type.empty() && all.size() == 1 ? all.begin() : std::ranges::find(all, type, &Prototype::type);
  if (chosen != all.end()) return *chosen;
  const std::string types = joined(all, ", ", [](const Prototype &each) { return each.type; });
  rejectInput(type.empty() ? fmt::format("{} describes several operators", file)
                           : fmt::format("{} does not describe {}", file, type),
              fmt::format("Choose one of {} with --op.", types));
}

} // namespace

std::string manifestFor(const Prototype &prototype) {
  Lines parameters, arguments;
  for (const Port &port : prototype.inputs) {
    const Port &leader = typeLeader(prototype, port);
    parameters.push_back(fmt::format(
        R"("{}_shape": {{ "default": "{}", "help": "{}" }})", port.name, startingShape(port),
        port.presence == Presence::Optional ? "Such as 8,2048 or 8x2048, or none." : "Such as 8,2048 or 8x2048."));
    if (&leader == &port) parameters.push_back(typeParameter(port));
    arguments.push_back(fmt::format(
        R"({{ "name": "{0}", "role": "{1}", "type": "{2}_type", "shape": "{0}_shape", "fill": {{ "min": 0, "max": 1 }} }})",
        port.name, has(prototype.outputs, port.name) ? "inout" : "input", leader.name));
  }
  for (const Port &port : prototype.outputs) {
    if (!has(prototype.inputs, port.name))
      arguments.push_back(fmt::format(R"({{ "name": "{}", "role": "output" }})", port.name));
  }
  for (const Attribute &attribute : prototype.attributes) {
    parameters.push_back(fmt::format(R"("{}": {})", attribute.name, startingValue(attribute)));
    arguments.push_back(fmt::format(R"({{ "name": "{0}", "value": "{0}" }})", attribute.name));
  }
  std::string_view chip;
  for (const std::string &soc : prototype.socs) {
    if (chip.empty() || chipOfSoc(soc) == "910b") chip = chipOfSoc(soc);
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
                     prototype.type, chip.empty() ? "910b" : chip, fmt::join(parameters, ",\n    "),
                     fmt::join(arguments, ",\n    "));
}

std::map<std::string, std::string> generateProject(const std::string &file, std::string_view json,
                                                   const std::string &type, Language language) {
  Prototype prototype = choose(readOperatorJson(file, json), file, type);
  stretchLists(prototype);
  const std::string name = snakeName(prototype.type, language);
  if (language == Language::AscendC) {
    return {{"kernel.json", manifestFor(prototype)},
            {fmt::format("op_host/{}.cpp", name), hostSource(prototype, name)},
            {fmt::format("op_kernel/{}.cpp", name), kernelSource(prototype, name)},
            {fmt::format("op_kernel/{}_tiling.h", name), fmt::format(kTiling, arg("type", prototype.type))}};
  }
  prototype.socs = {"ascend310"};
  return {{"kernel.json", manifestFor(prototype)},
          {fmt::format("op_proto/{}.h", name), olderPrototype(prototype)},
          {fmt::format("op_proto/{}.cc", name), olderInference(prototype, name)},
          {fmt::format("tbe/impl/{}.py", name), scriptOf(prototype, name)},
          {fmt::format("tbe/op_info_cfg/ai_core/ascend310/{}.ini", name), iniOf(prototype)}};
}

} // namespace aicore::op
