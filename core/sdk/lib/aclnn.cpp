#include "aclnn/aclnn_base.h"

#include <array>
#include <cmath>
#include <cstring>
#include <deque>
#include <numeric>
#include <span>

#include "aicore/float16.h"
#include "aicore/operator/contexts.h"
#include "register/op_impl_registry.h"

namespace model = aicore::abi;
using Numbers = std::vector<model::Number>;

struct aclTensor {
  model::OpTensor described;
  void *data;
  /// In elements. A contiguous tensor has none.
  std::vector<int64_t> strides{};
};
struct aclTensorList {
  std::vector<const aclTensor *> tensors;
};
struct aclScalar {
  model::Number number;
  ge::DataType type;
};
struct aclScalarList {
  std::vector<const aclScalar *> scalars;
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
  /// The elements of the tensors that are made from values on the host.
  std::deque<std::vector<char>> values{};
  /// What the framework does on the stream before the kernel.
  std::vector<std::function<void(aclrtStream)>> preludes{};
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

/// Calls `visit` with a zero of the type.
template <typename Visit> void withScalarType(ge::DataType type, const model::Site *site, Visit visit) {
  switch (type) {
  case ge::DT_BOOL: return visit(bool{});
  case ge::DT_INT8: return visit(int8_t{});
  case ge::DT_UINT8: return visit(uint8_t{});
  case ge::DT_INT16: return visit(int16_t{});
  case ge::DT_UINT16: return visit(uint16_t{});
  case ge::DT_INT32: return visit(int32_t{});
  case ge::DT_UINT32: return visit(uint32_t{});
  case ge::DT_INT64: return visit(int64_t{});
  case ge::DT_UINT64: return visit(uint64_t{});
  case ge::DT_FLOAT16: return visit(aicore::Half{});
  case ge::DT_BF16: return visit(aicore::BFloat16{});
  case ge::DT_FLOAT: return visit(float{});
  case ge::DT_DOUBLE: return visit(double{});
  default: model::aicore_unsupported(site, "a scalar of this type");
  }
}

template <typename T> T converted(const model::Number &number) {
  if constexpr (std::is_same_v<T, bool>) return number.real != 0;
  else if constexpr (std::is_integral_v<T>) return static_cast<T>(number.integer);
  else return static_cast<T>(number.real);
}

model::Number numberOf(double real) { return {std::abs(real) < 0x1p63 ? static_cast<int64_t>(real) : 0, real}; }

void *allocateBlocks(size_t bytes, const model::Site *site) {
  void *device = model::aicore_gm_allocate(site, (bytes + 31) / 32 * 32, false);
  if (device == nullptr) model::aicore_op_fail(site, "has no room in GM for its values");
  return device;
}

/// The kernel gets a copy in whole blocks, and the host's functions read `bytes`.
aclTensor tensorOf(const Numbers &numbers, ge::DataType type, std::vector<char> &bytes, const model::Site *site) {
  withScalarType(type, site, [&]<typename T>(T /*zero*/) {
    bytes.resize((std::max<size_t>(numbers.size(), 1) * sizeof(T) + 31) / 32 * 32);
    for (size_t i = 0; i < numbers.size(); ++i) {
      const T element = converted<T>(numbers[i]);
      std::memcpy(bytes.data() + i * sizeof(T), &element, sizeof(T));
    }
  });
  void *device = allocateBlocks(bytes.size(), site);
  aclrtMemcpy(device, bytes.size(), bytes.data(), bytes.size(), ACL_MEMCPY_HOST_TO_DEVICE);
  const model::OpShape shape{1, {std::ssize(numbers)}};
  return {{.isPresent = true, .type = type, .origin = shape, .storage = shape}, device};
}

ge::DataType typeForValues(const aicore::sdk::op::CallPort &port, std::span<const aicore::sdk::op::CallPort> inputs) {
  if (port.conversion.type != ge::DT_UNDEFINED) return port.conversion.type;
  if (port.conversion.input < 0) return port.type;
  const aicore::sdk::op::CallPort &leader = inputs[port.conversion.input];
  if (leader.tensors[0] != nullptr) return leader.tensors[0]->described.type;
  return leader.conversion.type != ge::DT_UNDEFINED ? leader.conversion.type
         : leader.type != ge::DT_UNDEFINED          ? leader.type
                                                    : port.type;
}

using aicore::sdk::op::PortUse;

size_t elementsOf(const model::OpShape &shape) {
  return std::accumulate(shape.extents, shape.extents + shape.axes, size_t{1}, std::multiplies());
}

aicore::sdk::Caller callerOf(const model::Site *site) { return {{}, site->file, site->line}; }

/// Copies the runs of adjacent elements, one after another.
void gather(char *&next, const char *from, const aclTensor &view, uint32_t axis, aclrtStream stream,
            aicore::sdk::Caller at) {
  const model::OpShape &shape = view.described.origin;
  const int64_t elementBytes = ge::GetSizeByDataType(view.described.type);
  int64_t run = 1;
  uint32_t first = shape.axes;
  while (first > axis && (view.strides[first - 1] == run || shape.extents[first - 1] == 1))
    run *= shape.extents[--first];
  if (first == axis) {
    aclrtMemcpyAsync(next, run * elementBytes, from, run * elementBytes, ACL_MEMCPY_DEVICE_TO_DEVICE, stream, at);
    next += run * elementBytes;
    return;
  }
  for (int64_t i = 0; i < shape.extents[axis]; ++i)
    gather(next, from + i * view.strides[axis] * elementBytes, view, axis + 1, stream, at);
}

/// Where the kernel finds the tensor.
void *addressFor(const aclTensor &tensor, PortUse::Gaps gaps, bool isOutput, aclOpExecutor &call,
                 const model::Site *site) {
  if (tensor.strides.empty() || gaps == PortUse::Gaps::Kept) return tensor.data;
  if (gaps == PortUse::Gaps::Refused)
    model::aicore_op_fail(site,
                          "is given a tensor with gaps, but its port has neither AutoContiguous nor IgnoreContiguous");
  const int elementBytes = ge::GetSizeByDataType(tensor.described.type);
  if (isOutput || elementBytes < 0)
    model::aicore_unsupported(site, "closing the gaps of an output, or of elements smaller than a byte");
  void *dense = allocateBlocks(elementsOf(tensor.described.origin) * elementBytes, site);
  call.preludes.emplace_back([dense, tensor, at = callerOf(site)](aclrtStream stream) {
    char *next = static_cast<char *>(dense);
    gather(next, static_cast<const char *>(tensor.data), tensor, 0, stream, at);
  });
  return dense;
}

void giveInitialValue(const model::OpArgument &output, const PortUse &port, aclOpExecutor &call,
                      const model::Site *site) {
  const ge::DataType type = output.tensor.type;
  const size_t elements = elementsOf(output.tensor.storage),
               bytes = elements * aclDataTypeSize(static_cast<aclDataType>(type));
  if (port.initialValues.empty() || bytes == 0) return;
  const auto ofType = static_cast<size_t>(std::ranges::find(port.types, type) - port.types.begin());
  const auto [real, bits] = port.initialValues[ofType < port.initialValues.size() ? ofType : 0];
  const model::Number value{bits.value_or(numberOf(real).integer), real};
  std::vector<char> onHost;
  const void *filled = real == 0 ? nullptr : tensorOf(Numbers(elements, value), type, onHost, site).data;
  call.preludes.emplace_back([filled, bytes, data = output.data, at = callerOf(site)](aclrtStream stream) {
    if (filled == nullptr) aclrtMemsetAsync(data, bytes, 0, bytes, stream, at);
    else aclrtMemcpyAsync(data, bytes, filled, bytes, ACL_MEMCPY_DEVICE_TO_DEVICE, stream, at);
  });
}

/// The formats that only name their axes reach the tiling function as ND.
model::OpTensor withPlainFormat(model::OpTensor tensor) {
  using namespace ge;
  constexpr std::array kPlain{FORMAT_NCHW, FORMAT_NHWC, FORMAT_DHWCN, FORMAT_NCDHW, FORMAT_NCL};
  if (std::ranges::count(kPlain, tensor.format) != 0) tensor.format = tensor.originFormat = FORMAT_ND;
  return tensor;
}

} // namespace

size_t aclDataTypeSize(aclDataType type) { return std::max(ge::GetSizeByDataType(static_cast<ge::DataType>(type)), 0); }

aclnnStatus aclnnInit(const char * /*configPath*/) { return ACLNN_SUCCESS; }
aclnnStatus aclnnFinalize() { return ACLNN_SUCCESS; }

aclTensor *aclCreateTensor(const int64_t *viewDims, uint64_t viewDimsNum, aclDataType dataType, const int64_t *stride,
                           int64_t offset, aclFormat format, const int64_t *storageDims, uint64_t storageDimsNum,
                           void *tensorData) {
  int64_t dense = 1;
  bool hasGaps = false;
  for (uint64_t axis = viewDimsNum; stride != nullptr && axis-- > 0; dense *= viewDims[axis])
    hasGaps |= viewDims[axis] > 1 && stride[axis] != dense;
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
                       static_cast<char *>(tensorData) + offset * static_cast<int64_t>(aclDataTypeSize(dataType)),
                       hasGaps && dense != 0 ? std::vector(stride, stride + view.axes) : std::vector<int64_t>()};
}

aclTensorList *aclCreateTensorList(const aclTensor *const *value, uint64_t size) {
  return new aclTensorList{{value, value + size}};
}

aclScalar *aclCreateScalar(void *value, aclDataType dataType, aicore::sdk::Caller at) {
  if (value == nullptr) return nullptr;
  const auto type = static_cast<ge::DataType>(dataType);
  model::Number number{};
  withScalarType(type, at("aclCreateScalar"), [&]<typename T>(T given) {
    std::memcpy(&given, value, sizeof given);
    number = numbersOf(&given, 1)[0];
    if (!std::is_integral_v<T>) number = numberOf(number.real);
  });
  return new aclScalar{number, type};
}

aclScalarList *aclCreateScalarList(const aclScalar *const *value, uint64_t size) {
  return new aclScalarList{{value, value + size}};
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
aclnnStatus aclDestroyScalar(const aclScalar *scalar) { return destroy(scalar); }
aclnnStatus aclDestroyScalarList(const aclScalarList *array) {
  for (const aclScalar *scalar : array != nullptr ? array->scalars : std::vector<const aclScalar *>()) destroy(scalar);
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

CallPort::CallPort(const aclScalar *scalar, ScalarConversion to) : conversion(to) {
  if (scalar != nullptr) numbers = {scalar->number}, type = scalar->type;
}
CallPort::CallPort(const aclScalarList *list, ScalarConversion to) : conversion(to) {
  if (list == nullptr || list->scalars.empty()) return;
  for (const aclScalar *scalar : list->scalars) numbers.push_back(scalar->number);
  type = list->scalars[0]->type;
}
CallPort::CallPort(const aclIntArray *list) {
  if (list != nullptr) numbers = list->numbers, type = ge::DT_INT64;
}
CallPort::CallPort(const aclFloatArray *list) {
  if (list != nullptr) numbers = list->numbers, type = ge::DT_FLOAT;
}
CallPort::CallPort(const aclBoolArray *list) {
  if (list != nullptr) numbers = list->numbers, type = ge::DT_BOOL;
}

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
CallAttribute::CallAttribute(Kind kind, const char *fallback) : kind(kind) {
  if (kind == Kind::String) {
    text = fallback;
    return;
  }
  constexpr const char *kPunctuation = "[],";
  for (const char *at = fallback; *(at += std::strspn(at, kPunctuation)) != 0; at += std::strcspn(at, kPunctuation))
    numbers.push_back(*at == 't' ? abi::Number{1, 1}
                                 : abi::Number{std::strtoll(at, nullptr, 10), std::strtod(at, nullptr)});
  if (kind < Kind::String) numbers.resize(1);
}

aclnnStatus prepareCall(std::initializer_list<CallPort> inputs, std::initializer_list<CallAttribute> attributes,
                        std::initializer_list<CallPort> outputs, uint64_t *workspaceBytes, aclOpExecutor **executor,
                        const abi::Site *site) {
  if (workspaceBytes == nullptr || executor == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  const Implementation &found = Implementation::of(abi::aicore_op_type());
  if (found.declare) found.declare();
  aclOpExecutor &call = *(*executor = new aclOpExecutor{attributes});
  for (const bool isOutput : {false, true}) {
    uint32_t port = 0;
    for (const CallPort &given : isOutput ? outputs : inputs) {
      const PortUse &use = (isOutput ? found.outputs : found.inputs).at(port);
      const bool isOfValues = given.type != ge::DT_UNDEFINED;
      const aclTensor made =
          isOfValues ? tensorOf(given.numbers, typeForValues(given, inputs), call.values.emplace_back(), site)
                     : aclTensor{};
      for (const aclTensor *tensor : isOfValues ? std::vector{&made} : given.tensors) {
        abi::OpArgument &argument = call.arguments.emplace_back(
            tensor != nullptr
                ? abi::OpArgument{tensor->described, isOutput, addressFor(*tensor, use.gaps, isOutput, call, site)}
                : abi::OpArgument{{}, isOutput, nullptr});
        argument.tensor.port = port;
        addTensor(call.context, found.keepsFormats ? argument.tensor : withPlainFormat(argument.tensor), isOutput)
            .address = isOfValues ? call.values.back().data() : argument.data;
        if (isOutput && tensor != nullptr) giveInitialValue(argument, use, call, site);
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
  for (const auto &prelude : executor->preludes) prelude(stream);
  executor->tiling.stream = {true, stream};
  abi::aicore_op_begin_call(executor->arguments.data(), static_cast<uint32_t>(executor->arguments.size()),
                            &executor->tiling, workspace);
  launch(executor->tiling);
  return ACLNN_SUCCESS;
}

} // namespace aicore::sdk::op
