// Holds a kernel's template parameters to their page, and tells the model of them.
#include "ascendc/host_api/tiling/template_argument.h"

#include <algorithm>
#include <deque>
#include <span>
#include <string_view>

#include "aicore/library/abi.h"

namespace aicore::sdk::op {
namespace {

using enum abi::KeyPartKind;

/// Natively, static variables are initialised before there is a model to tell.
std::deque<Keys> &notedKeys() {
  static std::deque<Keys> all;
  return all;
}

void writeOutRanges(KeyPart &part, Caller at) {
  constexpr size_t kMostValues = 1 << 16;
  std::span<const uint64_t> rest = part.values;
  if (rest.size() < 2 || rest[0] > ASCENDC_TPL_UI_MIX)
    abi::aicore_op_fail(at(part.name), "needs one of the three ASCENDC_TPL_UI modes, and then its values");
  const uint64_t mode = rest[0], ranges = mode == ASCENDC_TPL_UI_LIST ? 0 : rest[1];
  rest = rest.subspan(mode == ASCENDC_TPL_UI_LIST ? 1 : 2);
  if (ranges > rest.size() / 2 || (mode == ASCENDC_TPL_UI_RANGE && rest.size() != 2 * ranges))
    abi::aicore_op_fail(at(part.name), "does not have as many ranges as it counts");
  std::vector<uint64_t> values;
  for (uint64_t range = 0; range < ranges; ++range, rest = rest.subspan(2)) {
    for (uint64_t value = rest[0]; value <= rest[1] && values.size() < kMostValues; ++value) values.push_back(value);
  }
  values.insert(values.end(), rest.begin(), rest.end());
  part.values = std::move(values);
}

/// It stands for any of that port's types or formats.
bool namesPort(const KeyPart &part, uint64_t value) { return part.kind != Listed && value >= abi::kKeyOfInput; }

void checkWidth(const KeyPart &part, const abi::Site *site) {
  const auto fits = [&](uint64_t code) { return part.bits >= 64 || code >> part.bits == 0; };
  if (part.kind == Listed ? !fits(part.values.size() - 1) : std::ranges::any_of(part.values, [&](uint64_t value) {
        return !fits(value) && !namesPort(part, value);
      }))
    abi::aicore_op_fail(site, "has values that do not fit its bits of the tiling key");
}

bool hasKernelType(const KeyParts &parts, bool isParameter) {
  return std::ranges::any_of(
      parts, [&](const KeyPart &part) { return part.kind == CoreKind && (*part.name != 0) == isParameter; });
}

bool isReserved(uint64_t type) { return type == ASCENDC_TPL_VECTORCORE || type == ASCENDC_TPL_MIX_AICORE; }

void checkSelection(const KeyParts &declared, const KeyParts &selection, Caller at) {
  if (hasKernelType(selection, false) && hasKernelType(selection, true))
    abi::aicore_op_fail(at("ASCENDC_TPL_SEL"),
                        "has both ASCENDC_TPL_KERNEL_TYPE_SEL and ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL");
  if (hasKernelType(declared, true) && !hasKernelType(selection, true))
    abi::aicore_op_fail(at("ASCENDC_TPL_KERNEL_TYPE_DECL"),
                        "needs ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL in every selection");
  for (const KeyPart &part : selection) {
    if (part.kind == Determinism) checkWidth(part, at("ASCENDC_TPL_DETERMINISTIC_SEL"));
    if (part.kind == CoreKind && std::ranges::any_of(part.values, isReserved))
      abi::aicore_op_fail(at("ASCENDC_TPL_SEL"), "selects a kernel type that is reserved");
    if (part.kind == Struct || *part.name == 0) continue;
    const auto whole = std::ranges::find(declared, std::string_view(part.name), &KeyPart::name);
    if (whole == declared.end()) abi::aicore_op_fail(at(part.name), "is selected, but not declared");
    if (!whole->values.empty() && namesPort(*whole, whole->values[0])) continue;
    std::vector<uint64_t> allowed = whole->values;
    std::ranges::sort(allowed);
    if (std::ranges::any_of(part.values, [&](uint64_t value) {
          return !namesPort(part, value) && !std::ranges::binary_search(allowed, value);
        }))
      abi::aicore_op_fail(at("ASCENDC_TPL_SEL"), "selects a value that its parameter does not declare");
  }
}

/// With their ranges written out.
std::vector<KeyParts> checkedGroups(const Keys &keys) {
  std::vector<KeyParts> groups = keys.groups;
  for (KeyParts &group : groups) {
    for (KeyPart &part : group) {
      if (part.kind == Listed) writeOutRanges(part, keys.at);
    }
  }
  for (const KeyPart &part : groups[0]) {
    if (part.kind == Struct || *part.name == 0)
      abi::aicore_op_fail(keys.at("ASCENDC_TPL_ARGS_DECL"), "has a part that belongs in a selection");
    checkWidth(part, keys.at(part.name));
  }
  for (const KeyParts &selection : std::span(groups).subspan(1)) {
    checkSelection(groups[0], selection, keys.at);
    if (hasKernelType(selection, false) != hasKernelType(groups[1], false))
      abi::aicore_op_fail(keys.at("ASCENDC_TPL_SEL"), "gives a kernel type in only some of its selections");
  }
  return groups;
}

const std::vector<abi::OpKeyPart> &partsOf(Keys &keys) {
  if (!keys.parts.empty()) return keys.parts;
  keys.groups = checkedGroups(keys);
  for (uint32_t group = 0; group < keys.groups.size(); ++group) {
    for (const KeyPart &each : keys.groups[group])
      keys.parts.push_back(
          {group, each.name, each.kind, each.bits, each.values.data(), static_cast<uint32_t>(each.values.size())});
  }
  return keys.parts;
}

/// One list may serve several chips, so these only warn.
void checkChip(std::span<const abi::OpKeyPart> parts, Caller at) {
  abi::Platform chip{};
  abi::aicore_platform(&chip);
  for (const abi::OpKeyPart &part : parts) {
    const auto isForOtherCores = [&](uint64_t type) {
      return type == ASCENDC_TPL_MIX_VECTOR_CORE ? chip.spareVectorCores == 0
                                                 : (type == ASCENDC_TPL_AICORE) == chip.hasSeparateCores;
    };
    const bool isLacked =
        part.kind == Determinism
            ? !chip.hasSeparateCores || chip.hasVectorRegisters
            : part.kind == CoreKind && std::ranges::all_of(std::span(part.values, part.count), isForOtherCores);
    if (isLacked)
      abi::failWith(at("ASCENDC_TPL_SEL"), abi::Fault::WrongChip, "a selection has an {} that the {} does not support",
                    {part.kind == Determinism ? "ASCENDC_TPL_DETERMINISTIC_SEL" : "ASCENDC_TPL_KERNEL_TYPE_SEL",
                     abi::aicore_chip_name()},
                    "", abi::Outcome::Warning);
  }
}

} // namespace

Keys *noteKeys(const char *type, const KeyParts &declared, std::vector<KeyParts> selections, Caller at) {
  selections.insert(selections.begin(), declared);
  return &notedKeys().emplace_back(Keys{type, std::move(selections), at});
}

void declareKeys() {
  for (Keys &keys : notedKeys()) {
    const std::vector<abi::OpKeyPart> &parts = partsOf(keys);
    abi::aicore_op_declare_keys(keys.type, parts.data(), static_cast<uint32_t>(parts.size()));
  }
}

uint64_t keyOf(Keys &keys, const abi::Site *site, std::initializer_list<uint64_t> values) {
  const std::vector<abi::OpKeyPart> &parts = partsOf(keys);
  checkChip(parts, keys.at);
  return abi::aicore_op_template_key(site, parts.data(), static_cast<uint32_t>(parts.size()), values.begin(),
                                     static_cast<uint32_t>(values.size()));
}

} // namespace aicore::sdk::op
