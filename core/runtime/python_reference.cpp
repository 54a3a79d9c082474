#include "runtime/python_reference.h"

#include <nlohmann/json.hpp>

#include "base/numeric/convert.h"
#include "base/text/hex.h"
#include "frontend/project/tensor_file.h"

namespace aicore {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char *kAnswerFile = "aicore-reference.json";

std::string textOf(const Json &json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json parameterJson(const Value &value) {
  return std::visit([](const auto &each) { return Json(each); }, value);
}

/// The types that NumPy lacks go as float, which holds them exactly.
Json describe(const Harness &harness, const HarnessTensor &tensor) {
  const Type type = tensor.info.type;
  const bool isWidened = type == Type::BFloat16 || isCoded(type);
  Json json{{"type", numpyNameOf(isWidened ? Type::Float : type)},
            {"shape", tensor.info.shape},
            {"isCompared", tensor.isOutput() && !tensor.spec->expected}};
  if (!tensor.spec->fill && !tensor.spec->file) return json;
  const Storage first = harness.firstValues(tensor);
  std::vector<float> wide(isWidened ? tensor.info.elements : 0);
  for (size_t i = 0; i < wide.size(); ++i)
    wide[i] = static_cast<float>(readDouble(type, first.data() + i * sizeOf(type)));
  json["hex"] = isWidened ? toHex({reinterpret_cast<const uint8_t *>(wide.data()), wide.size() * sizeof(float)})
                          : toHex({first.data(), static_cast<size_t>(tensor.info.bytes())});
  return json;
}

/// Values go as JSON texts of their own, which JavaScript then cannot round on the way.
std::string requestFor(const Harness &harness) {
  const Project &project = harness.project();
  const Manifest &manifest = project.manifest;
  const Reference &reference = *manifest.reference;
  Json tensors = Json::object(), values = Json::object(), order = Json::array();
  const auto add = [&](const Argument &argument) {
    Json value;
    if (const auto *number = std::get_if<NumberId>(&argument.value))
      value = parameterJson(project.evaluate(manifest.numbers[*number]));
    if (const auto *spec = std::get_if<StructSpec>(&argument.value)) {
      for (const auto &[name, number] : spec->fields)
        value[name.text] = parameterJson(project.evaluate(manifest.numbers[number]));
    }
    values[argument.name.text] = textOf(value);
  };
  for (const auto &[name, value] : project.parameters) values[name] = textOf(parameterJson(value));
  for (const auto &each : reference.arguments) {
    const auto *index = std::get_if<size_t>(&each);
    const Argument &argument = index != nullptr ? manifest.arguments[*index] : std::get<Argument>(each);
    add(argument);
    if (reference.listsArguments) order.push_back(argument.name.text);
  }
  for (const HarnessTensor &tensor : harness.allTensors()) tensors[tensor.info.name] = describe(harness, tensor);
  return textOf({{"script", reference.source->text},
                 {"function", reference.function.text},
                 {"chip", {{"SOC_VERSION", project.chip.socName}}},
                 {"order", reference.listsArguments ? order : Json()},
                 {"values", values},
                 {"tensors", tensors}});
}

Diagnostic failureOf(const Json &json, const Reference &reference) {
  Diagnostic failure{json.at("code") == nameOf(Code::Unsupported) ? Code::Unsupported : Code::InvalidInput,
                     Severity::Error, say("the reference fails: {}", json.at("message").get<std::string>()),
                     json.at("help").get<std::string>()};
  for (const Json &place : json.at("locations"))
    failure.locations.push_back({place.at(0), place.at(1), 0, place.at(2).get<std::string>()});
  failure.locations.push_back(reference.function.location());
  return failure;
}

} // namespace

void PythonReference::require(const Harness &harness) {
  const Reference &reference = *harness.project().manifest.reference;
  const std::optional<std::string> text = harness.project().files.read(kAnswerFile);
  if (!text) {
    request = requestFor(harness);
    // A host that has Python takes the request, and no one sees this.
    throw Fatal(unsupported("a Python reference in a native build", {reference.function.location()}));
  }
  try {
    const Json answer = Json::parse(*text);
    if (answer.contains("diagnostic")) throw Fatal(failureOf(answer["diagnostic"], reference));
    for (const auto &output : answer.at("outputs").items()) {
      const auto &hex = output.value().at("hex").get_ref<const std::string &>();
      Array &array = answer_[output.key()] = {
          typeNamed(output.value().at("type").get<std::string>()).value_or(Type::UInt8),
          output.value().at("shape").get<std::vector<int64_t>>(), std::string(hex.size() / 2, 0)};
      fromHex(hex, {reinterpret_cast<uint8_t *>(array.elements.data()), array.elements.size()});
    }
  } catch (const Json::exception &) {
    rejectInput("the script has interfered with the record of its own calls");
  }
}

void PythonReference::fill(const Harness &harness) const {
  for (const HarnessTensor &tensor : harness.allTensors()) {
    const auto found = answer_.find(tensor.info.name);
    if (found == answer_.end()) continue;
    const auto &[type, shape, elements] = found->second;
    readArray({tensor.argument->name,
               tensor.info,
               {tensor.reference.data(), static_cast<size_t>(tensor.info.bytes())},
               say("the reference gives an array for '{}'", tensor.info.name)},
              {type, shape, elements});
  }
}

} // namespace aicore
