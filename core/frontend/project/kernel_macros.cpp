#include "frontend/project/kernel_macros.h"

#include <algorithm>

#include "base/text/words.h"
#include "frontend/project/operator_folder.h"
#include "frontend/project/tensor_data.h"

namespace aicore::op {
namespace {

std::vector<Port> portsOf(const Manifest &manifest) {
  std::vector<Port> ports;
  if (manifest.folder) {
    for (const auto *side : {&manifest.folder->prototype.inputs, &manifest.folder->prototype.outputs})
      ports.insert(ports.end(), side->begin(), side->end());
    return ports;
  }
  for (const Argument &argument : manifest.arguments) {
    if (std::holds_alternative<TensorSpec>(argument.value)) ports.push_back({argument.name.text, {}});
  }
  return ports;
}

} // namespace

Signature signatureOf(const Project &project, const std::string &name) {
  const Argument *argument = project.manifest.argumentNamed(name);
  const TensorSpec *spec = argument != nullptr ? std::get_if<TensorSpec>(&argument->value) : nullptr;
  if (spec == nullptr || project.leavesOut(*spec)) return {};
  Signature signature{std::nullopt, graphFormatNamed(spec->graphFormat)};
  if (!spec->type.text.empty())
    signature.type = graphTypeOf(describeTensor(project, *argument, {.type = spec->type}).type);
  return signature;
}

std::map<std::string, std::string> kernelMacros(const Project &project) {
  const std::vector<Port> ports = portsOf(project.manifest);
  std::vector<Signature> signatures(ports.size());
  std::ranges::transform(ports, signatures.begin(),
                         [&](const Port &port) { return signatureOf(project, argumentName(port)); });
  // If nothing suits, the run says so.
  if (project.manifest.folder && completeSignatures(project.manifest.folder->prototype, signatures))
    takeBuiltSignatures(project.manifest.folder->prototype, signatures);
  std::map<std::string, std::string> macros;
#define AICORE_TYPE(name, number) macros["DT_" #name] = #number;
#define AICORE_FORMAT(name, number) macros["FORMAT_" #name] = #number;
  AICORE_GRAPH_TYPES(AICORE_TYPE)
  AICORE_GRAPH_FORMATS(AICORE_FORMAT)
#undef AICORE_TYPE
#undef AICORE_FORMAT
  for (size_t i = 0; i < ports.size(); ++i) {
    const std::string name = upperCase(ports[i].name);
    const GraphType type = signatures[i].type.value_or(signatures[0].type.value_or(GraphType::DT_FLOAT));
    macros["DTYPE_" + name] = nameOf(modelledType(type).value_or(Type::UInt8));
    macros["ORIG_DTYPE_" + name] = std::to_string(type);
    macros["FORMAT_" + name] = std::to_string(signatures[i].format.value_or(GraphFormat::FORMAT_ND));
  }
  return macros;
}

} // namespace aicore::op
