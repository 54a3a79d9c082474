#include "project/harness_source.h"

#include <fmt/format.h>

namespace aicore {
namespace {

std::string lineAt(const Field &field, std::string_view code) {
  return fmt::format("#line {} \"{}\"\n{}\n", field.line, kManifestFile, code);
}

std::string passed(const Argument &argument, size_t index) {
  if (const auto *number = std::get_if<NumberId>(&argument.value))
    return fmt::format(", harness::Number{{{}}}", *number);
  if (std::holds_alternative<TensorSpec>(argument.value)) return fmt::format(", harness::Tensor{{{}}}", index);
  return fmt::format(", harness::Struct<decltype(aicoreStruct{0})>{{aicoreStruct{0}}}", index);
}

std::string declareStruct(const StructSpec &spec, size_t index) {
  std::string code = lineAt(spec.type, fmt::format("{} aicoreStruct{}{{}};", spec.type.text, index));
  for (const auto &[field, number] : spec.fields)
    code += lineAt(field, fmt::format("harness::Number{{{}}}.assignTo(aicoreStruct{}.{});", number, index, field.text));
  return code;
}

std::string launch(const Manifest &manifest, std::string_view entry) {
  std::string arguments, tikTensors;
  for (size_t i = 0; i < manifest.arguments.size(); ++i) {
    if (manifest.isTik && std::holds_alternative<TensorSpec>(manifest.arguments[i].value))
      tikTensors += fmt::format("{{{}}}, ", i);
    else arguments += passed(manifest.arguments[i], i);
  }
  if (manifest.isTik) return fmt::format("harness::launchTik({}, {{{}}}{});", entry, tikTensors, arguments);
  return fmt::format(R"(harness::launchKernel({{"{0}", __FILE__, __LINE__}}, {0}, harness::Number{{{1}}}{2});)", entry,
                     manifest.blocks, arguments);
}

std::string callReference(const Manifest &manifest, const Reference &reference) {
  std::string arguments;
  for (const auto &argument : reference.arguments) {
    const auto *index = std::get_if<size_t>(&argument);
    arguments +=
        index != nullptr ? passed(manifest.arguments[*index], *index) : passed(std::get<Argument>(argument), 0);
  }
  return lineAt(reference.function, fmt::format("harness::callReference({}{});", reference.function.text, arguments));
}

} // namespace

std::string harnessSource(const Manifest &manifest) {
  const Field kernel = manifest.kernel.value_or(Field{});
  const std::optional<Reference> &reference = manifest.reference;
  std::string code = fmt::format("#define main aicore_replaced_main\n#include \"{}\"\n", manifest.sources.front().text);
  if (reference && reference->source && reference->source->text != manifest.sources.front().text)
    code += fmt::format("#include \"{}\"\n", reference->source->text);
  code += "#undef main\nint main() {\nnamespace harness = "
          "::aicore::sdk::harness;\n::aicore::abi::aicore_harness_begin();\n";
  for (size_t i = 0; i < manifest.arguments.size(); ++i) {
    if (const auto *spec = std::get_if<StructSpec>(&manifest.arguments[i].value)) code += declareStruct(*spec, i);
  }
  code += lineAt(kernel, launch(manifest, kernel.text));
  code += "if (!::aicore::abi::aicore_harness_judges()) return 0;\n";
  if (reference) code += callReference(manifest, *reference);
  return code + "::aicore::abi::aicore_harness_end();\n}\n";
}

} // namespace aicore
