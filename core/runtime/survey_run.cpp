#include "runtime/survey_run.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/text/words.h"

namespace aicore {
namespace {

/// Macros and parameters are named after it.
void checkName(const std::string &name, const Location &place) {
  if (!isIdentifier(name))
    rejectInput(say("'{}' cannot be the name of an input, an output or an attribute", name), {}, {place});
}

} // namespace

bool SurveyRun::offer(Location place, const std::string &type, uint32_t count) {
  const std::string &wanted = project_.manifest.operatorType->text;
  found.types.push_back(type);
  if (wanted.empty() ? count > 1 : wanted != type) return false;
  found.prototype = {type, std::move(place)};
  return true;
}

/// A second declaration, from a chip's configuration, replaces the first.
void SurveyRun::declarePort(Location place, const abi::OpPort &port) {
  checkName(port.name, place);
  std::vector<op::Port> &ports = port.isOutput ? found.prototype.outputs : found.prototype.inputs;
  const auto known = std::ranges::find(ports, port.name, &op::Port::name);
  (known != ports.end() ? *known : ports.emplace_back()) = {
      port.name,
      std::move(place),
      port.presence,
      {port.types, port.types + port.typeCount},
      {port.formats, port.formats + port.formatCount},
      port.typesAreSet,
      port.formatsAreSet,
      port.typeFrom,
      port.formatFrom,
      port.shapeFrom,
      port.shapeIsComputed,
      {port.initialValues, port.initialValues + port.initialCount},
      port.passing,
      port.convertedTo,
      port.convertedAs,
      port.version,
      {port.builtTypes, port.builtTypes + (port.builtTypes != nullptr ? port.typeCount : 0)},
      {port.builtFormats, port.builtFormats + (port.builtFormats != nullptr ? port.formatCount : 0)}};
}

void SurveyRun::declareAttribute(op::Attribute attribute) {
  checkName(attribute.name, attribute.location);
  found.prototype.attributes.push_back(std::move(attribute));
}

bool SurveyRun::declareChip(Location place, const char *soc, const char *file, const char *function) {
  op::Prototype &prototype = found.prototype;
  const std::string_view chip = op::chipOfSoc(soc);
  // With no chip asked for, a run takes the default one, or else the first that the operator has.
  const bool isOpen = project_.options.chip.empty() && !project_.manifest.chip;
  const bool isChosen = areOfOneFamily(chip, project_.chip.name) || (isOpen && !hasChosenChip_ && !chip.empty());
  if (isChosen || prototype.socs.empty()) prototype.file = file, prototype.function = function;
  hasChosenChip_ |= isChosen;
  prototype.socs.emplace_back(soc);
  prototype.configuredAt = std::move(place);
  return isChosen;
}

} // namespace aicore
