#include "units/vector/type_pairs.h"

#include <fmt/format.h>

namespace aicore {

TypesByChip sourcesOf(std::span<const TypePair> pairs) {
  TypesByChip sources;
  for (const TypePair &pair : pairs) {
    if (!pair.to.on310.empty()) sources.on310 = sources.on310 | pair.from;
    if (!pair.to.on910b.empty()) sources.on910b = sources.on910b | pair.from;
    if (!pair.to.on950.empty()) sources.on950 = sources.on950 | pair.from;
  }
  return sources;
}

void requirePair(const Call &call, const Operation &operation, std::span<const TypePair> pairs, Type from, Type to) {
  call.requireType(from, call.typesOf(operation));
  const auto pair = std::ranges::find(pairs, from, &TypePair::from);
  // A type that only a chip's own row lists is not converted.
  requireTarget(call, from, to, pair != pairs.end() ? pair->to.on(call.chip()) : TypeSet(from),
                [&] { return sourcesOf(pairs).on(call.chip()); });
}

void requireTarget(const Call &call, Type from, Type to, TypeSet targets, const std::function<TypeSet()> &sources) {
  if (targets.contains(to)) return;
  if (targets.empty()) call.requireType(from, sources());
  call.fail(Code::WrongType,
            say("{} cannot convert {} to {} on the {}", call.api(), nameOf(from), nameOf(to), call.chip().name),
            say("It converts {} to {}.", nameOf(from), targets.describe()));
}

} // namespace aicore
