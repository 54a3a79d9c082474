#include "runtime/operator_reads.h"

#include <nlohmann/json.hpp>

#include "runtime/operator_run.h"

namespace aicore {
namespace {

std::string shapeParameter(const OperatorRun::Slot &slot) { return slot.port->name + "_shape"; }

std::vector<Location> placesOf(const Location &place) {
  return place.file.empty() ? std::vector<Location>() : std::vector{place};
}

} // namespace

void OperatorReads::note(const std::string &parameter) {
  ++progress;
  std::erase(read_, parameter);
  read_.push_back(parameter);
}

void OperatorReads::readShape(size_t slot, int64_t axis, const Location &place) {
  if (slot >= run_.slots().size() || run_.slots()[slot].tensor == nullptr) return;
  const OperatorRun::Slot &read = run_.slots()[slot];
  note(shapeParameter(read));
  const auto axes = std::ssize(read.tensor->storedShape());
  if (axis < axes || axis >= abi::OpShape::kMostAxes) return;
  neededAxes_[slot] = std::max(neededAxes_[slot], static_cast<size_t>(axis) + 1);
  const bool hasParameter = session_.harness.project().manifest.parameterNamed(shapeParameter(read)) != nullptr;
  if (session_.checks)
    session_.machine.diagnostics.add(
        {Code::ParameterRange, Severity::Warning,
         say("the host's code asks for axis {} of '{}', which has {} axes", axis, read.port->name, axes),
         hasParameter ? say("Give it more, with --set {}=...", shapeParameter(read)) : Text(), placesOf(place)});
}

void OperatorReads::readAttribute(size_t index) {
  if (index < run_.settings().size()) note(run_.settings()[index].attribute->name);
}

void OperatorReads::useNull(const Location &place) const {
  throw Fatal({Code::Trap, Severity::Error,
               lastNull_.empty() ? Text("the host's code uses a tensor that the operator does not have")
                                 : say("the host's code uses the optional '{}', which is left out", lastNull_),
               "The context gives null for it. Test for that first.", placesOf(place)});
}

std::string OperatorReads::toJson() const {
  using Json = nlohmann::ordered_json;
  const Manifest &manifest = session_.harness.project().manifest;
  Json tensors = Json::array(), attributes = Json::array(), wishes = Json::array();
  for (size_t i = 0; i < run_.slots().size(); ++i) {
    const OperatorRun::Slot &slot = run_.slots()[i];
    if (slot.tensor == nullptr || manifest.parameterNamed(shapeParameter(slot)) == nullptr) continue;
    const bool isOutput = slot.tensor->spec->role == Role::Output;
    const auto needed = neededAxes_.find(i);
    tensors.push_back({{"name", slot.port->name},
                       {"isOutput", isOutput},
                       {"isInferred", isOutput && (slot.inferredShape || !slot.wasInferred)},
                       {"holdsCounts", slot.tensor->spec->fill && slot.tensor->spec->fill->first.text == "integerFill"},
                       {"shape", slot.tensor->info.shape},
                       {"neededAxes", needed != neededAxes_.end() ? needed->second : 0}});
  }
  for (const OperatorRun::Setting &setting : run_.settings()) {
    const op::Attribute &attribute = *setting.attribute;
    if (attribute.isRequired && !attribute.fallback && manifest.parameterNamed(attribute.name) != nullptr)
      attributes.push_back(
          {{"name", attribute.name}, {"kind", op::kindName(attribute.kind)}, {"value", setting.text.value_or("")}});
  }
  for (const auto &[slot, axis, extent] : wishes_) {
    if (slot < run_.slots().size())
      wishes.push_back({{"name", run_.slots()[slot].port->name}, {"axis", axis}, {"extent", extent}});
  }
  return Json{{"tensors", tensors},
              {"wishes", wishes},
              {"isScript", manifest.script.has_value()},
              {"attributes", attributes},
              {"progress", progress},
              {"read", read_},
              {"isAccepted", isAccepted},
              {"manifest", manifest.guessed}}
      .dump(-1, ' ', false, Json::error_handler_t::replace);
}

} // namespace aicore
