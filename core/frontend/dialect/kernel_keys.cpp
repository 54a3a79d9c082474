#include "frontend/dialect/kernel_keys.h"

#include <cstdlib>

#include <fmt/format.h>

namespace aicore {
namespace {

/// The string of a REGISTER_TILING_FOR_TILINGKEY, as an expression about one key.
std::string conditionOn(std::string condition, uint64_t key) {
  constexpr std::string_view kKey = "TILING_KEY_VAR";
  std::erase(condition, '"');
  for (size_t at = 0; (at = condition.find(kKey)) != std::string::npos;)
    condition.replace(at, kKey.size(), fmt::format("{}ULL", key));
  return condition;
}

} // namespace

void rejectAt(const Outline &outline, size_t token, Text message, Text help) {
  throw Fatal({Code::Compile, Severity::Error, std::move(message), std::move(help), {outline.unit.locate(token)}});
}

std::optional<uint64_t> literalKeyOf(Tokens tokens) {
  std::string text = textOf(tokens);
  std::erase(text, '\'');
  if (tokens.size() != 1 || text.find_first_of("0123456789") != 0) return std::nullopt;
  return std::strtoull(text.c_str(), nullptr, 0);
}

std::vector<TestedKey> testedKeysOf(const Outline &outline, const Declaration &kernel) {
  // The macros wrap each key in `static_cast<uint64_t>(`, and a `)`.
  constexpr size_t kCastTokens = 5;
  std::vector<TestedKey> keys;
  for (size_t i = kernel.open; i < kernel.close; ++i) {
    if (!isOneOf(outline.tokens[i], {"isTilingKey", "isInKeyList"})) continue;
    for (const Tokens cast : splitList(operandsAfter(outline.tokens, i))) {
      if (cast.size() <= kCastTokens + 1) continue;
      const Tokens key = cast.subspan(kCastTokens, cast.size() - kCastTokens - 1);
      if (key[0].is("-") && literalKeyOf(key.subspan(1)).value_or(0) != 0)
        rejectAt(outline, i, "a tiling key cannot be negative");
      const std::optional<uint64_t> value = literalKeyOf(key);
      if (!value) continue;
      if (!keys.empty() && keys.back().token == i && keys.back().value == *value)
        rejectAt(outline, i, "the two keys of TILING_KEY_LIST must differ");
      keys.push_back({*value, i, outline.tokens[i].is("isInKeyList")});
    }
  }
  return keys;
}

std::string tilingStructChecks(const Outline &outline, const Declaration &kernel) {
  std::vector<std::pair<std::string, std::string_view>> earlier;
  std::string checks;
  for (size_t i = kernel.open; i < kernel.close; ++i) {
    if (!outline.tokens[i].is("REGISTER_TILING_FOR_TILINGKEY")) continue;
    if (!outline.mentions("REGISTER_TILING_DEFAULT"))
      rejectAt(outline, i, say("{} needs {} too", outline.tokens[i].text, "REGISTER_TILING_DEFAULT"));
    const Tokens operands = operandsAfter(outline.tokens, i);
    if (operands.size() < 3 || !operands[1].is(",")) continue;
    const std::string condition(operands[0].text);
    for (const TestedKey &key : testedKeysOf(outline, kernel)) {
      for (const auto &[other, name] : earlier) {
        if (name != operands.back().text)
          checks += fmt::format(
              R"( static_assert(!::aicore::sdk::bothChoose({}, {}), "tiling key {} has two tiling structs");)",
              conditionOn(other, key.value), conditionOn(condition, key.value), key.value);
      }
    }
    earlier.emplace_back(condition, operands.back().text);
  }
  return checks;
}

} // namespace aicore
