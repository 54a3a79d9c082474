// What the graph's compiler asks an operator before it chooses a kernel. The answers are JSON.
#include <cctype>

#include "aicore/library/abi.h"
#include "aicore/operator/contexts.h"
#include "graph/operator.h"

namespace aicore::sdk::op {
namespace {

/// The items, in capitals, of the string `"field": "a,b"` in the object of a port.
std::vector<std::string> listIn(std::string_view answer, const std::string &port, const std::string &field) {
  const size_t start = answer.find('"' + port + '"');
  if (start == std::string_view::npos) return {};
  answer = answer.substr(start, answer.find('}', start) - start);
  const size_t key = answer.find('"' + field + '"');
  if (key == std::string_view::npos) return {};
  answer.remove_prefix(key + field.size() + 2);
  answer.remove_prefix(answer.find('"') + 1);
  std::vector<std::string> items(1);
  for (const char c : answer.substr(0, answer.find('"'))) {
    if (c == ',') items.emplace_back();
    else if (c != ' ') items.back() += static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  }
  return items;
}

ge::DataType typeNamed(const std::string &name) {
#define AICORE_NAMED(Name, number)                                                                                     \
  if (name == #Name) return ge::DT_##Name;
  AICORE_GRAPH_TYPES(AICORE_NAMED)
#undef AICORE_NAMED
  return name == "FLOAT32" ? ge::DT_FLOAT : name == "BFLOAT16" ? ge::DT_BF16 : ge::DT_UNDEFINED;
}

bool takesInputs(const char *answer, size_t combination, const gert::ExtendedKernelContext &context) {
  for (size_t port = 0; port < context.inputPorts.size(); ++port) {
    if (context.inputPorts[port].count == 0) continue;
    const gert::Tensor &tensor = context.inputs[context.inputPorts[port].start];
    const std::string name = "input" + std::to_string(port);
    const std::vector<std::string> types = listIn(answer, name, "dtype"), formats = listIn(answer, name, "format");
    if (combination >= std::min(types.size(), formats.size()) || typeNamed(types[combination]) != tensor.type)
      return false;
    // A tensor whose format nobody has given is ND too.
    if (tensor.format != ge::FORMAT_ND && formats[combination] != "ND" &&
        formats[combination] != ge::TypeUtils::FormatToSerialString(tensor.format))
      return false;
  }
  return true;
}

} // namespace

std::vector<ge::DataType> selectTypes(const Implementation &implementation, gert::ExtendedKernelContext &context) {
  std::vector<ge::DataType> selected(context.outputs.size(), ge::DT_UNDEFINED);
  const auto &[function, at] = implementation.selectFormat;
  if (function == nullptr) return selected;
  ge::AscendString answer;
  if (function(ge::Operator(context), answer) != ge::GRAPH_SUCCESS)
    abi::aicore_op_fail(at("SetOpSelectFormat"), "returns a failure for these inputs and attributes");
  const size_t count = listIn(answer.GetString(), "output0", "dtype").size();
  size_t combination = 0;
  while (combination < count && !takesInputs(answer.GetString(), combination, context)) ++combination;
  if (combination == count)
    abi::aicore_op_fail(at("SetOpSelectFormat"), "offers no combination for the types and formats of these inputs");
  for (size_t port = 0; port < context.outputPorts.size(); ++port) {
    const std::vector<std::string> types = listIn(answer.GetString(), "output" + std::to_string(port), "dtype");
    const auto [start, instances] = context.outputPorts[port];
    if (combination < types.size()) std::fill_n(selected.data() + start, instances, typeNamed(types[combination]));
  }
  return selected;
}

void checkSupport(const Implementation &implementation, gert::ExtendedKernelContext &context) {
  const auto &[function, at] = implementation.checkSupport;
  if (ge::AscendString answer; function(ge::Operator(context), answer) != ge::GRAPH_SUCCESS)
    abi::failWith(at("SetCheckSupport"), abi::Fault::ParameterRange,
                  "the operator's own check refuses these inputs, so a graph would not use this kernel: {}",
                  {answer.GetString()}, "", abi::Outcome::Warning);
}

} // namespace aicore::sdk::op
