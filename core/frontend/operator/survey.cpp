#include "frontend/operator/survey.h"

#include <bit>

#include <nlohmann/json.hpp>

namespace aicore::op {
namespace {

using Json = nlohmann::ordered_json;

template <typename T, typename Record>
concept Is = std::is_same_v<std::remove_const_t<T>, Record>;

auto partsOf(Is<Location> auto &it) { return std::tie(it.file, it.line); }
auto partsOf(Is<std::pair<std::string, std::string>> auto &it) { return std::tie(it.first, it.second); }
auto partsOf(Is<Attribute> auto &it) {
  return std::tie(it.name, it.location, it.kind, it.isRequired, it.fallback, it.version);
}
auto partsOf(Is<TilingStruct::Field> auto &it) { return std::tie(it.type, it.name, it.count); }
auto partsOf(Is<TilingStruct> auto &it) { return std::tie(it.name, it.fields); }
auto partsOf(Is<Survey> auto &it) {
  return std::tie(it.types, it.prototype, it.structs, it.registrations, it.keys.declared, it.keys.selections);
}
auto partsOf(Is<KeyPart> auto &it) { return std::tie(it.name, it.kind, it.bits, it.values); }
auto partsOf(Is<Port> auto &it) {
  return std::tie(it.name, it.location, it.presence, it.types, it.formats, it.typesAreSet, it.formatsAreSet,
                  it.typeFrom, it.formatFrom, it.shapeFrom, it.shapeIsComputed, it.initialValues, it.passing,
                  it.convertedTo, it.convertedAs, it.version, it.builtTypes, it.builtFormats);
}
auto partsOf(Is<Prototype> auto &it) {
  return std::tie(it.type, it.location, it.inputs, it.outputs, it.attributes, it.socs, it.file, it.function,
                  it.configuredAt);
}

template <typename T> constexpr bool kIsList = false;
template <typename T> constexpr bool kIsList<std::vector<T>> = true;

template <typename T> Json written(const T &value) {
  Json json = Json::array();
  if constexpr (requires { partsOf(value); }) {
    std::apply([&](const auto &...parts) { (json.push_back(written(parts)), ...); }, partsOf(value));
  } else if constexpr (kIsList<T>) {
    for (const auto &item : value) json.push_back(written(item));
  } else if constexpr (Is<T, std::optional<std::string>>) {
    if (value) json.push_back(*value);
  } else if constexpr (Is<T, double>) {
    // JSON has no infinities.
    json = std::bit_cast<uint64_t>(value);
  } else {
    json = value;
  }
  return json;
}

template <typename T> void read(const Json &json, T &value) {
  if constexpr (requires { partsOf(value); }) {
    size_t next = 0;
    std::apply([&](auto &...parts) { (read(json.at(next++), parts), ...); }, partsOf(value));
  } else if constexpr (kIsList<T>) {
    for (const Json &item : json) read(item, value.emplace_back());
  } else if constexpr (Is<T, std::optional<std::string>>) {
    if (!json.empty()) read(json.at(0), value.emplace());
  } else if constexpr (Is<T, double>) {
    value = std::bit_cast<double>(json.get<uint64_t>());
  } else {
    json.get_to(value);
  }
}

} // namespace

Survey Survey::decode(std::string_view text) {
  Survey survey;
  read(Json::parse(text), survey);
  return survey;
}

std::string Survey::encode() const { return written(*this).dump(-1, ' ', false, Json::error_handler_t::replace); }

} // namespace aicore::op
