#include "aicore/operator/tiling_fields.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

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

} // namespace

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
