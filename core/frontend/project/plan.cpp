#include "frontend/project/plan.h"

#include <fmt/format.h>

#include "base/report/digest.h"
#include "base/text/lexer.h"
#include "frontend/project/harness_source.h"
#include "frontend/project/kernel_macros.h"
#include "frontend/project/operator_folder.h"

namespace aicore {
namespace {

using enum Offer::Kind;

std::string define(std::string_view name, std::string_view value) {
  const std::vector<Token> tokens = tokenize(name);
  if (tokens.empty() || !tokens[0].isIdentifier() || value.find_first_of("\r\n") != std::string_view::npos ||
      value.ends_with('\\')) {
    rejectInput(say("'{}={}' cannot be defined as a macro", name, value));
  }
  return fmt::format("#undef {}\n#define {} {}\n", tokens[0].text, name, value);
}

std::string userDefines(const Project &project) {
  std::string text;
  for (const Parameter &parameter : project.manifest.parameters) {
    const std::string value = toString(project.parameters.at(parameter.name.text));
    const bool namesChip = parameter.define == kSocMacro && value == op::kAuto;
    if (!parameter.define.empty())
      text += define(parameter.define, namesChip ? fmt::format("\"{}\"", project.chip.socName) : value);
  }
  for (const std::string_view option : project.options.defines) {
    const size_t equals = option.find('=');
    text += define(option.substr(0, equals), equals != std::string_view::npos ? option.substr(equals + 1) : "1");
  }
  return text;
}

void offerChip(const Chip &chip, Plan &plan) {
  // Another chip's macro is offered with no value, so that a program which tests it is known to depend on the chip.
  for (const Chip &each : chips()) {
    for (const Macro &macro : each.macros) {
      const Offer::Kind kind = !macro.onlyOn                           ? DeviceMacro
                               : macro.onlyOn == abi::KernelType::Cube ? CubeMacro
                                                                       : VectorMacro;
      Offer &offer = plan.offers.try_emplace(std::string(macro.name), Offer{kind, ""}).first->second;
      if (&each == &chip) offer.value = macro.value;
    }
  }
  const int64_t ubBytes = chip.memory(Space::UB).bytes;
  for (const auto &[name, bytes] : {std::pair{"TOTAL_UB_SIZE", ubBytes}, {"TOTAL_VEC_LOCAL_SIZE", ubBytes - 8192}})
    plan.offers[name] = {Declaration,
                         fmt::format("namespace AscendC {{ inline constexpr uint32_t {} = {}; }}", name, bytes)};
  for (const auto &[memory, space] : {std::pair{"UB", Space::UB},
                                      {"L1", Space::L1},
                                      {"L0A", Space::L0A},
                                      {"L0B", Space::L0B},
                                      {"L0C", Space::L0C},
                                      {"BT", Space::Bias}}) {
    const std::string name = fmt::format("ASC_{}_SIZE", memory);
    const int64_t bytes = chip.memory(space).bytes - chip.memory(space).unlisted;
    plan.offers[name] = {Declaration, fmt::format("inline constexpr uint64_t {} = {};", name, bytes)};
  }
  plan.offers["g_coreType"] = {
      Declaration, fmt::format("AICORE_CONSTANT_CORE_TYPE({})", chip.cubeCores == 0 ? "MIX" : "AICORE_CORE_KIND")};
}

/// Released kernels use these, and the manual has no pages for them. Programs often declare their own, which then win.
void offerUndocumentedConstants(Plan &plan) {
  struct Constant {
    const char *type, *name, *value;
  };
  constexpr Constant kConstants[]{
      {"int32_t", "ONE_REPEAT_FLOAT_SIZE", "64"},
      {"int32_t", "ONE_REPEAT_HALF_SIZE", "128"},
      {"int32_t", "ONE_BYTE_BIT_SIZE", "8"},
      {"int32_t", "B16_BYTE_SIZE", "2"},
      {"int32_t", "B32_BYTE_SIZE", "4"},
      {"int32_t", "B64_BYTE_SIZE", "8"},
      {"int32_t", "B16_DATA_NUM_PER_BLOCK", "16"},
      {"int32_t", "B32_DATA_NUM_PER_BLOCK", "8"},
      {"int32_t", "B16_DATA_NUM_PER_REPEAT", "128"},
      {"int32_t", "B32_DATA_NUM_PER_REPEAT", "64"},
      {"int32_t", "MAX_REPEAT_TIMES", "255"},
      {"int32_t", "TWO", "2"},
      {"uint32_t", "BRCB_BROADCAST_NUMBER", "8"},
      {"uint64_t", "FULL_MASK", "~uint64_t{0}"},
      {"float", "PI", "3.14159265F"},
  };
  for (const auto &[type, name, value] : kConstants)
    plan.offers[name] = {Declaration,
                         fmt::format("namespace AscendC {{ inline constexpr {} {} = {}; }}", type, name, value)};
}

uint64_t withField(uint64_t digest, std::string_view text) {
  return digestOf(text, digestOf(fmt::format("{}:", text.size()), digest));
}

} // namespace

std::string Plan::key() const {
  uint64_t digest = withField(withField(digestOf(""), defines), tilingStruct);
  if (folder)
    digest =
        withField(withField(digest, kernel + (instance ? std::to_string(instance->key) : "")), folder->survey.encode());
  for (const Unit &unit : units)
    digest = withField(digest, fmt::format("{}{}{}", unit.hasDevicePass, unit.hasHostPass, unit.text));
  for (const auto &[name, macro] : parameterMacros)
    digest = withField(withField(digest, macro.parameter), macro.defaultValue);
  for (const std::string &each : includeFolders) digest = withField(digest, each);
  return fmt::format("{:016x}", digest);
}

std::string Plan::programKey(Files &files, const std::vector<std::string> &inputs) const {
  uint64_t digest = digestOf(key());
  for (const std::string &input : inputs) {
    const std::string name = input.substr(input.find(':') + 1);
    std::optional<std::string> value;
    if (input.starts_with("file:")) value = files.read(name);
    else if (const auto offer = offers.find(name); offer != offers.end()) value = offer->second.value;
    const bool isFolder = !value && input.starts_with("file:") && !files.list(name).empty();
    digest = withField(withField(digest, input), value ? '=' + *value : isFolder ? "/" : "");
  }
  return fmt::format("{:016x}", digest);
}

Plan planBuild(const Project &project) {
  const Manifest &manifest = project.manifest;
  Plan plan{.hasHarness = manifest.kernel.has_value(),
            .defines = userDefines(project),
            .tilingStruct = tilingStructOf(manifest)};
  for (const Parameter &each : manifest.parameters) {
    if (!each.define.empty())
      plan.parameterMacros[each.define] = {each.name.text, toString(project.parameters.at(each.name.text)),
                                           toString(each.defaultValue)};
  }
  for (const Field &folder : manifest.includes) plan.includeFolders.push_back(folder.text);
  if (manifest.reference && manifest.reference->source) project.readFile(*manifest.reference->source);
  if (plan.hasHarness) plan.units.push_back(harnessUnit(project));
  for (const Field &source : manifest.sources) {
    project.readFile(source);
    const bool isOperatorsHost =
        manifest.operatorType && !source.text.starts_with(manifest.operatorRoot + "op_kernel/");
    if (!plan.hasHarness || &source != manifest.sources.data())
      plan.units.push_back({source.text, fmt::format("#include \"{}\"\n", source.text), !isOperatorsHost});
  }
  for (const Field &source : manifest.program) {
    project.readFile(source);
    plan.units.push_back({source.text, fmt::format("#include \"{}\"\n", source.text), false});
  }
  if (manifest.isSurvey())
    plan.units.push_back(
        {"", "#include \"aicore/operator/steps.h\"\nint main() { ::aicore::sdk::op::survey(); }\n", false});
  if (manifest.hasUnlistedParameters()) plan.folder = manifest.folder, plan.kernel = manifest.kernel->text;
  if (plan.folder) plan.instance = op::compiledInstance(project);
  if (plan.instance && plan.instance->isDeterministic) plan.offers["DETERMINISTIC_MODE"] = {PortMacro, "1"};
  offerChip(project.chip, plan);
  offerUndocumentedConstants(plan);
  for (const auto &[name, value] : plan.hasHarness ? op::kernelMacros(project) : std::map<std::string, std::string>()) {
    // A bare kernel may have enumerators of these names, which only the preprocessor cannot mean.
    const bool isOfPort = name.starts_with("DTYPE_") || name.starts_with("ORIG_DTYPE_");
    plan.offers[name] = {isOfPort || manifest.folder ? PortMacro : ConditionMacro, value};
  }
  return plan;
}

} // namespace aicore
