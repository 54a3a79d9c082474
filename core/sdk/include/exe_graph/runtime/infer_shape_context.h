// What inference functions are given.
#pragma once

#include "exe_graph/runtime/runtime_attrs.h"
#include "exe_graph/runtime/shape.h"

namespace gert {

struct AnchorInstanceInfo {
  size_t start = 0, count = 0;

  size_t GetInstanceStart() const { return start; }
  size_t GetInstanceNum() const { return count; }
};

/// An index that is out of range, or names an optional input that was left out, gives null.
/// A plain index counts tensors, and that of a required, optional or dynamic input counts the prototype's ports.
class ExtendedKernelContext {
public:
  std::vector<Tensor> inputs, outputs;
  std::vector<AnchorInstanceInfo> inputPorts, outputPorts;
  RuntimeAttrs attributes;

  /// Of a context that a program has built.
  const char *nodeName = nullptr, *nodeType = nullptr;

  const char *GetNodeName() const { return nodeName != nullptr ? nodeName : GetNodeType(); }
  const char *GetNodeType() const { return nodeType != nullptr ? nodeType : aicore::abi::aicore_op_type(); }
  size_t GetComputeNodeInputNum() const { return std::count_if(inputs.begin(), inputs.end(), isPresent); }
  size_t GetComputeNodeOutputNum() const { return outputs.size(); }
  const RuntimeAttrs *GetAttrs() const { return &attributes; }

  const Tensor *GetInputTensor(size_t index) const { return at(inputs, index); }
  const Tensor *GetDynamicInputTensor(size_t port, size_t index) const { return GetInputTensor(indexOf(port, index)); }
  const Tensor *GetRequiredInputTensor(size_t port) const { return GetDynamicInputTensor(port, 0); }
  const Tensor *GetOptionalInputTensor(size_t port) const { return GetDynamicInputTensor(port, 0); }
  const CompileTimeTensorDesc *GetInputDesc(size_t index) const { return GetInputTensor(index); }
  const CompileTimeTensorDesc *GetRequiredInputDesc(size_t port) const { return GetDynamicInputTensor(port, 0); }
  const CompileTimeTensorDesc *GetOptionalInputDesc(size_t port) const { return GetDynamicInputTensor(port, 0); }
  const CompileTimeTensorDesc *GetDynamicInputDesc(size_t port, size_t index) const {
    return GetDynamicInputTensor(port, index);
  }
  const AnchorInstanceInfo *GetIrInputInstanceInfo(size_t port) const {
    return port < inputPorts.size() ? &inputPorts[port] : nullptr;
  }
  const AnchorInstanceInfo *GetIrOutputInstanceInfo(size_t port) const {
    return port < outputPorts.size() ? &outputPorts[port] : nullptr;
  }
  const AnchorInstanceInfo *GetInputInstanceInfo(size_t port) const { return GetIrInputInstanceInfo(port); }
  const AnchorInstanceInfo *GetOutputInstanceInfo(size_t port) const { return GetIrOutputInstanceInfo(port); }
  const ExtendedKernelContext *GetComputeNodeInfo() const { return this; }
  size_t GetInputsNum() const { return GetComputeNodeInputNum(); }
  size_t GetOutputsNum() const { return GetComputeNodeOutputNum(); }
  const CompileTimeTensorDesc *GetOutputDesc(size_t index) const { return at(outputs, index); }

protected:
  static bool isPresent(const Tensor &tensor) { return tensor.isPresent; }
  static const Tensor *at(const std::vector<Tensor> &tensors, size_t index) {
    if (index < tensors.size() && tensors[index].isPresent) return &tensors[index];
    aicore::abi::aicore_op_give_null(index < tensors.size() ? tensors[index].name : "");
    return nullptr;
  }
  size_t indexOf(size_t port, size_t index) const {
    const bool exists = port < inputPorts.size() && index < std::max<size_t>(inputPorts[port].count, 1);
    return exists ? inputPorts[port].start + index : inputs.size();
  }
};

class InferShapeContext : public ExtendedKernelContext {
public:
  const Shape *GetInputShape(size_t index) const {
    return at(inputs, index) != nullptr ? &inputs[index].GetOriginShape() : nullptr;
  }
  const Shape *GetDynamicInputShape(size_t port, size_t index) const { return GetInputShape(indexOf(port, index)); }
  const Shape *GetRequiredInputShape(size_t port) const { return GetDynamicInputShape(port, 0); }
  const Shape *GetOptionalInputShape(size_t port) const { return GetDynamicInputShape(port, 0); }
  Shape *GetOutputShape(size_t index) {
    return index < outputs.size() ? &outputs[index].shape.MutableOriginShape() : nullptr;
  }
};

class InferDataTypeContext : public ExtendedKernelContext {
public:
  ge::DataType GetInputDataType(size_t index) const {
    return index < inputs.size() ? inputs[index].type : ge::DT_UNDEFINED;
  }
  ge::DataType GetDynamicInputDataType(size_t port, size_t index) const {
    return GetInputDataType(indexOf(port, index));
  }
  ge::DataType GetRequiredInputDataType(size_t port) const { return GetDynamicInputDataType(port, 0); }
  ge::DataType GetOptionalInputDataType(size_t port) const { return GetDynamicInputDataType(port, 0); }
  ge::DataType GetOutputDataType(size_t index) const {
    return index < outputs.size() ? outputs[index].type : ge::DT_UNDEFINED;
  }
  ge::graphStatus SetOutputDataType(size_t index, ge::DataType type) {
    if (index >= outputs.size()) return ge::GRAPH_PARAM_INVALID;
    outputs[index].type = type;
    return ge::GRAPH_SUCCESS;
  }
};

template <typename T> class Range {
public:
  T *GetMin() const { return min_; }
  T *GetMax() const { return max_; }
  void SetMin(T *min) { min_ = min; }
  void SetMax(T *max) { max_ = max; }

private:
  T *min_ = nullptr, *max_ = nullptr;
};

/// Every shape of a run is known, so a function that infers ranges compiles but is never called.
class InferShapeRangeContext : public ExtendedKernelContext {
public:
  const Range<Shape> *GetInputShapeRange(size_t /*index*/) const { return nullptr; }
  Range<Shape> *GetOutputShapeRange(size_t /*index*/) { return nullptr; }
};

} // namespace gert
