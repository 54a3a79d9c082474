#include "units/operation.h"

#include <unordered_map>

namespace aicore {

const ElementwiseOperation *findElementwise(std::string_view name) {
  static const auto byName = [] {
    std::unordered_map<std::string_view, const ElementwiseOperation *> map;
    for (const ElementwiseOperation &operation : elementwiseOperations()) map[operation.name] = &operation;
    return map;
  }();
  const auto entry = byName.find(name);
  return entry != byName.end() ? entry->second : nullptr;
}

std::vector<const Operation *> allOperations() {
  std::vector<const Operation *> all{&kDataCopy, &kDataCopyPad};
  for (const Operation &operation : elementwiseOperations()) all.push_back(&operation);
  return all;
}

} // namespace aicore
