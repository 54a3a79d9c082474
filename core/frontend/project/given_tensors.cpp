#include "frontend/project/given_tensors.h"

#include <algorithm>
#include <numeric>

#include <fmt/ranges.h>

#include "frontend/operator/names.h"

namespace aicore {
namespace {

class Binder {
public:
  Binder(Manifest &manifest, Options &options) : manifest_(manifest), options_(options) {}

  void bind(const GivenTensor &given) {
    TensorSpec &spec = specOf(given.name);
    const Field file{given.file, ""};
    if (!given.isExpected) {
      spec.fill.reset();
      spec.file = file;
    } else if (spec.role == Role::Output || spec.role == Role::InOut) {
      spec.expected = file;
      if (given.tolerance) spec.tolerance = given.tolerance;
    } else {
      rejectInput(say("values are expected of '{}', which is not an output", given.name));
    }
    // What is expected may be more exact than the output, and is no reason to trust an operator's inference less.
    if (!given.isExpected) takeType(given, spec);
    if (!given.isExpected || !manifest_.operatorType) takeShape(given, spec);
  }

private:
  Manifest &manifest_;
  Options &options_;

  TensorSpec &specOf(const std::string &name) {
    std::vector<std::string_view> names;
    for (Argument &argument : manifest_.arguments) {
      auto *spec = std::get_if<TensorSpec>(&argument.value);
      if (spec != nullptr && argument.name.text == name) return *spec;
      if (spec != nullptr) names.push_back(argument.name.text);
    }
    rejectInput(say("the project has no tensor '{}'", name),
                names.empty() ? Text("A program with a main makes its own.")
                              : say("It has {}.", Text::verbatim(fmt::to_string(fmt::join(names, ", ")))));
  }

  /// What the caller has set, or an earlier array, stands.
  void suggest(const std::string &parameter, std::string value) {
    const auto isIt = [&](const auto &setting) { return setting.first == parameter; };
    if (manifest_.parameterNamed(parameter) != nullptr && std::ranges::none_of(options_.settings, isIt))
      options_.settings.emplace_back(parameter, std::move(value));
  }

  void takeType(const GivenTensor &given, const TensorSpec &spec) {
    const Parameter *parameter = manifest_.parameterNamed(spec.type.text);
    // An operator's generated manifest starts a longer expression with the parameter.
    if (parameter == nullptr)
      parameter = manifest_.parameterNamed(spec.type.text.substr(0, spec.type.text.find(" != 'auto' ?")));
    if (parameter == nullptr) return;
    const auto namesIt = [&](const Value &choice) { return typeNamed(toString(choice)) == given.type; };
    const auto choice = std::ranges::find_if(parameter->choices, namesIt);
    if (choice != parameter->choices.end()) return suggest(parameter->name.text, toString(*choice));
    if (!parameter->choices.empty()) return;
    // A graph has no name for some types.
    const std::string inGraph = op::typeName(op::graphTypeOf(given.type));
    const bool takesGraphName = parameter->define.empty() && inGraph != "undefined";
    suggest(parameter->name.text, takesGraphName ? inGraph : std::string(nameOf(given.type)));
  }

  void takeShape(const GivenTensor &given, TensorSpec &spec) {
    const std::vector<int64_t> &shape = given.shape;
    if (spec.shapeText) suggest(spec.shapeText->text, fmt::to_string(fmt::join(shape, ",")));
    if (spec.shape.size() == 1)
      suggest(spec.shape[0].text,
              std::to_string(std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies())));
    for (size_t axis = 0; spec.shape.size() == shape.size() && axis < shape.size(); ++axis)
      suggest(spec.shape[axis].text, std::to_string(shape[axis]));
    // An operator is told its shapes, so it takes any.
    if (!manifest_.operatorType) return;
    spec.shapeText.reset();
    spec.shapeIsOpen = false;
    spec.shape.clear();
    for (const int64_t extent : shape) spec.shape.push_back({std::to_string(extent), spec.type.path, spec.type.line});
  }
};

} // namespace

std::pair<Manifest, Options> withGivenTensors(Manifest manifest, Options options) {
  if (manifest.isSurvey()) return {std::move(manifest), std::move(options)};
  // A file of expected values belongs to the manifest's own inputs.
  const bool hasOtherInputs = !std::ranges::all_of(options.tensors, &GivenTensor::isExpected);
  for (Argument &argument : manifest.arguments) {
    if (auto *spec = std::get_if<TensorSpec>(&argument.value); spec != nullptr && hasOtherInputs)
      spec->expected.reset();
  }
  Binder binder(manifest, options);
  for (const bool isExpected : {false, true}) {
    for (const GivenTensor &given : options.tensors) {
      if (given.isExpected == isExpected) binder.bind(given);
    }
  }
  return {std::move(manifest), std::move(options)};
}

} // namespace aicore
