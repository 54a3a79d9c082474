#include "model/operation/operation.h"

#include <algorithm>
#include <unordered_map>

#include "base/text/path.h"
#include "base/text/words.h"

namespace aicore {
namespace {

std::vector<const Operation *> &listed() {
  static std::vector<const Operation *> operations;
  return operations;
}

} // namespace

const ElementwiseOperation *findElementwise(std::string_view name) {
  static const auto byName = [] {
    std::unordered_map<std::string_view, const ElementwiseOperation *> map;
    for (const ElementwiseOperation &operation : elementwiseOperations()) map[operation.name] = &operation;
    return map;
  }();
  const auto entry = byName.find(name);
  return entry != byName.end() ? entry->second : nullptr;
}

const BasicOperations &basicOperations() {
  static const BasicOperations basic{*findElementwise("Add"),  *findElementwise("Sub"), *findElementwise("Mul"),
                                     *findElementwise("Max"),  *findElementwise("Min"), *findElementwise("Abs"),
                                     *findElementwise("Relu"), *findElementwise("Exp")};
  return basic;
}

Listed::Listed(std::initializer_list<const Operation *> operations) { listed().insert(listed().end(), operations); }

std::vector<const Operation *> allOperations() {
  std::vector<const Operation *> all = listed();
  for (const Operation &operation : elementwiseOperations()) all.push_back(&operation);
  std::ranges::sort(all, {}, &Operation::name);
  return all;
}

TypeSet Operation::ownTypesOn(const Chip &chip) const {
  if (const auto own = chip.ownTypes.find(name); own != chip.ownTypes.end()) return own->second;
  if (castsFrom == Type::Other) return types.on(chip);
  TypeSet targets;
  for (const OwnCast &cast : chip.ownCasts) {
    if (cast.from == castsFrom) targets = targets | cast.to;
  }
  return targets;
}

CallRole roleOf(std::string_view api) {
  if (isListed(" PipeBarrier SetFlag WaitFlag pipe_barrier set_flag wait_flag asc_sync asc_sync_vec asc_sync_pipe "
               "asc_sync_mte2 asc_sync_mte3 asc_sync_notify asc_sync_wait ",
               api))
    return CallRole::Synchronises;
  if (api.starts_with("asc_") && api.ends_with("_sync")) return CallRole::EndsWithBarrier;
  return hasPrefix(api, std::array{"DataCopy", "asc_copy", "copy_", "data_move"}) ? CallRole::Copies : CallRole::Other;
}

} // namespace aicore
