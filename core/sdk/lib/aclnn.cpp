#include "aclnn/aclnn_base.h"

#include <span>

#include "aicore/operator/contexts.h"
#include "register/op_impl_registry.h"

namespace model = aicore::abi;
using Numbers = std::vector<model::Number>;

struct aclTensor {
  model::OpTensor described;
  void *data;
};
struct aclTensorList {
  std::vector<const aclTensor *> tensors;
};
struct aclIntArray {
  Numbers numbers;
};
struct aclFloatArray {
  Numbers numbers;
};
struct aclBoolArray {
  Numbers numbers;
};
struct aclOpExecutor {
  std::vector<aicore::sdk::op::CallAttribute> attributes;
  std::vector<model::OpArgument> arguments{};
  gert::TilingContext context{};
  model::OpTiling tiling{};
};

namespace {

template <typename T> Numbers numbersOf(const T *values, uint64_t count) {
  Numbers numbers(count);
  for (uint64_t i = 0; i < count; ++i) {
    if constexpr (std::is_integral_v<T>) numbers[i].integer = values[i];
    numbers[i].real = static_cast<double>(values[i]);
  }
  return numbers;
}

template <typename T> aclnnStatus destroy(const T *object) {
  delete object;
  return ACLNN_SUCCESS;
}

model::OpShape shapeOf(const int64_t *extents, uint64_t axes) {
  model::OpShape shape{static_cast<uint32_t>(std::min<uint64_t>(axes, model::OpShape::kMostAxes))};
  std::copy_n(extents, shape.axes, shape.extents);
  return shape;
}

} // namespace

size_t aclDataTypeSize(aclDataType type) { return std::max(ge::GetSizeByDataType(static_cast<ge::DataType>(type)), 0); }

aclnnStatus aclnnInit(const char * /*configPath*/) { return ACLNN_SUCCESS; }
aclnnStatus aclnnFinalize() { return ACLNN_SUCCESS; }

aclTensor *aclCreateTensor(const int64_t *viewDims, uint64_t viewDimsNum, aclDataType dataType, const int64_t *stride,
                           int64_t offset, aclFormat format, const int64_t *storageDims, uint64_t storageDimsNum,
                           void *tensorData, aicore::sdk::Caller at) {
  int64_t dense = 1;
  for (uint64_t axis = viewDimsNum; stride != nullptr && axis-- > 0; dense *= viewDims[axis]) {
    if (viewDims[axis] > 1 && stride[axis] != dense)
      model::aicore_unsupported(at("aclCreateTensor"), "a tensor that is not contiguous");
  }
  const auto graphFormat = static_cast<ge::Format>(format);
  const model::OpShape view = shapeOf(viewDims, viewDimsNum);
  const bool isFractal =
      format == ACL_FORMAT_FRACTAL_NZ || format == ACL_FORMAT_FRACTAL_Z || format == ACL_FORMAT_NC1HWC0;
  return new aclTensor{{.isPresent = true,
                        .type = static_cast<ge::DataType>(dataType),
                        .format = graphFormat,
                        .originFormat = graphFormat,
                        .origin = view,
                        .storage = isFractal ? shapeOf(storageDims, storageDimsNum) : view},
                       static_cast<char *>(tensorData) + offset * static_cast<int64_t>(aclDataTypeSize(dataType))};
}

aclTensorList *aclCreateTensorList(const aclTensor *const *value, uint64_t size) {
  return new aclTensorList{{value, value + size}};
}
aclIntArray *aclCreateIntArray(const int64_t *value, uint64_t size) { return new aclIntArray{numbersOf(value, size)}; }
aclFloatArray *aclCreateFloatArray(const float *value, uint64_t size) {
  return new aclFloatArray{numbersOf(value, size)};
}
aclBoolArray *aclCreateBoolArray(const bool *value, uint64_t size) { return new aclBoolArray{numbersOf(value, size)}; }

aclnnStatus aclDestroyTensor(const aclTensor *tensor) { return destroy(tensor); }
aclnnStatus aclDestroyTensorList(const aclTensorList *array) {
  for (const aclTensor *tensor : array != nullptr ? array->tensors : std::vector<const aclTensor *>()) destroy(tensor);
  return destroy(array);
}
aclnnStatus aclDestroyIntArray(const aclIntArray *array) { return destroy(array); }
aclnnStatus aclDestroyFloatArray(const aclFloatArray *array) { return destroy(array); }
aclnnStatus aclDestroyBoolArray(const aclBoolArray *array) { return destroy(array); }
aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor *executor) { return destroy(executor); }

namespace aicore::sdk::op {

using Kind = abi::AttributeKind;

CallPort::CallPort(const aclTensor *tensor) : tensors{tensor} {}
CallPort::CallPort(const aclTensorList *list)
    : tensors(list != nullptr && !list->tensors.empty() ? list->tensors : std::vector<const aclTensor *>{nullptr}) {}

CallAttribute::CallAttribute(int64_t value) : kind(Kind::Int), numbers(numbersOf(&value, 1)) {}
CallAttribute::CallAttribute(double value) : kind(Kind::Float), numbers(numbersOf(&value, 1)) {}
CallAttribute::CallAttribute(bool value) : kind(Kind::Bool), numbers(numbersOf(&value, 1)) {}
CallAttribute::CallAttribute(const char *value) : kind(Kind::String), text(value != nullptr ? value : "") {}
CallAttribute::CallAttribute(const aclIntArray *list)
    : kind(Kind::ListInt), numbers(list != nullptr ? list->numbers : Numbers()) {}
CallAttribute::CallAttribute(const aclFloatArray *list)
    : kind(Kind::ListFloat), numbers(list != nullptr ? list->numbers : Numbers()) {}
CallAttribute::CallAttribute(const aclBoolArray *list)
    : kind(Kind::ListBool), numbers(list != nullptr ? list->numbers : Numbers()) {}

aclnnStatus prepareCall(std::initializer_list<CallPort> inputs, std::initializer_list<CallAttribute> attributes,
                        std::initializer_list<CallPort> outputs, uint64_t *workspaceBytes, aclOpExecutor **executor,
                        const abi::Site *site) {
  if (workspaceBytes == nullptr || executor == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  if (const Implementation &found = Implementation::of(abi::aicore_op_type()); found.declare) found.declare();
  aclOpExecutor &call = *(*executor = new aclOpExecutor{attributes});
  for (const bool isOutput : {false, true}) {
    uint32_t port = 0;
    for (const CallPort &given : isOutput ? outputs : inputs) {
      for (const aclTensor *tensor : given.tensors) {
        abi::OpArgument &argument =
            call.arguments.emplace_back(tensor != nullptr ? abi::OpArgument{tensor->described, isOutput, tensor->data}
                                                          : abi::OpArgument{{}, isOutput, nullptr});
        argument.tensor.port = port;
        addTensor(call.context, argument.tensor, isOutput).address = argument.data;
      }
      ++port;
    }
  }
  for (const CallAttribute &each : call.attributes)
    addAttribute(call.context, {"", each.kind, each.text.c_str(), each.numbers.data(), nullptr,
                                static_cast<uint32_t>(each.numbers.size()), 0});
  abi::aicore_op_check_call(site, call.arguments.data(), static_cast<uint32_t>(call.arguments.size()));
  call.tiling = tileWith(&call.context);
  *workspaceBytes = call.tiling.workspaceBytes;
  return ACLNN_SUCCESS;
}

aclnnStatus makeCall(void (*launch)(const abi::OpTiling &), void *workspace, uint64_t workspaceBytes,
                     aclOpExecutor *executor, aclrtStream stream, const abi::Site *site) {
  if (executor == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  if (workspaceBytes < executor->tiling.workspaceBytes)
    abi::aicore_op_fail(site, "is given a smaller workspace than it asked for");
  const auto isEmpty = [](const gert::Tensor &output) {
    return std::ranges::count(std::span(output.GetOriginShape().held.extents, output.GetOriginShape().held.axes), 0) !=
           0;
  };
  if (const std::vector<gert::Tensor> &outputs = executor->context.outputs;
      !outputs.empty() && std::ranges::all_of(outputs, isEmpty) &&
      !Implementation::of(abi::aicore_op_type()).launchesForEmptyOutputs)
    return ACLNN_SUCCESS;
  executor->tiling.stream = {true, stream};
  abi::aicore_op_begin_call(executor->arguments.data(), static_cast<uint32_t>(executor->arguments.size()),
                            &executor->tiling, workspace);
  launch(executor->tiling);
  return ACLNN_SUCCESS;
}

} // namespace aicore::sdk::op
