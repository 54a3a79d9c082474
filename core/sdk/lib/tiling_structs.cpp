// The tiling structs that the host defines with macros. They are noted before there is a model to tell.
#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "aicore/library/abi.h"
#include "register/tilingdata_base.h"

namespace aicore::sdk::op {
namespace {

struct NotedField {
  /// The second is empty for a number.
  std::string name, structType;
  abi::Type type;
  uint32_t count;

  bool operator==(const NotedField &) const = default;
};

struct NotedStruct {
  std::string name;
  std::vector<NotedField> fields{};
};

struct UnlistedField {
  const char *name, *type;
  bool asStruct;
  Caller at;
};

/// An owner and its struct.
using Registration = std::pair<std::string, std::string>;

template <typename T> std::vector<T> &noted() {
  static std::vector<T> all;
  return all;
}

void warnOfStruct(const abi::Site *site, const char *message, std::initializer_list<abi::MessageArgument> arguments) {
  abi::failWith(site, abi::Fault::WrongType, message, arguments, "", abi::Outcome::Warning);
}

/// With those that it holds.
void checkDefinition(const NotedStruct &checked, const abi::Site *site) {
  for (const NotedStruct &other : noted<NotedStruct>()) {
    if (other.name == checked.name && other.fields != checked.fields)
      warnOfStruct(site, "two different tiling structs have the name {}", {checked.name.c_str()});
    if (&other >= &checked || std::ranges::count(checked.fields, other.name, &NotedField::structType) == 0) continue;
    if (std::ranges::count(noted<Registration>(), Registration{other.name + "Op", other.name}) == 0)
      warnOfStruct(site, "the nested tiling struct {} is not registered as {}Op",
                   {other.name.c_str(), other.name.c_str()});
    checkDefinition(other, site);
  }
}

} // namespace

uint8_t tilingFiller = 0;

bool noteStruct(const char *name) {
  noted<NotedStruct>().push_back({name});
  return true;
}

bool noteField(const char *name, const char *structType, abi::Type type, uint32_t count) {
  if (!noted<NotedStruct>().empty())
    noted<NotedStruct>().back().fields.push_back({name, structType != nullptr ? structType : "", type, count});
  return true;
}

bool noteTiling(const char *owner, const char *structName) {
  noted<Registration>().emplace_back(owner, structName);
  return true;
}

void noteUnlisted(const char *name, const char *writtenType, bool asStruct, Caller at) {
  noted<UnlistedField>().push_back({name, writtenType, asStruct, at});
}

void warnOfShortArray(Caller at) {
  abi::aicore_op_warn(at("TILING_DATA_FIELD_DEF_ARR"), "has its field set from a shorter array");
}

void declareTilingStructs() {
  for (const auto &[structName, fields] : noted<NotedStruct>()) {
    abi::aicore_op_declare_struct(structName.c_str());
    for (const auto &[name, structType, type, count] : fields)
      abi::aicore_op_declare_field(name.c_str(), structType.empty() ? nullptr : structType.c_str(), type, count);
  }
  for (const auto &[owner, name] : noted<Registration>()) abi::aicore_op_declare_tiling(owner.c_str(), name.c_str());
}

void checkTilingStruct(const char *structName, const abi::Site *site) {
  for (const auto &[name, type, asStruct, at] : std::exchange(noted<UnlistedField>(), {})) {
    abi::failWith(at("TILING_DATA_FIELD_DEF"), abi::Fault::WrongType,
                  "the tiling field {} has the type {}, which the manual does not allow", {name, type},
                  asStruct ? "Define the struct with BEGIN_TILING_DATA_DEF."
                           : "Use an integer of 8 to 64 bits, or float.",
                  abi::Outcome::Warning);
  }
  for (const NotedStruct &each : noted<NotedStruct>()) {
    if (each.name == structName) checkDefinition(each, site);
  }
  for (const auto &[owner, name] : noted<Registration>()) {
    const size_t cut = owner.find_last_not_of("0123456789");
    if (name != structName || cut + 1 == owner.size() || cut == std::string::npos || owner[cut] != '_') continue;
    if (const std::string type = owner.substr(0, cut);
        std::ranges::count(noted<Registration>(), type, &Registration::first) == 0)
      warnOfStruct(site, "{} is registered for a tiling key, but {} has no default tiling struct",
                   {structName, type.c_str()});
  }
}

} // namespace aicore::sdk::op
