// What the graph's compiler asks an operator before it chooses a kernel. The answers are JSON.
#include <cctype>
#include <map>

#include "aicore/library/abi.h"
#include "aicore/operator/contexts.h"
#include "graph/operator.h"

namespace aicore::sdk::op {
namespace {

/// What the function of SetOpSelectFormat answers: an object with an object of strings for each port.
class Offer {
public:
  /// Returns whether the text has that form.
  bool read(std::string_view text) {
    rest_ = text;
    const auto readPort = [&](const std::string &port) {
      return readObject([&](const std::string &field) { return readString(fields_[{port, field}]); });
    };
    return readObject(readPort) && rest_.find_first_not_of(kSpace) == std::string_view::npos;
  }

  /// The items, in capitals, of a string such as "a, b".
  std::vector<std::string> listOf(const std::string &port, const std::string &field) const {
    const auto found = fields_.find({port, field});
    if (found == fields_.end()) return {};
    std::vector<std::string> items(1);
    for (const char c : found->second) {
      if (c == ',') items.emplace_back();
      else if (c != ' ') items.back() += static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
    }
    return items;
  }

private:
  static constexpr std::string_view kSpace = " \t\r\n";

  std::map<std::pair<std::string, std::string>, std::string> fields_;
  std::string_view rest_;

  bool take(char mark) {
    const size_t next = rest_.find_first_not_of(kSpace);
    if (next == std::string_view::npos || rest_[next] != mark) return false;
    rest_.remove_prefix(next + 1);
    return true;
  }

  /// No name, type or format has an escape.
  bool readString(std::string &text) {
    if (!take('"')) return false;
    text = rest_.substr(0, rest_.find('"'));
    rest_.remove_prefix(text.size());
    return take('"');
  }

  template <typename ReadValue> bool readObject(ReadValue readValue) {
    if (!take('{')) return false;
    if (take('}')) return true;
    for (std::string key; readString(key) && take(':') && readValue(key);) {
      if (!take(',')) return take('}');
    }
    return false;
  }
};

ge::DataType typeNamed(const std::string &name) {
#define AICORE_NAMED(Name, number)                                                                                     \
  if (name == #Name) return ge::DT_##Name;
  AICORE_GRAPH_TYPES(AICORE_NAMED)
#undef AICORE_NAMED
  return name == "FLOAT32" ? ge::DT_FLOAT : name == "BFLOAT16" ? ge::DT_BF16 : ge::DT_UNDEFINED;
}

bool takesInputs(const Offer &offer, size_t combination, const gert::ExtendedKernelContext &context) {
  for (size_t port = 0; port < context.inputPorts.size(); ++port) {
    if (context.inputPorts[port].count == 0) continue;
    const gert::Tensor &tensor = context.inputs[context.inputPorts[port].start];
    const std::string name = "input" + std::to_string(port);
    const std::vector<std::string> types = offer.listOf(name, "dtype"), formats = offer.listOf(name, "format");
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
  Offer offer;
  if (!offer.read(answer.GetString()))
    abi::aicore_op_fail(at("SetOpSelectFormat"), "does not answer in JSON, with an object of strings for each port");
  const size_t count = offer.listOf("output0", "dtype").size();
  size_t combination = 0;
  while (combination < count && !takesInputs(offer, combination, context)) ++combination;
  if (combination == count)
    abi::aicore_op_fail(at("SetOpSelectFormat"), "offers no combination for the types and formats of these inputs");
  for (size_t port = 0; port < context.outputPorts.size(); ++port) {
    const std::vector<std::string> types = offer.listOf("output" + std::to_string(port), "dtype");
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
