#include "aicore/operator/tiling_fields.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "aicore/library/abi.h"
#include "register/tilingdata_base.h"

namespace aicore::sdk::op {
namespace {

struct Field {
  std::string name;
  abi::Type type;
  void *elements;
  uint32_t count;
};

std::vector<Field> fields;
std::vector<std::string> prefixes{""};

struct UnlistedField {
  const char *name, *type;
  bool asStruct;
  Caller at;
};

/// Static initialisers add to it.
std::vector<UnlistedField> &unlistedFields() {
  static std::vector<UnlistedField> all;
  return all;
}

} // namespace

void noteUnlisted(const char *name, const char *writtenType, bool asStruct, Caller at) {
  unlistedFields().push_back({name, writtenType, asStruct, at});
}

void reportUnlisted() {
  for (const auto &[name, type, asStruct, at] : std::exchange(unlistedFields(), {})) {
    abi::failWith(at("TILING_DATA_FIELD_DEF"), abi::Fault::WrongType,
                  "the tiling field {} has the type {}, which the manual does not allow", {name, type},
                  asStruct ? "Define the struct with BEGIN_TILING_DATA_DEF."
                           : "Use an integer of 8 to 64 bits, or float.",
                  abi::Outcome::Warning);
  }
}

void enterStruct(const char *name) { prefixes.push_back(prefixes.back() + name + '.'); }
void leaveStruct() { prefixes.pop_back(); }

void addField(const char *name, abi::Type type, void *elements, uint32_t count) {
  const auto later = std::ranges::upper_bound(fields, elements, {}, &Field::elements);
  fields.insert(later, {prefixes.back() + name, type, elements, count});
}

void describeFields(bool hasValues) {
  constexpr size_t kMostFields = 256;
  fields.resize(std::min(fields.size(), kMostFields));
  for (const Field &field : std::exchange(fields, {})) {
    if (hasValues) abi::aicore_op_tiling_field(field.name.c_str(), field.type, field.elements, field.count);
    else abi::aicore_op_list_field(field.name.c_str());
  }
}

} // namespace aicore::sdk::op
