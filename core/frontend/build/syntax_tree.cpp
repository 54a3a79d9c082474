#include "frontend/build/syntax_tree.h"

#include <charconv>
#include <optional>
#include <ranges>

#include "frontend/ir/ir_module.h"

namespace aicore {
namespace {

/// Reads `:12` from the start of the text.
std::optional<uint32_t> takeLeadingNumber(std::string_view &text) {
  if (!text.starts_with(':')) return std::nullopt;
  uint32_t number = 0;
  const std::from_chars_result read = std::from_chars(text.data() + 1, text.data() + text.size(), number);
  if (read.ec != std::errc()) return std::nullopt;
  text.remove_prefix(read.ptr - text.data());
  return number;
}

/// A place is `file:12:3`, `line:12:3`, or `col:3` on the line of the last one. Gives a node's first.
std::optional<TreePlace> readPlaces(std::string_view node, uint32_t &line) {
  std::optional<TreePlace> first;
  // Types and literals follow the places, and are quoted.
  node = node.substr(0, node.find_first_of("'\""));
  for (size_t colon = 0; (colon = node.find(':')) != std::string_view::npos;) {
    const bool isColumn = node.substr(0, colon).ends_with("col");
    node.remove_prefix(colon);
    const std::optional<uint32_t> number = takeLeadingNumber(node), column = takeLeadingNumber(node);
    if (!number) node.remove_prefix(1);
    if (!number || (!column && !isColumn)) continue;
    if (column) line = *number;
    if (!first) first = {line, column.value_or(*number)};
  }
  return first;
}

} // namespace

std::set<TreePlace> unsignedRealCastsIn(std::string_view tree) {
  std::set<TreePlace> casts;
  uint32_t line = 0;
  // A cast to a floating type. Its operand is the next node.
  std::optional<TreePlace> toReal;
  for (const auto part : std::views::split(tree, '\n')) {
    const std::string_view node(part.begin(), part.end());
    const std::optional<TreePlace> place = readPlaces(node, line);
    const bool isUnsigned = ir::contains(node, "'unsigned ") || ir::contains(node, "'bool'");
    const bool isWritten = place && ir::contains(node, " part_of_explicit_cast");
    if (toReal && isUnsigned) casts.insert(*toReal);
    if (isWritten && isUnsigned && ir::contains(node, "<FloatingToIntegral>")) casts.insert(*place);
    toReal = isWritten && ir::contains(node, "<IntegralToFloating>") ? place : std::nullopt;
  }
  return casts;
}

} // namespace aicore
