#include "frontend/operator/template_keys.h"

#include <algorithm>

#include <fmt/ranges.h>

namespace aicore::op {
namespace {

using enum abi::KeyPartKind;

bool followsPort(const KeyPart &part) {
  return (part.kind == NativeType || part.kind == Plain) && !part.values.empty() && part.values[0] >= abi::kKeyOfInput;
}

bool allows(const KeyPart &part, uint64_t value) {
  return followsPort(part) || std::ranges::count(part.values, value) > 0;
}

const KeyPart *partNamed(const std::vector<KeyPart> &parts, const std::string &name) {
  const auto found = std::ranges::find(parts, name, &KeyPart::name);
  return found != parts.end() ? &*found : nullptr;
}

bool isDeterministic(const std::vector<KeyPart> &selection) {
  return std::ranges::any_of(selection,
                             [](const KeyPart &part) { return part.kind == Determinism && !allows(part, 0); });
}

std::string argumentOf(const KeyPart &part, uint64_t value) {
  if (part.kind != NativeType) return std::to_string(value);
  const std::optional<Type> type = modelledType(static_cast<GraphType>(value));
  if (!type) throw Fatal(unsupported(say("a tensor of {}", typeName(static_cast<GraphType>(value)))));
  return std::string(nameOf(*type));
}

} // namespace

TemplateKeys readKeys(std::span<const abi::OpKeyPart> parts) {
  TemplateKeys keys;
  for (const auto &[selection, name, kind, bits, values, count] : parts) {
    keys.selections.resize(selection);
    (selection == 0 ? keys.declared : keys.selections.back()).push_back({name, kind, bits, {values, values + count}});
  }
  return keys;
}

const std::vector<KeyPart> *TemplateKeys::selectionOf(std::span<const uint64_t> values) const {
  const std::vector<KeyPart> *found = nullptr;
  for (const std::vector<KeyPart> &selection : selections) {
    const bool suits = std::ranges::equal(declared, values, [&](const KeyPart &part, uint64_t value) {
      const KeyPart *selected = partNamed(selection, part.name);
      return allows(part, value) && (selected == nullptr || allows(*selected, value));
    });
    // A caller must ask for the deterministic twin of a kernel.
    if (suits && (found == nullptr || (isDeterministic(*found) && !isDeterministic(selection)))) found = &selection;
  }
  return found;
}

uint64_t TemplateKeys::keyOf(std::span<const uint64_t> values, const Location &place) const {
  if (selectionOf(values) == nullptr)
    throw Fatal({Code::ParameterRange,
                 Severity::Error,
                 say("no ASCENDC_TPL_ARGS_SEL has the template arguments {}",
                     Text::verbatim(fmt::to_string(fmt::join(values, ", ")))),
                 "No kernel would be built for them. Give one value for each declared parameter, in their order.",
                 {place}});
  uint64_t key = 0;
  for (size_t i = declared.size(); i-- > 0;) {
    const KeyPart &part = declared[i];
    const uint64_t code =
        part.kind == Listed ? std::ranges::find(part.values, values[i]) - part.values.begin() : values[i];
    if (part.bits >= 64 || code >> part.bits != 0 || (part.bits != 0 && key >> (64 - part.bits) != 0))
      rejectInput(say("the template parameter {} does not fit its bits of the tiling key", part.name), {}, {place});
    key = key << part.bits | code;
  }
  return key;
}

std::optional<TemplateKeys::Instance> TemplateKeys::instanceOf(uint64_t key) const {
  std::vector<uint64_t> values;
  uint64_t rest = key;
  for (const KeyPart &part : declared) {
    const uint64_t code = part.bits < 64 ? rest & ((uint64_t{1} << part.bits) - 1) : rest;
    if (part.kind == Listed && code >= part.values.size()) return std::nullopt;
    values.push_back(part.kind == Listed ? part.values[code] : code);
    rest = part.bits < 64 ? rest >> part.bits : 0;
  }
  const std::vector<KeyPart> *selection = rest == 0 ? selectionOf(values) : nullptr;
  if (selection == nullptr) return std::nullopt;
  Instance instance{.key = key, .arguments = "", .isDeterministic = isDeterministic(*selection)};
  for (size_t i = 0; i < values.size(); ++i) {
    instance.arguments += fmt::format("{}{}", i > 0 ? ", " : "", argumentOf(declared[i], values[i]));
    if (declared[i].kind == CoreKind) instance.type = abi::kernelTypeOfKey(values[i]);
  }
  for (const KeyPart &part : *selection) {
    if (part.kind == Struct) instance.tilingStruct = part.name;
    if (part.kind == CoreKind && !instance.type && !part.values.empty())
      instance.type = abi::kernelTypeOfKey(part.values[0]);
  }
  return instance;
}

uint64_t TemplateKeys::firstKey(const Prototype &prototype) const {
  std::vector<uint64_t> values;
  for (const KeyPart &part : declared) {
    const KeyPart *selected = selections.empty() ? nullptr : partNamed(selections[0], part.name);
    const KeyPart &source = selected != nullptr && !selected->values.empty() ? *selected : part;
    uint64_t value = source.values.empty() ? 0 : source.values[0];
    if (followsPort(source)) {
      const bool isOutput = value >= abi::kKeyOfOutput;
      const std::vector<Port> &ports = isOutput ? prototype.outputs : prototype.inputs;
      const uint64_t index = value - (isOutput ? abi::kKeyOfOutput : abi::kKeyOfInput);
      if (index >= ports.size())
        rejectInput(say("the template parameter {} follows a port that {} lacks", part.name, prototype.type), {},
                    {prototype.location});
      const Port &port = ports[index];
      value = part.kind != NativeType ? GraphFormat::FORMAT_ND : port.types.empty() ? 0 : port.types[0];
    }
    values.push_back(value);
  }
  return keyOf(values, prototype.location);
}

} // namespace aicore::op
