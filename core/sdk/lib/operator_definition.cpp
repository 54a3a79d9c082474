// The classes that define an operator's prototype.
#include <array>
#include <cstdio>
#include <map>

#include "register/op_def_registry.h"

using aicore::sdk::Caller;
namespace model = aicore::abi;
using Kind = model::AttributeKind;

namespace {

std::string textOf(int64_t value) { return std::to_string(value); }
std::string textOf(bool value) { return value ? "true" : "false"; }
std::string textOf(const char *value) { return value; }
/// The shortest text that gives the same float.
std::string textOf(float value) {
  char text[32];
  for (int digits = 1; digits <= 9; ++digits) {
    std::snprintf(text, sizeof text, "%.*g", digits, value);
    if (std::strtof(text, nullptr) == value) break;
  }
  return text;
}
template <typename T> std::string textOf(const std::vector<T> &values) {
  std::string text = "[";
  for (size_t i = 0; i < values.size(); ++i) text.append(i > 0 ? "," : "").append(textOf(static_cast<T>(values[i])));
  return text + "]";
}

/// The vendor's build writes each attribute's name into Python.
bool isReservedInPython(const std::string &name) {
  constexpr std::string_view kReserved =
      " and as assert break class continue def del elif else except finally for from global if import in is lambda not "
      "or pass raise return try while with yield False None True nonlocal arg __inputs__ __outputs__ __attrs__ options "
      "bisheng bisheng_path tikcpp_path impl_mode custom_compile_options custom_all_compile_options soc_version "
      "soc_short custom_compile_options_soc custom_all_compile_options_soc origin_func_name ascendc_src_dir_ex "
      "ascendc_src_dir ascendc_src_file src op_type code_channel op_info compile_op get_code_channel result isinstance "
      "attr get_current_build_config _build_args get_dtype_fmt_options shutil os get_kernel_source "
      "ascendc_api_version_header_path ascendc_api_version_file ascendc_api_version re ";
  return kReserved.find(' ' + name + ' ') != std::string_view::npos;
}

void requireOptionalOrRequired(ops::Option option, const model::Site *site) {
  if (option != ops::OPTIONAL && option != ops::REQUIRED)
    model::aicore_op_fail(site, "takes only OPTIONAL or REQUIRED");
}

bool isInteger(ge::DataType type) {
  using namespace ge;
  constexpr std::array kIntegers{DT_INT8, DT_UINT8, DT_INT16, DT_UINT16, DT_INT32, DT_UINT32, DT_INT64, DT_UINT64};
  return std::ranges::count(kIntegers, type) != 0;
}

/// A real number leaves the integer to be made from it.
std::vector<aicore::sdk::op::InitialValue> exactNumbers(const std::vector<ops::ScalarVar> &values) {
  std::vector<aicore::sdk::op::InitialValue> numbers(values.size());
  std::ranges::transform(values, numbers.begin(), [](const ops::ScalarVar &value) -> aicore::sdk::op::InitialValue {
    return {value.number(), value.isReal() ? std::nullopt : std::optional(value.scalar_num.value_i64)};
  });
  return numbers;
}

struct AddedConfig {
  const char *soc;
  ops::OpAICoreConfig (*make)();
  Caller at;
};

std::multimap<const aicore::sdk::op::Implementation *, AddedConfig> &addedConfigs() {
  static std::multimap<const aicore::sdk::op::Implementation *, AddedConfig> all;
  return all;
}

} // namespace

namespace ops {

OpParamDef &OpParamDef::ParamType(Option option) {
  option_ = option;
  return *this;
}

OpParamDef &OpParamDef::typed(const Types &types, Setting how) {
  if (has(how) && types != types_) note(kTypesTwice);
  types_ = types;
  return note(how);
}

OpParamDef &OpParamDef::DataType(const Types &types) { return typed(types, kDataType); }
OpParamDef &OpParamDef::DataTypeList(const Types &types) { return typed(types, kDataTypeList); }

OpParamDef &OpParamDef::Format(const Formats &formats) {
  formats_ = formats;
  return note(kFormat);
}

OpParamDef &OpParamDef::FormatList(const Formats &formats) {
  formats_ = formats;
  return note(kFormatList);
}

OpParamDef &OpParamDef::DataTypeForBinQuery(const Types &types) {
  typesForQuery_ = types;
  return note(kTypesForQuery);
}

OpParamDef &OpParamDef::FormatForBinQuery(const Formats &formats) {
  formatsForQuery_ = formats;
  return note(kFormatsForQuery);
}

OpParamDef &OpParamDef::ValueDepend(Option option, DependScope /*scope*/, Caller at) {
  requireOptionalOrRequired(option, at("ValueDepend"));
  return note(kValueDepend);
}

OpParamDef &OpParamDef::Follow(const char *input, FollowType what) {
  if (what == FollowType::ALL || what == FollowType::DTYPE) typeFrom_ = input;
  if (what == FollowType::ALL || what == FollowType::FORMAT) formatFrom_ = input;
  if (what == FollowType::ALL || what == FollowType::SHAPE) shapeFrom_ = input;
  return *this;
}

OpParamDef &OpParamDef::InitValue(uint64_t value, Caller at) {
  if (value != 0) model::aicore_op_fail(at("InitValue"), "takes no integer but 0");
  initialValues_ = {ScalarVar()};
  return note(kInitialZero);
}

OpParamDef &OpParamDef::InitValue(const ScalarVar &value) {
  initialValues_ = {value};
  return note(kInitialValue);
}

OpParamDef &OpParamDef::InitValue(const std::vector<ScalarVar> &values) {
  initialValues_ = values;
  return note(kInitialValues);
}

OpParamDef &OpParamDef::OutputShapeDependOnCompute() {
  shapeIsComputed_ = true;
  return *this;
}

model::Passing OpParamDef::passing() const {
  using model::Passing;
  if (isOutput_) return Passing::Tensor;
  return has(kScalar)        ? Passing::Scalar
         : has(kScalarList)  ? Passing::ScalarList
         : has(kValueDepend) ? Passing::Values
                             : Passing::Tensor;
}

void OpParamDef::checkSettings() const {
  bool startsTwoWays = false;
  for (size_t i = 0; i < std::min(initialValues_.size(), types_.size()); ++i)
    startsTwoWays |= initialValues_[i] != initialValues_[std::ranges::find(types_, types_[i]) - types_.begin()];
  const std::pair<bool, const char *> faults[]{
      {has(kDataType) && has(kDataTypeList), "has both DataType and DataTypeList"},
      {has(kFormat) && has(kFormatList), "has both Format and FormatList"},
      {has(kUnknownShapeFormat) && (has(kDataTypeList) || has(kFormatList)),
       "has UnknownShapeFormat beside DataTypeList or FormatList"},
      {has(kTypesForQuery) && typesForQuery_.size() != types_.size(),
       "needs one entry of DataTypeForBinQuery for each type"},
      {has(kFormatsForQuery) && formatsForQuery_.size() != formats_.size(),
       "needs one entry of FormatForBinQuery for each format"},
      {has(kTypesForQuery) && convertedTo_ != ge::DT_UNDEFINED, "has both DataTypeForBinQuery and To"},
      {has(kFormatsForQuery) && passing() != model::Passing::Tensor,
       "has FormatForBinQuery beside Scalar, ScalarList or ValueDepend"},
      {has(kInitialValues) && initialValues_.size() != types_.size() && (initialValues_.size() != 1 || !types_.empty()),
       "needs one entry of InitValue for each type"},
      {has(kInitialZero) + has(kInitialValue) + has(kInitialValues) > 1, "has more than one form of InitValue"},
      {std::ranges::any_of(initialValues_,
                           [](const ScalarVar &each) { return each.scalar_type > ScalarType::FLOAT16; }),
       "has an InitValue with no valid ScalarType"},
      {startsTwoWays, "has two different entries of InitValue for one type"},
      {!isOutput_ && !shapeFrom_.empty() && typeFrom_.empty() && formatFrom_.empty(),
       "is an input, and cannot follow the shape of another"},
      {has(kValueDepend) && isOutput_, "is an output, and cannot have ValueDepend"},
      {shapeIsComputed_ && !isOutput_, "is an input, and cannot have OutputShapeDependOnCompute"}};
  for (const auto &[applies, fault] : faults) {
    if (applies) model::aicore_op_fail(at_(name_.c_str()), fault);
  }
}

void OpParamDef::checkTypes() const {
  const auto areAll = [&](ge::DataType type) { return std::ranges::count(types_, type) == std::ssize(types_); };
  const bool hasArray = areAll(ge::DT_FLOAT) || areAll(ge::DT_BOOL) ||
                        (std::ranges::all_of(types_, isInteger) && std::ranges::count(types_, ge::DT_INT64) != 0);
  if (has(kValueDepend) && !hasArray)
    model::aicore_op_warn(
        at_(name_.c_str()),
        "has ValueDepend, so its types must be all float, all bool, or integers with int64 among them");
  const auto canStart = [](ge::DataType type) {
    return isInteger(type) || type == ge::DT_FLOAT || type == ge::DT_FLOAT16;
  };
  if (has(kInitialZero) && !std::ranges::all_of(types_, canStart))
    model::aicore_op_warn(at_(name_.c_str()),
                          "has InitValue(0), which is defined only for integers, float16 and float");
  if (isOutput_ && (has(kScalar) || has(kScalarList)))
    model::aicore_op_warn(at_(name_.c_str()), "is an output, so its Scalar or ScalarList has no effect");
  if (!isOutput_ && !initialValues_.empty())
    model::aicore_op_warn(at_(name_.c_str()), "is an input, so its InitValue has no effect");
}

void OpParamDef::declare() const {
  checkSettings();
  checkTypes();
  std::vector<double> initialValues(initialValues_.size());
  std::ranges::transform(initialValues_, initialValues.begin(), &ScalarVar::number);
  using enum model::Presence;
  const model::OpPort port{name_.c_str(),
                           isOutput_,
                           option_ == DYNAMIC    ? Dynamic
                           : option_ == REQUIRED ? Required
                                                 : Optional,
                           types_.data(),
                           formats_.data(),
                           static_cast<uint32_t>(types_.size()),
                           static_cast<uint32_t>(formats_.size()),
                           has(kDataTypeList),
                           has(kFormatList),
                           typeFrom_.c_str(),
                           formatFrom_.c_str(),
                           shapeFrom_.c_str(),
                           shapeIsComputed_,
                           initialValues.data(),
                           static_cast<uint32_t>(initialValues_.size()),
                           passing(),
                           convertedTo_,
                           convertedAs_.c_str(),
                           version_.value_or(0),
                           has(kTypesForQuery) ? typesForQuery_.data() : nullptr,
                           has(kFormatsForQuery) ? formatsForQuery_.data() : nullptr};
  model::aicore_op_declare_port(at_("the prototype"), &port);
}

OpAttrDef &OpAttrDef::AttrType(Option option, Caller at) {
  requireOptionalOrRequired(option, at("AttrType"));
  isRequired_ = option == REQUIRED;
  return *this;
}

OpAttrDef &OpAttrDef::holding(Kind kind, const std::string *fallback) {
  kind_ = kind;
  hasFallback_ = fallback != nullptr;
  if (hasFallback_) fallback_ = *fallback;
  return *this;
}

#define WITH_DEFAULT(Name, ...)                                                                                        \
  OpAttrDef &OpAttrDef::Name(__VA_ARGS__ value) {                                                                      \
    const std::string text = textOf(value);                                                                            \
    return holding(Kind::Name, &text);                                                                                 \
  }
WITH_DEFAULT(Int, int64_t)
WITH_DEFAULT(Float, float)
WITH_DEFAULT(Bool, bool)
WITH_DEFAULT(String, const char *)
WITH_DEFAULT(ListInt, const std::vector<int64_t> &)
WITH_DEFAULT(ListFloat, const std::vector<float> &)
WITH_DEFAULT(ListBool, const std::vector<bool> &)
WITH_DEFAULT(ListListInt, const std::vector<std::vector<int64_t>> &)
#undef WITH_DEFAULT

void OpAttrDef::declare() const {
  if (isReservedInPython(name_.GetString()))
    model::aicore_op_fail(at_(name_.GetString()), "is reserved in Python, and cannot be the name of an attribute");
  if (!isRequired_ && !hasFallback_) model::aicore_op_warn(at_(name_.GetString()), "is optional, but has no default");
  model::aicore_op_declare_attribute(at_("the prototype"), name_.GetString(), kind_, isRequired_,
                                     hasFallback_ ? fallback_.c_str() : nullptr, version_.value_or(0));
}

OpParamDef &OpPorts::port(const char *name, bool isOutput, Caller at) {
  for (OpParamDef &known : ports_) {
    if (known.is(name, isOutput)) return known;
  }
  return ports_.emplace_back(name, isOutput, at);
}

void OpPorts::declarePorts() const {
  for (const OpParamDef &each : ports_) each.declare();
}

OpAICoreConfig &OpAICoreConfig::ExtendCfgInfo(const char *key, const char *value, Caller at) {
  if (const std::string_view mode = value;
      std::string_view(key) == "aclnnSupport.value" && mode != "support_aclnn" && mode != "aclnn_only")
    model::aicore_op_fail(at("aclnnSupport.value"), "must be support_aclnn or aclnn_only");
  if (std::string_view(key) == "opFile.value") file_ = value;
  if (std::string_view(key) == "opInterface.value") function_ = value;
  return *this;
}

OpAICoreDef &OpAICoreDef::SetTiling(ge::graphStatus (*function)(gert::TilingContext *), Caller at) {
  implementation_.Tiling(function, 0, at);
  return *this;
}

OpAICoreDef &OpAICoreDef::SetTilingParse(ge::graphStatus (*function)(gert::TilingParseContext *), Caller at) {
  implementation_.parseWith(function, at);
  return *this;
}

OpAICoreDef &OpAICoreDef::AddConfig(const char *soc, const OpAICoreConfig &config, Caller at) {
  socs_.emplace_back(soc);
  if (model::aicore_op_declare_chip(at("AddConfig"), soc, config.file_.c_str(), config.function_.c_str()))
    config_ = config;
  return *this;
}

OpHostCPUDef &OpHostCPUDef::require(bool isTheOnlyValue, const model::Site *site) {
  if (!isTheOnlyValue) model::aicore_op_fail(site, "is not given the one value that its page allows");
  return *this;
}

OpAttrDef &OpDef::Attr(const char *name, Caller at) {
  for (OpAttrDef &known : attributes_) {
    if (std::string_view(known.name_.GetString()) == name) return known;
  }
  return attributes_.emplace_back(name, at);
}

OpDef &OpDef::SetInferShape(ge::graphStatus (*function)(gert::InferShapeContext *), Caller at) {
  aiCore_.implementation_.InferShape(function, at);
  return *this;
}

OpDef &OpDef::SetInferDataType(ge::graphStatus (*function)(gert::InferDataTypeContext *), Caller at) {
  aiCore_.implementation_.InferDataType(function, at);
  return *this;
}

bool addConfig(const char *type, const char *soc, OpAICoreConfig (*make)(), Caller at) {
  addedConfigs().insert({&aicore::sdk::op::Implementation::of(type), {soc, make, at}});
  return true;
}

void OpDef::checkReferences() const {
  const auto inputNamed = [&](const std::string &name) {
    return std::ranges::find_if(ports_, [&](const OpParamDef &each) { return each.is(name.c_str(), false); });
  };
  const auto followed = [](const OpParamDef &port) {
    return std::array{!port.typeFrom_.empty(), !port.formatFrom_.empty(), !port.shapeFrom_.empty()};
  };
  bool hasShapes = true, hasTypes = true;
  for (const OpParamDef &port : ports_) {
    if (port.has(OpParamDef::kTypesTwice))
      model::aicore_op_warn(port.at_(port.name_.c_str()), "is defined twice, so its first types are lost");
    if (!port.convertedAs_.empty() && inputNamed(port.convertedAs_) == ports_.end())
      model::aicore_op_fail(port.at_(port.name_.c_str()), "has a To that names no input");
    for (const std::string *name : {&port.typeFrom_, &port.formatFrom_, &port.shapeFrom_}) {
      const auto leader = inputNamed(*name);
      if (!port.isOutput_ && leader != ports_.end() && leader >= inputNamed(port.name_))
        model::aicore_op_fail(port.at_(port.name_.c_str()), "follows an input that is not defined before it");
      if (leader != ports_.end() && followed(*leader) != std::array<bool, 3>{} && followed(*leader) != followed(port))
        model::aicore_op_fail(port.at_(port.name_.c_str()), "changes the FollowType in a chain of Follow");
    }
    if (port.isOutput_) hasShapes &= !port.shapeFrom_.empty(), hasTypes &= !port.typeFrom_.empty();
  }
  const aicore::sdk::op::Implementation &functions = aiCore_.implementation_;
  if (fallBackAt_ && (!(hasShapes || functions.inferShape.function) || !(hasTypes || functions.inferType.function)))
    model::aicore_op_fail((*fallBackAt_)("EnableFallBack"),
                          "needs an operator that infers both its shapes and its types");
}

void OpDef::checkVersions() const {
  std::map<uint32_t, Caller> versions;
  const auto add = [&](const auto &parts) {
    for (const auto &part : parts) {
      if (part.version_) versions.emplace(*part.version_, part.at_);
    }
  };
  add(ports_), add(attributes_);
  for (uint32_t next = 1; const auto &[version, at] : versions) {
    if (version != next++) model::aicore_op_fail(at("Version"), "must count from 1, with no gap");
  }
}

/// An input cannot take another's shape, but it passes that shape on to an output that follows it.
void OpDef::followChains() {
  for (OpParamDef &port : ports_) {
    for (auto leader = ports_.rbegin(); port.isOutput_ && leader != ports_.rend(); ++leader) {
      if (leader->is(port.shapeFrom_.c_str(), false) && !leader->shapeFrom_.empty())
        port.shapeFrom_ = leader->shapeFrom_;
    }
  }
}

void OpDef::tellFramework() const {
  using Gaps = aicore::sdk::op::PortUse::Gaps;
  const OpAICoreConfig &config = aiCore_.config_;
  std::deque<OpParamDef> ports = ports_;
  for (const OpParamDef &own : config.ports_) {
    const auto known =
        std::ranges::find_if(ports, [&](const OpParamDef &each) { return each.is(own.name_.c_str(), own.isOutput_); });
    if (known != ports.end()) *known = own;
    else ports.push_back(own);
  }
  const bool closesInputs = std::ranges::any_of(
      ports, [](const OpParamDef &port) { return !port.isOutput_ && port.has(OpParamDef::kAutoContiguous); });
  aicore::sdk::op::Implementation &framework = aiCore_.implementation_;
  framework.inputs.clear(), framework.outputs.clear();
  for (const OpParamDef &port : ports) {
    const Gaps gaps = port.has(OpParamDef::kIgnoreContiguous)                                      ? Gaps::Kept
                      : port.has(OpParamDef::kAutoContiguous) || (closesInputs && !port.isOutput_) ? Gaps::Closed
                                                                                                   : Gaps::Refused;
    (port.isOutput_ ? framework.outputs : framework.inputs)
        .push_back({gaps, !port.shapeFrom_.empty(), port.types_, exactNumbers(port.initialValues_)});
  }
  const bool listsTypes = std::ranges::any_of(ports, [](const OpParamDef &port) { return !port.types_.empty(); });
  framework.selectFormat = config.selectsFormats_ && !listsTypes ? aiCore_.selectFormat_ : aicore::sdk::op::Query();
  framework.checkSupport = config.checksSupportAt_ ? aiCore_.checkSupport_ : aicore::sdk::op::Query();
  if (config.checksSupportAt_ && framework.checkSupport.function == nullptr)
    model::aicore_op_warn((*config.checksSupportAt_)("NeedCheckSupportFlag"), "needs a function from SetCheckSupport");
}

void OpDef::declare() {
  checkReferences();
  checkVersions();
  followChains();
  for (auto [each, end] = addedConfigs().equal_range(&aiCore_.implementation_); each != end; ++each) {
    // The prototype's own configuration comes first.
    const auto &[soc, make, at] = each->second;
    if (std::ranges::count(aiCore_.socs_, soc) == 0) aiCore_.AddConfig(soc, make(), at);
  }
  declarePorts();
  aiCore_.config_.declarePorts();
  for (const OpAttrDef &attribute : attributes_) attribute.declare();
  tellFramework();
}

} // namespace ops
