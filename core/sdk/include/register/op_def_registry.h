// An operator's prototype, as a class.
#pragma once

#include <deque>
#include <optional>

#include "graph/operator.h"
#include "register/op_impl_registry.h"
#include "tiling/context/context_builder.h"

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC };
enum class FollowType { ALL, DTYPE, FORMAT, SHAPE };
enum class DependScope { ALL, TILING };
enum class CommentSection { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };
enum class FormatCheckOption { DEFAULT, STRICT };

enum class ScalarType : uint32_t {
  UINT64,
  INT64,
  UINT32,
  INT32,
  UINT16,
  INT16,
  UINT8,
  INT8,
  FLOAT32,
  FLOAT16,
  INVALID_DTYPE = ~0U
};

union ScalarNum {
  uint64_t value_u64 = 0;
  int64_t value_i64;
  float value_f32;

  ScalarNum() = default;
  explicit ScalarNum(uint64_t value) : value_u64(value) {}
  explicit ScalarNum(int64_t value) : value_i64(value) {}
  explicit ScalarNum(float value) : value_f32(value) {}
};

struct ScalarVar {
  ScalarType scalar_type = ScalarType::UINT64;
  ScalarNum scalar_num;

  ScalarVar() = default;
  template <typename Number>
  ScalarVar(ScalarType type, Number value)
      : scalar_type(type),
        scalar_num(isReal() ? ScalarNum(static_cast<float>(value)) : ScalarNum(static_cast<int64_t>(value))) {}

  bool operator==(const ScalarVar &other) const {
    return scalar_type == other.scalar_type &&
           (isReal() ? number() == other.number() : scalar_num.value_i64 == other.scalar_num.value_i64);
  }
  bool isReal() const { return scalar_type == ScalarType::FLOAT32 || scalar_type == ScalarType::FLOAT16; }
  double number() const {
    return isReal()                            ? scalar_num.value_f32
           : scalar_type == ScalarType::UINT64 ? static_cast<double>(scalar_num.value_u64)
                                               : static_cast<double>(scalar_num.value_i64);
  }
};

// For settings that steer only the graph compiler or the documentation.
#define AICORE_NO_EFFECT(Self, name, ...)                                                                              \
  Self &name(__VA_ARGS__) { return *this; }

class OpParamDef {
public:
  using Types = std::vector<ge::DataType>;
  using Formats = std::vector<ge::Format>;

  explicit OpParamDef(const char *name, bool isOutput = false, aicore::sdk::Caller at = {})
      : name_(name), isOutput_(isOutput), at_(at) {}

  OpParamDef &ParamType(Option option);
  OpParamDef &DataType(const Types &types);
  OpParamDef &DataTypeList(const Types &types);
  OpParamDef &Format(const Formats &formats);
  OpParamDef &FormatList(const Formats &formats);
  OpParamDef &Follow(const char *input, FollowType what = FollowType::ALL);
  OpParamDef &InitValue(uint64_t value, aicore::sdk::Caller at = {});
  OpParamDef &InitValue(const ScalarVar &value);
  OpParamDef &InitValue(const std::vector<ScalarVar> &values);
  OpParamDef &OutputShapeDependOnCompute();
  OpParamDef &ValueDepend(Option option, DependScope scope = DependScope::ALL, aicore::sdk::Caller at = {});

  OpParamDef &UnknownShapeFormat(const Formats & /*formats*/) { return note(kUnknownShapeFormat); }
  OpParamDef &FormatForBinQuery(const Formats &formats);
  OpParamDef &DataTypeForBinQuery(const Types &types);
  OpParamDef &AutoContiguous() { return note(kAutoContiguous); }
  OpParamDef &IgnoreContiguous() { return note(kIgnoreContiguous); }
  OpParamDef &Scalar() { return note(kScalar); }
  OpParamDef &ScalarList() { return note(kScalarList); }
  OpParamDef &To(ge::DataType type) { return convertedTo_ = type, *this; }
  OpParamDef &To(const char *input) { return convertedAs_ = input, *this; }
  OpParamDef &Version(uint32_t version) { return version_ = version, *this; }
  AICORE_NO_EFFECT(OpParamDef, Comment, const char *)

  bool is(const char *name, bool isOutput) const { return name_ == name && isOutput_ == isOutput; }
  void declare() const;

private:
  friend class OpDef;

  /// The calls that were made.
  enum Setting : uint8_t {
    kDataType,
    kDataTypeList,
    kFormat,
    kFormatList,
    kUnknownShapeFormat,
    kTypesForQuery,
    kFormatsForQuery,
    kScalar,
    kScalarList,
    kValueDepend,
    kAutoContiguous,
    kIgnoreContiguous,
    kInitialZero,
    kInitialValue,
    kInitialValues,
    kTypesTwice
  };

  std::string name_, typeFrom_, formatFrom_, shapeFrom_, convertedAs_;
  bool isOutput_, shapeIsComputed_ = false;
  uint32_t settings_ = 0;
  std::optional<uint32_t> version_;
  std::vector<ScalarVar> initialValues_;
  aicore::sdk::Caller at_;
  Option option_ = REQUIRED;
  ge::DataType convertedTo_ = ge::DT_UNDEFINED;
  Types types_, typesForQuery_;
  Formats formats_, formatsForQuery_;

  OpParamDef &note(Setting setting) { return settings_ |= 1U << setting, *this; }
  bool has(Setting setting) const { return (settings_ >> setting & 1) != 0; }
  aicore::abi::Passing passing() const;
  OpParamDef &typed(const Types &types, Setting how);
  void checkSettings() const;
  void checkTypes() const;
};

class OpAttrDef {
public:
  explicit OpAttrDef(const char *name, aicore::sdk::Caller at = {}) : name_(name), at_(at) {}

  OpAttrDef &AttrType(Option option, aicore::sdk::Caller at = {});
#define AICORE_ATTRIBUTE(Kind, ...)                                                                                    \
  OpAttrDef &Kind() { return holding(aicore::abi::AttributeKind::Kind); }                                              \
  OpAttrDef &Kind(__VA_ARGS__ value);
  AICORE_ATTRIBUTE(Int, int64_t)
  AICORE_ATTRIBUTE(Float, float)
  AICORE_ATTRIBUTE(Bool, bool)
  AICORE_ATTRIBUTE(String, const char *)
  AICORE_ATTRIBUTE(ListInt, const std::vector<int64_t> &)
  AICORE_ATTRIBUTE(ListFloat, const std::vector<float> &)
  AICORE_ATTRIBUTE(ListBool, const std::vector<bool> &)
  AICORE_ATTRIBUTE(ListListInt, const std::vector<std::vector<int64_t>> &)
#undef AICORE_ATTRIBUTE
  OpAttrDef &Version(uint32_t version) { return version_ = version, *this; }
  AICORE_NO_EFFECT(OpAttrDef, Comment, const char *)

  ge::AscendString &GetName() const { return name_; }
  bool IsRequired() const { return isRequired_; }
  void declare() const;

private:
  friend class OpDef;

  mutable ge::AscendString name_;
  std::optional<uint32_t> version_;
  std::string fallback_;
  aicore::sdk::Caller at_;
  aicore::abi::AttributeKind kind_{};
  bool isRequired_ = true, hasFallback_ = false;

  OpAttrDef &holding(aicore::abi::AttributeKind kind, const std::string *fallback = nullptr);
};

/// The inputs and outputs of an operator, or those that differ on one chip.
class OpPorts {
public:
  OpParamDef &Input(const char *name, aicore::sdk::Caller at = {}) { return port(name, false, at); }
  OpParamDef &Output(const char *name, aicore::sdk::Caller at = {}) { return port(name, true, at); }
  void declarePorts() const;

private:
  friend class OpDef;
  std::deque<OpParamDef> ports_;

  OpParamDef &port(const char *name, bool isOutput, aicore::sdk::Caller at);
};

class OpAICoreConfig : public OpPorts {
public:
  OpAICoreConfig() = default;
  OpAICoreConfig(const char * /*soc*/) : selectsFormats_(true) {}

  AICORE_NO_EFFECT(OpAICoreConfig, AsyncFlag, bool)
  AICORE_NO_EFFECT(OpAICoreConfig, DynamicCompileStaticFlag, bool)
  AICORE_NO_EFFECT(OpAICoreConfig, DynamicRankSupportFlag, bool)
  AICORE_NO_EFFECT(OpAICoreConfig, DynamicShapeSupportFlag, bool)
  AICORE_NO_EFFECT(OpAICoreConfig, PrecisionReduceFlag, bool)
  AICORE_NO_EFFECT(OpAICoreConfig, RangeLimitValue, const char *)
  OpAICoreConfig &DynamicFormatFlag(bool flag) { return selectsFormats_ = flag, *this; }
  OpAICoreConfig &NeedCheckSupportFlag(bool flag, aicore::sdk::Caller at = {}) {
    return checksSupportAt_ = flag ? std::optional(at) : std::nullopt, *this;
  }
  OpAICoreConfig &ExtendCfgInfo(const char *key, const char *value, aicore::sdk::Caller at = {});

private:
  friend class OpAICoreDef;
  friend class OpDef;
  std::string file_, function_;
  bool selectsFormats_ = false;
  std::optional<aicore::sdk::Caller> checksSupportAt_;
};

class OpAICoreDef {
public:
  explicit OpAICoreDef(const char *type) : implementation_(aicore::sdk::op::Implementation::of(type)) {}

  OpAICoreDef &SetTiling(ge::graphStatus (*function)(gert::TilingContext *), aicore::sdk::Caller at = {});
  OpAICoreDef &SetTilingParse(ge::graphStatus (*function)(gert::TilingParseContext *), aicore::sdk::Caller at = {});
  OpAICoreDef &AddConfig(const char *soc, const OpAICoreConfig &config = OpAICoreConfig(""),
                         aicore::sdk::Caller at = {});
  OpAICoreDef &SetCheckSupport(optiling::OP_CHECK_FUNC func, aicore::sdk::Caller at = {}) {
    return checkSupport_ = {func, at}, *this;
  }
  OpAICoreDef &SetOpSelectFormat(optiling::OP_CHECK_FUNC func, aicore::sdk::Caller at = {}) {
    return selectFormat_ = {func, at}, *this;
  }
  OpAICoreDef &LaunchWithZeroEleOutputTensors(bool launchFlag) {
    return implementation_.launchesForEmptyOutputs = launchFlag, *this;
  }
  AICORE_NO_EFFECT(OpAICoreDef, SetParamGeneralize, optiling::PARAM_GENERALIZE_FUNC)
  AICORE_NO_EFFECT(OpAICoreDef, SetOpSupportInfo, optiling::OP_CHECK_FUNC)
  AICORE_NO_EFFECT(OpAICoreDef, SetOpSpecInfo, optiling::OP_CHECK_FUNC)
  // The pages of those two give the function a signed result.
  template <std::same_as<int32_t> Status>
  OpAICoreDef &SetOpSupportInfo(Status (* /*func*/)(const ge::Operator &, ge::AscendString &)) {
    return *this;
  }
  template <std::same_as<int32_t> Status>
  OpAICoreDef &SetOpSpecInfo(Status (* /*func*/)(const ge::Operator &, ge::AscendString &)) {
    return *this;
  }

private:
  friend class OpDef;
  aicore::sdk::op::Implementation &implementation_;
  std::vector<std::string> socs_;
  /// The one for this run's chip.
  OpAICoreConfig config_;
  aicore::sdk::op::Query checkSupport_, selectFormat_;
};

/// An operator runs on the AI Core here, whatever else can run it.
class OpHostCPUDef : public OpPorts {
public:
#define AICORE_FIXED(name, Type, only)                                                                                 \
  OpHostCPUDef &name(Type value, aicore::sdk::Caller at = {}) { return require(value == (only), at(#name)); }
  AICORE_FIXED(ComputeCost, std::string_view, "100")
  AICORE_FIXED(Engine, std::string_view, "DNN_VM_HOST_CPU")
  AICORE_FIXED(FlagAsync, bool, false)
  AICORE_FIXED(FlagPartial, bool, false)
  AICORE_FIXED(FunctionName, std::string_view, "RunCpuKernel")
  AICORE_FIXED(OpkernelLib, std::string_view, "CUSTHOSTCPUKernel")
  AICORE_FIXED(OpKernelLib, std::string_view, "CUSTHOSTCPUKernel")
  AICORE_FIXED(UserDefined, bool, true)
#undef AICORE_FIXED
  AICORE_NO_EFFECT(OpHostCPUDef, ExtendCfgInfo, const char *, const char *)
  AICORE_NO_EFFECT(OpHostCPUDef, KernelSo, const char *)

private:
  OpHostCPUDef &require(bool isTheOnlyValue, const aicore::abi::Site *site);
};

class OpDef : public OpPorts {
public:
  explicit OpDef(const char *type) : aiCore_(type) {}

  OpAttrDef &Attr(const char *name, aicore::sdk::Caller at = {});
  OpDef &SetInferShape(ge::graphStatus (*function)(gert::InferShapeContext *), aicore::sdk::Caller at = {});
  OpDef &SetInferDataType(ge::graphStatus (*function)(gert::InferDataTypeContext *), aicore::sdk::Caller at = {});
  OpAICoreDef &AICore() { return aiCore_; }
  OpHostCPUDef &HostCPU() { return hostCpu_; }
  AICORE_NO_EFFECT(OpDef, SetInferShapeRange, gert::OpImplRegisterV2::InferShapeRangeKernelFunc)
  OpDef &FormatMatchMode(FormatCheckOption option) {
    return aiCore_.implementation_.keepsFormats = option == FormatCheckOption::STRICT, *this;
  }
  OpDef &EnableFallBack(aicore::sdk::Caller at = {}) { return fallBackAt_ = at, *this; }
  AICORE_NO_EFFECT(OpDef, Comment, CommentSection, const char *)

  void declare();

private:
  std::deque<OpAttrDef> attributes_;
  OpAICoreDef aiCore_;
  OpHostCPUDef hostCpu_;
  std::optional<aicore::sdk::Caller> fallBackAt_;

  void checkReferences() const;
  void checkVersions() const;
  void followChains();
  void tellFramework() const;
};

#undef AICORE_NO_EFFECT

/// The class is constructed only if its operator is the one that runs.
template <typename Definition, typename CompileInfo = void>
bool addOperator(const char *type, aicore::sdk::Caller at = {}) {
  auto &implementation = aicore::sdk::op::Implementation::of(type);
  if constexpr (!std::is_void_v<CompileInfo>) implementation.withCompileInfo<CompileInfo>();
  implementation.declaredBy([type] { Definition(type).declare(); }, at);
  return true;
}

bool addConfig(const char *type, const char *soc, OpAICoreConfig (*make)(), aicore::sdk::Caller at = {});

} // namespace ops

#define REGISTER_OP_AICORE_CONFIG(type, soc, ...)                                                                      \
  AICORE_AT_START(__COUNTER__) = ::ops::addConfig(#type, #soc, __VA_ARGS__)
#define OP_ADD(type, ...) AICORE_AT_START(__COUNTER__) = ::ops::addOperator<type __VA_OPT__(, ) __VA_ARGS__>(#type);
