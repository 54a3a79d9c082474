#include "frontend/operator/prototype.h"

#include <algorithm>

#include <fmt/ranges.h>

namespace aicore::op {
namespace {

size_t inputNamed(const Prototype &prototype, const std::string &name) {
  return std::ranges::find(prototype.inputs, name, &Port::name) - prototype.inputs.begin();
}

/// What a list allows in one combination.
template <typename T> std::span<const T> allowed(const std::vector<T> &list, bool isSet, size_t combination) {
  return isSet || list.size() <= 1 ? std::span(list) : std::span(list).subspan(combination, 1);
}

template <typename T> bool settle(std::optional<T> &known, std::span<const T> choices) {
  if (known) return choices.empty() || std::ranges::find(choices, *known) != choices.end();
  if (choices.size() == 1) known = choices[0];
  return true;
}

template <typename T> bool follow(std::optional<T> &known, const std::optional<T> &leader) {
  return !leader || settle(known, std::span<const T>(&*leader, 1));
}

template <typename T>
void takeBuilt(std::optional<T> &known, const std::vector<T> &list, const std::vector<T> &built, bool isSet,
               size_t combination) {
  const std::span choices = allowed(list, isSet, combination);
  if (!known || choices.empty()) return;
  const auto found = std::ranges::find(choices, *known);
  known = (built.empty() ? list : built)[(found != choices.end() ? &*found : choices.data()) - list.data()];
}

bool fits(const Prototype &prototype, size_t combination, std::span<Signature> tensors, bool isExact = false) {
  const std::vector<const Port *> ports = portsOf(prototype);
  for (size_t i = 0; i < ports.size(); ++i) {
    const Port &port = *ports[i];
    Signature &tensor = tensors[i];
    if (!port.typeFrom.empty() && !follow(tensor.type, tensors[inputNamed(prototype, port.typeFrom)].type))
      return false;
    if (!port.formatFrom.empty() && !follow(tensor.format, tensors[inputNamed(prototype, port.formatFrom)].format))
      return false;
    const std::span formats = allowed(port.formats, port.formatsAreSet, combination);
    // ND takes a tensor in any format.
    const bool suitsFormat = settle(tensor.format, formats) ||
                             (!isExact && std::ranges::find(formats, GraphFormat::FORMAT_ND) != formats.end());
    if (!suitsFormat || !settle(tensor.type, allowed(port.types, port.typesAreSet, combination))) return false;
  }
  return true;
}

} // namespace

std::string argumentName(const Port &port, size_t index) {
  return port.presence == Presence::Dynamic ? fmt::format("{}_{}", port.name, index) : port.name;
}

std::vector<const Port *> portsOf(const Prototype &prototype) {
  std::vector<const Port *> ports;
  for (const auto *list : {&prototype.inputs, &prototype.outputs}) {
    for (const Port &port : *list) ports.push_back(&port);
  }
  return ports;
}

size_t combinationsOf(const Prototype &prototype) {
  size_t count = 1;
  for (const Port *port : portsOf(prototype))
    count =
        std::max({count, port->typesAreSet ? 0 : port->types.size(), port->formatsAreSet ? 0 : port->formats.size()});
  return count;
}

void checkLists(const Prototype &prototype) {
  const size_t combinations = combinationsOf(prototype);
  for (const Port *port : portsOf(prototype)) {
    const auto check = [&](size_t count, bool isSet, std::string_view what) {
      if (isSet || count <= 1 || count == combinations) return;
      rejectInput(
          say("'{}' lists {} {}, but {} has {} combinations", port->name, count, what, prototype.type, combinations),
          "Position i in every list of types and formats makes one combination, so they must be equally long.",
          {port->location});
    };
    check(port->types.size(), port->typesAreSet, "types");
    check(port->formats.size(), port->formatsAreSet, "formats");
    for (const std::string &leader : {port->typeFrom, port->formatFrom, port->shapeFrom}) {
      if (!leader.empty() && inputNamed(prototype, leader) == prototype.inputs.size())
        rejectInput(say("'{}' follows '{}', which is not an input", port->name, leader), {}, {port->location});
    }
  }
}

bool completeSignatures(const Prototype &prototype, std::span<Signature> tensors) {
  for (size_t combination = 0; combination < combinationsOf(prototype); ++combination) {
    std::vector<Signature> tried(tensors.begin(), tensors.end());
    if (!fits(prototype, combination, tried)) continue;
    std::ranges::copy(tried, tensors.begin());
    return true;
  }
  return false;
}

void takeBuiltSignatures(const Prototype &prototype, std::span<Signature> tensors) {
  const std::vector<const Port *> ports = portsOf(prototype);
  const auto firstToFit = [&](std::vector<Signature> &tried, bool isExact) -> std::optional<size_t> {
    for (size_t combination = 0; combination < combinationsOf(prototype); ++combination) {
      if (std::vector<Signature> each = tried; fits(prototype, combination, each, isExact))
        return tried = each, combination;
    }
    return std::nullopt;
  };
  if (std::ranges::all_of(ports,
                          [](const Port *port) { return port->builtTypes.empty() && port->builtFormats.empty(); }))
    return;
  std::vector<Signature> built(tensors.begin(), tensors.end());
  std::optional<size_t> own = firstToFit(built, true);
  if (!own && !(own = firstToFit(built, false))) return;
  for (size_t i = 0; i < ports.size(); ++i) {
    const Port &port = *ports[i];
    takeBuilt(built[i].type, port.types, port.builtTypes, port.typesAreSet, *own);
    takeBuilt(built[i].format, port.formats, port.builtFormats, port.formatsAreSet, *own);
    if (!port.typeFrom.empty()) built[i].type.reset();
    if (!port.formatFrom.empty()) built[i].format.reset();
  }
  if (firstToFit(built, true)) std::ranges::copy(built, tensors.begin());
}

Diagnostic describeRefusal(const Prototype &prototype, std::span<const Signature> tensors) {
  const std::vector<const Port *> ports = portsOf(prototype);
  std::vector<std::string> given, combinations(combinationsOf(prototype));
  for (size_t i = 0; i < ports.size(); ++i) {
    if (!tensors[i].type) continue;
    const Port &port = *ports[i];
    const std::optional<GraphFormat> format = tensors[i].format;
    given.push_back(fmt::format("{} {}{}{}", port.name, typeName(*tensors[i].type), format ? " " : "",
                                format ? formatName(*format) : ""));
    for (size_t k = 0; k < combinations.size(); ++k) {
      std::vector<std::string> types;
      for (const GraphType type : allowed(port.types, port.typesAreSet, k)) types.push_back(typeName(type));
      if (!port.typeFrom.empty()) types = {"as " + port.typeFrom};
      combinations[k] +=
          fmt::format("{}{} {}", combinations[k].empty() ? "" : ", ", port.name, fmt::join(types, " or "));
      if (!format) continue;
      for (const GraphFormat each : allowed(port.formats, port.formatsAreSet, k))
        combinations[k] += fmt::format(" {}", formatName(each));
    }
  }
  return {Code::InvalidInput,
          Severity::Error,
          say("the prototype of {} does not take {}", prototype.type,
              Text::verbatim(fmt::to_string(fmt::join(given, ", ")))),
          say("It takes: {}.", Text::verbatim(fmt::to_string(fmt::join(combinations, "; ")))),
          {ports.front()->location}};
}

} // namespace aicore::op
