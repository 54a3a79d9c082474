#include "tiling/context/context_builder.h"

#include <cstdio>

#include "aicore/operator/contexts.h"

namespace context_ascendc {
namespace {

using aicore::sdk::Caller;
namespace model = aicore::abi;
using Kind = model::AttributeKind;

void fill(gert::Tensor &tensor, ge::DataType type, ge::Format origin, ge::Format storage,
          const gert::StorageShape &shape) {
  tensor.type = type, tensor.originFormat = origin, tensor.format = storage, tensor.shape = shape;
  tensor.index = gert::Tensor::kOfProgram, tensor.isPresent = true;
}

template <typename T> std::vector<model::Number> numbersOf(const std::vector<T> &values) {
  std::vector<model::Number> numbers(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    if constexpr (std::is_same_v<T, float>) numbers[i].real = values[i];
    else numbers[i].integer = values[i];
  }
  return numbers;
}

/// A program gives the values of both 16-bit reals as floats.
std::string storedValues(const gert::Tensor &tensor, const void *values) {
  if (tensor.type != ge::DT_FLOAT16 && tensor.type != ge::DT_BF16)
    return {static_cast<const char *>(values), tensor.GetSize()};
  std::string bytes;
  for (int64_t i = 0; i < tensor.GetShapeSize(); ++i) {
    const float value = static_cast<const float *>(values)[i];
    const int64_t bits = tensor.type == ge::DT_BF16 ? aicore::sdk::scalarOperand<aicore::BFloat16>(value)
                                                    : aicore::sdk::scalarOperand<aicore::Half>(value);
    bytes += {static_cast<char>(bits), static_cast<char>(bits >> 8)};
  }
  return bytes;
}

} // namespace

ContextBuilder &ContextBuilder::SetOpNameType(const std::string &opName, const std::string &opType) {
  name_ = opName, type_ = opType;
  return *this;
}

ContextBuilder &ContextBuilder::NodeIoNum(size_t inputNum, size_t outputNum) {
  gert::TilingContext &context = made_;
  context.outputs.resize(outputNum), context.outputPorts.clear();
  for (size_t i = 0; i < outputNum; ++i) context.outputPorts.push_back({i, 1});
  inputCount_ = inputNum, hasCounts_ = true;
  return *this;
}

ContextBuilder &ContextBuilder::IrInstanceNum(const std::vector<uint32_t> &instanceNum) {
  gert::TilingContext &context = made_;
  size_t total = 0;
  context.inputPorts.clear();
  // An input that is left out has no place among the tensors.
  for (const uint32_t count : instanceNum)
    context.inputPorts.push_back({count != 0 ? total : INT32_MAX, count}), total += count;
  context.inputs.resize(total);
  hasInstances_ = true;
  return *this;
}

gert::Tensor &ContextBuilder::describe(std::vector<gert::Tensor> &tensors, int32_t index,
                                       const model::Site *site) const {
  if (!hasCounts_ || !hasInstances_) model::aicore_op_fail(site, "comes before NodeIoNum or IrInstanceNum");
  if (index < 0 || index >= std::ssize(tensors))
    model::aicore_op_fail(site, "is given an index beyond the tensors that were counted");
  return tensors[index];
}

ContextBuilder &ContextBuilder::AddInputTd(int32_t index, ge::DataType dtype, ge::Format originFormat,
                                           ge::Format storageFormat, const gert::StorageShape &shape, void *constValues,
                                           Caller at) {
  gert::Tensor &tensor = describe(made_.inputs, index, at("AddInputTd"));
  fill(tensor, dtype, originFormat, storageFormat, shape);
  if (constValues != nullptr) values_[index] = storedValues(tensor, constValues);
  return *this;
}

ContextBuilder &ContextBuilder::AddInputTd(int32_t index, ge::DataType dtype, ge::Format originFormat,
                                           ge::Format storageFormat, const gert::StorageShape &shape,
                                           const std::string &filePath, Caller at) {
  gert::Tensor &tensor = describe(made_.inputs, index, at("AddInputTd"));
  fill(tensor, dtype, originFormat, storageFormat, shape);
  std::string &bytes = values_[index] = std::string(tensor.GetSize(), 0);
  std::FILE *file = std::fopen(filePath.c_str(), "rb");
  const bool isWhole = file != nullptr && std::fread(bytes.data(), 1, bytes.size(), file) == bytes.size();
  if (file != nullptr) std::fclose(file);
  if (!isWhole) model::aicore_op_fail(at("AddInputTd"), "cannot read all of the tensor from its file");
  return *this;
}

ContextBuilder &ContextBuilder::AddOutputTd(int32_t index, ge::DataType dtype, ge::Format originFormat,
                                            ge::Format storageFormat, const gert::StorageShape &shape, Caller at) {
  fill(describe(made_.outputs, index, at("AddOutputTd")), dtype, originFormat, storageFormat, shape);
  return *this;
}

ContextBuilder &ContextBuilder::attribute(const std::string &name, Kind kind, const std::string &text,
                                          const std::vector<model::Number> &numbers, const std::vector<uint32_t> &rows,
                                          Caller at) {
  if (std::ranges::count(attributeTexts_, name, &std::pair<std::string, std::string>::first) != 0)
    model::aicore_op_fail(at("AddAttr"), "is given the same name twice");
  attributeTexts_.emplace_back(name, text);
  aicore::sdk::op::addAttribute(made_, {"", kind, "", numbers.data(), rows.data(),
                                        static_cast<uint32_t>(numbers.size()), static_cast<uint32_t>(rows.size())});
  return *this;
}

#define NUMBERS(T, One, Many)                                                                                          \
  ContextBuilder &ContextBuilder::AddAttr(const std::string &name, T value, Caller at) {                               \
    return attribute(name, Kind::One, "", numbersOf(std::vector<T>{value}), {}, at);                                   \
  }                                                                                                                    \
  ContextBuilder &ContextBuilder::AddAttr(const std::string &name, const std::vector<T> &value, Caller at) {           \
    return attribute(name, Kind::Many, "", numbersOf(value), {}, at);                                                  \
  }
NUMBERS(int64_t, Int, ListInt)
NUMBERS(float, Float, ListFloat)
NUMBERS(bool, Bool, ListBool)
#undef NUMBERS

ContextBuilder &ContextBuilder::AddAttr(const std::string &name, const std::string &value, Caller at) {
  return attribute(name, Kind::String, value, {}, {}, at);
}

ContextBuilder &ContextBuilder::AddAttr(const std::string &name, const std::vector<std::string> &value, Caller at) {
  attribute(name, Kind::ListInt, "", {}, {}, at);
  gert::ContinuousVector &list = made_.attributes.entries.back().list;
  for (const std::string &text : value)
    list.bytes.insert(list.bytes.end(), text.c_str(), text.c_str() + text.size() + 1);
  list.count = value.size();
  return *this;
}

ContextBuilder &ContextBuilder::AddAttr(const std::string &name, const std::vector<std::vector<int64_t>> &value,
                                        Caller at) {
  std::vector<int64_t> joined;
  std::vector<uint32_t> rows;
  for (const std::vector<int64_t> &row : value) {
    joined.insert(joined.end(), row.begin(), row.end());
    rows.push_back(static_cast<uint32_t>(row.size()));
  }
  return attribute(name, Kind::ListListInt, "", numbersOf(joined), rows, at);
}

ContextBuilder &ContextBuilder::AddPlatformInfo(const char *customSocVersion, Caller at) {
  soc_ = fe::PlatFormInfos(customSocVersion, at("AddPlatformInfo")).soc;
  return forTiling();
}

ContextBuilder::Holder ContextBuilder::BuildKernelRunContext(Caller at) const {
  if (isForTiling_)
    model::aicore_op_fail(at("BuildKernelRunContext"), "follows a setting that only BuildTilingContext takes");
  const Holder holder = build(at("BuildKernelRunContext"));
  // A function that parses fills the first output.
  if (!made_.outputValues.empty()) holder->context->compileInfo = made_.outputValues[0];
  return holder;
}

ContextBuilder::Holder ContextBuilder::build(const model::Site *site) const {
  if (hasCounts_ != hasInstances_) model::aicore_op_fail(site, "follows only one of NodeIoNum and IrInstanceNum");
  if (inputCount_ != made_.inputPorts.size() && inputCount_ != made_.inputs.size())
    model::aicore_op_warn(site, "follows a NodeIoNum and an IrInstanceNum that count different inputs");
  const Holder holder = std::make_shared<KernelRunContextHolder>();
  ValueHolderImpl &held = *(holder->valueHolder = std::make_unique<ValueHolderImpl>());
  gert::TilingContext &context = held.context = made_;
  holder->context = &context;
  holder->computeNodeExtendHolder.reset(reinterpret_cast<uint8_t *>(holder->MutableComputeNodeInfo()));
  const auto kept = [&](const std::string &text) { return held.texts.emplace_back(text).c_str(); };
  if (soc_) held.platform.soc = kept(*soc_), context.platform = &held.platform;
  context.nodeName = kept(name_), context.nodeType = kept(type_);
  for (const auto &[index, bytes] : values_) {
    if (index < std::ssize(context.inputs)) context.inputs[index].address = kept(bytes);
  }
  for (size_t i = 0; i < attributeTexts_.size(); ++i) {
    model::OpAttribute &described = context.attributes.entries[i].described;
    described = {
        kept(attributeTexts_[i].first), described.kind, kept(attributeTexts_[i].second), nullptr, nullptr, 0, 0};
  }
  return holder;
}

TilingFunc OpTilingRegistry::GetTilingFunc(const char *opType) const {
  if (opType == nullptr) return nullptr;
  const aicore::sdk::op::Implementation &found = aicore::sdk::op::Implementation::of(opType);
  if (found.declare) found.declare();
  const TilingFunc *function = found.tiling.function.target<TilingFunc>();
  return function != nullptr ? *function : nullptr;
}

} // namespace context_ascendc
