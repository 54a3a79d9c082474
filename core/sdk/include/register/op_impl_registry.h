// The functions that belong to each operator type, however they were registered.
#pragma once

#include <functional>
#include <optional>

#include "exe_graph/runtime/tiling_context.h"
#include "register/tilingdata_base.h"

using UINT32 = uint32_t;

namespace optiling {
using OP_CHECK_FUNC = ge::graphStatus (*)(const ge::Operator &op, ge::AscendString &result);
using PARAM_GENERALIZE_FUNC = ge::graphStatus (*)(const ge::Operator &op, const ge::AscendString &config,
                                                  ge::AscendString &result);
} // namespace optiling

namespace gert {

struct OpImplRegisterV2 {
  using TilingKernelFunc = ge::graphStatus (*)(TilingContext *);
  using InferShapeKernelFunc = ge::graphStatus (*)(InferShapeContext *);
  using InferDataTypeKernelFunc = ge::graphStatus (*)(InferDataTypeContext *);
  using InferShapeRangeKernelFunc = ge::graphStatus (*)(InferShapeRangeContext *);
};

} // namespace gert

namespace aicore::sdk::op {

template <typename Argument> struct Registered {
  std::function<ge::graphStatus(Argument)> function;
  Caller at;
};

struct Query {
  optiling::OP_CHECK_FUNC function = nullptr;
  Caller at;
};

struct InitialValue {
  double real;
  /// All the bits of an integer, which `real` may have rounded.
  std::optional<int64_t> bits;
};

/// What the prototype asks of the framework for one port.
struct PortUse {
  /// What an aclnn call does with a tensor that is not contiguous.
  enum class Gaps : uint8_t { Refused, Closed, Kept };

  Gaps gaps;
  bool followsShape;
  std::vector<ge::DataType> types;
  /// None, one, or one for each type.
  std::vector<InitialValue> initialValues;
};

class Implementation {
public:
  /// Makes the prototype, which registers the functions that it names, and tells the model of it.
  std::function<void()> declare;
  Caller declaredAt;
  Registered<gert::TilingContext *> tiling;
  Registered<gert::TilingParseContext *> parse;
  Registered<gert::InferShapeContext *> inferShape;
  Registered<gert::InferDataTypeContext *> inferType;
  Registered<ge::Operator &> verify, inferBoth;
  void *compileInfo = nullptr;
  /// Only those that the configuration for the run's chip asks for.
  Query checkSupport, selectFormat;
  std::vector<PortUse> inputs, outputs;
  bool launchesForEmptyOutputs = false, keepsFormats = false;

  static Implementation &of(const char *type);

  Implementation &declaredBy(std::function<void()> function, Caller at = {});
  Implementation &Tiling(ge::graphStatus (*function)(gert::TilingContext *), size_t /*mostBytes*/ = 0, Caller at = {});
  Implementation &InferShape(ge::graphStatus (*function)(gert::InferShapeContext *), Caller at = {});
  Implementation &InferDataType(ge::graphStatus (*function)(gert::InferDataTypeContext *), Caller at = {});
  Implementation &parseWith(ge::graphStatus (*function)(gert::TilingParseContext *), Caller at);
  template <typename Info> Implementation &withCompileInfo() {
    static Info info{};
    compileInfo = &info;
    return *this;
  }
  template <typename Info>
  Implementation &TilingParse(ge::graphStatus (*function)(gert::TilingParseContext *), Caller at = {}) {
    return withCompileInfo<Info>().parseWith(function, at);
  }

  // Every shape, and every input's data, is known here.
  Implementation &InferShapeRange(ge::graphStatus (* /*function*/)(gert::InferShapeRangeContext *)) { return *this; }
  Implementation &InputsDataDependency(std::initializer_list<int32_t> /*inputs*/) { return *this; }
  Implementation &TilingInputsDataDependency(std::initializer_list<int32_t> /*inputs*/) { return *this; }
};

} // namespace aicore::sdk::op

#define AICORE_AT_START(number) [[maybe_unused]] static const auto &AICORE_JOINED(aicoreRegistered, number)

#define IMPL_OP(type) AICORE_AT_START(__COUNTER__) = ::aicore::sdk::op::Implementation::of(#type)
#define IMPL_OP_OPTILING IMPL_OP
#define IMPL_OP_INFERSHAPE IMPL_OP
