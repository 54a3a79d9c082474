// The header of an operator's two-phase call, which the vendor's build would generate.
#include <algorithm>

#include <fmt/format.h>

#include "frontend/operator/generate.h"
#include "frontend/operator/spelling.h"

namespace aicore::op {
namespace {

/// Empty unless all the port's types are of one of the three kinds that have an array.
std::string_view arrayFor(const Port &port) {
  using enum abi::graph::DataType;
  const auto areAll = [&](std::initializer_list<GraphType> kind) {
    return !port.types.empty() &&
           std::ranges::all_of(port.types, [&](GraphType type) { return std::ranges::count(kind, type) != 0; });
  };
  if (areAll({DT_FLOAT})) return "FloatArray";
  if (areAll({DT_BOOL})) return "BoolArray";
  return areAll({DT_INT8, DT_UINT8, DT_INT16, DT_UINT16, DT_INT32, DT_UINT32, DT_INT64, DT_UINT64}) ? "IntArray" : "";
}

/// Without its prefix.
std::string_view aclTypeOf(const Port &port, bool takesArrays) {
  if (port.passing == abi::Passing::Scalar) return "Scalar";
  if (port.passing == abi::Passing::ScalarList) return "ScalarList";
  if (takesArrays && port.passing == abi::Passing::Values && !arrayFor(port).empty()) return arrayFor(port);
  return port.presence == Presence::Dynamic ? "TensorList" : "Tensor";
}

/// The arguments of a CallPort after its scalars.
std::string conversionOf(const Prototype &prototype, const Port &port) {
  if (port.passing != abi::Passing::Scalar && port.passing != abi::Passing::ScalarList) return "";
  const auto leader = std::ranges::find(prototype.inputs, port.convertedAs, &Port::name);
  return fmt::format(", {{aicore::abi::graph::DataType({}), {}}}", static_cast<int>(port.convertedTo),
                     leader != prototype.inputs.end() ? leader - prototype.inputs.begin() : -1);
}

/// Without arrays it is the first phase's second form, which takes tensors for the inputs whose values matter.
std::string firstPhase(const Prototype &prototype, const std::string &name, uint32_t version, bool takesArrays) {
  constexpr std::array kAttributeTypes{"int64_t",
                                       "double",
                                       "bool",
                                       "const char *",
                                       "const aclIntArray *",
                                       "const aclFloatArray *",
                                       "const aclBoolArray *",
                                       "const aclIntArray *"};
  std::string parameters, inputs, attributes, outputs;
  const auto addPort = [&](std::string &list, const Port &port, bool isParameter) {
    if (port.version > version) {
      list += "{}, ";
      return;
    }
    if (isParameter) parameters += fmt::format("const acl{} *aicore_{}, ", aclTypeOf(port, takesArrays), port.name);
    list += fmt::format("{{aicore_{}{}}}, ", port.name, conversionOf(prototype, port));
  };
  for (const Port &port : prototype.inputs) addPort(inputs, port, true);
  for (const Attribute &each : prototype.attributes) {
    const auto kind = static_cast<size_t>(each.kind);
    if (each.version > version) {
      attributes += fmt::format(R"x({{aicore::abi::AttributeKind({}), R"aicore({})aicore"}}, )x", kind,
                                each.fallback.value_or(""));
    } else {
      parameters += fmt::format("{} aicore_{}, ", kAttributeTypes.at(kind), each.name);
      attributes += fmt::format("{{aicore_{}}}, ", each.name);
    }
  }
  for (const Port &port : prototype.outputs) addPort(outputs, port, !has(prototype.inputs, port.name));
  return fmt::format(
      R"(inline aclnnStatus aclnn{0}GetWorkspaceSize({1}uint64_t *bytes, aclOpExecutor **executor, aicore::sdk::Caller at = {{}}) {{
  return aicore::sdk::op::prepareCall({{{2}}}, {{{3}}}, {{{4}}}, bytes, executor, at("aclnn{0}GetWorkspaceSize"));
}}
)",
      name, parameters, inputs, attributes, outputs);
}

std::string callOfVersion(const Prototype &prototype, uint32_t version) {
  const std::string name = version == 0 ? prototype.type : fmt::format("{}V{}", prototype.type, version);
  const bool readsValues = std::ranges::count(prototype.inputs, abi::Passing::Values, &Port::passing) != 0;
  return firstPhase(prototype, name, version, true) +
         (readsValues ? firstPhase(prototype, name + "Tensor", version, false) : "") +
         fmt::format(
             R"(inline aclnnStatus aclnn{0}(void *workspace, uint64_t bytes, aclOpExecutor *executor, aclrtStream stream, aicore::sdk::Caller at = {{}}) {{
  return aicore::sdk::op::makeCall(aicoreLaunchOperator, workspace, bytes, executor, stream, at("aclnn{0}"));
}}
)",
             name);
}

} // namespace

std::string aclnnHeader(const Prototype &prototype) {
  uint32_t latest = 0;
  for (const Port *port : portsOf(prototype)) latest = std::max(latest, port->version);
  for (const Attribute &each : prototype.attributes) latest = std::max(latest, each.version);
  std::string header = "#pragma once\n#include \"aclnn/aclnn_base.h\"\n";
  for (uint32_t version = 0; version <= latest; ++version) header += callOfVersion(prototype, version);
  return header;
}

} // namespace aicore::op
