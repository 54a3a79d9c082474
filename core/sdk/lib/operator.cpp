// The steps that call an operator's host functions, and the graph's classes that they use.
#include <algorithm>
#include <map>
#include <memory>

#include "aicore/operator/contexts.h"
#include "aicore/operator/steps.h"
#include "ascendc/host_api/tiling/template_argument.h"
#include "graph/operator.h"
#include "register/op_impl_registry.h"

using aicore::sdk::Caller;
namespace model = aicore::abi;
using Kind = model::AttributeKind;

namespace {

model::OpSignature signature;

template <typename Context> std::unique_ptr<Context> makeContext() {
  auto context = std::make_unique<Context>();
  for (uint32_t index = 0; index < signature.inputs + signature.outputs; ++index) {
    const bool isOutput = index >= signature.inputs;
    model::OpTensor given;
    const char *name = model::aicore_op_tensor(isOutput, isOutput ? index - signature.inputs : index, &given);
    gert::Tensor &tensor = aicore::sdk::op::addTensor(*context, given, isOutput);
    tensor.name = name;
    const int32_t source =
        isOutput && given.type == ge::DT_UNDEFINED ? gert::Shape::kUntouched : static_cast<int32_t>(index);
    tensor.shape.MutableOriginShape().source = tensor.shape.MutableStorageShape().source = source;
  }
  for (uint32_t index = 0; index < signature.attributes; ++index) {
    model::OpAttribute given{};
    model::aicore_op_attribute(index, &given);
    aicore::sdk::op::addAttribute(*context, given);
  }
  return context;
}

/// Returns whether there is such a function.
template <typename Argument>
bool call(const char *name, const aicore::sdk::op::Registered<Argument> &registered,
          std::type_identity_t<Argument> argument) {
  if (!registered.function) return false;
  if (registered.function(argument) != ge::GRAPH_SUCCESS)
    model::aicore_op_fail(registered.at(name), "returns a failure for these inputs and attributes");
  return true;
}

uint32_t indexNamed(const std::vector<gert::Tensor> &tensors, const std::string &name) {
  uint32_t index = 0;
  while (index < tensors.size() && tensors[index].name != name) ++index;
  return index;
}

ge::TensorDesc describe(const std::vector<gert::Tensor> &tensors, uint32_t index) {
  if (index >= tensors.size() || !tensors[index].isPresent) return {};
  aicore::sdk::op::noteRead(&tensors[index].GetOriginShape(), -1);
  const model::OpShape &shape = tensors[index].GetOriginShape().held;
  return ge::TensorDesc(ge::Shape({shape.extents, shape.extents + shape.axes}), tensors[index].originFormat,
                        tensors[index].type);
}

} // namespace

namespace aicore::sdk::op {

namespace {

std::map<std::string, Implementation> &implementations() {
  static std::map<std::string, Implementation> all;
  return all;
}

/// The model fills a tensor from a double, which stands for the largest 64-bit integers too.
bool survivesAsReal(const InitialValue &value) {
  if (!value.bits || *value.bits == INT64_MAX || *value.bits == -1) return true;
  return value.real < 0
             ? static_cast<int64_t>(value.real) == *value.bits
             : value.real < 0x1p64 && static_cast<uint64_t>(value.real) == static_cast<uint64_t>(*value.bits);
}

} // namespace

Implementation &Implementation::of(const char *type) { return implementations()[type]; }

Implementation &Implementation::declaredBy(std::function<void()> function, Caller at) {
  declare = std::move(function);
  declaredAt = at;
  return *this;
}

Implementation &Implementation::Tiling(ge::graphStatus (*function)(gert::TilingContext *), size_t /*mostBytes*/,
                                       Caller at) {
  tiling = {function, at};
  return *this;
}

Implementation &Implementation::InferShape(ge::graphStatus (*function)(gert::InferShapeContext *), Caller at) {
  inferShape = {function, at};
  return *this;
}

Implementation &Implementation::InferDataType(ge::graphStatus (*function)(gert::InferDataTypeContext *), Caller at) {
  inferType = {function, at};
  return *this;
}

Implementation &Implementation::parseWith(ge::graphStatus (*function)(gert::TilingParseContext *), Caller at) {
  parse = {function, at};
  return *this;
}

void survey() {
  const auto count =
      std::ranges::count_if(implementations(), [](const auto &each) { return bool(each.second.declare); });
  for (const auto &[type, found] : implementations()) {
    if (found.declare && abi::aicore_op_offer(found.declaredAt("the prototype"), type.c_str(), count)) found.declare();
  }
  declareTilingStructs();
  declareKeys();
}

void infer() {
  Implementation &found = Implementation::of(abi::aicore_op_type());
  if (found.declare) found.declare();
  abi::aicore_op_validate(&signature);
  const auto shapes = makeContext<gert::InferShapeContext>();
  const auto types = makeContext<gert::InferDataTypeContext>();
  ge::Operator older(*shapes);
  const std::vector<ge::DataType> selected = selectTypes(found, *shapes);
  call("the verify function", found.verify, older);
  const bool isOlder = call("the infer function", found.inferBoth, older);
  const bool hasShapes = isOlder || call("InferShape", found.inferShape, shapes.get());
  // Released operators test the outputs' types here, and set none.
  for (uint32_t index = 0; found.inferType.function && index < signature.outputs; ++index) {
    abi::OpTensor given;
    abi::aicore_op_tensor(true, index, &given);
    types->outputs[index].type = given.listedType;
  }
  call("InferDataType", found.inferType, types.get());
  std::vector<abi::OpTensor> outputs(signature.outputs);
  for (size_t i = 0; i < outputs.size(); ++i) {
    outputs[i].hasShape = hasShapes;
    outputs[i].isUntouched = shapes->outputs[i].GetOriginShape().source == gert::Shape::kUntouched;
    outputs[i].origin = shapes->outputs[i].GetOriginShape().held;
    outputs[i].type = isOlder ? shapes->outputs[i].type : types->outputs[i].type;
    if (outputs[i].type == ge::DT_UNDEFINED) outputs[i].type = selected[i];
  }
  const Caller shapesAt = isOlder ? found.inferBoth.at : found.inferShape.at,
               typesAt = isOlder ? found.inferBoth.at : found.inferType.at;
  abi::aicore_op_inferred(shapesAt(isOlder ? "the infer function" : "InferShape"),
                          typesAt(isOlder ? "the infer function" : "InferDataType"), outputs.data());
  for (size_t port = 0; hasShapes && port < std::min(found.outputs.size(), shapes->outputPorts.size()); ++port) {
    const gert::AnchorInstanceInfo &tensors = shapes->outputPorts[port];
    if (found.outputs[port].followsShape && tensors.count != 0 && outputs[tensors.start].isUntouched)
      abi::aicore_op_warn(shapesAt("InferShape"),
                          "takes the place of Follow, so it must set the shape of every output");
  }
  if (found.checkSupport.function != nullptr) checkSupport(found, *makeContext<gert::InferShapeContext>());
}

abi::OpTiling tileWith(gert::TilingContext *context) {
  const Implementation &found = Implementation::of(abi::aicore_op_type());
  context->compileInfo = found.compileInfo;
  tilingFiller = abi::aicore_op_tiling_filler();
  std::memset(context->GetRawTilingData()->GetData(), tilingFiller, gert::TilingData::kCapacity);
  call("the TilingParse function", found.parse, context);
  if (!call("the tiling function", found.tiling, context))
    abi::aicore_op_fail(Caller({}, "kernel.json", 1)("the operator"), "has no tiling function: SetTiling gives it one");
  const abi::Site site = found.tiling.at("the tiling function").site;
  if (context->workspaceCount > 1) abi::aicore_op_fail(&site, "asks for more than the one workspace that there is");
  if (!context->needsZeros &&
      std::ranges::any_of(found.outputs, [](const PortUse &port) { return !port.initialValues.empty(); }))
    abi::aicore_op_warn(&site, "does not call SetNeedAtomic(true), so InitValue may have no effect on a chip");
  gert::TilingData &data = *context->GetRawTilingData();
  if (data.GetDataSize() > data.GetCapacity()) abi::aicore_op_fail(&site, "sets a data size beyond the capacity");
  abi::OpTiling tiling = context->result;
  tiling.data = data.GetData();
  tiling.bytes = data.GetDataSize();
  tiling.workspaceBytes = context->workspaceBytes;
  abi::aicore_op_tiled(&site, &tiling);
  return tiling;
}

abi::OpTiling tile() {
  const Implementation &found = Implementation::of(abi::aicore_op_type());
  for (const PortUse &port : found.outputs) {
    if (!std::ranges::all_of(port.initialValues, survivesAsReal))
      abi::aicore_unsupported(found.declaredAt("InitValue"),
                              "an InitValue of more than 53 significant bits, outside an aclnn call,");
  }
  // The tiling data must outlive this call.
  static std::unique_ptr<gert::TilingContext> context;
  context = makeContext<gert::TilingContext>();
  return tileWith(context.get());
}

} // namespace aicore::sdk::op

const void *gert::RuntimeAttrs::find(size_t index) const {
  model::aicore_op_read_attribute(static_cast<uint32_t>(index));
  if (index >= entries.size() || entries[index].described.text == nullptr) return nullptr;
  const Entry &entry = entries[index];
  if (entry.described.kind == Kind::String) return entry.described.text;
  if (entry.described.kind == Kind::ListListInt) return &entry.lists;
  return entry.described.kind < Kind::String ? entry.list.GetData() : &entry.list;
}

namespace ge {

int GetSizeByDataType(DataType type) {
  const auto isOneOf = [&](std::initializer_list<DataType> types) {
    return std::find(types.begin(), types.end(), type) != types.end();
  };
  if (isOneOf({DT_STRING, DT_UNDEFINED, DT_INT4, DT_UINT1, DT_FLOAT4_E2M1, DT_FLOAT4_E1M2})) return -1;
  if (isOneOf({DT_FLOAT16, DT_BF16, DT_INT16, DT_UINT16, DT_QINT16, DT_QUINT16})) return 2;
  if (isOneOf({DT_FLOAT, DT_INT32, DT_UINT32, DT_QINT32, DT_COMPLEX32})) return 4;
  if (isOneOf({DT_DOUBLE, DT_INT64, DT_UINT64, DT_COMPLEX64, DT_RESOURCE})) return 8;
  return type == DT_COMPLEX128 ? 16 : 1;
}

std::string TypeUtils::DataTypeToSerialString(DataType type) {
#define NAME(name, number)                                                                                             \
  if (type == number) return "DT_" #name;
  AICORE_GRAPH_TYPES(NAME)
#undef NAME
  return "UNDEFINED";
}

std::string TypeUtils::FormatToSerialString(Format format) {
#define NAME(name, number)                                                                                             \
  if (format == number) return #name;
  AICORE_GRAPH_FORMATS(NAME)
#undef NAME
  return "RESERVED";
}

graphStatus Shape::SetDim(size_t axis, int64_t extent) {
  if (axis >= dims_.size()) return GRAPH_FAILED;
  dims_[axis] = extent;
  return GRAPH_SUCCESS;
}

int64_t Shape::GetShapeSize() const {
  int64_t elements = dims_.empty() ? 0 : 1;
  for (const int64_t extent : dims_) {
    if (extent < 0) return UNKNOWN_DIM;
    elements *= extent;
  }
  return elements;
}

graphStatus Operator::GetName(AscendString &name) const {
  name = context_->GetNodeName();
  return GRAPH_SUCCESS;
}

TensorDesc Operator::GetInputDesc(uint32_t index) const { return describe(context_->inputs, index); }
TensorDesc Operator::GetOutputDesc(uint32_t index) const { return describe(context_->outputs, index); }
TensorDesc Operator::GetInputDesc(const std::string &name) const {
  return GetInputDesc(indexNamed(context_->inputs, name));
}
TensorDesc Operator::GetOutputDesc(const std::string &name) const {
  return GetOutputDesc(indexNamed(context_->outputs, name));
}

graphStatus Operator::UpdateOutputDesc(const std::string &name, const TensorDesc &description) {
  const uint32_t index = indexNamed(context_->outputs, name);
  if (index == context_->outputs.size()) return GRAPH_FAILED;
  gert::Tensor &output = context_->outputs[index];
  output.type = description.GetDataType();
  output.originFormat = description.GetFormat();
  output.shape = gert::StorageShape();
  for (const int64_t extent : description.GetShape().GetDims()) output.shape.MutableOriginShape().AppendDim(extent);
  return GRAPH_SUCCESS;
}

graphStatus Operator::GetInputConstData(const std::string &name, Tensor &data) const {
  const gert::Tensor *input = context_->GetInputTensor(indexNamed(context_->inputs, name));
  if (input == nullptr) return GRAPH_FAILED;
  data.description_ = GetInputDesc(name);
  data.data_ = input->GetData<uint8_t>();
  data.bytes_ = input->GetOriginShape().GetShapeSize() * GetSizeByDataType(input->type);
  return GRAPH_SUCCESS;
}

const model::OpAttribute *Operator::attribute(const std::string &name) const {
  for (const gert::RuntimeAttrs::Entry &entry : context_->attributes.entries) {
    if (entry.described.name == name && entry.described.text != nullptr) return &entry.described;
  }
  return nullptr;
}

} // namespace ge
